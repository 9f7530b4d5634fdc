"""The form that a person would write. Each change counts only if arithmetic proves that value and domain are kept.

>>> from symbounds.terms import var
>>> x, n = var("x"), var("n")
>>> tidy(n * x / n + 0), tidy(n * x / n + 0, [n > 0]), polished(n / 2 - num(Fraction(1, 2)), [])
(div(mul(n, x), n), x, div(add(n, neg(1)), 2))
"""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache, partial
from itertools import takewhile
from math import lcm

from symbounds.arithmetic import Effort, entails
from symbounds.rewriting.operands import factors, summands
from symbounds.rewriting.parts import mapped_as_printed
from symbounds.rewriting.polynomials import MOST_FACTORS, UNIT, Algebra, Monomial, Polynomial, alone, total
from symbounds.terms import (
    ONE,
    PROP,
    TRUE,
    ZERO,
    Term,
    add,
    conj,
    iff,
    line_integral,
    line_integrand,
    log,
    mul,
    num,
    same,
    sqrt,
)

Shows = Callable[[Term], bool]
Forms = Callable[[Term, Shows], Iterable[Term]]
"""Other forms of a term whose parts are done, the best first."""
_PRODUCTS = ("mul", "div", "neg", "ipow", "sqrt", "pow")


def tidy(term: Term, hypotheses: Iterable[Term] = ()) -> Term:
    """For a statement that a rule made: it cancels and collects. Names are kept, and the order of what remains."""
    return _rewritten(term, tuple(hypotheses), _simpler, {})


def polished(term: Term, hypotheses: Iterable[Term]) -> Term:
    """For a statement that a person typed: it only undoes what sympy did, as in n/2 − 1/2, −1 + n and x/(a/b)."""
    return _rewritten(term, tuple(h for h in hypotheses if not _has_binder(h)), _as_typed, {})


def _rewritten(node: Term, hypotheses: tuple[Term, ...], forms: Forms, done: dict[int, Term]) -> Term:
    if not node.args or node.sort.kind == "distribution":  # Rules match a measure by its form.
        return node
    if not node.alias and (on_line := line_integrand(node)):  # It is known by the factor beside its integrand.
        x, body = on_line
        new = _rewritten(body, tuple(h for h in hypotheses if x not in h.free), forms, {})
        return node if new is body else line_integral(x, new)
    if id(node) not in done:
        kept = tuple(h for h in hypotheses if h.free.isdisjoint(node.args[:-1])) if node.op == "lam" else hypotheses
        inside = partial(_rewritten, hypotheses=kept, forms=forms, done=done if kept == hypotheses else {})
        new, shows = mapped_as_printed(node, inside), partial(_shows, hypotheses)
        agree = partial(iff if new.sort == PROP else same, new)
        others = () if new.alias or not new.args else forms(new, shows)
        done[id(node)] = next((form for form in takewhile(new.__ne__, others) if shows(agree(form))), new)
    return done[id(node)]


@lru_cache(maxsize=1024)
def _shows(hypotheses: tuple[Term, ...], statement: Term) -> bool:
    return entails([h for h in hypotheses if not h.free.isdisjoint(statement.free)], statement, Effort.QUICK).proved


def _is(node: Term, op: str) -> bool:
    return node.op == op and not node.alias


def _simpler(node: Term, shows: Shows) -> Iterator[Term]:
    op, inner = node.op, node.args[0]
    if op in ("add", *_PRODUCTS):
        yield from _Products(node, shows).forms()
    elif op == "log" and any(_is(factor, "exp") for _, factor in factors(inner)):
        exponents = [(sign, factor.args[0]) for sign, factor in factors(inner) if _is(factor, "exp")]
        rest = _quotient([operand for operand in factors(inner) if not _is(operand[1], "exp")])
        yield _sum([(1, log(rest))] * (rest != ONE) + exponents)
    elif op == "abs":
        size = inner.args[0] if _is(inner, "neg") else inner
        yield from (num(abs(size.value)),) if _is(size, "num") else (size, abs(size))
    elif (op, inner) in (("exp", ZERO), ("log", ONE)):
        yield ONE if op == "exp" else ZERO
    elif op == "exp" and _is(inner, "log"):
        yield inner.args[0]
    elif op == "and":
        yield conj(*(part for arg in node.args for part in (arg.args if _is(arg, "and") else (arg,))))
    elif op in ("implies", "ite") and inner == TRUE:
        yield node.args[1]


class _Products(Algebra):
    """The polynomials of the parts of one term, with its sums, names and functions as factors, in its order."""

    def __init__(self, node: Term, shows: Shows) -> None:
        super().__init__(positive=lambda base: shows(base > 0), nonnegative=lambda base: shows(~(base < 0)))
        self._node, self._order = node, {part: k for k, part in reversed(list(enumerate(node.walk())))}

    def forms(self) -> list[Term]:
        node = self._node
        if node.op == "add":
            parts = total(map(self.polynomial, (_sum([operand]) for operand in summands(node))))
            spread = total(map(self._spread, parts.items()))
            return sorted((self._written(parts), self._written(spread), _sum(summands(node))), key=_size)
        product, bare = self.polynomial(node), _quotient(factors(node))
        gathered = self.polynomial(_quotient([(k, self._over_one_line(factor)) for k, factor in factors(node)]))
        # A product is multiplied out only where that saves a good deal.
        ranked = [(_size(form), form) for form in (self._written(product), self._written(gathered), bare, node)]
        ranked += [(_size(form) + 3, form) for form in [self._written(total(map(self._spread, product.items())))]]
        return [form for _, form in sorted(ranked, key=lambda pair: pair[0])]

    def polynomial(self, node: Term) -> Polynomial:
        op, args = "" if node.alias else node.op, node.args
        if op in ("sqrt", "pow"):
            exponent = args[-1].value if op == "pow" and _is(args[1], "num") else None
            is_small = op == "sqrt" or (exponent is not None and abs(exponent) <= MOST_FACTORS)
            is_open = is_small and (exponent == 1 or all(self._has_plain_root(f) for _, f in factors(args[0])))
        else:
            is_open = op in ("num", "mul", "div", "neg") or (op == "ipow" and 0 < abs(node.value) <= MOST_FACTORS)
        return super().polynomial(node) if is_open else alone(node)

    def _has_plain_root(self, factor: Term) -> bool:
        return all(part.op not in ("sqrt", "pow") for part in (factor, *factor.args)) and self.positive(factor)

    def _reciprocal(self, node: Term) -> Polynomial:
        return self.power(self.polynomial(node), -1)

    def _opens(self, base: Term, factors: object) -> bool:
        return False

    def _spread(self, entry: tuple[Monomial, Fraction]) -> Polynomial:
        """a(b + c) as ab + ac, if the product has one such factor."""
        monomial, coefficient = entry
        sums = [base for base, k in monomial if _is(base, "add") and k == 1]
        if len(sums) != 1:
            return {monomial: coefficient}
        return self.product({monomial - {(sums[0], 1)}: coefficient}, total(map(self.polynomial, sums[0].args)))

    def _over_one_line(self, node: Term) -> Term:
        """1 − 1/n as (n − 1)/n, and n/2 − 1/2 as (n − 1)/2."""
        if not _is(node, "add"):
            return node
        parts = total(map(self.polynomial, node.args))
        lowest = {base: -k for monomial in parts for base, k in sorted(monomial, key=lambda each: -each[1]) if k < 0}
        below = {frozenset(lowest.items()): Fraction(lcm(*(c.denominator for c in parts.values())))}
        return self._written(self.product(parts, below)) / self._written(below)

    def _written(self, polynomial: Polynomial) -> Term:
        if polynomial.keys() == {UNIT}:
            return num(polynomial[UNIT])
        return _sum([(1 if c > 0 else -1, self._product(monomial, abs(c))) for monomial, c in polynomial.items()])

    def _product(self, monomial: Monomial, size: Fraction) -> Term:
        if not monomial:
            return num(size)
        operands = [(1, num(size.numerator)), (-1, num(size.denominator))]
        for base, k in sorted(monomial, key=lambda each: self._place(each[0])):
            whole, part = divmod(magnitude := abs(Fraction(k)), 1)
            powers = [base if whole == 1 else base ** int(whole)] * bool(whole) + [sqrt(base)] * bool(part)
            powers = powers if k.denominator <= 2 else [base ** num(magnitude)]
            operands += [(1 if k > 0 else -1, each) for each in powers]
        return _quotient([operand for operand in operands if operand[1] != ONE])

    def _place(self, base: Term) -> tuple[bool, int, str]:
        """Short factors such as σ and n − 1 come first."""
        is_long = any(part.alias or part.op not in ("var", "num", "add", *_PRODUCTS[:4]) for part in base.walk())
        return is_long, -1 if base.op == "num" else self._order.get(base, 0), "" if base in self._order else repr(base)


def _sum(operands: list[tuple[int, Term]]) -> Term:
    """It begins with something that is added, if there is any."""
    first = next((position for position, (sign, _) in enumerate(operands) if sign > 0), 0)
    moved = operands[first : first + 1] + operands[:first] + operands[first + 1 :]
    return add(*(part if sign > 0 else -part for sign, part in moved))


def _quotient(operands: list[tuple[int, Term]]) -> Term:
    if (1, num(-1)) in operands[:1]:
        return -_quotient(operands[1:])
    above, below = (mul(*(part for sign, part in operands if sign == side)) for side in (1, -1))
    return above if below == ONE else above / below


def _size(node: Term) -> int:
    """How much there is to read in the arithmetic at the top of a term."""
    if node.alias or node.op not in ("add", *_PRODUCTS):
        return 2 if node.op == "var" or (node.op == "num" and node.value.denominator == 1) else 6
    return {"mul": 0, "add": 1, "neg": 0, "ipow": 1}.get(node.op, 2) + sum(map(_size, node.args))


def _as_typed(node: Term, shows: Shows) -> Iterator[Term]:
    if node.op == "add":
        parts = node.args
        if len(parts) == 2 and _is(parts[0], "neg") and _is(parts[0].args[0], "num") and not _is(parts[1], "neg"):
            parts = parts[::-1]
        tops, bottoms = zip(*map(_over_integer, parts), strict=True)
        is_spread = len(set(bottoms)) == 1 and bottoms[0] != 1 and any(not top.free for top in tops)
        yield add(*tops) / num(bottoms[0]) if is_spread else add(*parts)
    elif node.op == "div":
        yield _fraction(*node.args)


def _over_integer(node: Term) -> tuple[Term, Fraction]:
    if _is(node, "neg"):
        top, bottom = _over_integer(node.args[0])
        return -top, bottom
    if _is(node, "num"):
        return num(node.value.numerator), Fraction(node.value.denominator)
    if _is(node, "div") and _is(node.args[1], "num"):
        return node.args[0], node.args[1].value
    return node, Fraction(1)


def _fraction(top: Term, bottom: Term) -> Term:
    """x/(a/b) is (b/a)·x. So is b·x/a, if x is a sum or a root with a mean in it: that is hard to read above a bar."""
    if _is(bottom, "num") and bottom == ONE:
        return top
    if _is(top, "num") and top.value.denominator != 1:
        return num(top.value.numerator) / (num(top.value.denominator) * bottom)
    if _is(top, "mul") and len(top.args) > 1:
        *short, last = top.args
        base = last.args[0] if _is(last, "ipow") else last
        if (_is(base, "add") or _is(base, "sqrt")) and _has_binder(base) and not _has_binder(mul(*short, bottom)):
            return (mul(*short) / bottom) * last
    if not _is(bottom, "div"):
        return top / bottom
    turned = _fraction(*bottom.args[::-1])
    return turned if top == ONE else turned * top


def _has_binder(node: Term) -> bool:
    return any(part.op == "lam" for part in node.walk())
