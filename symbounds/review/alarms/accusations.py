"""An alarm as a verdict, in words."""

from collections.abc import Iterator

from symbounds.review.alarms.failed_steps import Alarm
from symbounds.review.context.setting import NOTATION
from symbounds.review.evidence.repairs import brief
from symbounds.review.printing import text
from symbounds.review.results import Condition, Judgement


def accusation(found: Alarm, reason: str | None = None) -> Judgement:
    """A repair is shown as such only if it is proved."""
    facts = [fact for fact in found.setting.stated if found.witness and fact.source != NOTATION]
    conditions = [Condition(text(fact.statement), fact.source) for fact in facts]
    conditions += found.proof.conditions if found.proof and not found.witness else ()
    return Judgement(
        "suspect",
        reason or " ".join(_reasons(found)),
        conditions=tuple(dict.fromkeys(conditions)),
        witness=found.witness and found.witness.values,
        sides=found.witness and found.witness.sides,
        repair=str(found.repair) if found.proof else None,
        mended=found.mended,
    )


def _reasons(found: Alarm) -> Iterator[str]:
    if found.remark:
        yield found.remark
    if found.repair and not found.proof and found.repair.is_slack:  # Trials can fall short of the worst case.
        yield f"Probably, {found.repair.place}, {brief(found.repair.old)} is wrong: it held once that was changed."
    elif found.repair and not found.proof:
        yield f"Probably, {found.repair}: that held for all the values tried, but is not proved."
    if found.rewritten is not None:
        yield f"With the equations listed it reads {text(found.rewritten)}."
    if found.witness is None:
        yield from ["It fails for the values tried, and it is proved after one change."] if found.proof else ()
    elif found.part is None:
        yield "It is false at the values shown, which meet the conditions listed."
    else:
        yield f"It comes down to {text(found.part)}, which is false at the values shown."
    if found.witness and found.setting.unexplained:
        yield "The paper may say more of its symbols than could be read."
