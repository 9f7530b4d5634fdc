"""The standard setting: an algorithm sees n independent examples."""

from dataclasses import dataclass
from typing import Any

from symbounds.library.subgaussian import hoeffding_lemma, subgaussian_sum
from symbounds.notation.symbolic import (
    And,
    Distribution,
    E,
    ForAll,
    Independent,
    InformationDensity,
    Marginal,
    Measure,
    Rational,
    Space,
    SubGaussian,
    Sum,
    Symbol,
    declare,
    define,
)
from symbounds.settings.learning import Setting

HYPOTHESES, EXAMPLES = Space("W"), Space("Z")
n, i = Symbol("n", integer=True, positive=True), Symbol("i", integer=True)
w, W = HYPOTHESES.points("w W")
z, Z = EXAMPLES.point("z"), EXAMPLES.sequence("Z")
loss = declare("ell", HYPOTHESES, EXAMPLES)
P = Distribution("P", z)
P_Z = Independent(Z, P, n)
algorithm = Distribution("P_{W|Z}", W, given=Z)
risk = define("L", w, E(loss(w, z), P), meaning="the population risk", keyword="risk")
empirical_risk = define("Lhat", (w, Z), Sum(loss(w, Z[i]), (i, 1, n)) / n, meaning="the empirical risk")
gen = define("gen", (w, Z), risk(w) - empirical_risk(w, Z), meaning="the generalization gap")
bounded_loss = ForAll((w, z), And(loss(w, z) >= 0, loss(w, z) <= 1))


@dataclass(frozen=True, kw_only=True)
class StandardSetting(Setting):
    z: Any = z
    Z: Any = Z
    loss: Any = loss
    example: Measure = P
    risk: Any = risk

    def empirical_risk(self, hypothesis: Any) -> Any:
        return empirical_risk(hypothesis, Z)

    @property
    def density(self) -> Any:
        if self.prior != Marginal(W, self.joint):
            return super().density
        return _DENSITY(W, Z)

    @property
    def information(self) -> Any:
        mean = super().information
        if self.prior != Marginal(W, self.joint):
            return mean
        return define(
            "I", (), mean, text="I(W; Z)", latex="I(W; Z)", meaning="the mutual information", keyword="information"
        )


_DENSITY = define(
    "imath",
    (W, Z),
    InformationDensity(algorithm, Marginal(W, P_Z * algorithm)),
    text="ı(#1, #2)",
    latex=r"\imath(#1, #2)",
    meaning="the information density",
    keyword="density",
)


def standard(*, bounded: bool = False, prior: Measure | None = None) -> StandardSetting:
    """The loss is σ-sub-Gaussian for each hypothesis or, if `bounded`, lies in [0, 1], and then σ is 1/2.

    The prior is the marginal law of W, unless another law of W is given.
    """
    sigma = Rational(1, 2) if bounded else Symbol("sigma", positive=True)
    assumption = bounded_loss if bounded else ForAll(w, SubGaussian(loss(w, z), P, sigma))
    return StandardSetting(
        n=n,
        sigma=sigma,
        w=w,
        gen=lambda hypothesis: gen(hypothesis, Z),
        sample=P_Z,
        posterior=algorithm,
        prior=Marginal(W, P_Z * algorithm) if prior is None else prior.of(W),
        assumptions=(assumption,),
        why_subgaussian=subgaussian_sum(hoeffding_lemma(loss(w, z), P, 0, 1) if bounded else assumption, P_Z),
    )
