"""The method of mixtures."""

from symbounds.library.processes.arbitrary import *
from symbounds.library.processes.martingales import martingale_mean, ville
from symbounds.library.processes.tower import PROCESS
from symbounds.library.variational import donsker_varadhan
from symbounds.tactics.integration import swap_surely

family = variable_about("M", y, t, X)


@theorem("the method of mixtures", misuse=PROCESS)
def mixture_supermartingale(value: Variable = family, prior: Law = R, law: Law = process) -> Proof:
    """A mean, under a prior that sees no data, of supermartingales that are never negative and start at 1 or less."""
    fair, signs, start = (
        Supermartingale(family, law),
        AtEachTime(family >= 0, law, 0),
        AlmostSurely(at(family, 0) <= 1, law),
    )
    given([ForAll(y, each) for each in (fair, signs, start, Adapted(family, law, 0))], Defined(law))
    mixed, (drawn, fresh), before = E(family, prior), next_draw_of(family, law), at(family, t - 1)
    claim = shows(
        And(Supermartingale(mixed, law), AtEachTime(mixed >= 0, law, 0), AlmostSurely(at(mixed, 0) <= 1, law))
    )
    own = [step(each, by=outright(at_value(ForAll(y, each), y))) for each in (fair, signs, start)]

    def for_the_prior(statement: Any, first: int, *by: Any) -> Proof:
        each = step(AlmostSurely(statement, law), given=t >= first, by=[*own, *by])
        swapped = swap_surely(step(AlmostSurely(statement, prior * law), given=t >= first, by=each))
        return step(AlmostSurely(statement, law * prior), given=t >= first, by=outright(swapped))

    sure = for_the_prior(family >= 0, 0)
    sizes = [AlmostSurely(family >= 0, law), termwise(Abs(family), family, law), sandwich(0, family, family, law)]
    first = [Defined(E(at(family, 0), law)), sandwich(at(family, 0), at(family, 0), 1, law)]
    falls = step(
        E(family, law) <= E(at(family, 0), law), given=t >= 0, by=algebra(own, martingale_mean(family, law, t))
    )
    small = algebra(own, first, falls, sizes)
    means = step(within(0, E(Abs(family), law), 1), given=t >= 0, by=small)
    swapped = [sandwich(0, E(Abs(family), law), 1, prior, means), tonelli(E(family, prior * law), law)]
    finite = step(Defined(E(mixed, law)), given=t >= 0, by=algebra(swapped))
    signed = step(AtEachTime(AlmostSurely(family >= 0, prior), law, 0), by=sure)
    exists = step(AtEachTime(Defined(mixed), law, 0), by=finite)
    above = given_the_past(algebra(sandwich(0, family, family, prior)))
    positive = step(AtEachTime(mixed >= 0, law, 0), by=[signed, exists, above])
    at_first = AlmostSurely(at(family, 0) <= 1, prior * law)
    low = step(AlmostSurely(at(family, 0) <= 1, law * prior), by=outright(swap_surely(step(at_first, by=own[2]))))
    begins = step(
        AlmostSurely(at(mixed, 0) <= 1, law),
        by=[low, choose(step(AlmostSurely(Defined(mixed), law), given=t >= 0, by=exists), {t: 0})],
    )
    each = for_the_prior(And(AlmostSurely(drawn >= 0, fresh), E(drawn, fresh) <= before), 1)
    earlier_mean = step(
        AlmostSurely(Defined(E(before, prior)), law),
        given=t >= 1,
        by=outright(at_value(AtEachTime(Defined(mixed), law, 0), t - 1), exists),
    )
    inner = [
        sandwich(0, E(drawn, fresh), before, prior),
        termwise(E(Abs(drawn), fresh), E(drawn, fresh), prior),
        tonelli(E(drawn, prior * fresh), fresh),
    ]
    one = step(
        AlmostSurely(over_next_draw(mixed, law) <= at(mixed, t - 1), law),
        given=t >= 1,
        by=[each, earlier_mean, given_the_past(algebra(inner))],
    )
    drift = step(AtEachTime(over_next_draw(mixed, law) <= at(mixed, t - 1), law), by=one)
    return step(
        claim, by=[positive, begins, step(ForAll(t, Implies(t >= 0, Defined(E(mixed, law)))), by=finite), drift]
    )


_exponent, _posterior = variable_about("F", y, t, X), Distribution("Q", y)


@theorem("the PAC-Bayes theorem, for all times", misuse=PROCESS)
def time_uniform_pac_bayes(value: Variable = _exponent, prior: Law = R, law: Law = process, delta: Real = ANY) -> Proof:
    """If exp F_t(w) is a supermartingale for each w, then E_Q F_t ≤ D(Q ‖ prior) + log(1/δ) for all t and Q."""
    M, mean, price = exp(_exponent), E(_exponent, _posterior), KL(_posterior, prior)
    each = [Supermartingale(M, law), AtEachTime(M >= 0, law, 0), AlmostSurely(at(M, 0) <= 1, law), Adapted(M, law, 0)]
    given([ForAll(y, statement) for statement in each], delta > 0, Defined(law))
    bound = Implies(And(t >= 0, Defined(price), Defined(mean)), mean <= price + log(1 / delta))
    claim = shows(Pr(ForAll((t, _posterior), bound), law) >= 1 - delta)
    small = ForAll(t, Implies(t >= 0, E(M, prior) < 1 / delta))
    likely = step(
        Pr(small, law) >= 1 - delta, by=[mixture_supermartingale(M, prior, law), ville(E(M, prior), law, 1 / delta)]
    )
    changed = [E(M, prior) < 1 / delta, donsker_varadhan(_exponent, _posterior, prior)]
    return step(claim, by=on_event(likely, algebra(changed)))
