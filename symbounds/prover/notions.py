"""What the search knows of the field's standard notions. The lemmas themselves use the search, so load late."""

from functools import partial

from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Reach, tried
from symbounds.terms import Term, lam, unbind


def named(node: Term, name: str) -> tuple[Term, ...] | None:
    """The arguments, if the term is a use of the standard definition of that name."""
    return node.alias[1] if node.alias and node.alias[0].name == name and not node.alias[0].hidden else None


def prove_notion(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    if named(goal, "sub-Gaussian"):
        from symbounds.lemmas.subgaussian import from_affine_image

        return from_affine_image(ctx, goal, reach)
    return None


def facts_about(ctx: Context, node: Term, reach: Reach) -> Theorem | None:
    """A divergence is not negative, and an exponential moment is positive."""
    from symbounds.lemmas.information import divergence_sign

    x, law, body = unbind(node)
    if body.op == "log" and body.args[0].op == "density" and body.args[0].args[::2] == (law, x):
        reference = body.args[0].args[1]
        return (
            None
            if x in reference.free
            else tried(lambda: ctx.use(divergence_sign(x.sort), law, reference, reach=reach))
        )
    if body.op == "exp" and law.op != "range":
        return positive(ctx, node, reach)
    return None


def positive(ctx: Context, node: Term, reach: Reach) -> Theorem | None:
    from symbounds.lemmas.expectations import strictly_positive

    return tried(lambda: ctx.use(strictly_positive(node.args[0].args[0].sort), node.args[1], node.args[0], reach=reach))


def carried_over(ctx: Context, node: Term, known: list[Term], reach: Reach) -> list[Theorem]:
    """Exponential moments under Q, moved to the measure P ≪ Q of this integral, where they may dominate it."""
    from symbounds.lemmas.information import exponential_changed

    law, found = node.args[1], []
    references = [s.args[1] for s in ctx.known if s.op == "continuous" and s.args[0] == law]
    for other in known:
        x, reference, body = unbind(other)
        if reference in references and body.op == "exp":
            values = (law, reference, lam(x, body.args[0]))
            found.append(tried(partial(ctx.use, exponential_changed(x.sort), *values, reach=reach)))
    return [theorem for theorem in found if theorem]
