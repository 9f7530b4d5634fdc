"""Moves that add an assumption: where a maximum is attained, an event that decides an indicator, or induction."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.matching import links, replace
from symbounds.prover.clauses import counts_of, instances_at
from symbounds.prover.context import Context, Fact, Reach, Stuck, antecedent, consequent, cut, follows, unless_stuck
from symbounds.prover.directions import shows
from symbounds.prover.maxima import Attainment, attainment, below_greatest, is_finite_maximum
from symbounds.prover.moves.goals import Goal, Reduction, bounding
from symbounds.prover.shapes import OPAQUE_STATEMENTS, aggregates, has_aggregate, leaves, opposite
from symbounds.rewriting.polynomials import rank
from symbounds.terms import INT, ONE, ZERO, Term, body_at, event_of, fresh, opened, substitute, var


def attained(goal: Goal) -> Iterator[Reduction]:
    """A maximum is one of its terms. Those that need an upper bound go first."""
    nodes = _maxima(goal)
    upper = {site.node for site in goal.sites if site.upper} if len(nodes) > 1 else ()
    for node in sorted(nodes, key=lambda node: node not in upper):
        try:
            found = attainment(goal.ctx, node, goal.statement, Reach.UNFOLDING)
        except Stuck:
            continue
        ctx = found.ctx.given(*instances_at(found.ctx, found.position))
        new = goal.restated(replace(goal.statement, node, found.term), ctx, found.equation, found.term <= node)
        yield Reduction(new, partial(_leaving, found, goal.statement))
        return


def _maxima(goal: Goal) -> list[Term]:
    """Two maxima that may be equal are left to congruence, unless the goal is the author's."""
    nodes = [node for node in aggregates(goal.statement) if is_finite_maximum(node) and goal.ctx.in_focus(node)]
    is_guess = goal.op == "eq" and goal.ctx.focus is not None and tuple(nodes) == goal.statement.args
    return [] if is_guess or goal.op == "defined" else nodes


def _leaving(found: Attainment, statement: Term, result: Theorem) -> list[Theorem]:
    return [found.leave(found.ctx.deduce(statement, result))]


def at_index(goal: Goal) -> Iterator[Reduction]:
    """A maximum is at least its term at an index that is being summed over, or where another maximum is attained."""
    for site in goal.sites if any(node.args[1] in dict(goal.ctx.draws).values() for node in _maxima(goal)) else ():
        indices = [k for k, domain in goal.ctx.draws if is_finite_maximum(site.node) and domain == site.node.args[1]]
        if indices and not site.upper:
            term = body_at(site.node, indices[-1])
            yield bounding(
                goal, site, term, Fact(term <= site.node, partial(below_greatest, site.ctx, site.node, indices[-1]))
            )
            return


def events(goal: Goal) -> Iterator[Reduction]:
    """1{A} ≤ 1{B} becomes B, where A holds. It is for events that need the search themselves."""
    relations = [event_of(base) for base in sorted({base for m in goal.polynomial for base, _ in m}, key=rank)]
    atoms = [leaf for event in relations if event is not None for leaf in leaves(event)]
    if not any(map(has_aggregate, atoms)):
        return
    denied = goal.ctx.assuming(~goal.statement)
    quantified = (side for atom in dict.fromkeys(atoms) if atom.op in OPAQUE_STATEMENTS for side in (atom, ~atom))
    denied = denied.given(*filter(None, (unless_stuck(partial(denied.arithmetic, side)) for side in quantified)))
    forced = {}
    for relation in dict.fromkeys(atom for atom in atoms if atom.op in ("le", "lt")):
        for side, other in permutations((relation, opposite(relation))):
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
                back = partial(_by_induction, goal.ctx, ctx, principle, base, n, start, claim)
                yield Reduction(goal.becoming(following, ctx), back)
                break


def _by_induction(
    outside: Context,
    inside: Context,
    principle: Theorem,
    base: Theorem,
    n: Term,
    start: Term,
    claim: Term,
    result: Theorem,
) -> list[Theorem]:
    first, successor = antecedent(principle).args
    k, step = opened(successor)
    before, after = step.args
    onwards = kernel.discharge(inside.deduce(after.args[1], result), k + 1 <= n)
    known = Context().assuming(before, k + 1 <= n)
    for hypothesis in (k >= start, claim):
        onwards = cut(onwards, known.arithmetic(hypothesis)) if hypothesis in onwards.hypotheses else onwards
    onwards = follows(after, kernel.discharge(onwards, k + 1 <= n))
    cases = kernel.generalise(kernel.discharge(onwards, before), k), follows(first, base)
    return [outside.apply(outside.use(follows(consequent(principle), principle, *cases), n))]


def both_ways(goal: Goal) -> Iterator[Reduction]:
    """An equation as two inequalities. The second waits until the first is proved."""
    if goal.op == "eq":
        yield Reduction(goal.becoming(ZERO <= goal.gap), lambda result: [result, goal.ctx.prove(goal.gap <= ZERO)])
