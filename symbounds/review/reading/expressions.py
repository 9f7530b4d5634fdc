"""From a formula's tree to a number."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.tree import Node, factors_of, product_of
from symbounds.review.reading.binders import bound_by, chance_kind, differentials, is_binder, mentions
from symbounds.review.reading.ellipsis import progression
from symbounds.review.reading.entropies import density_ratio, total_variation
from symbounds.review.reading.integrals import between_limits, is_derivative
from symbounds.review.reading.juxtaposition import factor, indicator_of, note_unseen_braces, product, scripted
from symbounds.review.reading.names import (
    is_among,
    is_dots,
    is_label,
    is_letter,
    is_statement,
    name_of,
    written,
)
from symbounds.review.reading.norms import inner_product, norm
from symbounds.review.reading.ranks import has_shape, is_transposed, shape_of
from symbounds.review.reading.sets import handle, size
from symbounds.review.reading.surroundings import Surroundings
from symbounds.review.reading.symbols import applied, is_set, is_upper_index, point, raised_to, symbol, unknown
from symbounds.terms import (
    ONE,
    PI,
    ZERO,
    Term,
    add,
    exp,
    greatest,
    indicator,
    integral,
    is_numeric,
    ite,
    least,
    num,
    sqrt,
)

_FURTHEST_SUMMAND = 20


def number(node: Node, scope: Surroundings) -> Term:
    match node.kind:
        case "number" if node.marks:  # 0⁺ is a limit from the right.
            return unknown([node], scope)
        case "number" if not node.sub:
            return scripted(num(Fraction(node.value)), node, scope)
        case "name":
            return _name(node, scope)
        case "group":
            return _group(node, scope)
        case "sum":
            return _sum(node, scope)
        case "product":
            return product(node, scope)
        case "fraction":
            return _fraction(node, scope)
        case "binomial" | "factorial" if all(part.kind != "list" for part in node.parts):
            return Term(node.kind, tuple(number(part, scope) for part in node.parts))
        case "root":
            degree, radicand = (number(part, scope) for part in node.parts)
            return sqrt(radicand) if degree == num(2) else radicand ** (ONE / degree)
        case "cases":
            return _cases(node, scope)
        case "number" if (term := indicator_of(node, None, scope)) is not None:
            return term
        case "relation" | "quantified" | "and" | "or":
            raise Refusal(node.start, "a statement stands where a number must")
    return unknown([node], scope)


def _fraction(node: Node, scope: Surroundings) -> Term:
    if is_derivative(node):
        return factor([node], [""], 0, scope)[0]
    ratio = density_ratio(node, None, scope)
    return number(node.parts[0], scope) / number(node.parts[1], scope) if ratio is None else ratio


def _name(node: Node, scope: Surroundings) -> Term:
    if not is_letter(node):
        if node.value in ("∅", "·", "∇", "∂"):
            return unknown([node], scope)
        raise Refusal(node.start, f"{written(node)} stands where a number must")
    if node.value == "0" and not node.sup:  # In bold, as the zero vector.
        return ZERO
    if node.sub and (term := indicator_of(node, None, scope)) is not None:
        return term
    if is_transposed(node, scope.letters):
        return unknown([node], scope, also=[scope.coordinate])
    if node.value.lower() in ("const", "constant", "cst"):  # Each is another constant.
        scope.doubt(node)
        return applied(f"⟦{node.value} at {scope.record.origin}+{node.start}⟧", [])
    is_euler = (
        node.value == "e"
        and not (node.sub or set(node.marks) - {"rm"})
        and not (node.sup and node.sup.value == "(" and node.sup.inside.kind == "name")
    )
    is_power = node.sup is not None and (is_euler or not (is_label(node.sup) or is_upper_index(node, scope)))
    base = replace(node, sup=None) if is_power else node
    letters = scope.letters
    if node.sub and node.sub.value in ("(", "[") and node.sub.inside.kind in ("name", "number"):  # An order statistic.
        term = unknown([base], scope)
        return raised_to(term, node.sup, scope) if is_power and node.sup else term
    if is_power and ("bb" in base.marks or is_among(base, letters.laws) or has_shape(base, letters.matrices)):
        return unknown([node], scope)
    name = name_of(base).removesuffix("_rm")
    is_constant = name in ("e", "pi") and not (base.sub or base.sup) and name not in scope.bound
    if (
        is_constant
        and name
        not in letters.laws | letters.handles | letters.random | letters.vectors | letters.sets | letters.described
    ):
        if name == "e" and node.sup and shape_of(node.sup, letters) == "matrix":
            return unknown([node], scope)
        if name == "e":
            if node.sup and "i" not in scope.bound and _has_factor_i(node.sup):
                scope.guess("i is real, and not the imaginary unit")
            return exp(number(node.sup, scope) if node.sup else ONE)
        term = PI
    elif not is_numeric((term := symbol(base, scope)).sort):
        return unknown([node], scope)
    return raised_to(term, node.sup, scope) if is_power and node.sup else term


def _has_factor_i(exponent: Node) -> bool:
    first = exponent.parts[0] if exponent.kind == "sum" else exponent
    return first.kind == "product" and any(one.value == "i" and one.is_plain for one in first.parts)


def _group(node: Node, scope: Surroundings) -> Term:
    content = node.parts[0]
    if node.sup:
        note_unseen_braces(node, scope)
    if is_transposed(node, scope.letters):
        return unknown([node], scope, also=[scope.coordinate])
    if node.value == "[" and node.sub and (term := between_limits(node, scope)) is not None:
        return term
    if node.value == "‖" and node.sub and written(node.sub).endswith("TV") and content.signs == ("+", "-"):
        return scripted(total_variation(content.parts[0], content.parts[1], scope), replace(node, sub=None), scope)
    if node.value == "‖" or (node.value == "|" and _is_vector_norm(node, scope)):
        is_squared = node.sup is not None and written(node.sup) == "2"
        term = norm(node, scope, is_squared)
        return raised_to(term, node.sup, scope) if node.sup and not is_squared else term
    if node.value == "⟨" and len(content.items) == 2:
        term, node = inner_product(content.parts[0], content.parts[1], scope, node.sub), replace(node, sub=None)
    elif node.value == "|" and is_set(content, scope):
        term = size(handle(content, scope), scope)
    elif node.value in ("[", r"\{") and is_statement(content) and content.kind != "separated":
        if node.value != "[":
            return unknown([node], scope, also=[scope.outcome])
        term = indicator(scope.statement(content))
    elif node.value == "(" and content.kind == "list" and node.is_plain:
        return point(node, scope)
    elif node.value in ("⟨", "(]", "[)") or content.kind in (
        "list",
        "separated",
        "relation",
        "and",
        "or",
        "quantified",
    ):
        return unknown([node], scope)
    elif node.value in ("|", "floor", "ceil"):
        term = Term("abs" if node.value == "|" else node.value, (number(content, scope),))
    else:
        term = number(content, scope)
    return scripted(term, node, scope)


def _is_vector_norm(node: Node, scope: Surroundings) -> bool:
    """Whether single bars hold a vector or a matrix."""
    return bool(node.sub) or shape_of(node.parts[0], scope.letters) != "number"


def _cases(node: Node, scope: Surroundings) -> Term:
    parts = list(node.parts)
    term = number(parts.pop(), scope) if len(parts) % 2 else unknown([node], scope, is_exact=True)
    while parts:
        condition = scope.statement(parts.pop())
        term = ite(condition, number(parts.pop(), scope), term)
    return term


def _sum(node: Node, scope: Surroundings) -> Term:
    parts, signs = list(node.parts), list(node.signs)
    at = 0
    while at < len(parts) - 1:
        _absorb(parts, signs, at, scope)
        at += 1
    if signs[0] == "+" and set(signs[1:]) in ({"∧"}, {"∨"}):
        return (least if signs[1] == "∧" else greatest)(*(number(part, scope) for part in parts))
    if len(joins := [at for at, sign in enumerate(signs) if sign in "∧∨"]) == 1 and signs[joins[0] - 1] == "+":
        at = joins[0]
        scope.guess(f"{signs[at]} binds more tightly than + and −")
        scope.doubt(node)
        parts[at - 1 : at + 1] = [replace(node, parts=tuple(parts[at - 1 : at + 1]), signs=("+", signs.pop(at)))]
    if set(signs) - {"+", "-"}:
        return unknown([node], scope)
    for part in (part for sign, part in zip(signs, parts, strict=True) if sign == "-"):
        note_unseen_braces(part, scope)
    terms = [None if is_dots(part) else number(part, scope) for part in parts]
    signed = [-term if term is not None and sign == "-" else term for sign, term in zip(signs, terms, strict=True)]
    known = [term for term in signed if term is not None]
    if len(known) == len(signed):
        return add(*known)
    dots = next(at for at, term in enumerate(signed) if term is None)
    found = progression(known[:dots], known[dots:], scope) if len(known) + 1 == len(signed) else None
    if not found or len(set(signs[dots - 1 : dots + 2])) > 1:
        return unknown([node], scope)
    taken, more, index, span, general = found
    return add(*known[: dots - taken], integral(index, span, general), *known[dots + more :])


def _are_one_function(first: Sequence[Node], second: Sequence[Node]) -> bool:
    """Whether both are values of one function, as are the terms of a regret ∑ f(x_t) − f(x*)."""
    is_call = len(first) == len(second) == 2 and first[1].value == second[1].value == "("
    return is_call and is_letter(first[0]) and written(first[0]) == written(second[0])


def _binds_again(summand: Node, names: set[str]) -> bool:
    factors, _ = factors_of(summand)
    return any(is_binder(node) and names & bound_by(factors, at) for at, node in enumerate(factors))


def _has_only_namesakes(summand: Node, body: Sequence[Node], names: set[str]) -> bool:
    """In min_w f(w) − g(w_t), the iterate w_t is not the w that is bound."""

    def are_indexed(*nodes: Node) -> set[bool]:
        return {bool(one.sub) for node in nodes for one in node.walk() if is_letter(one) and name_of(one) in names}

    return are_indexed(summand) == {True} and are_indexed(*body) == {False}


def _absorb(parts: list[Node], signs: list[str], at: int, scope: Surroundings) -> None:
    """Let an operator take the later summands that have its letter, as in ∑ a_i + b_i and ∫ f + g dx."""
    factors, between = factors_of(parts[at])
    later = range(at + 1, min(at + _FURTHEST_SUMMAND, len(parts)))
    for place, operator in enumerate(factors[:-1]):
        following, tail = factors[place + 1], list[Node]()
        if operator.value == "∫" and not differentials(factors[place:]):
            ends = [k for k in later if differentials(factors_of(parts[k])[0])]
            last = ends[0] if ends and all(part.value != "∫" for part in factors_of(parts[ends[0]])[0]) else at
        elif (is_binder(operator) and operator.value != "∫") or (
            chance_kind(operator, following) == "E" and following.value != "["
        ):
            names = (
                bound_by(factors, place) - set(scope.bound)
                if is_binder(operator) or "~" in written(operator)
                else set()
            )
            own = range(at + 1, next((k for k in later if _binds_again(parts[k], names)), later.stop))
            body = factors[place + 1 :]
            using = (k for k in own if mentions(names, parts[k]) and not _has_only_namesakes(parts[k], body, names))
            last = max(using, default=at)
            if last == at and operator.value == "∑" and signs[at + 1] == "-":
                last += _are_one_function(factors[place + 1 :], factors_of(parts[at + 1])[0])
            is_bracketed = following.kind == "group" and following.value != "|" and place + 2 == len(factors)
            is_constant = last == at and operator.value == "∑" and not (is_bracketed or mentions(names, *body))
            last = own.stop - 1 if is_constant else last
            if last > at and not scope.either(
                f"{operator.value} takes the later terms{'' if is_constant else ' with its letter'}",
                f"{operator.value} stops at the next term",
                not (is_bracketed or is_constant),
            ):
                continue
        else:
            continue
        if last == at:
            continue
        if is_binder(operator) and operator.value != "∫":
            scope.guess(f"{operator.value} takes the later terms with its letter")
        taken = [product_of(factors[place + 1 :], between[place + 1 :]), *parts[at + 1 : last + 1]]
        if operator.value == "∫":
            final, final_signs = factors_of(taken[-1])
            cut = differentials(final)[0]
            if not cut:
                continue
            taken[-1], tail = product_of(final[:cut], final_signs[:cut]), list(final[cut:])
        total = Node("sum", taken[0].start, parts=tuple(taken), signs=("+", *signs[at + 1 : last + 1]))
        whole = (*factors[: place + 1], Node("group", total.start, "{", (total,)), *tail)
        parts[at : last + 1] = [product_of(whole, (*between[: place + 1], *[""] * (len(tail) + 1)))]
        del signs[at + 1 : last + 1]
        return
