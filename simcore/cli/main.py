"""The commands."""

import atexit
import gc
import os
import sys
from contextlib import redirect_stdout
from typing import Any

import click

import simcore
from simcore.analyses.catalog import analyses
from simcore.cli import shared, streams
from simcore.cli.analyses import command_of
from simcore.cli.decker import decker
from simcore.cli.handout import handout
from simcore.cli.host import host
from simcore.cli.report import report
from simcore.cli.variant import variant
from simcore.support.errors import BadInput, unknown


class _Commands(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in self.commands and not args[0].startswith("-") and not ctx.resilient_parsing:
            raise unknown("command", args[0], self.commands)
        return super().resolve_command(ctx, args)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(simcore.__version__, prog_name="simcore")
def cli() -> None:
    """Odds and balance for Shadowrun's Matrix rules. Start with 'simcore app'."""


for command in (*map(command_of, analyses().values()), decker, handout, host, report, variant):
    cli.add_command(command)


@cli.command()
@click.argument("folder", default=".")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="[default: 2057, or any that is free]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@shared.trusted_files
def app(folder: str, port: int | None, no_browser: bool, trust: tuple[str, ...]) -> None:
    """Open the workbench: all of simcore in a web page. Your work is kept as plain files in FOLDER."""
    with redirect_stdout(sys.__stdout__):  # Whoever reads its address from a pipe cannot wait for it to end.
        simcore.app(folder, port=port, browser=not no_browser, trust=trust)


@cli.command()
@click.argument("folder", default=".")
@click.option("--out", default="workbench.html", show_default=True, metavar="FILE.html", help="Where to write it.")
@click.option("--only", multiple=True, metavar="SCENARIO", help="Leave out all other scenarios. Repeatable.")
@shared.trusted_files
def publish(**request: Any) -> None:
    """Write the workbench as one HTML file that needs nothing installed, with the work in FOLDER."""
    click.echo(simcore.publish(**request))


@cli.command("list")
def list_() -> None:
    """The scenarios and rulesets."""
    from simcore.reporting import reference

    shared.show([reference.scenario_table(), reference.ruleset_table()])


@cli.command()
@click.argument("scenario")
@click.option("--rules", help="Show the values under this ruleset.")
@shared.trust
@click.option("--all", "whole", is_flag=True, help="List every cell of the ruleset's tables too.")
def describe(scenario: str, rules: str | None, whole: bool) -> None:
    """A scenario's settings, rulings and metrics."""
    from simcore.house_rules import loading
    from simcore.reporting import reference

    with loading.explained():
        shared.show(reference.description(scenario, rules, whole))


@cli.command()
@click.argument("folder")
def init(folder: str) -> None:
    """Start a study: an experiment, a ruleset and a house rule to edit. Nothing is overwritten."""
    for path in simcore.init(folder):
        click.echo(path)
    click.echo(
        f"\nIn {folder}, try:\n"
        "  simcore report study.toml\n"
        "  simcore compare ransack --rules modern --rules my-rules.toml\n"
        "  simcore odds my_rule.py haste=0..6",
        err=True,
    )


@cli.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, type=click.UNPROCESSED, metavar="[FOLDER] [JUPYTERLAB OPTION]...")
def lab(words: tuple[str, ...]) -> None:
    """Open the notebooks in JupyterLab.

    They are copied to FOLDER (by default simcore-notebooks), where nothing is overwritten.
    Options such as --port=8890 and --no-browser go to JupyterLab.
    """
    from simcore.lab.jupyter import open_lab

    open_lab(words)


def main() -> None:
    # Most of what a command makes lives to its end. Collecting as it starts and exits would be a tenth of a short one.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        with streams.held_back():
            cli.main(prog_name="simcore", standalone_mode=False)
    except BadInput as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        click.echo("Interrupted.", err=True)
        os._exit(shared.INTERRUPTED)  # An ordinary exit would wait for a thread that is still compiling.
