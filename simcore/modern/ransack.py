"""Ransacking a host or a device for its data, under the eyes of Patrol IC."""

from enum import auto

from simcore.both_eras.table_time import Purpose, RollKind
from simcore.dice import Dice
from simcore.engine import NONE, Choice, ruling
from simcore.modern import replaceable
from simcore.modern.replaceable import Cause
from simcore.modern.rolls.tests import capped, looks_for, net_of, opposed
from simcore.modern.rulings.combat import CleanerRules
from simcore.modern.rulings.hosts import IntrusionRules, Opposition, PatrolOverwatch
from simcore.modern.rulings.rolls import CapRules, Limits
from simcore.modern.vocabulary import Action


class PatrolSpots(Choice):
    COUNTED = auto()
    ENDS = auto()


class RansackRules(IntrusionRules, CleanerRules, CapRules):
    patrol_spots: PatrolSpots = ruling("whether a ransack goes on once the decker has been spotted")


def host_defense(rating: int, firewall: int) -> int:
    """Intuition or Willpower + Firewall, with the rating in place of the first. From SR5 pp.238-240."""
    return rating + firewall


def device_defense(rating: int) -> int:
    """SR5 p.240: Intuition + Firewall, with the Device Rating in place of both."""
    return rating + rating


def opposing_dice(rules: IntrusionRules, rating: int) -> int:
    """What resists a Ransack action. Matrix Search's example has nothing do so."""
    if rules.ransack_opposition == Opposition.NONE:
        return 0
    return rating if rules.ransack_opposition == Opposition.RATING else rating + rating


def scan_limit(rules: IntrusionRules, data_processing: int) -> int:
    """SR5 p.241: Matrix Perception is limited by Data Processing."""
    return data_processing if rules.limits == Limits.ON else NONE


def ransack_hits(dice: Dice, pool: int, limit: int, opposing: int) -> int:
    """The net hits of one Ransack action. From Matrix Search."""
    dice.purpose = Purpose.PLAYER_TEST
    if not (replaceable.defense.is_replaced and opposing > 0):
        return opposed(dice, pool, limit, opposing, label="Ransack")
    hits = capped(dice, dice.hits(pool, label="Ransack"), limit)
    dice.purpose = Purpose.GM_TEST
    return net_of(hits, replaceable.defense(dice, Action.RANSACK, opposing, 0), True)


def finds_item(rules: IntrusionRules, dice: Dice, rating: int, edge: int, hits_before: int, hits_now: int) -> bool:
    """Every third hit of the running total earns a roll of Edge, and any hit finds the item. From Matrix Search."""
    each = replaceable.finding_one_item(rules, rating)
    dice.purpose, earned = Purpose.PLAYER_OTHER, hits_now // each - hits_before // each
    for _ in range(earned if edge > 0 else 0):  # noqa: SIM110  A kernel has no `any`.
        if dice.hits(edge, label="Edge, for the item") > 0:
            return True
    return False


def overwatch_dice(rules: IntrusionRules, dice: Dice) -> int:
    """What a Ransack action adds. From Matrix Search."""
    dice.purpose = Purpose.GM_OTHER
    return dice.d6(rules.ransack_overwatch, label="Overwatch")


def overwatch_after(dice: Dice, cause: Cause, points: int, score: int) -> int:
    return max(score + replaceable.overwatch(dice, cause, points, score), 0)


def patrol_scan(rules: IntrusionRules, dice: Dice, rating: int, limit: int, sneak_pool: int) -> tuple[bool, int]:
    """Whether Patrol spots the decker, and what its scan adds to the Overwatch Score. From Matrix Search."""
    pool = rating * rules.patrol_dice
    if rules.patrol_overwatch == PatrolOverwatch.ALL_HITS:
        dice.purpose = Purpose.GM_WATCH
        hits = capped(dice, replaceable.ic_roll(dice, RollKind.WATCH, pool, label="Patrol"), limit)
        dice.purpose = Purpose.PLAYER_WATCH
        return net_of(hits, dice.hits(sneak_pool, label="Defence"), False) > 0, hits
    net = looks_for(dice, pool, limit, sneak_pool, label="Patrol")
    return net > 0, net if rules.patrol_overwatch == PatrolOverwatch.NET_HITS else 0
