"""Sums of squares: writes the polynomial of a goal as Σ given·square, so that `combine` can check it by expanding."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from math import comb, prod
from typing import NamedTuple

from symbounds.arithmetic.search.forms import oriented
from symbounds.arithmetic.search.moves import EMPTY
from symbounds.arithmetic.search.polynomial import gram
from symbounds.arithmetic.search.polynomial.simplices import degrees
from symbounds.arithmetic.search.polynomial.subdivision import Allowance
from symbounds.arithmetic.search.regions import Region
from symbounds.certificates.cases import claimed
from symbounds.certificates.checker import Certificate
from symbounds.certificates.formulas import Formula
from symbounds.certificates.masks import NONZERO, NULL, POSITIVE, termwise
from symbounds.certificates.polynomials import ONE, Atom, Monomial, Poly, Rational, magnitude, single, total
from symbounds.certificates.rules import Product

_MAX_BLOCK, _MAX_UNKNOWNS, _MAX_ROUNDS, _MAX_MONOMIALS = 40, 2200, 5, 130
_COST_OF_A_RUN, _COST_OF_AN_UNKNOWN = 10_000, 150


class _Block(NamedTuple):
    """The product of `givens`, which are not negative, times a sum of squares of combinations of `basis`."""

    givens: tuple[Poly, ...]
    basis: list[Poly]


def is_polynomial(poly: Poly) -> bool:
    return all(type(k) is int and k > 0 and a.kind not in ("base", "statement") for m in poly.terms for a, k in m)


def by_squares(case: Region, target: Formula, allowance: Allowance) -> Certificate | None:
    f = oriented(target)
    if not is_polynomial(f):
        return None
    others = [fact for fact in case.relations if fact != target and is_polynomial(fact.poly) and fact.mask != NONZERO]
    givens = [-oriented(fact) for fact in others if fact.mask != NULL]
    equations = [fact.poly for fact in others if fact.mask == NULL]
    least = int(max(degrees(f)))
    even = all(len(degrees(poly)) == 1 for poly in (f, *givens, *equations))
    for degree in (least,) if even or not others else (least + least % 2, least + least % 2 + 2):
        if (
            comb(len(f.atoms.union(*(poly.atoms for poly in (*givens, *equations)))) + degree // 2, degree // 2)
            > _MAX_MONOMIALS
        ):
            break
        for pairs in (False, True)[: 1 + (len(givens) > 1)]:
            products = [(), *((given,) for given in givens), *(combinations(givens, 2) if pairs else ())]
            if parts := _Problem(f, degree, even, products, equations).parts(allowance):
                signs = {poly: case.stated(poly) for poly in (f, *givens, *equations)}
                signs |= {p: POSITIVE for _, factors in parts for p, _ in factors if p == ONE}
                if not termwise(parts, claimed(tuple(signs.items()))) & NULL:
                    return Certificate("combine", (parts, tuple(signs.items())), (EMPTY,))
    return None


class _Problem:
    """f = Σ blocks + Σ multiples of equations, in terms up to `degree`, or of just that degree if all is `even`."""

    def __init__(
        self, f: Poly, degree: int, even: bool, products: list[tuple[Poly, ...]], equations: Sequence[Poly]
    ) -> None:
        self._scale = max(map(magnitude, f.terms.values()))
        self._f, self._degree, self._even = f, degree, even
        self._atoms: list[Atom] = sorted(f.factors.union(*(p.factors for p in (*equations, *sum(products, ())))))
        self._blocks = [_Block(givens, list(self._monomials(prod(givens, start=ONE), 2))) for givens in products]
        self._multiples = [(equation, m) for equation in equations for m in self._monomials(equation, 1)]
        self._rows: dict[Monomial, int] = {}

    def _monomials(self, factor: Poly, power: int) -> Iterator[Poly]:
        """Those whose power, times the factor, has a degree that fits."""
        room = self._degree - int(max(degrees(factor)))
        for degree in reversed(range(room // power + 1)):
            if not self._even or degree * power == room:
                chosen = combinations_with_replacement(map(single, self._atoms), degree)
                yield from (prod(atoms, start=ONE) for atoms in chosen)

    def _column(self, poly: Poly) -> dict[int, Rational]:
        return {self._rows.setdefault(monomial, len(self._rows)): c for monomial, c in poly.terms.items()}

    def _prune(self) -> None:
        """Drops each monomial whose square has a term that nothing else can make, and that f does not have."""
        if self._multiples or sum(len(block.basis) ** 2 for block in self._blocks) > 10 * _MAX_UNKNOWNS:
            return
        while True:
            possible, squares = set(self._f.terms), []
            for givens, basis in self._blocks:
                weight = prod(givens, start=ONE)
                possible.update(m for u, v in combinations(basis, 2) for m in (weight * u * v).terms)
                squares.append([(weight * u * u).terms for u in basis])
                possible.update(m for terms in squares[-1] for m, c in terms.items() if c < 0)
            kept = [
                _Block(givens, [u for u, terms in zip(basis, own, strict=True) if possible.issuperset(terms)])
                for (givens, basis), own in zip(self._blocks, squares, strict=True)
            ]
            if kept == self._blocks:
                return
            self._blocks = kept

    def parts(self, allowance: Allowance) -> tuple[Product, ...] | None:
        """Products that add up to zero: f first, and then its squares and multiples, negated."""
        self._prune()
        for _ in range(_MAX_ROUNDS):
            blocks = [block for block in self._blocks if block.basis]
            sizes = [len(block.basis) for block in blocks]
            unknowns = sum(size * (size + 1) // 2 for size in sizes) + len(self._multiples)
            if not 0 < max(sizes, default=0) <= _MAX_BLOCK or unknowns > _MAX_UNKNOWNS:
                return None
            if not allowance.spend(_COST_OF_A_RUN + _COST_OF_AN_UNKNOWN * unknowns):
                return None
            target = self._column(self._f.scaled(Fraction(1, self._scale)))
            columns = [
                self._column(prod((*givens, basis[i]), start=basis[j]).scaled(1 + (i != j)))
                for givens, basis in blocks
                for i, j in gram.entries(len(basis))
            ]
            columns += [self._column(equation * m) for equation, m in self._multiples]
            if (x := gram.solved(columns, target, sizes)) is None:
                return None
            spans = list(map(gram.span, gram.matrices(x, sizes)))
            if all(span is None for span in spans):
                exact = gram.rounded(columns, target, x)
                return None if exact is None else self._products(blocks, exact)
            self._blocks = [
                block if span is None else _Block(block.givens, [_combination(row, block.basis) for row in span])
                for block, span in zip(blocks, spans, strict=True)
            ]
        return None

    def _products(self, blocks: list[_Block], x: list[Fraction]) -> tuple[Product, ...] | None:
        parts: list[Product] = [(Fraction(1, self._scale), ((self._f, 1),))]
        for (givens, basis), matrix in zip(blocks, gram.matrices(x, [len(b.basis) for b in blocks]), strict=True):
            if (squares := gram.squares(matrix)) is None:
                return None
            for d, vector in squares:
                scale, root = _combination(vector, basis).primitive()
                parts.append((-d * scale**2, (*((given, 1) for given in givens), (root, 2))))
        weights = x[len(x) - len(self._multiples) :]
        return (
            *parts,
            *((-c, ((equation, 1), (m, 1))) for c, (equation, m) in zip(weights, self._multiples, strict=True) if c),
        )


def _combination(weights: Sequence[Fraction], basis: Sequence[Poly]) -> Poly:
    return total(poly.scaled(weight) for weight, poly in zip(weights, basis, strict=True))
