"""Property-based testing: Hypothesis finds and shrinks data on which the sum formula fails.

It needs Hypothesis:  pip install ".[hypothesis]"
Run it with:  python -m examples.find_a_float_bug
"""

from hypothesis import given, settings

import purelinreg as plr
from purelinreg import strategies
from purelinreg.testing import assert_least_squares

# Generate the same examples on every run, and report only the minimal failing example.
deterministic = settings(derandomize=True, deadline=None, report_multiple_bugs=False)


@deterministic
@given(strategies.datasets())
def test_two_pass_formula(points):
    slope, intercept = plr.deviation_formula(points.x, points.y, number=float)
    assert_least_squares(points.x, points.y, slope=slope, intercept=intercept)


@deterministic
@given(strategies.large_offsets())
def test_sum_formula(points):
    slope, intercept = plr.sum_formula(points.x, points.y, number=float)
    assert_least_squares(points.x, points.y, slope=slope, intercept=intercept)


def main():
    test_two_pass_formula()
    print("The two-pass formula passes.")
    try:
        test_sum_formula()
    except (AssertionError, plr.NoUniqueAnswerError) as error:
        print("The sum formula fails.", error.__notes__[0], error, sep="\n")
    else:
        print("No failure of the sum formula was found.")


if __name__ == "__main__":
    main()
