"""Steps that name a rule loosely, or leave a point of a hypothesis to be found."""

import pytest

from symbounds import *

i, n, (sigma, delta) = (
    Symbol("i", integer=True),
    Symbol("n", integer=True, positive=True),
    symbols("s d", positive=True),
)
examples, models = Space("Z"), Space("W")
z, Z, (w, u), a = examples.point("z"), examples.sequence("Z"), models.points("w u"), declare("a", Integers)
P, f, loss = Distribution("P", z), declare("f", examples)(z), declare("ell", models, examples)
data, points = Independent(Z, P, n), (i, 1, n)
convex = exp(Sum(a(i), points) / n) <= Sum(exp(a(i)), points) / n
low = Pr(f >= E(f, P) - sigma * sqrt(2 * log(1 / delta)), P) >= 1 - delta


def is_proved(claim, given=(), by=None):
    return Derivation().step("claim", claim, given=given, by=by).kernel_result().verdict == "proved"


@pytest.mark.parametrize(("claim", "rule", "other"), [(convex, jensen, chebyshev), (low, subgaussian_tail, jensen)])
def test_a_bare_rule_stands_only_if_the_proof_uses_it(claim, rule, other):
    given = [SubGaussian(f, P, sigma), delta < 1]
    assert is_proved(claim, given, rule)
    assert not is_proved(claim, given, other)


def test_a_minimiser_beats_the_rival_in_the_claim():
    learned, seen = declare("A", examples.sequences, to=models)(Z), Sum(loss(w, Z[i]), points) / n
    given = [ForAll((w, z), Abs(loss(w, z)) <= 1), ForAll((Z, w), seen.subs(w, learned) <= seen)]
    assert is_proved(E(seen.subs(w, learned), data) <= E(loss(u, z), P), given)
