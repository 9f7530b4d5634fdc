"""A step restated in the library's own definitions, with the theorems of the library that may bear on it.

The reader keeps one outcome ω and unknown entropies, at which trials are cheap. The library speaks of processes and of
the entropy of values, and its named theorems must be given their arguments. One file does both for each area.
"""

from collections.abc import Iterator

from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.setting import StepContext
from symbounds.review.restating import divergences, entropies, named_laws, processes, samples, symmetry, vectors
from symbounds.terms import Term


def restatements(claim: Term, setting: StepContext, known: Gatherer) -> Iterator[StepContext]:
    """The setting for each area that the step is in, with the facts that its restatement needs."""
    for area in (processes, samples, symmetry, entropies, divergences, vectors, named_laws):
        yield from filter(None, [area.restated(claim, setting, known)])
