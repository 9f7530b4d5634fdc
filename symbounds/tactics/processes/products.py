"""The sign and the logarithm of a finite product. The general search would open it into the sums that define it."""

from functools import lru_cache, partial

from symbounds.derivation.reasons import by_theorem
from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Reach, follows, unless_stuck
from symbounds.prover.normal_form import one_step
from symbounds.prover.search import SPECIALISTS
from symbounds.prover.shapes import integrals
from symbounds.rewriting.parts import subterms
from symbounds.tactics.by_letters import in_sight
from symbounds.tactics.processes.histories import is_product, library_instance
from symbounds.terms import ZERO, Term, integers

_SIGNS = {"lt": "positive_product", "le": "product_sign"}
WORK = 400


def about_products(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    if goal.op in _SIGNS and goal.args[0] == ZERO and is_product(goal.args[1]) and reach > Reach.ARITHMETIC:
        found = library_instance(_SIGNS[goal.op], goal)
        return found and unless_stuck(lambda: follows(goal, ctx.apply(found, reach)))
    if reach == Reach.FULL and goal.op in ("le", "lt", "eq") and not ctx.session.searching:
        return _by_logarithms(ctx, goal)
    return None


SPECIALISTS.append(about_products)


@lru_cache(maxsize=1 << 10)
def _products(statement: Term) -> list[Term]:
    return [part for part, bound in subterms(statement) if not bound and is_product(part)]


def _by_logarithms(ctx: Context, goal: Term) -> Theorem | None:
    """For a goal with a logarithm: each product of positive factors in sight is the exponential of a sum."""
    stated = (fact.statement for fact in ctx.facts if fact.statement.op in ("le", "lt", "eq"))
    products = dict.fromkeys(node for statement in (goal, *stated) for node in _products(statement))
    if not products or all(part.op != "log" for part in goal.walk()) or not in_sight("history", "positive_product"):
        return None
    with ctx.session.within(WORK):
        if equations := list(filter(None, (unless_stuck(partial(_as_exponential, ctx, node)) for node in products))):
            linear = (one_step(ctx, node) for node in integrals(goal, False) if node not in ctx.integrals)
            wider = ctx.given(*equations, *filter(None, linear))
            return unless_stuck(partial(wider.analysis, goal))
    return None


def _as_exponential(ctx: Context, product: Term) -> Theorem:
    assert product.alias
    factors, first, last = product.alias[1]
    index, factor = factors.args
    return by_theorem("product_of_positives", ctx, u=factor, indices=((index, integers(first, last)),))
