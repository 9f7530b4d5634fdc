"""A stream of tokens from which arguments are taken as TeX takes them."""

from symbounds.review.source.tokens import PARAGRAPH, Token

END_OF_FILE = "\\end of file"
_FURTHEST_CLOSING = 1500


class Stream:
    """The next token is the last of `rest`. No argument runs past the end of a file."""

    def __init__(self, tokens: list[Token]) -> None:
        self.rest = tokens[::-1]

    def push(self, tokens: list[Token]) -> None:
        self.rest += reversed(tokens)

    def peek(self) -> str:
        """The next token that is not a space."""
        for index in range(len(self.rest) - 1, -1, -1):
            if self.rest[index].text != " ":
                return self.rest[index].text
        return END_OF_FILE

    def skip_spaces(self) -> None:
        while self.rest and self.rest[-1].text == " ":
            self.rest.pop()

    def take(self, text: str) -> bool:
        """Whether this token came next. If so it is consumed."""
        if self.peek() != text:
            return False
        self.skip_spaces()
        self.rest.pop()
        return True

    def argument(self) -> list[Token]:
        """The inside of a group, or else one character or command."""
        if self.peek() in ("}", END_OF_FILE, PARAGRAPH):
            return []
        self.skip_spaces()
        token = self.rest.pop()
        if token.text == "{":
            return self.until("}")
        if len(token.text) > 1 and token.text.isalnum():
            self.rest.append(Token(token.text[1:], token.place))
            return [Token(token.text[0], token.place)]
        return [token]

    def optional(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        if self.peek() != opening or not self.finds(closing, 1):
            return None
        self.take(opening)
        return self.until(closing, opening if opening in "(<" else "")

    def finds(self, closing: str, skipped: int = 0) -> bool:
        """Whether a delimiter comes before the paragraph or the group ends."""
        return bool(self.ahead(closing, skipped))

    def ahead(self, closing: str, skipped: int = 0) -> list[str]:
        """The tokens but spaces up to and with a delimiter, or none if it is not found."""
        seen, depth = list[str](), 0
        for index in range(len(self.rest) - 1, max(len(self.rest) - _FURTHEST_CLOSING, 0) - 1, -1):
            text = self.rest[index].text
            if text == " ":
                continue
            seen.append(text)
            if text == closing and depth == 0 and len(seen) > skipped:
                return seen
            depth += (text == "{") - (text == "}")
            if depth < 0 or text in (END_OF_FILE, PARAGRAPH):
                break
        return []

    def until(self, closing: str, opening: str = "") -> list[Token]:
        """The tokens up to a delimiter outside all braces, which is consumed. Each `opening` uses up one."""
        taken: list[Token] = []
        depth = nested = 0
        while self.rest and self.rest[-1].text != END_OF_FILE:
            token = self.rest.pop()
            if depth == 0:
                nested += (token.text == opening) - (token.text == closing)
                if nested < 0:
                    break
            depth += (token.text == "{") - (token.text == "}")
            taken.append(token)
        return taken
