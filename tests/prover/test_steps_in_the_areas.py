"""Steps as a paper takes them."""

import pytest

from symbounds import *

(j, k, t), (n, d) = symbols("j k t", integer=True), symbols("n d", integer=True, positive=True)
a, c, delta = symbols("a c delta", positive=True)
examples, V = Space("Z"), Vectors(d)
z, Z, x, (u, v, w) = examples.point("z"), examples.sequence("Z"), Reals.point("x"), V.points("u v w")
P, Q = Distribution("P", z), Distribution("Q", z)
data, other, path = Independent(Z, P, n), Independent(Z, Q, n), Process(Z, P, t)
F, Y, M = declare("F", examples.sequences)(Z), declare("Y", Integers, examples)(t, z), adapted("M", path)
f, g, p = declare("f", V), declare("g", V, to=V), declare("p", Reals)(x)
pulls, rate = declare("N", Integers, to=Integers)(k), declare("r", Integers, Integers)(j, k)
member = declare("h", Integers, examples, Reals)(k, z, x)
ks = (k, 1, n)
q = Reals.sequence("q")
vote, simplex = Sum(q[k] * rate, ks), (q, And(ForEach(q[k] >= 0, ks), Eq(Sum(q[k], ks), 1)))
test = [KL(P, Q) <= c]
fair = [Supermartingale(M(t), path), AtEachTime(M(t) >= 0, path, 0), AlmostSurely(Eq(M(0), 1), path)]
density = [ForAll(x, And(p >= 0, p <= c)), Eq(Integral(p, (x, -oo, oo)), 1)]
some, each = Exists(t, And(t >= 1, Y > a)), ForAll(t, Implies(t >= 1, Y <= a))
likely = [Pr(ForAll(t, Implies(t >= 1, side * Y <= a)), P) >= 1 - delta for side in (1, -1)]

# The smaller side, the larger, the hypotheses and the reasons.
STEPS = {
    "Le Cam with Pinsker": (
        1,
        Pr(F > 0, data) + Pr(Not(F > 0), other) + sqrt(n * c / 2),
        test,
        le_cam(F > 0, data, other),
    ),
    "KL below chi-square": (KL(P, Q), log(1 + ChiSquare(P, Q)), Defined(ChiSquare(P, Q)), None),
    "a first time": (Pr(FirstTime(M(t) >= a, path) < oo, path), 1 / a, fair, ville(M(t), path, a)),
    "a bounded density": (Pr(Abs(x) <= a, WithDensity(x, p)), 2 * a * c, density, None),
    "some or none": (1, Pr(some, P) + Pr(each, P), [], None),
    "two sides": (1 - 2 * delta, Pr(ForAll(t, Implies(t >= 1, Abs(Y) <= a)), P), likely, None),
    "dual norms": (Sup(Abs(Inner(w, u)), (w, Norm(w, 1) <= a)), a * c, Norm(u, oo) <= c, None),
    "a sum up to a count": (Sum(1 / sqrt(j), (j, 1, pulls)), 2 * sqrt(pulls), pulls >= 0, None),
    "equal terms": (rate.subs(k, n), 1 / n, [ForEach(Eq(rate, rate.subs(k, n)), ks), Eq(Sum(rate, ks), 1)], None),
    "a vote": (Sup(vote, simplex), 1, ForAll((j, k), Abs(rate) <= 1), None),
    "a capped time": (E(Min(FirstTime(M(t) >= a, path), n), path), n, [], None),
    "a mixture of products": (0, log(1 + Sum(Product(rate, (j, 1, n)), (k, 1, d))), ForAll((j, k), rate > 0), None),
    "a class for each k": (
        E(member, Distribution("D", x)),
        E(Sup(member, z), Distribution("D", x)),
        [ForAll(k, Separable(member, z, x)), ForAll((k, z, x), Abs(member) <= 1)],
        None,
    ),
    "a named point": (
        Norm(g(u)) ** 2,
        2 * c * (f(u) - f(v)),
        [Smooth(f(w), g(w), w, c), ForAll(w, f(v) <= f(w))],
        f(v) <= f(u - g(u) / c),
    ),
}


def verdict(claim, given, by):
    return Derivation().step("claim", claim, given=given, by=by).kernel_result().verdict


@pytest.mark.parametrize("name", STEPS)
def test_a_step_is_found(name):
    small, large, given, by = STEPS[name]
    assert verdict(small <= large, given, by) == "proved"


def test_terms_may_have_the_index_of_the_claim():
    without, points = declare("G", Integers, examples.sequences), (k, 1, n)
    blind = ForEach(ForAll((Z, z), Eq(without(k, Z), without(k, Replaced(Z, k, z)))), points)
    gaps = E((F - without(k, Z)) ** 2, data)
    given = [SeesOnly(F, Z, n), Defined(E(F**2, data)), blind, ForEach(Defined(gaps), points)]
    assert verdict(Var(F, data) <= Sum(gaps, points), given, jackknife(F, without(k, Z), data)) == "proved"
