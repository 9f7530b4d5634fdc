"""What a step names after `by=`. A rule's call only records its arguments; the step runs it when it is checked."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias, get_type_hints

import sympy

from symbounds import kernel
from symbounds.errors import InputError
from symbounds.kernel import RuleError, Theorem
from symbounds.notation.symbolic import Measure, Reader
from symbounds.notation.symbolic.measures import draws_of
from symbounds.prover.context import Context, Stuck, cut, follows
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import symbols_of
from symbounds.terms import Confidence, Draws, Term, is_function, lam, ordered, unbind


class Reason:
    """Something that gives a theorem: a hypothesis, an earlier step, or a rule applied to its arguments."""

    def run(self, at: Situation) -> Theorem:
        raise NotImplementedError


class Premise(Reason):
    """A hypothesis or a step."""

    def stated(self) -> Theorem:
        """The theorem as it was proved, with its own hypotheses."""
        raise NotImplementedError

    def run(self, at: Situation) -> Theorem:
        return at.adopt(self.stated())


class MissingHypothesis(Stuck):
    """A premise was proved under a hypothesis that is not in force where it is used."""


@dataclass
class Trace:
    """What the rules of one step did, for its report."""

    running: list[str] = field(default_factory=list)
    yielded: Term | None = None
    events: list[Confidence] = field(default_factory=list)
    by_products: list[Theorem] = field(default_factory=list)
    """Premises that say more than their rule used, such as the mean of a sub-Gaussian sum."""


@dataclass(frozen=True)
class Situation:
    """Where a rule runs: the facts in force, and the statement wanted, if the step gave one."""

    ctx: Context
    goal: Term | None = None
    trace: Trace = field(default_factory=Trace)

    def given(self, *theorems: Theorem) -> Situation:
        return replace(self, ctx=self.ctx.given(*theorems))

    def within(self, ctx: Context, goal: Term | None = None) -> Situation:
        return replace(self, ctx=ctx, goal=goal)

    def get(self, reason: Reason) -> Theorem:
        """A rule's premise, with any leading "for all" of its author opened."""
        theorem = self.opened(reason.run(replace(self, goal=None)))
        if theorem.conclusion.op == "and":
            self.trace.by_products.append(theorem)
        return theorem

    def opened(self, theorem: Theorem) -> Theorem:
        while theorem.conclusion.op == "forall" and not theorem.conclusion.alias:
            theorem = self.ctx.instance(theorem, theorem.conclusion.args[0].args[0])
        return theorem

    def adopt(self, theorem: Theorem) -> Theorem:
        """The theorem with each of its hypotheses shown to hold here."""
        for hypothesis in sorted(theorem.hypotheses - self.ctx.hypotheses, key=repr):
            try:
                theorem = cut(theorem, self.ctx.prove(hypothesis))
            except Stuck as stuck:
                raise MissingHypothesis(hypothesis, stuck.decided, stuck.ctx) from None
        return theorem


Reasons: TypeAlias = Sequence[Reason]
Values: TypeAlias = Mapping[Term, Term]


@dataclass(frozen=True)
class Rule:
    """`title` names the idea in a report, and completes the sentence "By …" in a paper."""

    title: str
    function: Callable[..., Theorem]

    @property
    def name(self) -> str:
        return self.function.__name__

    def __call__(self, *args: Any, **kwargs: Any) -> Call:
        try:
            bound = inspect.signature(self.function).bind(None, *args, **kwargs)
        except TypeError as error:
            raise InputError(f"{self.name}{self.usage}: {error}") from None
        return Call(self, dict(list(bound.arguments.items())[1:]))

    @property
    def usage(self) -> str:
        parameters = list(inspect.signature(self.function).parameters.values())[1:]
        parameters = [
            p.replace(default=None) if isinstance(p.default, Term) and p.default.args else p for p in parameters
        ]
        return str(inspect.Signature([p.replace(annotation=inspect.Parameter.empty) for p in parameters]))


def rule(title: str) -> Callable[[Callable[..., Theorem]], Rule]:
    """Makes a rule of `function(at, …)`. Its annotations say how what users pass is read."""
    return lambda function: Rule(title, function)


@dataclass(frozen=True, eq=False)
class Call(Reason):
    rule: Rule
    arguments: dict[str, Any]

    def read(self, reader: Reader) -> Call:
        """The same call with terms in place of sympy objects."""
        hints = get_type_hints(self.rule.function)
        variadic = inspect.getfullargspec(self.rule.function).varargs
        read = {}
        for name, value in self.arguments.items():
            try:
                read[name] = _read(Reasons if name == variadic else hints[name], value, reader)
            except InputError as error:
                raise InputError(f"{self.rule.name}, argument '{name}': {error}") from None
        return Call(self.rule, read)

    def run(self, at: Situation) -> Theorem:
        bound = inspect.signature(self.rule.function).bind_partial(at)
        bound.arguments.update(self.arguments)
        at.trace.running.append(self.rule.name)
        theorem = self.rule.function(*bound.args, **bound.kwargs)
        at.trace.running.pop()  # A failure leaves the name there, to be reported.
        return theorem


@dataclass(frozen=True)
class Proved(Premise):
    theorem: Theorem

    def stated(self) -> Theorem:
        return self.theorem


@dataclass(frozen=True)
class Stated(Reason):
    """A statement that stands where a premise is expected, and is proved on the spot."""

    statement: Term

    def run(self, at: Situation) -> Theorem:
        return at.ctx.prove(self.statement)


def parts_of(values: Any) -> Iterator[Any]:
    """The reasons, terms and other values among some arguments, at any depth, inner calls first."""
    for value in values:
        if isinstance(value, Call):
            yield from parts_of(value.arguments.values())
            yield value
        elif isinstance(value, Stated):
            yield value.statement
        elif isinstance(value, tuple | dict):
            yield from parts_of(value.items() if isinstance(value, dict) else value)
        else:
            yield value


def read_reasons(value: Any, reader: Reader) -> tuple[Reason, ...]:
    items = value if isinstance(value, list | tuple) else [] if value is None else [value]
    nested = (
        read_reasons(item, reader) if isinstance(item, list | tuple) else [_reason(item, reader)] for item in items
    )
    return tuple(reason for reasons in nested for reason in reasons)


def _reason(value: Any, reader: Reader) -> Reason:
    if isinstance(value, Call):
        return value.read(reader)
    if isinstance(value, Reason):
        return value
    if isinstance(value, Theorem):
        return Proved(value)
    if isinstance(value, Rule):
        raise InputError(f"the rule {value.name} must be given its arguments: {value.name}{value.usage}")
    statement = reader.read(value)
    if statement.sort.kind == "real" and statement.op == "integral":
        return Stated(statement <= statement)
    if statement.sort.kind != "statement":
        raise InputError(f"a step, a hypothesis, a rule or a statement is needed here, not {value}")
    return Stated(statement)


def _read(kind: Any, value: Any, reader: Reader) -> Any:
    if value is None:
        return None
    if kind is Reason:
        return _reason(value, reader)
    if kind == Reasons:
        return read_reasons(value, reader)
    if kind in (Draws, Draws | None):
        return draws_of(value, reader)
    if kind == Values:
        if not isinstance(value, Mapping):
            raise InputError(f"a dictionary from symbols to values is needed here, not {value}")
        return dict(_binding(key, item, reader) for key, item in value.items())
    if kind == tuple[Term, ...]:
        return tuple(map(reader.read, value if isinstance(value, list | tuple) else [value]))
    if kind == Callable[..., Term]:
        return _function(value, reader)
    return reader.read(value) if kind in (Term, Term | None) else value


def _binding(key: Any, value: Any, reader: Reader) -> tuple[Term, Term]:
    """The key belongs to the premise, perhaps from another file, so its assumptions are not ours."""
    variable = key.unknown(Reader()) if isinstance(key, Measure) else Reader().variable(key)
    read = reader.read(value)
    if isinstance(key, Measure) and is_function(variable.sort):
        return variable, lam(*(value.conditions or key.conditions), read)
    return variable, read


def _function(value: Any, reader: Reader) -> Term:
    if isinstance(value, sympy.Lambda) or not callable(value):
        return reader.read(value)
    arity = 1 if isinstance(value, sympy.FunctionClass) else _arity(value)
    points = [sympy.Symbol(f"x{k}'") for k in range(arity)]
    return reader.read(sympy.Lambda(tuple(points), value(*points)))


def _arity(function: Any) -> int:
    parameters = inspect.signature(function).parameters.values()
    return max(1, sum(p.default is p.empty and p.kind is not p.VAR_KEYWORD for p in parameters))


def justify(at: Situation, claim: Term | None, reasons: Reasons) -> Theorem:
    """The claim from the reasons, which run in order, inside the claim's quantifiers and assumptions.

    With no claim, the result is what the last reason gives.
    """
    ctx = at.ctx
    opens = claim is not None and not claim.alias and any(not isinstance(reason, Premise) for reason in reasons)
    if claim is not None and opens and claim.op == "forall":
        variable, body = claim.args[0].args
        return follows(claim, kernel.generalise(justify(at.within(ctx.without(variable)), body, reasons), variable))
    if claim is not None and opens and claim.op == "implies":
        assumption, rest = claim.args
        return kernel.discharge(justify(at.within(ctx.assuming(assumption)), rest, reasons), assumption)
    if claim is not None and opens and claim.op == "almost":
        outside = [reason for reason in reasons if holds_outside(reason, claim.args[0].args[0])]
        scope = enter(_with_results(at, outside)[0].ctx, *unbind(claim), keep_name=True)
        inside = [reason for reason in reasons if reason not in outside]
        return follows(claim, scope.leave(justify(at.within(scope.ctx), scope.inside(unbind(claim)[2]), inside)))
    at, results = _with_results(replace(at, goal=claim), reasons)
    if claim is None:
        if not results:
            raise RuleError("a step with no statement needs a rule to give it one")
        return results[-1]
    if results:
        at.trace.yielded = results[-1].conclusion
    running, at.trace.running = at.trace.running, []
    theorem = at.ctx.prove(claim)
    at.trace.running = running
    return theorem


def holds_outside(reason: Reason, drawn: Term) -> bool:
    """Whether a reason does not speak of a drawn variable, and so can be run before the draw."""
    parts = list(parts_of([reason]))
    theorems = [part.stated() for part in parts if isinstance(part, Premise)]
    statements = [
        *(p for p in parts if isinstance(p, Term)),
        *(s for t in theorems for s in (t.conclusion, *t.hypotheses)),
    ]
    only_choices = all(part.rule.name == "choose" for part in parts if isinstance(part, Call))
    return only_choices and not isinstance(reason, Stated) and all(drawn not in s.free for s in statements)


def _with_results(at: Situation, reasons: Reasons) -> tuple[Situation, list[Theorem]]:
    results = []
    for reason in reasons:
        results.append(reason.run(at))
        extra = [
            t
            for t in at.trace.by_products
            if t.hypotheses <= at.ctx.hypotheses and t.conclusion.free <= results[-1].conclusion.free
        ]
        at = at.given(*extra, *_generalised(at.ctx, results[-1]), results[-1])
    return at, results


def _generalised(ctx: Context, theorem: Theorem) -> list[Theorem]:
    """A result about an arbitrary point is offered to the search for every point."""
    constrained = symbols_of(ctx.hypotheses)
    arbitrary = [v for v in ordered(theorem.conclusion.free - constrained) if v.sort.kind in _GENERAL_KINDS]
    return [kernel.generalise(theorem, *arbitrary)] if arbitrary else []


_GENERAL_KINDS = ("space", "sequence", "pair", "integer")
