"""`tweetcat rollback`."""

from pathlib import Path

import click


@click.command()
@click.argument("models_dir", type=click.Path(exists=True, file_okay=False, path_type=Path))
def rollback(models_dir: Path) -> None:
    """Undo the last publish in MODELS_DIR."""
    from tweetcat.bundles import publishing

    click.echo(publishing.rollback(models_dir))
