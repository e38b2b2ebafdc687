"""The moves that tactics choose among, and what every choice of one has to check. All of it is assumed."""

from enum import auto

from simcore.both_eras import flags
from simcore.both_eras.conditions import only_if
from simcore.classic.job.tasks import RELOCATE, Effect, Job, touches
from simcore.classic.tactics.deck import Deck
from simcore.classic.tactics.knowledge import Knowledge
from simcore.classic.tactics.settings import Briefing, Tactics
from simcore.classic.vocabulary import Alert
from simcore.engine import Choice


class Move(Choice):
    WAIT = auto()
    PERFORM = auto()
    ATTACK = auto()
    MANEUVER = auto()
    SWAP_MEMORY = auto()
    SWITCH_MODE = auto()
    DROP_OPENING = auto()
    TURN_TO_PAYDATA = auto()
    SKIP_PAYDATA = auto()  # one file of it
    LEAVE = auto()  # by whichever way looks best
    MOVE_ON = auto()  # to the next linked host
    JACK_OUT = auto()
    STOP = auto()


Decision = tuple[Move, int, int]
"""A move; its task, IC, utility or setup; and the subsystem that a task tests."""


def is_badly_hurt(tactics: Tactics, knows: Knowledge) -> bool:
    return knows.worst_monitor >= tactics.retreat_boxes


def weighs_retries(tactics: Tactics) -> bool:
    return tactics.least_odds + tactics.danger_odds > 0


def odds_to_retry(tactics: Tactics, knows: Knowledge) -> int:
    """In percent."""
    in_danger = knows.shock_knocks_out or knows.alert != Alert.NONE
    return max(tactics.least_odds, only_if(in_danger, tactics.danger_odds))


def has_noticed(knows: Knowledge, alert: Alert) -> bool:
    """That alert or a higher one. `none` is never noticed."""
    return Alert.NONE < alert <= knows.alert


def is_barred(knows: Knowledge, task: int, subsystem: int) -> bool:
    """The operation has been disabled, or its subsystem brought to 0."""
    return flags.has(knows.disabled, task) or flags.has(knows.wrecked, subsystem)


def is_blocked(knows: Knowledge, subsystem: int, effect: Effect) -> bool:
    """Known IC is in the way. A wall stops every operation; a guard, those that touch what it guards."""
    return flags.has(knows.guarded, subsystem) and (flags.has(knows.walled, subsystem) or touches(subsystem, effect))


def is_open(job: Job, knows: Knowledge, task: int) -> bool:
    subsystem = job.tasks[task].subsystem
    return not (is_barred(knows, task, subsystem) or is_blocked(knows, subsystem, job.tasks[task].effect))


def is_worth_relocating(briefing: Briefing, job: Job, knows: Knowledge) -> bool:
    """A Trace is counting down and the odds are fair. After a failure, the decker waits for the next turn."""
    ready = knows.trace_counting and briefing.can_relocate and not knows.failed_to_relocate
    return ready and knows.relocate_odds >= briefing.tactics.relocate_odds and is_open(job, knows, RELOCATE)


def perform_when_ready(briefing: Briefing, deck: Deck, knows: Knowledge, task: int, subsystem: int) -> Decision:
    return Move.WAIT if can_wait_for_pool(briefing, deck, knows) else Move.PERFORM, task, subsystem


def can_wait_for_pool(briefing: Briefing, deck: Deck, knows: Knowledge) -> bool:
    """With nothing attacking and no clock running, a test is better made with a fresh Hacking Pool."""
    has_enough = (
        deck.pool >= briefing.computer or 100 * deck.pool >= knows.full_pool * briefing.tactics.operation_percent
    )
    if has_enough or (knows.hunted and not briefing.tactics.patient) or knows.alert == Alert.SHUTDOWN:
        return False
    return not (briefing.waiting_costs_tally or knows.under_attack or knows.pool_stays)
