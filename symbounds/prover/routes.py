"""The statements inside a quantified one, and the way to each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from symbounds.prover.hidden import hidden_conditions
from symbounds.prover.shapes import OPAQUE_STATEMENTS, atoms, needs_search, presupposed
from symbounds.terms import RANGE, Term, conjuncts, opened, ordered, unbind, within

Move = tuple[str, Term]
"""One move from a fact towards a leaf: its kind, and the variable, guard or statement that it concerns."""


@dataclass(frozen=True, eq=False)
class Route:
    """The way from a quantified statement to one statement inside it."""

    moves: tuple[Move, ...]
    leaf: Term
    holes: frozenset[Term]
    triggers: tuple[Term, ...]


@lru_cache(maxsize=1 << 11)
def routes(statement: Term) -> tuple[Route, ...]:
    if statement.op not in ("forall", "almost", "implies"):
        return ()
    routes = []
    for moves, leaf in _paths(statement, ()):
        holes = frozenset(subject for kind, subject in moves if kind == "all")
        inside = atoms(unbind(leaf)[2]) if leaf.op == "almost" else ()
        triggers = tuple(atom for atom in (*atoms(leaf), *inside) if not holes.isdisjoint(atom.free))
        # Failing a match, a variable is looked for under its own name.
        triggers += tuple(ordered(holes & leaf.free))
        if moves:
            routes.append(Route(moves, leaf, holes, triggers))
    return tuple(routes)


def _paths(statement: Term, moves: tuple[Move, ...]) -> Iterator[tuple[tuple[Move, ...], Term]]:
    if statement.op == "forall":
        variable, body = opened(statement)
        if statement.alias:
            yield moves, statement
        if ("all", variable) not in moves:
            yield from _paths(body, (*moves, ("all", variable)))
    elif statement.op == "almost" and statement.args[1].sort == RANGE:
        variable, domain, body = unbind(statement)
        if ("all", variable) not in moves:
            yield from _paths(body, (*moves, ("range", domain), ("all", variable), ("if", within(variable, domain))))
    elif statement.op == "and":
        for part in conjuncts(statement):
            yield from _paths(part, (*moves, ("part", part)))
    elif statement.op == "implies":
        guard, rest = statement.args
        quantified = any(atom.op in OPAQUE_STATEMENTS for atom in atoms(rest))
        if not quantified and not needs_search(guard):
            yield moves, statement  # Arithmetic can then split on the guard.
        yield from _paths(rest, (*moves, ("if", guard)))
    else:
        yield moves, statement
        for condition in presupposed(statement):
            for hidden in hidden_conditions(condition):
                yield (*moves, ("part", condition), ("hidden", hidden)), hidden
