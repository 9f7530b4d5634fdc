"""Statements as a reader takes them: an undefined term never helps, and a divergence may be +∞."""

from collections.abc import Iterable

from symbounds.terms import Term, conjuncts, finite_meaning


def to_break(claim: Term, literal: bool) -> Term:
    """False only where a reader would call the claim false. If `literal`, it has been read already."""
    return claim if literal else finite_meaning(claim, lenient=True)


def to_meet(hypotheses: Iterable[Term], literal: bool) -> dict[Term, Term]:
    """The parts that a model must meet, each with the hypothesis or conjunct that it comes from."""
    typed = (part for hypothesis in hypotheses for part in conjuncts(hypothesis))
    return {meant: part for part in typed for meant in conjuncts(part if literal else finite_meaning(part))}
