"""The two learning settings in the sympy notation, and random arithmetic terms with their values."""

import math
from fractions import Fraction

from hypothesis import strategies as st

from symbounds import terms
from symbounds.notation import symbolic as sb

examples, models = sb.Space("Z"), sb.Space("W")
z, z2 = examples.points("z z'")
w, W = models.points("w W")
Z = examples.sequence("Z")
n = sb.Symbol("n", integer=True, positive=True)
i = sb.Symbol("i", integer=True)
sigma, delta, t = sb.symbols("sigma delta t", positive=True)
x, y = sb.symbols("x y")
ell = sb.declare("ell", models, examples)
P, Q = sb.Distribution("P", z), sb.Distribution("Q", w)
P_Z = sb.Independent(Z, P, n)
K = sb.Distribution("P_{W|Z}", W, given=Z)
P_WZ = P_Z * K
P_W = sb.Marginal(W, P_WZ)
D = sb.KL(K, P_W)
gen = sb.define("gen", (w, Z), sb.E(ell(w, z), P) - sb.Sum(ell(w, Z[i]), (i, 1, n)) / n)

Zt, S = (examples * examples).sequence("Z_tilde"), sb.Reals.sequence("S")
P_Zt = sb.Independent(Zt, sb.Law((examples * examples).point("u"), sb.Pair(z, z2), P * P.of(z2)), n)
P_S = sb.Independent(S, sb.Bernoulli(x, sb.Rational(1, 2)), n)
K2 = sb.Distribution("P_{W|Z̃S}", W, given=(Zt, S))

a, b = terms.var("a"), terms.var("b")


def _branches(parts):
    two = st.tuples(parts, parts)
    return st.one_of(
        st.builds(terms.Term, st.sampled_from(["add", "mul"]), st.lists(parts, min_size=2, max_size=3).map(tuple)),
        st.builds(terms.Term, st.sampled_from(["div", "div", "mul", "add"]), two),
        st.builds(terms.Term, st.sampled_from(["neg", "neg", "sqrt", "log"]), st.tuples(parts)),
        st.builds(terms.Term, st.just("ipow"), st.tuples(parts), st.integers(-2, 3)),
    )


numbers = st.sampled_from([0, 1, 2, -1, -3, Fraction(1, 2), Fraction(-2, 3)]).map(terms.num)
arithmetic = st.recursive(st.sampled_from([a, b]) | numbers, _branches, max_leaves=8)


def value_of(term, point):
    """The value in floating point, exact while it is rational; None where the term is undefined."""
    if term.op in ("var", "num"):
        return point.get(term, term.value)
    values = [value_of(arg, point) for arg in term.args]
    if None in values:
        return None
    first = values[0]
    match term.op:
        case "add":
            return sum(values)
        case "mul":
            return math.prod(values)
        case "neg":
            return -first
        case "div":
            return first / values[1] if values[1] else None
        case "ipow":
            return first**term.value if first or term.value > 0 else None
        case "sqrt":
            return math.sqrt(first) if first >= 0 else None
    return math.log(first) if first > 0 else None
