"""Changes of variable, as steps for the checker."""

from symbounds.arithmetic.search.forms import stripped
from symbounds.arithmetic.search.moves import apply
from symbounds.arithmetic.search.regions import Region, Step
from symbounds.certificates.formulas import Formula
from symbounds.certificates.masks import NEGATIVE, NONZERO, NULL
from symbounds.certificates.polynomials import Atom, Poly, Rational, single
from symbounds.certificates.signs import Signs


class Plan:
    """Steps, each on the main case of the one before."""

    def __init__(self, case: Region) -> None:
        self.case = case
        self.steps: list[Step] = []

    def take(self, rule: str, *arguments: object) -> None:
        self.steps.append((rule, arguments))
        self.case = apply(self.case, rule, arguments)[-1]

    def named(self, value: Poly) -> Poly:
        name = self.case.fresh("u")
        self.take("define", name, value)
        return single(name)

    def replace(self, x: Atom, value: Poly) -> Poly:
        """Puts a new variable for a value in the place of x, which the value has to one power. Gives the variable."""
        name, exponent = self.named(value), _exponent(value, x)
        equation = name - value
        if exponent == -1:
            self.take("rescale", equation, equation * single(x), single(x) ** -1)
            equation *= single(x)
        elif exponent != 1:
            self.take("through", name, value, exponent.denominator)
            equation = name**exponent.denominator - value**exponent.denominator
        self.take("eliminate", equation, x)
        return name

    def tidy(self) -> None:
        """Turns the bounds that a change of variable has bent, such as 1/u ≥ 1 and u² ≤ 1, into straight ones."""
        for fact in self.case.relations:
            if len(fact.poly.terms) == 2 and not fact.poly.affine and fact.mask != NULL and not self.case.empty:
                core, scale = stripped(Region(self.case.without(fact.poly)), fact.poly)
                if core.affine and core.constant is None:
                    self.take("rescale", fact.poly, core, scale)


def _exponent(value: Poly, x: Atom) -> Rational:
    return next(k for monomial in value.terms for a, k in monomial if a is x)


def turning_positive(case: Region, f: Poly) -> list[Step]:
    """Puts −u for each variable of f that is not positive."""
    plan = Plan(case)
    for x in f.leaves:
        if case.signs(single(x)) & NONZERO == NEGATIVE and not x.integer:
            plan.replace(x, -single(x))
    return plan.steps


def idle_facts(case: Region) -> frozenset[Formula]:
    """Those that the other bounds on single variables imply."""
    bounds = [fact for fact in case.relations if fact.poly.affine and len(fact.atoms) == 1]
    shared = Signs(bounds)

    def is_idle(fact: Formula) -> bool:
        signs = Signs(bound for bound in bounds if bound != fact) if fact in bounds else shared
        return not signs(fact.poly) & ~fact.mask

    return frozenset(filter(is_idle, case.relations))


def target_of(case: Region) -> Formula:
    """The relation to contradict: the last, unless a change of variable has put a short one after it."""
    return max(
        reversed(case.relations),
        key=lambda fact: (not fact.poly.affine, len(fact.poly.terms) > 2 or any(a.kind == "base" for a in fact.atoms)),
    )
