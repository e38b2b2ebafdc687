"""The Matrix actions that a decker takes against a host and its file."""

from simcore.both_eras.table_time import Purpose, RollKind
from simcore.dice import Dice
from simcore.engine import NONE
from simcore.modern import replaceable
from simcore.modern.actions.cleaner import thread_cleaner
from simcore.modern.actions.paydata import carry_off
from simcore.modern.characters.cleaner import fading_value
from simcore.modern.combat.attacks import backlash, data_spike, hide
from simcore.modern.combat.damage import resisted_matrix_damage, take_matrix_damage
from simcore.modern.moments import When
from simcore.modern.ransack import (
    device_defense,
    finds_item,
    host_defense,
    opposing_dice,
    overwatch_after,
    overwatch_dice,
    ransack_hits,
)
from simcore.modern.replaceable import Cause, Reason, Sign
from simcore.modern.rulings.links import Errand
from simcore.modern.run.host_settings import HostSettings
from simcore.modern.run.persona import (
    defense,
    dice_for,
    gain_mark,
    limit_of,
    net_against,
    note_test,
    penalty,
    program,
    with_teamwork,
)
from simcore.modern.run.state import HostState, Persona, note
from simcore.modern.security.response import act_in_sight, patrol_looks, raise_alarm, spot
from simcore.modern.tactics.decisions import cleans, spike_target
from simcore.modern.tactics.knowledge import Knowledge
from simcore.modern.vocabulary import MOST_EDGE, Action, Attribute, Mental, Program
from simcore.support.plurals import counted

TESTS = {
    Action.HACK: ("hacks for a mark on the {}", "Hack on the Fly"),
    Action.FORCE: ("forces a mark on the {}", "Brute Force"),
    Action.INSPECT: ("looks the file over", "Matrix Perception"),
    Action.DISARM: ("tries to disarm the data bomb", "Disarm Data Bomb"),
    Action.CRACK: ("tries to crack the file's protection", "Crack File"),
    Action.COPY: ("tries to copy the file", "Edit File"),
}
"""What a replay says of each, and calls its roll."""


def pool_and_skill(p: HostSettings, known: Knowledge) -> tuple[int, int]:
    """For the task in hand, unless it is Ransack. SR5 pp.238-241; a retry costs dice."""
    lost = known.failures * p.rules.retry_dice
    if known.task in (Action.HACK, Action.CRACK):
        return (p.file_pool if known.inside else p.hack_pool) - lost, p.hacking
    if known.task == Action.FORCE:
        return p.spike_pool - lost, p.cybercombat
    if known.task == Action.DISARM:
        return p.disarm_pool, p.software
    return (p.inspect_pool if known.task == Action.INSPECT else p.copy_pool) - lost, p.computer


def task_dice(p: HostSettings, me: Persona, known: Knowledge) -> int:
    """The decker's own dice for the task in hand, after all penalties."""
    if known.task != Action.RANSACK:
        return dice_for(p, me, Action(known.task), pool_and_skill(p, known)[0])
    pool = p.ransack_pool + program(p, me, Program.SEARCH) - penalty(p, me) - p.noise_dice
    pool = max(pool - (p.silent_ransack_dice if me.silent else 0), 0)
    return replaceable.decker_pool(Action.RANSACK, pool, me.marks_held, me.marks)


def task_defense(p: HostSettings, known: Knowledge, firewall: int) -> int:
    """SR5 pp.233 and 238-240: a file has its host's ratings, and a device at the end of a cable has only its own."""
    if known.task in (Action.RANSACK, Action.INSPECT):
        return 0
    if known.task in (Action.CRACK, Action.DISARM):
        return p.rules.file_dice * (known.protection if known.task == Action.CRACK else known.data_bomb)
    if p.direct_connection and not known.inside:
        return device_defense(p.slave_rating)
    return host_defense(p.host.rating, firewall)


def draw_overwatch(dice: Dice, host: HostState, cause: Cause, points: int) -> None:
    host.overwatch = overwatch_after(dice, cause, points, host.overwatch)
    dice.say(f"  Overwatch {host.overwatch}")


def roll_for_task(p: HostSettings, dice: Dice, me: Persona, known: Knowledge, host: HostState) -> int:
    """The decker's net hits. SR5 pp.231-232: the defence's hits against an Attack or Sleaze action add to Overwatch."""
    task, against, known.tried = Action(known.task), NONE, True
    if task != Action.INSPECT:
        firewall = p.slave_rating if p.direct_connection and not known.inside else host.attributes[Attribute.FIREWALL]
        pool = task_defense(p, known, firewall)
        against = defense(dice, RollKind.TEST, task, pool, 0 if task in (Action.CRACK, Action.DISARM) else firewall)
    pool, skill = pool_and_skill(p, known)
    limit = limit_of(p, me, task, program(p, me, Program.EXPLOIT) if task == Action.HACK else 0)
    net = net_against(p, dice, me, task, pool, skill, limit, against, p.tactics.edge_kept, label=TESTS[task][1])
    known.failures = 0 if net > 0 or task in (Action.INSPECT, Action.DISARM) else known.failures + 1
    if task in (Action.HACK, Action.FORCE, Action.CRACK):
        draw_overwatch(dice, host, Cause.DEFENSE, against)
    return net


def take_mark(dice: Dice, me: Persona, known: Knowledge, host: HostState, net: int) -> None:
    """SR5 p.233: a mark on a slaved device is a mark on its host too."""
    dice.say(f"  A mark on the {'file' if known.inside else 'host'}.")
    host.marks += 1
    me.marks_held += 0 if known.inside else 1
    note(me, When.MARK_GAINED)
    if replaceable.enough_marks(dice, host.marks, net, known.inside):
        host.marks, known.marked = 0, True
        if known.inside:
            known.needs_file_mark = False


def detonate(p: HostSettings, dice: Dice, me: Persona, known: Knowledge, host: HostState) -> None:
    """SR5 p.242: a D6 of Matrix damage for each point of rating, once. Assumed: the host notices."""
    dice.say("  The data bomb goes off" + (", and destroys the file." if p.rules.bomb_destroys_file else "."))
    dice.purpose = Purpose.GM_DAMAGE
    take_matrix_damage(p, dice, me, resisted_matrix_damage(p, dice, me, dice.d6(known.data_bomb, label="Damage")))
    raise_alarm(dice, host, Sign.DATA_BOMB)
    host.bomb_gone, known.suspects_bomb = True, False
    known.alarmed, known.destroyed = host.alarm, p.rules.bomb_destroys_file


def succeed(p: HostSettings, dice: Dice, me: Persona, known: Knowledge, host: HostState, net: int) -> None:
    """SR5 pp.231 and 238-241. An Attack action that works alerts the host, but does not show it the decker."""
    if known.task in (Action.HACK, Action.FORCE):
        take_mark(dice, me, known, host, net)
    elif known.task == Action.INSPECT:
        dice.say("  There is a data bomb on it.")
        known.sees_bomb = True
    elif known.task == Action.DISARM:
        dice.say("  The data bomb is disarmed.")
        host.bomb_gone, known.suspects_bomb = True, False
    elif known.task == Action.CRACK:
        dice.say("  The protection is cracked.")
        known.protected = False
    elif known.looting:
        carry_off(p, dice, me, known)
    else:
        dice.say("  The file is copied.")
        known.copied = True
    if known.task in (Action.FORCE, Action.CRACK):
        raise_alarm(dice, host, Sign.ATTACKED)
        known.alarmed = host.alarm


def fail(p: HostSettings, dice: Dice, me: Persona, known: Knowledge, host: HostState, net: int) -> None:
    """SR5 p.231. A Sleaze action that fails marks the decker and raises the alarm. An Attack action only rebounds."""
    dice.say("  Nothing shows." if known.task == Action.INSPECT else "  It fails.")
    if known.task == Action.HACK:
        gain_mark(p, dice, me, Reason.SLEAZE)
        spot(dice, host, label="")
        known.alarmed = host.alarm
    elif known.task in (Action.FORCE, Action.CRACK):
        backlash(p, dice, me, net)
    elif known.task == Action.INSPECT:
        known.suspects_bomb = False


def do_task(p: HostSettings, dice: Dice, me: Persona, known: Knowledge, host: HostState) -> None:
    """Any task that is one test. SR5 pp.239 and 242: a data bomb goes off at a copy, or a failed disarming."""
    dice.say("The decker " + TESTS[Action(known.task)][0].format("file" if known.inside else "host"))
    triggered = known.task == Action.COPY and known.data_bomb > 0 and not host.bomb_gone
    if not triggered:
        net = roll_for_task(p, dice, me, known, host)
        if net > 0:
            succeed(p, dice, me, known, host, net)
        else:
            fail(p, dice, me, known, host, net)
            triggered = known.task == Action.DISARM
    if triggered:
        detonate(p, dice, me, known, host)
    if p.patrol and known.inside and not me.silent and replaceable.patrol_looks(dice, host.turn, False, host.overwatch):
        act_in_sight(p, dice, known, host)


def ransack_for_file(p: HostSettings, dice: Dice, me: Persona, known: Knowledge, host: HostState) -> None:
    """Matrix Search: progress, then Patrol, then Overwatch."""
    rules, rating, before = p.rules, p.host.rating, host.ransacked
    dice.say("The decker ransacks the host")
    dice.purpose = Purpose.PLAYER_TEST
    pool, limit = with_teamwork(p, dice, me, known.task_pool, p.ransack_help, limit_of(p, me, Action.RANSACK, 0))
    hits = ransack_hits(dice, pool, limit, opposing_dice(rules, rating))
    note_test(me, Action.RANSACK, hits)
    host.ransacked = replaceable.ransack_progress(dice, before, hits)
    known.ransacked = True
    if known.looting:
        dice.say(f"  {counted(host.ransacked, 'hit')} so far.")
    else:
        known.found = host.ransacked >= replaceable.ransack_needed(rules, rating)
        known.found = known.found or finds_item(rules, dice, rating, p.edge_points, before, host.ransacked)
        known.copied = known.found and p.errand == Errand.RANSACK
        dice.say("  The file is found." if known.found else f"  No file yet: {counted(host.ransacked, 'hit')} so far.")
    if p.patrol and replaceable.patrol_looks(dice, host.turn, True, host.overwatch):
        patrol_looks(p, dice, me, host)
        if not me.silent:
            act_in_sight(p, dice, known, host)
    draw_overwatch(dice, host, Cause.RANSACK, overwatch_dice(rules, dice))


def would_clean(p: HostSettings, me: Persona, known: Knowledge) -> bool:
    if p.cleaner_level == 0:
        return False
    fading = fading_value(p.rules, p.cleaner_level)
    worst = max(100 * (me.stun + fading) // p.stun_boxes, 100 * (me.physical + fading) // p.physical_boxes)
    return cleans(p.tactics, known, worst)


def clean(p: HostSettings, dice: Dice, me: Persona, known: Knowledge, host: HostState) -> None:
    """SR5 p.252, and Matrix Search's example, where it follows the turn's Ransack."""
    dice.say("The decker threads Cleaner")
    known.cleaned = True
    resisting = p.resonance + p.mentals[Mental.WILLPOWER]
    hits = thread_cleaner(p.rules, dice, me, p.cleaner_level, p.cleaner_pool, resisting, p.resonance)
    host.overwatch = max(host.overwatch - hits, 0)
    known.reckoning = max(known.reckoning - 100 * hits // p.rules.converges_at, 0)
    dice.say(f"  Overwatch {host.overwatch}")


def spike_ic(p: HostSettings, dice: Dice, me: Persona, known: Knowledge, host: HostState) -> None:
    """SR5 pp.231-232: an Attack action adds the defender's hits to Overwatch."""
    enemy = host.ic[spike_target(known)]
    pool = p.spike_pool + (p.anti_ic_dice if enemy.kind < p.ic_kinds else 0)
    against = data_spike(p, dice, me, p.ic[enemy.kind], enemy, pool, 0 if known.locked else MOST_EDGE)
    draw_overwatch(dice, host, Cause.DEFENSE, against)


def hide_from_host(p: HostSettings, dice: Dice, me: Persona, host: HostState) -> None:
    """SR5 p.240. The host's IC loses the decker when the host does, and the alarm stays up."""
    hidden, against = hide(p, dice, me, p.hide_pool, p.host.rating + host.attributes[Attribute.DATA_PROCESSING])
    host.spotted = not hidden
    draw_overwatch(dice, host, Cause.DEFENSE, against)
