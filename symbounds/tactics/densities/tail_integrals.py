"""From a bound on a tail at every level to a bound on a mean: E φ(X) ≤ φ(0) + ∫ φ′(t)·bound(t) dt."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from symbounds import kernel
from symbounds.derivation.bound_parts import tail_event
from symbounds.derivation.reasons import Reason, Situation, by_theorem, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.matching import replace, tagged
from symbounds.notation.confidence import split_confidence
from symbounds.notation.symbolic.densities import between_ends
from symbounds.prover.context import Context, Credit, Reach, SearchExhausted, Stuck, both, follows, unless_stuck
from symbounds.prover.events import failure_share
from symbounds.prover.monotone import between, only
from symbounds.prover.normal_form import normal_integral
from symbounds.prover.scopes import enter_all, inside_all, leave_all
from symbounds.prover.search import SPECIALISTS
from symbounds.prover.shapes import integrals
from symbounds.tactics.densities.antiderivatives import Formulas
from symbounds.tactics.densities.line_rules import by_primitive
from symbounds.terms import (
    ONE,
    REAL,
    ZERO,
    Draws,
    Term,
    defined,
    derivative,
    eq,
    event_of,
    expectation,
    fresh,
    indicator,
    ite,
    lam,
    least,
    line_integral,
    line_integrand,
    opened,
    probability,
    split_expectation,
    substitute,
    var,
)

TAIL = "tail integral"
"""The tag of the theorem that this rests on. Where that is out of sight, no tail is integrated unasked."""


class _Tail(NamedTuple):
    """For each level, Pr(variable ≥ level) ≤ bound; or so with >."""

    law: Draws
    variable: Term
    level: Term
    bound: Term


def _tail_in(statement: Term) -> _Tail | None:
    if statement.op != "forall" or statement.alias:
        return None
    level, body = opened(statement)
    while body.op == "implies":
        body = body.args[1]
    if level.sort != REAL or body.op not in ("le", "lt", "eq"):
        return None
    law, integrand = split_expectation(body.args[0])
    event = event_of(integrand)
    if not law or event is None or event.op not in ("le", "lt") or event.args[0] is not level:
        return None
    is_fixed = all(level not in part.free for part in (event.args[1], *dict(law).values()))
    return _Tail(law, event.args[1], level, body.args[1]) if is_fixed else None


@rule("integrating the tail")
def integrate_tail(at: Situation, premise: Reason, expression: Term | None = None) -> Theorem:
    """From Pr(X > t) ≤ h(t) for all t > 0, E φ(X) ≤ φ(0) + ∫ φ′(t)·min(1, h(t)) dt, for X ≥ 0 and an increasing φ.

    An equation for Pr(X > t) gives one for the mean. The premise may also have the form
    Pr(X > g(u)) ≤ h(u) for all u, or Pr(X ≤ g(δ)) ≥ 1 − δ for all δ.
    """
    theorem = premise.run(Situation(at.ctx))
    theorem = theorem if _tail_in(theorem.conclusion) else _at_each_level(at.ctx, theorem) or theorem
    tail = _tail_in(theorem.conclusion)
    if tail is None:
        raise RuleError("a bound on a tail at every level is needed, as in ForAll(t, Pr(X > t, P) <= …)")
    claimed = () if at.goal is None else _means(tail, at.goal)
    mean = next(iter(claimed), expectation(tail.law, tail.variable)) if expression is None else expression
    return _integrated(at.ctx, theorem, tail, mean)


def _at_each_level(ctx: Context, theorem: Theorem) -> Theorem | None:
    """⊢ A bound on Pr(X > t) for all t, from one whose threshold is a function g(u). It solves g(u) = t."""
    if theorem.conclusion.op != "forall":
        return None
    u, statement = opened(theorem.conclusion)
    while statement.op == "implies":
        statement = statement.args[1]
    likely, rare = split_confidence(statement), tail_event(statement)
    law, event = likely[:2] if likely else rare or ((), statement)
    if u.sort != REAL or not law or event.op not in ("le", "lt"):
        return None
    (X, threshold), share = (
        event.args[:: 1 if likely else -1],
        failure_share(likely.level) if likely else statement.args[1],
    )
    if u in X.free or not threshold.free.isdisjoint(dict(law)):
        return None
    t = fresh(var("t"), ctx.variables, theorem.conclusion, u)
    starts = [start for end in (ZERO, ONE) if ctx.attempt(defined(start := substitute(threshold, {u: end})))]
    for root, start in product(Formulas(ctx.assuming(t > 0), u).roots(threshold - t), starts):
        beyond, tail = ctx.assuming(t > start), probability(law, X > t)
        if reached := beyond.attempt(eq(substitute(threshold, {u: root}), t), Reach.FULL):
            own = unless_stuck(partial(_unguarded, beyond, theorem, root))
            bound = substitute(share, {u: root})
            if found := own and beyond.given(reached, own).attempt(tail <= bound, Reach.FULL):
                each = follows(
                    tail <= ite(t > start, bound, 1), kernel.discharge(found, t > start), ctx.prove(tail <= 1)
                )
                return kernel.generalise(each, t)
    return None


def _unguarded(ctx: Context, theorem: Theorem, value: Term) -> Theorem:
    theorem = ctx.instance(theorem, value)
    while theorem.conclusion.op == "implies":
        theorem = ctx.apply(theorem)
    return theorem


def _means(tail: _Tail, goal: Term) -> Iterator[Term]:
    for node in integrals(goal):
        law, body = split_expectation(node)
        if [domain for _, domain in law] == [domain for _, domain in tail.law] and event_of(body) is None:
            yield node


def _integrated(ctx: Context, theorem: Theorem, tail: _Tail, mean: Term) -> Theorem:
    law, X, t = tail.law, tail.variable, fresh(var("t"), ctx.variables, mean, theorem.conclusion)
    own, body = split_expectation(mean)
    body = substitute(body, dict(zip(dict(own), dict(law), strict=False)))
    phi = replace(body, X, t)
    phi = replace(phi, X.args[0], t) if X.op == "abs" else phi
    slope = derivative(phi, t)
    if slope is None or not phi.free.isdisjoint(dict(law)):
        raise RuleError("the mean must be that of a smooth function of ", X, ", and is of ", body)
    start = substitute(phi, {t: ZERO})
    scopes = enter_all(ctx, law, body, X)
    inner, end = scopes[-1].ctx, inside_all(scopes, X)
    if exact := unless_stuck(partial(by_primitive, inner, t, slope, phi, ZERO, end)):
        change = eq(exact.conclusion.args[0], inside_all(scopes, body) - start)
        ctx = ctx.given(leave_all(scopes, inner.given(exact).prove(change)))
    positive, beyond = ctx.assuming(t > 0), indicator(X > t)
    level = _unguarded(positive, theorem, t)
    stated = split_expectation(level.conclusion.args[0])[1]
    weaker = [between(positive.given(level), law, (), beyond, only(above)) for above in (stated, ONE)]
    if level.conclusion.op == "eq" and stated == beyond:
        each = positive.given(level).prove((slope >= 0) & level.conclusion)
        values = {"slope": lam(t, slope), "bound": lam(t, level.conclusion.args[1]), "c": start, "exact": True}
        known = ctx.given(kernel.generalise(kernel.discharge(each, t > 0), t))
        return _with_values(ctx, by_theorem("below_tail", known, X=X, Y=body, law=law, **values))
    plain, results, failure = level.conclusion.args[1], [], None
    for bound in (least(ONE, plain), plain):
        if bound is not plain and not normal_integral(
            ctx, line_integral(t, between_ends(t, slope * bound, ZERO, None))
        ):
            continue
        each = positive.given(level, *weaker).prove((slope >= 0) & (probability(law, X > t) <= bound))
        known = ctx.given(kernel.generalise(kernel.discharge(each, t > 0), t))
        try:
            values = {"slope": lam(t, slope), "bound": lam(t, bound), "c": start, "exact": False}
            results.append(by_theorem("below_tail", known, X=X, Y=body, law=law, **values))
        except Stuck as stuck:
            failure = stuck
    if not results and failure:
        raise failure
    return _with_values(ctx, both(*results))


def _with_values(ctx: Context, found: Theorem) -> Theorem:
    on_line = filter(line_integrand, integrals(found.conclusion))
    return both(found, *filter(None, (normal_integral(ctx, node) for node in on_line)))


def from_a_tail(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    """For the search: a bound on a mean, where the facts bound a tail at every level."""
    if reach < Reach.UNFOLDING or not ctx.clauses or goal.op not in ("le", "lt", "defined") or not tagged(TAIL):
        return None
    for statement, fact in list(ctx.known.items()):
        tail = _tail_in(statement)
        for mean in _means(tail, goal) if tail else ():
            run = partial(_closes, ctx, goal, fact.theorem, mean)
            if theorem := ctx.session.once((TAIL, statement), run):
                return theorem
    return None


def _closes(ctx: Context, goal: Term, theorem: Theorem, mean: Term) -> Theorem | None:
    try:
        bounds = integrate_tail.use(ctx, premise=theorem, expression=mean)
    except SearchExhausted:
        raise
    except RuleError:
        return None
    ctx.session.credited[bounds] = Credit(integrate_tail.name, integrate_tail.title)
    return unless_stuck(partial(ctx.given(bounds).analysis, goal, patience=5))


SPECIALISTS.append(from_a_tail)
