"""The mass functions of named variables, such as P_X(x) and P_{X|Y}(x|y), and what ties them together."""

from collections.abc import Iterable
from dataclasses import replace

from symbounds.notation.grammar.tree import Node, factors_of
from symbounds.review.reading.names import is_capital, name_of
from symbounds.review.reading.surroundings import Record, Surroundings
from symbounds.review.reading.symbols import applied, point
from symbounds.terms import ONE, Term, eq, forall, integral, log, var, within

_MOST_VARIABLES = 3
_VALUES = frozenset("uvwxyz")
UNNAMED_MASSES = "p(x), p(x, y) and p(x | y) are mass functions of the variables X and Y"
Assignment = dict[str, Term]


def mass(head: Node, call: Node, scope: Surroundings) -> Term | None:
    """A conditional one is a ratio of joint ones, each of which has its variables in order. None if this is no such."""
    if head.value not in ("P", "p", "Q", "q") or head.marks or head.sup:
        return None
    content = call.parts[0]
    if (script := head.sub if head.value in "Pp" and head.sub else _implied_script(head, content, scope)) is None:
        return None
    if script.signs[:1] == ("|",) and content.signs != script.signs:
        return None
    is_conditional = script.kind == "separated"
    groups = zip(script.parts, content.parts, strict=False) if is_conditional else [(script, content)]
    assignments: list[Assignment] = []
    for names, values in groups:
        variables = [factor for item in names.items for factor in factors_of(item)[0]]
        is_named = all(is_capital(node) and node.is_plain and name_of(node) not in scope.bound for node in variables)
        if (
            not is_named
            or len(variables) != len(values.items)
            or script.signs not in ((), ("|",), ("",) * len(variables))
        ):
            return None
        assignments.append({name_of(node): point(x, scope) for node, x in zip(variables, values.items, strict=True)})
    everything = {name: value for assignment in assignments for name, value in assignment.items()}
    if len(everything) < sum(map(len, assignments)) or values.kind == "separated":
        return None
    # These letters could be densities too, and the independence that the paper states is not in the term.
    scope.doubt(head)
    joint = _joint(head.value, everything, scope)
    return joint / _joint(head.value, assignments[1], scope) if is_conditional else joint


def _implied_script(head: Node, content: Node, scope: Surroundings) -> Node | None:
    """The X|Y that p(x|y) leaves out."""
    letters = [node for node in content.walk() if node.kind not in ("list", "separated")]
    is_of_values = all(node.kind == "name" and node.is_plain and name_of(node) in _VALUES for node in letters)
    is_telling = letters[1:] or scope.bound.keys() & map(name_of, letters) or scope.record.flipped == UNNAMED_MASSES
    is_other = head.value in {*scope.bound, *(scope.letters.scalars | scope.letters.objects) - scope.letters.measures}
    if head.sub or is_other or not (is_of_values and is_telling):
        return None
    return None if scope.either("p(x) is a function's value", UNNAMED_MASSES) else _in_capitals(content)


def _in_capitals(node: Node) -> Node:
    return replace(node, value=node.value.upper(), parts=tuple(map(_in_capitals, node.parts)))


def _joint(letter: str, assignment: Assignment, scope: Surroundings) -> Term:
    names = tuple(sorted(assignment))
    scope.record.masses[letter, names] = None
    term = _applied(letter, assignment)
    scope.add_facts([term >= 0])
    return term


def _applied(letter: str, assignment: Assignment) -> Term:
    names = sorted(assignment)
    return applied(f"{letter}_{{{''.join(names)}}}", [assignment[name] for name in names]) if names else ONE


def add_marginals(record: Record) -> None:
    """Add that mass functions sum to their marginals and give the entropies, if the formula sums over their values."""
    scope = Surroundings(record)
    entropies = {tuple(sorted(members)): term for term, (_, members, *_) in record.entropies.items() if members}
    # The joint law comes first, so that trial values can meet each equation in turn.
    for letter, names in sorted(record.masses, key=lambda key: -len(key[1])):
        domains = {name: record.summed[name.lower()] for name in names if name.lower() in record.summed}
        if len(names) > _MOST_VARIABLES or not domains:
            continue
        free = {name: var(name.lower()) for name in names if name not in domains}
        values = free | {name: member for name, (_, _, member) in domains.items()}
        joint = _applied(letter, values)
        scope.add_facts([] if free else [eq(_total(joint, domains.values()), 1)])
        for name, (index, span, _) in domains.items():
            others = {other: x for other, x in values.items() if other != name}
            marginal = eq(integral(index, span, joint), _applied(letter, others))
            for other, other_span, _ in (domain for n, domain in domains.items() if n != name):
                marginal = forall(other, within(other, other_span) >> marginal)
            scope.add_facts([marginal])
        for part in (part for part in entropies if {*part} <= {*names} and not free and letter in "Pp"):
            own = log(_applied(letter, {name: values[name] for name in part}))
            own = own / log(record.letters.log_base) if record.letters.log_base else own
            scope.assume("the values that a variable is summed over have positive probability")
            scope.add_facts([eq(entropies[part], -_total(joint * own, domains.values()))])


def _total(term: Term, domains: Iterable[tuple[Term, Term, Term]]) -> Term:
    for index, span, _ in reversed([*domains]):
        term = integral(index, span, term)
    return term
