"""Typeset display in Jupyter. Steps, derivations and reports call this themselves; a theorem goes through `show`."""

from dataclasses import dataclass

from symbounds.derivation.results import Location, Message, Report, Section, StepResult, plain
from symbounds.derivation.steps import Derivation, Step
from symbounds.errors import InputError
from symbounds.kernel import Citation, Theorem
from symbounds.notation.printing import text
from symbounds.render.outline import chapter, chapters, with_integers
from symbounds.render.page import PageWriter, embedded
from symbounds.render.prose import series, stated
from symbounds.render.writer import Options

_FRAGMENT = Options(fragment=True)


def report_html(report: Report) -> str:
    return PageWriter(chapters(report), _FRAGMENT).document()


def step_html(result: StepResult) -> str:
    found = chapter(Section(result.label, None, (result,)))
    return embedded(PageWriter([found], _FRAGMENT).step(found.entries[0], found))


def theorem_html(theorem: Theorem) -> str:
    writer = PageWriter([], _FRAGMENT)
    words, formula = stated(theorem.conclusion)
    given = tuple(series(_hypotheses(theorem)))
    lead = writer.prose(("Suppose that ", *given, ". Then ", *words) if given else ("We have ", *words))
    cited = (writer.prose((f"This rests on {source}: ", statement)) for source, statement in _citations(theorem))
    content = f"<b>Theorem.</b> {lead}{writer.display(formula, '.')}{'<br>'.join(cited)}"
    return embedded(f'<div class="step proved">{content}</div>')


def _hypotheses(theorem: Theorem) -> list[Message]:
    hypotheses = tuple(sorted(theorem.hypotheses, key=text))
    return with_integers(StepResult("", "proved", "proved", theorem.conclusion, hypotheses, Location("", 0)))


def _citations(theorem: Theorem) -> list[Citation]:
    return sorted(theorem.citations, key=lambda citation: (citation.source, text(citation.statement)))


@dataclass(frozen=True, repr=False)
class _Shown:
    theorem: Theorem

    def _repr_html_(self) -> str:
        return theorem_html(self.theorem)

    def __repr__(self) -> str:
        cited = "".join(f" [cites {source}]" for source, _ in _citations(self.theorem))
        return f"{'; '.join(map(plain, _hypotheses(self.theorem)))} ⊢ {text(self.theorem.conclusion)}{cited}".strip()


def show(value: Theorem | Step | StepResult | Derivation | Report) -> object:
    """Something that Jupyter typesets, when it is the last value of a cell or is passed to `display`."""
    if not isinstance(value, Theorem | Step | StepResult | Derivation | Report):
        raise InputError(f"show takes a theorem, step, derivation or report, not a {type(value).__name__}")
    return _Shown(value) if isinstance(value, Theorem) else value
