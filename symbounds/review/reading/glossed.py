"""Notation that is read in its usual sense, though the paper's words may have given it another."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from symbounds.notation.grammar.tree import Node, factors_of
from symbounds.notation.printing.names import spell
from symbounds.review.reading.binders import binding_of, bound_by, chance_kind
from symbounds.review.reading.letters import Letters
from symbounds.review.reading.names import is_capital, is_label, is_letter, name_of, written

POWER = "the superscript of {}"
_BRACKETS = {"[": "[·]", r"\{": "{·}", "|": "|·|", "‖": "‖·‖", "⟨": "⟨·⟩", "floor": "⌊·⌋", "ceil": "⌈·⌉"}
_TOKEN = re.compile(r"[_^] ?\{? ?(?:\*|\\ast|\\star)|(\\[A-Za-z]+|[-+*/!<>=])")
_SYNONYMS = {r"\leq": r"\le", r"\geq": r"\ge", r"\ast": "*", r"\dfrac": r"\frac", r"\tfrac": r"\frac"}
_CROSS = re.compile(r"([a-z])\}? ?\\times")


def tokens_in(tex: str) -> list[str]:
    r"""
    >>> tokens_in(r"x^* * y \leq \log z")
    ['*', '\\le', '\\log']
    """
    return [_SYNONYMS.get(token, token) for token in _TOKEN.findall(tex) if token]


def forms_of(node: Node) -> Iterator[str]:
    """What the outermost part of a formula is written with: a bracket, a power, a bar, or letters side by side."""
    if node.kind == "group" and node.value in _BRACKETS and not node.sub:
        yield _BRACKETS[node.value] + "".join(node.marks)
    elif node.kind == "product":
        pairs = (pair for pair, sign in zip(pairwise(node.parts), node.signs[1:], strict=True) if not sign)
        yield from (name_of(a) + name_of(b) for a, b in pairs if is_letter(a) and is_letter(b))
    elif is_letter(node) and node.sup and not is_label(node.sup):
        yield POWER.format(spell(name_of(node)).text)


def notions_of(head: Node, call: Node | None) -> Iterator[str]:
    """The divergence or the law that a name is read as, of which authors differ over the constant or the parameter."""
    content = call.parts[0] if call and call.kind == "group" else None
    if head.kind in ("name", "group") and written(head.sub if head.kind == "group" and head.sub else head).endswith(
        "TV"
    ):
        yield "TV"
    elif head.value in ("H", "h", "d", "D", "Hel") and head.sup and written(head.sup) == "2":
        yield from ["H²"] * bool(content and content.kind in ("list", "separated"))
    elif head.value in ("D", "R") and head.sub and head.sub.value in ("alpha", "lambda"):
        yield from ["D_α"] * (content is None or content.signs == ("‖",))
    elif head.value in ("N", "Lap", "Laplace") and content:
        yield "N(m, v)" if head.value == "N" else "Lap(b)"


def _notions_in(nodes: Sequence[Node]) -> Iterator[str]:
    for node in nodes:
        if node.kind == "group":
            yield from notions_of(node, None)
        elif node.signs == ("in",) and node.parts[1].value == "[" and len(node.parts[1].parts[0].items) == 1:
            yield "[n]"
        for head, call in pairwise(node.parts) if node.kind == "product" else ():
            yield from notions_of(head, call) if call.kind == "group" else ()


def glosses_in(formulas: Sequence[Node], tex: str, letters: Letters) -> Iterator[str]:
    """What a reading of these formulas takes for granted against the paper's words. Each is an added condition."""
    nodes = [node for formula in formulas for node in formula.walk()]
    products = [node.parts for node in nodes if node.kind == "product"]
    if letters.glosses:
        taken = {call for parts in products for head, call in pairwise(parts) if chance_kind(head, call)}
        # In H(XY) and in a subscript, letters side by side are not read as a product.
        listed = [call for parts in products for head, call in pairwise(parts) if head.value in ("H", "I")]
        taken.update(part for whole in (*listed, *(node.sub for node in nodes if node.sub)) for part in whole.walk())
        used = {*tokens_in(tex), *(form for node in nodes if node not in taken for form in forms_of(node))}
        used |= {name_of(node) for node in nodes if "bar" in node.marks and node.value in letters.events}
        used.update(_notions_in(nodes))
        for place in dict.fromkeys(letters.glosses[sign] for sign in sorted(used & letters.glosses.keys())):
            signs = " and ".join(sorted(sign for sign in used if letters.glosses.get(sign) == place))
            yield f"what is said at {place} does not change the usual meaning of {signs}"
    if letters.heavy_tails and any(chance_kind(node) in ("E", "Var", "Cov") for node in nodes):
        yield "each mean is finite, though the text speaks of infinite ones"
    extremes = (node.sub for node in nodes if node.value in ("sup", "max", "inf", "min") and node.sub)
    if letters.continuous_time and any("t" in binding_of(script).names for script in extremes):
        yield "a supremum over t is over whole numbers, if t is read as one"
    for mark in sorted({one.sup.value for one in nodes if one.sup and _may_be_marked(one, letters)}):
        yield f"the superscript {spell(mark).text} is a power"
    changed = (one for parts in products for head, one in pairwise(parts) if written(head) == "Delta")
    if any(factors_of(one.inside)[0][0].value in (*"fguvwxyz", "theta") for one in changed):
        yield "Δ is a number, and no difference or operator"
    if not letters.vectors.isdisjoint(_CROSS.findall(tex)):
        yield "× is no cross product"
    drawn = set().union(
        *(bound_by(parts, at) for parts in products for at, one in enumerate(parts) if chance_kind(one))
    )
    for own, other in sorted(pair for pair in letters.related if drawn.issuperset(pair)):
        yield f"{spell(own).text} does not depend on the {spell(other).text} that is drawn"
    yield from _exchanged(formulas, letters)


def _may_be_marked(node: Node, letters: Letters) -> bool:
    """Whether it is read as a power, and may be an adjoint or the value of a policy."""
    is_power = name_of(node) not in letters.upper_indexed | letters.functions if is_capital(node) else False
    return is_power and node.sup is not None and written(node.sup) in {"H", "pi"} - letters.integers


def _exchanged(sides: Sequence[Node], letters: Letters) -> Iterator[str]:
    """Two means change places only if neither law depends on the other's draw, as a posterior does on the sample."""
    orders = [[*dict.fromkeys(_dependent_draws(side, letters))] for side in sides]
    pairs = {pair for one in orders[1:] for pair in combinations(one, 2)}
    for outer, inner in combinations(orders[0], 2):
        if (inner, outer) in pairs and outer.rstrip("'") != inner.rstrip("'"):
            yield f"neither of {spell(outer).text} and {spell(inner).text} has a law that depends on the other"


def _dependent_draws(node: Node, letters: Letters) -> Iterator[str]:
    """The letters that its means draw, outermost first. Not those from a prior, nor signs."""
    for at, part in enumerate(node.parts):
        if node.kind == "product" and part.sub and chance_kind(part, node.parts[min(at + 1, len(node.parts) - 1)]):
            is_prior = any(name_of(one) in letters.priors for one in part.sub.walk() if is_letter(one))
            names = bound_by(node.parts, at) - letters.signs
            yield from (name for name in sorted(names) if not (is_prior or re.match("sigma|(var)?epsilon", name)))
        yield from _dependent_draws(part, letters)
