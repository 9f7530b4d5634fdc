"""Symmetrization: a ghost sample in place of the mean, and random signs on the differences."""

from fractions import Fraction
from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.coordinates import redrawing, with_coordinate
from symbounds.lemmas.differences import congruent
from symbounds.lemmas.independence import arbitrary_product, i, m, n
from symbounds.lemmas.maxima import parts_of_maximum
from symbounds.lemmas.series import arbitrary_range, at_index, by_induction
from symbounds.prover.bounds import interval_of
from symbounds.prover.context import Context, Reach, follows, lemma
from symbounds.prover.exchange import reordered
from symbounds.prover.monotone import Rename, between, equal
from symbounds.prover.null_sets import fixed, null
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import all_draws
from symbounds.terms import (
    INT,
    ONE,
    REAL,
    ZERO,
    Draws,
    Sort,
    Term,
    almost,
    conj,
    defined,
    eq,
    expectation,
    forall,
    fresh,
    function,
    indicator,
    integral,
    ite,
    lam,
    maximum,
    measure_on,
    mul,
    product,
    sequence,
    sequence_of,
    substitute,
    two_point,
    unbind,
    var,
)

_j, _k, _S = var("j", INT), var("k", INT), var("S", sequence_of(REAL))
_low, _high = var("a"), var("b")


@rule("Jensen's inequality with a ghost sample")
def ghost_sample(at: Situation, greatest: Term, law: Draws, ghost: Draws) -> Theorem:
    """E max (fₖ(X) − E fₖ) ≤ E max (fₖ(X) − fₖ(X′)), for the term max fₖ(X) and an independent copy X′ of X.

    Means that are zero are left out. The right side must be finite, as it is for a bounded loss.
    """
    index, domain, term = parts_of_maximum(greatest)
    if len(law) != 1 or len(ghost) != 1 or law[0][1] != ghost[0][1]:
        raise RuleError("the ghost sample must have the same law as the sample")
    ((x, measure),), ((y, _),) = law, ghost
    if y is x or y in greatest.free or index in measure.free:
        raise RuleError("the ghost sample needs a name of its own, not ", y)
    result = at.ctx.use(_ghost(x.sort), measure, lam(index, x, term), *domain.args)
    mean = integral(x, measure, term)
    right = expectation((*law, *ghost), maximum(index, domain, term - substitute(term, {x: y})))
    left = integral(x, measure, maximum(index, domain, term - mean))
    scope = enter(at.ctx, index, domain, mean)
    centred = scope.ctx.attempt(eq(scope.inside(mean), 0))
    if centred is None:
        return follows(left <= right, result)
    plain = integral(x, measure, greatest)
    return follows(plain <= right, result, congruent(at.ctx.given(result, scope.leave(centred)), plain, left))


@rule("symmetrization")
def random_signs(at: Situation, expression: Term, signs: Draws) -> Theorem:
    """E F(Sᵢ·(g(X′ᵢ) − g(Xᵢ)) for each i) = E F(g(X′ᵢ) − g(Xᵢ) for each i), given the left side, with each Sᵢ = ±1.

    X′ is an independent copy of the independent sample X, and F is bounded: a maximum of sums, say.
    """
    draws, f = all_draws(expression)
    samples = tuple(draw for draw in draws if draw not in signs)
    if len(signs) != 1 or signs[0][0].sort != _S.sort or len(draws) < 3 or signs[0] not in draws[:3]:
        raise RuleError("the rule needs an expectation over the signs, a sample and its ghost, not ", expression)
    ((s, _),), ((x, law), (y, other)), f = signs, samples[:2], expectation(draws[3:], f)
    if law != other or law.op != "product" or s in law.free:
        raise RuleError(x, " and ", y, " must have one law, made with Independent, that does not depend on the signs")
    plain, pair = _unsigned(f, s), samples[:2]
    ctx = at.ctx.given(at.ctx.prove(defined(expression)))
    order = reordered(ctx, draws[:3], f, [s, x, y])
    bounded, low, high = _uniformly_bounded(ctx, plain, x, y)

    def at_signs(inner: Context, here: Rename) -> Theorem:
        values = (*law.args, lam(x, y, plain), low, high, here(s))
        exchanged = inner.given(bounded).use(_exchanged(x.sort.parts[0]), *values)
        before, after = exchanged.conclusion.args
        signed = here(expectation(pair, f))
        return follows(eq(signed, before), exchanged, congruent(inner.given(exchanged), signed, after))

    scope = enter(ctx, *signs[0], f)
    ctx = ctx.given(scope.leave(at_signs(scope.ctx, scope.inside)), order)
    value = ((expectation(pair, plain), ONE),)
    return follows(eq(expression, value[0][0]), between(ctx, signs, value, expectation(pair, f), value), order)


@rule("the symmetry of the signs")
def flip_signs(at: Situation, expression: Term, signs: Draws) -> Theorem:
    """E f(S) = E f(−S), for independent fair signs among the draws. For fair bits it is E f(1 − S)."""
    draws, f = all_draws(expression)
    if len(signs) != 1 or signs[0] not in draws or signs[0][1].op != "product":
        raise RuleError("the rule needs an expectation over independent signs, not ", expression)
    ((s, law),), position = signs, draws.index(signs[0])
    index, count, coin = unbind(law)
    if coin.op != "two_point" or index in coin.free or s.sort != _S.sort:
        raise RuleError("each sign must have the same law on two numbers, unlike ", law)
    j, body = fresh(_j, s, coin), expectation(draws[position + 1 :], f)
    ends = coin.args[1] + coin.args[2]
    opposite = -s[j] if at.ctx.attempt(eq(ends, 0), Reach.ARITHMETIC) else ends - s[j]
    given, wanted = (integral(s, law, g) for g in (body, substitute(body, {s: sequence(j, opposite)})))

    def flipped(inner: Context, here: Rename) -> Theorem:
        same = inner.use(_flipped(), *map(here, (count, *coin.args)), here(given).args[0])
        left, right = same.conclusion.args
        return follows(eq(here(wanted), left), same, congruent(inner.given(same), here(wanted), right))

    ctx = at.ctx.given(at.ctx.prove(defined(expression)))
    return equal(ctx, draws[:position], wanted, given, pointwise=flipped)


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


def _same_value(ctx: Context, left: Term, right: Term) -> Theorem:
    """For one function at sequences whose coordinates agree."""
    pairs = [(a, b) for a, b in zip(left.args[1:], right.args[1:], strict=True) if a != b]
    whole = [kernel.extensionality(b) for _, b in pairs if b.op != "sequence"]
    rebuilt = {t.conclusion.args[1].args[0]: t.conclusion.args[1].args[1] for t in whole}
    links = [ctx.apply(kernel.congruence(a, rebuilt.get(b, b))) for a, b in pairs]
    congruence = kernel.congruence(left, right)
    return follows(congruence.conclusion.args[1], congruence, *whole, *links)


@cache
def _ghost(points: Sort) -> Theorem:
    """At the k that attains the maximum, fₖ(X) − E fₖ is a mean of terms that the ghost's maximum exceeds."""
    x, y, law, domain = var("x", points), var("y", points), var("P", measure_on(points)), arbitrary_range(2)
    f, first = var("f", function(INT, points, REAL, partial=True)), domain.args[0]
    mean = integral(y, law, f(_k, y))
    top, ghost = maximum(_k, domain, f(_k, x) - mean), maximum(_k, domain, f(_k, x) - f(_k, y))
    above, means = integral(y, law, ghost), almost(_k, domain, defined(mean))

    def pointwise(ctx: Context, _: Rename) -> Theorem:
        drawn = enter(ctx, y, law)
        terms = drawn.ctx.given(kernel.greatest_term(ghost)).prove(almost(_k, domain, defined(f(_k, x) - f(_k, y))))
        ctx = ctx.given(fixed(ctx, drawn.leave(drawn.ctx.given(terms).prove(almost(_k, domain, defined(f(_k, x)))))))
        scope = enter(ctx, _k, domain)
        gap = ((f(_k, x), ONE), (-ONE, f(_k, y)))
        each = follows(f(_k, x) - mean <= above, between(scope.ctx, ((y, law),), gap, ghost, ((ONE, ghost),)))
        ctx = ctx.given(scope.leave(each))
        ctx = ctx.given(ctx.prove(defined(top)))
        return ctx.prove((substitute(f(_k, x) - mean, {_k: first}) <= top) & (top <= above))

    def proof(ctx: Context) -> Theorem:
        ctx = ctx.given(at_index(ctx, kernel.assume(means), first))
        lower = ((ONE, f(first, x)), (-substitute(mean, {_k: first}), ONE))
        bounds = between(ctx, ((x, law),), lower, top, ((ONE, above),), pointwise=pointwise)
        return follows(integral(x, law, top) <= integral(x, law, above), bounds)

    return lemma([law, f, *domain.args], [means, defined(integral(x, law, above)), first <= domain.args[1]], proof)


def _pair(points: Sort) -> tuple[Draws, Term, Term]:
    """A sample and its ghost, a function of the two, and that it is bounded."""
    _, sample, _, law, _ = arbitrary_product(points)
    ghost, f = var("Y", sample.sort), var("F", function(sample.sort, sample.sort, REAL))
    return (
        ((sample, law), (ghost, law)),
        f,
        forall([sample, ghost], conj(_low <= f(sample, ghost), f(sample, ghost) <= _high)),
    )


@cache
def _pair_first(points: Sort) -> Theorem:
    """∀P, n, i, bounded F. E F(X, Y) = E_x E_y E F(X with Xᵢ = x, Y with Yᵢ = y)."""
    x, sample, factor, law, _ = arbitrary_product(points)
    draws, f, bounded = _pair(points)
    y, ghost = var("y", points), draws[1][0]
    with_x, new_x, new_y = with_coordinate(sample, i, x), (x, factor(i)), (y, factor(i))
    half, whole = f(with_x, ghost), f(with_x, with_coordinate(ghost, i, y))

    def second(ctx: Context, _: Rename) -> Theorem:
        return ctx.use(redrawing(points), factor, n, i, lam(ghost, half), reach=Reach.DEFINEDNESS)

    def proof(ctx: Context) -> Theorem:
        ctx = ctx.given(ctx.prove(defined(factor(i))))
        ctx = ctx.given(between(ctx, draws, ((_low, ONE),), f(sample, ghost), ((_high, ONE),)))
        first = ctx.use(redrawing(points), factor, n, i, lam(sample, integral(*draws[1], f(sample, ghost))))
        inner = expectation((new_y, draws[1]), whole)
        both = equal(ctx.given(first), (new_x, draws[0]), inner, integral(*draws[1], half), pointwise=second)
        order = reordered(ctx.given(both), (new_x, draws[0], new_y, draws[1]), whole, [x, y, sample, ghost])
        return follows(eq(first.conclusion.args[0], order.conclusion.args[1]), first, both, order)

    return lemma([factor, n, i, f, _low, _high], [bounded, i >= 1, i <= n, defined(law)], proof)


@cache
def _exchanged(points: Sort) -> Theorem:
    """∀P, n, bounded F, S. E F(X, Y) is the same when Xᵢ and Yᵢ change places wherever Sᵢ < 0. One i at a time."""
    x, sample, factor, law, _ = arbitrary_product(points)
    draws, f, bounded = _pair(points)
    y, ghost = var("y", points), draws[1][0]
    mean, new = expectation(draws, f(sample, ghost)), ((x, factor(m + 1)), (y, factor(m + 1)))

    def after(last: Term, first: Term = sample, second: Term = ghost) -> Term:
        moves = conj(_j >= 1, _j <= last, _S[_j] < 0)
        return f(*(sequence(_j, ite(moves, b[_j], a[_j])) for a, b in ((first, second), (second, first))))

    def claim(last: Term) -> Term:
        return (last <= n) >> eq(mean, expectation(draws, after(last)))

    def agree(ctx: Context, over: Draws, left: Term, right: Term) -> Theorem:
        return equal(ctx, over, left, right, pointwise=lambda c, here: _same_value(c, here(left), here(right)))

    def redrawn(last: Term, first: Term, second: Term) -> Term:
        return after(last, with_coordinate(sample, m + 1, first), with_coordinate(ghost, m + 1, second))

    def moved(ctx: Context) -> Theorem:
        values = [(factor, n, m + 1, lam(sample, ghost, after(last)), _low, _high) for last in (m, m + 1)]
        facts = [ctx.use(_pair_first(points), *each) for each in values]
        facts.append(reordered(ctx.given(facts[0]), (*new, *draws), redrawn(m, x, y), [y, x, sample, ghost]))
        facts.append(agree(ctx.given(facts[-1]), (*new, *draws), redrawn(m + 1, x, y), redrawn(m, y, x)))
        return follows(eq(expectation(draws, after(m + 1)), expectation(draws, after(m))), *facts)

    def step(ctx: Context) -> Theorem:
        ctx = ctx.assuming(m + 1 <= n)
        before = ctx.prove(claim(m).args[1])
        same = ctx.given(before).cases(_S[m + 1] < 0, moved, lambda c: agree(c, draws, after(m + 1), after(m)))
        return kernel.discharge(follows(claim(m + 1).args[1], before, same), m + 1 <= n)

    def proof(ctx: Context) -> Theorem:
        finite = between(ctx, draws, ((_low, ONE),), f(sample, ghost), ((_high, ONE),))
        base = follows(claim(ZERO), agree(ctx.given(finite), draws, after(ZERO), f(sample, ghost)))
        return ctx.apply(ctx.use(by_induction(ctx, m, ZERO, claim(m), base, step), n))

    return lemma([factor, n, f, _low, _high, _S], [bounded, n >= 0, defined(law)], proof)


@cache
def _flipped() -> Theorem:
    """∀n, p, a, b, h. With fair coins on a and b, a finite E h(S) is the same when each coin is turned over."""
    x, p, h = var("x"), var("p"), var("h", function(_S.sort, REAL, partial=True))
    coin = two_point(p, _low, _high)
    law = product(i, n, coin)
    mean = integral(_S, law, h(_S))

    def after(last: Term, coins: Term = _S) -> Term:
        return h(sequence(_j, ite((_j >= 1) & (_j <= last), _low + _high - coins[_j], coins[_j])))

    def claim(last: Term) -> Term:
        return (last <= n) >> eq(mean, integral(_S, law, after(last)))

    def step(ctx: Context) -> Theorem:
        ctx = ctx.assuming(m + 1 <= n)
        before = ctx.prove(claim(m).args[1])
        old, new = (after(last, with_coordinate(_S, m + 1, x)) for last in (m, m + 1))
        ctx = ctx.given(before, ctx.given(before).apply(kernel.integrability(before.conclusion.args[1])))
        sizes = [ctx.apply(kernel.independence(integral(_S, law, g), m + 1)) for g in (after(m), abs(after(m)))]
        ctx = ctx.given(*sizes)
        scope = enter(ctx, _S, law)
        facts = [null(scope.ctx, ((x, coin),), defined(old))]
        for body in (indicator(~defined(old)), old, new, abs(old), abs(new)):
            facts.append(kernel.two_point_expectation(integral(x, coin, body)))
        for one, other in ((_low, _high), (_high, _low)):
            facts.append(_same_value(scope.ctx, substitute(new, {x: one}), substitute(old, {x: other})))
        pairs = [(integral(x, coin, a), integral(x, coin, b)) for a, b in ((new, old), (abs(new), abs(old)))]
        ctx = ctx.given(scope.leave(scope.ctx.conclude(conj(*(eq(*pair) for pair in pairs)), *facts)))
        same = [equal(ctx, ((_S, law),), *pair) for pair in pairs]
        whole = ctx.given(*same).apply(kernel.independence(integral(_S, law, after(m + 1)), m + 1))
        return kernel.discharge(follows(claim(m + 1).args[1], before, whole, sizes[0], same[0]), m + 1 <= n)

    def proof(ctx: Context) -> Theorem:
        same = equal(ctx, ((_S, law),), after(ZERO), h(_S), pointwise=lambda c, _: _same_value(c, after(ZERO), h(_S)))
        return ctx.apply(ctx.use(by_induction(ctx, m, ZERO, claim(m), follows(claim(ZERO), same), step), n))

    return lemma([n, p, _low, _high, h], [defined(mean), eq(p, Fraction(1, 2)), n >= 0], proof)
