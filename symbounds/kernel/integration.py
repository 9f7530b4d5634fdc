"""The rules for "almost surely" and for integrals, over probability measures and ranges of integers alike.

Most take the integral that they are about, and give an implication whose antecedent is their side conditions.
"""

from collections.abc import Iterable

from symbounds.kernel.logic import require_arbitrary
from symbounds.kernel.theorem import RuleError, Theorem, _make, expect, genuine, require_terms
from symbounds.terms import (
    RANGE,
    ScopeError,
    Term,
    add,
    almost,
    body_at,
    conj,
    defined,
    eq,
    greatest,
    integral,
    is_total,
    rebound,
    unbind,
)


def almost_surely(theorem: Theorem, variable: Term, domain: Term, premises: Iterable[Theorem] = ()) -> Theorem:
    """From Γ, p(x) ⊢ q(x) with x arbitrary, and p almost surely, infer q almost surely.

    Each premise is an "almost surely" under this domain, or says that the domain is defined.
    """
    require_terms(variable, domain)
    premises = tuple(premises)
    if not premises and not is_total(domain):
        raise RuleError(domain, " is not known to be defined")
    granted = set()
    for premise in premises:
        statement = genuine(premise).conclusion
        if statement != defined(domain):
            if expect(statement, "almost").args[1] != domain:
                raise RuleError(statement, " is not under ", domain)
            require_arbitrary(variable, [statement])
            granted.add(body_at(statement, variable))
    remaining = theorem.hypotheses - granted
    require_arbitrary(variable, remaining)
    hypotheses = remaining.union(*[premise.hypotheses for premise in premises])
    return _make("almost surely", almost(variable, domain, theorem.conclusion), [theorem, *premises], hypotheses)


def integrability(node: Term) -> Theorem:
    """⊢ ∫f is defined → f is defined almost surely, and ∫|f| is defined."""
    x, domain, f = unbind(expect(node, "integral"))
    consequence = almost(x, domain, defined(f)) & defined(integral(x, domain, abs(f)))
    return _make("integrability", defined(node) >> consequence)


def constant(node: Term) -> Theorem:
    """⊢ E c = c; a finite sum of c is c times the number of terms; a series of zeros is zero."""
    x, domain, c = unbind(expect(node, "integral"))
    require_arbitrary(x, [c])
    condition, value = defined(c), c
    if domain.sort == RANGE and len(domain.args) == 2:
        value = c * greatest(0, domain.args[1] - domain.args[0] + 1)
    elif domain.sort == RANGE:
        condition = eq(c, 0)
    return _make("constant", (condition & defined(domain)) >> eq(node, value))


def linearity(x: Term, domain: Term, summands: Iterable[tuple[Term, Term]]) -> Theorem:
    """⊢ ∫ Σ a·f = Σ a·∫f, where the right side is defined and no coefficient a depends on x."""
    summands = [(a, f) for a, f in summands]
    require_terms(x, domain, *(piece for summand in summands for piece in summand))
    if not summands:
        raise RuleError("linearity needs at least one term")
    require_arbitrary(x, [a for a, _ in summands])
    whole = integral(x, domain, add(*(a * f for a, f in summands)))
    parts = [(a, integral(x, domain, f)) for a, f in summands]
    condition = conj(*(defined(piece) for part in parts for piece in part))
    return _make("linearity", condition >> eq(whole, add(*(a * part for a, part in parts))))


def monotonicity(x: Term, domain: Term, lower: Term, middle: Term, upper: Term) -> Theorem:
    """⊢ A function that lies almost surely between two integrable ones is integrable, and so does its integral."""
    require_terms(x, domain, lower, middle, upper)
    low, mid, high = (integral(x, domain, f) for f in (lower, middle, upper))
    between = almost(x, domain, (lower <= middle) & (middle <= upper))
    return _make("monotonicity", conj(between, defined(low), defined(high)) >> ((low <= mid) & (mid <= high)))


def vanishing(node: Term) -> Theorem:
    """⊢ f ≥ 0 almost surely and ∫f = 0 → f = 0 almost surely."""
    x, domain, f = unbind(expect(node, "integral"))
    return _make("vanishing", (almost(x, domain, f >= 0) & eq(node, 0)) >> almost(x, domain, eq(f, 0)))


def tonelli(node: Term) -> Theorem:
    """⊢ ∫∫|f| is defined → the two integrals may be swapped. The inner domain must not depend on the outer draw."""
    x, outer, inner_integral = unbind(expect(node, "integral"))
    y, inner, f = rebound(expect(inner_integral, "integral"), outer, x)
    if x in inner.free:
        raise ScopeError(y, inner, x)
    condition = defined(inner) & defined(integral(x, outer, integral(y, inner, abs(f))))
    return _make("Tonelli", condition >> eq(node, integral(y, inner, integral(x, outer, f))))
