"""Verdicts and witnesses, held against an evaluation that shares no code with the engine."""

import json
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from decide.claim_strategies import expressions, relations
from decide.mpmath_oracle import Unsure, holds, is_counterexample, points, read_witness
from hypothesis import example, given, reject, settings
from hypothesis import strategies as st

from symbounds.deciding import Decision, decide
from symbounds.errors import InputError

FRESH = list(map(json.loads, Path(__file__).with_name("fresh_claims.jsonl").read_text(encoding="utf-8").splitlines()))
BOUNDS = ["x > 0", "y > 0", "x >= 0", "0 < x < 1", "x <= y", "y >= 1", "abs(x) <= 1", "x != 0"]
# Random relations are nearly all false. These are true, or fail only at an edge or where a part is undefined.
NEARLY_TRUE = [
    "1 + ({0}) <= exp({0})",
    "log({0}) < {0}",
    "2*({0})*({1}) <= ({0})**2 + ({1})**2",
    "sqrt(({0})**2) >= {0}",
    "exp(log({0})) == {0}",
    "({0})/({1})*({1}) == {0}",
    "log(({0})*({1})) == log({0}) + log({1})",
    "(({0})**({1}))**2 == ({0})**(2*({1}))",
    "tanh({0}) < cosh({1})",
    "({0})**x*({1})**x == (({0})*({1}))**x",
    "({0})**(2*x) > 0",
    "tan({0})*cos({0}) == sin({0})",
    "abs(sin({0})) < abs({0})",
    "atan({0}) + atan(1/({0})) == pi/2",
    "Phi({0}) <= exp(-({0})**2/2)",
    "factorial({0}) == ({0})*Gamma({0})",
    "binomial({0}, {1}) == binomial({0}, ({0}) - ({1}))",
]
PARTS = expressions(leaves=3)
RECORDS = st.fixed_dictionaries(
    {
        "claim": relations() | st.builds(str.format, st.sampled_from(NEARLY_TRUE), PARTS, PARTS),
        "given": st.lists(st.sampled_from(BOUNDS), max_size=3) | st.lists(relations(leaves=2), max_size=2),
        "integers": st.sampled_from([[], [], ["x"]]),
    }
)


def objection(record, decision):
    """A point at which mpmath disagrees with the decision, if it finds one."""
    if decision.verdict == "refuted":
        witness = read_witness(decision.to_json()["witness"])
        with suppress(Unsure):
            # Rounding cannot tell a tiny violation from none, so only a sure "holds" counts against a witness.
            return None if is_counterexample(record, witness, strict=True) else witness
    elif decision.verdict != "unknown":
        tested = record if decision.proved else record | {"claim": "0 > 0"}
        for point in points(record, 60):
            with suppress(Unsure):
                if is_counterexample(tested, point, strict=True):
                    return point
    return None


def test_drawn_claims():
    verdicts = Counter()

    @settings(max_examples=3 * settings.default.max_examples)
    @given(RECORDS)
    @example({"claim": "x > 5", "given": ["x > 0", "x < 0"], "integers": []})
    def check(record):
        try:
            decision = decide(**record, timeout=0.5)
        except InputError as error:
            if "constant is too large" in str(error):
                reject()
            raise
        verdicts[decision.verdict] += 1
        assert "the engine" not in (decision.reason or "")
        assert objection(record, decision) is None

    check()
    assert min(verdicts["proved"], verdicts["refuted"]) >= 10


@pytest.mark.parametrize(
    "wrong", [Decision("proved"), Decision("contradictory"), Decision("refuted", {"x": "2"})], ids=lambda d: d.verdict
)
def test_the_oracle_objects_to_a_wrong_verdict(wrong):
    assert objection({"claim": "sqrt(x) <= x", "given": ["x > 0"], "integers": []}, wrong)


def test_the_fresh_claims_are_labelled_rightly():
    assert Counter(r["kind"] for r in FRESH) == {"algebra": 25, "exp-log": 25, "transcendental": 30, "false": 40}
    for record in FRESH:
        if not record["truth"]:
            assert is_counterexample(record, read_witness(record["witness"])), record["id"]
            continue
        for point in points(record, 2 * settings.default.max_examples):
            with suppress(Unsure):
                # A given that is met only to 90 digits says too little where the values are extreme.
                if all(abs(value) < 50 for value in point.values()) and all(holds(g, point) for g in record["given"]):
                    assert holds(record["claim"], point, strict=True), (record["id"], point)
