"""Vectors whose dimension is stated. If the one that is random is N(m, σ²I), the outcome ω becomes that vector."""

import re
from contextlib import suppress
from dataclasses import replace

from symbounds.errors import SortError
from symbounds.notation.printing import spell
from symbounds.notation.symbolic.densities import NORMAL
from symbounds.notation.symbolic.vectors import gaussian_on
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.setting import StepContext
from symbounds.review.reading import CHANCE, COORDINATE, OUTCOME, Unread, letter_of, read
from symbounds.review.reading.norms import DIMENSION
from symbounds.review.reading.symbols import VECTOR
from symbounds.review.restatement import Restatement
from symbounds.review.restating.words import in_words
from symbounds.review.source import Text
from symbounds.rewriting.parts import mapped_as_printed
from symbounds.terms import INT, ONE, REAL, ZERO, Respacing, Term, floor, lam, ordered, sqrt, substitute, var

_DIMENSION = re.compile(r"(?:\\in[^=<>]*R\}*\^|^drawn:.*I\}*_) ?\{?([a-zD])\}?(?:\\right)?\)?[.,]?$")
_ISOTROPIC = re.compile(
    r"drawn: ?(?:\\mathcal ?)?\{?N\}? ?(?:\\left)?\((?P<mean>[^,]+),(?P<variance>[^,I]*?) ?(?:\\cdot ?)?"
    r"(?:I|\\math[a-z]+ ?\{I\})(?:_\{?\w\}?)? ?(?:\\right)?\)[.,]?"
)


def restated(claim: Term, setting: StepContext, known: Gatherer) -> StepContext | None:
    whole = setting.unfolded(claim)
    names = {key.rstrip("_()") for key in known.letters.vectors}
    vectors = [symbol for symbol in ordered(whole.free) if symbol.sort.parts and letter_of(symbol) in names]
    random = [symbol for symbol in ordered(whole.free - {CHANCE}) if OUTCOME.sort in (symbol.sort, *symbol.sort.parts)]
    sizes = [_dimension(vector, known) for vector in vectors] if DIMENSION in whole.free else []
    # A Gaussian vector gives its dimension to those that it meets, unless they have their own.
    stated = [one for one in sizes if one]
    if len({letter for letter, _ in stated}) != 1 or (None in sizes and not random):
        return None
    said = stated[0]
    size, count = var(said[0], INT), var(said[0])
    facts = [in_words(f"the vectors have {spell(said[0]).text} coordinates", said[1], True)]
    moved, values = Respacing({}), {DIMENSION: size, count: size}
    if len(random) == 1 and random[0] in vectors and (law := _gaussian(random[0], size, known)):
        moved, outcome, position = Respacing({OUTCOME.sort: VECTOR}), var(OUTCOME.value, VECTOR), var("position")
        *indices, _, _ = (var(f"index {k}", sort) for k, sort in enumerate(random[0].sort.parts[:-1]))
        members = {node.args[1:-2] for node in whole.walk() if node.op == "app" and node.args[0] is random[0]}
        if len(members) > 1 or not all(index.free <= whole.free - _bound(whole) for own in members for index in own):
            return None
        values[moved.term(random[0])] = lam(*indices, outcome, position, outcome[floor(position)])
        values[moved.term(CHANCE)] = substitute(law[0], {count: size})
        facts.append(in_words(f"{spell(letter_of(random[0])).text} has its stated Gaussian law", law[1]))
    elif None in sizes or whole.free.isdisjoint({size, count}):
        return None

    def translated(statement: Term) -> Term:
        return _with_whole_positions(substitute(moved.term(statement), values))

    assumed = frozenset(fact.statement for fact in facts)
    return replace(setting.given(*facts), restatement=Restatement(translated, assumed=assumed, needs_a_theorem=False))


def _bound(term: Term) -> set[Term]:
    return {variable for node in term.walk() if node.op == "lam" for variable in node.args[:-1]}


def _dimension(vector: Term, known: Gatherer) -> tuple[str, str] | None:
    """Its letter, and the place where it is said."""
    letter = letter_of(vector)
    own = (said for said in known.in_force([letter]) if letter in said.subject)
    heard = [(said.content.tex, said) for said in own if isinstance(said.content, Text)]
    heard += [(trait.detail, said) for trait, said in known.traits.get(letter, ()) if trait.kind == "drawn"]
    return next(((found[1], str(said.place)) for tex, said in heard if (found := _DIMENSION.search(tex))), None)


def _gaussian(vector: Term, size: Term, known: Gatherer) -> tuple[Term, str] | None:
    """Its law, and the place where it is said."""
    for trait, said in known.traits.get(letter_of(vector), ())[::-1]:
        if trait.kind == "drawn" and (found := _ISOTROPIC.fullmatch(trait.detail)):
            with suppress(Unread, SortError):
                mean, variance = (read(Text(part.strip() or "1"), known.letters)[0].term for part in found.groups())
                deviation = variance.args[0] if variance.op == "ipow" and variance.value == 2 else sqrt(variance)
                is_plain = (mean == ZERO or COORDINATE in mean.free) and variance.sort in (REAL, INT)
                if is_plain and OUTCOME not in mean.free | variance.free and COORDINATE not in variance.free:
                    law = gaussian_on(NORMAL, size, False)(lam(COORDINATE, mean), ONE if variance == ONE else deviation)
                    return law, str(said.place)
    return None


def _with_whole_positions(node: Term) -> Term:
    node = mapped_as_printed(node, _with_whole_positions)
    return node.args[0] if node.op == "floor" and node.args[0].sort == INT else node
