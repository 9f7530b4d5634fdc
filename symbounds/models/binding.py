"""Matching a model's variables to a statement's: by name where that works, and otherwise by sort."""

import itertools
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from symbounds.models.subsets import table_on_supersample
from symbounds.models.valuation import Valuation
from symbounds.terms import INT, REAL, Sort, Term, is_function, is_numeric, opened, ordered

Kind = TypeVar("Kind", bound=Valuation)
MOST_RENAMINGS = 720


def plain_name(name: str) -> str:
    """One spelling for σ, \\sigma and sigma."""
    if len(name) == 1 and unicodedata.name(name, "").startswith("GREEK SMALL LETTER"):
        name = unicodedata.name(name).split()[-1].lower()
    return {"lamda": "lambda"}.get(name, name).lstrip("\\")


def free_variables(terms: Iterable[Term]) -> list[Term]:
    return ordered(frozenset[Term]().union(*(term.free for term in terms)))


def spaces_in(sorts: Iterable[Sort]) -> list[str]:
    names = (name for sort in sorts for name in ([sort.name] if sort.kind == "space" else spaces_in(sort.parts)))
    return sorted(set(names))


def sorts_in(terms: Iterable[Term]) -> set[Sort]:
    """The sorts of all the variables, free or bound."""
    return {node.sort for term in terms for node in term.walk() if node.op == "var"}


def sample_sizes(terms: Iterable[Term]) -> list[Term]:
    """The variables that count the coordinates of a product measure."""
    products = (node for term in terms for node in term.walk() if node.op == "product")
    return ordered({node.args[1] for node in products if node.args[1].op == "var"})


def uses_supersample(sorts: Iterable[Sort]) -> bool:
    return any(sort.kind == "sequence" and sort.parts[0].kind == "pair" for sort in sorts)


def renamed(sort: Sort, names: Mapping[str, str]) -> Sort:
    if sort.kind == "space":
        return sort._replace(name=names.get(sort.name, ""))
    return sort._replace(parts=tuple(renamed(part, names) for part in sort.parts))


def bind(model: Kind, terms: list[Term]) -> Kind:
    wanted = free_variables(terms)
    if all(variable in model.values for variable in wanted):
        return model
    sorts = sorts_in(terms)
    spaces = spaces_in(sorts)
    names, matches = max(
        ((names, _matches(model, wanted, names)) for names in _renamings(spaces, list(model.frame.sizes))),
        key=lambda found: (len(found[1]), sum(a == b for a, b in found[0].items())),
    )
    values = {variable: model.values[source] for variable, source in matches.items()}
    for variable in wanted:
        if (
            variable not in values
            and model.subset
            and (table := table_on_supersample(model, renamed(variable.sort, names)))
        ):
            values[variable] = table
    if any(variable.sort == INT and variable not in values for variable in wanted):
        own = [source for source in model.values if source.sort == INT and source not in matches.values()]
        missing = [size for size in sample_sizes(terms) if size in wanted and size not in values]
        if len(own) == len(missing) == 1:
            values[missing[0]] = model.values[own[0]]
    # Values for bound variables say where a "for all" fails.
    bound = ordered({opened(node)[0] for term in terms for node in term.walk() if node.op == "forall"} - {*wanted})
    for variable, source in _matches(model, bound, names, by_name_only=True).items():
        values[variable] = model.values[source]
    sizes = {name: model.frame.sizes[old] for name, old in names.items() if old in model.frame.sizes}
    return replace(model, frame=replace(model.frame, sizes=sizes), values=values)


def _renamings(wanted: list[str], offered: list[str]) -> Iterator[dict[str, str]]:
    if set(wanted) <= set(offered):
        yield {name: name for name in wanted}
    padded = offered + [""] * (len(wanted) - len(offered))
    for choice in itertools.islice(itertools.permutations(padded, len(wanted)), MOST_RENAMINGS):
        yield dict(zip(wanted, choice, strict=True))


def _matches(
    model: Valuation, wanted: list[Term], names: Mapping[str, str], by_name_only: bool = False
) -> dict[Term, Term]:
    found = {}
    for variable, source in itertools.product(wanted, model.values):
        if plain_name(variable.value) == plain_name(source.value):
            numbers = is_numeric(source.sort) and is_numeric(variable.sort)
            if renamed(variable.sort, names) == source.sort or (
                numbers and (variable.sort == REAL or model.values[source].q == 1)
            ):
                found[variable] = source
    # A parameter is read whatever its letter case, unless another variable has that very name.
    for variable, source in itertools.product([] if by_name_only else wanted, model.values):
        alike = plain_name(variable.value).casefold() == plain_name(source.value).casefold()
        if alike and variable.sort == source.sort == REAL and variable not in found and source not in found.values():
            found[variable] = source
    for variable in [] if by_name_only else wanted:
        if variable not in found and (is_function(variable.sort) or variable.sort.kind == "distribution"):
            sort = renamed(variable.sort, names)
            sources = [source for source in model.values if source.sort == sort and source not in found.values()]
            rivals = [other for other in wanted if other.sort == variable.sort and other not in found]
            if len(sources) == len(rivals) == 1:
                found[variable] = sources[0]
    return found
