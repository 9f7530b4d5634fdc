"""Covers the region by cubes on which no radicand and no denominator vanishes at a corner.

A term such as a/(a + b) has no value at a = b = 0, so no cone with that corner is ever small enough. But where b ≤ a
it is 1/(1 + t), with t = b/a between 0 and 1. This is sector decomposition, or blowing up.
"""

from fractions import Fraction
from math import inf, lcm

from symbounds.arithmetic.search.forms import cleared, oriented
from symbounds.arithmetic.search.polynomial.simplices import degrees
from symbounds.arithmetic.search.polynomial.substituting import Plan, idle_facts
from symbounds.arithmetic.search.regions import Region, Step
from symbounds.certificates.applying import Rewriter, evident_sign, power
from symbounds.certificates.cones import powers_of
from symbounds.certificates.formulas import relation
from symbounds.certificates.masks import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE
from symbounds.certificates.polynomials import ONE, Atom, Poly, single
from symbounds.certificates.rules import solution


def towards_cube(case: Region, f: Poly) -> list[Step]:
    """The next steps to a case where each variable of f lies between 0 and 1, and has only whole powers."""
    plan, variables = Plan(case), f.leaves
    walls = [fact for fact in case.relations if fact.poly.affine and len(fact.poly.terms) > 1 and fact.mask != NULL]
    sums = {a.args[0].primitive()[1] for a in f.atoms if a.kind == "base" and not a.closed}
    unbounded = [x for x in variables if case.signs.ranges.of_atom(x).high == inf]
    # The sides of a triangle are better written as x + y, y + z and z + x.
    old, lines = list(unbounded), [-oriented(wall) for wall in walls if wall.poly in sums]
    while lines:
        line = lines.pop()
        if rising := [x for x in old if line.terms.get(((x, 1),), 0) > 0]:
            old.remove(x := rising[-1])
            value = solution(plan.replace(x, line) - line, x)[1]
            lines = [Rewriter(evident_sign, {x: value}).poly(other) for other in lines]
    if plan.steps and len(idle_facts(plan.case)) >= len(unbounded) - len(old):
        return plan.steps
    plan = Plan(case)
    if unbounded == variables and not walls and len(degrees(f)) == 1 and len(variables) > 1:
        for x in variables[1:]:
            plan.replace(x, single(x) * single(variables[0]) ** -1)
        return plan.steps
    for x in unbounded[:1]:
        if case.signs(single(x) - ONE) & NEGATIVE:
            return [("split", (relation(single(x) - ONE, NONPOSITIVE),))]
        plan.replace(x, single(x) ** -1)
    for x in () if unbounded else variables:
        degree = lcm(*(k.denominator for a, k in powers_of(f) if a is x))
        if degree > 1 and not any(x in wall.atoms and len(wall.atoms) > 1 for wall in walls):
            plan.replace(x, power(single(x), Fraction(1, degree)))
            break
    plan.tidy()
    return plan.steps


def blowing_up(case: Region, f: Poly, whole: bool) -> list[Step]:
    """The next steps to rid a radicand or denominator of its zero at the origin; with `whole`, f itself too."""
    sums = [a.args[0] for a in sorted(f.atoms) if a.kind == "base"]
    for poly in (*sums, *[cleared(f)] * whole):
        if pair := _rivals(poly):
            return _comparing(case, *pair)
    return []


def _rivals(poly: Poly) -> tuple[Atom, Atom] | None:
    """Two variables that make the lowest terms differ, if no term divides all the others."""
    rows = sorted((dict(monomial) for monomial, _ in poly.ordered()), key=lambda row: sum(row.values()))
    for row in rows[1:]:
        more = [x for x in rows[0] if rows[0][x] > row.get(x, 0) and x.kind != "base"]
        fewer = [x for x in row if row[x] > rows[0].get(x, 0) and x.kind != "base"]
        if more and fewer:
            return more[0], fewer[0]
    return None


def _comparing(case: Region, x: Atom, y: Atom) -> list[Step]:
    sign = case.signs(single(x) - single(y))
    if sign & NEGATIVE and sign & POSITIVE:
        return [("split", (relation(single(x) - single(y), NONNEGATIVE),))]
    small, large = (x, y) if sign & NEGATIVE else (y, x)
    plan = Plan(case)
    plan.replace(small, single(small) * single(large) ** -1)
    plan.tidy()
    return plan.steps
