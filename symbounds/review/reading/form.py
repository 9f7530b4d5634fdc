"""Broken form that takes a formula's binders to see: a stray index, an unused bound letter, x for X."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import islice, pairwise

from symbounds.notation.grammar.applications import FUNCTION_LETTERS
from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.tree import Node, factors_of, parse_formula
from symbounds.review.reading.binders import (
    bound_by,
    bound_names,
    chance_kind,
    free_letters,
    free_names,
)
from symbounds.review.reading.letters import Letters
from symbounds.review.reading.names import is_among, is_letter, name_of, written
from symbounds.review.source.document import Display, Fault
from symbounds.review.source.text import Text

_INDICES = frozenset("ijkt")


def form_faults(display: Display, letters: Letters, labels: Collection[str] = ()) -> list[Fault]:
    """A letter that the first side, the side before or a condition has free is taken to be fixed by the text.

    `labels` are the symbols, such as rho_s, whose subscript is part of their name.
    """
    texts = dict.fromkeys(text for step in display.steps if step.chain >= 0 for text in (step.left, step.right))
    conditions = dict.fromkeys(text for step in display.steps for text in (*step.conditions, *step.notes))
    trees: dict[Text, Node] = {}
    for text in (*texts, *conditions):
        with suppress(Refusal):
            trees[text] = parse_formula(text.tex.replace("$", " "))
    if any(text not in trees for text in texts):
        return []
    free = {text: free_names(tree) for text, tree in trees.items()}
    uses = Counter(name for names in free.values() for name in names)
    averaged = {name_of(node) for tree in trees.values() for _, body in _means(tree) for node in body.walk()}
    faults: list[Fault] = []
    fixed = {name for text in (*conditions, *list(texts)[:1]) for name in free.get(text, ())}
    for before, text in zip([None, *texts], texts, strict=False):
        loose = {name for name in free[text] if uses[name] == 1}
        # Later lines may only carry on an index that went astray here.
        new = free[text] - fixed - free[before] if before else loose
        if new and not any(node.kind == "opaque" for node in trees[text].walk()):
            faults += _stray_indices(text, trees[text], new, labels)
        faults += _wrong_case(text, trees[text], averaged, letters)
    return [*faults, *islice(_idle_sums(display, trees, free), 1)]


def _idle_sums(display: Display, trees: Mapping[Text, Node], free: Mapping[Text, set[str]]) -> Iterator[Fault]:
    """A sum from N to N; or one whose terms have another index, unless they stand outside it too: ∑_j x_i = n x_i."""
    sums = [(text, *one) for text, tree in trees.items() for one in _reaches(tree) if one[0].value in ("∑", "∏")]
    counters = _INDICES.union(*(names for _, _, names, _ in sums))
    # In a bound, each term may have given way to the last: ∑_{s ≤ t} η_t.
    bounds = [step for step in display.steps if step.relation != "="]
    is_bound = bool(bounds) and any(text != bounds[0].left for text, *_ in sums)
    idle = []
    for text, sign, names, body in sums:
        if sign.sub and sign.sup and is_letter(sign.sup) and written(sign.sup) in map(written, sign.sub.parts):
            yield Fault(
                "limit", text.place_at(sign.start), f"{written(sign)} has {written(sign.sup)} at both ends", text
            )
        used = [node for part in body for node in part.walk()]
        if sign.sup and len(names) == 1 and not any(name_of(node) in names or node.kind == "opaque" for node in used):
            indices = free_names(*body) & free[text] & (counters | {name_of(sign.sup)})
            indices -= free_names(*filter(None, [sign.sup if is_bound else sign.sup.sub]))
            # What the first side of a bound has free is fixed, and may bound each term.
            indices -= free.get(bounds[0].left, set()) if bounds and text != bounds[0].left else set()
            indexed = (node for node in used if is_letter(node) and node.sub and indices & free_names(node.sub))
            idle += [(text, sign, node) for node in indexed]
            if not bounds and names == {name_of(sign.sup) + "'"} and name_of(sign.sup) in free_names(*body):
                message = f"{written(sign)} never uses its index: it has {written(sign.sup)}"
                yield Fault("unused", text.place_at(sign.start), message, text)
    inside = [node for _, _, node in idle]
    outside = {written(node) for tree in trees.values() for node in tree.walk() if node.sub and node not in inside}
    for text, sign, node in (one for one in idle if written(one[2]) not in outside):
        message = f"{written(sign)} never uses its index: it has {written(node)}"
        yield Fault("unused", text.place_at(sign.start), message, text)


def _wrong_case(text: Text, tree: Node, averaged: set[str], letters: Letters) -> Iterator[Fault]:
    """A random variable X where its value x is meant, or the other way round."""
    for sign, mean in _means(tree) if letters.random else ():
        found = free_letters(mean)
        if sign.sub or any(is_among(letter, letters.random) for letter in found):
            continue
        for letter in (letter for letter in found if letter.value in tuple("xyz") and letter.is_plain):
            if (twin := name_of(letter).upper()) in letters.random and twin in averaged:
                yield Fault(
                    "case",
                    text.place_at(letter.start),
                    f"nothing in this mean is random: {letter.value} stands for {twin}",
                )
                return
    for sign, names, body in _reaches(tree):
        parts = [node for part in body for node in part.walk()]
        if sign.value != "∑" or any(map(chance_kind, parts, [*parts[1:], None])):
            continue
        for head, call in pairwise(body):
            argument = call.parts[0] if call.kind == "group" and call.value == "(" else call
            name = name_of(argument)
            if (
                head.value in FUNCTION_LETTERS
                and argument is not call
                and name in letters.random
                and name.lower() in names - {name}
            ):
                yield Fault(
                    "case",
                    text.place_at(argument.start),
                    f"the sum is over {name.lower()}, but {head.value} is taken at {name}",
                )
                return


def _means(tree: Node) -> Iterator[tuple[Node, Node]]:
    """Each E that is followed by a square bracket, with that bracket."""
    for node in tree.walk():
        for sign, following in pairwise(node.parts) if node.kind == "product" else ():
            if following.value == "[" and chance_kind(sign, following) == "E":
                yield sign, following


def _reaches(node: Node, later: tuple[Node, ...] = ()) -> Iterator[tuple[Node, set[str], tuple[Node, ...]]]:
    """Each operator with the letters that it binds and all that it could reach, later summands included."""
    factors, _ = factors_of(node)
    for at, factor in enumerate(factors[:-1]):
        if names := bound_by(factors, at):
            # A later summand that binds the letter again is beyond it.
            within = [part for part in later if names.isdisjoint(bound_names(part)) or names & free_names(part)]
            yield factor, names, (*factors[at + 1 :], *within)
    for at, part in enumerate(node.parts):
        yield from _reaches(part, node.parts[at + 1 :] if node.kind == "sum" else ())
    for script in filter(None, (node.sub, node.sup)):
        yield from _reaches(script)


def _stray_indices(text: Text, tree: Node, loose: set[str], labels: Collection[str]) -> Iterator[Fault]:
    operators = list(_reaches(tree))
    # In p_i / ∑_i p_i the letter is used twice on purpose.
    below = {id(node) for part in tree.walk() if part.kind == "fraction" for node in part.parts[1].walk()}
    is_general = r"\forall" in text.tex or any("in" in node.signs for node in _clauses(tree))
    for name in () if is_general else sorted(loose):
        sums = [sign for sign, names, _ in operators if name in names and sign.value in ("∑", "∏") and sign.sup]
        if not sums or any(id(sign) in below for sign in sums) or any("/" in node.signs for node in tree.walk()):
            continue
        reached = {id(node) for _, names, body in operators if name in names for part in body for node in part.walk()}
        indexed = (letter for letter in free_letters(tree) if written(letter) not in labels)
        scripts = [letter.sub for letter in indexed if letter.sub and not chance_kind(letter)]
        strays = [node for script in scripts for node in script.walk() if written(node) == name]
        if stray := next((node for node in strays if id(node) not in reached), None):
            message = f"the index {name} stands outside the {'sum' if sums[0].value == '∑' else 'product'} over {name}"
            yield Fault("index", text.place_at(stray.start), message, text)


def _clauses(tree: Node) -> Iterator[Node]:
    """The members of its lists. An index in one that gives a range, as a_j ∈ A does, stands for all."""
    return (part for node in tree.walk() if node.kind in ("list", "and") for part in node.parts)
