"""Means under the classical laws, and their densities against each other, for the search to use unasked."""

from collections.abc import Iterator
from functools import lru_cache, partial

from symbounds import kernel
from symbounds.derivation.counterexamples import CLOSED_FORMS
from symbounds.derivation.reasons import by_theorem
from symbounds.kernel import Theorem
from symbounds.matching import tagged
from symbounds.prover.context import Context, Credit, Fact, Reach, Stuck, follows, unless_stuck
from symbounds.prover.monotone import between
from symbounds.prover.normal_form import EVALUATORS
from symbounds.prover.null_sets import NOTHING
from symbounds.prover.scopes import enter
from symbounds.prover.search import SPECIALISTS, search
from symbounds.prover.shapes import RELATIONS, atoms, integrals
from symbounds.prover.supports import SUPPORTS
from symbounds.prover.theorems import about, recalled
from symbounds.tactics.densities.antiderivatives import SMOOTH, NoFormula
from symbounds.tactics.densities.closed_forms import (
    has_density,
    have_a_ratio,
    is_ratio,
    is_tilt,
    ratio_of,
    stated_density,
    value_of,
)
from symbounds.terms import (
    ONE,
    RANGE,
    ZERO,
    Term,
    almost,
    body_at,
    conj,
    conjuncts,
    defined,
    definedness,
    fresh,
    is_never_negative,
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

_BY_RATIO = {"Renyi": "renyi_by_ratio", "TV": "tv_by_ratio", "Hellinger": "hellinger_by_ratio"}
_MOMENTS = frozenset({"add", "neg", "mul", "div", "ipow", "exp"})
_PIECEWISE = SMOOTH | {"abs", "min", "max", "ite", "and", "or", "not", "implies", "iff", "defined", *RELATIONS}


def _is_formula(node: Term, x: Term) -> bool:
    if x not in node.free or node is x or (is_ratio(node) and node.args[2] is x):
        return True
    return node.op in _PIECEWISE and all(_is_formula(arg, x) for arg in node.args)


@lru_cache(maxsize=1 << 11)
def _is_concrete(node: Term) -> bool:
    return node.op in ("gaussian", "weighted") or any(map(_is_concrete, node.args))


def _evaluated(ctx: Context, node: Term) -> Theorem | None:
    """For the normal form: the value, if it can be found."""
    x, law, body = unbind(node)
    if not _is_concrete(law) or not tagged(CLOSED_FORM):
        return None
    for theorem in ctx.session.proved.get(defined(node), ()):
        is_value = theorem.conclusion.op == "eq" and theorem.conclusion.args[0] == node
        if is_value and theorem.hypotheses <= ctx.hypotheses:
            return theorem
    if x not in body.free:
        return unless_stuck(partial(ctx.apply, kernel.constant(node), Reach.UNFOLDING))
    if law.op == "weighted" and law.args[1].sort == RANGE:
        return _discrete(ctx, node)
    if not _is_formula(body, x) and not (law.op == "weighted" and is_tilt(law, law.args[1])):
        return None
    return ctx.session.once((CLOSED_FORM, node), partial(_attempt, ctx, node))


def _attempt(ctx: Context, node: Term) -> Theorem | None:
    key = CLOSED_FORM, node, ctx.hypotheses
    if key in ctx.session.not_integrable:
        return None
    try:
        theorem = value_of(_with_signs(ctx, node), node)
    except (NoFormula, Stuck):
        ctx.session.not_integrable[key] = Reach.FULL
        return None
    ctx.session.credited[theorem] = Credit("closed_form", "evaluating the integral")
    ctx.session.proved.setdefault(defined(node), []).append(theorem)  # The value shows that it is finite.
    return theorem


def _by_values(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    """A comparison from the values of its integrals, and a claim about a density from its formula."""
    if not _is_concrete(goal) or not tagged(CLOSED_FORM):
        return None
    if goal.op == "defined" and goal.args[0].op == "weighted":
        return recalled(ctx, LAW, goal) or unless_stuck(partial(_is_a_law, ctx, goal))
    if goal.op == "and" and any(part.op == "defined" and part.args[0].op == "weighted" for part in goal.args):
        return follows(goal, *(ctx.prove(part, reach) for part in conjuncts(goal)))
    if goal.op == "defined" and (size := _by_its_square(ctx, goal)):
        return size
    if reach < Reach.LINEARITY and goal.op != "defined":
        return None
    is_stated = goal.op in RELATIONS and any(node in ctx.integrals for node in integrals(goal))
    if is_stated and (theorem := unless_stuck(partial(ctx.arithmetic, goal))):
        return theorem  # A bound that is known may be much simpler than the value.
    found = [theorem for theorem in _facts(ctx, goal) if theorem.conclusion not in ctx.known]
    if not found:
        return None
    ctx = ctx.given(*found)
    if goal.op == "almost":
        return unless_stuck(partial(_under_the_draw, ctx, goal, reach))
    try:
        return ctx.analysis(goal) if ctx.session.searching else ctx.conclude(goal, *found)
    except Stuck:
        values = {theorem.conclusion.args[0]: theorem.conclusion.args[-1] for theorem in found}
        if all(mean in values and not atoms(values[mean]) for mean in atoms(goal)) and not any(
            map(atoms, ctx.hypotheses)
        ):
            raise  # Only numbers are left, so no search can help.
    return unless_stuck(lambda: search(ctx, goal, min(reach, Reach.UNFOLDING)))


def _facts(ctx: Context, goal: Term) -> Iterator[Theorem]:
    if goal.op in ("continuous", "almost"):
        ratios = [part for part in goal.walk() if is_ratio(part) and part.args[0].free | part.args[1].free <= goal.free]
        for node in [goal] if goal.op == "continuous" else ratios:
            if have_a_ratio(*node.args[:2]):
                yield from filter(None, [unless_stuck(partial(ratio_of, ctx, *node.args[:2]))])
    elif goal.op in RELATIONS or goal.op == "defined":
        yield from _values(ctx, goal)


def _values(ctx: Context, goal: Term) -> Iterator[Theorem]:
    divergences = list(filter(None, (_by_ratio(ctx, part) for part in goal.walk() if part.free <= goal.free)))
    yield from divergences
    nodes = [node for statement in (*(t.conclusion for t in divergences), goal) for node in integrals(statement)]
    for node in nodes:  # The list grows: a variance has a mean inside it.
        if theorem := _evaluated(ctx, node):
            nodes += [other for other in integrals(theorem.conclusion) if other not in nodes]
            yield theorem


CLOSED_FORMS.append(_values)


def _by_ratio(ctx: Context, node: Term) -> Theorem | None:
    """A divergence that is defined by the even mixture of two laws, as a mean of the ratio of their densities."""
    name = _BY_RATIO.get(node.alias[0].name) if node.alias and len(node.alias[1]) > 1 else None
    if node.alias and name and have_a_ratio(*node.alias[1][:2]):
        first, second, *order = node.alias[1]
        x = fresh(var("x", first.sort.parts[0]), node)
        arguments = {"law": ((x, first),), "reference": ((x, second),)} | dict(zip(["alpha"], order, strict=False))
        if all(ctx.attempt(alpha < 1, Reach.ARITHMETIC) for alpha in order):
            return unless_stuck(partial(by_theorem, name, ctx, **arguments))
    return None


def _with_signs(ctx: Context, node: Term) -> Context:
    """A sum of squares in the integrand is a constant, whose sign may decide whether the integral converges."""
    sums = (part for part in unbind(node)[2].walk() if part.op == "integral" and part.free <= node.free)
    return ctx.given(*filter(None, (ctx.attempt(part >= 0) for part in sums if is_never_negative(part))))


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
    if len(draws) < 2 or size.op != "abs" or not all(has_density(law) for _, law in draws):
        return None
    if not all(_is_formula(size, x) for x, _ in draws):
        return None
    above = ((ONE, ONE), (ONE, size.args[0] ** 2))
    return unless_stuck(lambda: follows(goal, between(ctx, draws, NOTHING, size, above)))


def _under_the_draw(ctx: Context, goal: Term, reach: Reach) -> Theorem:
    scope = enter(ctx, *unbind(goal))
    return follows(goal, scope.leave(scope.ctx.prove(scope.inside(unbind(goal)[2]), reach)))


def _support(ctx: Context, x: Term, law: Term) -> Iterator[Fact]:
    """Where a law with a density or with masses draws its points. That of a density on an interval is in there."""
    if law.op == "weighted":
        own, density = stated_density(law) or (x, body_at(law, x))
        density, (_, base) = substitute(density, {own: x}), law.args
        limits = conjuncts(density.args[0]) if density.op == "ite" and density.args[2] == ZERO else []
        statement = conj(density > 0, *(conjuncts(within(x, base)) if base.sort == RANGE else ()), *limits)

        def proof() -> Theorem:
            name = "positive_mass" if base.sort == RANGE else "positive_density"
            sure = by_theorem(name, ctx, weight=body_at(law, x), base=((x, base),))
            inside = follows(statement, kernel.assume(body_at(sure.conclusion, x)))
            return kernel.almost_surely(inside, x, law, [sure])

        yield Fact(almost(x, law, statement), proof)


SPECIALISTS.append(_by_values)
EVALUATORS.append(_evaluated)
SUPPORTS.append(_support)
