"""How a decker plays. A column that a row of [tactics] leaves out is off. All of it is assumed."""

from enum import auto
from typing import Any

from simcore.dice import MOST_POOL
from simcore.engine import NONE, Choice, Settings, setting, stat
from simcore.engine.declare.fields import Among
from simcore.modern.paydata import MOST_PAYDATA
from simcore.modern.vocabulary import EDGE_ADVICE, MOST_EDGE, EdgeUse


class SpareAction(Choice):
    WAIT = auto()
    DEFEND = auto()
    ATTACK = auto()


class Reconfiguring(Choice):
    NEVER = auto()
    TASK_FIRST = auto()
    DEFENSE_FIRST = auto()


class FullDefense(Choice):
    NEVER = auto()
    SPARE = auto()
    DANGER = auto()
    ALWAYS = auto()


class EdgeDefense(Choice):
    NEVER = auto()
    LAST_RESORT = auto()
    DANGER = auto()
    ALWAYS = auto()


class Forcing(Choice):
    NEVER = auto()
    AFTER_ALARM = auto()
    FILE = auto()
    ALWAYS = auto()


class Rebooting(Choice):
    NEVER = auto()
    WHEN_QUIET = auto()
    WHEN_BEATEN = auto()
    WHEN_MARKED = auto()


def _switch(help: str, yes: str, no: str, **default: Any) -> Any:
    return stat(help, chosen=True, advice={"true": yes, "false": no}, **default)


def _number(help: str, low: int, high: int, among: Among, advice: str | dict[str, str], **default: Any) -> Any:
    return stat(help, low, high, chosen=True, among=among, advice=advice, **default)


def _option(help: str, advice: dict[str, str]) -> Any:
    return stat(help, default="never", chosen=True, advice=advice)


def _reckoned(what: str, default: int) -> Any:
    help = f"the Overwatch Score as reckoned, in percent of convergence, from which {what}"
    return _number(help, 1, 1000, (), f"At {{}}% of convergence, {what}.", default=default)


_WARILY = "Start on no new file once IC has spotted you, or convergence is near."


class Tactics(Settings):
    name: str
    silent: bool = _switch("the decker runs silent", "Run silent.", "Do not run silent.")
    silent_late: bool = _switch(
        "silence begins only on the way into a host that would look for the decker",
        "Hack the host in the open, and go silent only to enter it.",
        "Run silent from the start.",
        default=False,
    )
    expects_alarm: bool = _switch(
        "a decker who acts in plain sight of Patrol takes the alarm as raised, before it shows",
        "Take the alarm as raised as soon as you act in plain sight of Patrol.",
        "Count the alarm only from when it shows.",
        default=False,
    )
    drops_silence: bool = _switch(
        "silence ends once the decker is spotted and will not Hide",
        "Stop running silent once you are spotted.",
        "Stay silent even when spotted, and save the action.",
        default=False,
    )
    edge_use: EdgeUse = stat(
        "how Edge is spent on a test that matters, while it lasts", chosen=True, advice=EDGE_ADVICE
    )
    edge_reach: int = _number(
        "Edge after a roll is spent only if no more than this percentage of its dice have to hit",
        1,
        100,
        (35, 45, 60, 100),
        {
            "100": "Spend Edge whenever it could save the roll.",
            "{}": "Spend Edge after a roll only if at most {}% of the new dice have to hit.",
        },
        default=NONE,
    )
    pushes_limit: bool = _switch(
        "Push the Limit after the roll, where the limit would defeat a Second Chance",
        "Push the Limit when the limit is what beats you.",
        "Never Push the Limit in place of a Second Chance.",
        default=False,
    )
    edge_defends: EdgeDefense = _option(
        "which rolls to defend and resist are worth Edge",
        {
            "never": "Spend no Edge on defence.",
            "last-resort": "Spend Edge only to resist damage that would fill a monitor.",
            "danger": "Spend Edge against attacks that harm or link-lock, and damage that would fill a monitor.",
            "always": "Spend Edge against any attack that would hit, and damage that would fill a monitor.",
        },
    )
    edge_kept: int = _number(
        "points of Edge kept back for defence and for getting out",
        0,
        MOST_EDGE,
        (0, 1, 2),
        {"0": "Keep no Edge in reserve.", "{}": "Keep {} Edge back for defence and for getting out."},
        default=0,
    )
    edge_in_fights: bool = _switch(
        "on an expedition, Edge is spent in encounters and not all saved for refactoring",
        "Spend Edge in encounters too.",
        "Save all Edge for refactoring.",
        default=False,
    )
    reconfigures: Reconfiguring = _option(
        "what gets the deck's best attribute, by a swap with each action",
        {
            "never": "Leave the deck as it is configured.",
            "task-first": "Swap your best attribute into what the action needs, and the next best into defence.",
            "defense-first": "Keep your best attribute in Sleaze until you are spotted, and then in Firewall.",
        },
    )
    full_defense: FullDefense = _option(
        "which attacks are met with Full Matrix Defense as an interrupt",
        {
            "never": "Never interrupt with Full Matrix Defense.",
            "spare": "Interrupt with Full Matrix Defense when you have an action to spare.",
            "danger": "Interrupt with Full Matrix Defense against attacks that harm or link-lock.",
            "always": "Interrupt with Full Matrix Defense against any attack.",
        },
    )
    patience: int = _number(
        "Combat Turns to stay after an alarm; one more with the file in sight",
        0,
        300,
        (0, 1, 2, 3, 5, 10),
        {
            "0": "Leave at an alarm, unless the file is in sight.",
            "{}": "Stay {} Combat Turn{s} after an alarm, and one more with the file in sight.",
        },
    )
    greed: int = _number(
        "files of paydata to stay for, once the job's file is copied",
        0,
        MOST_PAYDATA,
        # Under most aims greed gains nothing, so only a few trials go on it until it has.
        lambda p: (0, 1, 2, 3, 4, 6, 9, MOST_PAYDATA) if p.tactics.greed else (0, 1, 3),
        {
            "0": "Stay for no paydata.",
            str(MOST_PAYDATA): "Stay for all the paydata that there is.",
            "{}": "Once the job is done, stay for {} file{s} of paydata.",
        },
        default=0,
    )
    greed_patience: int = _number(
        "patience while staying only for paydata; unless it is none, pursuit or a near convergence ends that too",
        0,
        300,
        (0, 1, 2, 3, 5, "none"),
        {
            "none": "Stay as long after an alarm for paydata as for the job, whatever the Overwatch Score.",
            "0": f"Give up on paydata at an alarm, unless a file is in sight. {_WARILY}",
            "{}": "For paydata, stay {} Combat Turn{s} after an alarm, and one more with a file in sight. " + _WARILY,
        },
        default=NONE,
    )
    greed_cleans_from: int = _reckoned("a technomancer threads Cleaner before looting on", 25)
    greed_ransacks_until: int = _reckoned("the decker ransacks for no more paydata", 55)
    greed_marks_until: int = _reckoned("the decker starts on no new file of paydata", 70)
    outmatched_by: int = _number(
        "a foe's lead in dice at which the decker does not stay to face it: IC's attack over their defence, "
        "or a wild foe's defence over their Data Spike",
        0,
        MOST_POOL,
        (0, 2, 4, 6, "none"),
        {
            "none": "Do not let a foe's lead in dice put you off.",
            "{}": "Do not stay to face a foe with a lead of {} dice or more.",
        },
        default=NONE,
    )
    deadly_lead: int = _number(
        "IC's lead in dice at which the decker is outmatched while IC that deals them biofeedback is running",
        0,
        MOST_POOL,
        (0, 2, 4, "none"),
        {
            "none": "Do not leave just because IC deals biofeedback.",
            "{}": "Do not stay to face IC that deals biofeedback, if it leads by {} dice or more.",
        },
        default=NONE,
    )
    damage_borne: int = _number(
        "the percentage of any condition monitor at which to get out",
        1,
        100,
        (1, 25, 50, 75, 100),
        {
            "1": "Get out at the first damage.",
            "100": "Stay however hurt you are.",
            "{}": "Get out when a condition monitor is {}% full.",
        },
    )
    hack_tries: int = _number(
        "tries for each mark, each of which adds to the Overwatch Score",
        1,
        100,
        (1, 2, 3, 5),
        "Give up on a mark after {} failure{s}.",
    )
    least_dice: int = _number(
        "the smallest pool that is worth a try",
        1,
        MOST_POOL,
        (1, 4, 8, 11, 14),
        {"1": "Keep trying while you have any dice.", "{}": "Give up with fewer than {} dice."},
    )
    least_share: int = _number(
        "the smallest pool that is worth a risk, as a percentage of the dice expected against it",
        0,
        200,
        (0, 55, 70, 85),
        {
            "0": "Take a risk however many dice are against you.",
            "{}": "Take no risk with a pool under {}% of the dice against it.",
        },
        default=0,
    )
    leaves_in_time: bool = _switch(
        "in the last turn that patience allows, the decker leaves as soon as the job cannot be done in it",
        "Leave as soon as the job cannot be done before your patience ends.",
        "Stay until your patience ends.",
        default=False,
    )
    brute_force: Forcing = _option(
        "which marks are taken by Brute Force, and not by Hack on the Fly",
        {
            "never": "Take every mark by Hack on the Fly.",
            "after-alarm": "Take marks by Brute Force once the alarm is up.",
            "file": "Take the mark on the file by Brute Force, and any mark once the alarm is up.",
            "always": "Take every mark by Brute Force.",
        },
    )
    bides: bool = _switch(
        "until an alarm, Ransack only as a turn's first action, to be out before IC comes",
        "Until an alarm, Ransack only with a turn's first action.",
        "Ransack as soon as you can.",
    )
    spare_action: SpareAction = stat(
        "what to do about IC once the turn's Ransack is made",
        chosen=True,
        advice={
            "wait": "Do nothing about IC between Ransack actions.",
            "defend": "Go on Full Matrix Defense between Ransack actions.",
            "attack": "Attack IC between Ransack actions.",
        },
    )
    hides_in_host: bool = _switch(
        "a silent decker who is spotted but not marked uses a spare action to Hide",
        "When spotted but not marked, Hide between Ransack actions.",
        "Do not try to Hide from the host.",
        default=False,
    )
    checks_file: bool = _switch(
        "where there may be a data bomb, the decker looks for it and disarms it",
        "Look for a data bomb, and disarm it.",
        "Copy the file without looking for a data bomb.",
        default=False,
    )
    reboots: Rebooting = _option(
        "when to reboot and try again, while the job allows another visit",
        {
            "never": "Make one visit only.",
            "when-quiet": "When you have to give up, reboot and try again, unless the host would still be alert.",
            "when-beaten": "When you have to give up, reboot and try again, even on an alert host.",
            "when-marked": "Reboot and try again as soon as the host marks you, or when you have to give up.",
        },
    )
    reboots_between: bool = _switch(
        "the visits that the job allows go on rebooting between linked hosts, the last links first",
        "Reboot between hosts to clear your Overwatch Score, if the job allows it.",
        "Go from host to host without rebooting.",
        default=False,
    )
    hides: bool = _switch(
        "the hacker tries to Hide from what catches them, before fighting it",
        "Try to Hide from what catches you.",
        "Do not try to Hide from what catches you.",
    )
    ignores_harmless: bool = _switch(
        "the hacker only defends against a wild foe that does no damage",
        "Only defend against a foe that does no damage.",
        "Fight even a foe that does no damage.",
        default=False,
    )


def _paths(names: str) -> tuple[str, ...]:
    return tuple(f"tactics.{name}" for name in names.split())


WHILE_LOOTING = _paths("greed_patience greed_cleans_from greed_ransacks_until greed_marks_until")
ON_HOSTS = WHILE_LOOTING + _paths(
    "silent silent_late drops_silence patience hack_tries least_dice brute_force bides spare_action hides_in_host "
    "checks_file reboots reboots_between least_share leaves_in_time expects_alarm deadly_lead greed"
)
IN_THE_WILD = _paths("hides ignores_harmless edge_in_fights")


def tactics_setting() -> Any:
    return setting("how the decker plays", "balanced", table="tactics", chosen=True)
