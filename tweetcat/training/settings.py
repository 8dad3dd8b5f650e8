"""A recipe's own options, from `--set key=value`."""

from typing import TypeVar

import msgspec

from tweetcat.errors import TweetcatError
from tweetcat.training.recipe import Options

Settings = TypeVar("Settings", bound=msgspec.Struct)


def read_settings(options: Options, expected: type[Settings]) -> Settings:
    """Each field of `expected` is a key. Any but a plain `str` is annotated with a description of what it takes."""
    fields = {field.encode_name: field for field in msgspec.structs.fields(expected)}
    values = {}
    for key, value in options.settings.items():
        if key not in fields:
            raise TweetcatError(f"This recipe has no setting {key!r}. Use --set with one of: {', '.join(fields)}.")
        try:
            values[fields[key].name] = msgspec.convert(value, fields[key].type, strict=False)
        except msgspec.ValidationError:
            wanted = fields[key].type.__metadata__[0].description
            raise TweetcatError(f"--set {key} takes {wanted}, not {value!r}.") from None
    return expected(**values)
