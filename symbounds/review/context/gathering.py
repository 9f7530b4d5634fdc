"""Reading what is in force at a display, and picking out the part that bears on a step."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, permutations

from symbounds.errors import SortError
from symbounds.review.context.conventions import STEADY, Range, conventional_range, everywhere, index_ranges
from symbounds.review.context.laws import Law
from symbounds.review.context.memory import Memory, Said
from symbounds.review.context.notions import of_conditional_mean, of_masses, of_norms
from symbounds.review.context.properties import (
    MEANINGS,
    meaning_of,
    of_copy,
    of_identical,
    of_independent,
    of_independent_pair,
)
from symbounds.review.context.setting import (
    ADDED,
    CONVENTION,
    NOTATION,
    Fact,
    Setting,
    definitions_in,
    is_bound_by_supremum,
    is_tower_rule,
)
from symbounds.review.context.statements import (
    arguments_in,
    fixes_a_letter,
    indices_in,
    is_granted,
    is_name,
    is_range,
    reading_of,
    unquantified,
    unsquared,
    vectors_in,
)
from symbounds.review.context.traits import Trait
from symbounds.review.evidence.worlds import Setup, Tosses, is_indexed, is_random
from symbounds.review.reading import derivative, letter_of, read
from symbounds.review.reading.letters import Letters
from symbounds.review.reading.result import CHANCE, COORDINATE, OUTCOME, Reading, Unread
from symbounds.review.source.text import Text
from symbounds.terms import (
    INT,
    PROP,
    REAL,
    Term,
    conj,
    conjuncts,
    eq,
    forall,
    fresh,
    function,
    integral,
    is_function,
    ordered,
    substitute,
    var,
)

_MOST_FACTS = 24
_MOST_LOOSE = 8
_MOST_LAWS = 30
_POINTS = frozenset({*"xyzuvwh", "theta"})
_DEEPEST_DEFINITION = 5
_LOOSE_LOOKED_AT = 40
_FIELDS = {"integer": "integers", "function": "functions", "vector": "vectors", "matrix": "matrices", "sign": "signs"}
_BACKGROUND = frozenset({CHANCE, OUTCOME, COORDINATE})


class Gatherer:
    """`usage` is what the formulas near by show of their letters. The prose corrects it."""

    def __init__(self, memory: Memory, usage: Letters) -> None:
        self.memory = memory
        self.traits: dict[str, list[tuple[Trait, Said]]] = {}
        for letter, trait, said in memory.traits_in_force():
            self.traits.setdefault(letter, []).append((trait, said))
        self._readings: dict[Said, Reading | None] = {}
        self._laws: tuple[Reading, list[Law]] | None = None
        self.letters = self._corrected(usage)
        self._spread_randomness()

    def _with(self, *kinds: str) -> frozenset[str]:
        return frozenset(letter for letter, own in self.traits.items() if any(t.kind in kinds for t, _ in own))

    def _corrected(self, usage: Letters) -> Letters:
        stated = {name: getattr(usage, name) | self._with(kind) for kind, name in _FIELDS.items()}
        steady = self._with("steady")
        guessed = {key for key in usage.random if key.rstrip("_") not in steady and key not in STEADY}
        drawn = {
            letter + "_" * (letter.islower() and "_" in trait.subject.tex)
            for letter, own in self.traits.items()
            for trait, _ in own
            if trait.kind == "random" and letter not in steady | usage.drawn | usage.laws | STEADY - {"T", "N"}
        }
        return replace(usage, **stated, random=frozenset(guessed | drawn))

    def _spread_randomness(self) -> None:
        """What equals something random is random, and what is defined as a mean is not."""
        settled = set(self._with("random", "steady") | self.letters.laws | STEADY)
        for _ in range(3):
            random = set(self.letters.random)
            for said in self.memory.about({key.rstrip("_") for key in random})[:_LOOSE_LOOKED_AT]:
                is_open = len(said.subject) == 1 and not said.subject & settled and self.memory.standing(said)
                for equation in map(unquantified, (is_open and self.statements(said)) or ()):
                    if equation.op == "eq" and is_name(equation.args[0]) and said.role in ("defined", "plain"):
                        settled |= said.subject
                        if OUTCOME in equation.args[1].free:
                            random |= said.subject
                        elif CHANCE in equation.args[1].free and not any(p.op == "num" for p in equation.args[0].args):
                            random = {key for key in random if key.rstrip("_") not in said.subject}
            if random == self.letters.random:
                return
            self.letters, self._readings = replace(self.letters, random=frozenset(random)), {}

    def _reading(self, said: Said) -> Reading | None:
        if said not in self._readings:
            others = (other for other in self.memory.about(said.subject) if other is not said)
            is_one_of_several = any((other.block, other.subject) == (said.block, said.subject) for other in others)
            self._readings[said] = reading_of(said, self.letters, is_one_of_several, self._particular(said))
        return self._readings[said]

    def _particular(self, said: Said) -> frozenset[str]:
        return frozenset(letter for letter in said.letters & set("ijkst") if self.memory.names(letter, said))

    def statements(self, said: Said) -> list[Term] | None:
        """None if it cannot be read."""
        reading = self._reading(said)
        return None if reading is None else conjuncts(reading.term)

    def notation_of(self, facts: Iterable[Fact]) -> list[Fact]:
        """What is true by the meaning of the signs in the formulas that these facts come from."""
        sources = {fact.source for fact in facts}
        readings = (reading for said, reading in self._readings.items() if reading and str(said.place) in sources)
        return [Fact(fact, NOTATION) for reading in readings for fact in reading.facts]

    def setting(self, reading: Reading, own: Sequence[Fact] = (), equations: Sequence[Fact] = ()) -> Setting:
        """The definitions that the step's symbols lead to, and the firm facts that have no other symbols.

        The `equations` have been put into the step.
        """
        setting = Setting().given(*own, *(Fact(fact, NOTATION) for fact in reading.facts))
        symbols = set(reading.term.free)
        parts = set(reading.term.walk())
        for _ in range(_DEEPEST_DEFINITION):
            before = set(symbols)
            for fact in self._firm(before):
                names, core = definitions_in(fact.statement), unquantified(fact.statement)
                if names and names[0][0] in before and (defined := setting.defining(fact)):
                    setting = defined
                    parts.update(core.walk())
                elif _gives_a_value(core, parts) and unsquared(core.args[0]).args[0] not in setting.meanings:
                    setting, symbols = setting.given(fact), symbols | fact.statement.free
                    parts.update(core.walk())
            setting = self._with_derivatives(setting, before)
            if before == (symbols := setting.reach(symbols)):
                break
        setting = self._with_closed(setting, symbols, equations)
        letters = _letters(symbols)
        unread = [said for said in self._in_force(letters) if said.subject & letters and said.role != "plain"]
        unexplained = [f"the formula at {said.place}" for said in unread if self.statements(said) is None]
        unexplained += [f"what is said of {letter}" for letter in sorted(letters & self._with("special"))]
        setting = self.with_ranges(setting, symbols, reading.term)
        indices = index_ranges(setting.unfolded(reading.term), reading.needs)
        setting = setting.given(*(Fact(statement, ADDED, False) for statement in indices))
        derived = tuple(f"{name.value} (" for name in setting.meanings if name.value.endswith("'"))
        unexplained += [part for part in reading.opaque if not part.startswith(derived)]
        return replace(
            setting,
            unexplained=tuple(unexplained),
            draws=self._draws(symbols.difference(setting.meanings)),
        )

    def _with_closed(self, setting: Setting, symbols: set[Term], new: Sequence[Fact]) -> Setting:
        """With the firm facts that have no other symbols, and the notation of the definitions and the `new` facts."""
        defining = [meaning.fact for meaning in setting.meanings.values()]
        notation = self.notation_of([*defining, *new])
        setting = setting.given(*(fact for fact in notation if fact.statement.free - _BACKGROUND <= symbols))
        for fact in self._firm(symbols):
            is_outdated = any(name in setting.meanings for name, _ in definitions_in(fact.statement)[:1])
            is_closed = fact.statement.free - _BACKGROUND <= symbols
            if is_closed and fact not in defining and not is_outdated and len(setting.facts) < _MOST_FACTS:
                # Of two ranges that exclude each other, the later one counts.
                own = [one.statement for one in (fact, *setting.facts) if one.statement.free == fact.statement.free]
                setting = (
                    setting
                    if Setup(tuple(own)).has_empty_range or _is_opposed(fact.statement, own)
                    else setting.given(fact)
                )
        return setting

    def widened(self, setting: Setting, claim: Term, facts: Sequence[Fact]) -> Setting:
        """With these facts, and with what is in force of the symbols that they bring in."""
        symbols = setting.reach(claim.free.union(*(fact.statement.free for fact in (*setting.facts, *facts))))
        return self.with_ranges(self._with_closed(setting.given(*facts), symbols, facts), symbols, claim)

    def _with_derivatives(self, setting: Setting, symbols: set[Term]) -> Setting:
        """f′ is the derivative of f, where f is defined and f′ is not."""
        for symbol in ordered(symbols.difference(setting.meanings)):
            if not (str(symbol.value).endswith("'") and symbol.sort == function(REAL, REAL)):
                continue
            name, x = var(symbol.value.rstrip("'"), symbol.sort), var("x.")
            settings = filter(None, (Setting().defining(fact) for fact in self._firm([name])))
            known = next((one for one in settings if name in one.meanings), Setting())
            body: Term | None = known.unfolded(name(x)) if name in known.meanings else None
            for _ in range(symbol.value.count("'")):
                body = None if body is None else derivative(body, x)
            if body is not None:
                point = fresh(known.meanings[name].body.args[0], body)
                statement = forall(point, eq(symbol(point), substitute(body, {x: point})))
                setting = setting.defining(Fact(statement, known.meanings[name].fact.source)) or setting
        return setting

    def _is_firm(self, said: Said, statement: Term) -> bool:
        """A letter is often given a number in passing, as in "at x = 0". That binds its own sentence, or a theorem."""
        if fixes_a_letter(statement) and not self.memory.is_at_hand(said):
            return False
        return self.memory.standing(said) == "firm" and is_granted(said, statement)

    def _in_force(self, letters: Iterable[str]) -> list[Said]:
        return [said for said in self.memory.about(letters) if self.memory.standing(said) == "firm"]

    def _firm(self, symbols: Iterable[Term]) -> Iterator[Fact]:
        """The hypotheses and definitions that have one of these letters, the latest first."""
        for said in self._in_force(_letters(symbols)):
            granted = (statement for statement in self.statements(said) or () if self._is_firm(said, statement))
            yield from (Fact(statement, str(said.place)) for statement in granted)

    def with_ranges(self, setting: Setting, symbols: Iterable[Term], example: Term) -> Setting:
        """With the ranges given in words, and the conventional ones of symbols that have no other."""
        facts: list[Fact] = []
        for symbol in ordered(set(symbols) - _BACKGROUND):
            letter, count = letter_of(symbol), len(facts)
            if letter in self.memory.forgotten:
                continue
            for trait, said in self.traits.get(letter, ()):
                for holds in self._ranges(trait, symbol):
                    if (statement := everywhere(symbol, holds, example)) is not None:
                        facts.append(Fact(statement, str(said.place)))
            facts += self._bounds_of(symbol, example) if is_function(symbol.sort) else []
            stated = any(fact.statement.free == {symbol} and fact.source != CONVENTION for fact in setting.facts)
            usual = None if symbol in setting.meanings or len(facts) > count else conventional_range(letter, symbol)
            if (
                usual
                and (statement := everywhere(symbol, usual, example)) is not None
                and (not stated or symbol.sort == INT)
            ):
                facts.append(Fact(statement, CONVENTION))
        return setting.given(*facts)

    def _bounds_of(self, symbol: Term, example: Term) -> Iterator[Fact]:
        """0 ≤ ℓ ≤ M, said of a function with no argument, bounds all its values."""
        bare = var(letter_of(symbol))
        for fact in self._firm([bare]) if bare.value in self.letters.functions and bare not in example.free else ():
            if fact.statement.op in ("le", "lt") and any(side in (bare, abs(bare)) for side in fact.statement.args):
                bound = partial(_at_value, fact.statement, bare)
                if (statement := everywhere(symbol, bound, example)) is not None:
                    yield fact._replace(statement=statement)

    def _ranges(self, trait: Trait, symbol: Term) -> Iterator[Range]:
        if trait.kind == "sign":
            yield lambda x: eq(x, 1) | eq(x, -1)
            if is_random(symbol):
                yield lambda x: eq(integral(x.args[-1], CHANCE, x), 0)
        elif trait.kind == "range":
            with suppress(Unread, SortError):
                statement = read(Text.at(rf"\xi {trait.detail}", trait.subject.place), Letters())[0].term
                if statement.sort == PROP and len(statement.free) == 1 and (x := min(statement.free)).sort == REAL:
                    yield lambda value: substitute(statement, {x: value})

    def why_steady(self, letter: str) -> str | None:
        """The source of the knowledge that a letter is not random, if there is any."""
        places = [said.place for trait, said in self.traits.get(letter, ()) if trait.kind == "steady"]
        places += [said.place for said in self._in_force([letter]) if letter in said.subject and said.for_all]
        return str(places[0]) if places else CONVENTION if letter in STEADY | self.letters.integers else None

    def _draws(self, symbols: Iterable[Term]) -> Tosses:
        random = [symbol for symbol in symbols if is_random(symbol)]
        letters = _letters(random) if sum(1 + is_indexed(symbol) for symbol in random) > 1 else set()
        if letters & self._with("identical"):
            return "identical"
        return "independent" if letters & self._with("independent") else "any"

    def laws(self, reading: Reading) -> list[Law]:
        """What the paper says of the step's letters, and of those in their definitions, the likeliest to help first."""
        if self._laws is None or self._laws[0] is not reading:
            self._laws = reading, self._laws_about(reading)
        return self._laws[1]

    def _laws_about(self, reading: Reading) -> list[Law]:
        letters = _letters(reading.term.free)
        for _ in range(2):
            named = (said for said in self.memory.about(letters) if said.subject & letters and said.role != "claimed")
            letters = letters.union(*(said.letters for said in named if self.memory.standing(said) == "firm"))
        telling = _letters(symbol for symbol in reading.term.free if symbol.sort != INT) or letters
        heard = [said for said in self.memory.about(letters) if self.memory.standing(said)]
        heard = [said for said in heard if not self.memory.is_in_chain(said) and self._may_be_used(said)]
        heard.sort(
            key=lambda said: (
                said not in self.memory.attached,
                said.owner not in self.memory.cited,
                said.letters.isdisjoint(telling),
                len(said.letters - letters) > 2,
                self.memory.standing(said) != "firm",
            )
        )
        found = [law for said in heard[:_MOST_LAWS] for law in self._laws_in(said, reading.term)]
        facts = [Fact(fact, NOTATION) for fact in reading.facts] + self.notation_of(law.fact for law in found)
        bounds = (Law(fact) for fact in dict.fromkeys(facts) if is_bound_by_supremum(fact) or is_tower_rule(fact))
        unbiased = (law for known in found for law in of_conditional_mean(known, reading.term))
        masses = {letter: str(said.place) for letter, own in self.traits.items() for t, said in own if t.kind == "law"}
        notation = (*of_masses(reading.term, masses), *of_norms(reading.term))
        return [*self._properties(reading.term, letters), *unbiased, *notation, *found, *bounds]

    def _may_be_used(self, said: Said) -> bool:
        is_borrowable = self.memory.may_be_borrowed(said) and not self.memory.is_forgettable(said)
        return is_borrowable or self.memory.standing(said) == "firm"

    def _laws_in(self, said: Said, claim: Term) -> Iterator[Law]:
        for statement in self.statements(said) or ():
            is_firm = self._is_firm(said, statement)
            if fixes_a_letter(statement) and (not self.memory.is_near(said) or statement.free <= claim.args[-1].free):
                continue  # An author who puts a number for a letter does not keep the letter.
            if not (is_firm or self.memory.may_be_borrowed(said)):
                continue
            if is_range(statement) and (is_firm or not self.memory.is_near(said)) and len(statement.free) == 1:
                continue
            indices = frozenset(v for v in indices_in(statement, said) if v.value not in self._particular(said))
            yield Law(Fact(statement, str(said.place), is_firm, said.role == "defined"), indices)
            if arbitrary := self._arbitrary(said, statement) - indices:
                guards = (
                    guard
                    for other in self.memory.hypotheses_of(said)
                    for guard in self.statements(other) or ()
                    if not arbitrary.isdisjoint(guard.free)
                )
                general = conj(*guards) >> statement
                holes = indices | arbitrary
                yield Law(Fact(general if conjuncts(general.args[0]) else statement, str(said.place), False), holes)

    def _arbitrary(self, said: Said, statement: Term) -> frozenset[Term]:
        """The letters for which a claim leaves any value to be put: those of a "for all", and mere points."""
        if said.role == "case" or (said.role != "claimed" and not said.for_all and said.role != "reason"):
            return frozenset()
        points, others = arguments_in(statement), self.memory.hypotheses_of(said)
        general = {letter for other in others if other.for_all for letter in other.subject}
        stated = {letter for other in others for letter in other.subject}
        is_lemma = said.owner is not None and said.owner.kind == "theorem" and said.owner not in self.memory.theorems
        found = set()
        for symbol in statement.free - _BACKGROUND:
            letter = letter_of(symbol)
            is_point = symbol.sort == REAL or symbol in vectors_in(statement)
            is_plain = letter.rstrip("'") in _POINTS and (symbol in points or symbol.sort != REAL or is_lemma)
            is_general = letter in general or (is_lemma and letter in stated)
            if is_lemma and symbol.sort == function(OUTCOME.sort, REAL) and letter == symbol.value:
                is_point = is_general = any(
                    t.kind == "random" and s.owner is said.owner for t, s in self.memory.traits_of(letter)
                )
            if letter == symbol.value and (is_point or symbol.sort == INT) and (is_general or is_plain):
                found.update([] if self.memory.names(letter, said) else [symbol])
        return frozenset(found)

    def _properties(self, claim: Term, letters: set[str]) -> Iterator[Law]:
        """What the words that are said of these letters mean."""
        for letter in sorted(letters):
            for trait, _ in dict(self.traits.get(letter, ())).items():
                word, *constants = trait.detail.split(":")
                if trait.kind in ("special", "drawn") and word in MEANINGS:
                    yield from meaning_of(word, trait.subject, constants, self.letters)
        names = {letter.rstrip("'") for letter in letters}
        families = [var(f"{name}_", function(REAL, OUTCOME.sort, REAL)) for name in sorted(names)]
        lone = [symbol for symbol in ordered(claim.free) if symbol.sort == function(OUTCOME.sort, REAL)]
        draws: dict[str, list[Term]] = {}
        unnamed = [(trait, said) for trait, said in self.traits.get("s_frak", ()) if self.memory.is_near(said)]
        for symbol in (*families, *lone):
            own = [one for one in self.traits.get(letter_of(symbol), ()) if one[0].kind in ("independent", "identical")]
            is_sample = symbol in families and symbol in claim.free
            kinds = {trait.kind: str(said.place) for trait, said in (*(unnamed if is_sample else ()), *own)}
            if source := kinds.get("independent") or kinds.get("identical"):
                draws.setdefault(source, []).append(symbol)
            if "identical" in kinds and symbol in families:
                copies = [one for one in lone if letter_of(one) == letter_of(symbol)]
                yield from of_identical(symbol, copies, kinds["identical"])
        for original, copy in permutations(lone, 2):
            said = [said for trait, said in self.traits.get(copy.value, ()) if trait.kind == "identical"]
            if copy.value == original.value + "'" and (places := [*said, *(one for _, one in unnamed)]):
                yield from of_copy(original, copy, str(places[0].place))
        for source, symbols in draws.items():
            indexed = [symbol for symbol in dict.fromkeys(symbols) if symbol in families]
            for group in dict.fromkeys([tuple(indexed), *((symbol,) for symbol in indexed)] if indexed else ()):
                yield from of_independent(group, source)
            for first, second in combinations(dict.fromkeys(one for one in symbols if one in lone), 2):
                yield from of_independent_pair(first, second, source)

    def offered(self, claim: Term, setting: Setting) -> list[Fact]:
        """Earlier claims, and hypotheses that bring in other symbols, the likeliest to help first."""
        symbols = setting.reach(claim.free) - _BACKGROUND
        telling = {symbol for symbol in symbols if symbol.sort != INT} or symbols
        parts = {node for node in claim.walk() if node.args and node.free}
        known = {fact.statement for fact in (*setting.facts, *(one.fact for one in setting.meanings.values()))}
        ranked: dict[Term, tuple[float, Fact]] = {}
        heard = [said for said in self.memory.about(_letters(telling)) if self.memory.standing(said)]
        for age, said in enumerate(sorted(heard, key=lambda s: len(s.letters - _letters(symbols)) > 2)):
            for statement in self.statements(said) or () if age < _LOOSE_LOOKED_AT else ():
                core, own = unquantified(statement), statement.free - _BACKGROUND
                is_firm = self._is_firm(said, statement)
                if fixes_a_letter(statement) and (not self.memory.is_near(said) or own <= claim.args[1].free):
                    continue  # An author who puts a number for a letter does not keep the letter.
                if not (is_firm or self.memory.may_be_borrowed(said)) or (
                    not is_firm and is_range(statement) and not self.memory.is_near(said)
                ):
                    continue
                if statement in known or statement in ranked or own.isdisjoint(telling):
                    continue
                is_named = any(symbol in symbols for symbol, _ in definitions_in(statement))
                shared = sum(side in parts for side in core.args)
                if is_named or shared or own <= symbols:
                    score = 2 * shared + is_named + is_firm + (own <= symbols) - len(own - symbols) / 3 - age / 8
                    ranked[statement] = score, Fact(statement, str(said.place), is_firm, said.role == "defined")
        return [fact for _, fact in sorted(ranked.values(), key=lambda entry: -entry[0])][:_MOST_LOOSE]


def _is_opposed(statement: Term, others: Sequence[Term]) -> bool:
    """x ≤ b and x ≥ b are two cases of a proof, and never hold together."""
    is_order = statement.op in ("le", "lt")
    return is_order and any(other.op in ("le", "lt") and other.args == statement.args[::-1] for other in others)


def _at_value(statement: Term, letter: Term, value: Term) -> Term:
    return substitute(statement, {letter: value})


def _letters(symbols: Iterable[Term]) -> set[str]:
    return {letter_of(symbol) for symbol in symbols if symbol not in _BACKGROUND}


def _gives_a_value(statement: Term, parts: set[Term]) -> bool:
    """Whether it is an equation for one value of a function, such as a_{m+1}, that is among these parts."""
    return statement.op == "eq" and unsquared(statement.args[0]).op == "app" and statement.args[0] in parts
