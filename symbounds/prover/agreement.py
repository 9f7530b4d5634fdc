"""Equal arguments give equal values: the instances of congruence that a goal may need."""

from collections.abc import Iterator
from functools import lru_cache

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Reach, unless_stuck
from symbounds.prover.shapes import atoms, range_ends, symbols_of
from symbounds.terms import PROP, RANGE, REAL, Term, eq, is_function, is_numeric, rebuild

BINDERS = ("sequence", "product", "mixture", "maximum", "integral")
_NOT_BY_ARGUMENTS = ("ite", "forall", "almost", "lam", "process")


def congruences(ctx: Context, goal: Term, reach: Reach) -> list[Theorem]:
    statements = [goal, *(fact.statement for fact in ctx.facts)]
    equated = symbols_of(equation for statement in statements for equation in _equations(statement))
    others = dict.fromkeys(atom for statement in statements for atom in atoms(statement))
    pairs: dict[tuple[Term, Term], None] = {}
    own = atoms(goal)
    values = (s.args[1] for s in statements[1:] if s.op == "eq" and s.args[0] in own and s.args[1].op == "app")
    for atom in (*own, *values):
        pairs.update(dict.fromkeys(_branches(atom)))
        for other in others:
            if (other, atom) not in pairs and _alike(atom, other) and _may_be_equal(ctx, atom, other, equated):
                pairs[atom, other] = None
    if goal.op == "eq" and not is_numeric(goal.args[0].sort) and _alike(*goal.args):
        pairs[goal.args[0], goal.args[1]] = None
    return [theorem for a, b in pairs for theorem in _links(ctx, a, b, reach)]


def case_links(ctx: Context, statement: Term) -> list[Theorem]:
    """What ties f(if c then a else b) to f(a) and f(b), for the atoms of a statement."""
    return [
        link for atom in atoms(statement) for a, b in _branches(atom) for link in _links(ctx, a, b, Reach.DEFINEDNESS)
    ]


def _links(ctx: Context, a: Term, b: Term, reach: Reach) -> Iterator[Theorem]:
    if a.op == "integral" and a.args[0] != b.args[0]:
        b = Term("integral", (a.args[0], b.args[1]))  # Comparison deals with the integrands.
    implication = kernel.congruence(a, b)
    if a.op in BINDERS and a.args[0] != b.args[0]:
        yield from filter(None, [unless_stuck(lambda: ctx.apply(implication, reach))])
        return
    yield implication
    for left, right in zip(a.args, b.args, strict=True):
        if (left.op != "integral" and left.sort != RANGE and not is_numeric(left.sort) and _alike(left, right)) or (
            left.op in ("app", "index") and _alike(left, right)
        ):
            yield from _links(ctx, left, right, reach)


def _alike(a: Term, b: Term) -> bool:
    if a.op != b.op or a == b or not a.args or len(a.args) != len(b.args) or a.op in _NOT_BY_ARGUMENTS:
        return False
    if a.op == "app":
        return a.args[0] is b.args[0]
    if a.op == "maximum":
        if a in b.walk() or b in a.walk():  # To compare their terms would bring up the same pair again.
            return False
        return len(range_ends(a)) == len(range_ends(b)) and (a.args[0] == b.args[0] or a.args[1] == b.args[1])
    if a.op == "integral":
        return a.args[1] != b.args[1] and a.args[1].sort == b.args[1].sort and _alike(a.args[1], b.args[1])
    return all(
        x.sort == y.sort or (is_numeric(x.sort) and is_numeric(y.sort)) for x, y in zip(a.args, b.args, strict=True)
    )


def _may_be_equal(ctx: Context, a: Term, b: Term, equated: frozenset[Term]) -> bool:
    numbers = ((x, y) for x, y in zip(a.args, b.args, strict=True) if x.sort == REAL and is_numeric(y.sort))
    if any(eq(x, y) in ctx.known or eq(y, x) in ctx.known for x, y in numbers):
        return True
    return all(v in equated or is_numeric(v.sort) or is_function(v.sort) for v in a.free ^ b.free) or _has_cases(a, b)


def _has_cases(*nodes: Term) -> bool:
    return any(part.op == "ite" and not is_numeric(part.sort) for node in nodes for part in node.walk())


def _branches(atom: Term) -> Iterator[tuple[Term, Term]]:
    """f(if c then a else b), paired with f(a) and with f(b)."""
    for position, arg in enumerate(atom.args):
        if arg.op == "ite" and atom.sort != PROP:
            condition = arg.args[0]
            literal = condition.op == "eq" and all(side.op == "num" for side in condition.args)
            for branch in [arg.args[1 if condition.args[0] == condition.args[1] else 2]] if literal else arg.args[1:]:
                other = rebuild(atom.op, (*atom.args[:position], branch, *atom.args[position + 1 :]))
                if atom.op == "integral" or _alike(atom, other):
                    yield atom, other


@lru_cache(maxsize=1 << 11)
def _equations(node: Term) -> tuple[Term, ...]:
    if node.op in ("eq", "ne") and (node.args[0].op == "index" or not is_numeric(node.args[0].sort)):
        return (node,)
    return () if is_function(node.sort) else tuple(found for arg in node.args for found in _equations(arg))
