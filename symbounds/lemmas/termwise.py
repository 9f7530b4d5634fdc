"""Adding up a relation that holds term by term, and the Cauchy–Schwarz inequality for sums."""

from functools import partial

from symbounds.derivation.reasons import Reason, Situation, justify
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.unions import OverRange
from symbounds.lemmas.variance import cauchy_schwarz
from symbounds.prover.context import Context, both, follows
from symbounds.prover.exchange import reordered
from symbounds.prover.monotone import between, equal, only
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import linear_parts
from symbounds.terms import ONE, Draws, Term, conjuncts, expectation, split_expectation, unbind


@partial(OverRange, "adding up the terms")
def sum_over(at: Situation, premise: Reason, indices: Term, *by: Reason) -> Theorem:
    """Σ aᵢ ≤ Σ bᵢ from aᵢ ≤ bᵢ for each i, |Σ aᵢ| ≤ Σ bᵢ from |aᵢ| ≤ bᵢ, and so for equations. Also Σ E = E Σ."""
    index, domain, _ = unbind(indices)
    scope = enter(at.ctx, index, domain, keep_name=True)
    inside = at.within(scope.ctx)
    each = inside.opened(justify(inside, None, [*by, premise]))
    relation, draws = conjuncts(each.conclusion)[0], ((index, domain),)
    if relation.op not in ("le", "lt", "eq"):
        raise RuleError("an inequality or an equation can be added up, and not ", relation)
    ctx, (small, large) = at.ctx.given(scope.leave(follows(relation, each))), relation.args
    if relation.op == "eq":
        total = equal(ctx, draws, small, large)
    elif small.op == "abs":
        small = small.args[0]
        found = between(ctx, draws, ((-ONE, large),), small, only(large))
        total = follows(abs(expectation(draws, small)) <= expectation(draws, large), found)
    else:
        found = between(ctx, draws, only(small), small, only(large))
        total = follows(expectation(draws, small) <= expectation(draws, large), found)
    return both(total, *(swap for side in (small, large) for swap in _sum_inside(ctx.given(total), draws, side)))


def _sum_inside(ctx: Context, indices: Draws, term: Term) -> list[Theorem]:
    """⊢ Σ E g = E Σ g, if the term is an expectation under one law for all indices."""
    draws, g = split_expectation(term)
    if not draws or term.alias or any(indices[0][0] in law.free for _, law in draws):
        return []
    return [reordered(ctx, (*indices, *draws), g, list(dict((*draws, *indices))))]


@partial(OverRange, "the Cauchy–Schwarz inequality")
def cauchy_schwarz_sum(at: Situation, first: Term, second: Term, indices: Term) -> Theorem:
    """|Σ aᵢbᵢ| ≤ √(Σ aᵢ²) √(Σ bᵢ²), where the right side is finite."""
    index, domain, _ = unbind(indices)
    draws, sums = ((index, domain),), []
    for factor in (first, second):
        # Each sum of squares is also given as a reader would write it: √x squared is x, and constants come out.
        parts = linear_parts(factor.args[0] if factor.op == "sqrt" else factor**2, frozenset({index}))
        sums.append(between(at.ctx, draws, parts, factor**2, parts))
    return both(cauchy_schwarz.function(at.given(*sums), first, second, draws), *sums)
