"""Printing what binds a variable: means, sums, integrals, extrema, sequences, and the laws that variables have."""

from typing import NamedTuple

from symbounds.notation.printing.expressions import least_of
from symbounds.notation.printing.next_draws import as_next_draw
from symbounds.notation.printing.styles import Level, Shown
from symbounds.notation.printing.vector_labels import VectorPrinter
from symbounds.terms import (
    INT,
    ONE,
    RANGE,
    TRUE,
    ZERO,
    Definition,
    Draws,
    Term,
    conjuncts,
    event_of,
    fresh,
    line_integrand,
    opened,
    past,
    points_of,
    unbind,
    var,
    with_coordinate,
)


class OverSet(Definition):
    """One of sup, inf, Rad and Separable. It takes a function, and then a condition on members or a range's ends.

    Rad takes the number of coordinates first.
    """


class _Factor(NamedTuple):
    """A measure whose name says what it draws: P_W, or P_{W|Z} applied to Z."""

    head: str
    variable: Term
    given: tuple[Term, ...]


class BinderPrinter(VectorPrinter):
    def _expression(self, node: Term) -> Shown:
        args = node.args
        match node.op:
            case "pow" if self.style.is_latex and _is_root_of_mean(*args):
                return self._expectation(args[0], f"^{{{self._script(args[1]).source}}}")
            case "integral" if on_line := line_integrand(node):
                return self._on_the_line(*on_line)
            case "integral" if args[1].sort != RANGE and (drawn := as_next_draw(node)):
                return self._given_the_past(node, *drawn)
            case "integral" if args[1].sort != RANGE:
                return self._expectation(node)
            case "integral" | "product":
                return self._big_operator(node)
            case "maximum":
                return self._extremum(("max", "sup"), *unbind(node))
            case "neg" if (least := least_of(node)) is not None:
                return self._extremum(("min", "inf"), *unbind(args[0])[:2], least)
            case "mixture":
                return self._mixture(node)
            case "weighted":
                return self._weighted(node)
            case "process":
                return self._process(node)
            case "sequence":
                return self._sequence(node)
        return super()._expression(node)

    def _big_operator(self, node: Term) -> Shown:
        index, domain, body = unbind(node)
        ends = (ONE, domain) if node.op == "product" else domain.args
        low, high = [*(self._script(end).source for end in ends), self.forms["infinity"]][:2]
        sign = self.forms["sum" if node.op == "integral" else "product"]
        head = self.style.limits(sign, f"{self.show(index).source}={low}", high)
        return Shown(f"{head} {self.at(body, Level.OPERATOR)}", Level.OPERATOR)

    def _extremum(self, words: tuple[str, str], index: Term, domain: Term, body: Term) -> Shown:
        head = self.style.lowered(self.forms[words[len(domain.args) == 1]], self._span(index, domain.args))
        return Shown(f"{head} {self.at(body, Level.OPERATOR)}", Level.OPERATOR)

    def _over_set(self, definition: OverSet, node: Term, arguments: tuple[Term, ...]) -> Shown:
        count, (function, condition, *ends) = arguments[:1], arguments[definition.name == "Rad" :]
        own = function.args or [var(name, sort) for name, sort in zip("wizy", function.sort.parts, strict=False)]
        names: list[Term] = []
        for variable in own[: len(function.sort.parts) - 1]:
            names.append(fresh(variable, node, function, condition, *names))
        point, *others = names
        span, value = self._script(point).source, function(*names)
        if condition.sort == INT:
            span = self._span(point, (condition, *ends))
        elif (inside := condition(point)) != TRUE:
            span += self.forms["such that"] + self._script(inside).source
        if definition.name in ("sup", "inf"):
            head = self.style.lowered(self.forms[definition.name], span)
            return Shown(f"{head} {self.at(value, Level.OPERATOR)}", Level.OPERATOR)
        member = self.style.lowered(self.style.bracket(self.show(value).source), self.listed(others))
        listing = self.forms["set"] % (member, span)
        if definition.name == "Rad":
            return Shown(self.style.lowered(self.forms["Rad"], self._script(*count).source) + listing)
        return Shown(self.forms["separable"] % listing, Level.RELATION)

    def _span(self, index: Term, ends: tuple[Term, ...]) -> str:
        name, (low, *high) = self.show(index).source, (self._script(end).source for end in ends)
        return self.forms["between"] % (low, name, *high) if high else self.forms["from"] % (name, low)

    def _on_the_line(self, x: Term, body: Term) -> Shown:
        """∫_a^b would change sign if b < a, so it is written only where that cannot be."""
        low, high, body = _ends(x, body)
        infinity = self.forms["infinity"]
        start = self.forms["negative"] + infinity if low is None else self._script(low).source
        stop = infinity if high is None else self._script(high).source
        if low is None or high is None or (low.op == high.op == "num" and low.value <= high.value):
            head = self.style.limits(self.forms["integral"], start, stop)
        else:
            head = self.style.lowered(self.forms["integral"], f"[{start}, {stop}]")
        measured = self.forms["dx"] % (self.at(body, Level.OPERATOR), self.show(x).source)
        return Shown(f"{head} {measured}", Level.OPERATOR)

    def _weighted(self, node: Term) -> Shown:
        """Its density is against length, against another law, or a mass on a range of integers."""
        on_line = line_integrand(Term("integral", node.args))
        arguments = [Term("lam", on_line)] if on_line else node.args
        name = self.forms["WithMass" if node.args[1].sort == RANGE else "WithDensity"]
        return Shown(name + self.style.bracket(self.forms["comma"].join(self.show(a).source for a in arguments)))

    def _process(self, node: Term) -> Shown:
        rule, origin = node.args
        time, history, law = rule.args
        path, now = self.show(history).source, self.show(time).source
        next_, before, start = (self.style.lowered(path, script) for script in (now, f"<{now}", "0"))
        origin = origin.args[0] if origin.op == "div" and origin.args[1] == ONE else origin  # An integer, made real.
        words = self.forms["given the past"] % (next_, self.show(law).source, before, start, self.at(origin, Level.SUM))
        return Shown(self.forms["Process"] + self.style.bracket(words))

    def _sequence(self, node: Term) -> Shown:
        index, body = opened(node)
        if body.op == "ite" and body.args[2].op == "index" and body.args[0].args:
            condition, value, (path, _) = body.args[0], body.args[1], body.args[2].args
            last = condition.args[-1]
            place = last.args[-1] if condition.op == "and" and last.args else last
            if place.sort == index.sort and node == past(path, place):
                return Shown(self._lowered(path, self.forms["up to"] % self._script(place).source))
            if place.sort == index.sort and condition.op == "eq" and node == with_coordinate(path, place, value):
                change = self.forms["becomes"] % (self.at(place, Level.SUM), self.at(value, Level.SUM))
                return Shown(self.at(path, Level.ATOM) + self.style.bracket(change, "[]"))
        everywhere = self.forms["every index"] % self.show(index).source
        return Shown(self.style.lowered(self.style.bracket(self.show(body).source), everywhere))

    def _given_the_past(self, node: Term, coordinate: Term, value: Term) -> Shown:
        draw = self.forms["next draw"] % (self.show(coordinate).source, self.show(node.args[1]).source)
        return Shown(
            self.style.lowered(self.forms["E"], draw) + self.style.bracket(self.show(value).source, "[]"), Level.POWER
        )

    def _defined_name(self, node: Term, definition: Definition, arguments: tuple[Term, ...]) -> Shown:
        if isinstance(definition, OverSet):
            return self._over_set(definition, node, arguments)
        match arguments:
            case (Term(op="lam", args=(index, factor)), low, high) if definition.keyword == "product":
                start = f"{self.show(index).source}={self._script(low).source}"
                head = self.style.limits(self.forms["times over"], start, self._script(high).source)
                return Shown(f"{head} {self.at(factor, Level.OPERATOR)}", Level.OPERATOR)
            case (Term(op="lam", args=(time, _, _)) as event, path) if definition.keyword == "first_time":
                time = fresh(time, node, event)
                times = self.forms["set"] % (self._span(time, (ONE,)), self.show(event(time, path)).source)
                return Shown(self.forms["min"] + times)
            case (Term(op="lam", args=(*own, body)), Term(op="process") as law) if own == [*law.args[0].args[:2]]:
                arguments = (body, law)  # The process says what the time and the path are called.
        return super()._defined_name(node, definition, arguments)

    def _expectation(self, node: Term, exponent: str = "") -> Shown:
        draws, body = peel(node)
        event = None if body.alias else event_of(body)
        head = self.style.lowered(self.forms["E" if event is None else "Pr"], self.law(draws)) + exponent
        return Shown(head + self.style.bracket(self.show(body if event is None else event).source, "[]"), Level.POWER)

    def _mixture(self, node: Term) -> Shown:
        draws, body = peel(node)
        if body.op == "two_point" and body.args[0] == ONE and body.args[1] == body.args[2] and not body.alias:
            drawn = self.forms["under"] % (self.at(body.args[1], Level.SUM), self.law(draws))
            return Shown(self.forms["law"] + self.style.bracket(drawn))
        head = self.style.lowered(self.forms["E"], self.law(draws))
        return Shown(head + self.style.bracket(self.show(body).source, "[]"))

    def drawn_by(self, measure: Term) -> Term | None:
        """The variable that a measure's name says it draws."""
        named, points = _head_of(measure), points_of(measure.sort)
        name = self.names.of(named[0]).name if named else None
        if name is None or name.lower is None or points is None:
            return None
        owner = self.names.owner(name.lower.text, False)
        if owner is None:
            return var(name.lower.text, points)
        return owner if isinstance(owner, Term) and owner.sort == points else None

    def _factor(self, variable: Term, measure: Term) -> _Factor | None:
        named = _head_of(measure)
        if named is None:
            return None
        head, arguments = named
        name = self.names.of(head).name
        if name.lower is None or name.lower.text != self._text_name(variable):
            return None
        given = self._conditions(head, arguments)
        # Applied to something else, the name still says what is drawn, but it joins no other name.
        return (
            _Factor("", variable, arguments) if given is None else _Factor(self.style.pick(name.head), variable, given)
        )

    def names_its_variables(self, draws: Draws) -> bool:
        return all(self._factor(*draw) is not None for draw in draws)

    def law(self, draws: Draws, last_first: bool = False) -> str:
        """A joint law: P_{WZ}, P_W P_Z, or z∼P, w∼Q where the names do not say what is drawn."""
        factors = [factor for draw in draws if (factor := self._factor(*draw)) is not None]
        is_redrawn = any(v is u or v in law.free for k, (u, law) in enumerate(draws) for v, _ in draws[k + 1 :])
        if len(factors) < len(draws) or is_redrawn:
            return ", ".join(self.forms["draw"] % (self.show(v).source, self._script(m).source) for v, m in draws)
        joint = self._joint_name(factors) if len(draws) > 1 else None
        if joint is not None and self.names.reserve(joint, self.style.is_latex, draws):
            return joint
        if len(draws) > 1 and (last_first or any(variable in draws[-1][1].free for variable, _ in draws[:-1])):
            return self._script(draws[-1][1]).source + self.forms["beside"] + self.law(draws[:-1])
        return self.forms["beside"].join(self._script(measure).source for _, measure in draws)

    def _joint_name(self, factors: list[_Factor]) -> str | None:
        """P_Z then P_{W|Z} is P_{WZ}: the last factor must be conditional on all the others."""
        last, earlier = factors[-1], {factor.variable for factor in factors[:-1]}
        if not last.head or any(f.head != last.head or not set(f.given) <= set(last.given) for f in factors):
            return None
        if not earlier <= set(last.given):
            return None
        joiner = " " if self.style.is_latex else ""
        drawn = joiner.join(
            self.show(v).source for v in (last.variable, *last.given) if v not in set(last.given) - earlier
        )
        given = joiner.join(self.show(v).source for v in last.given if v not in earlier)
        return self.style.lowered(last.head, self.forms["given"] % (drawn, given) if given else drawn)


def peel(node: Term) -> tuple[Draws, Term]:
    """The draws of directly nested binders of one kind, and the body.

    It stops at a name, at a repeated variable, and inside a mean that was typed as 𝔼_P[𝔼_K[f]] and not as a joint one.
    """
    op = node.op
    draws: dict[Term, Term] = {}
    while node.op == op and node.args[1].sort != RANGE and not (draws and (node.alias or line_integrand(node))):
        variable, domain, body = unbind(node)
        if variable in draws or any(variable in measure.free for measure in draws.values()):
            break
        draws[variable], is_iterated, node = domain, node.flipped, body
        if is_iterated:
            break
    return tuple(draws.items()), node


def _ends(x: Term, body: Term) -> tuple[Term | None, Term | None, Term]:
    """a, b and f, if the body is f where a ≤ x ≤ b and 0 elsewhere. Either end may be missing."""
    if body.op == "ite" and not body.alias and body.args[2] == ZERO:
        guards = conjuncts(body.args[0])
        limits = [guard.args for guard in guards if guard.op in ("le", "lt")]
        lows = [a for a, b in limits if b is x and x not in a.free]
        highs = [b for a, b in limits if a is x and x not in b.free]
        if len(lows) + len(highs) == len(guards) and len(lows) <= 1 and len(highs) <= 1:
            return next(iter(lows), None), next(iter(highs), None), body.args[1]
    return None, None, body


def _head_of(measure: Term) -> tuple[Term | Definition, tuple[Term, ...]] | None:
    """The name that a measure prints under, and its arguments."""
    if measure.alias:
        return measure.alias if measure.alias[0].text is None else None
    if measure.op == "app":
        return measure.args[0], measure.args[1:]
    return (measure, ()) if measure.op == "var" else None


def _is_root_of_mean(base: Term, exponent: Term) -> bool:
    """(E X)^(1/t), which papers write with the exponent on the E."""
    mean = base.op == "integral" and base.args[1].sort != RANGE and not base.alias and not line_integrand(base)
    return mean and exponent.op == "div" and exponent.args[0] == ONE
