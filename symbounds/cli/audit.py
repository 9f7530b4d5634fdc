"""`symbounds audit`: what one finite model says about each bound."""

import json
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symbounds.cli.streams import output_to_stderr
from symbounds.errors import InputError, printable

if TYPE_CHECKING:
    from symbounds.derivation.steps import Step
    from symbounds.models import Model
    from symbounds.models.auditing import Finding, Statement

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
    timeout: Annotated[float, typer.Option(metavar="S", help="Leave a statement undecided after this long.")] = 30,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")] = False,
) -> None:
    """Give each bound's exact probability of failing in a finite model, and whether the model meets its hypotheses.

    The exit status is 1 if a bound that applies fails, and never 0 if nothing could be audited.
    """
    from symbounds.models import auditing

    if not timeout > 0:
        raise InputError(f"--timeout must be a positive number of seconds, not {timeout}")
    finite, unknown_keys = _read(model)
    with output_to_stderr():
        steps = _chosen_steps(proof or [], only or [])
        labels = [step.label for step in steps]
        named = {
            step.label if labels.count(step.label) == 1 else f"{step.label} ({step.location})": step for step in steps
        }
        statements = [statement for label, step in named.items() if (statement := _statement(label, step))]
    unstated = [label for label in named if label not in {statement.label for statement in statements}]
    findings = dict(
        auditing.audit(statements if proof or only else auditing.in_setting(statements, finite), finite, timeout)
    )
    findings |= dict.fromkeys(unstated, auditing.Finding(None, reason="it has no claim, and its rule gave none"))
    if not any(finding.says_something for finding in findings.values()) and any(f.needs for f in findings.values()):
        reasons = dict.fromkeys(finding.reason or "" for finding in findings.values() if finding.needs)
        raise InputError(f"{model}: nothing could be audited, as even the simplest statement {min(reasons, key=len)}")
    if as_json:
        bounds = {label: finding.to_json() for label, finding in findings.items()}
        print(json.dumps({"bounds": bounds} | ({"warnings": unknown_keys} if unknown_keys else {}), allow_nan=False))
    else:
        print(printable(_as_text(findings)))
    found = findings.values()
    if unstated or any(finding.refutes for finding in found) or not any(finding.says_something for finding in found):
        raise typer.Exit(1)


def _read(path: Path) -> tuple["Model", list[str]]:
    from symbounds.models import UnknownKey, read_model

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UnknownKey)
        model = read_model(path)
    messages = [str(warning.message) for warning in caught if warning.category is UnknownKey]
    for message in messages:
        print(printable(f"warning: {path}: {message}"), file=sys.stderr)
    return model, messages


def _chosen_steps(proofs: list[Path], labels: list[str]) -> list["Step"]:
    from symbounds.derivation.loading import load
    from symbounds.models.auditing import is_gap_bound

    steps = [step for derivation in load(*proofs) for step in derivation.steps]
    if not steps:
        raise InputError(f"there are no steps to audit in {', '.join(map(str, proofs))}")
    known = {step.label for step in steps}
    labels = [label if label in known else label.removeprefix("(").removesuffix(")") for label in labels]
    if unknown := sorted(set(labels) - known):
        raise InputError(f"--only: no step has the label {unknown[0]!r}")
    if labels or proofs:
        return [step for step in steps if step.label in labels or not labels]
    settled = {step.claim for step in steps if step.expected != "invalid"}
    steps = [step for step in steps if step.expected != "invalid" or step.claim not in settled]
    return [step for step in steps if step.claim is not None and is_gap_bound(step.claim)]


def _statement(label: str, step: "Step") -> "Statement | None":
    """A step with no claim states what its rule gives, so it has to be checked first."""
    from symbounds.models.auditing import Statement

    if step.claim is not None:
        return Statement(label, step.claim, step.assumed)
    theorem = step.kernel_result().theorem
    if theorem is None:
        return None
    stated = step.hypotheses_for([theorem.conclusion, *theorem.hypotheses], all_of_them=True)
    return Statement(label, theorem.conclusion, list(dict.fromkeys([*stated, *sorted(theorem.hypotheses, key=repr)])))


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
    return "\n".join([*lines, "", *notes, _summary(findings)])


def _summary(findings: dict[str, "Finding"]) -> str:
    refuted = ", ".join(label for label, found in findings.items() if found.refutes)
    undecided = ", ".join(
        label for label, found in findings.items() if found.applies is not False and not (found.holds or found.refutes)
    )
    if refuted:
        return f"This model refutes {refuted}."
    if undecided:
        return f"No bound was found to fail, and these are undecided: {undecided}."
    return "No bound that applies fails." if any(f.applies for f in findings.values()) else "No bound applies."
