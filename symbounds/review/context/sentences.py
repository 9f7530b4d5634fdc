"""What the words round a formula do with it: assume it, define by it, claim it, or only mention it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from symbounds.review.source.document import inline_formulas
from symbounds.review.source.text import Text

Role = Literal["defined", "assumed", "case", "reason", "claimed", "mentioned", "plain"]
"""A "case" holds for one sentence. A "mentioned" formula, such as one that is still to be proved, is never used."""
Reach = Literal["nowhere", "sentence", "section", "paper"]

FORMULA = "§"
_CUES: dict[Role, str] = {
    "mentioned": r"(?:to|we(?: \w+){0,2}|let us(?: \w+)?) (?:show|prove|verify|check|establish|claim|argue)|goal|iff"
    r"|only if|unless|not|never|cannot|whether|instead of|rather than|e\.g\.|for (?:example|instance)|contradiction"
    r"|equivalent|either|or|fails?|vacuous(?: for| when| if)?|conjecture|would|events?|probability that|exercise"
    r"|we (?:\w+ )?(?:want|wish|hope)(?: that)?(?= §)|aim is|until|except(?: for| when| if)?|possible that",
    "claimed": r"then|thus|hence|so|therefore|we (?:\w+ )?(?:have|get|obtain|see|find|conclude|deduce|know)|implies"
    r"|gives|yields|follows|holds|shows|leads|means|i\.e\.|clearly|becomes|there (?:is|exists?)",
    "reason": r"since|as|because|using|used?|recall|note|notice|observe|fact",
    "case": r"if|when|whenever|once|case|otherwise|provided|as long as",
    "defined": r"let(?:ting)?|defin(?:e|es|ing)|defined(?: as| by)?|denot(?:e|es|ed|ing)(?: by)?|set(?:ting)?(?= §)"
    r"|put(?:ting)?|writ(?:e|ing)|cho(?:ose|osing|ice)|tak(?:e|ing)|pick(?:ing)?|where|with|here|substituting"
    r"|plugging|given by",
    "assumed": r"for|fix(?:ed)?|suppos(?:e|ing)|assum(?:e|es|ed|ing|ption)|given|such that|s\.t\.|satisf(?:y|ies|ying)"
    r"|consider|(?<!for )(?:any|every)(?= §)",
}
_CUE = re.compile("|".join(rf"(?P<{role}>(?<!\w)(?:{cues})(?!\w))" for role, cues in _CUES.items()), re.IGNORECASE)
_INTRODUCING = re.compile(r"(?:let|fix|for (?:any|all|every|each)|define|consider)\b", re.IGNORECASE)
_END = re.compile(r"(?<!\bi\.e)(?<!\be\.g)(?<!\bs\.t)(?<!i\.i\.d)(?<!\ba\.s)(?<!\bEq)(?<!\bcf)(?<!resp)[.?!](?: |$)")
_NAMES_IT = re.compile(r" ?(?:denotes?|be|is (?:the|called|defined)|stands for)\b")
_CONCLUDING = re.compile(r"satisf(?:y|ies)|such that|s\.t\.", re.IGNORECASE)
_IN_ONE_CASE = re.compile(r",? (?:if|when|whenever|otherwise)\b")
_GOES_ON = re.compile(r" ?(?:[a-z(,]|Here\b|The (?:last|first|second|third|final) (?:in)?equality|This is because)")
_EXPLAINS = re.compile(
    r"\b(?:first|second|third|fourth|fifth|last|final|penultimate|above|the) "
    r"(?:(?:in)?equalit(?:y|ies)|lines?|steps?)\b"
    r"|\((?:[a-h]|i+v?)\) (?:is|follows|holds|uses|comes)|^(?:where|since|because|as|using|by)\b"
)
_SUPPOSED_FOR_ALL = re.compile(r"\b(?:[Ss]uppose|[Aa]ssume) that,? for (?:all|every|any|each) §,?$")
_OPENS_DISPLAY = re.compile(r"[^,§]{0,60}$")
_SUPPOSING = re.compile(
    r"\b(?:suppos|assum(?!ptions?\b(?! that))|(?:if|when|let(?! us|'s)|choose|pick|set|fix)\b)", re.IGNORECASE
)
_DENIAL = re.compile(
    r"(?:\bnot\b(?! (?:hard|difficult|only))|n't\b|\b(?:never|neither|nor|no longer|drop|without(?! loss))\b)"
    r"(?: (?!(?:and|but|then|so|we)\b)[\w-]+){0,3}(?: § (?:is|are|be)(?: \w+)?)?[ -]?$",
    re.IGNORECASE,
)
_OF_OTHERS = re.compile(
    r"(?:(?<![Oo]ur )(?<![Tt]his )\b(?:authors|works?|papers?|analys[ei]s|studies|literature|[Tt]hey|[Oo]thers|al\.)"
    r"|\\cite\w*(?:\[[^]]*\])?(?:\{[^{}]*\})?|^(?=[a-z])|\b(?:prior|previous|earlier) works?,? it (?:is|was))"
    r" ?(?:(?:\w+ly|often|also|all|have|has) )?(?:assume|require|suppose|consider|need)(?:s|d|ed)?\b"
    r"(?:(?!\b(?:we|our|let)\b).)*$"
)
_SAME_THING = re.compile(r" (?:be|is|denotes?) (?:the|as|defined|given|our)\b| as (?:in|above|before)\b")
_ON_AN_EVENT = re.compile(
    r"(?:with (?:\w+ ){0,2}probability|w\.p\.)(?! one)(?! 1\b)"
    r"|\b(?:on|under) (?:the|this) (?:[\w-]+ )?event|\bevent(?: §)?,? (?:on|under|in) which"
    r"|\b(?:this|which|that) (?:has probability|happens|occurs)"
)
_NEXT_CASE = re.compile(
    r"\W*(?:otherwise|in general|conversely|case (?:\d|\(?[ivb]+\b)|if instead|(?:now|next),? (?:suppose|assume|if)"
    r"|(?:suppose|assume) (?:now|next|instead)|in the (?:other|second|remaining) case|on the other hand, if)"
    r"|\(§\)|for the \w+ (?:bound|direction|implication|part|claim)\b|(?:swapp|interchang|exchang)ing the roles"
    r"|if not|for the (?:remaining|other)|(?:in|combining) (?:both|either|all|the two) cases?"
    r"|\((?:i{2,3}|iv|[b-e])\) (?-i:[A-Z])"
    r"|.*\b(?:(?<!for )a contradiction|contradict(?:s|ing)|absurd|is impossible|the other case"
    r"|(?:remove|drop|relax|lift) this assumption)",
    re.IGNORECASE,
)
_A_CASE = re.compile(
    r"\b(?:if|when|case|first,? (?:suppose|assume)|(?:suppose|assume) first|first consider|contra(?:diction|ry))\b",
    re.IGNORECASE,
)
_SUPPOSITION = re.compile(
    r"\W*(?:\(\w{1,3}\) )?(?:\w+,? |\(§\) |Let us first |By symmetry,? )?(?:suppose|assume|consider(?= §| the case))\b"
    r"|For the \w+ (?:bound|direction|implication|part|claim), (?:let|suppose|assume)\b|Let §.* otherwise\b",
    re.IGNORECASE,
)
_SETTLED = re.compile(r"\b(?:we are done|nothing to (?:prove|show)|(?:is|are|holds?) (?:trivial|vacuous)(?:ly)?)\b")
_FOR_A_WHILE = re.compile(
    r"\b(?:in|for|throughout) this (?:sub)?(?:section|part|example)|for (?:now|the moment)|temporarily", re.IGNORECASE
)
_FOR_EXAMPLE = re.compile(r"for (?:instance|example)|\bone (?:may|can|could|might)", re.IGNORECASE)
_IN_A_CASE = re.compile(r"(?:If|When|In (?:the|this|that) (?:\w+ )?case)\b")
_SELECTS = re.compile(
    r"\b(?:(?:set|number|fraction) of(?: (?!is |are )[\w-]+){0,3}|(?:first|last) (?:time|round|index|step))(?: §)?"
    r" (?:with|where|when|that|such that|satisfying|(?:for|at|in) which) $"
)
_ONLY_AT_TIMES = re.compile(
    r",? (?:or §|for at least one|infinitely often|on average|in expectation|with (?:positive|constant) probability"
    r"|up to (?:\w+ )?(?:constant|factor|log|term|lower)\w*|in (?:distribution|law)|asymptotically|approximately)"
)
_ONE_VALUE = re.compile(r"[^=]+= ?[-+]?\d+")
_BY_CHANCE = re.compile(r"§ (?:with probability|w\.p\.) (?:§|\d+/\d+)")
_BY_CHANCE_OR_NOT = re.compile(r",? (?:with probability|w\.p\.|otherwise)")
_QUALIFIED = re.compile(
    r" (?:holds )?(?:at(?! (?:all|each|every|any|least|most))|on|under|near|for most|for all but"
    r"|with probability(?! one)|for (?:all|every|each) [\w-]+ \w+s)\b"
)
_OUR_CHOICE = re.compile(r"\b[Ww]e (?:set|use|chose|choose|pick|take)\b")
_IN_PASSING = re.compile(r"for(?! (?:all|any|every|each|some|a|an|the|fixed)\b)|given(?= §, )", re.IGNORECASE)
_ADVERBIAL = re.compile(r"(?:For|With|Under|(?!Assum|Suppos|Defin|Sett|Lett)[A-Z]\w+ing)(?: \w+){1,4},? §\.$")
"""A sentence whose only verb is the sign in its formula, as in "For this choice a ≤ b"."""
_WEAK_CUE = re.compile(r"with|w?here|for|given|taking|plugging|substituting|choice|assumption", re.IGNORECASE)
_NAMING_WORD = re.compile(
    r"and|all|any|every|each|some|an?|the|of|that|in|fixed|arbitrary|given|positive|real|universal|absolute"
    r"|(?:constant|integer|number|parameter|function|vector|value|point|time|round|step|size|rate|scalar)s?"
)
"""What may stand between a word such as "with" or "for" and a formula that it brings in."""
_OPENING_CLAUSE = re.compile(r"\W*(?:If|When|For|Under|With|Given)\b.*(?:,|§(?= the )) ?(?! ?and\b)")
_INFERS = re.compile(
    r"\b(?:thus|hence|so|therefore|consequently|gives|yields|implies|get|obtain|conclude|becomes|leads|follows|choose)\b"
    r"|^\W*(?:\w+,? ){0,2}(?!follow)\w+ing\b",
    re.IGNORECASE,
)
_AFRESH = re.compile(r"\b(?:case|other|similar|likewise|also|instead|improv|better|sharper|tighter|stronger)", re.I)
_DISOWNS = re.compile(
    r"\b(?:contradict|absurd|impossible|to the contrary|not (?:true|have|hold|the case)|is (?:wrong|false)|tempt"
    r"|mistake|disprove|(?:might|may) (?:hope|think|guess)|(?:this|which) fails"
    r"|up to (?:\w+ )?(?:constant|log)|(?:first|leading) order|asymptotically|in the limit|mod(?:ulo)?\b"
    r"|for (?:very )?(?:large|small) §|roughly|informally|heuristic|absorbing|rescaling §"
    r"|(?:ignor|neglect|dropp|omitt|hid)ing (?:[\w-]+ ){0,2}(?:constant|\w+[- ]order|logarithmic))",
    re.IGNORECASE,
)
_EVENTUALLY = re.compile(r"\b(?:[Ss]ufficiently|(?:large|small) enough)")
_GOAL = re.compile(r"(?:\bto|\b[Ww]e(?: \w+){0,2}) (?:show|prove|verify|check|establish)\b")
_REFERENCE = re.compile(r"\\ref\{([^{}]*)\}")


@dataclass(frozen=True)
class Sentence:
    """`words` has a § for each of the `formulas`."""

    words: str
    formulas: tuple[Text, ...]
    text: Text

    @property
    def references(self) -> list[str]:
        return [label.strip() for found in _REFERENCE.findall(self.words) for label in found.split(",")]

    @property
    def is_open(self) -> bool:
        """Whether it runs on into what follows."""
        return not self.words.rstrip().endswith((".", "?", "!"))

    @property
    def goes_on(self) -> bool:
        """Whether it belongs to the display before it."""
        return bool(_GOES_ON.match(self.words))

    @property
    def is_on_an_event(self) -> bool:
        """Whether what it says holds only for some outcomes."""
        is_sure = any(formula.tex.strip() == "1" for formula in self.formulas)
        return bool(_ON_AN_EVENT.search(self.words.lower())) and not is_sure

    @property
    def infers(self) -> bool:
        """Whether it draws what follows from what went before, and starts no new argument or case."""
        return bool(_INFERS.search(self.words)) and not (_GOAL.search(self.words) or _AFRESH.search(self.words))

    @property
    def disowns(self) -> bool:
        """Whether it calls a display false, or true only roughly or in a limit."""
        return bool(_DISOWNS.search(self.words))

    @property
    def is_eventual(self) -> bool:
        """Whether it speaks only of values that are large or small enough."""
        return bool(_EVENTUALLY.search(self.words))

    @property
    def opens_a_case(self) -> bool:
        return bool(_A_CASE.search(self.words))

    @property
    def closes_a_case(self) -> bool:
        return bool(_NEXT_CASE.match(self.words))

    @property
    def moves_on(self) -> bool:
        return bool(re.match(r"(?:Now|Next|Finally|We (?:now|next))\b", self.words))

    @property
    def supposes(self) -> bool:
        return bool(_SUPPOSITION.match(self.words))

    @property
    def states_a_goal(self) -> bool:
        return bool(_GOAL.search(self.words)) and not _SUPPOSING.search(self.words)

    @property
    def concludes(self) -> bool:
        """In a theorem, whether it is a claim."""
        return (
            bool(re.match(r"(?:Then|The|Moreover)\b", self.words))
            and not re.search(r"\b(?:for|where)\b", self.words)
            and not _SUPPOSING.search(self.words)
        )

    @property
    def settles_a_case(self) -> bool:
        return bool(_SETTLED.search(self.words))

    def denies(self, place: int) -> bool:
        """As "we do not assume that" does what follows it, and "earlier work assumes that"."""
        return bool(_DENIAL.search(self.words, max(0, place - 70), place) or _OF_OTHERS.search(self.words, 0, place))

    def explains(self, labels: Collection[str]) -> bool:
        """Whether it gives the reason for a step of the display with these labels."""
        return bool(_EXPLAINS.search(self.words)) or not set(self.references).isdisjoint(labels)


class Mention(NamedTuple):
    """`direct` is false where only a comma ties the formula to its cue, as the second is in "for x > 0, f(x) ≤ 1".

    It `recalls` a letter that it introduces as "the" something, which may be what the letter was before.
    `reach` is how far the words surely make it a hypothesis. It `chooses` after "let" or "set", and not after "with".
    """

    formula: Text
    role: Role
    direct: bool = True
    introduces: bool = False
    for_all: bool = False
    recalls: bool = False
    reach: Reach = "paper"
    chooses: bool = True


def sentences(prose: Text) -> list[Sentence]:
    """
    >>> [sentence.words for sentence in sentences(Text("Let $x > 0.5$, i.e. large. Then"))]
    ['Let §, i.e. large.', 'Then']
    """
    formulas = inline_formulas(prose)
    masked = list(prose.tex.replace(FORMULA, " "))
    for start, end, formula in formulas:
        ending = formula.tex[-1:] if formula.tex.endswith((".", ",")) and not formula.tex.endswith("right.") else "\0"
        masked[start:end] = FORMULA + "\0" * (end - start - 2) + ending
    whole = "".join(masked)
    ends = sorted({*(found.end() for found in _END.finditer(whole)), len(whole)})
    found, position = [], 0
    for start, end in zip([0, *ends], ends, strict=False):
        words = whole[start:end].replace("\0", "").strip()
        own = formulas[position : position + words.count(FORMULA)]
        position += len(own)
        if words:
            found.append(Sentence(words, tuple(_unpunctuated(text) for _, _, text in own), prose.cut(start, end)))
    return found


def _unpunctuated(formula: Text) -> Text:
    closing = re.search(r"\s*(?:\\(?:[Bb]igg?r?|right))?\)$", formula.tex)
    if closing and formula.tex.count(")") > formula.tex.count("(") + formula.tex.count("["):
        return formula.cut(0, closing.start())  # It ends the remark that holds the formula.
    return formula.cut(0, len(formula.tex) - 1) if re.search(r"(?<!\\)(?<!right)[.,]$", formula.tex) else formula


def mentions(sentence: Sentence) -> Iterator[Mention]:
    """
    >>> [m.role for m in mentions(sentences(Text("If $x > 0$ then $y > 0$, where $y = 2x$."))[0])]
    ['case', 'claimed', 'defined']
    """
    places = [position for position, character in enumerate(sentence.words) if character == FORMULA]
    for place, formula in zip(places, sentence.formulas, strict=True):
        role, start, end = _cue_before(sentence.words, place)
        between = sentence.words[end:place]
        if _is_conclusion(sentence.words, start):
            role = "claimed"
        if role in ("plain", "reason") and _NAMES_IT.match(sentence.words, place + 1):
            role = "defined"
        if role == "defined" and "=" in formula.tex and _IN_ONE_CASE.match(sentence.words, place + 1):
            role = "claimed"
        direct = not re.search(r"§(?:[^§]*[,:;][^§]*| ?(?:that )?)$", between) or between.endswith(
            ("and ", "that is, ", "that is ", "i.e., ", "i.e. ")
        )
        is_main_clause = not (direct or sentence.is_open) and sentence.words[place + 1 :] == "." and not start
        if is_main_clause and _OPENING_CLAUSE.match(sentence.words) and role in ("assumed", "case"):
            role = "claimed"
        if _ADVERBIAL.match(sentence.words):
            role = "claimed"
        if not direct and role == "assumed" and sentence.is_open:
            role = "defined"  # In a list that leads to a display, an equation names something for it.
        introduces = bool(_INTRODUCING.match(sentence.words, start))
        for_all = bool(re.search(r"for (?:all|any|every|each) §", sentence.words, re.IGNORECASE))
        role = "mentioned" if _is_only_mentioned(sentence, place, role) else role
        recalls = bool(_SAME_THING.match(sentence.words, place + 1))
        chooses = not (_WEAK_CUE.match(sentence.words, start) or sentence.words.startswith("writ", start))
        reach = (
            "nowhere"
            if _QUALIFIED.match(sentence.words, place + 1)
            else _reach(sentence, role, start, between, formula)
        )
        yield Mention(formula, role, direct, introduces and role != "plain", for_all, recalls, reach, chooses)


def _is_only_mentioned(sentence: Sentence, place: int, role: Role) -> bool:
    """It is asked, denied, picks out the members of a set, or is said to hold only at times."""
    words = sentence.words
    if words.endswith("?") or _SELECTS.search(words, 0, place) or _ONLY_AT_TIMES.match(words, place + 1):
        return True
    formula = sentence.formulas[words.count(FORMULA, 0, place)]
    if _ONE_VALUE.fullmatch(formula.tex) and _BY_CHANCE.search(words) and _BY_CHANCE_OR_NOT.match(words, place + 1):
        return True
    return role != "claimed" and sentence.denies(place)


def _reach(sentence: Sentence, role: Role, cue: int, between: str, formula: Text) -> Reach:
    """`between` has the words from the cue to the formula. An equation far from its cue may still name a new letter."""
    words, weak = sentence.words, _WEAK_CUE.match(sentence.words, cue)
    is_supposing, is_equation = bool(_SUPPOSING.search(words)), "=" in formula.tex
    is_plain_sign = bool(re.search(r"(?:[<>]|\\geq?) ?[01]$|\\in\b", formula.tex))
    is_attribute = weak and weak[0] == "with" and not (is_supposing or re.search(r"\b[Ff]or\b", words[:cue]))
    is_far = weak and not all(map(_NAMING_WORD.fullmatch, re.findall(r"\w+|(?<!§),", between)))
    if re.search(r"\b(?:goal|aim|want|hope|wish|[Ii]deally)\b", words[:cue]) and not (is_equation or is_plain_sign):
        return "nowhere"
    if role == "plain" or ((is_far or is_attribute) and not (is_plain_sign or (is_equation and role == "defined"))):
        return "nowhere"
    if role == "reason" or (_IN_PASSING.match(words, cue) and not is_supposing) or _FOR_EXAMPLE.search(words, 0, cue):
        return "sentence"
    if (role == "defined" and _IN_A_CASE.match(words)) or words[cue:].lower().startswith(("whenever", "once")):
        return "sentence"
    is_local = (weak and not (is_supposing or is_equation)) or _OUR_CHOICE.search(words) or _FOR_A_WHILE.search(words)
    return "section" if is_local and not re.search(r"[Tt]hroughout(?! this)|rest of the paper", words) else "paper"


def _is_conclusion(words: str, cue: int) -> bool:
    """What "satisfies" or "such that" brings in is a hypothesis only after a word such as "let" or "for any"."""
    if not _CONCLUDING.match(words, cue):
        return False
    clause = re.split(r"\b[Tt]hen\b", words[:cue])[-1]
    is_main_verb = words.startswith("satisf", cue) and not re.search(r"\b(?:that|which) $", clause)
    if is_main_verb and (opening := _OPENING_CLAUSE.match(clause)) and " then " not in words[cue:].lower():
        clause = clause[opening.end() :]
    is_choice = re.search(r"\b[Ff]or\b", clause) and not re.search(r"there (?:is|are|exists?)|§,[^§]*§ $", clause)
    return not (_SUPPOSING.search(clause) or is_choice)


def role_of_display(lead: Sentence | None) -> Role:
    """A display is a claim unless the words just before it say otherwise."""
    if lead is None or not lead.is_open:
        return "claimed"
    role, start, end = _cue_before(lead.words, len(lead.words))
    cue = lead.words[start:end].lower()
    if re.search(r"\b(?:[Ss]et(?:ting)?|for|with):?$", lead.words):
        return "defined"
    if _SUPPOSED_FOR_ALL.search(
        lead.words.replace(FORMULA, "for all §") if r"\forall" in lead.text.tex else lead.words
    ):
        return "assumed"
    if role == "mentioned":
        return "claimed" if cue in ("not", "or", "either", "equivalent", "for example", "for instance") else role
    if cue.startswith(("defin", "denot")) and re.search(r"(?:as|by|be|follows):?$", lead.words):
        return "defined"
    if role == "defined" and _OPENS_DISPLAY.match(lead.words, end):
        is_near = len(lead.words) - end < 15 and cue in ("let", "where", "take", "choose", "pick", "put")
        return role if is_near or cue.startswith(("defin", "denot", "let")) else "claimed"
    if role in ("assumed", "case") and re.fullmatch(r" ?(?:that|also|further)? ?:?", lead.words[end:]):
        is_hypothesis = _SUPPOSING.search(lead.words) and cue != "for" and not _is_conclusion(lead.words, start)
        return role if is_hypothesis and not re.search(r"exists?|there is", lead.words) else "claimed"
    return "claimed"


def _cue_before(words: str, place: int) -> tuple[Role, int, int]:
    """The last cue. What is still to be proved stays so through a later "then" or "we have"."""
    best: tuple[Role, int, int] = ("plain", 0, 0)
    for found in _CUE.finditer(words, 0, place + 1):
        role = next(role for role in _CUES if found[role])
        is_goal = best[0] == "mentioned" and len(words[best[1] : best[2]].split()) > 1
        is_named = (
            best[0] == "defined" and found[0].startswith("event") and FORMULA not in words[best[2] : found.start()]
        )
        is_gloss = best[0] in ("defined", "assumed", "case") and found[0] == "i.e."
        if not (is_gloss or is_named or (is_goal and role in ("claimed", "reason"))):
            best = role, *found.span()
    return best
