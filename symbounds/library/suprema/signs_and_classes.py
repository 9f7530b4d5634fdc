"""Random signs, the Rademacher complexity, and the arbitrary class that the theorems speak of."""

from functools import cache

from symbounds.errors import InputError
from symbounds.library.arbitrary import *
from symbounds.notation.symbolic.set_suprema import is_range
from symbounds.notation.symbolic.suprema import Sup, complexity_of_set, define_complexity, fresh_signs, with_own_indices

S, s = Reals.sequence("s"), Reals.point("b")
a, b = partial_function("a", Integers, Integers), partial_function("a'", Integers, Integers)
"""Member i of a class has the value a(i, j) at coordinate j."""
N = Symbol("N", integer=True)
places = (j, 1, N)
iid: Any = Independent(Z, P, N)


def Signs(signs: Any, count: Any) -> Any:
    """The law under which coordinates 1 to `count` of a real sequence are independent fair signs."""
    return Independent(signs, TwoPoint(s, Rational(1, 2), 1, -1), count)


@cache
def _complexity(finite: bool) -> Any:
    body = E(Sup(Sum(S[j] * a(i, j), places), (i, m, n if finite else oo)), Signs(S, N)) / N
    return define_complexity((N, a, m, n) if finite else (N, a, m), body)


def Rademacher(value: Any, members: Any, coordinates: Any, absolute: bool = False) -> Any:
    """(1/n) E sup Σ_i s_i·value, over members as `Sup` takes them and coordinates (i, 1, n); or E sup |Σ …|."""
    Sup(Sum(value, coordinates), members)  # These say what is wrong with limits that are badly formed.
    coordinate, start, count = coordinates
    if start != 1:
        raise InputError(f"the coordinates of a Rademacher complexity start at 1, not at {start}")
    if count is oo:
        raise InputError("a Rademacher complexity has finitely many coordinates")
    if absolute:
        signs = fresh_signs(Sup(Sum(value, coordinates), members))
        return E(Sup(Abs(Sum(signs[coordinate] * value, coordinates)), members), Signs(signs, count)) / count
    if not is_range(members):
        return complexity_of_set(value, members, coordinates, Signs)
    member, first, last = members
    ends = (first,) if last is oo else (first, last)
    return with_own_indices(_complexity(last is not oo), count, Lambda((member, coordinate), value), *ends)


def signed(value: Any, members: Any, signs: Any = S) -> Any:
    """sup_i Σ_j s_j·value."""
    return Sup(Sum(signs[j] * value, places), members)


def not_empty(members: Any) -> list[Any]:
    return [] if members[2] is oo else [m <= n]


def bounded(value: Any, members: Any) -> Any:
    """At each coordinate, the values of the class are bounded."""
    return ForEach(Defined(Sup(Abs(value), members)) if members[2] is oo else ForEach(Defined(value), members), places)
