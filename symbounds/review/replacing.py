"""From a proof of a step with equations put in, to a proof of the step itself, by the kernel's rule of congruence."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

from symbounds import kernel, matching
from symbounds.errors import SortError
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.context import follows
from symbounds.review.context.setting import PaperFact, unquantified
from symbounds.review.proving import Verified
from symbounds.terms import Term, body_at, conjuncts, fresh, iff, meaning, opened


def put_back(proof: Verified, claim: Term, equations: Sequence[PaperFact]) -> Theorem | None:
    """The `equations` were put into the claim one after another, and `proof` is of the result."""
    forms = [claim]
    for fact in equations:
        forms.append(matching.replace(forms[-1], *unquantified(fact.statement).args, under_binders=True))
    if not equations:
        return proof.theorem
    with suppress(RuleError, SortError):
        unfolded = [proof.setting.unfolded(form) for form in forms]
        used = [kernel.assume(proof.setting.unfolded(fact.statement)) for fact in equations]
        links = [_agreement(iff(*pair), one, {}) for pair, one in zip(pairwise(unfolded), used, strict=True)]
        return follows(meaning(unfolded[0]), proof.theorem, *links)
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
