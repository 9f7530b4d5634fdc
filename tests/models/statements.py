"""The learning settings written out in terms, apart from `symbounds.settings`, and claims that are false in them."""

from fractions import Fraction

from symbounds.notation.confidence import with_probability
from symbounds.notation.vocabulary import information_density, kl_divergence, sub_gaussian
from symbounds.terms import (
    INT,
    REAL,
    Term,
    almost,
    continuous,
    defined,
    density,
    eq,
    exp,
    expectation,
    forall,
    function,
    integers,
    integral,
    ite,
    log,
    measure_on,
    mixture,
    pair,
    pair_of,
    probability,
    product,
    sequence,
    sequence_of,
    space,
    sqrt,
    two_point,
    var,
)

Zs, Ws = space("Z"), space("W")
z, z2, w, W, Z = var("z", Zs), var("z2", Zs), var("w", Ws), var("W", Ws), var("Z", sequence_of(Zs))
n, i = var("n", INT), var("i", INT)
sigma, delta, t, x, a = map(var, ("sigma", "delta", "t", "x", "a"))
P, ell = var("P", measure_on(Zs)), var("ell", function(Ws, Zs, REAL))
K = var("K", function(sequence_of(Zs), measure_on(Ws)))
Q, prior, h = var("Q", measure_on(Ws)), var("prior", measure_on(Ws)), var("h", function(Ws, REAL))
X = var("X", measure_on(REAL))

P_Z = product(i, n, P)
P_W = mixture(Z, P_Z, K(Z))
SAMPLE, JOINT = ((Z, P_Z),), ((Z, P_Z), (W, K(Z)))


def gen(hypothesis):
    return integral(z, P, ell(hypothesis, z)) - integral(i, integers(1, n), ell(hypothesis, Z[i])) / n


def norm(draws, value):
    return expectation(draws, abs(value) ** t) ** (1 / t)


G, D, info = integral(W, K(Z), gen(W)), kl_divergence(K(Z), P_W), information_density(K(Z), P_W, W)
SUB_GAUSSIAN = forall(w, sub_gaussian(z, P, ell(w, z), sigma))
BOUNDED = forall([w, z], (ell(w, z) >= 0) & (ell(w, z) <= 1))
FORWARD, BACKWARD = almost(Z, P_Z, continuous(K(Z), P_W)), almost(Z, P_Z, continuous(P_W, K(Z)))
ENVELOPE = almost(Z, P_Z, almost(W, P_W, density(K(Z), P_W, W) <= h(W)))
LEVEL = [delta > 0, delta < 1]
STANDARD = [n >= 1, sigma > 0, *LEVEL, SUB_GAUSSIAN, FORWARD]


def tail(draws, side, cost, size=n, factor=2 * sigma**2):
    return probability(draws, side <= sqrt(factor / size * cost)) >= 1 - delta


def moment(factor=(n - 1) / (2 * sigma**2), limit=sqrt(n)):  # noqa: B008
    return integral(Z, P_Z, exp(factor * gen(w) ** 2)) <= limit


EQ3 = tail(SAMPLE, abs(G), D + log(sqrt(n) / delta), n - 1)
EQ4 = tail(JOINT, abs(gen(W)), info + log(sqrt(n) / delta), n - 1)
EQ26 = tail(SAMPLE, abs(G), D + log(1 / delta))
EQ34 = tail(JOINT, abs(gen(W)), info + log(1 / delta))
EQ27 = tail(SAMPLE, abs(G), norm(SAMPLE, D) / (delta / 2) ** (1 / t) + log(2 / delta))
EQ41 = tail(JOINT, abs(gen(W)), log(integral(W, P_W, h(W))) + 2 * log(2 / delta))

Zt, S = var("Zt", sequence_of(pair_of(Zs, Zs))), var("S", sequence_of(REAL))
K2 = var("K2", function(Zt.sort, S.sort, measure_on(Ws)))
P_Zt = product(i, n, mixture(z, P, mixture(z2, P, two_point(1, pair(z, z2), pair(z, z2)))))
P_S = product(i, n, two_point(Fraction(1, 2), 1, 0))
halves = Term("first", (Zt[i],)), Term("second", (Zt[i],))
train, test = ite(eq(S[i], 0), *halves), ite(eq(S[i], 0), *reversed(halves))
genhat = integral(i, integers(1, n), ell(W, test) - ell(W, train)) / n
SUBSET = [n >= 1, *LEVEL, BOUNDED]
HONEST = K(sequence(i, train))


def subset_draw(kernel, cost=1 / delta, size=n):
    surprise = information_density(kernel, mixture(S, P_S, kernel), W)
    return tail(((Zt, P_Zt), (S, P_S), (W, kernel)), abs(genhat), surprise + log(cost), size, 2)


def for_all_posteriors(cost):
    bound = integral(W, Q, gen(W)) <= sqrt(cost / (2 * n))
    return with_probability(SAMPLE, forall(Q, defined(kl_divergence(Q, prior)) >> bound), 1 - delta)


EQ98 = subset_draw(K2(Zt, S))
mean = integral(x, X, x)

FALSE_CLAIMS = {
    "26": (EQ26, STANDARD),
    "34": (EQ34, STANDARD),
    "26, equal supports": (EQ26, [*STANDARD, BACKWARD]),
    "34, equal supports": (EQ34, [*STANDARD, BACKWARD]),
    "26 at a small delta": (EQ26, [*STANDARD, delta <= Fraction(1, 20)]),
    "98, any kernel": (EQ98, SUBSET),
    "change of measure as an equality": (eq(expectation(JOINT, exp(-info)), 1), [n >= 1, FORWARD]),
    "Markov without a sign": (probability(((x, X),), x >= a) <= mean / a, [a > 0]),
    "Jensen reversed": (integral(x, X, exp(x)) <= exp(mean), []),
    "Hoeffding's lemma with 1/9": (
        forall(a, integral(x, X, exp(a * x)) <= exp(a**2 * 4 / 9)),
        [eq(mean, 0), almost(x, X, abs(x) <= 1)],
    ),
    "1 with n for n - 1": (moment(n / (2 * sigma**2)), [n >= 1, sigma > 0, SUB_GAUSSIAN]),
    "1 without the root": (moment(limit=1), [n >= 2, sigma > 0, SUB_GAUSSIAN]),
    "3 at n = 1": (EQ3, STANDARD),
    "4 with a quarter of the constant": (
        tail(JOINT, abs(gen(W)), info + log(sqrt(n) / delta), n - 1, sigma**2 / 2),
        [*STANDARD, n >= 2],
    ),
    "PAC-Bayes without the divergence": (for_all_posteriors(log(1 / delta)), SUBSET),
    "34, one-sided": (tail(JOINT, gen(W), info + log(1 / delta)), STANDARD),
    "98, equal supports": (
        EQ98,
        [*SUBSET, almost(Zt, P_Zt, almost(S, P_S, continuous(mixture(S, P_S, K2(Zt, S)), K2(Zt, S))))],
    ),
}
