"""Finding what else in the paper carries a step that does not hold by itself.

Equations are put in first, as that leaves trial values nothing to solve. Then, for as long as the step fails, the
likeliest fact that rules out the failure is added.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from symbounds import matching
from symbounds.prover.shapes import has_aggregate
from symbounds.review.context.assertions import is_range, parameters_in
from symbounds.review.context.conventions import COUNTS
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.generalities import laws_of_other_rows
from symbounds.review.context.laws import GeneralFact, Use, best_instances, distance, forms, is_idle, is_integrality
from symbounds.review.context.setting import ADDED, CONVENTION, NOTATION, PaperFact, StepContext, restates
from symbounds.review.evidence.floats import Exhausted, trial_budget
from symbounds.review.evidence.trials import Trial, unless_stuck
from symbounds.review.placeholders import Encoding, applied_name
from symbounds.review.reading import Reading
from symbounds.review.verifying import holds, is_informative
from symbounds.rewriting.parts import unquantified
from symbounds.terms import GAUSSIAN, INT, ZERO, Term, eq, forall, is_numeric, opened, ordered

_MOST_INSTANCES = 12
_MOST_TOGETHER = 4
_MOST_ALONE = 3
_MOST_SPARE = 5
_FAILURES = 4
_FAIR_FIT, _GOOD_FIT, _CLOSE_FIT, _WHOLE_FIT = 2, 4, 7, 9
_TRIAL = 25_000


class Bridge(NamedTuple):
    """The step as it reads with the `equations` put in, and a setting in which to prove that.

    It `is_sure` if it held for many values. Otherwise no values were found that meet the setting.
    It `is_close` if it is likely all the same, as where one added fact has all that the sides differ by.
    """

    claim: Term
    equations: tuple[PaperFact, ...]
    setting: StepContext
    is_sure: bool = True
    is_close: bool = False

    def tried(self) -> Trial:
        """A short trial, which costs far less than failing to prove what is false."""
        with suppress(Exhausted), trial_budget(4 * _TRIAL):
            return unless_stuck(self.claim, self.setting.setup(), 8, to_failure=True)
        return Trial()

    def is_squeezed(self, before: StepContext) -> bool:
        """Whether equations claimed elsewhere leave the sides equal. Then the step would hold turned round, too."""
        new = (fact for fact in (*self.equations, *self.setting.stated) if fact not in before.stated)
        claimed = (fact for fact in new if not fact.firm and fact.source not in (ADDED, CONVENTION, NOTATION))
        if self.claim.op != "le" or not any(unquantified(fact.statement).op == "eq" for fact in claimed):
            return False
        return (trial := self.tried()).passed and all(world.holds(eq(*self.claim.args)) for world in trial.held)


def bridges(
    reading: Reading, own: Sequence[PaperFact], laws: Sequence[GeneralFact], gatherer: Gatherer, before: Trial
) -> Iterator[Bridge]:
    """`before` is the trial of the step as it stands, and `own` are the conditions beside it."""
    tried: list[Bridge] = []
    if reading.term.op != "eq" and not gatherer.memory.is_in_theorem:
        # A bound that has all that the sides differ by is likelier to be meant than any equation.
        plain = Bridge(reading.term, (), replace(gatherer.setting(reading, own), draws="any"))
        closest = [
            one
            for one in best_instances(laws, reading.term, _MOST_ALONE)
            if one.fit > _CLOSE_FIT and unquantified(one.fact.statement).op != "eq"
        ]
        if closest and (found := _with_instances(plain, closest, gatherer, before)) and found.is_sure:
            yield found
            yield from _with_spares(found, best_instances(laws, reading.term, _MOST_SPARE), gatherer)
            return
        if closest and closest[0].fit > _WHOLE_FIT and not is_idle(plain.setting.unfolded(closest[0].fact.statement)):
            yield _guess(plain, closest[:1], gatherer)._replace(is_close=True)
    for claim, equations in forms(reading.term, laws):
        setting = replace(gatherer.setting(replace(reading, term=claim), own, equations), draws="any")
        tried.append(Bridge(claim, equations, setting))
        is_nearer = claim.op == "eq" or distance(claim) < distance(reading.term) or not distance(claim)
        if equations and is_nearer and _holds_briefly(claim, setting):
            yield tried[-1]
            break
        if equations and GAUSSIAN in claim.walk() and GAUSSIAN not in reading.term.walk():
            yield tried[-1]._replace(is_sure=False, is_close=True)  # Trials only come near a Gaussian mean.
    first, *others = tried
    if gatherer.memory.is_in_theorem:
        return  # What a theorem claims is for its proof to show.
    others.sort(key=lambda form: distance(form.claim))
    *_, last = nearest = (first, *(form for form in others[:2] if distance(form.claim) <= distance(first.claim)))
    for form in nearest:
        unfolded = form.setting.unfolded(form.claim)
        instances = best_instances(laws, form.claim, _MOST_INSTANCES)
        if unfolded != form.claim:
            instances += [one for one in best_instances(laws, unfolded, 4) if one not in instances]
        for setting in (form.setting, replace(form.setting, meanings={}))[: 1 + bool(form.setting.meanings)]:
            if found := _with_instances(form._replace(setting=setting), instances, gatherer, before):
                yield found
                break
        if found or form is last:
            form = found or first._replace(setting=replace(first.setting, meanings={}), is_sure=False)
            spare = instances if found else best_instances(laws, first.claim, _MOST_SPARE)
            yield from _with_spares(form, spare, gatherer)
            return


def single_facts(
    reading: Reading, own: Sequence[PaperFact], laws: Sequence[GeneralFact], gatherer: Gatherer
) -> Iterator[Bridge]:
    """The step with each of the likeliest facts alone, for where trials mislead.

    A step may hold in them by luck, or fail for want of a sign, and a fact may be too hard for them to meet.
    """
    if gatherer.memory.is_in_theorem:
        return
    plain = Bridge(reading.term, (), replace(gatherer.setting(reading, own), draws="any"))
    stated = {fact.statement for fact in plain.setting.stated}
    uses = best_instances(laws, reading.term, _MOST_INSTANCES)
    likely = (one for one in uses if one.fit > _FAIR_FIT and one.fact.statement not in stated)
    for use in islice(likely, _MOST_ALONE):
        statement = use.fact.statement
        if statement.op == "eq" and statement.args[0].op == "integral" and statement.args[0] in reading.term.walk():
            yield rewritten(reading, own, (use.fact,), gatherer)
            continue
        # The two halves of a ≤ X ≤ b are one fact.
        halves = [one for one in uses if one.fact.source == use.fact.source and one.fit == use.fit and one is not use]
        supports = [one for guard in use.guards if has_aggregate(guard) for one in best_instances(laws, guard, 1)]
        yield _guess(plain, [use, *halves[:1], *supports], gatherer)._replace(
            is_close=use.fit > _GOOD_FIT or bool(halves)
        )


def rewritten(reading: Reading, own: Sequence[PaperFact], equations: Sequence[PaperFact], gatherer: Gatherer) -> Bridge:
    claim = reading.term
    for equation in equations:
        claim = matching.replace(claim, *equation.statement.args, under_binders=True)
    setting = replace(gatherer.setting(replace(reading, term=claim), own, equations), draws="any")
    return Bridge(claim, tuple(equations), setting, is_sure=False, is_close=True)


def laws_for(reading: Reading, own: Sequence[PaperFact], gatherer: Gatherer, chain: int) -> list[GeneralFact]:
    """`own` are the conditions beside the step, and `chain` is its number in the display."""
    stated = (*laws_of_other_rows(gatherer, reading.term, chain), *gatherer.laws(reading))
    return [
        *(GeneralFact(fact, parameters_in(fact.statement)) for fact in own if fact.statement.op == "eq"),
        *(law for law in stated if not _is_repeated(law.fact, reading.term)),
    ]


def _is_repeated(fact: PaperFact, claim: Term) -> bool:
    """Saying a thing twice does not show it."""
    return not (fact.firm or fact.defines) and restates(fact.statement, claim)


def _with_spares(form: Bridge, spare: Sequence[Use], gatherer: Gatherer) -> Iterator[Bridge]:
    """A bound often holds by luck before it has all that it needs, so the prover gets the likeliest facts anyway."""
    if spare and spare[0].fit > _GOOD_FIT:
        wider = _guess(form, [one for one in spare[:_MOST_SPARE] if one.fit > 1], gatherer)
        if wider.setting.facts != form.setting.facts:
            yield wider


def _guess(form: Bridge, uses: Sequence[Use], gatherer: Gatherer) -> Bridge:
    ranges = (PaperFact(guard, ADDED, False) for guard in _ranges_for(uses[0].guards))
    setting = gatherer.widened(form.setting, form.claim, [one.fact for one in uses])
    return form._replace(setting=setting.given(*ranges), is_sure=False)


def _holds_briefly(claim: Term, setting: StepContext) -> bool:
    levels = [setting] if setting.bare().stated == setting.stated else [setting.bare(), setting]
    for level in levels:
        with suppress(Exhausted), trial_budget(_TRIAL):
            if not unless_stuck(claim, level.setup(), 2, to_failure=True).failed:
                with trial_budget(4 * _TRIAL):
                    if holds(claim, level, count=20):
                        return True
    return False


def _with_instances(form: Bridge, instances: Sequence[Use], gatherer: Gatherer, before: Trial) -> Bridge | None:
    """Each of the likeliest alone, and then a few together."""
    claim, start = form.claim, unless_stuck(form.claim, form.setting.setup(), 6)
    stated = {fact.statement for fact in form.setting.stated}
    waiting = [one for one in instances if one.fact.statement not in stated]
    waiting = [one for one in waiting if not is_idle(form.setting.unfolded(one.fact.statement))]
    if not start.failed:
        likeliest = [one.fact for one in waiting[:_MOST_TOGETHER]]
        return (
            form._replace(setting=gatherer.widened(form.setting, claim, likeliest), is_sure=False) if waiting else None
        )
    guesses: list[Bridge] = []

    def tried(setting: StepContext, instance: Use) -> tuple[StepContext, Trial | None]:
        """The trial is None if the facts are too hard to meet."""
        setting = gatherer.widened(setting, claim, [instance.fact])
        setting = setting.given(*(PaperFact(guard, ADDED, False) for guard in _ranges_for(instance.guards)))
        with suppress(Exhausted), trial_budget(4 * _TRIAL):
            trial = unless_stuck(claim, setting.setup(), 16, to_failure=True)
            if trial.worlds and set(trial.unmet) <= set(before.unmet):
                return setting, trial
        guesses.extend([form._replace(setting=setting, is_sure=False)] if instance.fit > _FAIR_FIT else [])
        return setting, None

    alone = (one for one in waiting if _broken(one, start) == len(start.failed[:_FAILURES]))
    for instance in islice(alone, _MOST_ALONE):
        setting, trial = tried(form.setting, instance)
        if trial and trial.passed and is_informative(claim, trial, before):
            return form._replace(setting=setting)
    setting, failing = form.setting, start
    for _ in range(_MOST_TOGETHER):
        if (chosen := next((one for one in waiting if _broken(one, failing)), None)) is None:
            break
        waiting.remove(chosen)
        wider, trial = tried(setting, chosen)
        if trial and trial.passed:
            return form._replace(setting=wider) if is_informative(claim, trial, before) else None
        setting, failing = (wider, trial) if trial else (setting, failing)
    return guesses[0] if guesses else None


def _broken(instance: Use, trial: Trial) -> int:
    """How many of the first failures it rules out. Its conditions are taken to hold where they may be added."""
    statement = instance.fact.statement
    if instance.guards and all(map(_is_range_of_symbol, instance.guards)):
        statement = _unguarded(statement)
    return sum(not world.holds(statement) for world in trial.failed[:_FAILURES])


def _unguarded(statement: Term) -> Term:
    if statement.op == "forall":
        variable, body = opened(statement)
        return forall(variable, _unguarded(body))
    return statement.args[1]


def _ranges_for(guards: Sequence[Term]) -> Iterator[Term]:
    """For √(log N/σ²) > 0 they are that σ is positive, and that N is above 1."""
    for guard in guards:
        if _is_range_of_symbol(guard):
            yield guard
        elif guard.op == "lt" and guard.args[0] == ZERO:
            counts = {node.args[0] for node in guard.walk() if node.op == "log"}
            yield from (
                one > int(one in counts and one.value in COUNTS) for one in ordered(guard.free) if is_numeric(one.sort)
            )


def _is_range_of_symbol(guard: Term) -> bool:
    """A bound by a number, membership of a set or of the integers, or an order among indices."""
    is_among_indices = guard.op in ("le", "lt", "ne", "not") and all(symbol.sort == INT for symbol in guard.free)
    is_membership = applied_name(guard) == Encoding.MEMBERSHIP
    is_whole = is_integrality(guard) and guard.args[0].op == "app"
    return bool(guard.free) and (is_range(guard) or is_among_indices or is_membership or is_whole)
