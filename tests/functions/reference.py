"""Each function of the table by mpmath, which shares nothing with the package."""

from fractions import Fraction

import mpmath


def _binomial(n, k):
    if k == int(k) and k >= 0:
        return mpmath.ff(n, int(k)) / mpmath.factorial(k) if k > 60 else _falling(n, int(k)) / mpmath.factorial(k)
    return mpmath.gamma(n + 1) * mpmath.rgamma(k + 1) * mpmath.rgamma(n - k + 1)


def _falling(n, k):
    return mpmath.fprod(n - j for j in range(k))


_SAME_NAME = ("exp", "log", "sqrt", "cosh", "sinh", "tanh", "sin", "cos", "tan", "atan", "erf", "erfc", "factorial")
REFERENCE = {name: getattr(mpmath, name) for name in _SAME_NAME}
REFERENCE |= {"Phi": mpmath.ncdf, "Gamma": mpmath.gamma, "binomial": _binomial}
REFERENCE["digamma"] = lambda x: mpmath.digamma(x) if x > 0 else None


def real(value):
    return mpmath.mpf(value.numerator) / value.denominator if isinstance(value, Fraction | int) else value


def reference(name, *args):
    """The value, or None where there is no finite real one."""
    try:
        value = REFERENCE[name](*map(real, args))
    except ValueError:
        return None
    return value if isinstance(value, mpmath.mpf) and mpmath.isfinite(value) else None


class NoValue(Exception):
    """A term is undefined, or a normal form is not admissible."""


class Unsure(Exception):
    """Rounding, or the size of a number, leaves the answer open."""


TIE = mpmath.mpf(10) ** -45
SIGNS = {"le": (0, 1), "lt": (1,), "eq": (0,), "ne": (-1, 1)}


def snapped(value):
    """What is within rounding of an integer is taken to be that integer. Use 70 digits."""
    nearest = mpmath.nint(value)
    if abs(value) > 1e12 or TIE < abs(value - nearest) < 1e-14:
        raise Unsure
    return nearest if abs(value - nearest) <= TIE else value


def applied(name, *args):
    args = [*map(snapped, args)]
    if name in ("exp", "cosh", "sinh", "Gamma", "factorial", "binomial") and max(map(abs, args)) > 200:
        raise Unsure
    if (name in ("erf", "erfc", "Phi", "tanh") and abs(args[0]) > 5) or (name == "exp" and args[0] < -30):
        raise Unsure
    if (name == "tan" and not snapped(mpmath.cos(args[0]))) or (value := reference(name, *args)) is None:
        raise NoValue
    return value


def raised(base, exponent, whole):
    base = snapped(base)
    if (not base and exponent < 0) or (not whole and (base < 0 or (not base and not exponent))):
        raise NoValue
    if base and abs(exponent * mpmath.log(abs(base))) > 30:
        raise Unsure
    return base ** (int(exponent) if whole else exponent)


def term_value(node, point):
    if node.op in ("num", "var", "pi"):
        return +mpmath.pi if node.op == "pi" else real(node.value if node.op == "num" else point[node])
    args = [term_value(arg, point) for arg in node.args]
    match node.op:
        case "add" | "mul":
            return (mpmath.fsum if node.op == "add" else mpmath.fprod)(args)
        case "neg" | "abs":
            return -args[0] if node.op == "neg" else abs(args[0])
        case "floor":
            return mpmath.floor(snapped(args[0]))
        case "div":
            return args[0] * raised(args[1], -1, True)
        case "ipow" | "zpow" | "pow":
            return raised(args[0], node.value if node.op == "ipow" else snapped(args[1]), node.op != "pow")
    return applied(node.op, *args)


def statement_holds(node, point):
    """For the laws, whose sides are defined. Values are compared to 55 digits."""
    parts = (statement_holds(arg, point) for arg in node.args)
    if node.op in ("true", "and", "or", "iff"):
        return len(set(parts)) == 1 if node.op == "iff" else (any if node.op == "or" else all)(parts)
    left, right = (term_value(side, point) for side in node.args)
    return (mpmath.sign(right - left) if abs(right - left) > 1e-55 else 0) in SIGNS[node.op]


def poly_value(poly, point):
    return mpmath.fsum(
        real(c) * mpmath.fprod(raised(atom_value(a, point), real(k), k.denominator == 1) for a, k in monomial)
        for monomial, c in poly.terms.items()
    )


def atom_value(factor, point):
    if factor.kind in ("variable", "pi"):
        return +mpmath.pi if factor.kind == "pi" else real(point[factor.args[0]])
    if factor.kind == "ite":
        truth = formula_truth(factor.args[0], point)
        if truth is None:
            raise NoValue
        return poly_value(factor.args[1 if truth else 2], point)
    inner = snapped(poly_value(factor.args[0], point))
    match factor.kind:
        case "base" | "abs" | "floor":
            return {"base": inner, "abs": abs(inner), "floor": mpmath.floor(inner)}[factor.kind]
        case "loggamma":
            applied("log", inner)
            return mpmath.loggamma(inner)
    return applied(factor.kind, inner)


def sign_mask(value):
    return {-1: 1, 0: 2, 1: 4}[int(mpmath.sign(snapped(value)))]


def formula_truth(formula, point):
    """Kleene's logic: None where a relation is not admissible and nothing else settles it."""
    if formula.op == "sign":
        try:
            return bool(sign_mask(poly_value(formula.poly, point)) & formula.mask)
        except NoValue:
            return None
    truths, decisive = {formula_truth(part, point) for part in formula.parts}, formula.op == "or"
    return decisive if decisive in truths else None if None in truths else not decisive
