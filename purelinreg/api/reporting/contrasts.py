"""What a model says about each feature: *contrasts*, or differences between two predictions.

A coefficient can mislead. With bmi:smoker in a model, that of smoker is the difference at a bmi of
0. So we compare two points that differ in one feature, with the others at typical values. If u and
v hold the terms at those points, the contrast is the linear estimate (v − u)·b.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from ...columns.exact import RationalColumn, to_float
from ...columns.typed import NumericColumn
from ...errors import DataError
from ...inference.anova import compare_nested_models
from ...inference.covariance import CovarianceMatrix
from ...inference.estimates import ColumnEstimates, Interval
from ...inference.wald import estimate_contrast, run_joint_test
from ...inputs.dataset import Dataset
from ...inputs.schema import Feature
from ...regression.expressions import LOGARITHMS, Expression
from ...regression.least_squares import solve_normal_equations
from ...regression.terms import CONSTANT, Term
from ...render.text import format_number, get_exponent
from ..analysis.covariance import Covariance, get_covariance_matrix
from ..fitting.solving import FittedModel
from ..plotting.grid import (
    Point,
    Value,
    choose_conditions,
    compute_quantile,
    find_typical_point,
    find_variables,
    format_value,
    sample_range,
    select_in_domain,
    vary_feature,
)

MAX_TURNING_POINTS = 3
YEAR = Fraction(1461, 4)
DAYS_PER_PERIOD = {
    "year": YEAR, "quarter": YEAR / 4, "month": YEAR / 12, "week": Fraction(7), "day": Fraction(1),
    "hour": Fraction(1, 24), "minute": Fraction(1, 1440), "second": Fraction(1, 86400),
}  # fmt: skip


class Change(NamedTuple):
    """A change in one feature."""

    description: str
    start: Value
    end: Value


class FeatureContrast(NamedTuple):
    """The difference in the fitted value that a change makes, given a condition."""

    feature: str
    change: str
    condition: Point  # the values of the features that interact with this one
    estimate: float
    interval: Interval

    @property
    def strength(self) -> float:
        """The absolute t statistic, up to a constant factor."""
        low, high = self.interval
        return abs(self.estimate) / (high - low) if high > low else 0.0


def compute_contrasts(
    fitted: FittedModel, dataset: Dataset, level: float, covariance: Covariance
) -> list[FeatureContrast]:
    typical, contrasts = find_typical_point(dataset), []
    for feature in fitted.features:
        for condition in choose_conditions(fitted, feature.name, dataset, typical):
            point = {**typical, **condition}
            try:
                if not (changes := _choose_changes(fitted, feature, dataset, point)):
                    continue
                D = _build_differences(fitted, feature.name, point, changes)
            except DataError:  # the point is outside the domain of a term such as log(a - b)
                continue
            estimates = _estimate_rows(fitted, D, level, covariance)
            for change, (estimate, interval) in zip(changes, estimates, strict=True):
                contrasts.append(
                    FeatureContrast(feature.name, change.description, condition, estimate, interval)
                )
    return contrasts


def run_group_test(
    fitted: FittedModel, name: str, V: CovarianceMatrix, is_classical: bool
) -> tuple[float, float, int]:
    """Return F, p and the degrees of freedom for the hypothesis that no levels of `name` differ.

    It requires a model in which the feature has a main effect, and there is an intercept or the
    feature replaces it. The smaller model omits every term that involves the feature.
    """
    solution = fitted.solution
    R = {j: {j: Fraction(1)} for j, term in enumerate(solution.terms) if name in term.features}
    first, *others = [
        j for j in R if solution.terms[j].effect == Term(Expression.from_feature(name))
    ]
    if 1 + len(others) == len(fitted.levels[name]):  # each level has an intercept of its own
        del R[first]
        R |= {j: {j: Fraction(1), first: Fraction(-1)} for j in others}
    if not is_classical:
        return *run_joint_test(V, list(R.values()), [Fraction(0)] * len(R)), len(R)
    # The classical Wald test equals the comparison of two fits, which needs no inverse.
    terms = [term for term in solution.terms if term and name not in term.features]
    smaller = solve_normal_equations(solution.sums, [CONSTANT, *terms])
    return *compare_nested_models(smaller, solution).run_f_test(solution.rss, solution.df), len(R)


def find_testable_groups(fitted: FittedModel) -> list[str]:
    """Return the features of three or more levels, to which `run_group_test` applies."""
    formula = fitted.formula
    names = [
        name for name in fitted.levels if Term(Expression.from_feature(name)) in formula.effects
    ]
    names = names if formula.has_intercept else [n for n in formula.features if n in names][:1]
    return [n for n in names if len(fitted.levels[n]) > 2 and _has_common_effects(fitted, n)]


def _has_common_effects(fitted: FittedModel, name: str) -> bool:
    """In y ~ g + g:x, omitting g would omit x too, and so reject groups that share one slope."""
    effects = {CONSTANT, *fitted.formula.effects}
    return all(Term(*(v for v in e if name not in v.features)) in effects for e in effects)


def _build_differences(
    fitted: FittedModel, name: str, point: Point, changes: Sequence[Change]
) -> list[RationalColumn]:
    """Return the matrix that has a row v − u for each of `changes` in the feature `name`."""
    _, starts, ends = zip(*changes, strict=True)
    X_start, X_end = (
        fitted.build_design_matrix(vary_feature(point, name, values), len(values))
        for values in (starts, ends)
    )
    return [v - u for u, v in zip(X_start, X_end, strict=True)]


def _estimate_rows(
    fitted: FittedModel, D: Sequence[RationalColumn], level: float, covariance: Covariance
) -> list[tuple[float, Interval]]:
    """Return d·b and its confidence interval, for each row d of D."""
    estimates = ColumnEstimates(fitted.solution, D)
    if covariance.kind == "classical":
        return list(zip(estimates.values, estimates.compute_intervals(level), strict=True))
    V, intervals = get_covariance_matrix(covariance), []
    for row in zip(*(column.to_fractions() for column in D), strict=True):
        d = {j: entry for j, entry in enumerate(row) if entry}
        low, high = estimate_contrast(V, d).compute_interval(level) if V else (None, None)
        intervals.append((to_float(low, "an interval"), to_float(high, "an interval")))
    return list(zip(estimates.values, intervals, strict=True))


def _choose_changes(
    fitted: FittedModel, feature: Feature, dataset: Dataset, point: Point
) -> list[Change]:
    """Return a step, if its contrast is the same from any start, and otherwise specific changes."""
    name, column = feature.name, dataset.features[feature.name]
    pairs: list[tuple[Value, Value]]
    if not isinstance(column, NumericColumn):
        levels, counts = fitted.levels[name], Counter(column)
        # Every contrast with a rare level is imprecise, so the reference is the most common one.
        is_chosen = len(levels) == 2 or dict(fitted.formula.factors).get(name)
        reference = levels[0] if is_chosen else max(levels, key=counts.__getitem__)
        pairs = [(reference, level) for level in levels if level != reference]
    elif len(set(column)) == 2 and not feature.is_date:  # such as no and yes, coded as 0 and 1
        pairs = [column.get_range()]
    elif steps := _choose_steps(fitted, feature, column):
        return steps
    else:
        pairs = list(pairwise(_choose_breakpoints(fitted, name, column, point)))
    return [
        Change(
            f"Changing {name} from {format_value(fitted, name, a)} "
            f"to {format_value(fitted, name, b)}",
            a,
            b,
        )
        for a, b in pairs
    ]


def _choose_steps(fitted: FittedModel, feature: Feature, column: NumericColumn) -> list[Change]:
    name, variables = feature.name, find_variables(fitted, feature.name)
    x, extent = Expression.from_feature(name), feature.high - feature.low
    if any(effect.features.count(name) > 1 for effect in fitted.formula.effects):
        return []
    if variables == {x} and feature.is_date:
        periods = _choose_periods(column, extent)
        return [
            Change(f"Increasing {name} by 1 {p}", Fraction(0), DAYS_PER_PERIOD[p]) for p in periods
        ]
    if variables == {x}:
        natural = Fraction(10) ** get_exponent(extent / 2 or 1)  # a round step within the data
        steps = (
            [natural] if natural < 1 else [Fraction(1), natural] if natural > 10 else [Fraction(1)]
        )
        unit = {"": "", "%": " percentage points"}.get(feature.unit, f" {feature.unit}")
        return [
            Change(f"Increasing {name} by {format_number(step)}{unit}", Fraction(0), step)
            for step in steps
        ]
    if variables <= set(map(x.apply_function, LOGARITHMS)) and not feature.is_date:
        for percent in 10, 1:
            ratio = 1 + Fraction(percent, 100)
            if feature.low * ratio**2 <= feature.high:  # the data span two such steps
                return [Change(f"Increasing {name} by {percent}%", Fraction(1), ratio)]
    return []


def _choose_periods(column: NumericColumn, extent: Fraction) -> list[str]:
    """Return the usual spacing of the dates, and a longer period if the data span two of those."""
    intervals = sorted(b - a for a, b in pairwise(sorted(set(column)))) or [0]
    spacing = intervals[len(intervals) // 2] * 1.1  # February counts as a month too
    short = next((period for period, days in DAYS_PER_PERIOD.items() if days <= spacing), "second")
    candidates = (p for p in ("year", "month", "day", "hour") if 2 * DAYS_PER_PERIOD[p] <= extent)
    long = next(candidates, short)
    return [short, long] if DAYS_PER_PERIOD[long] > 3 * DAYS_PER_PERIOD[short] else [short]


def _choose_breakpoints(
    fitted: FittedModel, name: str, column: NumericColumn, point: Point
) -> list[Fraction]:
    """Split the range of a curve at its turning points or, if none or too many, at the median."""
    values = select_in_domain(fitted, point, name, sample_range(fitted, name, column))
    if len(values) < 2:
        return []
    y_hat = fitted.compute_fitted_values(vary_feature(point, name, values), len(values))
    signs = (y_hat[1:] - y_hat[:-1]).get_signs()
    turning_points = [values[i] for i, (a, b) in enumerate(pairwise(signs), start=1) if a != b]
    low, high, median = values[0], values[-1], compute_quantile(column, 0.5)
    if 0 < len(turning_points) <= MAX_TURNING_POINTS:
        return [low, *turning_points, high]
    middle = median if low < median < high else (low + high) / 2
    return select_in_domain(fitted, point, name, [low, middle, high])
