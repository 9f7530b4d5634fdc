"""The kernel's inferences for the library's theorems. They are in `stored`, so that first use needs no search.

A transcript is a list of rows. Each is a plain value, or makes one from earlier ones, named by how far back they are:

    ["exp", 1]            a term
    ["discharge", 4, 1]   a theorem, by a rule of the kernel
    ["", 3, 1, 0]         argument 0 of argument 1 of a term, or of a theorem's conclusion

The statement comes before the first row, and the last row is its theorem. The kernel makes every inference again, so a
stale or corrupt transcript only fails, and the theorem is then proved from its source.
"""

import json
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from symbounds import kernel
from symbounds.arithmetic import Effort, stored
from symbounds.arithmetic.packing import unpacked
from symbounds.arithmetic.quick_search import problem
from symbounds.certificates.checker import MALFORMED, Proof
from symbounds.errors import SymboundsError
from symbounds.kernel import Theorem
from symbounds.limits import own_work
from symbounds.matching import Form, Lemma, Shape, before
from symbounds.terms import Sort, Term, conj, num, var
from symbounds.terms.signature import SIGNATURE

RULES = tuple(name for name in kernel.__all__ if name.islower() and name != "cite")


def replayed(function: Callable[..., Any], form: Form) -> Theorem | None:
    """The conclusion under the hypotheses, if the theorem's function has a transcript and it gives that."""
    with suppress(SymboundsError, *MALFORMED), own_work():
        values: list[Any] = [conj(*form.hypotheses) >> form.conclusion]
        for row in json.loads(in_module(function.__module__)[key_of(form)]):
            values.append(made(row, values, form))
        if values[-1].hypotheses.issubset(form.hypotheses):
            return kernel.arithmetic(form.conclusion, values[-1:], Effort.QUICK)  # As it was written, with its names.
    return None


def made(row: Any, values: Sequence[Any], form: Form) -> Any:
    if type(row) is not list:
        return row
    if row[0]:
        arguments = [values[-back] for back in row[1:]]
        return _earlier(form, *arguments) if row[0] == "theorem" else _BUILDERS[row[0]](*arguments)
    node = values[-row[1]]
    node = node.conclusion if type(node) is Theorem else node
    for position in row[2:]:
        node = node.args[position]
    return node


def key_of(form: Form) -> str:
    return f"{form.lemma.name}:{form.shape}:{form.variant}"


@lru_cache(maxsize=256)
def in_module(module: str) -> dict[str, str]:
    """The archive has a file for each module, with a key and a transcript on each line."""
    return dict(line.split(" ", 1) for line in stored.lines(module))


def _earlier(form: Form, module: str, name: str, shape: Shape, variant: int) -> Theorem:
    lemma: Lemma = getattr(sys.modules[module], name).lemma
    if (before(lemma) or 0) >= (before(form.lemma) or 0):
        raise LookupError(f"{name} does not come before {form.lemma.name}, and may rest on it")
    return lemma.form(shape, variant).theorem


def _certified(goal: Term, premises: tuple[Theorem, ...], whole: tuple[Term, ...], text: str) -> Theorem:
    statements = tuple([premise.conclusion for premise in premises])
    return kernel.arithmetic(goal, premises, proof=_proof(statements, goal, frozenset(whole), text))


@lru_cache(maxsize=1024)
def _proof(premises: tuple[Term, ...], goal: Term, whole: frozenset[Term], text: str) -> Proof:
    return Proof(tuple(range(len(premises))), unpacked(text, problem(premises, goal, whole)), whole)


def _node(op: str, *args: Term) -> Term:
    return Term(op, args)


_BUILDERS: dict[str, Callable[..., Any]] = {
    **{op: partial(_node, op) for op in SIGNATURE},
    **{name: getattr(kernel, name) for name in RULES},
    "certified": _certified,
    "tuple": lambda *parts: parts,
    "dict": lambda *pairs: dict(pairs),
    "Sort": Sort,
    "var": var,
    "num": lambda *ratio: num(Fraction(*ratio)),
    "ipow": pow,
    "undefined": lambda sort: Term("undefined", value=sort),
}
