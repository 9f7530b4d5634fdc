"""The forms of the Efron–Stein inequality that compare f with other functions."""

from symbounds import *

examples = Space("Z")
z, Z, i, n = (
    examples.point("z"),
    examples.sequence("Z"),
    Symbol("i", integer=True),
    Symbol("n", integer=True, positive=True),
)
P, f, g = Distribution("P", z), declare("f", examples.sequences), declare("g", Integers, examples.sequences)
data, known = Independent(Z, P, n), [SeesOnly(f(Z), Z, n), Defined(E(f(Z) ** 2, Independent(Z, P, n)))]


def verdict(bound, by, *given):
    claim = Var(f(Z), data) <= Sum(bound, (i, 1, n))
    return Derivation().step("claim", claim, given=[*known, *given], by=by).kernel_result().verdict


def test_the_falls_alone_bound_the_variance():
    falls = E(Max(f(Z) - f(Replaced(Z, i, z)), 0) ** 2, data * P)
    assert verdict(falls, one_sided_efron_stein(f(Z), data)) == "proved"


def test_the_other_functions_must_not_see_their_example():
    square, by = E((f(Z) - g(i, Z)) ** 2, data), jackknife(f(Z), g(i, Z), data)
    finite, blind = ForAll(i, Defined(square)), ForAll((i, Z, z), Eq(g(i, Replaced(Z, i, z)), g(i, Z)))
    assert verdict(square, by, finite, blind) == "proved"
    assert verdict(square, by, finite) == "unknown"
