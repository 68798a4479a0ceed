"""The sentences of the report: contrasts, accuracy and predictions, for a general reader."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby

from ...inputs.schema import Feature
from ...regression.expressions import LOGARITHMS
from ...regression.inversion import apply_inverse
from ...render.document import Block, TableBlock
from ...render.text import (
    format_count,
    format_decimal,
    format_interval,
    format_list,
    format_number,
    format_percent,
    round_significant,
)
from ..analysis.covariance import Covariance, get_covariance_matrix
from ..analysis.intervals import Prediction
from ..analysis.summary import format_f_test
from ..fitting.scores import Scores
from ..fitting.solving import FittedModel
from ..plotting.grid import Point, format_point
from .contrasts import FeatureContrast, find_testable_groups, run_group_test

DISPLAY_DIGITS = 3
MAX_CONTRASTS_PER_CONDITION = 8
MAX_RATIO = 1e300
MAX_COLUMNS_LISTED = 20


def describe_contrast(fitted: FittedModel, contrast: FeatureContrast, level: float) -> str:
    change, estimate, interval = _format_contrast(fitted, contrast)
    low, high = contrast.interval
    qualifier = ", so the direction is uncertain" if low < 0 < high else ""
    precision = f" ({format_percent(level)} confidence interval: {interval}{qualifier})"
    return (
        f"{change} is associated with a difference of {estimate} in "
        f"{_get_contrast_scale(fitted)}{precision if high > low else ''}."
    )


def describe_groups(fitted: FittedModel, level: float, covariance: Covariance) -> list[str]:
    """Return the joint test of each categorical feature, which no single contrast amounts to."""
    if not (V := get_covariance_matrix(covariance)):
        return []
    sentences = []
    for name in find_testable_groups(fitted):
        f, p, df = run_group_test(fitted, name, V, covariance.kind == "classical")
        if not math.isnan(p):
            verdict = "differ" if p < 1 - level else "are not shown to differ"
            sentences.append(
                f"Taken together, the groups of {name} {verdict} in {fitted.schema.target.name}: "
                + format_f_test(f, p, df, V.df)
            )
    return sentences


def describe_covariance(covariance: Covariance) -> list[str]:
    """Return which parts of the report use `covariance`, unless it is the classical one."""
    if covariance.kind == "classical":
        return []
    scope = (
        f"The intervals and tests above, and the coefficient table, use the {covariance.kind} "
        "covariance. Any bands in the plot, intervals for predictions and worked solution do not: "
        "they use the classical one, which estimates one error variance from the residuals."
    )
    return [scope, *covariance.notes]


def tabulate_contrasts(
    fitted: FittedModel, contrasts: Sequence[FeatureContrast], level: float
) -> list[Block]:
    """Return the table of contrasts. Of very many levels, it keeps the most significant."""
    rows, notes = [], {}
    for (name, _), members in groupby(contrasts, key=lambda c: (c.feature, c.condition)):
        group = list(members)
        kept = sorted(group, key=lambda contrast: contrast.strength)[-MAX_CONTRASTS_PER_CONDITION:]
        rows += [_format_contrast(fitted, contrast) for contrast in group if contrast in kept]
        if omitted_count := len(group) - len(kept):
            more = format_count(omitted_count, "more level")
            notes[name] = f"The coefficient table below has {more} of {name}."
    header = [
        "change",
        f"difference in {_get_contrast_scale(fitted)}",
        f"{format_percent(level)} confidence interval",
    ]
    return [TableBlock(header, rows), *notes.values()]


def describe_caveats(fitted: FittedModel, unused_columns: Sequence[str]) -> list[str]:
    sentences = [
        "This is association, not causation: it shows what goes together in these data, and does "
        "not show that changing one thing would change the other."
    ]
    if len(fitted.formula.features) > 1:
        sentences.append(
            "Each difference compares rows that are alike in the model's other features. Where it "
            "depends on those, it is given at typical values."
        )
    omission = (
        f"Not in the model: {format_list(unused_columns, MAX_COLUMNS_LISTED)}. An omitted column "
        "could explain more of the target, and could change these differences."
    )
    caveats = " ".join(sentences)
    return [omission, caveats] if unused_columns else [caveats]


def describe_accuracy(fitted: FittedModel, scores: Scores, is_test_set: bool) -> str:
    y, rows = fitted.schema.target, format_count(scores.n, "row")
    scope = (
        f"On {rows} held out as a test set"
        if is_test_set
        else f"On the {rows} that it was fitted to"
    )
    error = _format_amount(scores.mae, y)
    sentences = [
        f"{scope}, the model's predictions of {y.name} have a mean absolute error of {error}."
    ]
    if scores.r_squared >= 0:
        proportion = "over 99%" if 0.99 < scores.r_squared < 1 else f"{scores.r_squared:.0%}"
        sentences.append(f"It explains {proportion} of the variance of {y.name} there.")
    elif scores.r_squared < 0:
        sentences.append("That is worse than always predicting the mean of those rows.")
    if fitted.formula.target.operator in LOGARITHMS:
        sentences.append(
            f"The model is fitted to {fitted.fitted_target_name}, so it predicts the median, "
            "which is below the mean."
        )
    if not is_test_set:
        sentences.append("Expect somewhat larger errors on new rows.")
    return " ".join(sentences)


def describe_prediction(fitted: FittedModel, point: Point, prediction: Prediction) -> str:
    value, level = format_number(prediction.value, decimals=2), format_percent(prediction.level)
    condition = format_point(fitted, point) or "nothing else is known"
    sentences = [f"Where {condition}, predicted {fitted.schema.target.name} is {value}."]
    for name, interval in [
        ("prediction interval, for one new row,", prediction.prediction),
        ("confidence interval, for the mean,", prediction.confidence),
    ]:
        if not math.isnan(interval[0]):
            sentences.append(f"The {level} {name} is {format_interval(interval)}.")
    return " ".join([*sentences, *prediction.notes])


def _has_log_target(fitted: FittedModel) -> bool:
    target = fitted.formula.target
    return target.operator in LOGARITHMS and target.children[0].is_feature


def _get_contrast_scale(fitted: FittedModel) -> str:
    return fitted.schema.target.name if _has_log_target(fitted) else fitted.fitted_target_name


def _format_contrast(fitted: FittedModel, contrast: FeatureContrast) -> list[str]:
    """Return the change, the estimate and the interval."""
    condition = f" (where {format_point(fitted, contrast.condition)})" if contrast.condition else ""
    estimate, low, high = (
        _format_difference(fitted, v) for v in (contrast.estimate, *contrast.interval)
    )
    interval = "undefined" if math.isnan(contrast.interval[0]) else f"{low} to {high}"
    return [contrast.change + condition, estimate, interval]


def _format_difference(fitted: FittedModel, value: float) -> str:
    """A difference in log(y) is a ratio in y, and is given as a percentage."""
    if not math.isfinite(value):
        return format_number(value)
    sign, target = "+" if value > 0 else "−" if value < 0 else "", fitted.formula.target
    if _has_log_target(fitted):
        percent = 100 * (min(apply_inverse(target, value), MAX_RATIO) - 1)
        return f"{sign}{_format_rounded(abs(percent))}%"
    if target.is_feature:
        return sign + _format_amount(abs(value), fitted.schema.target)
    return sign + _format_rounded(abs(value))


def _format_amount(value: Fraction | float, column: Feature) -> str:
    """Return a rounded value in the unit of `column`, such as $9,450."""
    text = _format_rounded(value)
    if column.unit == "%":
        return f"{text} percentage point{'' if text == '1' else 's'}"
    return f"{text} {column.unit}" if column.unit.isalpha() else f"{column.unit}{text}"


def _format_rounded(value: Fraction | float) -> str:
    return format_decimal(round_significant(value, DISPLAY_DIGITS), ",")
