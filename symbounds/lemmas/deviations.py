"""Tail bounds from a variance or from any bound on a moment generating function."""

from symbounds.derivation.reasons import Reason, Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.probability import upper_bound
from symbounds.prover.context import Context, schema
from symbounds.prover.monotone import Rename, between
from symbounds.prover.shapes import Depth, linear_parts
from symbounds.terms import ONE, Draws, Term, add, defined, eq, exp, expectation, indicator, probability, var
from symbounds.terms.vocabulary import variance

_y, _t, _g, _s = map(var, "ytgs")


@rule("Chebyshev's inequality")
def chebyshev(at: Situation, variable: Term, law: Draws, t: Term) -> Theorem:
    """Pr(|X − E X| ≥ t) ≤ Var X/t², for t > 0 and a finite variance."""
    deviation = variable - expectation(law, variable)
    spread = variance(*law[0], variable) if len(law) == 1 else expectation(law, deviation**2)
    ctx = at.ctx.require(t > 0, defined(spread))
    step = schema((_t > 0) >> (indicator(abs(_y) >= _t) <= 1 / _t**2 * _y**2), _y, _t)
    far = abs(deviation) >= t
    below = between(
        ctx,
        law,
        (),
        indicator(far),
        ((1 / t**2, deviation**2),),
        pointwise=lambda c, here: c.use(step, here(deviation), t),
    )
    return ctx.conclude(probability(law, far) <= spread / t**2, below)


@rule("Chernoff's method")
def chernoff_method(at: Situation, premise: Reason, event: Term) -> Theorem:
    """From E exp(λX) ≤ M: Pr(X ≥ t) ≤ M exp(−λt) if λ ≥ 0, and the same bound on Pr(X ≤ t) if λ ≤ 0."""
    theorem = at.get(premise)
    draws, f, bound = upper_bound(theorem.conclusion)
    drawn = frozenset(dict(draws))
    if f.op != "exp":
        raise RuleError("the rule needs a bound on an exponential moment, and was given ", theorem.conclusion)
    fixed = [side for side in event.args if side.free.isdisjoint(drawn)] if event.op in ("le", "lt") else []
    if len(fixed) != 1:
        raise RuleError(
            "the event must compare what is drawn in ", theorem.conclusion.args[0], " with a constant, unlike ", event
        )
    upper = fixed[0] is event.args[0]
    (exponent,), threshold = f.args, fixed[0]
    slope, shift = affine_in(event.args[upper], exponent, drawn)
    level = slope * threshold + shift
    ctx = at.ctx.given(theorem).require(slope >= 0 if upper else slope <= 0)

    def pointwise(inner: Context, here: Rename) -> Theorem:
        linear = inner.prove(eq(here(exponent), slope * here(event.args[upper]) + shift))
        return inner.given(linear).use(
            _exceeds(event.op, upper), here(event.args[upper]), threshold, here(exponent), slope, shift
        )

    below = between(ctx, draws, (), indicator(event), ((exp(-level), f),), pointwise=pointwise)
    total = exp(bound.args[0] - level) if bound.op == "exp" else bound * exp(-level)
    return ctx.conclude(probability(draws, event) <= total, below, theorem)


def _exceeds(relation: str, upper: bool) -> Theorem:
    shift = var("b")
    event, sign = (Term(relation, (_t, _y)), _s >= 0) if upper else (Term(relation, (_y, _t)), _s <= 0)
    below = indicator(event) <= exp(-(_s * _t + shift)) * exp(_g)
    return schema((sign & eq(_g, _s * _y + shift)) >> below, _y, _t, _g, _s, shift)


def affine_in(variable: Term, image: Term, drawn: frozenset[Term]) -> tuple[Term, Term]:
    """A guess at a and b such that the image is aX + b."""
    for depth in Depth:
        new, old = ({piece: a for a, piece in linear_parts(side, drawn, depth)} for side in (image, variable))
        if set(new) - {ONE} == set(old) - {ONE} and (shared := [piece for piece in old if piece is not ONE]):
            slope = new[shared[0]] if old[shared[0]] is ONE else new[shared[0]] / old[shared[0]]
            return slope, add(*([new[ONE]] if ONE in new else []), *([-slope * old[ONE]] if ONE in old else []))
    raise RuleError(image, " is not a multiple of ", variable, " plus a constant")
