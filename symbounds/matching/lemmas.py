"""A theorem as the matcher sees it: stated when first looked at, and proved when first used."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.terms import RANGE, Term, conj, ordered

Shape = int | str
"""What a theorem's law is: the number of variables that it draws, or "range" or "series" for a sum."""

MOST_DRAWS = 5


@dataclass(frozen=True, eq=False)
class Form:
    """A lemma's statement for one shape of law. Its holes are its free variables, and its spaces are arbitrary."""

    lemma: Lemma
    hypotheses: tuple[Term, ...]
    conclusion: Term
    prove: Callable[[], Theorem] = field(repr=False)
    """Gives the conclusion under the hypotheses."""
    shape: Shape = 1

    @cached_property
    def holes(self) -> frozenset[Term]:
        return self.conclusion.free.union(*[hypothesis.free for hypothesis in self.hypotheses])

    @cached_property
    def theorem(self) -> Theorem:
        """⊢ ∀holes. hypotheses → conclusion, with the holes in the order of `ordered`."""
        return kernel.generalise(discharged(self.prove(), *self.hypotheses), *ordered(self.holes))


@dataclass(eq=False)
class Lemma:
    """`state` gives the statement for a shape of law. It may draw several variables if `joint`, or be a range if
    `sums`."""

    name: str
    title: str
    tags: frozenset[str]
    state: Callable[[Lemma, Shape], Form] = field(repr=False)
    joint: bool = False
    sums: bool = False
    _forms: dict[Shape, Form] = field(default_factory=dict, repr=False)

    @classmethod
    def from_theorem(cls, name: str, title: str, theorem: Theorem, tags: Iterable[str] = ()) -> Lemma:
        hypotheses = tuple(sorted(theorem.hypotheses, key=repr))
        return cls(
            name, title, frozenset(tags), lambda own, _: Form(own, hypotheses, theorem.conclusion, lambda: theorem)
        )

    def form(self, shape: Shape = 1) -> Form:
        if shape not in self._forms:
            self._forms[shape] = self.state(self, shape)
        return self._forms[shape]

    def forms(self, *targets: Term) -> list[Form]:
        """One for each shape of law that the targets show, those with the most draws first."""
        if not self.joint and not self.sums:
            return [self.form()]
        nodes = [node for target in targets for node in target.walk() if node.op in ("integral", "almost", "mixture")]
        most = min(MOST_DRAWS, max([1, *map(_draws, nodes)])) if self.joint else 0
        ranges = dict.fromkeys(shape_of([node.args[1]]) for node in nodes if self.sums and node.args[1].sort == RANGE)
        return [self.form(shape) for shape in (*range(most, 0, -1), *ranges)] or [self.form()]


def shape_of(domains: Sequence[Term]) -> Shape:
    if domains[0].sort != RANGE:
        return len(domains)
    return "range" if len(domains[0].args) == 2 else "series"


def _draws(node: Term) -> int:
    count, op = 0, node.op
    while node.op == op and node.args[1].sort != RANGE and not (count and node.alias):
        count, node = count + 1, node.args[0].args[1]
    return count


def cut(theorem: Theorem, proof: Theorem) -> Theorem:
    """The theorem with one of its hypotheses replaced by those of a proof of it."""
    return kernel.modus_ponens(kernel.discharge(theorem, proof.conclusion), proof)


def discharged(theorem: Theorem, *hypotheses: Term) -> Theorem:
    """h₁ ∧ … ∧ hₖ → conclusion, without those hypotheses."""
    whole = conj(*hypotheses)
    used = [hypothesis for hypothesis in dict.fromkeys(hypotheses) if hypothesis in theorem.hypotheses - {whole}]
    assumed = [kernel.assume(whole)] if used else []
    for hypothesis in used:
        theorem = cut(theorem, kernel.arithmetic(hypothesis, assumed))
    return kernel.discharge(theorem, whole)
