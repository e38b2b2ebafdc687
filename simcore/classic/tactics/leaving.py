"""How the decker gets out, and whether they come back. All of it is assumed."""

from simcore.both_eras import flags
from simcore.classic.job.tasks import LOG_OFF, RELOCATE, Job
from simcore.classic.tactics.deck import Deck, can_attack, is_in_storage
from simcore.classic.tactics.knowledge import Knowledge
from simcore.classic.tactics.moves import (
    Decision,
    Move,
    is_badly_hurt,
    is_open,
    is_worth_relocating,
    perform_when_ready,
)
from simcore.classic.tactics.settings import Briefing, Response, Tactics
from simcore.classic.vocabulary import Alert, Exit
from simcore.engine import NONE


def leave(briefing: Briefing, job: Job, deck: Deck, knows: Knowledge) -> Decision:
    tactics = briefing.tactics
    if not (deck.online or job.backs_out):
        return Move.JACK_OUT, 0, 0
    if not deck.online or (knows.done and job.way_out == Exit.STOPPED):
        return Move.STOP, 0, 0
    as_planned = knows.done and job.way_out == Exit.JACKED_OUT
    if as_planned or is_hurried(tactics, knows) or not is_open(job, knows, LOG_OFF):
        return Move.JACK_OUT, 0, 0
    if knows.would_suppress and not knows.logoff_is_free and is_worth_relocating(briefing, job, knows):
        return perform_when_ready(briefing, deck, knows, RELOCATE, job.tasks[RELOCATE].subsystem)
    is_long_shot = knows.logoff_odds < tactics.logoff_odds
    if is_long_shot or (is_in_storage(deck, job.tasks[LOG_OFF].utility) and not knows.logoff_is_free):
        decision = better_the_odds(tactics, job, deck, knows)
        if decision[0] != Move.STOP:
            return decision
        if is_long_shot and (knows.logoff_failures > 0 or not knows.shock_knocks_out):  # Against a knockout, one try.
            return Move.JACK_OUT, 0, 0
    if briefing.leaving_setup != NONE and deck.setup != briefing.leaving_setup and not knows.logoff_is_free:
        return Move.SWITCH_MODE, briefing.leaving_setup, 0
    return perform_when_ready(briefing, deck, knows, LOG_OFF, job.tasks[LOG_OFF].subsystem)


def is_hurried(tactics: Tactics, knows: Knowledge) -> bool:
    """Too much so for a Graceful Logoff. One who weighs the odds sets the IC against the dump shock."""
    out_of_tries = knows.logoff_failures >= tactics.logoff_tries
    if tactics.logoff_odds == 0:
        return out_of_tries or (knows.under_attack and is_badly_hurt(tactics, knows))
    if knows.logoff_is_free:
        return False
    pressed = (knows.under_attack or knows.alert == Alert.SHUTDOWN) and not knows.shock_knocks_out
    shaken = knows.logoff_failures > 0 or is_badly_hurt(tactics, knows)
    return out_of_tries or (pressed and shaken and not is_logoff_safe(tactics, knows))


def is_logoff_safe(tactics: Tactics, knows: Knowledge) -> bool:
    """It can be tried at once, and jacking out, a Free Action, can still follow. Black IC may not allow that."""
    return knows.action_is_whole and (not knows.black_ic or knows.logoff_odds >= tactics.danger_odds)


def better_the_odds(tactics: Tactics, job: Job, deck: Deck, knows: Knowledge) -> Decision:
    """Load the utility, or sit out a Trace. STOP if neither will do.

    With IC after them, it is worth the wait only where dump shock would be a knockout.
    """
    utility, pursued = job.tasks[LOG_OFF].utility, knows.under_attack or knows.hunted
    if (pursued and not knows.shock_knocks_out) or knows.black_ic or knows.alert == Alert.SHUTDOWN:
        return Move.STOP, 0, 0
    can_load = flags.has(deck.loadable, utility)
    if can_load and deck.transfer == 0:
        return Move.SWAP_MEMORY, utility, 0
    if not (can_load or knows.hunted):
        return Move.STOP, 0, 0
    if knows.under_attack and tactics.response == Response.FIGHT and can_attack(deck):
        return Move.ATTACK, knows.foe.icon, 0
    return Move.WAIT, 0, 0


def would_come_back(tactics: Tactics, knows: Knowledge) -> bool:
    return tactics.comes_back and knows.visits_left > 0 and knows.body_boxes < tactics.retreat_boxes
