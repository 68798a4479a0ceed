"""`fit`, and the `Model` that it returns: an exact solution, rounded to floats as it is read."""

__lazy_modules__ = [
    *(f"{__package__}.{name}" for name in ("equation", "scores", "serialization")),
    f"{__name__.rsplit('.', 3)[0]}.inference.correlation",
]

from fractions import Fraction
from functools import partial
from os import PathLike
from typing import Any

from ...columns.exact import to_float
from ...errors import RegressionError
from ...inference.correlation import compute_correlation
from ...inputs.dataset import build_model_input
from ...inputs.notation import format_formula, format_term
from ...inputs.schema import Schema
from ...render.document import Block, Verbatim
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
    return Model(fit_model(build_model_input(x, y, degree, formula, weights), intercept))


def solve(sums: Sums, *, intercept: bool = True) -> Model:
    """Return the Model of the rows in `sums`. `intercept` and the exceptions are as for `fit`.

    >>> print(solve(Sums.of([1, 2], [2, 4]) + Sums.of([3, 4, 5], [5, 4, 7])))
    y = 1 * x + 1.4
    """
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


class Model(Result):
    """A least-squares fit. It keeps the sums and not the rows, so it stays small.

    >>> model = fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
    >>> model.slope, model.intercept, model.exact.r_squared
    (1.0, 1.4, Fraction(25, 33))
    """

    _fitted: FittedModel

    @property
    def exact(self) -> Exact:
        """The slope, intercept, coefficients and R² before rounding, as Fractions."""
        return Exact(self._fitted)

    @property
    def slope(self) -> float:
        return to_float(self.exact.slope, "the slope")

    @property
    def intercept(self) -> float:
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
        return self._fitted.sums

    @property
    def n(self) -> int:
        return self.sums.n

    @property
    def target(self) -> str:
        return self.sums.target.name

    @property
    def has_intercept(self) -> bool:
        return self._fitted.solution.has_intercept

    @property
    def residual_sum_of_squares(self) -> Fraction:
        return self._fitted.solution.rss

    @property
    def residual_df(self) -> int:
        return self._fitted.solution.df

    @property
    def formula(self) -> str:
        return format_formula(self._fitted.formula)

    @property
    def equation(self) -> str:
        return format_equation(self._fitted)

    def predict(self, x: Any) -> Any:
        """Return a float if x is one point, or a list if it is many. Features match by name.

        >>> model = fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
        >>> model.predict(6), model.predict([0, 10]), model.predict({"x": 6})
        (7.4, [1.4, 11.4], 7.4)

        Like `residuals` and `evaluate`, it raises DataError if x does not match the features.
        """
        features, n, is_single = self._fitted.match_points(x)
        predictions = self._fitted.compute_predictions(features, n).to_floats("a prediction")
        return predictions[0] if is_single else predictions

    def residuals(self, x: Any, y: Any = None) -> list[float]:
        """Return observed minus fitted for each row of x and y, on the scale of the fit.

        >>> x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]
        >>> fit(x, y).residuals(x, y)
        [-0.4, 0.6, 0.6, -1.4, 0.6]
        """
        dataset = self._fitted.match_dataset(x, y)
        return self._fitted.compute_residuals(dataset).to_floats("a residual")

    def evaluate(self, x: Any, y: Any = None) -> Scores:
        """Return the unweighted Scores of the predictions for the rows x and y.

        >>> print(fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]).evaluate([6, 7], [7, 9]))
        MAE 0.5, RMSE 0.509902, R² 0.7400
        """
        return score_model(self._fitted, self._fitted.match_dataset(x, y))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to `path` as JSON, for `load`. Raises RegressionError on failure."""
        save_model(self._fitted, path)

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

    def __str__(self) -> str:
        return "\n".join([self.equation, *self._fitted.schema.format_date_notes()])

    def __repr__(self) -> str:
        return f"<Model: {self.equation}>"


class Exact(Record):
    """The four main results of a model, as Fractions."""

    _fitted: FittedModel

    @property
    def coefficients(self) -> dict[str, Fraction]:
        solution = self._fitted.solution
        return {format_term(t): b for t, b in zip(solution.terms, solution.b, strict=True) if t}

    @property
    def intercept(self) -> Fraction:
        solution = self._fitted.solution
        return solution.b[0] if solution.has_intercept else Fraction(0)

    @property
    def slope(self) -> Fraction:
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


def unwrap_model(model: Any) -> FittedModel:
    """Return the FittedModel inside a Model, or inside a fitted LinearRegression."""
    model = model.model_ if hasattr(type(model), "model_") else model
    if not isinstance(model, Model):
        hint = " For several targets, pass one of regressor.model_." * isinstance(model, list)
        raise RegressionError(f"model must be the result of fit; got {type(model).__name__}.{hint}")
    return model._fitted


def get_schema(model: Model) -> Schema:
    """Return what `model` remembers of its columns, and of how their file was written."""
    return unwrap_model(model).schema
