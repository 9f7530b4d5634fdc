"""Typeset display in Jupyter. Steps, derivations and reports call this themselves; a theorem goes through `show`."""

from dataclasses import dataclass

from symbounds.derivation.results import Location, Report, Section, StepResult, plain
from symbounds.derivation.steps import Derivation, Step
from symbounds.errors import InputError
from symbounds.kernel import Theorem
from symbounds.notation.printing import one_naming, text
from symbounds.notation.printing.glossary import Glossary
from symbounds.render.outline import chapter, chapters, with_integers
from symbounds.render.page import PageWriter, embedded
from symbounds.render.prose import series, stated
from symbounds.render.writer import Options

_FRAGMENT = Options(fragment=True)


def html(result: Report | StepResult) -> str:
    return _report_html(result) if isinstance(result, Report) else _step_html(result)


def _report_html(report: Report) -> str:
    with report.naming() as names:
        return PageWriter(chapters(report, Glossary(names, in_full=True)), _FRAGMENT, report.passed_over).document()


def _step_html(result: StepResult) -> str:
    with one_naming(result.terms) as names:
        found = chapter(Section(result.label, None, (result,)), Glossary(names, in_full=False))
        writer = PageWriter([found], _FRAGMENT)
        return embedded("<br>".join([*writer.step(found.entries[0], found), *writer.notation(found)]))


def theorem_html(theorem: Theorem) -> str:
    writer, result = PageWriter([], _FRAGMENT), _as_step(theorem)
    with one_naming(result.terms):
        words, formula = stated(theorem.conclusion)
        given = tuple(series(with_integers(result)))
        lead = writer.prose(("Suppose that ", *given, ". Then ", *words) if given else ("We have ", *words))
        cited = (writer.prose((f"This rests on {source}: ", statement)) for source, statement in result.citations)
        content = f"<b>Theorem.</b> {lead}{writer.display(formula, '.')}{'<br>'.join(cited)}"
    return embedded(f'<div class="step proved">{content}</div>')


def _as_step(theorem: Theorem) -> StepResult:
    hypotheses = tuple(sorted(theorem.hypotheses, key=text))
    cited = tuple(sorted(theorem.citations, key=lambda citation: (citation.source, text(citation.statement))))
    return StepResult("", "proved", "proved", theorem.conclusion, hypotheses, Location("", 0), citations=cited)


@dataclass(frozen=True, repr=False)
class _Shown:
    theorem: Theorem

    def _repr_html_(self) -> str:
        return theorem_html(self.theorem)

    def __repr__(self) -> str:
        result = _as_step(self.theorem)
        with one_naming(result.terms):
            cited = "".join(f" [cites {source}: {text(statement)}]" for source, statement in result.citations)
            return f"{'; '.join(map(plain, with_integers(result)))} ⊢ {text(self.theorem.conclusion)}{cited}".strip()


def show(value: Theorem | Step | StepResult | Derivation | Report) -> object:
    """Something that Jupyter typesets, when it is the last value of a cell or is passed to `display`."""
    if not isinstance(value, Theorem | Step | StepResult | Derivation | Report):
        raise InputError(f"show takes a theorem, step, derivation or report, not a {type(value).__name__}")
    return _Shown(value) if isinstance(value, Theorem) else value
