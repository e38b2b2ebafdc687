"""A host's paydata: its files, each with a price and any guards, and how one is written."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from simcore.engine import NONE, Lookup, Settings, stat
from simcore.engine.declare.binding import or_word
from simcore.modern.vocabulary import MOST_RATING
from simcore.support.files import word

MOST_PAYDATA = 30
MOST_NUYEN = 100_000_000
USUAL, UNPRICED = "usual", "unpriced"
GUARDS = {"protection": "protection", "data_bomb": "bomb"}
_FILE = re.compile(r"([0-9]{1,9}|unpriced)(?:[/ ]protection[ -]([0-9]{1,2}))?(?:[/ ]bomb[ -]([0-9]{1,2}))?")


class PaydataFile(Settings):
    name: str = stat("the file as it is written", default="")
    nuyen: int = or_word(stat("what it is worth", 0, MOST_NUYEN), UNPRICED)
    protection: int = stat("the rating of its protection", 0, MOST_RATING, default=0)
    data_bomb: int = stat("the rating of its data bomb", 0, MOST_RATING, default=0)

    def worth(self, usual: int) -> int:
        return usual if self.nuyen == NONE else self.nuyen


def read_file(text: str, lookup: Lookup | None = None) -> dict[str, Any] | None:
    """As in 5000/protection-4/bomb-3. The word 'usual' stands in a list as a file of that name, which no run plays."""
    if word(text) == USUAL:
        return {"name": USUAL}
    if not (match := _FILE.fullmatch(" ".join(text.lower().split()))):
        return None
    file = {name: own for name, own in zip(("nuyen", *GUARDS), match.groups(), strict=True) if own}
    return file | {"name": file_text(file)}


def file_text(file: Mapping[str, Any]) -> str:
    guards = (f"{title}-{file[name]}" for name, title in GUARDS.items() if name in file)
    return "/".join([str(file.get("nuyen", UNPRICED)), *guards])


def is_usual(files: Iterable[PaydataFile]) -> bool:
    return any(file.name == USUAL for file in files)
