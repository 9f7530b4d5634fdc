"""Steps that must stay proved with no rule named: at least one for each move. The benchmark runs the whole sets."""

from pathlib import Path

import pytest

from symbounds import load

STEPS = Path(__file__).parents[1] / "benchmarks" / "prover_steps"
PROVED = """
    covariance variance-by-copy popoviciu difference-of-means min-of-means x-log-x second-moment-method halves
    three-events fourth-moment-tail finite-class sum-exceeds chebyshev-confidence mgf-centring hoeffding-symmetric
    subgaussian-two-sided bounded-is-subgaussian half-exponent sample-chebyshev sample-confidence sample-mgf
    marginal-mean prior-swap dv-square transport density-mean bounded-density gibbs-inequality potential
    descent-regret first-term longer-sum one-expert hedge-round harmonic discounted swap-sums max-difference
    log-moment-above-mean cosh-moment two-copies-agree am-gm drift confidence-shares all-arms-close
    positive-part optimised-chernoff deviations-add event-by-ratio strongly-convex-rates triangular-swap
    one-point-changed subgamma-tail series-first norm-of-means paley-zygmund roots-add summation-by-parts
    greatest-mass shifted-geometric cross-terms telescope-under-means
    series-of-cubes countable-union markov-confidence dominated-with-floor jensen-in-event
    stability-average erm-two-deviations kraft-length
""".split()  # noqa: SIM905
FALSE = ["min-of-means", "no-union", "telescope-off-by-one", "dv-reversed", "drift-once", "one-copy-twice"]
FALSE += ["paley-zygmund", "roots-add", "triangular-swap", "series-of-cubes"]


@pytest.fixture(scope="module")
def steps():
    return {step.label: step for derivation in load(str(STEPS)) for step in derivation.steps}


@pytest.mark.parametrize("label", PROVED)
def test_a_routine_step_needs_no_reason(steps, label):
    assert steps[label].theorem.conclusion == steps[label].claim


@pytest.mark.parametrize("label", FALSE)
def test_its_false_twin_is_refuted(steps, label):
    assert steps[f"false:{label}"].check().verdict == "refuted"
