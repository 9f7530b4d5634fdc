"""One form for terms that are the same up to the laws of a ring, under binders too.

>>> x, y = var("x"), var("y")
>>> normal(abs(x - y) / 2) == normal(abs(y - x) * x / (2 * x))
True

It ignores where terms are defined, so it only tells the kernel what to try.
"""

from functools import lru_cache

from symbounds.rewriting.parts import mapped
from symbounds.rewriting.polynomials import Algebra, Polynomial, alone, rank, written
from symbounds.terms import ZERO, Term, is_numeric, lam, substitute, var

_RING = ("num", "add", "neg", "mul", "div", "ipow")


class _Ring(Algebra):
    """It leaves roots, logarithms and cases as they are, since the kernel is asked to tie equal forms at a glance."""

    def polynomial(self, node: Term) -> Polynomial:
        return super().polynomial(node) if node.op in _RING else alone(normal(node))


@lru_cache(maxsize=1 << 11)
def normal(node: Term) -> Term:
    """A part that is normal already keeps its names, as the form may reach a cache that messages are written from."""
    form = _rebuilt(node)
    return node if form == node else form


def _rebuilt(node: Term) -> Term:
    match node:
        case Term(op="lam", args=(*variables, body)):
            names = {variable: var(f"#{_depth(body)}.{k}", variable.sort) for k, variable in enumerate(variables)}
            return lam(
                *variables, substitute(normal(substitute(body, names)), {new: old for old, new in names.items()})
            )
        case Term(op="le" | "lt", args=(small, large)):
            return Term(node.op, (ZERO, normal(large - small)))
        case Term(op="abs", args=(inside,)):
            return abs(_up_to_sign(inside))
        case Term(op="eq" | "ne", args=(left, right)) if is_numeric(left.sort):
            return Term(node.op, (ZERO, _up_to_sign(left - right)))
        case Term(op="and" | "or" | "min" | "max" | "eq" | "ne"):
            return Term(node.op, tuple(sorted(map(normal, node.args), key=rank)))
    return written(_Ring().polynomial(node)) if node.op in _RING else mapped(node, normal)


@lru_cache(maxsize=1 << 11)
def _depth(node: Term) -> int:
    """How deeply its binders nest. Bound variables are named after it, so that their names do not affect the order."""
    return (node.op == "lam") + max(map(_depth, node.args), default=0)


def _up_to_sign(node: Term) -> Term:
    return min(normal(node), normal(-node), key=rank)
