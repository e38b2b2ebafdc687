"""Moving on to a linked host: what the decker takes along, and what stays behind."""

from simcore.dice import Dice
from simcore.modern.run.host_settings import HostSettings
from simcore.modern.run.persona import note_own_state
from simcore.modern.run.state import Fate, HostState, Persona
from simcore.modern.security.host_rolling import assign_attributes
from simcore.modern.tactics.decisions import goes_on, reboots_first
from simcore.modern.tactics.knowledge import Knowledge
from simcore.modern.turns.visits import learn_host
from simcore.modern.vocabulary import MOST_IC


def moves_on(p: HostSettings, me: Persona, known: Knowledge) -> bool:
    """It takes a decker who is done with this host, out of it by their own choice, and willing."""
    if not (p.leads_on and known.copied and me.fate in (Fate.LEFT, Fate.JACKED_OUT)):
        return False
    note_own_state(p, me, known)
    return goes_on(p.tactics, known, me.fate == Fate.JACKED_OUT)


def approach(p: HostSettings, dice: Dice, me: Persona, known: Knowledge, host: HostState) -> None:
    """SR5 pp.231-232, 242: only a reboot clears the Overwatch Score, and what IC did to attributes and programs.

    Marks and IC belong to the host that is left. A decker who had to jack out still has to reboot.
    """
    dice.say(f"\nHost {p.place + 1}: rating {p.host.rating}. Overwatch is {host.overwatch}.")
    assign_attributes(p, dice, host)
    host.alarm, known.alarmed = host.alarm and p.rules.alarm_spreads, known.alarmed and p.rules.alarm_spreads
    host.alarm_turns = host.ransacked = host.kinds_launched = host.launched = 0
    host.spotted = host.bomb_gone = False
    for kind in range(MOST_IC):
        host.drawn[kind] = False
    me.marks = me.marks_held = me.lock_dice = host.marks = known.failures = known.alarmed_turns = 0
    known.marked = known.inside = known.found = known.copied = False
    learn_host(p, known)
    if me.fate == Fate.LEFT and not reboots_first(p.tactics, known, p.hosts_beyond):
        me.fate, known.tried = Fate.ONLINE, False
