"""What the names in a report stand for."""

from collections.abc import Iterable

from symbounds.notation.printing.namesakes import Names, Thing, name_of
from symbounds.notation.printing.visibility import uncovered, visible
from symbounds.terms import PROP, Definition, Sort, Term, is_function

Line = tuple[str | Term, ...]


class Glossary:
    """Explains each name once: those that are primed, their namesakes and, if `in_full`, every other definition."""

    def __init__(self, names: Names, *, in_full: bool) -> None:
        self.names, self.in_full = names, in_full
        self._explained: set[Thing] = set()

    def new_in(self, terms: Iterable[Term]) -> list[Line]:
        """Print each line under `passing_names`, since it brings in the parameters of a definition."""
        lines: list[Line] = []
        pending = self._wanted(terms)[::-1] if self.in_full or self.names.taken_for else []
        while pending:
            if (thing := pending.pop()) in self._explained:
                continue
            self._explained.add(thing)
            if isinstance(thing, Term):
                lines.append((thing, f" is {_kind(thing.sort)}, which the source calls {name_of(thing)}."))
                continue
            lines.append(_explained(thing))
            pending += [rival for rival in self.names.taken_for.get(thing, ()) if isinstance(rival, Definition)]
            pending += [p for p in self._wanted([thing.body]) if isinstance(p, Definition) or p in thing.hidden][::-1]
        return lines

    def _wanted(self, terms: Iterable[Term]) -> list[Thing]:
        nodes = [node for node in visible(map(uncovered, terms)) if node.alias or node.op == "var"]
        things = (self.names.original(node.alias[0]) if node.alias else node for node in nodes)
        return [t for t in things if t in self.names.taken_for or (self.in_full and isinstance(t, Definition))]


def _explained(definition: Definition) -> Line:
    meaning = f", {definition.meaning}," if definition.meaning else ""
    verb = "means that" if definition.body.sort == PROP else "is"
    return (definition(*definition.parameters), f"{meaning} {verb} ", definition.body, ".")


def _kind(sort: Sort) -> str:
    if is_function(sort):
        return "an arbitrary " + ("kernel" if sort.parts[-1].kind == "distribution" else sort.kind)
    words = {"real": "a real number", "integer": "an integer", "distribution": "an arbitrary law"}
    return f"a point of the space {sort.name}" if sort.name else words.get(sort.kind, f"a {sort.kind}")
