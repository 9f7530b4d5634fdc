"""The scanner for LaTeX. A name is one letter with its accents, subscript and primes, as TeX prints it."""

import re

from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.scanner import NUMBER, Name, spelled
from symbounds.notation.grammar.symbols import ACCENTS, ADVICE, ALL_FUNCTIONS, LETTER_NAMES, SYMBOLS
from symbounds.notation.grammar.tex import COMMAND, FONTS, FRACTIONS, SIZE, THIN, Span, TexScanner

_DELIMITED = re.compile(r"\s*(?:\$\$(.*)\$\$|\$(.*)\$|\\\[(.*)\\\]|\\\((.*)\\\))[\s.,;]*", re.DOTALL)
_LAYOUT = re.compile(
    rf"""(?:{THIN}|&|\{{\}}|\\\\(?:\[[-0-9.]+(?:pt|em|ex|mm|cm)\])?
    |\\(?:q?quad|nonumber|notag|qedhere|(?:no)?limits|allowbreak|mathop)(?![A-Za-z])
    |\\(?:label|tag|hspace)\*?\{{[^{{}}]*\}}
    |\\(?:begin|end)\{{(?:equation|align|aligned|gather|gathered|multline|split|eqnarray|displaymath|math)\*?\}})*""",
    re.VERBOSE,
)
_UPRIGHT = re.compile(rf"(?:\\(?:{FONTS})\*?\s*\{{|\{{\s*\\(?:rm|sf|it)\s)\s*([A-Za-z][A-Za-z0-9]*)\s*\}}")
_UPRIGHT_LETTER = re.compile(r"\\(?:mathrm|mathsf|mathit)\s+([A-Za-z])")
_NOT_IN_SUBSCRIPT = re.compile(rf"\\(?:{FONTS}|rm|left|right)(?![A-Za-z])|{THIN}")
_MARKS = re.compile(r"(?:\s*(?:\\prime|\\star|\\ast|\\dagger|\*)(?![A-Za-z]))+\s*")
_PUNCTUATION = re.compile(r"[.,;]|\\text\{\s*[.,;]\s*\}")
_NOT_EQUAL = re.compile(r"\\not\s*=")
_CALLED_LETTER = re.compile(
    rf"(?:\\Phi|\\Gamma|Φ|Γ)(?=(?:\^\{{?\d\}}?)?(?:{THIN}|\{{(?=\\left)|\\m?left|\\[bB]igg?l?)*\()"
)
_LETTERS = re.compile("[A-Za-z]+")
_LONG_NAMES = "|".join(name for name in sorted({*ALL_FUNCTIONS, *LETTER_NAMES}) if len(name) > 2)
_LOOKS_LIKE_A_WORD = re.compile(
    f"{_LONG_NAMES}|^(?:ln|pi|KL|kl|TV|eps|lam|gen|err|[Vv]ar|and|or|for|if)$|^(?!abcd)(?=.*[aeiou]).{{4}}"
)


class LatexScanner(TexScanner):
    def scan_all(self) -> None:
        delimited = _DELIMITED.fullmatch(self.text)
        start, self.end = delimited.span(delimited.lastindex or 0) if delimited else (0, len(self.text))
        self._scan(start, self.end)

    def _scan(self, at: int, end: int) -> None:
        while (start := self._skip(at, end, _LAYOUT)) < end:
            stop = _PUNCTUATION.match(self.text, start, end)
            if stop and end == self.end and self._skip(stop.end(), end, _LAYOUT) == end:
                return
            gap, count, after_operand = self.text[at:start], len(self.tokens), self.after_operand()
            at = self._token(start, end)
            if after_operand and len(self.tokens) > count and _separates(gap, self.tokens[count].type):
                raise Refusal(start, "this could start a new statement or go on with the last: put ',' or \\cdot first")

    def _token(self, at: int, end: int) -> int:
        text = self.text
        if number := NUMBER.match(text, at, end):
            return self._number(number)
        word = _UPRIGHT.match(text, at, end)
        if word and word[1] in ALL_FUNCTIONS and word[1] not in LETTER_NAMES:
            return self._operator(word[1], at, word.end(), end)
        if word and word[1] in ("and", "or"):
            return self.emit("_" + word[1].upper(), word[1], at, word.end())
        if called := _CALLED_LETTER.match(text, at, end):
            return self._operator(spelled(called[0]).lstrip("\\"), at, called.end(), end)
        if text.startswith("!=", at, end) and not text[at - 1].isspace():
            raise Refusal(at, r"this could be a factorial or 'not equal': put a space after the !, or write \ne")
        if named := self._stem(at, end, 0):
            self._refuse_words(at, end)
            return self._variable(named[0], at, named[1], end)
        if text[at] == "{":
            return self._argument(at, end)
        if text[at] == "^":
            self.emit("_SUPERSCRIPT", "^", at, at + 1)
            return self._argument(at + 1, end)
        command = COMMAND.match(text, at, end)
        return self._command(command[0], at, end) if command else self.symbol(at)

    def _number(self, found: re.Match[str]) -> int:
        if (found["scale"] or "0")[0] in "+-−" and found["mantissa"] != "1":
            raise Refusal(found.start(), rf"e could be Euler's number here: write {found['mantissa']} \cdot 10^{{…}}")
        # A point that no digit follows ends the sentence.
        whole = found[0].endswith(".") and NUMBER.match(self.text, found.start(), found.end() - 1)
        return self.number(whole or found)

    def _command(self, command: str, at: int, end: int) -> int:
        after, word = at + len(command), command[1:]
        if size := SIZE.match(self.text, at, end):
            return self._sized(size, end)
        if command in SYMBOLS:
            return self.emit(*SYMBOLS[command], at, after)
        if unequal := _NOT_EQUAL.match(self.text, at, end):
            return self.emit("RELATION", "!=", *unequal.span())
        if word in FRACTIONS:
            return self._fraction(word, at, after, end)
        if word == "sqrt":
            return self._root(at, after, end)
        if word in ("abs", "floor", "ceil"):
            self.emit("CALL", word, at, after)
            return self._argument(after + self.text.startswith("*", after), end)
        if word in ALL_FUNCTIONS:
            return self._operator(word, at, after, end)
        if word in ("overset", "underset", "stackrel"):
            return self._annotated_relation(at, after, end)
        if word == "mathbb":
            (start, stop), _ = self._span(after, end)
            raise Refusal(at, ADVICE["ℝ" if self.text[start:stop] in ("R", "N", "Z", "Q") else "𝔼"])
        if command in ADVICE:
            raise self.unreadable(command, at)
        if re.fullmatch(FONTS, word):
            raise Refusal(at, "only one word, as a name, can be read here: put conditions in the givens")
        raise Refusal(at, f"{command} is not known: write a macro out. The functions are {', '.join(ALL_FUNCTIONS)}")

    def _sized(self, size: re.Match[str], end: int) -> int:
        at = size.end()
        command = COMMAND.match(self.text, at, end)
        spelling = command[0] if command else self.text[at : min(at + 1, end)]
        kind, value = SYMBOLS.get(spelling, ("", ""))
        side = (size[1] or size[2] or " ")[0]
        if spelling == ".":
            return at + 1
        if kind not in ("OPEN", "CLOSE", "BAR", "OVER"):
            raise self.unreadable(spelling or size[0], at)
        if kind == "BAR" and side != " ":
            kind, value = "OPEN" if side == "l" else "CLOSE", "abs"
        return self.emit(kind, value, size.start(), at + len(spelling))

    def _annotated_relation(self, at: int, after: int, end: int) -> int:
        (start, stop), after = self._span(self._span(after, end)[1], end)
        kind, value = SYMBOLS.get(self.text[start:stop].strip(), ("", ""))
        if kind != "RELATION":
            raise Refusal(at, r"only a relation can carry a note, as in \overset{(a)}{\le}")
        return self.emit(kind, value, at, after)

    def _operator(self, word: str, at: int, after: int, end: int) -> int:
        self.emit("OPERATOR", ALL_FUNCTIONS[word], at, after)
        scripts: dict[str, Span] = {}
        while (mark := self._skip(after, end)) < end and self.text[mark] in "_^" and self.text[mark] not in scripts:
            scripts[self.text[mark]], after = self._span(mark + 1, end)
        for sign, kind in (("_", "_SUBSCRIPT"), ("^", "_SUPERSCRIPT")):
            if sign in scripts:
                self.emit(kind, sign, *scripts[sign])
                self._group(scripts[sign])
        return after

    def _refuse_words(self, at: int, end: int) -> None:
        letters = _LETTERS.match(self.text, at, end)
        continues = self.tokens and self.tokens[-1].end_pos == at and self.text[at - 1].isalpha()
        if letters and not continues and _LOOKS_LIKE_A_WORD.search(word := letters[0]):
            command = word in ALL_FUNCTIONS or word in LETTER_NAMES
            advice = f"\\{word}" if command else rf"\mathrm{{{word}}} for a name, or {' '.join(word)} for a product"
            raise Refusal(at, f"in LaTeX '{word}' is a product of letters: write {advice}")

    def _stem(self, at: int, end: int, depth: int) -> tuple[Name, int] | None:
        """The letter, upright word or accented name that starts here, and its end."""
        if at >= end:
            return None
        if word := _UPRIGHT.match(self.text, at, end) or _UPRIGHT_LETTER.match(self.text, at, end):
            return Name(word[1]), word.end()
        if at in self.closing:
            after = self.closing[at] + 1
            name = self.text.startswith(("_", "'"), after, end) and self._whole_name((at + 1, after - 1), depth)
            return (name, after) if name else None
        command = COMMAND.match(self.text, at, end)
        if not command:
            return self.letter(at)
        if command[0][1:] in LETTER_NAMES:
            return Name(command[0][1:]), command.end()
        if command[0][1:] not in ACCENTS:
            return None
        span, after = self._span(command.end(), end)
        if not (name := self._whole_name(span, depth)):
            raise Refusal(at, rf"{command[0]} goes on one name, as in \hat{{L}} or \hat{{\mathrm{{gen}}}}")
        name.accents.append(ACCENTS[command[0][1:]])
        return name, after

    def _whole_name(self, span: Span, depth: int) -> Name | None:
        named = depth < 5 and self._stem(self._skip(*span), span[1], depth + 1)
        if not named:
            return None
        raised, after = self._decorate(named[0], named[1], span[1])
        return named[0] if not raised and self._skip(after, span[1]) == span[1] else None

    def _decorate(self, name: Name, at: int, end: int) -> tuple[Span | None, int]:
        """Add the primes, stars and subscript that follow to the name. Returns its exponent, and the end."""
        raised = None
        while (mark := self._skip(at, end)) < end:
            if self.text[mark] == "_":
                (start, stop), at = self._span(mark + 1, end)
                if stop == at and re.match(r"[A-Za-z]{3}", self.text[start : start + 3]):
                    raise Refusal(start, "TeX takes only the first letter here: put the whole subscript in braces")
                self.attach(name, _subscript(self.text[start:stop]), mark)
            elif self.text[mark] == "^" and not raised:
                span, at = self._span(mark + 1, end)
                if marks := _MARKS.fullmatch(self.text, *span):
                    name.primes += marks[0].count("prime")
                    name.accents += re.findall("star|dagger", re.sub(r"\\ast|\*", "star", marks[0]))
                else:
                    raised = span
            elif (after := self.mark(name, mark)) > mark:
                at = after
            else:
                break
        return raised, at

    def _variable(self, name: Name, start: int, at: int, end: int) -> int:
        raised, at = self._decorate(name, at, end)
        is_word = len(name.stem) > 1 and name.stem not in LETTER_NAMES
        self.emit("CONSTANT" if str(name) in ("e", "pi") else "WORD" if is_word else "NAME", str(name), start, at)
        if raised:
            self.emit("_SUPERSCRIPT", "^", *raised)
            self._group(raised)
        return at


def _subscript(source: str) -> str:
    """The same text for every way of typing a subscript: without spaces, fonts and backslashes."""
    text = _NOT_IN_SUBSCRIPT.sub("", source).replace("\\", "").replace("−", "-")
    text = re.sub(r"(?<![\w^])\{(\w*)\}", r"\1", text)
    return spelled(re.sub(r"([_^])\{(\w)\}", r"\1\2", text))


def _separates(gap: str, following: str) -> bool:
    """Whether a line break, an alignment mark or a wide space after an operand may start another statement."""
    if following in ("RELATION", "IN", "TIMES", "OVER", "CLOSE", "_COMMA", "_AND", "_OR"):
        return False
    if following == "SIGN" and "&" in gap.rpartition("\\\\")[2]:
        return False
    return bool(re.search(r"\\\\|&|quad|\\begin|\\end", gap))
