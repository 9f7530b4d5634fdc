"""Finding the least setting in which a step holds, and proving it there."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from symbounds.kernel import Theorem
from symbounds.matching import normal
from symbounds.prover.context import cut
from symbounds.review.context.assertions import is_name, is_range
from symbounds.review.context.conventions import COUNTS, Range, everywhere, is_letter
from symbounds.review.context.setting import ADDED, PaperFact, StepContext, head
from symbounds.review.evidence.floats import Exhausted, trial_budget
from symbounds.review.evidence.trials import Trial, unless_stuck
from symbounds.review.evidence.worlds import is_indexed, is_random
from symbounds.review.proving import BRIEF, GLANCE, TOUCH, Verified, is_constant, prove
from symbounds.review.reading.result import CHANCE, OUTCOME
from symbounds.rewriting.parts import unquantified
from symbounds.terms import (
    INT,
    RANGE,
    REAL,
    TRUE,
    ZERO,
    Term,
    conj,
    conjuncts,
    forall,
    ordered,
    substitute,
    unbind,
    within,
)

MOST_ADDED = 3
_MOST_DROPPED = 6
_TIDYING = 150_000
_KINKS = ("abs", "min", "max", "ite", "maximum", "sqrt")
_SMALL_LETTERS = ("delta", "epsilon", "varepsilon", "eta")
_REAL_RANGES: tuple[Range, ...] = (lambda x: x < 1, lambda x: x > 1, lambda x: x < Fraction(1, 2), lambda x: x > 2)
_INTEGER_RANGES: tuple[Range, ...] = (lambda x: x >= 2, lambda x: x >= 3)


def holds(claim: Term, setting: StepContext, signed: bool = False, count: int = 16) -> bool:
    trial = unless_stuck(claim, setting.setup(signed), count, to_failure=True)
    return trial.passed and 3 * len(trial.held) >= count


def verified(claim: Term, setting: StepContext, trial: Trial, needs: Term = TRUE, work: int = BRIEF) -> Verified | None:
    """A proof that adds as few conditions as it can, and puts in no definition that it does not need.

    `needs` is what makes the term mean the formula, and is proved with it.
    """
    lean = _leanest(claim, setting) if trial.passed else setting
    worlds = trial.held if trial.passed and not trial.unmet else []
    signs = _signs(claim, lean, trial)
    unstated = [PaperFact(need, ADDED, False) for need in conjuncts(needs) if need.free and need != claim]
    # A sign that is not needed can only mislead the search.
    needed = signs
    with suppress(Exhausted), trial_budget(_TIDYING):
        needed = _needed(claim, lean, signs) if signs and worlds and work <= BRIEF else signs
    proof = prove(claim, lean.given(*needed, *unstated), worlds, work, needs)
    if not proof and (needed != signs) and work <= BRIEF:
        proof = prove(claim, lean.given(*signs, *unstated), worlds, min(work, GLANCE), needs)
    if not proof and lean.meanings and not trial.passed:  # No trial has shown which definitions matter.
        lean = replace(lean, meanings={})
        proof = prove(claim, lean.given(*_signs(claim, lean, trial), *unstated), worlds, min(work, GLANCE), needs)
    if not proof:
        return None
    for fact in _costly(proof)[:_MOST_DROPPED]:
        costly = _costly(proof)
        is_too_many = sum(len(one.provisos) + (one.source == ADDED) for one in costly) >= MOST_ADDED
        if fact in costly and (is_too_many or fact not in needed):
            rest = replace(lean, facts=tuple(one for one in lean.facts if one != fact))
            kept = (one for one in proof.setting.facts if one.source == ADDED and one != fact)
            if fewer := prove(claim, rest.given(*kept), worlds, GLANCE, needs):
                proof, lean = fewer, rest
    return _without_implied(proof) if len(_costly(proof)) > 1 else proof


def _without_implied(proof: Verified) -> Verified:
    """An added condition that follows from the rest, as n ≥ 2 does from n ≥ 3, is not counted."""
    for fact in _costly(proof)[:_MOST_DROPPED]:
        rest = replace(proof.setting, facts=tuple(one for one in proof.setting.facts if one != fact))
        if fact.source == ADDED and any(fact.statement.free <= one.statement.free for one in rest.facts):
            found = prove(fact.statement, rest, (), TOUCH)
            if found and found.theorem.conclusion == fact.statement and {*found.setting.facts} <= {*rest.facts}:
                typed = proof.typed and _relieved(proof.typed, found.theorem)
                proof = Verified(_relieved(proof.theorem, found.theorem), rest, typed)
    return proof


def _relieved(theorem: Theorem, lemma: Theorem) -> Theorem:
    return cut(theorem, lemma) if lemma.conclusion in theorem.hypotheses else theorem


def _costly(proof: Verified) -> list[PaperFact]:
    """The facts that count among its added conditions."""
    return [fact for fact in proof.setting.facts if fact.source == ADDED or fact.provisos]


def provisos_of(used: StepContext, claim: Term, setting: StepContext) -> Iterator[str]:
    """What was taken for granted in reading the facts that a proof has used."""
    firm = StepContext(tuple(fact for fact in setting.facts if fact.firm))
    for fact in used.stated:
        core = unquantified(fact.statement)
        yield from fact.provisos
        if fact.is_case and OUTCOME in core.free and CHANCE in used.reach(claim.free):
            yield f"the case at {fact.source} holds for every outcome"
        others = [claim, *(one.body for one in used.meanings.values() if one.fact != fact)]
        limits = conj(*(limit for term in others if fact.limits for limit in _limits_at_uses(fact, term)))
        if limits is not TRUE and not prove(limits, firm, (), GLANCE):
            yield f"what is said at {fact.source} holds beyond its stated range, if it is used there"


def _limits_at_uses(fact: PaperFact, term: Term) -> Iterator[Term]:
    """The range that a fact is stated for, wherever the term has its function. A free index is taken to be in it."""
    core = unquantified(fact.origin)
    general = core.free - fact.statement.free - {OUTCOME}
    is_instance = fact.statement != fact.origin
    names = {one for one in (core.args[0] if core.op == "eq" and not is_instance else core).walk() if one.op == "app"}
    # An instance under a sum is for each index of that sum.
    summed = [ranges for name in names for _, ranges in _uses(head(name), term, {})] if is_instance else []
    term = unquantified(fact.statement) if is_instance else term
    bound = term.free - fact.statement.free
    outer = next((ranges for ranges in summed if bound & ranges.keys()), {})
    present = {normal(part) for part in term.walk() if part.op == "app"}
    for name in ordered(names):
        for use, ranges in _uses(head(name), term, outer):
            values = {old: new for old, new in zip(name.args, use.args, strict=True) if old in general}
            # Of w_t and w_{t+1}, a use may be either.
            kin = (substitute(other, values) for other in names - {name} if head(other) == head(name))
            if not present.issuperset(map(normal, kin)):
                continue
            loose = {v for new in values.values() for v in new.free if v.sort == INT and v.value not in COUNTS}
            own = [substitute(one, values) for one in fact.limits if not one.free.isdisjoint(values)]
            if own and loose <= ranges.keys():
                yield forall(list(ranges), conj(*ranges.values()) >> conj(*own)) if ranges else conj(*own)


def _uses(symbol: Term, term: Term, ranges: dict[Term, Term]) -> Iterator[tuple[Term, dict[Term, Term]]]:
    """Each application of the symbol, with the range of each index that a sum or a maximum binds there."""
    parts = term.args
    if term.op == "app" and head(term) == symbol:
        yield term, ranges
    elif term.op in ("integral", "maximum") and term.args[1].sort == RANGE:
        index, span, body = unbind(term)
        parts, ranges = (body,), {**ranges, index: within(index, span)}
    for part in parts:
        yield from _uses(symbol, part, ranges) if symbol in part.free else ()


def _signs(claim: Term, setting: StepContext, trial: Trial) -> list[PaperFact]:
    """That a symbol is positive, unless the facts make it otherwise in some world."""
    symbols = [] if is_range(claim) else ordered(filter(is_letter, setting.reach(claim.free) - {*setting.meanings}))
    setup, whole = setting.setup(), conj(claim, *(fact.statement for fact in setting.stated))
    numbers = {part for node in whole.walk() if node.op not in ("app", "lam") for part in node.args}
    # With a ≤ X stated, X > 0 would only hide that bound.
    bounds = (unquantified(fact.statement) for fact in setting.facts if fact.statement.op == "forall")
    floored = {
        head(one.args[1]) for one in bounds if one.op == "le" and is_name(one.args[0]) and OUTCOME in one.args[1].free
    }
    signed = setting.signed | _under_bars(claim) | floored
    symbols = [symbol for symbol in symbols if (symbol.sort.parts or symbol in numbers) and symbol not in signed]
    positive = (everywhere(symbol, lambda x: x > 0, claim) for symbol in symbols if not setup.is_never_negative(symbol))
    stated = {fact.statement for fact in setting.facts}
    kept = [s for s in positive if s is not None and s not in stated]
    worlds = trial.worlds[:6]
    return [PaperFact(s, ADDED, False) for s in kept if 2 * sum(not w.holds(s) for w in worlds) <= len(worlds)]


def _under_bars(claim: Term) -> set[Term]:
    """An author who writes |X|, (a + b)₊, 1{y = 0} or Pr[X ≤ −t] means that these may be negative. In |λX| it is X."""
    found = set[Term]()
    for node in claim.walk():
        is_bars = node.op == "abs" or (node.op == "max" and node.args[-1] == ZERO)
        is_event = node.op in ("le", "lt", "eq", "ne") and node is not claim
        sides = [side for side in node.args if not _is_never_positive(side)]
        if is_bars or (is_event and len(sides) == 1):
            for side in (side for side in sides if all(part.op != "neg" for part in side.walk())):
                found |= {symbol for symbol in side.free if symbol.sort.parts} or side.free
    return found


def _is_never_positive(side: Term) -> bool:
    """If its letters are positive."""
    return side.op == "neg" or (side.op == "num" and side.value <= 0)


def _leanest(claim: Term, setting: StepContext) -> StepContext:
    with suppress(Exhausted), trial_budget(_TIDYING):
        if setting.meanings and holds(claim, setting.bare()):
            return replace(setting, meanings={})
        for symbol in list(setting.meanings):
            if holds(claim, setting.without(symbol), count=10):
                setting = setting.without(symbol)
    return setting


def _needed(claim: Term, setting: StepContext, signs: list[PaperFact]) -> list[PaperFact]:
    if holds(claim, setting, signed=True, count=24):
        return []
    for sign in list(signs):
        others = [other for other in signs if other is not sign]
        if holds(claim, setting.given(*others), signed=True, count=24):
            signs = others
    return signs


def _holds_anew(claim: Term, before: Trial, wider: StepContext) -> bool:
    trial = unless_stuck(claim, wider.setup(), 24, to_failure=True)
    return trial.passed and set(trial.unmet) <= set(before.unmet) and is_informative(claim, trial, before)


def is_informative(claim: Term, trial: Trial, before: Trial) -> bool:
    """Whether it held in many worlds, and not just because new facts make a probability 0 or 1."""
    if len(trial.held) < 10:
        return False
    return not any(
        is_constant(side, trial) and not is_constant(side, before) for side in claim.args if side.op == "integral"
    )


def _has_kinks(claim: Term) -> bool:
    """Only such an equation can hold in one range and fail in another."""
    return claim.op != "eq" or any(part.op in _KINKS for part in claim.walk())


def with_range(claim: Term, setting: StepContext, trial: Trial) -> StepContext | None:
    """The setting with an open range for one symbol, in which the step holds.

    The symbol is on both sides, or is all that one side lacks. Otherwise the range could do the step's whole work.
    """
    if is_range(claim) or not trial.held or not _has_kinks(claim):
        return None
    left, right = (setting.reach(side.free).difference(setting.meanings) for side in claim.args)
    lone = {symbol for symbol in left ^ right if symbol.sort != INT}
    symbols = (left & right) | {symbol for symbol in lone if not symbol.sort.parts or is_indexed(symbol)}
    for symbol in ordered(symbols - setting.signed) if len(lone) < 2 else ():
        is_whole = (symbol.sort.parts or [symbol.sort])[-1] == INT
        # Where 1 − p stands under a logarithm or a root, p is not above 1.
        is_fraction = symbol.sort in (REAL, INT) and any(
            1 - symbol in node.walk() for node in claim.walk() if node.op in ("log", "sqrt")
        )
        is_fraction |= symbol.value in _SMALL_LETTERS
        for bound in _INTEGER_RANGES if is_whole else _REAL_RANGES[:: 1 + bool(symbol.sort.parts or is_fraction)]:
            statement = everywhere(symbol, bound, claim) if is_letter(symbol) else None
            if statement is not None and not any(world.holds(statement) for world in trial.failed):
                narrowed = setting.given(PaperFact(statement, ADDED, False))
                if _holds_anew(claim, trial, narrowed):
                    return narrowed
    return None


def has_several_draws(claim: Term, setting: StepContext) -> bool:
    symbols = setting.reach(claim.free).difference(setting.meanings)
    return CHANCE in setting.reach(claim.free) and sum(1 + is_indexed(s) for s in symbols if is_random(s)) > 1


def with_independence(claim: Term, setting: StepContext) -> bool:
    """Whether the step holds where its random variables are independent copies, as papers often leave unsaid."""
    is_open = setting.draws != "identical" and has_several_draws(claim, setting)
    return is_open and holds(claim, replace(setting, draws="identical"), count=24)
