"""The command that writes reports."""

from typing import Any

import click

import simcore
from simcore.cli import shared


@click.command()
@click.argument("experiments", nargs=-1, metavar="[EXPERIMENT.toml]...")
@click.option("--out", default="reports", show_default=True, metavar="FOLDER", help="Where to write the report.")
@click.option("--format", default="html", show_default=True)
@click.option("--trust", multiple=True, metavar="FILE.py", help="A house rule that the experiments may run.")
@shared.together(shared.running, shared.method(None))
def report(**request: Any) -> None:
    """Run experiments and write an offline report. With no file, the bundled ones."""
    click.echo(simcore.report(**request))
