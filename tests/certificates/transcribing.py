"""Writes down the kernel's inferences for a theorem of the library, as `derivation.theorems.transcripts` reads them."""

import inspect
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, wraps
from unittest.mock import patch

from symbounds import kernel
from symbounds.arithmetic import OutOfWork, conjunct_search, entails, full_search, work_limit
from symbounds.arithmetic.packing import packed
from symbounds.arithmetic.quick_search import deduced, problem
from symbounds.arithmetic.search import board, refinement
from symbounds.certificates.checker import check, nodes
from symbounds.derivation.theorems import StatedTheorem, transcripts
from symbounds.kernel import Theorem, logic
from symbounds.matching import before
from symbounds.terms import Sort, Term, conj

_COST_OF_Z3 = 300
"""In rules of a certificate."""


@contextmanager
def noting_inferences():
    """Gives a table of the rule and the arguments that made each theorem, which fills inside the block."""
    calls, accepted = {}, []

    def checking(*arguments):
        accepted[:] = arguments[-1:]
        return check(*arguments)

    def noting(name, rule):
        positional = inspect.signature(rule).parameters

        @wraps(rule)
        def noted(*arguments, **keywords):
            arguments = tuple(tuple(each) if isinstance(each, Iterator) else each for each in arguments)
            keywords = {key: tuple(each) if isinstance(each, Iterator) else each for key, each in keywords.items()}
            accepted.clear()
            theorem = rule(*arguments, **keywords)
            if name == "arithmetic":
                calls[theorem] = name, (theorem.conclusion, theorem.premises, *accepted)
            else:
                named = (keywords[key] for key in positional if key in keywords and key != "rename")
                calls[theorem] = name, (*arguments, *named)
            return theorem

        return noted

    rules = {name: noting(name, getattr(kernel, name)) for name in transcripts.RULES}
    with patch.multiple(kernel, **rules), patch.object(logic, "check", checking):
        yield calls


def library_theorems():
    """Those that a transcript can name, each with its module."""
    modules = [module for name, module in sys.modules.items() if name.startswith("symbounds.library.")]
    return {
        value: module.__name__
        for module in modules
        for name, value in vars(module).items()
        if isinstance(value, StatedTheorem) and (value.function.__module__, value.name) == (module.__name__, name)
    }


class Transcript:
    """Each row is run as it is written, so that later rows can point into the terms that a reader will have.

    `named` gives the module and the form of each theorem that may be used by name.
    """

    def __init__(self, form, calls, named):
        self._form, self._calls, self._named = form, calls, named
        self._rows, self._positions, self._subterms = [], {}, {}
        self._values = [conj(*form.hypotheses) >> form.conclusion]
        self._index(self._values[0])
        position = self._position(form.prove())
        if position < len(self._rows):
            self._call("arithmetic", (form.conclusion, (self._values[position],)))

    def __str__(self):
        return json.dumps(self._rows, separators=(",", ":"))

    def _index(self, term):
        pending = [(term, ())]
        for node, path in pending:
            if node not in self._subterms or len(self._subterms[node][1]) > len(path):
                self._subterms[node] = len(self._rows), path
                pending += [(arg, (*path, k)) for k, arg in enumerate(node.args)]

    def _row(self, row):
        self._values.append(value := transcripts.made(row, self._values, self._form))
        self._rows.append(row)
        if type(value) is Theorem:
            self._positions[_key(value)] = len(self._rows)
            self._index(value.conclusion)
        return len(self._rows)

    def _call(self, name, arguments):
        positions = [self._position(argument) for argument in arguments]
        return self._row([name, *(len(self._values) - position for position in positions)])

    def _position(self, value):
        if (key := _key(value)) not in self._positions:
            self._positions[key] = self._new(value)
        return self._positions[key]

    def _new(self, value):
        match value:
            case Theorem():
                return self._theorem(value)
            case Term() if value in self._subterms:
                position, path = self._subterms[value]
                return self._row(["", len(self._values) - position, *path])
            case Term(op="var"):
                return self._call("var", (value.value, value.sort))
            case Term(op="num"):
                return self._call("num", value.value.as_integer_ratio())
            case Term():
                return self._call(value.op, value.args if value.value is None else (*value.args, value.value))
            case Sort():
                return self._call("Sort", value)
            case dict():
                return self._call("dict", value.items())
            case tuple() | list():
                return self._call("tuple", value)
        return self._row(value)

    def _theorem(self, theorem):
        module, form = self._named.get(theorem, (None, None))
        if form and before(form.lemma) < before(self._form.lemma):
            return self._call("theorem", (module, form.lemma.name, form.shape, form.variant))
        name, arguments = self._calls.get(theorem) or _made_on_import(theorem)
        positions = [self._position(premise) for premise in theorem.premises]
        if name != "arithmetic":
            return self._call(name, arguments)
        goal, premises, *proof = arguments
        if [premise.conclusion for premise in premises] == [goal]:
            return positions[0]
        return self._call("certified", _certified(goal, premises, *proof)) if proof else self._call(name, arguments)


def _made_on_import(theorem):
    assert theorem.rule == "arithmetic", theorem
    return "arithmetic", (theorem.conclusion, theorem.premises)


def _certified(goal, premises, proof):
    """The shorter of the proof and a routine one from just the premises that it used."""
    statements = [premise.conclusion for premise in premises]
    proof, routine = replace(proof, used=tuple(range(len(premises)))), deduced(problem(statements, goal), None)
    is_shorter = check(statements, goal, routine) and _cost(routine) <= _cost(proof)
    proof = routine if is_shorter else without_z3(statements, goal, proof)
    premises = [premises[position] for position in proof.used]
    needed = problem([premise.conclusion for premise in premises], goal, proof.whole)
    return goal, premises, sorted(proof.whole, key=repr), packed(proof.certificates, needed)


def without_z3(premises, goal, proof):
    """Another proof from the premises that this one used, if it spares the checker the 50 ms of starting z3."""
    if all(node.rule != "algebra" for node in nodes(*proof.certificates)):
        return proof
    other = _found_without_z3(tuple(premises[position] for position in proof.used), goal)
    if other is None or _cost(other) >= _cost(proof):
        return proof
    return replace(other, used=tuple(proof.used[position] for position in other.used))


@cache
def _found_without_z3(premises, goal):
    for remembered in (deduced, board._searched, conjunct_search._by_algebra, full_search._settled):
        remembered.cache_clear()
    with patch.object(refinement, "ask", lambda *_: (False, None)), suppress(OutOfWork), work_limit(30_000):
        return entails(premises, goal).proof
    return None


def _cost(proof):
    return sum(_COST_OF_Z3 if node.rule == "algebra" else 1 for node in nodes(*proof.certificates))


def _key(value):
    match value:
        case Theorem():
            return Theorem, value.conclusion, value.hypotheses
        case dict():
            return dict, tuple(value.items())
        case tuple() | list() if type(value) is not Sort:
            return tuple, *map(_key, value)
    return type(value), value
