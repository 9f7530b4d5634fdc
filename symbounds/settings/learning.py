"""What every learning setting offers, so that one derivation serves them all."""

from dataclasses import dataclass
from typing import Any

from symbounds.notation.symbolic import (
    KL,
    AbsolutelyContinuous,
    AlmostSurely,
    And,
    Defined,
    Density,
    E,
    Eq,
    ForAll,
    InformationDensity,
    Measure,
    Space,
    SubGaussian,
    Symbol,
    declare,
    define,
    log,
    sqrt,
    to_term,
)
from symbounds.tactics.choices import have


@dataclass(frozen=True, kw_only=True)
class Setting:
    """An algorithm that draws W from `posterior` after seeing data from `data`. Users may make their own.

    `sample` is the part of the data that is independent of W under the prior, and `context` is the rest, if any.
    `gen` is the generalization gap as a function of the hypothesis, and `assumptions` are those on the loss.
    `why_subgaussian` is the reason to give for the claim `centred_subgaussian`.
    """

    n: Any
    sigma: Any
    w: Any
    gen: Any
    sample: Measure
    posterior: Measure
    prior: Measure
    assumptions: tuple[Any, ...]
    why_subgaussian: Any = None
    context: Measure | None = None

    def __post_init__(self) -> None:
        if self.why_subgaussian is not None:  # So that it can stand as a premise that says just this.
            object.__setattr__(self, "why_subgaussian", have(self.centred_subgaussian, self.why_subgaussian))

    @property
    def W(self) -> Any:
        return self.posterior.variables[0]

    @property
    def data(self) -> Measure:
        return self.context * self.sample if self.context else self.sample

    @property
    def reference(self) -> Measure:
        """The law of all but the sample, when W is drawn from the prior."""
        return self.context * self.prior if self.context else self.prior

    @property
    def joint(self) -> Measure:
        return self.data * self.posterior

    @property
    def product(self) -> Measure:
        """The joint law with the prior in place of the posterior."""
        return self.data * self.prior

    @property
    def absolute_continuity(self) -> Any:
        return AbsolutelyContinuous(self.joint, self.product)

    @property
    def density(self) -> Any:
        """The information density ı."""
        return InformationDensity(self.posterior, self.prior)

    @property
    def divergence(self) -> Any:
        return KL(self.posterior, self.prior)

    @property
    def information(self) -> Any:
        """The mean divergence: the (conditional) mutual information, if the prior is the marginal."""
        return E(self.divergence, self.data)

    @property
    def ratio(self) -> Any:
        """The density of the posterior against the prior."""
        return Density(self.posterior, self.prior)

    @property
    def envelope(self) -> Any:
        """An arbitrary function h of all but the sample. To bound the leakage, assume `has_envelope`."""
        seen = self.reference.variables[::-1]
        return declare("h_tilde" if self.context else "h", *(Space(to_term(v).sort) for v in seen))(*seen)

    @property
    def leakage(self) -> Any:
        """log E h. For the least envelope h of the density, this is the maximal leakage."""
        value = log(E(self.envelope, self.reference))
        if self.context:
            looks = {"text": "ℒ̃", "latex": r"\tilde{\mathcal{L}}", "meaning": "the conditional leakage"}
        else:
            looks = {"text": "ℒ", "latex": r"\mathcal{L}", "meaning": "the maximal leakage"}
        return define("L", (), value, **looks, keyword="leakage")

    @property
    def has_envelope(self) -> tuple[Any, ...]:
        h = self.envelope
        sign = ForAll(self.reference.variables, h >= 0)
        return AlmostSurely(self.ratio <= h, self.product), sign, Defined(self.leakage)

    def renyi(self, order: Any) -> Any:
        """The Rényi divergence of the joint law from the product, of an order other than 1."""
        alpha = Symbol("alpha", real=True)
        value = log(E(self.ratio**alpha, self.product)) / (alpha - 1)
        if self.context:
            looks = {"text": "D̃_#1", "latex": r"\tilde{D}_{#1}", "meaning": "the conditional Rényi divergence"}
        else:
            looks = {"text": "D_#1", "latex": "D_{#1}", "meaning": "the Rényi divergence"}
        return define("D", alpha, value, **looks, keyword="renyi")(order)

    @property
    def centred_subgaussian(self) -> Any:
        """For a fixed hypothesis, the gap has mean zero and is σ/√n-sub-Gaussian."""
        gap = self.gen(self.w)
        return And(Eq(E(gap, self.sample), 0), SubGaussian(gap, self.sample, self.sigma / sqrt(self.n)))

    @property
    def mean_gap(self) -> Any:
        """The gap averaged over the posterior."""
        return E(self.gen(self.W), self.posterior)
