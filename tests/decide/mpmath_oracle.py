"""Evaluates a plain claim at a point, through Python's own parser and mpmath. It shares no code with symbounds."""

import ast
import math
import operator
import random
from fractions import Fraction
from itertools import pairwise

import mpmath

mp = mpmath.mp.clone()
mp.dps = 120
TIE = mp.mpf(10) ** -90
ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
MPMATH_NAMES = {"Phi": "ncdf", "Gamma": "gamma", "factorial": "gamma"}
SIGNS = {ast.Lt: {-1}, ast.LtE: {-1, 0}, ast.Eq: {0}, ast.NotEq: {-1, 1}, ast.GtE: {0, 1}, ast.Gt: {1}}


class Undefined(Exception):
    pass


class Unsure(Exception):
    """Rounding, or the size of a number, leaves the answer open."""


def tree(text):
    return ast.parse(text.strip(), mode="eval").body


def real(number):
    return mp.mpf(number.numerator) / number.denominator if isinstance(number, Fraction) else number


def alike(*numbers):
    """Fractions stay exact for as long as nothing else is mixed in."""
    return numbers if all(isinstance(number, Fraction) for number in numbers) else tuple(map(real, numbers))


def sign(number, strict):
    if isinstance(number, Fraction) or abs(number) > TIE:
        return (number > 0) - (number < 0)
    if strict:
        raise Unsure
    return 0


def moderate(number):
    if abs(number) > 10**30:
        raise Unsure
    return real(number)


def integer_literal(node):
    digits = node.operand if isinstance(node, ast.UnaryOp) else node
    return ast.literal_eval(node) if isinstance(digits, ast.Constant) and type(digits.value) is int else None


class Whole(Fraction):
    """The value of an integer variable."""


def is_integer_by_form(node, point):
    match node:
        case ast.Constant():
            return type(node.value) is int
        case ast.Name():
            return isinstance(point.get(node.id), Whole)
        case ast.UnaryOp():
            return is_integer_by_form(node.operand, point)
        case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mult()):
            return is_integer_by_form(node.left, point) and is_integer_by_form(node.right, point)
    return False


def power(node, point, strict):
    base, exponent = value(node.left, point, strict), value(node.right, point, strict)
    if is_integer_by_form(node.right, point):
        if exponent < 0 and not sign(base, strict):
            raise Undefined
        exact = isinstance(base, Fraction) and abs(exponent) <= 500
        return base ** int(exponent) if exact else real(base) ** int(moderate(exponent))
    if sign(base, strict) > 0:
        return mp.exp(moderate(real(exponent) * mp.log(real(base))))
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        raise Unsure  # Whether 4/2, 2**2 or abs(n) is an integer by its form is for the grammar to say.
    if not sign(base, strict) and sign(exponent, strict) > 0:
        return Fraction(0)
    raise Undefined


def is_pole(number, strict):
    """Whether this is 0, −1, −2, …."""
    nearest = round(number) if isinstance(number, Fraction) else int(mp.nint(moderate(number)))
    return nearest <= 0 and not sign(number - nearest, strict)


def binomial(n, k, strict):
    n, k = alike(n, k)
    if is_pole(-k, strict):
        if k > 2000:
            raise Unsure
        return math.prod(((n - j) / (j + 1) for j in range(round(k))), start=n**0)
    if is_pole(n + 1, strict):
        raise Undefined
    if is_pole(k + 1, strict) or is_pole(n - k + 1, strict):
        return Fraction(0)
    return mp.gamma(moderate(n + 1)) / mp.gamma(moderate(k + 1)) / mp.gamma(moderate(n - k + 1))


def call(name, arguments, strict):
    if name in ("min", "max", "abs"):
        return {"min": min, "max": max, "abs": abs}[name](*alike(*arguments))
    if name == "binomial":
        return binomial(*arguments, strict)
    (argument,) = arguments
    if name in ("log", "sqrt"):
        if sign(argument, strict) < (1 if name == "log" else 0):
            raise Undefined
        return getattr(mp, name)(real(argument)) if sign(argument, strict) else Fraction(0)
    if name in ("Gamma", "factorial"):
        argument += name == "factorial"
        if is_pole(argument, strict):
            raise Undefined
        if isinstance(argument, Fraction) and argument.denominator == 1 and argument < 500:
            return Fraction(math.factorial(int(argument) - 1))
    if name == "tan" and not sign(mp.cos(moderate(argument)), strict):
        raise Undefined
    return getattr(mp, MPMATH_NAMES.get(name, name))(moderate(argument))


def value(node, point, strict=False):
    match node:
        case ast.Constant():
            return Fraction(str(node.value))
        case ast.Name():
            return +mp.pi if node.id == "pi" else point[node.id]
        case ast.UnaryOp():
            return value(node.operand, point, strict) * (-1 if isinstance(node.op, ast.USub) else 1)
        case ast.BinOp(op=ast.Pow()):
            return power(node, point, strict)
        case ast.BinOp():
            left, right = value(node.left, point, strict), value(node.right, point, strict)
            if isinstance(node.op, ast.Div) and not sign(right, strict):
                raise Undefined
            return ARITHMETIC[type(node.op)](*alike(left, right))
    return call(node.func.id, [value(argument, point, strict) for argument in node.args], strict)


def holds(text, point, strict=False):
    """Whether the claim is defined and true. Sides that agree to 90 digits are equal, or if `strict`, Unsure."""
    claim = tree(text)
    try:
        sides = [value(side, point, strict) for side in (claim.left, *claim.comparators)]
    except Undefined:
        return False
    for relation, pair in zip(claim.ops, pairwise(sides), strict=True):
        left, right = alike(*pair)
        if sign((left - right) / (1 + abs(left) + abs(right)), strict) not in SIGNS[type(relation)]:
            return False
    return True


def typed(record, point):
    return {name: Whole(int(number)) if name in record["integers"] else number for name, number in point.items()}


def is_counterexample(record, point, strict=False):
    whole = all(point[name] == int(point[name]) for name in record["integers"] if name in point)
    point = typed(record, point) if whole else point
    met = whole and all(holds(given, point, strict) for given in record["given"])
    return met and not holds(record["claim"], point, strict)


def names(record):
    nodes = [node for text in (record["claim"], *record["given"]) for node in ast.walk(tree(text))]
    functions = {node.func.id for node in nodes if isinstance(node, ast.Call)}
    return sorted({node.id for node in nodes if isinstance(node, ast.Name)} - functions - {"pi"})


def read_witness(witness):
    return {name: value(tree(text), {}) for name, text in witness.items()}


def points(record, count, seed=0):
    """Random points on many scales. A given such as `x >= formula` is often met with equality, or nearly."""
    draw, variables = random.Random(seed), names(record)
    bounds = [g for g in map(tree, record["given"]) if isinstance(g.left, ast.Name) and len(g.ops) == 1]
    for _ in range(count):
        point = {name: _number(draw, name in record["integers"]) for name in variables}
        for bound in bounds:
            name, limit = bound.left.id, bound.comparators[0]
            if isinstance(bound.ops[0], ast.Eq) or (not isinstance(limit, ast.Constant) and draw.random() < 0.7):
                try:
                    edge = value(limit, typed(record, point))
                except (Undefined, Unsure):
                    continue
                point[name] = Fraction(int(mp.ceil(real(edge)))) if name in record["integers"] else edge
        yield typed(record, point)


def _number(draw, whole):
    direction = -1 if draw.random() < 0.15 else 1
    if whole:
        return Fraction(direction * draw.choice([draw.randint(0, 4), int(10 ** draw.uniform(0, 5))]))
    simple, unit = Fraction(draw.randint(0, 8), 4), Fraction(draw.randint(1, 999), 1000)
    return direction * draw.choice([simple, unit, unit, 5 * unit, unit * Fraction(10) ** draw.randint(-5, 5)])
