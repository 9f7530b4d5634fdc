"""From the expanded tokens of a paper to its paragraphs and displays."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice, pairwise

from symbounds.review.source.document import Display, Environment, Kind, Prose, SourceStep
from symbounds.review.source.environments import DISPLAYS, INNER, PICTURES, kind_of, name_of
from symbounds.review.source.layout import RELATIONS, arranged, braced_claims, flattened
from symbounds.review.source.prose import INLINE, as_rows, plain_prose, words
from symbounds.review.source.splitting import chains
from symbounds.review.source.stream import Stream
from symbounds.review.source.text import Place, Text
from symbounds.review.source.tokens import PARAGRAPH, Token, spelling, text_of

_HEADINGS = (r"\part", r"\chapter", r"\section", r"\subsection", r"\subsubsection")
_LEFT_OPEN = re.compile(r"(?:\\[lc]?dots[bcmio]?|\.\.\.)?")
_BRIDGE = 150
"""The most characters of prose over which a display that opens with a sign goes on with the one before."""
_NEW_SUBJECT = re.compile(r"(?i)\$|\b(?:term|summand|factor|part|side|first|second|third|former|latter|other)s?\b")
_MOST_BRACES = 20
_ONLY_IN_FORMULAS = frozenset((r"\le", r"\leq", r"\ge", r"\geq", r"\frac", r"\sum", r"\sqrt"))
_LAYOUTS = frozenset(rf"\begin{{{name}}}" for name in INNER if "array" not in name)


class Blocks:
    def __init__(self, tokens: list[Token], theorems: Mapping[str, str]) -> None:
        self.stream, self.theorems = Stream(tokens), theorems
        self.blocks: list[Prose | Display] = []
        self.warnings: list[str] = []
        self._paragraph: list[Token] = []
        self._within: list[Environment] = []
        self._restatable: dict[str, Environment] = {}
        self._section = self._documents = 0
        self._passed_over: list[Place] = []
        self._is_item = self._after_break = False
        self._preambles = sum(token.text == r"\begin{document}" for token in tokens)
        while self.stream.rest:
            self._take(self.stream.rest.pop())
        self._break()
        if lines := [*map(str, dict.fromkeys(self._passed_over))]:
            where = ", ".join(lines[:3]) + (f" and {len(lines) - 3} more" if lines[3:] else "")
            self.warnings.append(f"{where}: a formula in no known display was not read. Is a file of macros missing?")

    def _take(self, token: Token) -> None:
        text, stream = token.text, self.stream
        if text in _ONLY_IN_FORMULAS or (text == "&" and stream.peek() == "="):
            self._passed_over.append(token.place)
        if text == "$" and stream.rest and stream.rest[-1].text == "$":
            stream.rest.pop()
            self._display(token, "$$", "$")
            stream.take("$")
        elif text in INLINE and _LAYOUTS.intersection(stream.ahead(INLINE[text])):
            self._end_paragraph()
            self._add_display(stream.until(INLINE[text]), "$")
        elif text[0] != "\\":
            self._paragraph += words(token, stream)
        elif text == r"\[":
            self._display(token, text, r"\]")
        elif text in (PARAGRAPH, r"\begin{center}", r"\end{center}"):
            self._break()
        elif text == r"\centerline":
            stream.push([Token(PARAGRAPH, token.place), *stream.argument(), Token(PARAGRAPH, token.place)])
        elif text == r"\documentclass" and self._preambles:
            while stream.rest and stream.rest[-1].text != r"\begin{document}":
                stream.rest.pop()
        elif text.startswith(r"\begin{") and text != r"\begin{math}":
            self._begin(token, name_of(text))
        elif text.startswith(r"\end{") or text == r"\endproof":
            self._end(name_of(text) or "proof")
        elif text == r"\proof":
            self._begin(token, "proof")
        elif text in _HEADINGS:
            self._end_paragraph()
            self._section += 1
            self._within.clear()
            stream.take("*")
            stream.optional()
            stream.argument()
        elif text == r"\label" and self._within and not self._within[-1].label:
            self._within[-1].label = spelling(stream.argument())
        elif theorem := self._restatable.get(text[1:]):
            # A theorem is stated again just before its proof.
            self._end_paragraph()
            stream.take("*")
            theorem.label = theorem.label or text[1:]
            heading = Text.at(rf"Proof of \ref{{{theorem.label}}}.", token.place)
            self.blocks.append(Prose(heading, tuple(self._within[-20:]), self._section))
        elif text in (r"\item", r"\paragraph"):
            self._end_paragraph()
            self._is_item = True
        else:
            self._paragraph += words(token, stream)

    def _kind(self, name: str) -> Kind | None:
        return kind_of(self.theorems.get(name, "")) or kind_of(name) or ("theorem" if name in self.theorems else None)

    def _begin(self, token: Token, name: str) -> None:
        closing = token.text.replace("begin", "end", 1)
        if name in DISPLAYS:
            if DISPLAYS[name] or name.startswith("d"):
                self.stream.optional()
            for _ in range(DISPLAYS[name]):
                self.stream.argument()
            self._display(token, name, closing)
        elif name in PICTURES:
            self.stream.until(closing, token.text)
        elif name == "document":
            self._documents, self._preambles = self._documents + 1, self._preambles - 1
        elif kind := self._kind(name):
            self._end_paragraph()
            title = plain_prose(self.stream.optional() or []).tex
            is_restatable = name == "restatable"
            kind = (is_restatable and self._kind(spelling(self.stream.argument()))) or kind
            self._within.append(Environment(kind, name, token.place, title))
            if is_restatable:
                self._restatable[spelling(self.stream.argument())] = self._within[-1]
        elif _is_bare_formula([token.text, *self.stream.ahead(closing)]):
            self._display(token, name, closing)

    def _end(self, name: str) -> None:
        if name == "document":
            self._documents -= 1
            if not self._documents:
                self.stream.rest.clear()
        elif any(environment.name == name for environment in self._within[-5:]):
            self._break()
            while self._within.pop().name != name:
                pass

    def _break(self) -> None:
        """Ends a paragraph. One that has only formulas, with a relation among them, is a display set by hand."""
        rows = as_rows(self._paragraph) if self._after_break and not self._is_item else None
        if rows and chains(arranged(rows)).steps:
            self._paragraph = []
            self._add_display(rows, "$")
        self._end_paragraph()
        self._after_break = True

    def _end_paragraph(self) -> None:
        if (text := text_of(self._paragraph)).tex:
            self.blocks.append(Prose(text, tuple(self._within[-20:]), self._section, self._is_item))
            self._is_item = False
        self._paragraph, self._after_break = [], False

    def _display(self, opening: Token, environment: str, closing: str) -> None:
        self._end_paragraph()
        self._add_display(self._body(opening, closing), environment)

    def _add_display(self, body: list[Token], environment: str) -> None:
        nodes = arranged(body)
        found, claims = chains(nodes), list(islice(braced_claims(body), _MOST_BRACES))
        steps = tuple(_with_claims(step, claims) for step in found.steps)
        if steps and _LEFT_OPEN.fullmatch(steps[0].left.tex) and steps[0].chain >= 0 and (left := self._left_open()):
            steps = (replace(steps[0], left=left), *steps[1:])
        text, within = text_of(flattened(nodes)), tuple(self._within[-20:])
        if text.tex:
            parts = found.labels, found.others, found.faults
            self.blocks.append(Display(text, environment, steps, *parts, within, self._section))

    def _body(self, opening: Token, closing: str) -> list[Token]:
        """The tokens of a display. One that is never closed ends with its paragraph, so that the rest is still read."""
        rest, taken = self.stream.rest, list[Token]()
        while rest and rest[-1].text != opening.text.replace("$", r"\[") and rest[-1].text not in _HEADINGS:
            token = rest.pop()
            if token.text == closing and (closing != "$" or (rest and rest[-1].text == "$")):
                return taken
            taken.append(token)
        self.warnings.append(f"{opening.place}: this display is never closed")
        end = next((index for index, token in enumerate(taken) if token.text == PARAGRAPH), len(taken))
        self.stream.push(taken[end:])
        return taken[:end]

    def _left_open(self) -> Text | None:
        """The last side of the display before, if only a few plain words have come since."""
        match self.blocks[-2:]:
            case [*_, Display() as display]:
                pass
            case [Display() as display, Prose(text=text)] if len(text.tex) < _BRIDGE and not _NEW_SUBJECT.search(
                text.tex
            ):
                pass
            case _:
                return None
        is_one_chain = len({step.chain for step in display.steps}) == 1
        return display.steps[-1].right if is_one_chain and display.section == self._section else None


def _is_bare_formula(body: Sequence[str]) -> bool:
    """Whether an unknown environment can only be a display: TeX would refuse its content as text."""
    has_own_formulas = any(text in (*INLINE, r"\[", r"\ensuremath") or name_of(text) in DISPLAYS for text in body)
    is_table = any("tabular" in text for text in body)
    is_aligned = not is_table and any(text == "&" and after in RELATIONS for text, after in pairwise(body))
    return (is_aligned or not _ONLY_IN_FORMULAS.isdisjoint(body)) and not has_own_formulas


def _with_claims(step: SourceStep, claims: list[list[Token]]) -> SourceStep:
    """What a brace says of a part of either side is a note."""
    own = (claim for claim in claims if step.first_line <= claim[0].place.line <= step.last_line)
    notes = (text_of([Token("$", claim[0].place), *claim, Token("$", claim[-1].place)]) for claim in own)
    return replace(step, notes=(*step.notes, *notes))
