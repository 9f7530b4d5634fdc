"""The Laplace and Gaussian mechanisms of differential privacy (Dwork and Roth)."""

from symbounds import *

y, (x, x2, r, v) = Reals.point("y"), symbols("x x' r v", real=True)
c, eps, delta = symbols("c epsilon delta", positive=True)
member = declare("1_A", Reals)
k = sqrt(2 * log(1.25 / delta))


def chance(centre, noise):
    """That the output lies in A, the set where the function 1_A is positive."""
    return Pr(member(centre + y) > 0, noise)


d = Derivation("The Laplace and Gaussian mechanisms", "Noise hides a change of at most c in what is released.")
d.assume(Abs(x - x2) <= c)
b, A = c / eps, member(y) > 0
P, Q = Laplace(y, x, b), Laplace(y, x2, b)
ratio = d.step("gaussian-mechanism:a-ratio", AlmostSurely(Density(P, Q) <= exp(eps), P))
never = d.step("gaussian-mechanism:a-never", Eq(Pr(Density(P, Q) > exp(eps), P), 0), by=ratio)
d.step(
    "gaussian-mechanism:a",
    chance(x, Laplace(y, 0, b)) <= exp(eps) * chance(x2, Laplace(y, 0, b)),
    by=[never, bounded_density(A, exp(eps), P, Q), laplace_shift(Indicator(A), P), laplace_shift(Indicator(A), Q)],
)
s = Symbol("s", positive=True)
P, Q, noise, u = Gaussian(y, x, s), Gaussian(y, x2, s), Gaussian(y, 0, s), Abs(x - x2) / s
loss = Pr(Density(P, Q) > exp(eps), P)
exact = d.step("gaussian-mechanism:loss", Eq(loss, 1 - Phi(eps / u - u / 2)), given=Ne(x, x2), by=by_cases(x > x2))
bell = d.step("gaussian-mechanism:bell", 1 - Phi(v) <= exp(-(r**2) / 2) / 2, given=[r >= 0, r <= v])
with d.assuming(eps <= 1, delta <= 0.9, Eq(s, k * c / eps)):
    t = k - eps / (2 * k)
    far = d.step("gaussian-mechanism:far", And(t >= 0, t <= eps / u - u / 2), given=Ne(x, x2))
    small = d.step("gaussian-mechanism:small", exp(-(t**2) / 2) / 2 <= delta)
    rare = d.step(
        "gaussian-mechanism:tail",
        loss <= delta,
        by=by_cases(Ne(x, x2), [far, small, exact, choose(bell, {r: t, v: eps / u - u / 2})]),
    )
    d.step(
        "gaussian-mechanism",
        chance(x, noise) <= exp(eps) * chance(x2, noise) + delta,
        by=[rare, bounded_density(A, exp(eps), P, Q), gaussian_shift(Indicator(A), P), gaussian_shift(Indicator(A), Q)],
    )
