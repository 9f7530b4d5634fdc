"""Sub-Gaussian variables: Hoeffding's lemma, sums, affine images, and the moment of the square."""

from collections.abc import Iterator
from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Reason, Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.independence import (
    arbitrary_product,
    centred_moment,
    for_each_coordinate,
    i,
    mean_of_sum,
    n,
    named_after,
)
from symbounds.prover.clauses import covering, instance
from symbounds.prover.context import Context, Reach, Stuck, both, follows, lemma
from symbounds.prover.monotone import between, equal, only
from symbounds.prover.notions import named
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import Depth, atoms, linear_parts, match, replace
from symbounds.terms import (
    GAUSSIAN,
    INT,
    ONE,
    REAL,
    ZERO,
    Draws,
    Sort,
    Term,
    almost,
    body_at,
    conj,
    conjuncts,
    defined,
    eq,
    exp,
    function,
    integers,
    integral,
    lam,
    measure_on,
    sqrt,
    substitute,
    unbind,
    var,
)
from symbounds.terms.vocabulary import sub_gaussian

rate, sigma = var("lambda"), var("sigma")


@rule("Hoeffding's lemma")
def hoeffding_lemma(at: Situation, variable: Term, law: Draws, low: Term, high: Term) -> Theorem:
    """A variable that lies in [a, b] almost surely is (b − a)/2-sub-Gaussian."""
    ((x, measure),) = single_draw_of(law)
    return at.ctx.use(hoeffding_range(x.sort), measure, lam(x, variable), low, high)


@rule("independence")
def subgaussian_sum(at: Situation, premise: Reason, law: Draws) -> Theorem:
    """If g(i, X) is σᵢ-sub-Gaussian for each i, then Σ g(i, Xᵢ) is √(Σ σᵢ²)-sub-Gaussian, and means add."""
    index, theorem = for_each_coordinate(at, premise, law)
    x, _, f, proxy = parts_of(theorem.conclusion)
    values = (lam(index.variable, x, f), lam(index.variable, proxy))
    result = at.ctx.given(index.leave(theorem)).use(_sum(x.sort), *law[0][1].args, *values)
    means, spread = result.conclusion.args
    y, _, total, root = parts_of(spread)
    plain = [plain_sum(at.ctx.given(result), node) for node in (means.args[1], root.args[0])]
    if (centred := _zero_mean(index.ctx.given(theorem), unbind(means.args[1]), index.variable)) is not None:
        plain[0] = between(
            at.ctx.given(index.leave(centred)), (unbind(means.args[1])[:2],), (), unbind(means.args[1])[2], ()
        )
    mean = eq(named_after(means.args[0], law), plain[0].conclusion.args[1]) if plain[0] else named_after(means, law)
    known = sub_gaussian(*law[0], substitute(total, {y: law[0][0]}), root)
    return follows(conj(mean, known, *(t.conclusion for t in plain[1:] if t)), result, *filter(None, plain))


def plain_sum(ctx: Context, node: Term) -> Theorem | None:
    """⊢ Σ c = n·c, if the terms do not depend on the index."""
    index, indices, term = unbind(node)
    if index in term.free or not (positive := ctx.attempt(indices.args[1] >= 1, Reach.ARITHMETIC)):
        return None
    value = ctx.given(positive).apply(kernel.constant(node))
    return follows(eq(node, indices.args[1] * term), value, positive)


def _zero_mean(ctx: Context, parts: tuple[Term, Term, Term], index: Term) -> Theorem | None:
    mean = substitute(parts[2], {parts[0]: index})
    x, law, f = unbind(mean)
    promising = law.op == "two_point" or len(linear_parts(f, frozenset({x}))) > 1
    return ctx.attempt(eq(mean, 0), Reach.LINEARITY if promising else Reach.ARITHMETIC)


@rule("the bound on the moment generating function")
def mgf(at: Situation, premise: Reason, lam: Term) -> Theorem:
    """The bound on E exp(λ(X − E X)) that defines a sub-Gaussian or sub-gamma variable, at one λ."""
    theorem = at.get(premise)
    notion = next((part for part in conjuncts(theorem.conclusion) if part.op == "forall"), None)
    if notion is None:
        raise RuleError("the rule needs a sub-Gaussian or sub-gamma variable, and was given ", theorem.conclusion)
    bound = at.ctx.instance(follows(notion, theorem), lam)
    bound = at.ctx.apply(bound) if bound.conclusion.op == "implies" else bound
    if notion.alias is None or bound.conclusion.op != "le":
        return bound
    return _centred(at.ctx.given(theorem), bound, notion.alias[1][0].args[0])


@rule("the moment bound for a sub-Gaussian square")
def subgaussian_square(at: Situation, premise: Reason, lam: Term) -> Theorem:
    """E exp(λ(X − E X)²/(2σ²)) ≤ 1/√(1 − λ), for σ-sub-Gaussian X, σ > 0 and 0 ≤ λ < 1."""
    theorem = at.get(premise)
    x, law, f, proxy = parts_of(theorem.conclusion)
    ctx = at.ctx.given(theorem)
    return _centred(ctx, ctx.use(_square(x.sort), law, Term("lam", (x, f)), proxy, lam), x)


def _centred(ctx: Context, theorem: Theorem, name: Term) -> Theorem:
    """A bound on E exp(… X − E X …), written without E X where that is known to be zero."""
    moment, bound = theorem.conclusion.args
    x, law = name if name not in moment.free else unbind(moment)[0], moment.args[1]
    body = body_at(moment, x)
    for node in body.walk():
        mean = node.args[1].args[0] if node.op == "add" and len(node.args) == 2 and node.args[1].op == "neg" else ONE
        if mean.op == "integral" and mean.args[1] == law and x not in mean.free:
            centred = ctx.attempt(eq(mean, 0), Reach.ARITHMETIC)
            if centred:
                plain = replace(body, body_at(mean, x) - mean, body_at(mean, x))
                theorem = both(theorem, equal(ctx.given(centred, theorem), ((x, law),), plain, body))
                body = plain
            break
    return follows(integral(x, law, body) <= bound, theorem)


def parts_of(statement: Term) -> tuple[Term, Term, Term, Term]:
    """The variable, law, expression and σ of a statement that something is sub-Gaussian."""
    for part in conjuncts(statement):
        if found := named(part, "sub-Gaussian"):
            return found[0].args[0], found[1], found[0].args[1], found[2]
    raise RuleError("the rule needs a sub-Gaussian variable, and was given ", statement)


def single_draw_of(law: Draws) -> Draws:
    if len(law) != 1:
        raise RuleError("the rule needs the law of one variable: use Marginal or Law")
    return law


def from_affine_image(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    """aX + b is |a|σ-sub-Gaussian if X is σ-sub-Gaussian."""
    x, law, g, wanted = parts_of(goal)
    failure = None
    for known in _in_sight(ctx, x, law, g):
        y, _, f, proxy = parts_of(known.conclusion)
        if x not in known.conclusion.free:
            slope, shift = affine_guess(x, g, substitute(f, {y: x}))
            values = (law, lam(y, f), lam(x, g), proxy, wanted, slope, shift)
            try:
                return follows(goal, ctx.given(known).use(_affine(x.sort), *values, reach=reach))
            except Stuck as stuck:
                failure = failure or stuck
    if failure:
        raise failure
    return None


def _in_sight(ctx: Context, x: Term, law: Term, g: Term) -> Iterator[Theorem]:
    for statement, fact in reversed(ctx.known.items()):
        if named(statement, "sub-Gaussian") and parts_of(statement)[1] == law:
            yield fact.theorem
    for clause in ctx.clauses:
        leaf = clause.route.leaf
        if named(leaf, "sub-Gaussian"):
            y, own_law, f, _ = parts_of(leaf)
            found, holes = match(own_law, law, clause.route.holes, {}), clause.route.holes
            matches = covering(atoms(f), atoms(g), holes | {y}, leaf, found | {y: x}) if found is not None else ()
            for values in matches:
                values = {hole: value for hole, value in values.items() if hole is not y}
                yield from filter(None, [instance(ctx, clause, values, substitute(leaf, values))])


def affine_guess(x: Term, g: Term, f: Term) -> tuple[Term, Term]:
    for depth in Depth:
        new, old = ({p: a for a, p in linear_parts(side, frozenset({x}), depth)} for side in (g, f))
        shared = [piece for piece in old if piece is not ONE and piece in new]
        if shared:
            slope = new[shared[0]] / old[shared[0]]
            return slope, new.get(ONE, ZERO) - slope * old.get(ONE, ZERO)
    return ONE, ZERO


def arbitrary_variable(points: Sort) -> tuple[Term, Term, Term, Term]:
    x, law, f = var("x", points), var("P", measure_on(points)), var("f", function(points, REAL, partial=True))
    return x, law, f, integral(x, law, f(x))


def _for_every_rate(goal: Term, at_rate: Theorem) -> Theorem:
    return follows(goal, kernel.generalise(at_rate, rate))


@cache
def _affine(points: Sort) -> Theorem:
    x, law, f, mean = arbitrary_variable(points)
    g, wanted, a, b = var("g", f.sort), var("s"), var("a"), var("b")
    known, goal = sub_gaussian(x, law, f(x), sigma), sub_gaussian(x, law, g(x), wanted)

    def proof(ctx: Context) -> Theorem:
        image, bound = ((a, f(x)), (b, ONE)), ctx.instance(kernel.assume(known), a * rate)
        ctx = ctx.given(between(ctx, ((x, law),), image, g(x), image), bound)
        same = equal(ctx, ((x, law),), exp(rate * (g(x) - integral(x, law, g(x)))), exp(a * rate * (f(x) - mean)))
        return _for_every_rate(goal, ctx.conclude(body_at(goal, rate), same, bound))

    assumptions = [known, almost(x, law, eq(g(x), a * f(x) + b)), a**2 * sigma**2 <= wanted**2]
    return lemma([law, f, g, sigma, wanted, a, b], assumptions, proof)


@cache
def hoeffding_range(points: Sort) -> Theorem:
    x, law, f, mean = arbitrary_variable(points)
    a, b, p, s, u, v = map(var, "abpsuv")
    goal, moment = sub_gaussian(x, law, f(x), (b - a) / 2), exp(rate * (f(x) - mean))
    share = (p >= 0) & (p <= 1)
    chord = follows(share >> (exp((1 - p) * u + p * v) <= (1 - p) * exp(u) + p * exp(v)))
    two_point = follows(share >> ((1 - p) * exp(-s * p) + p * exp(s * (1 - p)) <= exp(s**2 / 8)))

    def spread(ctx: Context) -> Theorem:
        low, high = rate * (a - mean), rate * (b - mean)
        line = (((exp(high) - exp(low)) / (b - a), f(x)), ((b * exp(low) - a * exp(high)) / (b - a), ONE))

        def convex(inner: Context, _: object) -> Theorem:
            return inner.use(kernel.generalise(chord, p, u, v), (f(x) - a) / (b - a), low, high)

        below = between(ctx, ((x, law),), (), moment, line, pointwise=convex)
        extreme = ctx.use(kernel.generalise(two_point, p, s), (mean - a) / (b - a), rate * (b - a))
        return ctx.conclude(body_at(goal, rate), below, extreme)

    def constant(ctx: Context) -> Theorem:
        return ctx.given(between(ctx, ((x, law),), (), moment, ((ONE, ONE),))).prove(body_at(goal, rate))

    def proof(ctx: Context) -> Theorem:
        ctx = ctx.given(between(ctx, ((x, law),), ((a, ONE),), f(x), ((b, ONE),)))
        return _for_every_rate(goal, ctx.cases(a < b, spread, constant))

    return lemma([law, f, a, b], [almost(x, law, (a <= f(x)) & (f(x) <= b))], proof)


@cache
def _sum(points: Sort) -> Theorem:
    x, sample, factor, law, g = arbitrary_product(points)
    proxy, indices = var("s", function(INT, REAL, partial=True)), integers(1, n)
    each, mean = sub_gaussian(x, factor(i), g(i, x), proxy(i)), integral(x, factor(i), g(i, x))
    total, squares = integral(i, indices, g(i, sample[i])), integral(i, indices, proxy(i) ** 2)
    goal = sub_gaussian(sample, law, total, sqrt(squares))

    def proof(ctx: Context) -> Theorem:
        index = enter(ctx, i, indices)
        ctx = ctx.given(
            index.leave(both(index.ctx.instance(kernel.assume(each), rate), index.ctx.prove(defined(mean))))
        )
        means = ctx.use(mean_of_sum(points), factor, n, g)
        exponent = rate**2 * proxy(i) ** 2 / 2
        bound, scaled = centred_moment(ctx.given(means), points, rate, exponent), ((rate**2 / 2, proxy(i) ** 2),)
        sums = [between(ctx, ((i, indices),), scaled, exponent, scaled)]
        sums.append(between(ctx, ((i, indices),), (), proxy(i) ** 2, only(proxy(i) ** 2)))
        return both(means, _for_every_rate(goal, follows(body_at(goal, rate), bound, *sums)))

    return lemma([factor, n, g, proxy], [almost(i, indices, each), defined(law)], proof)


@cache
def _square(points: Sort) -> Theorem:
    """exp(λY²/2σ²) is the mean of exp(gY√λ/σ) over a standard normal g. Swap the two expectations."""
    x, law, f, mean = arbitrary_variable(points)
    g, known, slope = var("g"), sub_gaussian(x, law, f(x), sigma), sqrt(rate) / sigma
    linear, square = exp(slope * g * (f(x) - mean)), exp(rate * (f(x) - mean) ** 2 / (2 * sigma**2))

    def proof(ctx: Context) -> Theorem:
        outer = ctx.apply(kernel.gaussian_integral(ZERO, rate / 2))
        ctx = ctx.given(outer)
        draws = ((g, GAUSSIAN), (x, law))

        def at_slope(inner: Context, _: object) -> Theorem:
            bound = inner.instance(kernel.assume(known), slope * g)
            return both(bound, between(inner.given(bound), draws[1:], (), linear, only(linear)))

        envelope = only(body_at(outer.conclusion.args[0], g))
        ctx = ctx.given(between(ctx, draws[:1], (), integral(x, law, linear), envelope, pointwise=at_slope))
        ctx = ctx.given(equal(ctx, draws, abs(linear), linear))
        ctx = ctx.given(ctx.apply(kernel.tonelli(integral(g, GAUSSIAN, integral(x, law, linear)))))

        def integrate(inner: Context, _: object) -> Theorem:
            value = inner.apply(kernel.gaussian_integral(slope * (f(x) - mean), ZERO))
            return both(value, equal(inner.given(value), draws[:1], linear, body_at(value.conclusion.args[0], g)))

        same = equal(ctx, draws[1:], square, integral(g, GAUSSIAN, linear), pointwise=integrate)
        return ctx.given(same).prove(integral(x, law, square) <= 1 / sqrt(1 - rate))

    return lemma([law, f, sigma, rate], [known, sigma > 0, rate >= 0, rate < 1], proof)
