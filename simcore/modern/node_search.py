"""Searching the Wild Foundation for a Node Candidate."""

import math
from enum import auto

from simcore.dice import MOST_POOL, Dice
from simcore.engine import (
    NONE,
    Choice,
    Impossible,
    Outcome,
    Settings,
    Unused,
    because,
    metric,
    ruling,
    scenario,
    setting,
    stat,
)
from simcore.modern.rolls import (
    MOST_SKILL,
    MOST_TEAM,
    Extended,
    ExtendedGlitches,
    ExtendedRules,
    Pools,
    can_go_on,
    dice_left,
    extended_roll,
    limit_setting,
    teamwork,
    unused_extended,
)

DEEPEST = 10


class Preparation(Choice):
    SKILL = auto()
    DICE = auto()


class Pattern(Settings):
    name: str
    risk: int = stat("dice that the Foundation rolls, with the depth, against each searcher", 0, 50, better="lower")
    bonus: int = stat("extra dice for the leader", 0, 30, better="higher")
    people: int = stat("the fewest searchers", 1, MOST_TEAM, better="lower")
    prep_days: int = stat("the most days of preparation that help", 0, 30, better="higher")


class Candidate(Settings):
    name: str
    hits: int = stat("hits needed to find it", 1, 1000, better="lower")
    hits_per_depth: int = stat("hits fewer for each level of depth", 0, 100, better="higher")
    least_depth: int = stat("the shallowest depth that holds it", 1, DEEPEST, better="lower")


class SearchRules(ExtendedRules):
    search_hours: int = ruling("hours that one search roll takes", 1, 240, assumed=True)
    assistant_pools: Pools = ruling("whether assistants too lose a die with each roll of an extended test")
    preparation: Preparation = ruling("whether prepared days count as skill, which also lifts the cap on teamwork dice")
    depth_per_die: int = stat("levels of depth for each extra die, rounded up", 1, DEEPEST, better="lower")


class NodeSearch(Settings):
    pool: int = setting(
        "the leader's Logic + skill, before the bonuses of pattern and depth", 12, 0, MOST_POOL, better="higher"
    )
    limit: int = limit_setting()
    defense_pool: int = setting(
        "each searcher's dice against the risk roll: Logic + Sleaze", 12, 0, MOST_POOL, better="higher"
    )
    pattern: Pattern = setting("the search pattern", "sector", table="patterns", chosen=True)
    candidate: Candidate = setting("the kind of candidate sought", "control", table="candidates")
    depth: int = setting("depth in the Wild Foundation", 5, 1, DEEPEST, chosen=True)
    team: int = setting(
        "searchers, the leader included; by default the fewest that the pattern allows",
        lambda p: p.pattern.people,
        1,
        MOST_TEAM,
        chosen=True,
    )
    assistant_pool: int = setting("each assistant's Logic + skill", 8, 0, MOST_POOL, better="higher")
    skill: int = setting("the leader's skill, which caps teamwork dice", 6, 0, MOST_SKILL, better="higher")
    prep_days: int = setting("days spent preparing, for a pattern that allows it", 0, 0, 30, chosen=True)
    rules: SearchRules

    @property
    def needed(self) -> int:
        return max(self.candidate.hits - self.candidate.hits_per_depth * self.depth, 1)

    @property
    def leader_pool(self) -> int:
        return self.pool + self.pattern.bonus + math.ceil(self.depth / self.rules.depth_per_die) + self.prep_days

    @property
    def most_help(self) -> int:
        return self.skill + (self.prep_days if self.rules.preparation == Preparation.SKILL else 0)

    def check(self) -> None:
        candidate, pattern = self.candidate, self.pattern
        if self.depth < candidate.least_depth:
            raise Impossible(
                f"No {candidate.name.title()} candidate lies above depth {candidate.least_depth}. "
                f"Use depth={candidate.least_depth} or more, not {self.depth}."
            )
        if self.team < pattern.people:
            raise Impossible(
                f"The {pattern.name} pattern takes {pattern.people} searchers. "
                f"Use team={pattern.people} or more, not {self.team}."
            )
        if self.prep_days > pattern.prep_days:
            raise Impossible(
                f"The {pattern.name} pattern gains from {pattern.prep_days} days of preparation at most. "
                f"Lower prep_days={self.prep_days}, or change the pattern."
            )

    def unused(self) -> Unused:
        yield from unused_extended(self.rules, glitches_matter=self.team > 1 and self.limit != NONE)
        if self.team == 1:
            yield from because("a lone searcher has no assistants", "assistant_pool", "skill", "rules.assistant_pools")
        if self.team == 1 or self.prep_days == 0:
            yield "rules.preparation", "it matters only to a team with prep_days"


class SearchResult(Outcome):
    success: bool = metric("the search finds a candidate", better="higher")
    caught: bool = metric("a searcher is caught", better="lower")
    unnoticed: bool = metric("the search finds a candidate and nobody is caught", better="higher")
    catches: int = metric("times that a searcher is caught", better="lower")
    rolls: int = metric("search rolls", better="lower")
    hours: int = metric("hours, preparation included", better="lower")
    timed_out: bool = metric("the trial is stopped at the roll cap", warning=True)


def search_roll(p: NodeSearch, dice: Dice, search: Extended) -> None:
    """The team's next roll towards the candidate."""
    dice.say(f"Roll {search.rolls + 1}, for {p.needed} hits in all")
    assistant_pool = dice_left(p.rules.assistant_pools, p.assistant_pool, search.rolls)
    help_dice, limit = teamwork(p.rules, dice, p.team - 1, assistant_pool, p.most_help, p.limit)
    extended_roll(p.rules, dice, search, p.leader_pool + help_dice, limit, label="Search")


def is_caught(p: NodeSearch, dice: Dice, defense_pool: int, *, label: str) -> bool:
    """The risk roll that each searcher faces after every search roll. A tie is safe."""
    caught = dice.net_hits(p.pattern.risk + p.depth, defense_pool, label=f"Risk to {label}") > 0
    dice.say(f"  Something catches {label}." if caught else "")
    return caught


USUAL = {"limit": NONE, "rules.extended_pool": Pools.SHRINKS, "rules.extended_glitches": ExtendedGlitches.IGNORED}


@scenario(rules="modern", enumerable=False, usual=USUAL)
def node_search(p: NodeSearch, dice: Dice, out: SearchResult) -> None:
    """A team searches the Wild Foundation for one Node Candidate, and risks being caught after every roll."""
    search = Extended()
    while can_go_on(p.rules, search, p.leader_pool, p.needed):
        if search.rolls == p.rules.roll_cap:
            out.timed_out = True
            break
        search_roll(p, dice, search)
        for searcher in range(p.team):
            out.catches += is_caught(p, dice, p.defense_pool, label=f"searcher {searcher + 1}")
    out.success = search.hits >= p.needed
    out.caught = out.catches > 0
    out.unnoticed = out.success and not out.caught
    out.rolls = search.rolls
    out.hours = 24 * p.prep_days + search.rolls * p.rules.search_hours
