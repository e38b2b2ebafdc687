"""The decker's persona as it stands in a fight, and the tests that it makes."""

from simcore.both_eras import flags
from simcore.both_eras.table_time import Purpose, RollKind, by_gm
from simcore.dice import Dice
from simcore.engine import NONE
from simcore.modern import replaceable
from simcore.modern.moments import MOMENTS, When
from simcore.modern.replaceable import Reason
from simcore.modern.rolls.tests import Help, assist, helped, who_wins, winning_margin, with_edge
from simcore.modern.rulings.rolls import Limits
from simcore.modern.run.settings import RunSettings
from simcore.modern.run.state import Fate, Persona, note
from simcore.modern.tactics.edge import edge_for
from simcore.modern.tactics.knowledge import Knowledge
from simcore.modern.vocabulary import Action, EdgeUse, limited_by, raised_by

_TESTS = flags.of([When.TEST_SUCCEEDS, When.TEST_FAILS])


def defense(dice: Dice, kind: RollKind, action: Action, pool: int, firewall: int, *, label: str = "Defence") -> int:
    """The hits against one of the decker's actions."""
    dice.purpose = by_gm(kind)
    return replaceable.defense(dice, action, pool, firewall, label=label)


def foe_rolls(dice: Dice, kind: RollKind, pool: int, *, label: str) -> int:
    dice.purpose = by_gm(kind)
    return replaceable.ic_roll(dice, kind, pool, label=label)


def program(p: RunSettings, me: Persona, which: int) -> int:
    return 0 if me.crashed[which] else p.programs[which]


def attribute(p: RunSettings, me: Persona, which: int) -> int:
    return max(p.attributes[which] + me.swapped[which] + program(p, me, raised_by(which)) - me.lost[which], 0)


def penalty(p: RunSettings, me: Persona) -> int:
    """SR5: wounds cost dice, and more under nausea."""
    return me.wound_penalty * (p.rules.nausea_factor if me.nausea > 0 else 1)


def is_bricked(p: RunSettings, me: Persona) -> bool:
    return me.matrix_damage >= p.matrix_boxes


def is_down(me: Persona) -> bool:
    return me.fate in (Fate.KNOCKED_OUT, Fate.DEAD)


def gain_mark(p: RunSettings, dice: Dice, me: Persona, why: Reason = Reason.IC) -> None:
    """SR5: an icon takes only so many marks."""
    before, me.marks = me.marks, replaceable.marks(p.rules, me.marks, why)
    dice.say(f"  Marks on the decker: {me.marks}")
    if me.marks > before:
        note(me, When.MARK_GIVEN)


def is_fully_marked(p: RunSettings, me: Persona) -> bool:
    return replaceable.marks(p.rules, me.marks, Reason.IC) <= me.marks


def limit_of(p: RunSettings, me: Persona, action: int, bonus: int) -> int:
    """SR5: a Matrix action's limit is a Matrix attribute."""
    return attribute(p, me, limited_by(action)) + bonus if p.rules.limits == Limits.ON else NONE


def dice_for(p: RunSettings, me: Persona, action: Action, pool: int) -> int:
    """SR5: wounds, noise and running silent each cost dice on a Matrix action."""
    left = max(pool - penalty(p, me) - p.noise_dice - (p.silent_dice if me.silent else 0), 0)
    return replaceable.decker_pool(action, left, me.marks_held, me.marks)


def note_test(me: Persona, action: Action, net: int) -> None:
    if MOMENTS.has_rules:
        me.action, me.net_hits = action, net
        me.happened = flags.difference(me.happened, _TESTS)  # Of several tries in one action, the last counts.
        note(me, When.TEST_SUCCEEDS if net > 0 else When.TEST_FAILS)


def add_helper(me: Persona, pool: int, is_at_hand: bool) -> None:
    me.helper_pools[me.helpers] = pool
    me.helpers += 1 if is_at_hand else 0
    me.helpers_dice += pool if is_at_hand else 0


def with_teamwork(p: RunSettings, dice: Dice, me: Persona, pool: int, skill: int, limit: int) -> tuple[int, int]:
    """A pool and its limit, after the teamwork of any helpers. From SR5 p.49."""
    if me.helpers == 0 or skill == 0:
        return pool, limit
    help = Help()
    for helper in range(me.helpers):
        assist(p.rules, dice, help, me.helper_pools[helper], limit)
    extra, limit = helped(dice, help, skill, limit)
    return pool + extra, limit


def roll_with_edge(
    p: RunSettings, dice: Dice, me: Persona, pool: int, limit: int, needed: int, kept: int, *, label: str
) -> int:
    """The decker's hits, after any Edge that tactics spend to have those `needed`, short of the points `kept`.

    From SR5 p.56.
    """
    hits, use = dice.hits(pool, label=label), EdgeUse.NONE
    if me.edge_spent + kept < p.edge_points:
        use = edge_for(p.tactics, p.edge_points, pool, hits, limit, needed)
        me.edge_spent += 0 if use == EdgeUse.NONE else 1
        dice.purpose = Purpose.PLAYER_OTHER
    return with_edge(dice, pool, hits, limit, p.edge_points, use)


def net_against(
    p: RunSettings,
    dice: Dice,
    me: Persona,
    action: Action,
    pool: int,
    skill: int,
    limit: int,
    against: int,
    kept: int,
    *,
    label: str,
) -> int:
    """The hits of an action, less any rolled `against` it. `skill` caps the help, and is 0 where none is possible."""
    dice.purpose = Purpose.PLAYER_ATTACK if action == Action.SPIKE else Purpose.PLAYER_TEST
    pool, limit = with_teamwork(p, dice, me, dice_for(p, me, action, pool), skill, limit)
    needed = 1 if against == NONE else against + winning_margin(True, against)
    hits = roll_with_edge(p, dice, me, pool, limit, needed, kept, label=label)
    net = hits if against == NONE else who_wins(hits, against, True)
    note_test(me, action, net)
    return net


def fullest_monitor(p: RunSettings, me: Persona) -> int:
    """As a percentage, rounded down."""
    if me.matrix_damage + me.stun + me.physical == 0:
        return 0
    return max(
        100 * me.matrix_damage // p.matrix_boxes, 100 * me.stun // p.stun_boxes, 100 * me.physical // p.physical_boxes
    )


def note_own_state(p: RunSettings, me: Persona, known: Knowledge) -> None:
    """What the decker can tell of their own state, before choosing an action."""
    known.fullest_monitor = fullest_monitor(p, me)
    known.locked = me.locks > 0
    known.silent = me.silent
    known.can_jack_out = dice_for(p, me, Action.JACK_OUT, p.jack_out_pool) > 0
    known.can_spike = dice_for(p, me, Action.SPIKE, p.spike_pool) > 0 or (me.helpers > 0 and p.cybercombat > 0)
