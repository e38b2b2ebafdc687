"""The arguments of `odds`."""

from dataclasses import dataclass

from simcore.analyses.declaring import (
    SWEEP_CHARTS,
    OfScenario,
    metrics_option,
)
from simcore.request.arguments import Metrics


@dataclass(frozen=True)
class Odds(OfScenario):
    """The odds of a scenario. A range (8..20:2) or a list (4,6) sweeps a setting.

    `scenario` is a name, or a house rule's Python file.
    `rules` is a ruleset's name or file, or several. `metrics` are names, conditions such as 'tally>=8' or quantiles
    such as 'tally.p90'. `trials` is for each cell; `precision`, such as '0.1%', chooses it instead.
    `method` is 'exact', 'simulate' or 'auto', which is exact where that is cheap. Bad input raises BadInput.
    An `executor`, such as a process pool or a Dask client's, plays the trials instead of this process's threads.
    An `observer`, a simcore.Observer, gets the progress and the figures so far, and can cancel.
    """

    title, sharpens = "The odds", True
    examples = "tn-test pool=6 tn=7", "ransack pool=8..20:2 host.rating=3..9 --plot ransack.png"
    charts = SWEEP_CHARTS

    metrics: Metrics = metrics_option()
