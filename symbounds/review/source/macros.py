"""Macros, and the commands that define them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from symbounds.review.source.stream import END_OF_FILE, Stream
from symbounds.review.source.text import Place
from symbounds.review.source.tokens import Token, spelling
from symbounds.terms.caching import cached_property

NO_VALUE, TRUE, FALSE = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"
_DRAWING = (
    r"\mathpalette \ooalign \setbox \sbox \savebox \tikz \raisebox \rlap \llap \rotatebox \halign \vbox \vcenter "
    r"\advance \futurelet \afterassignment \loop \catcode \stackon \ThisStyle \settoheight \settowidth"
)


class MacroParameter(NamedTuple):
    """Without a `closing` it is a plain argument. With an `opening` too it is optional; with only that, a flag."""

    opening: str = ""
    closing: str = ""
    default: tuple[str, ...] = (NO_VALUE,)


@dataclass(frozen=True)
class Macro:
    body: tuple[str, ...]
    parameters: tuple[MacroParameter, ...] = ()

    @cached_property
    def is_program(self) -> bool:
        """Whether it draws a symbol or works TeX's registers, so that its expansion is not mathematics."""
        drawing = _DRAWING.split()
        return any(text in drawing or ("@" in text[1:] and text.endswith("@")) for text in self.body)

    @cached_property
    def uses_internals(self) -> bool:
        return any("@" in text[1:] for text in self.body)

    @cached_property
    def branches(self) -> bool:
        return any(text.lower().startswith((r"\if", r"\@", r"\expandafter", r"\csname")) for text in self.body)

    def expanded(self, stream: Stream, place: Place) -> list[Token]:
        arguments = [_argument(parameter, stream, place) for parameter in self.parameters]
        tokens: list[Token] = []
        for text in self.body:
            if text[0] != "#" or len(text) == 1:
                tokens.append(Token(text, place))
            elif text[1] == "#":
                tokens.append(Token(text[len(text) // 2 :], place))
            elif int(text[1]) <= len(arguments):
                tokens += arguments[int(text[1]) - 1]
        return tokens


def _argument(parameter: MacroParameter, stream: Stream, place: Place) -> list[Token]:
    opening, closing, default = parameter
    found: list[Token] | None
    if not opening:
        return stream.until(closing) if closing and stream.finds(closing) else stream.argument()
    if not closing:
        return [Token(TRUE if stream.take(opening) else FALSE, place)]
    if opening == closing == "^" or opening == closing == "_":
        found = stream.argument() if stream.take(opening) else None
    elif opening == "{":
        found = stream.argument() if stream.peek() == "{" else None
    else:
        found = stream.optional(opening, closing)
    return [Token(text, place) for text in default] if found is None else found


def texts(tokens: list[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens)


def latex_parameters(stream: Stream) -> tuple[MacroParameter, ...]:
    r"""From the [2][default] of \newcommand."""
    count = spelling(stream.optional() or [])
    parameters = [MacroParameter()] * (int(count) if count in list("123456789") else 0)
    if parameters and (default := stream.optional()) is not None:
        parameters[0] = MacroParameter("[", "]", texts(default))
    return tuple(parameters)


def xparse_parameters(stream: Stream) -> tuple[MacroParameter, ...]:
    specification, parameters = Stream(stream.argument()), []
    while specification.peek() != END_OF_FILE:
        kind = spelling(specification.argument()) or specification.rest.pop().text
        pair = {"o": ("[", "]"), "g": ("{", "}"), "s": ("*", "")}.get(kind.lower(), ("", ""))
        if kind in ("d", "D", "r", "R", "t"):
            pair = spelling(specification.argument()), "" if kind == "t" else spelling(specification.argument())
        if kind in ("e", "E"):
            marks = [token.text for token in specification.argument() if token.text != " "]
            defaults = Stream(specification.argument() if kind == "E" else [])
            parameters += [MacroParameter(mark, mark, texts(defaults.argument()) or (NO_VALUE,)) for mark in marks]
        elif kind.isalpha():
            parameters.append(MacroParameter(*pair, texts(specification.argument()) if kind in "ODRG" else (NO_VALUE,)))
    return tuple(parameters)


def _latex_command(stream: Stream) -> Macro:
    parameters = latex_parameters(stream)
    return Macro(texts(stream.argument()), parameters)


def _xargs_command(stream: Stream) -> Macro:
    r"""From the [3][1=a, 2] of \newcommandx, which makes the listed arguments optional."""
    count = spelling(stream.optional() or [])
    parameters = [MacroParameter()] * (int(count) if count in list("123456789") else 0)
    options = Stream(stream.optional() or [])
    while options.rest:
        option = Stream(options.until(","))
        number = spelling(option.until("="))
        if number.isdigit() and 0 < int(number[:2]) <= len(parameters):
            parameters[int(number[:2]) - 1] = MacroParameter("[", "]", texts(option.rest[::-1]))
    return Macro(texts(stream.argument()), tuple(parameters))


def _xparse_command(stream: Stream) -> Macro:
    parameters = xparse_parameters(stream)
    return Macro(texts(stream.argument()), parameters)


def _tex_command(stream: Stream) -> Macro:
    pattern = [token.text for token in stream.until("{") if token.text != " "]
    parameters: list[MacroParameter] = []
    for before, text, after in zip(["", *pattern], pattern, [*pattern[1:], ""], strict=False):
        if text[0] == "#":
            opening = before if not parameters and before in ("[", "(", "<") else ""
            parameters.append(MacroParameter(opening, "" if after.startswith("#") else after, ()))
    return Macro(texts(stream.until("}")), tuple(parameters))


def _operator(stream: Stream) -> Macro:
    return Macro((r"\operatorname", "{", *texts(stream.argument()), "}"))


def _paired(stream: Stream, has_body: bool = False, has_ends: bool = False) -> Macro:
    """A paired delimiter of mathtools. Its star and its size are two more parameters, before the others."""
    count = len(latex_parameters(stream)) if has_body else 1
    before = texts(stream.argument()) if has_ends else ()
    left, right = (texts(stream.argument()) or (".",) for _ in range(2))
    after = texts(stream.argument()) if has_ends else ()
    body = texts(stream.argument()) if has_body else ("#1",)
    whole = (*before, r"\left", *left, *body, r"\right", *right, *after)
    shifted = tuple(f"#{min(int(text[1]) + 2, 9)}" if len(text) == 2 and text[0] == "#" else text for text in whole)
    return Macro(shifted, (MacroParameter("*"), MacroParameter("[", "]"), *[MacroParameter()] * count))


DEFINERS: dict[str, Callable[[Stream], Macro]] = {
    **{rf"\{verb}command": _latex_command for verb in ("new", "renew", "provide")},
    **dict.fromkeys((r"\DeclareRobustCommand", r"\newrobustcmd", r"\renewrobustcmd"), _latex_command),
    **{
        rf"\{verb}{kind}DocumentCommand": _xparse_command
        for verb in ("New", "Renew", "Provide", "Declare")
        for kind in ("", "Expandable")
    },
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), _tex_command),
    **dict.fromkeys((r"\newcommandx", r"\renewcommandx"), _xargs_command),
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired,
    r"\DeclarePairedDelimiterX": lambda stream: _paired(stream, has_body=True),
    r"\DeclarePairedDelimiterXPP": lambda stream: _paired(stream, has_body=True, has_ends=True),
}
"""Each reads what follows the name of the new macro."""
