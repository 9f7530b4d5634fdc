"""What LaTeX's environments are for."""

import re

from symbounds.review.source.document import Kind

DISPLAYS = {
    **dict.fromkeys(("equation", "displaymath", "align", "flalign", "gather", "multline", "eqnarray"), 0),
    **dict.fromkeys(("dmath", "dgroup", "mathdisplay", "subeqnarray", "DispWithArrows"), 0),
    **dict.fromkeys(("alignat", "xalignat", "xxalignat", "IEEEeqnarray", "empheq", "numcases", "subnumcases"), 1),
}
"""Each with the number of its arguments."""
INNER = {
    **dict.fromkeys(("aligned", "split", "gathered", "multlined", "lgathered", "autobreak", "WithArrows"), 0),
    **dict.fromkeys(("alignedat", "array", "subarray", "IEEEeqnarraybox"), 1),
}
"""These only lay out lines inside a formula."""
PICTURES = ("tikzpicture", "tikzcd", "picture", "pspicture", "axis", "thebibliography")

_KINDS: dict[Kind, str] = {
    "proof": r"proof|^pf|^prf|^solution",
    "definition": r"^def|^dfn|defin|^notation",
    "assumption": r"^assum|^ass$|^asm|^condition|^hypothes",
    "example": r"example|^exercise|^exa?m?p?$|^problem",
    "remark": r"^rem|^rmk|^note$|^abstract$|^(?:wrap)?(?:figure|table)$",
    "algorithm": r"^algorithm|^protocol",
    "theorem": r"theo|thm|^lem|lemma|^prop|^cor|^claim|^fact|^conjecture|^observation|^result|^restatable",
}


def kind_of(name: str) -> Kind | None:
    """The kind of environment that a name or a printed title such as "Lemma" suggests."""
    name = re.sub(r"\\[a-z]+ |[^a-z]", "", name.lower())
    return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, name)), None)


def name_of(mark: str) -> str:
    r"""The name in \begin{name} or \end{name}, without a star."""
    return mark.partition("{")[2].rstrip("*}")
