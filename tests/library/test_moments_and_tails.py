"""Each lemma on moments and tails: a typical use is proved, and a misuse is not."""

from typing import Any, NamedTuple

import pytest
from library.checks import proves, refuses

from symbounds import *

points = Space("X")
(x, y), X = points.points("x y"), points.sequence("X")
n, i = Symbol("n", integer=True, positive=True), Symbol("i", integer=True)
t, s, v, c, b = symbols("t s v c b", positive=True)
a = Symbol("a", real=True)
P, K = Distribution("P", x), Distribution("K", y, given=x)
P_X = Independent(X, P, n)
f, g, each, whole = (
    declare("f", points),
    declare("g", points),
    declare("u", Integers, points),
    declare("F", points.sequences),
)
F, G, mean = f(x), g(x), E(f(x), P)
total, top = Sum(f(X[i]), (i, 1, n)), Maximum(each(i, x), (i, 1, n))
finite, centred = Defined(Var(F, P)), Eq(mean, 0)
gaussian, other, gamma = SubGaussian(F, P, s), SubGaussian(G, P, t), SubGamma(F, P, v, c)
moments = ForAll(i, And(E(exp(t * each(i, x)), P) <= b, Defined(E(each(i, x), P))))
redrawn = E(whole(Sequence(i, If(Eq(i, 1), x, X[i]))), P * P_X)


class Use(NamedTuple):
    """`claim` follows from `given`, but not without the last of them. `wrong` does not follow."""

    claim: Any
    by: Any
    given: tuple
    wrong: Any


USES = {
    "chebyshev": Use(
        Pr(Abs(F - mean) >= a, P) <= Var(F, P) / a**2,
        chebyshev(F, P, a),
        (finite, a > 0),
        Pr(Abs(F - mean) >= a, P) <= Var(F, P) / (2 * a**2),
    ),
    "chernoff, upper": Use(
        Pr(F >= t, P) <= b * exp(-a * t),
        chernoff_method(E(exp(a * F), P) <= b, F >= t),
        (E(exp(a * F), P) <= b, a >= 0),
        Pr(F <= t, P) <= b * exp(-a * t),
    ),
    "chernoff, lower and joint": Use(
        Pr(f(y) < -t, P * K) <= exp(-a * t - s),
        chernoff_method(E(exp(s - a * f(y)), P * K) <= 1, f(y) < -t),
        (E(exp(s - a * f(y)), P * K) <= 1, a >= 0),
        Pr(f(y) < -t, P * K) <= exp(-a * t - 2 * s),
    ),
    "cauchy-schwarz": Use(
        E(F * G, P) ** 2 <= E(F**2, P) * E(G**2, P),
        cauchy_schwarz(F, G, P),
        (Defined(E(F**2, P)), Defined(E(G**2, P))),
        E(F * G, P) ** 2 >= E(F**2, P) * E(G**2, P),
    ),
    "cauchy-schwarz, joint": Use(
        E(F * g(y), P * K) <= sqrt(v * b),
        cauchy_schwarz(F, g(y), P * K),
        (E(F**2, P * K) <= v, E(g(y) ** 2, P * K) <= b),
        E(F * g(y), P * K) <= v * b,
    ),
    "variance formula": Use(
        Eq(Var(F, P), E(F**2, P) - mean**2), variance_formula(F, P), (Defined(E(F**2, P)),), Eq(Var(F, P), E(F**2, P))
    ),
    "variance formula, from the variance": Use(
        E(F**2, P) <= v + mean**2, variance_formula(F, P), (Var(F, P) <= v,), E(F**2, P) <= v
    ),
    "variance of an image": Use(
        Eq(Var(a * F + b, P), a**2 * Var(F, P)),
        variance_affine(a * F + b, F, P),
        (finite,),
        Eq(Var(a * F + b, P), a * Var(F, P)),
    ),
    "variance of a sum": Use(
        Eq(Var(total, P_X), n * Var(F, P)), variance_of_sum(total, P_X), (finite,), Eq(Var(total, P_X), Var(F, P))
    ),
    "the law of large numbers": Use(
        Pr(Abs(total / n - mean) >= t, P_X) <= Var(F, P) / (n * t**2),
        [variance_of_sum(total / n, P_X), chebyshev(total / n, P_X, t)],
        (finite,),
        Pr(Abs(total / n - mean) >= t, P_X) <= Var(F, P) / (n * t) ** 2,
    ),
    "tower, marginal": Use(
        Eq(E(f(y), Marginal(y, P * K)), E(E(f(y), K), P)),
        tower(E(f(y), Marginal(y, P * K))),
        (Defined(E(f(y), Marginal(y, P * K))),),
        Eq(E(f(y), Marginal(y, P * K)), mean),
    ),
    "tower, one coordinate": Use(
        Eq(E(whole(X), P_X), redrawn), tower(E(whole(X), P_X), 1), (Defined(E(whole(X), P_X)),), Eq(0, redrawn)
    ),
    "splitting a mean": Use(
        mean <= t + E(F * Indicator(F > t), P),
        split_on(mean, F > t),
        (Defined(mean),),
        mean <= E(F * Indicator(F > t), P),
    ),
    "splitting a probability": Use(
        Pr(F > t, P) <= s + b,
        split_on(Pr(F > t, P), G <= 1),
        (Pr(And(F > t, G <= 1), P) <= s, Pr(G > 1, P) <= b),
        Pr(F > t, P) <= s,
    ),
    "dependent sum": Use(
        SubGaussian(F + G, P, s + t),
        subgaussian_add(gaussian, other),
        (gaussian, other),
        SubGaussian(F + G, P, sqrt(s**2 + t**2)),
    ),
    "lower tail": Use(
        Pr(F <= mean - a, P) <= exp(-(a**2) / (2 * s**2)),
        subgaussian_lower_tail(gaussian, a),
        (gaussian, a >= 0),
        Pr(F <= mean - a, P) <= exp(-(a**2) / s**2),
    ),
    "lower tail, centred": Use(
        Pr(F <= -t, P) <= exp(-(t**2) / (2 * s**2)),
        subgaussian_lower_tail(gaussian, t),
        (gaussian, centred),
        Pr(F <= t, P) <= exp(-(t**2) / (2 * s**2)),
    ),
    "bennett": Use(
        E(exp(t * F), P) <= exp(v * (exp(t) - 1 - t)),
        bennett_lemma(F, P, 1, t),
        (centred, Eq(E(F**2, P), v), AlmostSurely(F <= 1, P)),
        E(exp(t * F), P) <= exp(v * t**2 / 2),
    ),
    "bernstein": Use(
        SubGamma(F, P, Var(F, P), b / 3),
        bernstein_lemma(F, P, b),
        (finite, AlmostSurely(F - mean <= b, P)),
        SubGamma(F, P, Var(F, P), 0),
    ),
    "sub-gaussian is sub-gamma": Use(
        SubGamma(F, P, s**2, a), subgaussian_is_subgamma(gaussian, a), (gaussian, a >= 0), SubGamma(F, P, s, a)
    ),
    "sub-gamma image": Use(
        SubGamma(a * F + 1, P, a**2 * v, a * c),
        subgamma_affine(gamma, a, 1),
        (gamma, a >= 0),
        SubGamma(a * F + 1, P, a * v, a * c),
    ),
    "sub-gamma mean": Use(
        SubGamma(total / n, P_X, v / n, c / n),
        subgamma_sum(gamma, P_X),
        (gamma,),
        SubGamma(total / n, P_X, v / n**2, c / n),
    ),
    "sub-gamma tail": Use(
        Pr(F - mean >= sqrt(2 * v * t) + c * t, P) <= exp(-t),
        subgamma_tail(gamma, t),
        (gamma,),
        Pr(F - mean >= sqrt(2 * v * t), P) <= exp(-t),
    ),
    "sub-gamma tail of a sum": Use(
        Pr(total >= sqrt(2 * n * v * t) + c * t, P_X) <= exp(-t),
        subgamma_tail(subgamma_sum(gamma, P_X), t),
        (gamma, centred),
        Pr(total >= sqrt(2 * v * t) + c * t, P_X) <= exp(-t),
    ),
    "maximum and sum": Use(
        top <= Sum(each(i, x), (i, 1, n)),
        max_below_sum(top),
        (ForAll(i, each(i, x) >= 0),),
        top >= Sum(each(i, x), (i, 1, n)),
    ),
    "maximum and sum of squares": Use(
        top**2 <= b, max_below_sum(top, lambda r: r**2), (Sum(each(i, x) ** 2, (i, 1, n)) <= b,), top**2 <= b / n
    ),
    "expected maximum": Use(
        E(top, P) <= log(n * b) / t,
        maximal_inequality(E(exp(t * each(i, x)), P) <= b, top),
        (moments,),
        E(top, P) <= log(b) / t,
    ),
}


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_a_typical_use_is_proved(use):
    proves(use.claim, use.by, use.given)


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_a_dropped_hypothesis_is_noticed(use):
    refuses(use.claim, use.by, use.given[:-1])


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_a_false_conclusion_is_not_proved(use):
    refuses(use.wrong, use.by, use.given)


def test_variances_add_only_over_separate_coordinates():
    repeated = Sum(f(X[1]) + f(X[i]), (i, 1, n))
    refuses(None, variance_of_sum(repeated, P_X), finite, saying="own coordinate alone")
