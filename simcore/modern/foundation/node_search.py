"""A team's search of the Wild Foundation, and the risk that it runs."""

import math
from dataclasses import replace
from enum import auto
from typing import Any

from simcore.dice import Dice
from simcore.dice.base import LARGEST
from simcore.engine import NONE, Choice, Impossible, Settings, Unused, because, setting, stage, stat
from simcore.modern import replaceable
from simcore.modern.characters import derived
from simcore.modern.characters.settings import FromDecker, limit_setting, pool_setting
from simcore.modern.foundation.depths import Candidate, depth_setting
from simcore.modern.foundation.team import Team, place_of
from simcore.modern.rolls.people import among
from simcore.modern.rolls.tests import Extended, Help, assist, dice_left, extended_roll, helped, looks_for
from simcore.modern.rulings.node_search import Preparation, SearchRules
from simcore.modern.rulings.rolls import unused_extended
from simcore.modern.vocabulary import MOST_SKILL, MOST_TEAM
from simcore.support.files import key
from simcore.support.notes import Notes, assumption
from simcore.support.plurals import counted


class SearchSkill(Choice):
    COMPUTER = auto()
    ELECTRONIC_WARFARE = auto()
    SOFTWARE = auto()


class Pattern(Settings):
    name: str
    risk: int = stat("dice that the Foundation rolls, with the depth, against each searcher", 0, 50, better="lower")
    skill: SearchSkill = stat("the skill that the searchers roll with Logic", default=SearchSkill.COMPUTER)
    bonus: int = stat("what the pattern adds to the leader's skill", 0, 30, better="higher")
    people: int = stat("the fewest searchers", 1, MOST_TEAM)
    prep_days: int = stat("the most days of preparation that help", 0, 30)
    time: int = replace(
        stat("the time for one roll, as a percentage of rules.search_hours", 1, 1000, default=100, better="lower"),
        assumed=True,
    )


def pattern_setting(default: str) -> Any:
    return setting("the search pattern", default, table="patterns", chosen=True, advice="Search in the {} pattern.")


def _pattern_pool(p: "SearchSettings") -> int:
    return derived.foundation_dice(p, key(p.pattern.skill))


def usual_team(p: "SearchSettings", least: int) -> int:
    """A team that is named sheet by sheet does not grow."""
    named = p.sheet_count + p.sprites
    return named if p.sheet_count > 1 else max(named, least, *(each.people for each in p.patterns()))


class SearchSettings(Team):
    """A team and its way of searching, whatever it searches for."""

    pool: int = pool_setting("the leader's Logic + skill + hot sim, before the pattern's bonus", _pattern_pool, 12)
    limit: int = limit_setting(derived.mental_limit)
    defense_pool: int = pool_setting("each hacker's dice against the risk roll: Logic + Sleaze", derived.sneak_pool, 12)
    pattern: Pattern = pattern_setting("sector")
    depth: int = depth_setting(chosen=True)
    team: int = setting(
        "searchers, the leader and any sprites included; by default those named, or the fewest that the pattern allows",
        lambda p: usual_team(p, 1),
        1,
        MOST_TEAM,
        chosen=True,
        among=(),
    )
    sprites: int = setting("how many of the team are sprites", 0, 0, MOST_TEAM - 1)
    sprite_level: int = setting("each sprite's Level", 6, 1, 24, better="higher")
    agents: int = setting("how many of the team are Agents, which the rules forbid", 0, 0, MOST_TEAM - 1)
    assistant_pool: int = pool_setting("the Logic + skill + hot sim of each hacker who assists", _pattern_pool, 8)
    skill: int = setting(
        "the leader's skill, which with the pattern's bonus caps teamwork dice",
        FromDecker(lambda p: getattr(p.decker, key(p.pattern.skill)), 6),
        0,
        MOST_SKILL,
        better="higher",
    )
    prep_days: int = setting(
        "days spent preparing, for a pattern that allows it",
        0,
        0,
        30,
        chosen=True,
        among=lambda p: sorted({0, p.most_prep_days() // 2, p.most_prep_days()}),
        advice="Prepare for {} day{s}.",
    )
    rules: SearchRules

    def patterns(self) -> list[Pattern]:
        """All that the team uses."""
        return [self.pattern]

    def most_prep_days(self) -> int:
        return max(each.prep_days for each in self.patterns())

    @property
    def hackers(self) -> int:
        """They have the first places in the team, and sprites the rest."""
        return self.team - self.sprites

    @property
    def can_lead(self) -> bool:
        return not self.is_filled("pool") or derived.can_roll(self, key(self.pattern.skill))

    @property
    def days_prepared(self) -> int:
        return min(self.prep_days, self.pattern.prep_days)

    @property
    def roll_hours(self) -> int:
        """Host Creation calls one pattern slower than another, and gives no times."""
        return math.ceil(self.rules.search_hours * (self.pattern.time if self.rules.pattern_times else 100) / 100)

    @property
    def bonus(self) -> int:
        """The pattern's and the depth's. It adds to the leader's skill, and so to the cap on teamwork dice."""
        return self.pattern.bonus + math.ceil(self.depth / self.rules.depth_per_die)

    @property
    def leader_pool(self) -> int:
        return self.pool + self.bonus + self.days_prepared

    @property
    def most_help(self) -> int:
        return self.skill + self.bonus + (self.days_prepared if self.rules.preparation == Preparation.SKILL else 0)

    @property
    def sprite_pool(self) -> int:
        """A sprite's Level stands for Logic and skill, but no sprite has Software."""
        return 0 if self.pattern.skill == SearchSkill.SOFTWARE else self.sprite_level + self.sprite_level

    def check_team(self) -> None:
        """What holds of the team as a whole. `check` is for one sheet under one plan."""
        if self.agents:
            raise Impossible("Sprites can fill out a search team, but Agents cannot. Use sprites= in place of agents=.")
        if self.sprites >= self.team:
            raise Impossible(f"A hacker leads the search. With sprites={self.sprites}, use team={self.sprites + 1}.")
        if self.team > MOST_TEAM:
            raise Impossible(f"The sheets and sprites make a team of {self.team}, and the limit is {MOST_TEAM}.")
        if self.hackers < self.sheet_count:
            raise Impossible(
                f"decker= names {self.sheet_count} hackers, and team={self.team} has room for {self.hackers}. "
                f"Use team={self.sheet_count + self.sprites} or more, or leave it out."
            )
        for plan in self.plans_in_use():
            if not any(own.can_lead for own in self.under(plan)):
                raise derived.no_defaulting(key(self.under(plan)[0].pattern.skill))
        if self.team < (pattern := max(self.patterns(), key=lambda each: each.people)).people:
            raise Impossible(
                f"The {pattern.name} pattern takes {pattern.people} searchers. "
                f"Use team={pattern.people} or more, not {self.team}."
            )
        if self.prep_days > (pattern := max(self.patterns(), key=lambda each: each.prep_days)).prep_days:
            raise Impossible(
                f"The {pattern.name} pattern gains from {counted(pattern.prep_days, 'day')} of preparation at most. "
                f"Lower prep_days={self.prep_days}, or change the pattern."
            )

    def check(self) -> None:
        super().check()
        # The others' sheets are not at hand, so a mixed team is taken to give all the help that counts.
        assisting = (self.hackers - 1) * self.assistant_pool + self.sprites * self.sprite_pool
        help_dice = self.most_help if self.sheet_count > 1 else min(assisting, self.most_help)
        if (most := self.leader_pool + help_dice) > LARGEST:
            raise Impossible(
                f"With teamwork the leader could roll {most} dice, and the limit is {LARGEST}. "
                f"Lower the pool, prep_days or the bonus of [patterns.{self.pattern.name}]."
            )

    def has_limited_teamwork(self) -> bool:
        """An assistant's glitch matters only to a limit."""
        return self.team > 1 and self.limit != NONE

    def notes(self) -> Notes:
        yield from super().notes()
        if self.roll_hours != self.rules.search_hours:
            hours = counted(self.roll_hours, "hour")
            yield assumption(f"Assumed: a roll in the {self.pattern.name} pattern takes {hours}.")
        if self.hackers > self.sheet_count > 1:
            yield f"The team has {self.hackers} hackers and {self.sheet_count} sheets, so the last serves for the rest."

    def unused(self) -> Unused:
        yield from super().unused()
        yield from self.absent_sheets()
        yield from unused_extended(self.rules, glitches_matter=self.has_limited_teamwork())
        if self.team == 1:
            yield from because("a lone searcher has no assistants", "skill", "rules.assistant_pools")
        if self.team == self.sprites + 1:
            yield "assistant_pool", "no other hacker assists the leader"
        if not self.rules.pattern_times:
            yield "pattern.time", "with rules.pattern_times=false all patterns take as long"
        elif self.pattern.time == 100:
            yield "rules.pattern_times", "the pattern takes the usual time"
        if self.team == 1 or self.days_prepared == 0:
            yield "rules.preparation", "it matters only to a team with prep_days"
        if self.sprites == 0:
            yield from because("the team has no sprites", "sprite_level", "rules.sprite_sleaze")
            if self.decker is None:
                yield "pattern.skill", "it picks a skill of the decker or of sprites, and there are neither"


def hits_to_find(candidate: Candidate, depth: int) -> int:
    return replaceable.search_needed(candidate.hits, candidate.hits_per_depth, depth)


def assistant_dice(whole: SearchSettings, plan: int, hacker: int) -> int:
    """It fetches a number and not a `member`, which lets a kernel keep the settings of a plain team in registers."""
    place = place_of(whole, plan, hacker)
    return whole.assistant_pool if place == 0 else stage(whole, place).assistant_pool


def search_roll(
    whole: SearchSettings, p: SearchSettings, dice: Dice, search: Extended, plan: int, assistants: int, pool: int
) -> None:
    """The next roll towards a candidate, by a leader whose own `p` is and who began with `pool` dice.

    From Host Creation, and SR5 pp.48-49.
    """
    help = Help()
    for searcher in among(assistants, p.team):
        own = p.sprite_pool if is_sprite(p, searcher) else assistant_dice(whole, plan, searcher)
        own = dice_left(p.rules.assistant_pools, own, search.rolls)
        assist(p.rules, dice, help, own, p.limit, is_sprite(p, searcher))
    help_dice, limit = helped(dice, help, p.most_help, p.limit)
    extended_roll(p.rules, dice, search, pool + help_dice, limit, label="Search")


def searcher_name(p: SearchSettings, searcher: int) -> str:
    return f"{'sprite' if is_sprite(p, searcher) else 'searcher'} {searcher + 1}"


def is_sprite(p: SearchSettings, searcher: int) -> bool:
    return p.sprites > 0 and searcher >= p.hackers


def hiding_dice(whole: SearchSettings, plan: int, searcher: int) -> int:
    """SR5: Logic + Sleaze, with a sprite's Level in place of Logic."""
    if is_sprite(whole, searcher):
        return whole.sprite_level + whole.sprite_level + whole.rules.sprite_sleaze
    place = place_of(whole, plan, searcher)
    return whole.defense_pool if place == 0 else stage(whole, place).defense_pool


def is_caught(p: SearchSettings, dice: Dice, searcher: int, defense: int, rolls: int, team: int) -> bool:
    """The risk roll that each searcher faces after every search roll. A tie is safe. From Host Creation."""
    risk = replaceable.search_risk(p.pattern.risk, p.depth, rolls, team)
    caught = looks_for(dice, risk, NONE, defense, label=f"Risk to {searcher_name(p, searcher)}") > 0
    dice.say(f"  Something catches {searcher_name(p, searcher)}." if caught else "")
    return caught
