"""Picks the premises that could bear on a goal."""

from collections.abc import Iterator
from functools import lru_cache

from symbounds.arithmetic.trusted.formulas import NULL, Formula
from symbounds.arithmetic.trusted.polynomials import LEAVES, Atom

Facts = dict[Formula, frozenset[int]]
"""Formulas, each with the positions of the premises that it comes from."""


@lru_cache(maxsize=32768)
def leaves(formula: Formula) -> frozenset[Atom]:
    return frozenset(factor for factor in formula.atoms if factor.kind in LEAVES)


@lru_cache(maxsize=32768)
def _free_hands(formula: Formula) -> frozenset[Atom]:
    """Leaves that can make the formula true whatever the others are."""
    if formula.op == "sign":
        alone = (m[0][0] for m in formula.poly.terms if len(m) == 1 and m[0][1] == 1 and m[0][0].kind in LEAVES)
        return frozenset(
            factor
            for factor in alone
            if sum(any(other.mentions(factor) for other, _ in m) for m in formula.poly.terms) == 1
            and not (factor.integer and formula.mask == NULL)
        )
    return frozenset(
        factor
        for factor in leaves(formula)
        if (any if formula.op == "or" else all)(factor in _free_hands(part) for part in formula.parts)
        and sum(factor in part.atoms for part in formula.parts) == 1
    )


def selections(facts: Facts, goal: Formula) -> Iterator[Facts]:
    """First the facts about the goal's own leaves, then all that are linked to it and are not dead ends."""
    wanted = leaves(goal)
    near = {fact: source for fact, source in facts.items() if leaves(fact) <= wanted}
    yield near
    linked, seen, rest = dict(near), set(wanted), [fact for fact in facts if fact not in near]
    while new := [fact for fact in rest if not seen.isdisjoint(leaves(fact))]:
        for fact in new:
            linked[fact] = facts[fact]
            seen |= leaves(fact)
        rest = [fact for fact in rest if fact not in linked]
    while len(linked) > len(near):
        once: set[Atom] = set()
        twice = set(wanted)
        for fact in linked:
            twice |= once & leaves(fact)
            once |= leaves(fact)
        dead = [fact for fact in linked if fact not in near and not _free_hands(fact) <= twice]
        if not dead:
            yield linked
            return
        for fact in dead:
            del linked[fact]
