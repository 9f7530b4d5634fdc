"""Does away with a constraint such as abc = 1 or a² + b² + c² ≤ 3, by writing each variable as a multiple of one."""

from fractions import Fraction

from symbounds.arithmetic.search.coefficients import grouped
from symbounds.arithmetic.search.polynomial.denominators import clearing, denominators
from symbounds.arithmetic.search.polynomial.simplices import degrees
from symbounds.arithmetic.search.polynomial.substituting import Plan, target_of
from symbounds.arithmetic.search.regions import Region, Step
from symbounds.arithmetic.search.sliding import is_linear
from symbounds.certificates.applying import Rewriter, power
from symbounds.certificates.formulas import Formula, relation
from symbounds.certificates.masks import NEGATIVE, NULL, POSITIVE
from symbounds.certificates.polynomials import ONE, Atom, Poly, single
from symbounds.certificates.refusals import require
from symbounds.certificates.rules import difference


def has_two_degrees(poly: Poly) -> bool:
    """Whether it is in real unknowns alone, and scaling them all can make it zero in just one way."""
    unknowns = all(a.kind in ("variable", "opaque") and not a.integer for a in poly.factors)
    return unknowns and len(poly.factors) > 1 and len(degrees(poly)) == 2


def homogenising(case: Region, fact: Formula) -> list[Step]:
    """With a = u·c and b = v·c, the constraint gives c in terms of u and v, which are free."""
    target = target_of(case).poly
    uneven = any(len(degrees(single(a))) > 1 for a in denominators(target))
    # A denominator such as 2 − a would come to hold a radical, so it goes first.
    if uneven and not fact.poly.affine and (steps := clearing(case, target)):
        return steps
    scale: Atom | None = next((x for x in sorted(fact.poly.factors) if case.signs(single(x)) == POSITIVE), None)
    if scale is None:
        first = single(min(fact.poly.factors))
        require(not case.signs(first) & NEGATIVE)
        return [("split", (relation(first, POSITIVE),))]
    plan, poly, t = Plan(case), fact.poly, single(scale)
    for x in sorted(fact.poly.factors - {scale}):
        name = plan.replace(x, single(x) * t**-1)
        poly = Rewriter(plan.case.signs, {x: name * t}).poly(poly)
    parts = {dict(key).get(scale, 0): part for key, part in grouped(poly, lambda a: a is scale).items()}
    (low, small), (high, large) = sorted(parts.items())
    if plan.case.signs(small) == POSITIVE:
        poly, small, large = -poly, -small, -large
    require(plan.case.signs(small) == NEGATIVE and plan.case.signs(large) & POSITIVE)
    # The constraint compares t^d·large with −small.
    lifted, level = power(t, high - low), -small * large**-1
    if fact.mask == NULL:
        plan.take("rescale", poly, lifted - level, large * power(t, low))
    else:
        ratio = lifted * large * (-small) ** -1
        plan.take("rescale", poly, ratio - ONE, -small * power(t, low))
        mask, share = plan.case.stated(ratio - ONE), plan.named(ratio)
        signs = (ratio - ONE, mask), (share - ratio, NULL)
        plan.take("combine", tuple((1, ((part, 1),)) for part, _ in signs), signs)
        plan.take("forget", frozenset({relation(ratio - ONE, mask)}))
        level *= share
        plan.take("rescale", ratio - share, lifted - level, large * (-small) ** -1)
    root = 1 / Fraction(high - low)
    solved = difference(lifted, level, root, plan.case.signs)
    plan.take("through", lifted, level, root)
    plan.take("eliminate", solved, scale)
    return plan.steps


def making_solvable(case: Region, equation: Formula) -> list[Step]:
    """Splits on the sign of a variable's coefficient, so that the equation can be solved for that variable."""
    slopes = (equation.poly.coefficient(x) for x in equation.poly.leaves if is_linear(equation.poly, x))
    for slope in slopes:
        if case.signs(slope) & NULL:
            return [("split", (relation(slope, POSITIVE if case.signs(slope) & POSITIVE else NEGATIVE),))]
    return []
