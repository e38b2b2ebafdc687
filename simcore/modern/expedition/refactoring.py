"""Turning an expedition's candidates into nodes."""

from simcore.both_eras import flags
from simcore.dice import Dice
from simcore.engine import NONE
from simcore.modern.expedition.settings import REFACTORING_ORDER, HostBuild
from simcore.modern.expedition.state import (
    FIRST_PARTY,
    BuildEnding,
    BuildResult,
    Expedition,
    day_of,
    goes_on,
    regain_edge,
    spend_on,
    wait_until,
)
from simcore.modern.foundation.depths import a_candidate
from simcore.modern.foundation.team import USUAL_PLAN, member
from simcore.modern.rolls.people import among
from simcore.modern.rolls.tests import Help, assist, helped, hits_with_edge
from simcore.modern.vocabulary import EdgeUse
from simcore.support.plurals import counted


def choose_programmer(whole: HostBuild, dice: Dice, trip: Expedition, out: BuildResult) -> None:
    """The living hacker with the most dice, the first on a tie. With none, there is no point in going on. Assumed."""
    trip.programmer, most = NONE, NONE
    for hacker in among(trip.living, whole.hackers):
        own = member(whole, USUAL_PLAN, hacker)
        if own.can_refactor and own.refactor_pool > most:
            trip.programmer, most = hacker, own.refactor_pool
    if trip.programmer == NONE:
        dice.say("Nobody is left who could refactor a candidate.")
        out.outcome = BuildEnding.TEAM_LOST


def refactor_one(whole: HostBuild, dice: Dice, trip: Expedition, out: BuildResult, node: int) -> None:
    """Host Creation: a failure loses the candidate. The time, the teamwork and the return of Edge are assumed."""
    team, p, help = trip.parties[FIRST_PARTY], member(whole, USUAL_PLAN, trip.programmer), Help()
    spend_on(whole, trip, team, node, p.rules.refactor_hours)
    if not wait_until(whole, trip, out, team.hours):
        return
    regain_edge(whole, trip)
    needed = p.rules.candidates[node].difficulty
    dice.say(f"Day {day_of(trip)}: refactoring {a_candidate(node)}, for {counted(needed, 'hit')}")
    dice.say(f"  Searcher {trip.programmer + 1} leads." if whole.sheet_count > 1 else "")
    helpers = flags.minus(trip.living, trip.programmer) if p.refactoring_help else flags.EMPTY
    for helper in among(helpers, whole.hackers):
        assist(p.rules, dice, help, member(whole, USUAL_PLAN, helper).refactor_pool, p.limit)
    extra, limit = helped(dice, help, p.refactoring_help, p.limit)
    use = p.edge_use if trip.edge_spent[trip.programmer] < p.edge else EdgeUse.NONE
    hits, spent = hits_with_edge(dice, p.refactor_pool + extra, limit, needed, p.edge, use, label="Logic + Software")
    dice.say("  It becomes a node." if hits >= needed else "  The candidate is lost.")
    trip.edge_spent[trip.programmer] += 1 if spent else 0
    team.held[node] -= 1
    if hits >= needed:
        trip.nodes[node] += 1
    else:
        trip.wanted[node] += 1


def refactor_all(whole: HostBuild, dice: Dice, trip: Expedition, out: BuildResult) -> None:
    for node in REFACTORING_ORDER:
        while goes_on(out) and trip.parties[FIRST_PARTY].held[node] > 0:
            refactor_one(whole, dice, trip, out, node)
