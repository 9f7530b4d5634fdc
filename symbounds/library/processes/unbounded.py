"""Optional stopping as an equality at a time that has no bound, and Wald's identity."""

from symbounds.library.processes.arbitrary import *
from symbounds.library.processes.limits import monotone_convergence
from symbounds.library.processes.martingales import STOPPING, has_stopped, stopped, stopped_mean, tau
from symbounds.library.processes.tower import M
from symbounds.library.routine.reindexing import split_sum
from symbounds.library.sums import empty_sum, one_more_term
from symbounds.tactics.primitives import congruence, integrability, upper_bound

_u = partial_function("u", Integers)
_G, _times = variable_about("G", X), (k, 0, oo)


@theorem("monotone convergence")
def _in_the_end(value: Variable = _G, law: Law = process, stop: Integer = tau, c: Real = ANY) -> Proof:
    """A bound on the mean of G ≥ 0 where τ ≤ k, for each k, bounds the mean of G."""
    so_far = If(has_stopped(k), _G, 0)
    each = given(ForEach(E(so_far, law) <= c, _times))
    given(AlmostSurely(And(_G >= 0, Defined(tau), tau >= 0), law), Defined(law))
    claim, top = shows(E(_G, law) <= c), supremum(so_far, _times)
    limit = step(E(top, law) <= c, by=monotone_convergence(step(each, by=outright()), law))
    above = have(ForEach(so_far <= top, _times), outright(upper_bound(top, 0)))
    reached = have(_G <= top, algebra(at_value(ForEach(so_far <= top, _times), tau)))
    return step(claim, by=algebra(limit, sandwich(0, _G, top, law, above, reached)))


@theorem("monotone convergence", misuse="it needs a bound on the mean of τ ∧ n for each n")
def mean_time(premise: Premise, *, stop: Integer = tau, law: Law = process, c: Real = ANY) -> Proof:
    """A bound on E τ ∧ n for each n bounds E τ. So τ is finite."""
    capped, horizons = If(has_stopped(k), tau, k), (k, 1, oo)
    premise(ForAll(k, Implies(k >= 1, E(Min(tau, k), law) <= c)))
    given(StoppingTime(tau, law), Defined(law))
    claim, top = shows(E(tau, law) <= c, besides=[AlmostSurely(Defined(tau), law)]), supremum(capped, horizons)
    same = [E(Min(tau, k), law) <= c, termwise(Min(tau, k), capped, law)]
    each = step(ForEach(E(capped, law) <= c, horizons), by=algebra(same))
    limit = step(E(top, law) <= c, by=monotone_convergence(each, law))
    below = ForEach(capped <= top, horizons)
    late = at_value(below, ceiling(Abs(top)) + 1)
    reached = have(within(0, tau, top), algebra(have(below, outright(upper_bound(top, 0))), late))
    return step(claim, by=algebra(limit, sandwich(0, tau, top, law, reached), integrability(E(tau, law))))


@theorem("dominated convergence", misuse=STOPPING)
def dominated_stopping(value: Variable = M, law: Law = process, stop: Integer = tau, bound: Variable = _G) -> Proof:
    """A martingale keeps its mean at a finite stopping time, if until then its size is below an integrable bound."""
    given(Martingale(M, law), StoppingTime(tau, law), AlmostSurely(Defined(tau), law), Defined(E(_G, law)))
    given(AtEachTime(Implies(t <= tau, Abs(M) <= _G), law, 0), Defined(law))
    last, first = E(at(M, tau), law), E(at(M, 0), law)
    claim = shows(Eq(last, first))
    always = ForAll(t, Implies(t >= 0, Implies(t <= tau, Abs(M) <= _G)))
    sure = step(AlmostSurely(always, law))
    small = step(AlmostSurely(And(Abs(at(M, tau)) <= _G, tau >= 0), law), by=[sure, algebra(at_value(always, tau))])
    so_far = If(has_stopped(k), _G, 0)
    late = 2 * _G - 2 * so_far
    near = [
        small,
        AlmostSurely(Implies(k <= tau, Abs(at(M, k)) <= _G), law),
        stopped_mean(M, law, tau, k, fair=True),
        sandwich(0, so_far, _G, law),
        sandwich(stopped(k) - late, at(M, tau), stopped(k) + late, law),
    ]
    rest = E(_G, law) - Abs(last - first) / 2
    each = step(ForEach(E(so_far, law) <= rest, _times), by=algebra(near))
    return step(claim, by=[small, each, algebra(E(so_far, law).subs(k, 0) <= rest, _in_the_end(_G, law, tau, rest))])


@theorem("dominated convergence", misuse=STOPPING)
def exit_stopping(value: Variable = M, law: Law = process, stop: Integer = tau, r: Real = ANY, c: Real = ANY) -> Proof:
    """The same, for a martingale whose steps are at most c, and whose size is at most r before it stops."""
    inside, short = Implies(t < tau, Abs(M) <= r), Abs(M - at(M, t - 1)) <= c
    given(Martingale(M, law), StoppingTime(tau, law), AlmostSurely(And(Defined(tau), Abs(at(M, 0)) <= r), law))
    given(AtEachTime(inside, law), AtEachTime(short, law), c >= 0, Defined(law))
    claim, below = shows(Eq(E(at(M, tau), law), E(at(M, 0), law))), Implies(t <= tau, Abs(M) <= r + c)
    same = [congruence(at(M, time), at(M, 0)) for time in (t, t - 1)]
    later = by_cases(t >= 2, algebra(short, at(inside, t - 1)), algebra(short, same))
    each = step(AtEachTime(below, law, 0), by=by_cases(t >= 1, later, algebra(same)))
    return step(claim, by=[each, dominated_stopping(M, law, tau, r + c)])


def _travelled(time: Any) -> Any:
    return Sum(Abs(at(M, j) - at(M, j - 1)), (j, 1, time))


@theorem("the triangle inequality")
def _within_reach(value: Terms = _u(t), times: Range = (t, 0, n), time: Integer = s) -> Proof:
    """A sequence is no further from its start than the sum of the sizes of its steps."""
    size = Abs(at(value, j) - at(value, j - 1))
    given(ForEach(Defined(value), times), s >= 0, s <= n)
    claim = shows(Abs(at(value, s)) <= Abs(at(value, 0)) + Sum(size, (j, 1, n)))
    base = algebra(Defined(at(value, 0)), empty_sum(size, (j, 1, 0)))
    longer = [Defined(at(value, k + 1)), congruence(at(value, k + 1 - 1), at(value, k)), one_more_term(size, (j, 1, k))]
    so_far = Abs(at(value, k)) <= Abs(at(value, 0)) + Sum(size, (j, 1, k))
    each = step(so_far, given=[k >= 0, k <= n], by=induction(k, 0, base=base, step=algebra(longer)))
    rest = [split_sum(size, (j, 1, n), s), sandwich(0, size, size, (j, s + 1, n))]
    return step(claim, by=algebra(choose(each, {k: s}), rest))


@theorem("optional stopping")
def _mean_distance(value: Variable = M, law: Law = process, stop: Integer = tau, c: Real = ANY) -> Proof:
    """What starts at 0, is never negative, and rises by at most c a step on average, has a mean of at most c·E τ."""
    excess = M - c * t
    given(Supermartingale(excess, law), StoppingTime(tau, law), Defined(E(tau, law)), c >= 0, Defined(law))
    given(AtEachTime(M >= 0, law, 0), AlmostSurely(Eq(at(M, 0), 0), law))
    claim = shows(E(at(M, tau), law) <= c * E(tau, law))
    always = ForAll(t, Implies(t >= 0, M >= 0))
    sure = step(AlmostSurely(always, law))
    sign = step(AlmostSurely(And(at(M, tau) >= 0, tau >= 0), law), by=[sure, algebra(at_value(always, tau))])
    so_far, held = If(has_stopped(k), at(M, tau), 0), If(has_stopped(k), at(excess, tau), at(excess, k))
    below = [
        sign,
        AlmostSurely(at(M, k) >= 0, law),
        stopped_mean(excess, law, tau, k, fair=False),
        termwise(at(excess, 0), 0, law),
        sandwich(0, so_far, held + c * tau, law),
    ]
    each = step(ForEach(E(so_far, law) <= c * E(tau, law), _times), by=algebra(below))
    return step(claim, by=[sign, each, algebra(_in_the_end(at(M, tau), law, tau, c * E(tau, law)))])


@theorem("optional stopping", misuse=STOPPING)
def integrable_stopping(value: Variable = M, law: Law = process, stop: Integer = tau, c: Real = ANY) -> Proof:
    """A martingale keeps its mean at a stopping time of finite mean, if E_{t−1} |M_t − M_{t−1}| ≤ c."""
    given(Martingale(M, law), StoppingTime(tau, law), Defined(E(tau, law)), c >= 0, Defined(law))
    given(AtEachTime(over_next_draw(Abs(M - at(M, t - 1)), law) <= c, law))
    claim = shows(Eq(E(at(M, tau), law), E(at(M, 0), law)))
    one = step(AlmostSurely(Defined(M), law), given=t >= 0, by=outright(integrability(E(M, law))))
    exists = step(AtEachTime(Defined(M), law, 0), by=one)
    signs = step(AtEachTime(_travelled(t) >= 0, law, 0), by=exists)
    falls = step(Supermartingale(_travelled(t) - c * t, law), by=exists)
    mean = step(Defined(E(_travelled(tau), law)), by=[signs, falls, _mean_distance(_travelled(t), law, tau, c)])
    bound = Abs(at(M, 0)) + _travelled(tau)
    sure = step(AlmostSurely(ForAll(t, Implies(t >= 0, Defined(M))), law), by=exists)
    near = by_cases(s <= tau, algebra(_within_reach(M, (t, 0, tau), s)), algebra())
    below = step(AlmostSurely(Implies(s <= tau, Abs(at(M, s)) <= bound), law), given=s >= 0, by=[sure, near])
    each = step(ForAll(s, Implies(s >= 0, AlmostSurely(Implies(s <= tau, Abs(at(M, s)) <= bound), law))), by=below)
    return step(claim, by=[mean, each, dominated_stopping(M, law, tau, bound)])


_f, _D = partial_function("f", points), Distribution("D", x)
_repeated: Any = Process(X, _D, t)


@theorem("Wald's identity", misuse="it needs a process whose draws have one law, and a stopping time")
def wald(value: Variable = _f(X[t]), law: Law = _repeated, stop: Integer = tau) -> Proof:
    """A sum of independent terms of one law, up to a stopping time of finite mean, has the mean E τ · E f."""
    mean, total = E(_f(x), _D), Sum(_f(X[j]), (j, 1, t))
    given(Defined(mean), StoppingTime(tau, law), Defined(E(tau, law)))
    claim = shows(Eq(E(at(total, tau), law), mean * E(tau, law)))
    centred, c = total - mean * t, E(Abs(_f(x) - mean), _D)
    fair = step(Martingale(centred, law))
    steps = step(AtEachTime(over_next_draw(Abs(centred - at(centred, t - 1)), law) <= c, law))
    kept = step(Eq(E(at(centred, tau), law), 0), by=[fair, steps, integrable_stopping(centred, law, tau, c)])
    return step(claim, by=kept)
