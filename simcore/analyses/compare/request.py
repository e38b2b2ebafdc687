"""The arguments of `compare`."""

from dataclasses import dataclass

from simcore.analyses.declaring import (
    SWEEP_CHARTS,
    OfScenario,
    Takes,
    metrics_option,
    option,
)
from simcore.request.arguments import Given, Metrics


@dataclass(frozen=True)
class Compare(OfScenario):
    """What a change does: rulesets, rulings, builds or tactics, each against the first.

    Several `rules`, or the values in `vary` such as {'pool': [12, 13]}, are played on paired trials.
    The table adds `difference`, `difference_low`, `difference_high` and `verdict` to that of `odds`.
    """

    title, sharpens = "Compare", True
    examples = (
        "ransack pool=8..20:4 --rules modern --rules my-fix.toml",
        "datasteal --vary tactics=balanced,cautious,reckless",
    )
    charts = (*SWEEP_CHARTS, "sides")

    vary: Given = option(
        "--vary",
        Takes.SETTINGS,
        "NAME=VALUES",
        "Values to compare, the base first. Repeatable.",
        label="Compare these values, the base first",
    )
    metrics: Metrics = metrics_option()
