"""Rewrites a mean by an equation about some of its draws, which are moved inside the others and back.

With "E f(S) = E f(−S) for fair signs", the mean of F(S, Z) under signs * data becomes that of F(−S, Z).
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

from symbounds.derivation.faults import Undetermined, WrongForm
from symbounds.derivation.instances.proving import orders
from symbounds.derivation.reasons import Situation
from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Stuck, both, follows
from symbounds.prover.exchange import reordered
from symbounds.prover.monotone import equal
from symbounds.prover.scopes import enter_all, leave_all
from symbounds.prover.shapes import aggregates, all_draws
from symbounds.terms import Draws, Term, defined, eq, expectation, split_expectation

Rewrite = Callable[[Situation, Term], Theorem]
"""⊢ The mean equals something; or `WrongForm`."""


def claimed_means_rewritten(at: Situation, fits: Callable[[Term], bool], rewrite: Rewrite) -> Theorem:
    """For each mean of the claim that the equation fits."""
    results, failures = list[Theorem](), list[Stuck]()
    for mean in () if at.goal is None else aggregates(at.goal):
        try:
            results.append(rewritten(at, mean, fits, rewrite))
        except Stuck as stuck:
            failures.append(stuck)
        except WrongForm:
            continue
    if not results:
        raise next(iter(failures), Undetermined("the claim does not show `expression`: give it as an argument"))
    return both(*results)


def rewritten(at: Situation, mean: Term, fits: Callable[[Term], bool], rewrite: Rewrite) -> Theorem:
    """`fits` is a quick test of the form, before any draw is moved."""
    for draws, f, order, count in _ways(mean):
        if fits(expectation(order[count:], f)):
            with suppress(WrongForm):
                return _under(at, mean, draws, f, order, count, rewrite)
    return rewrite(at, mean)


def _ways(mean: Term) -> Iterator[tuple[Draws, Term, Draws, int]]:
    """Its draws and integrand, an order of the draws, and how many stay outside. Last, inside its definitions too."""
    for draws, f in dict.fromkeys((split_expectation(mean), all_draws(mean))):
        yield from ((draws, f, order, count) for order in orders(draws) for count in reversed(range(len(order))))


def _under(at: Situation, mean: Term, draws: Draws, f: Term, order: Draws, count: int, rewrite: Rewrite) -> Theorem:
    ctx, outer, inner = at.ctx, order[:count], expectation(order[count:], f)
    steps = [] if order == draws else [reordered(ctx.require(defined(mean)), draws, f, list(dict(order)))]
    if outer:
        finite = ctx.given(*steps).attempt(defined(mean))
        ctx = ctx.given(*steps, *filter(None, [finite]))
        scopes = enter_all(ctx, outer, keep_name=True)
        each = rewrite(at.within(scopes[-1].ctx), inner)
        value, ctx = each.conclusion.args[1], ctx.given(leave_all(scopes, each))
        steps.append(equal(ctx, outer, value, inner) if finite else equal(ctx, outer, inner, value))
    else:
        steps.append(rewrite(at.within(ctx.given(*steps)), inner if steps else mean))
        value = steps[-1].conclusion.args[1]
    return _in_first_order(ctx.given(*steps), mean, expectation(outer, value), () if order == draws else draws, steps)


def _in_first_order(ctx: Context, mean: Term, value: Term, first: Draws, steps: list[Theorem]) -> Theorem:
    """⊢ mean = value, with its draws in their order in `first` and any others after them, if they may be."""
    (draws, f), places = split_expectation(value), {variable: place for place, (variable, _) in enumerate(first)}
    wanted = tuple(sorted(draws, key=lambda draw: places.get(draw[0], len(places))))
    if wanted != draws and wanted in orders(draws):
        steps, value = [*steps, reordered(ctx, draws, f, list(dict(wanted)))], expectation(wanted, f)
    return follows(eq(mean, value), *steps)
