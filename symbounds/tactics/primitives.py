"""The kernel's own rules, for the library's first theorems. Each gives its conditions as an antecedent."""

from symbounds import kernel
from symbounds.derivation.instances.plain_forms import links_here
from symbounds.derivation.reasons import Situation, rule
from symbounds.kernel import Theorem
from symbounds.prover import sum_ends
from symbounds.prover.context import both, follows
from symbounds.terms import Term


@rule("the definition of an integral")
def integrability(at: Situation, mean: Term) -> Theorem:
    return at.ctx.apply(kernel.integrability(mean))


@rule("the definition of independence")
def independence(at: Situation, mean: Term, index: Term) -> Theorem:
    return kernel.independence(mean, index)


@rule("the definition of absolute continuity")
def absolute_continuity(at: Situation, law: Term, reference: Term) -> Theorem:
    return kernel.absolute_continuity(law, reference)


@rule("the definition of the density")
def radon_nikodym(at: Situation, mean: Term, reference: Term) -> Theorem:
    return at.ctx.apply(kernel.radon_nikodym(mean, reference))


@rule("the definition of a law on two points")
def two_point_mean(at: Situation, mean: Term) -> Theorem:
    return kernel.two_point_expectation(mean)


@rule("the Gaussian integral")
def gaussian_integral(at: Situation, mean: Term, linear: Term, quadratic: Term) -> Theorem:
    """The value of a mean that is E exp(ag + bg²), up to arithmetic."""
    value = at.ctx.apply(kernel.gaussian_integral(linear, quadratic))
    return both(value, *links_here(at.ctx, value.conclusion, mean))


@rule("the definition of a sum")
def last_term(at: Situation, total: Term, before: Term) -> Theorem:
    return sum_ends.last_term(at.ctx, total, before)[0]


@rule("the definition of a series")
def partial_sums(at: Situation, total: Term, bound: Term) -> Theorem:
    return at.ctx.apply(kernel.series(total, bound))


@rule("the definition of a maximum")
def greatest_term(at: Situation, greatest: Term) -> Theorem:
    return kernel.greatest_term(greatest)


@rule("congruence")
def congruence(at: Situation, left: Term, right: Term) -> Theorem:
    return kernel.congruence(left, right)


@rule("congruence")
def same_value(at: Situation, left: Term, right: Term) -> Theorem:
    """One function has one value at sequences whose coordinates agree."""
    pairs = [(a, b) for a, b in zip(left.args[1:], right.args[1:], strict=True) if a != b]
    whole = [kernel.extensionality(b) for _, b in pairs if b.op != "sequence"]
    rebuilt = {equation.args[0]: equation.args[1] for equation in (t.conclusion.args[1] for t in whole)}
    links = [at.ctx.apply(kernel.congruence(a, rebuilt.get(b, b))) for a, b in pairs]
    agree = kernel.congruence(left, right)
    return follows(agree.conclusion.args[1], agree, *whole, *links)
