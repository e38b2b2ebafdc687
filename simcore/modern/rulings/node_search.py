"""Searching the Wild Foundation."""

from enum import auto

from simcore.engine import Choice, ruling, stat
from simcore.modern.rulings.rolls import ExtendedTeamRules
from simcore.modern.rulings.sheet import ExplorerRules
from simcore.modern.vocabulary import DEEPEST


class Preparation(Choice):
    SKILL = auto()
    DICE = auto()


class SearchRules(ExtendedTeamRules, ExplorerRules):
    search_hours: int = ruling("hours that one search roll takes", 1, 240, assumed=True)
    pattern_times: bool = ruling("whether a pattern's own time changes the hours of a roll", assumed=True)
    preparation: Preparation = ruling("whether prepared days count as skill, which also lifts the cap on teamwork dice")
    sprite_sleaze: int = ruling("a sprite's Sleaze above its Level: 3 for a Crack sprite", -1, 4, assumed=True)
    depth_per_die: int = stat("levels of depth that add 1 to the bonus, rounded up", 1, DEEPEST, better="lower")
