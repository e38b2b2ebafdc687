"""What is said beside an answer. Where a note is shown goes by its kind, and never by its words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

Kind = Literal["no effect", "warning", "remark", "assumption", "method", "settings", "tests", "whose"]
_FOLDS = {
    "assumption": "Assumptions and method",
    "method": "Assumptions and method",
    "settings": "Settings",
    "tests": "How the claims were tested",
}


@dataclass(frozen=True)
class Note:
    text: str
    kind: Kind = "remark"
    public: str = ""
    """If it quotes a user's file: what a saved result or a report says instead."""
    advice: str = ""
    """The part of its text that is only for someone who can ask again, as a report's reader cannot."""

    @property
    def fold(self) -> str:
        """If a page may fold it away, the heading that it goes under."""
        return _FOLDS.get(self.kind, "")

    def without_advice(self) -> str:
        return self.text.replace(self.advice, "").strip()

    def discreet(self) -> "Note":
        return Note(self.public or self.text, self.kind, advice=self.advice)


Notes = Iterator[Note | str]
"""Plain text is a warning."""


def advising(text: str, advice: str, kind: Kind = "remark") -> Note:
    return Note(f"{text} {advice}".strip(), kind, advice=advice)


def assumption(text: str, advice: str = "") -> Note:
    return advising(text, advice, "assumption")


def quoting(text: str, public: str) -> Note:
    return Note(text, "warning", public)


def as_notes(said: Iterable[Note | str]) -> list[Note]:
    """Each once."""
    return list(dict.fromkeys(Note(each, "warning") if isinstance(each, str) else each for each in said))


def method_and_notes(method: str, *others: Note | str) -> list[Note]:
    """How an answer was worked out, and what else there is to say of it."""
    return [Note(method, "method"), *as_notes(others)]


def idle_in(said: Iterable[object]) -> list[Note]:
    """The notes on settings that have no effect, which stand right under the finding."""
    return [each for each in said if isinstance(each, Note) and each.kind == "no effect"]
