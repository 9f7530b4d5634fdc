"""The names in one formula. Two different things never get the same one."""

import re
from collections.abc import Hashable, Iterable, Mapping

from symbounds.notation.printing.names import Name, parse, spell
from symbounds.terms import Definition, Term, ordered
from symbounds.terms.core import aliased


class Symbols:
    def __init__(self, terms: Iterable[Term], macros: Mapping[str, str]) -> None:
        self.macros = macros
        self.names: dict[Hashable, Name] = {}
        self.owners: dict[str, Hashable] = {}
        shown = list(visible(terms))
        if any(node.op == "pi" for node in shown):
            self.owners["π"] = "pi"
        variables = {node for node in shown if node.op == "var"}
        free = variables & {variable for term in terms for variable in term.free}
        # Free variables come first, so that they keep their names from one formula to the next.
        for variable in (*ordered(free), *ordered(variables - free)):
            self.of(variable)

    def of(self, named: Term | Definition) -> Name:
        name = named.value if isinstance(named, Term) else named.name
        key = named if isinstance(named, Term) else (name, named.parameters, named.body)
        if key not in self.names:
            while self.owners.setdefault(spell(name).text, key) != key:
                name += "'"
            self.names[key] = self._with_macro(name)
        return self.names[key]

    def _with_macro(self, name: str) -> Name:
        parts, stem = parse(name), name.rstrip("'")
        if stem not in self.macros:
            return parts
        macro, primes = self.macros[stem], name[len(stem) :]
        whole = parts.spelling()._replace(latex=f"{{{macro}}}{primes}" if primes else macro)
        return parts if re.search("#[1-9]", macro) else Name(whole)


def uncovered(term: Term) -> Term:
    """The term without the names that hide a variable which it binds: "for all x: x² ≤ c" must have c constant."""
    shown = list(visible([term]))
    bound = {variable for node in shown if node.op == "lam" for variable in node.args[:-1]}
    if all(bound.isdisjoint(node.alias[0].hidden) for node in shown if node.alias):
        return term
    done: dict[tuple[int, frozenset[Term]], Term] = {}

    def opened(node: Term, bound: frozenset[Term]) -> Term:
        key = id(node), bound
        if key not in done:
            inner = bound.union(node.args[:-1]) if node.op == "lam" else bound
            if node.alias and bound.isdisjoint(node.alias[0].hidden):
                done[key] = aliased(node, (node.alias[0], tuple(opened(arg, bound) for arg in node.alias[1])))
            elif node.op == "var":
                done[key] = node
            else:
                done[key] = Term(node.op, tuple(opened(arg, inner) for arg in node.args), node.value, node.flipped)
        return done[key]

    return opened(term, frozenset())


def visible(terms: Iterable[Term]) -> Iterable[Term]:
    """The nodes that get printed, in reading order: a definition's arguments, and not its body."""
    seen, stack = set(), list(terms)[::-1]
    while stack:
        node = stack.pop()
        if id(node) not in seen:
            seen.add(id(node))
            yield node
            stack.extend(reversed(node.alias[1] if node.alias else node.args))
