"""A setting that takes several values in turn, as in host=front.txt+lab.txt.

The first goes by the setting's name, and the others by that name and their place: host2, host3.
"""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import Any, TypeVar

from simcore.engine.declare.fields import Field
from simcore.engine.declare.records import Settings
from simcore.engine.declare.ruleset import Lookup
from simcore.support.errors import BadInput
from simcore.support.files import word

SettingsT = TypeVar("SettingsT", bound=Settings)
MOST_IN_A_NAME = 8
"""The pieces that a file's own name may have, between its plus signs."""


def link_name(name: str, place: int) -> str:
    """`place` counts from 0."""
    return f"{name}{place + 1}" if place else name


def links_of(value: SettingsT) -> tuple[SettingsT, ...]:
    """An optional setting that is not set is a chain of one."""
    return getattr(value, "_links", None) or (value,)


def joined(links: list[SettingsT]) -> SettingsT:
    """The first of them, which `links_of` leads to all."""
    if len(links) == 1:
        return links[0]
    first = with_extras(links[0], extras_of(links[0]))
    vars(first)["_links"] = tuple(links)
    return first


def extras_of(link: Settings) -> dict[str, Any]:
    return getattr(link, "_extras", {})


def with_extras(link: SettingsT, extras: dict[str, Any]) -> SettingsT:
    other = link.changed()
    vars(other)["_extras"] = extras
    return other


def extra_field(field: Field, name: str) -> Field | None:
    """The declaration of an extra such as step3.trigger, which is declared as stepN.trigger."""
    return field.linking.extras.get(re.sub(r"(?<=[a-z])(0|[1-9][0-9]*)\b", "N", name)) if field.linking else None


def extras_in(field: Field, path: str, given: Mapping[str, Any]) -> Iterator[tuple[str, Field]]:
    for each in given:
        if each.startswith(f"{path}.") and (own := extra_field(field, name := each.removeprefix(f"{path}."))):
            yield name, own


def runs_of(text: str) -> Iterator[str]:
    """Each stretch of a chain that could be the name of a file."""
    pieces = text.split("+")
    for start in range(len(pieces)):
        for end in range(min(start + MOST_IN_A_NAME, len(pieces)), start, -1):
            yield "+".join(pieces[start:end]).strip()


def split(field: Field, text: str, lookup: Lookup) -> Iterator[str]:
    """The links of a chain. A + may also be part of a file's name, or of a value that is written out."""
    pieces, presets = text.split("+"), lookup.ruleset.values[field.table]

    def is_name(piece: str) -> bool:
        return word(piece) in presets or os.path.isfile(lookup.folder / piece.strip())

    def begins_one(piece: str) -> bool:
        if is_name(piece) or PurePath(piece.strip()).suffix[1:].isalpha():
            return True
        try:
            return field.reader is not None and field.reader(piece.strip(), lookup) is not None
        except BadInput:  # It is meant as one, and binding it will say what is wrong.
            return True

    if len(pieces) == 1 or "\n" in text or is_name(text) or (":" in text and not begins_one(pieces[0])):
        yield text
        return
    start = 0
    while start < len(pieces):
        ends = range(min(start + MOST_IN_A_NAME, len(pieces)), start, -1)
        end = next((each for each in ends if is_name("+".join(pieces[start:each]))), 0)
        if not end:
            end, is_written_out = start + 1, " " in pieces[start].strip()
            while is_written_out and end < len(pieces) and not begins_one(pieces[end]):
                end += 1
        yield "+".join(pieces[start:end]).strip()
        start = end
