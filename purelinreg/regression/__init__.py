"""Multiple regression, as mathematics: valid input is assumed, and the solution is exact.

Read in this order, after formulas.py:

    expressions.py     transformations of a feature, such as log(x)
    terms.py           the terms of a model, and its design matrix X
    sums.py            the Gram matrix of the terms, which summarizes the rows
    variance.py        the variance of a column, and R²
    least_squares.py   the normal equations, and their solution
    collinearity.py    when that solution is not unique
    independence.py    which terms to keep, when it is not
    minimum_norm.py    the shortest of the solutions, when there are many
    noise.py           columns that hold only rounding errors
    descent.py         an approximate solution by gradient descent
    inversion.py       predictions of y, when the model is fitted to log(y) or the like

gram.py and factorization.py do the linear algebra. Read their module docstrings after
least_squares.py, as far as "The rest is speed".
"""
