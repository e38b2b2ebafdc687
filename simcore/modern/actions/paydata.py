"""Staying in a host for its paydata, once the job is done."""

from simcore.both_eras import flags
from simcore.dice import Dice
from simcore.engine import NONE
from simcore.modern import replaceable
from simcore.modern.rulings.hosts import PatrolOverwatch
from simcore.modern.run.host_settings import HostSettings
from simcore.modern.run.persona import dice_for
from simcore.modern.run.state import HostState, Persona
from simcore.modern.tactics.decisions import is_hopeless, passes_over, wants_more
from simcore.modern.tactics.knowledge import Knowledge
from simcore.modern.vocabulary import D6_IN_HALVES, DICE_PER_HIT, Action


def face_file(p: HostSettings, known: Knowledge, protection: int, data_bomb: int) -> None:
    """Each file has its own mark and its own guards. Assumed: legwork has told the decker their ratings."""
    known.protection, known.data_bomb, known.needs_file_mark = protection, data_bomb, p.rules.file_mark
    known.protected, known.suspects_bomb, known.sees_bomb = protection > 0, data_bomb > 0, False


def reckon_overwatch(p: HostSettings, known: Knowledge, action: int) -> None:
    """Assumed: one who means to loot keeps count, at 3.5 for each D6 and a hit for every third die against them."""
    rolled, opposing = 0, known.task_defense if action in (Action.HACK, Action.FORCE, Action.CRACK) else 0
    if action == Action.RANSACK:
        is_counted = p.patrol and p.rules.patrol_overwatch != PatrolOverwatch.NONE
        rolled, opposing = p.rules.ransack_overwatch, p.host.rating * p.rules.patrol_dice if is_counted else 0
    sixths = 6 * D6_IN_HALVES * rolled // 2 + 6 * opposing // DICE_PER_HIT
    known.reckoning += 100 * sixths // (6 * p.rules.converges_at)


def has_turned_up(p: HostSettings, host: HostState, file: int) -> bool:
    """Matrix Search: a full ransack finds all the paydata. Assumed: the files are evenly spaced along the way."""
    return host.ransacked * p.paydata_count >= (file + 1) * replaceable.ransack_needed(p.rules, p.host.rating)


def dares(p: HostSettings, me: Persona, file: int) -> bool:
    """Assumed: paydata is not worth a guard that the decker has too few dice for."""
    cracking, disarming = p.rules.file_dice * p.paydata[file].protection, p.rules.file_dice * p.paydata[file].data_bomb
    if cracking > 0 and is_hopeless(p.tactics, dice_for(p, me, Action.CRACK, p.file_pool), cracking):
        return False
    is_disarmed = disarming > 0 and p.tactics.checks_file
    return not (is_disarmed and is_hopeless(p.tactics, dice_for(p, me, Action.DISARM, p.disarm_pool), disarming))


def choose_file(p: HostSettings, me: Persona, known: Knowledge, host: HostState) -> None:
    """The dearest that has turned up, the first on a tie. They stay as long as one that they dare is left."""
    known.file, known.looting = NONE, False
    for file in range(p.paydata_count if wants_more(p.tactics, known) else 0):
        if not flags.has(known.files_gone, file) and dares(p, me, file):
            known.looting = True
            is_dearer = known.file == NONE or p.paydata[file].nuyen > p.paydata[known.file].nuyen
            if is_dearer and has_turned_up(p, host, file):
                known.file = file
    known.found = known.file != NONE or not known.looting


def carry_off(p: HostSettings, dice: Dice, me: Persona, known: Knowledge) -> None:
    me.haul += p.paydata[known.file].nuyen
    known.files_gone, known.files_taken = flags.plus(known.files_gone, known.file), known.files_taken + 1
    known.found = False
    dice.say(f"  The decker has it, for a haul of {me.haul:,} nuyen.")


def stay_for_paydata(p: HostSettings, dice: Dice, me: Persona, known: Knowledge, host: HostState) -> None:
    """After each action of a decker whose job is done. From Matrix Search's example."""
    is_given_up = passes_over(p.tactics, known, known.task_pool - p.rules.retry_dice)
    dice.say("  The decker gives this file up." if is_given_up else "")
    if is_given_up or known.destroyed:  # It was paydata, since the job's file is copied.
        known.files_gone, known.found, known.destroyed = flags.plus(known.files_gone, known.file), False, False
    while not (known.looting and known.found and wants_more(p.tactics, known)):
        choose_file(p, me, known, host)
        if known.file == NONE:
            return
        file = p.paydata[known.file]
        dice.say(f"  The ransack has turned up paydata worth {file.nuyen:,} nuyen.")
        face_file(p, known, file.protection, file.data_bomb)
        host.bomb_gone, host.marks, known.failures = False, 0, 0
        if not (p.rules.paydata_copied or known.protected or known.suspects_bomb):
            carry_off(p, dice, me, known)
