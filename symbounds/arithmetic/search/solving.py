"""Expressions that may be roots. They are only ever tried, so a wrong one does no harm."""

from collections.abc import Iterator
from fractions import Fraction

from symbounds.arithmetic.search.coefficients import grouped
from symbounds.certificates import applying
from symbounds.certificates.factoring import factorised
from symbounds.certificates.masks import NEGATIVE, NONZERO, POSITIVE
from symbounds.certificates.polynomials import ONE, ZERO, Atom, Poly, Rational, single, total
from symbounds.certificates.refusals import TooLarge
from symbounds.certificates.signs import Signs


def quotient(above: Poly, below: Poly) -> Poly:
    """above/below in lowest terms."""
    if len(below.terms) == 1:
        return above * below**-1
    (top, upper), (bottom, lower) = factorised(above), factorised(below)
    exponents = dict(upper)
    for factor, k in lower:
        exponents[factor] = exponents.get(factor, 0) - k
    result = ONE.scaled(Fraction(top) / bottom if bottom else 0)
    for factor, k in exponents.items():
        result *= applying.power(factor, k)
    return result


def roots(poly: Poly, x: Atom, signs: Signs) -> list[Poly]:
    def hopeful(part: Poly) -> int:
        return NEGATIVE if signs(part) & NONZERO == NEGATIVE else POSITIVE

    try:
        found = _Solver(x, hopeful).roots(poly, 4)
        return list(dict.fromkeys(root for root in found if x not in root.atoms))
    except TooLarge:
        return []


class _Solver:
    def __init__(self, x: Atom, sign: applying.Sign) -> None:
        self.x, self.sign = x, sign

    def roots(self, poly: Poly, depth: int) -> Iterator[Poly]:
        if depth < 0 or self.x not in poly.atoms:
            return
        groups = grouped(poly, lambda a: a.mentions(self.x))
        if set(groups) <= {(), ((self.x, 1),)}:
            yield quotient(-groups.get((), ZERO), groups[(self.x, 1),])
            return
        for factor, k in factorised(poly)[1]:
            if k > 0 and self.x in factor.atoms:
                yield from self._of_factor(factor, depth)

    def _of_factor(self, poly: Poly, depth: int) -> Iterator[Poly]:
        groups = grouped(poly, lambda a: a.mentions(self.x))
        rest = groups.pop((), ZERO)
        atoms = sorted({a for key in groups for a, _ in key})
        pieces = [a for a in atoms if a.kind in ("ite", "abs")]
        if pieces:
            piece = pieces[0]
            for value in piece.args[1:] or (piece.args[0], -piece.args[0]):
                yield from self.roots(applying.Rewriter(applying.evident_sign, {piece: value}).poly(poly), depth - 1)
        elif len(atoms) == 1:
            yield from self._of_one_atom(atoms[0], {key[0][1]: part for key, part in groups.items()}, rest, depth)
        elif all(len(key) == 1 and key[0][0].kind == "log" and key[0][1] == 1 for key in groups):
            unit = next(iter(groups.values()))
            ratios = {key: quotient(part, unit).constant for key, part in groups.items()}
            if None not in ratios.values():
                logs = total(Poly({key: ratio}) for key, ratio in ratios.items() if ratio)
                level = applying.exp(quotient(-rest, unit), self.sign)
                yield from self.roots(applying.exp(logs, self.sign) - level, depth - 1)
        elif len(sides := grouped(poly, lambda a: a.kind == "exp" and a.mentions(self.x))) == 2:
            left, right = (self._log_size(Poly({key: 1}) * part) for key, part in sides.items())
            yield from self.roots(left - right, depth - 1)

    def _log_size(self, poly: Poly) -> Poly:
        return applying.log(applying.absolute(poly, self.sign), self.sign)

    def _of_one_atom(self, unknown: Atom, groups: dict[Rational, Poly], rest: Poly, depth: int) -> Iterator[Poly]:
        k = min(groups)
        if len(groups) == 1:
            values = [quotient(-rest, groups[k])]
        elif set(groups) == {k, 2 * k}:
            a, b = groups[2 * k], groups[k]
            root = applying.power(b * b - (a * rest).scaled(4), Fraction(1, 2))
            values = [(way - b) * a.scaled(2) ** -1 for way in (root, -root)]
        else:
            return
        for value in values:
            if unknown.kind == "exp":
                level = applying.log(value, self.sign).scaled(1 / Fraction(k))
                yield from self.roots(unknown.args[0] - level, depth - 1) if value.terms else ()
                continue
            level = applying.power(value, 1 / Fraction(k), self.sign)
            for signed in (level, -level) if k % 2 == 0 else (level,):
                if unknown is self.x:
                    yield signed
                elif unknown.kind == "log":
                    yield from self.roots(unknown.args[0] - applying.exp(signed, self.sign), depth - 1)
                elif unknown.kind == "base":
                    yield from self.roots(single(unknown) - signed, depth - 1)
