"""A review as one page that needs no network and runs no script."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from itertools import groupby

from symbounds.errors import printable
from symbounds.notation.printing.mathml import mathml
from symbounds.review.results import Review, ReviewedStep
from symbounds.review.source.text import Text
from symbounds.review.terminal import counterexample

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_LONGEST_FORMULA = 6000
_LAYOUT = re.compile(
    r"\\(?:displaystyle|textstyle|limits|nolimits|nonumber|notag|qedhere)(?![A-Za-z])|\\label\{[^{}]*\}"
)
_REFERENCE = re.compile(r"\\(?:\w*ref|roman|alph)\{[^{}]*\}")
"""Only TeX knows its number."""
_TABLE_OR_TAB = re.compile(r"(\\begin\{(\w+\*?)\}.*?\\end\{\2\})|(?<!\\)&", re.DOTALL)
"""An & parts the columns of a matrix or of cases. Anywhere else it only aligns the display."""


def page(review: Review) -> str:
    title = _escaped(f"Review of {review.entry}")
    style = files("symbounds.review").joinpath("page.css").read_text(encoding="utf-8")
    head = (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>\n{style}</style></head><body><h1>{title}</h1>"
    )
    return "\n".join((head, *_body(review), "</body></html>\n"))


def _body(review: Review) -> Iterator[str]:
    yield f"<p>{_escaped(review.summary)}</p>"
    yield from (f"<p>Warning: {_escaped(warning)}</p>" for warning in review.warnings)
    numbers = {id(step): number for number, step in enumerate(review.steps, 1)}
    if review.findings:
        yield '<section id="findings"><h2>Findings</h2>'
        for step in review.findings:
            yield _step(step, f'<a href="#step-{numbers[id(step)]}">{_escaped(step.place)}</a>', " open", True)
        yield "</section>"
    yield "<h2>Every step</h2><p>"
    for verdict, count in review.counts.items():
        yield f'<label class="{verdict}"><input type="checkbox" id="show-{verdict}" checked> {count} {verdict}</label>'
    yield "</p><main>"
    for _, steps in groupby(review.steps, key=lambda step: id(step.display)):
        yield '<div class="display">'
        last_side = None
        for step in steps:
            anchor = f' id="step-{numbers[id(step)]}"'
            yield _step(step, _escaped(step.place), anchor, step.source.left.tex != last_side)
            last_side = step.source.right.tex
        yield "</div>"
    yield "</main>"


def _step(step: ReviewedStep, place: str, attributes: str, shows_left: bool) -> str:
    found, source = step.judgement, step.source
    rows = [("repair", found.repair), ("why", found.reason), ("false at", counterexample(found))]
    by_source = defaultdict(list)
    for condition in found.conditions:
        by_source[condition.source].append(condition.text)
    given = [f"{'; '.join(texts)} ({source})" for source, texts in by_source.items()]
    rows += [("read as", step.read_as), *(("" if k else "given", one) for k, one in enumerate(given)), ("id", step.id)]
    details = "".join(f'<dt>{name}</dt><dd class="{name}">{_escaped(value)}</dd>' for name, value in rows if value)
    left = f"<span{'' if shows_left else ' class=repeated'}>{_typeset(source.left)}</span>"
    right = f"<span>{_typeset(Text.joined(source.sign, source.right))}</span>"
    return (
        f'<details class="step {step.verdict}"{attributes}><summary><span class="verdict">{step.verdict}</span>'
        f'<span class="place">{place}</span><span class="formula">{left}{right}</span></summary>'
        f"<dl>{details}</dl></details>"
    )


def _typeset(formula: Text) -> str:
    """The author's own formula, or its source as text if it cannot be typeset."""
    source = _TABLE_OR_TAB.sub(lambda found: found[1] or " ", _LAYOUT.sub(" ", formula.tex))
    source = re.sub(r"\\arg(?![A-Za-z])", r"\\operatorname{arg}", _REFERENCE.sub(r"{\\ast}", source))
    source = source.replace(r"\lbrace", r"\{").replace(r"\rbrace", r"\}").strip()
    typeset = mathml(source, display=True) if 0 < len(source) <= _LONGEST_FORMULA else None
    return typeset or f"<code>{_escaped(source)}</code>"


def _escaped(value: object) -> str:
    return html.escape(printable(str(value)))
