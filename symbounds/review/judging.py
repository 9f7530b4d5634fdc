"""The verdict on one step that has been read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from symbounds.notation.printing import spell
from symbounds.review.accusing import accused
from symbounds.review.alarms.inquiry import Inquiry, Situation
from symbounds.review.alarms.residues import crux
from symbounds.review.bridging import Bridge, bridges, laws_for, single_facts
from symbounds.review.context.assertions import is_range
from symbounds.review.context.distributions import may_be_meant
from symbounds.review.context.laws import GeneralFact
from symbounds.review.context.setting import ADDED, CONVENTION, NOTATION, PaperFact, StepContext, restates
from symbounds.review.defaults import doubted_defaults
from symbounds.review.evidence.floats import Exhausted, can_afford, compiled, trial_budget
from symbounds.review.evidence.trials import Trial, unless_stuck
from symbounds.review.printing import text
from symbounds.review.proving import BRIEF, GLANCE, THOROUGH, TOUCH
from symbounds.review.reading import CHANCE, Reading, Unread, letter_of, letters_in, read_step
from symbounds.review.replacing import put_back
from symbounds.review.restating import restatements
from symbounds.review.results import Attempt, Condition, Judgement, Verdict
from symbounds.review.verifying import (
    MOST_ADDED,
    holds,
    provisos_of,
    verified,
    with_independence,
    with_range,
)
from symbounds.terms import Term, conj
from symbounds.terms.caching import cached_property

_MOST_READINGS = 4
_MOST_ATTEMPTS = 3
_BUDGETS = (250_000, 600_000)
"""Nodes that may be evaluated in each stage."""
_HELD = "It held for all the values tried, but no proof was found."
_LARGEST = 1500
_ROOM_FOR_A_PROOF = 1_000_000


def judge(situation: Situation, readings: Sequence[Reading]) -> Judgement:
    """The first reading that holds is taken. There is an alarm only if none does.

    Only a quick proof is looked for here: the judgement's `attempts` go on later.
    """
    if compiled(readings[0].term).size > _LARGEST:
        found = Judgement("unchecked", "It is too large to check.", readings[0].term)
        return accused(Inquiry(situation, readings[0], found.setting, None, found), ())
    readings = [one for one in readings if may_be_meant(one, situation.gatherer)]
    cases = [_Case(situation, one, len(readings) > 1) for one in readings[:_MOST_READINGS]]
    if held := _first_that_holds(cases):
        case, found = held
        found = _with_attempts(case.annotated(found), cases)
        return accused(Inquiry(situation, case.reading, found.setting, None, found), ())
    found = _with_attempts(cases[0].annotated(cases[0].left_open()), cases)
    first, *rivals = (Inquiry(situation, case.reading, case.setting, case.trial, found) for case in cases)
    found = accused(first, rivals)
    if found.verdict != "suspect":
        return found
    return next(case for case in cases if case.claim is found.claim).annotated(found)


def _first_that_holds(cases: Sequence["_Case"]) -> tuple["_Case", Judgement] | None:
    step = cases[0].step
    stages = (_Case.as_it_stands, _Case.with_more) if step.claimed or step.relation == "=" else (_Case.as_it_stands,)
    for stage, budget in zip(stages, _BUDGETS, strict=False):
        for case in cases:
            with suppress(Exhausted), trial_budget(budget if case is cases[0] else budget // 2):
                if found := stage(case):
                    return case, found
    return None


def _with_attempts(found: Judgement, cases: Sequence["_Case"]) -> Judgement:
    if found.theorem:
        return found
    lacking = (one.restatement.lacks for one in cases[0].restated if one.restatement and found.verdict == "unchecked")
    found = replace(found, reason=next(filter(None, lacking), found.reason))
    last_resorts = [attempt for case in cases for attempt in case.last_resorts]
    attempts = (attempt for case in cases for attempt in case.attempts)
    by_the_library = (attempt for case in cases for attempt in case.by_the_library())
    return replace(found, attempts=(*attempts, *by_the_library, *cases[0].by_single_facts(), *last_resorts[:1]))


class _Case:
    """One reading of a step."""

    def __init__(self, situation: Situation, reading: Reading, has_rivals: bool) -> None:
        self.reading, self.claim, self.has_rivals = reading, reading.term, has_rivals
        self.step, self.own, self.gatherer = situation.step, situation.conditions, situation.gatherer
        self.is_link = situation.is_link
        self.setting = self.gatherer.setting(reading, self.own)
        self.trial = Trial()
        self.remark: Judgement | None = None
        self.attempts: list[Attempt] = []
        self.last_resorts: list[Attempt] = []
        self._sure_resorts = 0
        self._planned: set[tuple[Term, frozenset[PaperFact]]] = set()

    def as_it_stands(self) -> Judgement | None:
        """None if the step fails for some values that meet the facts."""
        for setting in (self.setting.bare(), self.setting):
            self.trial = Trial()
            with suppress(Exhausted), trial_budget(_BUDGETS[0]):
                unless_stuck(self.claim, setting.setup(), 20, to_failure=setting is not self.setting, into=self.trial)
            if self.trial.passed and len(self.trial.held) > 8:
                break
        if self.trial.failed and not (self.trial.unmet and self.step.claimed):
            return None
        plain = Bridge(self.claim, (), self.setting)
        if self.trial.passed and can_afford(_ROOM_FOR_A_PROOF):
            # Most steps that hold have a proof that costs less than gathering more facts for them.
            found = self._verified(plain, self.trial, self._steadiness, GLANCE)
            if found and found.theorem:
                return found
        self._plan(plain, self.trial)
        if self.step.claimed and not self.trial.failed:
            with suppress(Exhausted):
                self._bridged()
        return Judgement("unchecked", _HELD, held=True) if self.trial.passed else None

    def with_more(self) -> Judgement | None:
        """With a further fact of the paper's, or a range that it does not state."""
        if not self.trial.failed:
            return None
        if repeated := self._repeated():
            with suppress(Exhausted):
                self._bridged()
            return Judgement("unchecked", f"It repeats {repeated.source}.")
        held = self._bridged()
        if self.step.claimed and (narrowed := with_range(self.claim, self.setting, self.trial)):
            self.remark = self._held_in(bridge := Bridge(self.claim, (), narrowed))
            self._plan(bridge, unless_stuck(self.claim, narrowed.setup(), 6))
        if held or not self.step.claimed:
            return held
        if with_independence(self.claim, self.setting):
            reason = "It held for all the values tried where the variables are independent copies."
            return Judgement("unchecked", reason, held=True)
        return None

    @cached_property
    def _laws(self) -> list[GeneralFact]:
        return laws_for(self.reading, self.own, self.gatherer, self.step.chain)

    def _repeated(self) -> PaperFact | None:
        claimed = (fact for fact in self.gatherer.offered(self.claim, self.setting) if not (fact.firm or fact.defines))
        return next((fact for fact in claimed if restates(fact.statement, self.claim)), None)

    def _bridged(self) -> Judgement | None:
        held = None
        for bridge in islice(bridges(self.reading, self.own, self._laws, self.gatherer, self.trial), _MOST_ATTEMPTS):
            trial = unless_stuck(bridge.claim, bridge.setting.setup(), 6) if bridge.is_sure else Trial()
            if bridge.is_sure and bridge.is_squeezed(self.setting):
                continue
            self._plan(bridge, trial)
            held = held or (self._held_in(bridge) if bridge.is_sure else None)
            if held and self.claim.op == "eq":
                break
        return held

    def _held_in(self, bridge: Bridge) -> Judgement:
        stated = (*bridge.equations, *bridge.setting.stated)
        new = [fact for fact in stated if fact not in self.setting.stated and fact.source not in (CONVENTION, NOTATION)]
        more = " and ".join(dict.fromkeys(text(f.statement) if f.source == ADDED else f.source for f in new))
        reason = f"Given {more}, {_HELD[0].lower()}{_HELD[1:]}" if more else _HELD
        return Judgement("unchecked", reason, held=True)

    def _plan(self, bridge: Bridge, trial: Trial) -> None:
        """An attempt runs when the gatherer has moved on, so all that it needs of the paper is taken now."""
        attempt = partial(self._attempt, bridge, trial, self._steadiness)
        self._planned.add((bridge.claim, frozenset(bridge.setting.stated)))
        self.attempts.append(attempt)
        if trial.passed and _is_rearranged(bridge):
            # What held in trials comes before a guess, which may fail its first one.
            self.last_resorts.insert(self._sure_resorts, partial(attempt, THOROUGH))
            self._sure_resorts += 1
        elif not trial.worlds and (bridge.is_sure or bridge.is_close):
            self.last_resorts.append(partial(attempt, BRIEF))

    def _attempt(
        self, bridge: Bridge, trial: Trial, steady: Sequence[Condition], work: int | None = None
    ) -> Judgement | None:
        seen = trial if bridge.is_sure else bridge.tried()
        if seen.failed and not seen.unmet:
            return None
        # With no values to guide it, a proof is found at once or hardly ever.
        usual = TOUCH if not seen.passed else BRIEF if bridge.is_sure or bridge.is_close else GLANCE
        found = self._verified(bridge, seen, steady, work or usual)
        return found and self.annotated(found)

    def by_single_facts(self) -> Iterator[Attempt]:
        with suppress(Exhausted), trial_budget(_BUDGETS[0] // 2):
            guesses = list(single_facts(self.reading, self.own, self._laws, self.gatherer)) if self.step.claimed else []
            if self.is_link and (cited := self._repeated()) and self._is_earlier(cited):
                guesses.append(Bridge(self.claim, (), self.setting.given(cited), is_sure=False))
            for bridge in (one for one in guesses if (one.claim, frozenset(one.setting.stated)) not in self._planned):
                yield partial(self._attempt, bridge, Trial(), self._steadiness)

    def _is_earlier(self, fact: PaperFact) -> bool:
        """Unlike a reason after the display, which only says the step again."""
        ahead = (said.place for said in self.gatherer.memory.attached if said.place.line >= self.step.place.line)
        return fact.source not in map(str, ahead)

    @cached_property
    def restated(self) -> list[StepContext]:
        return list(restatements(self.claim, self.setting, self.gatherer)) if self.step.claimed else []

    def by_the_library(self) -> Iterator[Attempt]:
        """No trial guides these: drawn values make no martingale, and are the entropies of nothing."""
        for setting in self.restated:
            yield partial(self._attempt, Bridge(self.claim, (), setting), Trial(), self._steadiness, THOROUGH)

    def _verified(self, bridge: Bridge, trial: Trial, steady: Sequence[Condition], work: int) -> Judgement | None:
        if self.reading.choice and self.claim.args[0] == self.claim.args[-1]:
            return Judgement("unchecked", "Only a less likely reading makes its two sides the same.")
        proof = verified(bridge.claim, bridge.setting, trial, conj(*self.reading.needs), work)
        if proof is None or bridge._replace(setting=proof.setting).is_squeezed(self.setting):
            return None
        if (proof := put_back(proof, self.claim, bridge.equations)) is None:
            return None
        provisos = [
            *self.reading.provisos,
            *provisos_of(proof.setting, self.claim, self.setting),
        ]
        stated = (
            fact
            for fact in proof.setting.facts
            if fact in self.setting.facts
            and fact.source != NOTATION
            and self.claim.op != "eq"
            and not (fact.firm and is_range(fact.statement))
        )
        if repeated := next((fact for fact in stated if restates(fact.statement, self.claim)), None):
            return Judgement("unchecked", f"It repeats {repeated.source}.")
        borrowed = sorted({fact.source for fact in proof.setting.stated if not fact.firm and fact.source != ADDED})
        reason = f"It rests on what is claimed at {' and '.join(borrowed)}." if borrowed else None
        conditions = (*proof.conditions, *steady, *(Condition(one, CONVENTION) for one in self.reading.conventions))
        conditions += tuple(Condition(one, ADDED) for one in dict.fromkeys(provisos))
        extra = [condition.text for condition in conditions if condition.source == ADDED]
        if len(extra) > MOST_ADDED:
            return Judgement(
                "unchecked", f"It holds, but only with more than {MOST_ADDED} added conditions: {'; '.join(extra)}."
            )
        doubted = tuple(doubted_defaults(self.claim, proof.setting, self.gatherer.letters))
        verdict: Verdict = "conditional" if extra or borrowed or doubted else "proved"
        return Judgement(verdict, reason, conditions=conditions + doubted, theorem=proof.theorem, setting=proof.setting)

    @cached_property
    def _steadiness(self) -> list[Condition]:
        """The letters that were read as not random. That is an added condition where the step would fail without it."""
        by_source = defaultdict(list)
        for letter in sorted(self.reading.steady):
            is_indexed = any(symbol.sort.parts and letter_of(symbol) == letter for symbol in self.claim.free)
            source = self.gatherer.why_steady(letter, is_indexed, self.claim) or self._steady_definition(letter)
            source = source or (CONVENTION if self._holds_if_random(letter) else ADDED)
            by_source[source, letter if source == ADDED else ""].append(spell(letter).text)
        return [
            Condition(f"{', '.join(names)} {'are' if names[1:] else 'is'} not random", source)
            for (source, _), names in by_source.items()
        ]

    def _steady_definition(self, letter: str) -> str | None:
        """The place where it is defined by other letters alone, each of which is listed as not random."""
        symbols = [symbol for symbol in self.claim.free if letter_of(symbol) == letter]
        meaning = self.setting.meanings.get(symbols[0]) if len(symbols) == 1 else None
        if meaning is None or not meaning.body.free <= self.claim.free:
            return None
        others = self.reading.steady - {letter}
        return meaning.fact.source if others.issuperset(map(letter_of, meaning.body.free)) else None

    def _holds_if_random(self, letter: str) -> bool:
        laws = [node for node in self.claim.walk() if node.sort == CHANCE.sort]
        if not laws:  # Each mean names what it draws.
            return True
        if letter in {*map(letter_of, self.claim.free)} - {*map(letter_of, _outside(self.claim, laws))}:
            return True  # It only names a law, as the Q of E_Q does.
        letters = replace(self.gatherer.letters, random=self.gatherer.letters.random | {letter})
        with suppress(Unread, Exhausted), trial_budget(_BUDGETS[0] // 4):
            for other in read_step(self.step, letters):
                if other.choice == self.reading.choice:
                    return holds(other.term, self.gatherer.setting(other, self.own), count=10)
        return False

    def left_open(self) -> Judgement:
        if not self.step.claimed:
            return Judgement("unchecked", "It is one side of an implication, which is judged as a step of its own.")
        if self.remark:
            return self.remark
        if not self.trial.worlds:
            return Judgement("unchecked", "No proof was found, and no values were found at which to try it.")
        core = crux(self.claim)
        if core is not self.claim:
            return Judgement("unchecked", f"It would follow from {text(core)}, which is not among the facts.")
        left, right = (side.free for side in self.claim.args)
        written = letters_in(self.step.left) | letters_in(self.step.right)
        if new := sorted(written.intersection(map(letter_of, right - left or left - right)))[:4]:
            names = ", ".join(spell(letter).text for letter in new)
            return Judgement("unchecked", f"It needs a fact about {names}, which only one side has.")
        return Judgement(
            "unchecked", "It does not follow from the facts at hand: it is itself the fact that is needed."
        )

    def annotated(self, found: Judgement) -> Judgement:
        reason = found.reason
        if self.has_rivals:
            taken = f"Read so that {self.reading.choice}." if self.reading.choice else "It has other readings too."
            reason = f"{reason} {taken}" if reason else taken
        return replace(found, reason=reason, claim=self.claim, setting=found.setting if found.theorem else self.setting)


def _is_rearranged(bridge: Bridge) -> bool:
    """A bound in terms of other quantities is usually a whole theorem, which more work would not prove."""
    left, right = (bridge.setting.unfolded(side).free for side in (bridge.claim.args[0], bridge.claim.args[-1]))
    return 3 * len(left & right) >= len(left | right) or not (left and right)


def _outside(node: Term, parts: Sequence[Term]) -> set[Term]:
    """The variables that stand somewhere else than in these parts."""
    if node in parts:
        return set()
    return {node} if node.op == "var" else set().union(*(_outside(part, parts) for part in node.args))
