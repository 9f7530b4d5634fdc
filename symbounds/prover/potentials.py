"""Guesses at the sum of explicit terms from an index on. A theorem tagged `potential` makes a bound of one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import sympy
from sympy.concrete.gosper import gosper_term

from symbounds.errors import SymboundsError
from symbounds.matching import Match
from symbounds.notation.symbolic import to_sympy, to_term
from symbounds.prover.shapes import aggregates, atoms
from symbounds.terms import Term, lam, unbind


def with_potentials(match: Match) -> Iterator[Match]:
    """The match with each guess for its one open hole."""
    (hole,), (index, _, body) = match.missing, unbind(match.at(aggregates(match.form.conclusion)[0]))
    for guess in () if atoms(body) or index not in body.free else potentials(index, body):
        yield replace(match, values={**match.values, hole: lam(index, guess)})


@lru_cache(maxsize=64)
def potentials(index: Term, body: Term) -> tuple[Term, ...]:
    """Gosper's closed form; and for a power of index + c, one term and the midpoint rule for the rest.

    >>> from symbounds.terms import INT, var
    >>> k = var("k", INT)
    >>> [to_sympy(guess).doit() for guess in potentials(k, 1 / (k * (k + 1)))]
    [1/k]
    """
    position, weight = to_sympy(index), to_sympy(body).doit()
    try:
        if (ratio := gosper_term(weight, position)) is not None:
            rest = -ratio * weight
            limit = sympy.limit(rest, position, sympy.oo) if rest.is_rational_function(position) else sympy.S.Zero
            return () if limit.has(sympy.oo, -sympy.oo) else (to_term(sympy.factor(rest - limit)),)
        scale = sympy.cancel(-weight / weight.diff(position))
        order = 1 / scale.diff(position)
        if not (order.is_Rational and order > 1):
            return ()
        base = sympy.expand(order * scale)
        return (
            body + to_term(sympy.factor(weight * base**order) / ((order - 1) * (base + sympy.S.Half) ** (order - 1))),
        )
    except (SymboundsError, sympy.PolynomialError):
        return ()
