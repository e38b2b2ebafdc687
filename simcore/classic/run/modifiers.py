"""How things stand in a run: the ratings, modifiers and pools that every roll is built from."""

from simcore.both_eras.conditions import all_of, only_if
from simcore.both_eras.table_time import RollKind
from simcore.classic import replaceable
from simcore.classic.characters.decker import stealth
from simcore.classic.ic_programs import Menace
from simcore.classic.replaceable import Moment
from simcore.classic.rolls.at_the_table import ic_rolls, player_rolls
from simcore.classic.rulings.security import PassiveAlert, Suppression
from simcore.classic.run.settings import RunSettings
from simcore.classic.run.state import Ice, Run
from simcore.classic.vocabulary import Account, Alert, Attribute, Utility, itemized
from simcore.dice import Dice


def ic_injury(p: RunSettings, run: Run, ice: Ice) -> int:
    """Added to the TN of everything that IC does, except resisting damage."""
    return replaceable.injury(p.rules, run.ice[ice.icon].boxes)


def icon_crashed(p: RunSettings, run: Run) -> bool:
    return run.deck.icon_boxes >= p.rules.monitor


def decker_injury(p: RunSettings, run: Run) -> int:
    """Source: SR3; the new operations text for the Bod subprocessor."""
    if run.deck.icon_boxes + run.body.stun + run.body.wounds == 0:
        return 0
    felt = run.deck.icon_boxes
    if run.deck.subprocessor == Attribute.BOD:
        felt = max(felt - p.decker.hardening // p.rules.hardening_per_box, 0)
    in_the_flesh = replaceable.injury(p.rules, run.body.stun) + replaceable.injury(p.rules, run.body.wounds)
    return replaceable.injury(p.rules, felt) + in_the_flesh


def decker_penalty(p: RunSettings, run: Run) -> int:
    """Added to the TN of everything that the decker does, except resisting damage. A Worm's share is assumed."""
    return decker_injury(p, run) + only_if(run.deck.infected, p.rules.worm_tn)


def detection_factor(p: RunSettings, run: Run) -> int:
    """With Masking and Sleaze as they stand. Source: the primer; for suppression, SR3 p. 212, VR2.0 p. 40."""
    deck = run.deck
    now = stealth(p.rules, deck.persona[Attribute.MASKING], deck.utilities[Utility.SLEAZE], deck.subprocessor)
    return now + p.extra_stealth - only_if(p.rules.suppression == Suppression.DETECTION_FACTOR, run.deck.suppressed)


def full_pool(p: RunSettings, run: Run) -> int:
    """Source: the primer."""
    return p.hacking_pool - only_if(p.rules.suppression == Suppression.POOL_DIE, run.deck.suppressed)


def pool_after(p: RunSettings, run: Run, moment: Moment, turn: int) -> int:
    return replaceable.pool_refresh(p.rules, moment, turn, run.deck.pool, full_pool(p, run))


def refresh_pool(p: RunSettings, run: Run, moment: Moment) -> None:
    run.deck.pool = pool_after(p, run, moment, run.turn.number)


def spend(run: Run, wanted: int, base: int) -> int:
    """Take dice from the Hacking Pool for one roll: no more than the roll's own. Source: SR3 p. 44, Matrix p. 26."""
    dice = max(min(wanted, run.deck.pool, base), 0)
    run.deck.pool -= dice
    return dice


def ic_rating(p: RunSettings, run: Run, ice: Ice) -> int:
    """Source: SR3 p. 230 and VR2.0 p. 47 for Black IC."""
    rating = replaceable.ic_rating(p.rules, ice.rating, ice.type.menace, run.host.alert)
    if ice.type.menace == Menace.BLACK and icon_crashed(p, run):
        rating += p.rules.black_frenzy
    return rating + ice.gained_rating


def is_locating(ice: Ice) -> bool:
    """Of running IC: a Trace in its Location cycle, unless it is suppressed."""
    return all_of(ice.timer > 0, not ice.suppressed)


def ic_test(p: RunSettings, run: Run, dice: Dice, ice: Ice, kind: RollKind, pool: int, tn: int, *, label: str) -> int:
    """A roll of IC's that is neither an attack nor resisting one."""
    hurt = ic_injury(p, run, ice)
    return ic_rolls(dice, kind, pool, tn + hurt, label=itemized(label, injury=hurt))


def deck_test(p: RunSettings, run: Run, dice: Dice, kind: RollKind, pool: int, tn: int, *, label: str) -> int:
    """A roll of the decker's against a bare rating, other than resisting damage."""
    penalty = decker_penalty(p, run)
    return player_rolls(dice, kind, pool, tn + penalty, label=itemized(label, injury=penalty))


def subsystem_rating(p: RunSettings, run: Run, subsystem: int) -> int:
    """An alert may raise it. Source: SR3, VR2.0."""
    toughened = run.host.alert != Alert.NONE and p.rules.passive_alert == PassiveAlert.SUBSYSTEMS
    return run.host.ratings[subsystem] + only_if(toughened, p.rules.alert_subsystems)


def tn_to_hit_decker(p: RunSettings, run: Run) -> int:
    """Source: the primer; SR3 p. 224, VR2.0 p. 123."""
    return p.color.intruder_tn if run.deck.account == Account.NONE else p.color.legitimate_tn


def shorten_evasions(p: RunSettings, run: Run, points: int) -> None:
    if p.tactics.maneuver:
        for index in range(run.ice_count):
            run.ice[index].evaded = max(run.ice[index].evaded - points, 0)
