"""The residual analysis behind `diagnose`, `plot_residuals`, `report` and a robust covariance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from ...errors import DataError
from ...inference.influence import Influence, Residuals, compute_influence
from ...inputs.dataset import Dataset
from ...regression.terms import TARGET
from ...render.text import format_count, format_lines, format_list
from ..fitting.equation import RELATIVE_ROUNDING_TOLERANCE
from ..fitting.evaluation import evaluate_target
from ..fitting.solving import FittedModel
from .notes import NO_DEGREES_OF_FREEDOM

PERFECT_FIT = "the fit is perfect, so there are no residuals to examine"
# Rows that were fitted as decimals may be passed as floats, which changes the RSS slightly.
RSS_TOLERANCE = Fraction(1, 10**6)


@dataclass(frozen=True)
class ResidualAnalysis:
    """The residuals of the fitted rows. Only `all_rows` includes those of weight 0."""

    fitted: FittedModel
    all_rows: Dataset
    dataset: Dataset
    row_labels: Sequence[int]  # line numbers for a file, and otherwise indices
    residuals: Residuals

    @cached_property
    def why_undefined(self) -> str | None:
        """If set, the leverage is the only measure of `influence` that is defined."""
        if not self.fitted.solution.df:
            return NO_DEGREES_OF_FREEDOM
        return PERFECT_FIT if self.fitted.is_perfect else None

    @cached_property
    def influence(self) -> Influence:
        """Computed on first use, because a robust covariance needs only `residuals`."""
        if self.why_undefined:
            return Influence(list(self.residuals.h), *[[math.nan] * len(self.row_labels)] * 4)
        return compute_influence(self.residuals)

    def format_rows(self, indices: Sequence[int]) -> str:
        labels = [self.row_labels[i] for i in indices]
        if self.dataset.y.metadata.lines is not None:
            return format_lines(labels)
        return f"{'index' if len(labels) == 1 else 'indices'} {format_list(labels)}"


def analyze_residuals(fitted: FittedModel, rows: Dataset) -> ResidualAnalysis:
    """Return the analysis of `rows`. Raise DataError unless the model was fitted on them."""
    dataset = rows.drop_zero_weight_rows()
    row_labels = dataset.y.metadata.lines or rows.find_positive_weight_rows()
    X = fitted.build_design_matrix(dataset.features, len(dataset.y))
    y = evaluate_target(fitted.formula.target, dataset.y)
    residuals = Residuals(fitted.solution, X, y, dataset.weights)
    _validate_fitted_rows(fitted, residuals)
    return ResidualAnalysis(fitted, rows, dataset, row_labels, residuals)


def _validate_fitted_rows(fitted: FittedModel, residuals: Residuals) -> None:
    if fitted.sums.is_weighted and residuals.w is None:
        raise DataError("The model was fitted with weights. Pass the same weights= here.")
    rss, sums = fitted.solution.rss, fitted.solution.sums
    tolerance = RSS_TOLERANCE * rss + RELATIVE_ROUNDING_TOLERANCE**2 * sums.get_sum(TARGET, TARGET)
    if len(residuals.e) != sums.n or abs(residuals.squares.compute_sum() - rss) > tolerance:
        arguments = "x and y" if residuals.w is None else "x, y and weights"
        raise DataError(
            f"{arguments} are not the {format_count(fitted.sums.n, 'row')} that the model was "
            "fitted on, and residual analysis applies only to those. Pass the training rows."
        )
