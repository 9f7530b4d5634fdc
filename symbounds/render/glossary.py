"""The names that a document uses, and what they stand for."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from symbounds.notation.printing import text, visible
from symbounds.render.outline import Chapter
from symbounds.render.prose import Prose, Reference, series
from symbounds.terms import PROP, Definition, Term


class Glossary:
    """A name is explained when its meaning is new. One with two meanings in a chapter is given with their steps."""

    def __init__(self) -> None:
        self._spellings: dict[Definition, tuple[str, str]] = {}
        self._latest: dict[str, str | None] = {}

    def new_in(self, found: Chapter) -> list[Prose]:
        users: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        definitions: dict[tuple[str, str], Definition] = {}
        variables: set[str] = set()
        for entry in found.entries:
            terms = [term for term in (entry.statement, *entry.step.hypotheses) if term is not None]
            variables.update(variable.value for term in terms for variable in term.free)
            for definition in _definitions(terms):
                definitions.setdefault(self._spelling(definition), definition)
                users[self._spelling(definition)][entry.step.label] = None
        meanings = Counter(name for name, _ in definitions)
        lines = []
        for (name, body), definition in definitions.items():
            shared = meanings[name] > 1 or definition.name in variables
            if (shared or self._latest.get(name) != body) and _letters(name) != _letters(body):
                lines.append((*(_places(list(users[name, body])) if shared else ()), *_explained(definition)))
            self._latest[name] = None if shared else body
        return lines

    def _spelling(self, definition: Definition) -> tuple[str, str]:
        if definition not in self._spellings:
            self._spellings[definition] = text(definition(*definition.parameters)), text(definition.body)
        return self._spellings[definition]


def _definitions(terms: Iterable[Term]) -> list[Definition]:
    """Those that are printed in some terms, each followed by those that it is made of."""
    found: dict[Definition, None] = {}
    pending = [node.alias[0] for node in visible(terms) if node.alias][::-1]
    while pending:
        if (definition := pending.pop()) not in found:
            found[definition] = None
            pending += [node.alias[0] for node in visible([definition.body]) if node.alias][::-1]
    return list(found)


def _letters(formula: str) -> str:
    return formula.replace("(", "").replace(")", "").replace(" ", "")


def _places(labels: list[str]) -> Prose:
    return ("In ", *series([(Reference(label),) for label in labels]), ", ")


def _explained(definition: Definition) -> Prose:
    meaning = f", {definition.meaning}," if definition.meaning else ""
    verb = "means that" if definition.body.sort == PROP else "is"
    return (definition(*definition.parameters), f"{meaning} {verb} ", definition.body, ".")


def names_in(terms: Iterable[Term]) -> set[str]:
    """The names of the variables and definitions in some terms, at any depth."""
    nodes = [node for term in terms for node in term.walk()]
    return {n.value for n in nodes if n.op == "var"} | {n.alias[0].name for n in nodes if n.alias}
