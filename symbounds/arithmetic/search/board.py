"""The facts that the routine search has in one case, and its moves. Each move goes on the trail as a rule to check."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

from symbounds.arithmetic.search.bounds import SignsWithReasons
from symbounds.arithmetic.search.coefficients import coefficient, common_powers, products, weighted, whole
from symbounds.arithmetic.search.moves import elaborated
from symbounds.arithmetic.search.regions import Region
from symbounds.arithmetic.search.trail import Conflict, Trail
from symbounds.certificates.applying import Rewriter, evident_sign, exp, log, power, rewritten, values_of
from symbounds.certificates.checker import Certificate
from symbounds.certificates.factoring import common_factors, factorised
from symbounds.certificates.formulas import FALSE, TRUE, Formula, admissible, every, relation, some, surely, tightened
from symbounds.certificates.laws import instance
from symbounds.certificates.masks import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, mirrored
from symbounds.certificates.polynomials import ONE, Atom, Monomial, Poly, Rational, number, single, total
from symbounds.certificates.refusals import require
from symbounds.certificates.rules import Product, combination, difference, expanded, solution, ways
from symbounds.certificates.translation import leaf
from symbounds.limits import seconds_left
from symbounds.terms import var

Search = Callable[[Region], Certificate | None]
Explore = Callable[["Board"], object]


class Row(NamedTuple):
    fact: Formula
    reason: int


class _Solution(NamedTuple):
    unknown: Atom
    value: Poly
    equation: Row


def _tight(fact: Formula) -> Formula:
    return tightened(fact) if fact.op == "sign" else fact


def _is_statement(fact: Formula) -> bool:
    """An opaque statement is true or false and no more, so it takes no part in algebra."""
    monomial = next(iter(fact.poly.terms))
    return bool(monomial) and monomial[0][0].kind == "statement"


def _impossible(fact: Formula, reason: int) -> Conflict:
    return Conflict(reason, Certificate("strike", (fact, FALSE)))


def refute(premises: Sequence[Formula], denial: Formula, explore: Explore) -> tuple[int, Certificate] | None:
    """If `explore` comes to a contradiction: the premises that it needs, as a bit mask, and its certificate."""
    board = Board(Trail())
    # With no goal, the premises themselves are what is to be refuted.
    reasons = [board.trail.assume(own=not denial.conjuncts) for _ in premises]
    reasons.append(board.trail.assume(own=True))
    try:
        for assumption, reason in zip((*premises, denial), reasons, strict=True):
            board.assume(assumption, reason)
        explore(board)
    except Conflict as found:
        return board.trail.close(found, len(reasons))
    return None


class Board:
    """`rows` are the relations in force, and `clauses` the disjunctions."""

    def __init__(self, trail: Trail) -> None:
        self.trail, self.bounds = trail, SignsWithReasons()
        self.rows: list[Row] = []
        self.clauses: list[Row] = []
        self._solutions: tuple[_Solution, ...] = ()

    def is_own(self, reason: int) -> bool:
        """Whether a fact comes from the goal or from a case, and not from the premises alone."""
        return bool(reason & self.trail.own)

    def assume(self, formula: Formula, reason: int) -> None:
        if formula.op == "sign":
            self._add(formula, reason)
        elif formula.op == "and":
            for part in formula.parts:
                self.assume(part, reason)
        elif formula.parts:
            self.clauses.append(Row(formula, reason))
        else:
            raise _impossible(formula, reason)

    def _add(self, fact: Formula, reason: int) -> None:
        mask, why = self.bounds.stated(fact.poly, fact.mask)
        if not mask & fact.mask:
            raise _impossible(fact, reason | why)
        if _is_statement(fact):
            return self.bounds.record(fact, reason)
        for unknown, value, (equation, why) in self._solutions:
            if unknown in fact.atoms:
                self.bounds.record(fact, reason)
                new = _tight(*rewritten((fact,), evident_sign, (unknown, value)))
                # Putting a value for the inner of two nested `ite`s can turn the outer into that same atom.
                if unknown not in new.atoms or len(new.atoms) < len(fact.atoms):
                    return self.assume(
                        new, self.trail.step(reason | why, "substitute", ((fact,), equation.poly, unknown, ()))
                    )
        tight = tightened(fact)
        if tight.op != "sign":
            return self.assume(tight, reason)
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
                self.assume(*row)

    def propagate(self, derive: bool) -> bool:
        """Strikes from each clause the parts that are ruled out, and assumes a last one. Says whether there was any."""
        pending, self.clauses, progress = self.clauses, [], False
        for row in pending:
            clause, reason = row
            left = []
            for part in clause.parts:
                why = self.bounds.rules_out(part, derive)
                if why is None:
                    left.append(part)
                else:
                    reason |= why
            if not left:
                raise _impossible(clause, reason)
            if len(left) == len(clause.parts):
                self.clauses.append(row)
            else:
                rest = Formula("or", tuple(left)) if len(left) > 1 else left[0]
                self.assume(rest, self.trail.step(reason, "strike", (clause, rest)))
                progress = progress or len(left) == 1
        return progress

    def checked(self, row: Row) -> Row:
        why = self.bounds.rules_out(row.fact)
        if why is not None:
            raise _impossible(row.fact, row.reason | why)
        return row

    def _derived(self, row: Row, fact: Formula, reason: int, rule: str, *arguments: Any) -> Row:
        """What a rule makes of a row: the row itself, if that is nothing new."""
        if (fact := _tight(fact)) is row.fact:
            return row
        return self.checked(Row(fact, self.trail.step(row.reason | reason, rule, arguments)))

    def _sum(self, parts: tuple[Product, ...], signs: dict[Poly, int], reason: int) -> Row:
        arguments = parts, tuple(signs.items())
        return Row(_tight(combination(*arguments)), self.trail.step(reason, "combine", arguments))

    def _positive(self, scale: Rational, factors: Iterable[tuple[Poly, int]], reason: int) -> tuple[Poly, int]:
        """A product of powers of positive polynomials, and the reason why it is positive."""
        parts = ((scale, tuple(factors)),)
        return expanded(parts), self._sum(parts, {poly: POSITIVE for poly, _ in parts[0][1]}, reason).reason

    def combined(self, first: Row, second: Row, unknown: Atom | Monomial) -> Row:
        """q·first − p·second, where p and q are their coefficients of the unknown."""
        parts, reason = [], first.reason | second.reason
        signs = {first.fact.poly: first.fact.mask}
        _claim(signs, second.fact.poly, second.fact.mask)
        for row, other, way in ((first, second, 1), (second, first, -1)):
            weight = coefficient(other.fact.poly, unknown)
            parts.append(weighted(row.fact.poly, weight, way))
            if row.fact.mask != NULL and weight.constant is None:
                mask, why = self.bounds.factored(weight)
                _claim(signs, weight, mask)
                reason |= why
        return self.checked(self._sum(tuple(parts), signs, reason))

    def signed(self, row: Row, unknown: Atom | Monomial) -> Row:
        """The sign of a term of a row, or of a factor of one."""
        poly = whole(unknown)
        mask, why = self.bounds.sign(poly)
        return self._sum(((1, ((poly, 1),)),), {poly: mask}, row.reason | why)

    def met(self, first: Row, second: Row) -> Row:
        """Two rows on one polynomial, as one."""
        poly, mask = first.fact.poly, first.fact.mask & second.fact.mask
        return self.checked(self._sum(((1, ((poly, 1),)),), {poly: mask}, first.reason | second.reason))

    def simplified(self, row: Row) -> Row:
        """The row by the laws that need signs, such as log(ab) = log a + log b."""
        earlier = _rewritings(row.fact)
        found = next((old for old in earlier if all(self.bounds.sign(p)[0] == m for p, m in old[0].items())), None)
        if found is None:
            asked = {ONE: POSITIVE}
            found = asked, Rewriter(lambda part: asked.setdefault(part, self.bounds.sign(part)[0])).relation(row.fact)
            earlier[8:] = [found]
        reason = 0
        for part in found[0]:
            reason |= self.bounds.sign(part)[1]
        return self._derived(row, found[1], reason, "simplify", (row.fact,), tuple(found[0].items()))

    def cleared(self, row: Row) -> Row:
        """The row divided by the powers of atoms of one sign that are in all its terms, or below some."""
        powers, reason = [], row.reason
        for factor, k in common_powers(row.fact.poly):
            mask, why = self.bounds.of_atom(factor)
            if mask == POSITIVE or (mask == NEGATIVE and k.denominator == 1):
                powers.append((factor, -k))
                reason |= why
        if not powers:
            return row
        weight = whole(tuple(powers))
        mask, why = self.bounds.termwise(weight)
        signs = {row.fact.poly: row.fact.mask, weight: mask}
        return self.checked(self._sum((weighted(row.fact.poly, weight, 1),), signs, reason | why))

    def reduced(self, row: Row) -> Row:
        """The row divided by those of its proper factors that have one sign."""
        poly, reason = row.fact.poly, row.reason
        unit, factors = factorised(poly)
        kept, divisors = [], []
        for factor, k in factors:
            mask, why = self.bounds.sign(factor)
            if mask in (NEGATIVE, POSITIVE) and factor != poly and k.denominator == 1:
                unit, reason = -unit if mask == NEGATIVE and k % 2 else unit, reason | why
                divisors.append(((factor if mask == POSITIVE else -factor) ** (1 if k > 0 else -1), abs(int(k))))
            else:
                kept.append((factor, k))
        if len(kept) == 1 and kept[0][1] < 0 and kept[0][1] % 2 == 1:
            divisors.append((kept[0][0] ** int(kept[0][1] - 1), 1))
            kept = [(kept[0][0], 1)]
        if unit and not divisors:
            return row
        core = prod((power(*each) for each in kept), start=number(unit))
        scale, reason = self._positive(1, divisors, reason)
        require(common_factors(poly - core * scale)[0] == 0)
        for condition in every((admissible(core), *(admissible(each) for each, _ in divisors))).conjuncts:
            if condition not in admissible(poly).conjuncts:
                require((because := self.bounds.rules_out(~condition)) is not None)
                reason |= because or 0
        return self._derived(row, relation(core, row.fact.mask), reason, "rescale", poly, row.fact.mask, core, scale)

    def completed(self, row: Row, x: Atom) -> Row:
        """Weakens a relation on p = a·x² + b·x + c, by taking the square of 2ax + b from 4ap."""
        p = row.fact.poly
        a, b = p.coefficient(x, 2), p.coefficient(x)
        mask, why = self.bounds.factored(a)
        require(b.terms and mask in (NEGATIVE, POSITIVE) and not mask & row.fact.mask)
        parts = (4, ((p, 1), (a, 1))), (-1, (((a * single(x)).scaled(2) + b, 2),))
        return self.checked(self._sum(parts, {p: row.fact.mask, a: mask}, row.reason | why))

    def without(self, row: Row, terms: Poly) -> Row:
        """Weakens an inequality by dropping terms."""
        mask, why = self.bounds.sign(terms)
        require(not mask & row.fact.mask & NONZERO)
        parts = (1, ((row.fact.poly, 1),)), (-1, ((terms, 1),))
        return self.checked(self._sum(parts, {row.fact.poly: row.fact.mask, terms: mask}, row.reason | why))

    def squared(self, row: Row, root: Atom) -> Row:
        """A relation on p = u − v, where u has the terms with an atom, as one on u² − v²."""
        p = row.fact.poly
        u = Poly({m: c for m, c in p.terms.items() if any(a is root for a, _ in m)})
        mask, why = self.bounds.sign(u)
        require(mask & NONZERO != NONZERO and row.fact.mask != NONZERO)
        side = NEGATIVE if mask & NEGATIVE else POSITIVE
        # u² − v² is 2up − p², and also 2vp + p². The sign of p tells which of them has terms of one sign.
        weight, way = (u - p, 1) if row.fact.mask & side else (u, -1)
        mask, because = self.bounds.sign(weight)
        require(not mask & mirrored(side))
        signs = {p: row.fact.mask}
        _claim(signs, weight, mask)
        parts = (2, ((p, 1), (weight, 1))), (way, ((p, 2),))
        return self.checked(self._sum(parts, signs, row.reason | why | because))

    def logarithm(self, row: Row, atoms: frozenset[Atom]) -> Row:
        """A relation between multiples of two products of these positive atoms, as one between their logarithms."""
        groups, reason = products(row.fact.poly, atoms), 0
        sides = {}
        for product, weight in groups.items() if len(groups) == 2 else ():
            (mask, why), (sign, because) = self.bounds.factored(weight), self.bounds.sign(whole(product))
            require(sign == POSITIVE)
            sides[mask], reason = (whole(product), weight), reason | why | because
        require(sides.keys() == {POSITIVE, NEGATIVE})
        (u, a), (v, b) = sides[POSITIVE], sides[NEGATIVE]
        left, why = self._positive(1, ((u, 1), (a, 1)), row.reason | reason)
        right, because = self._positive(1, ((v, 1), (-b, 1)), row.reason | reason)
        require(left - right == row.fact.poly)
        fact = relation(difference(left, right, "log", evident_sign), row.fact.mask)
        return self._derived(row, fact, why | because, "through", left, right, row.fact.mask, "log", ())

    def tangent(self, poly: Poly, reason: int) -> Row:
        """exp(u) ≥ 1 + u, where `reason` shows that u is admissible."""
        fact = _tight(instance("tangent of exp", evident_sign, (poly,))[1])
        return Row(fact, self.trail.step(reason, "law", ("tangent of exp", (poly,), ())))

    def linearised(self, row: Row, atoms: frozenset[Atom], centre: Monomial) -> Row:
        """Weakens an inequality by M ≥ N·(1 + log M − log N), for products M and N of positive atoms."""
        reason, signs = row.reason, {row.fact.poly: row.fact.mask, whole(centre): POSITIVE}
        for factor in atoms:
            mask, why = self.bounds.of_atom(factor)
            require(mask == POSITIVE)
            reason |= why
        parts: list[Product] = [(1, ((row.fact.poly, 1),))]
        for product, weight in products(row.fact.poly, atoms).items():
            mask, why = self.bounds.factored(weight)
            if product != centre and not mask & row.fact.mask & NONZERO:
                powers = (*product, *((a, -k) for a, k in centre))
                exponent = total(log(single(a)).scaled(k) for a, k in powers)
                reason |= why | self.tangent(exponent, reason).reason
                gap = exp(exponent) - ONE - exponent
                _claim(signs, weight, mask)
                _claim(signs, gap, NONNEGATIVE)
                parts.append((-1, ((weight, 1), (whole(centre), 1), (gap, 1))))
        return self.checked(self._sum(tuple(parts), signs, reason)) if len(parts) > 1 else row

    def unfloor(self, row: Row, whole_part: Atom) -> None:
        """Writes floor(y) as y − θ with 0 ≤ θ < 1."""
        name = leaf("opaque", var(f"θ of floor {len(self._solutions)}"))
        (y,), value = whole_part.args, whole_part.args[0] - single(whole_part)
        self.assume(instance("floor", evident_sign, (y,))[1], self.trail.step(row.reason, "law", ("floor", (y,), ())))
        equation = relation(single(name) - value, NULL)
        self.solve(Row(equation, self.trail.step(row.reason, "define", (name, value))), whole_part)

    def solve(self, equation: Row, unknown: Atom) -> None:
        """Solves an equation for an atom, and puts the solution in its place."""
        slope, value = solution(equation.fact.poly, unknown, evident_sign)
        mask, why = self.bounds.sign(slope)
        require(not mask & NULL)
        self._solutions += (_Solution(unknown, value, Row(equation.fact, equation.reason | why)),)
        changing = [row for row in self.rows if unknown in row.fact.atoms]
        self.rows = [row for row in self.rows if unknown not in row.fact.atoms]
        for row in changing:
            self._add(*row)

    def alternatives(self, row: Row, explore: Explore) -> None:
        """Takes in turn the parts of a clause, or the two sides of a denied equation, until one is not refuted."""
        fact, reason = row
        *earlier, last = options = ways(fact)
        for position, way in enumerate(earlier, 1):
            closed = self._refuted(way, None, explore)
            if closed is None:
                return
            reason = self.trail.step(reason | closed[0], "either", (fact,), (closed[1],))
            self.assume(~surely(way), reason)
            fact = some(options[position:])
        if closed := self._refuted(last, None, explore):
            raise Conflict(reason | closed[0], closed[1])

    def branches(self, row: Row, piecewise: Atom, explore: Explore) -> None:
        """The condition of an `ite` is true or false, and the argument of an `abs` is or is not negative."""
        reason, certificates = row.reason, []
        for condition, equation in values_of(piecewise):
            closed = self._refuted(condition, (equation, piecewise), explore)
            if closed is None:
                return
            reason |= closed[0]
            certificates.append(closed[1])
        raise Conflict(reason, Certificate("pieces", (row.fact, piecewise), tuple(certificates)))

    def aside(self, explore: Explore) -> None:
        """Explores a copy, so that this board stays as it is if no contradiction is found."""
        self._refuted(TRUE, None, explore)

    def _refuted(
        self, way: Formula, solved: tuple[Formula, Atom] | None, explore: Explore
    ) -> tuple[int, Certificate] | None:
        """Explores one case. A contradiction that does not need the case is one for this board too, and goes on up."""
        seconds_left()
        inner, start = Board(self.trail), len(self.trail)
        inner.bounds, inner._solutions = SignsWithReasons(self.bounds), self._solutions
        inner.rows, inner.clauses = list(self.rows), list(self.clauses)
        own = self.trail.assume(own=True)
        try:
            inner.assume(way, own)
            if solved:
                inner.solve(Row(solved[0], own), solved[1])
            explore(inner)
        except Conflict as found:
            if not found.reason & own:
                raise
            return self.trail.close(found, start)
        return None

    def hand_over(self, rows: Sequence[Row], search: Search) -> None:
        """Lets another search close the case of some rows."""
        facts = tuple(row.fact for row in rows)
        if certificate := _searched(facts, search):
            reason = 0
            for row in rows:
                reason |= row.reason
            raise Conflict(reason, certificate)


def _claim(signs: dict[Poly, int], poly: Poly, mask: int) -> None:
    signs[poly] = signs.get(poly, mask) & mask


@lru_cache(maxsize=512)
def _searched(facts: tuple[Formula, ...], search: Search) -> Certificate | None:
    sketch = search(region := Region(facts))
    return sketch and elaborated(region, sketch)


@lru_cache(maxsize=2048)
def _rewritings(fact: Formula) -> list[tuple[dict[Poly, int], Formula]]:
    """The results so far, each with the signs that it was made from."""
    return []
