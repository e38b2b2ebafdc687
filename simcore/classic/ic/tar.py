"""Tar Baby and Tar Pit: IC that takes a utility down with it."""

from simcore.both_eras import flags
from simcore.both_eras.table_time import RollKind
from simcore.classic.combat import mpcp_test
from simcore.classic.hooks import WATCHES
from simcore.classic.ic_programs import Menace, kind
from simcore.classic.run.modifiers import deck_test, ic_rating, ic_test
from simcore.classic.run.settings import RunSettings
from simcore.classic.run.state import Ice, Run, Status
from simcore.classic.vocabulary import Utility, titled
from simcore.dice import Dice
from simcore.engine import NONE

TAR_BABY = kind("Tar Baby", Menace.WHITE, targets=Utility, uses=("rules.tar_sees_attacks",))
TAR_PIT = kind("Tar Pit", Menace.GRAY, targets=Utility, uses=("rules.tar_sees_attacks", "rules.tar_pit_always_erases"))


@WATCHES.of(TAR_BABY, TAR_PIT)
def tar(p: RunSettings, run: Run, dice: Dice, ice: Ice) -> None:
    """An opposed test of the two ratings. If the IC wins, both crash, and the tally is not raised.

    Source: the 2057 page; SR3, VR2.0.
    """
    utility, rating = run.use.utility, ic_rating(p, run, ice)
    watched = utility == ice.target if ice.target != NONE else utility != Utility.ATTACK or p.rules.tar_sees_attacks
    if not watched or run.use.rating == 0 or flags.has(run.deck.jammed, utility):
        return
    dice.say(f"{ice} goes for {titled(utility)} {run.use.rating}")
    ice.known = p.rules.located_successes
    net = ic_test(p, run, dice, ice, RollKind.ATTACK, rating, run.use.rating, label=f"{ice}")
    if net <= deck_test(p, run, dice, RollKind.ATTACK, run.use.rating, rating, label=titled(utility)):
        return
    dice.say("  Both crash.")
    ice.status, run.deck.utilities[utility] = Status.GONE, 0
    run.deck.jammed = flags.plus(run.deck.jammed, utility)
    if ice.type.kind == TAR_PIT and (p.rules.tar_pit_always_erases or mpcp_test(p, run, dice, ice, rating, 0) > 0):
        dice.say(f"  Every copy of {titled(utility)} is ruined.")
        run.history.utilities_lost += 1
    else:
        run.deck.loadable = flags.plus(run.deck.loadable, utility)
