"""Guesses for the evaluation of an integral: its terms, their antiderivatives, and roots. The kernel checks each."""

from itertools import product
from typing import Any

import sympy

from symbounds.errors import InputError
from symbounds.kernel import RuleError
from symbounds.notation.symbolic.from_sympy import TermReader
from symbounds.notation.symbolic.native import native
from symbounds.prover.context import Context, Reach
from symbounds.terms import FUNCTIONS, INT, Term, substitute, var

SMOOTH = frozenset({"add", "neg", "mul", "div", "ipow", "zpow", "pow", *FUNCTIONS})
_TRANSPARENT = frozenset(
    {"num", "pi", "add", "neg", "mul", "div", "ipow", "sqrt", "exp", "log", "erfc", "atan", "sin", "cos"}
)
MOST_DEGREE = 24
_MOST_OPERATIONS = 7

Summands = list[tuple[Any, Any]]
"""Pairs of a constant and a function of the variable."""


class NoFormula(RuleError):
    """An integral has no closed form that can be found here."""


class Formulas:
    """Functions of one variable in sympy's classes. Each constant that sympy should not look into is a symbol."""

    def __init__(self, ctx: Context, variable: Term) -> None:
        self.ctx, self.variable, self.x = ctx, variable, sympy.Symbol("x", real=True)
        self._letters: dict[Term, Term] = {variable: var("x")}
        self._symbols: dict[Term, Any] = {var("x"): self.x}

    def formula(self, node: Term) -> Any:
        return native(self._abstracted(node), self._symbols.__getitem__)

    def _abstracted(self, node: Term) -> Term:
        varies = self.variable in node.free
        if node.op in (SMOOTH if varies else _TRANSPARENT):
            return Term(node.op, tuple(map(self._abstracted, node.args)), node.value)
        if node not in self._letters:
            if varies:
                raise NoFormula("no antiderivative is known of ", node)
            letter = self._letters[node] = var(f"c{len(self._letters)}", node.sort)
            facts = {"integer": node.sort == INT, "positive": self.ctx.attempt(node > 0, Reach.ARITHMETIC)}
            self._symbols[letter] = sympy.Symbol(letter.value, real=True, **{k: True for k, v in facts.items() if v})
        return self._letters[node]

    def term(self, formula: Any) -> Term:
        try:
            read = TermReader().read(sympy.sympify(formula))
        except InputError:
            raise NoFormula(f"the closed form {formula} cannot be written with the functions here") from None
        return substitute(read, {letter: node for node, letter in self._letters.items()})

    def tidied(self, node: Term) -> Term:
        """Multiplied out, so that the two halves of the line cancel what they can."""
        plain = self.formula(node).replace(sympy.erfc, lambda u: sympy.erfc(sympy.expand_mul(u)))
        summands = sympy.Add.make_args(sympy.expand(plain, log=False, power_exp=False, power_base=False))
        return self.term(sympy.Add(*(sympy.powsimp(summand, combine="exp") for summand in summands)))

    def roots(self, node: Term) -> list[Term]:
        formula = self.formula(node)
        degree = sympy.degree(formula, self.x) if formula.is_polynomial(self.x) else None
        if degree is not None and degree != 2:
            return [self.term(-formula.subs(self.x, 0) / formula.diff(self.x))] if degree == 1 else []
        try:
            found = sympy.solve(formula, self.x, check=False, simplify=False)
        except NotImplementedError:
            return []
        return [self.term(root) for root in found if not root.has(sympy.I, sympy.LambertW)]

    def summands(self, formula: Any) -> Summands:
        """Multiplied out, with one exponential in each term, and like terms collected."""
        found: dict[Any, Any] = {}
        for summand in self._distributed(formula):
            constant, exponent, rest = sympy.S.One, sympy.S.Zero, sympy.S.One
            for factor in sympy.Mul.make_args(summand):
                base, power = factor.as_base_exp()
                if not factor.has(self.x):
                    constant *= factor
                elif base.has(self.x):
                    rest *= factor
                else:
                    exponent += power * sympy.log(base)
            shift, exponent = sympy.expand(exponent).as_independent(self.x, as_Add=True)
            function = sympy.powsimp(rest, combine="exp") * sympy.exp(sympy.collect(exponent, self.x))
            found[function] = found.get(function, 0) + constant * sympy.exp(shift)
        return [(constant, function) for function, constant in found.items() if constant != 0]

    def _distributed(self, formula: Any) -> list[Any]:
        if isinstance(formula, sympy.cosh | sympy.sinh):
            formula = formula.rewrite(sympy.exp)
        elif isinstance(formula, sympy.log) and formula.has(self.x):
            formula = sympy.expand_log(formula, force=True)
        elif formula.is_Pow and formula.base.is_Mul and formula.base.has(sympy.exp) and formula.has(self.x):
            formula = sympy.exp(formula.exp * sympy.expand_log(sympy.log(formula.base), force=True))
        if not formula.has(self.x):
            return [formula]
        if formula.is_Add:
            return [part for summand in formula.args for part in self._distributed(summand)]
        if formula.is_Mul:
            return [sympy.Mul(*parts) for parts in product(*map(self._distributed, formula.args))]
        if formula.is_Pow and formula.exp.is_Integer and 1 < formula.exp <= MOST_DEGREE:
            parts = self._distributed(formula.base)
            letters = [sympy.Dummy() for _ in parts]
            expanded = sympy.Add.make_args(sympy.expand(sympy.Add(*letters) ** formula.exp))
            return [monomial.xreplace(dict(zip(letters, parts, strict=True))) for monomial in expanded]
        return [formula]

    def bell(self, function: Any) -> tuple[Any, Any, Any] | None:
        """k, β and γ, if the function is x^k·exp(−βx² + γx) with an exponential in it."""
        rest, exponential = function.as_independent(sympy.exp, as_Add=False)
        if not isinstance(exponential, sympy.exp) or not exponential.exp.is_polynomial(self.x):
            return None
        constant, k = rest.as_coeff_exponent(self.x)
        exponent = sympy.Poly(exponential.exp, self.x)
        if constant != 1 or exponent.degree() > 2:
            return None
        return k, -exponent.coeff_monomial(self.x**2), exponent.coeff_monomial(self.x)

    def primitive(self, function: Any) -> Any:
        x, shape = self.x, self.bell(function)
        is_bell = shape is not None and shape[0].is_Integer and 0 <= shape[0] <= MOST_DEGREE
        if not is_bell and (shape or any(node.exp.has(x**2) for node in function.atoms(sympy.exp))):
            raise NoFormula("no antiderivative was found of ", self.term(function))
        if shape is None:
            # sympy's searches heed no time limit, and take many seconds to give up on a longer function.
            searches = {} if function.count_ops() <= _MOST_OPERATIONS else {"manual": False, "risch": False}
            found = sympy.integrate(function, x, conds="none", meijerg=False, heurisch=False, **searches)
            if found.has(sympy.Integral, sympy.Piecewise):
                raise NoFormula("no antiderivative was found of ", self.term(function))
            return found.replace(sympy.erf, lambda u: 1 - sympy.erfc(u))
        k, beta, gamma = shape
        exponential, root = function / x**k, sympy.sqrt(beta)
        if beta == 0:
            terms = ((-1) ** j * sympy.ff(k, j) * x ** (k - j) / gamma ** (j + 1) for j in range(k + 1))
            return sympy.Add(*terms) * exponential
        height = sympy.sqrt(sympy.pi) / (2 * root) * sympy.exp(gamma**2 / (4 * beta))
        before, last = 0, -height * sympy.erfc(root * x - gamma / (2 * root))
        for j in range(k):  # By parts.
            before, last = last, (j * before + gamma * last - x**j * exponential) / (2 * beta)
        return last
