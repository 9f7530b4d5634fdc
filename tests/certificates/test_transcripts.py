"""A transcript of a theorem's inferences saves the search, and is never taken on trust."""

import json
from dataclasses import replace
from random import Random

import pytest
from certificates.transcribing import Transcript, library_theorems, noting_inferences

from symbounds import hoeffding_lemma, kernel
from symbounds.derivation.theorems import transcripts
from symbounds.terms import TRUE, exp, var

x, y = var("x"), var("y")
FUNCTION = hoeffding_lemma.function


def proof():
    general = kernel.generalise(kernel.arithmetic(exp(y) >= 1 + y), y)
    instance = kernel.modus_ponens(kernel.specialise(general, 2 * x), kernel.arithmetic(TRUE))
    return kernel.arithmetic(exp(2 * x) > 3, [instance, kernel.assume(x > 1)])


@pytest.fixture
def replay(monkeypatch):
    """Replays rows, or else the transcript of `proof`, for a statement."""
    form = replace(hoeffding_lemma.lemma.form(), hypotheses=(x > 1,), conclusion=exp(2 * x) > 3)
    with noting_inferences() as calls:
        theorem = proof()
    written = json.loads(str(Transcript(replace(form, prove=lambda: theorem), calls, {})))

    def run(change=lambda rows: rows, **statement):
        monkeypatch.setattr(transcripts, "in_module", lambda _: {transcripts.key_of(form): json.dumps(change(written))})
        return transcripts.replayed(FUNCTION, replace(form, **statement))

    return run


def test_a_transcript_gives_its_statement_with_no_search(replay, monkeypatch):
    monkeypatch.setattr(kernel.logic, "entails", None)
    assert (replay().conclusion, replay().hypotheses) == (exp(2 * x) > 3, {x > 1})


def test_it_gives_no_other_statement_however_it_is_corrupted(replay):
    random, assuming = Random(0), [["", 1, 1], ["assume", 1]]
    strays = [None, -1, "x", [], ["cite", 1, 1], ["assume", 2], ["theorem", 1, 1, 1, 1], ["", 10**6], ["ipow", 1, 1]]

    def corrupted(rows):
        position = random.randrange(len(rows))
        return [*rows[:position], random.choice([*rows, *strays]), *rows[position + random.randrange(2) :]]

    for change in (lambda rows: rows, lambda _: assuming, lambda _: [], *[corrupted] * 100):
        assert replay(change, conclusion=exp(2 * x) > 8) is None
        assert replay(change, hypotheses=(x > 0,)) is None


def test_a_theorem_may_not_rest_on_itself(replay):
    assert replay(lambda _: [FUNCTION.__module__, hoeffding_lemma.name, 1, 0, ["theorem", 4, 3, 2, 1]]) is None


def test_the_archive_is_mostly_up_to_date():
    sample = [stated for stated in library_theorems() if stated.lemma.joint and not stated.name.startswith("_")][:60:2]
    stale = [stated.name for stated in sample if not transcripts.replayed(stated.function, stated.lemma.form())]
    assert len(stale) <= len(sample) // 10, "run tests/certificates/store_certificates.py"
