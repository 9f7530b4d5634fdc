"""One use of each public rule, under its name. The reference shows them as they are written here."""

from symbounds import *

A, B = Space("A"), Space("B")
(x, x2), y, X, X2 = A.points("x x'"), B.point("y"), A.sequence("X"), A.sequence("X'")
n, N = symbols("n N", integer=True, positive=True)
i, k = symbols("i k", integer=True)
a, p, q = symbols("a p q", real=True)
c, t, v, lam, sigma, delta = symbols("c t v lambda sigma delta", positive=True)
P, Q, R, K = Distribution("P", x), Distribution("Q", x), Distribution("R", y), Distribution("K", y, given=x)
PX, PX2, learner = Independent(X, P, n), Independent(X2, P, n), Distribution("M", y, given=X)
phi, u, U, loss = declare("phi", A), declare("u", Integers), declare("U", Integers, A), declare("ell", A, B)
f, g, F = phi(x), declare("g", A)(x), loss(x, y)
total, top, mean, D = Sum(phi(X[i]), (i, 1, n)), Maximum(U(k, x), (k, 1, N)), E(f, P), KL(K, R)
unit, gaussian, gamma = ForAll(x, And(f >= 0, f <= 1)), SubGaussian(f, P, sigma), SubGamma(f, P, v, c)
tilted = E(exp(F - InformationDensity(K, R)), P * K) <= 1
close, probabilities = kl(q, p) <= t, [q >= 0, q <= 1, p >= 0, p <= 1]
S = Reals.sequence("S")
signs = Independent(S, TwoPoint(a, Rational(1, 2), 1, -1), n)
weighs = ForAll(phi, Eq(Pr(f > 0, Q), E(Indicator(f > 0) * g, P)))
d = Derivation("An example of each rule")

d.step("example:algebra", a <= c + 1, by=algebra(), given=a <= c)
d.step("example:average", mean <= E(f**2, P) + 1, by=average(f <= f**2 + 1, P), given=Defined(E(f**2, P)))
d.step(
    "example:average_bound",
    E(F, P * K) <= E(D, P),
    by=average_bound(tilted),
    given=[tilted, Defined(E(D, P)), Defined(E(F, P * K))],
)
d.step(
    "example:bennett_lemma",
    E(exp(f), P) <= exp(v * (exp(1) - 2)),
    by=bennett_lemma(f, P, 1, 1),
    given=[Eq(mean, 0), Eq(E(f**2, P), v), ForAll(x, f <= 1)],
)
d.step("example:bernstein_lemma", SubGamma(f, P, Var(f, P), Rational(1, 3)), by=bernstein_lemma(f, P, 1), given=unit)
d.step(
    "example:bounded_differences", SubGaussian(total, PX, sqrt(n) / 2), by=bounded_differences(total, PX, 1), given=unit
)
d.step("example:by_cases", Abs(a) >= a, by=by_cases(a >= 0))
d.step("example:by_definition", SubGaussian(f, P, 2 * sigma), by=by_definition(gaussian), given=gaussian)
d.step(
    "example:cauchy_schwarz",
    E(f * g, P) <= sqrt(c * v),
    by=cauchy_schwarz(f, g, P),
    given=[E(f**2, P) <= c, E(g**2, P) <= v],
)
d.step(
    "example:cauchy_schwarz_sum",
    Sum(u(i), (i, 1, n)) ** 2 <= n * Sum(u(i) ** 2, (i, 1, n)),
    by=cauchy_schwarz_sum(u(i), 1, (i, 1, n)),
)
d.step(
    "example:change_of_measure",
    tilted,
    by=change_of_measure(E(exp(F), P * R) <= 1, P * K),
    given=[E(exp(F), P * R) <= 1, AbsolutelyContinuous(P * K, P * R)],
)
d.step("example:chebyshev", Pr(Abs(f - mean) >= t, P) <= Var(f, P) / t**2, by=chebyshev, given=Defined(Var(f, P)))
d.step(
    "example:chernoff_method",
    Pr(f >= t, P) <= c * exp(-lam * t),
    by=chernoff_method(E(exp(lam * f), P) <= c, f >= t),
    given=E(exp(lam * f), P) <= c,
)
d.step("example:choose", exp(1) >= 2, by=choose(ForAll(a, exp(a) >= 1 + a), {a: 1}))
d.step("example:cite", Pr(f > 2, P) <= 0, by=cite("A. Author, Lemma 1"), given=unit)
d.step(
    "example:data_processing",
    KL(Marginal(y, P * K), Marginal(y, Q * K, "Q_y")) <= KL(P, Q),
    by=data_processing,
    given=Defined(KL(P, Q)),
)
d.step(
    "example:decoupling",
    Abs(E(f, Q) - mean) <= sqrt(2 * sigma**2 * KL(Q, P)),
    by=decoupling(gaussian, Q, P),
    given=[gaussian, Defined(KL(Q, P))],
)
d.step(
    "example:donsker_varadhan",
    E(f, Q) <= KL(Q, P) + log(E(exp(f), P)),
    by=donsker_varadhan,
    given=[unit, Defined(KL(Q, P))],
)
d.step(
    "example:exact_change_of_measure",
    Eq(E(f * exp(-InformationDensity(Q, P)), Q), mean),
    by=exact_change_of_measure(mean, Q),
    given=[unit, AbsolutelyContinuous(Q, P), AbsolutelyContinuous(P, Q)],
)
d.step(
    "example:flip_signs",
    Eq(E(Max(S[1], 0), signs), E(Max(-S[1], 0), signs)),
    by=flip_signs(E(Max(S[1], 0), signs), signs),
)
d.step(
    "example:ghost_sample",
    E(top, P) <= E(Maximum(U(k, x) - U(k, x2), (k, 1, N)), P * P.of(x2)),
    by=ghost_sample(top, P, P.of(x2)),
    given=[ForAll((k, x), Abs(U(k, x)) <= 1), ForAll(k, Eq(E(U(k, x), P), 0))],
)
d.step(
    "example:given_example",
    by=given_example(E(loss(X[1], y), PX * learner)),
    given=Defined(E(loss(X[1], y), PX * learner)),
)
d.step(
    "example:golden_formula",
    Eq(E(D, P), E(KL(K, Marginal(y, P * K)), P) + KL(Marginal(y, P * K), R)),
    by=golden_formula,
    given=Defined(E(D, P)),
)
d.step("example:have", mean**2 <= 1, by=have(And(mean >= 0, mean <= 1)), given=unit)
d.step("example:hoeffding_lemma", SubGaussian(f, P, Rational(1, 2)), by=hoeffding_lemma(f, P, 0, 1), given=unit)
d.step(
    "example:holder",
    E(f * g, P) <= E(f**c, P) ** (1 / c) * E(g**v, P) ** (1 / v),
    by=holder(f, g, P, c, v),
    given=[unit, ForAll(x, g >= 0), c > 1, Eq(1 / c + 1 / v, 1), Defined(E(f**c, P)), Defined(E(g**v, P))],
)
d.step(
    "example:independent_events",
    Pr(ForEach(phi(X[i]) <= 0, (i, 1, n)), PX) <= exp(n * log(c)),
    by=independent_events(Pr(f <= 0, P) <= c, PX),
    given=Pr(f <= 0, P) <= c,
)
d.step(
    "example:independent_sum",
    E(exp(total), PX) <= exp(n * a),
    by=independent_sum(E(exp(f), P) <= exp(a), PX),
    given=E(exp(f), P) <= exp(a),
)
d.step("example:induction", u(k) <= u(0), by=induction(k, 0), given=[k >= 0, ForAll(i, u(i + 1) <= u(i))])
d.step("example:invert_kl", p <= q + sqrt(2 * q * t) + 2 * t, by=invert_kl(close), given=[close, probabilities])
d.step("example:jensen", exp(mean) <= E(exp(f), P), by=jensen(exp, f, P), given=unit)
d.step(
    "example:joint_donsker_varadhan",
    E(F, P * K) <= E(D, P) + log(c),
    by=joint_donsker_varadhan(E(exp(F), P * R) <= c, P * K),
    given=[E(exp(F), P * R) <= c, Defined(E(D, P)), Defined(E(F, P * K))],
)
d.step(
    "example:kl_chain_rule",
    by=kl_chain_rule(*(Law((A * B).point("w"), Pair(x, y), law) for law in (P * K, Q * R))),
    given=[Defined(KL(P, Q)), Defined(E(D, P))],
)
d.step("example:kl_convexity", KL(Marginal(y, P * K), R) <= E(D, P), by=kl_convexity, given=Defined(E(D, P)))
d.step("example:kl_nonnegative", E(D, P) >= 0, by=kl_nonnegative, given=Defined(E(D, P)))
d.step("example:kl_self", Eq(KL(P, P), 0), by=kl_self)
d.step(
    "example:markov", Pr(f**2 <= c / delta, P) >= 1 - delta, by=markov(E(f**2, P) <= c, delta), given=E(f**2, P) <= c
)
d.step("example:markov_tail", Pr(f >= t, P) <= mean / t, by=markov_tail, given=unit)
d.step("example:max_below_sum", top**2 <= Sum(U(k, x) ** 2, (k, 1, N)), by=max_below_sum(top, lambda r: r**2))
d.step(
    "example:maximal_inequality",
    E(top, P) <= log(N * c) / t,
    by=maximal_inequality(E(exp(t * U(k, x)), P) <= c, top),
    given=ForAll(k, And(E(exp(t * U(k, x)), P) <= c, Defined(E(U(k, x), P)))),
)
d.step("example:mgf", E(exp(f - mean), P) <= exp(sigma**2 / 2), by=mgf(gaussian, 1), given=gaussian)
d.step(
    "example:moment_bound",
    Pr(f <= Norm(f, P, t) / delta ** (1 / t), P) >= 1 - delta,
    by=moment_bound(f, P, t, delta),
    given=Defined(Norm(f, P, t)),
)
d.step(
    "example:on_event",
    Pr(exp(f) <= exp(t), P) >= 1 - delta,
    by=on_event(Pr(f <= t, P) >= 1 - delta),
    given=Pr(f <= t, P) >= 1 - delta,
)
d.step(
    "example:optimise",
    a <= 2 * sqrt(c * v),
    by=optimise(ForAll(lam, a <= c / lam + v * lam), lam),
    given=ForAll(lam, a <= c / lam + v * lam),
)
d.step("example:pac_bayes_bound", by=pac_bayes_bound(tilted, delta), given=tilted)
d.step(
    "example:pac_bayes_theorem", by=pac_bayes_theorem(E(exp(F), P) <= c, R, delta), given=ForAll(y, E(exp(F), P) <= c)
)
d.step("example:pick", u(3) <= 1, by=pick({k: 3}), given=ForAll(k, u(k) <= 1))
d.step("example:pinsker", Abs(p - q) <= sqrt(t / 2), by=pinsker, given=[close, probabilities])
d.step(
    "example:random_signs",
    by=random_signs(E(Abs(Sum(S[i] * (phi(X2[i]) - phi(X[i])), (i, 1, n))), signs * PX * PX2), signs),
    given=unit,
)
d.step("example:redraw", by=redraw(E(total, PX), 1), given=unit)
d.step("example:refined_pinsker", p - q <= sqrt(2 * p * t), by=refined_pinsker(close), given=[close, probabilities])
d.step(
    "example:relax",
    by=relax(Pr(f <= 2 * g, P) >= 1 - delta, Pr(g <= t, P) >= 1 - delta),
    given=[Pr(f <= 2 * g, P) >= 1 - delta, Pr(g <= t, P) >= 1 - delta],
)
d.step(
    "example:reweight",
    Eq(E(f, Q), E(f * Density(Q, P), P)),
    by=reweight(E(f, Q), P),
    given=[unit, AbsolutelyContinuous(Q, P)],
)
d.step("example:sandwich", Defined(E(f * g, P)), by=sandwich(-Abs(g), f * g, Abs(g), P), given=[unit, Defined(E(g, P))])
d.step(
    "example:single_draw_bound",
    Pr(F <= InformationDensity(K, R) + log(1 / delta), P * K) >= 1 - delta,
    by=single_draw_bound(tilted, delta),
    given=tilted,
)
d.step("example:split_on", mean <= t + E(f * Indicator(f > t), P), by=split_on(mean, f > t), given=Defined(mean))
d.step("example:subgamma_affine", SubGamma(2 * f + 1, P, 4 * v, 2 * c), by=subgamma_affine(gamma, 2, 1), given=gamma)
d.step("example:subgamma_sum", SubGamma(total / n, PX, v / n, c / n), by=subgamma_sum(gamma, PX), given=gamma)
d.step(
    "example:subgamma_tail", Pr(f - mean >= sqrt(2 * v * t) + c * t, P) <= exp(-t), by=subgamma_tail(gamma), given=gamma
)
d.step(
    "example:subgaussian_add",
    SubGaussian(f + g, P, sigma + t),
    by=subgaussian_add,
    given=[gaussian, SubGaussian(g, P, t)],
)
d.step(
    "example:subgaussian_is_subgamma", SubGamma(f, P, sigma**2, 0), by=subgaussian_is_subgamma(gaussian), given=gaussian
)
d.step(
    "example:subgaussian_lower_tail",
    Pr(f <= mean - t, P) <= exp(-(t**2) / (2 * sigma**2)),
    by=subgaussian_lower_tail(gaussian, t),
    given=gaussian,
)
d.step(
    "example:subgaussian_mean_deviation", E(Abs(f - mean), P) <= sigma, by=subgaussian_mean_deviation, given=gaussian
)
d.step(
    "example:subgaussian_square",
    E(exp((f - mean) ** 2 / (4 * sigma**2)), P) <= sqrt(2),
    by=subgaussian_square(gaussian, Rational(1, 2)),
    given=gaussian,
)
d.step("example:subgaussian_sum", SubGaussian(total, PX, sqrt(n) * sigma), by=subgaussian_sum(gaussian), given=gaussian)
d.step(
    "example:subgaussian_tail",
    Pr(Abs(f - mean) >= t, P) <= 2 * exp(-(t**2) / (2 * sigma**2)),
    by=subgaussian_tail,
    given=gaussian,
)
d.step(
    "example:subgaussian_variance",
    Var(f, P) <= Rational(1, 4),
    by=subgaussian_variance(hoeffding_lemma(f, P, 0, 1)),
    given=unit,
)
d.step("example:sum_over", Sum(u(i), (i, 1, n)) <= n * c, by=sum_over(u(i) <= c, (i, 1, n)), given=ForAll(i, u(i) <= c))
d.step(
    "example:superadditivity",
    by=superadditivity(PX * learner),
    given=Defined(E(KL(learner, Marginal(y, PX * learner)), PX)),
)
d.step(
    "example:termwise",
    Eq(E((f + 1) ** 2, P), E(f**2, P) + 2 * mean + 1),
    by=termwise((f + 1) ** 2, f**2 + 2 * f + 1, P),
    given=unit,
)
d.step(
    "example:tonelli",
    Eq(E(F**2, P * R), E(F**2, R * P)),
    by=tonelli(E(F**2, P * R), R * P),
    given=Defined(E(F**2, P * R)),
)
d.step("example:tower", by=tower(E(loss(x2, y) ** 2, Marginal(y, P * K))), given=Defined(E(loss(x2, y) ** 2, P * K)))
d.step(
    "example:union_bound",
    Pr(Or(f > t, g > t), P) <= 2 * delta,
    by=union_bound(Pr(f > t, P) <= delta, Pr(g > t, P) <= delta),
    given=[Pr(f > t, P) <= delta, Pr(g > t, P) <= delta],
)
d.step(
    "example:union_by_prior",
    by=union_by_prior(Pr(F > t, P) <= delta * Mass(R, y), R, delta),
    given=ForAll(y, Pr(F > t, P) <= delta * Mass(R, y)),
)
d.step(
    "example:union_over",
    Pr(top > t, P) <= N * delta,
    by=union_over(Pr(U(k, x) > t, P) <= delta, (k, 1, N)),
    given=ForAll(k, Pr(U(k, x) > t, P) <= delta),
)
d.step("example:unique_density", by=unique_density(weighs, g, Q, P), given=weighs)
d.step("example:vanishing", AlmostSurely(Eq(f, 0), P), by=vanishing(f, P), given=[unit, Eq(mean, 0)])
d.step(
    "example:variance_affine", Eq(Var(a * f + c, P), a**2 * Var(f, P)), by=variance_affine(a * f + c, f, P), given=unit
)
d.step("example:variance_formula", Eq(Var(f, P), E(f**2, P) - mean**2), by=variance_formula, given=unit)
d.step("example:variance_of_sum", Eq(Var(total / n, PX), Var(f, P) / n), by=variance_of_sum(total / n, PX), given=unit)

half, on_subsets = random_subset(training_half_only=True), Derivation("An example with a random subset")
on_subsets.step(
    "example:held_out", by=held_out(E(half.loss(half.W, HeldOutExample(1)), half.joint)), given=half.assumptions
)
