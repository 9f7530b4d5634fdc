"""Divergences other than KL, and what compares two processes."""

from functools import lru_cache
from typing import Any

import sympy

from symbounds import terms
from symbounds.errors import InputError, SortError
from symbounds.notation.printing import law_latex, law_text, text
from symbounds.notation.symbolic.boundary import Reader
from symbounds.notation.symbolic.distributions import Measure, draws_of
from symbounds.notation.symbolic.from_sympy import whole
from symbounds.notation.symbolic.nodes import combine
from symbounds.notation.symbolic.probability import KL, compared
from symbounds.notation.symbolic.processes import next_draw_of
from symbounds.notation.vocabulary import binary_kl, kl_divergence
from symbounds.terms import INT, ONE, REAL, Definition, Draws, Sort, Term, density, integral, ite, power, sqrt, var

_f, _order = var("f", terms.function(REAL, REAL, partial=True)), var("alpha")
_LOOKS: dict[str, tuple[str, ...]] = {
    "TV": ("TV(#1, #2)", r"\operatorname{TV}(#1, #2)", "the total variation distance"),
    "Hellinger": ("H²(#1, #2)", "H^{2}(#1, #2)", "the squared Hellinger distance"),
    "chi-square": ("χ²(#1 ‖ #2)", r"\chi^{2}(#1 \,\|\, #2)", "the χ² divergence"),
    "Renyi": ("D_#3(#1 ‖ #2)", r"D_#3(#1 \,\|\, #2)", "the Rényi divergence", "renyi"),
    "f-divergence": ("D_#3(#1 ‖ #2)", r"D_#3(#1 \,\|\, #2)", "the f-divergence"),
}


def _halfway(p: Term, q: Term) -> Term:
    coin = terms.fresh(var("b"), p, q)
    return terms.mixture(coin, terms.two_point(ONE / 2, 1, 0), terms.ite(coin > 0, p, q))


@lru_cache(maxsize=64)
def definitions_on(points: Sort) -> dict[str, Definition]:
    """Each divergence between two laws on these points, by name."""
    x, (p, q) = var("x", points), (var(name, terms.measure_on(points)) for name in "PQ")
    halfway = Definition("halfway", (p, q), _halfway(p, q), "(#1 + #2)/2", r"(#1 + #2)/2", "the even mixture")
    middle, ratio = halfway(p, q), density(p, q, x)
    ours, theirs = (density(law, middle, x) for law in (p, q))
    bodies = {
        "TV": integral(x, middle, abs(ours - theirs)) / 2,
        "Hellinger": integral(x, middle, (sqrt(ours) - sqrt(theirs)) ** 2),
        "chi-square": integral(x, q, ratio**2) - 1,
        "Renyi": _renyi((), x, p, q, middle, _order),
        "f-divergence": _f_divergence(x, p, q, middle),
    }
    more = {"Renyi": (_order,), "f-divergence": (_f,)}
    named = {name: Definition(name, (p, q, *more.get(name, ())), body, *_LOOKS[name]) for name, body in bodies.items()}
    return named | {"halfway": halfway}


def _renyi(shared: Draws, x: Term, p: Term, q: Term, middle: Term, order: Term) -> Term:
    """One term for all orders, so that a symbol which is given a value agrees with that number."""
    above = terms.log(terms.expectation((*shared, (x, q)), power(density(p, q, x), order))) / (order - 1)
    ours, theirs = (density(law, middle, x) for law in (p, q))
    overlap = ite(terms.defined(1 / ours), power(ours, order) * power(theirs, 1 - order), 0)
    # kl(1 ‖ b) is log(1/b), and is read as +∞ where b = 0.
    below = binary_kl(1, terms.expectation((*shared, (x, middle)), overlap)) / (1 - order)
    at_one = ite(terms.eq(order, 1), terms.expectation(shared, kl_divergence(p, q)), Term("undefined", value=REAL))
    return ite(order - 1 > 0, above, ite((order >= 0) & (1 - order > 0), below, at_one))


def _f_divergence(x: Term, p: Term, q: Term, middle: Term) -> Term:
    """The part of P that Q misses is weighed by the limit of f(u)/u. If that is +∞, the whole is, as KL then is."""
    k, start, (ours, theirs) = var("k", INT), var("m", INT), (density(law, middle, x) for law in (p, q))
    steepest = terms.maximum(k, terms.integers(start), _f(k) / k)
    slope = -terms.maximum(start, terms.integers(1), -steepest)
    in_parts = integral(x, middle, ite(terms.defined(ours / theirs), theirs * _f(ours / theirs), ours * slope))
    singular = ite(terms.defined(terms.substitute(steepest, {start: ONE})), in_parts, kl_divergence(p, q))
    return ite(terms.continuous(p, q), integral(x, q, _f(density(p, q, x))), singular)


def _between(name: str, first: Measure, second: Measure, *parameters: Any) -> Any:
    """Between joint laws, each of these is the mean of the divergence in the one draw where they differ."""
    reader = Reader()
    shared, _, p, q = compared(first, second, reader)
    own = definitions_on(p.sort.parts[0])[name](p, q, *map(reader.read, parameters))
    return reader.write(terms.expectation(shared, own))


def halfway(first: Measure, second: Measure) -> Measure:
    """(P + Q)/2, against which both have a density."""
    reader = Reader()
    _, x, p, q = compared(first, second, reader)
    return Measure(((x, definitions_on(x.sort)["halfway"](p, q)),), reader.symbols)


def TV(first: Measure, second: Measure) -> Any:
    """The total variation distance ½∫|dP − dQ|, which lies in [0, 1]."""
    return _between("TV", first, second)


def SquaredHellinger(first: Measure, second: Measure) -> Any:
    """∫(√dP − √dQ)², with no factor ½, so that it lies in [0, 2]."""
    return _between("Hellinger", first, second)


def ChiSquare(first: Measure, second: Measure) -> Any:
    """E_Q (dP/dQ)² − 1, which may be +∞."""
    return _between("chi-square", first, second)


def FDivergence(function: Any, first: Measure, second: Measure) -> Any:
    """E_Q f(dP/dQ), plus lim f(u)/u times the mass that P puts where Q puts none."""
    at_zero = terms.definedness(Reader().read(_of_one_number(function))(terms.ZERO))
    if not at_zero.free and sympy.simplify(Reader().write(at_zero).doit()) is sympy.false:
        raise InputError(
            "f has no value at 0, where dP/dQ may be: give it its limit, as in Lambda(u, If(u > 0, u * log(u), 0)). "
            "If that is +∞, swap the laws and use u·f(1/u)"
        )
    return _between("f-divergence", first, second, function)


def Renyi(first: Measure, second: Measure, order: Any) -> Any:
    """log ∫ dP^α dQ^(1 − α) / (α − 1), for an order α ≥ 0. It is KL at order 1, and may be +∞."""
    reader = Reader()
    shared, x, p, q = compared(first, second, reader)
    alpha = reader.read(order)
    if alpha.op == "num" and alpha.value < 0:
        raise SortError(f"the order of a Rényi divergence is at least 0, not {text(alpha)}")
    if not shared:
        return _between("Renyi", first, second, order)
    own, templates = terms.fresh(_order, p, q, *(part for draw in shared for part in draw)), []
    for template, law in zip(_LOOKS["Renyi"], (law_text, law_latex), strict=False):
        templates.append(template.replace("#1", law(first.draws)).replace("#2", law(second.draws)).replace("#3", "#1"))
    body = _renyi(shared, terms.fresh(x, p, q), p, q, definitions_on(x.sort)["halfway"](p, q), own)
    return reader.write(Definition("Renyi", (own,), body, templates[0], templates[1], _LOOKS["Renyi"][2])(alpha))


def _of_one_number(function: Any) -> Any:
    read = Reader().read(function)
    if not terms.fits(read.sort, _f.sort):
        raise SortError(
            f"f is a function of one number, such as Lambda(u, (u - 1)**2), and {text(read)} is a {read.sort}"
        )
    return function


def Convex(function: Any) -> Any:
    """The function is real and convex on [0, ∞), as that of an f-divergence is."""
    return combine(_convex(), _of_one_number(function))


@lru_cache(maxsize=1)
def _convex() -> Definition:
    u, v, share = var("u"), var("v"), var("lambda")
    below = _f(share * u + (1 - share) * v) <= share * _f(u) + (1 - share) * _f(v)
    body = terms.forall((u, v, share), terms.conj(u >= 0, v >= 0, share >= 0, share <= 1) >> below)
    return Definition(
        "convex", (_f,), body, "#1 is convex on [0, ∞)", r"#1 \text{ is convex on } [0, \infty)", "convexity"
    )


def UpTo(law: Measure, time: Any) -> Measure:
    """The law of X₀, …, X_t, under a law of the whole sequence."""
    reader = Reader()
    (path, whole_law), *others = draws_of(law, reader)
    if others or path.sort.kind != "sequence":
        raise SortError(f"UpTo needs the law of a sequence, as made by Process, and {law} is not one")
    return Measure(((path, _up_to(path.sort)(whole_law, whole(reader.read(time), "the time"))),), reader.symbols)


@lru_cache(maxsize=64)
def _up_to(paths: Sort) -> Definition:
    path, law, time = var("X", paths), var("P", terms.measure_on(paths)), var("t", INT)
    past = terms.past(path, time)
    body = terms.mixture(path, law, terms.two_point(1, past, past))
    return Definition("up to", (law, time), body, "#1^{≤#2}", r"{#1}^{\le #2}", "the law up to a time")


def KL_before(first: Measure, second: Measure, time: Any = None) -> Any:
    """The divergence of the laws that two processes draw X_t from, given one past. By default t is the first's own."""
    reader = Reader()
    own = next_draw_of(0, first, time)[1]
    step_law = first.term.args[0]
    now = reader.write(step_law.args[0]) if time is None else time
    return KL(own, next_draw_of(0, second.of(first.variables[0]), now)[1])
