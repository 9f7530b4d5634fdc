"""What hypotheses say at a glance about signs and definedness. For suggestions only: nothing is proved here."""

from collections.abc import Iterable
from fractions import Fraction

from symbounds.terms import FUNCTIONS, ZERO, Span, Term, conjuncts, definedness

_Bound = tuple[Fraction, bool]
"""A lower bound, and whether it is strict."""
_NONNEGATIVE, _POSITIVE = (Fraction(0), False), (Fraction(0), True)


class Signs:
    def __init__(self, hypotheses: Iterable[Term]) -> None:
        self.facts = {fact for hypothesis in hypotheses for fact in conjuncts(hypothesis)}
        self.bounds: dict[tuple[Term, int], _Bound] = {}
        self.known: dict[tuple[Term, int], _Bound | None] = {}
        self.existing: set[Term] = set()
        for fact in self.facts:
            if fact.op in ("le", "lt", "eq", "ne", "defined"):
                self.existing.update(part for side in fact.args for part in conjuncts(definedness(side)))
            if fact.op in ("le", "lt"):
                low, high = fact.args
                for subject, side, limit in ((high, 1, low), (low, -1, high)):
                    if limit.op == "num":
                        bound = side * limit.value, fact.op == "lt"
                        self.bounds[subject, side] = max(bound, self.bounds.get((subject, side), bound))

    def without(self, variables: tuple[Term, ...]) -> "Signs":
        """What is still known under a binder of these variables."""
        kept = [fact for fact in self.facts if fact.free.isdisjoint(variables)]
        return self if len(kept) == len(self.facts) else Signs(kept)

    def exists(self, node: Term) -> bool:
        return all(map(self._holds, conjuncts(definedness(node))))

    def positive(self, node: Term) -> bool:
        return self._at_least(node, 1, _POSITIVE) and self.exists(node)

    def nonnegative(self, node: Term) -> bool:
        return self._at_least(node, 1, _NONNEGATIVE)

    def nonzero(self, node: Term) -> bool:
        signed = self._at_least(node, 1, _POSITIVE) or self._at_least(node, -1, _POSITIVE)
        stated = any(f.op == "ne" and f.args == (node, ZERO) for f in self.facts)
        return stated or (signed and self.exists(node))

    def _holds(self, condition: Term) -> bool:
        if condition in self.facts or condition in self.existing:
            return True
        if condition.op in ("le", "lt") and condition.args[0].value == 0 and condition.args[0].op == "num":
            return self._at_least(condition.args[1], 1, (Fraction(0), condition.op == "lt"))
        if condition.op == "ne" and condition.args[1].value == 0 and condition.args[1].op == "num":
            return self.nonzero(condition.args[0])
        return condition.op == "or" and any(map(self._holds, condition.args))

    def _at_least(self, node: Term, side: int, wanted: _Bound) -> bool:
        bound = self._lower(node, side)
        return bound is not None and bound >= wanted

    def _lower(self, node: Term, side: int) -> _Bound | None:
        """A lower bound of side · node, where the node is defined."""
        if (node, side) not in self.known:
            found = (self.bounds.get((node, side)), self._from_form(node, side))
            self.known[node, side] = max((bound for bound in found if bound is not None), default=None)
        return self.known[node, side]

    def _from_form(self, node: Term, side: int) -> _Bound | None:
        if node.op == "num":
            return side * node.value, False
        if node.op == "neg":
            return self._lower(node.args[0], -side)
        if node.op == "add":
            parts = [bound for arg in node.args if (bound := self._lower(arg, side)) is not None]
            total = sum((value for value, _ in parts), Fraction(0)), any(strict for _, strict in parts)
            return total if len(parts) == len(node.args) else None
        if side < 0:
            return None
        if node.op == "pi" or (node.op in FUNCTIONS and _is_positive(FUNCTIONS[node.op].values)):
            return _POSITIVE
        if node.op in ("mul", "div", "sqrt", "ipow", "zpow", "pow", "abs"):
            bases = node.args[:1] if node.op in ("zpow", "pow") else node.args
            if all(self._at_least(base, 1, _POSITIVE) for base in bases):
                return _POSITIVE
            even = node.op in ("sqrt", "pow", "abs") or (node.op == "ipow" and node.value % 2 == 0)
            return _NONNEGATIVE if even or all(map(self.nonnegative, bases)) else None
        return None


def _is_positive(span: Span) -> bool:
    return bool(span.low > 0 or (span.low == 0 and span.open))
