"""The moves, in the order in which each goal gets them. A move is not looked for until all that is cheaper has been."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from symbounds.prover.comparison import from_stated_bound
from symbounds.prover.context import Context, Reach
from symbounds.prover.maxima import about_maxima, about_suprema
from symbounds.prover.moves import cases, consequences, convexity, equalities, facts, pointwise, premises, tagged
from symbounds.prover.moves.goals import Goal, Reduction
from symbounds.terms import Term


class Forward(NamedTuple):
    """Keeps the goal, and gives ever richer contexts for arithmetic to try it in. `Stuck` names a missing fact.

    One that `has_full_budget`, and the reach of its goal, proves parts of the goal and guesses nothing.
    If one that `is_required` is stuck, no later facts can help.
    """

    reach: Reach
    find: Callable[[Context, Term, Reach], Iterator[Context]]
    has_full_budget: bool = False
    is_required: bool = False
    cost: float = 0


class Backward(NamedTuple):
    """Gives other goals, each of which implies this one."""

    cost: float
    find: Callable[[Goal], Iterator[Reduction]]
    reach: Reach = Reach.FULL
    uses_premises: bool = False


MOVES: tuple[Forward | Backward, ...] = (
    Forward(Reach.ARITHMETIC, facts.inclusion),
    Forward(Reach.COMPARISON, from_stated_bound, has_full_budget=True),
    Forward(Reach.COMPARISON, facts.evident_sign),
    Forward(Reach.ARITHMETIC, facts.instances_of_facts),
    Forward(Reach.DEFINEDNESS, facts.equal_atoms),
    Forward(Reach.DEFINEDNESS, about_suprema, has_full_budget=True),
    Forward(Reach.DEFINEDNESS, facts.side_conditions, has_full_budget=True, is_required=True),
    Forward(Reach.DEFINEDNESS, about_maxima),
    Backward(0, cases.at_index, Reach.DEFINEDNESS),
    Backward(0, cases.attained, Reach.DEFINEDNESS),
    Forward(Reach.COMPARISON, facts.compared),
    Forward(Reach.LINEARITY, facts.linearity),
    Forward(Reach.COMPARISON, facts.ranges),
    Forward(Reach.LINEARITY, facts.last_case, has_full_budget=True),
    Forward(Reach.COMPARISON, facts.inside_definitions),
    Forward(Reach.UNFOLDING, facts.normal_forms),
    Forward(Reach.FULL, facts.quantified_events),
    Forward(Reach.FULL, facts.analysis, has_full_budget=True),
    Backward(0, pointwise.matched),
    Backward(0.1, equalities.normal_form, uses_premises=True),
    Backward(0.2, equalities.common_range),
    Backward(0.3, equalities.congruence),
    Backward(0.4, pointwise.pointwise),
    Backward(0.5, premises.multiples, uses_premises=True),
    Backward(0.5, cases.events),
    Backward(0.6, premises.at_sites, uses_premises=True),
    Backward(0.6, tagged.reductions),
    Backward(0.6, equalities.cleared),
    Backward(0.6, pointwise.at_one_index),
    Backward(0.7, pointwise.termwise),
    Backward(0.7, equalities.other_ends),
    Backward(0.8, equalities.other_order),
    Backward(0.8, convexity.at_sites),
    Backward(0.9, tagged.at_sites),
    Backward(1.0, tagged.equations),
    Backward(1.4, consequences.weakened, uses_premises=True),
    Backward(1.5, premises.under_integrals),
    Backward(1.5, premises.by_range),
    Backward(1.6, cases.induction),
    Backward(1.7, tagged.lossy_at_sites),
    Backward(1.9, convexity.of_two_means),
    Backward(2.0, convexity.under_integrals),
    Backward(2.0, cases.both_ways),
)


@cache
def moves_within(reach: Reach) -> tuple[Forward | Backward, ...]:
    return tuple(move for move in MOVES if move.reach <= reach)
