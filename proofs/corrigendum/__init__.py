"""Hellström and Durisi, Corrections to "Generalization Bounds via Information Density and Conditional
Information Density": every claim in it, with its verdict. Labels that begin with 2020 are the corrected paper's."""

from . import continuity, corrected, data_independent, fixed_lambda, withdrawn

derivations = [corrected.d, fixed_lambda.d, withdrawn.d, data_independent.d, continuity.d]
