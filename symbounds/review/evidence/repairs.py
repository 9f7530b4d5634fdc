"""The steps that differ from a given one by one slip: a number, a sign, a power, a letter, a bracket, and so on."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import chain
from operator import neg
from typing import Literal, NamedTuple

from symbounds.errors import SortError
from symbounds.review.evidence.floats import NoValue, close, compiled
from symbounds.review.evidence.worlds import World, is_indexed, is_random
from symbounds.review.printing import text
from symbounds.review.reading import letter_of
from symbounds.terms import (
    INT,
    ONE,
    PROP,
    REAL,
    ZERO,
    Term,
    add,
    event_of,
    exp,
    fits,
    integral,
    is_numeric,
    line_integral,
    line_integrand,
    log,
    mul,
    num,
    operands,
    ordered,
    sqrt,
    substitute,
    unbind,
    var,
)

Kind = Literal["number", "factor", "sign", "power", "ratio", "limit", "index", "symbol", "bracket", "relation"]
Rebuild = Callable[[Term], Term]
_UNKNOWN = var("the right number")
_SHARED_SIZE, _SMALL_STEP = 5, 70
_BRIEF = 60
_MOST_LETTERS = 6
_LONG_FACTOR = 8
_BRACKETED = ("exp", "log", "sqrt")
_LEAST = Fraction(1, 1000)
_SIGNS = {("le", False): "≤", ("le", True): "≥", ("lt", False): "<", ("lt", True): ">", ("eq", False): "="}


class Repair(NamedTuple):
    """`claim` is the step with `new` for `old`, on the side at this position among its arguments."""

    claim: Term
    kind: Kind
    side: int
    old: Term
    new: Term
    parent: Term
    is_slack: bool = False
    rebuild: Rebuild | None = None
    """The step with any other term for `old`."""

    @property
    def place(self) -> str:
        side = "right" if self.side != self.claim.flipped else "left"
        is_small = self.kind in ("number", "index", "symbol") and len(text(self.old)) < _BRIEF // 3
        return (
            f"on the {side}, in {brief(self.parent)}" if is_small and is_numeric(self.parent.sort) else f"on the {side}"
        )

    def __str__(self) -> str:
        if self.kind == "relation":
            return f"{sign_of(self.old)} should be {sign_of(self.new)}"
        place = self.place
        if self.kind == "factor":
            factor = 1 / self.new.args[1].value if self.new.op == "div" else self.new.args[0].value
            return f"{place}, {brief(self.old)} lacks a factor {factor}"
        is_negated = self.kind == "sign" and self.old.sort != PROP and self.new in (-self.old, *self.old.args)
        if is_negated and len(text(self.old)) > _BRIEF // 2:
            return f"{place}, {brief(self.old)} has the wrong sign"
        if self.kind == "bracket" and (self.old.op, self.new.op) == ("mul", "add") and self.old.args == self.new.args:
            return f"{place}, a plus sign is missing before {brief(self.old.args[-1])}"
        if self.kind == "bracket" and self.old.op == "integral":
            return f"{place}, {brief(self.old)} should be a product"
        if self.kind == "bracket" and self.old.op in _BRACKETED:
            return f"{place}, {brief(self.new.args[-1])} should stand outside the {self.old.op}"
        if self.kind == "symbol" and self.new.op in ("mul", "div") and self.old in self.new.args:
            letter = self.new.args[self.new.op == "div"]
            return f"{place}, {brief(self.old)} lacks a factor {'1/' * (self.new.op == 'div')}{text(letter)}"
        return f"{place}, {text(self.old)} should be {text(self.new)}"

    def within(self, whole: Term) -> "Repair | None":
        """The same change in a step of which its claim is a part, if there is just one place for it."""
        if self.kind == "relation":
            return reversed_sign(whole) if whole.op in ("le", "lt") else None
        found = [
            (side, parent, rebuild)
            for side in (0, 1)
            for node, parent, rebuild in _places(whole.args[side], whole, partial(_replaced, whole, side), set())
            if node == self.old
        ]
        found = found if len(found) == 1 else [place for place in found if place[1] == self.parent]
        if len(found) != 1:
            return None
        side, parent, rebuild = found[0]
        with suppress(SortError):
            return self._replace(claim=rebuild(self.new), side=side, parent=parent)
        return None


def brief(term: Term) -> str:
    whole = text(term)
    return whole if len(whole) <= _BRIEF else f"{whole[: _BRIEF // 2]}…{whole[-_BRIEF // 3 :]}"


def sign_of(relation: Term) -> str:
    return _SIGNS[relation.op, relation.flipped]


def reversed_sign(claim: Term) -> Repair:
    turned = Term(claim.op, claim.args[::-1], flipped=not claim.flipped)
    return Repair(turned, "relation", 0, claim, turned, claim)


def repairs(claim: Term, failing: World | None) -> Iterator[Repair]:
    """The right side first, since a line is more often miscopied than the one that it comes from.

    In a large step, what both sides share comes last, and only its numbers change. `failing` serves to solve for a
    wrong number.
    """
    least, letters = _SHARED_SIZE if compiled(claim).size > _SMALL_STEP else _SMALL_STEP, _Letters(claim)
    late: list[tuple[int, Term, Term, Rebuild]] = []
    for side in (0, 1) if claim.flipped else (1, 0):
        shared = {node for node in claim.args[1 - side].walk() if compiled(node).size >= least}
        places = partial(_places, claim.args[side], claim, partial(_replaced, claim, side))
        for node, parent, rebuild in places(shared):
            edits = _edits(node, parent, claim, partial(_balancing, rebuild, failing))
            yield from _made(
                chain(edits, letters.edits(node, parent), _regrouped(node, parent)), side, node, parent, rebuild
            )
        inside = {id(node) for one in shared for node in one.walk()}
        late += [(side, *place) for place in places(set()) if place[0].op == "num" and id(place[1]) in inside]
    for side, node, parent, rebuild in late:
        yield from _made(_edits(node, parent, claim, lambda part, start: None), side, node, parent, rebuild)


def _made(edits: Iterator[tuple[Kind, Term]], side: int, old: Term, parent: Term, rebuild: Rebuild) -> Iterator[Repair]:
    with suppress(SortError):
        for kind, new in edits:
            with suppress(SortError):
                yield Repair(rebuild(new), kind, side, old, new, parent, rebuild=rebuild)


class _Letters:
    """Slips of one letter for another. A letter that only one side has may well be known to equal something."""

    def __init__(self, claim: Term) -> None:
        self.uses = Counter(variables_in(claim))
        self.shared = ordered(claim.args[0].free & claim.args[1].free)
        self.numbers = [symbol for symbol in self.shared if is_numeric(symbol.sort)][:_MOST_LETTERS]
        self.calls = [node for node in claim.walk() if node.op == "app"]
        entries = (call for call in self.calls if is_indexed(call.args[0]) and is_numeric(call.sort))
        self.entries = [*dict.fromkeys(entries)][:_MOST_LETTERS]
        self.values = [entry for entry in self.entries if entry.args[0] in self.shared]
        # The p of a step that has p₂ on both sides.
        indexed = {letter_of(entry.args[0]) for entry in self.values}
        self.unindexed = {one for one in claim.free if one.value in indexed and self.uses[one] == 1}
        exponents = (node.args[1] for node in claim.walk() if node.op in ("pow", "zpow") and node.args[1].op == "var")
        self.powers = [power for power in dict.fromkeys(exponents) if power in claim.free]
        ends = (node.args[1] for node in claim.walk() if node.op == "range" and node.args[1:])
        self.lone = claim.args[0].free ^ claim.args[1].free
        has_bars = any(node.op == "abs" for node in claim.walk())  # Then a letter on one side may be a sign.
        factors = dict.fromkeys([*ends, *(one for one in ordered(self.lone) if is_numeric(one.sort) and not has_bars)])
        self.counts = [one for one in factors if one.free and one.free <= claim.free][:2]

    def edits(self, node: Term, parent: Term) -> Iterator[tuple[Kind, Term]]:
        if any(one.op == "app" and is_random(one.args[0]) for one in (node, parent)):
            return  # Another random variable may have the same law.
        if node.op == "var" and is_numeric(node.sort) and (node in self.shared or self.uses[node] == 1):
            others = (other for other in self.numbers if other is not node and fits(other.sort, node.sort))
            yield from (("symbol", other) for other in others)
        elif node.op == "app" and node.args[0] in self.shared:
            others = (other for other in self.shared if other.sort == node.args[0].sort and other is not node.args[0])
            yield from (("symbol", other(*node.args[1:])) for other in others)
        if (
            parent.op == "app"
            and node in parent.args[1:]
            and self.lone.isdisjoint(node.free)
            and node.sort.kind != "space"
        ):
            # What the same function has in that place elsewhere in the step.
            at = parent.args.index(node)
            elsewhere = dict.fromkeys(call.args[at] for call in self.calls if call.args[0] is parent.args[0])
            yield from (("symbol", other) for other in [*elsewhere][:_MOST_LETTERS] if other != node)
        if node.op == "app" and node in self.values and parent.op != "app":
            yield from (("symbol", other) for other in self.values if other.args[0] is not node.args[0])
        if (node.args[0] if node.op == "mul" and node.args[1].op == "num" else node) in self.unindexed:
            yield from (("symbol", other) for other in self.entries)
        if node.op in ("num", "abs", "integral") and parent.op not in ("pow", "zpow", "app", "range"):
            yield from (("power", node**power) for power in self.powers if node != ONE)
        if parent.op in ("add", "eq", "le", "lt", "div", "sqrt") and is_numeric(node.sort):
            yield from (("symbol", one * node) for count in self.counts for one in (count, sqrt(count)))
        if node == ONE and parent.op == "add":
            yield from (("symbol", other) for other in self.numbers)
        elif parent.op in ("add", "eq") and is_numeric(node.sort):
            yield from (("symbol", one) for other in self.numbers for one in (other * node, node / other))


def variables_in(node: Term) -> Iterator[Term]:
    """With their repeats."""
    yield from [node] if node.op == "var" else (found for part in node.args for found in variables_in(part))


def _regrouped(node: Term, parent: Term) -> Iterator[tuple[Kind, Term]]:
    """A bracket that closes in the wrong place or is missing, a missing plus sign, and a sum for a product."""
    if node.alias:
        definition, arguments = node.alias
        if node.op != "app" and len(arguments) == 2 and arguments[0].sort == arguments[1].sort:
            yield "symbol", definition(*arguments[::-1])
    elif node.op in _BRACKETED:
        (argument,) = node.args
        inner, sign = (argument.args[0], neg) if argument.op == "neg" else (argument, lambda x: x)
        for op, join in (("mul", mul), ("add", add)):
            if len(own := operands(inner, op)) > 1:
                yield "bracket", join(_replaced(node, 0, sign(join(*own[:-1]))), own[-1])
        if node.op != "sqrt":
            yield "power", node.args[0]
    elif node.op == "mul" and parent.op != "mul":
        *first, before, last = operands(node, "mul")
        if before.op in _BRACKETED:
            yield "bracket", mul(*first, _replaced(before, 0, before.args[0] * last))
        if last.op == "add":
            head, *rest = operands(last, "add")
            yield "bracket", add(mul(*first, before, head), *rest)
        if min(compiled(before).size, compiled(last).size) >= _LONG_FACTOR:
            yield "bracket", mul(*first, before) + last
    elif node.op == "add" and parent.op != "add":
        *first, before, last = operands(node, "add")
        if before.op == "mul":
            *factors, inner = operands(before, "mul")
            yield "bracket", add(*first, mul(*factors, inner + last))
    elif node.op == "integral" and node.args[1].op == "range":
        index, span, term = unbind(node)
        yield "bracket", exp(integral(index, span, log(term)))
    elif node.op == "pow" and node.args[1].free:
        yield "power", node.args[0]


def _replaced(node: Term, position: int, part: Term) -> Term:
    return Term(node.op, (*node.args[:position], part, *node.args[position + 1 :]), node.value, node.flipped)


def _places(node: Term, parent: Term, rebuild: Rebuild, shared: set[Term]) -> Iterator[tuple[Term, Term, Rebuild]]:
    """Each part, children first, with its parent and the way to put another in its place."""

    def inside(position: int) -> Rebuild:
        return lambda part: rebuild(_replaced(node, position, part))

    if parent.op in ("app", "index") and node.sort == INT:
        pass  # An index is only shifted as a whole.
    elif on_line := line_integrand(node):
        variable, integrand = on_line
        yield from _places(integrand, node, lambda part: rebuild(line_integral(variable, part)), shared)
    elif node.alias and not _is_transparent(node):
        definition, arguments = node.alias
        for position, argument in enumerate(arguments if node not in shared else ()):

            def redefined(part: Term, position: int = position) -> Term:
                return rebuild(definition(*arguments[:position], part, *arguments[position + 1 :]))

            yield from _places(argument, node, redefined, shared)
    elif node not in shared:
        first = len(node.args) - 1 if node.op == "lam" else 1 if node.op == "app" else 0
        for position in range(first, 1 if event_of(node) is not None else len(node.args)):
            yield from _places(node.args[position], node, inside(position), shared)
    yield node, parent, rebuild


def _is_transparent(node: Term) -> bool:
    """Whether the name shows all of the term, so that its own parts are the author's."""
    return node.alias is not None and not node.alias[1]


def _edits(
    node: Term, parent: Term, claim: Term, balancing: Callable[[Term, float], Fraction | None]
) -> Iterator[tuple[Kind, Term]]:
    if node.op in ("le", "lt") and parent is not claim:
        yield "sign", reversed_sign(node).claim
    if node.sort == PROP and parent is not claim and node.op in ("not", "app", "and", "or"):
        dual = {"and": "or", "or": "and"}.get(node.op)
        yield "sign", Term(dual, node.args) if dual else node.args[0] if node.op == "not" else ~node
    if node.op == "var" and node.sort.kind == "distribution":
        yield from (("symbol", other) for other in ordered(claim.free) if other.sort == node.sort and other is not node)
    if not is_numeric(node.sort) or (node.op == "num" and parent.op == "app" and is_random(parent.args[0])):
        return  # X₁ stands for any of its copies.
    if parent.op == "range" or (parent.op in ("app", "index") and node.sort == INT):
        kind: Kind = "limit" if parent.op == "range" else "index"
        yield from ((kind, _shifted(node, step)) for step in (1, -1))
        return
    if node.op == "num":
        near = [balancing(_UNKNOWN, float(node.value)), *(node.value * k for k in (2, Fraction(1, 2), 4))]
        values = dict.fromkeys([*near, *(node.value + k for k in (1, -1, 2, -2)[: 4 if node.value > 9 else 2])])
        least = 0 if parent.op in ("add", "neg", "le", "lt") else _LEAST  # A factor of zero would drop a whole term.
        yield from (("number", num(v)) for v in values if v is not None and v != node.value and v >= least)
    if parent.op in ("le", "lt") and parent is not claim and _may_be_by_symmetry(claim):
        pass  # With a side of an event negated, it is a step by symmetry.
    elif node.op == "neg":
        yield "sign", node.args[0]
    elif parent.op not in ("mul", "div", "neg", "ipow", "abs", "sqrt", "log", "min", "max"):
        yield "sign", -node
    if node.op == "ipow":
        others = (node.value + 1, node.value - 1, -node.value, 2 * node.value)
        yield from (("power", node.args[0] if k == 1 else node.args[0] ** k) for k in dict.fromkeys(others) if k)
    elif node.op == "sqrt":
        yield "power", node.args[0]
    elif node.op not in ("num", "neg", "mul", "ite") and parent.op != "ipow":
        yield from (("power", node**2), ("power", sqrt(node)))
    if node.op == "div":
        yield "ratio", node.args[1] if node.args[0] == ONE else node.args[1] / node.args[0]
    if node.op == "var" and parent.op == "div" and parent.args[0] is node:
        yield "symbol", ONE
    if node.op == "add" and len(node.args) == 2 and node.args[0] == ONE and node.args[1].op == "neg":
        yield "ratio", node.args[1].args[0]
    elif node.op in ("var", "div") and node.sort == REAL and parent.op in ("mul", "div", "log"):
        yield "ratio", 1 - node
    if node.op in ("min", "max"):
        yield "sign", Term("max" if node.op == "min" else "min", node.args)
    if node.op in ("var", "app") and parent.op != "add" and (node.sort == INT or parent.op in ("pow", "zpow")):
        yield from (("index", node + 1), ("index", node - 1))
    if node.op == "mul" and parent.op != "mul":
        factors = operands(node, "mul")
        for position, factor in enumerate(factors):
            if factor.op == "var" or (factor.op == "app" and str(factor.args[0].value).endswith("_")):
                yield "symbol", mul(*factors[:position], *factors[position + 1 :])
    if parent.op not in ("mul", "neg") and node.op not in ("num", "neg") and not _has_coefficient(node):
        factors_lost = dict.fromkeys([balancing(_UNKNOWN * node, 1.0), Fraction(2), Fraction(1, 2)])
        yield from (("factor", _scaled(node, k)) for k in factors_lost if k is not None and 0 < k != 1)


def _may_be_by_symmetry(claim: Term) -> bool:
    parts = list(claim.walk())
    return any(one.sort.kind == "space" for one in parts) and all(one.op != "abs" for one in parts)


def _has_coefficient(node: Term) -> bool:
    parts = node.args if node.op == "div" else operands(node, "mul")
    return any(part.op == "num" or (part.op in ("div", "mul") and _has_coefficient(part)) for part in parts)


def _scaled(node: Term, factor: Fraction) -> Term:
    return node / factor.denominator if factor.numerator == 1 else num(factor) * node


def _shifted(node: Term, step: int) -> Term:
    if node.op == "num":
        return num(node.value + step)
    if node.op == "add" and node.args[1:] == (-ONE if step > 0 else ONE,):
        return node.args[0]
    return node + 1 if step > 0 else node - 1


def _balancing(rebuild: Rebuild, world: World | None, part: Term, start: float) -> Fraction | None:
    """The simple value of the unknown in `part` that makes the two sides equal, by the secant method."""
    with suppress(NoValue, SortError, ZeroDivisionError):
        sides = rebuild(part).args if world else ()
        if world is None or sides[0].sort == PROP:
            return None
        value, last, last_gap = start, 0.0, None
        for _ in range(9):
            left, right = (world.value(side, {id(_UNKNOWN): value}) for side in sides)
            if close(left, right):
                simple = Fraction(value).limit_denominator(16)
                return simple if abs(simple - value) < 1e-6 and abs(simple.numerator) <= 4096 else None
            step = -0.1 if last_gap is None else (left - right) * (value - last) / (left - right - last_gap)
            last, last_gap, value = value, left - right, max(value - step, value / 4)
    return None


def changes_nothing(claim: Term) -> bool:
    """Whether the sides differ only in the order of factors and the places of signs. No author writes such a step.

    >>> a, b = var("a"), var("b")
    >>> changes_nothing(-a * -b <= b * a), changes_nothing(a + a <= 2 * a)
    (True, False)
    """
    return _form(claim.args[0], 0) == _form(claim.args[1], 0)


def cancellations(claim: Term) -> int:
    """How often it has x − x or x/x. A repair that makes one has only deleted a term, which may well be zero."""
    pairs = (node.args for node in claim.walk() if node.op in ("add", "div") and len(node.args) == 2)
    return sum(bool(first.free) and second in (first, -first) for first, second in pairs)


def _form(node: Term, depth: int) -> tuple[int, object]:
    """A sign, and a shape in which products are unordered and bound variables are numbered."""
    if node.op == "neg":
        sign, shape = _form(node.args[0], depth)
        return -sign, shape
    if node.op == "lam":
        names = {bound: var(f"#{depth}.{k}", bound.sort) for k, bound in enumerate(node.args[:-1])}
        return _form(substitute(node.args[-1], names), depth + 1)
    if node.op == "div" and node.args[1] == ONE:
        return _form(node.args[0], depth)
    if node.op in ("div", "integral"):
        sign, shape = _form(node.args[0], depth)
        return sign, (node.op, shape, _form(node.args[1], depth))
    if node.op == "mul":
        forms = [_form(factor, depth) for factor in _factors(node)]
        shapes = [shape for _, shape in forms if shape != _form(ONE, depth)[1]] or [forms[0][1]]
        sign = math.prod(own for own, _ in forms)
        return sign, shapes[0] if len(shapes) == 1 else ("mul", sorted(map(repr, shapes)))
    if node.op == "add":
        forms = [_form(part, depth) for part in operands(node, "add") if part not in (ZERO, -ZERO)]
        return forms[0] if len(forms) == 1 else (1, ("add", sorted(map(repr, forms))))
    return 1, (node.op, node.value, [_form(part, depth) for part in node.args])


def _factors(node: Term) -> list[Term]:
    """A minus sign is the factor −1. A quotient stays whole, as an author may well rewrite a/2 as (1/2)a."""
    if node.op not in ("mul", "neg"):
        return [node]
    return [*[Term("neg", (ONE,))] * (node.op == "neg"), *(factor for part in node.args for factor in _factors(part))]
