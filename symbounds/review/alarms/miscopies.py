"""A formula that is copied from one line to another, but for one change that nothing accounts for."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, product, starmap, takewhile
from operator import eq
from typing import NamedTuple

from symbounds.notation.grammar.tree import Node
from symbounds.review.alarms.coefficients import Discrepancy, discrepancy, polynomial
from symbounds.review.alarms.sides import Side, Tokens, fault_at, parsed, tokens_in
from symbounds.review.reading.binders import chance_kind, free_names
from symbounds.review.reading.names import is_letter, written
from symbounds.review.source.document import Display, Fault, Prose, SourceStep
from symbounds.review.source.text import Place

_SIGNS = {"=": "=", "==": "=", ":=": "=", "<": "≤", "<=": "≤", ">": "≥", ">=": "≥"}
_CONTEXT = 4
"""Tokens that two phrases must share for one to be a copy of the other."""
_SLIP = re.compile(r"\d*\|\d*|[+-]?\|[+-]?|(?:\^\d|√)?\|(?:\^\d|√)?")


class Claim(NamedTuple):
    """What a chain says of its first side up to some step, or a relation in the text."""

    left: Node
    sign: str
    right: Node
    place: Place
    step: SourceStep | None = None


def claims_in(block: Prose | Display, formulas: Sequence[Side]) -> Iterator[Claim]:
    for side in formulas if isinstance(block, Prose) else ():
        if side.tree.kind == "relation" and len(side.tree.signs) == 1 and side.tree.signs[0] in _SIGNS:
            yield Claim(side.tree.parts[0], _SIGNS[side.tree.signs[0]], side.tree.parts[1], side.text.place)
    for _, chain in groupby(block.steps if isinstance(block, Display) else (), key=lambda step: step.chain):
        steps, signs = list(chain), set[str]()
        for step in steps:
            signs |= {_SIGNS.get(step.relation, "")} - {"="}
            if len(sides := parsed([steps[0].left, step.right])) == 2 and len(signs) < 2 and "" not in signs:
                yield Claim(sides[0].tree, min(signs, default="="), sides[1].tree, step.place, step)


def there_and_back(before: Side, side: Side, after: Side) -> Iterator[Fault]:
    """The lines before and after share a phrase, which this line has with another number, sign or power."""
    kept = [one for one in before.phrases if one in after.phrases and not _find(one, side.tokens)]
    fresh = [one for one in side.phrases if one not in before.phrases and one not in after.phrases] if kept else []
    for old, new in product(sorted(kept, key=len, reverse=True), fresh):
        if _is_slip(old, new) and not _find(new, before.tokens) and not _find(new, after.tokens):
            message = f"it has {' '.join(new)} where the lines before and after have {' '.join(old)}"
            yield fault_at(side, side.phrases[new], message, "copy")


def rescaled(before: Side, side: Side) -> Iterator[Fault]:
    """An equation whose sides have the same operators and the same terms, with another coefficient."""
    ours, theirs = (
        {written(sign.sub) for sign, _, body in one.operators if sign.sub and chance_kind(sign, body[0])}
        for one in (before, side)
    )
    if not before.operators or (ours and theirs and ours != theirs):
        return
    found = discrepancy(polynomial(before.tree), polynomial(side.tree))
    # Under a mean, a supremum or an integral, another sign may be a symmetry.
    may_be_symmetric = any(sign.value not in ("∑", "∏", "lim") for sign, _, _ in before.operators)
    if found and found.ratio and not found.letter and (found.ratio > 0 or not may_be_symmetric):
        yield fault_at(side, side.tree, f"it repeats the terms of the other side, {_in_words(found)}", "copy")


def lost_average(before: Side, side: Side) -> Iterator[Fault]:
    """An equation between sums up to n of the same terms, of which only one is divided by n."""
    ours, theirs = ([one for one in each.operators if one[0].value == "∑"] for each in (before, side))
    if len(ours) != 1 or len(theirs) != 1 or written(sign := ours[0][0]) != written(theirs[0][0]) or not sign.sup:
        return
    count = written(sign.sup)
    terms = [_indexed(names, body) for _, names, body in (*ours, *theirs)]
    is_divided = all(dict(term).get(count) == -1 for term, _ in polynomial(before.tree))
    if is_divided and terms[0] and terms[0] == terms[1] and (before.count(count), side.count(count)) == (2, 1):
        yield fault_at(side, theirs[0][0], f"the sum has lost its factor 1/{count}", "copy")


def _indexed(names: set[str], body: Sequence[Node]) -> set[str]:
    nodes = (node for part in body for node in part.walk() if is_letter(node))
    return {written(node) for node in nodes if node.sub and names & free_names(node.sub)}


def bound_as_equation(before: Side, side: Side, earlier: Sequence[Claim]) -> Iterator[Fault]:
    """An equation that puts b for a, where the paper has only a ≤ b."""
    for claim in reversed(earlier):
        old, new = tokens_in(claim.left), tokens_in(claim.right)
        if claim.sign == "=" or len(new) < _CONTEXT or old not in before.phrases or _find(old, side.tokens):
            continue
        is_put_in = any(
            before.tokens[:at] + new + before.tokens[at + len(old) :] == side.tokens for at in _find(old, before.tokens)
        )
        signs = {one.sign for one in earlier if tokens_in(one.left) == old and tokens_in(one.right) == new}
        if is_put_in and len(signs) == 1:
            message = f"it takes for an equation what {claim.place} gives only with {claim.sign}"
            yield fault_at(side, side.tree, message, "copy")


def tail_as_equation(before: Side, side: Side) -> Iterator[Fault]:
    """Pr[X > t] = exp(−t²/2), with no integral on the right that could make it exact."""
    events = [body[0].inside for sign, _, body in before.operators if chance_kind(sign, body[0]) == "Pr"]
    is_closed = not any(chance_kind(sign, body[0]) for sign, _, body in side.operators)
    if len(events) != 1 or events[0].signs not in ((">",), (">=",)) or not is_closed:
        return
    powers = (one for one in side.phrases if one[:1] == ("exp",) or one[:3] == ("e", "^", "-"))
    squares = [(name, "^", "2") for name in free_names(events[0].parts[1])]
    if before.tokens.count("∫") == side.tokens.count("∫") and any(starmap(_find, product(squares, powers))):
        yield fault_at(side, side.tree, "a Gaussian tail bounds a probability, and is not equal to it", "copy")


def against_its_proof(stated: Claim, derived: Sequence[Claim]) -> Iterator[Fault]:
    """The proof's last word on a theorem's left side is the theorem with one change, which does not strengthen it."""
    own = [one for one in derived if one.sign == stated.sign and tokens_in(one.left) == tokens_in(stated.left)]
    ends = [polynomial(one.right) for one in own]
    if not own or (goal := polynomial(stated.right)) in ends or not (found := discrepancy(goal, ends[-1])):
        return
    if stated.sign == "=" or (found.ratio and not found.letter and (found.ratio > 1) == (stated.sign == "≤")):
        yield Fault(
            "copy", stated.place, f"its proof ends at {own[-1].place} with the same formula, {_in_words(found)}"
        )


def _in_words(found: Discrepancy) -> str:
    if found.ratio is None:
        return "but for one term"
    if found.letter:
        return f"but for a factor {found.letter}"
    return "but for a sign" if found.ratio == -1 else f"but for a factor of {found.ratio}"


def _find(phrase: Tokens, tokens: Tokens) -> list[int]:
    return [at for at, token in enumerate(tokens) if token == phrase[0] and tokens[at : at + len(phrase)] == phrase]


def _is_slip(old: Tokens, new: Tokens) -> bool:
    """Whether they differ only in a number, a sign or a power."""
    if abs(len(old) - len(new)) > 2:
        return False
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    change = "|".join("".join(one[start : len(one) - end]) for one in (old, new))
    return start + end >= _CONTEXT and bool(_SLIP.fullmatch(change))


def _shared(first: Tokens, second: Tokens) -> int:
    return sum(1 for _ in takewhile(bool, map(eq, first, second)))
