"""Letters as terms, with their indices and arguments, and the unknown functions that stand for what is not understood.

All points are real numbers, which loses nothing: every standard Borel space embeds in the line.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from symbounds.notation.grammar.tree import Node, factors_of, product_of
from symbounds.notation.printing import vector_labels
from symbounds.notation.printing.names import spell
from symbounds.notation.symbolic.densities import LAPLACE, NORMAL, UNIFORM
from symbounds.review.placeholders import Encoding
from symbounds.review.printing import spelt
from symbounds.review.reading.binders import free_letters
from symbounds.review.reading.ellipsis import offset
from symbounds.review.reading.names import (
    index_of,
    is_among,
    is_capital,
    is_dots,
    is_label,
    is_letter,
    name_of,
    without_indices,
    written,
)
from symbounds.review.reading.ranks import has_shape, shape_key
from symbounds.review.reading.result import CHANCE, COORDINATE
from symbounds.review.reading.surroundings import Surroundings, Value
from symbounds.terms import (
    GAUSSIAN,
    INT,
    ONE,
    PROP,
    REAL,
    ZERO,
    Definition,
    Sort,
    Term,
    conjuncts,
    eq,
    function,
    is_numeric,
    is_total,
    ite,
    lam,
    measure_on,
    num,
    power,
    sequence,
    sequence_of,
    sqrt,
    substitute,
    var,
)
from symbounds.terms.sorts import widen

LAW = measure_on(REAL)
VECTOR = sequence_of(REAL)
_DESCRIBED_SET = re.compile(r"^max_(\{.*\}) 1$")
"""A set such as {s > 0} is named by a maximum over it, which binds its letter."""
RANDOM_VARIABLES = frozenset("UWXYZ")
_OF_A_LAW = ("F", "M", "psi", "Psi", "Lambda")
_SET_SIGNS = ("∪", "∩", "∖")
_TEX_SIGNS = {"|": r" \mid ", "‖": r" \| "}


_LAWS = {"N": "normal", "N_cal": "normal", "Lap": "Laplace", "Laplace": "Laplace"}
UNIFORM_NAMES = ("Unif", "unif", "Uniform", "U", "U_cal", "U_rm", "U_sf")
_LAWS |= dict.fromkeys(UNIFORM_NAMES, "uniform")


def applied(name: str, arguments: Sequence[Term], sort: Sort = REAL, shown: tuple[str, str] | None = None) -> Term:
    """The unknown function of this name at these arguments. `shown` has its templates, as text and as LaTeX."""
    name = str(name)
    if not arguments:
        return var(name, sort)
    head = var(name, function(*(widen(argument.sort) for argument in arguments), sort))
    return _printed_as(head, *shown)(*arguments) if shown and len(arguments) < 10 else head(*arguments)


@lru_cache(maxsize=4096)
def _printed_as(head: Term, text: str, latex: str) -> Definition:
    parameters = [var(f"x{k}", sort) for k, sort in enumerate(head.sort.parts[:-1])]
    return Definition(head.value, tuple(parameters), head(*parameters), text, latex)


def coordinate_of(name: str, arguments: Sequence[Term], coordinate: Term, shown: tuple[str, str]) -> Term:
    """Of the unknown vector with this name and these arguments. Inside a norm or a function it prints as the vector."""
    term = applied(name, [*arguments, coordinate])
    if len(arguments) > 8 or not is_total(term) or any(coordinate in argument.free for argument in arguments):
        return term
    return vector_labels.COORDINATE(_vector_named(term.args[0], *shown)(*arguments), coordinate)


@lru_cache(maxsize=4096)
def _vector_named(head: Term, text: str, latex: str) -> Definition:
    parameters = [var(f"x{k}", sort) for k, sort in enumerate(head.sort.parts[:-2])]
    return Definition(head.value, tuple(parameters), sequence(COORDINATE, head(*parameters, COORDINATE)), text, latex)


def is_upper_index(node: Node, scope: Surroundings, is_applied: bool = False) -> bool:
    """Whether a letter's superscript is an index, as in x^{(i)}, and no power."""
    raised = node.sup
    if raised is None or is_label(raised):
        return False
    is_number = all(part.kind != "name" for part in raised.walk())
    name = written(node.bare)
    readings = f"the superscript of {name} is an index", f"the superscript of {name} is a power"
    if raised.kind == "group" and raised.value == "(":
        inside = raised.inside
        if inside.kind in ("name", "number", "list") or is_among(node, scope.letters.upper_indexed):
            return True
        return inside.kind == "sum" and inside.parts[0].value in tuple("ijklmnrst") and scope.either(*readings)
    if raised.kind in ("list", "separated", "opaque") or (raised.kind == "name" and raised.value in "·∞⊤e"):
        return True
    if is_applied:
        return raised.kind != "number" or raised.value.startswith("0")
    if is_among(node, scope.letters.upper_indexed):
        return not is_number or raised.value == "0"
    if index_of(node) and raised.kind == "name" and name_of(node) not in scope.bound:
        return scope.either(*readings, likelier=False)
    return False


def indices(script: Node | None, scope: Surroundings) -> list[Term]:
    """The values of a script. Letters side by side are separate indices, since x_{ij} is not x_{ji}.

    So are the parts of x_{i1}, x_{1j}, x_{01} and x_{(i+1)j}, but x_{2i} has one index.
    """
    if script is None or is_label(script):
        return []
    script = script.inside if script.value == "(" else script
    if script.kind == "list" and not any(map(is_dots, script.parts)):
        runs = ((item, _side_by_side(item, scope)) for item in script.parts)
        return [_tuple(run, [","] * (len(run) - 1)) if run else point(item, scope) for item, run in runs]
    return _side_by_side(script, scope) or arguments(script, scope)[1]


def _side_by_side(script: Node, scope: Surroundings) -> list[Term]:
    if script.kind == "number" and re.fullmatch(r"0\d+", script.value):
        return [point(replace(script, value=digit), scope) for digit in script.value]
    parts, signs = factors_of(script)
    if len(parts) < 2 or any(signs) or is_label(script) or (parts[0].kind == "number" and parts[0].value not in "01"):
        return []
    if all(is_letter(part) or part.kind == "number" for part in parts):
        return [point(part, scope) for part in parts]
    return list(whole.args) if (whole := point(script, scope)).op == "mul" else []


def _tuple(members: list[Term], signs: list[str]) -> Term:
    holes = _holes(members, signs, 1)
    return applied("tuple", members, shown=(f"({holes[0]})", f"({holes[1]})"))


def arguments(content: Node, scope: Surroundings) -> tuple[list[str], list[Term]]:
    """The separators and the members of a list such as (x, y; θ). A run with dots in it is one member."""
    signs: list[str] = []
    terms: list[Term] = []
    is_separated = content.kind == "separated" and set(content.signs) <= set(";|‖:")
    groups = zip(("", *content.signs), content.parts, strict=True) if is_separated else [("", content)]
    for sign, group in groups:
        members = [group] if any(map(is_dots, group.items)) else group.items
        signs += [sign, *[","] * (len(members) - 1)]
        terms += [point(member, scope) for member in members]
    return signs[1:], terms


def point(node: Node, scope: Surroundings) -> Term:
    """An argument of a function: a number, a vector, a law, a set or a tuple."""
    if is_letter(node):
        if node.is_plain and is_sample(name := name_of(node), scope):
            return scope.bound[name].term if name in scope.bound else _outer(name, scope)
        if is_among(node, scope.letters.laws) and not node.sup:
            return law(node, scope)
        if node.value == "pi" or (node.value == "e" and not node.sup) or (node.sup and is_set(node, scope)):
            return symbol(node, scope) if not node.sup or node.value == "pi" else unknown([node], scope)
    elif node.kind == "group" and node.value == "(" and node.is_plain and node.inside.kind == "list":
        signs, members = arguments(node.inside, scope)
        return _tuple(members, signs)
    elif node.kind in ("list", "relation", "separated", "and", "or", "quantified") or is_set(node, scope):
        return unknown([node], scope)
    coordinate = scope.variable(COORDINATE.value, INT)
    term = replace(scope, coordinate=coordinate).number(node)
    return Term("sequence", (vector_labels.VECTOR(lam(coordinate, term)),)) if coordinate in term.free else term


def is_set(node: Node, scope: Surroundings) -> bool:
    if node.kind == "name":
        return node.value == "∅" or is_among(node, scope.letters.sets) or bool({"cal", "bb", "scr"} & set(node.marks))
    if node.kind == "group" and node.value == r"\{":
        return node.parts[0].kind in ("list", "separated", "name", "number")
    if node.kind == "product":
        is_call = len(node.parts) == 2 and node.parts[1].value == "("
        is_family = is_call and name_of(node.parts[0]) + "()" in scope.letters.sets
        return is_family or all(is_set(part, scope) for part in node.parts)
    return node.kind == "sum" and any(sign in _SET_SIGNS for sign in node.signs)


def law(node: Node, scope: Surroundings, points: Sort = REAL) -> Term:
    """A probability law that is known only by how it is written."""
    sort = measure_on(points)
    if points == REAL and (named := _named_law(node, scope)) is not None:
        return named
    if is_letter(node) and not node.sup:
        found = symbol(node, scope, sort=sort)
        return found if found.sort == sort else applied("law", [found], sort, ("#1", "#1"))
    return unknown([node], scope, sort, is_exact=is_letter(node))


def law_of_outcomes(letter: Node, scope: Surroundings) -> Term:
    """What E_Q and Pr_Q average over, where no letter is drawn."""
    return unknown([Node("name", 0, "ℙ", sub=letter)], scope, CHANCE.sort, is_exact=True)


def _named_law(node: Node, scope: Surroundings) -> Term | None:
    """N(m, v), Lap(b), Lap(m, b) or Unif[a, b], on the line."""
    parts, _ = factors_of(node)
    name = _LAWS.get(name_of(parts[0])) if len(parts) == 2 and parts[1].kind == "group" else None
    items = parts[1].inside.items if name else ()
    if name == "uniform" and len(items) == 1 and items[0].kind == "group" and items[0].value in ("(", "["):
        items = items[0].parts[0].items
    if not items or {"I", "Sigma"} & {part.value for part in items[-1].walk()}:
        return None
    match name, parts[1].value, [scope.number(item) for item in items]:
        case _, _, values if any(scope.coordinate in value.free for value in values):
            return None
        case "normal", _, [mean, spread]:
            deviation = spread.args[0] if spread.op == "ipow" and spread.value == 2 else sqrt(spread)
            return GAUSSIAN if (mean, spread) == (ZERO, ONE) else NORMAL(mean, deviation)
        case "Laplace", "(", [scale]:
            return LAPLACE(ZERO, scale)
        case "Laplace", "(", [mean, scale]:
            return LAPLACE(mean, scale)
        case "uniform", "(" | "[", [low, high] if low != ONE and not (high.sort == INT and high.free):
            return UNIFORM(low, high)  # Unif[1, n] is more often a law of integers.
    return None


def _bound_value(node: Node, scope: Surroundings) -> tuple[Value | None, bool]:
    """What binds a letter, and whether its subscript is then a coordinate."""
    name = name_of(node)
    if index_of(node) is None and not (node.sup and node.sup.value == "("):
        layers = scope.bound[name].layers() if name in scope.bound else ()
        return next((value for value in layers if value.at is None), None), False
    for key in (name, name_of(replace(node, marks=("bold", *node.marks)))):
        for value in scope.bound[key].layers() if key in scope.bound else ():
            if value.whole or value.at is not None:
                return value, True
    return None, False


def symbol(node: Node, scope: Surroundings, call: Node | None = None, sort: Sort | None = None) -> Term:
    """A letter with its indices, applied to the inside of `call` if there is one. Any superscript is an index."""
    letters, name = scope.letters, name_of(node)
    signs, given = arguments(call.parts[0], scope) if call else ([], [])
    value, is_coordinate = _bound_value(node, scope)
    is_vector = sort is None and has_shape(node, letters.vectors, bool(call))
    if has_shape(node, letters.matrices, bool(call)):
        scope.doubt(node)
    if value is None and not call and (member := _in_sample(node, scope, is_vector)) is not None:
        return member
    if value is None and not (call and is_among(node, letters.handles) and not _names_variables(node)):
        return _free_symbol(node, scope, signs, given, sort, is_vector)
    if value is None:
        head = _free_symbol(node, scope, [], [], LAW if is_among(node, letters.laws) else REAL, False)
    else:
        lower, upper = indices(node.sub, scope), indices(node.sup, scope)
        head, extra = value.term, upper if is_coordinate and lower else [] if is_coordinate else lower + upper
        if is_coordinate:
            head = _coordinate(node, scope, value, lower or upper)
        if extra:
            head = applied("indexed", [head, *extra])
        if not call:
            return vector_labels.COORDINATE(head, scope.coordinate) if head.sort == VECTOR and is_vector else head
    holes = _holes(given, signs, 2)
    shown = f"#1({holes[0]})", f"#1({holes[1]})"
    name = Encoding.VALUE + _shape(signs)
    return (
        applied(name, [head, *given, scope.coordinate])
        if is_vector
        else applied(name, [head, *given], sort or REAL, shown)
    )


def is_sample(name: str, scope: Surroundings) -> bool:
    return any(sample == name for sample, _ in scope.letters.samples.values())


def _in_sample(node: Node, scope: Surroundings, is_vector: bool) -> Term | None:
    """A sample is a sequence, and z_i is a member of it."""
    name, place = scope.letters.samples.get(name_of(node), ("", 0))
    position = indices(node.sub, scope) if name and not node.sup else []
    if len(position) != 1 or position[0].sort != INT:
        return None
    sample = scope.bound[name].term if name in scope.bound else _outer(name, scope)
    if sample.sort != VECTOR:
        return None
    member = part_of(sample[position[0]], place) if place else sample[position[0]]
    return applied("coordinate", [member, scope.coordinate]) if is_vector else member


def part_of(pair: Term, place: int) -> Term:
    return applied(f"part {place}", [pair], shown=(f"#1[{place}]", f"#1[{place}]"))


def _coordinate(node: Node, scope: Surroundings, value: Value, position: list[Term]) -> Term:
    if value.at is not None:
        if position == [value.at]:
            return value.term
        outside = {
            name: value.outer if any(layer is value for layer in other.layers()) else other
            for name, other in scope.bound.items()
        }
        others = symbol(node, replace(scope, bound={name: other for name, other in outside.items() if other}))
        is_comparable = len(position) == 1 and position[0].sort in (INT, REAL) and others.sort in (INT, REAL)
        is_apart = is_comparable and position[0].op == value.at.op == "num"
        return ite(eq(position[0], value.at), value.term, others) if is_comparable and not is_apart else others
    if has_shape(node, scope.letters.vectors) and name_of(node) in scope.bound and value.is_drawn:
        return applied("member", [value.term, *position, scope.coordinate])
    if value.term.sort == VECTOR and len(position) == 1 and position[0].sort == INT:
        return value.term[position[0]]
    return applied("member", [value.term, *position], shown=("#1_#2", "{#1}_#2") if len(position) == 1 else None)


def _free_symbol(
    node: Node, scope: Surroundings, signs: list[str], given: list[Term], sort: Sort | None, is_vector: bool
) -> Term:
    name = name_of(node)
    if _names_variables(node) or (given and _is_of_a_law(node, scope)):
        assert node.sub is not None
        # P_{W|S} alone is a law that varies with S.
        is_kernel = node.sub.kind == "separated" and not given
        name = f"{name}_{{{written(node.sub).replace(' ', '')}}}"
        node = replace(node, sub=node.sub.parts[-1] if is_kernel else None)
    lower, upper = indices(node.sub, scope), indices(node.sup, scope)
    unseen = dependencies(node, scope)
    if (plain := scope.letters.coordinates.get(shape_key(node))) and not upper:
        if is_vector and not given:
            name, lower, is_vector, sort = plain, [*lower, scope.coordinate], False, REAL
        elif not is_vector and len(given) == 1 and is_numeric(given[0].sort):
            name, lower, given = plain, [*lower, *given], []
    if is_vector and sort not in (None, REAL):
        unseen.append(scope.coordinate)
    if sort is None:
        sort = INT if not given and not is_vector and is_among(node, scope.letters.integers) else REAL
    shown = list(spell(name))
    for sign, members, first in (("_", lower, 1), ("^", upper, len(lower) + 1)):
        for style, holes in enumerate(_holes(members, [","] * len(members), first) if members else ()):
            base = f"{{{shown[1]}}}" if style and sign in shown[1] else shown[style]
            holes = f"({holes})" if sign == "^" else holes
            shown[style] = base + sign + (holes if len(holes) == 2 or (not style and sign == "^") else f"{{{holes}}}")
    if given or unseen:
        joined = [*signs, *[","] * len(unseen)]
        inside = _holes([*given, *unseen], joined, len(lower + upper) + 1)
        shown = [f"{head}({holes})" for head, holes in zip(shown, inside, strict=True)]
    suffix = "_" * bool(lower) + "^" * bool(upper)
    suffix += f"({',' * len(lower + upper)}{''.join(signs)})" if given and (suffix or _shape(signs)) else ""
    members = [*lower, *upper, *given, *unseen]
    _note_hidden_arguments(node, members, scope)
    if is_vector and sort == REAL:
        return coordinate_of(name + suffix, members, scope.coordinate, (shown[0], shown[1]))
    return applied(name + suffix, members, sort, (shown[0], shown[1]) if suffix or signs else None)


def _note_hidden_arguments(node: Node, members: Sequence[Term], scope: Surroundings) -> None:
    """Under a draw of S, an estimate or an example xᵢ may be a function of S. So may σ₁ of σ, and an upright t of t."""
    is_example = node.value in tuple("xyzXYZ") and index_of(node) is not None
    for name, value in scope.bound.items():
        is_of_sample = name in ("S", "D", "Z", "S_cal", "D_cal") and (is_example or "hat" in node.marks)
        is_namesake = name == name_of(node) and value.at is None
        is_member = is_namesake and value.term.sort != INT and bool(node.sub and written(node.sub) in "123ij")
        is_related = is_member or _is_labelled_by(node, name) or (name_of(node), name) in scope.letters.related
        is_shown = any(not value.term.free.isdisjoint(member.free) for member in members)
        is_random = any(scope.outcome in member.free for member in members)
        if not is_shown and (is_related or (value.is_drawn and not is_random and (is_of_sample or is_namesake))):
            scope.guess(f"{written(node)} does not depend on the {name} that is bound")


def _is_labelled_by(node: Node, name: str) -> bool:
    """Whether the letter is in a subscript that is read as a word, as t is in an upright t, and a is in `ija`."""
    if node.sub is None or not is_label(node.sub):
        return False
    spelt_out = "".join(part.value for part in node.sub.parts)
    return name_of(node).endswith(f"_{name}") or (name in spelt_out and spelt_out not in ("max", "min", "opt"))


def _names_variables(node: Node) -> bool:
    """Whether a subscript only says whose law it is, as in P_X and P_{X|Y}(x|y). It does not depend on their values."""
    if node.value not in ("P", "p") or (script := index_of(node)) is None:
        return False
    parts = [part for part in script.walk() if part.kind not in ("product", "list", "separated")]
    return all(is_capital(part) and part.is_plain for part in parts)


def _is_of_a_law(node: Node, scope: Surroundings) -> bool:
    """The X of F_X(t) or ψ_X(λ) is no value either."""
    if node.value not in _OF_A_LAW or (script := index_of(node)) is None or not script.is_plain:
        return False
    is_of_a_law = script.value in RANDOM_VARIABLES and name_of(script) not in scope.bound
    is_of_a_law &= node.value + script.value not in ("FZ", "FW")  # This is often an objective on a sample.
    if is_of_a_law and scope.averaged:
        scope.guess(f"{written(node)} depends only on the law of {written(script)}")
    return is_of_a_law


def _shape(signs: list[str]) -> str:
    return f"({''.join(signs)})" if set(signs) - {","} else ""


def _holes(members: Sequence[Term], signs: Sequence[str], first: int) -> tuple[str, str]:
    text = latex = f"#{first}"
    for number, sign in zip(range(first + 1, first + len(members)), signs, strict=False):
        text += (f"{sign} " if sign in ",;" else f" {sign} ") + f"#{number}"
        latex += _TEX_SIGNS.get(sign, f"{sign} ") + f"#{number}"
    return text, latex


def dependencies(node: Node, scope: Surroundings, is_family: bool = False) -> list[Term]:
    """What a free letter depends on without showing it: other letters, and the outcome if it is random."""
    name, letters = name_of(node), scope.letters
    found = [
        scope.bound[other].term if other in scope.bound else _outer(other, scope)
        for other in letters.depends.get(name, ())
    ]
    if is_among(node, letters.random) or name in scope.hidden:
        outcome = scope.held.get(name, scope.outcome)
        if scope.past and not is_family and _is_past(node, scope.past[0], scope):
            scope.assume("given the past up to a time, what has that time or an earlier one as its index is known")
            outcome = scope.past[1]
            # A filtration is one letter. A list of variables shows no others.
            if len(listed := [key.rpartition("_")[0] for key in scope.held]) > 1 and name not in listed:
                scope.guess(f"the variables that are given determine {written(node)}")
            if (name, "t") in letters.related:
                scope.guess(f"{written(node)} is known at the time of its index")
        return [*found, outcome if is_family else scope.held.get(written(replace(node, sup=None)), outcome)]
    if scope.averaged:
        scope.record.steady.add(name)
    return found


def _is_past(letter: Node, last: Term, scope: Surroundings) -> bool:
    times = indices(letter.sub, scope)
    if len(times) != 1 or not is_numeric(times[0].sort):
        return False
    # The index of a sum is at most its upper limit.
    latest = times[0]
    for variable, known in reversed(scope.binders):
        limit = next((part.args[1] for part in conjuncts(known) if part.op == "le" and part.args[0] is variable), None)
        if limit is not None and offset(latest, variable) is not None:
            latest = substitute(latest, {variable: limit})
    return (ahead := offset(latest, last)) is not None and ahead <= 0


def _outer(name: str, scope: Surroundings) -> Term:
    sort = INT if name in scope.letters.integers else VECTOR if is_sample(name, scope) else REAL
    return applied(name, [scope.held.get(name, scope.outcome)] if name in scope.letters.random else [], sort)


def unknown(
    nodes: Sequence[Node],
    scope: Surroundings,
    sort: Sort = REAL,
    is_exact: bool = False,
    also: Sequence[Term] = (),
    tag: str = "",
) -> Term:
    """Factors that are not understood, as an unknown function of all that they could depend on.

    Its name is their text with a hole for each letter that is an argument, so equal text gives equal terms.
    It depends on `also` too. With `is_exact`, the paper means no more by it than that.
    """
    node = product_of(tuple(nodes), ("",) * len(nodes)) if len(nodes) > 1 else nodes[0]
    if not is_exact:
        scope.doubt(node)
    holes: dict[str, str] = {}
    terms: list[Term] = []
    unseen: dict[Term, None] = {}
    found = list(free_letters(node))
    families = {name_of(letter) for letter in found if index_of(letter)} | _called(node)
    for letter in found:
        name = name_of(letter)
        value = scope.bound.get(name) or scope.bound.get(name_of(replace(letter, marks=("bold", *letter.marks))))
        if name in holes:
            continue
        if name in families and name not in scope.letters.handles:
            binding = (
                [layer.term for layer in value.layers() if layer is value or layer.whole or layer.at is not None]
                if value
                else []
            )
            unseen |= dict.fromkeys([*binding, *dependencies(letter, scope, is_family=True)])
        else:
            holes[name] = f"#{len(terms) + 1}"
            plain = without_indices(letter)
            terms.append(point(plain, scope))
    if any(part.kind == "opaque" for part in node.walk()):
        # A command that is not known may hide anything.
        unseen |= dict.fromkeys([*(value.term for value in scope.bound.values()), scope.outcome])
    text = _DESCRIBED_SET.sub(r"\1", written(node, holes))
    extra = list({**unseen, **dict.fromkeys(also)})
    at = f"[{_holes(extra, ',' * len(extra), len(terms) + 1)[0]}]" if extra else ""
    is_printable = len(text) < 200 and "\\" not in text and "#" not in written(node)
    shown = (f"⟦{spelt(text)}⟧{at}", _as_latex(f"⟦{text}⟧{at}")) if is_printable else None
    return applied(f"⟦{text}{tag}⟧", [*terms, *extra], sort, shown)


def _called(node: Node) -> set[str]:
    products = (part.parts for part in node.walk() if part.kind == "product")
    pairs = (pair for parts in products for pair in pairwise(parts))
    return {name_of(head) for head, call in pairs if is_letter(head) and call.kind == "group" and call.value == "("}


def _as_latex(text: str) -> str:
    pieces = (f"#{piece[0]}\\text{{{_escaped(piece[1:])}}}" for piece in text.split("#")[1:] if piece)
    return f"\\text{{{_escaped(text.split('#')[0])}}}{''.join(pieces)}".replace(r"\text{}", "")


def _escaped(text: str) -> str:
    return "".join("\\" + c if c in "{}_&%$" else r"\^{}" if c == "^" else c for c in text)


def predicate(nodes: Sequence[Node], scope: Surroundings) -> Term:
    return unknown(nodes, scope, PROP)


def raised_to(base: Term, exponent: Node, scope: Surroundings) -> Term:
    """A power. One of −2 is an integer power with a literal exponent, and one of 1/2 a square root."""
    term = scope.number(exponent)
    if term.op == "neg" and term.args[0].op == "num":
        term = num(-term.args[0].value)
    return sqrt(base) if term == num(1) / 2 else power(base, term)
