"""The arguments of `solve`."""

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
class Solve(OfScenario):
    """Which values meet some targets, or do best.

    It tries the values in `vary` against `targets` such as 'success>=70%', or for the most or least of a metric.
    A target such as 'success=70%' finds the nearest.
    The result's `answer` is the first to meet every target, or the best of those that do, or None.
    """

    title, heading, sharpens = "Find a setting", "Aim", True
    examples = (
        'ransack host=hard --vary pool=1..30 --target "success>=70%"',
        "node-search --vary pattern=sector,parallel --vary depth=3..8 --maximize unnoticed",
    )
    charts = SWEEP_CHARTS

    vary: Given = option(
        "--vary",
        Takes.SETTINGS,
        "NAME=VALUES",
        "Values to try, in order of preference. Repeatable.",
        label="By changing",
    )
    targets: Metrics = option(
        "--target",
        Takes.TEXTS,
        "TARGET",
        'Such as "success>=70%", or "success=70%" for the nearest. Repeatable.',
        label="Target",
    )
    maximize: str | None = option(
        "--maximize", Takes.TEXT, "METRIC", "Find the candidate with the most of this.", label="With the most of"
    )
    minimize: str | None = option(
        "--minimize", Takes.TEXT, "METRIC", "Find the candidate with the least of this.", label="With the least of"
    )
    metrics: Metrics = metrics_option()
