"""Seeded arguments for each numeric bound, and a judge of its rounding."""

import math
from dataclasses import replace

import numpy as np
from numeric.references import mp

from symbounds.numeric import BOUNDS


def draw(rng, key, domain, length):
    """A value of any size in the domain, and often one at or near an end."""
    if domain.vector:
        entries = [draw(rng, key, replace(domain, vector=False), length) for _ in range(length)]
        return sorted(entries) if domain.rising else entries
    if domain.integer:
        size = rng.choice([1, 1e15, 2 ** rng.integers(40), 10 ** rng.uniform(0, 15)])
        return int(max(domain.low, size if size <= domain.high else size % 5000))
    reach = 100 if key == "sigma" else 300
    near = domain.low if domain.low >= 1 else 0
    options = [near + 10 ** rng.uniform(-reach, reach), *(near + 10 ** rng.uniform(-3, 3, 3)), near, 1e-100]
    if domain.high < 3:
        fractions = [10 ** rng.uniform(-300, 0), rng.random(), 1 - 10 ** rng.uniform(-16, 0), 1e-300, 0, 1]
        options = [domain.high * fraction for fraction in fractions]
    return float(rng.choice([value for value in options if domain.low <= value <= domain.high]))


def cases(name, count):
    rng = np.random.default_rng(list(name.encode()))
    entry, drawn = BOUNDS[name], []
    for length in rng.integers(1, 9, count):
        case = {key: draw(rng, key, domain, length) for key, domain in entry.parameters.items()}
        if entry.at_most and case[entry.at_most[0]] > case[entry.at_most[1]]:
            case[entry.at_most[0]] = case[entry.at_most[1]]
        drawn.append(case)
    return drawn


def fault(value, truth):
    """What is wrong with `value` as a rounded-up `truth`, if anything."""
    if mp.isnan(truth) or math.isnan(value):
        return None if mp.isnan(truth) and math.isnan(value) else "nan"
    if mp.mpf(value) < truth:
        return "unsafe"
    if truth < 1e308 and mp.mpf(value) > truth * (1 + mp.mpf(1e-13)) + (1e-321 if truth else 0):
        return "loose"
    return None
