"""`summary`: the coefficient table. inference/estimates.py has the mathematics."""

import math
from fractions import Fraction
from numbers import Integral
from typing import Any

from ...columns.exact import compute_square_root, to_float
from ...columns.names import find_matching_names
from ...errors import RegressionError
from ...inference.anova import run_overall_f_test
from ...inference.covariance import CovarianceMatrix
from ...inference.estimates import LinearEstimate
from ...inference.likelihood import compute_information_criteria
from ...inference.wald import estimate_coefficients, run_joint_test
from ...inputs.validation import validate_level
from ...render.document import Block, TableBlock
from ...render.records import Record, Result
from ...render.text import (
    format_count,
    format_number,
    format_p_statement,
    format_p_value,
    format_percent,
    format_r_squared,
)
from ..fitting.model import Model, unwrap_model
from ..fitting.solving import FittedModel
from .arguments import find_term
from .covariance import Covariance, get_covariance_matrix, resolve_covariance
from .notes import describe_perfect_fit, describe_scale


def summary(
    model: Model, *, level: float = 0.95, covariance: Covariance | str | None = None
) -> Summary:
    """Return the standard errors, t tests and confidence intervals of `model`, as R does.

    `level` is the confidence level, and `covariance` is a kind, such as "HC3", or a result of
    `compute_covariance`; the default is the classical one. Raises RegressionError if an argument
    is invalid, and DataError if a robust kind is named for a model that has no rows.

    >>> from purelinreg import fit
    >>> slope = summary(fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])).terms["x"]
    >>> slope.estimate, round(slope.standard_error, 4), round(slope.p, 4)
    (1.0, 0.3266, 0.0549)
    """
    fitted, level = unwrap_model(model), validate_level(level)
    solution = fitted.solution
    s = compute_square_root(solution.residual_variance) if solution.df else None
    covariance = resolve_covariance(model, covariance)
    V = get_covariance_matrix(covariance)
    estimates = estimate_coefficients(V) if V else [None] * len(solution.b)
    rows = zip(fitted.term_names, solution.b, estimates, strict=True)
    f = f_p = math.nan
    if covariance.kind == "classical":
        f, f_p = run_overall_f_test(solution)  # which equals the Wald test, and needs no inverse
    elif V and solution.model_df:
        slopes = [{j: Fraction(1)} for j, term in enumerate(solution.terms) if term]
        f, f_p = run_joint_test(V, slopes, [Fraction(0)] * len(slopes))
    return Summary(
        terms=Estimates(_build_row(name, b, estimate, level) for name, b, estimate in rows),
        n=fitted.sums.n,
        residual_df=solution.df,
        residual_standard_error=to_float(s, "the residual standard error"),
        r_squared=to_float(solution.r_squared, "R²"),
        adjusted_r_squared=to_float(solution.adjusted_r_squared, "adjusted R²"),
        f=f,
        f_p=f_p,
        level=level,
        r_squared_name=fitted.r_squared_name,
        **compute_information_criteria(solution)._asdict(),
        covariance=covariance.kind,
        notes=tuple(_collect_notes(fitted, covariance, V, f)),
        _model_df=solution.model_df,
    )


class Estimate(Record):
    """One row of the coefficient table. An undefined value is nan."""

    name: str
    estimate: float
    standard_error: float
    t: float
    p: float
    low: float
    high: float


class Estimates(tuple[Estimate, ...]):
    """The rows of the coefficient table: a tuple that a term's name also indexes."""

    __slots__ = ()

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            key = find_term(key, [row.name for row in self])
        elif isinstance(key, bool) or not isinstance(key, (slice, Integral)):
            raise RegressionError(f"terms takes a term's name or an index; got {key!r:.60}.")
        return super().__getitem__(key if isinstance(key, slice) else int(key))

    def __contains__(self, item: object) -> bool:
        if isinstance(item, str):
            return bool(find_matching_names(item, [row.name for row in self]))
        return super().__contains__(item)


class Summary(Result):
    """The coefficient table, and the statistics of the whole model. An undefined value is nan."""

    terms: Estimates  # the intercept first
    n: int
    residual_df: int
    residual_standard_error: float  # s = √(RSS / df), whereas the RMSE is √(RSS / n)
    r_squared: float
    adjusted_r_squared: float
    f: float  # for all the terms but the intercept, jointly
    f_p: float
    level: float
    r_squared_name: str
    log_likelihood: float
    aic: float
    bic: float
    covariance: str  # its kind
    notes: tuple[str, ...]
    _model_df: int

    def _get_blocks(self) -> list[Block]:
        level, is_normal = format_percent(self.level), self.covariance == "unscaled"
        error = (
            "std. error" if self.covariance == "classical" else f"std. error ({self.covariance})"
        )
        header = [
            "term",
            "estimate",
            error,
            "z" if is_normal else "t",
            "p",
            f"{level} low",
            f"{level} high",
        ]
        residuals = (
            f"Residual standard error {format_number(self.residual_standard_error)} on "
            f"{format_count(self.residual_df, 'degree')} of freedom."
        )
        r_squared = (
            f"{self.r_squared_name} {format_r_squared(self.r_squared)}, "
            f"adjusted {format_r_squared(self.adjusted_r_squared)}. "
        )
        f_test = format_f_test(
            self.f, self.f_p, self._model_df, None if is_normal else self.residual_df
        )
        ell, aic, bic = map(format_number, (self.log_likelihood, self.aic, self.bic))
        criteria = f"Log-likelihood {ell}, AIC {aic}, BIC {bic}."
        table = TableBlock(header, list(map(_format_row, self.terms)))
        return [table, residuals, r_squared + f_test, criteria, *self.notes]


def format_f_test(f: float, p: float, df: int, residual_df: int | None) -> str:
    """Return the test as a sentence. With a `residual_df` of None, df·F has the χ² distribution."""
    if math.isnan(f):
        return "F is undefined."
    if residual_df is None:
        statistic = f"χ² = {format_number(df * f, 4)} on {format_count(df, 'degree')}"
    else:
        statistic = f"F = {format_number(f, 4)} on {df} and {residual_df:,} degrees"
    return f"{statistic} of freedom, {format_p_statement(p)}."


def _collect_notes(
    fitted: FittedModel, covariance: Covariance, V: CovarianceMatrix | None, f: float
) -> list[str]:
    notes = [*describe_scale(fitted), *covariance.notes]
    if covariance.kind != "unscaled":
        notes += describe_perfect_fit(fitted)
    if covariance.kind != "classical":
        notes.append(
            f"Standard errors, tests and coefficient intervals use the {covariance.kind} "
            "covariance. Intervals for predictions remain classical."
        )
    if V and V.scale and fitted.solution.model_df and math.isnan(f):
        notes.append(
            "F is undefined because the covariance matrix is singular: some combination of the "
            "coefficients depends only on rows whose residuals are 0."
        )
    if fitted.solution.sums.log_weight_sum is None:
        notes.append(
            "The log-likelihood is undefined because version 1 of the saved format lacks the "
            "logarithms of the weights. Fit the model again."
        )
    return notes


def _build_row(name: str, b: Fraction, estimate: LinearEstimate | None, level: float) -> Estimate:
    description = f"the estimate for {name}"
    if estimate is None:
        return Estimate(name, to_float(b, description), *[math.nan] * 5)
    exact = b, estimate.standard_error, *estimate.compute_interval(level)
    value, standard_error, low, high = (to_float(each, description) for each in exact)
    return Estimate(name, value, standard_error, *estimate.run_t_test(), low, high)


def _format_row(row: Estimate) -> list[str]:
    numbers = map(format_number, (row.estimate, row.standard_error, row.low, row.high))
    estimate, standard_error, low, high = numbers
    test = format_number(row.t, 4), format_p_value(row.p)
    return [row.name, estimate, standard_error, *test, low, high]
