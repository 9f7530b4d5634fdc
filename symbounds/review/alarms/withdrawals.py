"""The checks that withdraw an alarm, since the step may well be right."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, pairwise, product

from symbounds.review.alarms import hedges
from symbounds.review.alarms.failed_steps import BUDGET, Alarm
from symbounds.review.alarms.inquiry import Inquiry
from symbounds.review.alarms.neighbours import NEIGHBOUR_BUDGET
from symbounds.review.alarms.residues import has_event, is_mean, with_values
from symbounds.review.context.assertions import fixes_a_letter
from symbounds.review.context.conventions import COUNTS
from symbounds.review.context.knowledge import letters_of
from symbounds.review.context.setting import CONVENTION, PaperFact, StepContext
from symbounds.review.evidence.floats import Exhausted, trial_budget
from symbounds.review.evidence.pressing import scattered
from symbounds.review.evidence.trials import unless_stuck
from symbounds.review.evidence.worlds import World, is_random
from symbounds.review.reading import CHANCE, letter_of
from symbounds.review.reading.integrals import LINE
from symbounds.review.verifying import holds
from symbounds.terms import INT, ONE, PROP, REAL, ZERO, Term, is_numeric, opened, ordered

_DIFFERENTIAL = re.compile(r"\\[,;] ?d ?[A-Za-z\\]|\\(?:mathrm|rm)\W*d\b| d[xyuv]\b")
_OPERATOR = re.compile(r"(?<![A-Za-z\\])([PQTD])(?:_\w)? ?[fgh](?![\w(])")
"""As in Pf for the mean of f."""


def why_withdrawn(inquiry: Inquiry, alarm: Alarm, is_from_trials: bool) -> str | None:
    """None if the alarm stands."""
    for applies, reason in _WITHDRAWALS if is_from_trials else _BY_THE_TEXT:
        with suppress(Exhausted), trial_budget(NEIGHBOUR_BUDGET):
            if applies(inquiry, alarm):
                return reason
    return None


def _is_cut_short(inquiry: Inquiry, _: Alarm) -> bool:
    """In Pr[X ≤ a ≤ b, whose bracket is not closed, a ≤ b is no step of the author's."""
    before, faults = inquiry.situation.before, inquiry.situation.display.faults
    is_broken = any(fault.kind == "bracket" and fault.place == inquiry.step.place for fault in faults)
    return is_broken and before is not None and before.verdict == "unread"


def _has_an_unread_condition(inquiry: Inquiry, _: Alarm) -> bool:
    return not inquiry.situation.are_conditions_read


def _is_a_range(inquiry: Inquiry, alarm: Alarm) -> bool:
    """Whether it is the first half of −α < k < α², and is turned round only by what was said of k elsewhere."""
    claim, situation = inquiry.claim, inquiry.situation
    if alarm.repair is None or alarm.repair.kind != "relation" or claim.op not in ("le", "lt"):
        return False
    first, second = claim.args[::-1] if claim.flipped else claim.args
    return situation.before is None and situation.is_followed and second.op == "var" and second not in first.free


def _has_a_loose_constant(inquiry: Inquiry, _: Alarm) -> bool:
    """In a paper that speaks of universal constants, C + C ≤ C is right."""
    if inquiry.claim.op == "eq" or not inquiry.situation.strays.has_loose_constants:
        return False
    left, right = (side.free for side in inquiry.claim.args)
    return any(symbol.value in ("C", "c") and symbol not in inquiry.setting.meanings for symbol in left & right)


def _has_a_false_number(inquiry: Inquiry, alarm: Alarm) -> bool:
    """Whether the identity matrix, the imaginary unit, the d of dx or an operator may have been read as a number."""
    claim = inquiry.claim if alarm.rewritten is None else inquiry.claim & alarm.rewritten
    uses_of_i = {node.op for node in claim.walk() for part in node.args if part.op == "var" and part.value == "i"}
    tex = f"{inquiry.step.left.tex} = {inquiry.step.right.tex}"
    doubted = {"I", "I_bold", *_OPERATOR.findall(tex), *["d"] * bool(_DIFFERENTIAL.search(tex))}
    return uses_of_i == {"mul"} or any(symbol.value in doubted and symbol.sort == REAL for symbol in claim.free)


def _has_mispaired_bars(inquiry: Inquiry, _: Alarm) -> bool:
    return any(node.op == "abs" and not node.free for node in inquiry.claim.walk())


def _has_a_fixed_copy(inquiry: Inquiry, _: Alarm) -> bool:
    """Whether only one of a sample and its copy was seen to be random."""
    chance = {letter_of(symbol): is_random(symbol) for symbol in inquiry.claim.free}
    return any(chance.get(letter + "'", is_drawn) != is_drawn for letter, is_drawn in chance.items())


def _lacks_its_optimum(inquiry: Inquiry, alarm: Alarm) -> bool:
    """Whether one side optimises over a set. One that is drawn has a few members, and would lack the best λ > 0."""
    left, right = inquiry.claim.args[0], inquiry.claim.args[-1]
    domains = (node.args[1] for node in inquiry.claim.walk() if node.op == "maximum")
    sets = {node.args[1] for one in domains for node in one.walk() if node.op == "app" and node.args[0].value == "size"}
    return any((one in left.walk()) != (one in right.walk()) for one in sets) and not hedges.is_near_an_identity(alarm)


def _is_another_copy(inquiry: Inquiry, alarm: Alarm) -> bool:
    """Under a mean, one example may stand for another; and the events of a sequence may be nested."""
    repair = alarm.repair
    if repair is None or repair.parent.op != "app":
        return False
    is_averaged = any(repair.parent.args[0] in mean.free for mean in filter(is_mean, inquiry.claim.walk()))
    return repair.parent.sort == PROP or (repair.kind == "symbol" and repair.old.sort == INT and is_averaged)


def _swaps_two_copies(inquiry: Inquiry, alarm: Alarm) -> bool:
    """Under a mean, X − X′ may stand for X′ − X, as it does in symmetrization."""
    claim, repair = inquiry.claim, alarm.repair
    if claim.op != "eq" or repair is None or repair.kind != "sign" or not any(map(is_mean, claim.walk())):
        return False
    left, right = ({pair for node in side.walk() for pair in _random_differences(node)} for side in claim.args)
    is_turned = len(repair.old.args) == 2 and bool(_random_differences(repair.old))
    return is_turned or any(pair[::-1] in right - left for pair in left)


def _random_differences(node: Term) -> list[tuple[Term, Term]]:
    pairs = [(a, b.args[0]) for a, b in pairwise(node.args) if node.op == "add" and b.op == "neg"]
    return [pair for pair in pairs if all(one.op == "app" and any(map(is_random, one.free)) for one in pair)]


def _has_a_boundary_term(inquiry: Inquiry, alarm: Alarm) -> bool:
    """A sum of aᵢ − aᵢ₋₁ from 1 may take a₀ as zero without saying so."""
    repair = alarm.repair
    if repair is None or repair.kind != "limit" or (repair.old, repair.new) != (ONE, ZERO):
        return False
    indices = (index for node in inquiry.claim.walk() if node.op == "app" for index in node.args[1:])
    return any(index.sort == INT and index.op == "add" and index == index.args[0] - 1 for index in indices)


def _changes_variables(inquiry: Inquiry, alarm: Alarm) -> bool:
    """An integral of an unknown function is tried at a few points, which cannot show a symmetry or a substitution."""
    claim = inquiry.claim
    left, right = ({node for node in side.walk() if node.op in ("le", "lt", "app")} for side in claim.args[:2])
    return LINE in claim.free and not alarm.proof and left != right


def _rests_on_a_law(inquiry: Inquiry, alarm: Alarm) -> bool:
    """A tail bound such as exp(−ε²𝔼X/2) is never meant for every X. It can only be held against another."""
    chance, bound = inquiry.claim.args[0], inquiry.claim.args[-1]
    exponents = (node.args[0] for node in bound.walk() if node.op == "exp")
    has_moment = any(is_mean(node) for exponent in exponents for node in exponent.walk())
    has_premise = any(node.op == "exp" for fact in alarm.setting.stated for node in fact.statement.walk())
    return has_event(chance) and not has_event(bound) and has_moment and not has_premise


def _may_follow_from_its_reasons(inquiry: Inquiry, _: Alarm) -> bool:
    return not fails_despite_the_reasons(inquiry, inquiry.claim, inquiry.setting)


def fails_despite_the_reasons(inquiry: Inquiry, claim: Term, setting: StepContext) -> bool:
    """A step may need several of the reasons that the author gives for it, all at once; or a letter's value.

    A count that is defined as a difference is meant only where that is positive.
    """
    reasons = [*inquiry.gatherer.reasons(claim, setting), *inquiry.gatherer.values(claim), *_case(inquiry, claim)]
    counts = (one for one in setting.meanings if one.value in COUNTS and one in claim.free)
    reasons += [PaperFact(one > 0, CONVENTION) for one in counts if setting.meanings[one].body.op == "add"]
    if reasons:
        with suppress(Exhausted), trial_budget(BUDGET):
            trial = unless_stuck(claim, setting.given(*reasons).setup(), 12, to_failure=True)
            return bool(trial.failed) and {fact.statement for fact in reasons}.isdisjoint(trial.unmet)
    return not reasons


def _case(inquiry: Inquiry, claim: Term) -> list[PaperFact]:
    """The values that are assumed here for letters inside the step's definitions, as in "for α = 0"."""
    gatherer, memory = inquiry.gatherer, inquiry.gatherer.memory
    hidden = inquiry.setting.reach(claim.free) - claim.free
    heard = (said for said in memory.about(letters_of(hidden)) if said.role in ("assumed", "case"))
    near = sorted((said for said in heard if memory.is_near(said) and memory.standing(said)), key=lambda s: s.order)
    facts = (PaperFact(one, str(said.place), False) for said in near for one in gatherer.statements(said) or ())
    latest = {fact.statement.args[0]: fact for fact in facts if fixes_a_letter(fact.statement)}
    return [fact for letter, fact in latest.items() if letter in hidden]


def _lacks_a_premise(inquiry: Inquiry, alarm: Alarm) -> bool:
    """Whether it is held against one claim of a sentence, while another about the same letters could not be used."""
    gatherer, symbols = inquiry.gatherer, alarm.setting.reach(inquiry.claim.free)
    letters, premises = letters_of(symbols), {fact.statement for fact in alarm.setting.facts}
    heard = (said for said in gatherer.memory.about(letters) if said.role == "claimed" and not said.is_displayed)
    claims = {said: gatherer.statements(said) for said in heard if gatherer.memory.is_near(said)}
    used = {said.sentence for said, own in claims.items() if premises.intersection(own or ())}
    others = (own for said, own in claims.items() if said.sentence in used and said.letters <= letters)
    return any(not own or not all(one.free <= symbols for one in own) for own in others)


def _holds_far_out(_: Inquiry, alarm: Alarm) -> bool:
    """With a large constant, an inequality may go the other way at all the values drawn, and be right beyond them."""
    repair = alarm.repair
    if alarm.proof or repair is None or repair.kind != "relation" or repair.old.op == "eq":
        return False
    if not any(node.op == "num" and max(map(abs, node.value.as_integer_ratio())) >= 10 for node in repair.claim.walk()):
        return False
    worlds = unless_stuck(repair.claim, alarm.setting.setup(), 8).held
    return any(chain(scattered(repair.claim, worlds), _rescaled(repair.claim, worlds[:2])))


def _rescaled(inequality: Term, worlds: Sequence[World]) -> Iterator[World]:
    """Those in which it fails once a single number is made far larger or smaller."""
    numbers = [symbol for symbol in ordered(inequality.free) if is_numeric(symbol.sort)]
    for world, symbol, factor in product(worlds, numbers, (1e3, 1e6, 1e-3, 1e-6)):
        moved = world.copy()
        for cell in moved.touched_by(symbol) if symbol.sort == REAL or factor == 1e3 else ():
            cell.value *= factor
        if moved.holds(inequality) is False and all(map(moved.holds, moved.setup.facts)):
            yield moved


def _holds_if_centred(inquiry: Inquiry, _: Alarm) -> bool:
    """A mean that an equation drops may be zero, as in Var X = 𝔼 X²."""
    if inquiry.claim.op != "eq":
        return False
    left, right = ({node for node in side.walk() if _is_plain_mean(node)} for side in inquiry.claim.args)
    zeros = dict.fromkeys(left | right, ZERO)
    return bool(left) != bool(right) and holds(with_values(inquiry.claim, zeros), inquiry.setting)


def _is_plain_mean(node: Term) -> bool:
    return node.op == "integral" and node.args[1] == CHANCE and opened(node)[1].op == "app"


_HELD = "It held for all the values tried"
_BY_THE_TEXT = (
    (_is_cut_short, "A bracket on its line is broken."),
    (_has_an_unread_condition, "A condition beside it is not read."),
    (hedges.is_disowned, "The text says that it is not exactly true."),
    (hedges.is_eventual, "The text says that it holds only for large or small values."),
    (hedges.is_a_requirement, "The text makes it a condition to be met."),
    (_is_a_range, "It gives a range to a letter."),
    (_has_a_loose_constant, "Its constant may change from line to line."),
    (hedges.may_use_a_property, "It may rest on a property that the text gives in words."),
)
_WITHDRAWALS = (
    *_BY_THE_TEXT,
    # The rest are for alarms that rest on drawn values. Those that try more values come last.
    (_has_a_false_number, "It fails as read, but one of its letters may be no real number."),
    (_has_mispaired_bars, "It fails as read, but its bars may pair in another way."),
    (_has_a_fixed_copy, "It fails as read, but a sample and its copy may both be random."),
    (_lacks_its_optimum, "The values tried may lack the best one."),
    (_is_another_copy, "Under a mean, one member of a sequence may stand for another."),
    (_swaps_two_copies, "Under a mean, two variables with the same law may change places."),
    (_has_a_boundary_term, "It may take the term at index 0 as zero."),
    (_changes_variables, "It may change the variable of an integral, which the values tried cannot check."),
    (_rests_on_a_law, "It rests on the law of its variable."),
    (hedges.departs_from_its_premise, "The text says that it differs from what went before."),
    (_may_follow_from_its_reasons, "It may follow from the reasons given for it."),
    (_lacks_a_premise, "It may need a claim before it that was not read."),
    (_holds_far_out, "It holds for some very large or very small values."),
    (_holds_if_centred, f"{_HELD} with the means that it drops taken as zero."),
    (hedges.holds_for_special_values, f"{_HELD} with one symbol negative, binary or whole, as the text may say."),
    (hedges.holds_if_alike, f"{_HELD} with the terms of each sequence equal, as the text may say."),
)
