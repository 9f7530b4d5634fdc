"""From the phrases of a display to its steps, with the conditions and remarks that stand beside them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from symbounds.notation.grammar.symbols import LETTER_NAMES
from symbounds.review.source.brackets import lone_bar, lone_brackets, paired
from symbounds.review.source.document import Fault, SourceStep, inline_formulas
from symbounds.review.source.layout import OPERATIONS, RELATIONS, WORDS, Group, Node, arranged, flattened, solid, spelt
from symbounds.review.source.phrases import LOGICAL, THIN, Phrase, Sign, nodes_of, phrases, text_at
from symbounds.review.source.prose import plain_prose
from symbounds.review.source.text import Text
from symbounds.review.source.tokens import Token, text_of, tokens_of

_DOTS = re.compile(r"(?:\\[lcv]?dots[bcmio]?|\.\.\.|…|⋯)")
_JOINING = re.compile(r"(?i)\W*(?:and|where|with|while|but)?\W*")
_CONCLUDING = re.compile(
    r"(?i)\W*(?:and\W+)?(?:so(?: that)?|thus|hence|therefore|then|consequently|similarly|also|i\.e\.|that is|whereas"
    r"|as well as|which (?:gives|yields|means))\W*"
)
_OPERAND = re.compile(r"[-+^/]|\\(?:exp|log|ln|sqrt|[dt]?frac|sum|prod|int|max|min|sup|inf|mathbb)(?![A-Za-z])")
_NO_OPERAND = re.compile(r"\\(?:in|sim|to|rightarrow|uparrow|downarrow|perp|mapsto|because|\w*ref)(?![A-Za-z])|\.\w\.")
_CONDITION = re.compile(
    r"(?i)\W*(?!for (?:odd|even|some))(?:for|if|when|whenever|provided|as long as|s\.t\.|such that|subject to|given)\b"
)
_UNASSERTING = re.compile(r"(?i)\b(?:or|iff|only if|unless|otherwise|either|implies|vs)\b")
_LETTER = r"(?:\\[A-Za-z]+|[A-Za-z])(?:_(?:\{[^{}]*\}|\\?\w+))?'*"
_RANGE = re.compile(rf"(?:-?[\d.]+(?:<|\\leq?))?{_LETTER}(?:(?:\\in|<|>|\\[lg]eq?|\\neq?|\\sim|\\subset).*)?")


@dataclass
class _Clause:
    """One chain of relations. `joined` ties it to the clause before, by "and" or a comma in one row."""

    items: list[Node | Sign] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    """The row of each sign."""
    conditions: list[tuple[int, Text]] = field(default_factory=list)
    """Each after the number of signs that came before it."""
    notes: dict[int, list[Text]] = field(default_factory=dict)
    logical: Sign | None = None
    joined: bool = False
    claimed: bool = True
    is_qualified: bool = False
    """Whether conditions follow it. Those of the next clause are then not its own."""

    def add(self, phrase: Phrase) -> None:
        if phrase.first == "=" == text_at(self.items, -1):
            last = max(at for at, item in enumerate(self.items) if isinstance(item, Sign))
            # Some authors repeat a sign after a line break.
            if _text(self.items[last:]).tex == _text(phrase.signs[:1]).tex:
                del self.items[last:], self.rows[-1]
        if self.items and "," in phrase.before and phrase.first != "=" and "row" not in phrase.before:
            self.items.append(Token(",", nodes_of(self.items[-1:])[0].place))
        self.items += [Token(" ", nodes_of(phrase.items[:1])[0].place), *phrase.items]
        self.rows += [phrase.row] * len(phrase.signs)

    def note(self, text: Text, ahead: bool = False) -> None:
        self.notes.setdefault(max(len(self.rows) - (not ahead), 0), []).append(text)


@dataclass(frozen=True)
class Chains:
    steps: tuple[SourceStep, ...]
    labels: tuple[str, ...]
    others: tuple[Text, ...]
    faults: tuple[Fault, ...]


def split(formula: Text) -> tuple[SourceStep, ...]:
    """The steps of an inline formula."""
    return chains(arranged(tokens_of(formula))).steps


def chains(nodes: Sequence[Node]) -> Chains:
    found, labels = phrases(nodes)
    system = next((node for node in nodes if isinstance(node, Group) and node.text == r"\begin{cases}"), None)
    if system and not any(phrase.signs for phrase in found):
        # A brace with no sign before it gathers statements.
        nodes = system.items
        found, labels = phrases(nodes)
    clauses = _Grouping(found).clauses
    steps: list[SourceStep] = []
    faults = list(lone_brackets(nodes))
    for number, clause in enumerate(clauses):
        if clause.logical:
            steps.append(_logical_step(clauses, number))
    for number, clause in enumerate(clauses):
        if clause.is_qualified and sum(bool(other.rows) for other in clauses) > 1:
            # A note is heard for the whole display, and one chain's "if x > 0" is not another's.
            clause.notes = {k: [one for one in own if not _CONDITION.match(one.tex)] for k, own in clause.notes.items()}
        steps += _steps(clause, number, labels)
        is_cut = any("|" in note.tex for notes in clause.notes.values() for note in notes)
        if clause.rows and not faults and not is_cut:
            faults += filter(None, map(lone_bar, _sides(clause)))
    order = {id(sign): rank for rank, sign in enumerate(sign for phrase in found for sign in phrase.signs)}
    signs = [clause.logical for clause in clauses if clause.logical]
    signs += [item for clause in clauses for item in clause.items if isinstance(item, Sign)]
    steps = [step for _, step in sorted(zip(signs, steps, strict=True), key=lambda pair: order[id(pair[0])])]
    others = tuple(_text(clause.items) for clause in clauses if clause.items and not clause.rows)
    return Chains(tuple(steps), tuple(labels.values()), others, tuple(faults))


class _Grouping:
    """Decides of each phrase whether it goes on with a clause, starts one, or stands beside one."""

    def __init__(self, found: list[Phrase]) -> None:
        self.clauses = [_Clause()]
        self.rest = found[::-1]
        self.last: Phrase | None = None
        while self.rest:
            self._place(self.rest.pop())

    def _place(self, phrase: Phrase) -> None:
        clause = self.clauses[-1]
        if phrase.words:
            self._words(phrase, phrase.words)
        elif phrase.signs and phrase.signs[0].relation in LOGICAL:
            self.clauses.append(_Clause(logical=phrase.signs[0]))
            self.last = None
        elif phrase.first == r"\forall":
            self._quantifier(phrase)
        elif _DOTS.fullmatch(spelt(nodes_of(phrase.items))) and "row" in phrase.before and clause.rows:
            clause.note(Text.at("and so on", nodes_of(phrase.items)[0].place), ahead=True)
        elif not clause.items or self._continues(phrase):
            self._extend(phrase)
        elif clause.rows and self._is_remark(phrase):
            clause.note(_as_prose([phrase, *self._rest_of_row(phrase)]))
        elif "row" not in phrase.before and self._is_range(phrase) and not _is_unrelated(phrase, clause):
            self._conditions([phrase, *self._rest_of_row(phrase, ranges_only=True)])
        elif clause.rows and "row" not in phrase.before and not any(p.signs for p in (phrase, *self.rest[-1:])):
            clause.note(_as_prose([phrase]))
        else:
            self.clauses.append(_Clause(joined="row" not in phrase.before))
            self._extend(phrase)

    def _extend(self, phrase: Phrase) -> None:
        self.clauses[-1].add(phrase)
        self.last = phrase

    def _rest_of_row(self, phrase: Phrase, ranges_only: bool = False) -> list[Phrase]:
        """With no word that makes them conditions, formulas that stand apart are claims unless they are ranges."""
        taken: list[Phrase] = []
        while self.rest and "row" not in self.rest[-1].before and not _is_logical(self.rest[-1]):
            last = taken[-1] if taken else phrase
            is_apart = ranges_only and "gap" in (ahead := self.rest[-1]).before and ahead.signs and not last.words
            if self._resumes(last) or (is_apart and ahead.first != r"\forall" and not self._is_range(ahead, 1)):
                break
            taken.append(self.rest.pop())
        return taken

    def _resumes(self, last: Phrase) -> bool:
        """Whether the chain goes on after what stands beside it, or a second claim follows with its own condition."""
        phrase, *later = self.rest[:-4:-1]
        if phrase.first == "=":
            return bool(last.words) or ("gap" in phrase.before and bool(last.signs))
        if phrase.words and later and _as_prose([phrase]).tex.strip(" ,") == "and" and not last.words:
            phrase, *later = later
        elif "gap" not in phrase.before or last.words:
            return False
        if not phrase.signs or phrase.first == r"\forall" or not later or "row" in later[0].before:
            return False
        is_qualified = later[0].first == r"\forall" or (later[0].words and _CONDITION.match(_as_prose(later[:1]).tex))
        return bool(is_qualified) and not _RANGE.fullmatch(spelt(solid(nodes_of(phrase.items))))

    def _continues(self, phrase: Phrase) -> bool:
        has_sign, new_row = bool(self.clauses[-1].rows), "row" in phrase.before
        if phrase.first == "=" or (self.last and self.last.is_open):
            return True
        if phrase.first in OPERATIONS:
            starts_claim = phrase.first == "-" and has_sign and phrase.signs and not (new_row and phrase.aligned)
            return not starts_claim and ("," not in phrase.before or new_row or not has_sign)
        if ":" in phrase.before:
            return False
        if not has_sign:
            is_statement = any(text_at([item], 0) in (r"\in", r"\sim", r"\to") for item in self.clauses[-1].items)
            return not is_statement and (phrase.before <= {",", "row"} or (new_row and "," not in phrase.before))
        if not new_row and _is_operand(phrase):
            return True
        if phrase.signs or self._is_remark(phrase) or self._is_range(phrase, listed=False):
            return False
        # What follows a comma with no sign of its own is the rest of a list, as in k = 1, 2, ….
        if "," in phrase.before:
            return phrase.before == {","} and not (self.rest and self.rest[-1].signs and self.rest[-1].before == {","})
        return new_row

    def _is_remark(self, phrase: Phrase) -> bool:
        """Whether it is a reason or a number in brackets, set apart from the formula."""
        nodes = solid(nodes_of(phrase.items))
        if nodes and nodes[0].text in (r"\because", r"\triangleright", r"\rhd"):
            return True
        if "gap" not in phrase.before and "," not in phrase.before:
            return False
        if len(nodes) == 1 and nodes[0].text == WORDS + "{":
            return True
        bare = [node for node in nodes if not re.fullmatch(r"\\(?:left|right|[bB]igg?[lr]?)", node.text)]
        if not bare or bare[0].text not in "([" or paired(bare)[0].get(0) != len(bare) - 1:
            return False
        is_sum = (
            bare[1].text != WORDS + "{" and any(node.text in ("+", "-") for node in bare) and "," not in phrase.before
        )
        has_words = any(node.text == WORDS + "{" and (" " in spelt([node]) or not is_sum) for node in bare)
        return "row" not in phrase.before or has_words

    def _is_range(self, phrase: Phrase, skipped: int = 0, listed: bool = True) -> bool:
        """Whether it says where a letter lies, as do x > 0, x, y ∈ A and k = 1, …, n."""
        row = [phrase]
        for other in self.rest[-1 - skipped : -8 : -1]:
            if other.before != {","} or other.words:
                break
            row.append(other)
        texts = [spelt(solid(nodes_of(part.items))) for part in row]
        if re.fullmatch(_LETTER + "=.+", texts[0]) and any(_DOTS.match(text) for text in texts[1:]):
            return True
        ranged = next((text for text in texts if not re.fullmatch(_LETTER, text)), "")
        is_short = len(ranged) < 40 or r"\in" in ranged
        return bool(_RANGE.fullmatch(ranged)) and is_short and (listed or r"\in" in ranged or r"\sim" in ranged)

    def _quantifier(self, phrase: Phrase) -> None:
        clause = self.clauses[-1]
        ahead = self.rest[-1] if self.rest else None
        heads_row = "row" in phrase.before and ahead and "row" not in ahead.before and ahead.signs
        if clause.rows and not heads_row:
            self._conditions([phrase, *self._rest_of_row(phrase)])
            return
        if clause.items:
            self.clauses.append(_Clause())
        head = [phrase]
        while len(self.rest) > 1 and self.rest[-1].before == {","} and self.rest[-2].first != "=":
            if not _RANGE.fullmatch(spelt(solid(nodes_of(self.rest[-1].items)))) or "row" in self.rest[-2].before:
                break
            head.append(self.rest.pop())
        self.clauses[-1].conditions.append((0, _listed(head)))

    def _conditions(self, row: list[Phrase]) -> None:
        """The formulas among these phrases qualify the clauses of this row, and their words are a remark."""
        clause, run = self.clauses[-1], list[Phrase]()
        found: list[Text] = []
        for phrase in row:
            if run and (phrase.words or phrase.first == r"\forall" or self._is_remark(phrase)):
                found.append(_listed(run))
                run = []
            if phrase.words:
                found += [formula for _, _, formula in inline_formulas(_as_prose([phrase]))]
            elif not self._is_remark(phrase):
                run.append(phrase)
        found += [_listed(run)] if run else []
        if any(phrase.words for phrase in row):
            clause.note(_as_prose(row))
        for clause in reversed(self.clauses):
            if clause.is_qualified and clause is not self.clauses[-1]:
                break
            clause.is_qualified = True
            clause.conditions += [(len(clause.rows), text) for text in found if not re.fullmatch(_LETTER, text.tex)]
            if not clause.joined:
                break

    def _words(self, phrase: Phrase, words: Group) -> None:
        clause, prose = self.clauses[-1], _as_prose([phrase])
        if words.text != WORDS + "{":
            if not re.fullmatch(r"[\w.*']{0,4}", prose.tex):
                clause.note(prose, ahead="intertext" in words.text)
        elif not prose.tex.strip(" .,;"):
            if self.rest:
                self.rest[-1].before |= phrase.before | ({","} if prose.tex else {"gap"})
        elif _UNASSERTING.search(prose.tex) and not prose.tex.startswith("(") and len(prose.tex) < 60:
            clause.note(prose)
            clause.claimed = False
            if "$" not in prose.tex:
                self.clauses.append(_Clause(joined=True, claimed=False))
        elif clause.rows and prose.tex == "and":
            head = [condition for condition in clause.conditions if not condition[0]]
            self.clauses.append(_Clause(conditions=head, joined=True))
        elif not clause.rows or "row" in phrase.before:
            self._leading_words(phrase, prose)
        elif _JOINING.fullmatch(prose.tex) and self.rest and self._is_range(self.rest[-1], 1):
            self._conditions([phrase, *self._rest_of_row(phrase)])
        elif _JOINING.fullmatch(prose.tex) or _CONCLUDING.fullmatch(prose.tex):
            if re.search(r"where\b|with", prose.tex) and self.rest and len(self.rest[-1].signs) == 1:
                clause.conditions.append((len(clause.rows), _listed(self.rest[-1:])))  # It is a step as well.
            self.clauses.append(_Clause(joined="and" in prose.tex))
        elif _CONDITION.match(prose.tex):
            self._conditions([phrase, *self._rest_of_row(phrase)])
        else:
            clause.note(_as_prose([phrase, *self._rest_of_row(phrase)]))

    def _leading_words(self, phrase: Phrase, prose: Text) -> None:
        """Words that open a row: a reason for the sign that follows, or the start of a new statement."""
        ahead = self.rest[-1] if self.rest and "row" not in self.rest[-1].before else None
        if ahead is None or ahead.first == "=":
            self.clauses[-1].note(prose, ahead=ahead is not None)
            return
        if self.clauses[-1].items:
            self.clauses.append(_Clause())
        self.clauses[-1].note(prose)
        if _CONDITION.match(prose.tex):
            self.clauses[-1].conditions += [(0, formula) for _, _, formula in inline_formulas(prose)]
            if len(self.rest) > 1 and "row" not in self.rest[-2].before and "$" not in prose.tex:
                self._quantifier(replace(self.rest.pop(), before=set()))
            elif "$" not in prose.tex:
                self.clauses[-1].claimed = False


def _is_operand(phrase: Phrase) -> bool:
    """Whether it is more of the formula, though a wide space stands before it."""
    nodes = nodes_of(phrase.items)
    if phrase.signs or "," in phrase.before or any(node.text == WORDS + "{" for node in nodes):
        return False
    text = spelt(nodes)
    is_aside = any(token.text in RELATIONS for token in flattened(nodes)) or _NO_OPERAND.search(text) or "w.p" in text
    return bool(_OPERAND.search(text)) and not is_aside and not re.fullmatch(r"\W*[\d.-]*\W*", text)


def _is_unrelated(phrase: Phrase, clause: _Clause) -> bool:
    """Whether it bounds by other letters one that the clause does not have. That is a claim, and no range."""
    own, before = ([token.text for token in flattened(nodes_of(one.items))] for one in (phrase, clause))
    letters = [text for text in own if re.fullmatch("[A-Za-z]", text) or text[1:] in LETTER_NAMES]
    is_order = [sign.relation[0] for sign in phrase.signs] in (["<"], [">"])
    return is_order and len(letters) > 1 and letters[0] == own[0] and letters[0] not in before


def _is_logical(phrase: Phrase) -> bool:
    return bool(phrase.signs) and phrase.signs[0].relation in LOGICAL


def _text(items: Sequence[Node | Sign]) -> Text:
    nodes = nodes_of(items)
    shown = [at for at, node in enumerate(nodes) if node.text not in THIN]
    return text_of(flattened(nodes[shown[0] : shown[-1] + 1] if shown else []))


def _listed(row: list[Phrase]) -> Text:
    clause = _Clause()
    for phrase in row:
        clause.add(replace(phrase, before={","}))
    return _text(clause.items)


def _as_prose(row: list[Phrase]) -> Text:
    nodes: list[Node] = []
    for phrase in row:
        own = [phrase.words] if phrase.words else nodes_of(phrase.items)
        nodes += [Token("," if nodes and "," in phrase.before else " ", own[0].place), Token(" ", own[0].place), *own]
    return plain_prose(list(_prose_tokens(nodes)))


def _prose_tokens(nodes: Sequence[Node]) -> Iterator[Token]:
    """Words as they are, and the mathematics between them in dollars."""
    run: list[Node] = []
    for node in (*nodes, None):
        if node is not None and not (isinstance(node, Group) and node.text[-1] == "{" and node.text != "{"):
            run.append(node)
            continue
        if shown := solid(run):
            is_math = any(part.text not in "()[],." for part in shown)
            dollar = [Token("$", shown[0].place)] if is_math else []
            yield from (Token(" ", shown[0].place), *dollar, *tokens_of(_text(run)), *dollar)
        run = []
        if isinstance(node, Group):
            yield Token(" ", node.place)
            is_reference = "ref" in node.text or "cite" in node.text
            yield from (Token(node.text[:-1], node.place), Token("{", node.place)) if is_reference else ()
            yield from flattened((*node.items, node.closing) if is_reference else node.items)


def _sides(clause: _Clause) -> list[list[Node]]:
    sides: list[list[Node]] = [[]]
    for item in clause.items:
        if isinstance(item, Sign):
            sides.append([])
        else:
            sides[-1].append(item)
    return sides


def _steps(clause: _Clause, number: int, labels: dict[int, str]) -> Iterator[SourceStep]:
    sides = [_text(side) for side in _sides(clause)]
    signs = [item for item in clause.items if isinstance(item, Sign)]
    for index, sign in enumerate(signs):
        left = sides[index - 1] if index and _DOTS.fullmatch(sides[index].tex) else sides[index]
        notes = [plain_prose(list(_prose_tokens(sign.note)))] if sign.note else []
        rows = range(clause.rows[index], max([*clause.rows[index + 1 : index + 2], clause.rows[index] + 1]))
        rows = rows if index + 1 < len(signs) else range(clause.rows[index], clause.rows[index] + 3)
        label = next((labels[row] for row in rows if row in labels), "")
        notes += clause.notes.get(index, [])
        # What stands beside a middle line holds from there on, and what ends the chain holds for all of it.
        conditions = tuple(text for after, text in clause.conditions if after <= index + 1 or after == len(signs))
        right = sides[index + 1]
        yield SourceStep(
            sign.relation, _text([sign]), left, right, number, label, conditions, tuple(notes), clause.claimed
        )


def _logical_step(clauses: list[_Clause], number: int) -> SourceStep:
    """The step of the sign that opens a clause. Neither of its sides is then claimed, unless it has only one."""
    first, last = number - 1, number + 1
    while first > 0 and clauses[first].joined:
        first -= 1
    while last < len(clauses) and clauses[last].joined:
        last += 1
    sign, before, after = clauses[number].logical, clauses[first:number], clauses[number:last]
    assert sign is not None
    left, right = _statement(before), _statement(after)
    for clause in (*before, *after):
        clause.claimed = clause.claimed and (_is_worked_out(clause) or not left.tex)
    over = [plain_prose(list(_prose_tokens(sign.note)))] if sign.note else []
    notes = (*over, *(note for beside in clauses[number].notes.values() for note in beside))
    conditions = tuple(dict.fromkeys(text for clause in (*before, *after) for _, text in clause.conditions))
    return SourceStep(sign.relation, _text([sign]), left, right, -1, "", conditions, notes)


def _is_worked_out(clause: _Clause) -> bool:
    """A chain of several rows, or of equations between formulas, is no mere premise as 0 < x < 1 or a = b = 0 is."""
    signs = [item.relation for item in clause.items if isinstance(item, Sign)]
    are_formulas = all(_OPERAND.search(spelt(side).lstrip("- ")) for side in _sides(clause)[1:])
    return not clause.logical and (len(set(clause.rows)) > 1 or (signs[:2] == ["=", "="] and are_formulas))


def _statement(clauses: list[_Clause]) -> Text:
    parts: list[Text] = []
    for previous, clause in zip([None, *clauses], clauses, strict=False):
        if previous and parts:
            is_alternative = any(_UNASSERTING.search(note.tex) for notes in previous.notes.values() for note in notes)
            parts.append(Text.at(r"\text{ or else }" if is_alternative else r"\land", parts[-1].last_place))
        parts += [_text(clause.items)] if clause.items else []
    return Text.joined(*parts)
