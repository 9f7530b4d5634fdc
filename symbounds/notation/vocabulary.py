"""The field's standard notions, as definitions. Each takes a variable, its law and an expression, or measures."""

from functools import lru_cache

from symbounds.errors import SortError
from symbounds.terms.build import density, eq, exp, forall, integral, lam, log, probability
from symbounds.terms.core import Operand, Term, var
from symbounds.terms.definitions import Definition
from symbounds.terms.infinity import binary_divergence
from symbounds.terms.sorts import REAL, Sort, function, measure_on


def kl_divergence(p: Term, q: Term) -> Term:
    """D(P‖Q), defined where P ≪ Q and it is finite."""
    return _definitions(_points(p))["KL"](p, q)


def information_density(p: Term, q: Term, point: Term) -> Term:
    """log dP/dQ at a point."""
    return _definitions(_points(p))["information density"](p, q, point)


def mass(p: Term, point: Term) -> Term:
    """P({point})."""
    return _definitions(_points(p))["mass"](p, point)


def variance(variable: Term, law: Term, body: Operand) -> Term:
    return _definitions(_points(law))["Var"](lam(variable, body), law)


def sub_gaussian(variable: Term, law: Term, body: Operand, sigma: Operand) -> Term:
    """E exp(λ(X − E X)) ≤ exp(λ²σ²/2) for every real λ. It does not say that X is centred."""
    return _definitions(_points(law))["sub-Gaussian"](lam(variable, body), law, sigma)


def sub_gamma(variable: Term, law: Term, body: Operand, proxy: Operand, scale: Operand) -> Term:
    """E exp(λ(X − E X)) ≤ exp(vλ²/(2(1 − cλ))) for λ ≥ 0 with cλ < 1: the right tail only."""
    return _definitions(_points(law))["sub-gamma"](lam(variable, body), law, proxy, scale)


def _binary_kl() -> Definition:
    q, p = var("q"), var("p")
    body = binary_divergence(q, p)
    return Definition("kl", (q, p), body, "kl(#1 ‖ #2)", r"\operatorname{kl}(#1 \,\|\, #2)", "the binary divergence")


binary_kl = _binary_kl()
"""kl(q‖p) with 0 log 0 = 0, undefined where it would be infinite."""


def _points(law: Term) -> Sort:
    if law.sort.kind != "distribution":
        raise SortError(f"a distribution is needed here, not a {law.sort}")
    return law.sort.parts[0]


@lru_cache(maxsize=256)
def _definitions(points: Sort) -> dict[str, Definition]:
    p, q = var("P", measure_on(points)), var("Q", measure_on(points))
    x, y, f = var("x", points), var("y", points), var("f", function(points, REAL, partial=True))
    rate, sigma, proxy, scale = var("lambda"), var("sigma"), var("v"), var("c")
    deviation = f(x) - Term("integral", (lam(x, f(x)), p), flipped=True)  # not a joint mean, even if f is a mean
    moment = integral(x, p, exp(rate * deviation))
    log_density = Definition(
        "information density",
        (p, q, x),
        log(density(p, q, x)),
        "log d#1/d#2(#3)",
        r"\log \frac{d#1}{d#2}(#3)",
        "the information density",
        "density",
    )
    definitions = (
        log_density,
        Definition(
            "KL", (p, q), integral(x, p, log_density(p, q, x)), "D(#1 ‖ #2)", r"D(#1 \,\|\, #2)", "the divergence", "kl"
        ),
        Definition(
            "mass", (p, x), probability(((y, p),), eq(y, x)), "#1({#2})", r"#1(\{#2\})", "the prior mass", "prior"
        ),
        Definition(
            "Var", (f, p), integral(x, p, deviation**2), "Var_#2[#1]", r"\operatorname{Var}_{#2}[#1]", "the variance"
        ),
        Definition(
            "sub-Gaussian",
            (f, p, sigma),
            forall(rate, moment <= exp(rate**2 * sigma**2 / 2)),
            "#1 is #3-sub-Gaussian under #2",
            r"#1 \text{ is } #3\text{-sub-Gaussian under } #2",
        ),
        Definition(
            "sub-gamma",
            (f, p, proxy, scale),
            forall(
                rate,
                ((rate >= 0) & (scale * rate < 1)) >> (moment <= exp(proxy * rate**2 / (2 * (1 - scale * rate)))),
            ),
            "#1 is (#3, #4)-sub-gamma under #2",
            r"#1 \text{ is } (#3, #4)\text{-sub-gamma under } #2",
        ),
    )
    return {definition.name: definition for definition in definitions}
