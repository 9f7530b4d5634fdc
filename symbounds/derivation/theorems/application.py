"""Applies one statement of a theorem. Its holes come from the arguments, the claim and the facts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

from symbounds.derivation.faults import Undetermined, UndeterminedNumber, Unmet, Unproved, WrongForm
from symbounds.derivation.instances.guessing import (
    MOST_MATCHES,
    clues,
    first_instance,
    first_instances,
    guessed,
    is_drawn,
    laws_in,
    matching_claim,
    with_defaults,
    with_slopes,
)
from symbounds.derivation.instances.plain_forms import links_here, plainer, throughout
from symbounds.derivation.instances.proving import as_stated, instance
from symbounds.derivation.justifying import is_in_force
from symbounds.derivation.reasons import NamedFact, Situation
from symbounds.derivation.theorems.premise_forms import fitted, for_each, is_indexed, mirrored
from symbounds.errors import SortError
from symbounds.kernel import RuleError, Theorem
from symbounds.matching import Form, Match, normal
from symbounds.notation.confidence import split_confidence
from symbounds.notation.symbolic.from_sympy import as_integer
from symbounds.prover.context import Context, Reach, Stuck, both, follows
from symbounds.prover.shapes import has_aggregate, symbols_of
from symbounds.terms import (
    INT,
    ZERO,
    Draws,
    ScopeError,
    Term,
    conj,
    conjuncts,
    disj,
    expectation,
    is_numeric,
    opened,
    ordered,
    split_expectation,
    unbind,
)


class ParameterForm(NamedTuple):
    """A form, with the pattern that each parameter stands for in it. The last three fields are those of `Body`."""

    form: Form
    laws: Mapping[str, Draws]
    values: Mapping[str, Term]
    premises: Mapping[str, Term]
    besides: int
    two_sided: bool
    term_by_term: bool


def applied(applications: Sequence["Application"], misuse: str) -> Theorem:
    """The result of the first that fits, or of every variant if neither the claim nor an argument tells which."""
    failures, results = list[RuleError](), list[Theorem]()
    fitting = [each for each in applications if len(applications) > 1 and each.fits_claim()]
    for application in (*fitting, *(each for each in applications if each not in fitting)):
        try:
            results.append(application.result())
        except (WrongForm, Stuck) as error:
            failures.append(error)
        except SortError as error:  # A guess made no term.
            failures.append(Undetermined(str(error)))
        except ScopeError:  # It may come of forcing the claim into this variant, where an earlier one did fit.
            if not any(isinstance(error, Stuck) for error in failures):
                raise
        form = application.statement.form
        if results and (fitting or application.arguments or form.variant == len(form.lemma.variants) - 1):
            return both(*results)
    unmet = list({normal(e.hypothesis): e.hypothesis for e in failures[::-1] if isinstance(e, Unmet)}.values())[::-1]
    if len(unmet) == len(form.lemma.variants) == 2:  # Either variant would do.
        raise Stuck(disj(*unmet), False, applications[0].at.ctx)
    failure = min(failures, key=lambda error: (not isinstance(error, Stuck), not isinstance(error, Undetermined)))
    is_given = applications[0].arguments.keys() - applications[0].premises.keys()
    is_misused = (is_given or not isinstance(failure, Undetermined)) and not isinstance(failure, UndeterminedNumber)
    if misuse and isinstance(failure, WrongForm) and is_misused:
        raise type(failure)(f"{misuse}; ", *failure.parts)
    raise failure


@dataclass(eq=False)
class Application:
    """One use of one statement. `premises` are the results of those that have been run already."""

    at: Situation
    statement: ParameterForm
    arguments: Mapping[str, Any]
    premises: Mapping[str, Theorem]

    def result(self) -> Theorem:
        start = Match(self.statement.form, loose=True, targets=() if self.at.goal is None else (self.at.goal,))
        failures: list[RuleError] = []
        for match in islice(self._with_binders(self._with_laws(start)), MOST_MATCHES):
            try:
                return self._from_premises(self.at, match, list(self._given(self.statement.premises)))
            except (WrongForm, Stuck) as error:
                failures.append(error)
        raise next((error for error in failures if isinstance(error, Stuck)), failures[0])

    def fits_claim(self) -> bool:
        """Whether the claim tells which variant of the statement is meant, and it is this one."""
        match, goal = Match(self.statement.form, loose=True), self.at.goal
        return len(match.form.lemma.variants) > 1 and goal is not None and any(matching_claim(match, goal, []))

    def _given(self, patterns: Mapping[str, Any]) -> dict[str, Any]:
        return {name: pattern for name, pattern in patterns.items() if name in self.arguments}

    def _with_laws(self, match: Match, *, all_of_them: bool = False) -> Match:
        """With the laws that are given. One that depends on another's draw waits until that has its name."""
        for name, pattern in self._given(self.statement.laws).items():
            law, mean = self.arguments[name], expectation(pattern, ZERO)
            if len(law) != len(pattern):
                hint = "one variable: use Marginal or Law" if len(pattern) == 1 else f"{len(pattern)} variables"
                raise WrongForm(f"`{name}` must be the law of {hint}")
            if all_of_them or (mean.free - match.form.holes).issubset(match.names):
                found = self._first(match, mean, expectation(law, ZERO), dict(pattern))
                if found is None and pattern[-1][1].op == "product" != law[-1][1].op:
                    raise WrongForm(f"`{name}` must draw independent coordinates, as made by Independent")
                if found is None and pattern[-1][1].op == "product":
                    raise WrongForm(f"the coordinates of `{name}` have the law ", unbind(law[-1][1])[2])
                if found is None:
                    raise WrongForm(f"`{name}` must have the form ", pattern[-1][1], ", unlike ", law[-1][1])
                match = found
        return match

    def _first(self, match: Match, pattern: Term, target: Term, own: Iterable[Term] = ()) -> Match | None:
        """The first match of an argument, which may mention what the laws draw as far as the pattern does."""
        drawn = {variable for law in self.statement.laws.values() for variable, _ in law}.difference(own)
        bound = {ours: theirs for ours, theirs in match.names.items() if ours in drawn}
        bound |= {ours: match.names.get(ours, match.at(ours)) for ours in pattern.free - match.form.holes}
        escapes: list[ScopeError] = []
        found = next(match.extended(pattern, target, bound, escapes), None)
        for escape in escapes if found is None else ():
            if escape.drawn.sort != INT and (pattern.op == "var" or escape.value.sort.kind == "distribution"):
                raise escape
        return found

    def _with_binders(self, match: Match) -> Iterator[Match]:
        """A value f(x), or a premise for each i, makes sense only once the law of x or the range of i is known.

        Those are looked for in the other arguments and in the claim. So is a law of which a premise gives only a part,
        as the claim tells in which order its variables are drawn.
        """
        values, premises = self._given(self.statement.values), self._given(self.statement.premises).values()
        indices = {opened(pattern)[0] for pattern in premises if is_indexed(pattern)}
        unnamed = (symbols_of(values.values()) | indices).difference(match.form.holes, match.names)
        told = symbols_of(pattern for pattern in premises if not is_indexed(pattern))
        claim = self.at.claim if self.at.goal is None else self.at.goal
        ranges = {name: (unbind(pattern)[:2],) for name, pattern in values.items() if pattern.op == "maximum"}
        shown = [*(self.arguments[name] for name in ranges), claim, *(t.conclusion for t in self.premises.values())]
        by_claim = list(self._named_by(claim, match)) if unnamed and claim is not None and not ranges else []
        for name, law in (ranges | dict(self.statement.laws)).items():
            holes = expectation(law, ZERO).free & match.missing
            if not unnamed.isdisjoint(dict(law)):
                found = _at_laws_in(shown, match, law)
                for each in [*by_claim, *found] if indices else found or by_claim:
                    yield from self._with_binders(each) if len(each.names) > len(match.names) else [each]
                if found or by_claim:
                    return
                if not self.premises:
                    raise Undetermined(f"the claim does not show `{name}`: give it as an argument")
            elif holes & told and holes - told and self.at.goal is not None:
                yield from _at_laws_in(shown, match, law)[:1]
        yield from (*by_claim, match)

    def _named_by(self, claim: Term, match: Match) -> Iterator[Match]:
        """The match with the claim's laws, ranges and bound variables, and nothing else of it."""
        kept = [*match.values, *(h for h in match.missing if h.sort == INT or h.sort.kind == "distribution")]
        for found in islice((start for _, starts in clues(match, claim, []) for start in starts), 1):
            yield replace(found, values={hole: found.values[hole] for hole in kept if hole in found.values})

    def _from_premises(self, at: Situation, match: Match, names: list[str]) -> Theorem:
        if not names:
            return self._concluded(at, match)
        pattern, reason, others = self.statement.premises[names[0]], self.arguments[names[0]], names[1:]
        if is_indexed(pattern):
            whole = reason.stated() if isinstance(reason, NamedFact) and is_in_force(reason, at.ctx) else None
            found = whole and next(match.extended(pattern, whole.conclusion), None)
            match, theorem = (found, whole) if whole and found else for_each(at, match, pattern, reason, {})
            return self._from_premises(at.given(theorem), match, others)
        stated = self.premises.get(names[0]) or at.get(reason)

        def onwards(ctx: Context, premise: Theorem) -> Theorem:
            found, theorem = self._fitted(ctx, match, pattern, premise)
            for other in mirrored(ctx, premise) if self.statement.two_sided else ():
                with suppress(WrongForm, Stuck):
                    ctx = ctx.given(self._fitted(ctx, match, pattern, other)[1])
            inside = at.within(ctx.given(premise, theorem), at.goal if premise is stated else None)
            return self._from_premises(inside, found, others)

        try:
            return onwards(at.ctx, stated)
        except WrongForm:
            if not (split_confidence(stated.conclusion) or stated.conclusion.op == "implies") or split_confidence(
                pattern
            ):
                raise
        return throughout(at.ctx, stated, onwards)

    def _fitted(self, ctx: Context, match: Match, pattern: Term, premise: Theorem) -> tuple[Match, Theorem]:
        """The first reading of the premise that agrees with the laws that are given."""
        own, laws = (
            split_expectation(pattern.args[0])[0] if pattern.op == "le" else (),
            self._given(self.statement.laws),
        )
        averaged = tuple(
            self.arguments[name][laws[name].index(draw)] for draw in own for name in laws if draw in laws[name]
        )
        readings = fitted(ctx, match, pattern, premise, laws=averaged)
        while True:
            found, proof = next(readings)
            with suppress(WrongForm):
                return self._with_laws(found), proof()

    def _concluded(self, at: Situation, match: Match) -> Theorem:
        for name, pattern in sorted(self._given(self.statement.values).items(), key=lambda item: item[1].op != "var"):
            match = self._at_value(match, name, pattern)
        match, goal = with_slopes(at.ctx, self._with_laws(match, all_of_them=True)), at.goal
        self._check_priors(match)
        results = [self._main_result(at, theorem) for theorem in self._instances(at, match)]
        if goal is not None and (same := [each for each in results if normal(each.conclusion) == normal(goal)]):
            return as_stated(at.ctx, same[0], goal)
        term_by_term = self.statement.term_by_term and goal is None and at.claim is None
        plain = [plainer(at.ctx, theorem, term_by_term=term_by_term) for theorem in results]
        for theorem in dict.fromkeys((*results, *plain)):
            at.trace.by_products += [] if goal is None else [theorem, *links_here(at.ctx, theorem.conclusion, goal)]
        return both(*plain)

    def _main_result(self, at: Situation, theorem: Theorem) -> Theorem:
        """What the theorem shows besides is left among the facts."""
        if not self.statement.besides:
            return theorem
        main, *others = (follows(part, theorem) for part in theorem.conclusion.args)
        at.trace.by_products += (plainer(at.ctx, other) for other in others)
        return main

    def _instances(self, at: Situation, match: Match) -> list[Theorem]:
        """A hypothesis that fails is held against the author, unless it fails for values that we only guessed."""
        ctx, goal, escapes = at.ctx, at.goal, list[ScopeError]()
        if not match.missing:
            return [instance(ctx, match)]
        failures = dict[Term, tuple[bool, Stuck | None]]()

        def attempt(found: Match, whole: bool) -> Theorem | None:
            if (key := conj(found.conclusion, *found.hypotheses)) in failures:
                return None
            try:
                return instance(ctx, found, None if whole else goal)
            except Unproved:
                raise
            except Stuck as stuck:
                ours = conjuncts(conj(*guessed(match, found, goal))) if whole and goal is not None else ()
                is_ours = isinstance(stuck, Unmet) and stuck.hypothesis in ours
                if isinstance(stuck, Unmet) and not whole:
                    stuck.is_guess = not stuck.general.free.isdisjoint(match.missing)
                failures[key] = whole, None if is_ours or not (whole or stuck.goal.free) else stuck
                return None

        results = [] if goal is None else first_instances(ctx, match, goal, attempt, escapes)
        faults = [(whole, stuck) for whole, stuck in failures.values() if stuck]
        if results and goal is not None:
            is_claimed = any(whole for whole, _ in faults)  # Then only a proof of the claim excuses the fault.
            if not is_claimed or ctx.given(*results).attempt(goal, Reach.FULL):
                return results
        elif found := first_instance(ctx, with_defaults(match), attempt, False):
            if not faults or (goal is not None and ctx.given(found).attempt(goal, Reach.FULL)):
                return [found]
        elif goal is None and at.claim is not None and (results := first_instances(ctx, match, at.claim, attempt, [])):
            return results[:1]  # It gives a premise to another rule, and the step's claim may still show its δ.
        raise next((stuck for _, stuck in failures.values() if stuck), None) or self._undetermined(match, goal, escapes)

    def _check_priors(self, match: Match) -> None:
        """A law that was given before the premise told what is drawn must not depend on that."""
        drawn = {match.names.get(variable) for law in self.statement.laws.values() for variable, _ in law}
        for hole, value in match.values.items():
            for variable in ordered(value.free - self.at.ctx.variables) if hole.sort.kind == "distribution" else ():
                if variable in drawn:
                    raise ScopeError(hole, value, variable)

    def _at_value(self, match: Match, name: str, pattern: Term) -> Match:
        value = as_integer(self.arguments[name]) if pattern.sort == INT else self.arguments[name]
        if found := self._first(match, pattern, value):
            return found
        # A bare hole asks for no form, so that failure is the matcher's and shows no fault.
        fault = Undetermined if pattern.op in ("var", "app") else WrongForm
        raise fault(f"`{name}` must have the form ", match.at(pattern), ", unlike ", value)

    def _undetermined(self, match: Match, goal: Term | None, escapes: list[ScopeError]) -> Exception:
        for escape in escapes:
            if goal is not None and is_drawn(escape.drawn, goal):
                return escape
        patterns = {**{n: expectation(law, ZERO) for n, law in self.statement.laws.items()}, **self.statement.values}
        names = [f"`{name}`" for name, pattern in patterns.items() if not pattern.free.isdisjoint(match.missing)]
        wanted = ", ".join(names or (hole.value for hole in ordered(match.missing)))
        may_fit = goal is None or any(map(has_aggregate, goal.walk())) or not has_aggregate(match.form.conclusion)
        kind = UndeterminedNumber if all(is_numeric(hole.sort) for hole in match.missing) else Undetermined
        return (kind if may_fit else WrongForm)(
            "it gives ", match.conclusion, f", and the step does not show {wanted}: give that as an argument"
        )


def _at_laws_in(statements: Iterable[Term | None], match: Match, pattern: Draws) -> list[Match]:
    laws = dict.fromkeys(law for each in statements if each is not None for law in laws_in(each, len(pattern)))
    return [m for law in laws for m in islice(match.extended(expectation(pattern, ZERO), expectation(law, ZERO)), 1)]
