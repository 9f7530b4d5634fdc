"""The Rademacher complexity of the linear functions of bounded norm."""

from symbounds.library.arbitrary import *
from symbounds.library.suprema import Rademacher, Signs, Sup, at_member
from symbounds.library.vectors.arbitrary import space, w
from symbounds.notation.symbolic.set_suprema import OverTheSet

(_B, _r), _S = symbols("B r", real=True), Reals.sequence("s")
_X, _label = space(j, declare("X", Integers, Integers)(i, j)), declare("y", Integers)(i)
_ball, _signs = (w, Norm(w) <= _B), Signs(_S, n)
LINEAR = "it needs Rademacher(Inner(w, x), (w, Norm(w) <= B), (i, 1, n)), where a factor such as a label may come first"


@theorem("the Rademacher complexity of a linear class", misuse=LINEAR)
def linear_rademacher(complexity: Pattern, *, with_labels: bool = False) -> Proof:
    """The best w points along the signed sum of the x_i, whose mean square expands."""
    value, x = (_label * Inner(w, _X), _label * _X) if with_labels else (Inner(w, _X), _X)
    whole, total = complexity(Rademacher(value, _ball, coordinates)), Sum(_S[i] * x, coordinates)
    given(n >= 1, _B >= 0, OverTheSet(whole))
    size, squares = E(Norm(total), _signs), Sum(Norm(x) ** 2, coordinates)
    claim = shows(And(Eq(whole, _B / n * size), size <= sqrt(squares), whole <= _B / n * sqrt(squares)))
    signed = Sum(_S[i] * value, coordinates)
    best, linear = Sup(signed, _ball), step(ForAll(w, Eq(signed, Inner(w, total))))
    below = step(ForAll(w, Implies(_ball[1], signed <= _B * Norm(total))), by=linear)
    upper = step(best <= _B * Norm(total), by=below)
    along = [
        choose(linear, {w: _r * total}),
        at_member(best, _r * total),
        Eq(Inner(_r * total, total), _r * Norm(total) ** 2),
    ]
    lower = step(_r * Norm(total) ** 2 <= best, given=[_r >= 0, _r * Norm(total) <= _B], by=algebra(upper, along))
    attained = algebra(upper, choose(lower, {_r: If(Norm(total) > 0, _B / Norm(total), 0)}))
    square = step(Eq(E(Norm(total) ** 2, _signs), squares))
    root = step(size <= sqrt(squares), by=square)
    each = step(AlmostSurely(Eq(best, _B * Norm(total)), _signs), by=attained)
    return step(claim, by=algebra(root, each, termwise(best, _B * Norm(total), _signs)))
