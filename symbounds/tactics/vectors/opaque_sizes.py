"""The tails of a norm that is known to be sub-Gaussian. To multiply the norm out would spend the search."""

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Reach, discharged, follows, unless_stuck
from symbounds.prover.shapes import RELATIONS, atoms
from symbounds.rewriting.parts import replace
from symbounds.tactics.vectors.coordinate_sums import spans
from symbounds.terms import Term, fresh, function, lam, var

WORK = 1500


def as_any_variable(ctx: Context, goal: Term) -> Theorem | None:
    """The goal, from the same for an arbitrary function in the place of what a fact names."""
    for named in reversed(ctx.known):
        match named.alias:
            case (_, (Term(op="lam", args=(_, value)) as subject, law, *_)) if law.sort.kind == "distribution":
                if named.op == "forall" and spans(value) and value in goal.walk():
                    return _in_general(ctx, goal, named, subject)
    return None


def _in_general(ctx: Context, goal: Term, named: Term, subject: Term) -> Theorem | None:
    drawn, value = subject.args
    any_one = fresh(var("F", function(drawn.sort, value.sort, partial=True)), ctx.variables, goal)
    stated = (fact.statement for fact in ctx.facts if fact.statement.op in RELATIONS)
    kept = [s for s in stated if not atoms(s) or value in s.walk()]
    general, *facts = (replace(s, value, any_one(drawn), under_binders=True) for s in (goal, *kept))
    assert named.alias
    facts.append(named.alias[0](lam(drawn, any_one(drawn)), *named.alias[1][1:]))
    with ctx.session.within(WORK):
        if not spans(general) and (theorem := Context(ctx.session).assuming(*facts).attempt(general, Reach.FULL)):
            lemma = kernel.generalise(discharged(theorem, *facts), any_one)
            return unless_stuck(lambda: follows(goal, ctx.use(lemma, subject)))
    return None
