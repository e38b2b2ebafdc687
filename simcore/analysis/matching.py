"""For each cell of one sweep, the value of a setting in another that gives the closest odds."""

from typing import Any

import numpy as np

from simcore.engine.odds import Odds


class Matching:
    """`theirs` sweeps some of the axes of `ours`, then the setting to match. Each has one ruleset and one measure."""

    def __init__(self, ours: Odds, theirs: Odds) -> None:
        self.ours, self.theirs = ours, theirs
        *shared, self.setting = theirs.axes
        self.played, self.measures = ours.played + theirs.played, ours.measures
        rows, offers = ours.table.dropna(), theirs.table.dropna()
        every = rows.reset_index().merge(offers, **self._on(shared), suffixes=("", "_match"))
        every["difference"] = every["estimate_match"] - every["estimate"]
        # The two sides share their streams, so their errors are added and not assumed independent.
        every["difference_low"] = every["low_match"] - every["high"]
        every["difference_high"] = every["high_match"] - every["low"]
        every["gap"] = every["difference"].abs()
        every["most"] = every[["difference_low", "difference_high"]].abs().max(axis=1)
        least = np.maximum(np.maximum(every["difference_low"], -every["difference_high"]), 0)
        rivals = every[least <= every.groupby("index")["most"].transform("min")].groupby("index")[self.setting]
        best = every.loc[every.groupby("index")["gap"].idxmin()].set_index("index")
        self.table = rows.assign(
            match_rules=best["rules_match"],
            match=best[self.setting],
            match_low=rivals.min(),
            match_high=rivals.max(),
            match_estimate=best["estimate_match"],
            **{name: best[name] for name in ("difference", "difference_low", "difference_high")},
        ).reset_index(drop=True)
        """Values from `match_low` to `match_high` may be as close as `match`, for all that the trials show."""
        resolved = ours.provenance["resolved"] | theirs.provenance["resolved"]
        self.provenance = ours.provenance | {"analysis": "convert", "rules": list(resolved), "resolved": resolved}
        self.provenance["matched"] = {"scenario": theirs.scenario.name, self.setting: theirs.axes[self.setting]}

    @staticmethod
    def _on(shared: list[str]) -> dict[str, Any]:
        return {"on": shared} if shared else {"how": "cross"}
