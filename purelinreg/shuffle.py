"""Shuffle as NumPy's RandomState does, so that a scikit-learn tutorial's results are reproduced.

Python's `random` uses the same generator, the Mersenne Twister. Only two steps differ: how a
seed initializes the state, and how random bits become an integer in a range.
"""

from random import Random
from typing import Any

STATE_WORD_COUNT = 624
WORD_MODULUS = 2**32


def shuffle_indices(n: int, random_state: Any) -> list[int]:
    """Return 0 to n − 1 in random order, by the Fisher-Yates shuffle.

    `random_state` is a seed from 0 to 2³² − 1, a NumPy generator, or None for a new order.

    >>> shuffle_indices(5, random_state=42)
    [1, 4, 2, 0, 3]
    """
    if hasattr(random_state, "permutation"):  # a NumPy generator has its own shuffle
        return [int(index) for index in random_state.permutation(n)]
    generator = Random() if random_state is None else create_generator(random_state)
    indices = list(range(n))
    for i in range(n - 1, 0, -1):
        j = draw_integer(i, generator)
        indices[i], indices[j] = indices[j], indices[i]
    return indices


def create_generator(seed: int) -> Random:
    """Return a generator whose state is initialized by the Mersenne Twister's own recurrence."""
    state = [seed]
    for i in range(1, STATE_WORD_COUNT):
        state.append((1812433253 * (state[-1] ^ (state[-1] >> 30)) + i) % WORD_MODULUS)
    generator = Random()
    generator.setstate((Random.VERSION, (*state, STATE_WORD_COUNT), None))
    return generator


def draw_integer(maximum: int, generator: Random) -> int:
    """Return a uniform integer from 0 to `maximum`: draw enough bits, and retry if too large."""
    mask = (1 << maximum.bit_length()) - 1
    while True:
        draw = generator.getrandbits(32) & mask
        if draw <= maximum:
            return draw
