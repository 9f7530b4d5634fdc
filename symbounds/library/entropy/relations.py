"""Comparisons between the divergences of two laws. The search offers them all to arithmetic at once."""

import symbounds.tactics.divergences  # noqa: F401
from symbounds.library.entropy.arbitrary import *
from symbounds.library.entropy.comparisons import bernoulli_ratio, chi_square_as_variance
from symbounds.library.entropy.orders import kl_below_renyi
from symbounds.library.entropy.variation import tv_by_ratio, tv_pinsker
from symbounds.notation.symbolic.divergences import TV, ChiSquare
from symbounds.tactics.primitives import two_point_mean


@theorem("Jensen's inequality", tags=["relates divergences", "integrable"])
def kl_below_chi_square(law: Law = P, reference: Law = Q) -> Proof:
    """KL is at most the Rényi divergence of order 2."""
    given(Defined(ChiSquare(P, Q)))
    claim = shows(KL(P, Q) <= log(1 + ChiSquare(P, Q)))
    return step(claim, by=[chi_square_as_variance(P, Q), kl_below_renyi(P, Q, 2)])


@theorem("the Cauchy–Schwarz inequality", tags=["relates divergences"])
def tv_below_chi_square(law: Law = P, reference: Law = Q) -> Proof:
    """The mean deviation of the density is at most its standard deviation."""
    given(Defined(ChiSquare(P, Q)))
    claim = shows(TV(P, Q) <= sqrt(ChiSquare(P, Q)) / 2)
    return step(claim, by=[tv_by_ratio(P, Q), chi_square_as_variance(P, Q)])


_bit, (_p, _q, _heads, _tails) = Reals.point("b"), symbols("p q a c", real=True)
_COIN: Any = TwoPoint(_bit, _p, _heads, _tails)
_OTHER_COIN: Any = TwoPoint(_bit, _q, _heads, _tails)


@theorem("the distance of two coins", tags=["relates divergences"])
def bernoulli_tv(law: Law = _COIN, reference: Law = _OTHER_COIN) -> Proof:
    """It is that of their chances."""
    given(within(0, _p, 1), _q > 0, _q < 1, Ne(_heads, _tails))
    claim, ratio = shows(Eq(TV(law, reference), Abs(_p - _q))), If(Eq(_bit, _heads), _p / _q, (1 - _p) / (1 - _q))
    same = termwise(Abs(Density(law, reference) - 1), Abs(ratio - 1), reference)
    known = [bernoulli_ratio(law, reference), tv_by_ratio(law, reference), two_point_mean(E(Abs(ratio - 1), reference))]
    return step(claim, by=algebra(known, same))


@theorem("Pinsker's inequality", tags=["relates divergences"])
def tv_below_kl(law: Law = P, reference: Law = Q) -> Proof:
    """`tv_pinsker`, for one draw."""
    given(Defined(KL(P, Q)))
    return step(shows(TV(P, Q) <= sqrt(KL(P, Q) / 2)), by=algebra(tv_pinsker(P, Q)))
