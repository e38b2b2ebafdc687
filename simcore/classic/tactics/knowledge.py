"""What the decker knows. The rules fill it in, and tactics see the host through nothing else."""

from enum import auto
from typing import Annotated

from simcore.classic.vocabulary import Alert, Subsystem
from simcore.engine import Choice, State


class Remedy(Choice):
    """What a decker can do about IC that stands in the way."""

    CRASH = auto()
    DECRYPT = auto()
    DISARM = auto()


class Foe(State):
    """An icon that the decker could attack."""

    icon: int  # or NONE
    outmaneuvered: bool  # it is evaded or parried already


class Knowledge(State):
    # The job, and the decker's own condition.
    task: int
    done: bool
    data_lost: bool
    full_pool: int
    pool_stays: bool  # under a house rule, waiting would bring no dice back
    icon_crashed: bool
    worst_monitor: int  # boxes
    body_boxes: int  # on the worse of the Stun and Physical monitors
    crippled: int  # points of Bod and Masking lost in this visit, and any others that a Ripper took
    awaits_last_file: bool  # nothing else is left of the job
    last_file_due: bool  # at the end of this turn
    visits_left: int  # after this one
    must_log_on: bool  # they have come back, and are not on the host yet

    # Paydata, once the job is done.
    paydata_taken: int  # files
    paydata_waits: bool  # some is located that they have yet to turn to
    at_paydata: bool  # they are at work on a file
    found_all_paydata: bool
    met_bomb: bool  # a Data Bomb has gone off
    storage_is_full: bool  # it has no room for even a small file

    # Chances of a success on the decker's own dice, in percent. The GM names a TN, but keeps the host's dice hidden.
    retry_odds: int  # for the operation that last failed
    relocate_odds: int
    logoff_odds: int
    logoff_is_free: bool  # their account needs no test
    shock_knocks_out: bool  # dump shock, unresisted, would knock them out
    action_is_whole: bool  # none of it is spent, so a Complex Action can be made at once

    # What the decker has tried and resolved.
    leaving: bool
    failures: int  # on the task in hand
    logoff_failures: int
    failed_to_relocate: bool  # in this turn
    harmless_attacks: int  # attacks running that did no damage
    checked_file: bool
    maneuvered: bool  # in this action
    disabled: int  # the set of tasks that they have turned off with Edit Host
    wrecked: int  # the set of subsystems that they have brought to 0

    # The host's security, as far as it has shown itself.
    alert: Alert
    looked_ahead: bool  # since anything was last seen to wake
    failed_to_look: bool
    next_step_in: int  # tally points, as last analyzed; 0 if unknown
    next_alert: Alert
    next_black: bool

    # The IC, as last surveyed.
    under_attack: bool
    black_ic: bool
    held_here: bool  # that IC keeps them from moving on to the next host
    hunted: bool  # a Trace has locked on, and is not suppressed
    trace_counting: bool  # and a Relocate would do something to it
    would_suppress: bool  # it, on winning a Relocate
    would_hide_crash: bool  # by suppressing the IC; weighed only while the last file is due
    foe: Foe  # the most urgent, and what makes it so:
    foe_attacks: bool
    foe_is_black: bool
    foe_boxes: int
    guarded: int  # the set of subsystems with IC in the way
    remedies: Annotated[list[Remedy], Subsystem]  # for the first such IC on each
    walled: int  # the set of those on which it stops every operation
    walls: Annotated[list[Foe], Subsystem]  # the first such IC on each
