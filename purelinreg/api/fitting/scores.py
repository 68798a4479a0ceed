"""`Scores`: the metrics of metrics.py for a model's predictions, in the units of y."""

from fractions import Fraction

from ...columns.exact import compute_square_root, dot, to_float
from ...inputs.dataset import Dataset
from ...regression.variance import compute_r_squared, compute_variance
from ...render.document import Block
from ...render.records import Result
from ...render.text import format_number, format_r_squared
from .solving import FittedModel

BATCH_ROW_COUNT = 4096  # exact residuals are long numbers, so they are never all held at once


def score_model(fitted: FittedModel, dataset: Dataset) -> Scores:
    rows = range(len(dataset.y))
    mae = mse = Fraction(0)
    for start in rows[::BATCH_ROW_COUNT]:
        features, y, _ = dataset.take(rows[start : start + BATCH_ROW_COUNT])
        e = y - fitted.compute_predictions(features, len(y))
        mae += abs(e).compute_sum() / len(rows)
        mse += dot(e, e) / len(rows)
    return Scores(len(rows), mae, mse, compute_r_squared(mse, compute_variance(dataset.y)))


class Scores(Result):
    """MAE, MSE, RMSE and R², each rounded once from its exact value."""

    n: int
    _mae: Fraction
    _mse: Fraction
    _r_squared: Fraction | None

    @property
    def mae(self) -> float:
        return to_float(self._mae, "the MAE")

    @property
    def mse(self) -> float:
        return to_float(self._mse, "the MSE")

    @property
    def rmse(self) -> float:
        return to_float(compute_square_root(self._mse), "the RMSE")

    @property
    def r_squared(self) -> float:
        return to_float(self._r_squared, "R²")

    @property
    def notes(self) -> list[str]:
        if self._r_squared is None:
            return ["R² is undefined because y is constant in these rows."]
        if self._r_squared < 0:
            return ["A negative R² means that the predictions are worse than these rows' own mean."]
        return []

    def _get_blocks(self) -> list[Block]:
        return [format_scores(self), *self.notes]

    def __str__(self) -> str:
        return "\n".join([format_scores(self), *self.notes])

    def __repr__(self) -> str:
        return f"<Scores: {format_scores(self)}>"


def format_scores(scores: Scores, r_squared: str = "") -> str:
    """Return the scores on one line, with their own R² unless `r_squared` replaces it."""
    mae, rmse = (format_number(value, decimals=2) for value in (scores.mae, scores.rmse))
    return f"MAE {mae}, RMSE {rmse}, {r_squared or 'R² ' + format_r_squared(scores.r_squared)}"
