"""Options that no player should pick, because another is as good on every metric and better on one."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from simcore.analysis import ladders
from simcore.analysis.findings import DOMINATED, Finding, Situation, Survey, Suspect
from simcore.engine.intervals import Estimate, Floats, Z
from simcore.engine.options import Options
from simcore.engine.pairing import Paired, pair_groups

TOLERANCE = 0.01
"""Within this much of a chance, or this share of an average, one option is as good as another."""
BENEFIT_OF_DOUBT = -3
"""The quick look moves every margin this many standard errors in favour of a suspicion."""


class _Contest(NamedTuple):
    paired: Paired
    gain: Floats
    """What a rival gains over an option, in the measure's scale: [option, rival, situation, measure]."""
    error: Floats

    def beats(self, z: float) -> Any:
        """Indexed [option, rival]. A rival has to be allowed wherever the option is."""
        least = self.gain - self.error * z / Z
        forbidden = np.isnan(self.paired.estimates.value)[:, None]
        sure = np.minimum(least, self.gain) > TOLERANCE
        return ((least >= -TOLERANCE) | forbidden).all(axis=(2, 3)) & sure.any(axis=(2, 3))


def suspects(survey: Survey) -> Iterator[Suspect]:
    every = survey.distinct([*survey.every_preset(), *survey.one_at_a_time(survey.tasks)])
    for path, options in survey.choices.items() if survey.judged else ():
        if not (situations := [each for each in every if survey.offers(each, path)]):
            continue
        beats = _contest(survey, situations, path, options, survey.quick).beats(BENEFIT_OF_DOUBT)
        if involved := [each for each, own in zip(options, beats.any(axis=0) | beats.any(axis=1), strict=True) if own]:
            count = len(involved) * (len(involved) - 1) // 2 * len(situations) * len(survey.judged)
            yield Suspect(count, partial(_confirm, survey, situations, path, involved))


def _contest(survey: Survey, situations: list[Situation], path: str, options: list[Any], run: Options) -> _Contest:
    cells = [[survey.sweep.changed(situation | {path: option}) for option in options] for situation in situations]
    contrasts = list(combinations(range(len(options)), 2))
    paired = pair_groups(survey.sweep.scenario, cells, contrasts, survey.judged, run)
    survey.count(paired.played[0])
    gain, error = np.zeros((2, len(options), *paired.estimates.value.shape))
    for (first, second), difference, half in zip(contrasts, paired.difference, paired.error, strict=True):
        gain[first, second], gain[second, first] = difference, -difference
        error[first, second] = error[second, first] = half
    for column, measure in enumerate(survey.judged):
        size = ladders.scale(measure, paired.estimates.value[:, None, :, column])
        gain[..., column] *= measure.sign / size
        error[..., column] /= size
    return _Contest(paired, gain, error)


def _confirm(survey: Survey, situations: list[Situation], path: str, options: list[Any], z: float) -> Iterator[Finding]:
    contest = _contest(survey, situations, path, options, survey.thorough)
    beats = contest.beats(z)
    while beats.any():
        rival = int(beats.sum(axis=0).argmax())
        losers = np.flatnonzero(beats[:, rival])
        beats[losers] = False
        gains = np.nan_to_num(contest.gain[losers, rival])
        # A situation that shows every loser makes better evidence than one that shows a wider gap.
        shown = (gains > TOLERANCE).sum(axis=0) + np.minimum(gains.max(axis=0), 0.99)
        group, column = np.unravel_index(shown.argmax(), shown.shape)
        loser = int(losers[gains[:, group, column].argmax()])
        evidence = Estimate(*(part[:, group, column] for part in contest.paired.estimates))
        yield Finding(
            DOMINATED,
            survey.sweep,
            path,
            [options[each] for each in losers],
            situations[group],
            len(situations),
            survey.judged[column],
            options,
            evidence,
            at=loser,
            trials=int(contest.paired.trials[group]),
            against=rival,
            difference=evidence.value[loser] - evidence.value[rival],
            error=contest.error[loser, rival, group, column]
            * ladders.scale(survey.judged[column], evidence.value[loser]),
        )
