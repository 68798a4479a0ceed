"""k-fold cross-validation: every row is a test row once.

Partition the rows into k *folds*. Fit without each fold in turn, and predict it. One train-test
split can be unrepresentative, and k of them seldom are. With k = n this is *leave-one-out*. It
takes little more summing than a single fit, because

    the sums without a fold  =  the sums of all the rows  −  the sums of that fold.

The overall scores *pool* the n held-out predictions. A mean of the folds' scores would mislead: the
RMSE of a one-row fold is its MAE, and the R² of a fold of similar rows is low however good the fit.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from ...columns.coercion import DIGITS_PER_BIT
from ...columns.exact import round_to_bits
from ...errors import LimitError, RegressionError
from ...inputs.dataset import build_model_input
from ...inputs.matching import validate_known_levels
from ...inputs.splitting import to_random_state
from ...inputs.validation import is_integer, validate_flag
from ...limits import MAX_WORK
from ...regression.least_squares import Solution
from ...regression.variance import compute_r_squared, compute_variance
from ...render.document import Block, TableBlock
from ...render.records import Result
from ...render.text import format_number, format_r_squared
from ...shuffle import shuffle_indices
from .scores import Scores, score_model
from .solving import solve_sums
from .sums import build_sums

MAX_FOLDS_LISTED = 20
# The measured cost of a fold apart from its factorization, in the units of MAX_WORK: that of
# subtracting and checking a Gram matrix with a few more terms.
WORK_PER_SUM, OVERHEAD_TERM_COUNT = 10**6, 11
POOLING_BITS = 320  # six times a float's, since R² = 1 − MSE / variance can cancel many of them


def cross_validate(
    x: Any,
    y: Any = None,
    *,
    folds: int = 5,
    shuffle: bool = False,
    random_state: Any = None,
    intercept: bool = True,
    degree: int = 1,
    formula: str | None = None,
    weights: Any = None,
) -> CrossValidation:
    """Return the scores on the `folds` folds that scikit-learn's KFold makes.

    `shuffle` permutes the rows first, by the seed `random_state`; use it if they are sorted. x, y,
    `intercept`, `degree`, `formula`, `weights` and the exceptions are as for `fit`. LimitError is
    also raised if the folds would take over about a minute.

    >>> result = cross_validate([1, 2, 3, 4, 5], [2, 4, 5, 4, 7], folds=2)
    >>> [fold.n for fold in result.folds], round(result.mae, 4)
    ([3, 2], 4.1667)
    """
    validate_flag(shuffle, "shuffle")
    if random_state is not None and not shuffle:
        raise RegressionError(
            "random_state has no effect unless shuffle=True. Pass both or neither."
        )
    model_input = build_model_input(x, y, degree, formula, weights)
    n = len(model_input.dataset.y)
    order = shuffle_indices(n, to_random_state(random_state)) if shuffle else range(n)
    all_sums = build_sums(model_input)
    # An error in the whole dataset must not be blamed on a fold.
    solution = solve_sums(all_sums, intercept).solution
    partition = _partition_rows(order, folds)
    _validate_work(solution, folds)
    scores = []
    for number, indices in enumerate(partition, start=1):
        fold = model_input.dataset.take(indices)
        try:
            fitted = solve_sums(
                all_sums - build_sums(model_input._replace(dataset=fold)), intercept
            )
            validate_known_levels(fold.features, fitted.levels)
            scores.append(score_model(fitted, fold))
        except RegressionError as error:
            # Shuffling changes nothing for a fold of one row.
            hint = " Shuffling may also help." if not shuffle and folds < n else ""
            raise type(error)(f"With fold {number} of {folds} held out: {error}{hint}") from None
    mae = _compute_rounded_sum(fold.n * fold._mae for fold in scores) / n
    mse = _compute_rounded_sum(fold.n * fold._mse for fold in scores) / n
    r_squared = compute_r_squared(mse, compute_variance(model_input.dataset.y))
    return CrossValidation(n, mae, mse, r_squared, tuple(scores))


class CrossValidation(Scores):
    """The scores of all the held-out predictions together. `folds` has each fold's own."""

    folds: tuple[Scores, ...]

    @property
    def _listed_folds(self) -> tuple[Scores, ...]:
        return self.folds if len(self.folds) <= MAX_FOLDS_LISTED else ()

    @property
    def notes(self) -> list[str]:
        fold_notes = {note for fold in self._listed_folds for note in fold.notes}
        fold_notes -= set(super().notes)
        return [*super().notes, *(f"In some folds: {note}" for note in sorted(fold_notes))]

    def _get_blocks(self) -> list[Block]:
        rows = [
            _format_row(str(number), fold)
            for number, fold in enumerate(self._listed_folds, start=1)
        ]
        rows.append(_format_row(f"all {len(self.folds)}, pooled", self))
        return [TableBlock(["fold", "rows", "MAE", "RMSE", "R²"], rows), *self.notes]

    __str__ = __repr__ = Result.__str__


def _partition_rows(indices: Sequence[int], folds: int) -> list[Sequence[int]]:
    """Return consecutive slices of nearly equal length, the longer ones first."""
    if not is_integer(folds, 2, len(indices)):
        raise RegressionError(
            f"folds must be an integer from 2 to the row count, {len(indices)}; got {folds!r}."
        )
    size, remainder = divmod(len(indices), folds)
    starts = [i * size + min(i, remainder) for i in range(folds + 1)]
    return [indices[start:stop] for start, stop in pairwise(starts)]


def _validate_work(solution: Solution, folds: int) -> None:
    """Raise LimitError if solving for every fold would exceed MAX_WORK, which is about a minute."""
    terms = solution.terms
    digits = sum(solution.sums.select_terms(terms).get_bit_lengths()) * DIGITS_PER_BIT / 2
    # The indicators of one effect are orthogonal, so eliminating them first costs little.
    indicator_counts = Counter(term.effect for term in terms if term.levels)
    dense_count = len(terms) - max(indicator_counts.values(), default=0)
    overhead = WORK_PER_SUM * (len(terms) + OVERHEAD_TERM_COUNT) ** 2
    max_folds = max(2, int(MAX_WORK / (len(terms) * (dense_count * digits) ** 2 + overhead)))
    if folds > max_folds:
        raise LimitError(
            f"folds={folds} exceeds the limit for exact arithmetic on this model, since each fold "
            f"is solved separately. Use at most {max_folds:,} folds."
        )


def _compute_rounded_sum(values: Iterable[Fraction]) -> Fraction:
    """Return the sum of nonnegative values, rounded to POOLING_BITS whenever it grows longer.

    Each fold's score has its own denominator, so the exact sum would take quadratic time.
    """
    total = Fraction(0)
    for value in values:
        total += value
        _, denominator = total.as_integer_ratio()
        if denominator.bit_length() > POOLING_BITS:
            total = round_to_bits(total, POOLING_BITS)
    return total


def _format_row(label: str, scores: Scores) -> list[str]:
    errors = [format_number(value, decimals=2) for value in (scores.mae, scores.rmse)]
    return [label, str(scores.n), *errors, format_r_squared(scores.r_squared)]
