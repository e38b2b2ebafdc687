"""Where a whole run's time at the table goes: by kind of roll, and by host."""

from collections.abc import Sequence

from simcore.both_eras.links import LinkedRun
from simcore.both_eras.table_time import ROLLS_OF_KIND
from simcore.engine.stats.estimates import Estimates
from simcore.reporting.blocks import Block, Cell, Row, Table
from simcore.reporting.digits import capital, figure_cell
from simcore.reporting.ends_text import host_label

DECIMALS = 1


def tables(odds: Estimates) -> list[Block]:
    """For each ruleset, if the details were counted."""
    if not any(each.name == "test_minutes" for each in odds.details):
        return []
    return [table for at in range(len(odds.runs)) for table in (_by_kind(odds, at), *_by_host(odds, at))]


def figure(odds: Estimates, name: str, ruleset: int = 0) -> Cell:
    measure = next(each for each in odds.details if each.name == name)
    value, low, high, _ = (float(column.ravel()[ruleset]) for column in odds.grid(measure))
    return figure_cell(value, low, high, False, DECIMALS)


def heat_of(odds: Estimates) -> Sequence[str]:
    """The era's word for the tally or Overwatch, unless the eras differ in it."""
    heats = (name for name, each in odds.outcome.details.items() if each.series == "host_heat" and each.place == 0)
    return [name.removeprefix("host1_") for name in heats]


def _titled(odds: Estimates, title: str, ruleset: int) -> str:
    return f"{title} under {odds.sweeps[ruleset].ruleset.name}" if len(odds.runs) > 1 else title


def _by_kind(odds: Estimates, ruleset: int) -> Table:
    rows: list[Row] = []
    for kind, words in ROLLS_OF_KIND.items():
        rolls, minutes = (figure(odds, f"{kind}_{each}", ruleset) for each in ("rolls", "minutes"))
        seconds = odds.sweeps[ruleset].values[f"rules.{kind}_seconds"]
        rows += [[capital(words), rolls, Cell(str(seconds), seconds), minutes]] if rolls.value else []
    header = ["rolls for", "rolls", "seconds each (assumed)", "minutes"]
    return Table(_titled(odds, "Where the time goes in an average run", ruleset), header, rows, numeric=(1, 2, 3))


def _by_host(odds: Estimates, ruleset: int) -> list[Table]:
    run = odds.sweeps[ruleset].cells[0]
    if not isinstance(run, LinkedRun) or len(run.hosts()) == 1:
        return []
    columns = {"rolls": "rolls", "minutes": "minutes"} | {each: f"{each} on leaving" for each in heat_of(odds)}
    rows: list[Row] = [
        [host_label(at, host), *(figure(odds, f"host{at + 1}_{each}", ruleset) for each in columns)]
        for at, host in enumerate(run.hosts())
    ]
    title = _titled(odds, "Each host, in the runs that get there", ruleset)
    return [Table(title, ["host", *columns.values()], rows, numeric=range(1, len(columns) + 1))]
