"""Picking out, of all that is in force at a display, the part that bears on a step."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from symbounds.errors import SortError
from symbounds.prover.shapes import has_aggregate
from symbounds.review.context.assertions import (
    fixes_a_letter,
    is_range,
    unsquared,
)
from symbounds.review.context.conventions import (
    CONSTANTS,
    COUNTS,
    STEADY,
    Range,
    conventional_range,
    everywhere,
    index_ranges,
)
from symbounds.review.context.generalities import laws_about
from symbounds.review.context.knowledge import BACKGROUND, Knowledge, letters_of
from symbounds.review.context.laws import GeneralFact
from symbounds.review.context.memory import Said
from symbounds.review.context.setting import (
    ADDED,
    CONVENTION,
    NOTATION,
    PaperFact,
    StepContext,
    definitions_in,
    is_opposed,
)
from symbounds.review.context.traits import Trait
from symbounds.review.evidence.worlds import Setup, Tosses, is_indexed, is_random
from symbounds.review.reading import derivative, letter_of, letters_in, read
from symbounds.review.reading.letters import Letters
from symbounds.review.reading.result import CHANCE, Reading, Unread
from symbounds.review.source.text import Text
from symbounds.rewriting.parts import replace as replace_part
from symbounds.rewriting.parts import unquantified
from symbounds.terms import (
    INT,
    ONE,
    PROP,
    REAL,
    ZERO,
    Term,
    eq,
    floor,
    forall,
    fresh,
    function,
    integral,
    is_function,
    opened,
    ordered,
    substitute,
    var,
)

_MOST_FACTS = 24
_MOST_OFFERED = 16
_MOST_OTHERS = 3
_DEEPEST_DEFINITION = 5


class Gatherer(Knowledge):
    _laws: tuple[Reading, list[GeneralFact]] | None = None

    def setting(
        self, reading: Reading, own: Sequence[PaperFact] = (), equations: Sequence[PaperFact] = ()
    ) -> StepContext:
        """The definitions that the step's symbols lead to, and the firm facts that have no other symbols.

        The `equations` have been put into the step.
        """
        setting = StepContext().given(*own, *(PaperFact(fact, NOTATION) for fact in reading.facts))
        self._entropies |= reading.entropies
        symbols = set(reading.term.free)
        parts = set(reading.term.walk())
        for _ in range(_DEEPEST_DEFINITION):
            before = set(symbols)
            for fact in self.firm_facts(before):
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
        letters = letters_of(symbols)
        unread = [said for said in self.in_force(letters) if said.subject & letters and said.role != "plain"]
        unexplained = [f"the formula at {said.place}" for said in unread if self.statements(said) is None]
        unexplained += [f"what is said of {letter}" for letter in sorted(letters & self.letters_that_are("special"))]
        setting = self.with_ranges(setting, symbols, reading.term)
        indices = index_ranges(setting.unfolded(reading.term), reading.needs)
        setting = setting.given(*(PaperFact(statement, ADDED, False) for statement in indices))
        derived = tuple(f"{name.value} (" for name in setting.meanings if name.value.endswith("'"))
        unexplained += [part for part in reading.opaque if not part.startswith(derived)]
        return replace(
            setting,
            unexplained=tuple(unexplained),
            draws=self._draws(symbols.difference(setting.meanings)),
            signed=frozenset(filter(self._is_signed, symbols)),
        )

    def _is_signed(self, symbol: Term) -> bool:
        """A vector is, unless its letter is one for weights or losses, or its coordinates are written out."""
        letter, vectors = letter_of(symbol), self.letters.vectors - self.letters.coordinates.keys()
        is_vector = is_function(symbol.sort) and any(key.rstrip("_()") == letter for key in vectors)
        is_noise = is_random(symbol) and letter in ("sigma", "epsilon", "varepsilon")
        return (
            is_noise
            or not self.letters_that_are("signed").isdisjoint((letter, letter + "_bold"))
            or (is_vector and not letter.startswith(("p", "q", "ell")))
        )

    def _with_closed(self, setting: StepContext, symbols: set[Term], new: Sequence[PaperFact]) -> StepContext:
        """With the firm facts that have no other symbols, and the notation of the definitions and the `new` facts."""
        defining = [meaning.fact for meaning in setting.meanings.values()]
        notation = self.notation_of([*defining, *new])
        setting = setting.given(*(fact for fact in notation if fact.statement.free - BACKGROUND <= symbols))
        for fact in self.firm_facts(symbols):
            is_outdated = any(name in setting.meanings for name, _ in definitions_in(fact.statement)[:1])
            is_closed = fact.statement.free - BACKGROUND <= symbols
            if is_closed and fact not in defining and not is_outdated and len(setting.facts) < _MOST_FACTS:
                # Of two ranges that exclude each other, the later one counts.
                own = [one.statement for one in (fact, *setting.facts) if one.statement.free == fact.statement.free]
                setting = (
                    setting
                    if Setup(tuple(own)).has_empty_range or is_opposed(fact.statement, own)
                    else setting.given(fact)
                )
        return setting

    def widened(self, setting: StepContext, claim: Term, facts: Sequence[PaperFact]) -> StepContext:
        """With these facts, and with what is in force of the symbols that they bring in."""
        symbols = setting.reach(claim.free.union(*(fact.statement.free for fact in (*setting.facts, *facts))))
        return self.with_ranges(self._with_closed(setting.given(*facts), symbols, facts), symbols, claim)

    def _with_derivatives(self, setting: StepContext, symbols: set[Term]) -> StepContext:
        """f′ is the derivative of f, where f is defined and f′ is not."""
        for symbol in ordered(symbols.difference(setting.meanings)):
            if not (str(symbol.value).endswith("'") and symbol.sort == function(REAL, REAL)):
                continue
            name, x = var(symbol.value.rstrip("'"), symbol.sort), var("x.")
            settings = filter(None, map(StepContext().defining, (*self.firm_facts([name]), *self._claimed_near(name))))
            known = next((one for one in settings if name in one.meanings), StepContext())
            body: Term | None = known.unfolded(name(x)) if name in known.meanings else None
            # A formula in a letter that counts rounds is differentiated as it is written.
            if body is not None and opened(known.meanings[name].fact.statement)[0].sort == INT:
                body = replace_part(body, floor(x), x)
            for _ in range(symbol.value.count("'")):
                body = None if body is None else derivative(body, x)
            if body is not None:
                point = fresh(known.meanings[name].body.args[0], body)
                statement = forall(point, eq(symbol(point), substitute(body, {x: point})))
                origin = known.meanings[name].fact
                setting = setting.defining(PaperFact(statement, origin.source, origin.firm)) or setting
        return setting

    def _claimed_near(self, symbol: Term) -> Iterator[PaperFact]:
        """What has just been said of it, with no word that makes this a definition."""
        for said in self.memory.about([letter_of(symbol)]):
            if self.memory.standing(said) and self.memory.is_near(said) and self.memory.may_be_borrowed(said):
                yield from (self.fact(said, statement, False) for statement in self.statements(said) or ())

    def with_ranges(self, setting: StepContext, symbols: Iterable[Term], example: Term) -> StepContext:
        """With the ranges given in words, and the conventional ones of symbols that have no other."""
        facts: list[PaperFact] = []
        for symbol in ordered(set(symbols) - BACKGROUND):
            letter, count = letter_of(symbol), len(facts)
            if letter in self.memory.forgotten:
                continue
            for trait, said in self.traits.get(letter, ()):
                if trait.kind == "range" and is_random(symbol) and is_indexed(symbol) != ("_" in trait.subject.tex):
                    continue  # The range of each X_i is not that of X, which may be their sum.
                for holds in () if trait.kind == "domain" else self._ranges(trait, symbol):
                    if (statement := everywhere(symbol, holds, example)) is not None:
                        limits = tuple(self._domain(letter, statement))
                        facts.append(PaperFact(statement, str(said.place), limits=limits, origin=statement))
            facts += self._bounds_of(symbol, example) if is_function(symbol.sort) else []
            stated = any(fact.statement.free == {symbol} and fact.source != CONVENTION for fact in setting.facts)
            is_said = (
                len(facts) > count
                or letter in self.letters_that_are("signed")
                or (letter in COUNTS and letter in self.letters.described and symbol.sort != INT)
            )
            usual = None if symbol in setting.meanings or is_said else conventional_range(letter, symbol)
            if (
                usual
                and (statement := everywhere(symbol, usual, example)) is not None
                and (not stated or symbol.sort == INT)
            ):
                facts.append(PaperFact(statement, CONVENTION))
        return setting.given(*facts)

    def _bounds_of(self, symbol: Term, example: Term) -> Iterator[PaperFact]:
        """0 ≤ ℓ ≤ M, said of a function with no argument, bounds all its values."""
        bare = var(letter_of(symbol))
        for fact in (
            self.firm_facts([bare]) if bare.value in self.letters.functions and bare not in example.free else ()
        ):
            if fact.statement.op in ("le", "lt") and any(side in (bare, abs(bare)) for side in fact.statement.args):
                bound = partial(_at_value, fact.statement, bare)
                if (statement := everywhere(symbol, bound, example)) is not None:
                    yield fact._replace(statement=statement)

    def _domain(self, letter: str, statement: Term) -> Iterator[Term]:
        """Where the first variable of a statement lies, if the function is said to be defined on an interval."""
        if statement.op == "forall" and (point := opened(statement)[0]).sort == REAL:
            domains = [trait for trait, _ in self.traits.get(letter, ()) if trait.kind == "domain"]
            yield from (holds(point) for trait in domains[-1:] for holds in self._ranges(trait, point))

    def _ranges(self, trait: Trait, symbol: Term) -> Iterator[Range]:
        if trait.kind == "sign":
            yield lambda x: eq(x, 1) | eq(x, -1)
            if is_random(symbol):
                yield lambda x: eq(integral(x.args[-1], CHANCE, x), 0)
        elif trait.kind in ("range", "domain"):
            with suppress(Unread, SortError):
                statement = read(Text.at(rf"\xi {trait.detail}", trait.subject.place), Letters())[0].term
                ends = statement.free - {x := var("xi")}
                is_steady = all(end.sort == REAL and end.value not in self.letters.random for end in ends)
                if statement.sort == PROP and x in statement.free and is_steady and self._are_unchanged(ends, trait):
                    yield lambda value: substitute(statement, {x: value})

    def _are_unchanged(self, ends: Iterable[Term], trait: Trait) -> bool:
        """Whether the B of f: A → [0, B] has not been introduced again since."""
        said = next(said for own in self.traits.values() for one, said in own if one is trait)
        later = (one for one in self.in_force(letters_of(ends)) if one.sentence > said.sentence)
        return self.memory.is_near(said) and not any(one.subject & letters_of(ends) for one in later) if ends else True

    def why_steady(self, letter: str, is_indexed: bool, claim: Term) -> str | None:
        """The source of the knowledge that a letter is not random, if there is any."""
        places = [said.place for trait, said in self.traits.get(letter, ()) if trait.kind == "steady"]
        places += [said.place for said in self.in_force([letter]) if letter in said.subject and said.for_all]
        # A count with an index, such as N_t, is often random.
        usual = STEADY - COUNTS if is_indexed else STEADY | CONSTANTS | self.letters.integers
        if not any(node.sort == PROP and node is not claim for node in claim.walk()):
            usual -= {"epsilon", "varepsilon"}  # In an event it is a threshold. Elsewhere it may be noise.
        return str(places[0]) if places else CONVENTION if letter in usual and not self._may_vary(letter) else None

    def _may_vary(self, letter: str) -> bool:
        """Whether it is said to depend on something, or is defined by a letter that is not known to be steady."""
        known = STEADY | CONSTANTS | self.letters.integers | self.letters_that_are("steady") | {"e", "pi"}
        own = (self.statements(said) or () for said in self.in_force([letter]) if said.subject == {letter})
        values = (core.args[1] for found in own for core in map(unquantified, found) if core.op == "eq")
        is_open = any(CHANCE not in value.free and letters_of(value.free) - known for value in values)
        defining = (said for said in self.in_force([letter]) if said.subject == {letter} and said.role == "defined")
        random = {key.rstrip("_") for key in self.letters.random} - known
        is_open |= any(said.letters & random and not self.statements(said) for said in defining)
        return is_open or letter in self.letters_that_are("depends")

    def _draws(self, symbols: Iterable[Term]) -> Tosses:
        random = [symbol for symbol in symbols if is_random(symbol)]
        letters = letters_of(random) if sum(1 + is_indexed(symbol) for symbol in random) > 1 else set()
        if letters & self.letters_that_are("identical"):
            return "identical"
        return "independent" if letters & self.letters_that_are("independent") else "any"

    def laws(self, reading: Reading) -> list[GeneralFact]:
        if self._laws is None or self._laws[0] is not reading:
            self._laws = reading, laws_about(self, reading)
        return self._laws[1]

    def reasons(self, claim: Term, setting: StepContext) -> list[PaperFact]:
        """What the prose round the display says of the step's own symbols, short of assuming it."""
        symbols = setting.reach(claim.free) | BACKGROUND
        beside = sorted((said for said in self.memory.attached if said.role == "claimed"), key=lambda said: said.order)
        stated = (PaperFact(one, str(said.place), False) for said in beside for one in self.statements(said) or ())
        return [fact for fact in stated if fact.statement.free <= symbols and has_aggregate(fact.statement)]

    def values(self, claim: Term) -> list[PaperFact]:
        """The numbers that the step's letters were last defined to be. Too much holds at 0 and 1 for those to count."""
        heard = sorted(filter(self.memory.standing, self.memory.about(letters_of(claim.free))), key=lambda s: s.order)
        found = {
            statement.args[0]: PaperFact(statement, str(said.place), False)
            for said in heard
            for statement in (said.role == "defined" and self.statements(said)) or ()
            if statement.op == "eq" and fixes_a_letter(statement) and statement.args[1] not in (ZERO, ONE)
        }
        return [fact for letter, fact in found.items() if letter in claim.free]

    def offered(self, claim: Term, setting: StepContext) -> list[PaperFact]:
        """Earlier statements that may define one of the step's letters, or say the step itself. Firm ones first."""
        letters = letters_of(claim.free)
        known = {fact.statement for fact in setting.stated}
        heard = (said for said in self.memory.about(letters) if self.memory.standing(said))
        # Reading is most of the cost of gathering, so the letters are looked at first.
        likely = (one for one in heard if len(one.letters ^ letters) <= _MOST_OTHERS or _may_define(one, letters))
        found: dict[Term, PaperFact] = {}
        for said in islice(likely, _MOST_OFFERED):
            is_near = self.memory.is_near(said)
            for statement in self.statements(said) or ():
                is_firm = self.is_firm(said, statement)
                if fixes_a_letter(statement) and (not is_near or statement.free - BACKGROUND <= claim.args[1].free):
                    continue  # An author who puts a number for a letter does not keep the letter.
                is_usable = is_firm or (self.memory.may_be_borrowed(said) and (is_near or not is_range(statement)))
                if is_usable and statement not in known:
                    found.setdefault(statement, self.fact(said, statement, is_firm, said.role == "defined"))
        return sorted(found.values(), key=lambda fact: not fact.firm)


def _may_define(said: Said, letters: set[str]) -> bool:
    step = said.equation
    sides = (letters_in(side) for side in (step.left, step.right)) if step else ()
    return any(len(own) <= _MOST_OTHERS and not own.isdisjoint(letters) for own in sides)


def _at_value(statement: Term, letter: Term, value: Term) -> Term:
    return substitute(statement, {letter: value})


def _gives_a_value(statement: Term, parts: set[Term]) -> bool:
    """Whether it is an equation for one value of a function, such as a_{m+1}, that is among these parts."""
    return statement.op == "eq" and unsquared(statement.args[0]).op == "app" and statement.args[0] in parts
