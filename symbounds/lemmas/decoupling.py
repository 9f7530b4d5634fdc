"""The Donsker–Varadhan inequality for joint laws, and what it says of sub-Gaussian variables."""

from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Proved, Reason, Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.expectations import about_drawn
from symbounds.lemmas.information import changed, divergence_sign, in_order
from symbounds.lemmas.probability import upper_bound
from symbounds.lemmas.subgaussian import mgf, parts_of
from symbounds.prover.context import Context, Reach, both, follows, lemma, schema, tried
from symbounds.prover.exchange import reordered
from symbounds.prover.monotone import Rename, between, integrated, only
from symbounds.prover.scopes import enter_all, leave_all
from symbounds.prover.shapes import Combination
from symbounds.terms import (
    ONE,
    REAL,
    Draws,
    ScopeError,
    Sort,
    Term,
    body_at,
    conj,
    defined,
    exp,
    expectation,
    forall,
    fresh,
    function,
    integral,
    lam,
    log,
    measure_on,
    split_expectation,
    sqrt,
    var,
)
from symbounds.terms.vocabulary import information_density, kl_divergence

_f, _g, _h, _r, _b, _rate, _sigma = map(var, ("f", "g", "h", "r", "b", "lambda", "sigma"))


@rule("the Donsker–Varadhan inequality")
def joint_donsker_varadhan(at: Situation, premise: Reason, to: Draws) -> Theorem:
    """From E_Q exp(f) ≤ c: E_P f ≤ D(P‖Q) + log c, for joint laws that differ in the variable `to` draws last.

    The divergence must be finite. That E_P f is defined follows from a bound on the other tail, if the step names one.
    """
    theorem = at.get(premise)
    draws, moment, bound = upper_bound(theorem.conclusion)
    if moment.op != "exp":
        raise RuleError("the rule needs a bound on an exponential moment, and was given ", theorem.conclusion)
    ctx, moment, q = in_order(at.ctx.given(theorem), draws, moment, to)
    f, exponent = moment.args[0], bound.args[0] if bound.op == "exp" else log(bound)
    ctx = ctx.require(defined(expectation(to[:-1], kl_divergence(to[-1][1], q))))
    ctx = ctx.given(ctx.prove(expectation(_reference(to, q), moment) <= exp(exponent)))
    if f.op == "mul" and len(f.args) == 2 and f.args[0].free.isdisjoint(dict(to)):
        parts = ((f.args[0], f.args[1]),)
        if linear := tried(lambda: between(ctx, to, parts, f, parts, Reach.UNFOLDING)):
            found = variational_bound(ctx.given(linear), to, q, f, exponent)
            return follows(integrated(to, parts) <= found.conclusion.args[1], found, linear)
    if not ctx.attempt(defined(expectation(to, f))):
        for other in [statement.args[0] for statement in ctx.known if statement.op == "le"]:
            ctx = ctx.given(*_other_tail(ctx, other, to, q))
    return variational_bound(ctx.require(defined(expectation(to, f))), to, q, f, exponent)


@rule("the Donsker–Varadhan inequality at the best λ")
def decoupling(at: Situation, premise: Reason, joint: Draws, prior: Draws) -> Theorem:
    """|E_P[X − E X]| ≤ √(2σ² D(P‖Q)), where Q is the joint law P with its last variable drawn from the prior.

    The premise says that X is σ-sub-Gaussian in one of Q's variables, whatever the others are, and E X averages over
    that one. With the marginal for the prior, D is the mutual information. It must be finite, and σ positive.
    """
    theorem, q = at.get(premise), prior[-1][1]
    reference, (_, law, _, sigma) = _reference(joint, q), parts_of(theorem.conclusion)
    last = next((draw for draw in reversed(reference) if draw[1] == law), None)
    if last is None:
        raise RuleError("the variable is sub-Gaussian under ", law, ", which neither the data nor the prior draws from")
    others = tuple(draw for draw in reference if draw is not last)
    for variable, domain in others:
        if last[0] in domain.free:
            raise ScopeError(variable, domain, last[0])
    if not sigma.free.isdisjoint(dict(reference)):
        raise RuleError("the constant ", sigma, " must not depend on what is drawn")
    ctx = at.ctx.require(defined(expectation(joint[:-1], kl_divergence(joint[-1][1], q))), sigma > 0)
    rate = fresh(_rate, ctx.variables, theorem.conclusion, *theorem.hypotheses)
    scopes = enter_all(ctx, others, keep_name=True)
    inner = scopes[-1].ctx if scopes else ctx
    each = mgf.function(at.within(inner), Proved(about_drawn(inner, theorem, others)), rate)
    node, bound = each.conclusion.args
    moment = body_at(node, last[0])
    signed = both(each, between(inner.given(each), (last,), (), moment, only(moment)))
    mean = between(ctx.given(leave_all(scopes, signed)), others, (), node, ((bound, ONE),))
    swapped = reordered(ctx.given(mean), (*others, last), moment, list(dict(reference)))
    every = kernel.generalise(follows(expectation(reference, moment) <= bound, mean, swapped), rate)
    drawn = list(dict(joint))
    laws = [_closed(drawn[:k], domain) for k, (_, domain) in enumerate(joint)]
    values = (*laws, _closed(drawn[:-1], q), lam(*drawn, moment.args[0].args[1]), sigma)
    return ctx.given(every).use(_two_sided(tuple(variable.sort for variable in drawn)), *values)


def variational_bound(ctx: Context, joint: Draws, q: Term, f: Term, exponent: Term) -> Theorem:
    """⊢ E f ≤ E ı + b under the joint law, where E exp f ≤ exp b with q in place of its last law."""
    ratio, moved = information_density(joint[-1][1], q, joint[-1][0]), tilted_moment(ctx, joint, q, exp(f))
    line = _tangent(ratio, exponent, exp(f) * exp(-ratio))
    under = schema(_f <= integrated((), _tangent(_r, _b, exp(_f) * exp(-_r))), _f, _r, _b)

    def pointwise(inner: Context, here: Rename) -> Theorem:
        return inner.instance(under, here(f), here(ratio), exponent)

    below = between(ctx.given(moved), joint, only(f), f, line, pointwise=pointwise)
    step = conj(_f <= integrated((), _tangent(_r, _b, _g)), _g <= _h, _h <= exp(_b)) >> (_f <= _r + _b)
    means = expectation(joint, f), expectation(joint, ratio), exponent, *moved.conclusion.args[1].args
    return ctx.given(below, moved).use(schema(step, _f, _r, _b, _g, _h), *means)


def nonnegative(ctx: Context, outer: Draws, p: Term, q: Term) -> Theorem:
    """⊢ The mean of a divergence is not negative, where it is finite."""
    divergence = kl_divergence(p, q)

    def pointwise(inner: Context, here: Rename) -> Theorem:
        return inner.use(divergence_sign(p.sort.parts[0]), here(p), here(q))

    found = between(ctx, outer, (), divergence, only(divergence), pointwise=pointwise)
    return follows(expectation(outer, divergence) >= 0, found)


def _reference(joint: Draws, q: Term) -> Draws:
    return (*joint[:-1], (joint[-1][0], q))


def _closed(variables: list[Term], body: Term) -> Term:
    return lam(*variables, body) if variables else body


def _tangent(ratio: Term, exponent: Term, *tilted: Term, scale: Term = ONE) -> Combination:
    """A bound on f from x ≤ exp(x) − 1 at x = f − ı − b. Each of `tilted` is some exp(f) exp(−ı)."""
    return ((scale, ratio), (scale * (exponent - 1), ONE), *((scale * exp(-exponent), piece) for piece in tilted))


def tilted_moment(ctx: Context, joint: Draws, q: Term, moment: Term) -> Theorem:
    """⊢ 0 ≤ E[moment · exp(−ı)] under the joint law ≤ E moment under the reference."""
    x, p = joint[-1]

    def pointwise(inner: Context, here: Rename) -> Theorem:
        return inner.use(changed(x.sort), here(p), here(q), here(lam(x, moment)))

    after = integral(x, p, moment * exp(-information_density(p, q, x)))
    return between(ctx, joint[:-1], (), after, only(integral(x, q, moment)), pointwise=pointwise)


def _other_tail(ctx: Context, node: Term, joint: Draws, q: Term) -> list[Theorem]:
    """`tilted_moment`, if the term is an exponential moment under the reference."""
    draws, moment = split_expectation(node)
    if moment.op != "exp" or {law for _, law in draws} != {law for _, law in _reference(joint, q)}:
        return []
    ctx, moment, _ = in_order(ctx, draws, moment, joint)
    return [tilted_moment(ctx, joint, q, moment)]


@cache
def _two_sided(sorts: tuple[Sort, ...]) -> Theorem:
    """∀ the laws, Q, f, σ. E_Q exp(λf) ≤ exp(λ²σ²/2) for all λ → |E f| ≤ √(2σ²D), and E|f| is finite."""
    drawn = [var(f"x{k}", sort) for k, sort in enumerate(sorts)]

    def arbitrary(name: str, k: int) -> tuple[Term, Term]:
        unknown = var(name, function(*sorts[:k], measure_on(sorts[k]), partial=True) if k else measure_on(sorts[k]))
        return unknown, unknown(*drawn[:k]) if k else unknown

    laws, (prior, q) = [arbitrary(f"P{k}", k) for k in range(len(sorts))], arbitrary("Q", len(sorts) - 1)
    joint = tuple((x, law) for x, (_, law) in zip(drawn, laws, strict=True))
    unknown = var("f", function(*sorts, REAL, partial=True))
    f, ratio, spread = unknown(*drawn), information_density(joint[-1][1], q, drawn[-1]), _rate**2 * _sigma**2 / 2
    mean, information = expectation(joint, f), expectation(joint, ratio)
    known = forall(_rate, expectation(_reference(joint, q), exp(_rate * f)) <= exp(spread))

    def sides(r: Term, up: Term, down: Term) -> tuple[Combination, Combination, Combination]:
        scales = ((-1 / _rate, (down,)), (1 / _rate, (up,)), (1 / _rate, (up, down)))
        low, high, size = (_tangent(r, spread, *pieces, scale=scale) for scale, pieces in scales)
        return low, high, size

    def tails(x: Term, r: Term) -> tuple[Term, Term]:
        return exp(_rate * x) * exp(-r), exp(-_rate * x) * exp(-r)

    def at_rate(ctx: Context) -> Theorem:
        bounds = [ctx.instance(kernel.assume(known), rate) for rate in (_rate, -_rate)]
        moved = [
            tilted_moment(ctx.given(bound), joint, q, exp(r * f))
            for bound, r in zip(bounds, (_rate, -_rate), strict=True)
        ]
        ctx = ctx.given(*moved)
        low, high, size = (integrated((), parts) for parts in sides(_r, *tails(_g, _r)))
        inside = schema((_rate > 0) >> conj(low <= _g, _g <= high, abs(_g) <= size), _g, _r)

        def pointwise(inner: Context, here: Rename) -> Theorem:
            return inner.use(inside, here(f), here(ratio))

        lower, upper, envelope = sides(ratio, *tails(f, ratio))
        found = between(ctx, joint, lower, f, upper, pointwise=pointwise)
        finite = between(ctx, joint, (), abs(f), envelope, pointwise=pointwise)
        bound = follows(_rate * abs(mean) <= information + spread, found, *moved, *bounds, ctx.prove(_rate > 0))
        return both(bound, follows(defined(expectation(joint, abs(f))), finite))

    def proof(ctx: Context) -> Theorem:
        every = kernel.generalise(kernel.discharge(at_rate(ctx.assuming(_rate > 0)), _rate > 0), _rate)
        finite = ctx.use(every, ONE)
        best = ctx.given(finite).instance(every, abs(mean) / _sigma**2)
        sign = nonnegative(ctx, joint[:-1], joint[-1][1], q)
        bound = follows(abs(mean) <= sqrt(2 * _sigma**2 * information), best, finite, sign, ctx.prove(_sigma > 0))
        return both(bound, follows(finite.conclusion.args[1], finite))

    variables = [*(name for name, _ in laws), prior, unknown, _sigma]
    return lemma(variables, [defined(information), known, _sigma > 0], proof)
