"""A model as tables of strings."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from symbounds.errors import printable
from symbounds.models.formulas import FIRST, VECTOR, ClosedForm, example_place
from symbounds.models.reals import RealBall, ball
from symbounds.models.valuation import Valuation
from symbounds.models.values import UNDEFINED, FiniteLaw, Frame, Listed, Table, TypeClass, Value, origin
from symbounds.terms import INT, REAL, Sort, Term, is_function, is_numeric, ordered

MOST_ROWS, MOST_COLUMNS = 40, 12


class CaptionedTable(NamedTuple):
    """Plain text, not yet escaped for any format. A table that is cut short ends in a row or a column of "…"."""

    caption: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


def show_number(number: Value) -> str:
    """A short fraction as it is, and anything else to six digits."""
    if number is None or number is UNDEFINED:
        return "undecided" if number is None else "undefined"
    if not isinstance(number, RealBall) and number.height_bits() <= 34:
        return str(number)
    near, spread = ball(number).mid(), ball(number).rad()
    if spread > 1e-4 * abs(near) and 1e-12 < spread < 1e100:  # As for an event that a horizon does not settle.
        return f"between ≈{float(near - spread):.6g} and ≈{float(near + spread):.6g}"
    return "≈" + (f"{float(near):.6g}" if near == 0 or 1e-300 < abs(near) < 1e300 else near.str(6, radius=False))


def show(value: Value, sort: Sort, frame: Frame) -> str:
    """A value on one line. The points of a space Z are z0, z1, …."""
    if value is None or value is UNDEFINED or is_numeric(sort):
        return show_number(value)
    if isinstance(value, Table):
        return _listing((show(entry, sort.parts[-1], frame) for entry in value.entries), "[]")
    if isinstance(value, FiniteLaw):
        return _listing(
            (f"{show(point, sort.parts[0], frame)}: {show_number(weight)}" for point, weight in value), "{}"
        )
    if isinstance(value, TypeClass):
        tally = zip(value.points, value.counts, strict=True)
        return _listing((f"{count}×{show(point, sort.parts[0], frame)}" for point, count in tally if count), "{}")
    if sort.kind == "sequence":
        length = max(frame.length, len(value.items) if isinstance(value, Listed) else 0)
        listing = _listing((show(value.at(i), sort.parts[0], frame) for i in range(1, length + 1)), "()")
        unusual = type(value) is Listed and value.outside not in (None, origin(sort.parts[0]))
        return f"{listing}, elsewhere {show(value.outside, sort.parts[0], frame)}" if unusual else listing
    if sort.kind == "pair":
        return _listing((show(part, inner, frame) for part, inner in zip(value, sort.parts, strict=True)), "()")
    return f"{printable(sort.name.lower())}{value}" if sort.kind == "space" else str(value).lower()


def _cut(items: Iterator[str], most: int = MOST_COLUMNS) -> list[str]:
    kept = list(itertools.islice(items, most + 1))
    return kept if len(kept) <= most else [*kept[:most], "…"]


def _listing(items: Iterator[str], brackets: str) -> str:
    return brackets[0] + ", ".join(_cut(items)) + brackets[1]


def term_text(term: Term) -> str:
    from symbounds.notation.printing import text

    return printable(text(term))


def tables(model: Valuation) -> list[CaptionedTable]:
    frame, found = model.frame, []
    variables = sorted(ordered(model.values), key=lambda v: (is_function(v.sort), v.sort.parts[-1:] != (REAL,)))
    simple = [v for v in variables if not is_function(v.sort) and v.sort.kind != "distribution"]
    if simple:
        cells = tuple(show(model.values[v], v.sort, frame) for v in simple)
        found.append(CaptionedTable("Parameters", tuple(map(term_text, simple)), (cells,)))
    for variable in variables:
        value = model.values[variable]
        if isinstance(value, FiniteLaw):
            points = _cut(show(point, variable.sort.parts[0], frame) for point in value.points)
            row = ("probability", *_cut(map(show_number, value.weights)))
            found.append(CaptionedTable(f"The distribution {term_text(variable)}", ("point", *points), (row,)))
        elif isinstance(value, Table):
            found.append(_function_table(variable, value, frame))
        elif isinstance(value, ClosedForm):
            found.append(_formula_table(variable, value, frame))
    return found


def _formula_table(variable: Term, formula: ClosedForm, frame: Frame) -> CaptionedTable:
    sort, caption = variable.sort, f"The function {term_text(variable)}"

    def written(noise: Term | None) -> str:
        value = term_text(formula.at(FIRST, sort.parts[-1], noise))
        return f"({value}, 0, …)" if sort.parts[-1] == VECTOR else value

    if not formula.noise:
        return CaptionedTable(caption, ("vector", "value"), (("(x, …)", written(None)),))
    examples = sort.parts[example_place(sort)]
    rows = (("(x, …)", show(k, examples, frame), written(formula.noise_at(k))) for k in range(len(formula.noise)))
    return CaptionedTable(caption, ("vector", "point", "value"), tuple(rows))


def _steps(levels: list[str], sort: Sort, count: int) -> list[str]:
    """A function of a number is a step function, and each label gives the numbers that share an entry."""
    if count == 1:
        return ["any"]
    last = [f"≥ {levels[-1]}"] if len(levels) == count else []
    if sort == INT:
        return [f"≤ {levels[0]}", *levels[1:-1], *(last or levels[-1:])]
    return [f"< {levels[1]}", *(f"[{low}, {high})" for low, high in itertools.pairwise(levels[1:])), *last]


def _function_table(variable: Term, table: Table, frame: Frame) -> CaptionedTable:
    *arguments, result = variable.sort.parts
    caption = f"The function {term_text(variable)}"
    rows: Iterator[Iterator[str]]
    across: Sort | None
    if result.kind == "distribution" and result.parts[0].kind == "space":
        across = result.parts[0]
        caption = f"The kernel {term_text(variable)}: each row is a distribution"
        rows = ((show_number(law and law.mass(point)) for point in range(frame.size(across))) for law in table.entries)
    else:
        across = arguments.pop() if len(arguments) > 1 else None
        width = frame.count(across, table.by_type) if across else 1
        starts = range(0, len(table.entries), width)
        rows = ((show(entry, result, frame) for entry in table.entries[start : start + width]) for start in starts)

    def labels(sort: Sort) -> list[str]:
        points = itertools.islice(frame.representatives(sort, table.by_type), MOST_ROWS + 1)
        shown = [show(point, sort, frame) for point in points]
        return _steps(shown, sort, frame.count(sort)) if is_numeric(sort) else shown

    header = ("", *(_cut(iter(labels(across))) if across else ["value"]))
    body = [
        (", ".join(label), *_cut(row))
        for label, row in zip(
            itertools.islice(itertools.product(*map(labels, arguments)), MOST_ROWS + 1), rows, strict=False
        )
    ]
    return CaptionedTable(
        caption, header, tuple(body if len(body) <= MOST_ROWS else [*body[:-1], ("…",) * len(header)])
    )
