"""Constructors for the operators that have no Python operator, and their inverses."""

from collections.abc import Callable, Iterable

from symbounds.terms.core import Operand, Term, num, term, var
from symbounds.terms.sorts import INT, RANGE

TRUE, FALSE, PI, GAUSSIAN = Term("true"), Term("false"), Term("pi"), Term("gaussian")
ZERO, ONE = num(0), num(1)


def _constructor(op: str) -> Callable[..., Term]:
    def construct(*args: Operand) -> Term:
        return Term(op, tuple([arg if type(arg) is Term else term(arg) for arg in args]))

    return construct


exp, log, sqrt, cosh, sinh, tanh = map(_constructor, ("exp", "log", "sqrt", "cosh", "sinh", "tanh"))
floor, ceil, least, greatest = map(_constructor, ("floor", "ceil", "min", "max"))
eq, ne, iff, ite, defined = map(_constructor, ("eq", "ne", "iff", "ite", "defined"))
continuous, density, two_point = map(_constructor, ("continuous", "density", "two_point"))
lam, integers, pair = map(_constructor, ("lam", "range", "pair"))


def power(base: Term, exponent: Term) -> Term:
    """x**y as people mean it: an integer exponent gives the integer power, and 1/2 the square root."""
    if exponent.op == "num" and not exponent.alias:
        if exponent.value.denominator == 1:
            return base ** int(exponent.value)
        if 2 * exponent.value == 1:
            return sqrt(base)
    return Term("zpow" if exponent.sort == INT else "pow", (base, exponent))


def _folded(op: str, parts: Iterable[Term], empty: Term) -> Term:
    kept = tuple(parts)
    return Term(op, kept) if len(kept) > 1 else kept[0] if kept else empty


def conj(*parts: Term) -> Term:
    return _folded("and", dict.fromkeys(part for part in parts if part.op != "true"), TRUE)


def disj(*parts: Term) -> Term:
    return _folded("or", parts, FALSE)


def add(*parts: Term) -> Term:
    return _folded("add", parts, ZERO)


def mul(*parts: Term) -> Term:
    return _folded("mul", parts, ONE)


def conjuncts(statement: Term) -> list[Term]:
    if statement.op == "and":
        return [leaf for part in statement.args for leaf in conjuncts(part)]
    return [] if statement.op == "true" else [statement]


def operands(node: Term, op: str) -> list[Term]:
    """The parts of a nested sum or product; of any other term, just itself."""
    return [leaf for part in node.args for leaf in operands(part, op)] if node.op == op else [node]


def same(a: Term, b: Term) -> Term:
    """Both are undefined, or both are defined and equal."""
    return (defined(a) | defined(b)) >> eq(a, b)


def forall(variables: Term | Iterable[Term], body: Term) -> Term:
    for variable in [variables] if isinstance(variables, Term) else reversed(list(variables)):
        body = Term("forall", (lam(variable, body),))
    return body


def _binder(op: str) -> Callable[[Term, Operand, Operand], Term]:
    def construct(variable: Term, domain: Operand, body: Operand) -> Term:
        return Term(op, (lam(variable, body), term(domain)))

    return construct


# Each takes (variable, domain, body); for `product` the domain is the number of coordinates.
integral, almost, maximum, mixture, product = map(_binder, ("integral", "almost", "maximum", "mixture", "product"))
weighted = _binder("weighted")


def process(time: Term, history: Term, law: Term, origin: Operand) -> Term:
    return Term("process", (lam(time, history, law), term(origin)))


def unbind(node: Term) -> tuple[Term, Term, Term]:
    """The variable, domain and body of an `integral`, `almost`, `maximum`, `mixture`, `product` or `weighted`."""
    variable, body = opened(node)
    return variable, node.args[1], body


def opened(node: Term) -> tuple[Term, Term]:
    """The variable and the body of a "for all", or of any other binder of one variable."""
    variable, body = node.args[0].args
    return variable, body


def sequence(index: Term, body: Operand) -> Term:
    return Term("sequence", (lam(index, body),))


def indicator(event: Term) -> Term:
    return ite(event, ONE, ZERO)


def event_of(node: Term) -> Term | None:
    """The event, if this is an indicator."""
    return node.args[0] if node.op == "ite" and node.args[1:] == (ONE, ZERO) else None


def within(index: Term, domain: Term) -> Term:
    """That an integer lies in a range."""
    return conj(domain.args[0] <= index, *(index <= high for high in domain.args[1:]))


Draws = tuple[tuple[Term, Term], ...]
"""(variable, domain) pairs, outermost first: a joint law, as one draw after another."""


def iterated(binder: Callable[[Term, Term, Term], Term], draws: Draws, body: Term) -> Term:
    for variable, domain in reversed(draws):
        body = binder(variable, domain, body)
    return body


def expectation(draws: Draws, body: Term) -> Term:
    return iterated(integral, draws, body)


def probability(draws: Draws, event: Term) -> Term:
    return expectation(draws, indicator(event))


def split_expectation(node: Term) -> tuple[Draws, Term]:
    """The directly nested expectations at the top of a term, and the integrand. It stops at named ones."""
    draws: list[tuple[Term, Term]] = []
    while node.op == "integral" and node.args[1].sort != RANGE and not (draws and node.alias):
        variable, domain, node = unbind(node)
        draws.append((variable, domain))
    return tuple(draws), node


def fresh(like: Term, *avoid: Term | frozenset[Term]) -> Term:
    """`like`, primed until its name is that of no free variable of `avoid`."""
    names = {v.value for item in avoid for v in (item.free if isinstance(item, Term) else item)}
    name = like.value
    while name in names:
        name += "'"
    return var(name, like.sort)


def ordered(variables: Iterable[Term]) -> list[Term]:
    """Variables in an order that is the same on every run."""
    return sorted(variables, key=lambda variable: (variable.value, variable.sort))
