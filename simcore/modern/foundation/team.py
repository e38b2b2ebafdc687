"""A team of different sheets. Each has settings of its own for each plan of search, so a rule sees one hacker."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, Self, TypeVar

from simcore.engine import Impossible, Unused, because, stage
from simcore.engine.declare.fields import Linking
from simcore.engine.declare.links import link_name, links_of
from simcore.engine.declare.records import Staged
from simcore.engine.declare.sweep import reason_under
from simcore.modern.characters.decker import Decker
from simcore.modern.characters.settings import SheetSettings
from simcore.modern.characters.sheet import decker_setting
from simcore.support.notes import Notes
from simcore.support.plurals import counted

MOST_SHEETS = 10
USUAL_PLAN = 0
TeamT = TypeVar("TeamT", bound="Team")


def team_setting(default: str = "none") -> Any:
    one = decker_setting(default)
    limit = f"A team has at most {MOST_SHEETS} sheets. With a larger team=, the last serves for the other hackers."
    return replace(one, help=f"{one.help}; join a team's sheets with +", linking=Linking(MOST_SHEETS, limit))


class Team(SheetSettings, Staged):
    """Its `decker` may be a chain. It has a stage for each sheet under each plan, and `member` finds one."""

    decker: Decker = team_setting()

    def sheets(self) -> tuple[Decker, ...]:
        return vars(self).get("_sheets") or links_of(self.decker)

    @property
    def sheet_count(self) -> int:
        return len(self.sheets())

    def plans(self) -> list[dict[str, Any]]:
        """The settings that differ under each. The usual plan comes first, and changes none."""
        return [{}]

    def plans_in_use(self) -> list[int]:
        return [USUAL_PLAN]

    @property
    def is_plain(self) -> bool:
        """It has one sheet and one plan, and so one stage."""
        return not self.is_member() and self.stage_count() == 1

    def is_member(self) -> bool:
        """These are one stage's settings, and not the whole team's."""
        return "_sheets" in vars(self)

    def stage_count(self) -> int:
        return 1 if self.is_member() else len(self.plans()) * self.sheet_count

    def stage(self, place: int) -> Self:
        plan, sheet = divmod(place, self.sheet_count)
        return self if self.stage_count() == 1 else self._with(self.plans()[plan], self.sheets()[sheet])

    def stages(self) -> list[Self]:
        return [self] if self.is_member() else [each for plan in range(len(self.plans())) for each in self.under(plan)]

    def under(self, plan: int) -> list[Self]:
        """Each sheet's settings."""
        return [self] if self.stage_count() == 1 else list(map(partial(self._with, self.plans()[plan]), self.sheets()))

    def _with(self, plan: dict[str, Any], sheet: Decker) -> Self:
        return self.with_sheet(sheet, **plan, _sheets=self.sheets())

    def _members(self) -> Iterator[tuple[str, Self]]:
        """Each with the name of the setting that gives its sheet."""
        for plan in self.plans_in_use():
            yield from ((link_name("decker", sheet), own) for sheet, own in enumerate(self.under(plan)))

    def check_each_member(self) -> None:
        for name, own in self._members():
            try:
                own.check()
            except Impossible as refusal:
                raise Impossible(f"For {name}: {refusal}" if name != "decker" else str(refusal)) from None

    def notes_of_each_member(self) -> Notes:
        yield from dict.fromkeys(note for _, own in self._members() for note in own.notes())

    def unused_by_every_member(self) -> Unused:
        """A stat goes by its sheet's name. It is unused if no plan uses it, and anything else if nobody does."""
        members = [(name, dict(own.unused())) for name, own in self._members()]
        told: dict[str, str] = {}
        for name, unused in members:
            for path, why in unused.items():
                is_stat = path.startswith("decker.")
                if all(reason_under(path, theirs) for other, theirs in members if other == name or not is_stat):
                    told.setdefault(name + path.removeprefix("decker") if is_stat else path, why)
        yield from told.items()

    def absent_sheets(self) -> Unused:
        reason = f"the team has {counted(self.sheet_count, 'sheet')} (join more with +)"
        return because(reason, *(link_name("decker", place) for place in range(self.sheet_count, MOST_SHEETS)))


def place_of(whole: Team, plan: int, searcher: int) -> int:
    """The stage of one searcher. The last sheet serves for all the hackers beyond it."""
    return 0 if whole.is_plain else plan * whole.sheet_count + min(searcher, whole.sheet_count - 1)


def member(whole: TeamT, plan: int, searcher: int) -> TeamT:
    """The settings of one searcher."""
    place = place_of(whole, plan, searcher)
    return whole if place == 0 else stage(whole, place)
