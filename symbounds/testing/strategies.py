"""Hypothesis strategies for the inputs of a bound, built from its theorem's hypotheses."""

import math
from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from symbounds.derivation.steps import Step
from symbounds.errors import InputError
from symbounds.precise import Input, ProvedBound, bound_of
from symbounds.precise.arguments import exact
from symbounds.precise.enclosures import enclosure
from symbounds.terms import Term, num, substitute
from symbounds.testing.choices import Choices
from symbounds.testing.drawn_numbers import EXTREME, NARROW, USUAL, Magnitudes, draw_number
from symbounds.testing.regions import pieces

Theorem = ProvedBound | Step | str
Arguments = dict[str, Any]
_LONGEST = 12


def inputs(
    theorem: Theorem,
    names: Mapping[str, Any] | None = None,
    *,
    ranges: Mapping[str, Any] | None = None,
    extreme: bool = False,
    dtype: Any = np.float64,
) -> st.SearchStrategy[Arguments]:
    """Keyword arguments that meet the theorem's hypotheses, often at their edges.

    In `ranges`, an input may have a fixed value, a pair (low, high) with None for no limit, or a strategy. Sizes go
    from 1e-15 to 1e15, and with `extreme` from 1e-300 to 1e300 and to the last float before an open end.
    """
    bound = as_bound(theorem, names)
    return arguments_for(bound, bound.inputs, ranges or {}, reach_of(extreme, dtype), dtype)


def as_bound(theorem: Theorem, names: Mapping[str, Any] | None) -> ProvedBound:
    if not isinstance(theorem, ProvedBound):
        return bound_of(theorem, names)
    if names:
        raise InputError("this bound has its names already: give names= to bound_of")
    return theorem


def reach_of(extreme: bool, dtype: Any) -> Magnitudes:
    if dtype not in (float, np.float64, np.float32):
        raise InputError(f"dtype is numpy.float64 or numpy.float32, not {dtype!r}")
    if dtype == np.float32:
        return Magnitudes(30, 8, 7) if extreme else NARROW
    return EXTREME if extreme else USUAL


def arguments_for(
    bound: ProvedBound, wanted: Collection[str], ranges: Mapping[str, Any], reach: Magnitudes, dtype: Any
) -> st.SearchStrategy[Arguments]:
    """Draws the inputs one at a time, each from where the hypotheses hold given those before it."""
    given = [*wanted, *ranges]
    drawn = bound.independent(given, prefer=ranges)
    derived = bound.determined(drawn)
    lengths = bound.lengths()
    conditions = [statement for statement, _, _ in bound.conditions]
    for name, allowed in ranges.items():
        conditions += _limits(bound.inputs[name], allowed)
    # An equation holds by the choice of its last variable, and the conditions on that variable pass to the others.
    conditions = [substitute(c, derived) for c in conditions if c.op != "eq" or c.free.isdisjoint(derived)]
    conditions += [length <= _LONGEST for length, one in lengths.items() if not {length.value, one.name} & {*ranges}]
    order = [one for name, one in bound.inputs.items() if name in drawn or one.variable in lengths]
    order.sort(key=lambda one: (one.positions is not None, one.name not in ranges, not one.integer))
    plan, known = [], set[Term]()
    for one in order:
        known.add(one.variable)
        plan.append((one, tuple(c for c in conditions if one.variable in c.free and c.free <= known)))

    @st.composite
    def arguments(draw: st.DrawFn) -> Arguments:
        choices = Choices(draw, 4 * len(plan))
        values: Arguments = {}
        point: dict[Term, Fraction] = {}
        for one, own in plan:
            allowed = ranges.get(one.name, ())
            if isinstance(allowed, tuple):
                values[one.name] = _draw_input(choices, one, own, point, reach, dtype)
            else:
                values[one.name] = draw(allowed) if isinstance(allowed, st.SearchStrategy) else allowed
            if one.positions is None:
                point[one.variable] = exact(one.name, values[one.name])
        for name, one in bound.inputs.items():
            if one.variable in derived:
                value = float(np.dtype(dtype).type(enclosure(derived[one.variable], None, point, 64)[0]))
                assume(math.isfinite(value))
                values[name] = round(value) if one.integer else value
        values = {name: values[name] for name in bound.inputs if name in given}
        try:
            bound.read(values)
        except InputError:
            assume(False)
        return values

    return arguments()


def _limits(one: Input, allowed: Any) -> list[Term]:
    if not isinstance(allowed, tuple):
        return []
    if len(allowed) != 2:
        raise InputError(f"ranges[{one.name!r}] is a value, a pair (low, high) or a strategy, not {allowed!r}")
    low, high = (None if end in (None, math.inf, -math.inf) else num(exact(one.name, end)) for end in allowed)
    return ([] if low is None else [one.variable >= low]) + ([] if high is None else [one.variable <= high])


def _draw_input(
    choices: Choices,
    one: Input,
    conditions: tuple[Term, ...],
    point: dict[Term, Fraction],
    reach: Magnitudes,
    dtype: Any,
) -> Any:
    fixed = tuple((x, value) for x, value in point.items() if any(x in c.free for c in conditions))
    allowed = pieces(one.variable, conditions, fixed)
    assume(allowed)

    def number() -> float:
        piece = choices.pick(allowed) if len(allowed) > 1 else allowed[0]
        value = draw_number(choices, piece, one.integer, reach, np.dtype(dtype).type)
        assume(value is not None)
        return 0.0 if value is None else value

    if one.positions is None:
        return number()
    low, high = (int(enclosure(end, None, point, 64)[1]) for end in one.positions.args)
    assume(high - low < 100 * _LONGEST)
    return [number() for _ in range(low, high + 1)]
