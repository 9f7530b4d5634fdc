"""The hypotheses of a derivation: where each is in force, and which bear on a step."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from symbounds.terms import Sort, Term
from symbounds.terms.caching import cached_property

MANY = 48


@dataclass
class InForce:
    """A hypothesis, in force for the steps whose position is in [start, end)."""

    statement: Term
    rank: int
    start: int
    end: float = math.inf

    @cached_property
    def spaces(self) -> set[Sort]:
        return spaces_in([self.statement])


def spaces_in(statements: Iterable[Term]) -> set[Sort]:
    sorts = list({node.sort for statement in statements for node in statement.walk()})
    for sort in sorts:
        sorts += sort.parts
    return {sort for sort in sorts if sort.kind == "space"}


class Hypotheses:
    def __init__(self) -> None:
        self.entries: list[InForce] = []
        self._mentioning: dict[Term | None, list[InForce]] = defaultdict(list)
        self._changes: list[int] = []
        self._answers: dict[object, list[Term]] = {}

    def add(self, statement: Term, position: int) -> InForce:
        self.entries.append(entry := InForce(statement, len(self.entries), position))
        for variable in statement.free or [None]:
            self._mentioning[variable].append(entry)
        self._changes.append(position)
        return entry

    def end(self, entry: InForce, position: int) -> None:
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
        spaces = spaces_in(statements)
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
