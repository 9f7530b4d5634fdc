"""One call that holds a function against a theorem."""

import math
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, TypedDict, Unpack

import mpmath
import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from symbounds.errors import InputError, SymboundsError, printable
from symbounds.precise.enclosures import OutOfPrecision
from symbounds.testing.drawn_numbers import ORDINARY
from symbounds.testing.judging import Comparison, Severity, Tolerance, judge
from symbounds.testing.references import Reference, reference_for
from symbounds.testing.searching import Callee, simplest
from symbounds.testing.strategies import Arguments, Theorem, reach_of

Verdict = Literal["unsafe", "loose", "broken"]
_VERDICTS: dict[Severity, tuple[Verdict, str]] = {
    Severity.UNSAFE: ("unsafe", "It promises more than the theorem proves."),
    Severity.ROUNDING: ("unsafe", "That is no more than rounding: round the result outward, or allow it a tolerance."),
    Severity.BROKEN: ("broken", "These arguments meet the theorem's hypotheses."),
    Severity.LOOSE: ("loose", "No input was found at which it is unsafe."),
}


class Mismatch(SymboundsError, AssertionError):
    """The function is `verdict` at `arguments`: it gave `value`, and the theorem's bound is `expected`.

    Those are the simplest arguments found. The gap is widest at `worst_arguments`.
    """

    verdict: Verdict
    arguments: Arguments
    value: Any
    expected: Any
    worst_arguments: Arguments


class ConformanceOptions(TypedDict, total=False):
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
    function: Callable[..., Any],
    theorem: Theorem | Callable[..., Any],
    *,
    rtol: float = 1e-8,
    **options: Unpack[ConformanceOptions],
) -> None:
    """Raise `Mismatch` unless the function equals the theorem's bound, to a relative tolerance, on drawn inputs.

    A bound or measure of `symbounds.numeric` may stand in place of the theorem.
    """
    __tracebackhide__ = True
    _hold(function, theorem, rtol, rtol, options)


def assert_never_below(
    function: Callable[..., Any],
    theorem: Theorem | Callable[..., Any],
    *,
    rtol: float = math.inf,
    **options: Unpack[ConformanceOptions],
) -> None:
    """Raise `Mismatch` if the function is below the bound, by however little, or above it by more than `rtol`.

    For a lower bound, the two sides change places.
    """
    __tracebackhide__ = True
    _hold(function, theorem, 0, rtol, options)


def _hold(
    function: Callable[..., Any],
    theorem: Theorem | Callable[..., Any],
    unsafe: float,
    loose: float,
    options: ConformanceOptions,
) -> None:
    __tracebackhide__ = True
    if unknown := [name for name in options if name not in ConformanceOptions.__annotations__]:
        raise InputError(
            f"there is no option {unknown[0]!r}; there are rtol, {', '.join(ConformanceOptions.__annotations__)}"
        )
    tolerance = Tolerance(unsafe, loose, options.get("atol", 0.0), options.get("cap"))
    if not (loose >= 0 and 0 <= tolerance.atol < math.inf and unsafe < 1):
        raise InputError(f"rtol={loose} and atol={tolerance.atol} are not tolerances that a test could fail")
    reference, dtype = reference_for(theorem, options.get("names")), options.get("dtype", np.float64)
    trial = _Trial(reference, Callee(function, reference.parameters), tolerance, options.get("arrays", False), dtype)
    examples, seed, first = options.get("examples", 300), options.get("seed", 0), None
    # Ordinary inputs come first, so that a plain bug is shown at plain numbers.
    for reach, count in ((ORDINARY, examples // 3 + 1), (reach_of(options.get("extreme", False), dtype), examples)):
        cases = reference.cases(trial.callee.takes, options.get("ranges", {}), reach, dtype)
        batches = st.lists(cases, min_size=1, max_size=3) if trial.batched else cases.map(lambda case: [case])
        # A fault can hide a graver one, so the search goes on until it finds none graver. That also measures the worst.
        while found := simplest(batches, trial.is_graver, count, seed):
            first = trial.confirmed(found)
    if first:
        raise trial.mismatch(first)


class _Fault(NamedTuple):
    judgement: Comparison
    batch: list[Arguments]
    position: int
    result: Any


class _Trial:
    """Calls the function on batches of arguments. `known` is the gravest kind of fault found, and `worst` the fault."""

    def __init__(self, reference: Reference, callee: Callee, tolerance: Tolerance, arrays: bool, dtype: Any) -> None:
        self.reference, self.callee, self.tolerance, self.arrays = reference, callee, tolerance, arrays
        self.dtype = np.dtype(dtype)
        self.batched = arrays and not any(one.is_array for one in reference.parameters.values())
        self.known = Severity.NONE
        self.worst: _Fault | None = None

    def is_graver(self, batch: list[Arguments]) -> bool:
        try:
            return self._fault(batch).judgement.severity > self.known
        except OutOfPrecision:
            return assume(False)

    def _fault(self, batch: list[Arguments]) -> _Fault:
        faults = (
            _Fault(judge(self.reference, batch[position], result, self.tolerance), batch, position, result)
            for position, result in enumerate(self._results(batch))
        )
        fault = max(faults, key=lambda one: one.judgement[:2])
        if self.worst is None or fault.judgement[:2] > self.worst.judgement[:2]:
            self.worst = fault
        return fault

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
            one, value = self.reference.parameters[name], batch[0][name]
            dtype = np.dtype(np.int64) if one.integer else self.dtype
            if self.arrays or one.is_array:
                column = [case[name] for case in batch] if self.batched else value
                passed[name] = np.array(column, dtype)
            else:
                passed[name] = dtype.type(value) if dtype == np.float32 else value
        return passed

    def confirmed(self, batch: list[Arguments]) -> _Fault:
        fault = self._fault(batch)
        if fault.judgement.severity <= self.known:
            raise InputError(f"{self.callee.written(batch[0])} gave two different results, so it cannot be tested")
        self.known = fault.judgement.severity
        return fault

    def mismatch(self, first: _Fault) -> Mismatch:
        worst, case, result = self.worst or first, first.batch[first.position], first.result
        verdict, advice = _VERDICTS[first.judgement.severity]
        if isinstance(result, np.floating) and result.itemsize < 8:
            advice += f" The result is a {result.dtype}, which carries {np.finfo(result.dtype).precision} digits."
        kind = "only loose" if verdict == "loose" else verdict
        headline = f"{self.callee.name} is {kind}: its result is {first.judgement.complaint}"
        if worst.judgement.gap > 1.01 * first.judgement.gap:
            lines = [
                f"{headline}, and at worst {worst.judgement.complaint}.",
                *self._shown(first),
                "At worst:",
                *self._shown(worst),
            ]
        else:
            lines = [f"{headline}.", *self._shown(first)]
        error = Mismatch(printable("\n".join([*lines, f"  {self.reference.statement}", advice])))
        error.verdict, error.arguments, error.value, error.expected = verdict, case, result, self.reference.value(case)
        error.worst_arguments = worst.batch[worst.position]
        error.__cause__ = result if isinstance(result, Exception) else None
        return error

    def _shown(self, fault: _Fault) -> list[str]:
        _, batch, position, result = fault
        case = batch[position]
        shown = {name: [one[name] for one in batch] for name in case} if len(batch) > 1 else case
        return [
            f"  call     {self.callee.written(shown)}{f', entry {position}' * (len(batch) > 1)}",
            f"  code     {f'raised {type(result).__name__}: {result}' if isinstance(result, Exception) else result}",
            f"  {self.reference.source}  {mpmath.nstr(self.reference.value(case), 17)}",
        ]
