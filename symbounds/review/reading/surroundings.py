"""Where in a formula the reading is: what is bound there, and what has been taken on trust so far."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.tree import Node
from symbounds.review.reading.letters import Letters
from symbounds.review.reading.names import written
from symbounds.review.reading.result import CHANCE, COORDINATE, OUTCOME
from symbounds.terms import TRUE, Sort, Term, conj, forall, fresh, var

_MOST_WORK = 5000


class Readers(NamedTuple):
    """The readings that every part of a formula may call for."""

    number: Callable[[Node, Surroundings], Term]
    statement: Callable[[Node, Surroundings], Term]


@dataclass
class Record:
    """What one reading of a formula has met. `flipped` is the one choice that it makes the other way."""

    letters: Letters
    readers: Readers
    flipped: str = ""
    choices: dict[str, None] = field(default_factory=dict)
    facts: dict[Term, None] = field(default_factory=dict)
    needs: dict[Term, None] = field(default_factory=dict)
    conventions: dict[str, None] = field(default_factory=dict)
    guesses: dict[str, None] = field(default_factory=dict)
    opaque: dict[str, None] = field(default_factory=dict)
    steady: set[str] = field(default_factory=set)
    laws: dict[str, set[str]] = field(default_factory=dict)
    """The laws under which each letter has been drawn."""
    entropies: dict[Term, tuple[str, dict[str, Node], Surroundings, bool]] = field(default_factory=dict)
    """Each joint entropy with its letter, its variables, its scope, and whether they are discrete."""
    masses: dict[tuple[str, tuple[str, ...]], None] = field(default_factory=dict)
    """The letter and the variables of each joint mass function."""
    summed: dict[str, tuple[Term, Term, Term]] = field(default_factory=dict)
    """The index, the range and the member of each letter that is summed over a fixed set, the last time that it is."""
    integrals: set[bool] = field(default_factory=set)
    """Whether each integral is of a formula over an interval."""
    integrated: str = ""
    """The letter of the last integral."""
    suprema: set[bool] = field(default_factory=set)
    """Whether each supremum is over a range of numbers, and so may be known not to be attained."""
    extremes: int = 0
    """The number of suprema and infima over sets. With `is_solved`, one has been given the value that it reaches."""
    is_solved: bool = False
    work: int = 0
    origin: str = ""
    """Where the formula stands, which tells one O(·) from another."""


class Value(NamedTuple):
    """A bound letter. With `whole`, the letter with a subscript is a coordinate of it. With `at`, only that one is."""

    term: Term
    whole: bool = False
    at: Term | None = None
    is_drawn: bool = False
    outer: Value | None = None
    """What bound the letter further out, and still binds the coordinates that this does not."""

    def layers(self) -> list[Value]:
        return [self, *(self.outer.layers() if self.outer else ())]


@dataclass(frozen=True)
class Surroundings:
    record: Record
    bound: Mapping[str, Value] = field(default_factory=dict)
    outcome: Term = OUTCOME
    held: Mapping[str, Term] = field(default_factory=dict)
    """The random letters that are given, and so keep the outcome of the expectation outside."""
    past: tuple[Term, Term] | None = None
    """The last time that is given, and the outcome that the random letters up to that time keep."""
    hidden: frozenset[str] = frozenset()
    """Letters that are read as random because nothing else under their E is."""
    coordinate: Term = COORDINATE
    binders: tuple[tuple[Term, Term], ...] = ()
    """Each bound variable, outermost first, with what is known of it."""
    averaged: bool = False

    @property
    def letters(self) -> Letters:
        return self.record.letters

    def number(self, node: Node) -> Term:
        self.record.work += 1
        if self.record.work > _MOST_WORK:
            raise Refusal(node.start, "the formula is too intricate")
        return self.record.readers.number(node, self)

    def statement(self, node: Node) -> Term:
        return self.record.readers.statement(node, self)

    def variable(self, name: str, sort: Sort) -> Term:
        """A variable to bind, which captures nothing that a letter stands for here."""
        used = [layer.term for value in self.bound.values() for layer in value.layers()]
        return fresh(var(name, sort), *used, *self.held.values(), CHANCE)

    def under(self, variable: Term, known: Term = TRUE, values: Mapping[str, Value] | None = None) -> Surroundings:
        inner = {name: value._replace(outer=self.bound.get(name)) for name, value in (values or {}).items()}
        return replace(self, bound={**self.bound, **inner}, binders=(*self.binders, (variable, known)))

    def either(self, first: str, second: str, likelier: bool = True) -> bool:
        """Whether the first of two readings is the one to take here. Both are described as the reader will see them."""
        other = second if likelier else first
        self.record.choices[other] = None
        return likelier != (self.record.flipped == other)

    def closed(self, statement: Term) -> Term:
        """The statement for all values of the variables that are bound here."""
        for variable, known in reversed(self.binders):
            if variable in statement.free:
                statement = forall(variable, statement if known is TRUE else known >> statement)
        return statement

    def add_facts(self, statements: Iterable[Term]) -> None:
        if (statement := conj(*statements)) is not TRUE:
            self.record.facts[self.closed(statement)] = None

    def assume(self, convention: str) -> None:
        self.record.conventions[convention] = None

    def guess(self, meaning: str) -> None:
        """The notation may well mean something else, so a step that has it is at best conditional."""
        self.record.guesses[meaning] = None

    def doubt(self, *nodes: Node) -> None:
        """The term says less of this part than the paper means by it."""
        self.record.opaque[" ".join(map(written, nodes))] = None
