"""Relations, events and quantifiers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.tree import Node, factors_of, product_of
from symbounds.review.reading.binders import Binding, binding_of, mentions
from symbounds.review.reading.domains import bind, described_set, operator_binding
from symbounds.review.reading.ellipsis import progression
from symbounds.review.reading.names import is_dots, is_letter, is_statement, name_of, written
from symbounds.review.reading.sets import handle, is_infinity, is_member, is_whole, listed_range, membership, size
from symbounds.review.reading.surroundings import Surroundings
from symbounds.review.reading.symbols import is_set, law, point, predicate, symbol, unknown
from symbounds.review.reading.times import is_discrete_time
from symbounds.terms import (
    ONE,
    PROP,
    REAL,
    TRUE,
    Term,
    conj,
    defined,
    disj,
    eq,
    fits,
    forall,
    iff,
    is_numeric,
    ne,
    substitute,
    within,
)

_ORDERS = {"<=": Term.__le__, "<": Term.__lt__, ">=": Term.__ge__, ">": Term.__gt__}
_COMPLEMENTS = ("c", "C", "c_rm", "c_sf", r"\complement")


def statement(node: Node, scope: Surroundings) -> Term:
    if node.sup and written(node.sup) in _COMPLEMENTS:
        return ~statement(replace(node, sup=None), scope)
    match node.kind:
        case "relation":
            return _chain(node, scope)
        case "list" | "quantified":
            return _listed(node.items, node, scope)
        case "and":
            return conj(*(statement(part, scope) for part in node.parts))
        case "or":
            return disj(*(statement(part, scope) for part in node.parts))
        case "separated":
            return _separated(node, scope)
        case "group" if node.value in ("(", "[", "{", r"\{") and node.is_plain:
            return statement(node.parts[0], scope)
        case "accent" if node.value == "bar":
            return ~statement(node.parts[0], scope)
        case "name" if "bar" in node.marks:
            return ~statement(replace(node, marks=tuple(mark for mark in node.marks if mark != "bar")), scope)
        case "name" if is_letter(node):
            return _event(node, None, scope)
        case "sum" if node.signs[0] == "+" and len(signs := set(node.signs[1:])) == 1 and signs <= set("∪∩∧∨"):
            return (disj if signs <= set("∪∨") else conj)(*(statement(part, scope) for part in node.parts))
        case "product":
            return _run(node, scope)
    return unknown([node], scope, PROP, also=[scope.outcome])


def _event(node: Node, call: Node | None, scope: Surroundings) -> Term:
    if name_of(node) in scope.bound:
        return unknown([node, *([call] if call else [])], scope, PROP, also=[scope.outcome])
    return symbol(node, replace(scope, hidden=scope.hidden | {name_of(node)}), call, PROP)


def _run(node: Node, scope: Surroundings) -> Term:
    (first, *rest), signs = factors_of(node)
    body = product_of(tuple(rest), signs[1:])
    if first.value == "¬":
        return ~statement(body, scope)
    if first.value in ("⋃", "⋂") and (binding := operator_binding(first, body, scope)).bounds:
        return _quantified(first, [body], first.value == "⋂", scope, binding)
    if is_letter(first) and len(rest) == 1 and body.value == "(" and body.is_plain:
        return _event(first, body, scope)
    return unknown([node], scope, PROP, also=[scope.outcome])


def _quantified(
    operator: Node, body: Sequence[Node], is_universal: bool, scope: Surroundings, binding: Binding
) -> Term:
    """Inside an event, only countably many cases can be joined, so a set is again read as a list."""
    whole = body[0] if len(body) == 1 else Node("list", body[0].start, parts=tuple(body))
    domains, inner, condition = bind(operator, binding, whole, scope, is_sum=True)
    term = statement(whole, inner)
    term = term if is_universal else ~term
    if not scope.averaged:
        known = conj(*(domain.condition for domain in domains), condition)
        term = forall([domain.letter for domain in domains], term if known is TRUE else known >> term)
        return term if is_universal else ~term
    for domain in reversed(domains):
        known = conj(within(domain.index, domain.range), domain.at_index(condition) if domain is domains[-1] else TRUE)
        term = forall(domain.index, known >> domain.at_index(term))
    return term if is_universal else ~term


def _separated(node: Node, scope: Surroundings) -> Term:
    if node.signs in (("implies",), ("iff",)):
        first, second = (statement(part, scope) for part in node.parts)
        return first >> second if node.signs == ("implies",) else iff(first, second)
    head, body = node.parts[0], node.parts[-1]
    if node.signs == (":",) and head.items[0].kind == "quantified":
        return _under(head.items, body.items, node, scope)
    if node.signs in ((":",), ("|",)) and is_letter(head) and name_of(head) in scope.bound and scope.averaged:
        return statement(body, scope)
    if node.signs in ((":",), ("|",)) and written(head).partition(" ")[0] == "omega":
        return predicate([node], scope)
    if set(node.signs) == {";"}:
        return conj(*(statement(part, scope) for part in node.parts))
    return unknown([node], scope, PROP, also=[scope.outcome])


def _under(head: Sequence[Node], body: Sequence[Node], whole: Node, scope: Surroundings) -> Term:
    quantifiers = {item.value for item in head if item.kind == "quantified"}
    script = Node(
        "list", whole.start, parts=tuple(item.parts[0] if item.kind == "quantified" else item for item in head)
    )
    binding = binding_of(script, None, scope.bound)
    if len(quantifiers) != 1 or not binding.bounds or not body:
        return predicate([whole], scope)
    return _quantified(Node("name", whole.start, "⋂", sub=script), body, quantifiers == {"∀"}, scope, binding)


def _listed(items: Sequence[Node], whole: Node, scope: Surroundings) -> Term:
    """Statements joined by commas. A quantifier may come first or last, and `a, b > 0` speaks of both."""
    at = next((at for at, item in enumerate(items) if item.kind == "quantified"), None)
    if at == 0:
        return _under(items[:-1], items[-1:], whole, scope) if len(items) > 1 else predicate([whole], scope)
    if at is not None:
        return _under(items[at:], items[:at], whole, scope)
    if items[0].signs == ("==",) and (ends := listed_range((items[0].parts[1], *items[1:]), scope)):
        x = scope.number(items[0].parts[0])
        return conj(is_whole(x), ends[0] <= x, *([] if ends[1] is None else [x <= ends[1]]))
    statements: list[Term] = []
    subjects: list[Node] = []
    for item in items:
        if item.kind != "relation" and not is_statement(item):
            subjects.append(item)
        elif subjects and item.kind == "relation" and not scope.averaged:
            statements.append(_shared(subjects, item, whole, scope))
            subjects = []
        else:
            statements.append(statement(item, scope))
    if (subjects and statements and not scope.averaged) or any(map(is_dots, subjects)):
        return _between(items, whole, scope)
    if len(items) == 2 and not scope.averaged and _may_share_both_bounds(*items):
        return _between(items, whole, scope)
    return conj(*statements, *(statement(subject, scope) for subject in subjects))


def _may_share_both_bounds(first: Node, second: Node) -> bool:
    """As in 0 < p, q < 1."""
    if not first.kind == second.kind == "relation" or len(first.signs) != 1 or len(second.signs) != 1:
        return False
    is_rising = {*first.signs, *second.signs} <= {"<", "<="}
    return is_rising and first.parts[0].kind == "number" and is_letter(first.parts[1]) and is_letter(second.parts[0])


def _between(items: Sequence[Node], whole: Node, scope: Surroundings) -> Term:
    """0 < p, q < 1, and 0 < p, q."""
    first, last = items[0], items[-1]
    middle = [first.parts[-1], *items[1:-1], last.parts[0] if last.kind == "relation" else last] if first.parts else []
    if (
        first.kind != "relation"
        or len(first.signs) != 1
        or not all(map(is_letter, middle))
        or is_letter(first.parts[0])
    ):
        return predicate([whole], scope)
    tail, signs = (last.parts[1:], last.signs) if last.kind == "relation" else ((), ())
    chains = (Node("relation", 0, "", (first.parts[0], x, *tail), (*first.signs, *signs)) for x in middle)
    return conj(*(_chain(chain, scope) for chain in chains))


def _shared(subjects: list[Node], relation: Node, whole: Node, scope: Surroundings) -> Term:
    members = [*subjects, relation.parts[0]]
    if not any(map(is_dots, members)):
        return conj(*(_chain(replace(relation, parts=(member, *relation.parts[1:])), scope) for member in members))
    dots = next(at for at, member in enumerate(members) if is_dots(member))
    runs = [members[:dots], members[dots + 1 :]]
    if any(map(is_dots, runs[1])):
        return predicate([whole], scope)
    before, after = ([_chain(replace(relation, parts=(x, *relation.parts[1:])), scope) for x in run] for run in runs)
    if not (found := progression(before, after, scope)):
        return predicate([whole], scope)
    taken, more, index, span, general = found
    return conj(*before[:-taken], forall(index, within(index, span) >> general), *after[more:])


def _chain(node: Node, scope: Surroundings) -> Term:
    inner, ((operator, *rest), signs) = node.parts[1:-1], factors_of(node.parts[0])
    if operator.value in ("⋃", "⋂") and rest and scope.averaged and set(node.signs) <= _ORDERS.keys():
        each = replace(node, parts=(product_of(tuple(rest), signs[1:]), *node.parts[1:]))  # As in ⋃ᵢ Xᵢ > t.
        if (binding := operator_binding(operator, each, scope)).bounds:
            return _quantified(operator, [each], operator.value == "⋂", scope, binding)
    # In X > 1 ∧ Y > 2 the wedge joins statements, and would otherwise be read as a minimum.
    if any(is_dots(part) or (part.kind == "sum" and set(part.signs) & set("∧∨∪∩")) for part in inner):
        return _joined(node, scope) if not any(map(is_dots, inner)) else predicate([node], scope)
    return conj(*(relation(a, sign, b, scope) for sign, (a, b) in zip(node.signs, pairwise(node.parts), strict=True)))


def _joined(node: Node, scope: Surroundings) -> Term:
    middle = node.parts[1]
    cuts = [at for at, sign in enumerate(middle.signs) if sign in "∧∨∪∩"]
    if len(node.parts) != 3 or len(cuts) != 1 or not cuts[0] or not scope.averaged:
        return predicate([node], scope)
    left = replace(middle, parts=middle.parts[: cuts[0]], signs=middle.signs[: cuts[0]])
    right = replace(middle, parts=middle.parts[cuts[0] :], signs=("+", *middle.signs[cuts[0] + 1 :]))
    scope.doubt(node)
    first, second = (
        relation(node.parts[0], node.signs[0], left, scope),
        relation(right, node.signs[1], node.parts[2], scope),
    )
    return first & second if middle.signs[cuts[0]] in "∧∩" else first | second


def _is_event_set(node: Node) -> bool:
    if node.kind == "sum":
        return set(node.signs[1:]) <= {"∪", "∩"} and any(map(_is_event_set, node.parts))
    if node.kind == "product":
        return node.parts[0].value in ("⋃", "⋂") and _is_event_set(node.parts[-1])
    return node.kind == "group" and node.value == r"\{" and node.parts[0].kind != "separated" and is_statement(node)


def relation(left: Node, sign: str, right: Node, scope: Surroundings) -> Term:
    whole = Node("relation", left.start, parts=(left, right), signs=(sign,))
    if sign in ("==", ":=", "subset", "supset") and (_is_event_set(left) or _is_event_set(right)):
        first, second = statement(left, scope), statement(right, scope)
        return first >> second if sign == "subset" else second >> first if sign == "supset" else iff(first, second)
    if sign in ("==", ":=", "in") and (optimal := _optimality(left, right, scope)) is not None:
        return optimal
    if sign == "subset" and all(is_letter(side) for side in (left, right)):
        x = scope.variable("x", REAL)
        smaller, larger = (size(handle(side, scope), scope) for side in (left, right))
        return forall(x, membership(x, left, scope) >> membership(x, right, scope)) & (smaller <= larger)
    if sign in _ORDERS and scope.averaged and (event := _at_all_times(left, sign, right, scope)) is not None:
        return event
    if sign in _ORDERS:
        low, high = (right, left) if ">" in sign else (left, right)
        if "=" not in sign and (is_infinity(high) or is_infinity(low, "-")):
            # In an event it may well be infinite, as a stopping time that never comes is.
            return (
                predicate([whole], scope)
                if scope.averaged
                else defined(scope.number(low if is_infinity(high) else high))
            )
        return _ORDERS[sign](scope.number(left), scope.number(right))
    if sign in ("==", ":=", "!="):
        if is_infinity(right) and scope.averaged:
            finite = relation(left, "<", right, scope)
            return finite if sign == "!=" else ~finite
        if is_infinity(right) or is_infinity(right, "-"):
            return predicate([whole], scope)
        first, second = _sides(left, right, scope)
        return ne(first, second) if sign == "!=" else eq(first, second)
    if sign in ("in", "notin"):
        inside = membership(point(left, scope), right, scope)
        return inside if sign == "in" else ~inside
    return predicate([whole], scope)


def _at_all_times(extreme: Node, sign: str, level: Node, scope: Surroundings) -> Term | None:
    """The event sup_{t ≥ 1} X_t > a is that X_t > a for some t. With ≥, that needs the supremum to be attained."""
    (operator, *rest), signs = factors_of(extreme)
    if operator.value not in ("sup", "max", "inf", "min") or not (rest and operator.sub) or any(signs[1:]):
        return None
    body, binding = product_of(tuple(rest), signs[1:]), binding_of(operator.sub, operator.sup, scope.bound)
    if len(binding.bounds) != 1 or binding.conditions or mentions(binding.names, level):
        return None
    (bound,) = binding.bounds
    is_endless = bound.low is not None and (bound.high is None or is_infinity(bound.high))
    if not is_endless or not (name_of(bound.target) in ("k", "n") or is_discrete_time(bound, body, scope)):
        return None
    is_universal = ("<" in sign) == (operator.value in ("sup", "max"))
    if is_universal != ("=" in sign):
        scope.guess("each supremum is attained")
    each = Node("relation", body.start, parts=(body, level), signs=(sign,))
    return _quantified(replace(operator, value="⋂"), [each], is_universal, scope, binding)


def _set(node: Node, scope: Surroundings) -> Term:
    """A set that is written out. Of {h ∈ H : …} it is known which members of H it has, and that it is no larger."""
    term = handle(node, scope) if node.kind == "group" else unknown([node], scope)
    content = node.parts[0] if node.value == r"\{" and node.is_plain else node
    if content is not node and len(content.items) > 2 and is_dots(content.items[-2]) and not scope.averaged:
        _note_listed(term, content.items, scope)
    if content is node or content.signs not in ((":",), ("|",)) or scope.averaged:
        return term
    head, condition = content.parts
    member = head.parts[0] if head.signs == ("in",) else head
    if is_letter(member) and member.is_plain and member.value != "omega":
        term = described_set(Node("name", head.start, "max", sub=content), scope)
        operator = Node("name", head.start, "⋂", sub=head)
        (domain,), inner, _ = bind(operator, binding_of(head), condition, scope, is_sum=False)
        if is_numeric(domain.letter.sort):
            meets = conj(domain.condition, inner.statement(condition))
            scope.add_facts([forall(domain.letter, iff(is_member(domain.letter, term), meets))])
            if head is not member and is_letter(head.parts[1]):
                scope.add_facts([size(term, scope) <= size(handle(head.parts[1], scope), scope)])
            elif head is not member and domain.letter is domain.index and domain.range.args[0] == ONE:
                scope.add_facts([size(term, scope) <= abs(domain.range.args[1])])
    return term


def _note_listed(members: Term, items: Sequence[Node], scope: Surroundings) -> None:
    """{h₁, …, h_N} is the list of these N members."""
    if all(is_letter(item) and item.sub for item in (*items[:-2], items[-1])):
        before, after = [point(item, scope) for item in items[:-2]], [point(items[-1], scope)]
        if (found := progression(before, after, scope)) and found[0] == len(before):
            _, _, index, span, member = found
            low, high = span.args
            scope.add_facts([eq(size(members, scope), high if low == ONE else high - low + 1)])
            scope.add_facts([forall(index, within(index, span) >> is_member(member, members))])


def _optimality(chosen: Node, choice: Node, scope: Surroundings) -> Term | None:
    """a = argmin f says that a is allowed, and that nothing allowed does better."""
    factors, signs = factors_of(choice)
    at = int(factors[0].value == "arg")
    kind = "arg" * at + factors[at].value if at + 1 < len(factors) else ""
    if kind not in ("argmin", "argmax") or not is_letter(chosen) or scope.averaged:
        return None
    body = product_of(factors[at + 1 :], signs[at + 1 :])
    binding = operator_binding(replace(factors[at], value="max"), body, scope)
    if len(binding.bounds) != 1 or not binding.bounds[0].target.is_plain:
        return None
    (domain,), inner, _ = bind(replace(factors[at], value="⋂"), binding, body, scope, is_sum=False)
    best, value = point(chosen, scope), inner.number(body)
    if not fits(best.sort, domain.letter.sort):
        return None
    allowed, attained = (substitute(part, {domain.letter: best}) for part in (domain.condition, value))
    better = attained <= value if kind == "argmin" else value <= attained
    return conj(allowed, forall(domain.letter, better if domain.condition is TRUE else domain.condition >> better))


def _sides(left: Node, right: Node, scope: Surroundings) -> tuple[Term, Term]:
    """The sides of an equation, which may be sets, tuples or laws."""
    if right.kind == "list" or left.kind == "list":
        raise Refusal((right if right.kind == "list" else left).start, "a list stands where one value must")
    if any(is_letter(side) and not side.sup and name_of(side) in scope.letters.laws for side in (left, right)):
        return law(left, scope), law(right, scope)
    first, second = (
        _set(side, scope) if is_set(side, scope) and side.kind != "name" else scope.number(side)
        for side in (left, right)
    )
    return first, second
