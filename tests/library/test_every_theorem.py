"""Each theorem of the library is proved, for each shape of law that it takes."""

import importlib

import pytest

from symbounds import library
from symbounds.derivation.theorems import StatedTheorem


def theorems(topic):
    module = importlib.import_module(f"symbounds.library.{topic}")
    return [t for t in vars(module).values() if isinstance(t, StatedTheorem) and t.__module__ == module.__name__]


@pytest.mark.parametrize("stated", [t for topic in library.TOPICS for t in theorems(topic)], ids=lambda t: t.name)
def test_it_is_proved_with_nothing_cited(stated):
    lemma = stated.lemma
    for shape in [1, *[2] * lemma.joint, *["range", "series"] * lemma.sums]:
        for flag in lemma.flags:
            theorem = lemma.form(shape, flag).theorem
            assert (theorem.hypotheses, theorem.citations) == (frozenset(), frozenset())
