"""Sets: their sizes, their members, and what it means to lie in one."""

from dataclasses import replace

from symbounds.notation.grammar.tree import Node
from symbounds.review.placeholders import Encoding
from symbounds.review.reading.names import is_dots, is_letter, name_of, written
from symbounds.review.reading.surroundings import Surroundings
from symbounds.review.reading.symbols import applied, point, unknown
from symbounds.terms import INT, ONE, PROP, TRUE, ZERO, Term, conj, disj, eq, floor, is_numeric, num

_NUMBER_SETS = {"R_bb": "R", "R_bold": "R", "IR": "R", "N_bb": "N", "N_bold": "N", "Z_bb": "Z", "Z_bold": "Z"}
_POSITIVE = ("++", "+*", "*+", ">0")


def is_infinity(node: Node | None, sign: str = "+") -> bool:
    if node is not None and node.kind == "sum" and node.signs == (sign,):
        return is_infinity(node.parts[0])
    return node is not None and node.value == "∞" and sign == "+"


def handle(node: Node, scope: Surroundings) -> Term:
    """A set as a point, of which its size and members are functions."""
    is_call = node.kind == "product" and len(node.parts) == 2 and node.parts[1].value == "(" and node.parts[1].is_plain
    if (is_letter(node) and not node.sup) or (is_call and is_letter(node.parts[0])):
        return point(node, scope) if not is_call else unknown([node], scope, is_exact=True)
    return unknown([node], scope)


def size(of: Term, scope: Surroundings) -> Term:
    count = applied(Encoding.SIZE, [of], INT, ("|#1|", r"\left|#1\right|"))
    scope.add_facts([count >= 0])
    return count


def integer_range(node: Node, scope: Surroundings) -> tuple[Term, Term | None] | None:
    r"""The ends of [n], [a : b], \{a, …, b\} or \{a, a + 1, …\}, if that is what the set is."""
    if node.kind != "group" or not node.is_plain:
        return None
    content = node.parts[0]
    if node.value == "[" and content.kind == "separated" and content.signs == (":",):
        return whole(content.parts[0], scope), whole(content.parts[1], scope)
    if node.value == "[" and content.kind not in ("list", "separated", "relation"):
        return ONE, whole(content, scope)
    return listed_range(content.items, scope) if node.value == r"\{" else None


def listed_range(items: tuple[Node, ...], scope: Surroundings) -> tuple[Term, Term | None] | None:
    dots = [at for at, item in enumerate(items) if is_dots(item)]
    if len(dots) != 1 or dots[0] == 0:
        return None
    first = items[: dots[0]]
    if len(first) > 1:
        low, following = written(first[0]), written(first[1])
        if following != (str(int(low) + 1) if low.isdigit() else low + "+1"):
            return None
    elif first[0].kind != "number" and any(node.sub for node in first[0].walk()):
        return None
    return whole(first[0], scope), None if is_dots(items[-1]) else whole(items[-1], scope)


def whole(node: Node, scope: Surroundings) -> Term:
    """An end of a range of integers."""
    term = scope.number(node)
    return term if term.sort == INT else floor(term)


def is_whole(term: Term) -> Term:
    return TRUE if term.sort == INT else eq(term, floor(term))


def known_membership(x: Term, node: Node, scope: Surroundings) -> Term | None:
    """That x lies in an interval, a range, a listed set or a set of numbers. None for any other set."""
    if not is_numeric(x.sort):
        return TRUE if name_of(node.bare) == "R_bb" and node.sup and not node.sub else None
    if ends := integer_range(node, scope):
        return conj(is_whole(x), ends[0] <= x, *([] if ends[1] is None else [x <= ends[1]]))
    if node.kind == "name":
        return _in_number_set(x, node)
    items = node.parts[0].items if node.kind == "group" and node.is_plain else ()
    if node.value == r"\{" and items and items[0].kind != "separated" and not any(map(is_dots, items)):
        values = [value for item in items for value in _signed_values(item, scope)]
        return disj(*(eq(x, value) for value in values))
    if len(items) != 2 or node.value not in ("(", "[", "(]", "[)"):
        return None
    bounds = []
    if not is_infinity(items[0], "-"):
        bounds.append(scope.number(items[0]) < x if node.value[0] == "(" else scope.number(items[0]) <= x)
    if not is_infinity(items[1]):
        bounds.append(x < scope.number(items[1]) if node.value[-1] in "()" else x <= scope.number(items[1]))
    return conj(*bounds)


def listed_numbers(node: Node, scope: Surroundings) -> list[Term]:
    """The members of a set such as {−1, 1} or {±1}, or none if they are not all written out as numerals."""
    is_listed = node.kind == "group" and node.value == r"\{" and node.is_plain
    if not is_listed or any(part.kind not in ("number", "sum", "list") for part in node.parts[0].walk()):
        return []
    items = node.parts[0].items
    is_signed = all(len(item.parts) < 2 for item in items)
    return list(dict.fromkeys(value for item in items for value in _signed_values(item, scope))) if is_signed else []


def _signed_values(node: Node, scope: Surroundings) -> list[Term]:
    if node.kind == "sum" and node.signs == ("±",):
        return [scope.number(node.parts[0]), -scope.number(node.parts[0])]
    return [scope.number(node)]


def _in_number_set(x: Term, node: Node) -> Term | None:
    kind = _NUMBER_SETS.get(name_of(replace(node.bare, marks=node.marks[:1])))
    marks = "".join(node.marks[1:]).replace("_", "") + (node.sub.value.replace(" ", "") if node.sub else "")
    marks = marks.replace(r"\geq", "≥").replace(r"\ge", "≥")
    if kind is None or node.sup or marks not in ("", "+", "0", "0+", "+0", "≥0", "≥1", *_POSITIVE, "*" * (kind == "N")):
        return None
    integral = TRUE if kind == "R" else is_whole(x)
    if marks in (*_POSITIVE, "*") or (kind == "N" and marks == "+"):
        return conj(integral, x > 0)
    return conj(integral, *([x >= (num(1) if marks == "≥1" else ZERO)] if marks or kind == "N" else []))


def membership(x: Term, node: Node, scope: Surroundings) -> Term:
    known = known_membership(x, node, scope)
    return is_member(x, handle(node, scope)) if known is None else known


def is_member(x: Term, members: Term) -> Term:
    return applied(Encoding.MEMBERSHIP, [x, members], PROP, ("#1 ∈ #2", r"#1 \in #2"))
