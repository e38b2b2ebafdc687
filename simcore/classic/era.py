"""What the rest of simcore knows of the classic era."""

from simcore.both_eras.eras import Deckers, Era, Hosts
from simcore.classic.cards import decker, handout, host
from simcore.classic.characters import foundry
from simcore.classic.characters.sheet import TELLTALES, ClassicSheet
from simcore.classic.readers import hosts
from simcore.classic.rulings.dice import ClassicDice

ERA = Era(
    name="classic",
    default_rules="2057",
    dice=ClassicDice,
    editions={
        "1": "The first edition is not modelled. The nearest is 2057, which follows the second.",
        "2": "For the second edition, use 2057, or vr2-book for Virtual Realities 2.0 as printed.",
        "3": "For the third edition, use sr3, or sr3-book for the books as printed.",
    },
    hosts=Hosts(
        "run",
        hosts.host_reading,
        hosts.written,
        host.card,
        host.roll,
        handout.summary,
        handout.key_rules,
        handout.adjustments,
        hosts.steps_reading,
        hosts.read_hosts_in,
    ),
    deckers=Deckers("SR2 or SR3", TELLTALES, foundry.is_actor, decker.groups, ClassicSheet),
)
