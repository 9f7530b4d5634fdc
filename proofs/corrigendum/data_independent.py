"""The eight data-independent bounds. The moment bounds need t ≥ 1, and another argument than the one printed."""

from symbounds import *
from symbounds.library.changes_of_law import unit_mass

from .corrected import iid_gap, subset_gap
from .fixed_lambda import exponent, in_iid, in_subset
from .notation import delta, hypotheses, iid, lam, n, radius, subset, t

d = Derivation("The data-independent bounds")
d.assume(delta < 1)
a, b, u, x, j, k, m, M, r, y, v, epsilon, alpha, gamma = symbols("a b u x j k m M r y v epsilon alpha gamma")


def spread(moment):
    return moment ** (1 / t) / (delta / 2) ** (1 / t)


bernoulli = d.step("bernoulli", m / t + y - m <= m / (t * m**t) * y**t, given=[t >= 1, m > 0, y >= 0])
either_sign = d.step("either-sign", exp(u) <= exp(b + a) + exp(b - a), given=u <= b + Abs(a))
tilted, far = sum(exp(rate * x - rate**2 * v / (2 * n) - j) for rate in (lam, -lam)), 1 - Indicator(Abs(x) <= epsilon)
any_line = d.step(
    "pointwise:any-line",
    (1 + r) * far <= delta / 2 * tilted + u,
    by=by_cases(
        Abs(x) > epsilon,
        then=[
            1 + r <= exp(m - y) + u,
            choose(either_sign, {u: m - y + log(2 / delta), a: lam * x, b: -(lam**2) * v / (2 * n) - j}),
        ],
    ),
    given=[
        *(lam >= 0, lam * epsilon - lam**2 * v / (2 * n) >= k + m + log(2 / delta)),
        *(j <= k + y, u >= 0, r + y - m <= u),
    ],
)
reach = spread(M)
slope, excess = If(M > 0, delta * reach / (2 * t * M), 0), 1 + reach / t
pointwise = d.step(
    "pointwise",
    excess * far <= delta / 2 * tilted + slope * y**t,
    by=by_cases(
        M > 0,
        then=[choose(bernoulli, {m: reach}), choose(any_line, {m: reach, r: reach / t, u: slope * y**t})],
        otherwise=choose(any_line, {m: 0, r: 0, u: 0}),
    ),
    given=[
        *(t >= 1, v > 0, M >= 0, y >= 0, j <= k + y, Eq(Indicator(M <= 0) * y**t, 0)),
        *(Eq(epsilon, sqrt(2 * v / n * (k + reach + log(2 / delta)))), Eq(lam, n * epsilon / v)),
    ],
)


def by_moments(label, s, exponential, X, J, centre, law, *signs):
    """From E exp(λX − λ²σ²/2n − J) ≤ 1 to a bound on |X| by the t-th moment of J about a centre."""
    deviation = J - centre if centre != 0 else J
    Y, moment = Abs(deviation), E(Abs(deviation) ** t, law)
    bound = radius(s, centre + Norm(deviation, law, t) / (delta / 2) ** (1 / t) + log(2 / delta))
    rate, if_degenerate = n * bound / s.sigma**2, Indicator(moment <= 0) * Y**t
    roles = {x: X, j: J, k: centre, y: Y, v: s.sigma**2, M: moment, epsilon: bound, lam: rate}
    d.step(
        label,
        Pr(Abs(X) <= bound, law) >= 1 - delta,
        by=[
            *(*signs, moment >= 0, choose(exponential, {lam: rate}), choose(exponential, {lam: -rate})),
            *(termwise(if_degenerate, if_degenerate, law), vanishing(if_degenerate, law)),
            average(choose(pointwise, roles), law),
        ],
        given=t >= 1,
    )


def moment_bounds(s, fixed, pac_bayes, single_draw):
    exponential, mean, *_ = fixed
    D, G, i, I = s.divergence, s.mean_gap, s.density, s.information
    centred, above = lam * G - lam**2 * s.sigma**2 / (2 * n) - D, E(exp(exponent(s)), s.posterior)
    with d.assuming(Defined(Norm(D, s.data, t))):
        convex = sandwich(0, exp(centred), above, s.data, jensen(exp, exponent(s), s.posterior))
        averaged = d.step(f"{pac_bayes}:exponential", E(exp(centred), s.data) <= 1, by=[exponential, mean, convex])
        by_moments(pac_bayes, s, averaged, G, D, 0, s.data)
    with d.assuming(Defined(Norm(i - I, s.joint, t))):
        by_moments(single_draw, s, exponential, s.gen(s.W), i, I, s.joint, average(D >= 0, s.data))


conjugate = [alpha > 1, Eq(1 / alpha + 1 / gamma, 1)]
norms = exp((log(a) / (alpha - 1) + log(u)) / gamma)
young = d.step(
    "young",
    x * y <= norms / (gamma * u) * x + norms / (alpha * a) * y**alpha,
    given=[*conjugate, a > 0, u > 0, y >= 0, Or(Eq(x, 0), Eq(x, 1))],
    note="Hölder's inequality for an indicator x, before taking means.",
)


def change_of_measure_bounds(s, subgaussian, leakage, renyi):
    """Bound the probability of a large gap under the product law, and then weigh it by the density."""
    ratio, h, L, D, large = s.ratio, s.envelope, s.leakage, s.renyi, Abs(s.gen(s.W)) > epsilon
    gaussian = exp(-n * epsilon**2 / (2 * s.sigma**2))
    tail = subgaussian_tail(choose(subgaussian, {s.w: s.W}), epsilon, two_sided=True)
    strictly = sandwich(0, Indicator(large), Indicator(Abs(s.gen(s.W)) >= epsilon), s.sample)
    each = d.step(f"{leakage}:each", Pr(large, s.sample) <= 2 * gaussian, by=[tail, strictly], given=epsilon >= 0)
    mass = d.step(f"{leakage}:mass", Eq(E(ratio, s.product), 1), by=average(unit_mass(s.posterior, s.prior), s.data))
    weighted = reweight(Pr(large, s.joint), to=s.product)
    hit, apart = Indicator(large), s.reference * s.sample
    with d.assuming(s.has_envelope):
        out_of_the_mean = sandwich(0, hit * h, h * hit, s.sample)
        sharp = d.step(
            f"{leakage}:tail",
            Pr(large, s.joint) <= 2 * exp(L) * gaussian,
            by=algebra(
                sandwich(0, E(hit * h, s.sample), 2 * gaussian * h, s.reference, each, out_of_the_mean),
                tonelli(E(hit * h, apart), s.product),
                sandwich(0, hit * ratio, hit * h, s.product),
                weighted,
            ),
            given=epsilon >= 0,
        )
        bound = radius(s, L + 2 * log(2 / delta))
        reasons = [mass, average(ratio <= h, s.product), choose(sharp, {epsilon: bound})]
        d.step(leakage, Pr(Abs(s.gen(s.W)) <= bound, s.joint) >= 1 - delta, by=reasons)

    with d.assuming(conjugate, Defined(D(alpha))):
        at_order = d.step(
            f"{renyi}:holder",
            Pr(large, s.joint) <= exp((D(alpha) + log(2 * gaussian)) / gamma),
            by=[
                *(average(each, s.reference), tonelli(Pr(large, apart), s.product)),
                weighted,
                average(choose(young, {x: hit, y: ratio, a: E(ratio**alpha, s.product), u: 2 * gaussian}), s.product),
            ],
            given=epsilon >= 0,
        )
        tangent = average(1 + alpha * (ratio - 1) <= ratio**alpha, s.product)
        sign = d.step(f"{renyi}:sign", D(alpha) >= 0, by=[mass, tangent])
        bound = radius(s, D(alpha) / gamma + D(gamma) / alpha + 2 * log(2 / delta))
        swap = {alpha: gamma, gamma: alpha}
        with d.assuming(Defined(D(gamma))):
            both_orders = d.step(
                f"{renyi}:tail",
                Pr(large, s.joint) <= exp((D(alpha) / gamma + D(gamma) / alpha + log(2 * gaussian)) / 2),
                by=[at_order, choose(at_order, swap)],
                given=epsilon >= 0,
            )
            d.step(
                renyi,
                Pr(Abs(s.gen(s.W)) <= bound, s.joint) >= 1 - delta,
                by=[sign, choose(sign, swap), choose(both_orders, {epsilon: bound})],
            )


with d.assuming(hypotheses(iid)):
    moment_bounds(iid, in_iid, "2020:27", "2020:35")
    change_of_measure_bounds(iid, iid_gap, "2020:41", "2020:42")
with d.assuming(hypotheses(subset)):
    moment_bounds(subset, in_subset, "2020:96", "2020:99")
    change_of_measure_bounds(subset, subset_gap, "2020:101", "2020:102")
