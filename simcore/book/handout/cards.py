"""The hosts and the decker of a handout, as they are played."""

import re
from pathlib import Path, PureWindowsPath
from typing import Any

from simcore.book.handout.small_print import decker_notes, for_reading
from simcore.both_eras.characters.entries import tidy
from simcore.both_eras.eras import hosts_of
from simcore.both_eras.host_card import HostSummary
from simcore.engine import Lookup
from simcore.engine.declare.sweep import Sweep
from simcore.reporting.blocks import Block, Lead, Note, Prose, Table
from simcore.reporting.digits import capital
from simcore.reporting.one_page import Panel
from simcore.request.deckers import card_of

LONGEST_NAME = 40
MOST_PROSE = 4000
"""Characters, shared among the hosts. With more, one page is too small to read."""
_SUFFIXES = (".txt", ".md", ".csv", ".tsv", ".toml", ".json", ".chum5", ".chum5lz")


def is_file(name: str) -> bool:
    return PureWindowsPath(name).suffix.lower() in _SUFFIXES


def titled(name: str) -> str:
    """A file goes by its own name, without its folder."""
    if is_file(name):
        name = PureWindowsPath(name).stem.replace("_", " ").replace("-", " ")
    return tidy(capital(name), LONGEST_NAME)


def decker_panel(sweep: Sweep) -> Panel:
    decker = card_of(sweep)
    table = Table("", ["", ""], list(map(list, decker.lines())))
    return Panel(titled(decker.name), [table, *for_reading(sweep, decker_notes(sweep))], is_card=True)


class HostCards:
    def __init__(self, sweep: Sweep, folder: Path) -> None:
        p: Any = sweep.cells[0]
        summary, lookup = hosts_of(sweep.ruleset.era).summary, Lookup(sweep.ruleset, folder)
        self._hosts = [summary(stage, lookup) for stage in p.stages()]
        self.title = self._hosts[-1].own.title
        """The GM's own, of the host that holds the job."""
        names = [
            summary.own.title or ("" if _is_typed_out(host.name) else titled(host.name))
            for summary, host in zip(self._hosts, p.hosts(), strict=True)
        ]
        by_place = [name if name and names.count(name) == 1 else f"Host {at}" for at, name in enumerate(names, 1)]
        self.names = by_place if p.is_linked() else [names[0] or "the host"]
        """One that has none, or that shares it, goes by its place."""

    def panels(self, heading: str) -> list[Panel]:
        """Under a page's `heading`, which a lone host does not repeat."""
        names, count = ["the host"] if self.names == [heading] else self.names, len(self.names)
        return [
            Panel(
                f"{place}. {name}" if count > 1 and name != f"Host {place}" else capital(name),
                _blocks(host, MOST_PROSE // count),
                is_card=True,
            )
            for place, (name, host) in enumerate(zip(names, self._hosts, strict=True), 1)
        ]


def _is_typed_out(name: str) -> bool:
    return not is_file(name) and bool(re.search(r"[\n/:,]|^rating \d", name))


def _blocks(host: HostSummary, room: int) -> list[Block]:
    prose = "\n".join(host.own.paragraphs)
    remarks = [*host.remarks, *([f"Not in the odds: {', '.join(host.not_played)}."] if host.not_played else [])]
    if len(prose) > room:
        prose = f"{prose[:room].rsplit(maxsplit=1)[0]}…"
        remarks.append("The rest of its description is in its file.")
    blocks: list[Block] = [*map(Prose, prose.splitlines()), *([Lead(host.stat_line)] if host.stat_line else [])]
    blocks += [Table("", ["", ""], host.rows)] if host.rows else []
    return [*blocks, *map(Note, remarks)]
