"""A host as simcore has read or rolled it, for the GM."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from simcore.both_eras.readers.own_words import OwnWords


@dataclass(frozen=True, repr=False)
class HostCard:
    """Printed, it is a host file."""

    title: str
    host: Any

    @property
    def skipped(self) -> list[str]:
        """What is not played and what was skipped, as the card lists it."""
        return self.host.remarks()

    def as_dict(self) -> dict[str, Any]:
        raise NotImplementedError

    def lines(self) -> list[str]:
        raise NotImplementedError

    def rows(self) -> list[tuple[str, str]]:
        """For a reader, each with its title."""
        raise NotImplementedError

    def __repr__(self) -> str:
        skipped = ["", *self.skipped] if self.skipped else []
        return "\n".join([f"# {self.title}", *self.lines(), *skipped])


class WantedHost(NamedTuple):
    """What is asked of a host that is to be rolled. An era refuses what its hosts do not have."""

    color: str | None
    difficulty: str | None
    rating: int | None


class HostSummary(NamedTuple):
    """One host of a run, as a handout has it."""

    own: OwnWords
    stat_line: str
    rows: list[list[str]]
    remarks: list[str]
    not_played: list[str]


class KeyRule(NamedTuple):
    """One that a GM has to play as simcore does, for a handout's odds to hold."""

    text: str
    replaceable: str = ""
    """The rule whose replacement could make it untrue."""


class Adjustment(NamedTuple):
    """Something that a GM can do to a host, and the host's settings that do just that."""

    words: str
    changes: dict[str, int]


def raise_or_lower(by: int) -> str:
    return "Raise" if by > 0 else "Lower"
