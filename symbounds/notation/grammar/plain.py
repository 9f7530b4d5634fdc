"""The scanner for Python's expression syntax, with Unicode symbols. A name is a whole word."""

import re

from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.scanner import NUMBER, Name, Scanner, spelled
from symbounds.notation.grammar.symbols import ALL_FUNCTIONS, LETTER_NAMES, LETTERS, script

_WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_CALLED = re.compile(r"\s*\(")
_ARGUMENT = re.compile(r"\s*(?!(?:and|or|in)\b)[\w√|⌊⌈\[⁻]")
_INFINITIES = ("inf", "oo", "infinity", "Inf", "Infinity")
_CONNECTIVES = {"and": "_AND", "or": "_OR"}


class PlainScanner(Scanner):
    def scan_all(self) -> None:
        at, end = 0, len(self.text.rstrip().removesuffix(",").removesuffix("."))
        # A final point may be part of the number before it, as in x**2., and then the scan ends past `end`.
        while at < end:
            if self.text[at].isspace():
                at += 1
            elif number := NUMBER.match(self.text, at):
                at = self.number(number)
            elif self.text[at] == "_" or self.letter(at):
                at = self._word(at)
            else:
                at = self.symbol(at)

    def _word(self, start: int) -> int:
        name, at = self._stem(start)
        word = self.text[start:at]
        if word in _CONNECTIVES:
            return self.emit(_CONNECTIVES[word], word, start, at)
        if word == "in" and self.after_operand():
            return self.emit("IN", word, start, at)
        if str(name) in ALL_FUNCTIONS and _CALLED.match(self.text, at):
            return self.emit("CALL", ALL_FUNCTIONS[str(name)], start, at)
        if word in _INFINITIES:
            return self.emit("CONSTANT", "infinity", start, at)
        if word in ALL_FUNCTIONS and word not in LETTER_NAMES and _ARGUMENT.match(self.text, at):
            self.emit("OPERATOR", ALL_FUNCTIONS[word], start, at)
            base, end = self.scripts(at, "sub")
            if base:
                self.emit("_SUBSCRIPT", "_", at, end)
                self.braced(base, at, end)
            return end
        return self._variable(name, start, at)

    def _stem(self, start: int) -> tuple[Name, int]:
        word, letter = _WORD.match(self.text, start), self.letter(start)
        if letter and not (word and word.end() >= letter[1]):
            name, at = letter
        else:
            at = word.end() if word else start + 1
            name = Name(self.text[start:at])
        # What follows an underscore or a digit belongs to the name: λ_max, x_α, σ1.
        tail = at
        while (character := self.text[at : at + 1]) in LETTERS or re.fullmatch("[A-Za-z0-9_]", character):
            if character.isalpha() and "_" not in self.text[start:at]:
                one = self.text[start:at]
                raise Refusal(at, f"this could be one name or a product: write {one}*{character} or {one}_{character}")
            at += 1
        if at > tail:
            name = Name(str(name) + spelled(self.text[tail:at]))
        return name, at

    def _variable(self, name: Name, start: int, at: int) -> int:
        is_word = bool(re.match("[A-Za-z]{2}", self.text[start:at]))
        raised = at
        while script(self.text[at : at + 1], "super"):
            at += 1
        if at > raised and not script(self.text[at : at + 1], "sub"):
            at = raised
        has_superscript = at > raised
        while (end := self.mark(name, at)) > at:
            at = end
        self.emit("CONSTANT" if str(name) == "pi" else "WORD" if is_word else "NAME", str(name), start, at)
        if has_superscript:
            self.symbol(raised)
        return at
