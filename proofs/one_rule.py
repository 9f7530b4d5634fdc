"""Bounds that one rule of the library gives, each in its plainest setting. `numeric` is tested against these."""

from symbounds import *

(i, k, t), (n, N, dim) = symbols("i k t", integer=True), symbols("n N d", integer=True, positive=True)
B, R, eps, sigma, tau, gap, delta = symbols("B R epsilon sigma tau Delta delta", positive=True)
alpha, rho, c, r, start, cut = symbols("alpha rho c r m theta", real=True)
(x, y), X, coordinates = Reals.points("x y"), Reals.sequence("X"), (i, 1, n)
P, Q = Distribution("P", x), Distribution("Q", x)

d = Derivation("Three complexities")
below = Rademacher(Indicator(X[i] <= cut), cut, coordinates)
d.step(
    "thresholds",
    below <= sqrt(log(n + 1) / (2 * n)),
    by=thresholds(below),
    given=Separable(Indicator(x <= cut), cut, x),
)
V = Vectors(dim)
w, point = V.point("w"), declare("x", Integers, to=V)(i)
sparse = Rademacher(Inner(w, point), (w, Norm(w, 1) <= B), coordinates)
small = ForEach(Norm(point, oo) <= R, coordinates)
d.step("l1-rademacher", sparse <= B * R * sqrt(2 * log(2 * dim) / n), by=l1_rademacher, given=small)
value, centre = declare("a", Integers, Integers)(t, i), declare("v", Integers, Integers)
A = Rademacher(value, (t, 1, oo), coordinates)
distance = Minimum(sqrt(Sum((value - centre(k, i)) ** 2, coordinates)), (k, 1, N))
cover = [
    r >= 0,
    ForAll(t, distance <= eps),
    ForAll(k, sqrt(Sum(centre(k, i) ** 2, coordinates)) <= r),
    ForAll((t, i), Abs(value) <= B),
]
d.step("covering", A <= eps / sqrt(n) + r * sqrt(2 * log(N)) / n, by=covering_bound(A, centre, N, eps, r), given=cover)

d = Derivation("Drift, and the comparison of two arms")
process = Process(X, Distribution("K", x, given=(t, X)), t)
M, other = adapted("M", process), Distribution("Q", y)
falls = [AtEachTime(E_before(M(t), process) <= rho * M(t - 1) + c, process), AtEachTime(M(t) >= 0, process, 0)]
falls += [Eq(E(M(0), process), start), rho >= 0, rho < 1]
settled = E(M(n), process) <= rho**n * start + c * (1 - rho**n) / (1 - rho)
d.step("geometric-drift", settled, by=geometric_drift(M(t), process, n, rho, c), given=falls)
arms = [SubGaussian(x, P, sigma), SubGaussian(y, other, tau), Eq(E(x, P) - E(y, other), gap)]
misled = Pr(y >= x, P * other) <= exp(-(gap**2) / (2 * (sigma**2 + tau**2)))
d.step("comparison-tail", misled, by=comparison_tail(x, y, P * other), given=arms)

d = Derivation("From one divergence to another, and to events")
H, D, event = SquaredHellinger(P, Q), KL(P, Q), declare("A", Reals)(x) > 0
d.step("hellinger:kl", H <= 2 - 2 * exp(-D / 2), by=hellinger_below_kl(P, Q), given=Defined(D))
d.step("hellinger:tv", TV(P, Q) <= sqrt(H) * sqrt(4 - H) / 2, by=hellinger_and_tv(P, Q))
rare = [Defined(D), Pr(event, Q) <= eps, eps < 1]
d.step(
    "rare-event", Pr(event, P) <= (D + log(2)) / log(1 / eps), by=rare_event(Indicator(event), P, Q, eps), given=rare
)
private_epsilon = r + log(1 / delta) / (alpha - 1)
private, close = Pr(event, P) <= exp(private_epsilon) * Pr(event, Q) + delta, Renyi(P, Q, alpha) <= r
d.step("renyi-privacy", private, by=renyi_privacy(event, P, Q, alpha, delta), given=[close, alpha > 1, delta < 1])
label, guess = (declare(name, Reals, to=Integers)(x) for name in "UV")
doubt, known = (
    Entropy(label, P, given=guess),
    [AlmostSurely(And(label >= 1, label <= N), P), Defined(Entropy(guess, P))],
)
d.step("fano:entropy", doubt <= log(2) + Pr(Ne(label, guess), P) * log(N), by=fano_entropy(doubt, N), given=known)
f = declare("f", Reals)(x)
chi_square, variance = ChiSquare(P, Q), Var(f, Q)
moved, finite = Abs(E(f, P) - E(f, Q)) <= sqrt(chi_square) * sqrt(variance), [Defined(chi_square), Defined(variance)]
d.step("chi-square-shift", moved, by=chi_square_change_of_measure(f, P, Q), given=finite)

d = Derivation("Few successes")
p = Symbol("p", positive=True)
few = Pr(i <= k, Binomial(i, n, p))
with d.assuming(k >= 0, p < 1):
    as_sum = Eq(few, Sum(binomial(n, i) * p**i * (1 - p) ** (n - i), (i, 0, k)))
    either = by_cases(k < n * p, algebra(as_sum, binomial_lower_tail(n, k, p)), algebra(few <= 1))
    d.step("binomial-tail", few <= exp(-n * kl(Min(k / n, p), p)), by=either)
