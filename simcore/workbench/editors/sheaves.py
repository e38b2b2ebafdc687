"""A host's sheaf as a list of steps. A change touches only the line of its step, so the rest of the page stays."""

import re
from pathlib import PurePosixPath
from typing import Any

from simcore.both_eras.eras import hosts_of
from simcore.both_eras.readers.accounts import HostReading
from simcore.engine import Lookup
from simcore.engine.declare.binding import whole_number
from simcore.engine.declare.ruleset import built_in
from simcore.support.errors import BadInput
from simcore.support.files import reading_instead
from simcore.workbench.address import Address
from simcore.workbench.editors.bringing import taken_up
from simcore.workbench.editors.sheets import rules_for
from simcore.workbench.folder import Edit, Folder
from simcore.workbench.shelf import HOSTS
from simcore.workbench.situation import Situation

Steps = dict[int, str]
_NO_STEPS = re.compile(r"(?i)\W*(security )?sheaf\W+(rolled|none)\b")
_REMARK = re.compile(r"\s+(#|//|<!--).*")


class _Host:
    def __init__(self, situation: Situation, name: str) -> None:
        rules = rules_for(situation, situation.era_of(name))
        self._lookup = Lookup(built_in(rules) if rules else situation.sweep.ruleset, situation.folder.root)
        self.era, self._name, self._path = hosts_of(self._lookup.ruleset.era), name, situation.folder.path(name)

    def read(self, lines: list[str]) -> HostReading:
        with reading_instead({self._path: "\n".join(lines)}):
            reading = self.era.read(self._name, self._lookup)
        assert reading
        return reading

    def step(self, tally: str, events: str) -> Steps:
        """As it is understood. One that is not raises."""
        if whole_number(tally) is None:
            raise BadInput("A step's tally is a whole number, such as 12.")
        reading = self.era.read_sheaf and self.era.read_sheaf(f"{tally} {events.strip() or 'nothing'}", self._lookup)
        if not reading or reading.checked()["skipped"] or len(own := steps_in(reading.values["written"])) != 1:
            raise BadInput(f"'{events}' is not understood. Write IC and alerts, as in: Killer-6, Passive Alert")
        return steps_in(self.read(["Green-4/6/6/6/6/6", *(f"{at} {each}" for at, each in own.items())]).values["sheaf"])

    def has(self, lines: list[str], wanted: Steps, values: dict[str, Any]) -> bool:
        """Whether these lines give just those steps, and all the other values."""
        reading = self.read(lines)
        others = all(
            reading.values.get(name) == own for name, own in values.items() if name not in ("sheaf", "skipped")
        )
        is_clear = all(each.status != "in doubt" for each in reading.lines)
        return others and is_clear and steps_in(reading.values["sheaf"]) == wanted


def steps_in(sheaf: str) -> Steps:
    return {int(each[1]): each[2] for each in re.finditer(r"(?:^|; )([0-9]+) ([^;]*)", sheaf)}


def change_step(
    folder: Folder, address: Address, name: str, was: int | None, tally: str | None, events: str = ""
) -> Edit:
    """The step at tally `was` becomes another. With none it is a new step, and with no `tally` it goes."""
    host, lines = _Host(Situation(address, folder), name), folder.text(name).split("\n")
    values = host.read(lines).checked()
    old, new = steps_in(values["sheaf"]), {} if tally is None else host.step(tally, events)
    kept = {at: own for at, own in old.items() if at != was}
    if kept.keys() & new.keys():
        raise BadInput(f"There is a step at {tally} already. Add to that one, or pick another tally.")
    wanted = dict(sorted((kept | new).items()))
    for draft in _drafts(host, lines, was, new, bool(wanted)):
        if host.has(draft, wanted, values):
            return Edit([folder.write_text(name, "\n".join(draft))])
    # Its steps share lines, or stand in a table of its author's own making.
    sheaf = "; ".join(f"{at} {own}" for at, own in wanted.items()) or "none"
    path = PurePosixPath(name)
    other = folder.free_name(str(path.parent), f"{path.stem} edited", ".txt")
    edit = taken_up(
        folder, address, HOSTS, other, [folder.write_text(other, host.era.written(values | {"sheaf": sheaf}))]
    )
    return edit._replace(said=f"{name} is laid out in a way of its own, and stays as it is. The change is in {other}.")


def _drafts(host: _Host, lines: list[str], was: int | None, new: Steps, has_steps: bool) -> Any:
    """Ways to make the change, the likeliest first. The reader is the judge of which is right."""
    accounts = {each.number - 1: each for each in host.read(lines).lines}
    read = [at for at, each in accounts.items() if each.status == "read"]
    if was is None:
        places = [next((at for at in read if _NO_STEPS.match(lines[at])), read[-1] + 1)]
        lines = (
            [*lines, ""]
            if places[0] == len(lines)
            else lines
            if _NO_STEPS.match(lines[places[0]])
            else [*lines[: places[0]], "", *lines[places[0] :]]
        )
    else:
        places = [at for at in read if was == 0 or re.search(rf"\b{was}\b", lines[at])]
    for at in places:
        remark = _REMARK.search(lines[at])
        own_words = accounts[at].skipped if at in accounts and lines[at] and not remark else ""
        note = remark[0] if remark else f"  # {own_words}" if own_words else ""
        step = [f"{tally:>3}  {own}" for tally, own in new.items()] or ([] if has_steps else ["Sheaf: none"])
        line, rest = (
            [*filter(None, [("".join(step) + note).strip("\n") if step else note.strip()])],
            [*lines[:at], *lines[at + 1 :]],
        )
        yield from (
            [*rest[:place], *line, *rest[place:]]
            for place in sorted(range(len(rest) + 1), key=lambda place: _distance(rest, place, at, new))
        )


def _distance(lines: list[str], place: int, at: int, new: Steps) -> tuple[int, int]:
    """A step belongs where it leaves the tallies in order, and then as near as can be to where it was."""
    tallies = [int(own[1]) if (own := re.match(r"\W*([0-9]+)\W+[A-Za-z]", line)) else None for line in lines]
    misplaced = sum(
        (own > tally) == (number < place) for tally in new for number, own in enumerate(tallies) if own is not None
    )
    return misplaced, abs(place - at)
