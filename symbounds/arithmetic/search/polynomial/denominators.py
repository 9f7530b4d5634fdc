"""Which denominators of the target need a sign, and which are better multiplied out."""

from symbounds.arithmetic.search.forms import stripped
from symbounds.arithmetic.search.polynomial.squaring import count_radicals
from symbounds.arithmetic.search.polynomial.substituting import target_of
from symbounds.arithmetic.search.regions import Region, Step
from symbounds.certificates.cones import powers_of
from symbounds.certificates.formulas import relation
from symbounds.certificates.masks import NEGATIVE, NONZERO, POSITIVE
from symbounds.certificates.polynomials import Atom, Poly, single


def denominators(poly: Poly) -> list[Atom]:
    return sorted({a for monomial in poly.terms for a, k in monomial if k < 0 and a.kind == "base"})


def preparing(case: Region) -> list[Step]:
    """Gives each denominator a sign, and multiplies by those that hold a radical."""
    target = target_of(case)
    below = denominators(target.poly)
    # `cones` multiplies by the square of a denominator that has no known sign, which is quicker than finding it.
    ready = (
        not count_radicals(target, frozenset())
        and all(fact.poly.affine or fact.mask == NONZERO for fact in case.without(target.poly))
        and all(not case.signs(single(x)) & NEGATIVE for x in target.poly.leaves)
    )
    for a in () if ready else below:
        if case.signs(single(a)) & NONZERO == NONZERO:
            return [("split", (relation(single(a), POSITIVE),))]
    nested = any(k % 1 and b.kind == "base" and not b.closed for a in below for b, k in powers_of(single(a)))
    return clearing(case, target.poly) if nested else []


def clearing(case: Region, poly: Poly) -> list[Step]:
    """The step that multiplies a relation by its denominators, unless one of them is itself a root."""
    if any(k % 1 and a.kind == "base" and k < 0 for monomial in poly.terms for a, k in monomial):
        return []
    core, scale = stripped(Region(case.without(poly)), poly)
    return [("rescale", (poly, core, scale))] if scale.constant is None and core.constant is None else []
