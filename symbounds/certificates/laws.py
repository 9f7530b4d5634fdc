"""The textbook laws of the functions, as statements about u, v and w, and an integer k.

The normal form knows some more: symmetry, periods, Γ(u + 1) = u·Γ(u), Γ left of zero, and the usual values.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import NamedTuple

from symbounds.certificates.applying import Rewriter, Sign, decided, rewritten
from symbounds.certificates.cases import Case
from symbounds.certificates.formulas import Formula, admissible, every, implies, relation
from symbounds.certificates.polynomials import Atom, Poly
from symbounds.certificates.refusals import require
from symbounds.certificates.signs import Signs
from symbounds.certificates.translation import OPEN, leaf
from symbounds.terms import INT, PI, TRUE, Term, conj, eq, exp, floor, iff, log, ne, ordered, sqrt, var
from symbounds.terms.functions import FUNCTIONS

_NAMES = "sin", "cos", "atan", "erfc", "Gamma", "digamma"


class Law(NamedTuple):
    given: Term
    then: Term


def _laws() -> Iterator[tuple[str, Law]]:
    u, v, w, half = var("u"), var("v"), var("w"), Fraction(1, 2)
    sin, cos, atan, erfc, gamma, digamma = (partial(_applied, name) for name in _NAMES)

    yield "whole", Law(TRUE, (var("k", INT) <= 0) | (var("k", INT) >= 1))
    yield "floor", Law(TRUE, (floor(u) <= u) & (u < floor(u) + 1))
    yield "tangent of exp", Law(TRUE, exp(u) >= 1 + u)
    gap, positive, touching = log(u) - log(v), (u > 0) & (v > 0), eq(v, u) & eq(log(v), log(u))
    yield "monotone", Law(positive, ((u < v) & (gap < 0)) | touching | ((u > v) & (gap > 0)))
    yield "tangent", Law(positive, (v * gap < u - v) | touching)

    yield "Pythagoras", Law(TRUE, eq(sin(u) ** 2 + cos(u) ** 2, 1))
    sines, cosines = sin(u) * cos(v) + cos(u) * sin(v), cos(u) * cos(v) - sin(u) * sin(v)
    yield "addition", Law(TRUE, eq(sin(u + v), sines) & eq(cos(u + v), cosines))
    yield "addition of atan", Law(u * v < 1, eq(atan(u) + atan(v), atan((u + v) / (1 - u * v))))
    yield "reciprocal of atan", Law(u > 0, eq(atan(u) + atan(1 / u), PI / 2))
    yield "atan of tan", Law((u > -PI / 2) & (u < PI / 2), eq(atan(sin(u) / cos(u)), u))
    yield "Lipschitz", Law(TRUE, conj(*((f(u) - f(v)) ** 2 <= (u - v) ** 2 for f in (sin, cos))))

    yield "series of sin", Law(u > 0, _enveloped(sin(u), u, -(u**3) / 6, u**5 / 120))
    yield "series of cos", Law(ne(u, 0), (cos(u) <= 1) & _enveloped(1 - cos(u), u**2 / 2, -(u**4) / 24))
    yield "series of atan", Law(u > 0, _enveloped(atan(u), u, -(u**3) / 3) & (atan(u) < PI / 2))
    mills = erfc(u) * sqrt(PI) * exp(u**2)
    yield "series of erfc", Law(u > 0, _enveloped(mills, 1 / u, -1 / (2 * u**3), 3 / (4 * u**5)))

    rest = log(gamma(u + 1)) - (u + half) * log(u) + u - log(2 * PI) / 2
    series = _enveloped(rest, 1 / (12 * u), -1 / (360 * u**3), 1 / (1260 * u**5))
    yield "Stirling", Law(u > 0, (rest > 0) & series)
    series = _enveloped(digamma(u + 1) - log(u), 1 / (2 * u), -1 / (12 * u**2), 1 / (120 * u**4))
    yield "series of digamma", Law(u > 0, (digamma(u + 1) > log(u)) & series)
    yield "Robbins", Law(u >= 1, rest > 1 / (12 * u + 1))
    chord = (w - v) * log(gamma(u)) + (v - u) * log(gamma(w))
    yield "log-convexity", Law(conj(u > 0, v > 0, w > 0, u < v, v < w), (w - u) * log(gamma(v)) < chord)
    yield "reflection", Law((u > 0) & (u < 1), eq(log(gamma(u)) + log(gamma(1 - u)), log(PI) - log(sin(PI * u))))
    doubled = log(gamma(2 * u)) + (1 - 2 * u) * log(2) + log(PI) / 2
    yield "duplication", Law(u > 0, eq(log(gamma(u)) + log(gamma(u + half)), doubled))

    for name in (*_NAMES, "tan"):
        row, at_u, at_v = FUNCTIONS[name], _applied(name, u), _applied(name, v)
        if name == "Gamma":
            at_u, at_v = log(at_u), log(at_v)
        for shape, (a, b) in (("increasing", (at_u, at_v)), ("decreasing", (at_v, at_u))):
            for span in getattr(row, shape):
                alike = iff(u < v, a < b) & iff(v < u, b < a)
                yield f"{name} is {shape}", Law(span.contains(u) & span.contains(v), alike)


def _applied(name: str, x: Term) -> Term:
    return Term(name, (x,))


def _enveloped(value: Term, *series: Term) -> Term:
    """The partial sums of an alternating series lie above and below the value by turns."""
    sums = [sum(series[1:count], series[0]) for count in range(1, len(series) + 1)]
    return conj(*(value > bound if position % 2 else value < bound for position, bound in enumerate(sums)))


@cache
def statements() -> dict[str, Law]:
    return dict(_laws())


@lru_cache(maxsize=64)
def _translated(name: str) -> tuple[list[Atom], Formula, Formula]:
    given, then = map(OPEN.statement, statements()[name])
    signs = Signs(fact for fact in given.conjuncts if fact.op == "sign")
    variables = [leaf("variable", x) for x in ordered(statements()[name].then.free)]
    return variables, given, then.mapped(Rewriter(signs).relation).mapped(partial(decided, signs))


def instance(name: str, sign: Sign, polys: tuple[Poly, ...]) -> tuple[Formula, Formula]:
    """(given, then), at u, v, … = polys. Where `sign` holds, the first has a truth value and implies the second."""
    variables, given, then = _translated(name)
    values = tuple(zip(variables, polys, strict=True))
    require(all(poly.integer or not x.integer for x, poly in values))
    given, then = rewritten((given, then), sign, *values)
    return every((*map(admissible, polys), given)), then


def guarded(case: Case, name: str, polys: tuple[Poly, ...]) -> Formula:
    """An instance, as one formula that is true throughout a case. "signed" is what the case shows of a polynomial."""
    if name == "signed":
        return implies(case.doubts(admissible(*polys)), relation(polys[0], case.signs(*polys)))
    given, then = instance(name, case.signs, polys)
    return implies(case.doubts(given), then)
