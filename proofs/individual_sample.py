"""The individual-sample bound of Bu, Zou and Veeravalli."""

from symbounds import *

s, i = standard(), Symbol("i", integer=True)
n, sigma, W, Z, z, examples = s.n, s.sigma, s.W, s.Z, s.z, (i, 1, s.n)
I_i = ExampleInformation(s.joint, i, z)
root, term = sqrt(2 * sigma**2 * I_i), s.loss(W, Z[i]) - s.risk(W)

d = Derivation("The individual-sample bound", "Each example costs only what the output tells of that example.")
d.assume(s.assumptions)
each = d.step(
    "individual-sample:each",
    Abs(E(term, s.joint)) <= root,
    by=[decoupling(s.assumptions[0], GivenExample(s.joint, i, z), s.prior), given_example(E(term, s.joint))],
    given=[i >= 1, i <= n, Defined(I_i)],
)
individual_sample = d.step(
    "individual-sample",
    Abs(E(s.gen(W), s.joint)) <= Sum(root, examples) / n,
    by=[sum_over(each), average(Eq(-n * s.gen(W), Sum(term, examples)))],
    given=Defined(Sum(I_i, examples)),
)
never_looser = d.step(
    "individual-sample:never-looser",
    Sum(root, examples) / n <= sqrt(2 * sigma**2 * s.information / n),
    by=superadditivity(s.joint),
    given=Defined(s.information),
)
