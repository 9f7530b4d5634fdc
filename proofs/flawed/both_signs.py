"""Both signs of λ for the price of one: the corrigendum's own last step."""

from symbounds import *

from ..corrigendum import fixed_lambda
from ..corrigendum.notation import delta, hypotheses, iid, t

claim = fixed_lambda.two_sided(delta / 2)

d = Derivation("Both signs for the price of one", "Two signs and the divergence are three events, and not two.")
d.assume(hypotheses(iid), delta < 1, Defined(Norm(iid.divergence, iid.data, t)))
d.step("both-signs:argument", claim, by=fixed_lambda.both_signs(delta / 2), expect="invalid")
d.step(
    "both-signs",
    claim,
    expect="refuted",
    witness="../corrigendum/witnesses/small-t.json",
    note="The witness has t < 1. For t ≥ 1 the bound is true, by another argument.",
)
