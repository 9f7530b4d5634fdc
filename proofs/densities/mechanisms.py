"""The Laplace and Gaussian mechanisms of differential privacy (Dwork and Roth)."""

from symbounds import *

y, (x, x2), (c, eps, delta) = Reals.point("y"), symbols("x x'", real=True), symbols("c epsilon delta", positive=True)
in_A, s, k = Lambda(y, declare("1_A", Reals)(y) > 0), Symbol("s", positive=True), sqrt(2 * log(1.25 / delta))
laplace_scale, gaussian_scale = c / eps, k * c / eps
laplace, noise, t, u = Laplace(y, 0, laplace_scale), Gaussian(y, 0, s), k - eps / (2 * k), Abs(x - x2) / s
pure = Pr(in_A(x + y), laplace) <= exp(eps) * Pr(in_A(x2 + y), laplace)
private = Pr(in_A(x + y), noise) <= exp(eps) * Pr(in_A(x2 + y), noise) + delta

d = Derivation("The Laplace and Gaussian mechanisms", "Noise hides a change of at most c in what is released.")
d.assume(Abs(x - x2) <= c)
d.step("gaussian-mechanism:a", pure, by=laplace_mechanism(in_A, x, x2, laplace))
with d.assuming(eps <= 1, delta <= 0.9, Eq(s, gaussian_scale)):
    far = d.step("gaussian-mechanism:far", And(t >= 0, t * u + u**2 / 2 <= eps))
    small = d.step("gaussian-mechanism:small", exp(-(t**2) / 2) / 2 <= delta)
    d.step("gaussian-mechanism", private, by=[far, small, gaussian_mechanism(in_A, x, x2, noise, eps, t)])
