"""The hypotheses of a derivation: where each is in force, which bear on a step, and whether they clash."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from symbounds.arithmetic import Effort
from symbounds.derivation.reasons import Situation
from symbounds.errors import InputError
from symbounds.notation.printing import text
from symbounds.prover.clauses import instances
from symbounds.prover.context import Context, Reach, tried
from symbounds.prover.null_sets import fixed
from symbounds.prover.search import bounds_of
from symbounds.prover.shapes import RELATIONS, atoms, integrals
from symbounds.terms import FALSE, RANGE, Sort, Term, almost, unbind

MANY = 48


class Contradiction(InputError):
    """Some hypotheses cannot all hold, so that anything would follow from them."""


@dataclass
class Entry:
    """A hypothesis, in force for the steps whose position is in [start, end)."""

    statement: Term
    rank: int
    start: int
    end: float = math.inf

    @cached_property
    def spaces(self) -> set[Sort]:
        return _spaces([self.statement])


def _spaces(statements: Iterable[Term]) -> set[Sort]:
    sorts = list({node.sort for statement in statements for node in statement.walk()})
    for sort in sorts:
        sorts += sort.parts
    return {sort for sort in sorts if sort.kind == "space"}


class Hypotheses:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._mentioning: dict[Term | None, list[Entry]] = defaultdict(list)
        self._changes: list[int] = []
        self._answers: dict[object, list[Term]] = {}

    def add(self, statement: Term, position: int) -> Entry:
        self.entries.append(entry := Entry(statement, len(self.entries), position))
        for variable in statement.free or [None]:
            self._mentioning[variable].append(entry)
        self._changes.append(position)
        return entry

    def end(self, entry: Entry, position: int) -> None:
        entry.end = position
        self._changes.append(position)

    def bearing_on(self, variables: Iterable[Term], position: int, *, all_of_them: bool = False) -> list[Term]:
        """Those in force that are linked to the variables through shared variables, in the order stated.

        Where that is a great many, only those reached through their own rarest variable, so that a step is not
        slowed by others' hypotheses that happen to mention n.
        """
        starts = [variable for variable in variables if variable in self._mentioning]
        key = (frozenset(starts), bisect_right(self._changes, position), all_of_them)
        if key not in self._answers:
            found = self._linked(starts, position, math.inf if all_of_them else MANY, rarest=False)
            found = self._linked(starts, position, math.inf, rarest=True) if found is None else found
            self._answers[key] = [self.entries[rank].statement for rank in sorted(found or ())]
        return self._answers[key]

    def on_spaces_of(self, statements: Iterable[Term], position: int) -> list[Term]:
        """Those in force that share a space with the statements. "W has two points" needs no variable of theirs."""
        spaces = _spaces(statements)
        entries = self.entries if spaces else ()
        return [e.statement for e in entries if e.start <= position < e.end and not spaces.isdisjoint(e.spaces)]

    def _linked(self, variables: list[Term], position: int, limit: float, *, rarest: bool) -> set[int] | None:
        found: set[int] = set()
        seen, pending = set(variables), [None, *variables]
        while pending:
            variable = pending.pop()
            entries = self._mentioning.get(variable, [])
            for entry in entries:
                if entry.rank in found or not entry.start <= position < entry.end:
                    continue
                new = entry.statement.free - seen
                if rarest and any(len(self._mentioning[other]) < len(entries) for other in new):
                    continue
                found.add(entry.rank)
                if len(found) > limit:
                    return None
                seen |= new
                pending += new
        return found


def require_consistent(statements: Iterable[Term], place: object) -> None:
    for group in _groups(statements):
        if clash := _clash(group):
            listed = "; ".join(map(text, clash))
            what = "these hypotheses contradict each other" if len(clash) > 1 else "this hypothesis cannot hold"
            raise Contradiction(f"{place}: {what}: {listed}")


def _groups(statements: Iterable[Term]) -> list[tuple[Term, ...]]:
    """Split into sets that share no variable."""
    group_of: dict[Term, list[Term]] = {}
    groups: dict[int, list[Term]] = {}
    for statement in statements:
        touched = sorted({id(g): g for v in statement.free if (g := group_of.get(v))}.values(), key=len)
        merged = touched.pop() if touched else []
        moved = [statement, *(member for group in touched for member in groups.pop(id(group)))]
        merged += moved
        groups[id(merged)] = merged
        group_of.update((variable, merged) for member in moved for variable in member.free)
    return [tuple(sorted(group, key=repr)) for group in groups.values()]


@lru_cache(maxsize=1 << 12)
def _clash(statements: tuple[Term, ...]) -> tuple[Term, ...]:
    ctx = Context().assuming(*statements)
    ctx = ctx.given(*(Situation(ctx).opened(theorem) for theorem in ctx.sources))
    ctx = ctx.given(*instances(ctx, (atom for fact in ctx.facts for atom in atoms(fact.statement))))
    compared = dict.fromkeys(n for s in ctx.known if s.op in RELATIONS for n in integrals(s, False))
    ctx = ctx.given(*(fact for node in compared for fact in bounds_of(ctx, node, Reach.COMPARISON) if fact))
    absurd = tried(lambda: ctx.arithmetic(FALSE, effort=Effort.FULL))
    for statement in ctx.known:
        if not absurd and statement.op == "almost" and statement.args[1].sort != RANGE:
            never = ctx.attempt(almost(*unbind(statement)[:2], FALSE), Reach.ARITHMETIC)
            absurd = never and fixed(ctx, never)
    return tuple(s for s in statements if s in absurd.hypotheses) if absurd else ()
