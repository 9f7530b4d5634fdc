"""`symbounds plot`: chosen bounds against one parameter."""

from pathlib import Path

import click


# Each bound has its own parameters, so `--name value` is passed on with the other words.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="NAME... PARAMETER=VALUE...", nargs=-1, required=True)
@click.option("--output", "-o", metavar="FILE", type=Path, required=True, help="A .png, .svg or .pdf file.")
@click.option("--against", default="n", show_default=True, help="n, delta, information, or any other parameter.")
@click.option("--from", "start", metavar="NUMBER", help="The left end.")
@click.option("--to", "stop", metavar="NUMBER", help="The right end.")
@click.option("--relative", is_flag=True, help="Divide each bound by the first.")
def plot(
    words: tuple[str, ...], output: Path, against: str, start: str | None, stop: str | None, relative: bool
) -> None:
    """Draw bounds against n, delta or the information term.

    Give bounds by name or label, and then the fixed values; information= sets each one's information term. Withdrawn
    bounds are marked. Example: symbounds plot 3 2020:26 sigma=0.5 delta=0.05 kl=10 -o bounds.png
    """
    from symbounds.numeric import typed
    from symbounds.render.plot import draw, save

    names, texts = typed.split_words(list(words))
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
