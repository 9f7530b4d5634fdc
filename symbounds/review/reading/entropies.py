"""Entropies, mutual informations and divergences.

H and I are written out in joint entropies, one unknown for each set of variables, so that a chain rule is algebra.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from symbounds.notation.grammar.tree import Node, factors_of
from symbounds.notation.symbolic.divergences import definitions_on
from symbounds.notation.vocabulary import binary_kl, kl_divergence
from symbounds.review.reading.binders import free_letters, is_differential
from symbounds.review.reading.names import index_of, is_among, is_capital, is_dots, is_letter, name_of, written
from symbounds.review.reading.surroundings import Record, Surroundings, Value
from symbounds.review.reading.symbols import applied, law, law_of_outcomes, point
from symbounds.terms import REAL, ZERO, Term, add, density, function, integral, log, var

_KL = ("KL", "D", "D_rm", "D_sf", "D_KL", "D_kl", "D_rm_KL", "D_bb_KL", "D_cal_KL", "d_KL", "K_cal", "KL_bb")
_BINARY_KL = ("kl", "d", "d_rm", "kl_Ber")
_ORDERS, _RARE_ORDERS = {"alpha", "lambda", "2", "1/2"}, {"beta", "gamma"}
_HELLINGER = ("H", "h", "H_rm", "d_H", "D_H", "d_Hel", "Hel")
OF_OUTCOMES = "a divergence is between the laws that the means are taken under"
_MOST_ENTROPIES = 12
_UNWRITTEN = "the point of a density"
Members = dict[str, Node]


def information(head: Node, call: Node, scope: Surroundings) -> Term | None:
    """The value of H(…), I(…) or D(…‖…), if that is what this is."""
    content = call.parts[0]
    parts, signs = (content.parts, content.signs) if content.kind == "separated" else ((content,), ())
    if (other := _other_divergence(head, parts if signs == ("‖",) else content.items, signs, scope)) is not None:
        return other
    if index_of(head) or head.sup:
        return None
    name = name_of(head)
    if name in scope.letters.described and name in ("H", "h", "I", "D"):
        scope.guess(f"{name} is Shannon's measure of information")
    if name in (*_KL, *_BINARY_KL):
        pair = parts if signs == ("‖",) else ()
        if "kl" in name.lower() and not pair:
            pair = parts if signs in (("|",), (";",)) else content.items
        return _divergence(name, pair, scope) if len(pair) == 2 and all(p.kind != "list" for p in pair) else None
    is_plain = not set(head.marks) - {"rm", "sf", "bb", "bold"} and name not in scope.bound and not head.sub
    if is_plain and head.value in ("I", "MI") and signs in ((";",), (";", "|"), (":",), (":", "|")):
        first, second, *given = map(_members, parts)
        rest = given[0] if given else {}
        sets = [(1, first | rest), (1, second | rest), (-1, first | second | rest), (-1, rest)]
        return _entropies("H", sets, scope) if first and second and not _has_event(first | second) else None
    if is_plain and head.value in ("H", "h") and signs in ((), ("|",)):
        first, *given = map(_members, parts)
        are_variables = all(is_variable(node) or is_dots(node) or node.kind == "list" for node in first.values())
        if (
            first
            and (are_variables or signs)
            and not any(n.value in "PQ" or is_among(n, scope.letters.laws) for n in first.values() if n.value)
        ):
            rest = given[0] if given else {}
            if head.value == "h" and not signs and name in scope.letters.handles:
                return None
            return _entropies(head.value, [(1, first | rest), (-1, rest)], scope, is_discrete=head.value == "H")
    return None


def is_variable(node: Node) -> bool:
    """X, or a function of such letters, as X + Y and f(X) are."""
    letters = {letter.value for letter in free_letters(node)}
    return is_capital(node) or (bool(letters & set("UVWXYZ")) and letters <= set("UVWXYZfg"))


def _other_divergence(head: Node, pair: Sequence[Node], signs: Sequence[str], scope: Surroundings) -> Term | None:
    """Total variation, χ², and Rényi's and Csiszár's divergences."""
    name, order, known = name_of(head), index_of(head), definitions_on(REAL)
    if len(pair) != 2 or any(node.kind in ("list", "number", "fraction") for node in pair):
        return None
    if name.endswith("TV") and not order:
        return total_variation(pair[0], pair[1], scope)
    are_laws = all(is_among(node, scope.letters.laws) or node.value in ("P", "Q") for node in pair)
    if written(replace(head, sup=None)) in _HELLINGER and head.sup and written(head.sup) == "2" and are_laws:
        scope.assume(f"{written(head)} is the squared Hellinger distance")
        whole = known["Hellinger"](law(pair[0], scope), law(pair[1], scope))
        return whole if scope.either("H² is ∫(√dP − √dQ)²", "H² is half of ∫(√dP − √dQ)²") else whole / 2
    if (name == "chi" and head.sup and written(head.sup) == "2") or written(head) == "D_{chi^2}":
        return known["chi-square"](law(pair[0], scope), law(pair[1], scope))
    if name not in ("D", "D_rm", "R") or not order or signs != ("‖",) or head.sup:
        return None
    if order.value == "f" and order.is_plain:
        return known["f-divergence"](law(pair[0], scope), law(pair[1], scope), var("f", function(REAL, REAL)))
    letters = {letter.value for letter in free_letters(order)} or {written(order)}
    if not letters <= _ORDERS | _RARE_ORDERS or order.kind == "list" or scope.letters.log_base:
        return None
    (scope.assume if letters <= _ORDERS else scope.guess)(f"{written(head)}(· ‖ ·) is the Rényi divergence")
    return known["Renyi"](law(pair[0], scope), law(pair[1], scope), scope.number(order))


def total_variation(first: Node, second: Node, scope: Surroundings) -> Term:
    scope.assume("the total variation distance is half the L¹ distance")
    return definitions_on(REAL)["TV"](law(first, scope), law(second, scope))


def _divergence(name: str, pair: tuple[Node, ...], scope: Surroundings) -> Term | None:
    is_number = any(node.kind in ("number", "fraction") for node in pair) or all(
        is_letter(node) and not is_capital(node) and is_among(node, scope.letters.numbers - scope.letters.functions)
        for node in pair
    )
    is_law = any(is_letter(node) and is_among(node, scope.letters.laws) for node in pair)
    if name in _BINARY_KL and is_law:
        return None
    if name in _BINARY_KL or (is_number and not is_law):
        term = binary_kl(*(chances := [*map(scope.number, pair)]))
        scope.add_facts(bound for one in chances if one.free for bound in (one >= 0, one <= 1))
    else:
        if not name.lower().endswith("kl"):
            scope.assume(f"{name.partition('_')[0]}(· ‖ ·) is the Kullback–Leibler divergence")
        is_of_outcomes = scope.record.flipped == OF_OUTCOMES and all(map(is_letter, pair))
        term = kl_divergence(*((law_of_outcomes if is_of_outcomes else law)(one, scope) for one in pair))
    return term / log(scope.letters.log_base) if scope.letters.log_base else term


def _members(node: Node) -> Members:
    """The variables of XY or X, Y, by how they are written. A run with dots is one, and so is an event."""
    members: list[Node] = []
    for item in node.inside.items:
        factors, signs = factors_of(item)
        is_run = not any(signs) and all(is_letter(factor) or is_dots(factor) for factor in factors)
        members += factors if is_run else [item]
    if any(map(is_dots, members)):
        at = next(at for at, member in enumerate(members) if is_dots(member))
        family = [member for member in members if member.value in (members[at - 1].value, members[at].value)]
        members = [member for member in members if member not in family] + [Node("list", 0, parts=tuple(family))]
    return {written(member): member for member in members}


def _has_event(members: Members) -> bool:
    return any(map(_is_event, members.values()))


def _is_event(node: Node) -> bool:
    return (
        node.kind == "relation" or "cal" in node.marks or (is_letter(node) and node.value in "xyzw" and not node.marks)
    )


def _entropies(letter: str, sets: list[tuple[int, Members]], scope: Surroundings, is_discrete: bool = False) -> Term:
    scope.assume("each entropy is finite")
    if letter == "H" and scope.letters.continuous_variables:
        scope.guess("each entropy is of discrete variables")
    events = (scope.letters.events | scope.letters.described | set("ABE")) - scope.letters.random
    for name in sorted(events.intersection(sets[-1][1])):
        scope.guess(f"{name} is a random variable, and no event")
    terms = [(sign, joint_entropy(letter, members, scope)) for sign, members in sets]
    for (_, members), (_, term) in zip(sets, terms, strict=True):
        known = scope.record.entropies.get(term)
        scope.record.entropies[term] = letter, members, scope, is_discrete or bool(known and known[3])
    return add(*(term if sign > 0 else -term for sign, term in terms if term is not ZERO))


def joint_entropy(letter: str, members: Members, scope: Surroundings) -> Term:
    """It is a function of the variables' laws and not of their values, so it is never random."""
    variables = [members[key] for key in sorted(members) if not _is_event(members[key])]
    events = [members[key] for key in sorted(members) if _is_event(members[key])]
    if not variables:
        return ZERO
    content = Node("list", 0, parts=tuple(variables))
    if events:
        content = Node("separated", 0, parts=(content, Node("list", 0, parts=tuple(events))), signs=("|",))
    indexes = [part for member in members.values() for part in _arguments(member, scope)]
    holes = {name_of(node): node for node in indexes}
    text = written(content, {name: f"#{number}" for number, name in enumerate(holes, 1)})
    shown = f"{letter}({text})"
    return applied(shown, [point(node.bare, scope) for node in holes.values()], shown=(shown, shown) if holes else None)


def _arguments(member: Node, scope: Surroundings) -> Iterator[Node]:
    """The letters in a variable that the entropy can depend on: indices, values, and whatever is bound."""
    for node in member.walk():
        is_variable = is_capital(node) or node is member or is_among(node, scope.letters.random)
        is_index = is_among(node, scope.letters.integers) or (
            node is member and _is_event(node) and node.value in "xyzw"
        )
        if is_letter(node) and (name_of(node) in scope.bound or is_index or not is_variable):
            yield node


def variables_of(record: Record) -> dict[Term, tuple[Node, ...]]:
    return {
        term: tuple(members[key] for key in sorted(members))
        for term, (letter, members, *_) in record.entropies.items()
        if letter == "H" and members and not _has_event(members)
        if not any(is_dots(part) or part.kind == "opaque" for member in members.values() for part in member.walk())
    }


def shannon_inequalities(record: Record) -> None:
    """Add the facts that relate the joint entropies of a formula, two at a time."""
    found = list(record.entropies.items())[:_MOST_ENTROPIES]
    for (a, (letter, first, scope, is_discrete)), (b, (other, second, inner, _)) in combinations(found, 2):
        events = [{key for key, node in members.items() if _is_event(node)} for members in (first, second)]
        if letter != other or scope.binders != inner.binders or events[0] != events[1]:
            continue
        shared = {key: node for key, node in first.items() if key in second}
        if len(shared) < min(len(first), len(second)):
            union, common = joint_entropy(letter, first | second, scope), joint_entropy(letter, shared, scope)
            scope.add_facts([union + common <= a + b])
        elif is_discrete and a != b:
            scope.add_facts([a <= b if len(first) < len(second) else b <= a])


def mean_of_densities(over: Node, body: Node, scope: Surroundings) -> Term | None:
    """∫ log(dP/dQ) dP or E_P[log(dP/dQ)], in which no letter stands for the point. None if it is no such thing."""
    letters = [letter for letter in free_letters(body) if letter.value not in ("lambda", "alpha", "e")]
    if (
        not is_letter(over)
        or not is_among(over, scope.letters.laws)
        or over.sup
        or not any(map(is_differential, letters))
    ):
        return None
    if not all(is_differential(letter) or is_among(letter, scope.letters.laws) for letter in letters):
        return None
    x = scope.variable("z", REAL)
    trial = replace(scope.record, opaque={})
    term = replace(scope.under(x, values={_UNWRITTEN: Value(x)}), record=trial).number(body)
    return None if trial.opaque or x not in term.free else integral(x, law(over, scope), term)


def density_ratio(node: Node, call: Node | None, scope: Surroundings) -> Term | None:
    """dQ/dP at a point, or Q(h)/P(h) where h is drawn from a law."""
    (above, _), (below, _) = map(factors_of, node.parts)
    if len(above) != 2 or len(below) != 2:
        return None
    if is_differential(above[0]) and is_differential(below[0]):
        laws, at = (above[1], below[1]), call.parts[0] if call else None
    else:
        laws, at = (above[0], below[0]), above[1].parts[0] if above[1].value == "(" else None
        value = scope.bound.get(name_of(at)) if at else None
        if not (value and value.is_drawn and above[1].is_plain and written(above[1]) == written(below[1])):
            return None
    if (at is None and not (_UNWRITTEN in scope.bound and is_differential(above[0]))) or not all(
        is_letter(one) and is_among(one, scope.letters.laws) and not one.sup for one in laws
    ):
        return None
    x = point(at, scope) if at else scope.bound[_UNWRITTEN].term
    if not x.sort.kind.startswith(("real", "integer")):
        return None
    first, second = (law(one, scope) for one in laws)
    is_inverse = is_among(laws[0], scope.letters.priors) and not is_among(laws[1], scope.letters.priors)
    above_law, below_law = map(written, laws[::-1] if is_inverse else laws)
    # P(h)/Q(h) has a value at each h that Q draws, though P may have others.
    is_drawn_below = not is_differential(above[0]) and at and below_law in scope.record.laws.get(name_of(at), ())
    (scope.guess if is_drawn_below and above_law != below_law else scope.assume)(f"{above_law} ≪ {below_law}")
    return 1 / density(second, first, x) if is_inverse else density(first, second, x)
