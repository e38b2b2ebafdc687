"""Shopping as a chart: the odds against what is spent, and single items by what they give for their price."""

from collections.abc import Sequence

from simcore.analyses.shop import words
from simcore.analyses.shop.catalogue import NOTHING
from simcore.analyses.shop.trips import Trip
from simcore.reporting.chart import Axis, ChartPanel, Series
from simcore.reporting.chart_parts import point, unit_of
from simcore.reporting.digits import GRID_DECIMALS, capital, signed
from simcore.reporting.name_text import case_words, measure_words

MOST_ITEMS = 8


def spending(trips: Sequence[Trip], at: int) -> ChartPanel:
    """Each point is the best found for its price, where that beats all that cost less."""
    purse, measure = trips[0].catalogue.purse, trips[0].measures[at]
    currency, series = purse.currency, []
    for trip in trips:
        curve, cheapest = [], None
        for basket in trip.ranked:
            price = getattr(trip.bill(basket), currency)
            if cheapest is None or price < cheapest:
                figures = (each[trip.place(basket), 0, at] for each in trip.paired.estimates)
                curve.append(point(cheapest := price, *figures))
        series.append(Series("curve", curve[::-1], "distinct", case_words(trip.situation)))
    if len(trips) == 1 and purse.nuyen and purse.karma:
        now = trips[0].paired.estimates.value[trips[0].place(NOTHING), 0, at]
        series = [
            Series("curve", series[0].points, name="With the Karma spent"),
            Series("dots", [point(0, now)], "accent", "As things stand"),
        ]
    y = Axis("Chance" if measure.is_probability else "", unit_of(measure))
    return ChartPanel(measure_words(measure), Axis("Nuyen spent" if purse.nuyen else "Karma spent"), y, series)


def bargains(trip: Trip, currency: str, sign: int) -> list[ChartPanel]:
    best, in_points = words.bargains(trip, currency, sign)[:MOST_ITEMS], trip.measures[0].is_in_points
    values = [(each.gain / each.units, each.error / each.units) for each in best]
    bars = [
        point(at, value, value - error, value + error, signed(value, error, in_points, GRID_DECIMALS))
        for at, (value, error) in enumerate(values)
    ]
    x = Axis("Gain in the aim, in points", "points") if in_points else Axis("Gain in the aim", "change")
    y = Axis(names=[capital(trip.items(each.basket)) for each in best])
    return [ChartPanel(f"One item, {best[0].per(currency)}", x, y, [Series("bars", bars)])] if bars else []
