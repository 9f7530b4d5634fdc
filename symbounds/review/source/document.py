"""A paper as a list of paragraphs and displays, in the order of its source."""

import re
from dataclasses import dataclass
from typing import Literal

from symbounds.review.source.text import Place, Text

Kind = Literal["theorem", "definition", "assumption", "proof", "example", "remark", "algorithm"]
Relation = Literal[
    "=", "<=", "<", ">=", ">", "!=", ":=", "=:", "iff", "implies", "implied", "subset", "supset", "other"
]
FaultKind = Literal["bracket", "index", "unused", "case", "letter", "limit", "direction", "nonsense"]

_INLINE = re.compile(r"\\.|\$((?:\\.|[^$\\])*)\$", re.DOTALL)


@dataclass(eq=False)
class Environment:
    """One theorem, proof or the like. Lemmas, propositions, corollaries and claims are of the kind "theorem".

    `name` is as in the source, and `title` is the optional argument, such as "Proof of Lemma \\ref{lem:a}".
    """

    kind: Kind
    name: str
    place: Place
    title: str = ""
    label: str = ""


@dataclass(frozen=True)
class Prose:
    r"""Running text up to a blank line or a display, with inline mathematics as $…$.

    Font commands are gone and white space is single spaces. References stay, as \ref{label} and \cite{key}.
    `within` has the environments that are open, outermost first. `section` counts the headings before it.
    """

    text: Text
    within: tuple[Environment, ...] = ()
    section: int = 0
    is_item: bool = False
    """Whether it opens an item of a list."""

    def formulas(self) -> list[tuple[int, int, Text]]:
        """Each inline formula, after its start and end in `text`, dollars included."""
        return inline_formulas(self.text)


@dataclass(frozen=True)
class Fault:
    """Broken form, which needs no mathematics to see."""

    kind: FaultKind
    place: Place
    message: str
    side: Text | None = None
    """The side of a step that has it, since one line may have several."""


@dataclass(frozen=True)
class SourceStep:
    r"""One relation sign at the top level of a display, with its two sides.

    `relation` is "other" for signs with no exact meaning, such as ≈ and ≲. The sides of "iff", "implies" and "implied"
    are statements, whose own signs are steps too, with `claimed` false unless they are the first of their chain.
    A side is empty where the source has none. Steps of one `chain` follow on: one's right side is the next one's left.

    `conditions` are formulas that qualify the step: \forall x \in A, "for t > 0", "if n ≥ 2".
    `notes` are the rest that is written beside it or over its sign, as prose: "(by Jensen)", "as $\rho \le 1$".
    """

    relation: Relation
    sign: Text
    left: Text
    right: Text
    chain: int = 0
    label: str = ""
    conditions: tuple[Text, ...] = ()
    notes: tuple[Text, ...] = ()
    claimed: bool = True

    @property
    def place(self) -> Place:
        return self.sign.place

    @property
    def first_line(self) -> int:
        return min(self._lines())

    @property
    def last_line(self) -> int:
        return max(self._lines())

    def _lines(self) -> list[int]:
        places = [place for text in (self.left, self.sign, self.right) if text.tex for place in text.places]
        return [place.line for place in places if place.file == self.place.file]


@dataclass(frozen=True)
class Display:
    """`text` is the inside of the environment. `faults` are its unbalanced brackets and bars.

    `others` are its formulas that have no step, such as x ∈ A or X ∼ P.
    """

    text: Text
    environment: str
    steps: tuple[SourceStep, ...]
    labels: tuple[str, ...] = ()
    others: tuple[Text, ...] = ()
    faults: tuple[Fault, ...] = ()
    within: tuple[Environment, ...] = ()
    section: int = 0


@dataclass(frozen=True)
class Document:
    """`warnings` name what was passed over, such as an input file that is missing, each with its place."""

    entry: str
    blocks: tuple[Prose | Display, ...]
    warnings: tuple[str, ...] = ()

    @property
    def displays(self) -> list[Display]:
        return [block for block in self.blocks if isinstance(block, Display)]


def inline_formulas(prose: Text) -> list[tuple[int, int, Text]]:
    return [(*found.span(), prose.cut(*found.span(1))) for found in _INLINE.finditer(prose.tex) if found[1]]
