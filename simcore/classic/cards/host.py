"""A host as a card for the GM: read from what they typed, or rolled on the books' tables."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from simcore.both_eras.host_card import HostCard, WantedHost
from simcore.both_eras.readers.pages import OtherEra
from simcore.classic.host import Host
from simcore.classic.ic_programs import events_text
from simcore.classic.readers.paydata import paydata_lines
from simcore.classic.run.settings import RunSettings
from simcore.classic.run.state import Run
from simcore.classic.security.sheaf import NEVER
from simcore.classic.security.sheaf_rolling import list_steps
from simcore.classic.vocabulary import Alert, Subsystem, titled
from simcore.dice import Dice
from simcore.engine.declare.ruleset import Ruleset
from simcore.support.errors import BadInput, unknown
from simcore.support.files import word


@dataclass(frozen=True, repr=False)
class ClassicCard(HostCard):
    host: Host
    sheaf: list[dict[str, Any]]
    """Each step's `tally` and `events`. Empty if the sheaf is to be rolled in each trial."""

    def as_dict(self) -> dict[str, Any]:
        ratings = {str(subsystem): rating for subsystem, rating in zip(Subsystem, self.host.ratings, strict=True)}
        card = {"color": str(self.host.color), "security": self.host.security, **ratings, "sheaf": self.sheaf}
        return card if self.host.paydata.rolled else card | {"paydata": self.host.paydata.name}

    def rows(self) -> list[tuple[str, str]]:
        ratings = ", ".join(f"{titled(each)} {own}" for each, own in zip(Subsystem, self.host.ratings, strict=True))
        steps = [(f"At tally {step['tally']}", ", ".join(step["events"]) or "Nothing") for step in self.sheaf]
        empty = [("Sheaf", "Rolled afresh for each run" if self.host.sheaf.rolled else "None")]
        return [
            ("Security", f"{titled(self.host.color)}-{self.host.security}"),
            ("Subsystems", ratings),
            *(steps or empty),
        ]

    def lines(self) -> list[str]:
        steps = [f"{step['tally']:>3}  {', '.join(step['events']) or 'nothing'}" for step in self.sheaf]
        empty = "Sheaf: rolled  # afresh in each trial" if self.host.sheaf.rolled else "Sheaf: none"
        paydata = paydata_lines(self.host.paydata.name)
        return [str(self.host), "", *(steps or [empty]), *(["", *paydata] if paydata else [])]


def card(title: str, p: RunSettings, dice: Dice | None = None) -> ClassicCard:
    """With `dice`, a host that has no sheaf gets one."""
    listed: Sequence[Any] = p.sheaf.steps
    programs: Sequence[Any] = p.sheaf.programs
    if dice:
        run = Run()
        list_steps(p, run, dice, NEVER)
        listed, programs = run.sheaf.steps[: run.sheaf.listed], run.ice[: run.ice_count]
    steps = []
    for number, step in enumerate(listed):
        events = events_text([each for each in programs if each.step == number])
        if step.alert != Alert.NONE:
            events.append("Shutdown" if step.alert == Alert.SHUTDOWN else f"{titled(step.alert)} Alert")
        if number or events:
            steps.append({"tally": step.tally, "events": events})
    return ClassicCard(title, p.host, steps)


def roll(wanted: WantedHost, ruleset: Ruleset, dice: Dice, run_on: Callable[[Any], RunSettings]) -> ClassicCard:
    if wanted.rating is not None:
        raise OtherEra("Only a modern host has a rating. For a classic one, give a colour and a difficulty.")
    difficulty, difficulties = word(wanted.difficulty or "average"), ruleset.values["difficulties"]
    if difficulty not in difficulties:
        raise unknown("difficulty", difficulty, difficulties)
    ratings = {"security": _total(difficulties[difficulty]["security"], dice)}
    ratings |= {str(each): _total(difficulties[difficulty]["subsystems"], dice) for each in Subsystem}
    p = run_on({"color": wanted.color or "orange", **ratings})
    return card(f"{difficulty.title()} {p.host.color} host", p, dice)


def _total(formula: str, dice: Dice) -> int:
    match = re.fullmatch(r"(\d{1,2})d(\d{1,2})(?:\+(\d{1,2}))?", str(formula).lower().replace(" ", ""))
    if not match:
        raise BadInput(f"'{formula}' in [difficulties] is not a roll. Write one such as 2D3+9.")
    return dice.total(int(match[1]), int(match[2])) + int(match[3] or 0)
