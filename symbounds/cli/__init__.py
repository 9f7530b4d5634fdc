"""The `symbounds` command."""

import gc
import importlib
import sys
from typing import Annotated

import typer

from symbounds.cli.streams import guarded_streams
from symbounds.collecting import seldom_collecting
from symbounds.errors import SymboundsError, printable

COMMANDS = ("check", "decide", "audit", "bound", "render", "plot", "lemmas")


def application(arguments: list[str]) -> typer.Typer:
    """The command line. When the arguments name a command, only that one is imported."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback(context_settings={"help_option_names": ["-h", "--help"]})
    def symbounds(
        _: Annotated[
            bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
        ] = False,
    ) -> None:
        """Check the derivations in papers on generalization bounds."""

    for name in [command for command in COMMANDS if [command] == arguments[:1]] or COMMANDS:
        module = importlib.import_module(f"symbounds.cli.{name}")
        app.command(context_settings=getattr(module, "CONTEXT_SETTINGS", None))(getattr(module, name))
    return app


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"symbounds {version('symbounds')}")
        raise typer.Exit


@seldom_collecting()
def main() -> None:
    """The exit status is 0 if all is as claimed, 1 if not, 2 for bad input or a failure, and 130 after Ctrl-C."""
    with guarded_streams():
        try:
            application(sys.argv[1:])(prog_name="symbounds")
        except (SymboundsError, OSError) as error:
            print(f"error: {printable(str(error))}", file=sys.stderr)
            raise SystemExit(2) from None
        except KeyboardInterrupt:
            raise SystemExit(130) from None
        finally:
            gc.freeze()  # Otherwise Python walks all those terms several times on its way out.
