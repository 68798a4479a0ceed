"""Gradient descent: minimize the loss by iteration, without solving any equation.

The *loss function* is the mean squared error,  L = Σ(y − ŷ)² / n,  where ŷ = b₀t₀ + b₁t₁ + ...
Its *gradient* is the vector of its partial derivatives:

    ∂L/∂bⱼ = −2·Σ tⱼ·(y − ŷ) / n

Each step moves every coefficient against the gradient, by a multiple called the *learning rate*:

    bⱼ ← bⱼ − rate · ∂L/∂bⱼ

With too small a rate, convergence is slow. With too large a rate, each step overshoots the minimum
by more than the last, and the iteration *diverges*. No single rate suits both a feature in
millions and one in tenths, so we first *standardize* every column to mean 0 and standard
deviation 1, and convert the coefficients back at the end.

Many courses put a ½ in the loss, to cancel the 2 in its gradient. Their loss is then half of ours,
and their learning rate α takes the same steps as our rate α/2.

Least squares does not need any of this. But it is how neural networks are trained, and here the
exact answer is known, so we can measure how close the iteration gets.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

from ..columns.exact import RationalColumn, compute_square_root, dot, to_float
from .variance import compute_mean_square, compute_variance

GRADIENT_TOLERANCE = 1e-10  # on standardized columns, a gradient this small ends the iteration
DIVERGENCE_FACTOR = 100  # so does a loss this many times the initial one

type Vector = Sequence[float]
type Columns = Sequence[RationalColumn]  # a design matrix whose first column is the constant


def minimize_loss(
    X: Sequence[Vector], y: Vector, rate: float, max_steps: int, tolerance: float
) -> tuple[Vector, list[float]]:
    """Return the final coefficients, and the loss at the start and after each step."""
    b: Vector = [0.0] * len(X)
    losses: list[float] = []
    while True:
        e = _compute_residuals(X, y, b)
        losses.append(_compute_mean_product(e, e))
        gradient = [-2 * _compute_mean_product(t, e) for t in X]
        has_converged = max(map(abs, gradient)) <= tolerance
        has_diverged = losses[-1] > DIVERGENCE_FACTOR * losses[0]
        if has_converged or has_diverged or len(losses) > max_steps:
            return b, losses
        b = [b_j - rate * g_j for b_j, g_j in zip(b, gradient, strict=True)]


def minimize_raw_loss(
    X: Columns, y: RationalColumn, rate: float, max_steps: int
) -> tuple[list[Fraction], list[float]]:
    """Return the coefficients and the losses of a descent on the columns in their own units."""
    b, losses = minimize_loss([list(t) for t in X], list(y), rate, max_steps, tolerance=0.0)
    return list(map(Fraction, b)), losses


def minimize_standardized_loss(
    X: Columns, y: RationalColumn, rate: float, max_steps: int
) -> tuple[list[Fraction], list[float]]:
    """Standardized columns have mean 0, so their intercept is 0 and only the slopes are sought."""
    _, *terms = X
    Z = [_standardize_column(t) for t in terms]
    beta, losses = minimize_loss(Z, _standardize_column(y), rate, max_steps, GRADIENT_TOLERANCE)
    s_y = _compute_scale(y)  # each slope is beta × the scale of y / the scale of its term
    slopes = [Fraction(b) * s_y / _compute_scale(t) for b, t in zip(beta, terms, strict=True)]
    intercept = y.compute_mean() - dot(slopes, [t.compute_mean() for t in terms])
    y_variance = to_float(s_y**2, "the loss")
    return [intercept, *slopes], [loss * y_variance for loss in losses]


def compute_curvature_bound(X: Columns, standardize: bool) -> Fraction:
    """Return a bound on the largest eigenvalue λ of XᵀX/n. Any rate below 1/λ converges.

    An *eigenvector* is a direction that the matrix only scales, by its *eigenvalue*. Along it, each
    step multiplies the error of b by 1 − 2·rate·eigenvalue, which must lie between −1 and 1.

    The eigenvalues are positive, and they sum to the *trace*, the sum of the diagonal. That holds
    the columns' mean squares, each of which is 1 after standardizing.
    """
    return Fraction(len(X) - 1 if standardize else sum(map(compute_mean_square, X)))


def compute_distance(
    X: Columns, y: RationalColumn, b: list[Fraction], exact_b: list[Fraction]
) -> Fraction:
    """Return the largest error of a standardized slope, or of the fitted value at the means."""
    errors = [b_j - exact for b_j, exact in zip(b, exact_b, strict=True)]
    slope_errors = [error * _compute_scale(t) for error, t in zip(errors[1:], X[1:], strict=True)]
    error_at_means = dot(errors, [t.compute_mean() for t in X])
    return max(map(abs, [*slope_errors, error_at_means])) / _compute_scale(y)


def _compute_residuals(X: Sequence[Vector], y: Vector, b: Vector) -> Vector:
    e = y
    for b_j, t in zip(b, X, strict=True):
        e = [e_i - b_j * t_i for e_i, t_i in zip(e, t, strict=True)]
    return e


def _compute_mean_product(u: Vector, v: Vector) -> float:
    return math.sumprod(u, v) / len(u)


def _compute_scale(column: RationalColumn) -> Fraction:
    """Return the standard deviation, or 1 for a constant column."""
    return compute_square_root(compute_variance(column)) or Fraction(1)


def _standardize_column(column: RationalColumn) -> Vector:
    return list((column - column.compute_mean()) / _compute_scale(column))
