"""Kingma and Ba's regret bound for Adam, in one dimension and with no momentum. Reddi, Kale and Kumar refuted it."""

from symbounds import *

t, n = Symbol("t", integer=True), Symbol("n", integer=True, positive=True)
(a, b), u, rounds, diameter = symbols("a b", positive=True), Symbol("u", real=True), (t, 1, n), 2
w, g, v = (declare(name, Integers) for name in "wgv")
eta, gap = define("eta", t, a / sqrt(t * v(t))), define("Delta", t, (w(t) - u) ** 2)
update = And(Eq(v(t), b * v(t - 1) + (1 - b) * g(t) ** 2), Eq(w(t + 1), Max(-1, Min(1, w(t) - eta(t) * g(t)))))
claim = Sum((gap(t) - gap(t + 1)) / (2 * eta(t)), rounds) <= diameter**2 / (2 * eta(n))

d = Derivation("The regret of Adam", "Summation by parts needs 1/η(t) never to fall, and v(t) can fall.")
d.assume(Abs(u) <= 1, ForEach(And(Abs(w(t)) <= 1, v(t) > 0), rounds))
d.step("adam:argument", claim, by=summation_by_parts(gap(t), 1 / (2 * eta(t)), rounds, diameter**2), expect="invalid")
d.assume(b < 1, Eq(v(0), 0), ForEach(update, rounds))
d.step("adam", claim, expect="refuted", witness="witnesses/falling-average.json")
