"""The facts about some inner products and norms from which arithmetic may get a goal. Each is proved only if used."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from symbounds.kernel import Theorem
from symbounds.prover.context import Fact, follows
from symbounds.prover.directions import shows
from symbounds.prover.shapes import aggregates
from symbounds.rewriting.polynomials import Algebra, Polynomial, constant, scaled, total, written
from symbounds.tactics.vectors.coordinate_sums import by_lemma, factors, is_product, square_of
from symbounds.tactics.vectors.coordinates import Coordinates, Linear
from symbounds.terms import ONE, ZERO, Term, add, defined, eq, integral, sqrt
from symbounds.terms.caching import cached_property

MOST_VECTORS, MOST_SIDES = 9, 4
_algebra = Algebra()


class Geometry:
    """A vector is given by its coordinate at the index of `frame`."""

    def __init__(self, frame: Coordinates, statements: list[Term]) -> None:
        self.frame, self.index, self.span = frame, frame.index, frame.span
        sums = dict.fromkeys(node for statement in statements for node in aggregates(statement))
        self.sums = [node for node in sums if is_product(node) and node.args[1] == self.span]
        self.pairs = [pair for node in self.sums if (pair := factors(node, self.index))]
        self.vectors = list(dict.fromkeys(vector for pair in self.pairs for vector in pair))[:MOST_VECTORS]

    def square(self, vector: Term) -> Term:
        return square_of(vector, self.index, self.span)

    def norm(self, vector: Term) -> Term:
        return sqrt(self.square(vector))

    def _lemma(self, name: str, **values: Term) -> Theorem:
        return by_lemma(self.frame.ctx, name, self.span, self.index, **values)

    def expansions(self, sums: list[Term]) -> list[Fact]:
        return list(filter(None, map(self.frame.expansion, dict.fromkeys(sums))))

    @cached_property
    def basis(self) -> list[Term]:
        return list(dict.fromkeys(piece for v in self.vectors for piece in self.frame.linear(v) if piece is not ONE))

    def signs(self, vectors: list[Term]) -> list[Fact]:
        return [Fact(self.square(v) >= 0, partial(self._lemma, "square_sign", U=v)) for v in dict.fromkeys(vectors)]

    def cauchy_schwarz(self, pairs: list[tuple[Term, Term]]) -> list[Fact]:
        def fact(u: Term, v: Term) -> Fact:
            statement = abs(integral(self.index, self.span, u * v)) <= self.norm(u) * self.norm(v)
            return Fact(statement, partial(self._lemma, "inner_below_norms", U=u, V=v))

        return [fact(u, v) for u, v in dict.fromkeys(pairs) if u != v]

    def triangles(self) -> Iterator[Fact]:
        """‖Σ a·u‖ ≤ Σ |a|·‖u‖, for each way to make one of the vectors from a few of the others."""
        forms = {vector: self.frame.linear(vector) for vector in self.vectors}
        for target, form in forms.items():
            others, found = [vector for vector in forms if vector != target], list[set[Term]]()
            for count in range(MOST_SIDES + 1 if len(others) < 7 else MOST_SIDES):
                for sides in combinations(others, count):
                    weights = (
                        None if any(way <= set(sides) for way in found) else _solved(form, [forms[v] for v in sides])
                    )
                    if weights is not None and all(shows(self.frame.ctx, defined(written(a))) for a in weights):
                        found.append(set(sides))
                        yield self.triangle(target, list(zip(map(written, weights), sides, strict=True)))

    def triangle(self, target: Term, parts: list[tuple[Term, Term]]) -> Fact:
        statement = self.norm(target) <= add(*(abs(a) * self.norm(u) for a, u in parts))

        def proof() -> Theorem:
            links, whole = [], target
            for position, (a, u) in enumerate(parts or [(ZERO, target)], 1):
                rest = add(*(b * v for b, v in parts[position:]))
                b, v = (ONE, rest) if parts[position:] else (ZERO, u)
                ctx = self.frame.ctx.given(self.frame.everywhere(eq(whole, a * u + b * v)))
                links.append(by_lemma(ctx, "triangle", self.span, self.index, W=whole, U=u, V=v, a=a, b=b))
                whole = rest
            return follows(statement, *links)

        return Fact(statement, proof)


def _solved(target: Linear, vectors: list[Linear]) -> list[Polynomial] | None:
    """Weights, none of them 0, with which the vectors add up to the target. It divides by monomials only."""
    columns = [*vectors, target]
    pieces = dict.fromkeys(piece for column in columns for piece in column)
    if any(sum(piece in column for column in columns) < 2 for piece in pieces):
        return None
    rows, done = [[column.get(piece, {}) for column in columns] for piece in pieces], list[list[Polynomial]]()
    for k in range(len(columns) - 1):
        usable = [row for row in rows if len(row[k]) == 1]
        if not usable:
            return None
        pivot = min(usable, key=lambda row: row[k].keys() != constant(1).keys())
        unit = [_algebra.quotient(entry, pivot[k]) for entry in pivot]
        rows = [_without(row, unit, k) for row in rows if row is not pivot]
        done = [*(_without(row, unit, k) for row in done), unit]
    weights = [row[-1] for row in done]
    return weights if all(weights) and not any(row[-1] for row in rows) else None


def _without(row: list[Polynomial], unit: list[Polynomial], k: int) -> list[Polynomial]:
    return [total([a, scaled(_algebra.product(row[k], b), -1)]) for a, b in zip(row, unit, strict=True)]
