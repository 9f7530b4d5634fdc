"""What a claim shows of the arguments that a tactic was not given."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import TypeVar

from symbounds.derivation.faults import Undetermined
from symbounds.derivation.reasons import Situation
from symbounds.prover.shapes import unused
from symbounds.rewriting.parts import replace
from symbounds.terms import (
    RANGE,
    Draws,
    Term,
    conjuncts,
    integers,
    lam,
    opened,
    split_expectation,
    unbind,
    var,
)
from symbounds.terms.functions import FUNCTIONS

Found = TypeVar("Found")


def shown(name: str, candidates: Iterable[Found]) -> Found:
    for candidate in candidates:
        return candidate
    raise Undetermined(f"the claim does not show `{name}`: give it as an argument")


def _parts(claim: Term | None, *operators: str) -> Iterator[Term]:
    return (node for node in (() if claim is None else claim.walk()) if node.op in operators)


def _means(claim: Term | None) -> Iterator[Term]:
    return (node for node in _parts(claim, "integral") if node.args[1].sort != RANGE)


def claimed_law(at: Situation) -> Draws:
    """The draws of the claim's first expectation."""
    return split_expectation(shown("law", _means(at.goal)))[0]


def claimed_range(at: Situation) -> Draws:
    """That of the claim's "for all k from m to n", or else of its maximum or its sum."""

    def ranges() -> Iterator[Draws]:
        for node in _parts(at.claim, "forall"):
            index, body = opened(node)
            limits = [part for part in conjuncts(body.args[0]) if part.op == "le"] if body.op == "implies" else []
            first, last = ([limit.args[end] for limit in limits if limit.args[1 - end] is index] for end in (0, 1))
            if first and index.sort.kind == "integer":
                yield ((index, integers(first[0], *last[:1])),)
        for operator in ("almost", "maximum", "integral"):
            yield from ((unbind(node)[:2],) for node in _parts(at.claim, operator) if node.args[1].sort == RANGE)

    return shown("indices", ranges())


def claimed_variable(at: Situation) -> tuple[Term, Draws]:
    """The function of an independent sample whose mean the claim speaks of, and the law of that sample."""
    means = {node: None for node in _means(at.claim) if node.args[1].op == "product"}
    innermost = (mean for mean in means if means.keys().isdisjoint(_means(mean.args[0])))
    sample, law, f = unbind(shown("variable", innermost))
    return f, ((sample, law),)


def claimed_function(at: Situation) -> tuple[Term, tuple[Term, ...]]:
    """φ and X, for a claim that has E φ(X). If it does not have E X too, φ is the integrand's outermost function."""
    means = [split_expectation(node) for node in _means(at.goal)]

    def functions(guess: Callable[[Draws, Term], Iterable[Term]]) -> Iterator[tuple[Term, tuple[Term, ...]]]:
        for draws, body in means:
            variables, points = tuple(dict.fromkeys(guess(draws, body))), list[Term]()
            for variable in variables:
                points.append(unused(var(f"x{len(points)}'"), body))
                body = replace(body, variable, points[-1])
            if variables and body.free.isdisjoint(dict(draws)):
                yield lam(*points, body), variables

    def averaged(draws: Draws, body: Term) -> Iterator[Term]:
        return (f for own, f in means if own == draws and f != body and f in body.walk())

    def inside(draws: Draws, body: Term) -> Iterator[Term]:
        is_curved = body.op in FUNCTIONS or body.op in ("abs", "ipow", "pow", "max", "min")
        return (arg for arg in body.args if is_curved and not arg.free.isdisjoint(dict(draws)))

    return shown("function", chain(functions(averaged), functions(inside)))
