"""Checks a request for `convert`, and joins its sums to its words and its chart."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from simcore.analyses.convert import charts, words
from simcore.analyses.convert.matching import Matching
from simcore.analyses.convert.request import Convert
from simcore.analyses.odds.plan import answer
from simcore.analyses.result import Answer, widest_in
from simcore.both_eras.eras import era_named
from simcore.engine.declare.sweep import Sweep, dotted, spread
from simcore.engine.run.options import Options
from simcore.engine.stats.metrics import Measure, one_measure
from simcore.house_rules.rulesets import load_ruleset
from simcore.reporting.chart import Chart
from simcore.reporting.screen import Glance
from simcore.request.arguments import listed
from simcore.request.no_effect import point_out
from simcore.request.question import check_question
from simcore.support.errors import BadInput, unknown
from simcore.support.files import key, word

DEFAULT_TRIALS = 100_000


class _ConversionTable(NamedTuple):
    classic: str
    modern: str
    shared: dict[str, Any]
    """What means the same in both eras. None stands for every preset that both have."""
    ours: dict[str, Any]
    theirs: dict[str, Any]


ERAS = "classic", "modern"
"""The two that these tables join."""
TABLES = {
    "hosts": _ConversionTable("datasteal", "datasteal", {"decker": None}, {"host": None}, {"host.rating": "1..16"}),
    "tests": _ConversionTable("tn-test", "hit-test", {"pool": "4..16:4"}, {"tn": "2..12"}, {"threshold": "1..12"}),
}


def is_about(table: str, scenario: str) -> bool:
    return scenario in TABLES.get(word(table), ())[:2]


class ConvertResult(Matching, Answer):
    def widest_error(self) -> float:
        return max(widest_in(side.table, self.measures) for side in (self.ours, self.theirs))

    def glance(self, whole: bool = False) -> Glance:
        return words.glance(self)

    def _chart(self, chosen: Sequence[Measure], kind: str) -> Chart:
        return charts.chart(self)


def plan(request: Convert, folder: Path) -> Callable[[Options], ConvertResult]:
    table, rules, metrics = request.table, request.rules, request.metrics
    if word(table) not in TABLES:
        raise unknown("conversion table", table, TABLES)
    pair, chosen = TABLES[word(table)], {load_ruleset(each, folder).era: each for each in listed(rules)}
    if len(chosen.keys() & ERAS) < len(listed(rules)):
        raise BadInput(f"A conversion takes one {ERAS[0]} ruleset and one {ERAS[1]} one. Give at most one of each.")
    names = [chosen.get(era, era_named(era).default_rules) for era in ERAS]
    classic, modern = (
        check_question(name, {}, own, None, folder).sweeps[0] for name, own in zip(pair[:2], names, strict=True)
    )
    given, apart = _by_era(request, (classic, modern))

    def values(path: str, default: Any) -> list[Any]:
        if path not in given and default is None:
            rows = [own.ruleset.values[own.fields[path].table] for own in (classic, modern)]
            return [name for name in rows[0] if path in pair.ours or name in rows[1]]
        value = given.pop(path, default)
        return spread(path, value, folder) or [value]

    shared, ours, theirs = ({path: values(path, default) for path, default in part.items()} for part in pair[2:])
    axes = [shared | ours, shared | theirs]
    for own, more in zip(axes, apart, strict=True):
        own |= {path: spread(path, more[path], folder) or [more[path]] for path in own if path in more}
    for path in shared:
        if len(axes[1][path]) not in (1, len(axes[0][path])):
            raise BadInput(f"Give modern.{path} one value, or one for each classic {path}.")
    unswept = {path: value for more in apart for path, value in more.items() if path not in axes[0] | axes[1]}
    for path, value in (given | unswept).items():
        if path not in classic.fields and path not in modern.fields:
            raise unknown("setting", path, classic.fields | modern.fields)
        if spread(path, value, folder):
            raise BadInput(f"This table sweeps {', '.join(shared | ours | theirs)} only. Give {path} one value.")
    if len(listed(metrics)) > 1:
        raise BadInput("A conversion matches one metric. Give --metric once.")
    questions = []
    for sweep, name, own, more in zip((classic, modern), names, axes, apart, strict=True):
        measure = one_measure(sweep.scenario.outcome, next(iter(listed(metrics)), "success"))
        fixed = {path: value for path, value in given.items() if path in sweep.fields}
        fixed |= {path: value for path, value in more.items() if path not in own}
        scenario, settings = sweep.scenario.name, fixed | own  # The setting to match comes last.
        questions.append(
            check_question(scenario, settings, name, measure.name, folder, play=request.play, aim=request.aim)
        )
    point_out([each.sweeps[0] for each in questions])
    return lambda options: ConvertResult(*(answer(each, options.by_default(DEFAULT_TRIALS)) for each in questions))


def _by_era(request: Convert, sweeps: Sequence[Sweep]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The settings for both sides, and those for each alone, such as modern.pool."""
    both, apart = dict(dotted(request.settings or {})), []
    settings = {path.partition(".")[0] for sweep in sweeps for path in sweep.fields}  # A file may be called rules.toml.
    for sweep in sweeps:
        names = {sweep.ruleset.era, key(sweep.ruleset.name)} - settings
        apart.append({path.partition(".")[2]: both.pop(path) for path in list(both) if path.partition(".")[0] in names})
    return both, apart
