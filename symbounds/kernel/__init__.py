"""`Theorem` and the primitive rules: the only code that can make one."""

from symbounds.kernel.integration import (
    almost_surely,
    constant,
    integrability,
    linearity,
    monotonicity,
    tonelli,
    vanishing,
)
from symbounds.kernel.logic import (
    NotEntailed,
    arithmetic,
    assume,
    cite,
    congruence,
    discharge,
    extensionality,
    generalise,
    induction,
    modus_ponens,
    specialise,
)
from symbounds.kernel.measures import (
    absolute_continuity,
    disintegration,
    gaussian_integral,
    independence,
    radon_nikodym,
    two_point_expectation,
)
from symbounds.kernel.ranges import counting, greatest_term, last_term, series
from symbounds.kernel.theorem import Citation, RuleError, Theorem

__all__ = [
    "Citation",
    "NotEntailed",
    "RuleError",
    "Theorem",
    "absolute_continuity",
    "almost_surely",
    "arithmetic",
    "assume",
    "cite",
    "congruence",
    "constant",
    "counting",
    "discharge",
    "disintegration",
    "extensionality",
    "gaussian_integral",
    "generalise",
    "greatest_term",
    "independence",
    "induction",
    "integrability",
    "last_term",
    "linearity",
    "modus_ponens",
    "monotonicity",
    "radon_nikodym",
    "series",
    "specialise",
    "tonelli",
    "two_point_expectation",
    "vanishing",
]
