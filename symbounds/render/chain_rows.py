"""A chain a ≤ b = c, gathered from its links into the rows of one display."""

from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from typing import NamedTuple

from symbounds.notation.printing.statements import as_written
from symbounds.notation.printing.styles import LATEX
from symbounds.render.breaking import broken
from symbounds.render.outline import Chapter, Entry, hypothesis_names
from symbounds.render.prose import Prose, grounds
from symbounds.rewriting.tidying import polished
from symbounds.terms import Term

_SIGN_EMS = 2.0


class ChainRow(NamedTuple):
    entry: Entry
    sign: str
    side: Term

    @property
    def is_routine(self) -> bool:
        """Whether its row says all that there is to say. Any other link is given again, as a step."""
        step = self.entry.step
        return self.entry.proved and step.ok and not (self.entry.own or step.warning or step.choices or step.note)

    @property
    def reason(self) -> Prose:
        if not self.is_routine:
            return (f"{self.entry.step.verdict}: see below",)
        return (*grounds(self.entry.step), f" [{hypothesis_names(self.entry.uses)}]" if self.entry.uses else "")

    def lines(self, width: float, macros: Mapping[str, str]) -> list[str]:
        first, *rest = broken(self.side, width - _SIGN_EMS, macros)
        return [f"{LATEX.forms[self.sign].strip()} {first}", *rest]


class Chain(NamedTuple):
    first: Term
    links: list[ChainRow]


def flow(found: Chapter) -> Iterator[Entry | Chain]:
    """The chapter's steps in order, with the links of each chain as one item."""
    for label, group in groupby(found.entries, lambda entry: entry.step.link_of):
        entries = list(group)
        claims = [entry.step.statement for entry in entries if label is not None]
        parts = [as_written(c) for c in claims if c is not None and c.op in ("le", "lt", "eq") and not c.alias]
        if len(parts) < len(entries) or any(before[2] != after[0] for before, after in pairwise(parts)):
            yield from entries
            continue
        # A side belongs to two links, whose hypotheses may differ, so it is tidied under none.
        links = [
            ChainRow(entry, sign, polished(side, ())) for entry, (_, sign, side) in zip(entries, parts, strict=True)
        ]
        yield Chain(polished(parts[0][0], ()), links)
