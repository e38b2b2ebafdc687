"""A whole expedition into the Wild Foundation, to make one new host."""

from simcore.dice import Dice
from simcore.engine import scenario
from simcore.modern.expedition.parties import candidates_wanted, regroup, split
from simcore.modern.expedition.refactoring import choose_programmer, refactor_all
from simcore.modern.expedition.searching import search_for_all
from simcore.modern.expedition.settings import HostBuild
from simcore.modern.expedition.state import FIRST_PARTY, BuildEnding, BuildResult, Expedition, day_of, goes_on
from simcore.modern.foundation.depths import NODE_KINDS, Node
from simcore.modern.rolls.people import the_first


@scenario(rules="modern", enumerable=False)
def host_build(whole: HostBuild, dice: Dice, out: BuildResult) -> None:
    """A team descends, finds seven candidates, survives what catches it, refactors, replaces failures and links.

    From Host Creation. All the hours are assumed.
    """
    trip = Expedition()
    trip.living = the_first(whole.team)
    for node in range(NODE_KINDS):
        trip.wanted[node] = whole.rules.host_nodes[node]
    choose_programmer(whole, dice, trip, out)
    while goes_on(out) and candidates_wanted(trip) > 0:
        split(whole, dice, trip, out)
        search_for_all(whole, dice, trip, out)
        regroup(whole, dice, trip, out)
        if candidates_wanted(trip) == 0:
            refactor_all(whole, dice, trip, out)
    out.success, out.days, out.own_paradigm = goes_on(out), day_of(trip), trip.parties[FIRST_PARTY].own_paradigm
    dice.say("The nodes are linked into a Rating 1 host." if out.success else "")
    dice.say("The time is up." if out.outcome == BuildEnding.OUT_OF_TIME else "")
    for node in range(NODE_KINDS):
        out.nodes += trip.nodes[node]
        if trip.hours_on[node] > trip.hours_on[out.bottleneck]:
            out.bottleneck = Node(node)
