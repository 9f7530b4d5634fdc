"""Asking the prover for a step, and listing what its proof used."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import symbounds.library  # noqa: F401  The prover finds its theorems by their tags.
from symbounds.certificates.limits import OutOfTime, time_limit, work_limit
from symbounds.errors import SortError
from symbounds.kernel import RuleError, Theorem
from symbounds.notation.printing import text
from symbounds.prover.answers import try_to_prove
from symbounds.prover.context import Context, Session, cut
from symbounds.prover.shapes import has_aggregate
from symbounds.review.context.setting import CONVENTION, NOTATION, Fact, Setting
from symbounds.review.descent import Descent
from symbounds.review.evidence.floats import Exhausted, trial_budget
from symbounds.review.evidence.trials import unless_stuck
from symbounds.review.evidence.worlds import Setup, World
from symbounds.review.results import Condition
from symbounds.terms import (
    FALSE,
    PROP,
    TRUE,
    ScopeError,
    Term,
    almost,
    conjuncts,
    defined,
    definedness,
    eq,
    is_numeric,
    meaning,
    reading,
    unbind,
)

REARRANGING, LEAPING = 300, 100
"""Calls to arithmetic for one attempt: where the sides have much the same symbols, and where they do not."""
MOST_SEARCHES = 4
TURNS_PER_CALL = 200
_GUIDES = 5
TRIALS = 400_000
BACKSTOP_SECONDS = 4.0


class Proof(NamedTuple):
    """`setting` has just the facts and definitions that it rests on."""

    theorem: Theorem
    setting: Setting

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return tuple(dict.fromkeys(Condition(text(fact.statement), fact.source) for fact in self.setting.stated))


def prove(claim: Term, setting: Setting, worlds: Sequence[World] = ()) -> Proof | None:
    """A proof of the claim with the setting's definitions put in, from hypotheses that can all hold at once.

    The claim holds in the `worlds`, which guide the search.
    """
    work = REARRANGING if _is_rearranged(conjuncts(claim)[0], setting) else LEAPING
    with (
        suppress(OutOfTime, SortError, ScopeError, Exhausted, RuleError, RecursionError),
        time_limit(BACKSTOP_SECONDS),
        work_limit(MOST_SEARCHES * work * TURNS_PER_CALL),
        trial_budget(TRIALS),
    ):
        goal = setting.unfolded(claim)
        conditions = [part for condition in reading(goal).conditions for part in conjuncts(condition)]
        asks_if_finite = any(part.op == "defined" for part in goal.walk())
        offered = {part: Fact(part, CONVENTION) for part in (*presumed(goal), *conditions) if not asks_if_finite}
        for fact in setting.facts:
            offered.update(dict.fromkeys(conjuncts(setting.unfolded(fact.statement)), fact))
        theorem = _meant(goal, list(offered), worlds, work)
        if theorem is None or not theorem.hypotheses <= offered.keys():
            return None
        needed = [statement for statement in offered if statement in theorem.hypotheses]
        if theorem.citations or not _can_hold(needed, [h for h in needed if offered[h].source != NOTATION]):
            return None
        facts = list(dict.fromkeys(offered[statement] for statement in needed))
        symbols = setting.reach(claim.free.union(*(fact.statement.free for fact in facts)))
        meanings = {symbol: one for symbol, one in setting.meanings.items() if symbol in symbols}
        return Proof(theorem, Setting(tuple(facts), meanings))
    return None


def _is_rearranged(claim: Term, setting: Setting) -> bool:
    """A bound in terms of other quantities is usually a whole theorem, which more work would not prove."""
    left, right = (setting.unfolded(side).free for side in (claim.args[0], claim.args[-1]))
    return claim.op == "eq" or 3 * len(left & right) >= 2 * len(left | right)


def _meant(goal: Term, hypotheses: list[Term], worlds: Sequence[World], work: int) -> Theorem | None:
    """The goal as typed, and from that its `meaning`, which is the same unless something in it may be undefined."""
    descent = Descent(Context(Session(work_limit=MOST_SEARCHES * work)).assuming(*hypotheses), worlds[:_GUIDES], work)
    typed, meant = descent.prove(goal, is_whole=True), meaning(goal)
    if typed is None or typed.conclusion != goal or meant == goal:
        return typed if typed and typed.conclusion == goal else None
    descent = replace(descent, ctx=Context(Session(work_limit=MOST_SEARCHES * work)).assuming(goal, *hypotheses))
    sides = (eq(own, read) for own, read in _counterparts(goal, meant) if own != read)
    theorem = descent.given(*filter(None, map(descent.prove, sides))).prove(meant, is_whole=True)
    if theorem is None or theorem.conclusion != meant:
        return None
    return cut(theorem, typed) if goal in theorem.hypotheses else theorem


def _counterparts(goal: Term, meant: Term) -> Iterator[tuple[Term, Term]]:
    """Each side of a relation as it is typed, and as it is meant."""
    if is_numeric(goal.sort):
        yield goal, meant
    elif goal.op == meant.op and goal.sort == PROP and len(goal.args) == len(meant.args):
        for own, read in zip(goal.args, meant.args, strict=True):
            yield from _counterparts(own, read)


def _can_hold(hypotheses: list[Term], stated: list[Term]) -> bool:
    """Values must be found that meet those `stated`, except "means are finite", as a series may not be summed.

    If they miss another, the prover must at least fail to find a contradiction.
    """
    plain = tuple(h for h in stated if h.op != "defined")
    trial = unless_stuck(TRUE, Setup(plain), count=1)
    if not trial.worlds or trial.unmet:
        trial = unless_stuck(TRUE, Setup(plain, signed=True), count=1)
    if not trial.worlds or trial.unmet:
        return False
    is_met = all(trial.worlds[0].holds(h) for h in hypotheses)
    return is_met or try_to_prove(FALSE, hypotheses, LEAPING // 3).theorem is None


def presumed(term: Term) -> Iterator[Term]:
    """That all that a formula writes has a value: denominators are not zero, means are finite, and so on.

    >>> from symbounds.terms import log, var
    >>> list(presumed(log(var("x")) <= 1 / var("y")))
    [lt(0, x), ne(y, 0)]
    """
    found: dict[Term, None] = {}
    if term.sort != PROP and term.sort.kind != "function":
        found.update(dict.fromkeys(conjuncts(definedness(term))))
    for inner in _nearest_scopes(term):
        if inner.op in ("integral", "maximum", "almost"):
            variable, domain, body = unbind(inner)
            for condition in presumed(body):
                found[almost(variable, domain, condition) if variable in condition.free else condition] = None
            if inner.op == "maximum":
                found[defined(inner)] = None
        elif inner.op == "ite":
            case, then, otherwise = inner.args
            found.update(dict.fromkeys(presumed(case)))
            for guard, branch in ((case, then), (~case, otherwise)):
                found.update((guard >> condition, None) for condition in presumed(branch) if has_aggregate(branch))
        elif inner.op != "forall":
            found.update((condition, None) for part in inner.args for condition in presumed(part))
    return iter(found)


def _nearest_scopes(term: Term) -> Iterator[Term]:
    """The binders, case distinctions and statements in a term that are inside no other."""
    if term.sort == PROP or term.op in ("integral", "maximum", "ite"):
        yield term
    elif term.op != "lam":
        for part in term.args:
            yield from _nearest_scopes(part)
