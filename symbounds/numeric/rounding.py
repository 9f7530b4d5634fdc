"""Outward rounding: what keeps a float64 bound at or above its true value.

Write u = 2^-53. Arithmetic and sqrt err by at most u, relatively. We allow 4u (two units in the last
place) for log, log1p, exp, expm1, power and hypot; NumPy's own tests hold the first four to one unit.
Formulas add only terms of one sign, so relative errors add up, and none passes 48u before `up`.
docs/numeric.md has the counts.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from symbounds.numeric.arguments import TINY, Floats

MARGIN = 1 + 2.0**-47  # 64u
_PRICE_MARGIN = 1 + 2.0**-49  # 16u
_ROOT_TWO = math.sqrt(2)

# One that can be taken at several precisions. A price's first argument supplies log: NumPy, or an mpmath context.
Formula = Callable[..., Any]


def where(condition: Floats, yes: Floats, no: Floats) -> Floats:
    """`np.where`, without its cost on scalars."""
    if type(condition) is np.ndarray or type(yes) is np.ndarray or type(no) is np.ndarray:
        return np.where(condition, yes, no)
    return yes if condition else no


def blockwise(function: Callable[..., Floats], *arguments: Floats) -> Floats:
    """A function of scalars or arrays, taken in blocks that keep every temporary in the cache."""
    varying = [k for k, argument in enumerate(arguments) if type(argument) is np.ndarray]
    if not varying:
        return function(*arguments)
    operands, given = [*(arguments[k] for k in varying), None], list(arguments)
    with np.nditer(operands, ["external_loop", "buffered", "zerosize_ok"], buffersize=8192) as blocks:
        for *columns, answers in blocks:
            for k, column in zip(varying, columns, strict=True):
                given[k] = column
            answers[...] = function(*given)
        return blocks.operands[-1]


def _any(condition: Floats) -> Floats:
    return condition.any() if type(condition) is np.ndarray else condition


def up(value: Floats) -> Floats:
    """An upper bound on a positive number, from an estimate that is within 48u of it or has underflowed."""
    return value * MARGIN + 2 * TINY


def root(radicand: Floats, size: Floats, sigma: Floats = 1.0) -> Floats:
    """sqrt(2 sigma² radicand / size), rounded up; nan for a negative radicand."""
    # sigma is never squared and comes last, so only the result itself can underflow.
    value = up(np.sqrt(radicand) * (_ROOT_TWO / np.sqrt(size)) * sigma)
    zero = radicand == 0
    return where(zero, 0.0, value) if _any(zero) else value


def product(*factors: Floats, over: Floats = 1.0, halvings: Floats = 0) -> Floats:
    """The product, divided by `over` and by 2^halvings. Only the result itself can underflow or overflow."""
    fractions, powers = zip(*map(np.frexp, factors), strict=True)
    divisor, power = np.frexp(over)
    return np.ldexp(math.prod(fractions) / divisor, sum(powers) - power - halvings)


def total(terms: Floats) -> Floats:
    """The sum along the last axis. Adding halves keeps the error at u log2(n), which np.sum does not promise."""
    terms = terms.copy()
    while (length := terms.shape[-1]) > 1:
        terms[..., : length // 2] += terms[..., (length + 1) // 2 :]
        terms = terms[..., : (length + 1) // 2]
    return terms[..., 0]


def split(value: Floats) -> tuple[Floats, Floats]:
    """Two floats of 26 bits that sum to `value`, so that products of parts are exact (Veltkamp)."""
    scaled = value * (2.0**27 + 1)
    high = scaled - (scaled - value)
    return high, value - high


@cache
def precise_context() -> Any:
    import mpmath

    context = mpmath.MPContext()
    context.prec = 256
    return context


def recompute(values: Floats, doubtful: Floats, formula: Formula, *arguments: Floats) -> Floats:
    """`values`, with each doubtful entry replaced by the float nearest to `formula` at 256 bits."""
    if not _any(doubtful):
        return values
    context = precise_context()
    values, doubtful, *columns = np.broadcast_arrays(values, doubtful, *arguments)
    rows = list(zip(*(column[doubtful].tolist() for column in columns), strict=True))
    exact = {row: float(formula(context, *map(context.mpf, row))) for row in set(rows)}
    values = values.copy()
    values[doubtful] = [exact[row] for row in rows]
    return values[()]


def signed_sum(information: Floats, price: Formula, *arguments: Floats) -> Floats:
    """information + price, for a positive price: at most u below the truth, and of the right sign.

    A negative information density can cancel the price, so the price is raised before the addition.
    """
    raised = price(np, *arguments) * _PRICE_MARGIN
    total = information + raised
    doubtful = (total >= 0) & (total <= raised * 2.0**-47)

    def precise(ops: Any, term: Any, *rest: Any) -> Any:
        return term + price(ops, *rest) * (1 + ops.ldexp(1, -240))

    return recompute(total, doubtful, precise, information, *arguments)
