"""What the kinds of IC do."""

from enum import auto
from typing import Annotated

from simcore.classic.readers.figures import read_figures, read_level
from simcore.classic.rulings.damage import FOUR
from simcore.classic.vocabulary import Alert, Level
from simcore.engine import Choice, Settings, ruling, stat


class Hunt(Choice):
    TRACE_FACTOR = auto()
    OPPOSED = auto()


class HangingTough(Choice):
    JOLT = auto()
    HOLDS = auto()


class Conditioning(Choice):
    EACH_HIT = auto()
    ON_LEAVING = auto()


class StressTn(Choice):
    MIND = auto()
    MPCP = auto()


class Ripping(Choice):
    AT_ZERO = auto()
    ANY_DAMAGE = auto()


class IcRules(Settings):
    trace_hunt: Hunt = ruling("a Trace hunts against VR2.0's Trace Factor, or in an attack opposed by Evasion")
    trace_springs_trap: bool = ruling("a completed Trace launches the IC that it hides")
    hanging_tough: HangingTough = ruling(
        "a failed Willpower test to jack out of Black IC costs a jolt, which is one last attack, or holds the decker"
    )
    crash_stops_transfer: bool = ruling("a crashed icon that Black IC holds moves no more data", assumed=True)
    conditioning: Conditioning = ruling("when psychotropic IC's conditioning is resisted")
    stress_tn: StressTn = ruling(
        "cerebropathic IC's last test is against the higher of Willpower and Intelligence, or against the MPCP"
    )
    tar_sees_attacks: bool = ruling(
        "tar IC with no named utility reacts to Attack as well as to operations", assumed=True
    )
    tar_pit_always_erases: bool = ruling("a Tar Pit that wins ruins the utility without an MPCP test")
    door_alert: Alert = ruling("the alert that Access IC raises when it is not fooled", assumed=True)
    ripping: Ripping = ruling("when a Ripper does lasting damage")
    sparky_stuns: bool = ruling("a Sparky's damage to the decker is Stun, not Physical")
    bomb_level: Level = ruling("damage level of a Data Bomb", reader=read_level)
    worm_tn: int = ruling("TN added to a decker's tests once a Worm infects the deck", 0, 10, assumed=True)
    security_decker_level: Level = ruling("damage level of a security decker's Attack", assumed=True, reader=read_level)
    burn_successes: int = stat("successes on an MPCP test for each point of MPCP lost", 1, 20)
    crippling_successes: int = stat("net successes for each point that a Crippler or Ripper takes", 1, 20)
    black_burn_dice: int = stat("dice of Black IC's last test, for each point of its rating", 0, 5)
    trace_turns: int = stat("turns of a Location cycle, before dividing by successes", 0, 100)
    traced_tn: int = stat("TN taken off IC's attacks once the decker is traced", 0, 10)
    traced_tally: int = stat("added to every rise of the tally once the decker is traced", 0, 10)
    black_frenzy: int = stat("rating that Black IC gains against a crashed icon", 0, 10)
    sparky_tn: int = stat("TN added to a Sparky's MPCP test", 0, 10)
    sparky_level: Level = stat("level of a Sparky's damage to the decker", reader=read_level)
    crippled_floor: int = stat("the rating below which a Crippler takes nothing", 0, 10)
    trace_burn_percent: int = stat("dice of a Trace and Burn's MPCP test, in percent of its rating", 0, 200)
    trail_dice: int = ruling(
        "D6 turns for which a trail stays open without a Graceful Logoff; with 0, any exit ends a Trace", 0, 10
    )
    trail_turns_off: int = stat("turns taken off that roll, down to 1", 0, 10)
    conditioning_tns: Annotated[tuple[int, ...], FOUR] = stat(
        "TN added against conditioning by a Light, Moderate, Serious or Deadly hit", 0, 20, reader=read_figures
    )
    ic_armor: int = stat("Power taken off attacks on Armored IC", 0, 10)
    ic_shield: int = stat("TN added to hit IC with Shield, and again with Shift", 0, 10)
    security_decker_step: int = stat("MPCP by which a security decker is inferior or superior", 0, 10)
    security_decker_persona: int = stat("a security decker's persona ratings, in percent of the MPCP", 1, 100)
