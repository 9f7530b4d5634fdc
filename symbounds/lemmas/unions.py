"""Union bounds over a range of integers, and over the points to which a prior gives mass."""

from functools import cache
from typing import Any

import sympy

from symbounds import kernel
from symbounds.errors import InputError
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.automation.context import Context, cut, follows, lemma
from symbounds.lemmas.automation.events import failure_share, on_events
from symbounds.lemmas.automation.exchange import reordered
from symbounds.lemmas.automation.monotone import Rename, between, equal, only
from symbounds.lemmas.automation.scopes import enter
from symbounds.lemmas.probability import _as_confidence
from symbounds.lemmas.rules import Call, Reason, Rule, Situation
from symbounds.lemmas.series import (
    arbitrary_range,
    at_index,
    by_induction,
    empty_sum,
    one_more_term,
    summed,
    term_below_sum,
)
from symbounds.notation.symbolic import Sum
from symbounds.terms import (
    INT,
    ONE,
    PROP,
    REAL,
    TRUE,
    Confidence,
    Draws,
    Sort,
    Term,
    almost,
    body_at,
    defined,
    expectation,
    forall,
    fresh,
    function,
    indicator,
    integers,
    integral,
    lam,
    measure_on,
    probability,
    split_confidence,
    substitute,
    unbind,
    var,
    with_probability,
    within,
)


class _OverRange(Rule):
    """A rule that takes its range as `Sum` does, and is handed a sum over that range."""

    def __call__(self, *args: Any, **kwargs: Any) -> Call:
        call = super().__call__(*args, **kwargs)
        limits = call.arguments["indices"]
        if not isinstance(limits, tuple | list | sympy.Tuple) or len(limits) != 3:
            raise InputError(f"{self.name} takes its range as (index, first, last), not {limits}")
        return Call(self, call.arguments | {"indices": Sum(limits[0], tuple(limits))})


def _union_over(at: Situation, premise: Reason, indices: Term) -> Theorem:
    """From Pr(Aₖ) ≥ 1 − δₖ or Pr(not Aₖ) ≤ δₖ for each k in a range: Pr(for all k, Aₖ) ≥ 1 − Σ δₖ."""
    index, domain, _ = unbind(indices)
    scope = enter(at.ctx, index, domain, keep_name=True)
    theorem, found = _for_one(at.within(scope.ctx), premise, index)
    each, share = scope.leave(theorem), failure_share(found.level)
    ctx = at.ctx.without(index).given(each)
    if not found.event.measurable and len(domain.args) == 1:
        raise RuleError(
            "infinitely many events can be joined only if they have no quantifier: join the events that give ",
            found.event,
            ", such as those of Markov's inequality, and quantify afterwards with on_event",
        )
    total = summed(ctx, integral(index, domain, share))
    ctx, level = ctx.given(total), 1 - total.conclusion.args[1]
    if not found.event.measurable:
        return _one_by_one(ctx, each, found, level)
    drawn = [variable for variable, _ in found.draws]
    values = (*laws_of(found.draws), lam(index, *drawn, found.event), lam(index, share), *domain.args)
    joined = ctx.use(_countable(sorts_of(found.draws), len(domain.args)), *values)
    return follows(
        probability(found.draws, forall(index, within(index, domain) >> found.event)) >= level, joined, total
    )


_union_over.__name__ = "union_over"
union_over = _OverRange("the union bound", _union_over)


def _for_one(at: Situation, premise: Reason, index: Term) -> tuple[Theorem, Confidence]:
    """The premise for one value of the index, as a statement that an event is likely."""
    theorem = at.get(premise)
    while theorem.conclusion.op == "implies":
        theorem = at.opened(at.ctx.apply(theorem))
    theorem = _as_confidence(at.ctx, theorem)
    found = split_confidence(theorem.conclusion)
    if found is None or any(index is variable or index in law.free for variable, law in found.draws):
        raise RuleError("the events must be under one distribution, whatever ", index, " is, in ", theorem.conclusion)
    stated = with_probability(found.draws, found.event, 1 - failure_share(found.level))
    return at.ctx.given(theorem).prove(stated), found


def sorts_of(draws: Draws) -> tuple[Sort, ...]:
    return tuple(variable.sort for variable, _ in draws)


def laws_of(draws: Draws) -> list[Term]:
    """Each law as a function of the earlier draws: the values for the variables of `arbitrary_draws`."""
    drawn = [variable for variable, _ in draws]
    return [lam(*drawn[:count], law) if count else law for count, (_, law) in enumerate(draws)]


def arbitrary_draws(sorts: tuple[Sort, ...]) -> tuple[list[Term], list[Term], Draws]:
    """The variables for a law and its kernels, the points that they draw, and the joint law."""
    drawn = [var(f"x{count}", sort) for count, sort in enumerate(sorts)]
    laws = [
        var(f"P{count}", function(*sorts[:count], measure_on(sort)) if count else measure_on(sort))
        for count, sort in enumerate(sorts)
    ]
    return laws, drawn, tuple((x, laws[c](*drawn[:c]) if c else laws[c]) for c, x in enumerate(drawn))


def _swapped(ctx: Context, outer: Draws, draws: Draws, f: Term) -> Context:
    """The context with the outer integral of a non-negative f moved inside, one draw at a time."""
    for count in range(len(draws)):
        before = (*draws[:count], *outer, *draws[count:])
        inner = draws[count + 1 :]
        body = expectation(inner, f)
        ctx = ctx.given(
            equal(
                ctx,
                before[: count + 2],
                abs(body),
                body,
                pointwise=lambda c, here: between(
                    c, tuple((here(x), here(p)) for x, p in inner), (), here(f), only(here(f))
                ),
            )
        )
        ctx = ctx.given(reordered(ctx, before, f, [x for x, _ in (*draws[: count + 1], *outer, *inner)]))
    return ctx


@cache
def _countable(sorts: tuple[Sort, ...], bounds: int) -> Theorem:
    """The expected number of events that fail is at most Σ δₖ, and it is at least 1 wherever one does."""
    laws, drawn, draws = arbitrary_draws(sorts)
    k, j, domain = var("k", INT), var("j", INT), arbitrary_range(bounds)
    holds, share = var("A", function(INT, *sorts, PROP)), var("d", function(INT, REAL, partial=True))
    good, total = holds(k, *drawn), integral(k, domain, share(k))
    fails, all_hold = indicator(~good), forall(k, within(k, domain) >> good)
    count, indices = integral(k, domain, fails), ((k, domain),)

    def rarely(ctx: Context, _: Rename) -> Theorem:
        complement = ((ONE, ONE), (-ONE, indicator(good)))
        facts = between(ctx, draws, complement, fails, complement), between(ctx, draws, (), fails, only(fails))
        return ctx.conclude((probability(draws, ~good) >= 0) & (probability(draws, ~good) <= share(k)), *facts)

    def counted(ctx: Context, _: Rename) -> Theorem:
        few = (count < 1) & within(j, domain)
        one = ctx.assuming(*few.args).use(term_below_sum(bounds), lam(k, fails), *domain.args, j)
        each = kernel.discharge(follows(holds(j, *drawn), one, kernel.assume(few.args[0])), few.args[1])
        none = kernel.discharge(kernel.generalise(each, j), few.args[0])
        return follows(1 - count <= indicator(all_hold), none, between(ctx, indices, (), fails, only(fails)))

    def proof(ctx: Context) -> Theorem:
        ctx = ctx.given(between(ctx, indices, (), probability(draws, ~good), only(share(k)), pointwise=rarely))
        ctx = _swapped(ctx, indices, draws, fails)
        lower = ((ONE, ONE), (-ONE, count))
        likely = between(ctx, draws, lower, indicator(all_hold), only(indicator(all_hold)), pointwise=counted)
        return ctx.given(likely).prove(probability(draws, all_hold) >= 1 - total)

    each = almost(k, domain, probability(draws, good) >= 1 - share(k))
    return lemma([*laws, holds, share, *domain.args], [each, defined(total)], proof)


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
