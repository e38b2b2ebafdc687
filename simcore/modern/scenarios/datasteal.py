"""A whole run on a modern host: get a mark, enter, ransack for one file, copy it and leave."""

from dataclasses import replace

from simcore.both_eras.endings import Ending, WholeRunResult, ending, report_end, report_table_time
from simcore.both_eras.links import for_one_host, linked
from simcore.both_eras.table_time import details_of_time, leave_host
from simcore.dice import Dice
from simcore.engine import metric, scenario, setting, stage
from simcore.modern.combat.damage import disconnect
from simcore.modern.moments import When
from simcore.modern.rulings.links import Errand
from simcore.modern.run.host_settings import GuardedHost, HostSettings
from simcore.modern.run.persona import is_down
from simcore.modern.run.state import Fate, HostState, Persona
from simcore.modern.security.host_rolling import assign_attributes
from simcore.modern.security.response import answer_alarm
from simcore.modern.tactics.knowledge import Knowledge
from simcore.modern.turns.core import RUN_ON_HOST
from simcore.modern.turns.house_rules import happens
from simcore.modern.turns.links import approach, moves_on
from simcore.modern.turns.visits import come_online, learn_job, reboot, will_return
from simcore.modern.turns.whole_run import combat_turn

_ON_THE_WAY = setting("what is done in a linked host on the way, in place of rules.on_the_way", Errand.RANSACK)
_FOR_EACH_HOST = {
    name: for_one_host(HostSettings.fields[name]) for name in ("patrol", "spider", "protection", "data_bomb")
}


class Datasteal(HostSettings, runs_as=HostSettings):
    host: GuardedHost = linked(
        HostSettings.fields["host"], {"operations": replace(_ON_THE_WAY, type=Errand), **_FOR_EACH_HOST}
    )


class DatastealResult(WholeRunResult):
    key_metrics = WholeRunResult.key_metrics
    details = details_of_time("overwatch", "the Overwatch Score")

    overwatch: int = metric("Overwatch Score", better="lower")
    converged: bool = metric("Overwatch reaches convergence", better="lower")
    ic_launched: int = metric("IC launched", better="lower", if_any="the host launches IC")
    edge_spent: int = metric("points of Edge spent", better="lower", if_any="Edge is spent")
    haul: int = metric("paydata carried out, in nuyen", better="higher", if_any="the decker gets out with paydata")


def ending_of(p: HostSettings, me: Persona, done: bool, alarm: bool) -> Ending:
    if me.fate == Fate.ONLINE:
        return Ending.TIMED_OUT
    if is_down(me):
        return Ending.KNOCKED_OUT if me.fate == Fate.KNOCKED_OUT else Ending.DEAD
    return ending(done, me.fate == Fate.DUMPED, p.rules.dumped_keeps_file, alarm, me.traced)


def start_turn(
    p: HostSettings, dice: Dice, me: Persona, known: Knowledge, host: HostState, out: DatastealResult
) -> None:
    out.turns = host.turn = out.turns + 1
    dice.say(f"Turn {out.turns}")
    happens(p, dice, me, known, host, When.TURN_STARTS)
    for _ in range(answer_alarm(p, dice, known, host) if host.alarm and me.fate == Fate.ONLINE else 0):
        out.ic_launched += 1
        happens(p, dice, me, known, host, When.IC_WAKES)


def end_turn(p: HostSettings, dice: Dice, me: Persona, known: Knowledge, host: HostState) -> None:
    if me.fate == Fate.ONLINE:
        happens(p, dice, me, known, host, When.TURN_ENDS)
    if me.fate != Fate.ONLINE and known.inside:
        happens(p, dice, me, known, host, When.LEAVES_HOST)
    disconnect(p, dice, me)


@scenario(rules="modern", enumerable=False, core=RUN_ON_HOST)
def datasteal(whole: Datasteal, dice: Dice, out: DatastealResult) -> None:
    """A whole run: hack a mark, enter the host, ransack it for one file, mark and copy that, and get out.

    From SR5, with the ransack of Matrix Search.
    """
    me, known, host, turns_away = Persona(), Knowledge(), HostState(), 0
    p = stage(whole, 0)
    assign_attributes(p, dice, host)
    learn_job(p, me, known)
    come_online(p, me, known)
    while me.fate == Fate.ONLINE and out.turns < p.rules.turn_cap:
        start_turn(p, dice, me, known, host, out)
        if turns_away > 0:
            turns_away -= 1
        elif me.fate == Fate.ONLINE:
            combat_turn(p, dice, me, known, host)
        end_turn(p, dice, me, known, host)
        out.alarm, out.converged = out.alarm or host.alarm, out.converged or known.converged
        out.overwatch = max(out.overwatch, host.overwatch)
        if moves_on(p, me, known):
            leave_host(p.rules, dice, out.ledger, p.place, host.overwatch)
            p = stage(whole, p.place + 1)
            approach(p, dice, me, known, host)
        if will_return(p, me, known):
            reboot(p, dice, me, known, host)
            come_online(p, me, known)
            turns_away = p.rules.reboot_turns
    out.outcome = ending_of(p, me, known.copied and not p.leads_on, out.alarm)
    report_end(out, p.place)
    out.dumped, out.traced, out.hurt = me.fate == Fate.DUMPED, me.traced, me.stun + me.physical > 0 or me.healed
    out.haul = me.haul if out.success else 0
    out.edge_spent = me.edge_spent + me.edge_regained
    report_table_time(p.rules, dice, out, p.place, host.overwatch)
