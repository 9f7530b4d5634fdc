"""The rule that covers a case with boxes, on each of which interval arithmetic rules out one relation."""

from collections import deque
from fractions import Fraction
from functools import reduce
from math import inf

from symbounds.certificates import taylor
from symbounds.certificates.calculus import derivative, smooth
from symbounds.certificates.cases import Case
from symbounds.certificates.formulas import NULL, POSITIVE, Formula, every, mirrored, relation
from symbounds.certificates.intervals import Interval
from symbounds.certificates.polynomials import Atom, Poly, Rational, bits, single
from symbounds.certificates.signs import Signs
from symbounds.limits import Inapplicable, seconds_left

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
    # Towards an infinite or open end only the ratios of the terms are bounded.
    start = {x: case.signs.range_of_atom(x) for x in case.atoms if x.kind in ("variable", "opaque")}
    far = not all(start[x].finite and not start[x].low_open and not start[x].high_open for x in variables)
    divisors = [Poly({monomial: 1}) for monomial, _ in target.poly.ordered()[:12] if monomial and far]
    others += [relation(target.poly * d**-1, target.mask) for d in divisors if case.signs(d) == POSITIVE]
    pending = deque([(start, 0)])
    for _ in range(most):
        seconds_left()
        box, depth = pending.popleft()
        signs, wide = Signs.on_box(box), [x for x in variables if box[x].low < box[x].high]
        if len(variables) == 1:
            clear = taylor.rules_out(alone, variables[0], box[variables[0]], touches) or _ruled_out(target, signs)
        elif not (clear := _ruled_out(target, signs)):
            clear, steepest = _centred(target, box)
            wide = steepest if steepest and (depth % 2 or not others) else wide
        if not clear and not any(_ruled_out(fact, signs) for fact in others):
            ends = (end for x in wide for end in box[x][:2] if type(end) is not float)
            if not wide or any(bits(end) > _MAX_BITS for end in ends):
                break
            x = wide[depth // (1 + bool(others)) % len(wide)]
            pending += [({**box, x: half}, depth + 1) for half in _halves(box[x])]
        if not pending:
            return [Case((relation(single(variables[0]) - touch, NULL), *case.facts)) for touch in touches]
    raise Inapplicable


def _ruled_out(fact: Formula, signs: Signs) -> bool:
    seconds_left(1 + 3 * len(fact.poly.terms))
    return fact.op == "sign" and not signs.range_of(fact.poly).signs & fact.mask


def _centred(fact: Formula, box: Box) -> tuple[bool, list[Atom]]:
    """Whether the mean value form rules the relation out, and if not the variable that is most to blame.

    Where the function is monotone in a variable, only the face on which it is least need be looked at.
    """
    f, mask = (-fact.poly, mirrored(fact.mask)) if fact.mask & POSITIVE else (fact.poly, fact.mask)
    if mask & POSITIVE or not all(box[x].finite for x in f.leaves):
        return False, []
    face = {x: Interval(*box[x][:2]) for x in f.leaves}
    try:
        conditions = every(smooth(f, x) for x in face)
    except Inapplicable:
        return False, []
    signs, slopes = Signs.on_box(face), {}
    if not all(_ruled_out(~condition, signs) for condition in conditions.conjuncts):
        return False, []
    for x in f.leaves:
        slope = signs.range_of(derivative(f, x))
        if slope.low < 0 < slope.high:
            slopes[x] = slope
        else:
            end = face[x].low if slope.low >= 0 else face[x].high
            face = {**face, x: Interval(end, end)}
            signs = Signs.on_box(face)
    centre, spreads = dict(face), {}
    for x, slope in slopes.items():
        point = Fraction(face[x].low + face[x].high, 2)
        centre[x], spreads[x] = Interval(point, point), slope.times(Interval(face[x].low - point, face[x].high - point))
    value = reduce(Interval.plus, spreads.values(), Signs.on_box(centre).range_of(f))
    steepest = sorted((x for x in spreads if spreads[x].low < 0), key=lambda x: spreads[x].low)[:1]
    return value.low > 0 or (value.low == 0 and not mask & NULL), steepest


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
