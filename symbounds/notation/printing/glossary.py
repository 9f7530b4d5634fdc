"""What the names in a report stand for."""

import re
from collections.abc import Iterable

from symbounds.notation.printing.binders import OverSet
from symbounds.notation.printing.namesakes import Names, Thing, name_of, passing_names
from symbounds.notation.printing.statements import Printer
from symbounds.notation.printing.styles import TEXT
from symbounds.notation.printing.vector_labels import LABELS
from symbounds.notation.printing.visibility import uncovered, visible
from symbounds.terms import PROP, Definition, Sort, Term, is_function

_FORMULA = re.compile(r"^(?:[\d|(⌊⌈]|#\d$|#\d#)|[-+−*/·^√²³≤<!]")
_IN_WORDS = {
    ("product", "the product"): "multiplies its factors, and is 1 if there are none",
    ("first time", "the first time"): "is the least t ≥ 1 at which the event holds, or ∞ if there is none",
    ("Renyi", "the Rényi divergence"): "is log ∫ (dP)^α (dQ)^(1 − α), divided by α − 1; at α = 1 it is D(P ‖ Q)",
    ("f-divergence", "the f-divergence"): "is the mean under Q of f(dP/dQ), plus the limit of f(u)/u at ∞ times "
    "the mass that P puts where Q puts none",
}
"""The notions whose terms are encodings that would tell a reader nothing, by their name and meaning."""
Line = tuple[str | Term, ...]


class Glossary:
    """Explains each name once: those that could be taken for something else and, if `in_full`, every definition."""

    def __init__(self, names: Names, *, in_full: bool) -> None:
        self.names, self.in_full = names, in_full
        self._explained: set[Thing] = set()

    def new_in(self, terms: Iterable[Term]) -> list[Line]:
        """Print each line under `passing_names`, since it brings in the parameters of a definition."""
        lines: list[Line] = []
        pending = self._wanted(terms)[::-1]
        while pending:
            if (thing := pending.pop()) in self._explained:
                continue
            self._explained.add(thing)
            if isinstance(thing, Term):
                lines.append((thing, f" is {_kind(thing.sort)}, which the source calls {name_of(thing)}."))
                continue
            lines.append(_explained(thing))
            pending += [rival for rival in self.names.taken_for.get(thing, ()) if isinstance(rival, Definition)]
            parts = [] if (thing.name, thing.meaning) in _IN_WORDS else self._wanted([thing.body])
            pending += [p for p in parts if isinstance(p, Definition) or p in thing.hidden][::-1]
        return lines

    def _wanted(self, terms: Iterable[Term]) -> list[Thing]:
        nodes = [node for node in visible(map(uncovered, terms)) if node.alias or node.op == "var"]
        things = dict.fromkeys(self.names.original(node.alias[0]) if node.alias else node for node in nodes)
        shown = (thing for thing in things if thing not in LABELS and not _is_extremum(thing))
        return [thing for thing in shown if thing in self.names.taken_for or self._needs_words(thing)]

    def _needs_words(self, thing: Thing) -> bool:
        """A template such as "2#1" or "√(a/b)" would pass for the formula that it spells, whatever it stands for."""
        if isinstance(thing, Term):
            return False
        is_formula = thing.body.sort != PROP and thing.text is not None and bool(_FORMULA.search(thing.text))
        if not is_formula:
            return self.in_full
        with passing_names():
            name, body = (Printer(TEXT, t).show(t).source for t in (thing(*thing.parameters), uncovered(thing.body)))
        if not re.search("[+−·^]", body):
            name, body = (re.sub("[() ]", "", source) for source in (name, body))
        return name != body


def _is_extremum(thing: Thing) -> bool:
    return isinstance(thing, OverSet) and thing.name in ("sup", "inf")


def _explained(definition: Definition) -> Line:
    meaning = f", {definition.meaning}," if definition.meaning else ""
    if words := _IN_WORDS.get((definition.name, definition.meaning or "")):
        return (definition(*definition.parameters), f"{meaning} {words}.")
    verb = "means that" if definition.body.sort == PROP else "is"
    return (definition(*definition.parameters), f"{meaning} {verb} ", definition.body, ".")


def _kind(sort: Sort) -> str:
    if is_function(sort):
        return "an arbitrary " + ("kernel" if sort.parts[-1].kind == "distribution" else sort.kind)
    words = {"real": "a real number", "integer": "an integer", "distribution": "an arbitrary law"}
    return f"a point of the space {sort.name}" if sort.name else words.get(sort.kind, f"a {sort.kind}")
