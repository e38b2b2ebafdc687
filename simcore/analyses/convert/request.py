"""The arguments of `convert`."""

from dataclasses import dataclass

from simcore.analyses.declaring import (
    Request,
    Takes,
    aim_option,
    metrics_option,
    play_option,
    positional,
    rules_option,
    settings_argument,
)
from simcore.request.arguments import Given, Metrics, Rules


@dataclass(frozen=True)
class Convert(Request):
    """The modern rating closest to each classic host, or the threshold closest to each TN.

    `table` is 'hosts' for the first, and 'tests' for the second. A setting such as 'modern.pool' is for one era alone.
    """

    title = "Convert between eras"
    examples = "hosts host=Orange-8/11/15/13/13/15 --rules sr3", "tests classic.pool=6 modern.pool=12"

    table: str = positional(Takes.TEXT, "[hosts|tests]", "hosts", label="Convert")
    settings: Given = settings_argument()
    rules: Rules = rules_option()
    play: str | None = play_option()
    aim: str | None = aim_option()
    metrics: Metrics = metrics_option()
