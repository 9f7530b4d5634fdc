"""The sympy classes that users hold: Symbols, numbers, and nodes that keep a term.

A node keeps its term whole, and shows sympy only its free variables, or a relation's sides, as `args`. So sympy can
neither evaluate it nor capture a bound variable, and `subs` and `xreplace` become the substitution of `terms`.
An operator on any of these classes gives a node, so the claim that is checked is the one typed.
"""

from __future__ import annotations

import numbers
import operator
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import lru_cache, partial
from types import FunctionType
from typing import Any, NoReturn

import sympy
from sympy.core.sympify import converter
from sympy.logic.boolalg import Boolean

from symbounds import terms
from symbounds.errors import InputError, SortError
from symbounds.notation.printing import is_atomic, latex, text
from symbounds.notation.printing.vector_labels import EuclideanNorm
from symbounds.notation.symbolic.assumptions import variable_of
from symbounds.notation.symbolic.callers import sympy_is_calling, sympy_is_computing
from symbounds.notation.symbolic.from_sympy import Readable, TermReader, whole
from symbounds.notation.symbolic.native import SYMPY_ARITHMETIC, native
from symbounds.notation.symbolic.replacing import replaced
from symbounds.terms import INT, ONE, PROP, REAL, Term

Table = Mapping[str, Any]
"""The user's own Symbols, by name."""
_RELATIONS = {"le": ("<=", ">="), "lt": ("<", ">"), "eq": ("==", "=="), "ne": ("!=", "!=")}


def combine(build: Callable[..., Term], *operands: Any) -> Any:
    """Apply a constructor of terms to sympy operands."""
    reader = TermReader()
    return wrap(build(*map(reader.read, operands)), reader.symbols)


def wrap(term: Term, table: Table) -> Any:
    """The sympy object for a term."""
    if term.op == "var" and term.sort != PROP:
        return symbol_for(term, table)
    node: Any = object.__new__(Statement if term.sort == PROP else Expression)
    node._assumptions, node._mhash = node.default_assumptions, None
    node.term, node.table = term, {v.value: table[v.value] for v in term.free if v.value in table}
    return node


def unwrapped(term: Term, table: Table) -> Any:
    """As `wrap`, but a bare number is a `Rational`."""
    if term.op == "num" and not term.alias:
        return Rational(term.value.numerator, term.value.denominator)
    return wrap(term, table)


def symbol_for(variable: Term, table: Table) -> Any:
    if variable.sort not in (REAL, INT):
        return SortedVariable(variable)
    known = table.get(variable.value)
    if known is None or variable_of(known) is not variable:
        return Symbol(variable.value, **({"integer": True} if variable.sort == INT else {}))
    return Symbol(known.name, **known._assumptions_orig) if type(known) is sympy.Symbol else known


def plain(value: Any) -> Any:
    """sympy's own Symbol or number in place of ours."""
    return value.doit() if isinstance(value, Symbol | Rational) else value


def joined(op: str, left: Term, right: Term) -> Term:
    """a + b + c is one sum of three terms."""
    return Term(op, (*(left.args if left.op == op and not left.alias else (left,)), right))


def _in_sympy(name: str, *operands: Any) -> Any:
    """What sympy makes of an operation, with each node as an unknown."""
    operands = tuple(map(plain, operands))
    if not any(isinstance(operand, _Arithmetic) for operand in operands):
        return getattr(operator, "truediv" if name == "div" else name)(*operands)
    if not all(isinstance(operand, sympy.Expr | numbers.Number) for operand in operands):
        return NotImplemented
    return {**SYMPY_ARITHMETIC, **_SYMPY_OPERATORS}[name](*operands)


_SYMPY_OPERATORS = {"le": sympy.Le, "lt": sympy.Lt, "ge": sympy.Ge, "gt": sympy.Gt, "abs": sympy.Abs}
_SYMPY_OPERATORS["floordiv"] = lambda a, b: sympy.floor(SYMPY_ARITHMETIC["div"](a, b))


def _operator(name: str, build: Callable[[Term, Term], Term], unit: int | None = None) -> tuple[Any, Any]:
    """A binary operator and its reflection. Adding 0, as `sum` does, or multiplying by 1 changes nothing."""

    def method(reflected: bool) -> Callable[[Any, Any], Any]:
        def apply(self: Any, other: Any) -> Any:
            operands = (other, self) if reflected else (self, other)
            if sympy_is_calling() or not isinstance(other, _OPERANDS):
                return _in_sympy(name, *operands)
            if type(other) is int and other == unit:
                return self
            if _is_exact(name, *operands):
                result = _in_sympy(name, *operands)
                return Rational(result) if isinstance(result, sympy.Rational) else result
            if other is sympy.oo and name == "lt":
                return combine(terms.defined, self)
            if isinstance(other, Incomparable):
                return NotImplemented
            return combine(build, *operands)

        return apply

    return method(reflected=False), method(reflected=True)


_OPERANDS = (Readable, sympy.Expr, numbers.Number, Decimal, Term, str)


def _is_exact(name: str, first: Any, second: Any) -> bool:
    """Arithmetic on two rational numbers is carried out, where its result is one too."""
    if not (isinstance(first, numbers.Rational) and isinstance(second, numbers.Rational)):
        return False
    if name == "pow":
        exponent = int(second.numerator)
        return second.denominator == 1 and abs(exponent) <= 1000 and (first != 0 or exponent >= 0)
    return name not in ("div", "floordiv") or second != 0


class Incomparable(Readable):
    """Something that is not a number, and knows itself which operators it allows."""


def _power(base: Term, exponent: Term) -> Term:
    is_norm = base.alias and isinstance(base.alias[0], EuclideanNorm)
    return base.args[0] if is_norm and exponent == terms.num(2) else terms.power(base, exponent)


class _Arithmetic:
    """Operators that keep the order and the domain of what was written."""

    __slots__ = ()
    _op_priority = 100.0

    __add__, __radd__ = _operator("add", lambda a, b: joined("add", a, b), unit=0)
    __sub__, __rsub__ = _operator("sub", lambda a, b: joined("add", a, -b))
    __mul__, __rmul__ = _operator("mul", lambda a, b: joined("mul", a, b), unit=1)
    __truediv__, __rtruediv__ = _operator("div", lambda a, b: a if b == ONE else a / b)
    __floordiv__, __rfloordiv__ = _operator("floordiv", lambda a, b: terms.floor(a / b))
    __pow__, __rpow__ = _operator("pow", _power)
    __le__ = _operator("le", operator.le)[0]
    __lt__ = _operator("lt", operator.lt)[0]
    __ge__ = _operator("ge", operator.ge)[0]
    __gt__ = _operator("gt", operator.gt)[0]

    def __pos__(self) -> Any:
        return self

    def __neg__(self) -> Any:
        return _in_sympy("neg", self) if sympy_is_calling() else self._unary("neg")

    def __abs__(self) -> Any:
        return _in_sympy("abs", self) if sympy_is_calling() else self._unary("abs")

    def _unary(self, name: str) -> Any:
        return Rational(_in_sympy(name, self)) if isinstance(self, Rational) else combine(getattr(operator, name), self)


class _Twin(_Arithmetic):
    """Equals an atom of sympy's, which `doit` gives, and which sympy's functions get in its place."""

    __slots__ = ()
    __sympy__ = None


class Symbol(_Twin, sympy.Symbol):  # type: ignore[misc]
    """A real number or, with `integer=True`, an integer. It equals sympy's Symbol of that name and assumptions."""

    __slots__ = ()
    __hash__ = sympy.Symbol.__hash__

    def __eq__(self, other: object) -> bool:
        twin: Any = other
        return type(other) in (Symbol, sympy.Symbol) and self._hashable_content() == twin._hashable_content()

    def doit(self, **hints: Any) -> Any:
        return sympy.Symbol(self.name, **self._assumptions_orig)


class Rational(_Twin, sympy.Rational):  # type: ignore[misc]
    """An exact number, such as `Rational(1, 3)` or `Rational("0.1")`."""

    __slots__ = ()

    def __new__(cls, p: Any, q: Any = None) -> Any:
        if isinstance(p, float):
            p = TermReader().read(p).value
        value = sympy.Rational(plain(p), plain(q))
        if not value.is_Rational:
            raise InputError(f"Rational({p}, {q}) is not a number")
        number = sympy.Expr.__new__(cls)
        number.p, number.q = value.p, value.q
        return number

    def __hash__(self) -> int:
        return hash(self.doit())

    def __eq__(self, other: object) -> bool:
        return bool(self.doit() == plain(other))

    def doit(self, **hints: Any) -> Any:
        return sympy.Rational(self.p, self.q)


class _Identity:
    """Makes two nodes equal when they mean and print the same, and gives sympy an order for them."""

    def __init__(self, term: Term) -> None:
        self.term = term

    def key(self) -> tuple[str, str]:
        return text(self.term), repr(self.term)

    def __hash__(self) -> int:
        return hash(self.term)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Identity):
            return False
        return self.term is other.term or (self.term == other.term and text(self.term) == text(other.term))

    def __lt__(self, other: _Identity) -> bool:
        return self.key() < other.key()


class _Printed:
    """Printing through `printing`, in sympy's printers and in Jupyter."""

    __slots__ = ()
    term: Term

    def _nested(self, printer: Any) -> bool:
        return printer._print_level > 1 and not is_atomic(self.term)

    def _sympystr(self, printer: Any) -> str:
        return f"({text(self.term)})" if self._nested(printer) else text(self.term)

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        source = rf"\left({latex(self.term)}\right)" if self._nested(printer) else latex(self.term)
        return source if exp is None else f"{{{source}}}^{{{exp}}}"

    def _pretty(self, printer: Any) -> Any:
        from sympy.printing.pretty.stringpict import prettyForm

        return prettyForm(self._sympystr(printer))


class Held(_Printed, Readable):
    """What expressions and statements share."""

    __slots__ = ()
    table: Table
    is_number = is_comparable = False  # or sympy would decide comparisons in floating point
    precedence = 1000

    def read_by(self, reader: TermReader) -> Term:
        reader.include(self.table)
        return self.term

    @property
    def is_Relational(self) -> bool:
        return self.term.op in _RELATIONS and not self.term.alias

    def _symbols(self) -> tuple[Any, ...]:
        return tuple(symbol_for(variable, self.table) for variable in terms.ordered(self.term.free))

    @property
    def args(self) -> tuple[Any, ...]:
        if self.is_Relational:
            return tuple(unwrapped(side, self.table) for side in self.term.args[:: -1 if self.term.flipped else 1])
        return self._symbols()

    _args = args

    @property
    def func(self) -> Callable[..., Any]:
        op, flipped = self.term.op, self.term.flipped
        if self.is_Relational:
            return partial(combine, lambda *sides: Term(op, sides[:: -1 if flipped else 1], flipped=flipped))
        return lambda *values: self._replaced(dict(zip(self.args, values, strict=True)))

    def _hashable_content(self) -> tuple[Any, ...]:
        return (_Identity(self.term), *self._symbols())

    def sort_key(self, order: Any = None) -> tuple[Any, ...]:
        return (5, 0, "Held"), (1, (text(self.term),)), sympy.S.One.sort_key(), sympy.S.One

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return wrap, (self.term, self.table)

    def __deepcopy__(self, memo: Any) -> Held:
        return self

    def _replaced(self, replacements: Mapping[Any, Any]) -> Any:
        term, table = replaced(self.term, self.table, replacements)
        return self if term is self.term else unwrapped(term, table)

    def subs(self, *args: Any, **options: Any) -> Any:
        """Substitute without capture or evaluation. A dict acts all at once, a list of pairs one by one."""
        if sympy_is_computing() and (opened := self._opened()) is not None:
            return opened.subs(*args, **options)
        pairs = [args] if len(args) == 2 else args[0]
        if isinstance(pairs, Mapping | set | sympy.Dict) or options.get("simultaneous"):
            return self._replaced(dict(pairs))
        result: Any = self
        for old, new in pairs:
            result = result._replaced({old: new}) if isinstance(result, Held) else result.subs(old, new)
        return result

    def _eval_subs(self, old: Any, new: Any) -> Any:
        return plain(self._replaced({old: new}))

    def doit(self, **hints: Any) -> Any:
        """The same in sympy's own classes, which evaluate. Expectations and the like stay as they are."""
        return native(self.term, lambda part: plain(wrap(part, self.table)))

    @property
    def __sympy__(self) -> bool | None:
        """None makes `sympify` convert the node, so that `limit`, `solveset` and the like see a formula."""
        return None if sympy_is_computing() and self._opened() is not None else True

    def _opened(self) -> Any | None:
        opened = self.doit()
        return None if isinstance(opened, Held) else opened

    def _eval_simplify(self, **options: Any) -> Any:
        opened = self._opened()
        # sympy tests a relation at random numbers, which points and measures cannot be.
        untestable = self.term.sort == PROP and not all(terms.is_numeric(v.sort) for v in self.term.free)
        return self if opened is None or untestable else sympy.simplify(opened, **options)

    def _pythoncode(self, printer: Any) -> str:
        opened = self._opened()
        if opened is None:
            raise InputError(f"{text(self.term)} is not a formula in real numbers: substitute a symbol for it first")
        return f"({printer._print(opened)})"

    _numpycode = _mpmathcode = _lambdacode = _cupycode = _jaxcode = _torchcode = _pythoncode

    def _sympyrepr(self, printer: Any) -> str:
        return f"{type(self).__name__}({self.term!r})"


class _Parts:
    """Coordinates of a sequence, and values of a function."""

    __slots__ = ()
    _iterable = False
    __iter__ = None

    def __getitem__(self, position: Any) -> Any:
        return combine(lambda sequence, index: sequence[whole(index, "an index")], self, position)

    def __call__(self, *arguments: Any) -> Any:
        return combine(_applied, self, *arguments)


def _applied(function: Term, *arguments: Term) -> Term:
    wanted = function.sort.parts[:-1]
    if not terms.is_function(function.sort):
        raise SortError(f"{text(function)} is not a function; for a product, write *")
    if len(wanted) != len(arguments) or not all(terms.fits(a.sort, s) for a, s in zip(arguments, wanted, strict=True)):
        given = ", ".join(str(argument.sort) for argument in arguments)
        raise SortError(f"{text(function)} takes ({', '.join(map(str, wanted))}), and was given ({given})")
    return function(*arguments)


class Expression(Held, _Parts, _Arithmetic, sympy.Expr):  # type: ignore[misc]
    """A number, point or measure. sympy is told nothing of its sign or finiteness, since it may be undefined."""

    __slots__ = ("table", "term")
    is_commutative = True
    is_Function = True  # or `solve` would take the node for a constant, and find no solution

    def _eval_evalf(self, precision: int) -> Any:
        opened = self._opened()
        return None if opened is None else opened._eval_evalf(precision)

    def __float__(self) -> float:
        value = self.evalf(30)
        if not value.is_Number:
            raise TypeError(f"{self} has no real numerical value")
        return float(value)

    def __int__(self) -> int:
        value = self._opened()
        return int(float(self) if value is None else value)

    def _eval_conjugate(self) -> Any:
        return self

    def _eval_Abs(self) -> Any:
        return combine(abs, self)

    def _eval_derivative(self, symbol: Any) -> Any:
        opened = self._opened()
        return None if opened is None else opened.diff(symbol)

    def _eval_expand_basic(self, **hints: Any) -> Any:
        return self.doit()

    def _eval_nseries(self, *args: Any, **options: Any) -> NoReturn:
        raise SortError(f"sympy cannot see into {self} here: call .doit() on the whole expression first")

    _eval_as_leading_term = _eval_nseries


def _answered_by_sympy(name: str) -> Callable[..., Any]:
    """A method of sympy's expressions, such as `coeff` or `has`, that looks inside the formula."""

    def method(self: Expression, *args: Any, **options: Any) -> Any:
        opened = None if name != "evalf" and sympy_is_calling() else self._opened()
        if opened is None:
            return getattr(sympy.Expr, name)(self, *args, **options)
        args = tuple(arg.doit() if isinstance(arg, Held) else getattr(arg, "in_sympy", arg) for arg in args)
        return getattr(opened, name)(*args, **options)

    return method


for _name in dir(sympy.Expr):
    _is_own = hasattr(Held, _name) or _name in ("xreplace", "copy", "compare", "dummy_eq", "rcall")
    if _name[0] != "_" and not _is_own and isinstance(getattr(sympy.Expr, _name), FunctionType):
        setattr(Expression, _name, _answered_by_sympy(_name))
converter.update(dict.fromkeys((Held, _Twin), operator.methodcaller("doit")))


def _connective(build: Callable[[Term, Term], Term]) -> tuple[Any, Any]:
    return (lambda self, other: combine(build, self, other)), (lambda self, other: combine(build, other, self))


class Statement(Held, Boolean):  # type: ignore[misc]
    """A statement. `&`, `|`, `~` and `>>` join statements, and never rewrite them."""

    __slots__ = ("table", "term")

    __and__, __rand__ = _connective(lambda a, b: joined("and", a, b))
    __or__, __ror__ = _connective(lambda a, b: joined("or", a, b))
    __rshift__, __rrshift__ = _connective(lambda a, b: a >> b)

    def __invert__(self) -> Any:
        return combine(lambda a: ~a, self)

    def __bool__(self) -> NoReturn:
        raise TypeError(f"{self} has no truth value: use &, | and ~, and write a < b < c as And(a < b, b < c)")

    def _eval_Eq(self, other: Any) -> NoReturn:
        # `solve` equates what it does not know to 0, and would then answer False.
        raise SortError(f"{self} is a statement: call .doit() to hand it to sympy, or compare it with Equivalent")

    def _side(self, position: int) -> Any:
        if self.term.op not in _RELATIONS:
            raise AttributeError(f"{self} is not an equation or an inequality")
        return unwrapped(self.term.args[position], self.table)

    lhs = property(lambda self: self._side(int(self.term.flipped)))
    rhs = property(lambda self: self._side(1 - self.term.flipped))
    lts = property(lambda self: self._side(0))
    gts = property(lambda self: self._side(1))
    rel_op = property(lambda self: _RELATIONS[self.term.op][self.term.flipped])

    # What sympy's own And, Not and Max ask of a relation.
    # Piecewise would rebuild a relation from its sides, so it is handed a conjunction of one.
    canonical = property(lambda self: wrap(Term("and", (self.term,)), self.table) if self.is_Relational else self)
    negated = property(__invert__)
    binary_symbols = property(lambda self: set())


class SortedVariable(_Printed, _Parts, _Arithmetic, Readable, sympy.Symbol):  # type: ignore[misc]
    """A variable that is not a number: a point, a sequence, a distribution or a function."""

    __slots__ = ("term",)

    def __new__(cls, variable: Term) -> Any:
        return _variable(variable)

    def read_by(self, reader: TermReader) -> Term:
        reader.include({self.name: self.term})
        return self.term

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.name, repr(self.term.sort)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return SortedVariable, (self.term,)


@lru_cache(maxsize=4096)
def _variable(variable: Term) -> Any:
    symbol = sympy.Symbol.__xnew__(SortedVariable, variable.value)
    symbol.term = variable
    return symbol
