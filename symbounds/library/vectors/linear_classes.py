"""The Rademacher complexity of the linear functions of bounded norm."""

from symbounds.library.arbitrary import *
from symbounds.library.subgaussian import hoeffding_lemma, subgaussian_sum
from symbounds.library.suprema import Rademacher, Signs, Sup, at_member
from symbounds.library.suprema.finite_classes import largest_size
from symbounds.library.suprema.signs_and_classes import s
from symbounds.library.vectors.arbitrary import d, space, w
from symbounds.notation.symbolic.set_suprema import OverTheSet

(_B, _r), _S = symbols("B r", real=True), Reals.sequence("s")
_X, _label = space(j, declare("X", Integers, Integers)(i, j)), declare("y", Integers)(i)
_ball, _signs = (w, Norm(w) <= _B), Signs(_S, n)
LINEAR = "it needs Rademacher(Inner(w, x), (w, Norm(w) <= B), (i, 1, n)), where a factor such as a label may come first"


@theorem("Jensen's inequality")
def _mean_size(size: Pattern) -> Proof:
    """The mean square of a signed sum expands."""
    total, squares = Sum(_S[i] * _X, coordinates), Sum(Norm(_X) ** 2, coordinates)
    given(n >= 1)
    claim = shows(size(E(Norm(total), _signs)) <= sqrt(squares))
    return step(claim, by=step(Eq(E(Norm(total) ** 2, _signs), squares)))


@theorem("the Rademacher complexity of a linear class", tags=["exact value"], misuse=LINEAR)
def linear_rademacher(complexity: Pattern, *, with_labels: bool = False, absolute: bool = False) -> Proof:
    """The best w points along the signed sum of the x_i. The ball is symmetric, so an absolute value adds nothing."""
    value, x = (_label * Inner(w, _X), _label * _X) if with_labels else (Inner(w, _X), _X)
    whole, total = complexity(Rademacher(value, _ball, coordinates, absolute)), Sum(_S[i] * x, coordinates)
    given(n >= 1, _B >= 0, OverTheSet(whole))
    size, squares = E(Norm(total), _signs), Sum(Norm(x) ** 2, coordinates)
    claim = shows(And(Eq(whole, _B / n * size), size <= sqrt(squares), whole <= _B / n * sqrt(squares)))
    signed = Sum(_S[i] * value, coordinates)
    term, product = (Abs(each) if absolute else each for each in (signed, Inner(w, total)))
    best, linear = Sup(term, _ball), step(ForAll(w, Eq(signed, Inner(w, total))))
    sizes = algebra(choose(linear, {w: w}), product <= Norm(w) * Norm(total), Norm(total) >= 0)
    below = step(ForAll(w, Implies(_ball[1], term <= _B * Norm(total))), by=sizes)
    upper = step(best <= _B * Norm(total), by=below)
    along = [
        choose(linear, {w: _r * total}),
        at_member(best, _r * total),
        Eq(Inner(_r * total, total), _r * Norm(total) ** 2),
    ]
    lower = step(_r * Norm(total) ** 2 <= best, given=[_r >= 0, _r * Norm(total) <= _B], by=algebra(upper, along))
    attained = algebra(upper, choose(lower, {_r: If(Norm(total) > 0, _B / Norm(total), 0)}))
    each = step(AlmostSurely(Eq(best, _B * Norm(total)), _signs), by=attained)
    return step(claim, by=algebra(_mean_size(size), each, termwise(best, _B * Norm(total), _signs)))


@theorem("the maximal inequality")
def _largest_coordinate(largest: Pattern, R: Real) -> Proof:
    """Each coordinate of the signed sum is √n·R-sub-Gaussian."""
    total, coin, axes = Sum(_S[i] * _X, coordinates), TwoPoint(s, Rational(1, 2), 1, -1), (k, 1, d)
    given(n >= 1, d >= 1, R > 0, ForEach(ForEach(Abs(_X[k]) <= R, coordinates), axes))
    claim = shows(largest(E(Norm(total, oo), _signs)) <= sqrt(n) * R * sqrt(2 * log(2 * d)))
    added = subgaussian_sum(hoeffding_lemma(s * _X[k], coin, -R, R), Independent(_S, coin, n, index=i))
    each = step(ForEach(And(SubGaussian(total[k], _signs, sqrt(n) * R), Eq(E(total[k], _signs), 0)), axes), by=added)
    return step(claim, by=[each, largest_size(axes, sqrt(n) * R, _signs)])


@theorem("Massart's lemma", misuse=LINEAR.replace("Norm(w)", "Norm(w, 1)"))
def l1_rademacher(complexity: Pattern, R: Real, *, with_labels: bool = False) -> Proof:
    """By Hölder's inequality, only the largest coordinate of the signed sum counts."""
    value, x = (_label * Inner(w, _X), _label * _X) if with_labels else (Inner(w, _X), _X)
    ball, size = (w, Norm(w, 1) <= _B), Abs(_label) * Norm(_X, oo) if with_labels else Norm(_X, oo)
    whole, total = complexity(Rademacher(value, ball, coordinates)), Sum(_S[i] * x, coordinates)
    given(n >= 1, d >= 1, _B >= 0, R > 0, OverTheSet(whole), ForEach(size <= R, coordinates))
    signed, largest = Sum(_S[i] * value, coordinates), Norm(total, oo)
    claim = shows(And(whole <= _B * R * sqrt(2 * log(2 * d) / n), whole <= _B / n * E(largest, _signs)))
    best, linear = Sup(signed, ball), step(ForAll(w, Eq(signed, Inner(w, total))))
    holder = algebra(choose(linear, {w: w}), Inner(w, total) <= Norm(w, 1) * largest, largest >= 0)
    upper = step(best <= _B * largest, by=step(ForAll(w, Implies(ball[1], signed <= _B * largest)), by=holder))
    each = algebra(Abs(_X[k]) <= Norm(_X, oo), size <= R)
    small = step(ForEach(ForEach(Abs(x[k]) <= R, coordinates), (k, 1, d)), by=each)
    below = sandwich(0, best, _B * largest, _signs, upper, at_member(best, space(0)), choose(linear, {w: space(0)}))
    return step(claim, by=algebra(small, _largest_coordinate(E(largest, _signs), R), below))
