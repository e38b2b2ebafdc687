"""Searching the Wild Foundation for one Node Candidate."""

from simcore.both_eras import flags
from simcore.dice import Dice
from simcore.engine import NONE, Outcome, Unused, metric, scenario
from simcore.modern.characters import derived
from simcore.modern.foundation.depths import Candidate, candidate_setting
from simcore.modern.foundation.house_rules import in_search
from simcore.modern.foundation.node_search import SearchSettings, hiding_dice, hits_to_find, is_caught, search_roll
from simcore.modern.foundation.team import USUAL_PLAN
from simcore.modern.moments import When
from simcore.modern.rolls.people import the_first
from simcore.modern.rolls.tests import Extended, can_go_on
from simcore.modern.rulings.rolls import ExtendedGlitches, ExtendedPool
from simcore.modern.vocabulary import DAY
from simcore.support.files import key
from simcore.support.notes import Notes
from simcore.support.plurals import counted

LEADER = 0


class NodeSearch(SearchSettings):
    candidate: Candidate = candidate_setting()

    def check(self) -> None:
        if not self.is_member():
            self.candidate.check_depth(self.candidate.name, self.depth)
            self.check_team()
            if not self.can_lead:  # The first sheet leads.
                raise derived.no_defaulting(key(self.pattern.skill))
        if self.stage_count() > 1:
            self.check_each_member()
        else:
            super().check()

    def notes(self) -> Notes:
        yield from self.notes_of_each_member() if self.stage_count() > 1 else super().notes()

    def unused(self) -> Unused:
        yield from self.unused_by_every_member() if self.stage_count() > 1 else super().unused()
        yield "candidate.difficulty", "it is for refactoring"


class SearchResult(Outcome):
    usual_aim = "unnoticed"

    success: bool = metric("the search finds a candidate", better="higher")
    caught: bool = metric("a searcher is caught", better="lower")
    unnoticed: bool = metric("the search finds a candidate and nobody is caught", better="higher")
    catches: int = metric("times that a searcher is caught", better="lower", if_any="a searcher is caught")
    rolls: int = metric("search rolls", better="lower")
    hours: int = metric("hours, preparation included", better="lower")
    timed_out: bool = metric("the trial is stopped at the roll cap", warning=True)


USUAL_SETTINGS = {
    "limit": NONE,
    "sprites": 0,
    "is_plain": True,
    "rules.extended_pool": ExtendedPool.SHRINKS,
    "rules.extended_glitches": ExtendedGlitches.IGNORED,
}


@scenario(rules="modern", enumerable=False, fast_when=USUAL_SETTINGS, fastest_when={"team": 1})
def node_search(p: NodeSearch, dice: Dice, out: SearchResult) -> None:
    """A team searches the Wild Foundation for one Node Candidate, and risks being caught after every roll.

    From Host Creation.
    """
    search, needed = Extended(), hits_to_find(p.candidate, p.depth)
    assistants = flags.minus(the_first(p.team), LEADER)
    while can_go_on(p.rules, search, p.leader_pool, needed):
        if search.rolls == p.rules.roll_cap:
            out.timed_out = True
            break
        dice.say(f"Roll {search.rolls + 1}, for {counted(needed, 'hit')} in all")
        search_roll(p, p, dice, search, USUAL_PLAN, assistants, p.leader_pool)
        in_search(dice, search, When.SEARCH_ROLL, p.depth, needed)
        for searcher in range(p.team):
            if is_caught(p, dice, searcher, hiding_dice(p, USUAL_PLAN, searcher), search.rolls, p.team):
                out.catches += 1
                in_search(dice, search, When.CAUGHT, p.depth, needed)
    out.success = search.hits >= needed
    out.caught = out.catches > 0
    out.unnoticed = out.success and not out.caught
    out.rolls = search.rolls
    out.hours = DAY * p.prep_days + search.rolls * p.roll_hours
