"""A sum over rounds of what depends on the arm pulled is a sum over arms: of divergences, or of regrets."""

from symbounds.library.entropy.arbitrary import *
from symbounds.library.routine.known_sums import sum_at

_a, _t = symbols("a t", integer=True)
_ARMS, _ROUNDS = (_a, 1, k), (_t, 1, n)
_cost, _arm = partial_function("c", Integers), declare("A", Integers, points, to=Integers)


@theorem("counting the pulls of each arm", misuse="it needs a value for each arm a, and the integer arm of round t")
def by_arms(
    value: Real = _cost(_a), arm: Real = _arm(_t, x), law: Law = P, arms: Range = _ARMS, rounds: Range = _ROUNDS
) -> Proof:
    """Each arm adds its value as often as it is pulled."""
    pulled, each = Indicator(Eq(arm, _a)), E(_cost(arm), law)
    given(ForEach(Defined(value), arms), ForEach(AlmostSurely(within(1, arm, k), law), rounds))
    pulls = E(Sum(pulled, rounds), law)
    claim = shows(And(ForEach(Defined(each), rounds), Eq(Sum(each, rounds), Sum(pulls * value, arms))))
    picked = [agreeing(pulled * value, Indicator(Eq(_a, arm)) * value, arms), sum_at(value, arms, arm)]
    chance = Pr(Eq(arm, _a), law)
    means = termwise(E(pulled * value, law), chance * value, arms, termwise(pulled * value, value * pulled, law))
    swapped = [means, tonelli(Sum(E(pulled * value, law), arms), law)]
    one = step(
        ForEach(Eq(each, Sum(chance * value, arms)), rounds),
        by=algebra(swapped, agreeing(_cost(arm), Sum(pulled * value, arms), law, picked)),
    )
    counted = [termwise(chance * value, value * chance, rounds), tonelli(Sum(chance, rounds), law)]
    total = [termwise(each, Sum(chance * value, arms), rounds), tonelli(Sum(Sum(chance * value, arms), rounds), arms)]
    total += [agreeing(pulls * value, Sum(chance * value, rounds), arms, counted)]
    return step(claim, by=[one, have(Eq(Sum(each, rounds), Sum(pulls * value, arms)), algebra(total))])
