"""Settings: each is an option, a TWEETCAT_* variable and a key in a TOML file, which win in that order."""

import os
import re
import tomllib
from collections.abc import Callable, Collection, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, cast

import click
from click.core import ParameterSource

Command = TypeVar("Command", bound=Callable[..., Any])

PREFIX = "TWEETCAT_"
SECRET_VARIABLES = ("TWEETCAT_SASL_PASSWORD", "TWEETCAT_TLS_KEY_PASSWORD")
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

# Kubernetes makes these for every Service whose name starts with `tweetcat`.
_INJECTED = re.compile(r".*_(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT(_\d+_\w+)?)")


class _Setting(click.Option):
    def get_error_hint(self, ctx: click.Context | None) -> str:
        """An error names the place where the value was written."""
        source = ctx and ctx.get_parameter_source(self.name or "")
        if source is ParameterSource.ENVIRONMENT:
            return str(self.envvar)
        if source is ParameterSource.DEFAULT_MAP:
            return f"{_key(str(self.envvar))!r} in the --config file"
        return super().get_error_hint(ctx)


def setting(*names: str, scope: str = "", **details: Any) -> Callable[[Command], Command]:
    """A click option with its variable and key. With scope "shares", `--group` is TWEETCAT_SHARES_GROUP."""
    name = next(name for name in names if name.startswith("--")).removeprefix("--")
    details.setdefault("envvar", _variable(f"{scope}_{name}" if scope else name))
    if details.get("required") or isinstance(details.get("default"), str):
        details.setdefault("type", _Filled())
    return click.option(*names, cls=_Setting, **details)


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def read_settings(context: click.Context, _: click.Parameter, path: Path | None) -> None:
    """Refuse mistyped names, and make the file's values the defaults of the command being run."""
    known = _variables(context.command)
    _refuse_near_misses(context, known)
    if path is None:
        return
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise click.ClickException(f"{path} is not valid TOML: {error}") from None
    if isinstance(properties := table.get("properties"), dict):
        table["properties"] = [f"{name}={value}" for name, value in _flattened(properties)]
    values = {}
    for key, value in _flattened(table):
        if _variable(key) not in known and not _belongs_elsewhere(context, _variable(key)):
            raise click.ClickException(f"{path}: unknown setting {key!r}. {_advice(key, known)}")
        values[_variable(key)] = value
    context.default_map = {
        option.name: _shaped(values[option.envvar], option)
        for option in context.command.params
        if option.name and isinstance(option.envvar, str) and option.envvar in values
    }


def from_every_source(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[str]:
    """The file's values, then the variable's, then the options': one -X must not displace all of the file's."""
    from_file = (context.default_map or {}).get(option.name or "", [])
    return [*from_file, *os.environ.get(str(option.envvar), "").split(), *given]


def unknown_variables(context: click.Context) -> list[str]:
    """Those with our prefix that no command reads, and that Kubernetes did not inject."""
    known = {*_variables(context.command), *SECRET_VARIABLES}
    others = (name for name in sorted(os.environ) if name.startswith(PREFIX) and name not in known)
    return [name for name in others if not _INJECTED.fullmatch(name) and not _belongs_elsewhere(context, name)]


def _variable(key: str) -> str:
    return PREFIX + re.sub(r"[-.]", "_", key).upper()


def _key(variable: str) -> str:
    return variable.removeprefix(PREFIX).lower()


def _variables(command: click.Command) -> set[str]:
    return {option.envvar for option in command.params if isinstance(option.envvar, str)}


def _belongs_elsewhere(context: click.Context, variable: str) -> bool:
    """All commands share one environment and one file."""
    group = cast(click.Group, context.find_root().command)
    commands = filter(None, (group.get_command(context, name) for name in group.list_commands(context)))
    return any(variable in _variables(command) for command in commands)


def _refuse_near_misses(context: click.Context, known: Collection[str]) -> None:
    keys = list(map(_key, [*known, *SECRET_VARIABLES]))
    for variable in unknown_variables(context):
        if meant := get_close_matches(_key(variable), keys, n=1, cutoff=0.78):
            raise click.ClickException(f"Unknown variable {variable}. Did you mean {_variable(meant[0])}?")


def _advice(key: str, known: Collection[str]) -> str:
    if _variable(key) in SECRET_VARIABLES:
        return f"Name a file with {key}_file, or set {_variable(key)}."
    meant = get_close_matches(key, list(map(_key, known)), n=1)
    return f"Did you mean {meant[0]!r}?" if meant else "The keys are the options in `tweetcatd run --help`."


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads `linger.ms = 5` as nested tables. Values become text, to be checked as a typed option is."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif isinstance(value, list):
            yield prefix + key, list(map(str, value))
        else:
            yield prefix + key, str(value).lower() if isinstance(value, bool) else str(value)


def _shaped(value: str | list[str], option: click.Parameter) -> str | list[str]:
    items = [value] if isinstance(value, str) else value
    return items if option.multiple else ",".join(items)


class _Filled(click.ParamType):  # type: ignore[type-arg]
    """An unset shell variable leaves an empty name, on which librdkafka aborts the process."""

    name = "text"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if not value.strip():
            self.fail("it is empty.", param, ctx)
        return str(value)


class SecretFile(click.ParamType):  # type: ignore[type-arg]
    """Gives the file's text. An error leaves out the file's name, where people put the secret itself by mistake."""

    name = "file"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            return Path(value).read_text(encoding="utf-8-sig")
        except (OSError, UnicodeError) as error:
            reason = error.strerror if isinstance(error, OSError) else "Not UTF-8 text"
            self.fail(f"{reason}. Give the path of a file that holds the password.", param, ctx)


class Address(click.ParamType):  # type: ignore[type-arg]
    name = "host:port"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[str, int]:
        if isinstance(value, tuple):
            return value
        host, _, port = value.rpartition(":")
        if not port.isdecimal() or int(port) > 65535:
            self.fail(f"{value!r} is not HOST:PORT, such as 127.0.0.1:9464.", param, ctx)
        return host.strip("[]") or "127.0.0.1", int(port)
