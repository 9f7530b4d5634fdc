"""The rules of logic and algebra. Each but `keep` adds to the facts of a case, or closes it.

A rule with a side condition leaves the case where that condition fails as well. The main case comes last.
`signs` are the claims of the search, which `Case.told` checks. With them, a result depends on the arguments alone.
"""

from functools import lru_cache, reduce
from operator import mul

from symbounds.certificates import applying, laws, solver
from symbounds.certificates.applying import Sign, as_atom, evident_sign, rewritten, values_of
from symbounds.certificates.cases import Case, Claims, claimed
from symbounds.certificates.factoring import common_factors, divided, factorised, linear_parts, lowest_powers, proper
from symbounds.certificates.formulas import FALSE, Formula, admissible, every, relation, some, surely
from symbounds.certificates.masks import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, raised, termwise, times
from symbounds.certificates.polynomials import ONE, Atom, Poly, Rational, number, reached, single, total
from symbounds.certificates.refusals import require
from symbounds.certificates.signs import Signs
from symbounds.certificates.smt import Attempt, ask

Product = tuple[Rational, tuple[tuple[Poly, int], ...]]
"""A number times whole powers of polynomials."""


def keep(case: Case, facts: tuple[Formula, ...]) -> list[Case]:
    require(all(case.holds(fact) for formula in facts for fact in formula.conjuncts))
    return [Case(facts)]


def strike(case: Case, fact: Formula, rest: Formula) -> list[Case]:
    """The parts of a disjunction that are not in `rest` are nowhere true. If it has none, no case is left."""
    require(fact in case.facts and all(part in rest.disjuncts or case.rules_out(part) for part in fact.disjuncts))
    return [] if rest is FALSE else [case.adding(rest)]


def either(case: Case, fact: Formula) -> list[Case]:
    """The first way in which a fact can hold is true; or it is not, and another is."""
    require(fact in case.facts)
    first, *others = ways(fact)
    return [case.adding(first), case.adding(some(others), ~surely(first))]


def ways(fact: Formula) -> tuple[Formula, ...]:
    return (relation(fact.poly, NEGATIVE), relation(fact.poly, POSITIVE)) if fact.mask == NONZERO else fact.disjuncts


def split(case: Case, condition: Formula) -> list[Case]:
    """A condition is true, or it is not."""
    return [case.adding(surely(condition)), case.adding(~case.doubts(surely(condition)))]


def pieces(case: Case, fact: Formula, piecewise: Atom) -> list[Case]:
    """An `ite` or an `abs` in a relation has one of its two values."""
    require(fact in case.facts and piecewise in reached(fact.poly))
    return [case.adding(*piece) for piece in values_of(piecewise)]


def define(case: Case, name: Atom, value: Poly) -> list[Case]:
    """Gives a new real unknown a value."""
    require(name.kind in ("variable", "opaque") and not name.integer)
    require(name not in value.atoms and all(name not in fact.atoms for fact in case.facts))
    failing, case = case.provided(admissible(value))
    return [*failing, case.adding(relation(single(name) - value, NULL), relation(single(name), case.signs(value)))]


def combine(case: Case, parts: tuple[Product, ...], signs: Claims) -> list[Case]:
    """A sum of products has the sign that its factors give it. They may be relations, weights or squares."""
    require(all(type(k) is int and k > 0 and case.admits(factor) for _, factors in parts for factor, k in factors))
    case.told(signs)
    return [case.adding(combination(parts, signs))]


@lru_cache(maxsize=2048)
def combination(parts: tuple[Product, ...], signs: Claims) -> Formula:
    return relation(expanded(parts), termwise(parts, claimed(signs)))


@lru_cache(maxsize=256)
def expanded(parts: tuple[Product, ...]) -> Poly:
    return total(reduce(mul, [p**k for p, k in factors] or [ONE]).scaled(c) for c, factors in parts)


def rescale(case: Case, old: Poly, mask: int, new: Poly, scale: Poly) -> list[Case]:
    """If old = new·scale and the scale is positive, then old and new have one sign."""
    require(case.admits(old) and case.shows(old, mask) and common_factors(old - new * scale)[0] == 0)
    failing, case = case.provided(admissible(new), surely(relation(scale, POSITIVE)), admissible(scale))
    return [*failing, case.adding(relation(new, mask))]


def cancel(case: Case, facts: tuple[Formula, ...]) -> list[Case]:
    """A product is zero where a factor is; and atoms of a known sign that are in every term can be divided out."""
    require(all(fact in case.facts for fact in facts))
    return [case.adding(*(fact.mapped(lambda part: _cancelled(part, case.signs)) for fact in facts))]


def _cancelled(fact: Formula, signs: Signs) -> Formula:
    if fact.poly.affine or as_atom(fact.poly):  # The sign of an atom would cancel itself.
        return fact
    if fact.mask in (NULL, NONZERO):
        scale, factors = factorised(fact.poly)
        zero = some(relation(p, NULL & evident_sign(p)) for p, k in [(number(scale), 1), *factors] if k > 0)
        return zero if fact.mask == NULL else ~zero
    poly = min(fact.poly, proper(fact.poly), key=lambda option: len(option.terms))
    mask, powers, nonzero, alone = fact.mask, {}, [], len(poly.terms) == 1
    for factor, k in lowest_powers(poly).items():
        if not all(factor in dict(monomial) for monomial in poly.terms):
            continue
        sign = signs.of_atom(factor)
        if sign == POSITIVE or (sign == NEGATIVE and k.denominator == 1):
            mask, powers[factor] = times(raised(sign, k), mask), k
        elif alone:  # Only the parity of the exponent matters now.
            powers[factor] = k - (1 if k.denominator != 1 or k % 2 else 2)
            nonzero += [relation(single(factor), NONZERO)] * (k < 0 or not mask & NULL)
    return every((*nonzero, relation(divided(poly, powers), mask)))


def simplify(case: Case, facts: tuple[Formula, ...], signs: Claims | None) -> list[Case]:
    """Applies the laws that need signs, such as log(ab) = log a + log b."""
    require(all(fact in case.facts for fact in facts))
    return [case.adding(*rewritten(facts, case.told(signs)))]


def substitute(case: Case, facts: tuple[Formula, ...], equation: Poly, x: Atom, signs: Claims | None) -> list[Case]:
    """Solves an equation for an atom, and puts the solution in its place."""
    require(not case.stated(equation) & NONZERO and all(fact in case.facts for fact in facts))
    failing, case = case.provided(relation(solution(equation, x)[0], NONZERO))
    sign = case.told(signs)
    return [*failing, case.adding(*rewritten(facts, sign, (x, solution(equation, x, sign)[1])))]


@lru_cache(maxsize=1024)
def solution(poly: Poly, x: Atom, sign: Sign = evident_sign) -> tuple[Poly, Poly]:
    """(slope, value): where the polynomial is zero and the slope is not, x has that value."""
    if poly.coefficient(x).terms:
        slope, rest = linear_parts(poly, x)
        return slope, -rest * applying.power(slope, -1, sign)
    slope, rest = linear_parts(poly, x, -1)
    return slope, -slope * rest**-1


def through(
    case: Case, left: Poly, right: Poly, mask: int, function: str | Rational, signs: Claims | None
) -> list[Case]:
    """Applies "log" or a positive power to both sides of a relation between `left` and `right`."""
    require(case.shows(left - right, mask))
    domain = POSITIVE if function == "log" else NONNEGATIVE
    failing, case = case.provided(admissible(left), admissible(right), relation(left, domain), relation(right, domain))
    new = difference(left, right, function, case.told(signs))
    return [*failing, case.adding(admissible(new), relation(new, mask))]


def difference(left: Poly, right: Poly, function: str | Rational, sign: Sign) -> Poly:
    if isinstance(function, str) or function <= 0:
        require(function == "log")
        return applying.log(left, sign) - applying.log(right, sign)
    return applying.power(left, function, sign) - applying.power(right, function, sign)


def law(case: Case, name: str, polys: tuple[Poly, ...], signs: Claims | None) -> list[Case]:
    given, then = laws.instance(name, case.told(signs), polys)
    failing, case = case.provided(given)
    return [*failing, case.adding(then)]


def algebra(case: Case, instances: tuple[tuple[str, tuple[Poly, ...]], ...], attempt: Attempt) -> list[Case]:
    """z3 finds no point, given these instances of the laws."""
    facts = (*case.facts, *every(laws.guarded(case, *instance) for instance in instances).conjuncts)
    require(ask(solver.Encoding(facts, case.signs).text, attempt)[0])
    return []
