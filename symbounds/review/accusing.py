"""Looking for an alarm on a step that fails: by itself, or with what else the paper says put in."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import islice

from symbounds.review.alarms.accusations import accusation
from symbounds.review.alarms.failed_steps import (
    BUDGET,
    Alarm,
    against_all_values,
    alarm,
    despite_excuses,
    is_vanishing,
    plainly_false,
)
from symbounds.review.alarms.near_misses import core_of, is_self_contained, lone_symbols
from symbounds.review.alarms.rearrangements import between_statements, from_premise, is_comparison
from symbounds.review.context.assertions import is_range
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.laws import best_instances, distance, forms, quantities
from symbounds.review.context.setting import ADDED, NOTATION, PaperFact, StepContext, definitions_in
from symbounds.review.evidence.floats import Exhausted, trial_budget
from symbounds.review.evidence.pressing import pressed
from symbounds.review.evidence.trials import Trial, unless_stuck
from symbounds.review.reading import Reading, letter_of, letters_in
from symbounds.review.results import Judgement
from symbounds.review.source import SourceStep
from symbounds.terms import REAL, Term

_MOST_FORMS = 2
_MOST_PREMISES = 2


def accused(
    reading: Reading, own: Sequence[PaperFact], setting: StepContext, trial: Trial, gatherer: Gatherer
) -> Judgement | None:
    """`trial` is that of the claim in the setting, and `own` are the conditions beside the step."""
    meant = _where_it_is_meant(reading, setting)
    alarms = _alarms(reading, own, meant, trial if meant is setting else Trial(), gatherer)
    return _first_that_stands(alarms, reading.term, meant, gatherer)


def beyond_trials(
    found: Judgement, step: SourceStep, reading: Reading, own: Sequence[PaperFact], gatherer: Gatherer, is_chained: bool
) -> Judgement | None:
    """For a step that was left open, as one is whose failure seldom shows at values drawn freely."""
    found = replace(found, claim=reading.term, setting=_where_it_is_meant(reading, found.setting))
    claim, setting = reading.term, found.setting
    raised = _first_that_stands(_alarms_beyond_trials(found, step, reading, own, gatherer), claim, setting, gatherer)
    if raised:  # A proof of the step may yet withdraw it.
        return replace(raised, claim=claim, setting=setting, attempts=found.attempts)
    raised = _first_that_stands(_with_no_repair(found, step, claim, gatherer, is_chained), claim, setting, gatherer)
    return raised and replace(raised, claim=claim, setting=setting)


def _first_that_stands(
    alarms: Iterator[Alarm | None], claim: Term, setting: StepContext, gatherer: Gatherer
) -> Judgement | None:
    found = None if _is_misread(claim) else next(filter(None, alarms), None)
    return accusation(found) if found and _fails_despite_the_reasons(claim, setting, gatherer) else None


def _where_it_is_meant(reading: Reading, setting: StepContext) -> StepContext:
    """The term is the formula only under its needs, such as that an integral's limits are in order."""
    stated = {fact.statement for fact in setting.facts}
    needs = [need for need in reading.needs if is_comparison(need) and need.free and need not in stated]
    return setting.given(*(PaperFact(need, ADDED, False) for need in needs)) if needs else setting


def _is_misread(claim: Term) -> bool:
    """Whether values can only mislead: the identity matrix is a number, or one side optimises over a continuum.

    A set that is drawn has a few members, and would lack the best λ > 0.
    """
    left, right = claim.args[0], claim.args[-1]
    domains = (node.args[1] for node in claim.walk() if node.op == "maximum")
    sets = {node.args[1] for one in domains for node in one.walk() if node.op == "app" and node.args[0].value == "size"}
    is_optimised = any((whole in left.walk()) != (whole in right.walk()) for whole in sets)
    return is_optimised or any(symbol.value in ("I", "I_bold") and symbol.sort == REAL for symbol in claim.free)


def _fails_despite_the_reasons(claim: Term, setting: StepContext, gatherer: Gatherer) -> bool:
    """A step may need several of the reasons that the author gives for it, all at once; or a letter's value."""
    if reasons := [*gatherer.reasons(claim, setting), *gatherer.values(claim)]:
        with suppress(Exhausted), trial_budget(BUDGET):
            trial = unless_stuck(claim, setting.given(*reasons).setup(), 12, to_failure=True)
            return bool(trial.failed) and {fact.statement for fact in reasons}.isdisjoint(trial.unmet)
    return not reasons


def _alarms_beyond_trials(
    found: Judgement, step: SourceStep, reading: Reading, own: Sequence[PaperFact], gatherer: Gatherer
) -> Iterator[Alarm | None]:
    claim, setting, raised = reading.term, found.setting, None
    yield between_statements(claim, setting)
    if is_comparison(claim):
        with suppress(Exhausted), trial_budget(BUDGET // 3):
            trial = unless_stuck(claim, setting.setup(), 16, to_failure=True)
            if not trial.passed or any(lone_symbols(claim, setting)):  # A bound on a probability often holds by luck.
                raised = next(filter(None, _with_premises(reading, own, gatherer)), None)
            with trial_budget(BUDGET):
                raised = raised or _on_second_thoughts(found, step, claim, trial)
    yield raised


def _with_no_repair(
    found: Judgement, step: SourceStep, claim: Term, gatherer: Gatherer, is_chained: bool
) -> Iterator[Alarm | None]:
    """A counterexample is enough where the step is surely meant for all values.

    An equation in a chain, or one that puts in a letter's value, is no equation to be solved.
    """
    if not is_comparison(claim) or found.setting.unexplained:
        return
    left, right = claim.args
    is_put_in = left.op not in ("var", "app") and not (left.free - right.free).isdisjoint(found.setting.meanings)
    general = _general_letters(step, gatherer)
    with suppress(Exhausted), trial_budget(BUDGET):
        if claim.op == "eq" and (is_chained or is_put_in) and not found.held:
            yield plainly_false(claim, found.setting)
        yield against_all_values(claim, found.setting, {one for one in claim.free if letter_of(one) in general})


def _general_letters(step: SourceStep, gatherer: Gatherer) -> set[str]:
    """Those that its own sentence says "for all" of, or that the theorem which states it gives a range."""
    memory = gatherer.memory
    own = (said for said in memory.attached if said.role == "assumed" and (said.for_all or memory.is_in_theorem))
    beside = (letters_in(condition) for condition in step.conditions if condition.tex.startswith(r"\forall"))
    return set[str]().union(*(said.subject for said in own), *beside) - gatherer.letters_that_are("particular")


def _on_second_thoughts(found: Judgement, step: SourceStep, claim: Term, trial: Trial) -> Alarm | None:
    setting = found.setting
    if trial.passed and trial.unmet:  # Facts that clash may leave only n = 1, where much holds.
        raised = alarm(claim, setting.bare())
        return raised._replace(witness=None) if raised and raised.proof else None
    if trial.passed:
        is_narrow = is_self_contained(claim, setting) and any(pressed(claim, trial.held))
        return alarm(claim, setting) if is_narrow or is_vanishing(claim, trial) else None
    if found.held or (found.attempts and claim.op != "eq"):
        return despite_excuses(claim, setting)
    return alarm(claim, setting, may_be_copy=True) if claim.op == "eq" and _is_only_respelt(step, claim) else None


def _is_only_respelt(step: SourceStep, claim: Term) -> bool:
    """Whether the sides are read much alike but differ in several places as written, as 𝔼 1[A] and Pr[A] do."""
    left, right = (re.findall(r"\\[A-Za-z]+|[^\s{}]", side.tex) for side in (step.left, step.right))
    blocks = SequenceMatcher(None, left, right, autojunk=False).get_opcodes()
    changes = [stop - start + end - begin for kind, start, stop, begin, end in blocks if kind != "equal"]
    return len(changes) > 1 and sum(changes) > 4 and distance(claim) == 0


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
    nearer = [form for form in nearer if not any(_is_another_case(fact, reading.term, gatherer) for fact in form.facts)]
    for claim, equations in sorted(nearer, key=lambda form: distance(form.claim))[:_MOST_FORMS]:
        found = alarm(claim, gatherer.setting(replace(reading, term=claim), own, equations), may_be_copy=True)
        # Under a mean, or by an equation that is only claimed, another sign may be a symmetry or another case.
        is_signed = not _has_mean(claim) and all(fact.firm or fact.defines for fact in equations)
        if found and found.repair and (found.repair.kind != "sign" or is_signed):
            yield found._replace(setting=found.setting.given(*equations), rewritten=claim, mended=None)


def _has_mean(claim: Term) -> bool:
    return any(node.op == "integral" and node.args[1].op != "range" for node in claim.walk())


def _is_another_case(fact: PaperFact, claim: Term, gatherer: Gatherer) -> bool:
    """Outside a proof, a second formula for the same quantity is as a rule for another case."""
    return not (fact.defines or _is_in_proof(gatherer)) and claim.args[0] in core_of(fact.statement).args


def _is_in_proof(gatherer: Gatherer) -> bool:
    return any(one.kind == "proof" for one in gatherer.memory.within)


def _with_premises(reading: Reading, own: Sequence[PaperFact], gatherer: Gatherer) -> Iterator[Alarm | None]:
    """The earlier claims that have all that only one side of the step has, and nothing that it lacks."""
    claim, laws = reading.term, gatherer.laws(reading)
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
        is_telling &= claim.op != "eq" or not _is_another_case(fact, claim, gatherer)
        if is_closed and is_telling and (tried := tried + 1) <= _MOST_PREMISES:
            yield from_premise(claim, fact, setting, _is_in_proof(gatherer))
