"""50 more steps, written after the prover was tuned on the third set. Model-written."""

from preamble import *

claim = claims_in(Derivation("Fourth set"))
second, both = Defined(E(X**2, P)), finite(E(X**2, P), E(Y**2, P))
bounded, joint = ForAll((h, z), within(0, loss, 1)), P * kernel


def greatest(body, last=n):
    return Maximum(body, (i, 1, last))


claim("mean-square-error", E((X - theta) ** 2, P) >= (E(X, P) - theta) ** 2, second)
claim("product-by-squares", 2 * E(X * Y, P) <= t * E(X**2, P) + E(Y**2, P) / t, both)
claim(
    "difference-of-squares",
    E(X**2, P) - E(Y**2, P) <= 2 * B * E(Abs(X - Y), P),
    ForAll(z, And(Abs(X) <= B, Abs(Y) <= B)),
)
claim("variance-of-product-with-sign", Var(X * Y, P) <= E(X**2, P), second, ForAll(z, Abs(Y) <= 1))
claim("range-bounds-deviation", E(Abs(X - E(X, P)), P) <= Rational(1, 2), unit)
claim(
    "exponential-markov-abs",
    Pr(Abs(X) > t, P) <= exp(-lam * t) * E(exp(lam * Abs(X)), P),
    finite(E(exp(lam * Abs(X)), P)),
)
claim("relative-deviation", Pr(X <= E(X, P) / 2, P) <= 4 * Var(X, P) / E(X, P) ** 2, second, E(X, P) > 0)
claim("zero-by-variance", Pr(Eq(X, 0), P) <= Var(X, P) / E(X, P) ** 2, second, E(X, P) > 0)
claim(
    "multiplicative-chernoff",
    Pr(X >= t, P) <= exp(-lam * t + mu * (exp(lam) - 1)),
    E(exp(lam * X), P) <= exp(mu * (exp(lam) - 1)),
)
claim(
    "log-mgf-convex",
    log(E(exp((X + Y) / 2), P)) <= (log(E(exp(X), P)) + log(E(exp(Y), P))) / 2,
    finite(E(exp(X), P), E(exp(Y), P)),
)
claim("negated-subgaussian", Pr(E(X, P) - X > t, P) <= exp(-(t**2) / (2 * sigma**2)), SubGaussian(X, P, sigma))
claim("sample-size", Pr(Abs(mean - E(X, P)) >= eps, sample) <= delta, unit, n >= log(2 / delta) / (2 * eps**2))
claim("weak-law", Pr(Abs(mean) >= eps, sample) <= v / (n * eps**2), centred, E(X**2, P) <= v)
claim("mean-of-count", Eq(E(S(Indicator(X_(Z[i]) <= t)) / n, sample), Pr(X <= t, P)))
claim("sum-second-moment", Eq(E(S(X_(Z[i])) ** 2, sample), n * E(X**2, P)), centred, second)
claim(
    "three-way-union",
    Pr(And(X <= t, Y <= t, X + Y >= 0), P) >= 1 - 3 * delta,
    Pr(X > t, P) <= delta,
    Pr(Y > t, P) <= delta,
    Pr(X + Y < 0, P) <= delta,
)
claim("indicator-split", Eq(E(X, P), E(X * Indicator(Y > 0), P) + E(X * Indicator(Y <= 0), P)), finite(E(X, P)))
claim("tail-contribution", E(X * Indicator(X > t), P) <= E(X**2, P) / t, second)
claim("inverse-mean", E(1 / (1 + X), P) >= 1 / (1 + B), ForAll(z, X >= 0), E(X, P) <= B)
claim("log-of-mean-plus", E(log(B + X**2), P) <= log(B + v), E(X**2, P) <= v)
claim("conditional-markov", Pr(Pr(loss > t, kernel) >= gamma, P) <= Pr(loss > t, joint) / gamma)
claim("conditional-root", E(sqrt(E(loss**2, kernel)), P) <= sqrt(E(loss**2, joint)), bounded)
claim("conditional-bias", E(Abs(E(loss, kernel) - X), P) <= E(Abs(loss - X), joint), bounded, unit)
claim("prior-swap-mgf", E(E(exp(lam * loss), rho), P) <= B, ForAll(h, E(exp(lam * loss), P) <= B), bounded)
claim(
    "posterior-mean-bound",
    E(X, Q) <= (KL(Q, P) + log(1 / delta)) / lam,
    E(exp(lam * X), P) <= 1 / delta,
    finite(KL(Q, P), E(X, Q)),
)
claim("divergence-from-below", KL(Q, P) >= E(X, Q) - E(exp(X), P) + 1, unit, finite(KL(Q, P)))
claim("bounded-ratio-mean", E(X, Q) <= B * E(X, P), AbsolutelyContinuous(Q, P), AlmostSurely(ratio <= B, P), unit)
claim(
    "event-by-chi-square",
    Pr(X > 0, Q) ** 2 <= Pr(X > 0, P) * E(ratio**2, P),
    AbsolutelyContinuous(Q, P),
    finite(E(ratio**2, P)),
)
claim("hellinger-expanded", Eq(E((sqrt(ratio) - 1) ** 2, P), 2 - 2 * E(sqrt(ratio), P)), AbsolutelyContinuous(Q, P))
claim("kl-below-chi-square-sum", S(p(i) * log(p(i) / q(i))) <= S(p(i) ** 2 / q(i)) - 1, simplex, other)
claim("affinity-below-one", S(sqrt(p(i) * q(i))) <= 1, simplex, other)
claim("kl-by-least-mass", S(p(i) * log(p(i) / q(i))) <= log(1 / eps), simplex, each(q(i) >= eps))
claim("mixture-code", -log(S(p(i) * a(i))) <= -log(a(star)) - log(p(star)), simplex, each(a(i) > 0), within(1, star, n))
claim("variation-bounds-mean", Abs(S(p(i) * a(i)) - S(q(i) * a(i))) <= B * S(Abs(p(i) - q(i))), each(Abs(a(i)) <= B))
claim("regret-by-least-gap", S(a(i) / gap(i), K) <= S(a(i), K) / eps, each(And(gap(i) >= eps, a(i) >= 0), K))
claim("widths-add-up", S(sqrt(2 * B / i)) <= 2 * sqrt(2 * B * n))
claim("regret-cauchy-schwarz", S(a(i)) <= sqrt(n * B), S(a(i) ** 2) <= B)
claim("clipped-widths", S(Min(1, a(i))) <= n * eps + S(Indicator(a(i) > eps)))
claim("mean-regret-sum", Eq(E(S(mu - arm(i, z)), P), n * mu - S(E(arm(i, z), P))), each(Defined(E(arm(i, z), P))))
claim(
    "some-arm-fails", Pr(greatest(Abs(arm(i, z)), K) > t, P) <= delta, each(Pr(Abs(arm(i, z)) > t, P) <= delta / K, K)
)
claim("step-sizes", S(eta / sqrt(i) * b(i) ** 2) <= 2 * eta * B**2 * sqrt(n), each(Abs(b(i)) <= B))
claim("log-weights-telescope", Eq(S(log(w(i + 1) / w(i))), log(w(n + 1)) - log(w(1))), ForAll(i, w(i) > 0))
claim("mistake-bound", S(log(1 - eta * a(i))) <= -eta * S(a(i)), each(within(0, a(i), 1)), eta < 1)
claim("prod-lower", S(log(1 + eta * a(i))) >= eta * S(a(i)) - eta**2 * S(a(i) ** 2), each(Abs(a(i)) <= 1), 2 * eta <= 1)
claim("weighted-iterate", Abs(S(p(i) * w(i)) - theta) <= S(p(i) * Abs(w(i) - theta)), simplex)
claim("best-iterate", -greatest(-a(i)) <= B / sqrt(n), S(a(i)) <= B * sqrt(n))
claim("linear-rate", a(n) <= exp(-gamma * n) * a(0), ForAll(i, And(a(i) >= 0, a(i + 1) <= (1 - gamma) * a(i))))
claim(
    "discounted-tail",
    Sum(gamma**i * a(i), (i, n, oo)) <= gamma**n / (1 - gamma),
    gamma < 1,
    ForAll(i, within(0, a(i), 1)),
)
claim("uniform-deviation-shift", greatest(a(i)) - greatest(b(i)) <= greatest(Abs(a(i) - b(i))))
claim(
    "mean-of-greatest-plus",
    E(greatest(arm(i, z) + X), P) <= E(greatest(arm(i, z)), P) + E(X, P),
    unit,
    ForAll((i, z), within(0, arm(i, z), 1)),
)


# These are not among the 50. Each was missed once, and now stands for a move or a theorem.
claim = claims_in(Derivation("Once missed"))
claim("subgamma-tail", Pr(X - E(X, P) >= sqrt(2 * v * t) + B * t, P) <= exp(-t), SubGamma(X, P, v, B))
claim("subgamma-bernstein", Pr(X - E(X, P) >= t, P) <= exp(-(t**2) / (2 * (v + B * t))), SubGamma(X, P, v, B))
claim(
    "series-first",
    Eq(Sum(a(i), (i, 1, oo)), a(1) + Sum(a(i), (i, 2, oo))),
    ForAll(i, a(i) >= 0),
    Defined(Sum(a(i), (i, 1, oo))),
)
claim("series-partial", S(a(i)) <= Sum(a(i), (i, 1, oo)), ForAll(i, a(i) >= 0), Defined(Sum(a(i), (i, 1, oo))))
claim(
    "quadratic-over-linear", E(X, P) ** 2 / E(Y, P) <= E(X**2 / Y, P), ForAll(z, And(within(0, X, 1), within(1, Y, 2)))
)
claim("norm-of-means", sqrt(E(X, P) ** 2 + E(Y, P) ** 2) <= E(sqrt(X**2 + Y**2), P), unit, ForAll(z, within(0, Y, 1)))
claim("joint-variance", Var(E(loss, kernel), P) <= Var(loss, joint), bounded)
claim("covariance-size", Abs(E(X * Y, P) - E(X, P) * E(Y, P)) <= sqrt(Var(X, P) * Var(Y, P)), both)
claim("paley-zygmund", Pr(X > 0, P) >= E(X, P) ** 2 / E(X**2, P), ForAll(z, X >= 0), second, E(X**2, P) > 0)
claim("moment-of-size", E(exp(lam * Abs(X)), P) <= 2 * exp(lam**2 * sigma**2 / 2), centred, SubGaussian(X, P, sigma))
claim(
    "subgaussian-maximum",
    E(greatest(arm(i, z)), P) <= sigma * sqrt(2 * log(n)),
    each(And(SubGaussian(arm(i, z), P, sigma), Eq(E(arm(i, z), P), 0))),
    n >= 2,
)
claim("small-maximum", Pr(greatest(X_(Z[i])) <= t, sample) <= Pr(X <= t, P) ** n)
claim("roots-add", sqrt(S(a(i))) <= S(sqrt(a(i))), each(a(i) >= 0))
claim("squares-over-weights", S(a(i)) ** 2 / S(b(i)) <= S(a(i) ** 2 / b(i)), each(b(i) > 0))
claim("summation-by-parts", S((a(i) - a(i + 1)) * i) <= S(a(i)), ForAll(i, a(i) >= 0))
claim("greatest-mass", greatest(p(i)) >= 1 / n, simplex)
claim("series-of-halves", Eq(Sum(delta / 2**i, (i, 1, oo)), delta))
claim("shifted-geometric", Eq(Sum(B * gamma ** (i - 2), (i, 2, oo)), B / (1 - gamma)), gamma < 1)
claim("series-of-shares", Eq(Sum(delta / (i * (i + 1)), (i, 1, oo)), delta))
claim(
    "cross-terms",
    Eq(E((S(arm(i, z)) / n) ** 2, P), S(S(E(arm(i, z) * arm(j, z), P), n, j)) / n**2),
    ForAll((i, z), within(0, arm(i, z), 1)),
)
claim(
    "telescope-under-means",
    Eq(S(E(arm(i, z), P) - E(arm(i - 1, z), P)), E(arm(n, z), P) - E(arm(0, z), P)),
    ForAll((i, z), within(0, arm(i, z), 1)),
)
claim("false:paley-zygmund", Pr(X > 0, P) >= E(X, P) ** 2 / E(X**2, P), second, E(X**2, P) > 0)
claim("false:roots-add", S(sqrt(a(i))) <= sqrt(S(a(i))), each(a(i) >= 0))


def ever(body, first=1):
    return Sum(body, (i, first, oo))


claim("series-of-cubes", ever(delta / (2 * i**3)) <= delta)
claim("shifted-shares", ever(2 * delta / ((i + 1) * (i + 2))) <= delta)
claim("weighted-halves", ever(delta * i / 2 ** (i + 1)) <= delta)
claim("negative-powers", Eq(ever(delta * 2 ** (-i)), delta))
claim(
    "countable-union",
    Pr(Exists(i, And(i >= 1, arm(i, z) > t)), P) <= ever(Pr(arm(i, z) > t, P)),
    Defined(ever(Pr(arm(i, z) > t, P))),
)
claim("markov-confidence", Pr(X <= E(X, P) / delta, P) >= 1 - delta, ForAll(z, X >= 0), finite(E(X, P)), delta < 1)
claim(
    "lyapunov", E(Abs(X) ** t, P) ** (1 / t) <= E(Abs(X) ** v, P) ** (1 / v), t >= 1, t <= v, finite(E(Abs(X) ** v, P))
)
claim("two-values", Eq(Pr(Eq(X, t), P), v / (v + t)), centred, AlmostSurely(Or(Eq(X, t), Eq(X, -v)), P))
claim(
    "maximum-of-one",
    E(Maximum(arm(i, z), (i, 1, n)), P) <= sigma * sqrt(2 * log(n)),
    each(SubGaussian(arm(i, z), P, sigma)),
    each(Eq(E(arm(i, z), P), 0)),
)
claim("dominated-with-floor", E(X, P) <= E(Y, P), ForAll(z, within(mu, X, Y)), finite(E(Y, P)))
claim("squared-maximum", Defined(E(Maximum(arm(i, z), (i, 1, n)) ** 2, P)), each(finite(E(arm(i, z) ** 2, P))))
claim(
    "large-sum-large-term",
    Pr(Abs(S(arm(i, z))) > eps, P) <= Pr(Exists(i, And(within(1, i, n), Abs(arm(i, z)) > eps / n)), P),
)
claim(
    "jensen-in-event",
    Pr(E(loss, kernel) ** 2 >= t, P) <= Pr(E(loss**2, kernel) >= t, P),
    ForAll((h, z), within(0, loss, 1)),
)
claim("shares-from-zero", ever(delta / ((i + 1) * (i + 2)), 0) <= delta)
claim("squares-from-zero", ever(1 / (i + 1) ** 2, 0) <= 2)
claim("false:series-of-halves", Eq(ever(delta / 2**i, 0), delta))
claim("false:series-of-cubes", ever(delta / i**3) <= delta)
weight = exp(-eta * a(i)) / S(exp(-eta * a(j)), index=j)
claim(
    "common-weights",
    S(weight * exp(-eta * b(i))) <= S(weight * (1 - eta * b(i) + eta**2 * b(i) ** 2 / 2)),
    ForAll(i, b(i) >= 0),
)
claim("square-tail", Pr(X**2 >= t, P) <= 2 * exp(-t / (2 * sigma**2)), SubGaussian(X, P, sigma), centred)
claim("entropy-with-zeros", S(If(p(i) > 0, p(i) * log(1 / p(i)), 0)) <= log(n), each(p(i) >= 0), Eq(S(p(i)), 1))
claim(
    "loss-by-error",
    E(X**2, P) >= eps**2 / 4,
    finite(E(X**2, P)),
    Pr(Y > 0, P) >= Rational(1, 4),
    ForAll(z, Implies(Y > 0, Abs(X) >= eps)),
)
claim(
    "shift-by-variance",
    (E(X, Q) - E(X, P)) ** 2 <= Var(X, P) * (E(ratio**2, P) - 1),
    AbsolutelyContinuous(Q, P),
    finite(E(X**2, P), E(ratio**2, P)),
)
