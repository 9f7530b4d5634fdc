"""Which of the things that a paper has said are still in force, as it is read from the top."""

import math
import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, Literal, TypeVar, cast

from symbounds.review.context.chance_words import MARTINGALES
from symbounds.review.context.sentences import Mention, Reach, Role, Sentence, mentions
from symbounds.review.context.traits import Trait, moments, traits, traits_of_formula
from symbounds.review.reading import letters_bound_in, letters_in, stems_in
from symbounds.review.source import split
from symbounds.review.source.document import Display, Environment, Prose, SourceStep
from symbounds.review.source.text import Place, Text
from symbounds.terms.caching import cached_property

Standing = Literal["firm", "loose"]
"""Firm: assumed or defined, and in force. Loose: only claimed, or said of another part of the paper."""

_Read = TypeVar("_Read")
_KEPT_PER_LETTER = 40
_READINGS_KEPT = 6
_RELATION = re.compile(
    r"[=<>]|\\(?:[lg]eq?(?:slant)?|neq?|in|subset(?:eq)?|triangleq|coloneqq|equiv|doteq)(?![A-Za-z])"
)
_CHOICE = re.compile(r"\\in(?= ?(?:\\[a-z]+\*? ?\{)?\\?arg)")
_VALUE = re.compile(r"(\\?[A-Za-z]+) ?= ?([\d./]+)(?:$|,(?! ?\d))")
_SIGNS = ("> 0", r"\ge 0")
_RUN_IN_HEADING = re.compile(r"[A-Z]\w+(?: \w+){0,2}[.:](?: |$)")
_PROOF_OF = re.compile(r"proofs? of\b", re.IGNORECASE)
_NAMES = {"theorem": ("theo", "thm"), "lemma": ("lem",), "proposition": ("prop",), "corollary": ("cor",)}
_KIND = re.compile(rf"of (?:the )?({'|'.join(_NAMES)})", re.IGNORECASE)
_REFERENCE = re.compile(r"\\ref\{([^{}]*)\}")


@dataclass(eq=False)
class Said:
    """A formula, a step or a trait, and where it was said. `subject` has the letters that it is about.

    It is `superseded` once its letter is introduced again, and `void` if the letter then has another meaning.
    """

    content: Text | SourceStep | Trait
    role: Role
    place: Place
    letters: frozenset[str]
    subject: frozenset[str]
    owner: Environment | None
    section: int
    block: int
    order: int
    sentence: int
    is_on_an_event: bool
    direct: bool = True
    for_all: bool = False
    superseded: bool = False
    void: bool = False
    is_displayed: bool = False
    reach: Reach = "paper"
    readings: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @cached_property
    def equation(self) -> SourceStep | None:
        return None if isinstance(self.content, Trait) else equation_in(self.content)

    @cached_property
    def value(self) -> re.Match[str] | None:
        """The letter and the number, if it opens as x = 2 does."""
        return None if isinstance(self.content, Trait) else _VALUE.match(self.text.tex)

    @cached_property
    def text(self) -> Text:
        content = self.content
        return (
            content.subject if isinstance(content, Trait) else content if isinstance(content, Text) else whole(content)
        )

    @cached_property
    def stems(self) -> frozenset[str]:
        conditions = self.content.conditions if isinstance(self.content, SourceStep) else ()
        return frozenset().union(*map(stems_in, (self.text, *conditions)))

    def as_read(self, circumstances: Hashable, read: Callable[[], _Read]) -> _Read:
        """It is read again only where something that bears on the reading has changed."""
        if circumstances not in self.readings:
            if len(self.readings) == _READINGS_KEPT:
                del self.readings[next(iter(self.readings))]
            self.readings[circumstances] = read()
        return cast(_Read, self.readings[circumstances])


class Memory:
    def __init__(self, blocks: Iterable[Prose | Display]) -> None:
        self._labelled: dict[str, Environment] = {}
        for block in blocks:
            for environment in block.within:
                self._labelled.setdefault(environment.label, environment)
        self._labelled.pop("", None)
        self._said: dict[str, deque[Said]] = defaultdict(lambda: deque(maxlen=_KEPT_PER_LETTER))
        self._traits: dict[str, deque[Said]] = defaultdict(lambda: deque(maxlen=_KEPT_PER_LETTER))
        self._in_sentence: dict[int, list[Said]] = defaultdict(list)
        self._formulas_about: Counter[tuple[int, frozenset[str]]] = Counter()
        self._stated: dict[Environment, list[Said]] = defaultdict(list)
        self._theorem_of: dict[Environment, Environment | None] = {}
        self._proved: set[Environment] = set()
        self._latest_theorem: Environment | None = None
        self._section_theorem: Environment | None = None
        self._count = self._block = self._sentence = self.section = 0
        self._item = math.inf
        """The block that opened the last item of a list."""
        self._is_on_an_event = False
        self._continuing: set[int] = set()
        """The sentences that finish the one round a display."""
        self._quantified: set[tuple[int, str]] = set()
        """Each sentence that says "for every i", with that letter."""
        self.theorems: list[Environment] = []
        """Those whose hypotheses hold here, and whose claims may not be used."""
        self._near: set[Environment] = set()
        self._afresh: dict[tuple[Environment, str], list[tuple[int, bool]]] = defaultdict(list)
        """When each theorem or proof has introduced a letter again, and whether it then recalled the old meaning."""
        self._case: list[Said] = []
        self._shown_in: dict[Said, list[Said]] = {}
        self._supposed: list[Said] = []
        """What the last "suppose" or "assume" outside a theorem has said. It may turn out to have been a case."""
        self._first_claim: dict[Environment, Said] = {}
        self._last_claim: dict[Environment, Said] = {}
        self._assumptions: dict[Environment, dict[Environment, bool]] = defaultdict(dict)
        """Those that each theorem names, and whether it takes them."""
        self._inductions: set[Environment] = set()
        self._unproved: list[Environment] = []
        self.bound: set[str] = set()
        """The letters that the present display binds."""
        self.within: tuple[Environment, ...] = ()
        self.attached: set[Said] = set()
        """What was said in the sentence that holds the present display."""
        self.cited: set[Environment] = set()
        self.forgotten: frozenset[str] = frozenset()
        self._corrections: list[Said] = []

    def enter(self, block: Prose | Display) -> None:
        self._block += 1
        if block.section != self.section:
            self._section_theorem = self._latest_theorem = None
        for closed in set(self.within).difference(block.within):
            if theorem := self._theorem_of.get(closed):
                self._proved.add(theorem)
        self.within, self.section = block.within, block.section
        if isinstance(block, Prose) and "induct" in block.text.tex and self._owner:
            self._inductions.add(self._owner)
        if isinstance(block, Prose) and (block.is_item or _RUN_IN_HEADING.match(block.text.tex)):
            self._doubt(said for said in self._supposed if said.block >= self._item)
            self._item = self._block
        if isinstance(block, Display):
            self.bound = {letter for step in block.steps for letter in letters_bound_in(step.left, step.right)}
        if isinstance(block, Prose) and _PROOF_OF.match(block.text.tex):
            self._section_theorem = self._named(block.text.tex) or self._section_theorem
            self._recall(self._section_theorem)
        for environment in block.within:
            if environment.kind in ("theorem", "example"):
                self._latest_theorem = environment
                self._unproved += [environment] * (environment not in self._unproved[-1:])
            elif environment.kind == "proof" and environment not in self._theorem_of:
                named = self._named(environment.title) or self._of_kind(environment.title)
                theorem = named or self._latest_theorem or self._section_theorem
                self._theorem_of[environment], self._latest_theorem = theorem, None
                self._recall(theorem)
        found = [self._theorem_of.get(one) if one.kind == "proof" else one for one in self.within]
        found += [] if any(one.kind in ("theorem", "proof") for one in self.within) else [self._section_theorem]
        self.theorems = [one for one in found if one and one.kind in ("theorem", "example")]
        self._near = {*self.within, *self.theorems}

    def _named(self, words: str) -> Environment | None:
        named = (self._labelled.get(label) for found in _REFERENCE.findall(words) for label in found.split(","))
        return next((one for one in named if one and one.kind == "theorem"), None)

    def _of_kind(self, title: str) -> Environment | None:
        """ "Proof of Theorem 2" is not that of a lemma which stands between."""
        found = _KIND.search(title)
        kind = _NAMES[found[1].lower()] if found else ()
        waiting = (one for one in reversed(self._unproved) if one not in self._proved)
        return next((one for one in waiting if one.name.lower().startswith(kind)), None) if kind else None

    def _recall(self, theorem: Environment | None) -> None:
        """A proof far from its theorem takes up the theorem's letters again."""
        for said in self._stated.get(theorem, ()) if theorem else ():
            if said.order < self._count:
                self._count += 1
                self._file(replace(said, order=self._count, block=self._block, superseded=False, void=False))

    def cite(self, sentence: Sentence) -> None:
        named = [*filter(None, map(self._labelled.get, sentence.references))]
        self.cited.update(named)
        for assumption in (one for one in named if one.kind == "assumption" and self.is_in_theorem):
            self._assumptions[self.within[-1]][assumption] = not sentence.denies(sentence.words.index(r"\ref"))

    def hear(self, sentence: Sentence, before_its_time: bool = False) -> list[Said]:
        """With `before_its_time`, the sentence follows the present display, so its conclusions are left out."""
        self._sentence += not before_its_time
        if sentence.goes_on and not before_its_time:
            self._continuing.add(self._sentence)
        self._is_on_an_event = sentence.is_on_an_event or (before_its_time and self._is_on_an_event)
        if sentence.closes_a_case and not before_its_time:
            self._close_case()
        if sentence.moves_on and not before_its_time:
            self._doubt(said for said in self._case if said in self._supposed)
        heard = []
        for mention in mentions(sentence):
            if mention.role != "mentioned" and not (before_its_time and mention.role == "claimed"):
                heard += self.hear_formula(mention)
        for said in (one for one in heard if one.role == "case" and not before_its_time):
            self._leave_cases(said)
        is_claim = sentence.states_a_goal or (self.is_in_theorem and sentence.concludes)
        heard += map(self.hear_trait, _not_yet_shown(traits(sentence)) if is_claim else traits(sentence))
        for one in () if is_claim else moments(sentence):
            heard += self.hear_formula(Mention(one, "assumed", for_all="_i" in one.tex))
        if not (before_its_time or self.is_in_theorem):
            own = [said for said in heard if _may_be_a_case(said)]
            self._case = own if own and sentence.opens_a_case else self._case
            if own and sentence.supposes:
                is_further = re.search(r"\b(?:also|further|moreover|addition)", sentence.words, re.IGNORECASE)
                self._doubt(self._supposed if self.within and not is_further else ())
                self._supposed = own
            if sentence.settles_a_case:
                self._doubt(self._supposed)
        return heard

    def _close_case(self) -> None:
        """What its sentence has shown goes with it."""
        here = [said for said in self._case if said.owner is self._owner]
        shown = (one for said in here for one in self.about(said.letters) if one.sentence == said.sentence)
        for said in (*here, *(one for one in shown if one.role == "claimed")):
            said.void = True
        self._doubt(self._supposed)

    def _doubt(self, supposed: Iterable[Said]) -> None:
        for said in supposed:
            if said.owner is self._owner:
                said.reach = "sentence"

    @property
    def _owner(self) -> Environment | None:
        return self.within[-1] if self.within else None

    def hear_reasons(self, sentence: Sentence) -> list[Said]:
        """What a later sentence gives as the reason for a step. That is only claimed."""
        stated = (mention.formula for mention in mentions(sentence) if mention.role != "mentioned")
        heard = [said for formula in stated for said in self.hear_formula(Mention(formula, "claimed", False))]
        return heard + [self.hear_trait(trait) for trait in traits(sentence) if trait.kind == "special"]

    def hear_formula(self, mention: Mention) -> list[Said]:
        formula = mention.formula
        relation = _RELATION.search(formula.tex)
        steps = split(formula) if relation else ()
        is_range = bool(steps) and steps[0].relation in ("<", "<=") and not letters_in(steps[0].left)
        first = steps[0].right if is_range else formula.cut(0, relation.start()) if relation else formula
        subject = _subjects(first)
        if mention.introduces:
            self._supersede(subject, mention.recalls, is_bare="_" not in first.tex)
        if relation is None:
            if mention.introduces and mention.for_all:
                self._quantified.update((self._sentence, letter) for letter in subject)
            return []
        contents: list[Text | SourceStep] = [formula]
        is_defining = bool(steps) and steps[0].relation == ":="
        if (len(steps) > 1 or is_defining) and all(step.relation in ("=", ":=") for step in steps):
            last = {step.chain: step.right for step in steps}
            contents = [replace(step, right=last[step.chain]) for step in steps]
        role = "defined" if steps and steps[0].relation in (":=", "=:") else mention.role
        reach = mention.reach if role == mention.role else "sentence" if mention.role == "case" else "paper"
        if role == mention.role == "defined" and not mention.chooses and self._is_worked_out(subject, formula):
            reach = "nowhere"
        subjects = (subject if isinstance(one, Text) else subject | _subjects(one.left) for one in contents)
        return [
            self._note(content, role, formula.place, own, direct=mention.direct, for_all=mention.for_all, reach=reach)
            for content, own in zip(contents, subjects, strict=True)
        ]

    def _is_worked_out(self, subject: frozenset[str], formula: Text) -> bool:
        """Whether it is a second formula for a letter that has a meaning, or one for that letter's derivative."""
        step, names = equation_in(formula), {letter.rstrip("'") for letter in subject}
        if step is None:
            return False
        for said in self.about(names):
            if _is_meaning(said) and said.subject == names and self.standing(said) == "firm" and self.is_near(said):
                old = said.equation
                is_same_name = old and step.left.tex.replace("'(", "(") == old.left.tex
                return bool(old and is_same_name and old.right.tex != step.right.tex)
        return False

    def hear_trait(self, trait: Trait) -> Said:
        return self._note(trait, "assumed", trait.subject.place, _subjects(trait.subject))

    def hear_other(self, formula: Text, role: Role) -> list[Said]:
        """A displayed formula that has no step, such as X ∼ P."""
        return [*self.hear_formula(Mention(formula, role)), *map(self.hear_trait, traits_of_formula(formula))]

    def hear_step(self, step: SourceStep, role: Role) -> Said:
        subject = _subjects(step.right if step.relation == "=:" else step.left)
        if step.sign.tex == r"\equiv" and len(subject) == 1:  # It is not read, and may well be a new definition.
            self._supersede(subject, recalls=False, is_bare="_" not in step.left.tex)
        said = self._note(step, role, step.place, subject, is_displayed=True)
        for case in (one for one in self.attached if one.role == "case" and not self.is_in_theorem):
            self._shown_in.setdefault(case, []).append(said)
        return said

    def _leave_cases(self, new: Said) -> None:
        """What was displayed "when u = 0" does not hold "when u < 0"."""
        for case in [one for one in self._shown_in if one.subject == new.subject and one.text.tex != new.text.tex]:
            for said in self._shown_in.pop(case):
                said.void |= said.role == "claimed"

    def forget(self, heard: Iterable[Said]) -> None:
        for said in heard:
            self._in_sentence[said.sentence].remove(said)
            self._formulas_about[said.block, said.subject] -= not isinstance(said.content, Trait)
            for letter in said.letters:
                for table in (self._said, self._traits):
                    if said in table[letter]:
                        table[letter].remove(said)

    @contextmanager
    def amended(self, assumed: Iterable[Mention], forgotten: frozenset[str]) -> Iterator[None]:
        """For a while, with the referee's own conditions, and without what the paper says of some letters."""
        self._corrections = [said for mention in assumed for said in self.hear_formula(mention)]
        self.forgotten = forgotten
        try:
            yield
        finally:
            self.forget(self._corrections)
            self._corrections, self.forgotten = [], frozenset()

    def _note(
        self, content: Text | SourceStep | Trait, role: Role, place: Place, subject: frozenset[str], **flags: Any
    ) -> Said:
        self._count += 1
        if isinstance(content, Trait):
            letters = subject
        else:
            parts = (content,) if isinstance(content, Text) else (content.left, content.right)
            letters = frozenset(letter for part in parts for letter in letters_in(part))
        owner = self._owner
        when = self.section, self._block, self._count, self._sentence, self._is_on_an_event
        said = Said(content, role, place, letters, subject, owner, *when, **flags)
        if owner and owner.kind == "theorem" and role != "claimed":
            self._stated[owner].append(said)
        if owner and owner.kind == "theorem" and (role == "claimed" or not (said.direct or role == "defined")):
            self._first_claim.setdefault(owner, said)
            self._last_claim[owner] = said
        self._in_sentence[said.sentence].append(said)
        self._file(said)
        return said

    def _file(self, said: Said) -> None:
        self._formulas_about[said.block, said.subject] += not isinstance(said.content, Trait)
        for letter in said.letters:
            (self._traits if isinstance(said.content, Trait) else self._said)[letter].append(said)

    def _supersede(self, letters: frozenset[str], recalls: bool, is_bare: bool) -> None:
        """ "Let λ" starts afresh, except that a proof does not undo its theorem's hypotheses."""
        for letter in letters:
            for said in (*self._said[letter], *self._traits[letter]):
                is_older = said.sentence < self._sentence and letter in said.subject
                is_older = is_older and not (is_bare and _defines_a_start(said))
                if is_older and said.owner not in self.theorems and (said.owner in self.within or not self.within):
                    said.superseded = True
                    if not recalls and _is_meaning(said) and not said.void:
                        self._void_since(said)
        for letter in letters if self.within else ():
            self._afresh[self.within[-1], letter].append((self._count, recalls))

    def _void_since(self, meaning: Said) -> None:
        """What was shown of a letter goes with its meaning."""
        for said in self.about(meaning.subject):
            is_shown = said.role == "claimed" and said.owner is meaning.owner and said.order > meaning.order
            said.void |= said is meaning or (is_shown and said.sentence < self._sentence)

    def standing(self, said: Said) -> Standing | None:
        owner = said.owner
        if said in self._corrections or said.subject & self.forgotten:
            return "firm" if said in self._corrections else None
        if said.void or (owner and owner.kind == "example" and not self.is_near(said) and said.role != "claimed"):
            return None
        if said.role == "claimed" and owner and (owner.kind == "theorem" or owner in {*self.theorems} - {*self.within}):
            return "loose" if self._is_available(owner) else None
        is_aside = said.role == "defined" and said.reach == "sentence"
        if said not in self.attached and (self._is_one_of_its_values(said) or (is_aside and self._is_elsewhere(said))):
            return None
        is_open = self.is_near(said)
        if said.role == "case" and said not in self.attached and not (owner and owner.kind == "theorem"):
            return "loose" if is_open and said.reach != "sentence" else None
        if owner is None:
            lasts = not said.for_all or said.role == "defined"
        else:
            is_meaning = said.role == "defined" or isinstance(said.content, Trait)
            lasts = owner.kind == "assumption" or (owner.kind == "definition" and is_meaning)
        shadows = self._shadows(said)
        if not all(shadows) and _is_meaning(said):
            return None
        if (is_open or lasts) and not said.superseded and not shadows:
            is_guess = said.role == "plain" and isinstance(said.content, SourceStep)
            return "loose" if said.role == "claimed" or is_guess else "firm"
        return "loose" if said.role in ("defined", "claimed", "plain", "reason") or is_open else None

    def _is_elsewhere(self, said: Said) -> bool:
        """Whether it only equates two letters, and the paper has since moved on to another theorem or section."""
        step = said.equation
        is_alias = step is not None and bool(re.fullmatch(r"\\?[A-Za-z]+'?", step.right.tex))
        return is_alias and (said.owner is not self._owner or said.section != self.section)

    def _is_one_of_its_values(self, said: Said) -> bool:
        """Whether its theorem goes through several numbers for the letter."""
        if not said.owner or not (own := said.value):
            return False
        others = (one.value for one in self._stated.get(said.owner, ()))
        return any(other and other[1] == own[1] and other[2] != own[2] for other in others)

    def is_inductive(self, said: Said) -> bool:
        """Whether it may be the hypothesis of an induction, which holds at one index."""
        return said.owner in self._inductions and said.role in ("assumed", "case")

    def is_in_doubt(self, said: Said) -> bool:
        """Whether the words leave it open that what is in force is no hypothesis here."""
        owner = said.owner
        if owner and owner.kind == "assumption":
            named = [self._assumptions[one] for one in self.theorems if self._assumptions[one]]
            return bool(named) and not any(one.get(owner) for one in named)
        since = range(said.sentence + 1, self._sentence + 1)
        is_in_sentence = bool(since) and all(one in self._continuing for one in since)
        if said.reach == "nowhere" or is_in_sentence or said in self.attached:
            return said.reach == "nowhere"
        if owner and owner.kind == "theorem":
            # A theorem that claims several things may suppose something for one of them.
            first, last = self._first_claim.get(owner, said), self._last_claim.get(owner, said)
            is_late = said.role != "defined" and first.sentence < said.sentence
            return is_late or (said.role == "case" and (first.sentence < last.sentence or self.is_in_theorem))
        return said.reach == "sentence" or (said.reach == "section" and said.section != self.section)

    def is_near(self, said: Said) -> bool:
        """Whether it is in this proof or its theorem, or in this section's running text."""
        return said.owner in self._near if said.owner else said.section == self.section

    def is_at_hand(self, said: Said) -> bool:
        """Whether it is in the display's own sentence, in the theorem, or in the side file."""
        return said in self.attached or said.owner in self.theorems or said in self._corrections

    def may_be_borrowed(self, said: Said) -> bool:
        """Never what a theorem says, short of a definition, until that theorem is proved or cited."""
        if said.owner and said.owner.kind == "theorem" and said.role != "defined":
            return self._is_available(said.owner) and self.standing(said) is not None
        return self.standing(said) is not None

    def _is_available(self, theorem: Environment) -> bool:
        is_lemma = theorem.name.lower().startswith(("lem", "fact")) and theorem is not self._latest_theorem
        return (theorem in self._proved or theorem in self.cited or is_lemma) and theorem not in self.theorems

    @property
    def is_in_theorem(self) -> bool:
        return bool(self.within) and self.within[-1].kind == "theorem"

    def is_forgettable(self, said: Said) -> bool:
        """Whether it is a step of another proof that has no label by which to cite it."""
        is_elsewhere = said.owner is not None and said.owner.kind in ("proof", "example") and not self.is_near(said)
        is_labelled = isinstance(said.content, SourceStep) and bool(said.content.label)
        return is_elsewhere and said.role not in ("defined", "plain") and not is_labelled

    def is_in_chain(self, said: Said) -> bool:
        """Whether it is an earlier claim of the present display."""
        return said.block == self._block and said.role == "claimed" and said.is_displayed

    def hypotheses_of(self, said: Said) -> list[Said]:
        """What its theorem assumes; or, outside a theorem, its sentence."""
        if said.owner and said.owner.kind == "theorem":
            others = self._stated[said.owner]
        else:
            others = [one for one in self.about(said.letters) if abs(said.block - one.block) <= 1 and one.for_all]
        is_before = (one for one in others if one is not said and not isinstance(one.content, Trait))
        return [one for one in is_before if one.role in ("assumed", "case", "defined") and one.letters != said.letters]

    def names(self, letter: str, said: Said) -> bool:
        """Whether the letter stood for something in particular where this was said."""
        if (said.sentence, letter) in self._quantified and not said.is_displayed:
            return False
        near = (one for one in (*self._said.get(letter, ()), *self._traits.get(letter, ())) if letter in one.subject)
        is_assumed = said.role in ("assumed", "case") and not said.for_all
        kinds = ("special", "sign", "independent", "particular", *["fixed"] * is_assumed)
        for one in near:
            if (
                one is said
                or one.block > said.block
                or one.owner not in (said.owner, None)
                or one.section != said.section
            ):
                continue
            if isinstance(one.content, Trait):
                if one.content.kind in kinds and "_" not in one.content.subject.tex:
                    return True
            elif (step := one.equation) and _is_bare(step.left, letter) and letters_in(step.right):
                return True
        return False

    def _shadows(self, said: Said) -> list[bool]:
        """Each time that an open theorem or proof has introduced its letter again, which lasts until it ends."""
        if said.owner in self._near or (said.owner and said.owner.kind == "assumption"):
            return []
        return [
            recalls
            for owner in self._near
            for letter in said.subject
            for order, recalls in self._afresh.get((owner, letter), ())
            if order >= said.order
        ]

    def beside(self, said: Said) -> list[Said]:
        """The conditions that its sentence puts on its other letters, as "for i ≤ m" does."""
        is_cut = said.is_displayed and said.role == "defined" and said.sentence + 1 in self._continuing
        own = (one for number in range(1 + is_cut) for one in self._in_sentence[said.sentence + number])
        others = (one for one in own if one.role in ("assumed", "case") and not isinstance(one.content, Trait))
        loose = said.letters - said.subject
        return [one for one in others if one.letters & loose and one.subject.isdisjoint(said.subject)][::-1]

    def traits_beside(self, said: Said) -> list[tuple[Trait, Said]]:
        """Those that its sentence gives."""
        return [(one.content, one) for one in self._in_sentence[said.sentence] if isinstance(one.content, Trait)]

    def is_one_of_several(self, said: Said) -> bool:
        """Whether its paragraph or display has another formula for the same letters."""
        return self._formulas_about[said.block, said.subject] > 1

    def about(self, letters: Iterable[str]) -> list[Said]:
        """The formulas and steps that have one of these letters, the latest first."""
        found = set[Said]().union(*(self._said.get(letter, ()) for letter in letters))
        return sorted(found, key=attrgetter("order"), reverse=True)

    def traits_of(self, letter: str) -> list[tuple[Trait, Said]]:
        """In force or not."""
        return [(said.content, said) for said in self._traits.get(letter, ()) if isinstance(said.content, Trait)]

    def traits_in_force(self) -> Iterator[tuple[str, Trait, Said]]:
        """The earliest first."""
        for letter, heard in list(self._traits.items()):
            for said in heard:
                if isinstance(said.content, Trait) and self.standing(said) == "firm":
                    yield letter, said.content, said

    @property
    def functions_declared(self) -> set[str]:
        """In the present sentence, by a formula such as f: A → B. A display of f(x) there defines it."""
        mappings = (s for s in self.attached if isinstance(s.content, Trait) and s.content.detail.startswith(r"\in"))
        return {letter for said in mappings for letter in said.subject}

    def has_met(self, letter: str) -> bool:
        """Whether a formula had this letter before the present sentence."""
        heard = (said for name in (letter, letter.rstrip("'")) for said in self._said.get(name, ()))
        return any(said not in self.attached for said in heard)


def _defines_a_start(said: Said) -> bool:
    """t₀ is a name of its own, which "for t > t₀" leaves as it is."""
    step = said.equation
    return step is not None and re.fullmatch(r"\\?[A-Za-z]+ ?_ ?\{?0\}?", step.left.tex.strip()) is not None


def _is_meaning(said: Said) -> bool:
    return said.role in ("defined", "plain") and len(said.subject) == 1


def _may_be_a_case(said: Said) -> bool:
    if isinstance(said.content, Trait):
        return said.content.kind in ("special", "independent", "range")
    is_bound = said.role == "defined" and equation_in(said.content) is None
    return (is_bound or said.role in ("assumed", "case", "plain")) and not said.for_all


def equation_in(content: Text | SourceStep) -> SourceStep | None:
    if isinstance(content, Text) and (found := _CHOICE.search(content.tex)):
        content = Text.joined(content.cut(0, found.start()), Text.at("=", content.place), content.cut(found.end()))
    steps = [content] if isinstance(content, SourceStep) else split(content)
    is_listed = isinstance(content, Text) and re.search(r"dots|, ?\d", content.tex)
    return steps[0] if steps and not is_listed and steps[0].relation in ("=", ":=") else None


def _is_bare(side: Text, letter: str) -> bool:
    return letters_in(side) == {letter} and not re.search(r"[_^(]", side.tex)


def whole(step: SourceStep) -> Text:
    sign = Text.at("=", step.place) if step.relation in (":=", "=:") else step.sign
    return Text.joined(step.left, sign, step.right)


def _subjects(text: Text) -> frozenset[str]:
    """The letters of a list such as "a_i, b_i" or "f(x)", without their indices and arguments."""
    if re.search(r"\\(?:left|frac|sum)", text.tex):
        return frozenset(letters_in(text))
    found: set[str] = set()
    bare = re.sub(r"\([^()]*\)|\\forall", " ", text.tex)
    for part in re.split(r",(?![^{}]*\})", bare):
        letters = set(letters_in(Text.at(part, text.place)))
        scripts = "".join(re.findall(r"_ ?(\{.*\}|\\[A-Za-z]+|\w)", part))
        found |= letters.difference(letters_in(Text.at(scripts, text.place))) if scripts else letters
    return frozenset(found)


def _not_yet_shown(said: Iterable[Trait]) -> Iterator[Trait]:
    """A sign, or being a martingale, is no hypothesis where it is what has to be proved."""
    for trait in (trait for trait in said if trait.detail not in _SIGNS):
        yield trait._replace(detail="") if trait.detail.startswith(MARTINGALES) else trait
