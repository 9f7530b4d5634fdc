"""A step that misquotes a theorem on martingales, tried on a process that moves once, on the toss of a coin.

Drawn values make no martingale. The paper may say more of its process than was read, so a counterexample counts only
where a theorem's hypotheses are all met, and the step has no letter that the theorem lacks.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product

from symbounds.errors import SymboundsError
from symbounds.limits import OutOfTime, work_limit
from symbounds.models import Model, certify
from symbounds.notation.printing import spell
from symbounds.prover.context import Context
from symbounds.review.alarms.failed_steps import Alarm
from symbounds.review.context.chance_words import DIFFERENCES, MARTINGALES, RANDOM_TIME, STOPPING_TIME
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.knowledge import letters_of
from symbounds.review.context.setting import NOTATION, StepContext
from symbounds.review.evidence.floats import spend
from symbounds.review.evidence.witnesses import Witness
from symbounds.review.evidence.worlds import Setup, World, is_indexed, is_random
from symbounds.review.placeholders import is_in_words
from symbounds.review.printing import text
from symbounds.review.reading import CHANCE, OUTCOME, letter_of
from symbounds.review.restating import processes
from symbounds.terms import (
    INT,
    REAL,
    ZERO,
    Respacing,
    Term,
    almost,
    conjuncts,
    eq,
    forall,
    function,
    is_numeric,
    ite,
    lam,
    num,
    opened,
    ordered,
    substitute,
    two_point,
    unbind,
    var,
)

_HALF = Fraction(1, 2)
_MOVES = {"martingale": (1, -1), DIFFERENCES: (1, -1), "supermartingale": (0, -1), "submartingale": (1, 0)}
_LEVELS, _MOST_LETTERS = (Fraction(1), Fraction(2), _HALF), 3
_TURNS, _WORK = 20_000, 200


def against_one_toss(claim: Term, given: StepContext, known: Gatherer) -> Alarm | None:
    setting = processes.restated(claim, given, known)
    if setting is None or not _is_all_known(claim, given, known):
        return None
    words = {symbol: processes.words_for(symbol, known) for symbol in ordered(claim.free) if is_random(symbol)}
    moving = [(symbol, word) for symbol, own in words.items() for word in own if word in MARTINGALES]
    times = [symbol for symbol, own in words.items() if STOPPING_TIME in own or RANDOM_TIME in own]
    if len(moving) != 1 or len(words) != 1 + len(times) or len(moving[0][0].sort.parts) != 3:
        return None
    facts = [one.statement for one in setting.facts if one.source != NOTATION and not is_in_words(one.statement)]
    statements = [setting.unfolded(one) for one in (claim, *facts)]
    if not _is_of_plain_values(statements, *moving[0]):
        return None
    unlike = known.letters_that_are("independent")
    peeks = [time for time in times if STOPPING_TIME not in words[time] and letter_of(time) not in unlike]
    setting = replace(setting, unexplained=())
    examples = _examples(*moving[0], {time: time in peeks for time in times})
    witness = next(filter(None, (_witness(statements, *example) for example in examples)), None)
    if witness and peeks and all(map(is_random, claim.free - {CHANCE})):
        return Alarm(setting, witness, remark=f"Nothing says that {text(peeks[0])} is a stopping time.")
    return Alarm(setting, witness) if witness and _has_a_theorem(statements[0], setting) else None


def _is_all_known(claim: Term, given: StepContext, known: Gatherer) -> bool:
    """Whether the process has no formula, and nothing else is claimed of it or could not be read."""
    heard = filter(known.memory.standing, known.memory.about(letters_of(filter(is_random, claim.free))))
    is_read = all(said.role != "claimed" and known.statements(said) for said in heard)
    return is_read and not any(map(is_random, given.meanings))


def _is_of_plain_values(statements: list[Term], process: Term, word: str) -> bool:
    """A bound on E M_n² rests on more than these theorems do, and M₀ may be taken for granted."""
    means = (unbind(node)[2] for node in statements[0].walk() if node.op == "integral" and node.args[1] is CHANCE)
    has_start = any(node.args[:2] == (process, ZERO) for one in statements for node in one.walk())
    return all(body.op in ("app", "ite") for body in means) and (has_start or word == DIFFERENCES)


def _examples(
    process: Term, word: str, peeks: Mapping[Term, bool]
) -> Iterator[tuple[dict[Term, Term], dict[str, str]]]:
    """Values of the random letters, with their description. A time that peeks is 1 just if the move will be up."""
    time, toss, name = var("t"), var("toss"), spell(letter_of(process)).text
    stops = {stop: lam(toss, ite(eq(toss, 1), 1, int(not is_early))) for stop, is_early in peeks.items()}
    shown = {text(stop): "1 on heads, and 0 on tails" if is_early else "1" for stop, is_early in peeks.items()}
    for start, moves in product((0,) if word == DIFFERENCES else (1, 0), dict.fromkeys((_MOVES[word], (1, -1)))):
        heads, tails = (start + move for move in moves)
        moved = ite(eq(toss, 1), heads, tails)
        value = ite(eq(time, 1), moved, 0) if word == DIFFERENCES else ite(time >= 1, moved, start)
        then = {f"{name}₁": f"{heads} on heads of a fair coin, and {tails} on tails", f"each later {name}": f"{name}₁"}
        described = then | {f"each later {name}": "0"} if word == DIFFERENCES else {f"{name}₀": str(start), **then}
        yield {process: lam(time, toss, value), **stops}, described | shown


def _witness(statements: list[Term], values: dict[Term, Term], described: dict[str, str]) -> Witness | None:
    """The first values of the letters at which the facts hold and the claim, which comes first, does not."""
    onto = Respacing({OUTCOME.sort: REAL})
    model = {onto.term(symbol): value for symbol, value in values.items()} | {onto.term(CHANCE): two_point(_HALF, 1, 0)}
    # A bound cₜ is the same at each time.
    sequences = {
        one
        for statement in statements
        for one in statement.free
        if one.sort == function(REAL, REAL) and is_indexed(one)
    }
    model |= {one: lam(var("t"), var(letter_of(one))) for one in sequences}
    claim, *facts = (substitute(onto.term(_at_both_outcomes(one)), model) for one in statements)
    letters, world = ordered(claim.free.union(*(fact.free for fact in facts))), World(0, Setup())
    if len(letters) > _MOST_LETTERS or not all(is_numeric(letter.sort) for letter in letters):
        return None
    for numbers in product(*(_LEVELS[: 2 if letter.sort == INT else 3] for letter in letters)):
        scope = {id(letter): float(number) for letter, number in zip(letters, numbers, strict=True)}
        if world.holds(claim, scope) is False and all(world.holds(fact, scope) for fact in facts):
            exact = dict(zip(letters, map(num, numbers), strict=True))
            spend(10_000)
            if certify(substitute(claim, exact), [substitute(fact, exact) for fact in facts], Model()):
                left, right = (f"{world.value(side, scope):.6g}" for side in claim.args[:: -1 if claim.flipped else 1])
                return Witness({text(one): text(value) for one, value in exact.items()} | described, (left, right))
    return None


def _at_both_outcomes(statement: Term, is_for_all: bool = False) -> Term:
    """With "for all ω" as "almost surely", inside the other quantifiers."""
    if statement.op != "forall":
        return almost(OUTCOME, CHANCE, statement) if is_for_all else statement
    variable, body = opened(statement)
    return (
        _at_both_outcomes(body, True) if variable is OUTCOME else forall(variable, _at_both_outcomes(body, is_for_all))
    )


def _has_a_theorem(claim: Term, setting: StepContext) -> bool:
    restated = setting.restatement
    assert restated
    positive = [letter > 0 for letter in ordered(claim.free) if letter.sort == REAL]
    stated = (*positive, *(setting.unfolded(fact.statement) for fact in setting.facts))
    goal, hypotheses = (
        restated.translated(claim),
        [part for one in stated for part in conjuncts(restated.translated(one))],
    )
    with suppress(OutOfTime, SymboundsError), work_limit(_TURNS):
        theorems = restated.theorems(Context().assuming(*hypotheses), goal, _WORK)
        return goal.free <= frozenset[Term]().union(*(theorem.conclusion.free for theorem in theorems))
    return False
