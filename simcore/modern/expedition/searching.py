"""The parties' searches, roll by roll, in the order in which the rolls fall due."""

from simcore.both_eras import flags
from simcore.dice import Dice
from simcore.engine import NONE
from simcore.modern.expedition.parties import choose_leaders, travel, who
from simcore.modern.expedition.perils import abandon, face_risks
from simcore.modern.expedition.refactoring import choose_programmer
from simcore.modern.expedition.settings import HostBuild
from simcore.modern.expedition.state import BuildResult, Expedition, Party, day_of, goes_on, spend_on, wait_until
from simcore.modern.foundation.depths import NODE_KINDS, a_candidate
from simcore.modern.foundation.house_rules import in_search
from simcore.modern.foundation.node_search import hits_to_find, search_roll
from simcore.modern.foundation.team import member
from simcore.modern.moments import When
from simcore.modern.rolls.tests import can_go_on
from simcore.modern.vocabulary import DAY
from simcore.support.plurals import counted


def next_to_find(whole: HostBuild, trip: Expedition, party: Party) -> int:
    """The first kind that is wanted, and that this party could seek, or NONE."""
    for rank in range(NODE_KINDS):
        node = whole.search_order[rank]
        if trip.wanted[node] > 0 and party.leaders[node] != NONE:
            return node
    return NONE


def take_lead(whole: HostBuild, party: Party) -> None:
    """For the search in hand."""
    party.leader = party.leaders[party.node]
    lost = 0 if party.own_paradigm else whole.rules.strange_paradigm_dice
    party.pool = member(whole, party.plan, party.leader).leader_pool - lost


def begin_search(whole: HostBuild, dice: Dice, trip: Expedition, place: int, node: int) -> None:
    """A fresh extended test, at the depth for this kind of candidate. From Host Creation."""
    party = trip.parties[place]
    party.node, party.plan, party.hours = node, whole.plan_of[node], trip.hours
    party.search.hits, party.search.rolls, party.search.failed = 0, 0, False
    trip.wanted[node] -= 1
    p = member(whole, party.plan, 0)
    if party.depth != p.depth:
        travel(whole, dice, trip, place, p.depth)
    party.needed = hits_to_find(whole.rules.candidates[node], p.depth)
    take_lead(whole, party)
    days = 0 if party.prepared and p.rules.prepare_once else p.days_prepared
    dice.say(f"{who(trip, place)} prepares for {counted(days, 'day')}." if days else "")
    party.prepared = party.prepared or days > 0
    spend_on(whole, trip, party, node, DAY * days + p.roll_hours)


def make_roll(whole: HostBuild, dice: Dice, trip: Expedition, out: BuildResult, place: int) -> None:
    """One roll and all that follows it. The candidate is in hand before the risk rolls. From Host Creation."""
    party, deaths = trip.parties[place], out.deaths
    p, search, node = member(whole, party.plan, party.leader), party.search, party.node
    dice.say(
        f"Day {day_of(trip)}{f', party {place + 1}' if trip.party_count > 1 else ''}: "
        f"roll {search.rolls + 1} for {a_candidate(node)}, {counted(party.needed, 'hit')} in all"
    )
    dice.say(f"  Searcher {party.leader + 1} leads." if whole.sheet_count > 1 else "")
    search_roll(whole, p, dice, search, party.plan, flags.minus(party.searchers, party.leader), party.pool)
    in_search(dice, search, When.SEARCH_ROLL, p.depth, party.needed)
    dice.say("  The candidate is found." if search.hits >= party.needed else "")
    rest = face_risks(whole, p, dice, trip, out, party)
    if search.hits >= party.needed:
        party.held[node] += 1
        out.candidates += 1
    if party.present == flags.EMPTY:
        abandon(whole, dice, trip, out, place)
        rest = max(rest - p.depth * p.rules.descent_hours, 0)  # They will come back to whatever depth is next.
    dice.say(f"{who(trip, place)} waits {rest} h for everyone to be fit." if rest else "")
    if out.deaths > deaths:
        close_ranks(whole, dice, trip, out, party)
    if can_go_on(p.rules, search, party.pool, party.needed):
        spend_on(whole, trip, party, node, rest + p.roll_hours)
    else:
        spend_on(whole, trip, party, node, rest)
        trip.wanted[node] += 0 if search.hits >= party.needed else 1
        party.node = NONE


def close_ranks(whole: HostBuild, dice: Dice, trip: Expedition, out: BuildResult, party: Party) -> None:
    """After a death. Assumed: a new leader keeps the hits so far, and has lost as many dice as the old one."""
    choose_leaders(whole, party)
    if party.leaders[party.node] == NONE:
        party.search.failed = True
    else:
        take_lead(whole, party)
    choose_programmer(whole, dice, trip, out)


def next_party(whole: HostBuild, trip: Expedition) -> tuple[int, int]:
    """The one with work whose clock is earliest, the first on a tie, or NONE; and the kind that it has to seek."""
    soonest, kind = NONE, NONE
    for place in range(trip.party_count):
        party = trip.parties[place]
        if soonest == NONE or party.hours < trip.parties[soonest].hours:
            node = party.node if party.node != NONE else next_to_find(whole, trip, party)
            if node != NONE:
                soonest, kind = place, node
    return soonest, kind


def is_due(whole: HostBuild, trip: Expedition, out: BuildResult, place: int) -> bool:
    """Whether this party has a roll under way that comes next, within the budget."""
    party = trip.parties[place]
    if party.node == NONE or (whole.searches > 1 and next_party(whole, trip)[0] != place):
        return False
    return wait_until(whole, trip, out, party.hours)


def search_for_all(whole: HostBuild, dice: Dice, trip: Expedition, out: BuildResult) -> None:
    """Until no party has anything left that it could seek."""
    while goes_on(out):
        place, node = next_party(whole, trip)
        if place == NONE or not wait_until(whole, trip, out, trip.parties[place].hours):
            return
        if trip.parties[place].node == NONE:
            begin_search(whole, dice, trip, place, node)
        while is_due(whole, trip, out, place):
            make_roll(whole, dice, trip, out, place)
