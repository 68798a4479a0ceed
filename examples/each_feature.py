"""Regress the price of synthetic homes on each feature separately, and then on all of them.

Rooms is confounded with Area. It predicts the price in a simple regression, but its coefficient is
near zero in the multiple regression, which holds Area constant.
Run it with:  python -m examples.each_feature
"""

from pathlib import Path

import purelinreg as plr


def main():
    homes = plr.read_csv(Path(__file__).with_name("homes.csv"))
    x, y = homes[["Area", "Rooms", "Age", "District"]], homes["Price"]

    print("Simple regressions")
    for name in x.columns:
        simple_model = plr.fit(x[name], y)
        print(f"  R² {simple_model.r_squared:.2f}  {simple_model}")

    model = plr.fit(x, y)
    print("Multiple regression")
    print(f"  R² {model.r_squared:.2f}  {model}")

    plr.plot_features(model).save("each_feature.svg")
    print("Wrote each_feature.svg.")


if __name__ == "__main__":
    main()
