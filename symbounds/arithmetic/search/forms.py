"""Other ways to write a relation: cancelled, divided through, or with logarithms taken."""

from collections.abc import Iterator
from functools import lru_cache
from math import lcm, prod
from typing import NamedTuple

from symbounds.arithmetic.search.coefficients import grouped
from symbounds.arithmetic.search.points import Point
from symbounds.arithmetic.search.regions import Region, Step
from symbounds.arithmetic.search.solving import quotient
from symbounds.certificates import applying
from symbounds.certificates.factoring import common_factors, factorised
from symbounds.certificates.formulas import Formula
from symbounds.certificates.masks import NEGATIVE, NONZERO, POSITIVE, raised
from symbounds.certificates.polynomials import LEAVES, ONE, ZERO, Atom, Monomial, Poly, magnitude, total
from symbounds.certificates.refusals import TooLarge
from symbounds.certificates.rules import difference


class SignForm(NamedTuple):
    """A polynomial with the sign of the original at `points`, and the rules that lead to it."""

    poly: Poly
    steps: tuple[Step, ...]
    points: list[Point]
    penalty: float = 0


def is_transcendental(factor: Atom) -> bool:
    return not factor.closed and (_is_function(factor) or any(map(_is_function, factor.atoms)))


def is_exponential(factor: Atom) -> bool:
    return factor.kind == "exp" and not factor.closed


def _is_function(factor: Atom) -> bool:
    return (factor.special or factor.kind in ("exp", "log")) and not factor.closed


def oriented(fact: Formula) -> Poly:
    """The polynomial that an inequality says is not positive."""
    return -fact.poly if fact.mask & POSITIVE else fact.poly


@lru_cache(maxsize=2048)
def entangled(poly: Poly) -> frozenset[Atom]:
    """The exponentials and logarithms that share a variable with something else, and so are no mere unknowns."""
    generators, pending = set(), list(poly.factors)
    while pending:
        factor = pending.pop()
        if factor.kind in ("base", "abs", "ite"):
            pending += [a for part in factor.args[factor.kind == "ite" :] for a in part.factors]
        elif not factor.closed:
            generators.add(factor)
    variables = {a: {x for x in (a, *a.atoms) if x.kind in LEAVES} for a in generators}
    return frozenset(
        a
        for a in generators
        if is_transcendental(a) and any(variables[a] & variables[b] for b in generators if b is not a)
    )


def complexity(poly: Poly, x: Atom | None) -> float:
    """Roughly how many more derivatives it will take, and how large they will be."""
    hard = entangled(poly)
    cost = len(poly.terms) / 10 + sum(2 + 4 * any(map(_is_function, a.atoms)) for a in hard)
    groups = grouped(poly, lambda a: a in hard or not hard.isdisjoint(a.atoms))
    if x and len(groups) <= 3 and all(a.kind == "exp" for a in poly.factors if a.mentions(x)):
        return min(cost, 2.0 * len(groups) + len(poly.terms) / 10)
    for key, coefficient in groups.items():
        if key:
            cost += 2 if len(groups) == 2 and all(a.kind == "exp" for a, _ in key) else 4
            cost += sum(3 * magnitude(k) - 2 for a, k in key if a.kind != "exp")
        if x and len(groups) > 1:
            cost += min(6, max(magnitude(dict(m).get(x, 0)) for m in coefficient.terms)) / 2
    return float(cost)


def cleared(poly: Poly) -> Poly:
    """The sum that is left when denominators and common atoms are taken out."""
    factors = common_factors(poly)[1]
    return factors[-1][0] if factors else ONE


def stripped(case: Region, poly: Poly) -> tuple[Poly, Poly]:
    """(core, scale) with that product, where the scale has every factor that the case shows not to change sign."""
    unit, factors = factorised(poly)
    core, scale = ONE if unit > 0 else -ONE, ONE.scaled(magnitude(unit))
    for factor, k in factors:
        mask = raised(case.signs(factor), k) & NONZERO
        part = applying.power(factor, k)
        if mask == NONZERO:
            core, scale = core * factor, scale * applying.power(factor, k - 1)
        elif mask == NEGATIVE:
            core, scale = -core, -scale * part
        else:
            scale *= part
    return core, scale


def logarithms(case: Region, f: Poly) -> Iterator[tuple[Poly, Poly]]:
    """(u, v) with f = u − v, where one side is a single exponential with its coefficient."""
    groups = grouped(f, is_exponential)
    if not 1 < len(groups) <= 4:
        return
    for key, coefficient in groups.items():
        mask = case.signs(coefficient) & NONZERO
        if key and mask != NONZERO:
            side = Poly({key: 1}) * coefficient
            yield (side, side - f) if mask == POSITIVE else (f - side, -side)


def radicals(f: Poly) -> Iterator[tuple[Poly, Poly, int]]:
    """(u, v, k) with f = u − v, where the k-th power of u is free of one root."""
    fractional = sorted({a for m in f.terms for a, k in m if k.denominator != 1 and a.kind != "exp" and not a.closed})
    for root in reversed(fractional):
        groups = grouped(f, lambda a, root=root: a is root)  # type: ignore[misc]
        with_root = {key: part for key, part in groups.items() if key and key[0][1].denominator != 1}
        if len({key[0][1] % 1 for key in with_root}) == 1:
            side = total(Poly({key: 1}) * part for key, part in with_root.items())
            degree = lcm(*(k.denominator for m in side.terms for a, k in m if a is root))
            if degree <= 4:
                yield side, side - f, degree


def forms(case: Region, f: Poly, x: Atom, points: list[Point], earlier: list[SignForm]) -> Iterator[SignForm]:
    """f itself, and ways to write it in which a derivative in x loses a logarithm or an exponential."""
    starts = [SignForm(f, (), points)]
    for u, v in logarithms(case, f):
        inside = [point for point in points if point.sign(u) == point.sign(v) == POSITIVE]
        if inside and x in u.atoms | v.atoms:
            try:
                starts.append(
                    SignForm(
                        difference(u, v, "log", case.signs),
                        (("through", (u, v, "log")),),
                        inside,
                        0.5 if len(inside) > 0.7 * len(points) else 10,
                    )
                )
            except TooLarge:
                continue
    seen = set()
    for form in (*starts, *earlier, *(form for start in starts for form in _divisions(start, x))):
        if form.poly.constant is None and (key := form.poly.primitive()[1]) not in seen:
            seen.add(key)
            yield form


def _divisions(start: SignForm, x: Atom) -> Iterator[SignForm]:
    f = start.poly
    groups = grouped(f, lambda a: a.mentions(x) and is_transcendental(a))
    if len(groups) == 1:
        groups = grouped(f, lambda a: a.mentions(x) and a is not x)
    for key, coefficient in list(groups.items())[:6]:
        exponential = Poly({tuple(power for power in key if power[0].kind == "exp"): 1})
        for moving in dict.fromkeys((_moving_part(coefficient, x), ONE)):
            yield from _divided(start, groups, moving, exponential)
    # Beside exponentials, x itself is the logarithm.
    groups = grouped(f, lambda a: a is x)
    if len(groups) > 1 and any(map(is_exponential, f.factors)):
        yield from _divided(start, groups, _moving_part(groups[max(groups)], x), ONE)


def _moving_part(poly: Poly, x: Atom) -> Poly:
    return prod((applying.power(p, k) for p, k in factorised(poly)[1] if x in p.atoms), start=ONE)


def _divided(start: SignForm, groups: dict[Monomial, Poly], moving: Poly, exponential: Poly) -> Iterator[SignForm]:
    if moving == exponential == ONE or len(moving.terms) > 12:
        return
    if len(moving.terms) > 1 and any(a.kind == "log" and not a.closed for a in moving.factors):
        return
    signs = [point.sign(moving) for point in start.points]
    usual = POSITIVE if signs.count(POSITIVE) >= signs.count(NEGATIVE) else NEGATIVE
    inside = [point for point, sign in zip(start.points, signs, strict=True) if sign == usual]
    if usual == NEGATIVE:
        moving = -moving
    try:
        new = total(Poly({key: 1}) * quotient(part, moving) for key, part in groups.items()) * exponential**-1
    except TooLarge:
        return
    if inside:
        penalty = start.penalty + 0.5 + (4 + len(moving.terms) if POSITIVE in signs and NEGATIVE in signs else 0)
        yield SignForm(new, (*start.steps, ("rescale", (start.poly, new, moving * exponential))), inside, penalty)


def log_groups(poly: Poly) -> list[tuple[Poly, Poly]]:
    """Pairs (weight, sum of logarithms) that gather the logarithms whose coefficients are proportional."""
    found: dict[Poly, Poly] = {}
    for key, coefficient in grouped(poly, lambda a: a.kind == "log").items():
        if len(key) == 1 and key[0][1] == 1:
            scale, weight = coefficient.primitive()
            found[weight] = found.get(weight, ZERO) + Poly({key: scale})
    pairs = [(weight, *logs.primitive()) for weight, logs in found.items()]
    return [
        (weight.scaled(c), logs) for weight, c, logs in pairs if all(magnitude(k) <= 6 for k in logs.terms.values())
    ]


def tangent_bounds(case: Region, f: Poly, points: list[Point]) -> Iterator[Poly]:
    """Lower bounds on f from 1 − 1/u ≤ log u ≤ u − 1, that the samples show to be no worse than zero."""
    slacks = []
    for weight, logs in log_groups(f):
        signs = {point.sign(weight) for point in points}
        if logs.leaves and not {POSITIVE, NEGATIVE} <= signs:
            side = -1 if NEGATIVE in signs else 1
            slacks.append(weight * (logs + (applying.exp(logs.scaled(-side), case.signs) - ONE).scaled(side)))
    lowest = f - total(slacks)
    seen = {point.sign(lowest) for point in points} if slacks else {NEGATIVE}
    if NEGATIVE not in seen and (len(slacks) > 1 or POSITIVE in seen):
        yield f - slacks[0]
