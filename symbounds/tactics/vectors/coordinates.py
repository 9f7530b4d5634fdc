"""Vectors as linear combinations of a few others, seen at one arbitrary coordinate.

With w′ = w − ηg among the facts, ‖w′ − u‖² expands to a polynomial in ‖w‖², ⟨w, g⟩, ⟨g, u⟩ and so on.
"""

from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.matching import links, normal
from symbounds.prover.context import Context, Fact, Reach, unless_stuck
from symbounds.prover.monotone import integrate
from symbounds.prover.normal_form import normal_integral
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import size
from symbounds.rewriting.polynomials import Algebra, Polynomial, collected, literal, scaled, total, written
from symbounds.tactics.vectors.coordinate_sums import as_cut, by_lemma, is_changed_sum, unguarded
from symbounds.tactics.vectors.universal_facts import closed_parts
from symbounds.terms import (
    INT,
    ONE,
    PROP,
    Term,
    add,
    body_at,
    defined,
    eq,
    fresh,
    iff,
    integral,
    is_numeric,
    is_total,
    sequence,
    var,
)

Linear = dict[Term, Polynomial]
"""The coefficient of each basic vector."""


class Coordinates:
    def __init__(self, ctx: Context, span: Term, in_sight: list[Term]) -> None:
        parts = dict.fromkeys(part for node in in_sight for part in closed_parts(node))
        partial_ones = (part for part in parts if part.op == "sequence" and not is_total(part))
        ctx = ctx.given(*filter(None, (ctx.attempt(defined(part)) for part in sorted(partial_ones, key=size))))
        self.scope = enter(ctx, fresh(var("j", INT), *in_sight), span)
        self.ctx, self.span, self.index = ctx, span, self.scope.variable
        self.algebra = Algebra(value=self._value)
        self._first: dict[Hashable, Term] = {}
        self._solved: dict[Term, Polynomial] = {}
        self._reasons: list[Theorem] = []
        for statement in self.scope.granted:
            if statement.op == "eq" and is_numeric(statement.args[0].sort):
                self._solve(kernel.assume(statement))
        self.congruences = list(self._congruences([part for part in parts if part.op == "app"]))
        """That a function has one value at two vectors, which are equal or are written differently."""

    def polynomial(self, coordinate: Term) -> Polynomial:
        return self.algebra.polynomial(unguarded(coordinate, self.index, self.span))

    def linear(self, coordinate: Term) -> Linear:
        return collected(self.polynomial(coordinate), lambda base: self.index in base.free)

    def _value(self, atom: Term) -> Polynomial | None:
        """x((t + 1) − 1) is x(t), and what an equation defines is replaced."""
        if self.index not in atom.free:
            return None
        if (cut := as_cut(sequence(self.index, atom))) and cut.span == self.span and atom not in self._solved:
            self._reasons.append(
                by_lemma(self.scope.ctx, "cut_coordinate", self.span, self.index, u=cut[0], k=self.index)
            )
            self._solved[atom] = self.polynomial(cut.vector[self.index])
        if atom not in self._solved and is_changed_sum(atom) and (restored := normal_integral(self.scope.ctx, atom)):
            self._reasons.append(restored)
            self._solved[atom] = Algebra().polynomial(restored.conclusion.args[1])
        first = self._first.setdefault(normal(atom), atom)
        if first != atom and atom not in self._solved:
            self._reasons += (linked := links(atom, first))
            self._solved.update({atom: Algebra().polynomial(first)} if linked else {})
        return self.algebra.polynomial(written(self._solved[atom])) if atom in self._solved else None

    def _solve(self, equation: Theorem) -> None:
        left, right = equation.conclusion.args
        gap, own = self.linear(left - right), self.linear(left)
        pivots = [atom for atom, weight in gap.items() if literal(weight) and atom.op in ("index", "app", "integral")]
        if pivot := sorted(pivots, key=lambda atom: atom not in own)[:1]:
            rest = total(
                [self.polynomial(left - right), scaled(self.polynomial(written(gap[pivot[0]]) * pivot[0]), -1)]
            )
            self._solved[pivot[0]] = scaled(rest, -1 / (literal(gap[pivot[0]]) or Fraction(1)))
            self._reasons.append(equation)

    def is_rewritten(self, node: Term) -> bool:
        """Whether the expansion of a sum does more than multiply out."""
        body = body_at(node, self.index)
        return self.polynomial(body) != Algebra().polynomial(body)

    def pointwise(self, statement: Term) -> Theorem:
        return self.scope.ctx.deduce(statement, *self._reasons)

    def everywhere(self, statement: Term) -> Theorem:
        return self.scope.leave(self.pointwise(statement))

    def expansion(self, node: Term) -> Fact | None:
        """A sum over the coordinates, in terms of those of products of basic vectors. None if it is one of those."""
        body = body_at(node, self.index)
        parts = tuple((written(weight), piece) for piece, weight in self.linear(body).items())
        if parts == ((ONE, body),) or any(piece is ONE for _, piece in parts):
            return None

        def proof() -> Theorem:
            pointwise = self.pointwise(eq(body, add(*(a * piece for a, piece in parts))))
            return integrate(self.ctx, self.scope, pointwise, parts)

        return Fact(eq(node, add(*(a * integral(self.index, self.span, piece) for a, piece in parts))), proof)

    def _congruences(self, applied: list[Term]) -> Iterator[Theorem]:
        for first, second in combinations(sorted(applied, key=size), 2):
            if first.args[0] is second.args[0] and any(map(as_cut, first.args)):
                pairs = [pair for pair in zip(first.args, second.args, strict=True) if pair[0] != pair[1]]
                if all(self._are_equal(*pair) for pair in pairs):
                    yield from filter(None, [unless_stuck(partial(self._congruence, first, second, pairs))])

    def _are_equal(self, first: Term, second: Term) -> bool:
        one, other = as_cut(first), as_cut(second)
        if not one or not other or not one.span == other.span == self.span:
            return normal(first) == normal(second) or self._stated_equal(first, second) is not None
        return not self.polynomial(one.vector[self.index] - other.vector[self.index])

    def _stated_equal(self, first: Term, second: Term) -> Theorem | None:
        """As two samples are at all examples but one."""
        leaves = (*self.ctx.known, *(clause.route.leaf for clause in self.ctx.clauses))
        is_stated = any(
            leaf.op == "eq" and leaf.args[0].sort == first.sort and not leaf.free.isdisjoint(first.free)
            for leaf in leaves
        )
        return self.ctx.attempt(eq(first, second), Reach.ARITHMETIC) if is_stated else None

    def _congruence(self, first: Term, second: Term, pairs: Iterable[tuple[Term, Term]]) -> Theorem:
        ctx = self.ctx
        for left, right in pairs:
            if (one := as_cut(left)) and (other := as_cut(right)):
                same = self.everywhere(eq(one.vector[self.index], other.vector[self.index]))
                ctx = ctx.given(by_lemma(ctx.given(same), "equal_cuts", self.span, self.index, u=one[0], v=other[0]))
            else:
                ctx = ctx.given(*links(left, right), *filter(None, [self._stated_equal(left, right)]))
        agree = iff(first, second) if first.sort == PROP else eq(first, second)
        theorem = ctx.deduce(agree, kernel.congruence(first, second), *ctx.sources[len(self.ctx.sources) :])
        if first.sort.kind == "sequence":
            ends = second[self.index], first[self.index]
            self._solve(self.scope.ctx.deduce(eq(*ends), theorem, kernel.congruence(*ends)))
        return theorem
