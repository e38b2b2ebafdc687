"""What a report can quote of a trip to the shop. A figure is the best basket's, unless it names another."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simcore.analyses.shop.trips import Trips
from simcore.language.tree import Figure
from simcore.reporting.digits import capital, joined

BILL = ("items", "nuyen", "karma")
"""These are quoted like metrics."""


def meant(figure: Figure, result: Trips, settings: pd.DataFrame) -> NDArray[np.bool_]:
    """Of one metric's rows. Each case has its best basket first."""
    if figure.pick or figure.setting or figure.filters.keys() & {"kind", "buy", *BILL}:
        return np.ones(len(settings), bool)
    return ~settings[["rules", *result.errand.job.axes]].astype(str).duplicated().to_numpy()


def bill_words(result: Trips, name: str, values: "pd.Series[Any]") -> str:
    if name != "items":
        return " to ".join(dict.fromkeys(f"{each:,}" for each in (values.min(), values.max())))
    in_a_sentence = {capital(own): own for trip in result.trips for own in map(trip.items, trip.ranked)}
    return joined([in_a_sentence[each] for each in dict.fromkeys(values)], 4, "or")
