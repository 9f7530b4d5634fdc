"""A value that a supremum over numbers or over a ball is known to reach, where a formula shows one."""

from dataclasses import replace
from fractions import Fraction

from symbounds.notation.grammar.tree import Node, factors_of, product_of
from symbounds.review.reading.binders import Binding, mentions
from symbounds.review.reading.calculus import derivative
from symbounds.review.reading.names import is_letter, written
from symbounds.review.reading.ranks import is_transposed
from symbounds.review.reading.surroundings import Surroundings
from symbounds.rewriting import polynomials
from symbounds.terms import Term, num, sqrt

_DUAL = {"": "", "2": "2", "1": "∞", "∞": "1"}


def stationary_point(objective: Term, x: Term) -> Term | None:
    """Where the derivative is zero, if that has just two powers of x.

    >>> from symbounds.terms import var
    >>> x, t = var("x"), var("t")
    >>> stationary_point(x * t - x**2, x)
    mul(1/2, t)
    """
    algebra, slope = polynomials.Algebra(), derivative(objective, x)
    powers: dict[Fraction, list[polynomials.Polynomial]] = {}
    shared = set()
    for monomial, coefficient in () if slope is None else algebra.polynomial(slope).items():
        shared.add(frozenset(factor for factor in monomial if x in factor[0].free and factor[0] is not x))
        constant = frozenset(factor for factor in monomial if x not in factor[0].free)
        powers.setdefault(Fraction(dict(monomial).get(x, 0)), []).append({constant: coefficient})
    if len(powers) != 2 or len(shared) != 1:
        return None
    (low, below), (high, above) = sorted(powers.items(), key=lambda entry: entry[0])
    ratio = polynomials.written(
        algebra.quotient(polynomials.scaled(polynomials.total(below), -1), polynomials.total(above))
    )
    return ratio if high - low == 1 else sqrt(ratio) if high - low == 2 else ratio ** num(1 / (high - low))


def on_a_ball(binding: Binding, body: Node, scope: Surroundings) -> Term | None:
    """The supremum of ⟨w, v⟩ over ‖w‖ ≤ B, which is B times the dual norm of v."""
    if len(binding.conditions) != 1 or binding.conditions[0].signs != ("<=",) or binding.bounds[0].members:
        return None
    (bars, radius), (factors, signs) = binding.conditions[0].parts, factors_of(body.inside)
    kind = written(bars.sub) if bars.sub else ""
    if bars.value != "‖" or bars.sup or bars.marks or not is_letter(bars.parts[0]) or kind not in _DUAL:
        return None
    pair = list(body.inside.parts[0].items) if body.inside.value == "⟨" and body.inside.is_plain else []
    if factors[1:] and is_transposed(factors[0], scope.letters):
        pair = [replace(factors[0], sup=None), product_of(factors[1:], signs[1:])]
    others = [side for side in pair if written(side) != written(bars.parts[0])]
    if len(pair) != 2 or len(others) != 1 or mentions(binding.names, *others) or (not kind and scope.letters.dual_norm):
        return None
    dual = replace(
        bars, parts=(others[0],), sub=bars.sub and Node("name" if kind == "1" else "number", bars.start, _DUAL[kind])
    )
    return scope.number(radius) * scope.number(dual)
