"""A pattern at values for its holes and spaces: as a term to look at, and as a theorem of the kernel."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from types import MappingProxyType

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.matching.lemmas import Form, discharged
from symbounds.terms import TRUE, Definition, Sort, Term, conj, conjuncts, fresh, ordered, rebuild, var

Spaces = frozenset[tuple[Sort, Sort]]
"""Pairs of a theorem's space and the other one that takes its place."""


@lru_cache(maxsize=1 << 10)
def moved_sort(sort: Sort, spaces: Spaces) -> Sort:
    if sort.kind == "space":
        return next((new for old, new in spaces if old == sort), sort)
    return sort._replace(parts=tuple(moved_sort(part, spaces) for part in sort.parts)) if spaces else sort


def filled(
    pattern: Term,
    values: Mapping[Term, Term],
    spaces: Spaces,
    name: Callable[[Term], str],
    named: Mapping[Term, Term] | None = MappingProxyType({}),
) -> Term:
    """`name` says what to call each bound variable, which is primed where it would capture.

    A part that is one of the `named` terms is written as that is. With None, no part has a name.
    """
    if pattern.op == "var":
        return values[pattern] if pattern in values else var(pattern.value, moved_sort(pattern.sort, spaces))
    if named is not None and pattern.alias:
        definition, arguments = pattern.alias
        if all(filled(hidden, values, spaces, name, named) is hidden for hidden in definition.hidden):
            return _moved_definition(definition, spaces)(*[filled(a, values, spaces, name, named) for a in arguments])
    if pattern.op == "num" and not pattern.alias:
        return pattern
    if pattern.op == "lam":
        taken, values = [filled(variable, values, spaces, name, named) for variable in pattern.free], dict(values)
        for bound in pattern.args[:-1]:
            values[bound] = fresh(var(name(bound), moved_sort(bound.sort, spaces)), *taken)
            taken.append(values[bound])
    value = moved_sort(pattern.value, spaces) if pattern.op == "undefined" else pattern.value
    args = tuple([filled(arg, values, spaces, name, named) for arg in pattern.args])
    result = rebuild(pattern.op, args, value, pattern.flipped)
    return named.get(result, result) if named else result


@lru_cache(maxsize=1 << 8)
def _moved_definition(definition: Definition, spaces: Spaces) -> Definition:
    *parameters, body = (filled(p, {}, spaces, _own_name) for p in (*definition.parameters, definition.body))
    unchanged = (*parameters, body) == (*definition.parameters, definition.body)
    return definition if unchanged else replace(definition, parameters=tuple(parameters), body=body)


def _own_name(variable: Term) -> str:
    return str(variable.value)


def implication(form: Form, values: Mapping[Term, Term], spaces: Spaces, wanted: Term) -> Theorem:
    """⊢ The values are defined and the hypotheses hold → the conclusion, written as in `wanted`."""
    general = _on_spaces(form, spaces)
    holes = ordered(form.holes)
    if not holes:
        return general
    instance = kernel.specialise(general, *(filled(hole, values, spaces, _own_name) for hole in holes))
    owed, stated = instance.conclusion.args
    wanted = wanted if wanted == stated else stated
    conditions = conj(*conjuncts(owed), *conjuncts(wanted.args[0]))
    if owed is TRUE:
        return kernel.arithmetic(wanted, [kernel.modus_ponens(instance, _TRUTH)])
    assumed = [kernel.assume(conditions)]
    for condition in (owed, stated.args[0]):
        instance = kernel.modus_ponens(instance, kernel.arithmetic(condition, assumed))
    return discharged(kernel.arithmetic(wanted.args[1], [instance]), conditions)


@lru_cache(maxsize=1 << 8)
def _on_spaces(form: Form, spaces: Spaces) -> Theorem:
    if not spaces:
        return form.theorem
    # Bound variables of one name on two spaces would become one where the spaces do.
    apart = filled(form.theorem.conclusion, {}, frozenset(), lambda bound: f"{bound.value}:{bound.sort}", None)
    return kernel.specialise_spaces(kernel.arithmetic(apart, [form.theorem]), dict(spaces))


_TRUTH = kernel.arithmetic(TRUE)
