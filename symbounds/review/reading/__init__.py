"""A paper's formulas as terms of the kernel.

>>> from symbounds.review.source import Text
>>> [reading.choice for reading in read(Text("1/2n"), Letters())]
['', 'a/bc is (a/b)c']
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

from symbounds.errors import InputError, SortError
from symbounds.notation.grammar.claim_sizes import check_size
from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.tree import Node, parse_formula
from symbounds.review.printing import spelt
from symbounds.review.reading.big_operators import UNATTAINED, UNSOLVED
from symbounds.review.reading.binders import bound_names, free_letters
from symbounds.review.reading.calculus import derivative
from symbounds.review.reading.chance import NOT_HELD
from symbounds.review.reading.entropies import shannon_inequalities, variables_of
from symbounds.review.reading.expressions import number
from symbounds.review.reading.form import form_faults
from symbounds.review.reading.glossed import glosses_in
from symbounds.review.reading.integrals import ON_THE_LINE
from symbounds.review.reading.letters import Letters
from symbounds.review.reading.masses import add_marginals
from symbounds.review.reading.names import index_of, is_statement, letter_of, name_of
from symbounds.review.reading.norms import is_vector
from symbounds.review.reading.relations import relation, statement
from symbounds.review.reading.result import CHANCE, COORDINATE, OUTCOME, Reading, Unread
from symbounds.review.reading.surroundings import Readers, Record, Surroundings
from symbounds.review.reading.survey import survey
from symbounds.review.source.document import SourceStep
from symbounds.review.source.text import Text
from symbounds.terms import PROP, ScopeError, Term, conjuncts, iff

__all__ = [
    "CHANCE",
    "COORDINATE",
    "OUTCOME",
    "Letters",
    "Reading",
    "Unread",
    "derivative",
    "form_faults",
    "letter_of",
    "letters_bound_in",
    "letters_in",
    "read",
    "read_step",
    "shown_by",
    "stems_in",
    "survey",
]

_MOST_READINGS = 6
_SIGNS = {"=": "==", "=:": "==", "other": "≈"}


def read(text: Text, letters: Letters) -> list[Reading]:
    """The readings of a number or a statement, likeliest first. Of ∀x ∈ A alone, it is what is said of x."""
    node = _parsed(text)
    if node.items[0].kind == "quantified" and all(item.kind == "quantified" or _is_range(item) for item in node.items):
        items = [item.parts[0] if item.kind == "quantified" else item for item in node.items]
        while items and items[-1].kind == "name":
            items.pop()
        node = Node("and" if not items else "list", node.start, parts=tuple(items))
    reader = statement if is_statement(node) or node.kind == "and" else number
    return _readings(text, [text], letters, lambda scope: reader(node, scope))


def _is_range(node: Node) -> bool:
    return node.kind in ("name", "number") or (
        node.kind == "relation"
        and node.parts[0].kind == "name"
        and node.signs != ("==",)
        and all(len(list(part.walk())) < 9 for part in node.parts)
    )


def read_step(step: SourceStep, letters: Letters) -> list[Reading]:
    """The readings of a step as one statement, without its conditions. A choice holds on both of its sides."""
    left, right = _parsed(step.left, step.sign), _parsed(step.right, step.sign)

    def claim(scope: Surroundings) -> Term:
        if step.relation not in ("iff", "implies", "implied"):
            return relation(left, _SIGNS.get(step.relation, step.relation), right, scope)
        first, second = statement(left, scope), statement(right, scope)
        return {"iff": iff(first, second), "implies": first >> second, "implied": second >> first}[step.relation]

    return _readings(step.sign, [step.left, step.right], letters, claim)


def letters_in(text: Text, indexed: bool = True) -> set[str]:
    """The names of the letters that a formula does not bind. A formula that cannot be read has none."""
    with suppress(Unread):
        return {name_of(letter) for letter in free_letters(_parsed(text)) if indexed or not index_of(letter)}
    return set()


def stems_in(text: Text) -> set[str]:
    """The letters of a formula, bound or free, with no font, accent or label; and "f(" where f has a bracket."""
    with suppress(Unread):
        nodes = list(_parsed(text).walk())
        pairs = (pair for node in nodes if node.kind == "product" for pair in pairwise(node.parts))
        heads = {head.value + "(" for head, following in pairs if following.kind == "group"}
        return heads | {node.value for node in nodes if node.kind == "name"}
    return set()


def letters_bound_in(*texts: Text) -> set[str]:
    with suppress(Unread):
        return {name for text in texts for name in bound_names(_parsed(text))}
    return set()


@lru_cache(maxsize=2048)
def shown_by(formulas: tuple[Text, ...], vectors: frozenset[str] = frozenset()) -> Letters:
    """The survey of a few formulas that are read again and again."""
    return survey(formulas, vectors)


def _parsed(text: Text, sign: Text | None = None) -> Node:
    try:
        return parse_formula(text.tex)
    except Refusal as refusal:
        raise Unread(text.place_at(refusal.position) if text.tex or not sign else sign.place, str(refusal)) from None


def _readings(text: Text, parts: list[Text], letters: Letters, build: Callable[[Surroundings], Term]) -> list[Reading]:
    """`text` gives the place, and `parts` are all of the formula."""
    is_telling = letters.vectors or letters.ranges or any("\\sum" in part.tex for part in parts)
    local = shown_by(tuple(parts)) if is_telling else letters
    letters = replace(letters, ranges={**letters.ranges, **local.ranges}, ranged_here=frozenset(local.ranges))
    first, choices = _reading(text, letters, build, "")
    if COORDINATE in first.term.free and not _equates_vectors(first.term):
        # A letter may be a vector elsewhere in the paper, and a number here.
        gone = letters.vectors - local.vectors
        letters = replace(letters, vectors=letters.vectors - gone, upper_indexed=letters.upper_indexed - gone)
        first, choices = _reading(text, letters, build, "")
    readings = [first]
    for choice in choices[: _MOST_READINGS - 1]:
        with suppress(Unread):
            other, _ = _reading(text, letters, build, choice)
            readings += [other] if all(other.term != known.term for known in readings) else []
    doubts = tuple(glosses_in([*map(_parsed, parts)], " ".join(one.tex for one in (text, *parts)), letters))
    return [replace(one, provisos=(*one.provisos, *doubts)) for one in readings] if doubts else readings


def _equates_vectors(term: Term) -> bool:
    sides = term.args if term.op == "eq" else () if term.sort == PROP else (term,)
    return bool(sides) and all(is_vector(side, COORDINATE) for side in sides)


def _reading(
    text: Text, letters: Letters, build: Callable[[Surroundings], Term], choice: str
) -> tuple[Reading, list[str]]:
    record = Record(letters, Readers(number, statement), choice, origin=f"{text.place} {crc32(text.tex.encode()):x}")
    try:
        term = build(Surroundings(record))
        # A supremum is a limit of maxima. That keeps ≤ and =, but not inf 1/λ > 0 or Pr(sup X ≥ t) = Pr(∃X ≥ t).
        is_strict = bool(record.suprema) and any(part.op in ("lt", "ne") for part in conjuncts(term))
        jumps = bool(record.suprema) and _jumps_at_a_maximum(term)
        is_strict |= jumps and any(record.suprema)
        # A supremum is compared with another as it stands. Integrals of formulas are worked out by the library.
        is_compared = record.is_solved and record.extremes > 1
        if is_strict or is_compared or (record.integrals == {True} and not choice):
            way = UNATTAINED if is_strict else UNSOLVED if is_compared else ON_THE_LINE
            record = Record(letters, record.readers, way, origin=record.origin)
            term = build(Surroundings(record))
        shannon_inequalities(record)
        add_marginals(record)
        check_size(term, "the formula")
    except (Refusal, InputError, ScopeError) as error:
        reason = "its parts do not fit together" if isinstance(error, SortError) else str(error)
        raise Unread(text.place, reason) from None
    except RecursionError:
        raise Unread(text.place, "the formula is nested too deeply") from None
    except Exception as error:
        # One formula must not cost the review of the rest.
        raise Unread(text.place, f"the reader failed, which is a bug: {error!r}") from None
    for name, laws in record.laws.items():
        if len(laws) > 1 and laws & {"", "Pr"}:
            record.opaque[f"the law of {name}"] = None
    conventions = tuple(map(spelt, record.conventions))
    parts = tuple(record.facts), conventions, tuple(record.needs), tuple(record.opaque)
    provisos = [
        *[f"it is read so that {choice}"] * (choice not in ("", ON_THE_LINE, NOT_HELD)),
        *["each supremum is attained"] * (jumps and not is_strict),
        *["each supremum or infimum is finite and not 0"] * (bool(record.suprema) and _scales_by_a_maximum(term)),
        *["each supremum or infimum is finite"] * (any(record.suprema) and _subtracts_maxima(term)),
        *map(spelt, record.guesses),
        # Where the conventions make both sides the same, they are all that the step says.
        *(conventions if term.sort == PROP and term.args[:1] == term.args[1:] else ()),
    ]
    reading = Reading(term, choice, *parts, frozenset(record.steady), tuple(provisos), entropies=variables_of(record))
    return reading, list(record.choices)


def _scales_by_a_maximum(term: Term) -> bool:
    """Whether one divides, is under a logarithm, or multiplies another. A limit of 0 or ∞ then has no value."""
    for node in term.walk():
        holders = [part for part in node.args if any(inner.op == "maximum" for inner in part.walk())]
        divides = node.op in ("div", "log") or (node.op == "ipow" and node.value < 0)
        if (divides and node.args[-1] in holders) or (node.op == "mul" and len(holders) > 1):
            return True
    return False


def _subtracts_maxima(term: Term) -> bool:
    """Whether one is taken from another, which may be ∞ − ∞."""

    def signs(node: Term) -> set[bool]:
        if node.op == "neg":
            return {not sign for sign in signs(node.args[0])}
        if node.op in ("add", "mul"):
            return set().union(*map(signs, node.args))
        return {True} if node.op == "maximum" else set()

    return any(node.op == "add" and len(signs(node)) > 1 for node in term.walk())


def _jumps_at_a_maximum(term: Term) -> bool:
    """Whether one stands in a condition, or under a function that is not continuous."""
    sides = [side for part in conjuncts(term) for side in (part.args if part.op in ("le", "eq") else (part,))]
    steps = (node for side in sides for node in side.walk() if node.sort == PROP or node.op in ("floor", "ceil"))
    return any(part.op == "maximum" for node in steps for part in node.walk())
