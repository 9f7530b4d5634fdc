"""Each theorem of the library is `proved` in a report, and holds for each other shape of law that it takes."""

import sys

import pytest
from library.checks import all_proved

from symbounds import library
from symbounds.derivation.theorems import StatedTheorem


def theorems():
    modules = [module for name, module in sys.modules.items() if name.startswith(f"{library.__name__}.")]
    found = ((module, value) for module in modules for value in vars(module).values())
    return [t for module, t in found if isinstance(t, StatedTheorem) and t.__module__ == module.__name__]


@pytest.mark.parametrize("stated", theorems(), ids=lambda t: t.name)
def test_it_is_proved_with_nothing_cited(stated):
    all_proved(stated.derivation())
    lemma = stated.lemma
    for shape in [*[2] * lemma.joint, *["range", "series"] * lemma.sums]:
        for variant in range(len(lemma.variants)):
            assert not stated._proved(shape, variant).citations  # From its source, which a transcript could hide.
            theorem = lemma.form(shape, variant).theorem
            assert (theorem.hypotheses, theorem.citations) == (frozenset(), frozenset())
