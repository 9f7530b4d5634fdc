"""`symbounds audit`: what one finite model says about each bound."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symbounds.errors import InputError, printable

if TYPE_CHECKING:
    from symbounds.models.auditing import Finding

_HEADER = ("bound", "applies", "failure", "allowed", "slack", "margin", "holds")


def audit(
    model: Annotated[Path, typer.Argument(metavar="MODEL.json", help="A model file.")],
    proof: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH", help="Audit every step of this proof file or folder, not the corrigendum's bounds."
        ),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="Audit only the step with this label.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")] = False,
) -> None:
    """Give each bound's exact probability of failing in a finite model, and whether the model meets its hypotheses.

    The exit status is 1 if a bound that applies fails.
    """
    from symbounds.models import auditing, read_model

    finite = read_model(model)

    from symbounds.derivation.loading import load

    steps = [step for derivation in load(*proof or []) for step in derivation.steps if step.claim is not None]
    if only:
        if unknown := sorted(set(only) - {step.label for step in steps}):
            raise InputError(f"--only: no step with a claim has the label {unknown[0]!r}")
        steps = [step for step in steps if step.label in only]
    elif not proof:
        settled = {step.claim for step in steps if step.expected != "invalid"}
        steps = [step for step in steps if step.expected != "invalid" or step.claim not in settled]
        steps = [step for step in steps if step.claim is not None and auditing.is_gap_bound(step.claim)]
    labels = [step.label for step in steps]
    statements = [
        auditing.Statement(s.label if labels.count(s.label) == 1 else f"{s.label} ({s.location})", s.claim, s.assumed)
        for s in steps
        if s.claim is not None
    ]
    findings = dict(auditing.audit(statements if proof or only else auditing.in_setting(statements, finite), finite))
    if as_json:
        print(
            json.dumps({"bounds": {label: finding.to_json() for label, finding in findings.items()}}, allow_nan=False)
        )
    else:
        print(printable(_as_text(findings)))
    if any(finding.refutes for finding in findings.values()):
        raise typer.Exit(1)


def _as_text(findings: dict[str, "Finding"]) -> str:
    from symbounds.models.tabulating import show_number

    words = {True: "yes", False: "no", None: "-"}
    rows: list[tuple[str, ...]] = [_HEADER]
    labels_by_reason: dict[str, list[str]] = {}
    for label, found in findings.items():
        failure, allowed, slack = (
            "-" if x is None else show_number(x) for x in (found.failure, found.allowed, found.slack)
        )
        margin = "-" if found.margin is None else f"{found.margin:.4g}"
        holds = "NO" if found.refutes else words[found.holds]
        rows.append((label, words[found.applies], "≥ " * found.partial + failure, allowed, slack, margin, holds))
        if found.reason:
            labels_by_reason.setdefault(found.reason, []).append(label)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    notes = [f"{', '.join(labels)}: {reason}" for reason, labels in labels_by_reason.items()]
    refuted = ", ".join(label for label, found in findings.items() if found.refutes)
    return "\n".join(
        [*lines, "", *notes, f"This model refutes {refuted}." if refuted else "No bound that applies fails."]
    )
