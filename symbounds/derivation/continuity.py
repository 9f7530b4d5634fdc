"""Whether the form of a term shows it to be continuous in a member of a set, wherever it is defined.

This is trusted: it decides that a supremum along a dense sequence is the supremum over the whole set.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from symbounds.kernel import Theorem
from symbounds.matching import match
from symbounds.notation.symbolic.set_suprema import Members
from symbounds.prover.bounds import interval_of
from symbounds.prover.context import Context, Reach
from symbounds.terms import (
    FUNCTIONS,
    INT,
    RANGE,
    REAL,
    Term,
    almost,
    conj,
    forall,
    fresh,
    is_numeric,
    opened,
    rebound,
    sequence_of,
    substitute,
    within,
)

_CONTINUOUS = frozenset({"add", "mul", "neg", "div", "abs", "min", "max", "ipow", "pow", "sqrt"})
_CONTINUOUS |= {name for name, row in FUNCTIONS.items() if row.derivative}
_CONNECTIVES = ("le", "lt", "eq", "ne", "and", "or", "not", "implies")


class Enclosing(NamedTuple):
    """The variables that are bound around a part of a statement, and what holds there."""

    bound: tuple[Term, ...] = ()
    guards: tuple[Term, ...] = ()

    def under(self, variable: Term, domain: Term | None = None) -> "Enclosing":
        kept = tuple(guard for guard in self.guards if variable not in guard.free)
        limits = (within(variable, domain),) if domain is not None and domain.sort == RANGE else ()
        return Enclosing(tuple(dict.fromkeys((*self.bound, variable))), (*kept, *limits))

    def assuming(self, *guards: Term) -> "Enclosing":
        return self._replace(guards=(*self.guards, *guards))

    def closed(self, statement: Term) -> Term:
        statement = conj(*self.guards) >> statement if self.guards else statement
        return forall([variable for variable in self.bound if variable in statement.free], statement)

    def varies(self, node: Term) -> bool:
        """Whether the term takes uncountably many values here."""
        return any(variable.sort != INT and variable in node.free for variable in self.bound)


@dataclass
class Continuity:
    """With a `family`, members are near if its values are. Without one, if their coordinates are.

    Countably many more functions of the member can be counted as coordinates. The dense sequence then depends on their
    variables, which are noted as `fixed`. `shown` has what the kernel had to prove.
    """

    ctx: Context
    among: Members
    family: Term | None = None
    fixed: set[Term] = field(default_factory=set)
    shown: list[Theorem] = field(default_factory=list)

    def holds(self, node: Term, place: Enclosing) -> bool:
        w = self.among.point
        if w not in node.free or w.sort == INT or self._is_given(node):
            return True
        before = set(self.fixed), list(self.shown)
        if self._by_form(node, place):
            return True
        self.fixed, self.shown = before
        if self.family is None and not any(map(place.varies, (node, self.among.condition))):
            self.fixed |= node.free | self.among.condition.free
            return True
        return self.family is None and self._has_modulus(node, place)

    def _is_given(self, node: Term) -> bool:
        w = self.among.point
        if self.family is not None:
            own, *others, value = self.family.args
            found = match(value, node, frozenset({own, *others}), {own: w})
            return found is not None and all(w not in found[other].free for other in others if other in found)
        if node.op == "index" and node.args[0] is w:
            return w.sort == sequence_of(REAL) and w not in node.args[1].free
        return node is w and w.sort == REAL

    def _by_form(self, node: Term, place: Enclosing) -> bool:
        w, args = self.among.point, node.args
        if node.op in _CONTINUOUS or node.op in _CONNECTIVES:
            is_one_point = node.op == "eq" and any(a is w and w not in b.free for a, b in (args, args[::-1]))
            return is_one_point or all(self.holds(arg, place) for arg in args)
        if node.op in ("ite", "zpow"):
            choice = args[0 if node.op == "ite" else 1]
            return w not in choice.free and all(self.holds(arg, place) for arg in args)
        if node.op not in ("integral", "maximum", "almost") or w in args[1].free:
            return False
        variable, domain, body = rebound(node, self.ctx.variables, *place.bound, *place.guards, self.among.condition)
        if not self.holds(body, place.under(variable, domain)):
            return False
        return _is_finite(domain) or (node.op == "integral" and self._is_dominated(variable, domain, body, place))

    def _is_dominated(self, variable: Term, law: Term, body: Term, place: Enclosing) -> bool:
        """A limit passes through the mean of what is bounded."""
        w = self.among.point
        inside = self.ctx.assuming(self.among.condition, *place.guards)
        ends = None if law.sort == RANGE else interval_of(inside, body, frozenset({w, variable}), Reach.COMPARISON)
        if ends is None:
            return False
        between = almost(variable, law, (ends.low <= body) & (body <= ends.high))
        return self._proves(place.closed(self.among.for_all(w, between)))

    def _has_modulus(self, node: Term, place: Enclosing) -> bool:
        """Whether a hypothesis, such as a Lipschitz condition, bounds the change by something continuous."""
        if node.op != "app" or not is_numeric(node.sort):
            return False
        w = self.among.point
        other = fresh(w, node, self.ctx.variables, *place.bound, *place.guards, self.among.condition)
        change = abs(node - substitute(node, {w: other}))
        for clause in self.ctx.clauses:
            leaf = clause.route.leaf
            found = match(leaf.args[0], change, clause.route.holes, {}) if leaf.op == "le" else None
            if found is None or node in set((modulus := substitute(leaf.args[1], found)).walk()):
                continue
            small = (change <= modulus) & (substitute(modulus, {w: other}) <= 0)
            everywhere = place.closed(self.among.for_all(other, self.among.for_all(w, small)))
            if self.holds(modulus, place.under(other)) and self._proves(everywhere):
                return True
        return False

    def _proves(self, statement: Term) -> bool:
        theorem = self.ctx.attempt(statement, Reach.FULL)
        self.shown += [theorem] if theorem else []
        return theorem is not None


def _is_finite(domain: Term) -> bool:
    if domain.op == "product":
        return _is_finite(opened(domain)[1])
    return domain.op == "two_point" or (domain.op == "range" and len(domain.args) == 2)
