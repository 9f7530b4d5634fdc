"""What the contexts of one step share: its budgets of work, and what it has found so far.

Work is a count of questions to arithmetic and to the matcher, so a verdict is the same on every machine.
Each tagged theorem has an account of its own, which pays for trying it and for every goal that it leads to. Where
several could pay, the one stated last does. So a user's theorem takes no work from a proof that can do without it.
The library's accounts also have one limit together, so that a false step is given up soon. One takes a third at most.

>>> session = Session()
>>> with session.briefly(10):
...     with session.briefly(500, account=7):
...         session.spend(150)
...     session.spend(5)
>>> session.work, session.spent[7]
(155, 150)
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from symbounds.arithmetic import seconds_left
from symbounds.kernel import RuleError, Theorem
from symbounds.terms import Draws, Term

NO_ACCOUNT, COMMON = -2, -1
"""Before any guess is made; and for guesses that use no tagged theorem. A theorem's account is its position."""
FIRST_OF_USERS = 1 << 20
COMMON_WORK, WORK_OF_THEOREM, WORK_OF_LIBRARY = 1300, 400, 1300


class SearchExhausted(RuleError):
    """The search for one step ran past its limit of work. Split the step in two."""


class Credit(NamedTuple):
    """A theorem of the library that a proof rests on. `title` completes the sentence "By …"."""

    name: str
    title: str


@dataclass
class Session:
    work_limit: int = 20_000
    """For the whole step, whichever account pays."""
    work: int = 0
    account: int = NO_ACCOUNT
    spent: Counter[int] = field(default_factory=Counter)
    pooled: int = 0
    """What has been spent on all accounts but the users'."""
    deadline: float = inf
    """The work at which the innermost `briefly` ends. It moves on by what other accounts spend."""
    oracle: Callable[[frozenset[Term], Draws, Term], bool] | None = None
    """That of the outermost goal under way."""
    is_guessing: bool = False
    active: set[tuple[Term, frozenset[Term]]] = field(default_factory=set)
    under_way: set[Hashable] = field(default_factory=set)
    side_conditions: dict[Term, None] = field(default_factory=dict)
    credited: dict[Theorem, Credit] = field(default_factory=dict)
    proved: dict[Term, list[Theorem]] = field(default_factory=dict)
    normal_forms: dict[Term, list[Theorem]] = field(default_factory=dict)
    refused: set[Hashable] = field(default_factory=set)
    """Instances and normal forms that were not found, each with the hypotheses of that attempt."""
    tangents: dict[Hashable, object] = field(default_factory=dict)
    integrable: set[Term] = field(default_factory=set)
    not_integrable: dict[Hashable, int] = field(default_factory=dict)

    @property
    def searching(self) -> bool:
        """Whether the present goal is a guess, or a side condition of one."""
        return self.account != NO_ACCOUNT

    def balance(self, account: int) -> int:
        own = (WORK_OF_THEOREM if account > COMMON else COMMON_WORK) - self.spent[account]
        return min(own, WORK_OF_LIBRARY - self.pooled) if NO_ACCOUNT < account < FIRST_OF_USERS else own

    def spend(self, work: int = 1) -> None:
        self.work += work
        if self.work > self.work_limit or self.work > self.deadline:
            raise SearchExhausted("the search ran out of work")
        seconds_left()

    @contextmanager
    def within(self, work: int) -> Iterator[None]:
        """The block is left, with no error, once it has done this much work on all accounts together."""
        limit = self.work_limit
        self.work_limit = min(limit, self.work + work)
        try:
            yield
        except SearchExhausted:
            if self.work > limit or self.work > self.deadline:
                raise
        finally:
            self.work_limit = limit

    @contextmanager
    def briefly(self, work: int, account: int = NO_ACCOUNT, *, is_free: bool = False) -> Iterator[None]:
        """The same for the work on one account: the present one, or this if it is a later one.

        Work that `is_free` is taken from no account.
        """
        outer, slack = self.account, self.deadline - self.work
        is_own = account > outer
        allowed = work if is_own and is_free else min(work, self.balance(account) if is_own else slack)
        self.account, self.deadline = max(account, outer), self.work + allowed
        try:
            yield
        except SearchExhausted:
            if self.work > self.work_limit or (not is_own and allowed - (self.deadline - self.work) > slack):
                raise
        finally:
            used = int(allowed - (self.deadline - self.work))
            if is_own and not is_free:
                self.spent[account] += used
                self.pooled += used * (account < FIRST_OF_USERS)
            self.account, self.deadline = outer, self.work + slack - (0 if is_own else used)

    @contextmanager
    def guessing(self) -> Iterator[None]:
        """In the block, goals may well be false, and none is worth a backward move."""
        before, self.is_guessing = self.is_guessing, True
        try:
            yield
        finally:
            self.is_guessing = before

    def once(self, task: Hashable, run: Callable[[], Theorem | None]) -> Theorem | None:
        """None, if the task is asked for again from inside itself, where it might have new variables for ever."""
        if task in self.under_way:
            return None
        self.under_way.add(task)
        try:
            return run()
        finally:
            self.under_way.discard(task)

    def credits(self, theorem: Theorem) -> tuple[Credit, ...]:
        """The theorems that the search took from the library and this proof kept, premises first."""
        found: dict[Credit, None] = {}
        seen, pending = set(), [(theorem, False)] if self.credited else []
        while pending:
            node, after_premises = pending.pop()
            if after_premises:
                found[self.credited[node]] = None
            elif node not in seen:
                seen.add(node)
                pending += [(node, True)] if node in self.credited else []
                pending += ((premise, False) for premise in reversed(node.premises))
        return tuple(found)
