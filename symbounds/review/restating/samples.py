"""A mean of independent variables as a mean under a product law, of which the library has its theorems.

That Z₁, …, Zₙ are independent says that each may be taken at an outcome of its own.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from symbounds.kernel import Theorem
from symbounds.library.catalogue import hoeffding_lemma
from symbounds.library.sample_tails import chebyshev_tail, hoeffding_tail, second_moment_of_sum
from symbounds.notation.printing import spell
from symbounds.prover.context import Context
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import aggregates, has_aggregate
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.laws import best_instances
from symbounds.review.context.setting import PaperFact, StepContext
from symbounds.review.reading import CHANCE, OUTCOME, Reading, letter_of
from symbounds.review.restatement import Restatement, Use
from symbounds.review.restating.named_laws import means_of_terms
from symbounds.review.restating.words import in_words
from symbounds.rewriting import parts
from symbounds.terms import (
    INT,
    ONE,
    RANGE,
    Term,
    event_of,
    fresh,
    integral,
    product,
    sequence_of,
    substitute,
    unbind,
    var,
)

_MOST_FACTS = 8


def restated(claim: Term, setting: StepContext, known: Gatherer) -> StepContext | None:
    whole, values, said = setting.unfolded(claim), dict[Term, Term](), dict[PaperFact, None]()
    for mean in dict.fromkeys(_means(whole)):
        families = set[Term]()
        if (apart := _of_sample(mean, families)) is not None and (source := _independence_of(families, known)):
            names = ", ".join(sorted(spell(letter_of(one)).text + "ᵢ" for one in families))
            values[mean], said[in_words(f"the {names} are independent", source)] = apart, None
    if not values:
        return None
    laws = known.laws(Reading(whole))
    bounds = (one.fact for one in best_instances(laws, whole, _MOST_FACTS) if not has_aggregate(one.fact.statement))
    setting = setting.given(*bounds)
    meant = means_of_terms(list(values), laws, "each term has the mean that follows from")
    words = {fact.statement: meaning for fact, meaning in meant.items()}

    def translated(statement: Term) -> Term:
        for mean, apart in values.items():
            statement = parts.replace(statement, mean, apart)
        return words.get(statement, statement)

    restatement = Restatement(translated, _uses, frozenset(fact.statement for fact in said), needs_a_theorem=False)
    # A sign that is added to the variables, or to the ends of their range, would take the place of the stated range.
    signed = setting.signed.union(*(fact.statement.free for fact in setting.facts if fact.statement.op == "forall"))
    return replace(setting.given(*said, *meant), restatement=restatement, signed=signed)


def _means(node: Term) -> Iterator[Term]:
    """Those that are under no binder."""
    if node.op == "integral" and node.args[1] is CHANCE:
        yield node
    elif node.op != "lam":
        yield from (mean for part in node.args for mean in _means(part))


def _of_sample(mean: Term, families: set[Term]) -> Term | None:
    """The mean under the product law, if its random letters are the terms of sums from 1 to n."""
    outcome, _, body = unbind(mean)
    outcomes = fresh(var("omega", sequence_of(outcome.sort)), body)
    sums = (node for node in body.walk() if node.op == "integral" and outcome in node.free)
    for span in dict.fromkeys(node.args[1] for node in sums if node.args[1].sort == RANGE):
        if span.args[:-1] == (ONE,) and span.free <= mean.free:
            apart = _at_own_outcomes(body, outcome, outcomes, span, None, families)
            if outcome not in apart.free:
                return integral(outcomes, product(fresh(var("i", INT), span), span.args[1], CHANCE), apart)
    return None


def _at_own_outcomes(node: Term, outcome: Term, outcomes: Term, span: Term, index: Term | None, met: set[Term]) -> Term:
    """Zᵢ(ω) becomes Zᵢ(ωᵢ) where i is the `index` of a sum over the span. Each such Z is added to `met`."""
    inside = partial(_at_own_outcomes, outcome=outcome, outcomes=outcomes, span=span, index=index, met=met)
    if outcome not in node.free or node.op == "lam":
        return node
    if node.op == "app" and index is not None and node.args[1:] == (index, outcome):
        met.add(node.args[0])
        return parts.mapped_as_printed(node, lambda part: outcomes[index] if part is outcome else part)
    if node.op == "integral" and node.args[1].sort == RANGE:
        inner, own, body = unbind(node)
        return integral(inner, own, inside(body, index=inner if own == span else None if inner is index else index))
    return parts.mapped_as_printed(node, inside)


def _independence_of(families: set[Term], known: Gatherer) -> str | None:
    """The place of one sentence that calls them all independent."""
    places = (
        {str(said.place) for trait, said in known.traits.get(letter_of(one), ()) if trait[1:] == ("independent", "")}
        for one in families
    )
    return min(set.intersection(*places), default=None) if families else None


def _uses(goal: Term) -> Iterator[Use]:
    for node in goal.walk():
        if node.op != "integral" or node.args[1].op != "product" or not node.free <= goal.free:
            continue
        sample, measure, body = unbind(node)
        law, event = ((sample, measure),), event_of(body)
        if body.op == "ipow" and body.value == 2:
            yield partial(second_moment_of_sum.use, X=body.args[0], law=law)
        if event is None or event.op not in ("le", "lt"):
            continue
        # A probability that is said to be large is that of the opposite of a rare event.
        level, size = event.args[:: -1 if node in goal.args[-1].walk() else 1]
        is_two_sided = size.op == "abs" and sample not in level.free
        if any(part.op in ("exp", "log") for part in goal.walk()):
            yield from (partial(_each_bounded, one, sample) for one in aggregates(size - level) if sample in one.free)
            if is_two_sided:
                yield partial(hoeffding_tail.use, X=size.args[0], t=level, law=law, two_sided=True)
            else:
                yield partial(hoeffding_tail.use, X=size, Y=level, law=law)
        elif is_two_sided:
            yield partial(chebyshev_tail.use, X=size.args[0], t=level, law=law)


def _each_bounded(total: Term, sample: Term, ctx: Context) -> Theorem:
    """That each term of the sum is sub-Gaussian, by its own range."""
    index, span, term = unbind(total)
    term = parts.replace(term, sample[index], OUTCOME)
    scope = enter(ctx, index, span, term)
    variable = substitute(term, {index: scope.variable})
    return scope.leave(hoeffding_lemma.use(scope.ctx, variable=variable, law=((OUTCOME, CHANCE),)))
