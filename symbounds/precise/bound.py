"""`ProvedBound`: the bound that a theorem states, as a function of numbers."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import cache
from typing import Any

from symbounds.arithmetic import Effort, contradictory, entails
from symbounds.derivation.loading import load
from symbounds.derivation.steps import Step
from symbounds.errors import InputError
from symbounds.notation.printing import text
from symbounds.precise.abstraction import Abstraction, Input, InputCondition, entries_of
from symbounds.precise.arguments import exact
from symbounds.precise.enclosures import Point, enclosure, holds, rounded
from symbounds.precise.equations import solution
from symbounds.precise.finding import Part, find_bound
from symbounds.precise.quantities import replaced
from symbounds.terms import ONE, ZERO, Term, body_at, eq, num, substitute, unbind

MOST_DIGITS, MOST_TERMS = 100_000, 100_000
_ROUNDING = Fraction(1, 10**6)  # how far a value that an equation fixes may be from it: float32 is close enough
_BROKEN = {
    "hypothesis": "the hypothesis {} of ({}) fails",
    "fact": "{} always holds in ({}), and fails",
    "consequence": "{} follows from the hypotheses of ({}), and fails",
}
Lists = Mapping[Term, list[Fraction]]

__all__ = ["Input", "ProvedBound", "bound_of"]


class ProvedBound:
    """Call it with a keyword for each of its `inputs`, and print it to see them. `bound_of` makes one."""

    def __init__(self, step: Step, names: Mapping[str, Any], solve: bool, part: Part | None) -> None:
        theorem = step.theorem
        for name in names:
            if not isinstance(name, str) or not name.isidentifier() or name == "digits":
                raise InputError(f"the keys of names are the new keywords, and {name!r} cannot be one")
        read = {new: old if isinstance(old, str) else step.derivation.reader.read(old) for new, old in names.items()}
        # The author's hypotheses count even where the proof did without them, such as δ < 1.
        hypotheses = [*step.hypotheses_for([theorem.conclusion]), *sorted(theorem.hypotheses, key=repr)]
        self.label, self._reading = step.label, find_bound(theorem.conclusion, solve, part)
        self._plain = Abstraction(self._reading, hypotheses, read)
        self.upper = self._reading.upper
        self.inputs: Mapping[str, Input] = self._plain.inputs
        self.conditions: list[InputCondition] = self._plain.conditions
        self._has_sums = any(part.op in ("integral", "maximum") for part in self._plain.formula.walk())

    def __call__(self, /, *, digits: int = 30, **arguments: Any) -> Any:
        """The bound as an mpmath number: right to `digits` significant digits, and rounded to the safe side."""
        low, high = self.enclose(arguments, digits)
        return rounded(high if self.upper else low, _bits(digits), self.upper)

    def enclose(self, arguments: Mapping[str, Any], digits: int = 30) -> tuple[Any, Any]:
        """Two mpmath numbers that have the bound between them, and agree to `digits` digits."""
        point, lists = self.read(arguments)
        formula = _unrolled(self._plain.formula, point, lists) if self._has_sums else self._plain.formula
        return enclosure(formula, self._plain.kl_from, point, _bits(digits))

    def determined(self, given: Collection[str]) -> dict[Term, Term]:
        """For each input that is not given and that an equation fixes, its value in terms of the given ones."""
        known = {self.inputs[name].variable for name in given}
        found: dict[Term, Term] = {}
        for _ in self.inputs:
            for statement, _, _ in self.conditions:
                if statement.op == "eq" and len(unknown := statement.free - known - found.keys()) == 1:
                    (variable,) = unknown
                    found[variable] = substitute(solution(statement, variable), found)
        return found

    def lengths(self) -> dict[Term, Input]:
        """The inputs that are the length of a list, each with that list."""
        ranges = [(one.positions.args, one) for one in self.inputs.values() if one.positions is not None]
        return {high: one for (low, high), one in ranges if low == ONE and high.op == "var"}

    def independent(self, given: Collection[str], prefer: Collection[str] = ()) -> list[str]:
        """The given inputs, without those that the others fix. Raises `InputError` if they are not enough."""
        listed = ", ".join(self.inputs) or "nothing"
        if extra := [name for name in given if name not in self.inputs]:
            raise InputError(f"({self.label}) has no input {extra[0]!r}; it takes {listed}")
        kept = [name for name in self.inputs if name in given]
        if missing := self._missing(kept):
            raise InputError(f"({self.label}) needs a value for {', '.join(missing)}; it takes {listed}")
        if any(statement.op == "eq" for statement, _, _ in self.conditions):
            for name in sorted(kept, key=lambda name: name not in prefer)[::-1]:
                rest = [other for other in kept if other != name]
                if self.inputs[name].variable not in self.lengths() and not self._missing(rest):
                    kept = rest
        return kept

    def _missing(self, given: Collection[str]) -> list[str]:
        known = self.determined(given).keys() | self.lengths().keys()
        return [name for name, one in self.inputs.items() if name not in given and one.variable not in known]

    def read(self, arguments: Mapping[str, Any]) -> tuple[Point, Lists]:
        """Exact values for the inputs, or an `InputError` that names the hypothesis that they break."""
        independent = self.independent(arguments)
        point: dict[Term, Fraction | Term] = {}
        lists: dict[Term, list[Fraction]] = {}
        for name, value in arguments.items():
            one = self.inputs[name]
            if one.positions is None:
                point[one.variable] = exact(name, value)
            elif isinstance(value, Collection) and not isinstance(value, str) and getattr(value, "ndim", 1) == 1:
                lists[one.variable] = [exact(f"{name}[{k}]", entry) for k, entry in enumerate(value)]
            else:
                raise InputError(f"{name} must be a list, with an entry {text(one.term)} for each index")
        for length, one in self.lengths().items():
            point.setdefault(length, Fraction(len(lists[one.variable])))
        for variable, value in self.determined(independent).items():
            # γ = 4/3 has no float, so a value that is right but for rounding gives way to the exact one.
            if variable not in point or holds(abs(variable - value) <= abs(value) * _ROUNDING, point):
                point[variable] = value
        for one in self.inputs.values():
            points = [{one.variable: entry} for entry in lists[one.variable]] if one.variable in lists else [point]
            if one.integer and not all(holds(eq(Term("floor", (one.variable,)), one.variable), at) for at in points):
                raise InputError(f"{one.name} must be an integer{self._at(one.variable.free, arguments)}")
        self._require_hypotheses(point, lists, arguments)
        return point, lists

    def _require_hypotheses(self, point: Point, lists: Lists, arguments: Mapping[str, Any]) -> None:
        for statement, source, kind in self.conditions:
            varying = [variable for variable in lists if variable in statement.free]
            for entries in zip(*(lists[variable] for variable in varying), strict=False) if varying else [()]:
                if not holds(statement, {**point, **dict(zip(varying, entries, strict=True))}):
                    raise InputError(
                        _BROKEN[kind].format(text(source), self.label) + self._at(statement.free, arguments)
                    )
        if mixed := self._plain.mixed:
            numbers = {x: num(value) if isinstance(value, Fraction) else value for x, value in point.items()}
            premises = [substitute(substitute(fact.statement, numbers), numbers) for fact in mixed]
            if clash := contradictory(premises):
                listed = " and ".join(text(mixed[k].source) for k in clash)
                variables = frozenset[Term]().union(*(mixed[k].statement.free for k in clash))
                raise InputError(_BROKEN["hypothesis"].format(listed, self.label) + self._at(variables, arguments))

    def _at(self, variables: frozenset[Term], arguments: Mapping[str, Any]) -> str:
        names = [name for name in arguments if self.inputs[name].variable in variables] or list(arguments)
        return f" at {', '.join(f'{name} = {arguments[name]}'[:200] for name in names)}"

    @property
    def inequality(self) -> str:
        reading = self._reading
        bound = text(reading.formula)
        if reading.kl_from is not None:
            bound = f"kl⁻¹({text(reading.kl_from)}, {bound})"
        return f"{text(reading.subject)} {'≤' if self.upper else '≥'} {bound}"

    def __repr__(self) -> str:
        lines, width = [f"({self.label}) {self.inequality}"], max(map(len, self.inputs), default=0)
        needed = list(self.conditions)
        for condition in self.conditions[::-1]:
            others = [other for other in needed if other is not condition]
            if entails([other.statement for other in others], condition.statement, Effort.QUICK).proved:
                needed = others
        for name, one in self.inputs.items():
            kind = ["an integer"] if one.integer else [] if one.positions is None else ["a list"]
            limits = (text(source) for statement, source, _ in needed if one.variable in statement.free)
            limits = (limit.replace(text(one.term), name) if one.term.op != "var" else limit for limit in limits)
            lines.append(f"  {name:<{width}}  {'; '.join(dict.fromkeys([text(one.term), *kind, *limits]))}")
        return "\n".join(lines)


def bound_of(
    step: Step | str, names: Mapping[str, Any] | None = None, *, solve: bool = True, part: Part | None = None
) -> ProvedBound:
    """The bound that a proved step states. Text is the label of a bundled step, such as "3" or "hoeffding".

    `names` maps new keywords to old ones, or to parts of the bound that are each to be one input. With `solve`,
    kl(q‖p) ≤ c is a bound on p and X² ≤ c is one on |X|; without it, the bound is c. In a statement about
    a probability, `part` says whether the bound in the "event" or the one on the "probability" is meant.
    """
    if isinstance(step, str):
        step = step if step in _bundled() else step.strip().removeprefix("(").removesuffix(")")
        if step not in _bundled():
            raise InputError(f"no bundled step has the label {step!r}; pass a step of your own as it is")
        step = _bundled()[step]
    if not isinstance(step, Step):
        raise InputError(f"a step of a derivation, or the label of a bundled one, is needed here, not {step!r}")
    return ProvedBound(step, names or {}, solve, part)


@cache
def _bundled() -> dict[str, Step]:
    return {step.label: step for derivation in load("symbounds.proofs") for step in derivation.steps}


def _bits(digits: int) -> int:
    if type(digits) is not int or not 1 <= digits <= MOST_DIGITS:
        raise InputError(f"digits must be an integer from 1 to {MOST_DIGITS:,}, and is {digits!r}")
    return math.ceil(digits * math.log2(10)) + 8


def _unrolled(formula: Term, point: Point, lists: Lists, first: int = 1) -> Term:
    """With each sum and maximum written out. `first` is the position of the first entry of a list."""
    tables = {entries_of(variable): (variable, entries) for variable, entries in lists.items()}

    def value_of(node: Term) -> Term | None:
        if node.op == "app":
            return num(tables[node.args[0]][1][int(node.args[1].value) - first])
        if node.op not in ("integral", "maximum"):
            return None
        low, high = (int(enclosure(end, None, point, 64)[1]) for end in unbind(node)[1].args)
        count = max(high - low + 1, 0)
        for variable, entries in (tables[table] for table in tables if table in node.free):
            if len(entries) != count:
                raise InputError(f"the list for {variable.value} has {len(entries)} entries, and the sum has {count}")
        if count > MOST_TERMS:
            raise InputError(f"the bound has a sum of {count:,} terms here, and the limit is {MOST_TERMS:,}")
        terms = tuple(_unrolled(body_at(node, num(k)), point, lists, low) for k in range(low, high + 1))
        if node.op == "integral":
            return Term("add", (ZERO, *terms))
        return Term("max", terms) if terms else Term("undefined", value=node.sort)

    return replaced(formula, value_of)
