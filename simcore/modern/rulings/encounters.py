"""What is met in the Wild Foundation."""

from enum import auto
from typing import Annotated

from simcore.engine import Choice, Settings, ruling, stat
from simcore.modern.rulings.combat import CombatRules
from simcore.modern.vocabulary import DEEPEST


class FoeKind(Choice):
    BLACK_IC = auto()
    BERSERK_BUTTON = auto()
    LOCKER = auto()
    NOJACK = auto()
    TECHNOCRITTER = auto()
    POLTERGEIST = auto()
    CRYING_GHOST = auto()
    HUNGRY_GHOST = auto()


FOE_KINDS = len(FoeKind)
WILD_IC = FoeKind.BLACK_IC, FoeKind.BERSERK_BUTTON, FoeKind.LOCKER, FoeKind.NOJACK
"""Black IC and the viruses, as against the creatures."""


class Breed(Choice):
    TENTACLE = auto()
    SINTAX = auto()
    CYBERWEREWOLF = auto()
    FROBNITZ = auto()
    DAEMON = auto()
    HEAVYWEIGHT = auto()
    GRUE = auto()


class DeepBlackIc(Choice):
    TWICE = auto()
    ONCE = auto()


class Technocritter(Settings):
    depth: int = stat("the depth that it lives at", 1, DEEPEST)
    intuition: int = stat("Intuition", 1, 20, better="lower")
    logic: int = stat("Logic", 1, 20, better="lower")
    willpower: int = stat("Willpower", 1, 20, better="lower")
    cybercombat: int = stat("Cybercombat", 0, 20, better="lower")


class EncounterRules(CombatRules):
    encounters: Annotated[tuple[Annotated[tuple[int, ...], range(DEEPEST)], ...], FoeKind] = ruling(
        "the foe's share of the encounters at depths 1 to 10", 0, 30, assumed=True
    )
    wild_ic_attack: int = ruling("the Attack of wild IC and viruses, above their rating", 0, 3, assumed=True)
    munge_boxes: int = ruling("boxes that Munge restores with each hit that does damage", 0, 20, assumed=True)
    ghost_provoked: bool = ruling("whether being caught by a Crying Ghost counts as disturbing it", assumed=True)
    harmless_foes_leave: bool = ruling(
        "whether a foe that does no damage leaves, once it has hit, a hacker who does not fight back", assumed=True
    )
    deep_black_ic: DeepBlackIc = ruling("how often Black IC's hit is biofeedback, where all damage is")
    biofeedback_depth: int = stat("the last depth at which not all damage is biofeedback", 0, DEEPEST, better="higher")
    deepest_black_ic: int = stat("the last depth for which the source names Black IC", 0, DEEPEST)
    depth_dice: int = stat("a wild foe's attack dice for each level of depth", 0, 5, better="lower")
    nausea_turns: int = stat("Combat Turns of nausea from Tantrum", 1, 20, better="lower")
    technocritters: Annotated[tuple[Technocritter, ...], Breed] = stat("the technocritters")
