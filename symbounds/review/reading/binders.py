"""Which letters an operator binds, and over what. This looks only at the formula's form."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise

from symbounds.notation.grammar.paper import BINDERS
from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.tree import Node, factors_of, product_of
from symbounds.review.reading.names import (
    index_of,
    is_capital,
    is_dots,
    is_label,
    is_letter,
    is_statement,
    is_transpose,
    name_of,
    written,
)

_MEANS = ("E_bb", "E_bold", "E_rm", "E_sf", "E_bold_rm", "Exp", "Ex", "IE")
_CHANCES = ("P_bb", "Pr", "Prob", "prob", "pr", "IP")
_SPREADS = ("Var", "var", "V_bb", "Cov", "cov", "VAR")


@dataclass
class BoundLetter:
    """A letter or a tuple of letters, with the set that it runs over or else its ends."""

    target: Node
    members: Node | None = None
    low: Node | None = None
    high: Node | None = None
    strict: tuple[bool, bool] = (False, False)

    @property
    def letters(self) -> list[Node]:
        return [node for node in self.target.inside.items if is_letter(node)]


@dataclass
class Binding:
    bounds: list[BoundLetter] = field(default_factory=list)
    conditions: list[Node] = field(default_factory=list)

    @property
    def names(self) -> set[str]:
        return {name_of(letter) for bound in self.bounds for letter in bound.letters}


def chance_kind(node: Node, following: Node | None = None) -> str:
    """Which of E, Pr, Var and Cov the symbol is, or "" for none."""
    if node.kind != "name":
        return ""
    # An empirical mean or a second probability has an accent or a prime.
    name = name_of(replace(node.bare, marks=("bb",)) if "bb" in node.marks else node.bare)
    name = "Pr" if node.value == "Pr" else name
    drawn = bool(node.sub and any({"~", "←"} & set(part.signs) for part in node.sub.walk()))
    bracket = following.value if following and following.kind == "group" else ""
    content = following.parts[0] if following and bracket else None
    if name in _MEANS or (name == "E" and (drawn or bracket == "[")):
        return "E"
    if name == "E" and content and not node.sub and (bracket == r"\{" or (bracket == "(" and _is_averaged(content))):
        return "E"
    if name in _SPREADS:
        return "Cov" if name.lower() == "cov" else "Var"
    is_p = node.value == "P" and not set(node.marks) - {"bold", "rm", "sf"}
    has_event = content is not None and bracket in ("(", "[", r"\{") and _is_event(content, bool(node.sub))
    return (
        "Pr"
        if name in _CHANCES or (is_p and (drawn or has_event or (bracket in ("[", r"\{") and not node.sub)))
        else ""
    )


def _is_averaged(content: Node) -> bool:
    """Whether E(…) is a mean, and not a function such as the energy E(x)."""
    return content.kind not in ("list", "number") and any(is_capital(node) for node in content.walk())


def _is_event(content: Node, has_subscript: bool) -> bool:
    """Whether P(…) is a probability, and not a mass function as in P(x) and P_X(X)."""
    first = content.parts[0] if content.kind == "separated" and content.signs[0] == "|" else content
    if is_statement(first) or any(node.value in ("⋃", "⋂") or {"∪", "∩"} & set(node.signs) for node in first.walk()):
        return True
    return not has_subscript and all(item.value in ("A", "B", "C", "E", "F", "G", "Omega") for item in first.items)


def is_binder(node: Node) -> bool:
    """Whether it is ∑, sup or the like. max and min with no subscript are functions of a list."""
    return node.kind == "name" and node.value in BINDERS and (bool(node.sub) or node.value not in ("max", "min"))


def clauses_of(script: Node) -> Iterator[tuple[Node, bool]]:
    """The comma-separated parts of a subscript, each with whether a colon has come before it."""
    for position, part in enumerate(script.parts if script.kind == "separated" else (script,)):
        for conjunct in part.parts if part.kind == "and" else (part,):
            yield from ((one, position > 0) for item in conjunct.items for one in _side_by_side(item))


def _side_by_side(clause: Node) -> Sequence[Node]:
    """The x and y of a sum over xy, and the i and j of one over ij."""
    is_pair = clause.kind == "product" and written(clause).replace(" ", "") in ("xy", "xyz", "ij", "ijk", "jk")
    return clause.parts if is_pair else (clause,)


def binding_of(script: Node | None, upper: Node | None = None, taken: Collection[str] = ()) -> Binding:
    """What a sum's or a supremum's scripts bind. A letter in `taken` is bound outside, so a condition leaves it be."""
    binding = Binding()
    waiting: list[Node] = []
    for clause, is_late in clauses_of(script) if script else ():
        if is_dots(clause) or (binding.bounds and binding.bounds[-1].low and clause.kind != "relation" and not is_late):
            if _is_target(clause) and binding.bounds[-1:] and not _lists_on(script):
                waiting.append(clause)
            elif binding.bounds and not is_dots(clause):
                binding.bounds[-1].high = clause
        elif len(binding.bounds) == 1 and not is_late and (unequal := _also_unequal(binding, clause)):
            binding.conditions.append(unequal)
        elif _is_target(clause) and not is_late:
            waiting.append(clause)
        elif clause.kind == "relation" and not is_late and (bounds := _bounds(clause, binding, waiting, taken, upper)):
            binding.bounds += bounds
            waiting = []
        else:
            binding.bounds += [BoundLetter(target) for target in waiting]
            binding.conditions.append(clause)
            waiting = []
    binding.bounds += [BoundLetter(target, high=upper) for target in waiting]
    if _lists_on(script) and len(binding.names) == 1 and index_of(binding.bounds[0].target):
        # x_1, …, x_n is one sequence.
        members = binding.bounds[0].members
        power = members and Node("group", 0, "(", (members,), sup=binding.bounds[-1].target.sub)
        binding.bounds = [BoundLetter(replace(binding.bounds[0].target, sub=None), power)]
    if not binding.bounds and binding.conditions and len(binding.conditions[0].signs) < 2:
        # In sup over ‖w‖ ≤ 1, the letter is the first one of the condition.
        first = binding.conditions[0]
        letters = [node for node in (first.parts[0] if first.parts else first).walk() if is_letter(node)]
        letters = [node for node in letters if name_of(node) not in taken] or letters
        binding.bounds += [BoundLetter(replace(node, sub=None, sup=None)) for node in letters[:1]]
    return binding


def _also_unequal(binding: Binding, clause: Node) -> Node | None:
    """In k ≠ i, j the last letter is not bound: it is another value that k leaves out."""
    last = binding.conditions[-1] if binding.conditions else clause
    is_value = last.signs == ("!=",) and (is_letter(clause) or clause.kind in ("number", "sum"))
    return replace(last, parts=(last.parts[0], clause)) if is_value else None


def _lists_on(script: Node | None) -> bool:
    return bool(script and any(map(is_dots, script.items)))


def _is_target(node: Node) -> bool:
    if node.kind == "group":
        return node.value == "(" and all(map(is_letter, node.inside.items))
    return is_letter(node)


def _bounds(
    clause: Node, binding: Binding, waiting: list[Node], taken: Collection[str], upper: Node | None
) -> list[BoundLetter]:
    sides, signs, known = clause.parts, clause.signs, binding.names | {name_of(node) for node in waiting}
    is_first = not binding.bounds

    def is_new(side: Node) -> bool:
        return _is_target(side) and name_of(side) not in known and (is_first or name_of(side) not in taken)

    if len(signs) == 1 and is_new(sides[0]) and not (index_of(sides[0]) and not is_first):
        targets, other = [*waiting, sides[0]], sides[1]
        if signs[0] in ("in", "~"):
            return [BoundLetter(target, members=other) for target in targets]
        if signs[0] == "==" and (is_first or upper):
            return [BoundLetter(target, low=other, high=upper) for target in targets]
        if signs[0] in (">", ">=") and is_first:
            return [BoundLetter(target, low=other, high=upper, strict=(signs[0] == ">", False)) for target in targets]
        if is_first:
            # ∑ over i < j or i ≠ j runs over both letters, unless j is already bound.
            is_pair = (name_of(sides[0]), name_of(other)) == ("i", "j") and "j" not in taken
            if signs[0] in ("<", "<=") and not is_pair:
                return [BoundLetter(target, high=other, strict=(False, signs[0] == "<")) for target in targets]
            binding.conditions.append(clause)
            return [BoundLetter(target, high=upper) for target in (*targets, *([other] if is_pair else []))]
    if len(signs) > 1 and set(signs) <= {"<", "<="} and all(map(is_new, sides[1:-1])):
        lows = zip(sides, sides[1:-1], signs, strict=False)
        pending = [BoundLetter(target) for target in waiting]
        return pending + [
            BoundLetter(at, None, low, sides[-1], (sign == "<", signs[-1] == "<")) for low, at, sign in lows
        ]
    return []


def differentials(factors: Sequence[Node]) -> list[int]:
    """Where a d stands before the letter of integration."""
    pairs = enumerate(pairwise(factors))
    return [at for at, (d, letter) in pairs if is_differential(d) and is_letter(letter)]


def is_differential(node: Node) -> bool:
    return node.kind == "name" and node.value == "d" and node.marks in ((), ("rm",)) and not node.sub


def bound_by(factors: Sequence[Node], at: int) -> set[str]:
    """The letters that the factor at this place binds in those that follow."""
    node = factors[at]
    if node.kind == "name" and node.value == "∫":
        rest = factors[at:]
        after = [rest[d + 1 : d + 3] for d in differentials(rest)]
        letters = [pair[1].inside.items if len(pair) > 1 and pair[1].value == "(" else pair[:1] for pair in after]
        return {name_of(letter) for found in letters for letter in found if is_letter(letter)}
    if is_binder(node):
        return binding_of(node.sub, node.sup).names
    if node.sub and chance_kind(node, factors[at + 1] if at + 1 < len(factors) else None):
        sides = [part.parts[0] if part.kind == "relation" else part for part, late in clauses_of(node.sub) if not late]
        drawn = (letter for side in sides for letter in side.inside.items if is_letter(letter))
        # The P of E_P is a law, unless it is itself drawn.
        return {name_of(letter) for letter in drawn if letter.value not in ("P", "Q") or node.sub.signs}
    return set()


def bound_names(formula: Node) -> Iterator[str]:
    """The letters that any operator in it binds, or that it takes a derivative in."""
    for node in formula.walk():
        factors, _ = factors_of(node)
        yield from (name for at in range(len(factors) - 1) for name in bound_by(factors, at))
        if node.kind == "fraction" and len(below := factors_of(node.parts[1])[0]) == 2:
            yield from [name_of(below[1])] if is_differential(below[0]) or below[0].value == "∂" else []


@lru_cache(maxsize=20_000)
def free_letters(node: Node) -> tuple[Node, ...]:
    """The letters that no operator in the formula binds, in order."""
    return tuple(_free_letters(node))


def _free_letters(node: Node) -> Iterator[Node]:
    factors, _ = factors_of(node)
    if len(factors) == 1:
        if is_letter(node):
            yield node
        for part in (
            *node.parts,
            *(script for script in (node.sub, node.sup) if not (is_letter(node) and is_label(script))),
        ):
            if part is not None and not is_transpose(part) and (node.value, part.value) != ("log", "e"):
                yield from free_letters(part)
        return
    bound, counted = set[str](), set[str]()
    for at, factor in enumerate(factors):
        bound |= bound_by(factors, at)
        counted |= _counted_by(factor)
        is_operator = chance_kind(factor, factors[at + 1] if at + 1 < len(factors) else None)
        letters = (letter for letter in free_letters(factor) if not (is_operator and letter is factor))
        yield from (letter for letter in letters if name_of(letter) not in (bound - counted if letter.sub else bound))


def _counted_by(node: Node) -> set[str]:
    """The letters that it binds to integers. These have no coordinates: a sum over a ∈ [N] leaves a_t free."""
    bounds = binding_of(node.sub, node.sup).bounds if is_binder(node) else ()
    counted = (b for b in bounds if (b.low and b.high) or (b.members and b.members.value == "[" and not b.members.sup))
    return {name_of(bound.target) for bound in counted if not bound.target.sub}


def free_names(*nodes: Node) -> set[str]:
    return {name_of(letter) for node in nodes for letter in free_letters(node)}


def mentions(names: Collection[str], *nodes: Node) -> bool:
    """Whether one of these letters is free in the nodes. x_i counts as a use of a bold x."""
    return any(name in names or name + "_bold" in names for name in free_names(*nodes))


def rest_of(factors: Sequence[Node], signs: Sequence[str], start: int, stop: int | None = None) -> Node:
    """The factors that an operator takes."""
    if start >= len(factors) or signs[start] == "/":
        raise Refusal(factors[start - 1].start, f"{written(factors[start - 1])} has nothing after it")
    return product_of(tuple(factors[start:stop]), tuple(signs[start:stop]))
