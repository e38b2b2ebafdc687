"""Following a decker home: one log after another, each colder than the last."""

from enum import auto
from typing import Any

from simcore.both_eras.table_time import Ledger
from simcore.classic import replaceable
from simcore.classic.characters.decker import STEALTH, unused_modes
from simcore.classic.job.tasks import Task
from simcore.classic.logs import Trail, reading_minutes
from simcore.classic.rulings.logs import LogRules
from simcore.classic.rulings.run import RunRules
from simcore.classic.run.settings import Plan, RunSettings
from simcore.classic.run.state import History, Run
from simcore.classic.scenarios.log_trace import LogTrace, tn_text
from simcore.classic.scenarios.runs import DATASTEAL, operations_setting
from simcore.classic.turns.whole_run import play_run
from simcore.classic.vocabulary import Account, Alert, Exit
from simcore.dice import MOST_POOL, Dice
from simcore.engine import Choice, Impossible, Outcome, Unused, because, metric, ruling, scenario, setting, stat
from simcore.engine.declare.binding import declared
from simcore.support.plurals import counted


class TrailSource(Choice):
    DESCRIBED = auto()
    RUN = auto()


class TrailModifiers(Choice):
    EVERY_LOG = auto()
    HOST_LOG = auto()


class TraceBackRules(RunRules, LogRules):
    log_dump_minutes: int = ruling(
        "minutes to reach and dump each further log, which always works", 0, 1000, assumed=True
    )
    trail_modifiers: TrailModifiers = ruling("which logs show the decker's tally, fights and account")
    log_address_successes: int = stat("successes on a log that give the address of the previous hop", 1, 20)
    log_reference_successes: int = stat("successes on a log that let it be cross-referenced later", 1, 20)


_ONE_LOG: dict[str, Any] = LogTrace.fields
_DESCRIBING = (
    "tally",
    "graceful_logoff",
    "edited_log",
    "redirects",
    "combat_rounds",
    "traces_located",
    "traces_completed",
)


class TraceBack(RunSettings):
    pool: int = setting("the investigator's dice: Computer (Decking)", 12, 0, MOST_POOL, better="higher")
    hops: int = setting(
        "logs between the investigator and the jackpoint, the host's included", 2, 1, 20, better="lower"
    )
    delay: int = setting("minutes from the decker's leaving to the first log's dumping", 0, 0, 100_000, better="lower")
    wrong_logs: int = _ONE_LOG["wrong_logs"]
    trail: TrailSource = setting(
        "the trail is described by the settings, or left by a simulated run", TrailSource.DESCRIBED
    )
    tally: int = _ONE_LOG["tally"]
    graceful_logoff: bool = _ONE_LOG["graceful_logoff"]
    edited_log: bool = setting("the decker edited the host's log", False, better="lower")
    redirects: int = setting("grids, nearest the host first, with a Redirect Datatrail", 0, 0, 19, better="lower")
    combat_rounds: int = _ONE_LOG["combat_rounds"]
    traces_located: int = _ONE_LOG["traces_located"]
    traces_completed: int = _ONE_LOG["traces_completed"]
    operations: Plan = operations_setting("the simulated run; by default a datasteal", DATASTEAL)
    needs_alarm: bool = setting("the logs of a simulated run are read only after an alert", False, better="lower")
    rules: TraceBackRules

    def listed(self) -> tuple[Task, ...]:
        return self.operations

    def other_side(self) -> tuple[str, ...]:
        return tuple(RunSettings.fields)

    def plays_run(self) -> bool:
        return self.trail == TrailSource.RUN

    @property
    def logged_detection_factor(self) -> int:
        return self.first_detection_factor() if self.plays_run() else self.detection_factor

    def check(self) -> None:
        if self.wrong_logs > self.rules.log_most_references:
            raise Impossible(
                f"At most {self.rules.log_most_references} logs can be cross-referenced. Lower wrong_logs."
            )
        if self.redirects >= self.hops:
            raise Impossible(f"A datatrail is redirected once on each grid. With hops={self.hops}, lower redirects.")
        super().check()

    def unused(self) -> Unused:
        if self.trail == TrailSource.RUN:
            yield from super().unused()
            yield from because("with trail=run the simulated run decides it", *_DESCRIBING)
            yield "rules.dumped_keeps_file", "the logs are the same whether or not the job counts as done"
        else:
            names = {path for path, _ in declared(RunSettings.fields)} - {"account", *STEALTH}
            yield from unused_modes(self.rules)
            yield from because("no run is simulated without trail=run", "operations", "needs_alarm", *names)


class TraceBackResult(Outcome):
    success: bool = metric("the logs lead to the jackpoint", better="higher")
    located: bool = metric("the logs or a Trace lead there", better="higher")
    hops: int = metric("hops followed", better="higher")
    minutes: int = metric("minutes spent", better="lower")
    timed_out: bool = metric("the run is stopped at the turn cap", warning=True)


def follow(p: TraceBack, left: History, logged_off: bool, dice: Dice, out: TraceBackResult) -> None:
    """Source: the new operations text. The time to dump each further log is assumed."""
    rules, references = p.rules, 0
    for hop in range(p.hops):
        out.minutes += rules.log_dump_minutes if hop > 0 else 0
        shown = hop == 0 or rules.trail_modifiers == TrailModifiers.EVERY_LOG
        trail = Trail(
            p.logged_detection_factor,
            left.peak_tally if shown else rules.log_usual_tally,
            logged_off,
            left.edited_log and hop == 0,
            1 <= hop <= left.redirects,
            left.best_account if shown else Account.NONE,
            left.combat_rounds if shown else 0,
            left.traces_located,
            left.traces_completed,
            min(references, rules.log_most_references - p.wrong_logs),
            p.wrong_logs,
            p.delay + out.minutes,
        )
        dice.say(f"Log {hop + 1}, dumped after {counted(trail.delay, 'minute')}: {tn_text(rules, trail)}")
        successes = dice.successes(p.pool, replaceable.log_trace_tn(rules, trail), label="Log Trace test")
        out.minutes += reading_minutes(rules, successes, rules.log_address_successes)
        if successes < rules.log_address_successes:
            dice.say("  The trail ends here.")
            break
        out.hops += 1
        references += 1 if successes >= rules.log_reference_successes else 0
    out.success = out.hops == p.hops


def follow_described(p: TraceBack, dice: Dice, out: TraceBackResult) -> int:
    left = History()
    left.peak_tally, left.edited_log, left.redirects = p.tally, p.edited_log, p.redirects
    left.best_account, left.combat_rounds = p.account, p.combat_rounds
    left.traces_located, left.traces_completed = p.traces_located, p.traces_completed
    follow(p, left, p.graceful_logoff, dice, out)
    return left.traces_completed


def follow_any(p: TraceBack, dice: Dice, out: TraceBackResult) -> int:
    """Follows a trail that is described, or that a run leaves. Returns the Traces that were completed."""
    if is_described(p):
        return follow_described(p, dice, out)
    run = Run()
    play_run(p, run, dice, Ledger())
    out.timed_out = run.exit == Exit.TIMED_OUT
    dice.say("\nAfter the run")
    if run.history.highest_alert != Alert.NONE or not p.needs_alarm:
        follow(p, run.history, run.exit == Exit.LOGGED_OFF, dice, out)
    return run.history.traces_completed


def is_described(p: TraceBack) -> bool:
    return p.trail == TrailSource.DESCRIBED


@scenario(rules="sr3", enumerable=False, shortcut=(is_described, {follow_any: follow_described}))
def trace_back(p: TraceBack, dice: Dice, out: TraceBackResult) -> None:
    """An investigator follows a decker's trail, log by log, to the jackpoint."""
    traces_completed = follow_any(p, dice, out)
    out.located = out.success or traces_completed > 0
