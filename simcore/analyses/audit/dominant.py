"""One choice that is most of what best play gains, whichever presets meet."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from simcore.analyses import choice_worth
from simcore.analyses.audit.findings import DOMINANT, Finding, Situation, Survey, Suspect
from simcore.engine.choose.best_play import BestPlay
from simcore.engine.choose.choices import Choices, Menu
from simcore.engine.run.heats import Stream, heat
from simcore.engine.stats.intervals import Estimate
from simcore.engine.stats.pairing import Paired
from simcore.engine.stats.played import play_cells

LEAST_GAP = 0.02
"""Where best play gains less than this much of a chance, or this share of an average, there is no gap to explain."""
QUICK_TRIALS = 4_000
Pairing = tuple[Situation, Choices]


def suspects(survey: Survey) -> Iterator[Suspect]:
    situations = survey.every_preset()
    if not any(any(Menu(survey.ordinary, each).alternatives(Choices()).values()) for each in situations):
        return
    player, quick = survey.player(), heat(survey.thorough, Stream.AUDIT, trials=QUICK_TRIALS)
    pairings: list[Pairing] = []
    leading: dict[tuple[str, Any], int] = defaultdict(int)
    for situation in _with_room(survey, situations):
        best = player.best_in(situation)
        if not best:
            continue
        weighed = choice_worth.weigh(survey.ordinary, situation, best, best, [player.aim.measure], quick)
        survey.count(weighed.played[0])
        gap, *costs = _losses(player, weighed)
        if gap >= _least_gap(weighed):
            pairings.append((situation, best))
            for choice, cost in zip(best.items(), costs, strict=True):
                leading[choice] += cost > gap / 3
    for (path, value), count in leading.items():
        if 2 * count > len(pairings) and len(pairings) >= min(2, len(situations)):
            yield Suspect(len(pairings), partial(_confirm, survey, path, value, pairings))


def _with_room(survey: Survey, situations: list[Situation]) -> list[Situation]:
    """Those in which ordinary play may be far enough from perfect to leave a gap."""
    (measure, sign), ordinary = survey.aim, survey.ordinary
    if not measure.is_in_points:
        return situations
    played = play_cells(ordinary.scenario, list(map(ordinary.cell, situations)), [measure], survey.quick)
    survey.count(played)
    value = played.estimate(measure).value
    room = measure.most - value if sign > 0 else value - measure.least
    return [each for each, own in zip(situations, room, strict=True) if not own < LEAST_GAP * 3 / 4]


def _losses(player: BestPlay, weighed: Paired) -> Any:
    return -player.aim.sign * weighed.difference[:, 0, 0]


def _least_gap(weighed: Paired) -> float:
    return LEAST_GAP * (
        1 if weighed.measures[0].is_in_points else abs(weighed.estimates.value[choice_worth.BEST, 0, 0])
    )


def _confirm(survey: Survey, path: str, value: Any, pairings: list[Pairing], z: float) -> Iterator[Finding]:
    player, shown = survey.player(), []
    for situation, best in (each for each in pairings if each[1].get(path) == value):
        weighed = choice_worth.weigh(survey.ordinary, situation, best, [path], [player.aim.measure], survey.thorough)
        survey.count(weighed.played[0])
        (gap, cost), (gap_error, cost_error) = _losses(player, weighed), weighed.error(z)[:, 0, 0]
        if cost - cost_error > (gap + gap_error) / 2:
            shown.append((cost, situation, best, weighed))
    if 2 * len(shown) <= len(pairings):
        return
    _, situation, best, weighed = max(shown, key=lambda each: each[0])
    columns = [choice_worth.ORDINARY, choice_worth.FIRST_DROPPED, choice_worth.BEST]
    yield Finding(
        DOMINANT,
        survey.sweep,
        path,
        [value],
        situation,
        len(pairings),
        player.aim.measure,
        ["ordinary play", "best play without it", "best play"],
        Estimate(*(part[columns, 0, 0] for part in weighed.estimates)),
        at=2,
        trials=int(weighed.trials[0]),
        against=1,
        difference=-weighed.difference[1, 0, 0],
        error=weighed.error()[1, 0, 0],
        shown_in=len(shown),
        rival_plays=(choice_worth.dropping(survey.ordinary, situation, best, path), best),
    )
