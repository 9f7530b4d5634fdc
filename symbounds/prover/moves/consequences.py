"""Moves that leave the goal as it is, and add what a premise implies."""

from collections.abc import Iterator
from functools import partial
from itertools import starmap

from symbounds.kernel import Theorem
from symbounds.matching import Lemma
from symbounds.prover.context import Fact, cut
from symbounds.prover.descent import Site, lifted, sites
from symbounds.prover.moves import convexity
from symbounds.prover.moves.goals import Goal, Reduction, gap_of, grouped
from symbounds.prover.moves.premises import MOST_PREMISES, solved
from symbounds.prover.moves.tagged import by_theorems, conclusions, indices_of
from symbounds.prover.shapes import aggregates, has_aggregate, related
from symbounds.terms import ZERO, Term


def weakened(goal: Goal) -> Iterator[Reduction]:
    """From E exp(λf) ≤ c, that exp(λ E f) ≤ c. It is for premises about integrals that the goal does not have."""
    ours = set(aggregates(goal.gap))
    premises = [p for p in goal.premises if not ours.issuperset(aggregates(p.statement))]
    for premise in [p for p in premises if related(p.statement, goal.gap)][:MOST_PREMISES]:
        gap = grouped(goal.algebra.polynomial(gap_of(premise.statement)))
        for slack in (gap, -gap) if premise.statement.op == "eq" else (gap,):
            for site in sites(Site(goal.ctx, slack, upper=True), has_aggregate, 0):
                yield from _weakenings(goal, premise, site)


def _weakenings(goal: Goal, premise: Fact, site: Site) -> Iterator[Reduction]:
    def step(bound: Term, fact: Fact) -> Reduction:
        return adding(goal, Fact(ZERO <= site.whole(bound), partial(_proof, premise, site, bound, fact)))

    def steps(lemma: Lemma) -> Iterator[Reduction]:
        for statement, instance in conclusions(
            site.ctx, lemma, site.node, site.upper, goal.in_sight, indices_of(goal.gap)
        ):
            bound = solved(site, statement)
            if bound is not None and set(goal.in_sight).issuperset(aggregates(bound)):
                yield from [step(bound, fact)] if (fact := instance.giving(site.ctx, statement)) else []

    yield from starmap(step, convexity.bounds(site))
    yield from by_theorems(site.ctx, site.node, steps)


def _proof(premise: Fact, site: Site, bound: Term, fact: Fact) -> Theorem:
    theorem, whole = lifted(site.path, site.ctx.deduce(site.relation(bound), fact.theorem), bound, premise.theorem)
    return site.ctx.deduce(ZERO <= whole, theorem, premise.theorem)


def adding(goal: Goal, fact: Fact) -> Reduction:
    def back(result: Theorem) -> list[Theorem]:
        return [cut(result, fact.theorem) if fact.statement in result.hypotheses else result]

    spent = (premise.statement for premise in goal.premises)
    return Reduction(goal.with_gap(goal.gap, goal.ctx.assuming(fact.statement), *spent), back, same_gap=True)
