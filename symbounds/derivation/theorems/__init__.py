"""`@theorem`: its `parameters`, its `bodies`, the rule that is `stated` by them, and that rule's `application`."""

from symbounds.derivation.theorems.stated import StatedTheorem, theorem

__all__ = ["StatedTheorem", "theorem"]
