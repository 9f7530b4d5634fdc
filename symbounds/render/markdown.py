"""A report as Markdown for GitHub, whose typesetter refuses \\operatorname and misplaces \\tag."""

import re
from collections.abc import Iterable, Iterator

from symbounds.errors import printable
from symbounds.render.breaking import INDENT, broken
from symbounds.render.chain_rows import Chain
from symbounds.render.outline import Chapter, Entry, TextTable, hypothesis_names, summary
from symbounds.render.prose import CrossReference, caveat, ledger, sentence
from symbounds.render.widths import ems
from symbounds.render.writer import Writer, with_scripts
from symbounds.terms import Term

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&#!]|(?<=:)(?=[\w+-]+:)|^[-+=]")
# GitHub's typesetter has no escapes inside \text, so these become their wide forms.
_NO_TEX = {ord(c): ord(c) + 0xFEE0 for c in "\\{}$%#&_^~`<>"}


class MarkdownWriter(Writer):
    width = 46.0

    def document(self) -> str:
        findings = _bullets([*map(self.prose, ledger(self.steps)), *map(_line, self.omissions)])
        front = [f"# {_line(self.title)}", _line(summary(self.steps)), findings]
        blocks = [] if self.options.fragment else front
        blocks += [block for found in self.chapters for block in self._chapter(found)]
        return re.sub(r" *\n{2,}", "\n\n", "\n\n".join(blocks)) + "\n"

    def _chapter(self, found: Chapter) -> Iterator[str]:
        if found.title != self.title or len(self.chapters) > 1:
            yield f"## {_line(found.title)}"
        yield from map(_line, self.paragraphs(found.description))
        if lines := self.notation(found):
            yield from ("**Notation.**", _bullets(lines))
        if found.hypotheses:
            yield "**Hypotheses.**"
            yield _bullets(f"**H{k}** {self.prose(h, alone=True)}" for k, h in enumerate(found.hypotheses, 1))
        yield found.model
        yield from self.body(found)

    def chain(self, chain: Chain, found: Chapter) -> Iterator[str]:
        rows = [f"&{_for_github(line)}" for line in broken(chain.first, self.width, self.options.macros)]
        for link in chain.links:
            parts = (f"({part.label})" if isinstance(part, CrossReference) else str(part) for part in link.reason)
            reason = " ".join(printable(f"({link.entry.step.label}) {''.join(parts)}").translate(_NO_TEX).split())
            lines = r" \\ &\qquad ".join(link.lines(self.width - 2 * INDENT, self.options.macros))
            place = "&&" if ems(lines) + len(reason) / 2 < self.width else r"\\ &\qquad"
            rows.append(rf"&\quad {_for_github(lines)} {place} \small\text{{{reason}}}")
        source = " \\\\\n".join(rows)
        yield f"#### The chain ({_line(str(chain.links[0].entry.step.link_of))})"
        yield f"```math\n\\begin{{aligned}}\n{source}\n\\end{{aligned}}\n```"
        yield from (block for link in chain.links if not link.is_routine for block in self.step(link.entry, found))

    def step(self, entry: Entry, found: Chapter) -> Iterator[str]:
        step, (words, formula) = entry.step, sentence(entry)
        uses = f" <sub>{hypothesis_names(entry.uses)}</sub>" if entry.uses else ""
        yield f"#### ({_line(step.label)}) {'✓' if entry.proved else '✗'} {entry.status}{uses}"
        warning = caveat(entry)
        lead = [f"**{_line(warning)}**" if warning else "", _line(entry.note), self.prose(words, entry)]
        yield " ".join(filter(None, lead))
        if formula is not None:
            yield self.display(formula, "" if entry.proved else rf"\quad\text{{[{step.verdict}]}}").strip()
        tables, lines = entry.witness()
        yield from (*self.afterword(entry), *map(_table, tables))
        if lines:
            yield _bullets(map(_scripted, lines))

    def words(self, words: str) -> str:
        return "\n\n".join(map(_escaped, words.split("\n")))

    def emphasis(self, words: str) -> str:
        return f"*{_line(words)}*"

    def inline(self, latex: str, term: Term) -> str:
        return f"$`{_for_github(latex)}`$"

    def display(self, term: Term, punctuation: str) -> str:
        lines = broken(term, self.width, self.options.macros)
        source = r" \\ &\qquad ".join(lines) + punctuation
        source = rf"\begin{{aligned}} &{source} \end{{aligned}}" if len(lines) > 1 else source
        return f"\n\n```math\n{_for_github(source)}\n```\n\n"

    def reference(self, reference: CrossReference, target: Entry | None) -> str:
        return f"({_line(reference.label)})"


def _bullets(items: Iterable[str]) -> str:
    """A display is not indented under its item, since GitHub would then show it as code."""
    return "\n".join(f"- {item}" + ("\n" if "\n" in item else "") for item in items)


def _for_github(latex: str) -> str:
    latex = re.sub(r"\\operatorname\*?", r"\\mathrm", latex)
    return latex.replace("<", r"\lt ").replace(">", r"\gt ").replace("`", "'")


def _escaped(words: str) -> str:
    """Neither markup, nor a list at the start of a line, nor an emoji's :name:, nor mathematics."""
    words = _SPECIAL.sub(lambda found: f"\\{found[0]}" if found[0] else "<!---->", printable(words))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", words).replace("$", "<span>$</span>")


def _line(words: str) -> str:
    return _escaped(" ".join(words.split()))


def _scripted(words: str) -> str:
    return with_scripts(words, _escaped, "<sub>%s</sub>", "<sup>%s</sup>")


def _table(table: TextTable) -> str:
    header, *rows = (f"| {' | '.join(map(_scripted, row))} |" for row in (table.header, *table.rows))
    return "\n".join([_scripted(table.caption), "", header, "|" + " --- |" * len(table.header), *rows])
