"""How far a function of a sample moves when the sample does, read off its form and then proved."""

from dataclasses import dataclass, replace

from symbounds import kernel
from symbounds.derivation.reasons import Situation, by_theorem, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.prover import shapes
from symbounds.prover.bounds import interval_of
from symbounds.prover.context import Context, Reach, follows, unless_stuck
from symbounds.prover.directions import algebra_in
from symbounds.prover.monotone import between
from symbounds.prover.scopes import enter
from symbounds.rewriting import parts
from symbounds.tactics.claims import claimed_variable, shown
from symbounds.terms import (
    ONE,
    ZERO,
    Draws,
    Term,
    add,
    body_at,
    defined,
    fresh,
    greatest,
    integers,
    lam,
    mul,
    rebound,
    substitute,
    unbind,
    var,
    with_coordinate,
)


@rule("McDiarmid's inequality")
def bounded_differences(
    at: Situation, variable: Term | None = None, law: Draws | None = None, c: Term | None = None
) -> Theorem:
    """f(X) is √(Σ cᵢ²)/2-sub-Gaussian if the Xᵢ are independent and no change of Xᵢ alone moves f by more than cᵢ.

    `c` may mention the law's index. f must depend on X₁, …, Xₙ only. Both conditions are about every sample, not
    almost every one, and are found for sums, means and maxima of bounded terms. `subgaussian_tail` gives the tails.
    """
    variable, law = claimed_variable(at)[0] if variable is None else variable, law or claimed_variable(at)[1]
    if len(law) != 1 or law[0][1].op != "product":
        raise RuleError("the rule needs the law of independent coordinates, as made by Independent")
    ((sample, measure),) = law
    index, count, _ = unbind(measure)
    if c is not None and sample in c.free:
        raise RuleError("the bound ", c, " on the differences must not depend on ", sample)
    f, ctx = lam(sample, variable), at.ctx.reserving(*variable.free, *measure.free, *(() if c is None else c.free))
    moves, widths = _differences(ctx, f, index, c, count)
    return by_theorem("mcdiarmid", at.ctx.given(moves), function=f, law=law, widths=widths)


def _differences(ctx: Context, f: Term, index: Term, c: Term | None, count: Term) -> tuple[Theorem, Term]:
    """⊢ For each i and all X and x, |f(X) − f(X with Xᵢ = x)| ≤ cᵢ; and c as a function of i."""
    scope = enter(ctx, index, integers(1, count))
    sample = fresh(f.args[0], f, *scope.ctx.hypotheses)
    x = fresh(var("x", sample.sort.parts[0]), scope.ctx.variables, sample)
    change = Change(sample, with_coordinate(sample, scope.variable, x), scope.variable, frozenset({sample, x}))
    inner = scope.ctx.reserving(sample, x)
    found = list(filter(None, [unless_stuck(lambda: difference(inner, f(sample), change))]))
    width = algebra_in(inner).tidy(_bound(shown("c", found))) if c is None else scope.inside(c)
    close = inner.given(*found).prove(change.at_most(f(sample), width))
    return scope.leave(kernel.generalise(close, sample, x)), lam(scope.variable, width)


@dataclass(frozen=True)
class Change:
    """`sample` becomes `changed`, which differs from it at `index` alone. No bound may mention `varying`."""

    sample: Term
    changed: Term
    index: Term
    varying: frozenset[Term]

    def after(self, node: Term) -> Term:
        return substitute(node, {self.sample: self.changed})

    def at_most(self, node: Term, bound: Term) -> Term:
        return abs(node - self.after(node)) <= bound


def difference(ctx: Context, node: Term, change: Change) -> Theorem | None:
    """⊢ |f(X) − f(X changed)| ≤ c, for the c that the form of f suggests, if there is one."""
    moving = [arg for arg in node.args if change.sample in arg.free]
    if not moving:
        finite = ctx.attempt(defined(node)) if change.sample not in node.free else None
        return finite and follows(change.at_most(node, ZERO), finite)
    if node.op in ("integral", "maximum") and moving == [node.args[0]]:
        return _under_binder(ctx, node, change)
    if node.op in ("add", "neg", "abs", "min", "max"):
        found = [part for arg in node.args if (part := difference(ctx, arg, change))]
        if len(found) == len(node.args):
            bounds = [_bound(part) for part in found if _bound(part) != ZERO] or [ZERO]
            total = greatest(*bounds) if node.op in ("min", "max") else add(*bounds)
            return follows(change.at_most(node, total), *found)
    elif len(moving) == 1 and (node.op == "mul" or (node.op == "div" and moving[0] is node.args[0])):
        factor = 1 / node.args[1] if node.op == "div" else mul(*(arg for arg in node.args if arg is not moving[0]))
        return _scaled(ctx, node, factor, moving[0], change)
    return _by_range(ctx, node, change)


def _bound(theorem: Theorem) -> Term:
    return theorem.conclusion.args[1]


def _scaled(ctx: Context, node: Term, factor: Term, rest: Term, change: Change) -> Theorem | None:
    inner, interval = difference(ctx, rest, change), interval_of(ctx, factor, change.varying, Reach.COMPARISON)
    if inner is None or interval is None:
        return None
    size = abs(factor) if factor.free.isdisjoint(change.varying) else interval.size
    values = {"u": rest, "v": change.after(rest), "c": _bound(inner), "factor": factor, "size": size}
    found = by_theorem("multiples_apart", ctx.given(inner, *interval.reasons), **values)
    return follows(change.at_most(node, _bound(found)), found)


def _by_range(ctx: Context, node: Term, change: Change) -> Theorem | None:
    """Two values in one interval are no further apart than its ends."""
    before, after = (interval_of(ctx, side, change.varying, Reach.COMPARISON) for side in (node, change.after(node)))
    if before is None or after is None:
        return None
    return ctx.given(*before.reasons, *after.reasons).attempt(change.at_most(node, before.high - before.low))


def _under_binder(ctx: Context, node: Term, change: Change) -> Theorem | None:
    other = change.after(node)
    scope = enter(ctx, *unbind(node), other)
    x, domain, body = scope.variable, scope.domain, body_at(node, scope.variable)
    finite = domain.op == "range" and len(domain.args) == 2
    if node.op == "integral" and finite and _only_through(body, change.sample, x):
        return _of_one_term(ctx, node, change)
    inside = difference(scope.ctx, body, replace(change, varying=change.varying | {x}))
    if inside is None or (node.op == "integral" and domain.op == "range" and not finite):
        return None
    ctx, bound = ctx.given(scope.leave(inside)), _bound(inside)
    if node.op == "maximum":
        return by_theorem("maxima_apart", ctx, u=body, v=body_at(other, x), indices=((x, domain),), c=bound)
    lower, upper = (((ONE, change.after(body)), (shift, ONE)) for shift in (-bound, bound))
    total = bound * shapes.size_of(domain) if finite else bound
    return follows(change.at_most(node, total), between(ctx, ((x, domain),), lower, body, upper))


def _only_through(node: Term, sample: Term, index: Term) -> bool:
    coordinate = sample[index]
    return sample not in parts.replace(node, coordinate, var("x", coordinate.sort)).free


def _of_one_term(ctx: Context, total: Term, change: Change) -> Theorem | None:
    """Of a sum over the coordinates, only one term moves."""
    inside = difference(ctx, body_at(total, change.index), change)
    i, domain, term = rebound(total, ctx.variables, change.changed)
    values = {"u": term, "v": change.after(term), "indices": ((i, domain),), "index": change.index}
    return inside and by_theorem("sums_apart_in_one_term", ctx.given(inside), **values, c=_bound(inside))
