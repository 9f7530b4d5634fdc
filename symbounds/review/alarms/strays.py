"""Letters that have gone astray, as the lines and the words round a formula show. It takes no mathematics."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, product
from typing import NamedTuple

from symbounds.notation.grammar.tree import Node, factors_of
from symbounds.review.alarms.nonsense import nonsense
from symbounds.review.alarms.sides import Side, fault_at, parsed, shown, tokens_in
from symbounds.review.reading.binders import bound_by, chance_kind, free_letters, free_names, is_binder
from symbounds.review.reading.names import is_dots, is_letter, name_of, written
from symbounds.review.source.document import Display, Document, Fault, Prose, SourceStep, inline_formulas
from symbounds.review.source.text import Text
from symbounds.terms.caching import cached_property

_BLOCKS_BEFORE, _MOST_BLOCKS = 6, 60
_LOOSE = re.compile(r"line\s+to\s+line|(?:universal|absolute|numerical|generic)\s+(?:positive\s+)?constant")
_LIGHT_TAILS = re.compile(r"(?<![Ss]ub-)(?<![Ss]ub)[Gg]aussian|[Nn]ormal(?:ly)?\b|Laplace|\\sim\W*(?:mathcal\W*)?N\b")
_CAPITAL = re.compile("(?![CIKMNOT])[A-Z](?![a-z]{2})")
_DIRECTIONS = ("<", "<="), (">", ">=")
_OPTIMA = ("sup", "inf", "max", "min")
_INDICES = frozenset("ijkt")
_FAMILIES = set("xyz"), set("fgh")
_FEW_LETTERS = _OFTEN = 3
_SAMPLE_SIZES = frozenset("nmNM")
_SIZES = _SAMPLE_SIZES | {*"KdT"}


class Doubt(NamedTuple):
    """A fault that stands unless its step holds."""

    step: SourceStep
    fault: Fault


class Strays:
    """The formulas of a paper, block by block."""

    def __init__(self, document: Document) -> None:
        self.blocks = document.blocks
        self.positions = {id(block): position for position, block in enumerate(self.blocks)}
        self.formulas = [parsed(_formulas(block)) for block in self.blocks]
        # Of each capital, the number of blocks that have it, even in a formula that is not understood.
        self.capitals = Counter(name for block in self.blocks for name in {*_CAPITAL.findall(block.text.tex)})
        self.has_loose_constants = any(isinstance(one, Prose) and _LOOSE.search(one.text.tex) for one in self.blocks)

    @cached_property
    def _relations(self) -> list[list[set[str]]]:
        """The letters of each side, for every relation in the paper."""
        trees = (node for block in self.formulas for side in block for node in side.tree.walk())
        inline = [[free_names(part) for part in node.parts] for node in trees if node.kind == "relation"]
        steps = (step for block in self.blocks if isinstance(block, Display) for step in block.steps)
        return [*inline, *([side.free for side in parsed([step.left, step.right])] for step in steps)]

    @cached_property
    def labels(self) -> set[str]:
        """The symbols with an unusual index that stays free in several places, and is likely part of their name."""
        uses = Counter(name for block in self.formulas for name in {one for side in block for one in _labelled(side)})
        return {name for name, count in uses.items() if count >= _OFTEN}

    def has_light_tails(self, display: Display) -> bool:
        """Whether the text near by names a law that has a tail bound of its own."""
        near = (self.blocks[k] for k in self._near(self.positions[id(display)]))
        return any(_LIGHT_TAILS.search(block.text.tex) for block in (display, *near))

    def doubts(self, display: Display) -> Iterator[Doubt]:
        position = self.positions[id(display)]
        near = [side for k in self._near(position) for side in self.formulas[k]]
        near += parsed([*display.others, *(text for step in display.steps for text in _beside(step))])
        spoken_of = {name for side in near for name in side.free}
        singled_out = {name for side in near if is_letter(side.tree) and side.tree.is_plain for name in side.free}
        for _, chain in groupby(display.steps, key=lambda step: step.chain):
            steps = [step for step in chain if step.relation not in ("iff", "implies", "implied")]
            yield from _against_the_chain(steps)
            sides = parsed([*(step.left for step in steps[:1]), *(step.right for step in steps)])
            for k, step in enumerate(steps if len(sides) == len(steps) + 1 else ()):
                before, side = sides[k : k + 2]
                new = side.free.difference(spoken_of, *(earlier.free for earlier in sides[: k + 1]))
                faults = [
                    *nonsense(step, before, side, step is display.steps[-1]),
                    *_escaped(step, before, side, new),
                    *_without_index(before, side, near),
                    *(_unbound_index(before, side, new, not k) if step.relation in ("=", ":=") else ()),
                    *_lost_sum(step, before, side, singled_out),
                    *(_beyond_its_reach(*sides[k : k + 3]) if _is_between_equals(steps, k) else ()),
                    *self._renamed(step, before, side, new),
                    *(() if k else _idle(before, [side], [*near, *sides])),
                    *_idle(side, [before, *sides[k + 2 : k + 3]], [*near, *sides]),
                    *(fault for one in (before, side)[bool(k) :] for fault in _same_example(one)),
                    *(fault for one in (before, side)[bool(k) :] for fault in _wrong_limit(one, [*near, *sides])),
                    *(self._undefined(before, side, new) if step.relation == "=" and step.claimed else ()),
                ]
                yield from (Doubt(step, fault) for fault in faults[:1])

    def _undefined(self, before: Side, side: Side, new: set[str]) -> Iterator[Fault]:
        """An equation trades a letter for a capital that is nowhere else in the paper."""
        arrived = side.free - before.names - side.functions
        is_traded = len(arrived) == 1 and before.free - side.names - before.functions
        inner = (one for one in free_letters(side.tree) if one not in (side.tree, *side.tree.parts))  # Not a new name.
        for letter in inner if is_traded and before.tokens[_FEW_LETTERS:] else ():
            name = written(letter)
            if name in new & arrived and self.capitals[name] == 1 and _is_outside_all(letter, side):
                yield fault_at(side, letter, f"{name} is on one side only, and nowhere else in the paper")

    def _renamed(self, step: SourceStep, before: Side, side: Side, new: set[str]) -> Iterator[Fault]:
        """p + r has become p + t, where only the one side has r, only the other has t, and no formula relates them.

        It is a tail bound that ignores its threshold, or an equation whose t comes from nowhere.
        """
        factors, _ = factors_of(before.tree)
        is_tail = step.relation in ("<=", "<") and len(factors) == 2 and chance_kind(*factors) == "Pr"
        arrived = (side.free if is_tail and not side.means else new if step.relation == "=" else set()) - before.names
        arrived = {name for name in arrived if side.count(name) >= _OFTEN and _is_scalar(name, side)}
        ours, theirs = ([node for node in one.tree.walk() if node.kind == "sum"] for one in (before, side))
        for old, name in product(sorted(before.free - side.names), sorted(arrived)):
            twins = {written(node, {old: name}) for node in ours if old in free_names(node)}
            twins = twins - {f"1-{name}"} if _is_scalar(old, before) else set()  # 1 − p is everywhere.
            twin = next((node for node in theirs if written(node) in twins), None)
            if twin and not any(_relates(one, old, name) for one in self._relations):
                yield fault_at(side, twin, f"{shown(name)} stands where the other side has {shown(old)}")

    def _near(self, position: int) -> list[int]:
        """The other blocks of its proof and of the theorem before that, and a few more before it, and the next one."""
        own, start = self.blocks[position].within[:1], position
        while own and start > max(0, position - _MOST_BLOCKS):
            earlier = self.blocks[start - 1].within[:1]
            if earlier != own and not (earlier and earlier[0].kind == "theorem"):
                break
            start -= 1
        start = max(0, min(start, position - _BLOCKS_BEFORE))
        after = [k for k in range(position + 1, len(self.blocks))[:1] if isinstance(self.blocks[k], Prose)]
        return [*range(start, position), *after]


def _labelled(side: Side) -> Iterator[str]:
    free = free_letters(side.tree)
    return (written(one) for one in free if one.sub in free and one.sub and name_of(one.sub) not in _INDICES)


def _formulas(block: Prose | Display) -> list[Text]:
    if isinstance(block, Prose):
        return [formula.cut(0, len(formula.tex.rstrip(".,;"))) for _, _, formula in block.formulas()]
    return [*dict.fromkeys(text for step in block.steps for text in (step.left, step.right, *_beside(step)))]


def _beside(step: SourceStep) -> list[Text]:
    return [*step.conditions, *(formula for note in step.notes for _, _, formula in inline_formulas(note))]


def _against_the_chain(steps: Sequence[SourceStep]) -> Iterator[Doubt]:
    """Nothing follows from a ≤ b ≥ c. The rarer sign is doubted, or else ≥ first, as most chains go up."""
    up, down = ([step for step in steps if step.claimed and step.relation in signs] for signs in _DIRECTIONS)
    if {"<", ">"} <= {step.relation for step in steps}:  # They may be the brackets of an inner product.
        return
    rare, usual = sorted((down, up), key=len)
    for step in [*rare, *usual[: len(usual) == 1]] if len(rare) == 1 else ():
        other = (usual if step in rare else rare)[0]
        message = f"its sign goes against the one on line {other.place.line}, so the chain bounds nothing"
        yield Doubt(step, Fault("direction", step.place, message))


def _escaped(step: SourceStep, before: Side, side: Side, new: set[str]) -> Iterator[Fault]:
    """A letter that a sum, a mean or a supremum binds in one line, and nothing binds in the next."""
    # A mean that names no law, or a sum with no limits, may be over any letter; and (a_i) is a whole sequence.
    means = (body for sign, _, body in side.operators if chance_kind(sign, body[0]) and not _draws(sign))
    groups = (node for node in side.tree.walk() if node.kind == "group" and is_letter(node.parts[0]))
    lists = ([one] for one in groups if one.sub or one.value == r"\{" or side.functions <= {"diag"})
    covered = {node for body in (*means, *lists) for part in body for node in part.walk()}
    is_open = any(x.value == "∫" or (x.value in ("∑", "⋃", "⋂", "sup", "inf") and not x.sub) for x in side.tree.walk())
    for letter in free_letters(side.tree) if step.relation in ("=", "<=", "<") and not is_open else ():
        if (name := name_of(letter)) not in new or letter in covered or not _is_outside_all(letter, side):
            continue
        # The θ of E_θ may only name the law, an antiderivative keeps its letter, and any point bounds an optimum.
        own = ((sign, body) for sign, names, body in before.operators if name in names and sign.value != "∫")
        signs = (sign for sign, body in own if not _keeps_one_term(step, sign, body, side))
        binders = (sign for sign in signs if is_binder(sign) or not sign.sub or _draws(sign))
        if any(step.relation == "=" or sign.value not in _OPTIMA for sign in binders):
            yield fault_at(side, letter, f"{shown(name)} is bound in the line before, but nothing binds it here")


def _keeps_one_term(step: SourceStep, sign: Node, body: Sequence[Node], side: Side) -> bool:
    """Whether a sum may have come down to one term: it compares x with a neighbour x′, or its term is in the bound."""
    names = {name_of(node) for part in body for node in part.walk() if is_letter(node) and node.sub}
    is_kept = step.relation != "=" and " ".join(map(written, body)) in written(side.tree)
    return sign.value == "∑" and (is_kept or any(f"{name}'" in names for name in names))


def _draws(operator: Node) -> bool:
    return bool(operator.sub and any("~" in part.signs for part in operator.sub.walk()))


def _is_outside_all(letter: Node, side: Side) -> bool:
    """An operator with no brackets may reach the later terms of a sum, and a set binds letters of its own."""
    for node in side.tree.walk():
        if node.value == r"\{" and node.parts[0].kind == "separated" and letter in node.walk():
            return False
        for at, part in enumerate(node.parts) if node.kind == "sum" else ():
            factors, _ = factors_of(part)
            binds = any(name_of(letter) in bound_by(factors, k) for k in range(len(factors)))
            if binds and any(inner is letter for later in node.parts[at + 1 :] for inner in later.walk()):
                return False
    return not any(inner is letter for sign, _, _ in side.operators for inner in sign.walk())


def _without_index(before: Side, side: Side, near: Sequence[Side]) -> Iterator[Fault]:
    """A letter with no index under a sum, where the line before has it with the sum's index and never without."""
    for sign, names, body in side.operators:
        for letter in (node for part in body for node in part.walk()) if sign.value in ("∑", "∏") else ():
            if not is_letter(letter) or letter.sub or letter.value.isupper() or name_of(letter) in names:
                continue
            name = name_of(letter)
            uses = [node for one in (before, *near) for node in one.tree.walk() if name_of(node) == name]
            indices = {name_of(node.sub) for node in free_letters(before.tree) if name_of(node) == name and node.sub}
            if indices and indices <= names and all(node.sub for node in uses):
                yield fault_at(side, letter, f"{shown(name)} has lost its index {shown(min(indices))}")


def _same_example(side: Side) -> Iterator[Fault]:
    """A sum over i of the loss ℓ(w, x, y) at an example that has no i."""
    for sign, names, body in side.operators:
        if sign.value != "∑" or not sign.sup or not names or names & {node.value for node in _after(sign, side)}:
            continue
        for loss, call in pairwise(body) if not any(map(chance_kind, body)) else ():
            points = {node.value: node for node in call.walk() if node.is_plain and name_of(node) in side.free}
            if loss.value in ("ell", "l") and {"x", "y"} <= points.keys():
                yield fault_at(side, points["x"], f"x and y have lost their index {shown(min(names))}")


def _unbound_index(before: Side, side: Side, new: set[str], is_first: bool) -> Iterator[Fault]:
    """An index beside a sum's own, which the other side of the equation lacks and the text has not fixed.

    The t of r_{t+k} is where the sum starts, and the i of Ax = ∑_j A_ij x_j picks an entry of the other side.
    The text's "round t" fixes nothing in a total R(n) over all the rounds s up to n.
    """
    ends = {name_of(sign.sup) for sign, names, _ in side.operators if sign.sup and names in ({"s"}, {"tau"})}
    new = (new | {"t"} if is_first and ends & before.free else new) - before.names
    whole = {name_of(node) for node in free_letters(before.tree) if not node.sub}
    free = free_letters(side.tree) if any(sign.value == "∑" for sign, _, _ in side.operators) else ()
    in_scripts = {name_of(node) for sign, _, _ in side.operators for node in sign.walk()}
    scripts = (
        letter.sub for letter in free if letter.sub and letter.sub.kind != "sum" and name_of(letter) not in whole
    )
    for index in (node for script in scripts for node in script.walk() if node in free):
        if name_of(index) in (new & _INDICES) - in_scripts and _is_outside_all(index, side):
            yield fault_at(side, index, f"the index {name_of(index)} is on one side only, and nothing binds it")


def _lost_sum(step: SourceStep, before: Side, side: Side, singled_out: set[str]) -> Iterator[Fault]:
    """An average over i is compared with another term in i, which has kept the 1/n and lost the sum."""
    factors, _ = factors_of(before.tree)
    if step.relation == "=" or len(factors) < 3 or (sign := factors[1]).value != "∑" or not sign.sup:
        return
    names, count = bound_by(factors, 1) - singled_out, written(sign.sup)
    if _divisor(sign, before) != count or any(one.value == "∑" for one, _, _ in side.operators):
        return
    if _keeps_one_term(step, sign, factors[2:], side):
        return
    for node in side.tree.walk():
        for at, factor in enumerate(node.parts) if node.kind == "product" else ():
            loose = names & side.free & free_names(*node.parts[at + 1 :])
            if loose and written(factor) == written(factors[0]):
                yield fault_at(side, factor, f"1/{count} has lost its sum over {shown(min(loose))}")


def _is_between_equals(steps: Sequence[SourceStep], k: int) -> bool:
    return [step.relation for step in steps[k : k + 2]] == ["=", "="]


def _beyond_its_reach(before: Side, side: Side, after: Side) -> Iterator[Fault]:
    """A letter that a line binds and also has free, though it is not free in the line before and bound in the next."""
    here, later = ({n for sign, names, _ in one.operators if is_binder(sign) for n in names} for one in (side, after))
    bound = here & later
    for letter in free_letters(side.tree):
        if (name := name_of(letter)) in bound - before.free - after.free and _is_outside_all(letter, side):
            yield fault_at(side, letter, f"{shown(name)} stands outside the operator that binds it")


def _is_scalar(name: str, side: Side) -> bool:
    return all(node.value.islower() and not node.sub for node in side.tree.walk() if name_of(node) == name)


def _relates(sides: Sequence[set[str]], first: str, second: str) -> bool:
    """Whether a relation has both letters, and one of them alone or few others: s = nt, nt² = 2r."""
    names = set[str]().union(*sides)
    return {first, second} <= names and (len(names) <= _FEW_LETTERS or {first} in sides or {second} in sides)


def _idle(side: Side, neighbours: Sequence[Side], near: Sequence[Side]) -> Iterator[Fault]:
    """A sum, a mean, an optimum or a set whose letter is never used, while another stands in its place.

    That may be the letter of an integral near by; z for x, if nothing else mentions it; j for i; or f₀ for f.
    """
    known = {name for one in near if one is not side for name in one.free}
    fixed = {name for one in neighbours for name in one.free}
    summed = (names for one in (side, *neighbours) for sign, names, _ in one.operators if sign.value in ("∑", "∫"))
    loose = set[str]().union(*summed) - fixed
    elsewhere = {written(node) for one in neighbours for node in one.tree.walk()}
    for sign, names, body in (*side.operators, *_set_builders(side)):
        is_operator = is_binder(sign) or _draws(sign) or sign.kind == "group"
        if len(names) != 1 or not is_operator or sign.value == "∫" or min(names) not in map(written, sign.walk()):
            continue
        (name,), used = names, [node for part in body for node in part.walk()]
        own, free = [node for node in used if name_of(node) == name], [n for n in free_letters(side.tree) if n in used]
        is_fixed = sign.value in _OPTIMA and name in elsewhere and all(written(node) == f"{name}_0" for node in own)
        strangers = own if is_fixed else []
        if sign.value == "∑" and sign.sup and name in ("i", "j") and not own and "∃" not in side.tokens:
            indices = [node for node in free if written(node) in {"i", "j"} - fixed - {*tokens_in(sign)}]
            strangers += [node for node in free if node.sub in indices and written(node) not in elsewhere]
        if not own and not any(name_of(node) == name for node in _after(sign, side)):
            family = next((family for family in _FAMILIES if name in family), set())
            is_example = name in "xz" and any(chance_kind(node) or name_of(node) == "y" for node in used)
            others = set() if is_example else family if sign.kind == "group" else family - known  # y is part of z.
            others |= {name.rstrip("'"), f"{name}'"} - fixed | (loose if sign.value in _OPTIMA else set())
            strangers += [node for node in free if written(node) in others]
        for node in strangers[:1]:
            yield fault_at(side, sign, f"it binds {shown(name)}, which is never used: what follows has {written(node)}")


def _set_builders(side: Side) -> Iterator[tuple[Node, set[str], tuple[Node, ...]]]:
    for node in side.tree.walk():
        match node:
            case Node(value=r"\{", parts=[Node(kind="separated", parts=[member, Node(signs=("in",), parts=[x, _])])]):
                yield from [(node, {name_of(x)}, (member,))] if is_letter(x) and not x.sub else ()


def _after(sign: Node, side: Side) -> list[Node]:
    """What an operator may reach."""
    own = {*sign.walk()}
    return [node for node in side.tree.walk() if node.start > sign.start and node not in own]


def _wrong_limit(side: Side, near: Sequence[Side]) -> Iterator[Fault]:
    """A sum up to n of terms that are listed up to m, or that is divided by m, where nothing relates n and m."""
    for sign, names, body in side.operators:
        if sign.value not in ("∑", "∏") or not sign.sup or not sign.sup.is_plain or name_of(sign.sup) not in _SIZES:
            continue
        limit, divisor = name_of(sign.sup), _divisor(sign, side)
        terms = {name_of(node) for part in body for node in part.walk() if node.sub and name_of(node.sub) in names}
        ends = {end for one in near for name, end in _listed(one) if name in terms | names}
        uses = sum(one.count(limit) for one in near)
        sums = [
            (name_of(s.sup), _divisor(s, one)) for one in near for s, own, _ in one.operators if own == names and s.sup
        ]
        is_average = divisor in {*ends, *(end for end, _ in sums)} or (limit, limit) in sums
        is_average = is_average and {limit, divisor} <= _SAMPLE_SIZES and side.count(limit) == 1
        other = divisor if is_average else min(ends) if uses == len(ends) == 1 else limit
        if other not in _SIZES - {limit} or other in terms or any({limit, other} == one.names for one in near):
            continue
        clash = "it is divided by" if is_average else "its terms are numbered up to"
        yield Fault("limit", side.text.place_at(sign.start), f"the sum runs up to {limit}, but {clash} {other}")


def _divisor(sign: Node, side: Side) -> str:
    """The n of a 1/n that stands just before a sum."""
    factor = next((factor for factor, following in side.pairs if following is sign), sign)
    is_reciprocal = factor.kind == "fraction" and factor.parts[0].value == "1" and factor.parts[1].is_plain
    return name_of(factor.parts[1]) if is_reciprocal else ""


def _listed(side: Side) -> Iterator[tuple[str, str]]:
    """The x and the n of x_1, …, x_n; and the j and the n of j = 1, …, n."""
    for node in side.tree.walk():
        for at in range(1, len(node.parts) - 1) if node.kind == "list" else ():
            last = node.parts[at + 1].parts[0] if node.parts[at + 1].kind == "relation" else node.parts[at + 1]
            if is_dots(node.parts[at]) and is_letter(last):
                first = node.parts[0].parts[0] if node.parts[0].kind == "relation" else node.parts[0]
                yield (name_of(last), name_of(last.sub)) if last.sub else (name_of(first), name_of(last))
