import pytest
import sympy
from profiles import IS_LONG
from symbounds.proofs.corrigendum.corrected import d as paper
from symbounds.proofs.corrigendum.notation import delta, hypotheses, iid, lam, n
from wrong_variants import VARIANTS

from symbounds import (
    Abs,
    Defined,
    Derivation,
    E,
    Implies,
    Pr,
    average,
    change_of_measure,
    choose,
    exp,
    jensen,
    log,
    markov,
    on_event,
    sqrt,
)


def test_there_are_enough_wrong_variants():
    assert len({variant.step.claim for variant in VARIANTS}) >= 40


# Those of (5) to (8) repeat the changes of (1) to (4) in the random-subset setting, so the quick profile has a fourth.
REPEATED = [variant for variant in VARIANTS if variant.name.startswith(("(5)", "(6)", "(7)", "(8)"))]
CHOSEN = [*(variant for variant in VARIANTS if variant not in REPEATED), *REPEATED[:: 1 if IS_LONG else 4]]


@pytest.mark.parametrize("variant", CHOSEN, ids=lambda variant: variant.name)
def test_no_wrong_variant_is_proved(variant):
    result = variant.step.kernel_result()
    assert result.verdict in ("invalid", "unknown")
    assert "It rests on" not in str(result.reason), "the variant must fail at its own step"


sigma, D, i, gap, fixed = iid.sigma, iid.divergence, iid.density, iid.gen(iid.W), iid.gen(iid.w)
c = (n - 1) / (2 * sigma**2)
FIRST = choose(paper["1:any-lambda"], {lam: 1 - 1 / n})
SECOND = change_of_measure(average(paper["1"], iid.prior), to=iid.joint)
THIRD = on_event(paper["3:jensen"], jensen(lambda x: x**2, gap, iid.posterior))
FOURTH = markov(paper["2"], delta)


def pac_bayes(event):
    return Pr(Implies(Defined(D), event), iid.data) >= 1 - delta


def single_draw(event):
    return Pr(event, iid.joint) >= 1 - delta


REWRITES = {
    "expanded factor": (E(exp(n * fixed**2 / (2 * sigma**2) - fixed**2 / (2 * sigma**2)), iid.data) <= sqrt(n), FIRST),
    "sides swapped": (sqrt(n) >= E(exp(c * fixed**2), iid.data), FIRST),
    "normalised": (E(exp(c * fixed**2) / sqrt(n), iid.data) <= 1, FIRST),
    "logarithm taken": (log(E(exp(c * fixed**2), iid.data)) <= log(n) / 2, FIRST),
    "weaker bound": (E(exp(c * fixed**2), iid.data) <= n, FIRST),
    "gap written out": (E(exp(c * (iid.risk(iid.w) - iid.empirical_risk(iid.w)) ** 2), iid.data) <= sqrt(n), FIRST),
    "half a logarithm": (E(exp(c * gap**2 - log(n) / 2 - i), iid.joint) <= 1, SECOND),
    "product of exponentials": (E(exp(c * gap**2) * exp(-i), iid.joint) <= sqrt(n), SECOND),
    "divided by the density": (E(exp(c * gap**2) / iid.ratio, iid.joint) <= sqrt(n), SECOND),
    "sympy's own functions": (E(sympy.exp(c * gap**2 - sympy.log(sympy.sqrt(n)) - i), iid.joint) <= 1, SECOND),
    "split logarithm": (pac_bayes(Abs(iid.mean_gap) <= sqrt((D + log(n) / 2 - log(delta)) / c)), THIRD),
    "one-sided": (pac_bayes(iid.mean_gap <= sqrt((D + log(sqrt(n) / delta)) / c)), THIRD),
    "σ outside": (pac_bayes(Abs(iid.mean_gap) <= sigma * sqrt(2 * (D + log(sqrt(n) / delta)) / (n - 1))), THIRD),
    "squared": (single_draw(gap**2 <= (i + log(n) / 2 + log(1 / delta)) / c), FOURTH),
    "two roots": (single_draw(Abs(gap) <= sqrt(2 * sigma**2 / (n - 1)) * sqrt(i + log(sqrt(n) / delta))), FOURTH),
    "as a tail": (Pr(c * gap**2 > i + log(sqrt(n) / delta), iid.joint) <= delta, FOURTH),
    "lower confidence": (Pr(Abs(gap) <= sqrt((i + log(sqrt(n) / delta)) / c), iid.joint) >= 1 - 2 * delta, FOURTH),
    "looser factor": (single_draw(Abs(gap) <= sqrt(4 * sigma**2 / n * (i + log(sqrt(n) / delta)))), FOURTH),
}


@pytest.mark.parametrize("name", REWRITES)
def test_harmless_rewrites_pass(name):
    claim, by = REWRITES[name]
    d = Derivation(name)
    d.assume(hypotheses(iid), delta < 1, n >= 2)
    assert d.step(name, claim, by=by).theorem.conclusion == d[name].claim
