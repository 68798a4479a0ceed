"""Columns that hold nothing but rounding errors, as the null principal component does.

If one column is the sum of the others, principal component analysis (PCA) returns a last component
that should be 0. In floats it is noise near 10⁻¹⁶. That is not collinear with anything, so an exact
solver would fit it, with a coefficient near 10¹⁵. It differs from data in its scale, but a column
may also be small because of its units. So `fit` keeps it, and only LinearRegression omits it.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from ..columns.exact import FLOAT_ROUNDING_ERROR
from .collinearity import Precision
from .sums import SumsOfProducts
from .terms import CONSTANT, Term

# Standard deviations, relative to that of the largest column.
MAX_SMALL_DEVIATION = Fraction(1, 10**6)  # scikit-learn ignores every column below this
MAX_DOUBLE_NOISE_DEVIATION = Fraction(1, 10**12)
MAX_ORTHOGONAL_COSINE = Fraction(1, 1000)


def find_noise_terms(
    sums: SumsOfProducts, terms: Sequence[Term], precisions: Mapping[str, Precision]
) -> list[Term]:
    """Return the small float columns that appear to be rounding errors. Each term is a feature."""
    if len(terms) < 2:
        return []
    variations = {term: sums.compute_sum_of_squares(term) for term in terms}
    largest = max(variations.values(), default=Fraction(0))
    threshold = MAX_SMALL_DEVIATION**2 * largest
    large = [term for term in terms if variations[term] >= threshold]

    def is_component(t: Term) -> bool:
        """A principal component holds floats, and is orthogonal to the constant and the others."""
        is_float = precisions[t.features[0]].relative_error > 0
        return is_float and all(_is_orthogonal(sums, t, u) for u in (CONSTANT, *large) if u != t)

    has_components = 1 < len(large) < len(terms) and all(map(is_component, large))

    def is_noise(t: Term) -> bool:
        relative_error, spans_zero = precisions[t.features[0]]
        if not relative_error:
            return False
        # If the original columns had large means, the noise is larger, and may be offset from 0.
        if has_components and sums.get_sum(t, t) < threshold and not is_component(t):
            return True
        is_double = relative_error <= FLOAT_ROUNDING_ERROR  # in float32, any small column is noise
        max_deviation = MAX_DOUBLE_NOISE_DEVIATION if is_double else MAX_SMALL_DEVIATION
        return spans_zero and variations[t] < max_deviation**2 * largest

    return [term for term in terms if variations[term] < threshold and is_noise(term)]


def _is_orthogonal(sums: SumsOfProducts, t: Term, u: Term) -> bool:
    """Return whether the cosine of the angle between two columns, Σtu / √(Σt²·Σu²), is near 0."""
    bound = MAX_ORTHOGONAL_COSINE**2 * sums.get_sum(t, t) * sums.get_sum(u, u)
    return sums.get_sum(t, u) ** 2 <= bound
