"""Derivatives and one-sided limits of normal forms."""

from fractions import Fraction
from functools import lru_cache
from math import prod

from symbounds.certificates import applying
from symbounds.certificates.balls import METHODS
from symbounds.certificates.formulas import Formula, admissible, every, relation
from symbounds.certificates.masks import NEGATIVE, NONZERO, POSITIVE
from symbounds.certificates.polynomials import (
    OF_POSITIVES,
    ONE,
    PI,
    ZERO,
    Atom,
    Monomial,
    Poly,
    atom,
    number,
    product_of,
    single,
    total,
)
from symbounds.certificates.refusals import require
from symbounds.certificates.translation import OPEN, leaf
from symbounds.terms import var
from symbounds.terms.functions import FUNCTIONS

_SMOOTH = ("base", "exp", "log", "sin", "cos", "atan", "erfc", "loggamma")


@lru_cache(maxsize=2048)
def derivative(poly: Poly, x: Atom) -> Poly:
    """The derivative in a leaf, wherever `smooth` holds."""
    parts = []
    for monomial, c in poly.terms.items():
        for factor, k in monomial:
            if factor.mentions(x):
                inner = ONE if factor is x else _slope(factor) * derivative(factor.args[0], x)
                outer = product_of((a, j - (a is factor and a.kind != "exp")) for a, j in monomial)
                parts.append((outer * inner).scaled(c * k))
    return total(parts)


@lru_cache(maxsize=512)
def _slope(factor: Atom) -> Poly:
    """By the table. A new sine or cosine keeps its angle: the normal form would use that a variable is an integer."""
    require(factor.kind in _SMOOTH)
    if factor.kind in ("base", "exp", "loggamma"):
        return single(atom("digamma", *factor.args)) if factor.special else ONE
    slope = OPEN.value(FUNCTIONS[factor.kind].derivative(var("u")))  # type: ignore[misc]
    waves = {a: single(atom(a.kind, *factor.args)) for a in slope.factors if a.special}
    return applying.Rewriter(applying.evident_sign, {leaf("variable", var("u")): factor.args[0], **waves}).poly(slope)


@lru_cache(maxsize=2048)
def smooth(poly: Poly, x: Atom) -> Formula:
    """The polynomial is admissible, and no root of anything that moves with x is taken at zero."""
    parts = [admissible(poly)]
    for factor, k in sorted({power for monomial in poly.terms for power in monomial if power[0].mentions(x)}):
        if factor is not x:
            require(factor.kind in _SMOOTH)
            parts.append(smooth(factor.args[0], x))
        if k.denominator != 1 and factor.kind != "exp":
            parts.append(relation(single(factor), POSITIVE))
    return every(parts)


class Limit:
    """Limits as x tends to `end` through points where the polynomial is admissible.

    They are right where all of `conditions` are true. If `end` is zero and `from_above` is set, powers of x and of
    log x and exponentials of 1/x are weighed against each other, and the argument of a special atom may be unbounded.
    """

    def __init__(self, x: Atom, end: Poly, sign: applying.Sign, from_above: bool) -> None:
        self._x, self._end, self._sign, self._weighing = x, end, sign, from_above and end == ZERO
        self.conditions: list[Formula] = []

    def of(self, poly: Poly) -> Poly:
        return total(self._of_monomial(monomial).scaled(c) for monomial, c in poly.ordered())

    def _of_monomial(self, monomial: Monomial) -> Poly:
        x = self._x
        finite, order, logs, steep = [], ZERO, False, []
        for factor, k in monomial:
            if not factor.mentions(x):
                finite.append(Poly({((factor, k),): 1}))
            elif self._weighing and factor is x:
                order += number(k)
            elif self._weighing and self._is_log_x(factor):
                logs = True
            elif self._weighing and (growth := self._growth(factor)):
                rate, is_power = growth
                if is_power:
                    order += rate.scaled(k)
                else:
                    steep.append(rate.scaled(k))
            elif self._weighing and factor.special and (lead := self._escape(factor.args[0])):
                way = NEGATIVE if self._sign(lead) & NONZERO == NEGATIVE else POSITIVE
                require(k > 0 and k.denominator == 1 and factor.kind not in OF_POSITIVES)
                if factor.kind in ("sin", "cos"):
                    logs = True  # Like a logarithm, it gives way to any positive power of x.
                    continue
                self.conditions.append(relation(lead, way))
                if factor.kind == "atan":
                    finite.append(PI.scaled(Fraction(1 if way == POSITIVE else -1, 2)) ** int(k))
                elif way == NEGATIVE:
                    finite.append(number(2) ** int(k))
                else:
                    steep.append(-lead)  # erfc u < exp(−u²).
            else:
                value = self._of_atom(factor)
                if k < 0:
                    self.conditions.append(relation(value, NONZERO))
                finite.append(applying.power(value, k, self._sign))
        if steep:
            self.conditions += [relation(rate, NEGATIVE) for rate in steep]
        elif logs or order != ZERO:
            self.conditions.append(relation(order, POSITIVE))
        else:
            return prod(finite, start=ONE)
        return ZERO

    def _escape(self, poly: Poly) -> Poly | None:
        """The limit of x^j·poly, if 1/x^j is the lowest power of x in it and j > 0."""
        lowest = min(dict(monomial).get(self._x, 0) for monomial in poly.terms)
        return self.of(poly * product_of([(self._x, -lowest)])) if lowest < 0 else None

    def _is_log_x(self, factor: Atom) -> bool:
        return factor.kind == "log" and factor.args[0] == single(self._x)

    def _growth(self, factor: Atom) -> tuple[Poly, bool] | None:
        """(r, True) for exp(r log x), and (r, False) for exp(r/x^j) with j > 0, where r is free of x."""
        if factor.kind != "exp":
            return None
        (monomial,) = factor.args[0].terms
        moving = [power for power in monomial if power[0].mentions(self._x)]
        rate = Poly({tuple(power for power in monomial if power not in moving): 1})
        if len(moving) == 1 and self._is_log_x(moving[0][0]) and moving[0][1] == 1:
            return rate, True
        return (rate, False) if len(moving) == 1 and moving[0][0] is self._x and moving[0][1] < 0 else None

    def _of_atom(self, factor: Atom) -> Poly:
        if factor is self._x:
            return self._end
        require(factor.kind in ("base", *METHODS))
        inner = self.of(factor.args[0])
        if factor.kind in OF_POSITIVES:
            self.conditions.append(relation(inner, POSITIVE))
        return applying.UNARY[factor.kind](inner, self._sign)
