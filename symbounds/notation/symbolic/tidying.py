"""`tidy`: the form that a person would write for a statement that a rule made."""

from collections.abc import Iterable
from fractions import Fraction

from symbounds import terms
from symbounds.notation.symbolic.evident_signs import EvidentSigns
from symbounds.notation.symbolic.monomials import Monomial, constant, monomial_of, total
from symbounds.notation.symbolic.rewriting import map_parts
from symbounds.terms import ONE, ZERO, Term

_PRODUCTS = ("mul", "div", "neg", "ipow", "sqrt", "pow")


def tidy(term: Term, hypotheses: Iterable[Term] = ()) -> Term:
    """A simpler term that, under the hypotheses, should be defined in the same places and have the same value.

    It is a suggestion for the kernel to check. Names are kept, and so is the order of what remains.
    """
    return _Tidier(EvidentSigns(hypotheses)).run(term)


class _Tidier:
    def __init__(self, signs: EvidentSigns) -> None:
        self.signs = signs
        self.done: dict[int, Term] = {}

    def run(self, node: Term) -> Term:
        if id(node) not in self.done:
            signs = self.signs.without(node.args[:-1]) if node.op == "lam" else self.signs
            result = map_parts(node, (self if signs is self.signs else _Tidier(signs)).run)
            self.done[id(node)] = result if result.alias else self._simplified(result)
        return self.done[id(node)]

    def _simplified(self, node: Term) -> Term:
        op, args = node.op, node.args
        inner = args[0] if args and not args[0].alias else terms.TRUE
        if op == "add":
            return self._sum(node)
        if op == "pow" and args[1] == ONE and self.signs.nonnegative(args[0]):
            return args[0]
        if op in _PRODUCTS:
            return self._product(node)
        if op == "abs" and (inner.op in ("neg", "num") or self.signs.nonnegative(args[0])):
            if inner.op == "num":
                return terms.num(abs(inner.value))
            return self._simplified(abs(inner.args[0])) if inner.op == "neg" else args[0]
        if (op, inner) in (("exp", ZERO), ("log", ONE)):
            return ONE if op == "exp" else ZERO
        if (op, inner.op) == ("log", "exp") or (
            (op, inner.op) == ("exp", "log") and self.signs.positive(inner.args[0])
        ):
            return inner.args[0]
        if op == "and":
            return terms.conj(*(p for arg in args for p in (arg.args if arg.op == op and not arg.alias else (arg,))))
        if op in ("implies", "ite") and args[0].op == "true":
            return args[1]
        return node

    def _product(self, node: Term) -> Term:
        plain = monomial_of(node, self.signs)
        if not plain.coefficient:
            return ZERO if self.signs.exists(node) else node
        candidates = [plain.written(), monomial_of(node, self.signs, over_common_denominator=True).written(), node]
        spread = self._spread(plain)
        best = min(candidates, key=_size)
        # A product is multiplied out only where that saves a good deal.
        expanded = self._collected(spread) if len(spread) > 1 else best
        return expanded if _size(expanded) + 2 < _size(best) else best

    def _sum(self, node: Term) -> Term:
        summands = [monomial_of(part, self.signs) for part in _flattened(node)]
        spread = [part for summand in summands for part in self._spread(summand)]
        return min(self._collected(summands), self._collected(spread), terms.add(*_flattened(node)), key=_size)

    def _spread(self, product: Monomial) -> list[Monomial]:
        """a(b + c) as ab + ac, if the product has one such factor."""
        sums = [key for key, e in product.powers.items() if key[0].op == "add" and not key[0].alias and e == 1]
        if len(sums) != 1:
            return [product]
        rest = Monomial(product.coefficient, {key: e for key, e in product.powers.items() if key != sums[0]})
        return [rest.times(monomial_of(part, self.signs)) for part in sums[0][0].args]

    def _collected(self, summands: list[Monomial]) -> Term:
        groups: dict[object, list[Monomial]] = {}
        for summand in summands:
            groups.setdefault(frozenset(summand.powers.items()), []).append(summand)
        kept = []
        for group in groups.values():
            coefficient, powers = sum((m.coefficient for m in group), Fraction(0)), group[0].powers
            if coefficient:
                kept.append(Monomial(coefficient, powers))
            elif not self.signs.exists(Monomial(Fraction(1), powers).written()):
                kept += group  # X − X is undefined where X is
        return total(kept or [constant(0)])


def _flattened(node: Term) -> list[Term]:
    return [
        leaf for part in node.args for leaf in (_flattened(part) if part.op == "add" and not part.alias else [part])
    ]


def _size(node: Term) -> int:
    """How much there is to read in the arithmetic at the top of a term."""
    if node.alias or node.op not in ("add", *_PRODUCTS):
        return 2 if node.op in ("num", "var") else 6
    return {"mul": 0, "add": 1, "neg": 0, "ipow": 1}.get(node.op, 2) + sum(map(_size, node.args))
