"""Whenever a theorem's hypotheses hold in a finite model, so does its conclusion."""

from hypothesis import given, settings
from hypothesis import strategies as st
from kernel.chains import FINITE_RULES, run_chain, run_chains


@settings(max_examples=settings().max_examples * 5)
@given(st.lists(st.sampled_from(FINITE_RULES), min_size=6, max_size=20), st.randoms(use_true_random=True))
def test_no_chain_of_rules_gives_a_false_theorem(rules, random):
    run_chain(rules, random)


def test_every_rule_is_confirmed_with_true_antecedents_and_a_decided_conclusion():
    confirmed = run_chains(150)
    assert {rule: confirmed[rule] for rule in FINITE_RULES if confirmed[rule] < 10} == {}
