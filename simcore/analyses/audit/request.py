"""The arguments of `audit`."""

from collections.abc import Iterable
from dataclasses import dataclass

from simcore.analyses.declaring import (
    Request,
    Takes,
    aim_option,
    play_option,
    positional,
    rules_option,
    settings_argument,
)
from simcore.analyses.shop.request import karma_option, nuyen_option
from simcore.request.arguments import Given, Rules, ScenarioName


@dataclass(frozen=True)
class Audit(Request):
    """Search a ruleset for dominant strategies, dominated choices, dead points, cliffs and walls.

    It covers some `scenarios`, or all that the `rules` can play. The table has a row for each finding.
    It also shops in a datasteal, or with `nuyen` or `karma` in each named scenario, to see what good baskets hold.
    """

    title, heading, always_aims = "Look for flaws", "Aim", True
    examples = "--rules modern", "node-search pool=16 --rules my-fix.toml"

    scenarios: ScenarioName | Iterable[ScenarioName] | None = positional(
        Takes.TEXTS, "[SCENARIO]...", None, key="scenario"
    )
    settings: Given = settings_argument()
    rules: Rules = rules_option()
    play: str | None = play_option()
    aim: str | None = aim_option()
    nuyen: int | str | None = nuyen_option()
    karma: int | str | None = karma_option()
