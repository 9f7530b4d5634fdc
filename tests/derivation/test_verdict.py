"""Only theorems that give what a reader takes a claim to say, from the hypotheses in force, make a step proved."""

from symbounds import kernel
from symbounds.derivation.results import Location, StepResult
from symbounds.derivation.verdict import judged
from symbounds.terms import defined, sqrt, var

x, y = var("x"), var("y")


def verdict(claim, hypotheses, *proofs):
    """Each proof is a conclusion and then its hypotheses."""
    theorems = [kernel.arithmetic(goal, map(kernel.assume, assumed)) for goal, *assumed in proofs]
    result = judged(StepResult("", "unknown", "proved", claim, hypotheses, Location("", 0)), theorems)
    return result.verdict, result.hypotheses


def test_a_theorem_of_the_claim_proves_it_and_only_what_it_used_is_listed():
    assert verdict(x > 0, (y > 0, x > 1), (x > 0, x > 1)) == ("proved", (x > 1,))


def test_a_theorem_of_something_else_or_from_other_hypotheses_does_not():
    assert verdict(x > 0, (x > 1,), (x >= 0, x > 1))[0] == "unknown"
    assert verdict(x > 0, (x > 1,), (x > 0, x > 2))[0] == "unknown"


def test_a_claim_that_may_hold_for_an_undefined_term_needs_its_condition_from_the_hypotheses_too():
    claim = ~(sqrt(y) < 0)
    assert verdict(claim, (y > 0,), (claim,))[0] == "unknown"
    assert verdict(claim, (), (claim,), (defined(sqrt(y)), y > 0))[0] == "unknown"
    assert verdict(claim, (y > 0,), (claim,), (defined(sqrt(y)), y > 0)) == ("proved", (y > 0,))
