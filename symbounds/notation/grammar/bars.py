"""Decides of each vertical bar in a paper's formula whether it opens, closes or separates."""

from lark import Token

from symbounds.notation.grammar.scanner import OPERAND_ENDS

_MOST_TRIES = 2000
_NO_OPERAND = ("CLOSE", "SEPARATOR", "_COMMA", "RELATION", "TIMES", "OVER", "SCRIPT", "PRIME", "_AND", "_OR")
Roles = dict[int, tuple[str, str]]


def resolve_bars(tokens: list[Token]) -> list[Token]:
    """The tokens without any of type BAR, whose value is | or ‖ and then l or r if its side was written.

    Bars that pair off in no way become UNKNOWN.
    """
    tokens = _with_mids_as_bars(tokens)
    levels: list[list[int]] = [[]]
    roles: Roles = {}
    for index, token in enumerate(tokens):
        if token.type == "OPEN":
            levels.append([])
        elif token.type == "BAR":
            levels[-1].append(index)
        elif token.type == "CLOSE" and len(levels) > 1:
            roles |= _roles(tokens, levels.pop())
    for bars in levels:
        roles |= _roles(tokens, bars)
    kinds = ((token, roles.get(index, (token.type, token.value))) for index, token in enumerate(tokens))
    return [Token.new_borrow_pos(kind, value, token) for token, (kind, value) in kinds if kind]


def _with_mids_as_bars(tokens: list[Token]) -> list[Token]:
    r"""A \mid with nothing before it opens |x|, so this author writes sizes with it."""
    mids = {index for index, token in enumerate(tokens) if (token.type, token.value) == ("SEPARATOR", "|")}
    if all(index and tokens[index - 1].type in (*OPERAND_ENDS, "BAR") for index in mids):
        return tokens
    return [token.update("BAR") if index in mids else token for index, token in enumerate(tokens)]


def _roles(tokens: list[Token], bars: list[int]) -> Roles:
    for obey_sides, match_sides in ((True, True), (True, False), (False, False)):
        search = _Search(tokens, bars, obey_sides, match_sides)
        if len(bars) < 200 and (found := search.roles(0, (), False)) is not None:
            return found
    return dict.fromkeys(bars, ("UNKNOWN", "|"))


class _Search:
    """A bar closes if it can, and separates only if it must. Two single bars that touch are first tried as one.

    With `match_sides`, a bar that is written as a left one is closed only by a right one.
    """

    def __init__(self, tokens: list[Token], bars: list[int], obey_sides: bool, match_sides: bool) -> None:
        self.tokens, self.bars, self.tries = tokens, bars, 0
        self.obey_sides, self.match_sides = obey_sides, match_sides

    def roles(self, done: int, opened: tuple[str, ...], just_closed: bool) -> Roles | None:
        self.tries += 1
        if done == len(self.bars) or self.tries > _MOST_TRIES:
            return {} if done == len(self.bars) and not opened else None
        index, tokens = self.bars[done], self.tokens
        shape, side = tokens[index].value[0], tokens[index].value[1:] if self.obey_sides else ""
        before = tokens[index - 1].type if index else "OPEN"
        after_operand = just_closed if before == "BAR" else before in OPERAND_ENDS
        touches = self.bars[done + 1 : done + 2] == [index + 1] and shape == tokens[index + 1].value[0] == "|"
        widths = [(2, "‖"), (1, shape)] if touches and side in ("", tokens[index + 1].value[1:]) else [(1, shape)]
        for width, kind in widths:
            following = tokens[index + width].type if index + width < len(tokens) else "CLOSE"
            before_operand = following not in _NO_OPERAND
            pair = kind + "sized" * (self.match_sides and bool(side))
            options = [
                ("CLOSE", opened[:-1], after_operand and opened[-1:] == (pair,) and side != "l"),
                ("OPEN", (*opened, pair), before_operand and side != "r"),
                ("SEPARATOR", opened, after_operand and before_operand and not opened and not side),
            ]
            for role, still_open, possible in options:
                if possible and (rest := self.roles(done + width, still_open, role == "CLOSE")) is not None:
                    return {index: (role, kind), **({index + 1: ("", "")} if width == 2 else {}), **rest}
        return None
