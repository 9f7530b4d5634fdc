"""Which compound terms of a step to treat as single unknowns, as its author would with "let y = …"."""

from collections import Counter
from collections.abc import Iterable, Iterator

from symbounds.certificates.translation import INTERPRETED
from symbounds.terms import REAL, Term


def kept_whole(statements: Iterable[Term]) -> frozenset[Term]:
    """Pieces of arithmetic on opaque terms that have a name, or that recur and share no opaque term with the rest."""
    statements = list(statements)
    nodes = list(_arithmetic(statements, frozenset()))
    named = frozenset(node for node in nodes if node.alias is not None and _is_compound(node))
    uses = Counter(arg for node in set(nodes) if node.op in INTERPRETED for arg in node.args)
    chosen = {node for node, count in uses.items() if count > 1 and _is_compound(node)} - named
    while True:
        tips = {node for node in _arithmetic(statements, named | chosen) if node in named or node in chosen}
        outside = set(_opaque_parts(statements, named | chosen))
        owners = Counter(part for tip in tips for part in set(_opaque_parts(tip.args, frozenset())))
        shared = {
            tip
            for tip in tips - named
            if any(part in outside or owners[part] > 1 for part in _opaque_parts(tip.args, frozenset()))
        }
        if not shared:
            return frozenset(tips)
        chosen -= shared


def _arithmetic(roots: Iterable[Term], stop: frozenset[Term]) -> Iterator[Term]:
    """The terms that arithmetic sees, down to the opaque ones and those in `stop`."""
    seen, pending = set(), list(roots)
    while pending:
        node = pending.pop()
        if id(node) not in seen:
            seen.add(id(node))
            yield node
            if node.op in INTERPRETED and node not in stop:
                pending += node.args


def _opaque_parts(roots: Iterable[Term], stop: frozenset[Term]) -> Iterator[Term]:
    return (node for node in _arithmetic(roots, stop) if node.op not in INTERPRETED)


def _is_compound(node: Term) -> bool:
    return node.op in INTERPRETED and node.sort == REAL and any(True for _ in _opaque_parts(node.args, frozenset()))
