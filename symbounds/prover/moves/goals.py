"""`Goal`, a relation with everything moved to one side, and `Reduction`, a way from one goal to the next."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from symbounds.kernel import Theorem
from symbounds.matching import normal
from symbounds.prover.clauses import consequents, instances
from symbounds.prover.context import Context, Fact, cut
from symbounds.prover.descent import Site, lifted, sites
from symbounds.prover.directions import algebra_in
from symbounds.prover.shapes import aggregates, atoms, has_aggregate
from symbounds.prover.shapes import scaled as times
from symbounds.rewriting.polynomials import Algebra, Polynomial, collected, scaled, total, written
from symbounds.terms import ONE, ZERO, Term, add, conjuncts, is_numeric

COMPARISONS = ("le", "lt", "eq")
MOST_BINDERS = 2


def is_comparison(statement: Term) -> bool:
    return statement.op in COMPARISONS and is_numeric(statement.args[0].sort)


def gap_of(statement: Term) -> Term:
    return statement.args[1] - statement.args[0]


def grouped(polynomial: Polynomial) -> Term:
    """With one term for each product of integrals and maxima."""
    parts = collected(polynomial, has_aggregate)
    return add(*(times(ONE if (a := written(c)) == ONE else a, piece) for piece, c in parts.items()))


@dataclass(frozen=True, eq=False)
class Goal:
    """0 ≤ gap, 0 < gap or 0 = gap. `used` holds the premises that the way here has spent."""

    ctx: Context
    op: str
    polynomial: Polynomial
    used: frozenset[Term] = frozenset()

    @cached_property
    def algebra(self) -> Algebra:
        return algebra_in(self.ctx, keeping=True)

    @cached_property
    def gap(self) -> Term:
        return grouped(self.polynomial)

    @property
    def statement(self) -> Term:
        return Term(self.op, (ZERO, self.gap))

    @cached_property
    def parts(self) -> dict[Term, Polynomial]:
        """The coefficient of each product of integrals and maxima."""
        return collected(self.polynomial, has_aggregate)

    def without(self, *pieces: Term) -> Polynomial:
        taken = (self.algebra.product(self.parts[piece], self.algebra.polynomial(piece)) for piece in pieces)
        return total([self.polynomial, *(scaled(part, -1) for part in taken)])

    def isolating(self, piece: Term) -> Term:
        """What the goal compares one of its pieces with."""
        return grouped(self.algebra.quotient(scaled(self.without(piece), -1), self.parts[piece]))

    def becoming(self, statement: Term, ctx: Context | None = None, *used: Term) -> Goal:
        """Another goal on the same way."""
        ctx = ctx or self.ctx
        polynomial = algebra_in(ctx, keeping=True).polynomial(gap_of(statement))
        return Goal(ctx, statement.op, polynomial, self.used.union(used))

    def with_gap(self, gap: Term, ctx: Context | None = None, *used: Term) -> Goal:
        return self.becoming(Term(self.op, (ZERO, gap)), ctx, *used)

    def is_spoilt(self, site: Site, bound: Term) -> bool:
        """Whether this bound is seen to leave a false goal, before any work goes into its conditions."""
        return self.ctx.refutes(Term(self.op, (ZERO, site.whole(bound))))

    def inside(self, ctx: Context) -> Goal:
        return replace(self, ctx=ctx)

    @cached_property
    def premises(self) -> list[Fact]:
        """The comparisons of integrals and maxima that are known here and not yet spent, the latest first."""
        facts = premises_about(self.ctx, self.gap)
        return [fact for fact in facts if has_aggregate(fact.statement) and fact.statement not in self.used]

    @cached_property
    def key(self) -> Hashable:
        """Equal for two goals that are the same up to arithmetic, with the same premises."""
        return self.op, normal(self.gap), self.ctx.draws, frozenset(normal(gap_of(p.statement)) for p in self.premises)

    @cached_property
    def in_sight(self) -> tuple[Term, ...]:
        """The integrals and maxima of the goal, and then those of the premises."""
        stated = (node for fact in self.premises for node in aggregates(fact.statement))
        return tuple(dict.fromkeys((*aggregates(self.gap), *stated)))

    @cached_property
    def sites(self) -> list[Site]:
        """Outside all integrals. A number that a premise compares with an integral is one too."""
        sides = (side for fact in self.premises for side in fact.statement.args if not has_aggregate(side))
        numbers = frozenset(side for side in sides if side.op == "var")

        def wanted(part: Term) -> bool:
            return has_aggregate(part) or not numbers.isdisjoint(part.free)

        return [] if self.op == "eq" else list(sites(Site(self.ctx, self.gap, upper=False), wanted, 0))

    @cached_property
    def inner_sites(self) -> list[Site]:
        starts = (site for site in self.sites if site.node.op == "integral")
        return [site for start in starts for site in sites(start, has_aggregate, MOST_BINDERS) if site is not start]


def premises_about(ctx: Context, node: Term) -> list[Fact]:
    """The comparisons among the facts, and among the instances of the universal ones that speak of this term."""
    sources = [*map(Fact.of, (*instances(ctx, atoms(node)), *consequents(ctx))), *reversed(ctx.facts)]
    parts = {part: fact.entailing(part) for fact in sources for part in conjuncts(fact.statement)}
    return [fact for part, fact in parts.items() if is_comparison(part)]


class Reduction(NamedTuple):
    """`back` takes a proof of the new goal to theorems from which arithmetic gets the old one."""

    goal: Goal
    back: Callable[[Theorem], list[Theorem]]
    cost: float = 0
    replaces: bool = False
    """Whether the new goal is the old one but for its spelling, so that the old one can be dropped."""
    same_gap: bool = False
    """Whether only the premises are new."""


def bounding(goal: Goal, site: Site, bound: Term, fact: Fact, cost: float = 0, *used: Term) -> Reduction:
    """The step that puts a bound in at a site. The fact gives the relation between the two, by arithmetic.

    What it says of the outermost integral is assumed until `back` proves it.
    """
    outer = site.outermost
    inside = site.path[len(outer.path) :]
    part = site._replace(path=inside).whole(bound)
    assumed = outer.relation(part)

    def back(result: Theorem) -> list[Theorem]:
        theorem, _ = lifted(inside, site.ctx.deduce(site.relation(bound), fact.theorem), bound)
        result = cut(result, theorem) if assumed in result.hypotheses else result
        return [result, lifted(outer.path, theorem, part, result)[0]]

    return Reduction(goal.with_gap(site.whole(bound), goal.ctx.assuming(assumed), assumed, *used), back, cost)


def rewriting(goal: Goal, gap: Term, equations: tuple[Theorem, ...], cost: float = 0) -> Reduction:
    """The step to a gap that is equal by these equations."""
    spent = (equation.conclusion for equation in equations)
    return Reduction(goal.with_gap(gap, goal.ctx.given(*equations), *spent), lambda result: [result, *equations], cost)
