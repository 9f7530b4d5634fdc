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
from symbounds.kernel.line import affine_substitution, fundamental_theorem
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
    specialise_spaces,
)
from symbounds.kernel.measures import (
    absolute_continuity,
    disintegration,
    gaussian_integral,
    independence,
    radon_nikodym,
    two_point_expectation,
    weighting,
)
from symbounds.kernel.processes import next_draw, process_start
from symbounds.kernel.ranges import counting, greatest_term, last_term, least_upper_bound, series
from symbounds.kernel.theorem import Citation, RuleError, Theorem

__all__ = [
    "Citation",
    "NotEntailed",
    "RuleError",
    "Theorem",
    "absolute_continuity",
    "affine_substitution",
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
    "fundamental_theorem",
    "gaussian_integral",
    "generalise",
    "greatest_term",
    "independence",
    "induction",
    "integrability",
    "last_term",
    "least_upper_bound",
    "linearity",
    "modus_ponens",
    "monotonicity",
    "next_draw",
    "process_start",
    "radon_nikodym",
    "series",
    "specialise",
    "specialise_spaces",
    "tonelli",
    "two_point_expectation",
    "vanishing",
    "weighting",
]
