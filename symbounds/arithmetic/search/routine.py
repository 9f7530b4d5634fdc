"""The search for routine steps: propagation, linear elimination and cases. What is left goes to a stronger search."""

from collections.abc import Iterable
from contextlib import suppress
from random import Random

from symbounds.arithmetic.search import rewriting
from symbounds.arithmetic.search.bounds import STRICT
from symbounds.arithmetic.search.coefficients import whole
from symbounds.arithmetic.search.elimination import by_atoms, by_terms, essential, projected
from symbounds.arithmetic.search.floating import walk
from symbounds.arithmetic.search.relevance import leaves
from symbounds.arithmetic.search.scope import Row, Scope, Search
from symbounds.certificates.formulas import NONZERO, NULL, relation
from symbounds.certificates.limits import Inapplicable, TooLarge
from symbounds.certificates.polynomials import Atom, reached

_MAX_CASES = 300


class Routine:
    def __init__(self, stronger: Search | None) -> None:
        self._stronger = stronger
        self._cases = 0

    def explore(self, scope: Scope) -> None:
        self._cases += 1
        if self._cases <= _MAX_CASES:
            with suppress(TooLarge):
                self._explore(scope)

    def _explore(self, scope: Scope) -> None:
        while scope.propagate(False):
            pass
        self._check(scope)
        while scope.propagate(True):
            self._check(scope)
        scope.clauses = self._open_clauses(scope)
        if not scope.clauses:
            return self._conjunction(scope)
        own = [position for position, (_, reason) in enumerate(scope.clauses) if scope.is_own(reason)]
        if self._cases == 1 and not own:
            by_terms(scope, self._linked(scope, projected(scope, essential(scope, scope.rows))))
        return scope.alternatives(scope.clauses.pop(own[-1] if own else 0), self.explore)

    def _check(self, scope: Scope) -> None:
        for row in scope.rows:
            if scope.is_own(row.reason):
                scope.checked(row)

    def _reach(self, scope: Scope, facts: Iterable[tuple[frozenset[Atom], int]]) -> set[Atom]:
        """The leaves that a chain of facts joins to the goal. Each fact is given as its leaves and its reason."""
        seen: set[Atom] = set()
        rest = []
        for own, reason in facts:
            for flag in own:
                if flag.kind == "statement":
                    reason |= scope.bounds.stated(whole(flag))[1]
            if scope.is_own(reason):
                seen |= own
            else:
                rest.append(own)
        while new := [own for own in rest if not seen.isdisjoint(own) and not own <= seen]:
            seen.update(*new)
        return seen

    def _linked(self, scope: Scope, rows: list[Row]) -> list[Row]:
        seen = self._reach(scope, [(leaves(fact), reason) for fact, reason in rows])
        return [row for row in rows if leaves(row.fact) <= seen]

    def _open_clauses(self, scope: Scope) -> list[Row]:
        """Those that bear on the goal and are not true already."""
        clauses = {
            row: leaves(row.fact)
            for row in scope.clauses
            if all(scope.bounds.rules_out(~part, False) is None for part in row.fact.parts)
        }
        if not clauses:
            return []
        rows = ((leaves(fact), reason) for fact, reason in scope.rows)
        seen = self._reach(scope, (*rows, *((own, reason) for (_, reason), own in clauses.items())))
        return [clause for clause, own in clauses.items() if own <= seen]

    def _conjunction(self, scope: Scope) -> None:
        """The stages go from cheap to dear. Each that changes the rows starts afresh."""
        scope.rows = essential(scope, scope.rows)
        for row in scope.rows:
            if row.fact.mask == NONZERO and self._needs_sides(scope, row):
                return scope.alternatives(row, self.explore)
        scope.replace(self._linked(scope, projected(scope, scope.rows)))
        by_terms(scope, scope.rows)
        for row in scope.rows:
            scope.checked(row)
        if _is_hopeless(scope, 0):
            return None
        if _solve(scope):
            return self.explore(scope)
        if found := self._piecewise(scope, "ite"):
            return scope.branches(*found, self.explore)
        if _changed(scope, [rewriting.simplified(scope, row) for row in scope.rows]):
            return self.explore(scope)
        by_atoms(scope, scope.rows)
        return None if _is_hopeless(scope, 3) else self._nonlinear(scope)

    def _nonlinear(self, scope: Scope) -> None:
        if _changed(scope, [rewriting.reduced(scope, row) for row in scope.rows]):
            return self.explore(scope)
        rows = [rewriting.logarithm(scope, row) for row in scope.rows]
        if all(factor.kind != "exp" for row in rows for factor in row.fact.atoms) and _changed(scope, rows):
            return self.explore(scope)
        squares = [rewriting.squared(scope, row) for row in rows]
        tangents = [rewriting.without_logarithms(scope, row) if scope.is_own(row.reason) else row for row in rows]
        lines = [rewriting.without_exponentials(scope, row) if scope.is_own(row.reason) else row for row in scope.rows]
        logged = frozenset(a.args[0] for row in rows for a in row.fact.poly.factors if a.kind == "log")
        bounds = [rewriting.logarithm_of_bound(scope, row, logged) for row in rows]
        for weaker, before in ((bounds, rows), (squares, scope.rows), (tangents, rows), (lines, scope.rows)):
            if weaker != before:
                weaker = projected(scope, [row for row in weaker if row.fact.op == "sign"])
                by_terms(scope, weaker)
                by_atoms(scope, weaker)
        if found := self._piecewise(scope, "abs"):
            return scope.branches(*found, self.explore)
        found = self._piecewise(scope, "floor")
        if found and any(factor.kind == "exp" and found[1] in factor.atoms for factor in found[0].fact.atoms):
            scope.unfloor(*found)
            return self.explore(scope)
        if self._stronger and not _is_hopeless(scope, 4, restarts=5):
            self._hand_over(scope, self._stronger)
        return None

    def _hand_over(self, scope: Scope, stronger: Search) -> None:
        """First the rows about the goal's own leaves, then all. The goal goes last, where the search looks for it."""
        wanted = frozenset().union(*[leaves(row.fact) for row in scope.rows if scope.is_own(row.reason)])
        rows = sorted(scope.rows, key=lambda row: (scope.is_own(row.reason), not row.fact.poly.affine))
        near = [row for row in rows if leaves(row.fact) <= wanted]
        if len(near) < len(rows) and walk([row.fact for row in near], 3, {}) is None:
            scope.hand_over(near, stronger)
        scope.hand_over(rows, stronger)

    def _needs_sides(self, scope: Scope, row: Row) -> bool:
        """A denied equation does. That a denominator is not zero seldom helps."""
        poly = row.fact.poly
        if scope.bounds.factored(poly)[0] in STRICT:
            return False
        if len(poly.terms) > 1:
            return True
        divides = any(k < 0 and a in poly.factors for other in scope.rows for m in other.fact.poly.terms for a, k in m)
        return scope.is_own(row.reason) and not divides

    def _piecewise(self, scope: Scope, kind: str) -> tuple[Row, Atom] | None:
        for row in sorted(scope.rows, key=lambda row: not scope.is_own(row.reason)):
            for factor in reached(row.fact.poly):
                if factor.kind == kind:
                    return row, factor
        return None


def _is_hopeless(scope: Scope, moves: int, restarts: int = 0) -> bool:
    """Whether a short walk in floating point finds the rows true together."""
    facts = [row.fact for row in scope.rows]
    for flag in sorted({a for fact in facts for a in leaves(fact) if a.kind == "statement"}):
        facts.append(relation(whole(flag), scope.bounds.stated(whole(flag))[0]))
    if not restarts:
        return walk(facts, moves, {}) is not None
    random, unknowns = Random(0), sorted(frozenset().union(*map(leaves, facts)))
    starts = ({x: 1 if x.integer else 4 ** random.uniform(-2, 2) for x in unknowns} for _ in range(restarts))
    return any(walk(facts, moves, start) is not None for start in starts)


def _solve(scope: Scope) -> bool:
    for row in scope.rows:
        if row.fact.mask == NULL:
            for unknown in sorted(row.fact.poly.factors, key=lambda a: (a.kind != "opaque", a.integer, a.rank)):
                if unknown.kind in ("variable", "opaque") and (not unknown.integer or row.fact.poly.integer):
                    with suppress(Inapplicable):
                        scope.solve(row, unknown)
                        return True
    return False


def _changed(scope: Scope, rows: list[Row]) -> bool:
    if [row.fact for row in rows] == [row.fact for row in scope.rows]:
        return False
    scope.replace(rows)
    return True
