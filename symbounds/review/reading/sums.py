"""Sums, products, suprema and integrals."""

from collections.abc import Sequence
from dataclasses import replace

from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.tree import Node, product_of
from symbounds.review.reading.binders import (
    bound_by,
    chance_kind,
    differentials,
    free_names,
    is_binder,
    is_differential,
    mentions,
)
from symbounds.review.reading.domains import bind, letter_values, operator_binding
from symbounds.review.reading.names import is_among, is_dots, is_letter, written
from symbounds.review.reading.scope import Scope
from symbounds.review.reading.sets import is_infinity, membership
from symbounds.review.reading.shapes import has_shape
from symbounds.review.reading.symbols import LAW, applied, law, symbol, unknown
from symbounds.terms import (
    ONE,
    REAL,
    TRUE,
    ZERO,
    Term,
    add,
    conj,
    exp,
    forall,
    integral,
    ite,
    log,
    maximum,
    power,
    var,
)

_EXTREMES = {"sup": 1, "max": 1, "inf": -1, "min": -1}
LINE = var("dx", LAW)
"""Length is σ-finite, so it has a positive density, `weight`, with respect to some law. This is that law."""


def rest_of(factors: Sequence[Node], signs: Sequence[str], start: int, stop: int | None = None) -> Node:
    """The factors that an operator takes."""
    if start >= len(factors) or signs[start] == "/":
        raise Refusal(factors[start - 1].start, f"{written(factors[start - 1])} has nothing after it")
    return product_of(tuple(factors[start:stop]), tuple(signs[start:stop]))


def bound_operator(factors: Sequence[Node], signs: Sequence[str], at: int, scope: Scope) -> tuple[Term, int]:
    """The value of the ∑, sup or the like at this place, and where its reach ends."""
    operator = factors[at]
    if operator.value == "∫":
        return _integral(factors, signs, at, scope)
    body, end = rest_of(factors, signs, at + 1), len(factors)
    binding = operator_binding(operator, body, scope)
    is_used = mentions(binding.names, body)
    if not binding.bounds or (operator.value not in ("∑", "∏") and not (operator.value in _EXTREMES and is_used)):
        is_vector = any(
            has_shape(letter, scope.letters.vectors) for bound in binding.bounds for letter in bound.letters
        )
        return unknown(factors[at:], scope, also=[scope.coordinate] * is_vector, tag="".join(signs[at + 1 :])), end
    if operator.value != "∑":
        end = _reach(factors, at, binding.names, scope)
        body = rest_of(factors, signs, at + 1, end)
    domains, inner, condition = bind(operator, binding, body, scope, operator.value not in _EXTREMES)
    term = inner.number(body)
    if operator.value in _EXTREMES:
        is_greatest, value = _EXTREMES[operator.value] > 0, term
        term = term if is_greatest else -term
        for domain in reversed(domains):
            term = maximum(domain.index, domain.range, domain.at_index(term))
        term = term if is_greatest else -term
        if any(domain.letter is not domain.index for domain in domains):
            known = conj(*(domain.condition for domain in domains))
            bound = value <= term if is_greatest else term <= value
            if all(domain.letter is not domain.index for domain in domains):
                scope.add_facts([forall([domain.letter for domain in domains], known >> bound)])
        return term, end
    if operator.value == "∏":
        (low, *high), is_constant = domains[0].range.args, domains[0].letter not in term.free
        if len(domains) == 1 and condition is TRUE and is_constant and high:
            count = high[0] if low == ONE else high[0] + 1 if low == ZERO else high[0] - low + 1
            scope.record.needs[scope.closed(count >= 0)] = None
            return power(term, count), end
        term = logarithm(term, inner, condition)
    term = term if condition is TRUE else ite(condition, term, 0)
    for domain in reversed(domains):
        term = integral(domain.index, domain.range, domain.at_index(term))
    return exp(term) if operator.value == "∏" else term, end


def logarithm(factor: Term, scope: Scope, condition: Term = TRUE) -> Term:
    """A product is exp ∑ log, where its factors are positive."""
    if factor.op == "exp":
        return factor.args[0]
    scope.record.needs[scope.closed(factor > 0 if condition is TRUE else condition >> (factor > 0))] = None
    return log(factor)


def _reach(factors: Sequence[Node], at: int, names: set[str], scope: Scope) -> int:
    """A product or a supremum ends after the last factor that has its letter, with that factor's arguments."""
    end = last = at + 1
    while end < len(factors):
        node, following = factors[end], factors[end + 1] if end + 1 < len(factors) else None
        if end > at + 1 and node.value == factors[at].value and names & bound_by(factors, end):
            break
        is_bracketed = following is not None and following.kind == "group" and node.kind == "name"
        if is_binder(node) or (node.kind == "name" and not is_bracketed and (chance_kind(node) or not is_letter(node))):
            # This operator takes the rest, and this one takes it if the rest has its letter.
            last = len(factors) if end == at + 1 or mentions(names, *factors[end:]) else last
            break
        width = 2 if is_bracketed else 1
        end += width
        last = end if last == at + 1 or mentions(names, *factors[end - width : end]) else last
    name = factors[at].value
    is_short = last < len(factors) and scope.either(
        f"{name} ends with its last factor", f"{name} takes all that follows"
    )
    return last if is_short else len(factors)


def _differential(factors: Sequence[Node], at: int) -> tuple[int, int, Node | None, Node] | None:
    """The start and end of this integral's dx, dP(x) or P(dx); the measure; and the letter."""
    found: list[tuple[int, int, Node | None, Node]] = []
    depth = 0
    marks = set(differentials(factors))
    for k in range(at + 1, len(factors)):
        node, following = factors[k], factors[k + 2] if k + 2 < len(factors) else None
        content = node.parts[0] if node.kind == "group" and node.value == "(" else node
        depth += node.value == "∫"
        if k in marks and following and following.kind == "group" and following.value == "(":
            found.append((k, k + 3, factors[k + 1], following.parts[0]))
        elif k in marks:
            found.append((k, k + 2, None, factors[k + 1]))
        elif content.kind == "product" and len(content.parts) == 2 and is_differential(content.parts[0]):
            found += [(k - 1, k + 1, factors[k - 1], content.parts[1])] if is_letter(factors[k - 1]) else []
        if found and found[-1][0] == at + 1:
            return found[-1]
        if len(found) > depth:
            # A further one would belong to the same sign, or else this d is a number.
            return None if found[-1][1] in marks else found[-1]
    return None


def _integral(factors: Sequence[Node], signs: Sequence[str], at: int, scope: Scope) -> tuple[Term, int]:
    operator, found = factors[at], _differential(factors, at)
    if (
        not found
        or not all(is_letter(item) and not item.sup for item in found[3].items)
        or any(map(is_dots, found[3].items))
    ):
        return unknown(factors[at:], scope, tag="".join(signs[at + 1 :])), len(factors)
    start, end, measure, target = found
    if start > at + 1:
        body = rest_of(factors, signs, at + 1, start)
    else:
        body, end = rest_of(factors, signs, end) if end < len(factors) else Node("number", 0, "1"), len(factors)
    names = {written(item) for item in target.items}
    if (
        any(item.sub for item in target.items)
        or (measure is None and is_among(target, scope.letters.laws))
        or (
            measure is None
            and (target.value in ("P", "Q") or (target.value in ("mu", "nu") and not names & free_names(body)))
        )
    ):
        return unknown(factors[at:end], scope, tag="".join(signs[at + 1 : end])), end
    x = scope.variable("".join(sorted(names)), REAL)
    inner = scope.under(x, TRUE, {n: v._replace(whole=False) for n, v in letter_values(target, x, body).items()})
    term = inner.number(body)
    if measure and (measure.value in ("P", "Q") or is_among(measure, scope.letters.laws)):
        over = law(measure, scope)
    else:
        named = [symbol(replace(measure, sup=None), scope)] if measure else []
        over, weight = applied("normalised", named, LAW) if named else LINE, applied("weight", [*named, x])
        inner.add_facts([weight > 0])
        scope.doubt(*factors[at:end])
        term = term * weight
    parts = [
        integral(x, over, term if region is TRUE else ite(region, term, 0))
        for region in _regions(operator, x, inner, scope)
    ]
    return add(*parts[:1], *(-part for part in parts[1:])), end


def _regions(operator: Node, x: Term, inner: Scope, scope: Scope) -> list[Term]:
    """Where the integrand counts, and then where it counts negatively if the limits may be the wrong way round."""
    low, high = operator.sub, operator.sup
    if low is None:
        return [TRUE]
    if high is None:
        return [inner.statement(low) if low.kind in ("relation", "list") else membership(x, low, scope)]
    low = low.parts[1] if low.kind == "relation" and low.signs == ("==",) else low
    a, b = None if is_infinity(low, "-") else scope.number(low), None if is_infinity(high) else scope.number(high)
    if a is None or b is None:
        return [conj(*([] if a is None else [a < x]), *([] if b is None else [x <= b]))]
    forward = (a < x) & (x <= b)
    return [forward] if a.op == b.op == "num" and a.value <= b.value else [forward, (b < x) & (x <= a)]
