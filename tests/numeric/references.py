"""The bounds and measures again, straight from their definitions, in mpmath."""

from fractions import Fraction

import mpmath
import numpy as np

mp = mpmath.MPContext()
mp.dps = 80
wide = mpmath.MPContext()  # for the definitions that cancel across the whole range of float64
wide.prec = 1300
log, exp, sqrt = mp.log, mp.exp, mp.sqrt


def root(radicand, size, sigma=1):
    return mp.nan if radicand < 0 else sqrt(2 * sigma**2 * radicand / size)


def kl_inverse(q, c):
    """Bisects on log(p - q)."""
    q, c = mp.mpf(q), mp.mpf(c)
    if c == 0 or q == 1:
        return q
    if q == 0:
        return -mp.expm1(-c)
    low, high = min(c, 1 - q) / 4, 1 - q
    for _ in range(75):
        gap = sqrt(low * high)
        inside = -q * mp.log1p(gap / q) - (1 - q) * mp.log1p(-gap / (1 - q)) <= c
        low, high = (gap, high) if inside else (low, gap)
    return q + low


def printed(n, delta, info, sigma=1):
    return root(info + log(sqrt(n) / delta), n - 1, sigma)


def free(n, delta, info, lam, sigma=1):
    return root(info + log(1 / (delta * sqrt(1 - lam))), lam * n, sigma)


def grid(n, delta, info, k=None, sigma=1):
    if k is None:
        values = [grid(n, delta, info, mp.mpf(k), sigma) for k in range(1, 60)]
        return mp.nan if any(map(mp.isnan, values)) else min(values)
    return root(info + k / 2 + log(k * (k + 1) / delta), (1 - exp(-k)) * n, sigma)


def withdrawn(n, delta, info, sigma=1):
    return root(info + log(1 / delta), n, sigma)


def moment(n, delta, t, kl_norm=0, density_norm=0, information=0, sigma=1, events=2):
    spread = (kl_norm + density_norm) / (delta / events) ** (1 / t)
    return root(information + spread + log(events / delta), n, sigma)


def leakage(n, delta, leakage, sigma=1):
    return root(leakage + 2 * log(2 / delta), n, sigma)


def renyi(n, delta, alpha, renyi_alpha, renyi_gamma, sigma=1):
    gamma = alpha / (alpha - 1)
    return root(renyi_alpha / gamma + renyi_gamma / alpha + 2 * log(2 / delta), n, sigma)


def budget(n, delta, kl):
    return (kl + log(2 * sqrt(n) / delta)) / n


def pac_bayes_lambda(n, delta, kl, empirical_risk, lam=None):
    eps = budget(n, delta, kl)
    if lam is None:  # the larger root of L - empirical_risk = sqrt(2 L eps)
        return (sqrt(empirical_risk + eps / 2) + sqrt(eps / 2)) ** 2
    return empirical_risk / (1 - lam / 2) + eps / (lam * (1 - lam / 2))


def lambda_grid(n, delta, kl):
    points = next(j for j in range(200) if 4**j >= 2 * n) + 1
    return 3 * sqrt((kl + log(points / delta)) / n) / 4


def bennett(t, variance, b):
    u = wide.mpf(b) * t / variance
    if u < 1e-100:  # h(u) is u²/2 to 100 digits
        return exp(-(t**2) / (2 * variance))
    return exp(-variance / b**2 * mp.mpf((1 + u) * wide.log(1 + u) - u))


def with_term(formula):
    return lambda kl=0, density=0, **rest: formula(info=kl + density, **rest)


FOUR = ("pac_bayes", "single_draw", "subset_pac_bayes", "subset_single_draw")
BOUNDS = {
    **{name: with_term(printed) for name in (*FOUR, "mcallester")},
    **{f"{name}_free": with_term(free) for name in FOUR},
    **{f"{name}_grid": with_term(grid) for name in FOUR},
    **{f"withdrawn_{name}": with_term(withdrawn) for name in FOUR},
    **{f"{name}_moment": moment for name in FOUR},
    "pac_bayes_moment_one_sided": moment,
    "pac_bayes_moment_thirds": lambda **given: moment(events=3, **given),
    "single_draw_leakage": leakage,
    "subset_single_draw_leakage": leakage,
    "single_draw_renyi": renyi,
    "subset_single_draw_renyi": renyi,
    "subgaussian_maximum": lambda count, sigma: sigma * sqrt(2 * log(count)),
    "xu_raginsky": lambda n, sigma, information: root(information, n, sigma),
    "individual_sample": lambda sigma, informations: sum(root(i, len(informations) ** 2, sigma) for i in informations),
    "steinke_zakynthinou": lambda n, information: root(information, n),
    "seeger_maurer": lambda empirical_risk, **rest: kl_inverse(empirical_risk, budget(**rest)),
    "catoni": lambda n, delta, kl, empirical_risk, b: (
        mp.expm1(-b * empirical_risk - (kl + log(1 / delta)) / n) / mp.expm1(-b)
    ),
    "pac_bayes_lambda": pac_bayes_lambda,
    "lambda_grid": lambda_grid,
    "occam": lambda n, delta, prior: sqrt((log(1 / prior) + log(1 / delta)) / (2 * n)),
    "occam_bits": lambda n, delta, bits: sqrt((bits * log(2) + log(1 / delta)) / (2 * n)),
    "chernoff": lambda mean, excess: exp(-(excess**2) * mean / (2 + excess)),
    "hoeffding": lambda t, squared_ranges: exp(-2 * t**2 / squared_ranges),
    "bennett": bennett,
    "bernstein": lambda t, variance, b: exp(-(t**2) / (2 * (variance + b * t / 3))),
    "leakage_tail": lambda n, sigma, t, leakage: 2 * exp(leakage - n * t**2 / (2 * sigma**2)),
}  # fmt: skip


def bound(name, arguments):
    exact = {key: [*map(mp.mpf, v)] if isinstance(v, list) else mp.mpf(v) for key, v in arguments.items()}
    return BOUNDS[name](**exact)


def normalised(masses):
    exact = np.frompyfunc(Fraction, 1, 1)(np.asarray(masses, dtype=float))
    return exact / exact.sum()


def real(fraction):
    return wide.mpf(fraction.numerator) / fraction.denominator


def divergence(p, q, alpha=1):
    """Of two exact distributions."""
    cells = [(a, b) for a, b in zip(p.flat, q.flat, strict=True) if a]
    if alpha >= 1 and any(b == 0 for _, b in cells):
        return wide.inf
    cells = [(real(a), wide.log(real(a / b))) for a, b in cells if b]
    if alpha == 1:
        return sum(a * ratio for a, ratio in cells)
    if alpha == np.inf:
        return max(ratio for _, ratio in cells)
    beta = wide.mpf(alpha) - 1
    return wide.log(sum(a * wide.exp(beta * ratio) for a, ratio in cells)) / beta


def product(joint):
    """P(u) P(z | u) P(w | u), for an exact table with two or three axes."""
    rows, columns = joint.sum(axis=-1, keepdims=True), joint.sum(axis=-2, keepdims=True)
    slices = rows.sum(axis=-2, keepdims=True)
    return rows * columns / np.where(slices > 0, slices, 1)


def maximal_leakage(joint):
    if joint.ndim == 3:
        return max(maximal_leakage(part) for part in joint if part.any())
    channel = np.array([row / row.sum() for row in joint if row.any()])
    return wide.log(real(channel.max(axis=0).sum()))


def norm(weighted, t):
    return sum(real(weight) * abs(value) ** t for weight, value in weighted) ** (1 / wide.mpf(t))


def density_norm(joint, t):
    independent = product(joint)
    mean = divergence(joint, independent)
    cells = zip(joint.flat, independent.flat, strict=True)
    return norm([(a, wide.log(real(a / b)) - mean) for a, b in cells if a], t)


def kl_norm(joint, t):
    rows = zip(*(table.reshape(-1, joint.shape[-1]) for table in (joint, product(joint))), strict=True)
    return norm([(a.sum(), divergence(a / a.sum(), b / a.sum())) for a, b in rows if a.any()], t)
