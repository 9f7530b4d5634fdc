"""A supremum over a set, at one of its members."""

from symbounds.derivation import sets
from symbounds.derivation.reasons import Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.notation.symbolic.sets import as_supremum
from symbounds.prover.context import Stuck
from symbounds.terms import Term


@rule("the definition of a supremum")
def at_member(at: Situation, extremum: Term, point: Term) -> Theorem:
    """A finite supremum over a set is at least its value at this member, and an infimum is at most that."""
    node = extremum.args[0] if extremum.op == "neg" else extremum
    if (found := as_supremum(node)) is None:
        raise RuleError("it needs a Sup or an Inf over a set, and not ", extremum)
    if (theorem := sets.at_member(at.ctx.require(found[1].has(point)), node, point)) is None:
        raise Stuck(found[0](point) <= node, False, at.ctx)
    return theorem
