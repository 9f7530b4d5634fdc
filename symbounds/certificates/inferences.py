"""The rules that add to the facts of a case, and leave the others as they are.

A rule that needs signs is told them in `signs`, and checks each. So its result depends on its arguments alone, and the
search works out the same result with the same function.
"""

from collections.abc import Callable
from functools import lru_cache
from math import prod

from symbounds.certificates.cases import Case
from symbounds.certificates.factoring import factorised
from symbounds.certificates.formulas import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Formula,
    relation,
    sign_of,
    some,
    surely,
    times,
)
from symbounds.certificates.functions import Rewriter, evident_sign, exp, log, power
from symbounds.certificates.polynomials import ONE, ZERO, Atom, Poly, Rational, reached, single, total
from symbounds.certificates.signs import plus, raised
from symbounds.limits import Inapplicable

Claims = tuple[tuple[Poly, int], ...]
"""Polynomials, each with the signs that it can have."""

Product = tuple[Rational, tuple[tuple[Poly, int], ...]]
"""A number times whole powers of polynomials."""


def require(condition: object) -> None:
    if not condition:
        raise Inapplicable


def _require_relation(case: Case, fact: Formula, signs: Claims = ()) -> None:
    require(fact.op == "sign" and fact in case.glance and all(case.shows(*claim) for claim in signs))


def keep(case: Case, facts: tuple[Formula, ...]) -> list[Case]:
    require(all(fact in case.glance for fact in facts))
    return [Case(facts)]


def strike(case: Case, fact: Formula, rest: Formula) -> list[Case]:
    """The parts of a disjunction that are not in `rest` are plainly not true. If it has none, no case is left."""
    kept = disjuncts(rest)
    require(fact in case.glance and all(part in kept or case.glance.rules_out(part) for part in disjuncts(fact)))
    return [case.adding(rest)] if kept else []


def disjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if formula.op == "or" else (formula,)


def either(case: Case, fact: Formula) -> list[Case]:
    """The first way in which a fact can hold is true; or it is not, and another is."""
    require(fact in case.glance)
    first, *others = ways(fact)
    return [case.adding(first), case.adding(some(others), untrue(first))]


def ways(fact: Formula) -> tuple[Formula, ...]:
    if fact.op == "sign" and fact.mask == NONZERO:
        return relation(fact.poly, NEGATIVE), relation(fact.poly, POSITIVE)
    return disjuncts(fact)


@lru_cache(maxsize=1024)
def untrue(formula: Formula) -> Formula:
    return ~surely(formula)


def pieces(case: Case, fact: Formula, piecewise: Atom) -> list[Case]:
    """An `ite` or an `abs` in a relation has one of its two values."""
    _require_relation(case, fact)
    require(piecewise in reached(fact.poly))
    return [case.adding(side, relation(single(piecewise) - value, NULL)) for side, value in values_of(piecewise)]


def values_of(piecewise: Atom) -> tuple[tuple[Formula, Poly], ...]:
    """Its two values, each after the condition for it."""
    if piecewise.kind == "ite":
        condition, then, otherwise = piecewise.args
    else:
        require(piecewise.kind == "abs")
        condition, then, otherwise = relation(piecewise.args[0], NONNEGATIVE), piecewise.args[0], -piecewise.args[0]
    return (condition, then), (~condition, otherwise)


def fraction(case: Case, fact: Formula, whole_part: Atom, name: Atom) -> list[Case]:
    """Gives y − floor(y) a new name."""
    _require_relation(case, fact)
    require(whole_part.kind == "floor" and whole_part in reached(fact.poly))
    require(name.kind == "opaque" and not name.integer and not case.mentions(name))
    return [case.adding(*fraction_facts(whole_part, single(name)))]


def fraction_facts(whole_part: Atom, part: Poly) -> tuple[Formula, ...]:
    equation = relation(single(whole_part) + part - whole_part.args[0], NULL)
    return relation(part, NONNEGATIVE), relation(ONE - part, POSITIVE), equation


def combine(case: Case, parts: tuple[Product, ...], signs: Claims) -> list[Case]:
    """A sum of products has the sign that its factors give it. They may be relations, weights or squares."""
    require(all(case.shows(*claim) for claim in signs))
    require(all(type(k) is int and k > 0 and case.admits(factor) for _, factors in parts for factor, k in factors))
    return [case.adding(relation(expanded(parts), sign_of_sum(parts, dict(signs))))]


@lru_cache(maxsize=1024)
def expanded(parts: tuple[Product, ...]) -> Poly:
    return total(prod((factor**k for factor, k in factors), start=ONE).scaled(c) for c, factors in parts)


def sign_of_sum(parts: tuple[Product, ...], signs: dict[Poly, int]) -> int:
    mask = NULL
    for c, factors in parts:
        part = sign_of(c)
        for factor, k in factors:
            part = times(part, raised(signs.get(factor, ANY), k))
        mask = part if mask == NULL else mask if part == NULL else plus(mask, part)
    return mask


def divide(case: Case, fact: Formula, signs: Claims) -> list[Case]:
    """Factorises a relation, and divides it by the factors that are positive or negative."""
    _require_relation(case, fact, signs)
    return [case.adding(without_factors(fact, dict(signs)))]


def without_factors(fact: Formula, signs: dict[Poly, int]) -> Formula:
    scale, factors = factorised(fact.poly)
    if not scale:
        return relation(ZERO, fact.mask)
    kept, mask = [], times(sign_of(scale), fact.mask)
    for factor, k in factors:
        if signs.get(factor) in (NEGATIVE, POSITIVE) and k.denominator == 1:
            mask = times(raised(signs[factor], k), mask)
        else:
            kept.append((factor, k))
    if len(kept) == 1 and kept[0][1] < 0 and kept[0][1] % 2 == 1:
        return relation(kept[0][0], mask & NONZERO)
    return fact if len(kept) == len(factors) else relation(prod((power(*each) for each in kept), start=ONE), mask)


def normalise(case: Case, fact: Formula, signs: Claims) -> list[Case]:
    """Applies the laws that need signs, such as log(ab) = log a + log b."""
    _require_relation(case, fact, signs)
    claimed = dict(signs)
    return [case.adding(Rewriter(lambda poly: claimed.get(poly, ANY)).relation(fact))]


def substitute(case: Case, fact: Formula, equation: Formula, unknown: Atom) -> list[Case]:
    """Solves an equation for an atom, and puts the solution in its place in a relation."""
    slope, value = solution(equation.poly, unknown)
    _require_relation(case, fact)
    _require_relation(case, equation, ((slope, NONZERO),))
    require(equation.mask == NULL)
    return [case.adding(relation(substituted(fact.poly, unknown, value), fact.mask))]


@lru_cache(maxsize=1024)
def solution(poly: Poly, unknown: Atom) -> tuple[Poly, Poly]:
    """(slope, value): where the polynomial is zero and the slope is not, the unknown has that value."""
    if any((unknown, 1) in monomial for monomial in poly.terms):
        slope, rest = linear_parts(poly, unknown)
        return slope, -rest * slope**-1
    slope, rest = linear_parts(poly, unknown, -1)
    return slope, -slope * rest**-1


def linear_parts(poly: Poly, unknown: Atom, k: int = 1) -> tuple[Poly, Poly]:
    """(a, b) with poly = a·unknown^k + b, where neither mentions the unknown."""
    slope, rest = poly.coefficient(unknown, k), Poly({m: c for m, c in poly.terms.items() if (unknown, k) not in m})
    require(slope.terms and unknown not in slope.atoms and unknown not in rest.atoms)
    return slope, rest


@lru_cache(maxsize=1024)
def substituted(poly: Poly, unknown: Atom, value: Poly) -> Poly:
    unchanged = {a: Poly({((a, 1),): 1}) for a in poly.atoms if not a.mentions(unknown)}
    return Rewriter(evident_sign, {**unchanged, unknown: value}).poly(poly)


def logarithms(case: Case, fact: Formula, u: Poly, a: Poly, v: Poly, b: Poly) -> list[Case]:
    """If all four are positive, u·a − v·b has the sign of log u + log a − log v − log b."""
    _require_relation(case, fact, tuple((part, POSITIVE) for part in (u, a, v, b)))
    require(u * a - v * b == fact.poly and all(map(case.admits, (u, a, v, b))))
    return [case.adding(relation(log_ratio(u, a, v, b), fact.mask))]


@lru_cache(maxsize=512)
def log_ratio(u: Poly, a: Poly, v: Poly, b: Poly) -> Poly:
    return log(u) + log(a) - log(v) - log(b)


def tangent(case: Case, poly: Poly) -> list[Case]:
    """exp(u) ≥ 1 + u."""
    require(case.admits(poly))
    return [case.adding(relation(above_tangent(poly), NONNEGATIVE))]


@lru_cache(maxsize=512)
def above_tangent(poly: Poly) -> Poly:
    return exp(poly) - ONE - poly


_ALL = keep, strike, either, pieces, fraction, combine, divide, normalise, substitute, logarithms, tangent
RULES: dict[str, Callable[..., list[Case]]] = {rule.__name__: rule for rule in _ALL}
