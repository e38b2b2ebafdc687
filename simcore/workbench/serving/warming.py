"""Compiles kernels before they are asked for, in a process that gives way to every other."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from simcore.engine.compile import compiler
from simcore.engine.compile.sources import source_of
from simcore.workbench.kernels import likeliest_first


@contextmanager
def warming_up() -> Iterator[None]:
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
    )
    with process:
        try:
            yield
        finally:
            process.kill()


def _warm_up() -> None:
    getattr(os, "nice", int)(19)
    # Its pipe closes however the server ends.
    threading.Thread(target=lambda: (os.read(0, 1), os._exit(0)), daemon=True).start()
    every = list(likeliest_first())
    for each in (*every[1:], every[0]):  # The page opens on the first, and the server compiles that itself.
        compiler.fill_cache(source_of(*each))


if __name__ == "__main__":
    _warm_up()
