"""The definitions about processes, as terms. A process is the term `process(lam(t, X, law), origin)`."""

from collections.abc import Iterator
from functools import cache, lru_cache

from symbounds import terms
from symbounds.arithmetic import Effort, entails
from symbounds.notation.first_times import event_awaited as event_awaited
from symbounds.notation.first_times import first_time_of
from symbounds.terms import (
    INT,
    PROP,
    RANGE,
    REAL,
    Definition,
    Sort,
    Term,
    almost,
    defined,
    eq,
    forall,
    fresh,
    iff,
    indicator,
    integers,
    integral,
    ite,
    past,
    same,
    substitute,
    var,
    with_coordinate,
    within,
)
from symbounds.terms.signature import BINDING


def time_of(process: Term) -> Term:
    """The variable that the process calls its time."""
    step, _ = process.args
    time, _, _ = step.args
    return time


def step_law(process: Term, time: Term, path: Term) -> Term:
    """The law of X_t, given the path before t."""
    step, _ = process.args
    own_time, history, law = step.args
    return substitute(law, {own_time: time, history: past(path, time - 1)})


def next_draw(process: Term, time: Term, path: Term, node: Term) -> tuple[Term, Term, Term]:
    """A variable for X_t, its law given the past, and the node with that variable in the place of X_t."""
    law = step_law(process, time, path)
    x = fresh(var(path.value.lower(), law.sort.parts[0]), node, path, time, law)
    return x, law, substitute(node, {path: with_coordinate(path, time, x)})


def _mean_of(variable: Term, law: Term, value: Term) -> Term:
    """If the value is a mean itself, the two are read as one after the other, and not as a joint mean."""
    return Term("integral", (terms.lam(variable, value), law), flipped=True)


def conditional_mean(process: Term, time: Term, path: Term, value: Term) -> Term:
    return _mean_of(*next_draw(process, time, path, value))


def seen_by(path: Term, time: Term, node: Term) -> Term:
    """That a number, point or statement depends on the path only up to a time."""
    return forall(path, (iff if node.sort == PROP else same)(node, substitute(node, {path: past(path, time)})))


def known_throughout(path: Term, time: Term, node: Term, first: int, lag: int = 0) -> Term:
    """The double negation keeps the search from taking instances, each of which would cut the history once more."""
    return ~~forall(time, (time >= first) >> seen_by(path, time - lag if lag else time, node))


def integrable_throughout(process: Term, time: Term, path: Term, value: Term) -> Term:
    return forall(time, (time >= 0) >> defined(_mean_of(path, process, value)))


def drifting(process: Term, time: Term, path: Term, value: Term, direction: int) -> Term:
    """That the mean given the past is at most (−1), equal to (0) or at least (1) the last value."""
    mean, before = conditional_mean(process, time, path, value), substitute(value, {time: time - 1})
    relation = {-1: mean <= before, 0: eq(mean, before), 1: mean >= before}[direction]
    return forall(time, (time >= 1) >> almost(path, process, relation))


def has_stopped(stop: Term, time: Term) -> Term:
    """τ ≤ t. Where τ is undefined, it is ∞."""
    return stop <= time if terms.is_total(stop) else defined(stop) & (stop <= time)


def is_random_time(node: Term) -> bool:
    """Whether the term is a first time, or an arbitrary time that may be ∞."""
    function = node.args[0].sort if node.op == "app" else node.sort
    is_arbitrary = function.kind == "partial function" and [part.kind for part in function.parts] == [
        "sequence",
        "integer",
    ]
    return is_arbitrary or event_awaited(node) is not None


def least(*values: Term) -> Term:
    """Their minimum. That of a time and a number is the number where the time is ∞."""
    times = [value for value in values if is_random_time(value)]
    if len(values) != 2 or len(times) != 1:
        return terms.least(*values)
    other = values[values[0] is times[0]]
    return _capped(other.sort)(times[0], other)


@cache
def _capped(sort: Sort) -> Definition:
    time, cap = var("tau", INT), var("n", sort)
    body = ite(defined(time) & (time <= cap), time, cap)
    return Definition("capped", (time, cap), body, "(#1 ∧ #2)", r"(#1 \wedge #2)", "the capped time")


@lru_cache(maxsize=64)
def first_time(paths: Sort) -> Definition:
    time, path, event = var("t", INT), var("X", paths), var("A", terms.function(INT, paths, PROP))
    body = first_time_of(event(time, path), time)
    return Definition(
        "first time",
        (event, path),
        body,
        "first(#1; #2)",
        r"\operatorname{first}(#1; #2)",
        "the first time",
        "first_time",
    )


def parts_of_factor(u: Term) -> tuple[Term, Term, Term]:
    """What a product adds up: log |u|, whether u = 0, and whether u < 0.

    The tests ask where 1/u and √u are defined. Unlike a comparison, that is settled even if u is undefined.
    """
    return ite(defined(1 / u), terms.log(abs(u)), u), indicator(~defined(1 / u)), indicator(~defined(terms.sqrt(u)))


@cache
def product() -> Definition:
    """Π u is 0 if a factor is, and otherwise ± exp Σ log |u|."""
    i, low, high = (var(name, INT) for name in "imn")
    u = var("u", terms.function(INT, REAL, partial=True))
    size, zeros, negatives = (integral(i, integers(low, high), each) for each in parts_of_factor(u(i)))
    sign = Term("cos", (terms.PI * negatives,))
    # As a sum of one term it is an atom to arithmetic, which would otherwise split it into its cases.
    body = integral(var("k", INT), integers(high, high), terms.exp(size) * ite(zeros > 0, 0, sign))
    return Definition(
        "product", (u, low, high), body, "Π_#2^#3(#1)", r"\prod_{#2}^{#3}\left(#1\right)", "the product", "product"
    )


@lru_cache(maxsize=1 << 11)
def is_about_times(statement: Term) -> bool:
    """Whether it is a comparison of integers with no function or sum in it, or is made of such."""
    plain = ("le", "lt", "eq", "ne", "and", "or", "not", "var", "num", "add", "neg", "mul", "min", "max")
    return all(node.op in plain and node.sort in (INT, PROP) for node in statement.walk())


def looks_ahead(node: Term, path: Term, time: Term, guards: tuple[Term, ...] = ()) -> Iterator[Term]:
    """The parts of a term that may read the path after a time: a coordinate, or a function of the whole path."""
    if path not in node.free:
        return
    if node.op == "index" and node.args[0] is path:
        if entails([g for g in guards if is_about_times(g)], node.args[1] <= time, Effort.QUICK).verdict != "proved":
            yield node
        yield from looks_ahead(node.args[1], path, time, guards)
    elif node is path or any(arg is path for arg in node.args):
        yield node
    elif node.op in BINDING and node.op != "process":
        own, body = terms.opened(node)
        variable = fresh(own, node, time, *guards)
        inside = [within(variable, domain) for domain in node.args[1:] if domain.sort == RANGE]
        yield from looks_ahead(substitute(body, {own: variable}), path, time, (*guards, *inside))
        yield from (part for domain in node.args[1:] for part in looks_ahead(domain, path, time, guards))
    else:
        for position, arg in enumerate(node.args):
            yield from looks_ahead(arg, path, time, (*guards, *guards_of(node, position)))


def guards_of(node: Term, position: int) -> list[Term]:
    """What may be assumed of the times in one argument of a connective or a case distinction."""
    others = [arg for k, arg in enumerate(node.args) if k != position]
    match node.op:
        case "ite" | "implies" if position:
            assumed = [node.args[0] if position == 1 else ~node.args[0]]
        case "and":
            assumed = others
        case "or":
            assumed = [~other for other in others]
        case _:
            return []
    return [part for whole in assumed for part in terms.conjuncts(whole) if is_about_times(part)]


def times_of(node: Term) -> list[Term]:
    """The times that a term speaks of, as the n or the τ of S_n, X_τ and f(X_{≤n}). Some may be bound in it."""
    found = [part.args[-1] for part in node.walk() if part.op in ("range", "index")]
    for part in node.walk():
        if part.op == "sequence" and (body := terms.opened(part)[1]).op == "ite":
            found += terms.conjuncts(body.args[0])[-1].args[-1:]
    return [time for time in dict.fromkeys(found) if time.sort == INT]
