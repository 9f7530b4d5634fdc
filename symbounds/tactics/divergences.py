"""A goal that needs one divergence compared with another, as in Le Cam's method.

The general search would open each into its integral. Here they stay closed, and arithmetic gets the library's relations
between those kinds of divergence that the goal and the facts have.
"""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel import Theorem
from symbounds.matching import Match
from symbounds.prover.context import Context, Reach, unless_stuck
from symbounds.prover.normal_form import normal_integral
from symbounds.prover.search import SPECIALISTS
from symbounds.prover.shapes import integrals
from symbounds.prover.theorems import Instance, forms, matches
from symbounds.rewriting.parts import subterms
from symbounds.tactics.by_letters import in_sight
from symbounds.terms import RANGE, Term, is_numeric

TAG, WORK = "relates divergences", 300


def by_relations(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    if reach < Reach.FULL or goal.op not in ("le", "lt", "eq") or ctx.session.searching:
        return None
    stated = (fact.statement for fact in ctx.facts if fact.statement.op in ("le", "lt", "eq"))
    seen = list(dict.fromkeys(node for statement in (goal, *stated) for node in _divergences(statement)))
    if not seen or not in_sight(TAG, "tv_below_kl") or unless_stuck(partial(ctx.arithmetic, goal)):
        return None
    with ctx.session.within(WORK):
        if (wider := ctx.given(*_relations(ctx, seen))) is not ctx:
            return unless_stuck(partial(wider.analysis, goal))
    return None


SPECIALISTS.append(by_relations)


def _divergences(statement: Term) -> list[Term]:
    named = (part for part, bound in subterms(statement) if part.alias and not bound and is_numeric(part.sort))
    return [part for part in named if part.alias and sum(a.sort.kind == "distribution" for a in part.alias[1]) == 2]


def _kinds(nodes: list[Term]) -> set[str]:
    return {node.alias[0].name for node in nodes if node.alias}


def _relations(ctx: Context, seen: list[Term]) -> Iterator[Theorem]:
    kinds, done = _kinds(seen), set[Term]()
    for node in seen:  # The list grows, by divergences of the same kinds.
        for form in forms(TAG, node):
            patterns = _divergences(form.conclusion)
            alike = (p for p in patterns if _kinds([p]) == _kinds([node]) and _kinds(patterns) <= kinds)
            for match in (m for pattern in alike for m in matches(ctx, Match(form), pattern, node) if not m.missing):
                fact = None if match.conclusion in done else Instance(match, {}).checked(ctx)
                done.add(match.conclusion)
                if theorem := fact and fact.attempt():
                    sums = (total for total in integrals(theorem.conclusion, False) if total.args[1].sort == RANGE)
                    yield from (theorem, *filter(None, (normal_integral(ctx, total) for total in sums)))
                    seen += [other for other in _divergences(theorem.conclusion) if other not in seen]
