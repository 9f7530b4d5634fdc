"""What hypotheses say at a glance about signs and definedness. For suggestions only: nothing is proved here."""

from collections.abc import Iterable

from symbounds.certificates.cases import Case
from symbounds.certificates.formulas import TRUE
from symbounds.certificates.functions import Rewriter
from symbounds.certificates.translation import OPEN
from symbounds.terms import Term, conjuncts, defined, ne


class Signs:
    def __init__(self, hypotheses: Iterable[Term]) -> None:
        self.facts = [fact for hypothesis in hypotheses for fact in conjuncts(hypothesis)]
        self._case = Case(map(OPEN.statement, self.facts))

    def without(self, variables: tuple[Term, ...]) -> "Signs":
        """What is still known under a binder of these variables."""
        kept = [fact for fact in self.facts if fact.free.isdisjoint(variables)]
        return self if len(kept) == len(self.facts) else Signs(kept)

    def shows(self, statement: Term) -> bool:
        return self._case.reduced(OPEN.statement(statement).mapped(Rewriter(self._case.signs).relation)) is TRUE

    def exists(self, node: Term) -> bool:
        return self.shows(defined(node))

    def positive(self, node: Term) -> bool:
        return self.shows(node > 0)

    def nonnegative(self, node: Term) -> bool:
        """Wherever the term is defined."""
        return self._case.reduced(OPEN.statement(node < 0)) == ~TRUE

    def nonzero(self, node: Term) -> bool:
        return self.shows(ne(node, 0))
