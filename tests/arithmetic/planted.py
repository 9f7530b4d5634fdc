"""Drawn statements about a drawn point, with their truth there by mpmath. Some terms are opaque and some undefined."""

import operator
from fractions import Fraction
from functools import reduce
from math import prod
from random import Random

import mpmath

from symbounds import terms
from symbounds.terms import INT, PROP, REAL, Term, function, num, var

MP = mpmath.mp.clone()
MP.dps = 90
TINY = MP.mpf(10) ** -70
F = var("f", function(REAL, REAL, partial=True))
NUMBERS = (var("x"), var("y"), var("z"), var("n", INT), var("m", INT), F(0), F(1))
FLAGS = (var("p", PROP), var("q", PROP))
VALUES = tuple(map(Fraction, ("0", "1", "1", "2", "3", "-1", "-2", "1/2", "1/2", "1/4", "-1/2", "3/2", "4")))
RELATIONS = {"le": (-1, 0), "lt": (-1,), "eq": (0,), "ne": (-1, 1)}
FUNCTIONS = {"exp": MP.exp, "abs": abs, "neg": operator.neg, "cosh": MP.cosh, "min": min, "max": max}


class Undefined(Exception):
    pass


class Extreme(Exception):
    """A value is too large or too small to compare safely."""


def sign(value):
    if TINY <= abs(value) < 1e-25 or abs(value) > 1e15:
        raise Extreme
    return 0 if abs(value) < TINY else 1 if value > 0 else -1


def real(value):
    return MP.mpf(value.numerator) / value.denominator


def power(base, exponent, whole):
    if sign(base) == 0:
        if whole and exponent == 0:
            return MP.one
        if sign(exponent) <= 0:
            raise Undefined
        return MP.zero
    if base < 0 and not whole:
        raise Undefined
    if abs(exponent * MP.log(abs(base))) > 30:
        raise Extreme
    return base**exponent


def logarithm(value):
    if sign(value) <= 0:
        raise Undefined
    return MP.log(value)


def floor(value):
    return MP.floor(value + TINY)


def value(node, point):
    op = node.op
    if node in point:
        if point[node] is None:
            raise Undefined
        return real(point[node])
    if op == "num":
        return real(node.value)
    if op == "ite":
        return value(node.args[1 if holds(node.args[0], point) else 2], point)
    args = [value(arg, point) for arg in node.args]
    if op in ("exp", "cosh") and abs(args[0]) > 30:
        raise Extreme
    if op in FUNCTIONS:
        return FUNCTIONS[op](*args)
    return {
        "add": lambda: sum(args),
        "mul": lambda: prod(args),
        "div": lambda: args[0] * power(args[1], -1, True),
        "ipow": lambda: power(args[0], node.value, True),
        "pow": lambda: power(*args, False),
        "sqrt": lambda: power(args[0], MP.mpf(0.5), False),
        "log": lambda: logarithm(args[0]),
        "floor": lambda: floor(args[0]),
    }[op]()


def holds(statement, point):
    op, args = statement.op, statement.args
    if op == "var":
        return point[statement]
    if op in RELATIONS or op == "defined":
        try:
            sides = [value(side, point) for side in args]
        except Undefined:
            return False
        return op == "defined" or sign(sides[0] - sides[1]) in RELATIONS[op]
    parts = [holds(part, point) for part in args]
    return {"and": all, "or": any, "not": lambda p: not p[0], "implies": lambda p: p[1] or not p[0]}[op](parts)


def poly_value(poly, point):
    """Raises `Undefined` where the polynomial is not admissible."""
    return sum(real(c) * prod(_factor(a, k, point) for a, k in monomial) for monomial, c in poly.terms.items())


def _factor(atom, k, point):
    if atom.kind == "statement":
        node = atom.args[0]
        return power(real(1 if holds(node, point) else -1), real(k), k.denominator == 1)
    if atom.kind in ("variable", "opaque"):
        # An undefined term has some value, of which nothing is said.
        base = real(Fraction(7) if point[atom.args[0]] is None else point[atom.args[0]])
    elif atom.kind == "ite":
        condition, then, otherwise = atom.args
        taken = is_true(condition, point)
        if not taken and not is_true(~condition, point):
            raise Undefined
        base = poly_value(then if taken else otherwise, point)
    else:
        inner = poly_value(atom.args[0], point)
        if atom.kind == "exp" and abs(inner) > 30:
            raise Extreme
        base = {"log": logarithm, "floor": floor, "base": lambda v: v, **FUNCTIONS}[atom.kind](inner)
    return power(base, k if k.denominator == 1 else real(k), k.denominator == 1)


def is_true(formula, point):
    if formula.op != "sign":
        return (all if formula.op == "and" else any)(is_true(part, point) for part in formula.parts)
    try:
        return bool(formula.mask & 1 << sign(poly_value(formula.poly, point)) + 1)
    except Undefined:
        return False


class Planted:
    """A point, and statements that share subterms and are often tight there."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        self.point = {flag: random.random() < 0.5 for flag in FLAGS}
        for leaf in NUMBERS:
            self.point[leaf] = Fraction(random.randint(-1, 3)) if leaf.sort == INT else random.choice(VALUES)
        if random.random() < 0.2:
            self.point[F(1)] = None
        self.leaves = random.sample(NUMBERS, random.randint(2, 4))
        self.pool = list(self.leaves)
        for _ in range(random.randint(0, 5)):
            self.pool.append(self._compound())

    def _pick(self):
        return self.random.choice(self.pool) if self.random.random() < 0.85 else num(self.random.choice(VALUES))

    def _compound(self):
        a, b, c = self._pick(), self._pick(), self._pick()
        ways = (
            *(a + b, a - b, a * b, a * b, a / b, 1 / a, a**2, a**3, a**b, abs(a), terms.floor(a), terms.cosh(a)),
            *(terms.exp(a), terms.exp(a * b), terms.log(a), terms.log(a / b), terms.sqrt(a), terms.sqrt(a * b)),
            *(terms.least(a, b), terms.greatest(a, b), terms.indicator(a < b), terms.ite(a <= 0, b, c)),
            *(a / (a + b) + b / (a + b), 1 / (a - 1), terms.exp(a) - 1 - a, a * terms.log(a), 2 ** terms.floor(a)),
        )
        return self.random.choice(ways)

    def _side(self):
        pick = self._pick
        parts = [
            pick() if self.random.random() < 0.7 else pick() * pick() for _ in range(self.random.choice((1, 1, 2)))
        ]
        return reduce(self.random.choice((operator.add, operator.sub)), parts)

    def statement(self, depth=1):
        random, kind = self.random, self.random.random()
        if kind < 0.2 and depth:
            return Term(random.choice(("and", "or", "implies")), (self.statement(depth - 1), self.statement(depth - 1)))
        if kind < 0.27:
            return random.choice((*FLAGS, terms.defined(self._pick())))
        sides = [self._side(), self._side()]
        if kind < 0.5:
            sides = [random.choice(self.leaves), num(random.choice((0, 0, 1, 2)))]
        random.shuffle(sides)
        return Term(random.choice(("le", "le", "le", "lt", "lt", "eq", "eq", "ne")), tuple(sides))

    def that_is(self, truth):
        for _ in range(20):
            statement = self.statement()
            if holds(statement, self.point) == truth:
                return statement
        return ~statement

    def problem(self):
        """Premises, the positions of those that are false here, and a goal that is false here."""
        truths = [self.random.random() < 0.88 for _ in range(self.random.randint(2, 9))]
        false = {position for position, truth in enumerate(truths) if not truth}
        return list(map(self.that_is, truths)), false, self.that_is(False)
