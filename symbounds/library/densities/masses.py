"""Laws on the integers: those with given masses, the uniform law and the binomial law."""

from symbounds.library.arbitrary import *
from symbounds.library.routine.reindexing import by_terms, split_sum
from symbounds.library.subgaussian import two_point_moment
from symbounds.library.sums import empty_sum, one_more_term
from symbounds.notation.symbolic.densities import Binomial, Uniform, WithMass
from symbounds.tactics.densities.classical_means import DISCRETE, LAW, MASSES
from symbounds.tactics.primitives import weighting

h, mass = partial_function("h", Integers), partial_function("w", Integers)
_rare = predicate("A", Integers)
p, _lam = Symbol("p", real=True), Symbol("lambda", real=True)
_weights: Any = WithMass(mass(j), (j, m, n)).of(i)
_uniform: Any = Uniform(i, m, n)
_binomial: Any = Binomial(i, n, p)


@theorem("the definition of a law with masses", tags=[MASSES])
def mean_by_masses(variable: Variable = h(i), law: Law = _weights) -> Proof:
    """A mean is the sum of the values, each times its mass."""
    indices = (i, m, n)
    given(Defined(law), ForEach(Defined(variable), indices))
    claim = shows(Eq(E(variable, law), Sum(mass(i) * variable, indices)))
    same = termwise(If(mass(i) > 0, mass(i) * variable, 0), mass(i) * variable, indices)
    return step(claim, by=algebra(ForEach(mass(i) >= 0, indices), weighting(E(variable, law)), same))


@theorem("the definition of the uniform law", tags=[LAW])
def _uniform_is_a_law(law: Law = _uniform) -> Proof:
    given(m <= n)
    return step(
        shows(Defined(law)),
        by=algebra(ForEach(1 / (n - m + 1) >= 0, (i, m, n)), Eq(Sum(1 / (n - m + 1), (i, m, n)), 1)),
    )


@theorem("the definition of the uniform law", tags=[DISCRETE])
def uniform_mean(variable: Variable = h(i), law: Law = _uniform) -> Proof:
    """The mean under the uniform law on finitely many integers is the average."""
    indices, share = (i, m, n), 1 / (n - m + 1)
    given(m <= n, ForEach(Defined(variable), indices))
    claim = shows(Eq(E(variable, law), Sum(variable, indices) / (n - m + 1)))
    same = termwise(If(share > 0, share * variable, 0), variable / (n - m + 1), indices)
    return step(claim, by=algebra(weighting(E(variable, law)), same))


def chance(trials: Any, successes: Any, each: Any = p) -> Any:
    return binomial(trials, successes) * each**successes * (1 - each) ** (trials - successes)


def over_trials(value: Any, trials: Any, last: Any = None) -> Any:
    """The binomial mean of a function of i, as a sum; or the part of it up to `last`."""
    return Sum(chance(trials, i) * value, (i, 0, trials if last is None else last))


@theorem("Pascal's rule")
def _pascal(n: Integer, k: Integer, p: Real) -> Proof:
    given(k >= 0, k <= n)
    inner = Eq(chance(n + 1, k + 1), If(k < n, (1 - p) * chance(n, k + 1), 0) + p * chance(n, k))
    claim = shows(And(inner, Eq(chance(n + 1, 0), (1 - p) * chance(n, 0))))
    return step(claim, by=by_cases(k < n, algebra(), algebra(Eq(k, n))))


@theorem("Pascal's rule")
def one_more_trial(value: Terms = h(i), indices: Range = (i, 0, n), p: Real = p) -> Proof:
    """The last trial adds one to the count with probability p."""
    later = value.subs(i, i + 1)
    given(n >= 0, ForEach(Defined(value), (i, 0, n + 1)))
    claim = shows(Eq(over_trials(value, n + 1), (1 - p) * over_trials(value, n) + p * over_trials(later, n)))
    new, old, shifted = chance(n + 1, i) * value, chance(n, i) * value, chance(n, i) * later
    so_far = Eq(over_trials(value, n + 1, k), (1 - p) * over_trials(value, n, k) + p * over_trials(later, n, k - 1))

    def grown(last: Any, *terms: Any) -> Any:
        return [Defined(value.subs(i, last + 1)), [one_more_term(term, (i, 0, last)) for term in terms]]

    base = [[empty_sum(term, (i, 0, -1)) for term in (new, old, shifted)], grown(-1, new, old), _pascal(n, 0, p)]
    longer = [grown(k, new, old), one_more_term(shifted, (i, 0, k - 1)), _pascal(n, k, p)]
    last = [grown(n, new), one_more_term(shifted, (i, 0, n - 1)), _pascal(n, n, p)]
    return step(claim, by=algebra(by_terms(so_far, 0, n, base, longer), last))


def _by_trials(value: Any, formula: Any, *steps: Any) -> Any:
    """The reason why the binomial sum of a value is a formula in the number k of trials."""
    first = [empty_sum(chance(0, i) * value, (i, 0, -1)), one_more_term(chance(0, i) * value, (i, 0, -1))]
    longer = [one_more_trial(value, (i, 0, k), p), steps]
    return by_terms(Eq(over_trials(value, k), formula), 0, n, first, longer)


@theorem("the binomial theorem")
def binomial_generating_sum(n: Integer, p: Real, lam: Real) -> Proof:
    """The binomial theorem, for 1 − p and p·exp λ."""
    given(n >= 0)
    value = exp(lam * i)
    claim = shows(Eq(over_trials(value, n), (1 - p + p * exp(lam)) ** n))
    scaled = termwise(chance(k, i) * exp(lam * (i + 1)), exp(lam) * (chance(k, i) * value), (i, 0, k))
    return step(claim, by=_by_trials(value, (1 - p + p * exp(lam)) ** k, scaled))


@theorem("the binomial theorem", tags=["equation"])
def binomial_total(n: Integer, p: Real) -> Proof:
    """The binomial masses add up to 1."""
    given(n >= 0)
    claim = shows(Eq(Sum(chance(n, i), (i, 0, n)), 1))
    same = termwise(chance(n, i), chance(n, i) * exp(0 * i), (i, 0, n))
    return step(claim, by=algebra(binomial_generating_sum(n, p, 0), same))


@theorem("the binomial theorem", tags=["equation"])
def binomial_sum(n: Integer, a: Real, b: Real) -> Proof:
    """For positive numbers."""
    given(n >= 0, a > 0, b > 0)
    term, share = binomial(n, i) * a**i * b ** (n - i), a / (a + b)
    claim = shows(Eq(Sum(term, (i, 0, n)), (a + b) ** n))
    scaled = termwise(term, (a + b) ** n * chance(n, i, share), (i, 0, n))
    return step(claim, by=algebra(binomial_total(n, share), scaled))


@theorem("the binomial theorem", tags=["equation"])
def binomial_powers(n: Integer, a: Real) -> Proof:
    """The same, where the second number is 1."""
    given(n >= 0, a > 0)
    term = binomial(n, i) * a**i
    claim = shows(Eq(Sum(term, (i, 0, n)), (1 + a) ** n))
    scaled = termwise(term, (1 + a) ** n * chance(n, i, a / (1 + a)), (i, 0, n))
    return step(claim, by=algebra(binomial_total(n, a / (1 + a)), scaled))


@theorem("the definition of the binomial law", tags=[LAW])
def _binomial_is_a_law(law: Law = _binomial) -> Proof:
    given(n >= 0, p >= 0, p <= 1)
    return step(shows(Defined(law)), by=algebra(binomial_total(n, p), ForEach(chance(n, i) >= 0, (i, 0, n))))


@theorem("the mean of a binomial variable")
def _first_sum(n: Integer, p: Real) -> Proof:
    given(n >= 0)
    claim = shows(Eq(over_trials(i, n), n * p))
    split = termwise(chance(k, i) * (i + 1), chance(k, i) * i + chance(k, i), (i, 0, k))
    return step(claim, by=_by_trials(i, k * p, binomial_total(k, p), split))


@theorem("the mean of a binomial variable", tags=[DISCRETE])
def binomial_mean(law: Law = _binomial) -> Proof:
    """n trials have np successes on average."""
    given(n >= 0, p >= 0, p <= 1)
    return step(shows(Eq(E(i, law), n * p)), by=algebra(mean_by_masses(i, law), _first_sum(n, p)))


@theorem("the variance of a binomial variable", tags=[DISCRETE])
def binomial_square(law: Law = _binomial) -> Proof:
    """So the variance is np(1 − p)."""
    given(n >= 0, p >= 0, p <= 1)
    claim, b = shows(Eq(E(i**2, law), n * p * (1 - p) + (n * p) ** 2)), chance(k, i)
    split = termwise(b * (i + 1) ** 2, b * i**2 + 2 * (b * i) + b, (i, 0, k))
    total = _by_trials(i**2, k * p * (1 - p) + (k * p) ** 2, binomial_total(k, p), _first_sum(k, p), split)
    return step(claim, by=algebra(mean_by_masses(i**2, law), total))


@theorem("the binomial moment generating function", tags=[DISCRETE])
def binomial_mgf(lam: Real, law: Law = _binomial) -> Proof:
    """Each trial gives one factor."""
    given(n >= 0, p >= 0, p <= 1)
    claim = shows(Eq(E(exp(lam * i), law), (1 - p + p * exp(lam)) ** n))
    return step(claim, by=algebra(mean_by_masses(exp(lam * i), law), binomial_generating_sum(n, p, lam)))


@theorem("Chernoff's method")
def binomial_lower_tail(n: Integer, k: Integer, p: Real) -> Proof:
    """The chance of at most k successes, for k below the mean, falls with the binary divergence."""
    given(n >= 1, k >= 0, k < n * p, p < 1)
    tail, bound = Sum(chance(n, i), (i, 0, k)), exp(-n * kl(k / n, p))
    claim, tilted = shows(tail <= bound), chance(n, i) * exp(_lam * i)
    first = sandwich(0, chance(n, i), exp(-_lam * k) * tilted, (i, 0, k))
    rest = [split_sum(tilted, (i, 0, n), k), sandwich(0, tilted, tilted, (i, k + 1, n))]
    chernoff = exp(-_lam * k) * (1 - p + p * exp(_lam)) ** n
    each = step(tail <= chernoff, given=_lam <= 0, by=algebra(k <= n, first, rest, binomial_generating_sum(n, p, _lam)))
    best = log(k * (1 - p) / ((n - k) * p))
    value = step(Eq(chernoff.subs(_lam, best), bound), given=k >= 1)
    only = [termwise(chance(n, i), (1 - p) ** n, (i, 0, k))]
    return step(claim, by=by_cases(k >= 1, algebra(choose(each, {_lam: best}), value), algebra(only, Eq(k, 0))))


@theorem(
    "the validity of a p-value", misuse="it needs the sum of the masses of some counts, as Sum(mass * Indicator(…), …)"
)
def small_p_values(
    masses: Terms = mass(i), event: Terms = _rare(i), indices: Range = (i, m, n), delta: Real = ANY
) -> Proof:
    """Counts that each have a cumulative mass of at most δ have a mass of at most δ together."""
    so_far = Sum(masses.subs(i, j), (j, m, i))
    each = And(masses >= 0, Implies(event, so_far <= delta))
    given(ForEach(each, indices), delta >= 0, m - 1 <= n)
    hit = masses * Indicator(event)
    claim, part = shows(Sum(hit, indices) <= delta), Sum(hit, (i, m, k))
    base = [empty_sum(term, (i, m, m - 1)) for term in (hit, masses)]
    longer = [each.subs(i, k + 1), [one_more_term(term, (i, m, k)) for term in (hit, masses)]]
    return step(claim, by=by_terms(And(part <= delta, part <= Sum(masses, (i, m, k))), m - 1, n, base, longer))


@theorem("Hoeffding's lemma", tags=["notion"])
def binomial_is_subgaussian(law: Law = _binomial) -> Proof:
    """A binomial count is (√n/2)-sub-Gaussian."""
    given(n >= 0, p >= 0, p <= 1)
    claim, one = shows(SubGaussian(i, law, sqrt(n) / 2)), 1 - p + p * exp(rate)
    a = Symbol("a", real=True)
    power = step(a**n <= exp(n * _lam), given=[a > 0, a <= exp(_lam)])
    product = [two_point_moment(p, rate), choose(power, {a: one, _lam: rate * p + rate**2 / 8})]
    centred = termwise(exp(rate * (i - E(i, law))), exp(-rate * n * p) * exp(rate * i), law)
    return step(claim, by=by_definition(algebra(binomial_mean(law), binomial_mgf(rate, law), product, centred)))


@theorem("Chernoff's method", tags=["upper"])
def binomial_tail(level: Real, law: Law = _binomial, lower: bool = False) -> Proof:
    """A tail of the binomial law falls with the binary divergence of its end from p."""
    given(n >= 1, p > 0, p < 1, *((level > 0, level <= n * p) if lower else (level >= n * p, level < n)))
    event, share, q = i <= level if lower else i >= level, level / n, Symbol("q", real=True)
    claim, best = shows(Pr(event, law) <= exp(-n * kl(share, p))), log(q * (1 - p) / ((1 - q) * p))
    known = [q > 0, q < 1, q <= p if lower else q >= p]
    sign = step(best <= 0 if lower else best >= 0, given=known)
    value = step(Eq(exp(-best * n * q) * (1 - p + p * exp(best)) ** n, exp(-n * kl(q, p))), given=known)
    above = sandwich(0, Indicator(event), exp(-_lam * level) * exp(_lam * i), law)
    chernoff = exp(-_lam * level) * (1 - p + p * exp(_lam)) ** n
    each = step(
        Pr(event, law) <= chernoff, given=_lam <= 0 if lower else _lam >= 0, by=algebra(binomial_mgf(_lam, law), above)
    )
    chosen = [choose(fact, {q: share}) for fact in (sign, value)]
    return step(claim, by=algebra(chosen, choose(each, {_lam: best.subs(q, share)})))
