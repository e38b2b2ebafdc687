"""Everything that the page can ask for. Requests and replies are plain data, so any pipe can carry them.

A request has an `op`, which names a function here, and that function's arguments. Its replies are any number of
`progress`, `notice`, `form`, `editor` and `card`, and then one `done` or `error`. A cancelled one just ends.
"""

import inspect
import json
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterator
from contextlib import nullcontext
from contextvars import ContextVar
from functools import partial
from typing import Any

from simcore.engine.compile.manifest import NEEDS_INSTALLING
from simcore.support.errors import BadInput, Cancelled
from simcore.support.files import stamp
from simcore.support.progress import Observer, observed
from simcore.workbench import exporting, sharing
from simcore.workbench.address import Address
from simcore.workbench.asking import cards, pins, view_cards, views
from simcore.workbench.asking.form import form
from simcore.workbench.editors import bringing, reports, rules, sheaves, sheets
from simcore.workbench.folder import Change, Edit, Folder
from simcore.workbench.shelf import DECKERS, HOSTS, SCENARIOS, items_in
from simcore.workbench.situation import Situation, carried

OPENING = "#/odds/datasteal?decker=street&host=average&rules=2057"
PROGRESS_SECONDS = 0.1
Reply = Callable[[str], object]
_wording = ContextVar[Callable[[str], str]]("wording", default=str)
_EDITORS: dict[str, Callable[[Situation], dict[str, Any]]] = {
    "hosts": partial(sheets.editor, kind=HOSTS),
    "deckers": partial(sheets.editor, kind=DECKERS),
    "rules": rules.editor,
    "report": reports.editor,
    "files": exporting.editor,
}


def start(folder: Folder) -> dict[str, Any]:
    return {"views": views.views(), "address": str(reports.latest(folder) or OPENING)}


def ask(folder: Folder, address: Address, held: bool = False, stopped: bool = False) -> Iterator[dict[str, Any]]:
    """One that is `held` only fills the form. One that is `stopped` gives the best that was found when last asked."""
    situation = Situation(address, folder)
    _wording.set(situation.wording.prose)
    yield {"form": form(situation)}
    if address.view in _EDITORS:
        yield {"editor": _EDITORS[address.view](situation)}
    try:
        if situation.faults:
            name, error = next(iter(situation.faults.items()))
            error.setting = name
            raise error
        own = list(view_cards.cards(situation))
        yield {"cards": [each.name for each in own]}
        for card in cards.wound_up(situation, own[0]) if stopped else cards.played(situation, [] if held else own):
            yield {"card": card}
    except BadInput as error:
        raise BadInput(situation.wording.prose(str(error)), setting=error.setting) from None


def open_view(folder: Folder, address: Address, view: str) -> Edit:
    return Edit([], views.opening(Situation(address, folder), view))


def values_to_try(folder: Folder, address: Address, setting: str) -> str:
    return views.values_to_try(Situation(address, folder), setting, address.view)


def switch(folder: Folder, address: Address, scenario: str, rules: list[str]) -> Edit:
    """To another job or other rules, with all that still applies."""
    after, left = carried(folder, address, scenario, rules)
    if scenario != address.scenario and address.view not in _EDITORS:
        after = views.opening(Situation(after, folder), address.view)
    return Edit([], after, f"Left behind: {', '.join(left)}." if left else "")


def undo(folder: Folder, address: Address, changes: list[list[Any]]) -> Edit:
    return Edit(folder.undo([Change(*each) for each in changes]), address)


def stamp_of_folder(folder: Folder) -> str:
    """It differs once any file that a question could read has changed."""
    names = [each.name for each in items_in(folder) if each.kind != SCENARIOS and each.name != reports.LATEST]
    return repr([(name, stamp(folder.root / name)) for name in (*names, *map(str, folder.trusted))])


_READING: dict[str, Callable[..., Any]] = {
    "start": start,
    "ask": ask,
    "stamp": stamp_of_folder,
    "open_view": open_view,
    "values_to_try": values_to_try,
    "switch": switch,
    "shareable": lambda folder: sharing.pared(folder)._asdict(),
    "csv": exporting.csv,
    "export": exporting.archive,
    "build_report": exporting.report,
}
_WRITING: dict[str, Callable[..., Any]] = {
    "undo": undo,
    "pin": pins.pin,
    "unpin": pins.unpin,
    "paste": bringing.paste,
    "drop": bringing.drop,
    "retype": bringing.retype,
    "rename": bringing.rename,
    "remove": bringing.remove,
    "use": sheets.use,
    "copy": sheets.copy,
    "roll": sheets.roll,
    "change_step": sheaves.change_step,
    "change_rules": rules.change,
    "add_row": rules.add_row,
    "remember": reports.remember,
    "add_to_report": reports.add,
    "reword_report": reports.reword,
    "move_section": reports.move,
}


def watcher(reply: Reply, is_unwanted: Callable[[], bool] = lambda: False) -> Observer:
    """For one request. Where no other thread could cancel it, it asks now and then whether it `is_unwanted`."""
    due = time.monotonic() + PROGRESS_SECONDS

    def progress(tasks: list[dict[str, Any]]) -> None:
        nonlocal due
        if is_unwanted():
            observer.cancel()
        elif time.monotonic() >= due and tasks:
            due = time.monotonic() + PROGRESS_SECONDS
            reply(json.dumps({"progress": [each | {"best": _wording.get()(each["best"])} for each in tasks]}))

    observer = Observer(progress, lambda text: reply(json.dumps({"notice": text})))
    return observer


def replies(folder: Folder, request: dict[str, Any], observer: Observer) -> Generator[str, None, None]:
    """Each as JSON. Its context must be its own, since it keeps to the folder even between two of them."""
    try:
        with observed(observer), folder.in_use(), folder.lock if request.get("op") in _WRITING else nullcontext():
            if inspect.isgenerator(result := _called(folder, request)):
                yield from (json.dumps(each, allow_nan=False) for each in result)
                result = None
        yield json.dumps({"done": result.as_data() if isinstance(result, Edit) else result})
    except Cancelled:
        return
    except Exception as error:
        told = {"message": folder.without_root(_in_words(error)), "setting": getattr(error, "setting", "")}
        yield json.dumps({"error": told})


def _in_words(error: Exception) -> str:
    if isinstance(error, BadInput):
        return str(error)
    if isinstance(error, ModuleNotFoundError) and sys.platform == "emscripten":
        return f"This {NEEDS_INSTALLING}"
    traceback.print_exc()
    return f"simcore has failed, through no fault of yours: {type(error).__name__}: {error}"


def _called(folder: Folder, request: dict[str, Any]) -> Any:
    """A function takes the folder and the address if it wants them."""
    given = dict(request)
    if not (function := (_READING | _WRITING).get(given.pop("op", ""))):
        raise BadInput("The page has asked for something unknown. Load it again.")
    known = {"folder": folder, "address": Address.of(str(given.pop("address", "")))}
    return function(
        **given | {name: own for name, own in known.items() if name in inspect.signature(function).parameters}
    )


def on_a_thread(folder: Folder, request: dict[str, Any], reply: Callable[[str | None], object]) -> Observer:
    """Starts to answer, and returns what cancels that. The last thing that `reply` is given is None."""

    def work() -> None:
        for line in replies(folder, request, observer):
            reply(line)
        reply(None)

    observer = watcher(reply)
    threading.Thread(target=work, name="simcore", daemon=True).start()
    return observer
