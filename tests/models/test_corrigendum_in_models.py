"""The evaluator shares no reasoning with the kernel, so each step that the kernel proves is also tried on models."""

from random import Random

import pytest
from hypothesis import settings
from wrong_variants import VARIANTS

from symbounds.derivation.loading import load
from symbounds.models import certify, draw_model, evaluate, find_counterexample, read_model

STEPS = [step for derivation in load() for step in derivation.steps if step.expected == "proved"]
DRAWS = settings().max_examples // 8
FALSE_VARIANTS = {variant.name: variant.step for variant in VARIANTS if variant.truth == "false"}


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.label)
def test_a_proved_step_is_true_in_drawn_models(step):
    claim = step.theorem.conclusion if step.claim is None else step.claim
    hypotheses, random = step.hypotheses_for([claim], all_of_them=True), Random(step.label)
    # A supersample has many outcomes, so its models are smaller.
    largest = 2 if any(node.op == "first" for node in claim.walk()) else 3
    count = DRAWS if len(hypotheses) < 12 else DRAWS // 2
    models = [draw_model([claim], random, hypotheses, largest=largest, attempts=2000) for _ in range(count)]
    assert None not in models
    truths = [evaluate(claim, model) for model in models]
    assert False not in truths, models[truths.index(False)].to_json()
    assert True in truths


@pytest.mark.parametrize(
    "name",
    [
        "(1) doubled exponent",
        "(2) no density",
        "(3) halved constant",
        "(5) negative lambda",
        "(7) no delta",
        "(9) no logarithm",
        "gen is σ/n-sub-Gaussian",
        "a prior that sees the data",
    ],
)
def test_a_false_variant_is_refuted_with_no_hint(name):
    step = FALSE_VARIANTS[name]
    model = find_counterexample(step.claim, step.assumed, seconds=60)
    assert certify(step.claim, step.assumed, read_model(model.to_json())).refuted
