"""`explain`: the worked solution, step by step, to compare with a calculation by hand.

The results for a line come from the two formulas of formulas.py.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ... import reader
from ...columns.coercion import to_rational_column
from ...columns.exact import RationalColumn, compute_square_root, dot, to_float
from ...columns.typed import NumericColumn
from ...errors import RegressionError
from ...inference.correlation import compute_correlation
from ...inference.estimates import estimate_combination
from ...inputs.dataset import Dataset, ModelInput, build_model_input
from ...inputs.validation import validate_flag
from ...regression.least_squares import Solution
from ...regression.terms import TARGET
from ...regression.variance import compute_mean_square, compute_r_squared, compute_variance
from ...render.calculation import ELLIPSIS, RESULT_DIGITS, CalculationFormatter, format_column
from ...render.document import Block, Heading, Math, Ratio, TableBlock, Verbatim
from ...render.markup import SUBSCRIPT_DIGITS, render_latex, render_markdown
from ...render.records import Result
from ...render.text import format_count, format_p_statement, format_r_squared
from ..fitting.equation import format_equation
from ..fitting.evaluation import evaluate_target
from ..fitting.scores import format_scores, score_model
from ..fitting.solving import FittedModel, fit_model
from ..lesson import Line, deviation_formula, sum_formula

MAX_EQUATIONS_SHOWN = 7
SLOPE_VECTOR = [Fraction(0), Fraction(1)]  # selects m from the coefficients (c, m)


def explain(
    x: Any,
    y: Any = None,
    *,
    intercept: bool = True,
    degree: int = 1,
    formula: str | None = None,
    weights: Any = None,
    all_rows: bool = False,
) -> Working:
    """Return both formulas for a line, or the normal equations for any other model, and the scores.

    For a line, it goes on to r, s, the standard error of the slope and t. Long tables are abridged
    unless `all_rows`. x, y, `intercept`, `degree`, `formula`, `weights` and the exceptions are as
    for `fit`.

    >>> text = explain([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]).text
    >>> print(text[text.index("m = ") :])
    m = (nΣxy − ΣxΣy) / (nΣx² − (Σx)²)
      = (5·76 − 15·22) / (5·55 − 15²)
      = (380 − 330) / (275 − 225)
      = 1
    ...
    """
    validate_flag(all_rows, "all_rows")
    model_input = build_model_input(x, y, degree, formula, weights)
    fitted, dataset = _convert_floats_to_decimals(fit_model(model_input, intercept), model_input)
    return Working(tuple(build_worked_solution(fitted, dataset, all_rows)))


class Working(Result):
    """The result of `explain`: a worked solution, as `text`, `markdown` or `latex`."""

    _blocks: tuple[Block, ...]

    @property
    def text(self) -> str:
        return str(self)

    @property
    def markdown(self) -> str:
        return render_markdown(self._blocks)

    @property
    def latex(self) -> str:
        return render_latex(self._blocks)

    def _get_blocks(self) -> list[Block]:
        return list(self._blocks)


def build_worked_solution(fitted: FittedModel, dataset: Dataset, all_rows: bool) -> list[Block]:
    y = evaluate_target(fitted.formula.target, dataset.y)
    numeric = [c for c in (*dataset.features.values(), y) if isinstance(c, RationalColumn)]
    formatter = CalculationFormatter(len(y), all_rows, all(c.has_integer_values() for c in numeric))
    symbols = {"y": fitted.fitted_target_name}
    if fitted.is_simple_ols:
        [name] = fitted.formula.features
        symbols, x = {"x": name, **symbols}, to_rational_column(dataset.features[name], name)
        by_sums, by_deviations = sum_formula(x, y), deviation_formula(x, y)
        method = [
            *_explain_sum_formula(formatter, x, y, by_sums),
            *_explain_deviation_formula(formatter, x, y, by_deviations),
            "Both formulas give the same line:" if by_sums == by_deviations else "They disagree!",
        ]
        inference = [
            *_explain_correlation(formatter, fitted.solution),
            *_explain_slope_test(formatter, fitted.solution),
        ]
    else:
        method, inference = _explain_normal_equations(formatter, fitted), []
    introduction = [
        *(f"{symbol} is {name}." for symbol, name in symbols.items() if symbol != name),
        f"Totals cover all {format_count(len(y), 'row')}.",
        "The arithmetic is exact; only the display of long numbers is rounded.",
        *fitted.schema.format_date_notes(),
    ]
    scores = _explain_scores(formatter, fitted, dataset, y)
    return [" ".join(introduction), *method, Verbatim(format_equation(fitted)), *scores, *inference]


def _convert_floats_to_decimals(
    fitted: FittedModel, model_input: ModelInput
) -> tuple[FittedModel, Dataset]:
    """Refit with each float as the decimal that it prints as, so that 0.1 is 1/10, as by hand.

    If that would change the equation, the floats are kept.
    """
    dataset = model_input.dataset
    if not any(map(_has_floats, [*dataset.features.values(), dataset.y])):
        return fitted, dataset
    try:
        features = {name: _convert_column(column) for name, column in dataset.features.items()}
        decimals = dataset._replace(features=features, y=_convert_column(dataset.y))
        refitted = fit_model(model_input._replace(dataset=decimals), fitted.formula.has_intercept)
    except RegressionError:
        return fitted, dataset
    is_equivalent = format_equation(refitted) == format_equation(fitted)
    return (refitted, decimals) if is_equivalent else (fitted, dataset)


def _has_floats(column: Any) -> bool:
    return (
        isinstance(column, NumericColumn)
        and bool(column.rounding_error)
        and not column.metadata.lines
    )


def _convert_column(column: Any) -> Any:
    if not _has_floats(column):
        return column
    decimals = reader.parse_strings(list(map(repr, column)), "x", reader.ReadOptions(decimal="."))
    return NumericColumn.from_column(to_rational_column(decimals, "x"))


def _explain_sum_formula(
    formatter: CalculationFormatter, x: RationalColumn, y: RationalColumn, line: Line
) -> list[Block]:
    n, (m, c), value, operand = len(x), line, formatter.format_value, formatter.format_operand
    sum_x, sum_y, sum_xy, sum_xx = x.compute_sum(), y.compute_sum(), dot(x, y), dot(x, x)
    sums = sum_x, sum_y, sum_xy, sum_xx, dot(y, y)
    x, y = x.take(formatter.visible_indices), y.take(formatter.visible_indices)
    table = formatter.build_table({"x": x, "y": y}, {"xy": x * y, "x²": x * x, "y²": y * y}, sums)
    m_steps = [
        Ratio("nΣxy − ΣxΣy", "nΣx² − (Σx)²"),
        Ratio(
            f"{n}·{operand(sum_xy)} − {operand(sum_x)}·{operand(sum_y)}",
            f"{n}·{operand(sum_xx)} − {operand(sum_x)}²",
        ),
        Ratio(
            f"{value(n * sum_xy)} − {operand(sum_x * sum_y)}",
            f"{value(n * sum_xx)} − {operand(sum_x**2)}",
        ),
    ]
    c_steps = [
        Ratio("Σy − mΣx", "n"),
        Ratio(f"{operand(sum_y)} − {operand(m)}·{operand(sum_x)}", str(n)),
    ]
    return [
        Heading("The sum formula"),
        table,
        formatter.build_derivation("m", m_steps, m),
        formatter.build_derivation("c", c_steps, c),
    ]


def _explain_deviation_formula(
    formatter: CalculationFormatter, x: RationalColumn, y: RationalColumn, line: Line
) -> list[Block]:
    n, (m, c), value, operand = len(x), line, formatter.format_value, formatter.format_operand
    x_bar, y_bar = x.compute_mean(), y.compute_mean()
    dx, dy = x - x_bar, y - y_bar
    sums = _, _, sxy, sxx = dx.compute_sum(), dy.compute_sum(), dot(dx, dy), dot(dx, dx)
    dx, dy = dx.take(formatter.visible_indices), dy.take(formatter.visible_indices)
    columns = {"x − x̄": dx, "y − ȳ": dy, "(x − x̄)(y − ȳ)": dx * dy, "(x − x̄)²": dx * dx}
    m_steps = [Ratio("Σ(x − x̄)(y − ȳ)", "Σ(x − x̄)²"), Ratio(value(sxy), value(sxx))]
    c_steps = ["ȳ − m·x̄", f"{value(y_bar)} − {operand(m)}·{operand(x_bar)}"]
    return [
        Heading("The deviation formula"),
        formatter.build_derivation("x̄", [Ratio("Σx", "n"), Ratio(value(n * x_bar), str(n))], x_bar),
        formatter.build_derivation("ȳ", [Ratio("Σy", "n"), Ratio(value(n * y_bar), str(n))], y_bar),
        formatter.build_table({}, columns, sums),
        formatter.build_derivation("m", m_steps, m),
        formatter.build_derivation("c", c_steps, c),
    ]


def _explain_normal_equations(formatter: CalculationFormatter, fitted: FittedModel) -> list[Block]:
    solution, names = fitted.solution, fitted.term_names
    subscripts = str.maketrans("0123456789", SUBSCRIPT_DIGITS)
    symbols = [Math(f"b{j}".translate(subscripts)) for j in range(len(names))]
    k = len(names) if formatter.all_rows else min(len(names), MAX_EQUATIONS_SHOWN)
    ellipsis: list[str] = [ELLIPSIS] if k < len(names) else []
    XtX = solution.sums.select_terms(solution.terms[:k])
    rows = [[*XtX.get_row(i), solution.Xty[i]] for i in range(k)]
    *columns, right_sides = map(_format_unrelated_values, zip(*rows, strict=True))
    equations = [
        [names[i], *(column[i] for column in columns), *ellipsis, right_sides[i]] for i in range(k)
    ]
    equations += [ellipsis * len(equations[0])] if ellipsis else []
    weighting = ", each times its row's weight" if fitted.sums.is_weighted else ""
    coefficients = list(zip(names, symbols, _format_unrelated_values(solution.b), strict=True))
    pairs = zip(symbols, solution.b, strict=True)
    return [
        Heading("The normal equations"),
        "Each term has a coefficient b, and one equation, which is a row of this table. Multiply "
        "the row's entries by the coefficients above them and add: the result must be its last "
        f"entry. An entry is the sum of the products of two terms{weighting}. The intercept's term "
        "is 1.",
        TableBlock(["equation for", *symbols[:k], *ellipsis, "= sum with y"], equations),
        Heading("Their solution"),
        TableBlock(["term", "coefficient", "value"], coefficients),
        *(formatter.build_derivation(s, [], b) for s, b in pairs if formatter.needs_fraction(b)),
    ]


def _format_unrelated_values(values: Sequence[Fraction]) -> list[str]:
    """Return a column whose values have different units, so that even the smallest is precise."""
    smallest = min(filter(None, map(abs, values)), default=Fraction(0))
    return format_column(values, smallest, RESULT_DIGITS)


def _explain_scores(
    formatter: CalculationFormatter, fitted: FittedModel, dataset: Dataset, y: RationalColumn
) -> list[Block]:
    n, value, operand = len(y), formatter.format_value, formatter.format_operand
    e = fitted.compute_residuals(dataset)
    mae, mse, y_variance = abs(e).compute_mean(), compute_mean_square(e), compute_variance(y)
    sums = e.compute_sum(), n * mae, n * mse
    y, e = y.take(formatter.visible_indices), e.take(formatter.visible_indices)
    columns = {"ŷ": y - e, "e = y − ŷ": e, "|e|": abs(e), "e²": e**2}
    blocks: list[Block] = [
        Heading("Residuals and scores"),
        formatter.build_table({"y": y}, columns, sums),
        formatter.build_derivation("MAE", [Ratio("Σ|e|", "n"), Ratio(value(n * mae), str(n))], mae),
        formatter.build_derivation("MSE", [Ratio("Σe²", "n"), Ratio(value(n * mse), str(n))], mse),
        formatter.build_derivation(
            "RMSE", ["√(MSE)", f"√({value(mse)})"], compute_square_root(mse)
        ),
    ]
    r_squared = compute_r_squared(mse, y_variance)
    if r_squared is None:
        blocks.append("R² is undefined because y is constant.")
    else:
        steps = ["1 − Σe² / Σ(y − ȳ)²", f"1 − {operand(n * mse)} / {operand(n * y_variance)}"]
        blocks.append(formatter.build_derivation("R²", steps, r_squared))
    if fitted.solution.r_squared != r_squared:
        text = format_r_squared(to_float(fitted.solution.r_squared, "R²"))
        blocks.append(f"The model's own {fitted.r_squared_name} is {text}.")
    if not fitted.formula.target.is_feature:
        text = f"For {fitted.schema.target.name}: {format_scores(score_model(fitted, dataset))}."
        blocks.append(f"Those are scores for {fitted.fitted_target_name}. {text}")
    return blocks


def _explain_correlation(formatter: CalculationFormatter, solution: Solution) -> list[Block]:
    sums, (_, x), (_, m) = solution.sums, solution.terms, solution.b
    n, value, operand = sums.n, formatter.format_value, formatter.format_operand
    sxx, syy = sums.compute_sum_of_squares(x), sums.compute_sum_of_squares(TARGET)
    sxy = m * sxx
    if (r := compute_correlation(sxy, sxx, syy)) is None:
        return [Heading("The correlation"), "r is undefined because y is constant."]
    steps = [
        Ratio("nΣxy − ΣxΣy", "√((nΣx² − (Σx)²)·(nΣy² − (Σy)²))"),
        Ratio(value(n * sxy), f"√({operand(n * sxx)}·{operand(n * syy)})"),
    ]
    return [Heading("The correlation"), formatter.build_derivation("r", steps, r)]


def _explain_slope_test(formatter: CalculationFormatter, solution: Solution) -> list[Block]:
    blocks: list[Block] = [Heading("The standard error of the slope")]
    if not solution.df:
        return [*blocks, "It is undefined because any two points lie exactly on a line."]
    sums, (_, x), value = solution.sums, solution.terms, formatter.format_value
    variance, sxx = solution.residual_variance, sums.compute_sum_of_squares(x)
    s, slope = compute_square_root(variance), estimate_combination(solution, SLOPE_VECTOR)
    variance_steps = [Ratio("Σe²", "n − 2"), Ratio(value(solution.rss), f"{sums.n} − 2")]
    error_steps = [Ratio("s", "√(Σ(x − x̄)²)"), Ratio(value(s), f"√({value(sxx)})")]
    blocks += [
        "The MSE divides by n, because it is the mean over these rows. s² estimates the variance "
        "of the errors about the true line. The residuals understate that, because the slope and "
        "the intercept were chosen to make them small. Each of the two uses one degree of freedom, "
        "so s² divides by n − 2.",
        formatter.build_derivation("s²", variance_steps, variance),
        formatter.build_derivation("s", [f"√({value(variance)})"], s),
        formatter.build_derivation("SE(m)", error_steps, slope.standard_error),
    ]
    if not slope.standard_error:
        return [*blocks, "t is undefined because the standard error is 0."]
    t_steps = [Ratio("m", "SE(m)"), Ratio(value(slope.value), value(slope.standard_error))]
    _, p = slope.run_t_test()
    return [
        *blocks,
        formatter.build_derivation("t", t_steps, slope.value / slope.standard_error),
        f"On {format_count(solution.df, 'degree')} of freedom, the two-sided test that the true "
        f"slope is 0 gives {format_p_statement(p)}.",
    ]
