"""Scramble, Data Bombs and Worms: IC that sits on a subsystem, by default Files."""

from simcore.both_eras import flags
from simcore.both_eras.table_time import RollKind
from simcore.classic.actions.paydata import destroy_data
from simcore.classic.combat import damage_icon, mpcp_test, report_crash
from simcore.classic.hooks import WAKES, WATCHES
from simcore.classic.ic_programs import Menace, kind
from simcore.classic.job.tasks import Effect, touches
from simcore.classic.run.modifiers import ic_rating, ic_test
from simcore.classic.run.settings import RunSettings
from simcore.classic.run.state import Ice, Run, Status
from simcore.classic.tactics.knowledge import Remedy
from simcore.classic.vocabulary import Subsystem
from simcore.dice import Dice

SCRAMBLE = kind(
    "Scramble",
    Menace.WHITE,
    sensed=False,
    at_the_door=True,
    targets=Subsystem,
    target=Subsystem.FILES,
    uses=("decker.decrypt",),
)
DATA_BOMB = kind(
    "Data Bomb",
    Menace.WHITE,
    sensed=False,
    targets=Subsystem,
    target=Subsystem.FILES,
    uses=("decker.defuse", "rules.bomb_level"),
)
WORM = kind("Worm", Menace.GRAY, sensed=False, targets=Subsystem, target=Subsystem.FILES, uses=("rules.worm_tn",))


@WAKES.of(SCRAMBLE)
def scramble_wakes(p: RunSettings, run: Run, dice: Dice, ice: Ice) -> None:
    ice.guards, ice.remedy = flags.only(ice.target), Remedy.DECRYPT


@WATCHES.of(SCRAMBLE)
def scramble(p: RunSettings, run: Run, dice: Dice, ice: Ice) -> None:
    """Decrypting it is no crash. Failing to may destroy the files that it guards. Source: the 2057 page; SR3."""
    if run.use.effect != Effect.DECRYPT or run.use.touched != ice.target:
        return
    if run.use.won:
        dice.say(f"  {ice} is decrypted.")
        ice.status = Status.GONE
    elif ice.target == Subsystem.FILES:
        rating = ic_rating(p, run, ice)
        if ic_test(p, run, dice, ice, RollKind.ATTACK, rating, p.decker.computer, label=f"{ice} against Computer") > 0:
            dice.say("  The data is destroyed.")
            destroy_data(p, run, dice)


@WAKES.of(DATA_BOMB)
def bomb_wakes(p: RunSettings, run: Run, dice: Dice, ice: Ice) -> None:
    ice.guards, ice.remedy = flags.only(ice.target), Remedy.DISARM


@WATCHES.of(DATA_BOMB)
def data_bomb(p: RunSettings, run: Run, dice: Dice, ice: Ice) -> None:
    """Analyze Icon finds it, and disarming it is no crash. Left armed, it goes off on a successful access.

    Source: VR2.0, Matrix.
    """
    if not run.use.won:
        return
    if run.use.effect == Effect.ANALYZE_ICON:
        dice.say(f"  The decker finds {ice}.")
        ice.known = p.rules.located_successes
    elif run.use.touched == ice.target and run.use.effect == Effect.DISARM:
        dice.say(f"  {ice} is disarmed.")
        ice.status = Status.GONE
    elif run.use.touched == ice.target and touches(ice.target, run.use.effect):
        dice.say(f"{ice} goes off")
        ice.status, run.knows.met_bomb = Status.GONE, True
        damage_icon(p, run, dice, ice, p.rules.bomb_level, 0)
        report_crash(p, run, dice, ic_rating(p, run, ice))


@WATCHES.of(WORM)
def worm(p: RunSettings, run: Run, dice: Dice, ice: Ice) -> None:
    """No source gives its dice. Each test of its subsystem risks an MPCP test, and one success infects the deck.

    Assumed.
    """
    if run.use.tested == ice.target and not run.deck.infected:
        dice.say(f"{ice} tries to infect the deck")
        run.deck.infected = mpcp_test(p, run, dice, ice, ic_rating(p, run, ice), 0) > 0
        dice.say(f"  Infected: +{p.rules.worm_tn} TN from now on." if run.deck.infected else "")
