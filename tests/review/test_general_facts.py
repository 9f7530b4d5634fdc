"""Steps that rest on what a paper says in general. Each has a false twin, one token away, that is not verified."""

import re

import pytest

VERIFIED = ("proved", "conditional")

# In ‹a¦b›, a makes the step true and b makes it false.
STEPS = {
    "a supremum of a sum, under a mean": r"""\[ \E_{z \sim P} \sup_{f \in F} (f(z) + g(f)) \le
        \E_{z \sim P} [\sup_{f \in F} f(z) ‹+¦-› \sup_{h \in F} g(h)] \]""",
    "algebra deep inside": r"""\[ \inf_{s > 0} \sum_{i=1}^n \Pr(|s X_i - s c| > t) =
        \inf_{s > 0} \sum_{i=1}^n \Pr(|s \cdot (X_i ‹-¦+› c)| > t) \]""",
    "an update rule at another index": r"""Let $w_{t+1} = w_t - \eta g_t$. Then
        \[ \|w_{s+1} - u\|^2 = \|w_s - u\|^2 - ‹2¦4› \eta \langle g_s, w_s - u \rangle + \eta^2 \|g_s\|^2 \]""",
    "a lemma at other arguments": r"""\begin{lemma}\label{a} For all $x > 0$, \[ \psi(x) \le x^2. \] \end{lemma}
        Let $u > 0$. By Lemma \ref{a}, \[ \psi(2u) + \psi(u) \le ‹5¦3› u^2. \]""",
    "a lemma within its range only": r"""\begin{lemma}\label{a} For all $x > 0$, \[ \psi(x) \le x. \] \end{lemma}
        Let $u > 1$. By Lemma \ref{a}, \[ \psi(u - ‹1¦3›) \le u - ‹1¦3›. \]""",
    "a reason after the display": r"""\[ a + \phi(b) \le a + ‹2¦1› c \] The last step uses $\phi(b) \le 2 c$.""",
    "each equation of a list": r"""Let $a = 1, b = 0$. Then \[ a x + b = ‹x¦0 x› \]""",
    "a minimiser": r"""Let $u = \arg\min_{h \in H} L(h)$ and $v \in H$. Then \[ 2 L(‹u¦v›) \le L(u) + L(v) \]""",
    "convexity": r"""Let $f$ be ‹convex¦concave›. Then \[ f(x) - f(y) \le \langle \nabla f(x), x - y \rangle \]""",
    "a Lipschitz loss": r"""Assume that $\ell(\cdot, z)$ is $L$-Lipschitz. Then
        \[ \sum_{i=1}^n |\ell(w, z_i) - \ell(v, z_i)| \le ‹n¦› L \|w - v\| \]""",
    "independence": r"""Let $X_1, \dots, X_n$ be ‹independent¦› random variables. Then
        \[ \E \exp\Big(\sum_{i=1}^n X_i\Big) = \prod_{i=1}^n \E \exp(X_i) \]""",
    "a brace inside an operator": r"""\[ a - c = \mathop{\underbrace{a - b}}\limits_{\text{one part}} ‹+¦-› b - c \]""",
    "a union before a relation": r"""\[ \Pr(\big‹cup¦cap›_{k=1}^K X_k > t) \ge \Pr(X_1 > t) \]""",
    "a minimiser in words": r"""Let $u$ be a ‹¦local› minimiser of $f$. Then \[ f(u) - c \le f(w) - c \]""",
    "a best vector": r"""Let $\hat w = \arg\‹min¦max›_w F(w)$. Then
        \[ \|\hat w - u\| + F(\hat w) \le \|\hat w - u\| + F(u) \]""",
    "a listed set": r"""Let $A = \{a_1, \dots, a_M\}$. Then
        \[ \sum_{a \in A} (f(a) + 1) = ‹¦2› M + \sum_{a \in A} f(a) \]""",
    "a sum that shows no range": r"""\[ \sum_i (x_i + c) = \sum_i x_i + ‹¦2› n c \]""",
    "a set's own letter": r"""\[ \sum_{s \in \mathcal S} (c + f(s)) = ‹¦2› S c + \sum_{s \in \mathcal S} f(s) \]""",
    "a definition at every sample": r"""Let $S = (z_1, \dots, z_m)$ be random. We bound $\E[\Phi(S)]$.
        Define $\hat R_S = \sum_{i=1}^m f(z_i)$. \[ \E_S \hat R_S = ‹¦2› \E_S \sum_{i=1}^m f(z_i) \]""",
    "a part of the mass": r"""Let $p$ be a distribution. Then \[ \sum_{i: p(i) > q} p(i) \le ‹1¦1/2› \]""",
    "weights in Jensen's inequality": r"""Let $f$ be ‹convex¦concave›. Let $w$ be a probability vector. Then
        \[ f(\sum_{x \in \mathcal X} w_x v_x) \le \sum_{x \in \mathcal X} w_x f(v_x) \]""",
    "each term's parameter": r"""Let $W_1, \dots, W_n$ be sub-Gaussian random variables with parameters $\sigma_i$.
        \[ \E \exp(a (W_i - \E W_i)) \le \exp(a^2 \sigma_i‹^2¦› / 2) \]""",
    "a known conditional mean": r"""Let $\mu_t = \E[X_t \mid \mathcal F_{t‹-1¦›}]$. Then
        \[ \E[\mu_t Y_t \mid \mathcal F_{t-1}] = \mu_t \E[Y_t \mid \mathcal F_{t-1}] \]""",
    "the binomial theorem": r"""Let $x > 0$. Then \[ \sum_{k=0}^n \binom{n}{k} x^k = (‹1¦2› + x)^n \]""",
    "the members of a sample": r"""\[ \E_{S \sim D^m}\Big[\sum_{i=1}^m f(z_i)\Big] = ‹m¦› \E_{z \sim D}[f(z)] \]""",
    "an unbiased estimate": r"""Let $\E[G_t \mid W_t] = W_t$. Then
        \[ 2 \E[G_t ‹W_t¦G_t›] - 1 \le 2 \E[W_t ‹W_t¦G_t›] \]""",
    "the tower rule": r"""\[ \E[X_t X_{t-1}] = \E[X_{t-1} \E[X_t \mid \mathcal{F}_{t-‹1¦2›}]] \]""",
    "a mass function": r"""\[ \mathrm{KL}(P \| Q) = ‹-¦› \sum_{x \in \mathcal{X}} P(x) \log \frac{Q(x)}{P(x)} \]""",
    "a dual norm": r"""\[ \langle g, x - y \rangle \le \|g\|_* \|x ‹-¦+› y\| \]""",
    "matrices keep their order": r"""Let $A, B \in \mathbb{R}^{d \times d}$ and $u \in \mathbb{R}^d$. Then
        \[ u^\top A (B u + u) = u^\top ‹A B¦B A› u + u^\top A u \]""",
    "a change of variable": r"""Let $s > 0$. Then \[ \int_t^\infty e^{-x^2/(2 s^2)} dx =
        ‹s¦s^2› \int_{t/s}^\infty e^{-x^2/2} dx \]""",
    "Gaussian laws": r"""\[ \mathrm{KL}(N(a, \sigma^2) \| N(b, \sigma^2)) = \frac{(a - b)^2}{‹2¦4› \sigma^2} \]""",
    "a Laplace law": r"""Let $b > 0$. Then \[ \E_{y \sim \mathrm{Lap}(b)}[y^2] = ‹2¦› b^2 \]""",
    "a uniform law": r"""Let $U \sim \mathrm{Unif}[0, 1]$. Then \[ \E[U^2] = 1/‹3¦4› \]""",
    "a martingale": r"""Let $(M_t)$ be a ‹¦super›martingale. Then
        \[ \E[M_t + 1 \mid \mathcal{F}_{t-1}] = M_{t-1} + 1 \]""",
    "martingale differences": r"""Let $(D_t)$ be a martingale‹ difference sequence¦›. Then
        \[ \sum_{t=1}^n \E[D_t] = 0 \]""",
    "the best parameter": r"""Let $a, b > 0$. Then \[ \inf_{s > 0} (a/s + s b) = ‹2¦› \sqrt{ab} \]""",
    "a bound at its best parameter": r"""For all $s > 0$, \[ Z \le \frac{a}{s} + s b. \]
        So \[ Z \le ‹2¦› \sqrt{ab} \]""",
    "a supremum over a ball": r"""\[ \sup_{\|w\|_2 \le B} \langle w, v \rangle = B \|v\|_‹2¦1› \]""",
    "a bound that is summed": r"""We have \[ a_t \le b_t - b_{t+1} + c. \]
        So \[ \sum_{t=1}^T a_t \le b_1 - b_{T+1} + c ‹T¦› \]""",
    "a named event": r"""Define the event \[ A = \{ |X| \le c \}. \] Then \[ \Pr(A^c) = \Pr(|X| ‹>¦<› c) \]""",
    "a described set": r"""\[ D^m(\{S : \exists h \in H, L_S(h) = 0\})
        ‹\le¦\ge› \sum_{h \in H} D^m(\{S : L_S(h) = 0\}) \]""",
    "two conditions": r"""\[ \E[\E[Y \mid X, Z] \mid X] = \E[Y \mid ‹X¦Z›] \]""",
    "the symmetry of signs": r"""Let $\sigma_i$ be Rademacher variables. Then
        \[ \E_\sigma \sup_{f \in F} \sum_{i=1}^n -\sigma_i f(x_i) =
        ‹¦2› \E_\sigma \sup_{f \in F} \sum_{i=1}^n \sigma_i f(x_i) \]""",
    "a stated law, under a product": r"""Let $X_i \sim \mathrm{Bern}(p_i)$. Then
        \[ \prod_{i=1}^n \E[e^{s X_i}] = \prod_{i=1}^n (1 ‹-¦+› p_i + p_i e^s) \]""",
    "the exponential series": r"""\[ \sum_{j=‹0¦1›}^\infty \frac{(2u)^j}{j!} = e^{2u} \]""",
    "a display that goes on after dots": r"""\[ a \le (u + v)^2 \] and so \[ \dotsc \le ‹2¦› (u^2 + v^2) \]""",
    "a tail bound, turned over": r"""\begin{lemma}\label{a} For all $u > 0$, \[ \Pr(X \ge u) \le e^{-u}. \] \end{lemma}
        By Lemma \ref{a}, \[ \Pr(X \le \log(‹1¦2›/\delta)) \ge 1 - \delta‹¦/4› \]""",
    "a bound that holds by luck": r"""We have \[ u \le v + c, \] and \[ v \le w + c. \] So \[ u \le w + ‹2¦› c. \]""",
    "a letter defined by others": r"""Let $\Delta_a = \mu(a) - \mu(b)$, and let $A_t$ be random. Then
        \[ \E\Big[\sum_{t=1}^T \mu(A_t) ‹-¦+› \mu(b)\Big] = \E\Big[\sum_{t=1}^T \Delta_{A_t}\Big] \]""",
    "a chosen value, before ≥": r"""Choose $c = 1$. Then \[ u - c v \ge u - ‹¦0› v \]""",
    "a norm that only the facts have": r"""We have \[ L \le 1 - 1/\|w\|_1, \] and \[ \|w\|_1 \le s. \]
        So \[ L \le 1 - ‹1¦2›/s. \]""",
    "the size of a ball": r"""\[ \sum_{x \in B(y, r)} c = |B(y, ‹r¦2r›)| \cdot c \]""",
    "a range in words": r"""Let $Y$ be a random variable taking values in $[a, b]$. Then \[ \E[Y] \le ‹b¦a› \]""",
    "the end of a chain, said again": r"""We have \[ u \le f(v) \le w. \] So \[ u ‹\le¦\ge› w. \]""",
    "a start that keeps its value": r"""Let $t_0 = 2K$. For $t > t_0$, \[ t_0 + K = ‹3¦2› K \]""",
    "a derivative in a count": r"""Let $g(t) = t^3$ for $t \in \mathbb{N}$. Then \[ g'(t) + 1 = ‹3¦2› t^2 + 1 \]""",
    "a raised full stop": r"""\[ \frac{2a}{4b} = \frac{a}{‹2¦4›b} \cdot \]""",
    "a marginal": r"""\[ \sum_{x, y} P_{XY}(x, y) g(x) = \sum_x P_X(x) g(x)‹¦^2› \]""",
    "total expectation": r"""\[ \E[Y] = \sum_t \Pr[X = t] \E[Y \mid ‹X¦Z› = t] \]""",
    "a mean by its values": r"""\[ \sum_x 2 x \Pr[X = x] = 2 \E[X‹¦^2›] \]""",
    "a marginal of probabilities": r"""\[ \sum_{x \in ‹\mathcal{X}¦A›} \Pr[X = x, Y = y] = \Pr[Y = y] \]""",
    "an entropy by its values": r"""\[ 1 - \sum_{x, y} \Pr[X = x, Y = y] \log \Pr[X = x, Y = y] =
        1 + H(X‹, Y¦›) \]""",
    "a sum over two unwritten indices": r"""\[ \sum p_{ij} a_i = \sum_i a_i \sum_j p_{‹ij¦ji›} \]""",
    "a coin in words": r"""Let $X$ be a Bernoulli variable with parameter $p$. Then \[ \E[3^X] = 1 + ‹2¦3› p \]""",
    "a coin that is a sign": r"""Let $X$ be a Bernoulli variable‹¦ in $\{-1, 1\}$›. Then \[ \E[X^2] = \E[X] \]""",
    "a sum of coins": r"""Let $X$ be ‹an indicator variable¦a sum of indicator variables›. \[ \E[X^2] = \E[X] \]""",
    "coins and their namesake": r"""Let $X_i$ be indicator variables. \[ \E[‹X_i¦X›^2] = \E[‹X_i¦X›] \]""",
    "a stated part": r"""Let $B \subseteq H$. Then \[ \sum_{h \in B} 2 ‹\le¦\ge› 2 |H| \]""",
    "a sum over a part": r"""Let $B \subseteq H$. Then \[ \sum_{h \in B} f(h)^2 ‹\le¦\ge› \sum_{h \in H} f(h)^2 \]""",
    "a distribution as a tuple": r"""Let $(p_1, \dots, p_n)$ be a distribution. \[ \sum 2 p_i‹¦^2› = 2 \]""",
    "a bound at each given value": r"""We have \[ \E[Y \mid X = t] \le t/2. \]
        So \[ \sum_t \Pr[X = t] \E[Y \mid X = t] \le \sum_t \frac{t}{‹2¦3›} \Pr[X = t] \]""",
    "Gibbs' inequality": r"""Let $p, q$ be distributions. \[ \sum_x p(x) \log \frac{p(x)}{q(x)} ‹\ge¦\le› 0 \]""",
    "all terms but one": r"""\[ \sum_{i=1}^n a_i = a_j ‹+¦-› \sum_{i \neq j} a_i \]""",
    "a union of relations": r"""\[ \Pr(\bigcup_{s=1}^n (s \in U)) ‹\le¦\ge› \sum_{s=1}^n \Pr(s \in U) \]""",
    "the series of a product": r"""\[ \E[e^{t X}] = \E[\sum_{i \ge ‹0¦1›} \frac{t^i X^i}{i!}] \]""",
    "a maximum among terms": r"""\[ a \vee 1 + b \ge ‹1¦a + 1› + b \]""",
    "an index that was once chosen": r"""Let $i = 2k$. We have shown that for ‹every¦this› $i$, $\Pr[A_i] \le c$.
        So \[ \sum_{i=1}^n \Pr[A_i] \le n c \]""",
    "a mean under a measure": r"""Let $\mu, \nu$ be two measures. \[ \mu[f \frac{d\mu}{d\nu} + f] =
        \mu[f] + ‹\mu[f \frac{d\mu}{d\nu}]¦\mu[f] \mu[f \frac{d\mu}{d\nu}]› \]""",
    "a changed coin": r"""Consider a ‹¦shifted› Bernoulli variable $Y$. \[ \E[Y^2] = \E[Y] \]""",
    "a coin with other sides": r"""Let $Y$ be a Bernoulli variable‹¦, with values $a, b$›. \[ \E[Y^2] = \E[Y] \]""",
    "a described part": r"""Let $B = \{h \in H : L(h) > 1\}$. Then \[ \sum_{h \in B} 2 ‹\le¦\ge› 2 |H| \]""",
    "the derivative of a formula": r"""We find \[ g(p) = p \log p; \quad g'(p) = ‹1¦2› + \log p \]""",
    "overlays": r"""\begin{align*} (a + b)^2 \uncover<2->{&= a^2 + \alert<3>{2ab} + b^2} \pause
        \only<3->{\\ &\ge ‹4¦5› ab} \end{align*}""",
    "text that replaces other text": r"""\[ a^3 = a \cdot \only<‹1-¦1›>{a} \cdot \only<2->{a} \]""",
    "not in": r"""\[ \Pr[X ‹\not¦›\in U] = 1 - \Pr[X \in U] \]""",
    "a metric": r"""Let $d$ be a metric. Then \[ d(x, z) \le d(x, y) ‹+¦-› d(y, z) \]""",
    "the χ² divergence": r"""\[ ‹\mathrm{KL}(P \| Q)¦2 \mathrm{KL}(P \| Q)› \le \log(1 + \chi^2(P \| Q)) \]""",
    "a joint mass function with no subscript": r"""\[ -\sum_{x}\sum_y p(x,y) \log p(x,y) = -\sum_x \sum_y p(x,y) \log
        p(x) - \sum_x\sum_y p(x,y) \log p(‹y|x¦x|y›) \]""",
    "a marginal at a free value": r"""\[ p(x) = \sum_{y} p(y) p(‹x \mid y¦y \mid x›) \]""",
    "an entropy by its masses": r"""\[ H(X) = ‹-¦›\sum_{x \in \mathcal{X}} p(x) \log p(x) \]""",
    "two listed values": r"""Let $X$ be a random variable with $\Pr[X = 1] = \Pr[X = -1] = 1/2$. \[ \E[e^{tX}] =
        \frac{e^t ‹+¦-› e^{-t}}{2} \]""",
    "a value and its chance": r"""Let $\Pr[X_i = 1] = p_i$. \[ \E[e^{tX_i}] = p_i e^t + 1 ‹-¦+› p_i \]""",
    "a sum over the counts": r"""\[ \E[X] = \sum_{k=0}^n ‹k¦k^2› \Pr(X = k) \]""",
    "the members of a described set": r"""Let $B = \{h \in H : L(h) > \epsilon\}$. \[ \sum_{h \in B} e^{-m L(h)}
        ‹\le¦\ge› |B| e^{-m \epsilon} \]""",
    "a claim under an infimum": r"""We have \[ \E[e^{sX}] \le e^{s^2 v}. \] So \[ \inf_{s>0} e^{-st} \E[e^{sX}] \le
        \inf_{s>0} e^{-st + s^2 v‹¦/2›} \]""",
    "a claim under an infimum, in its range only": r"""Let $s > 0$. We have \[ g(s) \le h(s). \] So \[ \inf_{s ‹>¦<›
        0} g(s) \le \inf_{s ‹>¦<› 0} h(s) \]""",
    "a bound at a chosen index": r"""Let $\ell_t(i) \in [0,1]$. \[ \sum_i \eta p_t(i) \ell_t(I_t) \le ‹¦\frac12› \eta
        \sum_i p_t(i) \]""",
    "an integral over one coordinate": r"""\[ \int f(x_‹1¦2›) g(x_2) dx_2 = f(x_‹1¦2›) \int g(x_2) dx_2 \]""",
    "a difference of measures": r"""\[ |\int f(x) (dP(x) - dQ(x))| \le \int |f(x)| (dP(x) ‹+¦-› dQ(x)) \]""",
    "an information by its masses": r"""\[ I(X;Y) = \sum_{x,y} p(x,y) \log \frac{p(x,y)}{p(x)‹p(y)¦›} \]""",
    "a row that follows from the row before": r"""\begin{align} \epsilon &= \frac{2(b-a)}{c} \\ c &= \frac{2(b ‹-¦+›
        a)}{\epsilon} \end{align}""",
    "a link that cites an earlier claim": r"""We have \[ f(x) \le g(x). \] So \[ f(x) - 1 \le f(x) \le ‹g¦h›(x) \]""",
    "a mass function that has no formula": r"""‹¦Let $p(x) = x^2$.› \[ \sum_{x} p(x) + 1 = 2 \]""",
    "a mass function that is normalised": r"""Let $q$ be ‹a distribution¦an unnormalised density›. \[ \sum_{x} q(x) +
        1 = 2 \]""",
    "a generating function of a sum": r"""Let $M_X(\lambda) = \E[e^{\lambda X}]$. Then \[ M_{X_1 + X_2}(\lambda) =
        \E[e^{\lambda (X_1 ‹+¦-› X_2)}] \]""",
    "a distribution function": r"""Let $Y$ be a random variable and $a \le b$. \[ F_Y(a) ‹\le¦\ge› F_Y(b) \]""",
    "a strictly increasing function": r"""Let $\phi$ be ‹strictly¦› increasing. \[ \Pr(W \ge t) = \Pr(\phi(W) \ge
        \phi(t)) \]""",
    "values with their chances in words": r"""Let $X = 1$ with probability $p$ and $X = ‹0¦-1›$ otherwise. \[ \E[X] =
        p \]""",
    "a value that is only taken by chance": r"""Let $X = 1$ with probability $p$ and $X = 0$ otherwise. \[ \E[X^2] =
        ‹p¦1› \]""",
    "a sign is not 0 or 1": r"""Let $X$ be a random ‹variable¦sign› with $\Pr[X = 1] = p$. \[ \E[X] = p \]""",
    "a change of measure": r"""\[ \E_{P}[f] = \E_{Q}\left[ f \frac{d‹P¦Q›}{d‹Q¦P›} \right] \]""",
    "the range of a probability that only a fact has": r"""We have \[ \Pr(A \cap B) > 2 - a - \Pr(A \cup B). \] So \[
        \Pr(A \cap B) > ‹1¦2› - a \]""",
    "an exponential moment at another rate": r"""Let $|a| < 1$. We have \[ \E[e^{\lambda W}] \le e^{\lambda^2 v}. \]
        So \[ \E[e^{\lambda W / n}] \le e^{\lambda^2 v / n^{‹2¦3›}} \]""",
    "the exponential series at another point": r"""\[ \sum_{k=0}^\infty \frac{\lambda^{2k}}{2^k k!} =
        e^{\lambda^2/‹2¦4›} \]""",
    "a constant integrand": r"""\[ \int_a^b e^{(b-a)/c} dz = (b ‹-¦+› a) e^{(b-a)/c} \]""",
    "a sum over two letters side by side": r"""\[ \sum_{xy} p(x,y) \log p(y) = ‹¦2›\sum_y p(y) \log p(y) \]""",
    "a range that ends at a letter": r"""Let $f: X \to [0, B]$. \[ \frac1n (f(x_j) - f(x_j')) \le \frac{B}{‹¦2›n}
        \]""",
    "an event that drawn values seldom meet": r"""We have $\E[X] \ge k/2$. \[ \Pr[X = 0] \le \Pr[|X - \E[X]| \ge
        k‹/2¦›] \]""",
    "a sum over a set of indices": r"""\[ \sum_{i=1}^S p_i ‹\ge¦\le› \sum_{i \in A} p_i \]""",
    "the members of a described set of indices": r"""Let $A_t = \{i \in [K] : \Delta_i > \epsilon_t\}$. \[ \sum_{i \in
        A_t} \Delta_i \ge |A_t| \epsilon_{‹t¦t+1›} \]""",
    "the norms of a matrix and its inverse": r"""\[ x^\top y \le \|x\|_{A} \|y\|_{A‹^{-1}¦›} \]""",
    "a weighted norm as a quadratic form": r"""\[ \|x - y\|_V^2 = x^\top V x - x^\top V y - y^\top V x ‹+¦-› y^\top V
        y \]""",
    "a subset in words": r"""Let $B$ be a subset of $H$ and $g(h) \ge 0$. \[ \sum_{h \in ‹B¦H›} g(h) \le \sum_{h \in
        ‹H¦B›} g(h) \]""",
    "the Donsker–Varadhan inequality with no variable": r"""\[ \E_{Q}[\phi] \le KL(‹Q \| P¦P \| Q›) + \log
        \E_P[e^{\phi}] \]""",
    "the tower rule under a sum": r"""\[ \E[\sum_{t=1}^T Y_t] = \E[\sum_{t=1}^T \E[Y_t \mid \mathcal{F}_{t-1}]‹¦^2›]
        \]""",
    "the variance of a sample mean": r"""Let $Z_i$ be i.i.d. with variance $\sigma^2$, and $\bar Z = \frac1n
        \sum_{i=1}^n Z_i$. \[ \mathrm{Var}(\bar Z) = \frac{\sigma^2}{n‹¦^2›} \]""",
    "a sum over the values of a count": r"""\[ \E_{X \sim B^m}[f(\sum_{i=1}^m X_i)] = \sum_{k=0}^m \Pr_{X \sim
        B^m}[\sum_{i=1}^m X_i = k] f(‹k¦m›) \]""",
    "a bound that is assumed at a mere point": r"""Let $|f(x)| \le B$. \[ f(u) + f(2u) \le ‹2¦› B \]""",
    "a sample that is not independent": r"""Let $Z_i$ be ‹independent¦› random variables with mean zero. \[
        \E[(\sum_{i=1}^n Z_i)^2] = \sum_{i=1}^n \E[Z_i^2] \]""",
    "a claim that the text has proved": r"""We claim that $f(x) \le g(x)$.
        ‹This is clear, which proves the claim. So¦Indeed,› \[ 2 f(x) \le 2 g(x) \]""",
    "a claim that is used before its proof": r"""We claim that \begin{equation}\label{c} f(x) \le g(x). \end{equation}
        By \eqref{c} we are done. ‹Also¦To prove the claim, note that› \[ 2 f(x) \le 2 g(x) \]""",
}


@pytest.mark.parametrize("body", STEPS.values(), ids=STEPS)
def test_the_step_is_verified_and_its_twin_is_not(verdicts, body):
    true, false = (verdicts(re.sub(r"‹(.*?)¦(.*?)›", group, body))[-1] for group in (r"\1", r"\2"))
    assert (true in VERIFIED, false in VERIFIED) == (True, False)


def test_what_a_word_is_taken_to_mean_is_shown_and_never_called_proved(steps):
    (step,) = steps(r"Let $f$ be convex. Then \[ f(\E[X]) \le \E[f(X)]. \]")
    assert step["verdict"] == "conditional" and "paper.tex:4" in {one["source"] for one in step["conditions"]}


def test_a_fact_that_is_undefined_somewhere_proves_nothing(verdicts):
    body = r"Let $h(q) = q \log(1/q)$. One finds \[ H = h(0) + h(1/2). \] So \[ H = 7. \]"
    assert verdicts(body)[-1] not in VERIFIED


def test_an_index_that_was_chosen_is_not_arbitrary(verdicts):
    body = r"Let $k$ be the best arm, and suppose $\mu_k \ge c$. Then \[ \sum_{i=1}^n \mu_i \ge n c. \]"
    assert verdicts(body) == ["unchecked"]


def test_a_sum_over_a_part_is_not_the_whole_mass(verdicts):
    assert verdicts(r"Let $P$ be a distribution. Then \[ \sum_{x \in A} P(x) + 1 = 2. \]") != ["proved"]


def test_two_cases_of_a_proof_do_not_hold_together(verdicts):
    assert verdicts(r"Suppose $x \ge b$. Later, suppose $x \le b$. Then \[ x^3 + x = b^3 + b. \]")[0] not in VERIFIED


def test_a_claim_that_makes_the_sides_equal_does_not_carry_a_reversed_inequality(verdicts):
    body = r"One finds \[ 6 p_i = 1. \] So \[ \sum_{i=1}^6 p_i^2 \le (\sum_{i=1}^6 p_i)^2 / 6. \]"
    assert verdicts(body)[-1] not in VERIFIED


def test_no_range_is_tried_for_the_outcome(steps):
    (step,) = steps(r"Let $X, Y$ be random variables. \[ \log(1 + X) \le X Y - Y^2 \]")
    assert "fault" not in step["reason"]
