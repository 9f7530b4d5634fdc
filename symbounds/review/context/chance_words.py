"""Words for processes and laws: "a non-negative supermartingale", "a stopping time", "uniform on [0, 1]"."""

import re
from collections.abc import Iterator, Mapping

from symbounds.review.context.sentences import Sentence
from symbounds.review.source.text import Text

DIFFERENCES, STOPPING_TIME, BOUNDED, RANDOM_TIME = (
    "martingale difference",
    "stopping time",
    "bounded time",
    "random time",
)
MARTINGALES = ("martingale", "supermartingale", "submartingale", DIFFERENCES)
UPPER_INDEX = "^"
"""It follows a word that is said of M_t^λ. If that is read as a power, nothing is said of M_t."""
Formulas = Mapping[int, Text]
"""Those of a sentence, by their place in its words."""

_LETTER = r"(?:\\[A-Za-z]+|[A-Za-z])'*"
_PROCESS = re.compile(
    rf"(?:{_LETTER} ?= ?(?=\(|\\\{{))?(?:\\left)?(?:\(|\\\{{)?(?P<letter>{_LETTER})"
    r"(?:_\{?(?P<time>[a-z])\}?(?:\((?:\\[a-z]+|[a-z])\)|(?P<raised>\^\{?\(?(?:\\[a-z]+|[wxz])\)?\}?))?"
    r"(?: ?:?=.*|(?:[,:] ?(?:\\mathcal|[a-z] ?\\(?:ge|in)).*?)?(?:\\right)?(?:\)|\\\})(?:_.*)?)?)?"
)
_LISTED = re.compile(r"(?P<letter>[A-Z])_\{?[01]\}? ?,(?: ?(?P=letter)_\{?\w\}? ?,?| ?\\[lc]?dots[a-z]? ?,?)+")
_QUALITIES = r"(?P<qualities>(?:(?:non-?negative|positive|test|bounded|real-valued|(?:square[- ])?integrable),? |§-)*)"
_MARTINGALE = _QUALITIES + (
    r"(?P<word>[Mm]artingale[- ]difference|(?:[Ss]uper-?|[Ss]ub-?)?[Mm]artingale)(?![- ](?:diff|incr|trans))"
)
_STOPPING = (
    r"(?P<qualities>(?:(?:bounded|finite|a\.s\.|almost surely|arbitrary|random(?= stopping)) |§-)*)"
    r"(?P<word>(?:stopping|random) time)"
)
_SAID_OF = (
    r"(?P<subject>§)(?:,? (?:which |that )?(?:is|be|forms)(?: also| thus| then| again| indeed)?)? an? {}",
    r"(?P<subject>§) (?:are|be) {}s",
    r"\b(?:[Aa]n?|any|every|each|all|[Tt]he) {}s?(?: sequence)? (?P<subject>§)",
)
_MARTINGALES, _STOPPING_TIMES = (
    [re.compile(form.format(one)) for form in _SAID_OF] for one in (_MARTINGALE, _STOPPING)
)
_NAME = re.compile(rf"{_LETTER}(?:_(?:\{{[^{{}}]*\}}|\\[a-z]+|\w))?(?= ?(?:$|:?=|[<,]|\\leq?\b))")
_TWO_TIMES = re.compile(r" ?(?:,|<|\\leq?) ?".join([r"(\\(?:tau|sigma|rho|nu)'?(?:_\d)?)"] * 2))
_VARIABLE = r"(?:[- ]distributed)?(?: random variables?| variables?| distribution| noise)?"
_LAWS = (
    (rf"standard (?:normal|Gaussian)s?{_VARIABLE}", r"N(0, 1)"),
    (rf"(?:normal(?:ly)?|Gaussian){_VARIABLE} with mean (§|zero) and variance (§)", r"N({}, {})"),
    (rf"(?:cent(?:e|r)+d|zero-mean|mean-zero) (?:normal|Gaussian){_VARIABLE} with variance (§)", r"N(0, {})"),
    (rf"Laplace{_VARIABLE} with scale(?: parameter)? (§)", r"\mathrm{{Lap}}({})"),
    (rf"binomial(?:ly)?{_VARIABLE} with parameters (§) and (§)", r"\mathrm{{Bin}}({}, {})"),
    (
        rf"(?:drawn |chosen )?uniform(?:ly)?{_VARIABLE}(?: at random)? (?:on|in|over|from) (?:the interval )?(§)",
        r"\mathrm{{Unif}}({})",
    ),
)
_HAS = r"(?<!of )(?<!given )§ (?:is|are|be|has|follows) (?:an? |the |independent |i\.i\.d\. )*"
_HAS_LAW = [(re.compile(rf"{_HAS}{words}(?=[.,;:]|$| and | independent)"), law) for words, law in _LAWS]
_LINK = r" ?(?:-+|\\(?:to|(?:long)?(?:left)?rightarrow)\b) ?"
_MARKOV_CHAIN = re.compile(_LINK.join([rf"(\\(?:wide)?(?:hat|tilde|bar) ?\{{?[A-Z]\}}?|{_LETTER})"] * 3))


def _said_of(patterns: list[re.Pattern[str]], sentence: Sentence) -> Iterator[re.Match[str]]:
    """Not if it is denied, or is so under another law."""
    for found in (found for pattern in patterns for found in pattern.finditer(sentence.words)):
        # In "the square of M is a submartingale", nothing is said of M.
        is_object = sentence.words.endswith(" of ", 0, found.start("subject"))
        if not (is_object or sentence.denies(found.start("word"))) and not re.search(r"\bunder §", sentence.words):
            yield found


def martingales(sentence: Sentence, formulas: Formulas) -> Iterator[tuple[Text, str, str, bool]]:
    """The letter, its word, the letter of the time, and whether it is said not to be negative."""
    for found in _said_of(_MARTINGALES, sentence):
        formula = formulas[found.start("subject")]
        if process := _PROCESS.fullmatch(formula.tex) or _LISTED.fullmatch(formula.tex):
            word, parts = re.sub(r"(?<=sub|per)-", "", found["word"].lower()).replace("-", " "), process.groupdict()
            word += UPPER_INDEX * bool(parts.get("raised"))
            is_positive = bool(re.search(r"negative|positive|test", found["qualities"]))
            yield formula.cut(*process.span("letter")), word, parts.get("time") or "t", is_positive


def stopping_times(sentence: Sentence, formulas: Formulas) -> Iterator[tuple[Text, str]]:
    for found in _said_of(_STOPPING_TIMES, sentence):
        formula = formulas[found.start("subject")]
        is_explained = found["word"] == RANDOM_TIME and re.search(
            "stopping time|measurable|independent", sentence.words
        )
        if not is_explained and (name := _NAME.match(formula.tex)):
            words = (found["word"], *[BOUNDED] * ("bounded" in found["qualities"]))
            pair = _TWO_TIMES.fullmatch(formula.tex)
            spans = (pair.span(1), pair.span(2)) if pair else (name.span(),)
            yield from ((formula.cut(*span), word) for span in spans for word in words)


def laws(sentence: Sentence, formulas: Formulas) -> Iterator[tuple[Text, str]]:
    r"""The formula that is said to have a law, and that law as it would stand after \sim."""
    for pattern, law in _HAS_LAW:
        for found in pattern.finditer(sentence.words):
            places = (found.start(group) for group in range(1, pattern.groups + 1))
            values = [formulas[place].tex if place in formulas else "0" for place in places]
            if not sentence.denies(found.end() - 1):
                yield (
                    formulas[found.start()],
                    law.format(*(re.split(r"[<>=]|\\(?:in|[lg]eq?)\b", v)[0] for v in values)),
                )


def markov_chains(sentence: Sentence, formulas: Formulas) -> Iterator[Text]:
    """What "X → Y → Z is a Markov chain" says of information."""
    for place, formula in formulas.items() if "Markov chain" in sentence.words else ():
        if (chain := _MARKOV_CHAIN.fullmatch(formula.tex)) and not any(
            map(sentence.denies, (place, sentence.words.index("Markov chain")))
        ):
            first, middle, last = chain.groups()
            yield Text.at(rf"I({first}; {last} \mid {middle}) = 0", formula.place)
