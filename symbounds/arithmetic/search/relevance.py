"""Picks the premises that could bear on a goal."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from symbounds.certificates.formulas import Formula
from symbounds.certificates.masks import NULL
from symbounds.certificates.polynomials import LEAVES, Atom


@lru_cache(maxsize=2048)
def leaves(formula: Formula) -> frozenset[Atom]:
    return frozenset(factor for factor in formula.atoms if factor.kind in LEAVES)


@lru_cache(maxsize=2048)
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


def linked(facts: Sequence[Formula], goal: Formula) -> list[Formula]:
    """The facts that a chain of shared leaves joins to the goal, and those that have no leaves."""
    seen, rest = set(leaves(goal)), [fact for fact in facts if leaves(fact)]
    while new := [fact for fact in rest if not seen.isdisjoint(leaves(fact))]:
        seen.update(*map(leaves, new))
        rest = [fact for fact in rest if not leaves(fact) <= seen]
    return [fact for fact in facts if leaves(fact) <= seen]


def _without_dead_ends(facts: Sequence[Formula], wanted: frozenset[Atom]) -> list[Formula]:
    """Drops each fact that a leaf of its own can make true."""
    while True:
        once: set[Atom] = set()
        twice = set(wanted)
        for fact in facts:
            twice |= once & leaves(fact)
            once |= leaves(fact)
        live = [fact for fact in facts if _free_hands(fact) <= twice]
        if len(live) == len(facts):
            return live
        facts = live


def is_loose(facts: Sequence[Formula], goal: Formula) -> bool:
    """Whether the goal can be made false by a leaf that the facts do not pin down."""
    negation = ~goal
    return bool(_free_hands(negation)) and negation not in _without_dead_ends((*facts, negation), frozenset())


def selections(facts: Sequence[Formula], goal: Formula) -> Iterator[tuple[Formula, ...]]:
    """First the facts about the goal's own leaves, then the plain relations that may bear on it, then all that may."""
    wanted = leaves(goal)
    near = tuple(fact for fact in facts if leaves(fact) <= wanted)
    loose = is_loose(near, goal)
    if not loose:
        yield near
    wider = tuple(_without_dead_ends(linked(facts, goal) if wanted else facts, wanted))
    plain = [
        fact for fact in wider if fact.op == "sign" and all(a.kind != "ite" or a in goal.atoms for a in fact.atoms)
    ]
    if len(plain) < len(wider) and not set(plain := _without_dead_ends(linked(plain, goal), wanted)) <= set(near):
        yield tuple(plain)
    if not set(wider) <= set(near) or (loose and wider):
        yield wider


def unconstraining(relations: Sequence[Formula], targets: Sequence[Formula]) -> set[Formula]:
    """The relations that have no bearing on any of the targets."""
    if not targets or not all(map(leaves, relations)):
        return set()
    kept = {fact for target in targets for fact in linked(relations, target)}
    wanted = frozenset().union(*map(leaves, targets))
    return set(relations).difference(_without_dead_ends([fact for fact in relations if fact in kept], wanted))
