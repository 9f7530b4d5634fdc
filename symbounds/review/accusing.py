"""An alarm on a step that fails, as a verdict."""

from collections.abc import Iterator, Sequence

from symbounds.notation.printing import text
from symbounds.review.alarms.near_misses import Alarm, alarm
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.setting import NOTATION, Fact, Setting, definitions_in
from symbounds.review.evidence.trials import Trial
from symbounds.review.proving import Proof
from symbounds.review.reading import Reading
from symbounds.review.results import Condition, Judgement
from symbounds.terms import Term


def accused(
    reading: Reading, own: Sequence[Fact], setting: Setting, trial: Trial, gatherer: Gatherer
) -> Judgement | None:
    """`trial` is that of the claim in the setting, and `own` are the conditions beside the step."""
    claim = reading.term
    for wider in _widening(claim, setting, gatherer):
        if found := alarm(claim, wider):
            return accusation(found, wider)
    return None


def _widening(claim: Term, setting: Setting, gatherer: Gatherer) -> Iterator[Setting]:
    """The setting; then with definitions from elsewhere; then, for an equation, with one that it may come from."""
    yield setting
    wider, offered = setting, gatherer.offered(claim, setting)
    for fact in offered:
        is_wanted = any(name in claim.free for name, _ in definitions_in(fact.statement)[:1])
        wider = (wider.defining(fact) if is_wanted else None) or wider
    if wider is not setting:
        yield gatherer.with_ranges(wider, wider.reach(claim.free), claim)
    for fact in offered[:2] if claim.op == "eq" else ():
        is_about_it = fact.statement.free <= setting.reach(claim.free) and fact not in wider.stated
        if fact.statement.op == "eq" and is_about_it and not set(fact.statement.args) & set(claim.args):
            yield setting.given(fact)


def accusation(found: Alarm, setting: Setting) -> Judgement:
    """A repair is shown only if it is proved."""
    facts = [fact for fact in setting.stated if found.witness and fact.source != NOTATION]
    conditions = [Condition(text(fact.statement), fact.source) for fact in facts]
    proof: Proof | None = found.proof
    if found.witness:
        reason = "It is false at the values shown, which meet the conditions listed."
    else:
        reason = "It fails for the values tried, and it is proved once one token is changed."
        conditions += proof.conditions if proof else ()
    if found.witness and setting.unexplained:
        reason += " The paper may say more of its symbols than could be read."
    if found.repair and not proof:
        reason += f" It held for all the values tried after this change, which is not proved: {found.repair}."
    return Judgement(
        "suspect",
        reason,
        conditions=tuple(conditions),
        witness=found.witness and found.witness.values,
        sides=found.witness and found.witness.sides,
        repair=str(found.repair) if proof else None,
        mended=found.repair and found.repair.claim,
    )
