"""A formula that is copied from one line to another, but for one change that nothing accounts for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby, product, starmap
from typing import NamedTuple

from symbounds.notation.grammar.tree import Node
from symbounds.review.alarms.coefficients import polynomial, ratio
from symbounds.review.alarms.sides import Side, Tokens, fault_at, parsed, shown, tokens_in
from symbounds.review.reading.binders import chance_kind, free_names
from symbounds.review.reading.names import written
from symbounds.review.source.document import Display, Fault, Prose, SourceStep
from symbounds.review.source.text import Place

_SIGNS = {"=": "=", "==": "=", ":=": "=", "<": "≤", "<=": "≤", ">": "≥", ">=": "≥"}
ATTAINED = re.compile(r"(?i)\b(?:equal|tight|sharp|attain|achiev|disjoint|exclusive|iff?\b|when|unless|must)")
_WEIBULL = re.compile(r"Rayleigh|Weibull|\\chi|chi-|complex|planar|(?:two|2)-dim|bridge")
_MOST_CLAIMS, _LONGEST_PROOF, _CLOSING_WORDS, _NEAR = 30, 120, 12, 25
_SHORTEST_BOUND = 4
"""In tokens. A shorter one is a range, whose end may well be reached."""


class _Claim(NamedTuple):
    """What a chain says of its first side up to some step, or a relation in the text."""

    left: Node
    sign: str
    right: Node
    place: Place
    step: SourceStep | None = None


class Miscopies:
    """What a paper claims, block by block, to compare its steps with."""

    def __init__(self, blocks: Sequence[Prose | Display], formulas: Sequence[Sequence[Side]]) -> None:
        self.blocks, self.formulas = blocks, formulas
        self.claims = [list(_claims_in(block, sides)) for block, sides in zip(blocks, formulas, strict=True)]
        self.about = defaultdict[Tokens, list[tuple[int, _Claim]]](list)
        for position, claims in enumerate(self.claims):
            for claim in claims:
                self.about[tokens_in(claim.left)].append((position, claim))

    def in_a_step(self, position: int, step: SourceStep, sides: Sequence[Side], k: int) -> Iterator[Fault]:
        """The step leads from side `k` of its chain to the next."""
        before, side = sides[k : k + 2]
        yield from self._lost_square(position, before, side)
        if step.relation != "=" or not step.claimed:
            return
        yield from _rescaled(before, side)
        words = " ".join(one.text.tex for one in self.blocks[max(position - 1, 0) : position + 2])
        if not _WEIBULL.search(words):
            yield from _tail_as_equation(before, side)
        parts = dict.fromkeys([*map(tokens_in, before.tree.walk()), *starmap(tokens_in, before.pairs)])
        for old in [*parts][1:] if sides[2:] or not ATTAINED.search(words) else ():
            earlier = [claim for at, claim in self.about.get(old, ())[:_MOST_CLAIMS] if at < position]
            yield from _bound_as_equation(before, side, old, earlier)

    def in_a_theorem(self, position: int) -> Iterator[tuple[SourceStep, Fault]]:
        """The proof that follows it at once ends with its formula, but for one change that is not for the better."""
        own, later = self.blocks[position].within[-1:], range(position, len(self.blocks))[:_LONGEST_PROOF]
        if not own or own[0].kind != "theorem":
            return
        proof = next((self.blocks[k].within[-1:] for k in later if own[0] not in self.blocks[k].within), ())
        inside = [k for k in later if proof and proof[0].kind == "proof" and proof[0] in self.blocks[k].within]
        if not inside or (isinstance(end := self.blocks[inside[-1]], Prose) and end.text.tex[_CLOSING_WORDS:]):
            return  # The proof goes on in words.
        derived = [one for k in inside for one in self.claims[k]]
        for left, sign, right, place, step in self.claims[position]:
            same = [one for one in derived if one.sign == sign and tokens_in(one.left) == tokens_in(left)]
            goal, ends = polynomial(right), [polynomial(one.right) for one in same]
            if not step or not same or same[-1] is not derived[-1] or goal in ends:
                continue
            factor = ratio(goal, ends[-1]) if {"c", "C"}.isdisjoint(tokens_in(right)) else None
            has_another_term = sign == "=" and len(goal ^ ends[-1]) == 1 and goal & ends[-1]
            if has_another_term or (factor and (sign == "=" or (factor > 1) == (sign == "≤"))):
                change = f"a factor of {factor}" if factor else "one term"
                yield step, Fault("copy", place, f"its proof ends at {same[-1].place} with this, but for {change}")

    def _lost_square(self, position: int, before: Side, side: Side) -> Iterator[Fault]:
        """An exponent has λσ², and another near by has λ²σ². A bound on a square may rightly have the first.

        So may a tail bound, which has t/σ² for large t, and pδ² where Hoeffding's has p²δ²; but not in
        the very next line.
        """
        if before.means and ("√" in before.tokens or _find(("^", "2"), before.tokens)):
            return
        near = [one for block in self.formulas[max(position - _NEAR, 0) : position + _NEAR] for one in block]
        for (name, power), square in sorted(rate for rate in _rates(side) if [abs(k) for _, k in rate] == [1, 2]):
            twins = [one for one in map(_rates, near) if {(name, 2 * power), square} in map(set, one)]
            is_rate = name not in ("p", "q", "mu") and square[0] not in "XYZWxyz" and min(power, square[1]) > 0
            if (
                twins
                and (is_rate or _rates(before) in twins)
                and all(((name, power), square) not in one for one in twins)
            ):
                message = f"an exponent has {shown(name)} with {shown(square[0])}², and another near by has it squared"
                yield fault_at(side, side.exponents[0], message, "copy")


def _rates(side: Side) -> set[tuple[tuple[str, Fraction], ...]]:
    """The letters in each term of its exponents, without counts and indices, the lowest power first."""
    terms = (term for exponent in side.exponents for term, _ in polynomial(exponent))
    named = (
        [(re.sub("_[a-z]$", "", x), k) for x, k in term if isinstance(x, str) and x not in "nmNTKd"] for term in terms
    )
    return {tuple(sorted(one, key=lambda factor: abs(factor[1]))) for one in named}


def _claims_in(block: Prose | Display, formulas: Sequence[Side]) -> Iterator[_Claim]:
    for side in formulas if isinstance(block, Prose) else ():
        if side.tree.kind == "relation" and len(side.tree.signs) == 1 and side.tree.signs[0] in _SIGNS:
            yield _Claim(side.tree.parts[0], _SIGNS[side.tree.signs[0]], side.tree.parts[1], side.text.place)
    for _, chain in groupby(block.steps if isinstance(block, Display) else (), key=lambda step: step.chain):
        steps, signs = list(chain), set[str]()
        for step in steps:
            signs |= {_SIGNS.get(step.relation, "")} - {"="}
            if len(sides := parsed([steps[0].left, step.right])) == 2 and len(signs) < 2 and "" not in signs:
                yield _Claim(sides[0].tree, min(signs, default="="), sides[1].tree, step.place, step)


def _rescaled(before: Side, side: Side) -> Iterator[Fault]:
    """An equation whose sides have the same operators and the same terms, with another coefficient."""
    ours, theirs = ({written(sign.sub) for sign in one.means if sign.sub} for one in (before, side))
    if not before.operators or (ours and theirs and ours != theirs):
        return
    factor = ratio(polynomial(before.tree), polynomial(side.tree))
    # Under a mean, a supremum or an integral, another sign may be a symmetry.
    may_be_symmetric = any(sign.value not in ("∑", "∏", "lim") for sign, _, _ in before.operators)
    if factor and (factor > 0 or not may_be_symmetric):
        yield fault_at(side, side.tree, f"it repeats the other side's terms, but for a factor of {factor}", "copy")


def _bound_as_equation(before: Side, side: Side, old: Tokens, claims: Sequence[_Claim]) -> Iterator[Fault]:
    """An equation that puts b for a, where the paper has only a ≤ b."""
    for claim in claims:
        new = tokens_in(claim.right)
        results = (before.tokens[:at] + new + before.tokens[at + len(old) :] for at in _find(old, before.tokens))
        if claim.sign == "=" or len(new) < _SHORTEST_BOUND or side.tokens not in results or _find(old, side.tokens):
            continue
        if all(one.sign == claim.sign for one in claims if tokens_in(one.right) == new):
            message = f"it takes for an equation what {claim.place} gives only with {claim.sign}"
            yield fault_at(side, side.tree, message, "copy")


def _tail_as_equation(before: Side, side: Side) -> Iterator[Fault]:
    """Pr[X > t] = exp(−t²/2), with no integral on the right that could make it exact."""
    events = [body[0].inside for sign, _, body in before.operators if chance_kind(sign, body[0]) == "Pr"]
    if len(events) != 1 or events[0].signs not in ((">",), (">=",)) or side.means:
        return
    if {"‖", "√", "sup"} & {*tokens_in(events[0])} or {"o", "O", "O_cal", "Omega", "Theta"} & side.names:
        return  # A radius in the plane and a bridge's maximum have such tails.
    squares = [(name, "^", "2") for name in free_names(events[0].parts[1])]
    if before.tokens.count("∫") == side.tokens.count("∫") and any(
        starmap(_find, product(squares, map(tokens_in, side.exponents)))
    ):
        yield fault_at(side, side.tree, "a Gaussian tail bounds a probability, and is not equal to it", "copy")


def _find(phrase: Tokens, tokens: Tokens) -> list[int]:
    return [at for at, token in enumerate(tokens) if token == phrase[0] and tokens[at : at + len(phrase)] == phrase]
