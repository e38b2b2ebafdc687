"""Lets a kernel be stopped, and keeps Ctrl-C from crashing one that runs on the main thread.

A kernel calls back into Python, to have a table built or to ask whether to stop. An exception that is raised there is
dropped, and the kernel goes on with garbage. So each is held back until the kernel has returned.
"""

import ctypes
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

_Callback = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)
_in_kernel = ContextVar("in kernel", default=False)


def is_in_kernel() -> bool:
    """Whether a kernel has called back, and waits."""
    return _in_kernel.get()


@contextmanager
def held_back(check: Callable[[], None]) -> Iterator[int]:
    """Yields the address of a function that gives a kernel 1 once `check` has raised, or Ctrl-C has been pressed."""
    raised: list[BaseException] = []

    def holding(function: Callable[..., Any], *arguments: Any) -> bool:
        try:
            function(*arguments)
        except BaseException as error:
            raised.append(error)
        return bool(raised)

    callback = _Callback(lambda _: bool(raised) or holding(check))
    on_ctrl_c = signal.getsignal(signal.SIGINT) if threading.current_thread() is threading.main_thread() else None
    if callable(on_ctrl_c):
        signal.signal(signal.SIGINT, partial(holding, on_ctrl_c))
    outer = _in_kernel.set(True)
    try:
        yield ctypes.c_size_t.from_buffer(callback).value
    finally:
        _in_kernel.reset(outer)
        if callable(on_ctrl_c):
            signal.signal(signal.SIGINT, on_ctrl_c)
    if raised:
        raise raised[0]
