"""Fills in the dots of a_1 + … + a_n: terms that differ only by an integer that moves one step at a time."""

from collections.abc import Sequence
from fractions import Fraction

from symbounds.review.reading.surroundings import Surroundings
from symbounds.rewriting.polynomials import Algebra, literal
from symbounds.terms import INT, Term, integers, num, rebuild, substitute


def offset(later: Term, earlier: Term) -> Fraction | None:
    """How far apart two indices are, if that is a number."""
    return literal(Algebra().polynomial(later - earlier))


def _shifted(index: Term, by: Fraction | int) -> Term:
    if index.op == "num" or not by:
        return num(index.value + by) if by else index
    moved = index + num(by) if by > 0 else index - num(-by)
    return moved if index.op == "var" else Algebra().tidy(moved)


def _pattern(first: Term, last: Term, index: Term, moved: list[tuple[Term, Term]]) -> Term | None:
    """The first term with `index` where it differs from the last. Each such pair of integers is added to `moved`."""
    if first == last:
        return first
    if (first.op, last.op) == ("ipow", "zpow"):
        first = Term("zpow", (first.args[0], num(first.value)))
    is_linear = all(term.op in ("num", "var", "add", "neg") for term in (first, last))
    if first.sort == last.sort == INT and (is_linear or first.op != last.op):
        moved.append((first, last))
        ahead = offset(first, moved[0][0])
        return _shifted(index, ahead) if ahead is not None and ahead == offset(last, moved[0][1]) else None
    if (first.op, first.value, len(first.args)) != (last.op, last.value, len(last.args)) or first.op in ("var", "lam"):
        return None
    args = [_pattern(a, b, index, moved) for a, b in zip(first.args, last.args, strict=True)]
    parts = tuple(arg for arg in args if arg is not None)
    if len(parts) < len(args):
        return None
    if first.alias and first.op == "app" and len(first.alias[1]) == len(parts) - 1:
        return first.alias[0](*parts[1:])
    return rebuild(first.op, parts, first.value, first.flipped)


def progression(
    before: Sequence[Term], after: Sequence[Term], scope: Surroundings
) -> tuple[int, int, Term, Term, Term] | None:
    """How many terms before and after the dots belong to the run, and its index, range and general term."""
    index = scope.variable("i", INT)
    while any(index in term.free for term in (*before, *after)):
        index = scope.variable(index.value + "'", INT)
    moved: list[tuple[Term, Term]] = []
    general = _pattern(before[-1], after[0], index, moved) if before and after else None
    if general is None or not moved:
        return None
    start, stop = moved[0]
    span = Algebra().polynomial(stop - start)
    leads = [value for monomial, value in span.items() if monomial]
    # Between a_m and a_n nothing shows the direction, and upward is meant.
    step = -1 if (max(leads) if leads else literal(span) or 0) < 0 else 1

    def is_term(term: Term, origin: Term, distance: int) -> bool:
        expected, found = substitute(general, {index: origin}), list[tuple[Term, Term]]()
        same = _pattern(expected, term, index, found) is not None and len(found) == len(moved)
        return same and offset(*found[0][::-1]) == distance

    taken, more = 1, 1
    while taken < len(before) and is_term(before[-taken - 1], start, -step * taken):
        taken += 1
    while more < len(after) and is_term(after[more], stop, step * more):
        more += 1
    if taken < len(before) and taken == 1 and _pattern(before[-2], before[-1], index, []) is not None:
        return None  # The terms before the dots move by some other step.
    low, high = _shifted(start, -step * (taken - 1)), _shifted(stop, step * (more - 1))
    low, high = (low, high) if step > 0 else (high, low)
    if leads:
        scope.record.needs[scope.closed(low <= high)] = None
    return taken, more, index, integers(low, high), general
