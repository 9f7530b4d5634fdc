"""Finds, in an expectation over random signs, the function whose mean a symmetry leaves unchanged."""

from functools import partial

from symbounds import kernel
from symbounds.derivation.reasons import Situation, by_theorem, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.bounds import interval_of
from symbounds.prover.context import Context, Reach, follows
from symbounds.prover.exchange import reordered
from symbounds.prover.monotone import Rename, between, equal
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import all_draws
from symbounds.tactics.claims import at_claimed_means
from symbounds.tactics.sensitivity import congruent
from symbounds.terms import (
    INT,
    ONE,
    REAL,
    Draws,
    Term,
    defined,
    eq,
    expectation,
    fresh,
    integral,
    mul,
    sequence,
    sequence_of,
    substitute,
    unbind,
    var,
)

_SIGNS = sequence_of(REAL)


@rule("symmetrization")
def random_signs(at: Situation, expression: Term | None = None, signs: Draws | None = None) -> Theorem:
    """E F(Sᵢ·(g(X′ᵢ) − g(Xᵢ)) for each i) = E F(g(X′ᵢ) − g(Xᵢ) for each i), given the left side, with each Sᵢ = ±1.

    X′ is an independent copy of the independent sample X, and F is bounded: a maximum of sums, say.
    """
    return at_claimed_means(at, expression, partial(_without_signs, at, signs))


def _without_signs(at: Situation, signs: Draws | None, expression: Term) -> Theorem:
    draws, f = all_draws(expression)
    signs = signs or _coins(draws)
    samples = tuple(draw for draw in draws if draw not in signs)
    if len(signs) != 1 or signs[0][0].sort != _SIGNS or len(draws) < 3 or signs[0] not in draws[:3]:
        raise RuleError("the rule needs an expectation over the signs, a sample and its ghost, not ", expression)
    ((s, _),), ((x, law), (y, other)), f = signs, samples[:2], expectation(draws[3:], f)
    if law != other or law.op != "product" or s in law.free:
        raise RuleError(x, " and ", y, " must have one law, made with Independent, that does not depend on the signs")
    plain, pair = _unsigned(f, s), samples[:2]
    ctx = at.ctx.given(at.ctx.prove(defined(expression)))
    order = reordered(ctx, draws[:3], f, [s, x, y])
    bounded, low, high = _uniformly_bounded(ctx, plain, x, y)

    def at_signs(inner: Context, here: Rename) -> Theorem:
        same = by_theorem("exchanged", inner.given(bounded), value=plain, law=pair, low=low, high=high, signs=here(s))
        (before, after), signed = same.conclusion.args, here(expectation(pair, f))
        return follows(eq(signed, before), same, congruent(inner.given(same), signed, after))

    scope = enter(ctx, *signs[0], f)
    ctx = ctx.given(scope.leave(at_signs(scope.ctx, scope.inside)), order)
    value = ((expectation(pair, plain), ONE),)
    return follows(eq(expression, value[0][0]), between(ctx, signs, value, expectation(pair, f), value), order)


@rule("the symmetry of the signs")
def flip_signs(at: Situation, expression: Term | None = None, signs: Draws | None = None) -> Theorem:
    """E f(S) = E f(−S), for independent fair signs among the draws. For fair bits it is E f(1 − S)."""
    return at_claimed_means(at, expression, partial(_turned_over, at, signs))


def _turned_over(at: Situation, signs: Draws | None, expression: Term) -> Theorem:
    draws, f = all_draws(expression)
    signs = signs or _coins(draws)
    if len(signs) != 1 or signs[0] not in draws or signs[0][1].op != "product":
        raise RuleError("the rule needs an expectation over independent signs, not ", expression)
    ((s, law),), position = signs, draws.index(signs[0])
    index, _, coin = unbind(law)
    if coin.op != "two_point" or index in coin.free or s.sort != _SIGNS:
        raise RuleError("each sign must have the same law on two numbers, unlike ", law)
    j, body = fresh(var("j", INT), s, coin), expectation(draws[position + 1 :], f)
    ends = coin.args[1] + coin.args[2]
    opposite = -s[j] if at.ctx.attempt(eq(ends, 0), Reach.ARITHMETIC) else ends - s[j]
    given, wanted = (integral(s, law, g) for g in (body, substitute(body, {s: sequence(j, opposite)})))

    def turned_over(inner: Context, here: Rename) -> Theorem:
        coins, measure, value = unbind(here(given))
        same = by_theorem("flipped", inner, value=value, law=((coins, measure),))
        left, right = same.conclusion.args
        return follows(eq(here(wanted), left), same, congruent(inner.given(same), here(wanted), right))

    ctx = at.ctx.given(at.ctx.prove(defined(expression)))
    return equal(ctx, draws[:position], wanted, given, pointwise=turned_over)


def _coins(draws: Draws) -> Draws:
    return tuple((s, law) for s, law in draws if law.op == "product" and unbind(law)[2].op == "two_point")[:1]


def _unsigned(node: Term, signs: Term) -> Term:
    """The term with 1 for each sign."""
    if node.op == "index" and node.args[0] is signs:
        return ONE
    if signs not in node.free:
        return node
    if node is signs:
        raise RuleError("the signs must appear one by one, as coordinates of ", signs)
    args = tuple(_unsigned(arg, signs) for arg in node.args)
    if node.op == "mul":
        return mul(*(arg for arg in args if arg is not ONE))
    return Term(node.op, args, node.value, node.flipped)


def _uniformly_bounded(ctx: Context, f: Term, *samples: Term) -> tuple[Theorem, Term, Term]:
    """⊢ f lies between two constants whatever the samples are; and those constants."""
    names = {sample: fresh(var(f"X{k}", sample.sort), ctx.variables, f) for k, sample in enumerate(samples)}
    ctx, anywhere = ctx.reserving(*names.values()), substitute(f, names)
    found = interval_of(ctx, anywhere, frozenset(names.values()), Reach.COMPARISON)
    if found is None:
        raise RuleError("the rule needs bounds that hold for every sample, and found none on ", f)
    inside = ctx.given(*found.reasons).prove((found.low <= anywhere) & (anywhere <= found.high))
    return kernel.generalise(inside, *names.values()), found.low, found.high
