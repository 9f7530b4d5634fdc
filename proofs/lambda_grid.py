"""A PAC-Bayesian bound whose λ is chosen after the data, from a grid that a union bound pays for."""

from symbounds import *

s, (delta, lam, A), j = standard(bounded=True), symbols("delta lambda A", positive=True), Symbol("j", integer=True)
n, W, gen, P_Z = s.n, s.W, s.gen, s.sample
prior, Q = Distribution("P_0", W), Distribution("Q", W)
D, J = KL(Q, prior), define("J", (), ceiling(log(sqrt(2 * n)) / log(2)) + 1, meaning="the size of the grid")
a, grid = D + log(J / delta), define("lambda", j, 2**j * sqrt(8 * n), text="λ_#1", latex=r"\lambda_{#1}")
nearest = define("j^*", A, ceiling(log(sqrt(A / 2)) / log(2)), meaning="the nearest point of the grid")


def for_all_posteriors(bound):
    return Pr(ForAll(Q, Implies(Defined(D), E(gen(W), Q) <= bound)), P_Z) >= 1 - delta


d = Derivation("The union over a grid of λ", "Each λ of a geometric grid takes an equal share of δ.")
inside = d.step("lambda-grid:range", And(nearest(A) >= 0, nearest(A) <= J - 1), given=[A >= 1, A <= 2 * n])
near = And(lam**2 >= 4 * n * A, lam**2 <= 16 * n * A)
close = d.step("lambda-grid:close", near.subs(lam, grid(nearest(A))))
cost = d.step("lambda-grid:cost", lam / (8 * n) + A / lam <= 3 * sqrt(A / n) / 4, given=near)
d.assume(s.assumptions, delta <= exp(-1))
gap = d.step("lambda-grid:gap", s.centred_subgaussian)
each = for_all_posteriors(lam / (8 * n) + (D + log(1 / delta)) / lam)
fixed = d.step("lambda-grid:fixed", each, by=pac_bayes_theorem(mgf(gap, lam)))
union = union_over(choose(fixed, {lam: grid(j), delta: delta / J}), (j, 0, J - 1))
best = [choose(inside, {A: a}), pick({j: nearest(a)}), close, choose(cost, {A: a, lam: grid(nearest(a))})]
lambda_grid = d.step(
    "lambda-grid", for_all_posteriors(3 * sqrt(a / n) / 4), by=on_event(union, by_cases(a <= 2 * n, best))
)
