"""The workbench inside a published page, where Python runs in a worker and the folder is only in its memory."""

import json
import time
from base64 import b64decode
from collections.abc import Callable
from contextvars import Context
from pathlib import Path
from typing import Any

from simcore.engine.compile import manifest
from simcore.engine.run.interrupts import is_in_kernel
from simcore.workbench import protocol
from simcore.workbench.folder import Change, Folder

KERNELS, WORK = Path("/kernels"), Path("/work")
PAUSE_SECONDS = 0.025


class Bench(Folder):
    """`files` are by name, in base 64."""

    def __init__(self, trusted: str) -> None:
        manifest.use(KERNELS)
        super().__init__(WORK, [WORK / each for each in json.loads(trusted)])
        self._written: dict[str, str | None] = {}

    def hold(self, files: str) -> None:
        """Just these, as the browser has them stored. A file that is the same keeps its time."""
        wanted = {WORK / name: b64decode(data) for name, data in json.loads(files).items()}
        for path in [each for each in WORK.rglob("*") if each.is_file() and each not in wanted]:
            path.unlink()
        for path, data in wanted.items():
            if not path.is_file() or path.read_bytes() != data:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)

    def write(self, name: str, data: bytes | None) -> Change:
        change = super().write(name, data)
        self._written[self.name_of(self.path(name))] = change.after
        return change

    def written(self) -> str:
        """What the browser has yet to store."""
        told, self._written = json.dumps(self._written), {}
        return told

    def begin(
        self, request: str, reply: Callable[[str], object], is_cancelled: Callable[[], bool], pause: Any
    ) -> Callable[[], str | None]:
        """Returns what gives its next reply. Where the browser can set Python aside, a `pause` lets messages in."""
        from pyodide.ffi import can_run_sync, run_sync  # type: ignore[import-not-found]

        due = time.monotonic() + PAUSE_SECONDS

        def is_unwanted() -> bool:
            nonlocal due
            if time.monotonic() >= due and can_run_sync() and not is_in_kernel():
                run_sync(pause())
                due = time.monotonic() + PAUSE_SECONDS
            return is_cancelled()

        lines = protocol.replies(self, json.loads(request), protocol.watcher(reply, is_unwanted))
        context = Context()
        return lambda: context.run(lines.close) if is_cancelled() else context.run(next, lines, None)
