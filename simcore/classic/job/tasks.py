"""A system operation as a row of the ruleset's table, with what the decker means to do with it."""

import re
from enum import auto
from typing import Annotated

from simcore.classic.ic_programs import MOST_STEPS, IcProgram
from simcore.classic.readers.figures import read_figures
from simcore.classic.readers.operations import read_editable, read_one_program
from simcore.classic.vocabulary import MOST_RATING, Account, Alert, Color, Exit, Subsystem, Utility
from simcore.dice import MOST_POOL
from simcore.engine import NONE, Choice, Settings, stat

MOST_TASKS = 50
MOST_ATTEMPTS = 1000

UPKEEP = ("graceful-logoff", "analyze-security", "analyze-icon", "decrypt-file", "disarm-data-bomb")
FURTHER_UPKEEP = ("relocate", "logon")
PAYDATA_UPKEEP = ("locate-paydata", "download-data")
"""These come first in a run's tasks, at the positions below. The decker's plan follows."""
LOG_OFF, LOOK_AHEAD, CHECK_FILE, DECRYPT, DISARM, RELOCATE, LOG_ON, LOCATE_PAYDATA, COPY_PAYDATA, PLAN = range(
    len(UPKEEP + FURTHER_UPKEEP + PAYDATA_UPKEEP) + 1
)


class Action(Choice):
    FREE = auto()
    SIMPLE = auto()
    COMPLEX = auto()


SIMPLE_ACTIONS = 2
"""In one action, which a Complex Action fills."""


def simple_actions(action: Action) -> int:
    """How much of an action it takes. Source: the primer."""
    return SIMPLE_ACTIONS if action == Action.COMPLEX else 1 if action == Action.SIMPLE else 0


def is_planned(task: int) -> bool:
    """Whether it is part of the job, and not upkeep."""
    return task >= PLAN


class Effect(Choice):
    NONE = auto()
    ACCESS = auto()  # reads or changes what the subsystem holds, so IC that guards it has a say
    TRANSFER = auto()  # the same, and then takes time
    LOGON = auto()
    LOGOFF = auto()
    JACK_OUT = auto()
    SWITCH_GRID = auto()
    VALIDATE = auto()
    REDIRECT = auto()
    EDIT_LOG = auto()
    DECRYPT = auto()
    DISARM = auto()
    LOCATE_IC = auto()
    ANALYZE_ICON = auto()
    ANALYZE_SECURITY = auto()
    EDIT_HOST = auto()
    EDIT_SECURITY = auto()
    SUBVERT_HOST = auto()
    SUBVERT_SUBSYSTEM = auto()
    DESTROY_HOST = auto()
    DESTROY_NODE = auto()
    RELOCATE = auto()
    LOCATE_PAYDATA = auto()


HIGH_END_EFFECTS = (
    *(Effect.EDIT_HOST, Effect.EDIT_SECURITY, Effect.SUBVERT_HOST),
    *(Effect.SUBVERT_SUBSYSTEM, Effect.DESTROY_HOST, Effect.DESTROY_NODE),
)


def touches(subsystem: int, effect: int) -> bool:
    """Whether an operation gets at what IC on its subsystem guards. On Control and Index, any operation does.

    Assumed.
    """
    if subsystem in (Subsystem.CONTROL, Subsystem.INDEX):
        return effect not in (Effect.DECRYPT, Effect.DISARM)
    return effect in (Effect.ACCESS, Effect.TRANSFER, Effect.LOGON)


class HostEdit(Choice):
    DISABLE = auto()
    ENABLE = auto()
    CHANGE = auto()
    EMBED = auto()


class SecurityEdit(Choice):
    LOWER_TALLY = auto()
    MOVE_STEP = auto()
    SWAP_IC = auto()
    DELAY_ALERT = auto()
    HASTEN_ALERT = auto()


class Hardware(Choice):
    RATED = auto()
    UNRATED = auto()
    MASSIVE = auto()


class Editable(Settings):
    name: str
    subsystem: Subsystem


class Task(Settings):
    name: str
    subsystem: Subsystem = stat("the subsystem tested")
    utility: Utility = stat("the utility that lowers the TN")
    action: Action = stat("the action that it takes")
    effect: Effect = stat("what success does, beyond ticking it off", default=Effect.NONE)
    tn: int = stat("added to the TN", -20, 20, default=0)
    needed: int = stat("for an interrogation, the successes to gather", 0, 100, default=0)
    thresholds: Annotated[tuple[int, ...], range(len(Color))] = stat(
        "net successes needed, from Blue to Red", 0, 50, default="0/0/0/0", reader=read_figures
    )
    permitted: Account = stat("the lowest account that may do it without a test", default=Account.NONE)
    grants: Account = stat("the account that it validates", default=Account.NONE)
    on_grid: bool = stat("it is tested against a grid, not the host", default=False)

    # The orders for a high-end operation.
    host_edit: HostEdit = stat("", default=HostEdit.DISABLE)
    edited: Editable = stat("", default="locate-decker", reader=read_editable)
    security_edit: SecurityEdit = stat("", default=SecurityEdit.LOWER_TALLY)
    step: int = stat("", 1, MOST_STEPS, default=1)
    to: int = stat("", 1, 1000, default=NONE)
    ic: IcProgram = stat("", default="none", reader=read_one_program)
    alert: Alert = stat("", default=Alert.PASSIVE)
    hardware: Hardware = stat("", default=Hardware.UNRATED)
    rating: int = stat("", 1, MOST_RATING, default=6)

    # What a scenario about one operation fixes.
    pool: int = stat("", 0, MOST_POOL, default=NONE)
    utility_rating: int = stat("", 0, MOST_RATING, default=NONE)
    attempts: int = stat("", 1, MOST_ATTEMPTS, default=NONE)
    goal: int = stat("", 0, 1000, default=NONE)
    affects: int = stat("for Edit Host, the set of tasks that the edit turns on or off", 0, 0, default=0)

    @property
    def blinds_deckers(self) -> bool:
        return self.edited.name == "locate-decker"

    def operation(self) -> str:
        return self.name.partition(":")[0]

    def __str__(self) -> str:
        title = self.name.replace("-", " ").replace(":", ": ", 1).title()
        return re.sub(r"\b(Ic|Rtg)\b", lambda initials: initials[0].upper(), title)


class Job(Settings):
    """What the decker was hired to do."""

    tasks: Annotated[tuple[Task, ...], PLAN + MOST_TASKS]  # the upkeep, and then the plan
    task_count: int
    openings: int  # the set of tasks that only prepare the way
    visits: int
    greed: int  # the most files of paydata to stay for afterwards
    way_out: Exit
    leads_on: bool  # to another host, once these tasks are done
    backs_out: bool  # giving up before logging on takes no jacking out
    duel: bool  # the job is to crash the IC that is there
