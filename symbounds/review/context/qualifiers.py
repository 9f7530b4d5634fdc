"""Words that may restrict a hypothesis, as in "let aₜ ≤ 1 in odd rounds". Any that is not known to be harmless may."""

import re
from collections.abc import Iterator, Sequence

from symbounds.review.context.sentences import FORMULA, Sentence, sentences
from symbounds.review.context.vocabulary import OF_HYPOTHESES, OF_OPTIMA, OF_SEQUELS, stems_of
from symbounds.review.reading import letters_in
from symbounds.review.source import Display, Prose, Text

_RELATION = re.compile(r"[=<>]|\\(?:[lg]eq?|neq?|in)(?![a-z])")
_UP_TO_CUE = re.compile(
    r"(?i).*(?:[§,;:]|\b(?:and|where|then|(?<!false )that|let|fix|with|for|if|when|given"
    r"|(?:assum|suppos|consider|satisf|defin|denot|sett?|choos|pick|tak)\w*)\b)"
)
_OPENING = re.compile(
    r"(?i)(?:^|, )(?:\w+ly,|(?:for|in|during|on|at|under|after|before|within|until|unlike|beyond|outside|among)"
    r" [^,§]*?(?:,| (?=(?:let|we|where|assume|suppose) )))"
)
_SUBORDINATE = re.compile(r"(?i)(?:\w+,? )?(?:for|if|when|given|since|with|\w+ing)\b")
_NEXT_CLAUSE = re.compile(
    r"(?:[;:]|\b(?:and(?! then)|(?<!and )then|where|with(?= §)|so|we|let|such that|which"
    r"|gives|yields|to (?:get|obtain))\b).*"
)
_OPTIMISES = re.compile(r"[^§]{0,25}m(?:in|ax)imi[sz]")
_DESCRIPTION = re.compile(r" (?:be|denotes?|(?:is|are) (?:the|an?))\b[^,]*")


def qualified_in(blocks: Sequence[Prose | Display]) -> Iterator[tuple[str, str]]:
    """The place of each relation that has such words beside it, with each letter that it is about."""
    prose = [sentences(block.text) if isinstance(block, Prose) else [] for block in blocks]
    for position, block in enumerate(blocks):
        if isinstance(block, Prose):
            for formula in (one for sentence in prose[position] for one in _qualified(sentence)):
                yield from _named(formula)
            continue
        before = "".join(one.words for one in prose[position - 1][-1:] if one.is_open)
        after = "".join(one.words for own in prose[position + 1 : position + 2] for one in own[:1] if one.goes_on)
        for step in block.steps:
            notes = " ".join(one.words for note in step.notes for one in sentences(note))
            if _opens_with_a_case(before) or _is_restricted(f" {notes} {after}"):
                yield from ((str(step.place), letter) for _, letter in _named(step.left))


def _named(formula: Text) -> Iterator[tuple[str, str]]:
    subject = formula.cut(0, found.start()) if (found := _RELATION.search(formula.tex)) else formula
    return ((str(formula.place), letter) for letter in letters_in(subject) or letters_in(formula))


def _qualified(sentence: Sentence) -> Iterator[Text]:
    for found, formula in zip(re.finditer(FORMULA, sentence.words), sentence.formulas, strict=True):
        before, after = sentence.words[: found.start()], sentence.words[found.end() :]
        if _RELATION.search(formula.tex):
            # After "for x > 0," comes the main clause.
            after = after.partition(",")[0] if _SUBORDINATE.match(before) else after
            is_plain = stems_of(_UP_TO_CUE.sub("", before)) <= OF_HYPOTHESES
            if not is_plain or _opens_with_a_case(before) or _is_restricted(after):
                yield formula
        elif _OPTIMISES.match(after):
            yield from [] if stems_of(sentence.words) <= OF_OPTIMA else [formula]
        elif re.search("positive|negative", own := _NEXT_CLAUSE.sub("", after.partition(FORMULA)[0])):
            yield from [] if stems_of(own) <= OF_HYPOTHESES else [formula]


def _opens_with_a_case(before: str) -> bool:
    return not stems_of(" ".join(_OPENING.findall(before))) <= OF_HYPOTHESES


def _is_restricted(after: str) -> bool:
    return not stems_of(_DESCRIPTION.sub("", _NEXT_CLAUSE.sub("", after))) <= OF_SEQUELS
