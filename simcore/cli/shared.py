"""The arguments, options and output formats that commands share."""

import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from simcore.support.errors import BadInput
from simcore.support.files import write_or_rescue

if TYPE_CHECKING:
    from simcore.engine.stats.rows import Rows
    from simcore.reporting.blocks import Block

INTERRUPTED = 130
"""The status of a command that Ctrl-C has ended."""
Decorator = Callable[[Any], Any]


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def read_settings(words: Iterable[str], bare: str = "") -> dict[str, str]:
    """`bare`, if given, is the value of a name that stands alone."""
    settings: dict[str, str] = {}
    for word in words:
        name, equals, value = word.partition("=")
        value = value if equals else bare
        if not (name and value):
            raise BadInput(
                f"'{word}' is not a setting. Write name=value without spaces, and quote a value that has any."
            )
        if name in settings:
            raise BadInput(f"{name} is set twice. To try both values, write {name}={settings[name]},{value}.")
        settings[name] = value
    return settings


def _on_cluster(context: click.Context, parameter: click.Parameter, address: str | None) -> Any:
    if address is None:
        return None
    from simcore.cli.cluster import connected

    return context.with_resource(connected(address))


RUNNING = {
    "trials": click.option(
        "--trials", metavar="N", help="Trials for each cell, or to search for a replay, such as 1e6."
    ),
    "precision": click.option("--precision", metavar="0.1%", help="Play enough trials to be this close."),
    "seed": click.option("--seed", metavar="N", help="The same seed gives the same result. [default: 2057]"),
    "method": click.option("--method", metavar="auto|exact|simulate", help="Auto is exact where that is cheap."),
    "workers": click.option("--workers", metavar="N", help="Threads to use. [default: all cores]"),
    "executor": click.option(
        "--cluster", "executor", metavar="ADDRESS", callback=_on_cluster, help="Run on this Dask scheduler."
    ),
}


def _trusting(context: click.Context, parameter: click.Parameter, files: tuple[str, ...]) -> None:
    if files:
        from simcore.house_rules.rulesets import trusting

        context.with_resource(trusting(files))


trust = click.option(
    "--trust",
    multiple=True,
    metavar="FILE.py",
    expose_value=False,
    callback=_trusting,
    help="A Python file that a TOML ruleset may build on.",
)
trusted_files = click.option("--trust", multiple=True, metavar="FILE.py", help="A house rule in Python that may run.")
output = together(
    click.option("--format", type=click.Choice(["table", "csv", "json"], case_sensitive=False), default="table"),
    click.option("--all", "whole", is_flag=True, help="Print every metric, setting and ruling, not just one screen."),
    click.option("--plot", metavar="FILE", help="Also draw a chart: .png, .svg or .pdf."),
    click.option("--save", metavar="FILE.json", help="Also save the result, with all that it takes to run it again."),
)


def show(blocks: "Iterable[Block]") -> None:
    from simcore.reporting import terminal

    terminal.show(blocks)


def emit(run: Callable[[], Any], format: str, plot: str | None, save: str | None, whole: bool = False) -> None:
    """Print a result, which has `rows`, `provenance`, `blocks`, `screen` and `plot`."""
    _check_outputs(plot, save)
    result = run()
    failures = []
    for file, write, done in ((save, result.save, "Result saved"), (plot, result.plot, "Chart written")):
        if file is not None:
            try:
                write_or_rescue(Path(file), write)
                click.echo(f"{done} to {file}", err=True)
            except BadInput as error:
                failures.append(str(error))
    if format == "table" and whole:
        show(result.blocks())
    elif format == "table":
        from simcore.reporting import terminal

        terminal.show(result.screen("--all"), is_brief=True)
    else:
        _emit_data(result.rows, result.provenance, format)
        for warning in result.warning_lines():
            click.echo(warning, err=True)
    if failures:
        raise BadInput("\n".join(failures))
    if getattr(result, "is_unconfirmed", False):
        sys.exit(INTERRUPTED)


def _check_outputs(plot: str | None, save: str | None) -> None:
    if plot is not None:
        from simcore.reporting.drawing.files import check_free

        check_free(Path(plot))
    if save is not None:
        from simcore.saved import results

        results.check_free(Path(save))
        if plot and Path(plot).resolve() == Path(save).resolve():
            raise BadInput(f"--plot and --save both name {save}. Give each a file of its own.")


def _emit_data(rows: "Rows", provenance: dict[str, Any], format: str) -> None:
    from simcore.reporting.tables import csv_text

    if format == "csv":
        click.echo(csv_text(rows), nl=False)
    else:
        click.echo(json.dumps(provenance | {"rows": rows.records()}, indent=2))
