"""The definitions and facts, as terms, against which one step is judged."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from symbounds.review.evidence.unfolding import as_function, unfolded
from symbounds.review.evidence.worlds import Setup, Tosses
from symbounds.review.reading.result import CHANCE, COORDINATE, OUTCOME
from symbounds.review.restatement import Restatement
from symbounds.rewriting.parts import unquantified
from symbounds.terms import INT, TRUE, Term, conjuncts, fits, opened, sqrt

CONVENTION, NOTATION, ADDED = "convention", "notation", "added"
"""The sources that are no place in the paper."""


class PaperFact(NamedTuple):
    """A fact that is not `firm` is only claimed by the paper, or added by us. It makes a step conditional."""

    statement: Term
    source: str
    firm: bool = True
    defines: bool = False
    is_case: bool = False
    provisos: tuple[str, ...] = ()
    limits: tuple[Term, ...] = ()
    """These two are as in the `Reading` that it comes from."""
    origin: Term = TRUE
    """The statement as it was said, before any letter was given a value."""


class Meaning(NamedTuple):
    """What a defined symbol stands for: a number, or a function as a `lam`."""

    body: Term
    fact: PaperFact


@dataclass(frozen=True)
class StepContext:
    """`unexplained` names what the paper says of these symbols that is not among the facts."""

    facts: tuple[PaperFact, ...] = ()
    meanings: Mapping[Term, Meaning] = field(default_factory=dict)
    unexplained: tuple[str, ...] = ()
    draws: Tosses = "any"
    signed: frozenset[Term] = frozenset()
    """The symbols that the paper lets be negative, to which no range may be added."""
    restatement: Restatement | None = None

    @property
    def definitions(self) -> dict[Term, Term]:
        return {symbol: meaning.body for symbol, meaning in self.meanings.items()}

    @property
    def stated(self) -> list[PaperFact]:
        """The definitions, as equations, and then the facts."""
        return [*(meaning.fact for meaning in self.meanings.values()), *self.facts]

    def setup(self, signed: bool = False) -> Setup:
        facts = (fact.statement for fact in self.facts if not is_bound_by_supremum(fact))
        return Setup(tuple(facts), self.definitions, signed, self.draws)

    def given(self, *facts: PaperFact) -> "StepContext":
        return replace(self, facts=tuple({fact.statement: fact for fact in (*facts, *self.facts)}.values()))

    def defining(self, fact: PaperFact) -> "StepContext | None":
        """The setting with this equation as a definition, if it gives a new symbol a meaning that is not circular."""
        for symbol, body in definitions_in(fact.statement):
            if symbol not in self.meanings and symbol not in self.reach(body.free):
                return replace(self, meanings={**self.meanings, symbol: Meaning(body, fact)})
        return None

    def bare(self) -> "StepContext":
        """With only the facts that bound one symbol's values."""
        ranges = {fact for own in replace(self, meanings={}).setup().ranges.values() for fact in own}
        kept = (fact for fact in self.facts if ranges.issuperset(conjuncts(fact.statement)))
        return replace(self, facts=tuple(kept), meanings={})

    def without(self, symbol: Term) -> "StepContext":
        return replace(self, meanings={other: one for other, one in self.meanings.items() if other is not symbol})

    def reach(self, symbols: Iterable[Term]) -> set[Term]:
        """These symbols, and those in their definitions."""
        found, waiting = set[Term](), list(symbols)
        while waiting:
            if (symbol := waiting.pop()) not in found:
                found.add(symbol)
                waiting += self.meanings[symbol].body.free if symbol in self.meanings else ()
        return found

    def unfolded(self, term: Term) -> Term:
        return unfolded(term, self.definitions)


def restates(statement: Term, claim: Term) -> bool:
    while statement.op in ("forall", "implies") and statement != claim:
        statement = opened(statement)[1] if statement.op == "forall" else statement.args[1]
    return statement == claim or (statement.op == claim.op == "eq" and statement.args == claim.args[::-1])


def head(name: Term) -> Term:
    return name.args[0] if name.op == "app" else name


def is_bound_by_supremum(fact: PaperFact) -> bool:
    """That a supremum bounds each member goes without saying where the members are just those that are listed."""
    is_general = fact.source == NOTATION and fact.statement.op == "forall"
    return is_general and any(part.op == "maximum" for part in fact.statement.walk())


def is_opposed(statement: Term, others: Iterable[Term]) -> bool:
    """x ≤ b and x ≥ b are two cases of a proof, and never hold together."""
    is_order = statement.op in ("le", "lt")
    return is_order and any(other.op in ("le", "lt") and other.args == statement.args[::-1] for other in others)


def is_tower_rule(fact: PaperFact) -> bool:
    """Whether it is an equation between two means that the reading has added."""
    core = unquantified(fact.statement)
    is_of_means = core.op == "eq" and all(
        side.op == "integral" and side.args[1].sort == CHANCE.sort for side in core.args
    )
    return fact.source == NOTATION and is_of_means


def definitions_in(statement: Term) -> list[tuple[Term, Term]]:
    """The ways to take an equation as the definition of a symbol: σ² = v defines σ as √v.

    >>> from symbounds.terms import REAL, eq, forall, function, var
    >>> f, x = var("f", function(REAL, REAL)), var("x")
    >>> definitions_in(forall(x, eq(f(x), 2 * x)))
    [(f, lam(x, mul(2, x)))]
    """
    bound = set()
    while statement.op == "forall":
        variable, statement = opened(statement)
        bound.add(variable)
    found, is_event = [], statement.op == "iff" and all(OUTCOME in side.free for side in statement.args)
    for name, body in (statement.args, statement.args[::-1]) if statement.op == "eq" or is_event else ():
        if name.op == "ipow" and name.value == 2 and str(head(name.args[0]).value).startswith("sigma"):
            name, body = name.args[0], sqrt(body)
        symbol, parameters = head(name), name.args[1:]
        is_general = len(bound.intersection(parameters)) == len(parameters) and bound & body.free <= {*parameters}
        if symbol.op == "var" and symbol not in bound | {OUTCOME, COORDINATE} and is_general:
            meaning = as_function(parameters, symbol.sort.parts[:-1], body) if parameters else body
            if fits(meaning.sort, symbol.sort) and (symbol.sort != INT or body.sort == INT):
                found.append((symbol, meaning))
    return found
