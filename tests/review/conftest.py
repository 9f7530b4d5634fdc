import pytest

from symbounds.review import review

PREAMBLE = r"""\documentclass{article}\usepackage{amsmath,amssymb,amsthm}
\newtheorem{theorem}{Theorem}\newtheorem{lemma}{Lemma}\newtheorem{definition}{Definition}\newcommand{\E}{\mathbb{E}}
\begin{document}
"""


@pytest.fixture
def paper(tmp_path):
    """Writes paper.tex, whose body starts on line 4, and gives its path."""

    def write(body):
        path = tmp_path / "paper.tex"
        path.write_text(PREAMBLE + body.lstrip("\n") + "\n\\end{document}\n", encoding="utf-8")
        return path

    return write


@pytest.fixture
def steps(paper):
    """The steps of a paper with this body, as JSON."""
    return lambda body: review(paper(body)).to_json()["steps"]


@pytest.fixture
def verdicts(steps):
    return lambda body: [step["verdict"] for step in steps(body)]
