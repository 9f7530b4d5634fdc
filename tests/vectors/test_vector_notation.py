"""How vectors are written, printed, and refused."""

import pytest

from symbounds import *
from symbounds.errors import InputError
from symbounds.notation.printing import latex
from symbounds.notation.printing.mathml import mathml

(i, j), (n, d), a = symbols("i j", integer=True), symbols("n d", integer=True), Symbol("a")
V = Vectors(d)
(u, v, w), X, C = V.points("u v w"), V.sequence("X"), Subset("C", V)
f, g, P = declare("f", V), declare("g", V, to=V), Distribution("P", w)
mean = define("x_bar", n, Sum(X[i], (i, 1, n)) / n)


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (Inner(u + v, a * (u - w)), "⟨u + v, a·(u − w)⟩"),
        (Norm(u - g(u) / a) ** 2, "‖u − g(u)/a‖²"),
        (f(E(w, P) - X[1]), "f(𝔼_{w∼P}[w] − X₁)"),
        (Norm(u).subs(u, v / a), "‖v/a‖"),
        (Norm(mean(n) - u, 1) * mean(n)[1], "‖x̄(n) − u‖₁·x̄(n)₁"),
        (Eq(u, 0) & Ne(v, w) & C(u + v), "u = 0 and v ≠ w and u + v ∈ C"),
        (a * Vectors(2)([1, a]), "a·(1, a)"),
        (Gaussian(w, u + v, a), "w∼N(u + v, a²·I)"),
        (Convex(f(w), w, Norm(w) <= a), "f(w) is convex in w ∈ ℝ^d where ‖w‖ ≤ a"),
        # A formula that is not linear in the coordinates must keep its index.
        (V(j, u[j] * v[j]), "(u_j·v_j)_j"),
        (V(j, u[j] + 1), "(u_j + 1)_j"),
        (Sum(u[j], (j, 1, d)) * v, "(Σ_{j=1}^{d} u_j)·v"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_printing(value, shown):
    assert str(value) == shown


def test_bars_and_brackets_grow_with_their_contents():
    source = latex(to_term(Inner(u / a, v) <= Norm(u) * Norm(mean(n) - v / a) ** 2))
    assert source.startswith(r"\left\langle \frac{u}{a}, v \right\rangle \le \lVert u \rVert")
    assert source.endswith(r"\left\lVert \bar{x}(n) - \frac{v}{a} \right\rVert^{2}")
    assert mathml(source, display=True).count("‖") == 4


def test_a_function_put_for_a_declared_one_gives_what_is_typed():
    assert to_term(f(u).subs(f, Lambda(w, g(w)[1]))) == to_term(g(u)[1])


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (lambda: u * v, "use Inner"),
        (lambda: u + 1, "1 is a number"),
        (lambda: a - u, "a is a number"),
        (lambda: u <= v, "use Norm"),
        (lambda: u + Vectors(2).point("z"), r"z is in ℝ\^2"),
        (lambda: Norm(u) < Norm(Vectors(2).point("u")), "one in dimension d and one in dimension 2"),
        (lambda: KL(Gaussian(u), Gaussian(Vectors(2).point("z"))), "z has dimension 2"),
        (lambda: Norm(a), "a vector is needed"),
        (lambda: Norm(u, 3), "not one of order 3"),
        (lambda: Vectors(2).point("z")[3], "coordinates 1 to 2"),
        (lambda: Vectors(2)([1, 2, 3]), "3 numbers"),
        (lambda: Vectors(0), "at least 1"),
        (lambda: Vectors(a), "must be an integer"),
        (lambda: Subgradient(g(w), f(w), w), "a number is needed"),
        (lambda: Smooth(f(w), g(w), w, Norm(w)), "must not depend on w"),
        (lambda: Convex(f(w), u + v), "a variable"),
    ],
)
def test_a_mistake_is_named(write, words):
    with pytest.raises(InputError, match=words):
        write()
