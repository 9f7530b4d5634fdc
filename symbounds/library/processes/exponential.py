"""Exponential supermartingales, and the inequalities of Azuma and Freedman."""

from symbounds.library.processes.arbitrary import *
from symbounds.library.processes.martingales import ville
from symbounds.library.processes.tower import PROCESS
from symbounds.library.routine.reindexing import split_sum, telescope
from symbounds.library.subgamma import bennett_lemma
from symbounds.library.subgaussian import hoeffding_lemma, mgf
from symbounds.tactics.primitives import integrability

Y, psi, A, B, lam = map(quantity, ("Y", "psi", "A", "B", "lambda"))


def mean(value: Any, time: Any = None) -> Any:
    return over_next_draw(value, process, time)


@theorem("Hoeffding's lemma, given the past", misuse=PROCESS)
def conditional_hoeffding(
    value: Variable = Y, law: Law = process, low: Variable = A, high: Variable = B, rate: Variable = lam
) -> Proof:
    """What lies between two predictable ends is sub-Gaussian given the past, for any predictable λ."""
    given(Adapted(Y, law), [Predictable(each, law) for each in (lam, A, B)])
    given(AtEachTime(And(within(A, Y, B), Defined(lam)), law), Defined(law))
    claim = shows(AtEachTime(mean(exp(lam * (Y - mean(Y)))) <= exp(lam**2 * (B - A) ** 2 / 8), law))
    drawn, fresh = next_draw_of(Y, law)
    return step(claim, by=given_the_past(algebra(mgf(hoeffding_lemma(drawn, fresh, A, B), lam))))


def growth(rate: Any, high: Any) -> Any:
    return (exp(rate * high) - 1 - rate * high) / high**2


@theorem("Bennett's lemma, given the past", misuse=PROCESS)
def conditional_bennett(value: Variable = Y, law: Law = process, high: Variable = B, rate: Variable = lam) -> Proof:
    """The exponential moment, given the past, of what is below a predictable bound, for any predictable λ ≥ 0."""
    given(Adapted(Y, law), [Predictable(each, law) for each in (lam, B)])
    given(AtEachTime(And(Y <= B, B > 0, lam >= 0), law), AtEachTime(Defined(mean(Y**2)), law), Defined(law))
    claim = shows(AtEachTime(mean(exp(lam * Y)) <= exp(lam * mean(Y) + mean(Y**2) * growth(lam, B)), law))
    drawn, fresh = next_draw_of(Y, law)
    return step(claim, by=given_the_past(algebra(bennett_lemma(drawn, fresh, B, lam))))


def _controlled(law: Law) -> None:
    given(Adapted(Y, law), Predictable(psi, law), AtEachTime(mean(exp(Y)) <= exp(psi), law))
    given(AtEachTime(Defined(Y), law), Defined(law))


@theorem("the exponential supermartingale", misuse=PROCESS)
def exponential_supermartingale(value: Variable = Y, exponent: Variable = psi, law: Law = process) -> Proof:
    """If E_{t−1} exp Y_t ≤ exp ψ_t for a predictable ψ, then exp(ΣY − Σψ) is a supermartingale."""
    _controlled(law)
    M = exp(up_to(t, Y) - up_to(t, psi))
    claim = shows(And(Supermartingale(M, law), AtEachTime(M > 0, law, 0)))
    finite = step(AtEachTime(And(Defined(Y), Defined(psi)), law))
    positive = step(AtEachTime(M > 0, law, 0), by=finite)
    (drawn, fresh), before = next_draw_of(Y, law), up_to(t - 1, Y) - up_to(t - 1, psi)
    factors = termwise(exp(up_to(t - 1, Y) + drawn - (up_to(t - 1, psi) + psi)), exp(before - psi) * exp(drawn), fresh)
    drift = step(AtEachTime(mean(M) <= at(M, t - 1), law), by=given_the_past(algebra(Defined(before), factors)))
    return step(claim, by=[positive, drift])


@theorem("Chernoff's method, for all times", misuse=PROCESS)
def time_uniform_chernoff(
    value: Variable = Y, exponent: Variable = psi, law: Law = process, level: Real = None
) -> Proof:
    """If E_{t−1} exp Y_t ≤ exp ψ_t for a predictable ψ, then ΣY rarely ever gets far above Σψ."""
    _controlled(law)
    claim = shows(Pr(ForAll(t, Implies(t >= 0, up_to(t, Y) < up_to(t, psi) + level)), law) >= 1 - exp(-level))
    M = exp(up_to(t, Y) - up_to(t, psi))
    return step(claim, by=[exponential_supermartingale(Y, psi, law), ville(M, law, exp(level))])


_c = partial_function("c", Integers)(t)
DIFFERENCES = "it needs a process, and differences that are adapted to it"


@theorem("the Azuma–Hoeffding inequality", misuse=DIFFERENCES)
def azuma(
    value: Variable = Y,
    law: Law = process,
    low: Variable = A,
    width: Terms = _c,
    horizon: Integer = n,
    level: Real = None,
) -> Proof:
    """A martingale whose steps lie in intervals of fixed widths rarely reaches a level by time n."""
    total = up_to(n, _c**2)
    given(Adapted(Y, law), Predictable(A, law), AtEachTime(Eq(mean(Y), 0), law))
    given(AtEachTime(within(A, Y, A + _c), law), total > 0, level > 0, Defined(law))
    claim = shows(Pr(ForAll(t, Implies(within(0, t, n), up_to(t, Y) < level)), law) >= 1 - exp(-2 * level**2 / total))
    best = 4 * level / total
    moment, exponent = best * Y, best**2 * _c**2 / 8
    centred = conditional_hoeffding(Y, law, A, A + _c, best)
    moments = step(AtEachTime(mean(exp(moment)) <= exp(exponent), law), by=centred)
    likely = step(
        Pr(ForAll(t, Implies(t >= 0, up_to(t, moment) < up_to(t, exponent) + 2 * level**2 / total)), law)
        >= 1 - exp(-2 * level**2 / total),
        by=[moments, time_uniform_chernoff(moment, exponent, law, 2 * level**2 / total)],
    )
    shorter = step(up_to(t, _c**2) <= total, given=within(0, t, n), by=split_sum(at(_c, j) ** 2, (j, 1, n), t))
    below = up_to(t, moment) < up_to(t, exponent) + 2 * level**2 / total
    return step(claim, by=on_event(likely, below, shorter))


M = quantity("M")


@theorem("the Azuma–Hoeffding inequality", misuse=PROCESS)
def azuma_martingale(
    value: Variable = M,
    law: Law = process,
    size: Terms = _c,
    horizon: Integer = n,
    level: Real = None,
    two_sided: bool = False,
) -> Proof:
    """A martingale with |M_t − M_{t−1}| ≤ c_t rarely gets far above its start, or far from it, by time n."""
    total, change, gain = up_to(n, _c**2), M - at(M, t - 1), M - at(M, 0)
    given(Martingale(M, law), AtEachTime(Abs(change) <= _c, law), total > 0, level > 0, Defined(law))
    rare = exp(-(level**2) / (2 * total))

    def stays(distance: Any) -> Any:
        return Pr(ForAll(t, Implies(within(0, t, n), distance < level)), law)

    claim = shows(stays(Abs(gain)) >= 1 - 2 * rare if two_sided else stays(gain) >= 1 - rare)
    if two_sided:
        up = step(stays(gain) >= 1 - rare, by=azuma_martingale(M, law, _c, n, level, False))
        turned = step(Martingale(-M, law))
        down = step(stays(-M - -at(M, 0)) >= 1 - rare, by=[turned, azuma_martingale(-M, law, _c, n, level, False)])
        return step(claim, by=on_event([up, down], gain < level, -M - -at(M, 0) < level))
    one = step(AlmostSurely(Defined(M), law), given=t >= 0, by=outright(integrability(E(M, law))))
    exists = step(
        AlmostSurely(ForAll(t, Implies(t >= 0, Defined(M))), law), by=step(AtEachTime(Defined(M), law, 0), by=one)
    )
    widths = step(Eq(up_to(n, (2 * _c) ** 2), 4 * total))
    steps = step(stays(up_to(t, change)) >= 1 - rare, by=[widths, azuma(change, law, -_c, 2 * _c, n, level)])
    return step(claim, by=[exists, on_event(steps, algebra(up_to(t, change) < level, telescope(at(M, j), (j, 1, t))))])


@theorem("direct calculation")
def _bennett_to_bernstein(u: Real) -> Proof:
    given(u >= 0)
    return step((1 + u) * log(1 + u) - u >= u**2 / (2 * (1 + u / 3)))


@theorem("Freedman's inequality", misuse=DIFFERENCES)
def freedman(
    value: Variable = Y, law: Law = process, high: Real = None, variance: Real = None, level: Real = None
) -> Proof:
    """A martingale whose steps are bounded above rarely reaches a level while its predictable variance is small."""
    given(Adapted(Y, law), AtEachTime(Eq(mean(Y), 0), law), AtEachTime(Y <= high, law))
    given(AtEachTime(Defined(mean(Y**2)), law), high > 0, variance > 0, level > 0, Defined(law))
    S, V = up_to(t, Y), Sum(mean(at(Y, j) ** 2, j), (j, 1, t))
    bound = exp(-(level**2) / (2 * (variance + high * level / 3)))
    claim = shows(Pr(ForAll(t, Implies(And(t >= 0, V <= variance), S < level)), law) >= 1 - bound)
    r, g, u = Symbol("r", real=True), Symbol("g", real=True), high * level / variance
    rates = [r > 0, Eq(g, growth(r, high))]
    moments = step(
        AtEachTime(mean(exp(r * Y)) <= exp(g * mean(Y**2)), law), given=rates, by=conditional_bennett(Y, law, high, r)
    )
    chernoff = time_uniform_chernoff(r * Y, g * mean(Y**2), law, r * level - g * variance)
    each = step(claim.lhs >= 1 - exp(-(r * level - g * variance)), given=[*rates, g >= 0], by=[moments, chernoff])
    best = choose(each, {r: log(1 + u) / high, g: (u - log(1 + u)) / high**2})
    return step(claim, by=algebra(best, _bennett_to_bernstein(u)))
