"""Paths that are cut at a time, or drawn again there: when two of them are equal, or alike as far as a time."""

from symbounds.library.arbitrary import *
from symbounds.notation.symbolic.processes import Past
from symbounds.tactics.choices import at_value
from symbounds.tactics.primitives import congruence

PAST = "the definition of the past"
A, B = points.sequences.points("A B")
s, r, h = symbols("s r h", integer=True)


def alike(first: Any, second: Any, time: Any) -> Any:
    """Coordinates 0 to the time are the same."""
    return ForAll(i, Implies(Or(Eq(i, 0), within(1, i, time)), Eq(first[i], second[i])))


def _by_coordinates(claim: Any, *known: Any) -> Proof:
    shows(claim)
    facts = [[at_value(each, i), at_value(each, 0)] for each in known] or congruence(A[i], B[i])
    if hasattr(claim, "lhs"):
        agree = ForAll(i, Implies(Or(Defined(claim.lhs[i]), Defined(claim.rhs[i])), Eq(claim.lhs[i], claim.rhs[i])))
        return step(claim, by=outright(have(agree, algebra(facts)), congruence(claim.lhs, claim.rhs)))
    return step(claim, by=algebra(facts, congruence(A[i], A[0])))


@theorem(PAST)
def equal_paths_are_alike() -> Proof:
    """Equal paths are alike as far as any time."""
    given(Eq(A, B))
    return _by_coordinates(alike(A, B, h))


@theorem(PAST)
def late_cut() -> Proof:
    """A cut changes nothing before it."""
    known, _ = given(alike(A, B, h), h <= s)
    return _by_coordinates(alike(Past(A, s), B, h), known)


@theorem(PAST)
def late_draw() -> Proof:
    """Nor does a new draw."""
    known, *_ = given(alike(A, B, h), h < s, s >= 1)
    return _by_coordinates(alike(redrawn(A, s, x), B, h), known)


@theorem(PAST)
def same_draw() -> Proof:
    """One new draw in two paths keeps them alike, and one step further if it is the next."""
    known, _ = given(alike(A, B, r), Or(h <= r, within(h, s, r + 1)))
    return _by_coordinates(alike(redrawn(A, s, x), redrawn(B, s, x), h), known)


@theorem(PAST)
def cut_both() -> Proof:
    """Paths that are alike as far as a time have one past then."""
    return _by_coordinates(Eq(Past(A, s), Past(B, s)), given(alike(A, B, s)))


@theorem(PAST)
def cut_twice() -> Proof:
    """Of two cuts, the earlier counts."""
    known, _ = given(alike(A, Past(B, r), s), r <= s)
    return _by_coordinates(Eq(Past(A, s), Past(B, r)), known)


@theorem(PAST)
def redraw_both() -> Proof:
    """One new draw keeps two paths equal."""
    given(Eq(A, B))
    return _by_coordinates(Eq(redrawn(A, s, x), redrawn(B, s, x)))
