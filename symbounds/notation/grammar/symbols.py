"""What the characters and the LaTeX commands stand for."""

import unicodedata

from symbounds.terms.functions import FUNCTIONS

_LOWER = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau "
    "upsilon phi chi psi omega"
)
_UPPER = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
LETTERS = {
    **dict(zip("αβγδεζηθικλμνξοπρςστυφχψω", _LOWER.split(), strict=True)),
    **dict(zip("ΓΔΘΛΞΠΣΥΦΨΩ", _UPPER.split(), strict=True)),
    "ϵ": "epsilon",
    "ϕ": "phi",
    "ϑ": "vartheta",
    "ϱ": "varrho",
    "ϖ": "varpi",
    "ϰ": "varkappa",
    "\N{MICRO SIGN}": "mu",
    "\N{INCREMENT}": "Delta",
    "\N{OHM SIGN}": "Omega",
    "ℓ": "ell",
    "ı": "imath",
    "ȷ": "jmath",
}
LETTER_NAMES = frozenset({*LETTERS.values(), "varepsilon", "varphi"})

ACCENTS = {
    **{accent: accent for accent in ("hat", "bar", "tilde", "check", "dot", "ddot", "breve", "underline")},
    "widehat": "hat",
    "overline": "bar",
    "widetilde": "tilde",
    "mathcal": "cal",
    "mathscr": "scr",
    **dict.fromkeys(("mathbf", "boldsymbol", "bm"), "bold"),
}
COMBINING = {"\u0302": "hat", "\u0304": "bar", "\u0305": "bar", "\u0303": "tilde", "\u030c": "check", "\u0307": "dot"}

# Each spelling's operator. Where it has no argument, such a word is a variable.
ALL_FUNCTIONS = {
    **{spelling: row.name for row in FUNCTIONS.values() for spelling in row.spellings if spelling.isascii()},
    **{name: name for name in ("abs", "min", "max", "floor", "ceil")},
}

_SPELLINGS = {
    ("RELATION", "<="): r"<= ≤ ⩽ ≦ \le \leq \leqslant \leqq",
    ("RELATION", ">="): r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq",
    ("RELATION", "<"): r"< \lt",
    ("RELATION", ">"): r"> \gt",
    ("RELATION", "=="): "== =",
    ("RELATION", "!="): r"!= ≠ \ne \neq",
    ("IN", "in"): r"∈ \in",
    ("_AND", "and"): r"\land",
    ("_OR", "or"): r"\lor",
    ("_COMMA", ","): ",",
    ("SIGN", "+"): "+",
    ("SIGN", "-"): "- − – ‐ ‑",
    ("TIMES", "*"): r"* × · ⋅ ∗ ∙ \cdot \times \ast \cdotp",
    ("OVER", "/"): r"/ ÷ ∕ ⁄ \div \slash",
    ("POWER", "**"): "** ^",
    ("FACTORIAL", "!"): "!",
    ("OPERATOR", "sqrt"): "√",
    ("CONSTANT", "infinity"): r"∞ \infty",
    ("OPEN", "("): r"( \lparen",
    ("CLOSE", "("): r") \rparen",
    ("OPEN", "["): r"[ \lbrack",
    ("CLOSE", "["): r"] \rbrack",
    ("OPEN", r"\{"): r"\{ \lbrace",
    ("CLOSE", r"\{"): r"\} \rbrace",
    ("OPEN", "abs"): r"\lvert",
    ("CLOSE", "abs"): r"\rvert",
    ("OPEN", "floor"): r"⌊ \lfloor",
    ("CLOSE", "floor"): r"⌋ \rfloor",
    ("OPEN", "ceil"): r"⌈ \lceil",
    ("CLOSE", "ceil"): r"⌉ \rceil",
    ("BAR", "|"): r"| ∣ \vert",
}
# Each spelling's token type and value. A closing bracket has the value of its opening one.
SYMBOLS = {spelling: token for token, spellings in _SPELLINGS.items() for spelling in spellings.split()}

NAME_IT = "give the quantity a name, such as K, and state what is known of it as a given"
_ADVICE = {
    f"a claim is about real numbers, and has no divergences, norms or conditioning: {NAME_IT}": (
        r"‖ ∥ ; \| \Vert \lVert \rVert \parallel \mid \middle"
    ),
    f"a claim is about real numbers, and has no expectations, probabilities, sums or limits: {NAME_IT}": (
        r"𝔼 ℙ ∑ ∏ ∫ \E \P \Pr \sum \prod \int \sup \inf \lim"
    ),
    "sets are not read: variables are real unless declared as integers, and bounds go in the givens": "ℝ ℕ ℤ",
    "a claim is about all values of its variables: put the conditions in the givens": (
        r"∀ ∃ ⇒ ⟹ → ⇔ \forall \exists \implies \Rightarrow \Longrightarrow \to \iff"
    ),
    "it has no exact meaning: write an inequality with its constants": (
        r"≈ ≲ ≳ ≪ ≫ ∼ \approx \lesssim \gtrsim \ll \gg \sim \simeq \asymp \propto"
    ),
    "it could join statements or numbers: write min(a, b), max(a, b), 'and' or 'or'": r"∧ ∨ \wedge \vee",
    "decide each sign as a claim of its own": r"± ∓ \pm \mp",
    r"its base is not fixed: write \log_2 or \log_{10}": r"\lg",
    r"write \frac{a}{b}": r"\over",
    "braces belong to LaTeX: put the text in $…$, or use round brackets": "{ }",
    r"write \binom{n}{k}": r"\choose",
    "write a percentage as a decimal, and leave comments out": r"% \% #",
    "put one pair of $ round the whole text": "$",
    "a subscript goes directly on a name, as in x_1": "_",
    "a prime goes directly on a name, as in x'": "' ′",
}
ADVICE = {spelling: advice for advice, spellings in _ADVICE.items() for spelling in spellings.split()}


def script(character: str, kind: str) -> str:
    """The ordinary form of a `super` or `sub` script character, or "" for any other character."""
    is_script = character > "\x7f" and unicodedata.decomposition(character).startswith(f"<{kind}>")
    return unicodedata.normalize("NFKC", character).replace("−", "-") if is_script else ""


def upright(text: str) -> str:
    """The text, of the same length, with ordinary letters for the italic ones that come from a PDF."""
    return text if text.isascii() else "".join(map(_upright, text))


def _upright(character: str) -> str:
    if character == "ℎ" or unicodedata.name(character, "").startswith("MATHEMATICAL ITALIC"):
        return chr(int(unicodedata.decomposition(character).split()[1], 16))
    return " " if character in "\u200b\u2060\u2061\u2062\ufeff" else character
