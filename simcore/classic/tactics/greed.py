"""Whether the decker stays for paydata once the job is done, and what they go for next. All of it is assumed."""

from simcore.classic.job.tasks import COPY_PAYDATA, LOCATE_PAYDATA, Job
from simcore.classic.tactics.deck import Deck
from simcore.classic.tactics.knowledge import Knowledge
from simcore.classic.tactics.settings import GreedUntil, Tactics
from simcore.classic.vocabulary import Alert


def wants_more(tactics: Tactics, job: Job, deck: Deck, knows: Knowledge) -> bool:
    """A file that is on its way is waited for."""
    if knows.paydata_taken >= job.greed or not deck.online:
        return False
    if knows.awaits_last_file:
        return True
    is_any_left = knows.at_paydata or knows.paydata_waits or not (knows.found_all_paydata or knows.storage_is_full)
    return is_any_left and not is_too_hot(tactics, knows)


def is_too_hot(tactics: Tactics, knows: Knowledge) -> bool:
    """Nobody starts on more paydata on a host that is shutting down."""
    if knows.alert == Alert.SHUTDOWN or (tactics.greed_until == GreedUntil.ALERT and knows.alert != Alert.NONE):
        return True
    if tactics.greed_until == GreedUntil.RETREAT:
        return False
    return knows.under_attack or knows.hunted


def paydata_task(knows: Knowledge) -> int:
    return COPY_PAYDATA if knows.at_paydata else LOCATE_PAYDATA
