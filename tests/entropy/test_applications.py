"""The step that each bundled bound turns on is not proved with a better constant."""

from symbounds.proofs.entropy import average_kl, evaluated_cmi, unexpected_bernstein

from symbounds import *


def verdict(claim, given, *by):
    return Derivation().step("twin", claim, given=given, by=algebra(by)).kernel_result().verdict


def test_the_unexpected_bernstein_constant_exceeds_a_half():
    u, b, eta = unexpected_bernstein.u, unexpected_bernstein.b, unexpected_bernstein.eta
    twin = Derivation().step("twin", exp(-eta * (u + eta / 2 * u**2)) <= 1 - eta * u, given=[u <= b, eta * b < 1])
    assert twin.result.verdict == "refuted"


def test_the_strong_converse_pays_for_a_large_density():
    s, gamma = standard(), Symbol("gamma", real=True)
    event = s.loss(s.W, s.Z[1]) > 1
    bound, rule = exp(gamma) * Pr(event, s.product), strong_converse(event, s.joint, s.prior, gamma)
    large = Pr(s.density > gamma, s.joint)
    assert verdict(Pr(event, s.joint) <= large + bound, s.absolute_continuity, rule) == "proved"
    assert verdict(Pr(event, s.joint) <= bound, s.absolute_continuity, rule) == "unknown"


def test_one_example_costs_all_of_its_information():
    s, information = average_kl.s, average_kl.I_i
    loss, joint = s.loss(s.W, s.z), GivenExample(s.joint, average_kl.i, s.z)
    divergence, given = kl(E(loss, joint), E(loss, s.example * s.prior)), [*s.assumptions, Defined(information)]
    rule = binary_data_processing(loss, joint, s.prior)
    assert verdict(divergence <= information, given, rule) == "proved"
    assert verdict(divergence <= information / 2, given, rule) == "unknown"


def test_the_gap_on_a_pair_spans_two_units():
    paper = evaluated_cmi
    mean, half = E(E(paper.term, paper.s.posterior), paper.s.sample), Rational(1, 2)
    given = [*paper.s.assumptions, Defined(paper.J), paper.i >= 1, paper.i <= paper.n]
    rule = evaluated_decoupling(paper.J, paper.gap, 1)
    assert verdict(Abs(mean) <= sqrt(2 * paper.J), given, rule) == "proved"
    assert verdict(Abs(mean) <= sqrt(half * paper.J), given, rule) == "unknown"
