"""Divergences other than KL, and what compares two processes."""

from functools import lru_cache
from typing import Any

from symbounds import terms
from symbounds.errors import SortError
from symbounds.notation.printing import law_latex, law_text, text
from symbounds.notation.symbolic.boundary import Reader
from symbounds.notation.symbolic.from_sympy import whole
from symbounds.notation.symbolic.measures import Measure, draws_of
from symbounds.notation.symbolic.nodes import combine
from symbounds.notation.symbolic.probability import KL, compared
from symbounds.notation.symbolic.processes import next_draw_of
from symbounds.terms import INT, ONE, REAL, Definition, Sort, Term, density, integral, power, sqrt, var

_f, _order = var("f", terms.function(REAL, REAL, partial=True)), var("alpha")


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
    rows: tuple[Any, ...] = (
        (
            "TV",
            (),
            integral(x, middle, abs(ours - theirs)) / 2,
            "TV(#1, #2)",
            r"\operatorname{TV}(#1, #2)",
            "the total variation distance",
        ),
        (
            "Hellinger",
            (),
            integral(x, middle, (sqrt(ours) - sqrt(theirs)) ** 2),
            "H²(#1, #2)",
            "H^{2}(#1, #2)",
            "the squared Hellinger distance",
        ),
        ("chi-square", (), integral(x, q, ratio**2) - 1, "χ²(#1 ‖ #2)", r"\chi^{2}(#1 \,\|\, #2)", "the χ² divergence"),
        (
            "Renyi",
            (_order,),
            terms.log(integral(x, q, power(ratio, _order))) / (_order - 1),
            "D_#3(#1 ‖ #2)",
            r"D_#3(#1 \,\|\, #2)",
            "the Rényi divergence",
        ),
        ("f-divergence", (_f,), integral(x, q, _f(ratio)), "D_#3(#1 ‖ #2)", r"D_#3(#1 \,\|\, #2)", "the f-divergence"),
    )
    return {"halfway": halfway} | {name: Definition(name, (p, q, *more), *rest) for name, more, *rest in rows}


def _between(name: str, first: Measure, second: Measure, *parameters: Any) -> Any:
    """Between joint laws, each of these is the mean of the divergence in the one draw where they differ."""
    reader = Reader()
    shared, _, p, q = compared(first, second, reader)
    return reader.write(
        terms.expectation(shared, definitions_on(p.sort.parts[0])[name](p, q, *map(reader.read, parameters)))
    )


def halfway(first: Measure, second: Measure) -> Measure:
    """(P + Q)/2, against which both have a density."""
    reader = Reader()
    p, q = reader.read(first), reader.read(second)
    return Measure(
        ((first.draws[0][0], definitions_on(p.sort.parts[0])["halfway"](p, q)),), first.table | reader.symbols
    )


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
    """E_Q f(dP/dQ), defined where P ≪ Q and the mean is finite."""
    return _between("f-divergence", first, second, _of_one_number(function))


def Renyi(first: Measure, second: Measure, order: Any) -> Any:
    """log E_Q (dP/dQ)^α / (α − 1). Above order 1 it may be +∞; below, it is defined where P ≪ Q."""
    reader = Reader()
    shared, x, p, q = compared(first, second, reader)
    alpha = reader.read(order)
    if alpha == ONE:
        raise SortError("the Rényi divergence of order 1 is KL")
    if not shared:
        return _between("Renyi", first, second, order)
    own = terms.fresh(_order, p, q, *(part for draw in shared for part in draw))
    body = terms.log(terms.expectation((*shared, (x, q)), power(density(p, q, x), own))) / (own - 1)
    plain, typeset = ([show(law.draws) for law in (first, second)] for show in (law_text, law_latex))
    templates = "D_#1({} ‖ {})".format(*plain), r"D_#1({} \,\|\, {})".format(*typeset)
    return reader.write(Definition("Renyi", (own,), body, *templates, "the Rényi divergence")(alpha))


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
    """The law of X₁, …, X_t, under a law of the whole sequence."""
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
    now = reader.write(first.term.args[0].args[0]) if time is None else time
    return KL(own, next_draw_of(0, second.of(first.variables[0]), now)[1])
