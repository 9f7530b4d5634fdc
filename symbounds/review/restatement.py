"""How a step is put in the library's own definitions. `restating` makes one for each area."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from symbounds.errors import SortError
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.context import Context
from symbounds.terms import ScopeError, Term

_MOST_USES = 10
Use = Callable[[Context], Theorem]
"""A theorem of the library with its arguments. It raises a `RuleError` if its hypotheses are not met."""


class Restatement(NamedTuple):
    """`translated` takes the step and its facts to the library's language, and `uses` gives the theorems to try there.

    The translation itself rests on the `assumed` facts.
    Unless it `needs_a_theorem`, the prover may do more with the translation alone than it did with the step.
    """

    translated: Callable[[Term], Term] = lambda statement: statement
    uses: Callable[[Term], Iterable[Use]] = lambda goal: ()
    assumed: frozenset[Term] = frozenset()
    needs_a_theorem: bool = True
    lacks: str = ""
    """What the paper does not say and the usual theorem needs, as a reason to give if no proof is found."""
    patience: int = 1
    """How many times the usual work a theorem's hypotheses may take."""

    def theorems(self, ctx: Context, goal: Term, work: int) -> list[Theorem]:
        """The results of those whose hypotheses are met. Each may take this much work."""
        found: list[Theorem] = []
        for use in islice(self.uses(goal), _MOST_USES):
            with suppress(RuleError, SortError, ScopeError), ctx.session.within(self.patience * work):
                found.append(use(ctx.given(*found)))
        return found
