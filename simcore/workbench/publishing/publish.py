"""`simcore publish`."""

import json
import secrets
from base64 import b64encode
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from simcore.engine.compile import webassembly
from simcore.engine.declare.scenario import Scenario
from simcore.engine.run.options import options
from simcore.house_rules import loading
from simcore.house_rules.rulesets import load_ruleset
from simcore.request.arguments import File, Trust, listed
from simcore.request.catalog import find_scenario, scenarios
from simcore.support.errors import BadInput
from simcore.support.files import check_output, write_for_user, write_or_rescue, write_whole
from simcore.support.progress import Observer, observed
from simcore.support.seals import text_seal
from simcore.workbench import page, sharing
from simcore.workbench.folder import Folder
from simcore.workbench.in_browser import KERNELS, WORK
from simcore.workbench.kernels import ways_to_run, with_formulas
from simcore.workbench.publishing import fetching, runtime
from simcore.workbench.shelf import RULES, SCENARIOS, items_in

_SEAL = text_seal("<!-- simcore workbench DIGEST -->\n")


@dataclass(frozen=True, repr=False)
class Published:
    path: Path
    files: list[str]
    """Those of the folder that went in."""
    left_out: dict[str, str]

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        holds = "It holds these, without their remarks and prose:" if self.files else "It holds no files of yours."
        lines = [f"{self.path} ({self.path.stat().st_size / 1e6:.1f} MB)", holds, *(f"  {each}" for each in self.files)]
        lines += ["Left out, since they cannot be read:"] if self.left_out else []
        return "\n".join([*lines, *(f"  {name}: {why}" for name, why in self.left_out.items())])


def publish(
    folder: File = ".",
    *,
    out: File = "workbench.html",
    trust: Trust = None,
    only: str | Iterable[str] | None = None,
    observer: Observer | None = None,
) -> Published:
    """Write the workbench as one HTML file, with the folder's deckers, hosts, rulesets and questions in it.

    `trust` names the Python files to build in. With `only`, the page plays just those scenarios.
    """
    own, target = Folder.opened(folder, trust), Path(out)
    if not own.root.is_dir():
        raise BadInput(f"There is no folder {folder}. Name the one that your hosts, deckers and rulesets are in.")
    if target.suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"The page is an HTML file. Give {out} a name that ends in .html.")
    _check_free(target)
    names = {find_scenario(each).name for each in listed(only)}
    fetching.check_tools()
    with observed(observer):
        with own.in_use():
            shared = sharing.pared(own)
        for path in own.trusted:  # One with a mistake is no ruleset, and so would be left out without a word.
            with loading.explained():
                loading.read(path).scenarios or load_ruleset(path)
        packed = runtime.parts() | {"kernels": runtime.squeezed(runtime.bundle(_kernels(shared, names)))}
        scripts = page.scripts()
        packed["charting"] = runtime.squeezed(scripts.pop(page.CHARTING))
        work = {"id": secrets.token_hex(8), "files": shared.files, "trusted": shared.trusted}
        parts = {"work": _as_json(work), "licences": _as_json(runtime.licences())}
        parts |= {name: b64encode(data).decode() for name, data in packed.items()}
        html = page.html("published", {name: page.as_link(each) for name, each in scripts.items()}, parts)
        write_or_rescue(target, lambda path: _write(path, _SEAL.on(f"{html}\n".encode())))
    return Published(target, sorted(shared.files), shared.left_out)


def _check_free(path: Path) -> None:
    check_output(path, _SEAL.is_on, "a page that simcore published", "choose another name with --out")


def _write(path: Path, data: bytes) -> None:
    _check_free(path)  # Again, because a build can take minutes.
    write_for_user(path, data)


def _as_json(value: Any) -> str:
    return json.dumps(value).replace("<", "\\u003c")


def _kernels(shared: sharing.Shared, only: set[str]) -> dict[str, bytes]:
    """Python rules are compiled as the page has them, pared, since their text is what finds their kernels."""
    with TemporaryDirectory() as name:
        for each, text in shared.files.items():
            write_whole(Path(name, each), text.encode())
        copy = Folder(Path(name), [Path(name, each) for each in shared.trusted])

        def moved(file: str) -> str:
            return (WORK / copy.name_of(Path(file))).as_posix()

        with copy.in_use():
            plain = list(_scenarios(copy, only))
        wanted = [way for each in (*plain, *map(with_formulas, plain)) for way in ways_to_run(each)]
        files = webassembly.built(wanted, options().workers, moved)
    return {f"{KERNELS.name}/{name}": data for name, data in files.items()}


def _scenarios(folder: Folder, only: set[str]) -> Iterator[Scenario]:
    """Each under its usual rules, and under each Python ruleset of its era."""
    items = [each for each in items_in(folder) if loading.file_of(each.name)]
    rulesets = [load_ruleset(each.name, folder.root) for each in items if each.kind == RULES]
    own = [loading.load(each.name, folder.root) for each in items if each.kind == SCENARIOS]
    for scenario in (*(each for each in scenarios() if not only or each.name in only), *own):
        yield scenario
        yield from (scenario.under(each.variant) for each in rulesets if each.era == scenario.era)
