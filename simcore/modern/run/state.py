"""What changes during a fight, by whose state it is."""

from enum import auto
from typing import Annotated

from simcore.both_eras import flags
from simcore.both_eras.initiative import Actor
from simcore.engine import Choice, State
from simcore.modern.moments import MOMENTS, When
from simcore.modern.rolls.wounds import Wounds
from simcore.modern.vocabulary import MOST_FOES, MOST_IC, MOST_TEAM, Action, Attribute, Program


class Fate(Choice):
    ONLINE = auto()
    LEFT = auto()
    JACKED_OUT = auto()
    DUMPED = auto()
    KNOCKED_OUT = auto()
    DEAD = auto()


class Persona(Actor, Wounds):
    uncleared = "helper_pools"

    fate: Fate
    matrix_damage: int
    silent: bool
    helpers: int  # who are at hand for teamwork
    helpers_dice: int  # all that they roll
    swapped: Annotated[list[int], Attribute]  # what reconfiguring has added to each, or taken
    lost: Annotated[list[int], Attribute]
    crashed: Annotated[list[bool], Program]
    marks: int  # on the decker
    locks: int
    lock_dice: int  # the dice with which each link-lock resists Jack Out
    held: bool  # by NoJack, whose lock outlasts it
    defending: bool
    nausea: int  # turns left
    berserk: bool
    encrypted: int
    traced: bool
    edge_spent: int
    marks_held: int  # on the host
    haul: int  # the nuyen that their paydata is worth

    # For house rules.
    happened: int  # the set of moments that they have yet to be played for
    action: Action
    net_hits: int
    edge_regained: int
    healed: bool

    helper_pools: Annotated[list[int], MOST_TEAM]  # The first `helpers` places are filled.


class Enemy(Actor):
    """A foe in play."""

    running: bool
    damage: int
    locking: bool
    has_hit: bool
    kind: int  # its place among the host's foes
    attack: int
    data_processing: int
    firewall: int


class Strike(State):
    """One attack by a foe."""

    pointless: bool  # A hit would do nothing, so the foe does not risk the backlash of a miss.
    extra_defense: int
    net_hits: int


class HostState(State):
    """What the host knows and does."""

    uncleared = "ic"

    attributes: Annotated[list[int], Attribute]
    happened: int  # as a persona's
    turn: int
    overwatch: int
    alarm: bool
    alarm_turns: int  # that have begun since it was raised
    spotted: bool
    ransacked: int  # hits so far
    marks: int  # the decker's, on what they are hacking
    bomb_gone: bool
    kinds_launched: int
    drawn: Annotated[list[bool], MOST_IC]  # from the table of IC
    launched: int  # the places of `ic` that are filled
    ic: Annotated[list[Enemy], MOST_FOES]


def note(who: Persona | HostState, moment: When) -> None:
    """Any house rules for it follow the action."""
    if MOMENTS.has_rules_at(moment):
        who.happened = flags.plus(who.happened, moment)
