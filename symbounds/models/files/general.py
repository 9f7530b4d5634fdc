"""Sorts and values as JSON, for variables of any kind."""

import math
from collections.abc import Sequence
from typing import Any

from symbounds.errors import InputError
from symbounds.models.files import cells
from symbounds.models.formulas import INTERVAL, KINDS, POLYNOMIAL, ClosedForm, example_place, kinds_for, may_have_noise
from symbounds.models.values import FiniteLaw, Frame, Listed, Table, Value, origin
from symbounds.terms import INT, PROP, REAL, Sort, function, is_function, measure_on, pair_of, sequence_of, space

DEEPEST_SORT, HIGHEST_DEGREE = 8, 16
_SIMPLE = {"real": REAL, "integer": INT, "statement": PROP}


def write_sort(sort: Sort) -> Any:
    if sort.kind == "space":
        return {"space": sort.name}
    parts = [write_sort(part) for part in sort.parts]
    return {sort.kind: parts if len(parts) > 1 else parts[0]} if parts else sort.kind


def read_sort(data: Any, place: str, frame: Frame, depth: int = 0) -> Sort:
    if isinstance(data, str) and cells.folded(data) in _SIMPLE:
        return _SIMPLE[cells.folded(data)]
    if depth > DEEPEST_SORT:
        raise InputError(f"{place}: a sort is nested more than {DEEPEST_SORT} deep")
    kind, inner = next(iter(data.items())) if isinstance(data, dict) and len(data) == 1 else (None, None)
    kind = cells.folded(kind)
    if kind == "space":
        if not isinstance(inner, str) or inner not in frame.sizes:
            raise InputError(f'{place}: the space {cells.quoted(inner)} has no size under "spaces"')
        return space(inner)
    if kind in ("sequence", "distribution"):
        return (sequence_of if kind == "sequence" else measure_on)(read_sort(inner, place, frame, depth + 1))
    if kind not in ("pair", "function", "partial function"):
        raise InputError(f'{place}: {cells.quoted(data)} is not a sort, such as "real" or {{"space": "Z"}}')
    listed = cells.read_list(inner, place, 2 if kind == "pair" else None)
    if len(listed) > DEEPEST_SORT:
        raise InputError(f"{place}: a function has fewer than {DEEPEST_SORT} arguments")
    parts = [read_sort(part, place, frame, depth + 1) for part in listed]
    return pair_of(*parts) if kind == "pair" else function(*parts, partial=kind != "function")


def write_value(value: Value, sort: Sort, frame: Frame) -> Any:
    if value is None or sort.kind in ("space", "statement"):
        return value
    if isinstance(value, ClosedForm):
        parts = {value.kind: value.numbers, "noise": value.noise}
        return {key: list(map(str, numbers)) for key, numbers in parts.items() if key == value.kind or numbers}
    match sort.kind:
        case "real" | "integer":
            return str(value)
        case "pair":
            return [write_value(part, inner, frame) for part, inner in zip(value, sort.parts, strict=True)]
        case "sequence":
            items = value.items if isinstance(value, Listed) else map(value.at, range(1, frame.length + 1))
            written = [write_value(item, sort.parts[0], frame) for item in items]
            if written and value.outside == origin(sort.parts[0]):
                return written
            return {"items": written, "elsewhere": write_value(value.outside, sort.parts[0], frame)}
        case "distribution" if sort.parts[0].kind == "space":
            return [str(value.mass(point)) for point in range(frame.size(sort.parts[0]))]
        case "distribution":
            points = [write_value(point, sort.parts[0], frame) for point in value.points]
            return {"points": points, "probabilities": list(map(str, value.weights))}
    rows = [write_value(entry, sort.parts[-1], frame) for entry in value.entries]
    for width in reversed(frame.shape(sort, value.by_type)[1:]):
        rows = [rows[start : start + width] for start in range(0, len(rows), width)]
    return {"by_type": rows} if value.by_type else rows


def read_value(data: Any, sort: Sort, frame: Frame, place: str) -> Value:
    if is_function(sort):
        parts = {cells.folded(key): part for key, part in data.items()} if isinstance(data, dict) else {}
        if len(kinds := parts.keys() - {"noise"}) == 1 and (kind := min(kinds)) in KINDS:
            formula = _read_formula(kind, parts[kind], sort, f"{place}.{kind}")
            return _with_noise(formula, parts["noise"], sort, frame, f"{place}.noise") if "noise" in parts else formula
        if isinstance(data, dict):
            rows = cells.read_object(data, place, "by_type")["by_type"]
            return read_table(rows, sort, frame, f"{place}.by_type", by_type=True)
        return read_table(data, sort, frame, place)
    match sort.kind:
        case "real":
            return cells.read_number(data, place)
        case "integer":
            cells.read_integer(data, place, -(10**18), 10**18)
            return cells.read_number(data, place)
        case "space":
            return cells.read_integer(data, place, 0, frame.size(sort) - 1)
        case "statement":
            if not isinstance(data, bool):
                raise InputError(f"{place}: true or false is needed here, not {cells.quoted(data)}")
            return data
        case "pair":
            return _read_each(cells.read_list(data, place, 2), sort.parts, frame, place)
        case "sequence":
            outside = origin(sort.parts[0])
            if isinstance(data, dict):
                data = cells.read_object(data, place, "items", "elsewhere")
                outside = read_value(data["elsewhere"], sort.parts[0], frame, f"{place}.elsewhere")
                data, place = data["items"], f"{place}.items"
            items = [] if data == [] else cells.read_list(data, place)
            return Listed(_read_each(items, sort.parts * len(items), frame, place), outside)
    if sort.parts[0].kind == "space":
        size = frame.size(sort.parts[0])
        return FiniteLaw(range(size), cells.read_probabilities(data, place, size, _each(sort.parts[0], False)))
    data = cells.read_object(data, place, "points", "probabilities")
    points = cells.read_list(data["points"], f"{place}.points")
    weights = cells.read_probabilities(data["probabilities"], f"{place}.probabilities", len(points), "point")
    return FiniteLaw(_read_each(points, sort.parts * len(points), frame, f"{place}.points"), weights)


def _read_each(items: Sequence[Any], sorts: Sequence[Sort], frame: Frame, place: str) -> tuple[Value, ...]:
    return tuple(read_value(item, sorts[k], frame, f"{place}[{k}]") for k, item in enumerate(items))


def _each(sort: Sort, by_type: bool) -> str:
    if sort.kind == "sequence":
        return "type class" if by_type else "sample" if sort.parts[0].kind == "space" else "sequence"
    return f"point of {sort.name}" if sort.kind == "space" else f"class of {sort.kind}s"


def _read_formula(kind: str, data: Any, sort: Sort, place: str) -> ClosedForm:
    if kind not in kinds_for(sort):
        raise InputError(f"{place}: a {sort} cannot be given as {'an' if kind == INTERVAL else 'a'} {kind}")
    numbers = cells.read_numbers(data, place, None if kind == POLYNOMIAL else 2)
    if len(numbers) > HIGHEST_DEGREE + 1:
        raise InputError(f"{place}: a polynomial has degree at most {HIGHEST_DEGREE}")
    return ClosedForm(kind, tuple(numbers))


def _with_noise(formula: ClosedForm, data: Any, sort: Sort, frame: Frame, place: str) -> ClosedForm:
    if not may_have_noise(sort):
        raise InputError(f"{place}: only a number or a vector that depends on a point of a space has noise")
    examples = sort.parts[example_place(sort)]
    return formula._replace(noise=tuple(cells.read_numbers(data, place, frame.size(examples), _each(examples, False))))


def read_table(data: Any, sort: Sort, frame: Frame, place: str, by_type: bool = False) -> Table:
    shape, result = frame.shape(sort, by_type), sort.parts[-1]
    entries: list[Value] = []

    def read_rows(rows: Any, depth: int, place: str) -> None:
        each = _each(sort.parts[depth], by_type)
        if depth + 1 == len(shape) and result == REAL and sort.kind == "function":
            entries.extend(cells.read_numbers(rows, place, shape[depth], each))
            return
        for position, row in enumerate(cells.read_list(rows, place, shape[depth], each)):
            if depth + 1 < len(shape):
                read_rows(row, depth + 1, f"{place}[{position}]")
            elif row is None and sort.kind != "function":
                entries.append(None)
            else:
                entries.append(read_value(row, result, frame, f"{place}[{position}]"))

    rows = cells.read_list(data, place, shape[0], _each(sort.parts[0], by_type))
    if len(shape) == 2 and result == REAL and (numbers := cells.read_quickly(rows, shape[1], probabilities=False)):
        return Table([number for row in numbers for number in row], by_type)
    if len(shape) == 1 and result.kind == "distribution" and result.parts[0].kind == "space":
        points = range(frame.size(result.parts[0]))
        if numbers := cells.read_quickly(rows, len(points), probabilities=True):
            return Table([FiniteLaw(points, row) for row in numbers], by_type)
    read_rows(rows, 0, place)
    return Table(entries, by_type)


def constant_table(entry: Value, sort: Sort, frame: Frame, by_type: bool) -> Table:
    return Table([entry] * math.prod(frame.shape(sort, by_type)), by_type)
