"""A report as a LaTeX document, or as a fragment for an author to input."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from symbounds.derivation.results import Message, Omission
from symbounds.notation.printing import spell, text
from symbounds.render.breaking import INDENT, broken
from symbounds.render.chain_rows import Chain
from symbounds.render.latex_text import text_latex
from symbounds.render.outline import Chapter, Entry, TextTable, hypothesis_names, summary
from symbounds.render.prose import CrossReference, caveat, ledger, sentence
from symbounds.render.widths import ems, is_measurable
from symbounds.render.writer import Options, Writer, with_scripts
from symbounds.terms import Term

_PAGE_EMS, _FRAGMENT_EMS, _NARROWEST_EMS = 41.0, 34.5, 19.0
_LONGEST_TAG, _TABLE_ROWS, _MOST_SHRINKING = 32, 20, 1.7

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage[a4paper,margin=25mm]{geometry}
\usepackage{amsmath,amssymb,graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5\baselineskip plus 2pt}"""
_FIT = r"""% A line or a table is shrunk only if it would otherwise run into the margin.
\providecommand{\symfitbox}[1]{{\sbox0{#1}\dimen0=\dimexpr\linewidth-2.1em\relax
  \ifdim\wd0>\dimen0 \edef\symwidth{\the\dimen0}\resizebox{\symwidth}{!}{#1}\else\usebox0\fi}}
\providecommand{\symfit}[1]{\symfitbox{$\displaystyle #1$}}"""


class LatexWriter(Writer):
    def __init__(self, chapters: list[Chapter], options: Options, passed_over: Sequence[Omission] = ()) -> None:
        super().__init__(chapters, options, passed_over)
        usual = _FRAGMENT_EMS if options.fragment else _PAGE_EMS
        asked = usual if options.width is None else options.width / (10 if options.fragment else 11)
        self.width = asked if options.fragment else min(asked, usual)
        # A fragment may land in a narrower column than it was broken for.
        self.certain = min(self.width, _NARROWEST_EMS if options.fragment else usual - INDENT)

    def document(self) -> str:
        blocks = [block for found in self.chapters for block in self._chapter(found)]
        if not self.options.fragment:
            lines = [*map(self.prose, ledger(self.steps)), *map(text_latex, self.omissions)]
            blocks[:0] = [text_latex(summary(self.steps)), *([_items(lines)] if lines else [])]
        body = "\n\n".join(blocks)
        body = f"\\begingroup\\allowdisplaybreaks\\emergencystretch=\\linewidth\n\n{body}\n\n\\endgroup"
        definitions = [*self._provided(), *([_FIT] if r"\symfit" in body else [])]
        made = "% Written by symbounds render from checked proofs: change those, and not this file."
        if self.options.fragment:
            parts = [made, "% It needs the packages amsmath, amssymb and graphicx.", *definitions, body]
        else:
            title = rf"\begin{{center}}\LARGE {text_latex(self.title)}\end{{center}}"
            parts = [made, _PREAMBLE, self.options.preamble.strip(), *definitions, r"\begin{document}", title, body]
            parts.append(r"\end{document}")
        return "\n".join(filter(None, parts)) + "\n"

    def _provided(self) -> Iterator[str]:
        """A plain meaning for each of the author's commands, which the author's own definition overrides."""
        for name, macro in sorted(self.options.macros.items()):
            if found := re.fullmatch(r"(\\[a-zA-Z]+)((?:\{#[1-9]\})*)", macro):
                count = found[2].count("#")
                plain = {"Expectation": r"\mathbb{E}", "Probability": r"\Pr"}.get(name) or spell(name).latex
                arguments = f"({', '.join(f'#{k + 1}' for k in range(count))})" if count else ""
                yield rf"\providecommand{{{found[1]}}}{f'[{count}]' if count else ''}{{{{{plain}}}{arguments}}}"

    def _chapter(self, found: Chapter) -> Iterator[str]:
        if len(self.chapters) > 1 or (not self.options.fragment and found.title != self.title):
            star = "*" if self.options.fragment else ""
            yield rf"\{'sub' if star else ''}section{star}{{{text_latex(found.title)}}}"
        yield from map(text_latex, self.paragraphs(found.description))
        if lines := self.notation(found):
            yield "\\subsubsection*{Notation}\n" + _items(lines)
        if found.hypotheses:
            first = found is next(chapter for chapter in self.chapters if chapter.hypotheses)
            advice = "\nEach step names, in brackets, those that it uses." if first else ""
            yield f"\\subsubsection*{{Hypotheses}}\n{_items(self._hypotheses(found))}{advice}"
        if found.hypotheses or found.model:
            yield f"{found.model}\\par\\medskip"
        yield from self.body(found)

    def _hypotheses(self, found: Chapter) -> Iterator[str]:
        """Short ones share a line."""
        items = [f"(H{k}) {self._beside_its_name(h)}" for k, h in enumerate(found.hypotheses, 1)]
        for short, run in groupby(items, lambda item: is_measurable(item) and ems(item) < 17):
            lines = list(run)
            yield from ["\\qquad\n".join(line.replace(" ", "~", 1) for line in lines)] if short else lines

    def _beside_its_name(self, hypothesis: Message) -> str:
        (term, *words), room = hypothesis, self.width - 5
        lines = [] if words or isinstance(term, str) else broken(term, room, self.options.macros)
        if isinstance(term, str) or not lines or max(map(ems, lines)) > room:
            return self.prose(hypothesis, alone=True)
        return "\n".join(self.inline(("{}" if k else "") + line, term) for k, line in enumerate(lines))

    def chain(self, chain: Chain, found: Chapter) -> Iterator[str]:
        """Each reason stands beside its link if all of them fit, and otherwise under it."""
        start = broken(chain.first, self.width, self.options.macros)
        sides = [link.lines(self.width - 2 * INDENT, self.options.macros) for link in chain.links]
        reasons = [self.prose(link.reason, link.entry) for link in chain.links]
        tags = [self._number(link.entry) if link.is_routine else r"\notag" for link in chain.links]
        columns = (start, [line for side in sides for line in side])
        room = self.certain - sum(max(map(ems, column)) for column in columns) - 2 * INDENT
        room -= 0.6 * max(len(link.entry.step.label) for link in chain.links) + 0.5 * max(map(len, reasons))
        if room > 0 and all(len(side) == 1 and is_measurable(side[0]) for side in (start, *sides)):
            cells = zip(sides, reasons, tags, strict=True)
            rows = [rf"&{side} && \text{{\footnotesize {reason}}} {tag}" for (side,), reason, tag in cells]
            rows[0] = f"{start[0]} {rows[0]}"
        else:
            rows = [rf"&{self._fitted(('{}' if k else '') + line)} \notag" for k, line in enumerate(start)]
            for side, reason, tag in zip(sides, reasons, tags, strict=True):
                lines = [("&\\qquad " if k else "&\\quad ") + self._fitted("{}" + line) for k, line in enumerate(side)]
                why = rf"&\qquad\parbox[t]{{0.8\linewidth}}{{\footnotesize\raggedright {reason}}} \notag"
                rows.append("\\\\*\n  ".join([*(rf"{line} \notag" for line in lines[:-1]), f"{lines[-1]} {tag}", why]))
        yield "Step by step,\n\\begin{align}\n  " + "\\\\\n  ".join(rows) + "\n\\end{align}"
        yield from (block for link in chain.links if not link.is_routine for block in self.step(link.entry, found))

    def step(self, entry: Entry, found: Chapter) -> Iterator[str]:
        step, (words, formula), warning = entry.step, sentence(entry), caveat(entry)
        unlabelled = formula is None or not (_is_short(step.label) or self.options.renumber)
        lead = [
            r"\medskip\noindent" if warning else "",
            text_latex(f"({step.label})") if unlabelled else "",
            rf"\textbf{{{text_latex(warning)}}}" if warning else "",
            text_latex(entry.note),
            self.prose(words, entry) + _uses(entry),
            "" if formula is None else self._equation(formula, entry),
        ]
        tables, lines = entry.witness()
        after = list(self.afterword(entry))
        if tables:
            grids = "\n\\hspace{1em plus 1em}\n".join(part for table in tables for part in self._table(table))
            after.append(f"\\begin{{center}}\\small\\lineskiplimit=3ex\\lineskip=3ex\n{grids}\n\\end{{center}}")
        if lines:
            after.append(_items(map(_scripted, lines), r"\small"))
        yield "\n".join(filter(None, [*lead, *after[:1]]))
        yield from after[1:]
        if warning:
            yield r"\medskip"

    def _tag(self, entry: Entry) -> str:
        label = entry.step.label
        return text_latex(label if _is_short(label) else f"{label[:3]}…{self.number(entry)}", breaks=False)

    def _number(self, entry: Entry) -> str:
        return ("" if self.options.renumber else rf"\tag{{{self._tag(entry)}}}") + rf"\label{{{self.anchor(entry)}}}"

    def _equation(self, formula: Term, entry: Entry) -> str:
        ending = "." if entry.proved else rf"\quad\text{{\bfseries[{entry.step.verdict}]}}"
        return self._display(formula, ending, self._number(entry))

    def display(self, term: Term, punctuation: str) -> str:
        return f"\n{self._display(term, punctuation, None)}\n"

    def _display(self, term: Term, ending: str, number: str | None) -> str:
        lines = broken(term, self.width - ems(ending.replace(r"\bfseries", "")), self.options.macros)
        star = "*" if number is None else ""
        if max(map(ems, lines)) > _MOST_SHRINKING * self.width:
            # Some part cannot be broken as mathematics: a very long name, number or exponent.
            words = rf"\begin{{flushleft}}{text_latex(text(term))}\end{{flushleft}}"
            return (
                words
                if number is None
                else f"{words}\n\\begin{{equation}}{ending.lstrip('.')}{number}\\end{{equation}}"
            )
        lines[-1] += ending
        first, *rest = (self._fitted(("{}" if k else "") + line) for k, line in enumerate(lines))
        if not rest:
            return f"\\begin{{equation{star}}}\n  {first} {number or ''}".rstrip() + f"\n\\end{{equation{star}}}"
        newline = (r" \\" if star else r" \notag\\") + ("*" if len(lines) < 6 else "")  # A short one stays on one page.
        body = newline.join([f"\n  &{first}", *(f"\n  &\\qquad {line}" for line in rest)])
        return f"\\begin{{align{star}}}{body} {number or ''}".rstrip() + f"\n\\end{{align{star}}}"

    def _fitted(self, line: str) -> str:
        sure = is_measurable(line.replace(r"\bfseries", "")) and ems(line) <= self.certain
        return line if sure else rf"\symfit{{{line}}}"

    def words(self, words: str) -> str:
        return "\\newline\n".join(map(text_latex, words.split("\n")))

    def emphasis(self, words: str) -> str:
        return rf"\emph{{{text_latex(words)}}}"

    def inline(self, latex: str, term: Term) -> str:
        return f"${latex}$" if is_measurable(latex) and ems(latex) <= self.certain else rf"\symfitbox{{${latex}$}}"

    def reference(self, reference: CrossReference, target: Entry | None) -> str:
        if self.options.renumber and target and target.statement is not None:
            return rf"\eqref{{{self.anchor(target)}}}"
        return text_latex(f"({reference.label})")

    def _table(self, table: TextTable) -> Iterator[str]:
        for header, rows in _parts(table, self.width):
            first, *body = (" & ".join(map(_scripted, row)) + r" \\" for row in (header, *rows))
            lines = [rf"\begin{{tabular}}{{{'c' * len(header)}}}\hline", first + r"\hline", *body]
            grid = "\n".join(lines) + r"\hline\end{tabular}"
            captioned = (
                f"\\begin{{tabular}}[t]{{@{{}}c@{{}}}}\\itshape {_scripted(table.caption[:200])}\\\\[2pt]\n{grid}"
            )
            yield rf"\symfitbox{{{captioned}\end{{tabular}}}}"


def _parts(table: TextTable, width: float) -> Iterator[tuple[tuple[str, ...], list[tuple[str, ...]]]]:
    """A table cut into parts that fit a page. Where the rows have names, each part repeats them."""
    grid = [
        tuple(cell if len(cell) <= 200 else f"{cell[:200]}…" for cell in row) for row in (table.header, *table.rows)
    ]
    widths = [0.5 * max(map(len, column)) + 1.2 for column in zip(*grid, strict=True)]
    names = [0] if table.header[0] in ("", "point") else []
    groups = [names.copy()]
    for column in range(len(names), len(widths)):
        if len(groups[-1]) > len(names) and sum(widths[k] for k in (*groups[-1], column)) > width:
            groups.append(names.copy())
        groups[-1].append(column)
    for group in groups:
        header, *rows = (tuple(row[k] for k in group) for row in grid)
        for start in range(0, len(rows), _TABLE_ROWS):
            yield header, rows[start : start + _TABLE_ROWS]


def _scripted(words: str) -> str:
    return with_scripts(words, text_latex, r"\textsubscript{%s}", r"\textsuperscript{%s}")


def _items(items: Iterable[str], size: str = "") -> str:
    settings = r"\leftmargin=1.5em\topsep=0pt\partopsep=0pt\itemsep=2pt\parsep=0pt\rightmargin=0pt"
    lines = "".join(f"\\item\\relax {item}\n" for item in items)
    return f"\\begin{{list}}{{}}{{{settings}}}\\raggedright{size}\n{lines}\\end{{list}}"


def _uses(entry: Entry) -> str:
    """At the right margin: on the sentence's last line if there is room, and else on the next."""
    names = text_latex(f"[{hypothesis_names(entry.uses)}]")
    kept = rf"\mbox{{{names}}}" if len(names) < 40 else names
    return "%\n" + rf"{{\footnotesize\nobreak\hfill\penalty50\hspace*{{\fill}}~{kept}}}" if entry.uses else ""


def _is_short(label: str) -> bool:
    return len(label) <= _LONGEST_TAG and ems(rf"\text{{{text_latex(label, breaks=False)}}}") <= _NARROWEST_EMS
