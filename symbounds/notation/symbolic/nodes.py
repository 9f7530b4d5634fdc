"""The sympy classes that hold a term.

A node keeps its term whole, and shows sympy only its free variables, or a relation's sides, as `args`. So sympy can
neither evaluate it nor capture a bound variable, and `subs` and `xreplace` become the substitution of `terms`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NoReturn

import sympy
from sympy.logic.boolalg import Boolean

from symbounds import terms
from symbounds.errors import InputError, SortError
from symbounds.notation.printing import is_atomic, latex, text
from symbounds.terms import INT, ONE, PROP, REAL, Term

if TYPE_CHECKING:
    from symbounds.notation.symbolic.reading import Reader

Table = Mapping[str, Any]
"""The user's own Symbols, by name."""
_RELATIONS = {"le": ("<=", ">="), "lt": ("<", ">"), "eq": ("==", "=="), "ne": ("!=", "!=")}
SYMPY_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "add": sympy.Add,
    "sub": lambda a, b: sympy.Add(a, sympy.Mul(-1, b)),
    "mul": sympy.Mul,
    "div": lambda a, b: sympy.Mul(a, sympy.Pow(b, -1)),
    "pow": sympy.Pow,
}


def _reader() -> Reader:
    from symbounds.notation.symbolic.reading import Reader

    return Reader()


def combine(build: Callable[..., Term], *operands: Any) -> Any:
    """Apply a constructor of terms to sympy operands."""
    reader = _reader()
    return reader.write(build(*map(reader.read, operands)))


def wrap(term: Term, table: Table) -> Any:
    """The sympy object for a term."""
    if term.op == "var" and term.sort != PROP:
        return symbol_for(term, table)
    node: Any = object.__new__(Statement if term.sort == PROP else Expression)
    node._assumptions, node._mhash = node.default_assumptions, None
    node.term, node.table = term, {v.value: table[v.value] for v in term.free if v.value in table}
    return node


def symbol_for(variable: Term, table: Table) -> Any:
    known = table.get(variable.value)
    if known is not None and variable_of(known) is variable:
        return known
    if variable.sort in (REAL, INT):
        return sympy.Symbol(variable.value, **({"integer": True} if variable.sort == INT else {}))
    return Variable(variable)


def variable_of(symbol: Any) -> Term:
    if isinstance(symbol, Variable):
        return symbol.term
    return terms.var(symbol.name, INT if symbol.is_integer else REAL)


def power(base: Term, exponent: Term) -> Term:
    """A literal whole exponent gives the integer power, and 1/2 the square root."""
    if exponent.op == "num" and not exponent.alias:
        if exponent.value.denominator == 1:
            return base ** int(exponent.value)
        if 2 * exponent.value == 1:
            return terms.sqrt(base)
    return base**exponent


def joined(op: str, left: Term, right: Term) -> Term:
    """a + b + c is one sum of three terms."""
    return Term(op, (*(left.args if left.op == op and not left.alias else (left,)), right))


def _operator(build: Callable[[Term, Term], Term]) -> tuple[Any, Any]:
    """A binary operator and its reflection."""
    return (lambda self, other: combine(build, self, other)), (lambda self, other: combine(build, other, self))


def _arithmetic(name: str, build: Callable[[Term, Term], Term], unit: Any = NotImplemented) -> tuple[Any, Any]:
    """As `_operator`, for the operators that sympy's own code applies to our nodes.

    That code multiplies by 1 and adds 0, which are dropped. It also divides by I and subtracts points:
    those results are left to sympy, and reading one is an error.
    """

    def guarded(ours: Any, theirs: Any) -> Any:
        def method(self: Any, other: Any) -> Any:
            if other is unit or (type(other) is int and other == unit):
                return self
            try:
                return ours(self, other)
            except InputError:
                unreal = isinstance(other, sympy.Expr) and other.has(sympy.I, sympy.oo, -sympy.oo, sympy.zoo)
                if unreal or (name == "sub" and isinstance(other, _Operators) and self.term.sort == other.term.sort):
                    return theirs(self, other)
                raise

        return method

    direct, reflected = _operator(build)
    plain = SYMPY_ARITHMETIC[name]
    return guarded(direct, plain), guarded(reflected, lambda self, other: plain(other, self))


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


class Held(_Printed):
    """What expressions and statements share."""

    __slots__ = ()
    table: Table
    is_number = is_comparable = False  # or sympy would decide comparisons in floating point
    precedence = 1000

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
        from symbounds.notation.symbolic.replacing import replaced

        return replaced(self, replacements)

    def subs(self, *args: Any, **options: Any) -> Any:
        """Substitute without capture or evaluation. A dict acts all at once, a list of pairs one by one."""
        pairs = [args] if len(args) == 2 else args[0]
        if isinstance(pairs, Mapping | set | sympy.Dict) or options.get("simultaneous"):
            return self._replaced(dict(pairs))
        result: Any = self
        for old, new in pairs:
            result = result._replaced({old: new}) if isinstance(result, Held) else result.subs(old, new)
        return result

    def _eval_subs(self, old: Any, new: Any) -> Any:
        return self._replaced({old: new})

    def doit(self, **hints: Any) -> Any:
        """The same in sympy's own classes, which evaluate. Expectations and the like stay as they are."""
        from symbounds.notation.symbolic.native import native

        return native(self.term, self.table)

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


class _Operators:
    """Arithmetic that keeps the order and the domain of what was written."""

    __slots__ = ()
    term: Term
    _op_priority = 100.0
    _iterable = False
    __iter__ = None

    __add__, __radd__ = _arithmetic("add", lambda a, b: joined("add", a, b), sympy.S.Zero)
    __sub__, __rsub__ = _arithmetic("sub", lambda a, b: joined("add", a, -b))
    __mul__, __rmul__ = _arithmetic("mul", lambda a, b: joined("mul", a, b), sympy.S.One)
    __truediv__, __rtruediv__ = _arithmetic("div", lambda a, b: a if b == ONE else a / b)
    __pow__, __rpow__ = _arithmetic("pow", power)
    __le__ = _operator(lambda a, b: a <= b)[0]
    __ge__ = _operator(lambda a, b: a >= b)[0]
    __gt__ = _operator(lambda a, b: a > b)[0]

    def __pos__(self) -> Any:
        return self

    def __lt__(self, other: Any) -> Any:
        return combine(terms.defined, self) if other is sympy.oo else combine(lambda a, b: a < b, self, other)

    def __neg__(self) -> Any:
        return combine(lambda a: -a, self)

    def __abs__(self) -> Any:
        return combine(abs, self)

    def __getitem__(self, position: Any) -> Any:
        return combine(lambda sequence, index: sequence[whole(index, "an index")], self, position)

    def __call__(self, *arguments: Any) -> Any:
        return combine(_applied, self, *arguments)


def whole(number: Term, role: str) -> Term:
    if number.sort != INT:
        raise SortError(f"{role} must be an integer, and {text(number)} is not: declare symbols with integer=True")
    return number


def _applied(function: Term, *arguments: Term) -> Term:
    wanted = function.sort.parts[:-1]
    if not terms.is_function(function.sort):
        raise SortError(f"{text(function)} is not a function; for a product, write *")
    if len(wanted) != len(arguments) or not all(terms.fits(a.sort, s) for a, s in zip(arguments, wanted, strict=True)):
        given = ", ".join(str(argument.sort) for argument in arguments)
        raise SortError(f"{text(function)} takes ({', '.join(map(str, wanted))}), and was given ({given})")
    return function(*arguments)


class Expression(Held, _Operators, sympy.Expr):  # type: ignore[misc]
    """A number, point or measure. sympy is told nothing of its sign or finiteness, since it may be undefined."""

    __slots__ = ("table", "term")
    is_commutative = True
    is_Function = True  # or `solve` would take the node for a constant, and find no solution

    def evalf(self, *args: Any, **options: Any) -> Any:
        opened = self._opened()
        return self if opened is None else opened.evalf(*args, **options)

    n = evalf

    def _eval_evalf(self, precision: int) -> Any:
        opened = self._opened()
        return None if opened is None else opened._eval_evalf(precision)

    def __float__(self) -> float:
        value = self.evalf(30)
        if not value.is_Number:
            raise TypeError(f"{self} has no real numerical value")
        return float(value)

    def _eval_conjugate(self) -> Any:
        return self

    def _eval_Abs(self) -> Any:
        return abs(self)

    def _eval_derivative(self, symbol: Any) -> Any:
        opened = self._opened()
        return None if opened is None else opened.diff(symbol)

    def _eval_expand_basic(self, **hints: Any) -> Any:
        return self.doit()


class Statement(Held, Boolean):  # type: ignore[misc]
    """A statement. `&`, `|`, `~` and `>>` join statements, and never rewrite them."""

    __slots__ = ("table", "term")

    __and__, __rand__ = _operator(lambda a, b: joined("and", a, b))
    __or__, __ror__ = _operator(lambda a, b: joined("or", a, b))
    __rshift__, __rrshift__ = _operator(lambda a, b: a >> b)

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


class Variable(_Printed, _Operators, sympy.Symbol):  # type: ignore[misc]
    """A variable that is not a number: a point, a sequence, a distribution or a function."""

    __slots__ = ("term",)

    def __new__(cls, variable: Term) -> Any:
        return _variable(variable)

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.name, repr(self.term.sort)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return Variable, (self.term,)


@cache
def _variable(variable: Term) -> Any:
    symbol = sympy.Symbol.__xnew__(Variable, variable.value)
    symbol.term = variable
    return symbol


def unwrapped(term: Term, table: Table) -> Any:
    """As `wrap`, but a bare number is sympy's own."""
    if term.op == "num" and not term.alias:
        return sympy.Rational(term.value.numerator, term.value.denominator)
    return wrap(term, table)
