"""Tells the decker what they can know, and asks for their next move. Only this stands between tactics and the host."""

from simcore.both_eras import flags
from simcore.both_eras.conditions import all_of, any_of
from simcore.classic import replaceable
from simcore.classic.actions.relocate import can_be_relocated
from simcore.classic.actions.target_numbers import odds_of
from simcore.classic.ic_programs import Menace
from simcore.classic.job.tasks import LOG_OFF, RELOCATE
from simcore.classic.replaceable import Moment
from simcore.classic.rolls.damage import boxes_of
from simcore.classic.rulings.links import HeldBy
from simcore.classic.run.modifiers import full_pool, icon_crashed, is_locating, pool_after
from simcore.classic.run.settings import RunSettings
from simcore.classic.run.state import Ice, Run, running
from simcore.classic.security.suppression import will_suppress
from simcore.classic.tactics.decisions import decide, reconsider
from simcore.classic.tactics.deck import is_permitted
from simcore.classic.tactics.fighting import is_more_urgent, would_fight
from simcore.classic.tactics.knowledge import Foe, Remedy
from simcore.classic.tactics.leaving import leave
from simcore.classic.tactics.moves import Decision, Move
from simcore.classic.tactics.settings import Relocating
from simcore.classic.vocabulary import Utility
from simcore.dice import Dice
from simcore.engine import NONE


def next_move(p: RunSettings, run: Run, dice: Dice, has_looked: bool = False) -> Decision:
    """Odds are slow to work out, so each is weighed only where the tactics ask for it."""
    if not has_looked:
        look_around(p, run)
        reconsider(p.tactics, p.job, run.deck, run.knows, dice)
    if replaceable.pool_refresh.is_replaced:
        weigh_waiting(p, run)
    if p.tactics.relocate != Relocating.LEAVING:
        weigh_relocating(p, run)
    decision = decide(p.briefing, p.job, run.deck, run.knows, dice)
    if decision[0] != Move.LEAVE:
        return decision
    weigh_leaving(p, run)
    return leave(p.briefing, p.job, run.deck, run.knows)


def look_around(p: RunSettings, run: Run) -> None:
    survey_ic(p, run)
    note_job_done(p, run)
    knows, progress = run.knows, run.progress
    knows.task, knows.done, knows.data_lost = progress.task, progress.done, progress.data_lost
    knows.full_pool, knows.icon_crashed = full_pool(p, run), icon_crashed(p, run)
    knows.awaits_last_file = progress.task == p.job.task_count and not (p.job.leads_on or p.duel)
    if progress.done and p.job.greed > 0 and not knows.leaving:
        note_paydata(p, run)
    knows.last_file_due = knows.awaits_last_file and run.deck.transfer <= p.setups[run.deck.setup].io
    if knows.last_file_due and knows.foe.icon != NONE:
        knows.would_hide_crash = will_suppress(p, run, True)
    if p.job.leads_on:
        knows.held_here = is_held_here(p, run)
    note_wounds(p, run)


def note_paydata(p: RunSettings, run: Run) -> None:
    """Assumed: a file on its way is waited for like the job's, except in the face of Black IC.

    Storage is full when it has no room for the smallest file that the host could have.
    """
    knows, usual = run.knows, p.rules.paydata[p.host.color]
    knows.awaits_last_file = run.paydata.arriving and not knows.black_ic
    smallest = usual.size_dice * usual.size_mp if p.host.paydata.rolled else 1
    knows.storage_is_full = p.free_storage - run.paydata.stored < smallest


def is_held_here(p: RunSettings, run: Run) -> bool:
    """Assumed. IC that has been evaded holds nobody."""
    bar, knows = p.rules.held_by, run.knows
    return knows.under_attack and (bar == HeldBy.ANY_IC or (bar == HeldBy.BLACK_IC and knows.foe_is_black))


def note_wounds(p: RunSettings, run: Run) -> None:
    """Assumed: the player knows the host's colour, and so its dump shock."""
    knows = run.knows
    knows.body_boxes = max(run.body.stun, run.body.wounds)
    knows.worst_monitor = max(run.deck.icon_boxes, knows.body_boxes)
    knows.shock_knocks_out = run.body.stun + boxes_of(p.rules, p.color.dump_shock) >= p.rules.monitor


def weigh_waiting(p: RunSettings, run: Run) -> None:
    """Assumed: a player waits for dice only if the next turn brings some."""
    turn = run.turn.number + 1
    at_its_start = pool_after(p, run, Moment.TURN, turn)
    then = replaceable.pool_refresh(p.rules, Moment.ACTION, turn, at_its_start, full_pool(p, run))
    run.knows.pool_stays = then <= run.deck.pool


def weigh_relocating(p: RunSettings, run: Run) -> None:
    knows, task = run.knows, p.job.tasks[RELOCATE]
    if not (knows.hunted and p.briefing.can_relocate):
        return
    knows.would_suppress = will_suppress(p, run)
    if knows.failed_to_relocate or not (knows.would_suppress or p.tactics.relocate == Relocating.ALWAYS):
        return  # No tactics would try it.
    for ice in running(run):
        if can_be_relocated(ice, knows.would_suppress):
            knows.trace_counting = True
    if knows.trace_counting:
        knows.relocate_odds = odds_of(p, run, task, task.subsystem)


def weigh_leaving(p: RunSettings, run: Run) -> None:
    """Assumed: the GM names the TN before the roll."""
    knows, task = run.knows, p.job.tasks[LOG_OFF]
    if p.tactics.relocate == Relocating.LEAVING:
        weigh_relocating(p, run)
    knows.logoff_is_free = is_permitted(run.deck, task)
    if p.tactics.logoff_odds > 0:
        knows.logoff_odds = odds_of(p, run, task, task.subsystem)


def survey_ic(p: RunSettings, run: Run) -> None:
    """Located IC can be fought, and one Sensor success fewer gives its type. Source: SR3 p. 209."""
    knows, located = run.knows, p.rules.located_successes
    knows.under_attack = knows.black_ic = knows.hunted = knows.trace_counting = False
    knows.foe.icon, knows.guarded, knows.walled = NONE, flags.EMPTY, flags.EMPTY
    for ice in running(run):
        is_known_black = all_of(ice.type.menace == Menace.BLACK, ice.known >= max(located - 1, 1))
        knows.black_ic = any_of(knows.black_ic, is_known_black)
        knows.hunted = any_of(knows.hunted, is_locating(ice))
        note_foe(p, run, ice, ice.known >= located)
        if ice.guards != flags.EMPTY and (ice.remedy != Remedy.DISARM or ice.known > 0):
            note_obstacle(run, ice)


def note_foe(p: RunSettings, run: Run, ice: Ice, is_located: bool) -> None:
    """Whether the IC is attacking the decker, and whether it is the one to fight first."""
    knows, icon, black = run.knows, run.ice[ice.icon], ice.type.menace == Menace.BLACK
    attacks = all_of(is_located, ice.attacks, icon.evaded == 0)
    watches = all_of(not ice.attacks, ice.guards == flags.EMPTY)
    knows.under_attack = any_of(knows.under_attack, attacks)
    is_target = all_of(is_located, would_fight(p.tactics, p.duel, attacks, watches))
    if is_target and is_more_urgent(knows, attacks, black, icon.boxes):
        knows.foe_attacks, knows.foe_is_black, knows.foe_boxes = attacks, black, icon.boxes
        note_icon(knows.foe, run, ice.icon)


def note_icon(foe: Foe, run: Run, icon: int) -> None:
    foe.icon, foe.outmaneuvered = icon, run.ice[icon].evaded > 0 or run.ice[icon].handicap > 0


def note_obstacle(run: Run, ice: Ice) -> None:
    """Assumed: IC that bars the way is plain to see, except for a Data Bomb that has not been found."""
    knows = run.knows
    for subsystem in range(len(knows.remedies)):
        if flags.has(flags.difference(ice.guards, knows.guarded), subsystem):
            knows.remedies[subsystem] = ice.remedy
    knows.guarded = flags.union(knows.guarded, ice.guards)
    if ice.remedy == Remedy.CRASH:
        for subsystem in range(len(knows.walls)):
            if flags.has(flags.difference(ice.guards, knows.walled), subsystem):
                note_icon(knows.walls[subsystem], run, ice.icon)
        knows.walled = flags.union(knows.walled, ice.guards)


def job_done(p: RunSettings, run: Run) -> bool:
    """Assumed: every operation has succeeded and the last file has arrived, or no IC is left of a duel."""
    if p.duel:
        return run.knows.foe.icon == NONE and not run.sheaf.asleep and not run.host.traced
    return (
        run.progress.task == p.job.task_count
        and (run.deck.transfer <= 0 or run.deck.loading != Utility.NONE or run.paydata.arriving)
        and not run.progress.data_lost
        and not p.job.leads_on
    )


def note_job_done(p: RunSettings, run: Run) -> None:
    """A file that arrives while the decker is on the way out counts. A duel that is given up stays lost. Assumed."""
    if not (p.duel and run.knows.leaving):
        run.progress.done = job_done(p, run)
