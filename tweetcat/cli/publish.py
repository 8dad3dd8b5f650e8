"""`tweetcat publish`."""

from pathlib import Path

import click


@click.command()
@click.argument("bundle")
@click.argument("models_dir", type=click.Path(file_okay=False, path_type=Path))
@click.option("--shadow", is_flag=True, help="Only score a sample of traffic beside the active bundle.")
@click.option("--new-labels", is_flag=True, help="Allow labels that differ from the active bundle's.")
def publish(bundle: str, models_dir: Path, shadow: bool, new_labels: bool) -> None:
    """Put a bundle into service.

    BUNDLE is a folder, `election` or `topics`. It is verified and copied into MODELS_DIR, and every daemon that runs
    with --models MODELS_DIR follows within two seconds.
    """
    from tweetcat.bundles import publishing
    from tweetcat.bundles.storage import locate

    click.echo(publishing.publish(locate(bundle), models_dir, shadow=shadow, new_labels=new_labels))
