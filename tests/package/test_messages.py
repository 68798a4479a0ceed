"""The complete text of representative error messages.

Every other test checks only the exception type and the names and values in a message, so a change
of wording changes only this table.
"""

import math

import pytest
from support import X, Y, parse_csv

import purelinreg as plr
from purelinreg.testing import assert_least_squares

LINE = plr.fit(X, Y)
TABLE = {"u": X, "v": [3, 1, 4, 1, 5], "y": Y}
MESSAGES = {
    "different lengths": (
        lambda: plr.fit([1, 2, 3], [1, 2]),
        plr.DataError,
        "The lengths differ: x has 3, the target y has 2. Each must have one value per row.",
    ),
    "empty columns": (
        lambda: plr.r2_score([], []),
        plr.DataError,
        "y_true and y_pred are empty; they must have at least one row.",
    ),
    "a non-finite value": (
        lambda: plr.fit([1, 2, 3], [3, math.nan, 7]),
        plr.DataError,
        "y at index 1 is nan, a missing or non-finite (NaN or inf) value. Replace it, or drop "
        "its row.",
    ),
    "a string among numbers": (
        lambda: plr.sum_formula([1, 2, "three"], [1, 2, 3]),
        plr.DataError,
        "x at index 2 is 'three'; expected a number. A column must hold one value per row: all "
        "numbers, all dates or all text.",
    ),
    "an unordered container": (
        lambda: plr.fit({1, 2}, [1, 2]),
        plr.DataError,
        "x must be a sequence with one value per row; got set.",
    ),
    "a missing value in a file": (
        lambda: plr.fit(parse_csv("x,y\n1,2\n2,\n3,5\n"), formula="y ~ x"),
        plr.DataError,
        "y on line 3 is missing. Fill it in, or drop its row. To drop every row that the model "
        'cannot use: table.drop_missing("x", "y")',
    ),
    "a negative weight": (
        lambda: plr.fit(X, Y, weights=[1, 1, -1, 1, 1]),
        plr.DataError,
        "weights at index 2 is negative; weights must be 0 or more.",
    ),
    "too few rows": (
        lambda: plr.fit(X, Y, degree=5),
        plr.NoUniqueAnswerError,
        "The model has 6 coefficients and requires at least as many rows; x and y have too few:"
        " 5 rows. Add rows, remove features or reduce degree.",
    ),
    "a constant feature": (
        lambda: plr.fit({"dose": [7] * 5}, Y),
        plr.NoUniqueAnswerError,
        "dose has the same value in every fitted row: it is constant, so its coefficient is not"
        " identifiable. Remove it, or add rows in which it differs. A column of ones is not "
        "needed: the intercept is built in.",
    ),
    "collinear features": (
        lambda: plr.fit({"u": X, "v": [2 * u for u in X]}, Y),
        plr.NoUniqueAnswerError,
        "u and v are collinear: v is a linear combination of the other terms, so their "
        "coefficients are not identifiable. Remove one of them.",
    ),
    "features collinear within rounding error": (
        lambda: plr.fit({"u": X, "v": [u / 7 for u in X]}, Y),
        plr.NoUniqueAnswerError,
        "u and v are collinear: v is a linear combination of the other terms, to within "
        "rounding, so their coefficients are not identifiable. Remove one of them.",
    ),
    "a column of identifiers": (
        lambda: plr.fit({"name": list("abcde")}, Y),
        plr.NoUniqueAnswerError,
        "name has 5 distinct values in 5 rows, so it appears to hold names or IDs, not "
        "categories (the limit is 300 terms). Remove it, or group its values into a few levels."
        " If they are dates, give their format when reading the file.",
    ),
    "a degree above the limit": (
        lambda: plr.fit(X, Y, degree=21),
        plr.LimitError,
        "degree must be an integer from 1 to the limit of 20; got 21.",
    ),
    "a result that overflows": (
        lambda: plr.mean_squared_error([1e200], [0]),
        plr.LimitError,
        "The magnitude of the MSE is too large for a float, whose limit is about 1.8e308. "
        "Rescale the data, for example by changing its units.",
    ),
    "a syntax error in a formula": (
        lambda: plr.fit(TABLE, formula="y ~ u +* v"),
        plr.RegressionError,
        'In the formula, at character 8 ("y ~ u +>>>* v"): expected the name of a column. Join '
        "terms with + - : or *, put arithmetic in I(), and put a name with spaces or operators "
        "between backticks.",
    ),
    "an unknown column in a formula": (
        lambda: plr.fit(TABLE, formula="y ~ uu"),
        plr.DataError,
        "In the formula, at character 5 (\"y ~ >>>uu\"): there is no column named 'uu'. Did you "
        "mean 'u'? The columns are 'u', 'v' and 'y'.",
    ),
    "a value outside the domain of log": (
        lambda: plr.fit([0, 1, 2], [1, 2, 4], formula="y ~ log(x)"),
        plr.DataError,
        "x at index 0 is 0, where log(x) is undefined. Correct the value, drop its row, or use "
        "another function.",
    ),
    "an unknown level": (
        lambda: plr.fit({"region": ["north", "south"]}, [1, 2]).predict("west"),
        plr.DataError,
        "region is 'west', a level that is in none of the fitted rows. The known levels are "
        "'north' and 'south'.",
    ),
    "the slope of several terms": (
        lambda: plr.fit(X, Y, degree=2).slope,
        plr.RegressionError,
        "The model has no single slope, but one for each of x and x^2. Use model.coefficients.",
    ),
    "an invalid level": (
        lambda: plr.summary(LINE, level=95),
        plr.RegressionError,
        "level must be between 0 and 1, exclusive; got 95. For a 95% interval, pass level=0.95.",
    ),
    "an invalid test_size": (
        lambda: plr.train_test_split(X, test_size=1.5),
        plr.RegressionError,
        "test_size must be a proportion between 0 and 1, such as 0.2, or an integer row count; "
        "got 1.5.",
    ),
    "too many folds": (
        lambda: plr.cross_validate(X, Y, folds=6),
        plr.RegressionError,
        "folds must be an integer from 2 to the row count, 5; got 6.",
    ),
    "models that are not nested": (
        lambda: plr.anova(plr.fit(TABLE, formula="y ~ v"), plr.fit(TABLE, formula="y ~ u + u^2")),
        plr.RegressionError,
        "The models are not nested: one has v, which the other lacks. Add that to the larger "
        "model, or compare the two by cross_validate. If the smaller model restricts the larger"
        " one's coefficients, test that restriction with run_wald_test.",
    ),
    "a diagnosis of other rows": (
        lambda: plr.diagnose(LINE, X[:4], Y[:4]),
        plr.DataError,
        "x and y are not the 5 rows that the model was fitted on, and residual analysis applies"
        " only to those. Pass the training rows.",
    ),
    "a non-finite value in a running line": (
        lambda: plr.RunningLine().add(1, math.inf),
        ValueError,
        "x and y must each be an int or a finite float; got inf.",
    ),
    "an incorrect slope": (
        lambda: assert_least_squares(X, Y, slope=1.1),
        AssertionError,
        "Not the least-squares solution.\n"
        "  slope: got 1.1, exact 1 (0 digits correct; error 0.1, allowed 2.1e-12)",
    ),
}


@pytest.mark.parametrize("name", MESSAGES)
def test_the_complete_message(name):
    call, exception_type, expected = MESSAGES[name]
    with pytest.raises(exception_type) as exception_info:
        call()
    assert str(exception_info.value) == expected
