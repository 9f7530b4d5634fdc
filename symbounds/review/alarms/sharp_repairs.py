"""Steps that fail even with the paper's facts, and that one change turns into just what those facts give.

Many a change makes an inequality true. The author's own is sharp: with a little of the change left out, it fails.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice

from symbounds.errors import SortError
from symbounds.review.alarms.extremes import is_stated_bound
from symbounds.review.alarms.failed_steps import BUDGET, FEWEST_WORLDS, Alarm, is_loosely_meant, proved
from symbounds.review.alarms.hard_trials import FEWEST_FAILED, GOOD_FIT, HardTrial, hard_trials, searched, unaccounted
from symbounds.review.alarms.inquiry import Inquiry
from symbounds.review.alarms.near_misses import (
    compares_values,
    core_of,
    fails_mostly,
    hides_an_unknown,
    holds_in,
    is_confirmed,
    may_be_attained,
    settles_a_case,
    slackness,
    with_positive_letters,
)
from symbounds.review.alarms.rearrangements import is_same
from symbounds.review.alarms.residues import has_event, is_mean
from symbounds.review.bridging import bridges, laws_for
from symbounds.review.context.assertions import is_range
from symbounds.review.context.laws import best_instances, quantities
from symbounds.review.context.setting import ADDED, NOTATION, PaperFact, StepContext
from symbounds.review.evidence.floats import Exhausted, compiled, trial_budget
from symbounds.review.evidence.pressing import SCALES, fails_at_any_scale, scattered, survives
from symbounds.review.evidence.repairs import Repair, cancellations, changes_nothing, repairs, reversed_sign
from symbounds.review.evidence.trials import Trial, unless_stuck
from symbounds.review.evidence.witnesses import certified
from symbounds.review.proving import THOROUGH, Verified, is_constant
from symbounds.review.restating import restatements
from symbounds.review.verifying import has_several_draws, holds, verified
from symbounds.terms import INT, PROP, ZERO, Term, eq

_LARGEST = 200
_MOST_SHARP, _MOST_LOOSE, _MOST_BRIDGES = 3, 6, 2
_LEFT_OUT = 16
"""A repair is sharp if the step fails without this fraction of it."""


def with_a_sharp_repair(inquiry: Inquiry, may_repeat: bool) -> Alarm | None:
    """It `may_repeat` an earlier claim, with the slip."""
    claim = inquiry.claim
    if is_range(claim) or compiled(claim).size > _LARGEST:
        return None
    failures = hard_trials(inquiry)
    for failure in failures if all(one.trial.failed for one in failures) else ():
        found: list[Repair] = []
        with suppress(Exhausted), trial_budget(BUDGET):
            sharp = (one for one in _sharp_repairs(claim, failure) if not _is_idle(one, claim, failure, may_repeat))
            found.extend(islice(sharp, _MOST_SHARP))
        if found and (raised := _with_evidence(inquiry, min(found, key=_unlikeliness), failure)):
            return raised
    return _against_the_facts(inquiry, failures[0].trial) if failures and claim.op != "eq" else None


def _sharp_repairs(claim: Term, failure: HardTrial) -> Iterator[Repair]:
    setting, trial = failure.setting, failure.trial
    lone, is_bound = unaccounted(claim, setting), claim.op != "eq"
    if len(lone) > fails_mostly(trial) or is_loosely_meant(claim, trial):
        return
    if compares_values(claim) and _has_unknowns(claim, setting):
        return
    if not is_bound and (len(trial.failed) < len(trial.held) or settles_a_case(claim, trial)):
        return
    is_beyond_any_range = cache(partial(_is_beyond_any_range, claim, failure))
    bare = replace(setting.bare(), meanings=setting.meanings)
    needs_facts = is_bound and len(unaccounted(claim, bare)) > len(lone)
    for repair in _candidates(claim, failure, lone):
        if needs_facts and holds(repair.claim, bare):  # As a probability is at most 1, whatever is known of it.
            continue
        if failure.extreme.has_a_coin:
            yield repair
        elif repair.is_slack and not failure.extreme.bounds and not is_beyond_any_range(_scales(repair)):
            continue
        elif is_confirmed(repair, setting, trial) and (not is_bound or survives(repair.claim, trial.failed)):
            yield repair


def _is_beyond_any_range(claim: Term, failure: HardTrial, scales: Sequence[float | None]) -> bool:
    """A letter that has a definition cannot be scaled, so that is left out."""
    is_defined = failure.setting.meanings and not failure.premises
    trial = searched(claim, replace(failure.setting, meanings={})) if is_defined else failure.trial
    return fails_at_any_scale(claim, trial.failed, scales)


def _scales(repair: Repair) -> tuple[float | None, ...]:
    """A constant in an exponent matters only while the exponent is small."""
    is_in_exponent = any(node.op == "exp" and repair.new in node.walk() for node in repair.claim.walk())
    return SCALES[: 1 if repair.kind == "number" and is_in_exponent else 2 if _is_rounded(repair) else 3]


def _candidates(claim: Term, failure: HardTrial, lone: set[Term]) -> Iterator[Repair]:
    """Those that make the sides equal on the edge, then the other direction, and then those that leave least slack."""
    (premises, setting, trial, extreme, edge), loose = failure, list[Repair]()
    # A constant may be better than in general by a quantity of which nothing is known, or as cross terms vanish.
    may_loosen = extreme.has_a_coin or not (_has_unknowns(claim, setting) or has_several_draws(claim, setting))
    kinds = ("sign", "ratio", *("number", "factor", "power", "bracket") * may_loosen)
    for repair in (one for one in repairs(claim, edge.failed[0]) if _is_plausible(one, failure, lone)):
        if not (failure.holds_on_the_edge(repair.claim) and holds_in(repair.claim, trial)):
            continue
        if hides_an_unknown(repair, claim, setting) or cancellations(repair.claim) > cancellations(claim):
            continue
        if failure.holds_on_the_edge(eq(*repair.claim.args)):
            # A bound that is one change from an identity may rest on the sign of what was changed.
            yield from [repair] if premises or claim.op == "eq" or not holds_in(eq(*repair.claim.args), trial) else []
        elif repair.kind in kinds and (repair.kind != "ratio" or (repair.old.op == "div" and repair.old.free)):
            loose.append(repair._replace(is_slack=True))
    if claim.op != "eq" and not (lone or premises) and _is_backwards(claim, failure):
        yield reversed_sign(claim)._replace(is_slack=True)
    loose.sort(key=lambda one: slackness(extreme.put_in(one.claim), edge))
    yield from (one for one in loose[:_MOST_LOOSE] if extreme.has_a_coin or _is_needed_in_full(one, failure))


def _has_unknowns(claim: Term, setting: StepContext) -> bool:
    """Whether only one side has a quantity, other than a count, which the paper does not compare with another."""
    facts = (fact.statement for fact in setting.stated if fact.source != NOTATION and len(fact.statement.free) > 1)
    lone = (quantities(claim.args[0]) ^ quantities(claim.args[1])).difference(*map(quantities, facts))
    return any(one.sort != INT for one in lone)


def _is_backwards(claim: Term, failure: HardTrial) -> bool:
    """Whatever the signs of its functions and random variables."""
    setting, trial = failure.setting, failure.trial
    turned = reversed_sign(claim).claim
    if len(trial.failed) < FEWEST_FAILED or not holds_in(turned, trial):
        return False
    if may_be_attained(claim, setting) or settles_a_case(claim, trial):
        return False
    return holds(turned, with_positive_letters(claim, setting), signed=True)


def _is_plausible(repair: Repair, failure: HardTrial, lone: set[Term]) -> bool:
    """Dropping a function or a symbol, or negating a side of a bound, mends too much. Events may be symmetric."""
    is_bound = repair.claim.op != "eq"
    if failure.extreme.has_a_coin and repair.kind != "number":
        return repair.kind == "power" and repair.new == repair.old**2 and not has_event(repair.claim)
    if repair.kind == "sign":
        is_written = repair.parent.op in ("add", "exp") or repair.old.op == "neg" or repair.old.sort == PROP
        return is_written and repair.parent.op not in ("le", "lt") if is_bound else repair.old.op not in ("le", "lt")
    if is_bound and (lone or (repair.parent.op == "app" and repair.kind != "index")):
        return False
    if repair.kind == "power":
        is_dropped = repair.old.op in ("exp", "log") and repair.new in repair.old.args
        return (not is_bound or failure.edge is not failure.trial) and not is_dropped
    if repair.kind == "symbol":
        return repair.claim.free >= repair.old.free and (not is_bound or repair.old in repair.new.args)
    return not (is_bound and ZERO in (repair.old, repair.new))


def _is_needed_in_full(repair: Repair, failure: HardTrial) -> bool:
    """An event cannot be turned round in part, and Markov's inequality is sharp only for a law that is seldom drawn."""
    is_markov = repair.kind == "ratio" and has_event(repair.claim) and any(map(is_mean, repair.old.walk()))
    if repair.rebuild is None or repair.old.sort == PROP or is_markov:
        return not is_constant(repair.claim.args[repair.side], failure.trial)
    with suppress(SortError):
        short = repair.rebuild(repair.new + (repair.old - repair.new) / (2 if _is_rounded(repair) else _LEFT_OUT))
        short, worlds = failure.extreme.put_in(short), failure.edge.worlds
        return any(world.holds(short) is False for world in worlds) or any(scattered(short, worlds))
    return False


def _is_rounded(repair: Repair) -> bool:
    """Whether it mends a constant that was nearly right, as 45 is for 47. A range would have changed it by more."""
    return repair.kind == "number" and 8 * abs(repair.new.value - repair.old.value) < repair.new.value


def _is_idle(repair: Repair, claim: Term, failure: HardTrial, may_repeat: bool) -> bool:
    """No author writes a step that changes nothing. A premise with one change is often its twin, or a finer bound."""
    bounded, stated = claim.args[claim.flipped], filter(is_stated_bound, failure.setting.facts)
    cores = [core_of(fact.statement) for fact in (*failure.premises, *stated)]
    is_copy = any(is_same(repair.claim, one) or (bounded in one.args and one.op != "eq") for one in cores)
    return changes_nothing(repair.claim) or (is_copy and not may_repeat)


def _unlikeliness(repair: Repair) -> tuple[bool, bool]:
    return repair.is_slack and repair.kind != "relation", repair.kind not in ("number", "sign")


def _with_evidence(inquiry: Inquiry, repair: Repair, failure: HardTrial) -> Alarm | None:
    """Trials can fall short of the worst case, so a repair that leaves slack must be proved, unless a coin is that."""
    is_sharp = failure.extreme.has_a_coin or not repair.is_slack
    witness = certified(inquiry.claim, (failure.edge if failure.extreme.has_a_coin else failure.trial).failed)
    proof = proved(repair, failure.setting) or (_bridged(inquiry, repair, failure) if is_sharp else None)
    is_convincing = is_sharp and not unaccounted(inquiry.claim, failure.setting)
    if (proof and repair.kind != "relation") or (witness and (proof or is_convincing)):
        setting = failure.extreme.setting if failure.extreme.has_a_coin else failure.setting
        return Alarm(setting, witness, repair, proof, mended=repair.claim)
    return None


def _bridged(inquiry: Inquiry, repair: Repair, failure: HardTrial) -> Verified | None:
    """A proof by the paper's equations and the rules of its notation, such as a series, or by the library."""
    reading, own = replace(inquiry.reading, term=repair.claim), (*inquiry.situation.conditions, *failure.premises)
    with suppress(Exhausted), trial_budget(BUDGET):
        laws = laws_for(reading, own, inquiry.gatherer, inquiry.step.chain)
        for bridge in islice(bridges(reading, own, laws, inquiry.gatherer, Trial()), _MOST_BRIDGES):
            if (proof := verified(bridge.claim, bridge.setting, bridge.tried())) is not None:
                return proof._replace(setting=proof.setting.given(*bridge.equations))
        settings = restatements(repair.claim, failure.setting, inquiry.gatherer)
        return next(filter(None, (verified(repair.claim, one, Trial(), work=THOROUGH) for one in settings)), None)
    return None


def _against_the_facts(inquiry: Inquiry, trial: Trial) -> Alarm | None:
    """For a bound that the paper's facts prove the other way round."""
    turned, own = reversed_sign(inquiry.claim), inquiry.situation.conditions
    if len(trial.failed) < FEWEST_FAILED:
        return None
    with suppress(Exhausted), trial_budget(BUDGET // 2):
        laws = laws_for(inquiry.reading, own, inquiry.gatherer, inquiry.step.chain)
        likely = (one.fact.statement for one in best_instances(laws, inquiry.claim, 4) if one.fit > GOOD_FIT)
        if not any(not trial.held or not all(world.holds(one) for world in trial.held) for one in likely):
            return None  # No fact rules out the values at which it holds.
        reading, before = replace(inquiry.reading, term=turned.claim), Trial(trial.failed, trial.held)
        for bridge in islice(bridges(reading, own, laws, inquiry.gatherer, before), 1):
            claim = reversed_sign(bridge.claim).claim
            # A case that we add, such as i ∈ S, may be the very one that the step is not about.
            has_added_case = any(one.source == ADDED and not is_range(one.statement) for one in bridge.setting.stated)
            if has_added_case or not (bridge.is_sure or bridge.is_close) or may_be_attained(claim, bridge.setting):
                return None
            strictly = bridge.setting.given(PaperFact(claim.args[1] < claim.args[0], NOTATION))
            seen = unless_stuck(claim, strictly.setup(), FEWEST_WORLDS)
            witness = None if seen.unmet else certified(claim, seen.failed)
            if witness and (proof := verified(bridge.claim, bridge.setting, bridge.tried())):
                setting, rewritten = bridge.setting.given(*bridge.equations), claim if bridge.equations else None
                return Alarm(setting, witness, turned, proof, rewritten=rewritten, mended=turned.claim)
    return None
