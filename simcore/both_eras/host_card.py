"""A host as simcore has read or rolled it, for the GM."""

from dataclasses import dataclass
from typing import Any, NamedTuple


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

    stat_line: str
    rows: list[list[str]]
    remarks: list[str]
