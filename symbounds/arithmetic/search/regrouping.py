"""Ways to write a polynomial as a sum of products whose signs the checker can see."""

from collections.abc import Iterator
from fractions import Fraction

from symbounds.arithmetic.search.coefficients import grouped
from symbounds.certificates.cases import Case, Claims
from symbounds.certificates.formulas import Formula
from symbounds.certificates.masks import NONZERO, termwise
from symbounds.certificates.polynomials import LEAVES, Poly
from symbounds.certificates.rules import Product, expanded

Sum = tuple[tuple[Product, ...], Claims]
"""The arguments of the rule `combine`."""


def contradiction(case: Case, fact: Formula) -> Sum | None:
    """A sum that is the polynomial of a relation, and has none of its signs."""
    for parts in _sums(case, fact.poly) if len(fact.poly.terms) > 1 else ():
        if not termwise(parts, case.signs) & fact.mask:
            factors = [poly for _, powers in parts for poly, _ in powers]
            if all(map(case.admits, factors)) and expanded(parts) == fact.poly:
                return parts, tuple((poly, case.signs(poly)) for poly in factors)
    return None


def _sums(case: Case, poly: Poly) -> Iterator[tuple[Product, ...]]:
    """A multiple of a known polynomial plus a rest; or by its exponentials and the like, as p + (1 − p)·exp(x)."""
    for known, mask in case.signs.known.items():
        if mask != NONZERO and len(known.terms) <= len(poly.terms) + 2 and known != poly and len(known.atoms) > 1:
            for ratio in {Fraction(poly.terms[m]) / c for m, c in known.terms.items() if m and m in poly.terms}:
                yield (ratio, ((known, 1),)), (1, ((poly - known.scaled(ratio), 1),))
    groups = grouped(poly, lambda factor: factor.kind not in LEAVES and not factor.closed)
    if 1 < len(groups) < len(poly.terms):
        yield tuple((1, ((Poly({monomial: 1}), 1), (coefficient, 1))) for monomial, coefficient in groups.items())
