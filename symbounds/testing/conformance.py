"""One call that holds a function against a theorem."""

import math
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypedDict, Unpack

import mpmath
import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from symbounds.errors import InputError, SymboundsError, printable
from symbounds.precise import ProvedBound
from symbounds.precise.enclosures import OutOfPrecision
from symbounds.testing.judging import Judgement, Severity, Tolerance, judge
from symbounds.testing.numbers import ORDINARY
from symbounds.testing.searching import Callee, simplest
from symbounds.testing.strategies import Arguments, Theorem, arguments_for, as_bound, reach_of

Verdict = Literal["unsafe", "loose", "broken"]
_VERDICTS: dict[Severity, tuple[Verdict, str]] = {
    Severity.UNSAFE: ("unsafe", "It promises more than the theorem proves."),
    Severity.ROUNDING: ("unsafe", "That is no more than rounding: round the result outward, or allow it a tolerance."),
    Severity.BROKEN: ("broken", "These arguments meet the theorem's hypotheses."),
    Severity.LOOSE: ("loose", "No input was found at which it is unsafe."),
}


class Mismatch(SymboundsError, AssertionError):
    """The function is `verdict` at `arguments`: it gave `value`, and the theorem's bound is `expected`."""

    verdict: Verdict
    arguments: Arguments
    value: Any
    expected: Any


class Options(TypedDict, total=False):
    """docs/testing.md describes each."""

    names: Mapping[str, Any]
    ranges: Mapping[str, Any]
    extreme: bool
    arrays: bool
    dtype: Any
    atol: float
    cap: float
    examples: int
    seed: int | None


def assert_matches(
    function: Callable[..., Any], theorem: Theorem, *, rtol: float = 1e-8, **options: Unpack[Options]
) -> None:
    """Raise `Mismatch` unless the function equals the theorem's bound, to a relative tolerance, on drawn inputs."""
    __tracebackhide__ = True
    _hold(function, theorem, rtol, rtol, options)


def assert_never_below(
    function: Callable[..., Any], theorem: Theorem, *, rtol: float = math.inf, **options: Unpack[Options]
) -> None:
    """Raise `Mismatch` if the function is below the bound, by however little, or above it by more than `rtol`.

    For a lower bound, the two sides change places.
    """
    __tracebackhide__ = True
    _hold(function, theorem, 0, rtol, options)


def _hold(function: Callable[..., Any], theorem: Theorem, unsafe: float, loose: float, options: Options) -> None:
    __tracebackhide__ = True
    if unknown := [name for name in options if name not in Options.__annotations__]:
        raise InputError(f"there is no option {unknown[0]!r}; there are rtol, {', '.join(Options.__annotations__)}")
    tolerance = Tolerance(unsafe, loose, options.get("atol", 0.0), options.get("cap"))
    if not (loose >= 0 and 0 <= tolerance.atol < math.inf and unsafe < 1):
        raise InputError(f"rtol={loose} and atol={tolerance.atol} are not tolerances that a test could fail")
    bound, dtype = as_bound(theorem, options.get("names")), options.get("dtype", np.float64)
    trial = _Trial(bound, Callee(function, bound.inputs), tolerance, options.get("arrays", False), dtype)
    examples, worst = options.get("examples", 300), None
    # Ordinary inputs come first, so that a plain bug is shown at plain numbers.
    for reach, count in ((ORDINARY, examples // 3 + 1), (reach_of(options.get("extreme", False), dtype), examples)):
        cases = arguments_for(bound, trial.callee.takes, options.get("ranges", {}), reach, dtype)
        batches = st.lists(cases, min_size=1, max_size=3) if trial.batched else cases.map(lambda case: [case])
        # A fault can hide a graver one, so the search goes on until it finds none graver.
        while trial.known < Severity.UNSAFE and (
            found := simplest(batches, trial.is_graver, count, options.get("seed", 0))
        ):
            worst = trial.mismatch(found)
    if worst:
        raise worst


class _Trial:
    """Calls the function on batches of arguments. `known` is the gravest fault found so far."""

    def __init__(self, bound: ProvedBound, callee: Callee, tolerance: Tolerance, arrays: bool, dtype: Any) -> None:
        self.bound, self.callee, self.tolerance, self.arrays = bound, callee, tolerance, arrays
        self.dtype = np.dtype(dtype)
        self.batched = arrays and all(one.positions is None for one in bound.inputs.values())
        self.known = Severity.NONE

    def is_graver(self, batch: list[Arguments]) -> bool:
        try:
            return self._worst(batch)[0].severity > self.known
        except OutOfPrecision:
            return assume(False)

    def _worst(self, batch: list[Arguments]) -> tuple[Judgement, Arguments, Any]:
        pairs = zip(batch, self._results(batch), strict=True)
        judged = [(judge(self.bound, case, result, self.tolerance), case, result) for case, result in pairs]
        return max(judged, key=lambda entry: entry[0].severity)

    def _results(self, batch: list[Arguments]) -> list[Any]:
        try:
            with np.errstate(all="ignore"):
                result = self.callee(self._passed(batch))
            entries = np.asarray(result.detach() if hasattr(result, "detach") else result).ravel()
        except Exception as error:
            return [error] * len(batch)
        if entries.dtype.kind == "c":
            return [complex(entries[0])] * len(batch)
        return list(entries) if len(entries) == len(batch) else [result] * len(batch)

    def _passed(self, batch: list[Arguments]) -> Arguments:
        passed: Arguments = {}
        for name in self.callee.takes:
            one, value = self.bound.inputs[name], batch[0][name]
            dtype = np.dtype(np.int64) if one.integer else self.dtype
            if self.arrays or one.positions is not None:
                column = [case[name] for case in batch] if self.batched else value
                passed[name] = np.array(column, dtype)
            else:
                passed[name] = dtype.type(value) if dtype == np.float32 else value
        return passed

    def mismatch(self, batch: list[Arguments]) -> Mismatch:
        judgement, case, result = self._worst(batch)
        if judgement.severity <= self.known:
            raise InputError(f"{self.callee.written(case)} gave two different results, so it cannot be tested")
        self.known = judgement.severity
        verdict, advice = _VERDICTS[judgement.severity]
        if isinstance(result, np.floating) and result.itemsize < 8:
            advice += f" The result is a {result.dtype}, which carries {np.finfo(result.dtype).precision} digits."
        shown = {name: [one[name] for one in batch] for name in case} if len(batch) > 1 else case
        value = f"raised {type(result).__name__}: {result}" if isinstance(result, Exception) else result
        expected = self.bound(**case)
        lines = [
            f"{self.callee.name} is {'only ' * (verdict == 'loose')}{verdict}: its result is {judgement.complaint}.",
            f"  call     {self.callee.written(shown)}{f', entry {batch.index(case)}' * (len(batch) > 1)}",
            f"  code     {value}",
            f"  theorem  {mpmath.nstr(expected, 17)}",
            f"  ({self.bound.label}) {self.bound.inequality}",
            advice,
        ]
        error = Mismatch(printable("\n".join(lines)))
        error.verdict, error.arguments, error.value, error.expected = verdict, case, result, expected
        error.__cause__ = result if isinstance(result, Exception) else None
        return error
