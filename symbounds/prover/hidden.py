"""What is presupposed by a finite mean, in parts of it that do not vary. So a finite KL(P, Q) gives P ≪ Q."""

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.shapes import range_ends
from symbounds.terms import (
    ONE,
    ZERO,
    Term,
    almost,
    conjuncts,
    defined,
    definedness,
    indicator,
    integral,
    is_total,
    rebound,
    unbind,
)


def hidden_conditions(statement: Term) -> list[Term]:
    """What `defined(E f)` asks of the parts of f that do not mention the drawn variable.

    That X is sub-Gaussian or sub-gamma says, at λ = 0, that its mean and its parameter are defined.
    """
    if statement.alias and statement.alias[0].name in ("sub-Gaussian", "sub-gamma"):
        function, law, spread, *scale = statement.alias[1]
        parts = (Term("integral", (function, law)), spread) if all(map(is_total, scale)) else ()
        return [defined(part) for part in parts if not is_total(part)]
    if statement.op != "defined" or (mean := statement.args[0]).op != "integral" or range_ends(mean):
        return []
    variable, _, body = unbind(mean)
    conditions = conjuncts(definedness(body))
    conditions += [inner for condition in conditions for inner in hidden_conditions(condition)]
    return [
        c for c in dict.fromkeys(conditions) if variable not in c.free and c.op in ("defined", "continuous", "almost")
    ]


def hidden_condition(theorem: Theorem, condition: Term) -> Theorem:
    """One of the `hidden_conditions` of a theorem."""
    if theorem.conclusion.op == "forall":
        at_zero = kernel.specialise(theorem, ZERO)
        while at_zero.conclusion.op == "implies":
            at_zero = kernel.modus_ponens(at_zero, kernel.arithmetic(at_zero.conclusion.args[0]))
        finite = kernel.arithmetic(defined(at_zero.conclusion.args[0]), [at_zero])
        in_moment = condition in hidden_conditions(finite.conclusion)
        return hidden_condition(finite, condition) if in_moment else kernel.arithmetic(condition, [at_zero])
    node = theorem.conclusion.args[0]
    x, law, body = rebound(node, *theorem.hypotheses)
    sure = kernel.arithmetic(almost(x, law, defined(body)), [kernel.integrability(node), theorem])
    inside, stated = kernel.assume(defined(body)), conjuncts(definedness(body))
    if condition in stated:
        inside = kernel.arithmetic(condition, [inside])
    else:
        holder = next(part for part in stated if condition in hidden_conditions(part))
        inside = hidden_condition(kernel.arithmetic(holder, [inside]), condition)
    return without_draw(kernel.almost_surely(inside, x, law, [sure]), kernel.arithmetic(defined(law), [theorem]))


def without_draw(theorem: Theorem, law_is_defined: Theorem) -> Theorem:
    """What holds almost surely, and does not mention the drawn variable, holds: its indicator has mean 1."""
    x, law, statement = rebound(theorem.conclusion, *theorem.hypotheses)
    flag = indicator(statement)
    one = kernel.arithmetic((ONE <= flag) & (flag <= ONE), [kernel.assume(statement)])
    means = [kernel.constant(integral(x, law, body)) for body in (ONE, flag)]
    squeeze = [kernel.monotonicity(x, law, ONE, flag, ONE), kernel.almost_surely(one, x, law, [theorem])]
    return kernel.arithmetic(statement, [*squeeze, *means, law_is_defined])
