"""The scenarios that play a whole classic run."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from enum import auto
from typing import Any

from simcore.both_eras.endings import Ending, WholeRunResult, ending, report_end, report_table_time
from simcore.both_eras.links import for_one_host, linked
from simcore.both_eras.readers.accounts import as_stored
from simcore.both_eras.table_time import details_of_time
from simcore.classic.actions.paydata import haul
from simcore.classic.host import Host, Sheaf
from simcore.classic.job.itinerary import operations_on
from simcore.classic.job.tasks import LOG_ON, MOST_TASKS, Effect, Task
from simcore.classic.readers.hosts import sheaf_reading
from simcore.classic.readers.operations import read_task
from simcore.classic.run.settings import Plan, RunSettings
from simcore.classic.run.state import Run
from simcore.classic.run.wounds import is_dead, is_down
from simcore.classic.turns.core import WHOLE_RUN
from simcore.classic.turns.whole_run import play_run
from simcore.classic.vocabulary import Alert, Exit
from simcore.dice import Dice
from simcore.engine import Choice, Impossible, Lookup, Unused, because, metric, scenario, setting, stage

DATASTEAL = "logon+locate-file+download-data+graceful-logoff"


_ALERTS = {
    Alert.NONE: "no alert is raised",
    Alert.PASSIVE: "the host gets no further than Passive Alert",
    Alert.ACTIVE: "the host gets to Active Alert and no further",
    Alert.SHUTDOWN: "the host starts to shut down",
}


class RunResult(WholeRunResult):
    key_metrics = WholeRunResult.key_metrics
    details = details_of_time("tally", "the security tally")

    tally: int = metric("security tally at the end", better="lower")
    peak_tally: int = metric("highest security tally", better="lower")
    alert: Alert = metric("highest alert", sought="lower", phrases=_ALERTS)
    ic_met: int = metric("IC that wakes with the decker there", better="lower", if_any="the decker meets IC")
    ic_crashed: int = metric("IC crashed", if_any="the decker crashes IC")
    icon_damage: int = metric(
        "boxes filled on the icon's Condition Monitor at the end", better="lower", if_any="the icon is damaged"
    )
    deck_damage: int = metric(
        "points of MPCP and persona chips lost for good", better="lower", if_any="the deck is damaged"
    )
    utilities_lost: int = metric("utilities ruined by Tar Pits", better="lower", if_any="a Tar Pit ruins a utility")
    conditioned: bool = metric("psychotropic IC conditions the decker", better="lower")
    stress: int = metric("Stress Points from cerebropathic IC", better="lower", if_any="the decker takes Stress")
    haul: int = metric("paydata carried out, in nuyen", better="higher", if_any="the decker gets out with paydata")


def is_dumped(run: Run) -> bool:
    """A job may end with its host, and that does not count."""
    return run.exit == Exit.DUMPED and not (run.progress.done and run.host.security == 0)


def how_it_ended(p: RunSettings, run: Run) -> Ending:
    if is_down(p, run):
        return Ending.DEAD if is_dead(p, run) else Ending.KNOCKED_OUT
    if run.exit == Exit.TIMED_OUT:
        return Ending.TIMED_OUT
    alarm = run.history.highest_alert != Alert.NONE
    return ending(run.progress.done, is_dumped(run), p.rules.dumped_keeps_file, alarm, run.host.traced)


def play_and_report(p: RunSettings, dice: Dice, out: RunResult) -> None:
    run = Run()
    play_run(p, run, dice, out.ledger)
    out.outcome, out.dumped = how_it_ended(p, run), is_dumped(run) and not is_down(p, run)
    report_end(out, run.place)
    out.alarm, out.alert = run.history.highest_alert != Alert.NONE, run.history.highest_alert
    out.traced, out.conditioned = run.host.traced, run.body.conditioned
    out.hurt = run.body.stun + run.body.wounds > 0 or run.body.healed
    out.turns = run.turn.number
    report_table_time(p.rules, dice, out, run.place, run.host.tally)
    out.tally, out.peak_tally = run.host.tally, run.history.peak_tally
    out.ic_met, out.ic_crashed = run.history.ic_met, run.history.ic_crashed
    out.icon_damage = min(run.deck.icon_boxes, p.rules.monitor)
    out.deck_damage, out.utilities_lost = run.history.deck_damage, run.history.utilities_lost
    out.stress, out.haul = run.body.stress, haul(stage(p, run.place), run) if out.success else 0


def operations_setting(help: str, default: str, **extras: Any) -> Any:
    return setting(help, default, table="operations", each=read_task, **extras)


_ON_THE_WAY = operations_setting("what is done on a linked host on the way, in place of rules.on_the_way", "none")
_FOR_EACH_HOST = {name: for_one_host(RunSettings.fields[name]) for name in ("account", "file_size")}


class RunThroughHosts(RunSettings, runs_as=RunSettings):
    """A run that may go through linked hosts. Its `operations` are the job, which is on the last."""

    host: Host = linked(RunSettings.fields["host"], {"operations": replace(_ON_THE_WAY, type=Plan), **_FOR_EACH_HOST})

    def job_listed(self) -> tuple[Task, ...]:
        return self.listed()

    def may_stay(self) -> bool:
        return not self.leads_on

    def on_host(self, place: int, is_last: bool, extras: Mapping[str, Any]) -> dict[str, Any]:
        on_the_way = None if is_last else extras.get("operations", self.rules.on_the_way)
        return {"operations": operations_on(place, self.job_listed(), on_the_way, self.upkeep()[LOG_ON])}

    def check(self) -> None:
        if len(self.listed()) > MOST_TASKS:
            raise Impossible(f"A run takes at most {MOST_TASKS} operations on one host. Shorten the list.")
        super().check()


class AnyRun(RunThroughHosts, runs_as=RunSettings):
    operations: Plan = operations_setting("the operations to do, in order", "logon+analyze-host+graceful-logoff")

    def listed(self) -> tuple[Task, ...]:
        return self.operations


@scenario(rules="2057", enumerable=False, core=WHOLE_RUN)
def run(p: AnyRun, dice: Dice, out: RunResult) -> None:
    """Any list of operations, against the host's sheaf, alerts and IC."""
    play_and_report(p, dice, out)


def _openings_to_try(p: "Datasteal") -> list[str]:
    openings = ["none", "validate-account", "validate-security", "validate-administrator"]
    if p.decker.camo:
        openings += ["redirect-datatrail", "redirect-datatrail+validate-security"]
    if p.decker.slash:
        openings += ["subvert-subsystem:index", "subvert-host"]
    if p.decker.root:
        openings += ["edit-security:lower-tally"]
    return openings


class OpeningHosts(Choice):
    LAST = auto()
    EVERY = auto()


class Datasteal(RunThroughHosts, runs_as=RunSettings):
    first: Plan = operations_setting(
        "opening operations, done after logging on; a Redirect Datatrail at their head comes before it",
        "none",
        chosen=True,
        among=_openings_to_try,
        advice="Open with {}.",
    )
    first_on: OpeningHosts = setting(
        "which of several linked hosts get the opening operations",
        OpeningHosts.LAST,
        chosen=True,
        advice={"last": "Save the opening for the last host.", "every": "Make the opening on every host."},
    )
    operations: Plan = operations_setting("the job itself", DATASTEAL)

    def listed(self) -> tuple[Task, ...]:
        early = self._on_the_way_in()
        return self.first[:early] + self.operations[:1] + self.first[early:] + self.operations[1:]

    def job_listed(self) -> tuple[Task, ...]:
        return self.operations

    def openings(self) -> Collection[int]:
        early, logon = self._on_the_way_in(), len(self.operations[:1])
        return [at if at < early else at + logon for at in range(len(self.first))]

    def _on_the_way_in(self) -> int:
        """A datatrail is redirected on the grid, once. Source: Matrix p. 100."""
        return int(any(task.effect == Effect.REDIRECT and task.on_grid for task in self.first[:1]))

    def on_host(self, place: int, is_last: bool, extras: Mapping[str, Any]) -> dict[str, Any]:
        early, opens = self._on_the_way_in(), is_last or self.first_on == OpeningHosts.EVERY
        first = (self.first[:early] if place == 0 else ()) + (self.first[early:] if opens else ())
        return super().on_host(place, is_last, extras) | {"first": first}

    def unused(self) -> Unused:
        yield from super().unused()
        if not (self.is_linked() and self.first[self._on_the_way_in() :]):
            yield "first_on", "it is for opening operations on linked hosts"


@scenario(rules="2057", enumerable=False, core=WHOLE_RUN)
def datasteal(p: Datasteal, dice: Dice, out: RunResult) -> None:
    """Get in, find one file, copy it and get out."""
    play_and_report(p, dice, out)


def _read_foes(text: str, lookup: Lookup) -> dict[str, Any]:
    sheaf = sheaf_reading(f"0 {text}", lookup).checked()
    as_stored(text, lookup.folder, sheaf["written"].removeprefix("0 "))
    return sheaf | {"name": text.strip()}


class Duel(RunSettings, runs_as=RunSettings):
    ic: Sheaf = setting("the IC to fight, as a sheaf lists it; join several with +", "Killer-6", reader=_read_foes)

    def listed(self) -> tuple[Task, ...]:
        return ()

    @property
    def duel(self) -> bool:
        return True

    @property
    def sheaf(self) -> Sheaf:
        return self.ic

    def check(self) -> None:
        if not self.ic.programs:
            raise Impossible("A duel needs IC to fight. Use ic=Killer-6, for example.")
        super().check()

    def unused(self) -> Unused:
        yield from super().unused()
        tactics = "response", "crashes_watchers", "retreat_alert", "flees_black", "flees_trace", "checks_files"
        yield from because("in a duel the decker fights until too badly hurt", *(f"tactics.{name}" for name in tactics))
        yield from because("a duel has no sheaf and no job", "host.sheaf", "rules.spot_ic", "rules.tally_cap")
        yield from because("a duel has no sheaf", *self.sheaf_changes())
        yield from because(
            "a duel has no job",
            "visits",
            "rules.dumped_keeps_file",
            "tactics.least_odds",
            "tactics.danger_odds",
            "tactics.retreat_crippled",
            "tactics.relocate",
            "tactics.relocate_odds",
        )


@scenario(rules="2057", enumerable=False, core=WHOLE_RUN)
def cybercombat(p: Duel, dice: Dice, out: RunResult) -> None:
    """A duel with given IC, until it crashes or the decker goes down or gives up."""
    play_and_report(p, dice, out)
