"""`run_wald_test`. inference/wald.py has the mathematics."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from ...columns.coercion import is_sequence, to_list, to_rational_column
from ...columns.exact import FLOAT_ROUNDING_ERROR, to_float
from ...errors import LimitError, RegressionError
from ...inference.covariance import Contrast
from ...inference.estimates import ALTERNATIVES
from ...inference.wald import (
    are_nearly_dependent,
    estimate_contrast,
    evaluate_contrast,
    run_joint_test,
)
from ...inputs.validation import to_exact_number, validate_level
from ...limits import MAX_TERMS
from ...render.document import Block
from ...render.records import Result
from ...render.text import (
    format_count,
    format_interval,
    format_list,
    format_number,
    format_p_statement,
    format_percent,
    format_sum,
)
from ..fitting.model import Model, unwrap_model
from .arguments import find_term, validate_choice
from .covariance import Covariance, get_covariance_matrix, resolve_covariance
from .notes import describe_perfect_fit
from .summary import format_f_test


def run_wald_test(
    model: Model,
    contrasts: Mapping[str, Any] | Sequence[Mapping[str, Any]],
    value: Any = 0,
    *,
    alternative: str = "two-sided",
    covariance: Covariance | str | None = None,
    level: float = 0.95,
) -> WaldTest:
    """Test the null hypothesis that a linear combination of the coefficients equals `value`.

    `contrasts` maps term names of `model` to multipliers: {"a": 1, "b": -1} is the coefficient of a
    minus that of b. A list of them is tested jointly, and `value` may then be a list too.
    `alternative` is "two-sided", "less" or "greater". `covariance` is as for `summary`, and `level`
    is the confidence level of the two-sided interval.

    >>> from purelinreg import fit
    >>> model = fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
    >>> test = run_wald_test(model, {"x": 1}, value=0.5, alternative="greater")
    >>> test.estimate, round(test.t, 4), round(test.p, 4)
    (1.0, 1.5309, 0.1116)

    Raises DataError for an unknown term, and RegressionError for any other invalid argument.
    """
    fitted, level = unwrap_model(model), validate_level(level)
    R = _convert_contrasts(contrasts, fitted.term_names)
    values = _convert_values(value, len(R))
    validate_choice(alternative, "alternative", ALTERNATIVES)
    if len(R) > 1 and alternative != "two-sided":
        raise RegressionError(f"alternative={alternative!r} requires one contrast; got {len(R)}.")
    covariance = resolve_covariance(model, covariance)
    V = get_covariance_matrix(covariance)

    # In floats, 3 × 0.1 is not 0.3, so a repeated hypothesis would pass for a new one.
    has_fractions = any(not a.is_integer() for v in R for a in v.values())
    is_redundant = has_fractions and are_nearly_dependent(R, FLOAT_ROUNDING_ERROR)
    f, p = run_joint_test(V, R, values) if V and not is_redundant else (math.nan, math.nan)
    estimate = evaluate_contrast(R[0], fitted.solution.b) if len(R) == 1 else None
    standard_error = low = high = None
    t = math.nan
    if V and len(R) == 1:
        linear_estimate = estimate_contrast(V, R[0])
        standard_error, (low, high) = (
            linear_estimate.standard_error,
            linear_estimate.compute_interval(level),
        )
        t, p = linear_estimate.run_t_test(values[0], alternative)
    notes = [*covariance.notes, *(describe_perfect_fit(fitted) if V and V.df else [])]
    if V and V.scale and math.isnan(f):
        notes.append(
            "The test is undefined because the covariance matrix of the contrasts is singular: a "
            "contrast is 0, follows from the others, or depends only on rows whose residuals are 0."
        )
    return WaldTest(
        estimate=to_float(estimate, "the estimate"),
        standard_error=to_float(standard_error, "the standard error"),
        t=t,
        low=to_float(low, "the interval"),
        high=to_float(high, "the interval"),
        f=f,
        df=len(R),
        residual_df=fitted.solution.df,
        p=p,
        level=level,
        alternative=alternative,
        covariance=covariance.kind,
        notes=tuple(notes),
        _hypotheses=tuple(
            _format_hypothesis(*pair, fitted.term_names) for pair in zip(R, values, strict=True)
        ),
    )


class WaldTest(Result):
    """The test of a linear hypothesis. The first five fields are nan in a joint test."""

    estimate: float
    standard_error: float
    t: float
    low: float
    high: float
    f: float
    df: int
    residual_df: int
    p: float
    level: float
    alternative: str
    covariance: str
    notes: tuple[str, ...]
    _hypotheses: tuple[str, ...]

    def _get_blocks(self) -> list[Block]:
        heading = (
            f"Null hypothesis: {format_list(self._hypotheses)}. Covariance: {self.covariance}."
        )
        is_normal = self.covariance == "unscaled"
        if self.df > 1:
            test = format_f_test(self.f, self.p, self.df, None if is_normal else self.residual_df)
            return [heading, test, *self.notes]
        estimate = (
            f"Estimate {format_number(self.estimate)}, standard error "
            f"{format_number(self.standard_error)}, {format_percent(self.level)} confidence "
            f"interval {format_interval((self.low, self.high))}."
        )
        t = format_number(self.t, 4)
        statistic = (
            f"z = {t}"
            if is_normal
            else f"t = {t} on {format_count(self.residual_df, 'degree')} of freedom"
        )
        test = f"{statistic}, {format_p_statement(self.p)} (alternative: {self.alternative})."
        return [heading, estimate, test, *self.notes]


def _convert_contrasts(contrasts: Any, names: Sequence[str]) -> list[Contrast]:
    mappings = contrasts if isinstance(contrasts, Sequence) else [contrasts]
    # A pandas Series has items too, although it is not a Mapping.
    if not mappings or not all(hasattr(type(m), "items") and len(m) for m in mappings):
        raise RegressionError(
            'contrasts must map term names to multipliers, as in {"a": 1, "b": -1}, or be a list '
            f"of such mappings; got {contrasts!r:.60}."
        )
    if len(mappings) > MAX_TERMS:
        raise LimitError(f"contrasts has {len(mappings)} entries; the limit is {MAX_TERMS}.")
    R: list[dict[int, Fraction]] = [{} for _ in mappings]
    for v, mapping in zip(R, mappings, strict=True):
        for name, multiplier in mapping.items():
            j = find_term(str(name), names)
            v[j] = v.get(j, 0) + to_exact_number(multiplier, f"contrasts[{name!r}]")
    return list(R)


def _convert_values(value: Any, count: int) -> list[Fraction]:
    values = to_list(value, "value") if is_sequence(value) else [value] * count
    if len(values) != count:
        raise RegressionError(
            f"value must be one number, or one per contrast ({count}); got {len(values)}."
        )
    return to_rational_column(values, "value").to_fractions()


def _format_hypothesis(v: Contrast, value: Fraction, names: Sequence[str]) -> str:
    text = format_sum(
        (a < 0, names[j] if abs(a) == 1 else f"{format_number(abs(a))} * {names[j]}")
        for j, a in v.items()
    )
    return f"{text} = {format_number(value)}"
