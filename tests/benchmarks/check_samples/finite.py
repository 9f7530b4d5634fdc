"""A finite class, two-sided. Nothing is stored for the steps of this proof."""

from symbounds import *

s = standard(bounded=True)
n, w, gen = s.n, s.w, s.gen
delta = Symbol("delta", positive=True)
N, k = Symbol("N", integer=True, positive=True), Symbol("k", integer=True)
h = Space("W").sequence("h")
eps = sqrt(log(2 * N / delta) / (2 * n))
e = Symbol("epsilon", positive=True)

d = Derivation("A finite class, two-sided")
d.assume(s.assumptions, delta < 1)
gap = d.step("gap", s.centred_subgaussian, by=s.why_subgaussian)
tail = d.step(
    "tail", Pr(Abs(gen(w)) > e, s.data) <= 2 * exp(-2 * n * e**2), by=subgaussian_tail(gap, e, two_sided=True)
)
one = d.step("one", Pr(Abs(gen(w)) <= eps, s.data) >= 1 - delta / N, by=choose(tail, {e: eps}))
each = ForAll(k, Implies(And(1 <= k, k <= N), Abs(gen(h[k])) <= eps))
uniform = d.step("uniform", Pr(each, s.data) >= 1 - delta, by=union_over(choose(one, {w: h[k]}), (k, 1, N)))
enough = d.step("enough", eps <= e, given=n >= log(2 * N / delta) / (2 * e**2))
close = ForAll(k, Implies(And(1 <= k, k <= N), Abs(gen(h[k])) <= e))
d.step("pac", Pr(close, s.data) >= 1 - delta, by=on_event(uniform, enough), given=n >= log(2 * N / delta) / (2 * e**2))
