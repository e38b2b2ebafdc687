"""How the team splits into search parties, moves between depths, and comes together again."""

from simcore.both_eras import flags
from simcore.dice import Dice
from simcore.engine import NONE
from simcore.modern.expedition.settings import HostBuild
from simcore.modern.expedition.state import FIRST_PARTY, BuildEnding, BuildResult, Expedition, Party, wait_until
from simcore.modern.foundation.depths import NODE_KINDS
from simcore.modern.foundation.node_search import searcher_name
from simcore.modern.foundation.team import USUAL_PLAN, member
from simcore.modern.rolls.people import among, how_many


def who(trip: Expedition, place: int) -> str:
    return "The team" if trip.party_count == 1 else f"Party {place + 1}"


def leader_of(whole: HostBuild, party: Party, plan: int) -> int:
    """The hacker with the most dice, the first on a tie. Assumed, as good play.

    It is NONE if they are too few for the pattern, or none of them can roll its skill. From Host Creation.
    """
    leader, most = NONE, NONE
    for hacker in among(party.searchers, whole.hackers):
        own = member(whole, plan, hacker)
        if own.pool > most and own.can_lead and party.size >= own.pattern.people:
            leader, most = hacker, own.pool
    return leader


def choose_leaders(whole: HostBuild, party: Party) -> None:
    party.size, plan, leader = how_many(party.searchers, whole.team), NONE, NONE
    for node in range(NODE_KINDS):
        if whole.plan_of[node] != plan:
            plan = whole.plan_of[node]
            leader = leader_of(whole, party, plan)
        party.leaders[node] = leader


def deal(whole: HostBuild, trip: Expedition, count: int) -> None:
    """The living go to the parties in turn, as cards are dealt. Assumed."""
    trip.party_count, place = count, FIRST_PARTY
    for each in range(count):
        trip.parties[each].searchers = flags.EMPTY
    for searcher in among(trip.living, whole.team):
        trip.parties[place].searchers = flags.plus(trip.parties[place].searchers, searcher)
        place = place + 1 if place + 1 < count else FIRST_PARTY
    for each in range(count):
        choose_leaders(whole, trip.parties[each])


def are_all_able(trip: Expedition) -> bool:
    for node in range(NODE_KINDS):
        for place in range(trip.party_count if trip.wanted[node] > 0 else 0):
            if trip.parties[place].leaders[node] == NONE:
                return False
    return True


def candidates_wanted(trip: Expedition) -> int:
    wanted = 0
    for node in range(NODE_KINDS):
        wanted += trip.wanted[node]
    return wanted


def split(whole: HostBuild, dice: Dice, trip: Expedition, out: BuildResult) -> None:
    """Into as many parties as have a candidate to seek, and could each seek any that is wanted. Assumed."""
    deal(whole, trip, min(whole.searches, candidates_wanted(trip)))
    while not are_all_able(trip):
        if trip.party_count == 1:
            dice.say("Too few are left to search.")
            out.outcome = BuildEnding.TEAM_LOST
            return
        deal(whole, trip, trip.party_count - 1)
    team = trip.parties[FIRST_PARTY]
    for place in range(trip.party_count):
        party = trip.parties[place]
        party.hours, party.depth, party.node = team.hours, team.depth, NONE
        party.own_paradigm, party.prepared = team.own_paradigm, team.prepared
        dice.say(f"Party {place + 1}: {_named(whole, party)}" if trip.party_count > 1 else "")


def _named(whole: HostBuild, party: Party) -> str:
    return ", ".join(searcher_name(whole, each) for each in among(party.searchers, whole.team))


def travel(whole: HostBuild, dice: Dice, trip: Expedition, place: int, depth: int) -> None:
    """Each depth that is entered has its roll, so the last one settles the paradigm to work in. From Host Creation.

    Assumed: the party's best deck rolls for all, and going up takes as long as going down.
    """
    party, pool = trip.parties[place], 0
    dice.say(f"{who(trip, place)} {'descends' if depth > party.depth else 'climbs'} to depth {depth}")
    for hacker in among(party.searchers, whole.hackers):
        pool = max(pool, member(whole, USUAL_PLAN, hacker).paradigm_pool)
    party.hours += abs(depth - party.depth) * whole.rules.descent_hours
    while party.depth != depth:
        party.depth += 1 if depth > party.depth else -1
        party.own_paradigm = dice.hits(pool, label=f"Paradigm at depth {party.depth}") >= party.depth
    dice.say("  The paradigm is the team's own." if party.own_paradigm else "  The GM chooses the paradigm.")


def regroup(whole: HostBuild, dice: Dice, trip: Expedition, out: BuildResult) -> None:
    """The others join the deepest party, in its paradigm, and all wait for the last to come. Assumed."""
    team, deepest = trip.parties[FIRST_PARTY], FIRST_PARTY
    for place in range(1, trip.party_count):
        if trip.parties[place].depth > trip.parties[deepest].depth:
            deepest = place
    depth, hour = trip.parties[deepest].depth, trip.hours
    for place in range(trip.party_count):
        party = trip.parties[place]
        if party.searchers != flags.EMPTY:
            hour = max(hour, party.hours + (depth - party.depth) * whole.rules.descent_hours)
        if place != FIRST_PARTY:
            hand_over(party, team)
    team.searchers, team.hours, team.depth = trip.living, hour, depth
    team.own_paradigm = trip.parties[deepest].own_paradigm
    if wait_until(whole, trip, out, hour):
        dice.say(f"The parties meet at depth {depth}." if trip.party_count > 1 and depth else "")
    trip.party_count = 1


def hand_over(party: Party, team: Party) -> None:
    team.prepared = team.prepared or party.prepared
    for node in range(NODE_KINDS):
        team.held[node] += party.held[node]
        party.held[node] = 0
