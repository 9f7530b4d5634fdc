"""The search for routine steps: propagation, linear elimination and cases. What is left goes to a stronger search."""

from collections.abc import Iterable
from contextlib import suppress
from random import Random

from symbounds.arithmetic.search import rewriting
from symbounds.arithmetic.search.board import Board, Row, Search
from symbounds.arithmetic.search.coefficients import whole
from symbounds.arithmetic.search.elimination import by_atoms, by_terms, essential, projected
from symbounds.arithmetic.search.floating import walk
from symbounds.arithmetic.search.relevance import leaves
from symbounds.certificates.factoring import factorised
from symbounds.certificates.formulas import Formula, relation
from symbounds.certificates.masks import NONZERO, NULL, STRICT
from symbounds.certificates.polynomials import Atom, reached
from symbounds.certificates.refusals import Inapplicable, TooLarge

_MAX_CASES, _MAX_FLOORS = 300, 4


class Routine:
    def __init__(self, stronger: Search | None) -> None:
        self._stronger = stronger
        self._cases = 0

    def explore(self, board: Board) -> None:
        self._cases += 1
        if self._cases <= _MAX_CASES:
            with suppress(TooLarge):
                self._explore(board)

    def _explore(self, board: Board) -> None:
        while board.propagate(False):
            pass
        self._check(board)
        while board.propagate(True):
            self._check(board)
        board.clauses = self._open_clauses(board)
        if not board.clauses:
            return self._conjunction(board)
        own = [position for position, (_, reason) in enumerate(board.clauses) if board.is_own(reason)]
        if self._cases == 1 and not own:
            by_terms(board, self._linked(board, projected(board, essential(board, board.rows))))
        return board.alternatives(board.clauses.pop(own[-1] if own else 0), self.explore)

    def _check(self, board: Board) -> None:
        for row in board.rows:
            if board.is_own(row.reason):
                board.checked(row)

    def _reach(self, board: Board, facts: Iterable[tuple[frozenset[Atom], int]]) -> set[Atom]:
        """The leaves that a chain of facts joins to the goal. Each fact is given as its leaves and its reason."""
        seen: set[Atom] = set()
        rest = []
        for own, reason in facts:
            for flag in own:
                if flag.kind == "statement":
                    reason |= board.bounds.stated(whole(flag))[1]
            if board.is_own(reason):
                seen |= own
            else:
                rest.append(own)
        while new := [own for own in rest if not seen.isdisjoint(own) and not own <= seen]:
            seen.update(*new)
        return seen

    def _linked(self, board: Board, rows: list[Row]) -> list[Row]:
        seen = self._reach(board, [(leaves(fact), reason) for fact, reason in rows])
        return [row for row in rows if leaves(row.fact) <= seen]

    def _open_clauses(self, board: Board) -> list[Row]:
        """Those that bear on the goal and are not true already."""
        clauses = {
            row: leaves(row.fact)
            for row in board.clauses
            if all(board.bounds.rules_out(~part, False) is None for part in row.fact.parts)
        }
        if not clauses:
            return []
        rows = ((leaves(fact), reason) for fact, reason in board.rows)
        seen = self._reach(board, (*rows, *((own, reason) for (_, reason), own in clauses.items())))
        return [clause for clause, own in clauses.items() if own <= seen]

    def _conjunction(self, board: Board) -> None:
        """The stages go from cheap to dear. Each that changes the rows starts afresh."""
        board.rows = essential(board, board.rows)
        for row in board.rows:
            if row.fact.mask == NONZERO and self._needs_sides(board, row):
                return board.alternatives(row, self.explore)
        board.replace(self._linked(board, projected(board, board.rows)))
        by_terms(board, board.rows)
        for row in board.rows:
            board.checked(row)
        if _is_hopeless(board, 0):
            return None
        if _solve(board):
            return self.explore(board)
        if found := self._piecewise(board, "ite"):
            return board.branches(*found, self.explore)
        if _changed(board, [rewriting.simplified(board, row) for row in board.rows]):
            return self.explore(board)
        by_atoms(board, board.rows)
        return None if _is_hopeless(board, 3) else self._nonlinear(board)

    def _nonlinear(self, board: Board) -> None:
        complete = [rewriting.without_squares(board, row) for row in board.rows]
        if _changed(board, [rewriting.reduced(board, row) for row in board.rows]):
            return self.explore(board)
        rows = [rewriting.logarithm(board, row) for row in board.rows]
        if all(factor.kind != "exp" for row in rows for factor in row.fact.atoms) and _changed(board, rows):
            return self.explore(board)
        squares = [rewriting.squared(board, row) for row in rows]
        tangents = [rewriting.without_logarithms(board, row) if board.is_own(row.reason) else row for row in rows]
        lines = [rewriting.without_exponentials(board, row) if board.is_own(row.reason) else row for row in board.rows]
        logged = frozenset(a.args[0] for row in rows for a in row.fact.poly.factors if a.kind == "log")
        bounds = [rewriting.logarithm_of_bound(board, row, logged) for row in rows]
        apart = [
            new for row in board.rows if board.is_own(row.reason) for new in rewriting.each_exponential(board, row)
        ]
        for weaker in (bounds, squares, tangents, lines, complete, [*board.rows, *apart]):
            if weaker not in (rows, board.rows):
                weaker = projected(board, [row for row in weaker if row.fact.op == "sign"])
                by_terms(board, weaker)
                by_atoms(board, weaker)
        if found := self._piecewise(board, "abs"):
            return board.branches(*found, self.explore)
        found = self._piecewise(board, "floor")
        if found and any(factor.kind == "exp" and found[1] in factor.atoms for factor in found[0].fact.atoms):
            board.unfloor(*found)
            return self.explore(board)
        if (self._stronger or found) and _is_hopeless(board, 4, restarts=5):
            return None
        if found:  # This forgets that a floor is whole, which the stronger search may need.
            board.aside(Routine(None)._without_floors)
        if self._stronger:
            self._hand_over(board, self._stronger)
        return None

    def _without_floors(self, board: Board) -> None:
        for _ in range(_MAX_FLOORS):
            if found := self._piecewise(board, "floor"):
                board.unfloor(*found)
        if not self._piecewise(board, "floor"):
            self.explore(board)

    def _hand_over(self, board: Board, stronger: Search) -> None:
        """First the rows about the goal's own leaves, then all. The goal goes last, where the search looks for it."""
        wanted = frozenset().union(*[leaves(row.fact) for row in board.rows if board.is_own(row.reason)])
        rows = sorted(board.rows, key=lambda row: (board.is_own(row.reason), not row.fact.poly.affine))
        near = [row for row in rows if leaves(row.fact) <= wanted]
        if len(near) < len(rows) and walk([row.fact for row in near], 3, {}) is None:
            board.hand_over(near, stronger)
        board.hand_over(rows, stronger)

    def _needs_sides(self, board: Board, row: Row) -> bool:
        """A denied equation does. That a denominator is not zero seldom helps."""
        poly = row.fact.poly
        if board.bounds.factored(poly)[0] in STRICT:
            return False
        if len(poly.terms) > 1:
            return True
        divides = any(k < 0 and a in poly.factors for other in board.rows for m in other.fact.poly.terms for a, k in m)
        return board.is_own(row.reason) and not divides

    def _piecewise(self, board: Board, kind: str) -> tuple[Row, Atom] | None:
        for row in sorted(board.rows, key=lambda row: not board.is_own(row.reason)):
            for factor in reached(row.fact.poly):
                if factor.kind == kind:
                    return row, factor
        return None


def _is_hopeless(board: Board, moves: int, restarts: int = 0) -> bool:
    """Whether a short walk in floating point finds the rows true together."""
    facts = [row.fact for row in board.rows]
    for flag in sorted({a for fact in facts for a in leaves(fact) if a.kind == "statement"}):
        facts.append(relation(whole(flag), board.bounds.stated(whole(flag))[0]))
    if not restarts:
        return walk(facts, moves, {}) is not None
    facts = [_at_a_root(board, fact) for fact in facts]
    random, unknowns = Random(0), sorted(frozenset().union(*map(leaves, facts)))
    starts = ({x: 1 if x.integer else 4 ** random.uniform(-2, 2) for x in unknowns} for _ in range(restarts))
    return any(walk(facts, moves, start) is not None for start in starts)


def _at_a_root(board: Board, fact: Formula) -> Formula:
    """A walk cannot land where (x − y)² ≤ 0, but it can where x = y."""
    if not fact.poly.affine and board.bounds.factored(fact.poly)[0] == NULL:
        roots = (factor for factor, k in factorised(fact.poly)[1] if k > 0 and board.bounds.sign(factor)[0] & NULL)
        return next((relation(factor, NULL) for factor in roots), fact)
    return fact


def _solve(board: Board) -> bool:
    for row in board.rows:
        if row.fact.mask == NULL:
            for unknown in sorted(row.fact.poly.factors, key=lambda a: (a.kind != "opaque", a.integer, a.rank)):
                if unknown.kind in ("variable", "opaque") and (not unknown.integer or row.fact.poly.integer):
                    with suppress(Inapplicable):
                        board.solve(row, unknown)
                        return True
    return False


def _changed(board: Board, rows: list[Row]) -> bool:
    if [row.fact for row in rows] == [row.fact for row in board.rows]:
        return False
    board.replace(rows)
    return True
