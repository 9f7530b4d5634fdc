"""Steps about a variable whose law is named, such as N(μ, σ²) or Bin(n, p). The library works out their means."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symbounds.derivation.counterexamples import in_closed_form
from symbounds.limits import OutOfTime, work_limit
from symbounds.notation.symbolic.densities import LAPLACE, NORMAL
from symbounds.prover.shapes import has_aggregate
from symbounds.review.alarms.failed_steps import Alarm, alarm
from symbounds.review.context.laws import GeneralFact, forms
from symbounds.review.context.setting import ADDED, CONVENTION, NOTATION, PaperFact, StepContext
from symbounds.review.evidence.floats import compiled
from symbounds.review.evidence.trials import unless_stuck
from symbounds.review.evidence.witnesses import certified
from symbounds.review.printing import text
from symbounds.review.proving import parameter_ranges
from symbounds.review.reading import CHANCE
from symbounds.review.restating.named_laws import has_named_law
from symbounds.rewriting.parts import mapped_as_printed
from symbounds.rewriting.tidying import tidy
from symbounds.terms import GAUSSIAN, REAL, Term, event_of, is_numeric, ordered, unbind

_TURNS, _SHORT, _UNLIKELY = 20_000, 30, 0.01


def against_its_law(claim: Term, setting: StepContext, laws: Sequence[GeneralFact]) -> Alarm | None:
    """No alarm if it holds where the law's parameter is meant the other way: as a deviation, or as a rate."""
    named = [law for law in laws if has_named_law(law.fact.statement) and law.fact.statement.op == "eq"]
    if not (named or has_named_law(claim)):
        return None
    form = next((form for form in forms(claim, named) if CHANCE not in form.claim.free), None)
    if form is None or not has_named_law(form.claim):
        return None
    if not all(is_numeric(letter.sort) for letter in setting.reach(form.claim.free)):
        return None
    setting = _of_numbers(setting, form.claim)
    if (worked_out := _worked_out(form.claim, setting)) is None:
        return None
    trial = unless_stuck(worked_out, setting.setup(), 16)
    if not trial.failed or trial.unmet:
        return None
    if (twin := _with_other_parameters(form.claim)) != form.claim:
        other = _worked_out(twin, setting)
        if other is None or not unless_stuck(other, setting.setup(), 16).failed:
            return None
    # A letter that only one side has may have been given a value somewhere.
    left, right = (setting.reach(side.free).difference(setting.meanings) for side in worked_out.args)
    if left != right or _is_rounded(claim):
        return None
    if claim.op == "eq":
        witness = certified(worked_out, trial.failed) if len(trial.failed) >= len(trial.held) else None
    else:
        # A bound on a tail may be meant only for large deviations, but hardly only for small ones.
        is_tail = claim.args[0].op == "integral" and event_of(unbind(claim.args[0])[2]) is not None
        far = [world for world in trial.failed if is_tail and world.value(worked_out.args[0]) < _UNLIKELY]
        witness = certified(worked_out, far) or ((found := alarm(worked_out, setting, trial)) and found.witness)
    sides = zip(claim.args, form.claim.args, worked_out.args, strict=True)
    values = (f"{text(own)} is {text(new)}." for own, old, new in sides if has_named_law(old) and _is_short(new))
    return witness and Alarm(setting.given(*form.facts), witness, remark=" ".join(values))


def _is_short(value: Term) -> bool:
    return compiled(value).size <= _SHORT and not has_aggregate(value)


def _is_rounded(claim: Term) -> bool:
    return any(node.op == "num" and node.value.denominator % 10 == 0 for node in claim.walk())


def _of_numbers(setting: StepContext, claim: Term) -> StepContext:
    """The facts about the letters, each of which is positive if it may be."""
    symbols = setting.reach(claim.free)
    own = (fact for fact in setting.facts if fact.statement.free <= symbols and fact.source != NOTATION)
    setting = replace(setting, facts=tuple(own), unexplained=(), draws="any")
    setting = setting.given(*(PaperFact(one, CONVENTION) for one in parameter_ranges(claim)))
    ranged = setting.signed.union(setting.meanings, setting.setup().ranges)
    return setting.given(*(PaperFact(one > 0, ADDED, False) for one in ordered(symbols - ranged) if one.sort == REAL))


def _worked_out(claim: Term, setting: StepContext) -> Term | None:
    """A mean under finitely many masses may stay, as trials can add it up."""
    hypotheses, whole = tuple(setting.unfolded(fact.statement) for fact in setting.facts), setting.unfolded(claim)
    with suppress(OutOfTime), work_limit(_TURNS):
        if (valued := in_closed_form(whole, hypotheses)) is not None:
            pairs = zip(whole.args, valued.args, strict=True)
            sides = tuple(new if new == old else tidy(new, hypotheses) for old, new in pairs)
            return Term(claim.op, sides, flipped=claim.flipped)
    return None if GAUSSIAN in whole.walk() else whole


def _with_other_parameters(node: Term) -> Term:
    match node.alias:
        case definition, (mean, Term(op="sqrt", args=(spread,))) if definition is NORMAL:
            return NORMAL(mean, spread)
        case definition, (mean, scale) if definition is LAPLACE:
            return LAPLACE(mean, 1 / scale)
    return mapped_as_printed(node, _with_other_parameters)
