"""The corrigendum's bound (8), with the square root closed before the bracket."""

from symbounds import *

from ..corrigendum import corrected
from ..corrigendum.notation import delta, hypotheses, n, subset

within = Abs(subset.gen(subset.W)) <= sqrt(2 / (n - 1)) * (subset.density + log(sqrt(n) / delta))

d = Derivation("A square root closed too early", "Where the bracket is less than 1, it is less than its root.")
d.assume(hypotheses(subset), n >= 2, delta < 1)
rewritten = on_event(corrected.d["8"], algebra())
d.step("short-root:argument", Pr(within, subset.joint) >= 1 - delta, by=rewritten, expect="invalid")
d.step(
    "short-root",
    Pr(within, subset.sample * subset.posterior) >= 1 - delta,
    expect="refuted",
    witness="witnesses/one-gap.json",
    note="For a given supersample, as the argument never uses its law. An i.i.d. one needs a far larger witness.",
)
