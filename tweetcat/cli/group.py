"""The command group behind both `tweetcat` and `tweetcatd`."""

from importlib import import_module
from typing import Any

import click

from tweetcat.errors import TweetcatError


class Commands(click.Group):
    """Finds the command NAME in the module `package.NAME`, and prints expected errors as one line.

    Command modules import NumPy, Numba and the like inside their functions, which keeps `--help` quick.
    """

    def __init__(self, *args: Any, package: str, names: list[str], **kwargs: Any) -> None:
        super().__init__(
            *args, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}, **kwargs
        )
        self._package = package
        self._names = names

    def list_commands(self, ctx: click.Context) -> list[str]:
        return self._names

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._names:
            return None
        command: click.Command = getattr(import_module(f"{self._package}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly on this one.
        except (TweetcatError, OSError) as error:
            raise click.ClickException(str(error)) from error
