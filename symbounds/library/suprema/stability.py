"""Stability: the gap of an algorithm whose loss changes little when one example is replaced."""

from symbounds.library.arbitrary import *
from symbounds.library.differences import mcdiarmid
from symbounds.library.independence import redraw
from symbounds.library.routine.known_sums import sum_at
from symbounds.library.suprema.signs_and_classes import N, iid, places
from symbounds.notation.symbolic.suprema import Replaced, SeesOnly
from symbounds.tactics.primitives import congruence

_loss = declare("ell", points.sequences, points)
"""The loss, at a point, of what the algorithm makes of a sample."""
GAP = "it needs the mean loss of an algorithm's output, minus its mean loss on the sample that it saw"


def _gap(seen: Any = Z) -> Any:
    return E(_loss(seen, x), P) - Sum(_loss(seen, seen[j]), places) / N


def _moves(gamma: Any, index: Any = j, point: Any = x) -> Any:
    return Abs(_loss(Z, point) - _loss(Replaced(Z, index, other), point)) <= gamma


def _at(index: Any, position: Any) -> Any:
    """The loss after a replacement, at one coordinate of the new sample, is that at the old or the new point."""
    changed = Replaced(Z, index, other)
    return [congruence(_loss(changed, changed[position]), _loss(changed, point)) for point in (other, Z[position])]


@theorem("exchanging an example with a fresh one", misuse=GAP)
def replace_one(gap: Pattern, law: Law = iid) -> Proof:
    """The mean gap is the mean change in the loss at a fresh point, when that point replaces one example."""
    whole, both, changed = gap(_gap()), P.of(other) * law, Replaced(Z, j, other)
    seen, unseen = E(_loss(Z, Z[j]), law), E(_loss(Z, other), both)
    given(Defined(E(Abs(_loss(Z, x)), law * P)), ForEach(Defined(seen), places), N >= 1)
    change = E(_loss(Z, other) - _loss(changed, other), both)
    apart = Abs(_loss(Z, other) - _loss(changed, other))
    finite = ForEach(Defined(E(apart, both)), places)
    claim = shows(And(Eq(E(whole, law), Sum(change, places) / N), finite))
    size, new_size = Abs(_loss(Z, other)), Abs(_loss(changed, changed[j]))
    swaps = [tonelli(E(f, law * P), P) for f in (Abs(_loss(Z, x)), _loss(Z, x))]
    swapped = step(And(Eq(E(_loss(Z, x), law * P), unseen), Defined(E(size, both))), by=algebra(swaps))
    triangle = algebra(swapped, redraw(seen, j), sandwich(0, apart, size + new_size, both, _at(j, j)))
    converges = step(finite, by=triangle)
    fresh = termwise(_loss(changed, other), _loss(changed, changed[j]), both, _at(j, j))
    linear = termwise(_loss(Z, other) - _loss(changed, other), _loss(Z, other) - _loss(changed, other), both)
    each = have(ForEach(Eq(change, unseen - seen), places), algebra(swapped, redraw(seen, j), fresh, linear))
    total = Sum(_loss(Z, Z[j]), places)
    sums = [termwise(change, unseen - seen, places), tonelli(Sum(seen, places), law)]
    return step(claim, by=algebra(converges, swapped, each, sums, termwise(whole, E(_loss(Z, x), P) - total / N, law)))


@theorem("replacing one example", tags=["normal"])
def sum_with_replacement(indices: Range, index: Integer = k) -> Proof:
    """A sum over a sample changes in the one term whose example is replaced."""
    point, old = Replaced(Z, k, x)[i], g(i, Z[i])
    new, change = g(i, point), g(k, x) - g(k, Z[k])
    given(within(m, k, n), ForEach(Defined(old), indices), Defined(g(k, x)))
    claim, own = shows(Eq(Sum(new, indices), Sum(old, indices) + change)), Indicator(Eq(i, k))
    same = [congruence(new, g(k, x)), congruence(new, old), congruence(old, g(k, Z[k]))]
    split = termwise(new, old + change * own, indices, Defined(old), same)
    return step(claim, by=algebra(Defined(g(k, Z[k])), split, Eq(Sum(own, indices), 1)))


def _is_stable(gamma: Any) -> Any:
    return ForAll((j, Z, other, x), Implies(within(1, j, N), _moves(gamma)))


def _given_stable(gamma: Any, low: Any, high: Any) -> tuple[Any, Any]:
    stable = given(_is_stable(gamma))
    bounded = given(ForAll((Z, x), within(low, _loss(Z, x), high)))
    given(N >= 1)
    by_default(low, 0)
    by_default(high, 1)
    return stable, bounded


@theorem("uniform stability", misuse=GAP)
def stable_mean(
    gap: Pattern, law: Law = iid, gamma: Real = ANY, low: Real = ANY, high: Real = ANY, *, unbounded: bool = False
) -> Proof:
    """If no replacement of one example moves the loss by more than γ, the mean gap is at most γ."""
    whole = gap(_gap())
    if not unbounded:
        _given_stable(gamma, low, high)
        return step(shows(Abs(E(whole, law)) <= gamma), by=stable_mean(whole, law, gamma, unbounded=True))
    stable = given(_is_stable(gamma))
    given(Defined(E(Abs(_loss(Z, x)), law * P)), ForEach(Defined(E(_loss(Z, Z[j]), law)), places), N >= 1)
    claim = shows(Abs(E(whole, law)) <= gamma)
    change, both = _loss(Z, other) - _loss(Replaced(Z, j, other), other), P.of(other) * law
    small = sandwich(-gamma, change, gamma, both, choose(stable, {x: other}), have(Abs(change) <= gamma))
    mean = step(Eq(E(whole, law), Sum(E(change, both), places) / N), by=replace_one(whole, law))
    return step(claim, by=outright(mean, sandwich(-gamma, E(change, both), gamma, places, small)))


@theorem("McDiarmid's inequality", misuse=GAP)
def stable_tails(gap: Pattern, law: Law = iid, gamma: Real = ANY, low: Real = ANY, high: Real = ANY) -> Proof:
    """Under the same condition, one example moves the gap by at most 2γ + (high − low)/n, so it is sub-Gaussian."""
    whole, c, changed = gap(_gap()), 2 * gamma + (high - low) / N, Replaced(Z, k, other)
    stable, bounded = _given_stable(gamma, low, high)
    local = given(ForAll(x, SeesOnly(_loss(Z, x), Z, N)))
    claim = shows(SubGaussian(whole, law, sqrt(N) * c / 2))
    ours = step(_moves(gamma, k), given=[k >= 1, k <= N], by=algebra(choose(stable, {j: k})))
    old, new, hit = _loss(Z, Z[j]), _loss(changed, changed[j]), Indicator(Eq(j, k))
    facts = [_at(k, j), choose(ours, {x: Z[j]}), choose(bounded, {x: Z[j]}), choose(bounded, {Z: changed, x: other})]
    low_end, high_end = (old + way * gamma + way * (high - low) * hit for way in (-1, 1))
    terms = sandwich(low_end, new, high_end, places, have(within(low_end, new, high_end), algebra(facts)))
    means = sandwich(_loss(Z, x) - gamma, _loss(changed, x), _loss(Z, x) + gamma, P, ours)
    finite = step(Defined(E(_loss(Z, x), P)))
    once = step(Eq(Sum(hit, places), 1), given=[k >= 1, k <= N], by=sum_at(1, places, k))
    moves = step(Abs(whole - _gap(changed)) <= c, given=[k >= 1, k <= N], by=algebra(finite, once, terms, means))
    agree = ForAll(i, Implies(within(1, i, N), Eq(Z[i], ghost[i])))
    same = step(Eq(_loss(Z, x), _loss(ghost, x)), given=agree, by=choose(local, {x: x}))
    seen = [Eq(Z[j], ghost[j]), choose(same, {x: Z[j]}), congruence(_loss(ghost, Z[j]), _loss(ghost, ghost[j]))]
    alike = [termwise(_loss(ghost, x), _loss(Z, x), P, same), termwise(_loss(ghost, ghost[j]), old, places, seen)]
    sees = step(ForAll((Z, ghost), Implies(agree, Eq(whole, _gap(ghost)))), by=algebra(finite, alike))
    each = step(ForEach(ForAll((Z, other), Abs(whole - _gap(changed)) <= c), (k, 1, N)), by=algebra(moves))
    return step(claim, by=[each, sees, mcdiarmid(Lambda(Z, whole), law, Lambda(k, c), N * c**2)])
