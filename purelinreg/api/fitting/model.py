"""`fit`, and the `Model` that it returns: an exact solution, rounded to floats as it is read."""

__lazy_modules__ = [
    *(f"{__package__}.{name}" for name in ("equation", "scores", "serialization")),
    f"{__name__.rsplit('.', 3)[0]}.inference.correlation",
]

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from os import PathLike
from typing import Any, NamedTuple

from ...columns.exact import RationalColumn, to_float
from ...errors import DataError, RegressionError
from ...inference.correlation import compute_correlation
from ...inputs.dataset import Dataset, ModelInput, build_model_input
from ...inputs.matching import (
    drop_unfitted_levels,
    find_unfitted_rows,
)
from ...inputs.notation import format_formula, format_term
from ...inputs.schema import Schema
from ...render.document import Block, Verbatim, escape_control_characters
from ...render.records import Record, Result
from ...render.text import format_count, format_fraction, format_list, format_r_squared
from .equation import format_equation
from .scores import Scores, score_model
from .serialization import load_model, save_model
from .solving import FittedModel, fit_model, solve_sums
from .sums import Sums


def fit(
    x: Any,
    y: Any = None,
    *,
    intercept: bool = True,
    degree: int = 1,
    formula: str | None = None,
    weights: Any = None,
) -> Model:
    """Return the least-squares Model of y, computed exactly.

    x is one feature (a sequence) or several (rows, a mapping of name to column, a Table or a data
    frame). A feature holds numbers, dates or text. y is the target; omit it if `formula` names a
    column of x. `intercept=False` fits through the origin, `degree` adds the powers of each numeric
    feature, `formula` names the terms, and `weights` multiply the squared residuals.

    >>> print(fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]))
    y = 1 * x + 1.4
    >>> table = {"a": [1, 2, 3, 4], "b": [1, 0, 2, 5], "y": [12, 4, 26, 58]}
    >>> fit(table, formula="y ~ a + b").coefficients
    {'a': 2.0, 'b': 10.0}

    Raises DataError for invalid values, NoUniqueAnswerError for too few rows or collinear
    features, LimitError beyond a limit, and RegressionError for an invalid option.
    """
    return build_model(build_model_input(x, y, degree, formula, weights), intercept)


def solve(sums: Sums, *, intercept: bool = True) -> Model:
    """Return the Model of the rows in `sums`. `intercept` and the exceptions are as for `fit`.

    >>> print(solve(Sums.of([1, 2], [2, 4]) + Sums.of([3, 4, 5], [5, 4, 7])))
    y = 1 * x + 1.4
    """
    if not isinstance(sums, Sums):
        raise RegressionError(
            f"sums must be a Sums, from Sums.of or model.sums; got {type(sums).__name__}."
        )
    return Model(solve_sums(sums, intercept))


def load(path: str | PathLike[str]) -> Model:
    """Return the Model that `model.save` wrote to `path`. Raises DataError if the file is invalid.

    >>> import tempfile
    >>> model = fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     model.save(f"{directory}/model.json")
    ...     load(f"{directory}/model.json") == model
    True
    """
    return Model(load_model(path))


class FittedRows(NamedTuple):
    """The rows that a model was fitted on. They are kept in memory, and never written."""

    dataset: Dataset
    source_columns: Sequence[str]  # the names in the x passed to `fit`, used or not


class Model(Result):
    """A least-squares fit. One from `fit` keeps its rows, but a saved or pickled one does not.

    >>> model = fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
    >>> model.slope, model.intercept, model.exact.r_squared
    (1.0, 1.4, Fraction(25, 33))
    """

    _fitted: FittedModel
    _rows: FittedRows | None = None

    @property
    def exact(self) -> Exact:
        """The slope, intercept, coefficients and R² before rounding, as Fractions."""
        return Exact(self._fitted)

    @property
    def slope(self) -> float:
        """The only coefficient. Reading it raises RegressionError unless there is exactly one."""
        return to_float(self.exact.slope, "the slope")

    @property
    def intercept(self) -> float:
        """The constant term, or 0 if the model has none."""
        return to_float(self.exact.intercept, "the intercept")

    @property
    def coefficients(self) -> dict[str, float]:
        """The coefficient of each term but the intercept, by name."""
        exact = self.exact.coefficients
        return {name: to_float(b, f"the coefficient of {name}") for name, b in exact.items()}

    @property
    def r_squared(self) -> float:
        """R² on the fitted rows: about the mean or, with no intercept, about 0."""
        return to_float(self._fitted.solution.r_squared, "R²")

    @property
    def r(self) -> float | None:
        """Pearson's correlation of x and y, or None unless the model is an unweighted line.

        The line must have an intercept. r is nan if y is constant.
        """
        if not self._fitted.is_simple_ols:
            return None
        solution = self._fitted.solution
        sxx = solution.sums.compute_sum_of_squares(solution.terms[1])
        return to_float(compute_correlation(solution.b[1] * sxx, sxx, solution.tss), "r")

    @property
    def has_transformed_target(self) -> bool:
        """Whether the model is fitted to a function of y, such as log(y)."""
        return not self._fitted.formula.target.is_feature

    @property
    def sums(self) -> Sums:
        """The sufficient statistics of the fitted rows."""
        return self._fitted.sums

    @property
    def n(self) -> int:
        """The number of fitted rows, including those of weight 0."""
        return self.sums.n

    @property
    def target(self) -> str:
        """The name of y."""
        return self.sums.target.name

    @property
    def has_intercept(self) -> bool:
        """Whether a constant term was fitted."""
        return self._fitted.solution.has_intercept

    @property
    def residual_sum_of_squares(self) -> Fraction:
        """Σw·e², exactly."""
        return self._fitted.solution.rss

    @property
    def residual_df(self) -> int:
        """The number of rows of positive weight, minus the number of terms."""
        return self._fitted.solution.df

    @property
    def formula(self) -> str:
        """Formula text that gives the same terms."""
        return format_formula(self._fitted.formula)

    @property
    def equation(self) -> str:
        """The fitted equation, with enough digits to reproduce its predictions."""
        return format_equation(self._fitted)

    @property
    def fitted_values(self) -> list[float]:
        """ŷ for each fitted row, on the scale of the fit, so that it adds up with `residuals()`."""
        features, y, _ = dataset = get_dataset(self)
        values = self._fitted.compute_fitted_values(features, len(y))
        return self._round_rows(values, dataset, "a fitted value")

    def predict(self, x: Any = ...) -> Any:
        """Return a float if x is one point, or a list if it is many. Features match by name.

        Without x, return the predictions for the fitted rows. All are in the units of y.

        >>> model = fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
        >>> model.predict(6), model.predict([0, 10]), model.predict({"x": 6})
        (7.4, [1.4, 11.4], 7.4)

        Like `residuals` and `evaluate`, it raises DataError if x does not match the features, or
        is omitted for a model that has no rows.
        """
        if x is ...:  # the default is not None, which is a missing value and must raise
            dataset = get_dataset(self)
            values = self._fitted.compute_predictions(dataset.features, self.n)
            return self._round_rows(values, dataset, "a prediction")
        features, n, is_single = self._fitted.match_points(x)
        predictions = self._fitted.compute_predictions(features, n).to_floats("a prediction")
        return predictions[0] if is_single else predictions

    def residuals(self, x: Any = None, y: Any = None) -> list[float]:
        """Return observed minus fitted, on the scale of the fit, for x and y or the fitted rows.

        >>> fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]).residuals()
        [-0.4, 0.6, 0.6, -1.4, 0.6]
        """
        dataset = get_dataset(self, x, y)
        return self._round_rows(self._fitted.compute_residuals(dataset), dataset, "a residual")

    def evaluate(self, x: Any = None, y: Any = None) -> Scores:
        """Return the unweighted Scores of the predictions for x and y, or for the fitted rows.

        >>> print(fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]).evaluate([6, 7], [7, 9]))
        MAE 0.5, RMSE 0.509902, R² 0.7400
        """
        dataset = drop_unfitted_levels(get_dataset(self, x, y), self._fitted.levels)
        return score_model(self._fitted, dataset)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to `path` as JSON, for `load`. Raises RegressionError on failure."""
        save_model(self._fitted, path)

    def _round_rows(
        self, values: RationalColumn, dataset: Dataset, description: str
    ) -> list[float]:
        """Return the nearest floats, with nan for a row whose level has no coefficient."""
        floats = values.to_floats(description)
        for index in find_unfitted_rows(dataset, self._fitted.levels):
            floats[index] = math.nan
        return floats

    def _get_blocks(self) -> list[Block]:
        r_squared = f"{self._fitted.r_squared_name} {format_r_squared(self.r_squared)}"
        sentences = [f"{r_squared} on {format_count(self.n, 'row')}."]
        return [
            Verbatim(self.equation),
            " ".join(sentences + self._fitted.schema.format_date_notes()),
        ]

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Model)
            and self._fitted.solution.terms == other._fitted.solution.terms
            and self.sums == other.sums
        )

    def __hash__(self) -> int:
        return hash(self.sums)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(solve, intercept=self.has_intercept), (self.sums,)

    def __copy__(self) -> Model:
        return self  # it is immutable, and a copy made by __reduce__ would lose the rows

    def __deepcopy__(self, memo: object) -> Model:
        return self

    def __str__(self) -> str:
        lines = [self.equation, *self._fitted.schema.format_date_notes()]
        return "\n".join(map(escape_control_characters, lines))

    def __repr__(self) -> str:
        return escape_control_characters(f"<Model: {self.equation}>")


class Exact(Record):
    """The four main results of a model, as Fractions."""

    _fitted: FittedModel

    @property
    def coefficients(self) -> dict[str, Fraction]:
        solution = self._fitted.solution
        return {format_term(t): b for t, b in zip(solution.terms, solution.b, strict=True) if t}

    @property
    def intercept(self) -> Fraction:
        """The constant term, or 0 if the model has none."""
        solution = self._fitted.solution
        return solution.b[0] if solution.has_intercept else Fraction(0)

    @property
    def slope(self) -> Fraction:
        """The only coefficient. Reading it raises RegressionError unless there is exactly one."""
        if self._fitted.solution.model_df != 1:
            names = format_list(list(self.coefficients)) or "its 0 features"
            raise RegressionError(
                f"The model has no single slope, but one for each of {names}. "
                "Use model.coefficients."
            )
        return self._fitted.solution.b[-1]

    @property
    def r_squared(self) -> Fraction | None:
        """None if y is constant."""
        return self._fitted.solution.r_squared

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Exact) and Model(self._fitted) == Model(other._fitted)

    def __hash__(self) -> int:
        return hash(self._fitted.sums)

    def __repr__(self) -> str:
        def format_value(value: Fraction | None) -> str:
            return (
                "None"
                if value is None
                else f"Fraction({format_fraction(value).replace('/', ', ')})"
            )

        items = ", ".join(f"{name!r}: {format_value(b)}" for name, b in self.coefficients.items())
        return (
            f"Exact(intercept={format_value(self.intercept)}, coefficients={{{items}}}, "
            f"r_squared={format_value(self.r_squared)})"
        )


def build_model(model_input: ModelInput, intercept: bool = True) -> Model:
    """Return the Model of `model_input`, with its rows."""
    rows = FittedRows(model_input.dataset, model_input.source_columns)
    return Model(fit_model(model_input, intercept), rows)


def get_dataset(model: Any, x: Any = None, y: Any = None, weights: Any = None) -> Dataset:
    """Return x, y and `weights` matched to `model` or, if they are omitted, its fitted rows."""
    if x is not None:
        return unwrap_model(model).match_dataset(x, y, weights)
    rows = _to_model(model)._rows
    if y is not None or weights is not None:
        raise DataError("x is missing. Pass it, or omit y and weights too to use the fitted rows.")
    if rows is None:
        raise DataError(
            "This model has no rows, because it comes from solve, load or a pickle. Pass x and y."
        )
    return rows.dataset


def get_source_columns(model: Any) -> Sequence[str]:
    """Return the names in the x that `model` was fitted on, or none if it has no rows."""
    rows = _to_model(model)._rows
    return rows.source_columns if rows else ()


def unwrap_model(model: Any) -> FittedModel:
    """Return the FittedModel inside a Model, or inside a fitted LinearRegression."""
    return _to_model(model)._fitted


def get_schema(model: Model) -> Schema:
    """Return what `model` remembers of its columns, and of how their file was written."""
    return unwrap_model(model).schema


def _to_model(model: Any) -> Model:
    if hasattr(type(model), "_get_equivalent_model"):  # a LinearRegression
        model = model._get_equivalent_model()
    if isinstance(model, Model):
        return model
    hint = " For several targets, pass one of regressor.model_." if isinstance(model, list) else ""
    raise RegressionError(f"model must be the result of fit; got {type(model).__name__}.{hint}")
