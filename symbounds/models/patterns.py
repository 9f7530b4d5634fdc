"""Forms of term that the evaluators can treat faster or more completely than by their definition."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from symbounds.models.values import summed_by_key
from symbounds.terms import (
    INT,
    ONE,
    ZERO,
    Draws,
    Term,
    conjuncts,
    expectation,
    fresh,
    integers,
    is_numeric,
    is_total,
    opened,
    operands,
    unbind,
    var,
)
from symbounds.terms.functions import FUNCTIONS


class Notes:
    """Facts about the form of terms, each worked out once for a node. Nodes are told apart by identity, for speed."""

    def __init__(self) -> None:
        self._notes: dict[tuple[Any, ...], tuple[Term, Any]] = {}
        self._numbers: dict[Term, int] = {}

    def __call__(self, term: Term, make: Callable[..., Any], *details: Any) -> Any:
        """`make(term, *details)`."""
        key = (id(term), make, details)
        if (note := self._notes.get(key)) is None:
            note = self._notes[key] = term, make(term, *details)
        return note[1]

    def number(self, term: Term) -> int:
        """The same for terms that are equal."""
        return int(self(term, self._new_number))

    def _new_number(self, term: Term) -> int:
        return self._numbers.setdefault(term, len(self._numbers))


def parents(term: Term, variable: Term) -> Iterator[Term]:
    """The nodes that have a free occurrence of the variable as an argument."""
    if variable in term.free:
        if any(arg is variable for arg in term.args):
            yield term
        for arg in term.args:
            yield from parents(arg, variable)


def bound_variables(term: Term) -> set[Term]:
    return {variable for node in term.walk() if node.op == "lam" for variable in node.args[:-1]}


def summed_sequence(node: Term) -> Term | None:
    """Z, if this is a sum from 1 whose index occurs only in Z[i]. Such a sum needs only the counts of Z."""
    index, domain, body = unbind(node)
    if node.op != "integral" or domain.op != "range" or len(domain.args) != 2 or domain.args[0] != ONE:
        return None
    uses = {use.args[0] if use.op == "index" else use for use in parents(body, index)}
    sequence = uses.pop() if len(uses) == 1 else None
    return sequence if sequence is not None and sequence.op == "var" and sequence not in bound_variables(body) else None


def is_exchangeable(body: Term, draws: Draws, by_type: frozenset[Term]) -> bool:
    """Whether only the type class of the first draw, an i.i.d. sequence, matters to the rest and the body.

    Later i.i.d. sequences of the same length may be rearranged along with it, as the selector is with a supersample.
    `by_type` holds the functions that see only the type class of a sequence.
    """
    (first, product), later = draws[0], draws[1:]
    length = product.args[1]
    fixed = length.free | by_type

    def unmoved(node: Term, moved: frozenset[Term], slots: frozenset[Term]) -> bool:
        """`moved` are the sequences being rearranged, and `slots` the indices that follow their coordinates."""
        if node.free.isdisjoint(moved) and node.free.isdisjoint(slots):
            return True
        if node.op == "index" and node.args[0] in moved:
            return node.args[1] in slots
        if node.op == "app" and node.args[0] in by_type:
            return all(
                arg in moved or is_slotwise(arg, moved, slots) or unmoved(arg, moved, slots) for arg in node.args[1:]
            )
        if node.op in ("integral", "almost", "mixture", "maximum"):
            variable, domain, inner = unbind(node)
            return under(((variable, domain),), inner, moved, slots)
        if node.op == "lam":
            variables = node.args[:-1]
            return fixed.isdisjoint(variables) and unmoved(
                node.args[-1], moved.difference(variables), slots.difference(variables)
            )
        return node.op != "var" and all(unmoved(arg, moved, slots) for arg in node.args)

    def is_slotwise(node: Term, moved: frozenset[Term], slots: frozenset[Term]) -> bool:
        if node.op != "sequence":
            return False
        index, inner = node.args[0].args
        return index not in fixed and unmoved(inner, moved, slots | {index})

    def under(draws: Draws, inner: Term, moved: frozenset[Term], slots: frozenset[Term]) -> bool:
        if not draws:
            return unmoved(inner, moved, slots)
        variable, domain = draws[0]
        if variable in fixed or not unmoved(domain, moved, slots):
            return False
        moved, slots = moved - {variable}, slots - {variable}
        if domain == integers(ONE, length) and under(draws[1:], inner, moved, slots | {variable}):
            return True
        if is_iid(domain) and domain.args[1] == length and under(draws[1:], inner, moved | {variable}, slots):
            return True
        return under(draws[1:], inner, moved, slots)

    return first not in fixed and under(later, body, frozenset({first}), frozenset())


def expansion(node: Term) -> Term:
    """A function of the table, in more basic ones. It must have an expansion."""
    expand: Any = FUNCTIONS[node.op].expansion
    expanded: Term = expand(*node.args)
    return expanded


def largest_shift(term: Term) -> int:
    """The largest literal, up to a limit, that is added to an integer, compared with one or used as an index."""
    nodes = (node for node in term.walk() if node.op == "index" or all(arg.sort == INT for arg in node.args))
    sizes = (abs(int(arg.value)) for node in nodes for arg in node.args if arg.op == "num" and node.op != "ite")
    return min(max(sizes, default=0), 64)


def largest_lookahead(term: Term) -> int:
    """The largest literal index, or literal added to an index or to the end of a range, as in X[3] and X[t + 1]."""
    places = (node.args[-1] for node in term.walk() if node.op in ("index", "range"))
    parts = (part for place in places for part in operands(place, "add"))
    return max([0, *(int(part.value) for part in parts if part.op == "num")])


def is_iid(domain: Term) -> bool:
    return domain.op == "product" and domain.args[0].args[0] not in domain.args[0].args[1].free


def readers(body: Term, variable: Term) -> set[Term] | None:
    """The functions and sequences that take the variable as an argument, if it has no other use."""
    found = {use.args[0] if use.op in ("app", "index") else variable for use in parents(body, variable)}
    outer = body.free - bound_variables(body) - {variable}
    return found if body is not variable and found <= outer else None


def classifiers(body: Term, path: Term) -> set[Term] | None:
    """The functions that are given a sequence or its coordinates, perhaps cut or changed, if it has no other use."""
    found: set[Term] = set()

    def is_hidden(node: Term, is_argument: bool) -> bool:
        if path not in node.free or node is path:
            return node is not path or is_argument
        if node.op == "app" and node.args[0].op == "var":
            found.add(node.args[0])
            return all(is_hidden(arg, True) for arg in node.args[1:])
        passed_on = {"sequence": (0,), "lam": (1,), "ite": (1, 2), "index": (0,)}.get(node.op, ())
        return all(is_hidden(arg, is_argument and k in passed_on) for k, arg in enumerate(node.args))

    return found if is_hidden(body, False) and found <= body.free - bound_variables(body) else None


def read_at_one_time(node: Term) -> tuple[Term, Term, Term] | None:
    """For "almost surely p(X_t)" under a process: t, a variable x, and p(x). Only functions may see the rest of X."""
    path, _, body = unbind(node)
    x, outer = fresh(var("x", path.sort.parts[0]), body, *bound_variables(body)), node.free - bound_variables(body)
    reads = {use for use in parents(body, path) if use.op == "index" and use.args[1].free <= outer and use.args[1].free}

    def drawn(part: Term) -> Term:
        if part in reads or path not in part.free or not part.args:
            return x if part in reads else part
        return Term(part.op, tuple(map(drawn, part.args)), part.value, part.flipped)

    is_plain = len(reads) == 1 and path not in bound_variables(body) and classifiers(drawn(body), path) is not None
    return (next(iter(reads)).args[1], x, drawn(body)) if is_plain else None


@lru_cache(maxsize=256)
def is_about_all_paths(statement: Term) -> bool:
    """That something sees only the past is slow to check, and seldom what fails."""
    return any(node.op == "forall" and opened(node)[0].sort.kind == "sequence" for node in statement.walk())


def cheapest_first(conjunction: Term) -> list[Term]:
    return sorted(conjunction.args, key=is_about_all_paths)


def guards(statement: Term) -> tuple[list[Term], Term]:
    """The conditions at the front of a statement, and its conclusion."""
    conditions = []
    while statement.op == "implies":
        conditions += conjuncts(statement.args[0])
        statement = statement.args[1]
    return conditions, statement


def as_typed(statement: Term) -> Term:
    """The relation that `meaning` has wrapped in cases on whether its divergences are finite, or else the statement."""
    first, *rest = statement.args if statement.op in ("or", "and") else (statement,)
    if not rest or not all(any(node.op == "defined" for node in part.walk()) for part in rest):
        return statement
    if statement.op == "or":
        return as_typed(first)
    is_split = first.op == "implies" and rest[0].op == "implies" and rest[0].args[0] == ~first.args[0]
    return as_typed(first.args[1]) if is_split else statement


class TailLimit(NamedTuple):
    value: Term
    strict: bool


def limits(conditions: list[Term], subject: Term) -> tuple[list[TailLimit], list[TailLimit]]:
    """The lower and the upper limits that some of the conditions put directly on a term."""
    found: tuple[list[TailLimit], list[TailLimit]] = [], []
    for condition in conditions:
        if condition.op in ("le", "lt", "eq"):
            for side in (0, 1):
                other = condition.args[side]
                if condition.args[1 - side] == subject and not subject.free <= other.free:
                    for end in (0, 1) if condition.op == "eq" else (side,):
                        found[end].append(TailLimit(other, condition.op == "lt"))
    return found


def coefficients(term: Term, variable: Term) -> dict[int, Term] | None:
    """The coefficient of each power, if the term is a polynomial of low degree in the variable."""
    if variable not in term.free or term is variable:
        return {1: ONE} if term is variable else {0: term}
    if term.op not in ("add", "neg", "mul", "div", "ipow") or (term.op == "ipow" and not 1 <= term.value <= 4):
        return None
    parts = [part for arg in term.args if (part := coefficients(arg, variable)) is not None]
    if len(parts) < len(term.args) or (term.op == "div" and variable in term.args[1].free):
        return None
    if term.op in ("neg", "div"):
        return {power: Term(term.op, (value, *term.args[1:])) for power, value in parts[0].items()}
    if term.op == "add":
        return summed_by_key(entry for part in parts for entry in part.items())
    result, *factors = parts * (term.value or 1)
    for factor in factors:
        result = summed_by_key((i + j, a * b) for i, a in result.items() for j, b in factor.items())
    return result


def nest(node: Term, op: str) -> tuple[Draws, Term]:
    """The directly nested binders of one kind at the top of a term, and what they enclose."""
    draws: list[tuple[Term, Term]] = []
    while node.op == op and node.args[1].sort.kind == "distribution":
        variable, domain, node = unbind(node)
        draws.append((variable, domain))
    return tuple(draws), node


class MomentBound(NamedTuple):
    """E exp(λ·`deviation`) ≤ exp(λ²·`half_proxy`/(1 − λ·`scale`)) for all λ of the `signs`, up to the pole."""

    draws: Draws
    deviation: Term
    half_proxy: Term
    scale: Term
    signs: tuple[int, ...]
    centred: bool


def moment_bound(node: Term) -> MomentBound | None:
    """The parts of a `forall` that bounds a moment generating function, as sub-Gaussianity does."""
    rate, body = node.args[0].args
    conditions, relation = guards(body)
    if rate.sort.kind != "real" or relation.op != "le":
        return None
    moment, limit = relation.args
    if moment.op != "log" and limit.op != "exp":
        return None
    moment, limit = (moment.args[0], limit) if moment.op == "log" else (moment, limit.args[0])
    draws, integrand = nest(moment, "integral")
    if not draws or integrand.op != "exp" or any(rate is drawn or rate in domain.free for drawn, domain in draws):
        return None
    scale = ZERO
    if len(conditions) == 2 and limit.op == "div" and (pole := conditions[1].args[:1]) and pole[0].op == "mul":
        scale = pole[0].args[0]
        if rate in scale.free or conditions != [rate >= 0, scale * rate < 1] or limit.args[1] != 2 * (1 - scale * rate):
            return None
        conditions, limit = conditions[:1], limit.args[0] / 2
    half_lines = {(): (1, -1), (rate >= 0,): (1,), (rate > 0,): (1,), (rate <= 0,): (-1,), (rate < 0,): (-1,)}
    signs = half_lines.get(tuple(conditions))
    left, right = coefficients(integrand.args[0], rate), coefficients(limit, rate)
    if not signs or left is None or right is None or set(left) != {1} or set(right) not in ({2}, {1, 2}):
        return None
    if 1 in right and (scale is not ZERO or any(drawn in right[1].free for drawn, _ in draws)):
        return None
    deviation = left[1] - right[1] if 1 in right else left[1]
    return MomentBound(draws, deviation, right[2], scale, signs, _is_centred(draws, deviation))


def _is_centred(draws: Draws, deviation: Term) -> bool:
    """Whether the form is X − E X."""
    difference = deviation.args[1] if deviation.op == "mul" and deviation.args[:-1] == (ONE,) else deviation
    if difference.op != "add" or any(drawn in domain.free for drawn, _ in draws for _, domain in draws[:1]):
        return False
    return difference.args[1:] == (-expectation(draws, difference.args[0]),)


def tilts(body: Term, posterior: Term) -> list[Term]:
    """The functions that a statement integrates against a posterior: its worst posterior is a tilt by one of them."""
    outer = body.free - {posterior}
    uses = (use.args[0] for use in parents(body, posterior) if use.op == "integral")
    return list(dict.fromkeys(use for use in uses if use.free <= outer))


def rival_laws(body: Term, posterior: Term) -> list[Term]:
    """The other distributions of the same sort in a statement, such as its prior."""
    outer = body.free - {posterior}
    return list(dict.fromkeys(node for node in body.walk() if node.sort == posterior.sort and node.free <= outer))


class Envelope(NamedTuple):
    """Almost surely under the draws, `lower` ≤ `function` applied to some of the drawn variables."""

    function: Term
    arguments: tuple[Term, ...]
    draws: Draws
    lower: Term


def envelope(hypothesis: Term) -> Envelope | None:
    draws, body = nest(hypothesis, "almost")
    if not draws or body.op != "le" or body.args[1].op != "app":
        return None
    function, *arguments = body.args[1].args
    drawn = [variable for variable, _ in draws]
    elsewhere = body.args[0].free.union(*(domain.free for _, domain in draws))
    if function in elsewhere or function.sort.parts[-1] == INT or not set(arguments) <= set(drawn):
        return None
    return Envelope(function, tuple(arguments), draws, body.args[0])


def equation_for(hypothesis: Term, variable: Term) -> Term | None:
    """The value that a hypothesis gives to a number, found by undoing the operations around its one occurrence."""
    if hypothesis.op != "eq" or not is_numeric(variable.sort):
        return None
    side, value = hypothesis.args if variable in hypothesis.args[0].free else reversed(hypothesis.args)
    while side is not variable:
        inner = [arg for arg in side.args if variable in arg.free]
        others = tuple(arg for arg in side.args if variable not in arg.free)
        if len(inner) != 1:
            return None
        match side.op:
            case "add":
                value = value - Term("add", (ZERO, *others))
            case "mul":
                value = value / Term("mul", (ONE, *others))
            case "neg":
                value = -value
            case "div":
                value = value * others[0] if inner[0] is side.args[0] else others[0] / value
            case _:
                return None
        side = inner[0]
    return None if variable in value.free else value


def last_coordinate(sequence: Term) -> Term | None:
    """t, if the sequence is constant outside 1 ≤ i ≤ t by its form, as the past up to a time is."""
    index, body = sequence.args[0].args
    if body.op != "ite" or index in body.args[2].free:
        return None
    limits = [guard.args for guard in conjuncts(body.args[0]) if guard.op == "le"]
    ends = (end for own, end in limits if own is index and index not in end.free and end.sort == INT and is_total(end))
    return next(ends, None) if (ONE, index) in limits else None
