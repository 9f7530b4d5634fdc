"""Turning a bound and its hypotheses into plain arithmetic on named inputs."""

import itertools
import keyword
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from symbounds.arithmetic import Effort, entails
from symbounds.arithmetic.refutation import is_plain
from symbounds.errors import InputError
from symbounds.notation.printing import text
from symbounds.precise.extents import Extents
from symbounds.precise.finding import Inequality
from symbounds.precise.quantities import is_opaque, is_spelled_out, keyword_for, quantities, replaced
from symbounds.terms import (
    INT,
    REAL,
    Term,
    conjuncts,
    definedness,
    eq,
    fresh,
    function,
    is_numeric,
    lam,
    operands,
    ordered,
    unbind,
    var,
)


@dataclass(frozen=True)
class Input:
    """One keyword of a bound, and the `term` of the theorem that it stands for.

    An input with `positions` is a list, with one entry for each integer of that range.
    """

    name: str
    term: Term
    variable: Term
    positions: Term | None = None

    @property
    def integer(self) -> bool:
        return self.variable.sort == INT


class InputCondition(NamedTuple):
    """A statement about inputs, and how the theorem words it."""

    statement: Term
    source: Term
    kind: str


class Abstraction:
    """`inputs` and `conditions` of a bound. `mixed` holds the hypotheses that tie an input to other numbers."""

    def __init__(self, reading: Inequality, hypotheses: Sequence[Term], names: Mapping[str, str | Term]) -> None:
        sides = [reading.formula, *([] if reading.kl_from is None else [reading.kl_from])]
        stated = [part for h in hypotheses for part in conjuncts(h) if part.free.isdisjoint(reading.scope.bound)]
        stated = list(dict.fromkeys([*stated, *reading.scope.guards]))
        wanted = {name: part for name, part in names.items() if isinstance(part, Term)}
        self._chosen = [part for part in wanted.values() if part.op != "var"]
        self._taken = frozenset[Term]().union(*(part.free for part in (*sides, *stated)))
        self._variables: dict[Term, Term] = {}
        self._lists: dict[Term, Term] = {}
        # A name given to the whole of a bound must not make it a single input.
        sides = [Term(s.op, s.args, s.value) if s.alias and not is_opaque(s) and s.op != "log" else s for s in sides]
        sides = [self._plain(side, self._atoms(side)) for side in sides]
        facts = [InputCondition(self._plain(part), part, "hypothesis") for part in stated]
        extents = Extents([*hypotheses, *reading.scope.guards])
        for quantity in list(self._variables):
            facts += [InputCondition(self._plain(limit), limit, "fact") for limit in extents.limits(quantity)]
        facts = [_unfolded(fact) for fact in facts if is_plain(fact.statement)]

        definitions = []
        for name, part in wanted.items():
            if part.op != "var" and part not in self._variables:
                target, variable = self._plain(part), self._fresh(name, REAL)
                premises = [fact.statement for fact in facts]
                sides = [_merged(side, target, variable, premises) for side in sides]
                facts = [f._replace(statement=_merged(f.statement, target, variable, premises)) for f in facts]
                self._variables[part] = variable
                definitions.append(eq(variable, target))
        self.formula, self.kl_from = sides[0], sides[1] if len(sides) > 1 else None
        self.inputs = self._named(sides, names)

        own = {one.variable for one in self.inputs.values()}
        self.conditions = [fact for fact in facts if fact.statement.free and fact.statement.free <= own]
        self.mixed = _connected([fact for fact in facts if not fact.statement.free <= own], own)
        coupled = [fact.statement for fact in (*self.conditions, *self.mixed) if len(fact.statement.free) > 1]
        known = [*(fact.statement for fact in facts), *definitions]
        literals = {part.value for statement in known for part in statement.walk() if part.op == "num"}
        landmarks = sorted({Fraction(0), Fraction(1), *literals})
        for one in self.inputs.values():
            if any(one.variable in statement.free for statement in (*coupled, *definitions)):
                self.conditions += _implied(one, known, landmarks)

    def _atoms(self, side: Term) -> list[Term]:
        """The quantities of a side. A chosen part that is a formula in quantities is matched later, by its value."""
        usual = quantities(side)
        whole = [p for p in self._chosen if p in usual or is_opaque(p) or any(map(is_spelled_out, p.walk()))]
        return quantities(side, whole)

    def _fresh(self, name: str, sort: object) -> Term:
        variable = fresh(var(name, INT if sort == INT else REAL), self._taken)
        self._taken |= {variable}
        return variable

    def _plain(self, node: Term, atoms: Sequence[Term] | None = None, within: Term | None = None) -> Term:
        """With a variable for each quantity. Inside a sum, one that varies with the index is applied to the index."""
        found = self._atoms(node) if atoms is None else atoms

        def value_of(part: Term) -> Term | None:
            if part in found or (part in self._variables and within is None):
                if part not in self._variables:
                    self._variables[part] = self._fresh(keyword_for(part), part.sort)
                variable = self._variables[part]
                if within is None or unbind(within)[0] not in part.free:
                    return variable
                self._lists[variable] = within.args[1]
                return entries_of(variable)(unbind(within)[0])
            if is_spelled_out(part):
                index, domain, body = unbind(part)
                if within is not None and not is_plain(body):
                    raise InputError(f"{text(within)} has a sum inside a sum: make it one input with names=")
                return Term(part.op, (lam(index, self._plain(body, found, part)), self._plain(domain, found)))
            return None

        return replaced(node, value_of)

    def _named(self, sides: list[Term], names: Mapping[str, str | Term]) -> dict[str, Input]:
        free = frozenset[Term]().union(*(side.free for side in sides))
        terms = {variable: part for part, variable in self._variables.items()}
        numbers = [x for x in ordered(free) if is_numeric(x.sort) and x not in terms]
        inputs: dict[str, Input] = {}
        for variable in [*numbers, *(x for x in terms if x in free or entries_of(x) in free)]:
            part = terms.get(variable, variable)
            name = stem = keyword_for(variable) + ("s" if variable in self._lists else "")
            if part is not variable:
                name = stem = stem.replace("_prime", "")
            name += "_" * keyword.iskeyword(name)  # The list of the a(t) cannot be called `as`.
            while name in inputs:
                name = f"{stem}_{sum(key.startswith(stem) for key in inputs) + 1}"
            inputs[name] = Input(name, part, variable, self._lists.get(variable))
        renamed: dict[str, str] = {}
        for new, old in names.items():
            matches = [one.name for one in inputs.values() if old == (one.name if isinstance(old, str) else one.term)]
            if not matches or matches[0] in renamed:
                shown = repr(old) if isinstance(old, str) else text(old)
                problem = "is named twice" if matches else f"is not in the bound, whose inputs are {', '.join(inputs)}"
                raise InputError(f"names[{new!r}]: {shown} {problem}")
            renamed[matches[0]] = new
        final = {
            renamed.get(name, name): Input(renamed.get(name, name), one.term, one.variable, one.positions)
            for name, one in inputs.items()
        }
        if len(final) < len(inputs):
            raise InputError(f"names gives two inputs one name; they are now called {', '.join(inputs)}")
        return final


def entries_of(variable: Term) -> Term:
    """The function from a position to the entry there, for an input that is a list."""
    return var(variable.value, function(INT, REAL))


def _unfolded(fact: InputCondition) -> InputCondition:
    """A statement that log x is defined becomes x > 0."""
    return fact._replace(statement=definedness(fact.statement.args[0])) if fact.statement.op == "defined" else fact


def _merged(node: Term, target: Term, variable: Term, premises: Sequence[Term]) -> Term:
    """With the variable for each part that equals the target, also if that is only some terms of a sum or product."""

    def equals(part: Term) -> bool:
        if part.free != target.free or not is_numeric(part.sort) or not is_plain(part):
            return False
        return part == target or entails(premises, eq(part, target), Effort.QUICK).proved

    def value_of(part: Term) -> Term | None:
        if equals(part):
            return variable
        if part.op in ("add", "mul"):
            pieces = list(operands(part, part.op))
            for constants in (False, True):
                kept = [piece.free <= target.free and (constants or bool(piece.free)) for piece in pieces]
                inside = list(itertools.compress(pieces, kept))
                outside = list(itertools.compress(pieces, map(operator.not_, kept)))
                if len(inside) > 1 and outside and equals(Term(part.op, tuple(inside))):
                    return Term(part.op, (variable, *(replaced(piece, value_of) for piece in outside)))
        return None

    return replaced(node, value_of)


def _connected(facts: list[InputCondition], variables: set[Term]) -> list[InputCondition]:
    """The facts that a chain of shared variables leads to."""
    near = [fact for fact in facts if not fact.statement.free.isdisjoint(variables)]
    reached = variables.union(*(fact.statement.free for fact in near))
    return near if reached == variables else _connected(facts, reached)


def _implied(one: Input, known: Sequence[Term], landmarks: Sequence[Fraction]) -> Iterator[InputCondition]:
    """From each side, the tightest limit on an input, among the sorted landmarks, that the hypotheses imply."""
    for relations, marks in (((operator.gt, operator.ge), landmarks[::-1]), ((operator.lt, operator.le), landmarks)):
        for mark, relation in itertools.product(marks, relations):
            if entails(known, relation(one.variable, mark), Effort.QUICK).proved:
                yield InputCondition(relation(one.variable, mark), relation(one.term, mark), "consequence")
                break
