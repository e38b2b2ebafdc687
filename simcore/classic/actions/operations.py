"""A system operation during a run: the System Test, what success does, and the IC that watches."""

from simcore.both_eras import flags
from simcore.both_eras.table_time import Purpose, RollKind
from simcore.classic import replaceable
from simcore.classic.actions import high_end
from simcore.classic.actions.paydata import locate_paydata, start_download
from simcore.classic.actions.relocate import relocate
from simcore.classic.actions.target_numbers import (
    odds_of,
    target_number,
    target_text,
    tested_rating,
    utility_rating,
)
from simcore.classic.hooks import WATCHES
from simcore.classic.job.tasks import (
    CHECK_FILE,
    COPY_PAYDATA,
    HIGH_END_EFFECTS,
    LOCATE_PAYDATA,
    LOG_OFF,
    LOG_ON,
    LOOK_AHEAD,
    RELOCATE,
    Effect,
    HostEdit,
    SecurityEdit,
    Task,
    is_planned,
)
from simcore.classic.moments import When
from simcore.classic.replaceable import UNOPPOSED, Attempt, Cause, Moment
from simcore.classic.rolls.at_the_table import player_rolls
from simcore.classic.rolls.system_tests import cancelled, opposition
from simcore.classic.rulings.operations import Interrogations
from simcore.classic.rulings.security import HostChecks
from simcore.classic.run.house_rules import happens
from simcore.classic.run.karma import with_karma
from simcore.classic.run.modifiers import detection_factor, refresh_pool, spend
from simcore.classic.run.settings import RunSettings
from simcore.classic.run.state import Run, running
from simcore.classic.security.sheaf import edit_sheaf, look_ahead
from simcore.classic.security.tally import raise_tally
from simcore.classic.tactics.deck import is_permitted
from simcore.classic.tactics.luck import stake_of_task
from simcore.classic.tactics.moves import odds_to_retry, weighs_retries
from simcore.classic.vocabulary import Attribute, Exit, itemized
from simcore.dice import Dice
from simcore.engine import NONE
from simcore.support.plurals import counted


def perform(p: RunSettings, run: Run, dice: Dice, index: int, subsystem: int, pool_dice: int) -> None:
    """One try at a task. Decrypting and disarming test whichever `subsystem` the IC guards.

    Source: the primer; SR3 p. 209.
    """
    task = p.job.tasks[index]
    run.use.touched, run.use.tested, run.use.rating, run.use.effect = subsystem, NONE, 0, task.effect
    successes = opposing = 0
    if is_permitted(run.deck, task):
        dice.say(f"{task}: the {run.deck.account} account needs no test")
        run.use.won, net, gathered = True, 0, task.needed
    else:
        successes, opposing = system_test(p, run, dice, index, subsystem, pool_dice)
        net = successes - cancelled(opposing)
        run.use.won = successes >= high_end.successes_needed(p, task, opposing)
        gathered = successes if gathers_all(p, task) else max(net, 0)
        dice.say(f"  {'Success' if run.use.won else 'Failure'}, {successes} to {cancelled(opposing)}.")
    if run.use.won:
        take_effect(p, run, dice, task, net)
    if run.use.won and is_planned(index) and task.needed and task.attempts == NONE:
        run.progress.gathered += gathered
        dice.say(f"  {run.progress.gathered} of {counted(task.needed, 'success')} gathered.")
    if run.use.tested != NONE:
        moment = When.TEST_SUCCEEDS if run.use.won else When.TEST_FAILS
        happens(p, run, dice, moment, NONE, successes, cancelled(opposing))
    if is_planned(index):
        record_progress(p, run, dice, task, gathered)
    elif index == LOG_OFF:
        run.knows.logoff_failures += 0 if run.use.won else 1
    elif index == RELOCATE:
        run.knows.failed_to_relocate = not run.use.won
    elif index == LOG_ON:
        run.knows.must_log_on = not run.use.won
        run.knows.failures = 0 if run.use.won else run.knows.failures + 1
    elif index == LOOK_AHEAD:
        run.knows.looked_ahead = True
        if not run.use.won:
            run.knows.failed_to_look = True
    elif index == CHECK_FILE:
        run.knows.checked_file = True
    elif index in (LOCATE_PAYDATA, COPY_PAYDATA):
        record_paydata(p, run, dice, index, gathered)
    elif not run.use.won:  # At decrypting or disarming.
        run.knows.failures += 1
    if (
        run.knows.failures > 0
        and weighs_retries(p.tactics)
        and index not in (LOG_OFF, RELOCATE, LOOK_AHEAD, CHECK_FILE)
    ):
        run.knows.retry_odds = 100 if run.use.won and not task.needed else odds_of(p, run, task, subsystem)
    if run.use.won and task.effect == Effect.LOGON:
        happens(p, run, dice, When.ENTERS_HOST)
    if run.host.security > 0 and not task.on_grid:  # IC sees a logoff out, but goes down with its host.
        watch(p, run, dice)


def watch(p: RunSettings, run: Run, dice: Dice) -> None:
    for ice in running(run):
        WATCHES(ice.type.kind, p, run, dice, ice)


def system_test(p: RunSettings, run: Run, dice: Dice, index: int, subsystem: int, pool_dice: int) -> tuple[int, int]:
    """The decker's successes, and those that oppose them.

    Source: the primer, the 2057 page.
    """
    task, skill = p.job.tasks[index], p.decker.computer
    pool = skill + spend(run, pool_dice, skill) if task.pool == NONE else task.pool
    tn = target_number(p, run, task, subsystem)
    dice.say(
        f"{task}, with "
        + (itemized(f"Computer {skill}", pool=pool - skill) if task.pool == NONE else counted(pool, "die", "dice"))
    )
    dice.say(f"  TN: {target_text(p, run, task, subsystem)}")
    pool = replaceable.decker_pool(Attempt.SYSTEM_TEST, pool, utility_rating(run, task))
    successes = player_rolls(dice, RollKind.TEST, pool, tn, label="Decker")
    run.use.tested, run.use.utility, run.use.rating = subsystem, task.utility, utility_rating(run, task)
    is_answered = p.rules.host_checks != HostChecks.TURN or task.on_grid
    noticed = host_answers(p, run, dice, task, subsystem) if is_answered else 0
    opposing = opposition(p.rules, noticed) if is_answered else run.turn.host_successes
    wanted = successes_wanted(p, run, task, opposing, p.tactics.karma_searches)
    if successes < wanted and run.deck.karma > 0 and not is_outclassed(p, run, task):
        reckoned = successes_wanted(p, run, task, opposing if p.rules.karma_sees_host else UNOPPOSED, False)
        successes = with_karma(p, run, dice, stake_of_task(index, subsystem), pool, tn, successes, wanted, reckoned)
    if is_answered and (p.rules.grid_tally or not task.on_grid):
        raise_tally(p, run, dice, Cause.SYSTEM_TEST, noticed, successes)
    return successes, opposing


def is_outclassed(p: RunSettings, run: Run, task: Task) -> bool:
    """No Karma goes on forcing a way into a host that the decker would not try twice."""
    return task.effect == Effect.LOGON and odds_of(p, run, task, task.subsystem) < odds_to_retry(p.tactics, run.knows)


def host_answers(p: RunSettings, run: Run, dice: Dice, task: Task, subsystem: int) -> int:
    """The host's successes in a System Test."""
    dice.purpose, run.turn.checked = Purpose.GM_TEST, True
    security = p.rules.grid.security if task.on_grid else run.host.security
    rating = tested_rating(p, run, task, subsystem)
    return replaceable.host_roll(p.rules, dice, security, rating, detection_factor(p, run))


def gathers_all(p: RunSettings, task: Task) -> bool:
    """Or else only net successes, as Locate Paydata always does. Source: Matrix p. 100."""
    return p.rules.interrogations == Interrogations.ALL and task.effect != Effect.LOCATE_PAYDATA


def successes_wanted(p: RunSettings, run: Run, task: Task, opposing: int, to_finish: bool) -> int:
    """To win the test and, in an interrogation, to gather something or `to_finish` it."""
    wanted = high_end.successes_needed(p, task, opposing)
    if not task.needed:
        return wanted
    to_gather = task.needed - run.progress.gathered if to_finish else 1
    if not gathers_all(p, task):
        to_gather += cancelled(opposing)
    return max(wanted, to_gather)


def take_effect(p: RunSettings, run: Run, dice: Dice, task: Task, net: int) -> None:
    """Source: the operations of SR3 and VR2.0; Matrix pp. 100, 102 for redirects and accounts."""
    effect = task.effect
    if effect == Effect.LOGON:
        run.deck.online = run.sheaf.asleep = True
        refresh_pool(p, run, Moment.LOGON)
    elif effect == Effect.LOGOFF:
        run.exit = Exit.LOGGED_OFF
    elif effect == Effect.SWITCH_GRID:
        run.exit = Exit.SWITCHED_GRID
    elif effect == Effect.TRANSFER:
        run.deck.transfer = p.file_size
    elif effect == Effect.VALIDATE:
        run.deck.account = max(run.deck.account, task.grants)
        run.history.best_account = max(run.history.best_account, task.grants)
    elif effect == Effect.REDIRECT:
        run.history.redirects += 1
    elif effect == Effect.RELOCATE:
        relocate(p, run, dice)
    elif effect == Effect.EDIT_LOG:
        run.history.edited_log = True
    elif effect == Effect.LOCATE_IC:
        for ice in running(run):
            if ice.type.sensed:
                ice.known = p.rules.located_successes
    elif effect == Effect.ANALYZE_SECURITY:
        dice.say(f"  The tally is {run.host.tally}, and the alert: {run.host.alert}.")
        run.knows.alert = run.host.alert
        if run.deck.subprocessor == Attribute.SENSOR:
            look_ahead(p, run, dice)
    elif effect in HIGH_END_EFFECTS:
        high_end_effect(p, run, dice, task, net)


def high_end_effect(p: RunSettings, run: Run, dice: Dice, task: Task, net: int) -> None:
    """Source: the new operations text."""
    run.history.peak_tally = max(run.history.peak_tally, run.host.tally)
    dice.purpose = Purpose.GM_OTHER
    noise = high_end.apply(p, run.host, dice, task, net)
    raise_tally(p, run, dice, Cause.HIGH_END, noise)
    if task.effect == Effect.EDIT_SECURITY:
        run.sheaf.edited = True
        if task.security_edit != SecurityEdit.LOWER_TALLY:
            edit_sheaf(p, run, dice, task)
    elif task.effect == Effect.EDIT_HOST and task.host_edit != HostEdit.EMBED:
        if task.host_edit == HostEdit.DISABLE:
            run.knows.disabled = flags.union(run.knows.disabled, task.affects)
        else:  # The decker knows the way around a change of their own.
            run.knows.disabled = flags.difference(run.knows.disabled, task.affects)
        if task.blinds_deckers:
            run.host.deckers_blinded = task.host_edit != HostEdit.ENABLE
    elif task.effect == Effect.SUBVERT_SUBSYSTEM and run.host.ratings[task.subsystem] == 0:
        run.knows.wrecked = flags.plus(run.knows.wrecked, task.subsystem)
    if run.host.security == 0:
        dice.say("The host goes offline.")
        run.exit = Exit.DUMPED


def record_progress(p: RunSettings, run: Run, dice: Dice, task: Task, gathered: int) -> None:
    """Move on to the next task of the plan once this one is done. Source of interrogations: SR3 p. 214."""
    run.progress.attempts += 1
    if run.knows.next_step_in > 1:
        run.knows.next_step_in -= 1  # The decker reckons on a point of tally for each test.
    run.knows.failures = 0 if run.use.won and (gathered > 0 or not task.needed) else run.knows.failures + 1
    if task.attempts != NONE:
        if high_end.goal_met(p, run.host, task, run.use.won):
            run.progress.goal_met = True
        done = run.progress.attempts == task.attempts or (task.goal != NONE and run.progress.goal_met)
        run.knows.failures = 0
    elif task.needed:
        done = run.progress.gathered >= task.needed
    else:
        done = run.use.won and (task.effect != Effect.DESTROY_NODE or run.host.damage >= high_end.toughness(p, task))
    if done:
        next_task(run)
        if task.attempts == NONE:
            forget_attempts(run)


def record_paydata(p: RunSettings, run: Run, dice: Dice, index: int, gathered: int) -> None:
    has_worked = run.use.won and (index == COPY_PAYDATA or gathered > 0)
    run.knows.failures = 0 if has_worked else run.knows.failures + 1
    if has_worked and index == LOCATE_PAYDATA:
        locate_paydata(p, run, dice, gathered)
    elif has_worked:
        start_download(run)


def drop_opening(run: Run, dice: Dice, task: Task) -> None:
    dice.say(f"The decker drops {task}, and gets on with the job.")
    next_task(run)
    forget_attempts(run)


def forget_attempts(run: Run) -> None:
    run.progress.attempts = run.host.damage = run.host.edits = 0


def next_task(run: Run) -> None:
    run.progress.task += 1
    run.progress.gathered = run.knows.failures = 0
    run.knows.checked_file = False
