"""Derivatives of formulas. The kernel has none under a sum or a mean, so the reading works them out, and says so."""

from symbounds.review.reading.names import letter_of
from symbounds.terms import (
    FUNCTIONS,
    ONE,
    ZERO,
    Term,
    add,
    derivatives,
    fresh,
    integral,
    rebound,
    rebuild,
    substitute,
    var,
)

_SMOOTH = ("add", "neg", "mul", "div", "ipow", "zpow", "pow")


def derivative(term: Term, x: Term) -> Term | None:
    """The derivative, taken under sums and means too, with f' for that of an unknown f. None if there is a kink."""
    atoms: dict[Term, Term] = {}

    def abstracted(node: Term) -> Term:
        if x not in node.free or node is x:
            return node
        if node.op in _SMOOTH or node.op in FUNCTIONS:
            return rebuild(node.op, tuple(map(abstracted, node.args)), node.value)
        return atoms.setdefault(node, fresh(var(f"part {len(atoms)}"), term))

    outline = abstracted(term)
    summands = [derivatives.derivative(outline, x)]
    for atom, name in atoms.items():
        outer, inner = derivatives.derivative(outline, name), _of_atom(atom, x)
        summands.append(None if outer is None or inner is None else inner if outer == ONE else outer * inner)
    known = [summand for summand in summands if summand is not None]
    if len(known) < len(summands):
        return None
    return substitute(add(*(part for part in known if part != ZERO)), {name: atom for atom, name in atoms.items()})


def _of_atom(atom: Term, x: Term) -> Term | None:
    if atom.op == "integral" and x not in atom.args[1].free:
        variable, domain, body = rebound(atom, x)
        slope = derivative(body, x)
        return None if slope is None else integral(variable, domain, slope)
    if atom.op != "app":
        return None
    head, *arguments = atom.args
    letter = letter_of(head)
    shape = head.value.removeprefix(letter)
    # In f_t(x) the indices come first, and each has a comma in the name.
    indices = shape.count(",")
    points = [argument for argument in arguments if argument.sort.kind != "space"]
    if not letter.rstrip("'").replace("_", "").isalnum() or shape not in ("", "_(,)") or len(points) != indices + 1:
        return None
    slope = derivative(points[-1], x) if all(x not in index.free for index in points[:-1]) else None
    prime = var(f"{letter}'{shape}", head.sort)(*arguments)
    return None if slope is None else prime if slope == ONE else prime * slope
