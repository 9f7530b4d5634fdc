"""Whether hypotheses can all hold. A finite model shows that they can; failing that, a contradiction is sought."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from fractions import Fraction
from functools import lru_cache

from symbounds import kernel
from symbounds.arithmetic import Effort, OutOfWork, seconds_left, work_limit
from symbounds.derivation.hypotheses import spaces_in
from symbounds.derivation.readings import assumed, derived_facts
from symbounds.derivation.reasons import Situation
from symbounds.errors import InputError
from symbounds.kernel import RuleError, Theorem
from symbounds.notation.printing import one_naming, text
from symbounds.prover.clauses import instances
from symbounds.prover.context import Context, Reach, Session, follows, unless_stuck
from symbounds.prover.null_sets import fixed
from symbounds.prover.shapes import RELATIONS, atoms, integrals
from symbounds.terms import FALSE, RANGE, Term, almost, event_of, fits, num, opened, split_expectation, unbind

Group = tuple[Term, ...]
_WORK, _TURNS, _QUICK_TURNS = 120, 20_000, 600
_SAMPLES = tuple(num(Fraction(value)) for value in ["0", "1", "-1", "2", "1/2", "1000", "-1000", "1/1000"])
_satisfiable: deque[frozenset[Term]] = deque(maxlen=64)


class Contradiction(InputError):
    """Some hypotheses cannot all hold, so that anything would follow from them."""


def has_model(statements: Iterable[Term]) -> bool:
    return all(map(_has_model, _groups(statements)))


def require_consistent(statements: Iterable[Term], place: object) -> None:
    for group in _groups(statements):
        if not _has_model(group) and (clash := _clash(group)):
            raise _contradiction(clash, place)


def require_consistent_with(theorem: Theorem, statements: Group, place: object) -> None:
    """The hypotheses must not contradict anything that the proof derived from them."""
    if has_model(statements):
        return
    ctx, origins = assumed(statements)
    derived = (
        fact for fact in derived_facts(ctx, theorem) if fact.conclusion.op in (*RELATIONS, "and", "not", "false")
    )
    facts = [*ctx.sources, *(fact for fact in derived if fact not in ctx.sources)]
    with suppress(RuleError, OutOfWork), work_limit(_QUICK_TURNS):
        absurd = kernel.arithmetic(FALSE, [*facts, *_chances(fact.conclusion for fact in facts)], Effort.QUICK)
        raise _contradiction(_blamed(absurd, origins), place)


def _chances(statements: Iterable[Term]) -> list[Theorem]:
    """⊢ 0 ≤ Pr(…) ≤ 1, for each probability that the statements compare."""
    compared = dict.fromkeys(node for part in statements if part.op in RELATIONS for node in integrals(part, False))
    return [found for node in compared if event_of(split_expectation(node)[1]) is not None and (found := _chance(node))]


@lru_cache(maxsize=256)
def _chance(node: Term) -> Theorem | None:
    return Context().attempt((0 <= node) & (node <= 1))


def _contradiction(clash: Group, place: object) -> Contradiction:
    what = "these hypotheses contradict each other" if len(clash) > 1 else "this hypothesis cannot hold"
    with one_naming(clash):
        return Contradiction(f"{place}: {what}: {'; '.join(map(text, clash))}")


def _blamed(absurd: Theorem, origins: dict[Term, Term]) -> Group:
    return tuple(dict.fromkeys(typed for statement, typed in origins.items() if statement in absurd.hypotheses))


def _groups(statements: Iterable[Term]) -> list[Group]:
    """Split into sets that share no variable and no space."""
    group_of: dict[object, list[Term]] = {}
    groups: dict[int, list[Term]] = {}
    for statement in statements:
        touched = sorted({id(g): g for key in _keys(statement) if (g := group_of.get(key))}.values(), key=len)
        merged = touched.pop() if touched else []
        moved = [statement, *(member for group in touched for member in groups.pop(id(group)))]
        merged += moved
        groups[id(merged)] = merged
        group_of.update((key, merged) for member in moved for key in _keys(member))
    return [tuple(group) for group in groups.values()]


@lru_cache(maxsize=1 << 10)
def _keys(statement: Term) -> frozenset[object]:
    return statement.free | spaces_in([statement])


@lru_cache(maxsize=1 << 10)
def _has_model(group: Group) -> bool:
    if any(known.issuperset(group) for known in tuple(_satisfiable)):
        return True
    from symbounds.models import find_model

    if find_model(group, seconds=0) is None:
        seconds_left(0)  # An answer that the time limit cut short must not be remembered.
        return False
    _satisfiable.appendleft(frozenset(group))
    return True


@lru_cache(maxsize=1 << 10)
def _clash(group: Group) -> Group:
    ctx, origins = assumed(group)
    with suppress(RuleError, OutOfWork), work_limit(_TURNS):
        ctx = ctx.given(*_at_samples(ctx), *(Situation(ctx).opened(theorem) for theorem in ctx.sources))
        if absurd := _absurdity(ctx) or next(filter(None, _denials(tuple(origins))), None):
            return _blamed(absurd, origins)
    return ()


def _at_samples(ctx: Context) -> Iterator[Theorem]:
    """Instances of what is assumed for all numbers, if it speaks of numbers alone."""
    for statement, fact in ctx.known.items():
        if statement.op == "forall" and not atoms(opened(statement)[1]):
            variable, _ = opened(statement)
            yield from (ctx.instance(fact.theorem, value) for value in _SAMPLES if fits(value.sort, variable.sort))


def _absurdity(ctx: Context) -> Theorem | None:
    """⊢ false, by arithmetic with the instances of universal facts and the ranges of means."""
    ctx = ctx.given(*instances(ctx, (atom for fact in ctx.facts for atom in atoms(fact.statement))))
    if absurd := unless_stuck(lambda: ctx.arithmetic(FALSE)):
        return absurd
    ctx = ctx.given(*_chances(ctx.known))
    absurd = unless_stuck(lambda: ctx.arithmetic(FALSE, effort=Effort.FULL))
    for statement in ctx.known:
        if not absurd and statement.op == "almost" and statement.args[1].sort != RANGE:
            never = ctx.attempt(almost(*unbind(statement)[:2], FALSE), Reach.ARITHMETIC)
            absurd = never and fixed(ctx, never)
    return absurd


def _denials(statements: Group) -> Iterator[Theorem | None]:
    """⊢ false, where the prover shows from all the hypotheses that a relation among means goes the other way."""
    for statement in (s for s in statements if s.op in RELATIONS and integrals(s)):
        left, right = statement.args
        opposite = {"le": [right < left], "lt": [right <= left], "eq": [left < right, right < left]}
        for goal in opposite.get(statement.op, [Term("eq", statement.args)]):
            with suppress(RuleError), closing(Context(Session(work_limit=_WORK))) as empty:
                denial = empty.assuming(*statements).prove(goal)
                yield follows(FALSE, denial, kernel.assume(statement))
