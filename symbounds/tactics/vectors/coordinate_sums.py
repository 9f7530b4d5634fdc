"""Inner products and norms, as the sums over coordinates that they are; and the library's lemmas about them."""

from functools import lru_cache
from typing import NamedTuple

from symbounds.kernel import Theorem
from symbounds.notation.printing.vector_labels import VECTOR
from symbounds.prover.context import Context, Credit, Reach
from symbounds.tactics.by_letters import at_letters, lemma_named
from symbounds.terms import ONE, RANGE, Term, body_at, integral, is_numeric, lam, unbind, within

TAG = "vectors"
_ARITHMETIC = ("add", "neg", "mul", "div", "ipow")


class VectorArgument(NamedTuple):
    """A vector as the argument of a function."""

    vector: Term
    span: Term


def as_cut(node: Term) -> VectorArgument | None:
    match node:
        case Term(op="sequence", args=(Term(args=(index, Term(op="index", args=(Term(op="ite") as choice, place)))),)):
            match choice.args:
                case (Term(op="and", args=(*_, last)), vector, Term(op="sequence")) if place is index:
                    return None if index in vector.free else VectorArgument(vector, Term("range", (ONE, last.args[-1])))
    return None


def is_formula(node: Term) -> bool:
    """Whether it is a vector such as u + v, and not a variable, a cut or the past of a process."""
    return node.op == "sequence" and _is_labelled(node.args[0]) and not as_cut(node)


def _is_labelled(node: Term) -> bool:
    return node.alias is not None and node.alias[0] is VECTOR


def unguarded(node: Term, index: Term, span: Term) -> Term:
    """A coordinate without the cases that a substitution leaves in it: u is defined, and 1 ≤ j ≤ d."""
    if node.op == "ite":
        condition, value, otherwise = node.args
        if (condition.op == "defined" and otherwise.op == "undefined") or condition == within(index, span):
            return unguarded(value, index, span)
    if node.op not in _ARITHMETIC or index not in node.free:
        return node
    return Term(node.op, tuple(unguarded(part, index, span) for part in node.args), node.value)


def without_guards(node: Term) -> Term:
    """An inner product with such coordinates."""
    if not is_product(node):
        return node
    index, span, body = unbind(node)
    return node if (plain := unguarded(body, index, span)) == body else integral(index, span, plain)


def _degree(node: Term, index: Term) -> int | None:
    """That of a homogeneous polynomial in coordinates of sequences."""
    if index not in node.free:
        return 0
    if node.op == "index":
        return 1 if node.args[1] is index else None
    if node.op in ("integral", "ite"):
        return _degree(unbind(node)[2] if node.op == "integral" else node.args[1], index)
    parts = [_degree(part, index) for part in node.args] if node.op in _ARITHMETIC else [None]
    degrees = [degree for degree in parts if degree is not None]
    if len(degrees) < len(parts) or (node.op == "div" and degrees[1]):
        return None
    return max(degrees) if node.op == "add" else sum(degrees) * (node.value or 1)


def _is_from_one(domain: Term) -> bool:
    return domain.sort == RANGE and domain.args[:-1] == (ONE,)


def is_product(node: Term) -> bool:
    """Whether it is an inner product or a squared norm, or a combination of those."""
    if node.op != "integral" or not _is_from_one(node.args[1]):
        return False
    index, _, body = unbind(node)
    is_labelled = node.alias is not None and any(map(_is_labelled, node.alias[1]))
    return body.op != "abs" and (is_labelled or (body.op != "integral" and _degree(body, index) == 2))


def is_square(node: Term) -> bool:
    return is_product(node) and (body := unbind(node)[2]).op == "ipow" and body.value == 2


def factors(node: Term, index: Term) -> tuple[Term, Term] | None:
    """The two vectors of an inner product, at one coordinate."""
    body = body_at(node, index)
    if is_square(node):
        return body.args[0], body.args[0]
    is_pair = body.op == "mul" and len(body.args) == 2 and all(index in part.free for part in body.args)
    return (body.args[0], body.args[1]) if is_pair else None


def square_of(vector: Term, index: Term, span: Term) -> Term:
    return integral(index, span, vector**2)


def spans(node: Term) -> frozenset[Term]:
    """The ranges of coordinates of the vectors in a term, at any depth."""
    return _spans(id(node), node)


@lru_cache(maxsize=1 << 12)
def _spans(identity: int, node: Term) -> frozenset[Term]:
    """Keyed on identity too, as an inner product is equal to the plain sum that it stands for."""
    if cut := as_cut(node):
        return spans(cut.vector) | {cut.span}
    own = [node.args[1]] if is_product(node) or is_equation(node) else []
    return frozenset(own).union(*map(spans, node.args))


def is_equation(node: Term) -> bool:
    """Whether it says that two vectors are equal."""
    if node.op != "almost" or not _is_from_one(node.args[1]):
        return False
    index, _, body = unbind(node)
    return body.op == "eq" and is_numeric(body.args[0].sort) and any(_degree(side, index) == 1 for side in body.args)


def replacements(node: Term) -> list[tuple[Term, ...]]:
    """i, k and X_i, for each "x if i = k, else X_i" between points."""
    choices = (part.args for part in node.walk() if part.op == "ite" and not is_numeric(part.sort))
    return [(*condition.args, old) for condition, _, old in choices if condition.op == "eq"]


def is_changed_sum(node: Term) -> bool:
    """Whether it is a sum over a sample in which one example is replaced."""
    is_sum = node.op == "integral" and node.args[1].sort == RANGE
    return is_sum and any(index is unbind(node)[0] for index, _, _ in replacements(node))


def implication(name: str, span: Term, index: Term, **values: Term) -> Theorem:
    """⊢ hypotheses → conclusion, for one of the library's lemmas. A capital letter is a vector's coordinate."""
    values = {k: lam(index, value) if k.isupper() else value for k, value in values.items()} | {"d": span.args[1]}
    return at_letters(lemma_named(name), values)


def by_lemma(ctx: Context, name: str, span: Term, index: Term, **values: Term) -> Theorem:
    """The conclusion of such a lemma, whose hypotheses are proved here."""
    theorem = ctx.apply(ctx.apply(implication(name, span, index, **values), Reach.UNFOLDING), Reach.UNFOLDING)
    title = lemma_named(name).title
    ctx.session.credited.update({theorem: Credit(name, title)} if title != "direct calculation" else {})
    return theorem
