"""The decks that can be bought ready made. Source: SR3 p. 207."""

import re
from collections.abc import Iterable
from typing import Any

from simcore.engine import NONE, Lookup, Settings, stat
from simcore.support.errors import unknown

MOST_MP = 1_000_000
NO_DECK = "none"


class StockDeck(Settings):
    """A row of [decks]. With no deck, these defaults hold."""

    name: str
    mpcp: int = stat("MPCP", 1, 24, default=NONE)
    hardening: int = stat("Hardening", 0, 24, default=0)
    active_memory: int = stat("active memory in Mp", 1, MOST_MP, default=NONE)
    storage_memory: int = stat("storage memory in Mp", 1, MOST_MP, default=NONE)
    io: int = stat("I/O speed, in Mp a turn", 1, 100_000, default=100)
    response: int = stat("levels of Response Increase", 0, 10, default=0)
    nuyen: int = stat("list price", 0, 100_000_000, default=0)


def deck_called(words: str, decks: Iterable[str]) -> str | None:
    """The row that these words name, with its maker or without: 'Fairlight Excalibur', or 'Excalibur'."""
    wanted = _letters(words)
    return next((row for row in decks if wanted and wanted in map(_letters, (row, row.partition("-")[2]))), None)


def _letters(words: str) -> str:
    return re.sub(r"[\W_]|\b(?:cyber)?deck$", "", words.lower())


def read_deck(text: str, lookup: Lookup) -> dict[str, Any]:
    decks = {NO_DECK: {}} | lookup.ruleset.values["decks"]
    if (name := deck_called(text, decks)) is None:
        raise unknown("stock deck", text, decks)
    return decks[name] | {"name": name}
