"""`tweetcat schema`."""

import click


@click.command()
@click.argument("name", type=click.Choice(["record", "window"]), required=False)
def schema(name: str | None) -> None:
    """Print the JSON Schema of a record or a share window.

    With neither named, it prints both in one object, under the keys `record` and `window`.
    """
    import msgspec

    from tweetcat.records import Record
    from tweetcat.shares.window import ShareWindow

    schemas = {"record": _schema(Record), "window": _schema(ShareWindow)}
    click.echo(msgspec.json.format(msgspec.json.encode(schemas[name] if name else schemas)))


def _schema(kind: type) -> dict[str, object]:
    """With the type's own keys at the top, where people and code generators look for them."""
    import msgspec

    parts = msgspec.json.schema(kind)["$defs"]
    top = {"$schema": "https://json-schema.org/draft/2020-12/schema", **parts.pop(kind.__name__)}
    return top | {"$defs": parts} if parts else top
