"""A modern host: its rating, and whatever else of it is not left to be rolled."""

from typing import Any

from simcore.both_eras.links import ONE_HOST
from simcore.both_eras.readers.accounts import FromText
from simcore.engine import setting, stat
from simcore.engine.declare.binding import or_word
from simcore.modern.paydata import USUAL
from simcore.modern.readers.hosts import PATROL, read_host
from simcore.modern.vocabulary import HIGHEST_STEP, MOST_RATING, ROLLED
from simcore.support.notes import Notes

_TO_PLAY = {
    "paydata": "Paydata plays where each file has one price or rated guards, as in Paydata: 5000 nuyen (Protection 4).",
    "spider": "A spider plays only with a rating, given as spider=.",
    "data bomb": "A data bomb plays only with a rating, given as data_bomb=.",
    "file protection": "A file's protection plays only with a rating, given as protection=.",
    "running silent": "A host that runs silent is not modelled.",
}


def _attribute(name: str) -> Any:
    return or_word(stat(f"the host's {name}", 1, MOST_RATING + HIGHEST_STEP, better="lower"), ROLLED)


class Host(FromText):
    rating: int = stat("Host Rating, or a device's Device Rating", 1, MOST_RATING, better="lower")
    attack: int = _attribute("Attack")
    sleaze: int = or_word(
        stat("the host's Sleaze, which only keeps a value from the others", 1, MOST_RATING + HIGHEST_STEP), ROLLED
    )
    data_processing: int = _attribute("Data Processing")
    firewall: int = _attribute("Firewall")
    ic: str = stat("its IC, which stays text in a scenario that launches none", default=ROLLED)
    paydata: str = stat("its paydata, which stays text in a scenario that takes none", default=USUAL)
    listed: str = stat("the IC that its block lists, Patrol included", default="")

    def lacks_patrol(self) -> bool:
        return bool(self.listed) and PATROL not in self.listed.split("+")

    def notes(self) -> Notes:
        yield from self.notes_on_text("the host", self.name, _TO_PLAY)
        if isinstance(self.paydata, str) and self.paydata not in (USUAL, "none"):
            yield "The host's paydata is played only in a datasteal."
        if self.lacks_patrol():
            yield "The host's IC lists no Patrol. One is assumed all the same. patrol=false leaves it out."


def host_setting() -> Any:
    return setting("a preset, a rating or a host file", "average", table="hosts", reader=read_host, linking=ONE_HOST)
