"""Runs the search, and then plays what it found on the user's own trials."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from simcore.analyses.tune import knobs
from simcore.analyses.tune.goals import AS_ESTIMATED, AT_BEST, AT_WORST, Case, Niche
from simcore.analyses.tune.knobs import Changes
from simcore.analyses.tune.search import SEARCH, FixSearch, Found
from simcore.analyses.tune.trial_sets import CaseSet
from simcore.engine.declare.sweep import Sweep
from simcore.engine.run.options import Options
from simcore.engine.stats.estimates import Estimates, provenance_of
from simcore.engine.stats.intervals import Estimate, Floats, Z, z_for
from simcore.engine.stats.metrics import Measure
from simcore.engine.stats.played import run
from simcore.engine.stats.rows import Rows, Tabular
from simcore.engine.stats.targets import Target
from simcore.support import progress

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_TRIALS = 200_000
ROUNDS = 3
"""Of searching for a fix, and letting best play answer it."""
CLEARLY_NEARER = 0.9
MET, MISSED, CLOSE = "met", "missed", "too close to call"


class BestLead(NamedTuple):
    cell: int
    measure: Measure
    lead: float


class PlayedCase(NamedTuple):
    """One case under one ruleset."""

    case: Case
    estimates: Estimates
    z: float
    """The standard errors that a verdict allows for."""

    @property
    def sweep(self) -> Sweep:
        return self.estimates.sweeps[0]

    def odds(self, wanted: Sequence[Measure], z: float = Z) -> Estimate:
        """Indexed [cell, measure]."""
        return self.estimates.runs[0].grid(wanted, z)

    def slack(self, view: int, *goals: Target | Niche) -> Floats:
        return self.case.slack(self.odds(self.case.measures, self.z), view, goals)

    def verdicts(self, goal: Target | Niche) -> list[str]:
        """A word for each cell or choice, or nothing where nothing is wanted."""
        worst, best = self.slack(AT_WORST, goal), self.slack(AT_BEST, goal)
        return np.select([worst == np.inf, worst >= 0, best < 0], ["", MET, MISSED], CLOSE).tolist()

    def wanted(self, measure: Measure) -> tuple[Floats, Floats, list[str]]:
        """In each cell, the ends that all of a measure's targets leave, and the worst of their verdicts."""
        goals = [each for each in self.case.goals if isinstance(each, Target) and each.measure == measure]
        free = np.full(len(self.case.sweep), np.inf)
        words = zip(*map(self.verdicts, goals), [""] * len(free), strict=True)
        return (
            np.max([-free, *(each.low for each in goals)], axis=0),
            np.min([free, *(each.high for each in goals)], axis=0),
            [min(own, key=[MISSED, CLOSE, MET, ""].index) for own in words],
        )

    def frame(self, z: float) -> "pd.DataFrame":
        columns = zip(*map(self.wanted, self.estimates.measures), strict=True)
        lows, highs, words = (np.array(each).T.ravel() for each in columns)
        low, high = (np.where(np.isinf(ends), np.nan, ends.round(8)) for ends in (lows, highs))
        return self.estimates.rows_at(z).frame().assign(target_low=low, target_high=high, verdict=words)

    def best_leads(self, niche: Niche) -> list[BestLead]:
        """Where each choice does best against the others."""
        leads = niche.leads(self.odds(self.case.measures), self.case.measures, AS_ESTIMATED)
        best = (np.unravel_index(own.argmax(), own.shape) for own in leads.swapaxes(0, 1))
        return [
            BestLead(niche.cells[situation, choice], niche.measures[column], leads[situation, choice, column])
            for choice, (situation, column) in enumerate(best)
        ]


@dataclass(frozen=True)
class Fix:
    changes: dict[str, Any]
    """Each entry of the ruleset that changes, with its new value."""
    verdict: str
    """'met', 'missed' or 'too close to call'."""
    miss: float
    """The worst of any target in any cell. 0.03 is 3 points of a chance, or 3% of a number's target."""
    is_in_points: bool


class Tuning(Tabular):
    def __init__(self, cases: Sequence[Case], vary: Mapping[str, Any], most: int, options: Options) -> None:
        self.options, self.most_changes, self.vary = options, most, vary
        self._case_set = case_set = CaseSet(cases, options)
        self._z = z_for(sum(case.comparisons for case in cases))
        self.others = [self._play(case, own) if own else None for case, own in zip(cases, case_set.others, strict=True)]
        self.cases = [
            case.aiming_for(other.odds(case.like.measures, self._z)) if case.like and other else case
            for case, other in zip(cases, self.others, strict=True)
        ]
        self.before = self._play_all(self.cases, case_set.as_played(()))
        self.start = _judged((), self.before)
        self._stage, self._modest = 0, case_set.knobs
        found = Found([()], []) if self.start.verdict == MET else self._found()
        self.knobs, self.tried = case_set.knobs, case_set.tried - {()}
        offered = found.fixes or found.nearest
        if plays := case_set.exchanged(offered):
            self.before = self._play_all(self.cases, plays[()])
            self.start = _judged((), self.before)
        # Changed rules also answer for what has to stay as it was.
        held = [own.case.starting_from(own.odds(own.case.measures, self._z)) for own in self.before]
        fixes = []
        for changes in offered:
            sides = self._play_all(held, plays.get(changes) or case_set.as_played(changes)) if changes else self.before
            fixes.append((_judged(changes, sides), sides))
        # These trials change the order only where they overturn the search.
        fixes.sort(key=lambda each: ([MET, CLOSE, MISSED].index(each[0].verdict), each[0].miss if found.fixes else 0))
        self.fixes, self.after = [fix for fix, _ in fixes], fixes[0][1]
        """If none meets the targets, `fixes` are the nearest found."""

    def _found(self) -> Found:
        """Among modest changes, or failing that among drastic ones."""
        if progress.is_winding_up():
            found, then = progress.best_so_far(SEARCH, (Found([], [()]), self._case_set))
            self._case_set.knobs, self._case_set.tried = then.knobs, then.tried
            self._modest = knobs.chosen(then.every_sweep(), self.vary, far=False)
            return found
        found, self._modest = self._searched(far=False), self._case_set.knobs
        if found.fixes or self._modest == knobs.chosen(self._case_set.every_sweep(), self.vary, far=True):
            return found
        farther = self._searched(far=True)
        return farther if farther.fixes or farther.miss < CLEARLY_NEARER * found.miss else found

    def _searched(self, far: bool) -> Found:
        """A fix must hold against the best play under it. If it does not, the next round knows that play too."""
        case_set = self._case_set
        for number in range(1, ROUNDS + 1):
            case_set.knobs = knobs.chosen(case_set.every_sweep(), self.vary, far)
            search, self._stage = FixSearch(case_set, self.options, self.most_changes, self._stage), self._stage + 1
            found = search.found()
            if not any(case.aim for case in case_set.cases):
                break
            sound = [each for each in found.fixes if search.final.holds_afresh(each)]
            if sound and (sound[0] == found.fixes[0] or number == ROUNDS):
                return Found(sound, [])
            news = [case_set.learn(each) for each in found.fixes or found.nearest[:1]]
            if not any(news) or (number > 1 and not found.fixes):
                return Found(sound, []) if sound else found
        return found

    def _play(self, case: Case, sweep: Sweep) -> PlayedCase:
        wanted = [*case.measures, *case.shown]
        if case.like and sweep.ruleset is case.like.sweep.ruleset:
            shown = (each for each in wanted if each.metric in sweep.scenario.outcome.fields)
            wanted = list(dict.fromkeys([*case.like.measures, *shown]))
        played = run(sweep, wanted, self.options)
        self._case_set.played += int(played.trials.sum())
        return PlayedCase(case, Estimates([played], sweep.scenario.outcome, wanted, self.options), self._z)

    def _play_all(self, cases: list[Case], sweeps: list[Sweep]) -> list[PlayedCase]:
        return [self._play(case, own) for case, own in zip(cases, sweeps, strict=True)]

    @property
    def changes(self) -> dict[str, Any]:
        return self.fixes[0].changes

    @property
    def is_drastic(self) -> bool:
        """Whether the first fix takes a number past half or twice its size, or down to 0, unasked."""
        return any(
            name not in self._modest or own not in self._modest[name].values for name, own in self.changes.items()
        )

    @property
    def varied(self) -> list[str]:
        """The entries that the search changed at all."""
        return sorted({name for changes in self.tried for name, _ in changes})

    @property
    def met(self) -> bool:
        return self.fixes[0].verdict == MET

    @property
    def played(self) -> int:
        return self._case_set.played

    @property
    def measures(self) -> list[Measure]:
        return list({each.name: each for case in self.cases for each in (*case.measures, *case.shown)}.values())

    @property
    def sweeps(self) -> list[Sweep]:
        return [side.sweep for side in self.before]

    @property
    def base(self) -> str:
        return self.cases[0].sweep.ruleset.name

    @property
    def tuned(self) -> str:
        """What the table calls the changed rules."""
        taken = [self.base, *(side.sweep.ruleset.name for side in self.others if side)]
        return next(name for name in ("tuned", "retuned", "reretuned") if name not in taken)

    def rows_at(self, z: float) -> Rows:
        """Those of `odds`, before and after the first fix, with `target_low`, `target_high` and `verdict`."""
        import pandas as pd

        frames = []
        for before, after, other in zip(self.before, self.after, self.others, strict=True):
            own = [before.frame(z), after.frame(z).assign(rules=self.tuned)]
            own += [other.estimates.rows_at(z).frame().assign(verdict="")] if other else []
            frames += [each.assign(section=before.case.title) if before.case.title else each for each in own]
        table = pd.concat(frames, ignore_index=True)
        first = ["section", *(path for case in self.cases for path in case.sweep.axes)]
        return Rows.of(table[[name for name in dict.fromkeys([*first, *table.columns]) if name in table]])

    @cached_property
    def provenance(self) -> dict[str, Any]:
        others = [side.sweep for side in self.others if side]
        own = provenance_of([*self.sweeps, *others], self.measures, self.options)
        resolved = {path: value for sweep in self.sweeps for path, value in sweep.values.items()}
        return own | {
            "rules": list(dict.fromkeys(own["rules"])),
            "resolved": own["resolved"] | {self.base: resolved},
            "analysis": "tune",
            "targets": [goal.text for case in self.cases for goal in case.goals],
            "steady": list(dict.fromkeys(each.name for case in self.cases for each in case.steady)),
            "vary": self.varied,
            "met": self.met,
            "changes": self.changes,
            "fixes": [vars(fix) for fix in self.fixes],
            "trials_played": self.played,
        }


def _judged(changes: Changes, sides: list[PlayedCase]) -> Fix:
    worst, best = (min(side.slack(view).min() for side in sides) for view in (AT_WORST, AT_BEST))
    misses = []
    for side in sides:
        for goal in side.case.goals:
            slack = side.slack(AS_ESTIMATED, goal)
            measure = goal.measure if isinstance(goal, Target) else side.best_leads(goal)[slack.argmin()].measure
            misses.append((max(-float(slack.min()), 0), measure.is_in_points))
    return Fix(dict(changes), MET if worst >= 0 else MISSED if best < 0 else CLOSE, *max(misses))
