"""A normal form for E and Σ that comes with its proof.

Integrands are multiplied out, constants come out, sums go outside expectations, and a law that can be evaluated is.
So E[(f − a)²] becomes E[f²] − 2a·E[f] + a², and the mean of Σ φ(Xᵢ)/n under a product becomes E φ. A piece that
cannot be shown integrable stays inside its integral.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.matching import links
from symbounds.prover.context import Context, Reach, unless_stuck
from symbounds.prover.directions import algebra_in
from symbounds.prover.exchange import coordinate_of, exchanged, inner_integral, marginal
from symbounds.prover.monotone import between, integrate
from symbounds.prover.scopes import Scope, enter_as
from symbounds.prover.shapes import Combination, Depth, aggregates, linear_parts, two_valued
from symbounds.prover.sum_ends import shifted, unrolled
from symbounds.prover.theorems import NORMAL, about
from symbounds.rewriting.polynomials import Polynomial, collected, rank, written
from symbounds.terms import (
    ONE,
    RANGE,
    Term,
    add,
    body_at,
    defined,
    eq,
    integers,
    integral,
    is_numeric,
    is_total,
    rebound,
    unbind,
    var,
)

BRIEF_WORK = 40
EVALUATORS: list[Callable[[Context, Term], Theorem | None]] = []
"""For other kinds of domain. Each gives ⊢ integral = value, or None at once."""


class Normalized(NamedTuple):
    """Wherever a term is defined it equals this polynomial, by arithmetic and the equations."""

    polynomial: Polynomial
    equations: tuple[Theorem, ...]

    @property
    def term(self) -> Term:
        return written(self.polynomial)


def normalised(ctx: Context, node: Term, *, keeping: bool = False, scope: Scope | None = None) -> Normalized:
    """In a `scope`, what does not mention its variable is rewritten outside it."""
    equations: dict[Theorem, None] = {}

    def value(atom: Term) -> Polynomial | None:
        where = scope.outer if scope and scope.variable not in atom.free else ctx
        if atom.op == "integral":
            theorem = normal_integral(where, atom)
            equations.update(dict.fromkeys([theorem] if theorem else []))
            return algebra_in(ctx, keeping=keeping).polynomial(theorem.conclusion.args[1]) if theorem else None
        plain = atom if atom.op == "maximum" else _with_plain_arguments(ctx, atom)
        linked = links(atom, plain) if plain != atom else []
        equations.update(dict.fromkeys(linked))
        return algebra_in(ctx).polynomial(plain) if linked else None

    return Normalized(algebra_in(ctx, keeping=keeping, value=value).polynomial(node), tuple(equations))


def _with_plain_arguments(ctx: Context, node: Term) -> Term:
    """u((n − 1) + 1) as u(n)."""
    if node.op not in ("app", "index"):
        return node
    plain = (algebra_in(ctx).tidy(a) if is_numeric(a.sort) else _with_plain_arguments(ctx, a) for a in node.args)
    return Term(node.op, tuple(plain))


def normal_integral(ctx: Context, node: Term) -> Theorem | None:
    """⊢ node = its normal form, which shows that it is defined; None if it is normal already, or nothing is shown."""
    session = ctx.session
    for known in session.normal_forms.get(node, ()):
        if known.hypotheses <= ctx.hypotheses:
            return known
    if (node, ctx.hypotheses) in session.refused:
        return None
    theorem = session.once(("normal form", node), partial(unless_stuck, partial(_normal_integral, ctx, node)))
    if theorem:
        session.normal_forms.setdefault(node, []).append(theorem)
    elif ("normal form", node) not in session.under_way:
        session.refused.add((node, ctx.hypotheses))
    return theorem


def _normal_integral(ctx: Context, node: Term) -> Theorem | None:
    for evaluate in EVALUATORS:
        if theorem := evaluate(ctx, node):
            return _onwards(ctx, theorem)
    domain = node.args[1]
    if domain.sort == RANGE and (plain := integers(*map(algebra_in(ctx).tidy, domain.args))) != domain:
        ctx = ctx.given(ctx.prove(defined(node), Reach.UNFOLDING))
        same = Term("integral", (node.args[0], plain))
        return _onwards(ctx, ctx.deduce(eq(node, same), kernel.congruence(node, same)))
    scope = _scope_of(ctx, node)
    body = body_at(node, scope.variable)
    inside = normalised(scope.ctx, body, scope=scope)
    groups = collected(inside.polynomial, lambda base: scope.variable in base.free)
    parts = tuple((written(coefficient), piece) for piece, coefficient in groups.items())
    if parts == ((ONE, body),) and body is not ONE:
        return _evaluated(ctx, node)
    theorem = _split(scope, body, parts, inside.equations) or by_linearity(ctx, node)
    if not theorem and inside.term != body and len(parts) > 1:
        theorem = _split(scope, body, ((ONE, inside.term),), inside.equations)
    return _onwards(ctx, theorem) if theorem else _evaluated(ctx, node)


def _scope_of(ctx: Context, node: Term) -> Scope:
    """One name for all bound variables gives their factors one order."""
    return enter_as(ctx, var("i" if node.args[1].sort == RANGE else "x", unbind(node)[0].sort), node)


def in_stages(ctx: Context, node: Term) -> Theorem | None:
    """⊢ A mean under a named marginal law, as one over its stages. That is dear, and loses what is known under it."""
    if node.op != "integral" or node.args[1].op != "mixture" or not node.args[1].alias:
        return None
    return unless_stuck(partial(ctx.apply, kernel.disintegration(node), Reach.UNFOLDING))


def one_step(ctx: Context, node: Term) -> Theorem | None:
    """The first step towards the normal form, with nothing multiplied out and no definition opened."""
    if node.args[1].op == "two_point" or coordinate_of(node) is not None:
        return next(_equations(ctx, node))
    if unbind(node)[0] not in unbind(node)[2].free:
        return unless_stuck(partial(ctx.apply, kernel.constant(node), Reach.LINEARITY))
    return by_linearity(ctx, node, Reach.LINEARITY)


def by_linearity(ctx: Context, node: Term, reach: Reach = Reach.UNFOLDING) -> Theorem | None:
    """⊢ ∫ Σ a·f = Σ a·∫f, for the sum as it is written. A part that is known to be integrable stays whole."""
    x, domain, body = unbind(node)
    options = (linear_parts(body, frozenset({x}), whole=kept) for kept in (integrands(ctx) - set(_bodies(node)), ()))
    parts = next((option for option in options if option != ((ONE, body),)), None) or _by_definitions(ctx, node)
    return None if parts is None else unless_stuck(partial(between, ctx, ((x, domain),), parts, body, parts, reach))


def _by_definitions(ctx: Context, node: Term) -> Combination | None:
    """With its definitions opened, if that gives only integrals that the facts speak of."""
    x, domain, body = unbind(node)
    stated = {body_at(other, x) for other in ctx.integrals if other.args[1] == domain and x not in other.free} - {body}
    parts = linear_parts(body, frozenset({x}), Depth.DEFINITIONS, stated) if body.alias and stated else ()
    return parts if parts and all(piece is ONE or piece in stated for _, piece in parts) else None


def integrands(ctx: Context) -> set[Term]:
    """Those of the integrals known to be defined. Their own parts may not be integrable."""
    known = (statement.args[0] for statement in ctx.known if statement.op == "defined")
    return {body for node in known for body in _bodies(node) if body.op in ("add", "integral")}


def _bodies(node: Term) -> Iterator[Term]:
    while node.op == "integral":
        node = unbind(node)[2]
        yield node


def _split(scope: Scope, body: Term, parts: Combination, equations: tuple[Theorem, ...]) -> Theorem | None:
    if (finite := _integrated_pieces(scope.outer, scope, parts)) is None:
        return None
    pointwise = scope.ctx.deduce(eq(body, add(*(a * piece for a, piece in parts))), *equations)
    return integrate(scope.outer.given(*finite), scope, pointwise, parts)


def _integrated_pieces(ctx: Context, scope: Scope, parts: Combination) -> list[Theorem] | None:
    """That each coefficient and each piece's integral is defined."""
    found = []
    for coefficient, piece in parts:
        node = integral(scope.variable, scope.domain, piece)
        for part in (coefficient, node):
            theorem = ctx.attempt(defined(part))
            if theorem is None:
                return None
            found.append(theorem)
    return found


def _onwards(ctx: Context, equation: Theorem) -> Theorem:
    """The equation with its right side in normal form."""
    left, right = equation.conclusion.args
    ctx = ctx.given(*(ctx.deduce(defined(atom), equation) for atom in aggregates(right) if _is_strict(right, atom)))
    rest = normalised(ctx, right)
    return equation if rest.term == right else ctx.deduce(eq(left, rest.term), equation, *rest.equations)


def _is_strict(node: Term, atom: Term) -> bool:
    return node == atom or (node.op != "ite" and any(atom in aggregates(a) and _is_strict(a, atom) for a in node.args))


def _evaluated(ctx: Context, node: Term) -> Theorem | None:
    equation = next(filter(None, _equations(ctx, node)), None)
    return equation and _onwards(ctx, equation)


def _equations(ctx: Context, node: Term) -> Iterator[Theorem | None]:
    """What the kind of its domain makes of an integral of one product."""
    domain = node.args[1]
    if domain.op == "two_point":
        yield unless_stuck(partial(ctx.apply, kernel.two_point_expectation(node), Reach.UNFOLDING))
    elif domain.op == "mixture" and not domain.alias:
        yield unless_stuck(partial(ctx.apply, kernel.disintegration(node), Reach.UNFOLDING))
    elif domain.sort == RANGE:
        yield unrolled(ctx, node)
        yield shifted(ctx, node)
    elif (position := coordinate_of(node)) is not None:
        yield unless_stuck(partial(marginal, ctx, node, position, Reach.UNFOLDING))
    x, _, body = rebound(node, ctx.variables)
    if (cases := tuple(two_valued(body, frozenset({x})))) and (domain.sort != RANGE or len(domain.args) == 2):
        yield unless_stuck(partial(between, ctx, ((x, domain),), cases, body, cases, Reach.UNFOLDING))
    if _belongs_outside(ctx, node):
        yield _exchanged(ctx, node)
    if domain.op in ("product", "range", "gaussian") or body.op == "density":
        for theorem in about(ctx, NORMAL, node, Reach.UNFOLDING, first_only=True):
            yield theorem if theorem.conclusion.op == "eq" and theorem.conclusion.args[0] == node else None


def _exchanged(ctx: Context, node: Term) -> Theorem | None:
    """The order of two means matters little, and it can take long to see that they converge absolutely."""
    found = inner_integral(node)
    if found and found.inner[1].sort == RANGE:
        return exchanged(ctx, node)
    with ctx.session.briefly(BRIEF_WORK):
        return exchanged(ctx, node)
    return None


def _belongs_outside(ctx: Context, node: Term) -> bool:
    """Sums go outermost and samples innermost. Otherwise any fixed order will do."""
    found = inner_integral(node)
    if found is None or (found.inner[1].sort != RANGE and not is_total(node) and defined(node) not in ctx.known):
        return False
    outer, inner = ((d.sort != RANGE, d.op == "product", rank(d)) for d in (found.outer[1], found.inner[1]))
    return inner < outer or (
        inner == outer and found.inner[1].sort == RANGE and found.factor is ONE and rank(found.swapped) < rank(node)
    )
