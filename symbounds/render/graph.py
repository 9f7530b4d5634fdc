"""The dependency graph of a derivation as SVG: premises on the left, what follows from them on the right."""

from collections import defaultdict
from collections.abc import Sequence
from html import escape
from itertools import accumulate
from typing import NamedTuple

from symbounds.errors import printable

_ROW, _BOX, _GAP, _CHARACTER, _LONGEST = 38, 24, 30, 7.3, 30


class GraphNode(NamedTuple):
    """`kind` is a verdict, or "outside". `premises` are the positions of earlier nodes."""

    label: str
    kind: str
    link: str | None
    premises: tuple[int, ...] = ()


def graph_svg(nodes: Sequence[GraphNode]) -> str:
    """Empty if no step has a premise. Steps that touch no other are left out."""
    linked = {k for k, node in enumerate(nodes) if node.premises} | {p for node in nodes for p in node.premises}
    if not linked:
        return ""
    cells = _cells(nodes, sorted(linked))
    labels = {k: _caption(nodes[k]) for k in cells}
    widths = [0] * (1 + max(column for column, _ in cells.values()))
    for k, (column, _) in cells.items():
        widths[column] = max(widths[column], round(len(labels[k]) * _CHARACTER) + 14)
    lefts = list(accumulate((width + _GAP for width in widths), initial=1))
    boxes = []
    for k, (column, row) in cells.items():
        node, x, y = nodes[k], lefts[column], row * _ROW + _ROW // 2
        starts = (cells[premise] for premise in node.premises)
        edges = "".join(_edge(lefts[c] + widths[c], r * _ROW + _ROW // 2, x, y) for c, r in starts)
        box = (
            f'<g class="{node.kind}"><title>{escape(printable(node.label))}: {node.kind}</title>{edges}'
            f'<rect x="{x}" y="{y - _BOX // 2}" width="{widths[column]}" height="{_BOX}" rx="5"/>'
            f'<text x="{x + widths[column] // 2}" y="{y + 4}">{escape(labels[k])}</text></g>'
        )
        boxes.append(f'<a href="#{node.link}">{box}</a>' if node.link else box)
    width, height = lefts[-1] - _GAP + 1, _ROW * (1 + max(row for _, row in cells.values())) + 2
    size = f'viewBox="0 0 {width} {height}" width="{width}" style="min-width:{width * 3 // 4}px"'
    return f'<svg role="img" aria-label="Dependency graph" {size}>{"".join(boxes)}</svg>'


def _caption(node: GraphNode) -> str:
    label = printable(" ".join(node.label.split()))
    mark = {"proved": "", "outside": "", "unknown": "? "}.get(node.kind, "✗ ")
    return mark + (label if len(label) <= _LONGEST else f"{label[: _LONGEST - 1]}…")


def _cells(nodes: Sequence[GraphNode], shown: list[int]) -> dict[int, tuple[int, int]]:
    """(column, row) of each node: to the right of its premises, and level with the nearest if there is room."""
    cells: dict[int, tuple[int, int]] = {}
    columns: dict[int, int] = {}
    needed: dict[int, int] = {}
    for k in shown:
        columns[k] = max((columns[premise] + 1 for premise in nodes[k].premises), default=0)
        needed.update((premise, min(columns[k], needed.get(premise, columns[k]))) for premise in nodes[k].premises)
    taken: dict[int, dict[int, int]] = defaultdict(dict)  # For each column, a later row to try for each row in use.
    rows = 0
    for k in shown:
        column = columns[k] if nodes[k].premises else needed[k] - 1
        row = wanted = max((cells[p] for p in nodes[k].premises), default=(0, rows))[1]
        while row in taken[column]:
            row = taken[column][row]
        taken[column][wanted] = taken[column][row] = row + 1
        cells[k], rows = (column, row), max(rows, row + 1)
    return cells


def _edge(x1: int, y1: int, x2: int, y2: int) -> str:
    """An edge that skips a column runs between two rows, so as not to seem to touch the boxes that it passes."""

    def curve(x: int, start: int, end: int) -> str:
        return f"C{x + _GAP // 2} {start} {x + _GAP // 3} {end} {x + _GAP} {end}"

    lane = y2 + (_ROW // 2 if y1 > y2 else -_ROW // 2 + 2)
    route = curve(x1, y1, y2) if x2 - x1 == _GAP else f"{curve(x1, y1, lane)}H{x2 - _GAP}{curve(x2 - _GAP, lane, y2)}"
    return f'<path d="M{x1} {y1}{route}m-5 -3l5 3l-5 3"/>'
