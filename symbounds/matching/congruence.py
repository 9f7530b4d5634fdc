"""Ties together the integrals, and other terms opaque to arithmetic, that differ only by arithmetic inside them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, product

from symbounds import kernel
from symbounds.arithmetic import Effort
from symbounds.errors import SortError
from symbounds.kernel import Theorem
from symbounds.matching.normal_form import normal
from symbounds.terms import PROP, Term, conjuncts, fresh, is_function, opened, substitute

_OPAQUE = frozenset(
    {"integral", "maximum", "app", "index", "density", "first", "second", "forall", "almost", "continuous"}
    | {"sequence", "product", "weighted", "process", "mixture", "two_point", "pair"}
)


def links(
    first: Term, second: Term, facts: Sequence[Theorem] = (), key: Callable[[Term], Hashable] = normal
) -> list[Theorem]:
    """That each opaque part of one term agrees with the part of the other that has the same key.

    For E[(f − g)/2] and E[f/2 − g/2] it gives: if either is defined, they are equal. `facts` may be used under
    the binders. A pair that arithmetic cannot tie is left out.
    """
    ours, theirs = dict.fromkeys(_opaque(first)), dict.fromkeys(_opaque(second))
    return _linked(product([part for part in ours if part not in theirs], theirs), facts, key)


def links_among(statements: Iterable[Term], facts: Sequence[Theorem] = ()) -> list[Theorem]:
    """The same, for the parts of any of the statements."""
    parts = dict.fromkeys(part for statement in statements for part in _opaque(statement) if part.sort != PROP)
    return _linked(combinations(parts, 2), facts, normal)


def _linked(
    pairs: Iterable[tuple[Term, Term]], facts: Sequence[Theorem], key: Callable[[Term], Hashable]
) -> list[Theorem]:
    found = []
    for part, other in pairs:
        if (other.op, len(other.args)) == (part.op, len(part.args)) and key(other) == key(part):
            with suppress(kernel.RuleError, SortError):
                found.append(_link(part, other, facts, key))
    return found


def _opaque(node: Term) -> Iterator[Term]:
    if node.op in _OPAQUE:
        yield node
    elif not is_function(node.sort):
        for arg in node.args:
            yield from _opaque(arg)


def _link(first: Term, second: Term, facts: Sequence[Theorem], key: Callable[[Term], Hashable]) -> Theorem:
    rule = kernel.congruence(first, second)
    condition = rule.conclusion.args[0]
    proofs = [_agreement(part, facts, key) for part in conjuncts(condition)]
    return kernel.modus_ponens(rule, proofs[0] if len(proofs) == 1 else kernel.arithmetic(condition, proofs))


def _agreement(statement: Term, facts: Sequence[Theorem], key: Callable[[Term], Hashable]) -> Theorem:
    """What `congruence` asks of one pair of arguments: an equivalence or `same`, perhaps for all x."""
    if statement.op == "forall":
        bound, body = opened(statement)
        variable = fresh(bound, statement, *(s for fact in facts for s in (fact.conclusion, *fact.hypotheses)))
        return kernel.generalise(_agreement(substitute(body, {bound: variable}), facts, key), variable)
    left, right = (statement if statement.op == "iff" else statement.args[1]).args
    return kernel.arithmetic(statement, [*links(left, right, facts, key), *facts], Effort.QUICK)
