"""Reading what is in force at a display, and picking out the part that bears on a step."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from symbounds.errors import SortError
from symbounds.review.context.conventions import COUNTS, STEADY, Range, conventional_range, everywhere
from symbounds.review.context.memory import Memory, Said
from symbounds.review.context.setting import CONVENTION, NOTATION, Fact, Setting, definitions_in
from symbounds.review.context.traits import Trait
from symbounds.review.evidence.worlds import Setup, Tosses, is_indexed, is_random
from symbounds.review.reading import derivative, letter_of, letters_in, read, read_step
from symbounds.review.reading.letters import Letters
from symbounds.review.reading.result import CHANCE, COORDINATE, OUTCOME, Reading, Unread
from symbounds.review.source.document import Step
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
    ordered,
    substitute,
    var,
)

_HAS_SIGN = re.compile(r"[<>=]|\\(?:[lg]eq?(?:slant)?|neq?|in|sim|subset(?:eq)?)(?![A-Za-z])")
_MOST_FACTS = 24
_MOST_LOOSE = 8
_DEEPEST_DEFINITION = 5
_LOOSE_LOOKED_AT = 40
_INDICES = frozenset("ijkst")
_FIELDS = {"integer": "integers", "function": "functions", "vector": "vectors", "matrix": "matrices", "sign": "signs"}
_BACKGROUND = frozenset({CHANCE, OUTCOME, COORDINATE})


class Gatherer:
    """`usage` is what the formulas near by show of their letters. The prose corrects it."""

    def __init__(self, memory: Memory, usage: Letters) -> None:
        self.memory = memory
        self.traits: dict[str, list[tuple[Trait, Said]]] = {}
        for letter, trait, said in memory.traits_in_force():
            self.traits.setdefault(letter, []).append((trait, said))
        self._statements: dict[Said, list[Term] | None] = {}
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
            if trait.kind == "random" and letter not in steady | usage.drawn | usage.laws
        }
        return replace(usage, **stated, random=frozenset(guessed | drawn))

    def _spread_randomness(self) -> None:
        """What equals something random is random, and what is defined as a mean is not."""
        settled = set(self._with("random", "steady") | self.letters.laws | STEADY)
        for _ in range(3):
            random = set(self.letters.random)
            for said in self.memory.about({key.rstrip("_") for key in random})[:_LOOSE_LOOKED_AT]:
                is_open = len(said.subject) == 1 and not said.subject & settled and self.memory.standing(said)
                for equation in map(_unquantified, (is_open and self.statements(said)) or ()):
                    if equation.op == "eq" and _is_name(equation.args[0]) and said.role in ("defined", "plain"):
                        settled |= said.subject
                        if OUTCOME in equation.args[1].free:
                            random |= said.subject
                        elif CHANCE in equation.args[1].free and not any(p.op == "num" for p in equation.args[0].args):
                            random = {key for key in random if key.rstrip("_") not in said.subject}
            if random == self.letters.random:
                return
            self.letters, self._statements = replace(self.letters, random=frozenset(random)), {}

    def statements(self, said: Said) -> list[Term] | None:
        """None if it cannot be read."""
        if said not in self._statements:
            self._statements[said] = None
            with suppress(Unread, SortError):
                if isinstance(said.content, Step):
                    term = self._claimed_by(said.content, said.role == "defined")
                elif isinstance(said.content, Text):
                    term = read(said.content, self.letters)[0].term
                others = (other for other in self.memory.about(said.subject) if other is not said)
                is_one_of_several = any((o.block, o.subject) == (said.block, said.subject) for o in others)
                parts = conjuncts(term) if term.sort == PROP else []
                self._statements[said] = [
                    _generalised(part, said, is_one_of_several) for part in parts if not _hides_chance(part)
                ]
        return self._statements[said]

    def _claimed_by(self, step: Step, defines: bool) -> Term:
        """With its conditions, and for all values of the letters that they range over."""
        term, guards, ranging = read_step(step, self.letters)[0].term, [], set[str]()
        for condition in step.conditions:
            if _HAS_SIGN.search(condition.tex):
                guards.append(read(condition, self.letters)[0].term)
            if "=" not in condition.tex:
                ranging |= letters_in(Text(_HAS_SIGN.split(condition.tex.replace(r"\forall", ""))[0]))
        # Only a case limits a definition. "For i = 1, …, n" does not.
        guards = [guard for guard in guards if not defines or _is_case(guard)]
        term = conj(*guards) >> term if guards else term
        arguments = {part for node in term.walk() if node.op == "app" for part in node.args[1:] if part.op == "var"}
        return term if defines else forall([v for v in ordered(arguments & term.free) if v.value in ranging], term)

    def setting(self, reading: Reading, own: Sequence[Fact] = ()) -> Setting:
        """The definitions that the step's symbols lead to, and the firm facts that have no other symbols."""
        setting = Setting().given(*own, *(Fact(fact, NOTATION) for fact in reading.facts))
        symbols = set(reading.term.free)
        parts = set(reading.term.walk())
        for _ in range(_DEEPEST_DEFINITION):
            before = set(symbols)
            for fact in self._firm(before):
                names, core = definitions_in(fact.statement), _unquantified(fact.statement)
                if names and names[0][0] in before and (defined := setting.defining(fact)):
                    setting = defined
                    parts.update(core.walk())
                elif _gives_a_value(core, parts) and _unsquared(core.args[0]).args[0] not in setting.meanings:
                    setting, symbols = setting.given(fact), symbols | fact.statement.free
                    parts.update(core.walk())
            setting = self._with_derivatives(setting, before)
            if before == (symbols := setting.reach(symbols)):
                break
        defining = [meaning.fact for meaning in setting.meanings.values()]
        for fact in self._firm(symbols):
            is_outdated = any(name in setting.meanings for name, _ in definitions_in(fact.statement)[:1])
            is_closed = fact.statement.free - _BACKGROUND <= symbols
            if is_closed and fact not in defining and not is_outdated and len(setting.facts) < _MOST_FACTS:
                # Of two ranges that exclude each other, the later one counts.
                own_facts = [
                    one.statement for one in (fact, *setting.facts) if one.statement.free == fact.statement.free
                ]
                setting = setting if Setup(tuple(own_facts)).has_empty_range else setting.given(fact)
        letters = _letters(symbols)
        unread = [said for said in self._in_force(letters) if said.subject & letters and said.role != "plain"]
        unexplained = [f"the formula at {said.place}" for said in unread if self.statements(said) is None]
        unexplained += [f"what is said of {letter}" for letter in sorted(letters & self._with("special"))]
        setting = self.with_ranges(setting, symbols, reading.term)
        derived = tuple(f"{name.value} (" for name in setting.meanings if name.value.endswith("'"))
        unexplained += [part for part in reading.opaque if not part.startswith(derived)]
        return replace(
            setting,
            unexplained=tuple(unexplained),
            draws=self._draws(symbols.difference(setting.meanings)),
        )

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
        if _fixes_a_letter(statement) and not self.memory.is_at_hand(said):
            return False
        return self.memory.standing(said) == "firm" and _is_granted(said, statement)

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
            stated = any(fact.statement.free == {symbol} and fact.source != CONVENTION for fact in setting.facts)
            usual = None if symbol in setting.meanings or len(facts) > count else conventional_range(letter, symbol)
            if (
                usual
                and (statement := everywhere(symbol, usual, example)) is not None
                and (not stated or symbol.sort == INT)
            ):
                facts.append(Fact(statement, CONVENTION))
        return setting.given(*facts)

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
                core, own = _unquantified(statement), statement.free - _BACKGROUND
                is_firm = self._is_firm(said, statement)
                if _fixes_a_letter(statement) and (not self.memory.is_near(said) or own <= claim.args[1].free):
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


def _letters(symbols: Iterable[Term]) -> set[str]:
    return {letter_of(symbol) for symbol in symbols if symbol not in _BACKGROUND}


def _unquantified(statement: Term) -> Term:
    while statement.op == "forall":
        statement = statement.args[0].args[1]
    return statement


def _gives_a_value(statement: Term, parts: set[Term]) -> bool:
    """Whether it is an equation for one value of a function, such as a_{m+1}, that is among these parts."""
    return statement.op == "eq" and _unsquared(statement.args[0]).op == "app" and statement.args[0] in parts


def _unsquared(term: Term) -> Term:
    return term.args[0] if term.op == "ipow" else term


def _fixes_a_letter(statement: Term) -> bool:
    return statement.op == "eq" and statement.args[0].op == "var" and not statement.args[1].free


def _is_case(guard: Term) -> bool:
    return any(part.op in ("le", "lt", "eq") and any(v.sort == REAL for v in part.free) for part in guard.walk())


def _hides_chance(statement: Term) -> bool:
    """In Y = M(x) with Y random, M is random too, though it was not read so."""
    if statement.op != "eq" or OUTCOME not in statement.args[0].free or not _is_name(statement.args[0]):
        return False
    return statement.args[1].free.isdisjoint({OUTCOME, CHANCE}) and bool(statement.args[1].free)


def _is_name(term: Term) -> bool:
    return term.op == "var" or (term.op == "app" and all(_is_name(part) or not part.free for part in term.args))


def is_range(statement: Term) -> bool:
    """Whether it only bounds a symbol by a number, or lists its values."""
    statement = _unquantified(statement)
    if statement.op in ("and", "or"):
        return all(is_range(part) or (statement.op == "or" and part.op == "eq") for part in statement.args)
    if statement.op not in ("le", "lt", "ne"):
        return False
    return any(_is_name(name) and not limit.free for name, limit in (statement.args, statement.args[::-1]))


def _is_granted(said: Said, statement: Term) -> bool:
    """Whether the words make it a hypothesis. With no clear cue, only a range is taken as one."""
    if is_range(statement):
        return True
    if said.role in ("plain", "reason"):
        return False
    core = _unquantified(statement)
    names_something = core.op == "eq" and _unsquared(core.args[0]).op in ("var", "app")
    return said.direct or (said.role == "defined" and names_something)


def _generalised(statement: Term, said: Said, is_one_of_several: bool) -> Term:
    """For every outcome and coordinate, for every running index, and for every argument of a function that it names."""
    general = set(statement.free & {OUTCOME, COORDINATE})
    applied = [node for node in statement.walk() if node.op in ("app", "index")]
    indices = {v for node in applied for argument in node.args[1:] for v in argument.free if v.sort == INT}
    is_value = statement.op == "eq" and not statement.args[1].free and said.role != "defined"
    # A recurrence is kept to its own index: no finite table of values meets it at every one.
    is_recurrence = (
        statement.op == "eq" and statement.args[0].op == "app" and statement.args[0].args[0] in statement.args[1].free
    )
    if said.role != "case" and (said.for_all or not is_value) and not is_recurrence:
        general |= {index for index in indices if index.value in _INDICES}
    if statement.op == "eq" and said.role != "case":
        name, body = _unsquared(statement.args[0]), statement.args[1]
        if name.op == "app" and all(part.op == "var" for part in name.args) and name.args[0] not in body.free:
            # Among Z_0, Z_i and Z_n, the last is for one n only.
            general |= {
                v for v in body.free.intersection(name.args[1:]) if not (is_one_of_several and v.value in COUNTS)
            }
    return forall(ordered(general & statement.free), statement)
