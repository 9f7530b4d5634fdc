"""Encloses the tail of a series by how its terms grow: from some N on, each is in a ball times rⁱ·iᵖ.

>>> print(tail_sum(Growth(arb(3), arb(0.5), arb(0)), 1).upper())  # Σ 3/2ⁱ from 1
3.0000000...
"""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

from flint import arb

from symbounds.models.reals import OutOfReach, Undefined
from symbounds.terms import Term

Enclose = Callable[[Term], arb]
"""A ball that holds a term's value at every index from N on. The term is defined there."""
_UNKNOWN = "the growth of a series' terms is not known"


class Growth(NamedTuple):
    factor: arb
    ratio: arb = arb(1)
    order: arb = arb(0)

    def times(self, other: "Growth") -> "Growth":
        return Growth(self.factor * other.factor, self.ratio * other.ratio, self.order + other.order)

    def raised(self, power: arb) -> "Growth":
        if not (self.factor > 0 or (power.is_integer() and (power > 0 or self.factor < 0))):
            raise OutOfReach(_UNKNOWN)
        return Growth(self.factor**power, self.ratio**power, self.order * power)

    def at(self, index: int) -> arb:
        """rⁱ·iᵖ."""
        return self.ratio**index * arb(index) ** self.order

    def step(self, start: int) -> arb:
        """A bound on the quotient of two neighbours among rⁱ·iᵖ."""
        return self.ratio if self.order <= 0 else self.ratio * (1 + arb(1) / start) ** abs(self.order)


def growth(term: Term, index: Term, start: int, enclose: Enclose) -> Growth:
    """Of a term, for the indices from `start` on, which is positive."""

    def of(part: Term) -> Growth:
        return growth(part, index, start, enclose)

    if term is index:
        return Growth(arb(1), order=arb(1))
    match term.op if index in term.free else "", term.args:
        case "add", parts:
            return reduce(lambda first, second: _sum(first, second, start), map(of, parts))
        case "mul", parts:
            return reduce(Growth.times, map(of, parts))
        case "neg", (part,):
            return Growth(arb(-1)).times(of(part))
        case "div", (top, bottom):
            return of(top).times(of(bottom).raised(arb(-1)))
        case (("ipow" | "sqrt"), (base,)):
            return of(base).raised(arb(term.value if term.op == "ipow" else 0.5))
        case (("pow" | "zpow"), (base, power)) if index not in power.free:
            if (inside := of(base)).factor > 0 or term.op == "zpow":
                return inside.raised(enclose(power))
        case (("pow" | "zpow"), (base, power)) if index not in base.free:
            (slope, shift), size = _line(power, index, enclose), enclose(base)
            if size > 0 or (size < 0 and term.op == "zpow"):
                return Growth((arb(1) if size > 0 else arb(0, 1)) * abs(size) ** shift, abs(size) ** slope)
        case "exp", (power,):
            slope, shift = _line(power, index, enclose)
            return Growth(shift.exp(), slope.exp())
    return Growth(enclose(term))


def _line(term: Term, index: Term, enclose: Enclose) -> tuple[arb, arb]:
    """Balls for a and b, where the term is a·i + b at each index."""
    if term is index:
        return arb(1), arb(0)
    match term.op if index in term.free else "", term.args:
        case "add", parts:
            slopes, shifts = zip(*(_line(part, index, enclose) for part in parts), strict=True)
            return sum(slopes, arb(0)), sum(shifts, arb(0))
        case (("neg" | "mul" | "div"), parts) if len(varying := [part for part in parts if index in part.free]) == 1:
            if term.op != "div" or varying[0] is parts[0]:
                others = reduce(arb.__mul__, (enclose(part) for part in parts if part is not varying[0]), arb(1))
                factor = -others if term.op == "neg" else 1 / others if term.op == "div" else others
                slope, shift = _line(varying[0], index, enclose)
                return factor * slope, factor * shift
    return arb(0), enclose(term)


def _sum(first: Growth, second: Growth, start: int) -> Growth:
    """The smaller of two terms only widens the factor of the larger."""
    for large, small in ((first, second), (second, first)):
        share = Growth(small.factor, small.ratio / large.ratio, small.order - large.order)
        if share.ratio == 1 and share.order == 0:
            return large._replace(factor=large.factor + small.factor)
        if share.step(start) <= 1:
            return large._replace(factor=large.factor + (share.factor * share.at(start)).union(arb(0)))
    raise OutOfReach(_UNKNOWN)


def tail_sum(terms: Growth, start: int) -> arb:
    """A ball that holds the sum from `start` on. `Undefined` if that certainly does not converge absolutely."""
    first = terms.at(start)
    if terms.factor.is_finite() and terms.step(start) < 1:
        most = first / (1 - terms.step(start))
        return terms.factor * (most if terms.order == 0 else most.union(first))
    if terms.factor.is_finite() and terms.ratio == 1 and terms.order < -1:
        integral = first * start / (-terms.order - 1)
        return terms.factor * integral.union(integral + first)
    if abs(terms.factor) > 0 and (terms.ratio > 1 or (terms.ratio == 1 and terms.order >= -1)):
        raise Undefined
    raise OutOfReach(_UNKNOWN)
