"""Inferences that hold by their outline alone. Each outline is proved once, however large the terms that fill it.

>>> from symbounds.terms import defined, log, var
>>> x = var("x")
>>> by_outline(abs(log(x)) >= log(x), kernel.assume(defined(log(x))))
defined(log(x)) ⊢ le(log(x), abs(log(x)))
"""

from collections.abc import Container
from functools import lru_cache

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.context import both, follows, schema
from symbounds.terms import INT, PROP, REAL, TRUE, ZERO, Term, function, is_numeric, lam, var

_OUTLINED = frozenset({"and", "implies", "not", "le", "lt", "eq", "defined", "add", "neg", "mul", "abs", "ite"})
_IDLE = var("idle∙", INT)
_TRUTH = follows(TRUE)


def by_outline(goal: Term, *premises: Theorem, whole: Container[Term] = ()) -> Theorem:
    """As `follows`, looking only at sums, products, sizes and cases, and not into what has a name or is in `whole`."""
    holes: dict[Term, Term] = {}
    premise = both(*premises)
    statement = _outline(premise.conclusion, whole, holes) >> _outline(goal, whole, holes)
    general = schema(statement, *(hole.args[0] if hole.args else hole for hole in holes.values()))
    instance = kernel.specialise(general, *(part if part.sort == PROP else lam(_IDLE, part) for part in holes))
    return follows(goal, kernel.modus_ponens(kernel.modus_ponens(instance, _TRUTH), premise))


def _outline(node: Term, whole: Container[Term], holes: dict[Term, Term]) -> Term:
    """It adds to the `holes`."""
    if node.op == "num":
        return node
    if node.op in _OUTLINED and not node.alias and node not in whole and all(map(_has_hole, node.args)):
        return Term(node.op, tuple([_outline(arg, whole, holes) for arg in node.args]), None, node.flipped)
    return holes.setdefault(node, _hole(len(holes), node.sort == PROP))


def _has_hole(node: Term) -> bool:
    return node.sort == PROP or is_numeric(node.sort)


@lru_cache(maxsize=256)
def _hole(position: int, is_statement: bool) -> Term:
    """A variable always has a value, so a term that may have none is the value of a partial function."""
    return var(f"p{position}", PROP) if is_statement else var(f"u{position}", function(INT, REAL, partial=True))(ZERO)
