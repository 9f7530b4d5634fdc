"""Random signs that are put into a mean over a sample and its ghost."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from symbounds.library.symmetry import random_signs
from symbounds.prover.shapes import aggregates
from symbounds.review.context.conventions import everywhere
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.setting import ADDED, NOTATION, PaperFact, StepContext
from symbounds.review.restatement import Restatement, Use
from symbounds.terms import Term, ordered, split_expectation


def restated(claim: Term, setting: StepContext, known: Gatherer) -> StepContext | None:
    """The library's theorem is for bounded functions, so that is an added condition unless a range is stated."""
    whole = setting.unfolded(claim)
    if whole.op not in ("le", "eq") or next(_uses(whole), None) is None:
        return None
    calls = (node for node in whole.walk() if node.op == "app" and any(one.op == "index" for one in node.args))
    stated = (fact.statement.free for fact in setting.facts if fact.source != NOTATION)
    functions = {node.args[0] for node in calls}.difference(*stated)
    ranges = (everywhere(function, lambda x: (x >= -1) & (x <= 1), whole) for function in ordered(functions))
    bounded = setting.given(*(PaperFact(one, ADDED, False) for one in ranges if one is not None))
    return replace(bounded, signed=setting.signed | whole.free, restatement=Restatement(uses=_uses, patience=5))


def _uses(goal: Term) -> Iterator[Use]:
    """Where one mean is over two samples of one law, and another over those and signs too."""
    means = {mean: split_expectation(mean)[0] for mean in aggregates(goal) if mean.op == "integral"}
    pairs = {draws[0][1] for draws in means.values() if len(draws) == 2 and draws[0][1] == draws[1][1]}
    for mean, draws in means.items():
        signs = tuple(draw for draw in draws if draw[1] not in pairs)
        if len(draws) == 3 and len(signs) == 1:
            yield partial(random_signs.use, expression=mean, signs=signs)
