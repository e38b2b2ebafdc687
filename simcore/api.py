"""The Python interface. The command line is a thin layer over it.

Numba, pandas and Matplotlib are slow to import, so each function imports only what it needs.
"""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simcore import reference
from simcore.engine import options as checked
from simcore.engine.replay import Replay, find_trial, narrate
from simcore.errors import BadInput
from simcore.question import Metrics, Rules, RulesetName, listed, pose
from simcore.reporting.blocks import Table

if TYPE_CHECKING:
    import pandas as pd

    from simcore.result import Result

File = str | PathLike[str]


def odds(
    scenario: str,
    settings: Mapping[str, Any] | None = None,
    *,
    rules: Rules = None,
    metrics: Metrics = None,
    trials: float | str | None = None,
    precision: float | str | None = None,
    seed: int | str | None = None,
    method: str = "auto",
    workers: int | str | None = None,
) -> "Result":
    """The odds of a scenario. A list, a range or text such as '8..20:2' sweeps a setting.

    `rules` is a ruleset's name or file, or several. `metrics` are names, conditions such as 'tally>=8' or quantiles
    such as 'tally.p90'. `trials` is for each cell; `precision`, such as '0.1%', chooses it instead.
    `method` is 'exact', 'simulate' or 'auto', which is exact where that is cheap. Bad input raises BadInput.
    """
    options = checked.options(method=method, trials=trials, precision=precision, seed=seed, workers=workers)
    question = pose(scenario, settings, rules, metrics)
    from simcore.result import answer

    return answer(question, options)


def replay(
    scenario: str,
    settings: Mapping[str, Any] | None = None,
    *,
    rules: Rules = None,
    trial: int | str | None = None,
    where: Metrics = None,
    typical: bool = False,
    trials: float | str | None = None,
    seed: int | str | None = None,
) -> Replay:
    """One trial, told roll by roll. It ends as it does in a batch with the same seed.

    Choose it by `trial` number (from 0, the default), as the first `where` some conditions hold, or as a `typical`
    one (among those that meet `where`, if both are given). The search covers the first `trials` trials.
    """
    options = checked.options(trials=trials, seed=seed)
    question = pose(scenario, settings, rules, where)
    sweep, searching = question.sweeps[0], bool(question.asked or typical)
    if len(question.sweeps) > 1 or len(sweep) > 1:
        raise BadInput("A replay is one trial. Give one ruleset, and one value for each setting.")
    if searching and trial is not None:
        raise BadInput("Choose the trial by its number, or with where and typical, but not both ways.")
    if trials is not None and not searching:
        raise BadInput("trials says how far to search, so it goes with where or typical. For one trial, use trial.")
    for condition in question.asked:
        if not condition.is_probability:
            raise BadInput(f"'{condition.name}' is not a condition. Write one such as {condition.metric}>=3.")
    if searching:
        return narrate(sweep, options.seed, find_trial(sweep, question.asked, typical, options))
    return narrate(sweep, options.seed, checked.count("trial", trial or 0, 0, checked.MOST_TRIALS))


def report(
    experiments: File | Iterable[File] | None = None,
    *,
    out: File = "reports",
    format: str = "html",
    trials: float | str | None = None,
    precision: float | str | None = None,
    seed: int | str | None = None,
    method: str | None = None,
    workers: int | str | None = None,
) -> Path:
    """Run experiment files, or else the bundled ones, and write one offline report in the folder `out`.

    Options given here win over those in the files. Returns the report's path.
    """
    from simcore.publish import publish

    given = {"method": method, "trials": trials, "precision": precision, "seed": seed, "workers": workers}
    overrides = {name: value for name, value in given.items() if value is not None}
    return publish([Path(each) for each in listed(experiments)], Path(out), format, overrides)


def scenarios() -> "pd.DataFrame":
    """Every scenario, with its default ruleset."""
    return _frame(reference.scenario_table())


def rulesets() -> "pd.DataFrame":
    """Every built-in ruleset."""
    return _frame(reference.ruleset_table())


def describe(scenario: str, *, rules: RulesetName | None = None) -> "pd.DataFrame":
    """A scenario's settings, rulings, numbers and metrics, a row each, with their values under a ruleset."""
    return _frame(reference.field_table(scenario, rules))


def _frame(table: Table) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(table.rows, columns=table.header)
