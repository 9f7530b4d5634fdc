"""The lemmas on divergences and information, on symbols of a user's own: each as meant, and each misused."""

import pytest
from library.checks import proves, refuses

from symbounds import *
from symbounds.errors import SortError

inputs, outputs = Space("A"), Space("B")
a, u = inputs.points("a u")
b, sample, both = outputs.point("b"), inputs.sequence("X"), (inputs * outputs).point("v")
m, k = Symbol("m", integer=True, positive=True), Symbol("k", integer=True)
tau, lam = symbols("tau lambda", positive=True)
f, g = declare("f", inputs, outputs), declare("g", inputs)
mu, nu, prior = Distribution("mu", a), Distribution("nu", a), Distribution("pi", b)
K, L = Distribution("K", b, given=a), Distribution("M", b, given=a)
marginal = Marginal(b, mu * K)
information = E(KL(K, marginal), mu)
factor = Distribution("F", a, given=k)
data = Independent(sample, factor, m, index=k)
learner = data * Distribution("G", b, given=sample)
in_range = [k >= 1, k <= m]


def test_a_finite_information_is_not_negative():
    proves(information >= 0, kl_nonnegative(information), Defined(information))
    refuses(Defined(information), kl_nonnegative(information))
    refuses(E(g(a), mu) >= 0, kl_nonnegative(E(g(a), mu)), Defined(E(g(a), mu)), saying="needs a divergence")


def test_only_a_law_itself_is_at_divergence_zero():
    proves(Eq(KL(mu, mu), 0), kl_self(mu))
    refuses(Eq(KL(mu, nu), 0), kl_self(mu), Defined(KL(mu, nu)))


def test_golden_formula_from_either_side():
    total = E(KL(K, prior), mu)
    claim = Eq(total, information + KL(marginal, prior))
    proves(claim, golden_formula(mu * K, prior), Defined(total))
    proves(claim, golden_formula(mu * K, prior), Defined(information), Defined(KL(marginal, prior)))
    proves(information <= total, [golden_formula(mu * K, prior), kl_nonnegative(KL(marginal, prior))], Defined(total))
    refuses(claim, golden_formula(mu * K, prior), Defined(information))
    refuses(claim, golden_formula(mu * K, L), Defined(E(KL(K, L), mu)), saying="The prior must be fixed")


def test_golden_formula_given_a_context():
    context, kernel = Distribution("rho", u), Distribution("H", b, given=(u, a))
    local, reference = Marginal(b, mu * kernel), Distribution("R", b, given=u)
    total = E(KL(kernel, reference), mu)
    proves(
        AlmostSurely(E(KL(kernel, local), mu) <= total, context),
        [golden_formula(mu * kernel, reference), kl_nonnegative(KL(local, reference))],
        Defined(E(total, context)),
    )


def test_convexity_has_one_direction():
    total = E(KL(K, prior), mu)
    proves(KL(marginal, prior) <= total, kl_convexity(mu * K, prior), Defined(total))
    refuses(KL(marginal, prior) >= total, kl_convexity(mu * K, prior), Defined(total))


def test_chain_rule_for_pairs():
    P, Q = Law(both, Pair(a, b), mu * K), Law(both, Pair(a, b), nu * L)
    finite = Defined(KL(mu, nu)), Defined(E(KL(K, L), mu))
    proves(Eq(KL(P, Q), KL(mu, nu) + E(KL(K, L), mu)), kl_chain_rule(P, Q), *finite)
    refuses(Eq(KL(P, Q), KL(mu, nu) + E(KL(K, L), nu)), kl_chain_rule(P, Q), *finite)
    refuses(Eq(KL(mu, nu), 0), kl_chain_rule(mu, nu), saying="Law(p, Pair(x, y), P * K)")


def test_data_processing_needs_one_kernel():
    images, squared = [Marginal(b, law * K) for law in (mu, nu)], [Law(Symbol("y"), g(a) ** 2, law) for law in (mu, nu)]
    for pair in (images, squared):
        proves(KL(*pair) <= KL(mu, nu), data_processing(*pair), Defined(KL(mu, nu)))
    unlike = images[0], Marginal(b, nu * L)
    refuses(KL(*unlike) <= KL(mu, nu), data_processing(*unlike), Defined(KL(mu, nu)), saying="under one kernel")


def test_a_density_is_known_by_its_integrals():
    event = declare("e", inputs)
    weighs = ForAll(event, Eq(Pr(event(a) > 0, mu), E(Indicator(event(a) > 0) * g(a), nu)))
    claim = And(AbsolutelyContinuous(mu, nu), AlmostSurely(Eq(Density(mu, nu), g(a)), nu))
    proves(claim, unique_density(weighs, g(a), mu, nu), weighs)
    one_event = Eq(Pr(event(a) > 0, mu), E(Indicator(event(a) > 0) * g(a), nu))
    refuses(claim, unique_density(one_event, g(a), mu, nu), one_event, saying="an arbitrary event")


def test_joint_donsker_varadhan_finds_the_mean_from_two_tails():
    up, down = (E(exp(sign * f(a, b)), marginal * mu) <= tau for sign in (1, -1))
    claim, argument = E(f(a, b), mu * K) <= information + log(tau), joint_donsker_varadhan(up, to=mu * K)
    proves(claim, argument, up, down, Defined(information))
    proves(claim, argument, up, Defined(E(f(a, b), mu * K)), Defined(information))
    refuses(claim, argument, up, down, saying="< ∞")


def test_joint_donsker_varadhan_for_a_sub_gamma_variable():
    each, bias = ForAll(b, SubGamma(f(a, b), mu, tau, 1)), E(f(a, b) - E(f(a, b), mu), mu * K)
    claim = bias <= information / lam + tau * lam / (2 * (1 - lam))
    argument = joint_donsker_varadhan(average(mgf(each, lam), marginal), to=mu * K)
    proves(claim, argument, each, lam < 1, Defined(information), Defined(bias))


def test_decoupling():
    each = ForAll(b, SubGaussian(f(a, b), mu, tau))
    bias, distance = E(f(a, b) - E(f(a, b), mu), mu * K), E(KL(K, prior), mu)
    argument = decoupling(each, mu * K, prior)
    proves(Abs(bias) <= sqrt(2 * tau**2 * distance), argument, each, Defined(distance))
    refuses(Abs(bias) <= sqrt(tau**2 * distance), argument, each, Defined(distance))
    refuses(Abs(bias) <= sqrt(2 * tau**2 * distance), argument, each, saying="< ∞")
    refuses(Abs(bias) <= 0, decoupling(each, mu * K, K), each, saying="The prior must be fixed")


@pytest.mark.parametrize("later", [1, 4])
def test_decoupling_in_an_earlier_draw(later):
    seeds = [Space(f"S{j}").point(f"s{j}") for j in range(later)]
    law = mu
    for j, seed in enumerate(seeds):
        law *= Distribution(f"xi{j}", seed, given=seeds[:j])
    learned, informed = Distribution("G", b, given=law.variables), Distribution("pi_s", b, given=seeds)
    each, distance = ForAll(b, SubGaussian(f(a, b), mu, tau)), E(KL(learned, informed), law)
    bias = Abs(E(f(a, b) - E(f(a, b), mu), law * learned))
    proves(bias <= sqrt(2 * tau**2 * distance), decoupling(each), each, Defined(distance))


@pytest.mark.parametrize("leak", ["later draw", "prior"])
def test_decoupling_needs_an_earlier_draw_that_nothing_else_sees(leak):
    law = mu * (Distribution("N", u, given=a) if leak == "later draw" else nu.of(u))
    learned, reference = Distribution("G", b, given=(a, u)), K if leak == "prior" else prior
    each, distance = ForAll(b, SubGaussian(f(a, b), mu, tau)), E(KL(learned, reference), law)
    claim = Abs(E(f(a, b) - E(f(a, b), mu), law * learned)) <= sqrt(2 * tau**2 * distance)
    refuses(claim, decoupling(each, law * learned, reference), each, Defined(distance), saying="depends on")


def test_decoupling_of_one_draw_is_the_transport_inequality():
    known = SubGaussian(g(a), nu, tau)
    claim = Abs(E(g(a), mu) - E(g(a), nu)) <= sqrt(2 * tau**2 * KL(mu, nu))
    proves(claim, decoupling(known, mu, nu), known, Defined(KL(mu, nu)))
    wrong_law = SubGaussian(g(a), mu, tau)
    refuses(claim, decoupling(wrong_law, mu, nu), wrong_law, Defined(KL(mu, nu)), saying="neither the data nor")


def test_an_expectation_under_a_law_of_pairs():
    mean, nested = E(f(First(both), Second(both)), Law(both, Pair(a, b), mu * K)), E(f(a, b), mu * K)
    proves(Eq(mean, nested), tower(mean), Defined(mean))
    proves(Eq(mean, nested), tower(mean), Defined(E(Abs(f(a, b)), mu * K)))
    refuses(Eq(mean, nested), tower(mean), Defined(E(E(f(a, b), K), mu)))


def test_redrawing_a_coordinate():
    h, j = declare("h", inputs.sequences), Symbol("j", integer=True)
    mean = E(h(sample), data)
    claim = Eq(mean, E(h(Sequence(j, If(Eq(j, k), a, sample[j]))), factor * data))
    proves(claim, redraw(mean, k), Defined(mean), *in_range)
    refuses(claim, redraw(mean, k), Defined(mean), k >= 1, saying="k ≤ m")


def test_conditioning_on_one_example():
    mean = E(f(sample[k], b), learner)
    claim, finite = Eq(mean, E(f(a, b), GivenExample(learner, k, a))), Defined(E(Abs(f(sample[k], b)), learner))
    proves(claim, given_example(mean), finite, *in_range)
    refuses(claim, given_example(E(f(sample[k], b) * g(sample[1]), learner)), *in_range, saying="just one coordinate")
    with pytest.raises(SortError, match="made with Independent"):
        GivenExample(mu * K, k, u)


def test_superadditivity_for_examples_of_different_laws():
    whole = E(KL(Distribution("G", b, given=sample), Marginal(b, learner)), data)
    total = Sum(ExampleInformation(learner, k, a), (k, 1, m))
    proves(total <= whole, superadditivity(learner), Defined(whole))
    refuses(total <= whole, superadditivity(learner), saying="< ∞")
    refuses(total <= whole, superadditivity(mu * K), Defined(whole), saying="made with Independent")


def test_only_an_unseen_example_is_held_out():
    def unbiased(s):
        test = E(s.loss(s.W, HeldOutExample(k)) ** 2, s.joint)
        return Eq(test, E(E(s.loss(s.W, standard().z) ** 2, standard().example), s.joint)), held_out(test)

    honest, peeking = random_subset(training_half_only=True), random_subset()
    given = [*honest.assumptions, k >= 1, k <= honest.n]
    proves(*unbiased(honest), *given)
    refuses(*unbiased(peeking), *given, saying="only through its training half")


def test_sums_term_by_term():
    x, y, terms = declare("x", Integers), declare("y", Integers), (k, 1, m)
    each = ForAll(k, Abs(x(k)) <= y(k))
    proves(Abs(Sum(x(k), terms)) <= Sum(y(k), terms), sum_over(each, terms), each)
    refuses(Sum(y(k), terms) <= Abs(Sum(x(k), terms)), sum_over(each, terms), each)
    proves(Sum(x(k), terms) ** 2 <= m * Sum(x(k) ** 2, terms), cauchy_schwarz_sum(x(k), 1, terms))
    refuses(Sum(x(k), terms) ** 2 <= Sum(x(k) ** 2, terms), cauchy_schwarz_sum(x(k), 1, terms))
