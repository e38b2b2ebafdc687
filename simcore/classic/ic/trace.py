"""Trace IC: it hunts the icon, locks on, and some turns later has the decker's body."""

from simcore.both_eras.table_time import RollKind
from simcore.classic.combat import burn_mpcp, ic_attack_roll, spring_trap
from simcore.classic.hooks import ACTS, DECKER_LEAVES, TURN_ENDS
from simcore.classic.ic_programs import Link, Menace, kind
from simcore.classic.moments import When
from simcore.classic.rolls.at_the_table import roll_timer
from simcore.classic.rulings.ic import Hunt
from simcore.classic.rulings.turns import Clocks
from simcore.classic.run.house_rules import happens, has_ended_it
from simcore.classic.run.modifiers import deck_test, ic_rating, spend, tn_to_hit_decker
from simcore.classic.run.settings import RunSettings
from simcore.classic.run.state import Ice, Run, Status
from simcore.classic.vocabulary import Attribute, Exit, Utility, itemized
from simcore.dice import Dice
from simcore.support.plurals import counted

_USES: tuple[str, ...] = (
    "jackpoint",
    "decker.camo",
    "tactics.relocate",
    "tactics.relocate_odds",
    "rules.trace_hunt",
    "rules.trace_springs_trap",
    "rules.trace_turns",
)
_USES += ("rules.trail_dice", "rules.trail_turns_off")
REPORT = kind("Trace", Menace.WHITE, proactive=True, uses=_USES)
DUMP = kind("Trace and Dump", Menace.GRAY, proactive=True, uses=_USES)
BURN = kind("Trace and Burn", Menace.GRAY, proactive=True, uses=(*_USES, "rules.trace_burn_percent"))


@ACTS.of(REPORT, DUMP, BURN)
def hunts(p: RunSettings, run: Run, dice: Dice, ice: Ice) -> None:
    """Source: VR2.0 p. 45 for the Trace Factor, Matrix p. 104 for the opposed hunt."""
    rating, evasion, turns = ic_rating(p, run, ice), run.deck.persona[Attribute.EVASION], p.rules.trace_turns
    cover = run.deck.utilities[Utility.CAMO] + p.jackpoint.trace
    by_factor = p.rules.trace_hunt == Hunt.TRACE_FACTOR
    tn = run.history.redirects + (evasion - rating + cover if by_factor else tn_to_hit_decker(p, run))
    dice.say(
        "Trace Factor: "
        + itemized(f"Evasion {evasion}", IC=-rating, Camo_and_jackpoint=cover, redirects=run.history.redirects)
        if by_factor
        else ""
    )
    successes = ic_attack_roll(p, run, dice, ice, run.host.security, tn, label="hunts")
    if not by_factor and successes > 0:
        successes -= deck_test(
            p, run, dice, RollKind.ATTACK, evasion + spend(run, run.deck.pool, evasion), rating, label="Evasion"
        )
        turns += cover
    if successes > 0:
        happens(p, run, dice, When.IC_HITS, ice.index, successes)
        if has_ended_it(run):
            return
        ice.attacks, ice.timer = False, max(turns // successes, 1)
        ice.engaged = p.rules.clocks_start == Clocks.THIS_TURN
        run.history.traces_located += 1
        dice.say(f"  It locks on, and vanishes. Location cycle, in turns: {ice.timer}")
        if not p.duel and ice.link != Link.PART:
            ice.known = p.rules.located_successes - 1


@TURN_ENDS.of(REPORT, DUMP, BURN)
def locates(p: RunSettings, run: Run, dice: Dice, ice: Ice) -> None:
    """Source: Matrix, VR2.0; the 2057 page and SR2 pp. 169-171 for Dump and Burn."""
    if ice.timer == 0 or ice.suppressed:
        return
    if ice.engaged and not ice.stalled:
        ice.timer -= 1
    ice.engaged, ice.stalled = True, False
    if ice.timer == 0:
        completes(run, dice, ice)
        if ice.type.kind == BURN:
            burn_mpcp(p, run, dice, ice, ic_rating(p, run, ice) * p.rules.trace_burn_percent // 100, 0)
        if ice.type.kind != REPORT:
            dice.say("  The decker is dumped.")
            run.exit = Exit.DUMPED
        elif p.rules.trace_springs_trap and ice.link != Link.PART:
            spring_trap(run, dice, ice)


@DECKER_LEAVES.of(REPORT, DUMP, BURN)
def follows(p: RunSettings, run: Run, dice: Dice, ice: Ice) -> None:
    """A Graceful Logoff ends the trace. Any other exit leaves the trail open for a few turns. Source: Matrix, VR2.0."""
    if ice.timer > 0 and p.rules.trail_dice > 0 and run.exit not in (Exit.LOGGED_OFF, Exit.MOVED_ON):
        off = p.rules.trail_turns_off
        rolled = roll_timer(
            dice, p.rules.trail_dice, label=f"The trail stays open for {ice}, {counted(off, 'turn')} fewer than"
        )
        if max(rolled - off, 1) >= ice.timer:
            completes(run, dice, ice)


def completes(run: Run, dice: Dice, ice: Ice) -> None:
    dice.say(f"{ice} has located the decker.")
    ice.status, run.host.traced = Status.GONE, True
    run.history.traces_located -= 1
    run.history.traces_completed += 1
