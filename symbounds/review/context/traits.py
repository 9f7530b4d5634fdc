"""What the prose says of a letter in words, or in signs that are no formula: random, an integer, positive, convex."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from symbounds.review.context import chance_words
from symbounds.review.context.descriptions import description, is_noun_phrase, is_number, is_of_a_law
from symbounds.review.context.sentences import FORMULA, Sentence
from symbounds.review.source.text import Text

Kind = Literal[
    "random", "steady", "integer", "function", "law", "vector", "matrix", "set", "range", "sign", "independent",
    "identical", "special", "particular", "fixed", "drawn", "signed", "depends", "described", "real",
    "selected", "named", "object", "related", "domain",
]  # fmt: skip
"""A "special" letter has a property that no fact here expresses, such as being convex or optimal.
A "particular" one is not arbitrary.
A "fixed" one is, so what is shown of it is general, but what is assumed of it is not.
A "selected" index is one that meets the condition in its sentence.
A "signed" one may be negative. A "described" one has a meaning in words, for which no convention is made.
A "named" one has the noun phrase in `detail`, and is an "object" if that is not known to be a number.
A "related" one is described in terms of the formula in `detail`."""


class Trait(NamedTuple):
    """`subject` is a letter, or a list of them. `detail` is the TeX that follows a value in a range: "> 0"."""

    subject: Text
    kind: Kind
    detail: str = ""


_WORDS: tuple[tuple[str, Kind, str], ...] = (
    (r"random (?:variable|vector|sample|element)|\br\.?v\b|martingale|\bdrawn\b|\bsampled\b", "random", ""),
    (r"\bsamples\b|independent cop|sub-?gaussian|sub-?exponential|i\.i\.d|\biid\b", "random", ""),
    (r"rademacher (?:random )?(?:variable|sign)|random sign", "sign", ""),
    (r"\|.*(?:(?<!non-)\brandom(?: \w+)?$|stopping time)", "random", "surely"),
    (r"data-dependent|sample-dependent|\|.*\b(?:output|estimator|empirical|learned|posterior)\b", "depends", "S"),
    (r"\|.*\b(?:adapt(?:ive|ed)|predictable|noise|drawn|sampled|chosen|sample (?:mean|var|standard))", "depends", ""),
    (r"\breals?\b(?!-)", "real", ""),
    (r"gaussian|normal\b|rademacher|zero-mean|mean-zero|cent(?:e|r)+d|noise|\breals?\b", "signed", ""),
    (r"\|.*\b(?:mean|temperature|error|bound|ratio|gap|value|margin|loss|risk|policy|prior|event)\b", "described", ""),
    (r"\|.*\b(?:slope|curvature|reward|difference|bias|offset|natural parameter)\b", "described", ""),
    (r"\|.*\b(?:finite|measurable) (?:sub)?sets?$", "set", ""),
    (r"(?<!linearly )independent|i\.i\.d|\biid\b", "independent", ""),
    (r"identically|i\.i\.d|\biid\b|\bcop(?:y|ies)\b", "identical", ""),
    (r"\bconstants?\b|deterministic|\bparameters?\b|non-?random|real numbers?|\breals\b", "steady", ""),
    (r"\bintegers?\b|natural numbers?|number of", "integer", ""),
    (r"\bfunctions?\b|\bmapping\b|\|.*\b(?:operator|projection|map|binary entropy)\b(?! norm| matri)", "function", ""),
    (r"\b(?:signed|complex) measure", "described", ""),
    (r"(?<!cumulative )distributions?\b(?! func)|probability measure", "law", ""),
    (r"densit(?:y|ies)|\bp\.?d\.?f", "law", "density"),
    (r"mass functions?|\bp\.?m\.?f|probability vector", "law", "masses"),
    (r"un-?normali[sz]ed|\|(?!.*probability).*\b(?:an?|two|finite) measures?$", "law", "no total"),
    (r"\bvectors?\b", "vector", ""),
    (r"\bmatri(?:x|ces)\b|\|.*\b(?:operators|projections|hessian|covariance|definite|semidefinite)\b", "matrix", ""),
    (r"(?<!non-)(?<!non)\bpositive\b(?! (?:semi|def))", "range", "> 0"),
    (r"non-?negative", "range", r"\ge 0"),
    (r"convex|concave|monoton|creasing|lipschitz|smooth|symmetric|optimal|m(?:in|ax)imi[sz]|orthogonal", "special", ""),
    (r"martingale|gaussian|normal|bernoulli|uniform|stationary|solution|\broot\b|\bunit\b|\blinear\b", "special", ""),
)
_INDEPENDENCE = re.compile(r"independen(?:ce|tly|t(?! of))|i\.i\.d|\biid\b", re.IGNORECASE)
_WEAKENED = re.compile(
    r"(?:wise|conditionally|linearly|asymptotically|approximately|nearly|almost|non)[- ]independ|non[- ]i\.?i\.?d"
    r"|independent (?:given|condition|increments)"
)
_IDENTITY = re.compile(r"i\.i\.d|\biid\b|identical|copies|drawn|samples|Rademacher|standard", re.IGNORECASE)
_INDEPENDENT_OF = re.compile(r"§,? (?:[\w-]+,? ){0,5}?(?<!conditionally )(?<!not )independent (?:of|from) §(?! given)")
_DEPENDS = re.compile(r"§ (?:may |can |which )?depends? on (?:the \w+ )?§")
_FROM_DATA = re.compile(
    r"§ (?:(?!not |never )\w+ ){0,3}(?:depends?|depending|based|chosen|computed|estimated|learned) (?:on|from|using) "
    r"the (?:\w+ )?(?:data|sample)"
)
_NOT_SHANNON = re.compile(
    r"\b(?:min|max|cross|collision|differential|R\S{1,6}nyi|Tsallis|Neumann|Bregman|Hellinger)[- ](?:entrop|diverg)"
)
_MAY_BE_NEGATIVE = re.compile(r"\\in ?(?:\\left ?)?(?:[\[(]|\\\{) ?(?:-|\\pm)|\\(?:to|rightarrow) ?(?:\\left)?[(\[] ?-")
_REAL = re.compile(r"\\in ?\{?\\mathbb ?\{?R\}*(?:\^ ?\{?\w\}?)?\s*$|\\sim ?(?:\\mathcal ?)?\{?N\}? ?(?:\\left)?\(")
ANY_SAMPLE = r"\mathfrak{s}"
"""The subject of a sentence that speaks of independence, and names no variables."""
_PATTERNS = [(re.compile(words, re.IGNORECASE), kind, detail) for words, kind, detail in _WORDS]
_AFTER = re.compile(
    r"(?:,? (?:and )?§)*,? (?:be|is|are|denotes?) ((?:(?! (?:of|on|in|for|that|with|if|and) )(?:i\.i\.d\.|[^§,;.]))*)"
)
_BEFORE = re.compile(
    r"((?:(?!(?:of|on|in|for|to|and|or|that|is|are|with|by|over|from) )\b[\w.-]+ ){1,4})(?:§,? (?:and )?)*$"
)
_SYMBOL = r"(?:\\[A-Za-z]+ ?(?:\{[^{}]*\})?|[A-Za-z])'*(?:[_^] ?(?:\{[^{}]*\}|\\[A-Za-z]+|\w))*'*"
_SUBJECT = re.compile(
    rf"\\?\{{? ?({_SYMBOL}(?: ?, ?(?:\\[lc]?dots[a-z]? ?,? ?)?{_SYMBOL})*) ?(?=$|[=<>:]|\\(?:in|[lg]eq?|sim|colon|\}}))"
)
_TUPLES = re.compile(rf"(?:\( ?{_SYMBOL} ?, ?\\[lc]?dots[a-z]? ?, ?{_SYMBOL} ?\),? ?)+")
_MAPPING = re.compile(rf"({_SYMBOL}) ?(?::|\\colon)(?!=)(.*)\\(?:to|rightarrow|longrightarrow|mapsto)(?![a-z])(.*)")
_DRAWN = re.compile(r"([^=<>]*?) ?(?:\\sim|\\(?:stackrel|overset) ?\{.*(?:iid|i\.i\.d).*?\} ?\{?\\sim\}?)(?![a-z])(.*)")
_SUB_GAUSSIAN = re.compile(
    r"(?:\\[a-z]+|[{ ])*(?:[Ss]ub-?G(?:auss[a-z]*)?|SG)[} ]*(?:\\left)?\(([^(),]*\^ ?\{?2[^(),]*?)(?:\\right)?\)[.,]?"
)
_UNIFORM = re.compile(r"(?:\\(?:math[a-z]+|text[a-z]*|operatorname|left)|[{ ])*(?:\\\{|[Uu]ni|U\b|Rad)")
_COUNT_OF_LAW = re.compile(r"Bin[a-z]*\}? ?(?:\\left)?\( ?([A-Za-z]),|dots[a-z]? ?, ?([A-Za-z]) ?\\\}|\[([A-Za-z])\]")
_PERPENDICULAR = re.compile(rf"({_SYMBOL}) ?\\perp(?:\\!|\\perp| )*({_SYMBOL})")
_SIMPLEX = re.compile(rf"({_SYMBOL}) ?\\in ?\\(?:Delta|triangle)(?![a-z])")
_SUBGRADIENT = re.compile(rf"({_SYMBOL}) ?\\in ?\\partial ?({_SYMBOL}) ?\(([^()]*)\)")
_VECTORS = re.compile(r"([^=<>]*?) ?\\in ?\{?\\mathbb ?\{?R\}*\^ ?(\{[^{}]*\\times|\{?[a-z3])")
_PICKS = re.compile(
    r"\b(?:(?:exists?|there is|there are|choose|pick|some)(?: \w+){0,3}|even|odd|prime|large|small|enough|this) $",
    re.IGNORECASE,
)
_SELECTED = re.compile(r" (?:with|such that|satisfying|(?:for|in|at) which) §")
_FIXES = re.compile(r"\b(?:let|fix|consider|given)(?: (?!all|each|every)\w+){0,3} $", re.IGNORECASE)
_PICKED = re.compile(
    r" (?:(?:be|is|denotes?) (?:the|such|an? (?:\w+ )?(?:such|with|for which))|achiev|attain"
    r"|(?:\w+ly )?(?:small|large|close|near))"
)
_PROPERTY = re.compile(
    r"(?P<front>§[- ])?(?<![a-z])(?P<word>strongly[- ]convex|convex|concave|smooth|lipschitz"
    r"|(?:non-?|strictly )?(?:in|de)creasing|sub-?gaussian|(?<=[ -])metric)"
    r"(?! (?:space|entropy|set|domain|hull|combination|subset|body|conjugate|constant))"
    r"(?P<slope>(?:[- ]continuous)? gradients?)?"
    r"(?P<back>(?: continuous| function| random variables?)?"
    r" with (?:\w+ )?(?:constant|parameter|prox(?:y|ie)|modulus)s? §)?",
    re.IGNORECASE,
)
_COIN = re.compile(
    r"(?:§ (?:is|are|be) |§ |\b(?:[Aa]n?|[Tt]he|for) )(?:an? |independent |i\.i\.d\. )*"
    r"(?:Bernoulli|indicator) (?:random variables?|variables?|trials)"
    r"(?: (?P<named>§)| with (?:parameters?|success probabilit(?:y|ies)|means?(?= §)) (?P<chance>§))?"
    r"(?=[.,;]|$| (?:such that|with|where) §| and )"
)
_OTHER_VALUES = re.compile(r"- ?1|\\pm|\bvalue|\bmean \W*0(?![.\d]\d)|= ?[2-9a-z] ?(?:\\right)?[])]")
_PROJECTION = re.compile(r"§ (?:is|be|denotes?) the (?:Euclidean |orthogonal )?projection")
_NAMED_BEFORE = re.compile(r"§ (?:is|are|be)\b")
_NAMED_AFTER = re.compile(
    r"(?:ity of|ness of|(?: \w+)? (?:functions?|loss(?:es)?|random variables?)) (?:the function )?§"
)
_FUNCTION = re.compile(rf"({_SYMBOL}) ?(?:$|:|\\colon|(\([^()]*\\cdot[^()]*\))$|\([a-z]\)(?: ?:?=.*)?$)")
_SYNONYMS = {"non decreasing": "increasing", "nondecreasing": "increasing"}
_SYNONYMS |= {"non increasing": "decreasing", "nonincreasing": "decreasing"}
_OBJECT = re.compile(r"\b(?:of|from|on|in) $")
_VALUES = re.compile(
    r"§,? (?:(?:be|is|are|an?|the|that|which|independent|i\.i\.d\.|real-valued|bounded|random|variables?),? )*"
    r"(?:(?:(?:taking|takes?|with) values|supported|bounded) (?:in|on|from)|(?<=variables )in|(?<=variable )in)"
    r" (?:the interval )?§"
)
_WITH_CHANCE = re.compile(
    r"(?:(?P<subject>§)(?:'?s)? (?:takes?|has|have|is|equals|be) (?:(?:on )?(?:the )?values? )?)?"
    r"(?:(?P<formula>§)|(?P<number>(?<![\w.])-?\d+)) "
    r"(?:(?:with probability|w\.p\.) (?P<chance>§|\d+/\d+)|otherwise)"
)
_UNDER_A_CONDITION = re.compile(r"\b(?:given|conditional|conditioned|under|if|when|on the event)\b", re.IGNORECASE)
_OBJECTIVE = rf"(?:\\(?:wide)?(?:hat|tilde|bar) ?)?{_SYMBOL}(?:\^ ?\*)?"
_OPTIMUM = re.compile(
    r"§ (?:(?:is|be|denotes?) (?:an?|the) (?:unique |global )?)?(?P<way>min|max)imi[sz](?:es?|er of)"
    r" (?:the (?:(?!of |to )[a-z]+ ){0,3})?(?P<objective>§)(?: (?:over|on|in) (?P<members>§))?(?=[.,;]|$| and )"
)
_SUBSET = re.compile(r"§ (?:is|be) an? (?:finite |non-?empty )?subset of §")
_INTERVAL = re.compile(r"(?:(?:\\left)?\[[^,]+,[^,]+\]|\\\{ ?[01] ?,[^:|]*dots[^:|]*\\\})[.,]?")
_VARIABLE = re.compile(r"[U-Z](?![a-z])|\\xi")
_MOMENT = re.compile(
    r"(mean|expectation|variance)(?! prox)(?: of)? (§|zero)|(zero[- ]mean|cent(?:e|r)+d)", re.IGNORECASE
)


def traits(sentence: Sentence) -> Iterator[Trait]:
    r"""
    >>> from symbounds.review.context.sentences import sentences
    >>> [(t.subject.tex, t.kind) for t in traits(sentences(Text("Let $n$ be a positive integer."))[0])]
    [('n', 'named'), ('n', 'fixed'), ('n', 'integer'), ('n', 'range')]
    """
    for place, formula in _placed(sentence):
        yield from traits_of_formula(formula)
        if re.match(r"[HhID](?![_^\w])", formula.tex) and _NOT_SHANNON.search(sentence.words):
            yield Trait(formula.cut(0, 1), "described")
        if not (subject := _subject(formula)):
            continue
        yield from _described(sentence, place, subject)
        after, before = (
            _AFTER.match(sentence.words, place + 1),
            _BEFORE.search(sentence.words[max(0, place - 90) : place]),
        )
        words = f"{before[1] if before else ''} | {after[1] if after else ''}"
        if before and re.search(r"\b(?:mean|variance|proxy|parameter) $", before[1]):
            # In "X with mean μ is sub-Gaussian" the verb is about X.
            words = before[1]
        if re.search(r"\b(?:not|necessarily|no longer)\b|non-i", words) or sentence.denies(place):
            continue
        if subject.tex in tuple("ijkst") and _SELECTED.match(sentence.words, place + 1):
            yield Trait(subject, "selected")
        if _PICKS.search(sentence.words, 0, place) or _PICKED.match(sentence.words, place + 1):
            yield Trait(subject, "particular")
        elif _FIXES.search(sentence.words, 0, place):
            yield Trait(subject, "fixed")
        kinds = [(kind, detail) for pattern, kind, detail in _PATTERNS if pattern.search(words)]
        is_mutual = not _WEAKENED.search(words) and not (
            after and after[1].endswith("independent") and sentence.words.startswith(" of ", after.end())
        )
        dropped = [*["independent"] * (not is_mutual), *["signed", "real"] * any(kind == "law" for kind, _ in kinds)]
        kinds = [one for one in kinds if one[0] not in dropped]
        yield from (Trait(subject, kind, detail) for kind, detail in dict.fromkeys(kinds))
        if ("sign", "") in kinds:
            yield Trait(subject, "random")
            yield from [Trait(subject, "drawn", r"drawn:\mathrm{Rad}")] * bool(re.fullmatch(_SYMBOL, subject.tex))
    yield from (
        Trait(one.cut(len(r"\mathbb{E}["), one.tex.index("] =")), "signed")
        for one in moments(sentence)
        if one.tex.endswith("] = 0") and "{E}" in one.tex[:11]
    )
    yield from _properties(sentence)
    yield from _of_chance(sentence)
    yield from _coins(sentence)
    yield from _dependence(sentence)
    for found in _PROJECTION.finditer(sentence.words):
        if name := re.match(_SYMBOL, dict(_placed(sentence))[found.start()].tex):
            yield Trait(Text.at(name[0], sentence.text.place), "special", "projection:")


def _described(sentence: Sentence, place: int, subject: Text) -> Iterator[Trait]:
    if is_noun_phrase(words := description(sentence, place)):
        yield Trait(subject, "named", words)
        yield from [] if is_number(words) else [Trait(subject, "object")]
    if FORMULA in words and not (is_of_a_law(words) or re.search(r"independent|\bnot\b", words)):
        start = sentence.words.index(words.removeprefix("the number of "), place)
        shown = {part.strip() for part in re.split(r"[_^{},]", subject.tex)}
        others = (one.tex for at, one in _placed(sentence) if start <= at < start + len(words))
        yield from (
            Trait(subject, "related", one)
            for one in others
            if one not in shown and "^" not in one and re.fullmatch(_SYMBOL, one)
        )


def _of_chance(sentence: Sentence) -> Iterator[Trait]:
    """The `detail` of a martingale has the letter of the time."""
    formulas = dict(_placed(sentence))
    for subject, word, time, is_positive in chance_words.martingales(sentence, formulas):
        member = Text.at(f"{subject.tex}_{time}", subject.place)
        yield from (Trait(subject, "special", f"{word}:{time}"), Trait(member, "random"))
        yield Trait(member, "range", r"\ge 0") if is_positive else Trait(member, "signed")
    for subject, word in chance_words.stopping_times(sentence, formulas):
        yield from (Trait(subject, "special", word), Trait(subject, "random", "surely"))
    for formula, law in chance_words.laws(sentence, formulas):
        if drawn := _subject(formula):
            yield from traits_of_formula(Text.at(rf"{_member(drawn)} \sim {law}", drawn.place))


def _coins(sentence: Sentence) -> Iterator[Trait]:
    """As in "X is a Bernoulli variable with parameter p". Some authors give that name to a random sign."""
    formulas = dict(_placed(sentence))
    for found in () if _OTHER_VALUES.search(sentence.text.tex) else _COIN.finditer(sentence.words):
        place = found.start() if re.match("§ (?:is|are|be) ", found[0]) else found.start("named")
        is_part = not found["named"] and re.search(r"\bof (?:[\w§.]+ ){0,2}$", sentence.words[: found.start()])
        if place < 0 or is_part or sentence.denies(found.end() - 1) or not (subject := _subject(formulas[place])):
            continue
        if re.fullmatch(r"[^,]*_\{?\d\}?", subject.tex):
            continue  # What is said of a letter holds at each index.
        yield from (Trait(subject, "random"), Trait(subject, "range", r"\in \{0, 1\}"))
        if found["chance"] and re.fullmatch(rf"{_SYMBOL}|[\d./]+", chance := formulas[found.start("chance")].tex):
            yield Trait(Text.at(_member(subject), subject.place), "drawn", rf"drawn:\mathrm{{Bern}}({chance})")


def _dependence(sentence: Sentence) -> Iterator[Trait]:
    """What is said to depend on what, or not to. The `detail` of an independent pair tells it from other pairs."""
    formulas = dict(_placed(sentence))
    for found in _DEPENDS.finditer(sentence.words):
        if (subject := _subject(formulas[found.start()])) and (other := _subject(formulas[found.end() - 1])):
            yield Trait(subject, "depends", other.tex)
    for found in _FROM_DATA.finditer(sentence.words):
        if subject := _subject(formulas[found.start()]):
            yield Trait(subject, "depends", "S")
    for found in _INDEPENDENT_OF.finditer(sentence.words):
        pair = filter(None, (_subject(formulas[place]) for place in (found.start(), found.end() - 1)))
        yield from (Trait(subject, "independent", f"pair {found.start()}") for subject in pair)
    found_all = [found.start() for found in _INDEPENDENCE.finditer(sentence.words)]
    if found_all and not any(map(sentence.denies, found_all)) and not _WEAKENED.search(sentence.words):
        nearest = sorted(formulas, key=lambda place: abs(place - found_all[0]))
        families = [one for place in nearest if (one := _subject(formulas[place])) and "_" in one.tex]
        subject = families[0] if families else Text.at(ANY_SAMPLE, sentence.text.place)
        yield Trait(subject, "independent")
        yield from [Trait(subject, "identical")] if _IDENTITY.search(sentence.words) else []


def _properties(sentence: Sentence) -> Iterator[Trait]:
    """As in "f is convex and β-smooth", "an L-Lipschitz function f" and "f is Lipschitz with constant L"."""
    formulas = dict(_placed(sentence))
    for found in _PROPERTY.finditer(sentence.words):
        before = sentence.words[: found.start()]
        after = _NAMED_AFTER.match(sentence.words, found.end())
        stated = [*_NAMED_BEFORE.finditer(before)]
        is_of_another = re.search(
            r"\b(?:non-?|log-|quasi-?|weakly|almost|piecewise|locally|(?:whose|its) \w+ is) ?$", before
        )
        if is_of_another or sentence.denies(found.start()) or not (after or stated):
            continue
        place = after.end() - 1 if after else stated[-1].start()
        formula = formulas[place]
        if "gaussian" in found["word"].lower() and (variables := _subject(formula)):
            formula = Text.at(_member(variables), formula.place)
        if not (subject := _FUNCTION.match(formula.tex)):
            continue
        word = found["word"].lower().replace("-", " ").replace("sub ", "sub").replace("subg", "sub-g")
        word = "smooth" if found["slope"] else _SYNONYMS.get(word, word)
        is_given = found["front"] or found["back"]
        constant = formulas[found.start() if found["front"] else found.end() - 1].tex if is_given else ""
        constant = re.split(r"[<>=]|\\(?:in|[lg]eq?)\b", constant)[0]
        if word == "sub-gaussian" and constant and not re.search(r"\^ ?\{?2", constant) and "variance" not in found[0]:
            constant = f"({constant})^2"
        yield Trait(formula.cut(0, subject.end(2 if subject[2] else 1)), "special", f"{word}:{constant}")


def traits_of_formula(formula: Text) -> Iterator[Trait]:
    if _REAL.search(formula.tex) and (subject := _subject(formula)):
        yield Trait(subject, "signed")
        yield Trait(subject, "real")
    elif _MAY_BE_NEGATIVE.search(formula.tex) and (subject := _subject(formula)):
        yield Trait(subject, "signed")
    if found := _MAPPING.fullmatch(formula.tex):
        yield Trait(formula.cut(*found.span(1)), "function")
        yield Trait(formula.cut(*found.span(1)), "range", rf"\in {found[3]}")
        if re.fullmatch(r"(?:\\left)?[(\[][^,]+,[^,]+[)\]]", domain := found[2].strip()):
            yield Trait(formula.cut(*found.span(1)), "domain", rf"\in {domain}")
    elif found := _DRAWN.fullmatch(formula.tex):
        subject = formula.cut(*found.span(1))
        yield from (Trait(subject, "random"), Trait(subject, "depends"))
        if pair := re.fullmatch(rf"\(({_SYMBOL}), ?({_SYMBOL})\)", subject.tex):
            yield Trait(subject.cut(*pair.span(2)), "related", pair[1])
        if re.search(r"iid|i\.i\.d", formula.tex):
            yield from (Trait(subject, "independent"), Trait(subject, "identical"))
        if re.search(r"\\pm ?1|-1, ?\+?1 ?\\\}", found[2]) and _UNIFORM.match(found[2]):
            yield Trait(subject, "sign")
        elif re.search(r"[(\[]", found[2]):
            yield Trait(subject, "special")
        if proxy := _SUB_GAUSSIAN.fullmatch(found[2]):
            yield Trait(Text.at(_member(subject), subject.place), "special", f"sub-gaussian:{proxy[1]}")
        elif re.fullmatch(_SYMBOL, subject.tex.strip()):
            yield Trait(subject, "drawn", f"drawn:{found[2]}")
        if count := _COUNT_OF_LAW.search(found[2]):
            yield Trait(Text.at(count[count.lastindex or 1], formula.place), "integer")
    elif found := _PERPENDICULAR.fullmatch(formula.tex):
        yield from (Trait(formula.cut(*found.span(k)), "independent", f"pair {formula.tex}") for k in (1, 2))
    elif found := _SIMPLEX.match(formula.tex):
        yield Trait(formula.cut(*found.span(1)), "law")
    elif found := _SUBGRADIENT.fullmatch(formula.tex):
        yield Trait(formula.cut(*found.span(2)), "special", f"subgradient:{found[1]}:{found[3]}")
    elif found := _VECTORS.match(formula.tex):
        yield Trait(formula.cut(*found.span(1)), "matrix" if "times" in found[2] else "vector")


def moments(sentence: Sentence) -> Iterator[Text]:
    r"""The formulas behind "X has mean μ and variance σ²", and "X takes values in [a, b]"."""
    placed = list(_placed(sentence))
    yield from chance_words.markov_chains(sentence, dict(placed))
    yield from _chances(sentence)
    yield from _optima(sentence)
    for found in _SUBSET.finditer(sentence.words):
        part, whole = (dict(placed)[place] for place in (found.start(), found.end() - 1))
        if all(re.fullmatch(_SYMBOL, one.tex) for one in (part, whole)) and not sentence.denies(found.start()):
            yield Text.at(rf"{part.tex} \subseteq {whole.tex}", part.place)
    for found in _VALUES.finditer(sentence.words):
        formula, interval = (dict(placed)[place] for place in (found.start(), found.end() - 1))
        is_said = not (sentence.denies(found.end() - 1) or _OBJECT.search(sentence.words, 0, found.start()))
        if is_said and _INTERVAL.fullmatch(interval.tex) and (own := _subject(formula)) and _VARIABLE.match(own.tex):
            yield Text.at(rf"{_member(own)} \in {interval.tex.rstrip('.,')}", own.place)
    for found in _MOMENT.finditer(sentence.words):
        # In "X is independent of Y, with mean μ" it is still X.
        named = (
            one for place, one in placed[::-1] if place < found.start() and not _OBJECT.search(sentence.words, 0, place)
        )
        earlier = [*filter(None, map(_subject, named))]
        bare = re.search(r"\b([U-Z]) (?:is|has)\b", sentence.words[: found.start()])
        subject = Text.at(bare[1], sentence.text.place) if bare else None
        variable = next((one for one in earlier if _VARIABLE.match(one.tex)), subject)
        if variable is None or re.search(r"(?:sample|empirical|conditional) $", sentence.words[: found.start()]):
            continue
        if re.match(r" (?:under|given|conditional)", sentence.words[found.end() :]):
            continue
        value = next((formula.tex for place, formula in placed if place == found.start(2)), "0")
        operator = r"\operatorname{Var}" if (found[1] or "").lower() == "variance" else r"\mathbb{E}"
        if "," not in value:
            yield Text.at(rf"{operator}[{_member(variable)}] = {value.split('=')[0]}", variable.place)


def _optima(sentence: Sentence) -> Iterator[Text]:
    """As in "ĥ minimises L over H" and "w is a minimiser of f"."""
    formulas = dict(_placed(sentence))
    for found in _OPTIMUM.finditer(sentence.words):
        best, objective = formulas[found.start()], formulas[found.start("objective")].tex.rstrip(".,")
        members = formulas[found.start("members")].tex.rstrip(".,") if found["members"] else ""
        function = re.fullmatch(rf"({_OBJECTIVE})(?:\((?:\\cdot|{_SYMBOL})\))?", objective)
        letter = re.search(r"\\(?:theta|beta)|(?<![\\a-z])[a-z](?![a-z])", best.tex)
        is_named = re.fullmatch(_OBJECTIVE, best.tex) and not _OBJECT.search(sentence.words, 0, found.start())
        if function and letter and is_named and not sentence.denies(found.start("objective")):
            point = members.partition(r"\in")[0] if r"\in" in members else letter[0] + "'" * (letter[0] == best.tex)
            script = members if r"\in" in members else rf"{point} \in {members}" if members else point
            yield Text.at(rf"{best.tex} \in \arg\{found['way']}_{{{script}}} {function[1]}({point})", best.place)


def _chances(sentence: Sentence) -> Iterator[Text]:
    """As in "X takes the value 1 with probability p and 0 with probability 1 − p", and "X = 1 with probability p"."""
    formulas, variable, chances = dict(_placed(sentence)), None, list[str]()
    for found in _WITH_CHANCE.finditer(sentence.words):
        value = found["number"] or formulas[found.start("formula")].tex
        name, _, value = value.rpartition("=")
        subject = formulas[found.start("subject")] if found["subject"] else None
        variable = (Text.at(name.strip(), sentence.text.place) if name else subject) or variable
        is_variable = variable and re.fullmatch(_SYMBOL, variable.tex) and _VARIABLE.match(variable.tex)
        is_sure = not (sentence.denies(found.start()) or _UNDER_A_CONDITION.search(sentence.words))
        if variable and is_variable and is_sure and re.fullmatch(r" ?[-+]?\d+ ?", value):
            chance = found["chance"] if found["chance"] != FORMULA else formulas[found.start("chance")].tex
            if chance or chances:
                chances.append(chance or " - ".join(("1", *(f"({one})" for one in chances))))
                yield Text.at(rf"\Pr[{variable.tex} = {value}] = {chances[-1]}", variable.place)


def _member(subject: Text) -> str:
    """X_i, for X_1, …, X_n."""
    return re.sub(r"_ ?\{?1\}?$", "_i", subject.tex.split(",")[0].strip())


def _placed(sentence: Sentence) -> Iterator[tuple[int, Text]]:
    places = (position for position, character in enumerate(sentence.words) if character == FORMULA)
    return zip(places, sentence.formulas, strict=True)


def _subject(formula: Text) -> Text | None:
    """The letters that a phrase is about: all of "X_1, …, X_n", and the first part of "c > 0"."""
    if _TUPLES.fullmatch(formula.tex):
        return Text.at(re.sub(r"[()]", "", formula.tex), formula.place)
    found = _SUBJECT.match(formula.tex)
    return formula.cut(*found.span(1)) if found else None
