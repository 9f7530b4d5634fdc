"""From normal forms back to terms, for explanations and for witnesses that are not rational."""

from fractions import Fraction

from symbounds import terms
from symbounds.certificates.formulas import Formula
from symbounds.certificates.masks import NEGATIVE, NONZERO, NULL, POSITIVE, mirrored
from symbounds.certificates.polynomials import LEAVES, Atom, Monomial, Poly, Rational, magnitude, single, total
from symbounds.limits import seconds_left
from symbounds.terms import Term, num


def as_term(poly: Poly) -> Term:
    seconds_left()
    ordered = sorted(poly.ordered(), key=lambda item: item[1] < 0)
    return terms.add(*(_product(m, c) if c > 0 else -_product(m, -c) for m, c in ordered))


def as_statement(formula: Formula) -> Term:
    if formula.op != "sign":
        return (terms.conj if formula.op == "and" else terms.disj)(*map(as_statement, formula.parts))
    for factor in formula.poly.factors:
        if factor.kind == "statement":
            statement: Term = factor.args[0]
            return statement if formula.mask & POSITIVE else ~statement
    return compared(formula.poly, formula.mask)


def compared(poly: Poly, mask: int) -> Term:
    """The relation with each term on the side where it is positive."""
    if all(c < 0 for monomial, c in poly.terms.items() if monomial):
        poly, mask = -poly, mirrored(mask)
    moving = [c for monomial, c in poly.terms.items() if monomial]
    if len(moving) == 1:
        poly = poly.scaled(1 / Fraction(moving[0]))
    upper = Poly({monomial: c for monomial, c in poly.terms.items() if c > 0 and (monomial or len(moving) != 1)})
    left, right = as_term(upper), as_term(upper - poly)
    if mask in (NULL, NONZERO):
        return (terms.eq if mask == NULL else terms.ne)(left, right)
    if mask & NEGATIVE:
        return left <= right if mask & NULL else left < right
    return left >= right if mask & NULL else left > right


def _product(monomial: Monomial, c: Rational) -> Term:
    above = [num(c.numerator)] if c.numerator != 1 else []
    below = [num(c.denominator)] if c.denominator != 1 else []
    merged = [(factor, k) for factor, k in monomial if factor.kind == "exp" and _gamma_of(factor) is None]
    for factor, k in monomial:
        if (factor, k) not in merged:
            (above if k > 0 else below).append(_power(atom_term(factor), magnitude(k)))
    exponent = total(factor.args[0].scaled(k) for factor, k in merged)
    if exponent.terms:
        above.append(terms.exp(as_term(exponent)))
    if not monomial:
        return num(c)
    return terms.mul(*above) / terms.mul(*below) if below else terms.mul(*above)


def _power(base: Term, k: Rational) -> Term:
    if k.denominator == 1:
        return base if k == 1 else base ** int(k)
    return terms.sqrt(base) if k == Fraction(1, 2) else base ** num(k)


def atom_term(factor: Atom) -> Term:
    if factor.kind in LEAVES:
        leaf: Term = factor.args[0]
        return leaf
    if factor.kind == "pi":
        return terms.PI
    if factor.kind == "ite":
        return terms.ite(as_statement(factor.args[0]), *map(as_term, factor.args[1:]))
    if (argument := _gamma_of(factor)) is not None:
        return Term("Gamma", (as_term(argument),))
    inner = as_term(factor.args[0])
    if factor.kind == "loggamma":
        return terms.log(Term("Gamma", (inner,)))
    return inner if factor.kind == "base" else Term(factor.kind, (inner,))


def _gamma_of(factor: Atom) -> Poly | None:
    """u, if the atom is exp(log Γ(u))."""
    logs = (a for a in factor.args[0].factors if a.kind == "loggamma") if factor.kind == "exp" else ()
    return next((a.args[0] for a in logs if factor.args[0] == single(a)), None)
