"""Which of a folder's files are hosts, deckers, rulesets and reports. What is in a file decides, wherever it lies."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from simcore.both_eras.characters import reading as characters
from simcore.both_eras.eras import era_named, eras
from simcore.engine import Lookup
from simcore.engine.declare.ruleset import built_in, built_in_names
from simcore.house_rules import loading
from simcore.house_rules.rulesets import MOST_BASES, load_ruleset
from simcore.reporting.name_text import setting_words
from simcore.request.deckers import show_decker
from simcore.support.errors import BadInput
from simcore.support.files import NotToml, read_by_key, stamp, word
from simcore.workbench.folder import SUFFIXES, Folder

HOSTS, DECKERS, RULES, REPORTS, SCENARIOS = "hosts", "deckers", "rules", "reports", "scenarios"
"""The first three also name the folders that new files go in."""
MOST_FILES = 1000
LONGEST_GUESSED = 30_000
"""In bytes. A longer text is a host or a decker only if it lies in their folder."""


class Item(NamedTuple):
    name: str
    kind: str
    era: str | None
    """None if it suits any, or cannot be told."""

    @property
    def title(self) -> str:
        return title_of_file(self.name)


def title_of_file(name: str) -> str:
    return setting_words(PureWindowsPath(name).stem.replace("-", " "))


def items_in(folder: Folder) -> list[Item]:
    found = []
    for path in islice(_files(folder.root), MOST_FILES):
        with suppress(BadInput):
            sort = _sorted if path.suffix.lower() == ".toml" else _sorted_once  # Its base may have changed.
            if sorted_as := sort(path, stamp(path)):
                found.append(Item(folder.name_of(path), *sorted_as))
    for path in folder.trusted:
        with suppress(BadInput), loading.explained():
            name, own = folder.name_of(path), loading.read(path).scenarios
            found += [Item(f"{name}:{each}" if len(own) > 1 else name, SCENARIOS, own[each].era) for each in own] or [
                Item(name, RULES, load_ruleset(path).era)
            ]
    return found


def _files(root: Path) -> Iterator[Path]:
    """Its own, and those of the folders right inside it."""
    for place, folders, names in os.walk(root):
        folders[:] = sorted(each for each in folders if Path(place) == root and not each.startswith("."))
        paths = (Path(place, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if path.suffix.lower() in SUFFIXES and path.is_file())


def _sorted(path: Path, stamped: tuple[int, int]) -> tuple[str, str | None] | None:
    place = path.parent.name if path.parent.name in (HOSTS, DECKERS, RULES) else None
    with suppress(BadInput):
        if sorted_as := sort_of(path, is_sure=bool(place), size=stamped[0]):
            return sorted_as
    return (place, None) if place else None


_sorted_once = lru_cache(maxsize=2 * MOST_FILES)(_sorted)


def sort_of(path: Path, *, is_sure: bool, size: int = 0) -> tuple[str, str | None] | None:
    """Its kind and its era. Unless it `is_sure` to be simcore's, a page of notes that quotes a host is none."""
    suffix = path.suffix.lower()
    if suffix == ".toml":
        with suppress(BadInput):  # A sheet may be TOML in name only.
            if "section" in read_by_key(path):
                return REPORTS, None
            if era := _era_of_ruleset(path):
                return RULES, era
    if suffix in (".txt", ".md", ".csv", ".tsv"):
        if size > LONGEST_GUESSED and not is_sure:
            return None
        if era := _era_of_host(path, is_sure or suffix != ".md"):
            return HOSTS, era
    era = characters.era_of(path)
    if era and (is_sure or suffix != ".md" or _reads_as_decker(path, era)):
        return DECKERS, era
    with suppress(NotToml):  # A sheet that only changes a preset's Willpower suits either era.
        return (DECKERS, None) if {"base", "unused"} & read_by_key(path).keys() else None
    return None


def _era_of_ruleset(path: Path) -> str | None:
    """It goes by the bases alone, so that a ruleset with a mistake is still one."""
    for _ in range(MOST_BASES):
        base = str(read_by_key(path).get("base", ""))
        if word(base) in built_in_names() or loading.file_of(base):
            return load_ruleset(base, path.parent).era
        if not base.lower().endswith(".toml"):
            break
        path = path.parent / base
    return None


def _era_of_host(path: Path, may_be_in_doubt: bool) -> str | None:
    for era in (era for era in eras() if era.hosts):
        with suppress(BadInput):
            reading = era.hosts and era.hosts.read(path.name, Lookup(built_in(era.default_rules), path.parent))
            if reading and not reading.fault and (may_be_in_doubt or reading.checked()):
                return era.name
    return None


def _reads_as_decker(path: Path, era: str) -> bool:
    return bool(show_decker(path, rules=era_named(era).default_rules))
