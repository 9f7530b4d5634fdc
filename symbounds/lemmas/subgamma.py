"""Sub-gamma variables, and the moment bounds of Bennett and Bernstein for a variable that is bounded above."""

from collections.abc import Callable
from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Proved, Reason, Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.deviations import chernoff_method
from symbounds.lemmas.independence import (
    arbitrary_product,
    centred_moment,
    for_each_coordinate,
    i,
    mean_of_sum,
    n,
)
from symbounds.lemmas.series import collapsed
from symbounds.lemmas.subgaussian import affine_guess, arbitrary_variable, parts_of, rate, single_draw_of
from symbounds.prover.context import Context, both, discharged, follows, lemma, schema
from symbounds.prover.monotone import Rename, between, equal, integrated, only
from symbounds.prover.notions import named
from symbounds.prover.scopes import enter
from symbounds.terms import (
    INT,
    ONE,
    REAL,
    ZERO,
    Draws,
    Sort,
    Term,
    almost,
    body_at,
    conjuncts,
    defined,
    eq,
    exp,
    expectation,
    function,
    integers,
    integral,
    lam,
    probability,
    sqrt,
    substitute,
    var,
)
from symbounds.terms.vocabulary import sub_gamma, sub_gaussian, variance

v, c, b, t, y = map(var, "vcbty")


@rule("Bennett's lemma")
def bennett_lemma(at: Situation, variable: Term, law: Draws, high: Term, lam: Term) -> Theorem:
    """E exp(λX) ≤ exp(λ E X + E X² (exp(λb) − 1 − λb)/b²), for X ≤ b almost surely, b > 0 and λ ≥ 0."""
    ((x, measure),) = single_draw_of(law)
    bound = at.ctx.use(_bennett(x.sort), measure, Term("lam", (x, variable)), high, lam)
    moment, centred = integral(x, measure, exp(lam * variable)), at.ctx.attempt(eq(integral(x, measure, variable), 0))
    exponent = bound.conclusion.args[1].args[0]
    return follows(moment <= exp(exponent.args[1] if centred else exponent), bound, *filter(None, [centred]))


@rule("Bernstein's lemma")
def bernstein_lemma(at: Situation, variable: Term, law: Draws, high: Term) -> Theorem:
    """A variable with X − E X ≤ b almost surely, for b > 0, is (Var X, b/3)-sub-gamma."""
    ((x, measure),) = single_draw_of(law)
    return _as_wanted(at, at.ctx.use(_bernstein(x.sort), measure, lam(x, variable), high))


@rule("the definition of a sub-gamma variable")
def subgaussian_is_subgamma(at: Situation, premise: Reason, scale: Term = ZERO) -> Theorem:
    """A σ-sub-Gaussian variable is (σ², c)-sub-gamma for any c ≥ 0."""
    theorem = at.get(premise)
    x, law, f, sigma = parts_of(theorem.conclusion)
    return _as_wanted(at, at.ctx.given(theorem).use(_from_subgaussian(x.sort), law, lam(x, f), sigma, scale))


@rule("the algebra of sub-gamma variables")
def subgamma_affine(at: Situation, premise: Reason, scale: Term, shift: Term = ZERO) -> Theorem:
    """If X is (v, c)-sub-gamma and a ≥ 0, then aX + b is (a²v, ac)-sub-gamma."""
    theorem = at.get(premise)
    x, law, f, proxy, growth = _parts(theorem.conclusion)
    if x in scale.free | shift.free:
        raise RuleError("the scale and the shift must not depend on ", x)
    image = scale * f if shift is ZERO else scale * f + shift
    values = (law, lam(x, f), lam(x, image), proxy, growth, scale**2 * proxy, scale * growth, scale, shift)
    return _as_wanted(at, at.ctx.given(theorem).use(_affine(x.sort), *values))


@rule("independence")
def subgamma_sum(at: Situation, premise: Reason, law: Draws) -> Theorem:
    """If g(i, X) is (vᵢ, c)-sub-gamma for each i, then Σ g(i, Xᵢ) is (Σ vᵢ, c)-sub-gamma, and means add."""
    index, theorem = for_each_coordinate(at, premise, law)
    x, _, f, proxy, scale = _parts(theorem.conclusion)
    if index.variable in scale.free:
        raise RuleError("the scale ", scale, " must be the same for every ", index.variable)
    values = (lam(index.variable, x, f), lam(index.variable, proxy), scale)
    result = at.ctx.given(index.leave(theorem)).use(_sum(x.sort), *law[0][1].args, *values)
    own, _, total, proxies, _ = _parts(result.conclusion)
    ctx, total = at.ctx.given(result), substitute(total, {own: law[0][0]})
    mean, same = collapsed(ctx, result.conclusion.args[0].args[1])
    means = follows(eq(expectation(law, total), mean), result, same)
    plain, equality = collapsed(ctx.given(ctx.use(follows(result.conclusion.args[1], result), ZERO)), proxies)
    summed = lam(law[0][0], total)
    known = ctx.given(equality).use(
        _affine(own.sort), law[0][1], summed, summed, proxies, scale, plain, scale, ONE, ZERO
    )
    return _as_wanted(at, both(means, follows(sub_gamma(*law[0], total, plain, scale), known)))


@rule("the Chernoff bound")
def subgamma_tail(at: Situation, premise: Reason, t: Term) -> Theorem:
    """Pr(X − E X ≥ √(2vt) + ct) ≤ exp(−t), for (v, c)-sub-gamma X with v > 0, c ≥ 0 and t ≥ 0."""
    theorem = at.get(premise)
    x, law, f, proxy, scale = _parts(theorem.conclusion)
    ctx, mean = at.ctx.given(theorem), integral(x, law, f)
    bound = ctx.use(_tail(x.sort), law, lam(x, f), proxy, scale, t)
    stated = next((fact.args[1] for fact in ctx.known if fact.op == "eq" and fact.args[0] == mean), mean)
    event = (f if stated == ZERO else f - stated) >= sqrt(2 * proxy * t) + scale * t
    return ctx.given(bound).prove(probability(((x, law),), event) <= exp(-t))


def _as_wanted(at: Situation, theorem: Theorem) -> Theorem:
    """The theorem, and the step's own claim of sub-gamma if that is an affine image of it, or is weaker."""
    x, law, f, proxy, growth = _parts(theorem.conclusion)
    for goal in conjuncts(at.goal) if at.goal is not None else ():
        if named(goal, "sub-gamma") and goal not in conjuncts(theorem.conclusion):
            own, wanted_law, g, *constants = _parts(goal)
            if wanted_law == law and own not in theorem.conclusion.free:
                image = affine_guess(own, g, substitute(f, {x: own}))
                values = (law, lam(x, f), lam(own, g), proxy, growth, *constants, *image)
                return both(theorem, follows(goal, at.ctx.given(theorem).use(_affine(x.sort), *values)))
    return theorem


def _parts(statement: Term) -> tuple[Term, Term, Term, Term, Term]:
    """The variable, law, expression, v and c of a statement that something is sub-gamma."""
    for part in conjuncts(statement):
        if found := named(part, "sub-gamma"):
            return found[0].args[0], found[1], found[0].args[1], found[2], found[3]
    raise RuleError("the rule needs a sub-gamma variable, and was given ", statement)


def _for_small_rates(ctx: Context, goal: Term, proof: Callable[[Context, Term], Theorem]) -> Theorem:
    """That something is sub-gamma, from a proof of its moment bound at any λ that the definition allows."""
    small, bound = body_at(goal, rate).args
    return follows(goal, kernel.generalise(kernel.discharge(proof(ctx.assuming(small), bound), small), rate))


def _growth(rate: Term, high: Term) -> Term:
    return (exp(rate * high) - 1 - rate * high) / high**2


@cache
def _below_parabola() -> Theorem:
    """(eʸ − 1 − y)/y² increases. Its two sides of zero are much quicker to prove apart."""
    left = follows((y <= 0) >> (exp(y) - 1 - y <= y**2 / 2))
    middle = follows((b > 0) >> (2 * _growth(ONE, b) >= 1))
    right = follows(((y > 0) & (y <= b)) >> (_growth(ONE, y) <= _growth(ONE, b)))
    whole = (
        Context()
        .assuming(y <= b, b > 0)
        .cases(
            y <= 0,
            lambda ctx: ctx.conclude(exp(y) - 1 - y <= y**2 * _growth(ONE, b), ctx.apply(left), ctx.apply(middle)),
            lambda ctx: ctx.conclude(exp(y) - 1 - y <= y**2 * _growth(ONE, b), ctx.apply(right)),
        )
    )
    return kernel.generalise(discharged(whole, y <= b, b > 0), y, b)


@cache
def _bennett(points: Sort) -> Theorem:
    x, law, f, mean = arbitrary_variable(points)
    square, s = integral(x, law, f(x) ** 2), var("s")
    parabola = ((ONE, ONE), (rate, f(x)), (_growth(rate, b), f(x) ** 2))

    def pointwise(ctx: Context, _: Rename) -> Theorem:
        step = kernel.specialise(_below_parabola(), rate * f(x), rate * b)
        return ctx.conclude(exp(rate * f(x)) <= integrated((), parabola), step)

    def proof(ctx: Context) -> Theorem:
        below = between(ctx, ((x, law),), (), exp(rate * f(x)), parabola, pointwise=pointwise)
        exponent = rate * mean + square * _growth(rate, b)
        tangent = ctx.given(below).instance(schema(1 + s <= exp(s), s), exponent)
        return follows(integral(x, law, exp(rate * f(x))) <= exp(exponent), below, tangent)

    return lemma([law, f, b, rate], [almost(x, law, f(x) <= b), b > 0, rate >= 0, defined(square)], proof)


@cache
def _bernstein(points: Sort) -> Theorem:
    x, law, f, mean = arbitrary_variable(points)
    spread, centred = variance(x, law, f(x)), ((ONE, f(x)), (-mean, ONE))
    slower = schema(((y >= 0) & (y < 3)) >> (exp(y) - 1 - y <= y**2 / (2 * (1 - y / 3))), y)

    def proof(ctx: Context, goal: Term) -> Theorem:
        moment = ctx.use(_bennett(points), law, lam(x, f(x) - mean), b, rate)
        zero = between(ctx, ((x, law),), centred, f(x) - mean, centred)
        sign = between(ctx, ((x, law),), (), (f(x) - mean) ** 2, only((f(x) - mean) ** 2))
        exponents = moment.conclusion.args[1].args[0] <= goal.args[1].args[0]
        return follows(goal, moment, ctx.conclude(exponents, zero, sign, ctx.use(slower, rate * b)))

    goal, assumptions = (
        sub_gamma(x, law, f(x), spread, b / 3),
        [almost(x, law, f(x) - mean <= b), b > 0, defined(spread)],
    )
    return lemma([law, f, b], assumptions, lambda ctx: _for_small_rates(ctx, goal, proof))


@cache
def _from_subgaussian(points: Sort) -> Theorem:
    x, law, f, _ = arbitrary_variable(points)
    known, goal = sub_gaussian(x, law, f(x), v), sub_gamma(x, law, f(x), v**2, c)

    def proof(ctx: Context, bound: Term) -> Theorem:
        return ctx.conclude(bound, ctx.instance(kernel.assume(known), rate))

    return lemma([law, f, v, c], [known, c >= 0], lambda ctx: _for_small_rates(ctx, goal, proof))


@cache
def _affine(points: Sort) -> Theorem:
    x, law, f, mean = arbitrary_variable(points)
    g, a, proxy, scale = var("g", f.sort), var("a"), var("V"), var("C")
    known, goal = sub_gamma(x, law, f(x), v, c), sub_gamma(x, law, g(x), proxy, scale)

    def proof(ctx: Context, bound: Term) -> Theorem:
        image, moment = ((a, f(x)), (b, ONE)), ctx.use(kernel.assume(known), a * rate)
        ctx = ctx.given(moment)
        ctx = ctx.given(between(ctx, ((x, law),), image, g(x), image))
        same = equal(ctx, ((x, law),), body_at(bound.args[0], x), exp(a * rate * (f(x) - mean)))
        return ctx.conclude(bound, same, moment)

    assumptions = [known, a >= 0, almost(x, law, eq(g(x), a * f(x) + b))]
    assumptions += [a**2 * v <= proxy, a * c <= scale, (proxy >= 0) | eq(a * c, scale)]
    return lemma([law, f, g, v, c, proxy, scale, a, b], assumptions, lambda ctx: _for_small_rates(ctx, goal, proof))


@cache
def _sum(points: Sort) -> Theorem:
    x, sample, factor, law, g = arbitrary_product(points)
    proxy, indices = var("v", function(INT, REAL, partial=True)), integers(1, n)
    each, mean = sub_gamma(x, factor(i), g(i, x), proxy(i), c), integral(x, factor(i), g(i, x))
    goal = sub_gamma(sample, law, integral(i, indices, g(i, sample[i])), integral(i, indices, proxy(i)), c)

    def at_rate(ctx: Context, bound: Term) -> Theorem:
        index, weight = enter(ctx, i, indices), rate**2 / (2 * (1 - c * rate))
        moment = index.ctx.use(kernel.assume(each), rate)
        exponent, parts = moment.conclusion.args[1].args[0], ((weight, proxy(i)),)
        ctx = ctx.given(index.leave(moment))
        joint = centred_moment(ctx, points, rate, exponent)
        return ctx.conclude(bound, joint, between(ctx, ((i, indices),), parts, exponent, parts))

    def proof(ctx: Context) -> Theorem:
        index = enter(ctx, i, indices)
        zero = index.ctx.use(kernel.assume(each), ZERO)
        ctx = ctx.given(index.leave(index.ctx.given(zero).prove(defined(mean) & defined(proxy(i)))))
        means = ctx.use(mean_of_sum(points), factor, n, g)
        return both(means, _for_small_rates(ctx.given(means), goal, at_rate))

    return lemma([factor, n, g, proxy, c], [almost(i, indices, each), defined(law)], proof)


@cache
def _tail(points: Sort) -> Theorem:
    """With u = √(2t/v), the best λ is u/(1 + cu)."""
    x, law, f, mean = arbitrary_variable(points)
    known, u = sub_gamma(x, law, f(x), v, c), sqrt(2 * t / v)
    event = f(x) - mean >= sqrt(2 * v * t) + c * t

    def proof(ctx: Context) -> Theorem:
        moment = ctx.use(kernel.assume(known), u / (1 + c * u))
        tail = chernoff_method.function(Situation(ctx), Proved(moment), event)
        return follows(
            probability(((x, law),), event) <= exp(-t),
            tail,
            ctx.given(moment).conclude(eq(tail.conclusion.args[1].args[0], -t), moment),
        )

    return lemma([law, f, v, c, t], [known, v > 0, c >= 0, t >= 0], proof)
