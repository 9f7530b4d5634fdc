"""Steps from one comparison to another: two events, the sides of an arrow, or an event and a mean.

If a ≤ b is rearranged into c ≤ d, then c = d wherever a = b. So such a step is tried on the edge of its premise, where
a wrong number shows as it does in an equation. At values drawn freely, both comparisons are mostly true or both false.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from symbounds.review.alarms.extremes import edge_of
from symbounds.review.alarms.failed_steps import BUDGET, FEWEST_WORLDS, Alarm, about, atoms, proved
from symbounds.review.alarms.near_misses import core_of, fails_mostly, mendings
from symbounds.review.alarms.residues import Part, parts, with_values
from symbounds.review.context.setting import NOTATION, PaperFact, StepContext
from symbounds.review.evidence.floats import Exhausted, close, trial_budget
from symbounds.review.evidence.repairs import Repair, changes_nothing, repairs, reversed_sign
from symbounds.review.evidence.trials import Trial, unless_stuck
from symbounds.review.evidence.witnesses import Witness, certified
from symbounds.review.reading import OUTCOME
from symbounds.review.verifying import holds
from symbounds.rewriting.operands import factors
from symbounds.rewriting.parts import replace
from symbounds.terms import ONE, PROP, Term, body_at, eq, event_of, is_numeric, substitute, unbind, var

_WORLDS = 12
_MOST_TIGHT = 3
_KINDS = ("number", "factor", "sign", "power", "ratio", "bracket", "limit")


def is_comparison(statement: Term) -> bool:
    return statement.op in ("le", "lt", "eq") and is_numeric(statement.args[0].sort)


def between_statements(claim: Term, setting: StepContext) -> Alarm | None:
    """For a step that comes down to an implication or an equivalence of two comparisons."""
    part = [Part(claim), *parts(claim, lambda a, b: False)][-1]
    if part.claim.op not in ("iff", "implies") or not all(map(is_comparison, part.claim.args)):
        return None
    own, (first, second) = about(part, setting), part.claim.args
    directions = [(first, second), (second, first)]
    lean = own.bare() if own.meanings.keys() <= first.free & second.free else own
    with suppress(Exhausted), trial_budget(BUDGET):
        for premise, conclusion in directions:
            for repair in _on_the_edge(conclusion, premise, lean):
                ways = directions if part.claim.op == "iff" else directions[:1]
                witness = next(filter(None, (_against(a >> b, a, b, own) for a, b in ways)), None)
                if witness and (lifted := repair.within(claim)):
                    return Alarm(own, witness, lifted, proved(lifted, setting), part.claim)
                return witness and Alarm(own, witness, repair, part=part.claim)
    return None


def under_the_mean(claim: Term, setting: StepContext) -> Alarm | None:
    """For Markov's inequality, Pr[A] ≤ c·𝔼f, which is the step from A to 1 ≤ c·f."""
    chance, bound = claim.args
    means = [factor for power, factor in factors(bound, unfold=True) if factor.op == "integral" and power > 0]
    if chance.op != "integral" or len(means) != 1 or means[0].args[1] != chance.args[1]:
        return None
    outcome, _, indicator = unbind(chance)
    event, term = event_of(indicator), body_at(means[0], outcome)
    if event is None or event.op not in ("le", "lt") or event_of(term) is not None:
        return None
    if _has_bars(event) and not _has_bars(term) and any(node.op == "exp" for node in term.walk()):
        return None  # The law may be symmetric.
    conclusion = Term("le", (ONE, replace(bound, means[0], term)), flipped=claim.flipped)
    own = about(Part(pointwise := event >> conclusion), setting)
    found: list[Repair] = []
    with suppress(Exhausted), trial_budget(BUDGET):
        found.extend(islice(_tight_at(event, conclusion, own), _MOST_TIGHT))
    with suppress(Exhausted), trial_budget(BUDGET):
        repair = min(found, key=lambda one: one.kind != "number", default=None)
        if repair and (witness := _against(pointwise, event, conclusion, own)):
            lifted = repair.within(claim)
            return Alarm(own, witness, lifted or repair, lifted and proved(lifted, setting), pointwise)
    return None


def _tight_at(event: Term, conclusion: Term, setting: StepContext) -> Iterator[Repair]:
    """The changes that make the bound just 1 on the edge of the event, and no less inside it."""
    trial = unless_stuck(target := eq(*conclusion.args), _assuming(setting, edge_of(event)).setup(), _WORLDS)
    if trial.unmet or len(trial.worlds) < FEWEST_WORLDS or not fails_mostly(trial):
        return
    for found in repairs(target, trial.failed[0]):
        is_whole = found.side == 1 and found.claim.free == target.free and found.kind != "index"
        is_tight = is_whole and all(world.holds(found.claim) for world in trial.worlds)
        mended = Term("le", found.claim.args, flipped=conclusion.flipped)
        if is_tight and holds(mended, _assuming(setting, event)):
            yield found._replace(claim=mended)


def _has_bars(term: Term) -> bool:
    return any(node.op == "abs" for node in term.walk())


def _assuming(setting: StepContext, *statements: Term) -> StepContext:
    return setting.given(*(PaperFact(statement, NOTATION) for statement in statements))


def _on_the_edge(conclusion: Term, premise: Term, setting: StepContext) -> Iterator[Repair]:
    """The repairs of the conclusion that make it just what the premise gives.

    Where the two have the same means, norms and so on, those become letters, for which the edge is easy to find.
    """
    ours, theirs = ({one for side in c.args for one in atoms(side) if one.args} for c in (conclusion, core_of(premise)))
    letters = {one: var(f"quantity {k}") for k, one in enumerate(sorted(ours, key=repr))}
    if ours != theirs or not is_comparison(premise):
        yield from _edge_repairs(conclusion, premise, setting)
        return
    plain, assumed = (with_values(one, letters) for one in (conclusion, premise))
    back = {letter: one for one, letter in letters.items()}
    for found in _edge_repairs(plain, assumed, about(Part(plain & assumed), setting)):
        if found.kind != "sign" or OUTCOME not in conclusion.free or found.parent.sort != PROP:
            claim, old, new, parent = (
                substitute(one, back) for one in (found.claim, found.old, found.new, found.parent)
            )
            yield Repair(claim, found.kind, found.side, old, new, parent)


def _edge_repairs(conclusion: Term, premise: Term, setting: StepContext) -> Iterator[Repair]:
    if setting.reach(conclusion.free).isdisjoint(premise.free) or _has_steps(conclusion) or _has_steps(premise):
        return
    edge, target = _assuming(setting, edge_of(premise)), eq(*conclusion.args)
    trial = unless_stuck(target, edge.setup(), _WORLDS)
    if trial.unmet or len(trial.worlds) < FEWEST_WORLDS or _is_off_by_one(conclusion, premise, trial):
        return
    given, premise = _assuming(setting, premise), core_of(premise)
    if not trial.failed and "eq" not in (conclusion.op, premise.op):
        turned = reversed_sign(conclusion)
        if not is_same(turned.claim, premise) and holds(turned.claim, given) and not holds(turned.claim, setting):
            yield turned
    for found in mendings(target, edge, trial) if trial.failed and fails_mostly(trial) else ():
        mended = Term(conclusion.op, found.claim.args, flipped=conclusion.flipped)
        is_mirrored = found.kind == "sign" and OUTCOME in conclusion.free and found.parent is target
        if found.kind in _KINDS and not is_mirrored and not is_same(mended, premise) and holds(mended, given):
            yield from [] if holds(found.claim, setting, count=6) else [found._replace(claim=mended)]


def _has_steps(statement: Term) -> bool:
    return any(node.op in ("floor", "ceil") for node in statement.walk())


def _is_off_by_one(conclusion: Term, premise: Term, trial: Trial) -> bool:
    """Among integers, X > k is X ≥ k + 1."""
    gaps = (world.value(conclusion.args[0]) - world.value(conclusion.args[1]) for world in trial.worlds)
    return {conclusion.op, premise.op} == {"le", "lt"} and all(close(abs(gap), 1) for gap in gaps)


def is_same(first: Term, second: Term) -> bool:
    """A premise with one token changed is more often a twin of it, such as the bound on the other tail."""
    orders = (second.args, second.args[::-1])
    return any(all(changes_nothing(eq(a, b)) for a, b in zip(first.args, own, strict=True)) for own in orders)


def _against(statement: Term, premise: Term, conclusion: Term, setting: StepContext) -> Witness | None:
    """Values at which the premise holds and the conclusion does not, and so the statement fails."""
    left, right = conclusion.args
    broken = [] if conclusion.op == "eq" else [right < left]
    for facts in ([premise, *broken], [edge_of(premise), premise]):
        trial = unless_stuck(statement, _assuming(setting, *facts).setup(), FEWEST_WORLDS)
        if not trial.unmet and (witness := certified(statement, trial.failed)):
            return witness
    return None
