"""A density is unique almost surely. Hence the density of a law against itself, and the chain rule for densities."""

from collections.abc import Callable
from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Reason, Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.information import arbitrary_laws
from symbounds.prover.context import Context, both, follows, lemma
from symbounds.prover.monotone import between, equal
from symbounds.prover.null_sets import NOTHING, continuity, surely, under_reference, vanishes
from symbounds.prover.shapes import symbols_of
from symbounds.terms import (
    ONE,
    PROP,
    TRUE,
    Draws,
    Sort,
    Term,
    almost,
    continuous,
    density,
    eq,
    forall,
    function,
    indicator,
    integral,
    ite,
    lam,
    probability,
    substitute,
    var,
)


@rule("the uniqueness of densities")
def unique_density(at: Situation, premise: Reason, g: Term, law: Draws, reference: Draws) -> Theorem:
    """P ≪ Q and dP/dQ = g almost surely under Q, if P(A) = E_Q[1_A g] for an arbitrary event A."""
    if len(law) != 1 or len(reference) != 1:
        raise RuleError("the rule needs two laws of one variable each: use Marginal or Law")
    ((x, p),), ((y, q),), theorem = law, reference, at.get(premise)
    g = substitute(g, {y: x})
    fixed = symbols_of((g, p, q, *theorem.hypotheses))
    unknowns = [v for v in theorem.conclusion.free - fixed if v.sort.parts[:-1] == (x.sort,)]
    if len(unknowns) != 1:
        raise RuleError("the rule needs an equation for an arbitrary event, and was given ", theorem.conclusion)

    def weighed(ctx: Context, event: Term) -> Theorem:
        value = event(x) if unknowns[0].sort.parts[-1] == PROP else indicator(event(x))
        ctx = ctx.given(ctx.instance(kernel.generalise(theorem, *unknowns), lam(x, value)))
        return ctx.prove(eq(probability(law, event(x)), integral(x, q, indicator(event(x)) * g)))

    return identified(at.ctx, p, q, lam(x, g), weighed)


def identified(ctx: Context, p: Term, q: Term, g: Term, weighed: Callable[[Context, Term], Theorem]) -> Theorem:
    """⊢ P ≪ Q and dP/dQ = g almost surely, given a proof of P(A) = E_Q[1_A g] for an arbitrary A."""
    points = p.sort.parts[0]
    event = var("A''", function(points, PROP))
    every = kernel.generalise(weighed(ctx.without(event), event), event)
    return ctx.given(every).use(_unique(points), p, q, g)


def _has_density(p: Term, q: Term, g: Term, x: Term) -> Term:
    event = var("A", function(x.sort, PROP))
    return forall(event, eq(probability(((x, p),), event(x)), integral(x, q, indicator(event(x)) * g)))


@cache
def _unique(points: Sort) -> Theorem:
    p, q, g, x = arbitrary_laws(points)
    known, ratio, draws = _has_density(p, q, g(x), x), density(p, q, x), ((x, q),)

    def on(ctx: Context, event: Term) -> Theorem:
        return ctx.instance(kernel.assume(known), lam(x, event))

    def transfer(ctx: Context, sure: Term) -> Theorem:
        event = substitute(sure.args[0].args[1], {sure.args[0].args[0]: x})
        zero = between(ctx, draws, NOTHING, indicator(~event) * g(x), NOTHING)
        never = follows(eq(probability(((x, p),), ~event), 0), zero, on(ctx, ~event))
        return surely(ctx.given(never), ((x, p),), event)

    def no_excess(ctx: Context, sign: Term) -> Theorem:
        """The two functions have one integral over the set where the first is the greater."""
        gap = ratio - g(x) if sign is ONE else g(x) - ratio
        event = gap > 0
        rule, _, weighted = under_reference(ctx, probability(((x, p),), event), q)
        stated, excess = on(ctx, event), ite(event, gap, 0)
        parts = ((sign, weighted), (-sign, indicator(event) * g(x)))
        total = between(ctx.given(rule, stated), draws, parts, excess, parts)
        zero = follows(eq(integral(x, q, excess), 0), total, rule, stated)
        return vanishes(ctx.given(zero), draws, excess)

    def proof(ctx: Context) -> Theorem:
        ctx = ctx.given(on(ctx, TRUE))
        dominated = continuity(ctx, p, q, transfer)
        ctx = ctx.given(dominated)
        same = ctx.given(no_excess(ctx, ONE), no_excess(ctx, -ONE)).prove(almost(x, q, eq(ratio, g(x))))
        return both(dominated, same)

    return lemma([p, q, g], [known], proof)


@cache
def own_density(points: Sort) -> Theorem:
    """∀P. P ≪ P, and dP/dP = 1 almost surely."""
    p, _, _, x = arbitrary_laws(points)

    def weighed(ctx: Context, event: Term) -> Theorem:
        same = equal(ctx, ((x, p),), indicator(event(x)) * ONE, indicator(event(x)))
        return follows(eq(*same.conclusion.args[::-1]), same)

    return kernel.generalise(identified(Context(), p, p, lam(x, ONE), weighed), p)


@cache
def chained(points: Sort) -> Theorem:
    """∀P, Q, R. P ≪ Q ≪ R → P ≪ R, and dP/dR = dP/dQ · dQ/dR almost surely under R."""
    p, q, _, x = arbitrary_laws(points)
    r = var("R", p.sort)
    g = density(p, q, x) * density(q, r, x)

    def weighed(ctx: Context, event: Term) -> Theorem:
        chance = probability(((x, p),), event(x))
        first, _, once = under_reference(ctx, chance, q)
        second, draws, twice = under_reference(ctx, integral(x, q, once), r)
        same = equal(
            ctx.given(follows(eq(chance, integral(x, r, twice)), first, second)), draws, indicator(event(x)) * g, twice
        )
        return follows(eq(chance, same.conclusion.args[0]), first, second, same)

    return lemma([p, q, r], [continuous(p, q), continuous(q, r)], lambda ctx: identified(ctx, p, r, lam(x, g), weighed))
