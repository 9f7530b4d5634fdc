"""When a step that fails is an alarm, and when it may only rest on something that we do not have."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from symbounds.review.alarms.near_misses import (
    CURVES,
    compares_values,
    fails_mostly,
    is_self_contained,
    lone_symbols,
    mendings,
    unread_parts,
    weakening,
)
from symbounds.review.alarms.residues import Part, has_event, parts, with_values
from symbounds.review.context.assertions import is_range
from symbounds.review.context.conventions import COUNTS
from symbounds.review.context.setting import ADDED, CONVENTION, NOTATION, PaperFact, StepContext
from symbounds.review.evidence.floats import Exhausted, compiled, trial_budget
from symbounds.review.evidence.pressing import pressed
from symbounds.review.evidence.repairs import Repair
from symbounds.review.evidence.trials import Trial, unless_stuck
from symbounds.review.evidence.witnesses import Witness, certified
from symbounds.review.evidence.worlds import World, is_indexed
from symbounds.review.printing import text
from symbounds.review.proving import Verified
from symbounds.review.reading import CHANCE, letter_of
from symbounds.review.reading.integrals import LINE
from symbounds.review.reading.optima import stationary_point
from symbounds.review.verifying import has_several_draws, holds, verified
from symbounds.rewriting.parts import mapped
from symbounds.terms import (
    PROP,
    REAL,
    Term,
    conjuncts,
    eq,
    event_of,
    is_numeric,
    log,
    num,
    ordered,
    substitute,
    unbind,
    var,
)

FEWEST_WORLDS = 6
BUDGET = 500_000
_MOST_PROVED = 2
_SHORT = 6
_RANGE, _LARGE = 2, 100
"""The sizes of a side in a mere range such as k < α², and of a step that is best tried in parts."""
_MOST_LETTERS = 8
_LONG = 11
"""A shorter equation may be one that is to be solved."""
_CASES = ("ite", "min", "max", "floor", "ceil")
_WEIGHTS = ("p", "q", "w", "alpha", "lambda", "mu", "sigma", "y")
_ALGEBRA = ("add", "mul", "neg", "div", "ipow", "zpow", "pow", "sqrt", "exp", "log", "factorial", "binomial")


class Alarm(NamedTuple):
    """There is a witness, or a proof of the repair, or both. They are of the step, or else of the `part` where
    its sides differ, or of the step as it is `rewritten` by the paper's equations.
    """

    setting: StepContext
    witness: Witness | None
    repair: Repair | None = None
    proof: Verified | None = None
    part: Term | None = None
    rewritten: Term | None = None
    mended: Term | None = None
    """The step itself with the repair, if that is known."""
    remark: str = ""
    """What is wrong, where no repair says it."""


class _Failure(NamedTuple):
    """A claim, tried in a setting. Unless it `meets_all`, the facts were too hard to meet and some were left out."""

    claim: Term
    setting: StepContext
    trial: Trial
    meets_all: bool

    @property
    def is_explained(self) -> bool:
        return self.meets_all and not self.setting.unexplained

    @property
    def may_rest_on_a_law(self) -> bool:
        return has_event(self.claim) and not self.is_explained

    @property
    def may_loosen(self) -> bool:
        """A bound on a mean may rest on its law, or have a better constant than in general, as cross terms vanish."""
        has_moments = has_several_draws(self.claim, self.setting) and not has_event(self.claim)
        return self.meets_all and not (has_moments or self.may_rest_on_a_law or unread_parts(self.claim))

    def witness(self) -> Witness | None:
        return certified(self.claim, self.trial.failed) if self.meets_all else None


def alarm(claim: Term, setting: StepContext, known: Trial | None = None, may_be_copy: bool = False) -> Alarm | None:
    """The step is tried whole, and then in the part where its sides differ. `known` is its trial, if it has had one.

    It `may_be_copy` where the sides are written differently, and only the reading or a rewriting has made them alike.
    """
    if claim.op != "eq" and claim.free and max(compiled(side).size for side in claim.args) <= _RANGE:
        return None
    if setting.draws == "any" and has_several_draws(claim, setting):
        setting, known = replace(setting, draws="independent"), None
    whole = _tried(claim, setting, known)
    if whole and not whole.trial.failed:
        return None
    searches = [partial(_of_the_whole, whole, may_be_copy)] if whole else []
    searches.append(partial(_of_the_parts, claim, setting, whole))
    for search in searches[:: -1 if compiled(claim).size > _LARGE else 1]:
        with suppress(Exhausted), trial_budget(BUDGET):
            if found := search():
                return found if found.part is not None else _shortened(claim, found)
    return _of_the_algebra(claim)


def _of_the_algebra(claim: Term) -> Alarm | None:
    """With the integrals, series and the like that both sides have taken as letters. They may have no exact value."""
    left, right = ({one for one in atoms(side) if one.op != "var"} for side in claim.args)
    if claim.op != "eq" or not is_numeric(claim.args[0].sort) or not left or left != right:
        return None
    plain = with_values(claim, {one: var(text(one)) for one in left})
    found = alarm(plain, StepContext())
    is_exact = found and found.repair and found.repair.kind != "symbol" and found.witness
    return found._replace(proof=None, part=plain, mended=None) if found and is_exact else None


def _shortened(claim: Term, found: Alarm) -> Alarm:
    """With a counterexample to the part where the sides differ, if the step has none that can be checked by hand."""
    length = len(found.witness.values) if found.witness and LINE not in claim.free else math.inf
    found = found._replace(mended=found.repair and found.repair.claim)
    if length > _SHORT:
        with suppress(Exhausted), trial_budget(BUDGET):
            for part in [*_telling_parts(claim, found.setting)][::-1]:
                own = _tried(part.claim, about(part, found.setting))
                if own and (witness := own.witness()) and len(witness.values) < length:
                    return found._replace(setting=own.setting, witness=witness, part=part.claim)
    return found


def against_all_values(claim: Term, setting: StepContext, general: set[Term]) -> Alarm | None:
    """For a step stated for all values of the `general` letters, if it has no others or holds at positive ones."""
    ranged = setting.signed.union(*(fact.statement.free for fact in setting.facts if fact.source != CONVENTION))
    general = {letter for letter in general & ranged if is_numeric(letter.sort) and letter not in setting.meanings}
    signed = ordered(general & setting.signed)
    cases = [setting.given(PaperFact(letter < 0, NOTATION)) for letter in signed]
    left, right = (side.free for side in claim.args)
    is_shared = left == right or not (is_range(claim) or (left and right))
    if general and general == claim.free and is_shared:
        cases.append(setting)
    elif not (cases and holds(claim, setting.given(*(PaperFact(one > 0, NOTATION) for one in signed)), signed=True)):
        return None
    failures = (one for case in cases if (one := _tried(claim, case)) and one.trial.failed)
    witness = next(filter(None, (one.witness() for one in failures if not is_loosely_meant(claim, one.trial))), None)
    return witness and Alarm(setting, witness)


def at_the_best_weight(claim: Term, setting: StepContext) -> Alarm | None:
    """If a/η + ηb ≤ c fails at the best η, then no choice of η gives it."""
    weights = [one for one in lone_symbols(claim, setting)[0] if one.sort == REAL and one in claim.free]
    if len(weights) != 1 or (best := stationary_point(claim.args[0], weights[0])) is None:
        return None
    least = substitute(claim, {weights[0]: best})
    with suppress(Exhausted), trial_budget(BUDGET):
        is_least = is_self_contained(least, setting) and holds(least.args[0] <= claim.args[0], setting)
        if is_least and (found := alarm(least, about(Part(least), setting))):
            choice = PaperFact(eq(weights[0], best), ADDED, False)
            return found._replace(setting=found.setting.given(choice), rewritten=least, mended=None)
    return None


def one_way(claim: Term, setting: StepContext) -> Alarm | None:
    """For an equation that fails, and holds as an inequality."""
    is_numeric_equation = claim.op == "eq" and is_numeric(claim.args[0].sort)
    failure = _tried(claim, setting) if is_numeric_equation and not unread_parts(claim) else None
    with suppress(Exhausted), trial_budget(BUDGET):
        if failure and failure.trial.failed and (repair := weakening(claim, failure.setting, failure.trial)):
            witness = failure.witness()
            return witness and Alarm(failure.setting, witness, repair, proved(repair, setting), mended=repair.claim)
    return None


def as_an_identity(claim: Term, setting: StepContext, needs_repair: bool = False) -> Alarm | None:
    """For an equation in the same letters on both sides that is being worked out, and so is not one to be solved."""
    left, right = claim.args
    if claim.op != "eq" or not is_numeric(left.sort) or not claim.free:
        return None
    if needs_repair:
        found = alarm(claim, setting) if left.free == right.free else None
        return found if found and found.proof and found.witness else None
    if not (_moves_a_curve(claim) if left.free == right.free else _has_lost_its_count(claim)):
        return None
    with suppress(Exhausted), trial_budget(BUDGET):
        failure = _tried(claim, setting) if _is_explicit(claim) else None
        if (
            failure
            and failure.is_explained
            and fails_mostly(failure.trial)
            and not is_loosely_meant(claim, failure.trial)
        ):
            witness = None if _holds_as_usual(failure) else failure.witness()
            return witness and _shortened(claim, Alarm(failure.setting, witness))
    return None


def _moves_a_curve(claim: Term) -> bool:
    """Whether it misapplies a rule for logarithms, roots or powers, if it is false.

    Polynomials may agree by an unstated relation, such as Σ(xᵢ − x̄) = 0, and so may powers of conjugate p and q.
    """
    left, right = ({node for node in side.walk() if node.op in (*CURVES, "pow", "zpow")} for side in claim.args)
    return bool(left and right) and left != right and not {"p", "q"} <= {letter_of(one) for one in claim.free}


def _has_lost_its_count(claim: Term) -> bool:
    """Whether only one side has the K of a sum of K equal terms, and the other has no 2 or 3 that K may be."""
    lone = claim.args[0].free ^ claim.args[1].free
    sums = (unbind(node) for node in claim.walk() if node.op == "integral" and node.args[1].op == "range")
    ends = {span.args[-1] for index, span, term in sums if index not in term.free}
    ends |= {node.args[1] for node in claim.walk() if node.op == "zpow" and node.args[0].op == "exp"}
    if len(lone) != 1 or not lone <= ends or min(lone).value not in COUNTS or any(one.sort.parts for one in claim.free):
        return False
    return not any(holds(substitute(claim, {min(lone): num(count)}), StepContext(), count=3) for count in range(2, 7))


def _is_explicit(claim: Term) -> bool:
    """Whether it has only numbers and sequences of them, none of which is a weight: no function, law or case."""
    is_plain = all(node.op not in (*_CASES, "maximum") and node.sort != CHANCE.sort for node in claim.walk())
    sequences = [symbol for symbol in claim.free if symbol.sort.parts]
    is_unknown = any(not is_indexed(one) or letter_of(one).startswith(_WEIGHTS) for one in sequences)
    return is_plain and not is_unknown and not unread_parts(claim) and not compares_values(claim)


def _of_the_parts(claim: Term, setting: StepContext, whole: _Failure | None) -> Alarm | None:
    """A part with a symbol on one side only is just where a fact about that symbol was used."""
    for part in _telling_parts(claim, setting):
        own = None if any(lone_symbols(part.claim, setting)) else _tried(part.claim, about(part, setting))
        if own and own.trial.failed and (found := _of_a_part(claim, part, own, whole)):
            return found
    return None


def _tried(claim: Term, setting: StepContext, known: Trial | None = None) -> _Failure | None:
    """Where the facts are too hard to meet, a counterexample is out of reach, but a proved repair may not be."""
    bare = setting.bare()
    for level in [setting] if bare.stated == setting.stated else [setting, bare]:
        with suppress(Exhausted), trial_budget(BUDGET):
            usual = _with_usual_signs(claim, level)
            is_known = known and usual is setting and len(known.worlds) >= 2 * FEWEST_WORLDS
            trial = known if known and is_known else unless_stuck(claim, usual.setup(), 20)
            if len(trial.failed) < 3 and is_self_contained(claim, usual):
                trial = Trial(trial.held, [*trial.failed, *pressed(claim, trial.held)], trial.unmet)
            if len(trial.worlds) >= FEWEST_WORLDS:
                met = tuple(fact for fact in usual.facts if set(trial.unmet).isdisjoint(conjuncts(fact.statement)))
                return _Failure(claim, replace(usual, facts=met), trial, level is setting and not trial.unmet)
    return None


def _of_the_whole(whole: _Failure, may_be_copy: bool) -> Alarm | None:
    """A repair that holds whatever the unexplained symbols are shows that the failure does not lean on them."""
    claim, setting, trial, _ = whole
    if is_loosely_meant(claim, trial):
        return None
    witness = cache(whole.witness)
    for repair in islice(mendings(claim, setting, trial, whole.may_loosen, may_be_copy), _MOST_PROVED):
        proof = proved(repair, setting)
        is_by_luck = repair.kind == "relation" and whole.may_rest_on_a_law  # Drawn events are often nested.
        if proof or (_is_convincing(repair) and not is_by_luck and witness()):
            return Alarm(setting, witness(), repair, proof)
    left, right = claim.args
    # A short equation that puts in a letter's value is no equation to be solved.
    is_put_in = left.op not in ("var", "app") and not (left.free - right.free).isdisjoint(setting.meanings)
    is_plain = whole.is_explained and (
        not claim.free or (is_put_in and _is_rearranged(whole._replace(claim=setting.unfolded(claim)), 1))
    )
    return Alarm(setting, witness()) if (is_plain or _is_rearranged(whole, _LONG)) and witness() else None


def proved(repair: Repair, setting: StepContext) -> Verified | None:
    with suppress(Exhausted), trial_budget(BUDGET):
        return verified(repair.claim, setting, unless_stuck(repair.claim, setting.setup(), 8))
    return None


def _telling_parts(claim: Term, setting: StepContext) -> Iterator[Part]:
    """The least part that is as good as the step, and the least of all."""
    found = [part for part in parts(claim, lambda a, b: _agree(a, b, setting)) if _is_of_numbers(part.claim)]
    exact = [part for part in found if part.is_exact][-1:]
    yield from exact
    yield from (part for part in found[-1:] if not part.is_exact)


def _is_of_numbers(claim: Term) -> bool:
    return claim.args[0].sort != PROP and event_of(claim.args[0]) is None


def _agree(first: Term, second: Term, setting: StepContext) -> bool:
    with suppress(Exhausted), trial_budget(BUDGET // 10):
        return holds(eq(first, second), about(Part(eq(first, second)), setting), count=6)
    return False


def about(part: Part, setting: StepContext) -> StepContext:
    """The facts that speak only of the part's symbols."""
    symbols = setting.reach(part.claim.free.union(*(one.free for one in part.ranges)))
    facts = tuple(fact for fact in setting.facts if fact.statement.free <= symbols)
    meanings = {symbol: meaning for symbol, meaning in setting.meanings.items() if symbol in symbols}
    own = replace(setting, facts=facts, meanings=meanings, draws=setting.draws if CHANCE in symbols else "any")
    return own.given(*(PaperFact(one, NOTATION) for one in part.ranges))


def _of_a_part(claim: Term, part: Part, own: _Failure, whole: _Failure | None) -> Alarm | None:
    if not part.claim.free or not (part.is_exact or part.claim.op != "eq" or fails_mostly(own.trial)):
        return None
    found = mendings(part.claim, own.setting, own.trial, own.may_loosen and part.is_exact, part.has_company)
    # Under a mean, a part may differ by a term that averages out, but then it is not all one way.
    is_doubtful = not (part.is_exact or whole or part.has_company)
    found = (one for one in found if one.kind in ("relation", "number") or not is_doubtful)
    repair = next((one for one in found if _is_convincing(one)), None)
    if repair is None:
        return None
    if whole and (lifted := repair.within(claim)) and (witness := whole.witness()):
        return Alarm(whole.setting, witness, lifted, proved(lifted, whole.setting))
    witness = own.witness()
    return witness and Alarm(own.setting, witness, repair, part=part.claim)


def _is_convincing(repair: Repair) -> bool:
    """Without a proof. Two statements can agree in all trials by chance."""
    events = (event for node in repair.claim.walk() if (event := event_of(node)) is not None)
    is_in_event = repair.kind == "number" and any(repair.new in event.walk() for event in events)
    is_unread = repair.kind == "relation" and bool(unread_parts(repair.claim))
    return not (repair.claim.args[0].sort == PROP or is_in_event or is_unread)


def _is_rearranged(failure: _Failure, least_size: int) -> bool:
    """Whether it is a long equation of algebra in the same quantities on both sides, which hardly ever holds."""
    left, right = failure.claim.args
    if failure.claim.op != "eq" or 8 * len(failure.trial.held) > len(failure.trial.worlds):
        return False
    is_read = not any(one.startswith("the formula") for one in failure.setting.unexplained)
    is_long = min(compiled(left).size, compiled(right).size) >= least_size
    is_same = bool(failure.claim.free) and atoms(left) == atoms(right)
    return is_read and is_long and is_same and not _holds_as_usual(failure)


def is_loosely_meant(claim: Term, trial: Trial) -> bool:
    """Whether it holds with logarithms to base 2, or to a few places."""
    worlds = trial.failed[:3]
    may_be_in_bits = (claim.op == "eq" or not claim.free) and all(world.holds(_in_bits(claim)) for world in worlds)
    return may_be_in_bits or _is_rounded(claim, worlds[0])


def _in_bits(node: Term) -> Term:
    inner = mapped(node, _in_bits)
    return inner / log(2) if node.op == "log" else inner


def _holds_as_usual(failure: _Failure) -> bool:
    """Whether it holds with q = 1 − p or p/(p − 1), η = 1/L or y = ±1, which may go unsaid."""
    claim, world = failure.claim, max(failure.trial.failed, key=lambda one: not one.simple)
    letters = [symbol for symbol in ordered(claim.free) if symbol.sort == REAL][:_MOST_LETTERS]
    for letter in letters:
        others = [world.at(other) for other in letters if other is not letter]
        cases = [
            (1.0, -1.0),
            *((value,) for x in others if x not in (0, 0.5, 1) for value in (1 - x, 1 / x, x / (x - 1))),
        ]
        if any(all(world.holds(claim, {id(letter): value}) for value in case) for case in cases):
            return True
    return False


def atoms(node: Term) -> set[Term]:
    """Its largest parts that are not plain algebra: letters, means, sums, values of functions."""
    if node.op in _ALGEBRA and not node.alias:
        return {found for part in node.args for found in atoms(part)}
    return {node} if node.free else set()


def _is_rounded(claim: Term, world: World) -> bool:
    """An equation of numbers may be meant to a few places."""
    if claim.op != "eq" or not is_numeric(claim.args[0].sort):
        return False
    has_decimals = any(node.op == "num" and node.value.denominator > 1 for node in claim.walk())
    if claim.free and not has_decimals:
        return False
    left, right = (world.value(side) for side in claim.args)
    return bool(abs(left - right) < (0.05 if has_decimals else 0.005) * max(abs(left), abs(right)))


def _with_usual_signs(claim: Term, setting: StepContext) -> StepContext:
    """log(T/δ), and both parts of (1 − ε)ᵐ⁻¹, are meant to be positive. Where they are not, nothing counts."""
    logs = [node for node in claim.walk() if node.op == "log" and node.free <= claim.free]
    large = [node for node in logs if any(symbol.value in (*COUNTS, "delta", "t") for symbol in node.free)]
    positive = [PaperFact(node > 0, CONVENTION) for node in large if node.args[0].op in ("mul", "div")]
    powers = (node for node in claim.walk() if node.op == "zpow" and node.free <= claim.free)
    positive += [PaperFact(part > 0, CONVENTION) for node in powers for part in node.args if part.op == "add"]
    if claim.op == "eq" or not positive:
        return setting
    trial = unless_stuck(claim, setting.given(*positive).setup(), 4)
    return setting.given(*positive) if trial.worlds and not trial.unmet else setting
