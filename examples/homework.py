"""A correct submission for autograder.py: multiple regression by batch gradient descent."""

import numpy


def fit_regression(X, y):
    """Return [b0, b1, ...] for the matrix X and the vector y, rounded to four decimals."""
    design_matrix = numpy.column_stack([numpy.ones(len(y)), X])
    b = numpy.zeros(design_matrix.shape[1])
    for _ in range(5000):
        b -= 0.01 * design_matrix.T @ (design_matrix @ b - y) / len(y)
    return b.round(4).tolist()
