"""Sums, products and suprema."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from symbounds.notation.grammar.tree import Node, parse_formula
from symbounds.review.placeholders import EVERY
from symbounds.review.reading.binders import (
    Binding,
    binding_of,
    bound_by,
    chance_kind,
    free_letters,
    free_names,
    is_binder,
    mentions,
    rest_of,
)
from symbounds.review.reading.chance import RATES
from symbounds.review.reading.domains import INDEX_LETTERS, IndexSet, bind, operator_binding
from symbounds.review.reading.names import index_of, is_letter, name_of
from symbounds.review.reading.optima import on_a_ball, stationary_point
from symbounds.review.reading.ranks import has_shape
from symbounds.review.reading.sets import is_member, listed_numbers
from symbounds.review.reading.surroundings import Surroundings, Value
from symbounds.review.reading.symbols import unknown
from symbounds.terms import (
    INT,
    ONE,
    REAL,
    TRUE,
    ZERO,
    Term,
    add,
    conj,
    conjuncts,
    exp,
    forall,
    greatest,
    integral,
    is_total,
    ite,
    least,
    log,
    maximum,
    mul,
    power,
    substitute,
    within,
)

UNATTAINED = "a supremum may not be attained"
UNSOLVED = "no supremum is worked out"
_EXTREMES = {"sup": 1, "max": 1, "inf": -1, "min": -1}
_WRITTEN_OUT = {"∑": add, "∏": mul, "sup": greatest, "max": greatest, "inf": least, "min": least}


def bound_operator(factors: Sequence[Node], signs: Sequence[str], at: int, scope: Surroundings) -> tuple[Term, int]:
    """The value of the ∑, sup or the like at this place, and where its reach ends."""
    operator = factors[at]
    body, end = rest_of(factors, signs, at + 1), len(factors)
    if operator.value in _EXTREMES and not operator.sub and (built := set_builder(factors[at + 1])):
        script, body = built
        return bound_operator(
            [replace(operator, sub=script), Node("group", body.start, "{", (body,))], ["", ""], 0, scope
        )[0], at + 2
    binding = operator_binding(operator, body, scope)
    is_used = mentions(binding.names, body, *filter(is_letter, body.walk()))
    is_unused_set = (
        not is_used and operator.sub is not None and operator.sub.kind == "name" and "cal" in operator.sub.marks
    )
    is_unusual = operator.marks or _skips(operator.sub) or is_unused_set
    if (
        is_unusual
        or not binding.bounds
        or (operator.value not in ("∑", "∏") and not (operator.value in _EXTREMES and is_used))
    ):
        is_vector = any(
            has_shape(letter, scope.letters.vectors) for bound in binding.bounds for letter in bound.letters
        )
        return unknown(factors[at:], scope, also=[scope.coordinate] * is_vector, tag="".join(signs[at + 1 :])), end
    for name in _also_bound(operator, binding, body, scope):
        scope.guess(f"{operator.value} does not run over {name} too")
    if operator.value != "∑":
        end = _reach(factors, at, binding.names, scope)
        body = rest_of(factors, signs, at + 1, end)
    if terms := _written_out(binding, body, scope):
        return _WRITTEN_OUT[operator.value](*terms), end
    domains, inner, condition = bind(operator, binding, body, scope, operator.value not in _EXTREMES)
    if operator.value in ("sup", "inf") and any(domain.letter is not domain.index for domain in domains):
        is_numbers = any(bound.members and name_of(bound.members) in ("R_bb", "N_bb") for bound in binding.bounds)
        is_numbers |= any(part.op in ("le", "lt") for one in domains for part in conjuncts(one.condition))
        scope.record.suprema.add(is_numbers)
        if scope.record.flipped == UNATTAINED:
            return unknown(factors[at:end], scope, tag="".join(signs[at + 1 : end])), end
    term = inner.number(body)
    if operator.value in _EXTREMES:
        is_greatest, value = _EXTREMES[operator.value] > 0, term
        term = term if is_greatest else -term
        for domain in reversed(domains):
            term = maximum(domain.index, domain.range, domain.at_index(term))
        term = term if is_greatest else -term
        if any(domain.letter is not domain.index for domain in domains):
            known = conj(
                *(domain.condition if domain.condition is not TRUE else is_listed(domain) for domain in domains)
            )
            bound = value <= term if is_greatest else term <= value
            scope.add_facts([forall([domain.letter for domain in domains], known >> bound)])
            scope.record.extremes += 1
            if scope.record.flipped != UNSOLVED and len(domains) == 1:
                reached = on_a_ball(binding, body, scope) if is_greatest else None
                reached = _at_best_choice(value, domains[0], scope) if reached is None else reached
                scope.record.is_solved |= reached is not None
                term = term if reached is None else _WRITTEN_OUT[operator.value](reached, term)
        return term, end
    if operator.value == "∏":
        (low, *high), is_constant = domains[0].range.args, domains[0].letter not in term.free
        if len(domains) == 1 and condition is TRUE and is_constant and high:
            count = high[0] if low == ONE else high[0] + 1 if low == ZERO else high[0] - low + 1
            scope.record.needs[scope.closed(count >= 0)] = None
            return power(term, count), end
        term = logarithm(term, inner, condition)
    last = domains[-1]
    if condition.op == "ne" and last.index in condition.args and is_total(term) and len(last.range.args) == 2:
        left_out = condition.args[condition.args[0] is last.index]
        if left_out.sort == INT and last.index not in left_out.free:
            # A sum over j ≠ i is the whole sum less one term.
            outer = replace(inner, binders=inner.binders[:-1])
            scope.record.needs[outer.closed(within(left_out, last.range))] = None
            term = integral(last.index, last.range, term) - substitute(term, {last.index: left_out})
            domains, condition = domains[:-1], TRUE
    term = term if condition is TRUE else ite(condition, term, 0)
    for domain in reversed(domains):
        term = integral(domain.index, domain.range, domain.at_index(term))
    return exp(term) if operator.value == "∏" else term, end


def _skips(script: Node | None) -> bool:
    """Whether it lists numbers that do not follow each other, as k = 0, 2, …, n does."""
    items = (item.parts[-1] if item.signs == ("==",) else item for item in (script.items if script else ()))
    first = [float(item.value) for item in takewhile(lambda item: item.kind == "number", items)]
    return any(after != before + 1 for before, after in pairwise(first))


def _also_bound(operator: Node, binding: Binding, body: Node, scope: Surroundings) -> list[str]:
    """The second letter of i + j = n, x ≠ y, S ∼ S′ or ‖u − v‖ ≤ 1, if the body has it."""
    script = operator.sub
    if script is None or script.kind != "relation" or len(script.signs) > 1 or script.signs == ("in",):
        return []
    is_pair = script.signs[0] in ("!=", "~") and operator.value in _EXTREMES
    names = free_names(*script.parts) if is_pair else free_names(script.parts[0]) if script.parts[0].parts else set()
    kin = {name for name in names if any(abs(ord(name[0]) - ord(own[0])) < 2 for own in binding.names)}
    return sorted(kin & free_names(body) - binding.names - set(scope.bound) if len(binding.names) == 1 else ())


def _at_best_choice(value: Term, domain: IndexSet, scope: Surroundings) -> Term | None:
    """A finite list of members need not hold the λ > 0 that the author chooses, or the best one. So it is added."""
    is_interval = all(part.op in ("le", "lt", "true") for part in conjuncts(domain.condition))
    is_real = domain.letter.sort == REAL and domain.letter.value not in INDEX_LETTERS - {"t"}
    is_stated = domain.condition is not TRUE or domain.member.args[1].value != EVERY + domain.letter.value
    if not (is_interval and is_real and (is_stated or domain.letter.value in RATES)):
        return None
    chosen = scope.letters.chosen.get(domain.letter.value)
    best = scope.number(parse_formula(chosen)) if chosen else stationary_point(value, domain.letter)
    if best is None:
        return None
    scope.record.needs[scope.closed(substitute(domain.condition, {domain.letter: best}))] = None
    return substitute(value, {domain.letter: best})


def is_listed(domain: IndexSet) -> Term:
    """That the letter is one of those that a supremum with no stated set runs over."""
    return is_member(domain.letter, domain.member.args[1])


def _written_out(binding: Binding, body: Node, scope: Surroundings) -> list[Term]:
    """The terms of a sum or a maximum over a few listed numbers, such as y ∈ {±1}."""
    bound = binding.bounds[0]
    if binding.bounds[1:] or binding.conditions or not bound.members or bound.target.parts or bound.target.sub:
        return []
    if any(index_of(letter) and name_of(letter) == name_of(bound.target) for letter in free_letters(body)):
        return []  # It is a whole sequence.
    values = ({name_of(bound.target): Value(number)} for number in listed_numbers(bound.members, scope))
    return [replace(scope, bound={**scope.bound, **value}).number(body) for value in values]


def set_builder(node: Node) -> tuple[Node, Node] | None:
    """The subscript and the body that say the same as {f(x) : x ∈ A} or {t > 0 : …}."""
    content = node.parts[0] if node.kind == "group" and node.value == r"\{" and node.is_plain else node
    if content is node or content.signs not in ((":",), ("|",)):
        return None
    head, condition = content.parts
    if (is_letter(head) and not head.sub) or (head.kind == "relation" and is_letter(head.parts[0])):
        return content, head.parts[0] if head.parts else head
    is_bound = head.kind != "relation" and all(bound.members or bound.low for bound in binding_of(condition).bounds)
    return (condition, head) if is_bound and head.kind != "list" else None


def logarithm(factor: Term, scope: Surroundings, condition: Term = TRUE) -> Term:
    """A product is exp ∑ log, where its factors are positive."""
    if factor.op == "exp":
        return factor.args[0]
    scope.record.needs[scope.closed(factor > 0 if condition is TRUE else condition >> (factor > 0))] = None
    return log(factor)


def _reach(factors: Sequence[Node], at: int, names: set[str], scope: Surroundings) -> int:
    """A product or a supremum ends after the last factor that has its letter, with that factor's arguments."""
    end = last = at + 1
    while end < len(factors):
        node, following = factors[end], factors[end + 1] if end + 1 < len(factors) else None
        if end > at + 1 and is_binder(node) and names & bound_by(factors, end):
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
    if is_short and name == "∏" and last == at + 2 and factors[at + 1].kind != "group":
        scope.guess("∏ ends with the last factor that has its index")
    return last if is_short else len(factors)
