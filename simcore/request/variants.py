"""The rules that can be replaced, and a file to start from for any of them."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from simcore.both_eras.eras import eras
from simcore.engine.declare.eras import era_folders
from simcore.engine.declare.replacements import reached
from simcore.engine.declare.ruleset import built_in_names
from simcore.house_rules.loading import explained, file_of
from simcore.house_rules.places import moment_names, moments_of, seam_named, seams_of
from simcore.house_rules.rulesets import load_ruleset, trusted_by, trusting
from simcore.house_rules.starting import write_new
from simcore.request import scaffolds
from simcore.request.arguments import File, RulesetName
from simcore.request.catalog import scenarios
from simcore.support.errors import BadInput
from simcore.support.files import word
from simcore.support.shell import command_line

_SHOW_IT_BEST = (
    "datasteal",
    "log-trace",
    "node-search",
    "ransack",
    "system-test",
    "tally",
    "attack",
    "hit-test",
    "run",
)


class Replaceable(NamedTuple):
    name: str
    about: str
    scenarios: list[str]
    era: str


@explained()
def replaceable_rules(rules: RulesetName | None = None) -> list[Replaceable]:
    """Those of a ruleset's era, or of all."""
    rows = []
    for era in era_folders() if rules is None else [load_ruleset(rules).era]:
        calls = {each.name: reached(each.play) for each in scenarios() if each.era == era}
        for name, seam in seams_of(era).items():
            calling = sorted((each for each in calls if seam in calls[each]), key=_by_interest)
            rows.append(Replaceable(name, seam.about, calling, era))
    return rows


def _by_interest(scenario: str) -> tuple[int, str]:
    return (*_SHOW_IT_BEST, scenario).index(scenario), scenario


@explained()
def new_variant(rule: str, file: File, *, rules: RulesetName | None = None) -> Path:
    """Write a ruleset that holds a rule as it stands, or a moment, ready to edit: as a formula for a .toml name, and in
    Python for a .py one. Join several with +. It overwrites nothing.
    """
    path, names = Path(file), list(dict.fromkeys(word(each) for each in re.split("[+,]", rule)))
    is_python = file_of(path.name) == path.name
    if not is_python and path.suffix.lower() != ".toml":
        raise BadInput(f"{path} must end in .toml for a formula, or in .py for Python. Use {path.stem or 'mine'}.toml.")
    if rules is None:
        fitting = (era for era in eras() if {*seams_of(era.name), *moment_names(era.name)} >= set(names))
        rules = next(fitting, eras()[0]).default_rules
    ruleset = load_ruleset(rules)
    known, era = moment_names(ruleset.era), moments_of(ruleset.era)
    seams = [seam_named(name, ruleset.era, also=known) for name in names if name not in known]
    moments = [(era, known[name]) for name in names if era and name in known]
    base = word(rules) if word(rules) in built_in_names() else _seen_from(Path(str(rules)), path.parent)
    write_new({path: (scaffolds.in_python if is_python else scaffolds.in_toml)(seams, moments, ruleset, base).encode()})
    return path


def _seen_from(path: Path, folder: Path) -> str:
    on_one_drive = path.resolve().anchor == folder.resolve().anchor
    return Path(os.path.relpath(path.resolve(), folder.resolve()) if on_one_drive else path.resolve()).as_posix()


def trying_it(rule: str, file: File, rules: RulesetName | None) -> str:
    """The command that shows what a new file's first rule changes."""
    with trusting(trusted_by(rules)):
        ruleset = load_ruleset(file)
    first = word(re.split("[+,]", rule)[0])
    scenario = next((each.scenarios[0] for each in replaceable_rules(ruleset.root) if each.name == first), None)
    return command_line(
        "simcore", "compare", scenario or _SHOW_IT_BEST[0], "--rules", rules or ruleset.root, "--rules", file
    )
