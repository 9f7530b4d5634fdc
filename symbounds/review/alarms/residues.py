"""What a step comes down to, once all that its sides share is taken away."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from symbounds.rewriting.operands import factors as signed_factors
from symbounds.rewriting.parts import mapped
from symbounds.terms import Term, add, body_at, event_of, iff, mul, num, operands, unbind
from symbounds.terms.functions import FUNCTIONS

Agree = Callable[[Term, Term], bool]
_MOST_PAIRS = 8
_MINUS = num(-1)


class Part(NamedTuple):
    """A claim that would close the step. If it `is_exact`, the step also fails wherever this does.

    `ranges` bound the indices that were set free. With `has_company`, other parts of the step changed, and rightly.
    """

    claim: Term
    is_exact: bool = True
    ranges: tuple[Term, ...] = ()
    has_company: bool = False


def crux(claim: Term) -> Term:
    """The least fact that would close the step. A shared factor is taken to be positive.

    >>> from symbounds.terms import exp, var
    >>> a, b, c = var("a"), var("b"), var("c")
    >>> crux(exp(c - 2 * a) <= exp(c - 2 * b))
    le(b, a)
    """
    return [Part(claim), *parts(claim, lambda a, b: False)][-1].claim


def parts(claim: Term, agree: Agree) -> Iterator[Part]:
    """Each is inside the one before. Terms or factors that `agree` cancel as equal ones do."""
    part = Part(claim)
    while part.claim.op in ("le", "lt", "eq") and (inner := _cancelled(part, agree) or _opened(part)):
        yield (part := inner)


def has_event(term: Term) -> bool:
    return any(event_of(node) is not None for node in term.walk())


def is_mean(node: Term) -> bool:
    """An integral under a law, and no sum."""
    return node.op == "integral" and node.args[1].op != "range"


def with_values(node: Term, values: Mapping[Term, Term]) -> Term:
    """With these terms put for some of its parts."""
    return values[node] if node in values else mapped(node, lambda part: with_values(part, values))


def _related(part: Part, left: Term, right: Term) -> Part:
    return part._replace(claim=Term(part.claim.op, (left, right), flipped=part.claim.flipped))


def _turned(part: Part, left: Term, right: Term) -> Part:
    """With the order reversed, and each side where the author has it."""
    if part.claim.op == "eq":
        return _related(part, left, right)
    return part._replace(claim=Term(part.claim.op, (right, left), flipped=not part.claim.flipped))


def _cancelled(part: Part, agree: Agree) -> Part | None:
    left, right = part.claim.args
    ours, theirs = operands(left, "add"), operands(right, "add")
    if ours[1:] or theirs[1:]:
        is_changed = _cancel(ours, theirs, agree)
        if is_changed is not None and (ours or theirs):
            return _related(part, add(*ours), add(*theirs))._replace(has_company=part.has_company or is_changed)
        return None
    (sign, ours, under_ours), (other_sign, theirs, under_theirs) = _factors(left), _factors(right)
    changes = [_cancel(ours, theirs, agree), _cancel(under_ours, under_theirs, agree)]
    if sign != other_sign or (changes == [None, None] and sign > 0) or not ours + theirs + under_ours + under_theirs:
        return None
    part = part._replace(has_company=part.has_company or any(changes))
    if not ours and not theirs and under_ours and under_theirs:
        return (_turned if sign > 0 else _related)(part, mul(*under_ours), mul(*under_theirs))
    return (_related if sign > 0 else _turned)(part, _ratio(ours, under_ours), _ratio(theirs, under_theirs))


def _cancel(ours: list[Term], theirs: list[Term], agree: Agree) -> bool | None:
    """Remove what the lists share. None if that is nothing, and True if some of it was written in two ways."""
    count, is_changed = len(ours), False
    for one in list(ours):
        if one in theirs:
            ours.remove(one)
            theirs.remove(one)
    pairs = [(a, b) for a in ours for b in theirs if a.args and b.args and not a.free.isdisjoint(b.free)]
    pairs.sort(key=lambda pair: len(pair[0].free ^ pair[1].free))
    for a, b in pairs[:_MOST_PAIRS]:
        if ours[1:] and theirs[1:] and a in ours and b in theirs and agree(a, b):
            ours.remove(a)
            theirs.remove(b)
            is_changed = True
    return None if len(ours) == count else is_changed


def _factors(node: Term) -> tuple[int, list[Term], list[Term]]:
    """The sign, the factors above the line, and those below it."""
    own = signed_factors(node)
    above, below = ([factor for power, factor in own if power == side and factor != _MINUS] for side in (1, -1))
    return (-1) ** sum(factor == _MINUS for _, factor in own), above, below


def _ratio(above: list[Term], below: list[Term]) -> Term:
    return mul(*above) / mul(*below) if below else mul(*above)


def _opened(part: Part) -> Part | None:
    """Inside an operator that both sides begin with."""
    left, right = part.claim.args
    is_equation, loosened = part.claim.op == "eq", part._replace(is_exact=False)
    if (left.op, left.value) != (right.op, right.value) or left.alias or right.alias or not left.args or left == right:
        return None
    if left.op in ("integral", "maximum") and left.args[1] == right.args[1]:
        variable, domain, body = unbind(left)
        if variable in right.free:
            return None
        ends = domain.args if domain.op == "range" else ()
        ranges = (*(end <= variable for end in ends[:1]), *(variable <= end for end in ends[1:]))
        inner = _related(loosened, body, body_at(right, variable))
        return inner._replace(ranges=(*part.ranges, *ranges))
    if (first := event_of(left)) is not None and (second := event_of(right)) is not None:
        return loosened._replace(claim=iff(first, second) if is_equation else first >> second)
    differing = [k for k, (a, b) in enumerate(zip(left.args, right.args, strict=False)) if a != b]
    if len(differing) != 1 or len(left.args) != len(right.args):
        return None
    a, b = left.args[differing[0]], right.args[differing[0]]
    if left.op in FUNCTIONS:
        row = FUNCTIONS[left.op]
        is_increasing = row.increasing == (row.usual,)
        return _related(part if is_increasing else loosened, a, b) if is_increasing or is_equation else None
    is_monotone = left.op in ("min", "max") or (left.op == "ite" and differing != [0])
    return (
        _related(loosened, a, b) if is_monotone or (is_equation and left.op in ("abs", "ipow", "zpow", "pow")) else None
    )
