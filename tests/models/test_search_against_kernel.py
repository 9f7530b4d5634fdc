"""No statement is both proved and refuted. Claims are drawn at and around the constants that make them true."""

from collections import Counter
from random import Random

import pytest
from hypothesis import settings

from symbounds import (
    KL,
    Abs,
    AlmostSurely,
    And,
    Defined,
    Derivation,
    Distribution,
    E,
    Eq,
    ForAll,
    Implies,
    Not,
    Pr,
    Rational,
    Space,
    SubGamma,
    SubGaussian,
    Sum,
    Symbol,
    SymboundsError,
    TwoPoint,
    Var,
    declare,
    exp,
    log,
    sqrt,
    symbols,
)
from symbounds.models import find_counterexample
from symbounds.models.exact import moments

CASES = settings().max_examples // 3
x, lam, c, v, t = symbols("x lambda c v t")
k, n, i = Symbol("k", integer=True), Symbol("n", integer=True, positive=True), Symbol("i", integer=True)
point = Space("A").point("a")
P, Q, f = Distribution("P", point), Distribution("Q", point), declare("f", Space("A"))(point)
HALF = Rational(1, 2)


def number(random, *usual):
    return Rational(random.choice([*usual, *usual, 0, 1, -1, 2, HALF]))


def moment_bound(random):
    """With the parameters fixed by hypotheses, so that the kernel and the evaluator see the same numbers."""
    law, scale = TwoPoint(x, HALF, number(random, -10), number(random, Rational(1, 10))), Abs(c)
    moment = E(exp(lam * x), law)
    claim = random.choice(
        [
            ForAll(lam, Implies(And(lam >= 0, scale * lam < 1), moment <= exp(v * lam**2 / (2 * (1 - scale * lam))))),
            ForAll(lam, Implies(random.choice([lam >= 0, lam < 0]), moment <= exp(v * lam**2 / 2))),
        ]
    )
    return claim, [Eq(c, number(random, 1)), Eq(v, number(random, 0))]


def tail_class(random):
    sigma, proxy = number(random, HALF, 1), number(random, 1)
    hypothesis = random.choice([SubGaussian(f, P, HALF), ForAll(point, And(f >= 0, f <= 1)), SubGamma(f, P, 1, 1)])
    claim = random.choice(
        [
            SubGaussian(number(random, 1) * f + c, P, sigma),
            SubGamma(f, P, proxy, number(random, 1)),
            Var(f, P) <= proxy,
            E(exp(f - E(f, P)), P) <= exp(sigma),
        ]
    )
    return claim, [hypothesis]


def quantified(random):
    a, b = number(random), number(random)
    return random.choice(
        [
            ForAll(t, Implies(t > a, t**2 + b * t >= c)),
            ForAll(i, Implies(And(i >= 1, i <= n), i * a <= n + c)),
            Not(ForAll(t, t * a <= c)),
            ForAll(point, Abs(f) >= a * c),
            Sum(Abs(c) ** i, (i, 0, n)) >= a,
            c**k >= a,
        ]
    ), [Eq(c, number(random, 0)), k >= number(random, 0)]


def divergence(random):
    d, a = KL(P, Q), number(random, 0)
    given = random.choice([[], [Defined(d)], [d <= 1], [Not(Defined(d))]])
    return random.choice([d >= a, d <= a, d + 1 > a, d - d >= 0, sqrt(d) >= a, Not(d < a), Pr(f > d, P) <= 1]), given


def undefined(random):
    side, a = random.choice([sqrt(c), log(c), 1 / c, c / c, c**0]), number(random, 0, 1)
    event = random.choice([f > side, Not(f <= side), Eq(f, side)])
    claim = random.choice([Pr(event, P) <= a, Pr(event, P) >= a, Not(side < a), side >= a, AlmostSurely(Not(event), P)])
    return claim, [random.choice([c > 0, c < 0, Eq(c, 0), c >= 1]), ForAll(point, f <= 0)]


def verdicts(claim, hypotheses):
    """Each is sought whatever the other gives. Contradictory hypotheses have no model, so they count as a proof."""
    step = Derivation().step("drawn", claim, given=hypotheses)
    refuted = find_counterexample(step.claim, step.assumed, seconds=0.1) is not None
    try:
        return step.kernel_result().theorem is not None, refuted
    except SymboundsError as error:
        assert "contradict" in str(error)
        return True, refuted


@pytest.mark.parametrize("family", [moment_bound, tail_class, quantified, divergence, undefined])
def test_no_drawn_statement_is_both_proved_and_refuted(family):
    seen = Counter()
    for seed in range(CASES):
        claim, hypotheses = family(Random(seed))
        seen[found := verdicts(claim, hypotheses)] += 1
        assert found != (True, True), (seed, claim, hypotheses)
    assert seen[True, False] and seen[False, True], seen


def test_the_comparison_catches_a_shortcut_that_forgets_the_pole(monkeypatch):
    law = TwoPoint(x, HALF, -10, Rational(1, 10))
    bound = E(exp(lam * x), law) <= exp(v * lam**2 / (2 * (1 - Abs(c) * lam)))
    case = ForAll(lam, Implies(And(lam >= 0, Abs(c) * lam < 1), bound)), [Eq(c, 1), Eq(v, 0)]
    assert verdicts(*case) == (True, False)
    monkeypatch.setattr(moments, "_moment_is_at_most_one", lambda outcomes, _: all(x <= 0 for x, _ in outcomes))
    assert verdicts(*case) == (True, True)
