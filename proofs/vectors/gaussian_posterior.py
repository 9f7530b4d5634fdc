"""PAC-Bayes with Gaussian posteriors for linear classifiers, after Langford and Shawe-Taylor."""

from symbounds import *

(i, j), (n, dim) = symbols("i j", integer=True), symbols("n d", integer=True, positive=True)
(delta, s_0), V, examples = symbols("delta s_0", positive=True), Vectors(dim), Space("Z")
(w, m, m_0, s), z, Z = V.points("w m m_0 s"), examples.point("z"), examples.sequence("Z")
x, y, P = declare("x", examples, to=V), declare("y", examples), Distribution("P", z)
sample, posterior, prior = Independent(Z, P, n), Gaussian(w, m), Gaussian(w)
error = define("ell", (w, z), Indicator(y(z) * Inner(w, x(z)) <= 0))
tail = define("T", (m, z), 1 - Phi(y(z) * Inner(m, x(z)) / Norm(x(z))))
(L, Lhat), (G, Ghat) = ((E(f(v, z), P), Sum(f(v, Z[i]), (i, 1, n)) / n) for f, v in ((error, w), (tail, m)))
tight = ForAll(m, kl(Ghat, G) <= (Norm(m) ** 2 / 2 + log(2 * sqrt(n) / delta)) / n)

d = Derivation("Gaussian posteriors for linear classifiers", "The divergence is paid for by the norm of the mean.")
each = log(s_0 / s[j]) + (s[j] ** 2 + (m[j] - m_0[j]) ** 2) / (2 * s_0**2) - Rational(1, 2)
divergence = Eq(KL(Gaussian(w, m, s), Gaussian(w, m_0, s_0)), Sum(each, (j, 1, dim)))
d.step("gaussian-posterior:a", divergence, given=ForEach(s[j] > 0, (j, 1, dim)))
d.assume(ForAll(z, And(Ne(x(z), 0), Or(Eq(y(z), 1), Eq(y(z), -1)))))
one = d.step("gaussian-posterior:loss", ForAll(z, Eq(E(error(w, z), posterior), tail(m, z))))
means = d.step("gaussian-posterior:means", And(Eq(E(L, posterior), G), Eq(E(Lhat, posterior), Ghat)), by=one)
price, seeger = Eq(KL(posterior, prior), Norm(m) ** 2 / 2), pac_bayes_kl(Lhat, sample, prior, delta)
close = kl(E(Lhat, posterior), E(L, posterior)) <= (KL(posterior, prior) + log(2 * sqrt(n) / delta)) / n
d.step("gaussian-posterior", Pr(tight, sample) >= 1 - delta, by=on_event(seeger, algebra(means, price, close)))
d.step("gaussian-posterior:c", Pr(y(z) * Inner(m, x(z)) <= 0, P) <= 2 * G)
