"""The defaults on which a proof leans, though the text says something of their letters that was not understood."""

from collections import defaultdict
from collections.abc import Iterator

from symbounds.notation.printing import spell
from symbounds.review.context.conventions import STEADY, conventional_range, everywhere, is_letter
from symbounds.review.context.remarks import Default
from symbounds.review.context.setting import CONVENTION, StepContext, head
from symbounds.review.reading import COORDINATE, OUTCOME, Letters, letter_of
from symbounds.review.results import Condition
from symbounds.terms import INT, ONE, REAL, Term, exp, ordered, unbind

_WORDS: dict[Default, str] = {
    "number": "is a real number",
    "single": "has one finite real value",
    "fixed": "is not random, and has no hidden index",
    "range": "has its usual range",
    "fair": "has fair and independent signs",
}


def doubted_defaults(claim: Term, used: StepContext, letters: Letters) -> Iterator[Condition]:
    """Each keeps the step from being `proved`."""
    claim = used.unfolded(claim)
    vectors = {key.rstrip("_()") for key in letters.vectors}
    shaped = {key.rstrip("_()") for key in letters.vectors | letters.matrices}
    numbers = _operands(claim) - shaped
    # An order shows that its terms are real, but not what stands between bars or under an even power.
    hidden = (one for one in claim.walk() if one.op == "abs" or (one.op == "ipow" and one.value % 2 == 0))
    unordered = numbers if claim.op == "eq" else set().union(*map(_operands, hidden)) & numbers
    constants = {"pi" if one.op == "pi" else "e" for one in claim.walk() if one.op == "pi" or one == exp(ONE)}
    has_coins = any(one.op == "two_point" for one in claim.walk())
    leaned_on: dict[Default, set[str]] = {
        "number": unordered - _evidently_real(claim) | constants,
        "single": numbers | {letter_of(one) for one in claim.free} & vectors,
        "fixed": {letter_of(one) for one in _moved(claim) if is_letter(one)} - letters.sets,
        "fair": {one for one in letters.signs if has_coins or one in map(letter_of, claim.free)},
        "range": {letter_of(one) for one in _in_usual_range(used, claim)},
    }
    for default, names in leaned_on.items():
        for letter in sorted(names):
            if place := letters.doubts.get((letter, default)):
                yield Condition(f"{spell(letter).text} {_WORDS[default]}, whatever {place} says of it", CONVENTION)
    assumed = {(fact.source, letter_of(one)) for fact in used.stated if fact.firm for one in fact.statement.free}
    for source in sorted({source for source, _ in assumed & letters.qualified}):
        yield Condition(f"the hypothesis holds here in full, whatever {source} says of it", CONVENTION)


def _operands(term: Term) -> set[str]:
    """The letters whose values are computed with, and not just passed to a function."""
    symbols = (head(one) for node in term.walk() if node.op != "app" for one in node.args if one.sort == REAL)
    return {letter_of(one) for one in symbols if one.op == "var" and is_letter(one)}


def _evidently_real(claim: Term) -> set[str]:
    """The letters that are divided by or compared, as no vector, matrix or set is."""
    parts = [node.args[1] for node in claim.walk() if node.op == "div"]
    parts += [
        one for node in claim.walk() if node.op in ("le", "lt", "min", "max") and node != claim for one in node.args
    ]
    return {letter_of(head(one)) for one in parts if head(one).op == "var"}


def _in_usual_range(used: StepContext, claim: Term) -> Iterator[Term]:
    for fact in (one for one in used.facts if one.source == CONVENTION):
        for symbol in ordered(fact.statement.free):
            usual = conventional_range(letter_of(symbol), symbol)
            if usual and everywhere(symbol, usual, claim) == fact.statement:
                yield symbol


def _moved(claim: Term) -> set[Term]:
    """The symbols that are constant under a mean, a sum or a maximum, and that the step takes out of it or drops."""
    places: dict[Term, set[tuple[int, frozenset[Term]]]] = defaultdict(set)
    for side, part in enumerate(claim.args):
        for symbol, binders in _constant_under(part, frozenset()):
            places[symbol].add((side, binders))
    moved = set()
    for symbol, own in places.items():
        sides, scopes = map(set, zip(*own, strict=True))
        if symbol in claim.free and any(scopes) and (len(scopes) > 1 or len(sides) == 1):
            moved.add(symbol)
    return moved


def _constant_under(term: Term, binders: frozenset[Term]) -> Iterator[tuple[Term, frozenset[Term]]]:
    """Each number with the variables that are bound round it. A count, or a letter with an index, hides no other."""
    if term.op in ("integral", "maximum"):
        variable, span, body = unbind(term)
        yield from _constant_under(span, binders)
        yield from _constant_under(body, binders | {variable} - {COORDINATE})
    elif term.op == "var" and term.sort == REAL:
        yield term, binders
    elif (term.op == "var" and term.sort == INT) or (term.op == "app" and letter_of(head(term)) in STEADY):
        yield head(term), binders & {OUTCOME} - term.free
    else:
        for part in () if term.op == "app" and term.sort == INT else term.args:
            yield from _constant_under(part, binders)
