"""The union bound over a range of integers."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

import sympy

from symbounds.derivation.argument_kinds import Indices
from symbounds.derivation.reasons import Reason, Situation, by_theorem, rule
from symbounds.errors import SymboundsError
from symbounds.kernel import RuleError, Theorem
from symbounds.notation.confidence import split_confidence, with_probability
from symbounds.notation.symbolic import to_sympy, to_term
from symbounds.prover.context import Context, Reach, follows
from symbounds.prover.events import failure_share
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import atoms
from symbounds.rewriting.tidying import tidy
from symbounds.tactics.claims import claimed_range
from symbounds.tactics.likely_events import as_confidence
from symbounds.tactics.quantified_unions import join_quantified
from symbounds.terms import Term, body_at, defined, forall, integral, probability, unbind, within


@rule("the union bound")
def union_over(at: Situation, premise: Reason, indices: Indices | None = None, share: Term | None = None) -> Theorem:
    """From Pr(Aₖ) ≥ 1 − δₖ or Pr(not Aₖ) ≤ δₖ for each k in a range: Pr(for all k, Aₖ) ≥ 1 − Σ δₖ.

    The sum is given in closed form if one is found. `share` is a larger δₖ to use in place of the premise's.
    """
    ((index, domain),) = indices or claimed_range(at)
    scope = enter(at.ctx, index, domain, keep_name=True)
    for_one = at.within(scope.ctx)
    theorem = as_confidence(scope.ctx, for_one.unconditional(for_one.get(premise), index))
    found = split_confidence(theorem.conclusion)
    if found is None or any(index is variable or index in law.free for variable, law in found.draws):
        raise RuleError("the events must be under one distribution, whatever ", index, " is, in ", theorem.conclusion)
    share = failure_share(found.level) if share is None else share
    found, inside = found._replace(level=1 - share), scope.ctx.given(theorem)
    each = scope.leave(inside.prove(with_probability(*found)))
    ctx = at.ctx.without(index).given(each)
    total = _summed(at.within(ctx, at.goal), integral(index, domain, share))
    ctx, level = ctx.given(total), 1 - total.conclusion.args[1]

    def join(inner: Context, measurable: Theorem) -> Theorem:
        joined = by_theorem(
            "countable_union", inner, infinite=len(domain.args) == 1, law=found.draws, premise=measurable
        )
        event = split_confidence(body_at(measurable.conclusion, index))
        assert event is not None
        all_hold = forall(index, within(index, domain) >> event.event)
        return follows(probability(found.draws, all_hold) >= level, joined, total)

    return join(ctx, each) if found.event.measurable else join_quantified(ctx, each, found, level, join)


def _summed(at: Situation, total: Term) -> Theorem:
    """⊢ total ≤ c, for the δ that the step claims, or the value that sympy gives the sum, or the sum itself."""
    wanted = None if at.claim is None else split_confidence(at.claim)
    allowed = [] if wanted is None else [failure_share(wanted.level)]
    for bound in chain(allowed if at.goal is not None else (), _value(at.ctx, total), allowed):
        if theorem := at.ctx.attempt(total <= bound, Reach.FULL):
            return theorem
    return follows(total <= total, at.ctx.prove(defined(total)))


def _value(ctx: Context, total: Term) -> Iterator[Term]:
    index, domain, share = unbind(total)
    if index not in share.free and len(domain.args) == 2:
        yield tidy((domain.args[1] - domain.args[0] + 1) * share, ctx.hypotheses)
    with suppress(SymboundsError, sympy.PolynomialError):
        if not atoms(share):
            first, last = (*(to_sympy(end).doit() for end in domain.args), sympy.oo)[:2]
            value = sympy.summation(sympy.simplify(to_sympy(share).doit()), (to_sympy(index), first, last))
            yield from [] if value.has(sympy.Sum, sympy.oo) else [to_term(sympy.factor(value))]
