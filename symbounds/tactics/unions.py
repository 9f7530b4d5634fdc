"""The union bound over a range of integers."""

from collections.abc import Callable

from symbounds import kernel
from symbounds.derivation.reasons import Indices, Reason, Rule, Situation, rule
from symbounds.derivation.theorem_application import unconditional
from symbounds.derivation.theorem_events import tail_event
from symbounds.kernel import RuleError, Theorem
from symbounds.matching import discharged
from symbounds.prover.context import Context, Reach, Stuck, cut, follows, tried
from symbounds.prover.events import failure_share, on_events
from symbounds.prover.monotone import between
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import atoms
from symbounds.prover.sums import empty_sum, last_term
from symbounds.tactics.events import as_confidence, complement
from symbounds.tactics.weights import guessed_value, plainer, summed
from symbounds.terms import (
    INT,
    ONE,
    TRUE,
    Confidence,
    Draws,
    Term,
    almost,
    body_at,
    defined,
    forall,
    fresh,
    indicator,
    integers,
    integral,
    probability,
    split_confidence,
    substitute,
    unbind,
    var,
    with_probability,
    within,
)


@rule("the union bound")
def union_over(
    at: Situation, premise: Reason, indices: Indices, share: Term | None = None, *, countable: Rule, telescoping: Rule
) -> Theorem:
    """From Pr(Aₖ) ≥ 1 − δₖ or Pr(not Aₖ) ≤ δₖ for each k in a range: Pr(for all k, Aₖ) ≥ 1 − Σ δₖ.

    Constant, telescoping and geometric δₖ are summed. A hypothesis or an earlier reason may bound any other sum.
    `share` is a larger δₖ to use in place of the premise's.
    """
    ((index, domain),) = indices
    scope = enter(at.ctx, index, domain, keep_name=True)
    theorem = as_confidence(scope.ctx, unconditional(at.within(scope.ctx), premise))
    found = split_confidence(theorem.conclusion)
    if found is None or any(index is variable or index in law.free for variable, law in found.draws):
        raise RuleError("the events must be under one distribution, whatever ", index, " is, in ", theorem.conclusion)
    inside, own = scope.ctx.given(theorem), failure_share(found.level)
    if share is None:
        share = guess if (guess := plainer(own)) is own or inside.attempt(own <= guess, Reach.FULL) else own
    found = found._replace(level=1 - share)
    each = scope.leave(inside.prove(with_probability(*found)))
    ctx = at.ctx.without(index).given(each)
    if not found.event.measurable and len(domain.args) == 1:
        raise RuleError(
            "infinitely many events can be joined only if they have no quantifier: join the events that give ",
            found.event,
            ", such as those of Markov's inequality, and quantify afterwards with on_event",
        )
    total = summed(ctx, integral(index, domain, share), telescoping)
    ctx, level = ctx.given(total), 1 - total.conclusion.args[1]
    _check_weights(ctx, total, at.goal)
    if not found.event.measurable:
        return _one_by_one(ctx, each, found, level)
    arguments = {"law": found.draws, "premise": each}
    joined = countable.use(ctx, infinite=len(domain.args) == 1, **arguments)
    all_hold = forall(index, within(index, domain) >> found.event)
    likely = follows(probability(found.draws, all_hold) >= level, joined, total)
    tail = None if at.goal is None else tail_event(at.goal)
    return (tail and tried(lambda: _as_tail(ctx, likely, *tail))) or likely


def _check_weights(ctx: Context, total: Theorem, goal: Term | None) -> None:
    """Weights such as 6/(π²k²) are right though their sum is beyond us: that leaves the step open, and not wrong."""
    wanted, (node, bound) = None if goal is None else split_confidence(goal), total.conclusion.args
    if wanted and not ctx.attempt(bound <= (allowed := failure_share(wanted.level)), Reach.ARITHMETIC):
        value = guessed_value(node)
        if value is not None and ctx.attempt(value <= allowed, Reach.ARITHMETIC):
            raise Stuck(node <= allowed, False, ctx)


def _as_tail(ctx: Context, likely: Theorem, draws: Draws, bad: Term) -> Theorem:
    """⊢ Pr(bad) ≤ δ, for an event that cannot happen on one of probability 1 − δ."""

    def excluded(inner: Context, _: Term) -> Theorem:
        # A maximum is one of its terms, so it cannot be above them all.
        for top in (atom for atom in atoms(bad) if atom.op == "maximum"):
            index, domain, term = unbind(top)
            inner = inner.given(
                kernel.greatest_term(top), *filter(None, [inner.attempt(bad >> almost(index, domain, term < top))])
            )
        return inner.prove(~bad)

    spared = on_events(ctx, [likely], draws, excluded)
    return follows(
        probability(draws, bad) <= failure_share(likely.conclusion.args[0]), spared, complement(ctx, draws, bad)
    )


def _one_by_one(ctx: Context, each: Theorem, found: Confidence, level: Term) -> Theorem:
    """Events with quantifiers each hide a measurable set, so they are joined by induction on their number."""
    index, domain, _ = unbind(each.conclusion)
    (low, high), draws = domain.args, found.draws
    ctx = ctx.require(low <= high)
    m = fresh(var("m", INT), ctx.variables, found.event, index, *(variable for variable, _ in draws))

    def spent(last: Term) -> Term:
        return integral(index, integers(low, last), failure_share(found.level))

    def so_far(last: Term) -> Term:
        return forall(index, within(index, integers(low, last)) >> found.event)

    def claim(last: Term) -> Term:
        return (last <= high) >> with_probability(draws, so_far(last), 1 - spent(last))

    def none_yet(inner: Context, _: Term) -> Theorem:
        return kernel.generalise(follows(body_at(so_far(low - 1), index)), index)

    def one_more(inner: Context, _: Term) -> Theorem:
        # Induction from m + 1, on a claim that is empty beyond it, puts the index for m + 1 under the quantifiers.
        just = (index <= m + 1) >> found.event
        base = follows(substitute(just, {index: m + 1}), kernel.assume(substitute(found.event, {index: m + 1})))
        base = cut(base, inner.prove(substitute(found.event, {index: m + 1})))
        last = by_induction(
            inner,
            index,
            m + 1,
            just,
            base,
            lambda c: follows(substitute(just, {index: index + 1}), kernel.assume((index >= m + 1) & just)),
        )
        parts = (inner.instance(theorem, index) for theorem in (inner.prove(so_far(m)), last))
        return kernel.generalise(follows(body_at(so_far(m + 1), index), *parts), index)

    def step(inner: Context) -> Theorem:
        inner = inner.assuming(m + 1 <= high)
        premises = [inner.arithmetic(claim(m).args[1]), inner.given(each).prove(body_at(each.conclusion, m + 1))]
        finite = inner.prove(defined(spent(m)) & defined(substitute(found.level, {index: m + 1})))
        inner = inner.given(last_term(inner, spent(m + 1), m)[0], finite)
        return kernel.discharge(on_events(inner, premises, draws, one_more, 1 - spent(m + 1)), m + 1 <= high)

    certain = between(ctx, draws, ((ONE, ONE),), indicator(TRUE), ((ONE, ONE),))
    start = ctx.given(empty_sum(ctx, spent(low - 1)))
    base = on_events(start, [follows(probability(draws, TRUE) >= 1, certain)], draws, none_yet, 1 - spent(low - 1))
    every = by_induction(ctx, m, low - 1, claim(m), kernel.discharge(base, low - 1 <= high), step)
    joined = ctx.apply(ctx.use(every, high))
    return on_events(ctx, [joined], draws, lambda inner, event: inner.prove(event), level)


def by_induction(
    ctx: Context, variable: Term, start: Term, claim: Term, base: Theorem, step: Callable[[Context], Theorem]
) -> Theorem:
    """⊢ ∀m ≥ start. claim. `step` proves the claim for m + 1, in a context that has it for m."""
    before = (variable >= start) & claim
    successor = kernel.generalise(discharged(step(ctx.assuming(before)), before), variable)
    principle = kernel.induction(variable, start, claim)
    return follows(principle.conclusion.args[1], principle, base, successor)
