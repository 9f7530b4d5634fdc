"""Other ways to write a relation: cancelled, divided through, or with logarithms taken."""

from collections.abc import Iterator
from math import lcm, prod
from typing import Any, NamedTuple

from symbounds.arithmetic.limits import TooLarge
from symbounds.arithmetic.search.points import Point
from symbounds.arithmetic.search.solving import grouped, quotient
from symbounds.arithmetic.trusted import functions, rules
from symbounds.arithmetic.trusted.cases import Case
from symbounds.arithmetic.trusted.factoring import factorised
from symbounds.arithmetic.trusted.formulas import NEGATIVE, NONZERO, POSITIVE, Formula
from symbounds.arithmetic.trusted.polynomials import ONE, Atom, Poly, total
from symbounds.arithmetic.trusted.signs import raised

Step = tuple[str, tuple[Any, ...]]


class Form(NamedTuple):
    """A polynomial with the sign of the original at `points`, and the rules that lead to it."""

    poly: Poly
    steps: tuple[Step, ...]
    points: list[Point]


def is_transcendental(factor: Atom) -> bool:
    return not factor.closed and (factor.kind in ("exp", "log") or any(map(_is_function, factor.atoms)))


def is_exponential(factor: Atom) -> bool:
    return factor.kind == "exp" and not factor.closed


def _is_function(factor: Atom) -> bool:
    return factor.kind in ("exp", "log") and not factor.closed


def oriented(fact: Formula) -> Poly:
    """The polynomial that an inequality says is not positive."""
    return -fact.poly if fact.mask & POSITIVE else fact.poly


def complexity(poly: Poly, x: Atom | None) -> float:
    """Roughly how many more derivatives it will take, and how large they will be."""
    cost = len(poly.terms) / 10
    groups = grouped(poly, is_transcendental)
    for key, coefficient in groups.items():
        if key:
            cost += 2 if len(groups) == 2 and all(a.kind == "exp" for a, _ in key) else 4
            cost += sum(3 * abs(k) - 2 for a, k in key if a.kind != "exp")
        if x and len(groups) > 1:
            cost += min(6, max(abs(dict(m).get(x, 0)) for m in coefficient.terms)) / 2
    functions_of_x = [a for a in poly.atoms if _is_function(a)]
    return float(cost + sum(2 + 2 * any(map(_is_function, a.atoms)) for a in functions_of_x))


def stripped(case: Case, poly: Poly) -> tuple[Poly, Poly]:
    """(core, scale) with that product, where the scale has every factor that the case shows not to change sign."""
    unit, factors = factorised(poly)
    core, scale = ONE if unit > 0 else -ONE, ONE.scaled(abs(unit))
    for factor, k in factors:
        mask = raised(case.signs(factor), k) & NONZERO
        part = functions.power(factor, k)
        if mask == NONZERO:
            core, scale = core * factor, scale * functions.power(factor, k - 1)
        elif mask == NEGATIVE:
            core, scale = -core, -scale * part
        else:
            scale *= part
    return core, scale


def logarithms(case: Case, f: Poly) -> Iterator[tuple[Poly, Poly]]:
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


def forms(case: Case, f: Poly, x: Atom, points: list[Point]) -> Iterator[Form]:
    """f itself, and ways to write it in which a derivative in x loses a logarithm or an exponential."""
    starts = [Form(f, (), points)]
    for u, v in logarithms(case, f):
        inside = [point for point in points if point.sign(u) == point.sign(v) == POSITIVE]
        if inside and x in u.atoms | v.atoms:
            try:
                starts.append(Form(rules.image(case, u, v, "log"), (("through", (u, v, "log")),), inside))
            except TooLarge:
                continue
    seen = set()
    for start in starts:
        for form in (start, *_divisions(start, x)):
            if form.poly.constant is None and (key := form.poly.primitive()[1]) not in seen:
                seen.add(key)
                yield form


def _divisions(start: Form, x: Atom) -> Iterator[Form]:
    f = start.poly
    groups = grouped(f, lambda a: a.mentions(x) and is_transcendental(a))
    if len(groups) == 1:
        groups = grouped(f, lambda a: a.mentions(x) and a is not x)
    divisors = []
    for key, coefficient in groups.items():
        moving = prod((functions.power(p, k) for p, k in factorised(coefficient)[1] if x in p.atoms), start=ONE)
        exponential = Poly({tuple(power for power in key if power[0].kind == "exp"): 1})
        divisors += [(moving, exponential), (ONE, exponential)]
    for moving, exponential in list(dict.fromkeys(divisors))[:8]:
        if moving == exponential == ONE:
            continue
        signs = [point.sign(moving) for point in start.points]
        usual = POSITIVE if signs.count(POSITIVE) >= signs.count(NEGATIVE) else NEGATIVE
        inside = [point for point, sign in zip(start.points, signs, strict=True) if sign == usual]
        if usual == NEGATIVE:
            moving = -moving
        try:
            new = total(Poly({key: 1}) * quotient(part, moving) for key, part in groups.items()) * exponential**-1
        except TooLarge:
            continue
        if inside:
            yield Form(new, (*start.steps, ("rescale", (f, new, moving * exponential))), inside)
