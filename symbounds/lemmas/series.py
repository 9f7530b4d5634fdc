"""Sums over a range of integers: one term against the whole, and bounds on the usual weights."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial, reduce

import sympy

from symbounds import kernel
from symbounds.derivation.reasons import Reason, Situation
from symbounds.errors import SymboundsError
from symbounds.kernel import Theorem
from symbounds.lemmas.subgaussian import plain_sum
from symbounds.notation.symbolic import to_sympy, to_term
from symbounds.prover.context import Context, Reach, discharged, follows, lemma, tried
from symbounds.prover.expansion import empty_sum, last_term
from symbounds.prover.monotone import between, equal
from symbounds.prover.scopes import Scope, enter
from symbounds.prover.shapes import Combination, atoms, linear_parts, scaled
from symbounds.terms import (
    INT,
    ONE,
    REAL,
    Term,
    add,
    almost,
    body_at,
    conj,
    defined,
    eq,
    function,
    integers,
    integral,
    lam,
    unbind,
    var,
    within,
)

k, j, m, low, high = (var(name, INT) for name in ("k", "j", "m", "a", "b"))
f, potential = (var(name, function(INT, REAL, partial=True)) for name in "fF")


def arbitrary_range(bounds: int) -> Term:
    return integers(*(low, high)[:bounds])


def at_index(ctx: Context, theorem: Theorem, position: Term) -> Theorem:
    """What holds for each integer of a range, at one of them."""
    counted = kernel.counting(theorem.conclusion)
    everywhere = follows(counted.conclusion.args[1].args[1], counted, theorem)
    return ctx.apply(ctx.instance(everywhere, position))


def for_each(at: Situation, premise: Reason, index: Term, domain: Term) -> tuple[Scope, Theorem]:
    """Runs a premise with the index in its range, and shows the conditions that it states."""
    scope = enter(at.ctx, index, domain, keep_name=True)
    return scope, unconditional(at.within(scope.ctx), premise)


def unconditional(at: Situation, premise: Reason) -> Theorem:
    theorem = at.get(premise)
    while theorem.conclusion.op == "implies":
        theorem = at.opened(at.ctx.apply(theorem))
    return theorem


def one_more_term(ctx: Context, shorter: Term) -> Theorem:
    """⊢ The sum up to m + 1 is this sum up to m and one more term, if those are defined."""
    start, last = shorter.args[1].args
    longer = Term("integral", (shorter.args[0], integers(start, last + 1)))
    return last_term(ctx, longer, last)[0]


def by_induction(
    ctx: Context, variable: Term, start: Term, claim: Term, base: Theorem, step: Callable[[Context], Theorem]
) -> Theorem:
    """⊢ ∀m ≥ start. claim. `step` proves the claim for m + 1, in a context that has it for m."""
    before = (variable >= start) & claim
    successor = kernel.generalise(discharged(step(ctx.assuming(before)), before), variable)
    principle = kernel.induction(variable, start, claim)
    return follows(principle.conclusion.args[1], principle, base, successor)


def _partial_sum(last: Term) -> Term:
    return integral(k, integers(low, last), f(k))


@cache
def term_below_sum(bounds: int) -> Theorem:
    """∀f, range, j. f ≥ 0 on the range, the sum is defined and j is in the range → f(j) ≤ Σ f."""
    domain = arbitrary_range(bounds)
    total, sign = integral(k, domain, f(k)), almost(k, domain, f(k) >= 0)

    def infinite(ctx: Context) -> Theorem:
        rule = ctx.apply(kernel.series(total, total))
        so_far = ctx.instance(follows(rule.conclusion.args[1], rule, kernel.assume(defined(total))), j)
        return follows(f(j) <= total, so_far, ctx.given(so_far).use(term_below_sum(2), f, low, j, j))

    def claim(last: Term) -> Term:
        return (last <= high) >> ((_partial_sum(last) >= 0) & ((j <= last) >> (f(j) <= _partial_sum(last))))

    def step(ctx: Context) -> Theorem:
        ctx = ctx.assuming(m + 1 <= high)
        facts = one_more_term(ctx, _partial_sum(m)), at_index(ctx, kernel.assume(sign), m + 1)
        longer = ctx.conclude(claim(m + 1).args[1], *facts, kernel.congruence(f(j), f(m + 1)))
        return kernel.discharge(longer, m + 1 <= high)

    def finite(ctx: Context) -> Theorem:
        base = ctx.conclude(claim(low - 1), empty_sum(ctx, _partial_sum(low - 1)))
        return ctx.conclude(f(j) <= total, ctx.use(by_induction(ctx, m, low - 1, claim(m), base, step), high))

    return lemma([f, *domain.args, j], [sign, defined(total), within(j, domain)], finite if bounds == 2 else infinite)


@cache
def _telescoping(bounds: int) -> Theorem:
    """∀f, F, range. 0 ≤ f(k) ≤ F(k) − F(k + 1) and F(k + 1) ≥ 0 from the start a on → Σ f ≤ F(a)."""
    domain = arbitrary_range(bounds)
    drop = conj(f(k) >= 0, f(k) <= potential(k) - potential(k + 1), potential(k + 1) >= 0)
    each = almost(k, integers(low), drop)

    def claim(last: Term) -> Term:
        return (_partial_sum(last) + potential(last + 1) <= potential(low)) & (potential(last + 1) >= 0)

    def step(ctx: Context) -> Theorem:
        return ctx.conclude(
            claim(m + 1), one_more_term(ctx, _partial_sum(m)), at_index(ctx, kernel.assume(each), m + 1)
        )

    def finite(ctx: Context) -> Theorem:
        first, goal = at_index(ctx, kernel.assume(each), low), _partial_sum(high) <= potential(low)
        renamed = kernel.congruence(potential(low - 1 + 1), potential(low))
        base = follows(claim(low - 1), empty_sum(ctx, _partial_sum(low - 1)), first, renamed)
        every = by_induction(ctx, m, low - 1, claim(m), base, step)
        return ctx.cases(
            high >= low,
            lambda inner: follows(goal, inner.use(every, high)),
            lambda inner: follows(goal, empty_sum(inner, _partial_sum(high)), first),
        )

    def infinite(ctx: Context) -> Theorem:
        rule = ctx.apply(kernel.series(integral(k, domain, f(k)), potential(low)))
        so_far = kernel.generalise(ctx.use(_telescoping(2), f, potential, low, high), high)
        return follows(rule.conclusion.args[0], rule, so_far)

    return lemma([f, potential, *domain.args], [each], finite if bounds == 2 else infinite)


def collapsed(ctx: Context, node: Term) -> tuple[Term, Theorem]:
    """A sum from 1 to n that is defined, as n·c if its terms are all c, and the proof that the two are equal."""
    same = plain_sum(ctx, node) or follows(eq(node, node), ctx.prove(defined(node)))
    return same.conclusion.args[1], same


def summed(ctx: Context, node: Term) -> Theorem:
    """⊢ Σ f ≤ c, with c in closed form where the weights are of a usual kind, and otherwise the sum itself."""
    index, domain, body = unbind(node)
    if stated := _stated(ctx, node):
        return stated
    separate = tuple(
        (scaled(a, b), g) for a, piece in linear_parts(body, frozenset({index})) for b, g in [_factored(piece, index)]
    )
    for parts in dict.fromkeys((separate, (_factored(body, index),))):
        bounds = [bound for _, piece in parts if (bound := _piece(ctx, integral(index, domain, piece)))]
        if len(bounds) == len(parts) and (closed := tried(partial(_weighted, ctx.given(*bounds), node, parts, bounds))):
            return closed
    return follows(node <= node, ctx.prove(defined(node)))


def _weighted(ctx: Context, node: Term, parts: Combination, bounds: list[Theorem]) -> Theorem:
    index, domain, body = unbind(node)
    total = add(*(scaled(a, bound.conclusion.args[1]) for (a, _), bound in zip(parts, bounds, strict=True)))
    return ctx.conclude(node <= total, between(ctx, ((index, domain),), parts, body, parts))


def _factored(node: Term, index: Term) -> tuple[Term, Term]:
    """A product or a quotient as its constant factors and the rest."""
    if index not in node.free:
        return node, ONE
    if node.op not in ("mul", "div"):
        return ONE, node
    groups = zip(*(_factored(arg, index) for arg in node.args), strict=True)
    constant, rest = (reduce(scaled if node.op == "mul" else _over, group) for group in groups)
    return constant, rest


def _over(top: Term, bottom: Term) -> Term:
    return top if bottom is ONE else top / bottom


def _stated(ctx: Context, node: Term) -> Theorem | None:
    for statement, fact in reversed(ctx.known.items()):
        if statement.op in ("le", "lt", "eq") and statement.args[0] == node:
            return follows(node <= statement.args[1], fact.theorem)
    return None


def _piece(ctx: Context, node: Term) -> Theorem | None:
    index, domain, body = unbind(node)
    if body is ONE and len(domain.args) == 2:
        start, last = domain.args
        value, count = ctx.apply(kernel.constant(node)), _simplified(last - start + 1) if start != ONE else last
        return tried(lambda: ctx.conclude(node <= count, value)) or follows(node <= value.conclusion.args[1], value)
    for other in ctx.integrals:
        stated = _stated(ctx, other) if other.args[1] == domain else None
        if stated and (
            same := tried(partial(equal, ctx, ((index, domain),), body, body_at(other, index), Reach.COMPARISON))
        ):
            return follows(node <= stated.conclusion.args[1], stated, same)
    for guess in _potentials(index, body):
        values = (lam(index, body), lam(index, guess), *domain.args)
        if bound := tried(partial(ctx.use, _telescoping(len(domain.args)), *values)):
            return tried(partial(ctx.conclude, node <= _simplified(bound.conclusion.args[1]), bound)) or bound
    return None


def _potentials(index: Term, body: Term) -> Iterator[Term]:
    """Guesses at the sum from k on: Gosper's closed form; for a power of k, one term and the midpoint bound."""
    from sympy.concrete.gosper import gosper_term

    if atoms(body):
        return
    position, weight = to_sympy(index), to_sympy(body).doit()
    try:
        if (ratio := gosper_term(weight, position)) is not None:
            yield body * to_term(sympy.factor(-ratio))
        order = sympy.cancel(-position * weight.diff(position) / weight)
    except (SymboundsError, sympy.PolynomialError):
        return
    if order.is_Integer and order > 1:
        yield body + body * index ** int(order) / (int(order - 1) * (index + Fraction(1, 2)) ** int(order - 1))


def _simplified(node: Term) -> Term:
    return (
        node if atoms(node) or any(part.alias for part in node.walk()) else to_term(sympy.factor(to_sympy(node).doit()))
    )


def plainer(weight: Term) -> Term:
    """A guess at a weight such as exp(−2n·ε²), for a radius ε made with log and √, in its simplest form."""
    inverted = (part.op == "exp" and any(inner.op == "log" for inner in part.walk()) for part in weight.walk())
    if atoms(weight) or not any(inverted):
        return weight
    plain, names = sympy.posify(to_sympy(weight).doit())
    return to_term(sympy.simplify(sympy.expand(plain)).xreplace(names))


def guessed_value(node: Term) -> Term | None:
    """What sympy takes the sum to be. Nothing is proved of it."""
    index, domain, body = unbind(node)
    if atoms(body):
        return None
    first, last = (*(to_sympy(end).doit() for end in domain.args), sympy.oo)[:2]
    try:
        value = sympy.summation(to_sympy(body).doit(), (to_sympy(index), first, last))
        return None if value.has(sympy.Sum) else to_term(value)
    except (SymboundsError, sympy.PolynomialError):
        return None
