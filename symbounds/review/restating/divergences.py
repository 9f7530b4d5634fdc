"""The library's comparisons of divergences, at the laws and orders that a step has."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from symbounds.derivation.reasons import Rule
from symbounds.library import entropy
from symbounds.notation.vocabulary import binary_kl
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.setting import CONVENTION, StepContext
from symbounds.review.restatement import Restatement, Use
from symbounds.review.restating.words import in_words
from symbounds.tactics.jensen import jensen
from symbounds.terms import Term, body_at, conj, defined, event_of, fresh, indicator, lam, unbind, var

_NAMES = ("TV", "Hellinger", "chi-square", "Renyi", "KL")
_MOST_LAWS = 4


def restated(claim: Term, setting: StepContext, known: Gatherer) -> StepContext | None:
    """These are read into the library's definitions from the start."""
    whole = setting.unfolded(claim)
    if next(_uses(whole), None) is None:
        return None
    found = _divergences(whole)
    finite, meaning = in_words("each divergence is finite", CONVENTION, True), conj(*map(defined, found))
    restatement = Restatement(lambda statement: meaning if statement is finite.statement else statement, _uses)
    return replace(setting.given(finite), restatement=restatement)


def _divergences(goal: Term) -> dict[Term, tuple[str, tuple[Term, ...]]]:
    """Each with its name, and its laws and order."""
    closed = (node for node in _outermost(goal) if node.free <= goal.free)
    return {node: (node.alias[0].name, node.alias[1]) for node in closed if node.alias and node.alias[0].name in _NAMES}


def _outermost(node: Term) -> Iterator[Term]:
    """Not the parts by which a divergence is defined."""
    yield node
    if not (node.alias and node.alias[0].name in _NAMES):
        yield from (inner for part in node.args for inner in _outermost(part))


def _uses(goal: Term) -> Iterator[Use]:
    yield from _by_convexity(goal)
    found = list(_divergences(goal).values())
    laws = list(dict.fromkeys(law for _, arguments in found for law in arguments[:2]))[:_MOST_LAWS]
    for name, (law, reference, *order) in found:
        x = fresh(var("x", law.sort.parts[0]), goal)
        use = partial(_between, x, law, reference)
        events = _events(goal, x, law) if _events(goal, x, reference) else []
        has_kl = ("KL", (law, reference)) in found
        match name:
            case "TV":
                yield use(entropy.tv_symmetric)
                others = (other for other in laws if other not in (law, reference))
                yield from (use(entropy.tv_triangle, middle=((x, other),)) for other in others)
                yield from (use(entropy.le_cam, event=event) for event in events)
            case "Hellinger":
                yield use(entropy.hellinger_and_tv)
            case "chi-square":
                yield use(entropy.chi_square_as_variance)
            case "KL" if events or ("TV", (law, reference)) in found or ("TV", (reference, law)) in found:
                yield from (use(entropy.tv_pinsker), use(entropy.bretagnolle_huber))
                for event in events:
                    yield use(entropy.le_cam, event=event)
                    yield use(entropy.binary_data_processing, variable=indicator(event))
            case "Renyi":
                alpha = order[0]
                yield from (
                    use(rule, alpha=alpha) for rule in (entropy.kl_below_renyi, entropy.renyi_below_kl) if has_kl
                )
                yield from (use(entropy.renyi_change_of_measure, event=event, alpha=alpha) for event in events)
                orders = (own[2] for kind, own in found if kind == name and own[:2] == (law, reference))
                yield from (use(entropy.renyi_monotone, alpha=alpha, beta=beta) for beta in orders if beta != alpha)


def _by_convexity(goal: Term) -> Iterator[Use]:
    """Jensen's inequality, for the binary divergence of two means."""
    q, p = var("q"), var("p")
    for node in goal.walk():
        means = node.alias[1] if node.alias and node.alias[0].name == "kl" and node.free <= goal.free else ()
        if means and all(one.op == "integral" and one.args[1] == means[0].args[1] for one in means):
            x = fresh(unbind(means[0])[0], goal)
            variables, law = tuple(body_at(one, x) for one in means), ((x, means[0].args[1]),)
            yield partial(jensen.use, function=lam(q, p, binary_kl(q, p)), variables=variables, law=law)


def _between(x: Term, law: Term, reference: Term, rule: Rule, **others: Any) -> Use:
    second = "prior" if "prior" in rule.signature.parameters else "reference"
    others |= {"law": ((x, law),), second: ((x, reference),)}
    return partial(rule.use, **others)


def _events(goal: Term, x: Term, law: Term) -> list[Term]:
    """Those whose probability the goal takes under this law."""
    means = (node for node in _outermost(goal) if node.op == "integral" and node.args[1] == law)
    events = (event_of(body_at(mean, x)) for mean in means if mean.free <= goal.free)
    return [event for event in dict.fromkeys(events) if event is not None]
