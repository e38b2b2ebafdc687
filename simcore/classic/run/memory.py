"""What a deck's memory means for one run, and what an answer has to say of it."""

from simcore.both_eras import flags
from simcore.classic.characters.decker import Decker
from simcore.classic.characters.sizes import utility_sizes
from simcore.classic.rulings.run import RunRules
from simcore.classic.run.first_load import Load
from simcore.classic.vocabulary import Utility, titled
from simcore.engine import NONE, Unused, because
from simcore.support.notes import Notes, advising

ENDLESS = 1 << 30


def free_storage(rules: RunRules, decker: Decker, load: Load, for_the_job: int) -> int:
    """Storage holds the utilities, loaded or not, and all that is downloaded. Source: SR3 p. 206, VR2.0.

    Assumed: a decker who needs the room clears out utilities that the run has no use for.
    """
    if decker.storage_memory == NONE or not rules.memory_limits:
        return ENDLESS
    return decker.storage_memory - load.wanted_size - for_the_job


def memory_notes(rules: RunRules, decker: Decker, load: Load) -> Notes:
    if not rules.memory_limits:
        return
    if decker.active_memory == NONE:
        text = "No active memory is given, so it has no limit."
        yield advising(text, "Give decker.active_memory, or a stock deck.", "warning")
    for utility in Utility if load.too_large else ():
        if flags.has(flags.difference(load.too_large, load.idle), utility):
            yield f"{titled(utility)} is never run: active memory has no room for it beside tactics.loads_first."
    if flags.difference(load.stored, load.idle):
        text = "Not all the utilities that may be needed fit in active memory at once."
        yield advising(text, "A replay shows what is loaded.", "warning")
    if NONE < decker.storage_memory < sum(utility_sizes(rules, decker)):
        yield "The utilities take more storage memory than the deck has. They are played even so."


def unused_memory(rules: RunRules, load: Load, is_greedy: bool) -> Unused:
    if not rules.memory_limits:
        yield from because("it goes with rules.memory_limits=true", "decker.active_memory", "decker.storage_memory")
    elif not is_greedy:
        yield "decker.storage_memory", "storage limits only the paydata, and the decker stays for none (tactics.greed)"
    if not (load.stored or load.too_large):
        yield "tactics.loads_first", "all the utilities fit in active memory"
