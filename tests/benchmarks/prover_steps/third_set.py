"""60 steps of textbook proofs, twelve from each of five subjects, and 10 false twins. Model-written."""

from preamble import *

claim = claims_in(Derivation("Third set"))

# Concentration
claim("cantelli-shift", Pr(X >= t, P) <= (v + B**2) / (t + B) ** 2, centred, E(X**2, P) <= v)
claim("median-near-mean", Pr(Abs(X - E(X, P)) > 2 * sigma, P) <= Rational(1, 4), Var(X, P) <= sigma**2)
claim("positive-part", Eq(E(Abs(X), P), 2 * E(Max(X, 0), P)), centred)
claim("truncation-bias", E(X, P) - E(Min(X, B), P) <= E(X**2, P) / B, ForAll(z, X >= 0), finite(E(X**2, P)))
claim("third-moment", E(Abs(X) ** 3, P) <= B * v, ForAll(z, Abs(X) <= B), E(X**2, P) <= v)
claim("bernoulli-mgf", Eq(E(exp(lam * Indicator(X > 0)), P), 1 + Pr(X > 0, P) * (exp(lam) - 1)))
claim(
    "symmetrised-mgf",
    E(exp(lam * (X - E(X, P))), P) <= E(exp(lam * (X - X_(z2))), P * P.of(z2)),
    unit,
)
claim(
    "optimised-chernoff",
    Pr(X >= t, P) <= exp(-(t**2) / (2 * v)),
    ForAll(lam, E(exp(lam * X), P) <= exp(lam**2 * v / 2)),
)
claim("deviations-add", sqrt(Var(X + Y, P)) <= sqrt(Var(X, P)) + sqrt(Var(Y, P)), finite(E(X**2, P), E(Y**2, P)))
claim("clipping-lowers-variance", Var(Max(X, 0), P) <= Var(X, P), finite(E(X**2, P)))
claim("sum-tail", Pr(S(X_(Z[i])) >= n * E(X, P) + t, sample) <= exp(-2 * t**2 / n), unit)
claim("interpolated-moment", E(X**2, P) ** 2 <= E(Abs(X), P) * E(Abs(X) ** 3, P), finite(E(Abs(X) ** 3, P)))

# Information theory
claim("discrete-gibbs", S(p(i) * log(p(i) / q(i))) >= 0, simplex, other)
claim("cross-entropy", S(-p(i) * log(p(i))) <= S(-p(i) * log(q(i))), simplex, other)
claim("kl-to-uniform", Eq(S(p(i) * log(n * p(i))), log(n) + S(p(i) * log(p(i)))), simplex)
claim("entropy-sign", -S(p(i) * log(p(i))) >= 0, simplex)
claim("collision-entropy", -log(S(p(i) ** 2)) <= -S(p(i) * log(p(i))), simplex)
claim("collision-floor", S(p(i) ** 2) >= 1 / n, simplex)
claim("overlap", Eq(S(Min(p(i), q(i))), 1 - S(Abs(p(i) - q(i))) / 2), simplex, other)
claim("hellinger-below-variation", S((sqrt(p(i)) - sqrt(q(i))) ** 2) <= S(Abs(p(i) - q(i))), simplex, other)
claim("variation-by-chi-square", S(Abs(p(i) - q(i))) <= sqrt(S((p(i) - q(i)) ** 2 / q(i))), simplex, other)
claim("kraft-length", S(p(i) * a(i)) >= -S(p(i) * log(p(i))), simplex, S(exp(-a(i))) <= 1)
claim("likelihood-ratio-tail", Pr(log(ratio) <= -t, Q) <= exp(-t), AbsolutelyContinuous(Q, P))
claim("event-by-ratio", Pr(X > 0, Q) - Pr(X > 0, P) <= E(Max(ratio - 1, 0), P), AbsolutelyContinuous(Q, P))

# Bandits
claim(
    "regret-decomposition",
    E(S(gap(i) * pulls(i, z), K), P) <= S(gap(i) * a(i), K),
    each(And(gap(i) >= 0, E(pulls(i, z), P) <= a(i)), K),
)
claim("good-event-pulls", E(X, P) <= B + n * delta, ForAll(z, within(0, X, n)), Pr(X > B, P) <= delta)
claim(
    "root-of-pulls",
    S(sqrt(a(i)), K) <= sqrt(K * n),
    each(a(i) >= 0, K),
    Eq(S(a(i), K), n),
)
claim(
    "small-gaps",
    S(Indicator(gap(i) < eps) * gap(i) * a(i), K) <= n * eps,
    each(a(i) >= 0, K),
    S(a(i), K) <= n,
)
claim(
    "importance-weighted-mean",
    Eq(S(p(i) * Indicator(Eq(i, star)) * a(i) / p(i)), a(star)),
    simplex,
    within(1, star, n),
)
claim("importance-weighted-variance", S(p(i) * a(i) ** 2 / p(i)) <= n, simplex, each(within(0, a(i), 1)))
claim("mixing-with-uniform", Eq(S((1 - gamma) * p(i) + gamma / n), 1), simplex)
claim(
    "optimism",
    Pr(And(X + eps >= mu, Y - eps <= theta), P) <= delta + gamma,
    Pr(X >= mu - eps, P) <= delta,
    Pr(Y > 0, P) <= gamma,
)
claim(
    "failures-over-time",
    S(Pr(arm(i, z) > t, P)) <= 2 * delta,
    each(Pr(arm(i, z) > t, P) <= delta / i**2),
)
claim("least-pulled-arm", -Maximum(-a(i), (i, 1, K)) <= n / K, Eq(S(a(i), K), n))
claim(
    "explore-then-commit",
    Pr(X - Y >= t, P) <= exp(-(t**2) / (8 * sigma**2)),
    SubGaussian(X, P, sigma),
    SubGaussian(Y, P, sigma),
    E(X, P) <= E(Y, P),
)
claim("peeling-sum", S(exp(-i * eps)) <= 1 / eps)

# Online learning
claim(
    "potential-step",
    log(S(p(i) * exp(-eta * a(i)))) <= -eta * S(p(i) * a(i)) + eta**2 * S(p(i) * a(i) ** 2),
    simplex,
    each(a(i) >= 0),
)
claim("weights-sum-to-one", Eq(S(exp(-eta * a(i)) / S(exp(-eta * a(j)), index=j)), 1))
claim("best-expert", -eta * a(star) - log(n) <= log(S(exp(-eta * a(i))) / n), within(1, star, n))
claim(
    "gradient-descent-sum",
    S(a(i)) <= B**2 / (2 * eta) + eta * n * v / 2,
    each(2 * eta * a(i) <= (w(i) - theta) ** 2 - (w(i + 1) - theta) ** 2 + eta**2 * v),
    Abs(w(1) - theta) <= B,
)
claim(
    "strongly-convex-rates", S(b(i) ** 2 / (2 * gamma * i)) <= B**2 * (1 + log(n)) / (2 * gamma), each(Abs(b(i)) <= B)
)
claim("adagrad-sum", S(a(i) / sqrt(S(a(j), i, j))) <= 2 * sqrt(S(a(i))), each(a(i) > 0))
claim("self-confident", X_(z) <= 2 * B + v**2, X_(z) >= 0, X_(z) <= B + v * sqrt(X_(z)))
claim(
    "rounds-and-experts",
    S(S(p(j) * cell(i, j), K, j)) <= n,
    each(p(j) >= 0, K, j),
    Eq(S(p(j), K, j), 1),
    ForAll((i, j), cell(i, j) <= 1),
)
claim("triangular-swap", Eq(S(S(a(j), i, j)), S((n - j + 1) * a(j), index=j)))
claim("doubling-trick", S(sqrt(2) ** i) <= sqrt(2) ** (n + 1) / (sqrt(2) - 1))
claim(
    "contraction-with-noise",
    a(n) <= (1 - gamma) ** n * a(0) + eps / gamma,
    gamma < 1,
    ForAll(i, Implies(i >= 0, a(i + 1) <= (1 - gamma) * a(i) + eps)),
)
claim("path-length", Abs(w(n + 1) - w(1)) <= S(Abs(w(i + 1) - w(i))))

# Learning theory
claim("realisable-case", Pr(each(X_(Z[i]) <= 0), sample) <= exp(-n * eps), Pr(X > 0, P) >= eps)
claim(
    "erm-excess",
    E(a(star) - a(1), P) <= 2 * Maximum(Abs(a(i) - b(i)), (i, 1, K)),
    within(1, star, K),
    b(star) <= b(1),
)
claim(
    "mean-of-minimum",
    E(-Maximum(-arm(i, z), (i, 1, K)), P) <= E(arm(star, z), P),
    within(1, star, K),
    ForAll((i, z), within(0, arm(i, z), 1)),
)
claim("reverse-markov", Pr(X > eps, P) >= (E(X, P) - eps) / (1 - eps), unit, eps < 1)
claim("ramp-below-margin", E(Min(1, Max(0, 1 - X / gamma)), P) <= Pr(X < gamma, P))
claim(
    "majority-vote", Pr(E(loss, rho) >= Rational(1, 2), P) <= 2 * E(E(loss, P), rho), ForAll((h, z), within(0, loss, 1))
)
claim(
    "ensemble-ambiguity",
    E((E(loss, rho) - Y) ** 2, P) <= E(E((loss - Y) ** 2, P), rho),
    ForAll((h, z), within(0, loss, 1)),
    ForAll(z, within(0, Y, 1)),
)
claim(
    "excess-square-loss",
    Eq(E((loss - X) ** 2, P * kernel) - E(Var(loss, kernel), P), E((E(loss, kernel) - X) ** 2, P)),
    unit,
    ForAll((h, z), within(0, loss, 1)),
)
claim("occam-weights", S(Pr(arm(i, z) > a(i), P)) <= delta, each(Pr(arm(i, z) > a(i), P) <= delta * p(i)), S(p(i)) <= 1)
claim(
    "massart-step",
    E(Maximum(arm(i, z), (i, 1, K)), P) <= log(K) / lam + lam * v / 2,
    each(E(exp(lam * arm(i, z)), P) <= exp(lam**2 * v / 2), K),
    each(Defined(E(arm(i, z), P)), K),
)
claim(
    "one-point-changed",
    Abs(S(a(i)) / n - S(b(i)) / n) <= 1 / n,
    each(Implies(Ne(i, star), Eq(a(i), b(i)))),
    within(1, star, n),
    Abs(a(star) - b(star)) <= 1,
)
claim("empirical-second-moment", E(mean**2, sample) <= E(X, P) ** 2 + 1 / (4 * n), unit)

claim("false:cantelli-uncentred", Pr(X >= t, P) <= (v + B**2) / (t + B) ** 2, E(X**2, P) <= v)
claim(
    "false:variances-subtract", sqrt(Var(X - Y, P)) <= sqrt(Var(X, P)) - sqrt(Var(Y, P)), finite(E(X**2, P), E(Y**2, P))
)
claim("false:gibbs-unnormalised", S(p(i) * log(p(i) / q(i))) >= 0, simplex, each(q(i) > 0))
claim("false:collision-ceiling", S(p(i) ** 2) <= 1 / n, simplex)
claim("false:root-of-pulls", S(sqrt(a(i)), K) <= sqrt(n), each(a(i) >= 0, K), Eq(S(a(i), K), n))
claim("false:failures-once", S(Pr(arm(i, z) > t, P)) <= delta, each(Pr(arm(i, z) > t, P) <= delta / i**2))
claim("false:adagrad-sum", S(a(i) / sqrt(S(a(j), i, j))) <= sqrt(S(a(i))), each(a(i) > 0))
claim("false:triangular-swap", Eq(S(S(a(j), i, j)), S((n - j) * a(j), index=j)))
claim(
    "false:majority-vote",
    Pr(E(loss, rho) >= Rational(1, 2), P) <= E(E(loss, P), rho),
    ForAll((h, z), within(0, loss, 1)),
)
claim("false:realisable-case", Pr(each(X_(Z[i]) <= 0), sample) <= exp(-n * eps), Pr(X > 0, P) <= eps)
