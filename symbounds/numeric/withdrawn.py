"""The formulas that the corrigendum withdraws. They are not bounds: they are here to be plotted."""

from typing import Any

from symbounds.numeric.arguments import Floats
from symbounds.numeric.registry import (
    AVERAGED_GAP,
    DRAWN_GAP,
    STANDARD_SETTING,
    SUBSET_AVERAGED_GAP,
    SUBSET_DRAWN_GAP,
    SUBSET_SETTING,
    register,
)
from symbounds.numeric.rounding import root, signed_sum


def _price(ops: Any, delta: Floats) -> Floats:
    return -ops.log(delta)


@register("2020:26", AVERAGED_GAP, STANDARD_SETTING, "kl", status="false", replacement="pac_bayes")
def withdrawn_pac_bayes(*, n: Floats, sigma: Floats, delta: Floats, kl: Floats) -> Floats:
    """sqrt(2 sigma^2/n (kl + log(1/delta)))"""
    return root(signed_sum(kl, _price, delta), n, sigma)


@register("2020:34", DRAWN_GAP, STANDARD_SETTING, "density", status="false", replacement="single_draw")
def withdrawn_single_draw(*, n: Floats, sigma: Floats, delta: Floats, density: Floats) -> Floats:
    """sqrt(2 sigma^2/n (density + log(1/delta)))"""
    return root(signed_sum(density, _price, delta), n, sigma)


@register("2020:95", SUBSET_AVERAGED_GAP, SUBSET_SETTING, "kl", status="unproved", replacement="subset_pac_bayes")
def withdrawn_subset_pac_bayes(*, n: Floats, delta: Floats, kl: Floats) -> Floats:
    """sqrt(2/n (kl + log(1/delta)))"""
    return root(signed_sum(kl, _price, delta), n)


@register(
    "2020:98:any-kernel",
    SUBSET_DRAWN_GAP,
    SUBSET_SETTING,
    "density",
    status="false",
    replacement="subset_single_draw",
)
def withdrawn_subset_single_draw(*, n: Floats, delta: Floats, density: Floats) -> Floats:
    """sqrt(2/n (density + log(1/delta)))"""
    return root(signed_sum(density, _price, delta), n)
