"""Results that are not in proofs/, stated and argued as their papers do, and mistakes that authors make."""

import pytest
from library.checks import all_proved

from symbounds import *
from symbounds.settings import subset

n, N = symbols("n N", integer=True, positive=True)
i, k = symbols("i k", integer=True)
delta, lam, sigma = symbols("delta lambda sigma", positive=True)
b = standard(bounded=True)
w, W, z, gen, L, Lhat = b.w, b.W, b.z, b.gen, b.risk, b.empirical_risk
prior, Q = Distribution("pi", W), Distribution("Q", W)
h = Space("W").sequence("h")
x = Symbol("x")
P = Distribution("P", x)


def derivation(*hypotheses):
    d = Derivation()
    d.assume(*hypotheses)
    return d


def bounded_gap():
    d = derivation(b.assumptions, delta < 1)
    return d, d.step("gap", b.centred_subgaussian, by=b.why_subgaussian)


def likely(event, law=b.data):
    return Pr(event, law) >= 1 - delta


def for_all_posteriors(bound, against=prior):
    return likely(ForAll(Q, Implies(Defined(KL(Q, against)), E(gen(W), Q) <= bound)))


def cantelli():
    t, u = Symbol("t", positive=True), Symbol("u", nonnegative=True)
    centred, v = x - E(x, P), Var(x, P)
    d = derivation(v < oo)
    shifted = d.step("shifted", Eq(E((centred + u) ** 2, P), v + u**2))
    tail = d.step("tail", Pr(centred >= t, P) <= (v + u**2) / (t + u) ** 2, by=markov_tail(shifted, (t + u) ** 2))
    return d.step("cantelli", Pr(centred >= t, P) <= v / (v + t**2), by=optimise(tail, u))


def paley_zygmund():
    theta, mean, second = Symbol("theta", nonnegative=True), E(x, P), E(x**2, P)
    large = x > theta * mean
    d = derivation(AlmostSurely(x >= 0, P), second > 0, theta <= 1)
    part = E(x * Indicator(large), P)
    split = d.step("split", mean <= theta * mean + part, by=split_on(mean, large))
    cauchy = d.step("cauchy", part <= sqrt(second * Pr(large, P)), by=cauchy_schwarz(x, Indicator(large), P))
    return d.step("paley-zygmund", Pr(large, P) >= (1 - theta) ** 2 * mean**2 / second, by=[split, cauchy])


def massart():
    r, signs, a = Symbol("r", positive=True), Reals.sequence("epsilon"), declare("a", Integers, Integers)
    sign = TwoPoint(x, Rational(1, 2), 1, -1)
    law, total = Independent(signs, sign, n), Sum(a(k, i) * signs[i], (i, 1, n))
    greatest = Maximum(total, (k, 1, N))
    d = derivation(ForAll(k, Sum(a(k, i) ** 2, (i, 1, n)) <= r**2))
    one = d.step("one", E(exp(lam * a(k, i) * x), sign) <= exp(lam**2 * a(k, i) ** 2 / 2))
    moment = d.step("moment", E(exp(lam * total), law) <= exp(lam**2 * r**2 / 2), by=independent_sum(one, law))
    free = d.step("free", E(greatest, law) <= log(N) / lam + lam * r**2 / 2, by=maximal_inequality(moment, greatest))
    return d.step("massart", E(greatest, law) <= r * sqrt(2 * log(N)), by=optimise(free, lam))


def pinsker_for_a_bounded_function():
    f, D = declare("f", Space("W"))(W), KL(Q, prior)
    d = derivation(D < oo, ForAll(W, And(f >= 0, f <= 1)))
    gap = E(f, Q) - E(f, prior)
    reasons = [donsker_varadhan(lam * (f - E(f, prior)), Q, prior), mgf(hoeffding_lemma(f, prior, 0, 1), lam)]
    free = d.step("free", gap <= D / lam + lam / 8, by=reasons)
    return d.step("pinsker", gap <= sqrt(D / 2), by=optimise(free, lam))


def total_variation_by_chi_square():
    event, excess = declare("f", Space("W"))(W) > 0, Density(Q, prior) - 1
    d = derivation(AbsolutelyContinuous(Q, prior), E(excess**2, prior) < oo)
    reasons = [reweight(Pr(event, Q), prior), cauchy_schwarz(Indicator(event), excess, prior)]
    return d.step("tv", Abs(Pr(event, Q) - Pr(event, prior)) <= sqrt(E(excess**2, prior)), by=reasons)


def unlikely_events_stay_unlikely():
    event, D = declare("f", Space("W"))(W) > 0, KL(Q, prior)
    p = Pr(event, prior)
    reason = donsker_varadhan(log(1 / p) * Indicator(event), Q, prior)
    return derivation(D < oo, p > 0, p < 1).step("event", Pr(event, Q) <= (D + log(2)) / log(1 / p), by=reason)


def excess_risk_in_a_finite_class():
    d, gap = bounded_gap()
    eps, j = sqrt(log(2 * N / delta) / (2 * n)), Symbol("j", integer=True, positive=True)
    best = declare("khat", Space("Z").sequences, to=Integers)(b.Z)
    d.assume(j <= N, ForAll(b.Z, And(best >= 1, best <= N, Lhat(h[best]) <= Lhat(h[j]))))
    one = d.step("one", Pr(Abs(gen(w)) >= eps, b.data) <= delta / N, by=subgaussian_tail(gap, eps, two_sided=True))
    each = ForAll(k, Implies(And(k >= 1, k <= N), Abs(gen(h[k])) <= eps))
    uniform = d.step("uniform", likely(each), by=union_over(choose(one, {w: h[k]}), (k, 1, N)))
    return d.step("excess", likely(L(h[best]) <= L(h[j]) + 2 * eps), by=uniform)


def realizable_finite_class():
    d, eps, fits = derivation(b.assumptions, delta < 1), log(N / delta) / n, Eq(Lhat(w), 0)
    one = d.step("one", Pr(Eq(b.loss(w, z), 0), b.example) <= 1 - L(w))
    fit = d.step("fit", Pr(fits, b.data) <= exp(-n * L(w)), by=independent_events(one, b.data, fits))
    bad = d.step("bad", Pr(And(fits, L(w) > eps), b.data) <= delta / N, by=fit)
    each = ForAll(k, Implies(And(k >= 1, k <= N, Eq(Lhat(h[k]), 0)), L(h[k]) <= eps))
    return d.step("realizable", likely(each), by=union_over(choose(bad, {w: h[k]}), (k, 1, N)))


def held_out_test_set():
    (d, gap), eps, S = bounded_gap(), sqrt(log(1 / delta) / (2 * n)), Space("S").point("S")
    training, learned = Distribution("P_S", S), declare("A", Space("S"), to=Space("W"))(S)
    one = d.step("one", Pr(gen(w) > eps, b.data) <= delta, by=subgaussian_tail(gap, eps))
    claim = likely(L(learned) <= Lhat(learned) + eps, training * b.data)
    return d.step("test-set", claim, by=average(choose(one, {w: learned}), training))


def alquier_subgaussian():
    s = standard()
    d = derivation(s.assumptions, delta < 1)
    gap = d.step("gap", s.centred_subgaussian, by=s.why_subgaussian)
    bound = (KL(Q, prior) + log(1 / delta)) / lam + lam * sigma**2 / (2 * n)
    return d.step("alquier", for_all_posteriors(bound), by=pac_bayes_theorem(mgf(gap, lam), prior, delta))


def pac_bayes_subgamma():
    v, c = symbols("v c", positive=True)
    tails, cumulant = ForAll(w, SubGamma(-b.loss(w, z), b.example, v, c)), lam**2 * v / (2 * (n - c * lam))
    d = derivation(tails, c * lam < n, delta < 1)
    moment = d.step(
        "moment", E(exp(lam * gen(w)), b.data) <= exp(cumulant), by=mgf(subgamma_sum(tails, b.data), lam / n)
    )
    D, gap = KL(Q, prior), E(gen(W), Q)
    each = ForAll(Q, Implies(And(D < oo, Defined(gap)), gap <= (D + log(1 / delta) + cumulant) / lam))
    return d.step("sub-gamma", likely(each), by=pac_bayes_theorem(moment, prior, delta))


def pac_bayes_chi_square():
    (d, gap), ratio = bounded_gap(), Density(Q, prior)
    chi, square, mean = E(ratio**2, prior), E(gen(W) ** 2, prior), E(gen(W), Q)
    variance = d.step("variance", E(gen(w) ** 2, b.data) <= 1 / (4 * n), by=subgaussian_variance(gap))
    small = d.step(
        "small", likely(square <= 1 / (4 * n * delta)), by=markov(average(variance, prior), delta, over=b.data)
    )
    finite = And(AbsolutelyContinuous(Q, prior), chi < oo)
    reasons = [reweight(mean, prior), cauchy_schwarz(ratio, gen(W), prior)]
    change = d.step("change", ForAll(Q, Implies(finite, mean <= sqrt(chi * square))), by=reasons)
    return d.step(
        "chi-square", likely(ForAll(Q, Implies(finite, mean <= sqrt(chi / (4 * n * delta))))), by=[small, change]
    )


def pac_bayes_bernstein():
    V, X, c = define("V", w, Var(b.loss(w, z), b.example)), L(w) - b.loss(w, z), exp(1) - 2
    d = derivation(b.assumptions, delta < 1, lam <= 1)
    one = d.step("one", E(exp(lam * X), b.example) <= exp(c * lam**2 * V(w)), by=bennett_lemma(X, b.example, 1, lam))
    moment = d.step(
        "moment", E(exp(lam * n * gen(w) - c * lam**2 * n * V(w)), b.data) <= 1, by=independent_sum(one, b.data)
    )
    bound = c * lam * E(V(W), Q) + (KL(Q, prior) + log(1 / delta)) / (lam * n)
    return d.step("bernstein", for_all_posteriors(bound), by=pac_bayes_theorem(moment, prior, delta))


def russo_zou():
    phi, T = Reals.sequence("phi"), Symbol("T", integer=True)
    data, selection = Distribution("P_phi", phi), Distribution("P_{T|phi}", T, given=phi)
    joint, mu, tails = data * selection, define("mu", k, E(phi[k], data)), ForAll(k, SubGaussian(phi[k], data, sigma))
    information = E(KL(selection, Marginal(T, joint)), data)
    claim = Abs(E(phi[T] - mu(T), joint)) <= sigma * sqrt(2 * information)
    return derivation(tails, information < oo).step("bias", claim, by=decoupling(tails, joint, Marginal(T, joint)))


def fast_rate_cmi():
    r, pair = random_subset(), subset.supersample[i]
    on_test, on_train = (r.loss(W, half(pair, subset.s)) for half in (subset.unused, subset.used))
    test, train = (Sum(r.loss(W, half(pair, subset.S[i])), (i, 1, n)) / n for half in (subset.unused, subset.used))
    d = derivation(r.assumptions, r.information < oo)
    one = d.step("one", E(exp((on_test - 2 * on_train) / 3), r.bit) <= 1)
    moment = d.step("moment", E(exp(n * (test - 2 * train) / 3), r.sample) <= 1, by=independent_sum(one, r.sample))
    claim = E(test, r.joint) <= 2 * E(train, r.joint) + 3 * r.information / n
    return d.step("fast-rate", claim, by=joint_donsker_varadhan(average(moment, r.reference), r.joint))


def examples_that_drift():
    law = Distribution("P", z, given=i)
    sample, loss = Independent(b.Z, law, n, index=i), b.loss(w, z)
    s = Setting(
        n=n,
        sigma=Rational(1, 2),
        w=w,
        gen=lambda v: Sum(E(b.loss(v, z), law) - b.loss(v, b.Z[i]), (i, 1, n)) / n,
        sample=sample,
        posterior=b.posterior,
        prior=prior,
        assumptions=b.assumptions,
        why_subgaussian=subgaussian_sum(hoeffding_lemma(loss, law, 0, 1), sample),
    )
    d = derivation(s.assumptions, s.information < oo)
    gap = d.step("gap", s.centred_subgaussian, by=s.why_subgaussian)
    claim = Abs(E(s.gen(W), s.joint)) <= sqrt(s.information / (2 * n))
    return d.step("drift", claim, by=decoupling(gap, s.joint, s.prior))


@pytest.mark.parametrize(
    "result",
    [
        cantelli,
        paley_zygmund,
        massart,
        pinsker_for_a_bounded_function,
        total_variation_by_chi_square,
        unlikely_events_stay_unlikely,
        excess_risk_in_a_finite_class,
        realizable_finite_class,
        held_out_test_set,
        alquier_subgaussian,
        pac_bayes_subgamma,
        pac_bayes_chi_square,
        pac_bayes_bernstein,
        russo_zou,
        fast_rate_cmi,
        examples_that_drift,
    ],
)
def test_the_papers_reasons_are_enough(result):
    all_proved(result().derivation)


@pytest.fixture(scope="module")
def mistakes():
    (d, gap), eps = bounded_gap(), sqrt(log(1 / delta) / (2 * n))
    one = d.step("one", likely(gen(w) <= eps), by=subgaussian_tail(gap, eps))
    d.step("learned", likely(gen(W) <= eps, b.joint), by=one)
    d.step("no-union", likely(ForAll(w, gen(w) <= eps)), by=one)
    bound = (KL(Q, b.posterior) + log(1 / delta)) / lam + lam / (8 * n)
    d.step(
        "late-prior", for_all_posteriors(bound, b.posterior), by=pac_bayes_theorem(mgf(gap, lam), b.posterior, delta)
    )
    claim = sqrt(E(Abs(gen(W)), b.joint)) <= E(sqrt(Abs(gen(W))), b.joint)
    d.step("jensen", claim, by=jensen(Lambda(x, sqrt(x)), Abs(gen(W)), b.joint))
    return {step.label: step for step in d.steps}


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("learned", "before Z is drawn"),
        ("no-union", "union bound"),
        ("late-prior", "P_{W|Z} depends on Z"),
        ("jensen", "reverse inequality"),
    ],
)
def test_a_mistake_is_refuted_and_explained(mistakes, label, words):
    found = mistakes[label].check(search=30)
    assert found.verdict == "refuted"
    assert words in found.to_json()["reason"]
