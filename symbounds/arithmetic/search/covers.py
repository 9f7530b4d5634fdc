"""Finds the cover of the rule `boxes`: which variable to cut, and where."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import inf
from typing import Any

from symbounds.arithmetic.search.regions import Region
from symbounds.arithmetic.search.regrouping import Sum
from symbounds.certificates import boxes, taylor
from symbounds.certificates.boxes import Cover, Cut
from symbounds.certificates.formulas import Formula, relation
from symbounds.certificates.intervals import Interval
from symbounds.certificates.masks import POSITIVE
from symbounds.certificates.polynomials import Poly, Rational, bits
from symbounds.certificates.ranges import Ranges
from symbounds.certificates.refusals import Inapplicable, require
from symbounds.certificates.rules import combination
from symbounds.limits import seconds_left

_MAX_BITS = 600


def cover(region: Region, poly: Poly, most: int, touches: tuple[Poly, ...]) -> tuple[list[Sum], Cover]:
    """The arguments of `combine` for the further relations that the cover uses, and the cover."""
    target, variables = relation(poly, region.stated(poly)), poly.leaves
    require(target in region.relations and variables and all(x.kind != "statement" for x in variables))
    near = [fact for fact in region.relations if fact != target and fact.atoms & set(variables)]
    alone = (target, *(fact for fact in near if fact.poly.leaves == variables))
    start = boxes.whole_box(region.case)
    # Towards an infinite or open end only the ratios of the terms are bounded.
    far = not all(start[x].finite and not start[x].low_open and not start[x].high_open for x in variables)
    ratios = {combination(*each): each for each in (_ratios(region, target) if far else ())}
    others = [*(fact for fact in near if len(fact.poly.leaves) > 1 or not fact.poly.affine), *ratios]
    pending, nodes = deque([(start, 0)]), list[Any]()
    while pending:
        seconds_left()
        require(len(nodes) < most)
        box, depth = pending.popleft()
        ranges, wide = Ranges(box), [x for x in variables if box[x].low < box[x].high]
        node: Any = target if boxes.rules_out(target, ranges) else None
        if not node and len(variables) == 1:
            node = alone if taylor.rules_out(alone, variables[0], box[variables[0]], touches) else None
        elif not node:
            with suppress(Inapplicable):
                clear, spreads = boxes.centred(target, box)
                steepest = sorted((x for x in spreads if spreads[x].low < 0), key=lambda x: spreads[x].low)[:1]
                node, wide = target if clear else None, steepest if steepest and (depth % 2 or not others) else wide
        if not (node := node or next((fact for fact in others if boxes.rules_out(fact, ranges)), None)):
            require(wide and all(type(end) is float or bits(end) <= _MAX_BITS for x in wide for end in box[x][:2]))
            x = wide[depth // (1 + bool(others)) % len(wide)]
            first = len(nodes) + len(pending) + 1
            node = Cut(x, middle(box[x]), first, first + 1)  # type: ignore[arg-type]
            pending += [(half, depth + 1) for half in boxes.halves(box, x, node.at)]
        nodes.append(node)
    for position, node in reversed(list(enumerate(nodes))):
        if isinstance(node, Cut):
            nodes[position] = node._replace(below=nodes[node.below], above=nodes[node.above])  # type: ignore[call-overload]
    return [each for fact, each in ratios.items() if fact in nodes], nodes[0]


def _ratios(region: Region, target: Formula) -> Iterator[Sum]:
    for monomial, _ in target.poly.ordered()[:12]:
        weight = Poly({monomial: 1}) ** -1
        if monomial and region.signs(weight) == POSITIVE and region.case.admits(weight):
            yield ((1, ((target.poly, 1), (weight, 1))),), ((target.poly, target.mask), (weight, POSITIVE))


def middle(whole: Interval) -> Rational:
    """A short number inside an interval, halfway in scale if the interval spans many scales."""
    low: Rational = whole.low
    high: Rational = whole.high
    if high <= 0:
        return -middle(whole.scaled(-1))
    if low < 0:
        return 0
    if high == inf:
        return 1 if low < 1 else max(2, int(low) * int(low))
    if low == 0:
        return 1 if high > 2 else Fraction(high) * min(Fraction(1, 2), 8 * Fraction(high))
    ratio = int(high / Fraction(low))
    if ratio >= 8:
        return Fraction(low) * (1 << ratio.bit_length() // 2)
    grid = 2 ** int(16 / Fraction(high - low)).bit_length()
    return Fraction(round(Fraction(low + high, 2) * grid), grid)
