"""A whole run, turn by turn: the decker's actions, the IC's, and the ways that a connection ends."""

from simcore.both_eras import flags
from simcore.both_eras.table_time import Ledger, Purpose, leave_host
from simcore.classic import replaceable
from simcore.classic.actions import high_end
from simcore.classic.actions.operations import drop_opening, next_task, perform, watch
from simcore.classic.actions.paydata import file_arrives, leave_file, turn_to_file
from simcore.classic.actions.swap_memory import finish_loading, load_text, swap_memory
from simcore.classic.combat import attack_ic, dump_shock, maneuver
from simcore.classic.hooks import ACTS, DECKER_LEAVES, JACKS_OUT, TURN_ENDS
from simcore.classic.job.tasks import PLAN, SIMPLE_ACTIONS, Action, Effect, simple_actions
from simcore.classic.moments import When
from simcore.classic.replaceable import Cause, Moment
from simcore.classic.rulings.security import HostChecks
from simcore.classic.rulings.turns import QuietTurns
from simcore.classic.run.house_rules import happens, has_ended_it
from simcore.classic.run.modes import switch_mode
from simcore.classic.run.modifiers import detection_factor, icon_crashed, refresh_pool
from simcore.classic.run.settings import RunSettings
from simcore.classic.run.state import Ice, Run, running
from simcore.classic.run.wounds import dump_if_crashed, is_down, is_held
from simcore.classic.security.sheaf import count_down, fire_steps, sheaf_reacts, time_between_visits
from simcore.classic.security.tally import raise_tally
from simcore.classic.tactics.deck import STARTING_SETUP
from simcore.classic.tactics.fighting import pool_for_action
from simcore.classic.tactics.moves import Move
from simcore.classic.turns.initiative import (
    DECKER,
    NOBODY,
    begin_action,
    decker_initiative,
    forget_initiative,
    newcomers_join,
    next_actor,
)
from simcore.classic.turns.links import arrive_at_host
from simcore.classic.turns.survey import next_move, note_job_done
from simcore.classic.turns.visits import comes_back, take_up_again
from simcore.classic.vocabulary import Alert, Exit, Utility
from simcore.dice import Dice
from simcore.engine import NONE, stage


def play_run(whole: RunSettings, run: Run, dice: Dice, ledger: Ledger) -> None:
    """Host after host, or visit after visit, until the job is done or given up.

    Source: the primer, for the tally between visits.
    """
    p = stage(whole, 0)
    dice.say(
        f"Host {p.host}. Detection Factor {p.first_detection_factor()}, Hacking Pool {p.hacking_pool}."
        + (f" Karma Pool {p.decker.karma}." if p.decker.karma else "")
    )
    dice.say(load_text(p))
    high_end.switch_on(p, run.host)
    run.deck.karma, run.knows.visits_left = p.decker.karma, p.job.visits - 1
    run.deck.online, run.progress.task = p.starts_online, PLAN
    run.deck.account = run.history.best_account = p.account
    while True:
        if run.exit == Exit.MOVED_ON:
            leave_host(p.rules, dice, ledger, run.place, run.host.tally)
            p = stage(whole, run.place + 1)
            arrive_at_host(p, run, dice)
        else:
            boot_deck(p, run)
        while run.exit == Exit.NOT_YET:
            play_turn(p, run, dice)
        disconnect(p, run, dice)
        if run.exit == Exit.MOVED_ON:
            continue
        if run.knows.leaving or run.exit not in (Exit.LOGGED_OFF, Exit.SWITCHED_GRID, Exit.JACKED_OUT):
            if not comes_back(p, run):
                return
            take_up_again(p, run, dice)
        time_between_visits(p, run, dice)
        run.exit, run.deck.online = Exit.NOT_YET, False


def boot_deck(p: RunSettings, run: Run) -> None:
    """Assumed: a visit starts with the icon, persona and first load restored, less any utility that is ruined."""
    for attribute in range(len(p.persona)):
        run.deck.persona[attribute], run.deck.crippled[attribute] = p.persona[attribute], 0
    run.deck.setup, run.deck.subprocessor = STARTING_SETUP, p.subprocessor
    ruined = flags.difference(run.deck.jammed, run.deck.loadable)
    for utility in range(len(p.decker.utilities)):
        if not flags.has(ruined, utility):
            run.deck.utilities[utility] = p.load.ratings[utility]
    run.deck.jammed, run.deck.loadable = ruined, flags.difference(p.load.stored, ruined)
    run.deck.icon_boxes = run.deck.suppressed = run.host.held_back = run.deck.transfer = run.knows.crippled = 0
    run.deck.loading, run.deck.pool = Utility.NONE, p.hacking_pool


def disconnect(p: RunSettings, run: Run, dice: Dice) -> None:
    """However the visit ends, the last of its tally still fires steps. Their IC finds nobody there.

    Assumed. Source of the dump shock: SR3 p. 227.
    """
    if run.deck.online and run.exit != Exit.TIMED_OUT:
        happens(p, run, dice, When.LEAVES_HOST)
    fire_steps(p, run, dice)
    log_combat_round(run)
    note_job_done(p, run)
    if run.exit == Exit.STOPPED or run.exit == Exit.TIMED_OUT:
        return
    shocked = run.exit in (Exit.JACKED_OUT, Exit.DUMPED)
    for ice in running(run):
        DECKER_LEAVES(ice.type.kind, p, run, dice, ice)
    if shocked and not is_down(p, run):
        dump_shock(p, run, dice)


def log_combat_round(run: Run) -> None:
    """The host's log shows each turn in which there was a fight. Source: the new operations text."""
    run.history.combat_rounds += 1 if run.turn.fought else 0
    run.turn.fought = False


def play_turn(p: RunSettings, run: Run, dice: Dice) -> None:
    """Source: the primer; for quiet turns, SR3 pp. 209, 223 and VR2.0 p. 121."""
    rules = p.rules
    if run.turn.number == rules.turn_cap:
        run.exit = Exit.TIMED_OUT
        return
    run.turn.number += 1
    dice.say(f"\nTurn {run.turn.number}")
    run.turn.checked, run.turn.current_pass, run.knows.failed_to_relocate = False, 0, False
    refresh_pool(p, run, Moment.TURN)
    run.turn.decker.passes, run.turn.rolled_initiative = 0, False
    run.turn.newcomers, run.turn.in_combat = run.turn.in_combat, False
    run.turn.decker.score = rules.action_initiative * p.quiet_actions
    forget_initiative(run)
    happens(p, run, dice, When.TURN_STARTS)
    if rules.host_checks == HostChecks.TURN and not has_ended_it(run):
        run.turn.host_successes = host_check(p, run, dice)
    after_action(p, run, dice)

    actor = NOBODY
    while run.exit == Exit.NOT_YET:
        previous, actor = actor, next_actor(p, run)
        if actor == DECKER:
            decker_acts(p, run, dice, has_looked=previous == DECKER)
        elif actor != NOBODY:
            ic_takes_turn(p, run, dice, run.ice[actor])
        else:
            end_turn(p, run, dice)
            return


def ic_takes_turn(p: RunSettings, run: Run, dice: Dice, ice: Ice) -> None:
    begin_action(p, run, ice.actor)
    if run.ice[ice.icon].evaded == 0 and replaceable.ic_acts(dice, ice.type.menace, run.turn.number, ice.actions):
        ice.actions += 1
        ACTS(ice.type.kind, p, run, dice, ice)
    after_action(p, run, dice)


def host_check(p: RunSettings, run: Run, dice: Dice) -> int:
    """The host's roll when no subsystem is being tested. Source: the primer."""
    dice.say("The host's check for the turn")
    dice.purpose = Purpose.GM_WATCH
    successes = replaceable.host_roll(p.rules, dice, run.host.security, run.host.security, detection_factor(p, run))
    raise_tally(p, run, dice, Cause.HOST_CHECK, successes)
    return successes


def after_action(p: RunSettings, run: Run, dice: Dice) -> None:
    """What follows any action: a crashed icon is dumped, the sheaf reacts, and newcomers roll initiative.

    The timing is assumed.
    """
    dump_if_crashed(p, run, dice)
    if run.exit != Exit.NOT_YET:
        return
    sheaf_reacts(p, run, dice)
    if has_ended_it(run):
        return
    if run.turn.newcomers:
        newcomers_join(p, run, dice)
    if not run.turn.rolled_initiative and (run.turn.in_combat or p.rules.quiet_turns == QuietTurns.INITIATIVE):
        decker_initiative(p, run, dice)


def decker_acts(p: RunSettings, run: Run, dice: Dice, has_looked: bool = False) -> None:
    """Two Simple Actions or one Complex Action, and any Free Actions before, between or after them.

    Source: the primer. The decker `has_looked` at the IC if nobody else has acted since their last action.
    """
    begin_action(p, run, run.turn.decker)
    refresh_pool(p, run, Moment.ACTION)
    left = SIMPLE_ACTIONS
    run.knows.maneuvered = False
    while run.exit == Exit.NOT_YET:
        run.knows.action_is_whole = left == SIMPLE_ACTIONS
        move, which, subsystem = next_move(p, run, dice, has_looked)
        action, has_looked = Action.SIMPLE, False
        if move == Move.PERFORM:
            action = p.job.tasks[which].action
        elif move == Move.JACK_OUT:
            action = Action.COMPLEX if is_held(run) else Action.FREE
        elif move == Move.SWITCH_MODE or move == Move.MOVE_ON:
            action = Action.COMPLEX
        elif move == Move.SWAP_MEMORY:
            action = p.rules.swap_action
        elif move in (Move.DROP_OPENING, Move.TURN_TO_PAYDATA, Move.SKIP_PAYDATA):
            action = Action.FREE
        elif move == Move.STOP:
            run.exit = Exit.STOPPED
        elif move == Move.WAIT and run.deck.transfer > 0 and not (run.turn.in_combat or run.knows.leaving):
            run.turn.decker.score = 0  # Nothing can change before the end of the turn.
        if move == Move.WAIT or move == Move.STOP or simple_actions(action) > left:
            return
        left -= simple_actions(action)
        percent = p.tactics.operation_percent if move == Move.PERFORM else p.tactics.attack_percent
        pool_dice = pool_for_action(p.tactics, run.deck, run.knows, percent)
        if move == Move.PERFORM:
            perform(p, run, dice, which, subsystem, pool_dice)
        elif move == Move.ATTACK:
            attack_ic(p, run, dice, which, pool_dice)
            run.use.touched, run.use.tested, run.use.effect = NONE, NONE, Effect.NONE
            run.use.utility, run.use.rating = Utility.ATTACK, run.deck.utilities[Utility.ATTACK]
            watch(p, run, dice)
        elif move == Move.MANEUVER:
            maneuver(p, run, dice, run.ice[which], pool_dice)
        elif move == Move.SWAP_MEMORY:
            swap_memory(p, run, dice, Utility(which))
        elif move == Move.TURN_TO_PAYDATA:
            turn_to_file(p, run, dice)
        elif move == Move.SKIP_PAYDATA:
            dice.say("The decker gives this file up.")
            leave_file(p, run, dice)
        elif move == Move.SWITCH_MODE:
            switch_mode(p, run, dice, which)
        elif move == Move.DROP_OPENING:
            drop_opening(run, dice, p.job.tasks[which])
        elif move == Move.MOVE_ON:
            dice.say("The decker moves on.")
            run.exit = Exit.MOVED_ON
        else:
            jack_out(p, run, dice)
        after_action(p, run, dice)


def jack_out(p: RunSettings, run: Run, dice: Dice) -> None:
    """Source: SR3 p. 230, VR2.0 p. 47, for IC that may prevent it."""
    dice.say("The decker jacks out.")
    run.exit = Exit.JACKED_OUT
    for ice in running(run):
        if run.exit == Exit.JACKED_OUT:
            JACKS_OUT(ice.type.kind, p, run, dice, ice)
    if run.exit == Exit.JACKED_OUT and not run.knows.leaving:
        next_task(run)


def end_turn(p: RunSettings, run: Run, dice: Dice) -> None:
    """Source: SR3 for transfers, the primer for the idle check. Their order is assumed."""
    log_combat_round(run)
    if run.deck.transfer > 0 and not (icon_crashed(p, run) and p.rules.crash_stops_transfer):
        run.deck.transfer = max(run.deck.transfer - p.setups[run.deck.setup].io, 0)
        dice.say(f"Transfer: {run.deck.transfer} Mp to go" if run.deck.transfer else "The transfer is complete.")
        if run.deck.transfer == 0 and run.deck.loading != Utility.NONE:
            finish_loading(p, run)
        elif run.deck.transfer == 0 and run.paydata.arriving:
            file_arrives(p, run, dice)
    if p.rules.host_checks == HostChecks.OPERATION_OR_IDLE_TURN and not run.turn.checked and run.deck.online:
        dice.say("The turn passes with no operation")
        host_check(p, run, dice)
        fire_steps(p, run, dice)
    for ice in running(run):
        ice.evaded = max(ice.evaded - 1, 0)
        TURN_ENDS(ice.type.kind, p, run, dice, ice)
    if run.host.alert == Alert.SHUTDOWN and run.exit == Exit.NOT_YET:
        count_down(p, run, dice)
    if run.exit == Exit.NOT_YET:
        happens(p, run, dice, When.TURN_ENDS)
