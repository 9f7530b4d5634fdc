"""Probability measures. Each carries the variable that it draws, so that `E(f, P)` knows what it binds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from symbounds import terms
from symbounds.errors import SortError
from symbounds.notation.printing import law_latex, law_text, spell, text
from symbounds.notation.printing.names import parse
from symbounds.notation.symbolic.assumptions import Sized, check_bound
from symbounds.notation.symbolic.boundary import Reader
from symbounds.notation.symbolic.from_sympy import Readable, TermReader, whole
from symbounds.notation.symbolic.nodes import SortedVariable, Table, symbol_for, wrap
from symbounds.notation.symbolic.spaces import checked_name
from symbounds.terms import Definition, Draws, Term


class Measure(Readable):
    """A law of one variable, or of several drawn one after another. `P * K` draws from P and then from K."""

    def __init__(self, draws: Draws, table: Table | None = None, conditions: tuple[Term, ...] = ()) -> None:
        self.draws, self.table, self.conditions = draws, dict(table or {}), conditions
        for variable, law in draws:
            if terms.points_of(law.sort) != variable.sort or law.sort == terms.RANGE:
                raise SortError(f"{text(variable)} is a {variable.sort}, and cannot be drawn from a {law.sort}")
            check_bound(symbol_for(variable, self.table), law)

    @property
    def variables(self) -> tuple[Any, ...]:
        """The variables drawn, in order."""
        return tuple(symbol_for(variable, self.table) for variable, _ in self.draws)

    @property
    def term(self) -> Term:
        """The law, if it draws one variable."""
        if len(self.draws) != 1:
            raise SortError(f"{self} draws several variables, and one is needed here: use Marginal or Law")
        return self.draws[0][1]

    def read_by(self, reader: TermReader) -> Term:
        reader.include({v.value: self.table[v.value] for v in self.term.free if v.value in self.table})
        return self.term

    def _sympy_(self) -> Any:
        return wrap(self.term, self.table)

    def unknown(self, reader: TermReader) -> Term:
        """The variable behind an arbitrary distribution or kernel, for a quantifier to bind."""
        law = self.read_by(reader)
        if law.op not in ("var", "app"):
            raise SortError(f"only an arbitrary Distribution can be quantified, and {self} is a particular one")
        return law if law.op == "var" else law.args[0]

    def of(self, variable: Any) -> Measure:
        """The same law, drawing another variable."""
        reader = Reader()
        require_one_dimension(reader.variable(variable), draws_of(self, reader)[0][0], reader)
        return _drawing(variable, lambda law: law, self, conditions=self.conditions)

    def given(self, *values: Any) -> Measure:
        """The kernel at other values of the variables that it is conditional on."""
        if len(values) != len(self.conditions):
            raise SortError(f"{self} is conditional on {len(self.conditions)} variables, not {len(values)}")
        reader = Reader()
        points = [reader.read(value) for value in values]
        reader.include({k: v for k, v in self.table.items() if all(k != c.value for c in self.conditions)})
        replacements = dict(zip(self.conditions, points, strict=True))
        draws = tuple((variable, terms.substitute(law, replacements)) for variable, law in self.draws)
        conditions = tuple(points) if all(point.op == "var" for point in points) else ()
        return Measure(draws, reader.symbols, conditions)

    def named(self, name: str, *, text: str | None = None, latex: str | None = None) -> Measure:
        """The same law, printed under a name. The variables that it depends on become the name's parameters."""
        parameters = _parameters(checked_name(name), self.term, self.conditions)
        law = Definition(name, parameters, self.term, text, latex)(*parameters)
        return Measure(((self.draws[0][0], law),), self.table, parameters)

    def __mul__(self, other: Measure) -> Measure:
        reader = Reader()
        waiting = [*draws_of(self, reader), *draws_of(other, reader)]
        if len(dict(waiting)) < len(waiting):
            raise SortError(f"{self} and {other} draw the same variable: use .of(another) for a second copy")
        draws: list[tuple[Term, Term]] = []
        while waiting:
            # Papers write P_{W|Z} P_Z, so a factor waits for the variables that it depends on.
            ready = [d for d in waiting if not any(v in d[1].free for v, _ in waiting if v is not d[0])]
            if not ready:
                raise SortError(f"{self} and {other} each depend on what the other draws, so neither can come first")
            draws.append(ready[0])
            waiting.remove(ready[0])
        conditions = tuple(c for c in dict.fromkeys(self.conditions + other.conditions) if c not in dict(draws))
        return Measure(tuple(draws), reader.symbols, conditions)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Measure) and self.draws == other.draws

    def __hash__(self) -> int:
        return hash(self.draws)

    def __repr__(self) -> str:
        return law_text(self.draws)

    def _repr_latex_(self) -> str:
        return f"${law_latex(self.draws)}$"


def draws_of(measure: Any, reader: TermReader) -> Draws:
    if not isinstance(measure, Measure):
        raise SortError(f"a distribution is needed here, such as Distribution('P', z), not {measure!r}")
    reader.include(measure.table)
    return measure.draws


def require_one_dimension(first: Term, second: Term, reader: TermReader) -> None:
    one, other = map(reader.dimensions().get, (first, second))
    if one is not None and other is not None and one != other:
        raise SortError(f"{text(first)} has dimension {text(one)}, and {text(second)} has dimension {text(other)}")


def _drawing(variable: Any, build: Callable[..., Term], *operands: Any, conditions: tuple[Term, ...] = ()) -> Measure:
    reader = Reader()
    draw = reader.variable(variable), build(*map(reader.read, operands))
    return Measure((draw,), reader.symbols, conditions)


def _parameters(name: str, law: Term, conditions: tuple[Term, ...]) -> tuple[Term, ...]:
    """The points that a law depends on, in the order in which its name gives them."""
    given = parse(name).given
    after_bar = given.text if given else ""
    points = [v for v in terms.ordered(law.free) if v.sort.kind in ("space", "sequence", "pair")]
    found = [v for v in dict.fromkeys((*conditions, *points)) if v in law.free]
    return tuple(sorted(found, key=lambda v: after_bar.find(spell(v.value).text)))


def _with_name(measure: Measure, name: str | None) -> Measure:
    """Named as the user says, or else P_W or P_{W|Z} after what it draws and depends on."""
    if name is None:
        given = " ".join(v.value for v in _parameters("P", measure.term, measure.conditions))
        name = f"P_{{{measure.draws[0][0].value}{'|' if given else ''}{given}}}"
    return measure.named(name)


def Distribution(name: str, variable: Any, given: Any = ()) -> Measure:
    """An arbitrary law of the variable; with `given`, an arbitrary Markov kernel from those variables."""
    reader = Reader()
    drawn = reader.variable(variable)
    points = tuple(map(reader.read, given if isinstance(given, list | tuple) else [given]))
    sort = terms.measure_on(drawn.sort)
    sort = terms.function(*(point.sort for point in points), sort) if points else sort
    unknown = reader.read(SortedVariable(terms.var(checked_name(name), sort)))
    if drawn in (dimensions := reader.dimensions()):
        reader.include({name: Sized(unknown, dimensions[drawn])})
    conditions = points if all(point.op == "var" for point in points) else ()
    return Measure(((drawn, unknown(*points) if points else unknown),), reader.symbols, conditions)


def Independent(variable: Any, law: Measure, n: Any, index: Any = None, name: str | None = None) -> Measure:
    """A sequence whose coordinates 1 to n are independent, each from `law`, which may depend on `index`."""
    reader = Reader()
    drawn, factor, count = reader.variable(variable), reader.read(law), whole(reader.read(n), "the number of draws")
    if index is None:
        if isinstance(law, Measure) and any(c.sort == terms.INT and c not in count.free for c in law.conditions):
            advice = "if that is the coordinate, say so with index=. If it is a parameter, give index= another symbol"
            raise SortError(f"{law} depends on an integer: {advice}")
        position = terms.fresh(terms.var("i", terms.INT), factor)
    else:
        position = whole(reader.variable(index), "an index")
        check_bound(symbol_for(position, reader.symbols), terms.integers(1, count))
    conditions = tuple(c for c in getattr(law, "conditions", ()) if c is not position)
    return _with_name(Measure(((drawn, terms.product(position, count, factor)),), reader.symbols, conditions), name)


def TwoPoint(variable: Any, p: Any, a: Any, b: Any) -> Measure:
    """`a` with probability p, and otherwise `b`."""
    return _drawing(variable, terms.two_point, p, a, b)


def Bernoulli(variable: Any, p: Any) -> Measure:
    """1 with probability p, and otherwise 0. The variable is a real symbol."""
    return TwoPoint(variable, p, 1, 0)


def Dirac(variable: Any, value: Any) -> Measure:
    """Always the value."""
    return TwoPoint(variable, 1, value, value)


def mixed(draws: Draws, law: Term) -> Term:
    """The law averaged over those of the draws that it depends on."""
    for variable, domain in reversed(draws):
        if variable in law.free:
            law = terms.mixture(variable, domain, law)
    return law


def Marginal(variable: Any, joint: Measure, name: str | None = None) -> Measure:
    """The law of one of the variables of a joint law."""
    reader = Reader()
    drawn, draws = reader.variable(variable), draws_of(joint, reader)
    if drawn not in dict(draws):
        raise SortError(f"{joint} does not draw {text(drawn)}")
    position = list(dict(draws)).index(drawn)
    law = mixed(draws[:position], draws[position][1])
    marginal = Measure(((drawn, law),), reader.symbols, tuple(c for c in joint.conditions if c in law.free))
    return marginal if law is draws[position][1] and name is None else _with_name(marginal, name)


def Law(variable: Any, value: Any, joint: Measure, name: str | None = None) -> Measure:
    """The law of `value` under `joint`, as a law of `variable`."""
    reader = Reader()
    drawn, point = reader.variable(variable), reader.read(value)
    law = mixed(draws_of(joint, reader), terms.two_point(1, point, point))
    image = Measure(((drawn, law),), reader.symbols, tuple(c for c in joint.conditions if c in law.free))
    return image if name is None else image.named(name)
