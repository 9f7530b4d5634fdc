"""Finds the training half and the held-out example in an expectation over a supersample."""

from functools import partial

from symbounds.derivation.reasons import Situation, by_theorem, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.bounds import bounded
from symbounds.prover.context import Context, Reach, follows
from symbounds.prover.exchange import reordered
from symbounds.prover.monotone import Rename, equal
from symbounds.prover.shapes import replace, unused
from symbounds.tactics.claims import at_claimed_means
from symbounds.terms import (
    INT,
    Term,
    defined,
    eq,
    expectation,
    fresh,
    ite,
    lam,
    mixture,
    pair,
    rebuild,
    split_expectation,
    two_point,
    unbind,
    var,
)

_j = var("j", INT)


@rule("the independence of the held-out example")
def held_out(at: Situation, expression: Term | None = None) -> Theorem:
    """E f(W, test exampleᵢ) = E E_P f(W, z), for bounded f, if W sees only the training half of the supersample."""
    return at_claimed_means(at, expression, partial(_held_out, at))


def _held_out(at: Situation, expression: Term) -> Theorem:
    draws, f = split_expectation(expression)
    if len(draws) < 2 or draws[0][1].op != "product" or draws[0][0].sort.parts[0].kind != "pair":
        raise RuleError("the rule needs an expectation that draws a supersample first, not ", expression)
    sample, law = draws[0]
    pairs = unbind(law)[2]
    if pairs.op != "mixture" or pairs != _two_draws(source := pairs.args[1]):
        raise RuleError("each pair must be two independent draws from one law, unlike in ", law)
    index, test, training, selector = _halves(expression, sample, f)
    if selector(index) != test.args[0]:
        raise RuleError(test, " is not the example that ", training, " leaves out")
    z, half = unused(var("z", test.sort), expression), unused(var("T", training.sort), expression)
    before = tuple(draw for draw in draws[1:] if sample not in draw[1].free and draw[0] in training.free)
    after = tuple(draw for draw in draws[1:] if draw not in before)
    loss = replace(f, test, z)
    g = replace(expectation(after, loss), training, half)
    if sample in g.free:
        raise _peeking(sample, expression)
    ctx = at.ctx.require(defined(expression))
    inside = ctx.reserving(half, z, *dict(draws))
    limits = bounded(inside, g, Reach.UNFOLDING, frozenset({half, z, *dict(draws)})) if after else None
    if limits is None:
        raise RuleError("the rule needs a bounded loss, and found no bounds for ", loss)
    (low, _), (_, high) = (side.args for side in limits.conclusion.args)
    values = {"function": lam(half, z, g), "low": low, "high": high, "choice": selector, "index": index}
    known, fresh_draw = (*before, draws[0]), (*before, draws[0], (z, source), *after)

    def pointwise(inner: Context, here: Rename) -> Theorem:
        return by_theorem(
            "fresh_example", inner, law=draws[:1], first_stage=False, **{k: here(v) for k, v in values.items()}
        )

    first = reordered(ctx, draws, f, list(dict((*known, *after))))
    second = equal(
        ctx.given(first),
        before,
        expectation(fresh_draw[len(before) :], loss),
        expectation((draws[0], *after), f),
        pointwise=pointwise,
    )
    third = reordered(ctx.given(second), fresh_draw, loss, [*dict(draws), z])
    return follows(eq(expression, expectation((*draws, (z, source)), loss)), first, second, third)


def _halves(expression: Term, sample: Term, f: Term) -> tuple[Term, Term, Term, Term]:
    """The index and the test example in f, the training half in the expression, and the predicate that selects it."""
    pairs = [part for part in f.walk() if part.op == "index" and part.args[0] is sample]
    choices = (part for part in f.walk() if part.op == "ite")
    tests = [(p.args[1], choice) for choice in choices for p in pairs if choice == _unused(choice.args[0], p)]
    if not tests:
        raise RuleError("there is no held-out example in ", f)
    for training in expression.walk():
        j, chosen = training.args[0].args if training.op == "sequence" else (_j, training)
        if chosen.op == "ite" and chosen == _used(chosen.args[0], sample[j]) and training is not chosen:
            return *tests[0], training, lam(j, chosen.args[0])
    raise _peeking(sample, expression)


def _peeking(sample: Term, expression: Term) -> RuleError:
    return RuleError("the algorithm must see ", sample, " only through its training half, unlike in ", expression)


def _used(first_is_used: Term, both: Term) -> Term:
    return ite(first_is_used, rebuild("first", (both,)), rebuild("second", (both,)))


def _unused(first_is_used: Term, both: Term) -> Term:
    return ite(first_is_used, rebuild("second", (both,)), rebuild("first", (both,)))


def _two_draws(source: Term) -> Term:
    a, b = (fresh(var(name, source.sort.parts[0]), source) for name in "ab")
    return mixture(a, source, mixture(b, source, two_point(1, pair(a, b), pair(a, b))))
