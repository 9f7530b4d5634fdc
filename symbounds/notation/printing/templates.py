"""Filling in a definition's template, with the parentheses that each place needs."""

import re
from collections.abc import Sequence
from functools import lru_cache

from symbounds.errors import InputError, printable
from symbounds.notation.printing.styles import Level, Shown, Style

_SPACING = re.compile(r"\\[,;:! ]|\\(?:left|right|[bB]igg?[lr]?)(?![a-zA-Z])")
_SEPARATOR = r"[,;‖|]|\\\||\\mid|\\[lr]?[vV]ert"
_OPENS = re.compile(rf"(?:[(\[{{⟨]|\\langle|{_SEPARATOR}|\\text\{{[^{{}}]* \}}) *$|[^\W\d]{{2}} $")
_CLOSES = re.compile(rf" *(?:[)\]⟩]|\\rangle|\}}(?![\^'])|\\\}}|{_SEPARATOR}|\\text\{{ )| [^\W\d]{{2}}")
_GROUP = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|⟨[^⟨⟩]*⟩|‖[^‖]*‖|\|[^|]*\|")
_PREDICATE = re.compile(r"#\d +is +(?:\([^()]*\)|#\d)?[\w-]+(?: +under +#\d)?")
_WORD_OPERATORS = re.compile(r"\\(?:log|ln|exp|sum|prod|int|max|min|sup|inf|frac|cdot|times|sqrt)(?![a-zA-Z])")


# The letter or word that a template starts with: D in D_#1, or \mathcal{L}.
_HEAD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*(?=$|[(\[_₀-₉])")
_LATEX_HEAD = re.compile(
    r"(?:[a-zA-Z]+|\\(?!left|[bB]ig|sqrt|text)[a-zA-Z]+(?:\{(?:[^{}#]|\{[^{}#]*\})*\})?)(?=$|[(\[_]|\\left)"
)


@lru_cache(maxsize=1024)
def left_out(template: str | None, count: int) -> tuple[int, ...]:
    """The positions, from 0, of the arguments that have no place in a template."""
    return () if template is None else tuple(k for k in range(count) if not re.search(rf"(?<!\\)#{k + 1}", template))


def primed(template: str | None, mark: str, is_latex: bool) -> str | None:
    """The template with primes on its first letter or word; None if it has none that could take them."""
    if not template or not mark:
        return template
    head = (_LATEX_HEAD if is_latex else _HEAD).match(template)
    if head is None or (is_latex and "^" in template):  # TeX would see two superscripts.
        return None
    return head[0] + (mark if is_latex else mark.replace("'", "′")) + template[head.end() :]


def fill(style: Style, template: str, arguments: Sequence[Shown], is_statement: bool) -> Shown:
    parts = []
    template = style.sized(template, "".join(argument.source for argument in arguments))
    for literal, position, enclosed, ends in _slots(template, style.is_latex, is_statement):
        literal = literal.replace(r"\text{ ", style.mark + r"\text{ ")
        parts.append(literal)
        if position is None:
            continue
        if not 1 <= position <= len(arguments):
            raise InputError(f"the template {template!r} has #{position}, but there are {len(arguments)} arguments")
        argument = arguments[position - 1]
        if enclosed:
            source = style.enclosed(style.at_least(argument, Level.SUM if is_statement else Level.CONNECTIVE))
        else:
            source = style.at_least(argument, Level.ATOM)
        if source[0].isdigit() and re.search(r"(?<![_^])[\w.]$", "".join(parts)):
            source = style.bracket(source)  # "2#1" at 3 is not 23.
        if literal.endswith("_"):
            parts[-1], source = literal[:-1], style.lowered("", argument.source)
        elif style.is_latex and literal.endswith("^"):
            source = f"{{{argument.source}}}"
        elif style.is_latex and (ends or re.search(r"\\[a-zA-Z]+$", literal)):
            # TeX drops braces round a lone accented letter, and would then see two scripts on it.
            scripted_accent = ends and re.match(r"\\(?:wide)?(?:hat|tilde|bar).*[_^']", source)
            source = f"{{{source}{'{}' if scripted_accent else ''}}}"
        parts.append(source)
    return Shown("".join(parts), _level(template, style.is_latex, is_statement))


@lru_cache(maxsize=1024)
def _slots(template: str, is_latex: bool, is_statement: bool) -> list[tuple[str, int | None, bool, bool]]:
    """Each stretch of literal text, the argument after it, whether that is enclosed, and whether a script follows."""
    template = printable(template).replace("\n", " ")
    slots: list[tuple[str, int | None, bool, bool]] = []
    done = 0
    for match in re.finditer(r"(?<!\\)#([1-9])", template):
        before, after = _SPACING.sub("", template[: match.start()]), _SPACING.sub("", template[match.end() :])
        opens = bool(_OPENS.search(before)) if before else is_statement
        closes = bool(_CLOSES.match(after)) if after else is_statement
        if not is_statement and (re.search(r"\w $", before) or re.match(r" \w", after)) and not is_latex:
            opens = False  # "log #1" is an operator, where "under #1" is a word
        if is_latex and re.search(r"(?:^|[^\\_^}\]a-zA-Z]|(?<![\\a-zA-Z])[a-zA-Z]+)\{ *$", before):
            opens = False  # These braces are no command's, so nobody sees them.
        scripted = bool(re.match(r"[_^']|[a-zA-Z]", after))
        slots.append((template[done : match.start()], int(match[1]), opens and closes, scripted))
        done = match.end()
    return [*slots, (template[done:], None, False, False)]


@lru_cache(maxsize=1024)
def _level(template: str, is_latex: bool, is_statement: bool) -> Level:
    """How tightly the filled template binds, judged by what stands outside its brackets."""
    outline, count = _SPACING.sub("", template).replace(r"\|", "‖").replace(r"\{", "{").replace(r"\}", "}"), 1
    outline = re.sub(r"\\[lr]?vert", "|", re.sub(r"\\[lr]?Vert", "‖", outline))
    outline = outline.replace(r"\langle", "⟨").replace(r"\rangle", "⟩")
    while count:
        outline, count = _GROUP.subn("@", outline)
    outline = outline.replace("_#", "_").strip()
    if is_statement:
        if _PREDICATE.fullmatch(re.sub(r"\\text|[{}]", "", template)):
            return Level.RELATION
        return Level.ATOM if re.fullmatch(r"[\w\\@]+", outline) and r"\text" not in outline else Level.PHRASE
    if re.search(r"[-+−]|\\pm", outline):
        return Level.SUM
    if _WORD_OPERATORS.search(outline) or re.search(r"[ /·*×√]|.#|^\d.", outline):
        return Level.OPERATOR
    return Level.POWER if re.search("[\\^⁰¹²³⁴-⁹]", outline) else Level.ATOM
