"""The decker's deck and icon as they stand in a run. The decker knows all of it."""

from typing import Annotated

from simcore.both_eras import flags
from simcore.classic.job.tasks import Task
from simcore.classic.vocabulary import Account, Attribute, Utility
from simcore.engine import State

STARTING_SETUP = 0
"""The deck in the mode that was chosen for the run."""


class Deck(State):
    online: bool
    account: Account
    setup: int  # which mode it is in
    subprocessor: int  # the Attribute of the one that runs, or NONE
    persona: Annotated[list[int], Attribute]
    crippled: Annotated[list[int], Attribute]  # points lost
    utilities: Annotated[list[int], Utility]
    jammed: int  # the set of utilities that have crashed
    loadable: int  # the set that Swap Memory could load: those in storage, and crashed ones that are not ruined
    loading: Utility
    transfer: int  # Mp still to move
    pool: int  # Hacking Pool dice left
    karma: int  # Karma Pool points left
    suppressed: int  # IC
    icon_boxes: int
    infected: bool


def is_permitted(deck: Deck, task: Task) -> bool:
    """It needs no test. Source: Matrix pp. 37-38. Which account is permitted what is assumed."""
    return Account.NONE < task.permitted <= deck.account


def is_in_storage(deck: Deck, utility: int) -> bool:
    """There was no room for it, as against its having crashed."""
    return flags.has(flags.difference(deck.loadable, deck.jammed), utility)


def can_attack(deck: Deck) -> bool:
    return deck.utilities[Utility.ATTACK] > 0
