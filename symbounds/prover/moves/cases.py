"""Moves that add an assumption: where a maximum is attained, an event that decides an indicator, or induction."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.matching import links, replace
from symbounds.prover.clauses import instances_at
from symbounds.prover.context import Context, Fact, Reach, Stuck, cut, follows, unless_stuck
from symbounds.prover.directions import shows
from symbounds.prover.greatest import Attainment, attainment, below_greatest, is_finite_maximum
from symbounds.prover.moves.goals import Goal, Reduction, bounding
from symbounds.prover.shapes import OPAQUE_STATEMENTS, aggregates, has_aggregate, leaves
from symbounds.terms import INT, ONE, ZERO, Term, body_at, event_of, fresh, ordered, substitute, var


def attained(goal: Goal) -> Iterator[Reduction]:
    """A maximum is one of its terms. That tells nothing new where it needs a lower bound."""
    lower = {site.node for site in goal.sites if not site.upper} - {site.node for site in goal.sites if site.upper}
    for node in aggregates(goal.gap):
        if is_finite_maximum(node) and node not in lower and goal.op != "eq":
            try:
                found = attainment(goal.ctx, node, goal.statement, Reach.UNFOLDING)
            except Stuck:
                continue
            ctx = found.ctx.given(*instances_at(found.ctx, found.position))
            new = goal.with_gap(replace(goal.gap, node, found.term), ctx, found.equation, found.term <= node)
            yield Reduction(new, partial(_leaving, found, goal.statement))


def _leaving(found: Attainment, statement: Term, result: Theorem) -> list[Theorem]:
    return [found.leave(found.ctx.deduce(statement, result))]


def at_index(goal: Goal) -> Iterator[Reduction]:
    """A maximum is at least its term at an index that is being summed over, or where another maximum is attained."""
    for site in goal.sites:
        indices = [k for k, domain in goal.ctx.draws if is_finite_maximum(site.node) and domain == site.node.args[1]]
        if indices and not site.upper:
            term = body_at(site.node, indices[-1])
            yield bounding(
                goal, site, term, Fact(term <= site.node, partial(below_greatest, site.ctx, site.node, indices[-1]))
            )
            return


def events(goal: Goal) -> Iterator[Reduction]:
    """1{A} ≤ 1{B} becomes B, where A holds. It is for events that need the search themselves."""
    relations = [event_of(piece) for piece in goal.parts]
    atoms = [leaf for event in relations if event is not None for leaf in leaves(event)]
    denied = goal.ctx.assuming(~goal.statement)
    quantified = (side for atom in dict.fromkeys(atoms) if atom.op in OPAQUE_STATEMENTS for side in (atom, ~atom))
    denied = denied.given(*filter(None, (unless_stuck(partial(denied.arithmetic, side)) for side in quantified)))
    forced = {}
    for relation in dict.fromkeys(atom for atom in atoms if atom.op in ("le", "lt")):
        opposite = Term("lt" if relation.op == "le" else "le", relation.args[::-1])
        for side, other in ((relation, opposite), (opposite, relation)):
            if theorem := denied.attempt(side, Reach.COMPARISON):
                forced[other] = theorem
    for wanted, against in forced.items():
        if has_aggregate(wanted):
            ctx = denied.given(*(theorem for theorem in forced.values() if theorem is not against))
            yield Reduction(goal.becoming(wanted, ctx), partial(_by_contradiction, goal, wanted, against))


def _by_contradiction(goal: Goal, wanted: Term, against: Theorem, result: Theorem) -> list[Theorem]:
    denial = ~goal.statement
    absurd = goal.ctx.assuming(denial).deduce(goal.statement, result, against)
    return [follows(goal.statement, kernel.discharge(absurd, denial))]


def induction(goal: Goal) -> Iterator[Reduction]:
    """On a count n that indexes a sequence, where a fact may link each term to the last: x(n) ≤ ρⁿ·x(0)."""
    for n in counts_of(goal.ctx, goal.gap):
        k = fresh(var("k", INT), goal.ctx.variables, goal.gap)
        claim, following = (substitute(goal.statement, {n: value}) for value in (k, k + 1))
        for start in (ZERO, ONE):
            first = substitute(claim, {k: start})
            if shows(goal.ctx, start <= n) and (base := goal.ctx.attempt(first)):
                principle = kernel.induction(k, start, (k <= n) >> claim)
                ctx = goal.ctx.assuming(k >= start, k + 1 <= n, claim)
                stated = [*instances_at(ctx, k), *instances_at(ctx, k + 1)]
                ctx = ctx.given(
                    *stated, *(link for fact in stated for link in links(fact.conclusion, claim & following))
                )
                back = partial(_by_induction, goal.ctx, ctx, principle, base, n)
                yield Reduction(goal.becoming(following, ctx), back)
                break


def counts_of(ctx: Context, node: Term) -> list[Term]:
    """The integers that are arguments of a function which some quantified fact has at two places."""
    applied = [part for part in node.walk() if part.op == "app" and part.free <= node.free]
    leaves = ({part for part in clause.route.leaf.walk() if part.op == "app"} for clause in ctx.clauses)
    linked = {a.args[0] for parts in leaves for a, b in combinations(parts, 2) if a.args[0] is b.args[0]}
    counts = {v for part in applied if part.args[0] in linked for v in part.free if v.sort == INT}
    return [n for n in ordered(counts) if n not in dict(ctx.draws)]


def _by_induction(
    outside: Context, inside: Context, principle: Theorem, base: Theorem, n: Term, result: Theorem
) -> list[Theorem]:
    first, successor = principle.conclusion.args[0].args
    k, step = successor.args[0].args
    before, (_, following) = step.args[0], step.args[1].args
    onwards = kernel.discharge(inside.deduce(following, result), k + 1 <= n)
    known = Context().assuming(before, k + 1 <= n)
    for hypothesis in (k >= before.args[0].args[0], before.args[1].args[1]):
        onwards = cut(onwards, known.arithmetic(hypothesis)) if hypothesis in onwards.hypotheses else onwards
    onwards = follows(step.args[1], kernel.discharge(onwards, k + 1 <= n))
    cases = kernel.generalise(kernel.discharge(onwards, before), k), follows(first, base)
    return [outside.apply(outside.use(follows(principle.conclusion.args[1], principle, *cases), n))]


def both_ways(goal: Goal) -> Iterator[Reduction]:
    """An equation as two inequalities. The second waits until the first is proved."""
    if goal.op == "eq":
        yield Reduction(goal.becoming(ZERO <= goal.gap), lambda result: [result, goal.ctx.prove(goal.gap <= ZERO)])
