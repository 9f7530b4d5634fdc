"""When a step that fails is an alarm, and when it may only rest on something that we do not have.

Most correct steps fail for arbitrary values of their symbols. What marks a slip is a true step one token away.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from symbounds.review.context.conventions import COUNTS
from symbounds.review.context.gathering import is_range
from symbounds.review.context.setting import CONVENTION, Fact, Setting
from symbounds.review.evidence.floats import Exhausted, NoValue, close, compiled, trial_budget
from symbounds.review.evidence.repairs import Repair, changes_nothing, repairs, reversed_sign
from symbounds.review.evidence.trials import Trial, unless_stuck
from symbounds.review.evidence.witnesses import Witness, certified
from symbounds.review.evidence.worlds import World, is_indexed, is_random
from symbounds.review.proving import Proof
from symbounds.review.verifying import has_several_draws, holds, verified
from symbounds.terms import INT, PROP, Term, eq, is_numeric

_MOST_REPAIRS = 700
_MOST_PROVED = 2
_FEWEST_WORLDS = 6
_BUDGET = 700_000
_LONG = 11
"""A shorter equation may be one that is to be solved."""
_MOSTLY = 0.7
_LOOSENING = ("number", "factor", "ratio", "power")
_TIGHTENING = (*_LOOSENING, "sign", "limit")


class Alarm(NamedTuple):
    """There is a witness, or a proof of the repair, or both."""

    witness: Witness | None
    repair: Repair | None = None
    proof: Proof | None = None


def alarm(claim: Term, setting: Setting) -> Alarm | None:
    """Where the facts are too hard to meet, a counterexample is out of reach, but a proved repair may not be."""
    if setting.draws == "any" and has_several_draws(claim, setting):
        setting = replace(setting, draws="independent")
    bare = setting.bare()
    for level in [setting] if bare.stated == setting.stated else [setting, bare]:
        with suppress(Exhausted), trial_budget(_BUDGET):
            usual = _with_usual_logs(claim, level)
            trial = unless_stuck(claim, usual.setup(), 20)
            if len(trial.worlds) >= _FEWEST_WORLDS:
                return _evidence(claim, usual, trial, level is setting and not trial.unmet) if trial.failed else None
    return None


def _evidence(claim: Term, setting: Setting, trial: Trial, meets_all: bool) -> Alarm | None:
    """A repair that holds whatever the unexplained symbols are shows that the failure does not lean on them."""
    if _is_rounded(claim, trial.failed[0]):
        return None
    is_explained = meets_all and not setting.unexplained
    witness = cache(lambda: certified(claim, trial.failed) if meets_all else None)
    for repair in islice(_mending(claim, setting, trial, is_explained), _MOST_PROVED):
        with trial_budget(_BUDGET):
            proof = verified(repair.claim, setting, unless_stuck(repair.claim, setting.setup(), 8))
            if proof or (_is_convincing(repair, trial) and witness()):
                return Alarm(witness(), repair, proof)
    return Alarm(witness()) if is_explained and _is_plain_algebra(claim, trial) and witness() else None


def wrong_middle(first: Term, second: Term, setting: Setting) -> Alarm | None:
    """Two equations in a row that both fail, while the chain holds without the expression between them."""
    if first.op != "eq" or second.op != "eq" or first.args[1] != second.args[0] or setting.unexplained:
        return None
    ends = eq(first.args[0], second.args[1])
    if not setting.reach(first.args[1].free) <= setting.reach(ends.free) or changes_nothing(ends):
        return None
    trial = unless_stuck(first, setting.setup())
    if trial.unmet or len(trial.failed) < _MOSTLY * 16 or not holds(ends, setting, count=24):
        return None
    witness = certified(first, trial.failed)
    return witness and Alarm(witness)


def _is_convincing(repair: Repair, trial: Trial) -> bool:
    """Without a proof. Two statements, or two sides with slack between them, can agree in all trials by chance."""
    has_unread_part = any("⟦" in symbol.value for symbol in repair.claim.free)
    if repair.claim.args[0].sort == PROP or (repair.kind == "relation" and has_unread_part):
        return False
    return not _is_slack(repair, trial)


def _is_plain_algebra(claim: Term, trial: Trial) -> bool:
    """Whether it is about numbers alone, or is a long rearrangement that never holds: no symbol comes or goes."""
    left, right = claim.args
    is_plain = all(is_numeric(s.sort) or (is_indexed(s) and not is_random(s)) for s in claim.free) and all(
        part.op not in ("ite", "abs", "min", "max", "floor", "ceil", "integral", "maximum") for part in claim.walk()
    )
    is_long = min(compiled(left).size, compiled(right).size) >= _LONG
    is_rearranged = claim.op == "eq" and left.free == right.free and is_plain and is_long and not trial.held
    return is_rearranged or not claim.free


def _is_rounded(claim: Term, world: World) -> bool:
    """An equation of numbers may be meant to a few places."""
    if claim.op != "eq" or claim.free or not is_numeric(claim.args[0].sort):
        return False
    left, right = (world.value(side) for side in claim.args)
    has_decimals = any(node.op == "num" and node.value.denominator > 1 for node in claim.walk())
    return bool(abs(left - right) < (0.05 if has_decimals else 0.005) * max(abs(left), abs(right)))


def _with_usual_logs(claim: Term, setting: Setting) -> Setting:
    """A factor such as log(T/δ) is meant to be positive, so a failure where it is negative counts for nothing."""
    if claim.op == "eq":
        return setting
    logs = [node for node in claim.walk() if node.op == "log" and node.free <= claim.free and node.args[0].args]
    large = [node for node in logs if any(symbol.value in (*COUNTS, "delta", "t") for symbol in node.free)]
    usual = setting.given(*(Fact(node > 0, CONVENTION) for node in large if node.args[0].op in ("mul", "div")))
    trial = unless_stuck(claim, usual.setup(), 4)
    return usual if trial.worlds and not trial.unmet else setting


def _mending(claim: Term, setting: Setting, trial: Trial, is_explained: bool) -> Iterator[Repair]:
    """The repairs that hold in every world tried, and that explain the failure better than a missing fact would.

    For an inequality, the best makes the sides equal. Next is the other direction, and last one that leaves slack.
    """
    is_inequality = claim.op in ("le", "lt")
    if not all(is_numeric(side.sort) or side.sort == PROP for side in claim.args) or claim.op == "ne":
        return
    fails_mostly = len(trial.failed) >= _MOSTLY * len(trial.worlds)
    slack: list[Repair] = []
    is_hopeless = _is_lopsided(claim, setting) or (is_inequality and not fails_mostly and not is_explained)
    for repair in (
        () if is_hopeless else islice(repairs(claim, trial.failed[0] if fails_mostly else None), _MOST_REPAIRS)
    ):
        if is_inequality and repair.kind not in (_TIGHTENING if fails_mostly else _LOOSENING):
            continue
        if not _holds_in(repair.claim, trial) or changes_nothing(repair.claim):
            continue
        if is_inequality and _is_slack(repair, trial):
            slack += [repair] if is_explained and _is_sharp(repair, trial) else []
        elif (fails_mostly or not is_inequality) and _is_confirmed(repair, setting, trial):
            yield repair
    if is_inequality and _is_backwards(claim, setting, trial):
        yield reversed_sign(claim)
    yield from (repair for repair in slack if _is_confirmed(repair, setting, trial))


def _is_confirmed(repair: Repair, setting: Setting, trial: Trial) -> bool:
    with trial_budget(_BUDGET):
        return _is_informative(repair.claim, trial) and holds(repair.claim, setting, count=24)


def _is_backwards(claim: Term, setting: Setting, trial: Trial) -> bool:
    """Whether it holds the other way round, whatever the signs of the symbols that the paper leaves open."""
    turned = reversed_sign(claim).claim
    # With a case distinction, the two sides may be equal in just the case that the paper is in.
    has_cases = any(part.op in ("abs", "min", "max") for part in claim.walk())
    if len(trial.failed) < (len(trial.worlds) * _MOSTLY if has_cases else 3) or not _share_symbols(claim):
        return False
    return _holds_in(turned, trial) and holds(turned, setting, count=30) and holds(turned, setting, True, 40)


def _is_lopsided(claim: Term, setting: Setting) -> bool:
    """No one token accounts for several symbols that only one side has."""
    left, right = ({s for s in setting.reach(side.free) if s not in setting.meanings} for side in claim.args)
    return min(len(left - right), len(right - left)) > 1 or not (left & right or not left | right)


def _share_symbols(claim: Term) -> bool:
    """More than an index, unless there is nothing else. A formula may also be compared with a number."""
    if not all(side.free for side in claim.args):
        return not is_range(claim)
    telling = {symbol for symbol in claim.free if symbol.sort != INT} or claim.free
    return not telling.isdisjoint(claim.args[0].free & claim.args[1].free)


def _holds_in(claim: Term, trial: Trial) -> bool:
    """In every world where it has a value, and that is most of those where the step failed."""
    valued = 0
    for position, world in enumerate(trial.worlds):
        truth = world.holds(claim)
        if truth is False or (position == 3 and not valued):
            return False
        valued += truth is True and position < len(trial.failed)
    return 2 * valued >= len(trial.failed)


def _values(claim: Term, trial: Trial) -> Iterator[tuple[float, float]]:
    for world in trial.worlds:
        try:
            yield world.value(claim.args[0]), world.value(claim.args[1])
        except NoValue:
            continue


def _is_informative(claim: Term, trial: Trial) -> bool:
    """Not 0 = 0, as a factor of zero would make it, nor an equivalence of two things that are never true."""
    return len({(round(left, 9), round(right, 9)) for left, right in _values(claim, trial)}) > 1 or not claim.free


def _is_slack(repair: Repair, trial: Trial) -> bool:
    is_inequality = repair.kind != "relation" and repair.claim.op in ("le", "lt")
    return is_inequality and not _holds_in(eq(*repair.claim.args), trial)


def _is_sharp(repair: Repair, trial: Trial) -> bool:
    """Any inequality is mended by making it weak enough. A true repair leaves the sides near each other at times."""
    if repair.kind not in _LOOSENING:
        return False
    values = [(left, right) for left, right in _values(repair.claim, trial) if not close(left, 0)]
    return repair.claim.args[0].free == repair.claim.args[1].free and any(
        abs(right - left) <= 0.3 * abs(right) for left, right in values
    )
