"""From formulas to terms."""

import random
from dataclasses import replace

import pytest
from hypothesis import settings

from symbounds.arithmetic import entails
from symbounds.notation.grammar import parse_claim
from symbounds.notation.printing import latex, text
from symbounds.notation.vocabulary import binary_kl, kl_divergence
from symbounds.review.reading import (
    CHANCE,
    OUTCOME,
    Letters,
    Unread,
    form_faults,
    letter_of,
    read,
    read_step,
    survey,
)
from symbounds.review.source import Display, Place, Text, split
from symbounds.terms import INT, REAL, function, integers, integral, log, measure_on, var

KNOWN = Letters(
    integers=frozenset("nN"),
    functions=frozenset("fg"),
    random=frozenset("XYZ"),
    vectors=frozenset("uv"),
    matrices=frozenset("AB"),
    laws=frozenset("PQ"),
)


def readings(tex, letters=KNOWN):
    return read(Text(tex), letters)


def term(tex, letters=KNOWN):
    return readings(tex, letters)[0].term


def rows(table):
    return [tuple(cell.strip() for cell in line.split(" :: ")) for line in table.strip().splitlines()]


ALGEBRA = r"""
\sqrt{a}b + \sqrt[4]{a} + \frac12 ab^2 :: sqrt(a)*b + a**(1/4) + 1/2*a*b**2
\log{a} b + \log(a) b + \log 2a + \log\log a :: log(a)*b + log(a)*b + log(2*a) + log(log(a))
\log 1/\delta + \log a / b + \log_2^3 a + \ln_+ a :: log(1/delta) + log(a)/b + (log(a)/log(2))**3 + max(log(a), 0)
a/2b + 1/2 \log a + a.b + 2*a :: a/(2*b) + 1/2*log(a) + a*b + 2*a
e^{\lambda t} + \mathrm{e}^{abc} + \exp\{-t\} + \pi e :: exp(lambda*t) + exp(a*b*c) + exp(-t) + pi*exp(1)
|a|b|c| + ||a| - |b|| + \left|a\right|^2 :: abs(a)*b*abs(c) + abs(abs(a) - abs(b)) + abs(a)**2
(a - b)_+ + max\{0, a\} + (a \wedge b) :: max(a - b, 0) + max(0, a) + min(a, b)
{n \choose 2} + {a \over b} + n! + a^n :: binomial(n, 2) + a/b + factorial(n) + a**n
a(1 - p) + \hat{\mu} + \lambda^* + \sigma_{\max}^2 :: a*(1 - p) + mu_hat + lambda_star + sigma_max**2
"""


@pytest.mark.parametrize(("tex", "plain"), rows(ALGEBRA))
def test_algebra_is_read_as_decide_reads_its_plain_form(tex, plain):
    assert term(tex) == parse_claim(plain + " <= 0", ["n"]).args[0]


def test_sums_means_and_divergences_are_the_kernels():
    i, n, h = var("i", INT), var("n", INT), var("h")
    x, f, X = var("x_", function(REAL, REAL)), var("f", function(REAL, REAL)), var("X", function(OUTCOME.sort, REAL))
    P, Q = (var(name, measure_on(REAL)) for name in "PQ")
    assert term(r"\sum_{i=1}^n x_i^2") == integral(i, integers(1, n), x(i) ** 2)
    assert term(r"\mathbb{E}[\log X]") == integral(OUTCOME, CHANCE, log(X(OUTCOME)))
    assert term(r"\mathbb{E}_{h \sim Q} f(h)") == integral(h, Q, f(h))
    assert term(r"D_{\mathrm{KL}}(Q \,||\, P)") == kl_divergence(Q, P)
    assert term(r"\mathrm{kl}(a, b)") == binary_kl(var("a"), var("b"))
    assert {letter_of(variable) for variable in term(r"\hat{r}_i' + f_t(a; b)").free} == {"r_hat'", "f", *"itab"}


SAME = r"""
\int \log \frac{dP}{dQ} \, dP :: \mathbb{E}_{z \sim P} \log \frac{dP}{dQ}(z)
\mathbb{E}_P\left[\log \frac{dP}{dQ}\right] :: \mathbb{E}_{z \sim P} \log \frac{dP}{dQ}(z)
\sum_{t=1}^n f(x_t) - f(y) :: \sum_{t=1}^n (f(x_t) - f(y))
\int f(z) \wedge g(z) \, dz :: \int \min(f(z), g(z)) \, dz
\sum_2^n x_k :: \sum_{k=2}^n x_k
\sum_{i=1}^n x_i \vee y_i :: \sum_{i=1}^n \max(x_i, y_i)
\lim_{x \nearrow 1} f(x) :: \lim_{x \uparrow 1} f(x)
\mathbb{E} \sum_{a=1}^n a Y_{a_1} :: \mathbb{E} \sum_{k=1}^n k Y_{a_1}
\sum_{p_1=1}^n \sum_{p_2=p_1}^n p_1 / p_2 :: \sum_{i=1}^n \sum_{j=i}^n i / j
\sum_{y \in \{\pm 1\}} f(y) :: f(1) + f(-1)
\sum_{k \ne i, j} x_k :: \sum_{k \ne i, k \ne j} x_k
\sum_{k=1}^n \sum_{l=1}^n x_{kl} :: \sum_{i=1}^n \sum_{j=1}^n x_{ij}
\sum_{i=1}^n x_i :: \sum_{j \in [n]} x_j
\sum_{i=1}^n x_i :: \sum^n_{k=1} x_k
\sum_{i=1}^n x_i :: \sum_{1 \le i \le n} x_i
\sum_{i=1}^n x_i :: \sum_{i \in \{1, \dots, n\}} x_i
\sum_{i=1}^n x_i :: x_1 + x_2 + \cdots + x_n
\sum_{i=1}^n (x_i - x_{i-1}) :: (x_n - x_{n-1}) + \dots + (x_1 - x_0)
\prod_{i=1}^n x_i :: x_1 x_2 \cdots x_n
\sum_{i=1}^n (x_i + y_i) + c :: \sum_{i=1}^n x_i + y_i + c
\sum_{i=1}^n (-x_i) :: \sum_{i=1}^n -x_i
\sum_{i=1}^n \sum_{j=1}^n x_{i,j} :: \sum_{i,j=1}^n x_{ij}
\sum_{i=1, i \ne N}^n x_i :: (\sum_{i=1}^n x_i) - x_N
\sum_{\substack{i=1 \\ i \ne k}}^n x_i :: \sum_{i=1, i \neq k}^n x_i
(\prod_{i=1}^n x_i) e^{-t} :: \prod_{i=1}^n x_i e^{-t}
\prod_{i=1}^n e^{x_i} :: \exp\left(\sum_{i=1}^n x_i\right)
\sup_{h \in \mathcal{H}} (\sum_{i=1}^n h(x_i) y_i) :: \max_{g \in {\cal H}} \sum_{i=1}^n g(x_i) y_i
\max_{h \in H} f(h) :: \max\{f(h) : h \in H\}
\inf_{h \in H} f(h) :: -\sup_{h \in H} -f(h)
\int_0^1 (f(x) + x) dx :: \int_0^1 f(t) + t \,\mathrm{d}t
\int f(x) \,dP(x) :: \mathbb{E}_{x \sim P}[f(x)]
\mathbb{E}[X^2] :: \mathbf{E} X^2
\mathbb{E}[(X - a)^2] :: E(X - a)^2
(\mathbb{E} X)^2 :: \mathbb{E}[X]^2
\Pr[X > t] :: \mathbb{E}[\mathbb{1}_{\{X > t\}}]
\Pr[X > t] :: P(X > t)
\Pr[X > t] :: \underset{}{\mathbb{P}}\left\{t < X\right\}
\Pr[X > 0, Y > 0] :: \Pr[\{X > 0\} \cap \{Y > 0\}]
\Pr[X > 0, Y > 0] :: \Pr[X > 0 \text{ and } Y > 0]
\Pr[|X| > t \mid Y > 0] :: \frac{\Pr[|X| > t, Y > 0]}{\Pr[Y > 0]}
\Pr[\exists i \in [n] : X_i > 0] :: \Pr\left[\bigcup_{i=1}^n \{X_i > 0\}\right]
\mathbb{E}[|X| | Y] :: \mathbb{E}\left[\lvert X \rvert \,\middle|\, Y\right]
\mathbf{Var}[X] :: \mathbb{V}\mathrm{ar}(X)
\mathrm{Var}(X) :: \mathbb{E}[(X - \mathbb{E} X)^2]
H(X, Y | Z) :: H(ZYX) - H(Z)
P_{X|Y}(x|y) :: \frac{P_{YX}(y, x)}{P_Y(y)}
\langle u, v \rangle :: u^\top v
\langle u, v \rangle :: u \cdot v
\|u\|^2 :: ||u||_2^2
\begin{cases} 1 & \text{if $a > 0$} \\ 0, & \text{otherwise.} \end{cases} :: \mathbf{1}[a > 0]
a > 0, b > 0 :: a, b > 0
0 < a < 1, 0 < b < 1 :: 0 < a, b < 1
0 < a \le 1 :: \forall a \in (0, 1]
{\hat{L}_n}^2 :: \widehat{L_{n}}^{2}
\lim_{k \to \infty} \left( x_k \right) :: \lim_{k\rightarrow\infty}(x_{k})
"""


@pytest.mark.parametrize(("first", "second"), rows(SAME))
def test_one_thing_is_one_term(first, second):
    assert term(first) == term(second)


DIFFERENT = r"""
\sum_{k=-\infty}^n x_k :: \sum_{k=-\infty}^N x_k
\Pr[X > 0] :: \widetilde{\Pr}[X > 0]
x_{ij} :: x_{ji}
x_i :: x^{(i)}
x^{(2)} :: x^2
f(a, b) :: f(a; b)
f_t(a) :: f(t, a)
\mathrm{R} :: R
\mathbf{x} :: x
\epsilon :: \varepsilon
\|G - G^\infty\|_F :: \|G - G\|_F
AB :: BA
u^\top A v :: v^\top A u
a \oplus b :: a \otimes b
a \pm b :: a \mp b
\|u\|_1 :: \|u\|_p
\frac{df}{dx} :: \frac{d f}{d y}
\mathbb{E}[X | Y] :: \mathbb{E}[X | Z]
\hat{\mathbb{E}}[XY] :: X \hat{\mathbb{E}}[Y]
(I) \cdot (I) :: (II)
\mathbb{E}[X | \mathcal{F}_t] :: \mathbb{E}[X]
\mathbb{E}_\theta[X] :: \mathbb{E}_{\theta'}[X]
\mathbb{E}_{x \sim P} f(x) :: \mathbb{E}_{x \sim Q} f(x)
\sup_{x > 0} f(x) :: \sup_{x \ge 0} f(x)
\sum_{x \in S} f(x) :: \sum_{x \in T} f(x)
\int_0^1 f g \,dx :: f \int_0^1 g \,dx
\int_a^b f(x) dx :: \int_b^a f(x) dx
\int f(x) d\mu(x) :: \int f(x) d\nu(x)
x_1 + x_3 + \dots + x_n :: x_1 + x_2 + \dots + x_n
H(X | Y) :: H(X | Y = y)
D_\alpha(P \| Q) :: D(P \| Q)
f(a \unknown b) :: f(a \unheard b)
"""


@pytest.mark.parametrize(("first", "second"), rows(DIFFERENT))
def test_two_things_are_never_equal_by_algebra(first, second):
    reading = readings(f"{first} = {second}")[0]
    assert not entails(reading.facts, reading.term, timeout=1).proved


@pytest.mark.parametrize(
    "tex",
    [
        r"\sum_{i=1}^n f(x_1, \dots, x_i)",
        r"\sum_{i=1}^n (a \hidden b)",
        r"\sum_{i=1}^n \operatorname{argmin}_w f_i(w)",
        r"\sum_{i=1}^n H(X_i | X^{i-1})",
        r"\mathbb{E}[\lim_k X_k]",
        r"\mathbb{E}[w]",
        r"\mathbb{E}_{S \sim P}[\hat{R}(h)]",
        r"\mathbb{E}_{h \sim Q}[X]",
    ],
)
def test_what_may_depend_on_a_bound_variable_does(tex):
    *variables, body = term(tex).args[0].args
    assert variables[0] in body.free


def test_a_letter_that_is_given_keeps_its_value():
    outcome, product = term(r"\mathbb{E}[XY | Y]").args[0].args
    assert [factor.args[-1] for factor in product.args] == [outcome, OUTCOME]
    assert outcome is not OUTCOME


@pytest.mark.parametrize(
    ("given", "known"),
    [(r"\mathcal{F}_{t-1}", [True, True, False]), (r"\mathcal{F}_t", [True, True, False]), ("Y", [False] * 3)],
)
def test_the_past_is_known_only_where_every_convention_agrees(given, known):
    tex = rf"\mathbb{{E}}[X_{{t-1}} (\sum_{{s=1}}^{{t-1}} X_s) X_t \mid {given}]"
    outcome, product = term(tex, replace(KNOWN, integers={"t"})).args[0].args
    assert [outcome not in factor.free for factor in product.args] == known


def test_a_strict_inequality_never_rests_on_a_supremum_being_attained():
    assert "maximum" in {part.op for part in term(r"\inf_{x > 0} 1/x \ge 0").walk()}
    assert "maximum" not in {part.op for part in term(r"\inf_{x > 0} 1/x > 0").walk()}


def test_a_function_that_stands_alone_is_one_variable_in_both_uses():
    formula = Text(r"L(h) = h(a)")
    free = read(formula, survey([formula]))[0].term.free
    assert {variable for variable in free if variable.value == "h"} == {var("h")}


def test_each_big_o_has_its_own_constant():
    left, right = term(r"O(n) = O(n)").args
    assert left != right


@pytest.mark.parametrize(
    "tex", [r"I(X; Y | Z) \ge 0", r"H(X | Y) \le H(X)", r"I(XY; Z) = I(X; Z) + I(Y; Z | X)", r"\|u\|_p \ge 0"]
)
def test_the_facts_of_the_notation_come_with_it(tex):
    reading = readings(tex)[0]
    assert entails(reading.facts, reading.term).proved


@pytest.mark.parametrize(
    ("tex", "other"),
    [
        (r"1/2n", r"(1/2)n"),
        (r"\log a b", r"\log(a) b"),
        (r"\mathbb{E}[X - 1]^2", r"\mathbb{E}[(X - 1)^2]"),
        (r"c(1 - p)", r"c \cdot (1 - p)"),
        (r"\max_{i \le n} x_i - x_i", r"(\max_{i \le n} x_i) - x_i"),
    ],
)
def test_notation_with_two_readings_gets_both(tex, other):
    first, second = readings(tex)
    assert term(other) in (first.term, second.term)
    assert (first.choice, bool(second.choice)) == ("", True)


def test_what_is_taken_on_trust_is_recorded():
    assert readings(r"\mathbb{E}[c X]")[0].steady == {"c"}
    assert readings(r"\sup_{h \in H} f(h)")[0].conventions == ("a supremum or infimum over H is attained",)
    assert [text(need) for need in readings(r"\prod_{i=1}^n x_i")[0].needs] == ["for all i ∈ {1, …, n}: x_i > 0"]
    assert readings(r"a + \det C")[0].opaque == ("det C",)
    assert readings(r"\sum_{i=1}^n x_i + \mathbb{E} X")[0].opaque == ()


def test_a_letter_is_a_vector_only_where_it_is_used_as_one():
    assert term(r"u^2 \le |u| v") == term(r"u^2 \le |u| v", replace(KNOWN, vectors=frozenset()))


@pytest.mark.parametrize(
    ("tex", "reason"), [(r"a \mystery b", r"\mystery"), ("(a + b", "brackets"), ("a +", "ends"), (r"\infty + a", "∞")]
)
def test_what_is_not_understood_is_unread_with_its_place(tex, reason):
    with pytest.raises(Unread) as caught:
        read(Text.at(tex, Place("main.tex", 7)), KNOWN)
    assert (reason in str(caught.value), caught.value.place.line) == (True, 7)


def test_a_survey_tells_letters_apart_by_their_use():
    formulas = r"\sum_{i=1}^m \mathbb{E}[\lambda X_i] ; \|w - \eta g_t\| ; \mathbb{E}_{h \sim \rho} L(h)"
    formulas += r" ; (1 - p)^T z_{1-\alpha}"
    letters = survey(map(Text, formulas.split(";")))
    assert (letters.integers, letters.random, letters.vectors) == ({"i", "m"}, {"X_"}, {"w", "g_"})
    assert (letters.laws, letters.functions) == ({"rho"}, {"L"})


def faults(tex):
    return [fault.kind for fault in form_faults(Display(Text(tex), "equation", split(Text(tex))), KNOWN)]


@pytest.mark.parametrize(
    ("tex", "kinds"),
    [
        (r"c = a_i \sum_{i=1}^n b_i", ["index"]),
        (r"c = \left(\sum_{i=1}^n a_i\right) + b_i", ["index"]),
        (r"c = \sum_{i=1}^n a_j", ["unused"]),
        (r"\mathbb{E}[f(X)] = \sum_x p(x) f(X)", ["case"]),
        (r"\mathbb{E}[X - \mathbb{E}[x]] = 0", ["case"]),
        (r"\mathbb{E}[f(X)] = \sum_x \Pr[X = x] f(x)", []),
        (r"\mathbb{E}[x] = x", []),
        (r"c = \sum_{i=1}^n a_i + b_i", []),
        (r"\sum_{i=1}^n a_i b_i = a_i \sum_{i=1}^n b_i = a_i c", ["index"]),
        (r"c_i = a_i \sum_{i=1}^n b_i", []),
        (r"\frac{p_i}{\sum_{i=1}^n p_i} \le 1", []),
        (r"n\sigma^2 = \sum_{i=1}^n \sigma^2", []),
        (r"c = \mathbb{E}_{\sigma_i} \sum_{i=1}^n \sigma_i", []),
    ],
)
def test_broken_binders(tex, kinds):
    assert faults(tex) == kinds


FRAGMENTS = r"""
\sum \prod \int \sup \max \log \mathbb{E} \Pr \mathrm{Var} \frac \sqrt \hat \nabla \dots \infty \forall
\in \sim \mid \| | ( ) [ ] \{ \} { } _ ^ ' , ; : = < - / ! & \\ \top \cup d e H I P X i 1 \left \right \text{or}
\quad \begin{cases} \end{cases} \underset \text \iff * . \partial \langle \rangle
"""


def test_noise_is_read_or_unread_and_never_crashes():
    draw, fragments, count = random.Random(1), FRAGMENTS.split(), 0
    seeds = [cell for table in (SAME, DIFFERENT) for row in rows(table) for cell in row]
    for _ in range(40 * settings.default.max_examples):
        tex = f"{draw.choice(seeds)} = {draw.choice(seeds)}"
        for _ in range(draw.randint(1, 3)):
            cut = draw.randint(0, len(tex))
            tex = f"{tex[:cut]} {draw.choice(fragments)} {tex[cut + draw.choice([0, 0, 1, 4]) :]}"
        steps = split(Text(tex))
        letters = draw.choice([KNOWN, survey(side for step in steps for side in (step.left, step.right))])
        form_faults(Display(Text(tex), "equation", steps), letters)
        for step in steps:
            try:
                reading = read_step(step, letters)[0]
            except Unread as unread:
                assert "bug" not in str(unread), tex
            else:
                count += bool(text(reading.term) and latex(reading.term))
    assert count > 5 * settings.default.max_examples


def test_a_function_may_hide_the_letter_of_integration():
    assert term(r"\int_{p > q} f(z) dz") == term(r"\int_{p(z) > q(z)} f(z) dz")
    assert term(r"\int \sqrt{pq} \, dx") == term(r"\int \sqrt{p(x) q(x)} \, dx")


def test_a_minimum_over_unequal_indices_has_both_readings():
    both, one = readings(r"\min_{j \ne k} f(x_j, x_k)")
    assert len(both.opaque) > len(one.opaque)


def test_an_average_gives_its_index_a_range():
    formula = Text(r"\frac{1}{n} \sum_k x_k")
    assert term(formula.tex, survey([formula])) == term(r"\frac{1}{n} \sum_{k=1}^n x_k")


def test_the_letter_beside_an_estimate_is_not_guessed_to_be_random():
    assert survey(map(Text, [r"\hat r_i", r"\mathbb{E}[(r_i - w_i)^2]"])).random == {"w_"}


@pytest.mark.parametrize(
    "tex",
    [
        r"\|x\|^2 = \sum_{i=1}^d x_i^2",
        r"\|\mathbf{x}\|_1 = \sum_{j \in [d]} |x_j|",
        r"\langle p_t, q_t \rangle = \sum_{i=1}^N p_t(i) q_{t,i}",
        r"\mathbb{E}_S f(S) = \mathbb{E}_{S \sim D^m} f(S)",
        r"\mathbf{x}^\top (\mathbf{y-x}) = \mathbf{x}^\top (\mathbf{y} - \mathbf{x})",
    ],
)
def test_the_usage_near_by_joins_two_ways_to_write_one_thing(tex):
    left, right = term(tex, survey([Text(tex)])).args
    assert left == right


def test_vectors_of_two_lengths_keep_an_unknown_dimension():
    assert survey([Text(r"\|x\| + \|y\| = \sum_{i=1}^d x_i + \sum_{j=1}^n y_j")]).dimension is None


def test_a_transposed_gradient_does_not_make_its_function_a_vector():
    assert survey([Text(r"f(x) + \nabla f(x)^\top y")]).vectors == {"x", "y"}


def test_an_iterate_that_a_random_step_updates_is_random_and_the_optimum_is_not():
    formulas = [r"w_{t+1} = w_t - \eta g_t", r"\mathbb{E}[g_t] = 0", r"\mathbb{E}[g_t (w_t - w^*)]"]
    assert survey(map(Text, formulas)).random == {"g_", "w_"}
