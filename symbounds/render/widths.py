"""How wide a formula sets in Computer Modern, in ems. The estimate errs on the wide side."""

import re
from collections.abc import Iterator

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\S| ")
_GREEK = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi varphi chi psi omega ell imath"
)
_COMMANDS = {
    f"\\{name}": width
    for width, names in {
        0.0: "hat tilde bar dot check widehat widetilde overline mathrm mathbb mathbf mathcal operatorname",
        0.3: ", lvert rvert vert prime",
        0.35: "colon ;",
        0.5: "{ } | _ $ left right biggl biggr lfloor rfloor lceil rceil langle rangle backslash",
        0.64: _GREEK,
        0.85: "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega cdot mid # % &",
        1.0: "infty sqrt quad",
        1.35: "le ge ne in sim dots wedge",
        1.6: "ll mapsto log sin cos inf",
        1.9: "exp tan sup int sum bigotimes",
        2.3: "min max cosh sinh tanh",
        3.0: "implies iff arctan",
    }.items()
    for name in names.split()
}
_CHARACTERS = {
    character: width
    for width, characters in {
        0.3: ".'|!",
        0.42: "()[]il",
        0.5: "0123456789/*,;cejrst",
        0.6: "abdfghknopquvxyz",
        0.9: "mw:",
        1.1: "MW",
        1.23: "+-",
        1.35: "=<>",
    }.items()
    for character in characters
}
_SCRIPT, _UNKNOWN = 0.8, 1.5


def ems(latex: str) -> float:
    tokens = iter(_TOKEN.findall(latex))
    return sum(_atom(token, tokens, False) for token in tokens)


def widest_numerator(latex: str) -> float:
    """A fraction with a long numerator is hard to read at the size that it has in a line of text."""
    starts = (found.end() for found in re.finditer(r"\\frac\{", latex))
    return max((_atom("{", (token[0] for token in _TOKEN.finditer(latex, k)), False) for k in starts), default=0)


def is_measurable(latex: str) -> bool:
    """Whether the estimate can be relied on: an author's own command may be of any width."""
    return latex.isascii() and set(re.findall(r"\\[a-zA-Z]+", latex)) <= {*_COMMANDS, r"\frac", r"\binom", r"\text"}


def _atom(token: str, rest: Iterator[str], is_text: bool) -> float:
    def argument(is_text: bool = is_text) -> float:
        return _atom(next((t for t in rest if t != " "), " "), rest, is_text)

    match token:
        case "{":
            return sum(_atom(inner, rest, is_text) for inner in iter(lambda: next(rest, "}"), "}"))
        case " " | "\\ ":
            return 0.34 if is_text or token != " " else 0.0
        case "_" | "^":
            return _SCRIPT * argument() + 0.05
        case r"\frac":
            return max(argument(), argument()) + 0.3
        case r"\binom":
            return max(argument(), argument()) + 1.6
        case r"\text":
            return argument(True)
    if is_text and len(token) == 1 and not token.isupper() and token != "@":
        return 0.85 if token in "mw+=" else 0.4 if token in "fijlrst-,." else 0.55
    return _COMMANDS.get(token, _UNKNOWN) if token[0] == "\\" else _CHARACTERS.get(token, 0.9)
