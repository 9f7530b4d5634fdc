"""From a bound on each round to a total or a rate. That is a matter of numbers, and is put to the search as one.

The search would multiply a potential such as ‖w_t − u‖² out, and not see it telescope. So it becomes a function a(t).
"""

from collections.abc import Iterable, Iterator

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.matching import match
from symbounds.prover.context import Context, Fact, Reach, discharged
from symbounds.prover.shapes import OPAQUE, aggregates, atoms
from symbounds.tactics.vectors.coordinate_sums import is_product, is_square, spans
from symbounds.tactics.vectors.coordinates import Coordinates
from symbounds.tactics.vectors.universal_facts import ground_facts, instances_about
from symbounds.terms import INT, RANGE, REAL, Term, body_at, forall, fresh, function, is_total, lam, substitute, var

WORK = 1000


def by_recurrence(ctx: Context, goal: Term) -> Theorem | None:
    t = fresh(var("t", INT), ctx.variables, goal)
    rounds = dict(_rounds(ctx, goal, t))
    has_maximum = any(node.op == "maximum" and _is_over_rounds(node) and spans(node) for node in aggregates(goal))
    quantities, later = _quantities(rounds, t)
    has_total = any(_is_over_rounds(node) and spans(node) for fact in ground_facts(ctx) for node in aggregates(fact))
    is_one_round = has_total and any(match(q, atom, frozenset({t}), {}) for q in quantities for atom in atoms(goal))
    if not (has_maximum or later or is_one_round):
        return None
    return _as_numbers(ctx, goal, t) or _as_numbers(_with_ends(ctx, goal, t, rounds), goal, t)


def _as_numbers(ctx: Context, goal: Term, t: Term) -> Theorem | None:
    quantities, _ = _quantities(dict(_rounds(ctx, goal, t)), t)
    values: dict[Term, Term] = {}

    def named(value: Term, *times: Term) -> Term:
        sort = function(INT, REAL, partial=not is_total(value.args[-1])) if times else REAL
        name = values.setdefault(value, fresh(var(f"a_{len(values)}", sort), ctx.variables, goal))
        return name(*times) if times else name

    def plain(node: Term) -> Term:
        if node.op in OPAQUE and node.sort == REAL and spans(node) and not _is_over_rounds(node):
            for quantity in quantities:
                if found := match(quantity, node, frozenset({t}), {}):
                    return named(lam(t, quantity), found[t])
            return named(node) if node.free <= ctx.variables | goal.free else node
        return Term(node.op, tuple(map(plain, node.args)), node.value, node.flipped) if spans(node) else node

    stated = [fact.statement for fact in ctx.facts] + [
        forall(t, q >= 0) for q in quantities if is_square(q) and is_total(q)
    ]
    claim, facts, theorem = plain(goal), [fact for fact in map(plain, stated) if not spans(fact)], None
    with ctx.session.within(WORK):
        theorem = None if spans(claim) else Context(ctx.session).assuming(*facts).attempt(claim, Reach.FULL)
    if theorem is None:
        return None
    theorem = discharged(theorem, *(fact for fact in facts if fact in theorem.hypotheses))
    used = {name: value for value, name in values.items() if name in theorem.conclusion.free}
    return ctx.apply(ctx.instance(kernel.generalise(theorem, *used), *used.values()))


def _quantities(rounds: Iterable[Term], t: Term) -> tuple[list[Term], list[Term]]:
    """The numbers that vectors give in round t, and apart from them, those that are one of these at another time."""
    every = dict.fromkeys(atom for each in rounds for atom in atoms(each) if t in atom.free and spans(atom))
    later = [b for a in every for b in every if a != b and match(a, b, frozenset({t}), {})]
    return [quantity for quantity in every if quantity not in later and quantity.sort == REAL], later


def _is_over_rounds(node: Term) -> bool:
    return node.op in ("integral", "maximum") and node.args[1].sort == RANGE and node.args[1] not in spans(node)


def _rounds(ctx: Context, goal: Term, t: Term) -> Iterator[tuple[Term, Term | None]]:
    """What the facts say of round t, and what the goal adds up; each with its first round, if it has one."""
    for route in (clause.route for clause in ctx.clauses if clause.route.leaf.op in ("le", "lt", "eq")):
        if len(route.holes) == 1 and (own := min(route.holes)).sort == INT:
            first = next((limits.args[0] for kind, limits in route.moves if kind == "range"), None)
            yield substitute(route.leaf, {own: t}), first
    for node in filter(_is_over_rounds, aggregates(goal)):
        _, limits = node.args
        yield body_at(node, t), limits.args[0]


def _with_ends(ctx: Context, goal: Term, t: Term, rounds: dict[Term, Term | None]) -> Context:
    """With what the facts on all vectors say of each round, and what the equations say of the first."""
    each = (instances_about(ctx.reserving(t), statement) for statement in rounds if spans(statement))
    ctx = ctx.given(*(kernel.generalise(found, t) for some in each for found in some), *instances_about(ctx, goal))
    starts = [substitute(statement, {t: first}) for statement, first in rounds.items() if first is not None]
    statements = [goal, *starts, *ground_facts(ctx)]
    products = dict.fromkeys(node for statement in statements for node in aggregates(statement) if is_product(node))
    for span in sorted(spans(goal), key=repr):
        frame = Coordinates(ctx, span, statements)
        facts = (frame.expansion(node) for node in products if node.args[1] == span and frame.is_rewritten(node))
        ctx = frame.ctx.given(*frame.congruences, *filter(None, map(Fact.attempt, filter(None, facts))))
    return ctx
