"""The kernel's own rules, for the library's first theorems."""

from collections.abc import Callable

from symbounds import kernel
from symbounds.derivation.instances.plain_forms import links_here
from symbounds.derivation.reasons import Situation, Tactic, rule
from symbounds.kernel import Theorem
from symbounds.prover import sum_ends
from symbounds.prover.context import both, follows
from symbounds.terms import Term, same


def primitive(title: str, infer: Callable[..., Theorem], *, applied: bool = False) -> Tactic:
    """A rule of the kernel on terms. It gives its conditions as an antecedent; if `applied`, they are proved."""

    def run(at: Situation, *terms: Term) -> Theorem:
        return at.ctx.apply(infer(*terms)) if applied else infer(*terms)

    run.__name__ = infer.__name__
    return Tactic(title, run)


absolute_continuity = primitive("the definition of absolute continuity", kernel.absolute_continuity)
affine_substitution = primitive("a change of variable", kernel.affine_substitution, applied=True)
congruence = primitive("congruence", kernel.congruence)
disintegration = primitive("the definition of a mixture", kernel.disintegration)
extensionality = primitive("the definition of a sequence", kernel.extensionality)
greatest_term = primitive("the definition of a maximum", kernel.greatest_term)
independence = primitive("the definition of independence", kernel.independence)
integrability = primitive("the definition of an integral", kernel.integrability, applied=True)
last_term_of = primitive("the definition of a sum", kernel.last_term, applied=True)
next_draw = primitive("the definition of a process", kernel.next_draw, applied=True)
partial_sums = primitive("the definition of a series", kernel.series, applied=True)
process_start = primitive("the definition of a process", kernel.process_start)
radon_nikodym = primitive("the definition of the density", kernel.radon_nikodym, applied=True)
two_point_mean = primitive("the definition of a law on two points", kernel.two_point_expectation)
undrawn = primitive("the definition of independence", kernel.undrawn, applied=True)
upper_bound = primitive("the definition of a supremum", kernel.least_upper_bound)
weighting = primitive("the definition of the density", kernel.weighting, applied=True)


@rule("the Gaussian integral")
def gaussian_integral(at: Situation, mean: Term, linear: Term, quadratic: Term) -> Theorem:
    """The value of a mean that is E exp(ag + bg²), up to arithmetic."""
    value = at.ctx.apply(kernel.gaussian_integral(linear, quadratic))
    return both(value, *links_here(at.ctx, value.conclusion, mean))


@rule("the definition of a sum")
def last_term(at: Situation, total: Term, before: Term) -> Theorem:
    return sum_ends.last_term(at.ctx, total, before)[0]


@rule("congruence")
def same_value(at: Situation, left: Term, right: Term) -> Theorem:
    """One function has one value at sequences whose coordinates agree."""
    pairs = [(a, b) for a, b in zip(left.args[1:], right.args[1:], strict=True) if a != b]
    whole = [kernel.extensionality(b) for _, b in pairs if b.op != "sequence"]
    rebuilt = {equation.args[0]: equation.args[1] for equation in (t.conclusion.args[1] for t in whole)}
    links = [at.ctx.apply(kernel.congruence(a, rebuilt.get(b, b))) for a, b in pairs]
    agree = kernel.congruence(left, right)
    return follows(agree.conclusion.args[1], agree, *whole, *links)


@rule("the definition of a sum")
def only_term(at: Situation, total: Term) -> Theorem:
    """A sum from an index to itself agrees with its term."""
    split = at.ctx.apply(kernel.last_term(total))
    _, equation = split.conclusion.args
    _, parts = equation.args
    none, term = parts.args
    return follows(same(total, term), split, sum_ends.empty_sum(at.ctx, none))
