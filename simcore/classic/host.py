"""A classic host: a colour, a Security Value and five subsystem ratings."""

import re
from enum import auto
from typing import Annotated, Any

from simcore.engine import Choice, Settings, Source, setting, stat
from simcore.errors import BadInput
from simcore.files import DASHES

MOST_RATING = 50


class Color(Choice):
    BLUE = auto()
    GREEN = auto()
    ORANGE = auto()
    RED = auto()


class Subsystem(Choice):
    ACCESS = auto()
    CONTROL = auto()
    INDEX = auto()
    FILES = auto()
    SLAVE = auto()


class Host(Settings):
    name: str
    color: Color = stat("security code")
    security: int = stat("Security Value", 1, MOST_RATING, better="lower")
    access: int = stat("Access rating", 1, MOST_RATING, better="lower")
    control: int = stat("Control rating", 1, MOST_RATING, better="lower")
    index: int = stat("Index rating", 1, MOST_RATING, better="lower")
    files: int = stat("Files rating", 1, MOST_RATING, better="lower")
    slave: int = stat("Slave rating", 1, MOST_RATING, better="lower")

    @property
    def ratings(self) -> Annotated[tuple[int, ...], Subsystem]:
        return self.access, self.control, self.index, self.files, self.slave

    def __str__(self) -> str:
        return f"{self.color.name.title()}-{'/'.join(map(str, (self.security, *self.ratings)))}"


def read_host(text: str, source: Source) -> dict[str, Any] | None:
    """A stat line such as Orange-8/11/15/13/13/15, or None if the text is not meant as one."""
    if not re.search(r"\d\s*/", text):
        return None
    ratings = "".join(rf"[\s/(]+(?:{each}|{str(each)[0]})?\s*(\d+)" for each in Subsystem)
    match = re.fullmatch(rf"\s*([a-z]+)[\s{DASHES}-]*(\d+){ratings}\)?\s*", text.lower())
    if not match:
        raise BadInput(f"host={text} is not a stat line. Write the colour and six numbers: Orange-8/11/15/13/13/15.")
    return dict(zip(Host.fields, (text.strip(), *match.groups()), strict=True))


def host_setting() -> Any:
    return setting(
        "a preset, or a stat line such as Orange-8/11/15/13/13/15", "average", table="hosts", reader=read_host
    )
