"""`compute_covariance`. inference/covariance.py has the mathematics."""

__lazy_modules__ = [f"{__package__}.residuals"]

from collections.abc import Iterator, Mapping
from typing import Any

from ...columns.exact import to_float
from ...errors import DataError, RegressionError
from ...inference.covariance import (
    KINDS,
    ROBUST_KINDS,
    CovarianceMatrix,
    estimate_classical_covariance,
    estimate_robust_covariance,
    estimate_unscaled_covariance,
)
from ...render.document import Block, TableBlock
from ...render.records import Result
from ...render.text import format_number
from ..fitting.model import Model, get_dataset, unwrap_model
from ..fitting.solving import FittedModel
from .arguments import validate_choice
from .notes import NO_DEGREES_OF_FREEDOM
from .residuals import ResidualAnalysis, analyze_residuals


def compute_covariance(
    model: Model, x: Any = None, y: Any = None, *, kind: str = "classical", weights: Any = None
) -> Covariance:
    """Return the covariance matrix of the coefficients, for `summary` and `run_wald_test`.

    `kind` is "classical", one of the robust "HC0" to "HC3", or "unscaled", for weights 1/σ² with
    known σ. The robust kinds use the fitted rows. If `model` has none, because it is from `solve`
    or `load`, pass them as x, y and `weights`.

    >>> from purelinreg import fit
    >>> round(compute_covariance(fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), kind="HC0")["x"]["x"], 9)
    0.044

    Raises RegressionError if `kind` is invalid, and DataError if the rows are not the fitted ones.
    """
    fitted = unwrap_model(model)
    if isinstance(x, str):
        raise RegressionError(f"x must be the fitted rows; got {x!r:.60}. Pass a kind as kind=.")
    validate_choice(kind, "kind", KINDS)
    if kind not in ROBUST_KINDS:
        return _build_covariance(fitted, kind, None)
    analysis = analyze_residuals(fitted, get_dataset(model, x, y, weights))
    return _build_covariance(fitted, kind, analysis)


class Covariance(Result, Mapping[str, Mapping[str, float]]):
    """A covariance matrix, indexed by two term names, as in covariance["TV"]["radio"]."""

    kind: str
    notes: tuple[str, ...]
    _model: Model
    _matrix: CovarianceMatrix | None

    def __getitem__(self, name: str) -> dict[str, float]:
        names = list(self)
        if not isinstance(name, str) or name not in names:
            raise KeyError(name)
        if names.count("intercept") > 1:
            raise DataError("Two terms are named intercept. Rename the column intercept.")
        row = self._matrix.compute_row(names.index(name)) if self._matrix else [None] * len(names)
        return {other: to_float(v, "a covariance") for other, v in zip(names, row, strict=True)}

    def __iter__(self) -> Iterator[str]:
        return iter(unwrap_model(self._model).term_names)

    def __len__(self) -> int:
        return len(unwrap_model(self._model).solution.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Covariance) and self._get_key() == other._get_key()

    def __hash__(self) -> int:
        return hash((self.kind, self._model))

    def _get_key(self) -> object:
        rows = self._matrix and list(map(self._matrix.compute_row, range(len(self))))
        return self.kind, self._model, rows

    def _get_blocks(self) -> list[Block]:
        rows = [[name, *map(format_number, row.values())] for name, row in self.items()]
        return [TableBlock([f"covariance ({self.kind})", *self], rows), *self.notes]


def resolve_covariance(
    model: Model, covariance: Covariance | str | None, analysis: ResidualAnalysis | None = None
) -> Covariance:
    """Return the Covariance that the argument `covariance` denotes: by default, the classical one.

    A robust kind is computed from `analysis` or, without one, from the rows of `model`.
    """
    fitted = unwrap_model(model)
    if isinstance(covariance, Covariance):
        if unwrap_model(covariance._model) is not fitted and covariance._model != Model(fitted):
            raise RegressionError("covariance belongs to another model. Compute it for this one.")
        return covariance
    kind = "classical" if covariance is None else covariance
    validate_choice(kind, "covariance", KINDS)
    if kind in ROBUST_KINDS and analysis is None:
        try:
            rows = get_dataset(model)
        except DataError:  # its message asks for x and y, which the caller does not take
            raise DataError(
                f"covariance={kind!r} requires the fitted rows, and a model from solve, load or a "
                f"pickle has none. Pass covariance=compute_covariance(model, x, y, kind={kind!r})."
            ) from None
        analysis = analyze_residuals(fitted, rows)
    return _build_covariance(fitted, kind, analysis)


def get_covariance_matrix(covariance: Covariance) -> CovarianceMatrix | None:
    """Return the unrounded matrix, or None if it is undefined."""
    return covariance._matrix


def _build_covariance(
    fitted: FittedModel, kind: str, analysis: ResidualAnalysis | None
) -> Covariance:
    """Return the Covariance of a valid `kind`. A robust one requires `analysis`."""
    solution, notes = fitted.solution, []
    if kind in ROBUST_KINDS and analysis:
        matrix = estimate_robust_covariance(analysis.residuals, kind)
        if solution.df and (indices := analysis.residuals.find_interpolated_rows()):
            outcome = "understates some standard errors" if matrix else "is undefined"
            notes.append(
                f"The {kind} covariance {outcome}, because the leverage is 1 at "
                f"{analysis.format_rows(indices)}: such a row's residual is 0 whatever its error."
            )
    elif kind == "unscaled":
        matrix = estimate_unscaled_covariance(solution)
    else:
        matrix = estimate_classical_covariance(solution)
    if matrix is None and not solution.df:
        notes.append(
            f"Standard errors, p and intervals are undefined because {NO_DEGREES_OF_FREEDOM}."
        )
    return Covariance(kind, tuple(notes), Model(fitted), matrix)
