"""The instances of the laws of special functions that may bear on some atoms."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations, permutations

from symbounds.arithmetic.search.points import Point
from symbounds.certificates.laws import statements
from symbounds.certificates.masks import NEGATIVE, POSITIVE
from symbounds.certificates.polynomials import ONE, PI, ZERO, Atom, Poly, number
from symbounds.certificates.ranges import Ranges

Instance = tuple[str, tuple[Poly, ...]]
"""The name of a law, and the values of its variables."""
_SHOWN_BY = {name: name for name in ("sin", "cos", "atan", "erfc", "digamma")} | {"tan": "cos", "Gamma": "loggamma"}
"""A kind of atom that each function leaves in a normal form."""
_MAX_ARGUMENTS, _MAX_DENOMINATOR = 5, 16


def arguments(atoms: Iterable[Atom], *kinds: str) -> list[Poly]:
    return list(dict.fromkeys(factor.args[0] for factor in sorted(atoms) if factor.kind in kinds))[:_MAX_ARGUMENTS]


def for_solver(atoms: list[Atom], ranges: Ranges) -> Iterator[list[Instance]]:
    """In tiers, from the cheapest."""
    special = [factor for factor in atoms if factor.special]
    angles = arguments(special, "sin", "cos")
    yield [("Pythagoras", (angle,)) for angle in angles]
    yield [
        (name, pair)
        for function, kind in _SHOWN_BY.items()
        for name in (f"{function} is increasing", f"{function} is decreasing")
        for pair in _compared(_with_shifts(special, kind), ranges if function == "Gamma" else None)
        if name in statements()
    ]
    sums = [(u, v) for u in angles for v in angles if u + v in angles]
    sums += [pair for angle in angles for pair in _towards_a_known_angle(angle)]
    yield [("addition", pair) for pair in sums]
    yield [("atan of tan", (angle,)) for angle in angles if arguments(special, "atan")]
    yield [*identities_of_gamma(special)]
    yield [("Lipschitz", pair) for pair in combinations(angles, 2)]
    yield [each for factor in special if not factor.closed for each in series(factor)]


def _compared(found: list[Poly], ranges: Ranges | None) -> Iterator[tuple[Poly, Poly]]:
    """Each argument with each other, and with the whole numbers at the ends of its range, where Γ is known."""
    yield from combinations(found, 2)
    if ranges:
        yield from ((u, number(end)) for u in found for end in ranges.of(u)[:2] if u.atoms and type(end) is int)


def _with_shifts(atoms: list[Atom], kind: str) -> list[Poly]:
    """The normal form writes ψ(x) by ψ(x + 1) and ψ(5/4) by ψ(1/4), so an argument stands for a neighbour too."""
    found = arguments(atoms, kind)
    return [*(u - ONE if u.atoms else u + ONE for u in found if kind in ("digamma", "loggamma")), *found]


def _towards_a_known_angle(angle: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Sums that lead from a rational multiple of π to an angle whose sine is in the normal form."""
    turns = (angle * PI**-1).constant
    parts = turns.denominator if turns and turns.denominator <= _MAX_DENOMINATOR else 1
    while parts % 2 == 0 and parts > 6:
        yield angle, angle
        angle, parts = angle.scaled(2), parts // 2
    if parts % 2:
        yield from ((angle, angle.scaled(k)) for k in range(1, (parts + 1) // 2))


def series(factor: Atom) -> Iterator[Instance]:
    """The laws that bound one atom by elementary functions."""
    u = factor.args[0]
    if factor.kind == "loggamma":
        yield from (("Stirling", (u - ONE,)), ("Robbins", (u - ONE,)), ("Stirling", (u,)))
        return
    yield f"series of {factor.kind}", (u,)
    if factor.kind != "cos":
        yield f"series of {factor.kind}", (u - ONE if factor.kind == "digamma" else -u,)


def identities_of_gamma(atoms: Iterable[Atom]) -> Iterator[Instance]:
    for u, v in permutations(arguments(atoms, "loggamma"), 2):
        if (u + v).constant in (1, 2):
            yield "reflection", (u if (u + v).constant == 1 else u - ONE,)
        elif (u - v.scaled(2)).constant is not None:
            yield "duplication", ((u - ONE).scaled(Fraction(1, 2)),)


def convexities(atoms: list[Atom], points: list[Point]) -> Iterator[Instance]:
    """Three values of log Γ, in order. Two neighbours such as u and u + 1 count as one value."""
    found = arguments(atoms, "loggamma")
    triples = [tuple(u - shift for u in triple) for triple in combinations(found, 3) for shift in (ONE, ZERO)]
    for a, b in permutations([*found, number(2)], 2):
        triples += [(a + number(j - 1), a + number(j), b + number(k)) for j in (0, 1) for k in (0, -1, 1) if b in found]
    for a, b in combinations(found, 2):
        triples += [(ONE, a - number(j), b - number(k)) for j in range(3) for k in range(3)]
    for triple in triples:
        for u, v, w in permutations(triple):
            signs = {point.sign(gap) for gap in (u, v - u, w - v) for point in points[:12]}
            if NEGATIVE not in signs and POSITIVE in signs and u != v != w:
                yield "log-convexity", (u, v, w)
                break
