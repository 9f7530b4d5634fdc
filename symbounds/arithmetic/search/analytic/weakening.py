"""Rids a function of its special atoms, by taking away multiples of laws. Sample points say what is not too much."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symbounds.arithmetic.search.coefficients import grouped
from symbounds.arithmetic.search.forms import oriented
from symbounds.arithmetic.search.law_instances import Instance, convexities, identities_of_gamma, series
from symbounds.arithmetic.search.moves import apply
from symbounds.arithmetic.search.points import Point
from symbounds.arithmetic.search.regions import Region, Step
from symbounds.arithmetic.search.sliding import Steps
from symbounds.arithmetic.search.solving import quotient
from symbounds.certificates.factoring import common_factors, linear_parts
from symbounds.certificates.laws import instance
from symbounds.certificates.masks import NEGATIVE, NONZERO, NULL
from symbounds.certificates.polynomials import LEAVES, ZERO, Atom, Poly, total
from symbounds.certificates.refusals import Inapplicable, TooLarge
from symbounds.limits import seconds_left

_MAX_ATOMS, _MAX_TRIES = 4, 400


def reached_by(case: Region, steps: Sequence[Step]) -> Region:
    """The main case after these steps."""
    for step in steps:
        if not case.empty:
            case = apply(case, *step)[-1]
    return case


def special_atoms(poly: Poly) -> list[Atom]:
    return sorted(factor for factor in poly.atoms if factor.special and not factor.closed)


def is_nowhere_negative(poly: Poly, points: list[Point]) -> bool:
    return all(point.sign(poly) != NEGATIVE for point in points)


def then_forgetting(case: Region, steps: Sequence[Step]) -> Steps:
    """These steps, and one that drops the facts that they brought in on the way to their last relation."""
    main = reached_by(case, steps)
    used = (fact for fact in main.facts if fact not in case.facts and fact not in main.relations[-1:])
    return *steps, ("forget", (frozenset(fact for fact in used if fact.op != "sign" or not fact.poly.affine),))


class Weakening:
    """The case says that some function is not positive."""

    def __init__(self, case: Region) -> None:
        self._case, self._tries = case, 0

    def plans(self, f: Poly, points: list[Point]) -> Iterator[Steps]:
        self._tries = 0
        if 0 < len(special_atoms(f)) <= _MAX_ATOMS:
            for steps, ending in self._chains(f, points, len(points)):
                with suppress(Inapplicable, TooLarge):
                    yield *then_forgetting(self._case, steps), *ending

    def _chains(self, f: Poly, points: list[Point], at_first: int) -> Iterator[tuple[Steps, Steps]]:
        atoms = special_atoms(f)
        if not atoms:
            yield (), _by_size(f, points)
            return
        for law in (*convexities(atoms, points), *series(atoms[-1]), *identities_of_gamma(atoms)):
            for lower, inside in self._lower_bounds(f, law, points):
                # The points outside a law's range are left to other cases, so they should be the edges.
                if len(special_atoms(lower)) < len(atoms) and 8 * len(inside) > at_first:
                    for rest, ending in self._chains(lower, inside, at_first):
                        yield (("law", law), ("bound", (f, lower)), *rest), ending

    def _lower_bounds(self, f: Poly, law: Instance, points: list[Point]) -> Iterator[tuple[Poly, list[Point]]]:
        self._tries += 1
        if self._tries > _MAX_TRIES:
            return
        seconds_left(10)
        given, then = instance(law[0], self._case.signs, law[1])
        inside = list(filter(lambda point: point.satisfies(given), points))
        for fact in then.conjuncts if inside else ():
            if fact.op != "sign" or fact.mask == NONZERO:
                continue
            slack = -oriented(fact)
            for factor in (a for a in special_atoms(slack) if a in f.factors):
                try:
                    weight = quotient(linear_parts(f, factor)[0], linear_parts(slack, factor)[0])
                except Inapplicable:
                    continue
                if fact.mask == NULL or is_nowhere_negative(weight, inside):
                    lower = _without(f, factor, slack)
                    if is_nowhere_negative(lower, inside):
                        yield lower, inside


def _by_size(f: Poly, points: list[Point]) -> Steps:
    """Stirling's formula leaves terms like n·log n, and smaller ones. Each lot may have the right sign by itself."""
    small = Poly({m: c for m, c in f.terms.items() if sum(k for a, k in m if a.kind in LEAVES) <= 0})
    parts = small, f - small
    apart = len(f.leaves) > 1 and all(part.leaves and is_nowhere_negative(part, points) for part in parts)
    return (("bound", (f, small)),) if apart else ()


def _without(f: Poly, factor: Atom, slack: Poly) -> Poly:
    """f less the multiple of `slack` that has as much of the atom."""
    (slope, rest), (unit, other) = linear_parts(f, factor), linear_parts(slack, factor)
    groups = grouped(other, lambda a: a.special and not a.closed)
    kept = grouped(rest, lambda a: a.special and not a.closed)
    return total(
        Poly({key: 1}) * _tidied(kept.get(key, ZERO) - quotient(slope * groups.get(key, ZERO), unit), bool(key))
        for key in {**kept, **groups}
    )


def _tidied(poly: Poly, may_cancel: bool) -> Poly:
    return ZERO if may_cancel and common_factors(poly)[0] == 0 else poly
