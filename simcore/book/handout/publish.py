"""Checks a request for a handout, and writes it."""

import re
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any, Unpack

from simcore.book import formats
from simcore.book.handout import cards, words
from simcore.book.handout.sums import Sums
from simcore.both_eras.endings import WholeRunResult
from simcore.engine.choose.best_play import aim_of
from simcore.engine.declare.sweep import Sweep
from simcore.engine.run.journal import resumable
from simcore.engine.run.options import Options, options
from simcore.house_rules.loading import explained
from simcore.house_rules.rulesets import trusted_by, trusting
from simcore.reporting import one_page
from simcore.request.arguments import File, Given, RulesetName, Running, ScenarioName, Trust
from simcore.request.question import BEST, check_question
from simcore.support.errors import BadInput, unknown
from simcore.support.files import word, write_or_rescue
from simcore.support.progress import observed
from simcore.support.seals import digest

FORMATS = ("html", "pdf")
LONGEST_STEM = 60


@explained()
@resumable()
def handout(
    settings: Given = None,
    *,
    scenario: ScenarioName = "datasteal",
    rules: RulesetName | None = None,
    aim: str | None = None,
    title: str | None = None,
    text: str | None = None,
    out: File = "reports",
    format: str | None = None,
    trust: Trust = None,
    **running: Unpack[Running],
) -> Path:
    """Write one page for the GM: the hosts, the odds, the rules, and how to make it easier or harder. Returns its path.

    `settings` are the scenario's, such as `{"decker": "wren.toml", "host": "vault.txt"}`. `title` and `text` open the
    page in the GM's own words. `out` is a folder, or a file that ends in .html or .pdf. `format` is 'html' or 'pdf'.
    `trust` names the Python files that a ruleset may build on.
    """
    if isinstance(settings, str):
        raise BadInput(f'A handout takes its settings first. Name the scenario as scenario="{settings}".')
    how = options(**running)
    with observed(how.observer), trusting(trusted_by(rules, trust)):
        sweep = _whole_run(scenario, settings, rules, Path())
    target = _target(Path(out), format, _stem(title, sweep))
    formats.check_free(target)
    with observed(how.observer):
        page = words.page(Sums(sweep, aim_of(sweep.scenario.outcome, aim), how), Path(), title, text)
        write_or_rescue(target, partial(formats.write_page, page))
    return target


def as_html(scenario: ScenarioName, settings: Given, folder: Path, how: Options, **given: str | None) -> str:
    """The same page, unwritten. It is `given` the `rules`, `aim`, `title` and `text`."""
    sweep = _whole_run(scenario, settings, given["rules"], folder)
    sums = Sums(sweep, aim_of(sweep.scenario.outcome, given["aim"]), how)
    return one_page.as_html(words.page(sums, folder, given["title"], given["text"]))


def _whole_run(scenario: ScenarioName, settings: Given, rules: RulesetName | None, folder: Path) -> Sweep:
    sweep = check_question(scenario, settings, rules, None, folder, play=BEST).one_cell("A handout")
    if not issubclass(sweep.scenario.outcome, WholeRunResult) or getattr(sweep.cells[0], "duel", False):
        raise BadInput(f"A handout is for a whole run on a host, which {sweep.scenario.name} is not. Use datasteal.")
    return sweep


def _stem(title: str | None, sweep: Sweep) -> str:
    """So that one adventure's page does not take the place of another's."""
    p: Any = sweep.cells[0]
    hosts = [PureWindowsPath(each.name).stem if cards.is_file(each.name) else each.name for each in p.hosts()]
    stem = "-".join(re.findall(r"\w+", (title or " ".join(hosts)).lower()))
    if not 0 < len(stem) <= LONGEST_STEM:
        stem = f"{stem[:LONGEST_STEM]}-{digest(repr((title, hosts)).encode())[:6]}"
    return f"handout-{stem}"


def _target(out: Path, format: str | None, stem: str) -> Path:
    ending = out.suffix.lower().removeprefix(".")
    name = word(format or (ending if ending in FORMATS else FORMATS[0]))
    if name not in FORMATS:
        raise unknown("handout format", format, FORMATS)
    if ending in FORMATS and ending != name:
        raise BadInput(f"The format is {name}, but {out} ends in .{ending}. Change one, or leave out the format.")
    return (out if ending in FORMATS else out / stem).with_suffix(f".{formats.named(name)}")
