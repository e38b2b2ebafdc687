"""A classic host: a colour, a Security Value, five subsystem ratings and a security sheaf."""

from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Any

from simcore.both_eras.links import ONE_HOST
from simcore.both_eras.readers.accounts import FromText
from simcore.classic.ic_programs import MOST_PROGRAMS, MOST_STEPS, Grouping, IcProgram, Link
from simcore.classic.readers.hosts import EXAMPLE, MOST_TALLY, ROLLED, read_host, read_sheaf
from simcore.classic.readers.paydata import MOST_FILES, MOST_GUARDS, MOST_NUYEN, MOST_SIZE, read_paydata
from simcore.classic.readers.sheaf_changes import CHANGES, with_changes
from simcore.classic.vocabulary import MOST_RATING, Alert, Color, Subsystem, titled
from simcore.engine import NONE, Settings, setting, stat
from simcore.support.notes import Notes, assumption

_TO_PLAY = {"paydata (": "To play it, give it as host.paydata."}


class HostRatings(FromText):
    """A host for single tests, which wake nothing."""

    color: Color = stat("security code")
    security: int = stat("Security Value", 1, MOST_RATING, better="lower")
    access: int = stat("Access rating", 1, MOST_RATING, better="lower")
    control: int = stat("Control rating", 1, MOST_RATING, better="lower")
    index: int = stat("Index rating", 1, MOST_RATING, better="lower")
    files: int = stat("Files rating", 1, MOST_RATING, better="lower")
    slave: int = stat("Slave rating", 1, MOST_RATING, better="lower")
    sheaf: str = stat("kept as text", default=ROLLED)
    paydata: str = stat("kept as text", default=ROLLED)

    @property
    def ratings(self) -> Annotated[tuple[int, ...], Subsystem]:
        return self.access, self.control, self.index, self.files, self.slave

    def __str__(self) -> str:
        return f"{titled(self.color)}-{'/'.join(map(str, (self.security, *self.ratings)))}"

    def notes(self) -> Notes:
        return self.notes_on_text("the host", self.name, _TO_PLAY)


class TriggerStep(Settings):
    tally: int = stat("the tally that triggers it", 0, MOST_TALLY)
    alert: Alert


class Sheaf(FromText):
    """Step 0, at tally 0, holds what is there from the start."""

    only_as_text = True

    written: str = stat("as text with only numbers and the words of the game", default="")
    rolled: bool
    steps: Annotated[tuple[TriggerStep, ...], MOST_STEPS + 1]
    programs: Annotated[tuple[IcProgram, ...], MOST_PROGRAMS]
    trigger_shift: int = stat("added to each step that is rolled", default=0)
    ic_shift: int = stat("added to each rating that is rolled", default=0)

    @property
    def step_count(self) -> int:
        return len(self.steps)

    @property
    def program_count(self) -> int:
        return len(self.programs)

    @property
    def step_starts(self) -> Annotated[tuple[int, ...], MOST_STEPS + 2]:
        """Where each step's programs begin, and the last one's end."""
        return tuple(sum(each.step < step for each in self.programs) for step in range(len(self.steps) + 1))

    def rolls_parts(self) -> bool:
        return any(each.grouping == Grouping.CONSTRUCT for each in self.programs)

    def has_unrated_construct(self) -> bool:
        return any(a.link != Link.PART == b.link and not a.rating for a, b in pairwise(self.programs))

    def notes(self) -> Notes:
        yield from self.notes_on_text("the sheaf", "", _TO_PLAY)
        if self.rolls_parts():
            yield assumption(
                "Assumed: a Construct with no parts listed gets them from rules.construct_table in each trial."
            )


class PaydataFile(Settings):
    size: int = stat("in Mp; none to roll it", 1, MOST_SIZE, default=NONE)
    nuyen: int = stat("its price; none for that of a Paydata Point", 0, MOST_NUYEN, default=NONE)


class Paydata(Settings):
    only_as_text = True

    name: str
    rolled: bool
    files: Annotated[tuple[PaydataFile, ...], MOST_FILES]
    guards: Annotated[tuple[IcProgram, ...], MOST_GUARDS]  # the `step` of each is its file, from 0

    @property
    def file_count(self) -> int:
        return len(self.files)

    @property
    def guard_count(self) -> int:
        return len(self.guards)


class Host(HostRatings):
    sheaf: Sheaf = stat(  # type: ignore[assignment]
        "steps such as '4 Probe-6; 8 Killer-6 + Passive Alert', or none, or rolled afresh in each trial",
        default=ROLLED,
        reader=read_sheaf,
    )
    paydata: Paydata = stat(  # type: ignore[assignment]
        "files such as '60 Mp Scramble-6; 30 Mp 8000 nuyen', or none, or rolled afresh in each trial",
        default=ROLLED,
        reader=read_paydata,
    )

    def notes(self) -> Notes:
        yield from super().notes()
        yield from self.sheaf.notes()
        if self.paydata.files:
            yield f"The host's paydata is there for a decker who stays (tactics.greed): {self.paydata.name}."


def host_setting(default: str = "average", *, plays_sheaf: bool = False) -> Any:
    linking = replace(ONE_HOST, extras=CHANGES, apply=with_changes) if plays_sheaf else ONE_HOST
    help = f"a preset, a host file, or a stat line such as {EXAMPLE}"
    return setting(help, default, table="hosts", reader=read_host, linking=linking)
