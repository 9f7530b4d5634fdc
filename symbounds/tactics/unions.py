"""The union bound over a range of integers."""

from symbounds.derivation.argument_kinds import Indices
from symbounds.derivation.reasons import Reason, Situation, by_theorem, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.context import Context, Reach, Stuck, follows
from symbounds.prover.events import failure_share
from symbounds.prover.scopes import enter
from symbounds.tactics.claims import claimed_range
from symbounds.tactics.likely_events import as_confidence
from symbounds.tactics.quantified_unions import join_quantified
from symbounds.tactics.weights import guessed_value, plainer, summed
from symbounds.terms import (
    Term,
    body_at,
    forall,
    integral,
    probability,
    split_confidence,
    with_probability,
    within,
)


@rule("the union bound")
def union_over(at: Situation, premise: Reason, indices: Indices | None = None, share: Term | None = None) -> Theorem:
    """From Pr(Aₖ) ≥ 1 − δₖ or Pr(not Aₖ) ≤ δₖ for each k in a range: Pr(for all k, Aₖ) ≥ 1 − Σ δₖ.

    Constant, telescoping and geometric δₖ are summed. A hypothesis or an earlier reason may bound any other sum.
    `share` is a larger δₖ to use in place of the premise's.
    """
    ((index, domain),) = indices or claimed_range(at)
    scope = enter(at.ctx, index, domain, keep_name=True)
    for_one = at.within(scope.ctx)
    theorem = as_confidence(scope.ctx, for_one.unconditional(for_one.get(premise), index))
    found = split_confidence(theorem.conclusion)
    if found is None or any(index is variable or index in law.free for variable, law in found.draws):
        raise RuleError("the events must be under one distribution, whatever ", index, " is, in ", theorem.conclusion)
    inside, own = scope.ctx.given(theorem), failure_share(found.level)
    if share is None:
        share = guess if (guess := plainer(own)) is own or inside.attempt(own <= guess, Reach.FULL) else own
    found = found._replace(level=1 - share)
    each = scope.leave(inside.prove(with_probability(*found)))
    ctx = at.ctx.without(index).given(each)
    total = summed(ctx, integral(index, domain, share))
    ctx, level = ctx.given(total), 1 - total.conclusion.args[1]
    _check_weights(ctx, total, at.goal)

    def join(inner: Context, measurable: Theorem) -> Theorem:
        joined = by_theorem(
            "countable_union", inner, infinite=len(domain.args) == 1, law=found.draws, premise=measurable
        )
        event = split_confidence(body_at(measurable.conclusion, index))
        assert event is not None
        all_hold = forall(index, within(index, domain) >> event.event)
        return follows(probability(found.draws, all_hold) >= level, joined, total)

    return join(ctx, each) if found.event.measurable else join_quantified(ctx, each, found, level, join)


def _check_weights(ctx: Context, total: Theorem, goal: Term | None) -> None:
    """Weights such as 1/(ζ(3)k³) are right though their sum is beyond us: that leaves the step open, and not wrong."""
    wanted, (node, bound) = (None if goal is None else split_confidence(goal), total.conclusion.args)
    if wanted and not ctx.attempt(bound <= (allowed := failure_share(wanted.level)), Reach.ARITHMETIC):
        value = guessed_value(node)
        if value is not None and ctx.attempt(value <= allowed, Reach.ARITHMETIC):
            raise Stuck(node <= allowed, False, ctx)
