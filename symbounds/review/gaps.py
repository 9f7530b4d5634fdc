"""What a step comes down to, once all that its sides share is taken away."""

from symbounds.terms import Term, add, body_at, eq, event_of, iff, mul, operands
from symbounds.terms.functions import FUNCTIONS


def crux(claim: Term) -> Term:
    """The least fact that would close the step. A shared factor is taken to be positive.

    >>> from symbounds.terms import exp, var
    >>> a, b, c = var("a"), var("b"), var("c")
    >>> crux(exp(c - 2 * a) <= exp(c - 2 * b))
    le(b, a)
    """
    while claim.op in ("le", "lt", "eq") and (inner := _inside(claim)) is not None:
        claim = inner
    return claim


def without_shared(left: Term, right: Term) -> tuple[Term, Term] | None:
    """Two sums, or two products, each as the part that they share and then the rest.

    >>> from symbounds.terms import var
    >>> a, b, c = var("a"), var("b"), var("c")
    >>> without_shared(a + b, c + a)
    (add(a, b), add(a, c))
    """
    for op, join in (("add", add), ("mul", mul)):
        ours, theirs, shared = operands(left, op), operands(right, op), []
        for part in list(ours):
            if part in theirs:
                ours.remove(part)
                theirs.remove(part)
                shared.append(part)
        if shared and (ours or theirs):
            return Term(op, (join(*shared), join(*ours))), Term(op, (join(*shared), join(*theirs)))
    return None


def _inside(claim: Term) -> Term | None:
    left, right = claim.args

    def related(a: Term, b: Term) -> Term:
        return Term(claim.op, (a, b), flipped=claim.flipped)

    if aligned := without_shared(left, right):
        (shared, ours), (_, theirs) = (side.args for side in aligned)
        is_negative = aligned[0].op == "mul" and sum(part.op == "neg" for part in operands(shared, "mul")) % 2
        return related(theirs, ours) if is_negative else related(ours, theirs)
    if left.op != right.op or left.alias or right.alias or not left.args or left == right:
        return None
    if left.op == "neg":
        return related(right.args[0], left.args[0])
    if left.op == "div" and left.args[1] == right.args[1]:
        return related(left.args[0], right.args[0])
    if left.op in ("integral", "maximum") and left.args[1] == right.args[1]:
        variable = left.args[0].args[0]
        return None if variable in right.free else related(left.args[0].args[1], body_at(right, variable))
    if (first := event_of(left)) is not None and (second := event_of(right)) is not None:
        return iff(first, second) if claim.op == "eq" else first >> second
    if left.op in FUNCTIONS and len(left.args) == 1:
        row = FUNCTIONS[left.op]
        if claim.op == "eq":
            return eq(left.args[0], right.args[0])
        return related(left.args[0], right.args[0]) if row.increasing == (row.usual,) else None
    return None
