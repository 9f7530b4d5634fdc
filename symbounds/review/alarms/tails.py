"""Tail bounds, tried on one toss of a fair coin.

A tail bound rests on the law of its variable, so drawn values say nothing of it. But a coin, whose deviation is ±1/2,
meets the hypotheses of all the usual ones: it is bounded, symmetric and sub-Gaussian.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from symbounds.errors import SortError
from symbounds.review.alarms.failed_steps import Alarm, atoms
from symbounds.review.alarms.near_misses import unread_parts
from symbounds.review.alarms.residues import has_event, is_mean, with_values
from symbounds.review.context.conventions import COUNTS
from symbounds.review.context.setting import CONVENTION, StepContext, head
from symbounds.review.evidence.floats import NoValue, close
from symbounds.review.evidence.repairs import brief
from symbounds.review.evidence.witnesses import certified
from symbounds.review.evidence.worlds import Setup, World
from symbounds.review.reading import OUTCOME, letter_of
from symbounds.rewriting.operands import Operand, factors, inverse, summands
from symbounds.terms import ONE, Term, add, conjuncts, event_of, is_numeric, num, opened

_HALF = Fraction(1, 2)
_LEVELS = (*(Fraction(k, 20) for k in (8, 5, 9, 15, 18, 20, 30, 2, 100, 400)), Fraction(1, 10**8))
_MOMENTS = ("mu", "p", "sigma")
_GAPS = ("Delta", "gamma")
_ESTIMATES = ("_hat", "_bar")
_FAR, _UNLIKELY = 2, 0.01


class _Tail(NamedTuple):
    """The chance that deviation ≥ threshold is at most the bound. With bars, that is `sign`·|deviation| ≥ threshold."""

    deviation: Term
    has_bars: bool
    sign: int
    threshold: Term
    bound: Term

    def chance(self, threshold: float) -> Fraction:
        values = [self.sign / 2] * 2 if self.has_bars else [-1 / 2, 1 / 2]
        return _HALF * sum(value > threshold for value in values)


class _Toss(NamedTuple):
    """The letters' values, and what the threshold and the bound then come to."""

    values: Mapping[Term, Term]
    threshold: float
    bound: float


def against_a_coin(claim: Term, setting: StepContext, failure: Term | None = None) -> Alarm | None:
    """For a bound on a probability, or a step that is said to hold but for a chance of `failure`."""
    with suppress(SortError):
        tail = _tail_in(claim, failure)
        if tail is None or unread_parts(tail.bound + tail.threshold):
            return None
        shared = sorted(_quantities(tail.threshold) & _quantities(tail.bound), key=repr)
        found = (_at_levels_of(level, tail, claim, setting) for level in shared if _letter(level) not in _GAPS)
        return next(filter(None, found), None)
    return None


def _at_levels_of(level: Term, tail: _Tail, claim: Term, setting: StepContext) -> Alarm | None:
    tosses = [*_tosses(level, tail)]
    if len({round(toss.threshold, 9) for toss in tosses}) < 3:
        return None
    if _has_lost_its_minus(tail, tosses):
        return Alarm(setting, None, remark="Its bound is above 1, and grows with the threshold: a minus sign is lost.")
    for toss in tosses:
        chance = tail.chance(toss.threshold)
        fault = chance > toss.bound and _meets(setting, toss.values) and _fault(tail, toss, tosses)
        if fault and (witness := certified(num(chance) <= with_values(tail.bound, toss.values), [World(0, Setup())])):
            values = {brief(one): brief(value) for one, value in toss.values.items()}
            values[brief(tail.deviation)] = "±1/2, as for one toss of a fair coin"
            is_as_written = tail.bound is claim.args[1] and not claim.flipped
            witness = witness._replace(values=values, sides=witness.sides if is_as_written else None)
            return Alarm(StepContext(), witness, remark=fault)
    return None


def _fault(tail: _Tail, toss: _Toss, tosses: list[_Toss]) -> str | None:
    """Why the coin counts. Other failures may come of a scale that the paper gives in words, or of a δ near 1."""
    is_far = toss.threshold < -_FAR and toss.bound < _UNLIKELY and _is_centred(tail)
    if is_far and _bounds_by_threshold(tosses) == sorted(one.bound for one in tosses):
        return "Its event grows likelier as its bound grows smaller, so a sign is probably the wrong way round."
    is_near = -1 / 2 < toss.threshold < 0 and (toss.bound < 0 or not tail.has_bars)
    if is_near and _is_tail_bound(tail.bound.args[-1] if tail.bound.op == "add" else ONE):
        return "It bounds a tail from below by what bounds it from above, so its sign is probably the wrong way round."
    if tail.sign < 0 or toss.threshold <= 0:
        return None
    is_hoeffding = all(close(one.bound, math.exp(-2 * one.threshold**2)) for one in tosses)
    if tail.has_bars and (is_hoeffding or _is_bare_exponential(tail, tosses)):
        return "It gives both tails the bound for one, so a factor 2 is probably lost."
    has_width = any(map(_is_width, _quantities(tail.bound + tail.threshold)))
    if has_width and _is_centred(tail) and _is_tail_bound(tail.bound):
        return "It is stronger than Hoeffding's inequality."
    return None


def _bounds_by_threshold(tosses: list[_Toss]) -> list[float]:
    return [toss.bound for toss in sorted(tosses, key=lambda toss: toss.threshold)]


def _is_tail_bound(bound: Term) -> bool:
    """An exponential, or a whole multiple of one, whatever its sign."""
    others = [(power, factor) for power, factor in factors(bound) if factor.op != "exp"]
    is_whole = all(power > 0 and factor.op == "num" and abs(factor.value) >= 1 for power, factor in others)
    return is_whole and len(others) == len(factors(bound)) - 1


def _is_bare_exponential(tail: _Tail, tosses: list[_Toss]) -> bool:
    """With no constant left open. A rate in proportion to the threshold is exact for Laplace's law."""
    if tail.bound.op != "exp" or any(_letter(one) in ("c", "C") for one in _quantities(tail.bound)):
        return False
    rates = {round(math.log(one.bound) / one.threshold, 6) for one in tosses if one.bound > 0 and one.threshold}
    return len(rates) > 1 and all(node.op != "log" for node in tail.threshold.walk())


def _has_lost_its_minus(tail: _Tail, tosses: list[_Toss]) -> bool:
    powers = [factor.args[0] for power, factor in factors(tail.bound) if factor.op == "exp" and power > 0]
    if len(powers) != 1 or tail.sign < 0 or not _is_centred(tail):
        return False
    is_square = any(factor.op == "ipow" and factor.value == 2 for _, factor in factors(powers[0]))
    scales = (one for one in _quantities(powers[0]) - _quantities(tail.threshold) if not _is_width(one))
    bounds = _bounds_by_threshold([toss for toss in tosses if toss.threshold > 0])
    is_growing = len(bounds) > 2 and bounds == sorted(bounds) and bounds[-1] > bounds[0] >= 1
    return is_square and is_growing and all(_letter(one) in (*COUNTS, "sigma") for one in scales)


def _tail_in(claim: Term, failure: Term | None) -> _Tail | None:
    small, large = claim.args
    if (event := _event_in(small)) is not None:
        is_unlikely, bound = True, large
    elif (event := _event_in(large)) is not None:
        is_unlikely, bound = False, 1 - small
    elif failure is not None:
        event, is_unlikely, bound = claim, False, failure
    else:
        return None
    if has_event(bound):
        return None
    below, above = event.args if is_unlikely else event.args[::-1]
    return _split([*summands(above), *inverse(summands(below))], bound)


def _event_in(side: Term) -> Term | None:
    """The comparison whose probability it is."""
    event = side
    while is_mean(event):
        _, event = opened(event)
    found = None if event is side else event_of(event)
    return found if found is not None and found.op in ("le", "lt") else None


def _split(terms: list[Operand], bound: Term) -> _Tail | None:
    """The event is that these terms add up to at least zero."""
    barred = [(term, inside) for term in terms if (inside := _between_bars(term[1])) is not None]
    if len(barred) == 1:
        ((term, inside),) = barred
        return _Tail(inside, True, term[0], -_total([one for one in terms if one is not term]), bound)
    moving = [term for term in terms if OUTCOME in term[1].free]
    centres = [term for term in terms if any(_is_mean_of(term[1], one) for _, one in moving)]
    if barred or not (len(moving) == len(centres) == 1 and moving[0][0] != centres[0][0]):
        return None
    rest = [term for term in terms if term not in (*moving, *centres)]
    return _Tail(moving[0][1] - centres[0][1], False, 1, -_total(rest), bound)


def _total(terms: list[Operand]) -> Term:
    return add(*(term if sign > 0 else -term for sign, term in terms))


def _between_bars(term: Term) -> Term | None:
    """Also under a supremum, whose set may have one member."""
    while term.op == "maximum":
        _, term = opened(term)
    return term.args[0] if term.op == "abs" else None


def _is_mean_of(centre: Term, variable: Term) -> bool:
    """As 𝔼X and μ are of X, and r is of r̂."""
    if is_mean(centre):
        return variable.free - {OUTCOME} <= centre.free and OUTCOME not in centre.free
    if centre.op == "var" and _letter(centre) == "mu" and not _letter(variable).startswith("mu"):
        return True
    is_estimate = _letter(variable) in (_letter(centre) + mark for mark in _ESTIMATES)
    return is_estimate and centre.args[1:] == variable.args[1:][: len(centre.args[1:])] and OUTCOME not in centre.free


def _is_centred(tail: _Tail) -> bool:
    terms = summands(tail.deviation)
    if len(terms) != 2 or terms[0][0] == terms[1][0]:
        return False
    (_, first), (_, second) = terms
    return _is_mean_of(first, second) or _is_mean_of(second, first)


def _letter(quantity: Term) -> str:
    return letter_of(head(quantity)) if head(quantity).op == "var" else ""


def _is_width(quantity: Term) -> bool:
    """The b − a of a range."""
    return quantity.op == "add" and [(sign, _letter(one)) for sign, one in summands(quantity)] == [(1, "b"), (-1, "a")]


def _quantities(node: Term) -> set[Term]:
    if _is_width(node) or atoms(node) == {node}:
        return {node}
    return {found for part in node.args for found in _quantities(part)}


def _tosses(level: Term, tail: _Tail) -> Iterator[_Toss]:
    """Counts and scales are 1, and a coin's mean and standard deviation are 1/2."""
    quantities = sorted(_quantities(tail.threshold) | _quantities(tail.bound), key=repr)
    is_moment = {one: _letter(one) in _MOMENTS or one in tail.deviation.walk() for one in quantities}
    usual = {one: num(_HALF) if is_moment[one] and _letter(one) not in COUNTS else ONE for one in quantities}
    is_count = _letter(level) in COUNTS or is_moment[level]
    for value in () if is_count else _LEVELS:
        values, world = {**usual, level: num(value)}, World(0, Setup())
        with suppress(NoValue, SortError):
            yield _Toss(
                values, world.value(with_values(tail.threshold, values)), world.value(with_values(tail.bound, values))
            )


def _meets(setting: StepContext, values: Mapping[Term, Term]) -> bool:
    """Whether the paper gives these letters no formula, and no range that the values break."""
    letters = {one for one in values if one.op == "var" and is_numeric(one.sort)}
    facts = (part for fact in setting.facts if fact.source != CONVENTION for part in conjuncts(fact.statement))
    closed = (with_values(fact, values) for fact in facts if fact.free and fact.free <= letters)
    is_free = all(_letter(one) in _MOMENTS or head(one) not in setting.meanings for one in values)
    return is_free and all(map(World(0, Setup()).holds, closed))
