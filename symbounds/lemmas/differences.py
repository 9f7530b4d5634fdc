"""How far a function of a sample moves when the sample does, read off its form and then proved."""

from dataclasses import dataclass, replace
from functools import cache

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.lemmas.series import arbitrary_range, at_index, by_induction, one_more_term
from symbounds.prover import shapes
from symbounds.prover.bounds import interval_of
from symbounds.prover.context import Context, Reach, follows, lemma, schema
from symbounds.prover.expansion import empty_sum
from symbounds.prover.monotone import between, equal
from symbounds.prover.scopes import enter
from symbounds.terms import (
    INT,
    ONE,
    REAL,
    ZERO,
    Term,
    add,
    almost,
    body_at,
    conj,
    defined,
    eq,
    function,
    greatest,
    integers,
    integral,
    ite,
    maximum,
    mul,
    ne,
    substitute,
    unbind,
    var,
    within,
)

_k, _j, _m = (var(name, INT) for name in "kjm")
_f, _g = (var(name, function(INT, REAL, partial=True)) for name in "fg")
_a, _b, _c, _d, _s = map(var, "abcds")


def congruent(ctx: Context, a: Term, b: Term) -> Theorem:
    """⊢ a = b, for terms with the same sums, means and maxima, and with equal terms inside those."""
    if _binders(a) == _binders(b) or (a.op, a.value, len(a.args)) != (b.op, b.value, len(b.args)):
        return ctx.prove(eq(a, b))
    if a.op in ("integral", "maximum") and a.args[1] == b.args[1]:
        scope = enter(ctx, *unbind(a), b)
        x, domain = scope.variable, scope.domain
        left, right = body_at(a, x), body_at(b, x)
        inside = congruent(scope.ctx, left, right)
        if a.op == "integral":
            return equal(ctx.given(scope.leave(inside)), ((x, domain),), left, right)
        close = ctx.given(scope.leave(follows(abs(left - right) <= 0, inside)))
        return follows(eq(a, b), close.use(_maxima(), a.args[0], b.args[0], ZERO, *domain.args))
    pairs = zip(_binders(a), _binders(b), strict=False)
    return ctx.given(*(congruent(ctx, p, q) for p, q in pairs if p != q)).prove(eq(a, b))


def _binders(node: Term) -> list[Term]:
    return [atom for atom in shapes.atoms(node) if atom.op in ("integral", "maximum")]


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
        parts = [part for arg in node.args if (part := difference(ctx, arg, change))]
        if len(parts) == len(node.args):
            bounds = [_bound(part) for part in parts if _bound(part) != ZERO] or [ZERO]
            total = greatest(*bounds) if node.op in ("min", "max") else add(*bounds)
            return follows(change.at_most(node, total), *parts)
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
    step = schema(conj(abs(_a - _b) <= _c, abs(_s) <= _d) >> (abs(_s * _a - _s * _b) <= _d * _c), _a, _b, _c, _s, _d)
    found = ctx.given(inner, *interval.reasons).use(step, rest, change.after(rest), _bound(inner), factor, size)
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
    if inside is None or (domain.op == "range" and not finite):
        return None
    ctx, bound = ctx.given(scope.leave(inside)), _bound(inside)
    if node.op == "maximum":
        return ctx.use(_maxima(), node.args[0], other.args[0], bound, *domain.args)
    lower, upper = (((ONE, change.after(body)), (shift, ONE)) for shift in (-bound, bound))
    total = bound * shapes.size_of(domain) if finite else bound
    return follows(change.at_most(node, total), between(ctx, ((x, domain),), lower, body, upper))


def _only_through(node: Term, sample: Term, index: Term) -> bool:
    coordinate = sample[index]
    return sample not in shapes.replace(node, coordinate, var("x", coordinate.sort)).free


def _of_one_term(ctx: Context, total: Term, change: Change) -> Theorem | None:
    """Of a sum over the coordinates, only one term moves."""
    other, own = change.after(total), body_at(total, change.index)
    inside = difference(ctx, own, change)
    if inside is None:
        return None
    scope = enter(ctx, *unbind(total), other)
    elsewhere = ne(scope.variable, change.index)
    same = congruent(scope.ctx.assuming(elsewhere), body_at(total, scope.variable), body_at(other, scope.variable))
    ctx = ctx.given(inside, scope.leave(kernel.discharge(same, elsewhere)))
    return ctx.use(_sums(), total.args[0], other.args[0], _bound(inside), change.index, *scope.domain.args)


@cache
def _maxima() -> Theorem:
    """∀f, g, c, range. |f − g| ≤ c on a range that is not empty → |max f − max g| ≤ c."""
    domain = arbitrary_range(2)
    first, second = (maximum(_k, domain, h(_k)) for h in (_f, _g))

    def proof(ctx: Context) -> Theorem:
        ctx = ctx.given(ctx.prove(defined(first)), ctx.prove(defined(second)))
        return follows(abs(first - second) <= _c, ctx.prove(first <= second + _c), ctx.prove(second <= first + _c))

    close = almost(_k, domain, abs(_f(_k) - _g(_k)) <= _c)
    return lemma([_f, _g, _c, *domain.args], [close, domain.args[0] <= domain.args[1]], proof)


@cache
def _sums() -> Theorem:
    """∀f, g, c, j, range. f = g on the range but at j, where |f − g| ≤ c → |Σ f − Σ g| ≤ c."""
    domain = arbitrary_range(2)
    low, high = domain.args
    elsewhere = almost(_k, domain, ne(_k, _j) >> eq(_f(_k), _g(_k)))

    def sums(last: Term) -> list[Term]:
        return [integral(_k, integers(low, last), h(_k)) for h in (_f, _g)]

    def claim(last: Term) -> Term:
        return (last <= high) >> (abs(sums(last)[0] - sums(last)[1]) <= ite(last >= _j, _c, 0))

    def step(ctx: Context) -> Theorem:
        ctx = ctx.assuming(_m + 1 <= high)
        facts = [one_more_term(ctx, total) for total in sums(_m)]
        facts += [kernel.congruence(h(_j), h(_m + 1)) for h in (_f, _g)]
        longer = ctx.conclude(claim(_m + 1).args[1], *facts, at_index(ctx, kernel.assume(elsewhere), _m + 1))
        return kernel.discharge(longer, _m + 1 <= high)

    def proof(ctx: Context) -> Theorem:
        base = ctx.conclude(claim(low - 1), *(empty_sum(ctx, total) for total in sums(low - 1)))
        whole = ctx.use(by_induction(ctx, _m, low - 1, claim(_m), base, step), high)
        return ctx.conclude(abs(sums(high)[0] - sums(high)[1]) <= _c, whole)

    return lemma([_f, _g, _c, _j, *domain.args], [elsewhere, abs(_f(_j) - _g(_j)) <= _c, within(_j, domain)], proof)
