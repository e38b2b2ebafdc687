"""The decker's next move. No source gives tactics, so all of these are assumed."""

from simcore.both_eras import flags
from simcore.classic.job.tasks import (
    CHECK_FILE,
    DECRYPT,
    DISARM,
    LOG_ON,
    LOOK_AHEAD,
    RELOCATE,
    SIMPLE_ACTIONS,
    Effect,
    Job,
    touches,
)
from simcore.classic.tactics.deck import STARTING_SETUP, Deck, can_attack, is_permitted
from simcore.classic.tactics.greed import paydata_task, wants_more
from simcore.classic.tactics.knowledge import Foe, Knowledge, Remedy
from simcore.classic.tactics.leaving import would_come_back
from simcore.classic.tactics.moves import (
    Decision,
    Move,
    has_noticed,
    is_badly_hurt,
    is_barred,
    is_blocked,
    is_open,
    is_worth_relocating,
    odds_to_retry,
    perform_when_ready,
)
from simcore.classic.tactics.settings import Briefing, Maneuver, Relocating, Response, Tactics
from simcore.classic.vocabulary import Alert, Attribute, Subsystem, Utility
from simcore.dice import Dice
from simcore.engine import NONE
from simcore.support.plurals import counted


def reconsider(tactics: Tactics, job: Job, deck: Deck, knows: Knowledge, dice: Dice) -> None:
    """Whether to stay, on what has just been learned."""
    is_content = knows.done and not wants_more(tactics, job, deck, knows)
    dice.say("The decker stays for no more paydata." if is_content and job.greed and not knows.leaving else "")
    knows.leaving = knows.leaving or knows.icon_crashed or is_content or gives_up(tactics, job, knows, dice)


def decide(briefing: Briefing, job: Job, deck: Deck, knows: Knowledge, dice: Dice) -> Decision:
    if knows.icon_crashed:  # Only Black IC keeps a crashed icon connected.
        return Move.JACK_OUT, 0, 0
    if not knows.leaving:
        decision = next_move_of_job(briefing, job, deck, knows)
        if decision[0] != Move.STOP:
            return decision
        dice.say("The decker sees no way to go on.")
        knows.leaving = True
    return Move.LEAVE, 0, 0


def gives_up(tactics: Tactics, job: Job, knows: Knowledge, dice: Dice) -> bool:
    if is_badly_hurt(tactics, knows) and not would_wait_for_file(tactics, knows):
        dice.say("The decker gives up: too badly hurt.")
    elif knows.harmless_attacks >= SIMPLE_ACTIONS * tactics.tries:
        dice.say("The decker gives up: the attacks do nothing.")
    elif job.duel:
        return False
    elif knows.data_lost:
        dice.say("The decker gives up: the data is gone.")
    elif is_stuck(tactics, knows, tactics.tries) and not (is_optional(tactics, job, knows) or has_other_file(knows)):
        dice.say(
            f"The decker gives up after {counted(knows.failures, 'failure')}."
            if knows.failures >= tactics.tries
            else f"The decker gives up: {knows.retry_odds}% for a success, before the host rolls, is too little."
        )
    elif knows.awaits_last_file:
        return False
    elif NONE < tactics.retreat_crippled <= knows.crippled:
        dice.say("The decker gives up: the persona is crippled.")
    elif has_noticed(knows, tactics.retreat_alert):
        dice.say("The decker gives up: the alert is too high.")
    elif has_noticed(knows, tactics.break_alert) and would_come_back(tactics, knows):
        dice.say("The decker breaks off, to let the alert die down.")
    elif 0 < knows.next_step_in <= tactics.margin and (
        Alert.NONE < tactics.retreat_alert <= knows.next_alert or (tactics.flees_black and knows.next_black)
    ):
        dice.say("The decker gives up before the next trigger step.")
    elif (knows.hunted and tactics.flees_trace) or (would_flee(tactics, knows) and not can_move_on(job, knows)):
        dice.say("The decker gives up, rather than face this IC.")
    else:
        return False
    return True


def would_flee(tactics: Tactics, knows: Knowledge) -> bool:
    """From IC that would stay behind on its host."""
    return (knows.black_ic and tactics.flees_black) or (knows.under_attack and tactics.response == Response.FLEE)


def would_wait_for_file(tactics: Tactics, knows: Knowledge) -> bool:
    is_safe = knows.body_boxes < tactics.retreat_boxes and not knows.black_ic
    return tactics.waits_for_file and knows.last_file_due and is_safe


def is_stuck(tactics: Tactics, knows: Knowledge, tries: int) -> bool:
    """On the task in hand: it has failed too often, or has failed and shown its odds to be poor."""
    if knows.failures == 0:
        return False
    return knows.failures >= tries or knows.retry_odds < odds_to_retry(tactics, knows)


def is_optional(tactics: Tactics, job: Job, knows: Knowledge) -> bool:
    """The task in hand is an opening operation, which the job can do without."""
    return flags.has(job.openings, knows.task) and tactics.opening_tries != NONE and not knows.must_log_on


def has_other_file(knows: Knowledge) -> bool:
    """Of paydata, to turn to if this one is too well guarded."""
    return knows.at_paydata and knows.paydata_waits and flags.has(knows.guarded, Subsystem.FILES)


def goes_badly(tactics: Tactics, job: Job, knows: Knowledge) -> bool:
    """Of an opening operation."""
    shut = not (job.tasks[knows.task].on_grid or is_open(job, knows, knows.task))
    return shut or is_stuck(tactics, knows, tactics.opening_tries) or has_noticed(knows, tactics.opening_alert)


def would_rather_fight(tactics: Tactics, job: Job, deck: Deck, knows: Knowledge) -> bool:
    """Than get on with the job."""
    if tactics.response != Response.FIGHT or not can_attack(deck):
        return False  # Waiting under fire for Attack to load loses more jobs than pressing on.
    if knows.last_file_due and not (knows.would_hide_crash or knows.foe_is_black):
        return False  # A crash would only wake worse IC.
    if not tactics.account_first or deck.transfer > 0 or knows.must_log_on or knows.task == job.task_count:
        return True
    return not (is_permitted(deck, job.tasks[knows.task]) and is_open(job, knows, knows.task))


def should_relocate(briefing: Briefing, job: Job, knows: Knowledge) -> bool:
    """With the job still to do."""
    when = briefing.tactics.relocate
    wanted = when == Relocating.ALWAYS or (when == Relocating.SUPPRESS and knows.would_suppress)
    return wanted and is_worth_relocating(briefing, job, knows)


def can_move_on(job: Job, knows: Knowledge) -> bool:
    """All is done on a host on the way, and neither a Barrier nor an attacker keeps the decker from the next."""
    is_through = job.leads_on and knows.task == job.task_count
    return is_through and not knows.held_here and not flags.has(knows.walled, Subsystem.CONTROL)


def move_on(tactics: Tactics, job: Job, deck: Deck, knows: Knowledge) -> Decision:
    """IC that can be left behind is not worth a fight."""
    if can_move_on(job, knows):
        return Move.MOVE_ON, 0, 0
    return fight(tactics, deck, knows, knows.foe if knows.held_here else knows.walls[Subsystem.CONTROL])


def next_move_of_job(briefing: Briefing, job: Job, deck: Deck, knows: Knowledge) -> Decision:
    tactics = briefing.tactics
    if knows.hunted and should_relocate(briefing, job, knows):
        return perform_when_ready(briefing, deck, knows, RELOCATE, job.tasks[RELOCATE].subsystem)
    if job.leads_on and knows.task == job.task_count and deck.transfer == 0:
        return move_on(tactics, job, deck, knows)
    if knows.foe.icon != NONE and (job.duel or would_rather_fight(tactics, job, deck, knows)):
        if knows.under_attack and briefing.fight_setup != NONE and deck.setup != briefing.fight_setup:
            return Move.SWITCH_MODE, briefing.fight_setup, 0
        return fight(tactics, deck, knows, knows.foe)
    if job.duel:
        return Move.STOP, 0, 0
    if deck.setup != STARTING_SETUP and not knows.under_attack:
        return Move.SWITCH_MODE, STARTING_SETUP, 0
    if deck.transfer > 0:
        return Move.WAIT, 0, 0
    if is_optional(tactics, job, knows) and goes_badly(tactics, job, knows):
        return Move.DROP_OPENING, knows.task, 0

    index = due = LOG_ON if knows.must_log_on else knows.task
    if knows.done:
        if has_other_file(knows) and is_stuck(tactics, knows, tactics.tries):
            return Move.SKIP_PAYDATA, 0, 0
        if knows.paydata_waits and not knows.at_paydata:
            return Move.TURN_TO_PAYDATA, 0, 0
        index = due = paydata_task(knows)
    task = job.tasks[index]
    subsystem = task.subsystem
    if task.effect == Effect.JACK_OUT:
        return Move.JACK_OUT, 0, 0
    if not task.on_grid:
        if is_barred(knows, index, subsystem):
            return Move.STOP, 0, 0
        blocked, touching = is_blocked(knows, subsystem, task.effect), touches(subsystem, task.effect)
        if blocked:
            if not touching or knows.remedies[subsystem] == Remedy.CRASH:
                return fight(tactics, deck, knows, knows.walls[subsystem])
            index = DECRYPT if knows.remedies[subsystem] == Remedy.DECRYPT else DISARM
        elif touching and subsystem == Subsystem.FILES and should_check_file(tactics, knows):
            index, subsystem = CHECK_FILE, job.tasks[CHECK_FILE].subsystem
        elif should_look_ahead(tactics, deck, knows):
            index, subsystem = LOOK_AHEAD, job.tasks[LOOK_AHEAD].subsystem
        if index != due and is_barred(knows, index, subsystem):
            if blocked:
                return Move.STOP, 0, 0
            index, subsystem = due, task.subsystem
    task = job.tasks[index]
    if flags.has(deck.loadable, task.utility) and not is_permitted(deck, task):
        return Move.SWAP_MEMORY, task.utility, 0
    return perform_when_ready(briefing, deck, knows, index, subsystem)


def should_check_file(tactics: Tactics, knows: Knowledge) -> bool:
    """One Data Bomb teaches anybody to look before they touch paydata."""
    return (tactics.checks_files or (knows.at_paydata and knows.met_bomb)) and not knows.checked_file


def should_look_ahead(tactics: Tactics, deck: Deck, knows: Knowledge) -> bool:
    """A Sensor subprocessor is consulted again after anything is seen to wake, until it fails once."""
    able = deck.subprocessor == Attribute.SENSOR and tactics.margin > 0 and deck.online
    return able and not knows.looked_ahead and not knows.failed_to_look


def fight(tactics: Tactics, deck: Deck, knows: Knowledge, foe: Foe) -> Decision:
    if not can_attack(deck):
        if deck.transfer > 0:
            return Move.WAIT, 0, 0
        return Move.SWAP_MEMORY if flags.has(deck.loadable, Utility.ATTACK) else Move.STOP, Utility.ATTACK, 0
    if tactics.maneuver != Maneuver.NONE and not knows.maneuvered and not foe.outmaneuvered:  # They do not add up.
        return Move.MANEUVER, foe.icon, 0
    return Move.ATTACK, foe.icon, 0
