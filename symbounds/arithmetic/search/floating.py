"""Rough values in floating point, to steer the search."""

from collections.abc import Mapping

from symbounds.arithmetic.trusted.formulas import NEGATIVE, NULL, POSITIVE, Formula
from symbounds.arithmetic.trusted.polynomials import Atom, Poly

FAILURES = (ArithmeticError, ValueError, KeyError)


def measured(poly: Poly, values: Mapping[Atom, float]) -> tuple[float, float]:
    """The value, and the size of the terms that were added to get it."""
    value = size = 0.0
    for monomial, c in poly.terms.items():
        part = float(c)
        for factor, k in monomial:
            base = values[factor]
            if type(k) is not int and base < 0:
                raise ValueError
            part *= base ** (k if type(k) is int else float(k))
        value += part
        size += abs(part)
    return value, size


def holds(formula: Formula, values: Mapping[Atom, float]) -> bool:
    if formula.op != "sign":
        return (all if formula.op == "and" else any)(holds(part, values) for part in formula.parts)
    try:
        value, size = measured(formula.poly, values)
    except FAILURES:
        return False
    return bool(formula.mask & (NULL if abs(value) <= 1e-13 * size else POSITIVE if value > 0 else NEGATIVE))
