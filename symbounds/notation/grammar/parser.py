"""Texts to terms. A claim and its givens are read together, so that a name means the same in all."""

from collections.abc import Iterable, Mapping
from math import inf
from typing import NamedTuple

from lark import Token, UnexpectedToken
from lark.exceptions import VisitError

from symbounds.errors import InputError
from symbounds.notation.grammar.claim_sizes import MAX_LENGTH, check_size, in_time
from symbounds.notation.grammar.engine import parser
from symbounds.notation.grammar.latex import LatexScanner
from symbounds.notation.grammar.plain import PlainScanner
from symbounds.notation.grammar.reading import Dialect, statement_of
from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.symbols import upright
from symbounds.terms import Term

_NAMES = ("NAME", "WORD")


class _Scanned(NamedTuple):
    place: str
    text: str
    latex: bool
    tokens: list[Token]

    @property
    def python(self) -> bool:
        """Whether the text is in Python's syntax alone, with no Unicode symbol."""
        return not self.latex and "".join(upright(self.text).split()).isascii()


def parse_claim(text: str, integers: Iterable[str] = ()) -> Term:
    """The statement that a text makes. Raises `InputError`, with the place, if it is unreadable or ambiguous."""
    return parse_claims({"claim": text}, integers)["claim"]


def parse_claims(texts: Mapping[str, str], integers: Iterable[str] = (), deadline: float = inf) -> dict[str, Term]:
    """The statements of texts that share their variables. The keys name the texts in error messages.

    Raises `TimeoutError` if the monotonic clock passes `deadline` while a text is still to be read.
    """
    scanned = [_scan(text, place) for place, text in in_time(texts.items(), deadline)]
    declared = {parse_name(name) for name in integers}
    _check_names_agree(scanned)
    variables = declared.union(*(_used_as_numbers(source.tokens) for source in scanned))
    return {source.place: _read(source, declared, variables) for source in in_time(scanned, deadline)}


def parse_name(text: str) -> str:
    r"""The one name of a variable, however it is typed: λ, \lambda and lambda are all `lambda`."""
    tokens = _scan(f"${text}$" if "{" in text and "$" not in text else text, "integer name").tokens
    if len(tokens) != 1 or tokens[0].type not in _NAMES:
        raise InputError(f"'{text[:50]}' is not the name of a variable: declare each integer on its own")
    return str(tokens[0].value)


def _scan(text: str, place: str) -> _Scanned:
    if len(text) > MAX_LENGTH:
        raise InputError(f"{place}: the text has {len(text)} characters, and the limit is {MAX_LENGTH}")
    latex = "\\" in text or upright(text).lstrip().startswith("$")
    try:
        tokens = (LatexScanner if latex else PlainScanner)(text).scan()
    except Refusal as refusal:
        raise refusal.pointed(text, place) from None
    if not tokens:
        raise InputError(f"{place}: the text is empty")
    return _Scanned(place, text, latex, tokens)


def _used_as_numbers(tokens: list[Token]) -> set[str]:
    """The names that somewhere have no bracket after them."""
    following = [*tokens[1:], Token("END", "")]
    return {a.value for a, b in zip(tokens, following, strict=True) if a.type in _NAMES and b.type != "OPEN"}


def _check_names_agree(scanned: list[_Scanned]) -> None:
    """Refuse a name that would silently mean two things, or two names that may be meant as one."""
    in_latex = {token.value for source in scanned if source.latex for token in source.tokens if token.type in _NAMES}
    letters = {token.value for source in scanned for token in source.tokens if token.type == "NAME"}
    has_euler = any(token.type == "CONSTANT" and token == "e" for source in scanned for token in source.tokens)
    everything = upright(" ".join(source.text for source in scanned))
    for source in scanned:
        # In Python's syntax ab is a name. It is in doubt only beside text that can leave the * out.
        factors = in_latex if source.python else letters
        for token in source.tokens:
            reason = ""
            if token.type == "NAME" and token == "e" and has_euler:
                reason = "e is a variable in plain text but Euler's number in LaTeX: write exp(1), or use $…$"
            elif token.type == "WORD" and not source.latex and token not in in_latex and set(token) <= factors:
                reason = f"'{token}' could be one name or a product: write {'*'.join(token)}, or rename it"
            if reason:
                raise Refusal(token.start_pos or 0, reason).pointed(source.text, source.place)
        for letter, twin, name in (("ε", "ϵ", "epsilon"), ("φ", "ϕ", "phi")):
            if letter in (text := upright(source.text)) and (twin in everything or f"var{name}" in everything):
                reason = f"{letter} could be either of two letters here: write {name} or var{name}"
                raise Refusal(text.index(letter), reason).pointed(source.text, source.place)


def _read(source: _Scanned, integers: set[str], variables: set[str]) -> Term:
    try:
        try:
            tree = parser().parse(source.tokens)
            statement = statement_of(Dialect(source.python, source.latex, integers, variables).transform(tree))
        except UnexpectedToken as error:
            raise _unexpected(error.token, source) from None
        except VisitError as error:
            raise error.orig_exc from None
    except Refusal as refusal:
        raise refusal.pointed(source.text, source.place) from None
    check_size(statement, source.place)
    return statement


def _unexpected(token: Token, source: _Scanned) -> Refusal:
    if token.type == "$END":
        return Refusal(source.tokens[-1].end_pos or 0, "the text ends where an expression must follow")
    start = token.start_pos or 0
    if token.type == "_SUPERSCRIPT":
        return Refusal(start, "a superscript needs one base before it: use brackets, as in (x^a)^b")
    shown = source.text[start : token.end_pos] or source.text[start : start + 1]
    return Refusal(start, f"'{shown}' cannot come here: an expression is missing before it, or brackets round it")
