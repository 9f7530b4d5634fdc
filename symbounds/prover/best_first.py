"""The best-first search over `moves`, within a budget of work."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from heapq import heappop, heappush
from itertools import count

from symbounds.errors import SortError
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.context import Context, Reach, SearchExhausted, Stuck, unless_stuck
from symbounds.prover.directions import algebra_in
from symbounds.prover.moves import cases, convexity, equalities, forward, pointwise, premises, tagged
from symbounds.prover.moves.goals import Goal, Reduction, gap_of
from symbounds.prover.shapes import aggregates, has_aggregate
from symbounds.terms import ScopeError, Term, defined

Move = Callable[[Goal], Iterator[Reduction]]


def by_ranges(goal: Goal) -> Iterator[Reduction]:
    """The signs and ranges of the goal's integrals may be all that arithmetic lacks."""
    ctx, statement = goal.ctx, goal.statement
    theorem = ctx.attempt(statement, Reach.COMPARISON) if has_aggregate(statement) else None
    if not theorem and {node.op for node in aggregates(statement)} == {"maximum"}:
        theorem = unless_stuck(partial(ctx.analysis, statement))
    if theorem:
        yield Reduction(Goal(ctx.given(theorem), "le", {}), lambda _: [theorem], replaces=True)


MOVES: tuple[tuple[float, Move], ...] = (
    (0, cases.at_index),
    (0, pointwise.matched),
    (0.05, cases.attained),
    (0.1, equalities.normal_form),
    (0.2, equalities.common_range),
    (0.2, premises.cancelling),
    (0.3, equalities.congruence),
    (0.35, by_ranges),
    (0.4, pointwise.pointwise),
    (0.5, premises.multiples),
    (0.5, cases.events),
    (0.6, premises.at_sites),
    (0.6, tagged.reductions),
    (0.6, equalities.cleared),
    (0.6, pointwise.at_one_index),
    (0.7, pointwise.termwise),
    (0.7, pointwise.without_squares),
    (0.7, equalities.other_ends),
    (0.8, equalities.marginal_laws),
    (0.8, equalities.other_order),
    (0.8, convexity.at_sites),
    (0.9, tagged.at_sites),
    (1.0, tagged.equations),
    (1.3, premises.peers),
    (1.4, forward.weakened),
    (1.5, premises.under_integrals),
    (1.5, premises.by_range),
    (1.6, cases.induction),
    (1.6, tagged.under_integrals),
    (1.7, tagged.lossy_at_sites),
    (1.8, forward.chained),
    (1.9, convexity.of_two_means),
    (2.0, convexity.under_integrals),
    (2.0, cases.both_ways),
)
"""Each with its cost. A move is not even looked for until everything cheaper has been tried."""
ON_PREMISES = (
    by_ranges,
    equalities.normal_form,
    premises.cancelling,
    premises.multiples,
    premises.at_sites,
    forward.weakened,
)
COST_OF_AGGREGATE = 0.25
MOST_COST = 6.5
WORK, WORK_OF_MOVE = 1300, 400


@dataclass(eq=False)
class _Node:
    goal: Goal
    cost: float
    parent: _Node | None = None
    step: Reduction | None = None
    move: Move | None = None
    dead: bool = False

    @property
    def alive(self) -> bool:
        return not self.dead and (self.parent is None or self.parent.alive)

    @property
    def same_gap(self) -> bool:
        step, parent = self.step, self.parent
        return bool(step and parent and (step.same_gap or (parent.same_gap and parent.goal.gap == self.goal.gap)))

    @cached_property
    def priority(self) -> float:
        """A move that costs nothing is followed up at once."""
        own = self.cost + COST_OF_AGGREGATE * _count(self.goal.gap)
        return min(own, self.parent.priority) if self.parent and self.parent.cost == self.cost else own


def _count(node: Term) -> float:
    """Those inside another count for less."""
    return sum(1 + _count(part.args[0].args[-1]) / 3 for part in aggregates(node))


def search(ctx: Context, statement: Term) -> Theorem | None:
    """A comparison of integrals, sums or maxima, by the cheapest moves that lead to something arithmetic can do."""
    session = ctx.session
    start, was_searching, session.searching = session.work, session.searching, True
    budget = WORK - session.searched
    try:
        # The way back has work of its own to do, and may not be cut short by what the way there has spent.
        with session.within(2 * budget):
            return _Search(ctx, statement).run(start + budget)
        return None
    finally:
        session.searching = was_searching
        session.searched += 0 if was_searching else session.work - start


class _Search:
    def __init__(self, ctx: Context, statement: Term) -> None:
        self.ctx, self.statement = ctx, statement
        self.queue: list[tuple[float, int, _Node, int]] = []
        self.order = count()
        self.seen: set[Hashable] = set()
        self.infinite: set[Term] = set()

    def run(self, deadline: int) -> Theorem | None:
        ctx = self._with_finite(self.ctx, self.statement)
        polynomial = algebra_in(ctx, keeping=True).polynomial(gap_of(self.statement))
        self._add(_Node(Goal(ctx, self.statement.op, polynomial), 0))
        while self.queue and self.ctx.session.work < deadline:
            _, _, node, position = heappop(self.queue)
            if not node.alive:
                continue
            if position >= 0:
                self._expand(node, position)
            elif (theorem := self._visit(node)) and (found := self._back(node, theorem)):
                return found
        return None

    def _with_finite(self, ctx: Context, node: Term) -> Context:
        """An integral that is not shown to be defined may yet be, by the bound that the search finds for it."""
        for part in aggregates(node):
            if defined(part) not in ctx.known and part not in self.infinite:
                if theorem := ctx.attempt(defined(part)):
                    ctx = ctx.given(theorem)
                else:
                    self.infinite.add(part)
        return ctx

    def _add(self, node: _Node) -> None:
        if node.cost <= MOST_COST:
            self._push(node, -1)

    def _push(self, node: _Node, position: int) -> None:
        if position < len(MOVES):
            extra = MOVES[position][0] if position >= 0 else 0
            heappush(self.queue, (node.priority + extra, next(self.order), node, position))

    def _visit(self, node: _Node) -> Theorem | None:
        if node.goal.ctx.refutes(node.goal.statement):
            if self.ctx.refutes(self.statement):
                self.queue.clear()
            return None
        if node.goal.key in self.seen and not (node.step and node.step.replaces):
            return None
        self.seen.add(node.goal.key)
        goal = node.goal = node.goal.inside(self._with_finite(node.goal.ctx, node.goal.gap))
        if has_aggregate(goal.gap) or goal.premises or node.parent is None:
            self._push(node, 0)
        if has_aggregate(goal.gap):
            return goal.ctx.attempt(goal.statement, Reach.ARITHMETIC)
        return goal.ctx.attempt(goal.statement, Reach.COMPARISON) or unless_stuck(
            partial(goal.ctx.analysis, goal.statement)
        )

    def _expand(self, node: _Node, position: int) -> None:
        cost, move = MOVES[position]
        steps: list[Reduction] = []
        is_repeat = move is node.move and node.step is not None and node.step.replaces
        if not is_repeat and (not node.same_gap or move in ON_PREMISES):
            with self.ctx.session.within(WORK_OF_MOVE):
                _collect(steps, move(node.goal))
        for step in steps:
            self._add(_Node(step.goal, node.cost + (0 if step.replaces else cost + step.cost), node, step, move))
        if not any(step.replaces for step in steps):
            self._push(node, position + 1)

    def _back(self, node: _Node, theorem: Theorem) -> Theorem | None:
        """Only now are the steps proved. One that fails is dropped, with all that follows it."""
        try:
            while node.parent and node.step:
                goal = node.parent.goal
                theorem, node = _concluded(goal.ctx, goal.statement, node.step.back(theorem)), node.parent
            return _concluded(node.goal.ctx, self.statement, [theorem])
        except SearchExhausted:
            raise
        except (RuleError, ScopeError, SortError):
            node.dead = True
            return None


def _concluded(ctx: Context, statement: Term, theorems: list[Theorem]) -> Theorem:
    try:
        return ctx.deduce(statement, *theorems)
    except Stuck:
        return ctx.given(*theorems).analysis(statement)


def _collect(steps: list[Reduction], found: Iterator[Reduction]) -> None:
    """A guess may make no term, or one that a rule refuses. That is no fault of the author's."""
    try:
        steps += found
    except SearchExhausted:
        raise
    except (RuleError, ScopeError, SortError):
        return
