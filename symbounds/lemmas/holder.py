"""Hölder's inequality, by Young's inequality under the integral."""

from symbounds.derivation.reasons import Situation, rule
from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Reach, follows, schema
from symbounds.prover.monotone import Rename, between, integrated, only
from symbounds.prover.null_sets import vanishes
from symbounds.prover.shapes import Combination, never_negative
from symbounds.terms import Draws, Term, almost, conj, defined, eq, event_of, expectation, iterated, var

_x, _y, _A, _B, _p, _q = map(var, "xyABpq")


@rule("Hölder's inequality")
def holder(at: Situation, first: Term, second: Term, law: Draws, p: Term, q: Term) -> Theorem:
    """E|XY| ≤ (E|X|^p)^(1/p) (E|Y|^q)^(1/q), where p > 1, 1/p + 1/q = 1 and the right side is finite."""
    x, y = (
        f if never_negative(f) or at.ctx.attempt(iterated(almost, law, f >= 0), Reach.ARITHMETIC) else abs(f)
        for f in (first, second)
    )
    powers = [f if event_of(f) is not None else f**order for f, order in ((x, p), (y, q))]
    moments = [expectation(law, power) for power in powers]
    ctx = at.ctx.require(p > 1, eq(1 / p + 1 / q, 1), *map(defined, moments))
    ctx = ctx.given(*(between(ctx, law, (), f, only(f)) for f in powers), ctx.prove(q > 1))
    goal = expectation(law, x * y) <= moments[0] ** (1 / p) * moments[1] ** (1 / q)

    def positive(inner: Context) -> Theorem:
        def young(drawn: Context, here: Rename) -> Theorem:
            return drawn.use(schema(_YOUNG, _x, _y, _A, _B, _p, _q), here(x), here(y), *moments, p, q)

        below = between(
            inner, law, (), x * y, _young_bound(powers[0], powers[1], moments[0], moments[1], p, q), pointwise=young
        )
        return inner.given(below).use(schema(_TOTAL, _x, _A, _B, _p, _q), goal.args[0], *moments, p, q)

    def vanishing(inner: Context, f: Term) -> Theorem:
        return inner.conclude(goal, between(inner.given(vanishes(inner, law, f)), law, (), x * y, ()))

    def first_positive(inner: Context) -> Theorem:
        return inner.cases(moments[1] > 0, positive, lambda zero: vanishing(zero, powers[1]))

    return follows(goal, ctx.cases(moments[0] > 0, first_positive, lambda zero: vanishing(zero, powers[0])))


def _young_bound(x: Term, y: Term, a: Term, b: Term, p: Term, q: Term) -> Combination:
    norms = a ** (1 / p) * b ** (1 / q)
    return ((norms / (p * a), x), (norms / (q * b), y))


_CONJUGATE = conj(_A > 0, _B > 0, _p > 1, eq(1 / _p + 1 / _q, 1))
_PARTS = _young_bound(_x**_p, _y**_q, _A, _B, _p, _q)
_YOUNG = conj(_CONJUGATE, _x >= 0, _y >= 0) >> (_x * _y <= integrated((), _PARTS))
_TOTAL = (_CONJUGATE & (_x <= _PARTS[0][0] * _A + _PARTS[1][0] * _B)) >> (_x <= _A ** (1 / _p) * _B ** (1 / _q))
