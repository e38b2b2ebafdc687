"""Tells whoever watches a command how it is going, and lets them stop it."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from simcore.support.errors import BadInput, Cancelled
from simcore.support.progress_bar import ProgressBar

T = TypeVar("T")


@dataclass
class Observer:
    """Watches a command, in place of the progress bar. Its functions get plain data, on the thread that called simcore.

    `progress` gets the tasks under way, the outermost first, each with its `title`, `done`, `total` and `unit`, and
    any `best` that it has so far, in words.
    `notice` gets a line of text. `figures` gets a sweep's figures so far, which are worked out only if it is given.
    """

    progress: Callable[[list[dict[str, Any]]], object] | None = None
    notice: Callable[[str], object] | None = None
    figures: Callable[[dict[str, Any]], object] | None = None
    cancelled: bool = False
    stopped: bool = False
    bests: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    """What each search of the latest command had found."""

    def cancel(self) -> None:
        """Has the command raise Cancelled. Any thread may call this, and so may the observer's own functions."""
        self.cancelled = True

    def stop(self) -> None:
        """Has a search answer with its best so far, marked as unconfirmed. With nothing found, this is `cancel`."""
        self.stopped = True


@dataclass
class Task:
    title: str
    total: int
    unit: str
    done: int = 0
    best: str = ""

    def found(self, search: Hashable, best: object, in_words: str) -> None:
        """If the command is stopped, that `search` gets this back from `best_so_far`."""
        self.best, observer_in_force().bests[search] = in_words, best

    def advance(self, more: int = 1) -> None:
        self.done += more
        check_in()


_observer: ContextVar[Observer | None] = ContextVar("observer", default=None)
_tasks: ContextVar[tuple[Task, ...]] = ContextVar("tasks", default=())
_winding_up = ContextVar("winding up", default=False)


@contextmanager
def observed(observer: Observer | None) -> Iterator[None]:
    """Puts an observer in force. With none it keeps the present one, or else shows the progress bar."""
    if not isinstance(observer, Observer | None):
        raise BadInput("observer must be a simcore.Observer, such as simcore.Observer(progress=print).")
    token = _observer.set(observer or observer_in_force())
    try:
        if observer_in_force().cancelled:
            raise Cancelled
        yield
    finally:
        _observer.reset(token)


@contextmanager
def task(title: str, total: int, unit: str) -> Iterator[Task]:
    """Some work to tell of. Inside a task that counts in the same unit, it is only a part of that one."""
    outer = _tasks.get()
    if outer and outer[-1].unit == unit:
        yield outer[-1]
        return
    with observed(None):
        token = _tasks.set((*outer, own := Task(title, total, unit)))
        try:
            check_in()
            yield own
        finally:
            _tasks.reset(token)
            _show_tasks()


def unless_stopped(work: Callable[[], T], wind_up: Callable[[], T] | None) -> T:
    """After Ctrl-C or the observer's `stop`, it winds up instead, if it can and any search has found something."""
    observer = observer_in_force()
    if not observer.stopped:
        observer.bests.clear()
    try:
        return work()
    except (Cancelled, KeyboardInterrupt):
        if observer.cancelled or not observer.bests or wind_up is None:
            raise
    finally:
        observer.stopped = False
    token = _winding_up.set(True)
    try:
        return wind_up()
    finally:
        _winding_up.reset(token)


def is_winding_up() -> bool:
    """If so, a search does not search, and gives its `best_so_far`."""
    return _winding_up.get()


def best_so_far(search: Hashable, otherwise: T) -> T:
    best: T = observer_in_force().bests.get(search, otherwise)
    return best


def check_in() -> None:
    """Long work calls this often, so that even an observer with no thread of its own can cancel."""
    _show_tasks()
    _stop_if_cancelled()


def notice(text: str) -> None:
    if show := observer_in_force().notice:
        show(text)


def wants_figures() -> bool:
    return observer_in_force().figures is not None


def show_figures(work_out: Callable[[], dict[str, Any]]) -> None:
    if show := observer_in_force().figures:
        show(work_out())
        _stop_if_cancelled()


def _show_tasks() -> None:
    if show := observer_in_force().progress:
        # A search may overspend a little.
        show([vars(each) | {"done": min(each.done, each.total)} for each in _tasks.get()])


def _stop_if_cancelled() -> None:
    if observer_in_force().cancelled or observer_in_force().stopped:
        raise Cancelled


def observer_in_force() -> Observer:
    return _observer.get() or Observer((bar := ProgressBar()).show, bar.write)
