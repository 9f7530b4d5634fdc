"""Replaced by `search`."""

from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Reach
from symbounds.prover.search import search
from symbounds.terms import Term


def saturate(ctx: Context, goal: Term, reach: Reach) -> tuple[Theorem]:
    return (search(ctx, goal, min(reach, Reach.UNFOLDING)),)
