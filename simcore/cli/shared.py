"""The arguments, options and output formats that commands share."""

import json
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import click

from simcore.errors import BadInput

if TYPE_CHECKING:
    import pandas as pd

    from simcore.reporting.blocks import Block

Decorator = Callable[[Any], Any]


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def read_settings(
    context: click.Context | None, parameter: click.Parameter | None, words: Iterable[str]
) -> dict[str, str]:
    settings: dict[str, str] = {}
    for word in words:
        name, equals, value = word.partition("=")
        if not (name and equals and value):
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
    try:
        from distributed import Client
    except ImportError:
        raise BadInput('--cluster needs Dask. In the simcore folder, run: pip install ".[cluster]"') from None
    try:
        client = context.with_resource(Client(address, timeout=10, set_as_default=False))
    except (OSError, ValueError) as error:
        raise BadInput(f"No Dask scheduler answers at {address}: {error}") from None
    if not client.nthreads():
        click.echo(f"The scheduler at {address} has no workers yet. Waiting for one.", err=True)
    return client.get_executor(pure=False)


settings = click.argument("settings", nargs=-1, callback=read_settings, metavar="[NAME=VALUE]...")
rules = click.option("--rules", multiple=True, help="A ruleset's name or file. Repeat it to run several.")
scenario = together(click.argument("scenario"), settings, rules)
seed = click.option("--seed", metavar="N", help="The same seed gives the same result. [default: 2057]")
running = together(
    click.option("--trials", metavar="N", help="Trials for each cell, such as 1e6."),
    click.option("--precision", metavar="0.1%", help="Play enough trials to be this close."),
    seed,
    click.option("--workers", metavar="N", help="Threads to use. [default: all cores]"),
    click.option("--cluster", "executor", metavar="ADDRESS", callback=_on_cluster, help="Run on this Dask scheduler."),
)
metric = click.option(
    "--metric",
    "metrics",
    multiple=True,
    help="A metric, a condition ('tally>=8') or a quantile (tally.p90). Repeatable.",
)
output = together(
    click.option("--format", type=click.Choice(["table", "csv", "json"], case_sensitive=False), default="table"),
    click.option("--plot", metavar="FILE", help="Also draw a chart: .png, .svg or .pdf."),
)


def method(default: str | None) -> Decorator:
    return click.option(
        "--method", default=default, metavar="auto|exact|simulate", help="Auto is exact where that is cheap."
    )


def show(blocks: "Iterable[Block]") -> None:
    from simcore.reporting import terminal

    terminal.show(blocks)


def emit(run: Callable[[], Any], format: str, plot: str | None) -> None:
    """Print a result, which has `table`, `provenance`, `blocks` and `plot`."""
    if plot:
        from pathlib import Path

        from simcore.reporting.canvas import format_of

        format_of(Path(plot))  # Refuse a bad name before the run, not after it.
    result = run()
    if format == "table":
        show(result.blocks())
    else:
        _emit_data(result.table, result.provenance, format)
        for warning in result.warning_lines():
            click.echo(warning, err=True)
    if plot:
        result.plot(plot)
        click.echo(f"Chart written to {plot}", err=True)


def _emit_data(table: "pd.DataFrame", provenance: dict[str, Any], format: str) -> None:
    if format == "csv":
        table.map(_inert).to_csv(sys.stdout, index=False, lineterminator="\n")
    else:
        rows = table.astype(object).where(table.notna(), None).to_dict("records")
        click.echo(json.dumps(provenance | {"rows": rows}, indent=2))


def _inert(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@")) else value
