"""Integrals on the line, the law with a given density or given weights, and the classical laws."""

from collections.abc import Callable
from typing import Any

import sympy

from symbounds import terms
from symbounds.errors import InputError, SortError, printable
from symbounds.notation.printing import text
from symbounds.notation.symbolic.assumptions import hypotheses_of
from symbounds.notation.symbolic.boundary import Reader
from symbounds.notation.symbolic.distributions import Measure
from symbounds.notation.symbolic.from_sympy import whole
from symbounds.notation.symbolic.vectors import Vector, gaussian_vector
from symbounds.terms import GAUSSIAN, INT, ONE, REAL, ZERO, Definition, Term, exp, ite, power, var


def between_ends(x: Term, f: Term, low: Term | None, high: Term | None) -> Term:
    """f where low ≤ x ≤ high, and 0 elsewhere. A missing end is infinite."""
    limits = ([] if low is None else [low <= x]) + ([] if high is None else [x <= high])
    return ite(terms.conj(*limits), f, 0) if limits else f


def Integral(integrand: Any, limits: Any) -> Any:
    """The integral over (x, low, high), where an end may be infinite. If high < low the range is empty."""
    if not isinstance(limits, tuple | list | sympy.Tuple) or len(limits) != 3:
        raise InputError(f"limits are written (x, low, high), not {printable(str(limits))}")
    (symbol, *ends), reader, inner = limits, Reader(), Reader()
    if ends[0] is sympy.oo or ends[1] is -sympy.oo:
        raise InputError("an integral runs upwards: only its lower end may be -oo, and only its upper end oo")
    low, high = (None if end is sympy.oo or end is -sympy.oo else reader.read(end) for end in ends)
    x, f = inner.variable(symbol), inner.read(integrand)
    if x.sort != REAL or not terms.is_numeric(f.sort):
        raise SortError(f"an integral is of a number over a real variable, not of {text(f)} over {text(x)}")
    inner.symbols.pop(x.value, None)
    signs = hypotheses_of(symbol) if isinstance(symbol, sympy.Symbol) else ()
    if signs and not _keeps_sign(symbol, low, high):
        raise InputError(f"{symbol} is assumed to have a sign that it may lack on this range: use a plain Symbol")
    reader.include(inner.symbols)
    bound = terms.fresh(x, f.free - {x}, *(end for end in (low, high) if end is not None))
    return reader.write(terms.line_integral(bound, between_ends(bound, terms.substitute(f, {x: bound}), low, high)))


def _keeps_sign(symbol: sympy.Symbol, low: Term | None, high: Term | None) -> bool:
    if symbol.is_nonnegative:
        return low is not None and low.op == "num" and bool(low.value >= 0)
    return bool(symbol.is_nonpositive) and high is not None and high.op == "num" and bool(high.value <= 0)


def per_gaussian(integrand: Any, variable: Any) -> Any:
    """The integrand over the normal density. Its mean under `Gaussian(variable)` is its integral on the line."""
    reader = Reader()
    return reader.write(terms.unbind(terms.line_integral(reader.variable(variable), reader.read(integrand)))[2])


def _with_density(x: Term, density: Term) -> Term:
    return Term("weighted", terms.line_integral(x, density).args)


def WithDensity(variable: Any, density: Any, reference: Measure | None = None) -> Measure:
    """The law with this density, on the line or against another law. It is defined if that integrates to 1."""
    reader = Reader()
    x, p = reader.variable(variable), reader.read(density)
    if reference is not None:
        return Measure(((x, terms.weighted(x, reader.read(reference), p)),), reader.symbols)
    return Measure(((x, _with_density(_of_sort(x, REAL, "a density on the line"), p)),), reader.symbols)


def WithMass(mass: Any, limits: Any) -> Measure:
    """The law of the integer k with this mass at each k of (k, first, last). It is defined if the masses add to 1."""
    reader = Reader()
    law = Term("weighted", reader.over_range("integral", mass, limits).args)
    return Measure(((_of_sort(reader.variable(limits[0]), INT, "a law with masses"), law),), reader.symbols)


def _of_sort(x: Term, sort: terms.Sort, law: str) -> Term:
    if x.sort != sort:
        wanted = f"Symbol({x.value!r}, integer=True)" if sort == INT else f"Symbol({x.value!r}, real=True)"
        raise SortError(f"{law} draws a variable such as {wanted}, and {text(x)} is a {x.sort}")
    return x


_x, _m, _s, _a, _b, _p = map(var, "xmsabp")
_k, _n, _first = (var(name, INT) for name in "knm")


def _law(name: str, parameters: tuple[Term, ...], body: Term, plain: str, latex: str) -> Definition:
    return Definition(name, parameters, body, plain, latex, f"the {name} law")


NORMAL = _law(
    "Gaussian",
    (_m, _s),
    terms.mixture(_x, GAUSSIAN, terms.two_point(1, _m + _s * _x, _m + _s * _x)),
    "N(#1, #2²)",
    r"\mathcal{N}(#1, #2^{2})",
)
LAPLACE = _law(
    "Laplace",
    (_m, _b),
    _with_density(_x, exp(-abs(_x - _m) / _b) / (2 * _b)),
    "Lap(#1, #2)",
    r"\mathrm{Lap}(#1, #2)",
)
EXPONENTIAL = _law(
    "exponential",
    (_a,),
    _with_density(_x, between_ends(_x, _a * exp(-_a * _x), ZERO, None)),
    "Exp(#1)",
    r"\mathrm{Exp}(#1)",
)
UNIFORM = _law(
    "uniform",
    (_a, _b),
    _with_density(_x, between_ends(_x, 1 / (_b - _a), _a, _b)),
    "Unif[#1, #2]",
    r"\mathrm{Unif}[#1, #2]",
)
DISCRETE_UNIFORM = _law(
    "discrete uniform",
    (_first, _n),
    terms.weighted(_k, terms.integers(_first, _n), ONE / terms.add(_n, -_first, ONE)),
    "Unif{#1, …, #2}",
    r"\mathrm{Unif}\{#1, \dots, #2\}",
)
_chance = terms.mul(Term("binomial", (_n, _k)), power(_p, _k), power(1 - _p, _n - _k))
BINOMIAL = _law(
    "binomial",
    (_n, _p),
    terms.weighted(_k, terms.integers(0, _n), _chance),
    "Bin(#1, #2)",
    r"\mathrm{Bin}(#1, #2)",
)


def _classical(definition: Definition, variable: Any, *parameters: Any) -> Measure:
    reader, name = Reader(), str(definition.meaning)
    x = _of_sort(reader.variable(variable), definition.body.sort.parts[0], name)
    read: Callable[[Any], Term] = reader.read
    values = [
        whole(read(value), f"a count in {name}") if own.sort == INT else read(value)
        for value, own in zip(parameters, definition.parameters, strict=True)
    ]
    return Measure(((x, definition(*values)),), reader.symbols)


def Gaussian(variable: Any, mean: Any = None, sd: Any = None) -> Measure:
    """The law of mean + sd·g for a standard normal g. The third argument is the deviation, not the variance."""
    if isinstance(variable, Vector):
        reader = Reader()
        law = reader.read(gaussian_vector(NORMAL, variable, 0 if mean is None else mean, 1 if sd is None else sd))
        return Measure(((reader.variable(variable), law),), reader.symbols)
    if mean is None and sd is None:
        reader = Reader()
        return Measure(((reader.variable(variable), GAUSSIAN),), reader.symbols)
    return _classical(NORMAL, variable, 0 if mean is None else mean, 1 if sd is None else sd)


def Laplace(variable: Any, mean: Any = 0, scale: Any = 1) -> Measure:
    """The law with density exp(−|x − mean|/scale)/(2·scale)."""
    return _classical(LAPLACE, variable, mean, scale)


def Exponential(variable: Any, rate: Any = 1) -> Measure:
    """The law with density rate·exp(−rate·x) on x ≥ 0."""
    return _classical(EXPONENTIAL, variable, rate)


def Uniform(variable: Any, low: Any, high: Any) -> Measure:
    """The uniform law on the interval; for an integer variable, on the integers from low to high."""
    is_discrete = Reader().variable(variable).sort == INT
    return _classical(DISCRETE_UNIFORM if is_discrete else UNIFORM, variable, low, high)


def Binomial(variable: Any, n: Any, p: Any) -> Measure:
    """The law of the number of successes in n trials. The variable is an integer."""
    return _classical(BINOMIAL, variable, n, p)
