"""Factors side by side: which are functions, what each takes, and how far a slash or a logarithm reaches."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from symbounds.notation.grammar.applications import FUNCTION_LETTERS
from symbounds.notation.grammar.paper import NEGATION
from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.symbols import ALL_FUNCTIONS
from symbounds.notation.grammar.tree import Node, factors_of, product_of
from symbounds.notation.printing.names import spell
from symbounds.review.reading.big_operators import bound_operator, logarithm, set_builder
from symbounds.review.reading.binders import chance_kind, is_binder, rest_of
from symbounds.review.reading.chance import chance_operator
from symbounds.review.reading.ellipsis import progression
from symbounds.review.reading.entropies import information
from symbounds.review.reading.integrals import derivative_at, integral_at, is_derivative
from symbounds.review.reading.masses import mass
from symbounds.review.reading.matrices import image, trace
from symbounds.review.reading.names import (
    is_among,
    is_capital,
    is_dots,
    is_letter,
    is_statement,
    is_word,
    name_of,
    written,
)
from symbounds.review.reading.norms import inner_product
from symbounds.review.reading.ranks import is_transposed, shape_of, shapes_of
from symbounds.review.reading.sets import handle, is_member, membership, size
from symbounds.review.reading.surroundings import Surroundings
from symbounds.review.reading.symbols import (
    applied,
    coordinate_of,
    is_upper_index,
    law,
    point,
    raised_to,
    symbol,
    unknown,
)
from symbounds.review.reading.transforms import transform
from symbounds.terms import (
    FUNCTIONS,
    INT,
    ONE,
    REAL,
    ZERO,
    Term,
    exp,
    greatest,
    indicator,
    integral,
    log,
    mul,
    var,
    within,
)

_BRACKETS = ("(", "[", r"\{")
_INDICATORS = ("1", "1_bb", "1_bold", "I_bb", "I", "I_rm", "I_bold", "I_sf", "I_cal", "chi", "Ind", "ind", "1_bb_bold")
_INTEGRANDS = frozenset({"f", "g", "h", "phi", "varphi"})
_ORDERS_OF_SIZE = ("O", "o", "Omega", "Theta", "omega", "poly", "polylog", "negl")
_COEFFICIENTS = (*"abcdkmnst", "alpha", "beta", "gamma", "delta", "epsilon", "varepsilon", "eta", "lambda")
_UNKNOWN_FUNCTIONS = (
    "det",
    "dim",
    "deg",
    "lg",
    "arg",
    "ker",
    "gcd",
    "cot",
    "arcsin",
    "arccos",
    "tr",
    "Tr",
    "sgn",
    "sign",
)
Factors = Sequence[Node]
Signs = Sequence[str]


def product(node: Node, scope: Surroundings) -> Term:
    factors, signs = factors_of(node)
    if (whole := _of_vectors(node, scope)) is not None:
        return whole
    _note_guesses(factors, signs, scope)
    terms: list[Term] = []
    at = 0
    while at < len(factors):
        sign = signs[at]
        if is_dots(factors[at]):
            return _dotted(node, terms, at, scope)
        term, end = factor(factors, signs, at, scope)
        while end < len(factors) and not signs[end] and _is_argument(factors[end], factors[end - 1]):
            term, end = unknown(factors[at : end + 1], scope), end + 1
        if sign == "/":
            below = [term]
            while end < len(factors) and not signs[end] and _is_below(factors, at, end, scope):
                term, end = factor(factors, signs, end, scope)
                below.append(term)
            terms = [mul(*terms) / mul(*below)]
        else:
            terms.append(term)
        at = end
    if sum(scope.coordinate in term.free for term in terms) > 1:
        if signs.count("*") == 1:
            cut = signs.index("*")
            return inner_product(rest_of(factors, signs, 0, cut), rest_of(factors, signs, cut), scope)
        return unknown([node], scope, also=[scope.coordinate])
    return mul(*terms)


def _is_argument(node: Node, before: Node) -> bool:
    """Whether it is the second bracket of Q(s)[j] or (PV)(s, a), which no factor would have."""
    if not (node.kind == before.kind == "group" and before.value in ("(", "[")):
        return False
    content = node.parts[0].kind
    return (node.value == "[" and content in ("name", "number")) or (node.value == "(" and content == "list")


def _note_guesses(factors: Factors, signs: Signs, scope: Surroundings) -> None:
    if (
        len({name_of(one) for one in factors if is_capital(one) and one.marks == ("bold",) and one.value not in "EPI"})
        > 1
    ):
        scope.guess("bold capitals are numbers, and no matrices")
    for (before, after), sign in zip(pairwise(factors), signs[1:], strict=True):
        if before.kind == after.kind == "number" and before.is_plain and not sign and after.value.startswith("0"):
            raise Refusal(after.start, "digits in groups are not read")
        are_digits = before.kind == "number" and all(part.kind == "number" for part in after.parts)
        if are_digits and after.kind == "fraction" and before.is_plain and not sign:
            scope.guess(f"{written(before)} {written(after)} is a product, and no mixed number")
        if not sign and before.value == after.value == "(" and after.parts[0].value in tuple("xyzsw"):
            scope.guess(f"(…)({after.parts[0].value}) is a product, and no function's value")
        is_operator = is_letter(before) and (before.value in ("P", "Pi") or bool({"cal", "bb"} & {*before.marks}))
        if not sign and is_operator and after.value in tuple("fghVQ") and not chance_kind(before, after):
            scope.guess(f"{spell(name_of(before)).text} is a number, and no operator")
    for at, node in enumerate(factors):
        if not (at and _is_operator(factors, at - 1, scope)):
            note_unseen_braces(node, scope)


def note_unseen_braces(node: Node, scope: Surroundings) -> None:
    """The source has 2{a + b}, and the paper shows 2a + b."""
    inside = node.parts[0] if node.kind == "group" and node.value == "{" else node
    if inside.kind == "sum" and inside.parts[1:]:
        scope.guess(f"{written(inside)} stands in brackets, which the paper does not print")


def _of_vectors(node: Node, scope: Surroundings) -> Term | None:
    """A product whose order matters: with a transpose, a matrix, or a sign such as ∘."""
    factors, signs = factors_of(node)
    shapes = shapes_of(factors, scope.letters)
    coordinate = [scope.coordinate] * (shape_of(node, scope.letters) == "vector")
    stop = next((at for at in range(len(factors)) if _is_operator(factors, at, scope)), len(factors))
    if set(signs[: stop + 1]) - {"", "*", "/"}:
        return unknown([node], scope, also=coordinate)
    for at, part in enumerate(factors[:stop]):
        if is_transposed(part, scope.letters) and not (shapes[at] == "matrix" and "vector" in shapes[at:]):
            end = next((k + 1 for k in range(at + 1, stop) if shapes[k] == "vector"), len(factors))
            if (
                at + 1 == len(factors)
                or signs[at + 1] == "/"
                or "matrix" in shapes[: at + 1]
                or "vector" in shapes[:at]
            ):
                return unknown([node], scope, also=coordinate)
            left = product_of((*factors[:at], replace(part, sup=None)), signs[: at + 1])
            term = inner_product(left, rest_of(factors, signs, at + 1, end), scope)
            if end == len(factors):
                return term
            rest = scope.number(product_of((Node("number", 0, "1"), *factors[end:]), ("", *signs[end:])))
            return mul(term, *(rest.args[1:] if rest.op == "mul" and rest.args[0] == ONE else (rest,)))
    if "matrix" in shapes and len(shapes) - shapes.count("number") > 1 and stop > 0:
        # Numbers at the front stay outside, so that they can be collected.
        start = next(at for at, shape in enumerate(shapes) if shape != "number")
        start = 0 if start > stop or "/" in signs or factors[start].kind == "group" else start
        front = [scope.number(rest_of(factors, signs, 0, start))] if start else []
        moved = None if any(signs[start + 1 :]) or stop < len(factors) else image(factors[start:], scope)
        return mul(
            *front, unknown([rest_of(factors, signs, start)], scope, also=coordinate) if moved is None else moved
        )
    return None


def _dotted(node: Node, before: list[Term], at: int, scope: Surroundings) -> Term:
    factors, signs = factors_of(node)
    after = scope.number(rest_of(factors, signs, at + 1)) if at + 1 < len(factors) else None
    later = [] if after is None else list(after.args) if after.op == "mul" else [after]
    if "/" in signs or not (found := progression(before, later, scope)):
        return unknown([node], scope)
    taken, more, index, span, general = found
    run = exp(integral(index, span, logarithm(general, scope.under(index, within(index, span)))))
    return mul(*before[:-taken], run, *later[more:])


def _is_operator(factors: Factors, at: int, scope: Surroundings) -> bool:
    node = factors[at]
    following = factors[at + 1] if at + 1 < len(factors) else None
    return is_binder(node) or bool(chance_kind(node, following)) or _function_name(node, scope) is not None


def _is_below(factors: Factors, at: int, end: int, scope: Surroundings) -> bool:
    """Whether the c of a/bc is under the line."""
    is_apart = factors[at].kind == "number" and (_is_operator(factors, end, scope) or factors[end].kind == "fraction")
    is_apart |= is_binder(factors[end]) or bool(chance_kind(factors[end]))
    return scope.either("a/bc is a/(bc)", "a/bc is (a/b)c", not is_apart)


def _function_name(node: Node, scope: Surroundings) -> str | None:
    if node.kind != "name" or (
        node.value in ("Gamma", "Phi") and (node.sub or name_of(node) not in scope.letters.special)
    ):
        return None
    is_decorated = set(node.marks) - {"rm", "+", "_+"}
    return None if is_decorated else ALL_FUNCTIONS.get(node.value)


def factor(factors: Factors, signs: Signs, at: int, scope: Surroundings) -> tuple[Term, int]:
    """The value of the factor that starts here, with its arguments, and where it ends."""
    node = factors[at]
    following = factors[at + 1] if at + 1 < len(factors) and not signs[at + 1] else None
    call = following if following and following.kind == "group" and following.value in _BRACKETS else None
    if node.value == NEGATION:
        return -scope.number(rest_of(factors, signs, at + 1)), len(factors)
    if node.value == "∫":
        return integral_at(factors, signs, at, scope)
    if is_binder(node) or (node.value in ("max", "min") and call and set_builder(call)):
        return bound_operator(factors, signs, at, scope)
    if call and (term := _chance_of_set(node, call, scope)) is not None:
        return scripted(term, call, scope), at + 2
    if (kind := chance_kind(node, call)) and following:
        return chance_operator(kind, factors, signs, at, scope)
    if name := _function_name(node, scope):
        return _function(name, factors, signs, at, scope)
    if node.kind == "fraction" and is_derivative(node):
        return derivative_at(factors, signs, at, call, scope)
    if node.kind == "name" and node.value in ("∇", "∂"):
        return _gradient(factors, signs, at, scope)
    if node.kind == "name" and node.value == "#" and following:
        return size(handle(following, scope), scope), at + 2
    if (term := indicator_of(node, call, scope)) is not None:
        takes_bracket = call and (not node.sub or (call.value == "(" and node.sub.kind == "name"))
        return (scripted(term, call, scope), at + 2) if call and takes_bracket else (term, at + 1)
    if call and node.value in ("tr", "Tr", "trace") and call.is_plain and "I" not in written(call):
        return trace(call, scope), at + 2
    if call and (drawn := _described_outcome(node, call, scope)):
        script = Node("relation", node.start, parts=(drawn, node), signs=("~",))
        return chance_operator("Pr", [Node("name", node.start, "Pr", sub=script), call], ["", ""], 0, scope)[0], at + 2
    if call and is_letter(node) and is_statement(call) and _is_measure(node, call, scope):
        under = Node("name", node.start, "Pr", sub=None if node.is_plain and node.value == "P" else node)
        return chance_operator("Pr", [under, call], ["", ""], 0, scope)[0], at + 2
    if call and _is_mean_under(node, call, scope):
        scope.guess(f"{spell(name_of(node)).text}[…] is a mean under a probability law")
        mean, inner = Node("name", node.start, "E", sub=node), replace(scope, hidden=scope.hidden | _INTEGRANDS)
        return chance_operator("E", [mean, call], ["", ""], 0, inner)[0], at + 2
    if call and is_letter(node) and _is_applied(node, call, scope):
        return _application(node, call, scope), at + 2
    if node.kind == "name" and node.value in _UNKNOWN_FUNCTIONS and following:
        end = factor(factors, signs, at + 1, scope)[1]
        return unknown(factors[at:end], scope), end
    if node.kind in ("accent", "opaque") and call and call.value == "(":
        return unknown([node, call], scope), at + 2
    return scope.number(node), at + 1


def _chance_of_set(node: Node, call: Node, scope: Surroundings) -> Term | None:
    """P(A) or P(Aᶜ), for one of the laws that a divergence compares."""
    event, letters = call.parts[0], scope.letters
    is_opposite = event.sup is not None and written(event.sup) == "c"
    name = name_of(replace(event, sup=None)) if is_letter(event) and (is_opposite or not event.sup) else ""
    if not (letters.priors and is_among(node, letters.laws) and not node.sup and call.value == "("):
        return None
    if name not in ("A", "E", "E_cal") or event.sub or name in scope.bound or name in letters.drawn:
        return None
    scope.doubt(node, call)
    x = scope.variable("x", REAL)
    inside = is_member(x, var(name))
    return integral(x, law(node, scope), indicator(~inside if is_opposite else inside))


def _described_outcome(node: Node, call: Node, scope: Surroundings) -> Node | None:
    """The S of Dᵐ({S : …}), which is the probability that S is so."""
    sets = (set_builder(part) for part in (call, *call.parts[0].walk()))
    head = next((found[1] for found in sets if found and found[0].kind == "separated"), None)
    is_law = is_letter(node) and (node.value in ("D", "P", "Q", "mu") or is_among(node, scope.letters.laws))
    return head if is_law and head and is_letter(head) and call.is_plain else None


def _is_measure(node: Node, call: Node, scope: Surroundings) -> bool:
    """Whether Q(X > t) is a probability. In f(x | y = 1) it is not."""
    is_law = node.value in ("P", "Q", "p", "mu", "nu", "D") or is_among(node, scope.letters.laws)
    return is_law and not (call.parts[0].kind == "list" and not all(map(is_statement, call.parts[0].parts)))


def _is_mean_under(node: Node, call: Node, scope: Surroundings) -> bool:
    """Whether μ[f] is the mean of f, and no product or entry of an array."""
    is_measure = node.value in ("mu", "nu") and node.is_plain and name_of(node) in scope.letters.measures
    has_function = any(part.value in _INTEGRANDS or part.value == "I" for part in call.walk())
    return is_measure and has_function and call.value == "[" and call.parts[0].kind not in ("list", "separated")


def indicator_of(node: Node, call: Node | None, scope: Surroundings) -> Term | None:
    name = name_of(node.bare) if node.kind in ("name", "number") else ""
    if not (name in _INDICATORS or name.startswith("1_")) or node.sup:
        return None
    is_sure = name.startswith("1_") or name == "I_bb" or (name == "1" and node.sub is not None)
    if node.sub and is_statement(node.sub):
        return indicator(scope.statement(node.sub))
    if node.sub and is_sure and node.sub.value not in ("n", "d", "m", "k", "N", "K"):
        if call and call.value == "(" and node.sub.kind == "name":
            return indicator(membership(point(call.parts[0], scope), node.sub, scope))
        return None if call and node.sub.kind == "group" else indicator(scope.statement(node.sub))
    is_event = call and not _is_information(call.parts[0]) and (is_statement(call) or is_sure)
    return indicator(scope.statement(call.parts[0])) if call and is_event and not node.sub else None


def _is_information(content: Node) -> bool:
    """Whether it is the X; Y or X : Y of a mutual information."""
    return ";" in content.signs or (content.signs[:1] == (":",) and not any(map(is_statement, content.parts)))


def _is_applied(node: Node, call: Node, scope: Surroundings) -> bool:
    content, letters, name = call.parts[0], scope.letters, name_of(node)
    is_function = is_word(node) or any(is_among(node, names) for names in (letters.functions, letters.laws))
    if content.kind in ("list", "separated", "relation"):
        return True
    is_number = is_among(node, letters.numbers) or is_among(node, letters.integers)
    is_number |= is_among(node, letters.random) or (name in scope.bound and scope.bound[name].term.sort == INT)
    is_lone = content.kind in ("name", "number") and (content.sup is None or content.sup.value == "(")
    is_inner_call = content.kind == "product" and content.parts[-1].value == "(" and content.parts[0].kind == "name"
    if name in ("e", "pi") and not is_function and not node.sub:
        return False
    if node.value in _ORDERS_OF_SIZE[:2]:
        return True
    shown = written(node.bare)
    readings = f"{shown}(…) is a function's value", f"{shown}(…) is a product"
    if call.value != "(" and not is_lone and not (is_word(node) and not is_number):
        is_operator = not is_number and (is_function or bool({"cal", "bb", "rm", "sf"} & set(node.marks)))
        if not is_operator and (is_function or not (is_number or node.value in _COEFFICIENTS)):
            scope.guess(f"{spell(name).text}[…] is a product, and no function's value")
        return is_operator and scope.either(*readings)
    is_shifted = content.kind == "sum" and [part.kind for part in content.parts] == ["name", "number"]
    if is_function and (
        is_lone
        or (is_shifted and content.parts[0].value in tuple("ijklnst"))
        or not is_number
        or node.value in FUNCTION_LETTERS
        or is_inner_call
    ):
        return True
    if is_number and not is_function and not is_lone and node.value not in FUNCTION_LETTERS:
        return False
    # A number would somewhere stand with no bracket after it.
    is_likely = (
        is_lone
        or node.value in _ORDERS_OF_SIZE[2:4]
        or (not is_number and not node.sup and (content.kind != "sum" or node.value[0].isupper()))
    )
    is_likely |= node.value in FUNCTION_LETTERS and not (is_number and node.sub)
    is_applied = scope.either(*readings, is_likely)
    if not (is_applied or is_likely) and (is_function or not (is_number or node.value in _COEFFICIENTS)):
        scope.guess(f"{spell(name).text}(…) is a product, and no function's value")
    return is_applied


def _application(node: Node, call: Node, scope: Surroundings) -> Term:
    is_index = is_upper_index(node, scope, is_applied=True)
    head = (
        node
        if is_index or not node.sup or name_of(node) != name_of(replace(node, sup=None))
        else replace(node, sup=None)
    )
    if node.value in _ORDERS_OF_SIZE and (node.value in ("O", "o") or not is_among(node, scope.letters.functions)):
        # Each O(·) has a constant of its own.
        return unknown([node, call], scope, tag=f" at {scope.record.origin}+{node.start}")
    if node.value in _ORDERS_OF_SIZE and not node.sub and name_of(node) not in scope.letters.scalars:
        scope.guess(f"{spell(name_of(node)).text}(…) is a function's value, and no order of growth")
    if head is not node and (divergence := information(node, call, scope)) is not None:
        return scripted(divergence, call, scope)
    term = information(head, call, scope)
    term = transform(head, call, scope) if term is None else term
    if term is None and (term := mass(head, call, scope)) is None:
        term = symbol(head, scope, call)
        is_mass = node.value in ("P", "p") and node.sub and is_capital(next(p for p in node.sub.walk() if not p.parts))
        if is_mass or is_among(node, scope.letters.laws):
            scope.add_facts([term >= 0])
            scope.doubt(node)
        elif node.value in _UNKNOWN_FUNCTIONS or "'" in node.marks or call.parts[0].kind == "separated":
            scope.doubt(node, call)
    if head is not node and node.sup:
        term = raised_to(term, node.sup, scope)
    return scripted(term, call, scope)


def scripted(term: Term, node: Node, scope: Surroundings) -> Term:
    """A bracket's value with what is written after the bracket: a power, an index, or the sign of a positive part."""
    for mark in node.marks:
        term = greatest(term, ZERO) if mark in ("+", "_+") else applied(f"marked {mark}", [term])
        if mark not in ("+", "_+"):
            scope.doubt(node)
    if node.sub:
        scope.doubt(node)
        return unknown([node], scope, also=[term])
    if node.sup and (node.sup.kind in ("opaque", "list") or node.sup.value in ("⊤", "∞")):
        return unknown([node], scope, also=[term])
    return raised_to(term, node.sup, scope) if node.sup else term


def _function(name: str, factors: Factors, signs: Signs, at: int, scope: Surroundings) -> tuple[Term, int]:
    node, body = factors[at], rest_of(factors, signs, at + 1)
    first, outside = factors[at + 1], None
    if first.kind == "group" and first.value in (*_BRACKETS, "{") and not first.sub and not first.marks:
        end, body = at + 2, first
        is_sum = name == "log" and first.parts[0].kind == "sum"
        if first.sup and (
            name != "log" or scope.either("log(…)^p is a power of log", "log(…)^p is a log of a power", not is_sum)
        ):
            body, outside = replace(first, sup=None), first.sup
    else:
        end = _bare_argument(name, factors, signs, at, scope)
        body = rest_of(factors, signs, at + 1, end)
    members = body.inside.items
    arity = FUNCTIONS[name].arity if name in FUNCTIONS else 1
    is_listed = len(members) > 1 if name in ("min", "max") else len(members) == arity
    is_inverse = (
        node.sup is not None and node.sup.kind != "number" and (node.sup.kind in ("sum", "group") or name != "log")
    )
    if (
        not is_listed
        or any(is_dots(m) or m.kind == "separated" for m in members)
        or is_inverse
        or shape_of(body, scope.letters) == "matrix"
        or (node.sub and name != "log")
    ):
        return unknown(factors[at:end], scope), end
    term = Term(name, tuple(map(scope.number, members)))
    if node.sub and written(node.sub) != "e":
        term = term / log(scope.number(node.sub))
    elif node.value == "log" and scope.letters.log_base and not node.sub:
        term = term / log(scope.letters.log_base)
    if set(node.marks) & {"+", "_+"}:
        term = greatest(term, ZERO)
    for exponent in filter(None, (node.sup, outside)):
        term = raised_to(term, exponent, scope)
    return term, end


def _bare_argument(name: str, factors: Factors, signs: Signs, at: int, scope: Surroundings) -> int:
    r"""Where the argument of \log 2n, \log n\,k or \log 1/\delta ends."""
    first = factors[at + 1]
    end = whole = factor(factors, signs, at + 1, scope)[1]
    while whole < len(factors) and not signs[whole] and not _is_operator(factors, whole, scope):
        whole = factor(factors, signs, whole, scope)[1]
    if whole > end:
        is_monomial = all(is_letter(part) or part.kind == "root" for part in factors[end:whole])
        is_likely = is_monomial and (first.kind == "number" or (is_letter(first) and end == at + 2))
        end = whole if scope.either(f"{name} ab is {name}(ab)", f"{name} ab is ({name} a)b", is_likely) else end
    if end < len(factors) and signs[end] == "/" and not _is_operator(factors, end, scope):
        is_likely = first.kind == "number" and (first.value == "1" or factors[end].kind != "number")
        if scope.either(f"{name} a/b is {name}(a/b)", f"{name} a/b is ({name} a)/b", is_likely):
            end = factor(factors, signs, end, scope)[1]
    return end


def _gradient(factors: Factors, signs: Signs, at: int, scope: Surroundings) -> tuple[Term, int]:
    node, (head, call, *_) = factors[at], [*factors[at + 1 :], None, None]
    coordinate = [scope.coordinate] * (node.value == "∇" and not node.sup)
    if head and call and is_letter(head) and not head.sup and call.value == "(" and call.is_plain and node.is_plain:
        # Its link to the function is lost, but not its dependence on all that the function's value depends on.
        value = symbol(head, scope, call)
        scope.doubt(node, head)
        given = [argument for argument in value.args[1:] if argument is not scope.coordinate]
        name = f"{node.value}{value.args[0].value}"
        if not coordinate:
            return applied(name, given), at + 3
        holes = ", ".join(f"#{k}" for k in range(1, len(given) + 1))
        plain, typeset = spell(name_of(head))
        return coordinate_of(
            name, given, scope.coordinate, (f"∇{plain}({holes})", rf"\nabla {typeset}({holes})")
        ), at + 3
    end = at + 2 if head and head.kind == "group" else factor(factors, signs, at + 1, scope)[1] if head else at + 1
    if not head and not node.sub:
        raise Refusal(node.start, f"{node.value} has nothing after it")
    return unknown(factors[at:end], scope, also=coordinate), end
