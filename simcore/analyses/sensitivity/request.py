"""The arguments of `sensitivity`."""

from dataclasses import dataclass

from simcore.analyses.declaring import (
    OfScenario,
    Takes,
    metrics_option,
    option,
)
from simcore.request.arguments import Metrics


@dataclass(frozen=True)
class Sensitivity(OfScenario):
    """What one point of each stat is worth, ranked.

    With `rulings` it ranks every other reading of the rules. `global_` gives Sobol indices over the ranges in
    `settings` instead. The first metric decides the ranking.
    """

    title, heading, sharpens, one_ruleset = "What matters most", "Understand", True, True
    examples = (
        "datasteal decker=pro host=hard --plot tornado.png",
        "ransack pool=8..20 sneak_pool=8..20 host.rating=3..9 --global",
    )

    rulings: bool = option(
        "--rulings", Takes.SWITCH, "", "Rank the rulings instead of the stats.", label="Weigh the rulings"
    )
    global_: bool = option(
        "--global",
        Takes.SWITCH,
        "",
        "Sobol indices over the ranges given, or ±2 on every stat.",
        label="Over whole ranges",
    )
    metrics: Metrics = metrics_option()
