"""The notebooks: opening them in JupyterLab, and the workbench inside them. Both need the `lab` extra."""

import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simcore.engine.run.options import options
from simcore.house_rules.loading import explained
from simcore.house_rules.rulesets import trusted_by, trusting
from simcore.reporting.digits import joined
from simcore.request.arguments import Given, Rules, ScenarioName, Trust, listed
from simcore.request.question import check_question
from simcore.support.errors import BadInput
from simcore.support.files import key, watching, write_whole
from simcore.workbench.address import Address
from simcore.workbench.asking import axes
from simcore.workbench.folder import Folder
from simcore.workbench.situation import Situation

if TYPE_CHECKING:
    from simcore.lab.panel import Panel

PANEL_TRIALS = 4_000
"""Few enough for a curve of whole runs in a quarter of a second. Its cells share their dice, so it is still smooth."""
FOLDER = "simcore-notebooks"
_PACKAGE = Path(__file__).parents[1]


@explained()
def explore(
    scenario: ScenarioName,
    settings: Given = None,
    *,
    rules: Rules = None,
    metric: str | None = None,
    controls: str | Iterable[str] | None = None,
    across: str | None = None,
    trials: float | str = PANEL_TRIALS,
    seed: int | str | None = None,
    play: str | None = None,
    aim: str | None = None,
    trust: Trust = None,
) -> "Panel":
    """The workbench, to show in a notebook. It keeps what is pasted or changed in the notebook's folder.

    The dotted names in `controls`, such as 'decker.sleaze' or 'rules.ties', get controls at the top. The chart runs
    `across` a setting. The widget's `result` is the answer for the settings as they stand. All else is as for `odds`.
    """
    _require("simcore.explore", "anywidget")
    from simcore.lab.panel import Panel

    given: dict[str, Any] = {
        "rules": rules,
        "metrics": metric,
        "play": play,
        "aim": aim,
        "trials": trials,
        "seed": seed,
    }
    given |= {"controls": [key(each) for each in listed(controls)], "across": across and key(across)}
    address = Address(scenario=str(scenario)).with_settings(settings or {}).changed(given)
    options(trials=trials, seed=seed)
    trusted = trusted_by(scenario, rules, trust)
    with trusting(trusted), watching() as read:
        check_question(scenario, None, rules, metric, play=play, aim=aim)
        situation = Situation(address, Folder(Path()))
    folder = Folder(Path(), map(Path, trusted), read.files)
    for path in (*address.settings, *address.every("controls")):
        if all(path not in sweep.fields for sweep in situation.sweeps):
            raise situation.sweep.fields.refusal(path)
    if across:
        axes.points(situation, across)
    return Panel(folder, address if across else address.changed({"across": axes.first_stat(situation)}))


def _originals() -> Path:
    return next(each / "notebooks" for each in (_PACKAGE, _PACKAGE.parent) if (each / "notebooks").is_dir())


def copy_notebooks(folder: Path) -> list[Path]:
    """Gives the folder each notebook that it lacks. One that is there may hold edits, so it stays as it is."""
    copies = {folder / each.name: each for each in sorted(_originals().glob("*.ipynb"))}
    for copy, original in copies.items():
        if not os.path.lexists(copy):
            write_whole(copy, original.read_bytes())
    return list(copies)


def open_lab(words: Sequence[str]) -> None:
    """Serves a folder in JupyterLab until the user stops it. `words` are its options, and the folder's name."""
    _require("simcore lab", "jupyterlab", "anywidget")
    from jupyterlab.labapp import LabApp  # type: ignore[import-not-found, unused-ignore]

    folder, arguments = _folder_among(words, LabApp.flags)
    is_new = not os.path.lexists(folder)
    first, *others = copy_notebooks(folder)
    has_started = False
    try:
        LabApp.launch_instance([f"--ServerApp.root_dir={folder}", *arguments, str(first)])  # type: ignore[no-untyped-call, unused-ignore]
        has_started = True
    finally:
        if is_new and not has_started:
            _take_back([first, *others])


def _folder_among(words: Sequence[str], switches: Collection[object]) -> tuple[Path, list[str]]:
    """The folder is the word that is neither an option nor, as in --port 8890, an option's value."""
    folders, arguments, awaits_value = list[str](), list[str](), False
    for word in words:
        is_option = word.startswith("-")
        (arguments if is_option or awaits_value else folders).append(word)
        awaits_value = is_option and "=" not in word and word.lstrip("-") not in switches
    if len(folders) > 1:
        raise BadInput(f"Name one folder, not {joined(folders)}. Put quotes around a name that has spaces.")
    return Path(*folders or [FOLDER]).absolute(), arguments


def _take_back(copies: Sequence[Path]) -> None:
    """Removes a new folder in which JupyterLab failed to start, unless anything in it has changed."""
    folder = copies[0].parent
    with suppress(OSError):
        if set(folder.iterdir()) == set(copies) and all(
            each.read_bytes() == (_originals() / each.name).read_bytes() for each in copies
        ):
            for each in copies:
                each.unlink()
            folder.rmdir()


def _require(feature: str, *modules: str) -> None:
    if missing := [name for name in modules if not find_spec(name)]:
        raise BadInput(
            f"{feature} needs {' and '.join(missing)}. In the folder that you installed simcore from, "
            'run: pip install ".[lab]"'
        )
