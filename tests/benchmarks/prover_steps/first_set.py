"""100 steps that textbook proofs take without comment, and 20 false twins. None names a rule. Model-written."""

from preamble import claims_in, finite, within

from symbounds import *

Zs, Ws = Space("Z"), Space("W")
z, z2, w = Zs.point("z"), Zs.point("z2"), Ws.point("w")
Z = Zs.sequence("Z")
mu, nu = Distribution("mu", z), Distribution("nu", z)
rho, pri = Distribution("rho", w), Distribution("P_0", w)
alg = Distribution("A", w, given=z)
X_, Y_, V_ = (declare(name, Zs) for name in "XYV")
X, Y, V = X_(z), Y_(z), V_(z)
r = declare("r", Ws)(w)
loss = declare("ell", Ws, Zs)(w, z)
H = declare("H", Integers, Zs)
a_, b_, q_, eta_ = (declare(name, Integers) for name in ("a", "b", "q", "eta"))
M = declare("M", Integers, Integers)
n, T, N = symbols("n T N", integer=True, positive=True)
i, k = symbols("i k", integer=True)
c, m, lo, hi = symbols("c m l h", real=True)
s, t, B, eps, delta, sigma, gamma = symbols("s t B epsilon delta sigma gamma", positive=True)
sample = Independent(Z, mu, n)
total = Sum(X_(Z[i]), (i, 1, n))


def over(body, last=T, index=i):
    return Sum(body, (index, 1, last))


def best(body, last=N, index=k):
    return Maximum(body, (index, 1, last))


def rounds(statement, last=T, index=i):
    return ForAll(index, Implies(And(1 <= index, index <= last), statement))


def always(statement):
    return ForAll(z, statement)


weights = [rounds(q_(k) >= 0, N, k), Eq(over(q_(k), N, k), 1)]
claim = claims_in(Derivation("First set"))


# Moments
claim("centred-mean", Eq(E(X - E(X, mu), mu), 0), finite(E(X, mu)))
claim(
    "covariance",
    Eq(E((X - E(X, mu)) * (Y - E(Y, mu)), mu), E(X * Y, mu) - E(X, mu) * E(Y, mu)),
    finite(E(X**2, mu), E(Y**2, mu)),
)
claim("variance-shift", Eq(Var(c * X + m, mu), c**2 * Var(X, mu)), finite(E(X**2, mu)))
claim("variance-below-mean", Var(X, mu) <= E(X, mu) * (1 - E(X, mu)), always(within(0, X, 1)))
claim("popoviciu", Var(X, mu) <= (hi - lo) ** 2 / 4, always(within(lo, X, hi)))
claim("variance-by-copy", Eq(E((X - X_(z2)) ** 2, mu * mu.of(z2)), 2 * Var(X, mu)), finite(E(X**2, mu)))
claim("difference-of-means", Abs(E(X, mu) - E(Y, mu)) <= E(Abs(X - Y), mu), finite(E(X, mu), E(Y, mu)))
claim("bounded-factor", Abs(E(X * Y, mu)) <= B * E(Abs(Y), mu), always(Abs(X) <= B), finite(E(Y, mu)))
claim("positive-part", Max(E(X, mu), 0) <= E(Max(X, 0), mu), finite(E(X, mu)))
claim("min-of-means", E(Min(X, Y), mu) <= Min(E(X, mu), E(Y, mu)), finite(E(X, mu), E(Y, mu)))
claim("third-moment", E(Abs(X) ** 3, mu) <= B * E(X**2, mu), always(Abs(X) <= B))
claim("young", E(X * Y, mu) <= s * E(X**2, mu) / 2 + E(Y**2, mu) / (2 * s), finite(E(X**2, mu), E(Y**2, mu)))
claim("fourth-power", E(X, mu) ** 4 <= E(X**4, mu), finite(E(X**4, mu)))
claim("x-log-x", E(X, mu) * log(E(X, mu)) <= E(X * log(X), mu), always(X > 0), finite(E(X, mu), E(X * log(X), mu)))
claim("second-moment-method", E(X * Indicator(X > t), mu) ** 2 <= E(X**2, mu) * Pr(X > t, mu), finite(E(X**2, mu)))
claim("truncation", E(X, mu) <= t + E(X * Indicator(X > t), mu), finite(E(X, mu)))
claim("truncated-tail", E(Abs(X) * Indicator(Abs(X) > t), mu) <= E(X**2, mu) / t, finite(E(X**2, mu)))
claim(
    "covariance-bound",
    Abs(E((X - E(X, mu)) * (Y - E(Y, mu)), mu)) <= sqrt(Var(X, mu) * Var(Y, mu)),
    finite(E(X**2, mu), E(Y**2, mu)),
)

# Events and tails
claim("complement", Eq(Pr(X > t, mu), 1 - Pr(X <= t, mu)))
claim("inclusion-exclusion", Eq(Pr(Or(X > 0, Y > 0), mu), Pr(X > 0, mu) + Pr(Y > 0, mu) - Pr(And(X > 0, Y > 0), mu)))
claim("halves", Pr(Abs(X + Y) > eps, mu) <= Pr(Abs(X) > eps / 2, mu) + Pr(Abs(Y) > eps / 2, mu))
claim("dominated-tail", Pr(X >= t, mu) <= delta, always(X <= Y + s), Pr(Y >= t - s, mu) <= delta)
claim("fourth-moment-tail", Pr(Abs(X) >= t, mu) <= B / t**4, E(X**4, mu) <= B)
claim("reverse-markov", Pr(X > 1 - t, mu) >= (E(X, mu) - (1 - t)) / t, always(within(0, X, 1)), t < 1)
claim("cantelli-step", Pr(X >= t, mu) <= (E(X**2, mu) + s**2) / (t + s) ** 2, Eq(E(X, mu), 0), finite(E(X**2, mu)))
claim(
    "chernoff-with-bound",
    Pr(X >= t, mu) <= exp(s**2 * sigma**2 / 2 - s * t),
    E(exp(s * X), mu) <= exp(s**2 * sigma**2 / 2),
)
claim("three-events", Pr(X + Y + V <= 3 * eps, mu) >= 1 - delta, [Pr(G > eps, mu) <= delta / 3 for G in (X, Y, V)])
claim(
    "two-confidences",
    Pr(X - Y <= 2 * eps, mu) >= 1 - 2 * delta,
    Pr(Abs(X - m) <= eps, mu) >= 1 - delta,
    Pr(Abs(Y - m) <= eps, mu) >= 1 - delta,
)
claim("finite-class", Pr(best(Abs(H(k, z))) > eps, mu) <= N * delta, rounds(Pr(Abs(H(k, z)) > eps, mu) <= delta, N, k))
claim("sum-exceeds", Pr(over(H(i, z)) > T * t, mu) <= over(Pr(H(i, z) > t, mu)))
claim("mean-from-tail", E(X, mu) <= eps + B * delta, always(within(0, X, B)), Pr(X > eps, mu) <= delta)
claim("chebyshev-confidence", Pr(Abs(X - E(X, mu)) < sigma / sqrt(delta), mu) >= 1 - delta, Var(X, mu) <= sigma**2)
claim("first-moment-method", Pr(over(Indicator(H(i, z) > 0)) >= 1, mu) <= T * eps, rounds(Pr(H(i, z) > 0, mu) <= eps))

# Moment generating functions
claim("mgf-at-least-one", E(exp(s * X), mu) >= 1, Eq(E(X, mu), 0), finite(E(exp(s * X), mu)))
claim("mgf-centring", Eq(log(E(exp(s * (X - m)), mu)), log(E(exp(s * X), mu)) - s * m), finite(E(exp(s * X), mu)))
claim("mgf-chord", E(exp(X), mu) <= 1 + (exp(1) - 1) * E(X, mu), always(within(0, X, 1)))
claim("mgf-quadratic", E(exp(X), mu) <= exp(E(X, mu) + E(X**2, mu)), always(Abs(X) <= 1))
claim("mgf-absolute", E(exp(s * Abs(X)), mu) <= 2 * B, E(exp(s * X), mu) <= B, E(exp(-s * X), mu) <= B)
claim("hoeffding-symmetric", E(exp(s * X), mu) <= exp(s**2 * B**2 / 2), always(Abs(X) <= B), Eq(E(X, mu), 0))
claim("subgaussian-at-negative", E(exp(-s * (X - E(X, mu))), mu) <= exp(s**2 * sigma**2 / 2), SubGaussian(X, mu, sigma))
claim(
    "subgaussian-two-sided",
    Pr(Abs(X - E(X, mu)) >= t, mu) <= 2 * exp(-(t**2) / (2 * sigma**2)),
    SubGaussian(X, mu, sigma),
)
claim("subgaussian-larger", SubGaussian(-X, mu, sigma + s), SubGaussian(X, mu, sigma))
claim("bounded-is-subgaussian", SubGaussian(X, mu, B), always(Abs(X) <= B))
sign = Reals.point("e")
coin = TwoPoint(sign, Rational(1, 2), 1, -1)
claim("rademacher-mgf", E(exp(c * sign), coin) <= exp(c**2 / 2))
claim("bernoulli-mgf", E(exp(s * sign), Bernoulli(sign, t)) <= exp(t * (exp(s) - 1)), t <= 1)
claim("half-exponent", E(exp(X / 2), mu) <= sqrt(B), E(exp(X), mu) <= B)

# Samples
claim("unbiased", Eq(E(total / n, sample), E(X, mu)), finite(E(X, mu)))
claim("one-coordinate", Eq(Pr(X_(Z[1]) > t, sample), Pr(X > t, mu)))
claim(
    "sample-chebyshev", Pr(Abs(total / n - E(X, mu)) >= eps, sample) <= Var(X, mu) / (n * eps**2), finite(E(X**2, mu))
)
claim("sample-mse", E((total / n - E(X, mu)) ** 2, sample) <= 1 / (4 * n), always(within(0, X, 1)))
claim(
    "sample-two-sided",
    Pr(Abs(total / n - E(X, mu)) > eps, sample) <= 2 * exp(-n * eps**2 / (2 * B**2)),
    always(Abs(X) <= B),
)
claim(
    "sample-confidence",
    Pr(E(X, mu) <= total / n + sqrt(log(1 / delta) / (2 * n)), sample) >= 1 - delta,
    always(within(0, X, 1)),
    delta < 1,
)
claim("sample-mgf", E(exp(s * total), sample) <= exp(n * c), E(exp(s * X), mu) <= exp(c))
claim("sample-subgaussian", SubGaussian(total / n, sample, sigma / sqrt(n)), SubGaussian(X, mu, sigma))
claim("sample-maximum", Pr(Maximum(X_(Z[i]), (i, 1, n)) > t, sample) <= n * Pr(X > t, mu))
claim("sample-absolute", E(Abs(total), sample) <= n * E(Abs(X), mu), finite(E(X, mu)))

# Kernels, PAC-Bayes and information
claim("fubini", Eq(E(E(loss, mu), rho), E(E(loss, rho), mu)), ForAll((w, z), within(0, loss, 1)))
claim(
    "pull-out-known",
    Eq(E(X * loss, mu * alg), E(X * E(loss, alg), mu)),
    ForAll((w, z), within(0, loss, 1)),
    always(within(0, X, 1)),
)
claim("conditional-probability", Pr(loss > t, mu * alg) <= delta, always(Pr(loss > t, alg) <= delta))
claim("marginal-mean", Eq(E(r, Marginal(w, mu * alg)), E(r, mu * alg)), ForAll(w, within(0, r, 1)))
claim(
    "posterior-jensen", E(exp(s * E(loss, alg)), mu) <= E(exp(s * loss), mu * alg), ForAll((w, z), within(0, loss, 1))
)
claim("prior-swap", E(E(exp(loss), pri), mu) <= B, ForAll(w, E(exp(loss), mu) <= B))
claim("gibbs-risk-gap", Abs(E(r, rho)) <= sqrt(E(r**2, rho)), ForAll(w, Abs(r) <= 1))
claim(
    "dv-with-bound",
    E(r, rho) <= (KL(rho, pri) + log(B / delta)) / s,
    E(exp(s * r), pri) <= B / delta,
    finite(KL(rho, pri), E(r, rho)),
)
claim(
    "dv-square",
    n * E(r, rho) ** 2 <= KL(rho, pri) + log(E(exp(n * r**2), pri)),
    ForAll(w, Abs(r) <= 1),
    finite(KL(rho, pri)),
)
claim(
    "gibbs-variational",
    -log(E(exp(-gamma * r), pri)) <= gamma * E(r, rho) + KL(rho, pri),
    ForAll(w, within(0, r, 1)),
    finite(KL(rho, pri)),
)
claim(
    "transport",
    E(X, nu) - E(X, mu) <= KL(nu, mu) / s + s * sigma**2 / 2,
    SubGaussian(X, mu, sigma),
    finite(KL(nu, mu), E(X, nu)),
)
claim(
    "kl-in-root", sqrt(log(1 / delta) / n) <= sqrt((KL(rho, pri) + log(1 / delta)) / n), delta < 1, finite(KL(rho, pri))
)
claim(
    "mean-root-kl", E(sqrt(2 * KL(alg, pri) / n), mu) <= sqrt(2 * E(KL(alg, pri), mu) / n), finite(E(KL(alg, pri), mu))
)
claim("density-mean", Eq(E(Density(nu, mu), mu), 1), AbsolutelyContinuous(nu, mu))
claim("bounded-density", Pr(X > t, nu) <= B * Pr(X > t, mu), AbsolutelyContinuous(nu, mu), always(Density(nu, mu) <= B))
claim("kl-below-log-ratio", KL(nu, mu) <= log(B), finite(KL(nu, mu)), always(Density(nu, mu) <= B))
claim(
    "chi-square-expanded",
    Eq(E((Density(nu, mu) - 1) ** 2, mu), E(Density(nu, mu) ** 2, mu) - 1),
    AbsolutelyContinuous(nu, mu),
    finite(E(Density(nu, mu) ** 2, mu)),
)
claim("kl-markov", Pr(KL(alg, pri) >= B / delta, mu) <= delta, E(KL(alg, pri), mu) <= B)
claim(
    "gibbs-inequality",
    over(q_(k) * log(q_(k) / b_(k)), N, k) >= 0,
    rounds(And(q_(k) > 0, b_(k) > 0), N, k),
    Eq(over(q_(k), N, k), 1),
    Eq(over(b_(k), N, k), 1),
)
claim("entropy-sign", -over(q_(k) * log(q_(k)), N, k) >= 0, rounds(And(q_(k) > 0, q_(k) <= 1), N, k))
claim(
    "hellinger-affinity",
    over(sqrt(q_(k) * b_(k)), N, k) <= 1,
    weights,
    rounds(b_(k) >= 0, N, k),
    Eq(over(b_(k), N, k), 1),
)

# Online learning and bandits
claim("regret-linear", Eq(over(m - a_(i)), T * m - over(a_(i))))
claim("potential", over(b_(i)) <= a_(1) - a_(T + 1) + T * eps, rounds(a_(i + 1) <= a_(i) - b_(i) + eps))
claim(
    "descent-regret",
    over(b_(i)) <= a_(1) ** 2 / (2 * s) + s * T * B**2 / 2,
    rounds(b_(i) <= (a_(i) ** 2 - a_(i + 1) ** 2) / (2 * s) + s * B**2 / 2),
)
claim("log-ratios", Eq(over(log(a_(i) / a_(i - 1))), log(a_(T)) - log(a_(0))), ForAll(i, a_(i) > 0))
claim("first-term", Eq(Sum(a_(i), (i, 0, T)), a_(0) + over(a_(i))))
claim("shifted-index", Eq(Sum(a_(i + 1), (i, 0, T - 1)), over(a_(i))))
claim("longer-sum", over(a_(i) ** 2) <= over(a_(i) ** 2, T + N))
claim("one-expert", -s * a_(1) <= log(over(exp(-s * a_(k)), N, k)))
claim("softmax-above", log(over(exp(s * a_(k)), N, k)) <= s * best(a_(k)) + log(N))
claim(
    "hedge-round",
    log(over(q_(k) * exp(-s * a_(k)), N, k))
    <= -s * over(q_(k) * a_(k), N, k) + s**2 * over(q_(k) * a_(k) ** 2, N, k) / 2,
    weights,
    rounds(a_(k) >= 0, N, k),
)
claim("importance-weights", Eq(over(q_(k) * (a_(k) / q_(k)), N, k), over(a_(k), N, k)), rounds(q_(k) > 0, N, k))
claim("pulls-root", over(sqrt(a_(k)), N, k) <= sqrt(N * T), rounds(a_(k) >= 0, N, k), Eq(over(a_(k), N, k), T))
claim("harmonic", over(1 / i) <= 1 + log(T))
claim("inverse-squares", over(1 / i**2) <= 2)
claim("step-sizes", over(B * s / sqrt(i) + eps) <= 2 * B * s * sqrt(T) + T * eps)
claim("discounted", Sum(gamma**i * a_(i), (i, 0, T)) <= 1 / (1 - gamma), gamma < 1, ForAll(i, within(0, a_(i), 1)))
claim("swap-sums", Eq(over(over(q_(k) * M(i, k), N, k)), over(q_(k) * over(M(i, k)), N, k)))
claim("best-in-hindsight", best(over(M(i, k))) <= over(best(M(i, k))))
claim("max-difference", Abs(best(a_(k)) - best(b_(k))) <= best(Abs(a_(k) - b_(k))))
claim("holder-one-infinity", Abs(over(a_(i) * b_(i))) <= Maximum(Abs(a_(i)), (i, 1, T)) * over(Abs(b_(i))))
claim("max-of-means", best(E(H(k, z), mu)) <= E(best(H(k, z)), mu), ForAll((k, z), within(0, H(k, z), 1)))
claim("expected-regret", E(over(m - H(i, z)), mu) <= T * eps, rounds(E(H(i, z), mu) >= m - eps))
claim(
    "regret-by-gaps",
    E(over(b_(k) * H(k, z), N, k), mu) <= B * over(b_(k), N, k),
    rounds(And(b_(k) >= 0, E(H(k, z), mu) <= B), N, k),
)

claim("false:variance-adds", Eq(Var(X + Y, mu), Var(X, mu) + Var(Y, mu)), finite(E(X**2, mu), E(Y**2, mu)))
claim("false:popoviciu-fifth", Var(X, mu) <= Rational(1, 5), always(within(0, X, 1)))
claim("false:min-of-means", Min(E(X, mu), E(Y, mu)) <= E(Min(X, Y), mu), finite(E(X, mu), E(Y, mu)))
claim("false:cube-jensen", E(X, mu) ** 3 <= E(X**3, mu), always(Abs(X) <= 1))
claim("false:bounded-factor", E(X * Y, mu) <= B * E(Y, mu), always(Abs(X) <= B), finite(E(Y, mu)))
claim(
    "false:one-confidence",
    Pr(X - Y <= 2 * eps, mu) >= 1 - delta,
    Pr(Abs(X - m) <= eps, mu) >= 1 - delta,
    Pr(Abs(Y - m) <= eps, mu) >= 1 - delta,
)
claim("false:no-union", Pr(best(H(k, z)) > eps, mu) <= delta, rounds(Pr(H(k, z) > eps, mu) <= delta, N, k))
claim("false:uncentred-hoeffding", E(exp(s * X), mu) <= exp(s**2 / 2), always(Abs(X) <= 1))
claim("false:half-exponent", E(exp(2 * X), mu) <= B**2, E(exp(X), mu) <= B)
claim("false:sample-variance-rate", Var(total / n, sample) <= Var(X, mu) / n**2, always(within(0, X, 1)))
claim("false:dv-without-divergence", E(r, rho) <= log(E(exp(r), pri)), ForAll(w, within(0, r, 1)), finite(KL(rho, pri)))
claim(
    "false:dv-reversed",
    KL(rho, pri) <= E(r, rho) - log(E(exp(r), pri)),
    ForAll(w, within(0, r, 1)),
    finite(KL(rho, pri)),
)
claim(
    "false:data-dependent-swap",
    Eq(E(loss, mu * alg), E(loss, mu * Marginal(w, mu * alg))),
    ForAll((w, z), within(0, loss, 1)),
)
claim("false:telescope-off-by-one", Eq(over(a_(i + 1) - a_(i)), a_(T) - a_(1)))
claim("false:longer-sum", over(a_(i)) <= over(a_(i), T + 1))
claim("false:softmax-without-log", log(over(exp(a_(k)), N, k)) <= best(a_(k)))
claim("false:inverse-squares", over(1 / i**2) <= Rational(5, 4))
claim("false:hindsight-reversed", over(best(M(i, k))) <= best(over(M(i, k))))
claim("false:max-difference", best(a_(k) - b_(k)) <= best(a_(k)) - best(b_(k)))
claim("false:roots-add", over(sqrt(a_(k)), N, k) <= sqrt(over(a_(k), N, k)), rounds(a_(k) >= 0, N, k))
