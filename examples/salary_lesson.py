"""The classic first lesson, on synthetic salaries: split, fit, predict and score.

It is done twice, with the scikit-learn API and then from the formulas, and the results agree.
Run it with:  python -m examples.salary_lesson
"""

from math import sqrt
from pathlib import Path
from statistics import mean

import purelinreg as plr


def main():
    table = plr.read_csv(Path(__file__).with_name("salaries.csv"))
    x_train, x_test, y_train, y_test = plr.train_test_split(
        table["Years"], table["Salary"], test_size=0.2, random_state=42
    )
    fit_with_estimator(x_train, x_test, y_train, y_test)
    fit_with_formulas(x_train, x_test, y_train, y_test)

    model = plr.fit(x_train, y_train)
    plr.plot_fit(model, test=(x_test, y_test)).save("salary_lesson.svg")
    print("Wrote salary_lesson.svg.")


def fit_with_estimator(x_train, x_test, y_train, y_test):
    regressor = plr.LinearRegression().fit(x_train, y_train)
    y_predicted = regressor.predict(x_test)
    print_results(
        "With LinearRegression",
        slope=regressor.coef_[0],
        intercept=regressor.intercept_,
        prediction=regressor.predict([[10]])[0],
        mae=plr.mean_absolute_error(y_test, y_predicted),
        rmse=plr.root_mean_squared_error(y_test, y_predicted),
        r_squared=plr.r2_score(y_test, y_predicted),
    )


def fit_with_formulas(x_train, x_test, y_train, y_test):
    x_mean, y_mean = mean(x_train), mean(y_train)
    sxy = sum((x - x_mean) * (y - y_mean) for x, y in zip(x_train, y_train, strict=True))
    sxx = sum((x - x_mean) ** 2 for x in x_train)
    slope = sxy / sxx
    intercept = y_mean - slope * x_mean

    residuals = [y - (slope * x + intercept) for x, y in zip(x_test, y_test, strict=True)]
    mse = mean(e**2 for e in residuals)
    test_mean = mean(y_test)
    print_results(
        "With the formulas",
        slope=slope,
        intercept=intercept,
        prediction=slope * 10 + intercept,
        mae=mean(abs(e) for e in residuals),
        rmse=sqrt(mse),
        r_squared=1 - mse / mean((y - test_mean) ** 2 for y in y_test),
    )


def print_results(title, *, slope, intercept, prediction, mae, rmse, r_squared):
    print(title)
    print(f"  Salary = {slope:.2f} * Years + {intercept:.2f}")
    print(f"  prediction at 10 years: {prediction:.2f}")
    print(f"  on the test set: MAE {mae:.2f}, RMSE {rmse:.2f}, R² {r_squared:.4f}")


if __name__ == "__main__":
    main()
