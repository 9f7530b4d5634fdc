"""Words that say what a sign stands for.

They are not read in full. Unless they are known to give the usual meaning, what rests on that meaning is conditional.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.symbols import ALL_FUNCTIONS
from symbounds.notation.grammar.tree import Node, factors_of, parse_formula
from symbounds.review.context.sentences import FORMULA, Sentence, mentions, role_of_display, sentences
from symbounds.review.reading.glossed import POWER, forms_of, notions_of, tokens_in
from symbounds.review.reading.names import is_capital, is_letter, name_of
from symbounds.review.source.document import Display, Prose

_MEANS = re.compile(
    r"(?:,? (?:and )?§)*,? (?:\w+ly |will |also )?(?:(?:to )?(?:denot|represent|mean|indicat|count)\w*|stands? for"
    r"|refers? to|be\b|(?:is|are|being|for) (?:the|an?|defined|understood|taken|meant|used|short\w*)\b)"
)
_NAMED = re.compile(r"\b(?:denoted?(?: \w+)? by|denoted|writ(?:e|ten)(?: as)?|notation|symbol|sign) $")
_PLACEHOLDER = re.compile(r"(?:\\left)?[({] ?\\(?:cdot|bullet)\b[^()]*[)}]|\\[,;! ]|[{} ]")
_DEFINING = re.compile(r":=|=|\\(?:triangleq|coloneqq|doteq|equiv)\b")
_NO_POWER = re.compile(r"\\(?:circ|otimes|times|ast|star|[lc]?dots)|\*")
_USUAL = {
    ("|·|",): r"absolute|modulus|cardinalit|size|number of|length|magnitude|volume",
    ("‖·‖",): r"euclid|[lL]\}?[_^]\{?2|2\W*norm|\b(?:an?y?|arbitrary|general|some) norm|\\sqrt",
    ("⟨·⟩",): r"(?:inner|dot|scalar)[- ]product|pairing|\\sum|\\top",
    ("[·]",): r"\bsets?\b|indicator|iverson|integers|\\\{",
    ("{·}",): r"\b(?:set|sequence|family|collection|singleton)",
    ("⌊·⌋", "⌈·⌉"): r"floor|ceil|integer|round",
    ("[·]+", "[·]_+"): r"positive part|\\max|\\vee",
    (r"\log", r"\ln"): r"natural|base\W*e\b|\\ln *$",
    (r"\exp",): r"(?<!matrix )exponential(?! map)|e\^",
    (r"\wedge", r"\vee", r"\min", r"\max"): r"min|max",
    (r"\cdot", r"\times"): r"multipl|(?:inner|dot|scalar|cartesian)[- ]product",
    (r"\Pr",): r"(?<!outer )probab",
    (
        "TV",
    ): r"^(?!.*(?:\\sum|\\int|\\\||twice|[lL]\}?[_^]\{?1)).*variation|half|\\frac ?\{?1\}?\{?2|1/2|\\sup|\\max|\\inf",
    ("H²",): r"^(?!.*(?:half|\\frac ?\{?1\}?\{?2|1/2| 1 ?-)).*(?:hellinger|\\sqrt)",
    ("D_α",): r"R\S{1,6}nyi|\\(?:alpha|lambda) ?- ?1 ?\} ?\\l[no]",
    ("N(m, v)",): r"^(?!.*(?:deviation|precision))|\^ ?\{?2",
    ("Lap(b)",): r"^(?!.*\b(?:rate|variance|deviation))",
    ("!",): r"factorial",
    (r"\binom",): r"(?<!q-)binomial|number of",
}
_USUAL_FOR = {sign: re.compile(words, re.IGNORECASE) for signs, words in _USUAL.items() for sign in signs}
_SIGNS = frozenset(
    (*"+-*/!<>=", r"\le", r"\ge", r"\cdot", r"\times", r"\wedge", r"\vee", r"\sqrt", r"\binom", r"\frac", r"\Pr")
).union((r"\sum", r"\prod", r"\int", r"\sup", r"\inf"), (f"\\{name}" for name in ALL_FUNCTIONS if name.islower()))
_OPERATORS = {
    "sum": (r"\sum",), "summation": (r"\sum",), "product": (r"\prod",), "integral": (r"\int",),
    "integration": (r"\int",), "supremum": (r"\sup",), "infimum": (r"\inf",), "maximum": (r"\max",),
    "minimum": (r"\min",), "addition": ("+",), "arithmetic": ("+", "-"), "division": ("/", r"\frac"),
    "inequality": (r"\le", r"\ge", "<", ">"), "equality": ("=",), "root": (r"\sqrt",),
}  # fmt: skip
_HOW = r"(?:taken|understood|meant|interpreted|modulo|in the sense|restricted)"
_OF_OPERATOR = re.compile(
    rf"\b({'|'.join(_OPERATORS)})s? (?:(?:is|are) (?:\w+ )?(?:{_HOW}|over)|runs?|ranges?|takes?|extends?|starts?)\b"
)
_OTHER_BASE = re.compile(
    r"\bin bits|\\log ?:?= ?\\log_|(?:log|\\ln)[^.]{0,30}\bbase\W*(?:\d|two)|\bbase\W*(?:\d+|two)\W*log"
)
_BY_ZERO = re.compile(r"\w ?/ ?0|\\[dt]?frac ?\{?\w\}?\{?0\}?")
_OF_INDEX = re.compile(r"§ (?:starts|begins) (?:at|from)")


def glosses_of(blocks: Iterable[Prose | Display]) -> Iterator[tuple[str, str]]:
    """Those of a whole paper, in its prose and in the displays that define something."""
    lead: Sentence | None = None
    for block in blocks:
        if isinstance(block, Prose):
            own = sentences(block.text)
            yield from glosses(own)
            lead = own[-1] if own else None
            continue
        is_defining = role_of_display(lead) == "defined" or any(one.kind == "definition" for one in block.within)
        for step in (one for one in block.steps[:1] if one.relation == ":=" or (is_defining and one.relation == "=")):
            meaning = " ".join((lead.words if lead and lead.is_open else "", step.right.tex))
            signs = _signs_named(step.left.tex, step.right.tex)
            yield from ((sign, str(step.place)) for sign in signs if not _is_usual(sign, meaning))
        lead = None


def glosses(prose: Iterable[Sentence]) -> Iterator[tuple[str, str]]:
    """Each sign that is given a meaning which is not known to be its usual one, with the place.

    >>> from symbounds.review.source.text import Text
    >>> [sign for sign, _ in glosses(sentences(Text("Here $[x]$ is the integer part, and $|x|$ is the modulus.")))]
    ['[·]']
    """
    for sentence in prose:
        if _OTHER_BASE.search(sentence.text.tex):
            yield from (
                (sign, str(sentence.text.place)) for sign in (r"\log", *[r"\ln"] * (r"\ln" in sentence.text.tex))
            )
        places = [at for at, character in enumerate(sentence.words) if character == FORMULA]
        for number, (at, formula) in enumerate(zip(places, sentence.formulas, strict=True)):
            name, *value = _DEFINING.split(formula.tex, maxsplit=1)
            is_bare = bool(_bare_sign(formula.tex))
            is_named = _MEANS.match(sentence.words, at + 1) or _NAMED.search(sentence.words, max(0, at - 20), at)
            is_symbol = is_bare and _bare_sign(formula.tex) in (*"+-*/", r"\cdot", r"\times")
            if is_bare and (is_named or (is_symbol and sentence.words.startswith(" is ", at + 1))):
                signs = [_bare_sign(formula.tex)]
            elif value and _BY_ZERO.fullmatch(name.strip()):
                yield from ((sign, str(formula.place)) for sign in _OPERATORS["division"])
                continue
            elif is_named or value:
                signs = list(_signs_named(name, "".join(value)))
            else:
                continue
            if signs and (is_bare or is_named or [*mentions(sentence)][number].role == "defined"):
                meaning = " ".join((name if "N(m, v)" in signs else "", *value, _clause(sentence, at, number)))
                yield from ((sign, str(formula.place)) for sign in signs if not _is_usual(sign, meaning))


def glosses_at(display: Display, words: Iterable[Sentence]) -> Iterator[tuple[str, str]]:
    """What holds of one display: "where the sum is over all pairs", or a formula that stands apart at its end."""
    for sentence in words:
        signs = [sign for found in _OF_OPERATOR.finditer(sentence.words) for sign in _OPERATORS[found[1]]]
        signs += [r"\sum", r"\prod"] if _OF_INDEX.search(sentence.words) else []
        yield from ((sign, str(sentence.text.place)) for sign in signs)
    for step in display.steps:
        strays = (note for note in step.notes if re.fullmatch(r"\$\\?[A-Za-z]+\$\W*", note.tex))
        yield from ((sign, str(note.place)) for note in strays for sign in tokens_in(step.sign.tex))


def _bare_sign(tex: str) -> str:
    r"""The sign, if it stands alone or with placeholders, as in \log(\cdot)."""
    bare = _PLACEHOLDER.sub("", tex)
    return next((sign for sign in tokens_in(bare) if sign in _SIGNS and _is_alone(bare)), "")


def _is_alone(tex: str) -> bool:
    return bool(re.fullmatch(r"\\[A-Za-z]+|\W", tex))


def _signs_named(name: str, value: str) -> Iterator[str]:
    """The sign of a pattern with letters for its parts, such as [x], a * b, log x or xᵏ."""
    with suppress(Refusal, RecursionError):
        node = parse_formula(name.strip())
        parts = [item for part in node.parts for item in part.inside.items]
        is_schema = all(_is_schematic(part) for part in parts)
        head, *rest = factors_of(node)[0]
        if notions := [*notions_of(head, rest[0] if rest else None)]:
            # TV(P, Q) = ε is about these two laws.
            yield from notions if len(rest) < 2 and not re.fullmatch(r"[\w\\ ./]+", value) else ()
        elif is_letter(node):
            is_power = node.sup is not None and node.value != "e" and "bb" not in node.marks
            is_index = is_power and (_NO_POWER.search(value) if value else node.sup and is_letter(node.sup))
            yield from forms_of(node) if is_index else ()
            yield from [name_of(node)] if "bar" in node.marks and is_capital(node) else ()
        elif node.kind == "group":
            yield from ["[n]"] if node.value == "[" and re.match(r" ?(?:\\left)?\\\{ ?0 ?,", value) else ()
            yield from forms_of(node) if is_schema and not node.sup and (node.value == "⟨" or not parts[1:]) else ()
        elif node.kind == "product" and all(is_capital(part) and part.is_plain for part in node.parts):
            yield from () if value else forms_of(node)
        elif is_schema and len(signs := _SIGNS.intersection(tokens_in(_PLACEHOLDER.sub(" ", name)))) == 1:
            # "a + b is the total" names a quantity, and not the sign.
            yield from signs - {"+", "-", "/", r"\frac", r"\sqrt", r"\Pr", r"\le", r"\ge", "<", ">"}


def _is_schematic(node: Node) -> bool:
    return node.kind == "name" and node.is_plain and (not is_letter(node) or node.value in tuple("abfgtuvxyzAB"))


def _clause(sentence: Sentence, at: int, number: int) -> str:
    """The words round a formula as far as the next commas, with the formulas in them."""
    before = re.split(r"[,;§]", sentence.words[:at])[-1]
    after = re.split(r"[;]|,? and (?:let |by )?§ (?:is|be|the|denotes|for)", sentence.words[at + 1 :])[0]
    later = sentence.formulas[number + 1 : number + 1 + after.count(FORMULA)]
    return " ".join((before, after, *(formula.tex for formula in later)))


def _is_usual(sign: str, meaning: str) -> bool:
    if sign.startswith(POWER.format("")):
        return "power" in meaning
    return bool(_USUAL_FOR[sign].search(meaning)) if sign in _USUAL_FOR else "complement" in meaning
