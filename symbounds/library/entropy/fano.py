"""Fano's inequality: an index that is drawn uniformly is hard to guess from data that tell little of it."""

from symbounds.library.densities.masses import uniform_mean
from symbounds.library.entropy.arbitrary import *
from symbounds.library.entropy.separation import rare_event
from symbounds.library.sums import empty_sum, one_more_term
from symbounds.notation.symbolic.densities import Uniform

FANO = "Fano's inequality"
UNIFORM = "it needs Pr(Ne(guess, v), Uniform(v, 1, M) * K), where the guess sees the data and not the index v"
_index, _guess, _count = symbols("v v_hat M", integer=True)
_uniform: Any = Uniform(_index, 1, _count)
_data, _decoder, _estimate = kernel_of("K", y, _index), Distribution("D", _guess, given=y), declare("psi", outputs)
_hit, _indices = declare("h", Integers, outputs)(_index, y), (_index, 1, _count)
_JOINT = _uniform * _data


@theorem("the definition of a sum")
def _at_most_once(value: Real, count: Integer = _count) -> Proof:
    hit = Indicator(Eq(value, _index))
    given(count >= 0)
    claim = shows(Sum(hit, _indices) <= 1)
    longer = algebra(one_more_term(hit, (_index, 1, k)))
    so_far = induction(k, 0, base=algebra(empty_sum(hit, (_index, 1, 0))), step=longer)
    each = step(Sum(hit, (_index, 1, k)) <= Indicator(value <= k), given=k >= 0, by=so_far)
    return step(claim, by=algebra(choose(each, {k: count})))


@theorem(FANO)
def _hard_to_hit(hit: Variable, joint: Law = _JOINT, prior: Law = R) -> Proof:
    D = E(KL(_data, prior), _uniform)
    given(Defined(D), _count >= 2, ForAll((_index, y), within(0, hit, 1)), ForAll(y, Sum(hit, _indices) <= 1))
    claim, mean = shows(E(E(hit, _data), _uniform) <= (D + log(2)) / log(_count)), E(hit, prior)
    total = [
        sandwich(0, Sum(hit, _indices), 1, prior, sandwich(0, hit, 1, _indices)),
        tonelli(E(Sum(hit, _indices), prior), _indices),
    ]
    rare = step(E(mean, _uniform) <= 1 / _count, by=algebra(total, uniform_mean(mean, _uniform)))
    return step(claim, by=algebra(rare, rare_event(hit, joint, prior, 1 / _count)))


@theorem(FANO, misuse=UNIFORM)
def fano(error: Pattern, prior: Law = R, *, is_drawn: bool = False) -> Proof:
    """No guess of a uniform index is often right, unless the laws of the data are far from any one prior."""
    right = Eq(_guess if is_drawn else _estimate(y), _index)
    wrong = Ne(_guess if is_drawn else _estimate(y), _index)
    failure, D = error(Pr(wrong, _JOINT * _decoder if is_drawn else _JOINT)), E(KL(_data, prior), _uniform)
    given(Defined(D), _count >= 2)
    claim, hit = shows(failure >= 1 - (D + log(2)) / log(_count)), Pr(right, _decoder) if is_drawn else Indicator(right)
    if is_drawn:
        once = sandwich(0, Sum(Indicator(right), _indices), 1, _decoder, _at_most_once(_guess, _count))
        few = [once, tonelli(E(Sum(Indicator(right), _indices), _decoder), _indices)]
        missed = termwise(
            Pr(wrong, _decoder), 1 - hit, _JOINT, termwise(Indicator(wrong), 1 - Indicator(right), _decoder)
        )
    else:
        few, missed = [_at_most_once(_estimate(y), _count)], termwise(Indicator(wrong), 1 - hit, _JOINT)
    shared = step(ForAll(y, Sum(hit, _indices) <= 1), by=algebra(few))
    return step(claim, by=algebra(shared, _hard_to_hit(hit, _JOINT, prior), missed))


_fails = predicate("A", Integers, outputs)


@theorem(FANO, misuse="it needs Pr(failure, Uniform(v, 1, M) * K), where no data are a success for two indices v")
def fano_packing(error: Pattern, prior: Law = R) -> Proof:
    """An estimate is near one point of a packing at most, so it is often far from the right one."""
    fails, others = _fails(_index, y), (k, 1, _count)
    failure, D = error(Pr(fails, _JOINT)), E(KL(_data, prior), _uniform)
    one_fails = Implies(Ne(_index, k), Or(fails, _fails(k, y)))
    given(Defined(D), _count >= 2, ForAll(y, ForEach(ForEach(one_fails, others), _indices)))
    claim, hit, total = (
        shows(failure >= 1 - (D + log(2)) / log(_count)),
        Indicator(Not(fails)),
        Sum(Indicator(Not(_fails(k, y))), others),
    )
    alone = [
        sandwich(0, hit.subs(_index, k), Indicator(Eq(_index, k)), others, one_fails),
        Sum(Indicator(Eq(_index, k)), others) <= 1,
    ]
    squared = sandwich(
        0, total * hit, hit, _indices, have(within(0, total * hit, hit), by_cases(fails, algebra(), algebra(alone)))
    )
    shared = step(ForAll(y, Sum(hit, _indices) <= 1), by=algebra(squared, termwise(total * hit, total * hit, _indices)))
    return step(
        claim, by=algebra(shared, _hard_to_hit(hit, _JOINT, prior), termwise(Indicator(fails), 1 - hit, _JOINT))
    )
