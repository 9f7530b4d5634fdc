"""The names in which the library is written: the users' own, and a few more for stating very general theorems."""

from typing import TYPE_CHECKING, Any

from symbounds.derivation.theorem_bodies import Proof as Proof
from symbounds.derivation.theorem_bodies import given as given
from symbounds.derivation.theorem_bodies import shows as shows
from symbounds.derivation.theorem_bodies import step as step
from symbounds.derivation.theorem_kinds import *  # noqa: F403
from symbounds.derivation.theorems import theorem as theorem
from symbounds.notation.symbolic import *  # noqa: F403

if TYPE_CHECKING:

    class Law(Any):  # type: ignore[misc,no-redef]
        """Both the kind of a parameter, and the function that gives the law of a value."""
