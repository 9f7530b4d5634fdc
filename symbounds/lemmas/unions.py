"""Union bounds over a range of integers, and over the points to which a prior gives mass."""

from functools import cache, partial
from typing import Any

import sympy

from symbounds import kernel
from symbounds.derivation.reasons import Call, Reason, Situation, Tactic, Values, rule
from symbounds.errors import InputError
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.probability import as_confidence, tail_event
from symbounds.lemmas.ranges import arbitrary_draws, as_values
from symbounds.lemmas.series import (
    arbitrary_range,
    at_index,
    by_induction,
    for_each,
    guessed_value,
    one_more_term,
    plainer,
    summed,
    term_below_sum,
    unconditional,
)
from symbounds.lemmas.subgaussian import single_draw_of
from symbounds.notation.symbolic import Sum
from symbounds.prover.context import Context, Reach, Stuck, both, cut, follows, lemma, tried
from symbounds.prover.events import failure_share, on_events
from symbounds.prover.exchange import reordered
from symbounds.prover.expansion import empty_sum
from symbounds.prover.monotone import Rename, between, equal, only
from symbounds.prover.shapes import atoms
from symbounds.terms import (
    FALSE,
    INT,
    ONE,
    PROP,
    REAL,
    TRUE,
    Confidence,
    Draws,
    ScopeError,
    Sort,
    Term,
    almost,
    body_at,
    defined,
    eq,
    expectation,
    forall,
    fresh,
    function,
    indicator,
    integers,
    integral,
    ite,
    lam,
    measure_on,
    probability,
    rebound,
    split_confidence,
    substitute,
    unbind,
    var,
    with_probability,
    within,
)
from symbounds.terms.vocabulary import mass


class OverRange(Tactic):
    """A rule that takes its range as `Sum` does, and is handed a sum over that range."""

    def __call__(self, *args: Any, **kwargs: Any) -> Call:
        call = super().__call__(*args, **kwargs)
        limits = call.arguments["indices"]
        if not isinstance(limits, tuple | list | sympy.Tuple) or len(limits) != 3:
            raise InputError(f"{self.name} takes its range as (index, first, last), not {limits}")
        return Call(self, call.arguments | {"indices": Sum(limits[0], tuple(limits))})


@partial(OverRange, "the union bound")
def union_over(at: Situation, premise: Reason, indices: Term, share: Term | None = None) -> Theorem:
    """From Pr(Aₖ) ≥ 1 − δₖ or Pr(not Aₖ) ≤ δₖ for each k in a range: Pr(for all k, Aₖ) ≥ 1 − Σ δₖ.

    Constant, telescoping and geometric δₖ are summed. A hypothesis or an earlier reason may bound any other sum.
    `share` is a larger δₖ to use in place of the premise's.
    """
    index, domain, _ = unbind(indices)
    scope, stated = for_each(at, premise, index, domain)
    theorem, found = _likely(scope.ctx, stated, index)
    inside, own = scope.ctx.given(theorem), failure_share(found.level)
    if share is None:
        share = guess if (guess := plainer(own)) is own or inside.attempt(own <= guess, Reach.FULL) else own
    found = found._replace(level=1 - share)
    each = scope.leave(inside.prove(with_probability(*found)))
    ctx = at.ctx.without(index).given(each)
    if not found.event.measurable and len(domain.args) == 1:
        raise RuleError(
            "infinitely many events can be joined only if they have no quantifier: join the events that give ",
            found.event,
            ", such as those of Markov's inequality, and quantify afterwards with on_event",
        )
    total = summed(ctx, integral(index, domain, share))
    ctx, level = ctx.given(total), 1 - total.conclusion.args[1]
    _check_weights(ctx, total, at.goal)
    if not found.event.measurable:
        return _one_by_one(ctx, each, found, level)
    drawn = [variable for variable, _ in found.draws]
    values = (*as_values(found.draws), lam(index, *drawn, found.event), lam(index, share), *domain.args)
    joined = ctx.use(_countable(_sorts_of(found.draws), len(domain.args)), *values)
    all_hold = forall(index, within(index, domain) >> found.event)
    likely = follows(probability(found.draws, all_hold) >= level, joined, total)
    tail = None if at.goal is None else tail_event(at.goal)
    return (tail and tried(lambda: _as_tail(ctx, likely, *tail))) or likely


def _check_weights(ctx: Context, total: Theorem, goal: Term | None) -> None:
    """Weights such as 6/(π²k²) are right though their sum is beyond us: that leaves the step open, and not wrong."""
    wanted, (node, bound) = None if goal is None else split_confidence(goal), total.conclusion.args
    if wanted and not ctx.attempt(bound <= (allowed := failure_share(wanted.level)), Reach.ARITHMETIC):
        value = guessed_value(node)
        if value is not None and ctx.attempt(value <= allowed, Reach.ARITHMETIC):
            raise Stuck(node <= allowed, False, ctx)


def _as_tail(ctx: Context, likely: Theorem, draws: Draws, bad: Term) -> Theorem:
    """⊢ Pr(bad) ≤ δ, for an event that cannot happen on one of probability 1 − δ."""

    def excluded(inner: Context, _: Term) -> Theorem:
        # A maximum is one of its terms, so it cannot be above them all.
        for top in (atom for atom in atoms(bad) if atom.op == "maximum"):
            index, domain, term = unbind(top)
            inner = inner.given(
                kernel.greatest_term(top), *filter(None, [inner.attempt(bad >> almost(index, domain, term < top))])
            )
        return inner.prove(~bad)

    spared = on_events(ctx, [likely], draws, excluded)
    return follows(
        probability(draws, bad) <= failure_share(likely.conclusion.args[0]), spared, _complement(ctx, draws, bad)
    )


@rule("the union bound, weighted by the prior")
def union_by_prior(at: Situation, premise: Reason, prior: Draws, delta: Term) -> Theorem:
    """From Pr(A(w)) ≥ 1 − δ P({w}) for each w of positive mass: Pr(A(w) for all such w) ≥ 1 − δ."""
    ((point, law),) = single_draw_of(prior)
    outside, atom = at.ctx.without(point), mass(law, point) > 0
    inside = outside.assuming(atom)
    theorem, found = _likely(inside, unconditional(at.within(inside), premise), point)
    drawn = [variable for variable, _ in found.draws]
    for variable in law.free.intersection(drawn):
        raise ScopeError(point, law, variable)
    if not found.event.measurable:
        raise RuleError("the event for one ", point, " must have no quantifier, unlike ", found.event)
    share = inside.given(theorem).require(failure_share(found.level) <= delta * mass(law, point))
    each = share.conclude(probability(found.draws, found.event) >= 1 - delta * mass(law, point))
    ctx = outside.given(kernel.generalise(kernel.discharge(each, atom), point))
    values = (*as_values(found.draws), law, lam(point, *drawn, found.event), delta)
    joined = ctx.use(_weighted(_sorts_of(found.draws), point.sort), *values)
    return follows(with_probability(found.draws, forall(point, atom >> found.event), 1 - delta), joined)


@rule("a choice among the cases of the union bound")
def pick(at: Situation, values: Values) -> Theorem:
    """Inside on_event: what the event says for all k, at one k. That k may depend on the data."""
    for statement, fact in reversed(at.ctx.known.items()):
        if statement.op == "forall" and statement.args[0].args[0] in values:
            theorem, rest = fact.theorem, statement
            while rest.op == "implies" or (rest.op == "forall" and not rest.alias):
                if rest.op == "implies":
                    theorem, rest = at.ctx.apply(theorem), rest.args[1]
                else:
                    variable, rest = rest.args[0].args  # The name as written: choosing k may have renamed it.
                    theorem = at.ctx.instance(theorem, values.get(variable, variable))
            return theorem
    raise RuleError(
        "nothing here is known to hold for all ", *list(values)[:1], ": join the events with union_over first"
    )


def _likely(ctx: Context, theorem: Theorem, index: Term) -> tuple[Theorem, Confidence]:
    """The premise for one value of the index, as a statement that an event is likely."""
    theorem = as_confidence(ctx, theorem)
    found = split_confidence(theorem.conclusion)
    if found is None or any(index is variable or index in law.free for variable, law in found.draws):
        raise RuleError("the events must be under one distribution, whatever ", index, " is, in ", theorem.conclusion)
    return theorem, found


def _sorts_of(draws: Draws) -> tuple[Sort, ...]:
    return tuple(variable.sort for variable, _ in draws)


def _swapped(ctx: Context, outer: Draws, draws: Draws, f: Term) -> Context:
    """The context with the outer integral of a non-negative f moved inside, one draw at a time."""
    for count in range(len(draws)):
        done, later = draws[: count + 1], draws[count + 1 :]
        body = expectation(later, f)
        sign = partial(_sign, later, f)
        ctx = ctx.given(equal(ctx, (*done[:-1], *outer, done[-1]), abs(body), body, pointwise=sign))
        ctx = ctx.given(reordered(ctx, (*done[:-1], *outer, done[-1]), body, list(dict((*done, *outer)))))
    return ctx


def _sign(draws: Draws, f: Term, ctx: Context, here: Rename) -> Theorem:
    return between(ctx, tuple((here(x), here(law)) for x, law in draws), (), here(f), only(here(f)))


def _complement(ctx: Context, draws: Draws, event: Term) -> Theorem:
    """⊢ Pr(not A) is 1 − Pr(A), and is not negative."""
    fails, rest = indicator(~event), ((ONE, ONE), (-ONE, indicator(event)))
    return both(between(ctx, draws, rest, fails, rest), between(ctx, draws, (), fails, only(fails)))


@cache
def _weighted(sorts: tuple[Sort, ...], points: Sort) -> Theorem:
    """The prior mean of 1/P({w}) over the w that fail counts them, and its expectation is at most δ."""
    laws, draws, _ = arbitrary_draws(sorts, 0)
    drawn = list(dict(draws))
    w, u, prior, delta = var("w", points), var("u", points), var("Q", measure_on(points)), var("delta")
    holds, weight, under_prior = var("A", function(points, *sorts, PROP)), mass(prior, w), ((w, prior),)
    good, share = holds(w, *drawn), ite(weight > 0, 1 / weight, 0)
    fails, each = share * indicator(~good), forall(w, (weight > 0) >> (probability(draws, good) >= 1 - delta * weight))
    count = integral(w, prior, fails)

    def rarely(ctx: Context, _: Rename) -> Theorem:
        parts, mean = ((share, indicator(~good)),), expectation(draws, fails)
        facts = (
            between(ctx, draws, parts, fails, parts),
            _complement(ctx, draws, good),
            ctx.instance(kernel.assume(each), w),
        )
        return ctx.conclude((mean >= 0) & (mean <= delta), *facts)

    def counted(ctx: Context) -> Theorem:
        """If u fails, it alone adds 1 to the count."""
        own, bad = mass(prior, u), ~holds(u, *drawn)
        inner = ctx.assuming(count < 1, own > 0, bad)

        def at_u(c: Context, _: Rename) -> Theorem:
            same, (y, _, hit) = c.assuming(eq(w, u)), rebound(weight, c.variables)
            masses = equal(same, ((y, prior),), hit, body_at(own, y))
            moved = kernel.discharge(both(masses, same.prove(~good)), eq(w, u))
            return c.conclude(1 / own * indicator(eq(w, u)) <= fails, moved)

        one = between(inner, under_prior, ((1 / own, indicator(eq(w, u))),), fails, only(fails), pointwise=at_u)
        fine = follows(holds(u, *drawn), kernel.discharge(inner.conclude(FALSE, one), bad))
        return kernel.discharge(kernel.generalise(kernel.discharge(fine, own > 0), u), count < 1)

    def proof(ctx: Context) -> Theorem:
        expected = between(ctx, under_prior, (), expectation(draws, fails), ((delta, ONE),), pointwise=rarely)
        likely = _few(_swapped(ctx.given(expected), under_prior, draws, fails), draws, count, delta)
        return on_events(ctx, [likely], draws, lambda inner, _: inner.apply(counted(ctx)))

    return lemma([*laws, prior, holds, delta], [each, delta >= 0, defined(probability(draws, TRUE))], proof)


def _few(ctx: Context, draws: Draws, count: Term, delta: Term) -> Theorem:
    """⊢ Pr(count < 1) ≥ 1 − δ, where the count is an integral of non-negative terms and its mean is at most δ."""
    x, domain, f = unbind(count)
    few, lower = indicator(count < 1), ((ONE, ONE), (-ONE, count))
    likely = between(ctx, draws, lower, few, only(few), pointwise=partial(_sign, ((x, domain),), f))
    return ctx.given(likely).prove(probability(draws, count < 1) >= 1 - delta)


@cache
def _countable(sorts: tuple[Sort, ...], bounds: int) -> Theorem:
    """The expected number of events that fail is at most Σ δₖ, and it is at least 1 wherever one does."""
    laws, draws, _ = arbitrary_draws(sorts, 0)
    drawn = list(dict(draws))
    k, j, domain = var("k", INT), var("j", INT), arbitrary_range(bounds)
    holds, share = var("A", function(INT, *sorts, PROP)), var("d", function(INT, REAL, partial=True))
    good, total = holds(k, *drawn), integral(k, domain, share(k))
    fails = indicator(~good)
    count, indices = integral(k, domain, fails), ((k, domain),)

    def rarely(ctx: Context, _: Rename) -> Theorem:
        chance = probability(draws, ~good)
        return ctx.conclude((chance >= 0) & (chance <= share(k)), _complement(ctx, draws, good))

    def counted(ctx: Context, few: Term) -> Theorem:
        one = ctx.assuming(within(j, domain)).use(term_below_sum(bounds), lam(k, fails), *domain.args, j)
        fine = follows(holds(j, *drawn), one, kernel.assume(few))
        return kernel.generalise(kernel.discharge(fine, within(j, domain)), j)

    def proof(ctx: Context) -> Theorem:
        expected = between(ctx, indices, (), probability(draws, ~good), only(share(k)), pointwise=rarely)
        likely = _few(_swapped(ctx.given(expected), indices, draws, fails), draws, count, total)
        return on_events(ctx, [likely], draws, counted)

    each = almost(k, domain, probability(draws, good) >= 1 - share(k))
    return lemma([*laws, holds, share, *domain.args], [each, defined(total), defined(probability(draws, TRUE))], proof)


def _one_by_one(ctx: Context, each: Theorem, found: Confidence, level: Term) -> Theorem:
    """Events with quantifiers each hide a measurable set, so they are joined by induction on their number."""
    index, domain, _ = unbind(each.conclusion)
    (low, high), draws = domain.args, found.draws
    ctx = ctx.require(low <= high)
    m = fresh(var("m", INT), ctx.variables, found.event, index, *(variable for variable, _ in draws))

    def spent(last: Term) -> Term:
        return integral(index, integers(low, last), failure_share(found.level))

    def so_far(last: Term) -> Term:
        return forall(index, within(index, integers(low, last)) >> found.event)

    def claim(last: Term) -> Term:
        return (last <= high) >> with_probability(draws, so_far(last), 1 - spent(last))

    def none_yet(inner: Context, _: Term) -> Theorem:
        return kernel.generalise(follows(body_at(so_far(low - 1), index)), index)

    def one_more(inner: Context, _: Term) -> Theorem:
        # Induction from m + 1, on a claim that is empty beyond it, puts the index for m + 1 under the quantifiers.
        just = (index <= m + 1) >> found.event
        base = follows(substitute(just, {index: m + 1}), kernel.assume(substitute(found.event, {index: m + 1})))
        base = cut(base, inner.prove(substitute(found.event, {index: m + 1})))
        last = by_induction(
            inner,
            index,
            m + 1,
            just,
            base,
            lambda c: follows(substitute(just, {index: index + 1}), kernel.assume((index >= m + 1) & just)),
        )
        parts = (inner.instance(theorem, index) for theorem in (inner.prove(so_far(m)), last))
        return kernel.generalise(follows(body_at(so_far(m + 1), index), *parts), index)

    def step(inner: Context) -> Theorem:
        inner = inner.assuming(m + 1 <= high)
        premises = [inner.arithmetic(claim(m).args[1]), at_index(inner, each, m + 1)]
        finite = inner.prove(defined(spent(m)) & defined(substitute(found.level, {index: m + 1})))
        inner = inner.given(one_more_term(inner, spent(m)), finite)
        return kernel.discharge(on_events(inner, premises, draws, one_more, 1 - spent(m + 1)), m + 1 <= high)

    certain = between(ctx, draws, ((ONE, ONE),), indicator(TRUE), ((ONE, ONE),))
    start = ctx.given(empty_sum(ctx, spent(low - 1)))
    base = on_events(start, [follows(probability(draws, TRUE) >= 1, certain)], draws, none_yet, 1 - spent(low - 1))
    every = by_induction(ctx, m, low - 1, claim(m), kernel.discharge(base, low - 1 <= high), step)
    joined = ctx.apply(ctx.use(every, high))
    return on_events(ctx, [joined], draws, lambda inner, event: inner.prove(event), level)
