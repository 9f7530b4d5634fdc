"""`symbounds plot`: chosen bounds against one parameter."""

from pathlib import Path
from typing import Annotated

import typer

# Each bound has its own parameters, so `--name value` is passed on with the other words.
CONTEXT_SETTINGS = {"ignore_unknown_options": True}


def plot(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="NAME... PARAMETER=VALUE...",
            help="Bounds by name or label, and the fixed values. information= sets each one's information term.",
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .png, .svg or .pdf file to write.")],
    against: Annotated[str, typer.Option(help="n, delta, information, or any other parameter.")] = "n",
    start: Annotated[str | None, typer.Option("--from", metavar="NUMBER", help="The left end.")] = None,
    stop: Annotated[str | None, typer.Option("--to", metavar="NUMBER", help="The right end.")] = None,
    relative: Annotated[bool, typer.Option("--relative", help="Divide each bound by the first.")] = False,
) -> None:
    """Draw bounds against n, delta or the information term.

    Withdrawn bounds are marked. Example: symbounds plot 3 2020:26 sigma=0.5 delta=0.05 kl=10 -o bounds.png
    """
    from symbounds.numeric import typed
    from symbounds.render.plot import draw, save

    names, texts = typed.split_words(words)
    figure = draw(
        names,
        {name: typed.number(name, text) for name, text in texts.items()},
        against=against.replace("-", "_"),
        start=None if start is None else typed.number("--from", start),
        stop=None if stop is None else typed.number("--to", stop),
        relative=relative,
    )
    save(figure, output)
    print(f"wrote {str(output)!r}")
