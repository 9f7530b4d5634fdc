"""100 steps that textbook proofs take without comment, and 20 false twins. None names a rule. Model-written."""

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


def inside(term, low=0, high=1):
    return And(Le(low, term), Le(term, high))


def finite(*terms):
    return [Defined(term) for term in terms]


def always(statement):
    return ForAll(z, statement)


weights = [rounds(q_(k) >= 0, N, k), Eq(over(q_(k), N, k), 1)]
d = Derivation("First set")


def true(label, claim, *given):
    d.step(label, claim, given=[part for item in given for part in (item if isinstance(item, list) else [item])])


def false(label, claim, *given):
    parts = [part for item in given for part in (item if isinstance(item, list) else [item])]
    d.step(f"false:{label}", claim, given=parts, expect="refuted")


# Moments
true("centred-mean", Eq(E(X - E(X, mu), mu), 0), finite(E(X, mu)))
true(
    "covariance",
    Eq(E((X - E(X, mu)) * (Y - E(Y, mu)), mu), E(X * Y, mu) - E(X, mu) * E(Y, mu)),
    finite(E(X**2, mu), E(Y**2, mu)),
)
true("variance-shift", Eq(Var(c * X + m, mu), c**2 * Var(X, mu)), finite(E(X**2, mu)))
true("variance-below-mean", Var(X, mu) <= E(X, mu) * (1 - E(X, mu)), always(inside(X)))
true("popoviciu", Var(X, mu) <= (hi - lo) ** 2 / 4, always(inside(X, lo, hi)))
true("variance-by-copy", Eq(E((X - X_(z2)) ** 2, mu * mu.of(z2)), 2 * Var(X, mu)), finite(E(X**2, mu)))
true("difference-of-means", Abs(E(X, mu) - E(Y, mu)) <= E(Abs(X - Y), mu), finite(E(X, mu), E(Y, mu)))
true("bounded-factor", Abs(E(X * Y, mu)) <= B * E(Abs(Y), mu), always(Abs(X) <= B), finite(E(Y, mu)))
true("positive-part", Max(E(X, mu), 0) <= E(Max(X, 0), mu), finite(E(X, mu)))
true("min-of-means", E(Min(X, Y), mu) <= Min(E(X, mu), E(Y, mu)), finite(E(X, mu), E(Y, mu)))
true("third-moment", E(Abs(X) ** 3, mu) <= B * E(X**2, mu), always(Abs(X) <= B))
true("young", E(X * Y, mu) <= s * E(X**2, mu) / 2 + E(Y**2, mu) / (2 * s), finite(E(X**2, mu), E(Y**2, mu)))
true("fourth-power", E(X, mu) ** 4 <= E(X**4, mu), finite(E(X**4, mu)))
true("x-log-x", E(X, mu) * log(E(X, mu)) <= E(X * log(X), mu), always(X > 0), finite(E(X, mu), E(X * log(X), mu)))
true("second-moment-method", E(X * Indicator(X > t), mu) ** 2 <= E(X**2, mu) * Pr(X > t, mu), finite(E(X**2, mu)))
true("truncation", E(X, mu) <= t + E(X * Indicator(X > t), mu), finite(E(X, mu)))
true("truncated-tail", E(Abs(X) * Indicator(Abs(X) > t), mu) <= E(X**2, mu) / t, finite(E(X**2, mu)))
true(
    "covariance-bound",
    Abs(E((X - E(X, mu)) * (Y - E(Y, mu)), mu)) <= sqrt(Var(X, mu) * Var(Y, mu)),
    finite(E(X**2, mu), E(Y**2, mu)),
)

# Events and tails
true("complement", Eq(Pr(X > t, mu), 1 - Pr(X <= t, mu)))
true("inclusion-exclusion", Eq(Pr(Or(X > 0, Y > 0), mu), Pr(X > 0, mu) + Pr(Y > 0, mu) - Pr(And(X > 0, Y > 0), mu)))
true("halves", Pr(Abs(X + Y) > eps, mu) <= Pr(Abs(X) > eps / 2, mu) + Pr(Abs(Y) > eps / 2, mu))
true("dominated-tail", Pr(X >= t, mu) <= delta, always(X <= Y + s), Pr(Y >= t - s, mu) <= delta)
true("fourth-moment-tail", Pr(Abs(X) >= t, mu) <= B / t**4, E(X**4, mu) <= B)
true("reverse-markov", Pr(X > 1 - t, mu) >= (E(X, mu) - (1 - t)) / t, always(inside(X)), t < 1)
true("cantelli-step", Pr(X >= t, mu) <= (E(X**2, mu) + s**2) / (t + s) ** 2, Eq(E(X, mu), 0), finite(E(X**2, mu)))
true(
    "chernoff-with-bound",
    Pr(X >= t, mu) <= exp(s**2 * sigma**2 / 2 - s * t),
    E(exp(s * X), mu) <= exp(s**2 * sigma**2 / 2),
)
true("three-events", Pr(X + Y + V <= 3 * eps, mu) >= 1 - delta, [Pr(G > eps, mu) <= delta / 3 for G in (X, Y, V)])
true(
    "two-confidences",
    Pr(X - Y <= 2 * eps, mu) >= 1 - 2 * delta,
    Pr(Abs(X - m) <= eps, mu) >= 1 - delta,
    Pr(Abs(Y - m) <= eps, mu) >= 1 - delta,
)
true("finite-class", Pr(best(Abs(H(k, z))) > eps, mu) <= N * delta, rounds(Pr(Abs(H(k, z)) > eps, mu) <= delta, N, k))
true("sum-exceeds", Pr(over(H(i, z)) > T * t, mu) <= over(Pr(H(i, z) > t, mu)))
true("mean-from-tail", E(X, mu) <= eps + B * delta, always(inside(X, 0, B)), Pr(X > eps, mu) <= delta)
true("chebyshev-confidence", Pr(Abs(X - E(X, mu)) < sigma / sqrt(delta), mu) >= 1 - delta, Var(X, mu) <= sigma**2)
true("first-moment-method", Pr(over(Indicator(H(i, z) > 0)) >= 1, mu) <= T * eps, rounds(Pr(H(i, z) > 0, mu) <= eps))

# Moment generating functions
true("mgf-at-least-one", E(exp(s * X), mu) >= 1, Eq(E(X, mu), 0), finite(E(exp(s * X), mu)))
true("mgf-centring", Eq(log(E(exp(s * (X - m)), mu)), log(E(exp(s * X), mu)) - s * m), finite(E(exp(s * X), mu)))
true("mgf-chord", E(exp(X), mu) <= 1 + (exp(1) - 1) * E(X, mu), always(inside(X)))
true("mgf-quadratic", E(exp(X), mu) <= exp(E(X, mu) + E(X**2, mu)), always(Abs(X) <= 1))
true("mgf-absolute", E(exp(s * Abs(X)), mu) <= 2 * B, E(exp(s * X), mu) <= B, E(exp(-s * X), mu) <= B)
true("hoeffding-symmetric", E(exp(s * X), mu) <= exp(s**2 * B**2 / 2), always(Abs(X) <= B), Eq(E(X, mu), 0))
true("subgaussian-at-negative", E(exp(-s * (X - E(X, mu))), mu) <= exp(s**2 * sigma**2 / 2), SubGaussian(X, mu, sigma))
true(
    "subgaussian-two-sided",
    Pr(Abs(X - E(X, mu)) >= t, mu) <= 2 * exp(-(t**2) / (2 * sigma**2)),
    SubGaussian(X, mu, sigma),
)
true("subgaussian-larger", SubGaussian(-X, mu, sigma + s), SubGaussian(X, mu, sigma))
true("bounded-is-subgaussian", SubGaussian(X, mu, B), always(Abs(X) <= B))
sign = Reals.point("e")
coin = TwoPoint(sign, Rational(1, 2), 1, -1)
true("rademacher-mgf", E(exp(c * sign), coin) <= exp(c**2 / 2))
true("bernoulli-mgf", E(exp(s * sign), Bernoulli(sign, t)) <= exp(t * (exp(s) - 1)), t <= 1)
true("half-exponent", E(exp(X / 2), mu) <= sqrt(B), E(exp(X), mu) <= B)

# Samples
true("unbiased", Eq(E(total / n, sample), E(X, mu)), finite(E(X, mu)))
true("one-coordinate", Eq(Pr(X_(Z[1]) > t, sample), Pr(X > t, mu)))
true("sample-chebyshev", Pr(Abs(total / n - E(X, mu)) >= eps, sample) <= Var(X, mu) / (n * eps**2), finite(E(X**2, mu)))
true("sample-mse", E((total / n - E(X, mu)) ** 2, sample) <= 1 / (4 * n), always(inside(X)))
true(
    "sample-two-sided",
    Pr(Abs(total / n - E(X, mu)) > eps, sample) <= 2 * exp(-n * eps**2 / (2 * B**2)),
    always(Abs(X) <= B),
)
true(
    "sample-confidence",
    Pr(E(X, mu) <= total / n + sqrt(log(1 / delta) / (2 * n)), sample) >= 1 - delta,
    always(inside(X)),
    delta < 1,
)
true("sample-mgf", E(exp(s * total), sample) <= exp(n * c), E(exp(s * X), mu) <= exp(c))
true("sample-subgaussian", SubGaussian(total / n, sample, sigma / sqrt(n)), SubGaussian(X, mu, sigma))
true("sample-maximum", Pr(Maximum(X_(Z[i]), (i, 1, n)) > t, sample) <= n * Pr(X > t, mu))
true("sample-absolute", E(Abs(total), sample) <= n * E(Abs(X), mu), finite(E(X, mu)))

# Kernels, PAC-Bayes and information
true("fubini", Eq(E(E(loss, mu), rho), E(E(loss, rho), mu)), ForAll((w, z), inside(loss)))
true(
    "pull-out-known",
    Eq(E(X * loss, mu * alg), E(X * E(loss, alg), mu)),
    ForAll((w, z), inside(loss)),
    always(inside(X)),
)
true("conditional-probability", Pr(loss > t, mu * alg) <= delta, always(Pr(loss > t, alg) <= delta))
true("marginal-mean", Eq(E(r, Marginal(w, mu * alg)), E(r, mu * alg)), ForAll(w, inside(r)))
true("posterior-jensen", E(exp(s * E(loss, alg)), mu) <= E(exp(s * loss), mu * alg), ForAll((w, z), inside(loss)))
true("prior-swap", E(E(exp(loss), pri), mu) <= B, ForAll(w, E(exp(loss), mu) <= B))
true("gibbs-risk-gap", Abs(E(r, rho)) <= sqrt(E(r**2, rho)), ForAll(w, Abs(r) <= 1))
true(
    "dv-with-bound",
    E(r, rho) <= (KL(rho, pri) + log(B / delta)) / s,
    E(exp(s * r), pri) <= B / delta,
    finite(KL(rho, pri), E(r, rho)),
)
true(
    "dv-square",
    n * E(r, rho) ** 2 <= KL(rho, pri) + log(E(exp(n * r**2), pri)),
    ForAll(w, Abs(r) <= 1),
    finite(KL(rho, pri)),
)
true(
    "gibbs-variational",
    -log(E(exp(-gamma * r), pri)) <= gamma * E(r, rho) + KL(rho, pri),
    ForAll(w, inside(r)),
    finite(KL(rho, pri)),
)
true(
    "transport",
    E(X, nu) - E(X, mu) <= KL(nu, mu) / s + s * sigma**2 / 2,
    SubGaussian(X, mu, sigma),
    finite(KL(nu, mu), E(X, nu)),
)
true(
    "kl-in-root", sqrt(log(1 / delta) / n) <= sqrt((KL(rho, pri) + log(1 / delta)) / n), delta < 1, finite(KL(rho, pri))
)
true(
    "mean-root-kl", E(sqrt(2 * KL(alg, pri) / n), mu) <= sqrt(2 * E(KL(alg, pri), mu) / n), finite(E(KL(alg, pri), mu))
)
true("density-mean", Eq(E(Density(nu, mu), mu), 1), AbsolutelyContinuous(nu, mu))
true("bounded-density", Pr(X > t, nu) <= B * Pr(X > t, mu), AbsolutelyContinuous(nu, mu), always(Density(nu, mu) <= B))
true("kl-below-log-ratio", KL(nu, mu) <= log(B), finite(KL(nu, mu)), always(Density(nu, mu) <= B))
true(
    "chi-square-expanded",
    Eq(E((Density(nu, mu) - 1) ** 2, mu), E(Density(nu, mu) ** 2, mu) - 1),
    AbsolutelyContinuous(nu, mu),
    finite(E(Density(nu, mu) ** 2, mu)),
)
true("kl-markov", Pr(KL(alg, pri) >= B / delta, mu) <= delta, E(KL(alg, pri), mu) <= B)
true(
    "gibbs-inequality",
    over(q_(k) * log(q_(k) / b_(k)), N, k) >= 0,
    rounds(And(q_(k) > 0, b_(k) > 0), N, k),
    Eq(over(q_(k), N, k), 1),
    Eq(over(b_(k), N, k), 1),
)
true("entropy-sign", -over(q_(k) * log(q_(k)), N, k) >= 0, rounds(And(q_(k) > 0, q_(k) <= 1), N, k))
true(
    "hellinger-affinity",
    over(sqrt(q_(k) * b_(k)), N, k) <= 1,
    weights,
    rounds(b_(k) >= 0, N, k),
    Eq(over(b_(k), N, k), 1),
)

# Online learning and bandits
true("regret-linear", Eq(over(m - a_(i)), T * m - over(a_(i))))
true("potential", over(b_(i)) <= a_(1) - a_(T + 1) + T * eps, rounds(a_(i + 1) <= a_(i) - b_(i) + eps))
true(
    "descent-regret",
    over(b_(i)) <= a_(1) ** 2 / (2 * s) + s * T * B**2 / 2,
    rounds(b_(i) <= (a_(i) ** 2 - a_(i + 1) ** 2) / (2 * s) + s * B**2 / 2),
)
true("log-ratios", Eq(over(log(a_(i) / a_(i - 1))), log(a_(T)) - log(a_(0))), ForAll(i, a_(i) > 0))
true("first-term", Eq(Sum(a_(i), (i, 0, T)), a_(0) + over(a_(i))))
true("shifted-index", Eq(Sum(a_(i + 1), (i, 0, T - 1)), over(a_(i))))
true("longer-sum", over(a_(i) ** 2) <= over(a_(i) ** 2, T + N))
true("one-expert", -s * a_(1) <= log(over(exp(-s * a_(k)), N, k)))
true("softmax-above", log(over(exp(s * a_(k)), N, k)) <= s * best(a_(k)) + log(N))
true(
    "hedge-round",
    log(over(q_(k) * exp(-s * a_(k)), N, k))
    <= -s * over(q_(k) * a_(k), N, k) + s**2 * over(q_(k) * a_(k) ** 2, N, k) / 2,
    weights,
    rounds(a_(k) >= 0, N, k),
)
true("importance-weights", Eq(over(q_(k) * (a_(k) / q_(k)), N, k), over(a_(k), N, k)), rounds(q_(k) > 0, N, k))
true("pulls-root", over(sqrt(a_(k)), N, k) <= sqrt(N * T), rounds(a_(k) >= 0, N, k), Eq(over(a_(k), N, k), T))
true("harmonic", over(1 / i) <= 1 + log(T))
true("inverse-squares", over(1 / i**2) <= 2)
true("step-sizes", over(B * s / sqrt(i) + eps) <= 2 * B * s * sqrt(T) + T * eps)
true("discounted", Sum(gamma**i * a_(i), (i, 0, T)) <= 1 / (1 - gamma), gamma < 1, ForAll(i, inside(a_(i))))
true("swap-sums", Eq(over(over(q_(k) * M(i, k), N, k)), over(q_(k) * over(M(i, k)), N, k)))
true("best-in-hindsight", best(over(M(i, k))) <= over(best(M(i, k))))
true("max-difference", Abs(best(a_(k)) - best(b_(k))) <= best(Abs(a_(k) - b_(k))))
true("holder-one-infinity", Abs(over(a_(i) * b_(i))) <= Maximum(Abs(a_(i)), (i, 1, T)) * over(Abs(b_(i))))
true("max-of-means", best(E(H(k, z), mu)) <= E(best(H(k, z)), mu), ForAll((k, z), inside(H(k, z))))
true("expected-regret", E(over(m - H(i, z)), mu) <= T * eps, rounds(E(H(i, z), mu) >= m - eps))
true(
    "regret-by-gaps",
    E(over(b_(k) * H(k, z), N, k), mu) <= B * over(b_(k), N, k),
    rounds(And(b_(k) >= 0, E(H(k, z), mu) <= B), N, k),
)

false("variance-adds", Eq(Var(X + Y, mu), Var(X, mu) + Var(Y, mu)), finite(E(X**2, mu), E(Y**2, mu)))
false("popoviciu-fifth", Var(X, mu) <= Rational(1, 5), always(inside(X)))
false("min-of-means", Min(E(X, mu), E(Y, mu)) <= E(Min(X, Y), mu), finite(E(X, mu), E(Y, mu)))
false("cube-jensen", E(X, mu) ** 3 <= E(X**3, mu), always(Abs(X) <= 1))
false("bounded-factor", E(X * Y, mu) <= B * E(Y, mu), always(Abs(X) <= B), finite(E(Y, mu)))
false(
    "one-confidence",
    Pr(X - Y <= 2 * eps, mu) >= 1 - delta,
    Pr(Abs(X - m) <= eps, mu) >= 1 - delta,
    Pr(Abs(Y - m) <= eps, mu) >= 1 - delta,
)
false("no-union", Pr(best(H(k, z)) > eps, mu) <= delta, rounds(Pr(H(k, z) > eps, mu) <= delta, N, k))
false("uncentred-hoeffding", E(exp(s * X), mu) <= exp(s**2 / 2), always(Abs(X) <= 1))
false("half-exponent", E(exp(2 * X), mu) <= B**2, E(exp(X), mu) <= B)
false("sample-variance-rate", Var(total / n, sample) <= Var(X, mu) / n**2, always(inside(X)))
false("dv-without-divergence", E(r, rho) <= log(E(exp(r), pri)), ForAll(w, inside(r)), finite(KL(rho, pri)))
false("dv-reversed", KL(rho, pri) <= E(r, rho) - log(E(exp(r), pri)), ForAll(w, inside(r)), finite(KL(rho, pri)))
false("data-dependent-swap", Eq(E(loss, mu * alg), E(loss, mu * Marginal(w, mu * alg))), ForAll((w, z), inside(loss)))
false("telescope-off-by-one", Eq(over(a_(i + 1) - a_(i)), a_(T) - a_(1)))
false("longer-sum", over(a_(i)) <= over(a_(i), T + 1))
false("softmax-without-log", log(over(exp(a_(k)), N, k)) <= best(a_(k)))
false("inverse-squares", over(1 / i**2) <= Rational(5, 4))
false("hindsight-reversed", over(best(M(i, k))) <= best(over(M(i, k))))
false("max-difference", best(a_(k) - b_(k)) <= best(a_(k)) - best(b_(k)))
false("roots-add", over(sqrt(a_(k)), N, k) <= sqrt(over(a_(k), N, k)), rounds(a_(k) >= 0, N, k))
