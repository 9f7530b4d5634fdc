"""Looking for an alarm on a step that fails: by itself, or with what else the paper says put in."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from symbounds.review.alarms.accusations import accusation
from symbounds.review.alarms.failed_steps import BUDGET, Alarm, alarm, is_plain_bound, is_vanishing, turned_round
from symbounds.review.alarms.near_misses import core_of
from symbounds.review.alarms.rearrangements import between_statements, from_premise, is_comparison
from symbounds.review.context.assertions import is_range
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.laws import best_instances, distance, forms, quantities
from symbounds.review.context.setting import NOTATION, PaperFact, StepContext, definitions_in
from symbounds.review.evidence.floats import Exhausted, trial_budget
from symbounds.review.evidence.trials import Trial, unless_stuck
from symbounds.review.reading import Reading
from symbounds.review.results import Judgement
from symbounds.terms import Term

_MOST_FORMS = 2
_MOST_PREMISES = 2


def accused(
    reading: Reading, own: Sequence[PaperFact], setting: StepContext, trial: Trial, gatherer: Gatherer
) -> Judgement | None:
    """`trial` is that of the claim in the setting, and `own` are the conditions beside the step."""
    found = next(filter(None, _alarms(reading, own, setting, trial, gatherer)), None)
    return accusation(found) if found and _fails_despite_the_reasons(reading.term, setting, gatherer) else None


def _fails_despite_the_reasons(claim: Term, setting: StepContext, gatherer: Gatherer) -> bool:
    """A step may need several of the reasons that the author gives for it, all at once."""
    if reasons := gatherer.reasons(claim, setting):
        with suppress(Exhausted), trial_budget(BUDGET):
            trial = unless_stuck(claim, setting.given(*reasons).setup(), 12, to_failure=True)
            return bool(trial.failed) and {fact.statement for fact in reasons}.isdisjoint(trial.unmet)
    return not reasons


def beyond_trials(found: Judgement, reading: Reading, own: Sequence[PaperFact], gatherer: Gatherer) -> Judgement | None:
    """For a step that was left open, as one is whose failure seldom shows at values drawn freely."""
    claim, setting = reading.term, found.setting
    raised = between_statements(claim, setting)
    if raised is None and is_comparison(claim):
        with suppress(Exhausted), trial_budget(BUDGET // 3):
            trial = unless_stuck(claim, setting.setup(), 16, to_failure=True)
            if not trial.passed:
                raised = next(filter(None, _with_premises(reading, own, gatherer)), None)
                # Other facts may have made the two sides equal, and so hidden that it is the wrong way round.
                if not raised and found.attempts and claim.op != "eq":
                    with trial_budget(BUDGET):
                        raised = turned_round(claim, setting)
            elif is_plain_bound(claim) or is_vanishing(claim, trial):
                raised = alarm(claim, setting)
    return raised and replace(accusation(raised), claim=claim, setting=setting, attempts=found.attempts)


def _alarms(
    reading: Reading, own: Sequence[PaperFact], setting: StepContext, trial: Trial, gatherer: Gatherer
) -> Iterator[Alarm | None]:
    claim, wider = reading.term, setting
    yield alarm(claim, setting, trial)
    for fact in gatherer.offered(claim, setting):
        is_wanted = any(name in claim.free for name, _ in definitions_in(fact.statement)[:1])
        wider = (wider.defining(fact) if is_wanted else None) or wider
    if wider is not setting:
        yield alarm(claim, gatherer.with_ranges(wider, wider.reach(claim.free), claim))
    if is_comparison(claim):
        yield from _with_equations(reading, own, gatherer)


def _with_equations(reading: Reading, own: Sequence[PaperFact], gatherer: Gatherer) -> Iterator[Alarm | None]:
    """An equation that merely fails to fit may be meant for another place, so only a repair counts."""
    laws = gatherer.laws(reading)
    nearer = [form for form in forms(reading.term, laws) if distance(form.claim) < distance(reading.term)]
    for claim, equations in sorted(nearer, key=lambda form: distance(form.claim))[:_MOST_FORMS]:
        found = alarm(claim, gatherer.setting(replace(reading, term=claim), own, equations), is_rewritten=True)
        if found and found.repair and (found.repair.kind != "sign" or all(f.firm or f.defines for f in equations)):
            yield found._replace(setting=found.setting.given(*equations), rewritten=claim)


def _with_premises(reading: Reading, own: Sequence[PaperFact], gatherer: Gatherer) -> Iterator[Alarm | None]:
    """The earlier claims that have all that only one side of the step has, and nothing that it lacks."""
    claim, laws = reading.term, gatherer.laws(reading)
    is_in_proof = any(one.kind == "proof" for one in gatherer.memory.within)
    lone = quantities(claim.args[0]) ^ quantities(claim.args[1])
    facts = (*(instance.fact for instance in best_instances(laws, claim, 6)), *(law.fact for law in laws))
    comparisons = (fact for fact in dict.fromkeys(facts) if is_comparison(core_of(fact.statement)))
    fitting = (fact for fact in comparisons if lone and lone <= quantities(fact.statement) | fact.statement.free)
    tried = 0
    for fact in islice(fitting, 2 * _MOST_PREMISES):
        setting = gatherer.setting(replace(reading, term=claim & fact.statement), own)
        setting = replace(setting, facts=tuple(one for one in setting.facts if one.statement != fact.statement))
        is_closed = setting.unfolded(fact.statement).free <= setting.unfolded(claim).free
        is_telling = fact.source != NOTATION and not is_range(core_of(fact.statement))
        if is_closed and is_telling and (tried := tried + 1) <= _MOST_PREMISES:
            yield from_premise(claim, fact, setting, is_in_proof)
