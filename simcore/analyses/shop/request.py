"""The arguments of `shop`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from simcore.analyses.declaring import OfScenario, Takes, metrics_option, option
from simcore.request.arguments import Metrics


def nuyen_option() -> Any:
    help = "The money to spend. If neither this nor --karma is given: 50,000 nuyen and 20 Karma."
    return option("--nuyen", Takes.TEXT, "AMOUNT", help, label="Nuyen to spend")


def karma_option() -> Any:
    return option("--karma", Takes.TEXT, "AMOUNT", "The Karma to spend.", label="Karma to spend")


@dataclass(frozen=True)
class Shop(OfScenario):
    """The best legal purchases for a decker and a job, with so much nuyen and Karma.

    They are the best found for the `aim`. A row's `purchases` are settings, and the best basket comes first.
    """

    title, heading, one_ruleset, always_aims = "Go shopping", "Aim", True, True
    examples = (
        "datasteal decker=street host=average --rules sr3 --nuyen 50000 --karma 20",
        "datasteal --rules modern --karma 30 --only skills",
    )

    nuyen: int | str | None = nuyen_option()
    karma: int | str | None = karma_option()
    only: str | Iterable[str] | None = option(
        "--only",
        Takes.TEXTS,
        "WARE",
        "Buy only this, such as sleaze, programs or skills. Repeatable.",
        label="Buy only",
    )
    metrics: Metrics = metrics_option()
