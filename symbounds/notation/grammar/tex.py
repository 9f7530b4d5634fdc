"""How TeX takes arguments: what the scanners for a claim in LaTeX and for a paper share."""

import re

from symbounds.notation.grammar.claim_sizes import MAX_BRACKETS
from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.scanner import Scanner
from symbounds.notation.grammar.symbols import ACCENTS

Span = tuple[int, int]

COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)
THIN = r"\s|~|\\[,;:!> \n]|\\(?:(?:neg)?(?:thin|med|thick)space|enspace|(?:display|text|script)style)(?![A-Za-z])"
_SPACE = re.compile(rf"(?:{THIN})*")
SIZE = re.compile(r"\\(?:m?(left|right)|[bB]igg?([lr]?))(?![A-Za-z])\s*")
FONTS = "mathrm|mathsf|mathit|mathtt|operatorname|textrm|textit|textsf|textup|textnormal|text|mbox"
FRACTIONS = ("frac", "tfrac", "dfrac", "cfrac", "nicefrac", "sfrac", "binom", "dbinom", "tbinom")
_ARGUMENT_COUNTS = dict.fromkeys(FRACTIONS, 2) | dict.fromkeys([*FONTS.split("|"), *ACCENTS, "sqrt"], 1)


class TexScanner(Scanner):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.closing = self._match_braces()

    def _scan(self, at: int, end: int) -> None:
        raise NotImplementedError

    def _fraction(self, word: str, at: int, after: int, end: int) -> int:
        self.emit("FRACTION", "binomial" if word.endswith("binom") else "frac", at, after)
        return self._argument(self._argument(after, end, digits_follow=True), end)

    def _match_braces(self) -> dict[int, int]:
        closing, opened = {}, []
        for found in re.finditer(r"\\.|[{}]", self.text, re.DOTALL):
            if found[0] == "{":
                opened.append(found.start())
                if len(opened) > MAX_BRACKETS:
                    raise Refusal(found.start(), f"braces are nested more than {MAX_BRACKETS} deep")
            elif found[0] == "}":
                if not opened:
                    raise Refusal(found.start(), "this brace closes nothing")
                closing[opened.pop()] = found.start()
        if opened:
            raise Refusal(opened[-1], "this brace is never closed")
        return closing

    def _skip(self, at: int, end: int, skipped: re.Pattern[str] = _SPACE) -> int:
        found = skipped.match(self.text, at, end)
        return found.end() if found else at

    def _root(self, at: int, after: int, end: int) -> int:
        self.emit("ROOT", "root", at, after)
        bracket = self._skip(after, end)
        if not self.text.startswith("[", bracket, end):
            self.braced("2", at, after)
            return self._argument(after, end)
        stop = bracket + 1
        while stop < end and self.text[stop] != "]":
            stop = self.closing.get(stop, stop) + 1
        if stop >= end:
            raise Refusal(bracket, "this bracket is never closed")
        self._group((bracket + 1, stop))
        return self._argument(stop + 1, end)

    def _span(self, at: int, end: int, digits_follow: bool = False) -> tuple[Span, int]:
        """The inside of the TeX argument that starts here, and its end."""
        at = self._skip(at, end)
        if at in self.closing and at < end:
            return (at + 1, self.closing[at]), self.closing[at] + 1
        if at >= end or not (self.text[at].isalnum() or self.text[at] in "\\*"):
            raise Refusal(at, "an argument in braces must come here, as in x^{-1} or \\sqrt{x+1}")
        stop = at + 1
        if command := COMMAND.match(self.text, at, end):
            stop = command.end()
            for _ in range(_ARGUMENT_COUNTS.get(command[0][1:], 0)):
                stop = self._skip(stop, end)
                stop = self.closing.get(stop, stop) + 1
        elif not digits_follow and re.match(r"[0-9]\.?[0-9]", self.text[at : at + 3]):
            raise Refusal(at, "TeX takes only the first digit here: put the whole number in braces")
        return (at, min(stop, end)), min(stop, end)

    def _argument(self, at: int, end: int, digits_follow: bool = False) -> int:
        span, after = self._span(at, end, digits_follow)
        self._group(span)
        return after

    def _group(self, span: Span) -> None:
        start, stop = span
        self.emit("OPEN", "{", start, start)
        depth = len(self.brackets)
        self._scan(start, stop)
        if len(self.brackets) != depth:
            raise Refusal(start, "the brackets inside this argument do not pair off")
        self.emit("CLOSE", "{", stop, stop)
