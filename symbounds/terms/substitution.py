"""Simultaneous substitution that never captures, and the scope check."""

from collections.abc import Iterable, Mapping
from typing import Any

from symbounds.errors import SortError, SymboundsError
from symbounds.terms.build import TRUE, conj, defined, fresh, ite, opened, unbind
from symbounds.terms.core import Term, aliased, term
from symbounds.terms.definedness import is_strict_in, is_total
from symbounds.terms.sorts import PROP, fits


class ScopeError(SymboundsError):
    """Something that was fixed before a variable was drawn is being made to depend on that variable.

    The usual causes are a parameter optimised after seeing the data, and a prior that looks at the sample.
    """

    def __init__(self, fixed: Term, value: Term, drawn: Term) -> None:
        super().__init__(f"{fixed!r} is fixed before {drawn!r} is drawn, and {value!r} depends on {drawn!r}")
        self.fixed, self.value, self.drawn = fixed, value, drawn


def substitute(node: Term, values: Mapping[Term, Term], *, rename: bool = True) -> Term:
    """Replace free variables. A binder that would capture is renamed or, with `rename=False`, refused."""
    changes = {}
    for variable, value in values.items():
        if variable.op != "var" or not (value.sort == variable.sort or fits(value.sort, variable.sort)):
            raise SortError(f"{variable!r} is a {variable.sort}, and cannot be given a {value.sort}")
        if variable is not value:
            changes[variable] = value
    return _Substitution(changes, rename).run(node) if changes else node


def body_at(node: Term, value: Term) -> Term:
    """The body of a binding operator, with `value` for its variable."""
    variable, body = opened(node)
    return substitute(body, {variable: value})


def rebound(node: Term, *avoid: Term | frozenset[Term]) -> tuple[Term, Term, Term]:
    """As `unbind`, with a variable that is free neither in the node nor in `avoid`."""
    variable, domain, _ = unbind(node)
    variable = fresh(variable, node, *avoid)
    return variable, domain, body_at(node, variable)


def rebuild(op: str, args: tuple[Term, ...], value: Any = None, flipped: bool = False) -> Term:
    """A node, with `lam` applied to arguments, a `sequence` indexed and a `pair` projected."""
    head = args[0] if args else TRUE
    if op == "app" and head.op == "lam":
        return _apply(head, args[1:])
    node = Term(op, args, value, flipped)
    if op == "index" and head.op == "sequence":
        return _guarded(args[:1], _apply(head.args[0], args[1:]))
    if op in ("first", "second") and head.op == "pair":
        return _guarded(args, head.args[op == "second"])
    return node


Term.__call__ = lambda function, *arguments: rebuild("app", (function, *map(term, arguments)))
Term.__getitem__ = lambda path, position: rebuild("index", (path, term(position)))


def _apply(function: Term, arguments: tuple[Term, ...]) -> Term:
    *variables, body = function.args
    if len(variables) != len(arguments):
        raise SortError(f"a function of {len(variables)} arguments was given {len(arguments)}")
    values = dict(zip(variables, arguments, strict=True))
    dropped = [a for v, a in values.items() if not is_total(a) and not is_strict_in(body, v)]
    return _guarded(dropped, substitute(body, values))


def _guarded(needed: Iterable[Term], result: Term) -> Term:
    """f(1/x) is undefined at 0 even if f turns out to ignore its argument."""
    guards = [defined(part) for part in needed if not is_total(part)]
    if not guards:
        return result
    if result.sort == PROP:
        return conj(*guards, result)
    return ite(conj(*guards), result, Term("undefined", value=result.sort))


class _Substitution:
    def __init__(self, values: dict[Term, Term], rename: bool) -> None:
        self.values, self.rename = values, rename
        self.variables = frozenset(values)
        self.done: dict[int, Term] = {}

    def run(self, node: Term) -> Term:
        if node.free.isdisjoint(self.variables):
            return node
        if node.op == "var":
            return self.values[node]
        result = self.done.get(id(node))
        if result is None:
            if node.op == "lam":
                result = self._under_binder(node)
            else:
                result = rebuild(node.op, tuple(map(self.run, node.args)), node.value, node.flipped)
            # A name no longer describes the term once a variable that the name hides has changed.
            if node.alias and node.alias[0].hidden.isdisjoint(self.variables):
                result = aliased(result, (node.alias[0], tuple(map(self.run, node.alias[1]))))
            self.done[id(node)] = result
        return result

    def _under_binder(self, node: Term) -> Term:
        *variables, body = node.args
        if self.variables.union(*[value.free for value in self.values.values()]).isdisjoint(variables):
            return Term("lam", (*variables, self.run(body)))
        values = {v: t for v, t in self.values.items() if v in node.free}
        incoming = list(values.items())
        for position, variable in enumerate(variables):
            for fixed, value in incoming:
                if variable in value.free:
                    if not self.rename:
                        raise ScopeError(fixed, value, variable)
                    values[variable] = variables[position] = fresh(variable, body, *values.values(), *variables)
                    break
        return Term("lam", (*variables, _Substitution(values, self.rename).run(body)))
