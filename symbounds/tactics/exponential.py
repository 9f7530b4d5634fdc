"""The three bounds that every exponential inequality E exp(f − ı) ≤ c gives."""

from typing import NamedTuple

from symbounds import kernel
from symbounds.derivation.bound_parts import upper_bound
from symbounds.derivation.reasons import Reason, Situation, by_theorem, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.context import Context, Reach, discharged, unless_stuck
from symbounds.prover.events import on_events
from symbounds.prover.monotone import between
from symbounds.prover.shapes import Combination, linear_parts, scaled, symbols_of
from symbounds.tactics.claims import claimed_share
from symbounds.tactics.jensen import jensen
from symbounds.terms import (
    ONE,
    REAL,
    ZERO,
    Draws,
    Term,
    add,
    defined,
    exp,
    expectation,
    joint_absolute,
    lam,
    log,
    mul,
    num,
    operands,
    ordered,
    sqrt,
    var,
)
from symbounds.terms.vocabulary import kl_divergence

_x = var("x'")


class _Inequality(NamedTuple):
    """E exp(quantity − density − Σ shift) ≤ factor, under the draws."""

    theorem: Theorem
    draws: Draws
    exponent: Term
    quantity: Combination
    density: Term
    shift: tuple[Term, ...]
    factor: Term

    @property
    def divergence(self) -> Term:
        (ratio,) = self.density.args
        return kl_divergence(*ratio.args[:2])

    def budget(self, information: Term, delta: Term | None) -> Term:
        ratio = self.factor if delta is None else self.factor / delta
        return add(information, *([] if ratio == ONE else [log(ratio)]), *self.shift)


@rule("Jensen's inequality")
def average_bound(at: Situation, premise: Reason) -> Theorem:
    """From E exp(f − ı) ≤ c: E f ≤ I + log c, where the information I = E ı is finite."""
    found = _read(at, premise)
    information = expectation(found.draws[:-1], found.divergence)
    return _averaged(at.given(found.theorem, *_mirrored(at.ctx, found)), found, found.draws, information, None)


@rule("the inequalities of Markov and Jensen")
def pac_bayes_bound(at: Situation, premise: Reason, delta: Term | None = None) -> Theorem:
    """From E exp(f − ı) ≤ c: with probability 1 − δ over the data, the posterior mean of f is at most D + log(c/δ)."""
    found, delta = _read(at, premise), claimed_share(at) if delta is None else delta
    data, posterior = found.draws[:-1], found.draws[-1:]
    if not data:
        raise RuleError("a PAC-Bayesian bound needs the data to be drawn first, in ", found.theorem.conclusion)
    likely = by_theorem("markov", at.ctx, premise=found.theorem, delta=delta, over=data)
    return on_events(
        at.ctx.given(*_mirrored(at.ctx, found)),
        [likely],
        data,
        lambda inner, _: _averaged(at.within(inner), found, posterior, found.divergence, delta),
    )


@rule("Markov's inequality")
def single_draw_bound(at: Situation, premise: Reason, delta: Term | None = None) -> Theorem:
    """From E exp(f − ı) ≤ c: with probability 1 − δ over all the draws, f ≤ ı + log(c/δ)."""
    found, delta = _read(at, premise), claimed_share(at) if delta is None else delta
    likely = by_theorem("markov", at.ctx, premise=found.theorem, delta=delta, over=found.draws)

    def conclude(inner: Context, _: Term) -> Theorem:
        return inner.prove(_solved(inner, found.quantity, found.budget(found.density, delta)))

    return on_events(at.ctx, [likely], found.draws, conclude)


def _read(at: Situation, premise: Reason) -> _Inequality:
    theorem = at.get(premise)
    draws, f, factor = upper_bound(theorem.conclusion)
    factors = f.args if f.op == "mul" else (f,)
    exponent = add(*(part.args[0] for part in factors if part.op == "exp"))
    parts = linear_parts(exponent, frozenset(dict(draws)))
    densities = [piece for _, piece in parts if piece.op == "log" and piece.args[0].op == "density"]
    if any(part.op != "exp" for part in factors) or len(densities) != 1:
        raise RuleError("the rule needs a statement of the form E exp(f − ı) ≤ c, and was given ", theorem.conclusion)
    if f.op != "exp":
        theorem = at.ctx.given(theorem).prove(expectation(draws, exp(exponent)) <= factor)
    constants = [part for a, piece in parts if piece is ONE for part in operands(a, "add")]
    shifts = [part.args[0] if part.op == "neg" else -part for part in constants]
    logarithms, others = [s.args[0] for s in shifts if s.op == "log"], [s for s in shifts if s.op != "log"]
    if factor.op == "exp":
        factor, others = ONE, [*others, factor.args[0]]
    quantity = tuple((a, piece) for a, piece in parts if piece is not ONE and piece not in densities)
    factor = mul(*(part for part in (factor, *logarithms) if part != ONE))
    return _Inequality(theorem, draws, exponent, quantity, densities[0], tuple(others), factor)


def at_both_signs(ctx: Context, theorem: Theorem, f: Term) -> list[Theorem]:
    """If the theorem holds for every real λ in f, its instances at ±1. They make a signed quantity integrable."""
    constrained = symbols_of(theorem.hypotheses)
    rates = [v for v in ordered(theorem.conclusion.free & f.free - constrained) if v.sort == REAL]
    return [ctx.instance(kernel.generalise(theorem, rate), num(sign)) for rate in rates for sign in (1, -1)]


def _mirrored(ctx: Context, found: _Inequality) -> list[Theorem]:
    return at_both_signs(ctx, found.theorem, add(*(a for a, _ in found.quantity)))


def _averaged(at: Situation, found: _Inequality, law: Draws, information: Term, delta: Term | None) -> Theorem:
    """The bound on the mean of the quantity, provided that the information is finite, and the mean if that is open."""
    finite = [defined(information)]
    ctx = at.ctx.assuming(*finite)
    for _, piece in found.quantity:
        condition = defined(expectation(law, piece))
        shown = ctx.attempt(condition)
        ctx, finite = (ctx.given(shown), finite) if shown else (ctx.assuming(condition), [*finite, condition])
        # A signed mean under a joint law exists only if it converges absolutely.
        size = joint_absolute(expectation(law, piece if (base := _squared(piece)) is None else base))
        if size is not None:
            at.trace.by_products += filter(None, [_from_both_tails(ctx, found, piece) or ctx.attempt(defined(size))])
    inside = at.within(ctx)
    inside = inside.given(jensen.function(inside, lam(_x, exp(_x)), (found.exponent,), law))
    most = found.theorem.conclusion.args[1] if delta is None else found.theorem.conclusion.args[1] / delta
    inside = inside.given(inside.ctx.prove(expectation(law, found.exponent) <= log(most)))
    means = tuple((a, expectation(law, piece)) for a, piece in found.quantity)
    bound = found.budget(information, delta)
    theorem = inside.ctx.prove(add(*(scaled(a, mean) for a, mean in means)) <= bound)
    if len(means) == 1 and (base := _squared(found.quantity[0][1])) is not None:
        inside = inside.given(theorem, jensen.function(inside, lam(_x, _x**2), (base,), law))
        means = ((means[0][0], expectation(law, base) ** 2),)
    theorem = inside.ctx.given(theorem).prove(_solved(inside.ctx, means, bound))
    assumed = [condition for condition in finite if condition not in at.ctx.known]
    return discharged(theorem, *assumed) if assumed else theorem


def _from_both_tails(ctx: Context, found: _Inequality, piece: Term) -> Theorem | None:
    """⊢ E|X| is finite, if the exponent has X with either sign: |aX| ≤ exp(aX − ı) + exp(−aX − ı) + ı."""
    moments = [upper_bound(theorem.conclusion)[1] for theorem in _mirrored(ctx, found)]
    parts = [{g: a for a, g in linear_parts(moment.args[0], frozenset(dict(found.draws)))} for moment in moments]
    if len(moments) != 2 or len(found.quantity) != 1:
        return None
    weight, shift = 1 / abs(parts[0][piece]), add(*(abs(each.get(ONE, ZERO)) for each in parts))
    upper = (*((weight, g) for g in (*moments, found.density)), (weight * shift, ONE))
    return unless_stuck(lambda: between(ctx, found.draws, (), abs(piece), upper))


def _squared(node: Term) -> Term | None:
    return node.args[0] if node.op == "ipow" and node.value == 2 else None


def _solved(ctx: Context, quantity: Combination, bound: Term) -> Term:
    """a·X ≤ b as X ≤ b/a, and a·X² ≤ b as |X| ≤ √(b/a), if a is known to be positive."""
    if len(quantity) != 1 or not ctx.attempt(quantity[0][0] > 0, Reach.ARITHMETIC):
        return add(*(scaled(a, piece) for a, piece in quantity)) <= bound
    ((a, piece),) = quantity
    bound, base = bound if a is ONE else 1 / a * bound, _squared(piece)
    return piece <= bound if base is None else abs(base) <= sqrt(bound)
