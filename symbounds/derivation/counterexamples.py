"""The evidence against a step: a witness that its claim, a citation, or a condition of its argument is false."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from symbounds.arithmetic import entails
from symbounds.derivation.dense_sequences import granted, has_supremum
from symbounds.derivation.results import Message, Point, StepResult
from symbounds.errors import InputError, SortError
from symbounds.kernel import Citation, RuleError, Theorem
from symbounds.matching import replace as replace_part
from symbounds.prover.context import Context, Reach
from symbounds.prover.normal_form import normal_integral
from symbounds.prover.shapes import atoms, integrals, symbols_of
from symbounds.prover.theorems import EXACT, about
from symbounds.terms import ScopeError, Term, conjuncts, finite_meaning, is_numeric, opened

if TYPE_CHECKING:
    from symbounds.models import Model

SHORT_SEARCH = 2.0
"""Seconds' worth of work spent, by default, on looking for a counterexample to a step that fails."""
WORK_FOR_VALUES = 2000


class Suspicion(NamedTuple):
    """A condition that an argument needs, under the kernel's hypotheses there. It is a fault only if it can fail."""

    condition: Term
    hypotheses: tuple[Term, ...]


Dimensions = Mapping[Term, Term]
"""That of the vectors that a variable is, gives or draws."""


def witness_against(
    statement: Term,
    hypotheses: Iterable[Term],
    search: float | None,
    dimensions: Dimensions = MappingProxyType({}),
    patience: float = 1,
) -> "Model | Point | None":
    """A certified point or finite model. With `search` 0 only the simplest models are tried, and with None, none."""
    hypotheses = tuple(hypotheses)
    if not any(map(atoms, (statement, *hypotheses))):
        outcome = entails(hypotheses, statement)
        return outcome.witness if outcome.verdict == "refuted" else None
    if search is None:
        return None
    from symbounds.models import certify, cut_at, find_counterexample

    hypotheses += _at_least_one(dimensions, (statement, *hypotheses))
    found = find_counterexample(statement, hypotheses, seconds=search, literal=True, patience=patience)
    if found is None or dimensions.keys().isdisjoint(found.values):
        return found
    certified = certify(statement, hypotheses, cut_at(found, dimensions), literal=True)
    return certified.model if certified else None


def _patience(result: StepResult) -> float:
    """Where the author expects a witness, the search ends when its work is done, or with the step's time limit."""
    return 1000 if result.expected in ("invalid", "refuted") else 1


def _at_least_one(dimensions: Dimensions, statements: tuple[Term, ...]) -> tuple[Term, ...]:
    mentioned = symbols_of(statements)
    return tuple(dict.fromkeys(size >= 1 for size in dimensions.values() if size.free and size.free <= mentioned))


def refuted(
    result: StepResult, hypotheses: tuple[Term, ...], search: float | None, stored: Any, dimensions: Dimensions
) -> StepResult:
    """The result with a witness against its claim, if the stored one holds or one can be found."""
    if result.statement is None:
        return result
    claim, meant = finite_meaning(result.statement, lenient=True), tuple(map(finite_meaning, hypotheses))
    why = result.reason if result.rules or result.premises else ()
    if stored is None:
        witness = witness_against(claim, meant, search, dimensions, _patience(result))
        if (
            witness is None
            and search
            and not has_supremum(claim)
            and (evaluated := in_closed_form(claim, meant)) is not None
        ):
            witness, claim = witness_against(evaluated, meant, search, dimensions), evaluated
    else:
        from symbounds.models import certify, cut_at, read_model

        try:
            assumed = (*hypotheses, *_at_least_one(dimensions, (claim, *hypotheses)))
            model = read_model(stored).bound_to([claim, *hypotheses]) if dimensions else read_model(stored)
            certified = certify(result.statement, assumed, cut_at(model, dimensions))
        except InputError as error:
            raise InputError(f"{result.location}: the witness of step ({result.label}): {error}") from None
        if not certified:
            unmet = () if certified.hypothesis is None else (": ", certified.hypothesis)
            failure = (f"The stored witness does not refute it, as {certified.reason}", *unmet, ". ")
            return replace(result, reason=(*failure, *why))
        witness = certified.model
    if witness is None:
        return result
    reason = (f"The claim is false: the {_kind(witness)} shown meets its hypotheses and breaks it.", *_after(why))
    return replace(
        result, verdict="refuted", hypotheses=hypotheses, suggestion=(), witness=witness, broken=claim, reason=reason
    )


def in_closed_form(claim: Term, hypotheses: tuple[Term, ...]) -> Term | None:
    """The claim with the values that the kernel proves for its means, if they leave what a finite model can judge.

    No finite model has the divergence of two Gaussians, or all the points of a ball.
    """
    is_of_numbers = not any(map(atoms, hypotheses)) and all(is_numeric(variable.sort) for variable in claim.free)
    if not is_of_numbers and not _has_continuum(claim):
        return None
    grant, evaluated = granted(Context().assuming(*hypotheses), (*hypotheses, claim)), claim
    with suppress(RuleError, SortError, ScopeError), grant.ctx.session.within(WORK_FOR_VALUES):
        # A Rényi divergence is defined by cases on its order.
        for node in [node for node in claim.walk() if node.op == "ite" and node.alias and node.free <= claim.free]:
            case, value_there, _ = node.args
            if grant.ctx.attempt(case, Reach.ARITHMETIC):
                evaluated = replace_part(evaluated, node, value_there)
        for values_in in CLOSED_FORMS:
            for value in values_in(grant.ctx, evaluated):
                if value.hypotheses <= grant.ctx.hypotheses and not value.citations:
                    for equation in (part for part in conjuncts(value.conclusion) if part.op == "eq"):
                        evaluated = replace_part(evaluated, *equation.args)
    is_left = _has_continuum(evaluated) or (is_of_numbers and atoms(evaluated))
    return None if evaluated is claim or grant.fault or is_left else evaluated


def _values_of_means(ctx: Context, claim: Term) -> Iterator[Theorem]:
    for mean in integrals(claim):
        exact = about(ctx, EXACT, mean, Reach.UNFOLDING, first_only=True)
        yield from islice(exact, 1) if has_supremum(mean) else filter(None, [normal_integral(ctx, mean)])


CLOSED_FORMS: list[Callable[[Context, Term], Iterator[Theorem]]] = [_values_of_means]
"""Each gives equations for some parts of a claim."""


def _has_continuum(statement: Term) -> bool:
    return has_supremum(statement) or any(part.op == "gaussian" for part in statement.walk())


def faulted(
    result: StepResult, suspicion: Suspicion, hypotheses: tuple[Term, ...], search: float, dimensions: Dimensions
) -> StepResult:
    """The result as `invalid`, if the condition that its argument needs can fail."""
    condition = suspicion.condition
    if condition == result.statement:
        condition = finite_meaning(condition, lenient=True)
    meant = dict.fromkeys((*map(finite_meaning, hypotheses), *suspicion.hypotheses))
    witness = witness_against(condition, meant, search, dimensions, _patience(result))
    if witness is None:
        return result
    shown = f" The {_kind(witness)} shown breaks what the argument needs."
    return replace(result, verdict="invalid", witness=witness, broken=condition, reason=(*result.reason, shown))


def without_false_citation(result: StepResult, inherited: set[Citation], search: float) -> StepResult:
    """A proved step's result, unless a statement that it cites has a counterexample."""
    for citation in result.citations:
        statement, witness = _against(citation, search)
        if witness is not None:
            reason = (f"What it cites from {citation.source} is false.",)
            unproved = replace(result, theorem=None, verdict="unknown", reason=reason, warning=())
            is_own = citation not in inherited
            return replace(unproved, verdict="invalid", witness=witness, broken=statement) if is_own else unproved
    return result


@lru_cache(maxsize=256)
def _against(citation: Citation, search: float) -> tuple[Term, "Model | Point | None"]:
    statement, hypotheses = citation.statement, list[Term]()
    while statement.op == "forall" and not statement.alias:
        statement = opened(statement)[1]
    while statement.op == "implies" and not statement.alias:
        assumption, statement = statement.args
        hypotheses += conjuncts(assumption)
    return statement, witness_against(statement, hypotheses, search)


def _kind(witness: "Model | Point") -> str:
    return "model" if hasattr(witness, "to_json") else "point"


def _after(argument: Message) -> Message:
    return (" ", *argument) if argument else ()
