"""What a step names after `by=`. A rule's call only records its arguments; the step runs it when it is checked."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, NewType, TypeAlias, get_type_hints

import sympy

from symbounds import kernel
from symbounds.derivation.failures import MissingHypothesis
from symbounds.derivation.instances.reuse import Close, Reuse
from symbounds.derivation.statements import tail_event
from symbounds.errors import InputError
from symbounds.kernel import RuleError, Theorem
from symbounds.notation.symbolic import Measure, Reader, Symbol
from symbounds.notation.symbolic.definitions import DefinedFunction
from symbounds.notation.symbolic.measures import draws_of
from symbounds.prover.context import Context, Stuck, cut, follows, unless_stuck
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import symbols_of
from symbounds.terms import (
    RANGE,
    Confidence,
    Draws,
    Term,
    body_at,
    is_function,
    lam,
    ordered,
    split_confidence,
    split_expectation,
    unbind,
)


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
    """Where a rule runs: the facts in force, and the statement wanted of it, if any."""

    ctx: Context
    goal: Term | None = None
    trace: Trace = field(default_factory=Trace)
    claim: Term | None = None
    """The nearest goal. It is still there for a rule that only gives a premise to another."""

    def given(self, *theorems: Theorem) -> Situation:
        return replace(self, ctx=self.ctx.given(*theorems))

    def within(self, ctx: Context, goal: Term | None = None) -> Situation:
        return replace(self, ctx=ctx, goal=goal)

    def get(self, reason: Reason) -> Theorem:
        """A rule's premise, with any leading "for all" of its author opened."""
        theorem = self.unguarded(self.opened(reason.run(replace(self, goal=None))))
        if theorem.conclusion.op == "and":
            self.trace.by_products.append(theorem)
        return theorem

    def unguarded(self, theorem: Theorem) -> Theorem:
        """ "If ε > 0 then, with high probability, …" without its condition, where that holds."""
        statement = theorem.conclusion
        likely = statement.op == "implies" and (split_confidence(statement.args[1]) or tail_event(statement.args[1]))
        return (unless_stuck(partial(self.ctx.apply, theorem)) if likely else None) or theorem

    def opened(self, theorem: Theorem) -> Theorem:
        while theorem.conclusion.op == "forall" and not theorem.conclusion.alias:
            theorem = self.ctx.instance(theorem, theorem.conclusion.args[0].args[0])
        return theorem

    def unconditional(self, theorem: Theorem, *indices: Term) -> Theorem:
        """A premise with the conditions that it states shown, and at these indices if it is about a range."""
        statement = theorem.conclusion
        if statement.op == "implies":
            return self.unconditional(self.opened(self.ctx.apply(theorem)), *indices)
        if indices and statement.op == "almost" and statement.args[1].sort == RANGE:
            one = self.ctx.given(theorem).prove(body_at(statement, indices[0]))
            return self.unconditional(self.opened(one), *indices[1:])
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
Indices = NewType("Indices", Draws)
"""A range, which users write (i, first, last), as one draw."""
LawOrIndices = NewType("LawOrIndices", Draws)


class Rule:
    """What `by=` can name with arguments. `title` completes the sentence "By …" in a paper."""

    def __init__(self, title: str, function: Callable[..., Any]) -> None:
        self.title, self.function, self.name = title, function, function.__name__
        self.__doc__, self.__module__ = function.__doc__, function.__module__
        _RULES.setdefault((function.__module__.partition(".")[0], self.name), self)

    @property
    def signature(self) -> inspect.Signature:
        """The arguments that users give."""
        raise NotImplementedError

    def read(self, name: str, value: Any, reader: Reader) -> Any:
        """One argument, with terms in place of sympy objects."""
        raise NotImplementedError

    def run(self, at: Situation, arguments: dict[str, Any]) -> Theorem:
        raise NotImplementedError

    def gives(self, claim: Term, arguments: dict[str, Any]) -> bool:
        """Whether the rule's results have the quantifier of this claim, so that it is not to run under it."""
        return False

    def __call__(self, *args: Any, **kwargs: Any) -> Call:
        try:
            return Call(self, self.signature.bind(*args, **kwargs).arguments)
        except TypeError as error:
            raise InputError(f"{self.name}{self.usage}: {error}") from None

    def use(self, ctx: Context, **arguments: Any) -> Theorem:
        """The rule's result, for a tactic that has its arguments as terms and its premises as theorems."""
        premises = {name: Proved(value) for name, value in arguments.items() if isinstance(value, Theorem)}
        return self.run(Situation(ctx), arguments | premises)

    @property
    def usage(self) -> str:
        parameters = (p.replace(annotation=p.empty) for p in self.signature.parameters.values())
        return str(
            inspect.Signature([p.replace(default=None) if isinstance(p.default, Term) else p for p in parameters])
        )

    def __repr__(self) -> str:
        return f"<rule {self.name}{self.usage}>"


_RULES: dict[tuple[str, str], Rule] = {}


def rule_named(name: str) -> Rule:
    """One of the package's own rules, for a layer that cannot import it."""
    return _RULES["symbounds", name]


def by_theorem(name: str, ctx: Context, /, **arguments: Any) -> Theorem:
    """The result of one of the library's rules, for a tactic that has terms and theorems for its arguments."""
    return rule_named(name).use(ctx, **arguments)


class Tactic(Rule):
    """A rule that is a program, `function(at, …)`. Its annotations say how what users pass is read.

    Its keyword-only parameters are the theorems that it rests on, which the library supplies with `using`.
    """

    def __init__(self, title: str, function: Callable[..., Theorem], whole: bool = False) -> None:
        super().__init__(title, function)
        self.whole, self.theorems = whole, dict[str, Rule]()

    def gives(self, claim: Term, arguments: dict[str, Any]) -> bool:
        return self.whole

    def using(self, **theorems: Rule) -> Tactic:
        self.theorems = theorems
        return self

    @cached_property
    def signature(self) -> inspect.Signature:
        parameters = list(inspect.signature(self.function).parameters.values())[1:]
        return inspect.Signature([p for p in parameters if p.kind is not p.KEYWORD_ONLY])

    @cached_property
    def _kinds(self) -> dict[str, Any]:
        variadic = inspect.getfullargspec(self.function).varargs
        return get_type_hints(self.function) | ({variadic: Reasons} if variadic else {})

    def read(self, name: str, value: Any, reader: Reader) -> Any:
        return read_as(self._kinds[name], value, reader)

    def run(self, at: Situation, arguments: dict[str, Any]) -> Theorem:
        bound = self.signature.bind_partial()
        bound.arguments.update(arguments)
        theorem: Theorem = self.function(at, *bound.args, **bound.kwargs, **self.theorems)
        return theorem


def rule(title: str, *, whole: bool = False) -> Callable[[Callable[..., Theorem]], Tactic]:
    """A `whole` rule is given the claim with its quantifiers, and any other runs under them."""
    return lambda function: Tactic(title, function, whole)


@dataclass(frozen=True, eq=False)
class Call(Reason):
    rule: Rule
    arguments: dict[str, Any]

    def read(self, reader: Reader) -> Call:
        """The same call with terms in place of sympy objects."""
        read = {}
        for name, value in self.arguments.items():
            try:
                read[name] = self.rule.read(name, value, reader)
            except InputError as error:
                raise InputError(f"{self.rule.name}, argument '{name}': {error}") from None
        return Call(self.rule, read)

    def run(self, at: Situation) -> Theorem:
        at.trace.running.append(self.rule.name)
        theorem = self.rule.run(at, self.arguments)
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
        if any(p.default is p.empty and p.kind is not p.VAR_POSITIONAL for p in value.signature.parameters.values()):
            raise InputError(f"the rule {value.name} must be given its arguments: {value.name}{value.usage}")
        return value()
    statement = reader.read(value)
    if statement.sort.kind == "real" and statement.op == "integral":
        return Stated(statement <= statement)
    if statement.sort.kind != "statement":
        raise InputError(f"a step, a hypothesis, a rule or a statement is needed here, not {value}")
    return Stated(statement)


def read_as(kind: Any, value: Any, reader: Reader) -> Any:
    if value is None:
        return None
    if kind in (Reason, Reason | None):
        return _reason(value, reader)
    if kind == Reasons:
        return read_reasons(value, reader)
    if kind in (Draws, Draws | None):
        return draws_of(value, reader)
    if kind in (Indices, Indices | None, LawOrIndices):
        if kind is LawOrIndices and isinstance(value, Measure):
            return draws_of(value, reader)
        if not isinstance(value, tuple | list | sympy.Tuple) or len(value) != 3:
            raise InputError(f"a range is written (index, first, last), not {value}")
        return (unbind(reader.over_range("integral", value[0], value))[:2],)
    if kind == Values:
        if not isinstance(value, Mapping):
            raise InputError(f"a dictionary from symbols to values is needed here, not {value}")
        return dict(_binding(key, item, reader) for key, item in value.items())
    if kind in (tuple[Term, ...], tuple[Term, ...] | None):
        return tuple(map(reader.read, value if isinstance(value, list | tuple) else [value]))
    if kind in (Callable[..., Term], Callable[..., Term] | None):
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
    written = isinstance(value, sympy.Basic | DefinedFunction) and not isinstance(value, sympy.Lambda)
    if written or not callable(value):
        return reader.read(value)
    arity = len(value.variables) if isinstance(value, sympy.Lambda) else _arity(value)
    points = [Symbol(f"x{k}'") for k in range(arity)]
    return lam(*map(Reader().read, points), reader.read(value(*points)))


def _arity(function: Any) -> int:
    parameters = () if isinstance(function, sympy.FunctionClass) else inspect.signature(function).parameters.values()
    return max(1, sum(p.default is p.empty and p.kind is not p.VAR_KEYWORD for p in parameters))


def justify(at: Situation, claim: Term | None, reasons: Reasons, close: Close = Context.prove) -> Theorem:
    """The claim from the reasons, which run in order, inside the claim's quantifiers and assumptions.

    With no claim, the result is what the last reason gives.
    """
    ctx = at.ctx
    if claim is None:
        if not reasons:
            raise RuleError("a step with no statement needs a rule to give it one")
        return with_results(at.within(ctx), reasons)[1][-1]
    opens = not claim.alias and (close is not Context.prove or not all(_stays_outside(r, claim, ctx) for r in reasons))
    if opens and claim.op == "forall":
        variable, body = claim.args[0].args
        inside = justify(at.within(ctx.without(variable)), body, reasons, close)
        return follows(claim, kernel.generalise(inside, variable))
    if opens and claim.op == "implies":
        assumption, rest = claim.args
        return kernel.discharge(justify(at.within(ctx.assuming(assumption)), rest, reasons, close), assumption)
    if opens and claim.op == "almost":
        variable, domain, body = unbind(claim)
        outside = [reason for reason in reasons if holds_outside(reason, variable) or _binds(reason, variable)]
        scope = enter(with_results(at.within(ctx), outside)[0].ctx, variable, domain, body, keep_name=True)
        rest_of_them = [reason for reason in reasons if reason not in outside]
        return follows(claim, scope.leave(justify(at.within(scope.ctx), scope.inside(body), rest_of_them, close)))
    reuse = Reuse(claim, lambda inner, mean: rule_named("tower").use(inner, expression=mean))
    at, results = with_results(replace(at, goal=claim, claim=claim), reasons, reuse)
    if results:
        at.trace.yielded = results[-1].conclusion
    running, at.trace.running = at.trace.running, []
    theorem = reuse.prove(at.ctx, close)
    at.trace.running = running
    return theorem


def _stays_outside(reason: Reason, claim: Term, ctx: Context) -> bool:
    """Whether a reason needs nothing of what a claim binds or assumes."""
    if isinstance(reason, Call):
        return claim.op in ("forall", "implies", "almost") and reason.rule.gives(claim, reason.arguments)
    return isinstance(reason, Premise) and is_in_force(reason, ctx)


def is_in_force(reason: Reason, ctx: Context) -> bool:
    """False for a step with a hypothesis that is not among those here."""
    return not isinstance(reason, Premise) or reason.stated().hypotheses <= ctx.hypotheses


def _binds(reason: Reason, variable: Term) -> bool:
    """Whether a rule is given a law that draws the variable, or claims a statement in which it is not free."""
    if not isinstance(reason, Call):
        return False
    if reason.rule.name == "have":
        return variable not in reason.arguments["statement"].free
    laws = (law for law in reason.arguments.values() if isinstance(law, tuple))
    return any(isinstance(draw, tuple) and draw[0] is variable for law in laws for draw in law)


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


def with_results(at: Situation, reasons: Reasons, reuse: Reuse | None = None) -> tuple[Situation, list[Theorem]]:
    results = []
    for reason in reasons:
        if reuse and isinstance(reason, Premise):
            *others, result = reuse.offered(at.ctx, reason.stated(), at.adopt)
            at = at.given(*others)
        else:
            result = at.unguarded(_given_the_outer_draws(at, reason))
        results.append(result)
        extra = [
            t
            for t in at.trace.by_products
            if t.hypotheses <= at.ctx.hypotheses and t.conclusion.free <= results[-1].conclusion.free | at.ctx.variables
        ]
        at = at.given(*extra, *_generalised(at.ctx, results[-1]), results[-1])
    return at, results


def _given_the_outer_draws(at: Situation, reason: Reason) -> Theorem:
    """A rule that speaks of what the claim draws first is applied given that draw, and then averaged over it."""
    try:
        return reason.run(at)
    except Stuck as stuck:
        sides = at.goal.args if at.goal is not None and at.goal.op == "le" and isinstance(reason, Call) else ()
        draws = max((split_expectation(side)[0] for side in sides), key=len, default=())
        needed = [k + 1 for k, (variable, _) in enumerate(draws[:-1]) if variable in stuck.goal.free - at.ctx.variables]
        again = replace(at, trace=Trace())
        with suppress(RuleError):
            if needed:
                theorem = rule_named("average").run(again, {"premise": reason, "law": draws[: needed[-1]]})
                at.trace.running.clear()
                return theorem
        raise


def _generalised(ctx: Context, theorem: Theorem) -> list[Theorem]:
    """A result about an arbitrary point is offered to the search for every point."""
    constrained = symbols_of(ctx.hypotheses)
    arbitrary = [v for v in ordered(theorem.conclusion.free - constrained) if v.sort.kind in _GENERAL_KINDS]
    return [kernel.generalise(theorem, *arbitrary)] if arbitrary else []


_GENERAL_KINDS = ("space", "sequence", "pair", "integer")
