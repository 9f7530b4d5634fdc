"""What a step names after `by=`. A rule's call only records its arguments; the step runs it when it is checked."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeAlias, get_type_hints

from symbounds.derivation.argument_kinds import read_value
from symbounds.derivation.bound_parts import tail_event
from symbounds.derivation.faults import MissingHypothesis
from symbounds.errors import InputError
from symbounds.kernel import Theorem
from symbounds.notation.confidence import Confidence, split_confidence
from symbounds.notation.symbolic import Reader
from symbounds.prover.context import Context, Credit, Stuck, cut, unless_stuck
from symbounds.terms import RANGE, Term, body_at, opened
from symbounds.terms.caching import cached_property


class Reason:
    """Something that gives a theorem: a hypothesis, an earlier step, or a rule applied to its arguments."""

    def run(self, at: Situation) -> Theorem:
        raise NotImplementedError


class NamedFact(Reason):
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
            theorem = self.ctx.instance(theorem, opened(theorem.conclusion)[0])
        return theorem

    def unconditional(self, theorem: Theorem, *indices: Term) -> Theorem:
        """A premise with its conditions shown, and at these variables if it is about their range or law."""
        statement = theorem.conclusion
        if statement.op == "implies":
            return self.unconditional(self.opened(self.ctx.apply(theorem)), *indices)
        if (
            indices
            and statement.op == "almost"
            and (statement.args[1].sort == RANGE or (indices[0], statement.args[1]) in self.ctx.draws)
        ):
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

    def is_case_of(self, other: Rule) -> bool:
        """Whether a paper that names the other rule may mean this one."""
        return self.title == other.title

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


def is_credited(rule: Rule, credit: Credit) -> bool:
    """Whether what the search took from the library is this rule, or a case of it."""
    taken = _RULES.get(("symbounds", credit.name))
    return credit.title == rule.title or (taken is not None and taken.is_case_of(rule))


def by_theorem(name: str, ctx: Context, /, **arguments: Any) -> Theorem:
    """The result of one of the library's theorems, which a tactic cannot import."""
    return rule_named(name).use(ctx, **arguments)


class Tactic(Rule):
    """A rule that is a program, `function(at, …)`. Its annotations say how what users pass is read."""

    def __init__(self, title: str, function: Callable[..., Theorem], whole: bool = False) -> None:
        super().__init__(title, function)
        self.whole = whole

    def gives(self, claim: Term, arguments: dict[str, Any]) -> bool:
        return self.whole

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.Signature(list(inspect.signature(self.function).parameters.values())[1:])

    @cached_property
    def _kinds(self) -> dict[str, Any]:
        variadic = inspect.getfullargspec(self.function).varargs
        kinds = get_type_hints(self.function)
        return kinds | ({variadic: Reasons if kinds[variadic] is Reason else tuple[Term, ...]} if variadic else {})

    def read(self, name: str, value: Any, reader: Reader) -> Any:
        return read_as(self._kinds[name], value, reader)

    def run(self, at: Situation, arguments: dict[str, Any]) -> Theorem:
        bound = self.signature.bind_partial()
        bound.arguments.update(arguments)
        theorem: Theorem = self.function(at, *bound.args, **bound.kwargs)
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
class Proved(NamedFact):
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
    return read_reasons(value, reader) if kind == Reasons else read_value(kind, value, reader)
