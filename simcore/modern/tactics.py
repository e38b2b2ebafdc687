"""What a modern decker chooses to do. Nothing here sees the Overwatch Score, or an alarm that has not shown itself."""

from enum import auto
from typing import Any

from simcore.dice import MOST_POOL
from simcore.engine import NONE, Choice, Settings, State, setting, stat
from simcore.modern.rolls import EdgeUse


class SpareAction(Choice):
    WAIT = auto()
    DEFEND = auto()
    ATTACK = auto()


class Tactics(Settings):
    name: str
    silent: bool = stat("the decker runs silent", chosen=True)
    edge_use: EdgeUse = stat("how Edge is spent on a test that matters, while it lasts", chosen=True)
    patience: int = stat("Combat Turns to stay after an alarm; one more with the file in sight", 0, 300, chosen=True)
    damage_borne: int = stat("the percentage of any condition monitor at which to get out", 1, 100, chosen=True)
    hack_tries: int = stat("tries for a mark, each of which adds to the Overwatch Score", 1, 100, chosen=True)
    least_dice: int = stat("the smallest pool that is worth a try", 1, MOST_POOL, chosen=True)
    bides: bool = stat("until an alarm, Ransack only as a turn's first action, to be out before IC comes", chosen=True)
    spare_action: SpareAction = stat("what to do about IC once the turn's Ransack is made", chosen=True)
    hides: bool = stat("the hacker tries to Hide from what catches them, before fighting it", chosen=True)


def tactics_setting() -> Any:
    return setting("how the decker plays", "balanced", table="tactics", chosen=True)


class Step(Choice):
    HACK = auto()
    ENTER = auto()
    RANSACK = auto()
    COPY = auto()
    SPIKE = auto()
    DEFEND = auto()
    WAIT = auto()
    HIDE = auto()
    LEAVE = auto()
    JACK_OUT = auto()


class Job(State):
    """What the decker knows of a datasteal."""

    marked: bool
    inside: bool
    found: bool
    copied: bool
    acted: bool  # this turn
    ransacked: bool  # this turn
    failures: int  # at the test in hand
    alarmed: bool
    alarmed_turns: int
    converged: bool
    ic_in_sight: int


def is_too_hurt(tactics: Tactics, damage: int, boxes: int) -> bool:
    return 100 * damage >= tactics.damage_borne * boxes


def edge_for(tactics: Tactics, points: int, pool: int, limit: int, needed: int) -> int:
    """No Second Chance is taken where even a perfect roll would fail."""
    hopeless = needed > pool or (limit != NONE and needed > limit)
    if points <= 0 or (tactics.edge_use == EdgeUse.SECOND_CHANCE and hopeless):
        return EdgeUse.NONE
    return tactics.edge_use


def task_in_hand(job: Job) -> int:
    if not job.inside:
        return Step.ENTER if job.marked else Step.HACK
    return Step.COPY if job.found else Step.RANSACK


def way_out(locked: bool, can_jack_out: bool) -> int:
    """A link-locked decker who cannot jack out has to crash what holds them."""
    if locked:
        return Step.JACK_OUT if can_jack_out else Step.SPIKE
    return Step.LEAVE


def datasteal_step(tactics: Tactics, job: Job, pool: int, too_hurt: bool, locked: bool, can_jack_out: bool) -> int:
    """`pool` is what the decker would roll for the task in hand."""
    task = task_in_hand(job)
    out_of_patience = job.alarmed and job.alarmed_turns >= tactics.patience + job.found
    out_of_tries = task == Step.HACK and job.failures >= tactics.hack_tries
    if job.copied or too_hurt or out_of_patience or out_of_tries or (task != Step.ENTER and pool < tactics.least_dice):
        # After convergence, the grid strikes anyone who walks out of the host.
        return Step.JACK_OUT if job.converged and not locked else way_out(locked, can_jack_out)
    if task != Step.RANSACK or not (job.ransacked or (tactics.bides and job.acted and not job.alarmed)):
        return task
    if job.ic_in_sight == 0 or tactics.spare_action == SpareAction.WAIT:
        return Step.WAIT
    return Step.DEFEND if tactics.spare_action == SpareAction.DEFEND else Step.SPIKE


def encounter_step(tactics: Tactics, can_hide: bool, too_hurt: bool, locked: bool, can_jack_out: bool) -> int:
    if tactics.hides and can_hide and not too_hurt:
        return Step.HIDE
    return way_out(locked, can_jack_out) if too_hurt else Step.SPIKE
