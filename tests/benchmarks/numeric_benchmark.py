"""Times symbounds.numeric beside scipy and dit: python tests/benchmarks/numeric_benchmark.py"""

import math
import time

import numpy as np
from scipy.optimize import brentq
from scipy.optimize.elementwise import find_root
from scipy.special import logsumexp, rel_entr

from symbounds import numeric

try:
    import dit
except ImportError:
    dit = None


def seconds(call):
    """The least time for one call, over about a quarter of a second of repeats."""
    start = time.perf_counter()
    call()
    once = time.perf_counter() - start
    batch = max(1, int(0.002 / once))
    best = once
    for _ in range(max(1, min(100, int(0.25 / (once * batch))))):
        start = time.perf_counter()
        for _ in range(batch):
            call()
        best = min(best, (time.perf_counter() - start) / batch)
    return best


def row(job, ours, scipy, with_dit=None):
    calls = [ours, scipy, with_dit if dit else None]
    # Two rounds, so that a busy spell on the machine does not fall on one side alone.
    rounds = [[call and seconds(call) for call in calls] for _ in range(2)]
    times = [first and min(first, second) for first, second in zip(*rounds, strict=True)]
    cells = ["" if t is None else f"{t * 1e6:.3g} µs" if t < 1e-3 else f"{t * 1e3:.4g} ms" for t in times]
    print(f"| {job} | {' | '.join(cells)} | {times[1] / times[0]:.2g} |", flush=True)


def normalised(table):
    return table / table.sum()


def kl_excess(p, q, c):
    return rel_entr(q, p) + rel_entr(1 - q, 1 - p) - c


def plain_information(joint):
    return rel_entr(joint, np.outer(joint.sum(axis=1), joint.sum(axis=0))).sum()


def plain_leakage(joint):
    return np.log((joint / joint.sum(axis=1, keepdims=True)).max(axis=0).sum())


def plain_renyi(p, q, alpha):
    return logsumexp(alpha * np.log(p) + (1 - alpha) * np.log(q)) / (alpha - 1)


def tables(rng, side):
    p, q = (normalised(rng.random((side, side))) for _ in range(2))
    sparse = normalised(p * (rng.random(p.shape) < 0.5))
    wobble = 1 + 1e-7 * rng.standard_normal(p.shape)
    close = normalised(q * wobble)
    loose = normalised(np.outer(rng.random(side), rng.random(side)) * wobble)
    dit_p = dit_q = None
    if dit and side <= 100:  # dit is too slow for the large table
        dit_p, dit_q = dit.Distribution.from_ndarray(p), dit.Distribution.from_ndarray(q)
    size = f"{side}×{side}"
    row(
        f"KL, {size}",
        lambda: numeric.kl_divergence(p, q),
        lambda: rel_entr(p, q).sum(),
        dit_p and (lambda: dit.divergences.kullback_leibler_divergence(dit_p, dit_q)),
    )
    row(
        f"Rényi, order 2.5, {size}",
        lambda: numeric.renyi_divergence(p, q, 2.5),
        lambda: plain_renyi(p, q, 2.5),
        dit_p and (lambda: dit.divergences.renyi_divergence(dit_p, dit_q, 2.5)),
    )
    row(
        f"mutual information, {size}",
        lambda: numeric.mutual_information(p),
        lambda: plain_information(p),
        dit_p and (lambda: dit.shannon.mutual_information(dit_p, [0], [1])),
    )
    row(f"maximal leakage, {size}", lambda: numeric.maximal_leakage(p), lambda: plain_leakage(p))
    if side < 1000:
        return
    row("KL, half zeros", lambda: numeric.kl_divergence(sparse, q), lambda: rel_entr(sparse, q).sum())
    row("KL, nearly equal", lambda: numeric.kl_divergence(close, q), lambda: rel_entr(close, q).sum())
    row("Rényi, order 2000", lambda: numeric.renyi_divergence(p, q, 2000), lambda: plain_renyi(p, q, 2000))
    row(
        "mutual information, nearly independent",
        lambda: numeric.mutual_information(loose),
        lambda: plain_information(loose),
    )
    row("maximal leakage, nearly independent", lambda: numeric.maximal_leakage(loose), lambda: plain_leakage(loose))


def main():
    rng = np.random.default_rng(0)
    print("| job | symbounds | scipy or plain formula | dit | scipy ÷ symbounds |")
    print("| --- | --- | --- | --- | --- |")
    q, c = rng.random(10**6), 10 ** rng.uniform(-6, 0, 10**6)
    row(
        "kl_inverse, 10⁶ values",
        lambda: numeric.kl_inverse(q, c),
        lambda: find_root(kl_excess, (q, 1 - 1e-16), args=(q, c)),
    )
    row(
        "kl_inverse, one value",
        lambda: numeric.kl_inverse(0.1, 0.05),
        lambda: brentq(kl_excess, 0.1, 1 - 1e-16, args=(0.1, 0.05)),
    )
    row(
        "pac_bayes, 10⁶ values",
        lambda: numeric.pac_bayes(n=1000, sigma=0.5, delta=0.05, kl=c),
        lambda: np.sqrt(2 * 0.5**2 / 999 * (c + np.log(np.sqrt(1000) / 0.05))),
    )
    row(
        "pac_bayes, one value",
        lambda: numeric.pac_bayes(n=1000, sigma=0.5, delta=0.05, kl=10.0),
        lambda: np.sqrt(2 * 0.5**2 / 999 * (10.0 + np.log(math.sqrt(1000) / 0.05))),
    )
    for side in (1000, 30):
        tables(rng, side)


if __name__ == "__main__":
    main()
