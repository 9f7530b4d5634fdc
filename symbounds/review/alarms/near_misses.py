"""Which changes mend a step that fails, and explain the failure better than a missing fact would.

Most correct steps fail for arbitrary values of their symbols. What marks a slip is a true step one change away.
"""

from collections.abc import Iterator
from contextlib import suppress

from symbounds.review.alarms.residues import crux, has_event, with_values
from symbounds.review.context.assertions import is_range
from symbounds.review.context.conventions import everywhere
from symbounds.review.context.laws import quantities
from symbounds.review.context.setting import ADDED, PaperFact, StepContext, head
from symbounds.review.evidence.floats import Exhausted, NoValue, trial_budget
from symbounds.review.evidence.pressing import fails_at_any_scale, survives
from symbounds.review.evidence.repairs import (
    Repair,
    cancellations,
    changes_nothing,
    repairs,
    reversed_sign,
    variables_in,
)
from symbounds.review.evidence.trials import Trial, unless_stuck
from symbounds.review.evidence.worlds import is_indexed
from symbounds.review.placeholders import LAST
from symbounds.review.proving import is_constant
from symbounds.review.reading import CHANCE, OUTCOME, letter_of
from symbounds.rewriting.parts import replace
from symbounds.terms import INT, ONE, PROP, REAL, ZERO, Term, eq, is_numeric, opened, ordered

_MOST_FOUND = _MOST_KINKS = 3
_CONFIRMING, _FEWEST_CONFIRMING = 36, 4
_BUDGET = 400_000
_MOSTLY = 0.7
_LOOSENING = ("number", "factor", "ratio", "power")
_TIGHTENING = (*_LOOSENING, "sign", "limit", "bracket")
CURVES = ("log", "exp", "sqrt")
_WEIGHTS = ("p", "q", "alpha", "lambda", "eta")
_KINKS = ("abs", "min", "max")


def core_of(statement: Term) -> Term:
    """Without its quantifiers and conditions."""
    while statement.op in ("forall", "implies"):
        _, statement = opened(statement) if statement.op == "forall" else statement.args
    return statement


def unread_parts(node: Term) -> set[Term]:
    """The symbols that the reading has made up: for what it does not understand, or the end of a sum that has none."""
    return {symbol for symbol in node.free if "⟦" in symbol.value or symbol.value.startswith(LAST)}


def fails_mostly(trial: Trial) -> bool:
    return len(trial.failed) >= _MOSTLY * len(trial.worlds)


def mendings(
    claim: Term, setting: StepContext, trial: Trial, may_loosen: bool = False, may_be_copy: bool = False
) -> Iterator[Repair]:
    """The repairs that hold in every world tried. They leave the sides the same only where one `may_be_copy`.

    For an inequality, the best makes the sides equal. Next is the other direction, and last one that leaves slack.
    """
    is_inequality, mostly = claim.op in ("le", "lt"), fails_mostly(trial)
    if not all(is_numeric(side.sort) or side.sort == PROP for side in claim.args) or claim.op in ("ne", "implies"):
        return  # Any change that makes its conclusion true would mend an implication.
    if settles_a_case(claim, trial):
        return
    exact, slack = list[Repair](), list[Repair]()
    may_loosen = may_loosen and is_self_contained(claim, setting) and not compares_values(setting.unfolded(claim))
    kinds = _TIGHTENING if mostly else (*_LOOSENING, "bracket") if may_loosen else ("bracket",)
    # Where it seldom fails, as when both sides are mostly probabilities of 0, many a change would seem to mend it.
    is_hopeless = _is_lopsided(claim, setting) or (not is_inequality and 6 * len(trial.failed) < len(trial.worlds))
    is_for_large_samples = any(world.large for world in trial.held) and not any(world.large for world in trial.failed)
    may_tighten = not is_inequality or (mostly and not is_for_large_samples)
    # The sides cannot be made equal while they have a letter just once, so most repairs need no trial.
    uses = list(variables_in(setting.unfolded(claim)))
    lone = set[Term]().union(*lone_symbols(claim, setting)) & claim.free
    strangers = {one for one in lone if one.sort == REAL and uses.count(one) == 1 and not may_loosen}
    with suppress(Exhausted), trial_budget(_BUDGET):
        for repair in () if is_hopeless else repairs(claim, trial.failed[0] if mostly else None):
            if (is_inequality and repair.kind not in kinds) or not strangers <= repair.old.free ^ repair.new.free:
                continue
            if hides_an_unknown(repair, claim, setting) or not holds_in(repair.claim, trial):
                continue
            if not (may_be_copy and repair.kind in _TIGHTENING) and changes_nothing(repair.claim):
                continue
            if cancellations(repair.claim) > cancellations(claim):
                continue
            if is_inequality and _is_slack(repair, trial):
                slack += [repair] if may_loosen and _is_plausible_with_slack(repair) else []
            elif (may_tighten or repair.kind == "bracket") and is_confirmed(repair, setting, trial):
                exact.append(repair)
                if len(exact) == _MOST_FOUND:
                    break
    yield from sorted(exact, key=lambda repair: (repair.kind != "number", repair.kind != "factor"))
    if is_inequality and is_backwards(claim, setting, trial):
        yield reversed_sign(claim)
    if claim.op == "eq" and mostly and _swaps_a_mean(claim) and (weaker := weakening(claim, setting, trial)):
        yield weaker
    if slack and fails_at_any_scale(claim, trial.failed):
        for repair in sorted(slack, key=lambda repair: slackness(repair.claim, trial))[: 2 * _MOST_FOUND]:
            is_vacuous = any(is_constant(side, trial) for side in repair.claim.args)
            if not is_vacuous and survives(repair.claim, trial.failed) and is_confirmed(repair, setting, trial):
                yield repair._replace(is_slack=True)


def weakening(equation: Term, setting: StepContext, trial: Trial) -> Repair | None:
    """The inequality that holds in its place, whatever the signs of its symbols."""
    for weaker in (Term("le", equation.args), Term("le", equation.args[::-1], flipped=True)):
        if holds_in(weaker, trial) and _keeps_holding(weaker, setting, True):
            return Repair(weaker, "relation", 0, equation, weaker, equation)
    return None


def compares_values(claim: Term) -> bool:
    """f(x) on one side and only f(y) on the other: the step is about f, which may be monotone, convex or Lipschitz."""
    left, right = map(quantities, claim.args)
    ours, theirs = ({head(value) for value in own} for own in (left - right, right - left))
    return not ours.isdisjoint(theirs)


def hides_an_unknown(repair: Repair, claim: Term, setting: StepContext) -> bool:
    """Whether it moves a part that was not read, or drops a function: the step may rest on just what that means."""
    dropped = setting.reach(repair.old.free - repair.claim.free) - setting.reach(repair.claim.free)
    return unread_parts(repair.old) != unread_parts(repair.new) or any(
        one.sort.parts for one in dropped & setting.reach(claim.free)
    )


def _is_plausible_with_slack(repair: Repair) -> bool:
    """A constant or a power that is written. The 0 of X > 0, or a probability's power, would mend too much."""
    is_power = repair.kind == "power" and repair.old.op in ("ipow", "sqrt") and repair.old.args[0].op != "integral"
    is_outer = repair.kind == "factor" and repair.parent.op in ("le", "lt", "add", "sqrt") and repair.old.sort != INT
    return is_power or is_outer or (repair.kind == "number" and repair.old != ZERO)


def settles_a_case(claim: Term, trial: Trial) -> bool:
    """Whether it drops a maximum or an absolute value, and is right in some of the cases."""
    left, right = (sum(node.op in _KINKS for node in _outside_means(side)) for side in claim.args)
    if left == right or not any(world.holds(eq(*claim.args)) for world in trial.held):
        return False
    cases = [eq(*claim.args)]
    kinks = [*dict.fromkeys(node for node in _outside_means(claim) if node.op in _KINKS)]
    for kink in kinks[:_MOST_KINKS]:
        branches = (*kink.args, -kink.args[0])[:2]
        cases += [replace(case, kink, branch) for case in cases for branch in branches]
    return len(kinks) > _MOST_KINKS or any(holds_in(case, trial) for case in cases)


def _outside_means(node: Term) -> Iterator[Term]:
    yield node
    for part in () if node.op == "integral" else node.args:
        yield from _outside_means(part)


def is_self_contained(claim: Term, setting: StepContext) -> bool:
    """Whether an inequality has the same symbols on both sides, but for a weight such as the η of a²/η + ηb²."""
    if claim.op not in ("le", "lt") or not all(side.free for side in claim.args):
        return False
    left, right = (setting.reach(side.free).difference(setting.meanings) for side in claim.args)
    uses = list(variables_in(claim.args[1]))
    return left <= right and all(is_numeric(symbol.sort) and uses.count(symbol) > 1 for symbol in right - left)


def _swaps_a_mean(claim: Term) -> bool:
    """Whether a mean or a sum has changed places with a curved function, as in Jensen's inequality."""
    outer, inner = sorted(claim.args, key=lambda side: side.op == "integral")
    if outer.op not in CURVES or not outer.args[0].op == inner.op == "integral":
        return False
    return opened(inner)[1].op == outer.op


def is_confirmed(repair: Repair, setting: StepContext, trial: Trial) -> bool:
    """A random variable under an absolute value, or in an event X < −t, is meant to take both signs."""
    claim = repair.claim
    marks = (node.op == "abs" or (node.op in ("le", "lt") and node.args[1].op == "neg") for node in claim.walk())
    is_signed = CHANCE in claim.free and any(marks)
    setting = with_positive_letters(claim, setting) if is_signed else setting
    return _is_informative(claim, trial) and _keeps_holding(claim, setting, is_signed)


def with_positive_letters(claim: Term, setting: StepContext) -> StepContext:
    stated = {symbol for fact in setting.facts if is_range(fact.statement) for symbol in fact.statement.free}
    letters = ordered(claim.free - stated - setting.signed - {*setting.meanings})
    weights = (one for one in letters if one.sort == REAL or (is_indexed(one) and letter_of(one) in _WEIGHTS))
    signs = (everywhere(one, lambda value: value > 0, claim) for one in weights)
    return setting.given(*(PaperFact(sign, ADDED) for sign in signs if sign is not None))


def _keeps_holding(claim: Term, setting: StepContext, signed: bool = False) -> bool:
    """In more worlds, as far as a budget goes."""
    more = Trial()
    with suppress(Exhausted), trial_budget(_BUDGET // 2):
        unless_stuck(claim, setting.setup(signed), _CONFIRMING, to_failure=True, into=more)
    return more.passed and len(more.held) >= _FEWEST_CONFIRMING


def is_backwards(claim: Term, setting: StepContext, trial: Trial) -> bool:
    """Whether it holds the other way round, whatever the signs of the symbols that only one side has."""
    turned, has_lone = reversed_sign(claim).claim, any(lone_symbols(claim, setting))
    if has_lone and any(side.free and is_constant(side, trial) for side in claim.args):  # It was likely misread.
        return False
    # The few values of a variable that only one side has may make an event certain, or impossible.
    is_one_sided = not all(any(part.op == "integral" for part in side.walk()) for side in claim.args)
    equations = (fact.statement.args for fact in setting.facts if fact.statement.op == "eq")
    values = {name: value for name, value in equations if name.sort != INT or value.sort == INT}
    written_out = setting.unfolded(with_values(claim, values))
    events = [has_event(side) for side in written_out.args]
    has_lone_function = any(one.sort.parts for own in lone_symbols(claim, setting) for one in own)
    if any(events) and ((has_lone and is_one_sided) or (has_lone_function and not all(events))):
        return False
    if may_be_attained(claim, setting) or _drops_a_mean(setting.unfolded(claim)):
        return False
    if len(trial.failed) < 3 or settles_a_case(claim, trial) or not _share_symbols(claim):
        return False
    if not (holds_in(turned, trial) and _keeps_holding(turned, setting)):
        return False
    # A letter that both sides have, such as the λ of Chernoff's bound, is positive unless the paper says otherwise.
    is_rule = is_self_contained(turned, setting) and not (is_one_sided and CHANCE in claim.free)
    if is_rule and OUTCOME not in claim.walk() and setting.signed.isdisjoint(claim.free):
        return True
    return _keeps_holding(turned, with_positive_letters(claim, setting) if is_rule else setting, True)


def _drops_a_mean(claim: Term) -> bool:
    """Whether it only leaves out a factor that has a mean in it, which may be assumed to be at most 1."""
    core = crux(claim)
    return ONE in core.args and CHANCE in core.free and not has_event(core)


def may_be_attained(claim: Term, setting: StepContext) -> bool:
    """Whether a symbol of one side may be chosen to give equality: the best λ, the j of max aᵢ ≤ aⱼ, a sure event."""
    lone, uses = lone_symbols(claim, setting), list(variables_in(claim.args[claim.flipped]))
    is_chosen = any(one.sort == REAL and uses.count(one) > 1 for one in lone[claim.flipped])
    has_maximum = any(node.op == "maximum" for node in claim.walk())
    symbols = lone[0] | lone[1]
    return is_chosen or any(one.sort.parts[-1:] == (PROP,) or (has_maximum and not one.sort.parts) for one in symbols)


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


def holds_in(claim: Term, trial: Trial) -> bool:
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
        with suppress(NoValue):
            yield world.value(claim.args[0]), world.value(claim.args[1])


def _is_informative(claim: Term, trial: Trial) -> bool:
    """Not 0 = 0, as a factor of zero would make it, nor an equivalence of two things that are never true."""
    return len({(round(left, 9), round(right, 9)) for left, right in _values(claim, trial)}) > 1 or not claim.free


def _is_slack(repair: Repair, trial: Trial) -> bool:
    is_inequality = repair.kind != "relation" and repair.claim.op in ("le", "lt")
    return is_inequality and not holds_in(eq(*repair.claim.args), trial)


def slackness(claim: Term, trial: Trial) -> float:
    return sum((right - left) / (abs(left) + abs(right)) for left, right in _values(claim, trial) if left or right)
