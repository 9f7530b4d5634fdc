"""What a function is held against: a theorem's bound, or a function of `symbounds.numeric`."""

import inspect
import math
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from symbounds import numeric
from symbounds.derivation.steps import Step
from symbounds.errors import InputError
from symbounds.numeric import arguments as domains
from symbounds.numeric.arguments import FloatRange
from symbounds.numeric.registry import check_names
from symbounds.precise import ProvedBound
from symbounds.testing.choices import Choices
from symbounds.testing.drawn_numbers import Magnitudes, draw_number
from symbounds.testing.regions import Piece
from symbounds.testing.strategies import Arguments, Theorem, arguments_for, as_bound

_LIST = FloatRange("finite", -domains.HUGE, domains.HUGE, vector=True)
_POSITIVE_LIST = FloatRange("positive", domains.TINY, domains.HUGE, vector=True)
_ORDER = FloatRange("an order", domains.TINY, 1000)
_NUMBERS: dict[str, FloatRange] = {
    "q": domains.UNIT,
    "p": domains.UNIT,
    "c": domains.NON_NEGATIVE,
    "alpha": _ORDER,
    "t": _ORDER,
    "information": domains.NON_NEGATIVE,
    "delta": domains.OPEN_UNIT,
    "mean": _LIST,
    "prior_mean": _LIST,
    "std": _POSITIVE_LIST,
    "prior_std": _POSITIVE_LIST,
}


class Parameter(NamedTuple):
    integer: bool
    is_array: bool


class Reference(Protocol):
    """`source` says what it is, in a word, and `statement` in a line."""

    upper: bool
    source: str
    statement: str
    parameters: Mapping[str, Parameter]

    def cases(
        self, wanted: Collection[str], ranges: Mapping[str, Any], reach: Magnitudes, dtype: Any
    ) -> st.SearchStrategy[Arguments]: ...

    def enclosures(self, case: Arguments, digits: int) -> list[tuple[Any, Any]]:
        """Two numbers around the true value, for each entry of the result."""

    def value(self, case: Arguments) -> Any: ...


def reference_for(given: Theorem | Callable[..., Any], names: Mapping[str, Any] | None) -> Reference:
    if callable(given) and not isinstance(given, ProvedBound | Step):
        return _Numeric(given, names or {})
    return _Proved(as_bound(given, names))


class _Proved:
    def __init__(self, bound: ProvedBound) -> None:
        self.bound, self.upper = bound, bound.upper
        self.source, self.statement = "theorem", f"({bound.label}) {bound.inequality}"
        self.parameters: Mapping[str, Parameter] = {
            name: Parameter(one.integer, one.positions is not None) for name, one in bound.inputs.items()
        }

    def cases(
        self, wanted: Collection[str], ranges: Mapping[str, Any], reach: Magnitudes, dtype: Any
    ) -> st.SearchStrategy[Arguments]:
        return arguments_for(self.bound, wanted, ranges, reach, dtype)

    def enclosures(self, case: Arguments, digits: int) -> list[tuple[Any, Any]]:
        return [self.bound.enclose(case, digits)]

    def value(self, case: Arguments) -> Any:
        return self.bound(**case)


class _Numeric:
    """Its float result stands for the true value, to within the accuracy that `numeric` promises."""

    def __init__(self, function: Callable[..., Any], names: Mapping[str, str]) -> None:
        name = getattr(function, "__name__", repr(function))
        entry = numeric.BOUNDS.get(name)
        public = entry.function if entry else getattr(numeric, name, None)
        if function is not public or function in (numeric.smallest_n, numeric.find_bound):
            raise InputError(f"a reference is a step, a label, or a bound or measure of symbounds.numeric, not {name}")
        own = list(inspect.signature(function).parameters)
        if strays := [old for old in names.values() if old not in own]:
            raise InputError(f"names: {name} has no parameter {strays[0]!r}; it takes {', '.join(own)}")
        self.function, self.upper, self.source = function, True, "numeric"
        self.statement = f"{name}: {(function.__doc__ or '').splitlines()[0]}"
        self.is_rounded_up = bool(entry) or function is numeric.kl_inverse
        self.old = {next((new for new in names if names[new] == old), old): old for old in own}
        self.optional = [new for new, old in self.old.items() if entry and old in entry.optional]
        # A distribution has no domain, only a number of axes.
        self.axes = 1 if name.endswith("_divergence") else 3 if name.startswith("conditional_") else 2
        tables = ("p", "q") if self.axes == 1 else ("joint",)
        known = entry.parameters if entry else _NUMBERS
        self.domains = {new: None if old in tables else known[old] for new, old in self.old.items()}
        self.parameters: Mapping[str, Parameter] = {
            new: Parameter(bool(domain and domain.integer), not domain or domain.vector)
            for new, domain in self.domains.items()
        }

    def cases(
        self, wanted: Collection[str], ranges: Mapping[str, Any], reach: Magnitudes, dtype: Any
    ) -> st.SearchStrategy[Arguments]:
        given = list(dict.fromkeys([*wanted, *ranges]))
        check_names(self.function.__name__, given, self.parameters, self.optional)

        @st.composite
        def case(draw: st.DrawFn) -> Arguments:
            choices, values = Choices(draw, 16), {}
            shape = tuple(2 + choices.below(3) for _ in range(self.axes))
            for name in given:
                allowed, domain = ranges.get(name, (None, None)), self.domains[name]
                if not isinstance(allowed, tuple):
                    values[name] = draw(allowed) if isinstance(allowed, st.SearchStrategy) else allowed
                elif domain is None:
                    values[name] = _distribution(choices, shape, reach)
                else:
                    piece = _piece(name, domain, allowed)
                    count = shape[0] if domain.vector else 1
                    drawn = [
                        draw_number(choices, piece, domain.integer, reach, np.dtype(dtype).type) for _ in range(count)
                    ]
                    assume(None not in drawn)
                    values[name] = drawn if domain.vector else drawn[0]
            try:
                self.value(values)
            except InputError:
                assume(False)
            return values

        return case()

    def enclosures(self, case: Arguments, digits: int) -> list[tuple[Any, Any]]:
        found = []
        for value in np.ravel(self.value(case)).tolist():
            if not math.isfinite(value):
                found.append((value, value))
            elif self.is_rounded_up:
                found.append((max(value * (1 - 1e-13) - 1e-308, 0.0), value))
            else:
                found.append((value - (error := 1e-11 * abs(value) + 1e-14), value + error))
        return found

    def value(self, case: Arguments) -> Any:
        return self.function(**{self.old[name]: value for name, value in case.items()})


def _piece(name: str, domain: FloatRange, allowed: tuple[Any, ...]) -> Piece:
    if len(allowed) != 2:
        raise InputError(f"ranges[{name!r}] is a value, a pair (low, high) or a strategy, not {allowed!r}")
    low = max(domain.low, -domains.HUGE if allowed[0] is None else float(allowed[0]))
    high = min(domain.high, domains.HUGE if allowed[1] is None else float(allowed[1]))
    if domain.integer and allowed[1] is None:
        high = domains.HUGE
    # A limit that is left out shows as the float beside a round number.
    return Piece(low, high, *(end != 0 and abs(end) < 3 and 0 < abs(end - round(end)) < 1e-15 for end in (low, high)))


def _distribution(choices: Choices, shape: tuple[int, ...], reach: Magnitudes) -> Any:
    """Zeros and rare outcomes are left for the second round."""
    options = (1, 2, 3, 7, 0, 0, 1000, 10**6) if reach.edges else (1, 2, 3, 7)
    weights = np.array([choices.pick(options) for _ in range(math.prod(shape))], float)
    assume(weights.any())
    return (weights / weights.sum()).reshape(shape).tolist()
