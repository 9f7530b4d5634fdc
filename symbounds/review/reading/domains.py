"""What a bound letter runs over, as a range of integers. A set is read as the list of its members."""

from dataclasses import dataclass, replace

from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.tree import Node, product_of
from symbounds.review.placeholders import EVERY, FIRST, LAST, Encoding, is_whole_space
from symbounds.review.reading.binders import Binding, BoundLetter, binding_of, free_letters, free_names
from symbounds.review.reading.names import index_of, is_among, name_of, written
from symbounds.review.reading.ranks import has_shape
from symbounds.review.reading.sets import handle, integer_range, is_infinity, known_membership, membership, size, whole
from symbounds.review.reading.surroundings import Surroundings, Value
from symbounds.review.reading.symbols import LAW, VECTOR, applied, indices, part_of, unknown
from symbounds.review.reading.times import is_discrete_time
from symbounds.terms import INT, ONE, REAL, TRUE, Sort, Term, conj, conjuncts, integers, substitute, var, within

INDEX_LETTERS = frozenset("ijklmnt")


@dataclass(frozen=True)
class IndexSet:
    """`letter` stands for the bound letter in the body. Over a set, it is the `member` at the place `index`."""

    letter: Term
    index: Term
    range: Term
    member: Term
    condition: Term = TRUE
    """What the paper says of the letter."""

    def at_index(self, body: Term) -> Term:
        return substitute(body, {self.letter: self.member})


def operator_binding(operator: Node, body: Node, scope: Surroundings) -> Binding:
    """The binding in the operator's scripts, with the range that the paper gives elsewhere where they give none."""
    binding = binding_of(operator.sub, operator.sup, scope.bound)
    if operator.value in ("min", "max") and (second := _second_of_pair(binding, body, scope)):
        binding.bounds.append(BoundLetter(second))
    if _leaves_one_out(operator, binding, body) and scope.either("j is fixed", "j runs too"):
        binding.bounds.pop()
    first = operator.sub if operator.sub and operator.sub.kind == "number" and operator.sup else None
    if not operator.sub or first:
        binding = Binding()
        inner = (part for letter in free_letters(body) if letter.sub for part in free_letters(letter.sub))
        loose = {name_of(letter): letter for letter in inner if name_of(letter) in INDEX_LETTERS - set(scope.bound)}
        is_table = any(letter.sub and free_names(letter.sub) == loose.keys() for letter in free_letters(body))
        if len(loose) == 2 and is_table and not operator.sup:
            scope.guess(f"{operator.value} runs over both {' and '.join(loose)}")
            scope.doubt(operator)
        elif len(loose) != 1 or (first and operator.sup and free_names(operator.sup) & loose.keys()):
            return binding
        binding.bounds += [BoundLetter(letter, low=first, high=operator.sup) for letter in loose.values()]
    for at, bound in enumerate(binding.bounds):
        name, ranges = name_of(bound.target), scope.letters.ranges
        usual = ranges.get(name) or (ranges.get("i") if name == "j" else None)
        if not usual or bound.members or bound.low or bound.high:
            continue
        lent = binding_of(usual.sub, usual.sup).bounds[0]
        if not (lent.members and free_names(lent.members) & free_names(*binding.conditions)):  # As in a ∉ A.
            binding.bounds[at] = replace(lent, target=bound.target)
            # A formula that writes the range only once may be comparing two ranges.
            is_sure = name in ranges.keys() - scope.letters.ranged_here and _is_whole(lent)
            note = scope.assume if is_sure else scope.guess
            note(f"where no range is written, {name} runs as in {written(usual)}")
    return binding


def _is_whole(bound: BoundLetter) -> bool:
    """Whether it is x ∈ 𝒳, or runs from 1 to a usual count. Any other range may be a part."""
    if bound.members and bound.members.kind == "name":
        return is_whole_space(written(bound.members), name_of(bound.target))
    last = bound.members.inside if bound.members and bound.members.value == "[" else bound.high
    return last is not None and written(last) in tuple("dmnKMNT") and (not bound.low or written(bound.low) == "1")


def _leaves_one_out(operator: Node, binding: Binding, body: Node) -> bool:
    """Whether it is over i ≠ j, with an i and no j in its terms."""
    is_pair = operator.sub is not None and operator.sub.signs == ("!=",) and binding.names == {"i", "j"}
    return is_pair and free_names(body) & binding.names == {"i"}


def _second_of_pair(binding: Binding, body: Node, scope: Surroundings) -> Node | None:
    """The k of a minimum over j ≠ k, if that is bound too."""
    if len(binding.bounds) != 1 or [condition.signs for condition in binding.conditions] != [("!=",)]:
        return None
    second = binding.conditions[0].parts[1]
    name = name_of(second)
    if not (second.is_plain and name in INDEX_LETTERS - set(scope.bound) and name in free_names(body)):
        return None
    return second if scope.either(f"{name} runs too", f"{name} is fixed") else None


def letter_values(target: Node, variable: Term, body: Node, is_power: bool = False) -> dict[str, Value]:
    """What each letter of a target stands for. A letter that the body only has with subscripts is a whole vector."""
    members = target.inside.items
    used = list(free_letters(body))
    values = {}
    for position, letter in enumerate(members, 1):
        name, term = name_of(letter), variable
        if len(members) > 1:
            term = part_of(variable, position)
        alone = any(name_of(other) == name and not index_of(other) for other in used)
        indexed = {name_of(part) for other in used if name_of(other) == name for part in _index_letters(other)}
        has_inner_index = bool(indexed - {name_of(other) for other in used})
        values[name] = Value(term, whole="bold" in letter.marks or not alone or (is_power and has_inner_index))
    return values


def _index_letters(letter: Node) -> list[Node]:
    return list(free_letters(letter.sub)) if letter.sub else []


def _sort(bound: BoundLetter, scope: Surroundings) -> Sort:
    letters = scope.letters
    if has_shape(bound.target, letters.vectors):
        return VECTOR
    for names, sort in ((letters.laws, LAW), (letters.integers, INT)):
        if bound.target.kind == "name" and is_among(bound.target, names):
            return sort
    return REAL


def _ends(bound: BoundLetter, scope: Surroundings, is_counted: bool) -> tuple[Term, Term | None] | None:
    """The ends of the range, if the letter runs over consecutive integers."""
    name = name_of(bound.target)
    if bound.target.kind != "name" or (bound.target.sub and not (is_counted and bound.low and bound.high)):
        return None
    if bound.members:
        if name_of(bound.members.bare) == "N_bb" and bound.members.is_plain:
            scope.doubt(bound.members)  # It may start at 0 or at 1.
            scope.add_facts([(first := applied(FIRST + "of ℕ", [], INT)) >= 0, first <= 1])
            return first, None
        return integer_range(bound.members, scope)
    is_index = name in scope.letters.integers or name in INDEX_LETTERS - {"t"}
    if is_infinity(bound.low, "-") or not (is_index or (is_counted and (bound.low or bound.high or name == "t"))):
        return None
    if not (bound.low or bound.high):
        scope.doubt(bound.target)
        return applied(FIRST + name, [], INT), applied(LAST + name, [], INT)
    low = scope.number(bound.low) if bound.low else ONE
    if low.sort != INT:
        low = Term("floor", (low,)) + 1 if bound.strict[0] else Term("ceil", (low,))
    elif bound.strict[0]:
        low = low + 1
    if not bound.high or is_infinity(bound.high):
        return low, None
    if not bound.strict[1]:
        return low, whole(bound.high, scope)
    high = scope.number(bound.high)
    return low, (high if high.sort == INT else Term("ceil", (high,))) - 1


def bind(
    operator: Node, binding: Binding, body: Node, scope: Surroundings, is_sum: bool
) -> tuple[list[IndexSet], Surroundings, Term]:
    """The domains, outermost first; the scope of the body; and, for a sum, the condition on the terms that count."""
    domains: list[IndexSet] = []
    for bound in binding.bounds:
        conditions = [] if is_sum or bound is not binding.bounds[-1] else binding.conditions
        is_counted = operator.value in ("∑", "∏") or operator.sup is not None or is_discrete_time(bound, body, scope)
        ends = _ends(bound, scope, is_counted)
        if ends and not (bound.low or bound.members) and bound.high:
            # A sequence starts at 1, and a series of powers or binomials often at 0.
            name = name_of(bound.target)
            is_sequence = any(name in free_names(one.sub) for one in body.walk() if one.sub)
            (scope.assume if is_sequence else scope.guess)(f"{name} starts at 1")
        if ends and (is_sum or (ends[1] is not None and not conditions)):
            index = scope.variable(name_of(bound.target), INT)
            span = integers(*(end for end in ends if end is not None))
            domain = IndexSet(index, index, span, index, within(index, span))
            scope = scope.under(
                index, domain.condition, {name_of(bound.target): bound_value(bound.target, index, scope)}
            )
        else:
            domain, scope = _over_set(operator, bound, conditions, body, scope, is_sum)
        domains.append(domain)
    return domains, scope, conj(*map(scope.statement, binding.conditions)) if is_sum else TRUE


def bound_value(target: Node, variable: Term, scope: Surroundings) -> Value:
    """What a bound letter stands for. It may have an index, as in a sum over x_i or over x_{1:n}."""
    position = indices(target.sub, scope)
    if len(position) == 1 and position[0].sort in (INT, REAL) and all(p.kind != "separated" for p in target.walk()):
        return Value(variable, at=position[0])
    return Value(variable, whole=bool(position))


def described_set(operator: Node, scope: Surroundings) -> Term:
    """The set that the operator's subscript describes. It is named by a maximum over it, which binds its letter."""
    return unknown([product_of((replace(operator, value="max"), Node("number", 0, "1")), ("", ""))], scope)


def _over_set(
    operator: Node, bound: BoundLetter, conditions: list[Node], body: Node, scope: Surroundings, is_sum: bool
) -> tuple[IndexSet, Surroundings]:
    target, sort = bound.target, _sort(bound, scope)
    name = "".join(map(name_of, bound.letters))
    if not name:
        raise Refusal(operator.start, "this operator binds no letter")
    letter = scope.variable(name, sort)
    values = letter_values(target, letter, body, bool(bound.members and bound.members.sup))
    if target.kind == "name" and index_of(target):
        values = {name: bound_value(target, letter, scope)}
    inner = scope.under(letter, TRUE, values)
    limits = (
        [] if not bound.low or is_infinity(bound.low, "-") else [(scope.number(bound.low), letter, bound.strict[0])]
    )
    limits += [] if not bound.high or is_infinity(bound.high) else [(letter, scope.number(bound.high), bound.strict[1])]
    known = [low < high if strict else low <= high for low, high, strict in limits]
    known += map(inner.statement, conditions)
    if known:
        members = described_set(operator, scope)
    elif bound.members:
        members = handle(bound.members, scope)
    else:
        members = var(EVERY + name.rstrip("'"))
        scope.doubt(operator)
    condition = conj(*known, *([membership(letter, bound.members, scope)] if bound.members else []))
    if bound.members and (numeric := known_membership(letter, bound.members, scope)) is not None:
        known.append(numeric)
        scope.doubt(bound.members)
    index, count = scope.variable(name + "_k" if sort == INT else name, INT), size(members, scope)
    member = applied(Encoding.ELEMENT, [members, index], sort, ("#1[#2]", "#1[#2]"))
    domain = IndexSet(letter, index, integers(1, count), member, condition)
    over = written(bound.members) if bound.members else written(operator.sub or target)
    if operator.value in ("⋃", "⋂") and not scope.averaged:
        return domain, scope.under(letter, condition, values)
    if operator.value in ("⋃", "⋂"):
        scope.assume(f"finitely many members of {over} stand for all")
    elif is_sum:
        scope.assume(f"a sum or product over {over} has finitely many terms")
        is_space = members.op == "var" and members.value == {"x": "chi"}.get(name)  # A χ is often written for 𝒳.
        if is_space or (members.op == "var" and members.value.lower().removeprefix(EVERY).startswith(name[0])):
            scope.record.summed[name] = index, domain.range, member
    else:
        scope.assume(f"a supremum or infimum over {over} is attained")
        scope.add_facts([count >= 1])
    scope.under(index, within(index, domain.range)).add_facts(map(domain.at_index, known or conjuncts(condition)))
    return domain, scope.under(letter, condition, values)
