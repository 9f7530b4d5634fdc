"""The rules for sums, series, maxima and suprema over a range of integers."""

from symbounds.kernel.theorem import RuleError, Theorem, _make, expect, require_terms
from symbounds.terms import (
    INT,
    Term,
    almost,
    body_at,
    conj,
    defined,
    forall,
    fresh,
    iff,
    integers,
    integral,
    rebound,
    same,
    var,
    within,
)


def counting(statement: Term) -> Theorem:
    """⊢ Over a range, "almost surely" means "for each integer in it"."""
    i, domain, body = rebound(expect(statement, "almost"))
    everywhere = forall(i, within(i, expect(domain, "range")) >> body)
    return _make("counting", iff(statement, defined(domain) & everywhere))


def last_term(node: Term) -> Theorem:
    """⊢ A sum that is not empty is its last term plus the others."""
    i, (low, high), body = _over_range(node, "integral", bounds=2)
    split = integral(i, integers(low, high - 1), body) + body_at(node, high)
    return _make("last term", (low <= high) >> same(node, split))


def series(node: Term, bound: Term) -> Theorem:
    """⊢ A series of non-negative terms is at most c exactly when each partial sum is."""
    require_terms(bound)
    i, (low,), body = _over_range(node, "integral", bounds=1)
    last = fresh(var("N", INT), node, bound, i)
    partial_sums = forall(last, integral(i, integers(low, last), body) <= bound)
    return _make("series", almost(i, node.args[1], body >= 0) >> iff(node <= bound, partial_sums))


def greatest_term(node: Term) -> Theorem:
    """⊢ Finitely many defined terms, at least one, have a maximum: none exceeds it, and one attains it."""
    i, (low, high), body = _over_range(node, "maximum", bounds=2)
    domain = node.args[1]
    exists = (low <= high) & almost(i, domain, defined(body))
    greatest = almost(i, domain, body <= node) & ~almost(i, domain, body < node)
    return _make("greatest term", conj(iff(defined(node), exists), defined(node) >> greatest))


def least_upper_bound(node: Term, bound: Term) -> Theorem:
    """⊢ A supremum bounds each term, if it is defined; and it is defined, and at most c, if each term is at most c."""
    require_terms(bound)
    i, _, body = _over_range(node, "maximum", 1, bound)
    domain = node.args[1]
    above = defined(node) >> almost(i, domain, body <= node)
    return _make("least upper bound", above & (almost(i, domain, body <= bound) >> (node <= bound)))


def _over_range(node: Term, op: str, bounds: int, *avoid: Term) -> tuple[Term, tuple[Term, ...], Term]:
    i, domain, body = rebound(expect(node, op), *avoid)
    if len(expect(domain, "range").args) != bounds:
        raise RuleError(f"the rule needs {'a finite' if bounds == 2 else 'an infinite'} range, in ", node)
    return i, domain.args, body
