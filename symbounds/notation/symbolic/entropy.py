"""Entropy and mutual information, of any values that a law draws."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from typing import Any

from symbounds import terms
from symbounds.errors import InputError, SortError
from symbounds.notation.printing import latex, text
from symbounds.notation.symbolic.boundary import Reader
from symbounds.notation.symbolic.distributions import Measure, draws_of, mixed
from symbounds.notation.vocabulary import kl_divergence
from symbounds.terms import (
    INT,
    PROP,
    Definition,
    Draws,
    Sort,
    Term,
    body_at,
    expectation,
    fresh,
    opened,
    substitute,
    var,
)

Values = tuple[Term, ...]


def copied(draws: Draws, *avoid: Term) -> Draws:
    """The same law, drawing other variables."""
    names: dict[Term, Term] = {}
    for variable, _ in draws:
        names[variable] = fresh(variable, *avoid, *(part for draw in draws for part in draw), *names.values())
    return tuple((names[variable], substitute(law, names)) for variable, law in draws)


def entropy_term(draws: Draws, twin: Draws, alike: Term) -> Term:
    """E|log p|, where p is the probability that a second outcome, drawn from `twin`, is like this one."""
    return expectation(draws, abs(terms.log(terms.probability(twin, alike))))


def entropy_parts(node: Term) -> tuple[Draws, Draws, Term] | None:
    """The arguments of `entropy_term`, if the node has its form."""
    draws, body = terms.split_expectation(node)
    match body:
        case Term(op="abs", args=(Term(op="log", args=(chance,)),)) if draws:
            twin, indicator = terms.split_expectation(chance)
            alike = terms.event_of(indicator)
            return (draws, twin, alike) if alike is not None and len(twin) == len(draws) else None
    return None


def _agree(first: Term, second: Term) -> Term:
    """That two values are equal, part by part where they are written in parts."""
    if first.op == "pair":
        return terms.conj(*map(_agree, first.args, second.args))
    if first.op == "sequence":
        index = fresh(opened(first)[0], first, second)
        ours, theirs = body_at(first, index), body_at(second, index)
        if _is_block(ours, index) and ours.args[0] == theirs.args[0]:
            inside, outside = map(_agree, ours.args[1:], theirs.args[1:])
            return terms.conj(
                terms.forall(index, ours.args[0] >> inside), *([outside] if ours.args[2] != theirs.args[2] else [])
            )
        return terms.forall(index, _agree(ours, theirs))
    return terms.eq(first, second)


def _is_block(coordinate: Term, index: Term) -> bool:
    """Whether a sequence has one value at all the indices beyond some bound, as the past up to a time has."""
    if coordinate.op != "ite" or index in coordinate.args[2].free:
        return False
    limits = (guard.args for guard in terms.conjuncts(coordinate.args[0]) if guard.op in ("le", "lt"))
    return any(low is index and index not in high.free for low, high in limits)


def joint_entropy(values: Values, draws: Draws) -> Term:
    twin = copied(draws, *values)
    names = dict(zip(dict(draws), dict(twin), strict=True))
    parts = {_agree(value, substitute(value, names)) for value in values}
    return entropy_term(draws, twin, terms.conj(*sorted(parts, key=repr)))


def _read(reader: Reader, values: Any, draws: Draws) -> Values:
    for position, (variable, _) in enumerate(draws):
        if any(variable in law.free for _, law in draws[: position + 1]):
            raise InputError(
                f"the law draws {text(variable)}, and depends on another {text(variable)}: use .of(another)"
            )
    read = tuple(map(reader.read, values if isinstance(values, list | tuple) else [values]))
    for value in read:
        if terms.is_function(value.sort) or not value.measurable:
            raise SortError(f"a number, a point or an event is needed here, and {text(value)} is not one")
        if value.free.isdisjoint(dict(draws)):
            drawn = ", ".join(text(variable) for variable, _ in draws)
            raise InputError(f"{text(value)} is not random: the law draws {drawn}")
    return tuple(terms.indicator(value) if value.sort == PROP else value for value in read)


def Entropy(value: Any, law: Measure | None = None, given: Any = ()) -> Any:
    """H(value | given) under the law, in nats. Each may be a tuple. `Entropy(P)` is that of all that P draws.

    It is defined where the values, the given ones too, are discrete and their joint entropy is finite.
    """
    reader = Reader()
    draws = draws_of(value if law is None else law, reader)
    if law is None:
        if len(draws) == 1 and given == ():
            return reader.write(_of_law(draws[0][0].sort)(draws[0][1]))
        law, value = value, value.variables
    values, known = _read(reader, value, draws), _read(reader, given, draws)
    if not values:
        raise InputError("an entropy needs at least one value")
    whole = _named_entropy(values + known, draws, law)
    if not known:
        return reader.write(whole)
    return reader.write(_named("H", whole - _named_entropy(known, draws, law), law, [values], known, "the entropy"))


def _named_entropy(values: Values, draws: Draws, law: Measure) -> Term:
    """A report shows it by this name where a hypothesis takes it to be finite."""
    return _named("H", joint_entropy(values, draws), law, [values], (), "the entropy")


@lru_cache(maxsize=64)
def _of_law(points: Sort) -> Definition:
    x, law = var("x", points), var("P", terms.measure_on(points))
    return Definition("entropy", (law,), joint_entropy((x,), ((x, law),)), "H[#1]", "H[#1]", "the entropy")


def MutualInformation(first: Any, second: Any, law: Measure, given: Any = ()) -> Any:
    """I(first; second | given) under the law, in nats. Each may be a tuple.

    It is a mean divergence, for values of any kind, if the law can draw `given` and then one of the two before the
    rest. Otherwise it is H(first | given) − H(first | second, given), and is defined where those are.
    """
    reader = Reader()
    draws = draws_of(law, reader)
    ours, theirs, known = (_read(reader, each, draws) for each in (first, second, given))
    if not ours or not theirs:
        raise InputError("a mutual information needs a value on each side")
    order = {variable: position for position, variable in enumerate(dict(draws))}
    sides = sorted(((ours, theirs), (theirs, ours)), key=lambda side: _drawn_at(side[0], order))
    body = next((found for side in sides if (found := _mean_divergence(*side, known, draws)) is not None), None)
    if body is None:
        one, other, both = (_named_entropy(each + known, draws, law) for each in (ours, theirs, ours + theirs))
        body = one + other - both - _named_entropy(known, draws, law) if known else one + other - both
    return reader.write(_named("I", body, law, [ours, theirs], known, "the mutual information", "information"))


def _drawn_at(values: Values, order: dict[Term, int]) -> int:
    return max(order[variable] for value in values for variable in value.free if variable in order)


def _drawn_first(variables: Values, draws: Draws) -> tuple[Draws, Draws] | None:
    """The draws of these variables and the others, if the former do not depend on the latter."""
    own, rest = tuple(d for d in draws if d[0] in variables), tuple(d for d in draws if d[0] not in variables)
    is_free = all(law.free.isdisjoint(dict(rest)) for _, law in own)
    return (own, rest) if len(own) == len(set(variables)) and is_free else None


def _mean_divergence(source: Values, output: Values, known: Values, draws: Draws) -> Term | None:
    """E D(law of the output given the source ‖ law of the output), if the source can be drawn first."""
    is_coordinate = len(source) == 1 and source[0].op == "index" and source[0].args[1].free.isdisjoint(dict(draws))
    context = _drawn_first(known, draws)
    stages = context and _drawn_first(source[0].args[:1] if is_coordinate else source, context[1])
    if not context or not stages or (is_coordinate and stages[0][0][1].op != "product"):
        return None
    inputs, channel = stages[0], _law_of(output, stages[1])
    marginal = mixed(inputs, channel)
    if is_coordinate:
        ((sample, product),), index = inputs, source[0].args[1]
        point = fresh(var(sample.value.lower(), sample.sort.parts[0]), sample, channel, product, index, *dict(draws))
        channel = mixed(inputs, substitute(channel, {sample: terms.with_coordinate(sample, index, point)}))
        inputs = ((point, body_at(product, index)),)
    return expectation((*context[0], *inputs), kl_divergence(channel, marginal))


def _law_of(values: Values, draws: Draws) -> Term:
    value = reduce(terms.pair, values)
    if value not in dict(draws):
        return mixed(draws, terms.two_point(1, value, value))
    position = list(dict(draws)).index(value)
    return mixed(draws[:position], draws[position][1])


def _shown(value: Term, show: Callable[[Term], str]) -> str:
    """The number that fills the rest of a block is of no account."""
    match value:
        case Term(
            op="sequence", args=(Term(args=(_, Term(op="ite", args=(among, term, Term(op="num"))))),), alias=None
        ):
            return f"({show(term)} : {show(among)})"
    return show(value)


def _named(letter: str, body: Term, law: Measure, sides: Sequence[Values], known: Values, *words: str) -> Term:
    """H(X, Y | Z), as a function of the indices that it shows. What the law is conditional on is a subscript."""
    shown = frozenset[Term]().union(*(value.free for side in (*sides, known) for value in side)) - set(dict(law.draws))
    points = [v for v in law.conditions if v in body.free]
    parameters = tuple(dict.fromkeys((*points, *(v for v in terms.ordered(shown) if v.sort == INT))))[:9]
    slots = {v: var(f"slot{'abcdefghi'[k]}", v.sort) for k, v in enumerate(parameters)}

    def template(show: Callable[[Term], str], bar: str) -> str:
        def listed(values: Sequence[Term]) -> str:
            return ", ".join(_shown(substitute(value, slots), show) for value in values)

        script = f"_{{{listed(points)}}}" if points else ""
        source = f"{letter}{script}({'; '.join(map(listed, sides))}{bar + listed(known) if known else ''})"
        for position, slot in enumerate(slots.values(), 1):
            source = source.replace(show(slot), f"#{position}")
        return re.sub(r"_\{(#\d)\}", r"_\1", source)

    return Definition(letter, parameters, body, template(text, " | "), template(latex, r" \mid "), *words)(*parameters)
