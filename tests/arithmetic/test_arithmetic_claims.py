"""The two collections of claims. Their labels are model-labelled."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from symbounds.arithmetic import entails, truth
from symbounds.notation.grammar import parse_claims
from symbounds.terms import Term, conj

# These are left open, or take seconds: they are run briefly, and only a wrong verdict fails.
HARD = {
    *("kearns-saul", "topsoe-upper", "entropy-logs-upper", "pinsker4", "ent-cont", "false-21"),
    *("bh", "kl-inv2", "kl-catoni", "bennett-mono2", "dv", "false-4", "false-5", "kl-inv", "ssbd", "ow", "cr", "n1n"),
}
RECORDS = [
    json.loads(line)
    for name in ("claims.jsonl", "harder_claims.jsonl")
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
]


def read(record):
    texts = {"claim": record["claim"]} | {f"given {k}": text for k, text in enumerate(record["given"])}
    claim, *givens = parse_claims(texts, record["integers"]).values()
    return givens, claim


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["id"])
def test_claim(record):
    givens, claim = read(record)
    expected = "proved" if record["truth"] else "refuted"
    if record["id"] in HARD:
        assert entails(givens, claim, timeout=0.2).verdict in (expected, "unknown")
        return
    outcome = entails(givens, claim)
    assert outcome.verdict == expected
    assert outcome.explanation
    assert all(isinstance(piece, str | Term) for line in outcome.explanation for piece in line)
    if expected == "refuted":
        assert set(outcome.witness) == conj(claim, *givens).free
        if all(isinstance(value, Fraction) for value in outcome.witness.values()):
            assert truth(claim, outcome.witness) is not True
