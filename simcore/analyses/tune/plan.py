"""Checks a request for `tune`, and joins its sums to its words, its chart and its ruleset file."""

from collections.abc import Callable, Sequence
from pathlib import Path

from simcore.analyses.result import Advice, Answer
from simcore.analyses.tune import charts, knobs, ruleset_file, words
from simcore.analyses.tune.goals import Case, Study
from simcore.analyses.tune.one_scenario import case_of, located
from simcore.analyses.tune.request import Tune, by_name
from simcore.analyses.tune.tuning import DEFAULT_TRIALS, MISSED, Fix, Tuning
from simcore.engine.declare.sweep import Sweep
from simcore.engine.run.options import Options, count
from simcore.engine.stats.metrics import Measure
from simcore.house_rules.rulesets import is_scenario
from simcore.reporting.chart import Chart
from simcore.reporting.screen import Glance
from simcore.request.arguments import File, listed
from simcore.support.errors import BadInput
from simcore.support.files import write_or_rescue
from simcore.support.progress import is_winding_up, notice

DEFAULT_CHANGES, MOST_CHANGES = 5, 12
MOST_FIGURES = 1000


class TuneResult(Tuning, Answer):
    source: Study

    def advice(self) -> list[Advice]:
        return [
            Advice(
                f"{'Try the nearest:' if fix.verdict == MISSED else 'Change'} {words.changes_text(self, fix)}",
                {},
                {self.knobs[name].place: value for name, value in fix.changes.items()},
            )
            for fix in self.fixes
            if fix.changes
        ]

    def glance(self, whole: bool = False) -> Glance:
        return words.glance(self, self.source.left_out, whole)

    def _chart(self, chosen: Sequence[Measure], kind: str) -> Chart:
        return charts.chart(self, chosen)

    def write(self, file: File, fix: int = 1) -> Path:
        """Write one of the `fixes`, counted from 1, as a ruleset. Only a real one replaces an earlier, unedited one."""
        own = self.fixes[count("fix", fix, 1, len(self.fixes)) - 1]
        if _would_lose(Path(file), own):
            raise BadInput(f"{file} holds an earlier fix, and this is none. Choose another name.")
        changes = [(self.knobs[name], value) for name, value in own.changes.items()]
        about = words.about(self, own) + (" (unconfirmed: the search was stopped)" if self.is_unconfirmed else "")
        ruleset_file.write(Path(file), self.source.base, about, changes, _given(self.cases))
        return Path(file)


def _given(cases: Sequence[Case]) -> Sweep | None:
    """The settings that a fix rests on. A study's sections keep their own."""
    return None if cases[0].title else cases[0].sweep


def _would_lose(path: Path, fix: Fix) -> bool:
    return path.exists() and (fix.verdict == MISSED or not fix.changes)


def plan(request: Tune, folder: Path) -> Callable[[Options], TuneResult]:
    if len(listed(request.rules)) > 1:
        raise BadInput("tune changes one ruleset. Give --rules once; to match another's odds, name it in --like.")
    given = DEFAULT_CHANGES if request.most_changes is None else request.most_changes
    most, vary = count("most_changes", given, 1, MOST_CHANGES), by_name(request.vary)
    source = _source(request, folder)
    if (figures := sum(len(case.sweep) * len(case.measures) for case in source.cases)) > MOST_FIGURES:
        raise BadInput(f"This asks for {figures:,} figures, and the limit is {MOST_FIGURES:,}. Sweep fewer values.")
    _refuse_idle(source.cases, vary)
    if request.out is not None:
        ruleset_file.check_free(Path(request.out), _given(source.cases))

    def run(options: Options) -> TuneResult:
        result = TuneResult(source.cases, vary, most, options.by_default(DEFAULT_TRIALS))
        result.source, result.is_unconfirmed = source, is_winding_up()
        if request.out is not None and is_winding_up() and Path(request.out).exists():
            notice(f"The search was stopped, so {request.out} stays as it was.")
        elif request.out is not None and _would_lose(Path(request.out), result.fixes[0]):
            notice(f"There is no fix to write, so {request.out} stays as it was.")
        elif request.out is not None:
            write_or_rescue(Path(request.out), result.write)
            notice(f"{'Ruleset' if result.met else 'The nearest ruleset'} written to {request.out}")
        return result

    return run


def _source(request: Tune, folder: Path) -> Study:
    if str(request.scenario).strip().lower().endswith(".toml"):
        from simcore.analyses.tune.study import read_study  # It brings pydantic.

        return read_study(request, folder)
    case = case_of(request, folder)
    (rules,) = listed(request.rules) or [case.sweep.ruleset.name]
    if is_scenario(rules, folder):  # It stands in for the scenario, and is no base.
        rules = case.sweep.scenario.default_rules
    return Study([case], located(rules, folder), [])


def _refuse_idle(cases: list[Case], vary: dict[str, object]) -> None:
    """Unless a ruling that may change, or the player's choices, could bring an entry into play."""
    sweeps = [case.sweep for case in cases]
    chosen, awake = knobs.chosen(sweeps, vary, far=True), knobs.read_by(sweeps)
    if any(case.aim for case in cases):
        return
    if not chosen.keys() & awake.keys():
        why = next((f"{name}: {sweeps[0].why_unused(knob.setting)}" for name, knob in chosen.items() if vary), "")
        raise BadInput(
            f"Nothing that may change matters here ({why}). Name something else in --vary."
            if why
            else f"{sweeps[0].scenario.name} reads no number or ruling that could change. For a setting, use solve."
        )
