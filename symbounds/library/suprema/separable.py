"""From the enumerated members of a separable class to all of them."""

from symbounds.library.arbitrary import *
from symbounds.library.processes.limits import monotone_convergence
from symbounds.library.suprema.signs_and_classes import N, iid, places
from symbounds.notation.symbolic.processes import variable_about
from symbounds.notation.symbolic.suprema import Inf, Separable, Sup
from symbounds.tactics.choices import at_value
from symbounds.tactics.primitives import upper_bound

_t, _T, _U = symbols("t T U", integer=True)
_f, _listed = declare("f", outputs, points), declare("e", Integers, to=outputs)
_g, _h = declare("g", Integers, points), declare("h", points)


@theorem("monotone convergence")
def _falls_to_zero(law: Domain, value: Pattern, start: Integer, c: Real) -> Proof:
    """What is below the mean of each late term of a sequence that falls to 0 is not positive."""
    f, late = value(variable_about("f", _T, *law.variables)), (_T, start, oo)
    falls = ForAll((_T, _U), Implies(within(1, _T, _U), f.subs(_T, _U) <= f))
    given(AlmostSurely(And(falls, Inf(f, (_T, 1, oo)) <= 0), law), ForEach(c <= E(f, law), late), start >= 1)
    claim = shows(c <= 0)
    top = Sup(-f, late)
    each = step(ForEach(E(-f, law) <= -c, late), by=algebra(c <= E(f, law), termwise(-f, -f, law)))
    rising = step(AlmostSurely(ForEach(-f <= -f.subs(_T, _T + 1), late), law), by=f.subs(_T, _T + 1) <= f)
    limit = step(E(top, law) <= -c, by=[rising, monotone_convergence(each, law)])
    later = f.subs(_T, Max(_T, start))
    above = [have(ForEach(-f <= top, (_T, 1, oo)), algebra(later <= f, -later <= top)), Sup(-f, (_T, 1, oo)) <= top]
    return step(claim, by=[limit, algebra(sandwich(0, top, top, law, above))])


def _tail(value: Any, limit: Any, start: Any = _T) -> Any:
    return Sup(Abs(value - limit), (_t, start, oo))


def _gap(f: Any, way: int) -> Any:
    mean, seen = E(f(x), P), Sum(f(Z[j]), places) / N
    return mean - seen if way > 0 else seen - mean


@theorem("dominated convergence")
def _in_the_limit(
    terms: Map = _g,
    limit: Map = _h,
    c: Real = ANY,
    low: Real = ANY,
    high: Real = ANY,
    law: Law = P,
    seen: Real = Z,
    size: Integer = N,
    lower: bool = False,
) -> Proof:
    """A bound on the deviations of bounded functions holds of their pointwise limit."""
    way = -1 if lower else 1
    whole, tail = _gap(_h, way), _tail(_g(_t, x), _h(x))
    tends = given(ForAll(x, Eq(Inf(tail, (_T, 1, oo)), 0)))
    given(ForAll((_t, x), within(low, _g(_t, x), high)), ForAll(x, within(low, _h(x), high)), N >= 1)
    given(ForAll(_t, _gap(lambda point: _g(_t, point), way) <= c))
    claim = shows(whole <= c)

    def at(point: Any, start: Any = _T) -> Any:
        return _tail(_g(_t, point), _h(point), start)

    def mean(start: Any) -> Any:
        return E(at(x, start), P)

    def total(start: Any) -> Any:
        return Sum(at(Z[j], start), places)

    near_each = have(
        ForEach(Abs(_g(_t, x) - _h(x)) <= high - low, (_t, _T, oo)),
        algebra(within(low, _g(_t, x), high), within(low, _h(x), high)),
    )
    below = step(ForAll((x, _T), tail <= high - low), by=algebra(near_each, upper_bound(tail, high - low)))
    close = step(
        ForAll((x, _T), Abs(_g(_T, x) - _h(x)) <= tail),
        by=algebra(choose(below, {x: x}), have(Abs(_g(_T, x) - _h(x)) <= tail)),
    )
    sizes = step(ForAll((x, _T), within(0, tail, high - low)), by=algebra(choose(below, {x: x}), choose(close, {x: x})))
    later = have(ForEach(Abs(_g(_t, x) - _h(x)) <= tail, (_t, _U, oo)), choose(below, {x: x}))
    falls = step(
        ForAll((x, _T, _U), Implies(within(1, _T, _U), at(x, _U) <= tail)),
        by=algebra(later, upper_bound(at(x, _U), tail)),
    )
    ends = [(x, P), (Z[j], places)]
    apart = [
        sandwich(_g(_U, u) - at(u, start), _h(u), _g(_U, u) + at(u, start), law, by)
        for (u, law), start, by in zip(
            ends,
            (_U, _T),
            (choose(close, {_T: _U}), [choose(close, {_T: _U, x: Z[j]}), at(Z[j], _U) <= at(Z[j])]),
            strict=True,
        )
    ]
    near = algebra(_gap(lambda point: _g(_U, point), way) <= c, apart)
    rest = whole - c - total(_T) / N
    each = step(ForEach(rest <= mean(_U), (_U, _T, oo)), given=_T >= 1, by=[sizes, falls, near])
    first = step(rest <= 0, given=_T >= 1, by=[each, falls, _falls_to_zero(P, tail, _T, rest)])
    sums = step(ForEach(N * (whole - c) <= total(_T), (_T, 1, oo)), by=algebra(first))
    finite = step(Defined(whole))
    return step(claim, by=[finite, sums, falls, tends, algebra(_falls_to_zero(places, at(Z[j]), 1, N * (whole - c)))])


@theorem("separability", misuse="it needs a class that is Separable, and the law of an independent sample")
def every_member(premise: Premise, law: Law = iid, low: Real = ANY, high: Real = ANY, lower: bool = False) -> Proof:
    """On every sample, no member of a separable class deviates more than the enumerated ones do."""
    way, p, u = -1 if lower else 1, declare("p", Integers, to=Integers), outputs.point("u")
    separable = premise(Separable(_f(y, x), y, x, _listed))
    given(ForAll((y, x), within(low, _f(y, x), high)), N >= 1)
    by_default(low, 0)
    by_default(high, 1)
    top = Sup(_gap(lambda point: _f(_listed(i), point), way), (i, 1, oo))
    claim = _gap(lambda point: _f(u, point), way) <= top
    always = shows(ForAll((u, Z), claim))
    near = _f(_listed(p(_t)), x)
    approach = And(ForAll(_t, p(_t) >= 1), ForAll(x, Eq(Inf(_tail(near, _f(u, x)), (_T, 1, oo)), 0)))
    finite = step(Defined(top))
    gap = _gap(lambda point: near.subs(x, point), way)
    each = step(gap <= top, given=approach, by=finite)
    limit = _in_the_limit(Lambda((_t, x), near), Lambda(x, _f(u, x)), top, low, high, P, Z, N, lower)
    found = step(Implies(approach, claim), by=algebra(finite, have(ForAll(_t, gap <= top), each), limit))
    none = have(Implies(Not(claim), ForAll(p, Not(approach))), algebra(found))
    return step(always, by=algebra(at_value(separable, u), none))
