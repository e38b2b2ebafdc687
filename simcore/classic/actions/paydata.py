"""Paydata in a run: what the host has, finding it, and carrying it off. Source: Matrix pp. 49-51, 100; VR2.0."""

from simcore.both_eras import flags
from simcore.classic.ic_programs import IcProgram
from simcore.classic.readers.paydata import MOST_FILES
from simcore.classic.run.settings import RunSettings
from simcore.classic.run.state import Run, Status
from simcore.classic.security.sheaf_rolling import add_program, roll_rating
from simcore.dice import Dice
from simcore.engine import NONE
from simcore.support.plurals import counted


def locate_paydata(p: RunSettings, run: Run, dice: Dice, successes: int) -> None:
    """Each success that a search gathers finds one file.

    Assumed: listed files are found in their order, and the decker can tell when they have found the last.
    """
    paydata = run.paydata
    if paydata.located == 0:
        paydata.files = files_on_host(p, dice)
    for file in range(paydata.located, min(paydata.located + successes, paydata.files)):
        size_up(p, run, dice, file)
        dice.say(f"  Paydata: {run.paydata_sizes[file]} Mp, worth {worth(p, file):,} nuyen.")
        paydata.located, paydata.waiting = file + 1, flags.plus(paydata.waiting, file)
    run.knows.found_all_paydata = paydata.located == paydata.files
    dice.say("  There is no more paydata." if run.knows.found_all_paydata else "")
    choose_file(p, run, dice)


def files_on_host(p: RunSettings, dice: Dice) -> int:
    if not p.host.paydata.rolled:
        return p.host.paydata.file_count
    table = p.rules.paydata[p.host.color]
    dice.hush(True)
    points = dice.d6(table.dice) + table.plus
    dice.hush(False)
    return min(max(points, 0), MOST_FILES)


def size_up(p: RunSettings, run: Run, dice: Dice, file: int) -> None:
    run.paydata_sizes[file] = NONE if p.host.paydata.rolled else p.host.paydata.files[file].size
    if run.paydata_sizes[file] == NONE:
        table = p.rules.paydata[p.host.color]
        dice.hush(True)
        run.paydata_sizes[file] = dice.d6(table.size_dice) * table.size_mp
        dice.hush(False)


def worth(p: RunSettings, file: int) -> int:
    """In nuyen. Assumed: a listed file with no price is one Paydata Point."""
    listed = NONE if p.host.paydata.rolled else p.host.paydata.files[file].nuyen
    return p.rules.paydata_nuyen if listed == NONE else listed


def choose_file(p: RunSettings, run: Run, dice: Dice) -> None:
    """The next to turn to. Assumed: the dearest that storage has room for, and of those the smallest."""
    paydata, sizes, best = run.paydata, run.paydata_sizes, NONE
    for file in range(paydata.located):
        if not flags.has(paydata.waiting, file):
            continue
        if paydata.stored + sizes[file] > p.free_storage:
            dice.say(f"  Storage has no room for the file of {sizes[file]} Mp.")
            paydata.waiting = flags.minus(paydata.waiting, file)
        elif best == NONE or is_better(worth(p, file), sizes[file], worth(p, best), sizes[best]):
            best = file
    paydata.chosen, run.knows.paydata_waits = best, best != NONE


def is_better(nuyen: int, size: int, other_nuyen: int, other_size: int) -> bool:
    return nuyen > other_nuyen or (nuyen == other_nuyen and size < other_size)


def turn_to_file(p: RunSettings, run: Run, dice: Dice) -> None:
    """The decker goes to the file that they have chosen, and meets whatever guards it."""
    paydata, file = run.paydata, run.paydata.chosen
    dice.say(f"The decker turns to the paydata of {run.paydata_sizes[file]} Mp.")
    paydata.waiting, paydata.first_guard = flags.minus(paydata.waiting, file), run.ice_count
    run.knows.at_paydata, run.knows.checked_file = True, False
    run.knows.paydata_waits = paydata.waiting != flags.EMPTY
    dice.hush(True)
    if not p.host.paydata.rolled:
        for index in range(p.host.paydata.guard_count):
            if p.host.paydata.guards[index].step == file:
                post_guard(p, run, dice, p.host.paydata.guards[index])
    elif p.rules.paydata_guards:
        post_guard(p, run, dice, p.color.file_defenses[dice.d6() - 1])
    dice.hush(False)
    paydata.guard_count = run.ice_count - paydata.first_guard


def post_guard(p: RunSettings, run: Run, dice: Dice, guard: IcProgram) -> None:
    """It wakes as things settle, like any that is there from the start."""
    if guard.type.kind:
        add_program(run, guard, 0).rating = guard.rating if guard.rating else roll_rating(p, dice)
        run.sheaf.asleep = True


def start_download(run: Run) -> None:
    run.deck.transfer, run.paydata.arriving = run.paydata_sizes[run.paydata.chosen], True


def file_arrives(p: RunSettings, run: Run, dice: Dice) -> None:
    paydata = run.paydata
    paydata.nuyen += worth(p, paydata.chosen)
    paydata.stored += run.paydata_sizes[paydata.chosen]
    run.knows.paydata_taken += 1
    dice.say(f"The haul is {counted(run.knows.paydata_taken, 'file')}, worth {paydata.nuyen:,} nuyen.")
    leave_file(p, run, dice)


def leave_file(p: RunSettings, run: Run, dice: Dice) -> None:
    """It has been copied, destroyed or given up. Its guards stay with it, unless they are in a fight."""
    paydata = run.paydata
    for index in range(paydata.first_guard, paydata.first_guard + paydata.guard_count):
        if not run.ice[index].attacks:
            run.ice[index].status = Status.GONE
    paydata.arriving = run.knows.at_paydata = False
    run.knows.failures = 0
    choose_file(p, run, dice)


def destroy_data(p: RunSettings, run: Run, dice: Dice) -> None:
    """The job's or, once that is safe in the deck, the file of paydata that the decker is after."""
    if not run.progress.done:
        run.progress.data_lost = True
    elif run.knows.at_paydata:
        leave_file(p, run, dice)


def haul(p: RunSettings, run: Run) -> int:
    """The nuyen that are in the deck. Source of a part's worth: Matrix p. 100."""
    paydata = run.paydata
    if not (paydata.arriving and p.rules.partial_paydata):
        return paydata.nuyen
    size = run.paydata_sizes[paydata.chosen]
    return paydata.nuyen + worth(p, paydata.chosen) * (size - run.deck.transfer) // size
