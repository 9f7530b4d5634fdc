"""A step speaks of one draw and of total functions. Here a joint law or a partial function is given a stand-in.

The law of a pair stands for a joint law, and "log y, or 0 where that is undefined" stands for log y.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from dataclasses import replace as changed_in
from functools import partial, reduce
from itertools import islice

from symbounds.derivation.instances.plain_forms import links_here
from symbounds.derivation.reasons import by_theorem
from symbounds.kernel import Theorem
from symbounds.matching import Match
from symbounds.notation.symbolic.distributions import mixed
from symbounds.prover.context import Context, Reach, both, follows, unless_stuck
from symbounds.prover.monotone import equal
from symbounds.prover.null_sets import null, surely
from symbounds.prover.shapes import all_draws, atoms
from symbounds.rewriting.parts import mapped, replace, subterms
from symbounds.terms import (
    INT,
    ONE,
    ZERO,
    Draws,
    Term,
    body_at,
    conj,
    defined,
    eq,
    expectation,
    forall,
    fresh,
    integral,
    is_numeric,
    is_total,
    ite,
    iterated,
    lam,
    mixture,
    pair,
    probability,
    rebuild,
    split_expectation,
    substitute,
    two_point,
    unbind,
    var,
)
from symbounds.terms.caching import cached_property


def joint_laws(statement: Term) -> Iterator[Draws]:
    """The laws in it that draw several variables, none an integer, which a pair cannot hold."""
    means = (node for node, bound in subterms(statement) if node.op == "integral" and not bound)
    for draws in dict.fromkeys(split_expectation(node)[0] for node in means):
        if len(draws) > 1 and all(variable.sort != INT for variable, _ in draws):
            yield draws


@dataclass(frozen=True)
class Image:
    """The law of `point` under the draws. A variance under a joint law is one under such a law."""

    draws: Draws
    point: Term

    @classmethod
    def of_tuple(cls, draws: Draws) -> "Image":
        return cls(draws, reduce(pair, dict(draws)))

    @cached_property
    def law(self) -> Term:
        return iterated(mixture, self.draws, two_point(1, self.point, self.point))

    def packed(self, node: Term) -> Term:
        """With one draw of the tuple in the place of each joint one."""
        body = node
        for variable, law in self.draws:
            if node.op not in ("integral", "almost") or body.op != node.op or body.args[1] != law:
                return mapped(node, self.packed)
            body = body_at(body, variable)
        together = rest = fresh(var("v", self.point.sort), node)
        parts = {}
        for variable, _ in self.draws[:0:-1]:
            parts[variable], rest = rebuild("second", (rest,)), rebuild("first", (rest,))
        inside = substitute(self.packed(body), parts | {self.draws[0][0]: rest})
        return Term(node.op, (lam(together, inside), self.law))

    def unpacked(self, node: Term) -> Term:
        if node.op not in ("integral", "almost") or node.args[1] != self.law:
            return mapped(node, self.unpacked)
        body = self.unpacked(body_at(node, self.point))
        return iterated(lambda variable, law, inner: Term(node.op, (lam(variable, inner), law)), self.draws, body)

    def facts_for(self, ctx: Context, statement: Term) -> Context:
        """The context with what ties a statement about the image to the same one about the joint law."""
        found: list[Theorem] = []
        nodes = [node for node, bound in subterms(statement) if not bound and node.args[1:] == (self.law,)]
        for node in reversed(nodes):  # A mean inside another comes first.
            prove = self._surely if node.op == "almost" else partial(self._mean, found)
            found += filter(None, [unless_stuck(partial(prove, ctx.given(*found), node))])
        return ctx.given(*found)

    def _mean(self, inner_means: list[Theorem], ctx: Context, node: Term) -> Theorem:
        staged, plain = expectation(self.draws, body_at(node, self.point)), self.unpacked(node)
        size, own_size = (expectation(self.draws, abs(split_expectation(mean)[1])) for mean in (staged, plain))
        linked = [*links_here(ctx, staged, plain, inner_means, self.unpacked)]
        linked += links_here(ctx, size, own_size, inner_means, self.unpacked)
        return follows(eq(node, plain), by_theorem("tower", ctx.given(*linked), expression=node), *linked)

    def _surely(self, ctx: Context, statement: Term) -> Theorem:
        together, _, holds = unbind(statement)
        chance, ctx = probability(((together, self.law),), ~holds), ctx.given(ctx.prove(defined(self.law)))
        staged = null(ctx, self.draws, body_at(statement, self.point))
        never = follows(eq(chance, 0), staged, by_theorem("tower", ctx, expression=chance))
        return surely(ctx.given(never), ((together, self.law),), holds)


def as_one_draw(draws: Draws, variables: dict[str, Term]) -> tuple[Draws, dict[str, Term]] | None:
    """The law of the last of these random variables, and each as a function of that one, if they all are."""
    *_, subject = variables.values()
    value = fresh(var("x"), *variables.values(), *dict(draws))
    changed = {name: replace(variable, subject, value) for name, variable in variables.items()}
    is_enough = all(variable.free.isdisjoint(dict(draws)) for variable in changed.values())
    return (((value, mixed(draws, two_point(1, subject, subject))),), changed) if is_enough else None


def with_images_tied(ctx: Context, statement: Term) -> Context:
    """The context in which what it or the statement says under the law of a number is said under the joint law too."""
    outer = (node for node in (*ctx.integrals, *atoms(statement)) if node.op in ("integral", "almost"))
    parts = (part for node in outer if _image(node.args[1]) for part, bound in subterms(node) if not bound)
    images = {node: image for node in parts if node.op in ("integral", "almost") and (image := _image(node.args[1]))}
    about = conj(*(node if node.op == "almost" else defined(node) for node in images))
    if statement.op == "defined":  # The question may be whether a joint mean converges absolutely.
        means = (unbind(node) for node in images if node.op == "integral")
        about = conj(about, *(defined(integral(x, law, abs(f))) for x, law, f in means))

    def ties(image: Image) -> Theorem | None:
        found = image.facts_for(ctx, about).sources[len(ctx.sources) :]
        return both(*found) if found else None

    # The tower rule applies theorems too, which must not come back here.
    tied = (ctx.session.once("images", partial(ties, image)) for image in dict.fromkeys(images.values()))
    return ctx.given(*filter(None, tied))


def _image(law: Term) -> Image | None:
    draws: Draws = ()
    while law.op == "mixture" and not law.alias:
        variable, outer, law = unbind(law)
        draws += ((variable, outer),)
    is_point = law.op == "two_point" and law.args[0] == ONE and is_numeric(law.args[1].sort)
    return Image(draws, law.args[1]) if is_point and len(draws) > 1 else None


def made_total(ctx: Context, match: Match) -> Match:
    values = dict(match.values)
    for hole, value in match.values.items():
        if hole.sort.kind == "function" and value.op == "lam" and is_numeric(value.args[-1].sort):
            *points, body = value.args
            if not is_total(body) and not ctx.attempt(forall(points, defined(body))):
                values[hole] = lam(*points, ite(defined(body), body, ZERO))
    return changed_in(match, values=values)


def with_totals_tied(ctx: Context, statement: Term) -> Context:
    """The context in which each mean of a function that was made total is that of the function itself."""
    for node in reversed([node for node, bound in subterms(statement) if node.op == "integral" and not bound]):
        (draws, total), own = all_draws(node), all_draws(_as_given(node))[1]
        if own != total:
            either_way = (
                unless_stuck(partial(equal, ctx, draws, *sides, Reach.DEFINEDNESS))
                for sides in ((total, own), (own, total))
            )
            ctx = ctx.given(*islice(filter(None, either_way), 1))
    return ctx


def _as_given(node: Term) -> Term:
    guarded = node.op == "ite" and node.args[0] == defined(node.args[1]) and node.args[2] == ZERO
    return node.args[1] if guarded else mapped(node, _as_given)
