"""Expectations, probabilities and variances.

With no law named they are taken over one outcome ω, of which the random letters are functions. A condition gives a
kernel, and a subscript such as h ∼ Q binds its letter.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from symbounds.notation.grammar.tree import Node, factors_of, product_of
from symbounds.notation.symbolic.densities import BINOMIAL, DISCRETE_UNIFORM
from symbounds.notation.vocabulary import variance
from symbounds.review.placeholders import Encoding
from symbounds.review.reading.binders import (
    binding_of,
    bound_by,
    chance_kind,
    clauses_of,
    free_letters,
    free_names,
    is_binder,
    is_differential,
    mentions,
    rest_of,
)
from symbounds.review.reading.domains import bind, letter_values, operator_binding
from symbounds.review.reading.ellipsis import offset
from symbounds.review.reading.entropies import OF_OUTCOMES, mean_of_densities
from symbounds.review.reading.names import (
    FONTS,
    index_of,
    is_among,
    is_capital,
    is_dots,
    is_letter,
    is_statement,
    name_of,
    written,
)
from symbounds.review.reading.ranks import has_shape
from symbounds.review.reading.result import CHANCE, OUTCOME
from symbounds.review.reading.sets import integer_range, whole
from symbounds.review.reading.surroundings import Surroundings, Value
from symbounds.review.reading.symbols import (
    LAW,
    UNIFORM_NAMES,
    VECTOR,
    applied,
    indices,
    is_sample,
    law,
    raised_to,
    unknown,
)
from symbounds.terms import (
    INT,
    REAL,
    TRUE,
    Draws,
    Term,
    body_at,
    eq,
    expectation,
    fresh,
    indicator,
    integral,
    ite,
    measure_on,
    product,
    substitute,
    two_point,
    var,
)

NOT_HELD = "what is given is drawn again, to the same value"
FAIR_SIGN = two_point(Fraction(1, 2), 1, -1)
_BRACKETS = ("(", "[", r"\{")
_COINS = ("Bernoulli", "Bern", "Ber")
_BINOMIALS = ("Bin", "Binom", "Binomial", "bin")
_SIGNS = ("Rad", "Rademacher", "{±1}", "{-1, 1}", "{-1, +1}", "{1, -1}")
_PARAMETERS = ("theta", "mu", "nu", "pi", "P", "Q", "D", "p", "q", "rho", "lambda", "phi")
RATES = ("lambda", "t", "s", "alpha", "beta", "delta", "eta", "c", "a", "b", "e", "pi")
_NOISES = ("sigma", "epsilon", "varepsilon", "xi")


def chance_operator(
    kind: str, factors: Sequence[Node], signs: Sequence[str], at: int, scope: Surroundings
) -> tuple[Term, int]:
    """The value of the E, Pr, Var or Cov at this place, and where its reach ends."""
    operator, exponents = factors[at], list[Node]()
    raised = operator.sup
    # In E^{1/t} it is a power, and in E^π it names the law.
    if raised and (raised.kind in ("number", "fraction") or "/" in raised.signs):
        operator, exponents = replace(operator, sup=None), [raised]
    body, end = rest_of(factors, signs, at + 1), len(factors)
    first = factors[at + 1]
    if (
        first.kind == "group"
        and first.value in _BRACKETS
        and not first.sub
        and _stops_at_bracket(kind, factors, at, scope)
    ):
        end, body = at + 2, first
        is_outside = first.value != "(" and not scope.letters.loose_means
        # For the mean of a power, one letter would need no bracket, and a product no square one.
        is_needless = first.parts[0].kind == "name" or (
            first.value == "[" and first.parts[0].kind == "product" and not scope.letters.loose_means
        )
        if first.sup and (
            kind != "E"
            or is_needless
            or scope.either("E[…]^p is a mean's power", "E[…]^p is a power's mean", is_outside)
        ):
            body, exponents = replace(first, sup=None), [*exponents, first.sup]
    term = _value(kind, operator, body, scope)
    for exponent in exponents:
        term = raised_to(term, exponent, scope)
    return term, end


def _stops_at_bracket(kind: str, factors: Sequence[Node], at: int, scope: Surroundings) -> bool:
    rest = factors[at + 2 :]
    if kind != "E" or not rest or factors[at + 1].parts[0].kind == "separated":
        return True
    following = Node("product", 0, parts=(*rest, Node("number", 0, "1")), signs=("",) * (len(rest) + 1))
    if mentions(bound_by(factors, at) - set(scope.bound), following):
        return not scope.either("E takes the factors after its bracket", "E stops at its bracket")
    if (
        factors[at + 1].value != "("
        or factors[at + 1].parts[0].kind == "name"
        or any(map(chance_kind, rest, [*rest[1:], None]))
    ):
        return True
    is_random = any(is_among(letter, scope.letters.random) for letter in free_letters(following))
    return not is_random or scope.either("E stops at its bracket", "E takes the factors after its bracket", False)


def _value(kind: str, operator: Node, body: Node, scope: Surroundings) -> Term:
    content, given = body.parts[0] if body.kind == "group" and body.value in _BRACKETS and body.is_plain else body, None
    if content.kind == "separated" and content.signs[0] in ("|", ";") and set(content.signs) <= {"|", ";"}:
        if content.signs == (";",) and kind == "E" and is_statement(content.parts[1]):
            content = Node("cases", content.start, parts=(*content.parts, Node("number", content.start, "0")))
        elif content.signs == ("|",):
            content, given = content.parts
        else:
            return unknown([operator, body], scope, also=[scope.outcome])
    if kind == "Pr" and not _is_event(content):
        return unknown([operator, body], scope)
    is_plain_mean = kind == "E" and not (given or operator.sup or set(operator.marks) - set(FONTS))
    if is_plain_mean and operator.sub and (term := mean_of_densities(operator.sub, content, scope)) is not None:
        return term
    if given and kind in ("E", "Pr") and all(_is_given_event(item, kind, scope) for item in given.items):
        both = Node("list", content.start, parts=(content, given))
        draws, inner = _draws(operator, both, None, scope)
        event = inner.statement(given)
        above = indicator(inner.statement(content) & event) if kind == "Pr" else ite(event, inner.number(content), 0)
        return _mean(draws, above, scope, inner) / _mean(draws, indicator(event), scope, inner)
    draws, inner = _draws(operator, content, given, scope)

    def mean(term: Term) -> Term:
        return _mean(draws, term, scope, inner)

    if kind in ("Var", "Cov"):
        return _spread(kind, operator, content, draws, inner, mean)
    term = indicator(inner.statement(content)) if kind == "Pr" else inner.number(content)
    if given and not operator.sub and scope.outcome is OUTCOME and not any(p.kind == "relation" for p in given.walk()):
        plain = substitute(term, {inner.outcome: OUTCOME})
        scope.add_facts([eq(expectation(((OUTCOME, CHANCE),), mean(term)), expectation(((OUTCOME, CHANCE),), plain))])
    if kind == "E" and not (given or operator.sub) and (whole := _without_condition(content, inner)) is not None:
        scope.add_facts([eq(mean(term), mean(whole))])
    if kind == "E" and term.op == "integral" and _has_more_given(operator, content, given, inner):
        scope.add_facts([eq(mean(term), mean(body_at(term, inner.outcome)))])
    return mean(term)


def _has_more_given(operator: Node, body: Node, given: Node | None, scope: Surroundings) -> bool:
    """Whether the body is E[B | …], with a condition that shows all that `given` does."""
    match factors_of(body.inside)[0]:
        case (inner, Node(kind="group", parts=(content,)) as bracket) if chance_kind(inner, bracket) == "E":
            more = content.parts[1] if content.signs == ("|",) else None
        case _:
            return False
    before, after = _time(operator.sub, given), _time(inner.sub, more)
    ours, theirs = (() if one is None else one.items for one in (given, more))
    if before is not None and after is not None and [name_of(one) for one in ours] == [name_of(one) for one in theirs]:
        return (gap := offset(scope.number(after), scope.number(before))) is not None and gap >= 0
    is_plain = given is not None and operator.is_plain and inner.is_plain
    return is_plain and set(map(written, ours)) <= set(map(written, theirs))


def _without_condition(body: Node, scope: Surroundings, is_summed: bool = False) -> Term | None:
    """A·B, for a body A·E[B | past] in which the past shows A. By the tower rule the two have one mean."""
    factors, signs = factors_of(body.inside)
    if factors[0].value == "∑" and factors[1:]:
        summand = rest_of(factors, signs, 1)
        binding = operator_binding(factors[0], summand, scope)
        domains, inner, condition = bind(factors[0], binding, summand, scope, is_sum=True)
        is_fixed = condition is TRUE and len(domains) == 1 and scope.outcome not in domains[0].range.free
        term = _without_condition(summand, inner, is_summed=True) if is_fixed else None
        return None if term is None else integral(domains[0].index, domains[0].range, domains[0].at_index(term))
    for at, (operator, bracket) in enumerate(pairwise(factors)):
        if is_binder(operator):
            break
        if chance_kind(operator, bracket) != "E" or bracket.kind != "group" or not bracket.is_plain or "/" in signs:
            continue
        content = bracket.parts[0]
        inside, given = content.parts if content.signs == ("|",) else (content, None)
        others = (*factors[:at], *factors[at + 2 :])
        if not (others or is_summed) or (given is None and _last_time(operator.sub, None, scope) is None):
            continue
        if not others:
            return scope.number(inside)
        _, past = _draw_outcome(operator, inside, given, scope)
        known = past.number(product_of(others, ("",) * len(others)))
        return None if past.outcome in known.free else known * scope.number(inside)
    return None


def _spread(
    kind: str, operator: Node, content: Node, draws: Draws, inner: Surroundings, mean: Callable[[Term], Term]
) -> Term:
    if len(content.items) != (2 if kind == "Cov" else 1):
        return unknown([operator, content], inner)
    first, second = (inner.number(item) for item in (content.items[0], content.items[-1]))
    if inner.coordinate in first.free:
        inner.doubt(operator, content)
    if kind == "Var" and (len(draws) == 1 or (len(draws) == 2 and draws[1][0] not in first.free)):
        return variance(*draws[0], first)
    return mean((first - mean(first)) * (second - mean(second)))


def _mean(draws: Draws, body: Term, scope: Surroundings, inner: Surroundings) -> Term:
    """The last of several draws is of the outcome, and is left out if nothing depends on it."""
    is_idle = len(draws) > 1 and draws[-1][0] is inner.outcome and inner.outcome not in body.free
    return expectation(draws[:-1] if is_idle else draws, body)


def _is_event(node: Node) -> bool:
    """Whether it can be an event. In P(x) and P(x | y) it is a value."""
    node = node.inside
    if node.kind == "name":
        return node.value[0].isupper() or "cal" in node.marks or node.value in ("xi", "neg") or len(node.value) > 6
    if node.kind == "list" and not is_statement(node):
        return all(map(_is_event, node.parts))
    return node.kind not in ("number", "fraction")


def _is_given_event(node: Node, kind: str, scope: Surroundings) -> bool:
    if is_statement(node) or (node.kind == "sum" and set(node.signs[1:]) <= {"∪", "∩"}):
        return True
    if node.kind == "accent" and node.value == "bar":
        return _is_given_event(node.parts[0], kind, scope)
    if node.kind == "name" and node.value in scope.letters.events and name_of(node) not in scope.bound:
        return True
    is_free = node.kind == "name" and not is_among(node, scope.letters.random) and name_of(node) not in scope.bound
    return is_free and node.value in (("A", "B", "C", "E", "Omega") if kind == "Pr" else ("B", "E", "Omega"))


def _draws(operator: Node, body: Node, given: Node | None, scope: Surroundings) -> tuple[Draws, Surroundings]:
    """What an operator averages over, outermost first, and the scope of its body."""
    targets = _targets(operator, body, scope)
    inner = replace(scope, averaged=True)
    if not targets or given:
        return _draw_outcome(operator, body, given, inner)
    draws: list[tuple[Term, Term]] = []
    for target, source in targets:
        variable, measure, values = _draw(target, source, body, draws, inner)
        draws.append((variable, measure))
        inner = inner.under(variable, TRUE, {name: value._replace(is_drawn=True) for name, value in values.items()})
        for name in values:
            scope.record.laws.setdefault(name, set()).add(written(source) if source else "")
    # Random letters that no E draws by name may depend on those that it does, so they are drawn afresh with them.
    outcome = replace(scope, held={**scope.held, "": scope.outcome}).variable(OUTCOME.value, OUTCOME.sort)
    sources = free_names(*(source for _, source in targets if source))
    held = {name: scope.held.get(name, scope.outcome) for name in (*scope.letters.drawn, *sources)}
    kernel = applied(Encoding.KERNEL, [*(variable for variable, _ in draws), scope.outcome], CHANCE.sort)
    inner = replace(inner.under(outcome), outcome=outcome, held=held, past=None)
    used = free_names(body)
    used |= {other for name in used for other in (*scope.letters.depends.get(name, ()), name + "_bold")}
    used |= {scope.letters.samples[name][0] for name in used & scope.letters.samples.keys()}
    if not used & {name_of(letter) for target, _ in targets for item in target for letter in item.inside.items}:
        inner = _with_hidden(operator, body, inner)
    return (*draws, (outcome, kernel)), inner


def _draw_outcome(operator: Node, body: Node, given: Node | None, scope: Surroundings) -> tuple[Draws, Surroundings]:
    script = operator.sub
    if script and is_letter(script) and script.sub and script.sub.signs == ("|",) and not given:
        given = script.sub.parts[1]
    measure, held = CHANCE, dict[str, Term]()
    marks = tuple(mark for mark in operator.marks if mark not in FONTS)
    if script or operator.sup or given or marks:
        # A subscript that names no law, such as a time, is a condition too. An empirical law is random as well.
        is_conditional = bool(given or marks) or not all(
            letter.value in _PARAMETERS
            or is_among(letter, scope.letters.laws)
            or is_capital(letter) != (letter.value in "FGH")
            for letter in ([script] if script and is_letter(script) else free_letters(script) if script else ())
        )
        sign = Node("name", 0, "ℙ", marks=marks, sub=script, sup=operator.sup)
        nodes = [sign, *([Node("name", 0, "|"), given] if given else [])]
        is_numbered = (
            script
            and not (given or marks or operator.sup)
            and (script.kind == "number" or (chance_kind(operator) != "E" and script.value in tuple("ijk")))
        )
        if script and is_numbered:
            return _under_outcome(
                applied("ℙ_", [scope.number(script)], CHANCE.sort, ("ℙ_#1", r"\mathbb{P}_{#1}")),
                operator,
                body,
                {},
                None,
                scope,
            )
        if script and is_letter(script) and is_among(script, scope.letters.laws):
            scope.record.choices[OF_OUTCOMES] = None
        measure = unknown(nodes, scope, CHANCE.sort, True, [scope.outcome] * is_conditional)
        members = [part for item in (given.items if given else ()) for part in factors_of(item)[0] if is_letter(part)]
        if given and any(sum(map(is_letter, factors_of(item)[0])) > 1 for item in given.items):
            scope.guess(f"in the condition {written(given)}, each letter is given, and not only a product")
        held = {written(part): scope.held.get(written(part), scope.outcome) for part in members if not part.sup}
    last = _last_time(script, given, scope)
    if (held or last is not None) and not scope.either("what is given keeps its value", NOT_HELD):
        held, last = {}, None
    return _under_outcome(measure, operator, body, held, last, scope)


def _under_outcome(
    measure: Term, operator: Node, body: Node, held: dict[str, Term], last: Term | None, scope: Surroundings
) -> tuple[Draws, Surroundings]:
    past = None if last is None else (last, scope.outcome)
    outcome = replace(scope, held=held | ({"": scope.outcome} if past else {})).variable(OUTCOME.value, OUTCOME.sort)
    inner = replace(scope.under(outcome), outcome=outcome, held=held, past=past)
    random = [letter for letter in free_letters(body) if _is_random(letter, inner)]
    for letter in random:
        scope.record.laws.setdefault(name_of(letter), set()).add("Pr")
    return ((outcome, measure),), inner if random else _with_hidden(operator, body, inner)


def _last_time(script: Node | None, given: Node | None, scope: Surroundings) -> Term | None:
    """The last time that a condition surely reveals. Given F_t, some papers know X_t and others only X_{t−1}."""
    if (time := _time(script, given)) is None:
        return None
    return scope.number(time) if time.signs == ("+", "-") else scope.number(time) - 1


def _time(script: Node | None, given: Node | None) -> Node | None:
    time = script if script and not given else None
    if given and given.kind == "name" and given.value in ("F", "G", "H"):
        time = index_of(given)
    elif given and len(given.items) > 2 and is_dots(given.items[-2]) and written(given.items[0].sub or given) in "01":
        time = index_of(given.items[-1])
    letter = time.parts[0] if time and time.kind == "sum" else time
    return time if letter and letter.value in tuple("ijknst") and letter.is_plain else None


def _is_random(letter: Node, scope: Surroundings) -> bool:
    name = name_of(letter)
    if name in scope.bound and (scope.bound[name].whole or not index_of(letter)):
        return False
    names = {name, *scope.letters.depends.get(name, ())} - set(scope.bound)
    return is_among(letter, scope.letters.random) or bool(names & (scope.letters.random | scope.hidden))


def _with_hidden(operator: Node, body: Node, scope: Surroundings) -> Surroundings:
    """Where nothing under an E is known to vary, something is: the letters that look most like it are made random."""
    letters = [node for node in free_letters(body) if not is_among(node, scope.letters.integers)]
    has_density = any(map(is_differential, letters))
    letters = [node for node in letters if not (has_density and is_among(node, scope.letters.laws))]
    if any(_is_random(letter, scope) for letter in letters) or not letters:
        return scope
    if operator.value.lower().startswith("p") and not any(map(is_statement, factors_of(body.inside)[0])):
        return scope  # These letters are events.
    scope.doubt(operator, body)
    drawn = {name_of(node) for node in letters if name_of(node) in scope.bound and scope.bound[name_of(node)].is_drawn}
    if drawn and not operator.sub:
        bound = {name: value for name, value in scope.bound.items() if name not in drawn}
        return replace(scope, bound=bound, hidden=scope.hidden | drawn)
    if all(name_of(node) in scope.bound for node in letters if not _is_index(node, scope)):
        # In E[f], with f bound by a supremum, f is a function of what is drawn.
        at_outcome = {
            name: Value(applied(Encoding.VALUE, [scope.bound[name].term, scope.outcome]))
            for name in (name_of(node) for node in letters if not _is_index(node, scope))
        }
        return replace(scope, bound={**scope.bound, **at_outcome})
    varying = [node for node in letters if node.value not in RATES and "*" not in node.marks] or letters
    return replace(scope, hidden=scope.hidden | {name_of(node) for node in varying})


def _is_index(node: Node, scope: Surroundings) -> bool:
    return name_of(node) in scope.bound and scope.bound[name_of(node)].term.sort == INT


def _targets(operator: Node, body: Node, scope: Surroundings) -> list[tuple[list[Node], Node | None]]:
    """What a subscript draws, each with its law if it names one. z_1, …, z_n is one target."""
    if operator.sub is None or operator.sup or set(operator.marks) - set(FONTS):
        return []
    targets: list[tuple[list[Node], Node | None]] = []
    pending = 0
    for clause, is_late in clauses_of(operator.sub):
        is_drawn = clause.kind == "relation" and clause.signs in (("~",), ("in",), ("←",))
        side = clause.parts[0] if is_drawn else clause
        if is_late or not (is_dots(side) or all(is_letter(item) for item in side.inside.items)):
            return []
        if pending and (
            is_dots(side) or is_dots(targets[-1][0][-1]) or name_of(side) == name_of(targets[-1][0][0]) != ""
        ):
            targets[-1][0].append(side)
        else:
            targets.append(([side], None))
            pending += 1
        if is_drawn:
            targets[-pending:] = [(target, clause.parts[1]) for target, _ in targets[-pending:]]
            pending = 0
    if pending == len(targets) == 1 and len(targets[0][0]) == 1 and not _is_drawn_letter(targets[0][0][0], body, scope):
        return []
    return [(target, source or _usual_source(target, scope)) for target, source in targets]


def _usual_source(target: list[Node], scope: Surroundings) -> Node | None:
    source = (
        scope.letters.sources.get(name_of(target[0]).rstrip("'")) if target[0].sub is None and not target[1:] else None
    )
    if source:
        scope.assume(f"where no law is written, {written(target[0])} is drawn from {written(source)}")
    return source


def _is_drawn_letter(letter: Node, body: Node, scope: Surroundings) -> bool:
    """Whether the x of E_x is what is drawn, and not the law or the time."""
    if letter.kind != "name":
        return True
    if is_among(letter, scope.letters.laws) or is_among(letter, scope.letters.integers) or "cal" in letter.marks:
        return False
    if letter.value in (*_PARAMETERS, "t", "k", "n", "i"):
        is_used = name_of(letter) in free_names(body) and letter.value in ("theta", "mu", "lambda", "phi")
        name = written(letter)
        return is_used and scope.either(f"E_{name} draws {name}", f"{name} names the law of E_{name}", False)
    return name_of(letter) in free_names(body) or is_capital(letter) or is_among(letter, scope.letters.random)


def _draw(
    target: list[Node], source: Node | None, body: Node, earlier: list[tuple[Term, Term]], scope: Surroundings
) -> tuple[Term, Term, dict[str, Value]]:
    """The variable of one draw, its law, and what the letters stand for."""
    first = target[0].inside
    letters = [letter for letter in first.items if is_letter(letter)]
    name = name_of(letters[0]) if len(letters) == 1 else "".join(letter.value for letter in letters)
    is_power = bool(source and source.sup)
    values = letter_values(first, scope.variable(name, REAL), body, is_power)
    script = letters[0].sub if index_of(letters[0]) else letters[0].sup
    # In E_{σ_i} ∑_i, all the σ_i are drawn. If i is fixed outside, only that one is.
    is_family = len(target) > 1 or target[0].value == r"\{" or bool(script and script.kind == "separated")
    if script and is_letter(script) and name_of(script) not in scope.bound and not is_family:
        is_summed = any(is_binder(node) and name_of(script) in binding_of(node.sub).names for node in body.walk())
        shown = written(first)
        is_likely = first.value in _NOISES
        is_family = is_summed or scope.either(f"E draws every {shown}", f"E draws one {shown}", is_likely)
    is_sequence = len(letters) == 1 and (
        is_family or (not script and values[name].whole and _has_coordinates(first, body))
    )
    is_sequence |= len(letters) == 1 and first.is_plain and is_sample(name, scope)
    is_vector = len(letters) == 1 and has_shape(first, scope.letters.vectors)
    counting = _of_integers(source, scope) if source and len(letters) == 1 and not (is_sequence or is_vector) else None
    variable = scope.variable(name, VECTOR if is_sequence or is_vector else REAL if counting is None else INT)
    at = None if is_family or not script else next(iter(indices(script, scope)), None)
    values = {
        key: Value(value.term, is_family or (value.whole and at is None), at)
        for key, value in letter_values(first, variable, body, is_power).items()
    }
    if counting is not None:
        return variable, counting, values
    is_sign = bool({name, name + "_"} & scope.letters.signs)
    if source is None and not is_vector and (is_sign or (is_sequence and name == "sigma")):
        own = free_names(*(one.sub for one in body.walk() if one.sub and is_letter(one) and name_of(one) == name))
        sums = (operator_binding(node, body, scope).bounds for node in body.walk() if node.value == "∑")
        bounds = [bound for each in sums for bound in each if name_of(bound.target) in own]
        ends = [bound.high for bound in bounds if bound.high and bound.low and written(bound.low) == "1"]
        last = target[-1].sub if len(target) > 2 else ends[0] if ends else None
        if not is_sequence:
            return variable, FAIR_SIGN, values
        if last and (length := scope.number(last)).sort == INT and {written(last)} >= set(map(written, ends)):
            if not is_sign:
                scope.guess("the σᵢ are independent random signs")
            return variable, product(var("i", INT), length, FAIR_SIGN), values
    usual = scope.letters.ranges.get("i")
    has_ghost = name.rstrip("'") + "'" in scope.letters.drawn and is_sample(name.rstrip("'") + "'", scope)
    if (
        source is None
        and is_sequence
        and has_ghost
        and usual
        and usual.sup
        and (length := scope.number(usual.sup)).sort == INT
    ):
        scope.guess("a sample and its primed copy are independent draws from one law")
        return variable, product(var("i", INT), length, var("P_{z}", LAW)), values
    if source is None:
        is_copy = "'" in first.marks or first.value in _NOISES or (earlier and earlier[-1][0].value in _NOISES)
        before = [] if is_copy else [drawn for drawn, _ in earlier]
        position = [] if at is None else [at]
        original = name.rstrip("'")
        if name != original and scope.either(
            f"{name} has the law of {original}", f"{name} has a law of its own", False
        ):
            name = original
        return variable, applied(f"P_{{{name}}}", [*position, *before], measure_on(variable.sort)), values
    count = source.sup if not is_family or source.sup else target[-1].sub if len(target) > 2 else None
    if source.kind == "product" and source.parts[-1].sup:
        count, single = (
            source.parts[-1].sup,
            replace(source, parts=(*source.parts[:-1], replace(source.parts[-1], sup=None))),
        )
    else:
        single = replace(source, sup=None)
    starts_at_one = len(target) == 1 or written(target[0].sub or first) == "1"
    size = scope.number(count) if is_sequence and count and count.kind in ("name", "number", "sum") else None
    if size is not None and size.sort == INT and starts_at_one and not is_vector:
        one = _law(single, scope)
        return variable, product(fresh(var("i", INT), one), size, one), values
    measure = _law(source, scope) if variable.sort == REAL and not is_family else law(source, scope, variable.sort)
    if is_family and variable.sort == REAL:
        measure = unknown([source], scope, measure.sort, tag="^n")
    return variable, measure, values


def _has_coordinates(letter: Node, body: Node) -> bool:
    names = (name_of(letter), name_of(letter).replace("_bold", ""))
    return any(index_of(other) and name_of(other) in names for other in free_letters(body))


def _of_integers(node: Node, scope: Surroundings) -> Term | None:
    """Bin(n, p), Unif{a, …, b} or Unif([n])."""
    parts, _ = factors_of(node)
    if len(parts) != 2 or parts[1].kind != "group" or not parts[1].is_plain:
        return None
    name, bracket = name_of(parts[0]), parts[1].parts[0] if parts[1].value == "(" else parts[1]
    is_counted = name == "B" and written(bracket.items[0]) in ("n", "m", "N")  # B(a, b) is a beta law.
    if (name in _BINOMIALS or is_counted) and len(bracket.items) == 2:
        return BINOMIAL(whole(bracket.items[0], scope), scope.number(bracket.items[1]))
    low, high = (name in UNIFORM_NAMES and integer_range(bracket, scope)) or (None, None)
    return None if low is None or high is None else DISCRETE_UNIFORM(low, high)


def _law(node: Node, scope: Surroundings) -> Term:
    parts, _ = factors_of(node)
    if (
        len(parts) == 2
        and (parts[0].value in _COINS or name_of(parts[0]) in scope.letters.coins)
        and parts[1].value == "("
        and parts[1].is_plain
    ):
        return two_point(scope.number(parts[1]), 1, 0)
    if written(parts[-1]) in _SIGNS and (len(parts) == 1 or parts[0].value.lower().startswith("unif")):
        return FAIR_SIGN
    return law(node, scope)
