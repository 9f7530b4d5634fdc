"""One step of each kind that a report has to show."""

from pathlib import Path

from symbounds import Abs, Derivation, E, Le, Pr, Symbol, cite, exp, log, markov, sqrt, standard, tanh, union_bound

x, delta = Symbol("x", real=True), Symbol("delta", positive=True)
s = standard()
gap = tanh(s.gen(s.w))

d = Derivation("Every verdict", "A first paragraph.\n\nA second one.")
d.assume(delta < 1)
tangent = d.step("tangent", log(x) <= x - 1, given=x > 0, note="The tangent at 1")
false = d.step("false", Le(x**2, x))
d.step("blocked", Le(x**2, x + 5), by=false, given=[x >= 0, x <= 1])
up = d.step("up", E(exp(gap - 1), s.data) <= 1, by=cite("Folklore, Lemma 1"))
down = d.step("down", E(exp(-gap - 1), s.data) <= 1, by=cite("Folklore, Lemma 2"))
tails = union_bound(markov(up, delta), markov(down, delta))
d.step("union", Pr(Abs(gap) <= 1 + log(1 / delta), s.data) >= 1 - 2 * delta, by=tails)
d.step("overdrawn", Pr(Abs(gap) <= 1 + log(1 / delta), s.data) >= 1 - delta, by=tails, expect="invalid")
d.step(
    "withdrawn",
    Pr(Abs(s.gen(s.W)) <= sqrt(2 * s.sigma**2 / s.n * (s.density + log(1 / delta))), s.joint) >= 1 - delta,
    given=[*s.assumptions, s.absolute_continuity],
    expect="refuted",
    witness=Path(__file__).parents[2] / "models" / "data" / "two-tails.json",
)
d.step("lucky", Le(0, x**2), expect="refuted")
