"""Applies a theorem that a step names: its holes come from the arguments, the premises, the claim and the facts."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from symbounds import kernel
from symbounds.derivation.faults import Undetermined, Unmet, Unproved, WrongForm
from symbounds.derivation.instances.guessing import (
    MOST_MATCHES,
    clues,
    first_instance,
    first_instances,
    is_drawn,
    loose_holes,
    matching_claim,
    with_defaults,
    with_slopes,
)
from symbounds.derivation.instances.plain_forms import links_here, plainer
from symbounds.derivation.instances.proving import as_stated, instance, orders
from symbounds.derivation.justifying import holds_outside, is_in_force
from symbounds.derivation.reasons import NamedFact, Reason, Situation
from symbounds.kernel import RuleError, Theorem
from symbounds.matching import Form, Match, normal, subterms
from symbounds.prover.context import Context, Reach, Stuck, both, follows
from symbounds.prover.events import throughout
from symbounds.prover.exchange import reordered
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import has_aggregate
from symbounds.terms import (
    INT,
    RANGE,
    ZERO,
    Draws,
    ScopeError,
    Term,
    conj,
    conjuncts,
    defined,
    disj,
    expectation,
    opened,
    ordered,
    split_confidence,
    split_expectation,
    unbind,
)


class ParameterForm(NamedTuple):
    """A form, with the pattern that each parameter stands for in it."""

    form: Form
    laws: Mapping[str, Draws]
    values: Mapping[str, Term]
    premises: Mapping[str, Term]


def applied(applications: Sequence["Application"], misuse: str) -> Theorem:
    """The result of the first that fits, or of both variants if neither the claim nor an argument tells which."""
    failures, results = list[RuleError](), list[Theorem]()
    fitting = [each for each in applications if len(applications) > 1 and each.fits_claim()]
    for application in (*fitting, *(each for each in applications if each not in fitting)):
        try:
            results.append(application.result())
        except (WrongForm, Stuck) as error:
            failures.append(error)
        form = application.statement.form
        if results and (fitting or application.arguments or form.flag or not form.lemma.two_variants):
            return both(*results)
    unmet = list({normal(e.hypothesis): e.hypothesis for e in failures[::-1] if isinstance(e, Unmet)}.values())[::-1]
    if len(unmet) == 2 and applications[0].statement.form.lemma.two_variants:  # Either variant would do.
        raise Stuck(disj(*unmet), False, applications[0].at.ctx)
    failure = min(failures, key=lambda error: (not isinstance(error, Stuck), not isinstance(error, Undetermined)))
    is_given = applications[0].arguments.keys() - applications[0].premises.keys()
    if misuse and isinstance(failure, WrongForm) and (is_given or not isinstance(failure, Undetermined)):
        raise type(failure)(f"{misuse}; ", *failure.parts)
    raise failure


@dataclass(eq=False)
class Application:
    """One use of one statement. `premises` are the results of those that hold whatever an index is."""

    at: Situation
    statement: ParameterForm
    arguments: Mapping[str, object]
    premises: Mapping[str, Theorem]
    escapes: list[ScopeError] = field(default_factory=list)

    def result(self) -> Theorem:
        match = Match(self.statement.form, loose=True, targets=() if self.at.goal is None else (self.at.goal,))
        for name, pattern in self.statement.laws.items():
            if isinstance(law := self.arguments.get(name), tuple) and not self._is_conditional(pattern):
                match = self._at_law(match, name, pattern, law)
        for name, greatest in self.statement.values.items():
            if isinstance(value := self.arguments.get(name), Term) and greatest.op == value.op == "maximum":
                # It names the index and the range for which a premise is wanted.
                ours, theirs = (expectation((unbind(node)[:2],), ZERO) for node in (greatest, value))
                match = next(match.extended(ours, theirs), match)
        failures: list[RuleError] = []
        for named in islice(self._with_laws(match), MOST_MATCHES):
            try:
                return self._from_premises(self.at, named, list(self.statement.premises))
            except (WrongForm, Stuck) as error:
                failures.append(error)
        raise next((error for error in failures if isinstance(error, Stuck)), failures[0])

    def fits_claim(self) -> bool:
        """Whether the claim tells which variant of the statement is meant, and it is this one."""
        match, goal = Match(self.statement.form, loose=True), self.at.goal
        return match.form.lemma.two_variants and goal is not None and any(matching_claim(match, goal, []))

    def _is_conditional(self, law: Draws) -> bool:
        """Whether a law depends on what another draws, which must have its name first."""
        return not expectation(law, ZERO).free <= self.statement.form.holes

    def _at_law(self, match: Match, name: str, pattern: Draws, law: Draws) -> Match:
        if len(law) != len(pattern):
            hint = "one variable: use Marginal or Law" if len(pattern) == 1 else f"{len(pattern)} variables"
            raise WrongForm(f"`{name}` must be the law of {hint}")
        found = self._first(match, expectation(pattern, ZERO), expectation(law, ZERO), dict(pattern))
        if found is None and any(domain.op == "product" for _, domain in pattern):
            raise WrongForm(f"`{name}` must draw independent coordinates, as made by Independent")
        if found is None:
            raise WrongForm(f"`{name}` must have the form ", pattern[-1][1], ", unlike ", law[-1][1])
        return found

    def _first(self, match: Match, pattern: Term, target: Term, own: Iterable[Term] = ()) -> Match | None:
        """The first match of an argument, which may mention what the laws draw as far as the pattern does."""
        drawn = {variable for law in self.statement.laws.values() for variable, _ in law}.difference(own)
        bound = {
            ours: theirs for ours, theirs in match.names.items() if ours in drawn | pattern.free - match.form.holes
        }
        bound |= {ours: match.at(ours) for ours in pattern.free - match.form.holes - set(bound)}
        escapes: list[ScopeError] = []
        found = next(match.extended(pattern, target, bound, escapes), None)
        for escape in escapes if found is None else ():
            if escape.drawn.sort != INT and (pattern.op == "var" or escape.value.sort.kind == "distribution"):
                raise escape
        return found

    def _with_laws(self, match: Match) -> Iterator[Match]:
        """A law that is left out is looked for in the claim, if an argument speaks of what it draws."""
        needed = [pattern for name, pattern in self.statement.values.items() if name in self.arguments]
        needed += [
            opened(p)[0] for name, p in self.statement.premises.items() if name in self.arguments.keys() - self.premises
        ]
        unnamed = {v for pattern in needed for v in pattern.free} - self.statement.form.holes - set(match.names)
        for name, law in self.statement.laws.items():
            pattern = expectation(law, ZERO)
            if any(node in unnamed for node in pattern.walk()):
                known = [
                    *([] if self.at.goal is None else [self.at.goal]),
                    *(t.conclusion for t in self.premises.values()),
                ]
                laws = dict.fromkeys(draws for statement in known for draws in _laws_in(statement, len(law)))
                found = [m for draws in laws for m in islice(match.extended(pattern, expectation(draws, ZERO)), 1)]
                if found:
                    yield from (complete for each in found for complete in self._with_laws(each))
                elif (named := self._named_by_claim(match)) or self.premises:
                    yield named or match
                else:
                    raise Undetermined(f"the claim does not show `{name}`: give it as an argument")
                return
        yield from filter(None, [self._named_by_claim(match)] if unnamed else [])
        yield from self._partly_in_premises(match)
        yield match

    def _named_by_claim(self, match: Match) -> Match | None:
        """The match with the claim's laws, ranges and bound variables, and nothing else of it."""
        groups = () if self.at.goal is None else clues(match, self.at.goal, [])
        found = next((start for _, starts in groups for start in starts), None)
        kept = (hole for hole in match.missing if hole.sort == INT or hole.sort.kind == "distribution")
        return found and replace(
            found, values={h: found.values[h] for h in (*match.values, *kept) if h in found.values}
        )

    def _partly_in_premises(self, match: Match) -> Iterator[Match]:
        """A premise may give some of a law's draws in any order. The claim tells which order is meant."""
        told = frozenset[Term]().union(*(self.statement.premises[name].free for name in self.premises))
        for law in self.statement.laws.values():
            pattern = expectation(law, ZERO)
            if (holes := pattern.free.intersection(match.missing)) & told and holes - told and self.at.goal is not None:
                for draws in islice(_laws_in(self.at.goal, len(law)), 1):
                    yield from islice(match.extended(pattern, expectation(draws, ZERO)), 1)

    def _from_premises(self, at: Situation, match: Match, names: list[str]) -> Theorem:
        if not names:
            return self._concluded(at, match)
        name, pattern = names[0], self.statement.premises[names[0]]
        reason = self.arguments.get(name)
        if not isinstance(reason, Reason):
            return self._from_premises(at, match, names[1:])
        if name not in self.premises:
            whole = reason.stated() if isinstance(reason, NamedFact) and is_in_force(reason, at.ctx) else None
            if whole and (found := next(match.extended(pattern, whole.conclusion), None)):
                return self._from_premises(at.given(whole), found, names[1:])
            match, theorem = self._for_each(at, match, pattern, reason)
            return self._from_premises(at.given(theorem), match, names[1:])

        def onwards(ctx: Context, premise: Theorem) -> Theorem:
            found, theorem = self._as_pattern(ctx, match, pattern, premise)
            goal = at.goal if premise is self.premises[name] else None
            return self._from_premises(at.within(ctx.given(premise, theorem), goal), found, names[1:])

        try:
            return onwards(at.ctx, self.premises[name])
        except WrongForm:
            statement = self.premises[name].conclusion
            if not (split_confidence(statement) or statement.op == "implies") or split_confidence(pattern):
                raise
        return throughout(at.ctx, self.premises[name], onwards)

    def _as_pattern(
        self, ctx: Context, match: Match, pattern: Term, theorem: Theorem, bound: Mapping[Term, Term] | None = None
    ) -> tuple[Match, Theorem]:
        """A premise as the hypothesis that it stands for."""
        for target, proof in _readings(ctx, theorem, pattern):
            for found in match.extended(pattern, target, bound, self.escapes):
                wanted = found.at(pattern, bound)
                return found, ctx.given(as_stated(ctx, proof(), wanted)).prove(wanted)
        for escape in self.escapes:
            if escape.value.sort.kind == "distribution" and is_drawn(escape.drawn, theorem.conclusion):
                raise escape
        raise WrongForm(
            "it needs a premise of the form ", match.at(pattern, bound), ", and was given ", theorem.conclusion
        )

    def _for_each(
        self, at: Situation, match: Match, pattern: Term, reason: Reason, bound: Mapping[Term, Term] | None = None
    ) -> tuple[Match, Theorem]:
        """Runs a premise under the quantifiers of its pattern, where their variables have the user's names."""
        bound = dict(bound or {})
        if pattern.op == "implies":
            condition = match.at(pattern.args[0], bound)
            match, theorem = self._for_each(
                at.within(at.ctx.assuming(condition)), match, pattern.args[1], reason, bound
            )
            return match, kernel.discharge(theorem, condition)
        if not is_indexed(pattern):
            return self._as_pattern(at.ctx, match, pattern, at.unconditional(at.get(reason), *bound.values()), bound)
        ours, body = opened(pattern)
        if pattern.op == "forall" and ours not in match.names:  # The premise has its own name for the variable.
            theorem = at.get(reason)
            arbitrary = theorem.conclusion.free.difference(*[hypothesis.free for hypothesis in theorem.hypotheses])
            alike = (kernel.generalise(theorem, v) for v in ordered(arbitrary) if v.sort.kind == ours.sort.kind)
            general = next((each for each in alike if any(match.extended(pattern, each.conclusion, bound))), theorem)
            return self._as_pattern(at.ctx, match, pattern, general, bound)
        bound[ours] = theirs = match.names.get(ours, match.at(ours))
        if pattern.op == "forall":
            match, theorem = self._for_each(at.within(at.ctx.without(theirs)), match, body, reason, bound)
            return match, kernel.generalise(theorem, theirs)
        outside = [at.get(reason)] if holds_outside(reason, theirs) and not isinstance(reason, _Done) else []
        scope = enter(at.ctx.given(*outside), theirs, match.at(pattern.args[1], bound), keep_name=True)
        match, theorem = self._for_each(
            at.within(scope.ctx), match, body, _Done(outside[0]) if outside else reason, bound
        )
        return match, scope.leave(theorem)

    def _concluded(self, at: Situation, match: Match) -> Theorem:
        for name, pattern in sorted(self.statement.values.items(), key=lambda item: item[1].op != "var"):
            if isinstance(value := self.arguments.get(name), Term):
                at, match = self._at_value(at, match, name, pattern, value)
        for name, draws in self.statement.laws.items():
            if isinstance(law := self.arguments.get(name), tuple) and self._is_conditional(draws):
                match = self._at_law(match, name, draws, law)
        self._check_priors(match)
        goal, results = at.goal, self._instances(at.ctx, with_slopes(at.ctx, match), at.goal)
        if goal is not None and (same := [each for each in results if normal(each.conclusion) == normal(goal)]):
            return as_stated(at.ctx, same[0], goal)
        plain = [plainer(at.ctx, theorem) for theorem in results]
        for theorem in dict.fromkeys((*results, *plain)):
            at.trace.by_products += [] if goal is None else [theorem, *links_here(at.ctx, theorem.conclusion, goal)]
        return both(*plain)

    def _instances(self, ctx: Context, match: Match, goal: Term | None) -> list[Theorem]:
        """A hypothesis that fails is held against the author, unless it fails for values that we only guessed."""
        if not match.missing:
            return [instance(ctx, match)]
        loose, failures = loose_holes(match.form) & match.missing, dict[Term, tuple[bool, Stuck | None]]()

        def attempt(found: Match, whole: bool) -> Theorem | None:
            if (key := conj(found.conclusion, *found.hypotheses)) in failures:
                return None
            try:
                return instance(ctx, found, None if whole else goal)
            except Unproved:
                raise
            except Stuck as stuck:
                guessed = conj(*(found.at(h) for h in match.form.hypotheses if whole and not loose.isdisjoint(h.free)))
                is_ours = isinstance(stuck, Unmet) and stuck.hypothesis in conjuncts(guessed)
                failures[key] = whole, None if is_ours or not (whole or stuck.goal.free) else stuck
                return None

        results = [] if goal is None else first_instances(ctx, match, goal, attempt, self.escapes)
        faults = [(whole, stuck) for whole, stuck in failures.values() if stuck]
        if results and goal is not None:
            is_claimed = any(whole for whole, _ in faults)  # Then only a proof of the claim excuses the fault.
            if not is_claimed or ctx.given(*results).attempt(goal, Reach.FULL):
                return results
        elif not faults and (found := first_instance(ctx, with_defaults(match), attempt, False)):
            return [found]
        raise next((stuck for _, stuck in failures.values() if stuck), None) or self._undetermined(match, goal)

    def _check_priors(self, match: Match) -> None:
        """A law that was given before the premise told what is drawn must not depend on that."""
        drawn = {match.names.get(variable) for law in self.statement.laws.values() for variable, _ in law}
        for hole, value in match.values.items():
            for variable in ordered(value.free - self.at.ctx.variables) if hole.sort.kind == "distribution" else ():
                if variable in drawn:
                    raise ScopeError(hole, value, variable)

    def _at_value(self, at: Situation, match: Match, name: str, pattern: Term, value: Term) -> tuple[Situation, Match]:
        draws, f = split_expectation(value)
        for order in orders(draws):
            if found := self._first(match, pattern, value if order == draws else expectation(order, f)):
                if order != draws:
                    at.trace.by_products.append(reordered(at.ctx.require(defined(value)), draws, f, list(dict(order))))
                return at.given(*at.trace.by_products[-1:]) if order != draws else at, found
        raise WrongForm(f"`{name}` must have the form ", match.at(pattern), ", unlike ", value)

    def _undetermined(self, match: Match, goal: Term | None) -> Exception:
        for escape in self.escapes:
            if goal is not None and is_drawn(escape.drawn, goal):
                return escape
        patterns = {**{n: expectation(law, ZERO) for n, law in self.statement.laws.items()}, **self.statement.values}
        names = [f"`{name}`" for name, pattern in patterns.items() if not pattern.free.isdisjoint(match.missing)]
        wanted = ", ".join(names or (hole.value for hole in ordered(match.missing)))
        may_fit = goal is not None and (
            any(map(has_aggregate, goal.walk())) or not has_aggregate(match.form.conclusion)
        )
        return (Undetermined if may_fit else WrongForm)(
            "it gives ", match.conclusion, f", and the step does not show {wanted}: give that as an argument"
        )


@dataclass(frozen=True)
class _Done(Reason):
    theorem: Theorem

    def run(self, at: Situation) -> Theorem:
        return self.theorem


def is_indexed(pattern: Term) -> bool:
    """Whether a premise is wanted for each integer of a range, or for each point."""
    return not pattern.alias and (pattern.op == "forall" or (pattern.op == "almost" and pattern.args[1].sort == RANGE))


def _laws_in(statement: Term, count: int) -> Iterator[Draws]:
    for node, bound in subterms(statement):
        draws: list[tuple[Term, Term]] = []
        while not bound and len(draws) < count and node.op in ("integral", "almost", "maximum"):
            draws.append(unbind(node)[:2])
            node = unbind(node)[2]
        if len(draws) == count:
            yield tuple(draws)
        elif count == 1 and node.alias and len(node.alias[1]) > 1 and node.alias[1][0].op == "lam":
            function, law = node.alias[1][:2]
            if law.sort.kind == "distribution":
                yield ((function.args[0], law),)


def _readings(ctx: Context, theorem: Theorem, pattern: Term) -> Iterator[tuple[Term, Callable[[], Theorem]]]:
    """What a premise may be taken to say: each conjunct, an equation as a bound, and its draws in another order."""
    parts = dict.fromkeys((theorem.conclusion, *conjuncts(theorem.conclusion)))
    for part in parts:
        yield part, partial(follows, part, theorem)
    for part in parts if pattern.op == "le" else ():
        if part.op in ("le", "lt", "eq"):
            (draws, f), bound = split_expectation(part.args[0]), part.args[1]
            for order in orders(draws):
                yield expectation(order, f) <= bound, partial(_in_order, ctx, theorem, draws, f, order, bound)


def _in_order(ctx: Context, theorem: Theorem, draws: Draws, f: Term, order: Draws, bound: Term) -> Theorem:
    swapped = [] if order == draws else [reordered(ctx.given(theorem), draws, f, list(dict(order)))]
    return follows(expectation(order, f) <= bound, theorem, *swapped)
