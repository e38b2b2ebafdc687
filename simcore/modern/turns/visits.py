"""Coming to a host, and rebooting to come again."""

from simcore.dice import Dice
from simcore.modern.actions.paydata import face_file
from simcore.modern.run.host_settings import HostSettings
from simcore.modern.run.persona import add_helper, note_own_state
from simcore.modern.run.state import Fate, HostState, Persona
from simcore.modern.tactics.decisions import starts_silent, tries_again
from simcore.modern.tactics.knowledge import Knowledge
from simcore.modern.vocabulary import ATTRIBUTES, Program

PROGRAMS = len(Program)


def learn_job(p: HostSettings, me: Persona, known: Knowledge) -> None:
    known.visits_left = p.visits
    for _ in range(p.helpers):
        add_helper(me, p.helper_pool, True)
    learn_host(p, known)


def learn_host(p: HostSettings, known: Knowledge) -> None:
    """Assumed: legwork has told the decker whether the host runs Patrol, uses data bombs and stays alert."""
    known.patrolled, known.stays_alert = p.patrol, p.rules.host_stays_alert
    face_file(p, known, p.protection, p.data_bomb)


def come_online(p: HostSettings, me: Persona, known: Knowledge) -> None:
    me.fate, me.silent = Fate.ONLINE, starts_silent(p.tactics)
    known.visits_left -= 1
    known.needs_file_mark = p.rules.file_mark


def will_return(p: HostSettings, me: Persona, known: Knowledge) -> bool:
    if known.visits_left == 0 or me.fate not in (Fate.LEFT, Fate.JACKED_OUT):
        return False
    note_own_state(p, me, known)
    return tries_again(p.tactics, known)


def reboot(p: HostSettings, dice: Dice, me: Persona, known: Knowledge, host: HostState) -> None:
    """SR5 p.242: all marks and the Overwatch Score go, and so does what IC did to attributes and programs.

    Damage and spent Edge stay. Assumed: failed tries are forgotten, and a decker who has left drops to AR first.
    """
    dice.say("The decker reboots, to try again.")
    me.marks = me.marks_held = me.lock_dice = host.marks = host.overwatch = known.failures = known.alarmed_turns = 0
    known.reckoning = 0
    known.tried = known.marked = known.inside = known.converged = host.spotted = False
    for each in range(ATTRIBUTES):
        me.lost[each] = 0
    for each in range(PROGRAMS):
        me.crashed[each] = False
    for place in range(host.launched):
        host.ic[place].locking = False
    if not p.rules.ransack_kept:
        host.ransacked, known.found = 0, False
    if not p.rules.host_stays_alert:
        stand_down(host)
        known.alarmed = False


def stand_down(host: HostState) -> None:
    """The host keeps its IC and their order for the next alarm, which calls any spider afresh."""
    host.alarm, host.alarm_turns = False, 0
    for place in range(host.launched):
        host.ic[place].running = False
