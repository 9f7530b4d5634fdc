"""The laws on the line: the value of a mean, the density against length, and one law's against another."""

from symbounds import kernel
from symbounds.derivation.reasons import Situation, by_theorem, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.matching import replace
from symbounds.prover.context import Context, Stuck, follows
from symbounds.prover.monotone import equal
from symbounds.tactics.by_letters import at_letters, lemma_named, used
from symbounds.tactics.densities.antiderivatives import NoFormula
from symbounds.tactics.densities.integral_values import gaussian_mean
from symbounds.tactics.densities.line_rules import right_side
from symbounds.terms import (
    GAUSSIAN,
    ONE,
    RANGE,
    REAL,
    Draws,
    Term,
    body_at,
    conjuncts,
    defined,
    eq,
    fresh,
    function,
    integral,
    lam,
    line_integrand,
    unbind,
    var,
)

_ANY_FUNCTION = var("f", function(REAL, REAL, partial=True))


def location_and_scale(law: Term) -> dict[str, Term]:
    """The mean and the deviation, if the law is N(m, s²)."""
    if law.op == "mixture" and law.args[1] == GAUSSIAN:
        g, _, point = unbind(law)
        match point.args if point.op == "two_point" else ():
            case chance, Term(op="add", args=(mean, Term(op="mul", args=(sd, own)))) as first, second:
                if (chance, own, first) == (ONE, g, second) and g not in mean.free | sd.free:
                    return {"mean": mean, "sd": sd}
    return {}


def stated_density(law: Term) -> tuple[Term, Term] | None:
    """A variable and the density there, if the law is made with its density on the line."""
    return line_integrand(Term("integral", law.args)) if law.op == "weighted" else None


def has_density(law: Term) -> bool:
    return law == GAUSSIAN or bool(stated_density(law) or location_and_scale(law))


def is_ratio(node: Term) -> bool:
    return node.op == "density" and have_a_ratio(*node.args[:2])


def have_a_ratio(first: Term, second: Term) -> bool:
    return is_tilt(first, second) or (has_density(first) and has_density(second))


def is_tilt(law: Term, base: Term) -> bool:
    """Whether the law is made with its density against this other, which is not the line's."""
    return law.op == "weighted" and law.args[1] == base and base.sort != RANGE and not stated_density(law)


def value_of(ctx: Context, node: Term) -> Theorem:
    """⊢ node = a formula, for a mean under a law on the line whose integrand is piecewise elementary."""
    x = fresh(unbind(node)[0], ctx.variables, node)
    law, body = node.args[1], body_at(node, x)
    ratio = next((part for part in body.walk() if is_ratio(part) and part.args[2] is x), None)
    if ratio is not None:
        ctx = ctx.given(identity := ratio_of(ctx, *ratio.args[:2]))
        plain = replace(body, ratio, body_at(conjuncts(identity.conclusion)[1], x).args[1])
        exact = value_of(ctx, integral(x, law, plain))
        same = equal(ctx.given(exact), ((x, law),), body, plain)
    elif law.op == "weighted" and is_tilt(law, law.args[1]) and not has_density(law.args[1]):
        return by_theorem("mean_by_density", ctx, variable=body, law=((x, law),))
    elif law == GAUSSIAN:
        return gaussian_mean(ctx, node)
    elif parameters := location_and_scale(law):
        same = ctx.apply(at_letters(lemma_named("standardised"), {"f": lam(x, body), **parameters}))
        exact = gaussian_mean(ctx, right_side(same))
    elif law.op == "weighted" and law.args[1].sort != RANGE:
        same = ctx.apply(kernel.weighting(node))
        exact = value_of(ctx, right_side(same))
    else:
        raise NoFormula("this is not an integral on the line, or a mean under a law with a density: ", node)
    return follows(eq(node, exact.conclusion.args[1]), same, exact)


def _against_length(ctx: Context, law: Term) -> tuple[Term, Theorem]:
    """The density p of a law; and ⊢ for all f, E f = ∫ p·f if either is defined."""
    f = fresh(_ANY_FUNCTION, ctx.variables, law)
    if weighted := stated_density(law):
        theorem = used("weighted_density", ctx, f=f, p=lam(*weighted))
    elif has_density(law):
        theorem = used("normal_density", ctx, law == GAUSSIAN, f=f, **location_and_scale(law))
    else:
        raise RuleError("no density on the line is known for ", law)
    point, product = line_integrand(right_side(theorem)) or (f, f)
    is_positive, _, _ = product.args
    _, density = is_positive.args
    return lam(point, density), kernel.generalise(theorem, f)


def ratio_of(ctx: Context, first: Term, second: Term) -> Theorem:
    """⊢ P ≪ Q, and dP/dQ is the quotient of their densities."""
    if is_tilt(first, second):
        return by_theorem("own_weights", ctx, law=((unbind(first)[0], first),))
    (p, of_first), (q, of_second) = _against_length(ctx, first), _against_length(ctx, second)
    return used("ratio_of_densities", ctx.given(of_first, of_second), P=first, Q=second, p=p, q=q)


@rule("evaluating the integral")
def closed_form(at: Situation, expression: Term) -> Theorem:
    """The value of an integral on the line, or of a mean or a probability under a law with a density."""
    if expression.op != "integral":
        raise RuleError("an integral, a mean or a probability is needed here, not ", expression)
    try:
        return value_of(at.ctx, expression)
    except NoFormula as failure:  # That is a limit of the search, and no fault of the author's.
        stuck = Stuck(defined(expression), False, at.ctx)
        stuck.parts = failure.parts
        raise stuck from None


@rule("the quotient of the densities")
def density_ratio(at: Situation, law: Draws, reference: Draws) -> Theorem:
    """P ≪ Q, and dP/dQ = p/q, for two laws with densities on the line such that q > 0 wherever p > 0."""
    return ratio_of(at.ctx, law[-1][1], reference[-1][1])


@rule("the definition of the density")
def either_side(at: Situation, expression: Term) -> Theorem:
    """As `as_integral`, with "either is finite" for an antecedent."""
    if expression.op != "integral":
        raise RuleError("a mean or a probability is needed here, not ", expression)
    x, law, body = unbind(expression)
    return at.ctx.instance(_against_length(at.ctx, law)[1], lam(x, body))


@rule("the definition of the density")
def as_integral(at: Situation, expression: Term) -> Theorem:
    """A mean or a probability is an integral against the density, if either is finite."""
    return at.ctx.apply(either_side.use(at.ctx, expression=expression))
