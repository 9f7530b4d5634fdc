"""Claims with the special functions and with variable powers, from text to verdict. They are model-labelled."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from decide.mpmath_oracle import Unsure, is_counterexample, points

from symbounds.arithmetic import entails
from symbounds.notation.grammar import parse_claims

RECORDS = list(map(json.loads, Path(__file__).with_name("claims.jsonl").read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["claim"])
def test_the_verdict_is_the_label(record):
    texts = {"claim": record["claim"]} | {f"given {k}": text for k, text in enumerate(record["given"])}
    claim, *givens = parse_claims(texts, record["integers"]).values()
    outcome = entails(givens, claim)
    assert outcome.verdict == ("proved" if record["truth"] else "refuted")
    assert outcome.explanation


def test_mpmath_finds_no_fault_with_the_true_ones():
    for record in filter(lambda record: record["truth"], RECORDS):
        for point in points(record, 10):
            with suppress(Unsure):
                assert not is_counterexample(record, point, strict=True), (record, point)
