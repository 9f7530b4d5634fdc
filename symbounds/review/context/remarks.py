"""What the text says of a letter that may overturn a default of the reader's.

Words are not read in full, so the default is distrust: a word that is not known to be harmless raises a doubt.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Literal, NamedTuple

from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.tree import Node, parse_formula
from symbounds.review.context.conventions import COUNTS
from symbounds.review.context.descriptions import SCALAR
from symbounds.review.context.sentences import FORMULA, Sentence, sentences
from symbounds.review.context.vocabulary import OF_GRAMMAR, OF_NUMBERS, OF_PARAMETERS, OF_SIGNS, stems_of
from symbounds.review.reading.binders import chance_kind
from symbounds.review.reading.names import is_capital, is_dots, is_letter, is_transpose, name_of, written
from symbounds.review.source.document import Display, Prose
from symbounds.review.source.text import Place, Text

Default = Literal["number", "single", "fixed", "range", "fair"]
"""That a letter is a real number; has one finite value; is not random and hides no index; has its usual range;
is a fair sign."""
Bearing = Literal["unclear", "confirms", "denies"]
Doubts = Mapping[tuple[str, str], Place]


class Remark(NamedTuple):
    """One that `confirms` outweighs one that is `unclear`, but not one that `denies`."""

    letter: str
    default: Default
    bearing: Bearing
    place: Place


_LIST = re.compile(r"§(?:,? (?:and )?§)*")
_CLAUSE_BEFORE = re.compile(r".*(?:[,;:]| and | where | then | that )")
_CLAUSE_AFTER = re.compile(r"(?:[;:]|\b(?:and|where|then|so|we|if|such that|which gives)\b).*")
_PHRASE_BEFORE = re.compile(
    r".*\b(?:an?|the|any|all|each|every|some|for|with|and|of|in|by|over|that|if|let|(?:choos|pick|select)\w*)\b", re.I
)
_PHRASE_AFTER = re.compile(r",? (?:be|is|are|denotes?|in the)\b|, (?:the|an?)\b")
_NO_NUMBER = re.compile(
    r"complex\b|imaginary|infinite|matri|operator|line to line|(?:may|can) (?:change|differ|vary)"
    r"|heavy|Pareto|Cauchy(?!\W+S)"
)
_MAY_VARY = re.compile(r"\btimes\b| (?:for|is|be|are|by|given|value of) $")
"""As in "N times in all", and where the next formula says what it is: "write η for ηₜ"."""
_PROPER_NAME = re.compile(r"\b(?:the|an?) [A-Z]")
_NUMBER_SET = re.compile(r"[RNQ]_bb|Z_bb(?!_[a-z2-9])|[RN](?:_bold|_rm)?\b|[(\[{]")
_OF_NO_NUMBER = re.compile(r"(?i)tr(?:ace)?|det|rank|lambda_m(?:in|ax)|Re|Im|ℜ|ℑ")
_WIDER_SET = re.compile(r"∞[]}]|^[CTF]_bb")
_COUNTED = r"(?:sample|example|observation|point|round|step|iteration|episode|arm|action|expert|variable|trial)s"
_COUNTS = re.compile(rf"(?:^|\b(?:of|on|from|with|[Tt]ake) )§ (?:independent|i\.i\.d|iid|(?:\w+ )?{_COUNTED})")
"""As in "a mean of n independent draws", where the other words are not about the letter."""
_IDIOM = re.compile(rf"(?<=number of )(?:\w+ )?{_COUNTED}|sample(?= size)|(?:\w+imi[sz]|solv)ing", re.IGNORECASE)
"""Words that are harmless only in this form."""
_USUAL_MEANINGS = {
    **dict.fromkeys((*COUNTS, "d"), rf"size|horizon|dimension|positive integer|{_COUNTED}"),
    "delta": "confidence|probab|privacy",
    "eta": "rate|step",
    "sigma": "deviation|variance",
    **dict.fromkeys(("epsilon", "varepsilon"), "accuracy|tolerance|precision|privacy"),
}


def doubts_in(blocks: Sequence[Prose | Display], passages: Iterable[Sequence[int]]) -> Iterator[Doubts]:
    """For each passage, from the top. What it leaves open is settled by the running text before it."""
    heard = [list(_remarks_in(block)) for block in blocks]
    earlier: dict[tuple[str, Default], Remark] = {}
    start = 0
    for passage in passages:
        for position in range(start, start := max(start, passage[0])):
            if all(one.kind in ("definition", "assumption") for one in blocks[position].within):
                earlier |= _weightiest(heard[position], earlier)
        near = _weightiest((remark for position in passage for remark in heard[position]), {})
        yield {key: one.place for key, one in (earlier | near).items() if one.bearing != "confirms"}


def _weightiest(
    remarks: Iterable[Remark], known: Mapping[tuple[str, Default], Remark]
) -> dict[tuple[str, Default], Remark]:
    found: dict[tuple[str, Default], Remark] = {}
    weight = ("unclear", "confirms", "denies").index
    for remark in remarks:
        old = found.get(key := (remark.letter, remark.default)) or known.get(key)
        if old is None or weight(remark.bearing) > weight(old.bearing):
            found[key] = remark
    return found


def _remarks_in(block: Prose | Display) -> Iterator[Remark]:
    if isinstance(block, Prose):
        for sentence in sentences(block.text):
            yield from remarks(sentence)
        return
    for side in filter(None, (_parsed(text) for step in block.steps for text in (step.left, step.right))):
        yield from (Remark(letter, "range", "confirms", block.steps[0].place) for letter in _counts(side))
    naming = (one for one in block.steps if one.relation in ("=", ":=") and re.fullmatch(r"\\?\w+", one.left.tex))
    equations = (Text.joined(one.left, Text.at("=", one.place), one.right) for one in naming)
    for formula in (*block.others, *equations, *(one for step in block.steps for one in step.conditions)):
        if node := _parsed(formula):
            yield from _by_signs(node, formula.place)


def remarks(sentence: Sentence) -> Iterator[Remark]:
    r"""
    >>> [one[:3] for one in remarks(sentences(Text(r"Nature flips a coin $c$."))[0])]
    [('c', 'number', 'unclear'), ('c', 'fixed', 'unclear'), ('c', 'range', 'unclear')]
    """
    words = sentence.words
    for run in _LIST.finditer(words):
        before = _CLAUSE_BEFORE.sub("", words[: run.start()].rpartition(FORMULA)[2])
        after = _CLAUSE_AFTER.sub("", words[run.end() :].partition(FORMULA)[0])
        first = words.count(FORMULA, 0, run.start())
        for formula in sentence.formulas[first : first + run[0].count(FORMULA)]:
            if (node := _parsed(formula)) is None:
                continue
            yield from _by_signs(node, formula.place)
            if node.value in COUNTS and _COUNTS.search(f"{before}{FORMULA}{after}"):
                clause = "size"
            elif any(part.kind == "relation" for part in node.walk()):
                # Beyond its noun phrase, the words are about the statement and not the letter.
                clause = f"{_PHRASE_BEFORE.sub('', before)} {after if _PHRASE_AFTER.match(after) else ''}"
            else:
                clause = f"{before} {after}"
            for letter in _subjects(node):
                yield from _by_words(letter, clause, formula.place)


def _by_words(letter: str, clause: str, place: Place) -> Iterator[Remark]:
    stems = stems_of(_IDIOM.sub("", clause))
    if _NO_NUMBER.search(clause):
        yield Remark(letter, "single", "denies", place)
    if stems & {"sign", "rademacher"} and not stems <= OF_SIGNS:
        yield Remark(letter, "fair", "unclear", place)
    is_known = stems <= OF_NUMBERS
    if SCALAR.search(clause) and (is_known or not (letter[0].isupper() or _PROPER_NAME.search(clause))):
        yield Remark(letter, "number", "confirms", place)
    elif not is_known:
        yield Remark(letter, "number", "unclear", place)
    if not stems <= OF_PARAMETERS or _MAY_VARY.search(clause):
        yield from (Remark(letter, "fixed", "unclear", place), Remark(letter, "range", "unclear", place))
    elif not stems <= OF_GRAMMAR:
        is_usual = letter in _USUAL_MEANINGS and re.search(_USUAL_MEANINGS[letter], clause)
        yield Remark(letter, "range", "confirms" if is_usual else "unclear", place)


def _by_signs(formula: Node, place: Place) -> Iterator[Remark]:
    found: dict[tuple[Default, Bearing], set[str]] = {}
    found["range", "confirms"] = _counts(formula) | ({"delta"} if written(formula) == "1-delta" else set())
    nodes = list(formula.walk())
    # A letter that is compared, listed, added or put between bars may be of any sign or size.
    holders = (one for one in nodes if one.kind in ("relation", "list", "sum") or one.value == "|")
    found["range", "unclear"] = {name_of(one) for own in holders for one in own.parts if is_letter(one)}
    calls = [pair for node in nodes if node.kind == "product" for pair in pairwise(node.parts)]
    averaged = (call.inside for head, call in calls if call.kind == "group" and chance_kind(head, call))
    found["fixed", "unclear"] = {letter for one in averaged for letter in _subjects(one.items[0])}
    sets = (one.parts[-1] for one in nodes if one.signs == ("in",))
    shaped = (call.inside for head, call in calls if _OF_NO_NUMBER.fullmatch(written(head)))
    found["number", "unclear"] = {name_of(one) for one in (*sets, *shaped) if is_letter(one)}
    yield from (Remark(letter, *kind, place) for kind, letters in found.items() for letter in sorted(letters))
    *_, last = formula.items
    relation = last.parts[-1] if last.kind in ("separated", "quantified") else last
    for letter in _subjects(formula) if relation.kind == "relation" else ():
        sign = "in" if relation.signs[0] == "→" and last.kind == "separated" else relation.signs[0]
        yield from (Remark(letter, *kind, place) for kind in _by_relation(letter, sign, relation.parts[-1]))


def _by_relation(letter: str, sign: str, value: Node) -> Iterator[tuple[Default, Bearing]]:
    if sign == "in":
        yield "number", "confirms" if _NUMBER_SET.match(written(value)) else "unclear"
        if _WIDER_SET.search(written(value)):
            yield "single", "denies"
    elif sign in ("<", "<=", ">", ">="):
        if not letter[0].isupper():  # Matrices are ordered too.
            yield "number", "confirms"
    elif sign not in ("==", "!=", "~", "→", "≈") or (sign == "==" and _may_be_no_number(letter, value)):
        yield "number", "unclear"
    if (sign == "==" and value.kind != "number") or (sign == ">=" and value.value == "0"):
        yield "range", "denies"


def _counts(formula: Node) -> set[str]:
    """The letters that it uses as an index, as the limit of a sum, or as the end of 1, …, n or [n]."""
    found: list[Node | None] = []
    for node in formula.walk():
        is_range = any(map(is_dots, node.parts)) or (node.value == "[" and node.inside.kind == "name")
        found += [
            node.sub,
            node.sup if node.sub and node.value != "int" else None,
            node.parts[-1] if is_range else None,
        ]
    return {name_of(one) for one in found if one and one.kind == "name"} & COUNTS


def _may_be_no_number(letter: str, value: Node) -> bool:
    """A tuple, a formula with a factor i, or a capital that is given by capitals, an outer product or a gradient."""
    nodes = list(value.walk())
    factors = (one for node in nodes if node.kind == "product" for one in node.parts)
    is_complex = any(written(one) == "i" for one in factors) and not any(one.sub for one in nodes)
    is_made_of_capitals = all(is_capital(one) and not one.sub for one in nodes if one.kind == "name")
    is_outer = any(is_transpose(one) or one.value == "∇" for one in nodes)
    is_matrix = letter[0].isupper() and value.kind != "number" and (is_made_of_capitals or is_outer)
    return is_complex or is_matrix or value.inside.kind == "list"


def _subjects(node: Node) -> Iterator[str]:
    """The letters that a formula is about: all of "x, y ∈ A", the f of "f(x)" and the δ of "0 < δ < 1"."""
    node = node.inside
    if is_letter(node):
        yield name_of(node)
    elif node.kind == "list":
        yield from (letter for item in node.parts for letter in _subjects(item))
    elif node.kind == "relation":
        yield from _subjects(node.parts[node.parts[0].kind == "number"])
    elif node.kind in ("separated", "quantified") or (
        node.kind == "product" and [one.value for one in node.parts[1:]] == ["("]
    ):
        yield from _subjects(node.parts[0])


def _parsed(formula: Text) -> Node | None:
    with suppress(Refusal, RecursionError):
        return parse_formula(formula.tex.replace(":=", "="))
    return None
