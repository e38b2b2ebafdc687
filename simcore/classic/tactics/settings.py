"""What a decker decides in advance. The decisions themselves are in `decisions.py`. All of it is assumed."""

from enum import auto
from typing import Annotated, Any

from simcore.classic.vocabulary import Alert, Attribute, Utility
from simcore.engine import NONE, Choice, Settings, stat


class Response(Choice):
    FIGHT = auto()
    IGNORE = auto()
    FLEE = auto()


class Maneuver(Choice):
    NONE = auto()
    EVADE = auto()
    PARRY = auto()
    POSITION = auto()


class Relocating(Choice):
    NEVER = auto()
    LEAVING = auto()
    SUPPRESS = auto()
    ALWAYS = auto()


class NewMode(Choice):
    SAME = auto()
    NONE = auto()
    BOD = auto()
    EVASION = auto()
    MASKING = auto()


class GreedUntil(Choice):
    ALERT = auto()
    PURSUIT = auto()
    RETREAT = auto()


_LOADS = {
    "sleaze": "Load Sleaze first, and then what the job needs.",
    "none": "Load what the job needs first, even ahead of Sleaze.",
    "sleaze+attack": "Keep Sleaze and Attack loaded, and swap in the rest.",
    "sleaze+armor": "Keep Sleaze and Armor loaded, and swap in the rest.",
    "sleaze+attack+armor": "Keep Sleaze, Attack and Armor loaded, and swap in the rest.",
    "sleaze+camo": "Keep Sleaze and Camo loaded, and swap in the rest.",
    "sleaze+relocate": "Keep Sleaze and Relocate loaded, and swap in the rest.",
    "sleaze+deception": "Keep Sleaze and Deception loaded, and swap in the rest.",
}


def _choice(help: str, advice: str | dict[str, str], low: int = 0, high: int = 0, **extras: Any) -> Any:
    return stat(help, low, high, chosen=True, advice=advice, **extras)


def _either(yes: str, no: str) -> dict[str, str]:
    return {"true": yes, "false": no}


def _on_alert(act: str, never: str) -> dict[str, str]:
    names = {"passive": "a Passive Alert", "active": "an Active Alert", "shutdown": "a shutdown"}
    return {"none": never} | {word: f"{act} on noticing {name}." for word, name in names.items()}


def _new_mode(when: str, *among: str) -> Any:
    advice = {str(mode): f"Switch to {mode.name.title()} mode {when}." for mode in NewMode}
    advice |= {"same": f"Do not change mode {when}.", "none": f"Drop the deck's mode {when}."}
    return _choice(
        f"the deck mode to switch to {when}, with a Complex Action",
        advice,
        default=NewMode.SAME,
        among=lambda p: () if p.decker.subprocessor else among,  # Another mode would turn it off.
    )


class Tactics(Settings):
    """A column with a default is off, or changes nothing, unless a row sets it."""

    name: str

    # Fighting.
    response: Response = _choice(
        "what to do about IC that attacks",
        {
            "fight": "Fight IC that attacks.",
            "ignore": "Ignore IC that attacks, and get on with the job.",
            "flee": "Leave as soon as IC attacks.",
        },
    )
    account_first: bool = _choice(
        "do an operation that needs no test before fighting",
        _either("Use the account before fighting.", "Fight before using the account."),
        default=False,
    )
    crashes_watchers: bool = _choice(
        "also fight reactive IC, once it is located",
        _either("Crash Probes and tar once they are located.", "Leave Probes and tar alone."),
    )
    maneuver: Maneuver = _choice(
        "the combat maneuver that opens each action of a fight",
        {str(each): f"Open each action of a fight with {each.name.title()}." for each in Maneuver}
        | {"none": "Attack without maneuvering."},
        default=Maneuver.NONE,
    )
    second_maneuver: Maneuver = _choice(
        "one combined with it, on an Evasion subprocessor",
        {str(each): f"Combine the maneuver with {each.name.title()}." for each in Maneuver}
        | {"none": "Make one maneuver at a time."},
        default=Maneuver.NONE,
        among=lambda p: Maneuver if p.subprocessor == Attribute.EVASION else (),
    )
    suppress: int = _choice(
        "the most IC to suppress", {"0": "Suppress no IC.", "{}": "Suppress up to {} IC."}, 0, 20, among=(0, 1, 3, 8)
    )
    least_stealth: int = _choice(
        "the Detection Factor that suppressing may not go below",
        {
            "0": "Suppress IC however low it takes Detection Factor.",
            "{}": "Do not suppress IC below Detection Factor {}.",
        },
        0,
        50,
        among=lambda p: (0, 6, 8) if p.briefing.suppressing_costs_stealth else (),
    )
    fight_mode: NewMode = _new_mode("for a fight", "same", "none", "bod")

    # The Hacking Pool.
    operation_percent: int = _choice(
        "the most of the Hacking Pool to risk on one operation, in percent",
        "Put up to {}% of the Hacking Pool into each operation.",
        0,
        100,
        default=100,
        among=(70, 100),
    )
    attack_percent: int = _choice(
        "the most of the Hacking Pool to risk on one attack or maneuver, in percent",
        {"0": "Put no Hacking Pool into attacks.", "{}": "Put up to {}% of the Hacking Pool into each attack."},
        0,
        100,
        default=100,
        among=(0, 50, 100),
    )
    patient: bool = _choice(
        "wait for a fresh Hacking Pool even while a Trace counts down",
        _either("Wait for a fresh Hacking Pool even while a Trace counts down.", "Once a Trace locks on, act at once."),
        default=False,
    )
    defense_percent: int = _choice(
        "share of the Hacking Pool kept for defence while under attack",
        {
            "0": "Keep no Hacking Pool back for defence.",
            "{}": "Under attack, keep {}% of the Hacking Pool for defence.",
        },
        0,
        100,
        among=(0, 25, 50, 100),
    )

    # The Karma Pool.
    karma_rerolls: int = _choice(
        "the most Karma rerolls of one failed operation",
        {"0": "Spend no Karma on operations.", "{}": "Buy up to {} Karma reroll{s} for a failed operation."},
        0,
        10,
        default=0,
        among=(0, 1, 2),
    )
    karma_searches: bool = _choice(
        "also reroll an interrogation that is won but not finished",
        _either("Spend Karma to finish a search sooner.", "Spend no Karma on a search that is making progress."),
        default=False,
    )
    karma_attacks: bool = _choice(
        "reroll an attack that misses",
        _either("Spend Karma on attacks that miss.", "Spend no Karma on attacks."),
        default=False,
    )
    karma_boxes: int = _choice(
        "spend Karma against a hit of this many boxes, or one that fills a monitor; none for no Karma on defence",
        "Spend Karma against a hit of {} boxes or more, and on staying alive.",
        1,
        40,
        default=NONE,
        among=(3, 6, 10),
    )
    karma_kept: int = _choice(
        "Karma kept for survival, a Scramble and the logoff",
        {"0": "Keep no Karma in reserve.", "{}": "Keep {} Karma for survival, a Scramble and the logoff."},
        0,
        50,
        default=0,
        among=lambda p: sorted({min(kept, p.decker.karma) for kept in (0, 1, 2, 3, 50)}),
    )
    karma_odds: int = _choice(
        "the least chance, in percent, that makes a reroll worth its Karma",
        "Spend Karma only on a reroll with a {}% chance or better.",
        0,
        100,
        default=50,
        among=(20, 50, 75, 90),
    )

    # Operations.
    checks_files: bool = _choice(
        "try Analyze Icon for a Data Bomb before touching a file",
        _either("Check each file for a Data Bomb.", "Do not check files for Data Bombs."),
    )
    opening_tries: int = _choice(
        "drop an opening operation after this many failures running; none makes it part of the job",
        "Drop an opening operation after {} failure{s} in a row.",
        1,
        1000,
        default=NONE,
        among=(1, 2, 4, 8, 30),
    )
    opening_alert: Alert = _choice(
        "drop the opening operations on noticing this alert; none for never",
        _on_alert("Drop the opening operations", "Keep to the opening operations through any alert."),
        default=Alert.NONE,
        among=("none", "passive", "active"),
    )
    relocate: Relocating = _choice(
        "when to use Relocate on a Trace that has locked on: to suppress it on leaving or at once, or also to stall it",
        {
            "never": "Do not use Relocate.",
            "leaving": "Suppress a Trace with Relocate only to clear the way for a Graceful Logoff.",
            "suppress": "Suppress a Trace with Relocate as soon as it locks on.",
            "always": "Use Relocate on any Trace that locks on, and stall those that cannot be suppressed.",
        },
        default=Relocating.NEVER,
    )
    relocate_odds: int = _choice(
        "the least chance of a success, in percent, at which to try Relocate",
        "Try Relocate only with a {}% chance of a success or better.",
        0,
        100,
        default=50,
        among=(25, 50, 85),
    )
    margin: int = _choice(
        "with a Sensor subprocessor, leave this many tally points before a step worth fleeing; "
        "none leaves it and its mode off",
        {
            "none": "Leave the Sensor subprocessor off.",
            "{}": "Run the Sensor subprocessor, and leave {} tally point{s} before a step worth fleeing.",
        },
        0,
        50,
        default=3,
        optional=True,
        among=(0, 1, 3),
    )

    # Memory and paydata.
    loads_first: Annotated[tuple[Utility, ...], len(Utility)] = _choice(
        "the utilities to load first and never unload; those that the job needs come next",
        _LOADS | {"{}": "Keep {} loaded, and swap in the rest."},
        default="sleaze",
        among=lambda p: _LOADS if p.load.left_out() else (),
    )
    greed: int = _choice(
        "the most files of paydata to stay for, once the job is done",
        {"0": "Leave the paydata alone.", "{}": "Once the job is done, stay for up to {} file{s} of paydata."},
        0,
        20,
        default=0,
        among=(0, 1, 2, 3, 5, 8, 20),
    )
    greed_until: GreedUntil = _choice(
        "what ends the hunt for paydata: an attack or a lock-on (pursuit), an alert too, or only a reason to give up",
        {
            "alert": "Take no more paydata after an alert, an attack or a lock-on.",
            "pursuit": "Take no more paydata once IC attacks or a Trace locks on.",
            "retreat": "Go on taking paydata until you would give up a job.",
        },
        default=GreedUntil.PURSUIT,
    )

    # Giving up, and getting out.
    retreat_boxes: int = _choice(
        "give up at this much damage on any Condition Monitor",
        {"1": "Give up at the first damage.", "{}": "Give up at {} boxes on any Condition Monitor."},
        1,
        40,
        among=(1, 3, 6, 8, 10),
    )
    retreat_crippled: int = _choice(
        "give up on losing this many points of Bod and Masking, or of any rating to Rippers; none for never",
        {
            "100": "Stay however crippled the persona is.",
            "{}": "Give up on losing {} points of Bod and Masking, or of any rating to Rippers.",
        },
        1,
        100,
        default=NONE,
        among=(3, 6, 100),
    )
    waits_for_file: bool = _choice(
        "stay for a last file that arrives this turn, however hurt the icon, unless Black IC is known",
        _either(
            "Stay for a file that arrives this turn, however hurt the icon.", "Leave when hurt, even in mid-download."
        ),
        default=False,
    )
    retreat_alert: Alert = _choice(
        "give up on noticing this alert; none for never", _on_alert("Give up", "Stay through any alert.")
    )
    flees_black: bool = _choice(
        "give up on meeting Black IC", _either("Give up on meeting Black IC.", "Stay despite Black IC.")
    )
    flees_trace: bool = _choice(
        "give up when a Trace locks on", _either("Give up when a Trace locks on.", "Stay when a Trace locks on.")
    )
    tries: int = _choice(
        "give up after this many failures running, or actions of harmless attacks",
        {"1": "Give up at the first failure.", "{}": "Keep trying until {} failures in a row."},
        1,
        1000,
        among=(1, 3, 6, 12, 40),
    )
    least_odds: int = _choice(
        "give up on a failed operation whose chance of a success is below this, in percent",
        {
            "0": "Retry an operation whatever the odds.",
            "{}": "Do not retry an operation with less than a {}% chance of a success.",
        },
        0,
        100,
        default=0,
        among=(0, 25, 60),
    )
    danger_odds: int = _choice(
        "the same, once an alert is noticed or where dump shock would be a knockout",
        {
            "0": "Do not let an alert or the risk of dump shock put you off a retry.",
            "{}": "After an alert, or where dump shock would knock you out, retry only with a {}% chance of a success.",
        },
        0,
        100,
        default=0,
        among=(0, 50, 80, 100),
    )
    logoff_tries: int = _choice(
        "failures at Graceful Logoff before jacking out",
        {
            "0": "Jack out, and do not roll for a Graceful Logoff.",
            "{}": "Try Graceful Logoff up to {} time{s} before jacking out.",
        },
        0,
        1000,
        among=(0, 1, 4, 30),
    )
    logoff_odds: int = _choice(
        "the least chance of a success, in percent, at which to try a Graceful Logoff; 0 to weigh nothing",
        {
            "1": "Try Graceful Logoff at almost any odds.",
            "{}": "Try Graceful Logoff only with a {}% chance of a success or better.",
        },
        0,
        100,
        default=0,
        among=(1, 30, 60, 90),
    )
    leaving_mode: NewMode = _new_mode("before a Graceful Logoff", "same", "masking")
    comes_back: bool = _choice(
        "come back to an unfinished job, if it allows another visit",
        _either("Come back to finish the job.", "Make one visit only."),
        default=False,
    )
    break_alert: Alert = _choice(
        "with a visit to spare, leave on noticing this alert and come back; none for never",
        _on_alert("With a visit to spare, leave and come back", "Do not break off a visit for an alert."),
        default=Alert.NONE,
        among=("none", "passive", "active"),
    )


class Briefing(Settings):
    """What a player has in front of them before the run: their tactics, their own ratings, and the public rules."""

    tactics: Tactics
    computer: int
    fight_setup: int  # which of the deck's setups to switch to, or NONE
    leaving_setup: int
    can_relocate: bool
    greed: int  # the most files of paydata to stay for on this host
    waiting_costs_tally: bool
    suppressing_costs_stealth: bool
