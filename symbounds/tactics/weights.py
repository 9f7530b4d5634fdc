"""Bounds in closed form on the sums of the weights that union bounds use. sympy suggests them."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial, reduce

import sympy

from symbounds import kernel
from symbounds.derivation.reasons import by_theorem
from symbounds.errors import SymboundsError
from symbounds.kernel import Theorem
from symbounds.matching import normal
from symbounds.notation.symbolic import to_sympy, to_term
from symbounds.prover.context import Context, Reach, follows, unless_stuck
from symbounds.prover.monotone import between, equal
from symbounds.prover.shapes import Combination, atoms, linear_parts, scaled
from symbounds.terms import (
    ONE,
    PI,
    Term,
    add,
    body_at,
    defined,
    integral,
    unbind,
)


def summed(ctx: Context, node: Term) -> Theorem:
    """⊢ Σ f ≤ c, with c in closed form where the weights are of a usual kind, and otherwise the sum itself."""
    index, domain, body = unbind(node)
    if stated := _stated(ctx, node):
        return stated
    separate = tuple(
        (scaled(a, b), g) for a, piece in linear_parts(body, frozenset({index})) for b, g in [_factored(piece, index)]
    )
    for parts in dict.fromkeys((separate, (_factored(body, index),))):
        bounds = [bound for _, piece in parts if (bound := _piece(ctx, integral(index, domain, piece)))]
        if len(bounds) == len(parts) and (
            closed := unless_stuck(partial(_weighted, ctx.given(*bounds), node, parts, bounds))
        ):
            return closed
    return follows(node <= node, ctx.prove(defined(node)))


def _weighted(ctx: Context, node: Term, parts: Combination, bounds: list[Theorem]) -> Theorem:
    index, domain, body = unbind(node)
    total = add(*(scaled(a, bound.conclusion.args[1]) for (a, _), bound in zip(parts, bounds, strict=True)))
    return ctx.conclude(node <= total, between(ctx, ((index, domain),), parts, body, parts))


def _factored(node: Term, index: Term) -> tuple[Term, Term]:
    """A product or a quotient as its constant factors and the rest."""
    if index not in node.free:
        return node, ONE
    if node.op not in ("mul", "div"):
        return ONE, node
    groups = zip(*(_factored(arg, index) for arg in node.args), strict=True)
    constant, rest = (reduce(scaled if node.op == "mul" else _over, group) for group in groups)
    return constant, rest


def _over(top: Term, bottom: Term) -> Term:
    return top if bottom is ONE else top / bottom


def _stated(ctx: Context, node: Term) -> Theorem | None:
    for statement, fact in reversed(ctx.known.items()):
        if statement.op in ("le", "lt", "eq") and statement.args[0] == node:
            return follows(node <= statement.args[1], fact.theorem)
    return None


def _piece(ctx: Context, node: Term) -> Theorem | None:
    index, domain, body = unbind(node)
    if body is ONE and len(domain.args) == 2:
        start, last = domain.args
        value, count = ctx.apply(kernel.constant(node)), _simplified(last - start + 1) if start != ONE else last
        return unless_stuck(lambda: ctx.conclude(node <= count, value)) or follows(
            node <= value.conclusion.args[1], value
        )
    for other in ctx.integrals:
        stated = _stated(ctx, other) if other.args[1] == domain else None
        if stated and (
            same := unless_stuck(partial(equal, ctx, ((index, domain),), body, body_at(other, index), Reach.COMPARISON))
        ):
            return follows(node <= stated.conclusion.args[1], stated, same)
    if normal(body) == normal(1 / index**2) and (euler := ctx.attempt(node <= PI**2 / 6, Reach.FULL)):
        return euler
    for guess in _potentials(index, body):
        if bound := unless_stuck(
            partial(by_theorem, "telescoping_bound", ctx, u=body, potential=guess, indices=((index, domain),))
        ):
            return unless_stuck(partial(ctx.conclude, node <= _simplified(bound.conclusion.args[1]), bound)) or bound
    return None


def _potentials(index: Term, body: Term) -> Iterator[Term]:
    """Guesses at the sum from k on: Gosper's closed form; for a power of k, one term and the midpoint bound."""
    from sympy.concrete.gosper import gosper_term

    if atoms(body):
        return
    position, weight = to_sympy(index), to_sympy(body).doit()
    try:
        if (ratio := gosper_term(weight, position)) is not None:
            yield body * to_term(sympy.factor(-ratio))
        order = sympy.cancel(-position * weight.diff(position) / weight)
    except (SymboundsError, sympy.PolynomialError):
        return
    if order.is_Integer and order > 1:
        yield body + body * index ** int(order) / (int(order - 1) * (index + Fraction(1, 2)) ** int(order - 1))


def _simplified(node: Term) -> Term:
    return (
        node if atoms(node) or any(part.alias for part in node.walk()) else to_term(sympy.factor(to_sympy(node).doit()))
    )


def plainer(weight: Term) -> Term:
    """A guess at a weight such as exp(−2n·ε²), for a radius ε made with log and √, in its simplest form."""
    inverted = (part.op == "exp" and any(inner.op == "log" for inner in part.walk()) for part in weight.walk())
    if atoms(weight) or not any(inverted):
        return weight
    plain, names = sympy.posify(to_sympy(weight).doit())
    return to_term(sympy.simplify(sympy.expand(plain)).xreplace(names))


def guessed_value(node: Term) -> Term | None:
    """What sympy takes the sum to be. Nothing is proved of it."""
    index, domain, body = unbind(node)
    if atoms(body):
        return None
    first, last = (*(to_sympy(end).doit() for end in domain.args), sympy.oo)[:2]
    try:
        value = sympy.summation(to_sympy(body).doit(), (to_sympy(index), first, last))
        return None if value.has(sympy.Sum) else to_term(value)
    except (SymboundsError, sympy.PolynomialError):
        return None
