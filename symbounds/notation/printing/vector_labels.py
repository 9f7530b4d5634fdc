"""Vectors are written coordinate by coordinate, as j ↦ u_j + a·v_j. These labels let that print as u + a·v."""

from collections.abc import Callable

from symbounds.notation.printing.expressions import ExpressionPrinter
from symbounds.notation.printing.styles import Level, Shown
from symbounds.notation.printing.templates import fill
from symbounds.terms import (
    INT,
    PROP,
    REAL,
    ZERO,
    Definition,
    Term,
    almost,
    eq,
    fresh,
    function,
    integers,
    integral,
    is_function,
    ite,
    lam,
    opened,
    sequence,
    sequence_of,
    var,
    within,
)

_j, _d, _x, _u = var("j", INT), var("d", INT), var("x"), var("u", sequence_of(REAL))
_f, _g = (var(name, function(INT, REAL, partial=True)) for name in "fg")
_span = integers(1, _d)


class _Label(Definition):
    """The printer knows each by its identity, which must survive the trip back from a worker process."""

    def __reduce__(self) -> tuple[Callable[[str], Definition], tuple[str]]:
        return _label_named, (self.name,)


def _label_named(name: str) -> Definition:
    return next(label for label in LABELS if label.name == name)


VECTOR = _Label("a vector", (_f,), lam(_j, _f(_j)))
COORDINATE = _Label("a coordinate", (_u, _j), _u[_j])
"""Of a vector that has a name."""
CUT = _Label("a cut sequence", (_u, _j, _d), ite(within(_j, _span), _u, sequence(_j, 0))[_j])
"""u_j up to d, and 0 elsewhere. No substitution for u changes its form, so a pattern f(u) matches f(v + w)."""
PADDED = _Label("a padded formula", (_x, _j, _d), ite(within(_j, _span), _x, 0))
EQUAL = _Label("equal vectors", (_f, _g, _d), almost(_j, _span, eq(_f(_j), _g(_j))))
UNEQUAL = _Label("unequal vectors", (_f, _g, _d), integral(_j, _span, (_f(_j) - _g(_j)) ** 2) > 0)
_set = var("C", function(_u.sort, PROP))
MEMBER = _Label("a member", (_u, _set), _set(_u))
LABELS = frozenset({MEMBER, VECTOR, COORDINATE, CUT, PADDED, EQUAL, UNEQUAL})


class EuclideanNorm(Definition):
    """The root of a sum of squares. Its square is that sum, with no root left in it."""


class Property(Definition):
    """Of functions of one vector. They print as their values at a variable, which has the template's last place."""


class VectorPrinter(ExpressionPrinter):
    coordinate: Term | None = None
    """The index that is left out, inside a vector."""

    def show(self, node: Term) -> Shown:
        if self.coordinate is not None and self.coordinate not in node.free:
            return self._without(None, node)
        label, arguments = node.alias or (None, ())
        if self.coordinate is not None and (whole := _whole(node, self.coordinate)) is not None:
            return self.show(whole)
        if label is VECTOR or (node.op == "sequence" and not label and _is_labelled(node.args[0])):
            return self._vector(*(arguments[0] if label else node.args[0]).args)
        if label in (EQUAL, UNEQUAL):
            sign = self.forms["eq" if label is EQUAL else "ne"]
            return Shown(sign.join(self.at(side, Level.SUM) for side in arguments[:2]), Level.RELATION)
        if isinstance(label, Property):
            return self._property(label, arguments)
        if label is MEMBER and arguments[1].op == "var":
            return Shown(self.forms["member"] % tuple(self.at(part, Level.SUM) for part in arguments), Level.RELATION)
        if label is COORDINATE:
            return self._coordinate(*arguments)
        return super().show(Term(node.op, node.args) if label in LABELS else node)

    def _property(self, label: Property, arguments: tuple[Term, ...]) -> Shown:
        point = fresh(arguments[0].args[0] if arguments[0].op == "lam" else _u, *arguments)
        values = [argument(point) if is_function(argument.sort) else argument for argument in arguments]
        template = label.latex if self.style.is_latex else label.text
        shown = [self._cramped(value) for value in (*values, point)]
        among_words = [Shown(part.source) if part.level == Level.RELATION else part for part in shown]
        return fill(self.style, str(template), among_words, True)

    def _vector(self, index: Term, body: Term) -> Shown:
        if body.alias and body.alias[0] is PADDED:
            body = body.alias[1][0]
        if entries := _entries(body, index):
            return self._call("", entries)
        if not _is_linear(body, index):
            return Shown(self.style.lowered(self.style.bracket(self.show(body).source), self.show(index).source))
        return self._without(index, body)

    def _without(self, index: Term | None, node: Term) -> Shown:
        outer, self.coordinate = self.coordinate, index
        shown = self.show(node)
        self.coordinate = outer
        return shown


def _is_labelled(node: Term) -> bool:
    return bool(node.alias and node.alias[0] is VECTOR)


def _whole(node: Term, index: Term) -> Term | None:
    """What to print for a coordinate, in order to show its vector."""
    if index not in node.free:
        return None
    if node.alias:
        label, arguments = node.alias
        return arguments[0] if label in (COORDINATE, CUT, PADDED) and arguments[1] is index else None
    if node.op == "ite" and node.args[2].op == "undefined" and node.args[0].op == "defined":
        condition, value, _ = node.args
        return value if condition.args[0].op == "sequence" else None  # Left by a substitution.
    if _entries(node, index):
        return Term("sequence", (VECTOR(lam(index, node)),))
    return node.args[0] if node.op == "index" and node.args[1] is index and index not in node.args[0].free else None


def _entries(node: Term, index: Term) -> list[Term]:
    """The numbers of a vector that was given as a list."""
    entries: list[Term] = []
    while node.op == "ite" and node.args[0] == eq(index, len(entries) + 1) and index not in node.args[1].free:
        entries.append(node.args[1])
        node = node.args[2]
    return entries if node == ZERO and len(entries) > 1 else []


def _is_linear(node: Term, index: Term) -> bool:
    """Whether the formula reads as a vector once the index is left out."""
    if (whole := _whole(node, index)) is not None:
        return index not in whole.free or _is_linear(whole, index)
    varying = [part for part in node.args if index in part.free]
    match "" if node.alias else node.op:
        case "add" | "neg":
            return all(_is_linear(part, index) for part in node.args)
        case "mul":
            return (len(varying) == 1 and _is_linear(varying[0], index)) or (not varying and ZERO in node.args)
        case "div":
            return index not in node.args[1].free and _is_linear(node.args[0], index)
        case "ite":
            return index not in node.args[0].free and all(_is_linear(part, index) for part in node.args[1:])
        case "integral":
            return index not in node.args[1].free and _is_linear(opened(node)[1], index)
    return node == ZERO
