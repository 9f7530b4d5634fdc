"""The proof checker. A rule turns a case into others, such that it is empty if they all are."""

from collections.abc import Callable
from typing import Any, NamedTuple

from symbounds.arithmetic.trusted import solver
from symbounds.arithmetic.trusted.cases import Case
from symbounds.arithmetic.trusted.formulas import NONNEGATIVE, NULL, Formula, every, relation
from symbounds.arithmetic.trusted.functions import Rewriter
from symbounds.arithmetic.trusted.laws import LAWS
from symbounds.arithmetic.trusted.polynomials import Atom, Poly, single

Instance = tuple[str, tuple[Poly, ...]]


class Inapplicable(Exception):
    """A rule's side condition does not hold."""


class Certificate(NamedTuple):
    """A rule, its arguments after the case, and a certificate for each case that it leaves."""

    rule: str
    arguments: tuple[Any, ...] = ()
    children: tuple["Certificate", ...] = ()


def signs(case: Case) -> list[Case]:
    if not case.empty and all(case.signs.factored(fact.poly) for fact in case.relations):
        raise Inapplicable
    return []


def alternatives(case: Case, position: int) -> list[Case]:
    """One of the parts of a disjunction is true."""
    others = case.relations + case.clauses[:position] + case.clauses[position + 1 :]
    return [Case((*others, part)) for part in case.clauses[position].parts]


def branches(case: Case, piecewise: Atom) -> list[Case]:
    """The condition of an `ite` is true or false, and the argument of an `abs` is or is not negative."""
    if piecewise not in reached(case):
        raise Inapplicable
    if piecewise.kind == "ite":
        condition, then, otherwise = piecewise.args
    elif piecewise.kind == "abs":
        condition, then, otherwise = relation(piecewise.args[0], NONNEGATIVE), piecewise.args[0], -piecewise.args[0]
    else:
        raise Inapplicable
    return [
        Case((side, *_rewritten(case, {piecewise: value})))
        for side, value in ((condition, then), (~condition, otherwise))
    ]


def reached(case: Case) -> list[Atom]:
    """The atoms that are admissible throughout the case: those of its relations, except inside an `ite`."""
    found: set[Atom] = set()
    pending = [fact.poly for fact in case.relations]
    while pending:
        new = pending.pop().factors - found
        found |= new
        pending += [factor.args[0] for factor in new if factor.kind in ("base", "log", "exp", "abs", "floor")]
    return sorted(found)


def simplify(case: Case) -> list[Case]:
    """Applies the laws that need signs."""
    return [Case(_rewritten(case, {}))]


def eliminate(case: Case, equation: int, unknown: Atom) -> list[Case]:
    """Solves an equation that is linear in an atom, and puts the solution in its place."""
    fact = case.relations[equation]
    slope, rest = linear_parts(fact.poly, unknown)
    if fact.mask != NULL or case.signs(slope) & NULL:
        raise Inapplicable
    value = -rest * slope**-1
    kept = [relation(single(unknown) - value, NULL)] if unknown.integer and not value.integer else []
    return [Case((*kept, *_rewritten(case, {unknown: value})))]


def linear_parts(poly: Poly, unknown: Atom) -> tuple[Poly, Poly]:
    """(a, b) with poly = a·unknown + b, where neither mentions the unknown."""
    slope = Poly({tuple(f for f in m if f[0] is not unknown): c for m, c in poly.terms.items() if (unknown, 1) in m})
    rest = Poly({m: c for m, c in poly.terms.items() if (unknown, 1) not in m})
    if unknown in slope.atoms or unknown in rest.atoms or not slope.terms:
        raise Inapplicable
    return slope, rest


def _rewritten(case: Case, values: dict[Atom, Poly]) -> list[Formula]:
    rewriter = Rewriter(case.signs, values)
    return [fact.mapped(rewriter.relation) for fact in case.facts]


def algebra(case: Case, instances: tuple[Instance, ...], attempt: solver.Attempt) -> list[Case]:
    """z3 finds no point, given these instances of the laws."""
    laws = every(LAWS[name](case.signs, *arguments) for name, arguments in instances)
    if not solver.solve((*case.facts, *laws.conjuncts), case.signs, attempt).empty:
        raise Inapplicable
    return []


RULES: dict[str, Callable[..., list[Case]]] = {
    rule.__name__: rule for rule in (signs, alternatives, branches, simplify, eliminate, algebra)
}


def apply(case: Case, rule: str, arguments: tuple[Any, ...] = ()) -> list[Case]:
    """The cases that a rule leaves. A case remembers them, so that checking does not repeat the search's work."""
    if (rule, arguments) not in case.derived:
        case.derived[rule, arguments] = RULES[rule](case, *arguments)
    return case.derived[rule, arguments]


def accepts(case: Case, certificate: Certificate) -> bool:
    """Whether the certificate shows that the case is empty."""
    if case.empty:
        return True
    try:
        cases = apply(case, certificate.rule, certificate.arguments)
    except Inapplicable:
        return False
    return len(cases) == len(certificate.children) and all(map(accepts, cases, certificate.children))
