"""`tweetcat inspect`."""

import click


@click.command()
@click.argument("bundle")
@click.option("--json", "as_json", is_flag=True, help="Print the manifest instead.")
def inspect(bundle: str, as_json: bool) -> None:
    """Verify a bundle and show its model card.

    BUNDLE is a folder, `election` or `topics`.
    """
    import msgspec
    from rich.console import Console
    from rich.markdown import Markdown

    import tweetcat
    from tweetcat.bundles.card import model_card

    model = tweetcat.load(bundle)
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(model.manifest)))
    elif (console := Console()).is_terminal:
        console.print(Markdown(model_card(model)))
    else:
        click.echo(model_card(model), nl=False)
