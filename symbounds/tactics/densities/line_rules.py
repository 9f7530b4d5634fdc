"""The kernel's rules for the line and for densities, and comparing two integrals on the line."""

from symbounds import kernel
from symbounds.derivation.justifying import with_results
from symbounds.derivation.reasons import Reason, Rule, Situation, rule, rule_named
from symbounds.derivation.theorems import StatedTheorem
from symbounds.kernel import Theorem
from symbounds.matching.groups import PRODUCTS, SUMS
from symbounds.notation.symbolic.densities import between_ends
from symbounds.prover.context import Context, Reach, both, follows
from symbounds.prover.monotone import Pointwise, Rename, between, equal, only
from symbounds.prover.shapes import Combination
from symbounds.tactics import primitives
from symbounds.terms import (
    GAUSSIAN,
    ONE,
    ZERO,
    Draws,
    Term,
    eq,
    fresh,
    line_integral,
    line_integrand,
    ordered,
    substitute,
    unbind,
)


def instance_of(theorem: Rule, ctx: Context, flag: bool = False, /, **values: Term) -> Theorem:
    """⊢ hypotheses → conclusion, with a value for each letter of a theorem about the line."""
    assert isinstance(theorem, StatedTheorem)
    form = theorem.lemma.form(1, flag)
    return ctx.instance(form.theorem, *(values[hole.value] for hole in ordered(form.holes)))


def used(name: str, ctx: Context, flag: bool = False, /, **values: Term) -> Theorem:
    """The conclusion of the library's theorem of this name, at these values."""
    return ctx.apply(instance_of(rule_named(name), ctx, flag, **values))


@rule("a choice of the parameters")
def _instance(at: Situation, theorem: Rule, names: tuple[str, ...], values: tuple[Term, ...]) -> Theorem:
    return at.ctx.apply(instance_of(theorem, at.ctx, **dict(zip(names, values, strict=True))))


def instance(theorem: Rule, **values: object) -> Reason:
    """A theorem about the line with a value for each of its letters, exactly as given: nothing is matched."""
    return _instance(theorem, tuple(values), list(values.values()))


def right_side(theorem: Theorem) -> Term:
    """b, in ⊢ a = b if either is defined."""
    _, equation = theorem.conclusion.args
    return equation.args[1]


def on_line(x: Term, f: Term) -> Term:
    """What has the integral of f for its Gaussian mean."""
    return unbind(line_integral(x, f))[2]


def line_between(
    ctx: Context, x: Term, lower: Combination, f: Term, upper: Combination, pointwise: Pointwise | None = None
) -> Theorem:
    """`between`, for integrals over the whole line."""
    low = tuple((a, on_line(x, g)) for a, g in lower)
    high = low if lower is upper else tuple((a, on_line(x, g)) for a, g in upper)
    return between(ctx, ((x, GAUSSIAN),), low, on_line(x, f), high, Reach.FULL, pointwise)


def _as_written(side: Term, x: Term) -> Combination:
    parts = []
    for sign, summand in SUMS.split(side, False) if side != ZERO else ():
        factors = PRODUCTS.split(summand, False)
        constant = [factor for factor in factors if x not in factor[1].free]
        varying = [factor for factor in factors if factor not in constant]
        weight, piece = (PRODUCTS.join(constant), PRODUCTS.join(varying)) if constant else (ONE, summand)
        parts.append((weight if sign > 0 else -weight, piece))
    return tuple(parts)


@rule("monotonicity")
def line_sandwich(at: Situation, low: Term, f: Term, high: Term, x: Term, *by: Reason) -> Theorem:
    """As `sandwich`, for integrals in x over the whole line. If the two sides are one, the result is an equation."""

    def facts(inner: Context, _: Rename) -> Theorem:
        return both(*with_results(at.within(inner), by)[1])

    lower = ((ONE, f),) if low == f else _as_written(low, x)
    upper = lower if high == low else ((ONE, f),) if high == f else _as_written(high, x)
    return line_between(at.ctx.without(x), x, lower, f, upper, facts if by else None)


def restated_integral(ctx: Context, x: Term, f: Term, exact: Theorem) -> Theorem:
    """⊢ ∫f has the value of a known integral, whose integrand is f up to arithmetic."""
    known, value = exact.conclusion.args
    point, integrand = line_integrand(known) or (x, ZERO)
    parts, wanted = only(integrand), substitute(f, {x: point})
    same = line_between(ctx.given(exact), point, parts, wanted, parts)
    return follows(eq(line_integral(point, wanted), value), exact, same)


def by_primitive(ctx: Context, x: Term, f: Term, primitive: Term, low: Term, high: Term) -> Theorem:
    """⊢ The integral of f over [low, high] is the change in a function whose derivative is f there."""
    exact = ctx.apply(kernel.fundamental_theorem(x, primitive, low, high))
    point = fresh(x, f.free - {x}, low, high)
    return restated_integral(ctx, point, between_ends(point, substitute(f, {x: point}), low, high), exact)


@rule("the fundamental theorem of calculus")
def antiderivative(at: Situation, primitive: Term, f: Term, x: Term, low: Term, high: Term) -> Theorem:
    """The integral of f over a finite range is the change in a function whose derivative is f on all of it."""
    return by_primitive(at.ctx, x, f, primitive, low, high)


@rule("a change of variable")
def affine_substitution(at: Situation, f: Term, x: Term, scale: Term, shift: Term) -> Theorem:
    return at.ctx.apply(kernel.affine_substitution(x, f, scale, shift))


weighting = primitives.primitive("the definition of the density", kernel.weighting, applied=True)


@rule("congruence")
def same_mean(at: Situation, f: Term, g: Term, law: Draws) -> Theorem:
    """E f = E g, where f = g almost surely and g is integrable. Unlike `termwise`, it takes no factor out of g."""
    return equal(at.ctx, law, f, g)


@rule("linearity")
def scaled_mean(at: Situation, f: Term, factor: Term, g: Term, law: Draws) -> Theorem:
    """E f = factor·E g, where f = factor·g almost surely and g is integrable."""
    parts = ((factor, g),)
    return between(at.ctx, law, parts, f, parts)
