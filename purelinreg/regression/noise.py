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
from .factorization import Factorization
from .sums import SumsOfProducts
from .terms import CONSTANT, Term

# Sizes relative to that of the largest column.
MAX_SMALL_DEVIATION = Fraction(1, 10**6)  # scikit-learn ignores every direction below this
MAX_DOUBLE_NOISE_DEVIATION = Fraction(1, 10**12)
MAX_NULL_COMPONENT_NORM = Fraction(1, 1000)
MAX_DOUBLE_COSINE, MAX_SINGLE_COSINE = Fraction(1, 1000), Fraction(1, 50)  # of orthogonal columns


def find_noise_terms(
    sums: SumsOfProducts, terms: Sequence[Term], precisions: Mapping[str, Precision]
) -> list[Term]:
    """Return the small float columns that appear to be rounding errors. Each term is a feature."""
    if len(terms) < 2:
        return []
    variations = {term: sums.compute_sum_of_squares(term) for term in terms}
    largest = max(variations.values())
    floats = [t for t in terms if precisions[t.features[0]].relative_error]

    errors = [precisions[t.features[0]].relative_error for t in floats]
    has_single = max(errors, default=0) > FLOAT_ROUNDING_ERROR
    max_cosine = MAX_SINGLE_COSINE if has_single else MAX_DOUBLE_COSINE
    components, suspects = _separate_components(sums, floats, max_cosine)
    rss = _compute_rss(sums, suspects, components) if suspects else {}
    # One large column is weak evidence of PCA. Two that are orthogonal are strong evidence.
    has_components = len(set(components) - {CONSTANT}) > 1

    def is_noise(t: Term) -> bool:
        if has_components and t in rss:
            return rss[t] < MAX_SMALL_DEVIATION**2 * largest
        relative_error, spans_zero = precisions[t.features[0]]
        is_double = relative_error <= FLOAT_ROUNDING_ERROR  # in float32, any small column is noise
        max_deviation = MAX_DOUBLE_NOISE_DEVIATION if is_double else MAX_SMALL_DEVIATION
        unexplained = min(variations[t], rss.get(t, variations[t]))
        return spans_zero and unexplained < max_deviation**2 * largest

    return list(filter(is_noise, floats))


def _separate_components(
    sums: SumsOfProducts, terms: list[Term], max_cosine: Fraction
) -> tuple[list[Term], list[Term]]:
    """Return orthogonal components and the small columns beside them, if `terms` are only those.

    If the original columns had large means, the noise may be offset from 0, or hold a trace of the
    other components. Unlike a true component, however small, it is then not orthogonal to them.
    """
    squares = {t: sums.get_sum(t, t) for t in terms}
    threshold = MAX_NULL_COMPONENT_NORM**2 * max(squares.values(), default=0)
    if all(square >= threshold for square in squares.values()):
        return [], []
    first, *others = sorted(filter(squares.get, terms), key=squares.__getitem__, reverse=True)
    # PCA centers its components, so they are orthogonal to the constant too. A plain SVD does not.
    is_centered = _is_orthogonal(sums, first, CONSTANT, max_cosine)
    components, suspects = [CONSTANT, first] if is_centered else [first], []
    for t in others:
        if all(_is_orthogonal(sums, t, u, max_cosine) for u in components):
            components.append(t)
        elif squares[t] < threshold:
            suspects.append(t)
        else:
            return [], []
    return components, suspects


def _compute_rss(sums: SumsOfProducts, terms: list[Term], U: list[Term]) -> dict[Term, Fraction]:
    """Return the RSS of each of `terms`, t, regressed on the columns U: tᵀt − tᵀU(UᵀU)⁻¹Uᵀt."""
    UtU = Factorization(sums.select_terms(U))
    return {
        t: sums.get_sum(t, t) - UtU.compute_inverse_form([sums.get_sum(u, t) for u in U])
        for t in (terms if UtU.is_invertible else [])
    }


def _is_orthogonal(sums: SumsOfProducts, t: Term, u: Term, max_cosine: Fraction) -> bool:
    """Return whether the cosine of the angle between two columns, Σtu / √(Σt²·Σu²), is near 0."""
    bound = max_cosine**2 * sums.get_sum(t, t) * sums.get_sum(u, u)
    return sums.get_sum(t, u) ** 2 <= bound
