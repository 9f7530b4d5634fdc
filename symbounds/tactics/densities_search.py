"""Means under the classical laws, and their densities against each other, for the search to use unasked."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

from symbounds import kernel
from symbounds.derivation.reasons import Rule, Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.matching import replace, tagged
from symbounds.prover.context import Context, Credit, Fact, Reach, Stuck, follows, tried
from symbounds.prover.monotone import between, equal
from symbounds.prover.normal_form import EVALUATORS
from symbounds.prover.null_sets import NOTHING
from symbounds.prover.saturation import saturate
from symbounds.prover.scopes import enter
from symbounds.prover.search import SPECIALISTS
from symbounds.prover.shapes import RELATIONS, integrals
from symbounds.prover.supports import SUPPORTS
from symbounds.prover.theorems import about, recalled
from symbounds.tactics.densities import instance_of
from symbounds.tactics.densities_calculus import Calculus
from symbounds.tactics.densities_formulas import SMOOTH, NoFormula
from symbounds.terms import (
    GAUSSIAN,
    ONE,
    RANGE,
    REAL,
    ZERO,
    Draws,
    Term,
    almost,
    body_at,
    conj,
    conjuncts,
    defined,
    definedness,
    eq,
    fresh,
    function,
    indicator,
    integral,
    lam,
    line_integrand,
    split_expectation,
    substitute,
    unbind,
    var,
    within,
)

CLOSED_FORM = "closed form"
"""The tag of the last theorem that evaluation rests on. Where that is out of sight, nothing is evaluated."""
LAW = "law"
"""The tag of a theorem that says that a law with a density or with masses is defined."""
DISCRETE, MASSES = "discrete mean", "masses"
"""The tags of the means under one law on the integers, and of the theorem that makes a sum of any."""

_MOMENTS = frozenset({"add", "neg", "mul", "div", "ipow", "exp"})
_ANY_FUNCTION = var("f", function(REAL, REAL, partial=True))
_PIECEWISE = SMOOTH | {"abs", "min", "max", "ite", "and", "or", "not", "implies", "iff", *RELATIONS}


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


def _has_density(law: Term) -> bool:
    on_line = law.op == "weighted" and line_integrand(Term("integral", law.args)) is not None
    return law == GAUSSIAN or on_line or location_and_scale(law) is not None


def _is_ratio(node: Term) -> bool:
    return node.op == "density" and _has_density(node.args[0]) and _has_density(node.args[1])


def _is_formula(node: Term, x: Term) -> bool:
    if x not in node.free or node is x or (_is_ratio(node) and node.args[2] is x):
        return True
    return node.op in _PIECEWISE and all(_is_formula(arg, x) for arg in node.args)


@lru_cache(maxsize=1 << 14)
def _is_concrete(node: Term) -> bool:
    return node.op in ("gaussian", "weighted") or any(map(_is_concrete, node.args))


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
        ratio = next((part for part in body.walk() if _is_ratio(part) and part.args[2] is x), None)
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
            exact = self.calculus.gaussian_mean(ctx, same.conclusion.args[1].args[1])
        elif law.op == "weighted" and law.args[1].sort != RANGE:
            same = ctx.apply(kernel.weighting(node))
            exact = self.value(ctx, same.conclusion.args[1].args[1])
        else:
            raise NoFormula("this is not an integral on the line, or a mean under a law with a density: ", node)
        return follows(eq(node, exact.conclusion.args[1]), same, exact)

    def against_length(self, ctx: Context, law: Term) -> tuple[Term, Theorem]:
        """The density p of a law; and ⊢ for all f, E f = ∫ p·f if either is defined."""
        f = fresh(_ANY_FUNCTION, ctx.variables, law)
        x = fresh(var("x"), ctx.variables, law)
        if not _has_density(law):
            raise RuleError("no density on the line is known for ", law)
        mean, sd = location_and_scale(law) or (None, None)
        if law.op == "weighted":
            own, density = line_integrand(Term("integral", law.args)) or (x, x)
            values = {"f": f, "p": lam(own, density)}
            theorem = ctx.apply(instance_of(self.weighted_density, ctx, **values))
        else:
            values = {"f": f} | ({"mean": mean, "sd": sd} if mean is not None and sd is not None else {})
            theorem = ctx.apply(instance_of(self.normal_density, ctx, law == GAUSSIAN, **values))
        point, product = line_integrand(theorem.conclusion.args[1].args[1]) or (x, x)
        return lam(point, product.args[0].args[1]), kernel.generalise(theorem, f)

    def ratio(self, ctx: Context, first: Term, second: Term) -> Theorem:
        """⊢ P ≪ Q, and dP/dQ is the quotient of their densities."""
        (p, of_first), (q, of_second) = self.against_length(ctx, first), self.against_length(ctx, second)
        known = ctx.given(of_first, of_second)
        return known.apply(instance_of(self.ratio_of_densities, ctx, P=first, Q=second, p=p, q=q))

    def evaluated(self, ctx: Context, node: Term) -> Theorem | None:
        """For the normal form: the value, if it can be found."""
        x, law, body = unbind(node)
        if not _is_concrete(law) or not tagged(CLOSED_FORM):
            return None
        for theorem in ctx.session.proved.get(defined(node), ()):
            is_value = theorem.conclusion.op == "eq" and theorem.conclusion.args[0] == node
            if is_value and theorem.hypotheses <= ctx.hypotheses:
                return theorem
        if x not in body.free:
            return tried(partial(ctx.apply, kernel.constant(node), Reach.UNFOLDING))
        if law.op == "weighted" and law.args[1].sort == RANGE:
            return _discrete(ctx, node)
        if not _is_formula(body, x):
            return None
        return ctx.session.once((CLOSED_FORM, node), partial(self._attempt, ctx, node))

    def _attempt(self, ctx: Context, node: Term) -> Theorem | None:
        key = CLOSED_FORM, node, ctx.hypotheses
        if key in ctx.session.not_integrable:
            return None
        try:
            theorem = self.value(ctx, node)
        except (NoFormula, Stuck):
            ctx.session.not_integrable[key] = Reach.FULL
            return None
        ctx.session.credited[theorem] = Credit("closed_form", "evaluating the integral")
        ctx.session.proved.setdefault(defined(node), []).append(theorem)  # The value shows that it is finite.
        return theorem

    def specialist(self, ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
        """A comparison from the values of its integrals, and a claim about a density from its formula."""
        if not _is_concrete(goal) or not tagged(CLOSED_FORM):
            return None
        if goal.op == "defined" and goal.args[0].op == "weighted":
            return recalled(ctx, LAW, goal) or tried(partial(_is_a_law, ctx, goal))
        if goal.op == "and" and any(part.op == "defined" and part.args[0].op == "weighted" for part in goal.args):
            return follows(goal, *(ctx.prove(part, reach) for part in conjuncts(goal)))
        if goal.op == "defined" and (size := _by_its_square(ctx, goal)):
            return size
        if reach < Reach.LINEARITY and goal.op != "defined":
            return None
        found = [theorem for theorem in self._facts(ctx, goal) if theorem.conclusion not in ctx.known]
        if not found:
            return None
        ctx = ctx.given(*found)
        if goal.op == "almost":
            return tried(partial(almost_surely, ctx, goal, reach))
        return tried(partial(ctx.conclude, goal, *found)) or tried(lambda: saturate(ctx, goal, reach)[0])

    def _facts(self, ctx: Context, goal: Term) -> Iterator[Theorem]:
        if goal.op in ("continuous", "almost"):
            ratios = [
                part for part in goal.walk() if _is_ratio(part) and part.args[0].free | part.args[1].free <= goal.free
            ]
            for node in [goal] if goal.op == "continuous" else ratios:
                if all(map(_has_density, node.args[:2])):
                    yield from filter(None, [tried(partial(self.ratio, ctx, *node.args[:2]))])
        elif goal.op in RELATIONS or goal.op == "defined":
            nodes = list(integrals(goal))
            for node in nodes:  # The list grows: a variance has a mean inside it.
                if theorem := self.evaluated(ctx, node):
                    nodes += [other for other in integrals(theorem.conclusion) if other not in nodes]
                    yield theorem


def _discrete(ctx: Context, node: Term) -> Theorem | None:
    """A mean on the integers by a theorem on its law, or else as a sum. Binomial moments are left to linearity."""
    x, law, body = unbind(node)
    is_moment = all(part.op in _MOMENTS for part in body.walk() if x in part.free and part is not x)
    is_binomial = any(part.op == "binomial" for part in law.walk())
    for tag in (DISCRETE,) if is_moment and is_binomial else (DISCRETE, MASSES):
        for theorem in about(ctx, tag, node, Reach.UNFOLDING, first_only=True):
            if theorem.conclusion.op == "eq" and theorem.conclusion.args[0] == node:
                return theorem
    return None


def _is_a_law(ctx: Context, goal: Term) -> Theorem:
    return follows(goal, *map(ctx.prove, conjuncts(definedness(goal.args[0]))))


def _by_its_square(ctx: Context, goal: Term) -> Theorem | None:
    """Under several draws |f| has no closed form where f² has one, and |f| ≤ 1 + f²."""
    draws, size = split_expectation(goal.args[0])
    if len(draws) < 2 or size.op != "abs" or not all(_has_density(law) for _, law in draws):
        return None
    if not all(_is_formula(size, x) for x, _ in draws):
        return None
    above = ((ONE, ONE), (ONE, size.args[0] ** 2))
    return tried(lambda: follows(goal, between(ctx, draws, NOTHING, size, above)))


def almost_surely(ctx: Context, goal: Term, reach: Reach) -> Theorem:
    scope = enter(ctx, *unbind(goal))
    return follows(goal, scope.leave(scope.ctx.prove(scope.inside(unbind(goal)[2]), reach)))


def support(ctx: Context, x: Term, law: Term) -> Iterator[Fact]:
    """A law with a density or with masses draws only points where that is positive."""
    if law.op == "weighted":
        own, density = line_integrand(Term("integral", law.args)) or (x, body_at(law, x))
        inside = within(x, law.args[1]) if law.args[1].sort == RANGE else conj()
        density = substitute(density, {own: x})
        limits = conjuncts(density.args[0]) if density.op == "ite" and density.args[2] == ZERO else []
        statement = conj(density > 0, *conjuncts(inside), *limits)
        yield Fact(almost(x, law, statement), partial(_never_outside, ctx, x, law, statement))


def _never_outside(ctx: Context, x: Term, law: Term, statement: Term) -> Theorem:
    miss = integral(x, law, indicator(~statement))
    rule = ctx.apply(kernel.weighting(miss))
    own, base, weighed = unbind(rule.conclusion.args[1].args[1])
    ctx = ctx.given(follows(almost(own, base, body_at(law, own) >= 0), ctx.prove(defined(law))))
    zero = follows(eq(miss, 0), rule, between(ctx, ((own, base),), NOTHING, weighed, NOTHING))
    sure = kernel.almost_surely(follows(indicator(~statement) >= 0), x, law, [ctx.prove(defined(law))])
    vanished = follows(almost(x, law, eq(indicator(~statement), 0)), kernel.vanishing(miss), sure, zero)
    return kernel.almost_surely(follows(statement, kernel.assume(eq(indicator(~statement), 0))), x, law, [vanished])


def install(forms: ClosedForms) -> None:
    """From here on the search evaluates what it can, and knows where a law with a density lies."""
    SPECIALISTS.append(forms.specialist)
    EVALUATORS.append(forms.evaluated)
    SUPPORTS.append(support)


def rules(forms: ClosedForms) -> tuple[Rule, Rule, Rule, Rule]:
    """The users' rules, resting on these theorems."""

    @rule("evaluating the integral")
    def closed_form(at: Situation, expression: Term) -> Theorem:
        """The value of an integral on the line, or of a mean or a probability under a law with a density."""
        if expression.op != "integral":
            raise RuleError("an integral, a mean or a probability is needed here, not ", expression)
        return forms.value(at.ctx, expression)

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
