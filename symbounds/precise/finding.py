"""Finding the bound in a theorem's statement."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from symbounds.errors import InputError
from symbounds.notation.confidence import split_confidence
from symbounds.notation.printing import text
from symbounds.notation.vocabulary import binary_kl
from symbounds.precise.quantities import is_quantity, quantities
from symbounds.terms import Term, conjuncts, opened, sqrt, unbind

Part = Literal["event", "probability"]
_CONSTANT, _VARIABLE, _LEVEL, _FORMULA = range(4)


class Position(NamedTuple):
    """Where a relation stands: under `guards`, and inside the binders of `bound`, of which some are `drawn`."""

    guards: tuple[Term, ...] = ()
    bound: frozenset[Term] = frozenset()
    drawn: frozenset[Term] = frozenset()
    in_event: bool = False

    def given(self, *guards: Term) -> "Position":
        return self._replace(guards=(*self.guards, *guards))

    def drawing(self, *variables: Term) -> "Position":
        return self._replace(bound=self.bound.union(variables), drawn=self.drawn.union(variables))


@dataclass(frozen=True)
class Inequality:
    """`subject` is at most (or, if not `upper`, at least) `formula`.

    If `kl_from` is a term q, the formula bounds kl(q‖subject) and is still to be inverted.
    """

    subject: Term
    formula: Term
    upper: bool
    scope: Position
    kl_from: Term | None = None


def find_bound(statement: Term, solve: bool, part: Part | None) -> Inequality:
    """The relation whose bounding side is most of a formula: the one in the event, or the one on its probability."""
    if part not in (None, "event", "probability"):
        raise InputError(f"part is 'event' or 'probability', not {part!r}")
    readings = [one for one in _readings(statement, Position()) if part in (None, _part(one))]
    if not readings:
        raise InputError(f"there is no inequality or equation {f'for the {part} ' * bool(part)}in {text(statement)}")
    return max(map(_solved, readings) if solve else readings, key=_substance)


def _part(reading: Inequality) -> Part:
    return "event" if reading.scope.in_event else "probability"


def _substance(reading: Inequality) -> int:
    formula = reading.formula
    if reading.kl_from is not None or len(formula.free) > 1:
        return _FORMULA
    if not formula.free or formula.op == "var":
        return _VARIABLE if formula.free else _CONSTANT
    nodes = list(formula.walk())
    linear = all(n.op in ("var", "num", "add", "neg", "mul") or (n.op == "div" and not n.args[1].free) for n in nodes)
    return _LEVEL if linear else _FORMULA


def _readings(statement: Term, scope: Position) -> Iterator[Inequality]:
    """The earlier of two readings wins a tie."""
    if confidence := split_confidence(statement):
        inside = scope.drawing(*(variable for variable, _ in confidence.draws))._replace(in_event=True)
        yield from _readings(confidence.event, inside.given(confidence.level > 0))
        yield Inequality(statement.args[-1] if statement.op == "le" else statement, confidence.level, False, scope)
        return
    match statement.op:
        case "forall":
            variable, body = opened(statement)
            yield from _readings(body, scope._replace(bound=scope.bound | {variable}))
        case "almost":
            variable, _, body = unbind(statement)
            yield from _readings(body, scope.drawing(variable))
        case "implies":
            yield from _readings(statement.args[1], scope.given(*conjuncts(statement.args[0])))
        case "and":
            parts = [reading for part in statement.args for reading in _readings(part, scope)]
            yield from sorted(parts, key=lambda reading: not reading.upper)
        case "le" | "lt" | "eq":
            small, large = statement.args
            lead = _rank(large, scope) - _rank(small, scope)
            if (statement.flipped and lead >= 0) or (lead > 0 and not _rank(small, scope)):
                yield Inequality(large, small, statement.op == "eq", scope)
            else:
                yield Inequality(small, large, True, scope)
            yield from _outside_the_tail(statement, scope)


def _outside_the_tail(relation: Term, scope: Position) -> Iterator[Inequality]:
    """Pr(X > radius) ≤ δ also bounds X by the radius."""
    chance, level = relation.args
    rare = split_confidence(level <= chance) if relation.op != "eq" else None
    if rare and rare.event.op in ("le", "lt"):
        inside = scope.drawing(*(variable for variable, _ in rare.draws))._replace(in_event=True)
        opposite = Term("le", rare.event.args[::-1], flipped=not rare.event.flipped)
        yield from _readings(opposite, inside.given(level < 1))


def _rank(side: Term, scope: Position) -> int:
    """2 for what a bound is usually about, such as |E gen| or L − L̂; 1 for a formula with a quantity; else 0."""
    if side in scope.drawn or is_quantity(side) or (side.alias and side.alias[0] is binary_kl):
        return 2
    if side.op in ("abs", "neg", "add", "ipow") and all(_rank(part, scope) == 2 for part in side.args):
        return 2
    return 1 if quantities(side) or side.free & scope.drawn else 0


def _solved(reading: Inequality) -> Inequality:
    """c·X² ≤ b as a bound on |X|, and c·kl(q‖p) ≤ b as one on p."""
    subject, formula, scope = reading.subject, reading.formula, reading.scope
    while reading.upper:
        if subject.alias and subject.alias[0] is binary_kl:
            q, p = subject.alias[1]
            return Inequality(p, formula, True, scope.given(q >= 0, q <= 1), q)
        if subject.op == "ipow" and subject.value == 2:
            base = subject.args[0]
            return replace(reading, subject=base if base.op == "abs" else abs(base), formula=sqrt(formula), scope=scope)
        carriers = [k for k, part in enumerate(subject.args) if _rank(part, scope)]
        if len(carriers) != 1 or subject.op not in ("mul", "div") or (subject.op == "div" and carriers != [0]):
            break
        for factor in (part for k, part in enumerate(subject.args) if k != carriers[0]):
            formula, scope = (formula / factor if subject.op == "mul" else formula * factor), scope.given(factor > 0)
        subject = subject.args[carriers[0]]
    return reading
