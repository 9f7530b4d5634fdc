"""Universal facts, and finding their instances that speak of the atoms in a goal."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations, islice

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.matching import match
from symbounds.prover.context import Clause, Context, Reach, Stuck, consequent, follows
from symbounds.prover.hidden import hidden_condition
from symbounds.prover.routes import Route
from symbounds.prover.shapes import RELATIONS, atoms
from symbounds.terms import INT, ZERO, Term, is_numeric, ordered, substitute


def _opened(ctx: Context, clause: Clause, values: dict[Term, Term]) -> Theorem:
    """The leaf at these values, with the guards on the way proved."""
    values = {hole: values.get(hole, ZERO if is_numeric(hole.sort) else hole) for hole in clause.route.holes}
    theorem = clause.fact.theorem
    for kind, subject in clause.route.moves:
        if kind == "all":
            theorem = ctx.instance(theorem, values[subject], reach=Reach.DEFINEDNESS)
        elif kind == "range":
            theorem = at_every_index(theorem)
        elif kind == "if":
            theorem = ctx.apply(theorem, Reach.DEFINEDNESS if clause.route.holes else Reach.ARITHMETIC)
        elif kind == "part":
            theorem = follows(substitute(subject, values), theorem)
        else:
            theorem = hidden_condition(theorem, substitute(subject, values))
    return theorem


def at_every_index(theorem: Theorem) -> Theorem:
    """What holds almost surely on a range holds for all its integers."""
    counted = kernel.counting(theorem.conclusion)
    _, every = consequent(counted).args
    return follows(every, counted, theorem)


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
            for values in _matches(trigger, targets, holes):
                if not found or all(found.get(hole, value) == value for hole, value in values.items()):
                    yield from covering(triggers[position + 1 :], targets, holes, leaf, values | found)


@lru_cache(maxsize=1 << 10)
def _matches(trigger: Term, targets: tuple[Term, ...], holes: frozenset[Term]) -> list[dict[Term, Term]]:
    alike = (t for t in targets if t.op == trigger.op and (t.op != "var" or _stem(t) == _stem(trigger)))
    return [values for target in alike if (values := _match(trigger, target, holes)) is not None]


@lru_cache(maxsize=1 << 12)
def _match(trigger: Term, target: Term, holes: frozenset[Term]) -> dict[Term, Term] | None:
    return match(trigger, target, holes, {})


def _stem(variable: Term) -> str:
    return str(variable.value).rstrip("'")


def instances(ctx: Context, targets: Iterable[Term], limit: int = 8) -> list[Theorem]:
    """The instances of the context's universal facts that mention these atoms."""
    targets = tuple(targets)
    found: dict[Term, Theorem] = {}
    for clause in ctx.clauses if targets else ():
        for values, statement in _candidates(clause.route, targets, limit):
            if statement not in found and statement not in ctx.known:
                theorem = instance(ctx, clause, values, statement)
                if theorem:
                    found[statement] = theorem
    return list(found.values())


@lru_cache(maxsize=1 << 10)
def _candidates(route: Route, targets: tuple[Term, ...], limit: int) -> list[tuple[dict[Term, Term], Term]]:
    """Values for the holes, each with the leaf at them."""
    if route.holes.isdisjoint(route.leaf.free) and set(atoms(route.leaf)).isdisjoint(targets):
        return []
    found = islice(covering(route.triggers, targets, route.holes, route.leaf, {}), limit)
    return [(values, substitute(route.leaf, values)) for values in found]


def instances_with(ctx: Context, point: Term, targets: tuple[Term, ...]) -> Iterator[Theorem]:
    """Those that also need a point which the atoms do not show, as the rival w in "f(A(Z)) ≤ f(w) for all w"."""
    for clause in ctx.clauses:
        route = clause.route
        holes = ordered(route.holes & route.leaf.free) if route.leaf.op in RELATIONS else ()
        for hole in (hole for hole in holes if hole.sort == point.sort):
            for values in islice(covering(route.triggers, targets, route.holes, route.leaf, {hole: point}), 1):
                if not set(atoms(statement := substitute(route.leaf, values))).isdisjoint(targets):
                    yield from filter(None, [instance(ctx, clause, values, statement)])


def instances_about(ctx: Context, functions: Iterable[Term]) -> list[Theorem]:
    """The instances of named facts, such as "for all w, ℓ(w, z) is sub-Gaussian", that speak of these functions."""
    found = []
    for function in functions:
        for clause in ctx.clauses:
            leaf, holes = clause.route.leaf, clause.route.holes
            subject = leaf.alias[1][0] if leaf.alias and leaf.alias[1] else leaf
            if subject.op != "lam":
                continue
            own, targets = frozenset(subject.args[:-1]), (*_all_atoms(function.args[-1]), *ordered(ctx.variables))
            triggers = (*_all_atoms(subject.args[-1]), *ordered(holes & leaf.free))
            for values in islice(covering(triggers, targets, holes | own, leaf, {}), 4):
                values = {hole: value for hole, value in values.items() if hole not in own}
                if all(value.free <= ctx.variables | function.free for value in values.values()):
                    found.append(instance(ctx, clause, values, substitute(leaf, values)))
    return [theorem for theorem in found if theorem]


def _all_atoms(node: Term) -> tuple[Term, ...]:
    return tuple(part for part in node.walk() if part.op in ("app", "index"))


def consequents(ctx: Context) -> list[Theorem]:
    """What the implications with no quantifier give, where their conditions hold."""
    plain = (clause for clause in ctx.clauses if not clause.route.holes and clause.route.leaf.op in RELATIONS)
    return list(filter(None, (instance(ctx, clause, {}, clause.route.leaf) for clause in plain)))


def instances_at(ctx: Context, point: Term) -> list[Theorem]:
    """What is known for all points of its kind, at one of them, such as a variable just drawn."""
    found = []
    for clause in ctx.clauses:
        leaf, holes = clause.route.leaf, clause.route.holes
        if len(holes) == 1 and leaf.op != "implies" and (hole := min(holes)).sort == point.sort:
            found.append(instance(ctx, clause, {hole: point}, substitute(leaf, {hole: point})))
    return [theorem for theorem in found if theorem]


def instance(ctx: Context, clause: Clause, values: dict[Term, Term], statement: Term) -> Theorem | None:
    for theorem in ctx.session.proved.get(statement, ()):
        if theorem.hypotheses <= ctx.hypotheses:
            return theorem
    if (key := (clause, statement, ctx.hypotheses)) in ctx.session.refused or clause in ctx.session.under_way:
        return None
    ctx.session.under_way.add(clause)  # A guard is not to be proved from the fact that it guards.
    try:
        theorem = _opened(ctx, clause, values)
    except Stuck:
        ctx.session.refused.add(key)
        return None
    finally:
        ctx.session.under_way.discard(clause)
    ctx.session.proved.setdefault(statement, []).append(theorem)
    return theorem


def counts_of(ctx: Context, node: Term) -> list[Term]:
    """The integers that are arguments of a function which some quantified fact has at two places."""
    applied = [part for part in node.walk() if part.op == "app" and part.free <= node.free]
    leaves = ({part for part in clause.route.leaf.walk() if part.op == "app"} for clause in ctx.clauses)
    linked = {a.args[0] for parts in leaves for a, b in combinations(parts, 2) if a.args[0] is b.args[0]}
    counts = {v for part in applied if part.args[0] in linked for v in part.free if v.sort == INT}
    return [n for n in ordered(counts) if n not in dict(ctx.draws)]
