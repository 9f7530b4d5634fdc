"""Integrating a pointwise inequality between weighted sums. Nearly every lemma is an instance of this."""

from collections.abc import Callable
from functools import partial

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Reach, antecedent, consequent, follows, unless_stuck
from symbounds.prover.outlines import by_outline
from symbounds.prover.scopes import Scope, enter
from symbounds.prover.shapes import Combination, scaled, size_of
from symbounds.terms import (
    FALSE,
    ONE,
    RANGE,
    ZERO,
    Draws,
    Term,
    add,
    body_at,
    defined,
    eq,
    expectation,
    integral,
    is_total,
    rebound,
    substitute,
)

Rename = Callable[[Term], Term]
Pointwise = Callable[[Context, Rename], Theorem]
"""Proves a fact where the variables have been drawn. `Rename` gives a term as it reads in there."""


def only(f: Term) -> Combination:
    return ((ONE, f),)


def integrated(draws: Draws, parts: Combination) -> Term:
    """The integral of a weighted sum, term by term."""
    if len(parts) == 1 and parts[0][0] is ONE and parts[0][1] is not ONE:
        return expectation(draws, parts[0][1])
    return add(*(a * f for a, f in _summands(draws, parts)))


def between(
    ctx: Context,
    draws: Draws,
    lower: Combination,
    f: Term,
    upper: Combination,
    reach: Reach = Reach.FULL,
    pointwise: Pointwise | None = None,
    drawn: frozenset[Term] = frozenset(),
) -> Theorem:
    """⊢ ∫lower ≤ ∫f ≤ ∫upper, or ⊢ ∫f = ∫lower if the two are one object. The pieces must be integrable; f need not.

    The inequality is proved pointwise, with the help of `pointwise` if that is given.
    """
    low, middle, high = integrated(draws, lower), expectation(draws, f), integrated(draws, upper)
    goal = eq(middle, low) if lower is upper else (low <= middle) & (middle <= high)
    if not draws:
        ctx = ctx.given(pointwise(ctx, lambda node: node)) if pointwise else ctx
        if goal.op == "eq" or middle not in (low, high) or goal in ctx.known:
            return ctx.prove(goal, reach)
        return by_outline(goal, ctx.prove(goal.args[middle == low], reach), whole=(low, middle, high))
    pieces = [expectation(draws, g) for _, g in (*lower, *upper) if g is not ONE]
    ctx = ctx.given(*(ctx.prove(defined(piece), reach) for piece in pieces if not is_total(piece)))
    (x, domain), rest = draws[0], draws[1:]
    scope = enter(ctx, x, domain, integrated(rest, lower), expectation(rest, f), integrated(rest, upper))
    rename = _renaming(x, scope.variable, rest)
    rest = tuple((rename(variable), rename(law)) for variable, law in rest)
    inner_lower = tuple((a, rename(g)) for a, g in lower)
    inner_upper = inner_lower if lower is upper else tuple((a, rename(g)) for a, g in upper)
    inner_pointwise = pointwise and (lambda inner, more: pointwise(inner, lambda node: more(rename(node))))
    # Below full reach, only integrals that mention the drawn variables are looked at. Otherwise the search could loop.
    inner = scope.ctx if reach == Reach.FULL else scope.ctx.focused(frozenset({scope.variable}) | drawn)
    inside = between(inner, rest, inner_lower, rename(f), inner_upper, reach, inner_pointwise, drawn | {scope.variable})
    bodies = (integrated(rest, inner_lower), expectation(rest, rename(f)), integrated(rest, inner_upper))
    both_ways = (bodies[0] <= bodies[1]) & (bodies[1] <= bodies[2])
    sure = scope.leave(by_outline(both_ways, inside, whole=bodies) if lower is upper else follows(both_ways, inside))
    sides = (inner_lower,) if lower is upper else (inner_lower, inner_upper)
    linear = [fact for parts in sides for fact in _term_by_term(ctx, scope.variable, domain, rest, parts, reach)]
    rule = kernel.monotonicity(scope.variable, domain, *bodies)
    if goal == consequent(rule):
        return follows(goal, kernel.modus_ponens(rule, follows(antecedent(rule), sure, *linear)))
    return by_outline(goal, rule, sure, *linear, whole={a for a, _ in (*lower, *upper)} | {sure.conclusion})


def integrate(ctx: Context, scope: Scope, pointwise: Theorem, parts: Combination) -> Theorem:
    """From f = Σ a·g in a scope, ⊢ ∫f = Σ a·∫g. From 0 ≤ Σ a·g, ⊢ 0 ≤ Σ a·∫g. Each a and ∫g must be defined."""
    x, domain, (f, whole) = scope.variable, scope.domain, pointwise.conclusion.args
    low = whole if pointwise.conclusion.op == "eq" else f
    facts = [kernel.monotonicity(x, domain, low, f, whole)]
    facts.append(scope.leave(follows((low <= f) & (f <= whole), pointwise)))
    facts += [kernel.linearity(x, domain, parts)] if parts else []
    constants = [body for body in dict.fromkeys((f, whole, *(g for _, g in parts))) if body is ONE or body is ZERO]
    facts += [kernel.constant(integral(x, domain, body)) for body in constants]
    right = add(*(a * (mass(ctx, domain) if g is ONE else integral(x, domain, g)) for a, g in parts))
    needed = [domain, *(part for a, g in parts for part in (a, integral(x, domain, g)) if g is not ONE or part is a)]
    facts += [ctx.prove(defined(part), Reach.UNFOLDING) for part in needed if not is_total(part)]
    goal = Term(pointwise.conclusion.op, (ZERO if f is ZERO and parts else integral(x, domain, f), right))
    # Arithmetic does not look for a clash among the facts when it can see that the goal is false.
    return unless_stuck(partial(ctx.deduce, goal, *facts)) or follows(goal, ctx.deduce(FALSE, *facts))


def mass(ctx: Context, domain: Term) -> Term:
    """The integral of 1."""
    if domain.sort != RANGE:
        return ONE
    if len(domain.args) == 1:
        return Term("undefined", value=ONE.sort)
    low, high = domain.args
    count = high if low == ONE else high - low + 1
    return count if ctx.attempt(count >= 0, Reach.ARITHMETIC) else size_of(domain)


def equal(
    ctx: Context, draws: Draws, f: Term, g: Term, reach: Reach = Reach.FULL, pointwise: Pointwise | None = None
) -> Theorem:
    """⊢ ∫f = ∫g, for integrable g."""
    parts = only(g)
    return between(ctx, draws, parts, f, parts, reach, pointwise)


def common_draws(first: Term, second: Term) -> tuple[Draws, Term, Term]:
    """The leading draws that two integrals share, and what is left of each."""
    draws: list[tuple[Term, Term]] = []
    while first.op == second.op == "integral" and first.args[1] == second.args[1]:
        variable, domain, body = rebound(first, second, *(drawn for drawn, _ in draws))
        first, second = body, body_at(second, variable)
        draws.append((variable, domain))
    return tuple(draws), first, second


def _renaming(old: Term, new: Term, later: Draws) -> Rename:
    """If the new name is that of a later draw, the two swap names."""
    names = {old: new, new: old} if any(new is variable for variable, _ in later) else {old: new}
    return lambda node: substitute(node, names)


def _summands(draws: Draws, parts: Combination) -> list[tuple[Term, Term]]:
    mass = ONE
    for _, domain in draws:
        if domain.sort == RANGE and any(g is ONE for _, g in parts):
            mass = scaled(mass, size_of(domain) if len(domain.args) == 2 else Term("undefined", value=ONE.sort))
    return [(scaled(a, mass), ONE) if g is ONE else (a, expectation(draws, g)) for a, g in parts]


def _term_by_term(ctx: Context, x: Term, domain: Term, rest: Draws, parts: Combination, reach: Reach) -> list[Theorem]:
    body = integrated(rest, parts)
    if not parts:
        return [ctx.apply(kernel.constant(integral(x, domain, ZERO)), reach)]
    if parts == only(parts[0][1]) and parts[0][0] is ONE and parts[0][1] is not ONE:
        return [ctx.prove(defined(integral(x, domain, body)), reach)]
    constants = []
    if any(g is ONE for _, g in parts):
        constants = [ctx.apply(kernel.constant(integral(x, domain, ONE)), reach)]
    return [ctx.given(*constants).apply(kernel.linearity(x, domain, _summands(rest, parts)), reach), *constants]
