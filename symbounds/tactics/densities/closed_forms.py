"""The laws on the line: the value of a mean, the density against length, and one law's against another."""

from dataclasses import dataclass

from symbounds import kernel
from symbounds.derivation.reasons import Rule, Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.matching import replace
from symbounds.prover.context import Context, Stuck, follows
from symbounds.prover.monotone import equal
from symbounds.tactics.densities.antiderivatives import NoFormula
from symbounds.tactics.densities.integral_values import Calculus
from symbounds.tactics.densities.line_rules import instance_of, right_side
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


def location_and_scale(law: Term) -> tuple[Term, Term] | None:
    """m and s, if the law is N(m, s²)."""
    if law.op != "mixture" or law.args[1] != GAUSSIAN:
        return None
    g, _, point = unbind(law)
    if point.op != "two_point" or point.args[1] != point.args[2] or point.args[0] != ONE:
        return None
    match point.args[1]:
        case Term(op="add", args=(mean, Term(op="mul", args=(sd, own)))) if own is g and g not in mean.free | sd.free:
            return mean, sd
    return None


def has_density(law: Term) -> bool:
    on_line = law.op == "weighted" and line_integrand(Term("integral", law.args)) is not None
    return law == GAUSSIAN or on_line or location_and_scale(law) is not None


def is_ratio(node: Term) -> bool:
    return node.op == "density" and has_density(node.args[0]) and has_density(node.args[1])


@dataclass(frozen=True)
class ClosedForms:
    """The theorems that the evaluation rests on, which the library supplies."""

    calculus: Calculus
    standardised: Rule
    normal_density: Rule
    weighted_density: Rule
    ratio_of_densities: Rule

    def value(self, ctx: Context, node: Term) -> Theorem:
        """⊢ node = a formula, for a mean under a law on the line whose integrand is piecewise elementary."""
        x = fresh(unbind(node)[0], ctx.variables, node)
        law, body = node.args[1], body_at(node, x)
        ratio = next((part for part in body.walk() if is_ratio(part) and part.args[2] is x), None)
        if ratio is not None:
            ctx = ctx.given(identity := self.ratio(ctx, *ratio.args[:2]))
            formula = body_at(conjuncts(identity.conclusion)[1], x).args[1]
            plain = replace(body, ratio, formula)
            exact = self.value(ctx, integral(x, law, plain))
            same = equal(ctx.given(exact), ((x, law),), body, plain)
        elif law == GAUSSIAN:
            return self.calculus.gaussian_mean(ctx, node)
        elif parameters := location_and_scale(law):
            same = instance_of(self.standardised, ctx, f=lam(x, body), mean=parameters[0], sd=parameters[1])
            exact = self.calculus.gaussian_mean(ctx, right_side(same))
        elif law.op == "weighted" and law.args[1].sort != RANGE:
            same = ctx.apply(kernel.weighting(node))
            exact = self.value(ctx, right_side(same))
        else:
            raise NoFormula("this is not an integral on the line, or a mean under a law with a density: ", node)
        return follows(eq(node, exact.conclusion.args[1]), same, exact)

    def against_length(self, ctx: Context, law: Term) -> tuple[Term, Theorem]:
        """The density p of a law; and ⊢ for all f, E f = ∫ p·f if either is defined."""
        f = fresh(_ANY_FUNCTION, ctx.variables, law)
        x = fresh(var("x"), ctx.variables, law)
        if not has_density(law):
            raise RuleError("no density on the line is known for ", law)
        mean, sd = location_and_scale(law) or (None, None)
        if law.op == "weighted":
            own, density = line_integrand(Term("integral", law.args)) or (x, x)
            values = {"f": f, "p": lam(own, density)}
            theorem = ctx.apply(instance_of(self.weighted_density, ctx, **values))
        else:
            values = {"f": f} | ({"mean": mean, "sd": sd} if mean is not None and sd is not None else {})
            theorem = ctx.apply(instance_of(self.normal_density, ctx, law == GAUSSIAN, **values))
        point, product = line_integrand(right_side(theorem)) or (x, x)
        return lam(point, product.args[0].args[1]), kernel.generalise(theorem, f)

    def ratio(self, ctx: Context, first: Term, second: Term) -> Theorem:
        """⊢ P ≪ Q, and dP/dQ is the quotient of their densities."""
        (p, of_first), (q, of_second) = self.against_length(ctx, first), self.against_length(ctx, second)
        known = ctx.given(of_first, of_second)
        return known.apply(instance_of(self.ratio_of_densities, ctx, P=first, Q=second, p=p, q=q))


def rules(forms: ClosedForms) -> tuple[Rule, Rule, Rule, Rule]:
    """The users' rules, resting on these theorems."""

    @rule("evaluating the integral")
    def closed_form(at: Situation, expression: Term) -> Theorem:
        """The value of an integral on the line, or of a mean or a probability under a law with a density."""
        if expression.op != "integral":
            raise RuleError("an integral, a mean or a probability is needed here, not ", expression)
        try:
            return forms.value(at.ctx, expression)
        except NoFormula as failure:  # That is a limit of the search, and no fault of the author's.
            stuck = Stuck(defined(expression), False, at.ctx)
            stuck.parts = failure.parts
            raise stuck from None

    @rule("the quotient of the densities")
    def density_ratio(at: Situation, law: Draws, reference: Draws) -> Theorem:
        """P ≪ Q, and dP/dQ = p/q, for two laws with densities on the line such that q > 0 wherever p > 0."""
        return forms.ratio(at.ctx, law[-1][1], reference[-1][1])

    @rule("the definition of the density")
    def either_side(at: Situation, expression: Term) -> Theorem:
        """As `as_integral`, with "either is finite" for an antecedent."""
        if expression.op != "integral":
            raise RuleError("a mean or a probability is needed here, not ", expression)
        x, law, body = unbind(expression)
        return at.ctx.instance(forms.against_length(at.ctx, law)[1], lam(x, body))

    @rule("the definition of the density")
    def as_integral(at: Situation, expression: Term) -> Theorem:
        """A mean or a probability is an integral against the density, if either is finite."""
        return at.ctx.apply(either_side.use(at.ctx, expression=expression))

    return closed_form, density_ratio, as_integral, either_side
