"""A report as one HTML page that needs no network and no script."""

from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from pathlib import PurePath

from symbounds.errors import printable
from symbounds.notation.printing import text
from symbounds.notation.printing.mathml import mathml
from symbounds.notation.printing.styles import TEXT
from symbounds.render.breaking import broken
from symbounds.render.chain_rows import Chain
from symbounds.render.graph import GraphNode, graph_svg
from symbounds.render.outline import Chapter, Entry, TextTable, hypothesis_names, summary
from symbounds.render.prose import CrossReference, Prose, caveat, sentence
from symbounds.render.writer import Writer, with_scripts
from symbounds.terms import Term

_MARKS = {"proved": "✓", "invalid": "✗", "refuted": "✗", "unknown": "?"}
_LEGEND = (
    "<b>Proved</b>: the kernel derived it from the hypotheses listed. <b>Invalid</b>: the argument given fails, though "
    "the claim may be true. <b>Refuted</b>: false, with a certified counterexample. <b>Unknown</b>: neither."
)
_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%s</title>
<style>
:root { color-scheme: light dark; }
body { max-width: 58rem; margin: 2rem auto; padding: 0 1rem; }
%s</style>
</head>
<body>
%s
</body>
</html>
"""


def styles() -> str:
    return files("symbounds.render").joinpath("page.css").read_text(encoding="utf-8")


def embedded(content: str) -> str:
    """Content with its styles, to stand in another page."""
    return f'<style>\n{styles()}</style>\n<div class="symbounds">\n{content}\n</div>\n'


class PageWriter(Writer):
    """A fragment has no anchors and no links, since a notebook may show the same step many times."""

    width = 50.0

    def document(self) -> str:
        parts = [] if self.options.fragment else [f"<h1>{self.words(self.title)}</h1>"]
        parts += [*self._glance(), *(part for found in self.chapters for part in self._chapter(found))]
        content = "\n".join(parts)
        if self.options.fragment:
            return embedded(content)
        return _HEAD % (escape(printable(self.title)), styles(), f'<main class="symbounds">\n{content}\n</main>')

    def _glance(self) -> Iterator[str]:
        fine = all(step.ok for step in self.steps)
        yield f'<p class="summary{"" if fine else " surprise"}">{self.words(summary(self.steps))}</p>'
        yield from (f"<p>{self.words(omission)}</p>" for omission in self.omissions)
        yield '<nav class="glance">'
        for found in self.chapters:
            title = f"<div>{self.words(found.title)}</div>" if len(self.chapters) > 1 else ""
            yield f"{title}<p>{' '.join(map(self._chip, found.entries))}</p>"
        yield f'</nav>\n<p class="aside">{_LEGEND} Open a step for what it rests on.</p>'

    def _chip(self, entry: Entry) -> str:
        step = entry.step
        content = f"{_MARKS[step.verdict]} {self.words(step.label)}{'' if entry.proved else f' <i>{step.verdict}</i>'}"
        return f'<a class="chip {_classes(entry)}" title="{entry.status}"{self._link(entry)}>{content}</a>'

    def _link(self, entry: Entry | None) -> str:
        return "" if self.options.fragment or not entry else f' href="#{self.anchor(entry)}"'

    def _chapter(self, found: Chapter) -> Iterator[str]:
        yield "<section>"
        if len(self.chapters) > 1 or self.options.fragment or found.title != self.title:
            yield f"<h2>{self.words(found.title)}</h2>"
        yield from (f"<p>{self.words(paragraph)}</p>" for paragraph in self.paragraphs(found.description))
        if lines := self.notation(found):
            yield _fold("Notation", _bullets(lines), is_open=False)
        if found.hypotheses:
            yield _fold("Hypotheses", self._hypotheses(found, range(1, len(found.hypotheses) + 1)))
        if found.model:
            yield f'<p class="aside">{found.model}</p>'
        if graph := graph_svg(self._nodes(found)):
            yield _fold("What rests on what", f'<div class="graph">{graph}</div>')
        yield from self.body(found)
        yield "</section>"

    def _nodes(self, found: Chapter) -> list[GraphNode]:
        nodes: list[GraphNode] = []
        positions: dict[Entry | str, int] = {}

        def place(key: Entry | str, premises: tuple[int, ...] = ()) -> int:
            if key not in positions:
                positions[key] = len(nodes)
                if isinstance(key, str):
                    nodes.append(GraphNode(key, "outside", None))
                else:
                    link = None if self.options.fragment else self.anchor(key)
                    nodes.append(GraphNode(key.step.label, key.step.verdict, link, premises))
            return positions[key]

        for entry in found.entries:
            place(entry, tuple(place(self.premise(label, entry) or label) for label in entry.step.premises))
        return nodes

    def chain(self, chain: Chain, found: Chapter) -> Iterator[str]:
        rows = [f'<tr><td colspan="2">{self.display(chain.first, "")}</td></tr>']
        for link in chain.links:
            side = self._typeset(
                link.lines(self.width * 0.65, self.options.macros), f"{TEXT.forms[link.sign]}{text(link.side)}"
            )
            reason = self.prose((CrossReference(link.entry.step.label), " ", *link.reason), link.entry)
            verdict = f'<span class="verdict">{_MARKS[link.entry.step.verdict]}</span>'
            rows.append(f'<tr class="{_classes(link.entry)}"><td>{side}</td><td>{verdict}{reason}</td></tr>')
        yield f'<div class="chain"><table>{"".join(rows)}</table></div>'
        steps = "".join(part for link in chain.links for part in self.step(link.entry, found))
        yield _fold("The links, one by one", steps, is_open=not all(link.is_routine for link in chain.links))

    def step(self, entry: Entry, found: Chapter) -> Iterator[str]:
        step, (words, formula), warning = entry.step, sentence(entry), caveat(entry)
        lead = [f"<b>{self.words(warning)}</b>" if warning else "", self.words(entry.note), self.prose(words, entry)]
        flags = [*(["cites a result"] if step.citations else []), *(["has a warning"] if step.warning else [])]
        head = (
            f'<span class="head"><b>({self.words(step.label)})</b> '
            f'<span class="verdict">{_MARKS[step.verdict]} {", ".join([entry.status, *flags])}</span> '
            f'<span class="aside">{hypothesis_names(entry.uses)}</span></span>'
            f'<span class="lead">{" ".join(filter(None, lead))}</span>'
            f"{'' if formula is None else self.display(formula, '')}"
        )
        anchor = "" if self.options.fragment else f' id="{self.anchor(entry)}"'
        opened = " open" if warning or step.warning else ""
        rows = "\n".join(f"<dt>{heading}</dt><dd>{content}</dd>" for heading, content in self._details(entry, found))
        body = f"<summary>{head}</summary>\n<dl>{rows}</dl>"
        yield f'<details class="step {_classes(entry)}"{anchor}{opened}>{body}</details>'

    def _details(self, entry: Entry, found: Chapter) -> Iterator[tuple[str, str]]:
        step = entry.step
        budget = self._budget(entry)
        for heading, message in entry.remarks:
            # A reason that lists the budget, a line an event, gets the table in place of those lines.
            breaks = [k for k, part in enumerate(message) if isinstance(part, str) and part.startswith("\n")]
            if heading == "Reason" and budget and len(breaks) == len(step.budget) + 1:
                before, after = self.prose(message[: breaks[0]]), self.prose(message[breaks[-1] :])
                yield heading, before + budget + after.removeprefix("<br>")
                budget = ""
            else:
                yield heading, self.prose(message)
        tables, lines = entry.witness(in_full=True)
        if tables or lines:
            items = "".join(f"<li>{_scripted(line)}</li>" for line in lines)
            yield entry.witness_heading, f'<div class="tables">{"".join(map(_table, tables))}</div><ul>{items}</ul>'
        if budget:
            yield "δ budget", budget
        if step.premises:
            yield "Premises", self._list((self._premise(label, entry) for label in step.premises), entry)
        yield "Hypotheses", self._hypotheses(found, entry.uses, entry.own) if entry.uses or entry.own else "None."
        if step.side_conditions:
            yield "Side conditions, proved", self._list((condition,) for condition in step.side_conditions)
        if step.citations:
            yield "Cited without proof", self._list((f"{source}: ", cited) for source, cited in step.citations)
        if step.solver:
            yield "Solver", "Some of its arithmetic is taken on the word of z3."
        if not entry.proved:
            yield "Written at", self.words(f"{PurePath(step.location.file).name}, line {step.location.line}")

    def _budget(self, entry: Entry) -> str:
        shares = "".join(f"<tr><td>{self.prose((p,))}</td><td>{self.prose((e,))}</td></tr>" for e, p in entry.budget)
        return shares and f'<table class="budget"><tr><th>Share of the δ budget</th><th>Event</th></tr>{shares}</table>'

    def _premise(self, label: str, user: Entry) -> Prose:
        target = self.premise(label, user)
        if not target or target.statement is None:
            return (CrossReference(label),)
        return (
            CrossReference(label),
            " " if target.proved else f", which is {target.step.verdict}: ",
            target.statement,
        )

    def _hypotheses(self, found: Chapter, numbers: Iterable[int], own: Iterable[Prose] = ()) -> str:
        items = [f"<li><b>H{k}</b> {self.prose(found.hypotheses[k - 1], alone=True)}</li>" for k in numbers]
        items += [f"<li>{self.prose(hypothesis, alone=True)}</li>" for hypothesis in own]
        return f'<ul class="hypotheses">{"".join(items)}</ul>'

    def _list(self, lines: Iterable[Prose], entry: Entry | None = None) -> str:
        return _bullets(self.prose(line, entry, alone=True) for line in lines)

    def words(self, words: str) -> str:
        return escape(printable(words)).replace("\n", "<br>")

    def emphasis(self, words: str) -> str:
        return f"<i>{self.words(words)}</i>"

    def inline(self, latex: str, term: Term) -> str:
        return mathml(latex, display=False) or self.words(text(term))

    def display(self, term: Term, punctuation: str) -> str:
        lines = broken(term, self.width, self.options.macros)
        lines[-1] += punctuation
        return self._typeset(lines, text(term) + punctuation)

    def _typeset(self, lines: list[str], as_text: str) -> str:
        typeset = [mathml(("{}" if k else "") + line, display=True) for k, line in enumerate(lines)]
        shown = typeset if all(typeset) else [self.words(as_text)]
        return f'<span class="display"><span>{"".join(f"<span>{line}</span>" for line in shown)}</span></span>'

    def reference(self, reference: CrossReference, target: Entry | None) -> str:
        return f"<a{self._link(target)}>({self.words(reference.label)})</a>"


def _bullets(items: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"


def _classes(entry: Entry) -> str:
    return entry.step.verdict + ("" if entry.step.ok else " surprise")


def _fold(heading: str, content: str, *, is_open: bool = True) -> str:
    return f'<details class="fold"{" open" if is_open else ""}><summary>{heading}</summary>{content}</details>'


def _scripted(words: str) -> str:
    return with_scripts(printable(words), escape, "<sub>%s</sub>", "<sup>%s</sup>")


def _table(table: TextTable) -> str:
    def row(tag: str, cells: tuple[str, ...]) -> str:
        return f"<tr>{''.join(f'<{tag}>{_scripted(cell)}</{tag}>' for cell in cells)}</tr>"

    rows = "".join(row("td", cells) for cells in table.rows)
    return f"<table><caption>{_scripted(table.caption)}</caption>{row('th', table.header)}{rows}</table>"
