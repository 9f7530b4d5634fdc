"""The mathematics: theorems in the users' language, one file a topic.

The order below is that of a textbook. The search may use, in a theorem's proof, only the theorems before it.
"""

from importlib import import_module

TOPICS = (
    "sums",
    "expectations",
    "tails",
    "moments",
    "independence",
    "subgaussian",
    "sample_tails",
    "subgamma",
    "maxima",
    "unions",
    "changes_of_law",
    "divergence",
    "variational",
    "binary_kl",
    "pac_bayes",
    "information",
    "differences",
    "symmetry",
    "supersample",
    "routine",
    "densities",
    "processes",
    "suprema",
    "entropy",
    "vectors",
)

for topic in TOPICS:
    import_module(f"{__name__}.{topic}")
