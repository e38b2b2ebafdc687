"""What a whole Matrix run reports in either era, so that one question can be put to both."""

from collections.abc import Iterable
from enum import auto
from typing import Any

from simcore.both_eras.links import MOST_HOSTS
from simcore.both_eras.table_time import ROLL_KINDS, Ledger, TableTimes, by_gm, by_player, leave_host, nearest_minute
from simcore.dice import Dice
from simcore.engine import Choice, Outcome, metric, ruling
from simcore.engine.declare.fields import Better


class Ending(Choice):
    CLEAN = auto()  # the job done, with no alarm and no trace
    NOISY = auto()  # the job done, after an alarm or a trace
    RETREATED = auto()
    DUMPED = auto()  # and the job is lost
    KNOCKED_OUT = auto()
    DEAD = auto()
    TIMED_OUT = auto()


_PHRASES = {
    Ending.CLEAN: "the job is done with no alarm and no trace",
    Ending.NOISY: "the job is done after an alarm or a trace",
    Ending.RETREATED: "the decker retreats",
    Ending.DUMPED: "the decker is dumped and the job is lost",
    Ending.KNOCKED_OUT: "the decker is knocked out",
    Ending.DEAD: "the decker dies",
    Ending.TIMED_OUT: "the run is stopped at the turn cap",
}
FAILURES = tuple(each for each in Ending if each not in (Ending.CLEAN, Ending.NOISY))
_build: Any = Choice
_ENDS = {"JOB_DONE": "the job is done"} | {
    f"HOST{number}_{way.name}": f"on host {number} {_PHRASES[way]}"
    for number in range(1, MOST_HOSTS + 1)
    for way in FAILURES
}
End: Any = _build("End", list(_ENDS), module=__name__)


def preferring(best: Choice, instead_of: Iterable[Choice]) -> dict[int, Better]:
    return {best: "higher", **dict.fromkeys(instead_of, "lower")}


class WholeRunResult(Outcome):
    """`success` is exactly `clean` or `noisy`: a decker who is put down has not got out, loot or no loot."""

    usual_aim = "success - 3 * dead - knocked-out - 0.2 * traced - 0.1 * hurt"
    key_metrics = "success, retreated, dumped, dead, alarm, traced, turns, minutes"
    uncleared = "ledger"
    early_ends = "ends"
    steady = "success, dead"
    drawback = "traced", "they are traced"

    success: bool = metric("the decker does the job and gets out", better="higher")
    outcome: Ending = metric("outcome", sought=preferring(Ending.CLEAN, instead_of=FAILURES), phrases=_PHRASES)
    dumped: bool = metric("the decker is dumped but conscious, job done or not", better="lower")
    alarm: bool = metric("the host raises the alarm", better="lower")
    traced: bool = metric("the decker's body is located", better="lower")
    hurt: bool = metric("the decker takes Stun or Physical damage", better="lower")
    turns: int = metric("Combat Turns", sought="lower")
    rolls: int = metric("rolls at the table, an opposed test counting as two", sought="lower")
    player_rolls: int = metric("the player's rolls", sought="lower")
    gm_rolls: int = metric("the GM's rolls", sought="lower")
    minutes: int = metric("minutes at the table", sought="lower")
    timed_out: bool = metric("the trial is stopped at the turn cap", warning=True)
    last_host: int = metric("the linked host, counted from 1, on which the run ends", on_request=True)
    ends: End = metric("end of the run", on_request=True, phrases={each: _ENDS[each.name] for each in End})
    ledger: Ledger


def dumped_keeps_file_ruling() -> Any:
    help = "a decker who is dumped with the file, or with any other job done, has succeeded if still conscious"
    return ruling(help, assumed=True)


def ending(done: bool, dumped: bool, dumped_keeps_file: bool, alarm: bool, traced: bool) -> Ending:
    """How a run ends for a decker who is out and conscious.

    Assumed. The 2057 page's decker has the loot as soon as it is downloaded, but no source scores a dump after that.
    """
    if dumped and not (done and dumped_keeps_file):
        return Ending.DUMPED
    if not done:
        return Ending.RETREATED
    return Ending.NOISY if alarm or traced else Ending.CLEAN


def ends_beyond(hosts: int) -> set[str]:
    """The names of the measures that a run through so many hosts can never meet."""
    return {f"ends={each}" for each in list(End)[1 + hosts * len(FAILURES) :]}


def failure_on_host(place: int, way: Ending) -> Any:
    """The End, such as HOST2_DUMPED. They are declared host by host, each with its FAILURES in order."""
    return End(End.HOST1_RETREATED + place * len(FAILURES) + way - Ending.RETREATED)


def report_end(out: WholeRunResult, place: int) -> None:
    """Once `outcome` is known. `place` counts the hosts from 0."""
    out.success, out.timed_out = out.outcome in (Ending.CLEAN, Ending.NOISY), out.outcome == Ending.TIMED_OUT
    out.last_host = place + 1
    out.ends = End.JOB_DONE if out.success else failure_on_host(place, out.outcome)


def report_table_time(times: TableTimes, dice: Dice, out: WholeRunResult, place: int, heat: int) -> None:
    """As the decker leaves the last host that they get to. A run's time is rounded to the nearest minute."""
    leave_host(times, dice, out.ledger, place, heat)
    seconds = 0
    for kind in range(ROLL_KINDS):
        own, others = dice.made[by_player(kind)], dice.made[by_gm(kind)]
        out.player_rolls, out.gm_rolls = out.player_rolls + own, out.gm_rolls + others
        seconds += (own + others) * times.roll_seconds[kind]
    out.rolls, out.minutes = out.player_rolls + out.gm_rolls, nearest_minute(seconds)
