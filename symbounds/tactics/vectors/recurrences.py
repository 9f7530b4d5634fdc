"""From ‖w_{t+1} − u‖² ≤ ρ‖w_t − u‖² to a rate. That is a matter of numbers, and is put to the search as one.

Each quantity that a fact has at two times becomes a function of the time alone.
"""

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Reach, discharged
from symbounds.prover.shapes import OPAQUE, atoms, match
from symbounds.tactics.vectors.coordinate_sums import is_square, spans
from symbounds.terms import INT, REAL, Term, forall, fresh, function, lam, var

WORK = 1500


def by_recurrence(ctx: Context, goal: Term) -> Theorem | None:
    quantities = _recurring(ctx)
    names = {key: fresh(var(f"a_{k}", function(INT, REAL)), ctx.variables, goal) for k, key in enumerate(quantities)}

    def plain(node: Term) -> Term:
        for (t, quantity), name in names.items() if node.op in OPAQUE else ():
            if found := match(quantity, node, frozenset({t}), {}):
                return name(found[t])
        return Term(node.op, tuple(map(plain, node.args)), node.value, node.flipped) if spans(node) else node

    if not names or not spans(goal) or spans(claim := plain(goal)):
        return None
    facts = [statement for fact in ctx.facts if not spans(statement := plain(fact.statement))]
    facts += [forall(t, name(t) >= 0) for (t, quantity), name in names.items() if is_square(quantity)]
    theorem = None
    with ctx.session.within(WORK):
        theorem = Context(ctx.session).assuming(*facts).attempt(claim, Reach.FULL)
    if theorem is None:
        return None
    general = kernel.generalise(discharged(theorem, *(f for f in facts if f in theorem.hypotheses)), *names.values())
    return ctx.apply(ctx.instance(general, *(lam(*key) for key in names)))


def _recurring(ctx: Context) -> list[tuple[Term, Term]]:
    """The time and the quantity, for each that an inequality has both at that time and at another."""
    found = {}
    for route in (clause.route for clause in ctx.clauses if clause.route.leaf.op in ("le", "lt")):
        if len(route.holes) == 1 and (t := min(route.holes)).sort == INT:
            inside = [atom for atom in atoms(route.leaf) if atom.sort == REAL and t in atom.free and spans(atom)]
            for atom in inside:
                if any(other != atom and match(atom, other, route.holes, {}) for other in inside):
                    found[lam(t, atom)] = t, atom
    return list(found.values())
