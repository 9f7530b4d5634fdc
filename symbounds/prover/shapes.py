"""The shape of a term: its atoms, its integrals, what it presupposes, and its linear parts."""

from collections.abc import Container, Iterable
from enum import IntEnum
from functools import lru_cache

from symbounds.matching import replace
from symbounds.rewriting.polynomials import OPAQUE as OPAQUE
from symbounds.terms import (
    ONE,
    PROP,
    RANGE,
    Draws,
    Term,
    add,
    conjuncts,
    definedness,
    event_of,
    exp,
    fresh,
    greatest,
    indicator,
    integral,
    is_function,
    is_numeric,
    mul,
    rebound,
    unbind,
)

OPAQUE_STATEMENTS = frozenset({"forall", "almost", "continuous"})
RELATIONS = frozenset({"le", "lt", "eq", "ne"})

Combination = tuple[tuple[Term, Term], ...]
"""(coefficient, piece) pairs that stand for their weighted sum. The piece of a constant is `ONE`."""


@lru_cache(maxsize=1 << 11)
def atoms(node: Term) -> tuple[Term, ...]:
    """The parts that arithmetic cannot see into, and those of their arguments; none from under a binder.

    >>> from symbounds.terms import REAL, function, var
    >>> f, x = var("f", function(REAL, REAL)), var("x")
    >>> atoms(exp(f(f(x))) + x) == (f(f(x)), f(x))
    True
    """
    if is_function(node.sort) or not node.args:
        return ()
    own = (node,) if node.op in OPAQUE or node.op in OPAQUE_STATEMENTS else ()
    return tuple(dict.fromkeys((*own, *(atom for arg in node.args for atom in atoms(arg)))))


@lru_cache(maxsize=1 << 11)
def unknowns(node: Term) -> frozenset[Term]:
    """The atoms as arithmetic meets them, with those that their definedness brings in."""
    if node.op in OPAQUE_STATEMENTS or is_function(node.sort):
        return frozenset({node})
    if node.op in OPAQUE or node.op in ("sequence", "mixture", "product"):
        conditions = (part for part in conjuncts(definedness(node)) if part.args != (node,))
        return frozenset({node}).union(*map(unknowns, conditions))
    return frozenset[Term]().union(*map(unknowns, node.args))


@lru_cache(maxsize=1 << 11)
def integrals(node: Term, deep: bool = True) -> tuple[Term, ...]:
    """The integrals among the atoms. Unless `deep`, a named number such as gen(w, Z) stays closed."""
    if node.op == "integral":
        return (node,)
    if is_function(node.sort) or (node.alias and not deep and node.sort != PROP):
        return ()
    return tuple(dict.fromkeys(found for arg in node.args for found in integrals(arg, deep)))


def related(first: Term, second: Term) -> bool:
    """Whether two terms speak of a common function, or one of them of none."""
    a, b = ({v for v in node.free if is_function(v.sort)} for node in (first, second))
    return not a or not b or not a.isdisjoint(b)


def varying_atoms(node: Term, draws: Draws) -> set[tuple[str, Term | None]]:
    """The kinds of unknown quantity through which an integrand varies. Equal integrands nearly always share them."""
    drawn = {variable for variable, _ in draws}
    inner = (part for part in node.walk() if part.op in ("app", "density") and is_numeric(part.sort))
    return {(part.op, part.args[0] if part.op == "app" else None) for part in inner if not drawn.isdisjoint(part.free)}


def needs_search(condition: Term) -> bool:
    """Whether a condition from `definedness` is beyond arithmetic."""
    return any(atom.op in OPAQUE_STATEMENTS or atom.op in ("integral", "maximum") for atom in atoms(condition))


@lru_cache(maxsize=1 << 11)
def presupposed(statement: Term) -> tuple[Term, ...]:
    """The conditions, beyond arithmetic, that hold whenever this relation or `defined` does."""
    if statement.op not in RELATIONS and statement.op != "defined":
        return ()
    conditions = (part for side in statement.args for part in conjuncts(definedness(side)))
    return tuple(dict.fromkeys(part for part in conditions if part.op not in RELATIONS and needs_search(part)))


def opposite(relation: Term) -> Term:
    """b < a for a ≤ b, and b ≤ a for a < b."""
    return Term("lt" if relation.op == "le" else "le", relation.args[::-1])


def leaves(statement: Term) -> list[Term]:
    """The statements that the connectives join."""
    if statement.op in ("and", "or", "not", "implies", "iff"):
        return [leaf for part in statement.args for leaf in leaves(part)]
    return [statement]


def all_draws(node: Term) -> tuple[Draws, Term]:
    """The directly nested integrals at the top of a term, sums and named ones included, and the integrand."""
    draws: list[tuple[Term, Term]] = []
    while node.op == "integral":
        variable, domain, node = rebound(node, *(drawn for drawn, _ in draws))
        draws.append((variable, domain))
    return tuple(draws), node


def range_ends(node: Term) -> tuple[Term, ...]:
    """The first and last index of a sum or a maximum; the first alone for a series; none for any other term."""
    domain = unbind(node)[1] if node.op in ("integral", "maximum") else None
    return domain.args if domain is not None and domain.sort == RANGE else ()


def size_of(domain: Term) -> Term:
    return greatest(0, domain.args[1] - domain.args[0] + 1)


class Depth(IntEnum):
    """How far `linear_parts` looks: not into definitions; into them, but not their integrals; everywhere."""

    SURFACE = 0
    DEFINITIONS = 1
    ALL = 2


def linear_parts(
    node: Term, variables: frozenset[Term], depth: Depth = Depth.SURFACE, whole: Container[Term] = ()
) -> Combination:
    """The term as a weighted sum, with weights free of `variables`. Parts in `whole` are not split."""
    merged: dict[Term, list[Term]] = {}
    for coefficient, piece in _linear(node, variables, depth, whole):
        merged.setdefault(piece, []).append(coefficient)
    return tuple((add(*coefficients), piece) for piece, coefficients in merged.items())


def _linear(node: Term, variables: frozenset[Term], depth: Depth, whole: Container[Term]) -> list[tuple[Term, Term]]:
    if node.free.isdisjoint(variables):
        return [(node, ONE)]
    args = node.args
    if depth and (cases := two_valued(node, variables)):
        return cases
    match "" if (node.alias and not depth) or node in whole else node.op:
        case "add":
            return [part for arg in args for part in _linear(arg, variables, depth, whole)]
        case "neg":
            return [(-a, piece) for a, piece in _linear(args[0], variables, depth, whole)]
        case "mul":
            return _distributed([_linear(arg, variables, depth, whole) for arg in args]) or [(ONE, node)]
        case "div" if args[1].free.isdisjoint(variables):
            return [(a / args[1], piece) for a, piece in _linear(args[0], variables, depth, whole)]
        case "div":
            return [(a, piece / args[1]) for a, piece in _linear(args[0], variables, depth, whole)]
        case "ipow" if depth and node.value == 2:
            inner = Depth.SURFACE if depth == Depth.DEFINITIONS else depth
            return _distributed([_linear(args[0], variables, inner, whole)] * 2) or [(ONE, node)]
        case "exp" if depth:
            parts = _linear(args[0], variables, Depth.SURFACE, ())
            fixed = [a for a, piece in parts if piece is ONE]
            if fixed:
                return [(exp(add(*fixed)), exp(add(*(scaled(a, g) for a, g in parts if g is not ONE))))]
        case "integral" if depth != Depth.DEFINITIONS and len(range_ends(node)) != 1:
            return _through_integral(node, variables, depth, whole)
    return [(ONE, node)]


def two_valued(node: Term, variables: frozenset[Term]) -> list[tuple[Term, Term]]:
    """g(1_A) = g(0) + (g(1) − g(0))·1_A."""
    choice = next((part for part in node.walk() if part.op == "ite" and not part.free.isdisjoint(variables)), None)
    if choice is None or node.op in ("add", "neg", "mul") or event_of(node) is not None or not choice.free <= node.free:
        return []
    then, otherwise = (replace(node, choice, branch) for branch in choice.args[1:])
    if not variables.isdisjoint(then.free | otherwise.free):
        return []
    return [(otherwise, ONE), (then - otherwise, indicator(choice.args[0]))]


def _through_integral(
    node: Term, variables: frozenset[Term], depth: Depth, whole: Container[Term]
) -> list[tuple[Term, Term]]:
    variable, domain, body = unbind(node)
    parts = linear_parts(body, frozenset({variable}), depth, whole)
    if parts == ((ONE, body),) and variable in body.free:
        return [(ONE, node)]
    mass = size_of(domain) if domain.sort == RANGE else ONE
    result = []
    for coefficient, piece in parts:
        rest = mass if piece is ONE else integral(variable, domain, piece)
        inner = [(rest, ONE)] if rest.free.isdisjoint(variables) else [(ONE, rest)]
        result += _distributed([_linear(coefficient, variables, depth, whole), inner])
    return result


def _distributed(factors: list[list[tuple[Term, Term]]], limit: int = 16) -> list[tuple[Term, Term]]:
    """The product multiplied out, or nothing if that would have too many terms."""
    result = [(ONE, ONE)]
    for factor in factors:
        if len(factor) > 1 and len(result) > 1 and len(result) * len(factor) > limit:
            return []
        result = [(scaled(a, b), _times(f, g)) for a, f in result for b, g in factor]
    return result


def _times(f: Term, g: Term) -> Term:
    if f is ONE or g is ONE:
        return g if f is ONE else f
    return f**2 if f == g else mul(*sorted((f, g), key=repr))


def scaled(coefficient: Term, piece: Term) -> Term:
    return piece if coefficient is ONE else coefficient if piece is ONE else coefficient * piece


def symbols_of(nodes: Iterable[Term]) -> frozenset[Term]:
    return frozenset[Term]().union(*[node.free for node in nodes])


def unused(like: Term, node: Term) -> Term:
    """A variable that the term neither mentions nor binds, so that `replace` can put it under any binder there."""
    return fresh(like, frozenset(part for part in node.walk() if part.op == "var"))


@lru_cache(maxsize=1 << 11)
def aggregates(node: Term) -> tuple[Term, ...]:
    """The outermost integrals and maxima, which are what the search works on. The rest is left to arithmetic."""
    if node.op in ("integral", "maximum"):
        return (node,)
    if is_function(node.sort):
        return ()
    return tuple(dict.fromkeys(found for arg in node.args for found in aggregates(arg)))


def has_aggregate(node: Term) -> bool:
    return bool(aggregates(node))


@lru_cache(maxsize=1 << 11)
def size(node: Term) -> int:
    return 1 + sum(map(size, node.args))


def is_integral_over(domain: Term, node: Term) -> bool:
    return node.op == "integral" and node.args[1] == domain
