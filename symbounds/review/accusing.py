"""The kinds of alarm, and the order in which they are looked for."""

import re
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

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
from symbounds.review.alarms.inquiry import Inquiry
from symbounds.review.alarms.martingales import against_one_toss
from symbounds.review.alarms.near_misses import CURVES, core_of, is_self_contained, lone_symbols
from symbounds.review.alarms.neighbours import is_among_bounds, lacks_its_inequality, makes_a_choice, solves
from symbounds.review.alarms.rearrangements import between_statements, is_comparison, under_the_mean
from symbounds.review.alarms.residues import crux, is_mean
from symbounds.review.alarms.sharp_repairs import with_a_sharp_repair
from symbounds.review.alarms.tails import against_a_coin
from symbounds.review.alarms.weights import against_all_weights
from symbounds.review.alarms.withdrawals import fails_despite_the_reasons, why_withdrawn
from symbounds.review.context.knowledge import letters_of
from symbounds.review.context.laws import distance, forms
from symbounds.review.context.setting import PaperFact, StepContext, definitions_in
from symbounds.review.evidence.floats import Exhausted, trial_budget
from symbounds.review.evidence.pressing import pressed
from symbounds.review.evidence.trials import unless_stuck
from symbounds.review.reading import CHANCE, letter_of, letters_in
from symbounds.review.results import Judgement
from symbounds.review.source import SourceStep
from symbounds.terms import Term, event_of

_FAILURE_BUDGET = 300_000
_MOST_FORMS = 2
_OPTIMA = ("maximum", "max", "min", "abs")
_CONFIDENCE = re.compile(r"(?:\\geq? ?)?1 ?- ?\\delta[ ,.]*")
Alarms = Generator[Alarm | None, None, None]


class _Kind(NamedTuple):
    """It is looked for only where it `applies`. Unless it `outlasts_proof`, a proof of the step withdraws it."""

    applies: Callable[[Inquiry], bool]
    alarms: Callable[[Inquiry], Alarms]
    outlasts_proof: bool = False
    is_from_trials: bool = True


def accused(inquiry: Inquiry, rivals: Sequence[Inquiry]) -> Judgement:
    """The first alarm that is not withdrawn, or else the verdict so far. `rivals` are into the less likely readings."""
    found = inquiry.found
    for kind, one in _searches(inquiry, rivals):
        raised = _first(kind.alarms(one)) if kind.applies(one) else None
        if not raised or (one is not inquiry and not raised.proof):
            continue
        if not (reason := why_withdrawn(one, raised, kind.is_from_trials)):
            is_idle = not (kind.is_from_trials or raised.witness)  # It is true, and says nothing.
            attempts = () if kind.outlasts_proof or is_idle else found.attempts
            return replace(accusation(raised), claim=one.claim, setting=one.setting, attempts=attempts)
        if one is inquiry and _has_not_held(one):
            found = replace(found, reason=reason)
    return found


def _searches(inquiry: Inquiry, rivals: Sequence[Inquiry]) -> Iterator[tuple[_Kind, Inquiry]]:
    """A less likely reading is tried only if it regroups the symbols of a likelier one that has failed.

    If it has others, as when H[X − Y] is taken for a product, the likelier one may just lack a fact about H.
    """
    yield from ((kind, inquiry) for kind in _KINDS)
    if inquiry.has_failed:
        yield from ((_KINDS[0], one) for one in rivals if one.claim.free <= inquiry.claim.free)


def _first(alarms: Alarms) -> Alarm | None:
    with closing(alarms):  # That ends any budget under which the search has stopped.
        return next(filter(None, alarms), None)


def _has_not_held(inquiry: Inquiry) -> bool:
    return inquiry.found.verdict == "unchecked" and not inquiry.found.held


def _is_open(inquiry: Inquiry) -> bool:
    return inquiry.found.verdict == "unchecked" and inquiry.step.claimed


def _is_open_comparison(inquiry: Inquiry) -> bool:
    return _is_open(inquiry) and is_comparison(inquiry.claim)


def _is_bound(inquiry: Inquiry) -> bool:
    return inquiry.step.claimed and inquiry.claim.op in ("le", "lt")


def _is_open_bound(inquiry: Inquiry) -> bool:
    return _is_open(inquiry) and _is_bound(inquiry)


def _has_failed(inquiry: Inquiry) -> bool:
    return _is_open(inquiry) and inquiry.may_fail and not _is_assignment(inquiry)


def _is_assignment(inquiry: Inquiry) -> bool:
    """A name on the left, which an update such as x ← (x + y)/2 has on the right as well."""
    claim, situation = inquiry.claim, inquiry.situation
    is_in_proof = any(one.kind == "proof" for one in situation.display.within)
    is_link = situation.before is not None or (situation.is_followed and is_in_proof)
    is_derivative = any(str(name.value).endswith("'") and name in claim.free for name in inquiry.setting.meanings)
    is_worked_out = situation.solves_for_a_letter or is_derivative or is_link
    return claim.op == "eq" and claim.args[0].op in ("var", "app") and not is_worked_out


def _follows_on(inquiry: Inquiry) -> bool:
    """Whether the words before the step draw it from what went before."""
    return inquiry.situation.before is None and any(one.infers or makes_a_choice(one) for one in inquiry.words[:1])


def _of_a_failure(inquiry: Inquiry) -> Alarms:
    """By itself, with the paper's definitions put in, or with its equations."""
    claim, gatherer, wider = inquiry.claim, inquiry.gatherer, inquiry.setting
    with suppress(Exhausted), trial_budget(_FAILURE_BUDGET):
        yield alarm(claim, inquiry.setting, inquiry.trial)
        for fact in gatherer.offered(claim, inquiry.setting):
            is_wanted = any(name in claim.free for name, _ in definitions_in(fact.statement)[:1])
            wider = (wider.defining(fact) if is_wanted else None) or wider
        if wider is not inquiry.setting:
            yield alarm(claim, gatherer.with_ranges(wider, wider.reach(claim.free), claim))
        if is_comparison(claim):
            yield from _with_equations(inquiry)


def _with_equations(inquiry: Inquiry) -> Alarms:
    """An equation that merely fails to fit may be meant for another place, so only a repair counts."""
    rewritten = forms(inquiry.claim, inquiry.gatherer.laws(inquiry.reading))
    nearer = [form for form in rewritten if distance(form.claim) < distance(inquiry.claim)]
    nearer = [form for form in nearer if not any(_is_another_case(inquiry, fact) for fact in form.facts)]
    for claim, equations in sorted(nearer, key=lambda form: distance(form.claim))[:_MOST_FORMS]:
        found = alarm(claim, inquiry.setting_of(claim, equations), may_be_copy=True)
        # Under a mean, or by an equation that is only claimed, another sign may be a symmetry or another case.
        has_mean = any(map(is_mean, claim.walk()))
        is_of_a_term = found and found.repair and found.repair.parent.op in ("add", "lam")
        is_sure = not has_mean and (is_of_a_term or all(fact.firm or fact.defines for fact in equations))
        if found and found.repair and (found.repair.kind != "sign" or is_sure):
            yield found._replace(setting=found.setting.given(*equations), rewritten=claim, mended=None)


def _is_another_case(inquiry: Inquiry, fact: PaperFact) -> bool:
    """Outside a proof, a second formula for the same quantity is as a rule for another case."""
    is_in_proof = any(one.kind == "proof" for one in inquiry.gatherer.memory.within)
    return not (fact.defines or is_in_proof) and inquiry.claim.args[0] in core_of(fact.statement).args


def _against_a_law(inquiry: Inquiry) -> Alarms:
    with suppress(Exhausted), trial_budget(BUDGET):
        yield against_its_law(inquiry.claim, inquiry.setting, inquiry.gatherer.laws(inquiry.reading))
    yield against_one_toss(inquiry.claim, inquiry.setting, inquiry.gatherer)


def _between_statements(inquiry: Inquiry) -> Alarms:
    yield between_statements(inquiry.claim, inquiry.setting)


def _on_a_second_trial(inquiry: Inquiry) -> Alarms:
    """At values that press it harder, or as a copy in other notation."""
    claim, setting = inquiry.claim, inquiry.setting
    with suppress(Exhausted), trial_budget(BUDGET // 3):
        trial = unless_stuck(claim, setting.setup(), 16, to_failure=True)
        is_narrow = trial.passed and is_self_contained(claim, setting) and any(pressed(claim, trial.held))
        is_failed_equation = not (trial.passed or inquiry.found.held) and claim.op == "eq"
        is_respelt = is_failed_equation and _is_only_respelt(inquiry.step, claim)
        if is_narrow or is_respelt:
            yield alarm(claim, setting, may_be_copy=is_respelt)


def _is_only_respelt(step: SourceStep, claim: Term) -> bool:
    """Whether the sides are read much alike but differ in several places as written, as 𝔼 1[A] and Pr[A] do."""
    left, right = (re.findall(r"\\[A-Za-z]+|[^\s{}]", side.tex) for side in (step.left, step.right))
    blocks = SequenceMatcher(None, left, right, autojunk=False).get_opcodes()
    changes = [stop - start + end - begin for kind, start, stop, begin, end in blocks if kind != "equal"]
    return len(changes) > 1 and sum(changes) > 4 and distance(claim) == 0


def _of_a_bound(inquiry: Inquiry) -> Alarms:
    yield _unmended(inquiry, inquiry.claim, inquiry.setting)
    yield at_the_best_weight(inquiry.claim, inquiry.setting)
    yield against_all_weights(inquiry.claim, inquiry.setting)
    yield _after_its_bound(inquiry) if _follows_on(inquiry) else None


def _unmended(inquiry: Inquiry, claim: Term, setting: StepContext) -> Alarm | None:
    """With no repair to point to, the counterexample must meet all that the paper has said of these letters."""
    found = of_a_higher_order(claim, setting)
    return found if found and not _has_more_conditions(inquiry, setting) else None


def _has_more_conditions(inquiry: Inquiry, setting: StepContext) -> bool:
    """Whether an inequality that ties the step's numbers to other letters is assumed, as n ≥ d/ε² is."""
    memory, known = inquiry.gatherer.memory, {fact.source for fact in setting.stated}
    letters = letters_of(one for one in setting.reach(inquiry.claim.free) if not one.sort.parts)
    heard = (said for said in memory.about(letters) if said.role != "claimed" and memory.standing(said))
    others = (said for said in heard if str(said.place) not in known and len(said.letters & letters) > 1)
    statements = (one for said in others for one in inquiry.gatherer.statements(said) or ())
    return any(one.op in ("le", "lt") and CHANCE not in one.free for one in statements)


def _after_its_bound(inquiry: Inquiry) -> Alarm | None:
    """After a ≤ b, the step a ≤ c is the step b ≤ c."""
    claim, side, gatherer, memory = inquiry.claim, inquiry.claim.flipped, inquiry.gatherer, inquiry.gatherer.memory
    shown = (said for said in memory.about(letters_of(claim.args[side].free)) if said.is_displayed)
    near = (said for said in shown if said.role == "claimed" and memory.is_near(said) and memory.standing(said))
    facts = (gatherer.fact(said, one, False) for said in near for one in gatherer.statements(said) or ())
    bounds = (fact for fact in facts if fact.statement.op in ("le", "lt"))
    if (earlier := next((fact for fact in bounds if fact.statement.args[side] == claim.args[side]), None)) is None:
        return None
    ends = earlier.statement.args[1 - side], claim.args[1 - side]
    setting = inquiry.setting_of(link := Term("le", ends[::-1] if side else ends, flipped=side))
    found = (alarm if is_self_contained(link, setting) else at_the_best_weight)(link, setting)
    found = found or _unmended(inquiry, link, setting)
    if not found or not found.witness or not fails_despite_the_reasons(inquiry, link, setting):
        return None
    if found.repair and found.repair.kind == "relation":  # That c ≤ b is no reason for a ≥ c.
        found = found._replace(repair=None, proof=None)
    part = next(one for one in (found.part, found.rewritten, link) if one is not None)
    return found._replace(setting=found.setting.given(earlier), part=part, rewritten=None, mended=None)


def _even_if_provable(inquiry: Inquiry) -> Alarms:
    """An added range may save a slip in Markov's inequality, and an earlier claim may fix an identity's letter."""
    if inquiry.claim.op in ("le", "lt"):
        yield under_the_mean(inquiry.claim, inquiry.setting)
    elif (
        inquiry.claim.op == "eq"
        and inquiry.found.held
        and len(inquiry.claim.free) == 1
        and not inquiry.setting.meanings
    ):
        yield as_an_identity(inquiry.claim, inquiry.setting, needs_repair=True)


def _with_the_facts(inquiry: Inquiry) -> Alarms:
    """A link of a chain may cite an earlier claim word for word. A name may be given a second formula."""
    is_link = inquiry.situation.before is not None or inquiry.situation.is_followed
    is_update = inquiry.claim.args[0] in inquiry.claim.args[1].walk()
    is_derived = _follows_on(inquiry) or any(one.kind == "proof" for one in inquiry.situation.display.within)
    is_named = inquiry.claim.op == "eq" and inquiry.claim.args[0].op in ("var", "app") and not inquiry.situation.before
    if not is_named or (is_derived and not (is_update and _is_assignment(inquiry))):
        yield with_a_sharp_repair(inquiry, may_repeat=is_link or _follows_on(inquiry))


def _as_stated(inquiry: Inquiry) -> Alarms:
    """For all values of the letters that its sentence says "for all" of, or that its theorem gives a range."""
    memory = inquiry.gatherer.memory
    own = (said for said in memory.attached if said.role == "assumed" and (said.for_all or memory.is_in_theorem))
    beside = (letters_in(condition) for condition in inquiry.step.conditions if condition.tex.startswith(r"\forall"))
    general = set[str]().union(*(said.subject for said in own), *beside)
    general -= inquiry.gatherer.letters_that_are("particular")
    symbols = {one for one in inquiry.claim.free if letter_of(one) in general}
    if symbols and not inquiry.setting.unexplained:
        with suppress(Exhausted), trial_budget(BUDGET):
            yield against_all_values(inquiry.claim, inquiry.setting, symbols)


def _as_an_inequality(inquiry: Inquiry) -> Alarms:
    """For an equation that its sentence puts down to an inequality, or that stands among bounds."""
    display, words = inquiry.situation.display, inquiry.words
    is_link = is_among_bounds(inquiry.step, display, words) and _only_moves_a_curve(inquiry.claim)
    if _has_not_held(inquiry) and (is_link or lacks_its_inequality(display, words)):
        yield one_way(inquiry.claim, inquiry.setting)


def _only_moves_a_curve(claim: Term) -> bool:
    """A root or a logarithm. Terms that it drops may be zero, events disjoint, and an optimum a saddle point."""
    has_cases = any(event_of(node) is not None or node.op in _OPTIMA for node in claim.walk())
    is_closed = not any(lone_symbols(claim, StepContext())) and claim.args[0].op not in ("var", "app")
    left, right = ({node for node in side.walk() if node.op in CURVES} for side in crux(claim).args)
    return is_closed and left != right and not has_cases


def _as_a_link(inquiry: Inquiry) -> Alarms:
    """For an equation that carries on from another step. Beside an arrow it may be a premise."""
    if inquiry.situation.before is not None and not solves(inquiry.words):
        yield as_an_identity(inquiry.claim, inquiry.setting, needs_repair=not inquiry.step.claimed)


def _as_a_tail_bound(inquiry: Inquiry) -> Alarms:
    """The words round it may say that it holds with probability 1 − δ. With no witness it is true, and says nothing."""
    is_likely = any(_CONFIDENCE.fullmatch(formula.tex) for one in inquiry.words for formula in one.formulas)
    failure = next((one for one in inquiry.claim.free if one.value == "delta" and is_likely), None)
    found = against_a_coin(inquiry.claim, inquiry.setting, failure)
    if found and found.witness:
        is_light = inquiry.situation.strays.has_light_tails(inquiry.situation.display)
        if is_light or not _is_open(inquiry) or _has_more_conditions(inquiry, inquiry.setting):
            return
    yield found


_KINDS = (
    _Kind(_has_failed, _of_a_failure),
    _Kind(_is_open_comparison, _against_a_law),
    _Kind(_is_open, _between_statements),
    _Kind(_is_open_comparison, _on_a_second_trial),
    _Kind(_is_open_bound, _of_a_bound),
    _Kind(_is_open, _even_if_provable, outlasts_proof=True),
    _Kind(_is_open_comparison, _as_stated, outlasts_proof=True),
    _Kind(_is_open, _as_an_inequality, outlasts_proof=True),
    _Kind(_has_not_held, _as_a_link, outlasts_proof=True),
    _Kind(_is_open_comparison, _with_the_facts),
    _Kind(_is_bound, _as_a_tail_bound, is_from_trials=False),
)
