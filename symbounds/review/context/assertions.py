"""What was said, as terms: how general each statement is, and whether the words make it a hypothesis."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symbounds.errors import SortError
from symbounds.notation.printing import vector_labels
from symbounds.review.context.conventions import COUNTS
from symbounds.review.context.memory import Said, whole
from symbounds.review.context.setting import head
from symbounds.review.placeholders import Encoding
from symbounds.review.reading import letter_of, letters_in, read, read_step, shown_by
from symbounds.review.reading.letters import Letters
from symbounds.review.reading.result import CHANCE, COORDINATE, OUTCOME, Reading, Unread
from symbounds.review.source.document import SourceStep
from symbounds.review.source.text import Text
from symbounds.rewriting.parts import unquantified
from symbounds.terms import INT, PROP, REAL, Term, conj, conjuncts, forall, opened, ordered

_HAS_SIGN = re.compile(r"[<>=]|\\(?:[lg]eq?(?:slant)?|neq?|in|sim|subset(?:eq)?)(?![A-Za-z])")
_COUNTING = re.compile(
    r"= ?[01] ?,|\\in ?(?:\[[^,]*\]|\\\{ ?[01] ?,|\\mathbb ?\{?N)|^[01] ?\\leq? ?[i-t] |^[i-t] ?(?:\\geq?|>) ?[01]$"
)
_INDICES = frozenset("ijkst")


def reading_of(
    said: Said,
    letters: Letters,
    is_one_of_several: bool,
    particular: frozenset[str],
    beside: Sequence[Said],
    first: int,
) -> Reading | None:
    """No `particular` letter is taken to be arbitrary, and another only within the conditions `beside` it.

    Its term is the conjunction of the statements. `first` is the index at which its sequence starts.
    """
    if said.role == "defined" and said.equation:
        # What is defined as a function of a sample is so for every sample, and not only at the random one.
        samples = {sample for sample, _ in letters.samples.values()} & letters_in(said.equation.left) - said.subject
        letters = replace(letters, random=letters.random - samples) if samples else letters
    with suppress(Unread, SortError):
        if isinstance(said.content, SourceStep):
            found = _claimed_by(said.content, _with_own(whole(said.content), letters), said.role == "defined")
        elif isinstance(said.content, Text):
            found = read(said.content, _with_own(said.content, letters))[0]
        parts = (part for part in conjuncts(found.term) if found.term.sort == PROP)
        parts = (part for part in parts if said.role == "defined" or not _hides_chance(part))
        general = [_generalised(part, said, is_one_of_several, particular) for part in parts]
        # A definition is written out everywhere, and its range is checked where a proof has used it.
        is_extended = (
            said.role == "defined" and not is_one_of_several and all(unquantified(one).op == "eq" for one in general)
        )
        limits, counted = _limits(beside, letters)
        counted += () if limits or counted else (one for part in general for one in _from_its_start(part, first))
        if is_extended:
            return replace(found, term=conj(*general), limits=(*limits, *counted))
        return replace(found, term=conj(*(_limited(one, limits) for one in general)), limits=tuple(counted))
    return None


def _from_its_start(statement: Term, first: int) -> list[Term]:
    """A recurrence with no stated range gives no member before the first."""
    core = unquantified(statement)
    if core.op != "eq" or core.args[0].op != "app" or not str(head(core.args[0]).value).endswith("_"):
        return []
    earlier = (node for node in core.args[1].walk() if node.op == "app" and head(node) == head(core.args[0]))
    return [node.args[1] >= first for node in earlier if node.args[1].sort == INT and node.args[1].free]


def _limits(beside: Sequence[Said], letters: Letters) -> tuple[list[Term], list[Term]]:
    """Second come those that only count the members of a sequence from its start."""
    found: tuple[list[Term], list[Term]] = [], []
    for formula in (one.content for one in beside if isinstance(one.content, Text)):
        with suppress(Unread):
            parts = conjuncts(read(formula, letters)[0].term)
            found[bool(_COUNTING.search(formula.tex))].extend(p for p in parts if p.sort == PROP and p.op != "eq")
    return found


def _limited(statement: Term, limits: Sequence[Term]) -> Term:
    core = unquantified(statement)
    general = core.free - statement.free
    own = [one for one in limits if not (general - {OUTCOME, COORDINATE}).isdisjoint(one.free)]
    return forall(ordered(general), conj(*own) >> core) if own else statement


def _with_own(formula: Text, letters: Letters) -> Letters:
    """A formula from another passage may have vectors that this one does not show."""
    if not letters.vectors:
        return letters
    return replace(letters, vectors=letters.vectors | shown_by((formula,), letters.vectors).vectors)


def _claimed_by(step: SourceStep, letters: Letters, defines: bool) -> Reading:
    """With its conditions, and for all values of the letters that they range over."""
    reading, guards, ranging = read_step(step, letters)[0], [], set[str]()
    for condition in step.conditions:
        if _HAS_SIGN.search(condition.tex):
            guards.append(read(condition, letters)[0].term)
        if "=" not in condition.tex:
            ranging |= letters_in(Text(_HAS_SIGN.split(condition.tex.replace(r"\forall", ""))[0]))
    # Only a case limits a definition. "For i = 1, …, n" does not.
    guards = [guard for guard in guards if not defines or _is_case(guard)]
    term = conj(*guards) >> reading.term if guards else reading.term
    general = [variable for variable in ordered(arguments_in(term)) if letter_of(variable) in ranging]
    return replace(reading, term=term if defines else forall(general, term))


def arguments_in(term: Term) -> frozenset[Term]:
    """The free letters, vectors among them, that some function is applied to."""
    given = (part for node in term.walk() if node.op == "app" for part in node.args[1:])
    return term.free & {head(opened(part)[1]) if part.op == "sequence" else part for part in given}


def vectors_in(term: Term) -> frozenset[Term]:
    """The free letters that have coordinates and nothing else."""
    single = (node for node in term.walk() if node.op == "app" and len(node.args) == 2)
    return term.free & {node.args[0] for node in single if node.alias and node.alias[0] is vector_labels.COORDINATE}


def indices_in(statement: Term, said: Said) -> frozenset[Term]:
    """The free letters in its subscripts that run, as the t of w_{t+1} does, or that an equation has on its left."""
    return _running(statement, said) | (frozenset() if said.role == "case" else parameters_in(statement))


def parameters_in(statement: Term) -> frozenset[Term]:
    """For an equation that gives a function or a sequence its values, the letters in its arguments."""
    core = unquantified(statement)
    if core.op != "eq" or core.args[0].op != "app":
        return frozenset()
    _, *arguments = (name := core.args[0]).args
    parameters = {v for part in arguments for v in part.free if not v.sort.parts}
    parameters |= arguments_in(name) & vectors_in(core)
    return statement.free & parameters & core.args[1].free


def _running(statement: Term, said: Said) -> frozenset[Term]:
    """An inequality between the members at two indices is about those two, unless it says "for all"."""
    # "i ∈ S" says which i are meant, and not that all are in S.
    applied = [
        node for node in statement.walk() if node.op in ("app", "index") and node.args[0].value != Encoding.MEMBERSHIP
    ]
    subscripted = (node for node in applied if str(node.args[0].value).endswith(("_", "^")))
    indices = {v for node in applied for argument in node.args[1:] for v in argument.free if v.sort == INT}
    indices |= {v for node in subscripted for v in node.args[1].free if v.sort == REAL}
    found = frozenset(index for index in indices & statement.free if index.value in _INDICES)
    core = unquantified(statement)
    is_comparison = core.op in ("le", "lt", "ne") and len({found & side.free for side in core.args} - {frozenset()}) > 1
    return frozenset() if said.role == "case" or (is_comparison and not said.for_all) else found


def unsquared(term: Term) -> Term:
    return term.args[0] if term.op == "ipow" else term


def fixes_a_letter(statement: Term) -> bool:
    match unquantified(statement):
        case Term(op="eq", args=(name, value)) if not value.free:
            return name.op == "var" or (name.op == "app" and name.args[1:] == (OUTCOME,))
    return False


def _is_case(guard: Term) -> bool:
    return any(part.op in ("le", "lt", "eq") and any(v.sort == REAL for v in part.free) for part in guard.walk())


def _hides_chance(statement: Term) -> bool:
    """In Y = M(x) with Y random, M is random too, though it was not read so. And X_{i−1} = t is only an event."""
    if statement.op != "eq" or OUTCOME not in statement.args[0].free or statement.args[0].op != "app":
        return False
    return statement.args[1].free.isdisjoint({OUTCOME, CHANCE}) and bool(statement.args[1].free)


def is_name(term: Term) -> bool:
    return term.op == "var" or (term.op == "app" and all(is_name(part) or not part.free for part in term.args))


def is_range(statement: Term) -> bool:
    """Whether it only bounds a symbol by a number, or lists its values."""
    statement = unquantified(statement)
    if statement.op in ("and", "or"):
        return all(is_range(part) or (statement.op == "or" and part.op == "eq") for part in statement.args)
    if statement.op not in ("le", "lt", "ne"):
        return False
    return any(is_name(name) and not limit.free for name, limit in (statement.args, statement.args[::-1]))


def is_granted(said: Said, statement: Term) -> bool:
    """Whether the words make it a hypothesis. With no clear cue, only a range is taken as one."""
    if is_range(statement):
        return True
    if said.role in ("plain", "reason"):
        return False
    core = unquantified(statement)
    names_something = core.op == "eq" and unsquared(core.args[0]).op in ("var", "app")
    return said.direct or (said.role == "defined" and names_something)


def _generalised(statement: Term, said: Said, is_one_of_several: bool, particular: frozenset[str]) -> Term:
    """For every outcome and coordinate, for every running index, and for every argument of a function that it names."""
    general = set(statement.free & {OUTCOME, COORDINATE})
    if _hides_chance(statement) or (said.is_on_an_event and (said.role, statement.op) != ("defined", "eq")):
        general.discard(OUTCOME)
    is_value = statement.op == "eq" and not statement.args[1].free and said.role != "defined"
    # A recurrence is kept to its own index: no finite table of values meets it at every one.
    is_recurrence = (
        statement.op == "eq" and statement.args[0].op == "app" and head(statement.args[0]) in statement.args[1].free
    )
    if (said.for_all or not is_value) and not is_recurrence:
        general |= _running(statement, said)
    if statement.op == "eq" and said.role != "case":
        name, body = unsquared(statement.args[0]), statement.args[1]
        if name.op == "app" and all(part.op == "var" for part in name.args) and name.args[0] not in body.free:
            # Among Z_0, Z_i and Z_n, the last is for one n only.
            general |= {
                v for v in body.free.intersection(name.args[1:]) if not (is_one_of_several and v.value in COUNTS)
            }
    return forall(ordered(v for v in general & statement.free if v.value not in particular), statement)
