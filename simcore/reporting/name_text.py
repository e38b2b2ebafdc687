"""Settings and their values in the game's words, or in an experiment's own."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Protocol

from simcore.engine.stats.metrics import Measure
from simcore.reporting.blocks import Cell
from simcore.reporting.digits import capital, typed
from simcore.support.files import word

_SETTINGS = {
    "pool": "Dice pool",
    "detection_factor": "Detection Factor",
    "hacking_pool": "Hacking Pool",
    "host.security": "Security Value",
    "host.color": "Host colour",
    "decker.io": "I/O speed",
    "decker.read_write": "Read/Write",
    "decker.response": "Response Increase",
    "host.rating": "Host Rating",
    "first": "Opening operations",
    "wait": "Minutes away",
    "edge_use": "Use of Edge",
    "least_depth": "Shallowest depth",
}
_VALUES = {
    "true": "Yes",
    "false": "No",
    "push": "Push the Limit",
    "second-chance": "Second Chance",
    "track-line": "Track Line",
    "expanding-square": "Expanding Square",
}
_INITIALS = re.compile(r"\b(tn|ic|mpcp|dni|spu|sr[0-9]|vr2)\b")
_own: ContextVar[Mapping[str, str]] = ContextVar("labels")


class PlainWords(Protocol):
    def title(self, path: str) -> str | None: ...
    def value(self, path: str, value: Any) -> str: ...


_plain = ContextVar[PlainWords | None]("plain", default=None)


@contextmanager
def labelled(labels: Mapping[str, str]) -> Iterator[None]:
    """Inside this, each setting or value among `labels` goes by its label."""
    token = _own.set({word(name): label for name, label in labels.items()})
    try:
        yield
    finally:
        _own.reset(token)


@contextmanager
def in_plain_words(words: PlainWords) -> Iterator[None]:
    """For a reader who types no names: settings go by their titles, and metrics by what they mean."""
    token = _plain.set(words)
    try:
        yield
    finally:
        _plain.reset(token)


def is_in_a_report() -> bool:
    return _own.get(None) is not None


def setting_name(path: str) -> str:
    return setting_words(path) if _plain.get() else path


def change_words(path: str, old: Any, new: Any) -> str:
    if not (words := _plain.get()) and path.startswith("rules.") and _label(path):
        return f"“{_label(path)}” from {in_quotes(reading_words(path, old))} to {in_quotes(reading_words(path, new))}"
    if not words:
        return f"{path.removeprefix('rules.')} from {typed(old)} to {typed(new)}"
    parts = setting_words(path), words.value(path, old), words.value(path, new)
    return "{} from {} to {}".format(*map(in_quotes, parts))


def in_quotes(words: str) -> str:
    """A phrase, which would run into the sentence around it. A name of a word or two needs none."""
    return f"“{words}”" if words.count(" ") > 1 else words


def ruling_words(path: str) -> str:
    """A ruling's label, or else the name of any setting in a list of them."""
    return (path.startswith("rules.") and _label(path)) or path.removeprefix("rules.")


def reading_words(path: str, value: Any) -> str:
    """The words for a value of a ruling that has a label, or else any value as it is typed."""
    if not (path.startswith("rules.") and _label(path)):
        return typed(value)
    return _label(f"{path}={typed(value)}") or _VALUES.get(typed(value)) or capital(typed(value))


def setting_is(path: str, value: Any) -> str:
    return f"{label_of(path)}{': ' if _label(path) else '='}{label_of(value)}"


def label_of(value: Any) -> str:
    """Its label, or else as it is typed."""
    return _label(value) or typed(value)


def label_cell(value: Any) -> str | Cell:
    """The same in a table, where a number stays one."""
    return Cell(label_of(value), value) if type(value) is int and not _label(value) else label_of(value)


def setting_words(name: str) -> str:
    if not _label(name) and (match := re.fullmatch(r"host([0-9]+)(?:\.(.*))?", name)):
        part = setting_words(f"host.{match[2]}").removeprefix("Host ") if match[2] else ""
        return f"Host {match[1]} {part}".strip()
    plain = re.sub(r"^(rules|decker|tactics)\.", "", name).replace("_", " ").replace(".", " ")
    return _label(name) or ((words := _plain.get()) and words.title(name)) or _SETTINGS.get(name) or _dressed(plain)


def value_words(value: Any) -> str:
    text = typed(value)
    plain = _dressed(re.sub("-(?=[a-z])", " ", text)) if re.fullmatch("[a-z][a-z0-9-]*", text) else text
    return _label(value) or _VALUES.get(text) or plain


def measure_words(measure: Measure) -> str:
    return _label(measure.name) or _own_word(measure) or capital(measure.label)


def measure_name(measure: Measure) -> str:
    """For the head of a column."""
    if _plain.get():
        return measure_words(measure)
    return _label(measure.name) or _own_word(measure) or measure.name


def step_words(events: str) -> str:
    """A trigger step's events, which a host file's reader leaves in lower case."""
    return re.sub(r"\b[a-z]+", lambda match: _dressed(match[0]), events.strip())


def case_words(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{setting_words(name)}: {value_words(value)}" for name, value in values.items())


def _own_word(measure: Measure) -> str:
    """A word of the outcome is a metric by itself, as 'dead' is, and so may have a label."""
    return _label(measure.word) if measure.metric == "outcome" else ""


def _label(value: Any) -> str:
    return _own.get({}).get(word(typed(value)), "")


def _dressed(text: str) -> str:
    return capital(_INITIALS.sub(lambda match: match[0].upper(), text))
