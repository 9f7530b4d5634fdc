"""The scanner for a paper's formulas. It takes more than the one for claims, and keeps subscripts as expressions.

What it does not know becomes an UNKNOWN token, so nothing is dropped.
"""

import re

from lark import Token

from symbounds.notation.grammar.claim_sizes import MAX_BRACKETS
from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.symbols import ACCENTS, ALL_FUNCTIONS, LETTER_NAMES, SYMBOLS
from symbounds.notation.grammar.tex import COMMAND, FONTS, FRACTIONS, SIZE, THIN, TexScanner

DOTS = "…"
NEGATION = "−"
"""A minus sign straight after an operator, as in ∑ −x: a factor, where any other would start a new term."""
BINDERS = ("∑", "∏", "∫", "⋃", "⋂", "sup", "inf", "max", "min", "argmax", "argmin", "lim", "limsup", "liminf", "esssup")

_SPELLINGS = {
    ("WORD", "∑"): r"\sum ∑",
    ("WORD", "∏"): r"\prod ∏",
    ("WORD", "∫"): r"\int ∫ \intop",
    ("WORD", "⋃"): r"\bigcup \bigvee",
    ("WORD", "⋂"): r"\bigcap \bigwedge",
    ("WORD", DOTS): r"\dots \ldots \cdots \dotsc \dotsb \dotsm \dotso \hdots … ⋯",
    ("WORD", "∞"): r"\infty ∞",
    ("WORD", "∅"): r"\emptyset \varnothing ∅",
    ("WORD", "∇"): r"\nabla ∇",
    ("WORD", "∂"): r"\partial ∂",
    ("WORD", "⊤"): r"\top \intercal",
    ("WORD", "¬"): r"\neg \lnot",
    ("WORD", "#"): r"\#",
    ("WORD", "sqrt"): "√",
    **{
        ("WORD", word): "\\" + word
        for word in ["aleph", "hbar", "wp", "square", "diamond", "spadesuit", "clubsuit", "heartsuit"]
    },
    **{
        ("NAME", word): rf"\var{word} \Up{word.lower()}"
        for word in ["Gamma", "Theta", "Lambda", "Pi", "Sigma", "Phi", "Psi", "Omega"]
    },
    ("NAME", "Delta"): r"\triangle \varDelta",
    ("RELATION", ":="): r"\coloneqq \triangleq \eqqcolon \equiv \doteq",
    ("RELATION", "in"): r"\in ∈",
    ("RELATION", "notin"): r"\notin ∉",
    ("RELATION", "subset"): r"\subset \subseteq",
    ("RELATION", "supset"): r"\supset \supseteq",
    ("RELATION", "~"): r"\sim ∼",
    ("RELATION", "←"): r"\leftarrow \gets",
    ("RELATION", "→"): r"\to \rightarrow \longrightarrow →",
    **{("RELATION", word): "\\" + word for word in ("approx", "lesssim", "gtrsim", "ll", "gg", "preceq", "succeq")},
    **{("RELATION", word): "\\" + word for word in ("succ", "prec", "perp", "propto")},
    ("RELATION", "uparrow"): r"\uparrow \nearrow",
    ("RELATION", "downarrow"): r"\downarrow \searrow",
    ("SEPARATOR", "|"): r"\mid",
    ("SEPARATOR", "‖"): r"\parallel ∥",
    ("SEPARATOR", ":"): r": \colon",
    ("SEPARATOR", ";"): ";",
    ("SEPARATOR", "implies"): r"\implies \Rightarrow \Longrightarrow",
    ("SEPARATOR", "iff"): r"\iff \Leftrightarrow \Longleftrightarrow",
    **{("SEPARATOR", word): "\\" + word for word in ("mapsto", "over", "choose")},
    ("QUANTIFIER", "∀"): r"\forall ∀",
    ("QUANTIFIER", "∃"): r"\exists ∃",
    ("SIGN", "∪"): r"\cup ∪",
    ("SIGN", "∩"): r"\cap ∩",
    ("SIGN", "∧"): r"\wedge ∧",
    ("SIGN", "∨"): r"\vee ∨",
    ("SIGN", "∖"): r"\setminus \backslash",
    ("SIGN", "±"): r"\pm ±",
    ("SIGN", "∓"): r"\mp",
    ("SIGN", "⊕"): r"\oplus",
    **{("TIMES", sign): "\\" + word for word, sign in (("otimes", "⊗"), ("circ", "∘"), ("odot", "⊙"), ("star", "⋆"))},
    ("OPEN", "⟨"): r"\langle ⟨",
    ("CLOSE", "⟨"): r"\rangle ⟩",
    ("OPEN", "["): r"\llbracket",
    ("CLOSE", "["): r"\rrbracket",
    ("BAR", "|"): r"| \vert ∣",
    ("BAR", "|l"): r"\lvert",
    ("BAR", "|r"): r"\rvert",
    ("BAR", "‖"): r"\| \Vert ‖",
    ("BAR", "‖l"): r"\lVert",
    ("BAR", "‖r"): r"\rVert",
    ("PRIME", "'"): r"' ′ ’",
}
_SYMBOLS = {sign: token for sign, token in SYMBOLS.items() if sign not in ("**", "!=")} | {
    sign: token for token, signs in _SPELLINGS.items() for sign in signs.split()
}
_NAMED = {*ALL_FUNCTIONS, *BINDERS, "Pr", "det", "dim", "deg", "lg", "arg", "ker", "gcd", "cot", "arcsin", "arccos"}
_BARE_WORD = re.compile(
    r"(?:argm(?:ax|in)|max|min|sup|inf|log|exp|ln|Pr|(?:KL|TV)(?![A-Z])|kl|Var|var|Cov|sgn|tr|Tr)(?![a-z])"
    r"|(?<=\()(?:I{2,3}|IV|i{2,3}|iv)(?=\))|(?=[A-Za-z]{4})(?=[A-Za-z]*[aeou][a-z])[A-Za-z]+"
)
_STYLES = {
    **ACCENTS,
    **dict.fromkeys(FONTS.split("|"), "rm"),
    **dict.fromkeys(("mathit", "textit", "mathnormal", "mathop", "substack"), ""),
    **dict.fromkeys(("mathbb", "mathds", "mathbbm", "Bbb", "textbb", "mathbbold", "mathbbmss"), "bb"),
    **dict.fromkeys(("textbf", "pmb", "bold", "mathbfit"), "bold"),
    **dict.fromkeys(("mathsf", "textsf"), "sf"),
    **dict.fromkeys(("mathtt", "texttt"), "tt"),
    "mathfrak": "frak",
    "vec": "vec",
    "widecheck": "check",
    "mathring": "ring",
    "overrightarrow": "vec",
    "textsc": "rm",
    "widebar": "bar",
    "Bar": "bar",
    "Hat": "hat",
    "Tilde": "tilde",
    "overbar": "bar",
}
_SWITCHES = {"rm": "rm", "cal": "cal", "bf": "bold", "sf": "sf", "tt": "tt", "it": "", "sc": "rm"}
_DRESS = re.compile(rf"\\(?:{'|'.join([*_STYLES, *_SWITCHES])})(?![A-Za-z])\*?|[{{}}]|\\!")
_MARKS = re.compile(r"(?:\s*(?:\\(?:prime|star|ast|dagger|dag|circ)(?![A-Za-z])|[*'+-]))+\s*")
_SKIPPED = re.compile(rf"(?:{THIN}|&|\\q?quad(?![A-Za-z])|\\(?:no)?limits|\\(?:label|tag)\{{[^{{}}]*\}})*")
_BUILT_UP = re.compile(
    r"(?P<Var>\\mathbb\s*\{?V\}?\s*(?:ar|\\[a-z]+\{ar\}))|(?P<Cov>\\mathbb\s*\{?C\}?\s*(?:ov|\\[a-z]+\{ov\}))"
    r"|(?P<Pr>\\mathbb\s*\{?P\}?\s*(?:r|\\[a-z]+\{r\})(?=\s*(?:[(\[_]|\\left|\\[bB]ig)))"
    r"|(?P<one>1(?:\\!|\s){1,4}(?:1|\\[a-z]+\{[lI1]\})(?=\s*(?:[(\[_]|\\[{lbB])))"
)
_ABBREVIATION = re.compile(r"(?<![A-Za-z])(?:i\.e|e\.g|w\.p)\b")
_NUMBER = re.compile(r"[0-9]{1,100}(?:\.[0-9]{1,100})?|\.[0-9]{1,100}")
_CONNECTIVES = {
    "and": ("_AND", "and"),
    "or": ("_OR", "or"),
    ",": ("_COMMA", ","),
    **dict.fromkeys(("s.t.", "s.t", "st", "such that", "subject to"), ("SEPARATOR", ":")),
    **dict.fromkeys(("for all", "for every", "for each", "for any"), ("QUANTIFIER", "∀")),
    **dict.fromkeys(("for some", "there exists"), ("QUANTIFIER", "∃")),
}


class PaperScanner(TexScanner):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.depth = self.scripts_open = 0
        self.lefts: list[tuple[int, str]] = []

    def scan(self) -> list[Token]:
        self._scan(0, len(self.text))
        while self.tokens and self.tokens[-1].value in (",", ";"):
            self.tokens.pop()
        return self.tokens

    def emit(self, kind: str, value: str, start: int, end: int) -> int:
        follows_bar = bool(self.tokens) and self.tokens[-1].type == "BAR"
        if kind == "QUANTIFIER" and self.after_operand():
            self.tokens.append(Token("_COMMA", ",", start, end_pos=start))
        elif kind in ("SEPARATOR", "_AND") and self.tokens and self.tokens[-1].type == "_COMMA":
            self.tokens.pop()
        elif kind == "SIGN" and value == "-" and self._follows_operator():
            kind, value = "WORD", NEGATION
        elif kind == "SIGN" and value in "∪∩" and self.text.startswith("_", end):
            kind, value = "WORD", "⋃" if value == "∪" else "⋂"
        elif kind == "TIMES" and value in "*⋆" and not self.after_operand() and not follows_bar:
            kind, value = "WORD", "·" if self.text[start:end] == r"\cdot" else "star"
        self.tokens.append(Token(kind, value, start, end_pos=end))
        return end

    def _follows_operator(self) -> bool:
        """Whether the last tokens are an operator and its scripts."""
        index, depth = len(self.tokens) - 1, 0
        while index >= 0 and (depth or self.tokens[index].value == "{" or self.tokens[index].type == "SCRIPT"):
            token = self.tokens[index]
            if token.type == "OPEN" and not depth:
                return False
            depth += (token.type == "CLOSE") - (token.type == "OPEN")
            if token.type == "OPEN" and not depth and self.tokens[index - 1].type != "SCRIPT":
                return False
            index -= 1
        return index >= 0 and self.tokens[index].type == "WORD" and self.tokens[index].value in _NAMED

    def _indexes_a_letter(self) -> bool:
        """Whether a subscript has just opened, on anything but the D of a divergence."""
        last = [token.value for token in self.tokens[-3:]]
        return last[1:] == ["_", "{"] and last[0] not in ("D", "d", "{")

    def _scan(self, at: int, end: int) -> None:
        while (at := self._skip(at, end, _SKIPPED)) < end:
            at = self._token(at, end)

    def _token(self, at: int, end: int) -> int:
        text, character = self.text, self.text[at]
        if built := _BUILT_UP.match(text, at, end):
            if built.lastgroup != "one":
                return self.emit("WORD", built.lastgroup or "", *built.span())
            self.emit("CALL", "bb", at, at)
            return self.braced("1", *built.span())
        if short := _ABBREVIATION.match(text, at, end):
            return self.emit("UNKNOWN", short[0], *short.span())
        if text.startswith("...", at, end):
            return self.emit("WORD", DOTS, at, at + 3)
        if character == "." and (self.after_operand() or (self.tokens and self.tokens[-1].type == "BAR")):
            return at + 1 if self._skip(at + 1, end, _SKIPPED) == end else self.emit("TIMES", "*", at, at + 1)
        if number := _NUMBER.match(text, at, end):
            return self.emit("NUMBER", number[0], *number.span())
        if text.startswith("\\\\", at, end):
            # The lines of a subscript are a list. Anywhere else a line break means nothing.
            return self.emit("_COMMA", ",", at, at + 2) if self.scripts_open else at + 2
        if character in "_^":
            return self._script(at, end)
        if character == "{":
            return self._braces(at, end)
        if (word := _BARE_WORD.match(text, at, end)) and not (word[0] == "kl" and self._indexes_a_letter()):
            return self.emit("WORD", word[0], *word.span())
        if letter := self.letter(at):
            name, after = letter
            if not name.accents:
                return self.emit("NAME", name.stem, at, after)
            self.emit("CALL", name.accents[0], at, at)
            return self.braced(name.stem[0], at, after) if len(name.stem) == 1 else self.emit("UNKNOWN", "", at, after)
        command = COMMAND.match(text, at, end)
        spelling = command[0] if command else character
        if spelling in _SYMBOLS:
            return self.emit(*_SYMBOLS[spelling], at, at + len(spelling))
        return self._command(spelling[1:], at, end) if command else self.emit("UNKNOWN", character, at, at + 1)

    def _script(self, at: int, end: int) -> int:
        (start, stop), after = self._span(at + 1, end, digits_follow=True)
        if not self.text[start:stop].strip():
            return after
        if _MARKS.fullmatch(self.text, start, stop):
            marks = re.sub(r"\s", "", self.text[start:stop]).replace(r"\prime", "'")
            marks = re.sub(r"\\star|\\ast", "*", marks).replace("\\", "")
            return self.emit("PRIME", marks if self.text[at] == "^" else "_" + marks, at, after)
        self.emit("SCRIPT", self.text[at], at, at + 1)
        self.scripts_open += 1
        self._group((start, stop))
        self.scripts_open -= 1
        return after

    def _span(self, at: int, end: int, digits_follow: bool = False) -> tuple[tuple[int, int], int]:
        at = self._skip(at, end)
        if at < end and self.text[at] in "+-":
            return (at, at + 1), at + 1
        command = COMMAND.match(self.text, at, end)
        if command and command[0][1:] in _STYLES and self.depth < MAX_BRACKETS:
            self.depth += 1
            after = self._span(command.end(), end)[1]
            self.depth -= 1
            return (at, after), after
        return super()._span(at, end, digits_follow=True)

    def _braces(self, at: int, end: int) -> int:
        switch = COMMAND.match(self.text, self._skip(at + 1, end), end)
        if switch and switch[0][1:] in _SWITCHES:
            return self._styled(_SWITCHES[switch[0][1:]], at, (switch.end(), self.closing[at]), self.closing[at] + 1)
        return self._argument(at, end) if self.text[at + 1] != "}" else at + 2

    def _command(self, word: str, at: int, end: int) -> int:
        after = at + len(word) + 1
        if size := SIZE.match(self.text, at, end) or re.compile(r"\\(?:(middle)|[bB]igg?(m))\s*").match(self.text, at):
            return self._sized(size, end)
        if word in LETTER_NAMES:
            return self.emit("NAME", word, at, after)
        if word in FRACTIONS:
            return self._fraction(word, at, after, end)
        if word == "sqrt":
            return self._root(at, after, end)
        if word in _NAMED:
            return self.emit("WORD", word, at, after)
        if word in _STYLES:
            return self._styled(_STYLES[word], at, *self._span(after + self.text.startswith("*", after), end))
        if word in _SWITCHES:
            return self._styled(_SWITCHES[word], at, (after, end), end)
        if word in ("overset", "underset", "stackrel"):
            return self._stacked(word, at, after, end)
        if word == "begin":
            return self._environment(at, end)
        if word.endswith(("hat", "bar", "tilde")) and word != "hbar":
            return self._styled(word, at, *self._span(after, end))
        return self.emit("UNKNOWN", "\\" + word, at, after)

    def _sized(self, size: re.Match[str], end: int) -> int:
        at = size.end()
        command = COMMAND.match(self.text, at, end)
        spelling = command[0] if command else self.text[at : min(at + 1, end)]
        side, after = (size[1] or size[2] or " ")[0], at + len(spelling)
        kind, value = {"<": ("OPEN", "⟨"), ">": ("CLOSE", "⟨")}.get(spelling) or _SYMBOLS.get(spelling, ("UNKNOWN", ""))
        if size[1] == "left":
            self.lefts.append((len(self.tokens), spelling))
        elif size[1] == "right" and self.lefts:
            position, opening = self.lefts.pop()
            if opening == "." and kind == "BAR" and self.text[self._skip(after, end) :][:1] in ("_", "^"):
                # "Evaluated at" is read as the brackets of [F]_a^b are.
                self.tokens.insert(position, Token("OPEN", "[", size.start(), end_pos=size.start()))
                return self.emit("CLOSE", "[", size.start(), after)
        if spelling == ".":
            return after
        if kind not in ("OPEN", "CLOSE", "BAR", "OVER", "SEPARATOR", "SIGN"):
            kind = "UNKNOWN"
        if kind == "BAR" and side != " ":
            kind, value = ("SEPARATOR", value[0]) if side == "m" else (kind, value[0] + side)
        return self.emit(kind, value, size.start(), after)

    def _styled(self, style: str, at: int, span: tuple[int, int], after: int) -> int:
        """A letter or word in a font or under an accent, or words of text."""
        source = self.text[span[0] : span[1]]
        bare = re.sub(r"\\[,;: ]|~|\\q?quad|\s+", " ", _DRESS.sub("", source)).strip()
        is_text = self.text.startswith((r"\text", r"\mbox"), at)
        if not bare:
            return after
        if style in ("rm", "") and bare in _CONNECTIVES:
            return self.emit(*_CONNECTIVES[bare], at, after)
        if re.fullmatch(r"\\?arg ?\\?m(?:ax|in)|\\?ess ?\\?sup", bare):
            return self.emit("WORD", re.sub(r"[\\ ]", "", bare), at, after)
        is_font = style in ("rm", "", "sf", "tt", "cal", "bold", "bb", "scr", "frak")
        if (
            is_font
            and re.fullmatch(r"[A-Za-z][A-Za-z0-9-]+", bare)
            and (style != "bold" or ((bare.islower() or len(bare) > 3) and bare[1] != "-"))
        ):
            return self.emit("WORD", bare, at, after)
        if is_text and re.fullmatch(r"\(\w{1,4}\)", bare):
            return self.emit("WORD", bare, at, after)
        is_whole_side = not (self.text[:at] + self.text[after:]).strip()
        if is_text and is_whole_side and re.fullmatch(r"[A-Za-z]+(?:[ -][A-Za-z]+){1,3}", bare):
            return self.emit("WORD", bare.replace(" ", "-"), at, after)  # A quantity named in words.
        if is_text and not re.fullmatch(r"[A-Za-z0-9]|\\[A-Za-z]+", bare):
            return self.emit("UNKNOWN", bare, at, after)
        if not is_font and re.fullmatch("[A-Za-z]{3,}", bare) and bare == source.strip():
            self.emit("CALL", style, at, at)
            self.emit("OPEN", "{", at, at)
            self.emit("WORD", bare, *span)
            return self.emit("CLOSE", "{", after, after)
        if self.text.startswith(r"\substack", at) or (style in ("rm", "") and bare.lstrip("\\") in _NAMED):
            self._scan(*span)
        else:
            self.emit("CALL", style, at, span[0])
            self._group(span)
        return after

    def _stacked(self, word: str, at: int, after: int, end: int) -> int:
        r"""A sign with a note over it, or an operator with its subscript under it."""
        note, after = self._span(after, end)
        base, after = self._span(after, end)
        count = len(self.tokens)
        self._scan(*base)
        if [token.type for token in self.tokens[count:]] == ["RELATION"]:
            if re.fullmatch(r"d|D|law|\?", _DRESS.sub("", self.text[note[0] : note[1]]).strip()):
                self.tokens[-1] = Token("RELATION", "in law", at, end_pos=after)
            return after
        if not self.text[note[0] : note[1]].strip():
            return after
        self.emit("SCRIPT", "_" if word == "underset" else "^", at, at)
        self.scripts_open += 1
        self._group(note)
        self.scripts_open -= 1
        return after

    def _environment(self, at: int, end: int) -> int:
        depth = 0
        for mark in re.compile(r"\\(begin|end)\{([^{}]*)\}").finditer(self.text, at, end):
            depth += 1 if mark[1] == "begin" else -1
            if depth == 0:
                if [token.value for token in self.tokens[-1:]] == [r"\{"] and mark[2] == "cases":
                    self.tokens.pop()
                return self.emit("OPAQUE", mark[2], at, mark.end())
        raise Refusal(at, "this environment is never closed")
