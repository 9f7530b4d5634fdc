"""⌊2ᵏ⌋ = 2ᵏ for k ≥ 0, which arithmetic does not know. A power that counts terms or rounds is read with a floor."""

from functools import lru_cache, partial

from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Reach, unless_stuck
from symbounds.prover.search import SPECIALISTS
from symbounds.tactics.by_letters import in_sight, used
from symbounds.terms import INT, Term

TAG = "whole power"


@lru_cache(maxsize=1 << 12)
def _rounded_powers(node: Term) -> tuple[Term, ...]:
    own = node.walk() if node.op in ("floor", "ceil") else (p for arg in node.args for p in _rounded_powers(arg))
    return tuple(part for part in own if part.op == "zpow" and part.args[0].sort == INT and part.free <= node.free)


def _with_whole_powers(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    powers = dict.fromkeys(_rounded_powers(goal)) if reach == Reach.FULL else ()
    if not powers or not in_sight(TAG, "whole_power"):
        return None
    facts = (unless_stuck(partial(used, "whole_power", ctx, m=power.args[0], n=power.args[1])) for power in powers)
    wider = ctx.given(*filter(None, facts))
    return None if wider is ctx else wider.prove_again(goal, reach)


SPECIALISTS.append(_with_whole_powers)
