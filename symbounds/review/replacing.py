"""From a proof of a step with equations put in, to a proof of the step itself, by the kernel's rule of congruence."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from symbounds import kernel, matching
from symbounds.errors import SortError
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.context import cut, follows
from symbounds.review.context.setting import NOTATION, PaperFact
from symbounds.review.proving import GLANCE, Verified, prove
from symbounds.rewriting.parts import unquantified
from symbounds.terms import Term, body_at, conjuncts, fresh, iff, meaning, opened


def put_back(proof: Verified, claim: Term, equations: Sequence[PaperFact]) -> Verified | None:
    """The `equations` were put into the claim one after another, and `proof` is of the result."""
    if not equations:
        return proof
    if not (proof.typed and proof.typed.hypotheses <= proof.theorem.hypotheses):
        return None
    forms, setting = [claim], proof.setting.given(*equations)
    for fact in equations:
        forms.append(matching.replace(forms[-1], *unquantified(fact.statement).args, under_binders=True))
    with suppress(RuleError, SortError):
        unfolded = [setting.unfolded(form) for form in forms]
        used = [kernel.assume(setting.unfolded(fact.statement)) for fact in equations]
        links = [_agreement(iff(*pair), one, {}) for pair, one in zip(pairwise(unfolded), used, strict=True)]
        typed = follows(unfolded[0], proof.typed, *links)
        with suppress(RuleError):
            return Verified(follows(meaning(unfolded[0]), typed), setting)
        # An event whose terms may be undefined means something else, and the prover shows that they are defined.
        as_typed = PaperFact(claim, NOTATION)
        if meant := prove(claim, replace(setting, facts=(as_typed, *proof.setting.facts)), work=GLANCE):
            more = (fact for fact in meant.setting.facts if fact != as_typed)
            return Verified(cut(meant.theorem, typed), setting.given(*more))
    return None


def _agreement(statement: Term, equation: Theorem, renamed: Mapping[Term, Term]) -> Theorem:
    """What congruence asks of two terms that differ only by the equation. Its variables may have been `renamed`."""
    if statement.op in ("and", "true"):
        return follows(statement, *(_agreement(part, equation, renamed) for part in conjuncts(statement)))
    if statement.op == "forall":
        bound = opened(statement)[0]
        variable = fresh(bound, statement, equation.conclusion)
        inside = _agreement(body_at(statement, variable), equation, {**renamed, bound: variable})
        return kernel.generalise(inside, variable)
    left, right = (statement if statement.op == "iff" else statement.args[1]).args
    instance = equation
    while instance.conclusion.op == "forall":
        bound = opened(instance.conclusion)[0]
        rule = kernel.specialise(instance, renamed.get(bound, bound))
        instance = kernel.modus_ponens(rule, follows(rule.conclusion.args[0]))
    if left == right or instance.conclusion.args == (left, right):
        return follows(statement, *[instance] * (left != right))
    rule = kernel.congruence(left, right)
    return kernel.modus_ponens(rule, _agreement(rule.conclusion.args[0], equation, renamed))
