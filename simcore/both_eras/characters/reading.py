"""What `decker=` does with a file's name: reads that sheet, and each one that it is built on."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from simcore.both_eras.characters.entries import name_of
from simcore.both_eras.characters.files import MOST_PROBLEMS, Opened, opened
from simcore.both_eras.characters.rows import as_toml, row_of
from simcore.both_eras.characters.sheet import CharacterSheet
from simcore.both_eras.characters.text import Statement
from simcore.both_eras.eras import deckers_of, era_named
from simcore.engine import Lookup
from simcore.support import files
from simcore.support.errors import BadInput, blaming

MOST_BASES = 20

Converter = Callable[[Any], dict[str, Any]]
"""From an export's XML or JSON to what a TOML sheet would say."""


def reader_of(kind: type[CharacterSheet], convert: Converter) -> Callable[[str, Lookup], dict[str, Any] | None]:
    def sheet_in(path: Path, name: str, found: Opened, lookup: Lookup) -> CharacterSheet:
        if found.era and found.era != lookup.ruleset.era:
            raise BadInput(
                f"{name} is a {found.era} ({deckers_of(found.era).editions}) character, but {lookup.ruleset.name} is a "
                f"{lookup.ruleset.era} ruleset. Use --rules {era_named(found.era).default_rules} and a scenario of "
                "that era; 'simcore list' names them."
            )
        with blaming(name):
            said = [Statement(*each) for each in convert(found.content).items()] if found.is_export else found.content
            sheet = kind(said, lookup, typed=not found.is_export)
        sheet.problems[:0] = found.problems.values()
        files.keep_only(path, as_toml(sheet, lookup))
        return sheet

    def read(text: str, lookup: Lookup) -> dict[str, Any] | None:
        if not (lookup.folder / text).suffix and not os.path.isfile(lookup.folder / text):
            return None
        chain, lines = [], []
        for path, name, found in _chain(lookup.folder, text):
            chain.append((name, sheet_in(path, name, found, lookup)))
            lines += [(path, line) for line in found.problems]
        sheet = chain[0][1]
        for name, base in chain[1:]:
            sheet.build_on(base, name)
        if not sheet.problems and not sheet.values.keys() - {"name"}:
            raise BadInput(f"{text}: Nothing in it reads as a character's stat. Give each one, as in 'Willpower 5'.")
        row = row_of(sheet, text, lookup)
        if sheet.problems:
            file, line = lines[0] if lines else (lookup.folder / text, None)
            raise BadInput(_listed(text, list(dict.fromkeys(sheet.problems))), file=file, line=line)
        return row

    return read


def era_of(path: Path) -> str | None:
    """None if that cannot be told."""
    return next((found.era for _, _, found in _chain(path.parent, path.name) if found.era), None)


def _chain(folder: Path, name: str) -> Iterator[tuple[Path, str, Opened]]:
    """A file, and then each base that is a file too, which is looked for beside the one that names it."""
    seen: dict[Path, str] = {}
    while True:
        path = folder / name
        if path.resolve() in seen:
            circle = " is built on ".join([*seen.values(), name])
            raise BadInput(f"{circle}. A sheet cannot be its own base: give one of them a preset, or no base.")
        if len(seen) > MOST_BASES:
            raise BadInput(f"{next(iter(seen.values()))} is built on more than {MOST_BASES} sheets, the limit.")
        seen[path.resolve()] = name
        yield path, name, (found := opened(path))
        bases = () if found.is_export else (each.value for each in found.content if name_of(each.key) == "base")
        folder, name = path.parent, str(next(iter(bases), "")).strip()
        if not Path(name).suffix[1:2].isalpha():  # Any other base is a preset.
            return


def _listed(name: str, problems: list[str]) -> str:
    if len(problems) == 1:
        return f"{name}: {problems[0]}"
    lines = [*problems[:MOST_PROBLEMS], "And more."] if len(problems) > MOST_PROBLEMS else problems
    return "\n- ".join([f"{name} has {len(problems):,} problems:", *lines])
