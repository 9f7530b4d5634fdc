"""Checking one step: run its reasons, and on failure look for a counterexample."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations
from typing import TYPE_CHECKING

from symbounds.arithmetic import entails
from symbounds.derivation.diagnosis import diagnosed, vacuity
from symbounds.derivation.hypotheses import require_consistent
from symbounds.derivation.reasons import Call, Proved, Situation, justify, parts_of
from symbounds.derivation.results import Message, Share, StepResult
from symbounds.errors import InputError, SortError
from symbounds.kernel import Citation, RuleError, Theorem
from symbounds.lemmas.logic import choose
from symbounds.prover.context import Context, OutOfWork, Reach, Stuck, cut, tried
from symbounds.prover.events import failure_share
from symbounds.prover.shapes import atoms
from symbounds.terms import ScopeError, Term, eq, is_numeric, split_confidence

if TYPE_CHECKING:
    from symbounds.derivation.steps import Step

EARLIER_STEPS = 6
SHORT_SEARCH = 2.0
"""Seconds' worth of work spent, by default, on looking for a counterexample to a step that fails."""


def check_step(step: "Step", premises: list[StepResult]) -> StepResult:
    """The verdict of the kernel, before any search for a counterexample."""
    parts = list(parts_of(step.reasons))
    theorems = [*(p.theorem for p in premises if p.theorem), *(p.theorem for p in parts if isinstance(p, Proved))]
    statements = [part for part in (step.claim, *parts) if isinstance(part, Term)]
    hypotheses = step.hypotheses_for([*statements, *(s for t in theorems for s in (t.conclusion, *t.hypotheses))])
    require_consistent(hypotheses, step.location)
    labels = tuple(map(step.derivation.name_for, step.premises))
    base = StepResult(step.label, "unknown", step.expected, step.claim, hypotheses, step.location, step.rules, labels)
    base = replace(base, note=step.note, choices=_choices(parts))
    if failed := next((premise for premise in premises if not premise.theorem), None):
        return replace(base, reason=(f"It rests on step ({failed.label}), which is not proved.",))
    if not step.reasons and (step.expected == "unknown" or step.witness is not None):
        return replace(base, reason=("No argument is offered for it.",))
    at = Situation(Context().assuming(*hypotheses))
    try:
        theorem = justify(at, step.claim, step.reasons)
    except (RuleError, ScopeError, SortError) as error:
        return diagnosed(base, error, at, _earlier(step))
    except RecursionError:
        return replace(base, reason=("It is nested too deeply to be checked. Split it, or name its parts.",))
    if step.claim is None:
        theorem = _tidied(at.ctx, theorem)
    elif theorem.conclusion != step.claim:  # Lemmas and proof search are not trusted to have proved what was asked.
        return diagnosed(base, Stuck(step.claim, False, at.ctx), at, ())
    if not theorem.hypotheses.issubset(hypotheses):
        stray = min(theorem.hypotheses.difference(hypotheses), key=repr)
        return diagnosed(base, Stuck(stray, True, at.ctx), at, ())
    theorem = _without_weaker(theorem, hypotheses)
    shares = (Share(found.event, failure_share(found.level)) for found in at.trace.events)
    return replace(
        base,
        verdict="proved",
        theorem=theorem,
        statement=theorem.conclusion,
        hypotheses=tuple(hypothesis for hypothesis in hypotheses if hypothesis in theorem.hypotheses),
        citations=tuple(
            map(_as_cited, sorted(theorem.citations, key=lambda citation: (citation.source, repr(citation))))
        ),
        side_conditions=tuple(at.ctx.session.side_conditions),
        budget=tuple(shares) or _own_budget(theorem.conclusion),
        warning=vacuity(at.ctx, theorem.conclusion),
    )


def _choices(parts: list[object]) -> tuple[Term, ...]:
    chosen = [part.arguments["values"] for part in parts if isinstance(part, Call) and part.rule is choose]
    numbers = chosen[0].items() if len(chosen) == 1 and len(chosen[0]) <= 2 else ()
    return tuple(
        eq(variable, value) for variable, value in numbers if is_numeric(variable.sort) and variable not in value.free
    )


def _earlier(step: "Step") -> Iterator[tuple[str, Theorem]]:
    """The latest proved steps that this one does not name."""
    for other in reversed(step.derivation.steps[max(0, step.position - EARLIER_STEPS) : step.position]):
        if other not in step.premises and other.is_checked and (theorem := other.kernel_result().theorem):
            yield other.label, theorem


def _as_cited(citation: Citation) -> Citation:
    """With its variables free, as the author stated it. It is cited for all their values."""
    statement = citation.statement
    while statement.op == "forall" and not statement.alias:
        statement = statement.args[0].args[1]
    return citation._replace(statement=statement)


def _without_weaker(theorem: Theorem, hypotheses: tuple[Term, ...]) -> Theorem:
    """n ≥ 1 need not be listed beside n ≥ 2."""
    limits = [h for h in hypotheses if h in theorem.hypotheses and len(h.free) == 1 and not atoms(h)]
    for weak, strong in permutations(limits, 2):
        if weak.free == strong.free and {weak, strong} <= theorem.hypotheses:
            implied = tried(partial(Context().assuming(strong).arithmetic, weak))
            theorem = cut(theorem, implied) if implied else theorem
    return theorem


def _own_budget(statement: Term) -> tuple[Share, ...]:
    found = split_confidence(statement)
    return (Share(found.event, failure_share(found.level)),) if found else ()


def _tidied(ctx: Context, theorem: Theorem) -> Theorem:
    """The theorem as a person would write it, if the kernel agrees that this follows."""
    from symbounds.notation.symbolic.tidying import tidy

    try:
        return ctx.given(theorem).prove(tidy(theorem.conclusion, ctx.hypotheses), Reach.FULL)
    except (Stuck, OutOfWork):
        return theorem


def refuted_if_possible(step: "Step", result: StepResult, search: float) -> StepResult:
    """A failed step's result with a certified witness, if one is stored or can be found."""
    if result.theorem or step.claim is None or (step.expected == "invalid" and step.witness is None):
        return result
    claim, hypotheses = step.claim, step.assumed
    refuted = partial(replace, result, verdict="refuted", hypotheses=hypotheses, suggestion=())
    why = result.reason if step.reasons else ()
    if step.witness is not None:
        from symbounds.models import certify, read_model

        try:
            stored = certify(claim, hypotheses, read_model(step.witness))
        except InputError as error:
            raise InputError(f"{step.location}: the witness of step ({step.label}): {error}") from None
        if stored:
            return refuted(witness=stored.model, reason=_falsity("model", why))
        unmet = () if stored.hypothesis is None else (": ", stored.hypothesis)
        return replace(
            result, reason=(f"The stored witness does not refute it, as {stored.reason}", *unmet, ". ", *why)
        )
    if not any(map(atoms, (claim, *hypotheses))):
        outcome = entails(hypotheses, claim)
        if outcome.verdict == "refuted":
            return refuted(witness=outcome.witness, reason=_falsity("point", why))
    elif search > _least_search(step):
        from symbounds.models import find_counterexample

        if model := find_counterexample(claim, hypotheses, seconds=search):
            return refuted(witness=model, reason=_falsity("model", why))
    return result


def _least_search(step: "Step") -> float:
    """The short search is not spent on open problems, nor on every step after the one that failed."""
    blocked = any(premise.kernel_result().theorem is None for premise in step.premises)
    return SHORT_SEARCH if step.expected == "unknown" or blocked else 0


def _falsity(kind: str, argument: Message) -> Message:
    return (
        f"The claim is false: the {kind} shown meets its hypotheses and breaks it.",
        *([" "] if argument else []),
        *argument,
    )
