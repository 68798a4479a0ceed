"""Interpret each test of an assumption: its verdict, what was observed, and what to try.

A test can detect a violation, but cannot prove that there is none. So the best verdict is
"no sign of trouble", and with few rows not even that.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from itertools import filterfalse
from typing import NamedTuple

from ...inference.influence import (
    MAX_COOKS_DISTANCE,
    compute_bonferroni_p_value,
    find_influential_rows,
    find_outliers,
    find_unit_leverage_rows,
)
from ...inputs.notation import format_expression, format_formula, format_term
from ...regression.terms import Formula
from ...render.document import Block, Heading, TableBlock, Verbatim
from ...render.records import Record, Result
from ...render.text import format_list, format_number, format_p_statement, format_p_value
from ..analysis.residuals import ResidualAnalysis
from .suggestions import (
    is_right_skewed,
    is_variance_increasing,
    remove_feature,
    suggest_log_target,
    suggest_nonlinear_effect,
    suggest_robust_kind,
    suggest_skipped_lines,
)

# These thresholds are conventions.
SIGNIFICANCE_LEVEL = 0.05
MIN_SAMPLE_SIZE = 10
MIN_DURBIN_WATSON_SAMPLE_SIZE = 15
MIN_LARGE_SAMPLE_SIZE = 1000
MAX_SLIGHT_EFFECT_SIZE = 0.01
MAX_SLIGHT_DURBIN_WATSON_DISTANCE = 0.5
MAX_VIF = 5

type OptionFormatter = Callable[[str, str], str]  # (name, value) -> what the user would type


class Verdict(StrEnum):
    """The outcome of a check. The values are those of the public `Finding.verdict`."""

    CONCERN = "worth a look"
    NO_CONCERN = "no sign of trouble"
    SLIGHT = "detectable but slight"
    TOO_FEW_ROWS = "too few rows to tell"
    UNDEFINED = "undefined"


class AssumptionTest(Record):
    """The test of one assumption. If `why_undefined` is set, the numbers are nan."""

    statistic: float
    p: float
    size: float  # the effect size
    why_undefined: str | None


def format_python_option(name: str, value: str) -> str:
    if name == "covariance":
        return f'summary(model, covariance="{value}")'  # not an option of fit
    return f"{name}={value!r}" if {'"', "\\"} & set(value) else f'{name}="{value}"'


class Finding(Result):
    """The verdict on one assumption, its evidence, and any advice."""

    assumption: str
    verdict: str
    healthy: str  # what would be observed if the assumption held
    seen: str
    _test: tuple[str, float, float]  # its name, statistic and p-value
    _advice: str
    _options: dict[str, str]  # that carry out the advice
    _format_option: OptionFormatter | None = format_python_option

    @property
    def advice(self) -> str:
        """What to try, ending in any option to paste. It is empty unless there is a concern."""
        return " ".join([self._advice, *self._format_examples()])

    def _format_examples(self) -> list[str]:
        if not self._format_option:
            return []
        return [f"For example: {self._format_option(*item)}" for item in self._options.items()]

    def _get_blocks(self) -> list[Block]:
        title = Heading(f"{self.assumption}: {self.verdict}")
        advice = [self._advice] if self._advice else []
        examples = map(Verbatim, self._format_examples())  # not wrapped, so that it can be pasted
        return [title, self.seen[0].upper() + self.seen[1:], *advice, *examples]


def tabulate_findings(findings: Sequence[Finding]) -> TableBlock:
    rows = []
    for finding in findings:
        name, statistic, p = finding._test
        cells = format_number(statistic, 4), "" if math.isnan(p) else format_p_value(p)
        rows.append([finding.assumption, name, *cells, finding.verdict])
    return TableBlock(["assumption", "test", "statistic", "p", "verdict"], rows)


class _Observation(NamedTuple):
    verdict: Verdict
    description: str


def check_linearity(test: AssumptionTest, analysis: ResidualAnalysis) -> Finding:
    observation = _interpret_test("RESET F", test, "nonlinearity", analysis)
    advice, formula = "Try transforming a column, or adding a feature that the model lacks.", None
    if observation.verdict == Verdict.CONCERN and (formula := suggest_nonlinear_effect(analysis)):
        [added] = set(formula.effects) - set(analysis.fitted.formula.effects)
        advice = f"Try adding the term {format_term(added)}, which best predicts the residuals."
    return _build_finding(
        "Linearity",
        "the residuals scatter around 0 at every fitted value, with no curvature.",
        ("RESET", test.statistic, test.p),
        observation,
        advice,
        _build_formula_option(formula),
    )


def check_multicollinearity(vif: Mapping[str, float], analysis: ResidualAnalysis) -> Finding:
    worst = max(vif, key=vif.__getitem__, default="")
    high = [name for name in vif if vif[name] >= MAX_VIF]
    values = format_list([f"{n} ({format_number(vif.get(n, 1), 3)})" for n in high or [worst]])
    if len(vif) < 2:
        observation = _Observation(Verdict.NO_CONCERN, "at most one feature outside interactions.")
    elif high:
        observation = _Observation(Verdict.CONCERN, f"high variance inflation for {values}.")
    else:
        observation = _Observation(Verdict.NO_CONCERN, f"the largest VIF is that of {values}.")
    return _build_finding(
        "Multicollinearity",
        f"no feature is nearly a linear combination of the others (each VIF is under {MAX_VIF}).",
        ("largest VIF", vif.get(worst, 1.0), math.nan),
        observation,
        "Predictions are unaffected, but the coefficients of those features are imprecise. Try "
        f"removing {worst}.",
        _build_formula_option(remove_feature(analysis.fitted.formula, worst)),
    )


def check_constant_variance(test: AssumptionTest, analysis: ResidualAnalysis) -> Finding:
    observation = _interpret_test("Breusch-Pagan", test, "heteroscedasticity", analysis)
    is_concern = observation.verdict == Verdict.CONCERN
    formula = (
        suggest_log_target(analysis) if is_concern and is_variance_increasing(analysis) else None
    )
    alternative = f"fit {format_expression(formula.target)}" if formula else "use weights"
    kind = suggest_robust_kind(analysis)
    return _build_finding(
        "Constant variance",
        "the residuals have about the same variance in every part of the data.",
        ("Breusch-Pagan", test.statistic, test.p),
        observation,
        f"The classical standard errors are unreliable, so rely on robust ({kind}) ones. To "
        f"correct the prediction intervals too, {alternative}.",
        {"covariance": kind, **_build_formula_option(formula)},
    )


def check_normality(
    shapiro_wilk: AssumptionTest, jarque_bera: AssumptionTest, analysis: ResidualAnalysis
) -> Finding:
    name, test = (
        ("Jarque-Bera", jarque_bera)
        if shapiro_wilk.why_undefined
        else ("Shapiro-Wilk", shapiro_wilk)
    )
    observation = _interpret_test(name, test, "non-normal residuals", analysis)
    is_concern = observation.verdict == Verdict.CONCERN
    formula = suggest_log_target(analysis) if is_concern and is_right_skewed(analysis) else None
    advice = "Look for outliers, or for a feature that the model lacks."
    if formula:
        advice = (
            f"They are skewed to the right, so try fitting {format_expression(formula.target)}."
        )
    return _build_finding(
        "Normal residuals",
        "the residuals are symmetric, with few extreme values.",
        (name, test.statistic, test.p),
        observation,
        f"{advice} Prediction intervals are affected most.",
        _build_formula_option(formula),
    )


def check_independence(test: AssumptionTest, analysis: ResidualAnalysis) -> Finding:
    return _build_finding(
        "Independence",
        "consecutive residuals are uncorrelated (Durbin-Watson is near 2).",
        ("Durbin-Watson", test.statistic, test.p),
        _interpret_durbin_watson(test, len(analysis.row_labels)),
        "Check how the rows are ordered. If by time or location, the intervals are unreliable; "
        "if by a feature, look for nonlinearity.",
        {},
    )


def check_influence(analysis: ResidualAnalysis) -> Finding:
    influence, df = analysis.influence, analysis.fitted.solution.df
    outliers, influential = find_outliers(influence, df), find_influential_rows(influence)
    lines = suggest_skipped_lines(analysis, sorted({*outliers, *influential}))
    return _build_finding(
        "Influence",
        f"no row is an outlier or is influential (Cook's distance is under {MAX_COOKS_DISTANCE}).",
        _select_influence_statistic(analysis, outliers, influential),
        _interpret_influence(analysis, outliers, influential),
        "Check those rows for errors, and fit without them to see what changes. Do not drop a row "
        "only because it fits badly.",
        {"skip": ",".join(map(str, lines))} if lines else {},
    )


def _build_finding(
    assumption: str,
    healthy: str,
    test: tuple[str, float, float],
    observation: _Observation,
    advice: str,
    options: dict[str, str],
) -> Finding:
    verdict, seen = observation
    if verdict != Verdict.CONCERN:
        advice, options = "", {}
    return Finding(assumption, verdict.value, healthy, seen, test, advice, options)


def _build_formula_option(formula: Formula | None) -> dict[str, str]:
    return {"formula": format_formula(formula)} if formula else {}


def _interpret_test(
    name: str, test: AssumptionTest, violation: str, analysis: ResidualAnalysis
) -> _Observation:
    """Interpret a test that has a p-value. `violation` is what a small p indicates."""
    if test.why_undefined:
        return _describe_undefined(test.why_undefined)
    n = len(analysis.row_labels)
    evidence = (
        f"{violation} ({name} {format_number(test.statistic, 4)}, {format_p_statement(test.p)})"
    )
    if test.p >= SIGNIFICANCE_LEVEL:
        verdict = Verdict.TOO_FEW_ROWS if n < MIN_SAMPLE_SIZE else Verdict.NO_CONCERN
        return _Observation(verdict, f"no significant evidence of {evidence}.")
    if n >= MIN_LARGE_SAMPLE_SIZE and test.size < MAX_SLIGHT_EFFECT_SIZE:
        return _Observation(Verdict.SLIGHT, f"{evidence}, but probably too slight to matter.")
    return _Observation(Verdict.CONCERN, f"{evidence}.")


def _interpret_durbin_watson(test: AssumptionTest, n: int) -> _Observation:
    if test.why_undefined:
        return _describe_undefined(test.why_undefined)
    d, value = test.statistic, f"Durbin-Watson is {format_number(test.statistic, 3)}"
    if n < MIN_DURBIN_WATSON_SAMPLE_SIZE:
        return _Observation(Verdict.TOO_FEW_ROWS, f"{value}, which varies widely with so few rows.")
    standard_deviation = 2 / math.sqrt(n)  # of d, approximately, if the errors are independent
    if abs(d - 2) <= 2 * standard_deviation:
        return _Observation(Verdict.NO_CONCERN, f"{value}, which chance can explain.")
    verdict = Verdict.SLIGHT if abs(d - 2) < MAX_SLIGHT_DURBIN_WATSON_DISTANCE else Verdict.CONCERN
    return _Observation(verdict, f"{'positive' if d < 2 else 'negative'} autocorrelation: {value}.")


def _select_influence_statistic(
    analysis: ResidualAnalysis, outliers: list[int], influential: list[int]
) -> tuple[str, float, float]:
    """Return the measure that raised a concern, or else Cook's distance, as `Finding._test`."""
    influence, df = analysis.influence, analysis.fitted.solution.df
    if outliers and not influential:
        t = max((influence.studentized[i] for i in outliers), key=abs)
        return "Bonferroni outlier t", t, compute_bonferroni_p_value(t, len(influence.leverage), df)
    if find_unit_leverage_rows(influence) and not (influential or analysis.why_undefined):
        return "largest leverage", max(influence.leverage), math.nan
    largest = max(filterfalse(math.isnan, influence.cooks_distance), default=math.nan)
    return "largest Cook's D", largest, math.nan


def _interpret_influence(
    analysis: ResidualAnalysis, outliers: list[int], influential: list[int]
) -> _Observation:
    if analysis.why_undefined:
        return _describe_undefined(analysis.why_undefined)
    rows_by_description = {
        "leverage 1, so that the row alone determines a coefficient and its Cook's distance is "
        "undefined": find_unit_leverage_rows(analysis.influence),
        "an outlier, by the Bonferroni test": outliers,
        f"Cook's distance over {MAX_COOKS_DISTANCE}": influential,
    }
    if any(rows_by_description.values()):
        clauses = [
            f"at {analysis.format_rows(r)}, {d}" for d, r in rows_by_description.items() if r
        ]
        return _Observation(Verdict.CONCERN, "; ".join(clauses) + ".")
    distances = analysis.influence.cooks_distance
    index = max(range(len(distances)), key=distances.__getitem__)
    largest = f"{format_number(distances[index], 3)}, at {analysis.format_rows([index])}"
    verdict = Verdict.TOO_FEW_ROWS if len(distances) < MIN_SAMPLE_SIZE else Verdict.NO_CONCERN
    return _Observation(verdict, f"the largest Cook's distance is {largest}.")


def _describe_undefined(reason: str) -> _Observation:
    return _Observation(Verdict.UNDEFINED, f"the test is undefined because {reason}.")
