"""Swap Memory: loading a utility during a run, because it has crashed or did not fit."""

from simcore.both_eras import flags
from simcore.classic.job.tasks import LOG_OFF
from simcore.classic.run.settings import RunSettings
from simcore.classic.run.state import Run
from simcore.classic.vocabulary import Utility, titled
from simcore.dice import Dice

EVERY_UTILITY = flags.of(Utility)


def swap_memory(p: RunSettings, run: Run, dice: Dice, utility: Utility) -> None:
    """It takes no test. The utility is then uploaded at the deck's I/O speed, and works once it is all there.

    Source: SR3, VR2.0.
    """
    make_room(p, run, dice, utility)
    run.deck.loading, run.deck.transfer = utility, max(p.sizes[utility], 1)
    dice.say(
        f"Swap Memory: the decker {'reloads' if flags.has(run.deck.jammed, utility) else 'loads'} {titled(utility)}, "
        f"{run.deck.transfer} Mp"
    )


def make_room(p: RunSettings, run: Run, dice: Dice, utility: Utility) -> None:
    """Unloading is a Free Action. Source: SR3. Assumed: spent utilities go first, and then the least wanted."""
    spent = spent_utilities(p, run)
    room = keep_what_fits(p, run, dice, flags.difference(EVERY_UTILITY, spent), p.load.memory - p.load.sizes[utility])
    keep_what_fits(p, run, dice, spent, room)


def spent_utilities(p: RunSettings, run: Run) -> int:
    """The set of those that the rest of the run has no use for."""
    spent = flags.minus(flags.EMPTY if p.job.leads_on else p.load.passing, p.job.tasks[LOG_OFF].utility)
    for task in range(run.progress.task, p.job.task_count):
        spent = flags.minus(spent, p.job.tasks[task].utility)
    return flags.difference(flags.union(spent, p.load.idle), p.load.kept)


def keep_what_fits(p: RunSettings, run: Run, dice: Dice, among: int, room: int) -> int:
    """Unloads any others of this set, and returns the room that is left. A crashed utility takes none."""
    deck = run.deck
    for place in range(len(p.load.order)):
        utility = p.load.order[place]
        is_loaded = not flags.has(flags.union(flags.union(deck.jammed, deck.loadable), p.load.too_large), utility)
        if not (is_loaded and flags.has(among, utility)):
            continue
        if p.load.sizes[utility] <= room:
            room -= p.load.sizes[utility]
        else:
            dice.say(f"The decker unloads {titled(Utility(utility))}.")
            deck.utilities[utility], deck.loadable = 0, flags.plus(deck.loadable, utility)
    return room


def finish_loading(p: RunSettings, run: Run) -> None:
    deck = run.deck
    deck.utilities[deck.loading] = p.decker.utilities[deck.loading]
    deck.jammed, deck.loadable = flags.minus(deck.jammed, deck.loading), flags.minus(deck.loadable, deck.loading)
    deck.loading = Utility.NONE


def load_text(p: RunSettings) -> str:
    """For a replay, if anything that the run may call for is left out."""
    load = p.load
    loaded = [each for each in load.order if load.ratings[each]]
    names = ", ".join(titled(Utility(each)) for each in loaded)
    others = ", ".join(titled(Utility(each)) for each in load.order if flags.has(load.left_out(), each))
    used = sum(load.sizes[each] for each in loaded)
    return f"Loaded, {used:,} of {load.memory:,} Mp: {names or 'nothing'}. No room for {others}." if others else ""
