"""The arguments of `tune`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from simcore.analyses.declaring import OfScenario, Takes, metrics_option, option
from simcore.request.arguments import File, Given, Metrics, RulesetName, listed
from simcore.support.errors import BadInput

ANY = "any"


@dataclass(frozen=True)
class Tune(OfScenario):
    """The smallest change to a ruleset that meets your targets in every cell.

    The targets are `targets` such as 'success>=70%', the odds of the ruleset `like`, a `niche` for each choice of a
    setting, or the bands of an experiment file given as the scenario. Fewest changes win, then smallest.
    In a whole run, `success` and `dead` stay where they are, unless a target or `free` names them.
    The result's `changes` are those of the first of its `fixes`, and `met` says whether they meet every target.
    """

    title, heading, one_ruleset = "Tune the rules", "Aim", True
    examples = (
        'ransack pool=14..20:2 host=hard --target "success>=50%" --out easier.toml',
        "ransack pool=10..22:4 host.rating=3..9:2 --rules modern --like other.toml --metric success",
        "node-search depth=3..7:2 --niche pattern --metric unnoticed,hours --vary patterns",
        "study.toml --out fixed.toml",
    )
    unshared = ("out",)

    targets: Metrics = option(
        "--target", Takes.TEXTS, "TARGET", 'Such as "success>=70%" or "turns=5". Repeatable.', label="Target"
    )
    like: RulesetName | None = option(
        "--like", Takes.TEXT, "RULESET", "Match its odds, in each --metric.", label="Or match the odds of"
    )
    niche: str | None = option(
        "--niche",
        Takes.TEXT,
        "SETTING",
        "Make each choice the best somewhere, at a --metric.",
        label="Or give a use to each choice of",
    )
    within: float | str | None = option(
        "--within",
        Takes.TEXT,
        "2%",
        "How near a match must be, how far a niche must lead, or success may drift.",
        label="How near is near enough",
    )
    free: Metrics = option(
        "--free",
        Takes.TEXTS,
        "success|dead",
        "Let a whole run's fix move this too. Repeatable.",
        label="A fix may also move",
    )
    vary: Given | Iterable[str] = option(
        "--vary",
        Takes.SETTINGS,
        "NAME[=VALUES]",
        "A number, ruling or table that may change. Repeatable.",
        bare=ANY,
        label="Change only",
    )
    most_changes: int | str | None = option(
        "--most-changes", Takes.TEXT, "N", "For one fix. [default: 5]", label="The most changes in a fix"
    )
    metrics: Metrics = metrics_option()
    out: File | None = option("--out", Takes.TEXT, "FILE.toml", "Write the first fix as a ruleset.")

    @classmethod
    def stored(cls, arguments: dict[str, Any]) -> dict[str, Any]:
        return super().stored(arguments) | {"vary": by_name(arguments.get("vary"))}


def by_name(vary: Given | Iterable[str]) -> dict[str, Any]:
    """Python may list the names, as the command line does."""
    if isinstance(vary, Mapping):
        return dict(vary)
    pairs = [str(each).partition("=") for each in listed(vary)]
    if len({name for name, _, _ in pairs}) < len(pairs):
        raise BadInput("vary names something twice. Give all its values in one place.")
    return {name: values if equals else ANY for name, equals, values in pairs}
