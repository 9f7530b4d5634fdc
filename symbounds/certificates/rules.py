"""The rules of algebra that work on a whole case, after propagation.

A rule with a side condition leaves the case where that condition fails as well. The main case comes last.
"""

from collections.abc import Callable

from symbounds.certificates import functions, solver
from symbounds.certificates.cases import Case
from symbounds.certificates.factoring import common_factors, divided, factorised, proper
from symbounds.certificates.formulas import (
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    TRUE,
    Formula,
    admissible,
    every,
    relation,
    some,
    surely,
    times,
)
from symbounds.certificates.functions import Rewriter
from symbounds.certificates.inferences import linear_parts, require, values_of
from symbounds.certificates.laws import LAWS
from symbounds.certificates.polynomials import Atom, Poly, Rational, number, single
from symbounds.certificates.signs import Signs, raised
from symbounds.certificates.smt import Attempt
from symbounds.limits import Inapplicable

Instance = tuple[str, tuple[Poly, ...]]


def signs(case: Case) -> list[Case]:
    """Propagation, or the signs of its factors, rule a relation out."""
    if not case.empty and all(case.signs.factored(fact.poly) for fact in reversed(case.relations)):
        raise Inapplicable
    return []


def algebra(case: Case, instances: tuple[Instance, ...], attempt: Attempt) -> list[Case]:
    """z3 finds no point, given these instances of the laws."""
    laws = every(LAWS[name](case.signs, *arguments) for name, arguments in instances)
    if not solver.solve((*case.facts, *laws.conjuncts), case.signs, attempt).empty:
        raise Inapplicable
    return []


def simplify(case: Case) -> list[Case]:
    """Applies the laws that need signs, and cancels."""
    # A fact must not be cancelled by what it says itself, or it would be lost.
    affine = Signs(fact for fact in case.relations if fact.poly.affine)
    return [Case(fact.mapped(lambda part: _cancelled(part, case.signs, affine)) for fact in rewritten(case, {}))]


def _cancelled(fact: Formula, known: Signs, affine: Signs) -> Formula:
    """A product is zero where a factor is; and atoms of a known sign that are in every term can be divided out."""
    if fact.poly.affine:
        return fact
    if fact.mask in (NULL, NONZERO):
        scale, factors = factorised(fact.poly)
        zero = some(relation(p, NULL) for p, k in [(number(scale), 1), *factors] if k > 0 and _may_vanish(p))
        return zero if fact.mask == NULL else ~zero
    poly = min(fact.poly, proper(fact.poly), key=lambda option: len(option.terms))
    rows = [dict(monomial) for monomial in poly.terms] or [{}]
    mask, powers, nonzero = fact.mask, {}, []
    for factor in [a for a in rows[0] if all(a in row for row in rows)]:
        k = min(row[factor] for row in rows)
        sign = (known if len(rows) > 1 else affine).of_atom(factor)
        if sign == POSITIVE or (sign == NEGATIVE and k.denominator == 1):
            mask, powers[factor] = times(raised(sign, k), mask), k
        elif len(rows) == 1:
            # Only the parity of the exponent matters now.
            powers[factor] = k - (1 if k.denominator != 1 or k % 2 else 2)
            if k < 0 or not mask & NULL:
                nonzero.append(relation(single(factor), NONZERO))
    return every((*nonzero, relation(divided(poly, powers), mask) if powers or poly is not fact.poly else fact))


def _may_vanish(poly: Poly) -> bool:
    return bool(functions.evident_sign(poly) & NULL)


def forget(case: Case, facts: frozenset[Formula]) -> list[Case]:
    return [Case(fact for fact in case.facts if fact not in facts)]


def alternatives(case: Case, clause: Formula) -> list[Case]:
    """One of the parts of a disjunction is true."""
    if clause not in case.clauses:
        raise Inapplicable
    others = [fact for fact in case.facts if fact != clause]
    return [Case((*others, part)) for part in clause.parts]


def split(case: Case, condition: Formula) -> list[Case]:
    sure = case.reduced(surely(condition))
    return [Case((sure, *case.facts)), Case((~sure, *case.facts))]


def branches(case: Case, piecewise: Atom) -> list[Case]:
    """The condition of an `ite` is true or false, and the argument of an `abs` is or is not negative."""
    require(piecewise in case.reached)
    return [Case((side, *rewritten(case, {piecewise: value}))) for side, value in values_of(piecewise)]


def eliminate(case: Case, equation: Poly, unknown: Atom) -> list[Case]:
    """Solves an equation that is linear in an atom, and puts the solution in its place."""
    slope, rest = linear_parts(equation, unknown)
    if case.stated(equation) != NULL:
        raise Inapplicable
    failing, case = provided(case, relation(slope, NONZERO))
    value = -rest * functions.power(slope, -1, case.signs)
    return [*failing, Case(rewritten(case, {unknown: value}))]


def define(case: Case, name: Atom, value: Poly) -> list[Case]:
    """Gives a new real variable a value."""
    if name.kind != "variable" or name.integer or name in case.atoms or name in value.atoms:
        raise Inapplicable
    failing, case = provided(case, admissible(value))
    known = relation(single(name) - value, NULL), relation(single(name), case.signs(value))
    return [*failing, Case((*known, *case.facts))]


def rescale(case: Case, old: Poly, new: Poly, scale: Poly) -> list[Case]:
    """If old = new·scale and the scale is positive, then old and new have one sign."""
    if common_factors(old - new * scale)[0] != 0:
        raise Inapplicable
    mask = case.stated(old)
    failing, case = provided(case, every((admissible(new), surely(relation(scale, POSITIVE)), admissible(scale))))
    return [*failing, Case((*case.without(old), relation(new, mask)))]


def bound(case: Case, f: Poly, lower: Poly) -> list[Case]:
    """If f is negative, then either `lower` is too or it is not a lower bound on f. Likewise if f is not positive."""
    mask = case.stated(f)
    if mask & POSITIVE:
        raise Inapplicable
    failing, case = provided(case, admissible(lower))
    others = case.without(f)
    return [*failing, Case((*others, relation(f - lower, NEGATIVE))), Case((*others, relation(lower, mask | NEGATIVE)))]


def through(case: Case, left: Poly, right: Poly, function: str | Rational) -> list[Case]:
    """Applies "log", "exp" or a positive power to both sides of a relation between `left` and `right`."""
    mask = case.stated(left - right)
    domain = [] if function == "exp" else [POSITIVE if function == "log" else NONNEGATIVE]
    guards = [admissible(left), admissible(right), *(relation(side, m) for side in (left, right) for m in domain)]
    failing, case = provided(case, every(guards))
    new = image(case, left, right, function)
    return [*failing, Case((admissible(new), *case.without(left - right), relation(new, mask)))]


def image(case: Case, left: Poly, right: Poly, function: str | Rational) -> Poly:
    if not isinstance(function, str) and function > 0:
        return functions.power(left, function, case.signs) - functions.power(right, function, case.signs)
    if function not in ("log", "exp"):
        raise Inapplicable
    increasing = functions.log if function == "log" else functions.exp
    return increasing(left, case.signs) - increasing(right, case.signs)


def provided(case: Case, condition: Formula) -> tuple[list[Case], Case]:
    """The case where a condition fails, unless plainly none, and that where it holds. It must have a truth value."""
    condition = case.reduced(condition)
    if condition is TRUE:
        return [], case
    return [Case((*case.facts, ~condition))], Case((condition, *case.facts))


def rewritten(case: Case, values: dict[Atom, Poly]) -> list[Formula]:
    rewriter = Rewriter(case.signs, values)
    return [fact.mapped(rewriter.relation) for fact in case.facts]


_ALL = signs, algebra, simplify, forget, alternatives, split, branches, eliminate, define, rescale, bound, through
RULES: dict[str, Callable[..., list[Case]]] = {rule.__name__: rule for rule in _ALL}
