"""The minimum-norm solution, for terms that are collinear or that outnumber the rows.

Then many coefficient vectors b give the same fitted values. scikit-learn returns the shortest,
leaving the intercept out of the length. To find it, first center the columns, which removes the
intercept. The normal equations of the dependent terms repeat the others, so only those of the
independent terms constrain b:

    A·b = v,      where A and v are those terms' rows of the centered XᵀX and Xᵀy.

Split any solution into a combination Aᵀz of the rows of A, and a part orthogonal to them. The
second part does not change A·b, and only adds length. So the shortest solution is

    b = Aᵀz,      where  AAᵀ·z = v.

For the five points with x given twice, A = (10 10) and v = 10, so z = 10/200 and b = (½, ½).
"""

from collections.abc import Sequence
from fractions import Fraction

from ..columns.exact import RationalColumn, dot
from .factorization import Factorization
from .gram import combine_columns, compute_gram_matrix
from .sums import SumsOfProducts
from .terms import CONSTANT, TARGET, Term


def solve_minimum_norm(
    sums: SumsOfProducts, terms: Sequence[Term], independent: Sequence[Term], centered: bool
) -> tuple[Fraction, list[Fraction]]:
    """Return the intercept and the coefficients of `terms`. Neither list includes the constant."""
    means = {
        term: sums.get_sum(term) / sums.get_sum(CONSTANT) if centered else Fraction(0)
        for term in (*terms, TARGET)
    }

    def compute_cross_product(t: Term, u: Term) -> Fraction:
        return sums.get_sum(t, u) - sums.get_sum(t) * means[u]  # Σ(t − t̄)(u − ū)

    b = [Fraction(0)] * len(terms)
    if independent:
        A = [
            RationalColumn.from_fractions([compute_cross_product(t, u) for u in terms])
            for t in independent
        ]
        v = [compute_cross_product(t, TARGET) for t in independent]
        # gram.py reads a list as columns, so to it these rows are Aᵀ, whose Gram matrix is AAᵀ.
        z = Factorization(compute_gram_matrix(A)).solve(v)
        b = combine_columns(A, z).to_fractions()
    return means[TARGET] - dot(b, [means[term] for term in terms]), b
