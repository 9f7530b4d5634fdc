"""The best-first search. Every goal that has no connective left comes here, a side condition too."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from heapq import heappop, heappush
from itertools import count
from math import inf

from symbounds.errors import SortError
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.context import Context, Reach, Stuck, unless_stuck
from symbounds.prover.moves.goals import Goal, Reduction
from symbounds.prover.moves.table import Backward, Forward, moves_within
from symbounds.prover.session import COMMON, COMMON_WORK, SearchExhausted
from symbounds.prover.shapes import aggregates
from symbounds.terms import ScopeError, Term, opened

SPECIALISTS: list[Callable[[Context, Term, Reach], Theorem | None]] = []
"""Algorithms for one kind of goal, such as that a term sees only the past. Each gives None at once for any other."""

COST_OF_AGGREGATE, MOST_COST = 0.25, 6.5
WORK_OF_MOVE, WORK_OF_FACTS = 400, 70


def by_specialist(ctx: Context, statement: Term, reach: Reach) -> Theorem | None:
    for specialist in SPECIALISTS:
        if theorem := specialist(ctx, statement, reach):
            return theorem
    return None


def search(ctx: Context, statement: Term, reach: Reach, missing: Stuck | None = None) -> Theorem:
    """The statement, by the moves within reach. `Stuck` names the first fact that a move found `missing`."""
    return _Search(_Node(Goal(ctx, statement), ctx), reach, missing).run()


@dataclass(eq=False)
class _Node:
    """A goal that implies its parent's. `informed` is its context with the facts that forward moves have found."""

    goal: Goal
    informed: Context
    cost: float = 0
    depth: int = 0
    parent: _Node | None = None
    step: Reduction | None = None
    move: Forward | Backward | None = None
    is_new: bool = True
    """Arithmetic has not had it yet."""
    is_defined: bool = True
    is_dead: bool = False

    @property
    def is_alive(self) -> bool:
        return not self.is_dead and (self.parent is None or self.parent.is_alive)

    @property
    def is_respelling(self) -> bool:
        return self.step is not None and self.step.replaces

    @property
    def has_old_gap(self) -> bool:
        """Whether only its premises are new."""
        step, parent = self.step, self.parent
        return bool(step and parent and (step.same_gap or (parent.has_old_gap and parent.goal.gap == self.goal.gap)))


@lru_cache(maxsize=1 << 10)
def _weight(node: Term) -> float:
    """The number of its integrals and maxima. Those inside another count for less."""
    return sum(1 + _weight(opened(part)[1]) / 3 for part in aggregates(node))


@dataclass
class _Search:
    root: _Node
    reach: Reach
    missing: Stuck | None
    queue: list[tuple[float, int, int, _Node, int]] = field(default_factory=list)
    """Each node with the position of its next move. Of equal priorities the deepest goes first, then the oldest."""
    order: Iterator[int] = field(default_factory=count)
    seen: dict[Hashable, int] = field(default_factory=dict)
    """The lowest account on which each goal has been taken up."""

    def run(self) -> Theorem:
        moves, root = moves_within(self.reach), self.root
        self._push(root, 0, COST_OF_AGGREGATE * _weight(root.goal.statement))
        try:
            while self.queue:
                priority, _, _, node, position = heappop(self.queue)
                move = moves[position]
                theorem, steps = self._apply_move(node, move, is_first=not position)
                if theorem and (found := self._back(node, theorem)):
                    return found
                base = priority - move.cost
                if position + 1 < len(moves) and self._goes_on(node) and not any(step.replaces for step in steps):
                    self._push(node, position + 1, base + moves[position + 1].cost)
                for step in steps:
                    self._branch(node, base, move, step)
        except SearchExhausted:
            if self.reach < Reach.FULL or not self.missing:  # A missing fact says more than that the work is spent.
                raise
        raise self.missing or Stuck(root.goal.statement, False, root.informed)

    def _push(self, node: _Node, position: int, priority: float) -> None:
        heappush(self.queue, (round(priority, 6), -node.depth, next(self.order), node, position))

    def _branch(self, parent: _Node, priority: float, move: Forward | Backward, step: Reduction) -> None:
        """A step that costs nothing is followed up at once."""
        cost = parent.cost + (0 if step.replaces else move.cost + step.cost)
        own = cost + COST_OF_AGGREGATE * _weight(step.goal.statement)
        if cost <= MOST_COST:
            child = _Node(step.goal, step.goal.ctx, cost, parent.depth + 1, parent, step, move)
            self._push(child, 0, min(own, priority) if cost == parent.cost else own)

    def _is_authors(self, node: _Node) -> bool:
        """Whether the goal is stated and not guessed. It then gets a diagnosis, even if it is seen to be false."""
        return node is self.root and self.reach == Reach.FULL

    def _goes_on(self, node: _Node) -> bool:
        return self._is_authors(node) or (node.is_alive and (node.is_defined or self.reach == Reach.FULL))

    def _apply_move(
        self, node: _Node, move: Forward | Backward, is_first: bool
    ) -> tuple[Theorem | None, list[Reduction]]:
        session, steps = node.informed.session, list[Reduction]()
        if isinstance(move, Forward) and not node.parent:
            return self._forward(node, move), steps
        account = max(node.goal.account, COMMON) if move.reach == Reach.FULL else node.goal.account
        if session.balance(account) <= 0:
            return None, steps
        with session.briefly(WORK_OF_MOVE, account):
            if isinstance(move, Backward):
                steps += self._backward(node, move)
            else:
                return (self._taken_up(node) if is_first else None) or self._forward(node, move), steps
        return None, steps

    def _is_hopeless(self, node: _Node) -> bool:
        node.is_dead = not node.is_alive or node.goal.ctx.refutes(node.goal.statement)
        return node.is_dead

    def _taken_up(self, node: _Node) -> Theorem | None:
        """A new goal is dropped if it is false or not new. Otherwise the specialists see it, as they saw the root."""
        goal = node.goal
        if self._is_hopeless(self.root) or self._is_hopeless(node):
            return None
        if goal.account >= COMMON and goal.is_comparison:
            if self.seen.get(goal.key, inf) <= goal.account and not node.is_respelling:
                node.is_dead = True
                return None
            self.seen[goal.key] = goal.account
        return unless_stuck(partial(by_specialist, goal.ctx, goal.statement, min(self.reach, Reach.UNFOLDING)))

    def _forward(self, node: _Node, move: Forward) -> Theorem | None:
        is_guess = node.goal.account >= COMMON  # It reaches its normal form by a backward move, if at all.
        if not node.is_defined or (is_guess and Reach.COMPARISON < move.reach < Reach.FULL):
            return None
        if move.has_full_budget and self._is_authors(node):
            return self._informing(node, move, Reach.FULL)
        if (node.parent or not node.is_new) and self._is_hopeless(node):
            return None
        session, reach = node.informed.session, min(self.reach, Reach.UNFOLDING)
        if move.has_full_budget or move.reach == Reach.ARITHMETIC:
            return self._informing(node, move, reach)
        with session.briefly(WORK_OF_FACTS * (1 if session.searching else 4)):
            return self._informing(node, move, reach)
        return None

    def _informing(self, node: _Node, move: Forward, reach: Reach) -> Theorem | None:
        """The goal, if arithmetic gets it from some of the move's facts."""
        statement = node.goal.statement
        try:
            for ctx in move.find(node.informed, statement, reach):
                if node.is_new or ctx is not node.informed:
                    node.informed, node.is_new = ctx, False
                    if theorem := unless_stuck(partial(ctx.arithmetic, statement)):
                        return theorem
        except Stuck as stuck:
            node.is_defined = not move.is_required
            self.missing = self.missing or (stuck.with_traceback(None) if node is self.root else None)
        return None

    def _backward(self, node: _Node, move: Backward) -> Iterator[Reduction]:
        is_repeat = move is node.move and node.is_respelling
        if move.reach == Reach.FULL:
            if is_repeat or not node.goal.is_searchable or (node.has_old_gap and not move.uses_premises):
                return
            node.goal = node.goal.knowing_finite(node.informed)
        if self._is_hopeless(node):
            return
        try:
            yield from move.find(node.goal)
        except SearchExhausted:
            raise
        except (RuleError, ScopeError, SortError):  # A guess may make no term, or one that a rule refuses.
            return

    def _back(self, node: _Node, theorem: Theorem) -> Theorem | None:
        """Only now are the steps proved. One that fails is dropped, with all that follows it."""
        while node.parent and node.step:
            proved = None
            with node.informed.session.briefly(COMMON_WORK):
                proved = _unless_refused(node.parent.goal, node.step, theorem)
            if not proved:
                node.is_dead = True
                return None
            theorem, node = proved, node.parent
        return theorem


def _unless_refused(goal: Goal, step: Reduction, theorem: Theorem) -> Theorem | None:
    try:
        return goal.concluded(step.back(theorem))
    except SearchExhausted:
        raise
    except (RuleError, ScopeError, SortError):
        return None
