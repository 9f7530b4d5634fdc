"""`Theorem`, which only the rules beside this file can make."""

from collections.abc import Iterable
from typing import Any, NamedTuple, NoReturn

from symbounds.errors import SymboundsError
from symbounds.terms import Term


class RuleError(SymboundsError):
    """A rule was given something that it does not apply to. The message is text and terms, in `parts`."""

    def __init__(self, *parts: str | Term) -> None:
        super().__init__("".join(part if isinstance(part, str) else repr(part) for part in parts))
        self.parts = parts


class Citation(NamedTuple):
    source: str
    statement: Term


class Theorem:
    """Wherever all the hypotheses are true the conclusion is, provided that the cited statements are true."""

    __slots__ = ("citations", "conclusion", "hypotheses", "premises", "rule", "solver")
    hypotheses: frozenset[Term]
    conclusion: Term
    citations: frozenset[Citation]
    rule: str
    premises: tuple["Theorem", ...]
    solver: bool
    """Whether z3 was asked for some part of the proof."""

    def __new__(cls, *arguments: object, **keywords: object) -> "Theorem":
        raise TypeError("only a rule of the kernel can make a Theorem")

    def __init_subclass__(cls) -> None:
        raise TypeError("Theorem cannot be subclassed")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("theorems are immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("theorems are immutable")

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError("a Theorem cannot be copied or pickled: check its proof again")

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(repr, self.hypotheses)))} ⊢ {self.conclusion!r}"


def genuine(candidate: Theorem) -> Theorem:
    """Refuses a look-alike object, which could claim anything."""
    if type(candidate) is not Theorem:
        raise RuleError(f"a theorem is needed here, not {type(candidate).__name__}")
    return candidate


def require_terms(*candidates: Term) -> None:
    """Rules build their conclusions with operators, which an object of another class could answer as it liked."""
    for candidate in candidates:
        if type(candidate) is not Term:
            raise RuleError(f"a term is needed here, not {type(candidate).__name__}")


def _make(
    rule: str,
    conclusion: Term,
    premises: Iterable[Theorem] = (),
    hypotheses: frozenset[Term] | None = None,
    citations: frozenset[Citation] = frozenset(),
    solver: bool = False,
) -> Theorem:
    """The hypotheses are those of the premises, unless the rule says otherwise."""
    if type(conclusion) is not Term or conclusion.sort.kind != "statement":
        raise RuleError(f"{rule}: a statement is needed, not {conclusion!r}")
    premises = tuple(map(genuine, premises))
    if hypotheses is None:
        hypotheses = _union([premise.hypotheses for premise in premises])
    theorem = object.__new__(Theorem)
    object.__setattr__(theorem, "hypotheses", hypotheses)
    object.__setattr__(theorem, "conclusion", conclusion)
    object.__setattr__(theorem, "citations", _union([premise.citations for premise in premises], citations))
    object.__setattr__(theorem, "rule", rule)
    object.__setattr__(theorem, "premises", premises)
    object.__setattr__(theorem, "solver", solver or True in [premise.solver for premise in premises])
    return theorem


def _union(sets: list[frozenset[Any]], whole: frozenset[Any] = frozenset()) -> frozenset[Any]:
    """One of the sets itself where that serves, as it mostly does: copies would be most of a proof's memory."""
    for part in sets:
        if not part <= whole:
            whole = part if whole <= part else whole | part
    return whole


def expect(node: Term, op: str) -> Term:
    if type(node) is not Term or node.op != op:
        raise RuleError(f"the rule needs a term of the form '{op}', not ", node)
    return node
