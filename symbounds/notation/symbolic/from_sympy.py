"""Reading sympy expressions as terms."""

import numbers
from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef, UndefinedFunction
from sympy.logic.boolalg import BooleanAtom

from symbounds import terms
from symbounds.errors import InputError, SortError, printable
from symbounds.notation.printing import text
from symbounds.notation.symbolic.assumptions import Sized, check_bound, hypotheses_of, variable_of
from symbounds.notation.symbolic.native import SYMPY_CLASSES
from symbounds.notation.symbolic.numbers import short_decimal
from symbounds.terms import INT, REAL, Term, power

_OPERATORS = {kind: op for op, kind in SYMPY_CLASSES.items()}
_RELATIONS = {"<=": "le", "<": "lt", ">=": "le", ">": "lt", "==": "eq", "!=": "ne"}
_UNORDERED = ("and", "or", "min", "max")


class Readable:
    """An object of ours that stands for a term."""

    __slots__ = ()

    def read_by(self, reader: "TermReader") -> Term:
        raise NotImplementedError


class TermReader:
    """Reads expressions, and refuses two variables of one name.

    `symbols` holds, by name, the Symbol of each number and the term of each other variable.
    """

    def __init__(self) -> None:
        self.symbols: dict[str, Any] = {}

    def read(self, expr: Any) -> Term:
        """The term that an expression, number, measure or function stands for."""
        if isinstance(expr, Readable):
            return expr.read_by(self)
        if type(expr) is int:
            return terms.num(expr)
        if isinstance(expr, sympy.Symbol):
            hypotheses_of(expr)
            self.include({expr.name: expr})
            return variable_of(expr)
        if isinstance(expr, bool | BooleanAtom):
            raise InputError(
                f"this statement was evaluated to {expr} before it could be checked. Write Eq(a, b) and Ne(a, b) for "
                "== and !=, and Le(a, b), Lt, Ge or Gt between two plain numbers; and take Symbol, exp, log and the "
                "rest from symbounds, as sympy's own evaluate"
            )
        if isinstance(expr, Term):
            return expr
        if isinstance(expr, numbers.Rational):
            return terms.num(Fraction(int(expr.numerator), int(expr.denominator)))
        if isinstance(expr, float | sympy.Float):
            return terms.num(short_decimal(expr))
        if isinstance(expr, Decimal) and expr.is_finite():
            return terms.num(Fraction(expr))
        if isinstance(expr, UndefinedFunction):
            return self.function(expr, min(expr.nargs) if expr.nargs.is_FiniteSet else 1)
        if isinstance(expr, sympy.Basic):
            return self._compound(expr)
        raise InputError(f"expected a sympy expression, not the {type(expr).__name__} {printable(repr(expr)[:80])}")

    def assumptions(self, term: Term) -> tuple[Term, ...]:
        """The hypotheses that the Symbols read so far put on the term's free variables."""
        known = [(v, self.symbols[v.value]) for v in terms.ordered(term.free) if v.value in self.symbols]
        return tuple(h for v, symbol in known if variable_of(symbol) is v for h in hypotheses_of(symbol))

    def include(self, symbols: Any) -> None:
        for name, symbol in symbols.items():
            known = self.symbols.setdefault(name, symbol)
            if {type(known), type(symbol)} == {Sized, Term} and variable_of(known) is variable_of(symbol):
                self.symbols[name] = known if isinstance(known, Sized) else symbol
            elif known is not symbol and (isinstance(known, Term) or isinstance(symbol, Term) or known != symbol):
                raise InputError(
                    f"two different symbols are named {name!r}: {_described(known)} and {_described(symbol)}. "
                    "Declare it once, or rename one"
                )

    def dimensions(self) -> dict[Term, Term]:
        """That of the vectors of each variable read so far that has any."""
        return dict(symbol for symbol in self.symbols.values() if isinstance(symbol, Sized))

    def variable(self, symbol: Any) -> Term:
        """Read something that is about to be bound."""
        variable = self.read(symbol)
        if variable.op != "var":
            raise SortError(f"a variable is needed here, not {printable(str(symbol))}")
        return variable

    def over_range(self, op: str, body: Any, limits: Any) -> Term:
        """A sum or a maximum, from limits (i, low, high)."""
        if not isinstance(limits, tuple | list | sympy.Tuple) or len(limits) != 3:
            raise InputError(f"limits are written (i, low, high), not {printable(str(limits))}")
        symbol, low, high = limits
        ends = [low] if high is sympy.oo and op == "integral" else [low, high]
        domain = terms.integers(*(whole(self.read(end), "a limit") for end in ends))
        inner = TermReader()
        variable, summand = inner.variable(symbol), inner.read(body)
        if not terms.is_numeric(variable.sort):
            raise SortError(f"an index is an integer, and {variable.value!r} is a {variable.sort}")
        if isinstance(symbol, sympy.Symbol):
            check_bound(inner.symbols.pop(variable.value), domain)
        self.include(inner.symbols)
        index = terms.var(variable.value, INT)
        return Term(op, (terms.lam(index, terms.substitute(summand, {variable: index})), domain))

    def function(self, function: Any, arity: int) -> Term:
        """The variable for one of sympy's undefined functions."""
        if set(function._kwargs) - {"real", "nargs"} or function._kwargs.get("real") is False:
            raise InputError(f"assumptions on the function {function.name!r} cannot be read: state them with ForAll")
        variable = terms.var(function.name, terms.function(*[REAL] * (arity + 1)))
        self.include({function.name: variable})
        return variable

    def _compound(self, expr: Any) -> Term:
        kind = type(expr)
        if expr.is_Add:
            denominators = {arg.as_coeff_Mul(rational=True)[0].q for arg in expr.args}
            if len(denominators) == 1 and (common := denominators.pop()) > 1:  # sympy spreads out (n − 1)/2.
                return _sum([self.read(arg * common) for arg in expr.args]) / int(common)
            return _sum([self.read(arg) for arg in expr.args])
        if expr.is_Mul or (expr.is_Pow and expr.exp.is_Rational and expr.exp.p < 0):
            return self._product(expr.args if expr.is_Mul else (expr,))
        if expr.is_Pow:
            return power(self.read(expr.base), self.read(expr.exp))
        if expr.is_Relational:
            return self._relation(expr)
        if kind is sympy.log and len(expr.args) == 2:
            return terms.log(self.read(expr.args[0])) / terms.log(self.read(expr.args[1]))
        if kind in _OPERATORS:
            return _operation(_OPERATORS[kind], [self.read(arg) for arg in expr.args])
        if isinstance(expr, AppliedUndef):
            return self.function(expr.func, len(expr.args))(*map(self.read, expr.args))
        if kind is sympy.Piecewise:
            return self.piecewise(expr.args)
        if kind is sympy.ITE:
            condition, then, otherwise = map(self.read, expr.args)
            return (condition >> then) & (~condition >> otherwise)
        if kind is sympy.Sum:
            *inner, outer = expr.limits
            return self.over_range("integral", sympy.Sum(expr.function, *inner) if inner else expr.function, outer)
        if kind is sympy.Lambda:
            return self.abstraction(expr.variables, expr.expr)
        if kind is sympy.UnevaluatedExpr:
            return self.read(expr.args[0])
        if expr is sympy.pi or expr is sympy.E:
            return terms.PI if expr is sympy.pi else terms.exp(1)
        if expr.is_Atom and expr.is_number:
            raise InputError(f"{expr} is not a finite real number; to say that x is finite, write Defined(x)")
        raise InputError(f"sympy's {kind.__name__} is not supported, in {printable(str(expr)[:200])}")

    def _relation(self, expr: Any) -> Term:
        flipped = expr.rel_op in (">=", ">")
        low, high = reversed(expr.args) if flipped else expr.args
        op = _RELATIONS[expr.rel_op]
        if op == "lt" and high is sympy.oo:
            return terms.defined(self.read(low))
        return Term(op, (self.read(low), self.read(high)), flipped=flipped)

    def _product(self, factors: tuple[Any, ...]) -> Term:
        coefficient = Fraction(1)
        above: list[Term] = []
        below: list[Term] = []
        for factor in factors:
            if factor.is_Rational or factor.is_Float:
                coefficient *= self.read(factor).value
            elif factor.is_Pow and factor.exp.is_Rational and factor.exp.p < 0:
                base = self.read(factor.base)
                below.append(base if factor.exp == -1 else power(base, self.read(-factor.exp)))
            else:
                above.append(self.read(factor))
        for side, number in ((above, abs(coefficient.numerator)), (below, coefficient.denominator)):
            side.sort(key=_rank)
            side[:0] = [terms.num(number)] if number != 1 else []
        quotient = terms.mul(*above) / terms.mul(*below) if below else terms.mul(*above)
        return -quotient if coefficient < 0 else quotient

    def piecewise(self, cases: tuple[Any, ...]) -> Term:
        """The value of the first case whose condition holds. With none, it is undefined."""
        result = Term("undefined", value=REAL)
        for value, condition in reversed(cases):
            branch = Term("undefined", value=REAL) if value is sympy.nan else self.read(value)
            if condition is True or condition is sympy.true:
                result = branch
            else:
                test = self.read(condition)
                result = terms.ite(test.args[0] if test.op == "and" and len(test.args) == 1 else test, branch, result)
        return result

    def abstraction(self, symbols: Any, body: Any) -> Term:
        inner = TermReader()
        variables, value = [inner.variable(symbol) for symbol in symbols], inner.read(body)
        for variable in variables:
            inner.symbols.pop(variable.value, None)
        self.include(inner.symbols)
        return terms.lam(*variables, value)


def as_integer(number: Term) -> Term:
    """A power of integers, such as 2ᵏ, is whole only for k ≥ 0. Where an integer is needed, it is read as ⌊2ᵏ⌋."""
    return terms.floor(number) if number.sort == REAL and _is_made_of_integers(number) else number


def _is_made_of_integers(number: Term) -> bool:
    is_operation = number.op in ("add", "neg", "mul", "zpow") or (number.op == "ipow" and number.value >= 0)
    return number.sort == INT or (is_operation and all(map(_is_made_of_integers, number.args)))


def whole(number: Term, role: str) -> Term:
    number = as_integer(number)
    if number.sort != INT:
        raise SortError(f"{role} must be an integer, and {text(number)} is not: declare symbols with integer=True")
    return number


def _operation(op: str, parts: list[Term]) -> Term:
    if op == "iff" and len(parts) > 2:
        return terms.conj(*map(terms.iff, parts, parts[1:]))
    if op in _UNORDERED:
        # Lower bounds come before upper bounds, so that 0 < δ < 1 prints as a chain.
        parts.sort(key=lambda part: (bool(part.args and part.args[0].free), _rank(part)))
    return Term(op, tuple(parts))


def _sum(parts: list[Term]) -> Term:
    """What is added comes before what is subtracted, as in n − 1 and 1 − δ."""
    parts = [-terms.num(-part.value) if part.op == "num" and part.value < 0 else part for part in parts]
    return terms.add(*sorted(parts, key=lambda part: (part.op == "neg", not part.free, _rank(part))))


def _rank(part: Term) -> tuple[bool, bool, list[str], str]:
    """Constants, then variables and their powers, then the rest; alphabetically within each."""
    base = part.args[0] if part.op in ("ipow", "neg") else part
    return bool(part.free), base.op != "var", sorted(v.value for v in part.free), part.op


def _described(symbol: Any) -> str:
    if isinstance(symbol, Sized):
        return f"one in dimension {text(symbol.dimension)}"
    if isinstance(symbol, Term):
        return f"a {symbol.sort}"
    assumed = "".join(f", {name}={value}" for name, value in symbol._assumptions_orig.items())
    return f"{type(symbol).__name__}({symbol.name!r}{assumed})"
