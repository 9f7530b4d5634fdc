"""Expectations, probabilities, densities and the notions built on them."""

from collections.abc import Callable
from typing import Any, NoReturn

from symbounds import terms
from symbounds.errors import InputError, SortError
from symbounds.notation import vocabulary
from symbounds.notation.confidence import with_probability
from symbounds.notation.printing import text
from symbounds.notation.symbolic.boundary import Reader
from symbounds.notation.symbolic.distributions import Measure, draws_of, mixed, require_one_dimension
from symbounds.notation.symbolic.nodes import Incomparable, combine
from symbounds.notation.symbolic.vectors import Vector, coordinatewise, vector_norm
from symbounds.terms import Draws, Term, power


def _under(measure: Measure, build: Callable[..., Term], *operands: Any) -> Any:
    reader = Reader()
    return reader.write(build(draws_of(measure, reader), *map(reader.read, operands)))


def _number(term: Term) -> Term:
    if not terms.is_numeric(term.sort):
        hint = ": use Pr or Indicator" if term.sort == terms.PROP else ""
        raise SortError(f"a number is needed here, and {text(term)} is a {term.sort}{hint}")
    return term


@coordinatewise(0)
def E(value: Any, measure: Measure) -> Any:
    """The expectation over the variables that the measure draws. It is defined where it converges absolutely."""

    def mean(draws: Draws, body: Term) -> Term:
        *outer, (variable, law) = draws
        is_apart = body.op == "integral" and body.args[1].sort != terms.RANGE and not body.alias
        return terms.expectation(
            tuple(outer), Term("integral", (terms.lam(variable, _number(body)), law), None, is_apart)
        )

    return _under(measure, mean, value)


def Pr(event: Any, measure: Measure) -> Any:
    """The probability of an event. If the event has a ForAll, the only use is `Pr(…) >= level`."""
    reader = Reader()
    draws, condition = draws_of(measure, reader), reader.read(event)
    if condition.sort != terms.PROP:
        raise SortError(f"Pr needs an event, and {text(condition)} is a {condition.sort}")
    return reader.write(terms.probability(draws, condition)) if condition.measurable else _Likelihood(event, measure)


class _Likelihood(Incomparable):
    """`Pr` of an event that might not be measurable. It has no value, but it can be bounded below."""

    def __init__(self, event: Any, measure: Measure) -> None:
        self.event, self.measure = event, measure

    def __ge__(self, level: Any) -> Any:
        return _under(self.measure, with_probability, self.event, level)

    def read_by(self, *_: Any) -> NoReturn:
        raise SortError(
            "an event with ForAll in it might not be measurable, so its probability is not a number: "
            "the only statement about it is Pr(event, P) >= level"
        )

    __le__ = __lt__ = __gt__ = __neg__ = __abs__ = __pow__ = __rpow__ = read_by
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = read_by


def AlmostSurely(statement: Any, measure: Measure) -> Any:
    """The statement holds for almost every draw."""
    return _under(measure, lambda draws, body: terms.iterated(terms.almost, draws, body), statement)


def compared(first: Measure, second: Measure, reader: Reader) -> tuple[Draws, Term, Term, Term]:
    """The draws that two laws share, then the variable on which they differ and its law under each."""
    ours, theirs = draws_of(first, reader), draws_of(second, reader)
    if len(ours) == len(theirs) == 1:
        if first.term.sort != second.term.sort:
            raise SortError(f"{first} and {second} are on different spaces")
        require_one_dimension(ours[0][0], theirs[0][0], reader)
        return (), *ours[0], second.term
    other = dict(theirs)
    if other.keys() == dict(ours).keys():
        variable, law = next((draw for draw in ours if draw[1] != other[draw[0]]), ours[-1])
        shared = tuple(draw for draw in ours if draw[0] is not variable)
        if all(domain == other[v] and variable not in domain.free for v, domain in shared):
            return shared, variable, law, other[variable]
    raise SortError(
        f"{first} and {second} cannot be compared: two joint laws must draw the same variables, "
        "and differ only in a draw on which no other depends"
    )


def AbsolutelyContinuous(first: Measure, second: Measure) -> Any:
    """first ≪ second."""
    reader = Reader()
    shared, _, p, q = compared(first, second, reader)
    return reader.write(terms.iterated(terms.almost, shared, terms.continuous(p, q)))


def KL(first: Measure, second: Measure) -> Any:
    """The divergence D(first ‖ second), which may be +∞."""
    reader = Reader()
    shared, _, p, q = compared(first, second, reader)
    return reader.write(terms.expectation(shared, vocabulary.kl_divergence(p, q)))


def _at_point(build: Callable[..., Term], first: Measure, second: Measure, point: Any) -> Any:
    reader = Reader()
    _, variable, p, q = compared(first, second, reader)
    return reader.write(build(p, q, variable if point is None else reader.read(point)))


def Density(first: Measure, second: Measure, point: Any = None) -> Any:
    """d first / d second at the point, which is by default the variable that `first` draws."""
    return _at_point(terms.density, first, second, point)


def InformationDensity(first: Measure, second: Measure, point: Any = None) -> Any:
    """The logarithm of `Density`."""
    return _at_point(vocabulary.information_density, first, second, point)


def kl(q: Any, p: Any) -> Any:
    """The binary divergence kl(q ‖ p), with 0 log 0 = 0."""
    return combine(vocabulary.binary_kl, q, p)


def Mass(measure: Measure, point: Any) -> Any:
    """The probability of one point."""
    return combine(vocabulary.mass, measure, point)


def _of_variable(build: Callable[..., Term], value: Any, measure: Measure, *constants: Any) -> Any:
    """Apply a notion that is defined for one draw. Under a joint law it applies to the law of the value."""

    def applied(draws: Draws, body: Term, *rest: Term) -> Term:
        for constant in rest:
            if not constant.free.isdisjoint(dict(draws)):
                raise SortError(f"{text(constant)} must not depend on what {measure} draws")
        if len(draws) == 1:
            return build(*draws[0], _number(body), *rest)
        image = terms.fresh(terms.var("x"), _number(body), *rest)
        return build(image, mixed(draws, terms.two_point(1, body, body)), image, *rest)

    return _under(measure, applied, value, *constants)


def Var(value: Any, measure: Measure) -> Any:
    """The variance."""
    return _of_variable(vocabulary.variance, value, measure)


def SubGaussian(value: Any, measure: Measure, sigma: Any) -> Any:
    """E exp(λ(X − E X)) ≤ exp(λ²σ²/2) for every real λ."""
    return _of_variable(vocabulary.sub_gaussian, value, measure, sigma)


def SubGamma(value: Any, measure: Measure, v: Any, c: Any) -> Any:
    """E exp(λ(X − E X)) ≤ exp(vλ²/(2(1 − cλ))) for λ ≥ 0 with cλ < 1."""
    return _of_variable(vocabulary.sub_gamma, value, measure, v, c)


def Norm(value: Any, measure: Any = 2, t: Any = None) -> Any:
    """`Norm(X, P, t)` is (E |X|^t)^(1/t). Of a vector, `Norm(u)` is Euclidean; also `Norm(u, 1)` and `Norm(u, oo)`."""
    if t is None:
        if not isinstance(value, Vector) and isinstance(measure, Measure):
            raise InputError("the norm of a random variable needs its order: write Norm(X, P, t)")
        return vector_norm(value, measure)

    def norm(draws: Draws, body: Term, order: Term) -> Term:
        if order == terms.ONE:
            return terms.expectation(draws, abs(_number(body)))
        root = terms.num(1 / order.value) if order.op == "num" and order.value else 1 / order
        return power(terms.expectation(draws, power(abs(_number(body)), order)), root)

    return _under(measure, norm, value, t)
