"""Shuffle as NumPy's RandomState does, so that a scikit-learn tutorial's results are reproduced.

Python's `random` uses the same generator, the Mersenne Twister. Only two steps differ: how a
seed initializes the state, and how random bits become an integer in a range.
"""

from array import array
from collections.abc import Sequence
from numbers import Integral
from random import Random

from .errors import RegressionError

STATE_WORD_COUNT = 624
WORD_MODULUS = 2**32


def shuffle_indices(n: int, random_state: int | None) -> Sequence[int]:
    """Return 0 to n − 1 in random order, by the Fisher-Yates shuffle.

    >>> list(shuffle_indices(5, random_state=42))
    [1, 4, 2, 0, 3]
    """
    generator = Random() if random_state is None else _create_generator(random_state)
    indices = array("q", range(n))  # a fifth of the memory of a list
    for i in range(n - 1, 0, -1):
        j = _draw_integer(i, generator)
        indices[i], indices[j] = indices[j], indices[i]
    return indices


def _create_generator(seed: object) -> Random:
    """Return a generator whose state is initialized by the Mersenne Twister's own recurrence."""
    if (
        isinstance(seed, bool)
        or not isinstance(seed, Integral)
        or not 0 <= int(seed) < WORD_MODULUS
    ):
        raise RegressionError(
            f"The seed (random_state) must be an integer from 0 to {WORD_MODULUS - 1}; "
            f"got {seed!r}."
        )
    state = [int(seed)]
    for i in range(1, STATE_WORD_COUNT):
        state.append((1812433253 * (state[-1] ^ (state[-1] >> 30)) + i) % WORD_MODULUS)
    generator = Random()
    generator.setstate((Random.VERSION, (*state, STATE_WORD_COUNT), None))
    return generator


def _draw_integer(maximum: int, generator: Random) -> int:
    """Return a uniform integer from 0 to `maximum`, by rejection sampling on the low bits."""
    mask = (1 << maximum.bit_length()) - 1
    while (draw := generator.getrandbits(32) & mask) > maximum:
        pass
    return draw
