"""60 steps, twenty each from generalization, bandits and information theory, and 12 false twins. Model-written."""

from preamble import *

claim = claims_in(Derivation("Fifth set"))
prior, risk, gen = Distribution("pi", h), declare("R", H)(h), declare("gen", H, Omega)(h, z)
bounded_loss, bounded_risk = ForAll((h, z), within(0, loss, 1)), ForAll(h, within(0, risk, 1))
moved = AbsolutelyContinuous(Q, P)

# Generalization bounds
claim("gap-in-range", Abs(E(loss, P * kernel) - E(loss, P * rho)) <= 1, bounded_loss)
claim("squared-gap-inside", E(gen, P * kernel) ** 2 <= E(E(gen, kernel) ** 2, P), finite(E(gen**2, P * kernel)))
claim(
    "root-of-information",
    E(sqrt(2 * sigma**2 * KL(kernel, prior) / n), P) <= sqrt(2 * sigma**2 * E(KL(kernel, prior), P) / n),
    finite(E(KL(kernel, prior), P)),
)
claim(
    "dv-with-moment",
    E(risk, rho) <= (KL(rho, prior) + log(B / delta)) / lam,
    bounded_risk,
    finite(KL(rho, prior)),
    E(exp(lam * risk), prior) <= B / delta,
)
claim(
    "prior-moment-fixed",
    E(E(exp(lam * gen), prior), P) <= exp(lam**2 / (8 * n)),
    ForAll(h, E(exp(lam * gen), P) <= exp(lam**2 / (8 * n))),
)
claim("moment-to-confidence", Pr(E(exp(gen), prior) <= B / delta, P) >= 1 - delta, E(exp(gen), P * prior) <= B)
claim("variance-below-risk", Var(X, P) <= E(X, P) * (1 - E(X, P)), unit)
claim("linear-moment", E(exp(-lam * X), P) <= 1 - (1 - exp(-lam)) * E(X, P), unit)
claim(
    "bernstein-condition",
    E((X - Y) ** 2, P) <= 2 * B * (E(X, P) + E(Y, P)),
    ForAll(z, And(within(0, X, B), within(0, Y, B))),
)
claim(
    "erm-two-deviations",
    a(j) - a(star) <= 2 * Maximum(Abs(a(i) - b(i)), (i, 1, K)),
    within(1, j, K),
    within(1, star, K),
    b(j) <= b(star),
)
claim(
    "class-of-tails",
    Pr(Maximum(Abs(arm(i, z)), (i, 1, K)) > eps, P) <= 2 * K * exp(-2 * n * eps**2),
    each(Pr(Abs(arm(i, z)) > eps, P) <= 2 * exp(-2 * n * eps**2), K),
)
claim("hoeffding-radius", Pr(E(X, P) - mean > sqrt(log(1 / delta) / (2 * n)), sample) <= delta, unit, delta < 1)
claim("margin-above-error", Pr(X <= 0, P) <= E(Min(1, Max(0, 1 - X / gamma)), P))
claim("hinge-above-error", Pr(X * Y <= 0, P) <= E(Max(0, 1 - X * Y), P), finite(E(X**2, P), E(Y**2, P)))
claim("bad-event-split", E(X, P) <= eps + B * delta, ForAll(z, X <= B), finite(E(X, P)), Pr(X > eps, P) <= delta)
claim(
    "stability-average",
    Abs(S(E(arm(i, z) - pulls(i, z), P)) / n) <= gamma,
    each(ForAll(z, Abs(arm(i, z) - pulls(i, z)) <= gamma)),
)
claim("mean-squared-error", E((mean - E(X, P)) ** 2, sample) <= 1 / (4 * n), unit)
claim("individual-roots", S(sqrt(2 * sigma**2 * a(i))) / n <= sqrt(2 * sigma**2 * B / n), each(a(i) >= 0), S(a(i)) <= B)
claim("truncation-bias", E(X, P) - E(Min(X, B), P) <= E(X**2, P) / B, ForAll(z, X >= 0), finite(E(X**2, P)))
claim("vote-by-second-moment", Pr(E(loss, rho) >= Rational(1, 2), P) <= 4 * E(E(loss, rho) ** 2, P), bounded_loss)

# Bandits and online learning
claim(
    "regret-below-largest-gap",
    S(gap(i) * E(pulls(i, z), P), K) <= n * Maximum(gap(i), (i, 1, K)),
    ForAll((i, z), within(0, pulls(i, z), n)),
    ForAll(z, Eq(S(pulls(i, z), K), n)),
)
claim("roots-of-pulls", S(sqrt(a(i)), K) <= sqrt(K * n), each(a(i) >= 0, K), Eq(S(a(i), K), n))
claim(
    "small-and-large-gaps",
    S(gap(i) * a(i), K) <= n * eps + S(gap(i) * a(i) * Indicator(gap(i) > eps), K),
    each(a(i) >= 0, K),
    S(a(i), K) <= n,
)
claim(
    "pulls-on-good-event",
    E(X, P) <= t + n * Pr(Y > 0, P),
    ForAll(z, within(0, X, n)),
    ForAll(z, Implies(Y <= 0, X <= t)),
)
claim("failures-summable", S(Pr(arm(i, z) > 0, P)) <= 4, each(Pr(arm(i, z) > 0, P) <= 2 / i**2))
claim("fourth-powers", S(2 * i / i**4) <= 3)
claim("widths-add-up", S(sqrt(2 * log(n) / i)) <= 2 * sqrt(2 * n * log(n)))
claim("exponentials-add-up", S(exp(-i * eps**2 / 2)) <= 2 / eps**2)
claim(
    "estimate-second-moment",
    S(p(i) * p(i) * (a(i) / p(i)) ** 2, K) <= K,
    each(p(i) > 0, K),
    each(within(0, a(i), 1), K),
)
claim(
    "log-potential",
    log(S(p(i) * exp(-eta * a(i)))) <= -eta * S(p(i) * a(i)) + eta**2 / 2 * S(p(i) * a(i) ** 2),
    simplex,
    each(a(i) >= 0),
)
claim("potential-below-best", -eta * a(star) - log(K) <= log(S(exp(-eta * a(i)), K) / K), within(1, star, K))
claim("log-ratios-telescope", Eq(S(log(w(i + 1) / w(i))), log(w(n + 1) / w(1))), ForAll(i, w(i) > 0))
claim(
    "mixed-exploration",
    S(((1 - gamma) * p(i) + gamma / n) * a(i)) <= S(p(i) * a(i)) + gamma,
    simplex,
    each(within(0, a(i), 1)),
)
claim("elliptic-potential", S(Min(1, a(i))) <= 2 * S(log(1 + a(i))), each(a(i) >= 0))
claim("regret-by-squares", S(a(i)) <= 2 * sqrt(n * B * S(w(i) ** 2)), each(within(0, a(i), 2 * sqrt(B) * w(i))))
claim("information-ratio", S(a(i)) <= sqrt(gamma * n * S(b(i))), each(a(i) ** 2 <= gamma * b(i)))
claim("doubling-epochs", Sum(sqrt(2**i), (i, 0, n)) <= sqrt(2 ** (n + 1)) / (sqrt(2) - 1))
claim(
    "wrong-arm",
    Pr(X >= Y, P) <= exp(-(eps**2) / (4 * sigma**2)),
    SubGaussian(X - Y, P, sqrt(2) * sigma),
    Eq(E(Y, P) - E(X, P), eps),
    finite(E(X, P), E(Y, P)),
)
claim("one-of-three", Pr(X + eps >= Y, P) <= Pr(X >= mu + eps, P) + Pr(Y <= theta - eps, P), theta - mu >= 3 * eps)
claim("least-pulled", Minimum(a(i), (i, 1, K)) <= n / K, Eq(S(a(i), K), n))

# Information theory
claim("cross-entropy-above", -S(p(i) * log(p(i))) <= -S(p(i) * log(q(i))), simplex, other)
claim("kraft-length", S(p(i) * log(1 / p(i))) <= S(p(i) * a(i)), simplex, S(exp(-a(i))) <= 1)
claim("collision-entropy", -log(S(p(i) ** 2)) <= S(p(i) * log(1 / p(i))), simplex)
claim("min-entropy", -log(Maximum(p(i), (i, 1, n))) <= -log(S(p(i) ** 2)), simplex)
claim("collision-above-uniform", S(p(i) ** 2) >= 1 / n, simplex)
claim("discrete-chi-square", Eq(S((p(i) - q(i)) ** 2 / q(i)), S(p(i) ** 2 / q(i)) - 1), simplex, other)
claim("l1-by-chi-square", S(Abs(p(i) - q(i))) <= sqrt(S((p(i) - q(i)) ** 2 / q(i))), simplex, other)
claim("overlap", Eq(S(Min(p(i), q(i))), 1 - S(Abs(p(i) - q(i))) / 2), simplex, other)
claim("affinity-squared", S(sqrt(p(i) * q(i))) ** 2 <= S(Min(p(i), q(i))) * S(Max(p(i), q(i))), simplex, other)
claim("affinity-by-divergence", -2 * log(S(sqrt(p(i) * q(i)))) <= S(p(i) * log(p(i) / q(i))), simplex, other)
claim("mixture-redundancy", S(p(i) * log(p(i) / ((p(i) + q(i)) / 2))) <= log(2), simplex, other)
claim("means-by-l1", Abs(S(p(i) * a(i)) - S(q(i) * a(i))) <= B * S(Abs(p(i) - q(i))), each(Abs(a(i)) <= B))
claim("divergence-by-ratio", KL(Q, P) <= log(B), moved, finite(KL(Q, P)), ForAll(z, ratio <= B))
claim("event-by-threshold", Pr(X > 0, Q) <= Pr(ratio > t, Q) + t * Pr(X > 0, P), moved)
claim("low-density-rare", Pr(InformationDensity(Q, P) <= -t, Q) <= exp(-t), moved)
claim("event-by-divergence", lam * Pr(X > 0, Q) <= KL(Q, P) + log(1 + (exp(lam) - 1) * Pr(X > 0, P)), finite(KL(Q, P)))
claim("nguyen-bound", E(X, Q) - E(exp(X - 1), P) <= KL(Q, P), unit, finite(KL(Q, P)))
claim("ratio-variance", Eq(Var(ratio, P), E(ratio**2, P) - 1), moved, finite(E(ratio**2, P)))
claim("tilted-mean", log(E(exp(X), P)) <= E(X * exp(X), P) / E(exp(X), P), unit)
claim("capacity-by-power", S(log(1 + a(i) / v)) / (2 * n) <= log(1 + B / v) / 2, each(a(i) >= 0), S(a(i)) <= n * B)

claim("false:squared-gap-inside", E(E(gen, kernel) ** 2, P) <= E(gen, P * kernel) ** 2, finite(E(gen**2, P * kernel)))
claim(
    "false:posterior-moment",
    E(E(exp(gen), kernel), P) <= B,
    ForAll(h, E(exp(gen), P) <= B),
    ForAll((h, z), within(0, gen, 1)),
)
claim(
    "false:erm-one-deviation",
    a(j) - a(star) <= Maximum(Abs(a(i) - b(i)), (i, 1, K)),
    within(1, j, K),
    within(1, star, K),
    b(j) <= b(star),
)
claim("false:bad-event-free", E(X, P) <= eps + delta, ForAll(z, X <= B), finite(E(X, P)), Pr(X > eps, P) <= delta)
claim("false:roots-of-pulls", S(sqrt(a(i)), K) <= sqrt(n), each(a(i) >= 0, K), Eq(S(a(i), K), n))
claim("false:widths-add-up", S(sqrt(1 / i)) <= sqrt(n))
claim("false:elliptic-potential", S(Min(1, a(i))) <= S(log(1 + a(i))), each(a(i) >= 0))
claim("false:one-of-three", Pr(X + eps >= Y, P) <= Pr(X >= mu + eps, P) + Pr(Y <= theta - eps, P), theta - mu >= eps)
claim("false:collision-entropy", S(p(i) * log(1 / p(i))) <= -log(S(p(i) ** 2)), simplex)
claim("false:overlap", Eq(S(Min(p(i), q(i))), 1 - S(Abs(p(i) - q(i)))), simplex, other)
claim("false:event-by-threshold", Pr(X > 0, Q) <= t * Pr(X > 0, P), moved, t >= 1)
claim("false:tilted-mean", E(X * exp(X), P) / E(exp(X), P) <= log(E(exp(X), P)), unit)
