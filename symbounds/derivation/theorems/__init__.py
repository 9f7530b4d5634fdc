"""`@theorem`: its `parameters`, its `bodies`, and the rule that is `stated` by them.

A use of it goes from `calls` to the `application` of one statement, which brings the `premise_forms` to its hypotheses.
An equation about a mean is applied `under_draws` of other variables too.
"""

from symbounds.derivation.theorems.stated import StatedTheorem, theorem

__all__ = ["StatedTheorem", "theorem"]
