import operator
import re
import subprocess
from random import Random

import pytest

from symbounds import terms
from symbounds.derivation.results import Location, Report, Section, StepResult
from symbounds.notation.printing import latex
from symbounds.render import document
from symbounds.render.latex_text import text_latex
from symbounds.render.widths import ems

TWO_COLUMNS = r"""\documentclass[twocolumn]{article}\usepackage{amsmath,amssymb,graphicx}
%s\begin{document}\input{fragment}\end{document}"""
MACROS = {"gen": r"\gen", "Z": r"\mathbf{Z}", "Expectation": r"\Ex"}


@pytest.fixture
def compiled(tool, tmp_path):
    """The log of a run of pdflatex that had no error, no overfull box and no missing glyph."""

    def compile_(source, **files):
        for name, content in {"main": source, **files}.items():
            (tmp_path / f"{name}.tex").write_text(content, encoding="ascii")
        command = [tool("pdflatex"), "-interaction=nonstopmode", "-no-shell-escape", "-draftmode", "main.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120, check=False)
        log = (tmp_path / "main.log").read_text(encoding="latin-1")
        assert re.findall(r"^(?:!|Overfull|Missing character|.*multiply defined).*\n.*", log, re.MULTILINE) == []
        assert done.returncode == 0
        return log

    return compile_


def test_a_document_compiles_with_no_overfull_line(report, compiled):
    assert "undefined" not in compiled(document(report, "tex"))


def test_a_fragment_fits_a_narrow_column(report, compiled):
    fragment = document(report, "tex", fragment=True, width=220)
    assert r"\documentclass" not in fragment
    compiled(TWO_COLUMNS % "", fragment=fragment)


def test_a_fragment_fits_a_column_narrower_than_it_was_broken_for(corrigendum, compiled):
    fragment = document(corrigendum, "tex", fragment=True, renumber=True, macros=MACROS)
    assert r"\tag" not in fragment
    assert r"\eqref{step:2}" in fragment
    assert r"\Ex_{P_{Z}}" in fragment
    assert r"\gen(W, \mathbf{Z})" in fragment
    compiled(TWO_COLUMNS % r"\newcommand{\gen}{\mathrm{generalization}}", fragment=fragment)


def test_a_preamble_comes_before_the_stand_ins_for_its_macros(verdicts, compiled):
    source = document(verdicts, "tex", macros=MACROS, preamble=r"\newcommand{\gen}{\typeout{MINE}\Delta}")
    assert "MINE" in compiled(source)


def test_widths_are_not_underestimated(corrigendum, compiled):
    shown = [term for step in corrigendum.steps for term in (step.statement, *step.hypotheses, *step.side_conditions)]
    formulas = sorted({latex(term) for term in shown if term is not None}, key=lambda source: (len(source), source))[
        :600
    ]
    boxes = "\n".join(rf"\sbox0{{$\displaystyle {source}$}}\typeout{{WIDTH \the\wd0}}" for source in formulas)
    log = compiled(
        rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{boxes}x\end{{document}}"
    )
    points = map(float, re.findall(r"^WIDTH ([\d.]+)pt", log, re.MULTILINE))
    ratios = [width / 10 / ems(source) for width, source in zip(points, formulas, strict=True) if width > 150]
    assert max(ratios) <= 1
    assert sum(ratios) / len(ratios) > 0.8


def test_drawn_formulas_fit_the_line(compiled):
    draw = Random(6)

    def formula(size):
        if size < 2:
            return draw.choice(
                [terms.var("W_{max}"), terms.var("m"), terms.var("Omega"), terms.num(draw.randrange(9999))]
            )
        if draw.random() < 0.3:
            return draw.choice([terms.sqrt, terms.log, terms.exp, abs, operator.neg, lambda x: x**2])(formula(size - 1))
        left = draw.randrange(1, size)
        combine = draw.choice([operator.add, operator.sub, operator.mul, operator.truediv] * 3 + [operator.pow])
        return combine(formula(left), formula(size - left))

    claims = [formula(size // 2) <= formula(size) for size in range(4, 124, 3)]
    steps = [StepResult(f"claim:{k}", "unknown", "unknown", c, (c,), Location("", 0)) for k, c in enumerate(claims)]
    report = Report((Section("Drawn", None, tuple(steps)),))
    compiled(document(report, "tex"))
    compiled(TWO_COLUMNS % "", fragment=document(report, "tex", fragment=True, width=220))


def test_a_bound_is_stated_as_in_the_paper(corrigendum):
    source = document(corrigendum, "tex")
    words, formula = re.search(r"\n\n((?:.+\n)*)(.*)\\tag\{4\}", source).groups()
    assert r"rom (2), by Markov's inequality, with probability at least $1 - \delta$ under $P_{W Z}$," in words
    assert r"\sqrt{\frac{2 \sigma^{2}}{n - 1} \, \left(\imath(W, Z) + \log \frac{\sqrt{n}}{\delta}\right)}" in formula


def test_no_bound_of_the_paper_is_left_as_a_probability(corrigendum):
    lines = document(corrigendum, "tex").splitlines()
    bounds = [line for line in lines if re.search(r"\\tag\{[34789]\}", line)]
    assert len(bounds) == 5
    assert not any("{Pr}" in line or r"\qquad" in line for line in bounds)


def test_every_failed_equation_carries_its_verdict(verdicts):
    source = document(verdicts, "tex")
    for step in verdicts.steps:
        (line,) = (line for line in source.splitlines() if rf"\label{{step:{step.label}}}" in line)
        assert re.findall(r"\\bfseries\[(\w+)\]", line) == ([] if step.verdict == "proved" else [step.verdict])


def test_a_chain_is_one_display_with_a_reason_for_each_link(chains):
    short, long, false = re.findall(r"Step by step,\n(.*?)\\end\{align\}", document(chains, "tex"), re.DOTALL)
    assert re.findall(r"\\tag\{(.*?)\}", short) == ["short.1", "short.2", "short.3"]
    assert r"from (tangent \& 100\%)" in short
    assert long.count("by direct calculation") == 3
    assert re.findall(r"\\tag\{(.*?)\}|(refuted)", false) == [("false.1", ""), ("", "refuted"), ("false.3", "")]


def test_long_formulas_are_broken_and_not_shrunk(awkward):
    (root, _) = (block for block in document(awkward, "tex").split("\n\n") if r"\tag{root}" in block)
    assert root.count(r"\notag\\") >= 2
    assert r"\symfit" not in root


@pytest.mark.parametrize(
    ("words", "source"),
    [
        ("Hellström", r"Hellstr\"{o}m"),
        ("σ² ≠ 5%", r"\ensuremath{\sigma}\textsuperscript{2} \ensuremath{\ne} 5\%"),
        ("a--b – c", "a-{}-b -- c"),
        (r"\par", r"\textbackslash{}par"),
        ("数", "{[U+6570]}"),
    ],
)
def test_text_stays_text(words, source):
    assert text_latex(words) == source


def test_any_character_compiles(compiled):
    blocks = [
        range(0x500),
        range(0x1E00, 0x2400),
        range(0x27C0, 0x2800),
        range(0xD7FE, 0xD802),
        range(0x1D400, 0x1D800),
    ]
    words = "\n\n".join(text_latex("".join(map(chr, block))) for block in blocks)
    compiled(TWO_COLUMNS % r"\AtBeginDocument{\raggedright}", fragment=words)
