"""Everything that changes during a classic run."""

from collections.abc import Iterator
from enum import auto
from typing import Annotated

from simcore.both_eras.conditions import append_if
from simcore.both_eras.initiative import Actor
from simcore.classic.ic_programs import LARGEST_GROUP, MOST_ROWS, IcType, Link, program_text
from simcore.classic.job.tasks import MOST_TASKS
from simcore.classic.readers.paydata import MOST_FILES, MOST_GUARDS
from simcore.classic.tactics.deck import Deck
from simcore.classic.tactics.knowledge import Knowledge, Remedy
from simcore.classic.vocabulary import Account, Alert, Exit, Subsystem, Utility
from simcore.engine import Choice, State

# Room for the longest sheaf that any ruleset can roll, which is longer than any that can be written. An alert level
# lasts a step for each row of its table, and one more. Each step may hold a Construct and its parts; then come the
# files' guard, a security decker, a program for each Edit Security, Traces that follow from an earlier host, and the
# guards of paydata.
MOST_FOLLOWERS = 20
ROOM_FOR_STEPS = 1 + 3 * (MOST_ROWS + 1)
ROOM_FOR_IC = ROOM_FOR_STEPS * (1 + LARGEST_GROUP) + 2 + MOST_TASKS + MOST_FOLLOWERS + max(MOST_FILES, MOST_GUARDS)


class Status(Choice):
    WAITING = auto()
    RUNNING = auto()
    GONE = auto()


class Ice(State):
    index: int  # in `Run.ice`

    # As the sheaf lists it.
    type: IcType
    rating: int
    target: int
    options: int
    expert: int
    party: int
    link: Link
    step: int
    status: Status
    sprung: bool  # the trap that hides it has gone off

    # From when it wakes.
    actor: Actor
    actions: int  # taken in this turn
    icon: int  # the IC whose Condition Monitor it uses: its Construct, or itself
    attacks: bool
    provoked: bool  # the decker has attacked it
    known: int  # the decker's Sensor successes on it
    boxes: int
    gained_dice: int
    gained_rating: int
    guards: int  # a set of subsystems
    remedy: Remedy
    engaged: bool  # it has a hold on the decker: Black IC has hit, a Trace's clock is running
    timer: int
    stalled: bool  # a Trace, for this turn
    suppressed: bool  # a Trace, for this visit
    evaded: int  # turns until it finds the decker again
    handicap: int  # TN added to its next attack by maneuvers
    opening: int  # TN taken off the decker's next attack on it
    response_lead: int  # a security decker's levels of Response Increase over the intruder's

    def __str__(self) -> str:
        return program_text(self).partition(" (")[0]


class Trigger(State):
    tally: int
    alert: Alert


class HostState(State):
    security: int
    ratings: Annotated[list[int], Subsystem]
    tally: int
    held_back: int  # tally that suppression keeps off the books
    alert: Alert
    shutdown_in: int
    shutdown_warning: int
    traced: bool  # it has located the decker's body
    scouted: int  # dice that Scouts have gathered for the next attack
    deckers_blinded: bool
    edits: int  # successes behind the current Edit Host
    edit_hours: int
    security_edited: bool  # an Edit Security has changed the sheaf, or earned a point off the tally
    damage: int  # done to the hardware under attack


class SheafState(State):
    edited: bool
    fired: int  # trigger steps
    next_trigger: int  # the tally below which no step can fire
    last_rolled: int  # the tally of the last step, as it was rolled
    listed: int  # trigger steps known so far; a rolled sheaf grows as it is needed
    steps_at_level: int
    level_listed: Alert
    asleep: bool  # IC that has been triggered has yet to wake
    steps: Annotated[list[Trigger], ROOM_FOR_STEPS]


class Body(State):
    stun: int
    wounds: int
    healed: bool  # by a house rule
    conditioned: bool
    stress: int


class Progress(State):
    """How far the job has got."""

    task: int
    gathered: int  # successes, in an interrogation
    attempts: int
    goal_met: bool
    data_lost: bool
    done: bool


class PaydataState(State):
    files: int  # on the host, once a search has succeeded
    located: int
    waiting: int  # the set of located files that the decker has yet to turn to
    chosen: int  # the file in hand, or the next
    first_guard: int  # of that file, in `Run.ice`
    guard_count: int
    arriving: bool
    stored: int  # Mp
    nuyen: int


class UtilityUse(State):
    """The last use of a utility, for IC that watches."""

    touched: int  # the subsystem, or NONE
    tested: int  # the same, unless an account made a test needless
    utility: Utility
    rating: int
    effect: int
    won: bool


class Turn(State):
    number: int
    current_pass: int
    decker: Actor
    in_combat: bool
    fighter_count: int
    newcomers: bool  # some IC may have initiative to roll
    rolled_initiative: bool
    fought: bool
    checked: bool  # the host has rolled
    host_successes: int  # on its one roll, under host_checks=turn


class History(State):
    """What has happened so far, for the metrics and for the host's log."""

    peak_tally: int
    highest_alert: Alert
    deck_damage: int
    utilities_lost: int
    ic_met: int
    ic_crashed: int
    combat_rounds: int
    traces_located: int
    traces_completed: int
    best_account: Account
    redirects: int
    edited_log: bool


class Run(State):
    uncleared = "sheaf.steps"  # and the IC after them

    exit: Exit
    place: int  # of the host, among linked ones, from 0
    host: HostState
    deck: Deck
    body: Body
    knows: Knowledge
    progress: Progress
    paydata: PaydataState
    use: UtilityUse
    turn: Turn
    history: History
    ice_count: int
    awake_count: int
    sheaf: SheafState
    paydata_sizes: Annotated[list[int], MOST_FILES]  # of the files that are located
    awake: Annotated[list[int], ROOM_FOR_IC]  # all the IC that is running, and some that has since gone
    fighters: Annotated[list[int], ROOM_FOR_IC]  # the IC that has rolled initiative in this turn
    ice: Annotated[list[Ice], ROOM_FOR_IC]


def running(run: Run) -> Iterator[Ice]:
    """In the sheaf's order."""
    for place in range(run.awake_count):
        ice = run.ice[run.awake[place]]
        if ice.status == Status.RUNNING:
            yield ice


def list_awake_ic(run: Run) -> None:
    """After IC has woken."""
    run.awake_count = 0
    for index in range(run.ice_count):
        run.awake_count = append_if(run.ice[index].status == Status.RUNNING, run.awake, run.awake_count, index)
