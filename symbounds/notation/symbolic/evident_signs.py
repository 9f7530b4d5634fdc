"""What hypotheses say at a glance about signs and definedness. For suggestions only: nothing is proved here."""

from collections.abc import Iterable

from symbounds.arithmetic.search.regions import Region
from symbounds.certificates.applying import Rewriter, decided
from symbounds.certificates.formulas import FALSE, TRUE, Formula
from symbounds.certificates.translation import OPEN
from symbounds.terms import Term, conjuncts, defined, ne


class EvidentSigns:
    def __init__(self, hypotheses: Iterable[Term]) -> None:
        self.facts = [fact for hypothesis in hypotheses for fact in conjuncts(hypothesis)]
        self._case = Region(map(OPEN.statement, self.facts))

    def without(self, variables: tuple[Term, ...]) -> "EvidentSigns":
        """What is still known under a binder of these variables."""
        kept = [fact for fact in self.facts if fact.free.isdisjoint(variables)]
        return self if len(kept) == len(self.facts) else EvidentSigns(kept)

    def shows(self, statement: Term) -> bool:
        return self._decided(OPEN.statement(statement).mapped(Rewriter(self._case.signs).relation)) is TRUE

    def _decided(self, formula: Formula) -> Formula:
        return formula.mapped(lambda fact: decided(self._case.signs, fact))

    def exists(self, node: Term) -> bool:
        return self.shows(defined(node))

    def positive(self, node: Term) -> bool:
        return self.shows(node > 0)

    def nonnegative(self, node: Term) -> bool:
        """Wherever the term is defined."""
        return self._decided(OPEN.statement(node < 0)) is FALSE

    def nonzero(self, node: Term) -> bool:
        return self.shows(ne(node, 0))
