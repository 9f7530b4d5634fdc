"""A theorem as the matcher sees it: stated when first looked at, and proved when first used."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.terms import RANGE, Term, conj, opened, ordered
from symbounds.terms.caching import cached_property

Shape = int | str
"""What a theorem's law is: the number of variables that it draws, or "range" or "series" for a sum."""


@dataclass(frozen=True, eq=False)
class Form:
    """A lemma's statement for one shape of law. Its holes are its free variables, and its spaces are arbitrary."""

    lemma: Lemma
    hypotheses: tuple[Term, ...]
    conclusion: Term
    prove: Callable[[], Theorem] = field(repr=False)
    """Gives the conclusion under the hypotheses."""
    shape: Shape = 1
    variant: int = 0
    defaults: Mapping[Term, Term] = field(default_factory=dict)
    """The values of the holes that nothing else fills."""
    fixed: frozenset[Term] = frozenset()
    """The free variables that are not holes."""

    @cached_property
    def holes(self) -> frozenset[Term]:
        return self.conclusion.free.union(*[hypothesis.free for hypothesis in self.hypotheses]) - self.fixed

    @cached_property
    def theorem(self) -> Theorem:
        """⊢ ∀holes. hypotheses → conclusion, with the holes in the order of `ordered`."""
        return kernel.generalise(discharged(self.prove(), *self.hypotheses), *ordered(self.holes))


@dataclass(eq=False)
class Lemma:
    """`state` gives the statement for a shape of law, and the position of one of the `variants`.

    The law may draw several variables if `joint`, and may be a range if `sums`.
    """

    name: str
    title: str
    tags: frozenset[str]
    state: Callable[[Lemma, Shape, int], Form] = field(repr=False)
    joint: bool = False
    sums: bool = False
    variants: Sequence[Mapping[str, object]] = ({},)
    _forms: dict[tuple[Shape, int], Form] = field(default_factory=dict, repr=False)

    @classmethod
    def from_theorem(cls, name: str, title: str, theorem: Theorem, tags: Iterable[str] = ()) -> Lemma:
        hypotheses = tuple(sorted(theorem.hypotheses, key=repr))
        return cls(
            name, title, frozenset(tags), lambda own, *_: Form(own, hypotheses, theorem.conclusion, lambda: theorem)
        )

    def form(self, shape: Shape = 1, variant: int = 0) -> Form:
        if (shape, variant) not in self._forms:
            self._forms[shape, variant] = self.state(self, shape, variant)
        return self._forms[shape, variant]

    def forms(self, *targets: Term) -> list[Form]:
        """Each variant, for each shape of law that the targets show, those with the most draws first."""
        return [self.form(shape, variant) for shape in self.shapes(*targets) for variant in range(len(self.variants))]

    def shapes(self, *targets: Term) -> list[Shape]:
        if not self.joint and not self.sums:
            return [1]
        nodes = [node for target in targets for node in target.walk() if node.op in ("integral", "almost", "maximum")]
        most = max([1, *map(_draws, nodes)]) if self.joint else 0
        ranges = dict.fromkeys(shape_of([node.args[1]]) for node in nodes if self.sums and node.args[1].sort == RANGE)
        return [*range(most, 0, -1), *ranges] or [1]


def shape_of(domains: Sequence[Term]) -> Shape:
    if domains[0].sort != RANGE:
        return len(domains)
    return "range" if len(domains[0].args) == 2 else "series"


def _draws(node: Term) -> int:
    """How many variables it draws. The variance under a joint law is one under a mixture of as many."""
    count, part = 0, node.args[1] if node.args[1].op == "mixture" and not node.args[1].alias else node
    op = part.op
    while part.op == op and part.args[1].sort != RANGE and not (count and part.alias):
        count, part = count + 1, opened(part)[1]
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
