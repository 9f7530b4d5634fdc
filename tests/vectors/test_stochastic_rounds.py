"""One round of a stochastic method, from a bound on the gradient at every point."""

from symbounds import *

(eta, bound), V, examples = (
    symbols("eta G", positive=True),
    Vectors(Symbol("d", integer=True, positive=True)),
    Space("Z"),
)
(u, w), z = V.points("u w"), examples.point("z")
P, g, noisy = Distribution("P", z), declare("g", V, to=V), declare("G_hat", V, examples, to=V)


def test_a_bounded_gradient_has_a_bounded_second_moment():
    given = [ForAll(w, Eq(E(noisy(w, z), P), g(w))), ForAll((w, z), Norm(noisy(w, z)) <= bound)]
    after = Norm(w - u) ** 2 - 2 * eta * Inner(g(w), w - u) + eta**2 * bound**2
    claim = E(Norm(w - eta * noisy(w, z) - u) ** 2, P) <= after
    assert Derivation().step("claim", claim, given=given).kernel_result().verdict == "proved"
