"""`symbounds review`: a verdict for each displayed step of a paper."""

import json
import sys
from pathlib import Path
from time import monotonic

import click

from symbounds.errors import InputError, printable
from symbounds.render.files import write_whole

_PROGRESS_SECONDS = 2.0


@click.command()
@click.argument("path", metavar="PATH", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--all", "every_step", is_flag=True, help="Print every step, after the findings.")
@click.option(
    "-o", "--output", metavar="FILE.html", type=click.Path(path_type=Path), help="Write a page of the typeset steps."
)
@click.option(
    "--notes",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="The side file. By default, paper.review for paper.tex.",
)
@click.option("--effort", metavar="N", default=1.0, help="Allow N times the usual budget of work, for a long paper.")
@click.option("--display", metavar="WHERE", help="The display for --proof: an id, a label, LINE or FILE:LINE.")
@click.option(
    "--proof",
    metavar="FILE.py",
    type=click.Path(path_type=Path),
    help="Write that display as a proof file, for `check`.",
)
def review(
    path: Path,
    as_json: bool,
    every_step: bool,
    output: Path | None,
    notes: Path | None,
    effort: float,
    display: str | None,
    proof: Path | None,
) -> None:
    """Review a paper from its LaTeX, and list the steps that deserve a second look.

    PATH: A .tex or Markdown file, a folder or an archive.
    """
    from symbounds.derivation.parallel import usable_cores
    from symbounds.review import review as reviewed
    from symbounds.review.terminal import report

    if output and output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"the page is HTML, so its name must end in .html, which {output} does not")
    if (display is None) != (proof is None) or (proof and proof.suffix != ".py"):
        raise InputError("--display and --proof go together, as in: --display main.tex:125 --proof step.py")
    if proof and proof.exists():
        raise InputError(f"{proof} exists, and may hold work done by hand: remove it or give another name")
    for target in (output, proof):
        if target and not target.absolute().parent.is_dir():
            raise InputError(f"cannot write {target}: there is no folder {target.parent}")
    found = reviewed(path, notes, _Progress(), effort, usable_cores())
    for warning in found.warnings:
        print(f"warning: {printable(warning)}", file=sys.stderr)
    if display is not None and proof:
        from symbounds.review.proof_files import proof_file

        write_whole(proof, proof_file(found, display).encode())
    if output:
        from symbounds.review.page import page

        write_whole(output, page(found).encode())
    print(json.dumps(found.to_json()) if as_json else report(found, every_step))
    raise SystemExit(0 if found.ok else 1)


class _Progress:
    def __init__(self) -> None:
        self.reported = monotonic()

    def __call__(self, done: int, total: int) -> None:
        if done < total and monotonic() - self.reported >= _PROGRESS_SECONDS:
            print(f"{done} of {total} steps", file=sys.stderr)
            self.reported = monotonic()
