"""Gaussian vectors with independent coordinates: their divergence, and the law of an inner product with one."""

from symbounds.library.arbitrary import *
from symbounds.library.densities.gaussians import gaussian_kl, gaussian_sum
from symbounds.library.densities.improper_integrals import standardised
from symbounds.library.entropy.paths import kl_tensorization
from symbounds.library.entropy.tensorization import moments_multiply
from symbounds.library.processes.products import product_of_positives
from symbounds.library.sums import empty_sum, one_more_term
from symbounds.library.vectors.arbitrary import axes, d
from symbounds.notation.symbolic.unevaluated import REAL_FUNCTIONS
from symbounds.tactics.by_letters import instance
from symbounds.tactics.primitives import congruence, independence

Phi = REAL_FUNCTIONS["Phi"]
GAUSSIAN = "it needs a law made as Gaussian(w, mean, sd), for a vector w"
_W, (_x, _g, _t, _v, _B) = Reals.sequence("W"), symbols("x g t v B", real=True)
_mean, _sd, _other_mean, _other_sd, _X = (partial_function(name, Integers) for name in ("m", "s", "m_0", "s_0", "X"))
_factor, _other_factor = Gaussian(_x, _mean(j), _sd(j)), Gaussian(_x, _other_mean(j), _other_sd(j))
_LAW, _OTHER_LAW = (Independent(_W, law, d, index=j) for law in (_factor, _other_factor))
_f, _noise = declare("f", Reals), Gaussian(_g)
_bounded = ForAll(_x, And(-_B <= _f(_x), _f(_x) <= _B))


@theorem("the divergence between two Gaussians", tags=["normal"], misuse=GAUSSIAN)
def gaussian_vector_kl(law: Law = _LAW, reference: Law = _OTHER_LAW) -> Proof:
    """The divergences of the coordinates add up."""
    s, s_0, shift = _sd(j), _other_sd(j), _mean(j) - _other_mean(j)
    given(d >= 0, ForEach(And(s > 0, s_0 > 0, Defined(shift)), axes))
    one, each = log(s_0 / s) + (s**2 + shift**2) / (2 * s_0**2) - Rational(1, 2), KL(_factor, _other_factor)
    claim = shows(Eq(KL(law, reference), Sum(one, axes)))
    values = step(ForEach(Eq(each, one), axes), by=algebra(gaussian_kl(_factor, _other_factor)))
    return step(claim, by=algebra(values, kl_tensorization(law, reference), Eq(Sum(each, axes), Sum(one, axes))))


_SHIFTED = Independent(_W, Gaussian(_x, _other_mean(j), _sd(j)), d, index=j)


@theorem("the divergence between two Gaussians", tags=["normal", "integrable"], misuse=GAUSSIAN)
def gaussian_vector_moment(law: Law = _LAW, reference: Law = _SHIFTED, alpha: Real = ANY) -> Proof:
    """This gives the Rényi divergence of two Gaussians with the same variances."""
    shift, own = _mean(j) - _other_mean(j), Gaussian(_x, _other_mean(j), _sd(j))
    given(d >= 0, alpha > 0, ForEach(And(_sd(j) > 0, Defined(shift)), axes))
    exponent, moment = alpha * (alpha - 1) * shift**2 / (2 * _sd(j) ** 2), E(Density(_factor, own) ** alpha, own)
    claim = shows(Eq(E(Density(law, reference) ** alpha, reference), exp(Sum(exponent, axes))))
    each = step(ForEach(Eq(moment, exp(exponent)), axes))
    total = [termwise(log(moment), exponent, axes, Eq(moment, exp(exponent))), product_of_positives(moment, axes)]
    total += [termwise(exponent, exponent, axes)]
    return step(claim, by=algebra(each, moments_multiply(law, reference, alpha), total))


@theorem("the sum of independent Gaussians")
def _absorbed(t: Real, a: Real, m: Real, s: Real, v: Real) -> Proof:
    given(_bounded, v >= 0)
    own, merged = _f(t + _x * a + sqrt(v) * _g), _f(t + m * a + sqrt(v + (s * a) ** 2) * _g)
    claim = shows(Eq(E(E(own, _noise), Gaussian(_x, m, s)), E(merged, _noise)))
    standard, shifted = Gaussian(_x), Lambda(_x, _f(t + m * a + _x))
    moved, apart = own.subs(_x, m + s * _x), shifted(s * a * _x + sqrt(v) * _g)
    joined = shifted(sqrt((s * a) ** 2 + sqrt(v) ** 2) * _g)
    reasons = [
        Defined(E(moved, standard * _noise)),
        instance(standardised, f=Lambda(_x, E(own, _noise)), mean=m, sd=s),
        instance(gaussian_sum, f=shifted, a=s * a, b=sqrt(v)),
        termwise(moved, apart, standard * _noise, congruence(moved, apart)),
        termwise(merged, joined, _noise, congruence(merged, joined)),
    ]
    return step(claim, by=algebra(reasons))


def _up_to(last: Any, term: Any) -> Any:
    return Sum(term, (j, 1, last))


@theorem("the sum of independent Gaussians")
def _projected(law: Law = _LAW) -> Proof:
    """One coordinate after another is absorbed in the noise."""
    given(_bounded, d >= 0, ForEach(Defined(_mean(j) * _sd(j) * _X(j)), axes))
    centre, spread = _mean(j) * _X(j), (_sd(j) * _X(j)) ** 2

    def noisy(last: Any, t: Any = _t, v: Any = _v, vector: Any = _W) -> Any:
        return _f(t + _up_to(last, vector[j] * _X(j)) + sqrt(v) * _g)

    def merged(last: Any, t: Any = _t, v: Any = _v) -> Any:
        return _f(t + _up_to(last, centre) + sqrt(v + _up_to(last, spread)) * _g)

    def agree(last: Any) -> Any:
        return ForAll((_t, _v), Implies(_v >= 0, Eq(E(noisy(last), law * _noise), E(merged(last), _noise))))

    def equal(f: Any, g: Any, under: Any, *by: Any) -> Any:
        return termwise(f, g, under, have(Eq(f, g), algebra(by, congruence(f, g))))

    claim = shows(agree(d))
    nothing, plain = [empty_sum(term, (j, 1, 0)) for term in (_W[j] * _X(j), centre, spread)], _f(_t + sqrt(_v) * _g)
    base = algebra(
        equal(noisy(0), plain, law * _noise, nothing[0]),
        equal(merged(0), plain, _noise, nothing[1:]),
        termwise(E(plain, _noise), E(plain, _noise), law),
    )
    a, m, s = _X(k + 1), _mean(k + 1), _sd(k + 1)
    fresh, changed, so_far = Gaussian(_x, m, s), Sequence(i, If(Eq(i, k + 1), _x, _W[i])), _t + _up_to(k, _W[j] * _X(j))
    t, v, again = _t + m * a, _v + (s * a) ** 2, noisy(k + 1, vector=changed)
    last = [termwise(changed[j] * _X(j), _W[j] * _X(j), (j, 1, k)), one_more_term(changed[j] * _X(j), (j, 1, k))]
    one = algebra(
        equal(again, _f(so_far + _x * a + sqrt(_v) * _g), fresh * _noise, last),
        instance(_absorbed, f=_f, B=_B, t=so_far, a=a, m=m, s=s, v=_v),
        equal(_f(so_far + m * a + sqrt(v) * _g), noisy(k, t, v), _noise),
    )
    sides = E(again, fresh * _noise), E(noisy(k, t, v), _noise)
    longer = [_up_to(k, spread) >= 0, [one_more_term(term, (j, 1, k)) for term in (centre, spread)]]
    onwards = algebra(
        Defined(a * m * s),
        Defined(E(noisy(k + 1), law * _noise)),
        independence(E(noisy(k + 1), law * _noise), k + 1),
        choose(agree(k), {_t: t, _v: v}),
        termwise(*sides, law, have(Eq(*sides), one)),
        equal(merged(k + 1), merged(k, t, v), _noise, longer),
    )
    cases = induction(k, 0, algebra(have(agree(0), base)), algebra(have(agree(k + 1), onwards)))
    each = step(And(agree(k), k >= 0), given=[k >= 0, k <= d], by=[Defined(law), cases])
    return step(claim, by=outright(choose(each, {k: d})))


@theorem("the sum of independent Gaussians", misuse=GAUSSIAN)
def gaussian_projection(function: Map = _f, law: Law = _LAW, *, product: Variable = Sum(_W[j] * _X(j), axes)) -> Proof:
    """⟨w, x⟩ is Gaussian, with mean ⟨m, x⟩ and variance Σ s_j²·x_j². This says so of the mean of a bounded function."""
    centre, spread = Sum(_mean(j) * _X(j), axes), Sum((_sd(j) * _X(j)) ** 2, axes)
    given(_bounded, d >= 0, ForEach(Defined(_mean(j) * _sd(j) * _X(j)), axes))
    own, normal = _f(product), _f(centre + sqrt(spread) * _g)
    claim = shows(Eq(E(own, law), E(normal, _noise)))
    noisy, merged = (
        value.subs({_t: 0, _v: 0})
        for value in (_f(_t + product + sqrt(_v) * _g), _f(_t + centre + sqrt(_v + spread) * _g))
    )
    every = instance(_projected, f=_f, B=_B, d=d, m=_mean, s=_sd, X=_X)
    quiet = termwise(E(noisy, _noise), own, law, termwise(noisy, own, _noise, congruence(noisy, own)))
    same = termwise(merged, normal, _noise, congruence(merged, normal))
    finite = [have(AlmostSurely(Defined(product), law)), Defined(centre), spread >= 0]
    return step(claim, by=algebra(finite, choose(every, {_t: 0, _v: 0}), quiet, same))


@theorem("the sum of independent Gaussians", tags=["normal"], misuse=GAUSSIAN)
def gaussian_halfspace(a: Real, b: Real, law: Law = _LAW, *, strict: bool = False) -> Proof:
    """The chance that a Gaussian vector falls on one side of a hyperplane."""
    centre, spread = Sum(_mean(j) * _X(j), axes), Sum((_sd(j) * _X(j)) ** 2, axes)
    given(d >= 0, ForEach(Defined(_mean(j) * _sd(j) * _X(j)), axes), Ne(a, 0), spread > 0)

    def below(value: Any) -> Any:
        return a * value < b if strict else a * value <= b

    def chance(centre: Any, sd: Any) -> Any:
        return Phi((b - a * centre) / (Abs(a) * sd))

    product = Sum(_W[j] * _X(j), axes)
    claim = shows(Eq(Pr(below(product), law), chance(centre, sqrt(spread))))
    on_line = Eq(Pr(below(_t + _v * _g), _noise), chance(_t, _v))
    value = choose(step(on_line, given=_v > 0, by=by_cases(a > 0)), {_t: centre, _v: sqrt(spread)})
    side, points = Lambda(_x, Indicator(below(_x))), (product, centre + sqrt(spread) * _g)
    plain = [termwise(Indicator(below(at)), side(at), under) for at, under in zip(points, (law, _noise), strict=True)]
    projected = instance(gaussian_projection, f=side, B=1, d=d, m=_mean, s=_sd, X=_X)
    return step(claim, by=algebra(projected, plain, value))
