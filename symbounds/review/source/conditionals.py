r"""Which branch of a conditional is typeset: TeX's \if…\else…\fi, and the commands that take two branches."""

import operator
import re
from collections.abc import Callable, Mapping

from symbounds.review.source.macros import NO_VALUE, TRUE, Macro
from symbounds.review.source.stream import END_OF_FILE, Stream
from symbounds.review.source.tokens import Token, spelling

_COMPARISONS: dict[str, Callable[[int, int], bool]] = {"=": operator.eq, "<": operator.lt, ">": operator.gt}
_NUMBERS = re.compile(r"(-?\d{1,9})([=<>])(-?\d{1,9})")


class Conditionals:
    """A test that cannot be made without running TeX counts as true, so that one branch is read."""

    def __init__(self, stream: Stream, macros: Mapping[str, Macro]) -> None:
        self.stream, self.macros = stream, macros
        self.switches = {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": True}
        self.tests: dict[str, Callable[[], bool]] = {
            r"\ifx": lambda: self._meaning() == self._meaning(),
            r"\if": self._same_characters,
            r"\ifdefined": lambda: spelling(stream.argument()) in macros,
            r"\ifnum": self._comparison,
        }
        self.choices: dict[str, Callable[[], bool]] = {
            r"\IfValueTF": lambda: self._text() != NO_VALUE,
            r"\IfBooleanTF": lambda: self._text() == TRUE,
            r"\ifstrempty": lambda: not self._text(),
            r"\ifstrequal": lambda: self._text() == self._text(),
            r"\ifthenelse": lambda: self._ifthen(Stream(stream.argument())),
            r"\ifdef": lambda: self._text() in macros,
            r"\ifundef": lambda: self._text() not in macros,
            r"\ifcsdef": lambda: "\\" + self._text() in macros,
            **dict.fromkeys((r"\ifcsundef", r"\@ifundefined"), lambda: "\\" + self._text() not in macros),
            **dict.fromkeys((r"\iftoggle", r"\ifbool"), lambda: self.switches.get(r"\if" + self._text(), False)),
        }

    def follow(self, command: str) -> bool:
        """Whether the command belongs to a conditional. If so, what is not typeset has left the stream."""
        stream = self.stream
        if command in self.choices:
            holds, first, second = self.choices[command](), stream.argument(), stream.argument()
            stream.push(first if holds else second)
        elif command == r"\@ifnextchar":
            wanted, first, second = self._text(), stream.argument(), stream.argument()
            stream.push(first if stream.peek() == wanted else second)
        elif command in self.tests or command in self.switches:
            if not (self.tests[command]() if command in self.tests else self.switches[command]):
                self._skip_branch(stop_at_else=True)
        elif command in (r"\else", r"\or"):
            self._skip_branch(stop_at_else=False)
        else:
            return command == r"\fi" or self._set_switch(command)
        return True

    def _set_switch(self, command: str) -> bool:
        if command == r"\newif":
            self.switches[self._text()] = False
        elif command in (r"\toggletrue", r"\togglefalse", r"\booltrue", r"\boolfalse"):
            self.switches[r"\if" + self._text()] = command.endswith("true")
        elif command in (r"\setboolean", r"\settoggle", r"\setbool"):
            name = r"\if" + self._text()
            self.switches[name] = self._text() == "true"
        elif (name := r"\if" + command[1:].removesuffix("true").removesuffix("false")) in self.switches:
            if not command.endswith(("true", "false")):
                return False
            self.switches[name] = command.endswith("true")
        else:
            return False
        return True

    def _skip_branch(self, stop_at_else: bool) -> None:
        rest, depth, previous = self.stream.rest, 0, ""
        while rest and rest[-1].text != END_OF_FILE:
            text = rest.pop().text
            if depth == 0 and (text == r"\fi" or (stop_at_else and text == r"\else")):
                return
            depth += (self._opens(text) and previous != r"\newif") - (text == r"\fi")
            previous = text

    def _opens(self, text: str) -> bool:
        if text in self.tests or text in self.switches:
            return True
        is_command = text == r"\iff" or text in self.choices or text in self.macros
        return text.startswith(r"\if") and not is_command and self.stream.peek() not in ("{", "}")

    def _text(self) -> str:
        return spelling(self.stream.argument())

    def _value(self, tokens: list[Token]) -> str:
        """The tokens, with each macro that takes no arguments written out once."""
        known = ((token.text, self.macros.get(token.text)) for token in tokens)
        return "".join("".join(macro.body) if macro and not macro.parameters else text for text, macro in known).strip()

    def _meaning(self) -> object:
        text = self._text()
        return self.macros.get(text, None if text.startswith((r"\undefined", r"\@undefined")) else text)

    def _same_characters(self) -> bool:
        if self.stream.take(r"\relax") and self.stream.take(r"\detokenize"):
            return not self._text()
        return self._value(self.stream.argument()) == self._value(self.stream.argument())

    def _comparison(self) -> bool:
        tokens: list[Token] = []
        while len(tokens) < 3 and self.stream.peek() not in (END_OF_FILE, r"\else", r"\fi"):
            self.stream.skip_spaces()
            tokens.append(self.stream.rest.pop())
        return self._compared(tokens)

    def _compared(self, tokens: list[Token]) -> bool:
        found = _NUMBERS.fullmatch(self._value(tokens).replace(" ", ""))
        return _COMPARISONS[found[2]](int(found[1]), int(found[3])) if found else True

    def _ifthen(self, test: Stream) -> bool:
        negated = test.take(r"\not") or test.take(r"\NOT")
        if test.take(r"\equal"):
            return negated != (self._value(test.argument()) == self._value(test.argument()))
        if test.take(r"\isempty"):
            return negated != (not spelling(test.argument()))
        if test.take(r"\boolean"):
            return negated != self.switches.get(r"\if" + spelling(test.argument()), False)
        return negated != self._compared(test.rest[::-1])
