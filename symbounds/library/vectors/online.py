"""From the regret of an online learner to its risk."""

from symbounds.library.processes.arbitrary import *
from symbounds.library.processes.tower import tower_rule

_loss, _fixed = partial_function("h", Integers, points.sequences, points), partial_function("c", points)
_STREAM: Any = Process(X, P, t)


@theorem(
    "online-to-batch conversion", misuse="it needs a sure bound on the regret, where no iterate has seen its example"
)
def online_to_batch(premise: Premise, law: Law = _STREAM, *, R: Real) -> Proof:
    """Each iterate is tested on a fresh example, so its mean loss is its mean risk."""
    rounds, own, rival = (t, 1, n), _loss(t, Past(X, t - 1), X[t]), _fixed(X[t])
    risk, level = E(_loss(t, Past(X, t - 1), x), P), E(_fixed(x), P)
    premise(AlmostSurely(Sum(own - rival, rounds) <= R, law))
    given(ForEach(Defined(E(own, law)), rounds), Defined(level), n >= 0)
    claim = shows(E(Sum(risk, rounds), law) <= n * level + R)
    fresh = step(ForEach(Eq(E(own, law), E(risk, law)), rounds), by=tower_rule(own, law, t))
    fixed = step(ForEach(Eq(E(rival, law), level), rounds))
    gap, total = E(own - rival, law), Sum(own - rival, rounds)
    added: list[Any] = [termwise(gap, E(risk, law) - level, rounds, termwise(own - rival, own - rival, law))]
    added += [[tonelli(Sum(mean, rounds), law) for mean in (gap, E(risk, law))], sandwich(total, total, R, law)]
    return step(claim, by=algebra(fresh, fixed, added))
