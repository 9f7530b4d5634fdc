"""Integrals on the real line. ∫f(x) dx is the mean of f/φ under the standard normal law, whose density is φ.

So Lebesgue measure needs no rules of its own for linearity, order or null sets, and no rule can take it for a
probability: a constant, or a bounded function, divided by φ is neither.
"""

from symbounds.terms.build import GAUSSIAN, PI, exp, integral, sqrt, unbind
from symbounds.terms.core import Operand, Term, term


def _inverse_density(x: Term) -> Term:
    return sqrt(2 * PI) * exp(x**2 / 2)


def line_integral(x: Term, body: Operand) -> Term:
    return integral(x, GAUSSIAN, term(body) * _inverse_density(x))


def line_integrand(node: Term) -> tuple[Term, Term] | None:
    """The variable and the integrand, if this is an integral on the line."""
    if node.op != "integral":
        return None
    x, domain, body = unbind(node)
    is_on_line = domain == GAUSSIAN and body.op == "mul" and body.args[1:] == (_inverse_density(x),)
    return (x, body.args[0]) if is_on_line else None
