"""The real functions, one row each. Everything else in the package learns of a function here.

`core` reads this table to sort its terms, so the formulas in it build on the terms that they are given.
Nothing heavy is imported: an enclosure calls the methods of the Arb ball that it is given.

>>> from symbounds.terms import var
>>> FUNCTIONS["tan"].domain(var("x")), FUNCTIONS["sin"].derivative(var("x"))
(ne(cos(x), 0), cos(x))
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from math import inf
from operator import and_
from typing import Any, Literal, NamedTuple

_FEW_FACTORS, _MOST_FACTORS = 13, 5000


def _op(op: str, first: Any, *others: Any) -> Any:
    make = type(first)
    return make(op, (first, *(arg if type(arg) is make else make("num", (), Fraction(arg)) for arg in others)))


def _pi(like: Any) -> Any:
    return type(like)("pi")


class Span(NamedTuple):
    """An interval, with its ends if they are finite and it is not `open`. With `pi`, they are multiples of π."""

    low: Any = -inf
    high: Any = inf
    open: bool = False
    pi: bool = False

    def contains(self, x: Any) -> Any:
        """The statement that a term lies in the interval."""
        low, high = (end * _pi(x) if self.pi and 0 < abs(end) < inf else end for end in self[:2])
        above = [] if self.low == -inf else [x > low if self.open else x >= low]
        below = [] if self.high == inf else [x < high if self.open else x <= high]
        return reduce(and_, above + below) if above or below else type(x)("true")


class Function(NamedTuple):
    """A row. The formulas take terms and give a term.

    `domain` says exactly where the function is defined, and is None if that is everywhere. It is defined at least
    where all its arguments lie in `usual`. `expansion` equals it on its domain, in more basic functions.
    `derivative` holds inside the domain, wherever it is defined itself. The function has its values in `values`, and is
    strictly increasing, decreasing, convex or concave on each of the spans so named, which lie in the domain.

    `enclosure` takes Arb balls and `floating` floats. `exact` takes fractions in the domain, and gives the value if it
    is a known rational. In each list of spellings, the first is the one to print.
    """

    name: str
    about: str
    enclosure: Callable[..., Any]
    floating: Callable[..., float]
    exact: Callable[..., Fraction | None]
    latex: tuple[str, ...]
    unicode: str
    sympy: str | None
    numpy: str | None = None
    also: tuple[str, ...] = ()
    layout: Literal["call", "radical", "postfix", "stacked"] = "call"
    arity: int = 1
    domain: Callable[..., Any] | None = None
    usual: Span = Span()
    expansion: Callable[..., Any] | None = None
    derivative: Callable[[Any], Any] | None = None
    values: Span = Span()
    increasing: tuple[Span, ...] = ()
    decreasing: tuple[Span, ...] = ()
    convex: tuple[Span, ...] = ()
    concave: tuple[Span, ...] = ()

    @property
    def spellings(self) -> tuple[str, ...]:
        """In Python text."""
        return self.name, *self.also

    def on_arrays(self, *arrays: Any) -> Any:
        """The NumPy form, in float64. It is NaN where Python's `math` has no value."""
        import numpy

        if self.numpy:
            return getattr(numpy, self.numpy)(*arrays)
        return numpy.vectorize(self._or_nan, otypes=[float])(*arrays)

    def _or_nan(self, *values: float) -> float:
        try:
            return self.floating(*values)
        except (ValueError, OverflowError):
            return math.nan


def _only(point: int, value: int | Fraction) -> Callable[[Fraction], Fraction | None]:
    return lambda x: Fraction(value) if x == point else None


def _elementary(name: str, about: str, point: int, value: int, **facts: Any) -> Function:
    """A function that Arb, `math`, NumPy, sympy and LaTeX all know by one name, with its value at one point."""
    known: dict[str, Any] = {"latex": (f"\\{name}",), "exact": _only(point, value)}
    known |= dict.fromkeys(("unicode", "sympy", "numpy"), name)
    return Function(name, about, lambda x: getattr(x, name)(), getattr(math, name), **(known | facts))


def _exact_root(x: Fraction) -> Fraction | None:
    root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
    return root if root * root == x else None


def _exact_factorial(x: Fraction) -> Fraction | None:
    return Fraction(math.factorial(int(x))) if x.denominator == 1 and x <= _MOST_FACTORS else None


def _exact_binomial(n: Fraction, k: Fraction) -> Fraction | None:
    if k.denominator != 1:
        return Fraction(0) if (n - k).denominator == 1 and n < k else None
    if n.denominator == 1 and n >= 0:
        k = min(k, n - k)
    if k < 0 or k * max(n.numerator.bit_length(), n.denominator.bit_length(), 12) > 12 * _MOST_FACTORS:
        return Fraction(0) if k < 0 else None
    falling = math.prod(n.numerator - j * n.denominator for j in range(int(k)))
    return Fraction(falling, n.denominator ** int(k) * math.factorial(int(k)))


def _float_binomial(n: float, k: float) -> float:
    if n < 0 and n % 1 == 0 and (k < 0 or k % 1):
        raise ValueError("math domain error")
    exact = _exact_binomial(Fraction(n), Fraction(k))
    if exact is not None:
        return float(exact)
    if min(n, k, n - k) > -1:
        return math.exp(math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1))
    return math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1)


def _float_digamma(x: float) -> float:
    from scipy.special import digamma

    if x <= 0:
        raise ValueError("math domain error")
    return float(digamma(x))


def _above_or_between(x: Any, pole: int) -> Any:
    """x is not one of the integers from `pole` down."""
    return x > pole if x.sort.kind == "integer" else (x > pole) | (_op("floor", x) < x)


def _binomial_domain(n: Any, k: Any) -> Any:
    return _above_or_between(n, -1) | (k >= 0 if k.sort.kind == "integer" else (k >= 0) & (k <= _op("floor", k)))


def _binomial(n: Any, k: Any) -> Any:
    """n!/(k!(n − k)!), which is 0 at a pole below the line. For a negative integer n it is (−1)^k·C(k − n − 1, k)."""
    if k.op == "num" and k.value in range(_FEW_FACTORS):
        return math.prod(((n - j) / (j + 1) for j in range(int(k.value))), start=n**0)

    def ratio(top: Any) -> Any:
        return _op("factorial", top) / (_op("factorial", k) * _op("factorial", top - k))

    usual = _op("ite", _above_or_between(k, -1) & _above_or_between(n - k, -1), ratio(n), 0)
    return _op("ite", _above_or_between(n, -1), usual, _op("cos", _pi(k) * k) * ratio(k - n - 1))


def _bell(x: Any) -> Any:
    return 2 * _op("exp", -(x**2)) / _op("sqrt", _pi(x))


def _root_two(like: Any) -> Any:
    return _op("sqrt", type(like)("num", (), Fraction(2)))


_HALF = Fraction(1, 2)
_LINE, _LEFT, _RIGHT, _POSITIVE = Span(), Span(high=0), Span(low=0), Span(low=0, open=True)
_BRANCH = Span(-_HALF, _HALF, open=True, pi=True)
_S_SHAPED: dict[str, Any] = {"increasing": (_LINE,), "convex": (_LEFT,), "concave": (_RIGHT,)}
_DIP = Fraction(4616, 10000), Fraction(4617, 10000)  # x! is least between these.

# fmt: off
_ROWS = (
    _elementary(
        "exp", "The exponential function.", 0, 1,
        derivative=lambda x: _op("exp", x), values=_POSITIVE, increasing=(_LINE,), convex=(_LINE,),
    ),
    _elementary(
        "log", "The natural logarithm.", 1, 0, also=("ln",), latex=(r"\log", r"\ln"),
        domain=lambda x: x > 0, usual=_POSITIVE,
        derivative=lambda x: 1 / x, increasing=(_POSITIVE,), concave=(_POSITIVE,),
    ),
    _elementary(
        "sqrt", "The square root.", 0, 0, exact=_exact_root, unicode="√", layout="radical",
        domain=lambda x: x >= 0, usual=_RIGHT,
        derivative=lambda x: 1 / (2 * _op("sqrt", x)), values=_RIGHT, increasing=(_RIGHT,), concave=(_RIGHT,),
    ),
    _elementary(
        "cosh", "The hyperbolic cosine.", 0, 1,
        expansion=lambda x: (_op("exp", x) + _op("exp", -x)) / 2,
        derivative=lambda x: _op("sinh", x), values=Span(low=1),
        increasing=(_RIGHT,), decreasing=(_LEFT,), convex=(_LINE,),
    ),
    _elementary(
        "sinh", "The hyperbolic sine.", 0, 0,
        expansion=lambda x: (_op("exp", x) - _op("exp", -x)) / 2,
        derivative=lambda x: _op("cosh", x), increasing=(_LINE,), convex=(_RIGHT,), concave=(_LEFT,),
    ),
    _elementary(
        "tanh", "The hyperbolic tangent.", 0, 0,
        expansion=lambda x: (_op("exp", 2 * x) - 1) / (_op("exp", 2 * x) + 1),
        derivative=lambda x: 1 - _op("tanh", x) ** 2, values=Span(-1, 1, open=True), **_S_SHAPED,
    ),
    _elementary(
        "sin", "The sine.", 0, 0,
        derivative=lambda x: _op("cos", x), values=Span(-1, 1),
        increasing=(Span(-_HALF, _HALF, pi=True),), decreasing=(Span(_HALF, 3 * _HALF, pi=True),),
        convex=(Span(-1, 0, pi=True),), concave=(Span(0, 1, pi=True),),
    ),
    _elementary(
        "cos", "The cosine.", 0, 1,
        derivative=lambda x: -_op("sin", x), values=Span(-1, 1),
        increasing=(Span(-1, 0, pi=True),), decreasing=(Span(0, 1, pi=True),),
        convex=(Span(_HALF, 3 * _HALF, pi=True),), concave=(Span(-_HALF, _HALF, pi=True),),
    ),
    _elementary(
        "tan", "The tangent, where the cosine is not zero.", 0, 0,
        domain=lambda x: _op("ne", _op("cos", x), 0), usual=_BRANCH,
        expansion=lambda x: _op("sin", x) / _op("cos", x),
        derivative=lambda x: 1 + _op("tan", x) ** 2, increasing=(_BRANCH,),
        convex=(_BRANCH._replace(low=0),), concave=(_BRANCH._replace(high=0),),
    ),
    _elementary(
        "atan", "The inverse tangent.", 0, 0, also=("arctan",), unicode="arctan", numpy="arctan",
        latex=(r"\arctan", r"\operatorname{atan}", r"\operatorname{arctan}"),
        derivative=lambda x: 1 / (1 + x**2), values=_BRANCH, **_S_SHAPED,
    ),
    _elementary(
        "erf", "The error function.", 0, 0, latex=(r"\operatorname{erf}", r"\mathrm{erf}", r"\erf"), numpy=None,
        expansion=lambda x: 1 - _op("erfc", x),
        derivative=_bell, values=Span(-1, 1, open=True), **_S_SHAPED,
    ),
    _elementary(
        "erfc", "The complementary error function, 1 − erf.", 0, 1,
        latex=(r"\operatorname{erfc}", r"\mathrm{erfc}", r"\erfc"), numpy=None,
        derivative=lambda x: -_bell(x), values=Span(0, 2, open=True),
        decreasing=(_LINE,), convex=(_RIGHT,), concave=(_LEFT,),
    ),
    Function(
        "Phi", "The standard normal distribution function.",
        lambda x: (-x / type(x)(2).sqrt()).erfc() / 2, lambda x: math.erfc(-x / math.sqrt(2)) / 2, _only(0, _HALF),
        latex=(r"\Phi",), unicode="Φ", sympy=None,
        expansion=lambda x: _op("erfc", -x / _root_two(x)) / 2,
        derivative=lambda x: _op("exp", -(x**2) / 2) / _op("sqrt", 2 * _pi(x)),
        values=Span(0, 1, open=True), **_S_SHAPED,
    ),
    Function(
        "Gamma", "The gamma function, away from its poles at 0, −1, −2, ….",
        lambda x: x.gamma(), math.gamma, lambda x: _exact_factorial(x - 1),
        latex=(r"\Gamma",), unicode="Γ", sympy="gamma",
        domain=lambda x: _above_or_between(x, 0), usual=_POSITIVE,
        derivative=lambda x: _op("Gamma", x) * _op("digamma", x),
        decreasing=(Span(0, 1 + _DIP[0], open=True),), increasing=(Span(low=1 + _DIP[1]),), convex=(_POSITIVE,),
    ),
    Function(
        "factorial", "n!, which is Γ(n + 1) between the integers.",
        lambda x: (x + 1).gamma(), lambda x: math.gamma(x + 1), _exact_factorial,
        latex=("!",), unicode="!", sympy="factorial", layout="postfix",
        domain=lambda x: _above_or_between(x, -1), usual=_RIGHT, expansion=lambda x: _op("Gamma", x + 1),
        derivative=lambda x: _op("factorial", x) * _op("digamma", x + 1),
        increasing=(Span(low=_DIP[1]),), convex=(_RIGHT,),
    ),
    Function(
        "digamma", "The derivative of log Γ, right of zero.",
        lambda x: x.digamma(), _float_digamma, lambda x: None,
        latex=(r"\operatorname{digamma}",), unicode="digamma", sympy="digamma",
        domain=lambda x: x > 0, usual=_POSITIVE, increasing=(_POSITIVE,), concave=(_POSITIVE,),
    ),
    Function(
        "binomial", "n choose k, which is n!/(k!(n − k)!), and is 0 for an integer k outside 0, …, n.",
        lambda n, k: (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma(), _float_binomial, _exact_binomial,
        latex=(r"\binom", r"\dbinom", r"\tbinom"), unicode="binomial", sympy="binomial", layout="stacked", arity=2,
        domain=_binomial_domain, usual=_RIGHT, expansion=_binomial,
    ),
)
# fmt: on

FUNCTIONS: dict[str, Function] = {row.name: row for row in _ROWS}
"""By the name, which is also the operator of the term: `Term("sin", (x,))`."""
