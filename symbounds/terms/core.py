"""`Term`: an immutable, well-sorted tree that never evaluates. `==` is alpha-equivalence."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, TypeAlias
from weakref import WeakValueDictionary
from zlib import crc32

from symbounds.errors import SortError
from symbounds.terms.signature import BINDING, SIGNATURE
from symbounds.terms.sorts import INT, PROP, RANGE, REAL, Sort, is_borel, is_function

if TYPE_CHECKING:
    from symbounds.terms.definitions import Definition

Operand: TypeAlias = "Term | int | Fraction"
Alias: TypeAlias = "tuple[Definition, tuple[Term, ...]]"
_NO_VARIABLES: frozenset[Term] = frozenset()
_CODES = {op: crc32(op.encode()) for op in (*SIGNATURE, "num", "var", "undefined")}
_WITH_VARIABLES = BINDING | {"lam", "app"}
_set = object.__setattr__
# Building a node again gives the same object, which makes == free. A node keeps alive the arguments whose ids key it.
_recent: dict[tuple[object, ...], Term] = {}
_MOST_RECENT = 30_000
# A variable or a constant is one object for as long as it is in use, so `is` compares them.
_leaves: WeakValueDictionary[tuple[object, ...], Term] = WeakValueDictionary()
_naming = Lock()


class _Draft:
    """The fields of a term, while they can still be set: that is several times quicker than `object.__setattr__`."""

    __slots__ = (
        *("op", "args", "value", "sort", "free", "measurable", "alias", "flipped"),
        *("shape", "_hash", "_definedness", "_twin", "__weakref__"),
    )
    op: str
    args: tuple[Term, ...]
    value: Any
    sort: Sort
    free: frozenset[Term]
    measurable: bool
    alias: Alias | None
    flipped: bool
    shape: int
    _hash: int
    _definedness: Term | None
    _twin: object


class Term(_Draft):
    """A node `op(*args)`; `signature` lists the operators and their meaning.

    `alias` and `flipped` say how the node was written (as gen(w, Z); with ≥, or as E[E[f | Z]] and not as
    a joint mean). They carry no meaning for the kernel.
    `measurable` is False where the term has a quantifier over an uncountable set.
    `shape` is a hash that ignores the names of variables, and is the same on every run.
    """

    __slots__ = ()

    def __new__(cls, op: str, args: tuple[Term, ...] = (), value: Any = None, flipped: bool = False) -> Term:
        args = tuple(args)
        key = (op, value, type(value), flipped, *map(id, args))
        if (known := _recent.get(key)) is not None:
            return known
        free, measurable, sorts, shapes = (
            _NO_VARIABLES,
            True,
            [],
            [_CODES.get(op), value if op in ("num", "ipow") else 0],
        )
        for arg in args:
            if type(arg) is not Term:
                raise SortError(f"the arguments of {op} must be terms")
            if not arg.free <= free:
                free = arg.free if free <= arg.free else free | arg.free
            measurable = measurable and arg.measurable
            sorts.append(arg.sort)
            shapes.append(arg.shape)
        sort = _sort_of(op, tuple(sorts), value)
        if op in _WITH_VARIABLES:
            _check_variables(op, args)
        if op == "lam":
            free = free.difference(args[:-1])
        elif op == "forall":
            measurable = measurable and sorts[0].parts[0] == INT
        elif not measurable and (sort != PROP or (op == "almost" and args[1].sort != RANGE)):
            raise SortError(
                "a quantifier cannot stand inside an expectation, an event or 'almost surely': "
                "the event might not be measurable"
            )
        node = _node(op, args, value, sort, free, measurable, None, flipped, hash(tuple(shapes)))
        if not args:
            with _naming:
                node = _leaves.setdefault(key, node)
        return _remembered(key, node)

    def __init_subclass__(cls) -> None:
        raise TypeError("Term cannot be subclassed")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("terms are immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("terms are immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        if self.op == "var":
            return var, (self.value, self.sort)
        return Term, (self.op, self.args, self.value, self.flipped)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if type(other) is not Term or self._hash != other._hash:
            return False
        # Terms found equal come to share a token, which makes the next comparison free.
        if self._twin is not other._twin:
            if not _alike(self, other, {}, {}, 0):
                return False
            _set(other, "_twin", self._twin)
        return True

    def __bool__(self) -> NoReturn:
        raise TypeError("a term has no truth value: use &, | and ~, and write a chain as two relations")

    def __repr__(self) -> str:
        if self.op in ("var", "num"):
            return str(self.value)
        parts = [*map(repr, self.args), *([] if self.value is None else [str(self.value)])]
        return f"{self.op}({', '.join(parts)})"

    def __add__(self, other: Operand) -> Term:
        return Term("add", (self, term(other)))

    def __radd__(self, other: Operand) -> Term:
        return term(other) + self

    def __sub__(self, other: Operand) -> Term:
        return self + -term(other)

    def __rsub__(self, other: Operand) -> Term:
        return term(other) - self

    def __mul__(self, other: Operand) -> Term:
        return Term("mul", (self, term(other)))

    def __rmul__(self, other: Operand) -> Term:
        return term(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return Term("div", (self, term(other)))

    def __rtruediv__(self, other: Operand) -> Term:
        return term(other) / self

    def __neg__(self) -> Term:
        return Term("neg", (self,))

    def __abs__(self) -> Term:
        return Term("abs", (self,))

    def __pow__(self, exponent: Operand) -> Term:
        """A Python int gives the integer power; anything else gives the real power."""
        if type(exponent) is int:
            return Term("ipow", (self,), exponent)
        return Term("pow", (self, term(exponent)))

    def __rpow__(self, base: Operand) -> Term:
        return term(base) ** self

    def __le__(self, other: Operand) -> Term:
        return Term("le", (self, term(other)))

    def __lt__(self, other: Operand) -> Term:
        return Term("lt", (self, term(other)))

    def __ge__(self, other: Operand) -> Term:
        return Term("le", (term(other), self), flipped=True)

    def __gt__(self, other: Operand) -> Term:
        return Term("lt", (term(other), self), flipped=True)

    def __and__(self, other: Term) -> Term:
        return Term("and", (self, other))

    def __or__(self, other: Term) -> Term:
        return Term("or", (self, other))

    def __invert__(self) -> Term:
        return Term("not", (self,))

    def __rshift__(self, other: Term) -> Term:
        return Term("implies", (self, other))

    # f(x) and Z[i] may substitute, so `substitution` supplies them.
    __call__: ClassVar[Callable[..., Term]]
    __getitem__: ClassVar[Callable[[Term, Operand], Term]]
    __iter__ = None  # Without this, `__getitem__` would make every sequence term an endless iterable.

    def walk(self) -> Iterator[Term]:
        """This term and all below it, parents first, entering binders. A shared node comes once."""
        seen, stack = set(), [self]
        while stack:
            node = stack.pop()
            if id(node) not in seen:
                seen.add(id(node))
                yield node
                stack.extend(reversed(node.args))


def _remembered(key: tuple[object, ...], node: Term) -> Term:
    if len(_recent) >= _MOST_RECENT:
        _recent.clear()
    _recent[key] = node
    return node


def _node(
    op: str,
    args: tuple[Term, ...],
    value: Any,
    sort: Sort,
    free: frozenset[Term],
    measurable: bool,
    alias: Alias | None,
    flipped: bool,
    shape: int,
) -> Term:
    node = _Draft()
    node.op, node.args, node.value, node.sort = op, args, value, sort
    node.free, node.measurable, node.alias, node.flipped = free, measurable, alias, flipped
    # The shape ignores names, so alpha-equivalent terms hash alike; the free variables tell the rest apart.
    node.shape, node._hash = shape, hash((value, sort) if op == "var" else (shape, free))
    node._definedness, node._twin = None, object()
    node.__class__ = Term
    return node  # type: ignore[return-value]


def aliased(node: Term, alias: Alias) -> Term:
    """The same term, to be printed under a name. Only `definitions` and `substitution` call this."""
    if node.op == "var":
        return node
    key = (alias[0], node.op, node.value, node.flipped, *map(id, node.args), None, *map(id, alias[1]))
    if (known := _recent.get(key)) is not None:
        return known
    fields = (node.op, node.args, node.value, node.sort, node.free, node.measurable)
    return _remembered(key, _node(*fields, alias, node.flipped, node.shape))


@lru_cache(maxsize=2048, typed=True)
def _sort_of(op: str, sorts: tuple[Sort, ...], value: Any) -> Sort:
    if op == "num" and type(value) is Fraction and not sorts:
        return INT if value.denominator == 1 else REAL
    if op == "undefined" and type(value) is Sort and is_borel(value) and not sorts:
        return value
    well_formed = op in SIGNATURE and (type(value) is int if op == "ipow" else value is None)
    sort = SIGNATURE[op](sorts) if well_formed else None
    if sort is None:
        raise SortError(f"'{op}' cannot be applied to: {'; '.join(map(str, sorts)) or 'nothing'}")
    return INT if op == "ipow" and value >= 0 and sorts[0] == INT else sort


def _check_variables(op: str, args: tuple[Term, ...]) -> None:
    if op == "lam":
        if len({id(variable) for variable in args[:-1] if variable.op == "var"}) < len(args) - 1:
            raise SortError("a binder needs distinct variables")
    elif op == "app":
        if args[0].op != "var":
            raise SortError("only a declared function can be applied")
    elif args[0].op != "lam":
        raise SortError(f"'{op}' needs a bound variable and a body")


def _alike(a: Term, b: Term, left: dict[Term, int], right: dict[Term, int], depth: int) -> bool:
    """Alpha-equivalence. `left` and `right` give the depth at which each side bound its variables."""
    if a.op == "var" or b.op == "var":
        level = left.get(a) if a.op == b.op else -1
        return a is b and b not in right if level is None else b.op == "var" and level == right.get(b)
    if a.shape != b.shape or a.op != b.op or len(a.args) != len(b.args) or a.value != b.value:
        return False
    if not left and (a.op != "lam" or a.args[:-1] == b.args[:-1]):
        return a.args == b.args
    if a.op != "lam":
        return all(_alike(x, y, left, right, depth) for x, y in zip(a.args, b.args, strict=True))
    left, right = dict(left), dict(right)
    for x, y in zip(a.args[:-1], b.args[:-1], strict=True):
        if x.sort != y.sort:
            return False
        depth += 1
        left[x] = right[y] = depth
    return _alike(a.args[-1], b.args[-1], left, right, depth)


def var(name: str, sort: Sort = REAL) -> Term:
    """The variable of this name and sort. There is one such object, so `is` compares variables."""
    return _variable(name, sort)


@lru_cache(maxsize=4096)
def _variable(name: str, sort: Sort) -> Term:
    if is_function(sort):
        valid = len(sort.parts) > 1 and all(map(is_borel, sort.parts[:-1]))
        valid = valid and (is_borel(sort.parts[-1]) or sort.parts[-1] == PROP)
    else:
        valid = is_borel(sort) or sort == PROP
    if type(name) is not str or not name or not valid:
        raise SortError(f"there can be no variable {name!r} of sort {sort}")
    node = _node("var", (), name, sort, _NO_VARIABLES, True, None, False, hash((_CODES["var"], 0)))
    _set(node, "free", frozenset({node}))
    with _naming:
        return _leaves.setdefault((name, sort), node)


@lru_cache(maxsize=1024, typed=True)
def _literal(value: int | Fraction) -> Term:
    return Term("num", value=Fraction(value))


def num(value: int | Fraction) -> Term:
    if type(value) not in (int, Fraction):
        raise SortError(f"a number in a term is an int or a Fraction, not {value!r}")
    return _literal(value)


def term(value: Operand) -> Term:
    return value if isinstance(value, Term) else num(value)
