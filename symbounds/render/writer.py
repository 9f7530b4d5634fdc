"""What the formats of a document share: options, anchors, and the choice between inline and displayed mathematics."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from symbounds.derivation.results import Omission, plain
from symbounds.notation.printing import latex, law_latex, passing_names
from symbounds.render.chain_rows import Chain, flow
from symbounds.render.outline import Chapter, Entry, listed
from symbounds.render.prose import CrossReference, JointLaw, Prose, series
from symbounds.render.widths import ems, widest_numerator
from symbounds.terms import Term

_SCRIPT = re.compile(r"(?<=\S)([_^])(?:\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\}){1,40})\}|(\w[\u0300-\u036f]*)(?!\w))")


@dataclass(frozen=True)
class Options:
    """How to write a document. `width`, `renumber` and `preamble` are for LaTeX alone."""

    title: str | None = None
    macros: Mapping[str, str] = field(default_factory=dict)
    fragment: bool = False
    width: float | None = None
    renumber: bool = False
    preamble: str = ""


class Writer(ABC):
    width: float
    """The ems that a displayed line may take."""

    def __init__(self, chapters: list[Chapter], options: Options, passed_over: Sequence[Omission] = ()) -> None:
        self.chapters, self.options = chapters, options
        self.omissions = [f"{PurePath(file).name} was passed over: {reason}." for file, reason in passed_over]
        self.title = options.title or (chapters[0].title if len(chapters) == 1 else "Checked derivations")
        self.steps = [entry.step for found in chapters for entry in found.entries]
        self._given: dict[Hashable, Entry] = {}  # What has been written, and for which step.
        self._places: dict[Entry, tuple[int, int]] = {}
        self._anchors: dict[Entry, str] = {}
        self._labelled: dict[str, list[Entry]] = defaultdict(list)
        for number, found in enumerate(chapters):
            for position, entry in enumerate(found.entries):
                namesakes = self._labelled[entry.step.label]
                namesakes.append(entry)
                key = re.sub(r"[^A-Za-z0-9:-]", lambda c: f".{ord(c[0]):x}.", entry.step.label)
                self._anchors[entry] = f"step:{key}" + (f"..{len(namesakes)}" if len(namesakes) > 1 else "")
                self._places[entry] = (number, position)

    @abstractmethod
    def document(self) -> str: ...

    @abstractmethod
    def words(self, words: str) -> str:
        """Text that is to stay text."""

    @abstractmethod
    def inline(self, latex: str, term: Term) -> str: ...

    @abstractmethod
    def display(self, term: Term, punctuation: str) -> str: ...

    @abstractmethod
    def reference(self, reference: CrossReference, target: Entry | None) -> str: ...

    @abstractmethod
    def emphasis(self, words: str) -> str: ...

    @abstractmethod
    def step(self, entry: Entry, found: Chapter) -> Iterator[str]: ...

    @abstractmethod
    def chain(self, chain: Chain, found: Chapter) -> Iterator[str]: ...

    def body(self, found: Chapter) -> Iterator[str]:
        for item in flow(found):
            yield from self.chain(item, found) if isinstance(item, Chain) else self.step(item, found)

    def anchor(self, entry: Entry) -> str:
        return self._anchors[entry]

    def number(self, entry: Entry) -> str:
        return ".".join(str(place + 1) for place in self._places[entry])

    def premise(self, label: str, user: Entry) -> Entry | None:
        """The step that a label names: an earlier one in the same derivation, or else the only one in another."""
        number, position = self._places[user]
        namesakes = self._labelled.get(label, [])
        own = [entry for entry in namesakes if (number, 0) <= self._places[entry] < (number, position)]
        found = own or [entry for entry in namesakes if self._places[entry][0] != number]
        return found[0] if len(found) == 1 else None

    def prose(self, parts: Prose, entry: Entry | None = None, *, alone: bool = False) -> str:
        """A formula too long for a line of text is displayed, and takes the punctuation after it along.

        One that is `alone` on its line, as in a list, may be longer.
        """
        pending, written = list(parts)[::-1], []
        while pending:
            part = pending.pop()
            if isinstance(part, str):
                written.append(self.words(part))
            elif isinstance(part, CrossReference):
                written.append(self.reference(part, entry and self.premise(part.label, entry)))
            elif isinstance(part, JointLaw):
                written.append(self.inline(law_latex(part.draws, self.options.macros), part.statement))
            elif self._fits(source := latex(part, self.options.macros), alone):
                written.append(self.inline(source, part))
            else:
                following = str(pending.pop()) if pending and isinstance(pending[-1], str) else ""
                mark = following[:1] if following[:1] in ",.;" else ""
                written.append(self.display(part, mark))
                pending.append(following[len(mark) :].lstrip())
        return "".join(written).strip()

    def notation(self, found: Chapter) -> list[str]:
        lines = []
        for line in found.notation:
            with passing_names():
                lines.append(self.prose(line, alone=True))
        return lines

    def _fits(self, source: str, alone: bool) -> bool:
        return widest_numerator(source) < 9 and ems(source) <= (0.86 if alone else 0.62) * self.width

    @staticmethod
    def paragraphs(description: str | None) -> list[str]:
        return [" ".join(part.split()) for part in re.split(r"\n\s*\n", description or "") if part.strip()]

    def afterword(self, entry: Entry) -> Iterator[str]:
        """The paragraphs after a step's formula. A cited statement or a suggestion is given only once."""
        step = entry.step
        if step.citations:
            sources = listed(dict.fromkeys(citation.source for citation in step.citations))
            yield self.prose((f"This rests on what is cited, without proof, from {sources}.",))
        for citation in step.citations:
            if self._given.setdefault(citation, entry) is entry:
                yield self.prose((f"From {citation.source} we take that ", citation.statement, "."))
        if entry.proved and len(step.budget) > 1:
            shares = [(share.failure,) for share in entry.budget]
            amounts = (*shares[0], " each") if len(set(shares)) == 1 else series(shares)
            yield self.prose((f"This uses {len(shares)} events, which may fail with probability ", *amounts, "."))
        remarks = entry.remarks
        for heading, message in remarks:
            if heading != "Reason" and len(message) == 1 and step.reason and message[0] in remarks[0].message:
                continue  # The reason has quoted it.
            first = self._given.setdefault(plain(message), entry) if heading == "Suggestion" else entry
            parts: Prose = message if first is entry else ("As for ", CrossReference(first.step.label))
            parts = parts if isinstance(parts[-1], str) else (*parts, ".")
            if heading == "Reason":
                pointer = (" The model is that of ", CrossReference(entry.twin.step.label), ".") if entry.twin else ()
                yield self.prose((*parts, *pointer), entry)
            else:
                yield f"{self.emphasis(heading + ':')} {self.prose(parts, entry)}"


def with_scripts(words: str, escape: Callable[[str], str], lowered: str, raised: str) -> str:
    """Mathematics in plain text, such as P_{W|Z}, with its subscripts and superscripts set as such."""
    written, done, words = "", 0, re.sub(r"(?<![\w)])-(?=\d)", "−", words)
    for found in _SCRIPT.finditer(words):
        script = with_scripts(found[2] or found[3], escape, lowered, raised)
        written += escape(words[done : found.start()]) + (lowered if found[1] == "_" else raised) % script
        done = found.end()
    return written + escape(words[done:])
