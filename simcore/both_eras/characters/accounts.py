"""What became of each line of a typed character sheet."""

import re
from pathlib import Path

from simcore.both_eras.characters.files import opened
from simcore.both_eras.characters.sheet import CharacterSheet, Taken
from simcore.both_eras.eras import deckers_of
from simcore.both_eras.readers.accounts import LineAccount
from simcore.engine import Lookup
from simcore.engine.declare.binding import bind
from simcore.support.errors import BadInput
from simcore.support.files import decoded


def accounts_of(path: Path, lookup: Lookup) -> list[LineAccount] | None:
    """None for an export, whose lines nobody reads."""
    if (found := opened(path)).is_export:
        return None
    sheet: CharacterSheet = deckers_of(lookup.ruleset.era).sheet(found.content, lookup)
    lines = {number: text for number, text in enumerate(decoded(path).split("\n"), 1) if text.strip()}
    things: dict[int, list[Taken]] = {number: [] for number in lines}
    for each in sheet.taken:
        things.get(each.line or _line_with(each.written, lines), []).append(each)
    accounts = []
    for number, own in things.items():
        problems = [problem for each in own for problem in each.problems or _out_of_range(sheet, each, lookup)]
        idle = ", ".join(each.written for each in own if not each.is_read)
        if doubt := found.problems.get(number) or " ".join(dict.fromkeys(problems)):
            accounts.append(LineAccount(number, "in doubt", doubt, "", ()))
        elif any(each.is_read for each in own):
            accounts.append(LineAccount(number, "read", f"Playing no part: {idle}." if idle else "", idle, ()))
        else:
            reason = "It plays no part." if own else "It is a heading or a remark."
            accounts.append(LineAccount(number, "skipped", reason, idle, ()))
    return accounts


def _line_with(written: str, lines: dict[int, str]) -> int:
    """TOML does not say where a thing stood. A key at the start of a line goes before a mention."""
    name = r"[\W_]*".join(re.findall(r"[^\W\d_]+", written)[:2])
    patterns = rf"(?i)\W*{name}\W*=", rf"(?i)[^#]*\b{name}\b"
    return next((number for each in patterns for number, text in lines.items() if re.match(each, text)), 0)


def _out_of_range(sheet: CharacterSheet, thing: Taken, lookup: Lookup) -> list[str]:
    field, value = sheet.fields.get(thing.name), sheet.values.get(thing.name)
    if thing.is_read and field and value is not None and not str(value).startswith(("+", "-")):
        try:
            bind(field, f"decker.{thing.name}", value, {}, lookup)
        except BadInput as error:
            return [str(error)]
    return []
