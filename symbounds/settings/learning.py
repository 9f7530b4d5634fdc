"""What every learning setting offers, so that one derivation serves them all."""

from dataclasses import dataclass
from typing import Any

from symbounds.notation.symbolic import KL, AbsolutelyContinuous, E, InformationDensity, Measure


@dataclass(frozen=True, kw_only=True)
class Setting:
    """An algorithm that draws W from `posterior` after seeing data from `data`. Users may make their own.

    `sample` is the part of the data that is independent of W under the prior, and `context` is the rest, if any.
    `gen` is the generalization gap as a function of the hypothesis, and `assumptions` are those on the loss.
    """

    n: Any
    sigma: Any
    w: Any
    gen: Any
    sample: Measure
    posterior: Measure
    prior: Measure
    assumptions: tuple[Any, ...]
    context: Measure | None = None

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
    def mean_gap(self) -> Any:
        """The gap averaged over the posterior."""
        return E(self.gen(self.W), self.posterior)
