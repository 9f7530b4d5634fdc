"""Trial values for a step's symbols. They only decide what is worth trying, so they are floats and are not trusted.

>>> from symbounds.terms import var
>>> x = var("x")
>>> world = World(0, Setup((x > 5,)))
>>> world.holds(x**2 >= 25), world.value(x - x)
(True, 0.0)
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random
from typing import Any, Literal

from symbounds.review.evidence.floats import Code, NoValue, Scope, compiled, spend
from symbounds.review.placeholders import EVERY, FIRST, LAST, Encoding, applied_name
from symbounds.review.reading import CHANCE, OUTCOME
from symbounds.rewriting.parts import unquantified
from symbounds.terms import (
    INT,
    PROP,
    RANGE,
    REAL,
    ZERO,
    Sort,
    Term,
    conjuncts,
    forall,
    is_numeric,
    opened,
    ordered,
    unbind,
    var,
)
from symbounds.terms.caching import cached_property

Tosses = Literal["any", "independent", "identical"]

TOSSES = 4
_DISCRETE = 3
_SIMPLE = (1 / 2, 2.0, 1.0, 3.0, 1 / 4)
_SMALL = (1 / 10, 1 / 5, 1 / 4, 1 / 3, 2 / 5, 1 / 2, 2 / 3, 3 / 4, 9 / 10)
_LARGE = (6 / 5, 3 / 2, 2.0, 5 / 2, 3.0, 4.0, 7.0)
_RARE = (0.0, 1.0, 1 / 100, 1 / 20, 1 / 1000, 10.0, 30.0, 100.0, 1000.0, 100000.0)
_NEGATIVE = (-1.0, -1 / 2, -2.0, -1 / 5, -3.0, -3 / 4, -1 / 10, -10.0)
_WHOLE = (1.0, 2.0, 2.0, 3.0, 3.0, 4.0)
_RARE_WHOLE = (0.0, 5.0, 6.0, 8.0, 10.0, 20.0, 100.0, 1000.0)
_MANY = (30.0, 50.0, 80.0, 100.0)
_INDICES = ("i", "j")
_WEIGHTS = (1 / 2, 1 / 4, 3 / 4, 1 / 3, 2 / 3, 1 / 10, 9 / 10)
_VALUE = var("the value")


class Cell:
    """The value of a symbol, or of one entry of a function."""

    __slots__ = ("arguments", "sort", "symbol", "value")

    def __init__(self, symbol: Term, arguments: tuple[Any, ...]) -> None:
        self.symbol, self.arguments = symbol, arguments
        self.sort = symbol.sort.parts[-1] if arguments else symbol.sort
        self.value: Any = None


@dataclass(frozen=True)
class Setup:
    """How worlds are drawn. Numbers are positive unless `signed` or a fact needs otherwise.

    With `draws` other than "any", ω is a few tosses of a coin and each random variable looks at a toss of its own.
    """

    facts: tuple[Term, ...] = ()
    definitions: Mapping[Term, Term] = field(default_factory=dict)
    signed: bool = False
    draws: Tosses = "any"

    @cached_property
    def ranges(self) -> dict[Term, dict[Term, Term]]:
        """For a symbol, the facts that only bound its values, each as a statement about one value."""
        found: dict[Term, dict[Term, Term]] = {}
        for fact in (part for whole in self.facts for part in conjuncts(whole)):
            of_value = _about_one_value(fact) if len(fact.free) == 1 else None
            if of_value is not None and (symbol := min(fact.free)) not in self.definitions:
                found.setdefault(symbol, {})[fact] = of_value
        return found

    def allowed(self, symbol: Term, wanted: tuple[float, ...]) -> tuple[float, ...]:
        """The values to draw for the symbol, in place of the wanted ones."""
        if (key := (id(symbol), wanted)) not in self._choices:
            usual = _WHOLE if symbol.value in _INDICES else wanted  # Whatever sort it was read with.
            ranges = self.ranges.get(symbol)
            self._choices[key] = _allowed(tuple(ranges.values()), wanted) if ranges else usual
        return self._choices[key]

    @cached_property
    def _choices(self) -> dict[tuple[int, tuple[float, ...]], tuple[float, ...]]:
        return {}

    @cached_property
    def fair_signs(self) -> set[Term]:
        """The random variables that are 1 or −1 and have mean zero, which values drawn freely would seldom meet."""
        cores = (core for fact in self.facts if len((core := unquantified(fact)).args) == 2)
        means = (core.args[0] for core in cores if core.op == "eq" and core.args[1] == ZERO)
        terms = (opened(mean)[1] for mean in means if mean.op == "integral" and mean.args[1] is CHANCE)
        centred = {term.args[0] for term in terms if term.op == "app" and is_random(term.args[0])}
        return {symbol for symbol in centred if {*self.allowed(symbol, (1.0, -1.0, 1 / 2, 2.0))} == {1.0, -1.0}}

    def is_never_negative(self, symbol: Term) -> bool:
        return symbol in self.ranges and min(_allowed(tuple(self.ranges[symbol].values()), _NEGATIVE)) >= 0

    @property
    def has_empty_range(self) -> bool:
        bare, values = World(0, Setup()), _SMALL + _LARGE + _RARE + _NEGATIVE + _RARE_WHOLE
        return not all(
            any(all(bare.holds(one, {id(_VALUE): value}) for one in own.values()) for value in values)
            for own in self.ranges.values()
        )

    @cached_property
    def formulas(self) -> dict[int, tuple[list[int], Code]]:
        """The parameters and the code of each definition, by the identity of its symbol."""
        parts = {id(symbol): body.args if body.op == "lam" else (body,) for symbol, body in self.definitions.items()}
        return {symbol: (list(map(id, own[:-1])), compiled(own[-1])) for symbol, own in parts.items()}


class World:
    """Values drawn on first use, and the easiest to check by hand if `simple`. The `large` symbols are 30 or more.

    An unknown law has two points. They are the same for every law, so that densities exist.
    The `discrete` variables have two values, which are the members of each set. Each joint value can occur.
    """

    def __init__(
        self, seed: int, setup: Setup, simple: bool = False, large: Collection[Term] = (), discrete: Sequence[Term] = ()
    ) -> None:
        self.large, self.discrete = large, () if setup.draws != "any" else discrete
        self._least = (1.0, 3.0, 1.0, 0.0)[seed % 4]
        self.random, self.setup, self.simple = Random(seed), setup, simple
        self.cells: dict[tuple[int, tuple[Any, ...]], Cell] = {}
        self._found: dict[tuple[int, tuple[Any, ...]], Cell] = {}  # By the arguments as they came, for speed.
        self.touched: dict[Cell, None] = {}
        self.means: dict[tuple[Any, ...], float] = {}
        self.outcomes = 0
        self._formulas, self._has_tosses = setup.formulas, setup.draws != "any"
        self.tosses: dict[tuple[Any, ...], int] = {}
        self._taken: set[tuple[int, Any]] = set()
        # A step about probabilities may need all its numbers small, which would seldom come about by chance.
        self._sizes = _SIMPLE if simple else (_SMALL, _SMALL + _LARGE, _LARGE, *[_SMALL + _LARGE] * 2)[seed % 5]

    def copy(self) -> "World":
        other = copy(self)
        other.cells = {key: copy(cell) for key, cell in self.cells.items()}
        other.tosses, other._taken, other._found = dict(self.tosses), set(self._taken), {}
        return other

    def touched_by(self, term: Term) -> list[Cell]:
        self.touched = {}
        self.holds(term)
        return list(self.touched)

    def value(self, term: Term, scope: Scope | None = None) -> Any:
        return self.run(compiled(term), scope)

    def run(self, code: Code, scope: Scope | None = None) -> Any:
        self.outcomes, self.means = 0, {}
        spend(code.size)
        try:
            return code.run(self, scope or {})
        except (ArithmeticError, ValueError):
            raise NoValue from None

    def holds(self, statement: Term, scope: Scope | None = None) -> bool | None:
        """None where a side has no value."""
        try:
            return bool(self.value(statement, scope))
        except NoValue:
            return None

    def at(self, symbol: Term, arguments: tuple[Any, ...] = ()) -> Any:
        if (cell := self._found.get(key := (id(symbol), arguments))) is not None:
            self.touched[cell] = None
            return cell.value
        if (formula := self._formulas.get(id(symbol))) is not None:
            if key not in self.means:
                spend(formula[1].size)
                self.means[key] = formula[1].run(self, dict(zip(formula[0], arguments, strict=True)))
            return self.means[key]
        if self.discrete and (value := self._listed(symbol, arguments)) is not None:
            return value
        if arguments:  # Rounded, so that two routes to one argument meet in one cell.
            arguments = _rounded(arguments)
        if self._has_tosses and arguments and symbol.sort.parts[-2] == OUTCOME.sort:
            arguments = self._own_toss(symbol, arguments)
        cell = self.cells.get((id(symbol), arguments))
        if cell is None:
            cell = Cell(symbol, arguments)
            cell.value = self._drawn(cell.sort, symbol)
            # Equal entries would hide a wrong index, and make two members of a set one.
            for _ in range(3 if arguments else 0):
                if (id(symbol), cell.value) not in self._taken:
                    break
                cell.value = self._drawn(cell.sort, symbol)
            if arguments and symbol in self.setup.fair_signs:
                other = self.cells.get((id(symbol), (*arguments[:-1], 3.0 - arguments[-1])))
                cell.value = -other.value if other else cell.value
            self._taken.add((id(symbol), cell.value))
            self.cells[id(symbol), arguments] = cell
        self._found[key], self.touched[cell] = cell, None
        return cell.value

    def _listed(self, symbol: Term, arguments: tuple[Any, ...]) -> float | None:
        """The values that make a sum run over all that a discrete variable can be."""
        name, least = str(symbol.value), self._least
        if symbol in self.discrete:
            place = self.discrete.index(symbol) + round(sum(a for a in arguments[:-1] if type(a) is float))
            return float((int(arguments[-1]) - 1 >> place % _DISCRETE & 1) + least)
        if name == Encoding.ELEMENT and symbol.sort.parts[-1] in (REAL, INT):
            return float(arguments[-1] - 1 + least)
        if name.startswith((FIRST, LAST)):
            return least + name.startswith(LAST)
        return 2.0 if name == Encoding.SIZE else None

    def _own_toss(self, symbol: Term, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        """The arguments with the one toss that this variable looks at in the place of ω."""
        *others, outcome = arguments
        if not (is_numeric(symbol.sort.parts[-1]) or symbol.sort.parts[-1] == PROP):
            return arguments
        owner = (id(symbol), *others[: is_indexed(symbol)])
        if owner not in self.tosses and len(self.tosses) == TOSSES:
            raise NoValue
        toss = self.tosses.setdefault(owner, len(self.tosses))
        if len(owner) > 1 and self.setup.draws == "identical":
            others[0] = 1.0
        return *others, float((int(outcome) - 1 >> toss & 1) + 1)

    def redraw(self, cell: Cell, widely: bool) -> None:
        """Another value; `widely` admits zero, negative and extreme ones."""
        if cell.sort.kind == "real":
            cell.value = self._pick(cell.symbol, _RARE + _NEGATIVE[:4] if widely else _SMALL + _LARGE)
        elif cell.sort.kind == "integer":
            cell.value = self._pick(cell.symbol, _RARE_WHOLE if widely else _WHOLE)
        else:
            cell.value = self._drawn(cell.sort, cell.symbol)

    def _pick(self, symbol: Term, values: tuple[float, ...]) -> float:
        return self.random.choice(self.setup.allowed(symbol, values))

    def _drawn(self, sort: Sort, symbol: Term) -> Any:
        choose = self.random.choice
        match sort.kind:
            case "real" | "integer" if self.large and symbol in self.large:
                return self._pick(symbol, _MANY)
            case "real" if self.setup.signed and choose((False, True)):
                return self._pick(symbol, _NEGATIVE[:-1])
            case "real":
                return self._pick(symbol, self._sizes)
            case "integer":
                return self._pick(symbol, _WHOLE[:3] if self.simple or self._has_tosses else _WHOLE)
            case "space":
                return choose((1.0, 2.0))
            case "statement":
                return choose((False, True))
            case "pair":
                return tuple(self._drawn(part, symbol) for part in sort.parts)
            case "sequence":
                return tuple(self._drawn(sort.parts[0], symbol) for _ in range(6))
            case "distribution":
                is_fair = symbol is CHANCE and self.setup.fair_signs
                weight = choose(_WEIGHTS[: 1 if is_fair else 2 if self.simple else None])
                if symbol is CHANCE and self._has_tosses:
                    tails = [outcome.bit_count() for outcome in range(2**TOSSES)]
                    return tuple((k + 1.0, weight ** (TOSSES - t) * (1 - weight) ** t) for k, t in enumerate(tails))
                if symbol is CHANCE and self.discrete:
                    weights = [choose(_WEIGHTS) for _ in range(2**_DISCRETE)]
                    return tuple((k + 1.0, own / sum(weights)) for k, own in enumerate(weights))
                first, second = _points_of(sort.parts[0])
                return (first, weight), (second, 1 - weight)
        raise NoValue

    def arguments_seen(self, variable: Term, body: Term) -> list[Any]:
        """Where to try "for all": at the arguments that the body's functions have had."""
        if variable.sort == OUTCOME.sort and self._has_tosses:
            return [1.0, 2.0**TOSSES]
        if variable.sort == OUTCOME.sort and self.discrete:
            return [k + 1.0 for k in range(2**_DISCRETE)]
        if not is_numeric(variable.sort):
            return list(_points_of(variable.sort))
        places = _places_of(variable, body)
        seen = (cell.arguments[k] for cell in self.cells.values() for k in places.get(id(cell.symbol), ()))
        if variable.sort == REAL:
            return list(dict.fromkeys(seen) or _points_of(REAL))[:8]
        return list(dict.fromkeys(a for a in (*seen, 1.0, 2.0) if a.is_integer()))[:8]


@lru_cache(maxsize=1 << 14)
def _rounded(values: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple([_rounded(v) if type(v) is tuple else round(v, 9) if type(v) is float else v for v in values])


def is_random(symbol: Term) -> bool:
    return symbol.sort.parts[-2:-1] == (OUTCOME.sort,)


def enumerated(event: Term, index: Term, span: Term) -> tuple[Term, Term] | None:
    """The X and the x of an event X = x, if the sum over x may be over all the values of X.

    That is a sum with no range, or over a set with a calligraphic name.
    """
    if event.op != "eq":
        return None
    variable, value = event.args if index in event.args[1].free else event.args[::-1]
    if variable.op != "app" or not is_random(variable.args[0]) or index in variable.free:
        return None
    if value is index:
        return (variable, value) if str(span.args[0].value).startswith(FIRST) else None
    if applied_name(value) != Encoding.ELEMENT or value.args[2] is not index:
        return None
    members = value.args[1]
    is_space = members.op == "var" and (members.value.startswith(EVERY) or members.value.endswith("_cal"))
    return (variable, value) if is_space else None


def discrete_in(terms: Iterable[Term]) -> list[Term]:
    """The random variables over whose values these sum."""
    return ordered({symbol for term in terms if CHANCE in term.free for symbol in _discrete_in(term)})


@lru_cache(maxsize=4096)
def _discrete_in(term: Term) -> frozenset[Term]:
    sums = (unbind(node) for node in term.walk() if node.op == "integral" and node.args[1].sort == RANGE)
    pairs = (enumerated(part, index, span) for index, span, body in sums for part in body.walk())
    return frozenset(variable.args[0] for variable, _ in filter(None, pairs))


def is_indexed(symbol: Term) -> bool:
    return str(symbol.value).endswith(("_", "^")) and is_numeric(symbol.sort.parts[0])


@lru_cache(maxsize=1024)
def _places_of(variable: Term, body: Term) -> dict[int, set[int]]:
    """The positions at which the variable is itself an argument, by the identity of the function."""
    found: dict[int, set[int]] = {}
    for node in (node for node in body.walk() if node.op == "app"):
        found.setdefault(id(node.args[0]), set()).update(k for k, part in enumerate(node.args[1:]) if part is variable)
    return found


def _points_of(sort: Sort) -> tuple[Any, Any]:
    """The two points that carry every unknown law on this sort."""
    if sort.kind == "pair":
        first, second = (_points_of(part) for part in sort.parts)
        return (first[0], second[0]), (first[1], second[1])
    if sort.kind == "sequence":
        first, second = _points_of(sort.parts[0])
        return (first, second) * 3, (second, second, first) * 2
    if sort.kind == "distribution":
        raise NoValue
    return (1 / 4, 2.0) if sort.kind == "real" else (1.0, 2.0)


@lru_cache(maxsize=1024)
def _about_one_value(fact: Term) -> Term | None:
    """From "for all i: 0 < p(i)", that 0 < the value."""
    bound = set()
    while fact.op == "forall":
        variable, fact = opened(fact)
        bound.add(variable)
    if fact.op in ("and", "or"):
        parts = [_about_one_value(_requantified(bound, part)) for part in fact.args]
        kept = tuple(part for part in parts if part is not None)
        return Term(fact.op, kept) if len(kept) == len(parts) else None
    if fact.op not in ("le", "lt", "eq", "ne") or sum(bool(side.free) for side in fact.args) != 1:
        return None
    name = max(fact.args, key=lambda side: len(side.free))
    is_general = name.op == "app" and len(bound.intersection(name.args[1:])) == len(name.args) - 1
    if not is_numeric(name.sort) or not (is_general or (name.op == "var" and name not in bound)):
        return None
    return Term(fact.op, tuple(_VALUE if side is name else side for side in fact.args))


def _requantified(bound: set[Term], statement: Term) -> Term:
    return forall(ordered(bound), statement)


@lru_cache(maxsize=4096)
def _allowed(ranges: tuple[Term, ...], wanted: tuple[float, ...]) -> tuple[float, ...]:
    """Those of the wanted values that are in the ranges; or if too few are, some others."""
    bare, is_whole = World(0, Setup()), wanted in (_WHOLE, _WHOLE[:3], _RARE_WHOLE, _MANY)
    others = [_WHOLE, _RARE_WHOLE[:5], _RARE_WHOLE] if is_whole else [_SMALL + _LARGE, _NEGATIVE + _RARE]
    kept: list[float] = []
    for values in (wanted, *others):
        kept += [value for value in values if all(bare.holds(one, {id(_VALUE): value}) for one in ranges)]
        if len(set(kept)) > 1:
            break
    return tuple(kept) or wanted
