"""What well-known packages define, as TeX. The paper's own definitions replace these."""

from symbounds.review.source.environments import DISPLAYS, INNER

_PHYSICS_BRACKETS = r"\IfValueT{#1}{\left(#1\right)}\IfValueT{#2}{\left[#2\right]}\IfValueT{#3}{\left\{#3\right\}}"

PACKAGES = {
    "physics": rf"""
        \NewDocumentCommand\qty{{d()og}}{{{_PHYSICS_BRACKETS}}} \let\quantity\qty
        \NewDocumentCommand\pqty{{m}}{{\left(#1\right)}} \NewDocumentCommand\bqty{{m}}{{\left[#1\right]}}
        \NewDocumentCommand\Bqty{{m}}{{\left\{{#1\right\}}}} \let\vqty\abs \let\absolutevalue\abs
        \NewDocumentCommand\expval{{sm}}{{\left\langle#2\right\rangle}} \let\ev\expval
        \NewDocumentCommand\ip{{smm}}{{\left\langle#2,#3\right\rangle}} \let\innerproduct\ip
        \NewDocumentCommand\dd{{og}}{{\mathrm{{d}}\IfValueT{{#1}}{{^{{#1}}}}\IfValueT{{#2}}{{#2}}}}
        \NewDocumentCommand\dv{{somg}}{{\IfValueTF{{#4}}{{\frac{{d#3}}{{d#4}}}}{{\frac{{d}}{{d#3}}}}
            \IfValueT{{#2}}{{\higherderivative}}}}
        \NewDocumentCommand\pdv{{somg}}{{\frac{{\partial\IfValueT{{#4}}{{#3}}}}{{\partial\IfValueTF{{#4}}{{#4}}{{#3}}}}
            \IfValueT{{#2}}{{\higherderivative}}}}
        \NewDocumentCommand\vb{{sm}}{{\mathbf{{#2}}}} \NewDocumentCommand\qq{{sm}}{{\quad\text{{#2}}\quad}}
        \def\order#1{{\mathcal{{O}}\left(#1\right)}} \def\flatfrac#1#2{{\frac{{#1}}{{#2}}}} \def\grad{{\nabla}}
        \def\qc{{,\quad}} \def\qand{{\qq{{and}}}} \def\qfor{{\qq{{for}}}} \def\qif{{\qq{{if}}}} \def\vdot{{\cdot}}
        \DeclareMathOperator\tr{{tr}} \DeclareMathOperator\Tr{{Tr}} \DeclareMathOperator\rank{{rank}}
        \DeclareMathOperator\erf{{erf}}
    """,
    "commath": r"""
        \newcommand\del[2][]{\left(#2\right)} \newcommand\sbr[2][]{\left[#2\right]}
        \newcommand\cbr[2][]{\left\{#2\right\}} \let\set\cbr \let\envert\abs \let\enVert\norm \def\dif{\mathrm{d}}
    """,
    "braket": r"""
        \def\set#1{\{#1\}} \let\Set\set \def\braket#1{\langle#1\rangle} \let\Braket\braket
    """,
    "changes": r"\newcommand\added[2][]{#2} \newcommand\deleted[2][]{} \newcommand\replaced[3][]{#2}",
    "jmlrutils": r"\def\set#1{\mathcal{#1}}",
}

STANDARD = r"""
    \DeclarePairedDelimiter\abs\lvert\rvert \DeclarePairedDelimiter\norm\lVert\rVert
    \def\mathchoice#1#2#3#4{#1} \def\texorpdfstring#1#2{#1} \def\ifblank#1#2#3{\ifstrempty{#1}{#2}{#3}}
    \def\mleft{\left} \def\mright{\right} \def\bgroup{} \def\egroup{} \def\delimsize{} \def\xspace{} \def\protect{}
    \def\noexpand{} \def\relax{} \def\sp{^} \def\sb{_} \def\@empty{} \def\empty{} \def\AtBeginDocument#1{#1}
    \def\IfValueT#1#2{\IfValueTF{#1}{#2}{}} \def\IfValueF#1#2{\IfValueTF{#1}{}{#2}}
    \def\IfNoValueTF#1#2#3{\IfValueTF{#1}{#3}{#2}} \let\IfNoValueT\IfValueF \let\IfNoValueF\IfValueT
    \def\IfBooleanT#1#2{\IfBooleanTF{#1}{#2}{}} \def\IfBooleanF#1#2{\IfBooleanTF{#1}{}{#2}}
    \def\notblank#1#2#3{\ifstrempty{#1}{#3}{#2}} \let\IfBlankTF\ifblank
    \def\splitfrac#1#2{#1#2} \let\splitdfrac\splitfrac \def\@ifstar#1#2{\@ifnextchar*{\@firstoftwo{#1}}{#2}}
    \def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2} \def\@gobble#1{}
    \def\therefore{\quad\text{therefore}\quad} \def\underaccent#1#2{\underline{#1{#2}}}
    \def\eqalign#1{\begin{aligned}#1\end{aligned}} \let\displaylines\eqalign \def\cr{\\}
    \def\buildrel#1\over#2{\overset{#1}{#2}} \newcommand\xlongequal[2][]{\overset{#2}{=}} \def\leqno{\eqno}
    \def\E{\mathbb{E}} \def\R{\mathbb{R}} \def\N{\mathbb{N}} \def\P{\mathbb{P}} \def\eps{\varepsilon}
    \DeclareMathOperator\argmin{argmin} \DeclareMathOperator\argmax{argmax} \DeclareMathOperator\Var{Var}
"""
"""LaTeX's own helpers, and the few names that mean the same in every paper whose style file is missing."""

BARE_ENDS = {
    f"\\{prefix}{name}{star}": (mark, "{", name, "}")
    for name in (*DISPLAYS, *INNER)
    for prefix, mark in (("", r"\begin"), ("end", r"\end"))
    for star in ("", "*")
}
r"""In LaTeX, \align and \endalign are the two ends of the environment, and papers build their own from them."""
