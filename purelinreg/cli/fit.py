"""`purelinreg fit`: its results, as text and as JSON."""

# Each option loads only the functions that it uses.
__lazy_modules__ = [f"{__package__}.points", __name__.rsplit(".", 2)[0]]

import math
from argparse import Namespace
from typing import Any, NamedTuple

from .. import anova, cross_validate, inverse_predict, plot_fit, summary
from ..api.analysis.summary import Summary
from ..api.fitting.scores import Scores, format_scores
from ..errors import LimitError
from ..reader import ReadOptions
from ..render.document import Verbatim, render_text
from ..render.records import get_blocks, get_fields
from ..render.text import format_count, format_list, format_r_squared
from .context import FitContext, build_context, get_new_row_options
from .points import parse_values
from .predictions import Predictions, compute_predictions, encode_interval, save_predictions

INFERENCE_KEYS = (
    "residual_df", "residual_standard_error", "adjusted_r_squared", "f", "f_p", "level",
    "covariance", "log_likelihood", "aic", "bic",
)  # fmt: skip


class FitResults(NamedTuple):
    """Everything that `fit` computes, before it is formatted as text or JSON."""

    context: FitContext
    summary: Summary
    training_scores: Scores
    test_scores: Scores | None
    cross_validation: Any  # each of these two is None without its option
    inverse: Any
    predictions: Predictions

    @property
    def notes(self) -> list[str]:
        model = self.context.model
        if not model.has_transformed_target:
            return self.context.notes
        scale = f"Predictions, MAE, RMSE and any test scores are of {model.target} itself."
        return [scale, *self.context.notes]


def run_fit(options: Namespace) -> str | dict[str, Any]:
    context = build_context(options)
    model, read_options = context.model, get_new_row_options(context.model, options)
    results = FitResults(
        context=context,
        summary=summary(model, level=options.level, covariance=options.covariance),
        training_scores=model.evaluate(),
        test_scores=None if context.test_set is None else model.evaluate(context.test_set),
        cross_validation=None if options.folds is None else _run_cross_validation(context, options),
        inverse=_run_inverse_prediction(context, options, read_options)
        if options.inverse
        else None,
        predictions=compute_predictions(model, options, read_options),
    )
    output = _build_json(results) if options.json else _render_results(results, options)
    if options.plot:
        figure = plot_fit(model, test=context.test_set, bands=options.bands, level=options.level)
        figure.save(options.plot)
    if options.save_predictions:
        raw_table = results.predictions.raw_table or context.raw_table
        save_predictions(model, raw_table, options.save_predictions)
    if options.save_model:
        model.save(options.save_model)
    return output


def _run_cross_validation(context: FitContext, options: Namespace) -> Any:
    seed = options.seed if options.shuffle else None
    return cross_validate(
        **context.fit_arguments, folds=options.folds, shuffle=options.shuffle, random_state=seed
    )


def _run_inverse_prediction(
    context: FitContext, options: Namespace, read_options: ReadOptions
) -> Any:
    target, [arguments] = context.model.sums.target, options.inverse
    responses = parse_values(
        [text.strip() for text in arguments], target, read_options, "--inverse"
    )
    return inverse_predict(context.model, responses, level=options.level)


def _render_results(results: FitResults, options: Namespace) -> str:
    model = results.context.model
    sections = [render_text([Verbatim(model.equation), *get_blocks(results.summary)])]
    if (r := model.r) is not None:
        sections.append(f"Correlation r = {'-' if r < 0 else ''}{format_r_squared(abs(r))}.")
    if options.anova:
        table, *_ = get_blocks(anova(model))
        sections += [
            "Analysis of variance, each effect after those above it:",
            render_text([table]),
        ]
    r_squared = f"{results.summary.r_squared_name} {format_r_squared(model.r_squared)}"
    training = format_scores(results.training_scores, r_squared)
    lines = [f"Fitted on {format_count(model.n, 'row')}: {training}"]
    if test := results.test_scores:
        lines += [f"Tested on {format_count(test.n, 'row')}: {format_scores(test)}", *test.notes]
    sections.append("\n".join(render_text([Verbatim(line)]) for line in lines))
    if results.cross_validation:
        sections += ["Cross-validation:", str(results.cross_validation)]
    sections += results.predictions.render_sections()
    if results.inverse:
        responses = format_list([text.strip() for text in options.inverse[0]])
        estimate, *notes = get_blocks(results.inverse)
        sections.append(render_text([f"From {model.target} = {responses}: {estimate}", *notes]))
    all_notes = results.notes + results.predictions.file_notes
    sections.append("\n".join(render_text([note]) for note in all_notes))
    return "\n\n".join(filter(None, sections))


def _build_json(results: FitResults) -> dict[str, Any]:
    context, table, _, test, validation, inverse, predictions = results
    model = context.model
    notes = [*results.notes, *predictions.collect_notes()]
    notes += [note for each in (table, test, validation, inverse) if each for note in each.notes]
    if model.has_transformed_target or model.sums.is_weighted or not model.has_intercept:
        notes.append(f"r_squared is the {table.r_squared_name}.")
    return {
        **_encode_scores(results.training_scores),
        "n": model.n,
        "r_squared": model.r_squared,
        "r": model.r,
        "dropped_rows": context.dropped_row_count,
        "target": model.target,
        "equation": model.equation,
        "intercept": model.intercept,
        "coefficients": model.coefficients,
        "test": test and _encode_scores(test),
        "cross_validation": validation and _encode_cross_validation(validation),
        "predictions": predictions.to_json(),
        "inverse": inverse and _encode_inverse(inverse),
        "inference": {
            "terms": list(map(get_fields, table.terms)),
            **{key: getattr(table, key) for key in INFERENCE_KEYS},
        },
        "anova": list(map(get_fields, anova(model).rows)),
        "notes": list(dict.fromkeys(notes)),
    }


def _encode_scores(scores: Scores) -> dict[str, Any]:
    try:
        mse = scores.mse
    except LimitError:  # a square can overflow where the RMSE does not
        mse = math.inf
    errors = {"mae": scores.mae, "mse": mse, "rmse": scores.rmse}
    return {"n": scores.n, **errors, "r_squared": scores.r_squared}


def _encode_cross_validation(validation: Any) -> dict[str, Any]:
    return {**_encode_scores(validation), "folds": list(map(_encode_scores, validation.folds))}


def _encode_inverse(inverse: Any) -> dict[str, Any]:
    keys = "value", "standard_error", "interval"
    return {key: encode_interval(getattr(inverse, key)) for key in keys}
