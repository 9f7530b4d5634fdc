"""What a step of a display does: claim, define or assume; and what is remembered of it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.memory import Memory
from symbounds.review.context.sentences import Role
from symbounds.review.context.setting import PaperFact
from symbounds.review.reading import letter_of, letters_in, read
from symbounds.review.reading.letters import Letters
from symbounds.review.reading.result import Reading, Unread
from symbounds.review.source.document import Display, Relation, SourceStep
from symbounds.terms import PROP, Term, conjuncts


def previous(display: Display, position: int) -> int | None:
    """The step whose right side is this one's left."""
    chain = display.steps[position].chain
    return next((k for k in reversed(range(position)) if display.steps[k].chain == chain >= 0), None)


def role_of(display: Display, position: int, role: Role, readings: Sequence[Reading], gatherer: Gatherer) -> Role:
    step, memory = display.steps[position], gatherer.memory
    if step.relation in (":=", "=:"):
        return "defined"
    is_first = previous(display, position) is None
    if role in ("assumed", "case", "mentioned"):
        return role
    if not is_first or step.relation != "=" or not step.claimed:
        return "claimed"
    kind = display.within[-1].kind if display.within else None
    name = _named(readings[0].term) if readings else None
    if name is not None and letter_of(name) in memory.functions_declared:
        return "defined"
    if role == "defined" or kind == "definition":
        return "defined" if name is not None or not readings or (kind == "definition" and not position) else "claimed"
    is_new = name is not None and letter_of(name) in letters_in(step.left) and not memory.has_met(letter_of(name))
    return "plain" if is_new and kind != "theorem" else "claimed"


def _named(equation: Term) -> Term | None:
    """The symbol that stands alone on the left, with nothing but letters for arguments, and not on the right."""
    if equation.op not in ("eq", "iff"):
        return None
    left, right = equation.args
    symbol, arguments = (left.args[0], left.args[1:]) if left.op == "app" else (left, ())
    is_bare = symbol.op == "var" and all(argument.op in ("var", "num") for argument in arguments)
    return symbol if is_bare and symbol not in right.free else None


def is_naming(claim: Term) -> bool:
    """A derivative f′ is not a new name."""
    return (
        claim.op == "eq" and (name := _named(claim)) is not None and not (name.sort.parts and name.value.endswith("'"))
    )


def conditions_of(step: SourceStep, letters: Letters) -> tuple[list[PaperFact], bool]:
    facts, is_all_read = [], True
    for condition in step.conditions:
        try:
            term = read(condition, letters)[0].term
            facts += [PaperFact(part, str(condition.place)) for part in conjuncts(term) if part.sort == PROP]
        except Unread:
            is_all_read = is_all_read and not re.search(r"[<>=]|\\[lg]eq?(?![a-z])", condition.tex)
    return facts, is_all_read


def remember(display: Display, position: int, role: Role, memory: Memory) -> None:
    """The step, and what its chain has shown so far."""
    step = display.steps[position]
    said = memory.hear_step(step, role)
    if role == "case":
        memory.attached.add(said)
    links, earlier = [step], previous(display, position)
    while earlier is not None:
        links.append(display.steps[earlier])
        earlier = previous(display, earlier)
    if len(links) > 1 and (relation := _joined([link.relation for link in links])):
        memory.hear_step(
            replace(step, relation=relation, left=links[-1].left), "assumed" if role == "assumed" else "claimed"
        )


def _joined(relations: Sequence[Relation]) -> Relation | None:
    signs = set(relations) - {"=", ":=", "=:"}
    orders: tuple[tuple[Relation, Relation], ...] = (("<", "<="), (">", ">="))
    for strict, weak in orders:
        if signs and signs <= {strict, weak}:
            return strict if strict in signs else weak
    return None if signs else "="
