"""Catastrophic cancellation: add a growing offset to the x values of five points.

The exact slope stays 1, but the sum formula in floating point loses every digit of it.
Run it with:  python -m examples.floats_going_wrong
"""

import purelinreg as plr

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]


def format_float_slope(formula, x):
    try:
        return f"{formula(x, Y, number=float).slope:.6g}"
    except plr.NoUniqueAnswerError:  # the denominator was rounded to zero
        return "undefined"


def print_row(*cells):
    print("".join(f"{cell:>20}" for cell in cells))


def main():
    print_row("offset", "sum formula", "deviation formula", "sum formula")
    print_row("of x", "in floats", "in floats", "in fractions")
    for offset in [0, *(10**power for power in range(6, 12))]:
        x = [offset + value for value in X]
        print_row(
            f"{offset:,}",
            format_float_slope(plr.sum_formula, x),
            format_float_slope(plr.deviation_formula, x),
            str(plr.sum_formula(x, Y).slope),
        )


if __name__ == "__main__":
    main()
