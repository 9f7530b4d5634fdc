"""Mathematics as a tree of groups, without the commands that only change its looks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from symbounds.notation.grammar.symbols import LETTER_NAMES, SYMBOLS
from symbounds.review.source.document import Relation
from symbounds.review.source.environments import DISPLAYS, INNER, name_of
from symbounds.review.source.stream import Stream
from symbounds.review.source.text import Place
from symbounds.review.source.tokens import PARAGRAPH, Token, is_word_command, spelling

MAX_NESTING = 60
WORDS = r"\text"

_SIGNS: dict[Relation, str] = {
    ":=": r"\coloneqq \triangleq \coloneq \defeq \doteq \colonequals \eqdef ≜ ≔",
    "=:": r"\eqqcolon \eqcolon",
    "iff": r"\iff \Leftrightarrow \Longleftrightarrow ⇔ ⟺",
    "implies": r"\implies \Rightarrow \Longrightarrow ⇒ ⟹",
    "implied": r"\impliedby \Leftarrow \Longleftarrow ⇐",
    "subset": r"\subset \subseteq ⊂ ⊆",
    "supset": r"\supset \supseteq ⊃ ⊇",
    "other": r"\approx \lesssim \gtrsim \ll \gg \simeq \asymp \propto \equiv \cong \preceq \succeq \prec \succ ≈ ≲ ≳ "
    r"\lessapprox \gtrapprox \preccurlyeq \succcurlyeq \nleq \ngeq \nless \ngtr \nleqslant \ngeqslant \lneq \gneq "
    r"\lneqq \gneqq \lessgtr \gtrless \eqslantless \eqslantgtr \approxeq \eqsim \subsetneq \supsetneq \nsubseteq "
    r"\xrightarrow \rightsquigarrow \leftrightarrow \longleftrightarrow",
}
_EXACT: dict[str, Relation] = {"==": "=", "<=": "<=", "<": "<", ">=": ">=", ">": ">", "!=": "!="}
RELATIONS: dict[str, Relation] = {
    **{sign: _EXACT[value] for sign, (kind, value) in SYMBOLS.items() if kind == "RELATION"},
    **{sign: relation for relation, signs in _SIGNS.items() for sign in signs.split()},
}
OPERATIONS = frozenset(
    {sign for sign, (kind, _) in SYMBOLS.items() if kind in ("SIGN", "TIMES", "OVER")}
    | {r"\pm", r"\mp", r"\cup", r"\cap", r"\wedge", r"\vee", r"\otimes", r"\circ"}
)
_JOINED = {
    (":", "="): r"\coloneqq",
    (r"\vcentcolon", "="): r"\coloneqq",
    (r"\colon", "="): r"\coloneqq",
    ("=", ":"): r"\eqqcolon",
    (r"\not", "="): r"\neq",
    (r"\not", r"\in"): r"\notin",
    ("<", "="): r"\leq",
    (">", "="): r"\geq",
    ("<", "<"): r"\ll",
    (">", ">"): r"\gg",
    ("=", "="): "=",
}


def _commands(names: str) -> list[str]:
    return ["\\" + name for name in names.split()]


# How many arguments go with the command, and whether one more follows whose content stays.
_DROPPED: dict[str, tuple[int, bool]] = {
    **dict.fromkeys(
        _commands(
            "nonumber notag displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits qedhere qed "
            "hfill hfil hss "
            "allowbreak displaybreak nobreak IEEEnonumber IEEEyesnumber IEEEyessubnumber IEEEnosubnumber mathstrut "
            "IEEEeqnarraynumspace IEEEQEDhere numberthis small footnotesize scriptsize tiny normalsize large Large "
            "nonscript noindent centering strut MoveEqLeft hline - / begingroup endgroup normalfont boldmath "
            "footnotemark unskip ignorespaces newline adjustlimits pause selectfont"
        ),
        (0, False),
    ),
    **dict.fromkeys(
        _commands(
            "color phantom vphantom hphantom vspace noalign footnote stepcounter refstepcounter todo index Arrow"
        ),
        (1, False),
    ),
    **dict.fromkeys(_commands("addtocounter setlength rule fontsize"), (2, False)),
    **dict.fromkeys(
        _commands(
            "ensuremath boxed lefteqn smash mathclap mathllap mathrlap mathrel mathbin mathord mathopen mathclose "
            "mathop mathinner mathpunct shoveleft shoveright underbrace overbrace underbracket overbracket cancel "
            "smashoperator Aboxed cramped medmath tcbhighmath hiderel"
        ),
        (0, True),
    ),
    **dict.fromkeys(_commands("textcolor colorbox scalebox raisebox mathcolor mathmakebox adjustbox"), (1, True)),
    **dict.fromkeys(_commands("resizebox IEEEeqnarraymulticol multicolumn"), (2, True)),
}
_OVERLAYS = _commands("uncover visible onslide only alert structure action")
_TEXTS = _commands("text mbox hbox textrm textnormal textup textit textmd textsl textsf texttt textsc emph fbox")
_WHOLE = _commands("label tag intertext shortintertext ref eqref cref Cref autoref cite citep citet")
_LONGEST_BRACE = 600
_LOOKALIKES = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}
_RANGE = re.compile(r"_\{[a-z]=[^{}]+\}\^|\^(?:\w|\\infty|\{[^{}]+\})_\{[a-z]=")
_LENGTH = re.compile(r"\\(?:m?kern|[hm]skip|\w+(?:mu|display\w*)skip|arraycolsep|jot)")
"""Commands that a length follows."""
_SWITCHES = _commands("rm bf cal sf tt it sc")
STACKS = _commands("overset underset stackrel")
_ARITIES = {
    **dict.fromkeys(_commands("frac dfrac tfrac cfrac nicefrac sfrac binom dbinom tbinom"), 2),
    **dict.fromkeys(STACKS, 2),
}
_TAKING_NOTHING = frozenset(
    (
        *RELATIONS,
        *OPERATIONS,
        *SYMBOLS,
        *_TEXTS,
        *_WHOLE,
        *_commands(" ".join(LETTER_NAMES) + " dots ldots cdots infty"),
    )
)


@dataclass(frozen=True)
class Group:
    r"""Braces, an environment, or a command such as \text with its argument."""

    opening: Token
    items: tuple["Node", ...]
    closing: Token

    @property
    def text(self) -> str:
        return self.opening.text

    @property
    def place(self) -> Place:
        return self.opening.place


Node = Token | Group


def flattened(nodes: Iterable[Node]) -> Iterator[Token]:
    for node in nodes:
        if isinstance(node, Token):
            yield node
        else:
            yield node.opening
            yield from flattened(node.items)
            yield node.closing


def spelt(nodes: Iterable[Node]) -> str:
    return spelling(flattened(nodes))


def solid(nodes: Iterable[Node]) -> list[Node]:
    return [node for node in nodes if node.text != " "]


def arranged(tokens: list[Token]) -> list[Node]:
    """The tree of a formula. Lines that are laid out by `aligned` and the like join the formula round them."""
    changes = (
        (t.text == "{" or t.text.startswith(r"\begin{")) - (t.text == "}" or t.text.startswith(r"\end{"))
        for t in tokens
    )
    if max(accumulate(changes), default=0) > MAX_NESTING:
        # Its signs are kept, so that its steps are reported as unread.
        kept = [token for token in tokens if token.text in RELATIONS]
        return [part for token in kept for part in (Token(r"\nestedtoodeeply", token.place), token)]
    return _arranged(tokens)


def braced_claims(tokens: list[Token]) -> Iterator[list[Token]]:
    r"""The statement X = 0 of each \underbrace{X}_{= 0}."""
    for at in (at for at, token in enumerate(tokens) if token.text in (r"\underbrace", r"\overbrace")):
        stream = Stream(tokens[at + 1 : at + _LONGEST_BRACE])
        content = stream.argument()
        label = arranged(stream.argument()) if stream.take("_") or stream.take("^") else []
        if content and len(shown := solid(label)) > 1 and shown[0].text in RELATIONS:
            words = next((k for k, node in enumerate(label) if node.text in (WORDS + "{", ",")), len(label))
            yield [*flattened((*arranged(content), *label[:words]))]


def _arranged(tokens: list[Token]) -> list[Node]:
    stream, nodes = Stream(tokens), list[Node]()
    owed = 0
    while stream.rest:
        token = stream.rest.pop()
        text = token.text
        if text == "{":
            stream.rest.append(token)
            inside = stream.argument()
            if not owed and spelling(inside[:2]).startswith(r"\color") and stream.peek() not in ("^", "_"):
                # These braces only end a colour. In print they group nothing.
                stream.push(inside)
                continue
            group = _group("{", token, inside)
            nodes += group.items if _only_spacing(group, owed, nodes, stream.peek()) else [group]
        elif text in _DROPPED:
            _drop(token, stream, bool(owed))
            continue
        elif text in _OVERLAYS and _uncover(token, stream):
            continue
        elif text[0] != "\\" or text == r"\in":
            _append(nodes, token)
        else:
            nodes += _command(token, stream)
        if text != " ":
            opens = text in "^_" or (is_word_command(text) and text not in _TAKING_NOTHING)
            owed = _ARITIES.get(text, 1) if opens and owed < 2 else max(owed - len(text if text.isalnum() else "x"), 0)
            owed = 1 if text == "]" and any(node.text == r"\sqrt" for node in nodes[-6:]) else owed
    return _with_angle_brackets(nodes)


def _with_angle_brackets(nodes: list[Node]) -> list[Node]:
    """In a = <u, v> the signs are brackets: no relation can follow another or an operator, or end a formula."""
    previous, opened, is_sure = "", None, False
    for at, node in enumerate(nodes):
        if node.text == "<":
            opened, is_sure = at, previous in RELATIONS or previous in OPERATIONS - {"*"} or previous == "("
        elif node.text in RELATIONS and opened is not None:
            following = next((one.text for one in solid(nodes[at + 1 : at + 4])), ".")
            is_last = following in RELATIONS or following in ("+", ".", ",", "\\\\")
            if node.text == ">" and (is_sure or is_last) and any(other.text == "," for other in nodes[opened:at]):
                nodes[opened], nodes[at] = Token(r"\langle", nodes[opened].place), Token(r"\rangle", node.place)
            opened = None
        previous = previous if node.text in (" ", "&") else nodes[at].text
    return nodes


def _append(nodes: list[Node], token: Token) -> None:
    before = len(nodes) - 1 - (len(nodes) > 1 and nodes[-1].text == " " and nodes[-2].text not in "<>")
    if before >= 0 and (joined := _JOINED.get((nodes[before].text, token.text))):
        nodes[before:] = [Token(joined, token.place)]
    else:
        nodes.append(token)


def _group(opening: str, token: Token, inside: list[Token]) -> Group:
    last = inside[-1].place if inside else token.place
    return Group(Token(opening, token.place), tuple(_arranged(inside)), Token("}", last))


def _only_spacing(group: Group, owed: int, before: list[Node], following: str) -> bool:
    """Whether braces that are no argument group nothing, as in {-}, {=} and {}."""
    texts = [node.text for node in solid(group.items)]
    if owed:
        is_sign = len(texts) == 1 and (texts[0] in RELATIONS or texts[0] in OPERATIONS or texts[0] in "|,")
        return is_sign and not any(
            node.text in ("^", "_", *_ARITIES) for node in solid(before[-4:])[-2 + (owed == 2) :]
        )
    if not texts or any(text in RELATIONS or text in ("&", "\\\\") for text in texts):
        return following not in ("^", "_") or (not texts and following == "_")
    return texts[0] in (*OPERATIONS, ",", ".", r"\sim", r"\in") or texts[-1] in OPERATIONS - {"*", r"\ast"}


def _drop(token: Token, stream: Stream, is_argument: bool) -> None:
    count, keeps = _DROPPED[token.text]
    if count or keeps or token.text in (r"\MoveEqLeft", r"\displaybreak", r"\pause"):
        stream.take("*")
        stream.optional()
    for _ in range(count):
        stream.argument()
    if keeps:
        content = stream.argument()
        if token.text == r"\cancel" and len(content) == 1 and content[0].text in RELATIONS:
            content = [Token(r"\not", token.place), *content]
        content = (count and _inside_dollars(content, len(content))) or content
        is_brace = token.text == r"\mathop" and spelling(content).lstrip("{ ").startswith(r"\underbrace")
        if is_brace:
            stream.take(r"\limits")
        if is_brace or "brace" in token.text or "bracket" in token.text:
            for _ in range(2):
                if stream.take("_") or stream.take("^"):
                    if stream.peek() in _TEXTS:
                        stream.argument()
                    stream.argument()
        _keep(token, content, stream, is_argument)


def _keep(token: Token, content: list[Token], stream: Stream, is_argument: bool = False) -> None:
    """Put back a command's content, in braces only where they matter."""
    is_base = stream.peek() in ("^", "_") and token.text != r"\ensuremath"
    has_switch = any(part.text in _SWITCHES for part in content[:2])
    braced = is_base or has_switch or (is_argument and token.text == r"\ensuremath")
    stream.push([Token("{", token.place), *content, Token("}", token.place)] if braced else content)


def _uncover(token: Token, stream: Stream) -> bool:
    r"""Put back what a beamer overlay shows. An \only that ends may give way to other text, so it is not understood."""
    is_starred = stream.take("*")
    slides = spelling(stream.optional("<", ">") or [])
    if (token.text == r"\only" or is_starred) and not slides.endswith("-"):
        return False
    if stream.peek() == "{":
        _keep(token, stream.argument(), stream)
    return True


def _inside_dollars(tokens: list[Token], most: int) -> list[Token]:
    """The formula, if a box holds one and nothing else. It may have so many dollars."""
    shown = [at for at, token in enumerate(tokens) if token.text != " " and token.text not in _DROPPED]
    is_formula = len(shown) > 1 and tokens[shown[0]].text == tokens[shown[-1]].text == "$"
    return tokens[shown[0] + 1 : shown[-1]] if is_formula and sum(t.text == "$" for t in tokens) <= most else []


def _command(token: Token, stream: Stream) -> list[Node]:
    text = token.text
    if text in _TEXTS or text in _WHOLE:
        stream.take("*")
        while text.startswith((r"\cite", r"\label")) and stream.optional() is not None:
            pass
        inside = stream.argument()
        if text in _TEXTS and (formula := _inside_dollars(inside, 2)):
            stream.push(formula)
            return []
        opening = Token((WORDS if text in _TEXTS else text) + "{", token.place)
        return [Group(opening, tuple(inside), Token("}", inside[-1].place if inside else token.place))]
    if text in _LOOKALIKES and _has_a_range(stream):
        return [Token(_LOOKALIKES[text], token.place)]
    if text in (r"\hspace", r"\mspace"):
        stream.take("*")
        return [] if spelling(stream.argument()).startswith("-") else [Token(r"\quad", token.place)]
    if _LENGTH.fullmatch(text) and (stream.peek() in ("=", "-", ".") or stream.peek().isdigit()):
        stream.take("=")
        while stream.peek() in "-." or stream.peek().isdigit():
            stream.take(stream.peek())
        stream.argument(), stream.argument()
        return []
    if text in ("\\\\", r"\cr"):
        stream.take("*")
        if stream.rest and stream.rest[-1].text == "[" and (length := stream.optional()) is not None:
            is_length = spelling(length).endswith(("pt", "ex", "em", "mm", "cm", "in", "jot", "skip", "amount"))
            stream.push([] if is_length else [Token("[", token.place), *length, Token("]", token.place)])
        return [Token("\\\\", token.place)]
    if text.startswith((r"\begin{", r"\end{")):
        return _environment(token, stream)
    return [] if text == PARAGRAPH else [token]


def _has_a_range(stream: Stream) -> bool:
    """Whether scripts such as _{i=1}^n come next, which no matrix Σ or law Π has."""
    return _RANGE.match(spelling(stream.rest[:-24:-1]).replace(" ", "")) is not None


def _environment(token: Token, stream: Stream) -> list[Node]:
    name, opens = name_of(token.text), token.text.startswith(r"\begin")
    if name in ("subequations", "small", "footnotesize", *DISPLAYS) or not opens:
        return []
    if name in INNER or token.text.endswith("matrix*}"):
        if (position := stream.optional()) is not None and spelling(position) not in list("tbclr"):
            stream.push([Token("[", token.place), *position, Token("]", token.place)])
        for _ in range(INNER.get(name, 0)):
            stream.argument()
    closing = token.text.replace("begin", "end", 1)
    inside = stream.until(closing, token.text)
    items = _arranged(inside)
    # After a lone brace these are cases, and `array` is otherwise a matrix if it has no relation in it.
    if name in INNER and stream.peek() == r"\right" and [t.text for t in stream.rest[-3:] if t.text == "."]:
        name = "cases"
    elif _is_layout(name, items):
        return items
    last = inside[-1].place if inside else token.place
    name = "cases" if name.endswith("cases") else "matrix" if name == "array" else name
    return [Group(Token(rf"\begin{{{name}}}", token.place), tuple(items), Token(rf"\end{{{name}}}", last))]


def _is_layout(name: str, items: list[Node]) -> bool:
    has_signs = any(node.text in (*RELATIONS, *STACKS) for node in items)
    if name == "matrix":
        return has_signs or not any(node.text == "&" for node in items)
    return (name in INNER and name != "array") or (has_signs and not name.endswith(("cases", "matrix")))
