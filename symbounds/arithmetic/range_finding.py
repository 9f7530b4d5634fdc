"""Numbers between which a term lies, by the checker's interval arithmetic. They are guesses until they are proved."""

from collections.abc import Iterable
from contextlib import suppress
from math import ceil, floor

from symbounds.arithmetic.search.regions import Region
from symbounds.certificates.applying import Rewriter
from symbounds.certificates.refusals import Inapplicable, TooLarge
from symbounds.certificates.translation import OPEN
from symbounds.terms import Term


def whole_bounds(node: Term, facts: Iterable[Term]) -> tuple[int | None, int | None]:
    """Integers below and above the term where the facts hold, or None on a side where none is found.

    >>> from symbounds.terms import var
    >>> x = var("x")
    >>> whole_bounds(Term("Gamma", (x,)), [x >= 1, x <= 2])
    (0, 3)
    """
    with suppress(Inapplicable, TooLarge):
        signs = Region(map(OPEN.statement, facts)).signs
        low, high = signs.ranges.of(Rewriter(signs).poly(OPEN.value(node)))[:2]
        return None if type(low) is float else floor(low), None if type(high) is float else ceil(high)
    return None, None
