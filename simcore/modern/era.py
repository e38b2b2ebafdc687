"""What the rest of simcore knows of the modern era."""

from simcore.both_eras.eras import Deckers, Era, Hosts
from simcore.modern.cards import decker, handout, host
from simcore.modern.characters import chummer
from simcore.modern.characters.sheet import TELLTALES, ModernSheet
from simcore.modern.readers import hosts
from simcore.modern.rulings.dice import ModernDice

ERA = Era(
    name="modern",
    default_rules="modern",
    dice=ModernDice,
    editions={
        "4": "The fourth edition is not modelled. The nearest is modern, with rules.glitch=half for its glitches.",
        "5": "For the fifth edition, use modern, or sr5-book for the book as printed.",
        "6": "The sixth edition is not modelled. "
        "The nearest is modern, which follows the fifth and has no limits either.",
        "anarchy": "Anarchy is not modelled. The nearest is hit-test under modern, which rolls the same dice.",
    },
    hosts=Hosts(
        "datasteal",
        hosts.host_reading,
        hosts.written,
        host.card,
        host.roll,
        handout.summary,
        handout.key_rules,
        handout.adjustments,
    ),
    deckers=Deckers("SR5", TELLTALES, chummer.is_export, decker.groups, ModernSheet),
)
