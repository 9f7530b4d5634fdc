"""50 more steps and 8 false twins, written after the prover was tuned on the first set. Model-written."""

from preamble import claims_in, within

from symbounds import *

U, H = Space("U"), Space("H")
u, h = U.point("u"), H.point("h")
S, ghost = U.sequence("S"), U.point("u2")
D, D2 = Distribution("D", u), Distribution("D2", u)
post, prior = Distribution("Q", h), Distribution("P", h)
learner = Distribution("A", h, given=u)
xi_, zeta_ = declare("xi", U), declare("zeta", U)
xi, zeta = xi_(u), zeta_(u)
risk, cost = declare("R", H)(h), declare("c", H, U)(h, u)
arm = declare("X", Integers, U)
x, y, w, gap = (declare(name, Integers) for name in ("x", "y", "w", "Delta"))
table = declare("ell", Integers, Integers)
m, K = symbols("m K", integer=True, positive=True)
t, j = symbols("t j", integer=True)
theta, mu = symbols("theta mu", real=True)
eta, eps, delta, L, v, beta = symbols("eta epsilon delta L v beta", positive=True)
data = Independent(S, D, m)
claim = claims_in(Derivation("Second set"))


def total(body, last=m, index=t):
    return Sum(body, (index, 1, last))


def every(statement, last=m, index=t):
    return ForAll(index, Implies(And(1 <= index, index <= last), statement))


average = total(xi_(S[t])) / m
second, other_second = Defined(E(xi**2, D)), Defined(E(zeta**2, D))
unit = ForAll(u, within(0, xi, 1))
simplex = (every(w(j) >= 0, K, j), Eq(total(w(j), K, j), 1))

claim(
    "minkowski-squared", E((xi + zeta) ** 2, D) <= (sqrt(E(xi**2, D)) + sqrt(E(zeta**2, D))) ** 2, second, other_second
)
claim("deviation-below-root-variance", E(Abs(xi - E(xi, D)), D) <= sqrt(v), Var(xi, D) <= v)
claim("variance-of-indicator", Eq(Var(Indicator(xi > 0), D), Pr(xi > 0, D) * (1 - Pr(xi > 0, D))))
claim("self-bounding", Var(xi, D) <= L * E(xi, D), ForAll(u, within(0, xi, L)))
claim("lipschitz-loss", Abs(E(Abs(xi - theta), D) - E(Abs(xi - mu), D)) <= Abs(theta - mu), Defined(E(xi, D)))
claim("hinge-above-error", Pr(xi <= 0, D) <= E(Max(0, 1 - xi), D), Defined(E(xi, D)))
claim("logistic-jensen", log(1 + exp(E(xi, D))) <= E(log(1 + exp(xi)), D), unit)
claim("harmonic-mean-of-counts", E(xi / (1 + xi), D) <= E(xi, D) / (1 + E(xi, D)), unit)
claim("norms-increase", E(xi, D) <= E(xi**3, D) ** Rational(1, 3), ForAll(u, xi >= 0), Defined(E(xi**3, D)))
claim("cosh-moment", E(cosh(eta * xi), D) <= exp(eta**2 * v**2 / 2), SubGaussian(xi, D, v), Eq(E(xi, D), 0))
claim("log-moment-above-mean", eta * E(xi, D) <= beta, Defined(E(xi, D)), log(E(exp(eta * xi), D)) <= beta)
claim("square-exponential-tail", Pr(Abs(xi) >= eps, D) <= 2 * exp(-(eps**2) / v), E(exp(xi**2 / v), D) <= 2)
claim("lower-tail-of-bounded", Pr(xi <= E(xi, D) - eps, D) <= exp(-2 * eps**2), unit)
claim("conditioning-away", Pr(xi > eps, D) <= Pr(And(xi > eps, zeta <= L), D) + delta, Pr(zeta <= L, D) >= 1 - delta)
claim("event-difference", Abs(Pr(xi > 0, D) - Pr(zeta > 0, D)) <= Pr(Ne(xi, zeta), D))
claim("product-tail", Pr(xi * zeta > L * v, D) <= Pr(xi > L, D) + Pr(zeta > v, D), ForAll(u, And(xi >= 0, zeta >= 0)))
claim("markov-on-excess", Pr(xi - mu >= 2 * eps, D) <= Rational(1, 2), ForAll(u, xi >= mu), E(xi, D) <= mu + eps)
claim(
    "bad-event-contribution",
    E(xi * Indicator(zeta > 0), D) <= sqrt(v * delta),
    E(xi**2, D) <= v,
    Pr(zeta > 0, D) <= delta,
)
claim("two-copies-agree", Eq(Pr(And(xi > 0, xi_(ghost) > 0), D * D.of(ghost)), Pr(xi > 0, D) ** 2))
claim("count-of-errors", Eq(E(total(Indicator(xi_(S[t]) > 0)), data), m * Pr(xi > 0, D)))
claim("biased-estimator", Eq(E((average - theta) ** 2, data), Var(xi, D) / m + (E(xi, D) - theta) ** 2), second)
claim(
    "sample-lower-tail",
    Pr(average <= mu - eps, data) <= exp(-m * eps**2 / (2 * v**2)),
    SubGaussian(xi, D, v),
    Eq(E(xi, D), mu),
)
claim("sample-markov", Pr(average >= eps, data) <= E(xi, D) / eps, unit)
claim("sample-root", E(sqrt(average), data) <= sqrt(E(xi, D)), unit)
claim("sample-centred-moment", E(exp(eta * (average - E(xi, D))), data) <= exp(eta**2 / (8 * m)), unit)
claim("posterior-markov", Pr(risk >= 2 * eps, post) <= Rational(1, 2), ForAll(h, risk >= 0), E(risk, post) <= eps)
claim(
    "regularised-objective",
    E(risk, post) + KL(post, prior) / beta >= -log(E(exp(-beta * risk), prior)) / beta,
    Defined(KL(post, prior)),
    ForAll(h, within(0, risk, L)),
)
claim(
    "event-by-divergence",
    beta * Pr(risk > 0, post) <= KL(post, prior) + log(E(exp(beta * Indicator(risk > 0)), prior)),
    Defined(KL(post, prior)),
)
claim(
    "divergence-at-most",
    E(risk, post) <= L + beta,
    KL(post, prior) <= L,
    E(exp(risk), prior) <= exp(beta),
    Defined(E(risk, post)),
)
claim(
    "importance-sampling-variance",
    Var(xi * Density(D2, D), D) <= E(Density(D2, D) ** 2, D),
    AbsolutelyContinuous(D2, D),
    unit,
    Defined(E(Density(D2, D) ** 2, D)),
)
claim("hellinger-below-one", E(sqrt(Density(D2, D)), D) <= 1, AbsolutelyContinuous(D2, D))
claim(
    "learner-tower",
    E(cost, D * learner) <= E(xi, D) + eps,
    ForAll(u, E(cost, learner) <= xi + eps),
    unit,
    ForAll((h, u), within(0, cost, 1)),
)
claim(
    "absolute-inside-posterior",
    E(Abs(E(cost, learner)), D) <= sqrt(E(cost**2, D * learner)),
    ForAll((h, u), Abs(cost) <= 1),
)
claim(
    "posterior-tail", Pr(E(cost, learner) >= eps, D) <= E(cost, D * learner) / eps, ForAll((h, u), within(0, cost, 1))
)
claim("average-iterate", (total(x(t)) / m - theta) ** 2 <= total((x(t) - theta) ** 2) / m)
claim("empirical-variance", Eq(total((x(t) - total(x(j), m, j) / m) ** 2), total(x(t) ** 2) - total(x(t)) ** 2 / m))
claim("am-gm", total(log(x(t))) <= m * log(total(x(t)) / m), every(x(t) > 0))
claim("inner-product", total(x(t) * y(t)) <= L * v, total(x(t) ** 2) <= L**2, total(y(t) ** 2) <= v**2)
claim("one-norm-two-norm", total(Abs(x(t))) <= sqrt(m * total(x(t) ** 2)))
claim("sup-norm-two-norm", Maximum(Abs(x(t)), (t, 1, m)) <= sqrt(total(x(t) ** 2)))
claim("abel-step", Eq(total(x(t) * (y(t) - y(t - 1))) + total(y(t - 1) * (x(t) - x(t - 1))), x(m) * y(m) - x(0) * y(0)))
claim("drift", x(m + 1) <= x(1) + m * eps, every(x(t + 1) <= x(t) + eps))
claim(
    "log-potential",
    log(x(m)) - log(x(0)) <= -eta * total(y(t)),
    ForAll(t, x(t) > 0),
    every(x(t) <= x(t - 1) * exp(-eta * y(t))),
)
claim(
    "increasing-rates", total((x(t) - x(t - 1)) * y(t)) <= L * x(m), every(And(x(t - 1) <= x(t), y(t) <= L)), x(0) >= 0
)
claim("mixture-loss", total(total(w(j) * table(t, j), K, j)) <= m * L, *simplex, ForAll((t, j), table(t, j) <= L))
claim(
    "gap-split",
    total(gap(j) * x(j), K, j) <= eps * m + total(gap(j) * x(j) * Indicator(gap(j) > eps), K, j),
    every(x(j) >= 0, K, j),
    Eq(total(x(j), K, j), m),
)
claim("confidence-shares", total(delta / (t * (t + 1))) <= delta)
claim("halving", Sum(Rational(1, 2) ** t, (t, 1, m)) <= 1)
claim(
    "best-arm-mean",
    E(Maximum(arm(j, u), (j, 1, K)), D) <= log(K) / eta + eta * v**2 / 2,
    every(E(exp(eta * arm(j, u)), D) <= exp(eta**2 * v**2 / 2), K, j),
    ForAll((j, u), Abs(arm(j, u)) <= L),
)
claim(
    "all-arms-close",
    Pr(Maximum(arm(j, u), (j, 1, K)) <= eps, D) >= 1 - delta,
    every(Pr(arm(j, u) > eps, D) <= delta / K, K, j),
)

claim("false:minkowski-without-cross-term", E((xi + zeta) ** 2, D) <= E(xi**2, D) + E(zeta**2, D), second, other_second)
claim("false:logistic-reversed", E(log(1 + exp(xi)), D) <= log(1 + exp(E(xi, D))), unit)
claim("false:one-copy-twice", Eq(Pr(And(xi > 0, zeta > 0), D), Pr(xi > 0, D) * Pr(zeta > 0, D)))
claim("false:markov-without-floor", Pr(xi - mu >= 2 * eps, D) <= Rational(1, 2), E(xi, D) <= mu + eps)
claim("false:one-norm-two-norm", total(Abs(x(t))) <= sqrt(total(x(t) ** 2)))
claim("false:drift-once", x(m + 1) <= x(1) + eps, every(x(t + 1) <= x(t) + eps))
claim("false:shares-too-large", total(delta / t) <= delta)
claim(
    "false:all-arms-unshared",
    Pr(Maximum(arm(j, u), (j, 1, K)) <= eps, D) >= 1 - delta,
    every(Pr(arm(j, u) > eps, D) <= delta, K, j),
)
