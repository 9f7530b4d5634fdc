"""`given`, `shows` and `step`: what the body of a theorem says, and the proofs of its steps."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from symbounds.derivation.faults import Unproved
from symbounds.derivation.justifying import justify
from symbounds.derivation.reasons import NamedFact, Reason, Situation, Trace, read_reasons
from symbounds.derivation.results import Location
from symbounds.errors import InputError, SortError
from symbounds.kernel import RuleError, Theorem
from symbounds.limits import own_work
from symbounds.matching import Lemma, offering
from symbounds.notation.printing import text
from symbounds.notation.symbolic import Reader
from symbounds.prover.context import Context
from symbounds.prover.shapes import integrals
from symbounds.terms import ONE, PROP, Draws, ScopeError, Term, conjuncts, defined, expectation, joint_absolute


@dataclass
class Body:
    """One run of a theorem's function. `in_sight` is what the search may use: see `offering`."""

    in_sight: tuple[tuple[Lemma, ...], int | None]
    stating: bool
    reader: Reader = field(default_factory=Reader)
    stated: list[Term] = field(default_factory=list)
    premises: dict[str, Term] = field(default_factory=dict)
    patterns: dict[str, Term] = field(default_factory=dict)
    defaults: dict[Term, Term] = field(default_factory=dict)
    steps: list[Proof] = field(default_factory=list)
    conclusion: Term | None = None
    besides: int = 0
    """How many side results follow the main one in the conclusion."""
    two_sided: bool = False
    """Whether a premise that holds for every real λ is wanted at −λ too."""
    term_by_term: bool = False
    joint: Draws = ()
    """The law of several variables that stands where its author thought of one."""

    def run(self, function: Callable[..., Any], arguments: dict[str, Any]) -> Term:
        """The conclusion. If only `stating`, the function is left at `shows`."""
        token = _running.set(self)
        try:
            result = function(**arguments)
        except _Stated as stated:
            return stated.args[0]  # type: ignore[no-any-return]
        finally:
            _running.reset(token)
        if not self.steps or result is not self.steps[-1] or result.given:
            raise InputError(f"{function.__name__} must return its last step, which has no `given=` of its own")
        claim: Term = result.claim
        if self.conclusion is not None and self.conclusion != claim:
            raise InputError(f"the last step of {function.__name__} is not the statement that it `shows`")
        return claim

    def hypotheses(self, *about: Term) -> tuple[Term, ...]:
        """Those given, and what the symbols in them and in `about` assume."""
        implicit = (h for statement in (*self.stated, *about) for h in self.reader.assumptions(statement))
        return tuple(dict.fromkeys((*self._as_one_draw(), *self.stated, *implicit)))

    def _as_one_draw(self) -> Iterator[Term]:
        """What goes without saying for one draw: the law is defined, and a finite mean converges absolutely."""
        if self.joint:
            yield defined(expectation(self.joint, ONE))
            means = (mean for statement in self.stated for mean in integrals(statement))
            yield from (defined(size) for size in map(joint_absolute, means) if size is not None)

    def statement(self, value: Any) -> Term:
        statement = self.reader.read(value)
        if statement.sort != PROP:
            raise InputError(f"a statement is needed here, and {text(statement)} is a {statement.sort}")
        return statement

    def statements(self, values: Iterable[Any]) -> Iterator[Term]:
        for value in values:
            if isinstance(value, list | tuple):
                yield from self.statements(value)
            else:
                statement = self.statement(value)
                yield from [statement] if statement.alias else conjuncts(statement)

    def pattern(self, name: str, value: Any) -> Any:
        self.patterns[name] = self.reader.read(value)
        return value

    def premise(self, name: str, statement: Any, *, at_both_signs: bool = False) -> Any:
        self.premises[name], self.two_sided = self.statement(statement), at_both_signs
        return given(statement)


_running: ContextVar[Body] = ContextVar("running")


class _Stated(BaseException):
    """Leaves a theorem's function with its conclusion, before the steps are built."""


@dataclass(eq=False)
class Proof(NamedFact):
    """A step of a theorem. The last one proves the theorem."""

    body: Body
    claim: Term
    reasons: tuple[Reason, ...]
    given: tuple[Term, ...]
    location: Location
    _outcome: Theorem | Exception | None = None
    _trace: Trace = field(default_factory=Trace)

    @property
    def hypotheses(self) -> tuple[Term, ...]:
        return (*self.body.hypotheses(self.claim, *self.given), *self.given)

    @property
    def found(self) -> Theorem | None:
        """The theorem, if the step has been proved already."""
        return self._outcome if isinstance(self._outcome, Theorem) else None

    def outcome(self) -> Theorem | Exception:
        if self._outcome is None:
            self._trace = Trace()
            try:
                with offering(*self.body.in_sight), own_work():
                    at = Situation(Context().assuming(*self.hypotheses), trace=self._trace)
                    self._outcome = justify(at, self.claim, self.reasons)
                    at.ctx.close()
            except (RuleError, ScopeError, SortError) as error:
                self._outcome = error
        return self._outcome

    def stated(self) -> Theorem:
        outcome = self.outcome()
        if isinstance(outcome, Exception):
            raise Unproved(self.claim, False, Context()) from outcome
        return outcome


@dataclass(frozen=True)
class OwnProof(Reason):
    """For a report on a theorem's step: its result, or the error at which its reasons stopped."""

    step: Proof

    def run(self, at: Situation) -> Theorem:
        outcome = self.step.outcome()
        if isinstance(outcome, Exception):
            at.trace.running, at.trace.yielded = self.step._trace.running, self.step._trace.yielded
            raise outcome
        return outcome


def _body(name: str) -> Body:
    try:
        return _running.get()
    except LookupError:
        raise InputError(f"{name}(…) belongs inside a @theorem; elsewhere use a Derivation") from None


def given(*statements: Any, **named: Any) -> Any:
    """The theorem's hypotheses. A single one is given back, to be named as a premise.

    On strategies it is Hypothesis's `given`, which `from symbounds import *` would otherwise hide from a test.
    """
    testing = sys.modules.get("hypothesis")
    values = (*statements, *named.values())
    if testing and any(value is ... or isinstance(value, testing.strategies.SearchStrategy) for value in values):
        return testing.given(*statements, **named)
    if named:
        raise InputError("given(…) takes statements, with no names")
    body = _body("given")
    if body.steps or body.conclusion is not None:
        raise InputError("a theorem's hypotheses come before its conclusion and its steps")
    body.stated += body.statements(statements)
    return statements[0] if len(statements) == 1 else statements


def by_default(parameter: Any, value: Any) -> None:
    """The value of a number that neither the theorem's user nor the claim gives."""
    body = _body("by_default")
    body.defaults[body.reader.variable(parameter)] = body.reader.read(value)


def shows(statement: Any, *, besides: Sequence[Any] = (), term_by_term: bool = False) -> Any:
    """The theorem's conclusion, stated before the steps of its proof. It is given back, for the last step.

    What it shows `besides`, such as that a mean is finite, may serve a step but is no part of a derived statement.
    With `term_by_term`, a derived statement splits each mean of a sum that it assumes to be finite.
    """
    body = _body("shows")
    body.conclusion, body.besides, body.term_by_term = body.statement(statement), len(besides), term_by_term
    if besides:
        body.conclusion = Term("and", (body.conclusion, *map(body.statement, besides)))
        statement = body.reader.write(body.conclusion)
    if body.stating:
        raise _Stated(body.conclusion)
    return statement


def step(claim: Any, *, by: Any = None, given: Any = ()) -> Proof:
    """A step of the theorem's proof, with the arguments of `Derivation.step`."""
    body, frame = _body("step"), sys._getframe(1)
    reasons = () if body.stating else read_reasons(by, body.reader)
    location = Location(frame.f_code.co_filename, frame.f_lineno)
    body.steps.append(Proof(body, body.statement(claim), reasons, tuple(body.statements([given])), location))
    return body.steps[-1]
