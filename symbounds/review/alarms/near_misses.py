"""Which changes mend a step that fails, and explain the failure better than a missing fact would.

Most correct steps fail for arbitrary values of their symbols. What marks a slip is a true step one change away.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from symbounds.review.context.assertions import is_range
from symbounds.review.context.setting import StepContext
from symbounds.review.evidence.floats import Exhausted, NoValue, close, trial_budget
from symbounds.review.evidence.repairs import Repair, changes_nothing, repairs, reversed_sign
from symbounds.review.evidence.trials import Trial, unless_stuck
from symbounds.review.proving import is_constant
from symbounds.terms import INT, PROP, Term, eq, event_of, is_numeric

_MOST_FOUND = 3
_CONFIRMING, _FEWEST_CONFIRMING = 36, 4
_BUDGET = 400_000
_MOSTLY = 0.7
_LOOSENING = ("number", "factor", "ratio", "power")
_TIGHTENING = (*_LOOSENING, "sign", "limit", "bracket")
_CURVES = ("log", "exp", "sqrt")


def core_of(statement: Term) -> Term:
    """Without its quantifiers and conditions."""
    while statement.op in ("forall", "implies"):
        statement = statement.args[0].args[1] if statement.op == "forall" else statement.args[1]
    return statement


def fails_mostly(trial: Trial) -> bool:
    return len(trial.failed) >= _MOSTLY * len(trial.worlds)


def mendings(
    claim: Term, setting: StepContext, trial: Trial, is_explained: bool, may_be_copy: bool = False
) -> Iterator[Repair]:
    """The repairs that hold in every world tried. They leave the sides the same only where one `may_be_copy`.

    For an inequality, the best makes the sides equal. Next is the other direction, and last one that leaves slack.
    """
    is_inequality, mostly = claim.op in ("le", "lt"), fails_mostly(trial)
    if not all(is_numeric(side.sort) or side.sort == PROP for side in claim.args) or claim.op == "ne":
        return
    exact, slack = list[Repair](), list[Repair]()
    kinds = _TIGHTENING if mostly else (*_LOOSENING, "bracket") if is_explained else ("bracket",)
    # Where it seldom fails, as when both sides are mostly probabilities of 0, many a change would seem to mend it.
    is_hopeless = _is_lopsided(claim, setting) or (not is_inequality and 6 * len(trial.failed) < len(trial.worlds))
    with suppress(Exhausted), trial_budget(_BUDGET):
        for repair in () if is_hopeless else repairs(claim, trial.failed[0] if mostly else None):
            if (is_inequality and repair.kind not in kinds) or not _holds_in(repair.claim, trial):
                continue
            if not (may_be_copy and repair.kind in _TIGHTENING) and changes_nothing(repair.claim):
                continue
            if is_inequality and is_slack(repair, trial):
                slack += [repair] if is_explained and _is_sharp(repair, trial) else []
            elif (mostly or not is_inequality or repair.kind == "bracket") and _is_confirmed(repair, setting, trial):
                exact.append(repair)
                if len(exact) == _MOST_FOUND:
                    break
    yield from sorted(exact, key=lambda repair: (repair.kind != "number", repair.kind != "factor"))
    if is_inequality and is_backwards(claim, setting, trial):
        yield reversed_sign(claim)
    if claim.op == "eq" and mostly and _is_like_jensen(claim):
        for weaker in (Term("le", claim.args), Term("le", claim.args[::-1], flipped=True)):
            if _holds_in(weaker, trial) and _keeps_holding(weaker, setting, True):
                yield Repair(weaker, "relation", 0, claim, weaker, claim)
    is_for_large_samples = any(world.large for world in trial.held) and not any(world.large for world in trial.failed)
    yield from (repair for repair in slack if not is_for_large_samples and _is_confirmed(repair, setting, trial))


def _is_like_jensen(claim: Term) -> bool:
    """Whether a mean or a sum has changed places with a curved function."""
    shapes = [Counter(node.op for node in side.walk() if node.op in (*_CURVES, "integral")) for side in claim.args]
    outer, inner = sorted(claim.args, key=lambda side: side.op == "integral")
    is_swapped = outer.op in _CURVES and outer.args[0].op == inner.op == "integral"
    return is_swapped and inner.args[0].args[1].op == outer.op and shapes[0] == shapes[1]


def _is_confirmed(repair: Repair, setting: StepContext, trial: Trial) -> bool:
    return _is_informative(repair.claim, trial) and _keeps_holding(repair.claim, setting)


def _keeps_holding(claim: Term, setting: StepContext, signed: bool = False) -> bool:
    """In more worlds, as far as a budget goes."""
    more = Trial()
    with suppress(Exhausted), trial_budget(_BUDGET // 2):
        unless_stuck(claim, setting.setup(signed), _CONFIRMING, to_failure=True, into=more)
    return more.passed and len(more.held) >= _FEWEST_CONFIRMING


def is_backwards(claim: Term, setting: StepContext, trial: Trial) -> bool:
    """Whether it holds the other way round, whatever the signs of the symbols that the paper leaves open."""
    turned = reversed_sign(claim).claim
    if any(side.free and is_constant(side, trial) for side in claim.args):  # That side was likely misread.
        return False
    # The few values of a variable that only one side has may make an event certain, or impossible.
    is_one_sided = not all(any(part.op == "integral" for part in side.walk()) for side in claim.args)
    if is_one_sided and any(lone_symbols(claim, setting)) and any(event_of(part) is not None for part in claim.walk()):
        return False
    # With a case distinction, the two sides may be equal in just the case that the paper is in.
    has_cases = any(part.op in ("abs", "min", "max") for part in claim.walk())
    if len(trial.failed) < (len(trial.worlds) * _MOSTLY if has_cases else 3) or not _share_symbols(claim):
        return False
    return _holds_in(turned, trial) and _keeps_holding(turned, setting) and _keeps_holding(turned, setting, True)


def lone_symbols(claim: Term, setting: StepContext) -> tuple[set[Term], set[Term]]:
    """Those that only the one side has, and only the other, with the definitions put in. No equation ties them."""
    tied = {s for fact in setting.facts if core_of(fact.statement).op == "eq" for s in fact.statement.free}
    left, right = (setting.reach(side.free).difference(setting.meanings, tied) for side in claim.args)
    return left - right, right - left


def _is_lopsided(claim: Term, setting: StepContext) -> bool:
    """No one token accounts for several symbols that only one side has."""
    left, right = lone_symbols(claim, setting)
    is_apart = bool(claim.free) and (left | right) >= setting.reach(claim.free).difference(setting.meanings)
    return is_apart or min(len(left), len(right)) > 1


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


def is_slack(repair: Repair, trial: Trial) -> bool:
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
