"""What is known of a quantity's values before it is given one: a divergence is not negative, a risk lies in [0, 1]."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from symbounds.models.binding import free_variables
from symbounds.models.stated_limits import plain_ranges
from symbounds.precise.quantities import replaced
from symbounds.terms import ONE, RANGE, Term, conj, lam, num, unbind

Interval = tuple[Fraction | float, Fraction | float]
_ANY: Interval = (-math.inf, math.inf)
_NOT_NEGATIVE: Interval = (Fraction(0), math.inf)
_DIVERGENCES = ("the divergence", "the binary divergence", "the Rényi divergence", "the maximal leakage")


class Ranges:
    """Interval arithmetic that goes under expectations, from the limits that the hypotheses put on functions."""

    def __init__(self, hypotheses: Sequence[Term]) -> None:
        widened = [_hull(hypothesis) for hypothesis in hypotheses]
        self._stated: dict[Term, Interval] = {
            owner: (
                -math.inf if found.low is None else Fraction(str(found.low)),
                math.inf if found.high is None else Fraction(str(found.high)),
            )
            for owner, found in plain_ranges(free_variables(widened), widened).items()
        }

    def limits(self, quantity: Term) -> list[Term]:
        """Statements that bound the quantity by constants."""
        low, high = self._interval(quantity, self._stated)
        below = [quantity >= num(Fraction(low))] if low > -math.inf else []
        return below + ([quantity <= num(Fraction(high))] if high < math.inf else [])

    def _interval(self, node: Term, known: Mapping[Term, Interval]) -> Interval:
        if node.alias and node.alias[0].meaning in _DIVERGENCES:
            return _NOT_NEGATIVE
        match node.op:
            case "num":
                return node.value, node.value
            case "var" | "app" | "index":
                return known.get(_head(node), _ANY)
            case "integral" | "maximum":
                low, high = self._summand(node, known)
                if node.op == "maximum" or node.args[1].sort != RANGE:
                    return low, high
                return (0 if low >= 0 else -math.inf), (0 if high <= 0 else math.inf)
            case "div" if node.args[0].op == "integral" and node.args[0].args[1].args == (ONE, node.args[1]):
                return self._summand(node.args[0], known)
            case "exp" | "sqrt" | "pow" | "density" | "cosh":
                return _NOT_NEGATIVE
            case "zpow" if self._interval(node.args[0], known)[0] >= 0:
                return _NOT_NEGATIVE
            case "ite" | "min" | "max":
                lows, highs = zip(*(self._interval(arg, known) for arg in node.args[node.op == "ite" :]), strict=True)
                return (max if node.op == "max" else min)(lows), (min if node.op == "min" else max)(highs)
            case "add" | "neg" | "mul" | "div" | "abs" | "ipow":
                return _arithmetic(node, [self._interval(arg, known) for arg in node.args])
        return _ANY

    def _summand(self, node: Term, known: Mapping[Term, Interval]) -> Interval:
        variable, domain, body = unbind(node)
        law = domain.args[0].args[1] if domain.op == "product" else domain
        return self._interval(body, {**known, variable: known.get(_head(law), _ANY)})


def _arithmetic(node: Term, parts: list[Interval]) -> Interval:
    (low, high), *rest = parts
    if node.op == "neg":
        return -high, -low
    if node.op == "add":
        return sum(part[0] for part in parts), sum(part[1] for part in parts)
    if node.op == "abs":
        return 0, max(-low, high)
    if node.op == "ipow":
        if low < 0 and node.value % 2:
            return _ANY
        return (0, 1) if node.value > 0 and max(-low, high) <= 1 else _NOT_NEGATIVE
    if node.op == "div":
        if rest[0][0] < 0:
            return _ANY
        rest = [(0, 1 / Fraction(rest[0][0]) if rest[0][0] else math.inf)]
    for factor in rest:
        corners = [a * b if a and b else 0 for a in (low, high) for b in factor]
        low, high = min(corners), max(corners)
    return low, high


def _head(node: Term) -> Term:
    return _head(node.args[0]) if node.op in ("app", "index") else node


def _hull(statement: Term) -> Term:
    """With "x = 0 or x = 1" widened to "0 ≤ x ≤ 1"."""

    def widened(node: Term) -> Term | None:
        if node.op == "lam":
            return lam(*node.args[:-1], _hull(node.args[-1]))
        if node.op == "or" and all(case.op == "eq" and case.args[1].op == "num" for case in node.args):
            subjects, values = {case.args[0] for case in node.args}, [case.args[1].value for case in node.args]
            if len(subjects) == 1:
                subject = subjects.pop()
                return conj(subject >= min(values), subject <= max(values))
        return None

    return replaced(statement, widened)
