"""From terms to formulas. Each relation is joined with the conditions for its sides to be defined, so the formula
of a statement is true or false everywhere, and has the statement's truth value."""

from functools import lru_cache
from math import prod
from zlib import crc32

from symbounds.certificates import applying
from symbounds.certificates.formulas import FALSE, TRUE, Formula, every, implies, relation, some
from symbounds.certificates.masks import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE
from symbounds.certificates.polynomials import ONE, PI, ZERO, Atom, Poly, atom, number, single, total
from symbounds.certificates.refusals import TooLarge
from symbounds.limits import seconds_left
from symbounds.terms import Term, definedness, domain_condition, strict_arguments
from symbounds.terms.functions import FUNCTIONS

_RELATIONS = {"le": NONNEGATIVE, "lt": POSITIVE, "eq": NULL, "ne": NONZERO}
_HALF = (ONE + ONE) ** -1
_MAX_REMEMBERED = 6000
INTERPRETED = frozenset(
    {"num", "pi", "var", "undefined", "add", "mul", "neg", "div", "ipow", "zpow", "pow", "abs", "min", "max", "floor"}
    | {"ceil", "ite", "true", "false", "and", "or", "not", "implies", "iff", "defined", *_RELATIONS, *FUNCTIONS}
)


@lru_cache(maxsize=4096)
def leaf(kind: str, node: Term) -> Atom:
    """Its digest is the same on every run, so that the order of leaves is too."""
    outline = [node.op, *sorted(variable.value for variable in node.free)]
    below = node
    while below.args:
        outline += [str(arg.value) if arg in node.free else arg.op for arg in below.args]
        below = below.args[-1 if below.op in ("lam", "app", "index") else 0]
    digest = crc32(" ".join(outline).encode(errors="replace"), node.shape % 2**32)
    return atom(kind, node, digest=digest)


class Translator:
    """The values of the terms in `whole` are left opaque."""

    def __init__(self, whole: frozenset[Term] = frozenset()) -> None:
        self._whole = whole
        self._values: dict[Term, Poly] = {}
        self._statements: dict[Term, Formula] = {}
        self._domains: dict[Term, Formula] = {}

    def value(self, node: Term) -> Poly:
        """The value of a term, wherever it is defined."""
        known = self._values.get(node)
        if known is None:
            seconds_left()
            try:
                known = self._value(node)
            except TooLarge:
                known = single(leaf("opaque", node))
            self._values[node] = known
        return known

    def statement(self, node: Term) -> Formula:
        known = self._statements.get(node)
        if known is None:
            seconds_left()
            if len(self._values) + len(self._statements) > _MAX_REMEMBERED:
                self._values, self._statements, self._domains = {}, {}, {}
            known = self._statements[node] = self._statement(node)
        return known

    def domain(self, node: Term) -> Formula:
        """Where a term is defined."""
        if not node.args and node.op != "undefined":
            return TRUE
        known = self._domains.get(node)
        if known is None:
            known = self._domains[node] = self._domain(node)
        return known

    def _domain(self, node: Term) -> Formula:
        if node.op == "ite":
            return self.statement(definedness(node))
        condition = domain_condition(node)
        own = condition.op == "defined" and condition.args[0] is node
        return every([*map(self.domain, strict_arguments(node)), (_opaque if own else self.statement)(condition)])

    def _statement(self, node: Term) -> Formula:
        op, args = node.op, node.args
        if op in _RELATIONS:
            holds = relation(self.value(args[1]) - self.value(args[0]), _RELATIONS[op])
            return every((self.domain(args[0]), self.domain(args[1]), holds))
        match op:
            case "true" | "false":
                return TRUE if op == "true" else FALSE
            case "defined":
                return self.domain(args[0])
            case "and" | "or":
                return (every if op == "and" else some)(map(self.statement, args))
            case "not":
                return ~self.statement(args[0])
            case "implies":
                return implies(*map(self.statement, args))
            case "iff":
                left, right = map(self.statement, args)
                return every((implies(left, right), implies(right, left)))
        return _opaque(node)

    def _value(self, node: Term) -> Poly:
        op = node.op
        if op == "num":
            return number(node.value)
        if op == "var":
            return single(leaf("variable", node))
        if op not in INTERPRETED or node in self._whole:
            return single(leaf("opaque", node))
        if op == "ite":
            return applying.choice(self.statement(node.args[0]), *map(self.value, node.args[1:]))
        if op == "div":
            return self.value(node.args[0]) * self._reciprocal(node.args[1])
        if op in FUNCTIONS and (expansion := FUNCTIONS[op].expansion):
            return self.value(expansion(*node.args))
        args = [self.value(arg) for arg in node.args]
        match op:
            case "pi":
                return PI
            case "undefined":
                return ZERO
            case "add":
                return total(args)
            case "mul":
                return prod(args[1:], start=args[0])
            case "neg":
                return -args[0]
            case "ipow":
                return args[0] ** int(node.value)
            case "zpow":
                return _integer_power(*args)
            case "pow":
                return _real_power(*args)
            case "sqrt":
                return _real_power(args[0], _HALF)
            case "Gamma":
                return applying.gamma(args[0])
            case "ceil":
                return -applying.floor(-args[0])
            case "min" | "max":
                return _extreme(args, op == "max")
        return applying.UNARY[op](args[0], applying.evident_sign)

    def _reciprocal(self, node: Term) -> Poly:
        """1/node, taken factor by factor so that a product is not first multiplied out."""
        if node.op == "mul":
            return prod(map(self._reciprocal, node.args), start=ONE)
        if node.op == "ipow":
            return self._reciprocal(node.args[0]) ** int(node.value)
        return self.value(node) ** -1


def _opaque(statement: Term) -> Formula:
    return relation(single(leaf("statement", statement)), POSITIVE)


def _extreme(values: list[Poly], greatest: bool) -> Poly:
    if len(values) == 1:
        return values[0]
    a, b = _extreme(values[: len(values) // 2], greatest), _extreme(values[len(values) // 2 :], greatest)
    return applying.choice(relation(b - a, NONNEGATIVE), *((b, a) if greatest else (a, b)))


def _real_power(base: Poly, exponent: Poly) -> Poly:
    if exponent.constant is not None:
        return applying.power(base, exponent.constant)
    return applying.choice(relation(base, POSITIVE), applying.exp(exponent * applying.log(base)), ZERO)


def _integer_power(base: Poly, exponent: Poly) -> Poly:
    """By the sign of the base: x^k is exp(k·log x), or (−1)^k·exp(k·log(−x)), or 0^k."""
    if exponent.constant is not None:
        return base ** int(exponent.constant)
    above, below = (applying.exp(exponent * applying.log(side)) for side in (base, -base))
    at_zero = applying.choice(relation(exponent, NULL), ONE, ZERO)
    rest = applying.choice(relation(base, NEGATIVE), applying.alternating(exponent) * below, at_zero)
    return applying.choice(relation(base, POSITIVE), above, rest)


OPEN = Translator()
