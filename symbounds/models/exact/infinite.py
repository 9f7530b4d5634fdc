"""Domains that are not finite: quantifiers, the integers from some point on, processes and the Gaussian."""

from contextlib import suppress

from flint import fmpq

from symbounds.models import patterns, reals
from symbounds.models.exact import gaussian, quantifiers, series
from symbounds.models.exact.evaluator import Bindings, ExactEvaluator, Truth, every
from symbounds.models.formulas import FIRST, VECTOR, ClosedForm, example_place, vector_place
from symbounds.models.reals import ONE, ZERO, Number, OutOfReach, Ray, RealBall, Undefined, ball
from symbounds.models.values import FiniteLaw, Listed, Unfinished, Value, is_plain, timed, whole
from symbounds.notation.first_times import event_awaited
from symbounds.rewriting.parts import replace, subterms
from symbounds.terms import INT, PROP, Draws, Term, is_total, unbind, var

MORE_TERMS = 40
"""Of a series whose terms do not end in zeros, before the rest are enclosed together."""
_LATER = var("a later time", INT)


class FullEvaluator(ExactEvaluator):
    def for_all(self, term: Term, scope: Bindings) -> Truth:
        return quantifiers.for_all(self, term, scope)

    def condition(self, term: Term, scope: Bindings) -> Truth:
        """A first time that has not come on the path so far is later or infinite. Often either gives one answer."""
        if (truth := self.truth(term, scope)) is not None or (cases := self.note(term, _at_first_time)) is None:
            return truth
        event, now, if_later, if_never = cases
        for t in range(1, MORE_TERMS):
            if (has_come := self.truth(event, {**scope, now: fmpq(t)})) is None:
                truth = self.truth(if_later, {**scope, _LATER: Ray(fmpq(t), 1)})
                return truth if truth == self.truth(if_never, scope) else None
            if has_come:
                break
        return None

    def _entry(self, term: Term, scope: Bindings) -> Value:
        function = term.args[0]
        if not isinstance(formula := self.value(function, scope), ClosedForm):
            return super()._entry(term, scope)
        points = self.arguments(term.args[1:], scope)
        noise = formula.noise_at(points[example_place(function.sort)]) if formula.noise else None
        value, at = formula.at(FIRST, term.sort, noise), {FIRST: points[vector_place(function.sort)].at(1)}
        if term.sort == PROP:
            if (truth := self.truth(value, at)) is None:
                raise self.doubt or OutOfReach("a point is too close to the end of an interval")
            return truth
        return self.value(value, at) if term.sort != VECTOR else Listed((self.value(value, at),), ZERO)

    def almost(self, term: Term, scope: Bindings) -> Truth:
        variable, domain, body = unbind(term)
        if _is_unbounded(domain):
            return every(self.truth(body, {**scope, variable: point}) for point in self._from_start(term, scope))
        if self.note(domain, gaussian.is_built_on):
            return gaussian.almost(self, term, scope)
        if self.note(domain, gaussian.draws_from):
            unread = self.truth(body, {**scope, variable: self._before_any_draw(domain, scope)})
            return self.truth(self.note(term, gaussian.by_first_draw), scope) if unread is None else unread
        with suppress(OutOfReach):
            if domain.op == "process" and (truth := self._at_a_late_time(term, scope)) is not None:
                return truth
        return super().almost(term, scope)

    def _at_a_late_time(self, term: Term, scope: Bindings) -> Truth:
        """Almost surely p(X_t), for a t past all that the tables read. Nothing sees the draws in between."""
        if (parts := self.note(term, patterns.read_at_one_time)) is None:
            return None
        (path, process, _), (time, x, statement) = unbind(term), parts
        now = self.value(time, scope)
        first = now.end if isinstance(now, Ray) and now.way > 0 else now
        if not isinstance(first, fmpq) or first <= self.frame.length:
            return None
        pasts = self._paths(process, self.frame.length, scope)
        draws = ((past, point) for past, _ in pasts for point, _ in self._step_law(process, now, past, scope))
        return every(self.truth(statement, {**scope, path: past, x: point}) for past, point in draws)

    def integral(self, term: Term, scope: Bindings) -> Number:
        if _is_unbounded(term.args[1]):
            return reals.total(share for _, share in self.shares(term, scope))
        if self.note(term.args[1], gaussian.is_built_on):
            return gaussian.integral(self, term, scope)
        if self.note(term.args[1], gaussian.draws_from):
            variable, domain, body = unbind(term)
            start = self._before_any_draw(domain, scope)
            with suppress(OutOfReach):
                return self.value(self.note(term, gaussian.by_first_draw), scope)
            return self.value(body, {**scope, variable: start})
        return super().integral(term, scope)

    def _before_any_draw(self, law: Term, scope: Bindings) -> Unfinished:
        """For a sample or a process whose draws all have one law on the line, which must be defined."""
        if law.op == "product" and whole(self.value(law.args[1], scope)) < 1:
            raise OutOfReach("a sample from a law on the line is empty")
        if not self.truth(self.note(law, gaussian.total_mass), scope):
            raise OutOfReach("a law may be undefined")
        return Unfinished((), self.value(law.args[1], scope) if law.op == "process" else None)

    def shares(self, term: Term, scope: Bindings) -> list[tuple[Value, Number]]:
        """The last share of a series stands for all the terms that are not listed."""
        if not _is_unbounded(term.args[1]):
            return super().shares(term, scope)
        (index, _, body), (*listed, ray) = unbind(term), self._from_start(term, scope)
        head: list[tuple[Value, Number]] = [(point, self.value(body, {**scope, index: point})) for point in listed]
        with suppress(OutOfReach):
            if not (tail := self.value(body, {**scope, index: ray})):
                return head
            if isinstance(tail, Ray):
                raise Undefined
        assert isinstance(ray, Ray)
        start = max(int(ray.end), 0) + MORE_TERMS
        self.spend(start - int(ray.end))
        head += ((fmpq(k), self.value(body, {**scope, index: fmpq(k)})) for k in range(int(ray.end), start))
        later = {**scope, index: Ray(fmpq(start), 1)}
        terms = series.growth(body, index, start, lambda part: ball(self.value(part, later)))
        return [*head, (later[index], RealBall(series.tail_sum(terms, start)))]

    def maximum(self, term: Term, scope: Bindings) -> Number:
        if not _is_unbounded(term.args[1]):
            return super().maximum(term, scope)
        *head, (_, greatest) = self._terms(term, scope)
        if not ball(greatest).is_finite():
            raise OutOfReach("the terms of a supremum are not seen to be bounded")
        for _, value in head:
            greatest = reals.greater(greatest, value)
        return greatest

    def _from_start(self, binder: Term, scope: Bindings) -> list[Number]:
        _, domain, body = unbind(binder)
        start = whole(self.value(domain.args[0], scope))
        return list(quantifiers.integers_between(self, start, None, body, scope))

    def _terms(self, binder: Term, scope: Bindings) -> list[tuple[Value, Number]]:
        """The last is at a `Ray`, and encloses all that are not listed."""
        variable, _, body = unbind(binder)
        return [(point, self.value(body, {**scope, variable: point})) for point in self._from_start(binder, scope)]

    def mixture(self, term: Term, scope: Bindings) -> FiniteLaw:
        law = super().mixture(term, scope)
        # A path stands for all its continuations, so it must not come to be a point of a law and equal itself.
        if term.args[1].op == "process" and not all(map(is_plain, law.points)):
            raise OutOfReach("a law that is drawn through a process may have infinitely many points")
        return law

    def law(self, draws: Draws, body: Term, scope: Bindings) -> FiniteLaw:
        if draws[0][1].op != "process":
            return super().law(draws, body, scope)
        (path, process), followers = draws[0], [body, *(domain for _, domain in draws[1:])]
        is_short = all(quantifiers.is_classified(self, path, part, scope) for part in followers)
        return self._paths(process, self.frame.length if is_short else self._horizon(followers, scope), scope)

    def _step_law(self, process: Term, now: Number, past: Listed, scope: Bindings) -> FiniteLaw:
        rule, _ = process.args
        time, history, step = rule.args
        law: FiniteLaw = self.value(step, {**scope, time: now, history: past})
        return law

    def _horizon(self, followers: list[Term], scope: Bindings) -> int:
        """A guess at how far the followers look. What lies beyond it is undecided."""
        values = (
            scope.get(name, self.values.get(name)) for part in followers for name in part.free if name.sort == INT
        )
        times = [int(value) for value in values if isinstance(value, fmpq)]
        ahead = max(self.note(part, patterns.largest_lookahead) for part in followers)
        return int(max(self.frame.length, self.frame.indices, max([0, *times]) + ahead))

    def _paths(self, process: Term, horizon: int, scope: Bindings) -> FiniteLaw:
        rule, start = process.args
        (*_, step), origin = rule.args, self.value(start, scope)
        paths: list[tuple[tuple[Value, ...], Number]] = [((), ONE)]
        for now in range(1, horizon + 1):
            self.spend(4 * len(paths))
            paths = [
                ((*items, point), weight * chance)
                for items, weight in timed(paths)
                for point, chance in self._step_law(process, fmpq(now), Listed(items, origin), scope)
            ]
        points = [Unfinished(items, origin) for items, _ in paths]
        for path in () if is_total(step) else points:  # Every later step must be defined too.
            self._step_law(process, Ray(fmpq(horizon + 1), 1), path, scope)
        return FiniteLaw(points, [weight for _, weight in paths])


def _is_unbounded(domain: Term) -> bool:
    return domain.op == "range" and len(domain.args) == 1


def _at_first_time(statement: Term) -> tuple[Term, Term, Term, Term] | None:
    """The event and the variable of a first time in it, and the statement if that time is `_LATER` or undefined."""
    for time, bound in subterms(statement):
        if not bound and (awaited := event_awaited(time)):
            later, never = (replace(statement, time, value) for value in (_LATER, Term("undefined", value=INT)))
            return *awaited, later, never
    return None
