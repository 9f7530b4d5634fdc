"""Looking for an alarm on a step that fails: by itself, or with what else the paper says put in."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import chain, islice

from symbounds.review.alarms.accusations import accusation
from symbounds.review.alarms.exact_laws import against_its_law
from symbounds.review.alarms.failed_steps import (
    BUDGET,
    Alarm,
    against_all_values,
    alarm,
    as_an_identity,
    at_the_best_weight,
    one_way,
)
from symbounds.review.alarms.growth import of_a_higher_order
from symbounds.review.alarms.martingales import against_one_toss
from symbounds.review.alarms.near_misses import CURVES, core_of, is_self_contained, lone_symbols
from symbounds.review.alarms.rearrangements import between_statements, from_premise, is_comparison, under_the_mean
from symbounds.review.alarms.residues import is_mean, with_values
from symbounds.review.alarms.tails import against_a_coin
from symbounds.review.alarms.weights import against_all_weights
from symbounds.review.context.assertions import fixes_a_letter, is_range
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.knowledge import letters_of
from symbounds.review.context.laws import best_instances, distance, forms, quantities
from symbounds.review.context.sentences import Sentence
from symbounds.review.context.setting import ADDED, NOTATION, PaperFact, StepContext, definitions_in
from symbounds.review.evidence.floats import Exhausted, trial_budget
from symbounds.review.evidence.pressing import pressed
from symbounds.review.evidence.repairs import Repair
from symbounds.review.evidence.trials import Trial, unless_stuck
from symbounds.review.evidence.worlds import is_random
from symbounds.review.reading import CHANCE, Reading, letter_of, letters_in
from symbounds.review.results import Judgement
from symbounds.review.source import SourceStep
from symbounds.review.verifying import holds
from symbounds.terms import INT, REAL, ZERO, Term, event_of, opened

_MOST_FORMS = 2
_MOST_PREMISES = 2
_OPTIMA = ("maximum", "max", "min", "abs")
_CONFIDENCE = re.compile(r"(?:\\geq? ?)?1 ?- ?\\delta[ ,.]*")
Alarms = Iterator[Alarm | None]


class Inquiry:
    """Into one reading of a step. `own` are the conditions beside it."""

    def __init__(self, reading: Reading, own: Sequence[PaperFact], setting: StepContext, gatherer: Gatherer) -> None:
        self.reading, self.claim, self.own, self.gatherer = reading, reading.term, own, gatherer
        # The term is the formula only under its needs, such as that an integral's limits are in order.
        stated = {fact.statement for fact in setting.facts}
        self.needs = [need for need in reading.needs if is_comparison(need) and need.free and need not in stated]
        self.setting = setting.given(*(PaperFact(need, ADDED, False) for need in self.needs)) if self.needs else setting

    def accused(self, trial: Trial) -> Judgement | None:
        """For a step that has failed in this trial."""
        return self._first_that_stands(self._of_a_failure(Trial() if self.needs else trial))

    def beyond_trials(self, found: Judgement, step: SourceStep, follows_on: bool) -> Judgement | None:
        """For a step that was left open. It `follows_on` if the words before it draw it from what went before."""
        if raised := self._first_that_stands(self._on_second_thoughts(found, step, follows_on)):
            return replace(raised, attempts=found.attempts)  # A proof of the step may yet withdraw it.
        return self._first_that_stands(chain(self._even_if_provable(found), self._as_stated(step)))

    def _even_if_provable(self, found: Judgement) -> Alarms:
        """An added range may save a slip in Markov's inequality, and an earlier claim may fix an identity's letter."""
        if self.claim.op in ("le", "lt"):
            yield under_the_mean(self.claim, self.setting)
        elif found.held and len(self.claim.free) == 1 and not self.setting.meanings:
            yield as_an_identity(self.claim, self.setting, needs_repair=True)

    def as_an_inequality(self) -> Judgement | None:
        """For an equation that its sentence puts down to an inequality."""
        return self._first_that_stands(iter([one_way(self.claim, self.setting)]))

    def as_a_link_of_bounds(self) -> Judgement | None:
        """For an equation among inequalities that moves a root or a logarithm.

        Other terms that it drops may be zero, events may be disjoint, and an optimum may be a saddle point.
        """
        has_cases = any(event_of(node) is not None or node.op in _OPTIMA for node in self.claim.walk())
        is_closed = not any(lone_symbols(self.claim, StepContext())) and self.claim.args[0].op not in ("var", "app")
        left, right = ({node for node in side.walk() if node.op in CURVES} for side in self.claim.args)
        return self.as_an_inequality() if is_closed and left != right and not has_cases else None

    def as_a_link(self, is_claimed: bool) -> Judgement | None:
        """For an equation that carries on from another step. Beside an arrow it may be a premise."""
        return self._first_that_stands(iter([as_an_identity(self.claim, self.setting, needs_repair=not is_claimed)]))

    def as_a_tail_bound(self, words: Sequence[Sentence]) -> Judgement | None:
        """The `words` round it may say that it holds with probability 1 − δ."""
        if self.claim.op not in ("le", "lt"):
            return None
        is_likely = any(_CONFIDENCE.fullmatch(formula.tex) for one in words for formula in one.formulas)
        failure = next((one for one in self.claim.free if one.value == "delta" and is_likely), None)
        found = against_a_coin(self.claim, self.setting, failure)
        if found and found.witness and self._has_more_conditions(self.setting):
            return None
        return found and replace(accusation(found), claim=self.claim, setting=self.setting)

    def _first_that_stands(self, alarms: Alarms) -> Judgement | None:
        found = None if _is_misread(self.claim) else next(filter(None, alarms), None)
        if found and _is_another_copy(found.repair, self.claim):
            return None
        if found and self._fails_despite_the_reasons(self.claim, self.setting) and not self._holds_if_centred():
            return replace(accusation(found), claim=self.claim, setting=self.setting)
        return None

    def _fails_despite_the_reasons(self, claim: Term, setting: StepContext) -> bool:
        """A step may need several of the reasons that the author gives for it, all at once; or a letter's value."""
        if reasons := [*self.gatherer.reasons(claim, setting), *self.gatherer.values(claim), *self._case(claim)]:
            with suppress(Exhausted), trial_budget(BUDGET):
                trial = unless_stuck(claim, setting.given(*reasons).setup(), 12, to_failure=True)
                return bool(trial.failed) and {fact.statement for fact in reasons}.isdisjoint(trial.unmet)
        return not reasons

    def _holds_if_centred(self) -> bool:
        """A mean that an equation drops may be zero, as in Var X = 𝔼 X²."""
        if self.claim.op != "eq":
            return False
        left, right = ({node for node in side.walk() if _is_plain_mean(node)} for side in self.claim.args)
        with suppress(Exhausted), trial_budget(BUDGET // 3):
            zeros = dict.fromkeys(left | right, ZERO)
            return bool(left) != bool(right) and holds(with_values(self.claim, zeros), self.setting)
        return False

    def _case(self, claim: Term) -> list[PaperFact]:
        """The values that are assumed here for letters inside the step's definitions, as in "for α = 0"."""
        gatherer, memory = self.gatherer, self.gatherer.memory
        hidden = self.setting.reach(claim.free) - claim.free
        heard = (said for said in memory.about(letters_of(hidden)) if said.role in ("assumed", "case"))
        near = sorted((said for said in heard if memory.is_near(said) and memory.standing(said)), key=lambda s: s.order)
        facts = (PaperFact(one, str(said.place), False) for said in near for one in gatherer.statements(said) or ())
        latest = {fact.statement.args[0]: fact for fact in facts if fixes_a_letter(fact.statement)}
        return [fact for letter, fact in latest.items() if letter in hidden]

    def _setting_of(self, claim: Term, equations: Sequence[PaperFact] = ()) -> StepContext:
        return self.gatherer.setting(replace(self.reading, term=claim), self.own, equations)

    def _of_a_failure(self, trial: Trial) -> Alarms:
        claim, wider = self.claim, self.setting
        yield alarm(claim, self.setting, trial)
        for fact in self.gatherer.offered(claim, self.setting):
            is_wanted = any(name in claim.free for name, _ in definitions_in(fact.statement)[:1])
            wider = (wider.defining(fact) if is_wanted else None) or wider
        if wider is not self.setting:
            yield alarm(claim, self.gatherer.with_ranges(wider, wider.reach(claim.free), claim))
        if is_comparison(claim):
            yield from self._with_equations()

    def _unmended(self, claim: Term, setting: StepContext) -> Alarm | None:
        """With no repair to point to, the counterexample must meet all that the paper has said of these letters."""
        found = of_a_higher_order(claim, setting)
        return found if found and not self._has_more_conditions(setting) else None

    def _has_more_conditions(self, setting: StepContext) -> bool:
        """Whether an inequality that ties the step's numbers to other letters is assumed, as n ≥ d/ε² is."""
        memory, known = self.gatherer.memory, {fact.source for fact in setting.stated}
        letters = letters_of(one for one in setting.reach(self.claim.free) if not one.sort.parts)
        heard = (said for said in memory.about(letters) if said.role != "claimed" and memory.standing(said))
        others = (said for said in heard if str(said.place) not in known and len(said.letters & letters) > 1)
        statements = (one for said in others for one in self.gatherer.statements(said) or ())
        return any(one.op in ("le", "lt") and CHANCE not in one.free for one in statements)

    def _with_equations(self) -> Alarms:
        """An equation that merely fails to fit may be meant for another place, so only a repair counts."""
        rewritten = forms(self.claim, self.gatherer.laws(self.reading))
        nearer = [form for form in rewritten if distance(form.claim) < distance(self.claim)]
        nearer = [form for form in nearer if not any(map(self._is_another_case, form.facts))]
        for claim, equations in sorted(nearer, key=lambda form: distance(form.claim))[:_MOST_FORMS]:
            found = alarm(claim, self._setting_of(claim, equations), may_be_copy=True)
            # Under a mean, or by an equation that is only claimed, another sign may be a symmetry or another case.
            has_mean = any(map(is_mean, claim.walk()))
            is_of_a_term = found and found.repair and found.repair.parent.op in ("add", "lam")
            is_sure = not has_mean and (is_of_a_term or all(fact.firm or fact.defines for fact in equations))
            if found and found.repair and (found.repair.kind != "sign" or is_sure):
                yield found._replace(setting=found.setting.given(*equations), rewritten=claim, mended=None)

    def _is_another_case(self, fact: PaperFact) -> bool:
        """Outside a proof, a second formula for the same quantity is as a rule for another case."""
        is_in_proof = any(one.kind == "proof" for one in self.gatherer.memory.within)
        return not (fact.defines or is_in_proof) and self.claim.args[0] in core_of(fact.statement).args

    def _on_second_thoughts(self, found: Judgement, step: SourceStep, follows_on: bool) -> Alarms:
        claim, setting, raised = self.claim, self.setting, None
        if is_comparison(claim):
            with suppress(Exhausted), trial_budget(BUDGET):
                raised = against_its_law(claim, setting, self.gatherer.laws(self.reading))
            yield raised or against_one_toss(claim, setting, self.gatherer)
        yield between_statements(claim, setting)
        if is_comparison(claim):
            with suppress(Exhausted), trial_budget(BUDGET // 3):
                trial = unless_stuck(claim, setting.setup(), 16, to_failure=True)
                if not trial.passed or any(lone_symbols(claim, setting)):  # A bound on a chance often holds by luck.
                    raised = next(filter(None, self._with_premises(follows_on)), None)
                is_narrow = trial.passed and is_self_contained(claim, setting) and any(pressed(claim, trial.held))
                is_respelt = not (trial.passed or found.held) and claim.op == "eq" and _is_only_respelt(step, claim)
                if not raised and (is_narrow or is_respelt):
                    raised = alarm(claim, setting, may_be_copy=is_respelt)
        yield raised
        if claim.op in ("le", "lt"):
            yield self._unmended(claim, setting)
            yield at_the_best_weight(claim, setting)
            yield against_all_weights(claim, setting)
            yield self._after_its_bound() if follows_on else None

    def _with_premises(self, may_repeat: bool) -> Alarms:
        """The earlier claims that have all that only one side of the step has, and nothing that it lacks."""
        claim, laws = self.claim, self.gatherer.laws(self.reading)
        lone = quantities(claim.args[0]) ^ quantities(claim.args[1])
        facts = (*(instance.fact for instance in best_instances(laws, claim, 6)), *(law.fact for law in laws))
        comparisons = (fact for fact in dict.fromkeys(facts) if is_comparison(core_of(fact.statement)))
        fitting = (fact for fact in comparisons if lone and lone <= quantities(fact.statement) | fact.statement.free)
        tried = 0
        for fact in islice(fitting, 2 * _MOST_PREMISES):
            setting, earlier = self._setting_of(claim & fact.statement), core_of(fact.statement)
            setting = replace(setting, facts=tuple(one for one in setting.facts if one.statement != fact.statement))
            is_closed = setting.unfolded(fact.statement).free <= setting.unfolded(claim).free
            is_rival = self._is_another_case(fact) if claim.op == "eq" else claim.args[claim.flipped] in earlier.args
            is_telling = fact.source != NOTATION and not is_range(earlier) and (may_repeat or not is_rival)
            if is_closed and is_telling and (tried := tried + 1) <= _MOST_PREMISES:
                yield from_premise(claim, fact, setting, may_repeat)

    def _after_its_bound(self) -> Alarm | None:
        """After a ≤ b, the step a ≤ c is the step b ≤ c."""
        claim, side, gatherer, memory = self.claim, self.claim.flipped, self.gatherer, self.gatherer.memory
        shown = (said for said in memory.about(letters_of(claim.args[side].free)) if said.is_displayed)
        near = (said for said in shown if said.role == "claimed" and memory.is_near(said) and memory.standing(said))
        facts = (gatherer.fact(said, one, False) for said in near for one in gatherer.statements(said) or ())
        bounds = (fact for fact in facts if fact.statement.op in ("le", "lt"))
        if (earlier := next((fact for fact in bounds if fact.statement.args[side] == claim.args[side]), None)) is None:
            return None
        ends = earlier.statement.args[1 - side], claim.args[1 - side]
        setting = self._setting_of(link := Term("le", ends[::-1] if side else ends, flipped=side))
        found = (alarm if is_self_contained(link, setting) else at_the_best_weight)(link, setting)
        found = found or self._unmended(link, setting)
        if not found or not found.witness or not self._fails_despite_the_reasons(link, setting):
            return None
        if found.repair and found.repair.kind == "relation":  # That c ≤ b is no reason for a ≥ c.
            found = found._replace(repair=None, proof=None)
        part = next(one for one in (found.part, found.rewritten, link) if one is not None)
        return found._replace(setting=found.setting.given(earlier), part=part, rewritten=None, mended=None)

    def _as_stated(self, step: SourceStep) -> Alarms:
        """For all values of the letters that its sentence says "for all" of, or that its theorem gives a range."""
        memory = self.gatherer.memory
        own = (said for said in memory.attached if said.role == "assumed" and (said.for_all or memory.is_in_theorem))
        beside = (letters_in(condition) for condition in step.conditions if condition.tex.startswith(r"\forall"))
        general = set[str]().union(*(said.subject for said in own), *beside)
        general -= self.gatherer.letters_that_are("particular")
        symbols = {one for one in self.claim.free if letter_of(one) in general}
        if is_comparison(self.claim) and symbols and not self.setting.unexplained:
            with suppress(Exhausted), trial_budget(BUDGET):
                yield against_all_values(self.claim, self.setting, symbols)


def _is_plain_mean(node: Term) -> bool:
    return node.op == "integral" and node.args[1] == CHANCE and opened(node)[1].op == "app"


def _is_misread(claim: Term) -> bool:
    """Whether values can only mislead: I or i is taken for a real number, or one side optimises over a continuum.

    A set that is drawn has a few members, and would lack the best λ > 0.
    """
    left, right = claim.args[0], claim.args[-1]
    domains = (node.args[1] for node in claim.walk() if node.op == "maximum")
    sets = {node.args[1] for one in domains for node in one.walk() if node.op == "app" and node.args[0].value == "size"}
    is_optimised = any((whole in left.walk()) != (whole in right.walk()) for whole in sets)
    if any(node.op == "abs" and not node.free for node in claim.walk()):  # Bars have been paired wrongly.
        return True
    uses_of_i = {node.op for node in claim.walk() for part in node.args if part.op == "var" and part.value == "i"}
    if uses_of_i == {"mul"}:  # It may be the imaginary unit.
        return True
    chance = {letter_of(symbol): is_random(symbol) for symbol in claim.free}
    if any(chance.get(letter + "'", is_drawn) != is_drawn for letter, is_drawn in chance.items()):
        return True  # Only one of a sample and its copy was seen to be random.
    return is_optimised or any(symbol.value in ("I", "I_bold") and symbol.sort == REAL for symbol in claim.free)


def _is_another_copy(repair: Repair | None, claim: Term) -> bool:
    """Under a mean, one example may stand for another, though the text was not seen to call xᵢ random."""
    if repair is None or repair.kind != "symbol" or repair.old.sort != INT or repair.parent.op != "app":
        return False
    return any(repair.parent.args[0] in mean.free for mean in filter(is_mean, claim.walk()))


def _is_only_respelt(step: SourceStep, claim: Term) -> bool:
    """Whether the sides are read much alike but differ in several places as written, as 𝔼 1[A] and Pr[A] do."""
    left, right = (re.findall(r"\\[A-Za-z]+|[^\s{}]", side.tex) for side in (step.left, step.right))
    blocks = SequenceMatcher(None, left, right, autojunk=False).get_opcodes()
    changes = [stop - start + end - begin for kind, start, stop, begin, end in blocks if kind != "equal"]
    return len(changes) > 1 and sum(changes) > 4 and distance(claim) == 0
