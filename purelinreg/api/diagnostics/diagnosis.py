"""`diagnose`: run the tests of inference/, and collect the findings of findings.py."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...inference.assumptions import (
    HypothesisTestResult,
    compute_gvif,
    compute_vif,
    run_breusch_pagan_test,
    run_durbin_watson_test,
    run_reset_test,
)
from ...inference.normality import (
    SHAPIRO_WILK_SAMPLE_SIZES,
    run_jarque_bera_test,
    run_shapiro_wilk_test,
)
from ...inputs.notation import format_term
from ...regression.terms import Term
from ...render.document import Block
from ...render.records import Result, get_blocks
from ...render.text import format_count, format_list
from ..analysis.residuals import ResidualAnalysis, analyze_residuals
from ..fitting.model import Model, get_dataset, unwrap_model
from ..fitting.solving import FittedModel
from . import findings
from .findings import (
    MIN_LARGE_SAMPLE_SIZE,
    AssumptionTest,
    Finding,
    OptionFormatter,
    Verdict,
    tabulate_findings,
)

MAX_SMALL_SAMPLE_SIZE = 29
CONSTANT_RESIDUALS = "the residuals are all equal"


def diagnose(model: Model, x: Any = None, y: Any = None, *, weights: Any = None) -> Diagnosis:
    """Check six assumptions of `model`, on the rows that it was fitted on.

    A model from `solve` or `load` has no rows, so pass them as x, y and `weights`.

    >>> from purelinreg import fit
    >>> diagnose(fit(range(12), [x**2 for x in range(12)])).concerns
    ['Linearity']

    Raises DataError if the rows are not the fitted ones, and RegressionError for an invalid model.
    """
    rows = get_dataset(model, x, y, weights)
    return build_diagnosis(analyze_residuals(unwrap_model(model), rows))


class Diagnosis(Result):
    """A finding for each assumption, the tests behind them, and the influence of each row."""

    findings: tuple[Finding, ...]
    overview: str
    reset: AssumptionTest
    breusch_pagan: AssumptionTest
    shapiro_wilk: AssumptionTest
    jarque_bera: AssumptionTest
    durbin_watson: AssumptionTest
    vif: dict[str, float]
    places: Sequence[int]  # the line number, or else the index, of each row in the lists below
    leverage: Sequence[float]
    cooks_distance: Sequence[float]
    studentized_residuals: Sequence[float]

    @property
    def concerns(self) -> list[str]:
        """The assumptions that appear to be violated."""
        return [f.assumption for f in self.findings if f.verdict == Verdict.CONCERN]

    def _get_blocks(self) -> list[Block]:
        concerns = [finding for finding in self.findings if finding.verdict == Verdict.CONCERN]
        details = [block for finding in concerns for block in get_blocks(finding)]
        return [tabulate_findings(self.findings), self.overview, *details]


def build_diagnosis(analysis: ResidualAnalysis) -> Diagnosis:
    fitted, influence, tests = analysis.fitted, analysis.influence, _run_tests(analysis)
    results = (
        findings.check_linearity(tests["reset"], analysis),
        findings.check_multicollinearity(_compute_feature_vif(fitted), analysis),
        findings.check_constant_variance(tests["breusch_pagan"], analysis),
        findings.check_normality(tests["shapiro_wilk"], tests["jarque_bera"], analysis),
        findings.check_independence(tests["durbin_watson"], analysis),
        findings.check_influence(analysis),
    )
    vif = compute_vif(fitted.solution)
    return Diagnosis(
        findings=results,
        overview=_write_overview(results, analysis),
        **tests,
        vif={format_term(term): factor for term, factor in vif.items()},
        places=analysis.row_labels,
        leverage=influence.leverage,
        cooks_distance=influence.cooks_distance,
        studentized_residuals=influence.studentized,
    )


def set_option_formatter(diagnosis: Diagnosis, formatter: OptionFormatter | None) -> Diagnosis:
    """Return the diagnosis with its suggested options in another syntax, or without them."""
    restyled = (replace(f, _format_option=formatter) for f in diagnosis.findings)
    return replace(diagnosis, findings=tuple(restyled))


def has_formula_advice(diagnosis: Diagnosis) -> bool:
    """Return whether any finding suggests another formula."""
    return any("formula" in finding._options for finding in diagnosis.findings)


def _run_tests(analysis: ResidualAnalysis) -> dict[str, AssumptionTest]:
    if analysis.why_undefined:
        names = "reset", "breusch_pagan", "shapiro_wilk", "jarque_bera", "durbin_watson"
        return dict.fromkeys(names, _wrap_result(None, analysis.why_undefined))
    residuals, e = analysis.residuals, analysis.influence.scaled
    file_order = sorted(range(len(e)), key=analysis.row_labels.__getitem__)
    has_valid_size = len(e) in SHAPIRO_WILK_SAMPLE_SIZES
    return {
        "reset": _wrap_result(
            run_reset_test(residuals), "there are too few rows or distinct fitted values"
        ),
        "breusch_pagan": _wrap_result(
            run_breusch_pagan_test(residuals, e),
            "the residuals are all the same size, or the terms are collinear with an intercept",
        ),
        "shapiro_wilk": _wrap_result(
            run_shapiro_wilk_test(e),
            CONSTANT_RESIDUALS if has_valid_size else "Shapiro-Wilk requires 3 to 5,000 rows",
        ),
        "jarque_bera": _wrap_result(run_jarque_bera_test(e), CONSTANT_RESIDUALS),
        "durbin_watson": AssumptionTest(*run_durbin_watson_test([e[i] for i in file_order]), None),
    }


def _wrap_result(result: HypothesisTestResult | None, why_undefined: str) -> AssumptionTest:
    if result is None:
        return AssumptionTest(math.nan, math.nan, math.nan, why_undefined)
    return AssumptionTest(*result, None)


def _compute_feature_vif(fitted: FittedModel) -> dict[str, float]:
    """Return one VIF for each feature, from its main effects. Interactions are ignored."""
    groups: dict[str, list[Term]] = {}
    for term in fitted.solution.terms:
        if len(term) == 1:
            name = term.features[0] if len(set(term.features)) == 1 else format_term(term)
            groups.setdefault(name, []).append(term)
    if len(groups) < 2:
        return dict.fromkeys(groups, 1.0)
    return dict(zip(groups, compute_gvif(fitted.solution, list(groups.values())), strict=True))


def _write_overview(results: Sequence[Finding], analysis: ResidualAnalysis) -> str:
    n, verdicts = len(analysis.row_labels), [finding.verdict for finding in results]
    concerns = [f.assumption.lower() for f in results if f.verdict == Verdict.CONCERN]
    sentences = [f"Worth a look: {format_list(concerns)}."] if concerns else []
    inconclusive_count = verdicts.count(Verdict.TOO_FEW_ROWS) + verdicts.count(Verdict.UNDEFINED)
    if 2 * inconclusive_count >= len(verdicts):
        cause = analysis.why_undefined or "there are too few rows"
        sentences.append(f"Most of the checks are inconclusive, because {cause}.")
    elif not concerns:
        outcome = "only slight departures" if Verdict.SLIGHT in verdicts else "no violation"
        sentences.append(f"The checks found {outcome}.")
    if not analysis.why_undefined:
        sentences += [
            f"{f.assumption}: {f.seen}" for f in results if f.verdict == Verdict.UNDEFINED
        ]
    sentences.append("A check can detect a violation, but cannot prove that there is none.")
    if n <= MAX_SMALL_SAMPLE_SIZE:
        sentences.append(f"With {format_count(n, 'row')}, there are too few to detect a mild one.")
    if n >= MIN_LARGE_SAMPLE_SIZE:
        sentences.append(
            f"With {n:,} rows, even a trivial departure is significant, so judge its size from "
            "the residual plots."
        )
    if not analysis.fitted.formula.target.is_feature:
        sentences.append(f"The residuals are those of {analysis.fitted.fitted_target_name}.")
    return " ".join(sentences)
