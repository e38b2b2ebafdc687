"""The command that writes a handout."""

from typing import Any

import click

import simcore
from simcore.cli import shared


@click.command()
@click.argument("words", nargs=-1, metavar="[SCENARIO] [NAME=VALUE]...")
@click.option("--rules", help="A ruleset's name or file. [default: the usual one of the character's era]")
@click.option("--aim", metavar="METRIC", help='What best play is best at, such as "success - 3 * dead".')
@click.option("--title", help="The page's heading.")
@click.option("--text", help="Your own words, to stand under it.")
@click.option("--out", default="reports", show_default=True, metavar="FOLDER|FILE", help="Where to write it.")
@click.option("--format", metavar="html|pdf", help="[default: html, or as --out ends]")
@shared.trust
@shared.together(*(option for name, option in shared.RUNNING.items() if name != "method"))
def handout(words: tuple[str, ...], **request: Any) -> None:
    """One page for the GM: the hosts, the odds, the rules, and how to make the run easier or harder.

    \b
    simcore handout decker=wren.toml host=vault.txt --format pdf
    """
    if words and "=" not in words[0]:
        request["scenario"], words = words[0], words[1:]
    click.echo(simcore.handout(shared.read_settings(words), **request))
