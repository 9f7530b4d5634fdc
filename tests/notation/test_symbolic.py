import copy
import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy
from notation.notation_examples import (
    K2,
    P_S,
    P_W,
    P_WZ,
    P_Z,
    D,
    K,
    P,
    P_Zt,
    Q,
    W,
    Z,
    delta,
    ell,
    examples,
    gen,
    i,
    n,
    sigma,
    t,
    w,
    x,
    y,
    z,
)

from symbounds import terms
from symbounds.errors import InputError
from symbounds.notation import symbolic as sb
from symbounds.notation.printing import text
from symbounds.notation.symbolic import to_sympy, to_term

X, Y = terms.var("x"), terms.var("y")
TINY = sympy.Rational(1, 10**10)
f = sympy.Function("f")


@pytest.mark.parametrize(
    ("expr", "shown"),
    [
        ((n - 1) / (2 * sigma**2), "(n − 1)/(2σ²)"),
        (1 - 1 / n, "1 − 1/n"),
        (-x.doit() / sympy.sqrt(y), "−x/√y"),
        (x**t * sympy.pi, "x^t·π"),
        (x >= sympy.E, "x ≥ exp(1)"),
        (sympy.And(x < 1, x > 0), "0 < x < 1"),
        (sympy.Piecewise((x, x > 0), (1, True)), "(x if x > 0, else 1)"),
        (sympy.Piecewise((x, D <= 1)), "(x if D(P_{W|Z} ‖ P_W) ≤ 1, else undefined)"),
        (sympy.Sum(f(x), (x, 1, sympy.oo)), "Σ_{x=1}^{∞} f(x)"),
        (sympy.Sum(ell(w, Z[i]), (i, 1, n)), "Σ_{i=1}^{n} ℓ(w, Z_i)"),
        (sympy.Max(sympy.floor(x), 1) - sympy.Abs(sympy.ceiling(y)), "max(1, ⌊x⌋) − |⌈y⌉|"),
        (sympy.log(D) + sympy.Abs(D - 1), "log(D(P_{W|Z} ‖ P_W)) + |D(P_{W|Z} ‖ P_W) − 1|"),
        (sympy.Lambda(x, x + 1), "x ↦ x + 1"),
        (sympy.Ne(w, W), "w ≠ W"),
        (sympy.Eq(Z[1], Z[2]), "Z₁ = Z₂"),
        (0.05 * x, "(1/20)·x"),
        (Fraction(2, 3), "2/3"),
    ],
)
def test_sympys_forms_become_natural_terms(expr, shown):
    assert text(to_term(expr)) == shown


@pytest.mark.parametrize(
    "term",
    [
        X / X >= 1,
        X ** terms.num(2),
        terms.TRUE,
        terms.num(Fraction(-1, 3)),
        terms.var("k", terms.INT),
        terms.var("A", terms.PROP),
        terms.Term("undefined", value=terms.REAL),
        terms.integers(1, 3),
        terms.lam(X, 0 * terms.log(X)),
        *map(to_term, (P_W, ell, Z, gen(w, Z), sb.Pr(sb.ForAll(Q, sb.KL(Q, K) >= 0), P_Z) >= 1 - delta)),
    ],
    ids=text,
)
def test_every_term_comes_back_with_its_names(term):
    expr = to_sympy(term)
    assert isinstance(expr, sympy.Basic)
    for copied in (expr, copy.deepcopy(expr), expr.xreplace({sympy.Symbol("other"): 1})):
        assert to_term(copied) == term
        assert text(to_term(copied)) == text(term)
    assert to_term(pickle.loads(pickle.dumps(expr))) == term


@pytest.mark.parametrize(
    "collapsed",
    [sympy.log(1 + TINY) <= 0, x == y, D != 1, sigma.doit() > 0, sympy.Or(sympy.log(x) > 0, sympy.log(x) <= 0)],
)
def test_a_collapsed_statement_is_refused_with_the_way_to_write_it(collapsed):
    with pytest.raises(InputError, match=r"Eq\(a, b\).*Le\(a, b\)"):
        to_term(collapsed)
    with pytest.raises(InputError, match="evaluated"):
        sb.And(x > 0, collapsed)


def test_our_forms_never_evaluate():
    assert to_term(sb.log(1 + TINY) <= 0).op == "le"
    assert to_term(sympy.S.Zero >= sb.log(1 + TINY)).op == "le"
    assert to_term((sb.log(1 + x) <= 0).subs(x, TINY)).op == "le"
    assert to_term(sb.ceiling(sb.exp(sb.exp(-300)))).op == "ceil"
    assert to_term(sb.sqrt(x) ** 2) == terms.sqrt(X) ** 2
    assert to_term(0 * sb.exp(sb.log(x))) == 0 * terms.exp(terms.log(X))
    assert to_term((sb.Abs(x) / y).subs({x: 0, y: 0})) == abs(terms.ZERO) / 0
    assert text(to_term(sb.And(sb.Gt(sigma, 0), x < sigma))) == "σ > 0 and x < σ"
    assert str(sb.sqrt(sigma**2).subs(sigma, -1)) == "√((−1)²)"


def test_a_divergence_may_be_infinite():
    for statement in (D >= 0, sympy.S.Zero <= D, D < D + 1, sympy.Ge(sb.Pr(D <= 1, P_Z), 0)):
        assert to_term(statement).op in ("le", "lt")
    assert to_term(D - D).op == "add"
    assert to_term(sympy.oo > D) == to_term(sympy.oo > D) == to_term(sb.Defined(D))


def test_negation_is_not_the_reverse_relation():
    assert to_term(sb.Not(x <= y)) == ~(X <= Y)
    assert to_term(~(D <= 1)).op == to_term(sympy.Not(D <= 1)).op == "not"
    assert to_term(sb.Implies(x <= y, x > y)).op == "implies"
    with pytest.raises(TypeError, match="no truth value"):
        bool(0 < D < 1)


def test_substitution_is_simultaneous_and_never_captures():
    total = sb.Sum(x * i, (i, 1, 3))
    assert total.free_symbols == {x}
    assert str(total.subs(x, i)) == str(total.xreplace({x: i})) == "Σ_{i′=1}^{3} i·i′"
    assert total.subs(i, 5) == total
    assert str((sb.exp(x) - y).subs({x: y, y: x})) == "exp(y) − x"
    assert str(sb.exp(x).subs("x", 1)) == "exp(1)"
    assert str((x + sympy.exp(gen(w, Z))).subs(w, W)) == "x + exp(gen(W, Z))"
    assert str(sb.E(gen(w, Z), Q).subs(Q, K)) == "𝔼_{w∼P_{W|Z}}[gen(w, Z)]"
    assert str((D + sb.E(D, P_Z)).subs(D, y)) == "y + 𝔼_{P_Z}[D(P_{W|Z} ‖ P_W)]"
    assert str(sb.exp(f(y)).subs(f, sympy.Lambda(x, x * y + 1))) == "exp(y·y + 1)"


def test_real_expressions_lambdify_and_differentiate():
    rate = sympy.Symbol("lambda")
    claim = abs(gen(W, Z)) <= sb.sqrt((D + sb.log(sb.sqrt(n) / delta)) / rate)
    bound = claim.rhs.subs(D, x)
    expected = np.sqrt((np.array([1.0, 2.0]) + np.log(200)) / 4)
    assert sympy.lambdify((x, n, delta, rate), bound)(np.array([1.0, 2.0]), 100, 0.05, 4) == pytest.approx(expected)
    assert sympy.lambdify((x, n), sb.exp(x) * n, "math", dummify=True)(0, 2.5) == 2.5
    assert float(bound.subs({x: 1, n: 100, delta: 0.05, rate: 4})) == pytest.approx(expected[0])
    assert sympy.diff(x * sb.log(x), x) == sympy.log(x) + 1
    assert sb.Sum(i**2, (i, 3, 0)).doit().doit() == 0
    with pytest.raises(InputError, match="substitute a symbol"):
        sympy.lambdify((n, delta, rate), claim.rhs)


def test_statements_print_in_sympy_and_jupyter():
    assert str(sympy.exp(x) * sympy.Pow(D + 1, 2)) == "exp(x)*(D(P_{W|Z} ‖ P_W) + 1)**2"
    assert sympy.latex(sb.sqrt(n) >= x) == r"\sqrt{n} \ge x"
    assert r"\sqrt{n} \ge x" in (sb.sqrt(n) >= x)._repr_latex_()


@pytest.mark.parametrize(("number", "exact"), [(0.05, "1/20"), (1e-20, "1e-20"), (sympy.Float("0.1", 30), "1/10")])
def test_a_float_is_its_short_decimal(number, exact):
    assert to_term(number).value == Fraction(exact)


def test_assumptions_become_hypotheses():
    u, v = sympy.Symbol("u", nonzero=True), sympy.Symbol("v", nonnegative=True)
    found = sb.assumptions_of(sb.E(gen(w, Z), P_Z) <= sigma * u + v + x)
    assert list(map(text, found)) == ["n ≥ 1", "σ > 0", "u ≠ 0", "v ≥ 0"]
    guarded = sb.ForAll(sigma, sb.log(sigma) <= sigma)
    assert (str(guarded), sb.assumptions_of(guarded)) == ("for all σ: σ > 0 ⟹ log(σ) ≤ σ", ())
    assert sb.assumptions_of(sb.Sum(1 / n, (n, 1, 5))) == ()


def test_a_reader_spans_statements_and_returns_the_users_symbols():
    reader = sb.Reader()
    term = reader.read(sb.log(sigma) <= n)
    assert reader.write(term).free_symbols == {sigma, n}
    with pytest.raises(InputError, match="two different symbols are named 'sigma'"):
        reader.read(sympy.Symbol("sigma") <= 1)


def test_joint_laws():
    assert K * P_Z == P_WZ
    assert (K2 * P_Zt * P_S).variables[-1] == W
    assert P_W.term == terms.mixture(to_term(Z), P_Z.term, K.term)
    assert sb.Marginal(W, P_S * P_WZ) == P_W
    assert to_term(sb.KL(P_WZ, P_W * P_Z)) == to_term(sb.E(D, P_Z))
    assert sb.InformationDensity(P_WZ, P_W * P_Z) == sb.InformationDensity(K, P_W, W)
    varying = sb.Independent(Z, sb.Distribution("P", z, given=i), n, index=i)
    assert {v.value for v in varying.term.free} == {"P", "n"}


def test_definitions_of_each_kind():
    assert str(sb.define("small", x, x < 1)(y + 1) & (y > 0)) == "small(y + 1) and y > 0"
    assert to_term(sb.define("c", (), x + 1)) == X + 1
    coin = sb.define("coin", y, sb.Bernoulli(x, y))
    assert str(sb.E(x, coin(delta))) == "𝔼_{x∼coin(δ)}[x]"
    assert str(sb.Norm(x, sb.Gaussian(x), 2)) == "√(𝔼_{x∼N(0, 1)}[|x|²])"


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: D + 1 / 3, r"Rational\(1, 3\)"),
        (lambda: to_term(float("nan")), "not a real number"),
        (lambda: to_term("__import__('os')"), "not the str"),
        (lambda: to_term(sympy.zeta(x)), "zeta is not supported"),
        (lambda: to_term(D * sympy.I), "not a finite real"),
        (lambda: to_term(x + sympy.Symbol("x", real=True)), "two different symbols"),
        (lambda: to_term(sympy.Symbol("k", even=True)), "even=True"),
        (lambda: to_term(sympy.Symbol("e", extended_nonnegative=True)), "extended_nonnegative"),
        (lambda: to_term(sympy.Function("KL", nonnegative=True)(x)), "assumptions on the function"),
        (lambda: sb.Gaussian(sigma), "it is bound here"),
        (lambda: sb.Bernoulli(sigma, 0.5), "it is bound here"),
        (lambda: sb.Sum(1 / n, (n, 0, 5)), "it is bound here"),
        (lambda: sb.Sum(i, (i, 1, x)), "integer=True"),
        (lambda: Z[x], "integer=True"),
        (lambda: ell(z, w), "takes"),
        (lambda: gen(w), "takes 2 arguments"),
        (lambda: sb.E(D <= 1, P_Z), "use Pr"),
        (lambda: sb.E(D, Z), "a distribution is needed"),
        (lambda: sb.log(x, 2), "log takes 1 argument"),
        (lambda: sb.Rational(1, 0), "not a number"),
        (lambda: P * P, "the same variable"),
        (lambda: K * sb.Distribution("R", Z, given=W), "neither can come first"),
        (lambda: sb.Pr(sb.ForAll(x, x <= D), P_Z) <= delta, ">= level"),
        (lambda: 1 - sb.Pr(sb.ForAll(x, x <= D), P_Z), ">= level"),
        (lambda: sb.ForAll(P_W, D >= 0), "arbitrary Distribution"),
        (lambda: sb.KL(P_WZ, P_Z), "cannot be compared"),
        (lambda: sb.KL(P, Q), "different spaces"),
        (lambda: sb.SubGaussian(x, sb.Gaussian(x), x), "must not depend"),
        (lambda: sb.Independent(Z, sb.Distribution("P", z, given=i), n), "index="),
        (lambda: sb.define("g", x, x, text="#2"), "more arguments"),
        (lambda: examples.point(""), "a name"),
    ],
)
def test_bad_input_gets_a_clear_error(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_sympy_solves_through_our_functions():
    assert sympy.solve(sb.log(x) - 1, x) == [sympy.E]
    assert sympy.solve(sb.Eq(sb.sqrt(x), 2).doit(), x) == [4]
    assert (sb.log(x) >= y).args == (sb.log(x), y)


half, k = sb.Rational(1, 2), terms.var("n", terms.INT)


@pytest.mark.parametrize(
    ("typed", "term"),
    [
        ((n - 1) / (n - 1), (k - 1) / (k - 1)),
        (x + 1e-17 * x, X + Fraction(1, 10**17) * X),
        ((x**0.5) ** 2, terms.sqrt(X) ** 2),
        (x - x, X - X),
        (half * x / x, Fraction(1, 2) * X / X),
        (sympy.S.Half * x / x, Fraction(1, 2) * X / X),
        (sb.pi - sb.pi, terms.PI - terms.PI),
        (sb.Function("f")(x) / sb.Function("f")(x), to_term(f(x)) / to_term(f(x))),
        (sb.Lambda(x, x / x)(y), Y / Y),
        (sigma > 0, terms.var("sigma") > 0),
        (~(half <= sb.sqrt(y)), ~(terms.num(Fraction(1, 2)) <= terms.sqrt(Y))),
        ((x <= y) | (x > y), (X <= Y) | (X > Y)),
        (sb.Piecewise((1, x <= y), (1, True)), terms.ite(X <= Y, 1, 1)),
        (x**n, terms.Term("zpow", (X, k))),
        (x ** (n / 2), X ** (k / 2)),
        (1 - sb.Rational(1, 3), terms.num(Fraction(2, 3))),
    ],
    ids=str,
)
def test_the_names_that_users_import_keep_what_was_typed(typed, term):
    assert to_term(typed) == term


def test_sympy_gives_its_own_answers_about_our_formulas():
    assert (sb.log(y) + 2 * x).coeff(x) == 2
    assert (sb.exp(y) + x).has(sympy.exp) and (sb.exp(y) + x).has(sb.exp)
    assert sympy.limit(sb.log(1 + x) / x, x, 0) == 1
    assert sympy.series(sb.exp(x), x, 0, 2).removeO() == (1 + x).doit()
    assert sympy.solveset(x**2 <= 1, x, sympy.S.Reals) == sympy.Interval(-1, 1)
    assert sympy.integrate(x * sb.exp(-x), (x, 0, sb.oo)) == 1
    assert sympy.summation(n, (n, 1, 10)) == 55
    assert sympy.maximum(x * (1 - x), x) == sb.Rational(1, 4)
    assert (x + y).free_symbols == {sympy.Symbol("x"), y}
