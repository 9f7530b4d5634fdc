"""In a supersample, the example that is left out of a pair is a fresh draw, independent of the training half."""

from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.coordinates import with_coordinate
from symbounds.lemmas.independence import i, n
from symbounds.lemmas.marginals import unfolded
from symbounds.prover.bounds import bounded
from symbounds.prover.context import Context, Reach, follows, lemma
from symbounds.prover.exchange import reordered
from symbounds.prover.monotone import Rename, between, equal
from symbounds.prover.shapes import replace, unused
from symbounds.terms import (
    INT,
    ONE,
    PROP,
    REAL,
    Draws,
    Sort,
    Term,
    body_at,
    defined,
    eq,
    expectation,
    forall,
    fresh,
    function,
    integral,
    ite,
    lam,
    measure_on,
    mixture,
    pair,
    pair_of,
    product,
    rebuild,
    sequence,
    sequence_of,
    split_expectation,
    substitute,
    two_point,
    unbind,
    var,
)

_j, _low, _high = var("j", INT), var("low"), var("high")


@rule("the independence of the held-out example")
def held_out(at: Situation, expression: Term) -> Theorem:
    """E f(W, test exampleᵢ) = E E_P f(W, z), for bounded f, if W sees only the training half of the supersample."""
    draws, f = split_expectation(expression)
    if len(draws) < 2 or draws[0][1].op != "product" or draws[0][0].sort.parts[0].kind != "pair":
        raise RuleError("the rule needs an expectation that draws a supersample first, not ", expression)
    sample, law = draws[0]
    pairs = unbind(law)[2]
    if pairs.op != "mixture" or pairs != _two_draws(source := pairs.args[1]):
        raise RuleError("each pair must be two independent draws from one law, unlike in ", law)
    test, training, selector = _halves(expression, sample, f)
    index = test.args[1].args[0].args[1]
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
    low, high = limits.conclusion.args[0].args[0], limits.conclusion.args[1].args[1]
    values = (source, law.args[1], index, selector, lam(half, z, g), low, high)
    known, fresh_draw = (*before, draws[0]), (*before, draws[0], (z, source), *after)

    def pointwise(inner: Context, here: Rename) -> Theorem:
        return inner.use(_fresh(z.sort), *map(here, values))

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


def _halves(expression: Term, sample: Term, f: Term) -> tuple[Term, Term, Term]:
    """The test example in f, the training half in the expression, and the predicate that selects it."""
    pairs = [part for part in f.walk() if part.op == "index" and part.args[0] is sample]
    tests = (part for part in f.walk() if part.op == "ite" and any(part == _unused(part.args[0], p) for p in pairs))
    test = next(tests, None)
    if test is None:
        raise RuleError("there is no held-out example in ", f)
    for training in expression.walk():
        j, chosen = training.args[0].args if training.op == "sequence" else (_j, training)
        if chosen.op == "ite" and chosen == _used(chosen.args[0], sample[j]) and training is not chosen:
            return test, training, lam(j, chosen.args[0])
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


def _constant_bounds(ctx: Context, draws: Draws, f: Term) -> Theorem:
    return between(ctx, draws, ((_low, ONE),), f, ((_high, ONE),))


@cache
def _exchangeable(points: Sort) -> Theorem:
    """∀P, c, h, bounds. The used and the unused example of a pair are independent draws, whichever is used."""
    source, chosen, h = (
        var("P", measure_on(points)),
        var("c", PROP),
        var("h", function(points, points, REAL, partial=True)),
    )
    a, b, both = var("a", points), var("b", points), var("p", pair_of(points, points))
    law, draws = _two_draws(source), ((a, source), (b, source))
    f = h(_used(chosen, both), _unused(chosen, both))
    goal, picked = eq(integral(both, law, f), expectation(draws, h(a, b))), substitute(f, {both: pair(a, b)})

    def proof(ctx: Context) -> Theorem:
        mixed = unfolded(ctx.given(_constant_bounds(ctx, ((both, law),), f)), goal.args[0])
        ctx = ctx.given(_constant_bounds(ctx, draws, h(a, b)))
        swap = reordered(ctx, draws, h(a, b), [b, a])
        return ctx.given(swap).cases(
            chosen,
            lambda c: follows(goal, mixed, equal(c, draws, picked, h(a, b))),
            lambda c: follows(goal, mixed, swap, equal(c, draws, picked, h(b, a))),
        )

    return lemma([source, chosen, h, _low, _high], [forall([a, b], (_low <= h(a, b)) & (h(a, b) <= _high))], proof)


@cache
def _fresh(points: Sort) -> Theorem:
    """∀P, n, i, c, g, bounds. E g(training half, test exampleᵢ) = E E_P g(training half, z)."""
    source, chosen = var("P", measure_on(points)), var("c", function(INT, PROP))
    a, b, z, both = var("a", points), var("b", points), var("z", points), var("p", pair_of(points, points))
    sample, half = var("X", sequence_of(both.sort)), var("T", sequence_of(points))
    g, law = var("g", function(half.sort, points, REAL, partial=True)), product(_j, n, _two_draws(source))
    training, test = sequence(_j, _used(chosen(_j), sample[_j])), _unused(chosen(i), sample[i])
    limits, pairs = forall([half, z], (_low <= g(half, z)) & (g(half, z) <= _high)), (both, _two_draws(source))
    apart, moved = ((sample, law), (a, source), (b, source)), with_coordinate(training, i, a)

    def redrawn(ctx: Context) -> Theorem:
        ctx = ctx.given(_constant_bounds(ctx, apart[:1], g(training, test)))
        rule = ctx.apply(kernel.independence(integral(sample, law, g(training, test)), i))
        old = substitute(g(training, test), {sample: with_coordinate(sample, i, both)})
        new = g(with_coordinate(training, i, _used(chosen(i), both)), _unused(chosen(i), both))
        same = equal(ctx.given(rule), (apart[0], pairs), new, old, pointwise=lambda c, _: agree(c, old, new))

        def pointwise(inner: Context, _: Rename) -> Theorem:
            return inner.use(_exchangeable(points), source, chosen(i), lam(a, b, g(moved, b)), _low, _high)

        split = equal(
            ctx.given(same), apart[:1], expectation(apart[1:], g(moved, b)), integral(*pairs, new), pointwise=pointwise
        )
        return follows(eq(rule.conclusion.args[0], expectation(apart, g(moved, b))), rule, same, split)

    def agree(ctx: Context, old: Term, new: Term) -> Theorem:
        """The training half with a pair drawn again is the training half with one example drawn again."""
        entry = ite(eq(_j, i), both, sample[_j])
        links = [kernel.congruence(chosen(_j), chosen(i))]
        for part in ("first", "second"):
            links += [
                kernel.congruence(rebuild(part, (entry,)), rebuild(part, (other,))) for other in (both, sample[_j])
            ]
        halves = kernel.congruence(old.args[1], new.args[1])
        every = kernel.generalise(follows(body_at(halves.conclusion.args[0], _j), *links), _j)
        own = ite(eq(i, i), both, sample[i])
        links = [kernel.congruence(rebuild(part, (own,)), rebuild(part, (both,))) for part in ("first", "second")]
        finite = ctx.prove(defined(old))
        return follows(eq(old, new), kernel.modus_ponens(halves, every), kernel.congruence(old, new), finite, *links)

    def proof(ctx: Context) -> Theorem:
        general = lemma([g], [limits], lambda c: redrawn(c.assuming(i >= 1, i <= n)))
        mean = integral(z, source, g(half, z))
        within = follows((_low <= mean) & (mean <= _high), _constant_bounds(ctx, ((z, source),), g(half, z)))
        ctx = ctx.given(kernel.generalise(within, half))
        plain, averaged = ctx.use(general, g), ctx.use(general, lam(half, b, mean))
        inner = substitute(mean, {half: moved})
        same = equal(ctx.given(plain), apart[:2], integral(b, source, inner), inner)
        return follows(eq(plain.conclusion.args[0], averaged.conclusion.args[0]), plain, averaged, same)

    return lemma([source, n, i, chosen, g, _low, _high], [i >= 1, i <= n, limits], proof)
