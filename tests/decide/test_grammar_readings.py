"""How the grammar reads what people type, and what it refuses."""

import time

import pytest

from symbounds.errors import InputError
from symbounds.notation.grammar import parse_claim, parse_claims, parse_name
from symbounds.terms import INT, PI, Term, defined, eq, exp, ite, least, log, ne, num, sqrt, var

x, y, z = map(var, "xyz")


def side(text):
    return parse_claim(text + " <= 0").args[0]


def refusal(text):
    with pytest.raises(InputError) as caught:
        parse_claim(text)
    return str(caught.value)


def rows(table):
    return [tuple(cell.strip() for cell in line.split(" :: ")) for line in table.strip().splitlines()]


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("-x**2", -(x**2)),
        ("-x^2", -(x**2)),
        ("x**-2", x**-2),
        ("x**(-2)", x**-2),
        ("x**+((2))", x**2),
        ("x**2.0", x**2),
        ("x**2.", x**2),
        ("x**1e0", x**1),
        ("x**(4/2)", x ** (num(4) / 2)),
        ("x**2**3", Term("zpow", (x, num(2) ** 3))),
        ("2**-x**2", 2 ** -(x**2)),
        ("x/y/z", x / y / z),
        ("x/y*z", x / y * z),
        ("x - y - z", Term("add", (x, -y, -z))),
        ("-x*y", -x * y),
        ("min(x, y, 1)", least(x, y, 1)),
        ("log(x)**2", log(x) ** 2),
        ("2**sqrt(x)", 2 ** sqrt(x)),
        ("e**x", var("e") ** x),
        ("pi", PI),
        ("ln + floor", var("ln") + var("floor")),
        (r"\sqrt[3]{x}", ite(x >= 0, x ** (num(1) / 3), -((-x) ** (num(1) / 3)))),
    ],
)
def test_precedence_and_powers(text, term):
    assert side(text) == term


@pytest.mark.parametrize(
    ("text", "value"), [("0.1", "1/10"), ("1e-3", "1/1000"), ("2.5E+2", "250"), (".5", "1/2"), ("1_000", "1000")]
)
def test_decimals_are_exact(text, value):
    assert str(side(text).value) == value


def test_an_exponent_that_is_an_integer_by_its_form_gives_the_integer_power():
    n = var("n", INT)
    assert parse_claim("x**(2*n + 1) <= x^y", ["n"]) == (Term("zpow", (x, 2 * n + 1)) <= x**y)


def test_below_infinity_means_defined():
    assert parse_claim("-inf < log(x) <= oo") == Term("and", (defined(log(x)), defined(log(x))))


def test_chains_and_integers():
    n = var("lambda", INT)
    assert parse_claim("x < λ == y != 2", [r"\lambda"]) == Term("and", (x < n, eq(n, y), ne(y, 2)))


SAME = r"""
λ·σ² − 1 ≤ √n × μ :: lambda*sigma**2 - 1 <= sqrt(n)*mu
2λ²σ²/n ≥ x⁻¹ :: 2*lambda**2*sigma**2/n >= x**-1
√(2 log(1/δ)/n) ⩽ ½ :: sqrt(2*log(1/delta)/n) <= 1/2
√n/δ ≠ π :: sqrt(n)/delta != pi
L̂ₙ + x₁′ + λ_max + σ²ₙ + ŷ + x_α ≤ ℓ :: L_hat_n + x_1' + lambda_max + sigma_n**2 + y_hat + x_alpha <= ell
𝑥 + 𝜆 + µ ≤ 2ⁿ⁺¹ :: x + lambda + mu <= 2**(n + 1)
log₂(x) ≤ ln x + log²(x) :: log(x)/log(2) <= log(x) + log(x)**2
n(1 − p) ≤ ⌈x⌉ :: n*(1 - p) <= ceil(x)
||a| - |b|| <= |a - b| :: abs(abs(a) - abs(b)) <= abs(a - b)
x = ln(y). :: x == log(y)
a, b > 0 :: a > 0 and b > 0
a > 0, b > 0 :: a > 0 and b > 0
δ ∈ (0, 1] :: 0 < delta <= 1
p in [0, 1) :: 0 <= p < 1
x \in (0, +\infty) :: 0 < x
x \in \left(-\infty, 1\right] :: x <= 1
x \le 0 \text{ or } x > 1 \land y \ne 0 :: x <= 0 or (x > 1 and y != 0)
\frac{a}{b} + \tfrac12 + \dfrac1n + \frac\lambda2 + \frac{x}2 \le 1 :: a/b + 1/2 + 1/n + lambda/2 + x/2 <= 1
\sqrt2 + \sqrt x + \sqrt[4]{x} + \sqrt[n]{x} \ge 0 :: sqrt(2) + sqrt(x) + x**(1/4) + x**(1/n) >= 0
\sqrt\frac{a}{b} \geqslant x^\frac12 :: sqrt(a/b) >= x**(1/2)
\left|x\right| + \lvert y\rvert + \bigl|z\bigr| \leqslant \big|w\big| :: abs(x) + abs(y) + abs(z) <= abs(w)
\left| 2\left|x\right| - y \right| \le 2|x||y| :: abs(2*abs(x) - y) <= 2*abs(x)*abs(y)
\bigl(a+b\bigr)\Big[c+d\Big]\left\{x+1\right\} < 1 :: (a + b)*(c + d)*(x + 1) < 1
\hat{L}_n + \hat L_{n} + \widehat{L_n} + {\hat L}_n \le \bar x :: L_hat_n + L_hat_n + L_hat_n + L_hat_n <= x_bar
\mathrm{KL} + \operatorname{KL} + \text{KL} + {\rm KL} \ge 0 :: KL + KL + KL + KL >= 0
\lambda^* + \lambda^{\star} + x^{\prime} + x'^2 \ge x_{\max} :: lambda_star + lambda_star + x' + x'**2 >= x_max
\sigma^2_n + \sigma_n^2 + x_{12} \ge R_\mathrm{emp} + a_nb_n :: sigma_n**2 + sigma_n**2 + x_12 >= R_emp + a_n*b_n
$2ab \le a^2 + b^2$ :: 2*a*b <= a**2 + b**2
$$x(1-x) <= 1/4.$$ :: x*(1 - x) <= 1/4
\[ \ln x \le x - 1, \] :: log(x) <= x - 1
\(\log\log n \le \log x \log y\). :: log(log(n)) <= log(x)*log(y)
\log^2 x + \log_2 x + \log_{10}(x) \ge \log x^2 :: log(x)**2 + log(x)/log(2) + log(x)/log(10) >= log(x**2)
2\log\frac{1}{\delta} \ge \log|\mathcal{H}| \cdot n :: 2*log(1/delta) >= log(abs(H_cal))*n
\log{\left(x \right)}^{2} \ge \exp\{-x\}^2 :: log(x)**2 >= exp(-x)**2
e^{-2n\varepsilon^2} + \mathrm{e}^x \le \frac{en}{d} :: exp(-(2*n*varepsilon**2)) + exp(x) <= exp(1)*n/d
\min\{a,b\} \le \max\left(a, b, 0\right) \operatorname{tanh}(x) :: min(a, b) <= max(a, b, 0)*tanh(x)
a\,b\;c\!d~x\ y \le 1\,. :: a*b*c*d*x*y <= 1
\begin{align*} a &\le b \label{eq:1} \\ &\overset{(a)}{\le} c \nonumber \\ &\quad - d \end{align*} :: a <= b <= c - d
\displaystyle 2 \times 10^{-3} + 1e-6 \not= n 2^k :: 2*10**-3 + 1e-6 != n*2**k
\lfloor x \rfloor \le \pi^2/6 + 1/(2n) + 1/\log n :: floor(x) <= pi**2/6 + 1/(2*n) + 1/log(n)
2\frac{a}{b} \le \lambda(a/b) + \lambda :: 2*(a/b) <= lambda*(a/b) + lambda
\min(a, b)^2 \le \log(n)^2 :: min(a, b)**2 <= log(n)**2
\mathsf{D} \ge x^2y :: D >= x**2*y
log(x, 2) <= 1 :: log(x)/log(2) <= 1
2n! \ge \binom{n}{k} (n-k)! + \log n! :: 2*factorial(n) >= binomial(n, k)*factorial(n - k) + log(factorial(n))
\Phi(x) \le \Gamma\left(x\right) + \Phi + \Gamma_1 :: Phi(x) <= Gamma(x) + Phi + Gamma_1
\sin^2 x + \arctan(x) \le \operatorname{erf}(x) :: sin(x)**2 + atan(x) <= erf(x)
Φ(x) ≤ n! :: Phi(x) <= factorial(n)
x < \infty :: inf > x
"""


@pytest.mark.parametrize(("typed", "plain"), rows(SAME))
def test_reads_as_its_plain_form(typed, plain):
    assert parse_claim(typed) == parse_claim(plain)


def test_odd_spaces_are_spaces():
    assert parse_claim("\ufeffx\u00a0<=\u2009y\u200b\t+\n1") == (x <= y + 1)


# The text, where the caret points, and a part of the advice.
REFUSED = r"""
\lambda \le 1/2n :: n :: a/(b c)
a ≤ 1/-2n :: n :: a/(b c)
1/2\sqrt{n} > 0 :: \sqrt :: a/(b c)
\log x y > 0 :: y > :: y log(x)
\log 2n > 0 :: n > :: y log(x)
\log 1/\delta > 0 :: /\delta :: log(a/b)
-2\ln n/n < 0 :: /n :: log(a/b)
\log(1+x)^2 > 0 :: (1+x) :: inside or outside
\tanh^{-1}(x) > 0 :: -1 :: inverse
f(x) \ge 0 :: f(x) :: not a known function
f(x+1) \ge 0 :: f(x :: f \cdot
L(w) \ge L :: L(w) :: not a known function
sinc(x) <= 1 :: sinc :: not a known function
W\left(\frac{x}{2}\right) \le 1 :: W :: not a known function
n!! \ge 1 :: ! \ge :: double factorial
$n!=6$ :: != :: factorial or
\log(n)! \ge 0 :: (n)! :: inside or outside
\sin(x+1)^2 \le 1 :: (x+1) :: inside or outside
binomial(n) >= 0 :: (n) :: 2 arguments
n(1-p) <= 1 :: n(1 :: n*(
2x <= 1 :: x <= :: write *
2ab ≤ 1 :: ab :: one name
2√(ab) ≤ a + b :: ab :: a*b
{a+b}^2 \ge 0 :: a+b :: round brackets
2{a+b} \ge 0 :: a+b :: round brackets
nε² ≤ 1 :: ε :: n*ε
x^2y ≤ 1 :: y :: exponent
√2x ≤ 1 :: x :: inside or outside
√x² ≤ 1 :: x² :: inside or outside
log x <= 1 :: log :: log(x)
exp(x, 2) <= 1 :: 2) :: one argument
min(x) <= 1 :: (x) :: two or more
2\frac12 > 0 :: \frac :: mixed number
2½ > 0 :: ½ :: mixed number
|a|b|c| \ge 0 :: |c| :: two ways
|a - 2|b|| \ge 0 :: | \ge :: abs(
x^23 \ge 0 :: 23 :: braces
x^-1 \ge 0 :: -1 :: braces
x_max \ge 0 :: max :: braces
x^{(2)} \ge 0 :: (2) :: index
x^a^b \ge 0 :: ^b :: one base
2e-1 \ge 0 :: 2e :: Euler
1\,000 \ge x :: 000 :: operator is missing
x < 0,5 :: 5 :: not a relation
log(x) \le x :: log :: \log
$eps > 0$ :: eps :: \mathrm{eps}
e^{x} >= 1 :: {x} :: $…$
x[1] <= 1 :: [1] :: x_1
a \le b \\ c \le d :: c \le d :: new statement
x \le 1 \quad -1 \le y :: -1 :: new statement
0 < p, q < 1 :: q < :: one name or to all
\|x\| \ge 0 :: \|x :: norms
\sum_i x_i \ge 0 :: \sum :: sums
n \in \mathbb{N} :: \mathbb :: integers
x \approx 1 :: \approx :: exact meaning
\eps > 0 :: \eps :: macro
x + \infty > 0 :: \infty :: not a number
x == inf :: inf :: not a number
(x <= 1 :: (x :: never closed
x) <= 1 :: ) :: closes nothing
(x] <= 1 :: ] :: does not match
\frac{x}{y \le 1 :: {y :: never closed
(x < 1) + 1 > 0 :: (x :: not a relation
x + 1 :: x + 1 :: not a relation
x // 2 <= 1 :: / 2 :: cannot come here
1e99999999 > 0 :: 1e9 :: 4000 digits
"""


@pytest.mark.parametrize(("text", "place", "advice"), rows(REFUSED))
def test_refuses_with_the_place_and_advice(text, place, advice):
    heading, line, caret = refusal(text).split("\n")
    assert advice in heading
    assert line[caret.index("^") :].startswith(place)


def test_a_name_is_the_same_in_every_spelling():
    assert set(map(parse_name, ["λ", r"\lambda", "lambda", r"$\lambda$", " 𝜆 "])) == {"lambda"}
    assert set(map(parse_name, ["n_1", "n₁", "n_{1}"])) == {"n_1"}
    assert side(r"x_{n + 1}\,") == side(r"x_{n+1}\,") != side(r"x_{n-1}\,")
    with pytest.raises(InputError, match="not the name"):
        parse_name("n, m")


@pytest.mark.parametrize(
    ("claim", "given"), [(r"e^x \ge 1", "x >= e"), (r"ab \ge 0", "ab > 0"), (r"\varepsilon \ge 0", "ε > 0")]
)
def test_a_name_cannot_change_its_meaning_between_texts(claim, given):
    with pytest.raises(InputError, match="given, column"):
        parse_claims({"claim": claim, "given": given})


def test_a_given_shows_that_a_letter_is_a_number():
    assert parse_claims({"claim": r"h(1-p) \le 1", "given": "h < 1"})["claim"] == parse_claim("h*(1-p) <= 1")


def test_text_is_never_executed(tmp_path):
    target = tmp_path / "made"
    refusal(f'open("{target}", "w") == 1')
    refusal('__import__("math").factorial(5) == 120')
    assert not target.exists()


@pytest.mark.parametrize(
    "name", ["E", "I", "N", "O", "Q", "S", "e", "beta", "gamma", "lambda", "risk", "sin", "Phi", "max"]
)
def test_no_name_is_reserved_or_split(name):
    assert side(f"{name}*x") == var(name) * x


@pytest.mark.parametrize("text", ["S(x)", "gamma(1-x)", "O(1)+1", "kl(a)", "E[X]", r"E[X]\,", r"E[X-Y]\,"])
def test_a_call_is_never_taken_for_a_product(text):
    refusal(text + " <= 1")


@pytest.mark.parametrize(
    "text",
    ["KL(Q||P)", r"\mathrm{KL}(Q\|P)", r"D(Q \,||\, P)", "I(X;Y)", r"\mathbb{E}[X^2]", r"\Pr(X > 0)", "H(X|Y)"],
)
def test_information_measures_are_refused_with_the_way_out(text):
    assert "give the quantity a name" in refusal(text + " >= 0")


def test_nothing_is_dropped():
    assert "must follow" in refusal("1 <= x -")
    assert parse_claim(r"a + {g}_{k} + b \le 0") == parse_claim("a + g_k + b <= 0")


def test_nothing_is_evaluated_or_merged():
    assert parse_claim(r"\frac{x}{x}\geq 1") == (x / x >= 1)
    assert side(r"\log(x) y") == log(x) * y
    assert side(r"\log x") == log(x)
    assert side(r"e^{\gamma}") == exp(var("gamma"))
    assert side(r"\pi \imath") == PI * var("imath")
    for text in (r"\epsilon-\varepsilon", r"X - x\,", r"x' - x\,", r"\hat{L} - L"):
        assert len(side(text).free) == 2


@pytest.mark.parametrize(
    "text",
    [
        "9**9**9**9 > 0",
        "2**-(10**9) > 0",
        "(10**3000)**3000 > x",
        "x**99999999999 > 0",
        "9" * 5000 + " > 0",
        "x" + "²" * 9000 + " > 0",
        "(" * 5000 + "x" + ")" * 5000 + " > 0",
        r"\sqrt{" * 2000 + "x" + "}" * 2000 + " > 0",
        r"\sqrt[" * 3000 + "x] > 0",
        r"\hat" * 3000 + " x > 0",
        "-" * 15000 + "x > 0",
        "x" + "**x" * 5000 + " > 0",
        "x" + "/x" * 5000 + " > 0",
        r"\log" * 4000 + " x > 0",
        "x+" * 10**6 + "x > 0",
    ],
    ids=lambda text: text[:12],
)
def test_limits_refuse_quickly(text):
    start = time.process_time()
    assert len(refusal(text)) < 500
    assert time.process_time() - start < 20  # Guards against a hang, and is no measure of speed.


def test_large_claims_within_the_limits_are_read():
    assert len(side("+".join(f"x{i}" for i in range(2000))).free) == 2000
    assert side("(" * 100 + "x" + ")" * 100) == x
    assert side(r"\sqrt{" * 99 + "x" + "}" * 99).free == {x}
    assert side("x*10**-300*2**10000").free == {x}


def test_control_characters_do_not_reach_the_terminal():
    assert "\x1b" not in refusal("x \x1b[2J <= 1")
