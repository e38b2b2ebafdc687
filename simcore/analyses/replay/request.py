"""The arguments of `replay`."""

from dataclasses import dataclass

from simcore.analyses.declaring import (
    OfScenario,
    Takes,
    option,
)
from simcore.request.arguments import Metrics, Running
from simcore.support.errors import BadInput


@dataclass(frozen=True)
class Replay(OfScenario):
    """One trial, roll by roll. It ends as it does in a batch with the same seed.

    Choose it by `trial` number (from 0, the default), as the first `where` some conditions hold, or as a `typical`
    one (among those that meet `where`, if both are given). The search covers the first `trials` trials.
    """

    title, heading, one_ruleset = "Where runs fail", "Understand", True
    examples = "datasteal --trial 7", "datasteal host=hard --where dead --typical"
    charts = ()
    running = "trials", "seed", "observer"

    trial: int | str | None = option(
        "--trial", Takes.TEXT, "N", "The trial with this number, from 0 (the default).", label="Run number"
    )
    where: Metrics = option(
        "--where",
        Takes.TEXTS,
        "CONDITION",
        'The first trial that meets it, such as "tally>=8".',
        label="A run in which",
    )
    typical: bool = option("--typical", Takes.SWITCH, "", "An ordinary trial.", label="A typical one")

    def check_running(self, running: Running) -> None:
        if running.get("trials") is not None and not (self.where or self.typical):
            raise BadInput("trials says how far to search, so it goes with where or typical. For one trial, use trial.")
