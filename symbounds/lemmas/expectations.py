"""Taking expectations of a relation, and changing the order of independent draws."""

from functools import cache

from symbounds import kernel
from symbounds.derivation.reasons import Reason, Situation, holds_outside, justify, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.context import Context, both, follows, lemma
from symbounds.prover.exchange import reordered
from symbounds.prover.expansion import integrands
from symbounds.prover.monotone import between, equal, integrated, only
from symbounds.prover.null_sets import fixed, vanishes
from symbounds.prover.scopes import enter_all, leave_all
from symbounds.prover.shapes import Combination, all_draws, linear_parts, never_negative, scaled
from symbounds.terms import (
    FALSE,
    ONE,
    REAL,
    Draws,
    ScopeError,
    Sort,
    Term,
    add,
    almost,
    body_at,
    conj,
    conjuncts,
    defined,
    eq,
    expectation,
    function,
    integral,
    measure_on,
    split_expectation,
    var,
)


@rule("taking expectations")
def average(at: Situation, premise: Reason, law: Draws, *by: Reason) -> Theorem:
    """E a ≤ E b, from a ≤ b almost surely or for every value of the variable. Likewise for equations."""
    reasons = [*by, premise]
    outside = [r for r in reasons if all(holds_outside(r, variable) for variable, _ in law)]
    ctx = at.ctx.given(*(reason.run(at) for reason in outside))
    if premise in outside and (sure := premise.run(at).conclusion).op == "almost":
        statement = sure
        for variable, _ in law:
            statement = body_at(statement, variable) if statement.op == "almost" else statement
    else:
        scopes = enter_all(ctx, law, keep_name=True)
        inside = at.within(scopes[-1].ctx)
        pointwise = inside.opened(justify(inside, None, [r for r in reasons if r not in outside or r is premise]))
        pointwise = about_drawn(inside.ctx, pointwise, law)
        _check_fixed(law, pointwise.conclusion)
        statement, ctx = pointwise.conclusion, ctx.given(leave_all(scopes, pointwise))
    relations = [part for part in conjuncts(statement) if part.op in ("le", "lt", "eq")] or [statement]
    return both(*(integrated_relation(ctx, law, part) for part in relations))


def about_drawn(ctx: Context, theorem: Theorem, law: Draws) -> Theorem:
    """Papers state a bound for each w and then average over W."""
    for drawn, _ in law:
        free = theorem.conclusion.free.difference(dict(law), *[hypothesis.free for hypothesis in theorem.hypotheses])
        alike = [
            variable for variable in free if variable.sort == drawn.sort and all(variable not in d.free for _, d in law)
        ]
        if drawn not in theorem.conclusion.free and len(alike) == 1 and drawn.sort != REAL:
            theorem = ctx.instance(kernel.generalise(theorem, *alike), drawn)
    return theorem


def _check_fixed(law: Draws, statement: Term) -> None:
    """A measure to average over is fixed before the premise's own variables are drawn."""
    for side in statement.args if statement.op in ("le", "lt", "eq") else ():
        for drawn, _ in split_expectation(side)[0]:
            for variable, domain in law:
                if drawn in domain.free and drawn not in dict(law):
                    raise ScopeError(variable, domain, drawn)


def integrated_relation(ctx: Context, draws: Draws, relation: Term) -> Theorem:
    """The relation between the integrals of the two sides, where the context shows it almost surely."""
    if relation.op not in ("le", "lt", "eq"):
        raise RuleError("expectations are taken of an inequality or an equation, not of ", relation)
    small, large = relation.args
    ctx, upper = _integrable_parts(ctx, draws, large)
    if relation.op == "eq":
        return between(ctx, draws, upper, small, upper) if upper else equal(ctx, draws, large, small)
    lower: Combination | None = None
    if (
        not never_negative(small)
        or len(linear_parts(small, frozenset(dict(draws)))) > 1
        or small.free.isdisjoint(dict(draws))
    ):
        ctx, lower = _integrable_parts(ctx, draws, small)
    upper = upper or only(large)
    found = between(ctx, draws, lower or (), small, upper)
    sides = _total(draws, lower or only(small)), _total(draws, upper)
    return ctx.conclude(Term("le", sides, flipped=relation.flipped), found)


def _integrable_parts(ctx: Context, draws: Draws, side: Term) -> tuple[Context, Combination | None]:
    """The side as a weighted sum of integrable pieces, or as one such piece."""
    options = (linear_parts(side, frozenset(dict(draws)), whole=kept) for kept in (integrands(ctx) - {side}, ()))
    for parts in dict.fromkeys((*options, only(side))):
        pieces = conj(*(defined(expectation(draws, piece)) for _, piece in parts if piece is not ONE))
        if finite := ctx.attempt(pieces):
            return ctx.given(finite), parts
    return ctx, None


def _total(draws: Draws, parts: Combination) -> Term:
    """`integrated`, without its factors of 1."""
    if any(domain.op == "range" for _, domain in draws):
        return integrated(draws, parts)
    return add(*(scaled(a, piece if piece is ONE else expectation(draws, piece)) for a, piece in parts))


@rule("Tonelli's theorem")
def tonelli(at: Situation, expression: Term, to: Draws) -> Theorem:
    """An iterated expectation equals the one that draws its variables in the order of `to`."""
    draws, f = all_draws(expression)
    order = [variable for variable, _ in to]
    if not set(order) <= set(dict(draws)):
        raise RuleError("the new order must draw the variables of ", expression)
    return reordered(at.ctx.given(at.ctx.prove(defined(expression))), draws, f, order)


@rule("the vanishing of a non-negative variable with mean zero")
def vanishing(at: Situation, variable: Term, law: Draws) -> Theorem:
    """X = 0 almost surely, where X ≥ 0 and E X = 0."""
    return vanishes(at.ctx, law, variable)


@cache
def strictly_positive(points: Sort) -> Theorem:
    """∀P, f. f > 0 almost surely and E f is defined → E f > 0."""
    law, x, f = var("P", measure_on(points)), var("x", points), var("f", function(points, REAL, partial=True))
    mean = integral(x, law, f(x))

    def proof(ctx: Context) -> Theorem:
        zero = ctx.assuming(eq(mean, 0))
        absurd = fixed(ctx, zero.given(vanishes(zero, ((x, law),), f(x))).prove(almost(x, law, FALSE)))
        return follows(mean > 0, kernel.discharge(absurd, eq(mean, 0)), between(ctx, ((x, law),), (), f(x), only(f(x))))

    return lemma([law, f], [almost(x, law, f(x) > 0), defined(mean)], proof)
