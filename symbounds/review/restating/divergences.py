"""The library's comparisons of divergences, at the laws and orders that a step has."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations
from typing import Any

from symbounds.derivation.reasons import Rule
from symbounds.library.entropy import comparisons, orders, variation
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.setting import CONVENTION, StepContext
from symbounds.review.restatement import Restatement, Use
from symbounds.review.restating.words import in_words
from symbounds.terms import Draws, Term, body_at, conj, defined, event_of, fresh, var

_OWN = ("TV", "Hellinger", "chi-square", "Renyi")
_MOST_LAWS = 4


def restated(claim: Term, setting: StepContext, known: Gatherer) -> StepContext | None:
    """These are read into the library's definitions from the start."""
    found = [node for node in _outermost(setting.unfolded(claim)) if node.alias and node.alias[0].name in _OWN]
    if not (found := [node for node in found if node.free <= setting.reach(claim.free)]):
        return None
    finite, meaning = in_words("each divergence is finite", CONVENTION, True), conj(*map(defined, found))
    restatement = Restatement(lambda statement: meaning if statement is finite.statement else statement, _uses)
    return replace(setting.given(finite), restatement=restatement)


def _divergences(goal: Term) -> list[tuple[str, tuple[Term, ...]]]:
    named = (node.alias for node in goal.walk() if node.alias and node.free <= goal.free)
    return list(
        dict.fromkeys((definition.name, arguments) for definition, arguments in named if definition.name in _OWN)
    )


def _uses(goal: Term) -> Iterator[Use]:
    found = _divergences(goal)
    laws = list(dict.fromkeys(law for _, arguments in found for law in arguments[:2]))[:_MOST_LAWS]
    compared = {node.alias[1] for node in _outermost(goal) if node.alias and node.alias[0].name == "KL"}

    def draws(law: Term) -> Draws:
        return ((fresh(var("x", law.sort.parts[0]), goal), law),)

    for name, (law, reference, *order) in found:

        def use(rule: Rule, law: Term = law, reference: Term = reference, **others: Any) -> Use:
            return partial(rule.use, law=draws(law), reference=draws(reference), **others)

        if name == "TV":
            yield use(variation.tv_symmetric)
            yield from (use(variation.tv_triangle, middle=draws(one)) for one in laws if one not in (law, reference))
            for first, second in permutations((law, reference)):
                if (first, second) in compared:
                    yield partial(variation.tv_pinsker.use, law=draws(first), prior=draws(second))
                    yield use(variation.bretagnolle_huber, first, second)
                yield from (use(variation.le_cam, first, second, event=one) for one in _events(goal, draws(first)))
        elif name == "Hellinger":
            yield use(comparisons.hellinger_and_tv)
        elif name == "chi-square":
            yield use(comparisons.chi_square_as_variance)
        elif (law, reference) in compared:
            yield from (use(rule, alpha=order[0]) for rule in (orders.kl_below_renyi, orders.renyi_below_kl))
        higher = (other[2] for kind, other in found if kind == name == "Renyi" and other[:2] == (law, reference))
        yield from (use(orders.renyi_monotone, alpha=order[0], beta=one) for one in higher if one != order[0])


def _outermost(node: Term) -> Iterator[Term]:
    """Not the parts by which a divergence is defined."""
    yield node
    if not (node.alias and node.alias[0].name in _OWN):
        yield from (inner for part in node.args for inner in _outermost(part))


def _events(goal: Term, draws: Draws) -> Iterator[Term]:
    """Those whose probability the goal takes under this law."""
    ((x, law),) = draws
    means = (node for node in _outermost(goal) if node.op == "integral" and node.args[1] == law)
    events = (event_of(body_at(mean, x)) for mean in means if mean.free <= goal.free)
    return (event for event in events if event is not None)
