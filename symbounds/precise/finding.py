"""Finding the bound in a theorem's statement."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from symbounds.errors import InputError
from symbounds.notation.printing import text
from symbounds.precise.quantities import is_quantity, quantities
from symbounds.terms import Term, conjuncts, split_confidence, sqrt, unbind
from symbounds.terms.vocabulary import binary_kl


@dataclass(frozen=True)
class Reading:
    """`subject` is at most (or, if not `upper`, at least) `formula`, where the `guards` hold.

    If `kl_from` is a term q, the formula bounds kl(q‖subject) and is still to be inverted.
    """

    subject: Term
    formula: Term
    upper: bool
    guards: tuple[Term, ...]
    bound: frozenset[Term]
    kl_from: Term | None = None


def find_bound(statement: Term, solve: bool) -> Reading:
    """The relation whose bounding side is a formula: the one inside the event, or else the one on its probability."""
    readings = list(_readings(statement, (), frozenset()))
    if not readings:
        raise InputError(f"there is no inequality or equation in {text(statement)}")
    if solve:
        readings = list(map(_solved, readings))
    return max(readings, key=lambda one: (_substance(one), one.upper))


def _substance(reading: Reading) -> int:
    if reading.kl_from is not None:
        return 2
    formula = reading.formula
    simple = formula.op == "var" or (formula.op in ("add", "mul", "div", "neg") and _size(formula) <= 6)
    return 0 if not formula.free else 1 if simple and not quantities(formula) else 2


def _size(node: Term) -> int:
    return 1 + sum(map(_size, node.args))


def _readings(statement: Term, guards: tuple[Term, ...], bound: frozenset[Term]) -> Iterator[Reading]:
    """Outer relations come after inner ones, so that they lose a tie."""
    if confidence := split_confidence(statement):
        drawn = {variable for variable, _ in confidence.draws}
        level = confidence.level
        yield from _readings(confidence.event, (*guards, level > 0), bound | drawn)
        if statement.op != "le":
            yield Reading(statement, level, False, guards, bound)
    match statement.op:
        case "forall":
            variable, body = statement.args[0].args
            yield from _readings(body, guards, bound | {variable})
        case "almost":
            variable, _, body = unbind(statement)
            yield from _readings(body, guards, bound | {variable})
        case "implies":
            yield from _readings(statement.args[1], (*guards, *conjuncts(statement.args[0])), bound)
        case "and":
            for part in statement.args:
                yield from _readings(part, guards, bound)
        case "le" | "lt" | "eq":
            yield from _tail_event(statement, guards, bound)
            small, large = statement.args
            lead = _rank(large) - _rank(small)
            if (statement.flipped and lead >= 0) or (lead > 0 and not _rank(small)):
                yield Reading(large, small, statement.op == "eq", guards, bound)
            else:
                yield Reading(small, large, True, guards, bound)


def _tail_event(relation: Term, guards: tuple[Term, ...], bound: frozenset[Term]) -> Iterator[Reading]:
    """Pr(X > radius) ≤ δ bounds X by the radius. A tail bound with a formula on its right is left as it is."""
    chance, level = relation.args
    rare = split_confidence(level <= chance) if relation.op != "eq" else None
    if rare and rare.event.op in ("le", "lt") and _substance(Reading(chance, level, True, (), bound)) < 2:
        (small, large), drawn = rare.event.args, {variable for variable, _ in rare.draws}
        opposite = Term("le", (large, small), flipped=not rare.event.flipped)
        inner = _readings(opposite, (*guards, level < 1), bound | drawn)
        yield from (reading for reading in inner if _substance(reading) == 2)


def _rank(side: Term) -> int:
    """2 for what a bound is usually about, such as |E gen| or L − L̂; 1 for a formula with a quantity; else 0."""
    if is_quantity(side) or (side.alias and side.alias[0] is binary_kl):
        return 2
    if side.op in ("abs", "neg", "add", "ipow") and all(_rank(part) == 2 for part in side.args):
        return 2
    return 1 if quantities(side) else 0


def _solved(reading: Reading) -> Reading:
    """c·X² ≤ b as a bound on |X|, and c·kl(q‖p) ≤ b as one on p."""
    subject, formula, guards = reading.subject, reading.formula, reading.guards
    while reading.upper:
        if subject.alias and subject.alias[0] is binary_kl:
            q, p = subject.alias[1]
            return replace(reading, subject=p, formula=formula, guards=(*guards, q >= 0, q <= 1), kl_from=q)
        if subject.op == "ipow" and subject.value == 2:
            base = subject.args[0]
            size = base if base.op == "abs" else abs(base)
            return replace(reading, subject=size, formula=sqrt(formula), guards=guards)
        carriers = [k for k, part in enumerate(subject.args) if _rank(part)]
        if len(carriers) != 1 or subject.op not in ("mul", "div") or (subject.op == "div" and carriers != [0]):
            break
        for factor in (part for k, part in enumerate(subject.args) if k != carriers[0]):
            formula, guards = (formula / factor if subject.op == "mul" else formula * factor), (*guards, factor > 0)
        subject = subject.args[carriers[0]]
    return reading
