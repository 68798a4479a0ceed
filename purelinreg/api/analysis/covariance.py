"""`compute_covariance`. inference/covariance.py has the mathematics."""

__lazy_modules__ = [f"{__package__}.residuals"]

from collections.abc import Iterator, Mapping
from typing import Any

from ...columns.exact import to_float
from ...errors import DataError, RegressionError
from ...inference.covariance import (
    KINDS,
    CovarianceMatrix,
    estimate_classical_covariance,
    estimate_robust_covariance,
    estimate_unscaled_covariance,
)
from ...inference.influence import LEVERAGE_TOLERANCE
from ...render.document import Block, TableBlock
from ...render.records import Result
from ...render.text import format_list, format_number
from ..fitting.model import Model, unwrap_model
from ..fitting.solving import FittedModel
from .notes import NO_DEGREES_OF_FREEDOM
from .residuals import analyze_residuals


def compute_covariance(
    model: Model, x: Any = None, y: Any = None, *, kind: str = "classical", weights: Any = None
) -> Covariance:
    """Return the covariance matrix of the coefficients, for `summary` and `run_wald_test`.

    `kind` is "classical", one of the robust "HC0" to "HC3", or "unscaled", for weights 1/σ² with
    known σ. Only the robust kinds use x, y and `weights`, which must be the fitted rows.

    >>> from purelinreg import fit
    >>> x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]
    >>> round(compute_covariance(fit(x, y), x, y, kind="HC0")["x"]["x"], 9)
    0.044

    Raises RegressionError if `kind` is invalid, and DataError if the rows are not the fitted ones.
    """
    fitted = unwrap_model(model)
    if kind not in KINDS:
        raise RegressionError(f"kind must be one of {format_list(KINDS)}; got {kind!r:.60}.")
    matrix: CovarianceMatrix | None
    notes = []
    if kind == "unscaled":
        matrix = estimate_unscaled_covariance(fitted.solution)
    elif kind == "classical":
        matrix = estimate_classical_covariance(fitted.solution)
    elif x is None:
        raise RegressionError(f"kind={kind!r} requires the fitted rows. Pass x and y.")
    else:
        analysis = analyze_residuals(fitted, fitted.match_dataset(x, y, weights))
        matrix = estimate_robust_covariance(analysis.residuals, kind)
        indices = [i for i, d in enumerate(1 - analysis.residuals.h) if d <= LEVERAGE_TOLERANCE]
        if fitted.solution.df and indices:
            outcome = "understates some standard errors" if matrix else "is undefined"
            notes.append(
                f"The {kind} covariance {outcome}, because the leverage is 1 at "
                f"{analysis.format_rows(indices)}: such a row's residual is 0 whatever its error."
            )
    if matrix is None and not fitted.solution.df:
        notes.append(
            f"Standard errors, p and intervals are undefined because {NO_DEGREES_OF_FREEDOM}."
        )
    return Covariance(kind, tuple(notes), Model(fitted), matrix)


class Covariance(Result, Mapping[str, Mapping[str, float]]):
    """A covariance matrix, indexed by two term names, as in covariance["TV"]["radio"]."""

    kind: str
    notes: tuple[str, ...]
    _model: Model
    _matrix: CovarianceMatrix | None

    def __getitem__(self, name: str) -> dict[str, float]:
        names = list(self)
        if name not in names:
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
    fitted: FittedModel, covariance: object
) -> tuple[Covariance, CovarianceMatrix | None]:
    """Return `covariance`, or the classical one if it is None, and its matrix if defined."""
    covariance = compute_covariance(Model(fitted)) if covariance is None else covariance
    if not isinstance(covariance, Covariance):
        raise RegressionError(
            "covariance must be the result of compute_covariance(model, x, y, kind=...); "
            f"got {covariance!r:.60}."
        )
    if unwrap_model(covariance._model) is not fitted and covariance._model != Model(fitted):
        raise RegressionError("covariance belongs to another model. Compute it for this one.")
    return covariance, covariance._matrix
