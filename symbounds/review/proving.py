"""Asking the prover for a step, and listing what its proof used."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, permutations
from typing import NamedTuple

import symbounds.library  # noqa: F401  The prover finds its theorems by their tags.
from symbounds.errors import SortError
from symbounds.kernel import RuleError, Theorem
from symbounds.limits import OutOfTime, seconds_left, time_limit, work_limit
from symbounds.notation.symbolic import densities
from symbounds.prover.context import Context, Reach, Session, cut
from symbounds.prover.shapes import aggregates, has_aggregate, linear_parts, needs_search
from symbounds.review.context.assertions import is_range
from symbounds.review.context.setting import (
    ADDED,
    CONVENTION,
    NOTATION,
    PaperFact,
    StepContext,
    is_opposed,
)
from symbounds.review.descent import Descent
from symbounds.review.evidence.floats import Exhausted, NoValue, compiled, trial_budget
from symbounds.review.evidence.trials import Trial, unless_stuck
from symbounds.review.evidence.worlds import Setup, World
from symbounds.review.placeholders import is_in_words
from symbounds.review.printing import text
from symbounds.review.restatement import Restatement
from symbounds.review.results import Condition
from symbounds.rewriting import parts
from symbounds.rewriting.parts import unquantified
from symbounds.rewriting.polynomials import Algebra
from symbounds.terms import (
    FALSE,
    GAUSSIAN,
    PROP,
    RANGE,
    REAL,
    TRUE,
    ZERO,
    Definition,
    ScopeError,
    Term,
    almost,
    conj,
    conjuncts,
    defined,
    definedness,
    eq,
    event_of,
    forall,
    integral,
    is_numeric,
    meaning,
    opened,
    reading,
    substitute,
    unbind,
)

TOUCH, GLANCE, BRIEF, THOROUGH = 20, 60, 200, 900
"""Calls to arithmetic for one search. An attempt may make a few searches."""
_MOST_SEARCHES = 3
_TURNS = {TOUCH: 1_500, GLANCE: 4_000, BRIEF: 30_000, THOROUGH: 50_000}
"""For a whole attempt. Nearly every proof that is ever found takes a small part of this."""
_TURNS_PER_CALL = 30
_USUAL_SIZE = 120
_GUIDES = 12
_TRIALS = 400_000
_BACKSTOP_SECONDS = 4.0
_PARAMETER_RANGES: dict[Definition, Callable[[Term, Term], tuple[Term, ...]]] = {
    densities.BINOMIAL: lambda n, p: (n >= 0, p >= 0, p <= 1),
    densities.DISCRETE_UNIFORM: lambda low, high: (low <= high,),
    densities.UNIFORM: lambda low, high: (low < high,),
    densities.LAPLACE: lambda mean, scale: (scale > 0,),
}


class Verified(NamedTuple):
    """`setting` has just the facts and definitions that it rests on."""

    theorem: Theorem
    setting: StepContext
    typed: Theorem | None = None
    """Of the claim as it is typed. The `theorem` is of its `meaning`."""

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return tuple(dict.fromkeys(Condition(text(fact.statement), fact.source) for fact in self.setting.stated))


class _ChargedSession(Session):
    """The matching and the kernel's rules round a call to arithmetic count no turns, and take most of the time."""

    def spend(self, work: int = 1) -> None:
        seconds_left(work * _TURNS_PER_CALL)
        super().spend(work)


def _context(work: int, *hypotheses: Term) -> Context:
    return Context(_ChargedSession(work_limit=work)).assuming(*hypotheses)


def prove(
    claim: Term, setting: StepContext, worlds: Sequence[World] = (), work: int = BRIEF, needs: Term = TRUE
) -> Verified | None:
    """A proof of the claim with the setting's definitions put in, from hypotheses that can all hold at once.

    The claim holds in the `worlds`, which guide the search. `needs` is proved too, with no help from the claim's
    having a value: the logarithms by which a product is read do not make its factors positive. If the setting
    has a restatement, the proof is of that.
    """
    with (
        suppress(OutOfTime, SortError, ScopeError, Exhausted, RuleError, RecursionError),
        time_limit(_BACKSTOP_SECONDS),
        work_limit(_turns(work, claim, setting)),
        trial_budget(_TRIALS),
    ):
        goal, restated = setting.unfolded(claim), setting.restatement
        stated = {
            part if fact.source == ADDED else _where_defined(part): fact
            for fact in setting.facts
            for part in conjuncts(setting.unfolded(fact.statement))
        }
        theorems, needed = [], dict[Term, PaperFact]()
        for one in (goal, *([] if needs is TRUE else [setting.unfolded(needs)])):
            offered = _granted(one) | stated
            as_given = (
                {part: own for own in offered for part in conjuncts(restated.translated(own))} if restated else {}
            )
            typed, theorem = (
                (None, _by_theorems(one, list(as_given), restated))
                if restated
                else _meant(one, list(offered), worlds, work)
            )
            rests_on = {as_given.get(part, part) for part in theorem.hypotheses} if theorem else set()
            rests_on |= restated.assumed if restated else set()
            if theorem is None or theorem.citations or not rests_on <= offered.keys():
                return None
            needed |= {statement: fact for statement, fact in offered.items() if statement in rests_on}
            theorems.append((theorem, typed))
        used = goal.free.union(*(statement.free for statement in needed))
        ranges = {one: fact for one, fact in stated.items() if fact.firm and is_range(one) and one.free <= used}
        if _is_vacuous(goal, needed | ranges):
            return None
        ends = [one for one, fact in ranges.items() if one.op == "le" and fact.source != CONVENTION]
        needed |= {
            one: PaperFact(one, ADDED, False)
            for one, fact in needed.items()
            if fact.source == CONVENTION and any(_leaves_out(one, end) for end in ends)
        }
        facts = list(dict.fromkeys(needed.values()))
        symbols = setting.reach(claim.free.union(*(fact.statement.free for fact in facts)))
        meanings = {symbol: one for symbol, one in setting.meanings.items() if symbol in symbols}
        theorem, typed = theorems[0]
        return Verified(theorem, StepContext(tuple(facts), meanings), typed)
    return None


def _leaves_out(condition: Term, end: Term) -> bool:
    """Whether it fails at an end of a range that the paper includes, as 1 − γ ≠ 0 does where γ ≤ 1."""
    number, letter = sorted(end.args, key=lambda side: bool(side.free))
    if condition.op not in ("ne", "lt") or letter.op != "var" or condition.free != {letter} or letter.sort != REAL:
        return False
    left, right = (substitute(side, {letter: number}) for side in condition.args)
    return Algebra().tidy(left - right) == ZERO


def _turns(work: int, claim: Term, setting: StepContext) -> int:
    """A turn takes longer where the terms are large."""
    size = compiled(claim).size + sum(compiled(fact.statement).size for fact in setting.stated) // 2
    return max(_TURNS[min(work, GLANCE)], _TURNS[work] * _USUAL_SIZE // max(size, _USUAL_SIZE))


def _granted(goal: Term) -> dict[Term, PaperFact]:
    conditions = [part for condition in reading(goal).conditions for part in conjuncts(condition)]
    asks_if_finite = any(part.op == "defined" for part in goal.walk())
    granted = () if asks_if_finite else (*presumed(goal), *_finite_summands(goal), *conditions)
    # That a named law has mass 1 is for the library to show, and would puzzle a reader as a condition.
    of_laws = {
        part for law in goal.walk() if law.op == "weighted" and law.alias for part in conjuncts(definedness(law))
    }
    granted = tuple(part for part in granted if part not in of_laws) + tuple(parameter_ranges(goal))
    # If n is whole, as its letter suggests, then (1 − x)ⁿ has a value at every x.
    powers = (node for node in goal.walk() if node.op == "pow" and _may_be_whole(node.args[1]))
    of_bases = {part for node in powers for part in conjuncts(definedness(node))}.difference(
        part for node in goal.walk() if node.op == "pow" for one in node.args for part in conjuncts(definedness(one))
    )
    return {
        part: PaperFact(part, ADDED, False) if part in of_bases or _may_diverge(part) else PaperFact(part, CONVENTION)
        for part in granted
    }


def _finite_summands(goal: Term) -> Iterator[Term]:
    """Where E[f − g] is written, f and g have means, as it is by those that the prover compares it with others."""
    for mean in (node for node in aggregates(goal) if node.op == "integral" and node.args[1].sort != RANGE):
        x, law, body = unbind(mean)
        pieces = [piece for _, piece in linear_parts(body, frozenset({x})) if x in piece.free]
        if pieces[1:] and all(piece.op == "app" for piece in pieces):
            yield from (defined(integral(x, law, piece)) for piece in pieces)


def parameter_ranges(goal: Term) -> Iterator[Term]:
    """What the library's laws ask of their parameters."""
    for node in goal.walk():
        if node.alias and node.alias[0] in _PARAMETER_RANGES and node.free <= goal.free:
            yield from (one for one in _PARAMETER_RANGES[node.alias[0]](*node.alias[1]) if one.free)


def _may_be_whole(exponent: Term) -> bool:
    is_polynomial = all(node.op in ("add", "neg", "mul", "var", "num") for node in exponent.walk())
    return is_polynomial and bool(exponent.free) and all(one.value in tuple("dijklmntKNT") for one in exponent.free)


def _may_diverge(condition: Term) -> bool:
    """Whether it says that a series of given numbers is finite, which is true or false and no convention."""
    return condition.op == "defined" and not condition.free and condition.args[0].op == "integral"


def _where_defined(statement: Term, bound: frozenset[Term] = frozenset()) -> Term:
    """To the kernel, "f(x) ≤ 1/x for all x" is false, at 0. The paper means it only where it makes sense.

    >>> from symbounds.terms import var
    >>> x = var("x")
    >>> _where_defined(forall(x, x <= 1 / x))
    forall(lam(x, implies(ne(x, 0), le(x, div(1, x)))))
    """
    if statement.op == "forall":
        variable, body = opened(statement)
        weakened = _where_defined(body, bound | {variable})
        return statement if weakened is body else forall(variable, weakened)
    if statement.op == "implies":
        weakened = _where_defined(statement.args[1], bound)
        return statement if weakened is statement.args[1] else statement.args[0] >> weakened
    if statement.op == "and":
        return conj(*(_where_defined(part, bound) for part in statement.args))
    conditions = (part for side in statement.args if is_numeric(side.sort) for part in conjuncts(definedness(side)))
    guards = [part for part in conditions if not bound.isdisjoint(part.free) and not needs_search(part)]
    return conj(*guards) >> statement if guards else statement


def _meant(
    goal: Term, hypotheses: list[Term], worlds: Sequence[World], work: int
) -> tuple[Theorem | None, Theorem | None]:
    """The goal as typed, and from that its `meaning`, which is the same unless something in it may be undefined."""
    descent = Descent(_context(_MOST_SEARCHES * work, *hypotheses), worlds[:_GUIDES], work)
    typed, meant = descent.prove(goal, is_whole=True), meaning(goal)
    if typed is None or typed.conclusion != goal or meant == goal:
        return typed, typed if typed and typed.conclusion == goal else None
    descent = replace(descent, ctx=_context(_MOST_SEARCHES * BRIEF, goal, *hypotheses))
    sides = (eq(own, read) for own, read in _counterparts(goal, meant) if own != read)
    theorem = descent.given(*filter(None, map(descent.prove, sides))).prove(meant, is_whole=True)
    if theorem is None or theorem.conclusion != meant:
        return None, None
    return typed, cut(theorem, typed) if goal in theorem.hypotheses else theorem


def _by_theorems(goal: Term, hypotheses: list[Term], restated: Restatement) -> Theorem | None:
    """From those of the library's theorems whose hypotheses are met."""
    goal, ctx = restated.translated(goal), _context(_MOST_SEARCHES * THOROUGH, *hypotheses)
    facts = restated.theorems(ctx, goal, BRIEF)
    if restated.needs_a_theorem and not facts:
        return None
    # The prover works out the sums in a goal, and not those in a fact.
    rests = filter(None, (ctx.attempt(rest, Reach.FULL) for rest in _with_bounds_put_in(goal, facts)))
    typed = ctx.given(*facts, *islice(rests, 1)).attempt(goal, Reach.FULL)
    return typed and ctx.given(*facts, typed).attempt(meaning(goal), Reach.FULL)


def _with_bounds_put_in(goal: Term, facts: Sequence[Theorem]) -> Iterator[Term]:
    """What is left of the goal once a part that the last fact bounds by sums or means gives way to that bound."""
    for bound in conjuncts(facts[-1].conclusion) if facts else ():
        for own, value in permutations(bound.args) if bound.op in ("le", "eq") else ():
            if has_aggregate(own) and has_aggregate(value) and own in goal.walk() and value not in goal.walk():
                yield parts.replace(goal, own, value)


def _counterparts(goal: Term, meant: Term) -> Iterator[tuple[Term, Term]]:
    """Each side of a relation as it is typed, and as it is meant."""
    if is_numeric(goal.sort):
        yield goal, meant
    elif goal.op == meant.op and goal.sort == PROP and len(goal.args) == len(meant.args):
        for own, read in zip(goal.args, meant.args, strict=True):
            yield from _counterparts(own, read)


def _is_vacuous(goal: Term, needed: Mapping[Term, PaperFact]) -> bool:
    """Whether the hypotheses may contradict each other, or leave the step nothing to say.

    Values must be found that meet those which are stated, except "means are finite", as a series may not be summed.
    If they miss another, the prover must at least fail to find a contradiction.
    """
    stated = tuple(
        _with_room(one) if fact.source == CONVENTION else one
        for one, fact in needed.items()
        if fact.source != NOTATION and not _is_tacit(one, fact) and not is_in_words(one)
    )
    if any(is_opposed(one, stated) for one in stated):
        return True
    borrowed = (one for one, fact in needed.items() if not fact.firm and fact.source != ADDED and one in stated)
    is_borrowing = not all(map(_bounds_a_function, borrowed))
    for claim, signed in ((goal, False), (goal, True), (TRUE, False), (TRUE, True)):
        trial = unless_stuck(claim, Setup(stated, signed=signed), count=6 if is_borrowing else 1)
        if trial.worlds and not trial.unmet:
            break
    else:
        return True
    if is_borrowing and claim is goal and _is_pinned(goal, stated, trial):
        return True
    if trial.passed and all(trial.worlds[0].holds(one) for one in needed):
        return False
    opposite = goal.args[1] < goal.args[0] if goal.op in ("le", "lt", "eq") and is_numeric(goal.args[0].sort) else FALSE
    ctx = _context(BRIEF, *needed)
    return any(ctx.attempt(absurdity, Reach.COMPARISON) for absurdity in (FALSE, opposite))


def _bounds_a_function(statement: Term) -> bool:
    """As ℓ(h, z) ≤ 1 for all z does. That makes large deviations rare, and pins nothing."""
    core = unquantified(statement)
    return core != statement and core.op == "le" and sorted(side.op for side in core.args) == ["app", "num"]


def _with_room(condition: Term) -> Term:
    """√(a − b) = √(b − a) has a value only where both sides are 0."""
    is_radicand = condition.op == "le" and condition.args[0] == ZERO and condition.free and not is_range(condition)
    return condition.args[1] > 0 if is_radicand and not has_aggregate(condition) else condition


def _is_tacit(statement: Term, fact: PaperFact) -> bool:
    """Whether it only says that something has a value, in a place where trial values cannot be put."""
    is_out_of_reach = GAUSSIAN in statement.walk() or (statement.op == "ne" and has_aggregate(statement))
    return statement.op == "defined" or (fact.source == CONVENTION and is_out_of_reach)


def _is_pinned(goal: Term, stated: tuple[Term, ...], trial: Trial) -> bool:
    """Whether earlier claims have forced a letter or a probability to one value, as a wrong one may."""
    cores = (one.args[1] if one.op == "implies" else one for one in stated)
    fixed = {side for one in cores for side in one.args if one.op == "eq" or side.op == "integral"}
    letters = [symbol for symbol in goal.free if symbol.sort == REAL]
    means = (node for node in goal.walk() if node.op == "integral" and node.free <= goal.free)
    chances = [node for node in means if event_of(unbind(node)[2]) is not None]
    ranges = Setup(stated).ranges
    pinned = [one for one in (*letters, *chances) if one not in fixed and one not in ranges and is_constant(one, trial)]
    # Drawn values seldom meet an event such as X = 0, whatever is claimed.
    unbound = unless_stuck(goal, Setup(), count=12) if pinned else trial
    return len(trial.worlds) < 4 or any(not is_constant(one, unbound) for one in pinned)


def is_constant(term: Term, trial: Trial) -> bool:
    values = set()
    for world in trial.worlds:
        with suppress(NoValue):
            values.add(round(world.value(term), 9))
    return len(values) < 2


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
