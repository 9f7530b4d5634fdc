"""`symbounds lemmas`: the reference of theorems, tactics and proved results, made from the code."""

import ast
import importlib
import inspect
import pkgutil
import textwrap
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import click


class ListedRule(NamedTuple):
    """`statements` are its hypotheses and conclusion, for each variant of a theorem."""

    topic: str
    usage: str
    title: str
    summary: str
    statements: tuple[tuple[tuple[str, ...], str], ...] = ()
    example: str = ""
    is_public: bool = True

    def lines(self) -> Iterator[str]:
        for position, (hypotheses, conclusion) in enumerate(self.statements):
            yield from (
                f"{'and' if k else 'or if' if position else 'if':>5} {part}" for k, part in enumerate(hypotheses)
            )
            yield f"{'then' if hypotheses else 'or' if position else '':>5} {conclusion}"


@click.command()
@click.argument("word", default="")
@click.option("--markdown", is_flag=True, help="Write the page that the manual has.")
def lemmas(word: str, markdown: bool) -> None:
    """List the rules that a step can name, and the results that it can import.

    WORD: Show only the entries that have this word.
    """
    setup, examples = _examples()
    entries = [*_rules(examples), *_results()]
    found = [entry for entry in entries if _plain(word) in _plain(" ".join((*entry[1:4], *entry.lines())))]
    if markdown:
        click.echo(_page([entry for entry in found if entry.is_public], setup).encode(), nl=False)
    elif found := found or [entry for entry in entries if _plain(word) in _plain(entry.topic)]:
        click.echo("\n\n".join(map(_in_terminal, found)).encode())
    else:
        click.echo("Nothing has that word.", err=True)
        raise SystemExit(1)


def _plain(words: str) -> str:
    """So that "cauchy-schwarz", "holder" and "Markov's" find what they mean."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", words.casefold()) if letter.isalnum())


def _rules(examples: dict[str, str]) -> Iterator[ListedRule]:
    """The library's, in its order, and then the tactics that rest on no theorem."""
    from symbounds import api, library
    from symbounds.derivation.reasons import Rule
    from symbounds.library import catalogue, language

    # A package comes after its files, and so lists only the tactics that it exports.
    found = (_modules(f"{library.__name__}.{topic}") for topic in library.TOPICS)
    modules = [module for package, *files in found for module in (*files, package)]
    seen = {value for value in vars(language).values() if isinstance(value, Rule)}
    for module in modules:
        for name, rule in vars(module).items():
            if isinstance(rule, Rule) and rule not in seen and not name.startswith("_"):
                is_public = getattr(api, name, None) is rule
                if rule.__module__ == module.__name__ or (is_public and "tactics" in rule.__module__):
                    seen.add(rule)
                    yield _entry(_summary(module), rule, examples.get(name, "") if is_public else "", is_public)
    listed = seen.difference(value for value in vars(language).values() if isinstance(value, Rule))
    for name in catalogue.__all__:
        if (rule := getattr(catalogue, name)) not in listed:
            yield _entry("Tactics: the rules that are algorithms.", rule, examples.get(name, ""), True)


def _modules(name: str) -> list[Any]:
    module = importlib.import_module(name)
    inner = pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}.")
    return [module, *(importlib.import_module(found.name) for found in inner)]


def _entry(topic: str, rule: Any, example: str, is_public: bool) -> ListedRule:
    from symbounds.notation.printing import spell, text

    forms = rule.lemma.forms() if hasattr(rule, "lemma") else []
    statements = tuple((tuple(map(text, form.hypotheses)), text(form.conclusion)) for form in forms)
    usage = rule.name + rule.usage if is_public else f"from {rule.__module__} import {rule.name}"
    patterns = rule.statement(forms[0]).values.items() if forms and is_public else ()
    named = [
        f"`{name}` is {text(part)}"
        for name, part in patterns
        if text(part) not in (name, spell(name).text) and name in usage
    ]
    summary = _summary(rule.function) + (f" Here {', '.join(named)}." if named else "")
    return ListedRule(topic, usage, rule.title, summary, statements, example, is_public)


def _results() -> Iterator[ListedRule]:
    """The proved steps that the bundled files bind to a name, under their own label."""
    from symbounds.derivation.steps import Step
    from symbounds.notation.printing import text

    for module in _modules("symbounds.proofs"):
        for name, step in vars(module).items():
            own = isinstance(step, Step) and step.location.file == module.__file__
            if own and step.expected == "proved" and step.claim is not None and ":" not in step.label:
                statement = (tuple(map(text, step.assumed)), text(step.claim))
                usage, derivation = f"from {module.__name__} import {name}", step.derivation
                yield ListedRule("Proved results.", usage, derivation.title, derivation.description or "", (statement,))


def _examples() -> tuple[str, dict[str, str]]:
    """The declarations in the file of examples, and the source of each step by the name of its rule."""
    source = inspect.getsource(importlib.import_module("symbounds.proofs.examples"))
    setup, examples = [], {}
    for statement in ast.parse(source).body[1:]:
        match statement:
            case ast.Expr(value=ast.Call(args=[ast.Constant(value=str(label)), *claim], keywords=keywords)):
                arguments = ", ".join(map(ast.unparse, (*claim, *keywords)))
                examples[label.removeprefix("example:")] = f" e.g. d.step(1, {arguments})"
            case _:
                setup.append(ast.get_source_segment(source, statement) or "")
    return "\n".join((setup[0], "", *setup[1:])), examples


def _summary(documented: object) -> str:
    return " ".join((inspect.getdoc(documented) or "").split())


def _in_terminal(entry: ListedRule) -> str:
    heading = f"{entry.title[0].upper()}{entry.title[1:]}. {entry.summary}"
    body = "\n".join((*textwrap.wrap(heading, 112), *entry.lines(), *filter(None, [entry.example])))
    return f"{entry.usage}\n{textwrap.indent(body, '    ')}"


_PREFACE = """# Lemmas

`symbounds lemmas --markdown` makes this page. `symbounds lemmas WORD` searches it, and also the library's further
theorems, which the search uses and you can import.

Name a rule after `by=`. Any argument of a theorem may be left out where the claim, a premise or a hypothesis shows it:
see [Theorems](theorems.md). X, Y and g stand for any measurable functions, which may be undefined in places. A law may
be a joint law. The examples are the steps of
`symbounds.proofs.examples`, and use these names:"""


def _page(entries: list[ListedRule], setup: str) -> str:
    parts = [_PREFACE, f"```py\n{setup}\n```"]
    for topic, group in groupby(entries, key=lambda entry: entry.topic):
        parts += [
            f"## {topic.split('. ')[0].rstrip('.')}",
            "```text\n" + "\n\n".join(map(_in_terminal, group)) + "\n```",
        ]
    return "\n\n".join(parts) + "\n"
