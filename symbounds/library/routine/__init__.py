"""What the search knows beyond its own moves: steps that a paper takes without comment.

docs/prover.md says what each tag asks for. A theorem's proof may use those before it, so the order matters.
"""

from importlib import import_module

TOPICS = (
    *("reindexing", "reductions", "integrability", "known_sums", "second_moments", "probabilities", "maxima"),
    *("samples", "concentration", "divergence"),
)

for topic in TOPICS:
    import_module(f"{__name__}.{topic}")
