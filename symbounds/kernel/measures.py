"""The rules that say what each kind of measure is."""

from fractions import Fraction

from symbounds.kernel.theorem import RuleError, Theorem, _make, expect, require_terms
from symbounds.terms import (
    GAUSSIAN,
    INT,
    PROP,
    Term,
    almost,
    body_at,
    conj,
    continuous,
    defined,
    density,
    eq,
    exp,
    expectation,
    forall,
    fresh,
    function,
    iff,
    integral,
    ite,
    rebound,
    same,
    sqrt,
    substitute,
    var,
    with_coordinate,
)


def disintegration(node: Term) -> Theorem:
    """⊢ An expectation under a mixture is the expectation of the conditional expectation."""
    y, law, f = rebound(expect(node, "integral"))
    x, outer, inner = rebound(expect(law, "mixture"), node, y)
    draws = ((x, outer), (y, inner))
    return _make("disintegration", _integrable(node, expectation(draws, abs(f))) >> eq(node, expectation(draws, f)))


def independence(node: Term, position: Term) -> Theorem:
    """⊢ Under a product, drawing one coordinate again changes no expectation."""
    require_terms(position)
    sample, law, f = rebound(expect(node, "integral"), position)
    coordinate = body_at(expect(law, "product"), position)
    x = fresh(var("x", coordinate.sort.parts[0]), node, sample, position)
    redrawn = substitute(f, {sample: with_coordinate(sample, position, x)})
    draws = ((sample, law), (x, coordinate))
    condition = conj(position >= 1, position <= law.args[1], _integrable(node, expectation(draws, abs(redrawn))))
    return _make("independence", condition >> eq(node, expectation(draws, redrawn)))


def undrawn(law: Term, other: Term) -> Theorem:
    """⊢ All products on one space put the coordinates that they do not draw at one and the same point."""
    require_terms(law, other)
    count = expect(law, "product").args[1]
    if expect(other, "product").sort != law.sort:
        raise RuleError(law, " and ", other, " are on different spaces")
    sample, i = fresh(var("Z", law.sort.parts[0]), law, other), fresh(var("i", INT), law, other)
    second = fresh(sample, law, other, sample)
    at_one_point = forall(i, ((i < 1) | (i > count)) >> eq(sample[i], second[0]))
    condition = defined(law) & defined(other)
    return _make("undrawn", condition >> almost(second, other, almost(sample, law, at_one_point)))


def absolute_continuity(p: Term, q: Term) -> Theorem:
    """⊢ P ≪ Q exactly when all that holds Q-almost surely holds P-almost surely."""
    require_terms(p, q)
    statement = continuous(p, q)
    x = fresh(var("x", p.sort.parts[0]), statement)
    event = fresh(var("A", function(x.sort, PROP)), statement)
    transfers = forall(event, almost(x, q, event(x)) >> almost(x, p, event(x)))
    return _make("absolute continuity", iff(statement, conj(defined(p), defined(q), transfers)))


def radon_nikodym(node: Term, q: Term) -> Theorem:
    """⊢ P ≪ Q → dP/dQ ≥ 0, and E_P f = E_Q[f dP/dQ] if either side is defined."""
    require_terms(q)
    x, p, f = rebound(expect(node, "integral"), q)
    ratio = density(p, q, x)
    weighted = integral(x, q, ite(ratio > 0, ratio * f, 0))
    return _make("Radon–Nikodym", continuous(p, q) >> (forall(x, ratio >= 0) & same(node, weighted)))


def weighting(node: Term) -> Theorem:
    """⊢ Under the law with density p, E f = ∫ p·f if either side is defined, where the integrand is 0 if p is."""
    x, law, f = rebound(expect(node, "integral"))
    p = body_at(expect(law, "weighted"), x)
    return _make("weighting", defined(law) >> same(node, integral(x, law.args[1], ite(p > 0, p * f, 0))))


def two_point_expectation(node: Term) -> Theorem:
    """⊢ E f = p f(a) + (1 − p) f(b)."""
    law = expect(expect(node, "integral").args[1], "two_point")
    p, first, second = law.args[0], body_at(node, law.args[1]), body_at(node, law.args[2])
    condition = conj(defined(law), defined(first), defined(second))
    return _make("two-point expectation", condition >> eq(node, p * first + (1 - p) * second))


def gaussian_integral(a: Term, b: Term) -> Theorem:
    """⊢ b < 1/2 → E exp(a g + b g²) = exp(a²/(2(1 − 2b)))/√(1 − 2b), for standard normal g."""
    require_terms(a, b)
    g = fresh(var("g"), a, b)
    value = exp(a**2 / (2 * (1 - 2 * b))) / sqrt(1 - 2 * b)
    statement = eq(integral(g, GAUSSIAN, exp(a * g + b * g**2)), value)
    return _make("Gaussian integral", (defined(a) & (b < Fraction(1, 2))) >> statement)


def _integrable(single: Term, iterated_absolute: Term) -> Term:
    return defined(single) | defined(iterated_absolute)
