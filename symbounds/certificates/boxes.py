"""The rule that covers a case with boxes, on each of which interval arithmetic rules out one relation."""

from collections import deque
from fractions import Fraction
from math import inf

from symbounds.certificates import taylor
from symbounds.certificates.calculus import derivative, smooth
from symbounds.certificates.cases import Case
from symbounds.certificates.formulas import NEGATIVE, NULL, POSITIVE, Formula, every, relation
from symbounds.certificates.intervals import Interval
from symbounds.certificates.limits import Inapplicable, seconds_left
from symbounds.certificates.polynomials import Atom, Poly, Rational, bits, single
from symbounds.certificates.signs import Signs

Box = dict[Atom, Interval]
_MAX_BITS = 600


def boxes(case: Case, poly: Poly, most: int, touches: tuple[Poly, ...] = ()) -> list[Case]:
    """Halves the ranges of the variables of one relation, at most so many times.

    With one variable, the numbers in `touches` are left out of the boxes, as cases of their own.
    """
    target = relation(poly, case.stated(poly))
    variables = poly.leaves
    if any(x.kind == "statement" for x in variables) or (touches and len(variables) != 1):
        raise Inapplicable
    near = [fact for fact in case.relations if fact != target and fact.atoms & set(variables)]
    alone = [target, *(fact for fact in near if fact.poly.leaves == variables)]
    others = [fact for fact in near if len(fact.poly.leaves) > 1 or not fact.poly.affine]
    # Towards an infinite end only the ratios of the terms are bounded.
    divisors = [Poly({monomial: 1}) for monomial, _ in target.poly.ordered()[:12] if monomial]
    others += [relation(target.poly * d**-1, target.mask) for d in divisors if case.signs(d) == POSITIVE]

    def is_clear(box: Box) -> bool:
        if len(variables) == 1 and taylor.rules_out(alone, variables[0], box[variables[0]], touches):
            return True
        signs = Signs.on_box(box)
        if _ruled_out(target, signs) or (len(variables) > 1 and _centred(target, box, signs)):
            return True
        return any(_ruled_out(fact, signs) for fact in others)

    start = {x: case.signs.range_of_atom(x) for x in case.atoms if x.kind in ("variable", "opaque")}
    pending = deque([(start, 0)])
    for _ in range(most):
        seconds_left()
        box, depth = pending.popleft()
        if not is_clear(box):
            wide = [x for x in variables if box[x].low < box[x].high]
            ends = (end for x in wide for end in box[x][:2] if type(end) is not float)
            if not wide or any(bits(end) > _MAX_BITS for end in ends):
                break
            x = wide[depth % len(wide)]
            pending += [({**box, x: half}, depth + 1) for half in _halves(box[x])]
        if not pending:
            return [Case((relation(single(variables[0]) - touch, NULL), *case.facts)) for touch in touches]
    raise Inapplicable


def _ruled_out(fact: Formula, signs: Signs) -> bool:
    seconds_left(1 + 3 * len(fact.poly.terms))
    return fact.op == "sign" and not signs.range_of(fact.poly).signs & fact.mask


def _centred(fact: Formula, box: Box, signs: Signs) -> bool:
    """The mean value form: the value at one point, plus the range of the gradient times the distance from it."""
    variables = fact.poly.leaves
    if any(box[x].low == -inf or box[x].high == inf for x in variables):
        return False
    try:
        conditions = every(smooth(fact.poly, x) for x in variables)
    except Inapplicable:
        return False
    if not all(_ruled_out(~condition, signs) for condition in conditions.conjuncts):
        return False
    centre, spread = {}, Interval(0, 0)
    for x in variables:
        low, high, low_open, high_open = box[x]
        slope = signs.range_of(derivative(fact.poly, x))
        point = Fraction(low + high, 2)
        if slope.signs in (POSITIVE, NEGATIVE):
            worst_is_low = (slope.signs == POSITIVE) == bool(fact.mask & NEGATIVE)
            if not (low_open if worst_is_low else high_open):
                point = low if worst_is_low else high
        centre[x] = Interval(point, point)
        spread = spread.plus(slope.times(Interval(low - point, high - point)))
    return not Signs.on_box(centre).range_of(fact.poly).plus(spread).signs & fact.mask


def _halves(whole: Interval) -> tuple[Interval, Interval]:
    cut = middle(whole)
    return whole._replace(high=cut, high_open=False), whole._replace(low=cut, low_open=False)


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
