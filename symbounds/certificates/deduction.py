"""Forward deduction, for the routine steps of a derivation.

A search may call the public methods of `Scope` in any order, and may drop rows and clauses. It makes no `Row` and
raises no `Contradiction` of its own, and carries no row out of the case it came from. So every row is true wherever
the assumptions in its reason are, and the assumptions in the reason of a contradiction are nowhere true together.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from math import prod
from typing import NamedTuple

from symbounds.certificates.bounds import Bounds
from symbounds.certificates.cases import Case
from symbounds.certificates.checker import Certificate, accepts
from symbounds.certificates.factoring import factorised
from symbounds.certificates.formulas import (
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Formula,
    every,
    mirrored,
    relation,
    sign_of,
    surely,
    tightened,
    times,
)
from symbounds.certificates.functions import power
from symbounds.certificates.identities import (
    above_centre,
    above_tangent,
    cancelled,
    coefficient,
    common_powers,
    exponential_sides,
    log_ratio,
    products,
    rewritten,
    solution,
    squares,
    substituted,
    whole,
    without,
)
from symbounds.certificates.limits import Inapplicable, seconds_left
from symbounds.certificates.polynomials import ONE, ZERO, Atom, Monomial, Poly, atom, single
from symbounds.certificates.signs import plus, raised
from symbounds.terms import var

Clause = tuple[tuple[Formula, ...], int]
Search = Callable[[Case], Certificate | None]
Explore = Callable[["Scope"], object]


class Row(NamedTuple):
    fact: Formula
    reason: int


class Contradiction(Exception):
    def __init__(self, reason: int) -> None:
        self.reason = reason


_tightened = lru_cache(maxsize=65536)(tightened)
_surely = lru_cache(maxsize=16384)(surely)


@lru_cache(maxsize=65536)
def _relation(poly: Poly, mask: int) -> Formula:
    fact = relation(poly, mask)
    return tightened(fact) if fact.op == "sign" else fact


def _is_statement(fact: Formula) -> bool:
    """An opaque statement is true or false and no more, so it takes no part in algebra."""
    monomial = next(iter(fact.poly.terms))
    return bool(monomial) and monomial[0][0].kind == "statement"


def refute(assumptions: Sequence[Formula], explore: Explore) -> int | None:
    """Which of the assumptions cannot be true together, as a bit mask, if `explore` comes to a contradiction."""
    scope = Scope(1 << len(assumptions))
    try:
        for position, assumption in enumerate(assumptions):
            scope._assume(assumption, 1 << position)
        explore(scope)
    except Contradiction as found:
        return found.reason
    return None


class Scope:
    """`rows` are the relations in force, and `clauses` the disjunctions, as their parts and a reason."""

    def __init__(self, unused: int) -> None:
        self.bounds = Bounds()
        self.rows: list[Row] = []
        self.clauses: list[Clause] = []
        self._values: tuple[tuple[Atom, Poly, int], ...] = ()
        self._unused = unused

    def _copy(self) -> Scope:
        twin = Scope(self._unused << 1)
        twin.bounds.known, twin._values = dict(self.bounds.known), self._values
        twin.rows, twin.clauses = list(self.rows), list(self.clauses)
        return twin

    def _assume(self, formula: Formula, reason: int) -> None:
        if formula.op == "and":
            for part in formula.parts:
                self._assume(part, reason)
        elif formula.op == "sign":
            self._add(formula, reason)
        elif formula.parts:
            self.clauses.append((formula.parts, reason))
        else:
            raise Contradiction(reason)

    def _add(self, fact: Formula, reason: int) -> None:
        mask, why = self.bounds.stated(fact.poly, fact.mask)
        if not mask & fact.mask:
            raise Contradiction(reason | why)
        if _is_statement(fact):
            return self.bounds.record(fact, reason)
        for unknown, value, why in self._values:
            if unknown in fact.atoms:
                self.bounds.record(fact, reason)
                new = _relation(substituted(fact.poly, unknown, value), fact.mask)
                if unknown not in new.atoms:
                    return self._assume(new, reason | why)
        tight = _tightened(fact)
        if tight.op != "sign":
            return self._assume(tight, reason)
        self.bounds.record(tight, reason)
        self.rows.append(Row(tight, reason))
        return None

    def replace(self, rows: Iterable[Row]) -> None:
        """Puts these rows in place of the present ones."""
        old, self.rows = set(self.rows), []
        for row in rows:
            if row in old:
                self.rows.append(row)
            else:
                self._assume(*row)

    def propagate(self, derive: bool) -> bool:
        """Strikes from each clause the parts that are ruled out, and assumes a last one. Says whether there was any."""
        pending, self.clauses, progress = self.clauses, [], False
        for parts, reason in pending:
            left = []
            for part in parts:
                why = self.bounds.rules_out(part, derive)
                if why is None:
                    left.append(part)
                else:
                    reason |= why
            if not left:
                raise Contradiction(reason)
            if len(left) > 1:
                self.clauses.append((tuple(left), reason))
            else:
                self._assume(left[0], reason)
                progress = True
        return progress

    def checked(self, row: Row) -> Row:
        why = self.bounds.rules_out(row.fact)
        if why is not None:
            raise Contradiction(row.reason | why)
        return row

    def combined(self, first: Row, second: Row, unknown: Atom | Monomial) -> Row:
        """q·first − p·second, where p and q are their coefficients of the unknown, and so are admissible."""
        poly = cancelled(first.fact.poly, second.fact.poly, unknown)
        masks, reason = [], first.reason | second.reason
        for row, other in ((first, second), (second, first)):
            mask, why = (
                self.bounds.factored(coefficient(other.fact.poly, unknown)) if row.fact.mask != NULL else (NULL, 0)
            )
            masks.append(times(mask, row.fact.mask))
            reason |= why
        left, right = masks[0], mirrored(masks[1])
        mask = left if right == NULL else right if left == NULL else plus(left, right)
        return self.checked(Row(_relation(poly, mask), reason))

    def signed(self, row: Row, unknown: Atom | Monomial) -> Row:
        """The sign of a term of a row, or of a factor of one."""
        poly = row.fact.poly
        if unknown not in (poly.factors if isinstance(unknown, Atom) else poly.terms):
            raise Inapplicable
        poly = whole(unknown)
        mask, why = self.bounds.sign(poly)
        return Row(_relation(poly, mask), row.reason | why)

    def simplified(self, row: Row) -> Row:
        """The row by the laws that need signs, such as log(ab) = log a + log b."""
        poly, why = rewritten(row.fact.poly, self.bounds)
        return row if poly == row.fact.poly else self.checked(Row(_relation(poly, row.fact.mask), row.reason | why))

    def cleared(self, row: Row) -> Row:
        """The row divided by the powers of atoms of one sign that are in all its terms, or below some."""
        powers, signs, reason = [], row.fact.mask, row.reason
        for factor, k in common_powers(row.fact.poly):
            mask, why = self.bounds.of_atom(factor)
            if mask == POSITIVE or (mask == NEGATIVE and k.denominator == 1):
                powers.append((factor, k))
                signs, reason = times(raised(mask, k), signs), reason | why
        if not powers:
            return row
        return self.checked(Row(_relation(without(row.fact.poly, tuple(powers)), signs), reason))

    def reduced(self, row: Row) -> Row:
        """The row divided by those of its proper factors that have one sign."""
        scale, factors = factorised(row.fact.poly)
        if not scale:
            return self.checked(Row(relation(ZERO, row.fact.mask), row.reason))
        kept, signs, reason = [], times(sign_of(scale), row.fact.mask), row.reason
        for factor, k in factors:
            mask, why = self.bounds.sign(factor)
            if mask in (NEGATIVE, POSITIVE) and factor != row.fact.poly and k.denominator == 1:
                signs, reason = times(raised(mask, k), signs), reason | why
            else:
                kept.append((factor, k))
        if len(kept) == 1 and kept[0][1] < 0 and kept[0][1] % 2 == 1:
            kept, signs = [(kept[0][0], 1)], signs & NONZERO
        elif len(kept) == len(factors):
            return row
        return self.checked(Row(_relation(prod((power(*each) for each in kept), start=ONE), signs), reason))

    def squared(self, row: Row, root: Atom) -> Row:
        """A relation between u, the terms that have an atom, and v, as one between their squares."""
        u, v, gap = squares(row.fact.poly, root)
        mask, why = self.bounds.sign(u)
        if mask & NONZERO == NONZERO:
            raise Inapplicable
        side = NEGATIVE if mask & NEGATIVE else POSITIVE
        # Where u is on the side of v that is nearer to zero, v has its sign already.
        other, because = self.bounds.sign(v) if row.fact.mask & side else (side, 0)
        if other & mirrored(side):
            raise Inapplicable
        return self.checked(Row(_relation(gap, times(side, row.fact.mask)), row.reason | why | because))

    def logarithm(self, row: Row, kept: frozenset[Atom] = frozenset()) -> Row:
        """A relation between two multiples of exponentials, as one between their logarithms."""
        u, v = exponential_sides(row.fact.poly, kept)
        (first, why), (second, because) = self.bounds.factored(u[1]), self.bounds.factored(v[1])
        if (first, second) not in ((POSITIVE, NEGATIVE), (NEGATIVE, POSITIVE)):
            raise Inapplicable
        gap = log_ratio(u, v) if first == POSITIVE else log_ratio(v, u)
        return self.checked(Row(_relation(gap, row.fact.mask), row.reason | why | because))

    def met(self, first: Row, second: Row) -> Row:
        """Two rows on one polynomial, as one."""
        if first.fact.poly != second.fact.poly:
            raise Inapplicable
        return self.checked(
            Row(_relation(first.fact.poly, first.fact.mask & second.fact.mask), first.reason | second.reason)
        )

    def tangent(self, row: Row, logs: Poly) -> Row:
        """exp(L) ≥ 1 + L, where L is a sum of multiples of logarithms that are in the row."""
        if not all(len(m) == 1 and m[0][1] == 1 and m[0][0] in row.fact.poly.factors for m in logs.terms):
            raise Inapplicable
        return Row(_relation(above_tangent(logs), NONNEGATIVE), row.reason)

    def linearised(self, row: Row, atoms: frozenset[Atom], centre: Monomial) -> Row:
        """Weakens an inequality by M ≥ N·(1 + log M − log N), for products M and N of positive atoms."""
        groups, reason = products(row.fact.poly, atoms), row.reason
        if centre not in groups or row.fact.mask & NONZERO in (0, NONZERO):
            raise Inapplicable
        for factor in atoms:
            mask, why = self.bounds.of_atom(factor)
            if mask != POSITIVE:
                raise Inapplicable
            reason |= why
        poly = row.fact.poly
        for product, weight in groups.items():
            mask, why = self.bounds.factored(weight)
            if product != centre and not mask & row.fact.mask & NONZERO:
                poly, reason = poly - weight * above_centre(product, centre), reason | why
        return self.checked(Row(_relation(poly, row.fact.mask), reason))

    def unfloor(self, row: Row, whole_part: Atom) -> None:
        """Writes floor(y) as y − θ with 0 ≤ θ < 1. The leaf θ belongs to this atom, and stands for y − floor(y)."""
        if whole_part.kind != "floor" or whole_part not in reached(row.fact.poly):
            raise Inapplicable
        part = single(atom("opaque", var("θ"), whole_part, digest=whole_part.digest))
        self._assume(every((relation(part, NONNEGATIVE), relation(ONE - part, POSITIVE))), row.reason)
        self._put(whole_part, whole_part.args[0] - part, row.reason)

    def solve(self, row: Row, unknown: Atom) -> None:
        """Solves an equation for an atom, and puts the solution in its place."""
        if row.fact.mask != NULL:
            raise Inapplicable
        slope, value = solution(row.fact.poly, unknown)
        mask, why = self.bounds.sign(slope)
        if mask & NULL:
            raise Inapplicable
        self._put(unknown, value, row.reason | why)

    def _put(self, unknown: Atom, value: Poly, reason: int) -> None:
        self._values += ((unknown, value, reason),)
        changing = [row for row in self.rows if unknown in row.fact.atoms]
        self.rows = [row for row in self.rows if unknown not in row.fact.atoms]
        for row in changing:
            self._add(*row)

    def alternatives(self, position: int, explore: Explore) -> None:
        """Takes the parts of a clause in turn."""
        parts, reason = self.clauses.pop(position)
        self._cases([(part, None) for part in parts], reason, explore)

    def sides(self, row: Row, explore: Explore) -> None:
        """What is not zero is negative or positive."""
        if row.fact.mask != NONZERO:
            raise Inapplicable
        self._cases([(relation(row.fact.poly, mask), None) for mask in (NEGATIVE, POSITIVE)], row.reason, explore)

    def branches(self, row: Row, piecewise: Atom, explore: Explore) -> None:
        """The condition of an `ite` is true or false, and the argument of an `abs` is or is not negative."""
        if piecewise not in reached(row.fact.poly) or piecewise.kind not in ("ite", "abs"):
            raise Inapplicable
        if piecewise.kind == "ite":
            condition, then, otherwise = piecewise.args
        else:
            then = piecewise.args[0]
            condition, otherwise = relation(then, NONNEGATIVE), -then
        self._cases([(condition, (piecewise, then)), (~condition, (piecewise, otherwise))], row.reason, explore)

    def _cases(self, ways: list[tuple[Formula, tuple[Atom, Poly] | None]], reason: int, explore: Explore) -> None:
        """One of the ways is true, for this reason. Returns as soon as one is not refuted."""
        own = self._unused
        for position, (way, value) in enumerate(ways):
            seconds_left()
            inner = self._copy()
            try:
                inner._assume(way, own)
                if value:
                    inner._put(*value, own)
                explore(inner)
                return
            except Contradiction as found:
                if not found.reason & own:
                    raise
                why = found.reason & ~own
            reason |= why
            if not value and position + 1 < len(ways):
                self._assume(~_surely(way), why)
        raise Contradiction(reason)

    def certified(self, rows: Sequence[Row], search: Search) -> None:
        """Hands some rows to the rules of `checker`."""
        if _is_empty(tuple(row.fact for row in rows), search):
            reason = 0
            for row in rows:
                reason |= row.reason
            raise Contradiction(reason)


@lru_cache(maxsize=4096)
def _is_empty(facts: tuple[Formula, ...], search: Search) -> bool:
    case = Case(facts)
    certificate = search(case)
    return certificate is not None and accepts(case, certificate)


@lru_cache(maxsize=16384)
def reached(poly: Poly) -> tuple[Atom, ...]:
    """The atoms that are admissible wherever the polynomial is: all but those inside an `ite`. Inner ones come last."""
    top = sorted(poly.factors)
    below = (a for factor in top if factor.unary for a in reached(factor.args[0]))
    return tuple(dict.fromkeys((*top, *below)))
