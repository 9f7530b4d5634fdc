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
from symbounds.prover.clauses import instances
from symbounds.prover.context import Context
from symbounds.prover.normal_form import normalised
from symbounds.prover.scopes import Scope, enter
from symbounds.prover.shapes import aggregates, has_aggregate
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.laws import best_instances
from symbounds.review.context.setting import PaperFact, StepContext
from symbounds.review.reading import CHANCE, Reading, letter_of
from symbounds.review.reading.chance import FAIR_SIGN
from symbounds.review.restatement import Restatement, Use
from symbounds.review.restating.named_laws import means_of_terms
from symbounds.review.restating.words import in_words
from symbounds.rewriting import parts
from symbounds.rewriting.parts import unquantified
from symbounds.rewriting.polynomials import written
from symbounds.terms import (
    INT,
    ONE,
    RANGE,
    REAL,
    Term,
    eq,
    event_of,
    fresh,
    integral,
    opened,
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
        apart = _of_sample(mean, families, known.letters_that_are("sign"))
        if apart is not None and (source := _independence_of(families, known)):
            names = ", ".join(sorted(spell(letter_of(one)).text + "ᵢ" for one in families))
            kind = "" if CHANCE in apart.args[1].free else " random signs"
            values[mean], said[in_words(f"the {names} are independent{kind}", source)] = apart, None
    if not values and next(_uses(whole), None) is None:
        return None
    laws = known.laws(Reading(whole))
    facts = (one.fact for one in best_instances(laws, whole, _MOST_FACTS))
    setting = setting.given(*(fact for fact in facts if not has_aggregate(unquantified(fact.statement))))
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


def _of_sample(mean: Term, families: set[Term], signs: frozenset[str]) -> Term | None:
    """The mean under the product law, if its random letters are the terms of sums from 1 to n.

    If they are one family of random signs, these are the outcomes.
    """
    outcome, _, body = unbind(mean)
    families.update(node.args[0] for node in body.walk() if node.op == "app" and outcome in node.args)
    are_signs = len(families) == 1 and letter_of(min(families)) in signs
    outcomes = fresh(var("omega", sequence_of(REAL if are_signs else outcome.sort)), body)

    def apart(node: Term, span: Term, indices: frozenset[Term]) -> Term:
        """Zᵢ(ω) becomes Zᵢ(ωᵢ) where i is one of the `indices` of the sums over the span."""
        if outcome not in node.free or node.op == "lam":
            return node
        if node.op == "app" and node.args[2:] == (outcome,) and node.args[1] in indices:
            own = outcomes[node.args[1]]
            return own if are_signs else parts.mapped_as_printed(node, lambda part: own if part is outcome else part)
        if node.op == "integral" and node.args[1].sort == RANGE:
            index, over, term = unbind(node)
            return integral(index, over, apart(term, span, indices | {index} if over == span else indices - {index}))
        return parts.mapped_as_printed(node, lambda part: apart(part, span, indices))

    sums = (node for node in body.walk() if node.op == "integral" and outcome in node.free)
    for span in dict.fromkeys(node.args[1] for node in sums if node.args[1].sort == RANGE):
        is_sample = span.args[:-1] == (ONE,) and span.free <= mean.free
        if is_sample and outcome not in (found := apart(body, span, frozenset())).free:
            each = FAIR_SIGN if are_signs else CHANCE
            return integral(outcomes, product(fresh(var("i", INT), span), span.args[1], each), found)
    return None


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
            totals = [one for one in aggregates(size - level) if sample in one.free]
            yield from (partial(use, one, sample, measure) for one in totals for use in (_total_mean, _each_bounded))
            if is_two_sided:
                yield partial(hoeffding_tail.use, X=size.args[0], t=level, law=law, two_sided=True)
            else:
                yield partial(hoeffding_tail.use, X=size, Y=level, law=law)
        elif is_two_sided:
            yield partial(chebyshev_tail.use, X=size.args[0], t=level, law=law)


def _one_term(total: Term, sample: Term, measure: Term, ctx: Context) -> tuple[Scope, Term]:
    """The mean of a term of the sum, under the law of its own outcome."""
    (index, span, term), each = unbind(total), opened(measure)[1]
    outcome = fresh(var("omega", each.sort.parts[0]), total)
    mean = integral(outcome, each, parts.replace(term, sample[index], outcome))
    scope = enter(ctx, index, span, mean)
    return scope, substitute(mean, {index: scope.variable})


def _total_mean(total: Term, sample: Term, measure: Term, ctx: Context) -> Theorem:
    """The sum of the terms' means, with their stated values put in."""
    scope, mean = _one_term(total, sample, measure, ctx)
    value = written(normalised(scope.ctx, mean).polynomial)
    for fact in (*scope.ctx.known, *(one.conclusion for one in instances(scope.ctx, aggregates(value)))):
        if fact.op == "eq" and fact.args[0] in aggregates(value):
            value = parts.replace(value, *fact.args)
    means, values = (integral(scope.variable, scope.domain, one) for one in (mean, value))
    return ctx.prove(eq(means, written(normalised(ctx, values).polynomial)))


def _each_bounded(total: Term, sample: Term, measure: Term, ctx: Context) -> Theorem:
    """That each term of the sum is sub-Gaussian, by its own range."""
    scope, mean = _one_term(total, sample, measure, ctx)
    outcome, each, term = unbind(mean)
    return scope.leave(hoeffding_lemma.use(scope.ctx, variable=term, law=((outcome, each),)))
