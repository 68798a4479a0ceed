"""Suggest a formula or an option for a violated assumption, if the data allow one."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from ...columns.exact import RationalColumn, dot
from ...columns.typed import NumericColumn
from ...errors import RegressionError
from ...inference.influence import MIN_UNIT_LEVERAGE
from ...inputs.dataset import Dataset, ModelInput
from ...inputs.notation import format_expression
from ...limits import MAX_DEGREE, MAX_TERMS
from ...regression.expressions import Expression
from ...regression.terms import Formula, Term
from ..analysis.residuals import ResidualAnalysis
from ..fitting.solving import fit_model

MAX_SAMPLE_SIZE = 1000  # evenly spaced rows, which are enough to rank the candidates
MAX_PAIRED_FEATURES = 8
RESIDUAL_PRECISION_BITS = 60
MIN_RESIDUAL_DF = 3
MAX_SKIPPED_ROWS = 3


def suggest_log_target(analysis: ResidualAnalysis) -> Formula | None:
    """Errors that grow with y, or are skewed, are often well behaved on the scale of log(y).

    Not without an intercept, where the new model would predict y = 1 at the origin.
    """
    formula, (min_y, _) = analysis.fitted.formula, analysis.all_rows.y.get_range()
    if not formula.target.is_feature or not formula.has_intercept or min_y <= 0:
        return None
    return formula._replace(target=formula.target.apply_function("log"))


def suggest_robust_kind(analysis: ResidualAnalysis) -> str:
    """Return HC3, unless a leverage of 1 makes it undefined."""
    return "HC1" if analysis.residuals.find_interpolated_rows() else "HC3"


def suggest_skipped_lines(analysis: ResidualAnalysis, indices: Sequence[int]) -> list[int]:
    """Return the file lines of a few rows, if the model can be fitted without them.

    Rows can determine a coefficient on their own only if their leverages sum to 1 or more.
    """
    leverage = sum(analysis.influence.leverage[i] for i in indices)
    is_few = len(indices) <= min(MAX_SKIPPED_ROWS, analysis.fitted.solution.df - 1)
    if analysis.dataset.y.metadata.lines and is_few and leverage < MIN_UNIT_LEVERAGE:
        return [analysis.row_labels[i] for i in indices]
    return []


def is_variance_increasing(analysis: ResidualAnalysis) -> bool:
    """Return whether the size of the residuals has a positive covariance with the fitted values."""
    y_hat = analysis.residuals.y_hat.truncate_precision(RESIDUAL_PRECISION_BITS)
    sizes = RationalColumn.from_floats(list(map(abs, analysis.influence.scaled)))
    return dot(sizes, y_hat) > sizes.compute_sum() * y_hat.compute_mean()


def is_right_skewed(analysis: ResidualAnalysis) -> bool:
    return sum(e**3 for e in analysis.influence.scaled) > 0


def remove_feature(formula: Formula, name: str) -> Formula:
    """Return the formula without a feature, or without an expression such as I(a / b)."""

    def is_removed(variable: Expression) -> bool:
        return set(variable.features) == {name} or format_expression(variable) == name

    return formula._replace(
        effects=tuple(e for e in formula.effects if not any(map(is_removed, e)))
    )


def suggest_nonlinear_effect(analysis: ResidualAnalysis) -> Formula | None:
    """Return the formula plus the one power or interaction that best predicts its residuals."""
    formula, solution, e = analysis.fitted.formula, analysis.fitted.solution, analysis.residuals.e
    if solution.df < MIN_RESIDUAL_DF or len(solution.terms) > MAX_TERMS // 2:
        return None
    indices = range(0, len(e), len(e) // MAX_SAMPLE_SIZE + 1)
    target = NumericColumn.from_column(e.take(indices).truncate_precision(RESIDUAL_PRECISION_BITS))
    sample = analysis.dataset.take(indices)._replace(y=target)
    scores = {c[-1]: _score_candidate(c, sample) for c in _generate_candidates(formula)}
    if max(scores.values(), default=0) <= 0:
        return None
    best = max(scores, key=scores.__getitem__)
    return formula._replace(effects=tuple(sorted([*formula.effects, best], key=len)))


def _generate_candidates(formula: Formula) -> Iterator[tuple[Term, ...]]:
    """Yield each effect that could be added, preceded by its lower-order effects."""
    main = [v for effect in formula.effects if len(effect) == 1 for v in effect if v.exponent == 1]
    for x in main:
        powers = [Term(x.raise_to_power(k)) for k in range(1, MAX_DEGREE + 1)]
        if degree := next((k for k, power in enumerate(powers) if power not in formula.effects), 0):
            yield tuple(powers[: degree + 1])
    for a, b in combinations(main[:MAX_PAIRED_FEATURES], 2):
        if a.features != b.features and Term(a, b) not in formula.effects:
            yield Term(a), Term(b), Term(a, b)


def _score_candidate(effects: tuple[Term, ...], sample: Dataset) -> float:
    """Return the R² of the residuals on `effects`, less its expected value under chance."""
    formula = Formula(Expression.from_feature("residual"), effects)
    features = {name: sample.features[name] for name in formula.features}
    try:
        solution = fit_model(ModelInput(formula, sample._replace(features=features))).solution
    except RegressionError:  # such as the square of a categorical feature
        return 0.0
    return float(solution.r_squared or 0) - solution.model_df / (len(sample.y) - 1)
