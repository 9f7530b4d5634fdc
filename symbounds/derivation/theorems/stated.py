"""`@theorem`: a function in the users' language becomes a rule, and, if it has a tag, a lemma for the search."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from symbounds.derivation.argument_kinds import Indices, LawOrIndices
from symbounds.derivation.faults import Unproved
from symbounds.derivation.reasons import Call, Proved, Reason, Rule, Situation, parts_of, read_as
from symbounds.derivation.register import record, unrecorded
from symbounds.derivation.results import Location
from symbounds.derivation.steps import Derivation
from symbounds.derivation.tags import Tagging, checked_tags, in_sight
from symbounds.derivation.theorems.application import ParameterForm
from symbounds.derivation.theorems.bodies import Body, OwnProof, Proof
from symbounds.derivation.theorems.calls import Callee
from symbounds.derivation.theorems.over_members import numbered
from symbounds.derivation.theorems.parameters import LAWS, RANGES, VALUES, arbitrary_arguments, kinds_of, variants_of
from symbounds.derivation.theorems.transcripts import replayed
from symbounds.errors import InputError
from symbounds.kernel import Theorem
from symbounds.matching import Form, Lemma, Shape, before, register
from symbounds.notation.symbolic import Reader
from symbounds.terms import Draws, Term
from symbounds.terms.caching import cached_property

_READ_AS: dict[str, Any] = {"Premise": Reason, "Law": Draws, "Prior": Draws, "Domain": LawOrIndices}
_READ_AS |= {"Range": Indices, "Series": Indices, "Map": Callable[..., Term], "bool": bool, "Literal": str}


class StatedTheorem(Rule, Tagging):
    """Name it after `by=`, alone or with any of its arguments. Its function runs when it is first looked at."""

    def __init__(
        self,
        title: str,
        function: Callable[..., Proof],
        tags: frozenset[str],
        own: tuple[Lemma, ...],
        misuse: str,
        over_members: bool,
    ) -> None:
        super().__init__(title, function)
        self._own, self._misuse, self._over_members = own, misuse, over_members
        self._statements: dict[Form, ParameterForm] = {}
        self._bodies: dict[tuple[Shape, int], Body] = {}
        # Only the code is looked at here: a signature for each theorem would slow the import.
        code, annotations = function.__code__, function.__annotations__
        defaults = dict(
            zip(code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1], strict=False)
        )
        self._defaults = {n: v for n, v in (defaults | (function.__kwdefaults__ or {})).items() if v is not None}
        kinds = {
            name: getattr(kind, "__name__", kind) for name, kind in annotations.items() if name not in self._defaults
        }
        shaped = [name for name, kind in kinds.items() if kind in ("Law", "Domain", "Series")]
        self._shaped = shaped[0] if len(shaped) == 1 else None
        kind = kinds.get(self._shaped or "")
        joint, sums = kind in ("Law", "Domain"), kind in ("Domain", "Series")
        self.lemma = Lemma(self.name, title, tags, self._form, joint, sums, variants_of(annotations))

    def tagged_lemmas(self) -> list[Lemma]:
        return [self.lemma] if self.lemma.tags and not _is_bundled(self.function) else []

    @cached_property
    def kinds(self) -> dict[str, str]:
        return kinds_of(self.function)

    @cached_property
    def signature(self) -> inspect.Signature:
        parameters = inspect.signature(self.function).parameters.values()
        return inspect.Signature([p.replace(default=None) for p in parameters])

    @property
    def usage(self) -> str:
        shown = [name for name, p in self.signature.parameters.items() if p.kind is not p.KEYWORD_ONLY]
        return f"({', '.join(shown)})"

    def read(self, name: str, value: Any, reader: Reader) -> Any:
        read = read_as(_READ_AS.get(self.kinds[name], Term), value, reader)
        return read[-1:] if self.kinds[name] == "Prior" and read is not None else read

    def gives(self, claim: Term, arguments: dict[str, Any]) -> bool:
        return not arguments and self.lemma.form().conclusion.op == claim.op

    def is_case_of(self, other: Rule) -> bool:
        parts = (part for step in self.steps() for part in parts_of(step.reasons))
        return super().is_case_of(other) or any(isinstance(part, Call) and part.rule is other for part in parts)

    def run(self, at: Situation, arguments: dict[str, Any]) -> Theorem:
        takes_prior = self.kinds.get("prior") == "Prior" and "prior" in self.usage
        callee = Callee(self.lemma, self.statement, self.kinds, self._shaped, takes_prior, self._misuse)
        arguments = {name: value for name, value in arguments.items() if value is not None}
        return callee.result(at, numbered(at, arguments) if self._over_members else arguments)

    def statement(self, form: Form) -> ParameterForm:
        return self._statements[form]

    def _form(self, lemma: Lemma, shape: Shape, variant: int) -> Form:
        body, arguments = self._body(shape, variant, stating=True)
        conclusion = body.run(self.function, arguments)
        proof = partial(self._first_use, shape, variant)
        form = Form(lemma, body.hypotheses(conclusion), conclusion, proof, shape, variant, body.defaults)
        laws = {n: self.read(n, arguments[n], Reader()) for n, kind in self.kinds.items() if kind in (*LAWS, *RANGES)}
        values = {n: Reader().read(arguments[n]) for n, kind in self.kinds.items() if kind in VALUES}
        self._statements[form] = ParameterForm(
            form, laws, values | body.patterns, body.premises, body.besides, body.two_sided, body.term_by_term
        )
        return form

    def _body(self, shape: Shape, variant: int, *, stating: bool) -> tuple[Body, dict[str, Any]]:
        body = Body((self._own, before(self.lemma)), stating)
        arguments = arbitrary_arguments(self.kinds, {**self._defaults, **self.lemma.variants[variant]}, shape)
        if self._shaped and isinstance(shape, int) and shape > 1 and not _is_bundled(self.function):
            body.joint = self.read(self._shaped, arguments[self._shaped], Reader())
        declared: dict[str, Callable[..., Any]] = {"Premise": body.premise, "Pattern": body.pattern}
        return body, arguments | {n: partial(declared[kind], n) for n, kind in self.kinds.items() if kind in declared}

    def steps(self, shape: Shape = 1, variant: int = 0) -> list[Proof]:
        if (shape, variant) not in self._bodies:
            body, arguments = self._body(shape, variant, stating=False)
            body.run(self.function, arguments)
            self._bodies[shape, variant] = body
        return self._bodies[shape, variant].steps

    def _first_use(self, shape: Shape, variant: int) -> Theorem:
        body = self._bodies.get((shape, variant))
        # A transcript may do without z3, and a report must not depend on what was checked before it.
        if body and (theorem := body.steps[-1].found) and not theorem.solver:
            return theorem
        shipped = _is_bundled(self.function) and replayed(self.function, self.lemma.form(shape, variant))
        return shipped or self._proved(shape, variant)

    def _proved(self, shape: Shape, variant: int) -> Theorem:
        """A proof that was written for one draw may not go through for several. Their tuple is then the one draw."""
        steps = self.steps(shape, variant)
        try:
            return [step.stated() for step in steps][-1]
        except Unproved:
            if shape == 1 or not isinstance(shape, int):
                raise
        one_draw, last = Proved(self._proved(1, variant)), steps[-1]
        return Proof(last.body, last.claim, (one_draw,), (), last.location).stated()

    def derivation(self) -> Derivation:
        """The theorem's steps, for a report. The last has its name for a label."""
        with unrecorded():
            derivation = Derivation(self.title, inspect.getdoc(self.function))
            derivation.location = Location(self.function.__code__.co_filename, self.function.__code__.co_firstlineno)
            for variant, choices in enumerate(self.lemma.variants):
                unusual = (n if v is True else str(v) for n, v in choices.items() if v != self.lemma.variants[0][n])
                steps, name = self.steps(1, variant), ":".join((self.name, *unusual))
                for number, step in enumerate(steps, 1):
                    label = name if step is steps[-1] else f"{name}:{number}"
                    reported = derivation.step(label, step.claim, by=OwnProof(step), given=step.hypotheses)
                    reported.location = step.location
        return derivation


def _is_bundled(function: Callable[..., Proof]) -> bool:
    return function.__module__.startswith("symbounds.library.")


def theorem(
    title: str, *, tags: Iterable[str] = (), misuse: str = "", over_members: bool = False
) -> Callable[[Callable[..., Proof]], StatedTheorem]:
    """Makes a theorem of a function that calls `given` and `step`, and returns its last step.

    `title` completes "By …" in a report. With any tag, the search uses the theorem unasked: in the file that states it,
    and in those that import it. `misuse` says, in the field's words, what is wrong if the arguments do not fit.
    With `over_members`, an argument about each integer may be given for each member of a separable set.
    """
    if not isinstance(title, str):
        raise InputError('a theorem needs a title: write @theorem("its title")')
    checked = checked_tags(tags)

    def decorate(function: Callable[..., Proof]) -> StatedTheorem:
        bundled = _is_bundled(function)
        own = () if bundled else in_sight(sys._getframe(1))
        stated = StatedTheorem(title, function, checked, own, misuse, over_members)
        if bundled:
            register(stated.lemma)
        else:
            kinds_of(function)
        record(stated.derivation)
        return stated

    return decorate
