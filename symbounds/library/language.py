"""The names in which the library is written: the users' own, and a few more for stating very general theorems."""

from typing import TYPE_CHECKING, Any

from symbounds.notation import symbolic
from symbounds.notation.symbolic import *

if TYPE_CHECKING:

    class Law(Any):  # type: ignore[misc,no-redef]
        """Both the kind of a parameter, and the function that gives the law of a value."""


__all__ = [
    *("Counting", "Domain", "Event", "ForEach", "Integer", "Map", "Premise", "Prior", "Proof", "Range", "Real"),
    *("Series", "Terms", "Variable", "earlier", "given", "kernel_of", "last", "partial_function", "predicate"),
    *("recipe", "shows", "step", "theorem"),
]
__all__ += symbolic.__all__
