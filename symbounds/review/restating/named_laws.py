"""The terms of a sum, a maximum or a union under a mean, each of which is a function of one Yᵢ whose law is named."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.laws import GeneralFact
from symbounds.review.context.setting import PaperFact, StepContext
from symbounds.review.reading import CHANCE, Reading
from symbounds.review.restatement import Restatement
from symbounds.review.restating.words import in_words
from symbounds.terms import GAUSSIAN, INT, RANGE, Term, conj, forall, indicator, integral, opened, unbind


def restated(claim: Term, setting: StepContext, known: Gatherer) -> StepContext | None:
    """The law gives the mean of each term. The prover takes the sum out, or uses the union bound."""
    means = [node for node in claim.walk() if _is_mean(node) and any(_terms(node))]
    if not means or not known.letters_that_are("drawn"):
        return None
    laws = [law for law in known.laws(Reading(claim)) if has_named_law(law.fact.statement)]
    facts = means_of_terms(means, laws, "each term has the law at")
    meant = {fact.statement: meaning for fact, meaning in facts.items()}
    restatement = Restatement(lambda statement: meant.get(statement, statement), needs_a_theorem=False)
    return replace(setting.given(*facts), restatement=restatement) if facts else None


def means_of_terms(means: Sequence[Term], laws: Sequence[GeneralFact], words: str) -> dict[PaperFact, Term]:
    """What the laws make of the mean of each term inside these means: a fact in words for each place, and its term."""
    found: dict[PaperFact, list[Term]] = {}
    for (index, mean), law in product((term for whole in means for term in _terms(whole)), laws):
        said = in_words(f"{words} {law.fact.source}", law.fact.source)._replace(provisos=law.fact.provisos)
        for rewritten in law.rewritings(mean):
            found.setdefault(said, []).extend(forall(index, fact.statement) for fact in rewritten.facts)
    return {said: conj(*own) for said, own in found.items()}


def has_named_law(term: Term) -> bool:
    return any(node == GAUSSIAN or (node.op == "weighted" and node.alias) for node in term.walk())


def _is_mean(node: Term) -> bool:
    return node.op == "integral" and node.args[1] is CHANCE


def _terms(mean: Term) -> Iterator[tuple[Term, Term]]:
    """Each index inside it, with the mean of the term at that index."""
    outcome, _, body = unbind(mean)
    for node in body.walk():
        if node.op == "integral" and node.args[1].sort == RANGE:
            index, _, term = unbind(node)
            yield index, integral(outcome, CHANCE, term)
        elif node.op in ("le", "lt") and node.args[1].op == "maximum":
            index, _, term = unbind(node.args[1])
            yield index, integral(outcome, CHANCE, indicator(Term(node.op, (node.args[0], term), flipped=node.flipped)))
        elif node.op == "forall" and (index := opened(node)[0]).sort == INT and opened(node)[1].op == "implies":
            _, event = opened(node)[1].args
            yield index, integral(outcome, CHANCE, indicator(event.args[0] if event.op == "not" else ~event))
