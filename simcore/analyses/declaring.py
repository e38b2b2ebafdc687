"""How an analysis declares itself. The command line, the Python interface, experiments and saving all read this."""

import inspect
from dataclasses import MISSING, dataclass, field, fields
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple

from simcore.request.arguments import Given, Rules, Running, ScenarioName

SWEEP_CHARTS = ("auto", "curves", "bars", "heatmap")


class Takes(Enum):
    TEXT = auto()
    TEXTS = auto()
    SWITCH = auto()
    SETTINGS = auto()


class Argument(NamedTuple):
    name: str
    """In Python and in a saved result."""
    key: str
    """In an experiment."""
    flag: str
    """On the command line; none if it goes by its position."""
    takes: Takes
    default: Any
    metavar: str
    help: str
    label: str = ""
    """In a form."""
    bare: str = ""
    """The value of a setting that the command line names without one."""


def positional(takes: Takes, metavar: str, default: Any = MISSING, *, key: str = "", label: str = "") -> Any:
    told = {"key": key, "flag": "", "takes": takes, "metavar": metavar, "help": "", "label": label}
    return field(default=default, metadata=told)


def option(flag: str, takes: Takes, metavar: str, help: str, *, label: str = "", bare: str = "") -> Any:
    told = {"key": "", "flag": flag, "takes": takes, "metavar": metavar, "help": help, "label": label, "bare": bare}
    return field(default=False if takes is Takes.SWITCH else None, kw_only=True, metadata=told)


def settings_argument() -> Any:
    return positional(Takes.SETTINGS, "[NAME=VALUE]...", None)


def rules_option() -> Any:
    return option("--rules", Takes.TEXTS, "TEXT", "A ruleset's name or file. Repeat it to run several.", label="Rules")


def metrics_option() -> Any:
    help = 'Such as tally, "tally>=8", tally.p90 or "turns if success and not traced". Repeatable.'
    return option("--metric", Takes.TEXTS, "TEXT", help, label="Show")


def play_option() -> Any:
    return option("--play", Takes.TEXT, "ordinary|best", "Best searches all that the player chooses and you left open.")


def aim_option() -> Any:
    return option("--aim", Takes.TEXT, "METRIC", 'What best play is best at, such as "success - 3 * dead".')


@dataclass(frozen=True)
class Request:
    """A subclass has the analysis's name, and a field for each argument. Its docstring is its help."""

    examples: ClassVar[tuple[str, ...]] = ()
    title: ClassVar[str] = ""
    """In the workbench, where it stands under its `heading`. By default its name."""
    heading: ClassVar[str] = "Ask"
    sharpens: ClassVar[bool] = False
    """Fewer trials give a rougher answer, and much sooner."""
    one_ruleset: ClassVar[bool] = False
    always_aims: ClassVar[bool] = False
    """It has an aim under ordinary play too."""
    charts: ClassVar[tuple[str, ...]] = ("auto",)
    """The kinds that it can draw. With none it has no figures either, so nothing to quote, export or save."""
    running: ClassVar[tuple[str, ...]] = tuple(Running.__annotations__)
    """Which of the options for running it takes."""
    unshared: ClassVar[tuple[str, ...]] = ()
    """Arguments that name a file to write. No experiment or saved result may hold one."""

    @classmethod
    def name(cls) -> str:
        return cls.__name__.lower()

    @classmethod
    def summary(cls) -> str:
        return str(inspect.getdoc(cls)).split("\n\n")[0]

    @classmethod
    def arguments(cls) -> list[Argument]:
        return [
            Argument(
                each.name,
                default=each.default,
                **{**each.metadata, "key": each.metadata["key"] or each.name.rstrip("_")},
            )
            for each in fields(cls)
        ]

    @classmethod
    def stored(cls, arguments: dict[str, Any]) -> dict[str, Any]:
        """The arguments as a saved result holds them."""
        return {name: value for name, value in arguments.items() if name not in cls.unshared}

    def check_running(self, running: Running) -> None:
        """Refuse options that the caller gives outright, and that this request would ignore."""


@dataclass(frozen=True)
class OfScenario(Request):
    """The arguments of any question about one scenario."""

    scenario: ScenarioName = positional(Takes.TEXT, "SCENARIO")
    settings: Given = settings_argument()
    rules: Rules = rules_option()
    play: str | None = play_option()
    aim: str | None = aim_option()
