"""The rules that say what a process is: each coordinate is drawn from a law that sees only those before it."""

from symbounds.kernel.theorem import Theorem, _make, expect, require_terms
from symbounds.terms import (
    Term,
    almost,
    conj,
    defined,
    eq,
    expectation,
    forall,
    fresh,
    past,
    rebound,
    same,
    substitute,
    var,
    with_coordinate,
)


def process_start(law: Term) -> Theorem:
    """⊢ A process is defined if its origin is, and each of its steps always is. It is at its origin until time 1."""
    step, origin = expect(law, "process").args
    time, path = (fresh(variable, law) for variable in step.args[:2])
    exists = defined(origin) & forall((time, path), (time >= 1) >> defined(_step(law, time, path)))
    starts = almost(path, law, forall(time, (time <= 0) >> eq(path[time], origin)))
    return _make("process start", (exists >> defined(law)) & (defined(law) >> starts))


def next_draw(node: Term, time: Term) -> Theorem:
    """⊢ If f sees only X₁, …, X_t, then E f is the mean of its mean over the draw of X_t, given the past."""
    require_terms(time)
    path, law, f = rebound(expect(node, "integral"), time)
    step = _step(expect(law, "process"), time, path)
    x = fresh(var("x", step.sort.parts[0]), node, path, time)
    draws, redrawn = ((path, law), (x, step)), substitute(f, {path: with_coordinate(path, time, x)})
    adapted = forall(path, same(f, substitute(f, {path: past(path, time)})))
    condition = conj(time >= 1, adapted, defined(node) | defined(expectation(draws, abs(redrawn))))
    return _make("next draw", condition >> eq(node, expectation(draws, redrawn)))


def _step(law: Term, time: Term, path: Term) -> Term:
    """The law of X_t. The history is cut here, so that no law can look ahead, however it was written."""
    own_time, history, step = law.args[0].args
    return substitute(step, {own_time: time, history: past(path, time - 1)})
