"""Rewrites by the addition formulas, until the angles that are left are unrelated."""

from fractions import Fraction
from math import gcd, lcm

from symbounds.arithmetic.search.analytic.weakening import reached_by
from symbounds.arithmetic.search.floating import finds_point
from symbounds.arithmetic.search.law_instances import arguments
from symbounds.arithmetic.search.moves import followed
from symbounds.arithmetic.search.prover import Prover
from symbounds.arithmetic.search.regions import Region, Step
from symbounds.certificates import applying
from symbounds.certificates.checker import Certificate
from symbounds.certificates.formulas import Formula
from symbounds.certificates.laws import instance
from symbounds.certificates.masks import NULL
from symbounds.certificates.polynomials import ONE, Atom, Poly, Rational, magnitude, single

_MAX_REWRITINGS, _MAX_MULTIPLE = 16, 16


class OnCircles(Prover):
    """Takes each sine and cosine for an unknown on the unit circle, and asks z3 or looks for a sum of squares."""

    def attack(self, case: Region) -> Certificate | None:
        return super().attack(case) or (None if finds_point(case.facts, 12) else self._squares(case, 0))

    def _squares(self, case: Region, done: int) -> Certificate | None:
        from symbounds.arithmetic.search import polynomial

        for angle in arguments(case.atoms, "sin", "cos")[done : done + 1]:
            return followed(case, ("law", ("Pythagoras", (angle,))), lambda _, child: self._squares(child, done + 1))
        return polynomial.prove(case)


def is_trigonometric(fact: Formula) -> bool:
    """Whether a relation has sines or cosines, and the variables of their angles stand nowhere else."""
    pending = list(fact.poly.factors)
    in_angles: set[Atom] = set()
    elsewhere: set[Atom] = set()
    while pending:
        factor = pending.pop()
        if factor.kind in ("base", "abs"):
            pending += factor.args[0].factors
        else:
            (in_angles if factor.kind in ("sin", "cos") else elsewhere).update(single(factor).leaves)
    return bool(in_angles) and in_angles.isdisjoint(elsewhere)


def expansion(case: Region) -> list[Step]:
    steps: list[Step] = []
    for _ in range(_MAX_REWRITINGS):
        if case.empty or (choice := _sum_of_angles(case) or _sum_of_arctangents(case)) is None:
            break
        name, parts, unknowns = choice
        equations = [fact.poly for fact in instance(name, case.signs, parts)[1].conjuncts if fact.mask == NULL]
        new: list[Step] = [("law", (name, parts))]
        new += [("eliminate", (poly, x)) for x in unknowns for poly in equations if x in poly.factors]
        case = reached_by(case, new)
        steps += new
    return steps


def _sum_of_angles(case: Region) -> tuple[str, tuple[Poly, ...], list[Atom]] | None:
    angles = list(dict.fromkeys(factor.args[0] for factor in case.reached if factor.kind in ("sin", "cos")))
    for angle in sorted(angles, key=lambda each: (len(each.terms), max(map(abs, each.terms.values()))), reverse=True):
        monomial, c = angle.ordered()[-1]
        unit = _common_unit([other.terms[monomial] for other in angles if monomial in other.terms])
        if len(angles) > 1 and (len(angle.terms) > 1 or 1 < c / unit <= _MAX_MULTIPLE):
            first = Poly({monomial: 1}).scaled(c if len(angle.terms) > 1 else unit * (c / unit // 2))
            waves = (applying.UNARY[kind](angle, case.signs) for kind in ("sin", "cos"))
            return "addition", (first, angle - first), [factor for wave in waves for factor in wave.factors]
    return None


def _common_unit(values: list[Rational]) -> Fraction:
    return Fraction(gcd(*(value.numerator for value in values)), lcm(*(value.denominator for value in values)))


def _sum_of_arctangents(case: Region) -> tuple[str, tuple[Poly, ...], list[Atom]] | None:
    """Euclid's algorithm on the coefficients, as in Machin's formula."""
    poly = case.relations[-1].poly
    weights = {a: poly.terms[(a, 1),] for a in sorted(poly.factors) if a.kind == "atan" and ((a, 1),) in poly.terms}
    if len(weights) < 2:
        return None
    first, second = sorted(weights, key=lambda a: magnitude(weights[a]), reverse=True)[:2]
    (u,), (v,) = first.args, second.args
    if magnitude(weights[first]) >= 2 * magnitude(weights[second]):
        return "addition of atan", (u, u), [first]
    if u * v == ONE:
        return "reciprocal of atan", (u,), [first]
    return "addition of atan", (u, v if weights[first] * weights[second] > 0 else -v), [second]
