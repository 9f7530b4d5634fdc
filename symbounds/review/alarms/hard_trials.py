"""Trying a step harder: with the likeliest of the paper's facts, on their edge, and far from the drawn values."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from symbounds.review.alarms.extremes import Extreme, at_its_extremes
from symbounds.review.alarms.failed_steps import BUDGET, FEWEST_WORLDS
from symbounds.review.alarms.inquiry import Inquiry
from symbounds.review.alarms.near_misses import core_of, holds_in, lone_symbols
from symbounds.review.alarms.rearrangements import is_comparison
from symbounds.review.bridging import laws_for
from symbounds.review.context.assertions import is_range
from symbounds.review.context.laws import best_instances
from symbounds.review.context.setting import PaperFact, StepContext
from symbounds.review.evidence.floats import Exhausted, close, trial_budget
from symbounds.review.evidence.pressing import HORIZONS, scattered
from symbounds.review.evidence.trials import Trial, unless_stuck
from symbounds.review.placeholders import Encoding
from symbounds.review.reading import CHANCE, OUTCOME
from symbounds.review.verifying import has_several_draws
from symbounds.terms import Term

FEWEST_FAILED, GOOD_FIT = 3, 5
_WORLDS, _MOST_PREMISES, _WHOLE_FIT = 12, 3, 9


class HardTrial(NamedTuple):
    """The `setting` has the further `premises`. `edge` is the trial at its `extreme`, or else the same trial."""

    premises: Sequence[PaperFact]
    setting: StepContext
    trial: Trial
    extreme: Extreme
    edge: Trial

    def holds_on_the_edge(self, claim: Term) -> bool:
        return holds_in(self.extreme.put_in(claim), self.edge)


def hard_trials(inquiry: Inquiry) -> list[HardTrial]:
    """As it stands, with one or two facts, and with independent variables. Each has met all its facts."""
    claim, gatherer, setting = inquiry.claim, inquiry.gatherer, inquiry.setting
    found, facts = [_tried(claim, setting, [])], list[PaperFact]()
    may_widen = found[0].trial.failed and not (inquiry.found.held and claim.op == "eq")
    if may_widen and not gatherer.memory.is_in_theorem:
        with suppress(Exhausted), trial_budget(BUDGET // 2):
            facts.extend(islice(_premises(inquiry, found[0].trial), _MOST_PREMISES))
    for premises in (*([fact] for fact in facts), *[facts[:2]] * (len(facts) > 1)):
        found.append(_tried(claim, gatherer.widened(setting, claim, premises), premises))
    if may_widen and claim.op == "eq" and setting.draws == "any" and has_several_draws(claim, setting):
        found.append(_tried(claim, replace(setting, draws="identical"), []))
    return [one for one in found if _is_sound(one.trial)]


def _is_sound(trial: Trial) -> bool:
    return not trial.unmet and (len(trial.worlds) >= FEWEST_WORLDS or len(trial.failed) > FEWEST_FAILED)


def _premises(inquiry: Inquiry, trial: Trial) -> Iterator[PaperFact]:
    """Those that fit closely or rule out a failure. One with a condition may be meant for other values."""
    laws = laws_for(inquiry.reading, inquiry.situation.conditions, inquiry.gatherer, inquiry.step.chain)
    for fact, guards, fit in best_instances(laws, inquiry.claim, _WORLDS):
        core = core_of(fact.statement)
        is_usable = is_comparison(core) and (core.op == "eq" or inquiry.claim.op != "eq") and (fact.firm or not guards)
        is_telling = fit > _WHOLE_FIT or not all(world.holds(fact.statement) for world in trial.failed[:4])
        if fit > GOOD_FIT and is_usable and is_telling and fact not in inquiry.setting.stated:
            yield fact


def _tried(claim: Term, setting: StepContext, premises: Sequence[PaperFact]) -> HardTrial:
    """What fails on the edge of the facts fails under them."""
    trial, plain = searched(claim, setting), Extreme(setting)
    extreme = plain if claim.op == "eq" or unaccounted(claim, setting) else at_its_extremes(setting, premises)
    edge = trial if extreme == plain else searched(extreme.put_in(claim), extreme.setting)
    if edge is trial or not (edge.failed and _is_sound(edge)):
        return HardTrial(premises, setting, trial, plain, trial)
    if extreme.has_a_coin and not _is_sound(trial):
        return HardTrial(premises, setting, edge, extreme, edge)
    failed = [] if extreme.bounds else [one for one in edge.failed if all(one.holds(f.statement) for f in premises)]
    return HardTrial(premises, setting, replace(trial, failed=trial.failed or failed), extreme, edge)


def searched(claim: Term, setting: StepContext) -> Trial:
    trial = Trial()
    with suppress(Exhausted), trial_budget(BUDGET // 3):
        unless_stuck(claim, setting.setup(), _WORLDS, into=trial)
        if trial.passed and claim.op != "eq" and not unaccounted(claim, setting):
            trial.failed.extend(islice(scattered(claim, trial.held), FEWEST_FAILED))
        elif trial.failed and claim.op == "eq":  # Two tail bounds seem equal where both underflow.
            trial.held = [world for world in trial.held if not close(world.value(claim.args[0]), 0)]
    return trial


def unaccounted(claim: Term, setting: StepContext) -> set[Term]:
    """The symbols that only one side has, and that no fact compares with another. A bound may be uniform in n."""
    comparisons = (fact.statement for fact in setting.facts if is_comparison(core_of(fact.statement)))
    compared = (setting.reach(one.free) for one in comparisons if not is_range(one) and len(one.free) > 1)
    lone = set[Term]().union(*lone_symbols(claim, setting)).difference([OUTCOME, CHANCE], *compared)
    lone = min(lone, {*(claim.args[0].free ^ claim.args[1].free)}, key=len)  # A definition may be beside the point.
    return {one for one in lone if claim.op == "eq" or one.value not in (*HORIZONS, Encoding.SIZE)}
