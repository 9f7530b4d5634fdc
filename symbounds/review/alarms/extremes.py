"""Settings in which the facts only just hold. A bound that is too good fails there, though seldom at drawn values."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from symbounds import matching
from symbounds.review.alarms.residues import is_mean
from symbounds.review.context.assertions import is_range
from symbounds.review.context.setting import ADDED, CONVENTION, NOTATION, PaperFact, StepContext
from symbounds.review.evidence.worlds import is_indexed, is_random
from symbounds.review.reading import CHANCE
from symbounds.rewriting.parts import unquantified
from symbounds.terms import REAL, ZERO, Term, eq, forall, integral, opened, ordered, var


class Extreme(NamedTuple):
    """Drawn values cannot make many means meet one bound, so `bounds` pairs such a mean with what is put for it."""

    setting: StepContext
    bounds: tuple[tuple[Term, Term], ...] = ()
    has_a_coin: bool = False

    def put_in(self, claim: Term) -> Term:
        for mean, bound in self.bounds:
            claim = matching.replace(claim, mean, bound, under_binders=True)
        return claim


def edge_of(statement: Term) -> Term:
    """With equality in the place of its comparison."""
    if statement.op == "forall":
        variable, body = opened(statement)
        return forall(variable, edge_of(body))
    return statement.args[0] >> edge_of(statement.args[1]) if statement.op == "implies" else eq(*statement.args)


def at_its_extremes(setting: StepContext, premises: Collection[PaperFact]) -> Extreme:
    """A bounded random variable is at either end, or else the `premises` and the other bounds are equalities."""
    if not premises and (tossed := next(_with_a_coin(setting), None)):
        return Extreme(tossed, has_a_coin=True)
    facts, bounds = [], []
    for fact in setting.facts:
        core = unquantified(fact.statement)
        if fact not in premises and not is_stated_bound(fact):
            facts.append(fact)
        elif core is not fact.statement and core.op in ("le", "lt") and is_mean(core.args[0]):
            bounds.append((core.args[0], core.args[1]))
        else:
            facts.append(fact._replace(statement=_for_each(fact.statement)))
    return Extreme(replace(setting, facts=tuple(facts)), tuple(bounds))


def is_stated_bound(fact: PaperFact) -> bool:
    is_stated = fact.source not in (ADDED, CONVENTION, NOTATION)
    return is_stated and unquantified(fact.statement).op == "le" and not is_range(fact.statement)


def _for_each(bound: Term) -> Term:
    """An equation is met by changing a letter that is a side of it, which for ‖gₜ‖ = G would serve only one t."""
    core = unquantified(bound)
    if core is bound or core.op not in ("le", "lt") or core.args[1].op != "var":
        return edge_of(bound)
    return forall(ordered(core.free - bound.free), eq(core.args[0] - core.args[1], ZERO))


def _with_a_coin(setting: StepContext) -> Iterator[StepContext]:
    """The middle of the variable's range is then its mean."""
    cores = [unquantified(fact.statement) for fact in setting.facts]
    bounds = [core.args for core in cores if core.op == "le"]
    for low, value, high in ((*first, high) for first in bounds for own, high in bounds if own == first[1]):
        if value.op != "app" or value.sort != REAL or not is_random(symbol := value.args[0]):
            continue
        *_, outcome = arguments = value.args[1:]
        if outcome in low.free | high.free or any(one.op != "var" for one in arguments):
            continue
        sign, middle = var("coin_" if is_indexed(symbol) else "coin", symbol.sort)(*arguments), (low + high) / 2
        equations = [eq(value, middle + (high - low) / 2 * sign)]
        for mean in (core.args[1] for core in cores if core.args[:1] == (integral(outcome, CHANCE, value),)):
            equations.append(eq(mean, middle) if mean.op == "var" else eq(low, 2 * mean - high))
        fair = (eq(sign, 1) | eq(sign, -1), eq(integral(outcome, CHANCE, sign), 0), low < high)
        tossed = setting.given(*(_added(one, arguments) for one in fair))
        for equation in equations:
            tossed = tossed.defining(_added(equation, arguments)) or tossed
        if symbol in tossed.meanings.keys() - setting.meanings.keys():
            yield tossed


def _added(statement: Term, arguments: Collection[Term]) -> PaperFact:
    return PaperFact(forall([one for one in arguments if one in statement.free], statement), ADDED, False)
