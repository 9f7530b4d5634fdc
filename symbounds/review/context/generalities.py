"""The laws that bear on a step, and how general each statement of the paper's is."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations, islice, permutations

from symbounds.notation.printing import spell
from symbounds.review.context.assertions import (
    arguments_in,
    fixes_a_letter,
    indices_in,
    is_range,
    vectors_in,
)
from symbounds.review.context.conventions import Range, everywhere
from symbounds.review.context.distributions import of_listed_values, of_values
from symbounds.review.context.knowledge import BACKGROUND, Knowledge, letters_of
from symbounds.review.context.laws import GeneralFact
from symbounds.review.context.memory import Said
from symbounds.review.context.notions import (
    of_conditional_mean,
    of_counts,
    of_index_sets,
    of_known_mean,
    of_masses,
    of_norms,
    of_series,
    of_subsets,
)
from symbounds.review.context.properties import (
    MEANINGS,
    meaning_of,
    of_copy,
    of_identical,
    of_independent,
    of_independent_pair,
)
from symbounds.review.context.setting import (
    NOTATION,
    PaperFact,
    is_bound_by_supremum,
    is_tower_rule,
)
from symbounds.review.context.traits import Trait
from symbounds.review.reading import letter_of
from symbounds.review.reading.result import CHANCE, OUTCOME, Reading
from symbounds.review.reading.sets import is_member
from symbounds.review.source import SourceStep
from symbounds.rewriting.parts import unquantified
from symbounds.terms import (
    INT,
    REAL,
    Term,
    conj,
    conjuncts,
    eq,
    floor,
    forall,
    function,
    is_numeric,
    opened,
    ordered,
    var,
)

_MOST_LAWS = 30
_MOST_RECENT = 12
_SIGNS: dict[str, Range] = {"> 0": lambda x: x > 0, r"\ge 0": lambda x: x >= 0, "integer": lambda x: eq(x, floor(x))}
_ASKED = ("special", "independent", "identical", "sign")
_NO_NEW_MEANING = ("fixed", "related")
_RATES = ("lambda", "s", "t", "alpha", "theta")
_POINTS = frozenset({*"xyzuvwh", "theta"})


def laws_about(known: Knowledge, reading: Reading) -> list[GeneralFact]:
    """What the paper says of the step's letters, and of those in their definitions, the likeliest to help first."""
    letters = letters_of(reading.term.free)
    for _ in range(2):
        named = (said for said in known.memory.about(letters) if said.subject & letters and said.role != "claimed")
        letters = letters.union(*(said.letters for said in named if known.memory.standing(said) == "firm"))
    telling = letters_of(symbol for symbol in reading.term.free if symbol.sort != INT) or letters
    heard = [said for said in known.memory.about(letters) if known.memory.standing(said)]
    heard = [said for said in heard if not known.memory.is_in_chain(said) and _may_be_used(known, said)]
    recent = set([said for said in heard if said.role == "claimed" and known.memory.is_near(said)][:_MOST_RECENT])
    heard.sort(
        key=lambda said: (
            said not in known.memory.attached,
            said.owner not in known.memory.cited,
            said.letters.isdisjoint(telling),
            len(said.letters - letters) > 2,
            known.memory.standing(said) != "firm" and said not in recent,
        )
    )
    found = [law for said in heard[:_MOST_LAWS] for law in _laws_in(known, said, reading.term)]
    facts = [PaperFact(fact, NOTATION) for fact in reading.facts] + known.notation_of(law.fact for law in found)
    bounds = (GeneralFact(fact) for fact in dict.fromkeys(facts) if is_bound_by_supremum(fact) or is_tower_rule(fact))
    unbiased = (law for mean in found for of in (of_conditional_mean, of_known_mean) for law in of(mean, reading.term))
    # An F is a distribution function, and has no total.
    stated = ((letter, *one) for letter, own in known.traits.items() for one in own if one[0].kind == "law")
    masses = {
        letter: (str(said.place), trait.detail) for letter, trait, said in stated if not letter.startswith(("F", "Phi"))
    }
    functions = frozenset(
        letter for letter, own in known.traits.items() if any(t[1:] == ("named", "a function") for t, _ in own)
    )
    notation = (
        *of_masses(reading.term, masses, functions),
        *of_norms(reading.term),
        *of_series(reading.term),
    )
    values = (*of_values(reading.term, known.letters.log_base), *of_listed_values(found, known))
    members = (one for law in found for one in _of_members(law, facts))
    words = (*_properties(known, letters), *_independence(known, reading.term, letters))
    parts = (*of_subsets(reading.term), *of_index_sets(reading.term), *of_counts(reading.term), *members)
    return [*words, *unbiased, *notation, *values, *parts, *found, *bounds]


def laws_of_other_rows(known: Knowledge, claim: Term, chain: int) -> list[GeneralFact]:
    """The earlier claims of the display. Not those of the step's own chain, where a wrong line is in two links."""
    rows = (said for said in known.memory.about(letters_of(claim.free)) if known.memory.is_in_chain(said))
    others = (said for said in rows if isinstance(said.content, SourceStep) and 0 <= said.content.chain != chain >= 0)
    return [law for said in islice(others, _MOST_RECENT) for law in _laws_in(known, said, claim)]


def _of_members(law: GeneralFact, notation: Iterable[PaperFact]) -> Iterator[GeneralFact]:
    """From B = {h ∈ H : L(h) > ε}, that L(h) > ε for each h in B."""
    if (core := unquantified(law.fact.statement)).op != "eq":
        return
    (name, described), general = core.args, law.holes | (core.free - law.fact.statement.free)
    for fact in (one for one in notation if one.statement.op == "forall"):
        member, meaning = opened(fact.statement)
        is_its = meaning.op == "iff" and is_numeric(described.sort) and meaning.args[0] == is_member(member, described)
        if is_its and member not in name.free:
            for condition in conjuncts(meaning.args[1]):
                statement = forall(member, is_member(member, name) >> condition)
                yield GeneralFact(law.fact._replace(statement=statement), general)


def _may_be_used(known: Knowledge, said: Said) -> bool:
    is_borrowable = known.memory.may_be_borrowed(said) and not known.memory.is_forgettable(said)
    return is_borrowable or known.memory.standing(said) == "firm"


def _laws_in(known: Knowledge, said: Said, claim: Term) -> Iterator[GeneralFact]:
    written_last = claim.args[0 if claim.flipped else -1]
    for statement in known.statements(said) or ():
        is_firm = known.is_firm(said, statement)
        if fixes_a_letter(statement) and (not known.memory.is_near(said) or statement.free <= written_last.free):
            continue  # An author who puts a number for a letter does not keep the letter.
        if not (is_firm or known.memory.may_be_borrowed(said)):
            continue
        if is_range(statement) and (is_firm or not known.memory.is_near(said)) and len(statement.free) == 1:
            continue
        indices = frozenset(v for v in indices_in(statement, said) if v.value not in known.particular(said))
        if (
            said.role in ("claimed", "reason")
            and not said.for_all
            and statement.op == "eq"
            and not statement.args[1].free
        ):
            # "Because φ_j = 0" is about this j, unless a sum runs over it.
            indices = frozenset(index for index in indices if index.value in known.memory.bound)
        is_lemma = said.role == "claimed" and said.owner is not None and said.owner.kind == "theorem"
        if is_lemma and _is_about_another(known, said):
            continue
        ranges = [one for one in _guards(known, said, statement.free) if is_range(one)] if is_lemma else []
        limited = conj(*ranges) >> statement if ranges and unquantified(statement).op != "eq" else statement
        yield GeneralFact(known.fact(said, limited, is_firm, said.role == "defined"), indices)
        if arbitrary := _arbitrary(known, said, statement) - indices:
            guards = list(_guards(known, said, arbitrary))
            general = conj(*guards) >> statement if guards else statement
            yield GeneralFact(known.fact(said, general, False), indices | arbitrary)
        yield from _for_each_value(known, said, statement, indices | arbitrary, claim)


def _for_each_value(
    known: Knowledge, said: Said, statement: Term, general: frozenset[Term], claim: Term
) -> Iterator[GeneralFact]:
    """What was shown of one λ or k holds for each, within what was assumed of it.

    That is used under an infimum or a sum over the letter, and for the rate of an exponential moment. A bound that is
    assumed of ℓ(h, z) is for each h and z, too.
    """
    memory = known.memory
    means = (node for node in statement.walk() if node.op == "integral" and node.args[1] is CHANCE)
    exponents = (part for mean in means for part in mean.walk() if part.op == "exp")
    rates = {symbol.value for part in exponents for symbol in part.free if symbol.value in _RATES}
    letters = {one for one in statement.free - general if is_numeric(one.sort) and one.value in memory.bound | rates}
    if said.role in ("assumed", "defined"):
        letters = {one for one in _bounded_at(statement) - general - claim.free if not memory.names(one.value, said)}
    elif said.role != "claimed" or not memory.is_near(said):
        return
    if not letters:
        return
    earlier = (one for one in memory.about(letters_of(letters)) if one.order < said.order and memory.is_near(one))
    asked = [known.statements(one) or () for one in earlier if one.role != "claimed" and memory.is_near(one)]
    guards = [one for own in asked for one in own if one.op != "forall" and not letters.isdisjoint(one.free)]
    if any(one.op == "eq" and one.args[0] in letters for one in guards):
        return
    guards = [one for one in dict.fromkeys(guards) if one.op != "eq" and one.free <= statement.free]
    fact = known.fact(said, conj(*guards) >> statement if guards else statement, False)
    names = " and ".join(spell(letter.value).text for letter in ordered(letters))
    proviso = f"what is said at {said.place} holds for each {names}"
    yield GeneralFact(fact._replace(provisos=(*fact.provisos, proviso)), general | letters)


def _bounded_at(statement: Term) -> set[Term]:
    """The mere points x and y of |f(x, y)| ≤ B."""
    for value, bound in permutations(statement.args) if statement.op in ("le", "lt") else ():
        value = value.args[0] if value.op == "abs" else value
        if value.op == "app" and all(part.op != "app" for part in bound.walk()):
            return {one for one in value.args[1:] if one.op == "var" and one.value in _POINTS} - bound.free
    return set()


def _is_about_another(known: Knowledge, lemma: Said) -> bool:
    """Whether a letter has been introduced since, without the property that the lemma asks of it in words."""
    for letter in lemma.letters:
        asked = {_property(trait) for trait, where in known.memory.traits_of(letter) if where.owner is lemma.owner}
        now = {_property(trait) for trait, where in known.traits.get(letter, ()) if where.order > lemma.order}
        if any(kind not in _NO_NEW_MEANING for kind, _ in now) and any(kind in _ASKED for kind, _ in asked - now):
            return True
    return False


def _property(trait: Trait) -> tuple[str, str]:
    return trait.kind, trait.detail.partition(":")[0].removeprefix("strongly ") if trait.kind == "special" else ""


def _guards(known: Knowledge, said: Said, arbitrary: frozenset[Term]) -> Iterator[Term]:
    """What its theorem or its sentence asks of these letters, in formulas or by a word such as "positive"."""
    for other in known.memory.hypotheses_of(said):
        yield from (guard for guard in known.statements(other) or () if not arbitrary.isdisjoint(guard.free))
    for symbol in ordered(arbitrary):
        for trait, where in known.memory.traits_of(letter_of(symbol)):
            word = trait.kind if trait.kind == "integer" and symbol.sort == REAL else trait.detail
            holds = _SIGNS.get(word) if where.owner is said.owner else None
            if holds and (guard := everywhere(symbol, holds)) is not None:
                yield guard


def _arbitrary(known: Knowledge, said: Said, statement: Term) -> frozenset[Term]:
    """The letters for which a claim leaves any value to be put: those of a "for all", and mere points."""
    if said.role == "case" or (said.role != "claimed" and not said.for_all and said.role != "reason"):
        return frozenset()
    points, others = arguments_in(statement), known.memory.hypotheses_of(said)
    general = {letter for other in others if other.for_all and other.role == "assumed" for letter in other.subject}
    stated = {letter for other in others for letter in other.subject}
    is_lemma = said.owner is not None and said.owner.kind == "theorem" and said.owner not in known.memory.theorems
    # In E[Y | X = t], t is any value of X.
    below = (node.args[1] for node in statement.walk() if node.op == "div")
    events = (node.args for chance in below for node in chance.walk() if node.op == "eq")
    values = {value for variable, value in events if OUTCOME in variable.free}
    found = set()
    for symbol in statement.free - BACKGROUND:
        letter = letter_of(symbol)
        is_point = symbol.sort == REAL or symbol in vectors_in(statement)
        is_plain = letter.rstrip("'") in _POINTS and (symbol in points or symbol.sort != REAL or is_lemma)
        is_general = letter in general or symbol in values or (is_lemma and letter in stated)
        if is_lemma and symbol.sort == function(OUTCOME.sort, REAL):
            own = (trait.kind for trait, where in known.memory.traits_of(letter) if where.owner is said.owner)
            is_point = is_general = "random" in own
        if letter == symbol.value and (is_point or symbol.sort == INT) and (is_general or is_plain):
            found.update([] if known.memory.names(letter, said) else [symbol])
    return frozenset(found)


def _properties(known: Knowledge, letters: set[str]) -> Iterator[GeneralFact]:
    """What the words that are said of these letters mean."""
    for letter in sorted(letters):
        # Each is read once, at the last place where it is said.
        for trait, said in {(one[0].detail, one[0].subject.tex): one for one in known.traits.get(letter, ())}.values():
            if trait.kind in ("special", "drawn") and trait.detail.partition(":")[0] in MEANINGS:
                yield from said.as_read(known.letters.everything, partial(meaning_of, trait, known.letters))


def _independence(known: Knowledge, claim: Term, letters: set[str]) -> Iterator[GeneralFact]:
    """A sentence near by that speaks of independence, and names no variable, is taken to mean the step's own."""
    names = {letter.rstrip("'") for letter in letters}
    families = [var(f"{name}_", function(REAL, OUTCOME.sort, REAL)) for name in sorted(names)]
    lone = [symbol for symbol in ordered(claim.free) if symbol.sort == function(OUTCOME.sort, REAL)]
    draws: dict[tuple[str, str], list[Term]] = {}
    unnamed = [(trait, said) for trait, said in known.traits.get("s_frak", ()) if known.memory.is_near(said)]
    for symbol in (*families, *lone):
        own = [one for one in known.traits.get(letter_of(symbol), ()) if one[0].kind in ("independent", "identical")]
        is_sample = symbol in families and symbol in claim.free
        heard = (*(unnamed if is_sample else ()), *own)
        kinds = {trait.kind: str(said.place) for trait, said in heard}
        for trait, said in heard:
            if trait.kind == "independent":
                draws.setdefault((str(said.place), trait.detail), []).append(symbol)
        if "identical" in kinds and symbol in families:
            copies = [one for one in lone if letter_of(one) == letter_of(symbol)]
            yield from of_identical(symbol, copies, kinds["identical"])
    for original, copy in permutations(lone, 2):
        said = [said for trait, said in known.traits.get(copy.value, ()) if trait.kind == "independent"]
        if copy.value == original.value + "'" and (places := [*said, *(one for _, one in unnamed)]):
            yield from of_copy(original, copy, str(places[0].place))
    for (source, pair), symbols in draws.items():
        indexed = [symbol for symbol in dict.fromkeys(symbols) if symbol in families and not pair]
        for group in dict.fromkeys([tuple(indexed), *((symbol,) for symbol in indexed)] if indexed else ()):
            yield from of_independent(group, source)
        values = dict.fromkeys(node for node in claim.walk() if node.op == "app" and node.args[0] in symbols)
        for first, second in islice(combinations((one for one in values if one.args[-1] is OUTCOME), 2), 3):
            yield from of_independent_pair(first, second, source)
