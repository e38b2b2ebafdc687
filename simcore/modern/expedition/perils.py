"""What follows a search roll: the risk rolls, the encounters, and what a deserted party loses."""

from simcore.both_eras import flags
from simcore.dice import Dice
from simcore.engine import NONE
from simcore.modern.expedition.settings import HostBuild
from simcore.modern.expedition.state import FIRST_PARTY, BuildResult, Expedition, Party, regain_edge
from simcore.modern.foundation.depths import NODE_KINDS
from simcore.modern.foundation.encounter import EncounterEnding, encounter, holds_ground, is_casualty, roll_foe
from simcore.modern.foundation.house_rules import in_search
from simcore.modern.foundation.node_search import hiding_dice, is_caught, is_sprite
from simcore.modern.foundation.team import member
from simcore.modern.moments import When
from simcore.modern.rolls.people import among
from simcore.modern.run.persona import add_helper
from simcore.modern.run.state import Fate, Persona


def fight(whole: HostBuild, dice: Dice, trip: Expedition, out: BuildResult, party: Party, hacker: int) -> int:
    """One hacker's encounter. Returns the hours until they are whole again and back at this depth. Assumed."""
    me, p, others = Persona(), member(whole, party.plan, hacker), flags.minus(party.present, hacker)
    regain_edge(p, trip)
    me.edge_spent = spent_before = min(trip.edge_spent[hacker], p.edge_points)
    for other in range(p.hackers if p.rules.team_fights else 0):
        add_helper(me, member(whole, party.plan, other).spike_pool, flags.has(others, other))
    me.lock_dice = trip.nojack[hacker]
    me.held = me.lock_dice > 0
    me.locks = 1 if me.held else 0
    carried, kind = me.lock_dice, roll_foe(p, dice)
    ending, _ = encounter(p, dice, me, kind)
    trip.edge_spent[hacker] += me.edge_spent - spent_before
    out.encounters += 1
    if is_casualty(ending):
        out.casualties += 1
    if ending == EncounterEnding.TIMED_OUT:
        out.timed_out = True
    trip.nojack[hacker] = (carried or me.lock_dice) if me.held and holds_ground(ending) else 0
    if not holds_ground(ending):
        party.present = flags.minus(party.present, hacker)
    if ending == EncounterEnding.DEAD:
        party.searchers, trip.living = flags.minus(party.searchers, hacker), flags.minus(trip.living, hacker)
        out.deaths += 1
        return 0
    party.walked_out = party.walked_out or me.fate == Fate.LEFT
    hours = (me.stun + me.matrix_damage) * p.rules.light_box_hours + me.physical * p.rules.physical_box_hours
    return hours if holds_ground(ending) else hours + p.depth * p.rules.descent_hours


def first_present(whole: HostBuild, party: Party) -> int:
    """A hacker who is still at this depth, or NONE."""
    for hacker in among(party.present, whole.hackers):
        return hacker
    return NONE


def face_risks(whole: HostBuild, p: HostBuild, dice: Dice, trip: Expedition, out: BuildResult, party: Party) -> int:
    """Every searcher's risk roll, and the encounters that follow. Returns the hours until all are fit again.

    `p` is the leader's own. Assumed.
    """
    rest = 0
    party.present, party.walked_out = flags.difference(party.searchers, whole.sprite_places), False
    for searcher in among(party.searchers, whole.team):
        if not is_caught(p, dice, searcher, hiding_dice(whole, party.plan, searcher), party.search.rolls, party.size):
            continue
        in_search(dice, party.search, When.CAUGHT, p.depth, party.needed)
        hacker = searcher
        if is_sprite(whole, searcher):
            hacker = first_present(whole, party) if whole.rules.sprites_defended else NONE
            dice.say(f"  Searcher {hacker + 1} defends it." if hacker != NONE else "  Another sprite takes its place.")
        if hacker != NONE:
            rest = max(rest, fight(whole, dice, trip, out, party, hacker))
    return rest


def abandon(whole: HostBuild, dice: Dice, trip: Expedition, out: BuildResult, place: int) -> None:
    """A node can be brought out of the Wild Foundation, but a candidate cannot. From Host Creation."""
    party = trip.parties[place]
    carried = whole.rules.nodes_carried_out and party.walked_out
    dice.say("No hacker is left at this depth: the search is broken off, and any candidates are lost.")
    dice.say(
        f"  The nodes are {'carried out' if carried else 'lost too'}."
        if place == FIRST_PARTY and any(trip.nodes)
        else ""
    )
    for node in range(NODE_KINDS):
        nodes = trip.nodes[node] if place == FIRST_PARTY and not carried else 0
        out.abandoned += party.held[node] + nodes
        trip.wanted[node] += party.held[node] + nodes
        trip.nodes[node] -= nodes
        party.held[node] = 0
    party.depth, party.search.failed = 0, True
