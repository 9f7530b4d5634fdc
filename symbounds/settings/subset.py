"""The random-subset setting: fair bits pick one training example from each of n independent pairs."""

from dataclasses import dataclass
from typing import Any

from symbounds.library.subgaussian import hoeffding_lemma, subgaussian_sum
from symbounds.notation.symbolic import (
    Bernoulli,
    Distribution,
    Eq,
    First,
    If,
    Independent,
    InformationDensity,
    Law,
    Marginal,
    Measure,
    Pair,
    Rational,
    Reals,
    Second,
    Sequence,
    Sum,
    Symbol,
    define,
)
from symbounds.settings.iid import EXAMPLES, P, W, algorithm, bounded_loss, i, loss, n, w, z
from symbounds.settings.learning import Setting

PAIRS = EXAMPLES * EXAMPLES
other, both, s = EXAMPLES.point("z'"), PAIRS.point("z_tilde"), Symbol("s", real=True)
supersample, S = PAIRS.sequence("Z_tilde"), Reals.sequence("S")
P_supersample = Independent(supersample, Law(both, Pair(z, other), P * P.of(other)), n)
bit = Bernoulli(s, Rational(1, 2))
P_S = Independent(S, bit, n)
used = define("train", (both, s), If(Eq(s, 0), First(both), Second(both)))
unused = define("test", (both, s), If(Eq(s, 0), Second(both), First(both)))
training_half = define("Z_S", (supersample, S), Sequence(i, used(supersample[i], S[i])))
pair_gap = loss(w, unused(supersample[i], s)) - loss(w, used(supersample[i], s))
gap = define(
    "genhat",
    (w, supersample, S),
    Sum(loss(w, unused(supersample[i], S[i])) - loss(w, used(supersample[i], S[i])), (i, 1, n)) / n,
    latex=r"\widehat{\operatorname{gen}}(#1, #2, #3)",
    meaning="the gap between test and training loss",
)


@dataclass(frozen=True, kw_only=True)
class RandomSubsetSetting(Setting):
    """`pair_gap` is test loss minus training loss on the i-th pair, as a function of what `bit` draws."""

    bit: Measure = bit
    pair_gap: Any = pair_gap
    loss: Any = loss

    @property
    def density(self) -> Any:
        arguments, plain = (W, S, supersample), InformationDensity(self.posterior, self.prior)
        templates = {"text": "ı(#1, #2 | #3)", "latex": r"\imath(#1, #2 \mid #3)"}
        return define(
            "imath", arguments, plain, **templates, meaning="the conditional information density", keyword="density"
        )(*arguments)

    @property
    def information(self) -> Any:
        templates = {"text": "I(W; S | Z̃)", "latex": r"I(W; S \mid \tilde{Z})"}
        return define(
            "I",
            (),
            super().information,
            **templates,
            meaning="the conditional mutual information",
            keyword="information",
        )


def random_subset(*, training_half_only: bool = False) -> RandomSubsetSetting:
    """The loss lies in [0, 1]. The algorithm may see the whole supersample and the bits, unless told otherwise."""
    if training_half_only:
        posterior = algorithm.given(training_half(supersample, S)).named("P_{W|Z_tilde S}")
    else:
        posterior = Distribution("P_{W|Z_tilde S}", W, given=(supersample, S))
    return RandomSubsetSetting(
        n=n,
        sigma=Rational(1),
        w=w,
        gen=lambda hypothesis: gap(hypothesis, supersample, S),
        context=P_supersample,
        sample=P_S,
        posterior=posterior,
        prior=Marginal(W, P_S * posterior),
        assumptions=(bounded_loss,),
        why_subgaussian=subgaussian_sum(hoeffding_lemma(pair_gap, bit, -1, 1), P_S),
    )
