"""Terms as fast functions of floats, for trying a step many times. `models` is the exact and trusted evaluator."""

import itertools
import math
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, Protocol, TypeAlias

from symbounds.review.evidence.quadrature import NODES, quadrature
from symbounds.terms import FUNCTIONS, Term, conjuncts, line_integrand, opened, ordered

Scope: TypeAlias = Mapping[int, Any]
"""The values of bound variables, by their identity."""
Law: TypeAlias = tuple[tuple[Any, float], ...]
"""Points with their weights."""

_MOST_OUTCOMES = 1500
_SERIES_TERMS = 50


class NoValue(Exception):
    """The term is undefined at these values, or cannot be worked out there."""


class Exhausted(Exception):
    """The work that `trial_budget` allows is done."""


class Assignment(Protocol):
    means: dict[tuple[Any, ...], float]
    outcomes: int

    def at(self, symbol: Term, arguments: tuple[Any, ...] = ()) -> Any: ...

    def arguments_seen(self, variable: Term, body: Term) -> list[Any]: ...


Run: TypeAlias = Callable[[Assignment, Scope], Any]


class Code(NamedTuple):
    run: Run
    size: int


@dataclass(slots=True)
class Meter:
    """The nodes that have been evaluated, which unlike time are the same on every machine."""

    most: float = math.inf
    spent: int = 0
    stop: float = math.inf
    paid_for: dict[Hashable, Any] = field(default_factory=dict)


_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)


@contextmanager
def metered(most: float) -> Iterator[Meter]:
    """A limit that no `trial_budget` inside can lift."""
    token = _meter.set(meter := Meter(most, stop=most))
    try:
        yield meter
    finally:
        _meter.reset(token)


@contextmanager
def trial_budget(nodes: int) -> Iterator[None]:
    """Allows this many nodes, which an enclosing `trial_budget` does not count."""
    with nullcontext(outer) if (outer := _meter.get()) else metered(math.inf) as meter:
        left, meter.stop = meter.stop - meter.spent, min(meter.spent + nodes, meter.most)
        try:
            yield
        finally:
            meter.stop = min(meter.spent + left, meter.most)


def paid_for() -> dict[Hashable, Any]:
    """A place for results that lasts as long as the meter, so that no step's cost depends on another's."""
    return meter.paid_for if (meter := _meter.get()) else {}


def can_afford(nodes: int) -> bool:
    return (meter := _meter.get()) is None or meter.spent + nodes <= meter.most


def spend(nodes: int) -> None:
    if (meter := _meter.get()) is not None:
        meter.spent += nodes + 8
        if meter.spent > meter.stop:
            raise Exhausted


def close(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-13)


def _equal(a: Any, b: Any) -> bool:
    return close(a, b) if type(a) is float else bool(a == b)


def _real_power(base: float, exponent: float) -> float:
    if base < 0 or (base == 0 and exponent <= 0):
        raise NoValue
    return math.pow(base, exponent)


def _density(first: Law, second: Law, point: Any) -> float:
    ours, theirs = (sum(weight for atom, weight in law if _equal(atom, point)) for law in (first, second))
    return ours / theirs if ours else 0.0


def _two_point(weight: float, first: Any, second: Any) -> Law:
    if not 0 <= weight <= 1:
        raise NoValue
    return tuple((point, share) for point, share in ((first, weight), (second, 1 - weight)) if share)


_STRICT: dict[str, Callable[..., Any]] = {
    "add": lambda *parts: sum(parts),
    "mul": lambda *parts: math.prod(parts),
    "abs": abs,
    "min": lambda *parts: min(parts),
    "max": lambda *parts: max(parts),
    "floor": lambda x: float(math.floor(x + 1e-9)),
    "ceil": lambda x: float(math.ceil(x - 1e-9)),
    "pow": _real_power,
    "zpow": math.pow,
    "pi": lambda: math.pi,
    "true": lambda: True,
    "false": lambda: False,
    "le": lambda a, b: a <= b or close(a, b),
    "lt": lambda a, b: a < b and not close(a, b),
    "eq": _equal,
    "ne": lambda a, b: not _equal(a, b),
    "not": operator.not_,
    "iff": operator.eq,
    "pair": lambda a, b: (a, b),
    "first": lambda point: point[0],
    "second": lambda point: point[1],
    "index": lambda points, position: points[(int(position) - 1) % len(points)],
    "two_point": _two_point,
    "density": _density,
    "continuous": lambda first, second: {point for point, _ in first} <= {point for point, _ in second},
    **{name: row.floating for name, row in FUNCTIONS.items()},
}


@lru_cache(maxsize=1 << 12)
def compiled(term: Term) -> Code:
    if term.op == "lam":
        return Code(_refuse, compiled(term.args[-1]).size)
    return Code(_runner(term), 1 + sum(compiled(part).size for part in term.args))


def _runner(term: Term) -> Run:
    op = term.op
    if op == "num":
        number = float(term.value) if abs(term.value) < 1e300 else math.inf
        return lambda values, scope: number
    if op == "var":
        key = id(term)
        return lambda values, scope: scope[key] if key in scope else values.at(term)
    if on_line := line_integrand(term):
        return _along_the_line(*on_line)
    if op in ("integral", "maximum", "almost", "mixture", "product", "sequence", "forall") or _has_masses(term):
        return _binder(term)
    parts = [compiled(part).run for part in term.args]
    operation = _STRICT.get(op)
    match op, parts:
        case "app", [_, *arguments]:
            return _applied(term.args[0], arguments)
        case "add", [a, b]:
            return lambda values, scope: a(values, scope) + b(values, scope)
        case "mul", [a, b]:
            return lambda values, scope: a(values, scope) * b(values, scope)
        case "div", [a, b]:
            return lambda values, scope: a(values, scope) / b(values, scope)
        case "neg", [a]:
            return lambda values, scope: -a(values, scope)
        case "ipow", [a]:
            return lambda values, scope: a(values, scope) ** term.value
        case "ite", [condition, a, b]:
            return lambda values, scope: a(values, scope) if condition(values, scope) else b(values, scope)
        case "and", _:
            return lambda values, scope: all(part(values, scope) for part in parts)
        case "or", _:
            return lambda values, scope: any(_is_true(part, values, scope) for part in parts)
        case "implies", [a, b]:
            return lambda values, scope: not _is_true(a, values, scope) or b(values, scope)
        case "defined", [a]:
            return lambda values, scope: _is_true(lambda v, s: a(v, s) is not None, values, scope)
        case _, [a] if operation:
            return lambda values, scope: operation(a(values, scope))
        case _, [a, b] if operation:
            return lambda values, scope: operation(a(values, scope), b(values, scope))
        case _ if operation:
            return lambda values, scope: operation(*[part(values, scope) for part in parts])
    return _refuse


def _has_masses(term: Term) -> bool:
    return term.op == "weighted" and term.args[1].op == "range"


def _applied(function: Term, arguments: list[Run]) -> Run:
    match arguments:
        case [only]:
            return lambda values, scope: values.at(function, (only(values, scope),))
        case [first, second]:
            return lambda values, scope: values.at(function, (first(values, scope), second(values, scope)))
    return lambda values, scope: values.at(function, tuple([argument(values, scope) for argument in arguments]))


def _refuse(values: Assignment, scope: Scope) -> Any:
    raise NoValue


def _is_true(run: Run, values: Assignment, scope: Scope) -> bool:
    try:
        return bool(run(values, scope))
    except (NoValue, ArithmeticError, ValueError):
        return False


def outcomes(domain: Term) -> Callable[[Assignment, Scope], Law]:
    """The points of a law or a range. A series is cut off."""
    first, *last = [compiled(part).run for part in (domain.args if domain.op == "range" else [domain])]

    def points(values: Assignment, scope: Scope) -> Law:
        law: Law = first(values, scope)
        _count(values, len(law))
        return law

    def positions(values: Assignment, scope: Scope) -> Law:
        low = int(first(values, scope))
        law = _counting(low, int(last[0](values, scope)) + 1 if last else low + _SERIES_TERMS)
        _count(values, len(law))
        return law

    return positions if domain.op == "range" else points


@lru_cache(maxsize=256)
def _counting(start: int, stop: int) -> Law:
    if stop - start > _SERIES_TERMS:
        raise NoValue
    return tuple((float(position), 1.0) for position in range(start, stop))


def _count(values: Assignment, outcomes: int) -> None:
    values.outcomes += outcomes
    if values.outcomes > _MOST_OUTCOMES:
        raise NoValue


def _along_the_line(variable: Term, integrand: Term) -> Run:
    """An unknown function has no values between those drawn, so only a formula is integrated."""
    limits, formula = (conjuncts(integrand.args[0]), integrand.args[1]) if integrand.op == "ite" else ([], integrand)
    is_formula = not any(node.op in ("app", "ite") and variable in node.free for node in formula.walk())
    if not is_formula or any(one.op != "le" or one.args.count(variable) != 1 for one in limits):
        return _refuse
    lows, highs = ([compiled(one.args[k]).run for one in limits if one.args[1 - k] is variable] for k in (0, 1))
    body, size = compiled(formula)

    def run(values: Assignment, scope: Scope) -> float:
        spend(NODES * (size + 8))
        low = max((end(values, scope) for end in lows), default=-math.inf)
        high = min((end(values, scope) for end in highs), default=math.inf)
        return quadrature(lambda point: body(values, {**scope, id(variable): point}), low, high)

    return run


def _binder(term: Term) -> Run:
    variable, inside = opened(term)
    (body, size), domain, key = compiled(inside), term.args[-1], id(variable)
    points, free = outcomes(domain), [id(other) for other in ordered(term.free)]
    is_series = domain.op == "range" and len(domain.args) == 1

    def at(values: Assignment, scope: Scope, places: Iterable[Any]) -> list[Any]:
        found = [body(values, {**scope, key: place}) for place in places]
        spend(len(found) * (size + 2))
        return found

    def weighted(values: Assignment, scope: Scope) -> Iterable[tuple[Any, float]]:
        law = points(values, scope)
        return zip(at(values, scope, [point for point, _ in law]), [weight for _, weight in law], strict=True)

    def integral(values: Assignment, scope: Scope) -> float:
        if (total := values.means.get(known := (integral, *map(scope.get, free)))) is None:
            inner, terms = dict(scope), []
            for inner[key], weight in points(values, scope):
                terms.append(body(values, inner) * weight)
            spend(len(terms) * (size + 2))
            if is_series and max(map(abs, terms[-2:])) > 1e-14:
                raise NoValue
            total = values.means[known] = math.fsum(terms)
        return total

    def product(values: Assignment, scope: Scope) -> Law:
        factors = at(values, scope, map(float, range(1, int(min(compiled(domain).run(values, scope), 12)) + 1)))
        _count(values, math.prod(map(len, factors)))
        if not factors:
            raise NoValue
        choices = itertools.product(*factors)
        return tuple((tuple(point for point, _ in one), math.prod(weight for _, weight in one)) for one in choices)

    def masses(values: Assignment, scope: Scope) -> Law:
        places = [point for point, _ in points(values, scope)]
        shares = at(values, scope, places)
        if min(shares, default=-1) < 0 or not close(math.fsum(shares), 1):
            raise NoValue
        return tuple(zip(places, shares, strict=True))

    runners: dict[str, Run] = {
        "integral": integral,
        "product": product,
        "maximum": lambda values, scope: max(value for value, _ in weighted(values, scope)),
        "almost": lambda values, scope: all(value for value, _ in weighted(values, scope)),
        "mixture": lambda values, scope: tuple((p, a * b) for law, a in weighted(values, scope) for p, b in law),
        "weighted": masses,
        "sequence": lambda values, scope: tuple(at(values, scope, map(float, range(1, 7)))),
        "forall": lambda values, scope: all(at(values, scope, values.arguments_seen(variable, inside))),
    }
    return runners[term.op]
