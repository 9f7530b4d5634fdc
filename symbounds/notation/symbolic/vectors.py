"""Vectors in ℝᵈ. Each is a real sequence of which only the coordinates 1 to d count."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import Any, NamedTuple, NoReturn

import sympy

from symbounds import terms
from symbounds.errors import InputError, SortError, printable
from symbounds.notation.printing import latex, text
from symbounds.notation.printing.vector_labels import COORDINATE, CUT, EQUAL, PADDED, UNEQUAL, VECTOR, EuclideanNorm
from symbounds.notation.symbolic.assumptions import Sized
from symbounds.notation.symbolic.boundary import Reader, to_term
from symbounds.notation.symbolic.from_sympy import Readable, TermReader, whole
from symbounds.notation.symbolic.nodes import Incomparable, combine
from symbounds.notation.symbolic.replacing import replaced
from symbounds.notation.symbolic.spaces import Reals, Space, TypedFunction
from symbounds.terms import INT, REAL, ZERO, Definition, Term, var
from symbounds.terms.core import aliased

SEQUENCE = terms.sequence_of(REAL)
PLACE = var("the coordinate", INT)
"""A vector is held as its coordinate at this index, which no Symbol of the user's can be."""


@dataclass(frozen=True, init=False)
class Vectors(Space):
    """ℝᵈ. Call it on a list of d numbers, on a real sequence, or on an index and a formula for that coordinate."""

    dimension: Any

    def __init__(self, dimension: Any) -> None:
        size = whole(to_term(dimension), "a dimension")
        if size.op == "num" and size.value < 1:
            raise InputError(f"a dimension is at least 1, not {dimension}")
        super().__init__(SEQUENCE)
        object.__setattr__(self, "dimension", dimension)

    def __call__(self, value: Any, formula: Any = None) -> Vector:
        if formula is not None:
            return Vector(self, combine(_at_place, value, formula))
        if isinstance(value, Vector):
            if to_term(value.space.dimension) != to_term(self.dimension):
                raise SortError(f"{value} is in {value.space}, and a vector in {self} is needed here")
            return value
        if isinstance(value, list | tuple):
            if to_term(self.dimension) != terms.num(len(value)):
                raise SortError(f"a list of {len(value)} numbers is not a vector in {self}")
            return Vector(self, combine(_listed, *value))
        if (term := to_term(value)) != ZERO and term.sort != SEQUENCE:
            kind = "number" if terms.is_numeric(term.sort) else term.sort
            raise SortError(f"a vector in {self} is needed here, and {text(term)} is a {kind}")
        reader = Reader()
        owner = term = reader.read(value)
        while owner.op in ("app", "index"):
            owner = owner.args[0]
        reader.include({owner.value: Sized(owner, to_term(self.dimension))} if owner.op == "var" else {})
        return Vector(self, reader.write(term if term == ZERO else term[PLACE]))

    def as_point(self, value: Any) -> Any:
        return self(value)

    def as_argument(self, value: Any) -> Any:
        """A function sees zeros after coordinate d, so it has one value at equal vectors."""
        j = var("j", INT)

        def cut(vector: Term, dimension: Term) -> Term:
            index = terms.fresh(j, vector, dimension)
            return Term("sequence", (VECTOR(terms.lam(index, CUT(vector, index, dimension))),))

        return combine(cut, self(value), self.dimension)

    @property
    def sequences(self) -> Space:
        return _Sequences(self)

    def __repr__(self) -> str:
        return f"ℝ^{self.dimension}"


def _at_place(index: Term, formula: Term) -> Term:
    if index.op != "var" or index.sort != INT or not terms.is_numeric(formula.sort):
        raise SortError(f"a vector is made of an integer symbol and a number, not of {text(index)} and {text(formula)}")
    return terms.substitute(formula, {index: PLACE})


def _listed(*entries: Term) -> Term:
    result = ZERO
    for position, entry in reversed(list(enumerate(entries, 1))):
        result = terms.ite(terms.eq(PLACE, position), entry, result)
    return result


class Vector(Incomparable):
    """Vectors add, subtract and scale. `u[j]` is a coordinate, and `u @ v` is `Inner(u, v)`."""

    __iter__ = None

    def __init__(self, space: Vectors, coordinate: Any) -> None:
        self.space, self.coordinate = space, coordinate

    def read_by(self, reader: TermReader) -> Term:
        body = reader.read(self.coordinate)
        if body.alias and body.alias[0] is COORDINATE and body.alias[1][1] is PLACE:
            return body.alias[1][0]
        if body.op == "index" and body.args[1] is PLACE and PLACE not in body.args[0].free:
            return body.args[0]
        if not _extends(body):
            body = PADDED(body, PLACE, reader.read(self.space.dimension))
        return Term("sequence", (_formula(body),))

    def __getitem__(self, position: Any) -> Any:
        def at(body: Term, index: Term, size: Term) -> Term:
            if index.op == "num" and (index.value < 1 or (size.op == "num" and index.value > size.value)):
                raise InputError(f"{self} has the coordinates 1 to {text(size)}, and not {text(index)}")
            return terms.substitute(body, {PLACE: whole(index, "an index")})

        return combine(at, self.coordinate, position, self.space.dimension)

    def __add__(self, other: Any) -> Vector:
        if type(other) is int and other == 0:  # As `sum` adds.
            return self
        return Vector(self.space, self.coordinate + self.space(other).coordinate)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Vector:
        return Vector(self.space, self.coordinate - self.space(other).coordinate)

    def __rsub__(self, other: Any) -> Vector:
        return self.space(other) - self

    def __neg__(self) -> Vector:
        return Vector(self.space, -self.coordinate)

    def __mul__(self, factor: Any) -> Vector:
        return Vector(self.space, combine(_scalar, factor) * self.coordinate)

    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> Vector:
        return Vector(self.space, self.coordinate / combine(_scalar, divisor))

    def __matmul__(self, other: Any) -> Any:
        return Inner(self, other)

    def _not_a_number(self, *_: Any) -> NoReturn:
        raise SortError(f"{self} is a vector, and a number is needed here: use Norm(u), Inner(u, v) or u[j]")

    __le__ = __lt__ = __ge__ = __gt__ = __abs__ = __pow__ = __rpow__ = __rtruediv__ = _not_a_number

    def subs(self, *args: Any, **options: Any) -> Vector:
        """As for a number."""
        return Vector(self.space, self.coordinate.subs(*args, **options))

    @property
    def name(self) -> str:
        """That of a variable."""
        if (term := to_term(self)).op != "var":
            raise AttributeError(f"{self} is not a variable")
        return str(term.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vector) and to_term(self) == to_term(other)

    def __hash__(self) -> int:
        return hash(to_term(self))

    def __repr__(self) -> str:
        return text(to_term(self))

    def _repr_latex_(self) -> str:
        return f"${latex(to_term(self))}$"


def _scalar(factor: Term) -> Term:
    if not terms.is_numeric(factor.sort):
        raise SortError(f"a vector is scaled by a number, and {text(factor)} is not one: use Inner(u, v) for two")
    return factor


def _extends(body: Term) -> bool:
    """Whether the formula is defined after coordinate d wherever it is before. A mean need not be."""
    conditions = (terms.domain_condition(node) for node in body.walk() if not _is_finite_sum(node))
    return all(PLACE not in condition.free for condition in conditions)


def _is_finite_sum(node: Term) -> bool:
    match node:
        case Term(op="integral", args=(_, Term(op="range", args=(_, _)))):
            return True
    return False


def _formula(body: Term) -> Term:
    """j ↦ coordinate j."""
    index = terms.fresh(var("j", INT), frozenset(node for node in body.walk() if node.op == "var"))
    return VECTOR(terms.lam(index, terms.substitute(body, {PLACE: index})))


class _Sequences(Space):
    """Sequences of vectors, such as a sample."""

    def __init__(self, vectors: Vectors) -> None:
        super().__init__(terms.sequence_of(SEQUENCE))
        object.__setattr__(self, "_vectors", vectors)

    _vectors: Vectors

    def as_point(self, value: Any) -> Any:
        return VectorSequence(self._vectors, value)


@dataclass(frozen=True, repr=False)
class VectorSequence(Readable):
    """X, whose terms X[i] are vectors."""

    space: Vectors
    sequence: Any
    __iter__ = None

    def read_by(self, reader: TermReader) -> Term:
        return reader.read(self.sequence)

    def __getitem__(self, position: Any) -> Vector:
        return self.space(self.sequence[position])

    def __repr__(self) -> str:
        return str(self.sequence)


def space_of(*values: Any) -> Vectors | None:
    """That of the first vector among the values."""
    return next((value.space for value in values if isinstance(value, Vector)), None)


def coordinatewise(*positions: int) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Lets a function of numbers, such as a sum, take vectors for the arguments at these positions."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def lifted(*arguments: Any, **options: Any) -> Any:
            space = space_of(*(value for k, value in enumerate(arguments) if k in positions))
            if space is None:
                return function(*arguments, **options)
            numbers = (space(value).coordinate if k in positions else value for k, value in enumerate(arguments))
            return Vector(space, function(*numbers, **options))

        return lifted

    return decorate


def of_vectors(build: Callable[..., Term], *values: Any) -> Any:
    """`build` is given the formula of each vector, and then the dimension."""
    space = space_of(*values)
    if space is None:
        shown = " and ".join(printable(str(value)) for value in values)
        raise SortError(f"a vector is needed here, not {shown}: for a real sequence X, write Vectors(d)(X)")
    reader = Reader()
    formulas = [_formula(reader.read(space(value).coordinate)) for value in values]
    return reader.write(build(*formulas, reader.read(space.dimension)))


def equal_vectors(first: Any, second: Any, *, negated: bool = False) -> Any:
    return of_vectors(UNEQUAL if negated else EQUAL, first, second)


def vector_function(function: Any, variables: Iterable[Any], body: Any) -> Any:
    """A `Lambda` that is like a declared function: it is given its vectors cut, and so need not cut them again."""

    def uncut(whole: Term, cut: Term, vector: Term) -> Term:
        return terms.lam(*whole.args[:-1], replaced(whole.args[-1], {}, {cut: vector})[0])

    for vector in (variable for variable in variables if isinstance(variable, Vector)):
        function = combine(uncut, function, vector.space.as_argument(vector), vector)
    return TypedFunction(function, tuple(space_of(v) or Reals for v in variables), space_of(body) or Reals)


def named_vector(body: Vector, values: dict[Term, Term], name: Term, reader: Reader) -> Vector:
    """A definition's body at some values, to be printed as `name`."""
    coordinate = terms.substitute(to_term(body.coordinate), values)
    return Vector(body.space, reader.write(aliased(coordinate, (COORDINATE, (name, PLACE)))))


class Geometry(NamedTuple):
    inner: Definition
    norms: dict[Any, Definition]


@lru_cache(maxsize=64)
def geometry(dimension: Term) -> Geometry:
    j, span = terms.fresh(var("j", INT), dimension), terms.integers(1, dimension)
    u, v = (terms.fresh(var(name, terms.function(INT, REAL, partial=True)), dimension) for name in "uv")
    bars, products = r"\lVert #1 \rVert", terms.integral(j, span, u(j) * v(j))
    squares, sizes = terms.integral(j, span, u(j) ** 2), (j, span, abs(u(j)))
    square = Definition("sqnorm", (u,), squares, "‖#1‖²", bars + "^{2}", "the squared norm")
    norms = {
        2: EuclideanNorm("norm", (u,), terms.sqrt(square(u)), "‖#1‖", bars, "the norm"),
        1: Definition("norm1", (u,), terms.integral(*sizes), "‖#1‖₁", bars + "_{1}", "the ℓ₁ norm"),
        sympy.oo: Definition("maxnorm", (u,), terms.maximum(*sizes), "‖#1‖_∞", bars + r"_{\infty}", "the ℓ∞ norm"),
    }
    inner = Definition("inner", (u, v), products, "⟨#1, #2⟩", r"\langle #1, #2 \rangle", "the inner product")
    return Geometry(inner, norms)


def Inner(first: Any, second: Any) -> Any:
    """⟨u, v⟩, the sum of the products of the coordinates."""
    return of_vectors(lambda u, v, dimension: geometry(dimension).inner(u, v), first, second)


def vector_norm(vector: Any, order: Any) -> Any:
    if order not in (1, 2, sympy.oo):
        raise InputError(f"a vector has the norms Norm(u), Norm(u, 1) and Norm(u, oo), and not one of order {order}")
    return of_vectors(lambda u, dimension: geometry(dimension).norms[order](u), vector)


def gaussian_vector(normal: Definition, variable: Vector, mean: Any, sd: Any) -> Any:
    """The law with independent coordinates normal(mean_j, sd), or normal(mean_j, sd_j) for a vector sd."""
    if isinstance(sd, Vector):
        return of_vectors(lambda m, s, d: gaussian_on(normal, d, True)(m, s), variable.space(mean), sd)
    reader = Reader()
    centre = _formula(reader.read(variable.space(mean).coordinate))
    dimension, deviation = reader.read(variable.space.dimension), reader.read(sd)
    if deviation == terms.ONE:
        return reader.write(_unit_gaussian(normal, dimension)(centre))
    return reader.write(gaussian_on(normal, dimension, False)(centre, deviation))


@lru_cache(maxsize=64)
def _unit_gaussian(normal: Definition, dimension: Term) -> Definition:
    scaled = gaussian_on(normal, dimension, False)
    mean, templates = scaled.parameters[0], ("N(#1, I)", r"\mathcal{N}(#1, I)")
    return Definition("unit Gaussian", (mean,), scaled(mean, 1), *templates, scaled.meaning)


@lru_cache(maxsize=64)
def gaussian_on(normal: Definition, dimension: Term, is_diagonal: bool) -> Definition:
    j, formula = terms.fresh(var("j", INT), dimension), terms.function(INT, REAL, partial=True)
    mean, sd = (terms.fresh(v, dimension) for v in (var("m", formula), var("s", formula if is_diagonal else REAL)))
    body = terms.product(j, dimension, normal(mean(j), sd(j) if is_diagonal else sd))
    spread = ("diag(#2)²", r"\operatorname{diag}(#2)^{2}") if is_diagonal else ("#2²·I", "#2^{2} I")
    templates = f"N(#1, {spread[0]})", rf"\mathcal{{N}}(#1, {spread[1]})"
    return Definition("Gaussian vector", (mean, sd), body, *templates, "the Gaussian law")
