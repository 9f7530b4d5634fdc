"""Integrals, derivatives, and a formula between limits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbounds.notation.grammar.tree import Node, factors_of, product_of
from symbounds.notation.symbolic.densities import between_ends
from symbounds.review.placeholders import Encoding
from symbounds.review.reading.binders import (
    chance_kind,
    differentials,
    free_names,
    is_binder,
    is_differential,
    rest_of,
)
from symbounds.review.reading.calculus import derivative
from symbounds.review.reading.domains import bound_value, letter_values
from symbounds.review.reading.entropies import density_ratio, mean_of_densities
from symbounds.review.reading.names import index_of, is_among, is_dots, is_letter, name_of, written
from symbounds.review.reading.ranks import has_shape
from symbounds.review.reading.sets import is_infinity, membership
from symbounds.review.reading.surroundings import Surroundings, Value
from symbounds.review.reading.symbols import LAW, VECTOR, applied, law, law_of_outcomes, symbol, unknown
from symbounds.rewriting import operands
from symbounds.rewriting.parts import replace as replace_part
from symbounds.rewriting.polynomials import Algebra
from symbounds.terms import (
    ONE,
    REAL,
    TRUE,
    ZERO,
    Term,
    add,
    conj,
    density,
    eq,
    integral,
    ite,
    line_integral,
    measure_on,
    substitute,
    var,
)

_UNWRITTEN = "xi"
ON_THE_LINE = "dx is length on the line"
LINE = var(Encoding.LENGTH.value, LAW)
"""Length is σ-finite, so it has a positive density, `weight`, with respect to some law. This is that law."""
SPACE = var(Encoding.VOLUME.value, measure_on(VECTOR))
"""The same for volume."""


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


def _added_measures(node: Node) -> list[tuple[str, Sequence[Node]]]:
    """The signs and the factors of the terms of (μ(dx) − ν(dx)) or (dP(x) − dQ(x))."""
    content = node.parts[0] if node.kind == "group" and node.value == "(" and node.is_plain else node
    if content is node or content.kind != "sum" or set(content.signs) - {"+", "-"}:
        return []
    terms = [factors_of(part)[0] for part in content.parts]
    found = (_differential([node, *own], 0) for own in terms)
    is_whole = all(one and one[:2] == (1, len(own) + 1) and one[2] for one, own in zip(found, terms, strict=True))
    return list(zip(content.signs, terms, strict=True)) if is_whole else []


def integral_at(factors: Sequence[Node], signs: Sequence[str], at: int, scope: Surroundings) -> tuple[Term, int]:
    top = factors_of(factors[at + 1].parts[0])[0] if factors[at + 1 :] and factors[at + 1].kind == "fraction" else ()
    if len(top) - 2 in differentials(top) and not is_derivative(factors[at + 1]) and not differentials(factors[at:]):
        above = product_of(top[:-2], ("",) * len(top[:-2])) if top[2:] else Node("number", 0, "1")
        fraction = replace(factors[at + 1], parts=(above, factors[at + 1].parts[1]))
        return integral_at([factors[at], fraction, *top[-2:]], [""] * 4, 0, scope)[0], at + 2
    if measures := _added_measures(factors[-1]) if at + 1 < len(factors) and not differentials(factors[at:]) else ():
        each = (
            (sign, integral_at([*factors[at:-1], *own], [*signs[at:], *[""] * (len(own) - 1)], 0, scope)[0])
            for sign, own in measures
        )
        return add(*(term if sign == "+" else -term for sign, term in each)), len(factors)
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
    if not (measure or operator.sub) and (mean := mean_of_densities(target, body, scope)) is not None:
        return mean, end
    names = {written(item) for item in target.items}
    is_measure = target.value in ("P", "Q") or is_among(target, scope.letters.laws)
    is_measure |= target.value in ("mu", "nu", "lambda") and not names & free_names(body)
    if measure is None and is_measure and not operator.sup and not target.sub:
        measure, target, names = target, Node("name", target.start, _UNWRITTEN), {_UNWRITTEN}
    is_coordinate = target.kind == "name" and index_of(target) is not None
    if names.isdisjoint(free_names(body)) and len(names) == 1 and not is_coordinate:
        body = _at_point(body, min(names), scope)
    if (any(item.sub for item in target.items) and not is_coordinate) or (measure is None and is_measure):
        return unknown(factors[at:end], scope, tag="".join(signs[at + 1 : end])), end
    is_spatial = not (measure or operator.sup or is_coordinate) and has_shape(target, scope.letters.vectors)
    # In ∫_t^∞ f(t) dt the limit is another t.
    is_clash = not names.isdisjoint(
        free_names(*(end for end in (operator.sub, operator.sup) if end and operator.sup and end.kind != "relation"))
    )
    name = name_of(target) if is_coordinate else "".join(sorted(names))
    x = scope.variable(name + "'" * is_clash, VECTOR if is_spatial else REAL)
    values = {n: v._replace(whole=False) for n, v in letter_values(target, x, body).items()}
    inner = scope.under(x, TRUE, {name: bound_value(target, x, scope)} if is_coordinate else values)
    term = inner.number(body)
    is_plain = all(not one.sort.parts and one.value in scope.letters.numbers for one in term.free)
    if x not in term.free and term.free and not (is_plain and operator.sup):
        # A letter that is not known as a function may hide its argument.
        return unknown(factors[at:end], scope, tag="".join(signs[at + 1 : end])), end
    scope.record.integrated = written(target)
    is_on_line = not (measure or is_spatial or len(names) > 1) and bool(operator.sub) == bool(operator.sup)
    is_formula = not any(part.op in ("app", "integral") and x in part.free for part in term.walk())
    is_on_line &= bool(operator.sub) or is_formula
    scope.record.integrals.add(is_on_line and is_formula)
    if is_on_line and not scope.either("an integral is only linear and monotone", ON_THE_LINE):
        low, high = _limits(operator, scope) if operator.sub else (None, None)
        if low is not None and high is not None:
            scope.record.needs[scope.closed(low <= high)] = None
        value = line_integral(x, between_ends(x, term, low, high))
        scope.add_facts(_gamma_integral(value, term, x) if low == ZERO and high is None else ())
        return value, end
    if measure and (measure.value in ("P", "Q") or is_among(measure, scope.letters.laws)):
        over = law(measure, scope)
    else:
        named = [symbol(replace(measure, sup=None), scope)] if measure else []
        over = applied(Encoding.NORMALISED, named, LAW) if named else SPACE if is_spatial else LINE
        weight = applied(Encoding.WEIGHT, [*named, x])
        inner.add_facts([weight > 0])
        if measure and (measure.value in tuple("fghuv") or name_of(measure) in scope.letters.described):
            scope.guess(f"d{name_of(measure)} is a measure with no negative part")
        scope.doubt(*factors[at:end])
        term = term * weight
    parts = [
        integral(x, over, term if region is TRUE else ite(region, term, 0))
        for region in _regions(operator, x, inner, scope)
    ]
    return add(*parts[:1], *(-part for part in parts[1:])), end


def _gamma_integral(value: Term, integrand: Term, x: Term) -> Iterator[Term]:
    """The integral of c·xᵖ·exp(−ax) over the positive numbers, which is what Γ means."""
    varying = [(power, part) for power, part in operands.factors(integrand) if x in part.free]
    match sorted(varying, key=lambda factor: factor[1].op == "exp"):
        case [(1, rise), (1, decay)] if rise.op in ("pow", "zpow") and rise.args[0] is x and decay.op == "exp":
            order, slope = rise.args[1] + 1, derivative(decay.args[0], x)
            if slope is not None and x not in slope.free | order.free:
                rate = Algebra().tidy(-slope)
                constant = substitute(replace_part(integrand, rise, ONE), {x: ZERO})
                yield ((rate > 0) & (order > 0)) >> eq(value, constant * Term("Gamma", (order,)) / rate**order)


def _limits(node: Node, scope: Surroundings) -> tuple[Term | None, Term | None]:
    """The lower and upper limits. None is infinite."""
    assert node.sub is not None and node.sup is not None
    low, high = (end.parts[1] if end.signs == ("==",) else end for end in (node.sub, node.sup))
    return None if is_infinity(low, "-") else scope.number(low), None if is_infinity(high) else scope.number(high)


def _regions(operator: Node, x: Term, inner: Surroundings, scope: Surroundings) -> list[Term]:
    """Where the integrand counts, and then where it counts negatively if the limits may be the wrong way round."""
    low, high = operator.sub, operator.sup
    if low is None:
        return [TRUE]
    if high is None:
        # A region such as p > q hides its letter.
        region = inner.statement(low) if low.kind in ("relation", "list") else TRUE
        if x not in region.free and low.kind == "relation":
            region = inner.statement(_at_point(low, str(x.value).rstrip("'"), inner))
        return [region if x in region.free else membership(x, low, scope)]
    a, b = _limits(operator, scope)
    if a is None or b is None:
        return [conj(*([] if a is None else [a < x]), *([] if b is None else [x <= b]))]
    forward = (a < x) & (x <= b)
    return [forward] if a.op == b.op == "num" and a.value <= b.value else [forward, (b < x) & (x <= a)]


def _at_point(node: Node, name: str, scope: Surroundings) -> Node:
    """In ∫ √(pq) dx, and in a region such as p > q, each function hides its argument."""
    if is_letter(node):
        if node.value not in tuple("pqfg") and not is_among(node, scope.letters.functions | scope.letters.laws):
            return node
        call = Node("group", node.start, "(", (Node("name", node.start, name),), sup=node.sup)
        return Node("group", node.start, "{", (product_of((replace(node, sup=None), call), ("", "")),))
    if any(is_differential(part) or is_binder(part) or chance_kind(part) for part in node.parts):
        return node
    following = (*node.parts[1:], None) if node.kind == "product" else (None,) * len(node.parts)
    is_called = (after is not None and after.value == "(" and after.parts[0].kind != "sum" for after in following)
    parts = (
        part if called else _at_point(part, name, scope) for part, called in zip(node.parts, is_called, strict=True)
    )
    return replace(node, parts=tuple(parts))


def between_limits(node: Node, scope: Surroundings) -> Term | None:
    """[F]_a^b, or [F]_{x = a}. None if it is no such thing."""
    content, lower = node.parts[0], node.sub
    assert lower is not None
    names = free_names(content)
    candidates = [scope.record.integrated] if scope.record.integrated in names else sorted(names & set("xytus"))
    candidates = [name_of(lower.parts[0])] if lower.signs == ("==",) else candidates if node.sup else []
    if len(candidates) != 1 or content.kind in ("list", "separated", "relation") or candidates[0] not in names:
        return None
    if is_infinity(node.sup) or is_infinity(lower, "-") or (node.sup and lower.kind == "name" and lower.value in "ijk"):
        return None
    x = scope.variable(candidates[0], REAL)
    term = scope.under(x, TRUE, {candidates[0]: Value(x)}).number(content)
    if not node.sup:
        return substitute(term, {x: scope.number(lower.parts[1])})
    low, high = _limits(node, scope)
    assert low is not None and high is not None
    return substitute(term, {x: high}) - substitute(term, {x: low})


def is_derivative(node: Node) -> bool:
    above, below = (factors_of(part)[0] for part in node.parts)
    return len(below) > 1 and all(is_differential(part[0]) or part[0].value == "∂" for part in (above, below))


def derivative_at(
    factors: Sequence[Node], signs: Sequence[str], at: int, call: Node | None, scope: Surroundings
) -> tuple[Term, int]:
    """The value of d/dx …, df/dx or dQ/dP at this place, and where it ends."""
    node = factors[at]
    (above, between), (below, _) = map(factors_of, node.parts)
    if len(above) == 1 and at + 1 < len(factors):
        term = _differentiated(rest_of(factors, signs, at + 1), node, scope)
        return unknown(factors[at:], scope, tag="".join(signs[at + 1 :])) if term is None else term, len(factors)
    call = (
        call
        if call and call.value == "(" and call.is_plain and call.parts[0].kind in ("name", "list", "number")
        else None
    )
    if call and (ratio := density_ratio(node, call, scope)) is not None:
        return ratio, at + 2
    is_density = any(is_among(part, scope.letters.laws) or part.value in ("P", "Q") for part in below[1:])
    names = [name_of(part) for part in (*above[1:], *below[1:]) if part.is_plain]
    if not call and (ratio := density_ratio(node, None, scope)) is not None:
        return ratio, at + 1
    are_measures = len(names) == 2 and (scope.letters.measures | scope.letters.laws) - {*scope.bound} >= {*names}
    if are_measures and not call and scope.binders and scope.binders[-1][0] is scope.outcome:
        scope.doubt(node)
        if not scope.letters.laws >= {*names}:
            scope.guess("{} and {} are probability laws".format(*names))
        first, second = (law_of_outcomes(part[1], scope) for part in (above, below))
        scope.assume("{} ≪ {}".format(*names))
        return density(first, second, scope.outcome), at + 1
    if len(above) > 1 and not is_density:
        # ∂f/∂x(a) is f'(a), and df/dx alone is f'(x) if f is known as a function.
        is_bare = len(above) == 2 and is_letter(above[1]) and is_among(above[1], scope.letters.functions)
        argument = Node("group", node.start, "(", (replace(below[1], sup=None),))
        body = product_of((above[1], argument), ("", "")) if is_bare else rest_of(above, between, 1)
        at_point = call.parts[0] if is_bare and call else None
        if (at_point is None or at_point.kind != "list") and (
            term := _differentiated(body, node, scope, at_point)
        ) is not None:
            return term, at + 1 + bool(at_point)
    # Without its argument, a density is taken at whatever is drawn.
    drawn = [] if call else [*(value.term for value in scope.bound.values() if value.is_drawn), scope.outcome]
    return unknown(factors[at : at + 1 + bool(call)], scope, also=drawn * is_density), at + 1 + bool(call)


def _differentiated(body: Node, sign: Node, scope: Surroundings, at_point: Node | None = None) -> Term | None:
    (above, _), (below, _) = map(factors_of, sign.parts)
    order = above[0].sup.value if above[0].sup else "1"
    letter = replace(below[-1], sup=None)
    if len(below) != 2 or order not in ("1", "2", "3") or not is_letter(letter) or letter.sub:
        return None
    name = name_of(letter)
    if has_shape(letter, scope.letters.vectors | scope.letters.matrices) or (below[1].sup or sign).value not in (
        order,
        "",
    ):
        return None
    x = scope.variable(name + " varied", REAL)
    # Nothing that the body takes on trust may speak of x, which is about to be replaced.
    inner = replace(scope.under(x, TRUE, {name: Value(x)}), record=replace(scope.record, facts={}, needs={}))
    term: Term | None = inner.number(body)
    if inner.record.needs or term is None or x not in term.free:
        return None
    for _ in range(int(order)):
        term = None if term is None else derivative(term, x)
    if term is None:
        return None
    scope.assume(f"a derivative in {name} is taken term by term, and only what shows {name} depends on it")
    return substitute(term, {x: scope.number(at_point or letter)})
