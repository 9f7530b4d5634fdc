"""From terms to formulas. Each relation is joined with the conditions for its sides to be defined, so the formula
of a statement is true or false everywhere, and has the statement's truth value."""

from math import prod
from zlib import crc32

from symbounds.certificates import functions
from symbounds.certificates.formulas import (
    FALSE,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    TRUE,
    Formula,
    every,
    implies,
    relation,
    some,
)
from symbounds.certificates.limits import TooLarge, seconds_left
from symbounds.certificates.polynomials import ONE, ZERO, Atom, Poly, atom, number, single, total
from symbounds.terms import INT, REAL, Term, definedness, domain_condition, strict_arguments
from symbounds.terms.functions import FUNCTIONS

_RELATIONS = {"le": NONNEGATIVE, "lt": POSITIVE, "eq": NULL, "ne": NONZERO}
_HALF = (ONE + ONE) ** -1
_MAX_REMEMBERED = 200_000
_shape_digests: dict[int, int] = {}
INTERPRETED = frozenset(
    {"num", "pi", "var", "undefined", "add", "mul", "neg", "div", "ipow", "zpow", "pow", "abs", "min", "max", "floor"}
    | {"ceil", "ite", "true", "false", "and", "or", "not", "implies", "iff", "defined", *_RELATIONS, *FUNCTIONS}
)


def leaf(kind: str, node: Term) -> Atom:
    outline = [node.op, *sorted(variable.value for variable in node.free)]
    below = node
    while below.args:
        outline += [str(arg.value) if arg in node.free else arg.op for arg in below.args]
        below = below.args[-1 if below.op in ("lam", "app", "index") else 0]
    digest = crc32(" ".join(outline).encode(errors="replace"), _shape_digest(node) % 2**32)
    return atom(kind, node, digest=digest, integer=node.sort == INT)


def _shape_digest(node: Term) -> int:
    """A hash of the term without its names that is the same on every run, so that the order of leaves is too."""
    found = _shape_digests.get(node._shape)
    if found is None:
        if len(_shape_digests) > _MAX_REMEMBERED:
            _shape_digests.clear()
        value = node.value if node.op in ("num", "ipow") else 0
        found = _shape_digests[node._shape] = hash((crc32(node.op.encode()), value, *map(_shape_digest, node.args)))
    return found


class Translator:
    """With `folding`, a numeric term that has a name is left opaque."""

    def __init__(self, folding: bool) -> None:
        self._folding = folding
        self._values: dict[object, tuple[Poly, Term]] = {}
        self._statements: dict[object, tuple[Formula, Term]] = {}
        self._domains: dict[object, tuple[Formula, Term]] = {}

    # Equal terms may differ in their names, so a folding translator remembers by identity and keeps the term alive.
    def value(self, node: Term) -> Poly:
        """The value of a term, wherever it is defined."""
        key = id(node) if self._folding else node
        known = self._values.get(key)
        if known is None:
            seconds_left()
            try:
                poly = self._value(node)
            except TooLarge:
                poly = single(leaf("opaque", node))
            known = self._values[key] = poly, node
        return known[0]

    def statement(self, node: Term) -> Formula:
        key = id(node) if self._folding else node
        known = self._statements.get(key)
        if known is None:
            seconds_left()
            if len(self._values) + len(self._statements) > _MAX_REMEMBERED:
                self._values, self._statements, self._domains = {}, {}, {}
            known = self._statements[key] = self._statement(node), node
        return known[0]

    def domain(self, node: Term) -> Formula:
        """Where a term is defined."""
        if not node.args and node.op != "undefined":
            return TRUE
        key = id(node) if self._folding else node
        known = self._domains.get(key)
        if known is None:
            known = self._domains[key] = self._domain(node), node
        return known[0]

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
        if op not in INTERPRETED or (self._folding and is_foldable(node)):
            return single(leaf("opaque", node))
        if op == "ite":
            return functions.choice(self.statement(node.args[0]), *map(self.value, node.args[1:]))
        if op == "div":
            return self.value(node.args[0]) * self._reciprocal(node.args[1])
        if op in FUNCTIONS and (expansion := FUNCTIONS[op].expansion):
            return self.value(expansion(*node.args))
        args = [self.value(arg) for arg in node.args]
        match op:
            case "pi":
                return single(atom("pi"))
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
            case "exp":
                return functions.exp(args[0])
            case "log":
                return functions.log(args[0])
            case "abs":
                return functions.absolute(args[0])
            case "floor":
                return functions.floor(args[0])
            case "ceil":
                return -functions.floor(-args[0])
            case "min" | "max":
                return _extreme(args, op == "max")
        return single(leaf("opaque", node))

    def _reciprocal(self, node: Term) -> Poly:
        """1/node, taken factor by factor so that a product is not first multiplied out."""
        if node.op == "mul":
            return prod(map(self._reciprocal, node.args), start=ONE)
        if node.op == "ipow":
            return self._reciprocal(node.args[0]) ** int(node.value)
        return self.value(node) ** -1


def is_foldable(node: Term) -> bool:
    """Whether this is a named piece of arithmetic on opaque terms, such as gen(w, Z)."""
    return (
        node.alias is not None
        and node.op in INTERPRETED
        and node.sort == REAL
        and any(part.op not in INTERPRETED for part in node.walk())
    )


def _opaque(statement: Term) -> Formula:
    return relation(single(leaf("statement", statement)), POSITIVE)


def _extreme(values: list[Poly], greatest: bool) -> Poly:
    if len(values) == 1:
        return values[0]
    a, b = _extreme(values[: len(values) // 2], greatest), _extreme(values[len(values) // 2 :], greatest)
    return functions.choice(relation(b - a, NONNEGATIVE), *((b, a) if greatest else (a, b)))


def _real_power(base: Poly, exponent: Poly) -> Poly:
    if exponent.constant is not None:
        return functions.power(base, exponent.constant)
    return functions.choice(relation(base, POSITIVE), functions.exp(exponent * functions.log(base)), ZERO)


def _integer_power(base: Poly, exponent: Poly) -> Poly:
    """By the sign of the base: x^k is exp(k·log x), or (−1)^k·exp(k·log(−x)), or 0^k."""
    if exponent.constant is not None:
        return base ** int(exponent.constant)
    above, below = (functions.exp(exponent * functions.log(side)) for side in (base, -base))
    at_zero = functions.choice(relation(exponent, NULL), ONE, ZERO)
    rest = functions.choice(relation(base, NEGATIVE), _alternating(exponent) * below, at_zero)
    return functions.choice(relation(base, POSITIVE), above, rest)


def _alternating(exponent: Poly) -> Poly:
    """(−1)^k, term by term. A product of integers is even if one of them is."""
    if not exponent.integer:
        return functions.choice(_is_even(exponent), ONE, -ONE)
    odd: set[tuple[Atom, ...]] = set()
    for monomial, c in exponent.terms.items():
        if c % 2:
            odd ^= {tuple(factor for factor, _ in monomial)}
    evens = (some(_is_even(single(factor)) for factor in factors) for factors in sorted(odd))
    return prod((functions.choice(even, ONE, -ONE) for even in evens), start=ONE)


def _is_even(whole: Poly) -> Formula:
    return relation(functions.floor(whole * _HALF).scaled(2) - whole, NONNEGATIVE)


OPEN, FOLDING = Translator(folding=False), Translator(folding=True)
