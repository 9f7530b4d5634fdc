"""Universal facts, and finding their instances that speak of the atoms in a goal."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Fact, Reach, Stuck, follows, hidden_conditions
from symbounds.prover.null_sets import hidden_condition
from symbounds.prover.shapes import OPAQUE_STATEMENTS, atoms, match, needs_search, presupposed
from symbounds.terms import RANGE, ZERO, Term, conjuncts, is_numeric, ordered, substitute, unbind, within

Move = tuple[str, Term]
"""One move from a fact towards a leaf: its kind, and the variable, guard or statement that it concerns."""


@dataclass(frozen=True)
class Route:
    """The way from a quantified statement to one statement inside it."""

    moves: tuple[Move, ...]
    leaf: Term
    holes: frozenset[Term]
    triggers: tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Clause:
    fact: Fact
    route: Route

    def matches(self, targets: Iterable[Term], found: dict[Term, Term] | None = None) -> Iterator[dict[Term, Term]]:
        return covering(self.route.triggers, tuple(targets), self.route.holes, self.route.leaf, found or {})

    def at(self, ctx: Context, values: dict[Term, Term]) -> Theorem:
        """The leaf at these values, with the guards on the way proved."""
        values = {hole: values.get(hole, ZERO if is_numeric(hole.sort) else hole) for hole in self.route.holes}
        theorem = self.fact.theorem
        for kind, subject in self.route.moves:
            if kind == "all":
                theorem = ctx.instance(theorem, values[subject], reach=Reach.DEFINEDNESS)
            elif kind == "range":
                counted = kernel.counting(theorem.conclusion)
                theorem = follows(counted.conclusion.args[1].args[1], counted, theorem)
            elif kind == "if":
                theorem = ctx.apply(theorem, Reach.DEFINEDNESS if self.route.holes else Reach.ARITHMETIC)
            elif kind == "part":
                theorem = follows(substitute(subject, values), theorem)
            else:
                theorem = hidden_condition(theorem, substitute(subject, values))
        return theorem


def covering(
    triggers: tuple[Term, ...], targets: tuple[Term, ...], holes: frozenset[Term], leaf: Term, found: dict[Term, Term]
) -> Iterator[dict[Term, Term]]:
    """Values for all the holes of a leaf, each read off a target that a trigger matches."""
    missing = (holes & leaf.free).difference(found)
    if not missing:
        yield found
        return
    for position, trigger in enumerate(triggers):
        if not missing.isdisjoint(trigger.free):
            for target in targets:
                alike = target.op == trigger.op and (target.op != "var" or _stem(target) == _stem(trigger))
                extended = match(trigger, target, holes, found) if alike else None
                if extended is not None:
                    yield from covering(triggers[position + 1 :], targets, holes, leaf, extended)


def _stem(variable: Term) -> str:
    return str(variable.value).rstrip("'")


def clauses_of(fact: Fact) -> list[Clause]:
    return [Clause(fact, route) for route in _routes(fact.statement)]


@lru_cache(maxsize=1 << 12)
def _routes(statement: Term) -> tuple[Route, ...]:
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
        variable, body = statement.args[0].args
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


def instances(ctx: Context, targets: Iterable[Term], limit: int = 8) -> list[Theorem]:
    """The instances of the context's universal facts that mention these atoms."""
    targets = tuple(targets)
    found: dict[Term, Theorem] = {}
    for clause in ctx.clauses if targets else ():
        leaf = clause.route.leaf
        if clause.route.holes.isdisjoint(leaf.free) and set(atoms(leaf)).isdisjoint(targets):
            continue
        for values in islice(clause.matches(targets), limit):
            statement = substitute(leaf, values)
            if statement not in found and statement not in ctx.known:
                theorem = instance(ctx, clause, values, statement)
                if theorem:
                    found[statement] = theorem
    return list(found.values())


def instance(ctx: Context, clause: Clause, values: dict[Term, Term], statement: Term) -> Theorem | None:
    for theorem in ctx.session.proved.get(statement, ()):
        if theorem.hypotheses <= ctx.hypotheses:
            return theorem
    if (clause, statement) in ctx.tried or clause in ctx.session.opening:
        return None
    ctx.tried.add((clause, statement))
    ctx.session.opening.add(clause)  # A guard is not to be proved from the fact that it guards.
    try:
        theorem = clause.at(ctx, values)
    except Stuck:
        return None
    finally:
        ctx.session.opening.discard(clause)
    ctx.session.proved.setdefault(statement, []).append(theorem)
    return theorem
