"""The one place where a step becomes `proved`. Whatever found its theorems is not trusted to have kept to the task."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from symbounds.derivation.results import StepResult
from symbounds.kernel import Theorem
from symbounds.kernel.theorem import genuine
from symbounds.terms import Extended, Reading, Term, conjuncts, reading


def judged(step: StepResult, theorems: Sequence[Theorem], granted: Iterable[Term] = ()) -> StepResult:
    """The step as proved, if the theorems give the meaning of its claim from that of its hypotheses.

    The first theorem is the one that later steps use, and gives the claim if the step has none. What is `granted` may
    be assumed too: see `dense_sequences`.
    """
    claim = theorems[0].conclusion if step.statement is None else step.statement
    origins = assumable(step.hypotheses, step.statement) | {statement: statement for statement in granted}
    needed = {hypothesis for theorem in theorems for hypothesis in genuine(theorem).hypotheses}
    if stray := needed.difference(origins):
        return replace(
            step, reason=("The proof that was found needs ", min(stray, key=repr), ", which is not assumed.")
        )
    if not _is_meant(claim, {part for theorem in theorems for part in conjuncts(theorem.conclusion)}):
        return replace(step, reason=("The proof that was found does not give ", claim, " as a reader takes it."))
    used = {origins[hypothesis] for hypothesis in needed}
    citations = {citation for theorem in theorems for citation in theorem.citations}
    return replace(
        step,
        verdict="proved",
        theorem=theorems[0],
        statement=claim,
        hypotheses=tuple(hypothesis for hypothesis in step.hypotheses if hypothesis in used),
        citations=tuple(sorted(citations, key=lambda citation: (citation.source, repr(citation)))),
        solver=any(theorem.solver for theorem in theorems),
    )


def _is_meant(claim: Term, shown: set[Term]) -> bool:
    """The claim is shown with the conditions of its reading; or that reading is, or the one with fewer infinities."""

    def has(*statements: Term) -> bool:
        return all(part in shown for statement in statements for part in conjuncts(statement))

    full = read(claim)
    if has(claim, *full.conditions) or has(full.statement):
        return True
    plain = read(claim, moments=False)
    return has(plain.statement, *(condition for condition in full.conditions if condition not in plain.conditions))


def assumable(hypotheses: Iterable[Term], claim: Term | None) -> dict[Term, Term]:
    """The statements that a proof may assume, each with the hypothesis behind it."""
    moments, origins = claim is not None and _asks_if_finite(claim), dict[Term, Term]()
    for hypothesis in hypotheses:
        meant = read(hypothesis, lenient=True, moments=moments)
        origins |= dict.fromkeys(conjuncts(meant.statement) if meant.statement is not hypothesis else [], hypothesis)
        if not meant.is_weaker:
            origins[hypothesis] = hypothesis
    return origins


def _asks_if_finite(claim: Term) -> bool:
    """A hypothesis E f² ≥ 1 takes the mean to be finite, unless that is the very question."""
    asked = (part.args[0] for part in claim.walk() if part.op == "defined")
    return any(Extended(True).sources(node) != Extended(False, renyi=False).sources(node) for node in asked)


def read(statement: Term, *, lenient: bool = False, moments: bool = True) -> Reading:
    return _read(statement, id(statement), lenient, moments)


@lru_cache(maxsize=1 << 10)
def _read(statement: Term, identity: int, lenient: bool, moments: bool) -> Reading:
    """Equal terms may be written differently, and so read differently. The cache keeps its key's identity alive."""
    return reading(statement, lenient=lenient, moments=moments)
