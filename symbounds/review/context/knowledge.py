"""What is in force at one display: which letters are what, and the statements that have been made, as terms."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from symbounds.notation.grammar.tree import Node
from symbounds.notation.printing import spell
from symbounds.review.context.assertions import (
    fixes_a_letter,
    is_granted,
    is_name,
    reading_of,
)
from symbounds.review.context.conventions import COUNTS, STEADY
from symbounds.review.context.memory import Memory, Said
from symbounds.review.context.setting import (
    NOTATION,
    PaperFact,
    head,
)
from symbounds.review.context.traits import Trait
from symbounds.review.reading import letter_of, letters_in
from symbounds.review.reading.letters import Letters
from symbounds.review.reading.result import CHANCE, COORDINATE, OUTCOME, Reading
from symbounds.review.reading.symbols import RANDOM_VARIABLES
from symbounds.review.source import Text
from symbounds.rewriting.parts import unquantified
from symbounds.terms import (
    INT,
    Term,
    conjuncts,
)

MOST_LOOKED_AT = 40
BACKGROUND = frozenset({CHANCE, OUTCOME, COORDINATE})
_TUPLE = re.compile(r"(?:\\left ?)?\([^()]*,[^()]*\)")
_AVERAGE = re.compile(r"\\mathbb ?\{?[EP]|\\(?:Pr|exists|forall|bigcup|\{)|\b[EP] ?[(\[]")
_START = re.compile(r"_ ?\{?([01])\}? ?$")
_FIELDS = {
    "integer": "integers",
    "function": "functions",
    "vector": "vectors",
    "matrix": "matrices",
    "sign": "signs",
    "set": "sets",
    "law": "measures",
    "described": "described",
    "object": "objects",
}


class Knowledge:
    """`usage` is what the formulas near by show of their letters. The prose corrects it."""

    def __init__(self, memory: Memory, usage: Letters) -> None:
        self.memory = memory
        self.traits: dict[str, list[tuple[Trait, Said]]] = {}
        for letter, trait, said in memory.traits_in_force():
            self.traits.setdefault(letter, []).append((trait, said))
        self._readings: dict[Said, Reading | None] = {}
        self._entropies: dict[Term, tuple[Node, ...]] = {}
        self.letters = self._corrected(usage)
        self._spread_randomness()

    def letters_that_are(self, *kinds: str) -> frozenset[str]:
        return frozenset(letter for letter, own in self.traits.items() if any(t.kind in kinds for t, _ in own))

    def _corrected(self, usage: Letters) -> Letters:
        stated = {name: getattr(usage, name) | self.letters_that_are(kind) for kind, name in _FIELDS.items()}
        stated["integers"] -= self.letters_that_are("real") - self.letters_that_are("integer")
        steady = self.letters_that_are("steady")
        guessed = {key for key in usage.random if key.rstrip("_") not in steady and key not in STEADY}
        drawn = {
            letter + "_" * (letter.islower() and "_" in trait.subject.tex)
            for letter, own in self.traits.items()
            for trait, _ in own
            if (trait.kind == "random" or (trait.kind == "independent" and letter in RANDOM_VARIABLES))
            and letter not in steady | usage.drawn | usage.laws
            and (trait.detail or letter not in STEADY - {"T", "N"})
        }
        depends = dict(usage.depends)
        for letter, other in self._hidden_arguments():
            depends[letter] = tuple(sorted({*depends.get(letter, ()), other}))
        scalars = self.letters_that_are("function") | {
            letter for letter, own in self.traits.items() if any(trait.detail == "surely" for trait, _ in own)
        }
        return replace(
            usage,
            **stated,
            random=frozenset(guessed | drawn),
            depends=depends,
            related=frozenset(self._related()),
            chosen=dict(self._choices()),
            scalars=scalars - self.letters_that_are("vector"),
        )

    def _choices(self) -> Iterator[tuple[str, str]]:
        for said in sorted(self.memory.attached, key=lambda said: said.order):
            step = said.equation if isinstance(said.content, Text) else None
            if (
                step
                and len(left := letters_in(step.left)) == 1
                and left <= self.memory.bound - letters_in(step.right)
                and "_" not in step.left.tex
            ):
                yield min(left), step.right.tex

    def _hidden_arguments(self) -> Iterator[tuple[str, str]]:
        """After "let u = x²", the u under a sum over x varies with x. After "z = (x, y)", x varies with z."""
        bound = self.memory.bound
        for letter, own in self.traits.items():
            named = (letters_in(Text(trait.detail)) for trait, _ in own if trait.kind == "depends")
            yield from ((letter, other) for others in named for other in others & bound)
        varying = {letter: {letter} for letter in bound - set("ijk")}
        for said in reversed(self.in_force(bound.union(*(said.subject for said in self.in_force(bound))))):
            step = said.equation
            is_naming = step and said.role in ("defined", "plain") and len(said.subject) == 1
            if step and is_naming and not said.subject & bound and not _AVERAGE.search(step.right.tex):
                used = (varying.get(letter, ()) for letter in letters_in(step.right, indexed=False))
                others = varying[min(said.subject)] = set().union(*used) - letters_in(step.left)
                yield from ((min(said.subject), other) for other in others)
            elif step and is_naming and said.subject <= bound and _TUPLE.fullmatch(step.right.tex.strip(" .,")):
                yield from ((part, min(said.subject)) for part in letters_in(step.right, indexed=False) - bound)

    def _related(self) -> Iterator[tuple[str, str]]:
        """After "x′ is a perturbation of x" or "let a = bᵢ", the first letter may vary with a bound x or i."""
        bound = self.memory.bound
        for letter, own in self.traits.items():
            named = (letters_in(Text(trait.detail)) for trait, _ in own if trait.kind == "related")
            yield from ((letter, other) for others in named for other in others & {*bound, "t"})
        for said in self.in_force(bound & set("ijk")):
            if (step := said.equation) and said.role in ("defined", "plain") and len(said.subject - bound) == 1:
                indices = bound.intersection("ijk", letters_in(step.right)) - letters_in(step.left)
                yield from ((letter, index) for letter in said.subject - bound for index in indices)

    def _spread_randomness(self) -> None:
        """What equals something random is random, and what is defined as a mean is not."""
        settled = set(self.letters_that_are("random", "steady") | self.letters.laws | COUNTS | {*"ijkdt"})
        for _ in range(3):
            random = set(self.letters.random)
            for said in self.memory.about({key.rstrip("_") for key in random})[:MOST_LOOKED_AT]:
                is_meaning = said.role in ("defined", "plain") and len(said.subject) == 1
                is_open = is_meaning and not said.subject & settled and self.memory.standing(said)
                for equation in map(unquantified, (is_open and self.statements(said)) or ()):
                    if equation.op == "eq" and is_name(name := equation.args[0]):
                        settled |= said.subject
                        if OUTCOME in equation.args[1].free:
                            random |= said.subject
                        elif CHANCE in equation.args[1].free and not any(p.op == "num" for p in name.args):
                            random = {key for key in random if key.rstrip("_") not in said.subject}
            if random == self.letters.random:
                return
            self.letters, self._readings = replace(self.letters, random=frozenset(random)), {}

    def _reading(self, said: Said) -> Reading | None:
        if said not in self._readings:
            beside = tuple(self.memory.beside(said))
            rest = self.memory.is_one_of_several(said), self.particular(said), beside, self._first_index(said)
            letters = self.letters.bearing_on(said.stems.union(*(one.stems for one in beside)))
            self._readings[said] = said.as_read((letters, rest), lambda: reading_of(said, self.letters, *rest))
        return self._readings[said]

    def _first_index(self, said: Said) -> int:
        """Where a recurrence starts, going by the first member that is given."""
        if not (said.equation and "_" in said.equation.left.tex and said.subject & letters_in(said.equation.right)):
            return 0
        others = (one for one in self.memory.about(said.subject) if one.subject == said.subject)
        steps = (one.equation for one in others if one.role != "claimed")
        return min((int(found[1]) for step in steps if step and (found := _START.search(step.left.tex))), default=0)

    def particular(self, said: Said) -> frozenset[str]:
        picking = (
            where for trait, where in self.memory.traits_beside(said) if trait.kind in ("particular", "selected")
        )
        picked = (letter for where in picking for letter in where.subject & said.letters - said.subject)
        is_inductive = self.memory.is_inductive(said) and not said.for_all
        named = (one for one in said.letters & set("ijkst") if is_inductive or self.memory.names(one, said))
        return frozenset({*picked, *named})

    def statements(self, said: Said) -> list[Term] | None:
        """None if it cannot be read."""
        reading = self._reading(said)
        return None if reading is None else conjuncts(reading.term)

    def notation_of(self, facts: Iterable[PaperFact]) -> list[PaperFact]:
        """What is true by the meaning of the signs in the formulas that these facts come from."""
        sources = {fact.source for fact in facts}
        readings = (reading for said, reading in self._readings.items() if reading and str(said.place) in sources)
        return [PaperFact(fact, NOTATION) for reading in readings for fact in reading.facts]

    def entropies(self) -> dict[Term, tuple[Node, ...]]:
        """The variables of each joint entropy that has been read here."""
        stated = (one for reading in self._readings.values() if reading for one in reading.entropies.items())
        return dict(stated) | self._entropies

    def is_firm(self, said: Said, statement: Term) -> bool:
        """A letter is often given a number in passing, as in "at x = 0". That binds its own sentence, or a theorem."""
        if fixes_a_letter(statement) and not self.memory.is_at_hand(said):
            return False
        return self.memory.standing(said) == "firm" and is_granted(said, statement)

    def in_force(self, letters: Iterable[str]) -> list[Said]:
        return [said for said in self.memory.about(letters) if self.memory.standing(said) == "firm"]

    def firm_facts(self, symbols: Iterable[Term]) -> Iterator[PaperFact]:
        """The hypotheses and definitions that have one of these letters, the latest first."""
        for said in self.in_force(letters_of(symbols)):
            granted = (statement for statement in self.statements(said) or () if self.is_firm(said, statement))
            yield from (self.fact(said, statement) for statement in granted)

    def fact(self, said: Said, statement: Term, firm: bool = True, defines: bool = False) -> PaperFact:
        reading = self._reading(said) or Reading(statement)
        is_case = said.role == "case" and said.owner not in self.memory.theorems
        doubts = [f"what is said at {said.place} is assumed here"] * (firm and self.memory.is_in_doubt(said))
        match statement:
            case Term(op="eq", args=(name, value)) if name.sort == INT and value.op in ("div", "sqrt", "pow", "log"):
                doubts.append(f"the value that is given to {spell(letter_of(head(name))).text} is a whole number")
        provisos = (*reading.provisos, *doubts)
        return PaperFact(statement, str(said.place), firm, defines, is_case, provisos, reading.limits, statement)


def letters_of(symbols: Iterable[Term]) -> set[str]:
    return {letter_of(symbol) for symbol in symbols if symbol not in BACKGROUND}
