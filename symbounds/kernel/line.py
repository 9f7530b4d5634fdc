"""The rules that say what the integral on the real line is. See `terms.line`."""

from symbounds.kernel.theorem import RuleError, Theorem, _make, require_terms
from symbounds.terms import (
    REAL,
    Term,
    conj,
    defined,
    derivative,
    eq,
    forall,
    fresh,
    ite,
    line_integral,
    ne,
    same,
    substitute,
)


def fundamental_theorem(x: Term, primitive: Term, low: Term, high: Term) -> Theorem:
    """⊢ a ≤ b, and F and F′ are defined on [a, b] → the integral of F′ over [a, b] is F(b) − F(a)."""
    x, primitive = _on_the_line(x, primitive, low, high)
    slope = derivative(primitive, x)
    if slope is None:
        raise RuleError("the derivative of ", primitive, " cannot be written")
    inside = (low <= x) & (x <= high)
    condition = conj(low <= high, forall(x, inside >> (defined(primitive) & defined(slope))))
    change = substitute(primitive, {x: high}) - substitute(primitive, {x: low})
    return _make("fundamental theorem", condition >> eq(line_integral(x, ite(inside, slope, 0)), change))


def affine_substitution(x: Term, f: Term, scale: Term, shift: Term) -> Theorem:
    """⊢ a ≠ 0 → ∫f(x) dx = |a| ∫f(ax + b) dx, if either side is defined."""
    x, f = _on_the_line(x, f, scale, shift)
    moved = line_integral(x, substitute(f, {x: scale * x + shift}))
    condition = ne(scale, 0) & defined(shift)
    return _make("affine substitution", condition >> same(line_integral(x, f), abs(scale) * moved))


def _on_the_line(x: Term, body: Term, *constants: Term) -> tuple[Term, Term]:
    """The variable and the body, with a variable that the constants do not mention."""
    require_terms(x, body, *constants)
    if x.op != "var" or x.sort != REAL:
        raise RuleError("a real variable is needed here, not ", x)
    renamed = fresh(x, body.free - {x}, *constants)
    return renamed, substitute(body, {x: renamed})
