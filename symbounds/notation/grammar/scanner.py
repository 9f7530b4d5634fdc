"""What the plain and the LaTeX scanner share: numbers, symbols, bars, and Unicode names and scripts."""

import re
import unicodedata
from dataclasses import dataclass, field

from lark import Token

from symbounds.notation.grammar.claim_sizes import MAX_BRACKETS, MAX_DIGITS, TOO_LARGE
from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.symbols import ADVICE, COMBINING, LETTERS, NAME_IT, SYMBOLS, script, upright

OPERAND_ENDS = ("NUMBER", "NAME", "WORD", "CONSTANT", "CLOSE", "FACTORIAL", "PRIME", "OPAQUE")
_DIGITS = "[0-9]+(?:_[0-9]+)*"
NUMBER = re.compile(rf"(?P<mantissa>{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE](?P<scale>[-+−]?{_DIGITS}))?")


@dataclass
class Name:
    """A variable's name in its parts. However it is typed, L̂ₙ′ is L_hat_n'."""

    stem: str
    accents: list[str] = field(default_factory=list)
    subscript: str = ""
    primes: int = 0

    def __str__(self) -> str:
        simple = re.fullmatch(r"\w*", self.subscript)
        parts = [self.stem, *self.accents, self.subscript if simple else f"{{{self.subscript}}}"]
        return "_".join(filter(None, parts)) + "'" * self.primes


def spelled(text: str) -> str:
    """The text with Greek letters by name."""
    return "".join(LETTERS.get(character, character) for character in text)


class Scanner:
    """Turns a text into `tokens`, which keep their positions in it."""

    def __init__(self, text: str) -> None:
        self.text = upright(text)
        self.tokens: list[Token] = []
        self.brackets: list[Token] = []

    def scan(self) -> list[Token]:
        self.scan_all()
        if self.brackets:
            bar = self.brackets[-1].value == "|"
            advice = r": for one absolute value inside another, write abs(…) or \left|…\right|" if bar else ""
            raise Refusal(self.brackets[-1].start_pos or 0, f"this bracket is never closed{advice}")
        return self.tokens

    def scan_all(self) -> None:
        raise NotImplementedError

    def emit(self, kind: str, value: str, start: int, end: int) -> int:
        """Add a token, and return its end."""
        if kind == "BAR":
            closes = self.after_operand() and self.brackets and self.brackets[-1].value == "|"
            kind = "CLOSE" if closes else "OPEN"
            if not closes and self.after_operand() and self._in_arguments(start):
                raise Refusal(start, f"a divergence or a conditional is not read: {NAME_IT}")
        token = Token(kind, value, start, end_pos=end)
        if kind == "OPEN":
            self.brackets.append(token)
            if len(self.brackets) > MAX_BRACKETS:
                raise Refusal(start, f"brackets are nested more than {MAX_BRACKETS} deep")
        elif kind == "CLOSE":
            if not self.brackets:
                raise Refusal(start, "this bracket closes nothing")
            self.brackets.pop()
        self.tokens.append(token)
        return end

    def _in_arguments(self, bar: int) -> bool:
        """Whether the text has got as far as KL(Q, and the bars up to the next ) do not pair off."""
        if [token.type for token in self.tokens[-3:]] not in (["NAME", "OPEN", "NAME"], ["WORD", "OPEN", "NAME"]):
            return False
        return bool(re.match(r"\|\|?[^|()]*\)", self.text[bar:]))

    def after_operand(self) -> bool:
        return bool(self.tokens) and self.tokens[-1].type in OPERAND_ENDS

    def number(self, found: re.Match[str]) -> int:
        mantissa, scale = found["mantissa"], (found["scale"] or "0").replace("−", "-")
        if len(scale) > 10 or len(mantissa) + abs(int(scale)) > MAX_DIGITS:
            raise Refusal(found.start(), TOO_LARGE)
        return self.emit("NUMBER", found[0].replace("−", "-"), *found.span())

    def symbol(self, at: int) -> int:
        """Scan an operator, a bracket, a superscript such as ⁻² or a fraction such as ½."""
        for spelling in (self.text[at : at + 2], self.text[at]):
            if spelling in SYMBOLS:
                return self.emit(*SYMBOLS[spelling], at, at + len(spelling))
        raised, end = self.scripts(at, "super")
        if raised:
            self.emit("_SUPERSCRIPT", "^", at, end)
            return self.braced(raised, at, end)
        above, slash, below = unicodedata.normalize("NFKC", spelling).partition("⁄")
        if slash and below:
            self.emit("FRACTION", "frac", at, at + 1)
            self.braced(above, at, at + 1)
            return self.braced(below, at, at + 1)
        raise self.unreadable(spelling, at)

    def unreadable(self, spelling: str, at: int) -> Refusal:
        advice = ADVICE.get(spelling)
        return Refusal(at, f"cannot read '{spelling}'" + (f": {advice}" if advice else ""))

    def scripts(self, at: int, kind: str) -> tuple[str, int]:
        """The run of Unicode `super` or `sub` scripts here, in ordinary characters, and its end."""
        found = ""
        while ordinary := script(self.text[at : at + 1], kind):
            found, at = found + ordinary, at + 1
        return found, at

    def braced(self, content: str, start: int, end: int) -> int:
        """Emit, as one argument, the ordinary form of the scripts between `start` and `end`."""
        self.emit("OPEN", "{", start, end)
        for part in re.findall(rf"[0-9]{{1,{MAX_DIGITS}}}|.", content):
            kind, value = SYMBOLS.get(part) or ("NUMBER" if part.isdigit() else "NAME", spelled(part))
            self.emit(kind, value, start, end)
        return self.emit("CLOSE", "{", start, end)

    def letter(self, at: int) -> tuple[Name, int] | None:
        """The one letter here with its Unicode accents, and its end."""
        character = self.text[at : at + 1]
        stem, *marks = list(character if character in LETTERS else unicodedata.normalize("NFD", character or " "))
        if not (stem in LETTERS or (stem.isascii() and stem.isalpha())) or not all(m in COMBINING for m in marks):
            return None
        at += 1
        while self.text[at : at + 1] in COMBINING:
            marks.append(self.text[at])
            at += 1
        return Name(spelled(stem), [COMBINING[mark] for mark in marks]), at

    def mark(self, name: Name, at: int) -> int:
        """Add the prime or the Unicode subscript that is here to the name. Returns its end, or `at` for none."""
        if primes := {"'": 1, "′": 1, "’": 1, "″": 2}.get(self.text[at : at + 1]):
            name.primes += primes
            return at + 1
        lowered, end = self.scripts(at, "sub")
        if lowered:
            self.attach(name, spelled(lowered), at)
        return end

    def attach(self, name: Name, subscript: str, at: int) -> None:
        if name.subscript or not subscript:
            raise Refusal(at, "a name takes one subscript, which cannot be empty: write x_{i,j}")
        name.subscript = subscript
