"""A rule's arguments are read off the claim, as a paper writes it."""

import pytest
from library.checks import proves, refuses

from symbounds import *

s, (delta, t, lam) = standard(bounded=True), symbols("delta t lambda", positive=True)
n, gap, learned, spread = s.n, s.gen(s.w), s.gen(s.W), lam**2 / (8 * s.n)
x = Reals.point("x")
M = Distribution("M", x)
known, moment = s.centred_subgaussian, E(exp(lam * gap), s.sample) <= exp(spread)
_d = Derivation()
every = _d.step("every", known, by=s.why_subgaussian, given=s.assumptions)
tilted = E(exp(lam * learned - s.density), s.joint) <= exp(spread)
single_draw = Pr(lam * learned <= s.density + spread + log(1 / delta), s.joint) >= 1 - delta
CASES = {
    "two tails": (Pr(Abs(gap) > t, s.sample) <= 2 * exp(-2 * n * t**2), subgaussian_tail(known), known),
    "a confidence": (
        Pr(gap <= sqrt(log(1 / delta) / (2 * n)), s.sample) >= 1 - delta,
        *(subgaussian_tail(known), known, delta < 1),
    ),
    "a mean of zero": (moment, mgf(known), known),
    "the new law": (tilted, change_of_measure(average(mgf(every, lam), s.prior)), s.assumptions, s.absolute_continuity),
    "the level": (single_draw, markov(tilted), tilted),
    "a tactic's level": (single_draw, single_draw_bound(tilted), tilted, s.absolute_continuity),
    "the prior": (
        Abs(E(learned, s.joint)) <= sqrt(s.information / (2 * n)),
        *(decoupling(every), s.assumptions, Defined(s.information)),
    ),
    "the complement": (Pr(Abs(x - E(x, M)) < t, M) >= 1 - Var(x, M) / t**2, chebyshev, Defined(Var(x, M))),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_claim_shows_what_is_left_out(case):
    proves(*case)


def test_a_mean_that_may_not_be_zero_is_not_left_out():
    refuses(Pr(Abs(x) >= t, M) <= Var(x, M) / t**2, chebyshev, Defined(Var(x, M)))


def test_an_argument_that_nothing_shows_is_asked_for():
    refuses(None, single_draw_bound(tilted), tilted, saying="does not show `delta`")


def test_the_exponents_of_holders_inequality():
    third, other = E(Abs(x) ** 3, M), E(Abs(x + 1) ** Rational(3, 2), M)
    claim = E(x * (x + 1), M) <= third ** Rational(1, 3) * other ** Rational(2, 3)
    proves(claim, holder, Defined(third), Defined(other))
