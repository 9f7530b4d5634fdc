"""Puts an entailment to the routine search, and reads off the premises that it used."""

from collections.abc import Sequence
from functools import lru_cache

from symbounds.arithmetic.search.board import Search, refute
from symbounds.arithmetic.search.regions import Region
from symbounds.arithmetic.search.routine import Routine
from symbounds.certificates.checker import Certificate, Proof, translator_for
from symbounds.certificates.formulas import Formula
from symbounds.certificates.masks import NONZERO, POSITIVE
from symbounds.certificates.polynomials import Rational
from symbounds.terms import Term

Problem = tuple[Formula, ...]
"""The premises, and last the denial of the goal."""


def problem(premises: Sequence[Term], goal: Term, whole: frozenset[Term] = frozenset()) -> Problem:
    translator = translator_for(whole)
    return (*map(translator.statement, premises), ~translator.statement(goal))


def is_opaque(facts: Problem) -> bool:
    return any(factor.kind in ("opaque", "statement") for fact in reversed(facts) for factor in fact.atoms)


@lru_cache(maxsize=1024)
def deduced(facts: Problem, stronger: Search | None, whole: frozenset[Term] = frozenset()) -> Proof | None:
    """`stronger` gets the cases that are not routine."""
    *premises, denial = facts
    offers: dict[Formula, list[int]] = {}
    for position in sorted(range(len(premises)), key=lambda position: _weight(premises[position])):
        for fact in premises[position].conjuncts:
            offers.setdefault(fact, []).append(position)
    for fact in denial.conjuncts:
        offers.pop(fact, None)
    found = refute(list(offers), denial, Routine(stronger).explore)
    if found is None:
        return None
    reason, certificate = found
    used: set[int] = set()
    for sources in sorted((sources for bit, sources in enumerate(offers.values()) if reason >> bit & 1), key=len):
        if used.isdisjoint(sources):
            used.add(sources[0])
    return Proof(tuple(sorted(used)), (certificate,), whole)


@lru_cache(maxsize=1024)
def _weight(premise: Formula) -> tuple[int, Rational]:
    """The first fact that will serve is the one used. So short premises go first, and n ≥ 1 before n ≥ 2."""
    if premise.op != "sign" or not premise.poly.affine or premise.mask & NONZERO in (0, NONZERO):
        return len(premise.atoms) + 1, 0
    _, offset, flipped = premise.poly.shift
    return len(premise.atoms), -offset if bool(premise.mask & POSITIVE) != flipped else offset


def by_algebra(case: Region) -> Certificate | None:
    from symbounds.arithmetic.search.prover import Prover

    return Prover().prove(case)
