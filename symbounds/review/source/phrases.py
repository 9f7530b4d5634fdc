"""Cuts a display at its line breaks, gaps, commas and words. Nothing inside a bracket is cut."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from symbounds.review.source.brackets import paired
from symbounds.review.source.document import Relation
from symbounds.review.source.layout import OPERATIONS, RELATIONS, STACKS, WORDS, Group, Node, solid, spelt
from symbounds.review.source.tokens import Token

LOGICAL = ("iff", "implies", "implied")
THIN = {" ": 0, r"\,": 0, r"\!": 0, r"\:": 0, r"\>": 0, r"\;": 1, "\\ ": 1, "~": 1, r"\enspace": 2}
_WIDE = 3
_ARROWS = (r"\to", r"\rightarrow")
_REASON = re.compile(r"(?i)\s*(?:by|since|due to|as|from|using|because|see|recall|note)\b")
_CONNECTIVES = re.compile(
    r"(?i)and|or|for|if|iff|where|with|as|since|by|when|then|so|thus|hence|otherwise|while|but|whp|because|whenever"
    r"|therefore|whereas"
)
_ARITHMETIC = re.compile(r"(?:plus|minus|times|up to|modulo) ")
"""These words change the formula, which is then not read."""
_DEFINING = re.compile(r"def|\\Delta|\\triangle|\\vartriangle|△")
_ASIDES = (r"\tag{", r"\intertext{", r"\shortintertext{", r"\eqref{", r"\ref{", r"\cref{", r"\Cref{", r"\cite{")


@dataclass(frozen=True)
class Sign:
    relation: Relation
    nodes: tuple[Node, ...]
    note: tuple[Node, ...] = ()


@dataclass
class Phrase:
    """Mathematics with no break in it, or else `words`. `before` has the breaks that come first.

    A break is "row", "gap", "," or ":". `aligned` says that an & comes before its first symbol, in its own row.
    """

    before: set[str]
    row: int
    items: list[Node | Sign] = field(default_factory=list)
    words: Group | None = None
    aligned: bool = False

    @property
    def signs(self) -> list[Sign]:
        return [item for item in self.items if isinstance(item, Sign)]

    @property
    def first(self) -> str:
        return text_at(self.items, 0)

    @property
    def is_open(self) -> bool:
        """Whether it ends where an operand must follow."""
        last = text_at(self.items, -1)
        scripted = len(self.items) > 1 and text_at(self.items, -2) in ("^", "_")
        return (last == "=" or last in OPERATIONS or last in (r"\in", r"\sim", r"\forall")) and not scripted


def text_at(items: Sequence[Node | Sign], index: int) -> str:
    """The text of an item, counted without spaces from either end. Any sign is "="."""
    near = items[:8] if index >= 0 else items[-8:]
    shown = ["=" if isinstance(item, Sign) else item.text for item in near]
    shown = [text for text in shown if text not in THIN]
    return shown[index] if -len(shown) <= index < len(shown) else ""


def nodes_of(items: Sequence[Node | Sign]) -> list[Node]:
    return [node for item in items for node in (item.nodes if isinstance(item, Sign) else (item,))]


def phrases(nodes: Sequence[Node]) -> tuple[list[Phrase], dict[int, str]]:
    """The phrases of a display, and the label of each row that has one."""
    pairs, _ = paired(nodes)
    found: list[Phrase] = []
    labels: dict[int, str] = {}
    before: set[str] = set()
    row = columns = width = index = 0
    while index < len(nodes):
        node, end = nodes[index], pairs.get(index, index) + 1
        text, current = node.text, found[-1] if found and not found[-1].words else None
        is_script = bool(current and not before and text_at(current.items, -1) in ("^", "_", r"\left", r"\right"))
        width = width + THIN[text] if text in THIN else 0
        if text == "\\\\":
            row, columns, before = row + 1, 0, before | {"row"}
        elif text == "&":
            columns += 1
            if current and current.row == row and "row" in current.before and (words := _bracketed_words(current)):
                found[-1] = Phrase(current.before, row, words=words)
            # The first & of a row aligns a sign, and so does the second of eqnarray's &=&.
            is_complete = bool(current and current.row == row and current.signs and not current.is_open)
            if is_complete or (columns > 1 and not (current and text_at(current.items, -1) == "=")):
                before.add("gap")
        elif text in (r"\quad", r"\qquad", r"\eqno") or width >= _WIDE:
            before.add("gap")
        elif text in (",", ";", ":", r"\colon") and not is_script:
            before.add("," if text in ",;" else ":")
        elif not is_script and _ends_sentence(nodes, index):
            before.add(",")
        elif text == r"\label{" and isinstance(node, Group):
            labels[row] = spelt(node.items)
        elif text in THIN:
            if current and not before:
                current.items.append(Token(" ", node.place) if text == r"\!" else node)
        elif isinstance(node, Group) and not is_script and _is_prose(node, current, before, nodes[end : end + 3]):
            if text == r"\tag{":
                labels.setdefault(row, spelt(node.items))
            found.append(Phrase(before, row, words=node))
            before = set()
        else:
            sign, end = _sign(nodes, index, end) if not is_script else (None, end)
            if text in _ARROWS and current and current.signs:
                sign = Sign("other", (node,))
            before |= {"gap"} if text == "(" and _is_reason(nodes[index + 1 : end]) else set()
            is_logical = bool(sign and sign.relation in LOGICAL)
            if not current or before or is_logical or (text == r"\forall" and current.items):
                found.append(current := Phrase(before, row, aligned=columns > 0))
                before = set()
            inside = [part for part in nodes[index:end] if part.text not in ("&", "\\\\", r"\label{")]
            current.items += [sign] if sign else inside
            for part in nodes[index:end]:
                row += part.text == "\\\\"
                if part.text == r"\label{" and isinstance(part, Group):
                    labels[row] = spelt(part.items)
            before = {"gap"} if is_logical else before
        index = end
    return found, labels


def _bracketed_words(phrase: Phrase) -> Group | None:
    """Those of a reason that heads its row, as in (by Markov) & ≤."""
    nodes = solid(nodes_of(phrase.items))
    if not nodes or nodes[0].text != "(" or paired(nodes)[0].get(0) != len(nodes) - 1:
        return None
    return next((node for node in nodes if isinstance(node, Group) and node.text == WORDS + "{"), None)


def _is_reason(nodes: Sequence[Node]) -> bool:
    first = next(iter(solid(nodes)), None)
    return isinstance(first, Group) and first.text == WORDS + "{" and bool(_REASON.match(spelt(first.items)))


def _ends_sentence(nodes: Sequence[Node], index: int) -> bool:
    """After a fraction, some authors raise the full stop to the height of its bar."""
    if nodes[index].text != ".":
        return nodes[index].text == r"\cdot" and all(node.text in THIN for node in nodes[index + 1 :])
    following = next((node.text for node in nodes[index + 1 : index + 8] if node.text not in THIN), "\\\\")
    return following in ("\\\\", "&", r"\quad", r"\qquad", r"\label{", r"\tag{", r"\eqno")


def _is_prose(group: Group, current: Phrase | None, before: set[str], following: Sequence[Node]) -> bool:
    r"""Whether a group is words beside the mathematics, and not a name in it as in \text{KL}(Q \| P)."""
    if group.text != WORDS + "{":
        return group.text in _ASIDES and not (current and current.is_open)
    raw = "".join(node.text for node in group.items)
    words = re.sub(r"\\[A-Za-z]+|[{}]", "", raw).strip()
    if not words:
        return r"\ref" in raw or r"\eqref" in raw or not raw.strip() or "space" in raw or "quad" in raw
    if (current and current.is_open) or _ARITHMETIC.match(words):
        return False
    if _CONNECTIVES.fullmatch(words):
        return True
    is_name = bool(re.fullmatch(r"[A-Za-z0-9-]+", words))
    starts_formula = current is None or "row" in before
    if starts_formula and re.fullmatch(r"\((?:[IV]+|[A-Z]|[iv]+)\)", words):
        return False
    if starts_formula and re.fullmatch(r"[A-Z][A-Za-z -]*", words) and words == raw:
        return not is_name and bool(_CONNECTIVES.match(words))
    is_applied = not before and raw == raw.rstrip() and text_at(following, 0) in ("(", "[", r"\left", "_")
    return not is_name or (raw != raw.lstrip() and current is not None and not is_applied)


def _sign(nodes: Sequence[Node], index: int, end: int) -> tuple[Sign | None, int]:
    r"""The relation sign here with any note on it, as in \overset{(a)}{\le} and \le^{(a)}, and its end."""
    sign, end = _stacked_sign(nodes, index, end)
    after = [at for at in range(end, min(end + 4, len(nodes))) if nodes[at].text != " "][:2]
    if sign and len(after) == 2 and nodes[after[0]].text in ("^", "_"):
        script = nodes[after[1]]
        note = script.items if isinstance(script, Group) and script.text == "{" else (script,)
        # A bare letter, as in =_d, changes what the sign means.
        relation = (
            ":=" if "def" in spelt(note) else sign.relation if re.search(r"[()]|ref|\w{3}", spelt(note)) else "other"
        )
        return Sign(relation, tuple(nodes[index : after[1] + 1]), (*sign.note, *note)), after[1] + 1
    return sign, end


def _stacked_sign(nodes: Sequence[Node], index: int, end: int) -> tuple[Sign | None, int]:
    node = nodes[index]
    if node.text == r"\longrightarrow":
        return Sign("other", (node,)), index + 1
    if node.text in RELATIONS:
        return Sign(RELATIONS[node.text], (node,)), index + 1
    inner = solid(node.items) if isinstance(node, Group) and node.text == "{" else []
    if inner and inner[0].text in RELATIONS and len(inner) == 1:
        return Sign(RELATIONS[inner[0].text], (inner[0],)), index + 1
    if node.text not in STACKS:
        return None, end
    arguments = [at for at in range(index + 1, min(index + 6, len(nodes))) if nodes[at].text != " "][:2]
    if len(arguments) < 2:
        return None, end
    note, base = (nodes[at] for at in arguments)
    below = solid(base.items) if isinstance(base, Group) else [base]
    sign, stop = _sign(below, 0, 1) if below else (None, 0)
    if not sign or stop < len(below):
        return None, end
    remark = note.items if isinstance(note, Group) else (note,)
    relation, letters = sign.relation, re.sub(r"\\[A-Za-z]+|[^A-Za-z.?]", "", spelt(remark))
    if relation == "=" and _DEFINING.search(spelt(remark)) and letters.rstrip(".") in ("", "def"):
        relation, remark = ":=", ()
    elif re.fullmatch(r"[dD]|law|dist\.?|\?|\.|[pP]", letters) and "(" not in spelt(remark):
        relation = "other"
    return Sign(relation, tuple(nodes[index : arguments[1] + 1]), (*sign.note, *remark)), arguments[1] + 1
