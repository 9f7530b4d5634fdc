"""From a relation that holds at each point to one between means or sums."""

from collections.abc import Collection
from functools import reduce

from symbounds.derivation.argument_kinds import Indices, LawOrIndices
from symbounds.derivation.justifying import holds_outside, is_in_force, with_results
from symbounds.derivation.reasons import Reason, Reasons, Situation, rule
from symbounds.derivation.theorems.premise_forms import about_points
from symbounds.kernel import RuleError, Theorem
from symbounds.matching.groups import PRODUCTS, SUMS
from symbounds.prover.context import Context, both, follows
from symbounds.prover.exchange import reordered
from symbounds.prover.monotone import Pointwise, Rename, between, equal, integrated, only
from symbounds.prover.normal_form import integrands
from symbounds.prover.null_sets import fixed, swapped, vanishes
from symbounds.prover.scopes import enter, enter_all, leave_all
from symbounds.prover.shapes import Combination, all_draws, linear_parts, scaled
from symbounds.tactics.claims import claimed_law, claimed_range
from symbounds.terms import (
    ONE,
    RANGE,
    ZERO,
    Draws,
    ScopeError,
    Term,
    add,
    conj,
    conjuncts,
    defined,
    expectation,
    is_never_negative,
    split_expectation,
    unbind,
)


@rule("taking expectations")
def average(at: Situation, premise: Reason, law: Draws | None = None, *by: Reason) -> Theorem:
    """E a ≤ E b, from a ≤ b almost surely or for every value of the variable. Likewise for equations."""
    law = claimed_law(at) if law is None else law
    ctx, parts = _at_each_point(at, premise, law, by)
    for known, other in (sides for part in parts if part.op == "eq" for sides in (part.args, part.args[::-1])):
        # The question may be whether a joint mean converges absolutely, as that of the other side does.
        is_asked = len(law) > 1 and at.goal is not None and at.goal.op == "defined"
        if is_asked and (finite := ctx.attempt(defined(expectation(law, abs(known))))):
            at.trace.by_products.append(equal(ctx.given(finite), law, abs(other), abs(known)))
    return both(*(_integrated_relation(ctx, law, part) for part in parts))


def _at_each_point(at: Situation, premise: Reason, law: Draws, by: Reasons) -> tuple[Context, list[Term]]:
    """The context in which the premise holds almost surely, and the equations and inequalities that it states."""
    drawn = dict(law)
    outside = [r for r in (*by, premise) if all(holds_outside(r, x) for x in drawn) and is_in_force(r, at.ctx)]
    ctx = at.ctx.given(*(reason.run(at) for reason in outside))
    scopes = enter_all(ctx, law, keep_name=True)
    inside = with_results(at.within(scopes[-1].ctx), [reason for reason in by if reason not in outside])[0]
    each = inside.unconditional(about_points(inside, premise, drawn, drawn.values()), *drawn)
    parts = [part for part in conjuncts(each.conclusion) if part.op in ("le", "lt", "eq")]
    if not parts:
        raise RuleError("it needs an inequality or an equation, and not ", each.conclusion)
    _check_fixed(law, each.conclusion)
    return ctx.given(leave_all(scopes, each)), parts


def _check_fixed(law: Draws, statement: Term) -> None:
    """A measure to average over is fixed before the premise's own variables are drawn."""
    for side in statement.args if statement.op in ("le", "lt", "eq") else ():
        for drawn, _ in split_expectation(side)[0]:
            for variable, domain in law:
                if drawn in domain.free and drawn not in dict(law):
                    raise ScopeError(variable, domain, drawn)


def _integrated_relation(ctx: Context, draws: Draws, relation: Term) -> Theorem:
    """The relation between the integrals of the two sides, where the context shows it almost surely."""
    (small, large), drawn = relation.args, frozenset(dict(draws))
    ctx, upper = _integrable_parts(ctx, draws, large)
    if relation.op == "eq":
        return between(ctx, draws, upper, small, upper) if upper else equal(ctx, draws, large, small)
    lower: Combination | None = None
    is_whole = len(linear_parts(small, drawn)) == 1 and not small.free.isdisjoint(drawn)
    if not is_whole or not is_never_negative(small):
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
    """The mean of a weighted sum, term by term."""
    return add(*(scaled(a, piece if piece is ONE else expectation(draws, piece)) for a, piece in parts))


@rule("adding up the terms")
def sum_over(at: Situation, premise: Reason, indices: Indices | None = None, *by: Reason) -> Theorem:
    """Σ aᵢ ≤ Σ bᵢ from aᵢ ≤ bᵢ for each i, |Σ aᵢ| ≤ Σ bᵢ from |aᵢ| ≤ bᵢ, and so for equations. Also Σ E = E Σ."""
    indices = indices or Indices(claimed_range(at))
    ctx, (relation, *_) = _at_each_point(at, premise, indices, by)
    small, large = relation.args
    at.trace.by_products.append(ctx.sources[-1])
    if relation.op == "eq":
        total = equal(ctx, indices, small, large)
    else:
        small, two_sided = (small.args[0], True) if small.op == "abs" else (small, False)
        found = between(ctx, indices, ((-ONE, large),) if two_sided else only(small), small, only(large))
        left, right = (integrated(indices, only(side)) for side in (small, large))
        total = follows((abs(left) if two_sided else left) <= right, found)
    for term in (small, large):
        draws, g = split_expectation(term)
        if draws and not term.alias and all(indices[0][0] not in law.free for _, law in draws):
            order = list(dict((*draws, *indices)))
            total = both(total, reordered(ctx.given(total), (*indices, *draws), g, order))
    return total


@rule("monotonicity")
def sandwich(at: Situation, low: Term, f: Term, high: Term, law: LawOrIndices, *by: Reason) -> Theorem:
    """E low ≤ E f ≤ E high, from low ≤ f ≤ high, which `by` shows at each point. So f is integrable.

    The two sides are integrated term by term, as they are written.
    """
    lower, upper = (only(f) if side == f else summands(side, dict(law)) for side in (low, high))
    return between(reduce(Context.without, dict(law), at.ctx), law, lower, f, upper, pointwise=pointwise_by(at, by))


@rule("linearity")
def termwise(at: Situation, f: Term, g: Term, law: LawOrIndices, *by: Reason) -> Theorem:
    """E f is g integrated term by term, from f = g, which `by` shows at each point. So f is integrable."""
    parts = summands(g, dict(law))
    return between(reduce(Context.without, dict(law), at.ctx), law, parts, f, parts, pointwise=pointwise_by(at, by))


def summands(side: Term, drawn: Collection[Term]) -> Combination:
    """Its terms as they are written, each split into a constant and the rest."""
    parts = []
    for sign, summand in SUMS.split(side, False) if side != ZERO else ():
        factors = PRODUCTS.split(summand, False)
        constant = [factor for factor in factors if factor[1].free.isdisjoint(drawn)]
        varying = [factor for factor in factors if factor not in constant]
        weight, piece = (PRODUCTS.join(constant), PRODUCTS.join(varying)) if constant else (ONE, summand)
        parts.append((weight if sign > 0 else -weight, piece))
    return tuple(parts)


def pointwise_by(at: Situation, by: tuple[Reason, ...]) -> Pointwise | None:
    def facts(inner: Context, _: Rename) -> Theorem:
        return both(*with_results(at.within(inner), by)[1])

    return facts if by else None


@rule("Tonelli's theorem")
def tonelli(at: Situation, expression: Term, to: LawOrIndices) -> Theorem:
    """An iterated expectation or sum equals the one that draws first, and in their order, the variables of `to`."""
    draws, f = all_draws(expression)
    order = [variable for variable, _ in to]
    if not set(order) <= set(dict(draws)):
        raise RuleError("the new order must draw the variables of ", expression)
    count = max(list(dict(draws)).index(variable) for variable in order) + 1
    ctx, draws, f = at.ctx.given(at.ctx.prove(defined(expression))), draws[:count], expectation(draws[count:], f)
    return reordered(ctx, draws, f, order)


@rule("the vanishing of a non-negative variable with mean zero")
def vanishing(at: Situation, variable: Term, law: LawOrIndices) -> Theorem:
    """X = 0 almost surely, where X ≥ 0 and E X = 0."""
    return vanishes(at.ctx, law, variable)


@rule("the absence of the draw")
def regardless(at: Situation, premise: Reason) -> Theorem:
    """What holds almost surely, and does not mention the drawn variable, holds."""
    return fixed(at.ctx, premise.run(at))


@rule("Tonelli's theorem")
def swap_surely(at: Situation, premise: Reason) -> Theorem:
    """Two nested "almost surely", or "for each", in the other order."""
    return swapped(at.ctx, premise.run(at))


@rule("the union of countably many null sets")
def surely_for_all(at: Situation, premise: Reason) -> Theorem:
    """What holds almost surely for each integer of a range holds almost surely for all of them at once."""
    return _range_inside(at.ctx, premise.run(at))


def _range_inside(ctx: Context, theorem: Theorem) -> Theorem:
    inner = unbind(theorem.conclusion)[2]
    if inner.op != "almost" or inner.args[1].sort == RANGE:
        return theorem
    outside = swapped(ctx, theorem)
    scope = enter(ctx.given(outside), *unbind(outside.conclusion))
    each = scope.ctx.prove(scope.inside(unbind(outside.conclusion)[2]))
    return scope.leave(_range_inside(scope.ctx, each))
