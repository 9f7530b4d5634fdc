"""From files to displays and steps."""

import gzip
import io
import tarfile
import zipfile

import pytest

from symbounds.errors import InputError
from symbounds.review.source import Prose, files, load


@pytest.fixture
def paper(tmp_path):
    def write(main, **others):
        for name, text in {"main.tex": main, **others}.items():
            path = tmp_path / "paper" / name.replace("__", "/").replace("_", ".")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        return tmp_path / "paper"

    return write


def steps(document):
    return [step for display in document.displays for step in display.steps]


def shown(document):
    return [f"{step.left.tex} {step.relation} {step.right.tex}".replace(" ", "") for step in steps(document)]


def rows(table):
    return [tuple(cell.strip() for cell in line.split(" :: ")) for line in table.strip().splitlines()]


# Definitions, a formula that uses them, and what it expands to.
MACROS = r"""
\newcommand{\f}[2][n]{#1+#2} :: \f{a} - \f[m]b :: n+a - m+b
\newcommand*\f[1]{(#1)} \renewcommand\f[1]{[#1]} :: \f{x} :: [x]
\newcommand\f{a} \providecommand\f{b} \providecommand\E{c} :: \f\E :: ac
\def\f#1#2{#2#1} \def\g(#1,#2){#1/#2} :: \f ab \g(c,{d,e}) :: ba c/{d,e}
\let\old\sqrt \renewcommand\sqrt[1]{2\old{#1}} \let\epsilon=\varepsilon :: \epsilon :: \varepsilon
\let\oldexp\exp \renewcommand\exp[1]{\oldexp(#1)} :: \exp{x} :: \exp(x)
\def\make#1{\expandafter\def\csname #1cal\endcsname{\mathcal{#1}}} \make{F} :: \Fcal :: \mathcal{F}
\def\go#1{\ifx\go#1\else\expandafter\def\csname c#1\endcsname{#1'}\expandafter\go\fi} \go AB\go :: \cA\cB :: A'B'
\foreach \x in {A,...,C}{\expandafter\xdef\csname b\x\endcsname{\noexpand\mathbb{\x}}} :: \bB :: \mathbb{B}
\def\one#1{\expandafter\def\csname h#1\endcsname{\hat{#1}}} \forcsvlist{\one}{a,b} :: \hb :: \hat{b}
\newcommandx\f[3][1=a,2]{#1#2#3} :: \f{c} + \f[x][y]{z} :: ac + xyz
\newcommand\f[2]{\ifx&#1& E\else E_{#1}\fi[#2]} :: \f{}{X} \f{t}{X} :: E[X] E_{t}[X]
\def\new#1{{\color{blue}#1}} :: \new{a + b}c \mbox{$\frac12$} :: a + bc \frac12
\def\outer#1{\def\inner##1{#1##1}} \outer{a} :: \inner{b} :: ab
\DeclareMathOperator*{\tr}{tr} :: \tr A :: \operatorname{tr} A
\DeclarePairedDelimiter\sq[] :: \sq*{x} \sq[\big]{y} :: \left[x\right] \left[y\right]
\DeclarePairedDelimiterX\ip[2]\langle\rangle{#1,#2} :: \ip{a}{b} :: \left\langle a,b\right\rangle
\DeclarePairedDelimiterXPP\p[1]{P}(){_0}{\def\given{|}#1} :: \p{a\given b} :: P\left(a|b\right)_0
\NewDocumentCommand\f{s O{n} m o}{\IfBooleanT{#1}{2}#2#3\IfValueT{#4}{+#4}} :: \f{a} - \f*[m]{b}[c] :: na - 2mb+c
\NewDocumentCommand\f{e{_} m}{E\IfNoValueF{#1}{_#1}[#2]} :: \f_t{X} \f{Y} :: E_t[X] E[Y]
\newcommand\f[1][]{\ifthenelse{\equal{#1}{}}{a}{b_#1}} :: \f + \f[i] :: a + b_i
\newif\iflong \longtrue \iflong\def\f{a}\else\def\f{b}\fi :: \f :: a
\def\mode{0} \ifnum\mode=1 \def\f{a}\else\def\f{b}\fi :: \f :: b
\makeatletter\def\f{\@ifstar{\@a}{\@b}}\def\@a#1{[#1]}\def\@b#1{(#1)}\makeatother :: \f*{x}\f{y} :: [x](y)
\usepackage{physics} :: \qty(a) \abs{b} \dd{x} :: \left(a\right) \left\lvert b\right\rvert \mathrm{d}x
\def\f{\ensuremath{a}\xspace} :: \textcolor{red}{\f} {\color{blue} + b} \underbrace{c}_{\text{gap}} {-} d :: a + b c - d
"""


@pytest.mark.parametrize(("definitions", "formula", "expanded"), rows(MACROS))
def test_macros_are_expanded(paper, definitions, formula, expanded):
    document = load(paper(f"{definitions}\n$$ {formula} = 0 $$"))
    assert shown(document) == [expanded.replace(" ", "") + "=0"]


def test_a_macro_that_an_environment_redefines_comes_back(paper):
    text = r"\def\f{a} \begin{proof} \def\f{b} $$\f = 0$$ \end{proof} $$\f = 0$$"
    assert shown(load(paper(text))) == ["b=0", "a=0"]


def test_inputs_and_styles_are_followed_and_keep_their_lines(paper):
    folder = paper(
        "\\documentclass{own}\\usepackage{amsmath,notation}\n\\begin{document}\n\\input parts/one \n"
        "\\import{parts/}{two}\n\\subfile{three}\n\\include{absent}\n\\end{document}\n$$ after = 0 $$",
        own_cls=r"\newcommand\be{\begin{equation}} \newcommand\ee{\end{equation}} \def\section{$$ a = b $$}",
        notation_sty="\\newcommand{\\half}{\n\\frac12}",
        parts__one_tex="% a comment\n\n\\section{One}\\be\n\\half\n\\le 1\n\\ee",
        parts__two_tex=r"\input{deep}",
        parts__deep_tex=r"\[ x = y \]",
        three_tex="\\documentclass[main]{subfiles}\n\\begin{document}\\[ u < v \\]\\end{document}",
    )
    document = load(folder)
    places = [(str(step.place), step.first_line, step.last_line) for step in steps(document)]
    assert places == [("parts/one.tex:5", 4, 5), ("parts/deep.tex:1", 1, 1), ("three.tex:2", 2, 2)]
    assert document.warnings == ("main.tex:6: absent is not among the paper's files, so it was not read",)


def test_a_package_that_lays_displays_out_leaves_them_as_they_are(paper):
    style = r"\let\my@open\[ \renewcommand\[{\my@open} \def\equation{\@eq} \gdef\exp_not:N\x{}"
    text = r"\usepackage{numbers} \[ \exp(a) = b \] \equation c = d \endequation"
    assert shown(load(paper(text, numbers_sty=style))) == [r"\exp(a)=b", "c=d"]


def test_a_display_whose_macro_is_missing_is_reported(paper):
    document = load(paper("We have $x \\le y$.\n\\beq a &= b \\\\\n&\\le c \\eeq \\[ d = e \\]"))
    assert shown(document) == ["d=e"]
    assert [one.partition(": a formula")[0] for one in document.warnings] == ["main.tex:2, main.tex:3"]


def test_what_is_not_typeset_is_not_read(paper):
    text = r"""% $$ a = 1 $$
    \iffalse $$ b = 1 $$ \ifx\a\b \else \fi $$ c \iff d $$ \fi 100\% $$ kept = 1 $$
    \begin{verbatim} $$ e = 1 $$ \end{verbatim} \verb|$$| \begin{comment} \[ f = 1 \] \end{comment}
    \url{a%20b} $$ also = 1 $$"""
    assert shown(load(paper(text))) == ["kept=1", "also=1"]


# A display, and its steps.
CHAINS = r"""
\begin{align} a &\le b \\ &= c \nonumber \\ &\quad + d < e. \end{align} :: a<=b ; b=c+d ; c+d<e
\begin{align} a &= b, & c &= d \\ -e &\ge f \end{align} :: a=b ; c=d ; -e>=f
\begin{eqnarray} \lefteqn{a} \\ & = & b \\[2pt] && - c \end{eqnarray} :: a=b-c
\begin{IEEEeqnarray}{rCl} \IEEEeqnarraymulticol{3}{l}{a} \\* \quad &\leq& b \\ && +\> c \end{IEEEeqnarray} :: a<=b+\>c
\begin{alignat*}{2} a ={}& b \\ {\le}{}& c \end{alignat*} :: a=b ; b<=c
\[ \begin{split} a &= \left( b \right. \\ &\left. + c \right) \end{split} \] :: a=\left(b\right.\left.+c\right)
\begin{multline} a = b + \\ c \\ \times d \end{multline} :: a=b+c\timesd
\newenvironment{eqs}{\[\begin{aligned}}{\end{aligned}\]} \begin{eqs} a &= b \end{eqs} :: a=b
\[ \Pr[X \ge t] \le \sum_{i=1}^n a_i, \quad\text{and}\quad b := c =: d \] :: \Pr[X\get]<=\sum_{i=1}^na_i ; b:=c ; c=:d
\[ a \stackrel{\text{def}}{=} b \overset{d}{=} c \lesssim d \] :: a:=b ; botherc ; cotherd
\begin{align} & a \le b \\ \iff & 2a \le 2b \end{align} :: a<=b ; a\lebiff2a\le2b ; 2a<=2b
\[ a \ge 0 \text{ and } b \ge 0 \implies ab \ge 0 \] :: a>=0 ; b>=0 ; a\ge0\landb\ge0impliesab\ge0 ; ab>=0
\[ a = b \] and so \[ \le c \] :: a=b ; b<=c
\[ a \le^{(i)} b = <u, v> =_d c \] :: a<=b ; b=\langleu,v\rangle ; \langleu,v\rangleotherc
\[ \left\{ \begin{aligned} a &= b \\ c &\le d \end{aligned} \right. \] :: a=b ; c<=d
\[ a, b \ge 0 \] :: a,b>=0
\begin{dmath} \Pr[a \hiderel{>} b] \le c \end{dmath} :: \Pr[a>b]<=c
\[ \Pi_{i=1}^n a_i \le \Sigma^n_{j=1} \Sigma_j^2 \] :: \prod_{i=1}^na_i<=\sum^n_{j=1}\Sigma_j^2
\begin{gather} a = \\ = b \le \\ \le c \end{gather} :: a=b ; b<=c
\[ \medmuskip=1mu \arraycolsep=1.4pt \fontsize{8}{9}\selectfont \fbox{$a \buildrel (i) \over \le b$} \] :: a<=b
\[ \begin{medsize} a \xlongequal{(i)} b \end{medsize} \] :: a=b
\begin{align} a &= b && \triangleright \text{Jensen} \\ &< c \end{align} :: a=b ; b<c
\usepackage{changes} \[ a = \replaced[id=R]{b}{c} \deleted{+ d} \] :: a=b
\newenvironment{tal}{\textstyle\csname align*\endcsname}{\endalign} \begin{tal} a &= b \end{tal} :: a=b
\newenvironment{eq}{\equation\aligned}{\endaligned\endequation} \begin{eq} a &= b \end{eq} :: a=b
\newenvironment{p}{\[}{\]} \newenvironment{q}{\small\begin{p}}{\end{p}} \begin{q} a = b \end{q} :: a=b
\let\be\equation \let\ee\endequation \be a = b \ee :: a=b
\begin{fromelsewhere} a &= b \\ &\le c \end{fromelsewhere} :: a=b ; b<=c
\begin{center} We need $a \le b$ here. \end{center} \begin{small} \[ c \le d \] \end{small} :: c<=d
So \resizebox{5cm}{!}{$\begin{aligned} a &= b \\ &< c \end{aligned}$} holds. :: a=b ; b<c
$$ \eqalign{a &= b \cr &< c \cr} $$ :: a=b ; b<c
\begin{align} \begin{autobreak} a = b \end{autobreak} \end{align} :: a=b
\excludecomment{old} \begin{old} \begin{gather} a = b \end{gather} \end{old} \[ c = d \] :: c=d
"""


@pytest.mark.parametrize(("display", "expected"), rows(CHAINS))
def test_chains_are_split(paper, display, expected):
    assert shown(load(paper(display))) == expected.split(" ; ")


def test_the_sides_of_an_implication_or_an_alternative_are_not_claimed(paper):
    document = load(paper(r"\[ a < b \implies a < c \] \[ x = 1 \text{ or } x = 2 \] \[ \implies y = 1 \]"))
    assert [step.claimed for step in steps(document)] == [False, True, False, False, False, True, True]


@pytest.mark.parametrize(
    ("display", "conditions", "notes"),
    [
        (r"\forall x, y \in A,\quad f(x) \le 1", [r"\forall x, y \in A"], []),
        (r"f(x) \le 1, \qquad 0 < x < 1.", ["0 < x < 1"], []),
        (r"f(k) \le 1 \quad \text{for } k = 1, \dots, n", [r"k = 1, \dots, n"], [r"for $k = 1, \dots, n$"]),
        (r"f(x) \le 1 \text{ if $x > 0$}", ["x > 0"], ["if $x > 0$"]),
        (r"f(x) &\le 1 && \text{(by \eqref{main}, as $x \le 2$)}", [], [r"(by \ref{main}, as $x \le 2$)"]),
        (r"f(x) \overset{(a)}{\le} 1 \tag{Jensen}", [], ["$(a)$", "Jensen"]),
        (r"f(x) \le 1 (\text{by convexity})", [], ["( by convexity )"]),
    ],
)
def test_what_stands_beside_a_step_is_kept_apart(paper, display, conditions, notes):
    (step,) = steps(load(paper(rf"\begin{{align}} {display} \end{{align}}")))
    assert step.right.tex == "1"
    assert ([text.tex for text in step.conditions], [text.tex for text in step.notes]) == (conditions, notes)


def test_a_condition_beside_a_middle_line_does_not_reach_back(paper):
    found = steps(load(paper(r"\begin{align} a &= b \\ &\le c \quad \text{if } t > 0 \\ &= d \end{align}")))
    assert [len(step.conditions) for step in found] == [0, 1, 1]


def test_prose_keeps_its_formulas_and_environments(paper):
    text = r"""\newtheorem{thmA}{Lemma} \newcommand\eps{\varepsilon}
    \begin{thmA}[Small steps]\label{small} Let \emph{$\eps > 0$} and
    \(n \ge 2\), as in~\cite{book}.\end{thmA}
    \section{Next} \begin{proof}[Proof of \cref{small}] \[ a = b \label{one} \] \end{proof}"""
    prose, display = load(paper(text)).blocks
    assert prose.text.tex == r"Let $\varepsilon > 0$ and $n \ge 2$, as in \cite{book}."
    assert [(formula.tex, formula.place.line) for _, _, formula in prose.formulas()] == [
        (r"\varepsilon > 0", 2),
        (r"n \ge 2", 3),
    ]
    (lemma,), (proof,) = prose.within, display.within
    assert (lemma.kind, lemma.title, lemma.label, prose.section) == ("theorem", "Small steps", "small", 0)
    assert (proof.kind, proof.title, display.steps[0].label, display.section) == (
        "proof",
        r"Proof of \ref{small}",
        "one",
        1,
    )


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        (r"\E[X]| \le 1", "the bar | has no partner"),
        (r"\|x - y \le 1", r"the bar \| has no partner"),
        (r"\Pr\left[\frac{\E X^t]}{\delta} > 0\right] \le 1", "the bracket ] closes nothing"),
        (r"\exp(-(a + b) \le 1", "the bracket ( is never closed"),
        (r"f(a] \le 1", "the bracket ( is never closed"),
    ],
)
def test_a_lone_bracket_is_a_fault(paper, formula, message):
    (display,) = load(paper(f"\n\\[ {formula} \\]")).displays
    assert [(fault.message, fault.place.line) for fault in display.faults] == [(message, 2)]
    assert len(display.steps) == 1


@pytest.mark.parametrize(
    "formula",
    [
        r"v = v_\| + v_\perp",
        r"c = a \,\|\, b",
        r"c = x^2 \Big|^b_a",
        r"y_i | \theta = e_i",
        r"A = ]0, 1] \cup [2, 3[",
        r"ii) \quad x \le y",
        r"\left. \begin{array}{l} a = b \\ c = d \end{array} \right\} \implies e = f",
        r"v = a |0\rangle",
    ],
)
def test_some_brackets_need_no_partner(paper, formula):
    (display,) = load(paper(rf"\[ {formula} \]")).displays
    assert not display.faults


@pytest.mark.parametrize(
    "formula",
    [
        r"f(x) \le 1, \quad x \in (0, 1] \cup [2, \infty), y \in \left]0, 1\right[, z \in ]0, 1[",
        r"\left. f'(x) \right|_{x = 0} = f(x) \big|_a^b",
        r"H(X | Y) + D(P \| Q) + \Pr[|X| > 1 \mid Y] = \left\langle a, b \right\rangle + ||x||",
        r"f = \left\{ \begin{array}{ll} 1 & x > 0 \\ 0 & \text{else (say)} \end{array} \right.",
        r"a = b \quad \text{by 1)}",
        r"{\rm k(}q) = \{ x : |x| < 1 \}",
    ],
)
def test_sound_brackets_are_no_fault(paper, formula):
    assert load(paper(rf"\[ {formula} \]")).displays[0].faults == ()


def test_markdown_is_read_with_its_lines(tmp_path):
    (tmp_path / "notes.md").write_text(
        "# Costs $5\n50% of $x_1 > 0$ costs $5 or $6.\n"
        "```\n$$ a = 1 $$\n```\n$$\nb \\le 2\n$$ (3)\n```math\nc = 3\n```\n"
    )
    document = load(tmp_path / "notes.md")
    assert [(step.right.tex, step.place.line, step.label) for step in steps(document)] == [("2", 7, "3"), ("3", 10, "")]
    prose = [block for block in document.blocks if isinstance(block, Prose)]
    assert [formula.tex for block in prose for _, _, formula in block.formulas()] == ["x_1 > 0"]


def archive(path, members):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as zipped:
            for name, data in members.items():
                zipped.writestr(name, data)
        return path
    with tarfile.open(path, "w:gz") as tar:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            tar.addfile(info, io.BytesIO(data))
    return path


@pytest.mark.parametrize("name", ["2401.00001", "source.tar.gz", "source.zip"])
def test_an_archive_is_read_from_its_entry_file(tmp_path, name):
    members = {
        "./v2/article.tex": rb"\documentclass{article}\begin{document}\input{parts/a}\end{document}",
        "./v2/parts/a.tex": rb"\[ a = b \]",
        "./v2/plot.png": b"\0\1",
    }
    assert [str(step.place) for step in steps(load(archive(tmp_path / name, members)))] == ["parts/a.tex:1"]


def test_a_gzipped_single_file_with_windows_line_ends(tmp_path):
    (tmp_path / "2401.00001.gz").write_bytes(gzip.compress(b"\xef\xbb\xbfcaf\xe9\r\n\r\n\\[ a = b \\]"))
    assert [str(step.place) for step in steps(load(tmp_path / "2401.00001.gz"))] == ["2401.00001.tex:3"]


def test_nothing_outside_the_paper_is_read(paper, tmp_path):
    outside = tmp_path / "outside.tex"
    outside.write_text("$$ outside = 1 $$")
    folder = paper(rf"\input{{../outside}} \input{{{outside}}} \input{{link}} \input{{main}} $$ a = b $$")
    (folder / "link.tex").symlink_to(outside)
    document = load(folder / "main.tex")
    assert (shown(document), len(document.warnings)) == (["a=b"], 4)


@pytest.mark.parametrize(
    "text",
    [
        r"\def\a{\a} \a",
        r"\def\a#1{\a{#1#1}} \a x",
        r"\def\a#1{#1#1} \a\a",
        r"\def\a{xx}"
        + "".join(rf"\def\{b}{{\{a}\{a}\{a}\{a}}}" for a, b in zip("abcdefghijklmno", "bcdefghijklmnop", strict=True))
        + r"\p",
    ],
    ids=["itself", "doubling", "copying", "nested"],
)
def test_a_runaway_macro_is_refused(paper, text):
    with pytest.raises(InputError, match=r"main\.tex:1: the macro \\\w expands without end"):
        load(paper(text))


def test_a_loop_that_tex_might_end_is_passed_over(paper):
    document = load(paper(r"\def\again{\ifdim\width>0pt \again\fi} \again $$ a = b $$"))
    assert (shown(document), len(document.warnings)) == (["a=b"], 1)


@pytest.mark.parametrize("name", ["large.tar.gz", "large.zip"])
def test_an_oversized_archive_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(files, "MAX_TEXT_BYTES", 1000)
    with pytest.raises(InputError, match="at most"):
        load(archive(tmp_path / name, {"main.tex": b"x" * 600, "more.tex": b"x" * 600}))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("paper.pdf", b"%PDF-1.5", "LaTeX source"),
        ("paper.tex", "$$ a = b $$".encode("utf-16"), "save it as UTF-8"),
        ("paper.tar.gz", gzip.compress(b"x" * 5000)[:20], "cannot unpack"),
        ("paper.zip", b"PK\x03\x04 cut short", "cannot unpack"),
    ],
)
def test_a_file_that_is_no_paper_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        load(tmp_path / name)


def test_a_folder_with_two_papers_asks_which(tmp_path):
    for name in ("one.tex", "two.tex"):
        (tmp_path / name).write_text(r"\documentclass{article}")
    with pytest.raises(InputError, match=r"several papers \(one.tex, two.tex\)"):
        load(tmp_path)


def test_broken_tex_loses_no_later_display(paper):
    document = load(paper("A $ sign and a { brace.\n\n\\[ a = {b\n\n\\[ c = d \\] \\end{proof} \\[ e = f \\]"))
    assert shown(document)[-2:] == ["c=d", "e=f"]
    assert document.warnings == ("main.tex:3: this display is never closed",)


def test_a_restated_theorem_opens_its_proof(paper):
    path = paper(r"\begin{restatable}{theorem}{main}\label{thm} Let $a > 1$. \end{restatable} \section{A} \main*")
    assert load(path).blocks[-1].text.tex == r"Proof of \ref{thm}."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hence\n\n$a \\le b = c$.\n\nDone.", ["a<=b", "b=c"]),
        ("Hence \\begin{center} $a = b$ \\\\ $\\le c$ \\end{center} and so on.", ["a=b", "b<=c"]),
        ("Hence \\centerline{$a = b$ \\\\ $c = d$} and so on.", ["a=b", "c=d"]),
        ("Hence\n\n\\parbox[t]{9em}{$\\hfil a$}\\makebox[2em]{$<$}$b$\n\n$= c$\n\n", ["a<b", "b=c"]),
        ("Hence\n\n$a = b$ is assumed.\n\n", []),
        ("\\[ a = b \\] $x > 0$\n\n", ["a=b"]),
        ("Assume \\begin{itemize} \\item\n\n$a = b$\n\n\\end{itemize}", []),
    ],
)
def test_a_paragraph_of_formulas_alone_is_a_display(paper, text, expected):
    assert shown(load(paper(text))) == expected
