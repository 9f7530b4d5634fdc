"""From a call of a theorem, with some of its arguments, to the statements that may be meant, in the order to try."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from symbounds.derivation.instances.guessing import priors_in
from symbounds.derivation.instances.stand_ins import as_one_draw
from symbounds.derivation.reasons import Situation
from symbounds.derivation.theorems.application import Application, ParameterForm, applied
from symbounds.derivation.theorems.parameters import LAWS
from symbounds.derivation.theorems.premise_forms import is_indexed
from symbounds.derivation.theorems.under_draws import claimed_means_rewritten, rewritten
from symbounds.kernel import Theorem
from symbounds.matching import Form, Lemma, Match, Shape
from symbounds.matching.lemmas import shape_of
from symbounds.terms import ZERO, Term, expectation, integers, substitute, unbind

Arguments = Mapping[str, Any]
MOST_STAGES = 5


@dataclass(frozen=True)
class Callee:
    """What a call needs of its theorem. `shaped` names the law whose number of variables the statement follows."""

    lemma: Lemma
    statement: Callable[[Form], ParameterForm]
    kinds: Mapping[str, str]
    shaped: str | None
    takes_prior: bool
    misuse: str

    def result(self, at: Situation, arguments: Arguments) -> Theorem:
        if self.kinds.get("expression") != "Mean":
            return self._applied(at, self._of_one_draw(self._with_prior(at, self._at_the_laws_index(at, arguments))))

        def fits(mean: Term) -> bool:
            statements = self._statements(self._stages(mean), arguments)
            return any(any(Match(each.form).extended(each.values["expression"], mean)) for each in statements)

        def rewrite(inside: Situation, mean: Term) -> Theorem:
            return self._applied(inside, {**arguments, "expression": mean}, self._stages(mean))

        if "expression" in arguments:
            return rewritten(at, arguments["expression"], fits, rewrite)
        return claimed_means_rewritten(at, fits, rewrite)

    def _applied(self, at: Situation, arguments: Arguments, shapes: Sequence[Shape] = ()) -> Theorem:
        if self.shaped and self.shaped in arguments:
            shapes = [shape_of([domain for _, domain in arguments[self.shaped]])]
        patterns = self.statement(self.lemma.form(shapes[0] if shapes else 1)).premises
        premises = {n: at.get(arguments[n]) for n, p in patterns.items() if n in arguments and not is_indexed(p)}
        given = [expectation(value, ZERO) if self.kinds[n] in LAWS else value for n, value in arguments.items()]
        shown = [t.conclusion for t in premises.values()] or [v for v in (*given, at.goal) if isinstance(v, Term)]
        statements = self._statements(shapes or self.lemma.shapes(*shown), arguments)
        return applied([Application(at, statement, arguments, premises) for statement in statements], self.misuse)

    def _statements(self, shapes: Sequence[Shape], arguments: Arguments) -> list[ParameterForm]:
        variants = enumerate(self.lemma.variants)
        chosen = [k for k, variant in variants if all(arguments.get(name, v) == v for name, v in variant.items())]
        return [self.statement(self.lemma.form(shape, k)) for shape in shapes for k in chosen]

    def _stages(self, mean: Term) -> list[Shape]:
        """In how many stages the law of a mean may be drawn, the most first."""
        mixtures = sum(part.op == "mixture" for law in mean.args[1:] for part in law.walk()) if self.lemma.joint else 0
        return list(range(min(max(mixtures, 1), MOST_STAGES), 0, -1))

    def _with_prior(self, at: Situation, arguments: Arguments) -> Arguments:
        """The prior is that of the claim's divergence, as a premise may have to be averaged over it."""
        if at.claim is None or "premise" not in arguments or not self.takes_prior:
            return arguments
        return {**dict(zip(["prior"], priors_in(at.claim), strict=False)), **arguments}

    def _at_the_laws_index(self, at: Situation, arguments: Arguments) -> Arguments:
        """Terms that go with the coordinates of a sample may be written with the index of a sum in the claim."""
        law = next((law for _, law in arguments.get("law", ()) if law.op == "product"), None)
        if law is None or at.claim is None or not {"Range", "Series"}.isdisjoint(self.kinds.values()):
            return arguments
        (index, count, _), claim = unbind(law), at.claim
        sums = (unbind(node) for node in claim.walk() if node.op == "integral")
        others = {own: index for own, span, _ in sums if span == integers(1, count)}
        others = {own: index for own in others if own not in claim.free | at.ctx.variables}
        terms = {name: value for name, value in arguments.items() if self.kinds[name] == "Terms"}
        return {**arguments, **{n: substitute(v, others) for n, v in terms.items() if index not in v.free}}

    def _of_one_draw(self, arguments: Arguments) -> Arguments:
        """A theorem about one draw is applied under a joint law to the law of its variable."""
        variables = {name: value for name, value in arguments.items() if self.kinds[name] == "Variable"}
        if self.shaped or len(arguments.get("law", ())) < 2 or not variables:
            return arguments
        image = len(self.statement(self.lemma.form()).laws["law"]) == 1 and as_one_draw(arguments["law"], variables)
        return {**arguments, "law": image[0], **image[1]} if image else arguments
