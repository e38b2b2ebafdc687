"""What every good basket holds, and what none does."""

from collections.abc import Iterator
from functools import partial

from simcore.analyses.audit.dominant import LEAST_GAP
from simcore.analyses.audit.findings import MUST_BUY, NEVER_BOUGHT, SEARCH_TRIALS, Finding, Survey, Suspect
from simcore.analyses.shop.catalogue import NOTHING, Basket
from simcore.analyses.shop.search import MOST_ALTERNATIVES
from simcore.analyses.shop.trips import Errand, Trip
from simcore.engine.stats.intervals import Estimate, Z


def suspects(survey: Survey, errand: Errand | None) -> Iterator[Suspect]:
    if errand:
        yield Suspect(MOST_ALTERNATIVES, partial(_confirm, survey, errand._replace(job=survey.sweep)))


def _confirm(survey: Survey, errand: Errand, z: float) -> Iterator[Finding]:
    trip = Trip(errand, {}, [errand.aim.measure], survey.thorough, 4 * SEARCH_TRIALS)
    survey.count(trip.paired.played[0])
    found, wares = trip.found, trip.catalogue.wares

    def finding(kind: str, names: list[str], before: Basket, after: Basket) -> Finding:
        evidence = Estimate(*(part[[trip.place(before), trip.place(after)], 0, 0] for part in trip.paired.estimates))
        gain, error = trip.gain(after, before, Z)
        return Finding(
            kind,
            survey.sweep,
            "purchases",
            [wares[each].title for each in names],
            {},
            1,
            errand.aim.measure,
            [trip.items(before), trip.items(after)],
            evidence,
            at=1,
            trials=trip.trials,
            against=0,
            difference=gain[0],
            error=error[0],
            errand=errand,
        )

    size = 1 if errand.aim.measure.is_in_points else abs(trip.paired.estimates.value[trip.place(found.best), 0, 0])
    good = [found.best, *found.cheaper]
    for ware, without in found.without.items():
        gain, error = trip.gain(found.best, without, z)
        if errand.aim.sign * gain[0] - error[0] > LEAST_GAP * size:
            yield finding(MUST_BUY, [ware], without, found.best)
        else:
            good.append(without)
    bought = {ware for each in good for ware in each}
    # Where nothing helps, the fault is not the prices'.
    if found.best and (
        passed_over := [each for each in trip.ranked if each in found.singles and bought.isdisjoint(each)]
    ):
        yield finding(NEVER_BOUGHT, [ware for each in passed_over for ware in each], NOTHING, passed_over[0])
