"""The `symbounds` command. Each subcommand is the function of its name, in the module of its name."""

import gc
import importlib
import sys

import click

from symbounds.cli.streams import guarded_streams
from symbounds.collecting import on_one_stack, seldom_collecting
from symbounds.errors import SymboundsError, printable

COMMANDS = ("review", "check", "decide", "audit", "bound", "render", "plot", "lemmas")


class _Commands(click.Group):
    """Imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"symbounds.cli.{cmd_name}"), cmd_name)
        command.short_help = " ".join(str(command.help).partition("\n\n")[0].split())  # Click would cut it short.
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="symbounds", message="%(package)s %(version)s")
def commands() -> None:
    """Check the derivations in papers on generalization bounds."""


@seldom_collecting()
def main() -> None:
    """The exit status is 0 if all is as claimed, 1 if not, 2 for bad input or a failure, and 130 after Ctrl-C."""
    with guarded_streams():
        try:
            on_one_stack(lambda: commands(prog_name="symbounds", standalone_mode=False))
        except click.ClickException as error:
            error.show()
            raise SystemExit(2) from None
        except (SymboundsError, OSError) as error:
            print(f"error: {printable(str(error))}", file=sys.stderr)
            raise SystemExit(2) from None
        except (KeyboardInterrupt, click.Abort):
            raise SystemExit(130) from None
        finally:
            gc.freeze()  # Otherwise Python walks all those terms several times on its way out.
