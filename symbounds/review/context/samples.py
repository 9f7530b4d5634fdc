"""A mean of independent variables as a mean under a product law, of which the library has its theorems.

That Z₁, …, Zₙ are independent says that each may be taken at an outcome of its own.
"""

from collections.abc import Iterator

from symbounds.review.context.knowledge import Knowledge
from symbounds.review.context.setting import PaperFact, StepContext
from symbounds.review.reading import CHANCE, letter_of
from symbounds.rewriting.parts import mapped_as_printed
from symbounds.terms import INT, ONE, RANGE, Term, eq, fresh, integral, product, sequence_of, unbind, var


def as_samples(claim: Term, setting: StepContext, known: Knowledge) -> Iterator[PaperFact]:
    """An equation for each mean of the claim whose random letters are the terms of sums from 1 to n."""
    means = (node for node in claim.walk() if node.op == "integral" and node.args[1] is CHANCE)
    for mean in dict.fromkeys(one for one in means if one.free <= claim.free):
        outcome, _, body = unbind(setting.unfolded(mean))
        sums = (node for node in body.walk() if node.op == "integral" and outcome in node.free)
        spans = {node.args[1] for node in sums if node.args[1].sort == RANGE}
        span = min(spans) if len(spans) == 1 else None
        if span is None or span.args[:-1] != (ONE,) or outcome in span.free or not span.free <= body.free:
            continue
        outcomes, families = fresh(var("omega", sequence_of(outcome.sort)), body), set[Term]()
        apart = _at_own_outcomes(body, outcome, outcomes, span, None, families)
        if outcome not in apart.free and (source := _independence_of(families, known)):
            law = product(fresh(var("i", INT), span), span.args[1], CHANCE)
            yield PaperFact(eq(mean, integral(outcomes, law, apart)), source, False)


def _at_own_outcomes(node: Term, outcome: Term, outcomes: Term, span: Term, index: Term | None, met: set[Term]) -> Term:
    """Zᵢ(ω) becomes Zᵢ(ωᵢ) where i is the `index` of a sum over the span. Each such Z is added to `met`."""
    if outcome not in node.free:
        return node
    if node.op == "app" and index is not None and node.args[1:] == (index, outcome):
        met.add(node.args[0])
        return mapped_as_printed(node, lambda part: outcomes[index] if part is outcome else part)
    if node.op == "integral" and node.args[1] == span:
        inner, _, body = unbind(node)
        return integral(inner, span, _at_own_outcomes(body, outcome, outcomes, span, inner, met))
    if node.op == "lam":
        return node
    return mapped_as_printed(node, lambda part: _at_own_outcomes(part, outcome, outcomes, span, index, met))


def _independence_of(families: set[Term], known: Knowledge) -> str | None:
    """The place of one sentence that calls them all independent."""
    places = (
        {str(said.place) for trait, said in known.traits.get(letter_of(one), ()) if trait[1:] == ("independent", "")}
        for one in families
    )
    return min(set.intersection(*places), default=None) if families else None
