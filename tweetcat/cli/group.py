"""The command group behind both `tweetcat` and `tweetcatd`."""

from difflib import get_close_matches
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

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        # Click suggests only among the commands that it has loaded.
        if args[0] not in self._names and not ctx.resilient_parsing:
            for name in get_close_matches(args[0], self._names, n=1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {name!r}?")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly on this one.
        except TweetcatError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            problem = f"{error.filename}: {error.strerror}." if error.filename else str(error)
            raise click.ClickException(problem) from error
