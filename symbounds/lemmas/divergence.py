"""The algebra of the divergence: its sign, its convexity and its chain rules."""

from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.decoupling import nonnegative, tilted_moment
from symbounds.lemmas.densities import chained, identified, own_density
from symbounds.lemmas.information import arbitrary_laws, changed, reweighted
from symbounds.lemmas.marginals import folded, surely_after_mixing, surely_before_mixing, unfolded, unmixed
from symbounds.prover.context import Context, follows, lemma, schema
from symbounds.prover.monotone import between, equal, integrated, only
from symbounds.prover.null_sets import NOTHING, continuity, null, positive_density, under_reference, vanishes
from symbounds.prover.scopes import enter, enter_all, leave_all
from symbounds.prover.shapes import all_draws
from symbounds.terms import (
    ONE,
    Draws,
    ScopeError,
    Sort,
    Term,
    almost,
    body_at,
    continuous,
    defined,
    density,
    eq,
    exp,
    expectation,
    function,
    indicator,
    integral,
    ite,
    lam,
    log,
    measure_on,
    mixture,
    pair,
    pair_of,
    probability,
    rebuild,
    substitute,
    two_point,
    unbind,
    var,
)
from symbounds.terms.vocabulary import information_density, kl_divergence

_a, _b, _c = map(var, "abc")


@rule("the non-negativity of the divergence")
def kl_nonnegative(at: Situation, divergence: Term) -> Theorem:
    """D ≥ 0, for a finite divergence, or a mean or sum of divergences such as a mutual information."""
    draws, body = all_draws(divergence)
    if not draws or body.op != "log" or body.args[0].op != "density" or body.args[0].args[::2] != draws[-1][::-1]:
        raise RuleError("the rule needs a divergence, and was given ", divergence)
    found = nonnegative(at.ctx.require(defined(divergence)), draws[:-1], *body.args[0].args[:2])
    return follows(divergence >= 0, found)


@rule("the uniqueness of densities")
def kl_self(at: Situation, law: Draws) -> Theorem:
    """D(P‖P) = 0."""
    return at.ctx.instance(_from_itself(law[-1][0].sort), law[-1][1])


@rule("the chain rule for the divergence")
def golden_formula(at: Situation, joint: Draws, prior: Draws) -> Theorem:
    """E D(P_{W|Z}‖Q) = I(W; Z) + D(P_W‖Q), for the law of Z and W, if either side is finite."""
    return at.ctx.use(_golden(*(variable.sort for variable, _ in joint[:2])), *_channel(joint, prior))


@rule("the convexity of the divergence")
def kl_convexity(at: Situation, joint: Draws, prior: Draws) -> Theorem:
    """D(P_W‖Q) ≤ E D(P_{W|Z}‖Q), for the law of Z and W, if the right side is finite."""
    return at.ctx.use(convex(*(variable.sort for variable, _ in joint[:2])), *_channel(joint, prior))


@rule("the chain rule for the divergence")
def kl_chain_rule(at: Situation, first: Draws, second: Draws) -> Theorem:
    """D(P_{XY}‖Q_{XY}) = D(P_X‖Q_X) + E D(P_{Y|X}‖Q_{Y|X}), for laws of Pair(X, Y), if the right side is finite."""
    laws = [*_stages(first), *_stages(second)]
    found = at.ctx.use(_chain_rule(*first[0][0].sort.parts), *laws)
    near, far = found.conclusion.args[1].args
    x, _, conditional = unbind(far)
    independent = [] if x in conditional.free else [kernel.constant(far)]
    total = near + (conditional if independent else far)
    finite = [at.ctx.prove(defined(conditional))] if independent else []
    return follows(eq(kl_divergence(first[0][1], second[0][1]), total), found, *independent, *finite)


@rule("the data-processing inequality")
def data_processing(at: Situation, first: Draws, second: Draws) -> Theorem:
    """D(PK‖QK) ≤ D(P‖Q) if the latter is finite, where Marginal or Law puts two laws through one kernel."""
    p, q = first[-1][1], second[-1][1]
    if p.op != "mixture" or q.op != "mixture" or p.args[0] != q.args[0]:
        raise RuleError("the rule needs the images of two laws under one kernel or function, unlike ", p, " and ", q)
    sources = p.args[1], q.args[1]
    found = at.ctx.use(_processed(sources[0].sort.parts[0], p.sort.parts[0]), *sources, p.args[0])
    return follows(kl_divergence(p, q) <= kl_divergence(*sources), found)


def _channel(joint: Draws, prior: Draws) -> tuple[Term, Term, Term]:
    if len(joint) != 2 or len(prior) != 1:
        raise RuleError("the rule needs the joint law of two variables, and a law of the second: use average for more")
    ((x, source), (_, channel)), ((w, q),) = joint, prior
    if x in q.free:
        raise ScopeError(w, q, x)
    return source, lam(x, channel), q


def _stages(law: Draws) -> tuple[Term, Term]:
    """The law of X and the kernel of Y, for a law of Pair(X, Y)."""
    point = var("p", law[0][0].sort)
    draws, value = unmixed(integral(point, law[0][1], indicator(eq(point, point))))
    drawn = tuple(dict(draws))
    if len(law) != 1 or len(draws) != 2 or value.args[0].args[0] != pair(*drawn):
        raise RuleError("the rule needs laws made as Law(p, Pair(x, y), P * K), and was given ", law[0][1])
    return draws[0][1], lam(drawn[0], draws[1][1])


def _arbitrary_channel(inputs: Sort, outputs: Sort, names: str = "PK") -> tuple[Term, Term, Draws]:
    source, channel = (
        var(names[0], measure_on(inputs)),
        var(names[1], function(inputs, measure_on(outputs), partial=True)),
    )
    x, y = var("x", inputs), var("y", outputs)
    return source, channel, ((x, source), (y, channel(x)))


@cache
def _from_itself(points: Sort) -> Theorem:
    p, _, _, x = arbitrary_laws(points)
    ctx = Context().given(Context().instance(own_density(points), p))
    return kernel.generalise(
        follows(eq(kl_divergence(p, p), 0), between(ctx, ((x, p),), NOTHING, information_density(p, p, x), NOTHING)), p
    )


@cache
def absolute_divergence(points: Sort) -> Theorem:
    """∀P, Q. D(P‖Q) is finite → 0 ≤ E_P|ı| ≤ D(P‖Q) + 2."""
    p, q, _, x = arbitrary_laws(points)
    ratio, divergence = information_density(p, q, x), kl_divergence(p, q)
    size = integral(x, p, abs(ratio))

    def proof(ctx: Context) -> Theorem:
        facts = ctx.use(changed(points), p, q, lam(x, ONE)), ctx.apply(kernel.constant(integral(x, q, ONE)))
        above = between(ctx.given(*facts), ((x, p),), (), abs(ratio), ((ONE, ratio), (2 * ONE, ONE * exp(-ratio))))
        return follows((size >= 0) & (size <= divergence + 2), above, *facts)

    return lemma([p, q], [defined(divergence)], proof)


@cache
def _within_support(points: Sort) -> Theorem:
    """∀P, M, Q. P ≪ Q, M ≪ Q and dM/dQ > 0 almost surely under P → P ≪ M."""
    p, q, _, x = arbitrary_laws(points)
    m = var("M", p.sort)

    def transfer(ctx: Context, sure: Term) -> Theorem:
        never = null(ctx, ((x, m),), body_at(sure, x))
        rule, draws, weighted = under_reference(ctx, never.conclusion.args[0], q)
        zero = vanishes(ctx.given(follows(eq(expectation(draws, weighted), 0), rule, never)), draws, weighted)
        return ctx.given(zero).prove(almost(x, p, body_at(sure, x)))

    assumptions = [continuous(p, q), continuous(m, q), almost(x, p, density(m, q, x) > 0)]
    return lemma([p, m, q], assumptions, lambda ctx: continuity(ctx, p, m, transfer))


@cache
def _split_density(points: Sort) -> Theorem:
    """∀P, M, Q. P ≪ M ≪ Q → log dP/dQ = log dP/dM + log dM/dQ almost surely under P."""
    p, q, _, x = arbitrary_laws(points)
    m = var("M", p.sort)
    split = eq(information_density(p, q, x), information_density(p, m, x) + information_density(m, q, x))

    def proof(ctx: Context) -> Theorem:
        ctx = ctx.given(ctx.use(chained(points), p, m, q))
        return ctx.prove(almost(x, p, split))

    return lemma([p, m, q], [continuous(p, m), continuous(m, q)], proof)


@cache
def _golden(inputs: Sort, outputs: Sort) -> Theorem:
    source, channel, joint = _arbitrary_channel(inputs, outputs)
    (x, _), (y, p) = joint
    q, m = var("Q", p.sort), mixture(x, source, p)
    whole, inner, outer = (information_density(a, b, y) for a, b in ((p, q), (p, m), (m, q)))
    total, information, distance = expectation(joint, whole), expectation(joint, inner), kl_divergence(m, q)
    goal = eq(integral(x, source, kl_divergence(p, q)), integral(x, source, kl_divergence(p, m)) + distance)

    def split(ctx: Context) -> Theorem:
        scope = enter(ctx, x, source)
        return scope.leave(scope.ctx.use(_split_density(outputs), p, m, q))

    def added(ctx: Context) -> Theorem:
        mean, parts = unfolded(ctx, distance), ((ONE, inner), (ONE, outer))
        return follows(goal, mean, between(ctx.given(mean, split(ctx)), joint, parts, whole, parts))

    def divided(ctx: Context) -> Theorem:
        ctx = ctx.given(ctx.prove(almost(x, source, continuous(p, q))), ctx.prove(defined(m)))
        ctx = ctx.given(continuity(ctx, m, q, lambda c, sure: surely_after_mixing(c, y, m, body_at(sure, y))))
        positive = surely_before_mixing(ctx.given(positive_density(ctx, continuous(m, q))), y, m, density(m, q, y) > 0)
        scope = enter(ctx.given(positive), x, source)
        ctx = ctx.given(scope.leave(scope.ctx.use(_within_support(outputs), p, m, q)))
        # Each of the two parts has an integrable negative part, and their sum is integrable.
        ctx = ctx.given(ctx.use(changed(outputs), m, q, lam(y, ONE)))
        ctx = ctx.given(unfolded(ctx, integral(y, m, ONE * exp(-outer))), tilted_moment(ctx, joint, m, ONE), split(ctx))

        def envelope(a: Term, b: Term, c: Term) -> tuple[tuple[Term, Term], ...]:
            return (ONE, a), (ONE, ONE * exp(-b)), (2 * ONE, ONE * exp(-c))

        bound = schema(eq(_a, _b + _c) >> (abs(_c) <= integrated((), envelope(_a, _b, _c))), _a, _b, _c)
        size = between(
            ctx,
            joint,
            (),
            abs(outer),
            envelope(whole, inner, outer),
            pointwise=lambda c, _: c.use(bound, whole, inner, outer),
        )
        mean, parts = folded(ctx.given(size), distance), ((ONE, whole), (-ONE, outer))
        return follows(goal, mean, between(ctx.given(mean), joint, parts, inner, parts))

    def proof(ctx: Context) -> Theorem:
        def otherwise(inside: Context) -> Theorem:
            return added(inside.given(follows(defined(information) & defined(distance), *inside.sources)))

        return ctx.cases(defined(total), divided, otherwise)

    return lemma([source, channel, q], [defined(total) | (defined(information) & defined(distance))], proof)


@cache
def convex(inputs: Sort, outputs: Sort) -> Theorem:
    """∀P, K, Q. E_P D(K‖Q) is finite → D(PK‖Q) ≤ E_P D(K‖Q)."""
    source, channel, ((x, _), (_, p)) = _arbitrary_channel(inputs, outputs)
    q, m = var("Q", p.sort), mixture(x, source, p)
    total = integral(x, source, kl_divergence(p, q))

    def proof(ctx: Context) -> Theorem:
        golden = ctx.use(_golden(inputs, outputs), source, channel, q)
        return follows(kl_divergence(m, q) <= total, golden, nonnegative(ctx.given(golden), ((x, source),), p, m))

    return lemma([source, channel, q], [defined(total)], proof)


@cache
def _processed(inputs: Sort, outputs: Sort) -> Theorem:
    """With r = d(PK)/d(QK): log r ≤ ı − 1 + r exp(−ı), and the last term has mean at most 1."""
    p, channel, joint = _arbitrary_channel(inputs, outputs)
    (x, _), (y, k) = joint
    q = var("Q", p.sort)
    image, other = mixture(x, p, k), mixture(x, q, k)
    r, ratio = density(image, other, y), information_density(p, q, x)
    tilted, inverse = r * exp(-ratio), ONE * exp(-log(r))

    def transfer(ctx: Context, sure: Term) -> Theorem:
        event = body_at(sure, y)
        return surely_after_mixing(ctx.given(surely_before_mixing(ctx, y, other, event)), y, image, event)

    def tilted_mean(ctx: Context) -> Theorem:
        mass = ctx.use(reweighted(outputs), image, other, lam(y, ONE))
        ctx = ctx.given(mass, ctx.apply(kernel.constant(integral(y, image, ONE))))
        ctx = ctx.given(unfolded(ctx, integral(y, other, ONE * r)))
        mean, parts = integral(y, k, ONE * r), ((exp(-ratio), ONE * r),)
        scope = enter(ctx, x, q)
        ctx = ctx.given(scope.leave(between(scope.ctx, joint[1:], (), ONE * r, only(ONE * r))))
        ctx = ctx.given(ctx.use(changed(inputs), p, q, lam(x, mean)))
        same = equal(
            ctx,
            joint[:1],
            integral(y, k, tilted),
            mean * exp(-ratio),
            pointwise=lambda c, _: between(c, joint[1:], parts, tilted, parts),
        )
        return ctx.given(same).arithmetic(expectation(joint, tilted) <= 1, everything=True)

    def proof(ctx: Context) -> Theorem:
        ctx = ctx.given(ctx.prove(defined(image)))
        ctx = ctx.given(continuity(ctx, image, other, transfer))
        positive = surely_before_mixing(ctx.given(positive_density(ctx, continuous(image, other))), y, image, r > 0)
        small, finite = tilted_mean(ctx), ctx.use(changed(outputs), image, other, lam(y, ONE))
        same = ctx.prove(eq(expectation(joint, ratio), kl_divergence(p, q)))
        ctx = ctx.given(positive, small, same, unfolded(ctx.given(finite), integral(y, image, inverse)))
        line = ((ONE, ratio), (-ONE, ONE), (ONE, tilted))
        size = between(ctx, joint, (), abs(log(r)), (*line, (2 * ONE, inverse)))
        mean = folded(ctx.given(size), kl_divergence(image, other))
        below = between(ctx.given(mean), joint, only(log(r)), log(r), line)
        return follows(kl_divergence(image, other) <= kl_divergence(p, q), mean, below, small, same)

    return lemma([p, q, channel], [defined(kl_divergence(p, q)), defined(other)], proof)


@cache
def _chain_rule(inputs: Sort, outputs: Sort) -> Theorem:
    source, channel, joint = _arbitrary_channel(inputs, outputs)
    other_source, other_channel, other = _arbitrary_channel(inputs, outputs, "QL")
    (x, _), (y, k) = joint
    point, k_other = var("p", pair_of(inputs, outputs)), other[1][1]
    p, q = (mixture(*ours[0], mixture(*ours[1], two_point(1, pair(x, y), pair(x, y)))) for ours in (joint, other))
    first, second = density(source, other_source, x), density(k, k_other, y)
    ratio = ite(first > 0, first * second, 0)
    g = substitute(ratio, {x: rebuild("first", (point,)), y: rebuild("second", (point,))})
    near, far = kl_divergence(source, other_source), integral(x, source, kl_divergence(k, k_other))

    def weighed(ctx: Context, event: Term) -> Theorem:
        hit, chance = indicator(event(pair(x, y))), probability(((point, p),), event(point))
        inner, start = integral(y, k_other, hit * second), unfolded(ctx, chance)
        moved = equal(
            ctx,
            joint[:1],
            inner,
            integral(y, k, hit),
            pointwise=lambda c, _: c.use(reweighted(outputs), k, k_other, lam(y, hit)),
        )
        rule, draws, weighted = under_reference(ctx, integral(x, source, inner), other_source)
        total = follows(eq(chance, expectation(draws, weighted)), start, moved, rule)

        def at_point(f: Term) -> Theorem:
            def value(c: Context, parts: tuple[tuple[Term, Term], ...]) -> Theorem:
                found = between(c.given(c.prove(defined(inner))) if parts else c, other[1:], parts, f, parts)
                return follows(eq(integral(y, k_other, f), weighted), found, *c.sources)

            def pointwise(c: Context, _: object) -> Theorem:
                return c.cases(first > 0, lambda d: value(d, ((first, hit * second),)), lambda d: value(d, NOTHING))

            return equal(ctx.given(total), draws, integral(y, k_other, f), weighted, pointwise=pointwise)

        plain, size = at_point(hit * ratio), at_point(abs(hit * ratio))
        mean = integral(point, q, indicator(event(point)) * g)
        return follows(eq(chance, mean), total, plain, folded(ctx.given(size), mean))

    def proof(ctx: Context) -> Theorem:
        ctx = ctx.given(ctx.prove(almost(x, source, continuous(k, k_other))), ctx.prove(defined(p)))
        ctx = ctx.given(identified(ctx, p, q, lam(point, g), weighed))
        scope = enter(ctx, x, source)
        ctx = ctx.given(scope.leave(scope.ctx.use(absolute_divergence(outputs), k, k_other)))
        limit = ((ONE, kl_divergence(k, k_other)), (2 * ONE, ONE))
        ctx = ctx.given(between(ctx, joint[:1], (), integral(y, k, abs(log(second))), limit))
        scopes = enter_all(ctx, joint)
        ctx = ctx.given(leave_all(scopes, scopes[-1].ctx.prove(eq(log(ratio), log(first) + log(second)))))
        size = between(ctx, joint, (), abs(log(ratio)), ((ONE, abs(log(first))), (ONE, abs(log(second)))))
        mean, parts = folded(ctx.given(size), integral(point, p, log(g))), ((ONE, log(first)), (ONE, log(second)))
        same = equal(ctx.given(mean), ((point, p),), information_density(p, q, point), log(g))
        facts = (
            mean,
            same,
            between(ctx, joint, parts, log(ratio), parts),
            ctx.prove(eq(expectation(joint, log(first)), near)),
        )
        return follows(eq(kl_divergence(p, q), near + far), *facts)

    return lemma([source, channel, other_source, other_channel], [defined(near), defined(far), defined(q)], proof)
