"""The six high-end operations as scenarios: one attempt on an undisturbed host, or many while it fights back.

Source: the new operations text.
"""

from functools import cache
from typing import Any

from simcore.both_eras import flags
from simcore.both_eras.table_time import Ledger
from simcore.classic import replaceable
from simcore.classic.actions import high_end
from simcore.classic.characters.decker import STEALTH, Decker
from simcore.classic.characters.sheet import decker_setting
from simcore.classic.host import Host, host_setting
from simcore.classic.ic_programs import MOST_STEPS, IcProgram
from simcore.classic.job.tasks import (
    HIGH_END_EFFECTS,
    MOST_ATTEMPTS,
    PLAN,
    Editable,
    Hardware,
    HostEdit,
    SecurityEdit,
    Task,
)
from simcore.classic.readers.hosts import MOST_TALLY
from simcore.classic.readers.operations import read_editable, read_one_program, read_task
from simcore.classic.replaceable import Attempt, Cause
from simcore.classic.rolls.lone_test import tally_after_test
from simcore.classic.rolls.system_tests import cancelled, opposition
from simcore.classic.run.settings import RunSettings
from simcore.classic.run.state import HostState, Run
from simcore.classic.run.wounds import is_down
from simcore.classic.scenarios.runs import is_dumped
from simcore.classic.tactics.settings import Tactics
from simcore.classic.turns.core import WHOLE_RUN
from simcore.classic.turns.whole_run import play_run
from simcore.classic.vocabulary import MOST_RATING, Account, Alert, Exit, Subsystem, itemized, titled
from simcore.dice import MOST_POOL, Dice
from simcore.engine import NONE, Impossible, Outcome, Unused, because, metric, scenario, setting
from simcore.engine.declare.binding import declared
from simcore.support.notes import Notes

# What one attempt depends on, besides the operation's own settings.
_ONE_ATTEMPT = (
    *STEALTH,
    *("rules.host_dice", "rules.subsystem_opposes", "rules.pool_divisor"),
    *("rules.operation_effects", "rules.edit_hours", "rules.edits_per_skill"),
    *("rules.operation_successes", "rules.unrated_percent", "start_tally", "hacking_pool"),
    *("decker.computer", "decker.intelligence", "decker.mpcp", "decker.encephalon", "decker.math_spu"),
    *("decker.root", "decker.slash", "decker.burn", "host.color", "host.security"),
    *(f"host.{subsystem}" for subsystem in Subsystem),
)


def _operation(name: str) -> Any:
    return setting("the ruleset's row for the operation", name, reader=read_task)


def _goal(help: str, high: int = MOST_RATING) -> Any:
    return setting(help, NONE, 0, high)


class HighEndSettings(RunSettings):
    decker: Decker = decker_setting("elite")
    host: Host = host_setting("easy", plays_sheaf=True)
    tactics: Tactics = setting("how the decker plays between attempts", "reckless", table="tactics", chosen=True)
    operation: Task = _operation("")
    pool: int = setting(
        "dice for each attempt; by default Computer and the Hacking Pool", NONE, 0, MOST_POOL, better="higher"
    )
    utility: int = setting("rating of the utility; by default the decker's", NONE, 0, MOST_RATING, better="higher")
    goal: int = _goal("")
    attempts: int = setting(
        "attempts to make: 1, or with a goal, up to 100", lambda p: 1 if p.goal == NONE else 100, 1, MOST_ATTEMPTS
    )

    def orders(self) -> dict[str, Any]:
        return {}

    def leaves_sensor_off(self) -> bool:
        """One attempt and many start alike."""
        return False

    def plays_run(self) -> bool:
        return self.attempts > 1

    def listed(self) -> tuple[Task, ...]:
        fixed = {"pool": self.pool, "utility_rating": self.utility, "attempts": self.attempts, "goal": self.goal}
        return (self.operation.changed(**fixed, **self.orders()),)

    def check(self) -> None:
        if self.operation.effect not in HIGH_END_EFFECTS:
            raise Impossible(
                f"In [operations], {self.operation.name} has the effect {self.operation.effect}. "
                f"This scenario needs one of: {', '.join(map(str, HIGH_END_EFFECTS))}."
            )
        if self.attempts == 1 and self.account != Account.NONE:
            raise Impossible("An account is modelled only over several attempts. Use attempts=2 or more, or utility.")
        super().check()

    def notes(self) -> Notes:
        yield from super().notes()
        utility = self.operation.utility
        if not self.plays_run() and flags.has(self.load.too_large, utility):
            yield f"One attempt is played with {titled(utility)} and Sleaze, though active memory cannot hold both."

    def unused(self) -> Unused:
        yield from super().unused()
        yield "rules.dumped_keeps_file", "a goal that is reached counts however the decker gets out"
        (task,) = self.listed()
        if self.attempts == 1:
            yield from because(
                "the host does not react to a single attempt (attempts=1)", *_of_whole_runs(), *self.sheaf_changes()
            )
            tested = {task.subsystem, Subsystem.SLAVE} if isinstance(self, DestroyNode) else {task.subsystem}
            yield from because("it is not tested", *(f"host.{each}" for each in Subsystem if each not in tested))


@cache
def _of_whole_runs() -> list[str]:
    return [path for path, _ in declared(RunSettings.fields) if path not in ("decker", "host", *_ONE_ATTEMPT)]


def is_one_attempt(p: HighEndSettings) -> bool:
    return p.attempts == 1


class HighEndResult(Outcome):
    """An attempt can meet its threshold and achieve nothing, so each operation leads with a metric of its own."""

    success: bool = metric("the goal is reached or, with none, an attempt meets its threshold", better="higher")
    tally: int = metric("security tally", better="lower")
    attempts: int = metric("attempts made", sought="lower")
    dumped: bool = metric("the decker is dumped or put down first", better="lower")
    timed_out: bool = metric("the trial is stopped at the turn cap", warning=True)


def attempt(p: HighEndSettings, host: HostState, dice: Dice, out: HighEndResult) -> None:
    """One attempt, with the whole Hacking Pool."""
    task, skill = p.job.tasks[PLAN], p.decker.computer
    high_end.switch_on(p, host)
    rating = p.host.ratings[task.subsystem]
    utility = p.decker.utilities[task.utility] if p.utility == NONE else p.utility
    dice.say(f"{task} on {p.host}, threshold {high_end.threshold(p, task)}")
    pool = skill + min(p.hacking_pool, skill) if p.pool == NONE else p.pool
    tn = replaceable.target_number(p.host.color, task.subsystem, rating, utility, task.tn)
    dice.say(
        "  TN: "
        + itemized(
            f"{titled(task.subsystem)} {rating}",
            utility=-utility,
            operation=task.tn,
            house_rule=tn - (rating - utility + task.tn),
        )
    )
    successes = dice.successes(replaceable.decker_pool(Attempt.SYSTEM_TEST, pool, utility), tn, label="Decker")
    noticed = replaceable.host_roll(p.rules, dice, host.security, rating, p.detection_factor)
    host.tally = max(host.tally + replaceable.tally(dice, Cause.SYSTEM_TEST, noticed, successes), 0)
    opposing = opposition(p.rules, noticed)
    won = successes >= high_end.successes_needed(p, task, opposing)
    if won:
        noise = high_end.apply(p, host, dice, task, successes - cancelled(opposing))
        host.tally = max(host.tally + replaceable.tally(dice, Cause.HIGH_END, noise, 0), 0)
    host.tally = tally_after_test(
        dice, p.host, task.subsystem, p.detection_factor, won, successes, cancelled(opposing), host.tally
    )
    out.success, out.tally, out.attempts = high_end.goal_met(p, host, task, won), host.tally, 1


def make_attempts(p: HighEndSettings, host: HostState, dice: Dice, out: HighEndResult) -> None:
    """Attempt after attempt, as a run that starts inside the host."""
    if p.attempts == 1:
        attempt(p, host, dice, out)
        return
    run = Run()
    play_run(p, run, dice, Ledger())
    out.success = run.progress.goal_met
    out.tally, out.attempts = run.host.tally, run.progress.attempts
    out.dumped = not run.progress.goal_met and (is_dumped(run) or is_down(p, run))
    out.timed_out = run.exit == Exit.TIMED_OUT
    host.security, host.security_edited, host.damage = run.host.security, run.host.security_edited, run.host.damage
    host.edits, host.edit_hours = run.host.edits, run.host.edit_hours
    for subsystem in range(len(p.host.ratings)):
        host.ratings[subsystem] = run.host.ratings[subsystem]


def high_end_scenario(play: Any) -> Any:
    """A single attempt needs none of the run, and so compiles in a moment and has exact odds."""
    shortcut, by_default = (is_one_attempt, {make_attempts: attempt}), {"pool": NONE, "utility": NONE}
    return scenario(rules="sr3", enumerable=False, fast_when=by_default, shortcut=shortcut, core=WHOLE_RUN)(play)


class SecurityResult(HighEndResult):
    first_metrics = ("weakened",)

    weakened: bool = metric("the Security Value is lowered (to the goal, if any)", better="higher")
    security_lost: int = metric("Security Value lost", better="higher", if_any="the host loses Security Value")
    offline: bool = metric("the host is brought to 0", better="higher")


def lower_security(p: HighEndSettings, dice: Dice, out: SecurityResult) -> None:
    host = HostState()
    make_attempts(p, host, dice, out)
    out.security_lost, out.offline = p.host.security - host.security, host.security == 0
    out.weakened = out.success and out.security_lost > 0


class HostAssault(HighEndSettings):
    goal: int = _goal("the Security Value to bring the host down to")


class SubvertHost(HostAssault, runs_as=HighEndSettings):
    operation: Task = _operation("subvert-host")


@high_end_scenario
def subvert_host(p: SubvertHost, dice: Dice, out: SecurityResult) -> None:
    """Slash lowers a host's Security Value until it restarts."""
    lower_security(p, dice, out)


class DestroyHost(HostAssault, runs_as=HighEndSettings):
    operation: Task = _operation("destroy-host")


@high_end_scenario
def destroy_host(p: DestroyHost, dice: Dice, out: SecurityResult) -> None:
    """Burn lowers a host's Security Value for good, and noisily."""
    lower_security(p, dice, out)


class SubvertSubsystem(HighEndSettings):
    operation: Task = _operation("subvert-subsystem")
    subsystem: Subsystem = setting("the subsystem to degrade", Subsystem.CONTROL)
    goal: int = _goal("the rating to bring the subsystem down to")

    def orders(self) -> dict[str, Any]:
        return {"subsystem": self.subsystem}


class SubsystemResult(HighEndResult):
    first_metrics = ("weakened",)

    weakened: bool = metric("the subsystem's rating is lowered (to the goal, if any)", better="higher")
    subsystem_lost: int = metric("subsystem rating lost", better="higher", if_any="the subsystem is weakened")


@high_end_scenario
def subvert_subsystem(p: SubvertSubsystem, dice: Dice, out: SubsystemResult) -> None:
    """Slash lowers one subsystem's rating; at 0 its operations stop."""
    host = HostState()
    make_attempts(p, host, dice, out)
    out.subsystem_lost = p.host.ratings[p.subsystem] - host.ratings[p.subsystem]
    out.weakened = out.success and out.subsystem_lost > 0


class DestroyNode(HighEndSettings):
    operation: Task = _operation("destroy-node")
    subsystem: Subsystem = setting(
        "the subsystem tested: control or slave",
        Subsystem.CONTROL,
        chosen=True,
        among=("control", "slave"),
        advice="Attack the hardware with a {} test.",
    )
    hardware: Hardware = setting(
        "unrated hardware takes half the Slave rating, and massive all of it", Hardware.UNRATED
    )
    rating: int = setting("the rating of rated hardware", 6, 1, MOST_RATING, better="lower")
    goal: int = _goal("what is to be left of the hardware; 0 destroys it")

    def orders(self) -> dict[str, Any]:
        return {"subsystem": self.subsystem, "hardware": self.hardware, "rating": self.rating}

    @property
    def toughness(self) -> int:
        return high_end.toughness(self, self.job.tasks[PLAN])

    def check(self) -> None:
        if self.subsystem not in (Subsystem.CONTROL, Subsystem.SLAVE):
            raise Impossible(f"Destroy Node is a Control or a Slave test. Use one of those, not {self.subsystem}.")
        super().check()

    def unused(self) -> Unused:
        yield from super().unused()
        yield "rules.operation_effects", "Destroy Node always counts the successes past its threshold"
        if self.hardware != Hardware.RATED:
            yield "rating", "only hardware=rated has one"


class NodeResult(HighEndResult):
    first_metrics = "destroyed", "damaged", "damage"
    usual_aim = "destroyed + damaged"

    damaged: bool = metric("the hardware takes any damage", better="higher")
    damage: int = metric("damage to the hardware", better="higher", if_any="the hardware is damaged")
    destroyed: bool = metric("the hardware is destroyed", better="higher")


@high_end_scenario
def destroy_node(p: DestroyNode, dice: Dice, out: NodeResult) -> None:
    """Burn wrecks one piece of hardware that is wired to the host."""
    host = HostState()
    make_attempts(p, host, dice, out)
    out.damage, out.damaged = host.damage, host.damage > 0
    out.destroyed = host.damage >= p.toughness


class EditHost(HighEndSettings):
    operation: Task = _operation("edit-host")
    effect: HostEdit = setting("what is done to the operation, or embed for a command set", HostEdit.DISABLE)
    target: Editable = setting("the system operation to alter", "locate-decker", reader=read_editable)
    swap_with: Editable = setting(
        "for a change, the operation to switch it with", "none", optional=True, reader=read_editable
    )
    goal: int = _goal("the successes to build up, at most twice the decker's Computer")
    user_sensor: int = setting("Sensor of the next user to try the operation", 6, 0, MOST_RATING, better="lower")
    user_pool: int = setting("that user's dice for one Edit Host to restore it", 12, 0, MOST_POOL, better="lower")
    user_utility: int = setting("that user's Root", 8, 0, MOST_RATING, better="lower")
    user_detection_factor: int = setting("that user's Detection Factor", 8, 1, MOST_RATING, better="lower")

    def orders(self) -> dict[str, Any]:
        return {"host_edit": self.effect, "edited": self.target}

    def check(self) -> None:
        if self.goal > (most := self.rules.edits_per_skill * self.decker.computer):
            raise Impossible(
                f"Edit Host builds up at most twice the decker's Computer, {most}. Lower goal={self.goal}."
            )
        if self.swap_with and self.effect == HostEdit.CHANGE and self.swap_with.subsystem != self.target.subsystem:
            raise Impossible(
                "Two operations can be switched only within one subsystem. "
                f"Here {self.target.name} is {self.target.subsystem} "
                f"and {self.swap_with.name} is {self.swap_with.subsystem}."
            )
        super().check()

    def unused(self) -> Unused:
        yield from super().unused()
        if self.effect != HostEdit.CHANGE:
            yield "swap_with", "only effect=change switches two operations"
        if self.effect == HostEdit.EMBED:
            user = "user_sensor", "user_pool", "user_utility", "user_detection_factor"
            yield from because("an embedded command set alters no operation", "target", *user)


class EditResult(HighEndResult):
    first_metrics = ("edited",)

    edited: bool = metric("the edit takes hold (with the goal's successes, if any)", better="higher")
    successes: int = metric("successes behind the edit", better="higher")
    hours: int = metric("hours that the altered operation lasts", better="higher")
    noticed: bool = metric("the next user notices the edit", better="lower")
    restored: bool = metric("that user undoes it in one attempt", better="lower")


@high_end_scenario
def edit_host(p: EditHost, dice: Dice, out: EditResult) -> None:
    """Root disables, enables or changes a system operation for some days, or embeds a command set."""
    host, task = HostState(), p.job.tasks[PLAN]
    make_attempts(p, host, dice, out)
    out.edited, out.successes, out.hours = out.success and host.edits > 0, host.edits, host.edit_hours
    if host.edits == 0 or p.effect == HostEdit.EMBED:
        return
    out.noticed = dice.successes(p.user_sensor, p.host.security, label="A user's Sensor against Security Value") > 0
    if out.noticed:
        control = p.host.ratings[task.subsystem]
        tn = replaceable.target_number(p.host.color, task.subsystem, control, p.user_utility, task.tn)
        successes = dice.successes(p.user_pool, tn, label="The user's Edit Host")
        noticed = replaceable.host_roll(p.rules, dice, p.host.security, control, p.user_detection_factor)
        opposing = opposition(p.rules, noticed)
        out.restored = (
            successes >= high_end.successes_needed(p, task, opposing)
            and high_end.successes_with_effect(p, task, successes - cancelled(opposing)) >= host.edits
        )


class EditSecurity(HighEndSettings):
    operation: Task = _operation("edit-security")
    effect: SecurityEdit = setting("what is done to the tally or the sheaf", SecurityEdit.LOWER_TALLY)
    step: int = setting("the trigger step to move or to give other IC", 1, 1, MOST_STEPS)
    to: int = setting("the tally to move that step to; by default its ceiling", NONE, 1, MOST_TALLY)
    ic: IcProgram = setting("the IC to swap in", "Probe-4", reader=read_one_program)
    alert: Alert = setting("the alert to move by one step", Alert.PASSIVE)
    goal: int = _goal("the tally to get down to", MOST_TALLY)

    def orders(self) -> dict[str, Any]:
        return {"security_edit": self.effect, "step": self.step, "to": self.to, "ic": self.ic, "alert": self.alert}

    def check(self) -> None:
        if self.goal != NONE and self.effect != SecurityEdit.LOWER_TALLY:
            raise Impossible("goal is a tally, so it goes with effect=lower-tally. For several tries, use attempts.")
        super().check()

    def unused(self) -> Unused:
        edit = SecurityEdit
        yield from (each for each in super().unused() if each[0] != "host.sheaf" or self.effect == edit.LOWER_TALLY)
        needs = {
            "step": [edit.MOVE_STEP, edit.SWAP_IC],
            "to": [edit.MOVE_STEP],
            "ic": [edit.SWAP_IC],
            "alert": [edit.DELAY_ALERT, edit.HASTEN_ALERT],
        }
        for name, effects in needs.items():
            if self.effect not in effects:
                yield name, f"it goes with effect={' or '.join(map(str, effects))}"


class EditSecurityResult(HighEndResult):
    first_metrics = ("edited",)

    edited: bool = metric("the edit has an effect (and reaches the goal, if any)", better="higher")
    tally_change: int = metric("change in the tally", low=-MOST_TALLY, better="lower")


@high_end_scenario
def edit_security(p: EditSecurity, dice: Dice, out: EditSecurityResult) -> None:
    """Root lowers the tally, moves a trigger step or an alert, or swaps a step's IC."""
    host = HostState()
    make_attempts(p, host, dice, out)
    out.edited, out.tally_change = out.success and host.security_edited, out.tally - p.start_tally
