"""What is known of a quantity's values before it is given one: a divergence is not negative, a risk lies in [0, 1]."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from symbounds.arithmetic import Effort, entails
from symbounds.models.binding import free_variables
from symbounds.models.reals import to_fraction
from symbounds.models.stated_limits import plain_ranges
from symbounds.notation.vocabulary import binary_kl
from symbounds.precise.quantities import is_divergence, replaced
from symbounds.terms import ONE, RANGE, Term, conj, defined, is_numeric, lam, opened, unbind, var
from symbounds.terms.infinity import is_never_negative

Extent = tuple[Fraction | None, Fraction | None]
_ZERO = Fraction(0)
_BEYOND_ARITHMETIC = ("var", "app", "index", "first", "second", "density", "integral", "maximum")


class Extents:
    """Takes the limits that the hypotheses put on functions through means and sums. `arithmetic` does the rest."""

    def __init__(self, hypotheses: Sequence[Term]) -> None:
        widened = [_hull(hypothesis) for hypothesis in hypotheses]
        self._stated: dict[Term, Extent] = {
            owner: (None if low is None else to_fraction(low), None if high is None else to_fraction(high))
            for owner, (low, high, *_) in plain_ranges(free_variables(widened), widened).items()
        }

    def limits(self, quantity: Term) -> list[Term]:
        """Statements that bound the quantity by constants."""
        return _within(quantity, self._extent(quantity, self._stated))

    def _extent(self, node: Term, known: Mapping[Term, Extent]) -> Extent:
        if _is_named_divergence(node):
            return _ZERO, None
        if node.op in ("integral", "maximum"):
            low, high = self._summand(node, known)
            if node.op == "integral" and node.args[1].sort == RANGE:
                low, high = (
                    _ZERO if low is not None and low >= 0 else None,
                    _ZERO if high is not None and high <= 0 else None,
                )
        elif _is_average(node):
            low, high = self._summand(node.args[0], known)
        elif node.op in _BEYOND_ARITHMETIC:
            low, high = known.get(_head(node), (None, None))
        else:
            low, high = self._of_formula(node, known)
        return _ZERO if low is None and is_never_negative(node) else low, high

    def _summand(self, node: Term, known: Mapping[Term, Extent]) -> Extent:
        variable, domain, body = unbind(node)
        law = opened(domain)[1] if domain.op == "product" else domain
        return self._extent(body, {**known, variable: known.get(_head(law), (None, None))})

    def _of_formula(self, node: Term, known: Mapping[Term, Extent]) -> Extent:
        """The tightest limits that arithmetic finds, among 0, ±1 and the sums and differences of its parts' limits."""
        parts: dict[Term, Term] = {}

        def stand_in(part: Term) -> Term | None:
            is_named = part is not node and _is_named_divergence(part)
            if is_numeric(part.sort) and (part.op in _BEYOND_ARITHMETIC or _is_average(part) or is_named):
                return parts.setdefault(part, var(f"part {len(parts)}", part.sort))
            return None

        formula = replaced(node, stand_in)
        extents = {variable: self._extent(part, known) for part, variable in parts.items()}
        premises = [defined(formula), *(limit for x, extent in extents.items() for limit in _within(x, extent))]
        ends = {_ZERO, *(end for extent in extents.values() for end in extent if end is not None)}
        marks = sorted({Fraction(1), Fraction(-1), *(a + sign * b for a in ends for b in ends for sign in (1, -1))})

        def holding(limits: Iterator[tuple[Fraction, Term]]) -> Fraction | None:
            proved = itertools.takewhile(lambda pair: entails(premises, pair[1], Effort.QUICK).proved, limits)
            return next(reversed([mark for mark, _ in proved]), None)

        return holding((mark, formula >= mark) for mark in marks), holding(
            (mark, formula <= mark) for mark in marks[::-1]
        )


def _is_named_divergence(node: Term) -> bool:
    return is_divergence(node) or (node.alias is not None and node.alias[0] is binary_kl)


def _is_average(node: Term) -> bool:
    match node:
        case Term(op="div", args=(Term(op="integral", args=(_, indices)), count)):
            return indices.args == (ONE, count)
    return False


def _within(node: Term, extent: Extent) -> list[Term]:
    low, high = extent
    return ([] if low is None else [node >= low]) + ([] if high is None else [node <= high])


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
