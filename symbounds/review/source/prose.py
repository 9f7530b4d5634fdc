"""Running text without its fonts and layout."""

from symbounds.review.source.layout import arranged, flattened
from symbounds.review.source.stream import Stream
from symbounds.review.source.text import Text
from symbounds.review.source.tokens import PARAGRAPH, Token, text_of

_REFERENCES = ("ref", "eqref", "cref", "Cref", "autoref", "equationref", "theoremref", "lemmaref")
_HIDDEN = {
    **dict.fromkeys(("label", "index", "color", "textcolor", "vspace", "hspace", "includegraphics", "todo"), 1),
    **dict.fromkeys(("bibliography", "bibliographystyle", "pagestyle", "thispagestyle", "marginpar", "sout"), 1),
    **dict.fromkeys(("setlength", "setcounter", "addtocounter"), 2),
    "addcontentsline": 3,
    "parbox": 1,
    "makebox": 0,
}
INLINE = {"$": "$", r"\(": r"\)", r"\begin{math}": r"\end{math}"}


def inline(opening: Token, stream: Stream) -> list[Token]:
    """The formula that a token opens, between dollars. One that is never closed is no formula."""
    if opening.text == r"\ensuremath":
        inside = stream.argument()
    elif stream.finds(INLINE[opening.text]):
        inside = stream.until(INLINE[opening.text])
    else:
        return []
    # Dollars inside \text would end the formula for those who read the prose.
    tokens = [token for token in flattened(arranged(inside)) if token.text != "$"]
    if not any(token.text != " " for token in tokens):
        return []
    return [Token("$", opening.place), *tokens, Token("$", tokens[-1].place)]


def words(token: Token, stream: Stream) -> list[Token]:
    """What a token of running text prints, with the arguments that it takes from the stream."""
    text, name = token.text, token.text[1:]
    if text in INLINE or text == r"\ensuremath":
        return inline(token, stream)
    if text in ("{", "}"):
        return []
    if text[0] != "\\":
        return [Token(" ", token.place)] if text in "~&" else [token]
    if name in _REFERENCES or name.startswith("cite") or name in _HIDDEN:
        stream.take("*")
        while stream.optional() is not None:
            pass
        arguments = [stream.argument() for _ in range(_HIDDEN.get(name, 1))]
        if name in _HIDDEN:
            return []
        command = Token(r"\cite{" if name.startswith("cite") else r"\ref{", token.place)
        key = Token("".join(part.text for part in arguments[0] if part.text != "$") + "}", token.place)
        return [command, key]
    if text in (r"\ldots", r"\dots"):
        return [Token("…", token.place)]
    if name in ("%", "&", "#", "_"):
        return [Token(name, token.place)]
    is_space = text in (PARAGRAPH, r"\quad", r"\qquad", r"\item", r"\footnote") or not name.isalpha()
    return [Token(" ", token.place)] if is_space and name not in "'`\"^-" else []


def as_rows(paragraph: list[Token]) -> list[Token] | None:
    """The formulas of a paragraph that has no words, one to a row."""
    rows, inside = list[Token](), False
    for token in paragraph:
        if token.text == "$":
            inside = not inside
            rows += [Token(r"\\", token.place)] * (inside and bool(rows))
        elif inside or token.text in ",.;":
            rows.append(token)
        elif token.text != " ":
            return None
    return rows


def plain_prose(tokens: list[Token]) -> Text:
    stream, kept = Stream(tokens), []
    while stream.rest:
        kept += words(stream.rest.pop(), stream)
    return text_of(kept)
