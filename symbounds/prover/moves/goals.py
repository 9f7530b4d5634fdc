"""`Goal`, a relation with everything moved to one side, and `Reduction`, a way from one goal to the next."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from symbounds.kernel import Theorem
from symbounds.matching import normal
from symbounds.prover.clauses import consequents, counts_of, instances
from symbounds.prover.context import Context, Fact, Reach, cut, unless_stuck
from symbounds.prover.descent import Site, lifted, sites
from symbounds.prover.directions import algebra_in
from symbounds.prover.session import NO_ACCOUNT
from symbounds.prover.shapes import aggregates, atoms, has_aggregate
from symbounds.prover.shapes import scaled as times
from symbounds.rewriting.polynomials import Algebra, Polynomial, collected, scaled, total, written
from symbounds.terms import ONE, ZERO, Term, add, conjuncts, defined, is_function, is_numeric
from symbounds.terms.caching import cached_property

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
    """A statement to prove. `used` holds the premises that the way here has spent, and `account` pays for the rest.

    Backward moves see a comparison as 0 ≤ gap, 0 < gap or 0 = gap.
    """

    ctx: Context
    statement: Term
    used: frozenset[Term] = frozenset()
    account: int = NO_ACCOUNT
    stated_gap: Polynomial | None = None

    @property
    def op(self) -> str:
        return self.statement.op

    @property
    def is_comparison(self) -> bool:
        return is_comparison(self.statement)

    @cached_property
    def is_searchable(self) -> bool:
        """Whether backward moves have something to act on: integrals or maxima, its own or in a fact about it."""
        if self.ctx.focus is not None or self.ctx.session.is_guessing or not self.is_comparison:
            return False
        functions = {variable for variable in self.statement.free if is_function(variable.sort)}
        stated = (fact.statement for fact in self.ctx.facts if is_comparison(fact.statement))
        return bool(has_aggregate(self.statement) or counts_of(self.ctx, self.statement)) or any(
            has_aggregate(s) and s not in self.used and not functions.isdisjoint(s.free) for s in stated
        )

    @cached_property
    def algebra(self) -> Algebra:
        return algebra_in(self.ctx, keeping=True)

    @cached_property
    def polynomial(self) -> Polynomial:
        return self.algebra.polynomial(gap_of(self.statement)) if self.stated_gap is None else self.stated_gap

    @cached_property
    def gap(self) -> Term:
        return grouped(self.polynomial)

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

    def restated(self, statement: Term, ctx: Context, *used: Term, gap: Polynomial | None = None) -> Goal:
        """Another goal on the same way."""
        return Goal(ctx, statement, self.used.union(used), ctx.session.account, gap)

    def becoming(self, statement: Term, ctx: Context | None = None, *used: Term) -> Goal:
        """The same for a comparison, with all of it moved to one side."""
        ctx = ctx or self.ctx
        gap = algebra_in(ctx, keeping=True).polynomial(gap_of(statement))
        return self.restated(Term(statement.op, (ZERO, grouped(gap))), ctx, *used, gap=gap)

    def with_gap(self, gap: Term, ctx: Context | None = None, *used: Term) -> Goal:
        return self.becoming(Term(self.op, (ZERO, gap)), ctx, *used)

    def is_spoilt(self, site: Site, bound: Term) -> bool:
        """Whether this bound is seen to leave a false goal, before any work goes into its conditions."""
        return self.ctx.refutes(Term(self.op, (ZERO, site.whole(bound))))

    def knowing_finite(self, informed: Context) -> Goal:
        """With those of its integrals and maxima that are defined there. The search may yet bound the others."""
        conditions = (defined(node) for node in aggregates(self.statement))
        new = [informed.known[c].theorem for c in conditions if c in informed.known and c not in self.ctx.known]
        return replace(self, ctx=self.ctx.given(*new)) if new else self

    def concluded(self, theorems: list[Theorem]) -> Theorem:
        """Its proof, from what a step gives back."""
        if theorems[0].conclusion == self.statement:
            return theorems[0]
        for statement in dict.fromkeys((Term(self.op, (ZERO, self.gap)), self.statement)):
            ctx = self.ctx.given(*theorems)
            # The gap may have been simplified by the sign of an integral, which the search must find again.
            with_signs = partial(unless_stuck, partial(ctx.prove_again, statement, Reach.COMPARISON))
            found = unless_stuck(partial(self.ctx.deduce, statement, *theorems))
            theorems = [found or ctx.session.once(("signs", statement), with_signs) or ctx.analysis(statement)]
        return theorems[0]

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

        return [] if self.op not in ("le", "lt") else list(sites(Site(self.ctx, self.gap, upper=False), wanted, 0))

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
